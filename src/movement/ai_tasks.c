// The life of one AI task: the pool that it comes from, its start, its callbacks and its end.
#include "base/ids.h"
#include "movement/task_queue.h"

static const wits_ai_task_callbacks* callbacks_of(const witsi_ai_task* task)
{
    static const wits_ai_task_callbacks none = {0};
    return task->type ? task->type->callbacks : &none;
}

static witsi_ai_task* allocate_ai_task(witsi_movement* movement, uint32_t data_size)
{
    witsi_ai_task* task = witsi_allocate(&movement->base->memory, sizeof *task + data_size);
    if (task) {
        task->data_size = data_size;
        movement->task_count++;
    }
    return task;
}

static void recycle_ai_task(witsi_movement* movement, witsi_ai_task* task)
{
    task->next = movement->free_tasks;
    movement->free_tasks = task;
}

bool witsi_ai_task_pool_reserve(witsi_movement* movement, uint32_t count)
{
    while (movement->task_count < count) {
        witsi_ai_task* task = allocate_ai_task(movement, sizeof(wits_move_desc));
        if (!task) {
            return false;
        }
        recycle_ai_task(movement, task);
    }
    return true;
}

// Every task has room for a move desc, so any free one can serve as a move task.
witsi_ai_task* witsi_ai_task_create(witsi_movement* movement, const witsi_type* type)
{
    uint32_t size = type ? witsi_align8(type->desc.options_size) + type->desc.memory_size : 0;
    size = size > sizeof(wits_move_desc) ? size : sizeof(wits_move_desc);
    witsi_ai_task** link = &movement->free_tasks;
    while (*link && (*link)->data_size < size) {
        link = &(*link)->next;
    }
    witsi_ai_task* task = *link;
    if (task) {
        uint32_t data_size = task->data_size;
        *link = task->next;
        memset(task, 0, sizeof *task + size);
        task->data_size = data_size;
    } else {
        task = allocate_ai_task(movement, size);
    }
    if (task) {
        task->type = type;
    }
    return task;
}

void witsi_ai_task_pool_free(witsi_movement* movement)
{
    while (movement->free_tasks) {
        witsi_ai_task* task = movement->free_tasks;
        movement->free_tasks = task->next;
        witsi_release(&movement->base->memory, task, sizeof *task + task->data_size);
    }
}

void witsi_task_queue_free(witsi_movement* movement, uint32_t entity_index)
{
    witsi_task_queue* queue = witsi_task_queue_at(movement, entity_index);
    while (queue->first) {
        witsi_ai_task* task = queue->first;
        queue->first = task->next;
        recycle_ai_task(movement, task);
    }
    WITSI_FREE(&movement->base->memory, queue->locks);
}

wits_ai_task_answer witsi_ai_task_unpin(witsi_movement* movement, witsi_ai_task* task)
{
    WITSI_ASSERT(task->pins > 0);
    if (--task->pins == 0 && task->state == WITS_AI_TASK_FINISHED) {
        recycle_ai_task(movement, task);
    }
    return (wits_ai_task_answer){task->request, task->state, task->outcome};
}

witsi_ai_task* witsi_ai_task_find(const witsi_movement* movement, uint32_t entity_index, wits_request request)
{
    witsi_ai_task* task = witsi_task_queue_at(movement, entity_index)->first;
    while (task && task->request != request) {
        task = task->next;
    }
    return task;
}

// The argument of one callback, and the owner and cause to put back after it.
typedef struct ai_frame {
    wits_ai_call call;
    witsi_owner outer;
    uint64_t outer_cause;
} ai_frame;

// Makes the task the owner of whatever its callback starts, so that those things end with it.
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

static void notify_ai_task(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task,
                           void (*callback)(const wits_ai_call*))
{
    if (callback) {
        ai_frame frame = enter_ai_task(movement, entity_index, task);
        callback(&frame.call);
        leave_ai_task(movement, &frame);
    }
}

// Calls a callback that returns a status, and ends the task unless that is WITS_RUNNING.
static void call_ai_task(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task,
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
    // A task that ends before its start returns gives its outcome in the answer, and needs no message.
    if (!task->requesting) {
        witsi_post_built_in(movement->mailboxes, agent, "ai_task_finished", task->request,
                            task->outcome == WITS_AI_TASK_SUCCESS, outcome);
    }
}

// The task leaves its queue before any callback runs, so a callback cannot find it and end it again. What the task owns
// is released before its end is announced.
void witsi_ai_task_end(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task, uint32_t outcome)
{
    if (task->state == WITS_AI_TASK_FINISHED) {
        return;
    }
    witsi_task_queue* queue = witsi_task_queue_at(movement, entity_index);
    witsi_ai_task** link = &queue->first;
    while (*link != task) {
        WITSI_ASSERT(*link != NULL); // A task that has not finished is in its queue.
        link = &(*link)->next;
    }
    *link = task->next;
    task->state = WITS_AI_TASK_FINISHED;
    task->outcome = (uint8_t)outcome;
    task->pins++;
    queue->changed = true;

    uint64_t outer_cause = movement->base->cause;
    witsi_task_queue_begin_batch(movement, entity_index);
    if (task->is_move_task) {
        witsi_move_task_stop(movement, entity_index, task, WITS_REASON_OWNER_ENDED);
    } else {
        if (callbacks_of(task)->end) {
            ai_frame frame = enter_ai_task(movement, entity_index, task);
            callbacks_of(task)->end(&frame.call, outcome);
            leave_ai_task(movement, &frame);
        } else if (movement->base->abandoning && task->type) {
            witsi_discard_memory(task->type, witsi_ai_task_memory(task));
        }
        witsi_movement_release(movement, entity_index, witsi_ai_task_token(task->request));
    }
    announce_ai_task_end(movement, entity_index, task);
    witsi_task_queue_end_batch(movement, entity_index);
    movement->base->cause = outer_cause;
    witsi_ai_task_unpin(movement, task);
}

