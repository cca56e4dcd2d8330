// Events: one ordered stream of what happened, in which each event names the one that led to it.
#pragma once
#include "wits/base.h"

/// Each kind lists the fields that it fills, beside `agent`.
enum {
    WITS_EVENT_ENTITY_CREATED,     ///< name.
    WITS_EVENT_ENTITY_REMOVED,     ///< name.
    WITS_EVENT_TARGET_UPDATED,     ///< other, name: the sense, detail: the tag, index: the sense's id, flags, number:
                                   ///< the strength, position.
    WITS_EVENT_PERCEPTION_UPDATED, ///< index: how many targets had an update.
    WITS_EVENT_TARGET_FORGOTTEN,   ///< other.
    WITS_EVENT_TARGET_NOTICED,     ///< other.
    WITS_EVENT_TARGET_DISMISSED,   ///< other.
    WITS_EVENT_KEY_CHANGED,        ///< name: the key, value.
    WITS_EVENT_MESSAGE_DELIVERED,  ///< name: the type, other: the sender, flags, request, index: the observers, value.
    WITS_EVENT_BRAIN_STARTED,      ///< name: the tree, archetype or host brain.
    WITS_EVENT_BRAIN_STOPPED,      ///< name, detail: the reason.
    // In the events of a tree, `name` is the node's name or else its type, `definition` is the tree, and `index` is the
    // execution index. A utility action's task events have its archetype and its index in the behavior.
    WITS_EVENT_NODE_ENTERED,
    WITS_EVENT_NODE_REJECTED,  ///< detail: the decorator, code: its execution index.
    WITS_EVENT_NODE_ABORTED,   ///< detail: the decorator that asked, code: its execution index.
    WITS_EVENT_SERVICE_CALLED, ///< detail: the callback.
    WITS_EVENT_TASK_STARTED,
    WITS_EVENT_TASK_FINISHED,    ///< detail and code: the result.
    WITS_EVENT_TREE_FINISHED,    ///< definition, detail and code: the result.
    WITS_EVENT_BEHAVIOR_STARTED, ///< name: the behavior, definition, index, other: the target, number: the score.
    WITS_EVENT_BEHAVIOR_ENDED,   ///< As above, and detail and code: the outcome, value: why it did not complete.
    WITS_EVENT_ACTION_STARTED,   ///< name: the behavior, index.
    WITS_EVENT_ACTION_ENDED,     ///< name: the behavior, index, detail and code: the status.
    WITS_EVENT_QUERY_STARTED,    ///< name: the query, request.
    WITS_EVENT_QUERY_FINISHED,   ///< name, request, detail and code: the status, index: the items, and of the first:
                                 ///< value (its position as a vector), other, number (its score).
    WITS_EVENT_MOVE_STARTED,     ///< request, position: the goal, other: the goal entity.
    WITS_EVENT_MOVE_FINISHED,    ///< request, detail and code: the result, name and index: the reason.
    WITS_EVENT_LINK_REACHED,     ///< request, index: the link, position: its start, value: its end,
                                 ///< detail and code: its kind.
    WITS_EVENT_AI_TASK_FINISHED, ///< name: its type, request, detail and code: the outcome.
    WITS_EVENT_LOG,              ///< text.
    WITS_EVENT_DEBUG_TEXT,       ///< text, index: the slot, code: the colour.
    // A target has begun or ceased to match a tracker, and no other event of that step says why.
    WITS_EVENT_TRACKER_CHANGED,  ///< other, name: its `key`, flags: success if it matches, number: its `min_awareness`
                                 ///< if awareness decided.
    WITS_EVENT_STATE_ENTERED,    ///< name: the state, definition, index.
    WITS_EVENT_STATE_EXITED,     ///< name: the state, definition, index.
    WITS_EVENT_TRANSITION_TAKEN, ///< name: the state that it leads to, or zero for an exit, detail: the state that it
                                 ///< leaves, definition, index, text: what held, such as "health 50 < 60".
    // In the events of a slot, `other` is its owner, `name` its name and `request` the reservation.
    WITS_EVENT_SLOT_TAKEN,
    WITS_EVENT_SLOT_QUEUED,   ///< index: its place, from 1. It comes again each time that a queue moves up.
    WITS_EVENT_SLOT_RELEASED, ///< detail: the reason, index: its place if it was still waiting.
    WITS_EVENT_SLOT_REFUSED,  ///< text: why `use_slot` found none.
    WITS_EVENT_KIND_COUNT
};

#define WITS_EVENT_BIT(kind) ((uint64_t)1 << (kind))
#define WITS_ALL_EVENTS (~(uint64_t)0)

enum {
    WITS_EVENT_SENSED = 1 << 0,
    WITS_EVENT_EXPIRED = 1 << 1,
    WITS_EVENT_TARGET_ALIVE = 1 << 2,
    WITS_EVENT_SUCCESS = 1 << 3,
};

typedef struct wits_event {
    uint64_t id;    ///< Rises by one with each event, whether or not anyone listens.
    uint64_t cause; ///< The id of the event that led to this one, or zero.
    uint32_t kind;
    uint32_t flags;
    wits_entity agent;
    wits_entity other;
    wits_name name;
    wits_name detail;
    wits_name definition;
    wits_request request;
    const char* text;
    uint32_t code;
    uint32_t index;
    float number;
    wits_vec3 position;
    wits_value value;
} wits_event;

/// Chooses the kinds that wits_events keeps, as WITS_EVENT_BITs. At first there are none.
WITS_API void wits_events_subscribe(wits_world* world, uint64_t kinds);
WITS_API uint64_t wits_events_subscribed(const wits_world* world);

/// The events of the latest step, led by those of the host's calls before it. Valid until the next step or restore,
/// so a host may act on them as it reads.
WITS_API const wits_event* wits_events(const wits_world* world, uint32_t* count);

/// Runs as its event happens, on the stepping thread. It may call anything but step, save, restore and reload.
typedef void wits_handler_fn(void* user, wits_world* world, const wits_event* event);

/// Sets a kind's one handler, or removes it when given null. Kinds that only trace the inside of a part take none.
WITS_API wits_result wits_set_handler(wits_world* world, uint32_t kind, wits_handler_fn* handler, void* user);

/// Emits a `log` event.
WITS_API wits_result wits_log(wits_world* world, wits_entity agent, const char* text);

/// A kind's name in files, such as "target_updated". Null past the last.
WITS_API const char* wits_event_kind_name(uint32_t kind);

/// One named field of an event, as files and `--events` show it.
typedef struct wits_event_field {
    const char* name;
    const char* text; ///< Not null for a free text, which then stands in place of `value`.
    wits_value value;
} wits_event_field;

/// Reads the event's field number `index`, and returns false past the last.
WITS_API bool wits_event_get_field(const wits_event* event, uint32_t index, wits_event_field* field);
