// Definitions: loading schemas, trees, queries, archetypes and agents, replacing them, and spawning agents by name.
#pragma once
#include "wits/entity.h"

/// One load compiles to at most this many bytes, and declares at most this many types.
#define WITS_MAX_LOAD_BYTES 1073741824
#define WITS_MAX_DECLARATIONS 4096

/// Adds a document's definitions: all of them, or none if any is faulty. Each problem is noted in the document, and
/// wits_last_error has the first. Register the types that it uses or declares first. The document may be destroyed
/// afterwards. One with an error stays faulty, even if that error was a lack of memory, so read it anew to try again.
/// The sections `include`, `scripts` and `scene` belong to the adapters and the sandbox, and are passed over.
WITS_API wits_result wits_load(wits_world* world, wits_document* document);

/// Loads what wits_document_bake wrote.
WITS_API wits_result wits_load_baked(wits_world* world, const void* bytes, size_t size);

/// Registers types as part of a reload, which undoes that if it fails.
typedef wits_result wits_prepare_fn(void* user, wits_world* world, wits_document* document);

/// Replaces every definition with the document's, between steps, all or nothing. Agents whose tree or archetype changed
/// are aborted and restarted; key values and perception memory are kept. Only the options that the files have changed
/// are applied, so what the game has set stays. `prepare` may be null.
/// Running out of memory after it has begun to change agents faults the world. Restore it, and then reload again.
WITS_API wits_result wits_reload(wits_world* world, wits_document* document, wits_prepare_fn* prepare, void* user);

enum {
    WITS_CHANGE_BRAIN_RESTARTED, ///< Its tree or archetype changed.
    WITS_CHANGE_BRAIN_DROPPED,   ///< Its tree or archetype is gone, or no longer fits its blackboard.
    WITS_CHANGE_KEY_DROPPED,     ///< The key is gone, or has another type.
    WITS_CHANGE_WORK_DROPPED,    ///< A query, an AI task or a sense whose definition is gone or changed.
    WITS_CHANGE_OPTION_CHANGED,  ///< It took the new value of that option of its definition, or gained or lost that
                                 ///< part.
};

typedef struct wits_change {
    uint32_t kind;
    uint32_t reserved;
    wits_entity agent;
    wits_name name; ///< The definition, key or option.
} wits_change;

/// What the latest reload or restore had to restart, drop or change. Valid until the next one.
WITS_API const wits_change* wits_changes(const wits_world* world, uint32_t* count);

/// The names in a section in order of loading, then zero.
WITS_API wits_name wits_definition_at(const wits_world* world, uint32_t section, uint32_t index);

/// A definition as it was written, or null. An agent's holds what it inherits too. Valid until the next reload.
WITS_API const wits_element* wits_definition_element(const wits_world* world, uint32_t section, wits_name name);

/// Writes the entity properties that the agent definition gives over those in `desc`. An agent is a character unless
/// its definition says otherwise.
WITS_API wits_result wits_agent_properties(wits_world* world, wits_name agent, wits_entity_desc* desc);

/// The schema that the definition's agents get.
WITS_API wits_name wits_agent_schema(const wits_world* world, wits_name agent);

/// Creates an entity from `desc`, with the definition's blackboard, senses, trackers, mover and brain.
/// A property that `desc` leaves at its default takes the definition's value, and `desc` may be null. To set one back
/// to its default, call wits_agent_properties first.
WITS_API wits_result wits_spawn(wits_world* world, wits_name agent, const wits_entity_desc* desc, wits_entity* entity);

typedef struct wits_route_point {
    double wait; ///< Seconds to stand there.
    wits_vec3 point;
    float yaw; ///< The way to face there, if `has_yaw`.
    wits_bool has_yaw;
    uint32_t reserved;
} wits_route_point;

/// A route's points, or null. Valid until the next reload.
WITS_API const wits_route_point* wits_route_points(const wits_world* world, wits_name route, uint32_t* count);
