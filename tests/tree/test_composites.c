// Random and parallel composites, `chance`, and nodes that are not interruptible.
#include "story.h"

#include <string.h>

#define A_TAKES_OVER "{decorators: [{blackboard: {key: a, aborts: lower_priority}}], job: h}"

static uint32_t count_logs(const rig* r, const char* text)
{
    uint32_t count = 0;
    for (const wits_event* event = r->events; event < r->events + r->event_count; event++) {
        count += event->kind == WITS_EVENT_LOG && strcmp(event->text, text) == 0;
    }
    return count;
}

// B71
static void children_are_drawn_by_weight_and_weight_zero_is_a_last_resort(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r,
                         "{random_selector: [{weight: 0, log: z}, {weight: 3, decorators: [if: not a], log: x}, "
                         "{decorators: [if: not a], log: y}]}",
                         NULL);
    steps(r, 1000);
    assert_in_range(count_logs(r, "x"), 700, 800);
    assert_int_equal(count_logs(r, "x") + count_logs(r, "y"), 1000);
    set_flag(r, g, "a", true);
    assert_told(r, 2, "z z");
}

// B71
static void a_random_sequence_runs_each_child_once_in_a_new_order(void** state)
{
    rig* r = *state;
    grow(r, "{random_sequence: [log: x, log: y, log: z]}", NULL);
    uint32_t seen = 0;
    for (uint32_t i = 0; i < 60; i++) {
        const char* order = told(r, 1);
        assert_true(strlen(order) == 5 && strchr(order, 'x') && strchr(order, 'y') && strchr(order, 'z'));
        seen |= 1u << ((order[0] - 'x') * 2 + (order[2] > order[4]));
    }
    assert_int_equal(seen, 63);
}

// B72
static void a_child_that_was_drawn_earlier_has_the_higher_priority(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r, "{random_selector: [{weight: 0, job: l}, " A_TAKES_OVER "]}", NULL);
    assert_told(r, 1, "l.start");
    set_flag(r, g, "a", true);
    assert_told(r, 1, "l.abort l.aborted h.start");
}

// B73
static void chance_draws_once_for_each_visit(void** state)
{
    rig* r = *state;
    grow(r, "{selector: [{decorators: [chance: 0.3], log: x}, log: y]}", NULL);
    steps(r, 1000);
    assert_in_range(count_logs(r, "x"), 250, 350);
}

// B73
static void an_abort_that_gets_past_a_chance_is_not_rejected_on_arrival(void** state)
{
    rig* r = *state;
    wits_entity g = grow(
        r, "{selector: [{decorators: [{blackboard: {key: a, aborts: both}}, chance: 0.5], job: h}, job: l]}", NULL);
    for (uint32_t i = 0; i < 400; i++) {
        set_flag(r, g, "a", i % 2);
        steps(r, 1);
    }
    assert_in_range(count_logs(r, "h.start"), 75, 125);
    assert_int_equal(count_logs(r, "l.abort"), count_logs(r, "h.start"));
}

// B74, B75, B76
static void until_all_succeeds_with_the_last_branch_and_fails_with_the_first(void** state)
{
    rig* r = *state;
    grow(r, "{selector: [{sequence: [{parallel: [{sequence: [job: a, log: then]}, job: b]}, log: won]}, job: l]}",
         NULL);
    assert_told(r, 1, "a.start b.start");
    wits_finish_task(r->world, job_token('a'), WITS_SUCCESS);
    assert_told(r, 1, "a.success then");
    wits_finish_task(r->world, job_token('b'), WITS_SUCCESS);
    assert_told(r, 1, "b.success won a.start b.start");
    wits_finish_task(r->world, job_token('b'), WITS_FAILURE);
    assert_told(r, 1, "b.failure a.abort a.aborted l.start");
}

// B75, B76
static void until_any_aborts_the_rest_together_and_waits_for_them(void** state)
{
    rig* r = *state;
    grow(r,
         "{sequence: [{until: any, parallel: [job: a, {parallel: [job: {name: b, latent: true}, job: {name: c, latent: "
         "true}]}]}, job: n]}",
         NULL);
    assert_told(r, 1, "a.start b.start c.start");
    wits_finish_task(r->world, job_token('a'), WITS_SUCCESS);
    assert_told(r, 1, "a.success c.abort b.abort");
    wits_finish_abort(r->world, job_token('b'));
    assert_told(r, 1, "b.aborted");
    save_and_restore(r, r);
    wits_finish_abort(r->world, job_token('c'));
    assert_told(r, 1, "c.aborted n.start");
}

