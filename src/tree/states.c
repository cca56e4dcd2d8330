// Running `states`. A transition that names a `result` is asked when its state's node ends. Any other observes while
// its state is active, as a decorator does, and is taken by aborting that state.
#include "tree/states.h"

#include "blackboard/expression.h"
#include "tree/source.h"
#include "tree/turn.h"

static const witsi_transition_options* options_of_transition(const witsi_tree_element* transition)
{
    return transition->item->options;
}

static witsi_transition_memory* memory_of_transition(const witsi_tree_instance* instance, uint32_t index)
{
    return witsi_instance_at(instance, instance->elements[index].state);
}

static witsi_state_memory* memory_of_state(const witsi_tree_instance* instance, uint32_t state)
{
    return witsi_instance_at(instance, instance->elements[state].state);
}

// The transitions in force in a state, in their order: that after `index`, or WITSI_NOWHERE. Start from its composite.
static uint32_t next_transition(const witsi_tree_element* elements, uint32_t state, uint32_t index)
{
    do {
        index = index + 1 == elements[elements[state].parent].children ? state + 1 : index + 1;
    } while (index < elements[state].children && elements[index].kind != WITSI_TRANSITION);
    return index < elements[state].children ? index : WITSI_NOWHERE;
}

static uint32_t first_transition(const witsi_tree_element* elements, uint32_t state)
{
    return next_transition(elements, state, elements[state].parent);
}

static uint64_t emit_about_state(const witsi_tree_turn* turn, const witsi_tree_instance* instance, uint32_t kind,
                                 uint32_t state)
{
    return witsi_tree_emit(turn, instance, kind, state, 0, 0);
}

static double after_of(const witsi_tree_instance* instance, const witsi_tree_element* transition)
{
    witsi_transition_options copy;
    const witsi_transition_options* options =
        witsi_item_bound(transition->item, witsi_instance_at(instance, transition->state), false, &copy);
    return options->after;
}

// A transition's `after` has passed once its clock has no deadline.
void witsi_state_activate(witsi_tree_turn* turn, witsi_tree_instance* instance, uint32_t state)
{
    const witsi_tree_element* elements = instance->elements;
    const witsi_brain* brain = turn->runner.brain;
    *memory_of_state(instance, state) = (witsi_state_memory){.step = turn->base->progress.step + 1};
    for (uint32_t i = first_transition(elements, state); i != WITSI_NOWHERE; i = next_transition(elements, state, i)) {
        const witsi_tree_element* transition = &elements[i];
        if (transition->clock) {
            witsi_item_bind(brain, transition->item, witsi_instance_at(instance, transition->state));
            double deadline = brain->now + after_of(instance, transition);
            witsi_clock_of(instance, transition)->deadline =
                witsi_is_due(brain->now, deadline) ? WITSI_NEVER : deadline;
        }
        if (transition->aborts != WITS_ABORTS_NONE) {
            instance->marks[i] |= WITSI_MARK_OBSERVING | WITSI_MARK_STALE;
            *witsi_last_check(instance, transition) = turn->base->progress.last_event;
        }
    }
    turn->observers_checked = false;
    instance->paths[elements[state].path].cause = turn->base->cause =
        emit_about_state(turn, instance, WITS_EVENT_STATE_ENTERED, state);
}

void witsi_state_deactivate(witsi_tree_turn* turn, witsi_tree_instance* instance, uint32_t node)
{
    const witsi_tree_element* elements = instance->elements;
    witsi_observers_end(instance, node, elements[node].end);
    for (uint32_t i = node + 1; i < elements[node].children; i++) {
        if (elements[i].kind == WITSI_TRANSITION && elements[i].clock) {
            witsi_clock_of(instance, &elements[i])->deadline = WITSI_NEVER;
        }
    }
    if (elements[node].kind == WITSI_STATE) {
        emit_about_state(turn, instance, WITS_EVENT_STATE_EXITED, node);
    }
}

bool witsi_state_is_between_runs(const witsi_tree_instance* instance, const witsi_tree_element* state)
{
    const witsi_active_path* path = &instance->paths[state->path];
    const witsi_tree_element* node = &instance->elements[path->node];
    return node->parent == state->node && (node->traits & WITSI_TRAIT_STATE_NODE) &&
           (path->phase == WITSI_SEARCH_LEFT ||
            (path->phase == WITSI_SEARCH_ENTER && memory_of_state(instance, state->node)->has_run));
}

