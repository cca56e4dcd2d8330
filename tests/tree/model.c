#include "model_parts.h"

#include <string.h>

static void begin_pass(model* m, node n);

static float draw(model* m)
{
    assert_true(m->numbers_left-- > 0);
    return *m->numbers++;
}

static bool is_random(node n)
{
    return n->kind == RANDOM_SELECTOR || n->kind == RANDOM_SEQUENCE;
}

// The child with that place in a random composite's order, drawn if need be.
static node child_ranked(model* m, node n, int rank)
{
    double total = 0;
    for (int i = 0; i < n->child_count; i++) {
        if (state(m, n->children[i])->rank == rank) {
            return n->children[i];
        }
        total += state(m, n->children[i])->rank == 0 ? n->children[i]->weight : 0;
    }
    double point = total > 0 ? total * draw(m) : -1;
    for (int i = 0; i < n->child_count; i++) {
        if (state(m, n->children[i])->rank == 0 && (point -= n->children[i]->weight) < 0) {
            state(m, n->children[i])->rank = rank;
            return n->children[i];
        }
    }
    return NULL;
}

static bool comes_before(model* m, node child, node sibling)
{
    return is_random(child->parent) ? state(m, child)->rank < state(m, sibling)->rank : child->id < sibling->id;
}

node next_sibling(node n)
{
    for (int i = 0; i + 1 < n->parent->child_count; i++) {
        if (n->parent->children[i] == n) {
            return n->parent->children[i + 1];
        }
    }
    return NULL;
}

bool is_held(model* m, node outer)
{
    EACH_NODE(m, n)
    {
        if (holds(outer, n) && state(m, n)->active &&
            ((n->holds && !(n->kind == STATE && is_between_runs(m, n))) ||
             (n->holds_running && state(m, n)->phase != IDLE))) {
            return true;
        }
    }
    return false;
}

void model_write(model* m, plan_write write)
{
    if (write.key < 0 || m->keys[write.key] == write.value) {
        return;
    }
    m->keys[write.key] = write.value;
    EACH_NODE(m, n)
    {
        for (int i = 0; i < n->decorator_count; i++) {
            const plan_decorator* d = &n->decorators[i];
            state(m, n)->decorators[i].key_changed |=
                (d->kind == KEY_TEST || d->kind == EITHER_TEST) && d->key == write.key;
        }
    }
}

static bool condition(model* m, node n, int i)
{
    const plan_decorator* d = &n->decorators[i];
    if (d->kind == CHANCE) {
        model_decorator* chance = &state(m, n)->decorators[i];
        chance->number = chance->is_drawn ? chance->number : draw(m);
        chance->is_drawn = true;
        return chance->number < (float)(d->amount / 5.0);
    }
    bool result = d->kind == KEY_TEST       ? m->keys[d->key] != 0
                  : d->kind == FLAG_TEST    ? m->flags[d->flag]
                  : d->kind == EITHER_TEST  ? m->flags[d->flag] || m->keys[d->key] == 0
                  : d->kind == COOLDOWN     ? m->now >= state(m, n)->decorators[i].deadline
                  : d->kind == TAG_COOLDOWN ? m->now >= m->cooldowns[d->tag]
                                            : true;
    return result != d->invert;
}

static bool all_pass(model* m, node n)
{
    bool all = true;
    for (int i = 0; i < n->decorator_count; i++) {
        all = all && condition(m, n, i);
    }
    return all;
}

static void forget_draws(model* m, node n)
{
    for (int i = 0; i < n->decorator_count; i++) {
        state(m, n)->decorators[i].is_drawn = false;
    }
}

static wits_status result_of_failing(node n)
{
    for (int i = 0; i < n->decorator_count; i++) {
        if (n->decorators[i].kind == FORCE_SUCCESS) {
            return WITS_SUCCESS;
        }
    }
    return WITS_FAILURE;
}

static void observe(model* m, node n, uint32_t mode)
{
    for (int i = 0; i < n->decorator_count; i++) {
        model_decorator* d = &state(m, n)->decorators[i];
        d->observing = (n->decorators[i].aborts & mode) != 0;
        d->recorded = d->observing && condition(m, n, i);
        d->key_changed = d->expired = false;
    }
}