// B77, B78
static void an_abort_waits_for_a_task_and_comes_before_the_next(void** state)
{
    rig* r = *state;
    wits_entity g =
        grow(r, "{selector: [" A_TAKES_OVER ", {sequence: [job: {name: s, interruptible: false}, job: n]}]}", NULL);
    assert_told(r, 1, "s.start");
    set_flag(r, g, "a", true);
    assert_told(r, 5, "");
    assert_contains(snapshot_text(r, g, WITS_DEBUG_TREE), "not interruptible");
    wits_finish_task(r->world, job_token('s'), WITS_SUCCESS);
    assert_told(r, 1, "s.success h.start");
}

// B77, B78, B79
static void a_branch_holds_as_a_whole_and_a_condition_that_changed_back_aborts_nothing(void** state)
{
    rig* r = *state;
    wits_entity g = grow(
        r, "{selector: [" A_TAKES_OVER ", {sequence: [{interruptible: false, sequence: [job: s, job: t]}, job: n]}]}",
        NULL);
    steps(r, 1);
    set_flag(r, g, "a", true);
    wits_finish_task(r->world, job_token('s'), WITS_SUCCESS);
    assert_told(r, 1, "s.success t.start");
    set_flag(r, g, "a", false);
    wits_finish_task(r->world, job_token('t'), WITS_SUCCESS);
    assert_told(r, 1, "t.success n.start");
    wits_finish_task(r->world, job_token('n'), WITS_SUCCESS);
    assert_told(r, 1, "n.success s.start");
    wits_brain_stop(r->world, g, NULL);
    assert_told(r, 1, "s.abort s.aborted");
}

// B79, B80
static void a_composite_is_an_action_and_its_holds_keep_the_behavior(void** state)
{
    rig* r = *state;
    register_story_types(r);
    load(r, SCHEMA "agents: {g: {archetype: m}}\n"
                   "archetypes: {m: {schema: s, behaviors: [{name: flee, considerations: [key: x], actions: [job: f]}, "
                   "{name: fight, considerations: [constant: 0.2], actions: [{sequence: [job: {name: s, interruptible: "
                   "false}, job: n]}, {parallel: [job: p]}]}]}}");
    wits_entity g = spawn(r, "g", (wits_vec3){0});
    assert_told(r, 2, "s.start");
    assert_int_equal(wits_tree_schema(r->world, wits_name_of("m.fight.2")), wits_name_of("s"));
    set_key(r, g, "x", wits_float_value(1));
    assert_told(r, 20, "");
    save_and_restore(r, r);
    wits_finish_task(r->world, job_token('s'), WITS_SUCCESS);
    assert_contains(told(r, 3), "f.start");
}

// B79
static void a_row_of_protected_tasks_lets_a_utility_brain_rethink_between_them(void** state)
{
    rig* r = *state;
    register_story_types(r);
    load(r, SCHEMA "agents: {g: {archetype: m}}\n"
                   "archetypes: {m: {schema: s, behaviors: [{name: flee, considerations: [key: x], actions: [job: f]}, "
                   "{name: fight, considerations: [constant: 0.2], actions: [{decorators: [loop: {infinite: true}], "
                   "sequence: [wait: {time: 1, interruptible: false}]}]}]}}");
    wits_entity g = spawn(r, "g", (wits_vec3){0});
    steps(r, 2);
    set_key(r, g, "x", wits_float_value(1));
    assert_told(r, 7, "");
    assert_told(r, 5, "f.start");
}

// B27, B71
static void misplaced_options_are_reported(void** state)
{
    rig* r = *state;
    assert_contains(refused_root(r, "{parallel: [{decorators: [{if: {condition: a, aborts: both}}], wait: 1}]}"),
                    "a child of a parallel may use only aborts: none or self");
    assert_contains(refused_root(r, "{paralel: [wait: 1]}"), "\"parallel\"");
    assert_contains(refused_root(r, "{selector: [{weight: 2, wait: 1}, nothing]}"), "\"weight\" has no effect here");
    assert_contains(refused_root(r, "{decorators: [chance: 30], wait: 1}"), "probability");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(children_are_drawn_by_weight_and_weight_zero_is_a_last_resort),
        RIG_TEST(a_random_sequence_runs_each_child_once_in_a_new_order),
        RIG_TEST(a_child_that_was_drawn_earlier_has_the_higher_priority),
        RIG_TEST(chance_draws_once_for_each_visit),
        RIG_TEST(an_abort_that_gets_past_a_chance_is_not_rejected_on_arrival),
        RIG_TEST(until_all_succeeds_with_the_last_branch_and_fails_with_the_first),
        RIG_TEST(until_any_aborts_the_rest_together_and_waits_for_them),
        RIG_TEST(an_abort_waits_for_a_task_and_comes_before_the_next),
        RIG_TEST(a_branch_holds_as_a_whole_and_a_condition_that_changed_back_aborts_nothing),
        RIG_TEST(a_composite_is_an_action_and_its_holds_keep_the_behavior),
        RIG_TEST(a_row_of_protected_tasks_lets_a_utility_brain_rethink_between_them),
        RIG_TEST(misplaced_options_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
