// How the world drives trees.
#include "tree/agents.h"

static wits_result install_trees(wits_world* world)
{
    return witsi_trees_install(&world->base);
}

static bool open_trees(wits_world* world, witsi_state* state)
{
    (void)world;
    state->trees = witsi_trees_open(state->brains);
    return state->trees != NULL;
}

static void close_trees(witsi_state* state)
{
    witsi_trees_close(state->trees);
}

// Parts are removed in reverse order, and the brain's last callbacks still need what is kept here.
static void remove_from_trees(wits_world* world, uint32_t entity_index)
{
    witsi_brains_remove(world->state.brains, entity_index);
    witsi_trees_remove(world->state.trees, entity_index);
}

static void clear_cooldowns_at_stop(wits_world* world, wits_entity agent, uint64_t token)
{
    witsi_tree_agent* kept = token == 0 ? witsi_tree_agent_at(world->state.trees, witsi_entity_index(agent)) : NULL;
    if (kept) {
        kept->cooldowns.count = 0;
    }
}

static void debug_trees(wits_world* world, uint32_t entity_index, witsi_debug_draw* draw)
{
    witsi_tree_debug(witsi_brain_at(world->state.brains, entity_index), draw);
}

const witsi_feature witsi_tree_feature = {
    .name = "trees",
    .install = install_trees,
    .open = open_trees,
    .close = close_trees,
    .save_version = 1,
    .archive = witsi_trees_archive,
    .restored = witsi_trees_restored,
    .compile = witsi_trees_compile,
    .remove = remove_from_trees,
    .release = clear_cooldowns_at_stop,
    .debug_category = WITS_DEBUG_TREE,
    .debug = debug_trees,
};