void witsi_ai_task_suspend(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task)
{
    WITSI_ASSERT(witsi_task_queue_at(movement, entity_index)->batch_depth > 0);
    if (!task->pausable) {
        witsi_ai_task_end(movement, entity_index, task, WITS_AI_TASK_CANCELLED);
        return;
    }
    task->state = WITS_AI_TASK_PAUSED;
    if (task->is_move_task) {
        witsi_move_task_pause(movement, entity_index, task);
    }
    notify_ai_task(movement, entity_index, task, callbacks_of(task)->pause);
}

void witsi_ai_task_run(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task)
{
    WITSI_ASSERT(witsi_task_queue_at(movement, entity_index)->batch_depth > 0);
    // A callback earlier in this pass may have taken a lock, which would make a move task fail instead of wait.
    if (task->is_move_task && (task->resources & witsi_task_queue_at(movement, entity_index)->locked) != 0) {
        return;
    }
    bool resumes = task->state == WITS_AI_TASK_PAUSED;
    task->state = WITS_AI_TASK_ACTIVE;
    if (task->is_move_task) {
        witsi_move_task_run(movement, entity_index, task);
    } else if (resumes) {
        notify_ai_task(movement, entity_index, task, callbacks_of(task)->resume);
    } else if (task->type && task->type->declared) {
        witsi_ai_task_end(movement, entity_index, task, WITS_AI_TASK_SUCCESS);
    } else {
        call_ai_task(movement, entity_index, task, callbacks_of(task)->activate, 0);
    }
}

bool witsi_ai_task_needs_tick(const witsi_ai_task* task)
{
    return task->state == WITS_AI_TASK_ACTIVE && (task->arrived || callbacks_of(task)->tick);
}

void witsi_ai_task_tick(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task)
{
    WITSI_ASSERT(witsi_task_queue_at(movement, entity_index)->batch_depth > 0);
    if (task->is_move_task) {
        witsi_move_task_tick(movement, entity_index, task);
    } else {
        call_ai_task(movement, entity_index, task, callbacks_of(task)->tick, movement->base->progress.dt);
    }
}

void witsi_ai_task_restored(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task)
{
    call_ai_task(movement, entity_index, task, callbacks_of(task)->restored, 0);
}

// Whether the brain owns what this token does, directly or through AI tasks.
static bool is_owned_by_brain(const witsi_movement* movement, uint32_t entity_index, uint64_t token)
{
    wits_request newer = UINT64_MAX; // An owner is older than what it owns.
    for (const witsi_ai_task* task = witsi_task_queue_at(movement, entity_index)->first; task;) {
        if (witsi_ai_task_token(task->request) == token && task->request < newer) {
            token = task->owner;
            newer = task->request;
            task = witsi_task_queue_at(movement, entity_index)->first;
        } else {
            task = task->next;
        }
    }
    return witsi_is_brain_token(token);
}

// Collects the bits of all the resources that the task needs. A move task always needs movement.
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
    if ((*bits & WITSI_RESOURCE_BIT(WITSI_RESOURCE_LOGIC)) != 0 && is_owned_by_brain(movement, entity_index, owner)) {
        return witsi_fail(movement->base, WITS_ERROR_INVALID,
                          "an AI task that the brain owns cannot hold logic, since that would pause its owner");
    }
    return WITS_OK;
}

wits_result witsi_ai_task_start(witsi_movement* movement, uint32_t entity_index, const witsi_type* type,
                                const void* options, const wits_ai_task_desc* desc, wits_ai_task_answer* answer)
{
    witsi_base* base = movement->base;
    uint64_t owner = witsi_claim_owner(base, witsi_body_at(movement->entities, entity_index)->id);
    uint32_t resources, known_resources = movement->resource_count;
    wits_result result = gather_resources(movement, entity_index, type, desc, owner, &resources);
    witsi_ai_task* task = result == WITS_OK ? witsi_ai_task_create(movement, type) : NULL;
    if (!task) {
        // Forget the resource names that this request added.
        movement->resource_count = known_resources;
        return result == WITS_OK ? witsi_no_memory(base) : result;
    }
    size_t options_size = type ? type->desc.options_size : sizeof(wits_move_desc);
    if (options_size > 0) {
        memcpy(task->data, options, options_size);
    }
    task->name = type ? type->name : wits_name_of("move_task");
    uint64_t purpose = witsi_mix(witsi_mix(entity_index, task->name), owner);
    task->request =
        witsi_next_request(base, type ? purpose : witsi_mix_point(purpose, witsi_move_task_desc(task)->point));
    task->owner = owner;
    task->cause = base->cause;
    task->resources = resources;
    task->priority = (uint8_t)desc->priority;
    task->is_move_task = !type;
    task->pausable = desc->pausable;
    task->continuous = desc->continuous;

    task->pins++;
    // Inserting it schedules the queue, so it may run, and even end, before this returns.
    task->requesting = true;
    witsi_task_queue_insert(movement, entity_index, task, desc->overlap);
    task->requesting = false;
    *answer = witsi_ai_task_unpin(movement, task);
    return WITS_OK;
}
