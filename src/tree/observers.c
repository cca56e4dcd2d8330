// Conditions, and the decorators that observe them.
//
// An observer is a decorator with `aborts`. It is evaluated again only when a key that it watches has changed, or its
// poll or timer has come. Observers are checked in index order, so the first that wants an abort has the highest
// priority and gets it. This file only notes the abort on the active path; search.c carries it out.
#include "blackboard/expression.h"
#include "tree/agents.h"
#include "tree/turn.h"

static bool apply_invert(const witsi_tree_instance* instance, const witsi_tree_element* decorator, bool holds)
{
    witsi_decorator_options copy;
    const witsi_decorator_options* shared =
        witsi_item_bound(decorator->item, witsi_instance_at(instance, decorator->state), true, &copy);
    return holds != (shared->invert != 0);
}

// The general path of a condition: binds its options, and calls it or walks an expression's operands.
WITSI_NOINLINE static bool evaluate_decorator(const witsi_tree_turn* turn, const witsi_tree_instance* instance,
                                              const witsi_tree_element* decorator)
{
    const witsi_tree_element* elements = instance->elements;
    const wits_decorator_callbacks* callbacks = decorator->callbacks;
    // An active loop or limit keeps the options that it was entered with.
    if (decorator->item->binding_count > 0 &&
        (callbacks->condition || decorator->kind == WITSI_EXPRESSION || !instance->marks[decorator->node])) {
        witsi_item_bind(turn->runner.brain, decorator->item, witsi_instance_at(instance, decorator->state));
    }
    bool holds = true;
    if (callbacks->condition &&
        witsi_item_lacks_input(decorator->item, witsi_instance_at(instance, decorator->state))) {
        holds = false;
    } else if (callbacks->condition) {
        witsi_frame frame;
        witsi_tree_frame_open(&frame, &turn->runner, instance, decorator);
        holds = callbacks->condition(&frame.call);
        witsi_frame_close(&frame);
    } else if (decorator->kind == WITSI_EXPRESSION) {
        uint32_t operand = (uint32_t)(decorator - elements) + 1;
        while (operand < WITSI_HOLDS) {
            operand = elements[operand].next_operand[witsi_condition_holds(turn, instance, &elements[operand])];
        }
        holds = operand == WITSI_HOLDS;
    }
    return apply_invert(instance, decorator, holds);
}

bool witsi_condition_call(const witsi_tree_turn* turn, const witsi_tree_instance* instance,
                          const witsi_tree_element* decorator)
{
    const witsi_brain* brain = turn->runner.brain;
    const witsi_fast_test* fast_test = &decorator->fast_test;
    if (fast_test->kind == WITSI_FAST_TEST_IF) {
        const witsi_if_options* options = decorator->item->options;
        return witsi_expression_holds(options->condition, brain->base->world, brain->board) != fast_test->negated;
    }
    return fast_test->kind == WITSI_FAST_TEST_IS_SET
               ? witsi_board_is_set(brain->brains->blackboards, brain->board, fast_test->key) != fast_test->negated
               : evaluate_decorator(turn, instance, decorator);
}

// The first task or dynamic node that a search from `node` would reach if only conditions counted, or WITSI_NOWHERE.
static uint32_t predict_search(const witsi_tree_turn* turn, const witsi_tree_instance* instance, uint32_t node)
{
    const witsi_tree* tree = instance->tree;
    for (;;) {
        const witsi_tree_element* at = &tree->elements[node];
        if (witsi_failing_decorator(turn, instance, node, WITSI_NOWHERE) == WITSI_NOWHERE) {
            if (at->kind >= WITSI_TASK) {
                return node;
            }
            node = witsi_node_from(tree, at->children, at->end);
            continue;
        }
        // The node would be rejected: climb until some composite would go on to its next child.
        bool succeeded = false;
        for (uint32_t next = WITSI_NOWHERE; next == WITSI_NOWHERE; at = &tree->elements[at->parent]) {
            if (at->node == at->path_root) {
                return WITSI_NOWHERE;
            }
            const witsi_tree_element* parent = &tree->elements[at->parent];
            succeeded = succeeded || (at->traits & WITSI_TRAIT_EXCUSED);
            if (parent->kind == (succeeded ? WITSI_SEQUENCE : WITSI_SELECTOR)) {
                node = next = witsi_node_from(tree, at->end, parent->end);
            }
        }
    }
}

