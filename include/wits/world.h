// The world: making one, its settings, and the step.
#pragma once
#include "wits/base.h"

typedef struct wits_world_desc {
    uint32_t struct_size;
    wits_bool scalar;                ///< Use no SIMD. Results are the same either way.
    uint64_t rng_key;                ///< Seeds every agent's random streams.
    const wits_allocator* allocator; ///< May be null.
    /// Receives warnings, on the stepping thread. `agent` is the one concerned, if any.
    void (*log)(void* user, wits_entity agent, const char* text);
    void* log_user;
    /// A declared type that is not registered runs as its stand-in, as in the sandbox. Otherwise it fails the load.
    wits_bool stand_ins;
    uint32_t reserved;
} wits_world_desc;

/// The options of a file's `world` section. They are definitions, not state, so saves leave them out.
typedef struct wits_settings {
    uint32_t struct_size;
    int32_t max_queued_messages;    ///< For each brain.
    int32_t max_task_starts;        ///< For each tree in one step.
    int32_t max_traces_per_step;    ///< For sight. Zero is unlimited.
    double abort_timeout;           ///< Seconds that a latent abort may take. Zero is unlimited.
    double pending_timeout;         ///< Seconds that a visibility callback may take to answer.
    float high_importance_distance; ///< Sight pairs this near have max_importance.
    float max_importance;
    float limit_importance;      ///< The importance of a sight pair at the limit of its range.
    float speed_of_sound;        ///< Metres per second. Zero is no delay.
    int32_t query_budget;        ///< Work units per step. Zero is unlimited; -1 is 4000 plus 20 per brain.
    int32_t query_quantum;       ///< Work units in one query's turn.
    int32_t max_running_queries; ///< -1 is 256 plus 4 per brain.
    int32_t max_items;           ///< For each option of a query.
    int32_t path_budget;         ///< Paths per step. 0 is no limit; -1 is 256 + 1 per 50 movers, or fewer long ones.
    uint32_t reserved;
} wits_settings;

typedef struct wits_world_stats {
    uint32_t struct_size;
    uint32_t entities;
    uint32_t brains;
    uint32_t reserved;
    uint64_t bytes;       ///< Memory in use now.
    uint64_t peak_bytes;  ///< The most that was ever in use.
    uint64_t allocations; ///< Calls to the allocator so far.
} wits_world_stats;

WITS_API void wits_world_defaults(wits_world_desc* desc, uint32_t size);

/// Makes an empty world with the stock types registered. `desc` may be null for the defaults.
WITS_API wits_result wits_world_create(const wits_world_desc* desc, wits_world** world);

/// Stops every brain and ends every AI task, so that they can clean up, and frees everything. Does nothing from a
/// callback.
WITS_API void wits_world_destroy(wits_world* world);

WITS_API void wits_settings_get(const wits_world* world, wits_settings* settings, uint32_t size);
WITS_API wits_result wits_settings_set(wits_world* world, const wits_settings* settings);

/// Advances time by `dt` seconds: perception, then queries, brains and movement.
/// If memory runs out the world is faulted, and accepts only wits_restore and wits_world_destroy.
WITS_API wits_result wits_step(wits_world* world, double dt);

/// Seconds of simulation time, and the steps taken so far.
WITS_API double wits_now(const wits_world* world);
WITS_API uint64_t wits_step_count(const wits_world* world);

/// Draws an id that no other request of this world has, for an operation of the host's.
WITS_API wits_request wits_request_create(wits_world* world);

/// The short number by which texts and event fields show a request: 1 for a world's first.
WITS_API uint64_t wits_request_serial(wits_request request);

/// Sends a warning to the log, as wits' own parts do.
WITS_API void wits_warn(wits_world* world, wits_entity agent, const char* text);

WITS_API void wits_world_get_stats(const wits_world* world, wits_world_stats* stats, uint32_t size);
