// Contexts, generators, edge traces and projection. With no tests, all_matching lists the items in generation order.
#include "query/yard.h"
#include "wits/senses.h"

#include <math.h>

static const wits_vec3 origin = {0, 0, 0};

static void face(rig* r, wits_entity entity, float yaw)
{
    wits_entity_desc desc = properties(r, entity);
    desc.forward = wits_yaw_direction(yaw);
    assert_ok(r, wits_entity_set(r->world, entity, &desc));
}

static void assert_yaws(wits_query_result result, const float* yaws, uint32_t count)
{
    assert_int_equal(result.item_count, count);
    for (uint32_t i = 0; i < count; i++) {
        assert_near(remainder(wits_direction_yaw(result.items[i].position) - yaws[i], 360), 0, 0.01);
    }
}

// Q1, Q7
static void a_grid_is_world_aligned_with_x_outermost(void** state)
{
    rig* r = *state;
    wits_entity agent = add_querier(r, (wits_vec3){10, 2, 20});
    face(r, agent, 30);
    wits_query_result result = all_of(r, agent, "generator: grid");
    assert_int_equal(result.item_count, 121);
    assert_at(result.items[0].position, 5, 2, 15);
    assert_at(result.items[1].position, 5, 2, 16);
    assert_at(result.items[120].position, 15, 2, 25);
    assert_int_equal(result.items[0].entity.id, 0);
    assert_int_equal(all_of(r, agent, "generator: {grid: {half_size: 2.9, spacing: 1.5}}").item_count, 9);
    assert_int_equal(all_of(r, agent, "generator: {grid: {half_size: 3, spacing: 0.1}}").item_count, 61 * 61);
}

// Q7
static void a_pathing_grid_keeps_the_points_that_can_be_walked_to(void** state)
{
    rig* r = *state;
    yard_log log = {0};
    use_yard(r, &log);
    wits_entity agent = add_querier(r, (wits_vec3){-10, 0, 5});
    assert_int_equal(all_of(r, agent, "generator: {grid: {half_size: 5, spacing: 5}}").item_count, 9);
    assert_int_equal(all_of(r, agent, "generator: {pathing_grid: {half_size: 5, spacing: 5}}").item_count, 6);
    assert_at(log.trip.from, -10, 0, 5);
    assert_int_equal(
        all_of(r, agent, "generator: {pathing_grid: {spacing: 5, max_path_length: 5, to_context: true}}").item_count,
        4);
    assert_at(log.trip.to, -10, 0, 5);
}

// Q8, Q16
static void a_circle_starts_at_its_direction_and_an_arc_is_centred_on_it(void** state)
{
    rig* r = *state;
    wits_entity agent = add_querier(r, origin);
    face(r, agent, 90);
    set_key(r, agent, "mark", wits_vector_value((wits_vec3){0, 5, -3}));
    wits_query_result result = all_of(r, agent, "generator: circle");
    assert_yaws(result, (const float[]){90, 135, 180, 225, 270, 315, 0, 45}, 8);
    assert_at(result.items[0].position, 10, 0, 0);
    assert_yaws(all_of(r, agent, "generator: {circle: {count: 3, arc_angle: 60}}"), (const float[]){60, 90, 120}, 3);
    assert_yaws(all_of(r, agent, "generator: {circle: {count: 1, arc_angle: 60}}"), (const float[]){90}, 1);
    assert_yaws(all_of(r, agent, "generator: {circle: {count: 2, direction: {from: querier, to: {key: mark}}}}"),
                (const float[]){180, 0}, 2);
    assert_yaws(all_of(r, agent, "generator: {circle: {count: 1, direction: {facing: {key: mark}}}}"),
                (const float[]){0}, 1);
    assert_int_equal(all_of(r, agent, "generator: {circle: {spacing: 10}}").item_count, 6);
    assert_int_equal(all_of(r, agent, "generator: {circle: {spacing: 10, arc_angle: 180}}").item_count, 4);
    assert_int_equal(all_of(r, agent, "generator: {circle: {spacing: 100}}").item_count, 1);
}

