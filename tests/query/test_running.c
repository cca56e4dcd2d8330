// Requests, parameters, the budget, endings, captures and saves.
#include "query/yard.h"

#include <stdlib.h>
#include <string.h>

static const wits_vec3 origin = {0, 0, 0};
static reports noted;

// 121 items that each cost 1 to generate and 50 to score.
#define DEAR "generator: grid, tests: [{path: length}]"
#define DEAR_WORK (121 * 51)

static wits_entity begin(rig* r)
{
    register_note(r, &noted);
    return add_querier(r, origin);
}

static void step_until_reported(rig* r, uint32_t count)
{
    for (uint32_t i = 0; i < 2000 && noted.count < count; i++) {
        steps(r, 1);
    }
    assert_int_equal(noted.count, count);
}

// Q5
static void parameters_take_defaults_constants_and_keys_read_at_the_request(void** state)
{
    rig* r = *state;
    wits_entity agent = begin(r);
    wits_query_desc desc = query_from(r,
                                      "params: {radius: 2, count: {type: int, default: 4}, inside: bool},"
                                      " generator: {circle: {radius: $radius, count: $count}},"
                                      " tests: [{volume: {radius: 1, expect: $inside}}]",
                                      WITS_QUERY_ALL_MATCHING);
    wits_query_result result = run_now(r, agent, &desc);
    assert_int_equal(result.item_count, 4);
    assert_at(result.items[0].position, 0, 0, 2);

    wits_query_param params[] = {{.name = named(r, "count"), .value = wits_int_value(7)},
                                 {.name = named(r, "radius"), .key = named(r, "reach")}};
    desc.params = params;
    desc.param_count = 2;
    set_key(r, agent, "reach", wits_float_value(6));
    request_noted(r, agent, desc);
    set_key(r, agent, "reach", wits_float_value(9));
    steps(r, 1);
    assert_int_equal(noted.results[0].item_count, 7);
    assert_at(noted.firsts[0].position, 0, 0, 6);

    uint64_t hash = wits_world_hash(r->world);
    const struct {
        wits_query_param param;
        const char* error;
    } faults[] = {
        {{.name = named(r, "raduis"), .value = wits_float_value(1)}, "did you mean \"radius\""},
        {{.name = named(r, "count"), .value = wits_float_value(1)}, "must be of type int"},
        {{.name = named(r, "count"), .value = wits_int_value(0)}, "count of circle"},
        {{.name = named(r, "radius"), .key = named(r, "mark")}, "must be of type float"},
        {{.name = named(r, "radius"), .key = named(r, "nothing")}, "nothing"},
    };
    for (uint32_t i = 0; i < WITS_COUNT(faults); i++) {
        params[1] = faults[i].param;
        assert_int_not_equal(wits_query_run(r->world, agent, &desc, NULL), WITS_OK);
        assert_contains(wits_last_error(r->world), faults[i].error);
    }
    assert_int_equal(wits_world_hash(r->world), hash);
    assert_contains(refusal(r, "queries: {q: {generator: {grid: $size}}}"), "unknown parameter \"size\"");
    assert_contains(refusal(r, "queries: {q: {params: {s: float}, generator: {grid: {spacing: $s}}}}"),
                    "default of \"s\"");
    assert_contains(refusal(r, "queries: {q: {params: {s: vector}, generator: grid}}"), "float, int or bool");
}

static void count_resolution(const wits_query_call* call)
{
    wits_query_desc desc = {.struct_size = sizeof desc, .query = wits_name_of("q0")};
    assert_int_equal(wits_query_run_now(call->world, call->querier, &desc, NULL), WITS_ERROR_NOT_NOW);
    ++*(uint32_t*)call->user;
    wits_query_yield(call, &(wits_spot){.position = {1, 0, 0}});
}

