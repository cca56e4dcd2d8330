// Ceilings on the scores of many behaviors at once, so that those that cannot win are never scored.
//
// Each key's range is cut into buckets. At load, a table gets the least that each behavior must lose while a key is in
// each bucket: a share of an average, or the logarithm of a factor. Losses add up, so an agent's ceilings cost one row
// of additions for each key, whatever the curves. A ceiling is never below the score, so no result depends on it.
#pragma once
#include "utility/archetype.h"

#define WITSI_BOUND_LANES 32u
#define WITSI_BOUND_BUCKETS 64u

typedef struct witsi_loss_row {
    uint16_t lanes[WITSI_BOUND_LANES];
} witsi_loss_row;

typedef struct witsi_loss_table {
    double low, buckets_per_unit;
    const witsi_loss_row* rows;
    uint32_t key;
    bool is_float;
} witsi_loss_table;

// Behaviors of one priority, one in each lane.
typedef struct witsi_bound_block {
    int32_t priority;
    uint32_t lane_count;
    uint32_t table_count;
    const witsi_loss_table* tables;
    witsi_loss_row fixed_loss;
    uint32_t behaviors[WITSI_BOUND_LANES];
    float weights[WITSI_BOUND_LANES];    // Zero in a lane that is not used.
    float multiplies[WITSI_BOUND_LANES]; // 0 for an average, else 1.
} witsi_bound_block;

void witsi_bounds_build(wits_reader* reader, witsi_archetype* archetype);

void witsi_bounds_read(const witsi_bound_block* block, const witsi_cell* cells, float ceilings[WITSI_BOUND_LANES]);
