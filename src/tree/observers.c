// Conditions, and the decorators that observe them: which one asks for an abort, and whether it gets it.
#include "tree/agents.h"
#include "tree/turn.h"

static bool apply_invert(const witsi_run* run, const witsi_element* decorator, bool holds)
{
    witsi_decorator_options copy;
    const witsi_decorator_options* shared =
        witsi_item_bound(decorator->item, witsi_run_at(run, decorator->state), true, &copy);
    return holds != (shared->invert != 0);
}

WITSI_NOINLINE static bool ask_decorator(const witsi_tree_turn* turn, const witsi_run* run,
                                         const witsi_element* decorator)
{
    const witsi_element* elements = run->elements;
    const wits_decorator_callbacks* callbacks = decorator->callbacks;
    // An active loop or limit keeps the options that it was entered with.
    if (decorator->item->binding_count > 0 &&
        (callbacks->condition || decorator->kind == WITSI_EXPRESSION || !run->marks[decorator->node])) {
        witsi_item_bind(turn->runner.brain, decorator->item, witsi_run_at(run, decorator->state));
    }
    bool holds = true;
    if (callbacks->condition) {
        witsi_frame frame;
        witsi_element_open(&frame, &turn->runner, run, decorator);
        holds = callbacks->condition(&frame.call);
        witsi_frame_close(&frame);
    } else if (decorator->kind == WITSI_EXPRESSION) {
        uint32_t operand = (uint32_t)(decorator - elements) + 1;
        while (operand < WITSI_HOLDS) {
            operand = elements[operand].onward[witsi_condition_holds(turn, run, &elements[operand])];
        }
        holds = operand == WITSI_HOLDS;
    }
    return apply_invert(run, decorator, holds);
}

bool witsi_condition_call(const witsi_tree_turn* turn, const witsi_run* run, const witsi_element* decorator)
{
    const witsi_brain* brain = turn->runner.brain;
    const witsi_shortcut* shortcut = &decorator->shortcut;
    return shortcut->kind == WITSI_SHORTCUT_IS_SET
               ? witsi_board_is_set(brain->brains->blackboards, brain->board, shortcut->key) != shortcut->negated
               : ask_decorator(turn, run, decorator);
}

// The first task or dynamic node that a search from `node` would reach if only conditions counted, or WITSI_NOWHERE.
static uint32_t rehearse_search(const witsi_tree_turn* turn, const witsi_run* run, uint32_t node)
{
    const witsi_tree* tree = run->tree;
    for (;;) {
        const witsi_element* at = &tree->elements[node];
        if (witsi_node_objector(turn, run, node, WITSI_NOWHERE) == WITSI_NOWHERE) {
            if (at->kind >= WITSI_TASK) {
                return node;
            }
            node = witsi_node_from(tree, at->children, at->end);
            continue;
        }
        bool succeeded = false;
        for (uint32_t next = WITSI_NOWHERE; next == WITSI_NOWHERE; at = &tree->elements[at->parent]) {
            if (at->node == at->top) {
                return WITSI_NOWHERE;
            }
            const witsi_element* parent = &tree->elements[at->parent];
            succeeded = succeeded || (at->traits & WITSI_TRAIT_EXCUSED);
            if (parent->kind == (succeeded ? WITSI_SEQUENCE : WITSI_SELECTOR)) {
                node = next = witsi_node_from(tree, at->end, parent->end);
            }
        }
    }
}

// Whether entering `destination` would only restart a task that asks to be left alone.
WITSI_NOINLINE static bool would_restart_in_vain(const witsi_tree_turn* turn, witsi_tree_cursor at,
                                                 uint32_t destination)
{
    witsi_tree_cursor tip = at;
    while (tip.lane == witsi_last_lane(tip.run) && witsi_inner_run(tip.run)) {
        tip.run = witsi_inner_run(tip.run);
        tip.lane = tip.run->lanes;
    }
    if (tip.lane->action.phase != WITSI_ACTION_RUNNING || !witsi_ignores_restart(&tip.run->elements[tip.lane->node])) {
        return false;
    }
    while (at.lane->then == WITSI_THEN_NOTHING && rehearse_search(turn, at.run, destination) == at.lane->node) {
        if (at.run == tip.run) {
            return true;
        }
        at.run = witsi_inner_run(at.run);
        at.lane = at.run->lanes;
        destination = at.run->tree->root;
    }
    return false;
}

typedef struct abort_request {
    uint32_t then, victim, destination;
    uint64_t cause;
} abort_request;

// For a lower-priority observer that is true: finds the selector that it shares with the running branch.
static void request_displacement(const witsi_tree_turn* turn, witsi_tree_cursor at, uint32_t index,
                                 abort_request* request)
{
    const witsi_element* elements = at.run->elements;
    const uint8_t* marks = at.run->marks;
    uint32_t own = elements[index].node, branch = own;
    while (branch != elements[branch].top && !(marks[elements[branch].parent] & WITSI_MARK_ACTIVE)) {
        branch = elements[branch].parent;
    }
    uint32_t shared = elements[branch].parent;
    if (branch == elements[branch].top || elements[shared].kind != WITSI_SELECTOR || at.lane->node <= branch) {
        return;
    }
    for (uint32_t node = own; node != shared; node = elements[node].parent) {
        if (witsi_node_objector(turn, at.run, node, index) != WITSI_NOWHERE) {
            return;
        }
    }
    uint32_t victim = at.lane->node;
    while (elements[victim].parent != shared) {
        victim = elements[victim].parent;
    }
    *request = (abort_request){WITSI_THEN_ENTER, victim, branch, request->cause};
}

