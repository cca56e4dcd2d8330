// Hearing, damage, touch, team reports and prediction.
#include "perception/stage.h"

static bool hears(rig* r, float distance, float loudness, float max_range)
{
    wits_noise_report noise = noise_at(AT(0, 1, -distance), NOBODY);
    noise.loudness = loudness;
    noise.max_range = max_range;
    assert_ok(r, wits_report_noise(r->world, &noise));
    return next_news(r)[0] != 0;
}

// P49, P50
static void loudness_scales_both_limits_of_a_noise(void** state)
{
    rig* r = *state;
    guard_with(r, "{senses: [hearing]}");
    assert_true(hears(r, 30, 1, 0));
    assert_false(hears(r, 30.1f, 1, 0));
    assert_true(hears(r, 60, 2, 0));
    assert_false(hears(r, 16, 0.5f, 0));
    assert_true(hears(r, 20, 2, 10));
    assert_false(hears(r, 21, 2, 10));
    assert_false(hears(r, 31, 1, 100));
    assert_false(hears(r, 0, 0, 0));
    assert_false(hears(r, 0, -1, 0));
    assert_true(hears(r, 1000, 1e38f, 0));
}

// P50
static void distance_is_measured_to_the_eye_however_high(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: {hearing: {hearing_range: 5}}}");
    steps(r, 1);
    SET_PROPERTY(r, guard, eye_height, 40);
    make_noise(r, AT(0, 44, 0), NOBODY);
    make_noise(r, AT(0, 0, 0), NOBODY);
    assert_news(r, "guard: +hearing nobody");
}

// P16, P51, P53
static void sound_travels_and_is_never_lost(void** state)
{
    rig* r = *state;
    SET_SETTING(r, speed_of_sound, 20);
    wits_entity guard = guard_with(r, "{senses: [hearing]}"), thief = person(r, "thief", AT(0, 0, 10), 2);
    wits_noise_report noise = noise_at(AT(0, 1, 10), thief);
    noise.loudness = 2;
    noise.tag = named(r, "shot");
    assert_ok(r, wits_report_noise(r->world, &noise));
    assert_quiet(r, 1);
    place(r, guard, AT(0, 0, 900));
    assert_quiet(r, 4);
    assert_news(r, "guard: +hearing thief");
    wits_stimulus heard = slot_of(r, guard, thief, WITS_SENSE_HEARING);
    assert_true(heard.age == 0 && heard.strength == 2 && heard.tag == noise.tag);
    assert_at(heard.position, 0, 1, 10);
    assert_at(heard.receiver_position, 0, 1, 0);
    assert_quiet(r, 50);
    assert_true(wits_perceives(r->world, guard, thief, WITS_SENSE_HEARING));
}

// P52
static void a_wall_shortens_both_limits_outside_the_sight_budget(void** state)
{
    rig* r = *state;
    wall w = {.z = -1, .min_x = -10, .max_x = 10, .top = 3};
    build_wall(r, &w);
    SET_SETTING(r, max_traces_per_step, 1);
    guard_with(r, "{senses: {sight: {}, hearing: {occluded_range_scale: 0.5}}}");
    person(r, "seen", AT(0, 0, 5), 2);
    steps(r, 1);
    assert_true(hears(r, 15, 1, 0));
    assert_false(hears(r, 16, 1, 0));
    assert_false(hears(r, 6, 1, 10));
    w.top = 0;
    assert_true(hears(r, 30, 1, 0));
}

// P11, P14
static void nobody_senses_themselves_except_by_damage_and_the_dead_count_as_neutral(void** state)
{
    rig* r = *state;
    wits_entity guard =
        guard_with(r, "{senses: {hearing: {detect: [neutral, friendly]}, damage: {}, touch: {}, team: {}}}");
    wits_entity mate = person(r, "mate", AT(0, 0, 1), 1), thief = person(r, "thief", AT(0, 0, 1), 2);
    wits_touch_report touch = touch_of(guard, guard);
    wits_team_report report = team_report(mate, guard);
    assert_ok(r, wits_report_touch(r->world, &touch));
    assert_ok(r, wits_report_to_team(r->world, &report));
    make_noise(r, AT(0, 0, 0), guard);
    make_noise(r, AT(0, 0, 0), thief);
    hurt(r, guard, guard);
    hurt(r, mate, thief);
    assert_news(r, "guard: +damage guard");

    assert_ok(r, wits_entity_destroy(r->world, thief));
    make_noise(r, AT(0, 0, 0), thief);
    assert_string_equal(next_events(r), "guard: +hearing thief+, updated 1, forgot thief");
}

