// Seeded random calls, between steps and from callbacks, with bad arguments and backends that lie.
#include "robust/zoo.h"
#include "wits/adapters/threads.h"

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
static void play(uint64_t seed, zoo_manners manners, wits_pool* pool)
{
    uint64_t hashes[ROUNDS];
    zoo* z = zoo_open(seed, manners);
    wits_recorder* recorder;
    wits_recorder_desc desc = {.struct_size = sizeof desc, .notes_per_step = 1, .byte_limit = 1 << 16};
    assert_int_equal(wits_recorder_create(z->world, &desc, &recorder), WITS_OK);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        play_a_round(z);
        assert_int_equal(wits_recorder_capture(recorder), WITS_OK);
        hashes[round] = wits_world_hash(z->world);
    }
    wits_recorder_destroy(recorder);
    zoo_close(z);

    zoo_save save = {0};
    z = zoo_open(seed, manners);
    assert_int_equal(wits_set_jobs(z->world, pool ? wits_pool_jobs(pool) : NULL), WITS_OK);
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

static void play_many(zoo_manners manners, wits_pool* pool, uint32_t count)
{
    for (uint64_t seed = zoo_first_seed(); seed < zoo_first_seed() + zoo_seed_count(count); seed++) {
        play(seed, manners, pool);
    }
}

static void random_calls_between_steps_are_exact(void** state)
{
    (void)state;
    play_many((zoo_manners){0}, NULL, 10);
}

static void callbacks_may_call_anything(void** state)
{
    (void)state;
    play_many((zoo_manners){.mischief = 15}, NULL, 25);
}

static void bad_arguments_are_refused_or_harmless(void** state)
{
    (void)state;
    play_many((zoo_manners){.mischief = 5, .wild = true}, NULL, 25);
}

static void backends_and_callbacks_may_answer_nonsense(void** state)
{
    (void)state;
    play_many((zoo_manners){.mischief = 2, .lying = true}, NULL, 15);
}

static void workers_change_nothing(void** state)
{
    (void)state;
    wits_pool* pool;
    assert_int_equal(wits_pool_create(3, &pool, NULL), WITS_OK);
    play_many((zoo_manners){.mischief = 5, .wild = true, .lying = true}, pool, 5);
    wits_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_between_steps_are_exact),
        cmocka_unit_test(callbacks_may_call_anything),
        cmocka_unit_test(bad_arguments_are_refused_or_harmless),
        cmocka_unit_test(backends_and_callbacks_may_answer_nonsense),
        cmocka_unit_test(workers_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
