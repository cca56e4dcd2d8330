// The host types that a random tree is made of. They write what happens to them into a journal, and check that every
// beginning has its one end, properly nested.
#pragma once
#include "plan.h"

#define MAX_IDS (PLAN_MAX_NODES * (2 * PLAN_MAX_PARTS + 1))

typedef struct stage {
    const plan* tree;
    buffer journal;
    bool flags[PLAN_FLAGS];
    bool open[MAX_IDS]; // Started or activated.
    int open_count;
    int blocks; // Between `init` and `cleanup`.
    // With odds above zero, callbacks stop, pause and restart their own brain at random.
    uint32_t mischief_odds;
    uint64_t mischief_seed;
} stage;

// A world with the types registered and the stage's tree loaded.
rig* stage_open(stage* s);
