// What `wits run` says of the quality of movement.
#include "command/shell.h"

#include <string.h>

// Twenty agents push at a wall, and `dither` cannot choose between two places.
static const char clumsy[] =
    "schemas: {s: {keys: {here: {type: vector, initial: [-6, 0, 0]}, there: {type: vector, initial: [6, 0, 0]}}}}\n"
    "trees:\n"
    "  push: {schema: s, root: {decorators: [{time_limit: 4}], move_directly_toward: there}}\n"
    "  dither: {schema: s, root: {sequence: [{move_to: here}, {move_to: there}]}}\n"
    "agents: {pusher: {tree: push, mover: {avoidance: false}}, dither: {tree: dither}}\n"
    "scene:\n"
    "  seconds: 3\n"
    "  boxes: [{min: [-9, -1, -9], max: [9, 0, 9]}, {min: [2, 0, -9], max: [3, 3, 9]}]\n"
    "  entities:\n"
    "    - {agent: dither, position: [-6, 0, 0], keys: {there: [-4.5, 0, 0]}}\n"
    "    - {agent: pusher, count: 20}\n";

// N46, N47
static void the_story_names_who_is_stuck_or_jitters_and_the_stats_count_it(void** state)
{
    (void)state;
    write_text("clumsy.yaml", clumsy);
    wits(0, "run clumsy.yaml --stats stats.json");
    assert_contains(contents("out"), "jitters at ");
    assert_contains(contents("out"), "pusher_9   is stuck at ");
    assert_contains(contents("out"), "Agents were stuck or jittered 7 more times.");
    const char* const fields[] = {"\"overlaps\": 190,", "\"stops\": 0,", "\"reversals\": ", "\"seconds_stuck\": 5",
                                  "\"detour\": 0"};
    for (uint32_t i = 0; i < WITS_COUNT(fields); i++) {
        assert_contains(contents("stats.json"), fields[i]);
    }
    wits(0, "run clumsy.yaml --agent dither");
    assert_null(strstr(contents("out"), "stuck"));
}

int main(void)
{
    enter_scratch_folder("movement");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_story_names_who_is_stuck_or_jitters_and_the_stats_count_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
