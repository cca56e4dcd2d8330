// Recordings that are cut short, altered or of another format, and recorders and readers that run out of memory.
#include "base/bytes.h"
#include "recording/chunks.h"
#include "recording/reels.h"

#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 36 };

typedef struct sample {
    reel reel;
    uint64_t digests[FRAMES];
} sample;

static int make_sample(void** state)
{
    static sample made;
    made.reel = reel_make((FRAMES - 1) / 10.0);
    wits_recording* recording = reel_open(&made.reel);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        made.digests[frame] = reel_digest(recording, frame);
    }
    wits_recording_close(recording);
    *state = &made;
    return 0;
}

static int free_sample(void** state)
{
    buffer_free(&((sample*)*state)->reel.bytes);
    return 0;
}

// X15
static void a_recording_cut_anywhere_opens_to_its_last_whole_step_and_reads_on(void** state)
{
    sample* s = *state;
    reel growing = {.bytes = s->reel.bytes, .visible = WITSI_RECORDING_HEADER_SIZE};
    wits_recording* follower = reel_open(&growing);
    for (; growing.visible <= growing.bytes.size; growing.visible++) {
        uint32_t before = wits_recording_frame_count(follower);
        assert_int_equal(wits_recording_update(follower), WITS_OK);
        uint32_t count = wits_recording_frame_count(follower);
        assert_int_equal(count == FRAMES, growing.visible == growing.bytes.size);
        if (count > before || (count > 0 && growing.visible % 97 == 0)) {
            wits_recording* fresh = reel_open(&growing);
            assert_int_equal(wits_recording_frame_count(fresh), count);
            assert_int_equal(reel_digest(fresh, count - 1), s->digests[count - 1]);
            wits_recording_close(fresh);
        }
    }
    wits_recording_close(follower);
}

static void an_altered_byte_never_shows_a_wrong_frame(void** state)
{
    sample* s = *state;
    uint64_t seed = 7;
    for (int turn = 0; turn < 300; turn++) {
        char* byte = s->reel.bytes.bytes + WITSI_RECORDING_HEADER_SIZE +
                     random_below(&seed, (uint32_t)s->reel.bytes.size - WITSI_RECORDING_HEADER_SIZE);
        char flip = (char)(1 + random_below(&seed, 127));
        *byte = (char)(*byte ^ flip);
        wits_recording* recording = reel_open(&s->reel);
        uint32_t sound = 0;
        for (uint32_t frame = 0; frame < wits_recording_frame_count(recording); frame++) {
            uint64_t digest = reel_digest(recording, frame);
            assert_true(digest == 0 || digest == s->digests[frame]);
            sound += digest != 0;
        }
        assert_true(sound < FRAMES);
        wits_recording_close(recording);
        *byte = (char)(*byte ^ flip);
    }
}

// Changes a few bytes of one chunk, and gives it checksums to match.
static void forge_chunk(buffer* bytes, uint64_t* seed)
{
    size_t chosen = WITSI_RECORDING_HEADER_SIZE;
    uint32_t seen = 0;
    witsi_chunk_header head;
    for (size_t at = chosen; at < bytes->size; at += WITSI_CHUNK_HEADER_SIZE + head.size) {
        assert_true(witsi_chunk_header_read((uint8_t*)bytes->bytes + at, &head));
        chosen = random_below(seed, ++seen) == 0 ? at : chosen;
    }
    uint8_t* chunk = (uint8_t*)bytes->bytes + chosen;
    uint32_t size = witsi_get32(chunk);
    for (uint32_t changes = 1 + random_below(seed, 3); changes > 0; changes--) {
        chunk[WITSI_CHUNK_HEADER_SIZE + random_below(seed, size)] =
            (uint8_t)random_below(seed, random_below(seed, 2) ? 256 : 4);
    }
    witsi_put32(chunk + 32, witsi_chunk_checksum(chunk + WITSI_CHUNK_HEADER_SIZE, size));
    witsi_put32(chunk + 36, witsi_chunk_checksum(chunk, 36));
}

static void forged_contents_are_read_or_refused_without_harm(void** state)
{
    sample* s = *state;
    uint64_t seed = 11;
    uint32_t refused = 0;
    for (int turn = 0; turn < 1500; turn++) {
        reel forged = {.visible = SIZE_MAX};
        buffer_write(&forged.bytes, s->reel.bytes.bytes, s->reel.bytes.size);
        forge_chunk(&forged.bytes, &seed);
        wits_recording* recording = reel_open(&forged);
        for (uint32_t frame = 0; frame < wits_recording_frame_count(recording); frame++) {
            if (reel_digest(recording, frame) == 0) {
                refused++;
                break;
            }
        }
        wits_recording_close(recording);
        buffer_free(&forged.bytes);
    }
    assert_in_range(refused, 100, 1499);
}

static void other_files_and_newer_formats_are_refused_with_the_reason(void** state)
{
    (void)state;
    wits_recording* recording;
    wits_error error;
    reel r = {.bytes = {"WITSRECD\3\0\0\0", 12}, .visible = SIZE_MAX};
    assert_int_equal(wits_recording_open(reel_read, &r, NULL, &recording, &error), WITS_ERROR_BAD_DATA);
    assert_contains(error.text, "format 3, which is newer");
    r.bytes.bytes = "wits: 1\ntrees:";
    assert_int_equal(wits_recording_open(reel_read, &r, NULL, &recording, &error), WITS_ERROR_BAD_DATA);
    assert_contains(error.text, "not a wits recording");
    assert_null(recording);
}

