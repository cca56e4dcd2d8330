// The abort contract.
#include "story.h"

#include <stdio.h>

#define WHEN(key, mode) "decorators: [{blackboard: {key: " #key ", aborts: " #mode "}}]"

// B26
static void without_aborts_a_condition_counts_only_on_entry(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r, "{selector: [{job: j, " WHEN(a, none) "}, {job: k, " WHEN(b, none) "}]}", NULL);
    set_flag(r, agent, "b", true);
    assert_told(r, 1, "k.start");
    set_flag(r, agent, "a", true);
    set_flag(r, agent, "b", false);
    assert_told(r, 2, "");
}

// B26, B30
static void a_self_abort_fails_a_sequence_and_moves_a_selector_on(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r, "{selector: [{sequence: [{job: j, " WHEN(a, self) "}, {log: no}]}, {job: k}]}", NULL);
    set_flag(r, agent, "a", true);
    assert_told(r, 1, "j.start");
    set_flag(r, agent, "a", false);
    assert_told(r, 1, "j.abort j.aborted k.start");
    set_flag(r, agent, "a", true);
    assert_told(r, 1, "");
}

// B26, B31
static void a_lower_priority_abort_displaces_the_branch_and_never_its_own(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r, "{selector: [{job: j, " WHEN(a, lower_priority) "}, {job: k}]}", NULL);
    assert_told(r, 1, "k.start");
    set_flag(r, agent, "a", true);
    assert_told(r, 1, "k.abort k.aborted j.start");
    set_flag(r, agent, "a", false);
    assert_told(r, 1, "");
}

// B28
static void a_polled_condition_is_asked_once_in_each_step(void** state)
{
    rig* r = *state;
    grow(r, "{selector: [{job: j, decorators: [{spy: {name: d, aborts: both}}]}, {ticking: k}]}", NULL);
    spy_result = false;
    steps(r, 4);
    assert_int_equal(spy_conditions, 4);
    spy_result = true;
    assert_told(r, 1, "k.abort d.on j.start");
}

static bool count_and_refuse(const wits_call* call)
{
    (void)call;
    spy_conditions++;
    return false;
}

// B28
static void a_condition_that_watches_keys_is_asked_only_when_one_changes(void** state)
{
    rig* r = *state;
    static const wits_option table[] = {{.name = "key", .type = WITS_OPTION_KEY}};
    wits_type_desc type = {sizeof type, .name = "watcher", WITS_OPTIONS(wits_name, table)};
    wits_decorator_callbacks callbacks = {sizeof callbacks, WITS_OBSERVES_KEYS, .condition = count_and_refuse};
    assert_ok(r, wits_register_decorator(r->world, &type, &callbacks));
    wits_entity agent =
        grow(r, "{selector: [{job: j, decorators: [{watcher: {key: a, aborts: both}}]}, {ticking: k}]}", NULL);
    steps(r, 3);
    set_flag(r, agent, "b", true);
    steps(r, 3);
    assert_int_equal(spy_conditions, 1);
    set_flag(r, agent, "a", true);
    steps(r, 3);
    assert_int_equal(spy_conditions, 2);
}

// B29
static void a_flip_that_is_undone_before_settling_has_no_effect(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r, "{selector: [{job: j, " WHEN(a, both) "}, {job: k}]}", NULL);
    steps(r, 1);
    set_flag(r, agent, "a", true);
    set_flag(r, agent, "a", false);
    assert_told(r, 1, "");
}

#define ON_VALUE "decorators: [{blackboard: {key: n, aborts: both, notify: on_value_change}}]"

// B29
static void on_value_change_reenters_or_displaces_while_the_condition_holds(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r, "{selector: [{job: j, " ON_VALUE "}, {job: k}]}", NULL);
    set_key(r, agent, "n", wits_int_value(1));
    steps(r, 1);
    set_key(r, agent, "n", wits_int_value(2));
    assert_told(r, 1, "j.abort j.aborted j.start");
    wits_finish_task(r->world, job_token('j'), WITS_FAILURE);
    assert_told(r, 2, "j.failure k.start");
    set_key(r, agent, "n", wits_int_value(3));
    assert_told(r, 1, "k.abort k.aborted j.start");
}

