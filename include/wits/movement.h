// Movement: where an agent should go and look. wits never moves a body: after each step the host reads the steering,
// moves its bodies, and reports their transforms.
//
// A move, a held focus or a scan that a task's callback begins for its own agent ends when that task does.
// To hear of results and links, subscribe to WITS_EVENT_MOVE_FINISHED and WITS_EVENT_LINK_REACHED or set handlers.
#pragma once
#include "wits/backends.h"

typedef struct wits_mover_desc {
    uint32_t struct_size;
    float max_speed;          ///< Metres per second.
    float turn_rate;          ///< Degrees per second. Zero is instant.
    float braking_distance;   ///< It slows down over this much of a path's end.
    float waypoint_radius;    ///< How near a waypoint counts as passed.
    float reach_height;       ///< How far above or below a goal or waypoint still counts.
    float project_horizontal; ///< How far from a goal walkable ground is sought. Files give both as `project_extent`.
    float project_vertical;
    wits_name default_nav_filter;
    float block_distance;        ///< It is blocked when its samples all lie this near to their mean.
    int32_t block_samples;       ///< How many samples that takes. Zero is never.
    double block_interval;       ///< Seconds between samples.
    float off_path_distance;     ///< It repaths when this far from its segment. Zero is never.
    float repath_distance;       ///< It repaths when a tracked goal has moved this far.
    double repath_interval;      ///< The least seconds between repaths.
    double path_timeout;         ///< Seconds that a pending path may take.
    wits_bool avoidance;         ///< Keep clear of other movers and characters, and step aside for walkers.
    float avoidance_horizon;     ///< Seconds that avoidance looks ahead.
    double avoidance_patience;   ///< Seconds that it is held up before it brushes past one in its way. Zero is never.
    float max_acceleration;      ///< Metres per second squared. Zero is no limit.
    int32_t avoidance_priority;  ///< Of two that meet, the lower makes way.
    wits_names avoidance_layers; ///< The layers that it is on. None is the layer `default`. Copied.
    wits_names avoids;           ///< The layers that it avoids. None is all of them. Copied.
} wits_mover_desc;

WITS_API void wits_mover_defaults(wits_mover_desc* desc, uint32_t size);

/// Gives the agent a mover, or changes the options of the one that it has. `desc` may be null for the defaults.
WITS_API wits_result wits_mover_configure(wits_world* world, wits_entity agent, const wits_mover_desc* desc);

/// Fails with WITS_ERROR_NOT_FOUND if the agent has no mover, as do the other calls that need one. The lists of layers
/// are valid until the mover is next configured or removed, or the world is reloaded or restored.
WITS_API wits_result wits_mover_get(wits_world* world, wits_entity agent, wits_mover_desc* desc, uint32_t size);
WITS_API bool wits_has_mover(const wits_world* world, wits_entity agent);

/// Aborts its move, and takes the mover away.
WITS_API wits_result wits_mover_remove(wits_world* world, wits_entity agent);

enum { WITS_MOVER_IDLE, WITS_MOVER_WAITING, WITS_MOVER_MOVING, WITS_MOVER_PAUSED };

/// What an agent wants of its body.
typedef struct wits_steering {
    wits_entity agent;
    wits_vec3 desired_velocity; ///< Horizontal. Zero in every state but `moving`.
    wits_vec3 desired_facing;   ///< The entity's `forward`, turned towards the focus as far as one step allows.
    wits_vec3 desired_look;     ///< For the entity's `look_direction`. Zero, which follows `forward`, without a scan.
    wits_vec3 aim_direction;    ///< From the eye to the focus, or else `forward`.
    uint32_t state;             ///< WITS_MOVER_*. Also `moving` while it steps aside or brakes without a move.
    wits_bool sets_look;        ///< Apply `desired_look`: a scan is running, or has ended since the step before.
} wits_steering;

/// The steering of each agent that moved, had a focus or scanned in the latest step, in entity order. One that stops
/// is listed once more, standing still, so a host needs to read nothing else. Valid until the next step or restore.
/// An agent that the host destroys after the step stays listed.
WITS_API const wits_steering* wits_active_steering(const wits_world* world, uint32_t* count);

/// The steering of any live entities, with or without movers.
WITS_API wits_result wits_get_steering(wits_world* world, const wits_entity* agents, wits_steering* steering,
                                       uint32_t count);

