// The states that an instance can be in. A restore refuses any other, and debug builds check them after each step.
#include "tree/turn.h"

static bool is_node_on_path(const witsi_tree* tree, uint32_t index, uint32_t path)
{
    return index < tree->count && witsi_is_node(&tree->elements[index]) && tree->elements[index].path == path;
}

// The aborted node is on the path. A node to be entered next is that node, or a sibling before it.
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
        if (!is_node_on_path(tree, path->destination, position) ||
            tree->elements[path->destination].parent != aborted->parent) {
            return false;
        }
        uint32_t kind = aborted->parent != WITSI_NOWHERE ? tree->elements[aborted->parent].kind : WITSI_SELECTOR;
        return path->destination == path->aborted || kind == WITSI_RANDOM_SELECTOR ||
               (kind == WITSI_SELECTOR && path->destination < path->aborted);
    }
    if (path->abort_kind == WITSI_ABORT_THEN_FOLLOW) {
        const witsi_tree_element* transition = &tree->elements[path->requester];
        return aborted->kind == WITSI_STATE && path->destination == path->requester &&
               transition->kind == WITSI_TRANSITION &&
               (transition->node == path->aborted || transition->node == aborted->parent);
    }
    return (path->abort_kind == WITSI_ABORT_THEN_FAIL && aborted->kind != WITSI_STATE) ||
           (path->abort_kind == WITSI_ABORT_THEN_CLOSE && path->aborted == aborted->path_root);
}

// A branch is open only while the path of its composite waits for it, or runs its main task. An abort there closes it.
static bool has_owner(const witsi_tree_instance* instance, uint32_t position)
{
    const witsi_tree_element* elements = instance->elements;
    const witsi_active_path* path = &instance->paths[position];
    if (position == 0) {
        return true;
    }
    uint32_t composite = elements[elements[path->node].path_root].parent;
    const witsi_active_path* owner = witsi_path_of(instance, &elements[composite]);
    if (!owner || (owner->abort_kind != WITSI_ABORT_NONE && owner->aborted <= composite &&
                   path->abort_kind != WITSI_ABORT_THEN_CLOSE)) {
        return false;
    }
    if (owner->phase == WITSI_SEARCH_JOIN) {
        return owner->node == composite;
    }
    return (elements[owner->node].traits & WITSI_TRAIT_MAIN) && elements[owner->node].parent == composite;
}

static bool phase_is_possible(const witsi_tree_instance* instance, const witsi_active_path* path)
{
    uint32_t kind = instance->elements[path->node].kind;
    switch (path->phase) {
    case WITSI_SEARCH_ENTER:
    case WITSI_SEARCH_PASS:
        return true;
    case WITSI_SEARCH_RUN:
        return kind >= WITSI_TASK;
    case WITSI_SEARCH_JOIN:
        return (kind == WITSI_PARALLEL || (kind == WITSI_SIMPLE_PARALLEL && path->result != WITS_RUNNING)) &&
               (path->abort_kind != WITSI_ABORT_NONE || witsi_path_has_inside(instance, path, path->node));
    default:
        return path->phase == WITSI_SEARCH_LEFT && kind != WITSI_STATE && path->result != WITS_RUNNING;
    }
}

// A path has an action if and only if it has started a task. Those before it have been found possible.
bool witsi_active_path_is_possible(const witsi_tree_instance* instance, uint32_t position)
{
    const witsi_active_path* path = &instance->paths[position];
    if (path->phase == WITSI_SEARCH_CLOSED) {
        return position > 0 && position + 1 < instance->open_paths && path->node == 0 && !witsi_path_has_task(path) &&
               path->abort_kind == WITSI_ABORT_NONE && !path->deferred;
    }
    if (!is_node_on_path(instance->tree, path->node, position) || path->result > WITS_FAILURE ||
        path->requester >= instance->tree->count) {
        return false;
    }
    bool runs_task = path->phase == WITSI_SEARCH_RUN && instance->elements[path->node].kind == WITSI_TASK;
    return witsi_path_has_task(path) == runs_task && abort_is_possible(instance, position) &&
           phase_is_possible(instance, path) && has_owner(instance, position);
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
        bool may_observe = witsi_path_of(instance, element) != NULL;
        allowed = active && element->clock ? WITSI_MARK_EXPIRED : 0;
        if ((element->aborts & (active ? WITS_ABORTS_SELF : WITS_ABORTS_LOWER_PRIORITY)) && may_observe) {
            allowed |= WITSI_MARK_OBSERVING | WITSI_MARK_TRUE | WITSI_MARK_STALE;
        }
    }
    return (marks[index] & ~allowed) == 0;
}
