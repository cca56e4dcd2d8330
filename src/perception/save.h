// Saving perception. A save names its senses, so it still fits a world that has registered others or in another order.
#pragma once
#include "perception/perception.h"

// Each visits a sense's id or a mask of them. Reading turns a sense that this world lacks into -1, or drops its bit.
void witsi_archive_sense(const witsi_perception* perception, witsi_archive* archive, int32_t* sense);
void witsi_archive_senses(const witsi_perception* perception, witsi_archive* archive, uint32_t* senses);

// Visits an options struct from witsi_options_clone, with its lists. Reading makes it.
void witsi_archive_cloned_options(witsi_perception* perception, witsi_archive* archive, const wits_type_desc* table,
                                  uint64_t layout, void** kept);

// Returns false when reading a stimulus of a sense that this world lacks.
bool witsi_archive_stimulus(const witsi_perception* perception, witsi_archive* archive,
                            witsi_stimulus_record* stimulus);

// A position, which must be finite.
void witsi_archive_point(witsi_archive* archive, wits_vec3* point);

void witsi_archive_listener_desc(witsi_perception* perception, witsi_archive* archive, wits_listener_desc* desc);
void witsi_listener_archive(witsi_perception* perception, witsi_archive* archive, uint32_t entity_index);

void witsi_trackers_archive(witsi_perception* perception, witsi_archive* archive);
