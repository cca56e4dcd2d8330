// Considerations, curves, and how their values make a score.
#include "fixtures.h"

#include <math.h>
#include <stdio.h>

// Each call makes an agent whose archetype has one behavior.
static wits_entity scorer(host* h, const char* archetype_options, const char* behavior_options)
{
    char yaml[600];
    snprintf(yaml, sizeof yaml, "%s behaviors: [{name: it, actions: [job], %s}]", archetype_options, behavior_options);
    return thinker(h, yaml);
}

static wits_candidate only_candidate(host* h, wits_entity agent)
{
    wits_evaluation evaluation = evaluate(h, agent);
    assert_int_equal(evaluation.candidate_count, 1);
    return evaluation.candidates[0];
}

static float score_of(host* h, wits_entity agent)
{
    return only_candidate(h, agent).score;
}

static wits_entity reader_of(host* h, const char* consideration)
{
    char yaml[300];
    snprintf(yaml, sizeof yaml, "considerations: [%s]", consideration);
    return scorer(h, "", yaml);
}

static float value_at(host* h, wits_entity agent, float input)
{
    set_number(h, agent, "a", input);
    return score_of(h, agent);
}

// U4
static void keys_and_constants_give_their_numbers(void** state)
{
    host* h = *state;
    assert_near(score_of(h, reader_of(h, "{constant: 0.3}")), 0.3, 1e-7);
    assert_near(value_at(h, reader_of(h, "{key: a}"), 0.4f), 0.4, 1e-7);

    wits_entity counter = reader_of(h, "{key: {name: count, input_max: 10}}");
    set_key(h->rig, counter, "count", wits_int_value(7));
    assert_near(score_of(h, counter), 0.7, 1e-7);

    wits_entity flagged = reader_of(h, "{key: flag}");
    assert_near(score_of(h, flagged), 0, 0);
    set_key(h->rig, flagged, "flag", wits_bool_value(true));
    assert_near(score_of(h, flagged), 1, 0);

    wits_entity placed = reader_of(h, "{key_is_set: spot}");
    assert_near(score_of(h, placed), 0, 0);
    set_key(h->rig, placed, "spot", wits_vector_value((wits_vec3){0, 0, 0}));
    assert_near(score_of(h, placed), 1, 0);
}

// U4
static void a_missing_input_is_zero_whatever_the_curve(void** state)
{
    host* h = *state;
    wits_entity agent = reader_of(h, "{distance: {key: spot, input_max: 10, invert: true}}");
    assert_true(only_candidate(h, agent).readings[0].missing);
    assert_near(score_of(h, agent), 0, 0);
    set_key(h->rig, agent, "spot", wits_vector_value((wits_vec3){0, 3, 4}));
    assert_near(only_candidate(h, agent).readings[0].raw, 5, 0);
    assert_near(score_of(h, agent), 0.5, 0);
    steps(h->rig, 1);
    assert_int_equal(h->rig->warnings.size, 0);
}

// U4
static void an_input_that_is_not_finite_scores_zero_and_warns_once(void** state)
{
    host* h = *state;
    h->inputs[0] = NAN;
    wits_entity agent = reader_of(h, "{probe: {index: 0, invert: true}}");
    assert_near(score_of(h, agent), 0, 0);
    steps(h->rig, 1);
    assert_contains(h->rig->warnings.bytes, "\"probe\" of the behavior \"it\" is not finite");
    size_t warned = h->rig->warnings.size;
    h->inputs[0] = -INFINITY;
    steps(h->rig, 50);
    assert_int_equal(h->rig->warnings.size, warned);
    assert_string_equal(story(h), "");
    h->inputs[0] = 0;
    steps(h->rig, 3);
    assert_string_equal(story(h), "it");
}

