// Warnings of options that have no effect where they stand.
#include "sandbox/fixtures.h"
#include "sandbox/lint_options.h"

#include <stdio.h>
#include <string.h>

static const char* warnings_of(const char* definitions)
{
    char yaml[1024];
    snprintf(yaml, sizeof yaml, "schemas: {s: {keys: {spot: vector, who: entity, reach: float}}}\n%s", definitions);
    return scene_problems(yaml, true);
}

// B69
static void an_idle_option_is_warned_of_and_a_working_one_is_not(void** state)
{
    (void)state;
    static const struct {
        const char *idle, *working, *warning;
    } cases[] = {
        {"trees: {t: {schema: s, root: {sequence: [{decorators: [{within_distance: spot}], wait: 1}]}}}",
         "trees: {t: {schema: s, root: {sequence: [{decorators: [{within_distance: {key: spot, radius: $reach}}], "
         "wait: 1}]}}}",
         "without a radius"},
        {"trees: {t: {schema: s, root: {sequence: [{decorators: [{expression: {or: [{not: within_distance}]}}], wait: "
         "1}]}}}",
         "trees: {t: {schema: s, root: {sequence: [{decorators: [{expression: {not: {path_exists: {to: spot, "
         "recheck_interval: 1}}}}], wait: 1}]}}}",
         "without a radius"},
        {"trees: {t: {schema: s, root: {sequence: [{decorators: [{loop: {infinite: true, count: 2}}], wait: 1}]}}}",
         "trees: {t: {schema: s, root: {sequence: [{decorators: [{loop: {infinite: false, count: 2}}], wait: 1}]}}}",
         "\"count\" has no effect"},
        {"trees: {t: {schema: s, root: {sequence: [{move_to: {key: spot, continuous: true}}]}}}",
         "trees: {t: {schema: s, root: {sequence: [{move_to: {key: who, continuous: true}}]}}}", "for an entity key"},
        {"trees: {t: {schema: s, root: {sequence: [{change_key: {key: reach, by: 1, min: 0}}]}}}",
         "trees: {t: {schema: s, root: {sequence: [{change_key: {key: reach, by: $reach, min: 0}}]}}}",
         "\"min\" has no effect"},
        {"trees: {t: {schema: s, root: {sequence: [{move_to: {key: spot, nav_filter: catt}}]}}}\nscene: {boxes: [" FLOOR
         "], navmesh: {filters: {cat: {ground: 2}}}}",
         "trees: {t: {schema: s, root: {sequence: [{move_to: {key: spot, nav_filter: cat}}]}}}\nscene: {boxes: [" FLOOR
         "], navmesh: {filters: {cat: {ground: 2}}}}",
         "\"cat\""},
        {"queries: {q: {generator: {composite: [{grid: {edge_margin: 1}}]}}}",
         "queries: {q: {generator: {composite: {edge_trace: geometry, generators: [{grid: {edge_margin: 1}}]}}}}",
         "with `edge_trace`"},
        {"queries: {q: {generator: grid, tests: [{distance: {purpose: score, max: 3}}]}}",
         "queries: {q: {generator: grid, tests: [{distance: {purpose: score, max: 3, clamp_max: filter_threshold}}]}}",
         "\"max\" has no effect"},
        {"queries: {q: {generator: grid, tests: [{trace: {radius: 1}}]}}",
         "queries: {q: {generator: grid, tests: [{trace: {radius: 1, shape: sphere}}]}}", "a line has no size"},
        {"archetypes: {u: {schema: s, behaviors: [{name: b, considerations: [constant], actions: [wait], max_targets: "
         "3}]}}",
         "archetypes: {u: {schema: s, behaviors: [{name: b, considerations: [constant], actions: [wait], max_targets: "
         "3, targets: perceived}]}}",
         "with `targets`"},
        {"archetypes: {u: {schema: s, behaviors: [{name: b, considerations: [constant], actions: [wait], cooldown: 2, "
         "failure_cooldown: 1}]}}",
         "archetypes: {u: {schema: s, behaviors: [{name: b, considerations: [constant], actions: [wait], "
         "failure_cooldown: 0}]}}",
         "longer than"},
        {"agents: {a: {senses: {sight: {calm_time: 2}}}}",
         "agents: {a: {senses: {sight: {calm_time: 2, notice_time: 1}}}}", "`notice_time`"},
        {"agents: {a: {mover: {avoidance: false, avoidance_horizon: 2}}}",
         "agents: {a: {mover: {avoidance_horizon: 2}}}", "with `avoidance`"},
    };
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        assert_contains(warnings_of(cases[i].idle), cases[i].warning);
        const char* others = warnings_of(cases[i].working);
        assert_true(!others || (!strstr(others, cases[i].warning) && !strstr(others, "no effect")));
    }
}

static bool lists_option(const wits_world* world, const char* name)
{
    for (uint32_t sort = 0; sort < WITS_SORT_COUNT; sort++) {
        const wits_type_desc* type;
        for (uint32_t index = 0; (type = wits_type_at(world, sort, index)) != NULL; index++) {
            for (uint32_t i = 0; i < type->option_count; i++) {
                if (strcmp(type->options[i].name, name) == 0) {
                    return true;
                }
            }
        }
    }
    return false;
}

// A rule about an option that has been renamed would fall silent.
static void every_rule_names_options_that_exist(void** state)
{
    (void)state;
    play* p = play_text(WALKER);
    for (uint32_t i = 0; i < option_rule_count; i++) {
        for (const char* at = option_rules[i].options; at && *at; at += *at == '|') {
            char name[64];
            size_t length = strcspn(at, "|");
            snprintf(name, sizeof name, "%.*s", (int)length, at);
            if (!lists_option(sandbox_world(p->box), name)) {
                fail_msg("no table has the option %s", name);
            }
            at += length;
        }
    }
    play_close(p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_idle_option_is_warned_of_and_a_working_one_is_not),
        cmocka_unit_test(every_rule_names_options_that_exist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
