// The states that an instance can be in. A restore refuses any other, and debug builds check them after each step.
#include "tree/instance.h"

static bool is_node_on_path(const witsi_tree* tree, uint32_t index, uint32_t path)
{
    return index < tree->count && witsi_is_node(&tree->elements[index]) && tree->elements[index].path == path;
}

// The aborted node is on the path. A node to be entered next is that node, or a sibling to its left.
static bool abort_is_possible(const witsi_tree_instance* instance, uint32_t position)
{
    const witsi_tree* tree = instance->tree;
    const witsi_active_path* path = &instance->paths[position];
    if (path->abort_kind == WITSI_ABORT_NONE) {
        return true;
    }
    if (!is_node_on_path(tree, path->aborted, position) || !witsi_node_contains(tree, path->aborted, path->node)) {
        return false;
    }
    const witsi_tree_element* aborted = &tree->elements[path->aborted];
    if (path->abort_kind == WITSI_ABORT_THEN_ENTER) {
        return is_node_on_path(tree, path->destination, position) && path->destination <= path->aborted &&
               tree->elements[path->destination].parent == aborted->parent;
    }
    return path->abort_kind == WITSI_ABORT_THEN_FAIL ||
           (path->abort_kind == WITSI_ABORT_THEN_CLOSE && path->aborted == aborted->path_root);
}

// Whether the next path, if there is one, is the background of this path's simple_parallel.
static bool background_fits(const witsi_tree_instance* instance, uint32_t position)
{
    const witsi_tree* tree = instance->tree;
    const witsi_active_path* path = &instance->paths[position];
    if (position + 1 == instance->open_paths) {
        return path->phase != WITSI_SEARCH_JOIN || path->abort_kind != WITSI_ABORT_NONE;
    }
    const witsi_tree_element* node = &tree->elements[path->node];
    if (!is_node_on_path(tree, path[1].node, position + 1)) {
        return false;
    }
    uint32_t parallel = tree->elements[tree->elements[path[1].node].path_root].parent;
    return path->phase == WITSI_SEARCH_JOIN ? path->node == parallel : node->parent == parallel;
}

// A path has an action if and only if it has started a task.
bool witsi_active_path_is_possible(const witsi_tree_instance* instance, uint32_t position)
{
    const witsi_active_path* path = &instance->paths[position];
    if (!is_node_on_path(instance->tree, path->node, position) || path->phase > WITSI_SEARCH_JOIN ||
        path->result > WITS_FAILURE) {
        return false;
    }
    uint32_t kind = instance->elements[path->node].kind;
    bool running = path->phase == WITSI_SEARCH_RUN;
    return (!running || kind >= WITSI_TASK) && witsi_path_has_task(path) == (running && kind == WITSI_TASK) &&
           abort_is_possible(instance, position) && background_fits(instance, position);
}

// A service is relevant only under an active node. A decorator observes for `self` while its node is active, and for
// `lower_priority` while it is not.
bool witsi_mark_is_possible(const witsi_tree_instance* instance, uint32_t index)
{
    const witsi_tree_element* element = &instance->elements[index];
    const uint8_t* marks = instance->marks;
    bool active = marks[element->node] & WITSI_MARK_ACTIVE;
    uint32_t allowed = 0;
    if (element->kind == WITSI_SERVICE) {
        allowed = active ? WITSI_MARK_RELEVANT : 0;
    } else {
        allowed = active && element->clock ? WITSI_MARK_EXPIRED : 0;
        if ((element->aborts & (active ? WITS_ABORTS_SELF : WITS_ABORTS_LOWER_PRIORITY)) && instance->open_paths > 0) {
            allowed |= WITSI_MARK_OBSERVING | WITSI_MARK_TRUE | WITSI_MARK_STALE;
        }
    }
    return (marks[index] & ~allowed) == 0;
}
