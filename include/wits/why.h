// Asking a recording why: each answer is a few plain sentences that follow the causes of events.
//
// Events are recorded for every agent; scores, sight and query items only for watched ones. An answer says so when what
// it needs was not recorded. Each call may seek the recording, and fails only if that is damaged or has no such frame.
#pragma once
#include "wits/recording.h"

typedef struct wits_reason {
    const char* text; ///< One sentence. Valid only during the callback.
    uint64_t step;    ///< The moment that it is about.
    wits_place place; ///< The definition that it is about, if any.
} wits_reason;

typedef void wits_reason_fn(void* user, const wits_reason* reason);

/// Why the agent's task or behavior is running.
WITS_API wits_result wits_why_running(wits_recording* recording, uint32_t frame, wits_entity agent,
                                      wits_reason_fn* tell, void* user);

/// Why the node or behavior of that name is not. A node with no name of its own goes by its type's.
WITS_API wits_result wits_why_not(wits_recording* recording, uint32_t frame, wits_entity agent, const char* name,
                                  wits_reason_fn* tell, void* user);

/// Why the agent does or does not see an entity.
WITS_API wits_result wits_why_sees(wits_recording* recording, uint32_t frame, wits_entity agent, wits_entity entity,
                                   wits_reason_fn* tell, void* user);

/// Why the agent's latest query chose its point, or found none.
WITS_API wits_result wits_why_query(wits_recording* recording, uint32_t frame, wits_entity agent, wits_reason_fn* tell,
                                    void* user);
