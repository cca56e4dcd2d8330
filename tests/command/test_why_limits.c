// wits why names the weights and the limits that shaped a choice.
#include "command/shell.h"

#include <string.h>

static void record_scene(const char* yaml)
{
    write_text("scene.yaml", yaml);
    wits(0, "run scene.yaml --quiet --record scene.rec");
}

// U36
static void a_behavior_shows_its_weight_and_its_unscored_targets(void** state)
{
    (void)state;
    record_scene("archetypes: {u: {behaviors: [{name: greet, weight: 3, max_targets: 2, targets: {nearby: 9},\n"
                 "  considerations: [{constant: 0.25}], actions: [wait]}]}}\n"
                 "agents: {a: {archetype: u}}\n"
                 "scene: {seconds: 1, entities: [{name: g, agent: a}, {name: p, count: 5}]}\n");
    wits(0, "why scene.rec g");
    assert_contains(contents("out"),
                    "that made 0.25, times its weight of 3; max_targets left 3 further targets unscored");
}

// Q39
static void a_query_shows_the_limits_that_it_reached(void** state)
{
    (void)state;
    record_scene("queries: {q: {generator: {grid: {max_items: 9}}}}\n"
                 "trees: {t: {root: {sequence: [{run_query: {query: q, run_mode: all_matching}}, wait]}}}\n"
                 "agents: {a: {tree: t}}\n"
                 "scene: {seconds: 1, entities: [{name: g, agent: a}]}\n");
    wits(0, "why scene.rec g --query");
    assert_contains(contents("out"), "gave 9 items, and would have given more but for max_items (9)");
    assert_contains(contents("out"), "Of those 9, max_results kept 1");
}

// P70
static void forgetting_for_want_of_room_names_max_records(void** state)
{
    (void)state;
    record_scene("schemas: {s: {keys: {who: entity}}}\n"
                 "trees: {t: {schema: s, root: {selector: [{decorators: [{blackboard: {key: who, aborts: both}}], "
                 "wait: 9}, wait]}}}\n"
                 "agents: {a: {tree: t, max_records: 0, use_known_positions: true, senses: [hearing]}}\n"
                 "scene: {seconds: 2, entities: [{name: p}, {name: g, agent: a, keys: {who: p}}],\n"
                 "  timeline: [{at: 1, report_noise: {position: [0, 0, 1], instigator: p}}]}\n");
    wits(0, "why scene.rec g");
    assert_contains(contents("out"), "to stay within max_records");
}

// X16
static void parallel_branches_share_their_reasons(void** state)
{
    (void)state;
    record_scene("schemas: {s: {keys: {hurt: bool}}}\n"
                 "trees: {t: {schema: s, root: {selector: [{name: flee, decorators: [{if: hurt}], wait: 9},\n"
                 "  {parallel: [{name: arms, wait: 9}, {name: legs, wait: 9}]}]}}}\n"
                 "agents: {a: {tree: t}}\n"
                 "scene: {seconds: 1, entities: [{name: g, agent: a, keys: {hurt: false}}]}\n");
    wits(0, "why scene.rec g");
    const char* said = contents("out");
    assert_contains(said, "is running arms");
    assert_contains(said, "is running legs");
    assert_contains(said, "passed over flee");
    assert_null(strstr(strstr(said, "passed over flee") + 1, "passed over flee"));
}

int main(void)
{
    enter_scratch_folder("why_limits");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_behavior_shows_its_weight_and_its_unscored_targets),
        cmocka_unit_test(a_query_shows_the_limits_that_it_reached),
        cmocka_unit_test(forgetting_for_want_of_room_names_max_records),
        cmocka_unit_test(parallel_branches_share_their_reasons),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
