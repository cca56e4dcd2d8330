// How scenes place bodies on the ground, and carry them over it.
#include "sandbox/fixtures.h"

#include <math.h>
#include <stdio.h>

// L22
static void a_body_clears_the_ledge_and_then_falls_and_the_event_names_the_kind(void** state)
{
    (void)state;
    const char* scene =
        WALKER "scene:\n  navmesh: {max_drop: 3, max_jump: 2}\n"
               "  boxes: [{min: [-2, 0, -9], max: [2, 2.5, -5]}, {min: [-2, 0, -3.5], max: [2, 2.5, 0]},"
               " {min: [-2, -1, 0], max: [2, 0, 10]}]\n"
               "  entities: [{name: a, agent: walker, position: [0, 2.5, -7], keys: {goal: [0, 0, 8]}}]\n"
               "  expect:\n    - {event: link_reached, kind: jump, count: 1}\n"
               "    - {event: link_reached, kind: drop, count: 1}\n"
               "    - {event: move_finished, result: success, count: 1}\n";
    assert_scene_passes(scene);
    play* p = play_text(scene);
    float highest = 0;
    uint32_t falling_steps = 0;
    for (int i = 1; i < 360; i++) {
        play_until(p, i / 60.0);
        wits_vec3 at = play_position(p, "a");
        assert_true(at.y >= 2.49f || at.z > 0);
        highest = fmaxf(highest, at.y);
        falling_steps += at.y > 0.001f && at.y < 2.499f;
    }
    assert_near(highest, 2.8, 0.02);
    assert_near(falling_steps / 60.0, sqrt(2 * 2.5 / 9.8), 0.15);
    play_close(p);
}

// L16
static void a_small_body_stays_on_the_bench_that_it_climbs(void** state)
{
    (void)state;
    assert_scene_passes(WALKER
                        "scene:\n  boxes: [" FLOOR ", {min: [1, 0, 1], max: [2, 0.35, 2]},"
                        " {min: [2, 0.8, 1], max: [6, 0.83, 2]}]\n"
                        "  entities: [{name: a, agent: walker, radius: 0.15, height: 0.42, position: [-1, 0, 1.5],"
                        " keys: {goal: [5, 0.83, 1.5]}}]\n"
                        "  expect: [{entity: a, ends_near: [5, 0.83, 1.5], within: 0.3}]\n");
}

// L24
static void a_troop_stands_in_a_row_or_on_the_ground_of_one_point(void** state)
{
    (void)state;
    play* p = play_text("scene:\n  navmesh: {max_drop: 3}\n  boxes: [" FLOOR ", {min: [2, 0, 2], max: [6, 2, 6]}]\n"
                        "  entities:\n    - {name: row, count: 3, position: [-5, 0, 1], spacing: [2, 0, -1]}\n"
                        "    - {name: up, count: 40, position: anywhere, reachable_from: [4, 2, 4]}\n");
    assert_near(play_position(p, "row_1").x, -5, 0);
    assert_near(play_position(p, "row_3").x, -1, 0);
    assert_near(play_position(p, "row_3").z, -1, 0);
    uint32_t western = 0;
    for (int i = 1; i <= 40; i++) {
        char name[16];
        snprintf(name, sizeof name, "up_%d", i);
        assert_near(play_position(p, name).y, 2, 1e-4);
        western += play_position(p, name).x < 4;
    }
    assert_in_range(western, 10, 30);
    play_close(p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_clears_the_ledge_and_then_falls_and_the_event_names_the_kind),
        cmocka_unit_test(a_small_body_stays_on_the_bench_that_it_climbs),
        cmocka_unit_test(a_troop_stands_in_a_row_or_on_the_ground_of_one_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
