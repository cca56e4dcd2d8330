// The values, operators and functions of expressions, their errors, and the C API.
#include "support/support.h"
#include "wits/blackboard.h"
#include "wits/entity.h"
#include "wits/expressions.h"

#include <stdio.h>
#include <string.h>

#define SCHEMAS                                                                                                        \
    "schemas:\n"                                                                                                       \
    "  s:\n"                                                                                                           \
    "    keys:\n"                                                                                                      \
    "      health: {type: float, initial: 50}\n"                                                                       \
    "      hits: {type: int, initial: 7}\n"                                                                            \
    "      large: {type: float, initial: 16777.3}\n"                                                                   \
    "      reloading: bool\n"                                                                                          \
    "      target: entity\n"                                                                                           \
    "      nobody: entity\n"                                                                                           \
    "      home: {type: vector, initial: [0, 0, 4]}\n"                                                                 \
    "      nowhere: vector\n"                                                                                          \
    "      word: {type: name, initial: angry}\n"                                                                       \
    "      mood: {type: enum, values: [calm, wary, angry], initial: wary}\n"                                           \
    "  other: {keys: {mana: int, health: {type: int, initial: 9}, mood: {type: enum, values: [wary, glad]}}}\n"

typedef struct pair {
    rig* r;
    wits_entity agent, target;
} pair;

static pair two_agents(void** state)
{
    rig* r = *state;
    load(r, SCHEMAS "agents: {a: {schema: s}, b: {schema: other, tags: [foe.big]}}\n");
    pair p = {r, spawn(r, "a", (wits_vec3){0, 0, 0}), spawn(r, "b", (wits_vec3){3, 0, 0})};
    set_key(r, p.agent, "target", wits_entity_value(p.target));
    return p;
}

static wits_expression* compile(pair p, const char* text)
{
    wits_expression* expression;
    assert_ok(p.r, wits_expression_create(p.r->world, wits_name_of("s"), text, NULL, &expression));
    return expression;
}

static wits_value value_of(pair p, const char* text)
{
    wits_value value;
    wits_expression* expression = compile(p, text);
    assert_ok(p.r, wits_expression_evaluate(p.r->world, expression, p.agent, &value));
    wits_expression_destroy(expression);
    return value;
}

static void assert_truths(pair p, bool wanted, const char* const* texts)
{
    for (; *texts; texts++) {
        wits_expression* expression = compile(p, *texts);
        if (wits_expression_holds(p.r->world, expression, p.agent) != wanted) {
            fail_msg("%s is not %s", *texts, wanted ? "true" : "false");
        }
        wits_expression_destroy(expression);
    }
}

#define assert_all(p, wanted, ...) assert_truths(p, wanted, (const char* const[]){__VA_ARGS__, NULL})

// E1, E2, E4
static void numbers_follow_the_usual_precedence(void** state)
{
    static const struct {
        const char* text;
        double number;
    } sums[] = {
        {"1 + 2 * 3", 7},
        {"(1 + 2) * 3", 9},
        {"10 - 4 - 3", 3},
        {"hits / 2", 3.5},
        {"24 / 4 / 2", 3},
        {"hits % 4", 3},
        {"-1 % 3", 2},
        {"5.5 % 2", 1.5},
        {"- -hits", 7},
        {"2 * -hits", -14},
        {"1e2-.5", 99.5},
        {"min(hits, 9, 3)", 3},
        {"max(1, health)", 50},
        {"abs(0 - 2)", 2},
        {"floor(-0.5)", -1},
        {"clamp(health, 0, 10)", 10},
        {"clamp(-1, 2, 3)", 2},
        {"now", 0.3},
        {"target.health", 9},
        {"self.health + $hits", 57},
        {"distance(self, target)", 3},
        {"distance(target, home)", 5},
    };
    pair p = two_agents(state);
    steps(p.r, 3);
    for (uint32_t i = 0; i < WITS_COUNT(sums); i++) {
        wits_value value = value_of(p, sums[i].text);
        assert_true(WITS_TYPE_BIT(value.type) & WITS_TYPES_NUMBER);
        assert_near(value.type == WITS_TYPE_INT ? (double)value.integer : value.number, sums[i].number, 1e-5);
    }
    assert_int_equal(value_of(p, "hits * 2").type, WITS_TYPE_INT);
    assert_int_equal(value_of(p, "'slam'").name, wits_name_of("slam"));
    assert_int_equal(value_of(p, "target").entity.id, p.target.id);
    assert_near(value_of(p, "home").vector.z, 4, 0);
}

