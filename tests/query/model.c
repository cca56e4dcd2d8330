#include "query/model.h"

#include <math.h>
#include <stdio.h>

static bool one_in(uint64_t* seed, uint32_t count)
{
    return random_below(seed, count) == 0;
}

// Quarters print exactly, and make ties.
static float quarters(uint64_t* seed, int low, int high)
{
    return (float)low + (float)random_below(seed, (uint32_t)(high - low) * 4 + 1) / 4;
}

static wits_vec3 any_point(uint64_t* seed, float y)
{
    float x = quarters(seed, -3, 8);
    return (wits_vec3){x, y, quarters(seed, -3, 9)};
}

static model_test make_test(uint64_t* seed)
{
    static const float weights[] = {1, -1, -1, 0.5f, -3, 0};
    model_test test = {.kind = one_in(seed, 4) ? MODEL_DISTANCE : random_below(seed, MODEL_LENGTH + 1)};
    test.purpose = random_below(seed, 3);
    test.filter = random_below(seed, 3);
    test.context_filter = one_in(seed, 3);
    test.context_score = random_below(seed, 4);
    test.equation = one_in(seed, 2) ? 0 : random_below(seed, 5);
    test.context_count = one_in(seed, 3) ? 2 + random_below(seed, 2) : 1;
    for (uint32_t i = 0; i < test.context_count; i++) {
        test.contexts[i] = any_point(seed, quarters(seed, 0, 1));
    }
    float scale = test.kind == MODEL_DOT || test.kind == MODEL_RANDOM ? 0.125f : 1;
    test.has_min = one_in(seed, 4);
    test.has_max = one_in(seed, 4);
    test.has_reference = one_in(seed, 8);
    test.has_low = one_in(seed, 8);
    test.has_high = one_in(seed, 3);
    test.relative = one_in(seed, 5);
    test.expect = !one_in(seed, 5);
    test.discard = one_in(seed, 2);
    test.min = quarters(seed, 0, 4) * scale;
    test.max = quarters(seed, 4, 10) * scale;
    test.reference = quarters(seed, 0, 8) * scale;
    test.low = quarters(seed, 0, 3) * scale;
    test.high = quarters(seed, 3, 9) * scale;
    test.weight = weights[random_below(seed, WITS_COUNT(weights))];
    return test;
}

// Most real queries filter, and then take the nearest or a random item. The search skips the most work for those.
static void make_typical(model_query* query, uint64_t* seed)
{
    query->run_mode = WITS_QUERY_SINGLE_BEST;
    query->half_size = query->spacing * 5;
    for (uint32_t i = 0; i < query->test_count; i++) {
        model_test* test = &query->tests[i];
        test->purpose = 0;
        if (i == 0) {
            test->kind = one_in(seed, 3) ? MODEL_RANDOM : random_below(seed, MODEL_FLAT_DISTANCE + 1);
            test->purpose = 1;
            test->weight = -1;
            test->equation = 0;
            test->has_reference = test->has_low = test->relative = false;
        }
    }
}

model_query model_make(uint64_t* seed)
{
    model_query query = {.generator = random_below(seed, MODEL_ENTITIES + 1)};
    query.spacing = (float)(1 + random_below(seed, 4)) / 4;
    query.half_size = query.spacing * (float)random_below(seed, 6);
    query.projects = !one_in(seed, 5);
    query.auto_sort = !one_in(seed, 4);
    query.normalize = !one_in(seed, 5);
    query.test_count = random_below(seed, MODEL_MAX_TESTS + 1);
    for (uint32_t i = 0; i < query.test_count; i++) {
        query.tests[i] = make_test(seed);
    }
    query.run_mode = one_in(seed, 2) ? WITS_QUERY_SINGLE_BEST : random_below(seed, 4);
    query.max_results = random_below(seed, 4);
    query.keep_margin = query.generator != MODEL_ENTITIES && one_in(seed, 5) ? 0.5f : 0;
    query.held = any_point(seed, 0);
    query.claims = one_in(seed, 4);
    query.claimed = any_point(seed, 0);
    for (uint32_t i = 0; i < MODEL_ENTITY_COUNT; i++) {
        query.entities[i] = any_point(seed, 0);
    }
    if (one_in(seed, 3)) {
        make_typical(&query, seed);
    }
    return query;
}

static bool is_boolean(const model_test* test)
{
    return test->kind >= MODEL_VOLUME && test->kind <= MODEL_PATH;
}

static void add_text(buffer* yaml, const char* format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    buffer_write(yaml, text, (size_t)length);
}

