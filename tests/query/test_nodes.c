// Claims, keep_margin, and the nodes that run queries.
#include "query/yard.h"

#include <stdio.h>

static const wits_vec3 origin = {0, 0, 0};
static reports noted;

#define NEAREST                                                                                                        \
    "generator: {grid: {around: {spots: [[0, 0, 0]]}}}, tests: [{distance: {context: {key: mark}, weight: -1}}]"

static wits_entity add_seeker(rig* r, wits_vec3 mark)
{
    wits_entity agent = add_querier(r, origin);
    set_key(r, agent, "mark", wits_vector_value(mark));
    return agent;
}

// Gives the agent a tree of the querier's schema with that root.
static void give_tree(rig* r, wits_entity agent, const char* root)
{
    char yaml[1024];
    snprintf(yaml, sizeof yaml, "trees: {t: {schema: querier, run_mode: single_run, root: %s}}", root);
    load(r, yaml);
    assert_ok(r, wits_set_tree(r->world, agent, named(r, "t"), true));
}

// X7
static void a_claim_keeps_other_claiming_requests_away_until_it_is_released(void** state)
{
    rig* r = *state;
    register_spots(r);
    wits_entity first = add_seeker(r, (wits_vec3){0.1f, 0, 0}), second = add_seeker(r, (wits_vec3){0.1f, 0, 0});
    wits_query_desc plain = query_from(r, NEAREST, WITS_QUERY_SINGLE_BEST), wide = plain, narrow = plain;
    wide.claim_radius = 2;
    narrow.claim_radius = 0.1f;
    run_now(r, first, &wide);
    assert_at(run_now(r, first, &wide).items[0].position, 0, 0, 0);
    assert_at(run_now(r, second, &plain).items[0].position, 0, 0, 0);
    assert_at(run_now(r, second, &narrow).items[0].position, 2, 0, -1);

    save_and_restore(r, r);
    wits_vec3 point;
    float radius;
    assert_true(wits_claim_get(r->world, first, &point, &radius));
    assert_at(point, 0, 0, 0);
    assert_near(radius, 2, 0);
    assert_contains(snapshot_text(r, first, WITS_DEBUG_QUERIES), "claim: (0.00, 0.00, 0.00), radius 2.00");

    set_key(r, first, "mark", wits_vector_value((wits_vec3){-5, 0, 5}));
    run_now(r, first, &wide);
    assert_at(run_now(r, second, &narrow).items[0].position, 0, 0, 0);
    assert_ok(r, wits_release_claim(r->world, first));
    assert_false(wits_claim_get(r->world, first, NULL, NULL));
    assert_ok(r, wits_entity_destroy(r->world, second));
    assert_at(run_now(r, add_seeker(r, origin), &narrow).items[0].position, 0, 0, 0);
}

// X7
static void a_claim_ends_with_the_node_that_holds_it_or_with_the_brain(void** state)
{
    rig* r = *state;
    wits_entity agent = add_querier(r, origin);
    query_from(r, "generator: circle", WITS_QUERY_SINGLE_BEST);
#define CLAIM "{run_query: {query: q0, key: goal, claim_radius: 1}}"
    give_tree(r, agent,
              "{sequence: [{decorators: [hold_claim], sequence: [" CLAIM ", {wait: 1}]}, {wait: 1}, " CLAIM
              ", {wait: 9}]}");
    steps(r, 5);
    assert_true(wits_claim_get(r->world, agent, NULL, NULL));
    steps(r, 10);
    assert_false(wits_claim_get(r->world, agent, NULL, NULL));
    steps(r, 15);
    assert_true(wits_claim_get(r->world, agent, NULL, NULL));
    assert_ok(r, wits_brain_stop(r->world, agent, NULL));
    assert_false(wits_claim_get(r->world, agent, NULL, NULL));
}

