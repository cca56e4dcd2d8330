// Keeping up with an entity that moves: `continuous`, and the task `follow`.
#include "movement/backends.h"

#include <math.h>
#include <string.h>

// `left` and `right` run their nodes, with `boss` in the key `leader`.
#define ESCORT(left, right, walls, route, seconds)                                                                     \
    "schemas: {s: {keys: {leader: entity}}}\n"                                                                         \
    "trees: {l: {schema: s, root: " left "}, r: {schema: s, root: " right "}}\n"                                       \
    "agents: {left: {tree: l}, right: {tree: r}}\n"                                                                    \
    "scene:\n  seconds: " seconds "\n  boxes: [{min: [-9, -1, -9], max: [9, 0, 25]}" walls "]\n"                       \
    "  entities:\n    - {name: boss, route: " route "}\n"                                                              \
    "    - {agent: left, position: [-1.5, 0, -2], keys: {leader: boss}}\n"                                             \
    "    - {agent: right, position: [1.5, 0, -2], keys: {leader: boss}}\n"
#define PAIR(walls, route, seconds)                                                                                    \
    ESCORT("{follow: {key: leader, offset: [-1.5, 0, -1.5]}}", "{follow: {key: leader, offset: [1.5, 0, -1.5]}}",      \
           walls, route, seconds)
#define END_AT(left, right)                                                                                            \
    "  expect: [{event: move_finished, count: 0}, {entity: left, ends_near: " left ", within: 0.45},"                  \
    " {entity: right, ends_near: " right ", within: 0.45}]\n"
#define COMPANION(route, seconds)                                                                                      \
    ESCORT("{move_to: {key: leader, acceptance_radius: 1.2, continuous: true}}", "{wait: 99}", "", route, seconds)

static void assert_calm(const char* yaml, uint64_t most_stops)
{
    quality q = assert_passes_everywhere(yaml, BACKEND_COUNT);
    assert_true(q.seconds_stuck == 0);
    assert_int_equal(q.overlaps + q.reversals, 0);
    assert_in_range(q.stops, 0, most_stops);
}

// Plays on to `to`, and fails if the entity's speed leaves the range meanwhile.
static void assert_speed_until(play* p, const char* name, double to, float low, float high)
{
    while (!sandbox_reached(p->box, to)) {
        wits_vec3 before = play_position(p, name);
        assert_int_equal(sandbox_step(p->box), WITS_OK);
        wits_vec3 after = play_position(p, name);
        assert_near(hypotf(after.x - before.x, after.z - before.z) / sandbox_dt(p->box), (low + high) / 2,
                    (high - low) / 2);
    }
}

// N30, N40
static void a_continuous_move_walks_at_the_speed_of_its_goal(void** state)
{
    (void)state;
    assert_calm(
        COMPANION(
            "{speed: 1.2, points: [[0, 0, 12]]}",
            "12") "  expect: [{event: move_finished, count: 1}, {event: move_finished, result: success, between: [10, "
                  "10.6]},"
                  " {entity: left, ends_near: boss, within: 2.05}, {entity: left, ends_away_from: boss, by: 1.7}]\n",
        0);
    assert_calm(COMPANION("{speed: 0.3, points: [[0, 0, 12]]}", "12") "  expect: [{event: move_finished, count: 0}]\n",
                0);
    assert_calm(
        COMPANION("{speed: 3.5, points: [[0, 0, 24]]}",
                  "6") "  expect: [{event: move_finished, count: 0}, {entity: left, ends_near: boss, within: 2.05}]\n",
        0);
    play* p = play_text(COMPANION("{speed: 1.2, points: [{point: [0, 0, 6], wait: 3}, [0, 0, 20]]}", "1"));
    play_until(p, 2.5);
    assert_speed_until(p, "left", 5, 1.1f, 1.3f);
    play_until(p, 5.5);
    assert_speed_until(p, "left", 8, 0, 0);
    assert_speed_until(p, "left", 10, -0.01f, 1.7f);
    assert_speed_until(p, "left", 15, 1.1f, 1.3f);
    play_close(p);
}

// N41, N42
static void followers_keep_their_places_round_a_bend(void** state)
{
    (void)state;
    assert_calm(PAIR("", "{speed: 1.5, points: [[0, 0, 24]]}", "8") END_AT("[-1.5, 0, 10.5]", "[1.5, 0, 10.5]"), 0);
    assert_calm(PAIR("", "{speed: 2, points: [[0, 0, 8], [7, 0, 8]]}", "10") END_AT("[5.5, 0, 9.5]", "[5.5, 0, 6.5]"),
                0);
    play* p = play_text(PAIR("", "{speed: 1.5, points: [[0, 0, 24]]}", "1"));
    play_until(p, 3);
    assert_speed_until(p, "right", 15, 1.45f, 1.55f);
    play_close(p);
}

// N43
static void followers_fall_in_behind_where_it_is_narrow(void** state)
{
    (void)state;
#define ALLEY ", {min: [-9, 0, 5], max: [-0.9, 3, 15]}, {min: [0.9, 0, 5], max: [9, 3, 15]}"
    assert_calm(PAIR(ALLEY, "{speed: 1.5, points: [[0, 0, 24]]}", "8") END_AT("[0, 0, 10.5]", "[0, 0, 9.6]"), 1);
    assert_calm(PAIR(ALLEY, "{speed: 2, points: [[0, 0, 23]]}", "14") END_AT("[-1.5, 0, 21.5]", "[1.5, 0, 21.5]"), 1);
}