// Q4, Q28
static void contexts_and_items_are_fixed_when_work_begins_and_the_dead_are_dropped(void** state)
{
    rig* r = *state;
    uint32_t resolved = 0;
    wits_type_desc type = {.struct_size = sizeof type, .name = "counted", .user = &resolved};
    wits_context_callbacks callbacks = {.struct_size = sizeof callbacks, .resolve = count_resolution};
    assert_ok(r, wits_register_context(r->world, &type, &callbacks));
    wits_entity agent = begin(r);
    wits_entity near = add_character(r, (wits_vec3){2, 0, 0}), far = add_character(r, (wits_vec3){5, 0, 0});
    add_character(r, (wits_vec3){1, 0, 0});
    set_budget(r, 10, 10);
    request_noted(r, agent,
                  query_from(r,
                             "normalize_scores: false, generator: {entities: {around: counted}},"
                             " tests: [{path: {mode: length, context: counted}}]",
                             WITS_QUERY_SINGLE_BEST));
    assert_int_equal(resolved, 0);
    steps(r, 2);
    assert_ok(r, wits_entity_set_position(r->world, near, (wits_vec3){-4, 0, 0}));
    assert_ok(r, wits_entity_destroy(r->world, far));
    step_until_reported(r, 1);
    assert_int_equal(resolved, 1);
    assert_int_equal(noted.firsts[0].entity.id, near.id);
    assert_at(noted.firsts[0].position, 2, 0, 0);
    assert_near(noted.firsts[0].score, 1, 0);
}

// Q28, Q29
static void a_run_reports_once_in_a_query_phase_and_then_messages_the_brain(void** state)
{
    rig* r = *state;
    load(r, "trees: {idle: {root: {wait: 100}}}");
    wits_entity agent = begin(r);
    assert_ok(r, wits_set_tree(r->world, agent, named(r, "idle"), true));
    wits_query_desc desc = query_from(r, "generator: circle", WITS_QUERY_SINGLE_BEST);
    desc.key = named(r, "goal");
    wits_request request = request_noted(r, agent, desc);
    assert_int_equal(noted.count, 0);
    assert_true(wits_query_pending(r->world, request));
    steps(r, 3);
    assert_int_equal(noted.count, 1);
    assert_int_equal(noted.results[0].request, request);
    assert_int_equal(noted.results[0].status, WITS_QUERY_SUCCESS);
    assert_at(get_key(r, agent, "goal").vector, 0, 0, 10);
    assert_false(wits_query_pending(r->world, request));
    assert_int_equal(wits_query_cancel(r->world, request), WITS_ERROR_STALE);

    const wits_event* finished = last_event(r, WITS_EVENT_QUERY_FINISHED);
    const wits_event* message = last_event(r, WITS_EVENT_MESSAGE_DELIVERED);
    assert_int_equal(finished->cause, last_event(r, WITS_EVENT_QUERY_STARTED)->id);
    assert_int_equal(last_event(r, WITS_EVENT_KEY_CHANGED)->cause, finished->id);
    assert_int_equal(count_events(r, WITS_EVENT_MESSAGE_DELIVERED), 1);
    assert_int_equal(message->name, named(r, "query_finished"));
    assert_int_equal(message->request, request);
    assert_int_equal(message->value.name, named(r, "success"));

    // Q32
    run_now(r, agent, &desc);
    steps(r, 1);
    assert_int_equal(count_events(r, WITS_EVENT_MESSAGE_DELIVERED), 1);
}

// Q28, Q29
static void a_run_that_is_cancelled_or_loses_its_querier_ends_exactly_once(void** state)
{
    rig* r = *state;
    wits_entity agent = begin(r);
    wits_query_desc desc = query_from(r, DEAR, WITS_QUERY_SINGLE_BEST);
    desc.key = named(r, "goal");
    set_budget(r, 500, 250);
    wits_request working = request_noted(r, agent, desc);
    request_noted(r, agent, desc);
    steps(r, 1);
    wits_request waiting = request_noted(r, agent, desc);
    assert_ok(r, wits_query_cancel(r->world, waiting));
    assert_ok(r, wits_query_cancel(r->world, working));
    assert_ok(r, wits_query_cancel(r->world, working));
    assert_int_equal(noted.count, 0);
    steps(r, 1);
    assert_int_equal(noted.count, 2);
    assert_int_equal(noted.results[0].request, waiting);
    assert_int_equal(noted.results[1].status, WITS_QUERY_CANCELLED);
    assert_false(wits_key_is_set(r->world, agent, desc.key));

    assert_ok(r, wits_query_cancel(r->world, request_noted(r, agent, desc)));
    assert_ok(r, wits_entity_destroy(r->world, agent));
    add_querier(r, origin);
    save_and_restore(r, r);
    steps(r, 30);
    assert_int_equal(noted.count, 4);
    assert_int_equal(noted.results[2].status, WITS_QUERY_CANCELLED);
    assert_int_equal(noted.results[3].status, WITS_QUERY_QUERIER_LOST);
    assert_int_equal(count_events(r, WITS_EVENT_QUERY_FINISHED), 4);
    assert_int_equal(wits_query_run(r->world, agent, &desc, NULL), WITS_ERROR_STALE);
}

