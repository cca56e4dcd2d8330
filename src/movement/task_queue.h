// AI tasks and locks. A task needs resources, such as movement, and runs while no lock and no task before it in its
// agent's queue takes them. ai_tasks.c has the life of one task, task_queue.c schedules a queue, resources.c has the
// locks, and move_tasks.c has the task that runs a move.
#pragma once
#include "movement/movers.h"

enum { WITSI_RESOURCE_MOVEMENT, WITSI_RESOURCE_LOGIC, WITSI_STOCK_RESOURCES };

#define WITSI_RESOURCE_BIT(resource) (1u << (resource))

// What a registered type's `callbacks` points to.
typedef struct witsi_ai_task_class {
    wits_ai_task_callbacks callbacks;
    wits_name resources[WITS_MAX_RESOURCES];
} witsi_ai_task_class;

// A task keeps its address. It returns to the pool once it has ended and `pins` is zero. Code that calls the host pins
// the task first, since a callback may end it.
typedef struct witsi_ai_task {
    struct witsi_ai_task* next;
    const witsi_type* type; // Null for a move task, and for one whose type a restore did not find.
    wits_name name;
    wits_request request;
    uint64_t owner, cause;
    uint32_t resources;
    uint32_t data_size; // The size of `data`.
    uint32_t pins;
    uint8_t priority, state, outcome;
    bool is_move_task; // Its work is a move, and it has no callbacks.
    bool pausable, continuous;
    bool arrived;                    // A continuous task waits at its goal.
    bool requesting;                 // The call that made it has not returned.
    bool may_run, to_visit, to_tick; // Marks of the scheduling pass or tick in progress.
    uint64_t data[];                 // Its options and then its memory, or a move task's wits_move_desc.
} witsi_ai_task;

typedef struct witsi_lock {
    uint32_t resource;
    uint32_t counts[WITS_LOCK_LEVEL_COUNT];
} witsi_lock;

static inline bool witsi_lock_is_held(const witsi_lock* lock)
{
    for (uint32_t level = 0; level < WITS_LOCK_LEVEL_COUNT; level++) {
        if (lock->counts[level] > 0) {
            return true;
        }
    }
    return false;
}

typedef struct witsi_task_queue {
    // A linked list, highest priority first.
    witsi_ai_task* first;
    WITSI_ARRAY(witsi_lock) locks;
    uint32_t locked;      // A bit for each locked resource.
    uint32_t batch_depth; // The batches that are open. Scheduling waits for the last.
    bool changed;         // The queue needs scheduling.
} witsi_task_queue;

static inline witsi_task_queue* witsi_task_queue_at(const witsi_movement* movement, uint32_t entity_index)
{
    return witsi_record(movement->task_queues, entity_index);
}

static inline bool witsi_is_movement_locked(const witsi_movement* movement, uint32_t entity_index)
{
    return (witsi_task_queue_at(movement, entity_index)->locked & WITSI_RESOURCE_BIT(WITSI_RESOURCE_MOVEMENT)) != 0;
}

static inline wits_move_desc* witsi_move_task_desc(witsi_ai_task* task)
{
    return (wits_move_desc*)task->data;
}

static inline void* witsi_ai_task_memory(witsi_ai_task* task)
{
    return (uint8_t*)task->data + witsi_align8(task->type->desc.options_size);
}

// During a batch, changes to the agent's tasks and locks only mark the queue as changed. Batches nest, and the end of
// the outermost one schedules the queue.
static inline void witsi_task_queue_begin_batch(witsi_movement* movement, uint32_t entity_index)
{
    witsi_task_queue_at(movement, entity_index)->batch_depth++;
}

void witsi_task_queue_end_batch(witsi_movement* movement, uint32_t entity_index);

// Brings the agent's place in the entity sets, and the hold on its brain, into line with its tasks.
void witsi_task_queue_refresh(witsi_movement* movement, uint32_t entity_index);

// Makes sure that the world has that many tasks, in use or free.
bool witsi_ai_task_pool_reserve(witsi_movement* movement, uint32_t count);
// A zeroed task of that type, or null.
witsi_ai_task* witsi_ai_task_create(witsi_movement* movement, const witsi_type* type);
void witsi_ai_task_pool_free(witsi_movement* movement);

// `options` and `desc` have been checked. A null `type` makes a move task, whose options are a wits_move_desc.
wits_result witsi_ai_task_start(witsi_movement* movement, uint32_t entity_index, const witsi_type* type,
                                const void* options, const wits_ai_task_desc* desc, wits_ai_task_answer* answer);
witsi_ai_task* witsi_ai_task_find(const witsi_movement* movement, uint32_t entity_index, wits_request request);
// Calls the host, so anything may have changed afterwards. A task that has ended is ignored.
void witsi_ai_task_end(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task, uint32_t outcome);
// Undoes one increment of `pins`, and returns the task's state.
wits_ai_task_answer witsi_ai_task_unpin(witsi_movement* movement, witsi_ai_task* task);

// Starts or resumes a task whose resources are free. These three call the host, and need a batch to be open.
void witsi_ai_task_run(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task);
// Pauses an active task, or cancels it if it is not pausable.
void witsi_ai_task_suspend(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task);
void witsi_ai_task_tick(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task);
void witsi_ai_task_restored(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task);
bool witsi_ai_task_needs_tick(const witsi_ai_task* task);

// Whether the tasks are in order of priority, each lock is counted and listed once, and no resource is taken twice. The
// last holds only once the queue has been scheduled.
bool witsi_task_queue_is_valid(const witsi_task_queue* queue);
// Puts a new task in its place by priority, as the WITS_OVERLAP_ policy says.
void witsi_task_queue_insert(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task, uint32_t overlap);
// The first pass of the movement phase.
void witsi_task_queues_tick(witsi_movement* movement);
// Cancels the tasks that the token owns. A batch must be open.
void witsi_task_queue_release(witsi_movement* movement, uint32_t entity_index, uint64_t token);
void witsi_task_queue_cancel_all(witsi_movement* movement, uint32_t entity_index);
// Frees the queue's tasks and locks, and calls no callback.
void witsi_task_queue_free(witsi_movement* movement, uint32_t entity_index);

// The index of a resource, or WITS_MAX_RESOURCES if nothing has used it yet.
uint32_t witsi_resource_find(const witsi_movement* movement, wits_name name);
// Adds the names' bits to `*bits`. To undo it, put `resource_count` back.
wits_result witsi_resources_add(witsi_movement* movement, const wits_name* names, uint32_t count, uint32_t* bits);

wits_result witsi_lock_add(witsi_movement* movement, uint32_t entity_index, wits_name resource, uint32_t level);
// WITS_LOCK_LEVEL_COUNT clears every level.
wits_result witsi_lock_remove(witsi_movement* movement, uint32_t entity_index, wits_name resource, uint32_t level);

// What a move task does in place of a type's callbacks. A batch must be open.
void witsi_move_task_run(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task);
void witsi_move_task_pause(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task);
void witsi_move_task_tick(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task);
void witsi_move_task_stop(witsi_movement* movement, uint32_t entity_index, const witsi_ai_task* task, uint32_t reason);
// A move that the task asked for has ended.
void witsi_move_task_on_move_end(witsi_movement* movement, uint32_t entity_index, wits_request request, bool arrived);
wits_ai_task_answer witsi_move_task_redirect(witsi_movement* movement, uint32_t entity_index, witsi_ai_task* task,
                                             const wits_move_desc* desc);
