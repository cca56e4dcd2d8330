// Archetypes as they are compiled. A shared behavior is compiled anew for each archetype, against its schema.
#pragma once
#include "base/curves.h"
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
    uint32_t consideration_count;
    uint32_t scoring_count; // Those that are not pure filters.
    double share;           // One over that, or 1.
    double compensation;    // How much of U10 a product gets.
    uint32_t kept_count;    // Those that are `entry_only`.
    uint32_t first_kept;    // The sum of that over the behaviors before it.
    uint32_t target_key;
    bool skippable; // Nothing can tell whether it was scored.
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

// U5. Bounds are equal only if they are bound to keys, and then make a step.
static inline float witsi_normalize_input(const witsi_consideration_options* options, double raw)
{
    double span = (double)options->input_max - options->input_min;
    double x = span != 0 ? (raw - options->input_min) / span : raw >= options->input_max;
    x = x > 0 ? x : 0;
    return (float)(x < 1 ? x : 1);
}

// U10.
static inline double witsi_compensate(const witsi_behavior* behavior, double value)
{
    return value + value * (1 - value) * behavior->compensation;
}
