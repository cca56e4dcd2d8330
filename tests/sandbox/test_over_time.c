// The expectations that are looked at after every step (E18).
#include "support/scenes.h"

#include <stdio.h>
#include <string.h>

#define DEFINITIONS                                                                                                    \
    "schemas: {s: {keys: {health: {type: int, initial: 100}}}}\n"                                                      \
    "trees:\n"                                                                                                         \
    "  t:\n"                                                                                                           \
    "    schema: s\n"                                                                                                  \
    "    root: {selector: [{name: flee, decorators: [{if: {condition: health < 60, aborts: both}}], run_tree: u},\n"   \
    "                      {wait: 9}]}\n"                                                                              \
    "  u: {root: {sequence: [{wait: 9}]}}\n"                                                                           \
    "archetypes: {idler: {behaviors: [{name: idle, considerations: [constant], actions: [{wait: 9}]}]}}\n"             \
    "agents: {a: {tree: t}, b: {archetype: idler}}\n"

static const char* scene_expecting(const char* expectation)
{
    static char yaml[2048];
    snprintf(yaml, sizeof yaml,
             DEFINITIONS "scene:\n  seconds: 3\n  dt: 0.5\n"
                         "  entities: [{name: al, agent: a}, {name: bo, agent: a}, {name: cy, agent: b}]\n"
                         "  timeline:\n"
                         "    - {at: 1, set_key: {agent: al, key: health, value: 50}}\n"
                         "    - {at: 2, set_key: {agent: bo, key: health, value: 40}}\n"
                         "    - {at: 3, destroy: bo}\n"
                         "  expect: [%s]\n",
             expectation);
    return yaml;
}

static void what_holds_passes(void** state)
{
    (void)state;
    assert_scene_passes(scene_expecting("{agent: al, always: health >= 50}, {agent: al, never: health < 50},"
                                        "{agent: al, always: health == 50, between: [1, 3]},"
                                        "{agent: bo, eventually: health == 40}, {running: flee, at_most: 2},"
                                        "{running: u, at_most: 1, between: [0, 1.5]}, {running: idle, at_most: 1}"));
}

static void a_failure_shows_the_values(void** state)
{
    (void)state;
    static const char* const failures[][2] = {
        {"{agent: al, always: health > 60}", "at 1.00 s, health 50 <= 60\n    it was false after 5 of 6 steps"},
        {"{agent: bo, always: health > 0}", "at 3.00 s, bo had been destroyed"},
        {"{agent: bo, never: health < 60}", "at 2.00 s, health 40 < 60\n    it was true after 2 of 6 steps"},
        {"{agent: al, eventually: health < 60, between: [0, 0.5]}", "it was never true; at 0.50 s, health 100 >= 60"},
        {"{agent: al, never: health < 0, between: [7, 8]}", "the run had no step between those times"},
        {"{running: flee, at_most: 1}", "2 were inside it at 2.00 s: al, bo\n    there were too many after 2 of"},
        {"{running: u, at_most: 0}", "2 were inside it"},
        {"{running: idle, at_most: 0}", "1 were inside it at 0.50 s: cy"},
    };
    for (uint32_t i = 0; i < WITS_COUNT(failures); i++) {
        play* p = play_text(scene_expecting(failures[i][0]));
        sandbox_text text = {0};
        play_until(p, 3);
        assert_int_equal(sandbox_judge(p->box, &text), 1);
        assert_contains(sandbox_text_get(&text), failures[i][1]);
        sandbox_text_free(&text);
        play_close(p);
    }
}

static void a_faulty_one_is_refused(void** state)
{
    (void)state;
    static const char* const faults[][2] = {
        {"{always: health > 0}", "\"always\" needs an \"agent\""},
        {"{agent: al, always: helth > 0}", "unknown key \"helth\"; did you mean \"health\"?"},
        {"{agent: al, always: health + 1}", "always needs true or false"},
        {"{agent: al, always: health, never: health}", "unknown field \"never\""},
        {"{running: fle, at_most: 1}", "unknown node \"fle\"; did you mean \"flee\"?"},
        {"{running: flee}", "\"running\" needs \"at_most\""},
    };
    for (uint32_t i = 0; i < WITS_COUNT(faults); i++) {
        assert_contains(scene_problems(scene_expecting(faults[i][0]), false), faults[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_holds_passes),
        cmocka_unit_test(a_failure_shows_the_values),
        cmocka_unit_test(a_faulty_one_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
