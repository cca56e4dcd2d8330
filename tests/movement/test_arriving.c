// Getting there: dead ends, goals off the navmesh, walls, corners, links and obstacles.
#include "movement/backends.h"

// `hunter` runs the node once. `prey` is an entity of the scene, and `spot` a point.
#define HUNT(node)                                                                                                     \
    "schemas: {s: {keys: {prey: entity, spot: vector, alarm: bool}}}\n"                                                \
    "trees: {t: {schema: s, run_mode: single_run, root: " node "}}\n"                                                  \
    "agents: {hunter: {tree: t}}\n"                                                                                    \
    "scene:\n  seconds: 9\n"
#define YARD(more) "  boxes: [{min: [-12, -1, -12], max: [12, 0, 12]}" more "]\n"
#define CAST(prey, hunter)                                                                                             \
    "  entities: [{name: prey, " prey "}, {agent: hunter, position: " hunter ", keys: {prey: prey}}]\n"
#define ALONE(hunter, spot) "  entities: [{agent: hunter, position: " hunter ", keys: {spot: " spot "}}]\n"
#define ENDS(result, times) "{event: move_finished, result: " result ", between: " times ", count: 1}"
#define ONLY(result, times) "  expect: [{event: move_finished, count: 1}, " ENDS(result, times) "]\n"

#define FENCE ", {min: [-12, 0, 0], max: [12, 1.1, 0.2]}"
#define SEALED_WALL ", {min: [-12, 0, 0], max: [12, 4, 0.2]}"
#define WALL ", {min: [-12, 0, 0], max: [6, 4, 0.2]}"

static void assert_smooth(const char* yaml, uint32_t backends)
{
    quality q = assert_passes_everywhere(yaml, backends);
    assert_true(q.seconds_stuck == 0);
    assert_in_range(q.stops + q.reversals, 0, 1);
}

// N13, N33
static void a_partial_path_is_walked_until_the_goal_is_in_range_or_it_ends(void** state)
{
    (void)state;
    assert_smooth(HUNT("{move_to: {key: prey, acceptance_radius: 6}}") YARD(FENCE)
                      CAST("position: [0, 0, 4]", "[0, 0, -11]") ONLY("success", "[1.9, 2.3]"),
                  BACKEND_COUNT);
    assert_smooth(HUNT("{move_to: {key: prey, acceptance_radius: 6}}") YARD(FENCE)
                      CAST("position: [0, 0, 9]", "[0, 0, -11]") "  expect: [" ENDS(
                          "partial", "[2.5, 2.9]") ", {entity: hunter, ends_near: [0, 0, -0.5], within: 0.3}]\n",
                  BACKEND_COUNT);
}

// N13, N33, N34
static void a_player_on_a_table_is_caught_if_the_radii_allow(void** state)
{
    (void)state;
    assert_smooth(HUNT("{move_to: {key: prey, acceptance_radius: 1}}") YARD(", {min: [-1, 0, -1], max: [1, 0.9, 1]}")
                      CAST("position: [0, 0.9, 0]", "[0, 0, -9]") ONLY("success", "[1.7, 2.6]"),
                  BACKEND_COUNT);
    assert_smooth(HUNT("{move_to: {key: prey, acceptance_radius: 0.6}}")
                      YARD(", {min: [-0.4, 0, -0.4], max: [0.4, 0.9, 0.4]}") CAST("position: [0, 0.9, 0]", "[0, 0, -9]")
                          ONLY("success", "[1.7, 2.6]"),
                  BACKEND_COUNT);
    assert_smooth(HUNT("{move_to: {key: prey, acceptance_radius: 0.6}}")
                      YARD(", {min: [-0.4, 0, -0.4], max: [0.4, 1.6, 0.4]}") CAST("position: [0, 1.6, 0]", "[0, 0, -9]")
                          ONLY("partial", "[1.7, 2.9]"),
                  BACKEND_COUNT);
}

