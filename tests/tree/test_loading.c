// What the compiler refuses and warns of, and its limits.
#include "plan.h"
#include "story.h"
#include "wits/adapters/yaml.h"

#include <string.h>

#define assert_refused(root, words) assert_contains(refused_root(*state, root), words)

// B9, B17
static void a_node_of_the_wrong_shape_is_refused(void** state)
{
    assert_refused("{sequence: []}", "test.yaml:4:25: a sequence needs a list of one or more children");
    assert_refused("selector", "one or more children");
    assert_refused("{simple_parallel: [wait]}", "exactly two children");
    assert_refused("{simple_parallel: [{sequence: [wait]}, wait]}", "cannot be a composite");
    assert_refused("{simple_parallel: [{run_tree_dynamic: x}, wait]}", "cannot be a subtree");
    assert_refused("{name: x}", "a node needs a type");
    assert_refused("[wait]", "a node needs a type");
    assert_refused("{wait: 1, log: x}", "both wait and log");
    assert_refused("{sequnce: [wait]}", "did you mean \"sequence\"");
    assert_refused("{sequence: [wait], decorator: []}", "did you mean \"decorators\"");
    assert_refused("{sequence: [wait], finish_mode: delayed}", "unknown node option \"finish_mode\"");
    assert_refused("{wait: 1, random_deviation: 1}", "goes among the task's options");
    assert_refused("{cooldown: 1}", "list it under a node's \"decorators\"");
    assert_contains(refusal(*state, "trees: {t: {}}"), "needs \"root\"");
}

// B8, B42, B43
static void a_condition_that_makes_no_sense_is_refused(void** state)
{
    assert_refused("{wait: 1, decorators: [{blackboard: whom}]}", "did you mean \"who\"");
    assert_refused("{wait: 1, decorators: [{blackboard: {key: a, op: '<', value: true}}]}",
                   "does not apply to the bool");
    assert_refused("{wait: 1, decorators: [{blackboard: {key: n, op: '=='}}]}", "needs a value");
    assert_refused("{wait: 1, decorators: [{compare_keys: {a: n, b: x}}]}", "two keys of one type");
    assert_refused("{wait: 1, decorators: [{cone_check: {origin: here, observed: who}}]}", "needs a direction");
    assert_refused("{wait: 1, decorators: [expression]}", "exactly one of");
    assert_refused("{wait: 1, decorators: [{expression: {and: []}}]}", "one or more conditions");
    assert_refused("{wait: 1, decorators: [{expression: {not: loop}}]}", "loop has no condition");
}

// B27
static void abort_modes_must_suit_the_parent(void** state)
{
    assert_refused("{sequence: [{wait: 1, decorators: [{blackboard: {key: a, aborts: both}}]}]}",
                   "only aborts: none or self");
    assert_refused("{simple_parallel: [wait, {wait: 1, decorators: [{blackboard: {key: a, aborts: self}}]}]}",
                   "only aborts: none, not self");
    assert_refused("{decorators: [{blackboard: {key: a, aborts: both}}], selector: [wait]}", "only none or self");
    assert_contains(refusal(*state,
                            SCHEMA "trees: {t: {schema: s, root: {sequence: [{run_tree: u}]}}, u: {schema: s, "
                                   "root: {decorators: [{blackboard: {key: a, aborts: both}}], selector: [wait]}}}"),
                    "the root of tree \"u\" has both");
}

// B58, B59
static void subtrees_must_fit_the_schema_and_make_no_cycle(void** state)
{
    rig* r = *state;
    assert_contains(refusal(r, "trees: {x: {root: {run_tree: a}}, a: {root: {run_tree: b}}, b: {root: {run_tree: a}}}"),
                    "cycle: a -> b -> a");
    assert_contains(refusal(r, SCHEMA "trees: {t: {root: {run_tree: u}}, u: {schema: s, root: wait}}"),
                    "tree \"u\" needs the schema \"s\"");
    assert_contains(
        refusal(r,
                SCHEMA "trees: {t: {root: {run_tree_dynamic: {tag: x, default_tree: u}}}, u: {schema: s, root: wait}}"),
        "tree \"u\" needs the schema \"s\"");
}

// M8
static void every_fault_is_reported_at_once_and_nothing_is_loaded(void** state)
{
    rig* r = *state;
    const char* problems = refusal(r, "trees:\n  fine: {root: wait}\n  t:\n    root:\n      sequence:\n"
                                      "        - wiat\n        - selector: []\n        - {wait: 1, services: [nap]}\n");
    assert_contains(problems, "test.yaml:6:");
    assert_contains(problems, "test.yaml:7:");
    assert_contains(problems, "test.yaml:8:");
    assert_int_equal(wits_definition_at(r->world, WITS_SECTION_TREES, 0), 0);
}

