// The position of every body in every frame. A body is predicted to move as far as it did in the frame before, and only
// the residual, the error of that prediction, is written.
#pragma once
#include "entity/entities.h"
#include "recording/layouts.h"

#define WITSI_TRACK_UNITS 1000.0
#define WITSI_FACING_UNITS 127.0f

typedef WITSI_ARRAY(witsi_track) witsi_tracks;

typedef struct witsi_ground_position {
    uint32_t x, z;
} witsi_ground_position;

// Gathered while the bodies are written, so that the rest of the frame need not visit them again.
typedef struct witsi_track_summary {
    witsi_entity_list watched;
    WITSI_ARRAY(witsi_ground_position) ground_positions; // Of each track, packed so that a search reads little.
    uint32_t first_new;                                  // The tracks from here on were not there before.
} witsi_track_summary;

// Each brings `tracks` from the frame before to this one. Empty them first for a keyframe.
// Whether a body has a brain is looked up only if it is new, or with `brains_changed`.
void witsi_write_tracks(witsi_byte_writer* out, witsi_name_numbers* numbers, witsi_tracks* tracks,
                        const witsi_entities* entities, bool brains_changed, witsi_track_summary* summary);
// Returns the hash of the exact positions, which the frame ends its bodies with.
uint64_t witsi_read_tracks(witsi_record_reader* reader, witsi_tracks* tracks);

wits_recorded_body witsi_track_body(const witsi_track* track);

// Null if the entity has no track.
const witsi_track* witsi_tracks_find(const witsi_tracks* tracks, wits_entity entity);

// Where the entity is, or else belongs, in an array in entity order whose items each begin with their entity.
#define WITSI_FIND_ENTITY(array, entity) witsi_find_entity((array).items, (array).count, WITSI_ITEM_SIZE(array), entity)
uint32_t witsi_find_entity(const void* items, uint32_t count, size_t item_size, wits_entity entity);
