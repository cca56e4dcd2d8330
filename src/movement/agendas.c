// The queue of AI tasks. Any callback may change it, so a walk marks the tasks that it has to visit and then looks for
// the first marked one again after each.
#include "movement/agendas.h"

// Callbacks that go on changing the queue get this many walks in a row, and more in the next step.
#define MOST_WALKS 64u

static const wits_ai_task_callbacks* callbacks_of(const witsi_ai_task* task)
{
    static const wits_ai_task_callbacks none = {0};
    return task->type ? task->type->callbacks : &none;
}

static witsi_ai_task* allocate_ai_task(witsi_movement* movement, uint32_t room)
{
    witsi_ai_task* task = witsi_allocate(&movement->base->memory, sizeof *task + room);
    if (task) {
        task->room = room;
        movement->tasks_made++;
    }
    return task;
}

static void keep_for_reuse(witsi_movement* movement, witsi_ai_task* task)
{
    task->next = movement->spare_tasks;
    movement->spare_tasks = task;
}

bool witsi_ai_tasks_reserve(witsi_movement* movement, uint32_t count)
{
    while (movement->tasks_made < count) {
        witsi_ai_task* task = allocate_ai_task(movement, sizeof(wits_move_desc));
        if (!task) {
            return false;
        }
        keep_for_reuse(movement, task);
    }
    return true;
}

witsi_ai_task* witsi_ai_task_make(witsi_movement* movement, const witsi_type* type)
{
    uint32_t size = type ? witsi_align8(type->desc.options_size) + type->desc.memory_size : 0;
    size = size > sizeof(wits_move_desc) ? size : sizeof(wits_move_desc);
    witsi_ai_task** link = &movement->spare_tasks;
    while (*link && (*link)->room < size) {
        link = &(*link)->next;
    }
    witsi_ai_task* task = *link;
    if (task) {
        uint32_t room = task->room;
        *link = task->next;
        memset(task, 0, sizeof *task + size);
        task->room = room;
    } else {
        task = allocate_ai_task(movement, size);
    }
    if (task) {
        task->type = type;
    }
    return task;
}

void witsi_ai_tasks_free_spares(witsi_movement* movement)
{
    while (movement->spare_tasks) {
        witsi_ai_task* task = movement->spare_tasks;
        movement->spare_tasks = task->next;
        witsi_release(&movement->base->memory, task, sizeof *task + task->room);
    }
}

void witsi_agenda_discard(witsi_movement* movement, uint32_t entity_index)
{
    witsi_agenda* agenda = witsi_agenda_at(movement, entity_index);
    while (agenda->first) {
        witsi_ai_task* task = agenda->first;
        agenda->first = task->next;
        keep_for_reuse(movement, task);
    }
    WITSI_FREE(&movement->base->memory, agenda->locks);
}

wits_ai_task_answer witsi_ai_task_unpin(witsi_movement* movement, witsi_ai_task* task)
{
    if (--task->pins == 0 && task->state == WITS_AI_TASK_FINISHED) {
        keep_for_reuse(movement, task);
    }
    return (wits_ai_task_answer){task->request, task->state, task->outcome};
}

witsi_ai_task* witsi_ai_task_find(const witsi_movement* movement, uint32_t entity_index, wits_request request)
{
    witsi_ai_task* task = witsi_agenda_at(movement, entity_index)->first;
    while (task && task->request != request) {
        task = task->next;
    }
    return task;
}

// Lives on the stack for the length of one callback.
typedef struct ai_frame {
    wits_ai_call call;
    witsi_owner outer;
    uint64_t outer_cause;
} ai_frame;

static ai_frame enter_ai_task(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task)
{
    witsi_base* base = movement->base;
    wits_entity agent = witsi_body_at(movement->entities, entity_index)->id;
    ai_frame frame = {
        {base->world, agent, task->request, task->data, witsi_ai_task_memory(task), task->type->desc.user, 0},
        witsi_callback_begin(base, (witsi_owner){agent, witsi_ai_task_token(task->request), false}),
        base->cause,
    };
    base->cause = base->cause ? base->cause : task->cause;
    return frame;
}

