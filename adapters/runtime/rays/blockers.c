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
    wits_vec3 centre = witsi_lerp_point(box->min, box->max, 0.5f);
    bool wide = box->max.x - box->min.x > CELL - 1 || box->max.z - box->min.z > CELL - 1;
    return wide ? WIDE_BUCKET : bucket_at(cell_of(centre.x), cell_of(centre.z));
}

bool witsi_blockers_set(witsi_blockers* set, uint32_t id, const wits_blocker* blocker, const witsi_solid_prism* prism)
{
    if (id >= set->entries.count) {
        if (!WITSI_LIST_RESERVE(set->entries, id + 1 - set->entries.count)) {
            return false;
        }
        memset(set->entries.items + set->entries.count, 0, (id + 1 - set->entries.count) * sizeof(witsi_blocker_entry));
        set->entries.count = id + 1;
    }
    witsi_blocker_entry *entries = set->entries.items, *entry = &entries[id];
    if (entry->blocker.channels) {
        *(entry->previous ? &entries[entry->previous - 1].next : &set->heads[bucket_of(&entry->blocker.box)]) =
            entry->next;
        if (entry->next) {
            entries[entry->next - 1].previous = entry->previous;
        }
        set->active--;
    }
    *entry = (witsi_blocker_entry){.blocker = *blocker, .prism = prism};
    if (blocker->channels) {
        uint32_t* head = &set->heads[bucket_of(&blocker->box)];
        entry->next = *head;
        if (*head) {
            entries[*head - 1].previous = id + 1;
        }
        *head = id + 1;
        set->active++;
    }
    return true;
}

typedef struct blocker_search {
    const witsi_blockers* set;
    const witsi_shape_cast* cast;
    const wits_entity* ignore;
    uint32_t ignore_count, channel_bit;
    wits_box bounds;
    witsi_contact first;
} blocker_search;

static void try_blocker(blocker_search* search, const witsi_blocker_entry* entry)
{
    const wits_blocker* blocker = &entry->blocker;
    bool counts = (blocker->channels & search->channel_bit) && witsi_boxes_touch(&blocker->box, &search->bounds);
    for (uint32_t i = 0; counts && blocker->entity.id && i < search->ignore_count; i++) {
        counts = search->ignore[i].id != blocker->entity.id;
    }
    if (counts) {
        double fraction = entry->prism ? witsi_cast_against_prism(search->cast, entry->prism)
                                       : witsi_cast_against_box(search->cast, &blocker->box);
        search->first = witsi_first_contact(search->first, (witsi_contact){fraction, blocker->entity});
    }
}

static void try_bucket(blocker_search* search, uint32_t bucket)
{
    const witsi_blocker_entry* entries = search->set->entries.items;
    for (uint32_t at = search->set->heads[bucket]; at; at = entries[at - 1].next) {
        try_blocker(search, &entries[at - 1]);
    }
}

witsi_contact witsi_cast_against_blockers(const witsi_blockers* set, const witsi_shape_cast* cast, uint32_t channel,
                                          const wits_entity* ignore, uint32_t ignore_count)
{
    if (set->active == 0) {
        return (witsi_contact){WITSI_MISS, {0}};
    }
    wits_box bounds = witsi_cast_bounds(cast);
    blocker_search search = {
        set, cast, ignore, ignore_count, 1u << (channel < 31 ? channel : 31), bounds, {WITSI_MISS, {0}}};
    int32_t low_x = cell_of(bounds.min.x - CELL / 2), high_x = cell_of(bounds.max.x + CELL / 2);
    int32_t low_z = cell_of(bounds.min.z - CELL / 2), high_z = cell_of(bounds.max.z + CELL / 2);
    if ((int64_t)(high_x - low_x + 1) * (high_z - low_z + 1) >= set->entries.count) {
        for (uint32_t id = 0; id < set->entries.count; id++) {
            try_blocker(&search, &set->entries.items[id]);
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
