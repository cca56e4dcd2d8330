// Whole runs of random calls, each played twice to show that it is exact.
#include "base/world.h"
#include "robust/zoo.h"

enum { ROUNDS = 60 };

static void make_a_call(zoo* z)
{
    uint64_t hash = wits_world_hash(z->world);
    wits_result result = zoo_antic(z);
    assert_true(result != WITS_ERROR_NO_MEMORY && result != WITS_ERROR_FAULTED);
    if (result != WITS_OK && wits_world_hash(z->world) != hash) {
        fail_msg("%s failed, and changed the world: %s", z->call, wits_last_error(z->world));
    }
}

static void play_a_round(zoo* z)
{
    for (uint32_t calls = pick(z, 6); calls > 0; calls--) {
        make_a_call(z);
    }
    uint64_t hash = wits_world_hash(z->world);
    zoo_inspect(z, pick_entity(z));
    assert_int_equal(wits_world_hash(z->world), hash);
    if (pick(z, 60) == 0) {
        z->call = "a reload";
        if (zoo_reload(z) != WITS_OK) {
            fail_msg("%s", wits_last_error(z->world));
        }
    }
    z->call = "a step";
    wits_result result = zoo_step(z, pick_wildly(z) ? pick_seconds(z) : 0.1);
    assert_true(result == WITS_OK || result == WITS_ERROR_INVALID);
}

// Plays twice: plainly with a recorder, and then on workers with a save and a restore before each round.
static void play(uint64_t seed, zoo_manners manners, const wits_jobs* jobs)
{
    uint64_t hashes[ROUNDS];
    zoo* z = zoo_open(seed, manners);
    wits_recorder* recorder;
    wits_recorder_desc desc = {.struct_size = sizeof desc, .notes_per_step = 1, .byte_limit = 1 << 16};
    assert_int_equal(wits_recorder_create(z->world, &desc, &recorder), WITS_OK);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        // A backend that contradicts itself looks like an edited level, so both plays have to check their paths.
        z->world->base.paths_unchecked = manners.lying;
        play_a_round(z);
        assert_int_equal(wits_recorder_capture(recorder), WITS_OK);
        hashes[round] = wits_world_hash(z->world);
    }
    wits_recorder_destroy(recorder);
    zoo_close(z);

    zoo_save save = {0};
    z = zoo_open(seed, manners);
    assert_int_equal(wits_set_jobs(z->world, jobs), WITS_OK);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        zoo_keep(z, &save);
        zoo_return(z, &save);
        play_a_round(z);
        if (wits_world_hash(z->world) != hashes[round]) {
            fail_msg("seed %u goes another way in round %u", (unsigned)seed, round);
        }
    }
    buffer_free(&save.bytes);
    zoo_close(z);
}

void zoo_play(zoo_manners manners, const wits_jobs* jobs, uint32_t count)
{
    for (uint64_t seed = zoo_first_seed(); seed < zoo_first_seed() + zoo_seed_count(count); seed++) {
        play(seed, manners, jobs);
    }
}