static void leave_ai_task(witsi_movement* movement, const ai_frame* frame)
{
    witsi_callback_end(movement->base, frame->outer);
    movement->base->cause = frame->outer_cause;
}

static void tell_ai_task(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task,
                         void (*callback)(const wits_ai_call*))
{
    if (callback) {
        ai_frame frame = enter_ai_task(movement, entity_index, task);
        callback(&frame.call);
        leave_ai_task(movement, &frame);
    }
}

static void ask_ai_task(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task,
                        wits_status (*callback)(const wits_ai_call*), double dt)
{
    if (callback) {
        ai_frame frame = enter_ai_task(movement, entity_index, task);
        frame.call.dt = dt;
        wits_status status = callback(&frame.call);
        leave_ai_task(movement, &frame);
        if (status != WITS_RUNNING) {
            witsi_ai_task_end(movement, entity_index, task,
                              status == WITS_SUCCESS ? WITS_AI_TASK_SUCCESS : WITS_AI_TASK_FAILED);
        }
    }
}

static void announce_ai_task_end(witsi_movement* movement, uint32_t entity_index, const witsi_ai_task* task)
{
    witsi_base* base = movement->base;
    wits_entity agent = witsi_body_at(movement->entities, entity_index)->id;
    const char* outcome = wits_ai_task_outcome_name(task->outcome);
    base->cause = base->cause ? base->cause : task->cause;
    base->cause = witsi_emit(base, &(wits_event){.kind = WITS_EVENT_AI_TASK_FINISHED,
                                                 .agent = agent,
                                                 .name = task->name,
                                                 .request = task->request,
                                                 .detail = wits_name_of(outcome),
                                                 .code = task->outcome});
    if (!task->requesting) {
        witsi_post_built_in(movement->mailboxes, agent, "ai_task_finished", task->request,
                            task->outcome == WITS_AI_TASK_SUCCESS, outcome);
    }
}

void witsi_ai_task_end(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task, uint32_t outcome)
{
    if (task->state == WITS_AI_TASK_FINISHED) {
        return;
    }
    witsi_agenda* agenda = witsi_agenda_at(movement, entity_index);
    witsi_ai_task** link = &agenda->first;
    while (*link != task) {
        link = &(*link)->next;
    }
    *link = task->next;
    task->state = WITS_AI_TASK_FINISHED;
    task->outcome = (uint8_t)outcome;
    task->pins++;
    agenda->changed = true;

    uint64_t outer_cause = movement->base->cause;
    witsi_agenda_hold(movement, entity_index);
    if (task->moves) {
        witsi_move_task_stop(movement, entity_index, task, WITS_REASON_OWNER_ENDED);
    } else {
        if (callbacks_of(task)->end) {
            ai_frame frame = enter_ai_task(movement, entity_index, task);
            callbacks_of(task)->end(&frame.call, outcome);
            leave_ai_task(movement, &frame);
        }
        witsi_movement_release(movement, entity_index, witsi_ai_task_token(task->request));
    }
    announce_ai_task_end(movement, entity_index, task);
    witsi_agenda_let_go(movement, entity_index);
    movement->base->cause = outer_cause;
    witsi_ai_task_unpin(movement, task);
}

typedef void ai_task_visit_fn(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task);

static void visit_marked_tasks(witsi_movement* movement, uint32_t entity_index, ai_task_visit_fn* visit)
{
    const witsi_agenda* agenda = witsi_agenda_at(movement, entity_index);
    for (witsi_ai_task* task = agenda->first; task;) {
        if (task->to_visit) {
            task->to_visit = false;
            task->pins++;
            visit(movement, entity_index, task);
            witsi_ai_task_unpin(movement, task);
            task = agenda->first;
        } else {
            task = task->next;
        }
    }
}

static void suspend_ai_task(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task)
{
    if (!task->pausable) {
        witsi_ai_task_end(movement, entity_index, task, WITS_AI_TASK_CANCELLED);
        return;
    }
    task->state = WITS_AI_TASK_PAUSED;
    if (task->moves) {
        witsi_move_task_pause(movement, entity_index, task);
    }
    tell_ai_task(movement, entity_index, task, callbacks_of(task)->pause);
}

