// Running work across a restore: ending what is replaced, telling what comes back, and listing what the host owes it.
#include "base/ids.h"
#include "movement/movement.h"
#include "perception/sight/owed.h"
#include "query/queries.h"
#include "world/world.h"

typedef struct owed_list {
    wits_owed* items;
    uint32_t capacity, count;
} owed_list;

static void add_to_owed_list(void* context, const wits_owed* owed)
{
    owed_list* list = context;
    if (list->count < list->capacity) {
        list->items[list->count] = *owed;
    }
    list->count++;
}

uint32_t wits_list_owed(const wits_world* world, wits_owed* owed, uint32_t capacity)
{
    owed_list list = {owed, owed ? capacity : 0, 0};
    witsi_owed_visitor visitor = {add_to_owed_list, &list};
    witsi_brains_list_owed(world->state.brains, &visitor);
    witsi_movement_list_owed(world->state.movement, &visitor);
    witsi_sight_list_owed(world->state.perception, &visitor);
    return list.count;
}

static void note_unanswered_question(void* context, const wits_owed* owed)
{
    witsi_base* base = context;
    uint64_t step = witsi_without_timeline(owed->question.step);
    base->unanswered_step = step > base->unanswered_step ? step : base->unanswered_step;
}

// Whatever the callbacks do, they do to the state that is about to be freed, and no event of that reaches the host.
void witsi_state_abandon(wits_world* world, const witsi_state* restored)
{
    witsi_base* base = &world->base;
    base->timeline += base->timeline > 0 || base->progress.step > 0;
    witsi_sight_list_owed(world->state.perception, &(witsi_owed_visitor){note_unanswered_question, base});
    witsi_movement_note_unanswered(world->state.movement, restored->movement);
    base->abandoning = true;
    witsi_owner outer = witsi_callback_begin(base, WITSI_NO_OWNER);
    witsi_movement_freeze(world->state.movement);
    witsi_brains_abandon(world->state.brains, restored->brains);
    witsi_movement_abandon(world->state.movement);
    witsi_queries_abandon(world->state.queries, restored->queries);
    witsi_callback_end(base, outer);
    base->abandoning = false;
    base->memory.failed = false;
}

void witsi_state_announce_restore(wits_world* world)
{
    world->base.paths_unchecked = true;
    witsi_movement_announce_restore(world->state.movement);
    witsi_brains_announce_restore(world->state.brains);
}
