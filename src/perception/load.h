// Perception's share of a file: `attitudes`, `world.senses`, and each agent's senses and trackers.
#pragma once
#include "blackboard/bindings.h"
#include "perception/perception.h"
#include "perception/tables.h"

// Perception's share of an agent's definition.
// What an agent's definition says of perception, compiled once and given to each agent spawned from it.
typedef struct witsi_perception_config {
    witsi_listener_options listener;
    witsi_sight_points sight_points;
    const wits_item** senses;
    wits_tracker_desc* trackers;
    uint32_t sense_count, tracker_count;
    uint32_t sense_mask;
} witsi_perception_config;

void witsi_perception_read_file(wits_reader* reader, const wits_element* root);
void witsi_perception_adopt(wits_world* world, const witsi_edit* edit);
const void* witsi_perception_read_agent(wits_reader* reader, const witsi_agent_source* source);

// These two are in configure.c. The first adds the config's values to reader->authored.
void witsi_perception_note_authored(wits_reader* reader, const witsi_perception_config* config);
wits_result witsi_perception_configure(wits_world* world, wits_entity agent, const void* compiled,
                                       const witsi_edit* edit);

witsi_follow_fn witsi_sense_follow;