// Q9
static void a_donut_has_evenly_spaced_rings_that_can_spiral(void** state)
{
    rig* r = *state;
    wits_entity agent = add_querier(r, origin);
    wits_query_result result = all_of(r, agent, "generator: donut");
    assert_int_equal(result.item_count, 24);
    assert_at(result.items[0].position, 0, 0, 3);
    assert_at(result.items[8].position, 0, 0, 6.5f);
    assert_at(result.items[18].position, 10, 0, 0);
    assert_at(all_of(r, agent, "generator: {donut: {rings: 1}}").items[7].position, -2.12132f, 0, 2.12132f);
    assert_yaws(all_of(r, agent, "generator: {donut: {points_per_ring: 2, spiral: true}}"),
                (const float[]){0, 180, 60, 240, 120, 300}, 6);
    assert_yaws(all_of(r, agent, "generator: {donut: {rings: 2, points_per_ring: 2, arc_angle: 40, spiral: true}}"),
                (const float[]){-20, 20, 0, 40}, 4);
}

// Q10
static void a_cone_goes_ray_by_ray(void** state)
{
    rig* r = *state;
    wits_entity agent = add_querier(r, origin);
    assert_int_equal(all_of(r, agent, "generator: cone").item_count, 100);
    wits_query_result result = all_of(r, agent, "generator: {cone: {angle_step: 40, range: 5, spacing: 2}}");
    assert_yaws(result, (const float[]){-45, -45, -5, -5, 35, 35}, 6);
    assert_near(yard_distance(result.items[1].position, origin), 4, 0.001);
    result = all_of(r, agent, "generator: {cone: {range: 0.5, include_origin: true}}");
    assert_int_equal(result.item_count, 1);
    assert_at(result.items[0].position, 0, 0, 0);
}

// Q39
static void a_pattern_with_too_many_points_keeps_its_extent(void** state)
{
    rig* r = *state;
    register_spots(r);
    wits_entity agent = add_querier(r, origin);
    const char* const generators[] = {
        "generator: {grid: {half_size: 20, max_items: 30}}",
        "generator: {circle: {radius: 20, count: 500, max_items: 32}}",
        "generator: {donut: {outer_radius: 20, rings: 50, points_per_ring: 50, max_items: 32}}",
        "generator: {cone: {angle: 360, angle_step: 1, range: 20, max_items: 32}}",
        "generator: {grid: {half_size: 10, max_items: 32, around: {spots: [[-10, 0, -10], [10, 0, 10]]}}}",
    };
    for (uint32_t g = 0; g < WITS_COUNT(generators); g++) {
        wits_query_result result = all_of(r, agent, generators[g]);
        assert_in_range(result.item_count, 16, 32);
        wits_vec3 low = origin, high = origin;
        for (uint32_t i = 0; i < result.item_count; i++) {
            wits_vec3 at = result.items[i].position;
            low = (wits_vec3){at.x < low.x ? at.x : low.x, 0, at.z < low.z ? at.z : low.z};
            high = (wits_vec3){at.x > high.x ? at.x : high.x, 0, at.z > high.z ? at.z : high.z};
        }
        assert_true(low.x < -17 && low.z < -17 && high.x > 17 && high.z > 17);
        assert_int_equal(captured(r, agent, generators[g])->max_items, g == 0 ? 30 : 32);
    }
}

