// `run_tree`. A tree compiles the named tree into its place, so these callbacks serve utility behaviors alone.
#include "nodes/nodes.h"
#include "tree/agents.h"

static const wits_option run_tree_table[] = {
    {WITS_OPTION(witsi_subtree_options, tree, REFERENCE), .flags = WITS_OPTION_REQUIRED, .accepts = WITS_SECTION_TREES,
     .help = "The tree to make one pass of, on the same blackboard."},
    {WITS_OPTION(witsi_subtree_options, params, ELEMENT),
     .help = "For each of its parameters a value, `$key` or `$(expression)`, or a key's name for one of type key."},
};

static void check_run_tree(wits_reader* reader, const wits_item* item, void* values)
{
    witsi_subtree_options* options = values;
    const witsi_tree* tree = witsi_read_action_subtree(reader, options->tree, options->params, item->place);
    options->with_params = options->params ? tree : NULL;
}

static wits_status start_run_tree(const wits_call* call)
{
    const witsi_base* base = ((const witsi_frame*)call->frame)->brain->base;
    const witsi_subtree_options* options = call->options;
    const witsi_tree* tree = options->with_params ? options->with_params : witsi_tree_find(base, options->tree);
    return tree ? witsi_action_subtree_start(call, tree) : WITS_BAD_CONTEXT;
}

static void finish_run_tree(const wits_call* call, wits_status result)
{
    (void)result;
    witsi_action_subtree_finish(call);
}

wits_result witsi_install_run_tree(wits_world* world)
{
    wits_type_desc type = {
        .struct_size = sizeof type,
        .name = "run_tree",
        .help = "Runs another tree, and takes its result.",
        WITS_OPTIONS(witsi_subtree_options, run_tree_table),
        .check = check_run_tree,
    };
    wits_task_callbacks callbacks = {
        .struct_size = sizeof callbacks,
        .start = start_run_tree,
        .timer = witsi_action_subtree_turn,
        .abort = witsi_action_subtree_abort,
        .finished = finish_run_tree,
        .restored = witsi_action_subtree_restored,
    };
    return wits_register_task(world, &type, &callbacks);
}
