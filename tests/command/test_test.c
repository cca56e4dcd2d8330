#include "command/shell.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define STILL(expectation) "scene: {seconds: 0.1, entities: [{name: a}], expect: [" expectation "]}"

static void a_folder_runs_its_scenes_and_passes_over_other_files(void** state)
{
    (void)state;
    mkdir("suite", 0777);
    mkdir("suite/inner", 0777);
    write_text("suite/one.yaml", STILL("{logs: []}"));
    write_text("suite/inner/two.YML", STILL("{event: log, count: 0}"));
    write_text("suite/part.yaml", "agents: {x: {tree: defined_elsewhere}}");
    write_text("suite/level.yaml", "scene: {boxes: [{min: [0, 0, 0], max: [9, 1, 9]}]}");
    write_text("suite/settings.json", "{\"editor\": true}");
    wits(0, "test suite/");
    assert_contains(contents("out"), "suite/inner/two.YML");
    assert_contains(contents("out"), "2 passed, 0 failed");

    write_text("suite/wrong.yaml", STILL("{entity: a, ends_near: [3, 0, 0]}"));
    wits(1, "test suite --junit results.xml");
    assert_contains(contents("out"), "a ended at [0, 0, 0], which is 3 m away");
    assert_contains(contents("results.xml"), "tests=\"3\" failures=\"1\" errors=\"0\"");

    wits(1, "test suite --junit -");
    assert_memory_equal(contents("out"), "<?xml", 5);
    assert_contains(contents("err"), "2 passed, 1 failed");

    write_text("suite/broken.yaml", "scene: [");
    wits(2, "test suite --junit results.xml");
    assert_contains(contents("err"), "suite/broken.yaml:1:");
    assert_contains(contents("results.xml"), "tests=\"4\" failures=\"1\" errors=\"1\"");

    mkdir("empty", 0777);
    wits(2, "test empty");
    assert_contains(contents("err"), "no scenes");
}

// Lists the seeds of the printed commands.
static uint32_t failing_seeds(void)
{
    uint32_t seeds = 0;
    unsigned seed;
    for (const char* at = contents("out"); (at = strstr(at, " --seed ")) && sscanf(at, " --seed %u", &seed) == 1;
         at++) {
        seeds |= 1u << seed;
    }
    return seeds;
}

static void a_failing_seed_prints_its_command_and_shards_share_the_seeds_out(void** state)
{
    (void)state;
    write_text(
        "lucky.yaml",
        "scene:\n  seconds: 0\n  boxes: [{min: [-5, -1, -5], max: [5, 0, 5]}]\n"
        "  entities: [{name: a, position: anywhere}]\n  expect: [{entity: a, ends_near: [0, 0, 0], within: 3.6}]");
    wits(1, "test lucky.yaml --seeds 16");
    uint32_t all = failing_seeds();
    assert_true(all != 0 && all != 0xffff);
    for (uint32_t seed = 0; seed < 6; seed++) {
        wits((int)(all >> seed & 1), "test lucky.yaml --seed %u", seed);
    }
    for (uint32_t shard = 0; shard < 2; shard++) {
        uint32_t own = all & 0x5555u << shard;
        wits(own != 0, "test lucky.yaml --seeds 16 --shard %u/2 --junit shard.xml", shard + 1);
        assert_int_equal(failing_seeds(), own);
        assert_contains(contents("shard.xml"), "tests=\"8\"");
    }
    wits(2, "test lucky.yaml --shard 3/2");
    wits(2, "test lucky.yaml --shard 0/2");
}

static void the_example_passes_with_its_plugin_and_with_stand_ins(void** state)
{
    (void)state;
    wits(0, "test '" PROJECT_FOLDER "/examples/guard' --seeds 10" GUARD_PLUGIN);
    wits(0, "test " CASTLE);
}

static void every_outside_scene_passes(void** state)
{
    (void)state;
    if (!shared_file("scenes/pass")) {
        skip();
    }
    wits(0, "test '%s' --seeds 3", shared_file("scenes/pass"));
    assert_string_equal(contents("err"), "");
}

int main(void)
{
    enter_scratch_folder("test");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_runs_its_scenes_and_passes_over_other_files),
        cmocka_unit_test(a_failing_seed_prints_its_command_and_shards_share_the_seeds_out),
        cmocka_unit_test(the_example_passes_with_its_plugin_and_with_stand_ins),
        cmocka_unit_test(every_outside_scene_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
