// A scripted host on the core alone: guards, villagers and thieves among pillars. It gives the golden hash.
#pragma once
#include "golden/files.h"

enum { TOWN_POPULATION = 72, TOWN_SAVE_STEP = 100, TOWN_LAST_STEP = 240, TOWN_RECORDED_STEPS = 20 };

/// Start from zeros. All but `definitions` is optional.
typedef struct town_desc {
    golden_bytes definitions; ///< town.yaml, baked.
    bool scalar;
    const wits_jobs* jobs;
    const golden_bytes* restore; ///< Start from this save.
    golden_bytes* save;          ///< Gets the save after TOWN_SAVE_STEP.
    golden_bytes* recording;     ///< Gets the first TOWN_RECORDED_STEPS.
} town_desc;

typedef struct town_outcome {
    uint64_t hash;    ///< Of the events after TOWN_SAVE_STEP, and of the final state.
    uint64_t kinds;   ///< The WITS_EVENT_BITs of those events.
    uint32_t steps;   ///< How many were taken.
    uint32_t changes; ///< What the restore restarted or dropped.
} town_outcome;

town_outcome town_run(const town_desc* desc);