static void run_ai_task(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task)
{
    // A callback earlier in this walk may have taken a lock, which would make a move task fail instead of wait.
    if (task->moves && (task->resources & witsi_agenda_at(movement, entity_index)->locked) != 0) {
        return;
    }
    bool resumes = task->state == WITS_AI_TASK_PAUSED;
    task->state = WITS_AI_TASK_ACTIVE;
    if (task->moves) {
        witsi_move_task_run(movement, entity_index, task);
    } else if (resumes) {
        tell_ai_task(movement, entity_index, task, callbacks_of(task)->resume);
    } else if (task->type && task->type->declared) {
        witsi_ai_task_end(movement, entity_index, task, WITS_AI_TASK_SUCCESS);
    } else {
        ask_ai_task(movement, entity_index, task, callbacks_of(task)->activate, 0);
    }
}

static void walk_agenda(witsi_movement* movement, uint32_t entity_index)
{
    witsi_agenda* agenda = witsi_agenda_at(movement, entity_index);
    uint32_t taken = agenda->locked;
    agenda->changed = false;
    for (witsi_ai_task* task = agenda->first; task; task = task->next) {
        task->may_run = (task->resources & taken) == 0;
        task->to_visit = !task->may_run && task->state == WITS_AI_TASK_ACTIVE;
        taken |= task->may_run ? task->resources : 0;
    }
    visit_marked_tasks(movement, entity_index, suspend_ai_task);
    bool alive = witsi_body_at(movement->entities, entity_index)->alive;
    for (witsi_ai_task* task = agenda->first; task; task = task->next) {
        task->to_visit = alive && task->may_run && task->state != WITS_AI_TASK_ACTIVE;
    }
    visit_marked_tasks(movement, entity_index, run_ai_task);
}

static bool ai_task_ticks(const witsi_ai_task* task)
{
    return task->state == WITS_AI_TASK_ACTIVE && (task->arrived || callbacks_of(task)->tick);
}

void witsi_agenda_refresh(witsi_movement* movement, uint32_t entity_index)
{
    const witsi_agenda* agenda = witsi_agenda_at(movement, entity_index);
    bool ticks = agenda->changed;
    uint32_t held = 0;
    for (const witsi_ai_task* task = agenda->first; task; task = task->next) {
        ticks = ticks || ai_task_ticks(task);
        held |= task->state == WITS_AI_TASK_ACTIVE ? task->resources : 0;
    }
    witsi_entity_set_put(movement->entities, movement->tasked, entity_index,
                         agenda->first || agenda->locked || agenda->changed);
    witsi_entity_set_put(movement->entities, movement->ticking, entity_index, ticks);
    bool holds_logic = (held & WITSI_RESOURCE_BIT(WITSI_RESOURCE_LOGIC)) != 0;
    if (holds_logic != ((witsi_mailbox_at(movement->mailboxes, entity_index)->holds & WITSI_HOLD_AI_TASK) != 0)) {
        witsi_hold(movement->mailboxes, entity_index, WITSI_HOLD_AI_TASK, holds_logic);
    }
}

void witsi_agenda_let_go(witsi_movement* movement, uint32_t entity_index)
{
    witsi_agenda* agenda = witsi_agenda_at(movement, entity_index);
    if (agenda->holds == 1 && agenda->changed) {
        for (uint32_t walks = 0; agenda->changed && walks < MOST_WALKS; walks++) {
            walk_agenda(movement, entity_index);
        }
        if (agenda->changed) {
            wits_entity agent = witsi_body_at(movement->entities, entity_index)->id;
            witsi_warn(movement->base, agent, "the AI tasks of %s keep changing each other, and wait for the next step",
                       witsi_entity_label(movement->entities, agent).text);
        }
        witsi_agenda_refresh(movement, entity_index);
    }
    agenda->holds--;
}

