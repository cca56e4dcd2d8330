// What a restore does to AI tasks, and what movement awaits from the host.
#include "base/ids.h"
#include "movement/task_queue.h"

static bool awaits_same_path(const witsi_movement* movement, wits_entity agent, const witsi_move* asked)
{
    const witsi_move* move = witsi_body_present(movement->entities, agent)
                                 ? &witsi_mover_at(movement, witsi_entity_index(agent))->move
                                 : NULL;
    return move && move->search == WITSI_SEARCH_PENDING && move->trip == asked->trip &&
           move->timeout_at == asked->timeout_at;
}

void witsi_movement_note_unanswered(const witsi_movement* movement, const witsi_movement* restored)
{
    witsi_base* base = movement->base;
    WITSI_EACH (movement->entities, movement->with_mover, entity_index) {
        const witsi_move* move = &witsi_mover_at(movement, entity_index)->move;
        if (move->search == WITSI_SEARCH_PENDING && witsi_id_serial(move->request) > base->unanswered_move &&
            !awaits_same_path(restored, witsi_body_at(movement->entities, entity_index)->id, move)) {
            base->unanswered_move = witsi_id_serial(move->request);
        }
    }
}

// These batches never end.
void witsi_movement_freeze(witsi_movement* movement)
{
    WITSI_EACH (movement->entities, movement->entities->everyone, entity_index) {
        witsi_task_queue_begin_batch(movement, entity_index);
    }
}

void witsi_movement_abandon(witsi_movement* movement)
{
    // A queue that is frozen does not keep its place in `with_tasks`.
    WITSI_EACH (movement->entities, movement->entities->everyone, entity_index) {
        witsi_task_queue_cancel_all(movement, entity_index);
    }
}

// The oldest active or paused task with an id above `after` and up to `newest`.
static witsi_ai_task* next_begun_ai_task(const witsi_task_queue* queue, wits_request after, wits_request newest)
{
    witsi_ai_task* next = NULL;
    for (witsi_ai_task* task = queue->first; task; task = task->next) {
        if (task->state != WITS_AI_TASK_QUEUED && task->request > after && task->request <= newest &&
            (!next || task->request < next->request)) {
            next = task;
        }
    }
    return next;
}

// The next step schedules the queues that this changes, so no task starts here and is then told of the restore.
void witsi_movement_announce_restore(witsi_movement* movement)
{
    wits_request newest = movement->base->progress.last_request;
    WITSI_EACH (movement->entities, movement->with_tasks, entity_index) {
        witsi_task_queue* queue = witsi_task_queue_at(movement, entity_index);
        witsi_task_queue_begin_batch(movement, entity_index);
        for (witsi_ai_task* task = next_begun_ai_task(queue, 0, newest); task;) {
            task->pins++;
            witsi_ai_task_restored(movement, entity_index, task);
            task = next_begun_ai_task(queue, witsi_ai_task_unpin(movement, task).request, newest);
        }
        queue->batch_depth--;
        witsi_task_queue_refresh(movement, entity_index);
    }
}

static void list_owed_to_move(const witsi_mover* mover, const witsi_body* body, const witsi_owed_visitor* visitor)
{
    const witsi_move* move = &mover->move;
    wits_owed owed = {.agent = body->id, .request = move->request};
    wits_walker walker = witsi_walker_of(mover, body, move->desc.nav_filter);
    if (move->on_link || mover->crossing.is_carried) {
        const wits_waypoint* ends = move->on_link ? move->segment : mover->crossing.ends;
        owed.kind = WITS_OWED_LINK;
        owed.link = ends[0].link;
        owed.trip = (wits_trip){walker, ends[0].position, ends[1].position, 0};
        witsi_owe(visitor, owed);
    } else if (move->search == WITSI_SEARCH_PENDING) {
        owed.kind = WITS_OWED_PATH;
        owed.trip = (wits_trip){walker, body->position, move->path_target, move->trip};
        witsi_owe(visitor, owed);
    }
}

void witsi_movement_list_owed(const witsi_movement* movement, const witsi_owed_visitor* visitor)
{
    WITSI_EACH (movement->entities, movement->entities->everyone, entity_index) {
        const witsi_body* body = witsi_body_at(movement->entities, entity_index);
        for (const witsi_ai_task* task = witsi_task_queue_at(movement, entity_index)->first; task; task = task->next) {
            if (task->type && task->state != WITS_AI_TASK_QUEUED) {
                witsi_owe(visitor, (wits_owed){.kind = WITS_OWED_AI_TASK,
                                               .agent = body->id,
                                               .type = task->name,
                                               .request = task->request});
            }
        }
        list_owed_to_move(witsi_mover_at(movement, entity_index), body, visitor);
    }
}
