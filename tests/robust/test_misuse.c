// Seeded random calls, between steps and from callbacks, with bad arguments and backends that lie.
#include "base/bytes.h"
#include "base/file_header.h"
#include "robust/zoo.h"

static void random_calls_between_steps_are_exact(void** state)
{
    (void)state;
    zoo_play((zoo_manners){0}, NULL, 5);
}

static void callbacks_may_call_anything(void** state)
{
    (void)state;
    zoo_play((zoo_manners){.mischief = 15}, NULL, 12);
}

static void bad_arguments_are_refused_or_harmless(void** state)
{
    (void)state;
    zoo_play((zoo_manners){.mischief = 5, .wild = true}, NULL, 12);
}

static void backends_and_callbacks_may_answer_nonsense(void** state)
{
    (void)state;
    zoo_play((zoo_manners){.mischief = 2, .lying = true}, NULL, 8);
}

static void a_bit_for_a_sense_that_does_not_exist_is_refused(void** state)
{
    rig* r = *state;
    wits_listener_desc desc;
    wits_listener_defaults(&desc, sizeof desc);
    desc.share_senses = 1u << 20;
    assert_int_equal(wits_listener_set(r->world, add_character(r, (wits_vec3){0}), &desc), WITS_ERROR_INVALID);
    assert_contains(wits_last_error(r->world), "share_senses has a bit for a sense that is not registered");
}

static void a_refused_observer_leaves_no_trace(void** state)
{
    (void)state;
    zoo* z = zoo_open(1, (zoo_manners){0});
    wits_entity bare;
    assert_int_equal(wits_entity_create(z->world, NULL, &bare), WITS_OK);
    uint64_t hash = wits_world_hash(z->world);
    assert_int_equal(wits_observe(z->world, bare, 0, 0, wits_name_of("message_came"), NULL), WITS_ERROR_INVALID);
    assert_int_equal(wits_world_hash(z->world), hash);
    zoo_close(z);
}

static void change_key_ignores_a_remainder_that_an_altered_save_gives_it(void** state)
{
    rig* r = *state;
    load(r, "schemas: {s: {keys: {n: int}}}\ntrees: {t: {schema: s, root: {change_key: {key: n, rate: 4}}}}\n"
            "agents: {a: {tree: t}}");
    wits_entity agent = spawn(r, "a", (wits_vec3){0});
    step_by(r, 0.125);
    step_by(r, 0.25);
    buffer save = {0};
    assert_ok(r, wits_save(r->world, NULL, 0, buffer_write, &save));
    const double memory[] = {0, 0.25, 0.125}, remainder = -1e300;
    uint32_t found = 0;
    for (size_t at = 0; at + sizeof memory < save.size; at++) {
        if (memcmp(save.bytes + at, (const void*)memory, sizeof memory) == 0) {
            memcpy(save.bytes + at, &remainder, sizeof remainder);
            found++;
        }
    }
    assert_int_equal(found, 1);
    witsi_put64((uint8_t*)save.bytes + save.size - 8, witsi_checksum(save.bytes, save.size - 8));
    assert_ok(r, wits_restore(r->world, save.bytes, save.size));
    step_by(r, 0.25);
    assert_int_equal(get_key(r, agent, "n").integer, 2);
    buffer_free(&save);
}

static void a_save_whose_ids_are_about_to_wrap_is_refused(void** state)
{
    rig* r = *state;
    buffer save = {0};
    uint64_t key = 0x1122334455667788u;
    rig* other = rig_create(&(wits_world_desc){.struct_size = sizeof(wits_world_desc), .rng_key = key});
    assert_ok(other, wits_save(other->world, NULL, 0, buffer_write, &save));
    uint8_t *bytes = (uint8_t*)save.bytes, *seed = bytes;
    while (witsi_get64(seed) != key) {
        seed++;
    }
    // The latest event, request, token and observer follow the seed.
    for (uint8_t* counter = seed + 8; counter <= seed + 32; counter += 8) {
        witsi_put64(counter, UINT64_MAX);
        witsi_put64(bytes + save.size - 8, witsi_checksum(bytes, save.size - 8));
        assert_int_equal(wits_restore(r->world, bytes, save.size), WITS_ERROR_BAD_DATA);
        assert_contains(wits_last_error(r->world), "a counter");
        witsi_put64(counter, 0);
    }
    buffer_free(&save);
    rig_destroy(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_between_steps_are_exact),
        cmocka_unit_test(callbacks_may_call_anything),
        cmocka_unit_test(bad_arguments_are_refused_or_harmless),
        cmocka_unit_test(backends_and_callbacks_may_answer_nonsense),
        RIG_TEST(a_bit_for_a_sense_that_does_not_exist_is_refused),
        cmocka_unit_test(a_refused_observer_leaves_no_trace),
        RIG_TEST(change_key_ignores_a_remainder_that_an_altered_save_gives_it),
        RIG_TEST(a_save_whose_ids_are_about_to_wrap_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
