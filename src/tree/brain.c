// A tree as an agent's own brain. The brain's state is the run.
#include "tree/agents.h"
#include "tree/turn.h"

witsi_runner witsi_runner_of(witsi_brain* brain)
{
    if (brain->type == &witsi_tree_brain) {
        witsi_run* run = brain->state;
        return (witsi_runner){.brain = brain, .top = brain->begun && run && run->tree ? run : NULL};
    }
    const witsi_tree_agent* agent = brain->type ? witsi_tree_agent_of(brain) : NULL;
    if (!agent || agent->guest.token == 0) {
        return (witsi_runner){.brain = brain};
    }
    const witsi_guest* guest = &agent->guest;
    return (witsi_runner){brain, (witsi_run*)guest->block.items, true, guest->target, guest->behavior};
}

void witsi_runner_watch(const witsi_runner* runner)
{
    witsi_key_set keys = runner->is_guest ? witsi_tree_agent_of(runner->brain)->guest.host_keys : (witsi_key_set){0};
    witsi_run_watch(runner->top, &keys);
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

static const char* objection_of_tree(const void* compiled)
{
    return ((const witsi_tree*)compiled)->objection;
}

static uint32_t run_size_of_tree(const void* compiled)
{
    return ((const witsi_tree*)compiled)->run_size;
}

static void begin_tree(witsi_brain* brain)
{
    witsi_runner runner = own_runner(brain);
    witsi_run_prepare(runner.top, brain->compiled, NULL);
    witsi_run_begin(runner.top, brain->base->cause);
    witsi_runner_watch(&runner);
    witsi_run_init(&runner, runner.top);
}

static void take_tree_turn(witsi_brain* brain, uint32_t reasons)
{
    witsi_run* top = brain->state;
    witsi_tree_turn turn = {.runner = {.brain = brain, .top = top}};
    witsi_rest rest;
    bool is_calm = (reasons & ~(uint32_t)WITSI_WAKE_ALARM) == 0 && !witsi_is_due(brain->now, top->calm_until) &&
                   brain->body->think_interval <= 0;
    if (!is_calm) {
        rest = witsi_turn_take(&turn);
    }
    if (!is_calm || !witsi_turn_take_calmly(&turn, &rest)) {
        witsi_board_forget_changes(brain->board);
    }
    if (rest.polls && !witsi_is_due(brain->now + brain->base->progress.dt, top->calm_until)) {
        brain->next_read = witsi_run_at(top, top->elements[top->lanes->node].state);
    }
    witsi_brain_sleep(brain, rest.deadline, rest.polls);
}

static void end_tree(witsi_brain* brain)
{
    witsi_runner runner = own_runner(brain);
    witsi_runner_abort(&runner, false);
    witsi_run_cleanup(&runner, runner.top);
}

static bool find_tree_action(witsi_brain* brain, uint64_t token, witsi_site* site)
{
    witsi_runner runner = witsi_runner_of(brain);
    return witsi_runner_find_action(&runner, token, site);
}

static void archive_tree(witsi_brain* brain, witsi_archive* archive)
{
    witsi_runner runner = own_runner(brain);
    if (archive->reading) {
        witsi_run_prepare(runner.top, brain->compiled, NULL);
    }
    if (!witsi_run_archive(archive, runner.top, brain->board->schema)) {
        witsi_tree_agent* agent = witsi_tree_agent_make(witsi_trees_of(brain), witsi_brain_entity_index(brain));
        if (agent) {
            agent->outdated = true;
        } else {
            witsi_archive_require(archive, witsi_no_memory(brain->base));
        }
    }
    if (archive->reading) {
        witsi_runner_watch(&runner);
    }
}

static bool runs_outdated_subtree(witsi_brain* brain)
{
    for (const witsi_run* run = witsi_runner_of(brain).top; run; run = witsi_inner_run(run)) {
        const witsi_tree* current = witsi_tree_find(brain->base, run->tree->name);
        if (!current || current->fingerprint != run->tree->fingerprint) {
            return true;
        }
    }
    return false;
}

static void discard_tree(witsi_brain* brain)
{
    if (brain->state) {
        witsi_run_discard(&brain->base->memory, brain->state);
    }
}

const witsi_brain_class witsi_tree_brain = {
    .name = "tree",
    .section = WITS_SECTION_TREES,
    .schema = schema_of_tree,
    .objection = objection_of_tree,
    .state_size = run_size_of_tree,
    .begin = begin_tree,
    .turn = take_tree_turn,
    .end = end_tree,
    .find_action = find_tree_action,
    .archive = archive_tree,
    .discard = discard_tree,
    .runs_outdated = runs_outdated_subtree,
    .rouse_guest = witsi_guest_rouse,
};
