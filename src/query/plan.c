// Planning an option: the order of its steps, and which of them can wait until an item matters.
#include "query/search.h"
#include "query/stock.h"

static uint64_t capped_product(uint64_t a, uint64_t b)
{
    return a * b < UINT32_MAX ? a * b : UINT32_MAX;
}

uint64_t witsi_test_value_count(const witsi_search* search, const witsi_test* test)
{
    uint64_t count = witsi_context_size(search, test->context);
    for (uint32_t i = 0; test->kind == WITSI_TEST_DOT && i < 2; i++) {
        count = capped_product(count, witsi_context_size(search, test->lines[i].from));
        count = capped_product(count, witsi_context_size(search, test->lines[i].to));
    }
    return count;
}

static const witsi_test* step_test(const witsi_search* search, const witsi_step* step)
{
    return step->kind == WITSI_STEP_TEST ? &search->option->tests[step->test] : NULL;
}

static bool can_remove(const witsi_search* search, const witsi_test* test)
{
    const witsi_path_options* path = witsi_use_options(search, &test->use);
    return test->filters || (test->kind == WITSI_TEST_PATH && !test->is_boolean && path->discard_unreachable);
}

static bool score_varies(const witsi_search* search, const witsi_test* test)
{
    const witsi_test_options* shared = witsi_use_shared(search, &test->use);
    bool all_true = test->is_boolean && test->filters && shared->context_filter == WITSI_PASS_ALL;
    return test->scores && shared->weight != 0 && !all_true;
}

static bool runs_before(const witsi_search* search, const witsi_test* a, const witsi_test* b)
{
    if (a->kind == WITSI_TEST_PROJECT || b->kind == WITSI_TEST_PROJECT) {
        return false;
    }
    return can_remove(search, a) != can_remove(search, b) ? can_remove(search, a) : a->cost < b->cost;
}

static void add_step(witsi_plan* plan, uint32_t kind, uint32_t test, uint64_t cost)
{
    plan->steps.items[plan->steps.count++] = (witsi_step){.kind = kind, .test = test, .cost = cost};
}

// The steps in the order that the rules give.
static void list_steps(witsi_search* search)
{
    const witsi_query_option* option = search->option;
    witsi_plan* plan = &search->plan;
    plan->steps.count = 0;
    if (!option->yields_entities) {
        bool needs_path = false;
        bool traces_edges = false;
        for (uint32_t i = 0; i < option->source_count; i++) {
            const witsi_generator_options* shared = option->sources[i].use.item->shared;
            needs_path = needs_path || option->sources[i].needs_path;
            traces_edges = traces_edges || shared->edge_trace != WITSI_ON_NOTHING;
        }
        add_step(plan, WITSI_STEP_PLACE, 0, traces_edges ? 2 * WITSI_COST_TRACE : WITSI_COST_TRACE);
        add_step(plan, WITSI_STEP_UNIQUE, 0, 0);
        if (needs_path) {
            add_step(plan, WITSI_STEP_REACH, 0, WITSI_COST_PATH);
        }
    }
    const witsi_query_options* settings = witsi_use_options(search, &search->query->settings);
    uint32_t first = plan->steps.count;
    witsi_step* steps = plan->steps.items;
    for (uint32_t i = 0; i < option->test_count; i++) {
        const witsi_test* test = &option->tests[i];
        add_step(plan, WITSI_STEP_TEST, i, capped_product(test->cost, witsi_test_value_count(search, test)));
        for (uint32_t at = first + i;
             settings->auto_sort && at > first && runs_before(search, test, step_test(search, &steps[at - 1])); at--) {
            witsi_step moved = steps[at];
            steps[at] = steps[at - 1];
            steps[at - 1] = moved;
        }
    }
    for (uint32_t i = 0; i < plan->steps.count; i++) {
        steps[i].rank = i;
    }
}

// Nobody can tell which items such a test is given, so it may run ahead of its turn.
static bool is_cheap(const witsi_search* search, const witsi_step* step)
{
    return step->kind == WITSI_STEP_TEST && step_test(search, step)->kind <= WITSI_TEST_VOLUME;
}

// Such a step decides whether an item survives, and nothing else.
static bool can_wait(const witsi_search* search, const witsi_step* step)
{
    const witsi_test* test = step_test(search, step);
    return test ? test->kind != WITSI_TEST_PROJECT && !score_varies(search, test) : step->kind == WITSI_STEP_REACH;
}