// Q3, Q6
static void points_go_round_each_position_of_a_context_until_max_items(void** state)
{
    rig* r = *state;
    register_spots(r);
    wits_entity agent = add_querier(r, origin);
    face(r, agent, 90);
    wits_query_result result =
        all_of(r, agent, "generator: {circle: {count: 1, around: {spots: [[1, 2, 3], [7, 0, 0]]}}}");
    assert_int_equal(result.item_count, 2);
    assert_at(result.items[0].position, 1, 2, 13);
    assert_at(result.items[1].position, 7, 0, 10);
    assert_int_equal(r->warnings.size, 0);

    assert_int_equal(all_of(r, agent, "generator: {grid: {half_size: 40}}").item_count, 63 * 63);
    assert_contains(r->warnings.bytes, "was thinned out to fit max_items (4096)");
    assert_true(all_of(r, agent, "generator: {grid: {half_size: 1e30, spacing: 1e-30}}").item_count <= 4096);
    assert_contains(refusal(r, "queries: {q: {generator: {grid: {spacing: 0}}}}"), "spacing");
    assert_contains(refusal(r, "queries: {q: {generator: {circle: {count: 0}}}}"), "count");
    assert_contains(refusal(r, "queries: {q: {generator: {cone: {angle_step: -1}}}}"), "angle_step");
    assert_contains(refusal(r, "queries: {q: {generator: {circle: {count: 3, spacing: 2}}}}"), "not both");
    assert_contains(refusal(r, "queries: {q: {generator: {grid: {around: item}}}}"), "only be used in a test");
}

// Q11
static void entities_are_listed_once_each_in_entity_order(void** state)
{
    rig* r = *state;
    register_spots(r);
    wits_entity far = add_of_kind(r, "npc.guard", (wits_vec3){30, 0, 0});
    wits_entity agent = add_of_kind(r, "npc", origin);
    wits_entity near = add_of_kind(r, "npc.cook", (wits_vec3){5, 0, 0});
    add_of_kind(r, "crate", (wits_vec3){1, 0, 0});
    assert_ok(r, wits_entity_destroy(r->world, add_of_kind(r, "npc", origin)));

    wits_query_result result = all_of(r, agent, "generator: {entities: npc}");
    assert_int_equal(result.item_count, 1);
    assert_int_equal(result.items[0].entity.id, near.id);
    assert_at(result.items[0].position, 5, 0, 0);
    result =
        all_of(r, agent, "generator: {entities: {kind: npc, around: {spots: [[4, 0, 0], [6, 0, 0], [29, 0, 0]]}}}");
    assert_int_equal(result.item_count, 2);
    assert_int_equal(result.items[0].entity.id, far.id);
    assert_int_equal(all_of(r, agent, "generator: {entities: {limit_radius: false, include_querier: true}}").item_count,
                     4);
}

static wits_entity add_watcher(rig* r, bool use_known_positions)
{
    wits_entity agent = add_querier(r, origin);
    wits_entity_desc desc = properties(r, agent);
    desc.team = 1;
    desc.use_known_positions = use_known_positions;
    assert_ok(r, wits_entity_set(r->world, agent, &desc));
    assert_ok(r, wits_configure_sense(r->world, agent, WITS_SENSE_SIGHT, NULL, NULL));
    return agent;
}

// Q3, Q11
static void perceived_targets_are_at_their_last_known_positions(void** state)
{
    rig* r = *state;
    wits_entity agent = add_watcher(r, false);
    wits_entity thief = add_of_kind(r, "thief", (wits_vec3){0, 0, 5});
    wits_entity cook = add_of_kind(r, "cook", (wits_vec3){1, 0, 9});
    set_key(r, agent, "target", wits_entity_value(thief));
    steps(r, 1);
    assert_ok(r, wits_entity_set_position(r->world, thief, (wits_vec3){0, 0, -50}));
    steps(r, 1);

    wits_query_result result = all_of(r, agent, "generator: {perceived: sight}");
    assert_int_equal(result.item_count, 1);
    assert_int_equal(result.items[0].entity.id, cook.id);
    result = all_of(r, agent, "generator: {perceived: {kind: thief, include_known: true}}");
    assert_int_equal(result.item_count, 1);
    assert_near(result.items[0].position.z, 5, 0.001);
    assert_int_equal(all_of(r, agent, "generator: {perceived: {attitude: hostile}}").item_count, 0);
    assert_near(all_of(r, agent, "generator: {context_points: {perceived: {sense: sight}}}").items[0].position.z, 9,
                0.001);
    assert_near(all_of(r, agent, "generator: {context_points: {last_known: target}}").items[0].position.z, 5, 0.001);
    assert_near(all_of(r, agent, "generator: {context_points: {key: target}}").items[0].position.z, -50, 0.001);
}