// B31
static void a_displacement_needs_every_decorator_on_the_way_to_pass(void** state)
{
    rig* r = *state;
    wits_entity agent =
        grow(r, "{selector: [{" WHEN(b, none) ", selector: [{job: j, " WHEN(a, lower_priority) "}]}, {job: k}]}", NULL);
    set_flag(r, agent, "b", true);
    assert_told(r, 1, "k.start");
    set_flag(r, agent, "b", false);
    set_flag(r, agent, "a", true);
    assert_told(r, 1, "");
    set_flag(r, agent, "a", false);
    steps(r, 1);
    set_flag(r, agent, "b", true);
    set_flag(r, agent, "a", true);
    assert_told(r, 1, "k.abort k.aborted j.start");
}

// B31
static void nothing_is_displaced_across_a_sequence(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r, "{sequence: [{selector: [{job: j, " WHEN(a, both) "}, {log: x}]}, {job: k}]}", NULL);
    assert_told(r, 1, "x k.start");
    set_flag(r, agent, "a", true);
    assert_told(r, 1, "");
}

// B32
static void a_decorator_that_the_entry_check_skipped_observes_too(void** state)
{
    rig* r = *state;
    wits_entity agent =
        grow(r, "{selector: [{job: j, decorators: [{blackboard: b}, {blackboard: {key: a, aborts: both}}]}, {job: k}]}",
             NULL);
    steps(r, 1);
    set_flag(r, agent, "b", true);
    set_flag(r, agent, "a", true);
    assert_told(r, 1, "k.abort k.aborted j.start");
}

// B32
static void nothing_observes_in_a_scope_that_was_left_or_a_branch_never_reached(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r,
                             "{selector: [{decorator_scope: true, selector: [{job: i, " WHEN(a, both) "}]}, {" WHEN(
                                 b, none) ", selector: [{job: j, " WHEN(a, both) "}]}, {job: k}]}",
                             NULL);
    steps(r, 1);
    set_flag(r, agent, "b", true);
    set_flag(r, agent, "a", true);
    assert_told(r, 1, "");
}

#define THREE_JOBS(last) "{selector: [{job: i, " WHEN(a, both) "}, {job: j, " WHEN(b, both) "}, " last "]}"

// B33
static void the_lowest_index_wins_and_an_abort_comes_before_a_result(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r, THREE_JOBS("{sequence: [{job: k}, {log: no}]}"), NULL);
    steps(r, 1);
    wits_finish_task(r->world, job_token('k'), WITS_SUCCESS);
    set_flag(r, agent, "b", true);
    set_flag(r, agent, "a", true);
    assert_told(r, 1, "k.success i.start");
}

// B33
static void an_observer_that_lost_is_checked_again_afterwards(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(
        r,
        "{selector: [{decorators: [{time_limit: 0.1}], selector: [{job: i, " WHEN(a, both) "}, {job: j}]}, {job: k}]}",
        NULL);
    steps(r, 1);
    set_flag(r, agent, "a", true);
    assert_told(r, 1, "j.abort j.aborted k.start k.abort k.aborted i.start");
}

// B23
static void a_latent_abort_keeps_its_branch_ticking_until_it_is_finished(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r, THREE_JOBS("{ticking: {name: k, latent: true}, decorators: [{spy: d}]}"), NULL);
    steps(r, 1);
    set_flag(r, agent, "a", true);
    assert_told(r, 2, "k.abort k.tick(0.1) k.tick(0.1)");
    wits_finish_abort(r->world, job_token('k'));
    assert_told(r, 1, "d.off i.start");
}

// B23
static void a_latent_abort_ends_at_the_timeout_and_a_stop_never_waits(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r, THREE_JOBS("{job: {name: k, latent: true}}"), NULL);
    steps(r, 1);
    set_flag(r, agent, "a", true);
    assert_told(r, 50, "k.abort");
    assert_told(r, 1, "k.aborted i.start");
    assert_contains(r->warnings.bytes, "abort");
    set_flag(r, agent, "a", false);
    steps(r, 1);
    assert_ok(r, wits_brain_stop(r->world, agent, NULL));
    assert_told(r, 1, "k.abort k.aborted");
}

