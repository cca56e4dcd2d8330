// `interruptible: false`. A node that holds keeps back every abort that would end it. The search yields when such a
// node has ended, so an observer that was kept back gets its abort before anything else starts.
#include "tree/states.h"

static bool node_holds_now(const witsi_tree_instance* instance, const witsi_tree_element* node)
{
    const witsi_active_path* path = &instance->paths[node->path];
    if (node->traits & WITSI_TRAIT_HOLDS_ACTIVE) {
        return node->kind != WITSI_STATE || !witsi_state_is_between_runs(instance, node);
    }
    if (node->traits & WITSI_TRAIT_HOLDS_RUNNING) {
        return path->phase == WITSI_SEARCH_RUN;
    }
    const witsi_tree_instance* inner = witsi_inner_instance(instance, path);
    return inner && witsi_node_is_held(inner, inner->tree->root);
}

bool witsi_node_is_held(const witsi_tree_instance* instance, uint32_t node)
{
    const witsi_index_list holders = instance->tree->holders;
    for (uint32_t i = 0; i < holders.count && holders.items[i] < instance->elements[node].end; i++) {
        uint32_t index = holders.items[i];
        if (index >= node && (instance->marks[index] & WITSI_MARK_ACTIVE) &&
            node_holds_now(instance, &instance->elements[index])) {
            return true;
        }
    }
    return false;
}
