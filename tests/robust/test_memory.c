// Each allocation fails in turn: once, and from there on.
#include "robust/zoo.h"

#include <stdlib.h>
#include <string.h>

typedef wits_result deed_fn(zoo* z);

static void fail_from(zoo_heap* heap, uint64_t attempt)
{
    heap->until_failure = attempt / 2 + 1;
    heap->stays_out = attempt % 2;
    heap->failures = 0;
}

static bool has_failed(zoo_heap* heap)
{
    heap->until_failure = 0;
    return heap->failures > 0;
}

static void assert_faulted(zoo* z)
{
    assert_int_equal(wits_step(z->world, 0.1), WITS_ERROR_FAULTED);
    assert_int_equal(wits_save(z->world, NULL, 0, buffer_write, NULL), WITS_ERROR_FAULTED);
    assert_int_equal(zoo_reload(z), WITS_ERROR_FAULTED);
    for (int i = 0; i < 3; i++) {
        wits_result result = zoo_antic(z);
        if (result == WITS_OK && z->call[0] != '(') {
            fail_msg("a faulted world accepted %s", z->call);
        }
    }
    zoo_inspect(z, pick_entity(z));
}

static uint64_t hash_a_step_later(zoo* z)
{
    assert_int_equal(zoo_step(z, 0.1), WITS_OK);
    return wits_world_hash(z->world);
}

// The deed either fails and changes nothing, or faults the world. Done again, it ends as if it had never failed.
static uint32_t sweep(zoo* z, deed_fn* deed)
{
    zoo_save before = {0};
    zoo_keep(z, &before);
    zoo_return(z, &before);
    wits_result usual = deed(z);
    uint64_t expected = hash_a_step_later(z);
    for (uint32_t attempt = 0;; attempt++) {
        zoo_return(z, &before);
        fail_from(&z->heap, attempt);
        wits_result result = deed(z);
        bool failed = has_failed(&z->heap);
        uint64_t hash = wits_world_hash(z->world);
        if (hash == 0) {
            assert_true(failed);
            assert_true(result == WITS_ERROR_NO_MEMORY || result == usual);
            assert_faulted(z);
            continue;
        }
        if (result == WITS_ERROR_NO_MEMORY) {
            if (hash != before.hash) {
                fail_msg("%s failed at attempt %u, and changed the world", z->call, attempt);
            }
            z->memory = before.memory;
            result = deed(z);
        }
        if (result != usual || hash_a_step_later(z) != expected) {
            fail_msg("%s gave %d and another future after attempt %u", z->call, result, attempt);
        }
        if (!failed) {
            buffer_free(&before.bytes);
            return attempt;
        }
    }
}

static zoo* busy_zoo(uint64_t seed, uint32_t steps_taken)
{
    zoo* z = zoo_open(seed, (zoo_manners){0});
    for (uint32_t i = 0; i < steps_taken; i++) {
        zoo_antic(z);
        zoo_antic(z);
        assert_int_equal(zoo_step(z, 0.1), WITS_OK);
    }
    return z;
}

static void making_a_world_and_its_types_fails_cleanly(void** state)
{
    (void)state;
    uint32_t attempt = 0;
    for (bool failed = true; failed; attempt++) {
        static zoo z;
        zoo_heap_open(&z.heap);
        z.world = NULL;
        fail_from(&z.heap, attempt);
        wits_result result = zoo_create(&z);
        failed = has_failed(&z.heap);
        assert_int_equal(result, failed ? WITS_ERROR_NO_MEMORY : WITS_OK);
        wits_world_destroy(z.world);
        assert_int_equal(z.heap.bytes, 0);
    }
    assert_true(attempt > 40);
}

static void a_load_that_runs_out_adds_nothing(void** state)
{
    (void)state;
    buffer baked = {0};
    assert_int_equal(wits_document_bake(zoo_document(false), buffer_write, &baked), WITS_OK);
    uint32_t attempt = 0;
    for (bool failed = true; failed; attempt++) {
        zoo* z = calloc(1, sizeof *z);
        zoo_heap_open(&z->heap);
        assert_int_equal(zoo_create(z), WITS_OK);
        uint64_t hash = wits_world_hash(z->world);
        fail_from(&z->heap, attempt);
        wits_result result = wits_load_baked(z->world, baked.bytes, baked.size);
        failed = has_failed(&z->heap);
        assert_int_equal(result, failed ? WITS_ERROR_NO_MEMORY : WITS_OK);
        if (failed) {
            assert_int_equal(wits_world_hash(z->world), hash);
            assert_int_equal(wits_definition_at(z->world, WITS_SECTION_SCHEMAS, 0), 0);
            assert_null(wits_type_find(z->world, WITS_SORT_TASK, "reload"));
            assert_int_equal(wits_load_baked(z->world, baked.bytes, baked.size), WITS_OK);
        }
        zoo_close(z);
    }
    assert_true(attempt > 40);
    buffer_free(&baked);
}

