// The search, as a loop over small moves. Each returns whether the search goes on, so no depth of tree uses the stack.
#include "tree/agents.h"
#include "tree/turn.h"

static const witsi_element* node_of(witsi_tree_cursor at)
{
    return &at.run->elements[at.lane->node];
}

static bool has_lane_beyond(const witsi_run* run, const witsi_lane* lane)
{
    return lane + 1 < run->lanes + run->open_lanes;
}

static void move_lane(witsi_lane* lane, uint32_t node, uint32_t phase)
{
    lane->node = (uint16_t)node;
    lane->phase = (uint8_t)phase;
}

// For a node that was rejected or aborted itself.
static void leave_as_failed(witsi_tree_cursor at, uint32_t node)
{
    move_lane(at.lane, node, WITSI_LANE_LEFT);
    at.lane->result = node_of(at)->traits & WITSI_TRAIT_EXCUSED ? WITS_SUCCESS : WITS_FAILURE;
}

// A node makes one pass in a step at most, so that repeating cannot hang it.
WITSI_NOINLINE static bool repeat_node(const witsi_tree_turn* turn, witsi_tree_cursor at, uint32_t phase)
{
    const witsi_element* node = node_of(at);
    witsi_observers_end(at.run, phase == WITSI_LANE_ENTER ? node->first : node->children, node->end);
    at.lane->phase = (uint8_t)phase;
    at.lane->deferred = witsi_visit_of(at.run, node)->pass_step == turn->base->progress.step;
    return !at.lane->deferred;
}

static void end_task(const witsi_tree_turn* turn, witsi_lane* lane, wits_status result)
{
    lane->phase = WITSI_LANE_ENDED;
    lane->result = result == WITS_SUCCESS ? WITS_SUCCESS : WITS_FAILURE;
    if (lane->then == WITSI_THEN_NOTHING) {
        lane->cause = turn->base->cause;
    }
}

// Ends a task that is done, or a dynamic node whose subtree has closed with `result`.
WITSI_NOINLINE static void finish_task(witsi_tree_turn* turn, witsi_tree_cursor at, wits_status result)
{
    if (witsi_lane_has_task(at.lane)) {
        witsi_site site = witsi_lane_site(&turn->runner, at.run, at.lane);
        result = witsi_action_finish(turn->runner.brain, &site);
    } else {
        turn->base->cause = witsi_trace(turn, at.run, WITS_EVENT_TASK_FINISHED, at.lane->node,
                                        turn->runner.brain->brains->status_names[result], result);
    }
    end_task(turn, at.lane, result);
}

static bool may_start_task(witsi_tree_turn* turn, witsi_tree_cursor at)
{
    witsi_base* base = turn->base;
    if (turn->starts_left > 0) {
        return true;
    }
    if (!turn->warned) {
        turn->warned = true;
        witsi_warn(base, turn->runner.brain->body->id,
                   "tree \"%s\" started %d tasks in one step (max_task_starts), and goes on with %s in the next",
                   witsi_text(base, turn->runner.top->tree->name), witsi_tree_max_starts(&turn->runner),
                   witsi_text(base, at.run->tree->captions[at.lane->node].label));
    }
    at.lane->deferred = true;
    return false;
}

static void start_task(witsi_tree_turn* turn, witsi_tree_cursor at)
{
    witsi_site site = witsi_lane_site(&turn->runner, at.run, at.lane);
    witsi_action_start(turn->runner.brain, &site);
    const witsi_element* task = node_of(at);
    if ((task->traits & WITSI_TRAIT_MAIN) && at.lane->action.phase == WITSI_ACTION_RUNNING &&
        !has_lane_beyond(at.run, at.lane)) {
        at.run->lanes[at.run->open_lanes++] = (witsi_lane){
            .node = at.run->elements[task->end].node, .phase = WITSI_LANE_ENTER, .cause = at.lane->action.cause};
    }
}

WITSI_NOINLINE static void drop_subtree(witsi_tree_turn* turn, witsi_run* run, const witsi_element* dynamic)
{
    if (*witsi_subtree_of(run, dynamic)) {
        witsi_run_cleanup(&turn->runner, *witsi_subtree_of(run, dynamic));
        witsi_subtree_free(&turn->base->memory, run, dynamic);
        witsi_runner_watch(&turn->runner);
    }
}

