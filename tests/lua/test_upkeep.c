// Scripts over a game's life: reloads that take types away, endless new texts, and maths that travels.
#include "lua/scripted.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define ORIGIN ((wits_vec3){0, 0, 0})
#define SAYS(type, word) "wits.task('" type "', {start = function() print('" word "') return 'success' end})\n"

// X48
static void a_type_that_no_script_declares_any_more_is_gone(void** state)
{
    (void)state;
    scripted* s = scripted_open(SAYS("old", "old") SAYS("other", "other") SAYS("wait", "mine"), AGENT_WITH("old"));
    assert_int_not_equal(scripted_reload(s, SAYS("other", "other"), AGENT_WITH("old")), WITS_OK);
    assert_contains(s->r->text.bytes, "\"old\"");
    spawn(s->r, "a", ORIGIN);
    steps(s->r, 1);
    assert_string_equal(logs(s->r), "old");

    forget_events(s->r);
    assert_int_equal(scripted_reload(s, SAYS("other", "new"), AGENT_WITH("{wait: 0.1}, other")), WITS_OK);
    assert_null(wits_type_find(s->r->world, WITS_SORT_TASK, "old"));
    spawn(s->r, "a", ORIGIN);
    steps(s->r, 4);
    assert_string_equal(logs(s->r), "new");
    assert_int_equal(wits_unregister(s->r->world, WITS_SORT_TASK, "other"), WITS_ERROR_NOT_NOW);
    scripted_destroy(s);
}

// X43
static void the_texts_of_keys_and_tags_do_not_pile_up(void** state)
{
    (void)state;
    scripted* s =
        scripted_open("wits.task('churn', {start = function() return 'running' end, tick = function()\n"
                      "  local n = wits.get_key('count') wits.set_key('count', n + 1) wits.set_key('word', 'w' .. n)\n"
                      "  wits.remove_tag('t.' .. n) wits.add_tag('t.' .. n + 1) return 'running' end})",
                      AGENT_WITH("churn"));
    wits_entity agent = spawn(s->r, "a", ORIGIN);
    steps(s->r, 1000);
    assert_string_equal(warnings_of(s), "");
    assert_string_equal(wits_name_text(s->r->world, wits_name_of("w5")), "");
    assert_string_equal(wits_name_text(s->r->world, wits_name_of("t.5")), "");
    assert_true(wits_entity_has_tag(s->r->world, agent, wits_name_of("t")));
    scripted_destroy(s);
}

static double value_of(const char* expression)
{
    char script[512];
    snprintf(script, sizeof script,
             "wits.task('t', {start = function() print(('%%a'):format(%s)) return 'success' end})", expression);
    scripted* s = scripted_open(script, AGENT_WITH("t"));
    spawn(s->r, "a", ORIGIN);
    steps(s->r, 1);
    assert_string_equal(warnings_of(s), "");
    double value = strtod(logs(s->r), NULL);
    scripted_destroy(s);
    return value;
}

// X49
static void maths_is_accurate_and_the_same_everywhere(void** state)
{
    (void)state;
    static const struct {
        const char* name;
        double (*reference)(double);
        float low, high;
    } functions[] = {{"sin", sin, -900, 900}, {"cos", cos, -9, 9},   {"tan", tan, -9, 9},     {"asin", asin, -1, 1},
                     {"acos", acos, -1, 1},   {"atan", atan, -4, 4}, {"exp", exp, -700, 700}, {"log", log, 0, 5}};
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 25 * WITS_COUNT(functions); i++) {
        uint32_t f = i % WITS_COUNT(functions);
        double x = random_between(&seed, functions[f].low, functions[f].high), expected = functions[f].reference(x);
        char expression[64];
        snprintf(expression, sizeof expression, "math.%s(%a)", functions[f].name, x);
        assert_near(value_of(expression), expected, fabs(expected) * 1e-15);
    }
    assert_near(value_of("math.log(1000, 10) + math.log(1 / 8, 2) + math.log(1) + math.sin(0)"), 0, 0);
    assert_near(value_of("math.cos(math.pi) + math.exp(0) + math.acos(-1) - math.atan(0, -1)"), 0, 0);
    assert_near(value_of("math.atan(-1, -2)"), atan2(-1, -2), 1e-15);
    // Multiplying the last bits up makes a sum that any other way of computing would change.
    assert_near(value_of("(function() local sum = 0 for i = 1, 500 do sum = sum + math.sin(i) * 1e15 % 1 + "
                         "math.log(i) * 1e14 % 1 + math.exp(i / 500) * 1e15 % 1 + math.atan(i, 99) * 1e15 % 1 "
                         "end return math.floor(sum * 16) end)()"),
                13663, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_type_that_no_script_declares_any_more_is_gone),
        cmocka_unit_test(the_texts_of_keys_and_tags_do_not_pile_up),
        cmocka_unit_test(maths_is_accurate_and_the_same_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
