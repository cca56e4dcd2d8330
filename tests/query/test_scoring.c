// Raw values, filters, scores and run modes.
#include "query/yard.h"
#include "wits/movement.h"

#include <math.h>
#include <stdio.h>

static const wits_vec3 origin = {0, 0, 0};

#define POINTS(list) "generator: {context_points: {projection: none, context: {spots: " list "}}}"
#define TWO_FOUR_EIGHT POINTS("[[-2, 0, 0], [-4, 0, 0], [-8, 0, 0]]")

static wits_entity begin(rig* r)
{
    register_spots(r);
    return add_querier(r, origin);
}

// Checks each item's score, or that it was removed where -1 is expected.
#define assert_scores(r, agent, yaml, ...)                                                                             \
    check_scores(captured(r, agent, yaml), (const double[3]){__VA_ARGS__}, __LINE__)

static void check_scores(const wits_captured_option* option, const double scores[3], int line)
{
    assert_int_equal(option->item_count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        check_near(option->items[i].fate == WITS_FATE_SURVIVED ? option->items[i].score : -1, scores[i], 0.00001,
                   __FILE__, line);
    }
}

static float raw_of(rig* r, wits_entity agent, const char* point, const char* test)
{
    char yaml[512];
    snprintf(yaml, sizeof yaml, POINTS("[%s]") ", tests: [%s]", point, test);
    const wits_captured_value* value = captured(r, agent, yaml)->values;
    assert_true(value->has_value);
    return value->raw;
}

// Q15
static void distance_and_volume_measure_from_the_context(void** state)
{
    rig* r = *state;
    wits_entity agent = begin(r);
    assert_near(raw_of(r, agent, "[3, -12, 4]", "distance"), 13, 0.0001);
    assert_near(raw_of(r, agent, "[3, -12, 4]", "{distance: horizontal}"), 5, 0.0001);
    assert_near(raw_of(r, agent, "[3, -12, 4]", "{distance: vertical}"), -12, 0.0001);
    assert_near(raw_of(r, agent, "[3, -12, 4]", "{distance: vertical_abs}"), 12, 0.0001);
    assert_near(raw_of(r, agent, "[3, 0, 4]", "{distance: {context: item}}"), 0, 0);
    assert_near(raw_of(r, agent, "[3, 0, 4]", "{volume: {extent: [3, 1, 4]}}"), 1, 0);
    assert_near(raw_of(r, agent, "[3, 2, 4]", "{volume: {extent: [3, 1, 4]}}"), 0, 0);
    assert_near(raw_of(r, agent, "[3, 0, 4]", "{volume: {shape: sphere, radius: 5}}"), 1, 0);
    assert_near(raw_of(r, agent, "[3, 0, 4]", "{volume: {shape: sphere, radius: 4.9, expect: false}}"), 0, 0);
}

// Q15, Q16
static void dot_compares_facings_and_lines_in_every_combination(void** state)
{
    rig* r = *state;
    wits_entity agent = begin(r);
    assert_near(raw_of(r, agent, "[0, 4, -3]", "dot"), -0.6, 0.0001);
    assert_near(raw_of(r, agent, "[0, 4, -3]", "{dot: {horizontal: true, absolute: true}}"), 1, 0.0001);
    assert_near(raw_of(r, agent, "[0, 0, 0]", "dot"), 0, 0);
    assert_near(raw_of(r, agent, "[5, 0, 0]", "{dot: {line_a: {from: item, to: querier}}}"), -1, 0.0001);
    // The four values are 1, 0, 0 and 0.
    assert_near(raw_of(r, agent, "[0, 0, 0]",
                       "{dot: {line_a: {from: item, to: {spots: [[1, 0, 0], [0, 1, 0]]}},"
                       " line_b: {from: querier, to: {spots: [[2, 0, 0], [0, 0, 1]]}}}}"),
                0.25, 0.0001);
}

