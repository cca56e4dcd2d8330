// Composites, tasks and services, with no observer.
#include "story.h"

#include <string.h>

#define FAIL "{finish_with_result: failure}"

// B15, B16, B21
static void a_selector_stops_at_success_and_a_sequence_at_failure(void** state)
{
    grow(*state,
         "{sequence: [{selector: [{sequence: [{log: a}, " FAIL ", {log: no}]}, {log: b}, {log: no}]}, {log: c}, "
         "{log: no, decorators: [{blackboard: a}]}, {log: no}]}",
         NULL);
    assert_told(*state, 1, "a b c");
    assert_int_equal(last_event(*state, WITS_EVENT_TREE_FINISHED)->code, WITS_FAILURE);
}

// B13, B25
static void entry_stops_at_the_first_false_condition(void** state)
{
    wits_entity agent = grow(*state, "{job: j, decorators: [{blackboard: {key: a, invert: true}}, {spy: d}]}", NULL);
    set_flag(*state, agent, "a", true);
    assert_told(*state, 1, "");
    assert_int_equal(spy_conditions, 0);
    set_flag(*state, agent, "a", false);
    assert_told(*state, 1, "d.on j.start");
}

// B13, B14, B24, B36
static void nodes_are_left_innermost_first_before_the_next_task_starts(void** state)
{
    rig* r = *state;
    grow(r,
         "{sequence: [{decorators: [{spy: d}, {spy: e}], services: [{chore: {name: s, interval: 9}}], sequence: [{job: "
         "j, decorators: [{spy: f}], services: [{chore: t}, {chore: u}]}]}, {job: k}]}",
         NULL);
    assert_told(r, 1, "d.on e.on s.search f.on t.search u.search s.on t.on u.on j.start");
    assert_told(r, 1, "s.tick(0.1) t.tick(0.1) u.tick(0.1)");
    wits_finish_task(r->world, job_token('j'), WITS_SUCCESS);
    assert_told(r, 1, "j.success u.off t.off f.off s.off e.off d.off k.start");
}

// B19, B20
static void a_looped_tree_starts_again_but_only_once_in_a_step(void** state)
{
    grow(*state, "{sequence: [{log: a}]}", NULL);
    assert_told(*state, 3, "a a a");
}

// B19, B20
static void a_root_that_began_in_an_earlier_step_restarts_at_once(void** state)
{
    grow(*state, "{sequence: [{log: a}, {wait: 0.2}, {log: b}]}", NULL);
    assert_told(*state, 2, "a");
    assert_told(*state, 1, "b a");
}

// B19
static void a_single_run_stops_the_brain_and_a_rejected_root_is_a_failure(void** state)
{
    rig* r = *state;
    load(r, SCHEMA "agents: {g: {tree: t}}\n"
                   "trees: {t: {schema: s, run_mode: single_run, root: {decorators: [{blackboard: a}], sequence: "
                   "[{log: ran}]}}}");
    wits_entity agent = spawn(r, "g", (wits_vec3){0});
    assert_told(r, 3, "");
    assert_int_equal(count_events(r, WITS_EVENT_TREE_FINISHED), 1);
    assert_int_equal(last_event(r, WITS_EVENT_TREE_FINISHED)->code, WITS_FAILURE);
    assert_int_equal(wits_brain_state(r->world, agent), WITS_BRAIN_STOPPED);
    set_flag(r, agent, "a", true);
    assert_ok(r, wits_brain_start(r->world, agent));
    assert_told(r, 3, "ran");
}

// B20
static void too_many_starts_in_a_step_warn_and_go_on_in_the_next(void** state)
{
    rig* r = *state;
    grow(r, "{sequence: [{log: a}, {log: b}, {log: c}, {wait: 9}]}", NULL);
    load(r, "world: {max_task_starts: 2}");
    assert_told(r, 1, "a b");
    assert_contains(r->warnings.bytes, "max_task_starts");
    assert_told(r, 1, "c");
}