// P16, P54, P55
static void damage_reaches_its_victim_alone_with_omitted_places_filled_in(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: {damage: {detect: friendly}}}");
    wits_entity sniper = person(r, "sniper", AT(0, 0, 900), 2);
    agent(r, "bystander", AT(0, 0, 0), 1);
    place(r, guard, AT(1, 0, 0));
    wits_damage_report damage = damage_to(guard, sniper);
    damage.amount = 0;
    assert_ok(r, wits_report_damage(r->world, &damage));
    hurt(r, guard, NOBODY);
    place(r, sniper, AT(0, 0, 0));
    assert_news(r, "guard: +damage sniper, +damage nobody");
    wits_stimulus felt = slot_of(r, guard, sniper, WITS_SENSE_DAMAGE);
    assert_at(felt.position, 0, 0, 900);
    assert_at(felt.receiver_position, 1, 0, 0);
    assert_near(felt.strength, 0, 0);
    assert_at(slot_of(r, guard, NOBODY, WITS_SENSE_DAMAGE).position, 1, 0, 0);

    damage = (wits_damage_report){sizeof damage, 7, guard, sniper, {1, 2, 3}, {4, 5, 6}, 0};
    assert_ok(r, wits_report_damage(r->world, &damage));
    steps(r, 1);
    felt = slot_of(r, guard, sniper, WITS_SENSE_DAMAGE);
    assert_at(felt.position, 1, 2, 3);
    assert_at(felt.receiver_position, 4, 5, 6);
    assert_near(felt.strength, 7, 0);
}

// P56, P57
static void touches_can_be_mutual_and_collapse_into_the_last(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: [touch]}"), other = agent(r, "other", AT(2, 0, 0), 2);
    wits_touch_report touch = touch_of(guard, other), crate = touch_of(guard, person(r, "crate", AT(0, 0, 0), 2));
    assert_ok(r, wits_report_touch(r->world, &touch));
    assert_news(r, "guard: +touch other");
    assert_at(slot_of(r, guard, other, WITS_SENSE_TOUCH).position, 1, 1, 0);

    assert_ok(r, wits_report_touch(r->world, &touch));
    assert_ok(r, wits_report_touch(r->world, &crate));
    touch = touch_of(other, guard);
    touch.mutual = true;
    touch.position = AT(9, 9, 9);
    assert_ok(r, wits_report_touch(r->world, &touch));
    assert_news(r, "guard: +touch crate, +touch other; other: +touch guard");
    assert_at(slot_of(r, guard, other, WITS_SENSE_TOUCH).position, 9, 9, 9);
}

// P58
static void a_team_report_reaches_teammates_in_range_of_where_it_was_made(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: [team]}"), thief = person(r, "thief", AT(5, 0, 5), 2);
    wits_entity close = agent(r, "close", AT(10, 0, 0), 1), loner = agent(r, "loner", AT(0, 0, 0), WITS_NO_TEAM);
    agent(r, "far", AT(11, 0, 0), 1);
    agent(r, "enemy", AT(1, 0, 0), 2);
    agent(r, "other_loner", AT(0, 0, 0), WITS_NO_TEAM);
    wits_team_report report = team_report(guard, thief);
    report.range = 10;
    report.strength = 3;
    assert_ok(r, wits_report_to_team(r->world, &report));
    place(r, guard, AT(11, 0, 0));
    assert_news(r, "close: +team thief");
    assert_at(slot_of(r, close, thief, WITS_SENSE_TEAM).position, 5, 0, 5);
    assert_near(slot_of(r, close, thief, WITS_SENSE_TEAM).strength, 3, 0);

    report.range = 0;
    assert_ok(r, wits_report_to_team(r->world, &report));
    report.broadcaster = loner;
    assert_ok(r, wits_report_to_team(r->world, &report));
    assert_news(r, "close: +team thief; far: +team thief");
}

// P20, P59
static void old_news_is_dropped(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: {team: {max_age: 2}}}"), thief = person(r, "thief", AT(5, 0, 5), 2);
    wits_team_report report = team_report(person(r, "mate", AT(0, 0, 0), 1), thief);
    const double ages[] = {2, 1, 1.5, 1.2};
    for (int i = 0; i < 4; i++) {
        report.info_age = ages[i];
        assert_ok(r, wits_report_to_team(r->world, &report));
        assert_news(r, i % 2 ? "guard: +team thief" : "");
    }
    assert_near(slot_of(r, guard, thief, WITS_SENSE_TEAM).age, 1.2, 1e-9);
    assert_quiet(r, 7);
    assert_news(r, "guard: ~team thief, forgot thief");
}

