// How the world drives the utility brain. Its turns, saves and stops come through its class of brain.
#include "utility/utility.h"

static wits_result install_utility(wits_world* world)
{
    return witsi_utility_add_tables(&world->base);
}

static bool open_utility(wits_world* world, witsi_state* state)
{
    (void)world;
    state->utility = witsi_utility_open(state->brains);
    return state->utility != NULL;
}

static void close_utility(witsi_state* state)
{
    witsi_utility_close(state->utility);
}

static void remove_from_utility(wits_world* world, uint32_t entity_index)
{
    witsi_utility_remove(world->state.utility, entity_index);
}

static void debug_utility(wits_world* world, uint32_t entity_index, witsi_debug_draw* draw)
{
    witsi_utility_debug(world->state.utility, entity_index, draw);
}

const witsi_feature witsi_utility_feature = {
    .name = "utility",
    .install = install_utility,
    .open = open_utility,
    .close = close_utility,
    .compile = witsi_archetypes_compile,
    .remove = remove_from_utility,
    .debug_category = WITS_DEBUG_UTILITY,
    .debug = debug_utility,
};