// Whether entering `destination` would only restart a task that asks to be left alone.
WITSI_NOINLINE static bool would_restart_same_task(const witsi_tree_turn* turn, witsi_tree_cursor at,
                                                   uint32_t destination)
{
    witsi_tree_cursor leaf = at;
    while (leaf.path == witsi_last_path(leaf.instance) && witsi_inner_instance(leaf.instance)) {
        leaf.instance = witsi_inner_instance(leaf.instance);
        leaf.path = leaf.instance->paths;
    }
    if (leaf.path->action.phase != WITSI_ACTION_RUNNING ||
        !witsi_ignores_restart(&leaf.instance->elements[leaf.path->node])) {
        return false;
    }
    while (at.path->abort_kind == WITSI_ABORT_NONE && predict_search(turn, at.instance, destination) == at.path->node) {
        if (at.instance == leaf.instance) {
            return true;
        }
        at.instance = witsi_inner_instance(at.instance);
        at.path = at.instance->paths;
        destination = at.instance->tree->root;
    }
    return false;
}

typedef struct abort_request {
    uint32_t abort_kind, aborted, destination;
    uint64_t cause;
} abort_request;

// For a lower-priority observer that has become true: finds the selector that its node shares with the running branch,
// and asks to abort that branch. It asks for nothing if another condition would stop the search from reaching its node.
static void request_lower_priority_abort(const witsi_tree_turn* turn, witsi_tree_cursor at, uint32_t index,
                                         abort_request* request)
{
    const witsi_tree_element* elements = at.instance->elements;
    const uint8_t* marks = at.instance->marks;
    uint32_t own = elements[index].node, branch = own;
    while (branch != elements[branch].path_root && !(marks[elements[branch].parent] & WITSI_MARK_ACTIVE)) {
        branch = elements[branch].parent;
    }
    uint32_t shared = elements[branch].parent;
    if (branch == elements[branch].path_root || elements[shared].kind != WITSI_SELECTOR || at.path->node <= branch) {
        return;
    }
    for (uint32_t node = own; node != shared; node = elements[node].parent) {
        if (witsi_failing_decorator(turn, at.instance, node, index) != WITSI_NOWHERE) {
            return;
        }
    }
    uint32_t aborted = at.path->node;
    while (elements[aborted].parent != shared) {
        aborted = elements[aborted].parent;
    }
    *request = (abort_request){WITSI_ABORT_THEN_ENTER, aborted, branch, request->cause};
}

// Evaluates a decorator again if its inputs may have changed, and fills in the abort that it then wants, if any.
static void reevaluate_observer(const witsi_tree_turn* turn, witsi_tree_cursor at, uint32_t index,
                                abort_request* request)
{
    const witsi_tree_element* decorator = &at.instance->elements[index];
    const uint8_t* marks = at.instance->marks;
    uint8_t before = marks[index];
    if (WITSI_UNLIKELY(before & WITSI_MARK_EXPIRED)) {
        *request = (abort_request){WITSI_ABORT_THEN_FAIL, decorator->node, 0, 0};
        return;
    }
    const witsi_cell* cells = turn->cells;
    uint64_t last_check = *witsi_last_check(at.instance, decorator);
    uint64_t change = witsi_latest_change(cells, decorator, decorator->watched_count);
    bool key_changed = change > last_check;
    if (!key_changed) {
        if (!(before & WITSI_MARK_STALE) && !(decorator->observes & WITS_OBSERVES_COOLDOWNS)) {
            return;
        }
        change = witsi_latest_change(cells, decorator, decorator->key_count);
    }
    request->cause = change > last_check ? change : 0;
    bool holds = witsi_condition_holds(turn, at.instance, decorator), held = before & WITSI_MARK_TRUE;
    witsi_observer_record(turn, at.instance, index, holds);

    bool renewed = holds && key_changed && (decorator->traits & WITSI_TRAIT_ON_VALUE);
    if (!(marks[decorator->node] & WITSI_MARK_ACTIVE)) {
        if (renewed || (holds && !held)) {
            request_lower_priority_abort(turn, at, index, request);
        }
    } else if (renewed || !holds) {
        *request = (abort_request){holds ? WITSI_ABORT_THEN_ENTER : WITSI_ABORT_THEN_FAIL, decorator->node,
                                   decorator->node, request->cause};
    }
    if (WITSI_UNLIKELY(at.instance->tree->may_ignore_restart) && request->abort_kind == WITSI_ABORT_THEN_ENTER &&
        would_restart_same_task(turn, at, request->destination)) {
        request->abort_kind = WITSI_ABORT_NONE;
    }
}