// X8, Q36
static void the_held_point_is_kept_while_it_passes_and_scores_near_the_best(void** state)
{
    rig* r = *state;
    wits_entity agent = add_querier(r, origin);
    wits_query_desc desc =
        query_from(r, "generator: {circle: {count: 1}}, tests: [{distance: {max: 10.3}}]", WITS_QUERY_SINGLE_BEST);
    desc.key = named(r, "goal");
    desc.keep_margin = 0.25f;
    const float held[] = {7.5f, 7.4f, 10.25f, 10.4f}, result[] = {7.5f, 0, 10.25f, 0};
    for (uint32_t i = 0; i < WITS_COUNT(held); i++) {
        set_key(r, agent, "goal", wits_vector_value((wits_vec3){held[i], 0, 0}));
        assert_near(run_now(r, agent, &desc).items[0].position.x, result[i], 0);
        assert_near(get_key(r, agent, "goal").vector.x, result[i], 0);
    }

    wits_entity kept = add_character(r, (wits_vec3){4, 0, 0}), best = add_character(r, (wits_vec3){5, 0, 0});
    desc = query_from(r, "generator: entities, tests: [distance]", WITS_QUERY_SINGLE_BEST);
    desc.key = named(r, "target");
    desc.keep_margin = 0.25f;
    set_key(r, agent, "target", wits_entity_value(kept));
    assert_int_equal(run_now(r, agent, &desc).items[0].entity.id, kept.id);
    desc.keep_margin = 0.1f;
    assert_int_equal(run_now(r, agent, &desc).items[0].entity.id, best.id);
}

// X7, X8
static void ten_agents_asking_for_cover_get_ten_places_and_keep_them(void** state)
{
    rig* r = *state;
    use_yard(r, NULL);
    register_note(r, &noted);
    set_budget(r, 0, 250);
    wits_query_desc desc =
        query_from(r,
                   "generator: {grid: {half_size: 8}}, tests: [path,"
                   " {trace: {context: {key: mark}, item_height: 1, expect: false, purpose: filter}},"
                   " {distance: {context: {key: mark}, weight: -1}}]",
                   WITS_QUERY_SINGLE_BEST);
    desc.key = named(r, "goal");
    desc.claim_radius = 1.2f;
    desc.keep_margin = 0.3f;
    wits_entity agents[10];
    wits_vec3 places[10];
    for (uint32_t i = 0; i < 10; i++) {
        agents[i] = add_querier(r, (wits_vec3){6, 0, 0});
    }
    for (uint32_t round = 0; round < 12; round++) {
        // The threat sways, so that places on either side of the middle take turns to be the better.
        wits_vec3 threat = {-6, 1, round % 2 ? 0.05f : -0.05f};
        noted.count = 0;
        for (uint32_t i = 0; i < 10; i++) {
            set_key(r, agents[i], "mark", wits_vector_value(threat));
            request_noted(r, agents[i], desc);
        }
        steps(r, 1);
        assert_int_equal(noted.count, 10);
        for (uint32_t i = 0; i < 10; i++) {
            assert_int_equal(noted.results[i].status, WITS_QUERY_SUCCESS);
            wits_vec3 place = get_key(r, agents[i], "goal").vector;
            assert_true(yard_blocks(threat, (wits_vec3){place.x, 1, place.z}));
            assert_true(round == 0 || yard_distance(place, places[i]) == 0);
            places[i] = place;
            for (uint32_t other = 0; other < i; other++) {
                assert_true(yard_distance(place, places[other]) > 1.2f);
            }
        }
    }
}

// B56
static void the_task_writes_the_first_item_or_fails(void** state)
{
    rig* r = *state;
    wits_entity agent = add_querier(r, origin);
    wits_entity crate = add_of_kind(r, "crate", (wits_vec3){7, 0, 0});
    query_from(r, "params: {range: 5}, generator: {entities: {radius: $range}}", WITS_QUERY_SINGLE_BEST);
    set_key(r, agent, "reach", wits_float_value(8));
    set_key(r, agent, "mark", wits_vector_value(origin));
    give_tree(r, agent,
              "{sequence: [{run_query: {query: q0, key: goal, params: {range: $reach}}},"
              " {run_query: {query: q0, key: target, params: {range: 7}}},"
              " {selector: [{run_query: {query: q0, key: goal}}, {run_query: {query: q0, key: mark, clear_on_fail: "
              "true}}, {log: none}]}]}");
    steps(r, 6);
    assert_string_equal(logs(r), "none");
    assert_at(get_key(r, agent, "goal").vector, 7, 0, 0);
    assert_int_equal(get_key(r, agent, "target").entity.id, crate.id);
    assert_false(wits_key_is_set(r->world, agent, named(r, "mark")));
}

