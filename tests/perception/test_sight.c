// Sight's geometry: range, cone, auto success, line of sight, and what explains them.
#include "perception/stage.h"

// P36, P37
static void a_seen_target_is_kept_until_the_lose_radius(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: {sight: {}}}"), thief = person(r, "thief", AT(0, 0, 32), 2);
    assert_false(sees_after_step(r, guard, thief));
    place(r, thief, AT(0, 0, 30));
    assert_true(sees_after_step(r, guard, thief));
    place(r, thief, AT(0, 0, 35));
    assert_true(sees_after_step(r, guard, thief));
    place(r, thief, AT(0, 0, 35.01f));
    assert_false(sees_after_step(r, guard, thief));
    place(r, thief, AT(0, 0, 32));
    assert_false(sees_after_step(r, guard, thief));
}

// P36
static void an_omitted_lose_radius_follows_the_sight_radius(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: {sight: {sight_radius: 50}}}");
    wits_entity thief = person(r, "thief", AT(0, 0, 50), 2);
    assert_true(sees_after_step(r, guard, thief));
    place(r, thief, AT(0, 0, 55));
    assert_true(sees_after_step(r, guard, thief));
    place(r, thief, AT(0, 0, 56));
    assert_false(sees_after_step(r, guard, thief));
}

// P38
static void the_cone_is_measured_in_three_dimensions_and_includes_its_edge(void** state)
{
    rig* r = *state;
    guard_with(r, "{senses: {sight: {half_angle: 45}}}");
    person(r, "edge", AT(7, 0, 7), 2);
    person(r, "beside", AT(7.1f, 0, 7), 2);
    person(r, "above", AT(0, 7.1f, 7), 2);
    person(r, "behind", AT(0, 0, -1), 2);
    person(r, "inside", AT(0, 0, 0), 2);
    assert_news(r, "guard: +sight edge, +sight inside");
}

// P38
static void the_widest_and_narrowest_cones_work(void** state)
{
    rig* r = *state;
    load(r, "agents: {a: {senses: {sight: {half_angle: 180}}}, b: {senses: {sight: {half_angle: 0}}}}");
    wits_entity wide = agent(r, "wide", AT(0, 0, 0), 1), narrow = spawn(r, "b", AT(100, -0.7f, 0));
    wits_entity behind = person(r, "behind", AT(0, 0, -29), 2), ahead = person(r, "ahead", AT(100, 0, 29), 2);
    assert_true(sees_after_step(r, wide, behind));
    assert_true(sees_after_step(r, narrow, ahead));
    place(r, ahead, AT(100.5f, 0, 29));
    assert_false(sees_after_step(r, narrow, ahead));
}

// P38
static void the_apex_moves_back_but_range_and_rays_start_at_the_eye(void** state)
{
    rig* r = *state;
    wall w = {.z = -50};
    build_wall(r, &w);
    wits_entity guard =
        guard_with(r, "{senses: {sight: {half_angle: 45, pov_backward_offset: 3, near_clip_radius: 2}}}");
    person(r, "shoulder", AT(2, 0, 0), 2);
    wits_entity clipped = person(r, "clipped", AT(0, 0, -1.5f), 2);
    person(r, "far", AT(0, 0, 30), 2);
    assert_news(r, "guard: +sight shoulder, +sight far");
    assert_string_equal(sight_outcome(r, guard, clipped), "near_clipped");
    assert_at(w.last_ray.from, 0, 1, 0);
}

// X22
static void the_cone_follows_the_look_direction(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: {sight: {half_angle: 30}}}");
    person(r, "ahead", AT(0, 0, 10), 2);
    person(r, "right", AT(10, 0, 0), 2);
    assert_news(r, "guard: +sight ahead");
    assert_ok(r, wits_entity_set_look(r->world, guard, AT(5, 0, 0)));
    assert_news(r, "guard: -sight ahead, +sight right");
}

