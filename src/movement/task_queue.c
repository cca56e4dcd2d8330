// Scheduling an agent's AI tasks: which run, which wait and which are cancelled.
//
// Any callback may change the queue. So a loop first marks the tasks that it has to visit, and goes back to the head of
// the queue after each visit.
#include "movement/task_queue.h"

// Callbacks that keep changing the queue get this many passes in a row, and more in the next step.
#define MAX_SCHEDULING_PASSES 64u

typedef void ai_task_visit_fn(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task);

// Visits each task that has `to_visit` set, once, in queue order.
static void visit_marked_tasks(witsi_movement* movement, uint32_t entity_index, ai_task_visit_fn* visit)
{
    const witsi_task_queue* queue = witsi_task_queue_at(movement, entity_index);
    for (witsi_ai_task* task = queue->first; task;) {
        if (task->to_visit) {
            task->to_visit = false;
            task->pins++;
            visit(movement, entity_index, task);
            witsi_ai_task_unpin(movement, task);
            task = queue->first;
        } else {
            task = task->next;
        }
    }
}

// One scheduling pass. Hands out resources in queue order, suspends the active tasks that lost theirs, and then runs
// those that gained them.
static void schedule_task_queue(witsi_movement* movement, uint32_t entity_index)
{
    witsi_task_queue* queue = witsi_task_queue_at(movement, entity_index);
    uint32_t taken = queue->locked;
    queue->changed = false;
    for (witsi_ai_task* task = queue->first; task; task = task->next) {
        task->may_run = (task->resources & taken) == 0;
        task->to_visit = !task->may_run && task->state == WITS_AI_TASK_ACTIVE;
        taken |= task->may_run ? task->resources : 0;
    }
    visit_marked_tasks(movement, entity_index, witsi_ai_task_suspend);
    bool alive = witsi_body_at(movement->entities, entity_index)->alive;
    for (witsi_ai_task* task = queue->first; task; task = task->next) {
        task->to_visit = alive && task->may_run && task->state != WITS_AI_TASK_ACTIVE;
    }
    visit_marked_tasks(movement, entity_index, witsi_ai_task_run);
}

void witsi_task_queue_refresh(witsi_movement* movement, uint32_t entity_index)
{
    const witsi_task_queue* queue = witsi_task_queue_at(movement, entity_index);
    bool ticks = queue->changed;
    uint32_t held = 0;
    for (const witsi_ai_task* task = queue->first; task; task = task->next) {
        ticks = ticks || witsi_ai_task_needs_tick(task);
        held |= task->state == WITS_AI_TASK_ACTIVE ? task->resources : 0;
    }
    witsi_entity_set_put(movement->entities, movement->with_tasks, entity_index,
                         queue->first || queue->locked || queue->changed);
    witsi_entity_set_put(movement->entities, movement->needs_tick, entity_index, ticks);
    bool holds_logic = (held & WITSI_RESOURCE_BIT(WITSI_RESOURCE_LOGIC)) != 0;
    if (holds_logic != ((witsi_mailbox_at(movement->mailboxes, entity_index)->holds & WITSI_HOLD_AI_TASK) != 0)) {
        witsi_hold(movement->mailboxes, entity_index, WITSI_HOLD_AI_TASK, holds_logic);
    }
}

// The batch stays open while the queue is scheduled, so changes that callbacks make lead to another pass and not to
// recursion.
void witsi_task_queue_end_batch(witsi_movement* movement, uint32_t entity_index)
{
    witsi_task_queue* queue = witsi_task_queue_at(movement, entity_index);
    WITSI_ASSERT(queue->batch_depth > 0);
    if (queue->batch_depth == 1 && queue->changed) {
        for (uint32_t passes = 0; queue->changed && passes < MAX_SCHEDULING_PASSES; passes++) {
            schedule_task_queue(movement, entity_index);
        }
        if (queue->changed) {
            wits_entity agent = witsi_body_at(movement->entities, entity_index)->id;
            witsi_warn(movement->base, agent, "the AI tasks of %s keep changing each other, and wait for the next step",
                       witsi_entity_label(movement->entities, agent).text);
        }
        witsi_task_queue_refresh(movement, entity_index);
    }
    queue->batch_depth--;
}

