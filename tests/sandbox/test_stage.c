// Levels, doors, links, areas, channels and sizes.
#include "sandbox/fixtures.h"

#include <dirent.h>
#include <math.h>
#include <sys/stat.h>

// Runs the scene, and returns where along the wall the entity went through it.
static float crossing_of(const char* yaml, const char* name)
{
    play* p = play_text(yaml);
    for (int i = 1; i < 400 && play_position(p, name).z < 0; i++) {
        play_until(p, i * 0.05);
    }
    wits_vec3 at = play_position(p, name);
    play_close(p);
    assert_true(at.z >= 0);
    return at.x;
}

static void a_door_that_shuts_sends_only_those_who_meant_to_use_it_round(void** state)
{
    (void)state;
    assert_near(
        crossing_of(WALKER "scene:\n" TWO_GAPS "  obstacles: [{" DOOR ", open: true}]\n  entities: [" CROSSER "]", "a"),
        0, 1);
    const char* shutting =
        WALKER "scene:\n" TWO_GAPS "  obstacles: [{" DOOR ", open: true}]\n"
               "  entities: [" CROSSER ", {name: b, position: [0, 0, -9], route: [[0, 0, 9]]}]\n"
               "  timeline: [{at: 1, close: door}]\n  expect: [{event: move_finished, result: success, count: 1}]";
    assert_true(crossing_of(shutting, "a") > 7);
    assert_true(crossing_of(shutting, "b") > 7);
    assert_scene_passes(shutting);
}

static void an_obstacle_blocks_its_channels_until_it_opens_or_moves(void** state)
{
    (void)state;
    assert_scene_passes(
        "agents: {eye: {senses: {sight: {}}}, radar: {senses: {sight: {trace_channel: 2}}}}\n"
        "scene:\n  seconds: 4\n  dt: 0.1\n  obstacles: [{" DOOR ", channels: [0, 1]}]\n"
        "  entities: [{name: a, agent: eye, position: [0, 0, -5]}, {name: r, agent: radar, position: [0, 0, -5]}, "
        "{name: p, position: [0, 0, 5]}]\n"
        "  timeline: [{at: 1, open: door}, {at: 2, close: door}, {at: 3, move_obstacle: {name: door, by: [5, 0, 0]}}]\n"
        "  expect:\n    - {event: target_updated, agent: r, target: p, step: 1}\n"
        "    - {event: target_updated, agent: a, target: p, sensed: true, time: 1}\n"
        "    - {event: target_updated, agent: a, target: p, sensed: false, time: 2}\n"
        "    - {event: target_updated, agent: a, target: p, sensed: true, time: 3}\n"
        "    - {event: target_updated, agent: a, target: p, count: 3}\n");
}

#define POND "  areas: [{area: water, min: [-2, -1, -2], max: [2, 1, 2]}]\n  entities: [" CROSSER "]\n"

static void a_filter_prices_or_excludes_an_area(void** state)
{
    (void)state;
    assert_near(crossing_of(WALKER "scene:\n" TWO_GAPS POND "  navmesh: {filters: {dry: {water: 20}}}", "a"), 0, 1);
    assert_true(crossing_of(WALKER_WITH(", nav_filter: dry", "") "scene:\n" TWO_GAPS POND
                                                                 "  navmesh: {filters: {dry: {water: 20}}}",
                            "a") > 7);
    assert_true(crossing_of(WALKER "scene:\n" TWO_GAPS POND "  navmesh: {filters: {default: {water: excluded}}}", "a") >
                7);
    assert_near(crossing_of(WALKER_WITH("", "default_nav_filter: swims") "scene:\n" TWO_GAPS
                                POND "  navmesh: {filters: {default: {water: excluded}, swims: {water: 1}}}",
                            "a"),
                0, 1);
}

static void a_wide_body_gets_its_own_navmesh(void** state)
{
    (void)state;
    const char* yaml =
        WALKER "scene:\n" TWO_GAPS "  entities: [" CROSSER
               ", {name: ogre, agent: walker, radius: 1.1, position: [0, 0, -4], keys: {goal: [0, 0, 4]}}]";
    assert_near(crossing_of(yaml, "a"), 0, 1);
    assert_true(crossing_of(yaml, "ogre") > 7);
}

static void a_link_carries_bodies_over_a_gap_in_its_time(void** state)
{
    (void)state;
    assert_scene_passes(
        WALKER "scene:\n  dt: 0.1\n  boxes: [" FLOOR ", {min: [-10, 2, 14], max: [10, 3, 20]}]\n"
               "  links: [{from: [0, 0, 9], to: [0, 3, 15], time: 3, one_way: true}]\n  entities:\n"
               "    - {name: a, agent: walker, position: [0, 0, 5], keys: {goal: [0, 3, 19]}}\n"
               "    - {name: back, agent: walker, position: [5, 3, 18], keys: {goal: [5, 0, 0]}}\n"
               "    - {name: b, position: [-3, 0, 5], route: [[-3, 3, 18]]}\n"
               "  expect:\n    - {event: move_finished, agent: a, result: success, between: [4.7, 5.5]}\n"
               "    - {entity: a, ends_near: [0, 3, 19]}\n    - {entity: b, ends_near: [-3, 3, 18], within: 0.05}\n"
               "    - {event: move_finished, agent: back, result: partial}\n");
}

static uint32_t count_files(const char* path)
{
    DIR* folder = opendir(path);
    uint32_t count = 0;
    for (struct dirent* entry; folder && (entry = readdir(folder));) {
        count += entry->d_name[0] != '.';
    }
    return folder && closedir(folder) == 0 ? count : 0;
}

static void a_level_is_scaled_turned_cached_and_shared_by_include(void** state)
{
    (void)state;
    mkdir("levels", 0777);
    mkdir("cache", 0777);
    write_text("levels/Flat Floor.OBJ", "v -900 -900 200\nv 900 -900 200\nv 900 900 200\nv -900 900 200\nf 1 2 3 4\n");
    write_text("levels/common.yaml", WALKER "scene: {level: {file: Flat Floor.OBJ, scale: 0.01, up: z}}");
    write_text("scene.yaml",
               "include: levels\\common.yaml\n"
               "scene:\n  entities: [{name: a, agent: walker, position: anywhere, keys: {goal: [5, 2, 5]}}]\n"
               "  expect: [{entity: a, ends_near: [5, 2, 5]}]");
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        play* p = play_open((sandbox_desc){.path = "scene.yaml", .cache_folder = "cache"}, NULL);
        play_and_judge(p);
        assert_string_equal(sandbox_file(p->box, 2), "levels/Flat Floor.OBJ");
        hashes[i] = wits_world_hash(sandbox_world(p->box));
        play_close(p);
        assert_int_equal(count_files("cache"), 1);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

int main(void)
{
    enter_scratch_folder("stage");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_door_that_shuts_sends_only_those_who_meant_to_use_it_round),
        cmocka_unit_test(an_obstacle_blocks_its_channels_until_it_opens_or_moves),
        cmocka_unit_test(a_filter_prices_or_excludes_an_area),
        cmocka_unit_test(a_wide_body_gets_its_own_navmesh),
        cmocka_unit_test(a_link_carries_bodies_over_a_gap_in_its_time),
        cmocka_unit_test(a_level_is_scaled_turned_cached_and_shared_by_include),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