// Q15
static void tags_match_all_any_or_none(void** state)
{
    rig* r = *state;
    wits_entity agent = begin(r);
    wits_entity both = add_character(r, origin), one = add_character(r, origin);
    add_character(r, origin);
    assert_ok(r, wits_entity_add_tag(r->world, both, named(r, "armed.bow")));
    assert_ok(r, wits_entity_add_tag(r->world, both, named(r, "hurt")));
    assert_ok(r, wits_entity_add_tag(r->world, one, named(r, "hurt")));
    assert_scores(r, agent, "generator: entities, tests: [{tags: [armed, hurt]}]", 1, -1, -1);
    assert_scores(r, agent, "generator: entities, tests: [{tags: {tags: [armed, hurt], match: any}}]", 1, 1, -1);
    assert_scores(r, agent, "generator: entities, tests: [{tags: {tags: [armed], match: none, purpose: score}}]", 0, 1,
                  1);
}

// Q15
static void traces_and_overlaps_ask_the_host_and_ignore_those_concerned(void** state)
{
    rig* r = *state;
    yard_log log = {0};
    use_yard(r, &log);
    wits_entity agent = begin(r);
    assert_near(raw_of(r, agent, "[6, 0, 0]", "trace"), 0, 0);
    assert_int_equal(log.ray.ignore[0].id, agent.id);
    assert_near(raw_of(r, agent, "[6, 0, 0]", "{trace: 2}"), 1, 0);
    assert_near(raw_of(r, agent, "[6, 0, 0]", "{trace: {item_height: 5, context_height: 4, from_context: true}}"), 1,
                0);
    assert_at(log.ray.from, 0, 4, 0);
    assert_at(log.ray.to, 6, 5, 0);
    assert_near(raw_of(r, agent, "[2.5, 0, 0]", "trace"), 1, 0);
    assert_near(raw_of(r, agent, "[2.5, 0, 0]", "{trace: {shape: sphere, radius: 1}}"), 0, 0);
    assert_near(raw_of(r, agent, "[2.6, 0, 0]", "overlap"), 1, 0);
    assert_near(raw_of(r, agent, "[2.6, 0, 0]", "{overlap: {shape: capsule, offset: [0, 9, 0], channel: 3}}"), 0, 0);
    assert_int_equal(log.sweep.shape, WITS_SHAPE_CAPSULE);
    assert_int_equal(log.sweep.channel, 3);
    assert_int_equal(log.sweep.ignore[0].id, agent.id);

    wits_entity crate = add_of_kind(r, "crate", (wits_vec3){1, 0, 0}), thief = add_character(r, (wits_vec3){2, 0, 0});
    set_key(r, agent, "target", wits_entity_value(thief));
    all_of(r, agent, "generator: {entities: crate}, tests: [{trace: {context: {key: target}}}]");
    assert_int_equal(log.sweep.ignore[0].id, crate.id);
    assert_int_equal(log.sweep.ignore[1].id, thief.id);
    assert_int_equal(log.sweep.ignore[2].id, agent.id);
}

// Q15
static void paths_use_the_walker_and_the_cheapest_callback_that_answers(void** state)
{
    rig* r = *state;
    wits_entity agent = begin(r);
    assert_near(raw_of(r, agent, "[3, 0, 4]", "{path: length}"), 5, 0.0001);
    assert_near(raw_of(r, agent, "[0, 0, 9]", "path"), 1, 0);

    yard_log log = {0};
    use_yard(r, &log);
    wits_mover_desc mover;
    wits_mover_defaults(&mover, sizeof mover);
    mover.default_nav_filter = named(r, "dry");
    assert_ok(r, wits_mover_configure(r->world, agent, &mover));
    assert_near(raw_of(r, agent, "[0, 0, 9]", "path"), 0, 0);
    assert_int_equal(log.paths, 0);
    assert_int_equal(log.trip.walker.nav_filter, named(r, "dry"));
    assert_near(log.trip.walker.radius, 0.4, 0.0001);
    assert_near(raw_of(r, agent, "[7, 0, 0]", "{path: length}"), 2 * hypot(3.5, 4), 0.0001);
    assert_near(raw_of(r, agent, "[-3, 0, 4]", "{path: {mode: cost, from_context: false, nav_filter: wet}}"), 10,
                0.0001);
    assert_at(log.trip.from, -3, 0, 4);
    assert_int_equal(log.trip.walker.nav_filter, named(r, "wet"));

    wits_navigation navigation = yard_navigation(&log);
    navigation.reachable = NULL;
    assert_ok(r, wits_set_navigation(r->world, &navigation));
    assert_near(raw_of(r, agent, "[0, 0, 9]", "path"), 0, 0);
    assert_near(raw_of(r, agent, "[0, 0, 5]", "path"), 1, 0);
}

