// Who can be sensed, and what follows for listeners when that changes.
#include "perception/memory.h"
#include "perception/senses.h"
#include "perception/stimuli.h"

void witsi_relabel(witsi_perception* perception, uint32_t entity_index)
{
    witsi_entity_set_put(perception->entities, perception->relabelled, entity_index, true);
    witsi_signature_add(&perception->to_review, witsi_body_at(perception->entities, entity_index)->id);
}

void witsi_count_sources(witsi_perception* perception, uint32_t before, uint32_t after)
{
    for (uint32_t changed = before ^ after; changed != 0; changed &= changed - 1) {
        uint32_t id = witsi_lowest_bit(changed);
        perception->senses[id].source_count += after >> id & 1 ? 1 : UINT32_MAX;
    }
}

bool witsi_reserve_departures(witsi_perception* perception)
{
    size_t most = perception->departures.count;
    for (uint32_t id = WITS_BUILT_IN_SENSES; id < perception->sense_count; id++) {
        most += (size_t)perception->senses[id].source_count + perception->senses[id].user_count;
    }
    return WITSI_RESERVE(&perception->base->memory, perception->departures, most);
}

void witsi_depart(witsi_perception* perception, witsi_departure departure)
{
    departure.sources &= WITSI_CUSTOM_SENSES;
    departure.senses &= WITSI_CUSTOM_SENSES;
    witsi_departure* added =
        departure.sources | departure.senses ? WITSI_PUSH(&perception->base->memory, perception->departures) : NULL;
    if (added) {
        *added = departure;
    }
}

static uint32_t automatic_senses(const witsi_perception* perception)
{
    uint32_t senses = 0;
    for (uint32_t id = 0; id < perception->sense_count; id++) {
        senses |= (uint32_t)(perception->senses[id].started && perception->senses[id].settings.auto_register_characters)
                  << id;
    }
    return senses;
}

static void settle_source(witsi_perception* perception, uint32_t entity_index, uint32_t automatic)
{
    const witsi_body* body = witsi_body_at(perception->entities, entity_index);
    witsi_presence* presence = witsi_presence_at(perception, entity_index);
    uint32_t before = presence->sources;
    uint32_t after = presence->registered | (body->is_character ? automatic & ~presence->unregistered : 0);
    if (!body->alive || before == after) {
        return;
    }
    presence->sources = after;
    witsi_count_sources(perception, before, after);
    witsi_entity_set_put(perception->entities, perception->custom_sources, entity_index,
                         (after & WITSI_CUSTOM_SENSES) != 0);
    if (before & ~after & WITS_SENSE_BIT(WITS_SENSE_SIGHT)) {
        witsi_relabel(perception, entity_index);
    }
    WITSI_TELL_SENSES(perception, before & ~after, source_removed, body->id);
    WITSI_TELL_SENSES(perception, after & ~before, source_added, body->id);
}

static void apply_registration(witsi_perception* perception, witsi_registration registration, uint32_t automatic)
{
    if (witsi_body_of(perception->entities, registration.entity)) {
        witsi_presence* presence = witsi_presence_at(perception, witsi_entity_index(registration.entity));
        uint32_t bit = WITS_SENSE_BIT(registration.sense);
        *(registration.added ? &presence->registered : &presence->unregistered) |= bit;
        *(registration.added ? &presence->unregistered : &presence->registered) &= ~bit;
        settle_source(perception, witsi_entity_index(registration.entity), automatic);
    }
}

