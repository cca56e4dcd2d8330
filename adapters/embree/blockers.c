#include "blockers.h"

#define CELL 16.0f
#define WIDE_BUCKET WITSI_BLOCKER_BUCKETS

static int32_t cell_of(float coordinate)
{
    return (int32_t)floorf(coordinate / CELL);
}

static uint32_t bucket_at(int32_t x, int32_t z)
{
    return ((uint32_t)x + 67 * (uint32_t)z) % WITSI_BLOCKER_BUCKETS;
}

static uint32_t bucket_of(const wits_box* box)
{
    wits_vec3 centre = witsi_between(box->min, box->max, 0.5f);
    bool wide = box->max.x - box->min.x > CELL - 1 || box->max.z - box->min.z > CELL - 1;
    return wide ? WIDE_BUCKET : bucket_at(cell_of(centre.x), cell_of(centre.z));
}

bool witsi_blockers_set(witsi_blockers* set, uint32_t id, const wits_blocker* blocker)
{
    if (id >= set->slots.count) {
        if (!WITSI_LIST_ROOM(set->slots, id + 1 - set->slots.count)) {
            return false;
        }
        memset(set->slots.items + set->slots.count, 0, (id + 1 - set->slots.count) * sizeof(witsi_blocker_slot));
        set->slots.count = id + 1;
    }
    witsi_blocker_slot *slots = set->slots.items, *slot = &slots[id];
    if (slot->blocker.channels) {
        *(slot->previous ? &slots[slot->previous - 1].next : &set->heads[bucket_of(&slot->blocker.box)]) = slot->next;
        if (slot->next) {
            slots[slot->next - 1].previous = slot->previous;
        }
        set->active--;
    }
    *slot = (witsi_blocker_slot){.blocker = *blocker};
    if (blocker->channels) {
        uint32_t* head = &set->heads[bucket_of(&blocker->box)];
        slot->next = *head;
        if (*head) {
            slots[*head - 1].previous = id + 1;
        }
        *head = id + 1;
        set->active++;
    }
    return true;
}

typedef struct blocker_search {
    const witsi_blockers* set;
    const witsi_body* body;
    const wits_entity* ignore;
    uint32_t ignore_count, channel_bit;
    wits_box bounds;
    witsi_contact first;
} blocker_search;

static void try_blocker(blocker_search* search, const wits_blocker* blocker)
{
    bool counts = (blocker->channels & search->channel_bit) && witsi_boxes_touch(&blocker->box, &search->bounds);
    for (uint32_t i = 0; counts && blocker->entity.id && i < search->ignore_count; i++) {
        counts = search->ignore[i].id != blocker->entity.id;
    }
    double fraction = counts ? witsi_meets_box(search->body, &blocker->box) : WITSI_MISS;
    if (fraction < search->first.fraction ||
        (fraction == search->first.fraction && blocker->entity.id < search->first.entity.id)) {
        search->first = (witsi_contact){fraction, blocker->entity};
    }
}

static void try_bucket(blocker_search* search, uint32_t bucket)
{
    const witsi_blocker_slot* slots = search->set->slots.items;
    for (uint32_t at = search->set->heads[bucket]; at; at = slots[at - 1].next) {
        try_blocker(search, &slots[at - 1].blocker);
    }
}

witsi_contact witsi_blockers_meet(const witsi_blockers* set, const witsi_body* body, uint32_t channel,
                                  const wits_entity* ignore, uint32_t ignore_count)
{
    wits_box bounds = witsi_box_grown(witsi_box_with((wits_box){body->from, body->from}, body->to), body->reach);
    blocker_search search = {
        set, body, ignore, ignore_count, 1u << (channel < 31 ? channel : 31), bounds, {WITSI_MISS, {0}}};
    int32_t low_x = cell_of(bounds.min.x - CELL / 2), high_x = cell_of(bounds.max.x + CELL / 2);
    int32_t low_z = cell_of(bounds.min.z - CELL / 2), high_z = cell_of(bounds.max.z + CELL / 2);
    if ((int64_t)(high_x - low_x + 1) * (high_z - low_z + 1) >= set->slots.count) {
        for (uint32_t id = 0; id < set->slots.count; id++) {
            try_blocker(&search, &set->slots.items[id].blocker);
        }
        return search.first;
    }
    try_bucket(&search, WIDE_BUCKET);
    for (int32_t z = low_z; z <= high_z; z++) {
        for (int32_t x = low_x; x <= high_x; x++) {
            try_bucket(&search, bucket_at(x, z));
        }
    }
    return search.first;
}
