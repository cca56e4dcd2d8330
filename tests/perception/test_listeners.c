// Senses, listeners and sources: setting them up, changing them, and the order of the phase.
#include "perception/stage.h"

#include <stdio.h>

static wits_result register_plain_sense(rig* r, const char* name, int32_t* id)
{
    return wits_register_sense(r->world, &(wits_type_desc){.struct_size = sizeof(wits_type_desc), .name = name}, NULL,
                               NULL, id);
}

// P1, P2
static void senses_have_fixed_ids_and_there_are_at_most_32(void** state)
{
    rig* r = *state;
    const char* const stock[] = {"sight", "hearing", "damage", "touch", "team", "prediction", "trail"};
    int32_t id;
    for (int32_t i = 0; i < WITS_MAX_SENSES; i++) {
        char name[16];
        snprintf(name, sizeof name, "sense_%d", i);
        assert_ok(r, register_plain_sense(r, i < 6 ? stock[i] : i == 6 ? "trail" : name, &id));
        assert_int_equal(id, i);
    }
    assert_ok(r, register_plain_sense(r, "sense_9", &id));
    assert_int_equal(id, 9);
    assert_string_equal(wits_sense_name(r->world, WITS_SENSE_TOUCH), "touch");
    assert_refused(r, register_plain_sense(r, "one_too_many", &id), WITS_ERROR_LIMIT, "at most 32 senses");
    assert_int_equal(wits_sense_find(r->world, "one_too_many"), WITS_SENSE_ANY);

    wits_entity guard = person(r, "guard", AT(0, 0, 0), 1);
    assert_ok(r, wits_configure_sense(r->world, guard, 31, NULL, NULL));
    steps(r, 1);
    wits_stimulus_report stimulus = stimulus_for(guard, 31, NOBODY);
    assert_ok(r, wits_add_stimulus(r->world, &stimulus));
    save_and_restore(r, r);
    assert_news(r, "guard: +sense_31 nobody");
}

// P3
static void each_sense_has_its_own_defaults_in_c_and_in_files(void** state)
{
    rig* r = *state;
    const uint32_t colors[] = {WITS_GREEN, WITS_YELLOW, WITS_RED, WITS_CYAN, WITS_BLUE, WITS_MAGENTA};
    wits_entity guard = guard_with(r, "{senses: [sight, hearing, damage, touch, team, prediction]}");
    for (int32_t sense = 0; sense < WITS_BUILT_IN_SENSES; sense++) {
        wits_sense_desc defaults, read;
        wits_sense_defaults(r->world, sense, &defaults, sizeof defaults);
        assert_ok(r, wits_get_sense(r->world, guard, sense, &read, sizeof read, NULL));
        assert_memory_equal(&defaults, &read, sizeof read);
        assert_true(read.starts_enabled && read.max_age == 0 && read.detect == 7);
        assert_int_equal(read.notify, sense == WITS_SENSE_SIGHT ? WITS_NOTIFY_ON_CHANGE : WITS_NOTIFY_ON_EVERY);
        assert_int_equal(read.debug_color, colors[sense]);
    }
}

// P4, P12
static void listeners_take_turns_in_the_order_of_their_ids(void** state)
{
    rig* r = *state;
    wits_entity a = person(r, "a", AT(0, 0, 0), 1), b = person(r, "b", AT(0, 0, 0), 1);
    person(r, "deaf", AT(0, 0, 0), 1);
    assert_ok(r, wits_configure_sense(r->world, a, WITS_SENSE_HEARING, NULL, NULL));
    assert_ok(r, wits_configure_sense(r->world, b, WITS_SENSE_HEARING, NULL, NULL));
    make_noise(r, AT(0, 0, 0), NOBODY);
    assert_news(r, "a: +hearing nobody; b: +hearing nobody");

    assert_ok(r, wits_listener_remove(r->world, a));
    assert_ok(r, wits_configure_sense(r->world, a, WITS_SENSE_HEARING, NULL, NULL));
    assert_int_equal(wits_listener_id(r->world, a), 3);
    make_noise(r, AT(0, 0, 0), NOBODY);
    assert_news(r, "b: +hearing nobody; a: +hearing nobody");
}

