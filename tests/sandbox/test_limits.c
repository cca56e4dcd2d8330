// Small files that ask for more than docs/limits.md allows.
#include "sandbox/fixtures.h"

// In `row`, # stands for its number and + for the next.
static void assert_refused_with(const char* head, const char* row, int rows, const char* tail, const char* cause)
{
    sandbox_text text = {0};
    sandbox_text_add(&text, head);
    for (int i = 0; i < rows; i++) {
        for (const char* at = row; *at; at++) {
            if (*at == '#' || *at == '+') {
                sandbox_text_format(&text, "%d", i + (*at == '+'));
            } else {
                sandbox_text_write(&text, at, 1);
            }
        }
    }
    sandbox_text_add(&text, tail);
    assert_contains(scene_problems(text.bytes, false), cause);
    sandbox_text_free(&text);
}

static void definitions_past_their_limits_are_refused(void** state)
{
    (void)state;
    assert_refused_with("declare:\n", "  d#: {is: task}\n", 4097, "", "too many declarations");
    assert_refused_with("schemas: {s: {keys: {", "k#: int,", 256, "}}}", "the limit is 256");
    assert_refused_with("schemas:\n  s0: {}\n", "  s+: {parent: s#}\n", 65, "", "at most 64 ancestors");
    assert_refused_with("trees:\n  t0: {root: wait}\n", "  t+: {root: {sequence: [run_tree: t#, run_tree: t#]}}\n", 60,
                        "", "more than 16384 elements");
}

static void copies_of_a_large_subtree_are_refused_before_memory_runs_out(void** state)
{
    (void)state;
    sandbox_text big = {0};
    sandbox_text_add(&big, "trees:\n  big: {root: {sequence: [");
    for (int i = 0; i < 16000; i++) {
        sandbox_text_add(&big, "wait,");
    }
    sandbox_text_add(&big, "]}}\n");
    assert_refused_with(big.bytes, "  t#: {root: {run_tree: big}}\n", 20000, "", "1024 MB of definitions");
    sandbox_text_free(&big);
}

static void scenes_past_their_limits_are_refused(void** state)
{
    (void)state;
    assert_refused_with("scene: {entities: [", "{name: e#, count: 600000},", 2, "]}", "at most 1000000 entities");
    assert_refused_with("scene: {entities: [{name: ", "x", 257, "}]}", "at most 256 bytes");
    assert_refused_with("scene: {boxes: [{min: [0, -1, 0], max: [1", "0", 6, ", 0, 9]}]}", "within 100 km");
    assert_refused_with("scene: {boxes: [{min: [0, -1, 0], max: [9", "0", 4, ", 0, 9000]}]}", "65536 tiles");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(definitions_past_their_limits_are_refused),
        cmocka_unit_test(copies_of_a_large_subtree_are_refused_before_memory_runs_out),
        cmocka_unit_test(scenes_past_their_limits_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