// Q17
static void an_unreachable_item_is_discarded_or_passes_only_a_minimum(void** state)
{
    rig* r = *state;
    use_yard(r, NULL);
    wits_entity agent = begin(r);
#define ACROSS POINTS("[[0, 0, 2], [0, 0, 4], [0, 0, 10]]")
    assert_scores(r, agent, ACROSS ", tests: [{path: {mode: length, purpose: score}}]", 0.5, 1, -1);
#define KEPT ACROSS ", tests: [{path: {mode: length, discard_unreachable: false, "
    assert_scores(r, agent, KEPT "purpose: score, weight: -1}}]", 0.5, 0, 0);
    assert_scores(r, agent, KEPT "filter: minimum, min: 3}}]", -1, 1, 0);
    assert_scores(r, agent, KEPT "filter: maximum, max: 99}}]", 0.5, 1, -1);
}

// Its value is the item's x, except at -4.
static void measure_x(const wits_query_call* call, const wits_spot* items, const wits_spot* contexts, uint32_t count,
                      float* values)
{
    (void)contexts;
    *(uint32_t*)call->user += count;
    for (uint32_t i = 0; i < count; i++) {
        values[i] = items[i].position.x == -4 ? NAN : items[i].position.x;
    }
}

static void register_x(rig* r, uint32_t* measured)
{
    wits_type_desc type = {.struct_size = sizeof type, .name = "x", .user = measured};
    wits_test_callbacks callbacks = {.struct_size = sizeof callbacks, .cost = 5, .measure = measure_x};
    assert_ok(r, wits_register_test(r->world, &type, &callbacks));
}

// Q15, Q17, Q18
static void a_host_test_never_sees_an_item_that_a_filter_removed(void** state)
{
    rig* r = *state;
    uint32_t measured = 0;
    register_x(r, &measured);
    wits_entity agent = begin(r);
    assert_scores(r, agent, TWO_FOUR_EIGHT ", tests: [{x: {purpose: score}}]", 1, -1, 0);
    measured = 0;
    assert_scores(r, agent, TWO_FOUR_EIGHT ", tests: [x, {distance: {max: 3, purpose: filter}}]", 0, -1, -1);
    assert_int_equal(measured, 1);
    assert_scores(r, agent, TWO_FOUR_EIGHT ", tests: [{distance: {max: 3, purpose: score}}]", 0.25, 0.5, 1);
}

// Q19
static void filters_are_inclusive_and_an_omitted_limit_is_unbounded(void** state)
{
    rig* r = *state;
    wits_entity agent = begin(r);
#define FILTER(options) TWO_FOUR_EIGHT ", tests: [{distance: {purpose: filter, " options "}}]"
    assert_scores(r, agent, FILTER("min: 4, max: 4"), -1, 0, -1);
    assert_scores(r, agent, FILTER("min: 4"), -1, 0, 0);
    assert_scores(r, agent, FILTER("min: 4, max: 4, filter: minimum"), -1, 0, 0);
    assert_scores(r, agent, FILTER("min: 4, max: 4, filter: maximum"), 0, 0, -1);
    assert_scores(r, agent, TWO_FOUR_EIGHT ", tests: [{volume: {radius: 4, expect: false}}]", -1, -1, 1);
}

// Q20
static void several_context_positions_are_filtered_together_and_reduced_to_one(void** state)
{
    rig* r = *state;
    wits_entity agent = begin(r);
#define BOTH "context: {spots: [[0, 0, 0], [-5, 0, 0]]}"
    assert_scores(r, agent, FILTER(BOTH ", max: 3"), 0, -1, -1);
    assert_scores(r, agent, FILTER(BOTH ", max: 2, context_filter: any"), 0, 0, -1);
    assert_near(raw_of(r, agent, "[-2, 0, 0]", "{distance: {" BOTH "}}"), 2.5, 0);
    assert_near(raw_of(r, agent, "[-2, 0, 0]", "{distance: {" BOTH ", context_score: min}}"), 2, 0);
    assert_near(raw_of(r, agent, "[-2, 0, 0]", "{distance: {" BOTH ", context_score: max}}"), 3, 0);
    assert_near(raw_of(r, agent, "[-2, 0, 0]", "{distance: {" BOTH ", context_score: multiply}}"), 6, 0);
    assert_scores(r, agent, TWO_FOUR_EIGHT ", tests: [{volume: {radius: 3, expect: false, purpose: score, " BOTH "}}]",
                  0, 0.5, 0.5);
}