typedef struct meddler {
    rig* r;
    wits_query_desc desc;
    wits_request to_cancel;
    wits_entity to_destroy;
} meddler;

static void meddle(void* user, wits_world* world, const wits_query_result* result)
{
    meddler* m = user;
    assert_ok(m->r, wits_query_cancel(world, m->to_cancel));
    assert_ok(m->r, wits_entity_destroy(world, m->to_destroy));
    request_noted(m->r, result->querier, m->desc);
}

// Q31
static void callbacks_come_after_the_work_and_what_they_request_starts_next_step(void** state)
{
    rig* r = *state;
    wits_entity agent = begin(r);
    meddler m = {r, query_from(r, "generator: circle", WITS_QUERY_SINGLE_BEST), 0, add_querier(r, origin)};
    assert_ok(r, wits_register_query_callback(r->world, "meddle", meddle, &m));
    wits_query_desc first = m.desc, claiming = m.desc;
    first.callback = named(r, "meddle");
    claiming.claim_radius = 1;
    assert_ok(r, wits_query_run(r->world, agent, &first, NULL));
    m.to_cancel = request_noted(r, agent, claiming);
    request_noted(r, m.to_destroy, m.desc);
    steps(r, 3);
    assert_int_equal(noted.count, 3);
    assert_int_equal(noted.results[0].status, WITS_QUERY_CANCELLED);
    assert_int_equal(noted.results[0].item_count, 0);
    assert_false(wits_claim_get(r->world, agent, NULL, NULL));
    assert_int_equal(noted.results[1].status, WITS_QUERY_QUERIER_LOST);
    assert_int_equal(noted.steps[1], 1);
    assert_int_equal(noted.steps[2], 2);
}

// Q30
static void the_budget_bounds_each_step_and_any_budget_makes_progress(void** state)
{
    rig* r = *state;
    yard_log log = {0};
    wits_entity agent = begin(r);
    wits_navigation navigation = {
        .struct_size = sizeof navigation, .find_paths = yard_navigation(&log).find_paths, .user = &log};
    assert_ok(r, wits_set_navigation(r->world, &navigation));
    wits_query_desc desc = query_from(r, DEAR, WITS_QUERY_SINGLE_BEST);
    request_noted(r, agent, desc);
    steps(r, 1);
    assert_in_range(121 + 50 * log.paths, 4000, 4049);
    steps(r, 1);
    assert_int_equal(noted.count, 1);
    assert_int_equal(noted.results[0].work, DEAR_WORK);

    set_budget(r, 1, 250);
    request_noted(r, agent, desc);
    step_until_reported(r, 2);
    assert_int_equal(noted.steps[1] - noted.steps[0], 122);

    set_budget(r, 0, 250);
    for (uint32_t i = 0; i < 100; i++) {
        request_noted(r, agent, desc);
    }
    steps(r, 1);
    assert_int_equal(noted.count, 102);
}

// Q31
static void sixty_four_runs_take_turns_and_the_rest_wait(void** state)
{
    rig* r = *state;
    wits_entity agent = begin(r);
    wits_query_desc dear = query_from(r, DEAR, WITS_QUERY_SINGLE_BEST);
    wits_query_desc cheap = query_from(r, "generator: circle", WITS_QUERY_SINGLE_BEST);
    wits_request first = 0;
    for (uint32_t i = 0; i < 63; i++) {
        wits_request request = request_noted(r, agent, dear);
        first = i == 0 ? request : first;
    }
    wits_request admitted = request_noted(r, agent, cheap);
    request_noted(r, agent, dear);
    wits_request waiting = request_noted(r, agent, cheap);
    steps(r, 20);
    assert_int_equal(noted.count, 1);
    assert_int_equal(noted.results[0].request, admitted);
    assert_in_range(noted.steps[0], 3, 5);
    step_until_reported(r, 66);
    assert_in_range(noted.results[1].request, first, first + 62);
    assert_false(wits_query_pending(r->world, waiting));
}