static void write_test(const model_test* test, buffer* yaml)
{
    static const char* const kinds[] = {"distance: {",
                                        "distance: {mode: horizontal, ",
                                        "dot: {",
                                        "random: {",
                                        "volume: {extent: [5, 5, 4], ",
                                        "trace: {item_height: 1, ",
                                        "project: {vertical_offset: 0.5, ",
                                        "path: {",
                                        "path: {mode: length, "};
    static const char* const purposes[] = {"filter", "score", "filter_and_score"};
    static const char* const filters[] = {"minimum", "maximum", "range"};
    static const char* const reductions[] = {"average", "min", "max", "multiply"};
    static const char* const equations[] = {"linear", "inverse_linear", "square", "square_root", "constant"};
    add_text(yaml, "{%spurpose: %s, filter: %s, context_filter: %s, context_score: %s, equation: %s, weight: %g, ",
             kinds[test->kind], purposes[test->purpose], filters[test->filter], test->context_filter ? "any" : "all",
             reductions[test->context_score], equations[test->equation], (double)test->weight);
    const char* names[] = {"min", "max", "reference_value", "clamp_min", "clamp_max"};
    const bool given[] = {test->has_min, test->has_max, test->has_reference, test->has_low, test->has_high};
    const float values[] = {test->min, test->max, test->reference, test->low, test->high};
    for (uint32_t i = 0; i < WITS_COUNT(names) && !is_boolean(test); i++) {
        add_text(yaml, given[i] ? "%s: %g, " : "", names[i], (double)values[i]);
    }
    add_text(yaml, is_boolean(test) && !test->expect ? "expect: false, " : "");
    add_text(yaml, test->relative ? "normalization: relative, " : "");
    add_text(yaml, test->kind == MODEL_LENGTH && !test->discard ? "discard_unreachable: false, " : "");
    add_text(yaml, "context: {spots: [");
    for (uint32_t i = 0; i < test->context_count; i++) {
        add_text(yaml, "[%g, %g, %g], ", (double)test->contexts[i].x, (double)test->contexts[i].y,
                 (double)test->contexts[i].z);
    }
    add_text(yaml, "]}}}, ");
}

void model_write(const model_query* query, buffer* yaml)
{
    char grid[128];
    snprintf(grid, sizeof grid, "{half_size: %g, spacing: %g, projection: %s", (double)query->half_size,
             (double)query->spacing, query->projects ? "navigation" : "none");
    static const char* const generators[] = {"{grid: %s}}", "{pathing_grid: %s}}",
                                             "{composite: [{grid: %s}}, {grid: %s, around: {spots: [[3, 0, 2]]}}}]}",
                                             "{entities: {kind: thing, limit_radius: false}}"};
    add_text(yaml,
             "auto_sort: %s, normalize_scores: %s, max_results: %u, generator: ", query->auto_sort ? "true" : "false",
             query->normalize ? "true" : "false", query->max_results);
    add_text(yaml, generators[query->generator], grid, grid);
    add_text(yaml, ", tests: [");
    for (uint32_t i = 0; i < query->test_count; i++) {
        write_test(&query->tests[i], yaml);
    }
    add_text(yaml, "]");
}

static model_item* add_item(model_outcome* outcome, wits_vec3 position)
{
    outcome->items[outcome->item_count] = (model_item){.position = position, .removed_by = WITS_QUERY_NONE};
    return &outcome->items[outcome->item_count++];
}

static void add_grid(const model_query* query, wits_vec3 centre, model_outcome* outcome)
{
    int k = (int)(query->half_size / query->spacing);
    for (int i = -k; i <= k; i++) {
        for (int j = -k; j <= k; j++) {
            model_item* item = add_item(outcome, (wits_vec3){centre.x + (float)i * query->spacing, centre.y,
                                                             centre.z + (float)j * query->spacing});
            if (query->projects && !yard_project(item->position, 0.5f, 10, 10, &item->position)) {
                item->fate = WITS_FATE_NOT_PROJECTED;
            }
            for (const model_item* earlier = outcome->items; earlier < item && item->fate == WITS_FATE_SURVIVED;
                 earlier++) {
                if (earlier->fate != WITS_FATE_NOT_PROJECTED &&
                    yard_distance(earlier->position, item->position) <= 0.001f) {
                    item->fate = WITS_FATE_DUPLICATE;
                }
            }
        }
    }
}

static bool grid_could_give(const model_query* query, wits_vec3 centre)
{
    wits_vec3 nearest = {centre.x + fminf(fmaxf(query->held.x - centre.x, -query->half_size), query->half_size), 0,
                         centre.z + fminf(fmaxf(query->held.z - centre.z, -query->half_size), query->half_size)};
    return (!query->projects || yard_project(nearest, 0.5f, 10, 10, &nearest)) &&
           yard_distance(nearest, query->held) <= 0.5f;
}