// B56
static void aborting_the_task_cancels_its_run_and_a_refused_request_fails_it(void** state)
{
    rig* r = *state;
    wits_entity agent = add_querier(r, origin);
    set_budget(r, 100, 100);
    query_from(r, "generator: grid, tests: [{path: length}]", WITS_QUERY_SINGLE_BEST);
    query_from(r, "generator: grid, tests: [overlap]", WITS_QUERY_SINGLE_BEST);
    give_tree(r, agent,
              "{selector: [{run_query: {query: q0, key: goal}, decorators: [{time_limit: 0.5}]}, {run_query: q1}, "
              "{wait: 99}]}");
    steps(r, 100);
    assert_int_equal(count_events(r, WITS_EVENT_QUERY_FINISHED), 1);
    assert_int_equal(last_event(r, WITS_EVENT_QUERY_FINISHED)->code, WITS_QUERY_CANCELLED);
    assert_false(wits_key_is_set(r->world, agent, named(r, "goal")));
    assert_contains(r->warnings.bytes, "needs the backend callback \"overlap\"");
}

// B41
static void the_service_runs_one_query_at_a_time_and_cancels_it_when_left(void** state)
{
    rig* r = *state;
    wits_entity agent = add_querier(r, origin);
    set_budget(r, 50, 50);
    query_from(r, "generator: circle, tests: [{path: length}]", WITS_QUERY_SINGLE_BEST);
    give_tree(r, agent,
              "{sequence: [{wait: 2.25, services: [{run_query: {query: q0, key: goal, interval: 0.1, random_deviation: "
              "0}}]}, {wait: 99}]}");
    steps(r, 12);
    assert_int_equal(count_events(r, WITS_EVENT_QUERY_STARTED), 2);
    assert_true(wits_key_is_set(r->world, agent, named(r, "goal")));
    steps(r, 40);
    assert_int_equal(count_events(r, WITS_EVENT_QUERY_STARTED), 3);
    assert_int_equal(count_events(r, WITS_EVENT_QUERY_FINISHED), 3);
    assert_int_equal(last_event(r, WITS_EVENT_QUERY_FINISHED)->code, WITS_QUERY_CANCELLED);
}

static void a_node_that_does_not_fit_its_query_is_refused(void** state)
{
    rig* r = *state;
    add_querier(r, origin);
    query_from(r, "params: {size: 5}, generator: {grid: $size}", WITS_QUERY_SINGLE_BEST);
    query_from(r, "generator: {grid: {around: {key: mrak}}}", WITS_QUERY_SINGLE_BEST);
#define TREE(options) "trees: {t: {schema: querier, root: {run_query: {" options "}}}}"
    assert_contains(refusal(r, TREE("query: q0, key: target")), "entity key \"target\" cannot hold");
    assert_contains(refusal(r, TREE("query: q0, params: {sise: 1}")), "did you mean \"size\"");
    assert_contains(refusal(r, TREE("query: q0, params: {size: -1}")), "half_size of grid");
    assert_contains(refusal(r, TREE("query: q0, params: {size: $mark}")), "has type vector");
    assert_contains(refusal(r, TREE("query: q0, keep_margin: 0.1")), "needs a \"key\"");
    assert_contains(refusal(r, TREE("query: q1")), "unknown q1 context key \"mrak\"; did you mean \"mark\"");
}

