// Paths inside paths: the branches of a parallel, the background of a simple_parallel, and dynamic subtrees.
//
// All that lies inside a node has the positions after its path's, up to its `path_end`, so going through those
// backwards leaves inner paths first. Recursion only follows dynamic subtrees.
#include "tree/turn.h"

void witsi_branch_open(witsi_tree_instance* instance, uint32_t node, uint64_t cause)
{
    uint32_t position = instance->elements[node].path;
    WITSI_ASSERT(position < instance->tree->max_paths && !witsi_path_is_open(instance, position));
    while (instance->open_paths <= position) {
        instance->paths[instance->open_paths++] = (witsi_active_path){.phase = WITSI_SEARCH_CLOSED};
    }
    instance->paths[position] =
        (witsi_active_path){.node = (uint16_t)node, .phase = WITSI_SEARCH_ENTER, .cause = cause};
}

void witsi_branches_fork(witsi_tree_cursor at)
{
    const witsi_tree_element *elements = at.instance->elements, *parallel = witsi_node_at(at);
    at.path->phase = WITSI_SEARCH_JOIN;
    at.path->result = WITS_RUNNING;
    for (uint32_t i = parallel->children; i < parallel->end; i = elements[elements[i].node].end) {
        witsi_branch_open(at.instance, elements[i].node, at.path->cause);
    }
}

static uint32_t position_of_path(const witsi_tree_instance* instance, const witsi_active_path* path)
{
    return (uint32_t)(path - instance->paths);
}

bool witsi_path_has_inside(const witsi_tree_instance* instance, const witsi_active_path* path, uint32_t node)
{
    for (uint32_t i = position_of_path(instance, path) + 1; i < instance->elements[node].path_end; i++) {
        if (witsi_path_is_open(instance, i)) {
            return true;
        }
    }
    return witsi_inner_instance(instance, path) != NULL;
}

static void request_close_of_paths(witsi_tree_instance* instance, uint32_t first, uint32_t end, uint64_t cause)
{
    for (uint32_t i = first; i < end; i++) {
        witsi_active_path* path = &instance->paths[i];
        if (!witsi_path_is_open(instance, i)) {
            continue;
        }
        path->aborted = instance->elements[path->node].path_root;
        path->abort_kind = WITSI_ABORT_THEN_CLOSE;
        path->cause = cause;
        path->deferred = false;
        witsi_tree_instance* inner = witsi_inner_instance(instance, path);
        if (inner) {
            request_close_of_paths(inner, 0, inner->open_paths, cause);
        }
    }
}

void witsi_inside_request_close(witsi_tree_cursor at)
{
    witsi_tree_instance* inner = witsi_inner_instance(at.instance, at.path);
    if (inner) {
        request_close_of_paths(inner, 0, inner->open_paths, at.path->cause);
    }
    request_close_of_paths(at.instance, position_of_path(at.instance, at.path) + 1,
                           at.instance->elements[at.path->aborted].path_end, at.path->cause);
}

// Closing the first path of a dynamic subtree may free its instance, so that comes last.
static void unwind_paths(witsi_tree_turn* turn, witsi_tree_instance* instance, uint32_t first, uint32_t end)
{
    for (uint32_t i = end; i-- > first;) {
        witsi_tree_cursor at = {instance, &instance->paths[i]};
        if (!witsi_path_is_open(instance, i)) {
            continue;
        }
        witsi_tree_instance* inner = witsi_inner_instance(instance, at.path);
        if (inner) {
            unwind_paths(turn, inner, 0, inner->open_paths);
        }
        if (!witsi_path_has_inside(instance, at.path, at.path->aborted)) {
            witsi_path_unwind(turn, at);
        }
    }
}

// The path around this one, if that is being aborted together with it. Otherwise null.
static witsi_tree_cursor aborting_owner(witsi_tree_cursor at)
{
    const witsi_tree_element* elements = at.instance->elements;
    uint32_t composite = elements[witsi_node_at(at)->path_root].parent;
    witsi_tree_cursor owner = {at.instance, NULL};
    if (composite != WITSI_NOWHERE) {
        owner.path = &at.instance->paths[elements[composite].path];
    } else if (at.instance->outer) {
        owner = (witsi_tree_cursor){at.instance->outer, at.instance->outer->paths + at.instance->outer_path};
    }
    // A main task that aborts itself comes after its composite, and leaves the background alone.
    bool covers = owner.path && owner.path->abort_kind != WITSI_ABORT_NONE && owner.path->aborted <= composite;
    return covers ? owner : (witsi_tree_cursor){0};
}