// P5
static void switching_a_sense_off_loses_what_it_sees_and_drops_what_is_on_its_way(void** state)
{
    rig* r = *state;
    SET_SETTING(r, speed_of_sound, 10);
    wits_entity guard = guard_with(r, "{senses: {sight: {starts_enabled: false, max_age: 0.3}, hearing: {}}}");
    wits_entity thief = person(r, "thief", AT(0, 0, 5), 2);
    assert_quiet(r, 1);
    assert_ok(r, wits_set_sense_enabled(r->world, guard, WITS_SENSE_SIGHT, true));
    make_noise(r, AT(0, 1, 5), thief);
    assert_news(r, "guard: +sight thief");
    place(r, thief, AT(0, 0, 6));
    assert_quiet(r, 1);

    assert_ok(r, wits_set_sense_enabled(r->world, guard, WITS_SENSE_SIGHT, false));
    assert_ok(r, wits_set_sense_enabled(r->world, guard, WITS_SENSE_HEARING, false));
    assert_true(wits_perceives(r->world, guard, thief, WITS_SENSE_SIGHT));
    assert_news(r, "guard: -sight thief");
    assert_at(record_of(r, guard, thief).position, 0, 1, 6);
    assert_ok(r, wits_set_sense_enabled(r->world, guard, WITS_SENSE_HEARING, true));
    assert_quiet(r, 2);
    assert_news(r, "guard: ~sight thief, forgot thief");
    assert_quiet(r, 5);
}

// P6
static void a_new_config_keeps_memory_and_its_max_age_applies_to_it(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: [hearing]}"), thief = person(r, "thief", AT(0, 0, 5), 2);
    make_noise(r, AT(0, 0, 5), thief);
    steps(r, 4);
    wits_sense_desc desc;
    wits_sense_defaults(r->world, WITS_SENSE_HEARING, &desc, sizeof desc);
    desc.max_age = 0.5;
    assert_ok(r, wits_configure_sense(r->world, guard, WITS_SENSE_HEARING, &desc, NULL));
    assert_quiet(r, 1);
    assert_news(r, "guard: ~hearing thief, forgot thief");
}

// P7, P8, P11
static void characters_are_sources_and_anything_else_can_be_registered(void** state)
{
    rig* r = *state;
    wits_entity early = person(r, "early", AT(0, 0, 5), 2), crate = person(r, "crate", AT(0, 0, 5), 2);
    SET_PROPERTY(r, crate, is_character, false);
    steps(r, 3);
    guard_with(r, "{senses: {sight: {half_angle: 180}}}");
    assert_news(r, "guard: +sight early");
    person(r, "late", AT(0, 0, 5), 2);
    assert_news(r, "guard: +sight late");

    assert_ok(r, wits_register_source(r->world, crate, WITS_SENSE_SIGHT));
    assert_ok(r, wits_register_source(r->world, crate, WITS_SENSE_SIGHT));
    assert_ok(r, wits_unregister_source(r->world, early, WITS_SENSE_SIGHT));
    assert_ok(r, wits_register_source(r->world, early, WITS_SENSE_SIGHT));
    assert_false(wits_is_source(r->world, crate, WITS_SENSE_SIGHT));
    assert_news(r, "guard: +sight crate");
    assert_ok(r, wits_unregister_source(r->world, crate, WITS_SENSE_SIGHT));
    assert_ok(r, wits_unregister_source(r->world, person(r, "unseen", AT(0, 0, 5), 2), WITS_SENSE_SIGHT));
    assert_news(r, "guard: -sight crate");
}

