// `interruptible: false`. A node that holds keeps back every abort that would end it. The search yields when such a
// node has ended, so an observer that was kept back gets its abort before anything else starts.
#include "tree/states.h"

bool witsi_node_holds(const witsi_tree_instance* instance, const witsi_tree_element* node)
{
    if (node->traits & WITSI_TRAIT_HOLDS_ACTIVE) {
        return node->kind != WITSI_STATE || !witsi_state_is_between_runs(instance, node);
    }
    return (node->traits & WITSI_TRAIT_HOLDS_RUNNING) && instance->paths[node->path].phase == WITSI_SEARCH_RUN;
}

bool witsi_node_is_held(const witsi_tree_instance* instance, uint32_t node)
{
    const witsi_index_list holders = instance->tree->holders;
    for (uint32_t i = 0; i < holders.count && holders.items[i] < instance->elements[node].end; i++) {
        uint32_t index = holders.items[i];
        if (index < node || !(instance->marks[index] & WITSI_MARK_ACTIVE)) {
            continue;
        }
        const witsi_tree_element* holder = &instance->elements[index];
        const witsi_tree_instance* inner = witsi_inner_instance(instance, &instance->paths[holder->path]);
        if (witsi_node_holds(instance, holder) ||
            (holder->kind == WITSI_DYNAMIC && inner && witsi_node_is_held(inner, inner->tree->root))) {
            return true;
        }
    }
    return false;
}