static void stop_observing(model* m, int first_id, int last_id)
{
    EACH_NODE(m, n)
    {
        if (first_id <= n->id && n->id <= last_id) {
            observe(m, n, WITS_ABORTS_NONE);
        }
    }
}

static void tick_service(model* m, node n, int i, int elapsed)
{
    state(m, n)->services[i].ticked = m->now;
    state(m, n)->services[i].due = m->now + n->services[i].interval;
    append(&m->journal, "tick %d after %d\n", n->services[i].id, elapsed);
    model_write(m, n->services[i].write);
}

static void activate_services(model* m, node n)
{
    if (n->parent) {
        activate_services(m, n->parent);
    }
    for (int i = 0; i < n->service_count; i++) {
        model_service* service = &state(m, n)->services[i];
        if (!service->relevant) {
            service->relevant = true;
            service->ticked = m->now;
            service->due = n->services[i].restart_timer ? m->now + n->services[i].interval : service->due;
            append(&m->journal, "activate %d\n", n->services[i].id);
        }
    }
}

void leave(model* m, node n, wits_status result)
{
    model_node* s = state(m, n);
    for (int i = n->service_count - 1; i >= 0; i--) {
        if (s->services[i].relevant) {
            s->services[i].relevant = false;
            append(&m->journal, "deactivate %d\n", n->services[i].id);
        }
    }
    for (int i = n->decorator_count - 1; i >= 0; i--) {
        const plan_decorator* d = &n->decorators[i];
        if (d->kind == WITNESS) {
            append(&m->journal, "deactivate %d %s\n", d->id, wits_status_name(result));
            model_write(m, d->write);
        } else if (d->kind == COOLDOWN) {
            s->decorators[i].deadline = m->now + d->amount;
        } else if (d->kind == TAG_COOLDOWN) {
            m->cooldowns[d->tag] = m->now + d->amount;
        }
    }
    forget_draws(m, n);
    for (int i = 0; i < n->transition_count; i++) {
        s->transitions[i].is_kept_back = false;
    }
    if (n->kind == STATE) {
        append(&m->journal, "state_exited n%d\n", n->id);
    }
    s->active = s->joining = false;
    s->waits_for = NOTHING;
    observe(m, n, WITS_ABORTS_LOWER_PRIORITY);
    if (n->scope || n->kind == STATE || strand_of(n) == n) {
        stop_observing(m, n->id + 1, n->last_id);
    }
}

// Whether a hold ends with a pass of the node, so that the observers are asked before anything else happens.
static bool ends_hold(node n)
{
    return n->holds || n->holds_running;
}

void repeat(model* m, node n, int what)
{
    stop_observing(m, n->id + 1, n->last_id);
    if (state(m, n)->pass_step == m->step) {
        wait_for_next_step(m, n, what);
    } else if (what == PASS && ends_hold(n)) {
        wait_for_observers(m, n, what);
    } else {
        (what == ENTRY ? try_to_enter : begin_pass)(m, n);
    }
}

static void finish_task(model* m, node n)
{
    state(m, n)->phase = IDLE;
    append(&m->journal, "finished %d %s\n", n->id, wits_status_name(state(m, n)->result));
}

// Whether an abort of the node, which has had to wait, can get any further.
static bool can_unwind(model* m, node n)
{
    bool has_child = false;
    for (int i = n->child_count - 1; i >= 0 && !(has_child && n->kind != PARALLEL); i--) {
        if (state(m, n->children[i])->active) {
            has_child = true;
            if (can_unwind(m, n->children[i])) {
                return true;
            }
        }
    }
    return !has_child && state(m, n)->phase != ABORTING;
}

// Returns false while a latent abort keeps the node active.
static bool abort_node(model* m, node n)
{
    model_node* s = state(m, n);
    s->waits_for = NOTHING;
    if (!s->active) {
        return true;
    }
    bool are_left = true;
    for (int i = n->child_count - 1; i >= 0 && (are_left || n->kind == PARALLEL); i--) {
        are_left = abort_node(m, n->children[i]) && are_left;
    }
    if (!are_left) {
        return false;
    }
    if (s->phase == RUNNING) {
        append(&m->journal, "abort %d\n", n->id);
        s->phase = n->linger > 0 ? ABORTING : DONE;
        s->result = WITS_ABORTED;
        s->countdown = n->linger;
        s->start_step = n->kind == SLEEPER ? m->step : s->start_step;
        s->abort_by = m->now + PLAN_ABORT_TIMEOUT;
    }
    if (s->phase == ABORTING && !m->stopping) {
        return false;
    }
    if (s->phase != IDLE) {
        finish_task(m, n);
    }
    leave(m, n, WITS_ABORTED);
    return true;
}

