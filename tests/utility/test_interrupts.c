// Rethinking, commitment, and what protects a running behavior.
#include "fixtures.h"

#include <stdio.h>

// `stay` scores the key a and is running with 0.5; `rival` scores b; `alarm` has a higher priority and scores c.
static wits_entity committed(host* h, const char* archetype_options, const char* stay_options)
{
    char yaml[700];
    snprintf(yaml, sizeof yaml,
             "%s behaviors: [{name: stay, considerations: [{key: a}], %s},"
             "{name: rival, considerations: [{key: b}], actions: [job]},"
             "{name: alarm, priority: 1, considerations: [{key: c}], actions: [job]}]",
             archetype_options, stay_options);
    wits_entity agent = thinker(h, yaml);
    set_number(h, agent, "a", 0.5f);
    steps(h->rig, 1);
    assert_string_equal(story(h), "stay");
    calls(h);
    return agent;
}

static const char* story_after(host* h, wits_entity agent, const char* key, float value, uint32_t count)
{
    set_number(h, agent, key, value);
    steps(h->rig, count);
    return story(h);
}

static void send_type(host* h, wits_entity agent, const char* type)
{
    wits_message message = {sizeof message, .type = named(h->rig, type)};
    assert_ok(h->rig, wits_send_message(h->rig->world, agent, &message));
}

// U23
static void any_number_of_triggers_cause_one_evaluation(void** state)
{
    host* h = *state;
    h->inputs[0] = 1;
    wits_entity agent = thinker(h, "rethink_interval: 0, rethink_keys: [a, b], rethink_messages: shout,"
                                   "behaviors: [{name: it, considerations: [probe], actions: [{wait: 999}]}]");
    steps(h->rig, 1);
    calls(h);
    send_type(h, agent, "whisper");
    story_after(h, agent, "c", 1, 30);
    assert_string_equal(calls(h), "");
    for (uint32_t triggers = 1; triggers < 8; triggers++) {
        if (triggers & 1) {
            set_number(h, agent, "a", (float)triggers);
            set_number(h, agent, "b", (float)triggers);
        }
        if (triggers & 2) {
            send_type(h, agent, "shout");
        }
        if (triggers & 4) {
            assert_ok(h->rig, wits_utility_request_rethink(h->rig->world, agent));
        }
        steps(h->rig, 1);
        assert_string_equal(calls(h), "probe0");
        steps(h->rig, 3);
        assert_string_equal(calls(h), "");
    }
}

// U23
static void the_interval_runs_from_the_last_evaluation(void** state)
{
    host* h = *state;
    wits_entity agent = committed(h, "", "actions: [job]");
    steps(h->rig, 2);
    assert_ok(h->rig, wits_utility_request_rethink(h->rig->world, agent));
    steps(h->rig, 1);
    assert_string_equal(story_after(h, agent, "b", 1, 4), "");
    steps(h->rig, 1);
    assert_string_equal(story(h), "stay:interrupted rival");
}

// U24
static void a_challenger_must_be_strictly_above_the_current_score_with_commitment(void** state)
{
    host* h = *state;
    wits_entity agent = committed(h, "", "actions: [job]");
    assert_string_equal(story_after(h, agent, "b", 0.625f, 10), "");
    assert_string_equal(story_after(h, agent, "a", 0.499f, 5), "stay:interrupted rival");
    assert_string_equal(story_after(h, agent, "c", 0.01f, 5), "rival:interrupted alarm");
    assert_string_equal(story_after(h, agent, "a", 1, 10), "");
}

// U24
static void the_pick_is_among_the_challengers_alone(void** state)
{
    host* h = *state;
    wits_name archetype = define(h, "selection_range: 1, behaviors: ["
                                    "{name: stay, considerations: [{constant: 0.5}], actions: [job]},"
                                    "{name: close, weight: 0.6, considerations: [{key: flag}], actions: [job]},"
                                    "{name: ahead, weight: 0.7, considerations: [{key: flag}], actions: [job]}]");
    for (uint32_t i = 0; i < 20; i++) {
        wits_entity agent = thinker_of(h, archetype);
        steps(h->rig, 1);
        set_key(h->rig, agent, "flag", wits_bool_value(true));
        steps(h->rig, 5);
        assert_string_equal(story(h), "stay stay:interrupted ahead");
    }
}

// U25
static void an_incumbent_that_is_not_eligible_gives_way_to_an_ordinary_selection(void** state)
{
    host* h = *state;
    wits_entity agent = committed(h, "min_score: 0.2,", "actions: [job]");
    set_number(h, agent, "b", 0.21f);
    assert_string_equal(story_after(h, agent, "a", 0.2f, 5), "stay:interrupted rival");
    assert_string_equal(story_after(h, agent, "b", 0, 5), "rival:interrupted");
    assert_string_equal(running(h, agent), "");
}

// U25
static void an_entry_only_consideration_keeps_its_value_for_the_incumbent(void** state)
{
    host* h = *state;
    h->inputs[0] = 0.8f;
    wits_entity agent =
        thinker(h, "behaviors: [{name: other, considerations: [{key: {name: b, entry_only: true}}], actions: [job]},"
                   "{name: eat, actions: [job],"
                   "considerations: [{key: a}, {probe: {index: 0, role: both, entry_only: true}}]}]");
    story_after(h, agent, "b", 0.1f, 1);
    h->inputs[0] = 0;
    assert_string_equal(story_after(h, agent, "a", 0.2f, 20), "");
    assert_string_equal(calls(h), "probe0 start");
    wits_candidate eat = evaluate(h, agent).candidates[1];
    assert_near(eat.score, 0.5, 1e-7);
    assert_true(eat.readings[1].kept);
    wits_finish_task(h->rig->world, h->token, WITS_SUCCESS);
    steps(h->rig, 1);
    assert_string_equal(story(h), "eat:completed other");
}

