#include "command/shell.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void errors_exit_with_two_and_show_line_caret_and_nearest_name(void** state)
{
    (void)state;
    write_text("bad.yaml", "trees:\n  t: {root: {sequence: [{wiat: 1}]}}\n");
    write_text("worse.yaml", "scene: {dt: 0}\n");
    wits(2, "check bad.yaml " CASTLE " worse.yaml");
    const char* const parts[] = {"bad.yaml:2:26: ", "\"wait\"", "t: {root: {sequence: [{wiat: 1}]}}\n", " ^",
                                 "worse.yaml:1:13: "};
    for (uint32_t i = 0; i < WITS_COUNT(parts); i++) {
        assert_contains(contents("err"), parts[i]);
    }
    assert_string_equal(contents("out"), "");
}

static void in_a_folder_a_part_is_checked_with_the_file_that_includes_it(void** state)
{
    (void)state;
    mkdir("parts", 0777);
    write_text("parts/agents.yaml", "agents: {x: {tree: t}}");
    write_text("parts/main.yaml", "include: agents.yaml\ntrees: {t: {root: {sequence: [{wait: 1}]}}}");
    wits(0, "check parts");
    wits(2, "check parts/agents.yaml");
}

static void warnings_fail_only_when_strict(void** state)
{
    (void)state;
    write_text("deaf.yaml", "agents: {x: {senses: {hearing: {hearing_range: 0}}}}");
    wits(0, "check deaf.yaml");
    assert_contains(contents("err"), "deaf.yaml:1:48: warning: ");
    wits(2, "check deaf.yaml --strict");
    wits(0, "check --strict '" PROJECT_FOLDER "/examples/guard'" GUARD_PLUGIN);
}

static void the_examples_in_the_page_on_files_are_sound(void** state)
{
    (void)state;
    char* page = strdup(contents(PROJECT_FOLDER "/docs/files.md"));
    uint32_t examples = 0;
    for (char *start = page, *end; start && (start = strstr(start, "```yaml\n")) && (end = strstr(start, "\n```"));
         examples++) {
        start += strlen("```yaml\n");
        write_bytes("example.yaml", start, (size_t)(end - start));
        write_text("common.yaml", "wits: 1");
        wits(0, "test example.yaml");
    }
    free(page);
    assert_true(examples >= 3);
}

// B27, B58
static void the_outside_files_are_refused_as_their_comments_say(void** state)
{
    (void)state;
    if (!shared_file("scenes/refuse")) {
        skip();
    }
    const char* const cases[][3] = {
        {"abort_mode_in_sequence", "none", "self"},
        {"subtree_cycle", "cycle", "a -> b -> a"},
        {"unknown_key", "unknown_key.yaml:9:", "\"target\""},
    };
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        wits(2, "check '%s/%s.yaml'", shared_file("scenes/refuse"), cases[i][0]);
        assert_contains(contents("err"), cases[i][1]);
        assert_contains(contents("err"), cases[i][2]);
    }
    wits(0, "check --strict '%s'", shared_file("scenes/guard.yaml"));
}

int main(void)
{
    enter_scratch_folder("check");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_exit_with_two_and_show_line_caret_and_nearest_name),
        cmocka_unit_test(in_a_folder_a_part_is_checked_with_the_file_that_includes_it),
        cmocka_unit_test(warnings_fail_only_when_strict),
        cmocka_unit_test(the_examples_in_the_page_on_files_are_sound),
        cmocka_unit_test(the_outside_files_are_refused_as_their_comments_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
