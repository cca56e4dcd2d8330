// Awareness, trackers and known positions.
#include "perception/stage.h"

#include <stdio.h>

static wits_entity guard_with_keys(rig* r, const char* definition)
{
    char text[512];
    load(r, "schemas: {s: {keys: {target: entity, last: entity, lost: bool, place: vector, level: float, alert: bool,"
            " common: {type: entity, shared: true}}}}");
    snprintf(text, sizeof text, "{schema: s, %s}", definition);
    return guard_with(r, text);
}

// Takes a step, and tells which keys changed in it.
static const char* next_writes(rig* r)
{
    static char names[128];
    uint32_t first = r->event_count;
    steps(r, 1);
    names[0] = 0;
    for (uint32_t i = first; i < r->event_count; i++) {
        if (r->events[i].kind == WITS_EVENT_KEY_CHANGED) {
            size_t used = strlen(names);
            snprintf(names + used, sizeof names - used, "%s%s", used ? " " : "",
                     wits_name_text(r->world, r->events[i].name));
        }
    }
    return names;
}

#define assert_writes(r, text) assert_string_equal(next_writes(r), text)
#define assert_key_holds(r, agent, key, target) assert_int_equal(get_key(r, agent, key).entity.id, (target).id)

// X4, X5
static void awareness_rises_in_sight_and_falls_out_of_it(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: {sight: {notice_time: 2, calm_time: 1}}}");
    wits_entity thief = person(r, "thief", AT(0, 0, 10), 2);
    steps(r, 19);
    assert_near(wits_awareness(r->world, guard, thief), 0.95, 1e-6);
    assert_int_equal(count_events(r, WITS_EVENT_TARGET_NOTICED), 0);
    assert_string_equal(next_events(r), "guard: noticed thief");

    place(r, thief, AT(0, 0, -10));
    steps(r, 5);
    assert_near(record_of(r, guard, thief).awareness, 0.5, 1e-6);
    place(r, thief, AT(0, 0, 10));
    steps(r, 15);
    assert_int_equal(count_events(r, WITS_EVENT_TARGET_NOTICED), 1);
    place(r, thief, AT(0, 0, -10));
    steps(r, 9);
    assert_string_equal(next_events(r), "guard: dismissed thief");
}

// X4
static void nearness_visibility_and_alertness_set_the_rate(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with_keys(r, "senses: {sight: {notice_time: 4, notice_time_near: 1, alertness: $level}}");
    wits_entity close = person(r, "close", AT(0, 0, 10), 2), dim = person(r, "dim", AT(0, 0, 10), 2);
    wits_entity far = person(r, "far", AT(0, 0, 30), 2);
    SET_PROPERTY(r, dim, visibility, 0.5f);
    steps(r, 1);
    assert_near(wits_awareness(r->world, guard, close), 0, 0);
    place(r, far, AT(0, 0, 34));
    set_key(r, guard, "level", wits_float_value(2));
    steps(r, 1);
    assert_near(wits_awareness(r->world, guard, close), 0.1, 1e-6);
    assert_near(wits_awareness(r->world, guard, dim), 0.05, 1e-6);
    assert_near(wits_awareness(r->world, guard, far), 0.05, 1e-6);
}

// X5, X6
static void awareness_follows_time_not_traces_and_damage_fills_it(void** state)
{
    rig* r = *state;
    wits_entity guard =
        guard_with(r, "{think_interval: 5, senses: {sight: {notice_time: 2}, hearing: {}, damage: {}}}");
    wits_entity thief = person(r, "thief", AT(0, 0, 10), 2), sniper = person(r, "sniper", AT(0, 0, -10), 2);
    make_noise(r, AT(0, 0, 0), sniper);
    steps(r, 10);
    assert_near(wits_awareness(r->world, guard, thief), 0.5, 1e-6);
    assert_near(wits_awareness(r->world, guard, sniper), 0, 0);
    hurt(r, guard, sniper);
    assert_string_equal(next_events(r), "guard: +damage sniper, updated 1, noticed sniper");
    assert_near(wits_awareness(r->world, guard, sniper), 1, 0);
    steps(r, 5);
    assert_near(wits_awareness(r->world, guard, sniper), 0.9, 1e-6);
}