static void pass_up(model* m, node n, wits_status result);

static void join(model* m, node parallel);

static void carry_out_abort(model* m, node victim)
{
    if (!abort_node(m, victim)) {
        return;
    }
    model_node* s = state(m, victim);
    int then = s->then;
    s->then = NO_ABORT;
    if (then == THEN_ENTER) {
        for (int i = 0; s->destination != victim && i < victim->parent->child_count; i++) {
            node sibling = victim->parent->children[i];
            if (!comes_before(m, sibling, s->destination)) {
                stop_observing(m, sibling->id, sibling->last_id);
            }
        }
        stop_observing(m, victim->id, victim->last_id);
        try_to_enter(m, s->destination);
    } else if (then == THEN_FOLLOW) {
        follow_transition(m, s->destination, s->asker);
    } else if (then == THEN_JOIN) {
        join(m, victim->parent);
    } else {
        pass_up(m, victim, result_of_failing(victim));
    }
}

static void note_abort(model* m, node victim, int then, node destination, int asker)
{
    EACH_NODE(m, n)
    {
        state(m, n)->then = holds(victim, n) ? NO_ABORT : state(m, n)->then;
    }
    state(m, victim)->then = then;
    state(m, victim)->destination = destination;
    state(m, victim)->asker = asker;
}

void start_abort(model* m, node victim, int then, node destination, int asker)
{
    note_abort(m, victim, then, destination, asker);
    carry_out_abort(m, victim);
}

static bool is_due_to_end(model* m, node branch)
{
    const model_node *s = state(m, branch), *parallel = state(m, branch->parent);
    return parallel->joining && parallel->result != WITS_RUNNING && is_going(m, branch) && s->then != THEN_JOIN &&
           (!s->active || (!branch->parent->delayed && !is_held(m, branch)));
}

bool has_branch_to_end(model* m, node parallel)
{
    bool any = false;
    for (int i = 0; i < parallel->child_count; i++) {
        any = any || is_due_to_end(m, parallel->children[i]);
    }
    return any;
}

static void join(model* m, node parallel)
{
    for (int i = parallel->child_count - 1; i >= 0; i--) {
        node branch = parallel->children[i];
        if (is_due_to_end(m, branch)) {
            note_abort(m, branch, THEN_JOIN, NULL, parallel->id);
            state(m, branch)->then = abort_node(m, branch) ? NO_ABORT : THEN_JOIN;
        }
    }
    model_node* s = state(m, parallel);
    if (!current_child(m, parallel)) {
        s->joining = false;
        end_pass(m, parallel, s->result == WITS_RUNNING ? WITS_SUCCESS : s->result);
    }
}

static void pass_up(model* m, node n, wits_status result)
{
    node parent = n->parent;
    if (!parent) {
        append(&m->journal, "tree_finished %s\n", wits_status_name(result));
        repeat(m, n, ENTRY);
    } else if (is_background(n) && !state(m, parent)->joining) {
        repeat(m, n, ENTRY);
    } else if (parent->kind == SIMPLE_PARALLEL || parent->kind == PARALLEL) {
        model_node* s = state(m, parent);
        bool decides = parent->kind == PARALLEL
                           ? s->result == WITS_RUNNING && (parent->until_any || result == WITS_FAILURE)
                           : !is_background(n);
        s->result = decides ? result : s->result;
        s->joining = true;
        join(m, parent);
    } else if (parent->kind == STATE) {
        end_child_of_state(m, n, result);
    } else if (parent->kind == (result == WITS_SUCCESS ? RANDOM_SEQUENCE : RANDOM_SELECTOR) &&
               state(m, n)->rank < parent->child_count) {
        try_to_enter(m, child_ranked(m, parent, state(m, n)->rank + 1));
    } else if (parent->kind == (result == WITS_SUCCESS ? SEQUENCE : SELECTOR) && next_sibling(n)) {
        try_to_enter(m, next_sibling(n));
    } else {
        end_pass(m, parent, result);
    }
}

