// Where agents look: their focus slots and scans (gazes.c), and the steering that comes of them (steering.c).
#pragma once
#include "movement/movers.h"

// Scans are kept as one more slot.
#define WITSI_PRIORITY_SCAN ((uint32_t)WITS_SLOT_COUNT)

// What was set in a slot, or what a hold covers that with.
typedef struct witsi_focus_entry {
    wits_request hold; // Zero for what was set.
    uint64_t owner;
    uint32_t priority;
    wits_focus focus;
    wits_scan_desc scan;
    double since;
} witsi_focus_entry;

typedef struct witsi_focus_stack {
    WITSI_ARRAY(witsi_focus_entry) entries; // A slot's last is the one in effect.
    bool was_scanning;                      // The latest steering came from a scan.
} witsi_focus_stack;

static inline witsi_focus_stack* witsi_focus_stack_at(const witsi_movement* movement, uint32_t entity_index)
{
    return witsi_record(movement->focus_stacks, entity_index);
}

// `entry` has been checked. One that is no hold replaces what was set in its slot.
wits_result witsi_focus_add(witsi_movement* movement, uint32_t entity_index, const witsi_focus_entry* entry);
void witsi_focus_clear(witsi_movement* movement, uint32_t entity_index, uint32_t priority);
void witsi_focus_end_hold(witsi_movement* movement, uint32_t entity_index, wits_request hold);
void witsi_focus_release(witsi_movement* movement, uint32_t entity_index, uint64_t token);
// Drops the entities that have died from the slots.
void witsi_focus_remove_dead(witsi_movement* movement, uint32_t entity_index);

// The layer in effect in a slot, or null.
const witsi_focus_entry* witsi_focus_top(const witsi_focus_stack* stack, uint32_t priority);

// What a slot holds, the mover's travel direction included.
wits_focus witsi_focus_at_priority(const witsi_movement* movement, uint32_t entity_index, uint32_t priority);

// The vector from the agent's eye to a focus; of unit length for a direction. False if the focus is empty.
bool witsi_focus_offset(const witsi_movement* movement, const witsi_body* body, const wits_focus* focus,
                        wits_vec3* offset);

// The offset of the highest slot that is filled, and which that is. WITS_SLOT_COUNT if none is.
uint32_t witsi_focus_in_effect(const witsi_movement* movement, uint32_t entity_index, wits_vec3* offset);

// The direction in which a moving mover travels, or zero.
wits_vec3 witsi_travel_direction(const witsi_mover* mover);

void witsi_steering_publish(witsi_movement* movement);

// `*cursor` remembers the place in the list, which makes reading agents in entity order quick.
wits_steering witsi_steering_of(const witsi_movement* movement, wits_entity agent, uint32_t* cursor);