// P60, X5
static void a_sighting_is_shared_only_from_enough_awareness(void** state)
{
    rig* r = *state;
    guard_with(r, "{share_senses: sight, share_min_awareness: 0.5, senses: {sight: {notice_time: 1, half_angle: 20},"
                  " team: {}}}");
    agent(r, "mate", AT(15, 0, 0), 1);
    person(r, "thief", AT(0, 0, 10), 2);
    assert_news(r, "guard: +sight thief");
    assert_quiet(r, 4);
    assert_news(r, "mate: +team thief");
}

#define EVERY_KEY "last_key: last, lost_key: lost, position_key: place, awareness_key: level, key: target"

// X1, X2
static void a_tracker_keeps_its_target_and_otherwise_takes_the_nearest(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with_keys(r, "senses: [sight], trackers: [{attitude: hostile, " EVERY_KEY "}]");
    person(r, "mate", AT(0, 0, 1), 1);
    wits_entity far = person(r, "far", AT(0, 0, 20), 2), close = person(r, "close", AT(0, 0, 10), 2);
    wits_entity tied = person(r, "tied", AT(0, 0, 10), 2);
    assert_writes(r, "place level target");
    assert_key_holds(r, guard, "target", close);
    assert_int_not_equal(last_event(r, WITS_EVENT_KEY_CHANGED)->cause, 0);

    place(r, far, AT(0, 0, 2));
    assert_writes(r, "");
    place(r, close, AT(1, 0, 10));
    assert_writes(r, "place");
    place(r, close, AT(0, 0, -10));
    assert_writes(r, "last place target");
    assert_key_holds(r, guard, "last", close);
    assert_key_holds(r, guard, "target", far);

    place(r, far, AT(0, 0, -2));
    place(r, tied, AT(0, 0, -2));
    assert_writes(r, "last lost level target");
    assert_key_holds(r, guard, "target", NOBODY);
    assert_at(get_key(r, guard, "place").vector, 0, 1, 2);
}

// X1, X2
static void a_lost_target_is_held_for_a_while_but_a_dead_one_is_not(void** state)
{
    rig* r = *state;
    wits_entity guard =
        guard_with_keys(r, "senses: [sight], trackers: [{sense: sight, hold_time: 0.5, " EVERY_KEY "}]");
    wits_entity thief = person(r, "thief", AT(0, 0, 10), 2);
    steps(r, 1);
    place(r, thief, AT(0, 0, -10));
    steps(r, 3);
    place(r, thief, AT(0, 0, 10));
    steps(r, 1);
    place(r, thief, AT(0, 0, -10));
    steps(r, 5);
    assert_key_holds(r, guard, "target", thief);
    assert_at(get_key(r, guard, "place").vector, 0, 1, 10);
    assert_writes(r, "last lost target");

    wits_entity next = person(r, "next", AT(0, 0, 10), 2);
    steps(r, 1);
    set_key(r, guard, "lost", wits_bool_value(false));
    assert_ok(r, wits_entity_destroy(r->world, next));
    steps(r, 1);
    assert_key_holds(r, guard, "last", NOBODY);
    assert_true(get_key(r, guard, "lost").integer);
}

// X1
static void a_target_of_the_wrong_sort_is_not_held(void** state)
{
    rig* r = *state;
    wits_entity guard =
        guard_with_keys(r, "senses: [sight], trackers: [{without_tags: found, hold_time: 9, key: target}]");
    wits_entity first = person(r, "first", AT(0, 0, 5), 2), second = person(r, "second", AT(0, 0, 10), 2);
    steps(r, 1);
    assert_ok(r, wits_entity_add_tag(r->world, first, named(r, "found")));
    steps(r, 1);
    assert_key_holds(r, guard, "target", second);

    place(r, second, AT(0, 0, -10));
    steps(r, 3);
    assert_key_holds(r, guard, "target", second);
    assert_ok(r, wits_entity_add_tag(r->world, second, named(r, "found")));
    steps(r, 1);
    assert_key_holds(r, guard, "target", NOBODY);
}