// N6, N34
static void a_goal_beside_the_navmesh_is_reached_if_the_radii_allow(void** state)
{
    (void)state;
    assert_smooth(HUNT("{move_to: prey}") YARD(SEALED_WALL) CAST("position: [3, 0, -0.05], radius: 0.3", "[0, 0, -9]")
                      ONLY("success", "[2, 2.6]"),
                  BACKEND_COUNT);
    assert_smooth(HUNT("{move_to: prey}") YARD("") CAST("position: [14, 0, 0], radius: 3, height: 6", "[0, 0, 0]")
                      ONLY("success", "[2.5, 2.9]"),
                  BACKEND_COUNT);
    assert_smooth(HUNT("{move_to: {key: spot, acceptance_radius: 3}}") YARD(", {min: [4, 0, -2], max: [8, 5, 2]}")
                      ALONE("[-6, 0, 0]", "[5, 0, 0]") ONLY("success", "[1.8, 2.2]"),
                  BACKEND_COUNT);
    assert_passes_everywhere(
        HUNT("{move_to: {key: spot, acceptance_radius: 1}}") YARD("") ALONE(
            "[0, 0, 0]",
            "[14, 0, 0]") "  expect: [{event: move_started, count: 0}, {event: tree_finished, result: failure}]\n",
        1);
}

// N33
static void nobody_arrives_through_a_wall(void** state)
{
    (void)state;
    assert_smooth(HUNT("{move_to: {key: prey, acceptance_radius: 1.2}}") YARD(WALL)
                      CAST("position: [0, 0, 0.8]", "[-8, 0, -0.8]") ONLY("success", "[4.5, 5.5]"),
                  BACKEND_COUNT);
    assert_smooth(HUNT("{move_to: {key: prey, acceptance_radius: 1.2}}") YARD(WALL)
                      CAST("position: [0, 0, 0.8]", "[0, 0, -0.8]") ONLY("success", "[2.5, 3.5]"),
                  BACKEND_COUNT);
    assert_smooth(HUNT("{move_to: {key: spot, acceptance_radius: 4}}") YARD(WALL) ALONE("[-8, 0, -0.8]", "[0, 0, 1]")
                      ONLY("success", "[4, 5]"),
                  BACKEND_COUNT);
    assert_smooth(HUNT("{move_to: {key: prey, acceptance_radius: 1.2}}") YARD(SEALED_WALL)
                      CAST("position: [0, 0, 0.8]", "[0, 0, -8]") ONLY("partial", "[1.7, 2.1]"),
                  PATHS_ONLY);
    assert_passes_everywhere(HUNT("{move_directly_toward: {key: prey, acceptance_radius: 1.2}}") YARD(SEALED_WALL)
                                 CAST("position: [0, 0, 0.8]", "[0, 0, -8]") ONLY("blocked", "[5, 8]"),
                             1);
}

// N33
static void a_fence_with_a_way_round_stops_a_sword_and_not_an_arrow(void** state)
{
    (void)state;
#define LOW_WALL ", {min: [-12, 0, 0], max: [6, 1.1, 0.2]}"
    assert_smooth(HUNT("{move_to: {key: prey, acceptance_radius: 1.2}}") YARD(LOW_WALL)
                      CAST("position: [0, 0, 0.8]", "[-8, 0, -0.8]") ONLY("success", "[4.5, 5.5]"),
                  BACKEND_COUNT);
    assert_smooth(HUNT("{move_to: {key: prey, acceptance_radius: 4}}") YARD(LOW_WALL)
                      CAST("position: [0, 0, 0.8]", "[-8, 0, -0.8]") ONLY("success", "[0.7, 1.2]"),
                  PATHS_ONLY);
}

// N14, N35
static void a_chaser_follows_its_prey_round_a_corner(void** state)
{
    (void)state;
    assert_smooth(HUNT("{move_to: prey}") YARD(", {min: [0, 0, -12], max: [0.3, 4, 0]}") CAST(
                      "position: [2.5, 0, 0.6], route: {points: [{point: [2.5, 0, 0.6], wait: 1}, [2.5, 0, -0.35]]}",
                      "[-11, 0, 0.6]") ONLY("success", "[3, 3.6]"),
                  BACKEND_COUNT);
}