void end_pass(model* m, node n, wits_status result)
{
    for (int i = n->decorator_count - 1; i >= 0; i--) {
        const plan_decorator* d = &n->decorators[i];
        int* passes = &state(m, n)->decorators[i].passes;
        if ((d->kind == LOOP && result == WITS_SUCCESS && ++*passes < d->amount) ||
            (d->kind == LOOP_UNTIL && result != WITS_SUCCESS)) {
            repeat(m, n, PASS);
            return;
        }
        *passes = 0;
        result = d->kind == FORCE_SUCCESS ? WITS_SUCCESS : result;
    }
    leave(m, n, result);
    if (ends_hold(n)) {
        state(m, n)->result = result;
        wait_for_observers(m, n, RESULT);
    } else {
        pass_up(m, n, result);
    }
}

static void start_subtree(model* m, node n)
{
    node chosen = n->children[m->assigned[n - m->tree->nodes]];
    if (state(m, n)->subtree != chosen) {
        EACH_NODE(m, inner)
        {
            if (holds(chosen, inner)) {
                *state(m, inner) = (model_node){0};
            }
        }
    }
    state(m, n)->subtree = chosen;
    try_to_enter(m, chosen);
}

static void start_task(model* m, node n)
{
    model_node* s = state(m, n);
    append(&m->journal, "start %d\n", n->id);
    model_write(m, n->write);
    s->phase = n->steps == 0 ? DONE : RUNNING;
    s->result = n->fails ? WITS_FAILURE : WITS_SUCCESS;
    s->countdown = n->steps;
    s->start_step = m->step;
    node background = n->parent && n->parent->kind == SIMPLE_PARALLEL ? n->parent->children[1] : n;
    if (s->phase == RUNNING && background != n && !is_going(m, background)) {
        wait_for_observers(m, background, ENTRY);
    }
}

static void begin_pass(model* m, node n)
{
    if (n->kind >= DYNAMIC) {
        if (m->starts == PLAN_MAX_STARTS) {
            wait_for_next_step(m, n, PASS);
            return;
        }
        m->starts++;
        activate_services(m, n);
    }
    state(m, n)->pass_step = m->step;
    if (is_random(n)) {
        for (int i = 0; i < n->child_count; i++) {
            state(m, n->children[i])->rank = 0;
        }
        try_to_enter(m, child_ranked(m, n, 1));
    } else if (n->kind == PARALLEL) {
        state(m, n)->joining = true;
        state(m, n)->result = WITS_RUNNING;
        for (int i = 0; i < n->child_count; i++) {
            wait_for_observers(m, n->children[i], ENTRY);
        }
    } else if (n->kind == STATE) {
        go_on_in_state(m, n->children[0]);
    } else if (n->kind < DYNAMIC) {
        try_to_enter(m, n->children[0]);
    } else {
        (n->kind == DYNAMIC ? start_subtree : start_task)(m, n);
    }
}

void try_to_enter(model* m, node n)
{
    model_node* s = state(m, n);
    s->pass_step = m->step;
    if (!all_pass(m, n)) {
        forget_draws(m, n);
        observe(m, n, WITS_ABORTS_LOWER_PRIORITY);
        pass_up(m, n, result_of_failing(n));
        return;
    }
    s->active = true;
    observe(m, n, WITS_ABORTS_SELF);
    for (int i = 0; i < n->decorator_count; i++) {
        s->decorators[i].passes = 0;
        if (n->decorators[i].kind == TIME_LIMIT) {
            s->decorators[i].deadline = m->now + n->decorators[i].amount;
        } else if (n->decorators[i].kind == WITNESS) {
            append(&m->journal, "activate %d\n", n->decorators[i].id);
        }
    }
    if (n->kind == STATE) {
        enter_state(m, n);
    }
    for (int i = 0; i < n->service_count; i++) {
        append(&m->journal, "search_start %d\n", n->services[i].id);
        if (n->services[i].tick_on_search_start) {
            tick_service(m, n, i, 0);
        }
    }
    begin_pass(m, n);
}

static node rehearse_entry(model* m, node n);

static node rehearse_result(model* m, node n, wits_status result)
{
    if (strand_of(n) == n || n->parent->kind > SIMPLE_PARALLEL) {
        return NULL;
    }
    result = result == WITS_SUCCESS ? result : result_of_failing(n);
    bool goes_on = n->parent->kind == (result == WITS_SUCCESS ? SEQUENCE : SELECTOR) && next_sibling(n);
    return goes_on ? rehearse_entry(m, next_sibling(n)) : rehearse_result(m, n->parent, result);
}