// B34, X10
static void a_higher_request_replaces_the_destination_even_across_a_restore(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r, THREE_JOBS("{job: {name: k, latent: true}}"), NULL);
    steps(r, 1);
    set_flag(r, agent, "b", true);
    assert_told(r, 1, "k.abort");
    save_and_restore(r, r);
    set_flag(r, agent, "a", true);
    assert_told(r, 1, "");
    save_and_restore(r, r);
    wits_finish_abort(r->world, job_token('k'));
    assert_told(r, 1, "k.aborted i.start");
}

// B34
static void a_destination_that_is_rejected_by_then_lets_the_search_go_on(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r, THREE_JOBS("{job: {name: k, latent: true}}"), NULL);
    steps(r, 1);
    set_flag(r, agent, "a", true);
    steps(r, 1);
    set_flag(r, agent, "a", false);
    wits_finish_abort(r->world, job_token('k'));
    assert_told(r, 1, "k.aborted k.start");
}

// B35
static void ignore_restart_self_spares_a_task_only_from_being_restarted(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r,
                             "{selector: [{" ON_VALUE ", selector: [{job: i, decorators: [{blackboard: a}]}, {job: "
                             "{name: j, ignore_restart_self: true}}]}]}",
                             NULL);
    set_key(r, agent, "n", wits_int_value(1));
    assert_told(r, 1, "j.start");
    set_key(r, agent, "n", wits_int_value(2));
    assert_told(r, 1, "");
    set_flag(r, agent, "a", true);
    set_key(r, agent, "n", wits_int_value(3));
    assert_told(r, 1, "j.abort j.aborted i.start");
}

// B18
static void the_background_aborts_alone_and_is_aborted_before_the_main_task(void** state)
{
    rig* r = *state;
    wits_entity agent =
        grow(r,
             "{selector: [{job: i, " WHEN(a, both) "}, {simple_parallel: [{job: m}, {selector: [{job: "
                                                   "{name: j, latent: true}, " WHEN(b, both) "}, {job: k}]}]}]}",
             NULL);
    assert_told(r, 1, "m.start k.start");
    set_flag(r, agent, "b", true);
    assert_told(r, 1, "k.abort k.aborted j.start");
    set_flag(r, agent, "a", true);
    assert_told(r, 1, "j.abort");
    wits_finish_abort(r->world, job_token('j'));
    assert_told(r, 1, "j.aborted m.abort m.aborted i.start");
}

// B7, B26
static void the_death_of_a_target_aborts_the_branch_that_needs_it(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r, "{selector: [{job: j, " WHEN(who, both) "}, {job: k}]}", NULL);
    wits_entity target = add_character(r, (wits_vec3){0});
    set_key(r, agent, "who", wits_entity_value(target));
    steps(r, 1);
    assert_ok(r, wits_entity_destroy(r->world, target));
    assert_told(r, 1, "j.abort j.aborted k.start");
}

// B3, B4
static void a_write_to_a_crowd_reaches_all_of_it_or_none(void** state)
{
    rig* r = *state;
    wits_entity crowd[20] = {grow(r, "{selector: [{job: j, " WHEN(a, both) "}, wait]}", NULL)};
    wits_value values[20] = {wits_bool_value(true)};
    for (uint32_t i = 1; i < 20; i++) {
        crowd[i] = spawn(r, "g", (wits_vec3){0});
        values[i] = wits_bool_value(i == 18);
    }
    steps(r, 1);
    values[19] = wits_float_value(1);
    assert_int_equal(wits_set_keys(r->world, crowd, wits_name_of("a"), values, 20), WITS_ERROR_INVALID);
    assert_int_equal(wits_set_keys(r->world, crowd, wits_name_of("nothing"), values, 19), WITS_ERROR_NOT_FOUND);
    assert_ok(r, wits_entity_destroy(r->world, crowd[19]));
    assert_int_equal(wits_set_keys(r->world, crowd, wits_name_of("a"), values, 20), WITS_ERROR_STALE);
    assert_told(r, 1, "");
    assert_ok(r, wits_set_keys(r->world, crowd, wits_name_of("a"), values, 19));
    assert_told(r, 1, "j.start j.start");

    load(r, "schemas: {camp: {keys: {alarm: {type: bool, shared: true}}}}");
    wits_entity camper = add_character(r, (wits_vec3){0});
    assert_ok(r, wits_blackboard_create(r->world, camper, wits_name_of("camp")));
    assert_int_equal(wits_set_keys(r->world, &camper, wits_name_of("alarm"), values, 1), WITS_ERROR_INVALID);
}