// X1
static void a_tracker_follows_changes_of_tag_kind_and_team_with_no_new_stimulus(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with_keys(r, "senses: [sight], trackers: [{kind: npc, attitude: friendly, tags: dead,"
                                           " without_tags: found, key: target}]");
    wits_entity body = person(r, "body", AT(0, 0, 10), 1);
    SET_PROPERTY(r, body, kind, named(r, "npc.guard"));
    assert_writes(r, "");
    assert_ok(r, wits_entity_add_tag(r->world, body, named(r, "dead.cold")));
    assert_writes(r, "target");
    assert_ok(r, wits_entity_add_tag(r->world, body, named(r, "found")));
    assert_writes(r, "target");
    assert_ok(r, wits_entity_remove_tag(r->world, body, named(r, "found")));
    assert_writes(r, "target");
    SET_PROPERTY(r, guard, team, 2);
    assert_writes(r, "target");
    assert_ok(r, wits_set_attitude(r->world, 2, 1, WITS_FRIENDLY));
    assert_writes(r, "target");
    SET_PROPERTY(r, body, kind, named(r, "prop"));
    assert_writes(r, "target");
    assert_key_holds(r, guard, "target", NOBODY);
}

// X1, X5
static void a_tracker_can_wait_for_awareness(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with_keys(r, "senses: {sight: {notice_time: 1}},"
                                           " trackers: [{awareness_key: level}, {min_awareness: 0.5, key: target}]");
    person(r, "thief", AT(0, 0, 10), 2);
    steps(r, 3);
    assert_writes(r, "level");
    assert_writes(r, "level target");
    assert_near(get_key(r, guard, "level").number, 0.5, 1e-6);
}

static void throw_bottle(rig* r, float x, const char* tag, float loudness, wits_entity thrower)
{
    wits_noise_report noise = noise_at(AT(x, 0, 0), thrower);
    noise.tag = named(r, tag);
    noise.loudness = loudness;
    assert_ok(r, wits_report_noise(r->world, &noise));
}

// X18
static void a_newest_tracker_takes_each_matching_stimulus(void** state)
{
    rig* r = *state;
    wits_entity guard =
        guard_with_keys(r, "senses: [hearing], trackers: [{select: newest, stimulus_tags: [glass, shot],"
                           " min_strength: 0.5, position_key: place, key: target, alert_key: alert}]");
    wits_entity thief = person(r, "thief", AT(0, 0, 10), 2);
    throw_bottle(r, 1, "glass", 1, NOBODY);
    throw_bottle(r, 2, "glass.bottle", 1, NOBODY);
    throw_bottle(r, 3, "step", 1, NOBODY);
    throw_bottle(r, 4, "glass", 0.4f, NOBODY);
    assert_writes(r, "place alert");
    assert_at(get_key(r, guard, "place").vector, 2, 0, 0);

    set_key(r, guard, "alert", wits_bool_value(false));
    assert_ok(r, wits_key_clear(r->world, guard, named(r, "place")));
    steps(r, 1);
    throw_bottle(r, 5, "step", 1, thief);
    assert_writes(r, "");
    throw_bottle(r, 2, "shot", 1, thief);
    assert_writes(r, "place target alert");
    assert_key_holds(r, guard, "target", thief);
}

static void trackers_can_be_added_from_c(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with_keys(r, "senses: [sight]"), thief = person(r, "thief", AT(0, 0, 10), 2);
    steps(r, 1);
    wits_name unwanted = named(r, "found");
    wits_tracker_desc tracker;
    wits_tracker_defaults(&tracker, sizeof tracker);
    tracker.key = named(r, "place");
    assert_refused(r, wits_tracker_add(r->world, guard, &tracker), WITS_ERROR_INVALID, "no such entity key");
    tracker.key = named(r, "absent");
    assert_refused(r, wits_tracker_add(r->world, guard, &tracker), WITS_ERROR_NOT_FOUND, "absent");
    tracker.key = named(r, "target");
    tracker.without_tags = (wits_names){&unwanted, 1, 0};
    assert_ok(r, wits_tracker_add(r->world, guard, &tracker));
    assert_writes(r, "target");
    save_and_restore(r, r);
    assert_ok(r, wits_entity_add_tag(r->world, thief, unwanted));
    assert_writes(r, "target");
    assert_ok(r, wits_trackers_clear(r->world, guard));
    assert_ok(r, wits_entity_remove_tag(r->world, thief, unwanted));
    assert_writes(r, "");
}

static wits_vec3 located(rig* r, wits_entity agent, wits_entity target, bool live)
{
    wits_vec3 position = {0};
    assert_true(wits_locate(r->world, agent, target, live, &position));
    return position;
}

