// Messages: notes to an agent's brain, delivered at the start of its turn.
#pragma once
#include "wits/blackboard.h"

typedef struct wits_message {
    uint32_t struct_size;
    wits_bool success;
    wits_name type;
    wits_entity sender;      ///< May be dead by the time of delivery.
    wits_request request_id; ///< The operation that this concerns, if any.
    wits_value payload;
} wits_message;

typedef struct wits_broadcast_desc {
    uint32_t struct_size;
    int32_t team; ///< Only this team, or everyone for WITS_NO_TEAM.
    wits_vec3 position;
    float range; ///< Only agents this near to `position`. Zero is unlimited.
    wits_bool include_sender;
    wits_bool exact_team; ///< WITS_NO_TEAM then stands for the agents with no team, not for everyone.
} wits_broadcast_desc;

WITS_API void wits_message_defaults(wits_message* message, uint32_t size);
WITS_API void wits_broadcast_defaults(wits_broadcast_desc* desc, uint32_t size);

/// Queues a copy. Fails with WITS_ERROR_NO_RECEIVER or WITS_ERROR_QUEUE_FULL when the target cannot take it.
WITS_API wits_result wits_send_message(wits_world* world, wits_entity target, const wits_message* message);

/// Queues a copy for each started brain that passes the filter. `filter` and `queued` may be null.
WITS_API wits_result wits_broadcast_message(wits_world* world, const wits_message* message,
                                            const wits_broadcast_desc* filter, uint32_t* queued);

typedef void wits_message_fn(void* user, wits_world* world, wits_entity agent, const wits_message* message);

/// Names a function for wits_observe. Saves hold the name, so register it again before restoring.
WITS_API wits_result wits_register_message_callback(wits_world* world, const char* name, wits_message_fn* callback,
                                                    void* user);

/// Calls the named callback for each message of that type, and of that request unless it is zero.
/// The observer outlasts the brain: it ends with wits_unobserve or the agent's removal.
WITS_API wits_result wits_observe(wits_world* world, wits_entity agent, wits_name type, wits_request request_id,
                                  wits_name callback, wits_observer* observer);
WITS_API wits_result wits_unobserve(wits_world* world, wits_entity agent, wits_observer observer);
