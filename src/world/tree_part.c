// How the world drives trees.
#include "nodes/tree_nodes.h"
#include "tree/agents.h"
#include "world/world.h"

static wits_result install_trees(wits_world* world)
{
    WITSI_TRY(witsi_trees_install(&world->base));
    WITSI_TRY(witsi_install_key_conditions(world));
    WITSI_TRY(witsi_install_place_conditions(world));
    WITSI_TRY(witsi_install_cooldowns(world));
    WITSI_TRY(witsi_install_loops_and_limits(world));
    return witsi_install_run_tree(world);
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

static void archive_trees(wits_world* world, witsi_archive* archive)
{
    witsi_trees_archive(world->state.trees, archive);
}

static void restart_outdated_trees(wits_world* world)
{
    witsi_trees_restored(world->state.trees);
}

// Parts are removed in reverse order, and the brain's last callbacks still need what is kept here.
static void remove_from_trees(wits_world* world, uint32_t slot)
{
    witsi_brains_remove(world->state.brains, slot);
    witsi_trees_remove(world->state.trees, slot);
}

static void clear_cooldowns_at_stop(wits_world* world, wits_entity agent, uint64_t token)
{
    witsi_tree_agent* kept = token == 0 ? witsi_tree_agent_at(world->state.trees, witsi_slot(agent)) : NULL;
    if (kept) {
        kept->cooldowns.count = 0;
    }
}

static void debug_trees(wits_world* world, uint32_t slot, witsi_sketch* sketch)
{
    witsi_tree_debug(witsi_brain_at(world->state.brains, slot), sketch);
}

const witsi_part witsi_tree_part = {
    .name = "trees",
    .install = install_trees,
    .open = open_trees,
    .close = close_trees,
    .archive = archive_trees,
    .restored = restart_outdated_trees,
    .compile = witsi_trees_compile,
    .remove = remove_from_trees,
    .release = clear_cooldowns_at_stop,
    .debug_category = WITS_DEBUG_TREE,
    .debug = debug_trees,
};
