#include "brain/actions.h"

#include "brain/delivery.h"

static const wits_option task_options[] = {
    {WITS_OPTION(witsi_task_options, interruptible, BOOL), .flags = WITS_OPTION_FIXED, .initial = 1,
     .help = "As a utility brain's action: whether behaviors are scored while it runs."},
    {WITS_OPTION(witsi_task_options, ignore_restart_self, BOOL), .flags = WITS_OPTION_FIXED,
     .help = "In a tree: an abort whose search would arrive at this task again leaves it running."},
};

const wits_type_desc witsi_task_table = {
    .name = "task", .help = "The options of every task.", WITS_OPTIONS(witsi_task_options, task_options)};

static inline void open_action_frame(witsi_frame* frame, witsi_brain* brain, const witsi_site* site)
{
    witsi_frame_open(frame, brain, site->item, site->state, site->action->token);
    frame->action = site->action;
    frame->deadline = &site->action->deadline;
    frame->call.target = site->target;
    frame->call.behavior = site->behavior;
}

static void close_action_frame(witsi_frame* frame)
{
    witsi_action* action = frame->action;
    action->owns |= witsi_frame_close(frame);
}

// What the callback causes is put down to the action.
static inline wits_status call_action(witsi_brain* brain, const witsi_site* site,
                                      wits_status (*callback)(const wits_call*), double dt)
{
    uint64_t cause = brain->base->cause;
    brain->base->cause = site->action->cause;
    witsi_frame frame;
    open_action_frame(&frame, brain, site);
    frame.call.dt = dt;
    wits_status status = callback(&frame.call);
    close_action_frame(&frame);
    brain->base->cause = cause;
    return status;
}

static bool is_under_way(const witsi_action* action)
{
    return action->phase == WITSI_ACTION_RUNNING || action->phase == WITSI_ACTION_ABORTING;
}

// Ends the action unless the status is `running`. An action that is aborting can only end as aborted.
static bool conclude(witsi_action* action, wits_status status)
{
    if (status == WITS_RUNNING || !is_under_way(action)) {
        return false;
    }
    status = status == WITS_SUCCESS || status == WITS_BAD_CONTEXT ? status : WITS_FAILURE;
    action->result = (uint8_t)(action->phase == WITSI_ACTION_ABORTING ? WITS_ABORTED : status);
    action->phase = WITSI_ACTION_DONE;
    action->deadline = action->abort_by = WITSI_NEVER;
    return true;
}

static witsi_node_event task_event(const witsi_brain* brain, const witsi_site* site, uint32_t kind)
{
    return (witsi_node_event){.kind = kind,
                              .agent = brain->body->id,
                              .name = site->label,
                              .definition = site->definition,
                              .index = site->index};
}

wits_status witsi_wait_start(const wits_call* call)
{
    const witsi_wait_options* options = call->options;
    double time = options->time;
    if (options->random_deviation > 0) {
        time += options->random_deviation * (2.0 * wits_call_random(call) - 1);
    }
    wits_call_set_timer(call, time);
    return time > 0 ? WITS_RUNNING : WITS_SUCCESS;
}

static bool is_fixed_wait(const witsi_site* site)
{
    const witsi_wait_options* options = site->item->options;
    return site->callbacks->start == witsi_wait_start && site->item->binding_count == 0 &&
           options->random_deviation <= 0 && options->time > 0 && options->time < FLT_MAX;
}

