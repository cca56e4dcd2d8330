// Runs the `wits probe` command.
#include "geometry.h"

#include <sys/wait.h>
#include <unistd.h>

#define COMMAND BUILD_FOLDER "/wits"
#define TWO_ROOMS "type octile\nheight 3\nwidth 7\nmap\n...@...\n...@...\n...@...\n"

// Both streams, and then the exit status.
static const char* probe(const char* question, const char* pairs, const char* flags)
{
    static char output[4096];
    char command[2 * sizeof COMMAND + 200];
    scratch_text("probed.map", TWO_ROOMS);
    scratch_text("pairs.csv", pairs);
    snprintf(command, sizeof command, "cd '%s/tests' && '%s' probe %s probed.map pairs.csv --no-cache %s 2>&1",
             BUILD_FOLDER, COMMAND, question, flags);
    FILE* stream = popen(command, "r");
    assert_non_null(stream);
    size_t size = fread(output, 1, sizeof output - 16, stream);
    int status = pclose(stream);
    snprintf(output + size, 16, "exit %d", WEXITSTATUS(status));
    return output;
}

static void pairs_read_the_same_however_they_were_saved(void** state)
{
    (void)state;
    static const char* const files[] = {
        "0.5,1,0.5,2.5,1,2.5\n0.5,1,0.5,5.5,1,0.5",
        "\xef\xbb\xbfx,y,z,x,y,z,note\r\n0.5,1,0.5,2.5,1,2.5,\"a, \"\"b\"\"\nc\"\r\n\r\n5e-1, 1, .5, +5.5, 1, 0.5,\r\n",
        "sep=;\nSight lines\nx;y;z;x;y;z\n0,5;1;0,5;2,5;1;2,5;1\n;;;;;\n0.5;1;0.5;5.5;1;0.5;0\n",
        "# Pairs\r0.5\t1\t0.5\t2.5\t1\t2.5\r0.5\t1\t0.5\t5.5\t1\t0.5\r",
        "\"0,5\",\"1\",\"0,5\",\"2,5\",\"1\",\"2,5\"\n0.5,1,0.5,5.5,1,0.5\n",
    };
    for (uint32_t i = 0; i < WITS_COUNT(files); i++) {
        assert_string_equal(probe("sight", files[i], ""), "1\n0\nexit 0");
    }
}

static void paths_are_complete_partial_or_none_with_their_length(void** state)
{
    (void)state;
    const char* scenario =
        "version 1\n0\ttwo rooms.map\t7\t3\t0\t0\t2\t2\t2.83\n0 m 7 3 1 1 5 1 0\n0 m 7 3 50 0 1 1 0\n";
    const char* output = probe("path", scenario, "--radius 0.2");
    assert_contains(output, "complete 2.828\npartial 1.");
    assert_contains(output, "\nnone 0.000\nexit 0");
    assert_string_equal(probe("path", "1,0,1,2,0,1", "--points"),
                        "complete 1.000 1.000,0.000,1.000 2.000,0.000,1.000\nexit 0");
}

static void faulty_input_gives_its_place_and_cause_and_no_answers(void** state)
{
    (void)state;
    assert_string_equal(probe("sight", "1,1,1,2,1,1\n1,1,one,2,1,1\n", ""),
                        "pairs.csv:2:5: expected a number from -100000 to 100000, not \"one\"\nexit 2");
    assert_contains(probe("sight", "1,1,1,2,1,1\n1,1,1\n", ""), "pairs.csv:2:1: expected six numbers");
    assert_contains(probe("sight", "a,b,c,d,e,f\n1,5,1,1,2,1,1\n", ""), "write 1.5, not 1,5");
    assert_contains(probe("sight", "#DIV/0!,1,1,2,1,1\n", ""), "not \"#DIV/0!\"");
    assert_contains(probe("sight", "id,from_x,from_y,from_z,to_x,to_y,to_z\n", ""), "1:4: the first six columns");
    assert_contains(probe("sight", "", ""), "pairs.csv:1:1: no pairs here");
    assert_contains(probe("smell", "1,1,1,2,1,1", ""), "not `smell`\nexit 2");
    assert_contains(probe("path", "1,1,1,2,1,1", "--radius 5"), "no walkable ground");
}

int main(void)
{
    if (access(COMMAND, X_OK) != 0) {
        puts("skipped: the wits command is not built");
        return TESTS_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_read_the_same_however_they_were_saved),
        cmocka_unit_test(paths_are_complete_partial_or_none_with_their_length),
        cmocka_unit_test(faulty_input_gives_its_place_and_cause_and_no_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
