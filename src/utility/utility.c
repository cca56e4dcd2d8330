#include "utility/utility.h"

const char* wits_verdict_name(uint32_t verdict)
{
    static const char* const names[] = {
        "chosen",  "in_band",  "below_band", "lower_priority", "not_best_target", "below_commitment",
        "too_low", "cooldown", "vetoed",     "claimed",        "no_target",
    };
    return verdict < WITS_COUNT(names) ? names[verdict] : NULL;
}

const char* wits_outcome_name(uint32_t outcome)
{
    static const char* const names[] = {"completed", "failed", "bad_context", "interrupted"};
    return outcome < WITS_COUNT(names) ? names[outcome] : NULL;
}

static bool intern_utility_names(witsi_utility* utility, witsi_base* base)
{
    static const char* const endings[WITSI_END_COUNT] = {
        "completed", "action", "target_died", "outscored", "ineligible", "stopped", "interrupt",
    };
    bool interned = true;
    for (uint32_t i = 0; i < WITS_COUNT(utility->outcome_names); i++) {
        utility->outcome_names[i] = witsi_intern(base, wits_outcome_name(i));
        interned = interned && utility->outcome_names[i];
    }
    for (uint32_t i = 0; i < WITS_COUNT(utility->status_names); i++) {
        utility->status_names[i] = witsi_intern(base, i == WITS_FAILURE ? "failed" : wits_status_name(i));
        interned = interned && utility->status_names[i];
    }
    for (uint32_t i = WITSI_END_ACTION; i < WITSI_END_COUNT; i++) {
        utility->ending_names[i] = witsi_intern(base, endings[i]);
        interned = interned && utility->ending_names[i];
    }
    return interned;
}

witsi_utility* witsi_utility_open(witsi_brains* brains)
{
    witsi_base* base = brains->entities->base;
    witsi_utility* utility = witsi_allocate(&base->memory, sizeof *utility);
    if (!utility || !intern_utility_names(utility, base)) {
        witsi_release(&base->memory, utility, sizeof *utility);
        return NULL;
    }
    utility->brains = brains;
    utility->read_bounds = witsi_bounds_scalar;
#ifdef WITSI_HAS_AVX2
    utility->read_bounds = witsi_use_avx2(base) ? witsi_bounds_avx2 : witsi_bounds_scalar;
#endif
    utility->records = witsi_entities_add_table(brains->entities, sizeof(witsi_utility_record));
    utility->has_target = witsi_entities_add_set(brains->entities);
    brains->classes[WITSI_BRAIN_UTILITY] = &witsi_utility_class;
    brains->class_state[WITSI_BRAIN_UTILITY] = utility;
    return utility;
}

static void free_score_sheet(witsi_memory* memory, witsi_score_sheet* sheet)
{
    WITSI_FREE(memory, sheet->candidates);
    WITSI_FREE(memory, sheet->readings);
}

static void free_utility_log(witsi_memory* memory, witsi_utility_record* record)
{
    if (record->log) {
        free_score_sheet(memory, &record->log->latest);
        witsi_release(memory, record->log, sizeof *record->log);
        record->log = NULL;
    }
}

void witsi_utility_close(witsi_utility* utility)
{
    if (!utility) {
        return;
    }
    const witsi_entities* entities = utility->brains->entities;
    witsi_memory* memory = &entities->base->memory;
    for (uint32_t entity_index = 0; entity_index < entities->index_count; entity_index++) {
        free_utility_log(memory, witsi_utility_record_at(utility, entity_index));
    }
    WITSI_FREE(memory, utility->bests);
    WITSI_FREE(memory, utility->pool);
    WITSI_FREE(memory, utility->samples);
    WITSI_FREE(memory, utility->targets);
    WITSI_FREE(memory, utility->nearby);
    WITSI_FREE(memory, utility->ranked);
    WITSI_FREE(memory, utility->known);
    free_score_sheet(memory, &utility->on_demand);
    free_score_sheet(memory, &utility->for_debug);
    witsi_release(memory, utility, sizeof *utility);
}

void witsi_utility_remove(witsi_utility* utility, uint32_t entity_index)
{
    witsi_entities* entities = utility->brains->entities;
    witsi_utility_record* record = witsi_utility_record_at(utility, entity_index);
    // Its brain is stopped after this, and must not start another log.
    witsi_body_at(entities, entity_index)->watched = false;
    free_utility_log(&entities->base->memory, record);
    if (record->targeted_by == 0) {
        return;
    }
    wits_entity dead = witsi_body_at(entities, entity_index)->id;
    WITSI_EACH (entities, utility->has_target, agent) {
        const witsi_utility_state* state = witsi_brain_at(utility->brains, agent)->state;
        if (state->target.id == dead.id) {
            witsi_wake(utility->brains->mailboxes, agent, WITSI_WAKE_REQUEST);
        }
    }
}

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