static inline witsi_tree_cursor grant_abort(witsi_tree_turn* turn, witsi_tree_cursor at, uint32_t requester,
                                            abort_request request)
{
    uint64_t event = witsi_emit_abort(turn, at.instance, request.aborted, requester, request.cause);
    witsi_path_request_abort(at, request.aborted, request.abort_kind, event);
    at.path->destination = (uint16_t)request.destination;
    at.path->requester = (uint16_t)requester;
    return at;
}

// During a latent abort, only a request of higher priority counts. The other observers are checked when it is over.
static bool may_request_abort(const witsi_active_path* path, uint32_t requester)
{
    return path->abort_kind == WITSI_ABORT_NONE ||
           (path->abort_kind != WITSI_ABORT_THEN_CLOSE && requester < path->requester);
}

witsi_tree_cursor witsi_observers_check(witsi_tree_turn* turn)
{
    turn->observers_checked = true;
    turn->observers_deferred = false;
    for (witsi_tree_instance *instance = turn->runner.top, *inner; instance && instance->open_paths > 0;
         instance = inner) {
        const witsi_tree* tree = instance->tree;
        const uint8_t* marks = instance->marks;
        witsi_tree_cursor last = {instance, witsi_last_path(instance)};
        // Nothing observes to the right of execution.
        const witsi_index_list observers = tree->observers;
        uint32_t leaf = last.path->node;
        for (uint32_t i = 0; i < observers.count && observers.items[i] < leaf; i++) {
            uint32_t index = observers.items[i];
            if (marks[index] == 0) {
                continue;
            }
            witsi_tree_cursor at = {instance, &instance->paths[tree->elements[index].path]};
            if (WITSI_UNLIKELY(at.path > last.path) || WITSI_UNLIKELY(!may_request_abort(at.path, index))) {
                turn->observers_deferred = true;
                continue;
            }
            abort_request request = {.abort_kind = WITSI_ABORT_NONE};
            reevaluate_observer(turn, at, index, &request);
            if (request.abort_kind != WITSI_ABORT_NONE) {
                // The observers that were not reached end when the search goes back, but may outlast a node that fails.
                turn->observers_checked =
                    request.abort_kind == WITSI_ABORT_THEN_ENTER ||
                    ((i + 1 == observers.count || observers.items[i + 1] >= leaf) && !witsi_inner_instance(instance));
                return grant_abort(turn, at, index, request);
            }
        }
        // A dynamic node restarts when another tree has been assigned to it.
        inner = witsi_inner_instance(instance);
        turn->observers_deferred |= inner && !may_request_abort(last.path, leaf);
        if (inner && may_request_abort(last.path, leaf) &&
            witsi_chosen_subtree(turn->runner.brain, &tree->elements[leaf]) != inner->tree->name) {
            return grant_abort(turn, last, leaf, (abort_request){WITSI_ABORT_THEN_ENTER, leaf, leaf, 0});
        }
    }
    return (witsi_tree_cursor){0};
}