// Moves the steps that can wait to the end, as far as no step that could tell is in the way.
static void put_off_steps(witsi_search* search)
{
    witsi_plan* plan = &search->plan;
    witsi_step* steps = plan->steps.items;
    plan->keyed = plan->steps.count;
    for (uint32_t at = plan->steps.count; at-- > 0;) {
        witsi_step step = steps[at];
        if (is_cheap(search, &step)) {
            continue;
        }
        if (!can_wait(search, &step)) {
            break;
        }
        plan->keyed--;
        memmove(&steps[at], &steps[at + 1], (plan->keyed - at) * sizeof step);
        steps[plan->keyed] = step;
    }
    plan->eager = plan->keyed;
}

static bool is_never_negative(const witsi_test* test)
{
    const witsi_distance_options* distance = test->use.item->options;
    return test->kind == WITSI_TEST_RANDOM ||
           (test->kind == WITSI_TEST_DISTANCE && distance->mode != WITSI_DISTANCE_VERTICAL);
}

static witsi_scorer plan_scorer(const witsi_search* search, uint32_t index)
{
    const witsi_test* test = &search->option->tests[index];
    const witsi_test_options* shared = witsi_use_shared(search, &test->use);
    witsi_scorer scorer = {.test = index, .varies = score_varies(search, test)};
    for (uint32_t side = 0; side < 2; side++) {
        scorer.seeks[side] = scorer.varies && !test->is_boolean && test->clamps[side].kind == WITSI_LIMIT_NONE;
    }
    scorer.seeks[0] = scorer.seeks[0] && !(is_never_negative(test) && shared->normalization == WITSI_ABSOLUTE);
    scorer.monotone = test->equation <= WITSI_SQUARE_ROOT && !test->has_reference;
    scorer.prefers_low = (shared->weight < 0) != (test->equation == WITSI_INVERSE_LINEAR);
    bool is_nearness = test->kind == WITSI_TEST_DISTANCE && scorer.monotone && scorer.prefers_low &&
                       ((const witsi_distance_options*)test->use.item->options)->mode <= WITSI_DISTANCE_HORIZONTAL;
    scorer.foreseen =
        scorer.varies && (test->kind == WITSI_TEST_RANDOM || (is_nearness && test->context != WITSI_CONTEXT_ITEM));
    return scorer;
}

static void plan_scoring(witsi_search* search)
{
    witsi_plan* plan = &search->plan;
    const witsi_query_options* settings = witsi_use_options(search, &search->query->settings);
    plan->ranked = search->run->run_mode == WITS_QUERY_SINGLE_BEST && settings->normalize_scores &&
                   search->held == WITS_QUERY_NONE;
    plan->ranker = NULL;
    plan->scorers.count = 0;
    for (uint32_t i = 0; i < search->option->test_count; i++) {
        const witsi_test* test = &search->option->tests[i];
        if (!test->scores) {
            continue;
        }
        witsi_scorer* scorer = &plan->scorers.items[plan->scorers.count++];
        *scorer = plan_scorer(search, i);
        if (scorer->varies) {
            // Between zero and the highest of them, no two values score alike.
            bool from_zero = is_never_negative(test) && !scorer->seeks[0] && test->clamps[0].kind == WITSI_LIMIT_NONE;
            plan->ranked = plan->ranked && !plan->ranker && scorer->monotone && from_zero && scorer->seeks[1];
            plan->ranker = scorer;
        }
    }
}