// X19
static void an_agent_with_known_positions_does_not_learn_where_a_hidden_target_went(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with_keys(r, "use_known_positions: true, senses: [sight]");
    wits_entity thief = person(r, "thief", AT(0, 0, 10), 2), stranger = person(r, "stranger", AT(0, 0, -7), 2);
    steps(r, 1);
    assert_at(located(r, guard, thief, false), 0, 0, 10);
    place(r, thief, AT(0, 0, -10));
    steps(r, 1);
    assert_at(located(r, guard, thief, false), 0, 1, 10);
    assert_at(located(r, guard, thief, true), 0, 0, -10);
    assert_at(located(r, guard, stranger, false), 0, 0, -7);
    SET_PROPERTY(r, guard, use_known_positions, false);
    assert_at(located(r, guard, thief, false), 0, 0, -10);
}

// X19
static void forgetting_clears_the_private_keys_that_hold_the_target(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with_keys(r, "use_known_positions: true, senses: {sight: {max_age: 0.3}},"
                                           " trackers: [{key: target, last_key: last}]");
    wits_entity thief = person(r, "thief", AT(0, 0, 10), 2);
    set_key(r, guard, "common", wits_entity_value(thief));
    steps(r, 1);
    assert_ok(r, wits_forget(r->world, guard, thief));
    assert_key_holds(r, guard, "target", NOBODY);
    steps(r, 1);
    assert_key_holds(r, guard, "target", thief);

    place(r, thief, AT(0, 0, -10));
    steps(r, 3);
    assert_key_holds(r, guard, "last", thief);
    assert_writes(r, "last");
    assert_key_holds(r, guard, "common", thief);
}

// X14
static void a_reload_changes_an_agents_senses_and_keeps_its_memory(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with_keys(r, "senses: [sight, hearing], trackers: [{key: target}]");
    wits_entity close = person(r, "close", AT(0, 0, 5), 2), far = person(r, "far", AT(0, 0, 20), 2);
    steps(r, 1);
    assert_ok(r, reload(r, "attitudes: [{from: 1, to: 2, attitude: neutral}]\n"
                           "schemas: {s: {keys: {target: entity}}}\n"
                           "agents: {a: {schema: s, senses: {sight: {sight_radius: 10}}, trackers: [{key: target}]}}"));
    make_noise(r, AT(0, 0, 0), far);
    assert_news(r, "guard: -sight far");
    assert_key_holds(r, guard, "target", close);
    assert_int_equal(wits_attitude(r->world, guard, far), WITS_NEUTRAL);
}

// X4
static void a_negative_alertness_holds_awareness_where_it_is(void** state)
{
    rig* r = *state;
    load(r, "{schemas: {s: {keys: {keen: {type: float, initial: 1}}}},"
            " agents: {a: {schema: s, senses: {sight: {notice_time: 1, alertness_key: keen}}}}}");
    wits_entity guard = agent(r, "guard", AT(0, 0, 0), 1), thief = person(r, "thief", AT(0, 0, 5), 2);
    steps(r, 5);
    set_key(r, guard, "keen", wits_float_value(-1));
    steps(r, 3);
    assert_near(wits_awareness(r->world, guard, thief), 0.5, 0.001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(awareness_rises_in_sight_and_falls_out_of_it),
        RIG_TEST(nearness_visibility_and_alertness_set_the_rate),
        RIG_TEST(awareness_follows_time_not_traces_and_damage_fills_it),
        RIG_TEST(a_sighting_is_shared_only_from_enough_awareness),
        RIG_TEST(a_tracker_keeps_its_target_and_otherwise_takes_the_nearest),
        RIG_TEST(a_lost_target_is_held_for_a_while_but_a_dead_one_is_not),
        RIG_TEST(a_target_of_the_wrong_sort_is_not_held),
        RIG_TEST(a_tracker_follows_changes_of_tag_kind_and_team_with_no_new_stimulus),
        RIG_TEST(a_tracker_can_wait_for_awareness),
        RIG_TEST(a_newest_tracker_takes_each_matching_stimulus),
        RIG_TEST(trackers_can_be_added_from_c),
        RIG_TEST(an_agent_with_known_positions_does_not_learn_where_a_hidden_target_went),
        RIG_TEST(forgetting_clears_the_private_keys_that_hold_the_target),
        RIG_TEST(a_reload_changes_an_agents_senses_and_keeps_its_memory),
        RIG_TEST(a_negative_alertness_holds_awareness_where_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