// X19
static void an_agent_with_known_positions_cannot_query_where_a_hidden_target_went(void** state)
{
    rig* r = *state;
    wits_entity agent = add_watcher(r, true);
    wits_entity thief = add_of_kind(r, "thief", (wits_vec3){0, 0, 4});
    set_key(r, agent, "target", wits_entity_value(thief));
    steps(r, 1);
    assert_ok(r, wits_entity_set_position(r->world, thief, (wits_vec3){0, 0, -50}));
    steps(r, 1);
    assert_near(all_of(r, agent, "generator: {context_points: {key: target}}").items[0].position.z, 4, 0.001);
    assert_near(all_of(r, agent, "generator: {context_points: {key: {key: target, live: true}}}").items[0].position.z,
                -50, 0.001);
    assert_near(all_of(r, agent, "generator: {entities: thief}").items[0].position.z, 4, 0.001);
    assert_int_equal(all_of(r, agent, "generator: {entities: {kind: thief, live: true}}").item_count, 0);
}

static void generate_row(const wits_query_call* call, const wits_spot* around, uint32_t count)
{
    assert_int_equal(count, 1);
    wits_query_yield(call, &(wits_spot){.position = {NAN, 0, 0}});
    for (int32_t i = 1; i <= *(const int32_t*)call->options; i++) {
        wits_query_yield(call, &(wits_spot){.position = {around->position.x + (float)i, 3, 0}});
    }
}

// Q12
static void a_composite_joins_stock_and_host_generators(void** state)
{
    rig* r = *state;
    static const wits_option length[] = {{.name = "length", .type = WITS_OPTION_INT}};
    wits_type_desc type = {.struct_size = sizeof type, .name = "row", WITS_OPTIONS(int32_t, length)};
    wits_generator_callbacks callbacks = {.struct_size = sizeof callbacks, .generate = generate_row};
    assert_ok(r, wits_register_generator(r->world, &type, &callbacks));
    use_yard(r, NULL);
    wits_entity agent = add_querier(r, (wits_vec3){-10, 0, 0});
    wits_entity crate = add_of_kind(r, "crate", (wits_vec3){-10, 1, 1});
    set_key(r, agent, "mark", wits_vector_value((wits_vec3){10, 0, 0}));

    wits_query_result result = all_of(r, agent, "generator: {composite: [{row: 2}, entities, context_points]}");
    assert_int_equal(result.item_count, 4);
    assert_at(result.items[1].position, -8, 0, 0);
    assert_at(result.items[2].position, -10, 1, 1);
    assert_int_equal(result.items[2].entity.id, 0);
    assert_at(result.items[3].position, -10, 0, 0);
    assert_int_equal(all_of(r, agent, "generator: {composite: [entities]}").items[0].entity.id, crate.id);

    result = all_of(r, agent,
                    "params: {lift: 2}, generator: {composite: {around: {key: mark}, vertical_offset: $lift,"
                    " generators: [{row: 1}, {row: {length: 1, around: querier}}]}}");
    assert_at(result.items[0].position, 11, 2, 0);
    assert_at(result.items[1].position, -9, 2, 0);
}

