// How the world drives the utility brain. Its turns, saves and stops come through its class of brain.
#include "nodes/utility_nodes.h"
#include "utility/utility.h"
#include "world/world.h"

static wits_result install_utility(wits_world* world)
{
    WITSI_TRY(witsi_utility_add_tables(&world->base));
    WITSI_TRY(witsi_install_considerations(world));
    WITSI_TRY(witsi_install_target_sources(world));
    return witsi_install_change_key(world);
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

static void remove_from_utility(wits_world* world, uint32_t slot)
{
    witsi_utility_remove(world->state.utility, slot);
}

static void debug_utility(wits_world* world, uint32_t slot, witsi_sketch* sketch)
{
    witsi_utility_debug(world->state.utility, slot, sketch);
}

const witsi_part witsi_utility_part = {
    .name = "utility",
    .install = install_utility,
    .open = open_utility,
    .close = close_utility,
    .compile = witsi_archetypes_compile,
    .remove = remove_from_utility,
    .debug_category = WITS_DEBUG_UTILITY,
    .debug = debug_utility,
};