static void tick_ai_task(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task)
{
    if (task->moves) {
        witsi_move_task_tick(movement, entity_index, task);
    } else {
        ask_ai_task(movement, entity_index, task, callbacks_of(task)->tick, movement->base->progress.dt);
    }
}

// The queue is walked after each tick, so a task that an earlier one has displaced does not get its own.
static void tick_agenda(witsi_movement* movement, uint32_t entity_index)
{
    const witsi_agenda* agenda = witsi_agenda_at(movement, entity_index);
    witsi_agenda_hold(movement, entity_index);
    witsi_agenda_let_go(movement, entity_index);
    for (witsi_ai_task* task = agenda->first; task; task = task->next) {
        task->to_tick = true;
    }
    for (witsi_ai_task* task = agenda->first; task && witsi_body_at(movement->entities, entity_index)->alive;) {
        bool ticks = task->to_tick && ai_task_ticks(task);
        task->to_tick = false;
        if (!ticks) {
            task = task->next;
            continue;
        }
        task->pins++;
        witsi_agenda_hold(movement, entity_index);
        tick_ai_task(movement, entity_index, task);
        witsi_agenda_let_go(movement, entity_index);
        witsi_ai_task_unpin(movement, task);
        task = agenda->first;
    }
}

void witsi_agendas_tick(witsi_movement* movement)
{
    WITSI_EACH (movement->entities, movement->ticking, entity_index) {
        tick_agenda(movement, entity_index);
    }
}

// Which tasks to cancel. Those begun while the cancelling goes on are spared, so it ends.
typedef struct ai_task_filter {
    bool everything;
    bool by_owner;
    uint64_t token;
    uint32_t resources, priority;
} ai_task_filter;

static bool filter_takes(const ai_task_filter* filter, const witsi_ai_task* task)
{
    if (filter->by_owner) {
        return witsi_token_covers(filter->token, task->owner);
    }
    return filter->everything || (task->priority <= filter->priority && (task->resources & filter->resources) != 0);
}

static void cancel_newest_first(witsi_movement* movement, uint32_t entity_index, ai_task_filter filter)
{
    for (wits_request before = movement->base->progress.last_request + 1;;) {
        witsi_ai_task* newest = NULL;
        for (witsi_ai_task* task = witsi_agenda_at(movement, entity_index)->first; task; task = task->next) {
            if (task->request < before && filter_takes(&filter, task) && (!newest || task->request > newest->request)) {
                newest = task;
            }
        }
        if (!newest) {
            return;
        }
        before = newest->request;
        witsi_ai_task_end(movement, entity_index, newest, WITS_AI_TASK_CANCELLED);
    }
}

void witsi_agenda_release(witsi_movement* movement, uint32_t entity_index, uint64_t token)
{
    cancel_newest_first(movement, entity_index, (ai_task_filter){.by_owner = true, .token = token});
}

void witsi_agenda_cancel_all(witsi_movement* movement, uint32_t entity_index)
{
    witsi_agenda_hold(movement, entity_index);
    cancel_newest_first(movement, entity_index, (ai_task_filter){.everything = true});
    witsi_agenda_let_go(movement, entity_index);
}

void witsi_agendas_drop_unknown(witsi_movement* movement)
{
    WITSI_EACH (movement->entities, movement->tasked, entity_index) {
        witsi_agenda* agenda = witsi_agenda_at(movement, entity_index);
        bool changed = agenda->changed;
        witsi_agenda_hold(movement, entity_index);
        for (witsi_ai_task* task = agenda->first; task;) {
            if (task->type || task->moves) {
                task = task->next;
                continue;
            }
            witsi_note_change(movement->base, WITS_CHANGE_WORK_DROPPED,
                              witsi_body_at(movement->entities, entity_index)->id, task->name);
            witsi_ai_task_end(movement, entity_index, task, WITS_AI_TASK_CANCELLED);
            task = agenda->first;
        }
        if (changed) {
            agenda->holds--; // The walk that was put off belongs to the next step.
        } else {
            witsi_agenda_let_go(movement, entity_index);
        }
    }
}

