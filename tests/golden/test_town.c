// X10, X11, X12: one hash whatever the threads and the instruction set, and files of every format open for good.
// After a change that is meant to alter results, `make regenerate` renews the hash.
#include "golden/town.h"
#include "support/support.h"
#include "wits/adapters/threads.h"
#include "wits/adapters/yaml.h"

#include <glob.h>
#include <stdlib.h>

#define STORED PROJECT_FOLDER "/tests/golden/stored/"

static town_desc town;
static uint64_t golden_hash;

static void the_town_exercises_every_part(void** state)
{
    (void)state;
    const uint32_t kinds[] = {WITS_EVENT_TARGET_UPDATED,    WITS_EVENT_TARGET_NOTICED, WITS_EVENT_KEY_CHANGED,
                              WITS_EVENT_MESSAGE_DELIVERED, WITS_EVENT_NODE_ABORTED,   WITS_EVENT_TASK_FINISHED,
                              WITS_EVENT_BEHAVIOR_ENDED,    WITS_EVENT_QUERY_FINISHED, WITS_EVENT_MOVE_FINISHED};
    town_outcome outcome = town_run(&town);
    for (uint32_t i = 0; i < WITS_COUNT(kinds); i++) {
        if (!(outcome.kinds & WITS_EVENT_BIT(kinds[i]))) {
            fail_msg("there is no %s", wits_event_kind_name(kinds[i]));
        }
    }
}

static void the_hash_holds_with_and_without_simd_on_one_to_four_threads(void** state)
{
    (void)state;
    for (uint32_t threads = 1; threads <= 4; threads++) {
        wits_pool* pool;
        assert_int_equal(wits_pool_create(threads, &pool, NULL), WITS_OK);
        town_desc desc = town;
        desc.jobs = wits_pool_jobs(pool);
        assert_int_equal(town_run(&desc).hash, golden_hash);
        desc.scalar = true;
        assert_int_equal(town_run(&desc).hash, golden_hash);
        wits_pool_destroy(pool);
    }
}

static void saving_recording_and_restoring_leave_the_hash_as_it_is(void** state)
{
    (void)state;
    golden_bytes save = {0}, recording = {0};
    town_desc desc = {.definitions = town.definitions, .save = &save, .recording = &recording};
    assert_int_equal(town_run(&desc).hash, golden_hash);
    desc = (town_desc){.definitions = town.definitions, .restore = &save};
    assert_int_equal(town_run(&desc).hash, golden_hash);
    free(save.data);
    free(recording.data);
}

static void for_each_stored(const char* pattern, void (*check)(golden_bytes* bytes))
{
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        golden_bytes bytes = golden_read_file(found.gl_pathv[i]);
        check(&bytes);
        free(bytes.data);
    }
    globfree(&found);
}

static void check_baked(golden_bytes* baked)
{
    assert_int_equal(town_run(&(town_desc){.definitions = *baked}).hash, golden_hash);
}

static void check_save(golden_bytes* save)
{
    town_outcome outcome = town_run(&(town_desc){.definitions = town.definitions, .restore = save});
    assert_int_equal(outcome.changes, 0);
    assert_int_equal(outcome.steps, TOWN_LAST_STEP - TOWN_SAVE_STEP);
}

static void check_recording(golden_bytes* bytes)
{
    wits_recording* recording;
    assert_int_equal(wits_recording_open(golden_read_at, bytes, NULL, &recording, NULL), WITS_OK);
    assert_int_equal(wits_recording_frame_count(recording), TOWN_RECORDED_STEPS);
    for (uint32_t frame = 0; frame < TOWN_RECORDED_STEPS; frame++) {
        const wits_event* events;
        uint32_t count;
        assert_int_equal(wits_recording_events(recording, frame, &events, &count), WITS_OK);
        assert_int_equal(wits_recording_seek(recording, frame), WITS_OK);
        const wits_recorded_body* bodies = wits_recording_bodies(recording, &count);
        assert_int_equal(count, TOWN_POPULATION);
        wits_recorded_mind mind;
        assert_int_equal(wits_recording_mind(recording, bodies[1].entity, &mind), WITS_OK);
        assert_string_equal(wits_recording_text(recording, mind.brain), "villager");
    }
    wits_recording_close(recording);
}

static void the_stored_files_of_every_format_open(void** state)
{
    (void)state;
    for_each_stored(STORED "format_*.witsbake", check_baked);
    for_each_stored(STORED "format_*.witssave", check_save);
    for_each_stored(STORED "format_*.witsrec", check_recording);
}

static golden_bytes bake_town(void)
{
    golden_bytes baked = {0};
    wits_document* document = wits_document_create(NULL);
    assert_int_equal(wits_yaml_read_file(document, PROJECT_FOLDER "/tests/golden/town.yaml"), WITS_OK);
    assert_int_equal(wits_document_bake(document, golden_append, &baked), WITS_OK);
    wits_document_destroy(document);
    return baked;
}

int main(void)
{
    golden_bytes text = golden_read_file(STORED "hash.txt");
    golden_append(&text, "", 1);
    golden_hash = strtoull((const char*)text.data, NULL, 16);
    town.definitions = bake_town();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_town_exercises_every_part),
        cmocka_unit_test(the_hash_holds_with_and_without_simd_on_one_to_four_threads),
        cmocka_unit_test(saving_recording_and_restoring_leave_the_hash_as_it_is),
        cmocka_unit_test(the_stored_files_of_every_format_open),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(text.data);
    free(town.definitions.data);
    return failures;
}