static void generate(const model_query* query, wits_vec3 querier, model_outcome* outcome)
{
    outcome->item_count = 0;
    for (uint32_t i = 0; query->generator == MODEL_ENTITIES && i < MODEL_ENTITY_COUNT; i++) {
        add_item(outcome, query->entities[i]);
    }
    if (query->generator != MODEL_ENTITIES) {
        add_grid(query, querier, outcome);
    }
    if (query->generator == MODEL_TWO_GRIDS) {
        add_grid(query, (wits_vec3){3, 0, 2}, outcome);
    }
    outcome->holds = query->keep_margin > 0 &&
                     (grid_could_give(query, querier) ||
                      (query->generator == MODEL_TWO_GRIDS && grid_could_give(query, (wits_vec3){3, 0, 2})));
    if (outcome->holds) {
        add_item(outcome, query->held);
    }
    for (uint32_t i = 0; query->generator == MODEL_PATHING_GRID && i < outcome->item_count; i++) {
        if (outcome->items[i].fate == WITS_FATE_SURVIVED && yard_path_length(querier, outcome->items[i].position) < 0) {
            outcome->items[i].fate = WITS_FATE_NO_PATH;
        }
    }
}

static float raw_value(const model_query* query, const model_test* test, model_item* item, wits_vec3 querier,
                       wits_vec3 context)
{
    wits_vec3 at = item->position, ground;
    switch (test->kind) {
    case MODEL_DISTANCE:
        return yard_distance(at, context);
    case MODEL_FLAT_DISTANCE:
        return yard_distance((wits_vec3){at.x, context.y, at.z}, context);
    case MODEL_DOT:
        return yard_distance(at, querier) > 0 ? (at.z - querier.z) / yard_distance(at, querier) : 0;
    case MODEL_VOLUME:
        return (float)(fabsf(at.x - context.x) <= 5 && fabsf(at.z - context.z) <= 4);
    case MODEL_TRACE:
        return (float)!yard_blocks((wits_vec3){at.x, at.y + 1, at.z}, context);
    case MODEL_PROJECT:
        if (!yard_project(at, 0.5f, 10, 10, &ground)) {
            return 0;
        }
        item->position = query->generator == MODEL_ENTITIES ? at : (wits_vec3){ground.x, 0.5f, ground.z};
        return 1;
    case MODEL_PATH:
        return (float)(yard_path_length(context, at) >= 0);
    default:
        return yard_path_length(context, at) >= 0 ? yard_path_length(context, at) : INFINITY;
    }
}

static bool passes(const model_test* test, float value)
{
    if (is_boolean(test)) {
        return (value != 0) == test->expect;
    }
    if (isinf(value)) {
        return test->filter == 0;
    }
    return (test->filter == 1 || !test->has_min || value >= test->min) &&
           (test->filter == 0 || !test->has_max || value <= test->max);
}

static void apply_test(const model_query* query, uint32_t index, wits_vec3 querier, const wits_captured_option* capture,
                       model_outcome* outcome)
{
    const model_test* test = &query->tests[index];
    bool single = test->kind == MODEL_DOT || test->kind == MODEL_RANDOM || test->kind == MODEL_PROJECT;
    uint32_t count = single ? 1 : test->context_count;
    for (uint32_t i = 0; i < outcome->item_count; i++) {
        model_item* item = &outcome->items[i];
        if (item->fate != WITS_FATE_SURVIVED) {
            continue;
        }
        uint32_t passed = 0;
        bool unreachable = false;
        double reductions[4] = {0, INFINITY, -INFINITY, 1};
        for (uint32_t k = 0; k < count; k++) {
            float value = test->kind == MODEL_RANDOM ? capture->values[i * query->test_count + index].raw
                                                     : raw_value(query, test, item, querier, test->contexts[k]);
            passed += passes(test, value);
            unreachable = unreachable || isinf(value);
            double counted = is_boolean(test) ? passes(test, value) : value;
            reductions[0] += counted;
            reductions[1] = fmin(reductions[1], counted);
            reductions[2] = fmax(reductions[2], counted);
            reductions[3] *= counted;
        }
        reductions[0] /= count;
        item->raws[index] = unreachable ? INFINITY : (float)reductions[test->context_score];
        if ((unreachable && test->discard) || (test->purpose != 1 && passed < (test->context_filter ? 1 : count))) {
            item->fate = WITS_FATE_FILTERED;
            item->removed_by = index;
        }
    }
}

