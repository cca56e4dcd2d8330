// Loading archetypes: what is refused, and the read-only view of what is not.
#include "fixtures.h"

#include <stdio.h>

// The fault is on line 3.
static const char* refuse_behavior(host* h, const char* behavior)
{
    char yaml[400];
    snprintf(yaml, sizeof yaml,
             "archetypes: {bad: {schema: s, behaviors: [\n"
             "{name: fine, considerations: [constant], actions: [job]},\n%s\n]}}",
             behavior);
    const char* problems = refusal(h->rig, yaml);
    assert_contains(problems, "test.yaml:3:");
    assert_int_equal(wits_definition_at(h->rig->world, WITS_SECTION_ARCHETYPES, 0), 0);
    return problems;
}

// U2
static void faulty_behaviors_are_refused_with_their_place(void** state)
{
    host* h = *state;
    const char* const cases[][2] = {
        {"{name: x, considerations: [constant], actions: []}", "\"x\" has no actions"},
        {"{name: x, considerations: [constant]}", "\"x\" has no actions"},
        {"{name: x, considerations: [], actions: [job]}", "\"x\" has no considerations"},
        {"{considerations: [constant], actions: [job]}", "needs a name"},
        {"{name: fine, considerations: [constant], actions: [job]}", "two behaviors named \"fine\""},
        {"{name: x, weight: -1, considerations: [constant], actions: [job]}", "weight"},
        {"{name: x, cooldwn: 1, considerations: [constant], actions: [job]}", "did you mean \"cooldown\""},
        {"{name: x, max_targets: 0, considerations: [constant], actions: [job]}", "max_targets"},
        {"{name: x, targets: listed, target_key: a, considerations: [constant], actions: [job]}", "\"a\""},
        {"{name: x, targets: nearby, considerations: [constant], actions: [job]}", "radius"},
        {"{name: x, considerations: [constant], actions: [jbo]}", "did you mean \"job\""},
        {"missing", "missing"},
        {"[]", "must be a map"},
    };
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        assert_contains(refuse_behavior(h, cases[i][0]), cases[i][1]);
    }
}

// U4, U5, U6, U7
static void faulty_considerations_are_refused_with_their_place(void** state)
{
    host* h = *state;
    const char* const cases[][2] = {
        {"distanse", "did you mean \"distance\""},
        {"{key: hunger}", "hunger"},
        {"{key: spot}", "spot"},
        {"key", "name"},
        {"{key: {name: a, input_min: 1}}", "input_min and input_max must differ"},
        {"{key: {name: a, role: none}}", "role"},
        {"{key: {name: a, role: []}}", "role"},
        {"{key: {name: a, curve: wiggle}}", "wiggle"},
        {"{key: {name: a, curve: {points: [[0.5, 0], [0.5, 1]]}}}", "x must rise"},
        {"{key: {name: a, curve: {points: [[0, 0]]}}}", "two or more"},
        {"{key: {name: a, curve: {points: [[0, 0], 1]}}}", "two numbers"},
        {"{key: {name: a, curve: {power: 0}}}", "exponent"},
        {"{key: {name: a, curve: {bell: {width: 0}}}}", "width"},
        {"{key: {name: a, curve: {logit: 0}}}", "steepness"},
    };
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        char behavior[200];
        snprintf(behavior, sizeof behavior, "{name: x, considerations: [%s], actions: [job]}", cases[i][0]);
        assert_contains(refuse_behavior(h, behavior), cases[i][1]);
    }
}

// U1
static void faulty_archetypes_are_refused(void** state)
{
    host* h = *state;
    const char* const cases[][2] = {
        {"archetypes: {x: {behaviors: []}}", "no behaviors"},
        {"archetypes: {x: {schema: s}}", "behaviors"},
        {"archetypes: {x: 3}", "behaviors"},
        {"archetypes: {x: {behaviors: [], fallback: nap}}", "nap"},
        {"archetypes: {x: {behaviors: [], fallback: {actions: [job]}, schema: t}}", "\"t\""},
        {"archetypes: {x: {behaviors: [], fallback: {actions: [job]}, schema: s, rethink_keys: [a, d]}}", "\"d\""},
        {"archetypes: {x: {behaviors: [], fallback: {actions: [job]}, selection: worst}}", "worst"},
        {"behaviors: {unused: {considerations: [constant]}}", "no actions"},
        {"{behaviors: {nap: {actions: [job]}}, archetypes: {x: {behaviors: [nap]}}}", "no considerations"},
    };
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        assert_contains(refusal(h->rig, cases[i][0]), cases[i][1]);
    }
}

static void mistakes_that_would_fail_silently_are_warned_of(void** state)
{
    host* h = *state;
    const char* problems = refuse_behavior(h, "{name: x, claim_target: true, considerations: [distance]}");
    assert_contains(problems, "distance is always 0 here");
    assert_contains(problems, "has claim_target but no targets");
}

