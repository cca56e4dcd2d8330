// The running behavior of a utility brain: starting it, running its actions one after another, and ending it.
#pragma once
#include "utility/utility.h"

static inline const witsi_behavior* witsi_running_behavior(const witsi_brain* brain)
{
    const witsi_archetype* archetype = brain->compiled;
    const witsi_utility_state* state = brain->state;
    WITSI_ASSERT(state->behavior < archetype->behavior_count);
    return &archetype->behaviors[state->behavior];
}

static inline const wits_item* witsi_current_action(const witsi_brain* brain)
{
    const witsi_utility_state* state = brain->state;
    return witsi_running_behavior(brain)->options.actions.items[state->action_index];
}

witsi_action_context witsi_current_action_context(const witsi_brain* brain);

// Takes the target, and starts the first action unless the brain is halted. No behavior may be running.
void witsi_behavior_start(witsi_brain* brain, witsi_choice choice);
// `ending` is WITSI_END_*. Afterwards no behavior runs, unless the action asks for time to finish its abort.
void witsi_behavior_abort(witsi_brain* brain, uint8_t ending, wits_name culprit);

// Each of these may end the action, and with it the behavior. The next action starts in a later turn.
void witsi_behavior_start_action(witsi_brain* brain);
// Fires the action's timer and ticks it.
void witsi_behavior_advance_action(witsi_brain* brain);
// For an action that is DONE: finishes it, and moves on to the next or ends the behavior.
void witsi_behavior_finish_action(witsi_brain* brain);
