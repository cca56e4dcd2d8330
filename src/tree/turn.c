// The stages of a tree's turn, and working out when it needs the next.
#include "tree/turn.h"

#include "tree/agents.h"

void witsi_run_begin(witsi_run* run, uint64_t cause)
{
    run->lanes[0] = (witsi_lane){.node = run->tree->root, .phase = WITSI_LANE_ENTER, .cause = cause};
    run->open_lanes = 1;
    run->result = WITS_RUNNING;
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

// Callbacks that write keys can keep observers aborting although no task ever starts.
static bool aborts_are_spent(const witsi_tree_turn* turn)
{
    return turn->aborts > 2 * (int64_t)witsi_tree_max_starts(turn);
}

static void settle(witsi_tree_turn* turn)
{
    while (!witsi_brain_halted(turn->runner.brain) && !aborts_are_spent(turn)) {
        // A key, a cooldown or a subtree that changes also wakes the brain.
        bool has_news = !turn->checked || turn->runner.brain->mailbox->reasons != 0;
        witsi_tree_cursor at = has_news ? witsi_observers_check(turn) : (witsi_tree_cursor){0};
        if (at.run) {
            turn->aborts++;
        } else if (!(at = first_ready_lane(turn)).run) {
            return;
        }
        witsi_tree_search(turn, at);
    }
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

static void plan_for_clocks(const witsi_brain* brain, const witsi_run* run, witsi_rest* rest)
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

static void plan_for_observers(const witsi_brain* brain, const witsi_run* run, witsi_rest* rest)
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

static witsi_rest plan_rest(const witsi_tree_turn* turn)
{
    const witsi_brain* brain = turn->runner.brain;
    witsi_rest rest = {.deadline = aborts_are_spent(turn) || witsi_brain_halted(brain) ? brain->now : WITSI_NEVER};
    for (const witsi_run* run = turn->runner.top; run; run = witsi_inner_run(run)) {
        for (const witsi_lane* lane = run->lanes; lane < run->lanes + run->open_lanes; lane++) {
            if (task_is_going(lane)) {
                wake_by(&rest, witsi_action_deadline(&lane->action));
                rest.polls = rest.polls || lane->action.ticks;
            } else if (lane->deferred) {
                wake_by(&rest, brain->now);
            }
        }
        if (run->tree->timed.count > 0) {
            plan_for_clocks(brain, run, &rest);
        }
        if (run->tree->observes & (WITS_OBSERVES_POLLING | WITS_OBSERVES_COOLDOWNS)) {
            plan_for_observers(brain, run, &rest);
        }
    }
    return rest;
}

// A quick way to know that tasks have to advance, which spares planning a rest that is not taken.
static bool last_task_ticks(witsi_run* run)
{
    return run->open_lanes > 0 && witsi_last_lane(run)->action.ticks && task_is_going(witsi_last_lane(run));
}

witsi_rest witsi_runner_turn(const witsi_runner* runner)
{
    witsi_tree_turn turn = {.runner = *runner, .base = runner->brain->base};
    uint64_t outer_cause = turn.base->cause;
    wits_name name = runner->top->tree->name;
    bool thinks = witsi_brain_thinks(runner->brain);
    for (witsi_run* run = runner->top; run; run = witsi_inner_run(run)) {
        begin_turn_of_run(&turn, run, thinks);
    }
    settle(&turn);
    witsi_rest rest = last_task_ticks(runner->top) && thinks ? (witsi_rest){.polls = true} : plan_rest(&turn);
    if ((rest.polls && thinks) || witsi_is_due(runner->brain->now, rest.deadline)) {
        advance_tasks(&turn, thinks);
        settle(&turn);
        rest = plan_rest(&turn);
    }
    if (aborts_are_spent(&turn) && !turn.warned) {
        witsi_warn(turn.base, runner->brain->body->id,
                   "tree \"%s\" keeps aborting in one step, and goes on in the next: do its nodes write the keys that "
                   "their own decorators observe?",
                   witsi_text(turn.base, name));
    }
    turn.base->cause = outer_cause;
    return rest;
}

witsi_rest witsi_runner_abort(const witsi_runner* runner, bool may_wait)
{
    witsi_tree_turn turn = {.runner = *runner, .base = runner->brain->base, .stopping = !may_wait};
    uint64_t cause = turn.base->cause;
    if (runner->top->open_lanes > 0) {
        witsi_tree_cursor root = {runner->top, runner->top->lanes};
        witsi_lane_abort(root, runner->top->tree->root, WITSI_THEN_CLOSE, cause);
        witsi_tree_search(&turn, root);
    }
    turn.base->cause = cause;
    return plan_rest(&turn);
}
