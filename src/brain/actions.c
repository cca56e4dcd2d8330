// The life of an action: start, timer, ticks, messages, abort and finish. See actions.h.
#include "brain/actions.h"

#include "brain/delivery.h"
#include "brain/wait.h"

static const wits_option task_options[] = {
    {WITS_OPTION(witsi_task_options, interruptible, BOOL), .flags = WITS_OPTION_FIXED, .initial = 1,
     .help = "If false, a tree's aborts and transitions wait while it runs, and a utility brain scores nothing."},
    {WITS_OPTION(witsi_task_options, ignore_restart_self, BOOL), .flags = WITS_OPTION_FIXED,
     .help = "In a tree: an abort whose search would arrive at this task again leaves it running."},
};

const wits_type_desc witsi_task_table = {
    .name = "task", .help = "The options of every task.", WITS_OPTIONS(witsi_task_options, task_options)};

static inline void open_action_frame(witsi_frame* frame, witsi_brain* brain, const witsi_action_context* context)
{
    witsi_frame_open(frame, brain, context->item, context->state, context->action->token);
    frame->action = context->action;
    frame->deadline = &context->action->deadline;
    frame->call.target = context->target;
    frame->call.behavior = context->behavior;
}

// Remembers whether the callback began anything, such as a move, that must be cancelled when the action ends.
static void close_action_frame(witsi_frame* frame)
{
    witsi_action* action = frame->action;
    action->owns |= witsi_frame_close(frame);
}

// Calls one of the task's callbacks. Events that the callback emits name the action as their cause.
static inline wits_status call_action(witsi_brain* brain, const witsi_action_context* context,
                                      wits_status (*callback)(const wits_call*), double dt)
{
    uint64_t cause = brain->base->cause;
    brain->base->cause = context->action->cause;
    witsi_frame frame;
    open_action_frame(&frame, brain, context);
    frame.call.dt = dt;
    wits_status status = callback(&frame.call);
    close_action_frame(&frame);
    brain->base->cause = cause;
    return status;
}

// Ends the action unless the status is `running`. An action that is aborting can only end as aborted.
static bool conclude_action(witsi_action* action, wits_status status)
{
    if (status == WITS_RUNNING || !witsi_action_in_progress(action)) {
        return false;
    }
    status = status == WITS_SUCCESS || status == WITS_BAD_CONTEXT ? status : WITS_FAILURE;
    action->result = (uint8_t)(action->phase == WITSI_ACTION_ABORTING ? WITS_ABORTED : status);
    action->phase = WITSI_ACTION_DONE;
    action->deadline = action->abort_by = WITSI_NEVER;
    return true;
}

static witsi_node_event task_event(const witsi_brain* brain, const witsi_action_context* context, uint32_t kind)
{
    return (witsi_node_event){.kind = kind,
                              .agent = brain->body->id,
                              .name = context->label,
                              .definition = context->definition,
                              .index = context->index};
}

void witsi_action_start(witsi_brain* brain, const witsi_action_context* context)
{
    WITSI_ASSERT(context->action->phase == WITSI_ACTION_IDLE);
    witsi_base* base = brain->base;
    const wits_task_callbacks* callbacks = context->callbacks;
    witsi_action* action = context->action;
    *action = (witsi_action){.token = witsi_next_token(base, context->label),
                             .deadline = WITSI_NEVER,
                             .abort_by = WITSI_NEVER,
                             .ticked = brain->now,
                             .first_step = (uint32_t)base->progress.step,
                             .phase = WITSI_ACTION_RUNNING,
                             .ticks = callbacks->tick != NULL};
    witsi_item_bind(brain, context->item, context->state);
    if (witsi_wants(base, WITS_EVENT_TASK_STARTED)) {
        witsi_node_event event = task_event(brain, context, WITS_EVENT_TASK_STARTED);
        action->cause = witsi_emit_node(base, &event);
    } else {
        action->cause = witsi_skip_event(base);
    }
    if (callbacks->start == witsi_wait_start && context->item->binding_count == 0) {
        conclude_action(action, witsi_wait_begin(brain, context->item->options, &action->deadline));
    } else if (witsi_item_lacks_input(context->item, context->state)) {
        conclude_action(action, WITS_BAD_CONTEXT); // It gets no `start`, and so no `finished`.
    } else {
        conclude_action(action, callbacks->start ? call_action(brain, context, callbacks->start, 0) : WITS_SUCCESS);
    }
}