// B26, B28
static void every_key_of_the_largest_schema_aborts_even_across_a_restore(void** state)
{
    rig* r = *state;
    static const int watched[] = {255, 192, 128, 127, 64, 63, 1};
    char text[8192], key[8];
    int length = sprintf(text, "agents: {g: {tree: t}}\nschemas: {s: {keys: {k1: bool");
    for (int i = 2; i < WITS_MAX_KEYS; i++) {
        length += sprintf(text + length, ", k%d: bool", i);
    }
    length += sprintf(text + length, "}}}\ntrees: {t: {schema: s, root: {selector: [");
    for (size_t i = 0; i < WITS_COUNT(watched); i++) {
        length +=
            sprintf(text + length, "{job: j, decorators: [{blackboard: {key: k%d, aborts: both}}]}, ", watched[i]);
    }
    sprintf(text + length, "{job: k}]}}}");
    register_story_types(r);
    load(r, text);
    wits_entity agent = spawn(r, "g", (wits_vec3){0});
    assert_told(r, 1, "k.start");
    for (size_t i = 0; i < WITS_COUNT(watched); i++) {
        sprintf(key, "k%d", watched[i]);
        set_flag(r, agent, key, true);
        assert_told(r, 1, "k.abort k.aborted j.start");
        set_flag(r, agent, key, false);
        save_and_restore(r, r);
        assert_told(r, 1, "j.abort j.aborted k.start");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(without_aborts_a_condition_counts_only_on_entry),
        RIG_TEST(a_self_abort_fails_a_sequence_and_moves_a_selector_on),
        RIG_TEST(a_lower_priority_abort_displaces_the_branch_and_never_its_own),
        RIG_TEST(a_polled_condition_is_asked_once_in_each_step),
        RIG_TEST(a_condition_that_watches_keys_is_asked_only_when_one_changes),
        RIG_TEST(a_flip_that_is_undone_before_settling_has_no_effect),
        RIG_TEST(on_value_change_reenters_or_displaces_while_the_condition_holds),
        RIG_TEST(a_displacement_needs_every_decorator_on_the_way_to_pass),
        RIG_TEST(nothing_is_displaced_across_a_sequence),
        RIG_TEST(a_decorator_that_the_entry_check_skipped_observes_too),
        RIG_TEST(nothing_observes_in_a_scope_that_was_left_or_a_branch_never_reached),
        RIG_TEST(the_lowest_index_wins_and_an_abort_comes_before_a_result),
        RIG_TEST(an_observer_that_lost_is_checked_again_afterwards),
        RIG_TEST(a_latent_abort_keeps_its_branch_ticking_until_it_is_finished),
        RIG_TEST(a_latent_abort_ends_at_the_timeout_and_a_stop_never_waits),
        RIG_TEST(a_higher_request_replaces_the_destination_even_across_a_restore),
        RIG_TEST(a_destination_that_is_rejected_by_then_lets_the_search_go_on),
        RIG_TEST(ignore_restart_self_spares_a_task_only_from_being_restarted),
        RIG_TEST(the_background_aborts_alone_and_is_aborted_before_the_main_task),
        RIG_TEST(the_death_of_a_target_aborts_the_branch_that_needs_it),
        RIG_TEST(a_write_to_a_crowd_reaches_all_of_it_or_none),
        RIG_TEST(every_key_of_the_largest_schema_aborts_even_across_a_restore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
