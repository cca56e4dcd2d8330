// The types and tables that give a tree its structure.
#include "tree/source.h"
#include "tree/states.h"

static const wits_option tree_options[] = {
    {WITS_OPTION(witsi_tree_options, root, ELEMENT), .flags = WITS_OPTION_REQUIRED, .help = "The first node."},
    {WITS_OPTION(witsi_tree_options, schema, REFERENCE), .accepts = WITS_SECTION_SCHEMAS,
     .help = "The keys that its nodes may use."},
    {WITS_OPTION(witsi_tree_options, run_mode, CHOICE), .choices = "looped|single_run",
     .help = "Whether it starts again when the root ends, or stops the brain. A subtree makes one pass either way."},
    {WITS_OPTION(witsi_tree_options, max_task_starts, INT), .max = 1000000,
     .help = "The most tasks that a brain with this tree starts in one step. Zero takes the world's."},
    {WITS_OPTION(witsi_tree_options, params, ELEMENT),
     .help = "Each parameter's name, with its default, its type or both. A run_tree gives them."},
};

const wits_type_desc witsi_tree_table = {
    .struct_size = sizeof(wits_type_desc),
    .name = "tree",
    .help = "A behavior tree.",
    WITS_OPTIONS(witsi_tree_options, tree_options),
};

