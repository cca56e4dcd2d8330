// Which candidate is picked, and the verdict on each.
#include "fixtures.h"

#include <math.h>
#include <stdio.h>

#define THREE_SCORES                                                                                                   \
    "behaviors: [{name: first, considerations: [{constant: 0.9}], actions: [{wait: 0}]},"                              \
    "{name: second, considerations: [{constant: 0.8}], actions: [{wait: 0}]},"                                         \
    "{name: third, considerations: [{constant: 0.7}], actions: [{wait: 0}]}]"

#define DRAWS 20000

// Each step is one selection. A share may be off by four standard deviations.
static void expect_odds(const char* archetype, double first, double second, double third)
{
    host* h = host_create(7);
    thinker(h, archetype);
    double picks[3] = {0};
    for (uint32_t i = 0; i < DRAWS; i++) {
        steps(h->rig, 1);
        picks[last_event(h->rig, WITS_EVENT_BEHAVIOR_STARTED)->index]++;
        forget_events(h->rig);
    }
    const double odds[] = {first, second, third};
    for (uint32_t i = 0; i < 3; i++) {
        assert_near(picks[i] / DRAWS, odds[i], 4 * sqrt(odds[i] * (1 - odds[i]) / DRAWS));
    }
    host_destroy(h);
}

// U14
static void seeded_draws_match_the_odds(void** state)
{
    (void)state;
    expect_odds("selection: best, " THREE_SCORES, 1, 0, 0);
    expect_odds(THREE_SCORES, 0.5, 0.5, 0);
    expect_odds("selection: weighted_in_range, " THREE_SCORES, 9.0 / 17, 8.0 / 17, 0);
    expect_odds("selection: weighted_in_range, selection_range: 0.2, " THREE_SCORES, 9.0 / 24, 8.0 / 24, 7.0 / 24);
}

// U14
static void best_takes_the_first_of_a_tie(void** state)
{
    (void)state;
    expect_odds("selection: best, behaviors: [{name: x, considerations: [{constant: 0.2}], actions: [{wait: 0}]},"
                "{name: y, considerations: [{constant: 0.5}], actions: [{wait: 0}]},"
                "{name: z, weight: 2, considerations: [{constant: 0.25}], actions: [{wait: 0}]}]",
                0, 1, 0);
}

// U12
static void no_range_admits_a_candidate_that_is_not_eligible(void** state)
{
    (void)state;
    expect_odds("selection_range: 5, behaviors: [{name: zero, considerations: [{constant: 0}], actions: [job]},"
                "{name: vetoed, considerations: [{key: {name: a, role: filter}}], actions: [job]},"
                "{name: faint, considerations: [{constant: 0.001}], actions: [{wait: 0}]}]",
                0, 0, 1);
    expect_odds("selection_range: 5, min_score: 0.8, " THREE_SCORES, 1, 0, 0);
}

static wits_status draw_a_number(const wits_call* call)
{
    *(float*)call->user = wits_call_random(call);
    return WITS_SUCCESS;
}

// What the agent's stream gives after a selection between `draw` and a rival, and five rethinks that change nothing.
static float number_after_selecting(const char* selection, const char* rival_score)
{
    host* h = host_create(3);
    float number = -1;
    wits_type_desc type = {sizeof type, .name = "draw", .user = &number};
    wits_task_callbacks callbacks = {sizeof callbacks, .start = draw_a_number};
    assert_ok(h->rig, wits_register_task(h->rig->world, &type, &callbacks));
    char yaml[400];
    snprintf(yaml, sizeof yaml,
             "selection: %s, rethink_interval: 0.1, behaviors: ["
             "{name: one, considerations: [{constant: 1}], actions: [job, draw, job]},"
             "{name: two, considerations: [{constant: %s}], actions: [job, draw, job]}]",
             selection, rival_score);
    wits_entity agent = thinker(h, yaml);
    steps(h->rig, 6);
    evaluate(h, agent);
    wits_finish_task(h->rig->world, h->token, WITS_SUCCESS);
    steps(h->rig, 1);
    host_destroy(h);
    assert_true(number >= 0);
    return number;
}

