// AI tasks: jobs on one agent that take turns, by priority, at the resources that they need. And locks on those.
//
// A resource is a name: `movement`, `logic`, or one of up to 30 others in a world, which need no declaring.
// An AI task that a node's callback begins for its own agent is cancelled when that node's task ends.
#pragma once
#include "wits/movement.h"
#include "wits/nodes.h"

#define WITS_MAX_RESOURCES 32

enum {
    WITS_PRIORITY_LOWEST = 0,
    WITS_PRIORITY_LOW = 64,
    WITS_PRIORITY_AUTONOMOUS = 127,
    WITS_PRIORITY_HIGH = 192,
    WITS_PRIORITY_ULTIMATE = 254,
};

/// Where a new task goes among those of its priority. The last two first cancel each task of equal or lower priority
/// that shares a resource with it.
enum { WITS_OVERLAP_ON_TOP, WITS_OVERLAP_AT_END, WITS_OVERLAP_CANCEL_ON_TOP, WITS_OVERLAP_CANCEL_AT_END };

enum { WITS_AI_TASK_QUEUED, WITS_AI_TASK_ACTIVE, WITS_AI_TASK_PAUSED, WITS_AI_TASK_FINISHED };

/// How an AI task ends.
enum { WITS_AI_TASK_SUCCESS, WITS_AI_TASK_FAILED, WITS_AI_TASK_CANCELLED };

/// What an AI task's callback works with. Valid only during that callback.
typedef struct wits_ai_call {
    wits_world* world;
    wits_entity agent;
    wits_request request;
    const void* options; ///< The type's options struct.
    void* memory;        ///< This task's own block: plain data, zeroed at first.
    void* user;          ///< As registered.
    double dt;           ///< In a tick, the step's.
} wits_ai_call;

/// All are optional, run on the stepping thread, and may call anything but step, save, restore and reload.
typedef struct wits_ai_task_callbacks {
    uint32_t struct_size;
    uint32_t reserved;
    /// When it first may run. Returns WITS_SUCCESS, WITS_FAILURE, or WITS_RUNNING to go on.
    wits_status (*activate)(const wits_ai_call* call);
    /// In each step while it is active, before moves update. Returns the same.
    wits_status (*tick)(const wits_ai_call* call);
    void (*pause)(const wits_ai_call* call);
    void (*resume)(const wits_ai_call* call);
    /// Once for each task, even one that never was active.
    void (*end)(const wits_ai_call* call, uint32_t outcome);
    wits_names resources; ///< What every task of this type requires. Copied.
    /// In wits_restore, for a task that was active or paused in the save. Returns what `tick` does.
    wits_status (*restored)(const wits_ai_call* call);
} wits_ai_task_callbacks;

/// The type's options are saved with each task, so none may be a list, an item or an element.
WITS_API wits_result wits_register_ai_task(wits_world* world, const wits_type_desc* type,
                                           const wits_ai_task_callbacks* callbacks);

typedef struct wits_ai_task_desc {
    uint32_t struct_size;
    int32_t priority; ///< From 0 to 255.
    uint32_t overlap;
    wits_bool pausable;   ///< Off cancels it where it would be paused.
    wits_names resources; ///< What it requires beside those of its type.
    wits_bool lock_logic; ///< Also hold `logic`, which pauses the brain. Not for a task that the brain owns.
    wits_bool continuous; ///< For a move task to an entity: keep up at its speed, and wait beside it when it stops.
} wits_ai_task_desc;

typedef struct wits_ai_task_answer {
    wits_request request;
    uint32_t state;   ///< As the call returns. A task that has finished by then sends no `ai_task_finished` message.
    uint32_t outcome; ///< If it has finished.
} wits_ai_task_answer;

WITS_API void wits_ai_task_defaults(wits_ai_task_desc* desc, uint32_t size);

/// Queues a task of a registered type, which is activated at once if it may run. `options` is the type's options
/// struct, and is copied. It, `desc` and `answer` may be null.
WITS_API wits_result wits_ai_task_start(wits_world* world, wits_entity agent, wits_name type, const void* options,
                                        const wits_ai_task_desc* desc, wits_ai_task_answer* answer);

/// Queues a task that requires `movement` and makes that move. It succeeds on arrival.
WITS_API wits_result wits_move_task_start(wits_world* world, wits_entity agent, const wits_move_desc* move,
                                          const wits_ai_task_desc* desc, wits_ai_task_answer* answer);

/// Gives a move task another goal, in place of its move. `answer` says whether that has finished it, and may be null.
WITS_API wits_result wits_move_task_redirect(wits_world* world, wits_entity agent, wits_request task,
                                             const wits_move_desc* move, wits_ai_task_answer* answer);

/// Ends a task with that outcome. One that has ended is ignored.
WITS_API wits_result wits_ai_task_finish(wits_world* world, wits_entity agent, wits_request task, uint32_t outcome);

/// WITS_AI_TASK_FINISHED for any id that is not in the agent's queue.
WITS_API uint32_t wits_ai_task_state(const wits_world* world, wits_entity agent, wits_request task);

enum {
    WITS_LOCK_SOFT_SCRIPT,
    WITS_LOCK_LOGIC,
    WITS_LOCK_HARD_SCRIPT,
    WITS_LOCK_REACTION,
    WITS_LOCK_ULTIMATE,
    WITS_LOCK_LEVEL_COUNT
};

/// A resource is locked while any level's count is above zero, and no task that requires it runs.
/// A locked `movement` also pauses the current move and refuses new ones, and a locked `logic` pauses the brain.
WITS_API wits_result wits_lock(wits_world* world, wits_entity agent, wits_name resource, uint32_t level);

/// Fails if that level's count is zero.
WITS_API wits_result wits_unlock(wits_world* world, wits_entity agent, wits_name resource, uint32_t level);

/// Clears every level.
WITS_API wits_result wits_force_unlock(wits_world* world, wits_entity agent, wits_name resource);

WITS_API bool wits_is_locked(const wits_world* world, wits_entity agent, wits_name resource);

/// Such as "paused", "cancelled" and "hard_script". Null past the last.
WITS_API const char* wits_ai_task_state_name(uint32_t state);
WITS_API const char* wits_ai_task_outcome_name(uint32_t outcome);
WITS_API const char* wits_lock_level_name(uint32_t level);