// P7
static void automatic_registration_can_be_switched_off(void** state)
{
    rig* r = *state;
    guard_with(r, "{senses: [sight]}");
    person(r, "extra", AT(0, 0, 5), 2);
    assert_ok(r, wits_register_source(r->world, person(r, "player", AT(0, 0, 5), 2), WITS_SENSE_SIGHT));
    assert_news(r, "guard: +sight extra, +sight player");
    load(r, "world: {senses: {sight: {auto_register_characters: false}}}");
    assert_news(r, "guard: -sight extra");
}

// P9, P28
static void a_destroyed_source_is_lost_and_forgotten_even_when_sight_is_not_due(void** state)
{
    rig* r = *state;
    load(r, "world: {senses: {sight: {update_interval: 10}}}");
    wits_entity guard = guard_with(r, "{forget_expired: false, senses: [sight, hearing]}");
    wits_entity seen = person(r, "seen", AT(0, 0, 5), 2), heard = person(r, "heard", AT(0, 0, -5), 2);
    make_noise(r, AT(0, 0, -5), heard);
    assert_news(r, "guard: +sight seen, +hearing heard");
    assert_ok(r, wits_entity_destroy(r->world, heard));
    assert_ok(r, wits_entity_destroy(r->world, seen));
    person(r, "heir", AT(0, 0, -5), 2);
    assert_int_equal(wits_list_targets(r->world, guard, WITS_SENSE_ANY, WITS_ANY_ATTITUDE, true, NULL, 0), 0);
    assert_news(r, "guard: -sight seen+, forgot seen, forgot heard");
}

// P10
static void removing_a_listener_is_silent_and_leaves_its_entity_visible(void** state)
{
    rig* r = *state;
    SET_SETTING(r, speed_of_sound, 10);
    wits_entity guard = guard_with(r, "{senses: {sight: {half_angle: 180}, hearing: {}}}");
    wits_entity other = agent(r, "other", AT(0, 0, 3), 2);
    make_noise(r, AT(0, 1, 3), other);
    steps(r, 1);
    assert_ok(r, wits_listener_remove(r->world, guard));
    assert_false(knows(r, guard, other));
    assert_ok(r, wits_configure_sense(r->world, guard, WITS_SENSE_HEARING, NULL, NULL));
    assert_quiet(r, 5);
    assert_true(wits_perceives(r->world, other, guard, WITS_SENSE_SIGHT));
}

// P13
static void reports_wait_for_their_senses_next_update(void** state)
{
    rig* r = *state;
    load(r, "world: {senses: {hearing: {update_interval: 0.3}}}");
    guard_with(r, "{senses: [hearing]}");
    steps(r, 1);
    make_noise(r, AT(0, 0, 0), NOBODY);
    assert_quiet(r, 2);
    assert_news(r, "guard: +hearing nobody");
}

static void answer_with_a_noise(void* user, wits_world* world, const wits_event* event)
{
    (void)user;
    wits_noise_report noise = noise_at(AT(0, 0, 0), event->agent);
    wits_report_noise(world, &noise);
}

// P14
static void a_report_made_during_the_phase_waits_for_the_next_step(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: [hearing]}");
    agent(r, "other", AT(0, 0, 3), 2);
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_TARGET_UPDATED, answer_with_a_noise, NULL));
    make_noise(r, AT(0, 0, 0), guard);
    assert_news(r, "other: +hearing guard");
    assert_news(r, "guard: +hearing other");
}

typedef struct meddling {
    uint32_t what;
    uint32_t calls;
} meddling;

static void meddle(void* user, wits_world* world, const wits_event* event)
{
    meddling* m = user;
    wits_entity_desc desc;
    wits_entity made;
    wits_entity_defaults(&desc, sizeof desc);
    m->calls++;
    switch (m->what) {
    case 0:
        wits_entity_destroy(world, event->other);
        break;
    case 1:
        wits_entity_destroy(world, event->agent);
        break;
    case 2:
        wits_listener_remove(world, event->agent);
        wits_configure_sense(world, event->agent, WITS_SENSE_SIGHT, NULL, NULL);
        break;
    case 3:
        wits_listener_remove(world, event->other);
        break;
    case 4:
        wits_set_sense_enabled(world, event->agent, WITS_SENSE_SIGHT, m->calls % 2);
        wits_configure_sense(world, event->agent, WITS_SENSE_TOUCH, NULL, NULL);
        break;
    case 5:
        wits_forget_all(world, event->agent);
        wits_forget(world, event->other, event->agent);
        break;
    default:
        for (int i = 0; i < 20; i++) {
            wits_entity_create(world, &desc, &made);
        }
    }
}

