// Archetypes as they are compiled. A shared behavior is compiled anew for each archetype, against its schema.
#pragma once
#include "base/curves.h"
#include "base/exponential.h"
#include "blackboard/blackboards.h"
#include "utility/options.h"
#include "wits/utility.h"

#define WITSI_NO_BEHAVIOR UINT32_MAX

// Where a consideration's raw number comes from. All but a call are read with no callback and no bound option.
enum { WITSI_INPUT_FLOAT_KEY, WITSI_INPUT_INT_KEY, WITSI_INPUT_CONSTANT, WITSI_INPUT_CALL };

typedef struct witsi_consideration {
    uint32_t input;
    uint32_t key; // The key that its first option names, or WITSI_NO_KEY.
    witsi_consideration_options options;
    witsi_curve curve;
    float constant;
    wits_name name;
    const wits_item* item;
    bool* warned; // Of an input that was not finite.
} witsi_consideration;

typedef struct witsi_behavior {
    const witsi_consideration* considerations;
    const struct witsi_estimate_table* estimates; // One for each. Null if it has targets, or any of them needs a call.
    uint32_t consideration_count;
    uint32_t scoring_count; // Those that are not pure filters.
    double share;           // One over that, or 1.
    double compensation;    // The strength of witsi_compensate, or zero.
    uint32_t kept_count;    // Those that are `entry_only`.
    uint32_t first_kept;    // The sum of that over the behaviors before it.
    uint32_t target_key;
    bool has_protected_action; // Any is not interruptible.
    bool is_plain_average;     // Of float keys, with no filter and nothing `entry_only`.
    bool skippable;            // Scoring it has no side effect, so it may be left out.
    witsi_behavior_options options;
    wits_place place;
} witsi_behavior;

typedef struct witsi_archetype {
    const witsi_behavior* behaviors;
    uint32_t behavior_count;
    uint32_t fallback;
    uint32_t kept_total, most_kept;
    uint32_t action_size; // The largest state of any action.
    uint32_t rethink_key_count;
    const uint32_t* rethink_keys;
    const uint32_t* unskippable; // Behaviors, in order.
    uint32_t unskippable_count;
    uint32_t block_count;
    const struct witsi_bound_block* blocks; // The skippable behaviors, from the highest priority.
    witsi_archetype_options options;
    wits_name name;
    const witsi_schema* schema;
} witsi_archetype;

// Compiles the sections `archetypes` and `behaviors`.
void witsi_archetypes_compile(wits_reader* reader);

const witsi_archetype* witsi_archetype_find(const witsi_base* base, wits_name name);

// The index of the behavior with that name, or WITSI_NO_BEHAVIOR.
uint32_t witsi_behavior_index(const witsi_archetype* archetype, wits_name name);

static inline float witsi_direct_input(const witsi_consideration* consideration, const witsi_cell* cells)
{
    if (consideration->input == WITSI_INPUT_FLOAT_KEY) {
        return cells[consideration->key].number;
    }
    return consideration->input == WITSI_INPUT_INT_KEY ? (float)cells[consideration->key].integer
                                                       : consideration->constant;
}

// Maps a raw input to 0..1 (U5). The two ends can be equal only if they are bound to keys, and then make a step.
static inline float witsi_normalize_input(const witsi_consideration_options* options, double raw)
{
    double from = options->input_min;
    double to = options->input_max;
    if (from == to) {
        return raw >= to;
    }
    double low = from < to ? from : to;
    double high = from > to ? from : to;
    raw = raw > low ? raw : low;
    raw = raw < high ? raw : high;
    return (float)fabs((raw - from) / (to - from));
}

// Raises a factor, to offset the way that a product shrinks as factors are added (U10).
static inline double witsi_compensate(const witsi_behavior* behavior, double value)
{
    return value + value * (1 - value) * behavior->compensation;
}

// Combining values (U9). A total is a sum for an average, and otherwise a product.
static inline double witsi_total_of_none(const witsi_behavior* behavior)
{
    return behavior->options.combine == WITSI_COMBINE_AVERAGE ? 0 : 1;
}

static inline double witsi_total_with(const witsi_behavior* behavior, double total, double value)
{
    return behavior->options.combine == WITSI_COMBINE_AVERAGE ? total + value
                                                              : total * witsi_compensate(behavior, value);
}

static inline float witsi_total_combined(const witsi_behavior* behavior, double total)
{
    if (behavior->options.combine == WITSI_COMBINE_AVERAGE) {
        return behavior->scoring_count > 0 ? (float)(total / behavior->scoring_count) : 1;
    }
    bool takes_root = behavior->options.combine == WITSI_COMBINE_GEOMETRIC_MEAN && behavior->scoring_count > 1;
    return takes_root ? witsi_root(total, behavior->scoring_count) : (float)total;
}
