// Solid boxes that can move. Each is filed under the grid cell of its centre, or in one list if it is too wide.
#pragma once
#include "../common/data.h"
#include "contact.h"
#include "wits/adapters/embree.h"

#define WITSI_BLOCKER_BUCKETS 4096

typedef struct witsi_blocker_slot {
    wits_blocker blocker;
    uint32_t previous, next; // Ids plus one, in its bucket.
} witsi_blocker_slot;

typedef struct witsi_blockers {
    WITSI_LIST(witsi_blocker_slot) slots;
    uint32_t active; // Those that block any channel. Only they are filed.
    uint32_t heads[WITSI_BLOCKER_BUCKETS + 1];
} witsi_blockers;

// False when memory runs out.
bool witsi_blockers_set(witsi_blockers* set, uint32_t id, const wits_blocker* blocker);

typedef struct witsi_contact {
    double fraction;
    wits_entity entity;
} witsi_contact;

// The first blocker on the channel that the body meets. A tie goes to the lowest entity.
witsi_contact witsi_blockers_meet(const witsi_blockers* set, const witsi_body* body, uint32_t channel,
                                  const wits_entity* ignore, uint32_t ignore_count);
