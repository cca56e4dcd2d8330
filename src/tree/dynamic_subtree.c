// Giving a run_tree_dynamic node an instance of the tree that is assigned to it. Unlike that of a run_tree, this tree
// is not known at load, so each agent allocates the instance when it first gets there.
#include "tree/agents.h"
#include "tree/turn.h"

void witsi_dynamic_subtree_drop(witsi_tree_turn* turn, witsi_tree_instance* instance, const witsi_tree_element* dynamic)
{
    if (*witsi_dynamic_subtree_of(instance, dynamic)) {
        witsi_instance_cleanup(&turn->runner, *witsi_dynamic_subtree_of(instance, dynamic));
        witsi_dynamic_subtree_free(&turn->base->memory, instance, dynamic);
        witsi_runner_watch(&turn->runner);
    }
}

witsi_tree_instance* witsi_dynamic_subtree_provide(witsi_tree_turn* turn, witsi_tree_cursor at)
{
    const witsi_tree_element* dynamic = &at.instance->elements[at.path->node];
    witsi_brain* brain = turn->runner.brain;
    wits_name name = witsi_chosen_subtree(brain, dynamic);
    witsi_tree_instance* inner = *witsi_dynamic_subtree_of(at.instance, dynamic);
    if (inner && inner->tree->name == name) {
        return inner;
    }
    witsi_dynamic_subtree_drop(turn, at.instance, dynamic);
    const witsi_tree* tree = witsi_tree_find(turn->base, name);
    if (!tree || at.instance->nesting >= WITS_MAX_DYNAMIC_NESTING) {
        return NULL;
    }
    char why[384];
    if (!witsi_tree_can_run_alone(turn->base, tree, brain->board->schema, why, sizeof why)) {
        witsi_warn(turn->base, brain->body->id, "%s", why); // It has been reloaded since it was assigned.
        return NULL;
    }
    inner = witsi_dynamic_subtree_create(&turn->base->memory, at.instance, dynamic, tree);
    if (inner) {
        witsi_runner_watch(&turn->runner);
        witsi_instance_init(&turn->runner, inner);
    }
    return inner;
}
