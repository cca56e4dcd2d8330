#include "model.h"

#include <string.h>

enum { NOTHING, ENTRY, PASS };
enum { IDLE, RUNNING, ABORTING, DONE };
enum { NO_ABORT, THEN_FAIL, THEN_ENTER, THEN_JOIN };

typedef const plan_node* node;

static void try_to_enter(model* m, node n);
static void begin_pass(model* m, node n);
static void end_pass(model* m, node n, wits_status result);

static model_node* state(model* m, node n)
{
    return &m->nodes[n - m->tree->nodes];
}

static bool holds(node outer, node inner)
{
    return outer->id <= inner->id && inner->id <= outer->last_id;
}

static bool is_background(node n)
{
    return n->parent && n->parent->kind == PARALLEL && n == n->parent->children[1];
}

// The background or root whose passes the node is part of.
static node strand_of(node n)
{
    return !n->parent || is_background(n) || n->parent->kind == DYNAMIC ? n : strand_of(n->parent);
}

static node next_sibling(node n)
{
    for (int i = 0; i + 1 < n->parent->child_count; i++) {
        if (n->parent->children[i] == n) {
            return n->parent->children[i + 1];
        }
    }
    return NULL;
}

static node active_child(model* m, node n)
{
    for (int i = 0; i < n->child_count; i++) {
        if (state(m, n->children[i])->active) {
            return n->children[i];
        }
    }
    return NULL;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): `n` is declared here
#define EACH_NODE(m, n) for (node n = (m)->tree->nodes; n < (m)->tree->nodes + (m)->tree->node_count; n++)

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
        d->recorded = condition(m, n, i);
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

static void leave(model* m, node n, wits_status result)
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
    s->active = s->joining = false;
    s->waits_for = NOTHING;
    observe(m, n, WITS_ABORTS_LOWER_PRIORITY);
    if ((n->kind < DYNAMIC && n->scope) || strand_of(n) == n) {
        stop_observing(m, n->id + 1, n->last_id);
    }
}

static void wait_for_next_step(model* m, node n, int what)
{
    state(m, n)->waits_for = what;
    state(m, n)->wait_step = m->step;
}

static void repeat(model* m, node n, int what)
{
    stop_observing(m, n->id + 1, n->last_id);
    if (state(m, n)->pass_step == m->step) {
        wait_for_next_step(m, n, what);
    } else {
        (what == ENTRY ? try_to_enter : begin_pass)(m, n);
    }
}

static void finish_task(model* m, node n)
{
    state(m, n)->phase = IDLE;
    append(&m->journal, "finished %d %s\n", n->id, wits_status_name(state(m, n)->result));
}

// The task that an abort of the node has to end first.
static node first_to_abort(model* m, node n)
{
    node child = n->kind == PARALLEL && state(m, n->children[1])->active ? n->children[1] : active_child(m, n);
    return child ? first_to_abort(m, child) : n;
}

