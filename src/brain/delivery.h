// Delivering a brain's queued messages to its inbox and its observers.
#pragma once
#include "brain/brains.h"

// Delivers those that are queued now, oldest first, until the brain is halted.
void witsi_brain_deliver(witsi_brain* brain);

// Gives the observer its id, and adds it.
wits_result witsi_brain_observe(witsi_brain* brain, witsi_message_observer* observer);

// Removes the observers of the action with that token, or those of all actions for zero.
void witsi_brain_drop_observers(witsi_brain* brain, uint64_t token);
