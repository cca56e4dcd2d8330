// A recording is a header and then chunks, each with checksums of its own. See docs/recordings.md.
#pragma once
#include "recording/encoding.h"
#include "wits/recording.h"

#define WITSI_RECORDING_MAGIC "WITSRECD"
#define WITSI_RECORDING_VERSION 2u
#define WITSI_RECORDING_HEADER_SIZE 12u
#define WITSI_CHUNK_HEADER_SIZE 40u

enum {
    WITSI_CHUNK_KEYFRAME = 1,
    WITSI_CHUNK_CHANGES,
    WITSI_CHUNK_NAMES,
    // The next are assets: each holds for the frames after it, until the next of its kind.
    WITSI_CHUNK_DEFINITIONS,
    WITSI_CHUNK_SCENERY, // Plus one of WITS_SCENERY_*.
    WITSI_CHUNK_ASSET_END = WITSI_CHUNK_SCENERY + WITS_SCENERY_COUNT,
    // As WITSI_CHUNK_NAMES, but it and the chunks after it number names from 1 again, and need no earlier ones.
    WITSI_CHUNK_FRESH_NAMES = WITSI_CHUNK_ASSET_END,
    WITSI_CHUNK_KIND_END
};

// The kinds are stored, so a new one goes before WITSI_CHUNK_KIND_END. A reader skips those that it does not know.
_Static_assert(WITSI_CHUNK_SCENERY == 5 && WITS_SCENERY_COUNT == 3, "chunk kinds keep their numbers");

typedef struct witsi_chunk_header {
    uint32_t size; // Of the body.
    uint32_t kind;
    uint64_t step;
    double time;
    uint64_t last_event; // The id of the latest event in this frame or before it.
    uint32_t checksum;   // Of the body.
} witsi_chunk_header;

uint32_t witsi_chunk_checksum(const uint8_t* bytes, size_t size);

// False if the bytes are not a header.
bool witsi_chunk_header_read(const uint8_t bytes[WITSI_CHUNK_HEADER_SIZE], witsi_chunk_header* header);

// One allocation of kept bytes: a single chunk, or several frames in a row.
typedef struct witsi_segment {
    uint32_t kind; // Of its first chunk. Zero for the recording's header.
    uint64_t offset;
    witsi_bytes bytes;
} witsi_segment;

// Where a recorder's chunks go: to the host's `write`, into memory up to `byte_limit`, or both.
typedef struct witsi_chunk_store {
    witsi_memory* memory;
    wits_recorder_desc desc;
    WITSI_ARRAY(witsi_segment) segments;
    uint64_t kept_size, drops;
    bool write_failed;
} witsi_chunk_store;

// Each returns WITS_ERROR_NO_MEMORY, having added nothing, or WITS_ERROR_INVALID if `write` failed.
wits_result witsi_chunk_store_begin(witsi_chunk_store* store);
// `out` holds the room for a header that witsi_chunk_begin left, and then the body.
wits_result witsi_chunk_store_add(witsi_chunk_store* store, witsi_byte_writer* out, witsi_chunk_header header);

// Empties the writer, and leaves room for a chunk header.
void witsi_chunk_begin(witsi_byte_writer* out);
// Reads the kept segments as one file, and returns how many bytes it copied.
size_t witsi_chunk_store_read(const witsi_chunk_store* store, uint64_t offset, uint8_t* bytes, size_t size);
void witsi_chunk_store_free(witsi_chunk_store* store);
