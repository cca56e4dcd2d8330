// Obstacles and areas of each shape, in scenes and timelines.
#include "sandbox/fixtures.h"

#include <stdio.h>

static bool blocks_at(play* p, float x, float z)
{
    const wits_physics* physics = wits_collider_physics(sandbox_collider(p->box));
    uint8_t blocked;
    physics->occluded(physics->user, 0, &(wits_ray){.from = {x, 5, z}, .to = {x, 0.5f, z}}, 1, &blocked);
    return blocked;
}

static float cost_across(play* p)
{
    const wits_navigation* navigation = wits_navmesh_navigation(sandbox_navmesh(p->box));
    wits_path path;
    navigation->find_paths(navigation->user, 0, &(wits_trip){{0.4f, 1.8f, 0}, {-4, 0, 8}, {4, 0, 8}, 0}, 1, &path);
    return path.cost;
}

// L39
static void each_shape_blocks_where_it_is_and_a_save_holds_where_it_has_gone(void** state)
{
    (void)state;
    play* p =
        play_text("scene:\n  boxes: [" FLOOR "]\n  obstacles:\n"
                  "    - {name: beam, min: [-3, 0, -0.1], max: [3, 2, 0.1], yaw: 45}\n"
                  "    - {name: barrel, position: [6, 0, 0], radius: 1, height: 2}\n"
                  "    - {name: rock, points: [[-8, 0, -8], [-4, 0, -8], [-8, 0, -4]], height: 1}\n"
                  "  areas: [{name: flood, area: water, position: [0, 0, 8], radius: 40, height: 1, open: true}]\n"
                  "  navmesh: {filters: {default: {water: 2}}}\n");
    assert_true(blocks_at(p, 2, -2) && !blocks_at(p, 2, 2) && !blocks_at(p, 2, 0));
    assert_true(blocks_at(p, 6.6f, 0.6f) && !blocks_at(p, 6.8f, 0.8f));
    assert_true(blocks_at(p, -6.2f, -6.2f) && !blocks_at(p, -5.8f, -5.8f));
    assert_near(cost_across(p), 8, 0.01);
    buffer before = {0}, after = {0};
    assert_int_equal(sandbox_save(p->box, buffer_write, &before), WITS_OK);
    play_command(p, "move_obstacle: {name: beam, yaw: 45, by: [1, 0, 0]}");
    play_command(p, "reshape_obstacle: {name: barrel, min: [5, 0, 4], max: [6, 1, 5]}");
    play_command(p, "close: flood");
    assert_int_equal(sandbox_save(p->box, buffer_write, &after), WITS_OK);
    assert_int_equal(sandbox_restore(p->box, before.bytes, before.size), WITS_OK);
    assert_true(blocks_at(p, 2, -2) && blocks_at(p, 6, 0));
    assert_int_equal(sandbox_restore(p->box, after.bytes, after.size), WITS_OK);
    assert_true(blocks_at(p, 1, 2.5f) && !blocks_at(p, 2, -2) && blocks_at(p, 5.5f, 4.5f) && !blocks_at(p, 6, 0));
    assert_near(cost_across(p), 16, 0.01);
    buffer_free(&before);
    buffer_free(&after);
    play_close(p);
}

// L31, L39
static void a_faulty_shape_or_piece_is_an_error_with_its_cause(void** state)
{
    (void)state;
    static const char* const cases[][2] = {
        {"obstacles: [{name: a}]", "needs a shape"},
        {"obstacles: [{min: [0, 0, 0]}]", "a box needs \"max\""},
        {"obstacles: [{position: [0, 0, 0], radius: 1}]", "a cylinder needs \"height\""},
        {"obstacles: [{position: [0, 0, 0], radius: 1, height: 1, yaw: 3}]", "\"yaw\" does not go with a cylinder"},
        {"obstacles: [{position: [0, 0, 0], radius: 200000, height: 1}]", "within 100 km"},
        {"areas: [{area: a, points: [[0, 0, 0], [1, 0, 0]], height: 1}]", "a list of 3 to 32 points"},
        {"areas: [{area: a, points: [[0, 0, 0], [2, 0, 1], [4, 0, 0], [2, 0, 4]], height: 1}]", "convex"},
        {"obstacles: [{" DOOR "}], timeline: [{at: 1, move_obstacle: {name: door}}]", "needs \"by\" or \"yaw\""},
        {"obstacles: [{" DOOR "}], timeline: [{at: 1, add_piece: door}]", "unknown piece \"door\""},
        {"pieces: [{name: a}]", "needs \"file\" or \"boxes\""},
        {"pieces: [{name: a/b, boxes: [" FLOOR "]}]", "cannot hold /"},
        {"pieces: [{name: a, boxes: [" FLOOR "], offset: [0, 0, 99999]}]", "too far"},
    };
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "scene: {%s}", cases[i][0]);
        assert_contains(scene_problems(text, false), cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_blocks_where_it_is_and_a_save_holds_where_it_has_gone),
        cmocka_unit_test(a_faulty_shape_or_piece_is_an_error_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
