// The slots that an entity has: adding, changing and removing them.
#include "slots/slots.h"

witsi_slot_record* witsi_slot_record_make(witsi_slots* slots, uint32_t entity_index)
{
    witsi_slot_record** record = witsi_record(slots->records, entity_index);
    if (!*record && (*record = witsi_allocate(&slots->base->memory, sizeof **record)) != NULL) {
        (*record)->body = witsi_body_at(slots->entities, entity_index);
        witsi_entity_set_put(slots->entities, slots->members, entity_index, true);
    }
    return *record;
}

void witsi_slot_record_free(witsi_slots* slots, uint32_t entity_index)
{
    witsi_memory* memory = &slots->base->memory;
    witsi_slot_record* record = witsi_slot_record_at(slots, entity_index);
    for (uint32_t i = 0; i < record->claims.count; i++) {
        witsi_release(memory, record->claims.items[i], sizeof(witsi_reservation));
    }
    for (uint32_t i = 0; i < record->slots.count; i++) {
        WITSI_FREE(memory, record->slots.items[i].places);
    }
    WITSI_FREE(memory, record->slots);
    WITSI_FREE(memory, record->claims);
    WITSI_FREE(memory, record->reservations);
    witsi_slot_index_update(slots, record);
    witsi_release(memory, record, sizeof *record);
    *(witsi_slot_record**)witsi_record(slots->records, entity_index) = NULL;
    witsi_entity_set_put(slots->entities, slots->members, entity_index, false);
}

wits_result witsi_slot_append(witsi_slots* slots, uint32_t entity_index, const wits_slot_desc* desc, uint64_t authored)
{
    witsi_slot_record* owner = witsi_slot_record_make(slots, entity_index);
    if (owner && owner->slots.count == WITS_MAX_SLOTS) {
        return witsi_fail(slots->base, WITS_ERROR_INVALID, "an entity has at most %d slots", WITS_MAX_SLOTS);
    }
    witsi_slot* slot = owner && witsi_slot_index_reserve(slots) ? WITSI_PUSH(&slots->base->memory, owner->slots) : NULL;
    if (!slot) {
        return witsi_no_memory(slots->base);
    }
    *slot = (witsi_slot){.desc = *desc, .authored = authored};
    if (owner->slots.count == 1) {
        witsi_slot_places_reset(slots, owner); // Its moves were not followed until now.
    }
    witsi_slot_index_update(slots, owner);
    witsi_slots_hand_out(slots, owner, owner->slots.count - 1);
    return WITS_OK;
}

// The newest claim that a slot has no room for, now that it has changed.
static witsi_reservation* surplus_claim(const witsi_slot_record* owner, uint32_t index)
{
    const witsi_slot* slot = &owner->slots.items[index];
    const wits_slot_desc* desc = &slot->desc;
    bool is_overfull = slot->taken > (uint32_t)desc->count;
    bool is_overlong = !desc->queue || (desc->max_length > 0 && slot->queued > (uint32_t)desc->max_length);
    for (uint32_t i = owner->claims.count; i-- > 0;) {
        witsi_reservation* claim = owner->claims.items[i];
        if (claim->slot == index &&
            (claim->name != desc->name || (claim->state == WITSI_RESERVATION_QUEUED ? is_overlong : is_overfull))) {
            return claim;
        }
    }
    return NULL;
}

void witsi_slot_change(witsi_slots* slots, witsi_slot_record* owner, uint32_t index, const wits_slot_desc* desc)
{
    owner->slots.items[index].desc = *desc;
    for (witsi_reservation* claim; (claim = surplus_claim(owner, index)) != NULL;) {
        witsi_reservation_end(slots, claim, "slot_removed");
    }
    witsi_slot_places_reset(slots, owner);
    witsi_slots_hand_out(slots, owner, index);
}

void witsi_slot_erase(witsi_slots* slots, witsi_slot_record* owner, uint32_t index)
{
    // Without a name it fits no claim, and none is handed it meanwhile.
    witsi_slot_change(slots, owner, index, &(wits_slot_desc){0});
    WITSI_FREE(&slots->base->memory, owner->slots.items[index].places);
    WITSI_ERASE(owner->slots, index);
    for (uint32_t i = 0; i < owner->claims.count; i++) {
        uint32_t* slot = &owner->claims.items[i]->slot;
        *slot -= *slot != WITS_NO_SLOT && *slot > index;
    }
    witsi_slot_index_update(slots, owner);
}
