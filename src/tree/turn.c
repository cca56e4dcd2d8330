// The stages of a tree's turn, and working out when it needs the next.
#include "tree/turn.h"

#include "tree/agents.h"

void witsi_run_begin(witsi_run* run, uint64_t cause)
{
    run->lanes[0] = (witsi_lane){.node = run->tree->root, .phase = WITSI_LANE_ENTER, .cause = cause};
    run->open_lanes = 1;
    run->result = WITS_RUNNING;
}

static void begin_turn(witsi_tree_turn* turn)
{
    turn->base = turn->runner.brain->base;
    turn->cells = turn->runner.brain->board->cells;
    turn->starts_left = witsi_tree_max_starts(&turn->runner);
    // Callbacks that write keys can keep observers aborting although no task ever starts.
    turn->aborts_left = 2 * turn->starts_left + 1;
}

static witsi_tree_cursor first_ready_lane(const witsi_tree_turn* turn)
{
    for (witsi_run* run = turn->runner.top; run; run = witsi_inner_run(run)) {
        for (witsi_lane* lane = run->lanes; lane < run->lanes + run->open_lanes; lane++) {
            if (witsi_lane_is_ready(run, lane)) {
                return (witsi_tree_cursor){run, lane};
            }
        }
    }
    return (witsi_tree_cursor){0};
}

static bool only_runs_a_task(const witsi_run* run)
{
    return run->open_lanes == 1 && run->lanes->action.phase == WITSI_ACTION_RUNNING &&
           run->lanes->then == WITSI_THEN_NOTHING;
}

// Returns whether it has left the tree with one running task, and nothing else to do.
static inline bool settle(witsi_tree_turn* turn)
{
    const witsi_brain* brain = turn->runner.brain;
    while (!witsi_brain_halted(brain) && turn->aborts_left > 0) {
        // A key, a cooldown or a subtree that changes also wakes the brain.
        bool has_news = !turn->checked || brain->mailbox->reasons != 0;
        witsi_tree_cursor at = has_news ? witsi_observers_check(turn) : (witsi_tree_cursor){0};
        if (at.run) {
            turn->aborts_left--;
        } else if (only_runs_a_task(turn->runner.top)) {
            return !has_news || !witsi_brain_halted(brain);
        } else if (!(at = first_ready_lane(turn)).run) {
            return false;
        }
        witsi_tree_search(turn, at);
    }
    return false;
}

static void begin_turn_of_run(witsi_tree_turn* turn, witsi_run* run, bool thinks)
{
    const witsi_tree* tree = run->tree;
    uint8_t* marks = run->marks;
    for (uint32_t i = 0; i < run->open_lanes; i++) {
        run->lanes[i].deferred = false;
    }
    for (uint32_t i = 0; (tree->observes & WITS_OBSERVES_POLLING) && thinks && i < tree->observers.count; i++) {
        uint32_t index = tree->observers.items[i];
        if ((marks[index] & WITSI_MARK_OBSERVING) && (tree->elements[index].observes & WITS_OBSERVES_POLLING)) {
            marks[index] |= WITSI_MARK_STALE;
        }
    }
    if (tree->timed.count > 0) {
        turn->base->cause = 0;
        witsi_clocks_tick(turn, run, thinks);
    }
}

static bool task_is_going(const witsi_lane* lane)
{
    return lane->action.phase == WITSI_ACTION_RUNNING || lane->action.phase == WITSI_ACTION_ABORTING;
}

static void advance_tasks(witsi_tree_turn* turn, bool thinks)
{
    witsi_brain* brain = turn->runner.brain;
    for (witsi_run* run = turn->runner.top; run; run = witsi_inner_run(run)) {
        for (witsi_lane* lane = run->lanes; lane < run->lanes + run->open_lanes; lane++) {
            if (task_is_going(lane) &&
                ((lane->action.ticks && thinks) || witsi_is_due(brain->now, witsi_action_deadline(&lane->action))) &&
                !witsi_brain_halted(brain)) {
                witsi_site site = witsi_lane_site(&turn->runner, run, lane);
                turn->base->cause = lane->action.cause;
                witsi_action_advance(brain, &site, thinks);
            }
        }
    }
}

