// The records of a recording. Their fields and the order of those are part of the format.
#pragma once
#include "recording/records.h"
#include "wits/recording.h"

// A body, as the recorder and the reader both keep it from one frame to the next.
typedef struct witsi_track {
    // The fields before `position` are its description, which is written when it changes.
    wits_entity entity;
    wits_name name;
    float radius, height, eye_height;
    int32_t team;
    uint32_t flags;
    uint32_t position[3], delta[3]; // Millimetres in two's complement, and their change since the frame before.
    int8_t facing[3];
    bool is_new;
    uint64_t pose[3]; // The writer's: the bits of the position and facing that were last rounded.
} witsi_track;

enum { WITSI_TRACK_HAS_BRAIN = 1, WITSI_TRACK_WATCHED = 2 };

typedef struct witsi_recorded_tree {
    wits_name name;
    const wits_recorded_element* elements;
    uint32_t element_count;
} witsi_recorded_tree;

// A wits_recorded_mind is written in parts that change at different times. The numbers are stored, so append.
enum {
    WITSI_MIND_STATE,
    WITSI_MIND_EVALUATION,
    WITSI_MIND_QUERY,
    WITSI_MIND_SHAPES,
    WITSI_MIND_NOTES,
    WITSI_MIND_PART_COUNT
};

extern const witsi_record_layout witsi_event_layout, witsi_track_layout, witsi_tree_layout;
extern const witsi_record_layout witsi_mind_layouts[WITSI_MIND_PART_COUNT];
