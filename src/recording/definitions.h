// The definitions in a recording: their text as a baked document, and each tree as it is laid out.
#pragma once
#include "recording/layouts.h"

typedef struct witsi_recorded_definitions {
    wits_document* document;
    witsi_arena arena;
    const witsi_recorded_tree* trees;
    uint32_t tree_count;
} witsi_recorded_definitions;

void witsi_write_definitions(witsi_byte_writer* out, witsi_name_numbers* numbers, const wits_world* world);

// Replaces what `definitions` holds, and leaves it empty on failure.
void witsi_read_definitions(witsi_record_reader* reader, witsi_recorded_definitions* definitions);
void witsi_definitions_free(witsi_memory* memory, witsi_recorded_definitions* definitions);
