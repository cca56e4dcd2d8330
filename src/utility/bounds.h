// Ceilings on the scores of many behaviors at once, so that those that cannot win are never scored.
//
// Each key's range is cut into buckets. At load, a table gets the least that each behavior must lose while a key is in
// each bucket: a share of an average, or the logarithm of a factor. Losses add up, so an agent's ceilings cost one row
// of additions for each key, whatever the curves. A ceiling is never below the score, so no result depends on it.
#pragma once
#include "utility/buckets.h"

#define WITSI_BOUND_LANES 32u
#define WITSI_BOUND_BUCKETS 64u
#define WITSI_LOSS_UNIT (1.0f / 2048)
// Far above the rounding of a score or of its ceiling.
#define WITSI_CEILING_MARGIN 1.0001f

// No lane can overflow, so rows may be added a word at a time.
typedef union witsi_loss_row {
    uint16_t lanes[WITSI_BOUND_LANES];
    uint64_t words[WITSI_BOUND_LANES / 4];
} witsi_loss_row;

// Keys come in groups, whose buckets are found together. An unused place has zeros, and so reads the row of no loss.
#define WITSI_BOUND_GROUP 8u

typedef struct witsi_key_group {
    float low[WITSI_BOUND_GROUP], high[WITSI_BOUND_GROUP], per_unit[WITSI_BOUND_GROUP];
    uint32_t keys[WITSI_BOUND_GROUP];
    int32_t is_float[WITSI_BOUND_GROUP]; // All bits or none.
    uint32_t first_row[WITSI_BOUND_GROUP];
    uint32_t count;
} witsi_key_group;

// Behaviors of one priority, one in each lane.
typedef struct witsi_bound_block {
    int32_t priority;
    uint32_t lane_count;
    uint32_t group_count;
    bool any_multiplies;
    const witsi_key_group* groups;
    const witsi_loss_row* rows; // The first has no loss.
    witsi_loss_row fixed_loss;
    uint32_t behaviors[WITSI_BOUND_LANES];
    float weights[WITSI_BOUND_LANES];    // Zero in a lane that is not used.
    float multiplies[WITSI_BOUND_LANES]; // 0 for an average, else 1.
} witsi_bound_block;

void witsi_bounds_build(wits_reader* reader, witsi_archetype* archetype);

// Writes each lane's ceiling, and returns a bit for each that is above `needed` and is not the `incumbent` behavior's.
// `needed` is at least 0.
typedef uint32_t witsi_bounds_fn(const witsi_bound_block* block, const witsi_cell* cells, float needed,
                                 uint32_t incumbent, float* restrict ceilings);

witsi_bounds_fn witsi_bounds_scalar, witsi_bounds_avx2;
