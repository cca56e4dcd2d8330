// Actions: one run of a task, from `start` to `finished`. Both trees and the utility brain run tasks through these.
//
// An action never moves on by itself. It becomes DONE, by a callback's result, a message or wits_finish_task, and its
// brain then calls witsi_action_finish.
#pragma once
#include "brain/calls.h"

enum { WITSI_ACTION_IDLE, WITSI_ACTION_RUNNING, WITSI_ACTION_ABORTING, WITSI_ACTION_DONE };

// The options that all tasks share: an item's `shared`.
typedef struct witsi_task_options {
    wits_bool interruptible;
    wits_bool ignore_restart_self;
} witsi_task_options;

extern const wits_type_desc witsi_task_table;

// Plain data inside a brain's state. Zeros are an idle action.
typedef struct witsi_action {
    uint64_t token;      // As the host knows it. What the action owns goes by witsi_action_owner.
    uint64_t cause;      // Its task_started event, and once it is done the event that ended it.
    double deadline;     // Its timer.
    double abort_by;     // When an abort that asked for time (a latent abort) is forced to end.
    double ticked;       // The time of its start or latest tick.
    uint32_t first_step; // The low bits of the step in which it started.
    uint8_t phase;
    uint8_t result; // Once it is done.
    bool owns;      // It began something that has to be released.
    bool ticks;     // Its type has a `tick`.
} witsi_action;

static inline uint64_t witsi_action_owner(const witsi_action* action)
{
    return witsi_without_timeline(action->token);
}

static inline bool witsi_action_in_progress(const witsi_action* action)
{
    return action->phase == WITSI_ACTION_RUNNING || action->phase == WITSI_ACTION_ABORTING;
}

// An action together with its task and that task's memory. A brain builds one on the stack for each call below.
struct witsi_action_context {
    witsi_action* action;
    const wits_item* item;
    const wits_task_callbacks* callbacks; // The item's.
    void* state;
    wits_name label;      // For its events: the node's name, or its type's.
    wits_name definition; // For its events.
    uint32_t index;       // For its events.
    wits_entity target;
    wits_name behavior;
};

// Binds its options, emits task_started and calls `start`. Afterwards the action is RUNNING or DONE.
void witsi_action_start(witsi_brain* brain, const witsi_action_context* context);

// For an action that is RUNNING or ABORTING: fires its timer if that is due, forces the end of an overdue abort, and
// ticks it if `thinks` and it started in an earlier step. Afterwards it may be DONE.
void witsi_action_advance(witsi_brain* brain, const witsi_action_context* context, bool thinks);

// Calls `abort` if it is RUNNING. Afterwards it is DONE, or ABORTING if `may_wait` and the task asked for that.
// Without `may_wait`, an action that is ABORTING already becomes DONE. One that was DONE keeps its own result.
void witsi_action_abort(witsi_brain* brain, const witsi_action_context* context, bool may_wait);

// For an action that is DONE: calls `finished`, releases what it owns, emits task_finished, and returns the result.
// The action is then IDLE, and base->cause is that event.
wits_status witsi_action_finish(witsi_brain* brain, const witsi_action_context* context);

// The fast path of witsi_action_abort followed by witsi_action_finish, for an action with no callback to call, nothing
// to release and no event to emit. Returns false, having done nothing, for any other.
static inline bool witsi_action_abort_fast(witsi_base* base, witsi_action* action, const wits_task_callbacks* callbacks)
{
    if (action->phase != WITSI_ACTION_RUNNING || action->owns || callbacks->abort || callbacks->finished ||
        witsi_wants(base, WITS_EVENT_TASK_FINISHED)) {
        return false;
    }
    *action = (witsi_action){0};
    base->cause = witsi_skip_event(base); // Event ids must not depend on who subscribes.
    return true;
}

// When an action that is RUNNING or ABORTING next needs witsi_action_advance, its ticks aside.
static inline double witsi_action_deadline(const witsi_action* action)
{
    return action->deadline < action->abort_by ? action->deadline : action->abort_by;
}

// After a restore: calls the task's `restored` if the action is in progress. Afterwards it may be DONE.
void witsi_action_restored(witsi_brain* brain, const witsi_action_context* context);

// Call the task's `init` and `cleanup`, if it has them.
void witsi_task_init(witsi_brain* brain, const wits_item* item, void* state);
void witsi_task_cleanup(witsi_brain* brain, const wits_item* item, void* state);

// Such as "running: 1.20 s left".
void witsi_action_describe(witsi_brain* brain, const witsi_action_context* context, char* text, uint32_t size);

// Hands a message to an action that observes it.
void witsi_action_receive(witsi_brain* brain, const witsi_action_context* context, const wits_message* message);

// Ends an action from outside its callbacks, if the token is current and the action is in `phase`.
void witsi_action_report(witsi_brains* brains, wits_token token, uint32_t phase, wits_status result);

void witsi_action_archive(witsi_archive* archive, witsi_action* action);
