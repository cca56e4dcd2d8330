// The world: the base, and the state of each part. Only this folder and the recorder look inside it.
#pragma once
#include "base/reader.h"
#include "base/sketch.h"
#include "brain/brains.h"

// The agent definition that an entity was spawned from, as it was then.
typedef struct witsi_pedigree {
    wits_name agent;
    uint64_t fingerprint;
    wits_name brain;
} witsi_pedigree;

// All that a restore replaces. Each part's `open` fills in its own pointer, from those before it.
typedef struct witsi_state {
    witsi_entities* entities;
    witsi_table* pedigrees; // A witsi_pedigree for each entity.
    witsi_mailboxes* mailboxes;
    witsi_blackboards* blackboards;
    struct witsi_perception* perception;
    struct witsi_queries* queries;
    struct witsi_movement* movement;
    witsi_brains* brains;
    struct witsi_trees* trees;
    struct witsi_utility* utility;
    struct witsi_debug_texts* debug_texts;
} witsi_state;

// The options of an agent's definition that parts read for themselves. Each is null when it is not given.
typedef struct witsi_agent_source {
    const wits_element *senses, *trackers, *mover, *inbox;
    bool has_brain;
    const witsi_schema* schema; // Null when the agent has no blackboard.
    wits_form listener;         // The table "listener" as read, if a part registered one.
} witsi_agent_source;

// How the world drives a part. Every hook is optional, and they are called in the order of witsi_state unless noted.
typedef struct witsi_part {
    const char* name;
    // Registers its tables and stock types, once for each world.
    wits_result (*install)(wits_world* world);
    // Makes its empty state, and returns false if memory runs out.
    bool (*open)(wits_world* world, witsi_state* state);
    // Frees its state, calling no callback. In reverse order; its pointer may be null.
    void (*close)(witsi_state* state);
    // Visits its state. When reading, the state is newly opened, and the parts before it are read.
    void (*archive)(wits_world* world, witsi_archive* archive);
    // Runs once the whole world is restored. It may call callbacks, for instance to end work whose definition is gone.
    void (*restored)(wits_world* world);

    // Compiles its sections of a load. The new definitions are in the library, with their elements.
    void (*compile)(wits_reader* reader);
    // Reads what it owns at the top of each file, such as `attitudes`; `adopt` gets the result if the load succeeds.
    const void* (*read_file)(wits_reader* reader, const wits_element* root);
    void (*adopt)(wits_world* world, const void* file);
    // Compiles its share of an agent's definition, with the agent's schema in scope; `equip` gives that to an entity,
    // and again, in place of what it had, when the definition has changed.
    const void* (*read_agent)(wits_reader* reader, const witsi_agent_source* source);
    wits_result (*equip)(wits_world* world, wits_entity agent, const void* kit);

    // Its phase of the step.
    void (*step)(wits_world* world);
    // An entity has been created, or wits_entity_set has changed it from `before`. Neither can fail or call back.
    // The old tags are gone by then: if they differed, `before` has a count of UINT32_MAX.
    void (*created)(wits_world* world, uint32_t slot);
    void (*changed)(wits_world* world, uint32_t slot, const wits_entity_desc* before);
    // Lets go of a destroyed entity, in reverse order. Also undoes a spawn that failed half-way.
    void (*remove)(wits_world* world, uint32_t slot);
    // Cancels what a token owns (witsi_claim_owner), in reverse order. Zero says that the agent's brain has stopped.
    void (*release)(wits_world* world, wits_entity agent, uint64_t token);

    // Adds its category to a debug snapshot.
    uint32_t debug_category;
    void (*debug)(wits_world* world, uint32_t slot, witsi_sketch* sketch);
} witsi_part;

extern const witsi_part witsi_entity_part, witsi_blackboard_part, witsi_perception_part, witsi_query_part,
    witsi_movement_part, witsi_brain_part, witsi_tree_part, witsi_utility_part, witsi_debug_part;

#define WITSI_PART_COUNT 9u
extern const witsi_part* const witsi_parts[WITSI_PART_COUNT];

struct wits_world {
    witsi_base base;
    witsi_state state;
    witsi_sketch sketch;
};

bool witsi_state_open(wits_world* world, witsi_state* state);
void witsi_state_close(witsi_state* state);

// Visits the progress and every part, and returns the archive's result.
wits_result witsi_state_archive(wits_world* world, witsi_archive* archive);
// Reads a new state in place of the present one, or fails and leaves that. Then call witsi_state_restored.
wits_result witsi_state_replace(wits_world* world, witsi_archive* archive);
void witsi_state_restored(wits_world* world);
// Has each type `discard` the memory that the state still holds of it.
void witsi_state_discard_held(wits_world* world);

extern const wits_type_desc witsi_settings_table;

// Creates an entity, with the parts of an agent's definition unless that is null.
wits_result witsi_world_spawn(wits_world* world, const witsi_definition* agent, const wits_entity_desc* desc,
                              wits_entity* entity);

// Removes the entities that are destroyed.
void witsi_world_remove_doomed(wits_world* world);

// The agent definition that an entity was spawned from, or null. It is saved by name, and follows a reload.
const witsi_definition* witsi_world_agent_of(const wits_world* world, uint32_t slot);
// What a part's `read_agent` made of that definition.
const void* witsi_agent_kit(const witsi_definition* agent, const witsi_part* part);
