// The tree class of brain: a tree as an agent's whole brain. The brain's state is the tree's instance.
#include "tree/agents.h"
#include "tree/turn.h"

witsi_runner witsi_runner_of(witsi_brain* brain)
{
    if (brain->type == &witsi_tree_brain) {
        witsi_tree_instance* instance = brain->state;
        return (witsi_runner){.brain = brain, .top = brain->begun && instance && instance->tree ? instance : NULL};
    }
    const witsi_tree_agent* agent = brain->type ? witsi_tree_agent_of(brain) : NULL;
    if (!agent || agent->subtree.token == 0) {
        return (witsi_runner){.brain = brain};
    }
    const witsi_action_subtree* subtree = &agent->subtree;
    return (witsi_runner){brain, (witsi_tree_instance*)subtree->block.items, true, subtree->target, subtree->behavior};
}

void witsi_runner_watch(const witsi_runner* runner)
{
    witsi_key_set keys =
        runner->is_action ? witsi_tree_agent_of(runner->brain)->subtree.brain_keys : (witsi_key_set){0};
    witsi_instance_watch(runner->top, &keys);
    witsi_board_watch(runner->brain->board, &keys);
}

static witsi_runner own_runner(witsi_brain* brain)
{
    return (witsi_runner){.brain = brain, .top = brain->state};
}

static const witsi_schema* schema_of_tree(const void* compiled)
{
    return ((const witsi_tree*)compiled)->schema;
}

static const char* unfit_reason_of_tree(const void* compiled)
{
    return ((const witsi_tree*)compiled)->unfit_reason;
}

static uint32_t instance_size_of_tree(const void* compiled)
{
    return ((const witsi_tree*)compiled)->instance_size;
}

static void begin_tree(witsi_brain* brain)
{
    witsi_runner runner = own_runner(brain);
    witsi_instance_prepare(runner.top, brain->compiled, NULL);
    witsi_instance_begin(runner.top, brain->base->cause);
    witsi_runner_watch(&runner);
    witsi_instance_init(&runner, runner.top);
}

static void end_tree(witsi_brain* brain)
{
    witsi_runner runner = own_runner(brain);
    witsi_runner_abort(&runner, false);
    witsi_instance_cleanup(&runner, runner.top);
}

static bool find_tree_action(witsi_brain* brain, uint64_t token, witsi_action_context* context)
{
    witsi_runner runner = witsi_runner_of(brain);
    return witsi_runner_find_action(&runner, token, context);
}

static bool runs_outdated_subtree(witsi_brain* brain)
{
    for (const witsi_tree_instance* instance = witsi_runner_of(brain).top; instance;
         instance = witsi_inner_instance(instance)) {
        const witsi_tree* current = witsi_tree_find(brain->base, instance->tree->name);
        if (!current || current->fingerprint != instance->tree->fingerprint) {
            return true;
        }
    }
    return false;
}

static void discard_tree(witsi_brain* brain)
{
    if (brain->state) {
        witsi_instance_discard(&brain->base->memory, brain->state);
    }
}

const witsi_brain_class witsi_tree_brain = {
    .name = "tree",
    .section = WITS_SECTION_TREES,
    .schema = schema_of_tree,
    .unfit_reason = unfit_reason_of_tree,
    .state_size = instance_size_of_tree,
    .begin = begin_tree,
    .turn = witsi_tree_brain_turn,
    .end = end_tree,
    .find_action = find_tree_action,
    .archive = witsi_tree_brain_archive,
    .discard = discard_tree,
    .is_outdated = runs_outdated_subtree,
};

const witsi_nesting_hooks witsi_tree_nesting = {
    .before_turn = witsi_action_subtree_wake,
    .find_action = find_tree_action,
    .is_outdated = runs_outdated_subtree,
};