void witsi_action_start(witsi_brain* brain, const witsi_site* site)
{
    witsi_base* base = brain->base;
    const wits_task_callbacks* callbacks = site->callbacks;
    witsi_action* action = site->action;
    *action = (witsi_action){.token = ++base->progress.last_token,
                             .deadline = WITSI_NEVER,
                             .abort_by = WITSI_NEVER,
                             .ticked = brain->now,
                             .first_step = (uint32_t)base->progress.step,
                             .phase = WITSI_ACTION_RUNNING,
                             .ticks = callbacks->tick != NULL};
    witsi_item_bind(brain, site->item, site->state);
    if (witsi_wants(base, WITS_EVENT_TASK_STARTED)) {
        witsi_node_event event = task_event(brain, site, WITS_EVENT_TASK_STARTED);
        action->cause = witsi_emit_node(base, &event);
    } else {
        action->cause = witsi_skip_event(base);
    }
    if (is_fixed_wait(site)) {
        action->deadline = brain->now + ((const witsi_wait_options*)site->item->options)->time;
    } else {
        conclude(action, callbacks->start ? call_action(brain, site, callbacks->start, 0) : WITS_SUCCESS);
    }
}

void witsi_action_advance(witsi_brain* brain, const witsi_site* site, bool thinks)
{
    witsi_base* base = brain->base;
    const wits_task_callbacks* callbacks = site->callbacks;
    witsi_action* action = site->action;
    if (is_under_way(action) && witsi_is_due(brain->now, action->deadline)) {
        action->deadline = WITSI_NEVER;
        conclude(action, callbacks->timer ? call_action(brain, site, callbacks->timer, 0) : WITS_SUCCESS);
    }
    if (action->phase == WITSI_ACTION_ABORTING && witsi_is_due(brain->now, action->abort_by)) {
        conclude(action, WITS_ABORTED);
        witsi_warn(base, brain->body->id,
                   "%s: \"%s\" did not finish its abort within abort_timeout (%g s), so it is ended",
                   witsi_entity_label(brain->brains->entities, brain->body->id).text, witsi_text(base, site->label),
                   base->settings.abort_timeout);
    }
    if (thinks && callbacks->tick && is_under_way(action) && action->first_step != (uint32_t)base->progress.step &&
        !witsi_brain_halted(brain)) {
        double dt = brain->now - action->ticked;
        action->ticked = brain->now;
        conclude(action, call_action(brain, site, callbacks->tick, dt));
    }
}

void witsi_action_abort(witsi_brain* brain, const witsi_site* site, bool may_wait)
{
    witsi_action* action = site->action;
    if (action->phase == WITSI_ACTION_RUNNING) {
        double timeout = brain->base->settings.abort_timeout;
        action->phase = WITSI_ACTION_ABORTING;
        action->cause = brain->base->cause;
        action->deadline = WITSI_NEVER;
        action->abort_by = timeout > 0 ? brain->now + timeout : WITSI_NEVER;
        conclude(action, site->callbacks->abort ? call_action(brain, site, site->callbacks->abort, 0) : WITS_ABORTED);
    }
    if (!may_wait) {
        conclude(action, WITS_ABORTED);
    }
}

wits_status witsi_action_finish(witsi_brain* brain, const witsi_site* site)
{
    witsi_base* base = brain->base;
    witsi_action* action = site->action;
    wits_status result = action->result;
    base->cause = action->cause;
    if (site->callbacks->finished) {
        witsi_frame frame;
        open_action_frame(&frame, brain, site);
        site->callbacks->finished(&frame.call, result);
        close_action_frame(&frame);
    }
    if (action->owns) {
        witsi_brain_drop_observers(brain, action->token);
        brain->brains->release(base->world, brain->body->id, action->token);
        base->cause = action->cause;
    }
    *action = (witsi_action){0};
    if (witsi_wants(base, WITS_EVENT_TASK_FINISHED)) {
        witsi_node_event event = task_event(brain, site, WITS_EVENT_TASK_FINISHED);
        // A tree counts a bad context as failure, and its events say so.
        event.code = result == WITS_BAD_CONTEXT && !site->behavior ? WITS_FAILURE : result;
        event.detail = brain->brains->status_names[event.code];
        base->cause = witsi_emit_node(base, &event);
    } else {
        base->cause = witsi_skip_event(base);
    }
    return result;
}

