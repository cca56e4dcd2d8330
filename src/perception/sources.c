// Sources: which senses can detect each entity, and what follows for listeners when that changes.
#include "perception/memory.h"
#include "perception/senses.h"
#include "perception/stimuli.h"

void witsi_target_changed(witsi_perception* perception, uint32_t entity_index)
{
    witsi_entity_set_put(perception->entities, perception->changed_targets, entity_index, true);
    witsi_bloom_add(&perception->recheck_filter, witsi_body_at(perception->entities, entity_index)->id);
}

void witsi_count_sources(witsi_perception* perception, uint32_t before, uint32_t after)
{
    for (uint32_t changed = before ^ after; changed != 0; changed &= changed - 1) {
        uint32_t id = witsi_lowest_bit(changed);
        perception->senses[id].source_count += after >> id & 1 ? 1 : UINT32_MAX;
    }
}

bool witsi_reserve_removals(witsi_perception* perception)
{
    size_t most = perception->removals.count;
    for (uint32_t id = WITS_BUILT_IN_SENSES; id < perception->sense_count; id++) {
        most += (size_t)perception->senses[id].source_count + perception->senses[id].user_count;
    }
    return WITSI_RESERVE(&perception->base->memory, perception->removals, most);
}

void witsi_queue_removal(witsi_perception* perception, witsi_pending_removal removal)
{
    removal.sources &= WITSI_CUSTOM_SENSES;
    removal.senses &= WITSI_CUSTOM_SENSES;
    if ((removal.sources | removal.senses) == 0) {
        return;
    }
    witsi_pending_removal* added = WITSI_PUSH(&perception->base->memory, perception->removals);
    if (added) {
        *added = removal;
    }
}

// The senses of which every character is a source, unless the host has unregistered it.
static uint32_t automatic_senses(const witsi_perception* perception)
{
    uint32_t senses = 0;
    for (uint32_t id = 0; id < perception->sense_count; id++) {
        senses |= (uint32_t)(perception->senses[id].started && perception->senses[id].settings.auto_register_characters)
                  << id;
    }
    return senses;
}

// Works out which senses can detect the entity, and tells the custom ones of any change.
static void refresh_source(witsi_perception* perception, uint32_t entity_index, uint32_t automatic)
{
    const witsi_body* body = witsi_body_at(perception->entities, entity_index);
    witsi_source_state* source_state = witsi_source_state_at(perception, entity_index);
    uint32_t before = source_state->sources;
    uint32_t after = source_state->registered | (body->is_character ? automatic & ~source_state->unregistered : 0);
    if (!body->alive || before == after) {
        return;
    }
    source_state->sources = after;
    witsi_count_sources(perception, before, after);
    witsi_entity_set_put(perception->entities, perception->custom_sources, entity_index,
                         (after & WITSI_CUSTOM_SENSES) != 0);
    if (before & ~after & WITS_SENSE_BIT(WITS_SENSE_SIGHT)) {
        witsi_target_changed(perception, entity_index);
    }
    WITSI_NOTIFY_SENSES(perception, before & ~after, source_removed, body->id);
    WITSI_NOTIFY_SENSES(perception, after & ~before, source_added, body->id);
}

// The latest call for a sense wins. One about an entity that has died since is dropped.
static void apply_registration(witsi_perception* perception, witsi_registration registration, uint32_t automatic)
{
    if (witsi_body_of(perception->entities, registration.entity)) {
        witsi_source_state* source_state = witsi_source_state_at(perception, witsi_entity_index(registration.entity));
        uint32_t bit = WITS_SENSE_BIT(registration.sense);
        if (registration.added) {
            source_state->registered |= bit;
            source_state->unregistered &= ~bit;
        } else {
            source_state->unregistered |= bit;
            source_state->registered &= ~bit;
        }
        refresh_source(perception, witsi_entity_index(registration.entity), automatic);
    }
}