// U14, U24, U31
static void only_a_real_choice_draws_a_number(void** state)
{
    (void)state;
    float untouched = number_after_selecting("best", "1");
    assert_true(number_after_selecting("random_in_range", "0.5") == untouched);
    assert_true(number_after_selecting("weighted_in_range", "0.5") == untouched);
    float after_one_draw = number_after_selecting("random_in_range", "1");
    assert_true(after_one_draw != untouched);
    assert_true(number_after_selecting("weighted_in_range", "0.9") == after_one_draw);
}

// U13
static void the_highest_tier_with_an_eligible_candidate_wins(void** state)
{
    host* h = *state;
    thinker(h, "behaviors: [{name: strong, weight: 9, priority: -2, considerations: [constant], actions: [job]},"
               "{name: empty, priority: 5, considerations: [{constant: 0}], actions: [job]},"
               "{name: weak, priority: -1, considerations: [{constant: 0.01}], actions: [job]}]");
    steps(h->rig, 20);
    assert_string_equal(story(h), "weak");
}

// U15
static void with_nothing_eligible_the_brain_idles_and_recovers(void** state)
{
    host* h = *state;
    wits_entity agent = thinker(h, "rethink_keys: b, behaviors: [{name: go, considerations: [probe], actions: [job]}]");
    steps(h->rig, 3);
    assert_string_equal(calls(h), "probe0");
    steps(h->rig, 1);
    assert_string_equal(calls(h), "probe0");
    h->inputs[0] = 1;
    steps(h->rig, 1);
    assert_string_equal(story(h), "");
    set_number(h, agent, "b", 1);
    steps(h->rig, 1);
    assert_string_equal(story(h), "go");
}

// U15
static void the_fallback_runs_until_anything_is_eligible(void** state)
{
    host* h = *state;
    wits_entity agent = thinker(
        h, "fallback: loiter, behaviors: ["
           "{name: loiter, priority: 9, min_run_time: 99, cooldown: 99, considerations: [probe], actions: [job]},"
           "{name: go, considerations: [{key: a}], actions: [job]}]");
    steps(h->rig, 20);
    wits_finish_task(h->rig->world, h->token, WITS_FAILURE);
    steps(h->rig, 1);
    assert_string_equal(story(h), "loiter loiter:failed loiter");
    assert_string_equal(calls(h), "start finished:failure start");
    set_number(h, agent, "a", 0.001f);
    steps(h->rig, 5);
    assert_string_equal(story(h), "loiter:interrupted go");
}

// U30
static void each_candidate_gets_its_verdict(void** state)
{
    host* h = *state;
    add_listed(h, 1, 0.5f);
    add_listed(h, 2, 0.9f);
    wits_entity agent =
        thinker(h, "selection: best, min_score: 0.1, behaviors: ["
                   "{name: once, priority: 1, cooldown: 9, considerations: [constant], actions: [{wait: 0}]},"
                   "{name: top, considerations: [constant], actions: [job]},"
                   "{name: aim, targets: listed, considerations: [probe], actions: [job]},"
                   "{name: poor, considerations: [{constant: 0.5}], actions: [job]},"
                   "{name: under, priority: -1, considerations: [constant], actions: [job]},"
                   "{name: faint, considerations: [{constant: 0.1}], actions: [job]},"
                   "{name: barred, considerations: [{key: {name: flag, role: filter}}], actions: [job]},"
                   "{name: alone, targets: {key: foe}, considerations: [constant], actions: [job]}]");
    wits_evaluation unwatched;
    steps(h->rig, 1);
    assert_false(wits_utility_latest(h->rig->world, agent, &unwatched));
    assert_ok(h->rig, wits_watch(h->rig->world, agent, true));
    steps(h->rig, 1);
    assert_string_equal(verdicts(h, latest(h, agent)),
                        "once:cooldown top:chosen aim:not_best_target aim:in_band "
                        "poor:below_band under:lower_priority faint:too_low barred:vetoed alone:no_target");
    steps(h->rig, 5);
    assert_contains(verdicts(h, latest(h, agent)), "top:chosen aim:below_commitment aim:below_commitment");
    assert_near(latest(h, agent).score_to_beat, 1.25, 0);
    assert_true(latest(h, agent).candidates[1].incumbent);
}

