// The options of a query, and those that all generators and all tests share.
#include "query/definition.h"

static const wits_option query_table[] = {
    {WITS_OPTION(witsi_query_options, generator, ELEMENT), .help = "What makes the items, for a query of one option."},
    {WITS_OPTION(witsi_query_options, tests, ELEMENT), .help = "What filters and scores that generator's items."},
    {WITS_OPTION(witsi_query_options, options, ELEMENT),
     .help = "A list of {generator, tests}. The first that is left with an item gives the result."},
    {WITS_OPTION(witsi_query_options, params, ELEMENT),
     .help = "Names for `$name`, each with its default, its type, or {type, default}."},
    {WITS_OPTION(witsi_query_options, auto_sort, BOOL), .initial = 1,
     .help = "Runs filters before scores, and cheap tests before dear ones."},
    {WITS_OPTION(witsi_query_options, normalize_scores, BOOL), .initial = 1,
     .help = "Divides the reported scores by the best one."},
    {WITS_OPTION(witsi_query_options, max_results, INT), .flags = WITS_OPTION_NOT_NEGATIVE,
     .help = "The most items that `all_matching` returns. Zero is all."},
};

static const wits_option shared_generator_table[] = {
    {WITS_OPTION(witsi_generator_options, around, ITEM), .accepts = WITS_SORT_CONTEXT, .initial_text = "querier",
     .help = "The centres to generate about."},
    {WITS_OPTION(witsi_generator_options, direction, ELEMENT),
     .help = "Where an arc or a cone points: `facing` (the default), {facing: CONTEXT} or {from, to}."},
    {WITS_OPTION(witsi_generator_options, edge_trace, CHOICE), .choices = "none|navigation|geometry",
     .help = "Pulls each point back to where a ray from its centre is blocked."},
    {WITS_OPTION(witsi_generator_options, edge_margin, FLOAT), .initial = 0.1, .flags = WITS_OPTION_NOT_NEGATIVE,
     .unit = "m", .help = "How far short of the obstacle such a point stops."},
    {WITS_OPTION(witsi_generator_options, edge_height, FLOAT), .initial = 0.1, .unit = "m",
     .help = "Raises a `geometry` edge trace, to keep it off the floor."},
    WITSI_GROUND_OPTIONS,
    {WITS_OPTION(witsi_generator_options, max_items, INT), .flags = WITS_OPTION_FIXED, .max = 1 << 20,
     .help = "The most items that its option of the query yields; patterns are thinned out to fit. Zero takes the "
             "world's."},
};

static const wits_option shared_test_table[] = {
    {WITS_OPTION(witsi_test_options, purpose, CHOICE), .choices = "filter|score|filter_and_score",
     .initial = WITSI_PURPOSE_BOTH, .help = "Whether it removes items, scores them, or both."},
    {WITS_OPTION(witsi_test_options, context, ITEM), .accepts = WITS_SORT_CONTEXT, .initial_text = "querier",
     .help = "What each item is measured against."},
    {WITS_OPTION(witsi_test_options, filter, CHOICE), .choices = "minimum|maximum|range", .initial = WITSI_FILTER_RANGE,
     .help = "Which of `min` and `max` a number has to meet."},
    {WITS_OPTION(witsi_test_options, min, FLOAT), .help = "The least value that passes. Unbounded if left out."},
    {WITS_OPTION(witsi_test_options, max, FLOAT), .help = "The greatest value that passes. Unbounded if left out."},
    {WITS_OPTION(witsi_test_options, expect, BOOL), .initial = 1, .help = "The boolean that passes, and that scores."},
    {WITS_OPTION(witsi_test_options, context_filter, CHOICE), .choices = "all|any",
     .help = "How many of the context's positions have to pass."},
    {WITS_OPTION(witsi_test_options, context_score, CHOICE), .choices = "average|min|max|multiply",
     .help = "How the values of the context's positions become one."},
    {WITS_OPTION(witsi_test_options, clamp_min, ELEMENT),
     .help = "The value that counts as 0: `none` (the default), `filter_threshold` or a number."},
    {WITS_OPTION(witsi_test_options, clamp_max, ELEMENT),
     .help = "The value that counts as 1: `none` (the default), `filter_threshold` or a number."},
    {WITS_OPTION(witsi_test_options, normalization, CHOICE), .choices = "absolute|relative",
     .help = "With no `clamp_min`, whether values count from zero or from the lowest."},
    {WITS_OPTION(witsi_test_options, reference_value, FLOAT),
     .help = "If given, values count by how near they are to this one."},
    {WITS_OPTION(witsi_test_options, equation, CHOICE),
     .choices = "linear|inverse_linear|square|square_root|constant|curve", .help = "Shapes the normalised value."},
    {WITS_OPTION(witsi_test_options, curve, ITEM), .accepts = WITS_SORT_CURVE,
     .help = "The curve for the equation `curve`, which giving one selects."},
    {WITS_OPTION(witsi_test_options, weight, FLOAT), .initial = 1,
     .help = "Its share of the score. A negative weight prefers low values."},
};

wits_result witsi_query_options_install(witsi_base* base)
{
    static const wits_type_desc tables[] = {
        {.name = "query",
         .help = "A search for the best place or entity.",
         WITS_OPTIONS(witsi_query_options, query_table)},
        {.name = "generator",
         .help = "What every generator takes.",
         WITS_OPTIONS(witsi_generator_options, shared_generator_table)},
        {.name = "test", .help = "What every test takes.", WITS_OPTIONS(witsi_test_options, shared_test_table)},
    };
    for (uint32_t i = 0; i < WITS_COUNT(tables); i++) {
        WITSI_TRY(witsi_types_add_table(base, &tables[i]));
    }
    return WITS_OK;
}