static void flip_key(const wits_call* call)
{
    wits_name key = wits_name_of("n");
    wits_key_set(call->world, call->agent, key, wits_int_value(++*(int32_t*)call->memory));
}

// B20
static void aborts_that_start_no_task_cannot_hang_a_step(void** state)
{
    rig* r = *state;
    wits_type_desc type = {sizeof type, .name = "fidget", .memory_size = 4};
    wits_service_callbacks callbacks = {sizeof callbacks, .search_start = flip_key};
    assert_ok(r, wits_register_service(r->world, &type, &callbacks));
    grow(r,
         "{decorators: [{blackboard: {key: n, op: '>=', value: 0, aborts: self, notify: on_value_change}}, loop_until],"
         " services: [fidget], sequence: [{log: no, decorators: [{blackboard: a}]}]}",
         NULL);
    assert_told(r, 2, "");
    assert_contains(r->warnings.bytes, "keeps aborting");
}

// B12, B21
static void services_tick_before_tasks_and_a_task_not_in_its_first_step(void** state)
{
    grow(*state, "{ticking: j, services: [{chore: {name: s, interval: 0, random_deviation: 0}}]}", NULL);
    assert_told(*state, 1, "s.search s.on j.start");
    assert_told(*state, 1, "s.tick(0.1) j.tick(0.1)");
}

// B22, B24
static void a_stale_or_used_token_is_ignored(void** state)
{
    rig* r = *state;
    grow(r, "{sequence: [{job: j}]}", NULL);
    steps(r, 1);
    wits_token first = job_token('j');
    wits_finish_task(r->world, first, WITS_FAILURE);
    wits_finish_task(r->world, first, WITS_SUCCESS);
    assert_told(r, 1, "j.failure j.start");
    wits_finish_task(r->world, first, WITS_SUCCESS);
    wits_finish_abort(r->world, job_token('j'));
    assert_told(r, 1, "");
}

// B17, B18
static void the_background_repeats_until_the_main_task_ends(void** state)
{
    rig* r = *state;
    grow(r, "{sequence: [{simple_parallel: [{job: m}, {job: b}]}, {job: z}]}", NULL);
    assert_told(r, 1, "m.start b.start");
    wits_finish_task(r->world, job_token('b'), WITS_FAILURE);
    assert_told(r, 1, "b.failure b.start");
    wits_finish_task(r->world, job_token('m'), WITS_SUCCESS);
    assert_told(r, 1, "m.success b.abort b.aborted z.start");
}

// B17, B18
static void a_delayed_parallel_lets_the_pass_finish_and_keeps_the_main_result(void** state)
{
    rig* r = *state;
    grow(
        r,
        "{selector: [{finish_mode: delayed, simple_parallel: [{job: m}, {sequence: [{job: b}, {log: c}]}]}, {job: z}]}",
        NULL);
    steps(r, 1);
    wits_finish_task(r->world, job_token('m'), WITS_FAILURE);
    assert_told(r, 2, "m.failure");
    wits_finish_task(r->world, job_token('b'), WITS_SUCCESS);
    assert_told(r, 1, "b.success c z.start");
}

// B17
static void the_background_never_starts_without_a_running_main_task(void** state)
{
    grow(*state,
         "{sequence: [{simple_parallel: [{log: m}, {log: no}]}, {simple_parallel: [{job: n, decorators: [{blackboard: "
         "a}]}, {log: no}]}, {log: no}]}",
         NULL);
    assert_told(*state, 1, "m");
}

// B36, B39
static void a_service_stays_across_children_and_is_not_activated_without_a_task(void** state)
{
    grow(*state,
         "{selector: [{services: [{chore: s}], sequence: [{log: no, decorators: [{blackboard: a}]}]}, {services: "
         "[{chore: t}], sequence: [{log: x}, {log: y}]}]}",
         NULL);
    assert_told(*state, 1, "s.search t.search t.on x y t.off");
}

