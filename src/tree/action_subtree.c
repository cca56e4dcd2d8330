// A tree that runs inside a task. The task's timer gives the tree its turns.
#include "tree/agents.h"
#include "tree/turn.h"

static witsi_brain* brain_of_call(const wits_call* call)
{
    return ((const witsi_frame*)call->frame)->brain;
}

// The place among the agent's subtrees of the one that the calling task runs, or null.
static witsi_action_subtree** subtree_of_call(const wits_call* call)
{
    const witsi_tree_agent* agent = witsi_tree_agent_of(brain_of_call(call));
    for (uint32_t i = 0; agent && i < agent->running_subtrees; i++) {
        if (agent->subtrees.items[i]->token == witsi_without_timeline(call->token.id)) {
            return &agent->subtrees.items[i];
        }
    }
    return NULL;
}

static witsi_runner runner_of_call(const wits_call* call)
{
    witsi_action_subtree** subtree = subtree_of_call(call);
    return subtree ? witsi_runner_of_subtree(brain_of_call(call), *subtree) : (witsi_runner){0};
}

witsi_action_subtree* witsi_action_subtree_open(witsi_brain* brain, witsi_tree_agent* agent, const witsi_tree* tree,
                                                uint64_t token)
{
    witsi_memory* memory = &brain->base->memory;
    if (agent->running_subtrees == agent->subtrees.count) {
        witsi_action_subtree* spare = WITSI_RESERVE(memory, agent->subtrees, agent->subtrees.count + 1)
                                          ? witsi_allocate(memory, sizeof *spare)
                                          : NULL;
        if (!spare) {
            return NULL;
        }
        agent->subtrees.items[agent->subtrees.count++] = spare;
    }
    witsi_action_subtree* subtree = agent->subtrees.items[agent->running_subtrees];
    if (!WITSI_RESERVE(memory, subtree->block, tree->instance_size / sizeof(uint64_t))) {
        return NULL;
    }
    memset(subtree->block.items, 0, tree->instance_size);
    witsi_instance_prepare((witsi_tree_instance*)subtree->block.items, tree, NULL);
    subtree->token = token;
    brain->has_nested = true;
    if (agent->running_subtrees++ == 0) {
        agent->brain_keys = witsi_board_watched(brain->board);
    }
    return subtree;
}

void witsi_action_subtrees_free(witsi_memory* memory, witsi_tree_agent* agent)
{
    for (uint32_t i = 0; i < agent->subtrees.count; i++) {
        witsi_action_subtree* subtree = agent->subtrees.items[i];
        if (i < agent->running_subtrees) {
            witsi_instance_discard(memory, (witsi_tree_instance*)subtree->block.items);
        }
        WITSI_FREE(memory, subtree->block);
        witsi_release(memory, subtree, sizeof *subtree);
    }
    WITSI_FREE(memory, agent->subtrees);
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
    bool may_run = agent && witsi_schema_descends(brain->board->schema, tree->schema) &&
                   agent->running_subtrees < WITS_MAX_DYNAMIC_NESTING;
    witsi_action_subtree* subtree =
        may_run ? witsi_action_subtree_open(brain, agent, tree, witsi_without_timeline(call->token.id)) : NULL;
    if (!subtree) {
        return WITS_BAD_CONTEXT;
    }
    subtree->target = call->target;
    subtree->behavior = call->behavior;
    subtree->turn_step = 0;
    witsi_runner runner = witsi_runner_of_subtree(brain, subtree);
    witsi_instance_begin(runner.top, brain->base->cause);
    witsi_runner_watch(&runner);
    witsi_instance_init(&runner, runner.top);
    return witsi_action_subtree_turn(call);
}

wits_status witsi_action_subtree_turn(const wits_call* call)
{
    witsi_runner runner = runner_of_call(call);
    if (!runner.top) {
        return WITS_FAILURE;
    }
    witsi_action_subtree* subtree = *subtree_of_call(call);
    if (subtree->turn_step == runner.brain->base->progress.step) {
        // A tree has one turn in a step, so this one waits for the next.
        return schedule_action_subtree(call, &runner, (witsi_wakeup){.deadline = runner.brain->now});
    }
    subtree->turn_step = runner.brain->base->progress.step;

    return schedule_action_subtree(call, &runner, witsi_runner_take_turn(&runner));
}

wits_status witsi_action_subtree_abort(const wits_call* call)
{
    witsi_runner runner = runner_of_call(call);
    bool waits =
        runner.top && schedule_action_subtree(call, &runner, witsi_runner_abort(&runner, true)) == WITS_RUNNING;
    return waits ? WITS_RUNNING : WITS_ABORTED;
}

void witsi_action_subtree_finish(const wits_call* call)
{
    witsi_runner runner = runner_of_call(call);
    if (runner.top) {
        witsi_runner_abort(&runner, false);
        witsi_instance_cleanup(&runner, runner.top);
        witsi_instance_discard(&runner.brain->base->memory, runner.top);
        witsi_tree_agent* agent = witsi_tree_agent_of(runner.brain);
        witsi_action_subtree **place = subtree_of_call(call), *spare = *place;
        witsi_erase(agent->subtrees.items, &agent->running_subtrees, (uint32_t)(place - agent->subtrees.items),
                    WITSI_ITEM_SIZE(agent->subtrees));
        agent->subtrees.items[agent->running_subtrees] = spare;
        witsi_runner_watch(&(witsi_runner){.brain = runner.brain, .is_action = true});
    }
}

wits_status witsi_action_subtree_restored(const wits_call* call)
{
    witsi_runner runner = runner_of_call(call);
    witsi_runner_restored(&runner);
    return WITS_RUNNING;
}

void witsi_action_subtree_wake(witsi_brain* brain)
{
    const witsi_tree_agent* agent = witsi_tree_agent_of(brain);
    for (uint32_t i = 0; agent && i < agent->running_subtrees; i++) {
        witsi_action_context context;
        if (witsi_brain_find_action(brain, agent->subtrees.items[i]->token, &context) &&
            witsi_action_in_progress(context.action)) {
            context.action->deadline = brain->now;
        }
    }
}