// The queue is scheduled after each task's tick, so a task that an earlier one has displaced is not ticked.
static void tick_task_queue(witsi_movement* movement, uint32_t entity_index)
{
    const witsi_task_queue* queue = witsi_task_queue_at(movement, entity_index);
    // An empty batch does any scheduling that is left over from the previous step.
    witsi_task_queue_begin_batch(movement, entity_index);
    witsi_task_queue_end_batch(movement, entity_index);
    for (witsi_ai_task* task = queue->first; task; task = task->next) {
        task->to_tick = true;
    }
    for (witsi_ai_task* task = queue->first; task && witsi_body_at(movement->entities, entity_index)->alive;) {
        bool ticks = task->to_tick && witsi_ai_task_needs_tick(task);
        task->to_tick = false;
        if (!ticks) {
            task = task->next;
            continue;
        }
        task->pins++;
        witsi_task_queue_begin_batch(movement, entity_index);
        witsi_ai_task_tick(movement, entity_index, task);
        witsi_task_queue_end_batch(movement, entity_index);
        witsi_ai_task_unpin(movement, task);
        task = queue->first;
    }
}

void witsi_task_queues_tick(witsi_movement* movement)
{
    WITSI_EACH (movement->entities, movement->needs_tick, entity_index) {
        tick_task_queue(movement, entity_index);
    }
}

// Which tasks to cancel: all, those of an owner, or those that compete for resources at up to a priority.
typedef struct ai_task_filter {
    bool everything;
    bool by_owner;
    uint64_t token;
    uint32_t resources, priority;
} ai_task_filter;

static bool ai_task_matches(const ai_task_filter* filter, const witsi_ai_task* task)
{
    if (filter->by_owner) {
        return witsi_token_covers(filter->token, task->owner);
    }
    return filter->everything || (task->priority <= filter->priority && (task->resources & filter->resources) != 0);
}

// Tasks that callbacks start meanwhile have newer ids and are left alone, so the loop ends.
static void cancel_newest_first(witsi_movement* movement, uint32_t entity_index, ai_task_filter filter)
{
    for (wits_request before = movement->base->progress.last_request + 1;;) {
        witsi_ai_task* newest = NULL;
        for (witsi_ai_task* task = witsi_task_queue_at(movement, entity_index)->first; task; task = task->next) {
            if (task->request < before && ai_task_matches(&filter, task) &&
                (!newest || task->request > newest->request)) {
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

void witsi_task_queue_release(witsi_movement* movement, uint32_t entity_index, uint64_t token)
{
    WITSI_ASSERT(witsi_task_queue_at(movement, entity_index)->batch_depth > 0);
    cancel_newest_first(movement, entity_index, (ai_task_filter){.by_owner = true, .token = token});
}

void witsi_task_queue_cancel_all(witsi_movement* movement, uint32_t entity_index)
{
    witsi_task_queue_begin_batch(movement, entity_index);
    cancel_newest_first(movement, entity_index, (ai_task_filter){.everything = true});
    witsi_task_queue_end_batch(movement, entity_index);
}

void witsi_task_queue_insert(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task, uint32_t overlap)
{
    witsi_task_queue* queue = witsi_task_queue_at(movement, entity_index);
    witsi_task_queue_begin_batch(movement, entity_index);
    if (overlap == WITS_OVERLAP_CANCEL_ON_TOP || overlap == WITS_OVERLAP_CANCEL_AT_END) {
        cancel_newest_first(movement, entity_index,
                            (ai_task_filter){.resources = task->resources, .priority = task->priority});
    }
    bool behind = overlap == WITS_OVERLAP_AT_END || overlap == WITS_OVERLAP_CANCEL_AT_END;
    witsi_ai_task** link = &queue->first;
    while (*link && ((*link)->priority > task->priority || (behind && (*link)->priority == task->priority))) {
        link = &(*link)->next;
    }
    task->next = *link;
    *link = task;
    queue->changed = true;
    witsi_task_queue_end_batch(movement, entity_index);
}

bool witsi_task_queue_is_valid(const witsi_task_queue* queue)
{
    uint32_t taken = 0;
    for (uint32_t i = 0; i < queue->locks.count; i++) {
        const witsi_lock* lock = &queue->locks.items[i];
        if (!witsi_lock_is_held(lock) || (taken & WITSI_RESOURCE_BIT(lock->resource)) != 0) {
            return false;
        }
        taken |= WITSI_RESOURCE_BIT(lock->resource);
    }
    if (taken != queue->locked) {
        return false;
    }
    for (const witsi_ai_task* task = queue->first; task; task = task->next) {
        if (task->next && task->next->priority > task->priority) {
            return false;
        }
        if (task->state == WITS_AI_TASK_ACTIVE && !queue->changed) {
            if ((taken & task->resources) != 0) {
                return false;
            }
            taken |= task->resources;
        }
    }
    return true;
}
