// The rules of states, to the letter. A transition's `owner` is its state, or the composite.
#include "model_parts.h"

static node composite_of(node owner)
{
    return owner->kind == STATE ? owner->parent : owner;
}

void enter_state(model* m, node n)
{
    append(&m->journal, "state_entered n%d\n", n->id);
    state(m, n)->entry_step = m->step;
    state(m, n)->has_run = false;
    for (node owner = n; owner != n->parent->parent; owner = owner->parent) {
        for (int i = 0; i < owner->transition_count; i++) {
            model_transition* t = &state(m, owner)->transitions[i];
            t->deadline = m->now + owner->transitions[i].after;
        }
    }
}

void go_on_in_state(model* m, node child)
{
    if (is_node_of_state(child)) {
        wait_for_observers(m, child, ENTRY);
    } else {
        try_to_enter(m, child);
    }
}

bool is_between_runs(model* m, node n)
{
    int waits_for = state(m, n->children[n->child_count - 1])->waits_for;
    return waits_for == RESULT || (waits_for == ENTRY && state(m, n)->has_run);
}

void hear_message(model* m)
{
    EACH_NODE(m, n)
    {
        for (int i = 0; i < n->transition_count && is_going(m, tree_of(n)); i++) {
            state(m, n)->transitions[i].message_step = m->step;
        }
    }
}

static bool transition_holds(model* m, node owner, int i, wits_status result)
{
    const plan_transition* t = &owner->transitions[i];
    const model_transition* s = &state(m, owner)->transitions[i];
    return !(owner->kind == STATES && t->target >= 0 && owner->children[t->target] == current_child(m, owner)) &&
           (!t->results || (t->results & (result == WITS_SUCCESS   ? 1
                                          : result == WITS_FAILURE ? 2
                                                                   : 0))) &&
           (!t->on_message || s->message_step == m->step || s->is_kept_back) && m->now >= s->deadline &&
           (t->test.key < 0 || m->keys[t->test.key] == t->test.value);
}

static void use_up_message(model* m, node owner, int i)
{
    EACH_NODE(m, n)
    {
        for (int k = 0; k < n->transition_count; k++) {
            if (owner->transitions[i].on_message && holds(composite_of(owner), n) && tree_of(n) == tree_of(owner)) {
                state(m, n)->transitions[k].message_step = 0;
                state(m, n)->transitions[k].is_kept_back = false;
            }
        }
    }
}

void follow_transition(model* m, node owner, int id)
{
    const plan_transition* t = &owner->transitions[id - owner->transitions[0].id];
    node target = t->target >= 0 ? composite_of(owner)->children[t->target] : NULL;
    if (!target) {
        end_pass(m, composite_of(owner), t->fails ? WITS_FAILURE : WITS_SUCCESS);
    } else if (state(m, target)->entry_step == m->step) {
        wait_for_next_step(m, target, ENTRY);
    } else {
        try_to_enter(m, target);
    }
}

void end_child_of_state(model* m, node child, wits_status result)
{
    node n = child->parent;
    if (!is_node_of_state(child)) {
        go_on_in_state(m, next_sibling(child));
        return;
    }
    state(m, n)->has_run = true;
    const node owners[] = {n->parent, n};
    for (int o = 0; o < 2; o++) {
        for (int i = 0; i < owners[o]->transition_count; i++) {
            if (transition_holds(m, owners[o], i, result)) {
                use_up_message(m, owners[o], i);
                leave(m, n, result);
                follow_transition(m, owners[o], owners[o]->transitions[i].id);
                return;
            }
        }
    }
    repeat(m, child, ENTRY);
}

static bool may_change_result(node n)
{
    bool may = false;
    for (int i = 0; i < n->decorator_count; i++) {
        int kind = n->decorators[i].kind;
        may = may || kind == LOOP || kind == LOOP_UNTIL || kind == FORCE_SUCCESS;
    }
    return may;
}

// Whether that result of the node is sure to end the node of its state, and nothing else runs first.
static bool ends_state(model* m, node n, wits_status result)
{
    if (state(m, n)->active && may_change_result(n)) {
        return false;
    }
    if (n->parent->kind == STATE) {
        return is_node_of_state(n);
    }
    bool goes_on = n->parent->kind == (result == WITS_SUCCESS ? SEQUENCE : SELECTOR) && next_sibling(n);
    return n->parent->kind <= SEQUENCE && !goes_on && ends_state(m, n->parent, result);
}

static bool lets_turn_go_on(model* m, node owner, int i, node current)
{
    EACH_NODE(m, victim)
    {
        if (state(m, victim)->then != NO_ABORT && strand_of(victim) == strand_of(current)) {
            return false;
        }
    }
    node end = end_of_strand(m, current);
    const model_node* s = state(m, end);
    if (!is_node_of_state(current_child(m, current))) {
        return (s->waits_for != NOTHING && s->wait_step != m->step) || s->phase == DONE || has_branch_to_end(m, end);
    }
    bool asks_for_result = false;
    for (node n = owner; n != current->parent->parent; n = n->parent) {
        for (int k = 0; k < (n == owner ? i : n->transition_count); k++) {
            asks_for_result = asks_for_result || n->transitions[k].results;
        }
    }
    node nearest = end;
    while (nearest->kind != STATE) {
        nearest = nearest->parent;
    }
    bool is_due =
        !m->has_ticked && end->kind == SLEEPER && s->phase == RUNNING && s->countdown == 1 && s->start_step != m->step;
    return asks_for_result && (is_due || ((s->phase == DONE || s->waits_for == RESULT) && nearest == current &&
                                          ends_state(m, end, s->result)));
}

bool consult_transitions(model* m, node owner)
{
    for (int i = 0; i < owner->transition_count; i++) {
        node current = current_child(m, composite_of(owner));
        model_transition* s = &state(m, owner)->transitions[i];
        int id = owner->transitions[i].id;
        if (!state(m, owner)->active || !current) {
            continue;
        }
        s->is_kept_back = transition_holds(m, owner, i, WITS_RUNNING);
        if (s->is_kept_back && state(m, current)->active && !outranked_by_latent_abort(m, owner, id) &&
            !is_held(m, current) && !lets_turn_go_on(m, owner, i, current)) {
            use_up_message(m, owner, i);
            start_abort(m, current, THEN_FOLLOW, owner, id);
            return true;
        }
    }
    return false;
}
