// How the world drives brains.
#include "brain/actions.h"

static wits_result install_brains(wits_world* world)
{
    for (wits_status status = 0; wits_status_name(status); status++) {
        witsi_intern(&world->base, wits_status_name(status));
    }
    return witsi_types_add_table(&world->base, &witsi_task_table);
}

static void release_owned(wits_world* world, wits_entity agent, uint64_t token)
{
    for (uint32_t i = WITSI_FEATURE_COUNT; i-- > 0;) {
        if (world->features[i]->release) {
            world->features[i]->release(world, agent, token);
        }
    }
}

static bool open_brains(wits_world* world, witsi_state* state)
{
    (void)world;
    state->brains = witsi_brains_open(state->blackboards);
    if (state->brains) {
        state->brains->release = release_owned;
    }
    return state->brains != NULL;
}

static void close_brains(witsi_state* state)
{
    witsi_brains_close(state->brains);
}

static void apply_restored_requests(wits_world* world)
{
    WITSI_EACH (world->state.entities, world->state.brains->members, entity_index) {
        witsi_brain_apply_requests(witsi_brain_at(world->state.brains, entity_index));
    }
}

static void step_brains(wits_world* world)
{
    witsi_brains_step(world->state.brains);
}

static void follow_think_interval(wits_world* world, uint32_t entity_index, const wits_entity_desc* before)
{
    if (witsi_body_at(world->state.entities, entity_index)->think_interval != before->think_interval) {
        witsi_wake(world->state.mailboxes, entity_index, WITSI_WAKE_ALARM);
    }
}

static void remove_brain(wits_world* world, uint32_t entity_index)
{
    witsi_brains_remove(world->state.brains, entity_index);
}

const witsi_feature witsi_brain_feature = {
    .name = "brains",
    .install = install_brains,
    .open = open_brains,
    .close = close_brains,
    .save_version = 1,
    .archive = witsi_brains_archive,
    .restored = apply_restored_requests,
    .step = step_brains,
    .changed = follow_think_interval,
    .remove = remove_brain,
    .debug_category = WITS_DEBUG_AGENT,
    .debug = witsi_brain_debug,
};
