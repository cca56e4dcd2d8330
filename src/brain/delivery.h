// Delivering a brain's queued messages to its inbox and its observers.
#pragma once
#include "brain/brains.h"

// Delivers those that are queued now, oldest first, until the brain is halted.
void witsi_brain_deliver(witsi_brain* brain);

// Gives the observer its id, and adds it.
wits_result witsi_brain_observe(witsi_brain* brain, witsi_message_observer* observer);

// Removes the observers of the action with that token, or those of all actions for zero.
void witsi_brain_drop_observers(witsi_brain* brain, uint64_t token);

// The `inbox` of an agent's definition.
typedef struct witsi_inbox {
    witsi_inbox_rule* rules;
    uint32_t count;
} witsi_inbox;

extern const wits_type_desc witsi_inbox_table;
witsi_inbox witsi_inbox_read(wits_reader* reader, const wits_element* list);
wits_result witsi_inbox_set(witsi_brains* brains, uint32_t entity_index, witsi_inbox inbox);
