// The move task: an AI task that runs a move, and pauses it while another task has the movement resource. A move stores
// the id of its task, so a task whose move was replaced sees that it has none.
#include "movement/pursuit.h"
#include "movement/task_queue.h"

static bool task_has_move(const witsi_movement* movement, uint32_t entity_index, const witsi_ai_task* task)
{
    return witsi_mover_at(movement, entity_index)->move.task == task->request;
}

// A continuous task that reaches an entity waits there. Any other ends.
static void conclude_move_task(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task, bool arrived)
{
    if (arrived && task->continuous && witsi_move_task_desc(task)->entity.id != 0) {
        task->arrived = true;
        witsi_task_queue_at(movement, entity_index)->changed = true;
    } else {
        witsi_ai_task_end(movement, entity_index, task, arrived ? WITS_AI_TASK_SUCCESS : WITS_AI_TASK_FAILED);
    }
}

static void request_task_move(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task)
{
    witsi_base* base = movement->base;
    uint64_t outer_cause = base->cause;
    base->cause = task->cause ? task->cause : outer_cause;
    witsi_task_queue_at(movement, entity_index)->changed |= task->arrived;
    // A goal that it has reached before may be in the middle of a jump.
    wits_move_desc desc = *witsi_move_task_desc(task);
    desc.require_navigable_end = desc.require_navigable_end && !task->arrived;
    task->arrived = false;
    wits_move_answer answer = witsi_move_request(movement, entity_index, &desc, task->request, 0);
    if (answer.status != WITS_REQUEST_STARTED) {
        conclude_move_task(movement, entity_index, task, answer.status == WITS_REQUEST_ALREADY_AT_GOAL);
    }
    base->cause = outer_cause;
}

void witsi_move_task_run(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task)
{
    if (task_has_move(movement, entity_index, task)) {
        witsi_move_pause(movement, entity_index, WITSI_PAUSED_BY_TASK, false);
    } else if (!task->arrived) {
        request_task_move(movement, entity_index, task);
    }
}

void witsi_move_task_pause(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task)
{
    if (task_has_move(movement, entity_index, task)) {
        witsi_move_pause(movement, entity_index, WITSI_PAUSED_BY_TASK, true);
    }
}

// Only a continuous task that has arrived is ticked. It sets off again once its goal has moved away, or as soon as that
// is out of reach if the host says that it is walking off.
void witsi_move_task_tick(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task)
{
    const witsi_body* body = witsi_body_at(movement->entities, entity_index);
    const wits_mover_desc* mover = &witsi_mover_at(movement, entity_index)->desc;
    witsi_move move = {.desc = *witsi_move_task_desc(task)};
    const witsi_body* target = witsi_locate_goal_entity(movement, body, &move, &move.goal);
    wits_vec3 away = witsi_normalize(witsi_horizontal(witsi_sub(move.goal, body->position)));
    bool is_leaving = target && witsi_is_zero(witsi_sub(move.goal, target->position)) &&
                      witsi_dot(target->velocity, away) > 2 * WITSI_STILL_SPEED;
    float slack = is_leaving ? witsi_min(WITSI_GOAL_DRIFT, mover->repath_distance) : mover->repath_distance;
    if (!target ||
        !witsi_line_reaches(body->position, body->position, move.goal, witsi_reach_distance(&move, body) + slack,
                            mover->reach_height + mover->repath_distance)) {
        request_task_move(movement, entity_index, task);
    }
}

void witsi_move_task_stop(witsi_movement* movement, uint32_t entity_index, const witsi_ai_task* task, uint32_t reason)
{
    if (task_has_move(movement, entity_index, task)) {
        witsi_move_end(movement, entity_index, WITS_MOVE_ABORTED, reason);
    }
}

void witsi_move_task_on_move_end(witsi_movement* movement, uint32_t entity_index, wits_request request, bool arrived)
{
    // The move's own callback may have given the task another.
    witsi_ai_task* task = witsi_ai_task_find(movement, entity_index, request);
    if (task && task->is_move_task && task->state == WITS_AI_TASK_ACTIVE &&
        !task_has_move(movement, entity_index, task)) {
        conclude_move_task(movement, entity_index, task, arrived);
    }
}

wits_ai_task_answer witsi_move_task_redirect(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task,
                                             const wits_move_desc* desc)
{
    *witsi_move_task_desc(task) = *desc;
    witsi_task_queue_at(movement, entity_index)->changed |= task->arrived;
    task->arrived = false;
    task->cause = movement->base->cause ? movement->base->cause : task->cause;
    task->pins++;
    witsi_task_queue_begin_batch(movement, entity_index);
    if (task->state == WITS_AI_TASK_ACTIVE) {
        request_task_move(movement, entity_index, task);
    } else {
        witsi_move_task_stop(movement, entity_index, task, WITS_REASON_REPLACED);
    }
    witsi_task_queue_end_batch(movement, entity_index);
    return witsi_ai_task_unpin(movement, task);
}
