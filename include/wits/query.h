// Environment queries: generate candidate points or entities, filter and score them, and return the best.
//
// Queries are definitions, in a file's `queries` section. wits/query_types.h adds a game's own generators, tests and
// contexts, and wits/query_capture.h shows why a run chose what it did.
#pragma once
#include "wits/base.h"

/// How the result is chosen from the items that pass the filters.
enum {
    WITS_QUERY_SINGLE_BEST,    ///< The highest score; the earliest item on a tie.
    WITS_QUERY_RANDOM_BEST_5,  ///< One of those that score at least 0.95 times the best.
    WITS_QUERY_RANDOM_BEST_25, ///< One of those that score at least 0.75 times the best.
    WITS_QUERY_ALL_MATCHING,   ///< All, best first.
};

#define WITS_QUERY_RUN_MODES "single_best|random_best_5|random_best_25|all_matching"

/// How a run ends.
enum { WITS_QUERY_SUCCESS, WITS_QUERY_NO_ITEMS, WITS_QUERY_CANCELLED, WITS_QUERY_QUERIER_LOST };

/// A value for one of a query's parameters.
typedef struct wits_query_param {
    wits_name name;
    wits_name key;    ///< The querier's key to read when the request is made, or zero for `value`.
    wits_value value; ///< A bool, an int or a float. An int also fits a float parameter.
} wits_query_param;

typedef struct wits_query_desc {
    uint32_t struct_size;
    uint32_t run_mode;
    wits_name query;
    wits_name key;           ///< The querier's vector or entity key that gets the first item. Optional.
    wits_bool clear_on_fail; ///< Clears `key` when there are no items.
    float claim_radius;      ///< Above zero, claims the first item, and avoids the claims of other agents.
    float keep_margin;       ///< Above zero, keeps what `key` holds while it scores within this fraction of the best.
    int32_t max_results;     ///< Cuts all_matching short. Zero leaves that to the query.
    wits_name callback;      ///< As registered with wits_register_query_callback. Optional.
    const wits_query_param* params;
    uint32_t param_count;
    wits_bool capture; ///< Records the run even if the querier is not watched.
} wits_query_desc;

typedef struct wits_query_item {
    wits_entity entity; ///< None for a point.
    wits_vec3 position;
    float score;
} wits_query_item;

typedef struct wits_query_result {
    wits_request request;
    wits_name query;
    wits_entity querier;
    const wits_query_item* items;
    uint32_t item_count;
    uint32_t status;
    uint32_t option; ///< The option that gave the items, or else the last that was tried.
    uint32_t work;   ///< The work units that the run was charged.
} wits_query_result;

/// Runs once for each request: in a query phase, or as cancelled in a restore. The items are valid until it returns.
typedef void wits_query_fn(void* user, wits_world* world, const wits_query_result* result);

WITS_API void wits_query_defaults(wits_query_desc* desc, uint32_t size);

/// Names a function for wits_query_desc. Saves hold the name, so register it again before restoring.
WITS_API wits_result wits_register_query_callback(wits_world* world, const char* name, wits_query_fn* callback,
                                                  void* user);

/// Requests a run, which later steps work on within `query_budget`. When it ends, its key is written, its callback runs
/// and the querier's brain gets `query_finished`. A run that a task begins is cancelled when that task ends.
/// `request` may be null.
WITS_API wits_result wits_query_run(wits_world* world, wits_entity querier, const wits_query_desc* desc,
                                    wits_request* request);

/// Completes a run inside the call, outside the budget, with no callback and no message.
/// The items are valid until the next such call, restore or reload.
WITS_API wits_result wits_query_run_now(wits_world* world, wits_entity querier, const wits_query_desc* desc,
                                        wits_query_result* result);

/// Stops the work. The run reports `cancelled` in the next query phase, and leaves its key alone.
/// Fails with WITS_ERROR_STALE once the run has reported.
WITS_API wits_result wits_query_cancel(wits_world* world, wits_request request);

/// Whether the run has yet to report.
WITS_API bool wits_query_pending(const wits_world* world, wits_request request);

/// Such as "no_items". Null past the last.
WITS_API const char* wits_query_status_name(uint32_t status);

/// Whether the agent holds a claim, and where. `point` and `radius` may be null.
WITS_API bool wits_claim_get(const wits_world* world, wits_entity agent, wits_vec3* point, float* radius);

/// Gives up the agent's claim, if it holds one.
WITS_API wits_result wits_release_claim(wits_world* world, wits_entity agent);

/// What a query asks of those who run it. Valid until the next reload.
typedef struct wits_query_info {
    uint32_t struct_size;
    uint32_t param_count;
    const wits_query_param* params; ///< Each with its default, which has its type.
    wits_names keys;                ///< The querier's keys that its contexts read.
    wits_bool yields_entities;      ///< Every option yields entities, so its result fits an entity key.
    uint32_t option_count;
} wits_query_info;

/// Returns false if no such query is loaded.
WITS_API bool wits_query_get_info(const wits_world* world, wits_name query, wits_query_info* info, uint32_t size);

/// Checks parameter values as a request does, without a querier: those that name a key are checked by name alone.
WITS_API wits_result wits_query_check_params(wits_world* world, wits_name query, const wits_query_param* params,
                                             uint32_t count);