static uint32_t sort_key(const model_test* test)
{
    bool removes = test->purpose != 1 || (test->kind == MODEL_LENGTH && test->discard);
    return (removes ? 0 : 100) + (test->kind >= MODEL_PATH ? 50 : test->kind >= MODEL_TRACE ? 10 : 1);
}

static void apply_tests(const model_query* query, wits_vec3 querier, const wits_captured_option* capture,
                        model_outcome* outcome)
{
    for (uint32_t first = 0, end = 0; first < query->test_count; first = end) {
        end = first + 1;
        while (query->auto_sort && end < query->test_count && query->tests[first].kind != MODEL_PROJECT &&
               query->tests[end].kind != MODEL_PROJECT) {
            end++;
        }
        for (uint32_t key = 0; key <= 150; key++) {
            for (uint32_t i = first; i < end; i++) {
                if (sort_key(&query->tests[i]) == key) {
                    apply_test(query, i, querier, capture, outcome);
                }
            }
        }
    }
}

static void score_test(const model_test* test, uint32_t index, model_outcome* outcome)
{
    double low = test->relative ? INFINITY : 0, high = -INFINITY;
    for (uint32_t i = 0; i < outcome->item_count; i++) {
        if (outcome->items[i].fate == WITS_FATE_SURVIVED && !isinf(outcome->items[i].raws[index])) {
            low = fmin(low, outcome->items[i].raws[index]);
            high = fmax(high, outcome->items[i].raws[index]);
        }
    }
    low = test->has_low ? test->low : low;
    high = test->has_high ? test->high : high;
    for (uint32_t i = 0; i < outcome->item_count; i++) {
        model_item* item = &outcome->items[i];
        if (item->fate != WITS_FATE_SURVIVED || isinf(item->raws[index])) {
            continue;
        }
        double value = fmin(fmax(item->raws[index], low), high);
        double x = high - low < 0.000001 ? 0 : (value - low) / (high - low);
        double furthest = fmax(fabs(low - test->reference), fabs(high - test->reference));
        x = !test->has_reference ? x : furthest == 0 ? 1 : 1 - fabs(value - test->reference) / furthest;
        x = is_boolean(test) ? item->raws[index] : x;
        const double equations[] = {x, 1 - x, x * x, sqrt(x), x > 0};
        double y = equations[test->equation];
        item->score += test->weight >= 0 ? test->weight * y : -test->weight * (1 - y);
    }
}

static void choose(const model_query* query, model_outcome* outcome)
{
    model_item* items = outcome->items;
    uint32_t* chosen = outcome->chosen;
    uint32_t count = 0;
    for (uint32_t i = 0; i < outcome->item_count; i++) {
        if (items[i].fate == WITS_FATE_SURVIVED && query->claims &&
            yard_distance(items[i].position, query->claimed) <= 2) {
            items[i].fate = WITS_FATE_CLAIMED;
        } else if (items[i].fate == WITS_FATE_SURVIVED) {
            uint32_t at = count++;
            for (; at > 0 && items[chosen[at - 1]].score < items[i].score; at--) {
                chosen[at] = chosen[at - 1];
            }
            chosen[at] = i;
        }
    }
    outcome->best = count > 0 ? items[chosen[0]].score : 0;
    uint32_t held = outcome->item_count - 1;
    bool keeps = outcome->holds && items[held].fate == WITS_FATE_SURVIVED &&
                 items[held].score >= outcome->best * (1 - query->keep_margin);
    for (uint32_t at = count; keeps && at-- > 1;) {
        if (chosen[at] == held) {
            chosen[at] = chosen[at - 1];
            chosen[at - 1] = held;
        }
    }
    uint32_t limit = query->max_results > 0 ? query->max_results : count;
    if (query->run_mode != WITS_QUERY_ALL_MATCHING) {
        double least = outcome->best * (query->run_mode == WITS_QUERY_RANDOM_BEST_5 ? 0.95 : 0.75);
        for (limit = 1; !keeps && query->run_mode != WITS_QUERY_SINGLE_BEST && limit < count &&
                        items[chosen[limit]].score >= least;) {
            limit++;
        }
    }
    outcome->chosen_count = count < limit ? count : limit;
}

void model_run(const model_query* query, wits_vec3 querier, const wits_captured_option* capture, model_outcome* outcome)
{
    generate(query, querier, outcome);
    assert_int_equal(capture->item_count, outcome->item_count);
    apply_tests(query, querier, capture, outcome);
    for (uint32_t i = 0; i < query->test_count; i++) {
        if (query->tests[i].purpose != 0) {
            score_test(&query->tests[i], i, outcome);
        }
    }
    choose(query, outcome);
}