// X3
static void visibility_scales_both_radii(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: {sight: {}}}"), thief = person(r, "thief", AT(0, 0, 16), 2);
    SET_PROPERTY(r, thief, visibility, 0.5f);
    assert_false(sees_after_step(r, guard, thief));
    assert_string_equal(sight_outcome(r, guard, thief), "out_of_range");
    place(r, thief, AT(0, 0, 15));
    assert_true(sees_after_step(r, guard, thief));
    place(r, thief, AT(0, 0, 17.5f));
    assert_true(sees_after_step(r, guard, thief));
    SET_PROPERTY(r, thief, visibility, 0.49f);
    assert_news(r, "guard: -sight thief");
}

// P16, P41, P48
static void a_wall_hides_a_target_which_stays_known_where_it_was_seen(void** state)
{
    rig* r = *state;
    wall w = {.z = 5, .min_x = 1, .max_x = 10, .top = 3};
    build_wall(r, &w);
    wits_entity guard = guard_with(r, "{senses: {sight: {trace_channel: 7}}}");
    wits_entity thief = person(r, "thief", AT(0, 0, 10), 2);
    assert_news(r, "guard: +sight thief");
    assert_int_equal(w.ray_count, 1);
    assert_int_equal(w.last_ray.channel, 7);
    assert_int_equal(w.last_ray.ignore[0].id, guard.id);
    assert_int_equal(w.last_ray.ignore[1].id, thief.id);

    place(r, thief, AT(1, 0, 10));
    place(r, guard, AT(0, 0, 1));
    assert_news(r, "");
    wits_stimulus seen = slot_of(r, guard, thief, WITS_SENSE_SIGHT);
    assert_at(seen.position, 1, 1, 10);
    assert_at(seen.receiver_position, 0, 1, 1);
    assert_near(seen.strength, 1, 0);

    place(r, thief, AT(8, 0, 10));
    assert_news(r, "guard: -sight thief");
    assert_at(record_of(r, guard, thief).position, 1, 1, 10);
    assert_at(last_event(r, WITS_EVENT_TARGET_UPDATED)->position, 1, 1, 10);
}

// P39, P40
static void auto_success_keeps_a_target_near_its_anchor_with_no_cone_and_no_trace(void** state)
{
    rig* r = *state;
    wall w = {.z = 5, .min_x = 0.5f, .max_x = 10, .top = 3};
    build_wall(r, &w);
    wits_entity guard = guard_with(r, "{senses: {sight: {auto_success_range: 2}}}");
    wits_entity thief = person(r, "thief", AT(0, 0, 10), 2);
    assert_news(r, "guard: +sight thief");
    place(r, thief, AT(2, 0, 10));
    assert_ok(r, wits_entity_set_look(r->world, guard, AT(0, 0, -1)));
    assert_quiet(r, 3);
    assert_int_equal(w.ray_count, 1);
    assert_string_equal(sight_outcome(r, guard, thief), "auto_success");
    assert_at(slot_of(r, guard, thief, WITS_SENSE_SIGHT).position, 0, 1, 10);

    place(r, thief, AT(2.1f, 0, 10));
    assert_news(r, "guard: -sight thief");
    place(r, thief, AT(0, 0, 10));
    assert_quiet(r, 2);

    assert_ok(r, wits_entity_set_look(r->world, guard, AT(0, 0, 1)));
    assert_news(r, "guard: +sight thief");
    place(r, guard, AT(0, 0, -26));
    assert_news(r, "guard: -sight thief");
}