// B37, B39
static void a_tick_on_search_start_steers_the_same_search_and_starts_a_delay(void** state)
{
    grow(*state,
         "{services: [{chore: {name: s, sets: a, interval: 0.3, random_deviation: 0, tick_on_search_start: true}}], "
         "selector: [{job: j, decorators: [{blackboard: a}]}, {job: k}]}",
         NULL);
    assert_told(*state, 3, "s.search s.tick(0.0) s.on j.start");
    assert_told(*state, 1, "s.tick(0.3)");
}

// B37, B38
static void a_service_timer_runs_on_while_it_is_not_relevant_unless_restarted(void** state)
{
    grow(*state,
         "{sequence: [{wait: 0.2, services: [{chore: {name: s, interval: 0.4, random_deviation: 0}}, {chore: {name: r, "
         "interval: 0.4, random_deviation: 0, restart_timer_on_activation: true}}]}, {wait: 0.3}]}",
         NULL);
    assert_told(*state, 5, "s.search r.search s.on r.on s.tick(0.1) r.off s.off");
    assert_told(*state, 5, "s.search r.search s.on r.on s.tick(0.1) r.off s.off");
}

// B37
static void service_delays_spread_over_the_deviation(void** state)
{
    rig* r = *state;
    grow(r, "{job: j, services: [{chore: {name: s, interval: 0.5, random_deviation: 0.2}}]}", NULL);
    steps(r, 2);
    const char* story = told(r, 400);
    assert_contains(story, "tick(0.4)");
    assert_contains(story, "tick(0.7)");
    assert_null(strstr(story, "tick(0.2)"));
    assert_null(strstr(story, "tick(0.8)"));
}

// B8, B37
static void a_service_interval_is_read_from_its_key_on_entry(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r, "{job: j, services: [{chore: {name: s, interval: $x, random_deviation: 0}}]}", NULL);
    set_key(r, agent, "x", wits_float_value(0.25f));
    steps(r, 2);
    set_key(r, agent, "x", wits_float_value(9));
    assert_told(r, 6, "s.tick(0.3) s.tick(0.3)");
}

typedef struct tally {
    uint32_t inits, cleanups;
} tally;

static void tally_init(const wits_call* call)
{
    assert_int_equal((uintptr_t)call->memory % 8, 0);
    assert_int_equal(*(char*)call->memory, 0);
    ((tally*)call->user)->inits++;
}

static void tally_cleanup(const wits_call* call)
{
    ((tally*)call->user)->cleanups++;
}

static wits_status log_run_count(const wits_call* call)
{
    char digit[2] = {(char)('0' + ++*(char*)call->memory)};
    wits_log(call->world, call->agent, digit);
    return WITS_SUCCESS;
}

// B11, B58
static void each_use_by_each_agent_has_its_own_memory_from_start_to_stop(void** state)
{
    rig* r = *state;
    static tally calls;
    wits_type_desc type = {sizeof type, .name = "count", .memory_size = 1, .user = &calls};
    wits_task_callbacks callbacks = {sizeof callbacks, .start = log_run_count, .init = tally_init,
                                     .cleanup = tally_cleanup};
    assert_ok(r, wits_register_task(r->world, &type, &callbacks));
    wits_entity first = grow(r, "{sequence: [{run_tree: u}, {run_tree: u}]}", "u: {root: {sequence: [count]}}");
    assert_told(r, 2, "1 1 2 2");
    spawn(r, "g", (wits_vec3){0});
    assert_told(r, 1, "3 3 1 1");
    assert_ok(r, wits_brain_restart(r->world, first));
    assert_told(r, 1, "1 1 2 2");
    assert_int_equal(calls.inits, 6);
    assert_int_equal(calls.cleanups, 2);
}

static wits_entity grow_slow_thinker(rig* r, const char* root)
{
    wits_entity agent = grow(r, root, NULL);
    wits_entity_desc desc = properties(r, agent);
    desc.think_interval = 1;
    assert_ok(r, wits_entity_set(r->world, agent, &desc));
    return agent;
}