void witsi_transitions_hear(const witsi_runner* runner, wits_name type)
{
    const witsi_base* base = runner->brain->base;
    for (const witsi_tree_instance* instance = runner->top; instance; instance = witsi_next_instance(instance)) {
        const witsi_index_list listeners = instance->tree->listeners;
        for (uint32_t i = 0; i < listeners.count; i++) {
            uint32_t index = listeners.items[i];
            if (options_of_transition(&instance->elements[index])->message == type) {
                *memory_of_transition(instance, index) =
                    (witsi_transition_memory){base->progress.step + 1, base->cause};
                instance->marks[index] |= instance->marks[index] & WITSI_MARK_OBSERVING ? WITSI_MARK_STALE : 0;
            }
        }
    }
}

// One message makes one transition in a composite, with those nested in it.
static void use_up_message(witsi_tree_instance* instance, uint32_t composite, wits_name type)
{
    const witsi_index_list listeners = instance->tree->listeners;
    for (uint32_t i = 0; i < listeners.count; i++) {
        uint32_t index = listeners.items[i];
        if (witsi_node_contains(instance->tree, composite, index) &&
            options_of_transition(&instance->elements[index])->message == type) {
            *memory_of_transition(instance, index) = (witsi_transition_memory){0};
            instance->marks[index] &= (uint8_t)~WITSI_MARK_TRUE;
        }
    }
}

// `result` is that of the state's node, or WITS_RUNNING. A transition that was held back keeps its message.
static bool transition_holds(const witsi_tree_turn* turn, const witsi_tree_instance* instance, uint32_t index,
                             uint32_t state, wits_status result)
{
    const witsi_tree_element* transition = &instance->elements[index];
    const witsi_transition_options* options = options_of_transition(transition);
    uint32_t result_bit = result == WITS_SUCCESS ? WITSI_CAN_SUCCEED : result == WITS_FAILURE ? WITSI_CAN_FAIL : 0;
    if ((transition->node != state && transition->target == state) ||
        (options->results && !(options->results & result_bit)) ||
        (transition->clock && witsi_clock_of(instance, transition)->deadline < WITSI_NEVER)) {
        return false;
    }
    if (options->message && memory_of_transition(instance, index)->step != turn->base->progress.step + 1 &&
        !(instance->marks[index] & WITSI_MARK_TRUE)) {
        return false;
    }
    return !options->condition ||
           witsi_expression_holds(options->condition, turn->base->world, turn->runner.brain->board);
}

static const char* joint(const char* text)
{
    return text[0] ? " and " : "";
}

static void append_condition(const witsi_brain* brain, const wits_expression* condition, const char* before, char* text,
                             size_t size)
{
    char values[200];
    witsi_expression_explain(condition, brain->base->world, brain->board, values, sizeof values);
    witsi_append(text, size, "%s%s", before, values);
}

static void explain_transition(const witsi_tree_turn* turn, witsi_tree_cursor at, const witsi_tree_element* transition,
                               char* text, size_t size)
{
    const witsi_transition_options* options = options_of_transition(transition);
    if (options->condition) {
        append_condition(turn->runner.brain, options->condition, "", text, size);
    }
    if (options->message) {
        witsi_append(text, size, "%sthe message %s came", joint(text), witsi_text(turn->base, options->message));
    }
    if (options->results) {
        witsi_append(text, size, "%s%s %s", joint(text),
                     witsi_text(turn->base, at.instance->tree->debug_info[at.path->node].label),
                     at.path->result == WITS_SUCCESS ? "succeeded" : "failed");
    }
    if (options->is_timed) {
        witsi_append(text, size, "%s%g s had passed", joint(text), after_of(at.instance, transition));
    }
    if (!text[0]) {
        witsi_append(text, size, "it has no condition");
    }
}

// Emits transition_taken, and returns that event.
static uint64_t take_transition(witsi_tree_turn* turn, witsi_tree_cursor at, uint32_t index, uint32_t state)
{
    const witsi_tree* tree = at.instance->tree;
    const witsi_tree_element* transition = &tree->elements[index];
    const witsi_transition_options* options = options_of_transition(transition);
    turn->base->cause = options->message   ? memory_of_transition(at.instance, index)->event
                        : options->results ? at.path->cause
                                           : witsi_latest_change(turn->cells, transition, transition->key_count);
    if (options->message) {
        use_up_message(at.instance, tree->elements[state].parent, options->message);
    }
    if (!witsi_wants(turn->base, WITS_EVENT_TRANSITION_TAKEN)) {
        return witsi_skip_event(turn->base);
    }
    char text[320] = "";
    explain_transition(turn, at, transition, text, sizeof text);
    return witsi_emit(turn->base, &(wits_event){.kind = WITS_EVENT_TRANSITION_TAKEN,
                                                .agent = turn->runner.brain->body->id,
                                                .name = options->state,
                                                .detail = tree->debug_info[state].label,
                                                .definition = tree->name,
                                                .index = index,
                                                .text = text});
}