// The run for the tree that a dynamic node is to have now, or null.
WITSI_NOINLINE static witsi_run* provide_subtree(witsi_tree_turn* turn, witsi_tree_cursor at)
{
    const witsi_element* dynamic = node_of(at);
    witsi_brain* brain = turn->runner.brain;
    wits_name name = witsi_chosen_subtree(brain, dynamic);
    witsi_run* inner = *witsi_subtree_of(at.run, dynamic);
    if (inner && inner->tree->name == name) {
        return inner;
    }
    drop_subtree(turn, at.run, dynamic);
    const witsi_tree* tree = witsi_tree_find(turn->base, name);
    if (!tree || at.run->nesting >= WITS_MAX_DYNAMIC_NESTING) {
        return NULL;
    }
    char why[384];
    if (!witsi_tree_stands_alone(turn->base, tree, brain->board->schema, why, sizeof why)) {
        witsi_warn(turn->base, brain->body->id, "%s", why); // It has been reloaded since it was assigned.
        return NULL;
    }
    inner = witsi_subtree_create(&turn->base->memory, at.run, dynamic, tree);
    if (inner) {
        witsi_runner_watch(&turn->runner);
        witsi_run_init(&turn->runner, inner);
    }
    return inner;
}

static bool start_subtree(witsi_tree_turn* turn, witsi_tree_cursor* at)
{
    at->lane->cause = turn->base->cause = witsi_trace(turn, at->run, WITS_EVENT_TASK_STARTED, at->lane->node, 0, 0);
    witsi_run* inner = provide_subtree(turn, *at);
    if (inner) {
        witsi_run_begin(inner, at->lane->cause);
        *at = (witsi_tree_cursor){inner, inner->lanes};
    } else {
        finish_task(turn, *at, WITS_FAILURE);
    }
    return true;
}

static bool begin_pass(witsi_tree_turn* turn, witsi_tree_cursor* at)
{
    const witsi_element* node = node_of(*at);
    if (node->kind >= WITSI_TASK) {
        if (WITSI_UNLIKELY(!may_start_task(turn, *at))) {
            return false;
        }
        if (WITSI_UNLIKELY(at->run->tree->services.count > 0)) {
            witsi_services_activate(turn, at->run, at->lane->node);
            if (witsi_brain_halted(turn->runner.brain)) {
                return false;
            }
        }
    }
    witsi_visit_of(at->run, node)->pass_step = turn->base->progress.step;
    if (node->kind < WITSI_TASK) {
        move_lane(at->lane, at->run->elements[node->children].node, WITSI_LANE_ENTER);
        return true;
    }
    turn->starts_left--;
    at->lane->phase = WITSI_LANE_RUN;
    if (WITSI_UNLIKELY(node->kind == WITSI_DYNAMIC)) {
        return start_subtree(turn, at);
    }
    start_task(turn, *at);
    return false;
}

// For a node that was just left, or rejected by `objector`: its lower-priority observers begin.
static inline void begin_observing(const witsi_tree_turn* turn, witsi_run* run, uint32_t node, uint32_t objector)
{
    const witsi_element* elements = run->elements;
    for (uint32_t i = elements[node].first; i < node; i = elements[i].end) {
        if (elements[i].aborts & WITS_ABORTS_LOWER_PRIORITY) {
            bool just_asked = objector != WITSI_NOWHERE && i <= objector;
            witsi_observer_record(turn, run, i,
                                  just_asked ? i < objector : witsi_condition_holds(turn, run, &elements[i]));
        }
    }
}

static void reject_node(witsi_tree_turn* turn, witsi_run* run, uint32_t node, uint32_t objector)
{
    witsi_base* base = turn->base;
    if (WITSI_UNLIKELY(witsi_wants(base, WITS_EVENT_NODE_REJECTED))) {
        const witsi_element* decorator = &run->elements[objector];
        uint64_t search_cause = base->cause;
        base->cause = witsi_latest_change(turn->cells, decorator, decorator->key_count);
        witsi_emit_about(turn, run, WITS_EVENT_NODE_REJECTED, node, run->tree->captions[objector].label, objector);
        base->cause = search_cause;
    } else {
        witsi_skip_event(base);
    }
    begin_observing(turn, run, node, objector);
}