static void assert_order(const wits_captured_option* option, const uint32_t* order)
{
    for (uint32_t i = 0; i < option->test_count; i++) {
        assert_int_equal(option->tests[i].order, order[i]);
    }
}

// Q21
static void tests_are_sorted_by_purpose_and_cost_but_never_across_a_projection(void** state)
{
    rig* r = *state;
    use_yard(r, NULL);
    wits_entity agent = begin(r);
#define MIXED "generator: grid, tests: [{random: {purpose: score}}, path, trace, dot, project, trace, distance]"
    assert_order(captured(r, agent, MIXED), (const uint32_t[]){3, 2, 1, 0, 4, 6, 5});
    assert_order(captured(r, agent, MIXED ", auto_sort: false"), (const uint32_t[]){0, 1, 2, 3, 4, 5, 6});

    const wits_captured_option* option =
        captured(r, agent, POINTS("[[0, 4, 3], [0, 0, 7.2]]") ", tests: [distance, project, distance]");
    assert_near(option->values[0].raw, 5, 0.0001);
    assert_near(option->values[2].raw, 3, 0.0001);
    assert_at(option->items[0].position, 0, 0, 3);
    assert_int_equal(option->items[1].removed_by, 1);
}

#define SCORED(options) TWO_FOUR_EIGHT ", tests: [{distance: {" options "}}]"

// Q22, Q23
static void values_are_normalised_between_their_bounds(void** state)
{
    rig* r = *state;
    wits_entity agent = begin(r);
    assert_scores(r, agent, SCORED("normalization: relative"), 0, 1 / 3.0, 1);
    assert_scores(r, agent, SCORED("clamp_min: 3, clamp_max: {value: 5}"), 0, 0.5, 1);
    assert_scores(r, agent, SCORED("clamp_max: $far") ", params: {far: 16}", 0.125, 0.25, 0.5);
    assert_scores(r, agent, SCORED("min: 1, max: 5, clamp_min: filter_threshold, clamp_max: filter_threshold"), 0.25,
                  0.75, -1);
    assert_scores(r, agent, SCORED("max: 4"), 0.5, 1, -1);
    assert_scores(r, agent, SCORED("max: 2, normalization: relative"), 0, -1, -1);
    assert_scores(r, agent, SCORED("reference_value: 3"), 0.8, 0.8, 0);
    assert_scores(r, agent, SCORED("reference_value: 2, max: 2, normalization: relative"), 1, -1, -1);
    assert_scores(r, agent, POINTS("[[0, -2, 0], [0, 1, 0], [0, 2, 0]]") ", tests: [{distance: vertical}]", 0, 0.75, 1);
    assert_contains(refusal(r, "queries: {q: {" SCORED("clamp_max: filter_threshold") "}}"),
                    "filter that has a \"max\"");
    assert_contains(refusal(r, "queries: {q: {" SCORED("clamp_min: low") "}}"), "none, filter_threshold or a number");
}

// Q24
static void each_equation_shapes_the_value(void** state)
{
    rig* r = *state;
    wits_entity agent = begin(r);
    assert_scores(r, agent, SCORED("equation: linear"), 0.25, 0.5, 1);
    assert_scores(r, agent, SCORED("equation: inverse_linear"), 0.75, 0.5, 0);
    assert_scores(r, agent, SCORED("equation: square"), 0.0625, 0.25, 1);
    assert_scores(r, agent, SCORED("equation: square_root"), 0.5, 0.707107, 1);
    assert_scores(r, agent, SCORED("equation: constant"), 1, 1, 1);
    assert_scores(r, agent, SCORED("equation: curve, curve: {power: 3}"), 0.015625, 0.125, 1);
    assert_scores(r, agent, SCORED("curve: {step: 0.75}"), 0, 0, 1);
    assert_contains(refusal(r, "queries: {q: {" SCORED("equation: curve") "}}"), "\"curve\" goes with");
}

