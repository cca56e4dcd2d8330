// A tree as an action of a utility brain. The action's timer gives the tree its turns.
#include "tree/agents.h"
#include "tree/turn.h"

static witsi_brain* brain_of_call(const wits_call* call)
{
    return ((const witsi_frame*)call->frame)->brain;
}

bool witsi_action_subtree_open(witsi_brain* brain, witsi_action_subtree* subtree, const witsi_tree* tree,
                               uint64_t token)
{
    if (!WITSI_RESERVE(&brain->base->memory, subtree->block, tree->instance_size / sizeof(uint64_t))) {
        return false;
    }
    memset(subtree->block.items, 0, tree->instance_size);
    witsi_instance_prepare((witsi_tree_instance*)subtree->block.items, tree, NULL);
    subtree->token = token;
    brain->has_nested = true;
    subtree->brain_keys = witsi_board_watched(brain->board);
    return true;
}

void witsi_action_subtree_discard(witsi_memory* memory, witsi_action_subtree* subtree)
{
    if (subtree->token != 0) {
        witsi_instance_discard(memory, (witsi_tree_instance*)subtree->block.items);
        subtree->token = 0;
    }
}

// Returns the tree's result if it has ended. Otherwise sets the action's timer for its next turn.
static wits_status schedule_action_subtree(const wits_call* call, const witsi_runner* runner, witsi_wakeup wakeup)
{
    if (runner->top->open_paths == 0) {
        return runner->top->result;
    }
    const witsi_brain* brain = runner->brain;
    if (wakeup.polls) {
        double think = brain->body->think_interval > 0
                           ? witsi_next_think(brain->brains->entities, brain->body) - brain->mailbox->time_held
                           : brain->now;
        wakeup.deadline = think < wakeup.deadline ? think : wakeup.deadline;
    }
    *((const witsi_frame*)call->frame)->deadline = wakeup.deadline;
    return WITS_RUNNING;
}

wits_status witsi_action_subtree_start(const wits_call* call, const witsi_tree* tree)
{
    witsi_brain* brain = brain_of_call(call);
    witsi_tree_agent* agent = witsi_tree_agent_make(witsi_trees_of(brain), witsi_brain_entity_index(brain));
    if (!agent || !witsi_schema_descends(brain->board->schema, tree->schema) ||
        !witsi_action_subtree_open(brain, &agent->subtree, tree, witsi_without_timeline(call->token.id))) {
        return WITS_BAD_CONTEXT;
    }
    agent->subtree.target = call->target;
    agent->subtree.behavior = call->behavior;
    agent->subtree.turn_step = 0;
    witsi_runner runner = witsi_runner_of(brain);
    witsi_instance_begin(runner.top, brain->base->cause);
    witsi_runner_watch(&runner);
    witsi_instance_init(&runner, runner.top);
    return witsi_action_subtree_turn(call);
}

wits_status witsi_action_subtree_turn(const wits_call* call)
{
    witsi_runner runner = witsi_runner_of(brain_of_call(call));
    if (!runner.top) {
        return WITS_FAILURE;
    }
    witsi_action_subtree* subtree = &witsi_tree_agent_of(runner.brain)->subtree;
    if (subtree->turn_step == runner.brain->base->progress.step) {
        // A tree has one turn in a step, so this one waits for the next.
        return schedule_action_subtree(call, &runner, (witsi_wakeup){.deadline = runner.brain->now});
    }
    subtree->turn_step = runner.brain->base->progress.step;

    return schedule_action_subtree(call, &runner, witsi_runner_take_turn(&runner));
}

wits_status witsi_action_subtree_abort(const wits_call* call)
{
    witsi_runner runner = witsi_runner_of(brain_of_call(call));
    bool waits =
        runner.top && schedule_action_subtree(call, &runner, witsi_runner_abort(&runner, true)) == WITS_RUNNING;
    return waits ? WITS_RUNNING : WITS_ABORTED;
}

void witsi_action_subtree_finish(const wits_call* call)
{
    witsi_runner runner = witsi_runner_of(brain_of_call(call));
    if (runner.top) {
        witsi_runner_abort(&runner, false);
        witsi_instance_cleanup(&runner, runner.top);
        witsi_action_subtree* subtree = &witsi_tree_agent_of(runner.brain)->subtree;
        witsi_board_watch(runner.brain->board, &subtree->brain_keys);
        witsi_action_subtree_discard(&runner.brain->base->memory, subtree);
    }
}

wits_status witsi_action_subtree_restored(const wits_call* call)
{
    witsi_tree_restored(brain_of_call(call));
    return WITS_RUNNING;
}

void witsi_action_subtree_wake(witsi_brain* brain)
{
    const witsi_tree_agent* agent = witsi_tree_agent_of(brain);
    witsi_action_context context;
    if (agent && agent->subtree.token != 0 && brain->type->find_action(brain, agent->subtree.token, &context)) {
        context.action->deadline = brain->now;
    }
}
