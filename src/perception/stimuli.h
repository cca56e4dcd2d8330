// Stimuli on their way to listeners, and the turns in which listeners take them.
#pragma once
#include "perception/perception.h"

// Queues a stimulus for this phase's turns. Null if there is no memory for it.
witsi_delivery* witsi_deliver(witsi_perception* perception, uint32_t entity_index,
                              const witsi_stimulus_record* stimulus, uint64_t cause);

// Holds a stimulus until it is due. Its `listener_id` is filled in.
bool witsi_deliver_later(witsi_perception* perception, const witsi_delivery* delivery, double delay);

// The order of the heap of delayed stimuli.
static inline bool witsi_arrives_before(const witsi_delayed* a, const witsi_delayed* b)
{
    return a->due < b->due || (a->due == b->due && a->serial < b->serial);
}

bool witsi_delayed_push(witsi_perception* perception, const witsi_delayed* delayed);

// Stage 4: moves the delayed stimuli that are due to the queue.
void witsi_release_delayed(witsi_perception* perception);

// Stage 5: gives a turn to each listener that has a stimulus or is scheduled, in listener order.
void witsi_take_turns(witsi_perception* perception);

// Adds an event to those of the turn in progress.
void witsi_pending_event_add(witsi_perception* perception, uint32_t kind, const witsi_stimulus_record* stimulus,
                             uint64_t cause);
// The id of the latest event of this turn about the target, or zero.
uint64_t witsi_turn_cause(const witsi_perception* perception, wits_entity target);

// Marks the records that this turn forgets, and lists those whose awareness may change. Returns whether it marked any.
bool witsi_memory_scan(witsi_perception* perception, uint32_t entity_index);

// Parts of a turn. Each returns the time at which it next needs one, or WITSI_NEVER.
double witsi_awareness_update(witsi_perception* perception, uint32_t entity_index);
double witsi_share_targets(witsi_perception* perception, uint32_t entity_index);
