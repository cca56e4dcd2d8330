// The entry points of wits/brain.h, and those that register and finish tasks.
#include "brain/actions.h"

static wits_result assign_brain(wits_world* world, wits_entity agent, uint32_t class_index, wits_name name, bool start)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    return witsi_brain_assign(world->state.brains, witsi_entity_index(agent), class_index, name, start);
}

wits_result wits_set_tree(wits_world* world, wits_entity agent, wits_name tree, bool auto_start)
{
    return assign_brain(world, agent, WITSI_BRAIN_TREE, tree, auto_start);
}

wits_result wits_set_archetype(wits_world* world, wits_entity agent, wits_name archetype, bool auto_start)
{
    return assign_brain(world, agent, WITSI_BRAIN_UTILITY, archetype, auto_start);
}

wits_result wits_set_host_brain(wits_world* world, wits_entity agent, wits_name type, bool auto_start)
{
    return assign_brain(world, agent, WITSI_BRAIN_HOST, type, auto_start);
}

// Null unless the entity is alive and has a brain.
static witsi_brain* brain_in(const wits_world* world, wits_entity agent)
{
    witsi_brain* brain =
        wits_entity_alive(world, agent) ? witsi_brain_at(world->state.brains, witsi_entity_index(agent)) : NULL;
    return brain && brain->type ? brain : NULL;
}

// A null command only checks that there is a brain.
static wits_result command_brain(wits_world* world, wits_entity agent, void (*command)(witsi_brain*))
{
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    if (!brain_in(world, agent)) {
        return witsi_fail(&world->base, WITS_ERROR_NOT_FOUND, "%s has no brain",
                          witsi_entity_label(world->state.entities, agent).text);
    }
    if (command) {
        command(brain_in(world, agent));
    }
    return WITS_OK;
}

// Stops or pauses. The memory for the reason is taken first, so that a failure changes nothing.
static wits_result halt_brain(wits_world* world, wits_entity agent, void (*halt)(witsi_brain*, wits_name),
                              const char* reason)
{
    WITSI_TRY(command_brain(world, agent, NULL));
    wits_name name = witsi_intern(&world->base, reason);
    if (reason && reason[0] && (!name || !witsi_brain_extras_of(brain_in(world, agent)))) {
        return witsi_no_memory(&world->base);
    }
    halt(brain_in(world, agent), name);
    return WITS_OK;
}

wits_result wits_brain_start(wits_world* world, wits_entity agent)
{
    return command_brain(world, agent, witsi_brain_start);
}

wits_result wits_brain_stop(wits_world* world, wits_entity agent, const char* reason)
{
    return halt_brain(world, agent, witsi_brain_stop, reason);
}

wits_result wits_brain_restart(wits_world* world, wits_entity agent)
{
    return command_brain(world, agent, witsi_brain_restart);
}

wits_result wits_brain_pause(wits_world* world, wits_entity agent, const char* reason)
{
    return halt_brain(world, agent, witsi_brain_pause, reason);
}

wits_result wits_brain_resume(wits_world* world, wits_entity agent)
{
    return command_brain(world, agent, witsi_brain_resume);
}

uint32_t wits_brain_state(const wits_world* world, wits_entity agent)
{
    const witsi_brain* brain = brain_in(world, agent);
    if (!brain) {
        return WITS_BRAIN_NONE;
    }
    if (!brain->mailbox->open) {
        return WITS_BRAIN_STOPPED;
    }
    return brain->mailbox->holds ? WITS_BRAIN_PAUSED : WITS_BRAIN_RUNNING;
}

wits_name wits_brain_definition(const wits_world* world, wits_entity agent)
{
    return brain_in(world, agent) ? brain_in(world, agent)->name : 0;
}

wits_result wits_register_brain(wits_world* world, const wits_type_desc* type, const wits_brain_callbacks* callbacks)
{
    WITSI_TRY(witsi_require_unfaulted(&world->base));
    return witsi_types_add(&world->base, WITS_SORT_BRAIN, type, callbacks, sizeof *callbacks);
}

wits_result wits_register_task(wits_world* world, const wits_type_desc* type, const wits_task_callbacks* callbacks)
{
    WITSI_TRY(witsi_require_unfaulted(&world->base));
    return witsi_types_add(&world->base, WITS_SORT_TASK, type, callbacks, sizeof *callbacks);
}

void wits_finish_task(wits_world* world, wits_token token, wits_status result)
{
    witsi_action_report(world->state.brains, token, WITSI_ACTION_RUNNING, result);
}

void wits_finish_abort(wits_world* world, wits_token token)
{
    witsi_action_report(world->state.brains, token, WITSI_ACTION_ABORTING, WITS_ABORTED);
}
