// Scoring one behavior: its targets, and each candidate's considerations.
#pragma once
#include "utility/utility.h"

// One evaluation, as it goes.
typedef struct witsi_scoring {
    witsi_utility* utility;
    witsi_brain* brain;
    const witsi_archetype* archetype;
    const witsi_utility_state* state;
    double now;
    witsi_score_sheet* sheet; // Null unless every number is wanted.
    bool quiet;               // It may not even warn.
    uint32_t incumbent;       // The running behavior, or WITSI_NO_BEHAVIOR.
    float incumbent_score;    // Once its behavior is scored. Zero if it is not eligible.
    wits_name incumbent_veto;
} witsi_scoring;

// The behavior's best eligible candidate, the incumbent aside. Its `entry_only` samples are left at its `first_kept` in
// utility->samples. On the sheet, an eligible candidate has the verdict `in_band` for now.
witsi_choice witsi_score_behavior(witsi_scoring* scoring, uint32_t index);

// Fills utility->targets, from the nearest.
void witsi_behavior_targets(const witsi_scoring* scoring, const witsi_behavior* behavior);

// Fills utility->nearby with the other entities that the agent takes to be within `radius`.
void witsi_list_nearby(witsi_brain* brain, float radius, bool live);

// A call to a consideration or a source of targets. Neither has memory, so its state is its bound options alone.
typedef struct witsi_scoring_frame {
    witsi_frame frame;
    uint64_t bound[2 * WITS_MAX_OPTIONS];
} witsi_scoring_frame;

// End it with witsi_frame_close.
void witsi_scoring_frame_open(witsi_scoring_frame* asked, const witsi_scoring* scoring, const witsi_behavior* behavior,
                              const wits_item* item);
