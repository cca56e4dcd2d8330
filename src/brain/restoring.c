// What a restore does to brains: it stops those that it replaces, and tells those that it brings back.
#include "brain/actions.h"

void witsi_brains_stop_all(witsi_brains* brains)
{
    WITSI_EACH (brains->entities, brains->members, entity_index) {
        witsi_brain_stop(witsi_brain_at(brains, entity_index), 0);
    }
}

// A tree's memory lasts as long as its brain runs, and a utility brain's as long as its action.
static bool is_memory_restored(witsi_brain* brain, const witsi_brains* restored)
{
    witsi_brain* saved = witsi_brain_of(restored, brain->body->id, brain->class_index);
    if (!brain->begun || !saved || !saved->begun || saved->name != brain->name) {
        return false;
    }
    witsi_action_context running;
    return brain->class_index != WITSI_BRAIN_UTILITY ||
           (brain->type->action_at(brain, 0, &running) &&
            saved->type->find_action(saved, witsi_action_owner(running.action), &running));
}

void witsi_brains_abandon(witsi_brains* brains, const witsi_brains* restored)
{
    WITSI_EACH (brains->entities, brains->members, entity_index) {
        witsi_brain* brain = witsi_brain_at(brains, entity_index);
        brain->comes_back = is_memory_restored(brain, restored);
    }
    witsi_brains_stop_all(brains);
}

void witsi_brains_announce_restore(witsi_brains* brains)
{
    WITSI_EACH (brains->entities, brains->members, entity_index) {
        witsi_brain* brain = witsi_brain_at(brains, entity_index);
        if (brain->begun && brain->body->alive) {
            brain->busy = true;
            brain->type->restored(brain);
            brain->busy = false;
            witsi_brain_apply_requests(brain);
        }
    }
}

typedef bool action_at_fn(witsi_brain* brain, uint32_t index, witsi_action_context* context);

// The stock tasks that wait for the host are those that have to ask it again after a restore, bar `run_tree`.
static bool may_await_host(const witsi_action_context* context)
{
    const witsi_type* type = context->item->type;
    return witsi_action_in_progress(context->action) && !type->declared &&
           (!type->stock || (context->callbacks->restored && !context->callbacks->timer));
}

static void list_owed_actions(witsi_brain* brain, action_at_fn* action_at, const witsi_owed_visitor* visitor)
{
    witsi_action_context context;
    for (uint32_t i = 0; action_at && action_at(brain, i, &context); i++) {
        if (may_await_host(&context)) {
            witsi_owe(visitor, (wits_owed){.kind = context.action->phase == WITSI_ACTION_RUNNING ? WITS_OWED_TASK
                                                                                                 : WITS_OWED_ABORT,
                                           .agent = brain->body->id,
                                           .type = context.item->type->name,
                                           .token = {brain->body->id, context.action->token}});
        }
    }
}

void witsi_brains_list_owed(witsi_brains* brains, const witsi_owed_visitor* visitor)
{
    WITSI_EACH (brains->entities, brains->members, entity_index) {
        witsi_brain* brain = witsi_brain_at(brains, entity_index);
        if (brain->begun) {
            list_owed_actions(brain, brain->type->action_at, visitor);
            list_owed_actions(brain, brain->has_nested ? brains->nesting->action_at : NULL, visitor);
        }
    }
}