// E2, E3, E4
static void conditions_compare_and_combine(void** state)
{
    pair p = two_agents(state);
    assert_all(p, true, "true or false and false", "not hits < 3", "not reloading and hits", "health <= 50",
               "health >= 50", "health == 50.00001", "hits != 8", "large == 16777.3", "0.1 + 0.2 == 0.3", "target",
               "home", "word", "mood", "mood == 'wary'", "mood < 'angry'", "mood < word", "word == 'angry'",
               "mood == target.mood", "target.mood != 'glad'", "target != self", "reloading == false", "home == home",
               "is_set(target)", "has_tag(target, 'foe')", "target.health", "(1 < 2) == true");
    assert_all(p, false, "(true or false) and false", "health < 50", "health > 50", "health < 50.00001", "nobody",
               "nowhere", "reloading", "target.mana", "target.mood", "mood > 'wary'", "is_set(nobody)",
               "has_tag(self, 'foe')", "home == nowhere");
}

// E5
static void what_is_missing_makes_a_condition_false(void** state)
{
    pair p = two_agents(state);
    assert_all(p, false, "nobody.health > 0", "nobody.health <= 0", "nobody.health != 1", "not nobody.health > 0",
               "not target.reloading", "target.hits >= 0", "distance(self, nobody) > 1", "distance(self, nowhere) < 9",
               "not has_tag(nobody, 'foe')", "min(nobody.health, 1) < 5", "max(1, nobody.health) < 5",
               "not (nobody.health > 0 or false)", "nobody.mood != 'wary'", "clamp(1, 0, nobody.health) < 5");
    assert_all(p, true, "nobody.health > 0 or hits", "hits or nobody.health > 0", "not is_set(nobody.health)",
               "not (nobody.health > 0 and false)");
    assert_int_equal(value_of(p, "nobody.health + 1").type, WITS_TYPE_NONE);
    assert_ok(p.r, wits_entity_destroy(p.r->world, p.target));
    assert_all(p, false, "target", "target.health > 0", "distance(self, target) < 9");
}

// E6
static void dividing_by_zero_gives_zero_and_one_warning(void** state)
{
    pair p = two_agents(state);
    wits_expression* expression = compile(p, "1 / (hits - 7) + hits % 0 == 0");
    assert_true(wits_expression_holds(p.r->world, expression, p.agent));
    assert_true(wits_expression_holds(p.r->world, expression, p.agent));
    assert_string_equal(p.r->warnings.bytes, "a division by zero in \"1 / (hits - 7) + hits % 0 == 0\" counts as 0\n");
    wits_expression_destroy(expression);
}

static const char* refusal_of(rig* r, const char* condition)
{
    static char yaml[4096];
    snprintf(yaml, sizeof yaml,
             SCHEMAS "trees:\n  t:\n    schema: s\n    root:\n      wait: 1\n      decorators:\n"
                     "        - if: %s\n",
             condition);
    return refusal(r, yaml);
}

// E7. The condition starts in column 15 of line 21.
static void a_fault_is_refused_with_a_caret_inside_the_text(void** state)
{
    static const char* const faults[][2] = {
        {"hits > 1 and helth < 3", "21:28: unknown key \"helth\"; did you mean \"health\"?"},
        {"\"target.manna > 1\"", "21:23: unknown key \"manna\"; did you mean \"mana\"?"},
        {"hits + reloading > 1", "21:22: \"+\" needs a number, but \"reloading\" is true or false"},
        {"hits + 1", "21:15: if needs true or false, but this is a number"},
        {"hits == 'a'", "21:20: \"==\" cannot compare a number with a name"},
        {"word < 'a'", "\"<\" orders numbers and enums, not a name"},
        {"mood == 'angri'", "21:23: unknown value \"angri\"; did you mean \"angry\"?"},
        {"mood == angry", "an enum's value goes in single quotes: 'angry'"},
        {"hits.health", "a key after a dot needs an entity"},
        {"distance(self, hits) < 1", "21:30: distance needs an entity or a vector"},
        {"clamp(1, 2) < 1", "clamp takes 3 arguments"},
        {"abs(1, 2, 3) < 1", "abs takes 1 argument"},
        {"flor(1) < 1", "unknown function \"flor\"; did you mean \"floor\"?"},
        {"is_set(1)", "is_set takes a key"},
        {"1 < hits < 3", "21:24: comparisons do not chain"},
        {"hits = 1", "write \"==\""},
        {"hits && hits", "write \"and\""},
        {"(hits > 1", "but the expression ends"},
        {"hits > 1 hits", "21:24: expected an operator, not \"hits\""},
        {"word == 'a", "this quote is never closed"},
        {"hits > 1e99", "is not a number that fits a float"},
        {"item.health > 0", "unknown key \"item\""},
        {">\n            hits > 1 and\n            helth < 3", "23:13: unknown key"},
    };
    for (uint32_t i = 0; i < WITS_COUNT(faults); i++) {
        assert_contains(refusal_of(*state, faults[i][0]), faults[i][1]);
    }
}