static void a_call_that_runs_out_changes_nothing_or_faults(void** state)
{
    (void)state;
    uint32_t attempts = 0;
    for (uint64_t seed = zoo_first_seed(); seed < zoo_first_seed() + zoo_seed_count(12); seed++) {
        zoo* z = busy_zoo(seed, 0);
        for (uint32_t i = 0; i < 60; i++) {
            attempts += sweep(z, zoo_antic);
        }
        zoo_close(z);
    }
    assert_true(attempts > 100);
}

static wits_result take_a_step(zoo* z)
{
    z->call = "a step";
    return zoo_step(z, 0.1);
}

static void a_step_that_runs_out_faults_the_world_until_a_restore(void** state)
{
    (void)state;
    for (uint64_t seed = zoo_first_seed(); seed < zoo_first_seed() + zoo_seed_count(2); seed++) {
        zoo* z = busy_zoo(seed, 0);
        z->manners.mischief = seed % 2 ? 0 : 5;
        for (uint32_t i = 0; i < 8; i++) {
            assert_true(sweep(z, take_a_step) > 0);
        }
        zoo_close(z);
    }
}

static zoo_save elsewhere;

static wits_result restore_elsewhere(zoo* z)
{
    z->call = "a restore";
    return wits_restore(z->world, elsewhere.bytes.bytes, elsewhere.bytes.size);
}

static wits_result save_once(zoo* z)
{
    buffer bytes = {0};
    z->call = "a save";
    wits_result result = wits_save(z->world, NULL, 0, buffer_write, &bytes);
    buffer_free(&bytes);
    return result;
}

static wits_result reload_once(zoo* z)
{
    z->call = "a reload";
    return zoo_reload(z);
}

static wits_result inspect_one(zoo* z)
{
    z->call = "inspecting";
    zoo_inspect(z, pick_entity(z));
    return WITS_OK;
}

static void saving_restoring_and_reloading_are_all_or_nothing(void** state)
{
    (void)state;
    for (uint64_t seed = zoo_first_seed(); seed < zoo_first_seed() + zoo_seed_count(1); seed++) {
        zoo* z = busy_zoo(seed, 12);
        zoo_keep(z, &elsewhere);
        assert_true(sweep(z, save_once) > 0);
        assert_true(sweep(z, restore_elsewhere) > 100);
        for (int i = 0; i < 4; i++) {
            sweep(z, inspect_one);
        }
        assert_true(sweep(z, reload_once) > 100);
        zoo_close(z);
    }
    buffer_free(&elsewhere.bytes);
}

static void a_recorder_that_runs_out_only_misses_frames(void** state)
{
    (void)state;
    zoo_save start = {0};
    zoo* z = busy_zoo(1, 3);
    zoo_keep(z, &start);
    uint64_t expected = 0;
    for (uint32_t attempt = 0, failures = 1; failures > 0; attempt++) {
        zoo_return(z, &start);
        wits_recorder_desc desc = {.struct_size = sizeof desc, .byte_limit = 1 << 20};
        wits_recorder* recorder = NULL;
        uint32_t captured = 0;
        fail_from(&z->heap, attempt);
        wits_recorder_create(z->world, &desc, &recorder);
        for (uint32_t i = 0; i < 3; i++) {
            uint64_t until_failure = z->heap.until_failure;
            z->heap.until_failure = 0;
            assert_int_equal(zoo_step(z, 0.1), WITS_OK);
            z->heap.until_failure = until_failure;
            captured += recorder && wits_recorder_capture(recorder) == WITS_OK;
        }
        failures = has_failed(&z->heap);
        expected = expected ? expected : wits_world_hash(z->world);
        assert_int_equal(wits_world_hash(z->world), expected);
        if (recorder) {
            wits_recording* recording;
            assert_int_equal(wits_recording_open(wits_recorder_read, recorder, NULL, &recording, NULL), WITS_OK);
            assert_int_equal(wits_recording_frame_count(recording), captured);
            for (uint32_t frame = 0; frame < captured; frame++) {
                assert_int_equal(wits_recording_seek(recording, frame), WITS_OK);
            }
            wits_recording_close(recording);
        }
        wits_recorder_destroy(recorder);
    }
    buffer_free(&start.bytes);
    zoo_close(z);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(making_a_world_and_its_types_fails_cleanly),
        cmocka_unit_test(a_load_that_runs_out_adds_nothing),
        cmocka_unit_test(a_call_that_runs_out_changes_nothing_or_faults),
        cmocka_unit_test(a_step_that_runs_out_faults_the_world_until_a_restore),
        cmocka_unit_test(saving_restoring_and_reloading_are_all_or_nothing),
        cmocka_unit_test(a_recorder_that_runs_out_only_misses_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