void witsi_sources_apply(witsi_perception* perception)
{
    witsi_entities* entities = perception->entities;
    if (perception->registrations.count + perception->removals.count + perception->dirty_sources->count == 0 &&
        !perception->all_sources_dirty) {
        return;
    }
    // What the callbacks register waits for the next phase.
    uint32_t count = perception->registrations.count, automatic = automatic_senses(perception);
    for (uint32_t i = 0; i < perception->removals.count; i++) {
        witsi_pending_removal removal = perception->removals.items[i];
        WITSI_NOTIFY_SENSES(perception, removal.senses, listener_removed, removal.entity);
        WITSI_NOTIFY_SENSES(perception, removal.sources, source_removed, removal.entity);
    }
    perception->removals.count = 0;

    const witsi_entity_set* dirty_sources =
        perception->all_sources_dirty ? entities->everyone : perception->dirty_sources;
    perception->all_sources_dirty = false;
    WITSI_EACH (entities, dirty_sources, entity_index) {
        witsi_entity_set_put(entities, perception->dirty_sources, entity_index, false);
        if (witsi_entity_set_has(entities, perception->new_characters, entity_index)) {
            witsi_entity_set_put(entities, perception->new_characters, entity_index, false);
            WITSI_NOTIFY_SENSES(perception, WITSI_CUSTOM_SENSES, character_created,
                                witsi_body_at(entities, entity_index)->id);
        }
        refresh_source(perception, entity_index, automatic);
    }

    for (uint32_t i = 0; i < count; i++) {
        apply_registration(perception, perception->registrations.items[i], automatic);
    }
    if (count > 0) {
        perception->registrations.count -= count;
        memmove(perception->registrations.items, perception->registrations.items + count,
                perception->registrations.count * sizeof(witsi_registration));
    }
}

// Forgets the dead, loses what can no longer be seen, and schedules a turn if any remembered target has changed.
static void recheck_memory(witsi_perception* perception, uint32_t entity_index)
{
    witsi_listener* listener = witsi_listener_at(perception, entity_index);
    for (uint32_t i = 0; i < listener->stimuli.count && listener->stimuli.items[i].target.id != 0; i++) {
        witsi_stimulus_record* stimulus = &listener->stimuli.items[i];
        uint32_t target = witsi_entity_index(stimulus->target);
        if (!witsi_bloom_may_hold(&perception->recheck_filter, stimulus->target)) {
            continue;
        }
        bool dead = !witsi_body_of(perception->entities, stimulus->target);
        if (!dead && !witsi_entity_set_has(perception->entities, perception->changed_targets, target)) {
            continue;
        }
        stimulus->flags |= dead ? WITSI_STIMULUS_TO_FORGET : 0;
        if (witsi_stimulus_in_sight(stimulus) &&
            (dead || !(witsi_source_state_at(perception, target)->sources & WITS_SENSE_BIT(WITS_SENSE_SIGHT)))) {
            witsi_deliver(perception, entity_index,
                          &(witsi_stimulus_record){.target = stimulus->target, .state = WITSI_STIMULUS_LOST}, 0);
        }
        witsi_listener_schedule(perception, entity_index);
    }
}

// The Bloom filters only save work. Whether a listener gets a turn depends on its memory alone.
void witsi_recheck_memories(witsi_perception* perception)
{
    witsi_entities* entities = perception->entities;
    WITSI_EACH (entities, entities->destroyed, entity_index) {
        witsi_bloom_add(&perception->recheck_filter, witsi_body_at(entities, entity_index)->id);
    }
    if (!perception->attitudes.changed &&
        !witsi_blooms_intersect(&perception->recheck_filter, &perception->recheck_filter)) {
        return;
    }
    WITSI_EACH (entities, perception->with_listener, entity_index) {
        const witsi_listener* listener = witsi_listener_at(perception, entity_index);
        if (witsi_blooms_intersect(&listener->target_filter, &perception->recheck_filter)) {
            recheck_memory(perception, entity_index);
        }
        if (perception->attitudes.changed && listener->stimuli.count > 0) {
            witsi_listener_schedule(perception, entity_index);
        }
    }
    WITSI_EACH (entities, perception->changed_targets, entity_index) {
        witsi_entity_set_put(entities, perception->changed_targets, entity_index, false);
    }
    memset(&perception->recheck_filter, 0, sizeof perception->recheck_filter);
    perception->attitudes.changed = false;
}

witsi_sight_points witsi_sight_points_of(const witsi_perception* perception, uint32_t entity_index)
{
    const witsi_sight_points* sight_points = witsi_source_state_at(perception, entity_index)->sight_points;
    return sight_points ? *sight_points : (witsi_sight_points){0};
}

// Most sources have neither points nor a callback, and then nothing is allocated.
wits_result witsi_sight_points_set(witsi_perception* perception, uint32_t entity_index,
                                   const witsi_sight_points* sight_points)
{
    witsi_source_state* source_state = witsi_source_state_at(perception, entity_index);
    if (sight_points->callback == 0 && sight_points->point_count == 0) {
        witsi_release(&perception->base->memory, source_state->sight_points,
                      source_state->sight_points ? sizeof *sight_points : 0);
        source_state->sight_points = NULL;
        return WITS_OK;
    }
    if (!source_state->sight_points) {
        source_state->sight_points = witsi_allocate(&perception->base->memory, sizeof *sight_points);
    }
    if (!source_state->sight_points) {
        return witsi_no_memory(perception->base);
    }
    *source_state->sight_points = *sight_points;
    return WITS_OK;
}