// X7
static void a_claim_that_ends_or_shrinks_during_a_run_frees_its_points(void** state)
{
    rig* r = *state;
    use_yard(r, NULL);
    register_spots(r);
    register_note(r, &noted);
    set_budget(r, 500, 500);
    wits_entity holder = add_seeker(r, origin), seeker = add_seeker(r, origin);
    wits_query_desc held = query_from(r, NEAREST, WITS_QUERY_SINGLE_BEST);
    wits_query_desc slow = query_from(r,
                                      "generator: {grid: {half_size: 2}}, tests: [{path: {purpose: filter}}, "
                                      "{distance: {weight: -1, clamp_max: 5, purpose: score}}]",
                                      WITS_QUERY_ALL_MATCHING);
    slow.claim_radius = 0.1f;
    for (uint32_t round = 0; round < 2; round++) {
        held.claim_radius = 1.2f;
        run_now(r, holder, &held);
        wits_request request = request_noted(r, seeker, slow);
        steps(r, 2);
        assert_true(wits_query_pending(r->world, request));
        if (round == 0) {
            assert_ok(r, wits_release_claim(r->world, holder));
        } else {
            held.claim_radius = 0.5f;
            run_now(r, holder, &held);
        }
        steps(r, 20);
        assert_int_equal(noted.count, round + 1);
        assert_int_equal(noted.results[round].item_count, 25 - round);
        assert_near(yard_distance(noted.firsts[round].position, origin), round, 0);
        assert_ok(r, wits_release_claim(r->world, seeker));
    }
}

// X7, Q13, Q14
static void a_claim_counts_where_an_item_ends_up_and_not_where_it_began(void** state)
{
    rig* r = *state;
    use_yard(r, NULL);
    const struct {
        wits_vec3 querier;
        const char* query;
    } cases[] = {
        {{3.4f, 0, 0}, "generator: {grid: {half_size: 0}}"},                    // Projected out of the wall.
        {{0, 0, 0}, "generator: {circle: {count: 1, edge_trace: navigation}}"}, // Pulled back from the moat.
    };
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        wits_query_desc desc = query_from(r, cases[i].query, WITS_QUERY_SINGLE_BEST);
        desc.claim_radius = 0.1f;
        assert_int_equal(run_now(r, add_querier(r, cases[i].querier), &desc).item_count, 1);
        assert_int_equal(run_now(r, add_querier(r, cases[i].querier), &desc).item_count, 0);
    }
}

// X7
static void agents_keep_their_own_claims_as_others_come_and_go(void** state)
{
    rig* r = *state;
    wits_query_desc desc = query_from(r, "generator: {grid: {half_size: 0}}", WITS_QUERY_SINGLE_BEST);
    desc.claim_radius = 1;
    wits_entity agents[3];
    for (uint32_t i = 0; i < 3; i++) {
        agents[i] = add_querier(r, (wits_vec3){5.0f * (float)i, 0, 0});
    }
    run_now(r, agents[0], &desc);
    run_now(r, agents[1], &desc);
    assert_ok(r, wits_release_claim(r->world, agents[0]));
    run_now(r, agents[2], &desc);
    for (uint32_t i = 1; i < 3; i++) {
        wits_vec3 point;
        assert_true(wits_claim_get(r->world, agents[i], &point, NULL));
        assert_at(point, 5.0f * (float)i, 0, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_claim_keeps_other_claiming_requests_away_until_it_is_released),
        RIG_TEST(a_claim_ends_with_the_node_that_holds_it_or_with_the_brain),
        RIG_TEST(the_held_point_is_kept_while_it_passes_and_scores_near_the_best),
        RIG_TEST(ten_agents_asking_for_cover_get_ten_places_and_keep_them),
        RIG_TEST(the_task_writes_the_first_item_or_fails),
        RIG_TEST(aborting_the_task_cancels_its_run_and_a_refused_request_fails_it),
        RIG_TEST(the_service_runs_one_query_at_a_time_and_cancels_it_when_left),
        RIG_TEST(a_node_that_does_not_fit_its_query_is_refused),
        RIG_TEST(a_claim_that_ends_or_shrinks_during_a_run_frees_its_points),
        RIG_TEST(a_claim_counts_where_an_item_ends_up_and_not_where_it_began),
        RIG_TEST(agents_keep_their_own_claims_as_others_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
