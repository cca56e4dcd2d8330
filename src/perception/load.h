// Perception's share of a file: `attitudes`, `world.senses`, and each agent's senses and trackers.
#pragma once
#include "perception/perception.h"

const void* witsi_perception_read_file(wits_reader* reader, const wits_element* root);
void witsi_perception_adopt(wits_world* world, const void* file);
const void* witsi_perception_read_agent(wits_reader* reader, const witsi_agent_source* source);
wits_result witsi_perception_configure(wits_world* world, wits_entity agent, const void* config);
