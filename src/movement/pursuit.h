// Moves whose goal is an entity on the move. pursuit.c keeps the end of the path at that entity and matches its speed,
// and formation.c finds a follower's place beside it.
#pragma once
#include "movement/reach.h"

// A goal that is slower than this, in metres per second, stands still.
#define WITSI_STILL_SPEED 0.1f
// A mover makes up for being out of place over about this long.
#define WITSI_CATCH_UP_SECONDS 0.7f
// It covers the last of the way at no less than this speed, and does not creep.
#define WITSI_SLOWEST_APPROACH 0.5f

static inline bool witsi_goal_is_moving(const witsi_move* move)
{
    return witsi_dot(move->pursuit.velocity, move->pursuit.velocity) > WITSI_STILL_SPEED * WITSI_STILL_SPEED;
}

// Readies a new move that tracks an entity.
void witsi_pursuit_begin(const witsi_mover_view* self);
// Catches up with a goal that went unwatched during a link or a pause. True if it has moved.
bool witsi_pursuit_resume(const witsi_mover_view* self);
// Locates the goal for this step, and measures its velocity. False if it has died.
bool witsi_pursuit_observe(const witsi_mover_view* self);
// Moves the end of the path along with the goal while the way there is straight. False if it needs a new path.
bool witsi_pursuit_retarget(const witsi_mover_view* self, bool has_strayed);
// The horizontal length of the way that is left to the goal.
float witsi_pursuit_distance(const witsi_mover_view* self);
// The speed at which the mover stays `distance` behind the goal entity. It is negative when the mover is much too near.
float witsi_pursuit_speed(const witsi_mover_view* self, float distance);
// The speed of a continuous move.
float witsi_keep_up_speed(const witsi_mover_view* self);

void witsi_formation_begin(const witsi_mover_view* self, const witsi_body* leader);
// Sets the goal from where the leader is now.
void witsi_formation_place(const witsi_mover_view* self, const witsi_body* leader);
// The speed of a follower. It decides when the follower rests, and is then zero.
float witsi_formation_speed(const witsi_mover_view* self);