// U4
static void time_since_run_is_full_until_the_behavior_has_ended(void** state)
{
    host* h = *state;
    wits_entity agent = reader_of(h, "{time_since_run: {input_min: 2, input_max: 12}}");
    steps(h->rig, 1);
    assert_near(only_candidate(h, agent).readings[0].raw, 12, 0);
    wits_finish_task(h->rig->world, h->token, WITS_SUCCESS);
    steps(h->rig, 16);
    assert_near(only_candidate(h, agent).readings[0].raw, 1.5, 1e-5);
    assert_string_equal(story(h), "it it:completed");
    steps(h->rig, 10);
    assert_string_equal(story(h), "it");
}

// U5
static void inputs_are_normalised_between_their_bounds(void** state)
{
    host* h = *state;
    wits_entity rising = reader_of(h, "{key: {name: a, input_min: 10, input_max: 30}}");
    wits_entity falling = reader_of(h, "{key: {name: a, input_min: 30, input_max: 10}}");
    const float inputs[] = {-3e38f, 10, 15, 30, 3e38f};
    const float expected[] = {0, 0, 0.25f, 1, 1};
    for (uint32_t i = 0; i < WITS_COUNT(inputs); i++) {
        assert_near(value_at(h, rising, inputs[i]), expected[i], 0);
        assert_near(value_at(h, falling, inputs[i]), 1 - expected[i], 0);
    }
}

// U5, B8
static void options_may_be_bound_to_keys(void** state)
{
    host* h = *state;
    wits_entity agent = reader_of(h, "{key: {name: a, input_max: $b}}");
    set_number(h, agent, "b", 80);
    assert_near(value_at(h, agent, 20), 0.25, 0);
    set_number(h, agent, "b", 0);
    assert_near(value_at(h, agent, 20), 1, 0);
    assert_near(value_at(h, agent, -1), 0, 0);
    assert_near(value_at(h, reader_of(h, "{constant: $a}"), 0.75f), 0.75, 0);
}

static double logistic(double x, double steepness, double midpoint)
{
    return 1 / (1 + exp(-steepness * (x - midpoint)));
}

static double bell(double x, double midpoint, double width)
{
    return exp(-(x - midpoint) * (x - midpoint) / (2 * width * width));
}

// U6
static void each_curve_follows_its_formula(void** state)
{
    host* h = *state;
    const char* const curves[] = {
        "linear",       "{linear: {slope: -2, offset: 1.5}}",
        "power",        "{power: {exponent: 0.3}}",
        "logistic",     "{logistic: {steepness: -30, midpoint: 0.2}}",
        "logit",        "{logit: {steepness: -4, midpoint: 0.4}}",
        "bell",         "{bell: {midpoint: 0.8, width: 0.05}}",
        "smoothstep",   "step",
        "{step: 0.25}", "{points: [[0.25, 1], [0.5, 0], [0.75, 2]]}",
    };
    for (uint32_t curve = 0; curve < WITS_COUNT(curves) * 2; curve++) {
        bool invert = curve % 2;
        char yaml[200];
        snprintf(yaml, sizeof yaml, "{key: {name: a, curve: %s, invert: %s}}", curves[curve / 2],
                 invert ? "true" : "false");
        wits_entity agent = reader_of(h, yaml);
        for (uint32_t i = 0; i <= 64; i++) {
            double x = i / 64.0;
            double odds = log(x) - log(1 - x);
            const double exact[WITS_COUNT(curves)] = {
                x,
                1.5 - 2 * x,
                x * x,
                pow(x, 0.3),
                logistic(x, 10, 0.5),
                logistic(x, -30, 0.2),
                0.5 + odds / 10,
                0.4 - odds / 4,
                bell(x, 0.5, 0.15),
                bell(x, 0.8, 0.05),
                3 * x * x - 2 * x * x * x,
                x >= 0.5,
                x >= 0.25,
                x < 0.5 ? 2 - 4 * x : 8 * x - 4,
            };
            double y = fmin(fmax(exact[curve / 2], 0), 1);
            assert_near(value_at(h, agent, (float)x), invert ? 1 - y : y, 1e-6);
        }
    }
}