// P60
static void a_listener_shares_hostile_targets_at_intervals_and_reports_do_not_echo(void** state)
{
    rig* r = *state;
    guard_with(r, "{share_senses: [sight, team], share_interval: 0.5, senses: {sight: {half_angle: 20}, team: {}}}");
    wits_entity mate = agent(r, "mate", AT(20, 0, 0), 1), thief = person(r, "thief", AT(0, 0, 10), 2);
    agent(r, "beyond", AT(21, 0, 0), 1);
    person(r, "civilian", AT(0, 0, 10), WITS_NO_TEAM);
    assert_news(r, "guard: +sight thief, +sight civilian");
    assert_news(r, "mate: +team thief");
    place(r, thief, AT(0, 0, 12));
    assert_quiet(r, 4);
    assert_news(r, "mate: +team thief");
    assert_at(record_of(r, mate, thief).position, 0, 1, 12);
    place(r, thief, AT(0, 0, -50));
    assert_news(r, "guard: -sight thief");
    assert_quiet(r, 10);
}

// P60
static void a_shared_noise_carries_its_age(void** state)
{
    rig* r = *state;
    guard_with(r, "{share_senses: hearing, senses: {hearing: {hearing_range: 5}, team: {}}}");
    wits_entity mate = agent(r, "mate", AT(15, 0, 0), 1), thief = person(r, "thief", AT(0, 0, 3), 2);
    make_noise(r, AT(0, 0, 3), thief);
    steps(r, 11);
    assert_news(r, "mate: +team thief");
    assert_near(slot_of(r, mate, thief, WITS_SENSE_TEAM).age, 1, 1e-6);
}

// P61
static void a_prediction_uses_the_values_at_the_update(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: [prediction]}"), thief = person(r, "thief", AT(0, 0, 0), 2);
    agent(r, "other", AT(0, 0, 0), 1);
    wits_prediction_request request = {sizeof request, 2, guard, thief};
    assert_ok(r, wits_request_prediction(r->world, &request));
    place(r, thief, AT(1, 0, 0));
    SET_PROPERTY(r, thief, velocity, AT(0, 0, 3));
    assert_news(r, "guard: +prediction thief");
    assert_at(record_of(r, guard, thief).position, 1, 0, 6);

    assert_ok(r, wits_request_prediction(r->world, &request));
    assert_ok(r, wits_entity_destroy(r->world, thief));
    assert_news(r, "guard: forgot thief");
}

static void ground_ends_at_four(void* user, uint32_t worker, const wits_trip* trips, uint32_t count, wits_hit* hits)
{
    (void)user, (void)worker;
    for (uint32_t i = 0; i < count; i++) {
        hits[i] = (wits_hit){trips[i].to.z > 4, {trips[i].from.x, 0, 4}, {0}};
    }
}

// P62
static void a_prediction_can_need_a_known_target_and_walkable_ground(void** state)
{
    rig* r = *state;
    wits_navigation navigation = {.struct_size = sizeof navigation, .rays = ground_ends_at_four};
    assert_ok(r, wits_set_navigation(r->world, &navigation));
    wits_entity guard =
        guard_with(r, "{senses: {damage: {}, prediction: {require_known: true, clamp_to_navigation: true}}}");
    wits_entity thief = person(r, "thief", AT(1, 0, 0), 2);
    SET_PROPERTY(r, thief, velocity, AT(0, 0, 3));
    wits_prediction_request request = {sizeof request, 2, guard, thief};
    assert_ok(r, wits_request_prediction(r->world, &request));
    assert_quiet(r, 1);
    hurt(r, guard, thief);
    steps(r, 1);
    assert_ok(r, wits_request_prediction(r->world, &request));
    assert_news(r, "guard: +prediction thief");
    assert_at(slot_of(r, guard, thief, WITS_SENSE_PREDICTION).position, 1, 0, 4);
}

// B52, X20
static void stock_tasks_make_noise_report_forget_and_switch_senses(void** state)
{
    rig* r = *state;
    load(r, "schemas: {s: {keys: {target: entity}}}\n"
            "trees: {t: {schema: s, root: {sequence: [{wait: 0.1}, {make_noise: {loudness: 2, tag: shout}},"
            "  {report_to_team: {key: target, range: 10}}, {set_sense_enabled: {sense: sight, enabled: false}},"
            "  {forget: target}, {log: done}, {wait: 9}]}}}");
    wits_entity guard = guard_with(r, "{senses: {sight: {half_angle: 20}}, trackers: [{key: target}], tree: t}");
    wits_entity mate = person(r, "mate", AT(9, 0, 0), 1), thief = person(r, "thief", AT(0, 0, 5), 2);
    assert_ok(r, wits_configure_sense(r->world, mate, WITS_SENSE_HEARING, NULL, NULL));
    assert_ok(r, wits_configure_sense(r->world, mate, WITS_SENSE_TEAM, NULL, NULL));
    steps(r, 2);
    assert_string_equal(logs(r), "done");
    assert_news(r, "guard: forgot thief; mate: +hearing guard, +team thief");
    assert_int_equal(slot_of(r, mate, guard, WITS_SENSE_HEARING).tag, named(r, "shout"));
    assert_at(record_of(r, mate, thief).position, 0, 0, 5);
    assert_int_equal(wits_enabled_senses(r->world, guard), 0);
    assert_int_not_equal(last_event(r, WITS_EVENT_TARGET_UPDATED)->cause, 0);
}