// N35
static void a_chaser_waits_under_prey_that_jumps(void** state)
{
    (void)state;
    assert_passes_everywhere(HUNT("{move_to: prey}") YARD("")
                                 CAST("position: [4, 0, 0]",
                                      "[0, 0, 0]") "  timeline:\n"
                                                   "    - {at: 0.5, set: {entity: prey, position: [4.3, 1.3, 0]}}\n"
                                                   "    - {at: 0.8, set: {entity: prey, position: [4.6, 1.8, 0]}}\n"
                                                   "    - {at: 1.1, set: {entity: prey, position: [4.9, 1.3, 0]}}\n"
                                                   "    - {at: 1.4, set: {entity: prey, position: [5.2, 0, 0]}}\n" ONLY(
                                                       "success", "[1.4, 1.7]"),
                             BACKEND_COUNT);
}

#define LADDER YARD(", {min: [2, 0, -12], max: [12, 6, 12]}") "  links: [{from: [1, 0, 0], to: [3, 6, 0], time: 3}]\n"

// N37
static void a_move_that_starts_on_a_ladder_waits_for_the_top(void** state)
{
    (void)state;
    assert_smooth(
        HUNT("{selector: [{decorators: [{blackboard: {key: alarm, aborts: both}}], move_to: prey}, {move_to: spot}]}")
            LADDER "  entities: [{name: prey, position: [8, 6, 5]},"
                   "    {agent: hunter, position: [-3, 0, 0], keys: {prey: prey, spot: [9, 6, 0]}}]\n"
                   "  timeline: [{at: 2.5, set_key: {agent: hunter, key: alarm, value: true}}]\n"
                   "  expect: [{event: move_finished, count: 2}, " ENDS("success", "[5.3, 6.2]") "]\n",
        BACKEND_COUNT);
    // With a pause between the moves, and a goal back at the bottom.
    assert_passes_everywhere(
        HUNT("{sequence: [{decorators: [force_success, {time_limit: 1.2}], move_to: spot}, {wait: 0.7},"
             " {move_to: prey}]}") LADDER
        "  entities: [{name: prey, position: [-2, 0, 0]},"
        "    {agent: hunter, position: [-1, 0, 0], keys: {prey: prey, spot: [9, 6, 0]}}]\n"
        "  expect: [{event: move_finished, count: 2}, " ENDS("success", "[6.5, 8]") "]\n",
        BACKEND_COUNT);
}

// N18, N34
static void prey_on_a_ladder_is_chased_up_it(void** state)
{
    (void)state;
    quality q =
        assert_passes_everywhere(HUNT("{sequence: [{wait: 2}, {move_to: prey}]}")
                                     LADDER CAST("position: [-0.5, 0, 0], route: {speed: 3, points: [[9, 6, 0]]}",
                                                 "[-7, 0, 0]") ONLY("success", "[7, 9]"),
                                 BACKEND_COUNT);
    assert_int_equal(q.reversals, 0);
}

// N38
static void an_agent_under_an_obstacle_walks_out(void** state)
{
    (void)state;
#define CART "  obstacles: [{name: cart, min: [-2, 0, -2], max: [2, 1, 2], open: true}]\n"
    assert_passes_everywhere(HUNT("{move_to: spot}") YARD("")
                                 CART ALONE("[-8, 0, 0.2]", "[9, 0, 0.2]") "  timeline: [{at: 2, close: cart}]\n" ONLY(
                                     "success", "[4.3, 6.5]"),
                             BACKEND_COUNT);
    assert_passes_everywhere(
        HUNT("{sequence: [{wait: 1}, {move_to: spot}]}") YARD("")
            CART ALONE("[0, 0, 0.2]", "[9, 0, 0]") "  timeline: [{at: 0.5, close: cart}]\n" ONLY("success", "[3.3, 5]"),
        BACKEND_COUNT);
}

