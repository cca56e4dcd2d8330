// Whole matches between the bots of examples/arena, on their own level and on two that other people made.
#include "sandbox/motion.h"
#include "support/scenes.h"

#include <stdio.h>

#define STEP 0.05
// Two that start `anywhere` may be put on one spot.
#define STEPS_TO_PART 5

// Plays a minute, in which everyone must fight and nobody may be stuck, jitter or stand inside another.
static void assert_good_match(sandbox_desc desc, const char* level)
{
    play* p = play_open(desc, NULL);
    assert_string_equal(sandbox_text_get(&p->problems), "");
    sandbox_motion motion = {0};
    for (int step = 1; step <= 1200; step++) {
        play_until(p, step * STEP);
        sandbox_motion_measure(&motion, p->box);
        if (step <= STEPS_TO_PART) {
            motion.overlaps = 0;
        }
        if (motion.troubles.count > 0 || motion.overlaps > 0) {
            fail_msg("on %s with seed %d, someone %s at %.2f s", level, (int)desc.seed,
                     motion.overlaps > 0 ? "is inside another" : "is stuck or jitters", step * STEP);
        }
    }
    for (int bot = 0; bot < 8; bot++) {
        char shot[96];
        snprintf(shot, sizeof shot, "\"agent\": \"%s_%d\", \"node\": \"fire\"", bot < 4 ? "red" : "blue", bot % 4 + 1);
        if (play_count(p, shot) == 0) {
            fail_msg("on %s with seed %d, there is no %s", level, (int)desc.seed, shot);
        }
    }
    assert_true(play_count(p, "\"key\": \"health\", \"value\": 0") >= 2);
    assert_string_equal(sandbox_text_get(&p->warnings), "");
    sandbox_motion_free(&motion);
    play_close(p);
}

static void the_bots_fight_well_in_their_arena(void** state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        assert_good_match((sandbox_desc){.path = PROJECT_FOLDER "/examples/arena/arena.yaml", .seed = seed}, "arena");
    }
}

static void the_same_bots_fight_on_other_levels(void** state)
{
    (void)state;
    const struct {
        const char *file, *ground;
    } levels[] = {{"data/levels/zdm2.glb", "[-0.4, -3.6, 2.2]"}, {"data/levels/tdm_map.glb", "[0, 0, 28]"}};
    if (!shared_file(levels[0].file)) {
        skip();
    }
    for (uint32_t i = 0; i < WITS_COUNT(levels); i++) {
        sandbox_text yaml = {0};
        sandbox_text_add(&yaml, "include: [examples/arena/bot.yaml]\nscene:\n  dt: 0.05\n  navmesh: {max_drop: 3}\n"
                                "  level: ");
        sandbox_text_json(&yaml, shared_file(levels[i].file));
        sandbox_text_add(&yaml, "\n  entities:\n");
        const char* const kinds[] = {"red, count: 4", "blue, count: 4", "medkit, count: 3"};
        for (uint32_t k = 0; k < WITS_COUNT(kinds); k++) {
            sandbox_text_format(&yaml, "    - {agent: %s, position: anywhere, reachable_from: %s}\n", kinds[k],
                                levels[i].ground);
        }
        for (uint64_t seed = 0; seed < 3; seed++) {
            assert_good_match((sandbox_desc){.text = yaml.bytes, .seed = seed}, levels[i].file);
        }
        sandbox_text_free(&yaml);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bots_fight_well_in_their_arena),
        cmocka_unit_test(the_same_bots_fight_on_other_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
