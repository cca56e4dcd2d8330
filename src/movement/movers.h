// Movers and their moves: requests and results (moves.c), the path queue (paths.c), and following (following.c).
#pragma once
#include "movement/movement.h"

#define WITSI_MAX_BLOCK_SAMPLES 256
#define WITSI_MAX_WALLS 8u

// Why a move is paused.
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

// Zeros are no move.
typedef struct witsi_move {
    wits_request request;
    wits_vec3 goal;     // For a tracked entity, as of the latest update.
    float goal_radius;  // Zero unless the reach test includes it.
    wits_vec3 previous; // The agent's position at the update before.
    wits_vec3 heading;  // The horizontal unit vector to the waypoint, or zero.
    wits_vec3 velocity;
    wits_vec3 last_velocity;  // Of the step before, for avoidance. Not state.
    float remaining;          // Along the path, for avoidance. Not state.
    float length_after;       // Of the path beyond `next`.
    uint32_t next;            // The waypoint that it steers at.
    wits_waypoint segment[2]; // The one before it and that one, so that most steps need not read the path.
    uint32_t sample_count;
    double sample_at;
    double repath_at; // No repath is sought before this.
    double timeout_at, paused_at;
    uint8_t search, failure, paused;
    bool outdated;  // The pending answer was asked for before the path was invalidated.
    bool under_way; // An update has found it with a path.
    bool partial, on_link;
    bool teleported;           // `previous` means nothing.
    bool off_path;             // A search that fails ends it as off_path.
    bool deflected;            // Avoidance has pushed it off the straight line to its waypoint.
    float headway;             // The fraction of its speed that has lately gone along its heading.
    float stuck_time;          // Seconds, less those for which it has made headway since.
    wits_vec3 path_target;     // Where the path is sought to.
    wits_vec3 goal_at_request; // The goal's position at that time.
    wits_request task;
    uint64_t owner, cause;
    uint64_t first_step; // It is not updated before this. Not state.
    wits_move_desc desc;
} witsi_move;

// The edges of walkable ground around a mover. They are saved, since asking anew from elsewhere could give others.
typedef struct witsi_walls {
    wits_vec3 centre;
    float range; // No edge this near to the centre is left out. Zero when nothing is known.
    uint32_t count;
    wits_wall items[WITSI_MAX_WALLS];
} witsi_walls;

typedef struct witsi_mover {
    wits_mover_desc desc;
    WITSI_ARRAY(wits_waypoint) path; // Empty, or at least two points.
    WITSI_ARRAY(wits_vec3) samples;  // A ring of `block_samples`.
    witsi_move move;
    wits_request last_request;
    uint8_t last_result, last_reason;
    bool reached_goal;
    bool in_queue;         // It keeps its place in the path queue from one move to the next.
    bool warned;           // Of being off walkable ground.
    bool refuses_requests; // A callback's request would undo the one that is being made. Not state.
    witsi_walls walls;
} witsi_mover;

static inline witsi_mover* witsi_mover_at(const witsi_movement* movement, uint32_t entity_index)
{
    return witsi_record(movement->movers, entity_index);
}

// Asks for what a step reads of a mover and its body.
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

// `desc` has been checked.
wits_result witsi_mover_assign(witsi_movement* movement, uint32_t entity_index, const wits_mover_desc* desc);
bool witsi_mover_reserve(witsi_movement* movement, witsi_mover* mover, const wits_mover_desc* desc);
void witsi_mover_unassign(witsi_movement* movement, uint32_t entity_index, uint32_t reason);

// `desc` has been checked. The move belongs to the move task `task`, or else to the token `owner`.
wits_move_answer witsi_move_request(witsi_movement* movement, uint32_t entity_index, const wits_move_desc* desc,
                                    wits_request task, uint64_t owner);

// Calls the host, so anything may have changed afterwards.
void witsi_move_end(witsi_movement* movement, uint32_t entity_index, uint32_t result, uint32_t reason);

// Sets or lifts one reason for a pause. Does nothing without a move.
void witsi_move_pause(witsi_movement* movement, uint32_t entity_index, uint32_t why, bool paused);

// Fills in a move's desc, goal and aim. Returns why it cannot be made, or WITS_REASON_NONE.
uint32_t witsi_move_plan(const witsi_movement* movement, uint32_t entity_index, const wits_move_desc* desc,
                         witsi_move* move);

// The horizontal distance at which the move reaches its goal.
static inline float witsi_reach_distance(const witsi_move* move, const witsi_body* body)
{
    return move->desc.acceptance_radius + (move->desc.include_agent_radius ? body->radius : 0) + move->goal_radius;
}

// Whether the line from `from` to `to` comes within `radius` of the goal horizontally and `height` vertically.
bool witsi_line_reaches(wits_vec3 from, wits_vec3 to, wits_vec3 goal, float radius, float height);

// Reads where the agent takes the move's goal entity to be. False if that is dead.
bool witsi_move_locate_goal(const witsi_movement* movement, const witsi_body* body, witsi_move* move);

void witsi_move_set_next(witsi_mover* mover, uint32_t next);
// The point that a mover with a path steers at.
wits_vec3 witsi_mover_waypoint(const witsi_mover* mover);
float witsi_remaining_length(const witsi_mover* mover, wits_vec3 position);
void witsi_move_finish_link(witsi_movement* movement, uint32_t entity_index, bool crossed);
void witsi_moves_update(witsi_movement* movement);

// The options of an agent's mover, or the defaults in `fallback` if it has none.
const wits_mover_desc* witsi_mover_options(const witsi_mover* mover, wits_mover_desc* fallback);

// Moves the point to the nearest walkable ground, and is false if there is none within the mover's extent.
bool witsi_project_point(const witsi_movement* movement, uint32_t entity_index, wits_name nav_filter, wits_vec3* point);
bool witsi_path_exists(const witsi_movement* movement, uint32_t entity_index, wits_trip trip, bool straight);

// Asks for a new move's first path, and for another in place of the one that it has or awaits.
void witsi_path_request(witsi_movement* movement, uint32_t entity_index);
void witsi_repath(witsi_movement* movement, uint32_t entity_index);
uint32_t witsi_paths_invalidate(witsi_movement* movement, wits_vec3 min, wits_vec3 max, bool partial_too);
void witsi_path_queue_update(witsi_movement* movement);
wits_result witsi_path_answer(witsi_movement* movement, wits_request request, const wits_path* path);
void witsi_path_leave_queue(witsi_movement* movement, uint32_t entity_index);
