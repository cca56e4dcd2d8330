// A slow and literal model of a query in the yard: every test on every item, then the scores.
#pragma once
#include "query/yard.h"

enum { MODEL_GRID, MODEL_PATHING_GRID, MODEL_TWO_GRIDS, MODEL_ENTITIES };
enum {
    MODEL_DISTANCE,
    MODEL_FLAT_DISTANCE,
    MODEL_DOT,
    MODEL_RANDOM,
    MODEL_VOLUME,
    MODEL_TRACE,
    MODEL_PROJECT,
    MODEL_PATH,
    MODEL_LENGTH
};

#define MODEL_MAX_TESTS 4
#define MODEL_MAX_ITEMS 400
#define MODEL_ENTITY_COUNT 20

// Choices are indices in the order that the rules list them.
typedef struct model_test {
    uint32_t kind, purpose, filter, context_filter, context_score, equation;
    uint32_t context_count;
    wits_vec3 contexts[3];
    bool has_min, has_max, has_reference, has_low, has_high, relative, expect, discard;
    float min, max, reference, low, high, weight;
} model_test;

typedef struct model_query {
    uint32_t generator;
    float half_size, spacing;
    bool projects, auto_sort, normalize;
    uint32_t test_count;
    model_test tests[MODEL_MAX_TESTS];
    uint32_t run_mode, max_results;
    float keep_margin;
    wits_vec3 held;
    bool claims; // Then a rival holds `claimed`, with a radius of 2.
    wits_vec3 claimed;
    wits_vec3 entities[MODEL_ENTITY_COUNT];
} model_query;

typedef struct model_item {
    wits_vec3 position;
    uint32_t fate, removed_by;
    double raws[MODEL_MAX_TESTS]; // Infinite for no path.
    double score;
} model_item;

typedef struct model_outcome {
    model_item items[MODEL_MAX_ITEMS];
    uint32_t item_count;
    uint32_t chosen[MODEL_MAX_ITEMS]; // The result, or for a random mode the items that it may draw.
    uint32_t chosen_count;
    double best;
    bool holds; // The last item is the point that the key held.
} model_outcome;

model_query model_make(uint64_t* seed);
void model_write(const model_query* query, buffer* yaml);
// The values of `random` tests come from the capture.
void model_run(const model_query* query, wits_vec3 querier, const wits_captured_option* capture,
               model_outcome* outcome);