// N41, N44
static void followers_stand_while_their_leader_looks_round_or_steps_back(void** state)
{
    (void)state;
    play* p = play_text(PAIR("",
                             "{speed: 2, points: [{point: [0, 0, 6], wait: 2}, {point: [0, 0, 6], wait: 1, yaw: 170},"
                             " {point: [0.3, 0, 4.6], wait: 1}, [0, 0, 6]]}",
                             "1"));
    play_until(p, 4);
    assert_speed_until(p, "left", 12, 0, 0);
    assert_int_equal(play_count(p, "move_finished"), 0);
    play_close(p);
    assert_calm(
        PAIR("", "{speed: 1.5, points: [[0, 0, 9], [0, 0, -1]]}", "15") END_AT("[1.5, 0, 0.5]", "[-1.5, 0, 0.5]"), 3);
}

// N44
static void a_follower_makes_way_for_a_leader_who_turns_about(void** state)
{
    (void)state;
    play* p = play_text(ESCORT("{follow: {key: leader, offset: [0, 0, -2]}}", "{wait: 99}", "",
                               "{speed: 2, points: [[0, 0, 12], [0, 0, 3]]}", "1"));
    while (!sandbox_reached(p->box, 13)) {
        assert_int_equal(sandbox_step(p->box), WITS_OK);
        wits_vec3 boss = play_position(p, "boss"), left = play_position(p, "left");
        assert_true(hypotf(boss.x - left.x, boss.z - left.z) >= 0.8f);
    }
    assert_near(play_position(p, "left").z, 5, 0.3);
    play_close(p);
}

// N45
static void a_follower_waits_for_a_leader_out_of_reach_and_fails_when_he_dies(void** state)
{
    (void)state;
    assert_passes_everywhere(PAIR(", {min: [-3, 0, 8], max: [3, 4, 14]}", "{points: []}",
                                  "12") "  timeline:\n"
                                        "    - {at: 1, set: {entity: boss, position: [0, 4, 11]}}\n"
                                        "    - {at: 9, set: {entity: boss, position: [6, 0, 20]}}\n"
                                        "    - {at: 11.9, destroy: boss}\n"
                                        "  expect:\n"
                                        "    - {event: move_finished, count: 2}\n"
                                        "    - {event: move_finished, result: aborted, between: [11.8, 12], count: 2}\n"
                                        "    - {event: task_finished, result: failure, at_least: 2}\n"
                                        "    - {entity: right, ends_near: [6, 0, 20], within: 9}\n",
                             BACKEND_COUNT);
}

// N45
static void follow_changes_leader_with_its_key_and_outlasts_a_reload(void** state)
{
    (void)state;
    play* p =
        play_text(PAIR("", "{speed: 1.5, points: [[0, 0, 24]]}", "1") "    - {name: other, position: [-6, 0, 0]}\n");
    play_until(p, 3);
    assert_int_equal(sandbox_reload(p->box), WITS_OK);
    assert_speed_until(p, "left", 5, 1.45f, 1.55f);
    play_command(p, "{set_key: {agent: left, key: leader, value: other}}");
    play_until(p, 12);
    assert_near(play_position(p, "left").x, -7.5, 0.15);
    assert_near(play_position(p, "left").z, -1.5, 0.15);
    play_close(p);
}

// N45
static void a_script_follows_with_a_move(void** state)
{
    (void)state;
    enter_scratch_folder("formation");
    write_text("escort.lua", "wits.task('escort', {start = function()\n"
                             "  return (wits.move_to(wits.get_key('leader'), {follow = true, offset = {-2, 0, 0}}))\n"
                             "end})\n");
    write_text("escort.yaml",
               "scripts: escort.lua\n" ESCORT(
                   "{sequence: [escort]}", "{follow: leader}", "", "{speed: 1.5, points: [[0, 0, 24]]}",
                   "8") "  expect: [{entity: left, ends_near: [-2, 0, 12], within: 0.2}, {entity: right, ends_near: "
                        "boss, within: 1.5}, {entity: right, ends_away_from: boss, by: 0.8}]\n");
    play* p = play_open((sandbox_desc){.path = "escort.yaml", .judge = true}, NULL);
    assert_non_null(p->box);
    play_and_judge(p);
    play_close(p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_continuous_move_walks_at_the_speed_of_its_goal),
        cmocka_unit_test(followers_keep_their_places_round_a_bend),
        cmocka_unit_test(followers_fall_in_behind_where_it_is_narrow),
        cmocka_unit_test(followers_stand_while_their_leader_looks_round_or_steps_back),
        cmocka_unit_test(a_follower_makes_way_for_a_leader_who_turns_about),
        cmocka_unit_test(a_follower_waits_for_a_leader_out_of_reach_and_fails_when_he_dies),
        cmocka_unit_test(follow_changes_leader_with_its_key_and_outlasts_a_reload),
        cmocka_unit_test(a_script_follows_with_a_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
