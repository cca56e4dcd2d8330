// What is kept for each entity: which behaviors target or claim it, and a watched agent's log.
#include "utility/utility.h"

static void hold_target(witsi_brain* brain, bool held)
{
    const witsi_utility_state* state = brain->state;
    const witsi_archetype* archetype = brain->compiled;
    witsi_utility* utility = witsi_utility_of(brain);
    if (state->target.id == 0) {
        return;
    }
    witsi_entity_set_put(brain->brains->entities, utility->has_target, witsi_brain_entity_index(brain), held);
    if (witsi_body_present(brain->brains->entities, state->target)) {
        witsi_utility_record* record = witsi_utility_record_at(utility, witsi_entity_index(state->target));
        WITSI_ASSERT(held || record->targeted_by > 0);
        record->targeted_by = held ? record->targeted_by + 1 : record->targeted_by - 1;
        if (archetype->behaviors[state->behavior].options.claim_target) {
            record->claimant = held ? brain->body->id : (wits_entity){0};
        }
    }
}

void witsi_target_take(witsi_brain* brain)
{
    hold_target(brain, true);
}

void witsi_target_drop(witsi_brain* brain)
{
    hold_target(brain, false);
}

witsi_utility_log* witsi_utility_log_for(witsi_brain* brain)
{
    if (!brain->body->watched) {
        return NULL;
    }
    witsi_utility_record* record = witsi_utility_record_at(witsi_utility_of(brain), witsi_brain_entity_index(brain));
    if (!record->log) {
        record->log = witsi_allocate(&brain->base->memory, sizeof *record->log);
    }
    return record->log;
}