// N38
static void an_agent_under_an_obstacle_does_not_leave_through_a_wall(void** state)
{
    (void)state;
    assert_passes_everywhere(
        HUNT("{move_to: spot}")
            YARD(", {min: [-12, 0, 1.2], max: [12, 4, 1.4]}") "  obstacles: [{name: cart, min: [-3, 0, -3], max: [3, "
                                                              "1, 1.2], open: true}]\n" ALONE(
                                                                  "[-8, 0, 0]",
                                                                  "[9, 0, 0]") "  timeline: [{at: 2, close: "
                                                                               "cart}]\n" ONLY("success", "[4, 8.5]"),
        BACKEND_COUNT);
}

// N11, N17
static void a_slow_walker_far_from_the_origin_gets_round_corners(void** state)
{
    (void)state;
    assert_passes_everywhere(
        "schemas: {s: {keys: {spot: vector}}}\n"
        "trees: {t: {schema: s, run_mode: single_run, root: {move_to: {key: spot, speed_scale: 0.1}}}}\n"
        "agents: {hunter: {tree: t, mover: {avoidance: false}}}\n"
        "scene:\n  seconds: 25\n"
        "  boxes: [{min: [8000, -1, 8000], max: [8008, 0, 8008]}, {min: [8003, 0, 8003], max: [8005, 3, 8005]}]\n"
        "  entities:\n"
        "    - {agent: hunter, count: 12, position: anywhere, keys: {spot: [8005.7, 0, 8004.5]}}\n"
        "    - {name: b, agent: hunter, count: 12, position: anywhere, keys: {spot: [8003.5, 0, 8002.3]}}\n"
        "  expect: [{event: move_finished, result: blocked, count: 0}, {event: move_finished, result: success, "
        "at_least: 20}]\n",
        1);
}

// N39
static void a_door_or_a_link_that_opens_is_taken_if_it_is_shorter(void** state)
{
    (void)state;
#define TWO_WALLS YARD(", {min: [-12, 0, 0], max: [-8, 4, 0.2]}, {min: [-6, 0, 0], max: [10, 4, 0.2]}")
    assert_smooth(HUNT("{move_to: spot}") TWO_WALLS ALONE(
                      "[-10, 0, -4]", "[-9, 0, 4]") "  obstacles: [{name: door, min: [-8, 0, 0], max: [-6, 4, 0.2]}]\n"
                                                    "  timeline: [{at: 0.6, open: door}]\n" ONLY("success", "[2, 3.2]"),
                  BACKEND_COUNT);
    assert_smooth(HUNT("{move_to: spot}") YARD(WALL)
                      ALONE("[-10, 0, -4]",
                            "[-9, 0, 4]") "  links: [{name: hatch, from: [-7, 0, -1], to: [-7, 0, 1], open: false}]\n"
                                          "  timeline: [{at: 0.6, open: hatch}]\n" ONLY("success", "[2, 3.4]"),
                  BACKEND_COUNT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_partial_path_is_walked_until_the_goal_is_in_range_or_it_ends),
        cmocka_unit_test(a_player_on_a_table_is_caught_if_the_radii_allow),
        cmocka_unit_test(a_goal_beside_the_navmesh_is_reached_if_the_radii_allow),
        cmocka_unit_test(nobody_arrives_through_a_wall),
        cmocka_unit_test(a_fence_with_a_way_round_stops_a_sword_and_not_an_arrow),
        cmocka_unit_test(a_chaser_follows_its_prey_round_a_corner),
        cmocka_unit_test(a_chaser_waits_under_prey_that_jumps),
        cmocka_unit_test(a_move_that_starts_on_a_ladder_waits_for_the_top),
        cmocka_unit_test(an_agent_under_an_obstacle_walks_out),
        cmocka_unit_test(an_agent_under_an_obstacle_does_not_leave_through_a_wall),
        cmocka_unit_test(prey_on_a_ladder_is_chased_up_it),
        cmocka_unit_test(a_slow_walker_far_from_the_origin_gets_round_corners),
        cmocka_unit_test(a_door_or_a_link_that_opens_is_taken_if_it_is_shorter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