// Asks a decorator again if it has news, and fills in what it then wants.
static void consult_observer(const witsi_tree_turn* turn, witsi_tree_cursor at, uint32_t index, abort_request* request)
{
    const witsi_element* decorator = &at.run->elements[index];
    const uint8_t* marks = at.run->marks;
    uint8_t before = marks[index];
    if (WITSI_UNLIKELY(before & WITSI_MARK_EXPIRED)) {
        *request = (abort_request){WITSI_THEN_FAIL, decorator->node, 0, 0};
        return;
    }
    const witsi_cell* cells = turn->cells;
    uint64_t last_look = *witsi_last_look(at.run, decorator);
    uint64_t change = witsi_latest_change(cells, decorator, decorator->watched_count);
    bool key_changed = change > last_look;
    if (!key_changed) {
        if (!(before & WITSI_MARK_STALE) && !(decorator->observes & WITS_OBSERVES_COOLDOWNS)) {
            return;
        }
        change = witsi_latest_change(cells, decorator, decorator->key_count);
    }
    request->cause = change > last_look ? change : 0;
    bool holds = witsi_condition_holds(turn, at.run, decorator), held = before & WITSI_MARK_TRUE;
    witsi_observer_record(turn, at.run, index, holds);

    bool renewed = holds && key_changed && (decorator->traits & WITSI_TRAIT_ON_VALUE);
    if (!(marks[decorator->node] & WITSI_MARK_ACTIVE)) {
        if (renewed || (holds && !held)) {
            request_displacement(turn, at, index, request);
        }
    } else if (renewed || !holds) {
        *request = (abort_request){holds ? WITSI_THEN_ENTER : WITSI_THEN_FAIL, decorator->node, decorator->node,
                                   request->cause};
    }
    if (WITSI_UNLIKELY(at.run->tree->may_ignore_restart) && request->then == WITSI_THEN_ENTER &&
        would_restart_in_vain(turn, at, request->destination)) {
        request->then = WITSI_THEN_NOTHING;
    }
}

static inline witsi_tree_cursor grant_abort(witsi_tree_turn* turn, witsi_tree_cursor at, uint32_t asker,
                                            abort_request request)
{
    uint64_t event = witsi_announce_abort(turn, at.run, request.victim, asker, request.cause);
    witsi_lane_abort(at, request.victim, request.then, event);
    at.lane->destination = (uint16_t)request.destination;
    at.lane->asker = (uint16_t)asker;
    return at;
}

// During a latent abort, only a request of higher priority counts. The others keep their news for later.
static bool may_ask(const witsi_lane* lane, uint32_t asker)
{
    return lane->then == WITSI_THEN_NOTHING || (lane->then != WITSI_THEN_CLOSE && asker < lane->asker);
}

witsi_tree_cursor witsi_observers_check(witsi_tree_turn* turn)
{
    turn->checked = true;
    turn->put_off = false;
    for (witsi_run *run = turn->runner.top, *inner; run && run->open_lanes > 0; run = inner) {
        const witsi_tree* tree = run->tree;
        const uint8_t* marks = run->marks;
        witsi_tree_cursor last = {run, witsi_last_lane(run)};
        // Nothing observes to the right of execution.
        const witsi_index_list observers = tree->observers;
        uint32_t tip = last.lane->node;
        for (uint32_t i = 0; i < observers.count && observers.items[i] < tip; i++) {
            uint32_t index = observers.items[i];
            if (marks[index] == 0) {
                continue;
            }
            witsi_tree_cursor at = {run, &run->lanes[tree->elements[index].lane]};
            if (WITSI_UNLIKELY(at.lane > last.lane) || WITSI_UNLIKELY(!may_ask(at.lane, index))) {
                turn->put_off = true;
                continue;
            }
            abort_request request = {.then = WITSI_THEN_NOTHING};
            consult_observer(turn, at, index, &request);
            if (request.then != WITSI_THEN_NOTHING) {
                // The observers that were not reached end when the search goes back, but may outlast a node that fails.
                turn->checked = request.then == WITSI_THEN_ENTER ||
                                ((i + 1 == observers.count || observers.items[i + 1] >= tip) && !witsi_inner_run(run));
                return grant_abort(turn, at, index, request);
            }
        }
        inner = witsi_inner_run(run);
        turn->put_off |= inner && !may_ask(last.lane, tip);
        if (inner && may_ask(last.lane, tip) &&
            witsi_chosen_subtree(turn->runner.brain, &tree->elements[tip]) != inner->tree->name) {
            return grant_abort(turn, last, tip, (abort_request){WITSI_THEN_ENTER, tip, tip, 0});
        }
    }
    return (witsi_tree_cursor){0};
}