// The file was made by `wits run --record` from a scene like reel_scene, and must open for good.
static void a_recording_of_format_1_opens(void** state)
{
    (void)state;
    reel r = {.visible = SIZE_MAX};
    char block[4096];
    FILE* file = fopen(PROJECT_FOLDER "/tests/recording/format_1.witsrec", "rb");
    assert_non_null(file);
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) {
        buffer_write(&r.bytes, block, size);
    }
    fclose(file);
    wits_recording* recording = reel_open(&r);
    assert_int_equal(wits_recording_frame_count(recording), 24);
    assert_int_equal(reel_digest(recording, 23), 0xec1e2411c6f123bdu);
    wits_recording_close(recording);
    buffer_free(&r.bytes);
}

// Fails one allocation, and counts what is not given back.
typedef struct stingy {
    int64_t until_failure;
    int64_t held;
} stingy;

static void* allocate_stingily(void* user, size_t size, size_t alignment)
{
    stingy* s = user;
    if (s->until_failure-- == 0) {
        return NULL;
    }
    s->held++;
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void release_stingily(void* user, void* block, size_t size)
{
    (void)size;
    ((stingy*)user)->held--;
    free(block);
}

static void a_reader_survives_each_failed_allocation(void** state)
{
    sample* s = *state;
    stingy memory = {-1, 0};
    for (int64_t failing = 0; memory.until_failure < 0; failing++) {
        memory.until_failure = failing;
        wits_allocator allocator = {allocate_stingily, release_stingily, &memory};
        wits_recording* recording;
        if (wits_recording_open(reel_read, &s->reel, &allocator, &recording, NULL) == WITS_OK) {
            uint64_t digest = reel_digest(recording, FRAMES - 1);
            assert_int_equal(digest ? digest : reel_digest(recording, FRAMES - 1), s->digests[FRAMES - 1]);
            wits_recording_close(recording);
        }
        assert_int_equal(memory.held, 0);
    }
}

// Only the recorder's calls are given a failure. Returns whether one was reached.
static bool record_with_failure(int64_t failing, reel* r)
{
    stingy memory = {-1, 0};
    wits_allocator allocator = {allocate_stingily, release_stingily, &memory};
    wits_world_desc world_desc;
    wits_world_defaults(&world_desc, sizeof world_desc);
    world_desc.allocator = &allocator;
    rig* world = rig_create(&world_desc);
    load(world, reel_scene);
    wits_watch(world->world, spawn(world, "guard", (wits_vec3){0}), true);
    wits_recorder_desc desc = {sizeof desc, .write = buffer_write, .user = &r->bytes, .byte_limit = 100000};
    wits_recorder* recorder;
    assert_ok(world, wits_recorder_create(world->world, &desc, &recorder));
    for (int step = 0; step < 4; step++) {
        steps(world, 1);
        memory.until_failure = step < 3 ? failing : -1;
        wits_result result = wits_recorder_capture(recorder);
        assert_true(result == WITS_OK || (result == WITS_ERROR_NO_MEMORY && failing >= 0 && step < 3));
        failing = step < 3 ? memory.until_failure : failing;
        memory.until_failure = -1;
    }
    wits_recorder_destroy(recorder);
    rig_destroy(world);
    assert_int_equal(memory.held, 0);
    return failing < 0;
}

static void a_recorder_that_runs_out_of_memory_loses_only_that_frame(void** state)
{
    (void)state;
    uint64_t expected = 0;
    bool reached = true;
    for (int64_t failing = -1; reached; failing++) {
        reel r = {.visible = SIZE_MAX};
        reached = record_with_failure(failing, &r);
        wits_recording* recording = reel_open(&r);
        uint32_t count = wits_recording_frame_count(recording);
        assert_in_range(count, 3, 4);
        expected = expected ? expected : reel_digest(recording, count - 1);
        assert_true(expected != 0 && reel_digest(recording, count - 1) == expected);
        wits_recording_close(recording);
        buffer_free(&r.bytes);
    }
}

static bool write_until_full(void* room, const void* bytes, size_t size)
{
    (void)bytes;
    return (*(int64_t*)room -= (int64_t)size) >= 0;
}

static void a_recorder_reports_bad_arguments_and_a_failed_write(void** state)
{
    (void)state;
    rig* world = rig_create(NULL);
    int64_t room = 20;
    wits_recorder* recorder;
    wits_recorder_desc desc = {sizeof desc, .user = &room};
    assert_int_equal(wits_recorder_create(world->world, &desc, &recorder), WITS_ERROR_INVALID);
    desc.write = write_until_full;
    assert_ok(world, wits_recorder_create(world->world, &desc, &recorder));
    wits_triangles stray = {&(wits_vec3){0}, (uint32_t[]){0, 0, 1}, 1, 1};
    assert_int_equal(wits_recorder_set_scenery(recorder, WITS_SCENERY_LEVEL, &stray), WITS_ERROR_INVALID);
    assert_int_equal(wits_recorder_capture(recorder), WITS_ERROR_INVALID);
    room = 1000000;
    assert_int_equal(wits_recorder_capture(recorder), WITS_ERROR_INVALID);
    assert_contains(wits_last_error(world->world), "cannot be written");
    wits_recorder_destroy(recorder);
    rig_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_cut_anywhere_opens_to_its_last_whole_step_and_reads_on),
        cmocka_unit_test(an_altered_byte_never_shows_a_wrong_frame),
        cmocka_unit_test(forged_contents_are_read_or_refused_without_harm),
        cmocka_unit_test(other_files_and_newer_formats_are_refused_with_the_reason),
        cmocka_unit_test(a_recording_of_format_1_opens),
        cmocka_unit_test(a_reader_survives_each_failed_allocation),
        cmocka_unit_test(a_recorder_that_runs_out_of_memory_loses_only_that_frame),
        cmocka_unit_test(a_recorder_reports_bad_arguments_and_a_failed_write),
    };
    return cmocka_run_group_tests(tests, make_sample, free_sample);
}
