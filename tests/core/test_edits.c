// X14, X26: a reload or a restore applies what the files have changed, and keeps what the game has set.
#include "support/support.h"
#include "wits/movement.h"
#include "wits/sight.h"

#include <stdio.h>

static const wits_vec3 origin = {0, 0, 0};

// The text of each part of a file. One that is left null is as at first.
typedef struct file {
    const char *top, *body, *mover, *sight, *other_senses, *trackers;
} file;

static const char* or_else(const char* text, const char* first)
{
    return text ? text : first;
}

static const char* yaml_of(file f)
{
    static char yaml[1024];
    snprintf(yaml, sizeof yaml,
             "%s\nschemas: {s: {keys: {a: entity, b: entity, c: entity}}}\n"
             "agents: {guard: {schema: s, %s, mover: %s, senses: {sight: {%s}, %s}, trackers: [%s]}}",
             or_else(f.top, "attitudes: [{from: 1, to: 2, attitude: friendly}]\n"
                            "world: {speed_of_sound: 300, senses: {hearing: {update_interval: 1}}}"),
             or_else(f.body, "team: 1, tags: [armed, alert], max_records: 9"), or_else(f.mover, "{max_speed: 3}"),
             or_else(f.sight, "sight_radius: 10"), or_else(f.other_senses, "hearing: {hearing_range: 5}"),
             or_else(f.trackers, "{key: a}"));
    return yaml;
}

static wits_sight_desc sight_of(rig* r, wits_entity guard)
{
    wits_sense_desc desc;
    const void* options;
    assert_ok(r, wits_get_sense(r->world, guard, WITS_SENSE_SIGHT, &desc, sizeof desc, &options));
    return *(const wits_sight_desc*)options;
}

static wits_mover_desc mover_of(rig* r, wits_entity guard)
{
    wits_mover_desc mover;
    assert_ok(r, wits_mover_get(r->world, guard, &mover, sizeof mover));
    return mover;
}

static wits_listener_desc listener_of(rig* r, wits_entity guard)
{
    wits_listener_desc listener;
    assert_ok(r, wits_listener_get(r->world, guard, &listener, sizeof listener));
    return listener;
}

// A guard of whom the game has changed something in every part.
static wits_entity tuned_guard(rig* r)
{
    load(r, yaml_of((file){0}));
    wits_entity guard = spawn(r, "guard", origin);
    wits_mover_desc mover = mover_of(r, guard);
    mover.max_speed = 6;
    assert_ok(r, wits_mover_configure(r->world, guard, &mover));
    wits_sight_desc sight = sight_of(r, guard);
    sight.sight_radius = 30;
    assert_ok(r, wits_configure_sense(r->world, guard, WITS_SENSE_SIGHT, NULL, &sight));
    assert_ok(r, wits_set_sense_enabled(r->world, guard, WITS_SENSE_HEARING, false));
    wits_listener_desc listener = listener_of(r, guard);
    listener.share_range = 77;
    assert_ok(r, wits_listener_set(r->world, guard, &listener));
    wits_tracker_desc tracker;
    wits_tracker_defaults(&tracker, sizeof tracker);
    tracker.key = named(r, "c");
    assert_ok(r, wits_tracker_add(r->world, guard, &tracker));
    assert_ok(r, wits_entity_remove_tag(r->world, guard, named(r, "alert")));
    assert_ok(r, wits_entity_add_tag(r->world, guard, named(r, "hurt")));
    assert_ok(r, wits_set_attitude(r->world, 1, 3, WITS_NEUTRAL));
    steps(r, 1);
    return guard;
}

// Brings the edit in by a reload, or by restoring into a world that has loaded it. Returns the world that has it.
static rig* apply(rig* r, file edited, bool by_restore)
{
    if (!by_restore) {
        assert_ok(r, reload(r, yaml_of(edited)));
        return r;
    }
    buffer save = {0};
    assert_ok(r, wits_save(r->world, NULL, 0, buffer_write, &save));
    rig_destroy(r);
    r = rig_create(NULL);
    load(r, yaml_of(edited));
    assert_ok(r, wits_restore(r->world, save.bytes, save.size));
    buffer_free(&save);
    return r;
}

