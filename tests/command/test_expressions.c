// Expressions through the command: the guide's example, `why` and `check`.
#include "command/shell.h"

#include <string.h>

// E20
static void the_guides_scene_passes_and_why_gives_the_values(void** state)
{
    (void)state;
    const char* scene = strstr(contents(PROJECT_FOLDER "/docs/expressions.md"), "```yaml\n") + strlen("```yaml\n");
    write_bytes("guide.yaml", scene, (size_t)(strstr(scene, "```") - scene));
    wits(0, "test guide.yaml");
    wits(0, "run guide.yaml --quiet --record guide.rec");
    wits(0, "why guide.rec al --at 3");
    assert_contains(contents("out"), "because health 20 < 0.3 * max_health 100: at 2.50 s the game set health to 20");
    wits(0, "why guide.rec al --at 0.5");
    assert_contains(contents("out"), "because distance(self, target) 2 < 4 and target.health 100 > 0: at");
    assert_contains(contents("out"), "was false: health 100 >= 0.3 * max_health 100");
}

// E21
static void check_warns_of_constant_conditions_and_unwritten_keys(void** state)
{
    (void)state;
    write_text("check.yaml",
               "schemas: {s: {keys: {fear: int, rest: int, hits: int, limit: {type: int, initial: 3}}}}\n"
               "trees:\n"
               "  t:\n"
               "    schema: s\n"
               "    root:\n"
               "      sequence:\n"
               "        - {decorators: [{if: 1 > 2}], wait: $(rest + 1)}\n"
               "        - {decorators: [{if: fear > limit and hits}], wait: 1}\n"
               "        - run_tree: {tree: count, params: {total: hits}}\n"
               "  count:\n"
               "    params: {total: key, enabled: true}\n"
               "    root: {decorators: [{if: enabled}, {blackboard: $total}], change_key: {key: $total, by: 1}}\n");
    wits(0, "check check.yaml");
    const char* said = contents("err");
    assert_contains(said, "check.yaml:7:30: warning: this condition reads no key, so it is always false");
    assert_contains(said, "the key \"rest\" is watched here but never written");
    assert_contains(said, "the key \"fear\" is watched here but never written");
    assert_contains(contents("out"), "3 warnings");
}

int main(void)
{
    enter_scratch_folder("command_expressions");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_guides_scene_passes_and_why_gives_the_values),
        cmocka_unit_test(check_warns_of_constant_conditions_and_unwritten_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