// P52
static void each_of_a_crowd_is_traced_once_for_a_noise_past_its_maker(void** state)
{
    enum { CROWD = 150 };
    rig* r = *state;
    wall w = {.z = -50};
    build_wall(r, &w);
    load(r, "agents: {a: {senses: {hearing: {occluded_range_scale: 0.1}}}}");
    for (int i = 0; i < CROWD; i++) {
        spawn(r, "a", AT(0.1f * (float)i, 0, 10));
    }
    wits_entity thief = person(r, "thief", AT(0, 0, 0), 2);
    make_noise(r, AT(0, 1, 0), thief);
    steps(r, 1);
    assert_int_equal(w.ray_count, CROWD);
    assert_int_equal(count_events(r, WITS_EVENT_TARGET_UPDATED), CROWD);
    assert_true(w.last_ray.ignore[0].id == thief.id || w.last_ray.ignore[1].id == thief.id);
}

#define CALLER_AND_MATE                                                                                                \
    "agents: {a: {share_senses: [hearing, damage], senses: {hearing: {}, damage: {}}}, b: {team: 1, senses: {team: "   \
    "{}}}}"

// P60
static void the_youngest_of_the_shared_slots_is_what_is_reported(void** state)
{
    rig* r = *state;
    load(r, CALLER_AND_MATE);
    wits_entity guard = agent(r, "guard", AT(0, 0, 0), 1), mate = spawn(r, "b", AT(2, 0, 0));
    wits_entity thief = person(r, "thief", AT(0, 0, 9), 2);
    make_noise(r, AT(5, 0, 5), thief);
    steps(r, 3);
    assert_at(slot_of(r, mate, thief, WITS_SENSE_TEAM).position, 5, 0, 5);
    hurt(r, guard, thief);
    steps(r, 2);
    assert_at(slot_of(r, mate, thief, WITS_SENSE_TEAM).position, 0, 0, 9);
}

static uint32_t present_mood(void* mood, const wits_world* world, wits_entity listener, wits_entity other)
{
    (void)world;
    (void)listener;
    (void)other;
    return *(const uint32_t*)mood;
}

// P33, P35, P60
static void a_target_is_shared_once_the_hosts_function_calls_it_hostile(void** state)
{
    rig* r = *state;
    static uint32_t mood = WITS_NEUTRAL;
    assert_ok(r, wits_register_attitude_callback(r->world, "mood", present_mood, &mood));
    assert_ok(r, wits_set_attitude_callback(r->world, named(r, "mood")));
    load(r, CALLER_AND_MATE);
    agent(r, "guard", AT(0, 0, 0), 1);
    wits_entity mate = spawn(r, "b", AT(2, 0, 0)), thief = person(r, "thief", AT(0, 0, 9), 2);
    make_noise(r, AT(5, 0, 5), thief);
    steps(r, 5);
    assert_false(knows(r, mate, thief));
    mood = WITS_HOSTILE;
    steps(r, 2);
    assert_true(knows(r, mate, thief));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(loudness_scales_both_limits_of_a_noise),
        RIG_TEST(distance_is_measured_to_the_eye_however_high),
        RIG_TEST(sound_travels_and_is_never_lost),
        RIG_TEST(a_wall_shortens_both_limits_outside_the_sight_budget),
        RIG_TEST(nobody_senses_themselves_except_by_damage_and_the_dead_count_as_neutral),
        RIG_TEST(damage_reaches_its_victim_alone_with_omitted_places_filled_in),
        RIG_TEST(touches_can_be_mutual_and_collapse_into_the_last),
        RIG_TEST(a_team_report_reaches_teammates_in_range_of_where_it_was_made),
        RIG_TEST(old_news_is_dropped),
        RIG_TEST(a_listener_shares_hostile_targets_at_intervals_and_reports_do_not_echo),
        RIG_TEST(a_shared_noise_carries_its_age),
        RIG_TEST(a_prediction_uses_the_values_at_the_update),
        RIG_TEST(a_prediction_can_need_a_known_target_and_walkable_ground),
        RIG_TEST(stock_tasks_make_noise_report_forget_and_switch_senses),
        RIG_TEST(each_of_a_crowd_is_traced_once_for_a_noise_past_its_maker),
        RIG_TEST(the_youngest_of_the_shared_slots_is_what_is_reported),
        RIG_TEST(a_target_is_shared_once_the_hosts_function_calls_it_hostile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
