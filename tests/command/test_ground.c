// `wits probe why` and `map`, and pictures of one floor or one stretch of time.
#include "command/shell.h"

#include <stdio.h>
#include <string.h>

static const char two_floors[] =
    "scene:\n  seconds: 6\n  boxes: [{min: [0, -1, 0], max: [12, 0, 6]}, {min: [0, 3.8, 0], max: [12, 4, 6]}]\n"
    "  obstacles: [{name: gate, min: [6, 0, 0], max: [6.2, 2, 6]}]\n"
    "  entities:\n    - {name: downstairs, position: [1, 0, 1], route: [[5, 0, 5]]}\n"
    "    - {name: upstairs, position: [1, 4, 1], route: [[11, 4, 5]]}\n"
    "  timeline: [{at: 4, open: gate}]\n";

// L23
static void probe_says_why_a_place_or_a_way_is_closed(void** state)
{
    (void)state;
    write_text("floors.yaml", two_floors);
    wits(0, "probe why floors.yaml 3,0,0.2");
    assert_contains(contents("out"), "near_ledge at 3.00,0.00,0.20: the ground ends 0.2");
    wits(0, "probe why floors.yaml 1,0,3 11,0,3");
    assert_contains(contents("out"), "obstacle on the way at 5.");
    wits(0, "probe why floors.yaml 1,4,3 11,4,3");
    assert_string_equal(contents("out"), "connected\n");
    wits(0, "probe why floors.yaml 1,0,3 -20,0,3");
    assert_contains(contents("out"), "no_ground at the goal");
    wits(2, "probe why floors.yaml 1,0,3 1,x,3");
    assert_contains(contents("err"), "a point is x,y,z");
}

// L23
static void a_picture_shows_one_floor_or_one_stretch_of_time(void** state)
{
    (void)state;
    write_text("floors.yaml", two_floors);
    wits(0, "probe map floors.yaml plan.svg --floor 0");
    assert_contains(contents("plan.svg"), "taken by an obstacle");
    wits(0, "probe map floors.yaml plan.svg --floor 4");
    assert_null(strstr(contents("plan.svg"), "taken by an obstacle"));
    wits(0, "run floors.yaml --svg run.svg --floor 4");
    assert_contains(contents("run.svg"), ">upstairs<");
    assert_null(strstr(contents("run.svg"), ">downstairs<"));
    wits(0, "run floors.yaml --svg run.svg --floor 0 --from 1 --to 2");
    assert_contains(contents("run.svg"), "From 1.0 s to 2.0 s on the floor at y = 0");
    assert_contains(contents("run.svg"), "taken by an obstacle"); // It opens later.
    wits(2, "run floors.yaml --svg run.svg --from 9");
    assert_contains(contents("err"), "nothing to draw");
    wits(2, "run floors.yaml --floor 0");
    assert_contains(contents("err"), "need --svg");
}

// L24
static void a_placement_that_cannot_be_made_is_refused(void** state)
{
    (void)state;
    static const char* const cases[][2] = {
        {"position: anywhere, reachable_from: [50, 0, 0]", "off the navmesh"},
        {"position: [1, 0, 1], reachable_from: [1, 0, 1]", "needs `position: anywhere`"},
        {"position: anywhere, spacing: [1, 0, 0]", "cannot go with `anywhere`"},
    };
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        char text[200];
        snprintf(text, sizeof text,
                 "scene: {boxes: [{min: [0, -1, 0], max: [6, 0, 6]}], entities: [{name: a, count: 2, %s}]}",
                 cases[i][0]);
        write_text("placed.yaml", text);
        wits(2, "run placed.yaml");
        assert_contains(contents("err"), cases[i][1]);
    }
}

// L15
static void an_agent_on_a_floor_that_faces_down_is_told_so(void** state)
{
    (void)state;
    write_text("hall.obj",
               "v 0 0 0\nv 9 0 0\nv 9 0 9\nv 0 0 9\nv 0 5 0\nv 9 5 0\nv 9 5 9\nv 0 5 9\nf 1 2 3 4\nf 8 7 6 5\n");
    write_text(
        "hall.yaml",
        "agents: {a: {mover: {}}}\nscene: {level: {file: hall.obj}, entities: [{agent: a, position: [4, 0, 4]}]}");
    wits(0, "check hall.yaml");
    assert_contains(contents("err"), "the floor there faces down");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(probe_says_why_a_place_or_a_way_is_closed),
        cmocka_unit_test(a_picture_shows_one_floor_or_one_stretch_of_time),
        cmocka_unit_test(a_placement_that_cannot_be_made_is_refused),
        cmocka_unit_test(an_agent_on_a_floor_that_faces_down_is_told_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