// A state that was entered in this step already is entered again in the next, so no loop of transitions can hang one.
bool witsi_transition_follow(const witsi_tree_turn* turn, witsi_tree_cursor at, uint32_t transition)
{
    const witsi_tree_element *elements = at.instance->elements, *taken = &elements[transition];
    if (taken->target == WITSI_NOWHERE) {
        const witsi_tree_element* owner = &elements[taken->node];
        witsi_search_move(at.path, owner->kind == WITSI_STATE ? owner->parent : taken->node, WITSI_SEARCH_ENDED);
        at.path->result = options_of_transition(taken)->exit == WITSI_RESULT_SUCCESS ? WITS_SUCCESS : WITS_FAILURE;
        return true;
    }
    witsi_search_move(at.path, taken->target, WITSI_SEARCH_ENTER);
    at.path->deferred = memory_of_state(at.instance, taken->target)->step == turn->base->progress.step + 1;
    return !at.path->deferred;
}

// Transitions are checked before the state's node is entered.
bool witsi_state_go_on(witsi_tree_turn* turn, witsi_tree_cursor at, uint32_t child)
{
    witsi_search_move(at.path, child, WITSI_SEARCH_ENTER);
    return !(witsi_node_at(at)->traits & WITSI_TRAIT_STATE_NODE) || witsi_search_yield(turn);
}

bool witsi_state_child_end(witsi_tree_turn* turn, witsi_tree_cursor at)
{
    const witsi_tree_element *elements = at.instance->elements, *child = witsi_node_at(at);
    uint32_t state = child->parent;
    if (!(child->traits & WITSI_TRAIT_STATE_NODE)) {
        return witsi_state_go_on(turn, at, elements[child->end].node);
    }
    memory_of_state(at.instance, state)->has_run = true;
    turn->observers_checked = false; // A state whose node was rejected has stopped holding, too.
    for (uint32_t i = first_transition(elements, state); i != WITSI_NOWHERE; i = next_transition(elements, state, i)) {
        if (transition_holds(turn, at.instance, i, state, at.path->result)) {
            at.path->cause = turn->base->cause = take_transition(turn, at, i, state);
            witsi_node_deactivate(turn, at.instance, state, at.path->result);
            return witsi_transition_follow(turn, at, i);
        }
    }
    return witsi_node_repeat(turn, at, WITSI_SEARCH_ENTER);
}

// Whether passing the path's result up will end the state's node, with nothing else run on the way.
static bool is_about_to_end(witsi_tree_cursor at, uint32_t state)
{
    const witsi_tree_element* elements = at.instance->elements;
    bool is_left = at.path->phase == WITSI_SEARCH_LEFT;
    if (!is_left && at.path->action.phase != WITSI_ACTION_DONE) {
        return false;
    }
    bool succeeds = (is_left ? at.path->result : at.path->action.result) == WITS_SUCCESS;
    for (const witsi_tree_element* node = witsi_node_at(at);; node = &elements[node->parent], is_left = false) {
        for (uint32_t i = node->first; !is_left && i < node->node; i++) {
            if (((const wits_decorator_callbacks*)elements[i].callbacks)->result) {
                return false;
            }
        }
        const witsi_tree_element* parent = &elements[node->parent];
        if (node->parent == state) {
            return node->traits & WITSI_TRAIT_STATE_NODE;
        }
        if (parent->kind > WITSI_SEQUENCE ||
            (node->end < parent->end && succeeds == (parent->kind == WITSI_SEQUENCE))) {
            return false;
        }
    }
}

