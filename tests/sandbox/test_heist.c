// Stealth with no game code: that guards do not cheat, and that what they keep in mind is saved and hashed.
#include "support/scenes.h"

#include <math.h>
#include <string.h>

// A guard walks along the front of the museum, is drawn to a bottle, and finds a body, which brings his colleague.
#define BUSY_GUARDS(more_entities)                                                                                     \
    "include: [examples/heist/level.yaml, examples/heist/guard.yaml]\n"                                                \
    "scene:\n  seconds: 40\n  dt: 0.05\n"                                                                              \
    "  timeline: [{at: 1, report_noise: {position: [9, 0, -0.6]}}]\n"                                                  \
    "  entities:\n"                                                                                                    \
    "    - {name: otto, agent: guard, position: [-5, 0, -3], yaw: 90}\n"                                               \
    "    - {name: vera, agent: guard, position: [-5, 0, -11], keys: {stop: 3}, yaw: 270}\n"                            \
    "    - {name: sam, kind: body, height: 0.4, position: [10, 0, -9.5]}\n" more_entities

// He keeps behind the vault's wall, while the guards come to its other side.
#define THIEF_BEHIND_A_WALL                                                                                            \
    "    - {name: thief, team: 2, position: [9, 0, 1.6], route: {speed: 1, loop: true, points: [[10, 0, 1.6], [9, 0, " \
    "1.6]]}}\n"

// He stands in the open, at a guard's back and on the way that both walk, but in the dark.
#define THIEF_IN_THE_DARK                                                                                              \
    "    - {name: thief, team: 2, visibility: 0, position: [-6, 0, -3], route: {speed: 1, points: [[14, 0, -3]]}}\n"

static float distance_to_thief(play* p, const char* guard)
{
    wits_vec3 a = play_position(p, guard), b = play_position(p, "thief");
    return hypotf(a.x - b.x, a.z - b.z);
}

// M7, X19
static void a_thief_who_is_never_sensed_changes_no_event(void** state)
{
    (void)state;
    const char* const scenes[] = {BUSY_GUARDS(THIEF_BEHIND_A_WALL), BUSY_GUARDS(THIEF_IN_THE_DARK)};
    for (uint32_t run = 0; run < 3 * WITS_COUNT(scenes); run++) {
        uint64_t seed = run / WITS_COUNT(scenes);
        play* without = play_open((sandbox_desc){.text = BUSY_GUARDS(""), .seed = seed}, NULL);
        play* with = play_open((sandbox_desc){.text = scenes[run % WITS_COUNT(scenes)], .seed = seed}, NULL);
        play_until(without, 40);
        float nearest = INFINITY;
        for (int step = 0; step <= 800; step++) {
            play_until(with, step * 0.05);
            nearest = fminf(nearest, fminf(distance_to_thief(with, "otto"), distance_to_thief(with, "vera")));
        }
        assert_true(nearest < 3);
        assert_true(play_count(without, "Man down!") == 1 && play_count(without, "hiding_place") >= 2);
        // Only the creation of entities comes before the first brain starts.
        assert_string_equal(strstr(sandbox_text_get(&with->events), "brain_started"),
                            strstr(sandbox_text_get(&without->events), "brain_started"));
        play_close(with);
        play_close(without);
    }
}

#define WAITER_WITH(options)                                                                                           \
    "schemas: {s: {keys: {squad: {type: int, shared: group}}}}\n"                                                      \
    "trees: {t: {schema: s, root: {wait: 9}}}\nagents: {x: {tree: t, " options "}}\n"                                  \
    "scene: {dt: 0.1, entities: [{name: a, agent: x, group: red}, {name: b, position: [0, 0, 2]}]}"

// X12, X19 to X23. Two runs part in the state of one rule alone. For the rest of X17 to X24, test_saves.c resumes
// every scene of the heist from saves.
static void the_state_of_stealth_is_hashed_and_restored(void** state)
{
    (void)state;
    const struct {
        const char *scene, *commands[2], *afterwards;
    } cases[] = {
        {WAITER_WITH(""),
         {"{set: {entity: a, use_known_positions: true}}", "{set: {entity: a, use_known_positions: false}}"},
         NULL},
        {WAITER_WITH(""), {"{set: {entity: b, tags: found}}", "{set: {entity: b, tags: []}}"}, NULL},
        {WAITER_WITH(""), {"{set: {entity: a, group: blue}}", "{set: {entity: a, group: red}}"}, NULL},
        {WAITER_WITH(""),
         {"{set: {entity: a, look_direction: [1, 0, 0]}}", "{set: {entity: a, look_direction: [0, 0, 1]}}"},
         NULL},
        {WAITER_WITH(""),
         {"{set_key: {agent: a, key: squad, value: 1}}", "{set_key: {agent: a, key: squad, value: 2}}"},
         "{set: {entity: a, group: blue}}"},
        {WAITER_WITH("senses: {trail: {range: 0.1}}"),
         {"{set: {entity: b, sources: trail, position: [5, 0, 0]}}",
          "{set: {entity: b, sources: trail, position: [9, 0, 0]}}"},
         "{set: {entity: b, position: [0, 0, 20]}}"},
    };
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        play* runs[2];
        for (uint32_t k = 0; k < 2; k++) {
            runs[k] = play_text(cases[i].scene);
            play_command(runs[k], cases[i].commands[k]);
            play_until(runs[k], 0.5);
            if (cases[i].afterwards) {
                play_command(runs[k], cases[i].afterwards);
            }
            play_until(runs[k], 1);
        }
        uint64_t hash = wits_world_hash(sandbox_world(runs[0]->box));
        if (hash == wits_world_hash(sandbox_world(runs[1]->box))) {
            fail_msg("the hash misses %s", cases[i].commands[0]);
        }
        sandbox_text save = {0};
        assert_int_equal(sandbox_save(runs[0]->box, sandbox_text_write, &save), WITS_OK);
        assert_int_equal(sandbox_restore(runs[1]->box, save.bytes, save.size), WITS_OK);
        assert_int_equal(wits_world_hash(sandbox_world(runs[1]->box)), hash);
        sandbox_text_free(&save);
        play_close(runs[0]);
        play_close(runs[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thief_who_is_never_sensed_changes_no_event),
        cmocka_unit_test(the_state_of_stealth_is_hashed_and_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
