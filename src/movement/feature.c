// How the world drives movement.
#include "movement/agendas.h"
#include "movement/options.h"

static wits_name mover_nav_filter(wits_world* world, wits_entity agent)
{
    wits_mover_desc mover;
    bool has_mover = wits_has_mover(world, agent) && wits_mover_get(world, agent, &mover, sizeof mover) == WITS_OK;
    return has_mover ? mover.default_nav_filter : 0;
}

static wits_result install_movement(wits_world* world)
{
    world->nav_filter_of = mover_nav_filter;
    WITSI_TRY(witsi_movement_install(&world->base));
    return witsi_routes_install(&world->base);
}

static bool open_movement(wits_world* world, witsi_state* state)
{
    (void)world;
    state->movement = witsi_movement_open(state->blackboards);
    return state->movement != NULL;
}

static void close_movement(witsi_state* state)
{
    if (state->movement) {
        witsi_movement_close(state->movement);
    }
}

static void archive_movement(wits_world* world, witsi_archive* archive)
{
    witsi_movement_archive(world->state.movement, archive);
}

static void movement_restored(wits_world* world)
{
    witsi_agendas_drop_unknown(world->state.movement);
}

static wits_result configure_mover(wits_world* world, wits_entity agent, const void* config)
{
    return witsi_mover_assign(world->state.movement, witsi_entity_index(agent), config);
}

static void step_movement(wits_world* world)
{
    witsi_movement_step(world->state.movement);
}

static void remove_from_movement(wits_world* world, uint32_t entity_index)
{
    witsi_movement_remove(world->state.movement, entity_index);
}

static void release_movement(wits_world* world, wits_entity agent, uint64_t token)
{
    witsi_movement_release(world->state.movement, witsi_entity_index(agent), token);
}

static void debug_movement(wits_world* world, uint32_t entity_index, witsi_debug_draw* draw)
{
    witsi_movement_debug(world->state.movement, entity_index, draw);
}

const witsi_feature witsi_movement_feature = {
    .name = "movement",
    .install = install_movement,
    .open = open_movement,
    .close = close_movement,
    .archive = archive_movement,
    .restored = movement_restored,
    .read_agent = witsi_movement_read_agent,
    .configure = configure_mover,
    .step = step_movement,
    .remove = remove_from_movement,
    .release = release_movement,
    .debug_category = WITS_DEBUG_MOVEMENT,
    .debug = debug_movement,
};