// Q32
static void draws_come_from_the_queriers_own_stream_whatever_the_budget(void** state)
{
    rig* r = *state;
    rig* twin = rig_create(NULL);
    const char* yaml = "generator: grid, tests: [path, random]";
    wits_query_desc desc = query_from(r, yaml, WITS_QUERY_RANDOM_BEST_25);
    query_from(twin, yaml, WITS_QUERY_RANDOM_BEST_25);
    wits_entity agent = begin(r), other = add_querier(r, origin), same = add_querier(twin, origin);
    set_budget(r, 30, 7);
    for (uint32_t i = 0; i < 3; i++) {
        run_now(r, other, &desc);
        request_noted(r, agent, desc);
        step_until_reported(r, i + 1);
        assert_memory_equal(&noted.firsts[i], run_now(twin, same, &desc).items, sizeof(wits_query_item));
    }
    assert_memory_not_equal(&noted.firsts[0].position, &noted.firsts[1].position, sizeof(wits_vec3));
    rig_destroy(twin);
}

// Q33
static void requests_are_refused_without_their_backend_or_beyond_the_limit(void** state)
{
    rig* r = *state;
    wits_entity agent = begin(r);
    const char* needy[] = {"generator: grid, tests: [overlap]", "generator: grid, tests: [{trace: {shape: box}}]",
                           "generator: {grid: {projection: geometry}}", "generator: {grid: {edge_trace: navigation}}"};
    for (uint32_t i = 0; i < WITS_COUNT(needy); i++) {
        wits_query_desc desc = query_from(r, needy[i], WITS_QUERY_SINGLE_BEST);
        assert_int_equal(wits_query_run(r->world, agent, &desc, NULL), WITS_ERROR_NOT_FOUND);
        assert_contains(wits_last_error(r->world), "needs the backend callback");
    }
    wits_query_desc desc = query_from(r, "generator: {grid: {projection: navigation}}, tests: [trace, path]", 0);
    for (uint32_t i = 0; i < 256; i++) {
        request_noted(r, agent, desc);
    }
    assert_int_equal(wits_query_run(r->world, agent, &desc, NULL), WITS_ERROR_LIMIT);
    assert_int_equal(run_now(r, agent, &desc).status, WITS_QUERY_SUCCESS);
    steps(r, 1);
    request_noted(r, agent, desc);

    wits_query_desc wrong[] = {desc, desc, desc, desc, desc};
    wrong[0].query = named(r, "absent");
    wrong[1].key = named(r, "target");
    wrong[2].keep_margin = 0.5f;
    wrong[3].claim_radius = -1;
    wrong[4].callback = named(r, "absent");
    for (uint32_t i = 0; i < WITS_COUNT(wrong); i++) {
        assert_int_not_equal(wits_query_run(r->world, agent, &wrong[i], NULL), WITS_OK);
    }
}

#define FIND_VIEW                                                                                                      \
    "generator: {grid: {half_size: 10}}, tests: [{trace: {context: {key: mark}, item_height: 1.7, purpose: filter}},"  \
    " {path: {purpose: filter}}, {distance: {context: {key: mark}, purpose: score, weight: -1}}]"

// Q21, Q35
static void find_view_returns_the_nearest_reachable_view_and_asks_the_host_little(void** state)
{
    rig* r = *state;
    yard_log log = {0};
    use_yard(r, &log);
    wits_entity agent = begin(r);
    wits_query_desc desc = query_from(r, FIND_VIEW, WITS_QUERY_SINGLE_BEST);
    set_key(r, agent, "mark", wits_vector_value((wits_vec3){-2.2f, 1, -3.9f}));
    assert_at(run_now(r, agent, &desc).items[0].position, -2, 0, -4);
    assert_true(log.projections < 20 && log.rays < 5 && log.reachables < 5);

    set_key(r, agent, "mark", wits_vector_value((wits_vec3){0, 1, 9}));
    assert_at(run_now(r, agent, &desc).items[0].position, 0, 0, 6);
    set_key(r, agent, "mark", wits_vector_value((wits_vec3){3.5f, 1, 0}));
    assert_int_equal(run_now(r, agent, &desc).status, WITS_QUERY_NO_ITEMS);
    assert_int_equal(log.paths, 0);
}