void witsi_sources_apply(witsi_perception* perception)
{
    witsi_entities* entities = perception->entities;
    if (perception->registrations.count + perception->departures.count + perception->unsettled->count == 0 &&
        !perception->all_unsettled) {
        return;
    }
    // What the callbacks register waits for the next phase.
    uint32_t count = perception->registrations.count, automatic = automatic_senses(perception);
    for (uint32_t i = 0; i < perception->departures.count; i++) {
        witsi_departure departure = perception->departures.items[i];
        WITSI_TELL_SENSES(perception, departure.senses, listener_removed, departure.entity);
        WITSI_TELL_SENSES(perception, departure.sources, source_removed, departure.entity);
    }
    perception->departures.count = 0;

    const witsi_entity_set* unsettled = perception->all_unsettled ? entities->everyone : perception->unsettled;
    perception->all_unsettled = false;
    WITSI_EACH (entities, unsettled, entity_index) {
        witsi_entity_set_put(entities, perception->unsettled, entity_index, false);
        if (witsi_entity_set_has(entities, perception->newcomers, entity_index)) {
            witsi_entity_set_put(entities, perception->newcomers, entity_index, false);
            WITSI_TELL_SENSES(perception, WITSI_CUSTOM_SENSES, character_created,
                              witsi_body_at(entities, entity_index)->id);
        }
        settle_source(perception, entity_index, automatic);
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

static void review_memory(witsi_perception* perception, uint32_t entity_index)
{
    witsi_listener* listener = witsi_listener_at(perception, entity_index);
    for (uint32_t i = 0; i < listener->memos.count && listener->memos.items[i].target.id != 0; i++) {
        witsi_memo* memo = &listener->memos.items[i];
        uint32_t target = witsi_entity_index(memo->target);
        if (!witsi_signature_may_hold(&perception->to_review, memo->target)) {
            continue;
        }
        bool dead = !witsi_body_of(perception->entities, memo->target);
        if (!dead && !witsi_entity_set_has(perception->entities, perception->relabelled, target)) {
            continue;
        }
        memo->flags |= dead ? WITSI_MEMO_DOOMED : 0;
        if (witsi_memo_in_sight(memo) &&
            (dead || !(witsi_presence_at(perception, target)->sources & WITS_SENSE_BIT(WITS_SENSE_SIGHT)))) {
            witsi_deliver(perception, entity_index, &(witsi_memo){.target = memo->target, .state = WITSI_MEMO_LOST}, 0);
        }
        witsi_listener_rouse(perception, entity_index);
    }
}

// The signatures only spare work: whether a listener is roused depends on its memory alone.
void witsi_review_memories(witsi_perception* perception)
{
    witsi_entities* entities = perception->entities;
    WITSI_EACH (entities, entities->destroyed, entity_index) {
        witsi_signature_add(&perception->to_review, witsi_body_at(entities, entity_index)->id);
    }
    if (!perception->attitudes.changed && !witsi_signatures_meet(&perception->to_review, &perception->to_review)) {
        return;
    }
    WITSI_EACH (entities, perception->members, entity_index) {
        const witsi_listener* listener = witsi_listener_at(perception, entity_index);
        if (witsi_signatures_meet(&listener->signature, &perception->to_review)) {
            review_memory(perception, entity_index);
        }
        if (perception->attitudes.changed && listener->memos.count > 0) {
            witsi_listener_rouse(perception, entity_index);
        }
    }
    WITSI_EACH (entities, perception->relabelled, entity_index) {
        witsi_entity_set_put(entities, perception->relabelled, entity_index, false);
    }
    memset(&perception->to_review, 0, sizeof perception->to_review);
    perception->attitudes.changed = false;
}

witsi_outline witsi_outline_of(const witsi_perception* perception, uint32_t entity_index)
{
    const witsi_outline* outline = witsi_presence_at(perception, entity_index)->outline;
    return outline ? *outline : (witsi_outline){0};
}

wits_result witsi_outline_set(witsi_perception* perception, uint32_t entity_index, const witsi_outline* outline)
{
    witsi_presence* presence = witsi_presence_at(perception, entity_index);
    if (outline->callback == 0 && outline->point_count == 0) {
        witsi_release(&perception->base->memory, presence->outline, presence->outline ? sizeof *outline : 0);
        presence->outline = NULL;
        return WITS_OK;
    }
    if (!presence->outline) {
        presence->outline = witsi_allocate(&perception->base->memory, sizeof *outline);
    }
    if (!presence->outline) {
        return witsi_no_memory(perception->base);
    }
    *presence->outline = *outline;
    return WITS_OK;
}