// Whether a transition that holds lets the turn go on a little first: for the `enter` nodes that take no time, or for a
// result that is due in this step and that a transition before it asks for.
static bool lets_turn_go_on(const witsi_tree_turn* turn, witsi_tree_cursor at, uint32_t index, uint32_t state)
{
    const witsi_tree_element* elements = at.instance->elements;
    if (at.path->abort_kind != WITSI_ABORT_NONE) {
        return false;
    }
    if (at.path->node == state ||
        !(elements[witsi_child_towards(elements, state, at.path->node)].traits & WITSI_TRAIT_STATE_NODE)) {
        return witsi_path_is_ready(at.instance, at.path);
    }
    uint32_t earlier = first_transition(elements, state);
    while (earlier != index && !options_of_transition(&elements[earlier])->results) {
        earlier = next_transition(elements, state, earlier);
    }
    bool is_due = !turn->tasks_advanced && at.path->action.phase == WITSI_ACTION_RUNNING &&
                  witsi_is_due(turn->runner.brain->now, at.path->action.deadline);
    return earlier != index && (is_due || is_about_to_end(at, state));
}

// The state that an active composite is in, or waits to enter. WITSI_NOWHERE before its first.
static uint32_t state_of_composite(const witsi_tree_instance* instance, uint32_t composite)
{
    uint32_t leaf = instance->paths[instance->elements[composite].path].node;
    return leaf == composite ? WITSI_NOWHERE : witsi_child_towards(instance->elements, composite, leaf);
}

bool witsi_transition_check(witsi_tree_turn* turn, witsi_tree_cursor at, uint32_t index)
{
    const witsi_tree_element *elements = at.instance->elements, *transition = &elements[index];
    uint8_t* marks = at.instance->marks;
    if (!(marks[index] & WITSI_MARK_STALE) && witsi_latest_change(turn->cells, transition, transition->key_count) <=
                                                  *witsi_last_check(at.instance, transition)) {
        return false;
    }
    uint32_t state = elements[transition->node].kind == WITSI_STATE ? transition->node
                                                                    : state_of_composite(at.instance, transition->node);
    if (state == WITSI_NOWHERE || !transition_holds(turn, at.instance, index, state, WITS_RUNNING)) {
        witsi_observer_record(turn, at.instance, index, false);
        return false;
    }
    marks[index] |= WITSI_MARK_TRUE | WITSI_MARK_STALE;
    if (!(marks[state] & WITSI_MARK_ACTIVE) || !witsi_may_request_abort(at, index) ||
        witsi_node_is_held(at.instance, state)) {
        turn->observers_deferred = true;
        return false;
    }
    if (lets_turn_go_on(turn, at, index, state)) {
        return witsi_search_yield(turn);
    }
    uint64_t taken = take_transition(turn, at, index, state);
    witsi_emit_abort(turn, at.instance, state, index, taken);
    witsi_path_request_abort(at, state, WITSI_ABORT_THEN_FOLLOW, taken);
    at.path->destination = at.path->requester = (uint16_t)index;
    return true;
}

wits_name witsi_current_state(const witsi_tree_instance* top, uint32_t position)
{
    for (const witsi_tree_instance* instance = top; instance; instance = witsi_next_instance(instance)) {
        for (uint32_t i = 0; i < instance->tree->count; i++) {
            bool runs = instance->elements[i].kind == WITSI_STATES && (instance->marks[i] & WITSI_MARK_ACTIVE);
            uint32_t state = runs ? state_of_composite(instance, i) : WITSI_NOWHERE;
            if (state != WITSI_NOWHERE && position-- == 0) {
                return instance->tree->debug_info[state].label;
            }
        }
    }
    return 0;
}

void witsi_transition_describe(const witsi_brain* brain, const witsi_tree_instance* instance, uint32_t index,
                               char* text, size_t size)
{
    const witsi_tree_element* transition = &instance->elements[index];
    const witsi_transition_options* options = options_of_transition(transition);
    if (options->state) {
        witsi_format(text, size, "to %s", witsi_text(brain->base, options->state));
    } else {
        witsi_format(text, size, "exit with %s", options->exit == WITSI_RESULT_SUCCESS ? "success" : "failure");
    }
    if (options->condition) {
        append_condition(brain, options->condition, ", ", text, size);
    }
    if (options->message) {
        witsi_append(text, size, ", on the message %s", witsi_text(brain->base, options->message));
    }
    if (transition->clock && witsi_clock_of(instance, transition)->deadline < WITSI_NEVER) {
        witsi_append(text, size, ", %.2f s left",
                     witsi_clock_of(instance, transition)->deadline - witsi_brain_time(brain));
    }
    if (instance->marks[index] & WITSI_MARK_TRUE) {
        witsi_append(text, size, ", held back");
    }
}
