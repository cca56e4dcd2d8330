// The container of baked levels, pieces, baked navmeshes and saved changes. docs/levels.md describes it.
//
// A file is eight bytes of name and version, chunks, and a checksum of all that. A chunk is a tag, four zero bytes, a
// 64-bit length and that many bytes. Numbers are little-endian.
#pragma once
#include "../common/checks.h"
#include "../common/data.h"

typedef struct witsi_blob_kind {
    char magic[8];
    uint8_t version;
    const char* name; // For messages.
    const char* tags; // The chunks that this version knows, four letters each.
} witsi_blob_kind;

// Running out of memory is remembered, and reported by witsi_blob_finish.
typedef struct witsi_blob_writer {
    char* bytes;
    size_t size, capacity;
    size_t chunk; // Where the open chunk's bytes start, or zero.
    bool failed;
} witsi_blob_writer;

witsi_blob_writer witsi_blob_begin(const witsi_blob_kind* kind);
// Ends the open chunk, and starts another.
void witsi_blob_add_chunk(witsi_blob_writer* writer, const char* tag);
void witsi_blob_put(witsi_blob_writer* writer, const void* bytes, size_t size);
#define WITSI_BLOB_PUT(writer, value) witsi_blob_put(writer, &(value), sizeof(value))
// A count, and then that many items.
void witsi_blob_put_array(witsi_blob_writer* writer, const void* items, uint32_t count, size_t size);
// Adds the checksum, and returns false if memory ran out at any time. The caller frees `bytes` either way.
bool witsi_blob_seal(witsi_blob_writer* writer);
// Seals the file, hands it to `write` and frees it.
wits_result witsi_blob_finish(witsi_blob_writer* writer, wits_write_fn* write, void* user, wits_error* error);

// The first fault is remembered. After it every read gives zeros, so a reader needs to check only at its end.
typedef struct witsi_blob_reader {
    const char* next;
    uint64_t left;
    wits_result result;
} witsi_blob_reader;

// Checks the name, the version, the checksum and the list of chunks. A chunk that the kind does not know is skipped if
// its tag starts with a small letter, and otherwise makes the file a newer one.
wits_result witsi_blob_open(const witsi_blob_kind* kind, const void* bytes, uint64_t size, witsi_blob_reader* file,
                            wits_error* error);
// A reader of the first chunk with this tag. If there is none, its `next` is null and it is empty.
witsi_blob_reader witsi_blob_chunk(witsi_blob_reader file, const char* tag);

// Checks that all of a chunk was read, and makes its reader that of another. A fault is kept.
void witsi_blob_move_to(witsi_blob_reader* chunk, witsi_blob_reader file, const char* tag);

// Returns `holds`, and marks the file as damaged if it is false. Also false after any earlier fault.
static inline bool witsi_blob_expect(witsi_blob_reader* reader, bool holds)
{
    if (!holds && reader->result == WITS_OK) {
        reader->result = WITS_ERROR_BAD_DATA;
    }
    return holds && reader->result == WITS_OK;
}

// The same, for whether an allocation worked.
static inline bool witsi_blob_allocated(witsi_blob_reader* reader, bool allocated)
{
    if (!allocated && reader->result == WITS_OK) {
        reader->result = WITS_ERROR_NO_MEMORY;
    }
    return allocated && reader->result == WITS_OK;
}

void witsi_blob_get(witsi_blob_reader* reader, void* bytes, size_t size);
#define WITSI_BLOB_GET(reader, value) witsi_blob_get(reader, &(value), sizeof(value))
// Reads a count of items, which take at least `size` bytes each, and checks that they can be there.
uint32_t witsi_blob_get_count(witsi_blob_reader* reader, size_t size);
// Returns a copy to free, or null with a count of zero after a fault.
void* witsi_blob_get_array(witsi_blob_reader* reader, uint32_t* count, size_t size);
// Checks that all of a chunk was read, and puts its fault, if any, into words.
static inline wits_result witsi_blob_close(witsi_blob_reader* chunk, const witsi_blob_kind* kind, wits_error* error)
{
    if (witsi_blob_expect(chunk, chunk->left == 0)) {
        return WITS_OK;
    }
    if (chunk->result == WITS_ERROR_NO_MEMORY) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    return WITSI_REFUSE(error, BAD_DATA, "the %s is damaged", kind->name);
}
