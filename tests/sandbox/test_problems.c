// Errors, warnings, and expectations that fail.
#include "sandbox/fixtures.h"

#include <string.h>

static void all_errors_come_at_once_with_place_and_nearest_name(void** state)
{
    (void)state;
    const char* problems =
        scene_problems(WALKER "scene:\n"
                              "  secnds: 3\n"
                              "  entities:\n"
                              "    - {name: thief, agent: walkr, keys: {goal: here}}\n"
                              "    - {name: a, agent: walker, keys: {gaol: here, friend: theif}, postion: 1}\n"
                              "    - {name: a, position: anywhere}\n"
                              "  timeline:\n"
                              "    - {at: 1, destory: a}\n"
                              "    - {at: 1, report_noise: {position: [0, 0, 0], instigator: thie}}\n"
                              "    - {pause: a}\n"
                              "  expect:\n"
                              "    - {event: task_stated}\n"
                              "    - {event: log, txt: hello, between: [2, 1]}\n"
                              "    - {entity: a, ends_near: [1, 2]}\n",
                       false);
    const char* const parts[] = {
        "test.yaml:5:3: ",
        "\"seconds\"",
        "test.yaml:7:28: ",
        "\"walker\"",
        "test.yaml:8:39: ",
        "\"goal\"",
        "test.yaml:8:59: ",
        "\"thief\"",
        "\"position\"",
        "already an entity",
        "needs ground",
        "\"destroy\"",
        "test.yaml:12:63: ",
        "needs \"at\"",
        "\"task_started\"",
        "\"text\"",
        "two times",
        "test.yaml:17:30: ",
        "^",
    };
    for (uint32_t i = 0; i < WITS_COUNT(parts); i++) {
        assert_contains(problems, parts[i]);
    }
    assert_null(strstr(problems, "test.yaml:7:42"));
}

static void faulty_definitions_do_not_hide_or_add_errors_of_the_scene(void** state)
{
    (void)state;
    const char* problems = scene_problems("trees: {t: {root: {sequence: [{wiat: 1}]}}}\nagents: {x: {tree: t}}\n"
                                          "scene: {dt: fast, entities: [{name: a, agent: x}]}",
                                          false);
    assert_contains(problems, "\"wait\"");
    assert_contains(problems, "test.yaml:3:13: ");
    assert_null(strstr(problems, "unknown agent"));
}

static void bad_geometry_is_refused_at_its_place(void** state)
{
    (void)state;
    assert_contains(scene_problems("scene: {level: absent.obj}", false), "test.yaml:1:16: absent.obj");
    assert_contains(scene_problems("scene: {boxes: [{min: [1, 0, 0], max: [0, 1, 1]}]}", false), "test.yaml:1:17: ");
    const char* problems = scene_problems("scene: {boxes: [{min: [0, 0, 0], max: [0.1, 3, 5]}]}", false);
    assert_contains(problems, "test.yaml:1:17: ");
    assert_contains(problems, "walkable");
}

static void a_negative_count_is_refused(void** state)
{
    (void)state;
    assert_contains(scene_problems("scene: {entities: [{name: a, count: -1}]}", false), "count must be from 0");
}

static void a_faulty_stand_in_is_not_blamed_on_its_uses(void** state)
{
    (void)state;
    const char* problems = scene_problems(
        "declare: {dance: {is: task, stand_in: {result: won}}}\ntrees: {t: {root: {sequence: [dance]}}}", false);
    assert_contains(problems, "unknown result \"won\"");
    assert_null(strstr(problems, "unknown task"));
}

static void silent_mistakes_are_warned_of(void** state)
{
    (void)state;
    const char* const cases[][2] = {
        {"schemas: {s: {keys: {k: entity}}}\nagents: {x: {schema: s, senses: {sight: {}}, trackers: [{sense: hearing, "
         "key: k}]}}",
         "follows hearing, which is not among"},
        {"schemas: {s: {keys: {k: bool}}}\n"
         "trees: {t: {schema: s, root: {selector: [{wait: 1, decorators: [{blackboard: {key: k, aborts: both}}]}]}}}",
         "\"k\" is watched here but never written"},
        {"trees: {t: {root: {selector: [{wait: 1}, {log: unreached}]}}}", "never"},
        {"routes: {r: [[0, 0, 0], {point: [30, 0, 0]}]}\nscene: {boxes: [" FLOOR "]}",
         "route point is off the navmesh"},
        {"scene: {boxes: [" FLOOR "], entities: [{name: a, route: [[0, 9, 0]]}]}", "route point is off the navmesh"},
        {WALKER "scene: {boxes: [" FLOOR "], entities: [{name: lost, agent: walker, position: [30, 0, 0]}]}",
         "\"lost\" is placed off the navmesh"},
        {"agents: {x: {senses: {sight: {detect: hostile}}}}\nscene: {entities: [{name: a, agent: x}, {name: b, team: "
         "2}]}",
         "sight can detect nobody"},
        {"agents: {x: {senses: {hearing: {hearing_range: 0}}}}", "hearing can detect nobody"},
        {"agents: {x: {senses: {sight: {detect: []}}}}", "detect"},
        {"schemas: {s: {keys: {k: entity}}}\nagents: {x: {schema: s, senses: {sight: {}}, trackers: [{attitude: "
         "hostile, key: k}]}}\n"
         "scene: {entities: [{name: a, agent: x}, {name: b, team: 2}]}",
         "has no team"},
        {"queries: {q: {generator: grid, tests: [{distance: {min: 5, max: 1}}]}}", "min is above max"},
        {"scene: {expect: [{event: tree_finished, result: sucess, count: 0}]}", "no event has the result \"sucess\""},
        {"scene: {expect: [{event: target_updated, sense: smell, at_most: 2}]}", "no event has the sense \"smell\""},
        {WALKER "scene: {expect: [{event: key_changed, key: gaol, count: 0}]}", "no event has the key \"gaol\""},
    };
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        assert_contains(scene_problems(cases[i][0], true), cases[i][1]);
    }
}

