// Loading definitions, and the `agents` section, which has a share from every feature.
#pragma once
#include "world/world.h"

// What a load sets outside the library, once it is known to be sound.
typedef struct witsi_adoption {
    wits_settings settings;
    const void** files; // What each feature's `read_file` made of each root.
    uint32_t root_count;
} witsi_adoption;

// Adds the document's definitions to the library, or none. The types that it declares stay either way.
wits_result witsi_load_definitions(wits_world* world, wits_document* document, witsi_adoption* adoption);
void witsi_load_adopt(wits_world* world, const witsi_adoption* adoption);

wits_result witsi_agents_install(witsi_base* base);
void witsi_agents_compile(wits_reader* reader);

// Gives an entity the definition's features, in place of those that it has from an earlier version of it.
wits_result witsi_agent_configure(wits_world* world, wits_entity entity, const witsi_definition* agent);

// For a restore: the schema of the agent's definition if that has changed, else the saved one.
const witsi_schema* witsi_agent_schema_now(wits_world* world, uint32_t entity_index, const witsi_schema* saved);
// After a restore: equips again each agent whose definition has changed.
void witsi_agents_follow_definitions(wits_world* world);
