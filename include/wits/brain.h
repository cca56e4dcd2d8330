// Brains: giving an agent a tree, a utility archetype or the host's own logic, and starting and stopping it.
//
// From one of a brain's own callbacks, stop, restart and pause take effect when that callback returns.
#pragma once
#include "wits/nodes.h"

enum { WITS_BRAIN_NONE, WITS_BRAIN_STOPPED, WITS_BRAIN_RUNNING, WITS_BRAIN_PAUSED };

/// Each stops and replaces the brain that the agent had, and gives it a blackboard if it has none.
/// A blackboard that it has must be of the definition's schema or of a descendant.
WITS_API wits_result wits_set_tree(wits_world* world, wits_entity agent, wits_name tree, bool auto_start);
WITS_API wits_result wits_set_archetype(wits_world* world, wits_entity agent, wits_name archetype, bool auto_start);
WITS_API wits_result wits_set_host_brain(wits_world* world, wits_entity agent, wits_name type, bool auto_start);

/// Makes a stopped brain run from its beginning at its next turn. Does nothing to any other.
WITS_API wits_result wits_brain_start(wits_world* world, wits_entity agent);

/// Aborts the running work, releases all that the brain owns and drops its messages. `reason` may be null.
WITS_API wits_result wits_brain_stop(wits_world* world, wits_entity agent, const char* reason);

/// Stops and starts. The blackboard is kept.
WITS_API wits_result wits_brain_restart(wits_world* world, wits_entity agent);

/// Freezes the brain's logic, messages and timers. Perception, queries and a move in progress carry on.
WITS_API wits_result wits_brain_pause(wits_world* world, wits_entity agent, const char* reason);
WITS_API wits_result wits_brain_resume(wits_world* world, wits_entity agent);

/// One of WITS_BRAIN_*. A brain that a lock or an AI task holds back is paused.
WITS_API uint32_t wits_brain_state(const wits_world* world, wits_entity agent);

/// The name of the agent's tree, archetype or host brain, or zero.
WITS_API wits_name wits_brain_definition(const wits_world* world, wits_entity agent);

/// A brain of the host's own. Its memory is the type's `memory_size`, and what it begins is released when it stops.
typedef struct wits_brain_callbacks {
    uint32_t struct_size;
    uint32_t reserved;
    void (*start)(const wits_call* call);
    void (*message)(const wits_call* call, const wits_message* message); ///< Gets every message.
    void (*tick)(const wits_call* call);
    void (*stop)(const wits_call* call);
    void (*restored)(const wits_call* call); ///< In wits_restore, if it had started when it was saved.
} wits_brain_callbacks;

WITS_API wits_result wits_register_brain(wits_world* world, const wits_type_desc* type,
                                         const wits_brain_callbacks* callbacks);