// Q21, X8
static void with_clamps_several_scores_and_a_held_point_still_project_few_points(void** state)
{
    rig* r = *state;
    yard_log log = {0};
    use_yard(r, &log);
    wits_entity agent = begin(r);
    wits_query_desc desc = query_from(r,
                                      "generator: {grid: 10}, tests: [{distance: {min: 1, weight: -4, clamp_max: 10}},"
                                      " {dot: {purpose: score, clamp_min: -1, clamp_max: 1}}]",
                                      WITS_QUERY_SINGLE_BEST);
    desc.key = named(r, "goal");
    desc.keep_margin = 0.1f;
    set_key(r, agent, "goal", wits_vector_value((wits_vec3){0, 0, 5}));
    assert_at(run_now(r, agent, &desc).items[0].position, 0, 0, 1);
    assert_true(log.projections < 30);
}

// Q30, Q34
static void a_watched_agents_runs_are_captured_whole_at_no_charge(void** state)
{
    rig* r = *state;
    use_yard(r, NULL);
    wits_entity agent = begin(r);
    set_key(r, agent, "mark", wits_vector_value((wits_vec3){5, 1, 0}));
    wits_query_desc desc = query_from(r, FIND_VIEW, WITS_QUERY_SINGLE_BEST);
    request_noted(r, agent, desc);
    steps(r, 1);
    assert_null(wits_query_captured(r->world, agent, 0));

    assert_ok(r, wits_watch(r->world, agent, true));
    for (uint32_t i = 0; i < 9; i++) {
        request_noted(r, agent, desc);
        steps(r, 1);
    }
    assert_non_null(wits_query_captured(r->world, agent, 7));
    assert_null(wits_query_captured(r->world, agent, 8));
    const wits_captured_run* run = wits_query_captured(r->world, agent, 0);
    assert_int_equal(run->request, noted.results[9].request);
    assert_int_equal(run->work, noted.results[0].work);
    assert_int_equal(run->steps, 1);

    const wits_captured_option* option = run->options;
    assert_int_equal(option->item_count, 441);
    assert_at(option->items[option->winner].position, 5, 0, 0);
    const wits_captured_value* behind_wall = &option->values[220 * 3];
    assert_int_equal(option->items[220].removed_by, 0);
    assert_int_equal(behind_wall[0].verdict, WITS_TEST_FAILED);
    assert_int_equal(behind_wall[2].verdict, WITS_TEST_NOT_RUN);
    const wits_captured_value* best = &option->values[option->winner * 3];
    assert_near(best[2].raw, 1, 0.0001);
    assert_near(best[2].contribution, 1 - 1 / option->tests[2].high, 0.0001);

    assert_contains(snapshot_text(r, agent, WITS_DEBUG_QUERIES), "q0: success, option 1, ");
    wits_snapshot snapshot;
    assert_ok(r, wits_debug_snapshot(r->world, agent, WITS_DEBUG_QUERIES, &snapshot));
    assert_int_equal(snapshot.line_count, 8);
    uint32_t blue = 0, green = 0, marks = 0, traced = 0;
    for (uint32_t i = 0; i < snapshot.shape_count; i++) {
        const wits_debug_shape* shape = &snapshot.shapes[i];
        blue += shape->kind == WITS_DEBUG_SPHERE && shape->color == WITS_BLUE;
        green += shape->kind == WITS_DEBUG_SPHERE && shape->color == WITS_GREEN;
        marks += shape->kind == WITS_DEBUG_CIRCLE;
        traced += shape->kind == WITS_DEBUG_LABEL && strcmp(shape->text, "trace") == 0;
    }
    assert_int_equal(blue, 441 - option->survivor_count);
    assert_int_equal(green, 1);
    assert_int_equal(marks, 1);
    assert_true(traced > 0);
}

