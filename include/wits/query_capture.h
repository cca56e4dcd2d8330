// Captured runs: every item that a query considered, and what each test made of it.
//
// A run is captured if its querier is watched or its request has `capture`. That changes neither its result nor the
// step in which it ends. Captures are not saved.
#pragma once
#include "wits/document.h"
#include "wits/query.h"

/// An agent keeps this many of its latest captured runs.
#define WITS_QUERY_HISTORY 8

/// Stands for no item or no test.
#define WITS_QUERY_NONE UINT32_MAX

/// What became of an item.
enum {
    WITS_FATE_SURVIVED,
    WITS_FATE_FILTERED,      ///< The test `removed_by` removed it.
    WITS_FATE_NOT_PROJECTED, ///< There was no ground for it.
    WITS_FATE_DUPLICATE,     ///< It fell on an earlier item.
    WITS_FATE_NO_PATH,       ///< A pathing_grid could not reach it.
    WITS_FATE_DEAD,          ///< Its entity died during the run.
    WITS_FATE_CLAIMED,       ///< It passed the tests, but lies in another agent's claim.
};

/// What one test made of one item.
enum {
    WITS_TEST_NOT_RUN, ///< The item was removed before this test.
    WITS_TEST_PASSED,
    WITS_TEST_FAILED,
};

typedef struct wits_captured_test {
    wits_name name; ///< Its type's.
    wits_place place;
    float weight;
    float low, high; ///< The bounds that a numeric scoring test used.
    uint32_t order;  ///< Its place in the order in which the tests run.
    wits_bool filters, scores, is_boolean;
    uint32_t reserved;
} wits_captured_test;

typedef struct wits_captured_item {
    wits_entity entity;
    wits_vec3 position;
    float score; ///< The sum of its contributions, before `normalize_scores`.
    uint32_t fate;
    uint32_t removed_by; ///< An index into the tests, or WITS_QUERY_NONE.
} wits_captured_item;

typedef struct wits_captured_value {
    uint32_t verdict;
    wits_bool has_value; ///< False if the test did not run, found no path, or gave no finite number.
    float raw;           ///< After `context_score`. For a boolean, 1 is true and 0 is false.
    float contribution;  ///< To the score, if the item passed every test.
} wits_captured_value;

/// One option that a run tried.
typedef struct wits_captured_option {
    wits_name generator; ///< Its type's name.
    wits_place place;
    const char* empty_context;         ///< Such as "key(home)", if the option had no items for want of it. Else null.
    const wits_captured_test* tests;   ///< As written.
    const wits_captured_item* items;   ///< In order of generation.
    const wits_captured_value* values; ///< values[item * test_count + test].
    uint32_t test_count, item_count;
    uint32_t survivor_count;
    uint32_t winner;    ///< The first item of the result, or WITS_QUERY_NONE.
    uint32_t held;      ///< The item that the result key held, with `keep_margin`. Else WITS_QUERY_NONE.
    uint32_t index;     ///< Among the query's options.
    float best_score;   ///< Of the survivors.
    uint32_t max_items; ///< The limit, if the generator had more items than that. Else zero.
} wits_captured_option;

typedef struct wits_captured_run {
    wits_request request;
    wits_name query;
    uint64_t step; ///< In which it ended.
    double time;
    const wits_captured_option* options; ///< Those that it tried to the end. On success the last gave the result.
    uint32_t option_count;
    uint32_t status;
    uint32_t run_mode;
    uint32_t result_count;
    uint32_t work;  ///< Work units charged.
    uint32_t steps; ///< From the first in which it was worked on to the last. Zero if it never waited for one.
} wits_captured_run;

/// The agent's captured runs, newest first, then null. A run is there by the time of its `query_finished` event.
/// Valid until the next call that changes the world.
WITS_API const wits_captured_run* wits_query_captured(const wits_world* world, wits_entity agent, uint32_t index);

/// Such as "not_projected". Null past the last.
WITS_API const char* wits_query_fate_name(uint32_t fate);
