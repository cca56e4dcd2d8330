// Slots in words, and in the `agent` debug category.
#include "slots/slots.h"

#define MOST_HOLDERS_NAMED 4u

void witsi_reservation_describe(const witsi_slots* slots, const witsi_reservation* reservation, char* text, size_t size)
{
    const char* name = witsi_text(slots->base, reservation->name);
    witsi_label owner = witsi_entity_label(slots->entities, reservation->owner);
    uint32_t place = witsi_reservation_place(slots, reservation);
    text[0] = 0;
    if (place == 0) {
        witsi_append(text, size, "holds %s at %s", name, owner.text);
        return;
    }
    witsi_append_ordinal(text, size, place);
    if (reservation->walks) {
        witsi_append(text, size, " in the queue at %s", owner.text);
    } else {
        witsi_append(text, size, " in line for %s at %s", name, owner.text);
    }
}

static void append_holders(const witsi_slots* slots, wits_entity owner, wits_name name, uint32_t total, char* text,
                           size_t size)
{
    wits_entity holders[MOST_HOLDERS_NAMED];
    uint32_t count = wits_slot_holders(slots->base->world, owner, name, holders, MOST_HOLDERS_NAMED);
    witsi_append(text, size, "%s", count > 0 ? "held by " : "");
    for (uint32_t i = 0; i < count && i < MOST_HOLDERS_NAMED; i++) {
        const char* joint = i + 1 == count ? " and " : ", ";
        witsi_append(text, size, "%s%s", i == 0 ? "" : joint, witsi_entity_label(slots->entities, holders[i]).text);
    }
    if (count > MOST_HOLDERS_NAMED) {
        witsi_append(text, size, " and %u more", count - MOST_HOLDERS_NAMED);
    }
    if (count < total) {
        witsi_append(text, size, "%skept for those who have waited longer", count > 0 ? ", or " : "");
    }
}

void witsi_slots_describe(const witsi_slots* slots, wits_entity owner, wits_name name, char* text, size_t size)
{
    const witsi_slot_record* record = witsi_slot_record_of(slots, owner);
    const char* slot = witsi_text(slots->base, name);
    witsi_label label = witsi_entity_label(slots->entities, owner);
    uint32_t total = 0, free = wits_slots_free(slots->base->world, owner, name);
    for (uint32_t i = 0; record && i < record->slots.count; i++) {
        total += record->slots.items[i].desc.name == name ? (uint32_t)record->slots.items[i].desc.count : 0;
    }
    if (total == 0) {
        witsi_format(text, size, "%s has no %s slot", label.text, slot);
        return;
    }
    if (free > 0) {
        witsi_format(text, size, "%s has %u of %u %s slots free", label.text, free, total, slot);
        return;
    }
    if (total > 2) {
        witsi_format(text, size, "all %u %s slots of %s are ", total, slot, label.text);
    } else {
        witsi_format(text, size, total == 1 ? "the %s slot of %s is " : "both %s slots of %s are ", slot, label.text);
    }
    append_holders(slots, owner, name, total, text, size);
}

static void draw_slot(const witsi_slots* slots, const witsi_slot_record* owner, uint32_t index, witsi_debug_draw* draw)
{
    const witsi_slot* slot = &owner->slots.items[index];
    const char* name = witsi_text(slots->base, slot->desc.name);
    wits_vec3 at = witsi_slot_position(owner->body, &slot->desc);
    uint32_t color = witsi_slot_room(slot) > 0 ? WITS_GREEN : WITS_ORANGE;
    char queue[32] = "";
    if (slot->desc.queue) {
        witsi_format(queue, sizeof queue, ", %u in the queue", slot->queued);
    }
    witsi_draw_text(draw, color, "slot %s: %u of %d taken%s", name, slot->taken, slot->desc.count, queue);
    witsi_draw_circle(draw, color, at, 0.3f);
    witsi_draw_line(draw, color, at, witsi_add(at, witsi_scale(witsi_slot_facing(owner->body, &slot->desc), 0.6f)));
    witsi_draw_label(draw, color, at, "%s %u/%d", name, slot->taken, slot->desc.count);
    for (uint32_t i = 1; i < slot->places.count && i <= slot->queued; i++) {
        witsi_draw_circle(draw, WITS_YELLOW, slot->places.items[i], 0.2f);
        witsi_draw_line(draw, WITS_YELLOW, slot->places.items[i - 1], slot->places.items[i]);
    }
}

void witsi_slots_debug(wits_world* world, uint32_t entity_index, witsi_debug_draw* draw)
{
    const witsi_slots* slots = world->state.slots;
    const witsi_slot_record* record = witsi_slot_record_at(slots, entity_index);
    for (uint32_t i = 0; record && i < record->slots.count; i++) {
        draw_slot(slots, record, i, draw);
    }
    for (uint32_t i = 0; record && i < record->reservations.count; i++) {
        const witsi_reservation* reservation = record->reservations.items[i];
        const witsi_slot_record* owner = witsi_reservation_owner(slots, reservation);
        if (reservation->state == WITSI_RESERVATION_WATCHING) {
            continue;
        }
        char text[192];
        uint32_t color = reservation->state == WITSI_RESERVATION_HELD ? WITS_ORANGE : WITS_YELLOW;
        witsi_reservation_describe(slots, reservation, text, sizeof text);
        witsi_draw_text(draw, color, "%s", text);
        witsi_draw_line(draw, color, record->body->position,
                        reservation->slot == WITS_NO_SLOT
                            ? owner->body->position
                            : witsi_slot_position(owner->body, &owner->slots.items[reservation->slot].desc));
    }
}