typedef struct wits_move_desc {
    uint32_t struct_size;
    wits_vec3 point;      ///< The goal, unless `entity` is given.
    wits_entity entity;   ///< The goal.
    wits_name nav_filter; ///< Zero is the mover's `default_nav_filter`.
    float acceptance_radius;
    float speed_scale;               ///< The fraction of `max_speed`, above 0 and at most 1.
    wits_bool include_agent_radius;  ///< Add the agent's radius to `acceptance_radius`.
    wits_bool include_goal_radius;   ///< Add a goal entity's radius to it.
    wits_bool use_pathfinding;       ///< Off walks the straight segment, and asks navigation nothing.
    wits_bool allow_partial_path;    ///< Follow a path that stops short of the goal.
    wits_bool accept_partial_end;    ///< Count the end of such a path as success.
    wits_bool project_goal;          ///< Snap a point to walkable ground.
    wits_bool require_navigable_end; ///< Refuse a goal with no walkable ground near it.
    wits_bool track_moving_goal;     ///< Follow a goal entity as it moves.
    wits_bool allow_strafe;          ///< Let a `default` focus set the facing.
    wits_bool live;                  ///< Go to where a goal entity is, even if the agent uses known positions.
    wits_bool follow;                ///< Keep a place beside `entity`, at its speed. Such a move never arrives.
    wits_vec3 offset; ///< That place, in metres. Z is the way that the entity travels, and Y is not used.
} wits_move_desc;

/// How a move ends.
enum {
    WITS_MOVE_SUCCESS,
    WITS_MOVE_PARTIAL,  ///< It came as near as it could to a goal that cannot be reached.
    WITS_MOVE_BLOCKED,  ///< It made no headway, or a link failed.
    WITS_MOVE_OFF_PATH, ///< It strayed, and found no way from there.
    WITS_MOVE_INVALID,  ///< It has no usable path.
    WITS_MOVE_ABORTED,
    WITS_MOVE_RESULT_COUNT
};

/// Why a request failed, or a move ended as `invalid` or `aborted`.
enum {
    WITS_REASON_NONE,
    WITS_REASON_INVALID,
    WITS_REASON_LOCKED,
    WITS_REASON_OFF_NAVIGATION,
    WITS_REASON_NO_PATH,
    WITS_REASON_SEARCH_LIMIT,
    WITS_REASON_TIMEOUT,
    WITS_REASON_REQUESTED,
    WITS_REASON_REPLACED,
    WITS_REASON_GOAL_LOST,
    WITS_REASON_OWNER_ENDED,
    WITS_REASON_COUNT
};

enum { WITS_REQUEST_FAILED, WITS_REQUEST_ALREADY_AT_GOAL, WITS_REQUEST_STARTED };

typedef struct wits_move_answer {
    uint32_t status;      ///< WITS_REQUEST_*. Only a started move has a later result.
    uint32_t reason;      ///< Why it failed.
    wits_request request; ///< Of a started move.
} wits_move_answer;

WITS_API void wits_move_defaults(wits_move_desc* desc, uint32_t size);

/// Asks for a move in place of the current one, which a failed request leaves alone. A faulty argument is an error, and
/// its answer is `invalid`; a request that is `locked` or `off_navigation` returns WITS_OK. `answer` may be null.
WITS_API wits_result wits_move_to(wits_world* world, wits_entity agent, const wits_move_desc* desc,
                                  wits_move_answer* answer);

/// Each takes a move's id, or zero for the current move, and ignores one that has ended.
WITS_API wits_result wits_pause_move(wits_world* world, wits_entity agent, wits_request request);
WITS_API wits_result wits_resume_move(wits_world* world, wits_entity agent, wits_request request);
WITS_API wits_result wits_abort_move(wits_world* world, wits_entity agent, wits_request request);

/// What the body should do on a link. The navmesh generates drops and jumps; every other link is the game's own.
enum { WITS_LINK_KIND_CUSTOM, WITS_LINK_KIND_DROP, WITS_LINK_KIND_JUMP, WITS_LINK_KIND_COUNT };

/// The kind of a waypoint's `link`, which is not zero.
WITS_API uint32_t wits_link_kind(uint32_t link);

/// "custom", "drop" or "jump", or null for no kind.
WITS_API const char* wits_link_kind_name(uint32_t kind);

/// Says that the body has crossed the link of the latest WITS_EVENT_LINK_REACHED, or could not.
/// Movers wait at links only while that event has a handler. It is ignored by one that is not waiting at a link.
/// Call it even if the move has ended meanwhile: a later move waits for it, or for the body to come to rest.
WITS_API wits_result wits_finish_link(wits_world* world, wits_entity agent, bool crossed);

/// Says that the body jumped to its position, so that the line from its previous one reaches no goal. It repaths.
WITS_API wits_result wits_notify_teleport(wits_world* world, wits_entity agent);

/// Makes the agent's move seek a new path. It follows the old one meanwhile.
WITS_API wits_result wits_invalidate_path(wits_world* world, wits_entity agent);

/// Does so for each mover whose body would touch the box along the rest of its path, as when a door closes there.
/// With `partial_too`, as when one opens, also for each whose path is partial or could be shorter through the box.
/// In a crowd those searches are spread over two seconds. `count` may be null.
WITS_API wits_result wits_invalidate_paths_in(wits_world* world, wits_vec3 min, wits_vec3 max, bool partial_too,
                                              uint32_t* count);

