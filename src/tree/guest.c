// A tree as an action of a utility brain. The action's timer gives the tree its turns.
#include "tree/agents.h"
#include "tree/turn.h"

static witsi_brain* brain_of_call(const wits_call* call)
{
    return ((const witsi_frame*)call->frame)->brain;
}

static bool open_guest(witsi_brain* brain, witsi_guest* guest, const witsi_tree* tree, uint64_t token)
{
    if (!WITSI_RESERVE(&brain->base->memory, guest->block, tree->run_size / sizeof(uint64_t))) {
        return false;
    }
    memset(guest->block.items, 0, tree->run_size);
    witsi_run_prepare((witsi_run*)guest->block.items, tree, NULL);
    guest->token = token;
    brain->has_hosted = true;
    guest->host_keys = witsi_board_watched(brain->board);
    return true;
}

void witsi_guest_discard(witsi_memory* memory, witsi_guest* guest)
{
    if (guest->token != 0) {
        witsi_run_discard(memory, (witsi_run*)guest->block.items);
        guest->token = 0;
    }
}

// The tree's result, or WITS_RUNNING with the action's timer set for its next turn.
static wits_status rest_guest(const wits_call* call, const witsi_runner* runner, witsi_rest rest)
{
    if (runner->top->open_lanes == 0) {
        return runner->top->result;
    }
    const witsi_brain* brain = runner->brain;
    if (rest.polls) {
        double think = brain->body->think_interval > 0
                           ? witsi_next_think(brain->brains->entities, brain->body) - brain->mailbox->time_held
                           : brain->now;
        rest.deadline = think < rest.deadline ? think : rest.deadline;
    }
    *((const witsi_frame*)call->frame)->deadline = rest.deadline;
    return WITS_RUNNING;
}

wits_status witsi_guest_start(const wits_call* call, const witsi_tree* tree)
{
    witsi_brain* brain = brain_of_call(call);
    witsi_tree_agent* agent = witsi_tree_agent_make(witsi_trees_of(brain), witsi_brain_entity_index(brain));
    if (!agent || !witsi_schema_descends(brain->board->schema, tree->schema) ||
        !open_guest(brain, &agent->guest, tree, call->token.id)) {
        return WITS_BAD_CONTEXT;
    }
    agent->guest.target = call->target;
    agent->guest.behavior = call->behavior;
    agent->guest.turn_step = 0;
    witsi_runner runner = witsi_runner_of(brain);
    witsi_run_begin(runner.top, brain->base->cause);
    witsi_runner_watch(&runner);
    witsi_run_init(&runner, runner.top);
    return witsi_guest_turn(call);
}

wits_status witsi_guest_turn(const wits_call* call)
{
    witsi_runner runner = witsi_runner_of(brain_of_call(call));
    if (!runner.top) {
        return WITS_FAILURE;
    }
    witsi_guest* guest = &witsi_tree_agent_of(runner.brain)->guest;
    bool had_turn = guest->turn_step == runner.brain->base->progress.step;
    guest->turn_step = runner.brain->base->progress.step;
    witsi_tree_turn turn = {.runner = runner};
    return rest_guest(call, &runner, had_turn ? (witsi_rest){.deadline = runner.brain->now} : witsi_turn_take(&turn));
}

wits_status witsi_guest_abort(const wits_call* call)
{
    witsi_runner runner = witsi_runner_of(brain_of_call(call));
    bool waits = runner.top && rest_guest(call, &runner, witsi_runner_abort(&runner, true)) == WITS_RUNNING;
    return waits ? WITS_RUNNING : WITS_ABORTED;
}

void witsi_guest_finish(const wits_call* call)
{
    witsi_runner runner = witsi_runner_of(brain_of_call(call));
    if (runner.top) {
        witsi_runner_abort(&runner, false);
        witsi_run_cleanup(&runner, runner.top);
        witsi_guest* guest = &witsi_tree_agent_of(runner.brain)->guest;
        witsi_board_watch(runner.brain->board, &guest->host_keys);
        witsi_guest_discard(&runner.brain->base->memory, guest);
    }
}

void witsi_guest_rouse(witsi_brain* brain)
{
    const witsi_tree_agent* agent = witsi_tree_agent_of(brain);
    witsi_site site;
    if (agent && agent->guest.token != 0 && brain->type->find_action(brain, agent->guest.token, &site)) {
        site.action->deadline = brain->now;
    }
}

typedef struct guest_visit {
    witsi_brain* brain;
    witsi_tree_agent* agent;
} guest_visit;

static void archive_guest_state(witsi_archive* archive, void* context)
{
    const guest_visit* visit = context;
    witsi_guest* guest = &visit->agent->guest;
    witsi_archive_u64(archive, &guest->turn_step);
    witsi_archive_entity(archive, &guest->target);
    witsi_archive_u64(archive, &guest->behavior);
    if (!witsi_run_archive(archive, (witsi_run*)guest->block.items, visit->brain->board->schema)) {
        visit->agent->outdated = true;
    }
    if (archive->reading) {
        witsi_runner runner = witsi_runner_of(visit->brain);
        witsi_runner_watch(&runner);
    }
}

// Whether the brain came through a restore with that action still going.
static bool still_hosts(witsi_brain* brain, uint64_t token)
{
    witsi_site site;
    return brain->type && brain->type != &witsi_tree_brain && brain->begun && brain->type->find_action &&
           brain->type->find_action(brain, token, &site);
}

void witsi_guest_archive(witsi_archive* archive, witsi_brain* brain, witsi_tree_agent* agent)
{
    witsi_guest* guest = &agent->guest;
    uint64_t token = guest->token;
    witsi_archive_u64(archive, &token);
    if (token == 0) {
        return;
    }
    wits_name name = archive->reading ? 0 : ((const witsi_run*)guest->block.items)->tree->name;
    const witsi_definition* definition = witsi_library_find(&archive->base->library, WITS_SECTION_TREES, name);
    bool kept = witsi_archive_definition(archive, WITS_SECTION_TREES, &definition, &name);
    if (archive->reading) {
        const witsi_tree* tree = kept ? definition->compiled : NULL;
        kept = tree && still_hosts(brain, token) && witsi_schema_descends(brain->board->schema, tree->schema);
        if (kept && !open_guest(brain, guest, tree, token)) {
            witsi_archive_require(archive, witsi_no_memory(archive->base));
            return;
        }
    }
    witsi_archive_block(archive, kept || !archive->reading ? archive_guest_state : NULL, &(guest_visit){brain, agent});
}