static void call_outside_a_run(witsi_brain* brain, const wits_item* item, void* state,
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
    call_outside_a_run(brain, item, state, ((const wits_task_callbacks*)item->type->callbacks)->init);
}

void witsi_task_cleanup(witsi_brain* brain, const wits_item* item, void* state)
{
    call_outside_a_run(brain, item, state, ((const wits_task_callbacks*)item->type->callbacks)->cleanup);
}

void witsi_action_describe(witsi_brain* brain, const witsi_site* site, char* text, uint32_t size)
{
    static const char* const phases[] = {"idle", "running", "aborting", "done"};
    const witsi_action* action = site->action;
    double now = witsi_mailbox_time(brain->mailbox, brain->base->progress.now);
    char detail[200] = "";
    if (is_under_way(action) && site->callbacks->describe) {
        witsi_frame frame;
        witsi_frame_open(&frame, brain, site->item, site->state, action->token);
        frame.call.now = now;
        frame.call.target = site->target;
        frame.call.behavior = site->behavior;
        site->callbacks->describe(&frame.call, detail, sizeof detail);
        detail[sizeof detail - 1] = 0;
        witsi_frame_close(&frame);
    } else if (is_under_way(action) && action->deadline < WITSI_NEVER) {
        witsi_format(detail, sizeof detail, "%.2f s left", action->deadline - now);
    }
    witsi_format(text, size, "%s%s%s", phases[action->phase], detail[0] ? ": " : "", detail);
}

void witsi_action_receive(witsi_brain* brain, const witsi_site* site, const wits_message* message)
{
    witsi_action* action = site->action;
    wits_status status = action->phase != WITSI_ACTION_RUNNING ? WITS_RUNNING
                         : message->success                    ? WITS_SUCCESS
                                                               : WITS_FAILURE;
    if (is_under_way(action) && site->callbacks->message) {
        witsi_frame frame;
        open_action_frame(&frame, brain, site);
        status = site->callbacks->message(&frame.call, message);
        close_action_frame(&frame);
    }
    if (conclude(action, status)) {
        action->cause = brain->base->cause;
    }
}

void witsi_action_report(witsi_brains* brains, wits_token token, uint32_t phase, wits_status result)
{
    witsi_base* base = brains->entities->base;
    if (token.id == 0 || base->faulted || !witsi_body_present(brains->entities, token.agent)) {
        return;
    }
    witsi_site site;
    if (witsi_brain_find_action(witsi_brain_at(brains, witsi_entity_index(token.agent)), token.id, &site) &&
        site.action->phase == phase && conclude(site.action, result)) {
        site.action->cause = base->cause ? base->cause : site.action->cause;
        witsi_wake(brains->mailboxes, witsi_entity_index(token.agent), WITSI_WAKE_TASK);
    }
}

void witsi_action_archive(witsi_archive* archive, witsi_action* action)
{
    witsi_archive_u8(archive, &action->phase);
    if (action->phase == WITSI_ACTION_IDLE) {
        return;
    }
    witsi_archive_u64(archive, &action->token);
    witsi_archive_u64(archive, &action->cause);
    witsi_archive_double(archive, &action->deadline);
    witsi_archive_double(archive, &action->abort_by);
    witsi_archive_double(archive, &action->ticked);
    witsi_archive_u32(archive, &action->first_step);
    witsi_archive_u8(archive, &action->result);
    witsi_archive_bool(archive, &action->owns);
    witsi_archive_bool(archive, &action->ticks);
    bool has_result = action->phase != WITSI_ACTION_DONE || action->result != WITS_RUNNING;
    witsi_archive_check(archive, action->token != 0 && action->token <= archive->base->progress.last_token,
                        "a task's token");
    if (archive->reading &&
        !witsi_archive_check(archive,
                             action->phase <= WITSI_ACTION_DONE && action->result <= WITS_BAD_CONTEXT && has_result,
                             "a task's state")) {
        *action = (witsi_action){0};
    }
}
