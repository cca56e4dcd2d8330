// Deciding what to do: the pool, its band, and the pick (U13, U14, U24 to U26).
#pragma once
#include "utility/utility.h"

enum {
    WITSI_DECIDE_NOTHING, // The incumbent stays, or with none, nothing is eligible.
    WITSI_DECIDE_CHOICE,
    WITSI_DECIDE_DROP, // The incumbent is not eligible, and an ordinary selection is to follow.
};

typedef struct witsi_decision {
    uint32_t kind;
    witsi_choice choice;
    wits_name veto; // For a drop, the filter behind it if any.
} witsi_decision;

// Scores and picks, in the brain's turn. A choice's `entry_only` samples and `best_score` replace the incumbent's.
witsi_decision witsi_decide(witsi_brain* brain);

// Scores into the sheet, and changes nothing else. The brain need not have begun.
wits_result witsi_evaluate(witsi_brain* brain, witsi_score_sheet* sheet);
