// Writing nodes: tasks (which are also utility actions), decorators and services.
//
// All callbacks are optional and run on the stepping thread. Start each callbacks struct from zeros and set
// `struct_size`. A `condition` only reads; the others may call anything but step, save, restore and reload.
#pragma once
#include "wits/messages.h"
#include "wits/options.h"

typedef uint32_t wits_status;
enum {
    WITS_RUNNING,
    WITS_SUCCESS,
    WITS_FAILURE,
    WITS_ABORTED,
    WITS_BAD_CONTEXT, ///< It could not even try, for an unset or dead input. A tree counts it as failure.
};

/// Identifies one run of a task. It works wherever a save of that run is restored, and never names another run.
typedef struct wits_token {
    wits_entity agent;
    uint64_t id;
} wits_token;

/// What a node's callback works with. Valid only during that callback.
typedef struct wits_call {
    wits_world* world;
    wits_entity agent;
    const void* options; ///< The type's options struct, with bound options filled in.
    void* memory;        ///< This agent's own block for this node: plain data, zeroed when the brain starts.
    void* user;          ///< As registered.
    const wits_item* item;
    wits_token token;   ///< A task's run.
    wits_entity target; ///< In a utility brain, the behavior's target.
    wits_name behavior; ///< In a utility brain, the behavior.
    double now;         ///< The brain's time, which stands still while the brain is paused.
    double dt;          ///< In a tick, the seconds since the previous one or since the start.
    void* frame;        ///< For wits alone.
} wits_call;

typedef struct wits_task_callbacks {
    uint32_t struct_size;
    uint32_t reserved;
    /// Returns the result, or WITS_RUNNING to go on. Without it the task succeeds at once.
    wits_status (*start)(const wits_call* call);
    /// Each step after the start. A task without it sleeps, and costs nothing until it is woken.
    wits_status (*tick)(const wits_call* call);
    /// When the timer of wits_call_set_timer is due. Without it the task succeeds then.
    wits_status (*timer)(const wits_call* call);
    /// For each message that wits_call_observe matches. Without it the message's `success` ends the task.
    wits_status (*message)(const wits_call* call, const wits_message* message);
    /// Returns WITS_ABORTED, or WITS_RUNNING to wind down until a later callback or wits_finish_abort ends that.
    wits_status (*abort)(const wits_call* call);
    /// Once for each start, also when a restore replaces the task. The moves, queries, AI tasks and observers that the
    /// task began are released afterwards.
    void (*finished)(const wits_call* call, wits_status result);
    /// Once for each block of memory, when the brain starts and stops.
    void (*init)(const wits_call* call);
    void (*cleanup)(const wits_call* call);
    /// Writes a line about the running task for the debug overlay. Only reads.
    void (*describe)(const wits_call* call, char* text, uint32_t size);
    /// In wits_restore, for a task that was running when it was saved: ask the game again for what it waits for.
    /// Returns the result, or WITS_RUNNING to go on. Without it the task goes on.
    wits_status (*restored)(const wits_call* call);
} wits_task_callbacks;

/// When an observing decorator's condition is looked at again. Zero means polled.
enum {
    WITS_OBSERVES_POLLING = 1 << 0,   ///< In every step.
    WITS_OBSERVES_KEYS = 1 << 1,      ///< When a key that its options name, or are bound to, has changed.
    WITS_OBSERVES_TIMER = 1 << 2,     ///< When its timer is due.
    WITS_OBSERVES_COOLDOWNS = 1 << 3, ///< When one of the brain's tag cooldowns is set or runs out.
};

typedef struct wits_decorator_callbacks {
    uint32_t struct_size;
    uint32_t observes;
    /// Whether its node may run. True without it.
    bool (*condition)(const wits_call* call);
    void (*activate)(const wits_call* call);
    void (*deactivate)(const wits_call* call, wits_status result);
    /// Each step, or when the timer is due, while its node is active. False aborts the node.
    bool (*tick)(const wits_call* call);
    bool (*timer)(const wits_call* call);
    /// Returns the result that its node is to have, or WITS_RUNNING to repeat the node.
    wits_status (*result)(const wits_call* call, wits_status result);
    void (*init)(const wits_call* call);
    void (*cleanup)(const wits_call* call);
    /// Its node counts as a success when it is rejected or aborts itself, neither of which reaches `result`.
    wits_bool excuses;
    uint32_t reserved;
    /// In wits_restore, if its node was active when it was saved.
    void (*restored)(const wits_call* call);
    /// Writes why the condition is as it is, for the text of its node's events and so for `why`. Only reads.
    void (*explain)(const wits_call* call, char* text, uint32_t size);
} wits_decorator_callbacks;

typedef struct wits_service_callbacks {
    uint32_t struct_size;
    wits_bool every_step; ///< Its `interval` and `random_deviation` default to zero.
    /// When the search enters its node, before any child's decorators are asked.
    void (*search_start)(const wits_call* call);
    /// Just before the first task at or under its node starts, and when that node is left.
    void (*activate)(const wits_call* call);
    void (*deactivate)(const wits_call* call);
    void (*tick)(const wits_call* call);
    void (*init)(const wits_call* call);
    void (*cleanup)(const wits_call* call);
    /// In wits_restore, if it was active when it was saved.
    void (*restored)(const wits_call* call);
} wits_service_callbacks;

WITS_API wits_result wits_register_task(wits_world* world, const wits_type_desc* type,
                                        const wits_task_callbacks* callbacks);
WITS_API wits_result wits_register_decorator(wits_world* world, const wits_type_desc* type,
                                             const wits_decorator_callbacks* callbacks);
WITS_API wits_result wits_register_service(wits_world* world, const wits_type_desc* type,
                                           const wits_service_callbacks* callbacks);

/// Sets the one timer of a task or decorator, in place of any earlier one. Negative seconds cancel it.
WITS_API void wits_call_set_timer(const wits_call* call, double seconds);

/// Has messages of that type, and of that request unless it is zero, sent to the task until it ends.
WITS_API wits_result wits_call_observe(const wits_call* call, wits_name type, wits_request request_id);

/// The next number from the agent's own stream, from 0 up to 1.
WITS_API float wits_call_random(const wits_call* call);

/// End a running task, or its latent abort, from anywhere. A stale or used token is ignored.
WITS_API void wits_finish_task(wits_world* world, wits_token token, wits_status result);
WITS_API void wits_finish_abort(wits_world* world, wits_token token);

/// Such as "success".
WITS_API const char* wits_status_name(wits_status status);

/// The function that a plugin exports as `wits_plugin_register`, for the `wits` command to call on each world.
typedef wits_result wits_plugin_fn(wits_world* world);
