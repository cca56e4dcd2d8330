// Recordings and baked files that hold less than this wits writes, or more. The recordings are spelled out in bytes.
#include "base/bytes.h"
#include "base/file_header.h"
#include "recording/chunks.h"
#include "recording/records.h"
#include "recording/reels.h"

#define BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})
#define END_OF_BODIES 0x82, 0, 0, 0, 0, 0, 0, 0, 0
#define NO_EVENTS 2, 0, 0, 0, 0, 0
#define ENTITY 1, 0

static const wits_entity entity = {(uint64_t)1 << WITSI_INDEX_BITS};

static void add_chunk(reel* r, uint32_t kind, const void* body, size_t size)
{
    if (r->bytes.size == 0) {
        r->visible = SIZE_MAX;
        buffer_write(&r->bytes, "WITSRECD\1\0\0\0", 12);
    }
    uint8_t header[WITSI_CHUNK_HEADER_SIZE] = {0};
    witsi_put32(header, (uint32_t)size);
    witsi_put32(header + 4, kind);
    witsi_put64(header + 24, 3); // The latest event.
    witsi_put32(header + 32, witsi_chunk_checksum(body, size));
    witsi_put32(header + 36, witsi_chunk_checksum(header, 36));
    buffer_write(&r->bytes, header, sizeof header);
    buffer_write(&r->bytes, body, size);
}

static wits_recording* open_with_frame(reel* r, const uint8_t* body, size_t size)
{
    add_chunk(r, WITSI_CHUNK_KEYFRAME, body, size);
    wits_recording* recording = reel_open(r);
    assert_int_equal(wits_recording_frame_count(recording), 1);
    return recording;
}

static void close_reel(wits_recording* recording, reel* r)
{
    wits_recording_close(recording);
    buffer_free(&r->bytes);
    *r = (reel){0};
}

// Reads all of a one-frame recording, and expects a refusal with that word in it.
static void assert_refused(reel* r, const char* word, const uint8_t* body, size_t size)
{
    wits_recording* recording = open_with_frame(r, body, size);
    const wits_event* events;
    uint32_t count;
    wits_recorded_mind mind;
    wits_result result = wits_recording_seek(recording, 0);
    result = result == WITS_OK ? wits_recording_events(recording, 0, &events, &count) : result;
    result = result == WITS_OK ? wits_recording_mind(recording, entity, &mind) : result;
    assert_int_equal(result, WITS_ERROR_BAD_DATA);
    assert_contains(wits_recording_error(recording), word);
    close_reel(recording, r);
}

// X15
static void unknown_chunks_events_and_parts_of_a_mind_are_skipped(void** state)
{
    (void)state;
    reel r = {0};
    add_chunk(&r, 99, BYTES(1, 2, 3));
    // clang-format off
    wits_recording* recording = open_with_frame(&r, BYTES(
        15, 0, 0, 0, 3, 2,                  // Three events, with the ids 1 to 3.
        3, WITS_EVENT_LOG, ENTITY,
        3, 120, ENTITY,                     // Of a kind that does not exist yet.
        7, WITS_EVENT_DEBUG_TEXT, ENTITY, 2,
        END_OF_BODIES,
        1, ENTITY,
        90, 2, 7, 7, 5, 3, 1, 7, 0,         // A part that does not exist yet: new bytes, a copy, and new bytes.
        5, 2, 1, 42, 0,                     // The notes, of step 42.
        0,
        9, 9));                             // What a newer wits appends to a frame.
    // clang-format on
    reel_seek(recording, 0);
    const wits_event* events;
    uint32_t count;
    assert_int_equal(wits_recording_events(recording, 0, &events, &count), WITS_OK);
    assert_int_equal(count, 2);
    assert_int_equal(events[0].kind, WITS_EVENT_LOG);
    assert_int_equal(events[1].kind, WITS_EVENT_DEBUG_TEXT);
    assert_int_equal(events[1].id, 3);
    assert_int_equal(events[1].cause, 1);
    assert_int_equal(wits_recording_agent_events(recording, 0, entity, &events, &count), WITS_OK);
    assert_int_equal(count, 2);
    wits_recorded_mind mind;
    assert_int_equal(wits_recording_mind(recording, entity, &mind), WITS_OK);
    assert_int_equal(mind.notes_step, 42);
    close_reel(recording, &r);
}

