// Follows docs/tutorial.md as a reader would, and tries `wits new`, which writes its first stage.
#include "command/shell.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEIST PROJECT_FOLDER "/examples/heist"

// Ends the text at the first `separator`, and returns what follows that, or null.
static char* split(char* text, const char* separator)
{
    char* at = strstr(text, separator);
    if (!at) {
        return NULL;
    }
    *at = 0;
    return at + strlen(separator);
}

// Its first line is `# PATH: ...`.
static void write_listing(const char* listing)
{
    char path[256];
    assert_int_equal(sscanf(listing, "# %255[^:\n]:", path), 1);
    write_text(path, listing);
}

// The lines that are not added must occur once in the file.
static void apply_hunk(const char* path, const char* hunk)
{
    sandbox_text before = {0}, after = {0}, changed = {0};
    for (const char* line = hunk; *line; line = strchr(line, '\n') + 1) {
        size_t size = strcspn(line, "\n");
        sandbox_text_write(&after, line + 1, size);
        sandbox_text_write(&before, line + 1, *line == '+' ? 0 : size);
    }
    const char* text = contents(path);
    const char* at = strstr(text, sandbox_text_get(&before));
    if (!at || strstr(at + 1, sandbox_text_get(&before))) {
        fail_msg("%s has no one place for:\n%s", path, hunk);
        return;
    }
    sandbox_text_format(&changed, "%.*s%s%s", (int)(at - text), text, sandbox_text_get(&after), at + before.size);
    write_text(path, sandbox_text_get(&changed));
    sandbox_text_free(&before);
    sandbox_text_free(&after);
    sandbox_text_free(&changed);
}

static void apply_changes(char* changes)
{
    char path[256];
    assert_int_equal(sscanf(changes, "--- %255s", path), 1);
    for (char *hunk = split(changes, "@@\n"), *next; hunk; hunk = next) {
        next = split(hunk, "@@\n");
        apply_hunk(path, hunk);
    }
}

static void run_commands(char* lines)
{
    for (char* next; (next = split(lines, "\n")); lines = next) {
        assert_memory_equal(lines, "wits ", strlen("wits "));
        wits(0, "%s", lines + strlen("wits "));
        assert_string_equal(contents("err"), "");
    }
}

static void follow_stage(char* stage)
{
    for (char *language = split(stage, "```"), *rest; language; language = split(rest, "```")) {
        rest = split(language, "```");
        char* block = split(language, "\n");
        assert_true(rest && block);
        if (strcmp(language, "yaml") == 0) {
            write_listing(block);
        } else if (strcmp(language, "diff") == 0) {
            apply_changes(block);
        } else if (strcmp(language, "sh") == 0) {
            run_commands(block);
        } else {
            assert_contains(contents("out"), block);
        }
    }
}

// Every YAML file in that folder has its twin in the current one.
static void assert_has_files_of(const char* folder)
{
    glob_t found = {0};
    char pattern[4096];
    for (int depth = 0; depth < 2; depth++) {
        snprintf(pattern, sizeof pattern, "%s/%s*.yaml", folder, depth ? "*/" : "");
        assert_int_equal(glob(pattern, depth ? GLOB_APPEND : 0, NULL, &found), 0);
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        assert_string_equal(contents(found.gl_pathv[i]), contents(found.gl_pathv[i] + strlen(folder) + 1));
    }
    globfree(&found);
}

static void the_tutorial_starts_as_wits_new_and_ends_as_the_heist(void** state)
{
    (void)state;
    enter_scratch_folder("starter");
    wits(0, "new .");
    enter_scratch_folder("tutorial");
    assert_int_equal(mkdir("scenes", 0777), 0);
    char* page = strdup(contents(PROJECT_FOLDER "/docs/tutorial.md"));
    char* later_stages = split(page, "\n## 2.");
    assert_non_null(later_stages);
    follow_stage(page);
    assert_has_files_of("../scratch_starter");
    follow_stage(later_stages);
    assert_has_files_of(HEIST);
    assert_contains(contents("heist.xml"), "failures=\"0\"");
    free(page);
}

static void a_new_project_passes_its_tests_and_says_what_to_do_next(void** state)
{
    (void)state;
    enter_scratch_folder("starter");
    wits(0, "new 'my games/first/'");
    assert_contains(contents("out"), " run 'my games/first/scenes/patrol.yaml'");
    assert_contains(contents("out"), " test 'my games/first/'");
    wits(0, "check --strict 'my games/first'");
    wits(0, "test 'my games/first'");
}

static void a_new_project_is_written_whole_or_not_at_all(void** state)
{
    (void)state;
    enter_scratch_folder("starter");
    write_text("guard.yaml", "mine");
    wits(2, "new .");
    assert_contains(contents("err"), "guard.yaml\" is there already");
    assert_string_equal(contents("guard.yaml"), "mine");
    assert_int_not_equal(access("level.yaml", F_OK), 0);

    assert_int_equal(rename("guard.yaml", "scenes"), 0);
    wits(2, "new .");
    assert_contains(contents("err"), "cannot write");
    assert_string_equal(contents("scenes"), "mine");
    assert_int_not_equal(access("level.yaml", F_OK), 0);
    wits(2, "new ''");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tutorial_starts_as_wits_new_and_ends_as_the_heist),
        cmocka_unit_test(a_new_project_passes_its_tests_and_says_what_to_do_next),
        cmocka_unit_test(a_new_project_is_written_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