/// Answers a trip that `find_paths` left pending. The points are copied. An answer that nobody awaits is ignored.
WITS_API wits_result wits_answer_path(wits_world* world, wits_request request, const wits_path* path);

typedef struct wits_move_info {
    uint32_t struct_size;
    uint32_t state;            ///< WITS_MOVER_*.
    wits_request request;      ///< Zero when idle.
    wits_request last_request; ///< The latest move that ended, or zero.
    uint32_t last_result, last_reason;
    wits_entity goal_entity;
    wits_vec3 goal;
    float remaining_length;
    const wits_waypoint* points; ///< The whole path. Valid until the next call that changes the world.
    uint32_t point_count;
    uint32_t next_point; ///< The one that it steers at.
    wits_bool partial;
    wits_bool on_link;      ///< It awaits wits_finish_link.
    wits_bool reached_goal; ///< Its last finished move succeeded, or a request since was already at its goal.
    uint32_t reserved;
} wits_move_info;

WITS_API wits_result wits_move_get(wits_world* world, wits_entity agent, wits_move_info* info, uint32_t size);

/// Whether the agent is at the goal now, by the reach test of such a move. False for faulty arguments.
WITS_API bool wits_reach_test(wits_world* world, wits_entity agent, const wits_move_desc* desc);

/// Whether a body of the agent's size has a complete path between two points, or with `straight` a clear navigation
/// ray. A pending answer counts as none. A zero `nav_filter` is the mover's default.
WITS_API bool wits_path_exists(wits_world* world, wits_entity agent, wits_vec3 from, wits_vec3 to, wits_name nav_filter,
                               bool straight);

/// Such as "moving", "off_path" and "goal_lost". Null past the last.
WITS_API const char* wits_mover_state_name(uint32_t state);
WITS_API const char* wits_move_result_name(uint32_t result);
WITS_API const char* wits_move_reason_name(uint32_t reason);

/// The focus slots, in rising priority. The mover fills WITS_SLOT_MOVE while it is moving.
enum { WITS_SLOT_DEFAULT, WITS_SLOT_MOVE, WITS_SLOT_GAMEPLAY, WITS_SLOT_COUNT };

enum {
    WITS_FOCUS_NONE,
    WITS_FOCUS_ENTITY,    ///< Its centre, until it dies.
    WITS_FOCUS_POINT,     ///< `vector`.
    WITS_FOCUS_DIRECTION, ///< `vector`, of any length but zero.
    WITS_FOCUS_KEY,       ///< Whatever entity, vector or rotation the agent's key holds from step to step.
};

typedef struct wits_focus {
    uint32_t kind;
    wits_vec3 vector;
    wits_entity entity;
    wits_name key;
    wits_bool live; ///< Follow an entity where it is, even if the agent uses known positions.
    uint32_t reserved;
} wits_focus;

/// Replaces what one slot holds, under any hold. A focus that a brain's callback sets is cleared when that brain stops.
WITS_API wits_result wits_set_focus(wits_world* world, wits_entity agent, uint32_t slot, const wits_focus* focus);
WITS_API wits_result wits_clear_focus(wits_world* world, wits_entity agent, uint32_t slot);
WITS_API wits_result wits_get_focus(wits_world* world, wits_entity agent, uint32_t slot, wits_focus* focus);

/// Covers what a slot holds until wits_release_hold, which brings that back. Holds may end in any order.
WITS_API wits_result wits_hold_focus(wits_world* world, wits_entity agent, uint32_t slot, const wits_focus* focus,
                                     wits_request* hold);

/// The unit direction from the agent's eye to a focus, or zero if the two coincide. False if the focus is empty.
WITS_API bool wits_focus_direction(const wits_world* world, wits_entity agent, const wits_focus* focus,
                                   wits_vec3* direction);

typedef struct wits_scan_desc {
    uint32_t struct_size;
    float half_angle; ///< Degrees to each side of `forward`.
    float rate;       ///< Degrees per second.
    uint32_t reserved;
    double pause; ///< Seconds at each side.
} wits_scan_desc;

WITS_API void wits_scan_defaults(wits_scan_desc* desc, uint32_t size);

/// Sweeps `desired_look` from side to side until wits_release_hold. It needs no mover, and the newest scan counts.
/// While there is a `gameplay` focus, the agent looks at that instead.
WITS_API wits_result wits_hold_scan(wits_world* world, wits_entity agent, const wits_scan_desc* desc,
                                    wits_request* hold);

/// Ends a held focus or scan. One that has ended is ignored.
WITS_API void wits_release_hold(wits_world* world, wits_entity agent, wits_request hold);
