// Perception's option tables, and options structs that live in its state.
#pragma once
#include "base/archive.h"
#include "base/options.h"
#include "wits/sight.h"

// What an agent's definition gives beside its senses and trackers. The table "listener" fills it.
typedef struct witsi_listener_options {
    wits_listener_desc desc;
    uint32_t source_of;
    const wits_element* sight_points;
} witsi_listener_options;

// An entry of a file's `attitudes`.
typedef struct witsi_attitude_options {
    int32_t from, to;
    uint32_t attitude;
    wits_bool mutual;
} witsi_attitude_options;

extern const wits_type_desc witsi_listener_table, witsi_listener_options_table, witsi_attitude_table,
    witsi_tracker_table, witsi_sense_table, witsi_sense_settings_table;
extern const wits_type_desc witsi_built_in_senses[WITS_BUILT_IN_SENSES];
extern const wits_type_desc witsi_noise_table, witsi_damage_table, witsi_touch_table, witsi_team_table,
    witsi_prediction_table, witsi_stimulus_table;

// What is wrong with sight's options beyond their own ranges. False if nothing is.
bool witsi_sight_desc_error(const wits_sight_desc* sight, char* why, size_t size);

// A copy of an options struct with its lists, or null. It is freed without its table.
void* witsi_options_clone(witsi_memory* memory, const wits_type_desc* table, const void* values);
void witsi_options_release(witsi_memory* memory, void* kept);