static void sound_files_get_no_warning(void** state)
{
    (void)state;
    assert_string_equal(
        scene_problems(
            "schemas: {s: {keys: {a: bool, b: entity, c: bool, d: {type: int, initial: 3}}}}\n"
            "trees: {t: {schema: s, root: {selector: [{set_key: {key: a, value: true}, decorators: [\n"
            "  {blackboard: a}, {blackboard: b}, {blackboard: c}, {blackboard: d}, {has_tags: {key: self, tags: "
            "x}}]}]}}}\n"
            "agents: {x: {tree: t, team: 1, senses: {sight: {detect: hostile}}, trackers: [{sense: sight, key: b}]}}\n"
            "scene:\n  boxes: [" FLOOR
            "]\n  entities: [{name: g, agent: x}, {name: p, team: 2, position: [50, 0, 0]}]\n"
            "  timeline: [{at: 1, set_key: {agent: g, key: c, value: true}}]",
            true),
        "");
    assert_string_equal(scene_problems(WALKER "scene: {boxes: [{min: [0, -1, 0], max: [9, 0, 9]}],\n"
                                              "  entities: [{agent: walker, position: [0.1, 0, 0.1]}]}",
                                       true),
                        "");
}

static void each_kind_of_wrong_expectation_says_what_happened_instead(void** state)
{
    (void)state;
    const char* const cases[][2] = {
        {"{event: log, text: one, count: 2}", "wanted exactly 2, but 1 matched"},
        {"{event: log, count: 0}", "\"text\": \"two\""},
        {"{event: log, at_most: 1}", "wanted at most 1, but 2 matched"},
        {"{event: log, text: two, between: [0, 0.5]}", "other times:\n      {\"step\": 11, \"time\": 1.1,"},
        {"{event: log, text: three}", "the nearest misses"},
        {"{event: move_finished}", "no move_finished event at all"},
        {"{logs: [two, one]}", "the logs were [one, two], which differ at number 1"},
        {"{logs: [one]}", "differ at number 2"},
        {"{logs: [one, two], agent: b}", "the logs were []"},
        {"{entity: a, ends_near: [0, 3, 4], within: 4.9}", "a ended at [0, 0, 0], which is 5 m away"},
        {"{entity: a, ends_away_from: [0, 3, 4], by: 5.1}", "a ended at [0, 0, 0], which is 5 m away"},
        {"{entity: b, ends_near: [0, 0, 0]}", "b was destroyed"},
    };
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        sandbox_text text = {0}, failures = {0};
        sandbox_text_format(&text,
                            "trees: {t: {root: {sequence: [{log: one}, {wait: 1}, {log: two}, {wait: 99}]}}}\n"
                            "agents: {x: {tree: t}}\nscene:\n  seconds: 2\n  dt: 0.1\n  entities: [{name: a, agent: "
                            "x}, {name: b, radius: 0}]\n"
                            "  timeline: [{at: 1, destroy: b}]\n  expect: [{logs: [one, two]}, %s]",
                            cases[i][0]);
        play* p = play_text(text.bytes);
        play_until(p, 2);
        assert_int_equal(sandbox_judge(p->box, &failures), 1);
        assert_contains(failures.bytes, "test.yaml:8:32: expected ");
        assert_contains(failures.bytes, cases[i][1]);
        play_close(p);
        sandbox_text_free(&text);
        sandbox_text_free(&failures);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_errors_come_at_once_with_place_and_nearest_name),
        cmocka_unit_test(faulty_definitions_do_not_hide_or_add_errors_of_the_scene),
        cmocka_unit_test(bad_geometry_is_refused_at_its_place),
        cmocka_unit_test(a_negative_count_is_refused),
        cmocka_unit_test(a_faulty_stand_in_is_not_blamed_on_its_uses),
        cmocka_unit_test(silent_mistakes_are_warned_of),
        cmocka_unit_test(sound_files_get_no_warning),
        cmocka_unit_test(each_kind_of_wrong_expectation_says_what_happened_instead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
