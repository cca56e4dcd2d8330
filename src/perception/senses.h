// The senses of a world, their sources, and the calls to custom ones.
#pragma once
#include "perception/perception.h"

// The callbacks of a sense's type.
typedef struct witsi_sense_class {
    uint32_t struct_size;
    wits_sense_callbacks callbacks;
    wits_sense_desc defaults;
} witsi_sense_class;

wits_result witsi_senses_install(witsi_base* base);
wits_result witsi_sense_register(witsi_base* base, const wits_type_desc* type, const wits_sense_callbacks* callbacks,
                                 const wits_sense_desc* defaults);

// The registered type, or null.
const witsi_type* witsi_sense_type(const witsi_base* base, int32_t sense);
// A sense that a file only declares has no callbacks, and the defaults of the table. So has a null type.
witsi_sense_class witsi_sense_class_of(const witsi_type* type);
// A hash of what the sense's own memory depends on. Memory made under another hash cannot be kept.
uint64_t witsi_sense_memory_layout(const witsi_type* type);

// Gives the senses that were registered since the last call their state.
void witsi_senses_sync(witsi_perception* perception);
// Does that, and fails for an unknown id.
wits_result witsi_require_sense(witsi_perception* perception, int32_t sense);
wits_sense_settings witsi_sense_default_settings(const witsi_type* type);
void witsi_sense_set_settings(witsi_perception* perception, int32_t sense, const wits_sense_settings* settings);

// Stage 1: starts the senses that are new or have been replaced.
void witsi_senses_start(witsi_perception* perception);
// Stage 3: updates each sense that is due, the built-in ones first.
void witsi_senses_update(witsi_perception* perception);
void witsi_senses_free(witsi_perception* perception);

bool witsi_sense_resize(witsi_perception* perception, witsi_sense* sense, uint32_t size);
wits_result witsi_sense_add_event(witsi_perception* perception, int32_t sense, const void* data, size_t size);

#define WITSI_CUSTOM_SENSES (~(WITS_SENSE_BIT(WITS_BUILT_IN_SENSES) - 1))

// Calls one of the callbacks that take an entity, in each of the custom senses in the mask that has it.
#define WITSI_NOTIFY_SENSES(perception, senses, callback, entity)                                                      \
    witsi_notify_senses((perception), (senses), offsetof(wits_sense_callbacks, callback), (entity))
void witsi_notify_senses(witsi_perception* perception, uint32_t senses, size_t callback_offset, wits_entity entity);

// Stage 1: tells custom senses of what was removed, and works out which entities are sources.
void witsi_sources_apply(witsi_perception* perception);
// Stage 1, last: loses and forgets targets that are gone, and schedules each listener that remembers a changed one.
void witsi_recheck_memories(witsi_perception* perception);
// Gives a turn, in the next phase, to every listener that remembers the entity.
void witsi_target_changed(witsi_perception* perception, uint32_t entity_index);
void witsi_queue_removal(witsi_perception* perception, witsi_pending_removal removal);
// Counts an entity in or out of each sense that only one of the masks has.
void witsi_count_sources(witsi_perception* perception, uint32_t before, uint32_t after);
// Keeps enough room that no removal is ever dropped.
bool witsi_reserve_removals(witsi_perception* perception);

// Sets or clears how line of sight to the entity is checked.
wits_result witsi_sight_points_set(witsi_perception* perception, uint32_t entity_index,
                                   const witsi_sight_points* sight_points);
witsi_sight_points witsi_sight_points_of(const witsi_perception* perception, uint32_t entity_index);