static const char* changed_options(rig* r)
{
    static char names[256];
    uint32_t count;
    const wits_change* changes = wits_changes(r->world, &count);
    names[0] = 0;
    for (int i = 0, used = 0; i < (int)count; i++) {
        assert_int_equal(changes[i].kind, WITS_CHANGE_OPTION_CHANGED);
        used += snprintf(names + used, sizeof names - (size_t)used, "%s%s", i > 0 ? " " : "",
                         wits_name_text(r->world, changes[i].name));
    }
    return names;
}

static void one_changed_option_leaves_all_that_the_game_set(void** state)
{
    (void)state;
    for (int by_restore = 0; by_restore < 2; by_restore++) {
        rig* r = rig_create(NULL);
        wits_entity guard = tuned_guard(r);
        r = apply(r, (file){.other_senses = "hearing: {hearing_range: 8}"}, by_restore);
        assert_string_equal(changed_options(r), "hearing_range");
        wits_sense_desc desc;
        const void* hearing;
        assert_ok(r, wits_get_sense(r->world, guard, WITS_SENSE_HEARING, &desc, sizeof desc, &hearing));
        assert_near(((const wits_hearing_desc*)hearing)->hearing_range, 8, 0);
        assert_near(mover_of(r, guard).max_speed, 6, 0);
        assert_near(sight_of(r, guard).sight_radius, 30, 0);
        assert_near(listener_of(r, guard).share_range, 77, 0);
        assert_false(wits_entity_has_tag(r->world, guard, wits_name_of("alert")));
        wits_entity other = add_character(r, (wits_vec3){0, 0, 20});
        steps(r, 1);
        assert_int_equal(wits_enabled_senses(r->world, guard), WITS_SENSE_BIT(WITS_SENSE_SIGHT));
        assert_int_equal(get_key(r, guard, "c").entity.id, other.id);
        rig_destroy(r);
    }
}

static void each_edit_reaches_a_running_agent(void** state)
{
    (void)state;
    for (int by_restore = 0; by_restore < 2; by_restore++) {
        rig* r = rig_create(NULL);
        wits_entity guard = tuned_guard(r);
        r = apply(r,
                  (file){.body = "team: 4, tags: [alert, elite], eye_height: 1, position: [9, 9, 9]",
                         .mover = "{max_speed: 4, turn_rate: 10}",
                         .sight = "sight_radius: 10, lose_sight_radius: 12",
                         .other_senses = "damage: {}",
                         .trackers = "{key: b}"},
                  by_restore);
        assert_string_equal(changed_options(r), "eye_height team tags max_records lose_sight_radius damage trackers "
                                                "max_speed turn_rate");
        wits_entity_desc body = properties(r, guard);
        assert_true(body.team == 4 && body.eye_height == 1 && body.position.x == 0);
        assert_int_equal(body.tags.count, 2);
        assert_true(body.tags.items[0] == wits_name_of("hurt") && body.tags.items[1] == wits_name_of("elite"));
        assert_true(mover_of(r, guard).max_speed == 4 && mover_of(r, guard).turn_rate == 10);
        assert_true(sight_of(r, guard).sight_radius == 30 && sight_of(r, guard).lose_sight_radius == 30);
        assert_true(listener_of(r, guard).max_records == 64 && listener_of(r, guard).share_range == 77);
        wits_entity other = add_character(r, (wits_vec3){0, 0, 20});
        steps(r, 1);
        assert_int_equal(get_key(r, guard, "a").entity.id, 0);
        assert_int_equal(get_key(r, guard, "b").entity.id, other.id);
        assert_int_equal(get_key(r, guard, "c").entity.id, other.id);
        rig_destroy(r);
    }
}