// Whether the brain owns what this token does, directly or through AI tasks.
static bool brain_is_behind(const witsi_movement* movement, uint32_t entity_index, uint64_t token)
{
    wits_request newer = UINT64_MAX; // An owner is older than what it owns.
    for (const witsi_ai_task* task = witsi_agenda_at(movement, entity_index)->first; task;) {
        bool owns = witsi_ai_task_token(task->request) == token && task->request < newer;
        token = owns ? task->owner : token;
        newer = owns ? task->request : newer;
        task = owns ? witsi_agenda_at(movement, entity_index)->first : task->next;
    }
    return witsi_is_brain_token(token);
}

static wits_result gather_resources(witsi_movement* movement, uint32_t entity_index, const witsi_type* type,
                                    const wits_ai_task_desc* desc, uint64_t owner, uint32_t* bits)
{
    *bits = (type ? 0 : WITSI_RESOURCE_BIT(WITSI_RESOURCE_MOVEMENT)) |
            (desc->lock_logic ? WITSI_RESOURCE_BIT(WITSI_RESOURCE_LOGIC) : 0);
    const witsi_ai_task_class* registered = type ? type->callbacks : NULL;
    if (registered && !type->declared) {
        WITSI_TRY(witsi_resources_add(movement, registered->resources, registered->callbacks.resources.count, bits));
    }
    WITSI_TRY(witsi_resources_add(movement, desc->resources.items, desc->resources.count, bits));
    if ((*bits & WITSI_RESOURCE_BIT(WITSI_RESOURCE_LOGIC)) != 0 && brain_is_behind(movement, entity_index, owner)) {
        return witsi_fail(movement->base, WITS_ERROR_INVALID,
                          "an AI task that the brain owns cannot hold logic, since that would pause its owner");
    }
    return WITS_OK;
}

static void enqueue_ai_task(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task, uint32_t overlap)
{
    witsi_agenda* agenda = witsi_agenda_at(movement, entity_index);
    witsi_agenda_hold(movement, entity_index);
    if (overlap == WITS_OVERLAP_CANCEL_ON_TOP || overlap == WITS_OVERLAP_CANCEL_AT_END) {
        cancel_newest_first(movement, entity_index,
                            (ai_task_filter){.resources = task->resources, .priority = task->priority});
    }
    bool behind = overlap == WITS_OVERLAP_AT_END || overlap == WITS_OVERLAP_CANCEL_AT_END;
    witsi_ai_task** link = &agenda->first;
    while (*link && ((*link)->priority > task->priority || (behind && (*link)->priority == task->priority))) {
        link = &(*link)->next;
    }
    task->next = *link;
    *link = task;
    agenda->changed = true;
    witsi_agenda_let_go(movement, entity_index);
}

wits_result witsi_ai_task_start(witsi_movement* movement, uint32_t entity_index, const witsi_type* type,
                                const void* options, const wits_ai_task_desc* desc, wits_ai_task_answer* answer)
{
    witsi_base* base = movement->base;
    uint64_t owner = witsi_claim_owner(base, witsi_body_at(movement->entities, entity_index)->id);
    uint32_t resources, known_resources = movement->resource_count;
    wits_result result = gather_resources(movement, entity_index, type, desc, owner, &resources);
    witsi_ai_task* task = result == WITS_OK ? witsi_ai_task_make(movement, type) : NULL;
    if (!task) {
        movement->resource_count = known_resources;
        return result == WITS_OK ? witsi_no_memory(base) : result;
    }
    size_t options_size = type ? type->desc.options_size : sizeof(wits_move_desc);
    if (options_size > 0) {
        memcpy(task->data, options, options_size);
    }
    task->name = type ? type->name : wits_name_of("move_task");
    task->request = witsi_next_request(base);
    task->owner = owner;
    task->cause = base->cause;
    task->resources = resources;
    task->priority = (uint8_t)desc->priority;
    task->moves = !type;
    task->pausable = desc->pausable;
    task->continuous = desc->continuous;

    task->pins++;
    task->requesting = true;
    enqueue_ai_task(movement, entity_index, task, desc->overlap);
    task->requesting = false;
    *answer = witsi_ai_task_unpin(movement, task);
    return WITS_OK;
}