// Returns false while a latent abort keeps the node active.
static bool abort_node(model* m, node n)
{
    model_node* s = state(m, n);
    for (int i = n->child_count - 1; i >= 0; i--) {
        state(m, n->children[i])->waits_for = NOTHING;
        if (state(m, n->children[i])->active && !abort_node(m, n->children[i])) {
            return false;
        }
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

static void carry_out_abort(model* m, node victim)
{
    if (!abort_node(m, victim)) {
        return;
    }
    int then = state(m, victim)->then;
    state(m, victim)->then = NO_ABORT;
    if (then == THEN_ENTER) {
        stop_observing(m, state(m, victim)->destination->id, victim->last_id);
        try_to_enter(m, state(m, victim)->destination);
    } else {
        pass_up(m, victim, result_of_failing(victim));
    }
}

static void start_abort(model* m, node victim, int then, node destination, int asker)
{
    EACH_NODE(m, n)
    {
        state(m, n)->then = holds(victim, n) ? NO_ABORT : state(m, n)->then;
    }
    state(m, victim)->then = then;
    state(m, victim)->destination = destination;
    state(m, victim)->asker = asker;
    carry_out_abort(m, victim);
}

static void end_main_task(model* m, node parallel, wits_status result)
{
    node background = parallel->children[1];
    if (!state(m, background)->active) {
        state(m, background)->waits_for = NOTHING;
        end_pass(m, parallel, result);
        return;
    }
    state(m, parallel)->joining = true;
    state(m, parallel)->result = result;
    if (!parallel->delayed) {
        start_abort(m, background, THEN_JOIN, NULL, parallel->id);
    }
}

static void pass_up(model* m, node n, wits_status result)
{
    node parent = n->parent;
    if (!parent) {
        append(&m->journal, "tree_finished %s\n", wits_status_name(result));
        repeat(m, n, ENTRY);
    } else if (is_background(n)) {
        if (state(m, parent)->joining) {
            state(m, parent)->joining = false;
            end_pass(m, parent, state(m, parent)->result);
        } else {
            repeat(m, n, ENTRY);
        }
    } else if (parent->kind == PARALLEL) {
        end_main_task(m, parent, result);
    } else if (parent->kind == (result == WITS_SUCCESS ? SEQUENCE : SELECTOR) && next_sibling(n)) {
        try_to_enter(m, next_sibling(n));
    } else {
        end_pass(m, parent, result);
    }
}

static void end_pass(model* m, node n, wits_status result)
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
    pass_up(m, n, result);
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
    node background = n->parent && n->parent->kind == PARALLEL ? n->parent->children[1] : n;
    if (s->phase == RUNNING && background != n && !state(m, background)->active && !state(m, background)->waits_for) {
        state(m, background)->waits_for = ENTRY;
        state(m, background)->wait_step = 0;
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
    if (n->kind < DYNAMIC) {
        try_to_enter(m, n->children[0]);
    } else {
        (n->kind == DYNAMIC ? start_subtree : start_task)(m, n);
    }
}

static void try_to_enter(model* m, node n)
{
    model_node* s = state(m, n);
    s->pass_step = m->step;
    if (!all_pass(m, n)) {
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
    if (strand_of(n) == n) {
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
    node next = n->kind == DYNAMIC ? active_child(m, n) : n->children[0];
    return next ? rehearse_entry(m, next) : n;
}

static bool restarts_in_vain(model* m, node destination)
{
    node task = rehearse_entry(m, destination);
    if (!task || !task->ignores_restart || state(m, task)->phase != RUNNING) {
        return false;
    }
    for (node n = task; n; n = n->parent) {
        if (state(m, n)->then != NO_ABORT) {
            return false;
        }
    }
    return true;
}

static bool outranked_by_latent_abort(model* m, node own, int id)
{
    EACH_NODE(m, victim)
    {
        if (state(m, victim)->then != NO_ABORT && id >= state(m, victim)->asker &&
            (holds(victim, own) || strand_of(victim) == strand_of(own))) {
            return true;
        }
    }
    return false;
}

static bool displace(model* m, node n, int asker)
{
    node branch = n;
    bool passes = all_pass(m, n);
    while (!state(m, branch->parent)->active) {
        branch = branch->parent;
        passes = passes && all_pass(m, branch);
    }
    if (branch->parent->kind != SELECTOR || !passes || restarts_in_vain(m, branch)) {
        return false;
    }
    start_abort(m, active_child(m, branch->parent), THEN_ENTER, branch, asker);
    return true;
}

static bool consult(model* m, node n, int i)
{
    const plan_decorator* d = &n->decorators[i];
    model_decorator* s = &state(m, n)->decorators[i];
    if ((!s->observing && !s->expired) || outranked_by_latent_abort(m, n, d->id)) {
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
        node running = n->kind == DYNAMIC ? active_child(m, n) : NULL;
        if (running && running != n->children[m->assigned[n - m->tree->nodes]] &&
            !outranked_by_latent_abort(m, n, n->id)) {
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
        if (state(m, first_to_abort(m, n))->phase == ABORTING) {
            return false;
        }
        carry_out_abort(m, n);
    } else if (s->waits_for != NOTHING && s->wait_step != m->step) {
        int what = s->waits_for;
        s->waits_for = NOTHING;
        (what == ENTRY ? try_to_enter : begin_pass)(m, n);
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
    m->messages = 0;
    EACH_NODE(m, n)
    {
        tick_services_and_limits(m, n);
    }
    settle(m);
    EACH_NODE(m, n)
    {
        tick_task(m, n);
    }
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