// U7
static void a_filter_vetoes_at_its_threshold_and_otherwise_does_not_count(void** state)
{
    host* h = *state;
    wits_entity pure = reader_of(h, "{constant: 0.8}, {key: {name: a, role: filter, filter_threshold: 0.25}}");
    wits_entity both = reader_of(h, "{constant: 0.8}, {key: {name: a, role: both, label: keen}}");
    assert_near(value_at(h, pure, 0.25f), 0, 0);
    assert_int_equal(only_candidate(h, pure).verdict, WITS_VERDICT_VETOED);
    assert_int_equal(only_candidate(h, pure).veto, wits_name_of("key a"));
    assert_near(value_at(h, pure, 0.26f), 0.8, 1e-7);
    assert_int_equal(only_candidate(h, both).veto, wits_name_of("keen"));
    assert_near(value_at(h, both, 0.2f), 0.5, 1e-7);
}

// U8
static void considerations_are_read_once_in_order_up_to_a_veto(void** state)
{
    host* h = *state;
    h->inputs[0] = h->inputs[4] = 1;
    thinker(h, "rethink_interval: 0.1, behaviors: ["
               "{name: low, priority: -1, considerations: [{probe: 0}, {probe: 1}], actions: [job]},"
               "{name: vetoed, considerations: [{probe: {index: 2, role: filter}}, {probe: 3}], actions: [job]},"
               "{name: once, cooldown: 9, considerations: [{probe: 4}], actions: [{wait: 0}]}]");
    steps(h->rig, 1);
    assert_string_equal(calls(h), "probe0 probe1 probe2 probe4");
    steps(h->rig, 1);
    assert_string_equal(calls(h), "probe0 probe1 probe2 start");
    steps(h->rig, 1);
    assert_string_equal(calls(h), "probe0 probe1 probe2");
}

// U9, U10
static void values_combine_as_in_the_worked_examples(void** state)
{
    host* h = *state;
    const char* pair = "considerations: [{constant: 0.8}, {constant: 0.5}]";
    assert_near(score_of(h, scorer(h, "", pair)), 0.65, 1e-7);
    assert_near(score_of(h, scorer(h, "combine: product, compensate: false,", pair)), 0.4, 1e-7);
    assert_near(score_of(h, scorer(h, "combine: product,", pair)), 0.55, 1e-7);
    assert_near(score_of(h, scorer(h, "combine: geometric_mean,", pair)), 0.632456, 1e-6);

    wits_candidate weighted =
        only_candidate(h, scorer(h, "combine: product,",
                                 "combine: average, weight: 3, considerations: [{constant: 0.8}, {constant: 0.5}]"));
    assert_near(weighted.combined, 0.65, 1e-7);
    assert_near(weighted.score, 1.95, 1e-6);
}

// U9
static void filters_alone_score_the_weight(void** state)
{
    host* h = *state;
    const char* const ways[] = {"combine: average,", "combine: product,", "combine: geometric_mean,"};
    for (uint32_t i = 0; i < WITS_COUNT(ways); i++) {
        const char* filters = "weight: 0.4, considerations: [{constant: {value: 0.1, role: filter}}]";
        assert_near(score_of(h, scorer(h, ways[i], filters)), 0.4, 1e-7);
    }
}

// U10
static void compensation_leaves_zero_one_and_a_lone_value(void** state)
{
    host* h = *state;
    wits_entity lone = scorer(h, "combine: product,", "considerations: [{key: a}, {constant: {role: filter}}]");
    assert_near(value_at(h, lone, 0.3f), 0.3f, 0);
    wits_entity three = scorer(h, "combine: product,", "considerations: [{key: a}, {constant: 1}, {constant: 1}]");
    assert_near(value_at(h, three, 0), 0, 0);
    assert_near(value_at(h, three, 1), 1, 0);
    assert_near(value_at(h, three, 0.5f), 0.5 + 0.25 * 2 / 3, 1e-7);
}

