// A mover is the part of an agent that follows paths, and a move is one request to go somewhere. moves.c starts and
// ends moves, paths.c finds their paths, and path_following.c turns a path into a velocity.
#pragma once
#include "movement/movement.h"

#define WITSI_MAX_BLOCK_SAMPLES 256
#define WITSI_MAX_WALLS 8u

// The reasons for which a move is paused, as bits. It resumes when none is left.
enum { WITSI_PAUSED_BY_HOST = 1 << 0, WITSI_PAUSED_BY_LOCK = 1 << 1, WITSI_PAUSED_BY_TASK = 1 << 2 };

// How far a move has got with finding its next path.
enum {
    WITSI_SEARCH_NONE,
    WITSI_SEARCH_POSTPONED, // Until the repath interval is over, or a link is crossed.
    WITSI_SEARCH_QUEUED,
    WITSI_SEARCH_PENDING,
    WITSI_SEARCH_FAILED, // The next update ends the move.
    WITSI_SEARCH_COUNT
};

// The current move. Every field is zero while the mover is idle.
typedef struct witsi_move {
    wits_request request;
    wits_vec3 goal;     // For a tracked entity, as of the latest update.
    float goal_radius;  // Zero unless the reach test includes it.
    wits_vec3 previous; // The agent's position at the update before.
    wits_vec3 heading;  // The horizontal unit vector to the waypoint, or zero.
    wits_vec3 velocity;
    wits_vec3 last_velocity;  // The previous step's velocity, for avoidance. Not saved.
    float remaining;          // The length of path that is left, for avoidance. Not saved.
    float length_after;       // The length of the path beyond waypoint `next`.
    uint32_t next;            // The waypoint that it steers at.
    wits_waypoint segment[2]; // Copies of waypoints next - 1 and next, to save a cache miss.
    uint32_t sample_count;
    double sample_at;
    double repath_at; // No repath is requested before this time.
    double timeout_at, paused_at;
    uint8_t search, failure, paused;
    bool outdated;  // The pending answer was asked for before the path was invalidated.
    bool under_way; // An update has found it with a path.
    bool partial, on_link;
    bool teleported;           // The body has jumped, so the line from `previous` is not used.
    bool off_path;             // It is far from its path, so a failed repath ends it as off_path.
    bool deflected;            // Avoidance has pushed it off the straight line to its waypoint.
    float headway;             // The recent fraction of its speed that went along its path.
    float stuck_time;          // Seconds of poor headway. It runs down again with good headway.
    wits_vec3 path_target;     // The point that the path was requested to.
    wits_vec3 goal_at_request; // Where the goal was when the path was requested.
    wits_request trip;         // The id under which the host was last asked for its path.
    wits_request task;
    uint64_t owner, cause;
    uint64_t first_step; // A move begun during the update pass waits for this step. Not saved.
    wits_move_desc desc;
} witsi_move;

// A cache of the edges of walkable ground around a mover. It is saved, because asking again from another position could
// give other edges, and so another result.
typedef struct witsi_walls {
    wits_vec3 centre;
    float range; // No edge this near to the centre is left out. Zero when nothing is known.
    uint32_t count;
    wits_wall items[WITSI_MAX_WALLS];
} witsi_walls;

typedef struct witsi_mover {
    wits_mover_desc desc;
    WITSI_ARRAY(wits_waypoint) path; // Empty, or at least two points.
    WITSI_ARRAY(wits_vec3) samples;  // A ring buffer of recent positions, for detecting a block.
    witsi_move move;
    wits_request last_request;
    uint8_t last_result, last_reason;
    bool reached_goal;
    bool in_queue;         // It keeps its place in the path queue from one move to the next.
    bool warned;           // The warning that it is off the navmesh has been given.
    bool refuses_requests; // New requests fail while a move is being replaced. Not saved.
    witsi_walls walls;
} witsi_mover;

static inline witsi_mover* witsi_mover_at(const witsi_movement* movement, uint32_t entity_index)
{
    return witsi_record(movement->movers, entity_index);
}

// Prefetches the parts of a mover and its body that a step reads.
static inline void witsi_mover_prefetch(const witsi_movement* movement, uint32_t entity_index)
{
    witsi_prefetch(witsi_mover_at(movement, entity_index), offsetof(witsi_mover, last_request));
    witsi_prefetch(witsi_body_at(movement->entities, entity_index), offsetof(witsi_body, name));
}

static inline bool witsi_is_mover(const witsi_mover* mover)
{
    return mover->desc.struct_size != 0;
}

static inline uint32_t witsi_mover_state(const witsi_move* move)
{
    if (move->request == 0) {
        return WITS_MOVER_IDLE;
    }
    return move->paused ? WITS_MOVER_PAUSED : move->under_way ? WITS_MOVER_MOVING : WITS_MOVER_WAITING;
}

