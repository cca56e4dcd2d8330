// The senses that wait for reports. Each update handles the first `count` reports of its sense's queue.
#pragma once
#include "perception/perception.h"

// Adds to a sense's queue. All of them are queued, or none.
wits_result witsi_reports_add(witsi_perception* perception, int32_t sense, const witsi_report* reports, uint32_t count);

// The config of a live entity's listener, if that has the sense in its mask.
const witsi_sense_config* witsi_accepting_config(const witsi_perception* perception, wits_entity entity, int32_t sense);

// What a listener makes of a report, sensed from its eye.
witsi_stimulus_record witsi_report_stimulus(const witsi_report* report, int32_t sense, const witsi_body* listener);

typedef void witsi_report_fn(witsi_perception* perception, const witsi_report* reports, uint32_t count);
witsi_report_fn witsi_hearing_update, witsi_damage_update, witsi_touch_update, witsi_team_update,
    witsi_prediction_update;

// Widens the bounds of the search around a noise to take in this listener.
void witsi_hearing_include(witsi_perception* perception, uint32_t entity_index);