// P42
static void sight_points_turn_with_the_source_and_are_traced_in_order(void** state)
{
    rig* r = *state;
    wall w = {.z = 5, .min_x = -10, .max_x = 0.25f, .top = 3};
    build_wall(r, &w);
    wits_entity guard = guard_with(r, "{senses: {sight: {}}}"), thief = person(r, "thief", AT(0, 0, 10), 2);
    const wits_vec3 points[] = {{0, 1, 0}, {0, 1, 1}, {0, 1, 2}};
    assert_ok(r, wits_set_sight_points(r->world, thief, points, 3));
    assert_news(r, "");
    assert_int_equal(perception_stats(r).traces, 3);

    SET_PROPERTY(r, thief, forward, wits_yaw_direction(90));
    assert_news(r, "guard: +sight thief");
    assert_int_equal(perception_stats(r).traces, 2);
    assert_at(slot_of(r, guard, thief, WITS_SENSE_SIGHT).position, 1, 1, 10);

    assert_ok(r, wits_set_sight_points(r->world, thief, NULL, 0));
    assert_news(r, "guard: -sight thief");
}

// P42
static void an_agent_definition_can_give_sight_points(void** state)
{
    rig* r = *state;
    wall w = {.z = 5, .min_x = -10, .max_x = 10, .top = 1.2f};
    build_wall(r, &w);
    load(r, "agents: {tall: {sight_points: [[0, 1, 0], [0, 1.8, 0]]}}");
    wits_entity guard = guard_with(r, "{senses: [sight]}"), thief = spawn(r, "tall", AT(0, 0, 10));
    assert_true(sees_after_step(r, guard, thief));
    assert_at(record_of(r, guard, thief).position, 0, 1.8f, 10);
    assert_int_equal(wits_listener_id(r->world, thief), 0);
}

// X6
static void slow_thinkers_look_only_that_often_and_not_all_at_once(void** state)
{
    rig* r = *state;
    load(r, "agents: {a: {think_interval: 1, senses: {sight: {detect: hostile}}}}");
    for (int i = 0; i < 40; i++) {
        agent(r, "guard", AT(0, 0, 0), 1);
    }
    person(r, "thief", AT(0, 0, 10), 2);
    steps(r, 1);
    uint32_t total = 0, most = 0;
    for (int step = 0; step < 30; step++) {
        steps(r, 1);
        uint32_t traces = perception_stats(r).traces;
        total += traces;
        most = traces > most ? traces : most;
    }
    assert_int_equal(total, 3 * 40);
    assert_true(most <= 12);
}

// P68
static void explain_sight_names_each_outcome(void** state)
{
    rig* r = *state;
    wall w = {.z = 5, .min_x = 1, .max_x = 10, .top = 3, .entity = person(r, "door", AT(0, 0, -99), 1)};
    build_wall(r, &w);
    wits_entity guard = guard_with(r, "{senses: {sight: {detect: hostile, half_angle: 60}}}");
    wits_entity mate = person(r, "mate", AT(0, 0, 3), 1), ghost = person(r, "ghost", AT(0, 0, 3), 2);
    wits_entity far = person(r, "far", AT(0, 0, 40), 2), beside = person(r, "beside", AT(5, 0, 0), 2);
    wits_entity hidden = person(r, "hidden", AT(8, 0, 10), 2), plain = person(r, "plain", AT(0, 0, 10), 2);
    assert_ok(r, wits_unregister_source(r->world, ghost, WITS_SENSE_SIGHT));
    steps(r, 1);
    place(r, far, AT(0, 0, 1)); // What counts is the latest update.
    uint64_t hash = wits_world_hash(r->world);
    assert_string_equal(sight_outcome(r, plain, guard), "sense_disabled");
    assert_string_equal(sight_outcome(r, guard, ghost), "not_a_source");
    assert_string_equal(sight_outcome(r, guard, guard), "not_a_source");
    assert_string_equal(sight_outcome(r, guard, mate), "attitude");
    assert_string_equal(sight_outcome(r, guard, far), "out_of_range");
    assert_string_equal(sight_outcome(r, guard, plain), "visible");

    wits_sight_explanation why;
    assert_ok(r, wits_explain_sight(r->world, guard, beside, &why));
    assert_int_equal(why.outcome, WITS_SIGHT_OUTSIDE_CONE);
    assert_near(why.angle, 90, 0.01);
    assert_near(why.half_angle, 60, 0);
    assert_near(why.distance, 5, 0.001);
    assert_near(why.range, 30, 0);
    assert_ok(r, wits_explain_sight(r->world, guard, hidden, &why));
    assert_int_equal(why.outcome, WITS_SIGHT_BLOCKED);
    assert_true(why.has_blocker);
    assert_int_equal(why.blocker.id, w.entity.id);
    assert_near(why.blocked_at.z, 5, 0);
    assert_int_equal(wits_world_hash(r->world), hash);
}