bool witsi_inside_unwind(witsi_tree_turn* turn, witsi_tree_cursor* at)
{
    for (witsi_tree_cursor owner; (owner = aborting_owner(*at)).instance;) {
        *at = owner;
    }
    witsi_tree_instance* inner = witsi_inner_instance(at->instance, at->path);
    if (inner) {
        unwind_paths(turn, inner, 0, inner->open_paths);
    }
    unwind_paths(turn, at->instance, position_of_path(at->instance, at->path) + 1,
                 at->instance->elements[at->path->aborted].path_end);
    turn->base->cause = at->path->cause;
    return !witsi_path_has_inside(at->instance, at->path, at->path->aborted);
}

// A background repeats until its main task has ended. A parallel's branch closes, and may decide the result.
bool witsi_branch_end(witsi_tree_turn* turn, witsi_tree_cursor* at)
{
    const witsi_tree_element* composite = &at->instance->elements[witsi_node_at(*at)->parent];
    witsi_active_path* owner = &at->instance->paths[composite->path];
    if (owner->phase != WITSI_SEARCH_JOIN) {
        return witsi_node_repeat(turn, *at, WITSI_SEARCH_ENTER);
    }
    if (owner->result == WITS_RUNNING) {
        const witsi_composite_options* options = composite->item->options;
        bool decides = options->until == WITSI_UNTIL_ANY || at->path->result == WITS_FAILURE;
        owner->result = decides ? at->path->result : WITS_RUNNING;
        owner->cause = at->path->cause;
    }
    return witsi_path_close(turn, at, at->path->result);
}

// Whether the path at that position is a branch that its composite, which has its result, is to end now.
static bool is_due_to_end(const witsi_tree_instance* instance, uint32_t composite, uint32_t position)
{
    if (!witsi_path_is_open(instance, position) || instance->paths[position].abort_kind == WITSI_ABORT_THEN_CLOSE) {
        return false;
    }
    uint32_t root = instance->elements[instance->paths[position].node].path_root;
    const witsi_composite_options* options = instance->elements[composite].item->options;
    if (instance->elements[root].parent != composite) {
        return false;
    }
    return !(instance->marks[root] & WITSI_MARK_ACTIVE) ||
           (options->finish_mode != WITSI_FINISH_DELAYED && !witsi_node_is_held(instance, root));
}

bool witsi_join_is_ready(const witsi_tree_instance* instance, const witsi_active_path* path)
{
    const witsi_tree_element* composite = &instance->elements[path->node];
    for (uint32_t i = composite->path + 1u; path->result != WITS_RUNNING && i < composite->path_end; i++) {
        if (is_due_to_end(instance, path->node, i)) {
            return true;
        }
    }
    return false;
}

static void end_branch_early(witsi_tree_turn* turn, witsi_tree_cursor owner, uint32_t position)
{
    witsi_tree_cursor at = {owner.instance, &owner.instance->paths[position]};
    uint32_t root = witsi_node_at(at)->path_root;
    if (!(at.instance->marks[root] & WITSI_MARK_ACTIVE)) {
        witsi_path_close(turn, &at, WITS_ABORTED); // It has not begun, or is between passes.
        return;
    }
    witsi_path_request_abort(at, root, WITSI_ABORT_THEN_CLOSE,
                             witsi_emit_abort(turn, at.instance, root, owner.path->node, owner.path->cause));
    unwind_paths(turn, at.instance, position, at.instance->elements[root].path_end);
}

bool witsi_branches_join(witsi_tree_turn* turn, witsi_tree_cursor at)
{
    const witsi_tree_element* composite = witsi_node_at(at);
    for (uint32_t i = composite->path_end; at.path->result != WITS_RUNNING && --i > composite->path;) {
        if (is_due_to_end(at.instance, at.path->node, i)) {
            end_branch_early(turn, at, i);
        }
    }
    if (witsi_path_has_inside(at.instance, at.path, at.path->node)) {
        return false;
    }
    at.path->phase = WITSI_SEARCH_ENDED;
    at.path->result = at.path->result == WITS_RUNNING ? WITS_SUCCESS : at.path->result;
    return true;
}