// The task that a search on conditions alone would arrive at.
static node rehearse_entry(model* m, node n)
{
    if (!all_pass(m, n)) {
        return rehearse_result(m, n, WITS_FAILURE);
    }
    if (n->kind > SIMPLE_PARALLEL && n->kind < DYNAMIC) {
        return NULL;
    }
    node next = n->kind == DYNAMIC ? current_child(m, n) : n->children[0];
    return next ? rehearse_entry(m, next) : n;
}

static bool restarts_in_vain(model* m, node destination)
{
    node task = end_of_strand(m, strand_of(destination));
    while (task->kind == DYNAMIC && current_child(m, task)) {
        task = end_of_strand(m, current_child(m, task));
    }
    if (!task->ignores_restart || state(m, task)->phase != RUNNING) {
        return false;
    }
    for (node n = task; n; n = n->parent) {
        if (state(m, n)->then != NO_ABORT) {
            return false;
        }
    }
    return rehearse_entry(m, destination) == task;
}

// The node that an element belongs to.
static node node_of_id(model* m, int id)
{
    node found = m->tree->nodes;
    EACH_NODE(m, n)
    {
        found = n->id - n->decorator_count <= id ? n : found;
    }
    return found;
}

static bool outranks(model* m, int id, int other_id)
{
    node other = node_of_id(m, other_id);
    for (node n = node_of_id(m, id); !holds(n, other); n = n->parent) {
        for (int i = 0; i < n->parent->child_count; i++) {
            if (holds(n->parent->children[i], other)) {
                return comes_before(m, n, n->parent->children[i]);
            }
        }
    }
    return id < other_id;
}

bool outranked_by_latent_abort(model* m, node own, int id)
{
    EACH_NODE(m, victim)
    {
        const model_node* s = state(m, victim);
        if (s->then != NO_ABORT &&
            (strand_of(victim) == strand_of(own) ? s->then == THEN_JOIN || !outranks(m, id, s->asker)
                                                 : holds(victim, own))) {
            return true;
        }
    }
    return false;
}

static node branch_of(model* m, node n)
{
    return state(m, n->parent)->active ? n : branch_of(m, n->parent);
}

// What an observer on that node would abort.
static node victim_of(model* m, node n)
{
    if (state(m, n)->active) {
        return n;
    }
    node branch = branch_of(m, n), running = current_child(m, branch->parent);
    bool selects = branch->parent->kind == SELECTOR || branch->parent->kind == RANDOM_SELECTOR;
    return selects && running && comes_before(m, branch, running) ? running : NULL;
}

static bool displace(model* m, node n, int asker)
{
    node branch = branch_of(m, n), victim = victim_of(m, n);
    for (node on_way = n; victim && on_way != branch->parent; on_way = on_way->parent) {
        if (!all_pass(m, on_way)) {
            forget_draws(m, on_way);
            return false;
        }
    }
    if (!victim || restarts_in_vain(m, branch)) {
        return false;
    }
    start_abort(m, victim, THEN_ENTER, branch, asker);
    return true;
}

static bool consult(model* m, node n, int i)
{
    const plan_decorator* d = &n->decorators[i];
    model_decorator* s = &state(m, n)->decorators[i];
    if ((!s->observing && !s->expired) || outranked_by_latent_abort(m, n, d->id) ||
        (victim_of(m, n) && is_held(m, victim_of(m, n)))) {
        return false;
    }
    bool now_true = !s->expired && condition(m, n, i), was_true = s->recorded;
    bool renewed = now_true && d->on_value && s->key_changed;
    s->recorded = now_true;
    s->key_changed = false;
    if (!state(m, n)->active) {
        return (renewed || (now_true && !was_true)) && displace(m, n, d->id);
    }
    if (now_true && (!renewed || restarts_in_vain(m, n))) {
        return false;
    }
    start_abort(m, n, now_true ? THEN_ENTER : THEN_FAIL, n, d->id);
    return true;
}

