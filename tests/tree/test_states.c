// The composite `states`.
#include "story.h"

static const char* state_of(rig* r, wits_entity agent, uint32_t position)
{
    wits_name name = wits_current_state(r->world, agent, position);
    return name ? wits_name_text(r->world, name) : "none";
}

static void send(rig* r, wits_entity agent, const char* type)
{
    wits_message message;
    wits_message_defaults(&message, sizeof message);
    message.type = named(r, type);
    assert_ok(r, wits_send_message(r->world, agent, &message));
}

// S1, S2, S11
static void enter_runs_once_and_the_node_again_and_again(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r,
                         "{states: [{name: s, enter: [{finish_with_result: failure}, log: hi], "
                         "services: [{chore: {name: c, interval: 99}}], sequence: [log: go, wait: 0.2]}]}",
                         NULL);
    assert_told(r, 5, "c.search c.on hi go c.tick(0.1) go go");
    assert_int_equal(count_events(r, WITS_EVENT_STATE_ENTERED), 1);
    assert_string_equal(state_of(r, g, 0), "s");
    wits_brain_stop(r->world, g, NULL);
    assert_told(r, 1, "c.off");
    assert_int_equal(count_events(r, WITS_EVENT_STATE_EXITED), 1);
    assert_string_equal(state_of(r, g, 0), "none");
}

// S3, S11, S14
static void a_transition_needs_all_that_it_names(void** state)
{
    rig* r = *state;
    wits_entity g = grow(
        r, "{states: [{name: s, wait: 99, to: [{state: t, if: n > 2, message: m, after: 1}]}, {name: t, wait: 99}]}",
        NULL);
    set_key(r, g, "n", wits_int_value(3));
    send(r, g, "m");
    steps(r, 15);
    set_key(r, g, "n", wits_int_value(1));
    send(r, g, "m");
    steps(r, 1);
    assert_contains(snapshot_text(r, g, WITS_DEBUG_TREE), "transition: to t, n 1 <= 2, on the message m");
    set_key(r, g, "n", wits_int_value(4));
    steps(r, 1);
    assert_string_equal(state_of(r, g, 0), "s");
    send(r, g, "m");
    steps(r, 1);
    assert_string_equal(state_of(r, g, 0), "t");
    const wits_event* taken = last_event(r, WITS_EVENT_TRANSITION_TAKEN);
    assert_string_equal(taken->text, "n 4 > 2 and the message m came and 1 s had passed");
    assert_int_equal(taken->cause, last_event(r, WITS_EVENT_MESSAGE_DELIVERED)->id);
    assert_int_equal(last_event(r, WITS_EVENT_STATE_ENTERED)->cause, taken->id);
}

// S3, S4, S6
static void the_composites_own_come_first_and_the_old_state_is_wholly_left(void** state)
{
    rig* r = *state;
    wits_entity g =
        grow(r,
             "{selector: [{to: [{state: dead, if: b}], states: [{name: s, sequence: [job: {name: s, latent: "
             "true}], to: [{state: t, if: a}]}, {name: t, sequence: [job: t]}, {name: dead, sequence: [job: "
             "d], to: [{exit: failure, result: success}]}]}, job: z]}",
             NULL);
    assert_told(r, 1, "s.start");
    set_flag(r, g, "a", true);
    assert_told(r, 1, "s.abort");
    set_flag(r, g, "b", true);
    assert_told(r, 1, "");
    wits_finish_abort(r->world, job_token('s'));
    assert_told(r, 5, "s.aborted d.start");
    wits_finish_task(r->world, job_token('d'), WITS_SUCCESS);
    assert_told(r, 1, "d.success z.start");
}

// S5
static void enter_may_reset_what_a_transition_reads_and_a_state_that_is_passed_starts_nothing(void** state)
{
    rig* r = *state;
    wits_entity g =
        grow(r,
             "{states: [{name: s, job: s, to: [{state: t, if: a}]}, {name: t, enter: [log: in, clear_key: a], "
             "sequence: [job: t], to: [{state: s, if: a}]}]}",
             NULL);
    set_flag(r, g, "a", true);
    assert_told(r, 3, "in t.start");
}