static void wake_by(witsi_rest* rest, double deadline)
{
    rest->deadline = deadline < rest->deadline ? deadline : rest->deadline;
}

WITSI_NOINLINE static void plan_for_clocks(const witsi_brain* brain, const witsi_run* run, witsi_rest* rest)
{
    const witsi_tree* tree = run->tree;
    const uint8_t* marks = run->marks;
    for (uint32_t i = 0; i < tree->timed.count; i++) {
        uint32_t index = tree->timed.items[i];
        const witsi_element* element = &tree->elements[index];
        double deadline = witsi_clock_of(run, element)->deadline;
        if (element->kind != WITSI_SERVICE) {
            wake_by(rest, deadline);
            rest->polls = rest->polls || (((const wits_decorator_callbacks*)element->callbacks)->tick &&
                                          (marks[element->node] & WITSI_MARK_ACTIVE));
        } else if ((marks[index] & WITSI_MARK_RELEVANT) && witsi_is_due(brain->now, deadline)) {
            rest->polls = true;
        } else if (marks[index] & WITSI_MARK_RELEVANT) {
            wake_by(rest, witsi_brain_think_after(brain, deadline));
        }
    }
}

WITSI_NOINLINE static void plan_for_observers(const witsi_brain* brain, const witsi_run* run, witsi_rest* rest)
{
    const witsi_tree* tree = run->tree;
    uint32_t observes = 0;
    for (uint32_t i = 0; i < tree->observers.count; i++) {
        uint32_t index = tree->observers.items[i];
        observes |= run->marks[index] & WITSI_MARK_OBSERVING ? tree->elements[index].observes : 0;
    }
    rest->polls = rest->polls || (observes & WITS_OBSERVES_POLLING);
    if (observes & WITS_OBSERVES_COOLDOWNS) {
        wake_by(rest, witsi_next_cooldown(brain));
    }
}

static inline void plan_for_elements(const witsi_brain* brain, const witsi_run* run, witsi_rest* rest)
{
    if (run->tree->timed.count > 0) {
        plan_for_clocks(brain, run, rest);
    }
    if (run->tree->observes & (WITS_OBSERVES_POLLING | WITS_OBSERVES_COOLDOWNS)) {
        plan_for_observers(brain, run, rest);
    }
}

WITSI_NOINLINE static witsi_rest plan_any_rest(const witsi_tree_turn* turn)
{
    const witsi_brain* brain = turn->runner.brain;
    witsi_rest rest = {.deadline = turn->aborts_left == 0 || witsi_brain_halted(brain) ? brain->now : WITSI_NEVER};
    for (const witsi_run* run = turn->runner.top; run; run = witsi_inner_run(run)) {
        for (const witsi_lane* lane = run->lanes; lane < run->lanes + run->open_lanes; lane++) {
            if (task_is_going(lane)) {
                wake_by(&rest, witsi_action_deadline(&lane->action));
                rest.polls = rest.polls || lane->action.ticks;
            } else if (lane->deferred) {
                wake_by(&rest, brain->now);
            }
        }
        plan_for_elements(brain, run, &rest);
    }
    return rest;
}

static witsi_rest rest_with_task(const witsi_run* run, witsi_rest rest)
{
    wake_by(&rest, witsi_action_deadline(&run->lanes->action));
    rest.polls |= run->lanes->action.ticks;
    return rest;
}