static void activate_node(witsi_tree_turn* turn, witsi_run* run, uint32_t node)
{
    const witsi_element* elements = run->elements;
    witsi_visit_of(run, &elements[node])->since = turn->runner.brain->now;
    witsi_trace(turn, run, WITS_EVENT_NODE_ENTERED, node, 0, 0);
    run->marks[node] = WITSI_MARK_ACTIVE;
    for (uint32_t i = elements[node].first; i < node; i++) {
        if (elements[i].aborts & WITS_ABORTS_SELF) {
            witsi_observer_record(turn, run, i, true);
        }
    }
    if (WITSI_UNLIKELY(!(elements[node].traits & WITSI_TRAIT_QUIET))) {
        witsi_node_activate(turn, run, node);
    }
}

// Goes down and along until it has entered a task, has called what may halt the brain, or has a rejection to pass up.
static bool enter_nodes(witsi_tree_turn* turn, witsi_tree_cursor at)
{
    const witsi_element* elements = at.run->elements;
    uint64_t step = turn->base->progress.step;
    uint32_t node = at.lane->node;
    if (witsi_brain_halted(turn->runner.brain)) {
        return false;
    }
    for (;;) {
        const witsi_element* next = &elements[node];
        witsi_visit_of(at.run, next)->pass_step = step;
        uint32_t objector = witsi_node_objector(turn, at.run, node, WITSI_NOWHERE);
        if (objector == WITSI_NOWHERE) {
            at.lane->phase = WITSI_LANE_PASS;
            activate_node(turn, at.run, node);
            if (next->kind >= WITSI_TASK || !(next->traits & WITSI_TRAIT_QUIET)) {
                return true;
            }
            node = elements[next->children].node;
        } else {
            reject_node(turn, at.run, node, objector);
            if (node == next->top || (next->traits & WITSI_TRAIT_EXCUSED) ||
                elements[next->parent].kind != WITSI_SELECTOR || next->end == elements[next->parent].end) {
                leave_as_failed(at, node);
                return true;
            }
            node = elements[next->end].node;
        }
        move_lane(at.lane, node, WITSI_LANE_ENTER);
    }
}

static inline void leave_node(witsi_tree_turn* turn, witsi_run* run, uint32_t node, wits_status result)
{
    const witsi_element* left = &run->elements[node];
    if (WITSI_UNLIKELY(!(left->traits & WITSI_TRAIT_QUIET))) {
        witsi_node_deactivate(turn, run, node, result);
        return;
    }
    uint8_t* marks = run->marks;
    marks[node] = 0;
    for (uint32_t i = left->first; i < node; i = run->elements[i].end) {
        marks[i] = 0;
    }
}

static bool end_pass(witsi_tree_turn* turn, witsi_tree_cursor at)
{
    uint32_t node = at.lane->node;
    wits_status result = at.lane->result;
    if (node_of(at)->traits & WITSI_TRAIT_HOOKED) {
        result = witsi_node_judge(turn, at.run, node, result);
        if (result == WITS_RUNNING) {
            return repeat_node(turn, at, WITSI_LANE_PASS);
        }
    }
    leave_node(turn, at.run, node, result);
    begin_observing(turn, at.run, node, WITSI_NOWHERE);
    at.lane->phase = WITSI_LANE_LEFT;
    at.lane->result = (uint8_t)result;
    return true;
}

static bool runs_inside_itself(const witsi_run* run)
{
    const witsi_run* outer = run->outer;
    while (outer && outer->tree != run->tree) {
        outer = outer->outer;
    }
    return outer != NULL;
}

// Closes the last lane of a run, whose nodes are all left, and moves to the lane that waits for it.
static bool close_lane(witsi_tree_turn* turn, witsi_tree_cursor* at, wits_status result)
{
    witsi_run* run = at->run;
    const witsi_element* top = &run->elements[node_of(*at)->top];
    uint64_t cause = at->lane->cause;
    witsi_observers_end(run, top->first, top->end);
    *at->lane = (witsi_lane){0};
    if (--run->open_lanes > 0) {
        at->lane--;
        if (at->lane->phase == WITSI_LANE_JOIN && at->lane->then == WITSI_THEN_NOTHING) {
            at->lane->phase = WITSI_LANE_ENDED;
        }
        return true;
    }
    run->result = (uint8_t)result;
    if (!run->outer) {
        return false;
    }
    *at = (witsi_tree_cursor){run->outer, witsi_last_lane(run->outer)};
    turn->base->cause = cause;
    if (runs_inside_itself(run)) {
        drop_subtree(turn, at->run, node_of(*at)); // Kept, the runs of a recursion would multiply at each level.
    }
    finish_task(turn, *at, result);
    return true;
}