// S4, S5
static void a_result_that_is_listed_first_wins_a_tie(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r,
                         "{states: [{name: s, wait: 0.5, to: [{state: t, result: success}, {state: u, after: 0.5}]}, "
                         "{name: t, set_key: {key: a, value: true}, to: [{state: v, result: any}, {state: u, if: a}]}, "
                         "{name: u, wait: 9}, {name: v, wait: 9}]}",
                         NULL);
    steps(r, 8);
    assert_string_equal(state_of(r, g, 0), "v");
}

// S7, S12
static void a_message_waits_for_a_task_that_is_not_interruptible_and_for_a_restore(void** state)
{
    rig* r = *state;
    wits_entity g =
        grow(r,
             "{states: [{name: s, sequence: [job: {name: s, interruptible: false}, job: n], to: [{state: t, "
             "message: m}]}, {name: t, sequence: [job: t]}]}",
             NULL);
    steps(r, 1);
    send(r, g, "m");
    assert_told(r, 5, "");
    save_and_restore(r, r);
    forget_events(r);
    steps(r, 1);
    wits_finish_task(r->world, job_token('s'), WITS_SUCCESS);
    assert_told(r, 1, "s.success t.start");
}

// S8
static void one_message_makes_one_transition(void** state)
{
    rig* r = *state;
    wits_entity g =
        grow(r,
             "{states: [{name: s, wait: 9, to: [{state: t, message: m}]}, {name: t, wait: 9, to: [{state: s, "
             "message: m}]}]}",
             NULL);
    send(r, g, "m");
    steps(r, 4);
    assert_int_equal(count_events(r, WITS_EVENT_TRANSITION_TAKEN), 1);
}

// S9
static void a_loop_of_transitions_makes_one_round_in_a_step(void** state)
{
    rig* r = *state;
    grow(r,
         "{states: [{name: s, enter: [log: s], wait: 1, to: [state: t]}, {name: t, enter: [log: t], wait: 1, to: "
         "[state: "
         "s]}]}",
         NULL);
    assert_told(r, 2, "s t s t");
    assert_int_equal(r->warnings.size, 0);
}

static bool count_turn(const wits_call* call)
{
    ++*(uint32_t*)call->user;
    return true;
}

// An observer of cooldowns is asked in every turn, and never asks for one. S10
static void a_waiting_state_gives_its_brain_no_turn(void** state)
{
    rig* r = *state;
    uint32_t turns = 0;
    wits_type_desc type = {.struct_size = sizeof type, .name = "counter", .user = &turns};
    wits_decorator_callbacks callbacks = {sizeof callbacks, WITS_OBSERVES_COOLDOWNS, .condition = count_turn};
    assert_ok(r, wits_register_decorator(r->world, &type, &callbacks));
    wits_entity g =
        grow(r,
             "{decorators: [counter: {aborts: self}], states: [{name: s, wait: 99, to: [{state: s, if: x > y}, "
             "{state: s, message: m}, {state: s, after: 50}]}]}",
             NULL);
    steps(r, 1);
    turns = 0;
    set_key(r, g, "n", wits_int_value(1));
    steps(r, 100);
    assert_int_equal(turns, 0);
    set_key(r, g, "y", wits_float_value(1));
    steps(r, 1);
    assert_int_equal(turns, 1);
}

#define NESTED                                                                                                         \
    "{states: [{name: out, to: [{state: two, if: a}, {state: end, result: success}], states: [{name: one, wait: 99}, " \
    "{name: two, wait: 99, to: [{exit: success, after: 1}]}]}, {name: end, wait: 99}]}"

// S11, S12, S13
static void states_nest_and_outlast_a_reload_that_leaves_them_alone(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r, NESTED, NULL);
    steps(r, 1);
    assert_string_equal(state_of(r, g, 1), "one");
    set_flag(r, g, "a", true);
    steps(r, 6);
    assert_ok(r,
              reload(r, SCHEMA "agents: {g: {tree: t}}\ntrees: {u: {root: wait}, t: {schema: s, root: " NESTED "}}"));
    assert_string_equal(state_of(r, g, 0), "out");
    assert_string_equal(state_of(r, g, 1), "two");
    steps(r, 5);
    assert_string_equal(state_of(r, g, 0), "end");
    assert_string_equal(state_of(r, g, 1), "none");
    assert_ok(
        r, reload(r, SCHEMA "agents: {g: {tree: t}}\ntrees: {t: {schema: s, root: {states: [{name: v, wait: 9}]}}}"));
    steps(r, 1);
    assert_string_equal(state_of(r, g, 0), "v");
}

