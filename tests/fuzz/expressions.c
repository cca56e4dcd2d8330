// The text of an expression (E8).
#include "wits/expressions.h"
#include "fuzz/fuzz.h"

#include <math.h>
#include <string.h>

static void seed_expressions(fuzz_corpus* corpus)
{
    corpus_add_text(corpus, "health < 0.3 * (hits + 100) and not reloading");
    corpus_add_text(corpus, "distance(self, target) < 4 or target.target.health / hits >= -1e3");
    corpus_add_text(corpus, "mood >= 'angry' or has_tag(target, 'a.b') and is_set(home)");
    corpus_add_text(corpus, "clamp(min(1, 2, hits) % max(now, 0), floor(-health), abs($hits))");
    corpus_add_text(corpus, "(target.mood != word) == (home == target.home)");
    corpus_add_text(corpus, "((((((((1 - -1)))))))) * 3e38");
}

static bool compile_expression(uint8_t* bytes, size_t size)
{
    rig* r = rig_create(NULL);
    load(r, "schemas: {s: {keys: {health: {type: float, initial: 20}, hits: int, reloading: bool, target: entity,\n"
            "                     home: vector, word: name, mood: {type: enum, values: [calm, angry]}}}}\n"
            "agents: {a: {schema: s}}\n");
    wits_entity agents[] = {spawn(r, "a", (wits_vec3){0, 0, 0}), spawn(r, "a", (wits_vec3){3, 0, 0})};
    set_key(r, agents[0], "target", wits_entity_value(agents[1]));
    buffer text = {0};
    assert_true(buffer_write(&text, bytes, size));
    wits_expression* expression;
    bool accepted = wits_expression_create(r->world, wits_name_of("s"), text.bytes, NULL, &expression) == WITS_OK;
    assert_true(accepted || strstr(wits_last_error(r->world), "at column"));
    for (uint32_t i = 0; accepted && i < WITS_COUNT(agents); i++) {
        wits_value value;
        char explained[64];
        assert_ok(r, wits_expression_evaluate(r->world, expression, agents[i], &value));
        assert_true(isfinite(value.number));
        bool holds = wits_expression_holds(r->world, expression, agents[i]);
        assert_true(value.type > WITS_TYPE_BOOL || holds == (value.integer != 0));
        wits_expression_explain(r->world, expression, agents[i], explained, sizeof explained);
        assert_true(explained[0] && strlen(explained) < sizeof explained);
    }
    wits_expression_destroy(expression);
    buffer_free(&text);
    rig_destroy(r);
    return accepted;
}

const fuzz_target fuzz_expressions = {"expressions", true, 2000, seed_expressions, compile_expression};