static double default_of(host* h, const char* table, const char* name)
{
    const wits_type_desc* type = wits_type_find(h->rig->world, WITS_SORT_TABLE, table);
    for (uint32_t i = 0; i < type->option_count; i++) {
        if (wits_name_of(type->options[i].name) == wits_name_of(name)) {
            return type->options[i].initial;
        }
    }
    return -1;
}

// U1, U2
static void the_tables_hold_the_defaults(void** state)
{
    host* h = *state;
    assert_near(default_of(h, "archetype", "selection_range"), 0.15, 0);
    assert_near(default_of(h, "archetype", "rethink_interval"), 0.5, 0);
    assert_near(default_of(h, "archetype", "commitment"), 0.25, 0);
    assert_near(default_of(h, "archetype", "idle_interval"), 0.25, 0);
    assert_near(default_of(h, "behavior", "failure_cooldown"), 0.5, 0);
    assert_near(default_of(h, "behavior", "max_targets"), 16, 0);
}

// U1, U2
static void a_shared_behavior_serves_archetypes_with_different_schemas(void** state)
{
    host* h = *state;
    load(h->rig, "schemas: {other: {keys: {x: bool, y: bool, a: int}}}\n"
                 "behaviors:\n"
                 "  eat: {considerations: [{key: {name: a, input_max: 4}}, constant], actions: [job]}\n"
                 "  nap: {actions: [job]}\n"
                 "  unused: {considerations: [{key: {name: z, input_max: $w}}], actions: [{wait: $w}]}\n"
                 "archetypes:\n"
                 "  one: {schema: s, behaviors: [eat]}\n"
                 "  two: {schema: other, combine: product, behaviors: [eat], fallback: nap}\n");
    wits_entity one = thinker_of(h, wits_name_of("one"));
    wits_entity two = thinker_of(h, wits_name_of("two"));
    steps(h->rig, 1);
    assert_string_equal(story(h), "eat nap");
    set_number(h, one, "a", 2);
    set_key(h->rig, two, "a", wits_int_value(2));
    assert_near(evaluate(h, one).candidates[0].score, 0.75, 0);
    assert_near(evaluate(h, two).candidates[0].score, 0.625, 0);
}

static void definitions_can_be_read_back(void** state)
{
    host* h = *state;
    const wits_world* world = h->rig->world;
    wits_name archetype =
        define(h, "fallback: {actions: [job]}, behaviors: [{name: eat, priority: 2, actions: [job, wait],"
                  "considerations: [{key: {name: a, input_max: 5, curve: {power: 3}, role: both}}]}]");
    wits_behavior_info behavior;
    assert_true(wits_behavior_at(world, archetype, 0, &behavior));
    assert_int_equal(behavior.priority, 2);
    assert_string_equal(wits_item_type(behavior.actions.items[1])->name, "wait");
    assert_true(wits_behavior_at(world, archetype, 1, &behavior));
    assert_true(behavior.is_fallback);
    assert_int_equal(behavior.name, wits_name_of("fallback"));
    assert_false(wits_behavior_at(world, archetype, 2, &behavior));

    wits_consideration_info consideration;
    assert_true(wits_consideration_at(world, archetype, 0, 0, &consideration));
    assert_int_equal(consideration.role, WITS_ROLE_BOTH);
    assert_near(consideration.input_max, 5, 0);
    assert_near(wits_curve_value(consideration.curve, 0.5f), 0.125, 1e-7);
    assert_false(wits_consideration_at(world, archetype, 0, 1, &consideration));
}

#define RELOADED(weight)                                                                                               \
    "{schemas: {t: {keys: {a: float}}}, behaviors: {eat: {weight: " weight                                             \
    ", considerations: [constant], actions: [job]}},"                                                                  \
    "archetypes: {eater: {schema: t, behaviors: [eat]}}}"

// X14
static void a_reload_restarts_an_agent_only_if_its_behaviors_changed(void** state)
{
    host* h = *state;
    load(h->rig, RELOADED("1"));
    thinker_of(h, wits_name_of("eater"));
    steps(h->rig, 1);
    assert_ok(h->rig, reload(h->rig, RELOADED("1")));
    steps(h->rig, 10);
    assert_string_equal(story(h), "eat");
    assert_ok(h->rig, reload(h->rig, RELOADED("2")));
    steps(h->rig, 1);
    assert_string_equal(story(h), "eat:interrupted eat");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(faulty_behaviors_are_refused_with_their_place),
        HOST_TEST(faulty_considerations_are_refused_with_their_place),
        HOST_TEST(faulty_archetypes_are_refused),
        HOST_TEST(mistakes_that_would_fail_silently_are_warned_of),
        HOST_TEST(the_tables_hold_the_defaults),
        HOST_TEST(a_shared_behavior_serves_archetypes_with_different_schemas),
        HOST_TEST(definitions_can_be_read_back),
        HOST_TEST(a_reload_restarts_an_agent_only_if_its_behaviors_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