static bool apply_winning_abort(model* m)
{
    EACH_NODE(m, n)
    {
        for (int i = 0; i < n->decorator_count; i++) {
            if (consult(m, n, i)) {
                return true;
            }
        }
        if (consult_transitions(m, n)) {
            return true;
        }
        node running = n->kind == DYNAMIC ? current_child(m, n) : NULL;
        if (running && running != n->children[m->assigned[n - m->tree->nodes]] &&
            !outranked_by_latent_abort(m, n, n->id) && !is_held(m, n)) {
            start_abort(m, n, THEN_ENTER, n, n->id);
            return true;
        }
    }
    return false;
}

// Does the first thing at or under the node that is waiting to be done.
static bool go_on(model* m, node n)
{
    model_node* s = state(m, n);
    if (s->then != NO_ABORT) {
        if (!can_unwind(m, n)) {
            return false;
        }
        carry_out_abort(m, n);
    } else if (s->waits_for != NOTHING && s->wait_step != m->step) {
        int what = s->waits_for;
        s->waits_for = NOTHING;
        if (what == RESULT) {
            pass_up(m, n, s->result);
        } else {
            (what == ENTRY ? try_to_enter : begin_pass)(m, n);
        }
    } else if (has_branch_to_end(m, n)) {
        join(m, n);
    } else if (s->phase == DONE) {
        finish_task(m, n);
        end_pass(m, n, s->result);
    } else {
        bool went_on = false;
        for (int i = 0; i < n->child_count && !went_on; i++) {
            went_on = go_on(m, n->children[i]);
        }
        return went_on;
    }
    return true;
}

static void settle(model* m)
{
    while (m->aborts <= 2 * PLAN_MAX_STARTS) {
        if (apply_winning_abort(m)) {
            m->aborts++;
        } else if (!go_on(m, m->tree->nodes)) {
            return;
        }
    }
}

static void tick_services_and_limits(model* m, node n)
{
    model_node* s = state(m, n);
    for (int i = 0; i < n->decorator_count; i++) {
        s->decorators[i].expired |=
            s->active && n->decorators[i].kind == TIME_LIMIT && m->now >= s->decorators[i].deadline;
    }
    for (int i = 0; i < n->service_count; i++) {
        if (s->services[i].relevant && m->now >= s->services[i].due) {
            tick_service(m, n, i, m->now - s->services[i].ticked);
        }
    }
}

// A dynamic subtree comes after all of the tree around it.
static void tick_tree(model* m, node root)
{
    EACH_NODE(m, n)
    {
        if (tree_of(n) == root) {
            tick_services_and_limits(m, n);
        }
    }
    EACH_NODE(m, n)
    {
        if (n->kind == DYNAMIC && tree_of(n) == root && current_child(m, n)) {
            tick_tree(m, current_child(m, n));
        }
    }
}

static void tick_task(model* m, node n)
{
    model_node* s = state(m, n);
    if (s->phase == ABORTING && m->now >= s->abort_by) {
        s->phase = DONE;
    }
    if ((s->phase == RUNNING || s->phase == ABORTING) && s->start_step != m->step && n->steps > 0) {
        if (n->kind == TICKER) {
            append(&m->journal, "tick %d\n", n->id);
        }
        s->phase = --s->countdown == 0 ? DONE : s->phase;
    }
}

void model_step(model* m)
{
    m->step++;
    m->now += !m->paused;
    if (!m->started || m->paused) {
        return;
    }
    if (!m->begun) {
        m->begun = true;
        m->nodes[0].waits_for = ENTRY;
    }
    m->starts = m->aborts = 0;
    EACH_NODE(m, n)
    {
        if (m->messages > 0 && n->steps < 0 && state(m, n)->phase == RUNNING) {
            state(m, n)->phase = DONE;
            state(m, n)->result = WITS_SUCCESS;
        }
    }
    if (m->messages > 0) {
        hear_message(m);
    }
    m->messages = 0;
    m->has_ticked = false;
    tick_tree(m, m->tree->nodes);
    settle(m);
    EACH_NODE(m, n)
    {
        tick_task(m, n);
    }
    m->has_ticked = true;
    settle(m);
}

void model_stop(model* m)
{
    m->stopping = true;
    if (m->nodes[0].active) {
        abort_node(m, m->tree->nodes);
    }
    memset(m->nodes, 0, sizeof m->nodes);
    memset(m->cooldowns, 0, sizeof m->cooldowns);
    m->started = m->begun = m->stopping = false;
    m->messages = 0;
}