// X15
static void what_cannot_be_skipped_is_refused_as_newer(void** state)
{
    (void)state;
    reel r = {0};
    // Field 28 of an event, of a body and of a mind's state.
    assert_refused(&r, "newer", BYTES(8, 0, 0, 0, 1, 0, 0x80, 0x80, 0x80, 0x80, 1, 7, END_OF_BODIES, 0));
    assert_refused(&r, "newer", BYTES(NO_EVENTS, 0x81, 0x81, 0x80, 0x80, 0x80, 1, ENTITY, 7, 0, 1, END_OF_BODIES, 0));
    assert_refused(&r, "newer", BYTES(NO_EVENTS, END_OF_BODIES, 1, ENTITY, 1, 6, 0x80, 0x80, 0x80, 0x80, 1, 7, 0, 0));
    // A state of a brain, and an operation on bodies.
    assert_refused(&r, "newer", BYTES(NO_EVENTS, END_OF_BODIES, 1, ENTITY, 1, 2, 2, 99, 0, 0));
    assert_refused(&r, "newer", BYTES(NO_EVENTS, 0xf0, END_OF_BODIES, 0));
    // No trees, and a baked document of format 99.
    add_chunk(&r, WITSI_CHUNK_DEFINITIONS, "\0WITSBAKE\x63\0\0\0checksum", 21);
    assert_refused(&r, "newer", BYTES(NO_EVENTS, END_OF_BODIES, 0));
}

static void what_no_wits_could_write_is_still_damaged(void** state)
{
    (void)state;
    reel r = {0};
    assert_refused(&r, "damaged", BYTES(NO_EVENTS, 0x80, END_OF_BODIES, 0)); // Removes a body that is not there.
    assert_refused(&r, "damaged", BYTES(NO_EVENTS, END_OF_BODIES, 1, ENTITY, 90, 50, 7)); // An unknown part, cut short.
    add_chunk(&r, WITSI_CHUNK_DEFINITIONS, "\0WITSBAKE\1\0\0\0checksum", 21);
    assert_refused(&r, "damaged", BYTES(NO_EVENTS, END_OF_BODIES, 0));
}

typedef struct grown {
    uint32_t old;
    float number;
    const char* text;
    const char* nested_text;
} grown;

static void fields_appended_to_a_record_read_as_empty_from_older_bytes(void** state)
{
    (void)state;
    const witsi_record_layout nested = {&(witsi_record_field){.type = WITSI_FIELD_TEXT}, 1, sizeof(char*)};
    const witsi_record_field fields[] = {
        {.type = WITSI_FIELD_U32, .offset = offsetof(grown, old)},
        {.type = WITSI_FIELD_FLOAT, .offset = offsetof(grown, number)},
        {.type = WITSI_FIELD_TEXT, .offset = offsetof(grown, text)},
        {.type = WITSI_FIELD_RECORD, .offset = offsetof(grown, nested_text), .of = &nested},
    };
    const uint8_t older[] = {1, 42};
    witsi_record_reader reader = {.cursor = {older, older + sizeof older, WITS_OK}};
    grown read = {0};
    witsi_read_record(&reader, &(witsi_record_layout){fields, WITS_COUNT(fields), sizeof read}, &read);
    assert_int_equal(reader.cursor.result, WITS_OK);
    assert_int_equal(read.old, 42);
    assert_true(read.number == 0);
    assert_non_null(read.text);
    assert_non_null(read.nested_text);
    assert_string_equal(read.nested_text, "");
}

// Loads a baked document of one empty map, with more flags on the map and more bytes after it.
static wits_result load_grown_bake(rig* r, uint8_t flags, size_t extra)
{
    wits_document* document = wits_document_create(NULL);
    wits_document_add(document, NULL, &(wits_element){.kind = WITS_ELEMENT_MAP});
    buffer baked = {0};
    assert_int_equal(wits_document_bake(document, buffer_write, &baked), WITS_OK);
    wits_document_destroy(document);
    uint8_t bytes[128] = {0};
    size_t size = baked.size - 8;
    memcpy(bytes, baked.bytes, size);
    buffer_free(&baked);
    bytes[16] |= flags; // After the header and the count of roots.
    size += extra;
    witsi_put64(bytes + size, witsi_checksum(bytes, size));
    return wits_load_baked(r->world, bytes, size + 8);
}

static void a_baked_file_with_more_than_this_wits_knows_is_refused_as_newer(void** state)
{
    rig* r = *state;
    assert_int_not_equal(load_grown_bake(r, 0, 0), WITS_ERROR_BAD_DATA);
    for (uint32_t bit = 4; bit < 8; bit++) {
        assert_int_equal(load_grown_bake(r, (uint8_t)(1 << bit), 0), WITS_ERROR_BAD_DATA);
        assert_contains(wits_last_error(r->world), "newer");
    }
    assert_int_equal(load_grown_bake(r, 0, 4), WITS_ERROR_BAD_DATA);
    assert_contains(wits_last_error(r->world), "newer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unknown_chunks_events_and_parts_of_a_mind_are_skipped),
        cmocka_unit_test(what_cannot_be_skipped_is_refused_as_newer),
        cmocka_unit_test(what_no_wits_could_write_is_still_damaged),
        cmocka_unit_test(fields_appended_to_a_record_read_as_empty_from_older_bytes),
        RIG_TEST(a_baked_file_with_more_than_this_wits_knows_is_refused_as_newer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