// Whether the order of the points can be guessed, with no bound to find first, before they are placed.
static bool can_rank_unplaced(const witsi_search* search)
{
    const witsi_plan* plan = &search->plan;
    const witsi_query_option* option = search->option;
    if (search->run->run_mode != WITS_QUERY_SINGLE_BEST || option->yields_entities) {
        return false;
    }
    for (uint32_t i = WITSI_STEP_UNIQUE + 1; i < plan->keyed; i++) {
        if (!is_cheap(search, &plan->steps.items[i])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < option->source_count; i++) {
        if (((const witsi_generator_options*)option->sources[i].use.item->shared)->edge_trace != WITSI_ON_NOTHING) {
            return false;
        }
    }
    bool foreseen = !plan->ranker;
    for (uint32_t i = 0; i < plan->scorers.count; i++) {
        const witsi_scorer* scorer = &plan->scorers.items[i];
        if (!plan->ranked && (scorer->seeks[0] || scorer->seeks[1])) {
            return false;
        }
        foreseen = foreseen || scorer->foreseen;
    }
    return foreseen;
}

// Finding a point's duplicates means placing its neighbours, so it comes last, unless a host's test would see them.
static void put_off_placing(witsi_search* search)
{
    witsi_plan* plan = &search->plan;
    witsi_step* steps = plan->steps.items;
    uint32_t to = --plan->keyed;
    while (to + 1 < plan->steps.count &&
           (steps[to + 1].kind != WITSI_STEP_TEST || step_test(search, &steps[to + 1])->kind != WITSI_TEST_HOST)) {
        to++;
    }
    witsi_step unique = steps[WITSI_STEP_UNIQUE];
    memmove(&steps[WITSI_STEP_UNIQUE], &steps[WITSI_STEP_UNIQUE + 1], (to - WITSI_STEP_UNIQUE) * sizeof unique);
    steps[to] = unique;
    plan->eager = 0;
}

bool witsi_search_plan(witsi_search* search)
{
    witsi_memory* memory = &witsi_search_base(search)->memory;
    witsi_plan* plan = &search->plan;
    uint32_t test_count = search->option->test_count;
    if (!WITSI_RESERVE(memory, plan->steps, test_count + WITSI_STEP_TEST) ||
        !WITSI_RESERVE(memory, plan->scorers, test_count) ||
        !witsi_tournament_open(memory, &search->tournament, search->items.count)) {
        return false;
    }
    list_steps(search);
    put_off_steps(search);
    plan_scoring(search);
    if (can_rank_unplaced(search)) {
        put_off_placing(search);
    }
    plan->dearest = 0;
    plan->thread_safe = true;
    for (uint32_t i = 0; i < plan->steps.count; i++) {
        const witsi_test* test = step_test(search, &plan->steps.items[i]);
        plan->dearest += plan->steps.items[i].cost;
        plan->thread_safe = plan->thread_safe && (!test || test->callbacks->thread_safe);
    }
    search->rivals.count = 0;
    search->rivals_version = 0;
    witsi_search_restart(search);
    return WITSI_RESERVE(memory, search->chosen, search->items.count) &&
           WITSI_RESERVE(memory, search->scratch, search->items.count);
}

static const char* missing_for_ground(const witsi_base* base, const witsi_ground_options* ground)
{
    return ground->projection == WITSI_ON_GEOMETRY && !base->physics.sweep ? "sweep" : NULL;
}

static const char* missing_for_source(const witsi_base* base, const witsi_source* source)
{
    const witsi_generator_options* shared = source->use.item->shared;
    if (source->callbacks->yields_entities) {
        return NULL;
    }
    if (shared->edge_trace == WITSI_ON_NAVIGATION && !base->navigation.rays) {
        return "rays";
    }
    // With no physics at all every line is clear, but `occluded` alone cannot say where one is blocked.
    if (shared->edge_trace == WITSI_ON_GEOMETRY && base->physics.occluded && !base->physics.sweep) {
        return "sweep";
    }
    return missing_for_ground(base, &shared->ground);
}

static const char* missing_for_test(const witsi_base* base, const witsi_test* test)
{
    const void* options = test->use.item->options;
    switch (test->kind) {
    case WITSI_TEST_TRACE:
        return ((const witsi_shape_options*)options)->shape != WITS_SHAPE_LINE && !base->physics.sweep ? "sweep" : NULL;
    case WITSI_TEST_OVERLAP:
        return base->physics.overlap ? NULL : "overlap";
    case WITSI_TEST_PROJECT:
        return missing_for_ground(base, options);
    default:
        return NULL;
    }
}

wits_result witsi_query_check_backends(witsi_base* base, const witsi_definition* definition)
{
    const witsi_query* query = definition->compiled;
    for (uint32_t i = 0; i < query->option_count; i++) {
        const witsi_query_option* option = &query->options[i];
        for (uint32_t k = 0; k < option->source_count + option->test_count; k++) {
            const witsi_test* test = k < option->source_count ? NULL : &option->tests[k - option->source_count];
            const char* missing = test ? missing_for_test(base, test) : missing_for_source(base, &option->sources[k]);
            if (missing) {
                const wits_item* user = test ? test->use.item : option->sources[k].use.item;
                return witsi_fail(base, WITS_ERROR_NOT_FOUND,
                                  "%s in query \"%s\" needs the backend callback \"%s\", which the host has not set",
                                  user->type->desc.name, witsi_text(base, definition->name), missing);
            }
        }
    }
    return WITS_OK;
}