static void a_mover_follows_the_file_only_when_the_file_adds_or_removes_it(void** state)
{
    rig* r = *state;
    wits_entity guard = tuned_guard(r), fixed = spawn(r, "guard", origin);
    assert_ok(r, wits_mover_remove(r->world, fixed));
    apply(r, (file){.mover = "{max_speed: 1}"}, false);
    assert_false(wits_has_mover(r->world, fixed));
    apply(r, (file){.mover = "false"}, false);
    assert_false(wits_has_mover(r->world, guard));
    apply(r, (file){0}, false);
    assert_near(mover_of(r, guard).max_speed, 3, 0);
}

static void an_agent_whose_definition_went_and_came_back_keeps_what_the_game_set(void** state)
{
    rig* r = *state;
    wits_entity guard = tuned_guard(r);
    assert_ok(r, reload(r, "schemas: {s: {keys: {a: entity, b: entity, c: entity}}}"));
    save_and_restore(r, r);
    apply(r, (file){.sight = "sight_radius: 10, half_angle: 5"}, false);
    assert_true(sight_of(r, guard).sight_radius == 30 && sight_of(r, guard).half_angle == 5);
}

static uint32_t attitude_to_team(rig* r, wits_entity guard, int32_t team)
{
    wits_entity_desc desc;
    wits_entity other;
    wits_entity_defaults(&desc, sizeof desc);
    desc.team = team;
    assert_ok(r, wits_entity_create(r->world, &desc, &other));
    return wits_attitude(r->world, guard, other);
}

static void attitudes_and_settings_follow_edits_too(void** state)
{
    (void)state;
    for (int by_restore = 0; by_restore < 2; by_restore++) {
        rig* r = rig_create(NULL);
        wits_entity guard = tuned_guard(r);
        r = apply(r, (file){.top = "attitudes: [{from: 1, to: 5, attitude: friendly}]"}, by_restore);
        assert_int_equal(attitude_to_team(r, guard, 2), WITS_HOSTILE);
        assert_int_equal(attitude_to_team(r, guard, 3), WITS_NEUTRAL);
        assert_int_equal(attitude_to_team(r, guard, 5), WITS_FRIENDLY);
        wits_settings settings;
        wits_settings_get(r->world, &settings, sizeof settings);
        assert_near(settings.speed_of_sound, 0, 0);
        wits_sense_settings hearing;
        assert_ok(r, wits_sense_settings_get(r->world, WITS_SENSE_HEARING, &hearing, sizeof hearing));
        assert_near(hearing.update_interval, 0, 0);
        rig_destroy(r);
    }
}

static void a_reload_that_leaves_them_alone_keeps_the_games_attitudes_and_settings(void** state)
{
    rig* r = *state;
    wits_entity guard = tuned_guard(r);
    wits_settings settings;
    wits_settings_get(r->world, &settings, sizeof settings);
    settings.speed_of_sound = 50;
    assert_ok(r, wits_settings_set(r->world, &settings));
    assert_ok(r, wits_set_attitude(r->world, 1, 2, WITS_NEUTRAL));
    apply(r, (file){.mover = "{max_speed: 1}"}, false);
    wits_settings_get(r->world, &settings, sizeof settings);
    assert_near(settings.speed_of_sound, 50, 0);
    assert_int_equal(attitude_to_team(r, guard, 2), WITS_NEUTRAL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_changed_option_leaves_all_that_the_game_set),
        cmocka_unit_test(each_edit_reaches_a_running_agent),
        RIG_TEST(a_mover_follows_the_file_only_when_the_file_adds_or_removes_it),
        RIG_TEST(an_agent_whose_definition_went_and_came_back_keeps_what_the_game_set),
        cmocka_unit_test(attitudes_and_settings_follow_edits_too),
        RIG_TEST(a_reload_that_leaves_them_alone_keeps_the_games_attitudes_and_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