static const wits_option node_options[] = {
    {WITS_OPTION(witsi_node_options, name, NAME), .help = "What events and the debugger call it."},
    {WITS_OPTION(witsi_node_options, icon, NAME), .help = "A picture for editors."},
    {WITS_OPTION(witsi_node_options, decorators, ITEMS), .accepts = WITS_SORT_DECORATOR,
     .help = "Conditions, loops and limits."},
    {WITS_OPTION(witsi_node_options, services, ITEMS), .accepts = WITS_SORT_SERVICE,
     .help = "Work done at intervals while a task at or under it runs."},
    {WITS_OPTION(witsi_node_options, weight, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 1,
     .help = "Under a random composite: how likely it is to come next. Zero comes last."},
    {WITS_OPTION(witsi_node_options, interruptible, BOOL), .initial = 1,
     .help = "If false, aborts and transitions that would end it wait until it has ended."},
};

const wits_type_desc witsi_node_table = {
    .struct_size = sizeof(wits_type_desc),
    .name = "node",
    .help = "What any node of a tree may have beside its type.",
    WITS_OPTIONS(witsi_node_options, node_options),
};

static const wits_option shared_decorator_options[] = {
    {WITS_OPTION(witsi_decorator_options, aborts, CHOICE), .flags = WITS_OPTION_FIXED,
     .choices = "none|self|lower_priority|both",
     .help = "What it aborts when its condition changes: its own node, a branch to its right, or both."},
    {WITS_OPTION(witsi_decorator_options, notify, CHOICE), .flags = WITS_OPTION_FIXED,
     .choices = "on_result_change|on_value_change",
     .help = "With on_value_change it also aborts when a key changes and the condition stays true."},
    {WITS_OPTION(witsi_decorator_options, invert, BOOL), .help = "Negates the condition."},
};

static const wits_option shared_service_options[] = {
    {WITS_OPTION(witsi_service_options, interval, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 0.5,
     .unit = "s", .help = "The time between ticks. Zero, with no deviation, is every step."},
    {WITS_OPTION(witsi_service_options, random_deviation, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 0.1,
     .unit = "s", .help = "Each delay differs from the interval by up to this much."},
    {WITS_OPTION(witsi_service_options, tick_on_search_start, BOOL),
     .help = "Also ticks when the search enters its node, before any child's decorators are asked."},
    {WITS_OPTION(witsi_service_options, restart_timer_on_activation, BOOL),
     .help = "Starts a new delay at each activation."},
};

static const wits_option parallel_options[] = {
    {WITS_OPTION(witsi_composite_options, until, CHOICE), .flags = WITS_OPTION_FIXED, .choices = "all|any",
     .help = "With all it fails at the first failure and succeeds once all have. With any the first to end decides."},
};

static const wits_option states_options[] = {
    {WITS_OPTION(witsi_composite_options, to, ELEMENT), .help = "A list of transitions from any of its states."},
};

// Only simple_parallel has the last.
static const wits_option composite_options[] = {
    {WITS_OPTION(witsi_composite_options, decorator_scope, BOOL),
     .help = "The decorators under it stop observing when it is left."},
    {WITS_OPTION(witsi_composite_options, finish_mode, CHOICE), .flags = WITS_OPTION_FIXED,
     .choices = "immediate|delayed",
     .help = "Whether the background is aborted when the main task ends, or finishes its pass."},
};

static const wits_option expression_options[] = {
    {.name = "and",
     .type = WITS_OPTION_ELEMENT,
     .offset = offsetof(witsi_expression_options, all),
     .help = "A list of conditions that must all hold."},
    {.name = "or",
     .type = WITS_OPTION_ELEMENT,
     .offset = offsetof(witsi_expression_options, any),
     .help = "A list of conditions of which one must hold."},
    {.name = "not",
     .type = WITS_OPTION_ELEMENT,
     .offset = offsetof(witsi_expression_options, opposite),
     .help = "A condition that must not hold."},
};

static const wits_option dynamic_options[] = {
    {WITS_OPTION(witsi_dynamic_options, tag, NAME), .flags = WITS_OPTION_REQUIRED | WITS_OPTION_FIXED,
     .help = "The name under which the host assigns a tree."},
    {WITS_OPTION(witsi_dynamic_options, default_tree, REFERENCE), .accepts = WITS_SECTION_TREES,
     .help = "Runs while none is assigned."},
};

// Trees read this type without its check.
static void refuse_dynamic_action(wits_reader* reader, const wits_item* item, void* options)
{
    (void)options;
    wits_reader_error(reader, item->place,
                      "run_tree_dynamic works only in a tree; use run_tree with a tree that has it");
}

#define COMPOSITE_OPTIONS(table, count)                                                                                \
    .options = (table), .option_count = (count), .options_size = sizeof(witsi_composite_options)

static const struct {
    uint32_t sort;
    wits_type_desc desc;
} structural_types[] = {
    {WITS_SORT_COMPOSITE,
     {.name = "selector",
      .help = "Tries its children in order until one succeeds.",
      COMPOSITE_OPTIONS(composite_options, 1)}},
    {WITS_SORT_COMPOSITE,
     {.name = "sequence",
      .help = "Runs its children in order until one fails.",
      COMPOSITE_OPTIONS(composite_options, 1)}},
    {WITS_SORT_COMPOSITE,
     {.name = "simple_parallel",
      .help = "Runs a main task, and repeats a branch meanwhile.",
      COMPOSITE_OPTIONS(composite_options, 2)}},
    {WITS_SORT_COMPOSITE,
     {.name = "random_selector",
      .help = "Tries its children in an order drawn by weight until one succeeds.",
      COMPOSITE_OPTIONS(composite_options, 1)}},
    {WITS_SORT_COMPOSITE,
     {.name = "random_sequence",
      .help = "Runs its children in an order drawn by weight until one fails.",
      COMPOSITE_OPTIONS(composite_options, 1)}},
    {WITS_SORT_COMPOSITE,
     {.name = "parallel",
      .help = "Runs all its children at once, and aborts the rest when it has its result.",
      COMPOSITE_OPTIONS(parallel_options, 1)}},
    {WITS_SORT_COMPOSITE,
     {.name = "states",
      .help = "A state machine: runs one of its states at a time, starting with the first.",
      COMPOSITE_OPTIONS(states_options, 1)}},
    {WITS_SORT_TABLE,
     {.name = "decorator",
      .help = "What every decorator takes.",
      WITS_OPTIONS(witsi_decorator_options, shared_decorator_options)}},
    {WITS_SORT_TABLE,
     {.name = "service",
      .help = "What every service takes.",
      WITS_OPTIONS(witsi_service_options, shared_service_options)}},
};

wits_result witsi_trees_install(wits_world* world)
{
    witsi_base* base = &world->base;
    // Events hold these names.
    static const char* const words[] = {"search_start", "activate", "deactivate", "tick", "tree_finished"};
    for (uint32_t i = 0; i < WITS_COUNT(words); i++) {
        WITSI_TRY(witsi_intern(base, words[i]) ? WITS_OK : witsi_no_memory(base));
    }
    WITSI_TRY(witsi_types_add_table(base, &witsi_tree_table));
    WITSI_TRY(witsi_types_add_table(base, &witsi_parameter_table));
    WITSI_TRY(witsi_types_add_table(base, &witsi_node_table));
    for (uint32_t i = 0; i < WITS_COUNT(structural_types); i++) {
        wits_type_desc desc = structural_types[i].desc;
        desc.struct_size = sizeof desc;
        WITSI_TRY(witsi_types_add(base, structural_types[i].sort, &desc, NULL, 0));
    }
    WITSI_TRY(witsi_install_chance(base));
    WITSI_TRY(witsi_install_states(base));

    wits_type_desc expression = {
        .struct_size = sizeof expression,
        .name = "expression",
        .help = "Combines conditions with and, or and not.",
        WITS_OPTIONS(witsi_expression_options, expression_options),
    };
    wits_decorator_callbacks no_hooks = {.struct_size = sizeof no_hooks};
    WITSI_TRY(witsi_types_add(base, WITS_SORT_DECORATOR, &expression, &no_hooks, sizeof no_hooks));

    wits_type_desc dynamic = {
        .struct_size = sizeof dynamic,
        .name = "run_tree_dynamic",
        .help = "Runs the tree that the host has assigned to a tag.",
        WITS_OPTIONS(witsi_dynamic_options, dynamic_options),
        .check = refuse_dynamic_action,
    };
    wits_task_callbacks no_steps = {.struct_size = sizeof no_steps};
    return witsi_types_add(base, WITS_SORT_TASK, &dynamic, &no_steps, sizeof no_steps);
}