static void count_hinted_rays(void* user, uint32_t worker, const wits_ray* rays, uint32_t count, uint8_t* blocked)
{
    (void)worker;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t* owner = &rays[i].hint->words[0];
        assert_true(*owner == 0 || *owner == (uint32_t)rays[i].ignore[1].id);
        *(uint32_t*)user += *owner != 0;
        *owner = (uint32_t)rays[i].ignore[1].id;
        blocked[i] = 0;
    }
}

static void a_pair_keeps_its_hint_as_others_come_and_go(void** state)
{
    rig* r = *state;
    uint32_t hinted = 0;
    wits_physics physics = {.struct_size = sizeof physics, .occluded = count_hinted_rays, .user = &hinted};
    assert_ok(r, wits_set_physics(r->world, &physics));
    guard_with(r, "{senses: [sight]}");
    wits_entity others[40];
    for (int i = 0; i < 40; i++) {
        others[i] = person(r, "other", AT(0, 0, i % 2 ? 10 : 50), 2);
    }
    steps(r, 1);
    for (int i = 0; i < 40; i += 2) {
        place(r, others[i], AT(0, 0, 10));
    }
    steps(r, 1);
    assert_int_equal(hinted, 20);
}

// P38, M1
static void a_target_on_the_cones_edge_is_seen_whichever_way_the_guard_faces(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: {sight: {half_angle: 30}}}"),
                thief = person(r, "thief", AT(0, 0, 0), 2);
    for (int yaw = 0; yaw < 360; yaw += 5) {
        SET_PROPERTY(r, guard, forward, wits_yaw_direction((float)yaw));
        wits_vec3 outside = wits_yaw_direction((float)yaw + 30.01f), edge = wits_yaw_direction((float)yaw + 30);
        place(r, thief, AT(7 * outside.x, 0, 7 * outside.z));
        assert_false(sees_after_step(r, guard, thief));
        place(r, thief, AT(7 * edge.x, 0, 7 * edge.z));
        assert_true(sees_after_step(r, guard, thief));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_seen_target_is_kept_until_the_lose_radius),
        RIG_TEST(an_omitted_lose_radius_follows_the_sight_radius),
        RIG_TEST(the_cone_is_measured_in_three_dimensions_and_includes_its_edge),
        RIG_TEST(the_widest_and_narrowest_cones_work),
        RIG_TEST(the_apex_moves_back_but_range_and_rays_start_at_the_eye),
        RIG_TEST(the_cone_follows_the_look_direction),
        RIG_TEST(visibility_scales_both_radii),
        RIG_TEST(a_wall_hides_a_target_which_stays_known_where_it_was_seen),
        RIG_TEST(auto_success_keeps_a_target_near_its_anchor_with_no_cone_and_no_trace),
        RIG_TEST(sight_points_turn_with_the_source_and_are_traced_in_order),
        RIG_TEST(an_agent_definition_can_give_sight_points),
        RIG_TEST(slow_thinkers_look_only_that_often_and_not_all_at_once),
        RIG_TEST(explain_sight_names_each_outcome),
        RIG_TEST(a_pair_keeps_its_hint_as_others_come_and_go),
        RIG_TEST(a_target_on_the_cones_edge_is_seen_whichever_way_the_guard_faces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