// Q13
static void an_edge_trace_pulls_points_back_but_never_past_the_centre(void** state)
{
    rig* r = *state;
    use_yard(r, NULL);
    wits_entity agent = add_querier(r, origin);
    wits_query_result result = all_of(r, agent, "generator: {circle: {count: 4, edge_trace: geometry}}");
    assert_at(result.items[0].position, 0, 0, 10);
    assert_at(result.items[1].position, 2.9f, 0, 0);
    result = all_of(r, agent, "generator: {circle: {count: 4, edge_trace: navigation, edge_margin: 1}}");
    assert_at(result.items[0].position, 0, 0, 5.25f);
    assert_at(result.items[1].position, 10, 0, 0);
    assert_at(all_of(r, agent, "generator: {circle: {edge_trace: navigation, edge_margin: 9}}").items[0].position, 0, 0,
              0);
}

// Q14
static void projection_moves_points_and_drops_those_without_ground_or_on_top_of_another(void** state)
{
    rig* r = *state;
    register_spots(r);
    wits_entity agent = add_querier(r, origin);
#define POINTS "generator: {context_points: {context: {spots: [[0, 4, 6.6], [0, 0, 7.2], [0, 2, 6.25], [3.5, 1, 0]]}"
    assert_int_equal(all_of(r, agent, POINTS "}}").item_count, 4);
    use_yard(r, NULL);
    assert_int_equal(all_of(r, agent, POINTS ", projection: none}}").item_count, 4);

    const wits_captured_option* option = captured(r, agent, POINTS ", vertical_offset: 1}}");
    assert_at(option->items[0].position, 0, 1, 6.25f);
    assert_int_equal(option->items[1].fate, WITS_FATE_NOT_PROJECTED);
    assert_int_equal(option->items[2].fate, WITS_FATE_DUPLICATE);
    assert_at(option->items[3].position, 3, 1, 0);
    option = captured(r, agent, POINTS ", project_down: 3}}");
    assert_int_equal(option->items[0].fate, WITS_FATE_NOT_PROJECTED);
    assert_int_equal(option->winner, 2);
    option = captured(r, agent, POINTS ", projection: geometry}}");
    assert_at(option->items[1].position, 0, 0, 7.2f);
    assert_near(option->items[3].position.y, 3, 0.02);
}

// Q2, Q4
static void the_first_option_with_items_gives_the_result(void** state)
{
    rig* r = *state;
    yard_log log = {0};
    use_yard(r, &log);
    wits_entity agent = add_querier(r, origin);
    wits_query_desc desc =
        query_from(r,
                   "options: [{generator: grid, tests: [{distance: {context: {key: mark}}}]},"
                   " {generator: circle, tests: [{distance: {min: 11}}]},"
                   " {generator: {circle: {radius: 1, count: 2}}}, {generator: grid, tests: [trace]}]",
                   WITS_QUERY_ALL_MATCHING);
    desc.capture = true;
    wits_query_result result = run_now(r, agent, &desc);
    assert_int_equal(result.option, 2);
    assert_int_equal(result.item_count, 2);
    assert_int_equal(log.rays, 0);
    const wits_captured_run* run = wits_query_captured(r->world, agent, 0);
    assert_int_equal(run->option_count, 3);
    assert_string_equal(run->options[0].empty_context, "key(mark)");
    assert_null(run->options[1].empty_context);
    assert_contains(snapshot_text(r, agent, WITS_DEBUG_QUERIES), "the context key(mark) is empty");
}

static void faulty_queries_are_refused_with_their_cause(void** state)
{
    rig* r = *state;
    assert_contains(refusal(r, "queries: {q: {tests: [random]}}"), "needs a \"generator\"");
    assert_contains(refusal(r, "queries:\n  q:\n"), "needs a \"generator\"");
    assert_contains(refusal(r, "queries: {q: {generator: gird}}"), "did you mean \"grid\"");
    assert_contains(refusal(r, "queries: {q: {generator: grid, options: [{generator: grid}]}}"), "either");
    assert_contains(refusal(r, "queries: {q: {options: []}}"), "one or more");
    assert_contains(refusal(r, "queries: {q: {options: [{generator: grid, test: []}]}}"), "\"tests\"");
    assert_contains(refusal(r, "queries: {q: {generator: {cone: {direction: {from: querier}}}}}"),
                    "\"from\" and \"to\"");
    assert_contains(refusal(r, "queries: {q: {generator: grid, tests: [{tags: armed}]}}"), "generator of entities");
}

