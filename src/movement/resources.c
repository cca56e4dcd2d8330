// Resources and the locks on them. A resource is a name that the world maps to a bit. A lock counts how often it was
// taken at each level, and lasts until all its counts are zero.
#include "movement/task_queue.h"

uint32_t witsi_resource_find(const witsi_movement* movement, wits_name name)
{
    for (uint32_t i = 0; i < movement->resource_count; i++) {
        if (movement->resources[i] == name) {
            return i;
        }
    }
    return WITS_MAX_RESOURCES;
}

wits_result witsi_resources_add(witsi_movement* movement, const wits_name* names, uint32_t count, uint32_t* bits)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t resource = witsi_resource_find(movement, names[i]);
        if (names[i] == 0) {
            return witsi_fail(movement->base, WITS_ERROR_INVALID, "a resource needs a name");
        }
        if (resource == WITS_MAX_RESOURCES) {
            if (movement->resource_count == WITS_MAX_RESOURCES) {
                return witsi_fail(movement->base, WITS_ERROR_LIMIT, "a world has at most %d resources, so not \"%s\"",
                                  WITS_MAX_RESOURCES, witsi_text(movement->base, names[i]));
            }
            resource = movement->resource_count++;
            movement->resources[resource] = names[i];
        }
        *bits |= WITSI_RESOURCE_BIT(resource);
    }
    return WITS_OK;
}

static witsi_lock* find_lock(const witsi_task_queue* queue, uint32_t resource)
{
    for (uint32_t i = 0; i < queue->locks.count; i++) {
        if (queue->locks.items[i].resource == resource) {
            return &queue->locks.items[i];
        }
    }
    return NULL;
}

// Applies a lock that was just added or removed. Locking movement pauses the move, and locking logic the brain.
static void set_locked(witsi_movement* movement, uint32_t entity_index, uint32_t resource, bool locked)
{
    witsi_task_queue* queue = witsi_task_queue_at(movement, entity_index);
    queue->locked = 0;
    for (uint32_t i = 0; i < queue->locks.count; i++) {
        queue->locked |= WITSI_RESOURCE_BIT(queue->locks.items[i].resource);
    }
    queue->changed = true;
    witsi_task_queue_begin_batch(movement, entity_index);
    if (resource == WITSI_RESOURCE_MOVEMENT) {
        witsi_move_pause(movement, entity_index, WITSI_PAUSED_BY_LOCK, locked);
    } else if (resource == WITSI_RESOURCE_LOGIC) {
        witsi_hold(movement->mailboxes, entity_index, WITSI_HOLD_LOCK, locked);
    }
    witsi_task_queue_end_batch(movement, entity_index);
}

wits_result witsi_lock_add(witsi_movement* movement, uint32_t entity_index, wits_name resource, uint32_t level)
{
    witsi_task_queue* queue = witsi_task_queue_at(movement, entity_index);
    witsi_lock* lock = find_lock(queue, witsi_resource_find(movement, resource));
    if (lock) {
        if (lock->counts[level] == UINT32_MAX) {
            return witsi_fail(movement->base, WITS_ERROR_LIMIT, "\"%s\" cannot be locked any more often",
                              witsi_text(movement->base, resource));
        }
        lock->counts[level]++;
        return WITS_OK;
    }
    if (!WITSI_RESERVE(&movement->base->memory, queue->locks, queue->locks.count + 1)) {
        return witsi_no_memory(movement->base);
    }
    uint32_t bit = 0;
    WITSI_TRY(witsi_resources_add(movement, &resource, 1, &bit));
    lock = &queue->locks.items[queue->locks.count++];
    *lock = (witsi_lock){.resource = witsi_lowest_bit(bit)};
    lock->counts[level] = 1;
    set_locked(movement, entity_index, lock->resource, true);
    return WITS_OK;
}

wits_result witsi_lock_remove(witsi_movement* movement, uint32_t entity_index, wits_name resource, uint32_t level)
{
    witsi_task_queue* queue = witsi_task_queue_at(movement, entity_index);
    uint32_t index = witsi_resource_find(movement, resource);
    witsi_lock* lock = find_lock(queue, index);
    if (level < WITS_LOCK_LEVEL_COUNT) {
        if (!lock || lock->counts[level] == 0) {
            return witsi_fail(movement->base, WITS_ERROR_INVALID, "\"%s\" is not locked at the level %s",
                              witsi_text(movement->base, resource), wits_lock_level_name(level));
        }
        lock->counts[level]--;
        if (witsi_lock_is_held(lock)) {
            return WITS_OK;
        }
    }
    if (lock) {
        WITSI_ERASE(queue->locks, (uint32_t)(lock - queue->locks.items));
        set_locked(movement, entity_index, index, false);
    }
    return WITS_OK;
}
