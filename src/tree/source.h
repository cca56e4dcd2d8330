// A tree as it is written. Reading makes these nodes, and they are then laid out flat.
#pragma once
#include "tree/tree.h"

enum { WITSI_TERM_ITEM, WITSI_TERM_AND, WITSI_TERM_OR, WITSI_TERM_NOT };

// A part of an `expression`.
typedef struct witsi_term {
    uint32_t kind;
    uint32_t operand_count; // The items at or under it.
    const wits_item* item;
    const struct witsi_term *first, *next;
} witsi_term;

typedef struct witsi_source_transition {
    const wits_item* item;
    const struct witsi_source_transition* next;
} witsi_source_transition;

typedef struct witsi_source_node {
    uint32_t kind;
    uint32_t size;  // Its elements and all those under it.
    uint32_t depth; // Of the deepest node under it, with itself as 1.
    const wits_item* item;
    wits_name name, icon, written_in;
    wits_place place;
    wits_items decorators, services;
    const witsi_term* const* expressions; // Beside each decorator, and null for a plain one.
    const struct witsi_source_node *first, *next;
    const witsi_tree* subtree; // A run_tree's.
    const witsi_source_transition* transitions;
    float weight;
    bool holds; // It has `interruptible: false`.
} witsi_source_node;

// The root that stands in a run_tree node's place, or null. Its decorators and services follow that node's own.
static inline const witsi_source_node* witsi_included_root(const witsi_source_node* node)
{
    return node->subtree ? node->subtree->source : NULL;
}

typedef struct witsi_tree_options {
    wits_name schema;
    uint32_t run_mode;
    int32_t max_task_starts;
    const wits_element *root, *params;
} witsi_tree_options;

typedef struct witsi_node_options {
    wits_name name, icon;
    wits_items decorators, services;
    float weight;
    wits_bool interruptible;
} witsi_node_options;

typedef struct witsi_expression_options {
    const wits_element *all, *any, *opposite;
} witsi_expression_options;

extern const wits_type_desc witsi_tree_table, witsi_node_table;

// One tree being read. Those that wait for it through a run_tree are its `outer` ones.
typedef struct witsi_tree_reading {
    wits_reader* reader;
    const struct witsi_tree_reading* outer;
    wits_name name;
    const witsi_schema* schema; // Null after an error.
    uint32_t depth;             // Of the node being read, the outer trees included.
} witsi_tree_reading;

// Each gives null, with a problem noted, for a faulty one.
witsi_source_node* witsi_read_tree_node(witsi_tree_reading* reading, const wits_element* element);
const witsi_tree* witsi_read_subtree(witsi_tree_reading* reading, wits_name name, const wits_element* params,
                                     wits_place place);
// The node of a state, which may have a state's keys beside its own. `states` is the list that the state is in.
witsi_source_node* witsi_read_node_of_state(witsi_tree_reading* reading, const wits_element* element,
                                            const wits_element* states);
witsi_term* witsi_read_expression(wits_reader* reader, const wits_item* item);

// Gives a composite one more child, after `last` (null for the first), and checks that it may stand there.
void witsi_source_add_child(wits_reader* reader, witsi_source_node* node, witsi_source_node* last,
                            witsi_source_node* child);
void witsi_warn_of_idle_weight(wits_reader* reader, const witsi_source_node* node);
// Counts the elements and the depth that a child, a subtree or an attachment adds.
void witsi_source_grow(witsi_source_node* node, uint32_t size, uint32_t depth);

// Reads the states and transitions of a `states` whose item has been read. `outer_states` is null unless the node is
// that of a state in that list, with which it then shares its `to`.
bool witsi_read_states(witsi_tree_reading* reading, witsi_source_node* node, const wits_element* element,
                       const wits_element* outer_states);

// Each gives the results that a node can have. With `warn`, it warns of what can never happen inside it.
enum { WITSI_CAN_SUCCEED = 1, WITSI_CAN_FAIL = 2, WITSI_CAN_DO_EITHER = 3 };
uint32_t witsi_results_of_states(wits_reader* reader, const witsi_source_node* states, bool warn);
uint32_t witsi_results_of_node(wits_reader* reader, const witsi_source_node* node, bool warn);

static inline bool witsi_is_expression(const wits_item* item)
{
    return item->type->name == wits_name_of("expression");
}

// Reads a tree's `params`, each with its default as its argument.
witsi_arguments witsi_parameters_read(wits_reader* reader, const wits_element* params);
// The tree's parameters with what a `run_tree` gives for them, which is read in the caller's scope. False if faulty.
bool witsi_arguments_read(wits_reader* reader, const witsi_tree* tree, const wits_element* given, wits_place place,
                          witsi_arguments* arguments);

extern const wits_type_desc witsi_parameter_table;

// The `aborts` in force. A decorator that has only a tick or a timer aborts by those, whatever it is given.
uint32_t witsi_decorator_aborts(const wits_item* item);

// Fills in the elements and all that follows from them. False, with a problem noted, on failure.
bool witsi_tree_lay_out(wits_reader* reader, witsi_tree* tree);

// Warns of each branch that can never run.
void witsi_tree_find_dead_branches(wits_reader* reader, const witsi_source_node* root);