void witsi_action_advance(witsi_brain* brain, const witsi_action_context* context, bool thinks)
{
    witsi_base* base = brain->base;
    const wits_task_callbacks* callbacks = context->callbacks;
    witsi_action* action = context->action;
    if (witsi_action_in_progress(action) && witsi_is_due(brain->now, action->deadline)) {
        action->deadline = WITSI_NEVER;
        conclude_action(action, callbacks->timer ? call_action(brain, context, callbacks->timer, 0) : WITS_SUCCESS);
    }
    if (action->phase == WITSI_ACTION_ABORTING && witsi_is_due(brain->now, action->abort_by)) {
        conclude_action(action, WITS_ABORTED);
        witsi_warn(base, brain->body->id,
                   "%s: \"%s\" did not finish its abort within abort_timeout (%g s), so it is ended",
                   witsi_entity_label(brain->brains->entities, brain->body->id).text, witsi_text(base, context->label),
                   base->settings.abort_timeout);
    }
    if (thinks && callbacks->tick && witsi_action_in_progress(action) &&
        action->first_step != (uint32_t)base->progress.step && !witsi_brain_halted(brain)) {
        double dt = brain->now - action->ticked;
        action->ticked = brain->now;
        conclude_action(action, call_action(brain, context, callbacks->tick, dt));
    }
}

void witsi_action_abort(witsi_brain* brain, const witsi_action_context* context, bool may_wait)
{
    WITSI_ASSERT(context->action->phase != WITSI_ACTION_IDLE);
    witsi_action* action = context->action;
    if (action->phase == WITSI_ACTION_RUNNING) {
        double timeout = brain->base->settings.abort_timeout;
        action->phase = WITSI_ACTION_ABORTING;
        action->cause = brain->base->cause;
        action->deadline = WITSI_NEVER;
        action->abort_by = timeout > 0 ? brain->now + timeout : WITSI_NEVER;
        conclude_action(action, context->callbacks->abort ? call_action(brain, context, context->callbacks->abort, 0)
                                                          : WITS_ABORTED);
    }
    if (!may_wait) {
        conclude_action(action, WITS_ABORTED);
    }
}

wits_status witsi_action_finish(witsi_brain* brain, const witsi_action_context* context)
{
    WITSI_ASSERT(context->action->phase == WITSI_ACTION_DONE);
    witsi_base* base = brain->base;
    witsi_action* action = context->action;
    wits_status result = action->result;
    base->cause = action->cause;
    if (context->callbacks->finished && !witsi_item_lacks_input(context->item, context->state)) {
        witsi_frame frame;
        open_action_frame(&frame, brain, context);
        context->callbacks->finished(&frame.call, result);
        close_action_frame(&frame);
    }
    if (action->owns) {
        witsi_brain_drop_observers(brain, witsi_action_owner(action));
        brain->brains->release(base->world, brain->body->id, witsi_action_owner(action));
        base->cause = action->cause;
    }
    *action = (witsi_action){0};
    if (witsi_wants(base, WITS_EVENT_TASK_FINISHED)) {
        witsi_node_event event = task_event(brain, context, WITS_EVENT_TASK_FINISHED);
        // A tree counts a bad context as failure, and its events say so.
        event.code = result == WITS_BAD_CONTEXT && !context->behavior ? WITS_FAILURE : result;
        event.detail = brain->brains->status_names[event.code];
        base->cause = witsi_emit_node(base, &event);
    } else {
        base->cause = witsi_skip_event(base);
    }
    return result;
}