// Each tree runs the next `fan` times, and the last logs.
static buffer chain_of_trees(int count, int fan, bool deepest_first)
{
    buffer yaml = {0};
    append(&yaml, "agents: {g: {tree: t0}}\ntrees:\n  t%d: {root: {sequence: [{log: end}, wait]}}\n", count);
    for (int n = 0; n < count; n++) {
        int i = deepest_first ? count - 1 - n : n;
        append(&yaml, "  t%d: {root: {sequence: [", i);
        for (int use = 0; use < fan; use++) {
            append(&yaml, "{run_tree: t%d}, ", i + 1);
        }
        append(&yaml, "]}}\n");
    }
    return yaml;
}

static void no_depth_or_size_of_tree_overflows_anything(void** state)
{
    rig* r = *state;
    const struct {
        int count, fan;
        const char* words;
    } excesses[] = {{20000, 1, "nodes deep"}, {WITS_MAX_TREE_DEPTH / 2, 1, "nodes deep"}, {100, 2, "16384 elements"}};
    for (uint32_t i = 0; i < 2 * WITS_COUNT(excesses); i++) {
        buffer yaml = chain_of_trees(excesses[i / 2].count, excesses[i / 2].fan, i % 2);
        assert_contains(refusal(r, yaml.bytes), excesses[i / 2].words);
        buffer_free(&yaml);
    }
    buffer deepest = chain_of_trees(WITS_MAX_TREE_DEPTH / 2 - 1, 1, false);
    load(r, deepest.bytes);
    buffer_free(&deepest);
    spawn(r, "g", (wits_vec3){0});
    assert_told(r, 1, "end");
    save_and_restore(r, r);
    assert_told(r, 50, "end");
}

// The warnings of a tree that loads.
static const char* warnings_of(const char* root)
{
    static char text[1024];
    rig* r = rig_create(NULL);
    buffer yaml = {0}, problems = {0};
    append(&yaml, SCHEMA "trees: {t: {schema: s, root: %s}}", root);
    wits_document* document = wits_document_create(NULL);
    assert_int_equal(wits_yaml_read_text(document, "test.yaml", yaml.bytes, yaml.size), WITS_OK);
    assert_ok(r, wits_load(r->world, document));
    wits_document_write_problems(document, buffer_write, &problems);
    strncpy(text, problems.bytes ? problems.bytes : "", sizeof text - 1);
    wits_document_destroy(document);
    buffer_free(&yaml);
    buffer_free(&problems);
    rig_destroy(r);
    return text;
}

static void a_branch_that_can_never_run_gets_a_warning(void** state)
{
    (void)state;
    assert_contains(warnings_of("{selector: [{name: idle, sequence: [{log: x}, wait]}, {name: flee, wait: 1}]}"),
                    "flee can never run, because idle before it never fails");
    assert_contains(warnings_of("{selector: [{clear_key: a, decorators: [{blackboard: a}, force_success]}, wait]}"),
                    "never fails");
    assert_contains(warnings_of("{sequence: [{finish_with_result: failure}, wait]}"), "never succeeds");
    assert_contains(warnings_of("{sequence: [{wait: 1, decorators: [{loop: {infinite: true}}]}, wait]}"), "never ends");
    assert_string_equal(warnings_of("{selector: [{wait: 1, decorators: [{blackboard: a}]}, {wait: 1, decorators: "
                                    "[time_limit]}, {clear_key: a}, wait]}"),
                        "");
    assert_string_equal(
        warnings_of("{sequence: [{wait: 1, decorators: [{loop: {infinite: $a}}]}, {wait: 1, decorators: "
                    "[{loop: {infinite: true}}, time_limit, force_success]}, wait]}"),
        "");
}

static void a_value_that_the_test_ignores_gets_a_warning(void** state)
{
    (void)state;
    assert_contains(warnings_of("{wait: 1, decorators: [{blackboard: {key: n, value: 3}}]}"), "ignores the value");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_node_of_the_wrong_shape_is_refused),
        RIG_TEST(a_condition_that_makes_no_sense_is_refused),
        RIG_TEST(abort_modes_must_suit_the_parent),
        RIG_TEST(subtrees_must_fit_the_schema_and_make_no_cycle),
        RIG_TEST(every_fault_is_reported_at_once_and_nothing_is_loaded),
        RIG_TEST(no_depth_or_size_of_tree_overflows_anything),
        RIG_TEST(a_branch_that_can_never_run_gets_a_warning),
        RIG_TEST(a_value_that_the_test_ignores_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