// `has_one_task` is what settling returned. This also finds out whether the run is calm.
static inline witsi_rest plan_rest(const witsi_tree_turn* turn, bool has_one_task)
{
    const witsi_brain* brain = turn->runner.brain;
    witsi_run* top = turn->runner.top;
    top->calm_until = 0;
    if (WITSI_UNLIKELY(!has_one_task)) {
        return plan_any_rest(turn);
    }
    witsi_rest rest = {.deadline = WITSI_NEVER};
    plan_for_elements(brain, top, &rest);
    if (!rest.polls && !turn->put_off && brain->mailbox->reasons == 0 && brain->body->think_interval <= 0 &&
        !(top->tree->observes & WITS_OBSERVES_COOLDOWNS)) {
        top->calm_until = rest.deadline;
    }
    return rest_with_task(top, rest);
}

WITSI_NOINLINE static witsi_rest advance_and_settle(witsi_tree_turn* turn, bool thinks)
{
    advance_tasks(turn, thinks);
    return plan_rest(turn, settle(turn));
}

static void end_turn(const witsi_tree_turn* turn, uint64_t outer_cause)
{
    if (WITSI_UNLIKELY(turn->aborts_left == 0 && !turn->warned)) {
        witsi_warn(turn->base, turn->runner.brain->body->id,
                   "tree \"%s\" keeps aborting in one step, and goes on in the next: do its nodes write the keys that "
                   "their own decorators observe?",
                   witsi_text(turn->base, turn->runner.top->tree->name));
    }
    turn->base->cause = outer_cause;
}

witsi_rest witsi_turn_take(witsi_tree_turn* turn)
{
    begin_turn(turn);
    witsi_brain* brain = turn->runner.brain;
    witsi_run* top = turn->runner.top;
    uint64_t outer_cause = turn->base->cause;
    bool thinks = witsi_brain_thinks(brain);
    for (witsi_run* run = top; run; run = witsi_inner_run(run)) {
        begin_turn_of_run(turn, run, thinks);
    }
    bool has_one_task = settle(turn);
    // A task that ticks has to advance, which spares planning a rest that is not taken.
    witsi_rest rest = has_one_task && top->lanes->action.ticks && thinks ? (witsi_rest){.polls = true}
                                                                         : plan_rest(turn, has_one_task);
    if ((rest.polls && thinks) || witsi_is_due(brain->now, rest.deadline)) {
        rest = advance_and_settle(turn, thinks);
    }
    end_turn(turn, outer_cause);
    return rest;
}

bool witsi_turn_take_calmly(witsi_tree_turn* turn, witsi_rest* rest)
{
    witsi_brain* brain = turn->runner.brain;
    witsi_run* top = turn->runner.top;
    uint64_t outer_cause = brain->base->cause;
    witsi_site site = witsi_lane_site(&turn->runner, top, top->lanes);
    brain->base->cause = site.action->cause;
    witsi_action_advance(brain, &site, true);
    if (site.action->phase == WITSI_ACTION_RUNNING && brain->mailbox->reasons == 0 && !witsi_brain_halted(brain) &&
        brain->body->think_interval <= 0) {
        *rest = rest_with_task(top, (witsi_rest){.deadline = top->calm_until});
        brain->base->cause = outer_cause;
        return true;
    }
    begin_turn(turn);
    turn->checked = true;
    *rest = plan_rest(turn, settle(turn));
    end_turn(turn, outer_cause);
    return false;
}

witsi_rest witsi_runner_abort(const witsi_runner* runner, bool may_wait)
{
    witsi_tree_turn turn = {.runner = *runner, .stopping = !may_wait};
    begin_turn(&turn);
    uint64_t cause = turn.base->cause;
    if (runner->top->open_lanes > 0) {
        witsi_tree_cursor root = {runner->top, runner->top->lanes};
        witsi_lane_abort(root, runner->top->tree->root, WITSI_THEN_CLOSE, cause);
        witsi_tree_search(&turn, root);
    }
    turn.base->cause = cause;
    runner->top->calm_until = 0;
    return plan_any_rest(&turn);
}