// U3
static void a_host_consideration_gets_its_context(void** state)
{
    host* h = *state;
    wits_entity target = add_listed(h, 1, 1);
    wits_entity agent = scorer(h, "", "targets: listed, considerations: [probe]");
    step_by(h->rig, 0.25);
    assert_ptr_equal(h->last_probe.world, h->rig->world);
    assert_int_equal(h->last_probe.agent.id, agent.id);
    assert_int_equal(h->last_probe.target.id, target.id);
    assert_int_equal(h->last_probe.behavior, wits_name_of("it"));
    assert_near(h->last_probe.now, 0.25, 0);
}

static float evaluate_again(const wits_call* call)
{
    wits_evaluation evaluation;
    return wits_utility_evaluate(call->world, call->agent, &evaluation) == WITS_ERROR_NOT_NOW;
}

// U3, M8
static void misuse_is_refused(void** state)
{
    host* h = *state;
    wits_world* world = h->rig->world;
    wits_type_desc type = {sizeof type, .name = "nosy", .memory_size = 8};
    wits_consideration_callbacks callbacks = {sizeof callbacks, .input = evaluate_again};
    assert_int_equal(wits_register_consideration(world, &type, &callbacks), WITS_ERROR_INVALID);
    type.memory_size = 0;
    assert_int_equal(wits_register_consideration(world, &type, NULL), WITS_ERROR_INVALID);
    assert_ok(h->rig, wits_register_consideration(world, &type, &callbacks));
    assert_near(score_of(h, reader_of(h, "nosy")), 1, 0);

    wits_entity brainless = add_character(h->rig, (wits_vec3){0, 0, 0});
    wits_evaluation evaluation;
    assert_int_equal(wits_utility_evaluate(world, brainless, &evaluation), WITS_ERROR_NOT_FOUND);
    assert_ok(h->rig, wits_entity_destroy(world, brainless));
    assert_int_equal(wits_utility_request_rethink(world, brainless), WITS_ERROR_STALE);
    assert_int_equal(wits_utility_interrupt(world, brainless, NULL), WITS_ERROR_STALE);
}

// U4, U31
static void scoring_on_demand_leaves_the_one_warning_to_the_brain(void** state)
{
    host* h = *state;
    h->inputs[0] = NAN;
    wits_entity agent = thinker(h, "behaviors: [{name: odd, considerations: [{probe: 0}], actions: [{wait: 9}]}]");
    assert_string_equal(verdicts(h, evaluate(h, agent)), "odd:too_low");
    assert_int_equal(h->rig->warnings.size, 0);
    steps(h->rig, 1);
    assert_true(h->rig->warnings.size > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(keys_and_constants_give_their_numbers),
        HOST_TEST(a_missing_input_is_zero_whatever_the_curve),
        HOST_TEST(an_input_that_is_not_finite_scores_zero_and_warns_once),
        HOST_TEST(time_since_run_is_full_until_the_behavior_has_ended),
        HOST_TEST(inputs_are_normalised_between_their_bounds),
        HOST_TEST(options_may_be_bound_to_keys),
        HOST_TEST(each_curve_follows_its_formula),
        HOST_TEST(a_filter_vetoes_at_its_threshold_and_otherwise_does_not_count),
        HOST_TEST(considerations_are_read_once_in_order_up_to_a_veto),
        HOST_TEST(values_combine_as_in_the_worked_examples),
        HOST_TEST(filters_alone_score_the_weight),
        HOST_TEST(compensation_leaves_zero_one_and_a_lone_value),
        HOST_TEST(a_host_consideration_gets_its_context),
        HOST_TEST(misuse_is_refused),
        HOST_TEST(scoring_on_demand_leaves_the_one_warning_to_the_brain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