// Q25, Q26
static void weighted_scores_add_up_and_are_reported_against_the_best(void** state)
{
    rig* r = *state;
    wits_entity agent = begin(r);
    assert_scores(r, agent, SCORED("weight: -2"), 1.5, 1, 0);
    assert_scores(r, agent, TWO_FOUR_EIGHT ", tests: [{distance: {weight: 4}}, {distance: {weight: -1}}]", 1.75, 2.5,
                  4);
    assert_scores(r, agent, TWO_FOUR_EIGHT, 0, 0, 0);

    wits_query_result result = all_of(r, agent, SCORED("weight: 4"));
    assert_near(result.items[0].score, 1, 0);
    assert_near(result.items[2].score, 0.25, 0);
    assert_near(all_of(r, agent, TWO_FOUR_EIGHT).items[2].score, 1, 0);
    wits_query_desc desc = query_from(r, SCORED("weight: -2") ", normalize_scores: false", WITS_QUERY_SINGLE_BEST);
    assert_near(run_now(r, agent, &desc).items[0].score, 1.5, 0);
}

// Q27
static void run_modes_choose_among_the_best(void** state)
{
    rig* r = *state;
    wits_entity agent = begin(r);
#define SPREAD                                                                                                         \
    POINTS("[[74, 0, 0], [100, 0, 0], [75, 0, 0], [0, 0, 100], [95, 0, 0], [94, 0, 0]]") ", tests: [distance]"
    wits_query_desc desc = query_from(r, SPREAD ", max_results: 3", WITS_QUERY_SINGLE_BEST);
    assert_at(run_now(r, agent, &desc).items[0].position, 100, 0, 0);
    desc.run_mode = WITS_QUERY_ALL_MATCHING;
    wits_query_result result = run_now(r, agent, &desc);
    assert_int_equal(result.item_count, 3);
    assert_at(result.items[1].position, 0, 0, 100);
    assert_at(result.items[2].position, 95, 0, 0);
    desc.max_results = 5;
    assert_int_equal(run_now(r, agent, &desc).item_count, 5);

    for (desc.run_mode = WITS_QUERY_RANDOM_BEST_5; desc.run_mode <= WITS_QUERY_RANDOM_BEST_25; desc.run_mode++) {
        uint32_t wins[101] = {0};
        for (uint32_t i = 0; i < 1500; i++) {
            result = run_now(r, agent, &desc);
            assert_int_equal(result.item_count, 1);
            wins[(int)result.items[0].position.x]++;
        }
        bool wide = desc.run_mode == WITS_QUERY_RANDOM_BEST_25;
        assert_int_equal(wins[74], 0);
        assert_near(wins[75], wide ? 300 : 0, wide ? 70 : 0);
        assert_near(wins[94], wide ? 300 : 0, wide ? 70 : 0);
        assert_near(wins[95], wide ? 300 : 500, 70);
        assert_near(wins[0], wide ? 300 : 500, 70);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(distance_and_volume_measure_from_the_context),
        RIG_TEST(dot_compares_facings_and_lines_in_every_combination),
        RIG_TEST(tags_match_all_any_or_none),
        RIG_TEST(traces_and_overlaps_ask_the_host_and_ignore_those_concerned),
        RIG_TEST(paths_use_the_walker_and_the_cheapest_callback_that_answers),
        RIG_TEST(an_unreachable_item_is_discarded_or_passes_only_a_minimum),
        RIG_TEST(a_host_test_never_sees_an_item_that_a_filter_removed),
        RIG_TEST(filters_are_inclusive_and_an_omitted_limit_is_unbounded),
        RIG_TEST(several_context_positions_are_filtered_together_and_reduced_to_one),
        RIG_TEST(tests_are_sorted_by_purpose_and_cost_but_never_across_a_projection),
        RIG_TEST(values_are_normalised_between_their_bounds),
        RIG_TEST(each_equation_shapes_the_value),
        RIG_TEST(weighted_scores_add_up_and_are_reported_against_the_best),
        RIG_TEST(run_modes_choose_among_the_best),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
