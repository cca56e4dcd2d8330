// Checks movement's invariants after each step and each restore, in debug builds.
#include "movement/focus.h"
#include "movement/task_queue.h"

#ifdef WITSI_DEBUG

static void validate_mover(const witsi_movement* movement, uint32_t entity_index)
{
    const witsi_entities* entities = movement->entities;
    const witsi_mover* mover = witsi_mover_at(movement, entity_index);
    const witsi_move* move = &mover->move;
    bool is_active = move->request != 0 && move->paused == 0;
    WITSI_ASSERT(witsi_is_mover(mover) == witsi_entity_set_has(entities, movement->with_mover, entity_index));
    WITSI_ASSERT(is_active == witsi_entity_set_has(entities, movement->with_active_move, entity_index));
    WITSI_ASSERT(witsi_mover_is_steered(mover) ==
                 witsi_entity_set_has(entities, movement->with_avoidance, entity_index));
    WITSI_ASSERT(mover->layer_names.count == mover->desc.avoidance_layers.count + mover->desc.avoids.count);
    WITSI_ASSERT(mover->avoidance.trail_count <= WITSI_MAX_TRAIL);
    WITSI_ASSERT(!mover->refuses_requests);
    if (move->request == 0) {
        WITSI_ASSERT(mover->path.count == 0 && witsi_is_zero(move->velocity));
        return;
    }
    WITSI_ASSERT(witsi_is_mover(mover) && witsi_move_is_consistent(mover));
    WITSI_ASSERT(!is_active || witsi_entity_set_has(entities, movement->needs_steering, entity_index));
    WITSI_ASSERT(move->search != WITSI_SEARCH_QUEUED || mover->in_queue);
    WITSI_ASSERT(((move->paused & WITSI_PAUSED_BY_LOCK) != 0) == witsi_is_movement_locked(movement, entity_index));
    WITSI_ASSERT(move->sample_count == 0 || move->sample_count < 2 * (uint32_t)mover->desc.block_samples);
    WITSI_ASSERT(mover->walls.count <= WITSI_MAX_WALLS);
    if (mover->path.count == 0) {
        WITSI_ASSERT(!move->under_way && !move->on_link);
        return;
    }
    WITSI_ASSERT(move->next > 0 && move->next < mover->path.count);
    for (uint32_t i = 0; i < 2; i++) {
        const wits_waypoint* waypoint = &mover->path.items[move->next - 1 + i];
        WITSI_ASSERT(move->segment[i].link == waypoint->link);
        WITSI_ASSERT(witsi_is_zero(witsi_sub(move->segment[i].position, waypoint->position)));
    }
}

static void validate_focus_stack(const witsi_movement* movement, uint32_t entity_index)
{
    const witsi_focus_stack* stack = witsi_focus_stack_at(movement, entity_index);
    for (uint32_t i = 0; i < stack->entries.count; i++) {
        const witsi_focus_entry* entry = &stack->entries.items[i];
        WITSI_ASSERT(witsi_entity_set_has(movement->entities, movement->needs_steering, entity_index));
        WITSI_ASSERT(entry->priority <= WITSI_PRIORITY_SCAN);
        WITSI_ASSERT(i == 0 || entry->hold != 0 || entry[-1].hold == 0); // Holds come last.
    }
}

// Returns the number of tasks in the queue.
static uint32_t validate_task_queue(const witsi_movement* movement, uint32_t entity_index)
{
    const witsi_entities* entities = movement->entities;
    const witsi_task_queue* queue = witsi_task_queue_at(movement, entity_index);
    WITSI_ASSERT(queue->batch_depth == 0);
    WITSI_ASSERT(witsi_task_queue_is_valid(queue));
    bool needs_tick = queue->changed;
    uint32_t count = 0;
    for (const witsi_ai_task* task = queue->first; task; task = task->next, count++) {
        WITSI_ASSERT(task->state != WITS_AI_TASK_FINISHED && task->pins == 0 && !task->requesting);
        WITSI_ASSERT(task->is_move_task == (task->type == NULL));
        needs_tick = needs_tick || witsi_ai_task_needs_tick(task);
    }
    bool is_used = queue->first || queue->locked != 0 || queue->changed;
    WITSI_ASSERT(is_used == witsi_entity_set_has(entities, movement->with_tasks, entity_index));
    WITSI_ASSERT(!needs_tick || witsi_entity_set_has(entities, movement->needs_tick, entity_index));
    return count;
}

void witsi_movement_validate(const wits_world* world)
{
    const witsi_movement* movement = world->state.movement;
    uint32_t queued_movers = 0, tasks = 0;
    for (uint32_t entity_index = 0; entity_index < movement->entities->index_count; entity_index++) {
        if (witsi_body_at(movement->entities, entity_index)->id.id != 0) {
            validate_mover(movement, entity_index);
            validate_focus_stack(movement, entity_index);
            tasks += validate_task_queue(movement, entity_index);
            queued_movers += witsi_mover_at(movement, entity_index)->in_queue;
        }
    }

    // The path queue lists each marked mover once, and has room for all movers.
    WITSI_ASSERT(movement->path_queue.count == queued_movers);
    WITSI_ASSERT(movement->path_queue.capacity >= movement->with_mover->count);
    for (uint32_t i = 0; i < movement->path_queue.count; i++) {
        wits_entity agent = movement->path_queue.items[i];
        WITSI_ASSERT(witsi_body_present(movement->entities, agent));
        WITSI_ASSERT(witsi_mover_at(movement, witsi_entity_index(agent))->in_queue);
    }

    // Every task is either in a queue or in the pool.
    for (const witsi_ai_task* task = movement->free_tasks; task; task = task->next) {
        tasks++;
    }
    WITSI_ASSERT(tasks == movement->task_count);

    // wits_get_steering does a binary search.
    for (uint32_t i = 1; i < movement->steering.count; i++) {
        WITSI_ASSERT(movement->steering.items[i - 1].agent.id < movement->steering.items[i].agent.id);
    }
}

#endif