// The brain is woken only for a change, so that a task which just goes on leaves the state as it was saved.
void witsi_action_restored(witsi_brain* brain, const witsi_action_context* context)
{
    witsi_action* action = context->action;
    if (witsi_action_in_progress(action) && context->callbacks->restored) {
        double deadline = action->deadline;
        if (conclude_action(action, call_action(brain, context, context->callbacks->restored, 0)) ||
            action->deadline != deadline) {
            witsi_wake(brain->brains->mailboxes, witsi_brain_entity_index(brain), WITSI_WAKE_TASK);
        }
    }
}

// `init` and `cleanup` have no token, so whatever they begin belongs to the brain.
static void call_life_cycle_hook(witsi_brain* brain, const wits_item* item, void* state,
                                 void (*callback)(const wits_call*))
{
    if (callback) {
        witsi_frame frame;
        witsi_item_bind(brain, item, state);
        witsi_frame_open(&frame, brain, item, state, 0);
        callback(&frame.call);
        witsi_frame_close(&frame);
    }
}

void witsi_task_init(witsi_brain* brain, const wits_item* item, void* state)
{
    call_life_cycle_hook(brain, item, state, ((const wits_task_callbacks*)item->type->callbacks)->init);
}

void witsi_task_cleanup(witsi_brain* brain, const wits_item* item, void* state)
{
    if (witsi_item_end(brain, item, state)) {
        call_life_cycle_hook(brain, item, state, ((const wits_task_callbacks*)item->type->callbacks)->cleanup);
    }
}

void witsi_action_describe(witsi_brain* brain, const witsi_action_context* context, char* text, uint32_t size)
{
    static const char* const phases[] = {"idle", "running", "aborting", "done"};
    const witsi_action* action = context->action;
    double now = witsi_brain_time(brain);
    char detail[200] = "";
    if (witsi_action_in_progress(action) && context->callbacks->describe) {
        witsi_frame frame;
        witsi_frame_open(&frame, brain, context->item, context->state, action->token);
        frame.call.now = now;
        frame.call.target = context->target;
        frame.call.behavior = context->behavior;
        context->callbacks->describe(&frame.call, detail, sizeof detail);
        detail[sizeof detail - 1] = 0;
        witsi_frame_close(&frame);
    } else if (witsi_action_in_progress(action) && action->deadline < WITSI_NEVER) {
        witsi_format(detail, sizeof detail, "%.2f s left", action->deadline - now);
    }
    witsi_format(text, size, "%s%s%s", phases[action->phase], detail[0] ? ": " : "", detail);
}

void witsi_action_receive(witsi_brain* brain, const witsi_action_context* context, const wits_message* message)
{
    witsi_action* action = context->action;
    // With no `message` callback, the message ends a running task with its own success or failure.
    wits_status status = WITS_RUNNING;
    if (action->phase == WITSI_ACTION_RUNNING) {
        status = message->success ? WITS_SUCCESS : WITS_FAILURE;
    }
    if (witsi_action_in_progress(action) && context->callbacks->message) {
        witsi_frame frame;
        open_action_frame(&frame, brain, context);
        status = context->callbacks->message(&frame.call, message);
        close_action_frame(&frame);
    }
    if (conclude_action(action, status)) {
        action->cause = brain->base->cause;
    }
}

void witsi_action_report(witsi_brains* brains, wits_token token, uint32_t phase, wits_status result)
{
    witsi_base* base = brains->entities->base;
    if (token.id == 0 || base->faulted || !witsi_body_present(brains->entities, token.agent)) {
        return;
    }
    witsi_action_context context;
    witsi_brain* brain = witsi_brain_at(brains, witsi_entity_index(token.agent));
    if (witsi_brain_find_action(brain, witsi_without_timeline(token.id), &context) &&
        context.action->token == token.id && context.action->phase == phase &&
        conclude_action(context.action, result)) {
        context.action->cause = base->cause ? base->cause : context.action->cause;
        witsi_wake(brains->mailboxes, witsi_entity_index(token.agent), WITSI_WAKE_TASK);
    }
}