// X13, X14
static void a_reload_cancels_only_the_runs_whose_query_changed(void** state)
{
    rig* r = *state;
    register_note(r, &noted);
    load(r, "queries: {q0: {" DEAR "}, q1: {" DEAR "}}");
    wits_entity agent = add_character(r, origin);
    request_noted(r, agent, (wits_query_desc){.struct_size = sizeof(wits_query_desc), .query = named(r, "q0")});
    request_noted(r, agent, (wits_query_desc){.struct_size = sizeof(wits_query_desc), .query = named(r, "q1")});
    steps(r, 1);
    assert_ok(r, reload(r, "queries: {q0: {" DEAR "}, q1: {generator: circle}}"));
    uint32_t count;
    const wits_change* changes = wits_changes(r->world, &count);
    assert_int_equal(count, 1);
    assert_int_equal(changes[0].name, named(r, "q1"));
    step_until_reported(r, 2);
    assert_int_equal(noted.results[0].status, WITS_QUERY_CANCELLED);
    assert_int_equal(noted.results[1].work, DEAR_WORK);
}

static void warmed_up_runs_allocate_nothing(void** state)
{
    rig* r = *state;
    use_yard(r, NULL);
    wits_events_subscribe(r->world, 0);
    wits_entity agent = begin(r);
    set_key(r, agent, "mark", wits_vector_value((wits_vec3){5, 1, 0}));
    wits_query_desc desc = query_from(r, FIND_VIEW, WITS_QUERY_SINGLE_BEST);
    wits_world_stats stats[2];
    for (uint32_t round = 0; round < 12; round++) {
        for (uint32_t i = 0; i < 4; i++) {
            request_noted(r, agent, desc);
        }
        steps(r, 2);
        wits_world_get_stats(r->world, &stats[round > 1], sizeof *stats);
    }
    assert_int_equal(stats[1].allocations, stats[0].allocations);
}

static void* allocate_until_told(void* user, size_t size, size_t alignment)
{
    (void)alignment;
    return --*(int64_t*)user == 0 ? NULL : malloc(size);
}

static void release_block(void* user, void* block, size_t size)
{
    (void)user;
    (void)size;
    free(block);
}

static void a_run_that_finds_no_memory_changes_nothing(void** state)
{
    (void)state;
    int64_t left = 0;
    wits_allocator allocator = {allocate_until_told, release_block, &left};
    wits_world_desc world;
    wits_world_defaults(&world, sizeof world);
    world.allocator = &allocator;
    wits_result result = WITS_ERROR_NO_MEMORY;
    for (int64_t failing = 1; result != WITS_OK; failing++) {
        left = 0;
        rig* r = rig_create(&world);
        wits_events_subscribe(r->world, 0);
        wits_entity agent = add_querier(r, origin);
        wits_query_desc desc =
            query_from(r, "params: {k: 3}, generator: {composite: [{grid: $k}, entities]}, tests: [random]", 0);
        desc.claim_radius = 1;
        desc.capture = true;
        uint64_t hash = wits_world_hash(r->world);
        left = failing;
        result = wits_query_run_now(r->world, agent, &desc, NULL);
        left = 0;
        assert_true(result == WITS_OK ? failing > 10
                                      : result == WITS_ERROR_NO_MEMORY && wits_world_hash(r->world) == hash);
        rig_destroy(r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(parameters_take_defaults_constants_and_keys_read_at_the_request),
        RIG_TEST(contexts_and_items_are_fixed_when_work_begins_and_the_dead_are_dropped),
        RIG_TEST(a_run_reports_once_in_a_query_phase_and_then_messages_the_brain),
        RIG_TEST(a_run_that_is_cancelled_or_loses_its_querier_ends_exactly_once),
        RIG_TEST(callbacks_come_after_the_work_and_what_they_request_starts_next_step),
        RIG_TEST(the_budget_bounds_each_step_and_any_budget_makes_progress),
        RIG_TEST(sixty_four_runs_take_turns_and_the_rest_wait),
        RIG_TEST(draws_come_from_the_queriers_own_stream_whatever_the_budget),
        RIG_TEST(requests_are_refused_without_their_backend_or_beyond_the_limit),
        RIG_TEST(find_view_returns_the_nearest_reachable_view_and_asks_the_host_little),
        RIG_TEST(with_clamps_several_scores_and_a_held_point_still_project_few_points),
        RIG_TEST(a_watched_agents_runs_are_captured_whole_at_no_charge),
        RIG_TEST(a_reload_cancels_only_the_runs_whose_query_changed),
        RIG_TEST(warmed_up_runs_allocate_nothing),
        RIG_TEST(a_run_that_finds_no_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
