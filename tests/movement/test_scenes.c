// Movement in the sandbox.
#include "support/scenes.h"

// N6, N10, N11, N12, B53
static void the_shared_scenes_pass(void** state)
{
    (void)state;
    const char* const scenes[] = {"scenes/pass/move_goal_off_the_floor.yaml", "scenes/pass/move_long_steps.yaml",
                                  "scenes/pass/tree_new_move_survives_abort.yaml"};
    for (uint32_t i = 0; i < WITS_COUNT(scenes); i++) {
        if (!shared_file(scenes[i])) {
            skip();
        }
        play* p = play_open((sandbox_desc){.path = shared_file(scenes[i]), .judge = true}, NULL);
        assert_non_null(p->box);
        play_and_judge(p);
        play_close(p);
    }
}

#define WALKER                                                                                                         \
    "wits: 1\n"                                                                                                        \
    "schemas: {s: {keys: {goal: vector}}}\n"                                                                           \
    "trees: {t: {schema: s, run_mode: single_run, root: {sequence: [{move_to: goal}]}}}\n"                             \
    "agents: {a: {tree: t}}\n"

// X9
static void two_pass_each_other_in_a_corridor(void** state)
{
    (void)state;
    assert_scene_passes(WALKER "scene:\n"
                               "  seconds: 6\n"
                               "  boxes: [{min: [-10, -1, -1.1], max: [10, 0, 1.1]}]\n"
                               "  entities:\n"
                               "    - {name: east, agent: a, position: [-8, 0, 0], keys: {goal: [8, 0, 0]}}\n"
                               "    - {name: west, agent: a, position: [8, 0, 0], keys: {goal: [-8, 0, 0]}}\n"
                               "  expect: [{event: move_finished, result: success, between: [3.8, 4.5], count: 2}]\n");
}

// N13
static void a_goal_on_another_island_is_partial(void** state)
{
    (void)state;
    assert_scene_passes(WALKER "scene:\n"
                               "  boxes: [{min: [-5, -1, -5], max: [5, 0, 5]}, {min: [8, -1, -5], max: [15, 0, 5]}]\n"
                               "  entities: [{name: g, agent: a, keys: {goal: [12, 0, 0]}}]\n"
                               "  expect:\n"
                               "    - {event: move_finished, result: partial, count: 1}\n"
                               "    - {event: tree_finished, result: failure}\n"
                               "    - {entity: g, ends_near: [4.2, 0, 0], within: 0.5}\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shared_scenes_pass),
        cmocka_unit_test(two_pass_each_other_in_a_corridor),
        cmocka_unit_test(a_goal_on_another_island_is_partial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
