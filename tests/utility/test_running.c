// Running a behavior's actions, and what follows its end.
#include "fixtures.h"

#include <stdio.h>

static wits_entity doer(host* h, const char* options)
{
    char yaml[400];
    snprintf(yaml, sizeof yaml, "idle_interval: 0, behaviors: [{name: it, considerations: [constant], %s}]", options);
    return thinker(h, yaml);
}

static void send(host* h, wits_entity agent, const char* type, bool success)
{
    wits_message message;
    wits_message_defaults(&message, sizeof message);
    message.type = named(h->rig, type);
    message.success = success;
    assert_ok(h->rig, wits_send_message(h->rig->world, agent, &message));
}

// U16, U18, U19
static void one_action_starts_in_each_step_and_the_behavior_repeats(void** state)
{
    host* h = *state;
    doer(h, "actions: [{log: one}, {log: two}]");
    const char* const expected[] = {"one", "one two", "one two one"};
    for (uint32_t i = 0; i < WITS_COUNT(expected); i++) {
        steps(h->rig, 1);
        assert_string_equal(logs(h->rig), expected[i]);
    }
    assert_string_equal(story(h), "it it:completed it");
}

// U18
static void a_failure_skips_the_remaining_actions(void** state)
{
    host* h = *state;
    doer(h, "actions: [{job: failure}, {log: never}]");
    doer(h, "actions: [{job: bad_context}, {log: never}]");
    steps(h->rig, 4);
    assert_string_equal(logs(h->rig), "");
    assert_string_equal(story(h), "it it:failed it it:bad_context");
}

// U18
static void a_running_action_ticks_from_the_next_step(void** state)
{
    host* h = *state;
    doer(h, "actions: [ticking]");
    steps(h->rig, 1);
    assert_near(h->ticked, 0, 0);
    steps(h->rig, 12);
    assert_near(h->ticked, 1.2, 1e-9);
}

// U18, U19, U20
static void a_finish_from_outside_is_acted_on_with_no_delay(void** state)
{
    host* h = *state;
    doer(h, "actions: [job, job]");
    steps(h->rig, 1);
    wits_token first = h->token;
    wits_finish_task(h->rig->world, first, WITS_RUNNING);
    steps(h->rig, 1);
    assert_string_equal(calls(h), "start");
    wits_finish_task(h->rig->world, first, WITS_SUCCESS);
    steps(h->rig, 1);
    assert_string_equal(calls(h), "finished:success start");
    wits_finish_task(h->rig->world, first, WITS_FAILURE);
    steps(h->rig, 1);
    assert_string_equal(calls(h), "");
    wits_finish_task(h->rig->world, h->token, WITS_SUCCESS);
    steps(h->rig, 1);
    assert_string_equal(calls(h), "finished:success start");
    assert_string_equal(story(h), "it it:completed it");
}

// U18, U19, U20, M26
static void a_message_ends_an_action_and_its_observer(void** state)
{
    host* h = *state;
    wits_entity agent = doer(h, "actions: [{wait_for_message: go}, job]");
    steps(h->rig, 2);
    send(h, agent, "go", true);
    steps(h->rig, 1);
    assert_string_equal(calls(h), "start");
    send(h, agent, "go", false);
    steps(h->rig, 1);
    assert_int_equal(last_event(h->rig, WITS_EVENT_MESSAGE_DELIVERED)->index, 0);
    assert_string_equal(story(h), "it");
}

// U19
static void a_behavior_that_ends_in_its_turn_is_followed_in_the_next(void** state)
{
    host* h = *state;
    doer(h, "actions: [{wait: 0.2}]");
    steps(h->rig, 3);
    assert_string_equal(story(h), "it it:completed");
    steps(h->rig, 1);
    assert_string_equal(story(h), "it");
}

// The steps from one start of the behavior to the next.
static uint32_t period_of(const char* options)
{
    host* h = host_create(1);
    doer(h, options);
    uint32_t count = 0;
    for (; count < 100 && count_events(h->rig, WITS_EVENT_BEHAVIOR_STARTED) < 2; count++) {
        steps(h->rig, 1);
    }
    host_destroy(h);
    return count - 1;
}

// U22
static void cooldowns_depend_on_the_outcome(void** state)
{
    (void)state;
    assert_int_equal(period_of("actions: [{job: success}]"), 1);
    assert_int_equal(period_of("actions: [{job: failure}]"), 5);
    assert_int_equal(period_of("actions: [{job: bad_context}], cooldown: 0.2"), 5);
    assert_int_equal(period_of("actions: [{job: failure}], cooldown: 0.8"), 8);
    assert_int_equal(period_of("actions: [{job: success}], cooldown: 0.2, failure_cooldown: 3"), 2);
    assert_int_equal(period_of("actions: [{job: {then: interrupt}}], cooldown: 0.2, failure_cooldown: 3"), 3);
}

// U22, M13
static void cooldowns_are_per_agent_freeze_in_a_pause_and_end_with_the_brain(void** state)
{
    host* h = *state;
    wits_world* world = h->rig->world;
    wits_entity agent = doer(h, "actions: [{job: success}], cooldown: 1");
    steps(h->rig, 1);
    wits_entity other = thinker_of(h, wits_brain_definition(world, agent));
    steps(h->rig, 1);
    assert_int_equal(last_event(h->rig, WITS_EVENT_BEHAVIOR_STARTED)->agent.id, other.id);
    assert_ok(h->rig, wits_entity_destroy(world, other));
    story(h);

    assert_ok(h->rig, wits_brain_pause(world, agent, NULL));
    steps(h->rig, 30);
    assert_ok(h->rig, wits_brain_resume(world, agent));
    steps(h->rig, 8);
    assert_string_equal(story(h), "");
    steps(h->rig, 1);
    assert_string_equal(story(h), "it it:completed");
    assert_ok(h->rig, wits_brain_restart(world, agent));
    steps(h->rig, 1);
    assert_string_equal(story(h), "it it:completed");
}

