// A query as it is compiled: its options, with their generators and tests, and the contexts that they need.
#pragma once
#include "base/reader.h"
#include "wits/query_capture.h"
#include "wits/query_types.h"

// Special values for an index into a query's contexts.
#define WITSI_CONTEXT_ITEM (UINT32_MAX - 1)
#define WITSI_NO_CONTEXT UINT32_MAX

// The offset of options that no parameter changes.
#define WITSI_UNBOUND UINT32_MAX

enum { WITSI_ON_NOTHING, WITSI_ON_NAVIGATION, WITSI_ON_GEOMETRY, WITSI_ON_AUTO };

typedef struct witsi_ground_options {
    uint32_t projection;
    float project_up, project_down, vertical_offset;
} witsi_ground_options;

// The rows of an option table for a struct that starts with witsi_ground_options.
// clang-format off
#define WITSI_GROUND_OPTIONS                                                                                           \
    {WITS_OPTION(witsi_ground_options, projection, CHOICE), .choices = "none|navigation|geometry|auto",                \
     .initial = WITSI_ON_AUTO, .help = "What points are moved onto. `auto` is navigation if the host has any."},       \
    {WITS_OPTION(witsi_ground_options, project_up, FLOAT), .initial = 10, .flags = WITS_OPTION_NOT_NEGATIVE,           \
     .unit = "m", .help = "How far above a point ground is sought. If given, a higher floor counts too."},                                                  \
    {WITS_OPTION(witsi_ground_options, project_down, FLOAT), .initial = 10, .flags = WITS_OPTION_NOT_NEGATIVE,         \
     .unit = "m", .help = "How far below a point ground is sought. If given, a lower floor counts too."},                                                  \
    {WITS_OPTION(witsi_ground_options, vertical_offset, FLOAT), .unit = "m", .help = "Raises each point afterwards."}
// clang-format on

// The options that all generators share.
typedef struct witsi_generator_options {
    witsi_ground_options ground;
    const wits_item* around;
    const wits_element* direction;
    uint32_t edge_trace;
    float edge_margin, edge_height;
    int32_t max_items;
} witsi_generator_options;

enum { WITSI_PURPOSE_FILTER, WITSI_PURPOSE_SCORE, WITSI_PURPOSE_BOTH };
enum { WITSI_FILTER_MINIMUM, WITSI_FILTER_MAXIMUM, WITSI_FILTER_RANGE };
enum { WITSI_PASS_ALL, WITSI_PASS_ANY };
enum { WITSI_REDUCE_AVERAGE, WITSI_REDUCE_MIN, WITSI_REDUCE_MAX, WITSI_REDUCE_MULTIPLY };
enum { WITSI_LINEAR, WITSI_INVERSE_LINEAR, WITSI_SQUARE, WITSI_SQUARE_ROOT, WITSI_CONSTANT, WITSI_CURVE };

// The options that all tests share.
typedef struct witsi_test_options {
    const wits_item* context;
    const wits_item* curve;
    const wits_element *clamp_min, *clamp_max;
    uint32_t purpose, filter, context_filter, context_score, normalization, equation;
    float min, max, reference_value, weight;
    wits_bool expect;
} witsi_test_options;

enum { WITSI_ABSOLUTE, WITSI_RELATIVE };

typedef struct witsi_query_options {
    const wits_element *generator, *tests, *options, *params;
    wits_bool auto_sort, normalize_scores;
    int32_t max_results;
} witsi_query_options;

// A context, generator or test as the query uses it. If a parameter sets any of its own or shared options, a search
// keeps a filled-in copy of them at these offsets in `bound`.
typedef struct witsi_query_node {
    const wits_item* item;
    uint32_t options_at, shared_at;
} witsi_query_node;

// The direction from one context to another, or the facing of `from` when `to` is WITSI_NO_CONTEXT.
typedef struct witsi_line {
    uint32_t from, to;
} witsi_line;

// A generator other than a composite.
typedef struct witsi_generator {
    witsi_query_node node;
    const wits_generator_callbacks* callbacks;
    uint32_t around;
    witsi_line direction; // With no `from`, each position's own facing.
    bool needs_path;
    bool is_pattern; // A stock generator that lays out points level with a centre.
} witsi_generator;

enum {
    WITSI_TEST_DISTANCE,
    WITSI_TEST_DOT,
    WITSI_TEST_TAGS,
    WITSI_TEST_RANDOM,
    WITSI_TEST_VOLUME, // The last of those that ask nothing of the host.
    WITSI_TEST_TRACE,
    WITSI_TEST_OVERLAP,
    WITSI_TEST_PROJECT,
    WITSI_TEST_PATH,
    WITSI_TEST_HOST,
};

enum { WITSI_LIMIT_NONE, WITSI_LIMIT_NUMBER, WITSI_LIMIT_PARAMETER, WITSI_LIMIT_FILTER };

// A `clamp_min` or `clamp_max`.
typedef struct witsi_limit {
    uint32_t kind;
    uint32_t parameter;
    float number;
} witsi_limit;

typedef struct witsi_test {
    witsi_query_node node;
    const wits_test_callbacks* callbacks;
    uint32_t kind;
    uint32_t cost;
    uint32_t context; // WITSI_NO_CONTEXT if it gives one value for each item, or has `lines`.
    witsi_line lines[2];
    witsi_limit clamps[2]; // The low one, then the high one.
    uint32_t equation;
    bool is_boolean, filters, scores;
    bool has_min, has_max; // Its filter has that limit.
    bool has_reference;
} witsi_test;

typedef struct witsi_query_option {
    const wits_item* root_generator;
    const witsi_generator* generators;
    const witsi_test* tests;
    const uint32_t* needs; // The contexts that it cannot do without.
    uint32_t generator_count, test_count, need_count;
    bool yields_entities;
} witsi_query_option;

typedef struct witsi_query {
    witsi_query_node settings; // Its witsi_query_options.
    const witsi_query_option* options;
    const witsi_query_node* contexts;
    const witsi_query_node* bound; // Every node that has a parameter in it.
    const wits_query_param* params;
    uint32_t option_count, context_count, bound_count, param_count;
    uint32_t bound_size; // The bytes that their options take.
    wits_names keys;
    bool yields_entities; // Every option does.
} witsi_query;

// Register the tables and the stock types.
wits_result witsi_contexts_install(witsi_base* base);
wits_result witsi_generators_install(witsi_base* base);
wits_result witsi_tests_install(witsi_base* base);
wits_result witsi_query_options_install(witsi_base* base);

void witsi_queries_compile(wits_reader* reader);

// The definition of a query that is loaded. Null, with the error set, for any other name.
const witsi_definition* witsi_query_require(witsi_base* base, wits_name name);