static void a_handler_may_destroy_remove_and_reconfigure(void** state)
{
    (void)state;
    for (uint32_t what = 0; what < 7; what++) {
        rig* r = rig_create(NULL);
        meddling m = {what, 0};
        load(r, "schemas: {s: {keys: {target: entity}}}\n"
                "agents: {a: {schema: s, senses: {sight: {half_angle: 180}}, trackers: [{key: target}]}}");
        for (int i = 0; i < 6; i++) {
            agent(r, "guard", AT((float)i, 0, 0), i);
        }
        assert_ok(r, wits_set_handler(r->world, WITS_EVENT_TARGET_UPDATED, meddle, &m));
        for (int i = 0; i < 4; i++) {
            steps(r, 1);
            save_and_restore(r, r);
        }
        assert_true(m.calls >= 5);
        rig_destroy(r);
    }
}

// M8, P36, P54, P61
static void bad_input_names_its_cause_and_changes_nothing(void** state)
{
    rig* r = *state;
    wits_world* world = r->world;
    wits_entity guard = guard_with(r, "{senses: [sight, hearing]}"), plain = person(r, "plain", AT(0, 0, 5), 2);
    wits_entity gone = person(r, "gone", AT(0, 0, 5), 2);
    assert_ok(r, wits_entity_destroy(world, gone));

    wits_sight_desc sight;
    wits_sight_defaults(&sight, sizeof sight);
    sight.lose_sight_radius = 29;
    assert_refused(r, wits_configure_sense(world, plain, WITS_SENSE_SIGHT, NULL, &sight), WITS_ERROR_INVALID,
                   "lose_sight_radius (29) must not be below sight_radius (30)");
    sight.lose_sight_radius = 40;
    sight.half_angle = 181;
    assert_refused(r, wits_configure_sense(world, guard, WITS_SENSE_SIGHT, NULL, &sight), WITS_ERROR_INVALID,
                   "half_angle");
    assert_refused(r, wits_configure_sense(world, gone, WITS_SENSE_SIGHT, NULL, NULL), WITS_ERROR_STALE, "");
    assert_refused(r, wits_configure_sense(world, guard, 20, NULL, NULL), WITS_ERROR_NOT_FOUND,
                   "no sense has the id 20");
    assert_refused(r, wits_set_sense_enabled(world, guard, WITS_SENSE_TOUCH, true), WITS_ERROR_NOT_FOUND, "touch");
    assert_refused(r, wits_forget(world, plain, guard), WITS_ERROR_NOT_FOUND, "plain has no listener");
    assert_refused(r, wits_register_source(world, gone, WITS_SENSE_SIGHT), WITS_ERROR_STALE, "");
    assert_refused(r, wits_set_attitude(world, 255, 1, WITS_HOSTILE), WITS_ERROR_INVALID, "from");
    assert_refused(r, wits_set_attitude(world, 1, 2, 3), WITS_ERROR_INVALID, "attitude");
    assert_refused(r, wits_set_attitude_callback(world, named(r, "absent")), WITS_ERROR_NOT_FOUND, "absent");
    const wits_vec3 points[9] = {{0, INFINITY, 0}};
    assert_refused(r, wits_set_sight_points(world, guard, points, 9), WITS_ERROR_LIMIT, "at most 8");
    assert_refused(r, wits_set_sight_points(world, guard, points, 1), WITS_ERROR_INVALID, "finite");

    wits_noise_report noise = noise_at(AT(NAN, 0, 0), NOBODY);
    assert_refused(r, wits_report_noise(world, &noise), WITS_ERROR_INVALID, "position must be finite");
    noise = noise_at(AT(0, 0, 0), (wits_entity){gone.id * 99});
    assert_refused(r, wits_report_noise(world, &noise), WITS_ERROR_STALE, "");
    assert_refused(r, wits_report_noise(world, NULL), WITS_ERROR_INVALID, "null");
    wits_damage_report damage = damage_to(guard, plain);
    damage.amount = -1;
    assert_refused(r, wits_report_damage(world, &damage), WITS_ERROR_INVALID, "amount must not be negative");
    wits_touch_report touch = touch_of(guard, gone);
    assert_refused(r, wits_report_touch(world, &touch), WITS_ERROR_STALE, "");
    wits_team_report report = team_report(guard, NOBODY);
    assert_refused(r, wits_report_to_team(world, &report), WITS_ERROR_INVALID, "a target or a position");
    wits_prediction_request request = {sizeof request, -1, guard, plain};
    assert_refused(r, wits_request_prediction(world, &request), WITS_ERROR_INVALID, "seconds must not be negative");
}