static inline bool witsi_move_tracks(const witsi_move* move)
{
    return move->desc.entity.id != 0 && move->desc.track_moving_goal;
}

// Whether the current segment is a link.
static inline bool witsi_mover_at_link(const witsi_mover* mover)
{
    return mover->move.segment[0].link != 0;
}

static inline wits_walker witsi_walker_of(const witsi_mover* mover, const witsi_body* body, wits_name nav_filter)
{
    return (wits_walker){body->radius, body->height, nav_filter ? nav_filter : mover->desc.default_nav_filter};
}

static inline float witsi_horizontal_distance(wits_vec3 a, wits_vec3 b)
{
    return witsi_length(witsi_horizontal(witsi_sub(a, b)));
}

// Gives the agent a mover, or changes its options. `desc` has been checked.
wits_result witsi_mover_assign(witsi_movement* movement, uint32_t entity_index, const wits_mover_desc* desc);
bool witsi_mover_reserve(witsi_movement* movement, witsi_mover* mover, const wits_mover_desc* desc);
void witsi_mover_unassign(witsi_movement* movement, uint32_t entity_index, uint32_t reason);

// Replaces the current move. `desc` has been checked. The new move belongs to the move task `task`, or else to the
// token `owner`.
wits_move_answer witsi_move_request(witsi_movement* movement, uint32_t entity_index, const wits_move_desc* desc,
                                    wits_request task, uint64_t owner);

// Ends the current move, if any. It calls the host, so anything may have changed afterwards.
void witsi_move_end(witsi_movement* movement, uint32_t entity_index, uint32_t result, uint32_t reason);

// Sets or lifts one reason for a pause. Does nothing without a move.
void witsi_move_pause(witsi_movement* movement, uint32_t entity_index, uint32_t why, bool paused);

// Fills in a move's desc, goal and path target. Returns why it cannot be made, or WITS_REASON_NONE.
uint32_t witsi_move_plan(const witsi_movement* movement, uint32_t entity_index, const wits_move_desc* desc,
                         witsi_move* move);

// The horizontal distance at which the move reaches its goal.
static inline float witsi_reach_distance(const witsi_move* move, const witsi_body* body)
{
    return move->desc.acceptance_radius + (move->desc.include_agent_radius ? body->radius : 0) + move->goal_radius;
}

// Whether the line from `from` to `to` comes within `radius` of the goal horizontally and `height` vertically.
bool witsi_line_reaches(wits_vec3 from, wits_vec3 to, wits_vec3 goal, float radius, float height);

// Whether the body already stands within reach of the move's goal.
static inline bool witsi_is_at_goal(const witsi_move* move, const witsi_body* body, float reach_height)
{
    return witsi_line_reaches(body->position, body->position, move->goal, witsi_reach_distance(move, body),
                              reach_height);
}

// Sets the move's goal to where the agent believes the goal entity is. False if that entity is dead.
bool witsi_move_locate_goal(const witsi_movement* movement, const witsi_body* body, witsi_move* move);

// Makes `next` the waypoint to steer at, and refreshes what the move caches of the path.
void witsi_move_set_next(witsi_mover* mover, uint32_t next);
// The point that a mover with a path steers at.
wits_vec3 witsi_mover_waypoint(const witsi_mover* mover);
float witsi_remaining_length(const witsi_mover* mover, wits_vec3 position);
void witsi_move_finish_link(witsi_movement* movement, uint32_t entity_index, bool crossed);
// The pass that checks each active move and sets its velocity.
void witsi_moves_update(witsi_movement* movement);

// The options of an agent's mover, or the defaults in `fallback` if it has none.
const wits_mover_desc* witsi_mover_options(const witsi_mover* mover, wits_mover_desc* fallback);

// Moves the point to the nearest walkable ground, and is false if there is none within the mover's extent.
bool witsi_project_point(const witsi_movement* movement, uint32_t entity_index, wits_name nav_filter, wits_vec3* point);
bool witsi_path_exists(const witsi_movement* movement, uint32_t entity_index, wits_trip trip, bool straight);

// Queues a path search. A move without pathfinding gets a straight path at once.
void witsi_path_request(witsi_movement* movement, uint32_t entity_index);
// Requests a path in place of the one that the move has or awaits, as soon as that is allowed.
void witsi_repath(witsi_movement* movement, uint32_t entity_index);
uint32_t witsi_paths_invalidate(witsi_movement* movement, wits_vec3 min, wits_vec3 max, bool partial_too);
// Has each move whose path the level no longer allows seek another.
void witsi_paths_check(witsi_movement* movement);
// The pass that finds paths for the oldest requests, within the path budget.
void witsi_path_queue_update(witsi_movement* movement);
wits_result witsi_path_answer(witsi_movement* movement, wits_request request, const wits_path* path);
void witsi_path_leave_queue(witsi_movement* movement, uint32_t entity_index);
