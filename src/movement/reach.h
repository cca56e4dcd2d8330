// Whether a goal is reached, and the questions about the ground that a move puts to the host between path searches.
#pragma once
#include "movement/movers.h"

// Limits are inclusive, and a body that was sent exactly to one may stop a rounding error short of it.
#define WITSI_REACH_TOLERANCE 0.0001f

// A mover with its body, as the functions that ask the host need it.
typedef struct witsi_mover_view {
    const witsi_movement* movement;
    witsi_mover* mover;
    const witsi_body* body;
    wits_walker walker;
    bool can_start_move; // If the host cannot say at once whether the goal is reached, a move will find out.
} witsi_mover_view;

// `move` is the mover's own, or one that is only planned.
static inline witsi_mover_view witsi_view_mover(const witsi_movement* movement, uint32_t entity_index,
                                                const witsi_move* move)
{
    witsi_mover* mover = witsi_mover_at(movement, entity_index);
    const witsi_body* body = witsi_body_at(movement->entities, entity_index);
    return (witsi_mover_view){movement, mover, body, witsi_walker_of(mover, body, move->desc.nav_filter), false};
}

static inline bool witsi_on_last_segment(const witsi_mover* mover)
{
    return mover->move.next + 1 == mover->path.count;
}

// On its last segment a mover heads for where a tracked entity is now, and not for the end of the path.
static inline bool witsi_steers_at_goal(const witsi_mover* mover)
{
    const witsi_move* move = &mover->move;
    return witsi_on_last_segment(mover) && witsi_move_tracks(move) && !move->partial && !move->interim &&
           !move->end_hidden;
}

// How far along the line from `from` to `to` it is nearest to the point, seen from above.
static inline float witsi_nearest_fraction(wits_vec3 from, wits_vec3 to, wits_vec3 point)
{
    wits_vec3 along = witsi_horizontal(witsi_sub(to, from));
    float length_squared = witsi_dot(along, along);
    return length_squared > 0 ? witsi_dot(witsi_sub(point, from), along) / length_squared : 0;
}

// Whether the part of the line between the fractions `first` and `last` comes within `radius` of the point, seen from
// above.
static inline bool witsi_is_near_line(wits_vec3 from, wits_vec3 to, float first, float last, wits_vec3 point,
                                      float radius)
{
    float fraction = witsi_clamp(witsi_nearest_fraction(from, to, point), first, last);
    wits_vec3 gap = witsi_horizontal(witsi_sub(witsi_sub(point, from), witsi_scale(witsi_sub(to, from), fraction)));
    return witsi_dot(gap, gap) <= (radius + WITSI_REACH_TOLERANCE) * (radius + WITSI_REACH_TOLERANCE);
}

static inline bool witsi_segment_is_near(wits_vec3 from, wits_vec3 to, wits_vec3 point, float radius)
{
    return witsi_is_near_line(from, to, 0, 1, point, radius);
}

// Whether a body has just come within `radius` of the goal, and within `height` of its level. Most bodies are nowhere
// near, which this finds out with no division.
static inline bool witsi_stride_reaches(wits_vec3 from, wits_vec3 to, wits_vec3 goal, float radius, float height)
{
    float range = 1.01f * (radius + fabsf(to.x - from.x) + fabsf(to.z - from.z)) + 0.01f;
    return fabsf(goal.x - to.x) <= range && fabsf(goal.z - to.z) <= range &&
           witsi_line_reaches(from, to, goal, radius, height);
}

// For a body that is within the radii of the goal: whether nothing stands between them.
bool witsi_way_is_open(const witsi_mover_view* self, const witsi_move* move);

// Whether the body already stands within reach of the move's goal.
bool witsi_is_at_goal(const witsi_mover_view* self, const witsi_move* move, float reach_height);

// True too if the host cannot say.
bool witsi_can_walk_straight(const witsi_mover_view* self, wits_vec3 from, wits_vec3 to);

// The length of a path that is asked for at once, or FLT_MAX if that is not complete.
float witsi_walking_distance(const witsi_mover_view* self, wits_vec3 from, wits_vec3 to);

// Moves the point to walkable ground within `range` of it, and is false if there is none.
bool witsi_find_ground(const witsi_mover_view* self, float range, wits_vec3* point);

// The ground under the move's goal, or else the nearest within reach of it. With neither it is false, and gives the
// goal.
bool witsi_find_goal_ground(const witsi_mover_view* self, const witsi_move* move, wits_vec3* ground,
                            bool* is_under_goal);