// U26
static void min_run_time_holds_off_all_but_a_higher_priority(void** state)
{
    host* h = *state;
    wits_entity agent = committed(h, "", "min_run_time: 2, actions: [job]");
    set_number(h, agent, "a", 0);
    assert_string_equal(story_after(h, agent, "b", 1, 19), "");
    steps(h->rig, 1);
    assert_string_equal(story(h), "stay:interrupted rival");

    agent = committed(h, "", "min_run_time: 2, actions: [job]");
    assert_string_equal(story_after(h, agent, "c", 0.1f, 5), "stay:interrupted alarm");
}

// U26
static void a_trigger_during_min_run_time_is_not_lost(void** state)
{
    host* h = *state;
    wits_entity agent = committed(h, "rethink_interval: 0, rethink_keys: b,", "min_run_time: 2, actions: [job]");
    assert_string_equal(story_after(h, agent, "b", 1, 19), "");
    steps(h->rig, 1);
    assert_string_equal(story(h), "stay:interrupted rival");
}

// U26
static void a_rethink_is_held_while_an_action_or_behavior_is_not_interruptible(void** state)
{
    host* h = *state;
    wits_entity agent = committed(h, "rethink_interval: 0, rethink_keys: c,",
                                  "actions: [{wait: {time: 1, interruptible: false}}, {log: never}]");
    assert_string_equal(story_after(h, agent, "c", 1, 10), "");
    steps(h->rig, 1);
    assert_string_equal(logs(h->rig), "");
    assert_string_equal(story(h), "stay:interrupted alarm");

    agent = committed(h, "", "interruptible: false, actions: [{wait: 1}, {wait: 1}]");
    assert_string_equal(story_after(h, agent, "c", 1, 22), "stay:completed alarm");
}

// U27
static void an_interrupt_or_a_stop_overrides_all_protection(void** state)
{
    host* h = *state;
    wits_entity agent = committed(h, "", "interruptible: false, min_run_time: 99, actions: [job]");
    assert_ok(h->rig, wits_watch(h->rig->world, agent, true));
    assert_ok(h->rig, wits_utility_interrupt(h->rig->world, agent, "cutscene"));
    steps(h->rig, 3);
    assert_string_equal(story(h), "stay:interrupted stay");
    assert_contains(snapshot_text(h->rig, agent, WITS_DEBUG_UTILITY), "interrupted, interrupt: cutscene");
    assert_ok(h->rig, wits_brain_stop(h->rig->world, agent, NULL));
    steps(h->rig, 1);
    assert_string_equal(story(h), "stay:interrupted");
    assert_string_equal(calls(h), "abort finished:aborted start abort finished:aborted");
}

// U28
static void an_interrupted_behavior_starts_again_from_its_first_action(void** state)
{
    host* h = *state;
    wits_entity agent = committed(h, "", "actions: [{log: first}, job]");
    story_after(h, agent, "c", 1, 5);
    assert_string_equal(calls(h), "start abort finished:aborted start");
    set_number(h, agent, "c", 0);
    steps(h->rig, 5);
    assert_string_equal(logs(h->rig), "first");
}

// U16, U28
static void after_a_latent_abort_the_brain_selects_afresh(void** state)
{
    host* h = *state;
    wits_entity agent = committed(h, "", "actions: [{job: {latent: true}}]");
    assert_string_equal(story_after(h, agent, "b", 1, 5), "");
    assert_string_equal(story_after(h, agent, "c", 1, 20), "");
    assert_string_equal(calls(h), "abort");
    wits_finish_abort(h->rig->world, h->token);
    steps(h->rig, 1);
    assert_string_equal(story(h), "stay:interrupted alarm");
}

// U28, B23
static void a_latent_abort_ends_at_the_timeout_or_a_stop(void** state)
{
    host* h = *state;
    wits_entity agent = committed(h, "", "actions: [{job: {latent: true}}]");
    assert_string_equal(story_after(h, agent, "b", 1, 54), "");
    steps(h->rig, 1);
    assert_string_equal(story(h), "stay:interrupted rival");
    assert_true(h->rig->warnings.size > 0);

    agent = committed(h, "", "actions: [{job: {latent: true}}]");
    story_after(h, agent, "b", 1, 6);
    assert_ok(h->rig, wits_brain_stop(h->rig->world, agent, NULL));
    assert_string_equal(calls(h), "abort finished:aborted");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(any_number_of_triggers_cause_one_evaluation),
        HOST_TEST(the_interval_runs_from_the_last_evaluation),
        HOST_TEST(a_challenger_must_be_strictly_above_the_current_score_with_commitment),
        HOST_TEST(the_pick_is_among_the_challengers_alone),
        HOST_TEST(an_incumbent_that_is_not_eligible_gives_way_to_an_ordinary_selection),
        HOST_TEST(an_entry_only_consideration_keeps_its_value_for_the_incumbent),
        HOST_TEST(min_run_time_holds_off_all_but_a_higher_priority),
        HOST_TEST(a_trigger_during_min_run_time_is_not_lost),
        HOST_TEST(a_rethink_is_held_while_an_action_or_behavior_is_not_interruptible),
        HOST_TEST(an_interrupt_or_a_stop_overrides_all_protection),
        HOST_TEST(an_interrupted_behavior_starts_again_from_its_first_action),
        HOST_TEST(after_a_latent_abort_the_brain_selects_afresh),
        HOST_TEST(a_latent_abort_ends_at_the_timeout_or_a_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