static bool end_root(witsi_tree_turn* turn, witsi_tree_cursor* at)
{
    witsi_base* base = turn->base;
    wits_status result = at->lane->result;
    if (at->run->outer) {
        return close_lane(turn, at, result);
    }
    bool repeats = !turn->runner.is_guest && !at->run->tree->single_run;
    bool goes_on = repeats ? repeat_node(turn, *at, WITSI_LANE_ENTER) : close_lane(turn, at, result);
    if (!repeats && !turn->runner.is_guest) {
        witsi_brain_stop(turn->runner.brain, wits_name_of("tree_finished"));
    }
    uint64_t event = !witsi_wants(base, WITS_EVENT_TREE_FINISHED)
                         ? witsi_skip_event(base)
                         : witsi_emit(base, &(wits_event){.kind = WITS_EVENT_TREE_FINISHED,
                                                          .agent = turn->runner.brain->body->id,
                                                          .definition = at->run->tree->name,
                                                          .detail = turn->runner.brain->brains->status_names[result],
                                                          .code = result});
    at->lane->cause = repeats ? event : 0;
    return goes_on;
}

static bool end_main_task(witsi_tree_turn* turn, witsi_tree_cursor* at)
{
    witsi_lane* lane = at->lane;
    uint32_t parallel = node_of(*at)->parent;
    if (!has_lane_beyond(at->run, lane)) {
        move_lane(lane, parallel, WITSI_LANE_ENDED);
        return true;
    }
    move_lane(lane, parallel, WITSI_LANE_JOIN);
    const witsi_composite_options* options = node_of(*at)->item->options;
    at->lane++;
    uint32_t background = node_of(*at)->top;
    if (at->lane->phase == WITSI_LANE_ENTER && at->lane->node == background) {
        return close_lane(turn, at, WITS_ABORTED); // It is between passes.
    }
    if (options->finish_mode == WITSI_FINISH_DELAYED) {
        return false;
    }
    witsi_lane_abort(*at, background, WITSI_THEN_CLOSE,
                     witsi_announce_abort(turn, at->run, background, parallel, lane->cause));
    return true;
}

static bool pass_result_up(witsi_tree_turn* turn, witsi_tree_cursor* at)
{
    witsi_lane* lane = at->lane;
    const witsi_element* node = node_of(*at);
    if (WITSI_UNLIKELY(lane->node == node->top)) {
        return node->lane == 0                     ? end_root(turn, at)
               : lane[-1].phase == WITSI_LANE_JOIN ? close_lane(turn, at, lane->result)
                                                   : repeat_node(turn, *at, WITSI_LANE_ENTER);
    }
    if (WITSI_UNLIKELY(node->traits & WITSI_TRAIT_MAIN)) {
        return end_main_task(turn, at);
    }
    const witsi_element* parent = &at->run->elements[node->parent];
    if (node->end < parent->end && (lane->result == WITS_SUCCESS) == (parent->kind == WITSI_SEQUENCE)) {
        move_lane(lane, at->run->elements[node->end].node, WITSI_LANE_ENTER);
    } else {
        move_lane(lane, node->parent, WITSI_LANE_ENDED);
    }
    return true;
}

// What has to be left before the lane's own abort can go on: a background, or a dynamic subtree.
static witsi_tree_cursor inside_of_victim(const witsi_run* run, const witsi_lane* lane)
{
    if (WITSI_UNLIKELY(has_lane_beyond(run, lane))) {
        bool only_main = run->elements[lane->victim].traits & WITSI_TRAIT_MAIN;
        return (witsi_tree_cursor){only_main ? NULL : (witsi_run*)run, (witsi_lane*)lane + 1};
    }
    witsi_run* inner = witsi_inner_run(run);
    return (witsi_tree_cursor){inner, inner ? inner->lanes : NULL};
}