static void declared_types_do_nothing(void** state)
{
    rig* r = *state;
    load(r, "declare: {ledges: {is: generator}, danger: {is: test}, squad: {is: context}}");
    wits_entity agent = add_querier(r, origin);
    assert_int_equal(all_of(r, agent, "generator: ledges").status, WITS_QUERY_NO_ITEMS);
    assert_int_equal(all_of(r, agent, "generator: grid, tests: [{danger: {min: 3}}]").item_count, 121);
    assert_int_equal(all_of(r, agent, "generator: {grid: {around: squad}}").item_count, 0);
}

static void project_askew(void* shift, uint32_t worker, const wits_projection* points, uint32_t count, wits_hit* hits)
{
    (void)worker;
    const wits_vec3* by = shift;
    for (uint32_t i = 0; i < count; i++) {
        hits[i] = (wits_hit){.hit = true, .position = {points[i].point.x + by->x, 0, points[i].point.z + by->z}};
    }
}

// Q14
static void ground_that_the_host_finds_too_far_to_either_side_is_refused(void** state)
{
    rig* r = *state;
    static wits_vec3 shifts[] = {{0.5f, 0, -0.5f}, {0.6f, 0, 0}, {0, 0, -0.6f}};
    wits_entity querier = add_querier(r, (wits_vec3){0, 0, 0});
    for (uint32_t i = 0; i < WITS_COUNT(shifts); i++) {
        wits_navigation navigation = {sizeof navigation, .project = project_askew, .user = &shifts[i]};
        assert_ok(r, wits_set_navigation(r->world, &navigation));
        assert_int_equal(all_of(r, querier, "generator: {grid: {half_size: 0}}").item_count, i == 0);
    }
}

// Q14
static void a_point_is_not_projected_onto_the_queriers_own_body(void** state)
{
    rig* r = *state;
    static yard_log asked;
    use_yard(r, &asked);
    wits_entity querier = add_querier(r, (wits_vec3){0, 0, 0});
    assert_int_equal(all_of(r, querier, "generator: {grid: {half_size: 0, projection: geometry}}").item_count, 1);
    assert_int_equal(asked.sweep.ignore[0].id, querier.id);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_grid_is_world_aligned_with_x_outermost),
        RIG_TEST(a_pathing_grid_keeps_the_points_that_can_be_walked_to),
        RIG_TEST(a_circle_starts_at_its_direction_and_an_arc_is_centred_on_it),
        RIG_TEST(a_donut_has_evenly_spaced_rings_that_can_spiral),
        RIG_TEST(a_cone_goes_ray_by_ray),
        RIG_TEST(points_go_round_each_position_of_a_context_until_max_items),
        RIG_TEST(a_pattern_with_too_many_points_keeps_its_extent),
        RIG_TEST(entities_are_listed_once_each_in_entity_order),
        RIG_TEST(perceived_targets_are_at_their_last_known_positions),
        RIG_TEST(an_agent_with_known_positions_cannot_query_where_a_hidden_target_went),
        RIG_TEST(a_composite_joins_stock_and_host_generators),
        RIG_TEST(an_edge_trace_pulls_points_back_but_never_past_the_centre),
        RIG_TEST(projection_moves_points_and_drops_those_without_ground_or_on_top_of_another),
        RIG_TEST(the_first_option_with_items_gives_the_result),
        RIG_TEST(faulty_queries_are_refused_with_their_cause),
        RIG_TEST(declared_types_do_nothing),
        RIG_TEST(ground_that_the_host_finds_too_far_to_either_side_is_refused),
        RIG_TEST(a_point_is_not_projected_onto_the_queriers_own_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