// B80, S3
static void states_are_a_utility_action_and_get_its_messages(void** state)
{
    rig* r = *state;
    load(r,
         SCHEMA "agents: {g: {archetype: m}}\n"
                "behaviors: {unused: {actions: [{states: [{name: s, wait: $x}]}]}, work: {considerations: [constant: "
                "1], actions: [{to: [{exit: success, if: a}], states: [{name: s, wait: 99, to: [{state: t, message: "
                "m}]}, {name: t, wait: 99}]}, {log: done}, wait]}}\n"
                "archetypes: {m: {schema: s, behaviors: [work]}}");
    wits_entity g = spawn(r, "g", (wits_vec3){0});
    steps(r, 3);
    send(r, g, "m");
    steps(r, 1);
    save_and_restore(r, r);
    assert_string_equal(state_of(r, g, 0), "t");
    set_flag(r, g, "a", true);
    steps(r, 3);
    assert_string_equal(logs(r), "done");
}

// S13
static void mistakes_are_refused_or_warned_of_with_their_place(void** state)
{
    rig* r = *state;
    static const char* const refused[][2] = {
        {"{states: [{name: calm, wait: 1, to: [state: clam]}]}",
         "test.yaml:4:68: unknown state \"clam\"; did you mean \"calm\""},
        {"{states: [wait: 1]}", "a state needs a name"},
        {"{states: [{name: s, wait: 1}, {name: s, wait: 1}]}", "there is already a state \"s\""},
        {"{states: [{name: s, wait: 1, to: [after: 1]}]}", "either a \"state\" or an \"exit\""},
        {"{states: [{name: s, wait: 1, to: [{state: s, if: helth < 1}]}]}", "helth"},
        {"{states: [{name: s, wait: 1, to: s}]}", "list"},
        {"{states: [{name: s, wait: 1, enter: wait}]}", "list"},
        {"{states: []}", "one or more states"},
        {"{sequence: [{wait: 1, to: []}]}", "belongs to a state"},
    };
    for (uint32_t i = 0; i < WITS_COUNT(refused); i++) {
        assert_contains(refused_root(r, refused[i][0]), refused[i][1]);
    }
    assert_ok(r, reload(r, SCHEMA "trees: {t: {schema: s, root: {states: [\n"
                                  "{name: s, wait: 1, to: [{state: t, result: failure}, {state: u, after: 1},\n"
                                  "{state: t, after: 2, if: a}]}, {name: t, wait: 1}, {name: u, wait: 1}]}}}"));
    assert_contains(r->text.bytes, "never be taken, because the node of s never fails");
    assert_contains(r->text.bytes, "never be taken, because the one on line 3 is always taken first");
    assert_contains(r->text.bytes, "state t can never run, because nothing leads to it");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(enter_runs_once_and_the_node_again_and_again),
        RIG_TEST(a_transition_needs_all_that_it_names),
        RIG_TEST(the_composites_own_come_first_and_the_old_state_is_wholly_left),
        RIG_TEST(enter_may_reset_what_a_transition_reads_and_a_state_that_is_passed_starts_nothing),
        RIG_TEST(a_result_that_is_listed_first_wins_a_tie),
        RIG_TEST(a_message_waits_for_a_task_that_is_not_interruptible_and_for_a_restore),
        RIG_TEST(one_message_makes_one_transition),
        RIG_TEST(a_loop_of_transitions_makes_one_round_in_a_step),
        RIG_TEST(a_waiting_state_gives_its_brain_no_turn),
        RIG_TEST(states_nest_and_outlast_a_reload_that_leaves_them_alone),
        RIG_TEST(states_are_a_utility_action_and_get_its_messages),
        RIG_TEST(mistakes_are_refused_or_warned_of_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