// X6
static void a_slow_thinker_polls_and_ticks_rarely_with_the_real_time_elapsed(void** state)
{
    rig* r = *state;
    grow_slow_thinker(r, "{ticking: j, decorators: [{spy: {name: d, aborts: self}}], services: [{chore: s}]}");
    steps(r, 15);
    spy_conditions = 0;
    assert_told(r, 20, "s.tick(1.0) j.tick(1.0) s.tick(1.0) j.tick(1.0)");
    assert_int_equal(spy_conditions, 2);
}

// X6
static void a_slow_thinker_misses_no_timer_key_or_finished_task(void** state)
{
    rig* r = *state;
    wits_entity agent = grow_slow_thinker(
        r, "{selector: [{job: a, decorators: [{blackboard: {key: a, aborts: both}}]}, {sequence: [{wait: 0.2}, {job: "
           "b}, {job: c, decorators: [{time_limit: 0.1}]}]}, {job: d}]}");
    assert_told(r, 3, "b.start");
    wits_finish_task(r->world, job_token('b'), WITS_SUCCESS);
    assert_told(r, 1, "b.success c.start");
    assert_told(r, 1, "c.abort c.aborted d.start");
    set_flag(r, agent, "a", true);
    assert_told(r, 1, "d.abort d.aborted a.start");
}

static void a_warmed_up_step_allocates_nothing(void** state)
{
    rig* r = *state;
    grow(r,
         "{sequence: [{run_tree_dynamic: {tag: x, default_tree: u}}, {wait: 0.1, decorators: [{tag_cooldown: {tag: c, "
         "duration: 0}}]}]}",
         "u: {root: {simple_parallel: [{wait: 0.2}, {wait: 0.1}]}}");
    steps(r, 20);
    wits_world_stats before, after;
    wits_world_get_stats(r->world, &before, sizeof before);
    steps(r, 20);
    wits_world_get_stats(r->world, &after, sizeof after);
    assert_int_equal(after.allocations, before.allocations);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_selector_stops_at_success_and_a_sequence_at_failure),
        RIG_TEST(entry_stops_at_the_first_false_condition),
        RIG_TEST(nodes_are_left_innermost_first_before_the_next_task_starts),
        RIG_TEST(a_looped_tree_starts_again_but_only_once_in_a_step),
        RIG_TEST(a_root_that_began_in_an_earlier_step_restarts_at_once),
        RIG_TEST(a_single_run_stops_the_brain_and_a_rejected_root_is_a_failure),
        RIG_TEST(too_many_starts_in_a_step_warn_and_go_on_in_the_next),
        RIG_TEST(aborts_that_start_no_task_cannot_hang_a_step),
        RIG_TEST(services_tick_before_tasks_and_a_task_not_in_its_first_step),
        RIG_TEST(a_stale_or_used_token_is_ignored),
        RIG_TEST(the_background_repeats_until_the_main_task_ends),
        RIG_TEST(a_delayed_parallel_lets_the_pass_finish_and_keeps_the_main_result),
        RIG_TEST(the_background_never_starts_without_a_running_main_task),
        RIG_TEST(a_service_stays_across_children_and_is_not_activated_without_a_task),
        RIG_TEST(a_tick_on_search_start_steers_the_same_search_and_starts_a_delay),
        RIG_TEST(a_service_timer_runs_on_while_it_is_not_relevant_unless_restarted),
        RIG_TEST(service_delays_spread_over_the_deviation),
        RIG_TEST(a_service_interval_is_read_from_its_key_on_entry),
        RIG_TEST(each_use_by_each_agent_has_its_own_memory_from_start_to_stop),
        RIG_TEST(a_slow_thinker_polls_and_ticks_rarely_with_the_real_time_elapsed),
        RIG_TEST(a_slow_thinker_misses_no_timer_key_or_finished_task),
        RIG_TEST(a_warmed_up_step_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
