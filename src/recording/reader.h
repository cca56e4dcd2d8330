// The state of an open recording: its index (index.c), its current frame (frames.c), and the events that were last read
// (recorded_events.c).
#pragma once
#include "recording/chunks.h"
#include "recording/definitions.h"
#include "recording/minds.h"

#define WITSI_NO_FRAME UINT32_MAX
#define WITSI_ASSET_KINDS (WITSI_CHUNK_ASSET_END - WITSI_CHUNK_DEFINITIONS)

// Where a chunk's body lies.
typedef struct witsi_chunk_span {
    uint64_t offset;
    uint32_t size, checksum;
    uint32_t first_name; // The place in `names` of the one that it calls number 1.
} witsi_chunk_span;

typedef struct witsi_frame_entry {
    witsi_chunk_span span;
    uint64_t step, last_event;
    double time;
    uint32_t keyframe;                  // The keyframe that decoding it starts from.
    uint32_t assets[WITSI_ASSET_KINDS]; // Its definitions and scenery, as numbers from 1 in `assets`.
} witsi_frame_entry;

typedef struct witsi_entity_name {
    wits_entity entity;
    uint64_t number;
} witsi_entity_name;

// Where one frame's events lie in the event cache.
typedef struct witsi_cached_frame {
    uint64_t offset; // Of the frame, or zero if it has not been read.
    uint32_t first, count;
} witsi_cached_frame;

// One agent's events. Each question about it searches the same frames, and decoding a crowd's events again is slow.
typedef struct witsi_event_cache {
    wits_entity agent;
    WITSI_ARRAY(witsi_cached_frame) frames; // By frame.
    WITSI_ARRAY(wits_event) events;
    witsi_arena texts;
} witsi_event_cache;

struct wits_recording {
    witsi_memory memory;
    wits_read_fn* read;
    void* user;
    wits_error error;
    witsi_bytes chunk; // The body that was last read.

    // The index.
    uint64_t end; // Of the last whole chunk.
    uint32_t rewinds;
    WITSI_ARRAY(witsi_frame_entry) frames;
    WITSI_ARRAY(witsi_chunk_span) assets;
    uint32_t latest_assets[WITSI_ASSET_KINDS];
    witsi_name_list names;
    uint32_t first_name; // For the chunks that come next.
    witsi_names texts;
    WITSI_ARRAY(witsi_entity_name) entity_names; // In entity order.

    // The events that were last asked for, and the offset of their frame.
    uint64_t events_offset;
    WITSI_ARRAY(wits_event) events;
    witsi_arena events_arena;
    witsi_event_cache cache;

    // The current frame.
    uint32_t frame, first_name_of_frame;
    uint64_t frame_offset;
    uint64_t bodies_hash;
    witsi_tracks tracks;
    WITSI_ARRAY(wits_recorded_body) bodies;
    witsi_minds minds;
    witsi_byte_writer scratch;
    witsi_arena arena;
    uint32_t definitions_number;
    witsi_recorded_definitions definitions;
};

// Reads a chunk's body and checks it. The reader fails if it is not all there, or not as it was written.
witsi_record_reader witsi_recording_load(wits_recording* recording, witsi_chunk_span span, witsi_arena* arena);

// Puts a result into words for wits_recording_error, and returns it.
wits_result witsi_recording_report(wits_recording* recording, wits_result result);
wits_result witsi_recording_not_found(wits_recording* recording, const char* what);

// How many frames, from the first on, are within all three limits.
uint32_t witsi_recording_find(const wits_recording* recording, uint64_t step, double time, uint64_t last_event);
