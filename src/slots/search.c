// Finding slots near a point. Owners are hashed by their cell on the ground, and results are sorted, so that none
// depends on the order within a bucket.
#include "base/hash.h"
#include "slots/slots.h"

#define SLOT_CELL_SIZE 16.0f
#define SLOT_INDEX_BITS 10
_Static_assert(WITS_MAX_SLOTS <= 1 << SLOT_INDEX_BITS, "a slot's index shares a word with its owner's rank");

static int32_t slot_cell_along(float coordinate)
{
    return (int32_t)floorf(witsi_clamp(coordinate / SLOT_CELL_SIZE, -1e6f, 1e6f));
}

static witsi_slot_record** bucket_of_cell(const witsi_slots* slots, int32_t column, int32_t row)
{
    return &slots->buckets.items[witsi_mix((uint32_t)column, (uint32_t)row) & (slots->buckets.count - 1)];
}

void witsi_slot_index_update(witsi_slots* slots, witsi_slot_record* record)
{
    if (record->link) {
        *record->link = record->next;
        if (record->next) {
            record->next->link = record->link;
        }
        record->link = NULL;
    }
    witsi_entity_set_put_rank(slots->entities->slot_owners, record->body->rank, record->slots.count > 0);
    if (record->slots.count > 0) {
        record->column = slot_cell_along(record->body->position.x);
        record->row = slot_cell_along(record->body->position.z);
        record->link = bucket_of_cell(slots, record->column, record->row);
        record->next = *record->link;
        if (record->next) {
            record->next->link = &record->next;
        }
        *record->link = record;
    }
}

bool witsi_slot_index_reserve(witsi_slots* slots)
{
    uint32_t size = slots->buckets.count;
    if (slots->entities->slot_owners->count < size) {
        return true;
    }
    size = size > 0 ? 2 * size : 16;
    if (!WITSI_RESERVE(&slots->base->memory, slots->buckets, size)) {
        return false;
    }
    slots->buckets.count = size;
    memset(slots->buckets.items, 0, size * WITSI_ITEM_SIZE(slots->buckets));
    WITSI_EACH (slots->entities, slots->entities->slot_owners, entity_index) {
        witsi_slot_record_at(slots, entity_index)->link = NULL;
        witsi_slot_index_update(slots, witsi_slot_record_at(slots, entity_index));
    }
    return true;
}

void witsi_slot_index_refresh(witsi_slots* slots)
{
    witsi_entities* entities = slots->entities;
    WITSI_EACH (entities, entities->moved_slot_owners, entity_index) {
        witsi_slot_record* owner = witsi_slot_record_at(slots, entity_index);
        witsi_slot_index_update(slots, owner);
        witsi_entity_set_put(entities, entities->moved_slot_owners, entity_index, false);
        witsi_entity_set_put(entities, slots->displaced, entity_index, owner->claims.count > 0);
    }
}

static bool add_slots_of_owner(witsi_slots* slots, const witsi_slot_search* search, const witsi_slot_record* owner)
{
    const witsi_body* body = owner->body;
    if (!body->alive || body->id.id == search->except.id ||
        (search->owner.id == 0 && witsi_distance(body->position, search->point) > search->radius)) {
        return true;
    }
    for (uint32_t i = 0; i < owner->slots.count; i++) {
        const witsi_slot* slot = &owner->slots.items[i];
        bool is_free = witsi_slot_room(slot) > 0;
        bool takes_one_more = search->with_queues && slot->desc.queue &&
                              (slot->desc.max_length == 0 || slot->queued < (uint32_t)slot->desc.max_length);
        if (slot->desc.name != search->name || !(is_free || takes_one_more)) {
            continue;
        }
        witsi_sort_item* item = WITSI_PUSH(&slots->base->memory, slots->found);
        if (!item) {
            return false;
        }
        uint64_t ahead = is_free ? 0 : slot->queued + 1;
        float distance = witsi_distance_squared(search->point, witsi_slot_position(body, &slot->desc));
        uint32_t distance_bits; // These rise with a float that is not negative.
        memcpy(&distance_bits, &distance, sizeof distance_bits);
        *item = (witsi_sort_item){(uint64_t)body->rank << SLOT_INDEX_BITS | i, ahead << 32 | distance_bits};
    }
    return true;
}

static bool add_slots_around(witsi_slots* slots, const witsi_slot_search* search)
{
    const witsi_entity_set* owners = slots->entities->slot_owners;
    float reach = witsi_grid_reach(search->point, search->radius);
    int32_t first_column = slot_cell_along(search->point.x - reach),
            first_row = slot_cell_along(search->point.z - reach);
    int32_t last_column = slot_cell_along(search->point.x + reach), last_row = slot_cell_along(search->point.z + reach);
    bool ok = true;
    if ((int64_t)(last_column - first_column + 1) * (last_row - first_row + 1) > owners->count) {
        WITSI_EACH (slots->entities, owners, entity_index) {
            ok = ok && add_slots_of_owner(slots, search, witsi_slot_record_at(slots, entity_index));
        }
        return ok;
    }
    witsi_slot_index_refresh(slots);
    for (int32_t row = first_row; row <= last_row; row++) {
        for (int32_t column = first_column; column <= last_column; column++) {
            for (const witsi_slot_record* owner = *bucket_of_cell(slots, column, row); owner; owner = owner->next) {
                ok = ok && (owner->column != column || owner->row != row || add_slots_of_owner(slots, search, owner));
            }
        }
    }
    return ok;
}

bool witsi_slots_search(witsi_slots* slots, const witsi_slot_search* search)
{
    slots->found.count = 0;
    const witsi_slot_record* owner = witsi_slot_record_of(slots, search->owner);
    bool ok =
        search->owner.id == 0 ? add_slots_around(slots, search) : !owner || add_slots_of_owner(slots, search, owner);
    uint32_t count = slots->found.count;
    if (!ok || !WITSI_RESERVE(&slots->base->memory, slots->found, 2 * (size_t)count)) {
        slots->found.count = 0;
        return false;
    }
    if (count == 0) {
        return true;
    }
    // Sorting by owner and slot first breaks ties of distance in entity order.
    witsi_sort_item* items = slots->found.items;
    witsi_sort(items, items + count, count);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = (witsi_sort_item){items[i].value, items[i].key};
    }
    witsi_sort(items, items + count, count);
    return true;
}

witsi_slot_record* witsi_slot_found(const witsi_slots* slots, uint32_t position, uint32_t* index)
{
    uint64_t found = slots->found.items[position].value;
    *index = (uint32_t)(found & ((1u << SLOT_INDEX_BITS) - 1));
    return witsi_slot_record_at(slots, slots->entities->order.items[found >> SLOT_INDEX_BITS]);
}
