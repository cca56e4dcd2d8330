// Solid boxes that can move, in a spatial hash. Each is in the bucket of the grid cell that holds its centre. Those
// wider than a cell share one extra bucket, which every search visits.
#pragma once
#include "../../common/data.h"
#include "contact.h"
#include "wits/adapters/collider.h"

#define WITSI_BLOCKER_BUCKETS 4096

typedef struct witsi_blocker_entry {
    wits_blocker blocker;
    const witsi_solid_prism* prism; // Null if the box is the shape, and not just its bounds.
    uint32_t previous, next;        // Its bucket's linked list, as ids plus one.
} witsi_blocker_entry;

typedef struct witsi_blockers {
    WITSI_LIST(witsi_blocker_entry) entries;
    uint32_t active; // How many block any channel. Only those are in a bucket.
    uint32_t heads[WITSI_BLOCKER_BUCKETS + 1];
} witsi_blockers;

// False when memory runs out, which it cannot if `entries` has room for the id. The prism must outlive its entry.
bool witsi_blockers_set(witsi_blockers* set, uint32_t id, const wits_blocker* blocker, const witsi_solid_prism* prism);

typedef struct witsi_contact {
    double fraction;
    wits_entity entity;
} witsi_contact;

static inline witsi_contact witsi_first_contact(witsi_contact a, witsi_contact b)
{
    return b.fraction < a.fraction || (b.fraction == a.fraction && b.entity.id < a.entity.id) ? b : a;
}

// The first blocker on the channel that the cast hits. A tie goes to the lowest entity id.
witsi_contact witsi_cast_against_blockers(const witsi_blockers* set, const witsi_shape_cast* cast, uint32_t channel,
                                          const wits_entity* ignore, uint32_t ignore_count);