void witsi_lane_abort(witsi_tree_cursor at, uint32_t victim, uint32_t then, uint64_t cause)
{
    while (at.run) {
        at.lane->victim = (uint16_t)victim;
        at.lane->then = (uint8_t)then;
        at.lane->cause = cause;
        at.lane->deferred = false;
        at = inside_of_victim(at.run, at.lane);
        victim = at.run ? node_of(at)->top : 0;
        then = WITSI_THEN_CLOSE;
    }
}

// Ends the lane's task or dynamic node, if it has one. False if the task asks for time.
WITSI_NOINLINE static bool abort_task(witsi_tree_turn* turn, witsi_tree_cursor at)
{
    if (witsi_lane_has_task(at.lane)) {
        witsi_site site = witsi_lane_site(&turn->runner, at.run, at.lane);
        witsi_action_abort(turn->runner.brain, &site, !turn->stopping);
        if (at.lane->action.phase != WITSI_ACTION_DONE) {
            return false;
        }
    }
    if (at.lane->phase == WITSI_LANE_RUN) {
        finish_task(turn, at, WITS_ABORTED);
    }
    return true;
}

// Leaves the victim and all under it, innermost first, and then does what the abort was for.
static bool unwind(witsi_tree_turn* turn, witsi_tree_cursor* at)
{
    witsi_run* run = at->run;
    witsi_lane* lane = at->lane;
    witsi_tree_cursor inside = inside_of_victim(run, lane);
    if (WITSI_UNLIKELY(inside.run)) {
        *at = inside;
        return true;
    }
    if (witsi_action_drop(turn->base, &lane->action, node_of(*at)->callbacks)) {
        end_task(turn, lane, WITS_ABORTED);
    } else if (!abort_task(turn, *at)) {
        return false;
    }
    turn->base->cause = lane->cause;

    const witsi_element* elements = run->elements;
    uint32_t victim = lane->victim, then = lane->then, destination = lane->destination;
    uint32_t node = lane->phase == WITSI_LANE_ENTER ? elements[lane->node].parent : lane->node;
    for (; node != WITSI_NOWHERE && node >= victim; node = elements[node].parent) {
        leave_node(turn, run, node, WITS_ABORTED);
        if (then == WITSI_THEN_FAIL) {
            begin_observing(turn, run, node, WITSI_NOWHERE);
        }
    }
    lane->then = WITSI_THEN_NOTHING;
    lane->victim = lane->destination = lane->asker = 0;
    if (WITSI_UNLIKELY(then == WITSI_THEN_CLOSE)) {
        return close_lane(turn, at, WITS_ABORTED);
    }
    if (then == WITSI_THEN_FAIL) {
        turn->checked &= !turn->put_off; // Observers inside the victim outlast it, and may have news that had to wait.
        leave_as_failed(*at, victim);
    } else {
        witsi_observers_end(run, elements[destination].first, elements[victim].end);
        move_lane(lane, destination, WITSI_LANE_ENTER);
    }
    return true;
}

// Each phase leads into the next, so one move may go through several.
static bool make_move(witsi_tree_turn* turn, witsi_tree_cursor* at)
{
    witsi_lane* lane = at->lane;
    turn->base->cause = lane->cause;
    if (lane->then != WITSI_THEN_NOTHING) {
        return unwind(turn, at);
    }
    if (lane->phase == WITSI_LANE_ENTER && !enter_nodes(turn, *at)) {
        return false;
    }
    if (lane->phase == WITSI_LANE_PASS) {
        return !witsi_brain_halted(turn->runner.brain) && begin_pass(turn, at);
    }
    if (lane->action.phase == WITSI_ACTION_DONE) {
        finish_task(turn, *at, WITS_FAILURE);
    }
    if (lane->phase == WITSI_LANE_ENDED) {
        return end_pass(turn, *at);
    }
    return lane->phase == WITSI_LANE_LEFT && pass_result_up(turn, at);
}

bool witsi_lane_is_ready(const witsi_run* run, const witsi_lane* lane)
{
    if (lane->then != WITSI_THEN_NOTHING) {
        return lane->action.phase != WITSI_ACTION_ABORTING && !inside_of_victim(run, lane).run;
    }
    return lane->phase <= WITSI_LANE_PASS ? !lane->deferred : lane->action.phase == WITSI_ACTION_DONE;
}

void witsi_tree_search(witsi_tree_turn* turn, witsi_tree_cursor at)
{
    while (make_move(turn, &at)) {
    }
}