// U30
static void the_debug_category_shows_the_run_the_scores_and_the_last_outcomes(void** state)
{
    host* h = *state;
    wits_entity agent = thinker(
        h, "behaviors: ["
           "{name: eat, considerations: [{key: {name: a, input_max: 10, curve: power}}], actions: [{wait: 9}]},"
           "{name: flee, priority: 1, considerations: [{key: {name: flag, role: filter}}], actions: [{wait: 0}]}]");
    set_number(h, agent, "a", 8);
    assert_contains(snapshot_text(h->rig, agent, WITS_DEBUG_UTILITY), "eat: in_band");
    assert_ok(h->rig, wits_watch(h->rig->world, agent, true));
    steps(h->rig, 8);
    const char* text = snapshot_text(h->rig, agent, WITS_DEBUG_UTILITY);
    assert_contains(text, "running eat for 0.70 s; score to beat 0.800");
    assert_contains(text, "action 1 of 1: wait");
    assert_contains(text, "eat: chosen, score 0.640, combined 0.640");
    assert_contains(text, "key a: 8 -> 0.800 -> 0.640");
    assert_contains(text, "flee: vetoed by key flag");

    set_key(h->rig, agent, "flag", wits_bool_value(true));
    steps(h->rig, 3);
    assert_contains(snapshot_text(h->rig, agent, WITS_DEBUG_UTILITY),
                    "at 1.10 s eat ended: interrupted, outscored: flee");
    steps(h->rig, 20);
    wits_behavior_outcome outcome;
    assert_true(wits_utility_outcome(h->rig->world, agent, 15, &outcome));
    assert_near(outcome.time, 1.6, 1e-9);
    assert_int_equal(outcome.outcome, WITS_OUTCOME_COMPLETED);
    assert_false(wits_utility_outcome(h->rig->world, agent, 16, &outcome));
}

// U31, M28
static void evaluating_changes_nothing(void** state)
{
    host* h = *state;
    wits_entity agent = thinker(h, THREE_SCORES);
    for (uint32_t i = 0; i < 3; i++) {
        uint64_t hash = wits_world_hash(h->rig->world);
        assert_string_equal(verdicts(h, evaluate(h, agent)), "first:in_band second:in_band third:below_band");
        snapshot_text(h->rig, agent, WITS_DEBUG_UTILITY);
        assert_int_equal(wits_world_hash(h->rig->world), hash);
        steps(h->rig, 1);
    }
}

// U14. As floats, 0.8 less 0.1 is a little more than 0.7.
static void a_score_exactly_at_the_bands_floor_is_in_the_band(void** state)
{
    host* h = *state;
    wits_entity agent = thinker(h, "selection_range: 0.1, behaviors: ["
                                   "{name: best, considerations: [{constant: 0.8}], actions: [{wait: 9}]},"
                                   "{name: edge, considerations: [{constant: 0.7}], actions: [{wait: 9}]},"
                                   "{name: out, considerations: [{constant: 0.6999}], actions: [{wait: 9}]}]");
    assert_string_equal(verdicts(h, evaluate(h, agent)), "best:in_band edge:in_band out:below_band");
}

// U24, U30
static void a_rival_that_only_equals_the_incumbent_is_below_commitment(void** state)
{
    host* h = *state;
    wits_entity agent = thinker(h, "selection: best, commitment: 0, behaviors: ["
                                   "{name: first, considerations: [{constant: 0.5}], actions: [{wait: 9}]},"
                                   "{name: twin, considerations: [{constant: 0.5}], actions: [{wait: 9}]}]");
    steps(h->rig, 1);
    assert_string_equal(verdicts(h, evaluate(h, agent)), "first:chosen twin:below_commitment");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeded_draws_match_the_odds),
        cmocka_unit_test(best_takes_the_first_of_a_tie),
        cmocka_unit_test(no_range_admits_a_candidate_that_is_not_eligible),
        cmocka_unit_test(only_a_real_choice_draws_a_number),
        HOST_TEST(the_highest_tier_with_an_eligible_candidate_wins),
        HOST_TEST(with_nothing_eligible_the_brain_idles_and_recovers),
        HOST_TEST(the_fallback_runs_until_anything_is_eligible),
        HOST_TEST(each_candidate_gets_its_verdict),
        HOST_TEST(the_debug_category_shows_the_run_the_scores_and_the_last_outcomes),
        HOST_TEST(evaluating_changes_nothing),
        HOST_TEST(a_score_exactly_at_the_bands_floor_is_in_the_band),
        HOST_TEST(a_rival_that_only_equals_the_incumbent_is_below_commitment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