// P34, P36
static void files_with_faulty_senses_are_refused_or_warned_of(void** state)
{
    rig* r = *state;
    assert_contains(refusal(r, "agents: {a: {senses: {sihgt: {}}}}"), "did you mean \"sight\"");
    assert_contains(refusal(r, "agents: {a: {senses: {sight: {lose_sight_radius: 10}}}}"),
                    "test.yaml:1:23: lose_sight");
    assert_contains(refusal(r, "agents: {a: {senses: 5}}"), "senses must be");
    assert_contains(refusal(r, "attitudes: [{from: 1, to: 2, attitude: fond}]"), "hostile");
    assert_contains(refusal(r, "world: {senses: {sight: {update_interval: -1}}}"), "must not be negative");
    assert_contains(refusal(r, "agents: {a: {senses: [sight], trackers: [{key: target}]}}"), "test.yaml:1:");

    const char* problems = refusal(r, "schemas: {s: {keys: {target: entity, n: float}}}\n"
                                      "agents:\n"
                                      "  a: {schema: s, senses: {sight: {detect: []}},"
                                      "      trackers: [{sense: hearing, key: target}]}\n"
                                      "  b: {schema: s, senses: [sight], trackers: [{key: n}]}\n"
                                      "  c: {schema: s, senses: {sight: {starts_enabled: $n}}}\n");
    assert_contains(problems, "sight can detect nobody");
    assert_contains(problems, "follows hearing, which is not among the agent's senses");
    assert_contains(problems, "test.yaml:4:");
    assert_contains(problems, "starts_enabled cannot be bound");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(senses_have_fixed_ids_and_there_are_at_most_32),
        RIG_TEST(each_sense_has_its_own_defaults_in_c_and_in_files),
        RIG_TEST(listeners_take_turns_in_the_order_of_their_ids),
        RIG_TEST(switching_a_sense_off_loses_what_it_sees_and_drops_what_is_on_its_way),
        RIG_TEST(a_new_config_keeps_memory_and_its_max_age_applies_to_it),
        RIG_TEST(characters_are_sources_and_anything_else_can_be_registered),
        RIG_TEST(automatic_registration_can_be_switched_off),
        RIG_TEST(a_destroyed_source_is_lost_and_forgotten_even_when_sight_is_not_due),
        RIG_TEST(removing_a_listener_is_silent_and_leaves_its_entity_visible),
        RIG_TEST(reports_wait_for_their_senses_next_update),
        RIG_TEST(a_report_made_during_the_phase_waits_for_the_next_step),
        RIG_TEST(a_handler_may_destroy_remove_and_reconfigure),
        RIG_TEST(bad_input_names_its_cause_and_changes_nothing),
        RIG_TEST(files_with_faulty_senses_are_refused_or_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