// U29
static void events_nest_and_each_names_its_cause(void** state)
{
    host* h = *state;
    wits_entity agent =
        thinker(h, "behaviors: [{name: eat, considerations: [{constant: 0.5}], actions: [{wait: 0}, job]},"
                   "{name: flee, considerations: [{key: a}], actions: [job]}]");
    steps(h->rig, 2);
    forget_events(h->rig);
    set_number(h, agent, "a", 0.75f);
    steps(h->rig, 4);
    const uint32_t kinds[] = {WITS_EVENT_KEY_CHANGED,    WITS_EVENT_TASK_FINISHED,    WITS_EVENT_ACTION_ENDED,
                              WITS_EVENT_BEHAVIOR_ENDED, WITS_EVENT_BEHAVIOR_STARTED, WITS_EVENT_ACTION_STARTED,
                              WITS_EVENT_TASK_STARTED};
    const wits_event* events = h->rig->events;
    assert_int_equal(h->rig->event_count, WITS_COUNT(kinds));
    for (uint32_t i = 1; i < WITS_COUNT(kinds); i++) {
        assert_int_equal(events[i].kind, kinds[i]);
        assert_int_equal(events[i].cause, events[i - 1].id);
    }
    assert_int_equal(events[2].index, 1);
    assert_int_equal(events[2].detail, wits_name_of("aborted"));
    assert_int_equal(events[3].code, WITS_OUTCOME_INTERRUPTED);
    assert_int_equal(events[3].value.name, wits_name_of("outscored"));
    assert_near(events[4].number, 0.75, 0);
    assert_int_equal(events[5].index, 0);
}

// U20, M9, M12
static void an_action_may_stop_pause_or_destroy_its_own_agent(void** state)
{
    host* h = *state;
    wits_entity stopped = doer(h, "actions: [{job: {then: stop}}]");
    steps(h->rig, 3);
    assert_int_equal(wits_brain_state(h->rig->world, stopped), WITS_BRAIN_STOPPED);
    assert_string_equal(calls(h), "start abort finished:aborted");
    assert_string_equal(story(h), "it it:interrupted");

    doer(h, "actions: [{job: {then: die, result: success}}, job]");
    steps(h->rig, 3);
    assert_string_equal(calls(h), "start finished:success");
    assert_string_equal(story(h), "it it:interrupted");

    wits_entity paused = doer(h, "actions: [{job: {then: pause, result: success}}, job]");
    steps(h->rig, 3);
    assert_string_equal(calls(h), "start finished:success");
    assert_ok(h->rig, wits_brain_resume(h->rig->world, paused));
    steps(h->rig, 1);
    assert_string_equal(calls(h), "start");
}

static void change_key_adds_at_once_within_its_limits(void** state)
{
    host* h = *state;
    wits_entity agent =
        doer(h, "actions: [{change_key: {key: count, by: 2, max: 5}}, {change_key: {key: a, by: -0.5, min: -1}}]");
    steps(h->rig, 2);
    assert_int_equal(get_key(h->rig, agent, "count").integer, 2);
    assert_near(get_key(h->rig, agent, "a").number, -0.5, 0);
    set_number(h, agent, "a", -7);
    steps(h->rig, 10);
    assert_int_equal(get_key(h->rig, agent, "count").integer, 5);
    assert_near(get_key(h->rig, agent, "a").number, -7, 0);
}

static void change_key_runs_at_its_rate_until_its_limit_or_its_time(void** state)
{
    host* h = *state;
    wits_entity filling = doer(h, "actions: [{change_key: {key: a, rate: 0.4, max: 1}}, job]");
    wits_entity counting = doer(h, "actions: [{change_key: {key: count, rate: -2, time: 1.55}}, job]");
    steps(h->rig, 11);
    assert_near(get_key(h->rig, filling, "a").number, 0.4, 1e-6);
    assert_int_equal(get_key(h->rig, counting, "count").integer, -2);
    assert_string_equal(calls(h), "");
    steps(h->rig, 20);
    assert_near(get_key(h->rig, filling, "a").number, 1, 0);
    assert_int_equal(get_key(h->rig, counting, "count").integer, -3);
    assert_string_equal(calls(h), "start start");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(one_action_starts_in_each_step_and_the_behavior_repeats),
        HOST_TEST(a_failure_skips_the_remaining_actions),
        HOST_TEST(a_running_action_ticks_from_the_next_step),
        HOST_TEST(a_finish_from_outside_is_acted_on_with_no_delay),
        HOST_TEST(a_message_ends_an_action_and_its_observer),
        HOST_TEST(a_behavior_that_ends_in_its_turn_is_followed_in_the_next),
        cmocka_unit_test(cooldowns_depend_on_the_outcome),
        HOST_TEST(cooldowns_are_per_agent_freeze_in_a_pause_and_end_with_the_brain),
        HOST_TEST(events_nest_and_each_names_its_cause),
        HOST_TEST(an_action_may_stop_pause_or_destroy_its_own_agent),
        HOST_TEST(change_key_adds_at_once_within_its_limits),
        HOST_TEST(change_key_runs_at_its_rate_until_its_limit_or_its_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
