// The options of archetypes and behaviors, and those that all considerations, target sources and actions share.
#pragma once
#include "base/options.h"

enum { WITSI_COMBINE_AVERAGE, WITSI_COMBINE_PRODUCT, WITSI_COMBINE_GEOMETRIC_MEAN };
enum { WITSI_SELECT_BEST, WITSI_SELECT_RANDOM, WITSI_SELECT_WEIGHTED };

typedef struct witsi_archetype_options {
    uint32_t combine;
    wits_bool compensate;
    uint32_t selection;
    float selection_range;
    float min_score;
    float commitment;
    double rethink_interval, idle_interval;
    wits_bool rethink_on_perception;
    wits_names rethink_keys, rethink_messages;
    wits_name schema;
    const wits_element *behaviors, *fallback;
} witsi_archetype_options;

typedef struct witsi_behavior_options {
    float weight;
    int32_t priority;
    const wits_item* targets;
    uint32_t combine;
    wits_bool cooldown_per_target, interruptible, claim_target;
    double cooldown, failure_cooldown, min_run_time;
    int32_t max_targets;
    wits_name name, target_key;
    wits_items considerations, actions;
} witsi_behavior_options;

typedef struct witsi_consideration_options {
    float input_min, input_max;
    float filter_threshold;
    uint32_t role;
    wits_bool invert, entry_only;
    const wits_item* curve;
    wits_name label;
} witsi_consideration_options;

typedef struct witsi_targets_options {
    wits_name kind;
    wits_names tags, without_tags;
} witsi_targets_options;

extern const wits_type_desc witsi_archetype_table, witsi_behavior_table;

wits_result witsi_utility_add_tables(wits_world* world);
