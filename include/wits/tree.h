// Behavior trees: dynamic subtrees, tag cooldowns, and read-only views of a loaded tree and of an agent that runs one.
//
// wits_set_tree in brain.h gives an agent a tree, and nodes.h is for writing nodes.
#pragma once
#include "wits/events.h"
#include "wits/nodes.h"

/// The limits of one tree, with every `run_tree` replaced by the tree that it names.
#define WITS_MAX_TREE_ELEMENTS 16384
#define WITS_MAX_TREE_DEPTH 512
/// `run_tree_dynamic` fails rather than nest deeper than this.
#define WITS_MAX_DYNAMIC_NESTING 16

/// The events that together trace all that a tree does. Pass them to wits_events_subscribe.
#define WITS_TREE_TRACE_EVENTS                                                                                         \
    (WITS_EVENT_BIT(WITS_EVENT_NODE_ENTERED) | WITS_EVENT_BIT(WITS_EVENT_NODE_REJECTED) |                              \
     WITS_EVENT_BIT(WITS_EVENT_NODE_ABORTED) | WITS_EVENT_BIT(WITS_EVENT_SERVICE_CALLED) |                             \
     WITS_EVENT_BIT(WITS_EVENT_TASK_STARTED) | WITS_EVENT_BIT(WITS_EVENT_TASK_FINISHED) |                              \
     WITS_EVENT_BIT(WITS_EVENT_TREE_FINISHED) | WITS_EVENT_BIT(WITS_EVENT_KEY_CHANGED))

/// The events that `states` adds to those.
#define WITS_STATE_EVENTS                                                                                              \
    (WITS_EVENT_BIT(WITS_EVENT_STATE_ENTERED) | WITS_EVENT_BIT(WITS_EVENT_STATE_EXITED) |                              \
     WITS_EVENT_BIT(WITS_EVENT_TRANSITION_TAKEN))

/// Chooses the tree that the agent's `run_tree_dynamic` nodes with that tag run. Zero goes back to their default.
/// The agent's blackboard must fit the tree. The choice outlasts the brain.
WITS_API wits_result wits_set_dynamic_tree(wits_world* world, wits_entity agent, wits_name tag, wits_name tree);

/// The tree that was chosen for the tag, or zero.
WITS_API wits_name wits_dynamic_tree(const wits_world* world, wits_entity agent, wits_name tag);

/// Puts a tag on cooldown for `duration` from now, or from the end of its present cooldown with `add_to_existing`.
/// The agent needs a started brain of any kind, and loses its cooldowns when that stops.
WITS_API wits_result wits_tag_cooldown_set(wits_world* world, wits_entity agent, wits_name tag, double duration,
                                           bool add_to_existing);

/// The seconds until the tag's cooldown is due, or zero.
WITS_API double wits_tag_cooldown_left(const wits_world* world, wits_entity agent, wits_name tag);

/// The name of a state that the agent is in, or zero past the last. Position 0 is the outermost, and those of nested or
/// parallel `states` follow in execution order.
WITS_API wits_name wits_current_state(const wits_world* world, wits_entity agent, uint32_t position);

/// In place of an execution index: no element.
#define WITS_NO_ELEMENT 0xffffffffu

/// A decorator's `aborts`.
enum { WITS_ABORTS_NONE, WITS_ABORTS_SELF, WITS_ABORTS_LOWER_PRIORITY, WITS_ABORTS_BOTH };

/// A composite, task, decorator or service. The root of a `run_tree`'s tree stands in that node's place.
/// A state is a composite of the type `state`, whose children are its `enter` nodes and then its own node. A transition
/// is a decorator of the type `transition` that follows its state or its `states`.
typedef struct wits_tree_element {
    uint32_t sort;   ///< WITS_SORT_COMPOSITE, _TASK, _DECORATOR or _SERVICE.
    uint32_t parent; ///< A node's composite, a decorator's or service's node, or an operand's `expression`.
    uint32_t end;    ///< The first index after this element and all that is under it.
    uint32_t aborts; ///< A decorator's WITS_ABORTS_*.
    wits_name type;
    wits_name label; ///< A node's `name`, or else its type, as in events.
    wits_name icon;
    wits_name written_in; ///< The tree whose text holds it.
    wits_name subtree;    ///< The tree that a `run_tree` put here, the state that a transition leads to, or zero.
    wits_place place;
    const wits_item* item; ///< Its type and options. Valid until the next reload.
} wits_tree_element;

/// Describes the element with that execution index, and returns false past the last or for an unknown tree.
WITS_API bool wits_tree_element_at(const wits_world* world, wits_name tree, uint32_t index, wits_tree_element* element);

/// The keys that the condition of the decorator at `index` reads, then zero.
WITS_API wits_name wits_tree_element_key(const wits_world* world, wits_name tree, uint32_t index, uint32_t key_index);

/// The tree's schema, or zero.
WITS_API wits_name wits_tree_schema(const wits_world* world, wits_name tree);

enum {
    WITS_ACTIVITY_ACTIVE = 1 << 0,    ///< A node that is entered.
    WITS_ACTIVITY_RUNNING = 1 << 1,   ///< A task between its start and its result.
    WITS_ACTIVITY_ABORTING = 1 << 2,  ///< A task in a latent abort.
    WITS_ACTIVITY_OBSERVING = 1 << 3, ///< A decorator that may abort.
    WITS_ACTIVITY_TRUE = 1 << 4,      ///< That decorator's last result.
    WITS_ACTIVITY_RELEVANT = 1 << 5,  ///< A service that is activated.
    WITS_ACTIVITY_TIMED = 1 << 6,     ///< `due` is set.
    WITS_ACTIVITY_HOLDING = 1 << 7,   ///< A node that is not interruptible now.
};

/// An element that is doing something. Times are the world's, and move on by the length of each pause.
typedef struct wits_tree_activity {
    wits_name tree; ///< The tree that `index` counts in: the brain's own, a dynamic subtree, or a utility action's.
    uint32_t index;
    uint32_t flags;
    uint32_t nesting; ///< The number of dynamic subtrees around it.
    uint32_t reserved;
    double since; ///< When an active node was entered.
    double due;   ///< A service's next tick, or a task's or decorator's timer.
} wits_tree_activity;

/// Writes up to `capacity` of the agent's activities, outer trees first and by index, and returns how many there are.
WITS_API uint32_t wits_tree_activities(const wits_world* world, wits_entity agent, wits_tree_activity* activities,
                                       uint32_t capacity);

typedef struct wits_tree_abort {
    wits_name tree;
    uint32_t node;  ///< The outermost node that it ended.
    uint32_t asker; ///< A decorator, a transition, a parallel that has its result, or a reassigned `run_tree_dynamic`.
    uint64_t event; ///< Its node_aborted event.
    double time;
} wits_tree_abort;

/// The latest abort in the trees that the agent is running. False if there was none since they started.
WITS_API bool wits_tree_last_abort(const wits_world* world, wits_entity agent, wits_tree_abort* abort);