// E8
static void nesting_and_length_are_limited(void** state)
{
    pair p = two_agents(state);
    char text[1024] = "";
    wits_expression* expression;
    memset(text, '-', WITS_MAX_EXPRESSION_DEPTH + 1);
    text[WITS_MAX_EXPRESSION_DEPTH + 1] = '1';
    assert_int_equal(value_of(p, text + 1).integer, 1);
    assert_int_equal(wits_expression_create(p.r->world, 0, text, NULL, &expression), WITS_ERROR_INVALID);
    assert_contains(wits_last_error(p.r->world), "may nest at most 32 deep, at column 33");
    for (uint32_t i = 0; i < WITS_MAX_EXPRESSION_TERMS + 1; i++) {
        text[i] = i % 2 ? '+' : '1';
    }
    assert_int_equal(value_of(p, text + 2).integer, WITS_MAX_EXPRESSION_TERMS / 2);
    assert_int_equal(wits_expression_create(p.r->world, 0, text, NULL, &expression), WITS_ERROR_INVALID);
    assert_contains(wits_last_error(p.r->world), "at most 256 values and operators");
}

// E20
static void an_explanation_gives_what_decided_with_its_values(void** state)
{
    static const char* const explained[][2] = {
        {"health < 60", "health 50 < 60"},
        {"health < 0.5 * (hits + 1)", "health 50 >= 0.5 * (hits 7 + 1)"},
        {"hits > 1 and not reloading", "hits 7 > 1 and reloading is false"},
        {"hits > 1 and mood >= 'angry'", "mood 'wary' < 'angry'"},
        {"reloading or distance(self, target) < 4", "distance(self, target) 3 < 4"},
        {"reloading or target.health > 10", "reloading is false and target.health 9 <= 10"},
        {"hits > 1 and nobody.health > 0", "nobody.health missing > 0"},
    };
    pair p = two_agents(state);
    for (uint32_t i = 0; i < WITS_COUNT(explained); i++) {
        char text[100];
        wits_expression* expression = compile(p, explained[i][0]);
        wits_expression_explain(p.r->world, expression, p.agent, text, sizeof text);
        assert_string_equal(text, explained[i][1]);
        wits_expression_destroy(expression);
    }
}

// E19
static void a_hosts_expression_serves_any_agent_and_outlasts_a_reload(void** state)
{
    pair p = two_agents(state);
    wits_expression* expression;
    assert_ok(p.r, wits_expression_create(p.r->world, 0, "health < 20 and mood >= 'wary'", NULL, &expression));
    assert_false(wits_expression_holds(p.r->world, expression, p.agent));
    assert_true(wits_expression_holds(p.r->world, expression, p.target));
    assert_ok(p.r, reload(p.r, "schemas: {s: {keys: {mood: {type: enum, values: [wary]}, health: float}}}"));
    set_key(p.r, p.agent, "health", wits_float_value(1));
    assert_true(wits_expression_holds(p.r->world, expression, p.agent));
    assert_false(wits_expression_holds(p.r->world, expression, add_character(p.r, (wits_vec3){0, 0, 0})));
    wits_expression_destroy(expression);
}

// E22
static void only_a_near_name_is_suggested(void** state)
{
    const char* problems = refusal(*state, "trees: {t: {root: {concurrently: []}}}");
    assert_contains(problems, "unknown task or composite \"concurrently\"; choose from selector, sequence");
    assert_contains(refusal(*state, "trees: {t: {root: animation}}"), "did you mean \"play_animation\"?");
    assert_contains(refusal(*state, "trees: {t: {root: {seqence: []}}}"), "did you mean \"sequence\"?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(numbers_follow_the_usual_precedence),
        RIG_TEST(conditions_compare_and_combine),
        RIG_TEST(what_is_missing_makes_a_condition_false),
        RIG_TEST(dividing_by_zero_gives_zero_and_one_warning),
        RIG_TEST(a_fault_is_refused_with_a_caret_inside_the_text),
        RIG_TEST(nesting_and_length_are_limited),
        RIG_TEST(an_explanation_gives_what_decided_with_its_values),
        RIG_TEST(a_hosts_expression_serves_any_agent_and_outlasts_a_reload),
        RIG_TEST(only_a_near_name_is_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
