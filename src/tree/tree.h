// A compiled tree: one flat array of elements in execution order, shared by every agent that runs it.
//
// An element is a node (a composite or a task), a decorator, a service or a transition. A node's decorators come just
// before it, and its services, its transitions and then its children after it, so a lower index means a higher
// priority:
//
//   [first] decorators  [node] the node, its services  [children] all that is under it  [end]
//
// The tree that a `run_tree` names is copied into that node's place.
#pragma once
#include "tree/key_compare.h"
#include "wits/tree.h"

// In place of an element's index.
#define WITSI_NOWHERE 0xffffu
// In place of `next_operand`, when that result decides the whole expression.
#define WITSI_HOLDS 0xfffeu
#define WITSI_FAILS 0xffffu

enum {
    // The order matters: composites are below WITSI_TASK, and nodes go up to WITSI_DYNAMIC. Up to
    // WITSI_SIMPLE_PARALLEL, a pass simply begins with the first child.
    WITSI_SELECTOR,
    WITSI_SEQUENCE,
    WITSI_SIMPLE_PARALLEL,
    WITSI_RANDOM_SELECTOR,
    WITSI_RANDOM_SEQUENCE,
    WITSI_PARALLEL,
    WITSI_STATES,
    WITSI_STATE, // A child of `states`. Its own children are its `enter` nodes, and last its node.
    WITSI_TASK,
    WITSI_DYNAMIC, // run_tree_dynamic.
    WITSI_DECORATOR,
    WITSI_EXPRESSION, // A decorator whose operands follow it.
    WITSI_OPERAND,
    WITSI_SERVICE,
    WITSI_TRANSITION, // It observes, and has a timer, as a decorator does.
};

enum {
    WITSI_TRAIT_MAIN = 1 << 0,    // The main task of a simple_parallel.
    WITSI_TRAIT_EXCUSED = 1 << 1, // A node that counts as a success when it is rejected or aborts itself.
    WITSI_TRAIT_HOOKED = 1 << 2,  // A node with a decorator that has `activate`, `deactivate`, `result` or a timer.
    WITSI_TRAIT_NO_CALLBACKS = 1 << 3,  // A node whose entering and leaving only change marks.
    WITSI_TRAIT_ON_VALUE = 1 << 4,      // A decorator with `notify: on_value_change`.
    WITSI_TRAIT_STEERED = 1 << 5,       // A node whose parent is not a plain selector or sequence.
    WITSI_TRAIT_CHANCY = 1 << 6,        // A node with a `chance`.
    WITSI_TRAIT_HOLDS_ACTIVE = 1 << 7,  // A node with `interruptible: false`.
    WITSI_TRAIT_HOLDS_RUNNING = 1 << 8, // A task with that among its options.
    WITSI_TRAIT_YIELDS = 1 << 9,      // A hold ends with its pass, so observers are checked before the search goes on.
    WITSI_TRAIT_STATE_NODE = 1 << 10, // The last child of a state.
};

typedef struct witsi_tree_element {
    const wits_item* item;
    const void* callbacks;
    const uint8_t* keys; // What a decorator's condition reads. The watched ones come first.
    uint16_t key_count, watched_count;
    witsi_fast_test fast_test;

    // Offsets into an instance (instance.h). The last two are zero for an element that has no need of them.
    uint32_t state; // The item's.
    uint32_t extra; // For witsi_last_check, witsi_dynamic_subtree_of or witsi_ranks_of.
    uint32_t clock;

    uint16_t node;     // Itself, or the node that carries it.
    uint16_t parent;   // A node's composite, or an operand's expression.
    uint16_t first;    // A node's first decorator, or the node.
    uint16_t children; // The first index after a node's services.
    uint16_t end;      // The first index after all that is under it.
    uint16_t path;     // Its active path. Those of its branches follow it, up to `path_end`.
    uint16_t path_end;
    uint16_t path_root;   // The root of the innermost branch or background that it lies in, or of the tree.
    uint16_t times_index; // Its witsi_node_times. Nodes that are never active together share one.
    union {
        uint16_t next_operand[2]; // An operand's next, when it is false and when it is true.
        uint16_t target;          // The state that a transition leads to, or WITSI_NOWHERE for an exit.
        float weight;             // A node's.
    };
    uint16_t traits;
    uint8_t kind;
    uint8_t aborts;   // WITS_ABORTS_*, which are also bits.
    uint8_t observes; // WITS_OBSERVES_*.
} witsi_tree_element;

// What only events and views need.
typedef struct witsi_tree_debug_info {
    wits_name label, icon, written_in, subtree;
    wits_place place;
} witsi_tree_debug_info;

typedef struct witsi_index_list {
    const uint16_t* items;
    uint32_t count;
} witsi_index_list;

typedef struct witsi_tree {
    const witsi_tree_element* elements;
    uint32_t count;
    uint16_t root;
    uint16_t max_paths;
    witsi_index_list observers; // What can abort: decorators, transitions and dynamic nodes.
    witsi_index_list timed;     // The elements that have a clock.
    witsi_index_list services;
    witsi_index_list dynamics;
    witsi_index_list holders;             // The nodes that can hold an abort back.
    witsi_index_list listeners;           // The transitions with a `message`.
    uint32_t times, marks, instance_size; // Two offsets into an instance, and its size.
    uint8_t observes;                     // The WITS_OBSERVES_* of all its observers.
    bool has_life_cycle_hooks;            // An element has `init` or `cleanup`.
    bool may_ignore_restart;              // A task has `ignore_restart_self`, or one in a dynamic subtree might.
    bool is_irregular; // Observers may lie to the right of execution, or outlast an abort that they lost to.
    bool single_run;
    int32_t max_task_starts; // Zero leaves it to the world.

    wits_name name;
    uint64_t fingerprint;
    const witsi_schema* schema;
    const witsi_tree_debug_info* debug_info;
    const struct witsi_source_node* source; // For trees that include this one.
    witsi_arguments parameters;
    const char* unfit_reason; // Why it can serve only under a run_tree, or null.
} witsi_tree;

static inline bool witsi_is_node(const witsi_tree_element* element)
{
    return element->kind <= WITSI_DYNAMIC;
}

static inline bool witsi_is_random(const witsi_tree_element* element)
{
    return element->kind == WITSI_RANDOM_SELECTOR || element->kind == WITSI_RANDOM_SEQUENCE;
}

// The node that starts at `index`, if that is before `end`: a first child, or a next sibling.
static inline uint32_t witsi_node_from(const witsi_tree* tree, uint32_t index, uint32_t end)
{
    return index < end ? tree->elements[index].node : WITSI_NOWHERE;
}

static inline uint32_t witsi_child_count(const witsi_tree_element* elements, const witsi_tree_element* composite)
{
    uint32_t count = 0;
    for (uint32_t i = composite->children; i < composite->end; i = elements[elements[i].node].end) {
        count++;
    }
    return count;
}

// Whether `inner` is that node or lies under it.
static inline bool witsi_node_contains(const witsi_tree* tree, uint32_t node, uint32_t inner)
{
    return node <= inner && inner < tree->elements[node].end;
}

// The options that the tree itself acts on.

enum { WITSI_FINISH_IMMEDIATE, WITSI_FINISH_DELAYED };
enum { WITSI_UNTIL_ALL, WITSI_UNTIL_ANY };
enum { WITSI_NOTIFY_RESULT, WITSI_NOTIFY_VALUE };

typedef struct witsi_composite_options {
    wits_bool decorator_scope;
    uint32_t finish_mode, until;
    const wits_element* to;
} witsi_composite_options;

typedef struct witsi_decorator_options {
    uint32_t aborts, notify;
    wits_bool invert;
} witsi_decorator_options;

typedef struct witsi_service_options {
    double interval, random_deviation;
    wits_bool tick_on_search_start, restart_timer_on_activation;
} witsi_service_options;

typedef struct witsi_subtree_options {
    wits_name tree;
    const wits_element* params;
    const witsi_tree* with_params; // For an action: the tree as compiled with those, or null if it gives none.
} witsi_subtree_options;

typedef struct witsi_dynamic_options {
    wits_name tag, default_tree;
} witsi_dynamic_options;

bool witsi_chance_holds(const wits_call* call);
wits_result witsi_install_chance(witsi_base* base);

// Registers the composites, `expression`, `run_tree_dynamic` and the tables.
wits_result witsi_trees_install(wits_world* world);
void witsi_trees_compile(wits_reader* reader);

// Null for an unknown or faulty tree.
const witsi_tree* witsi_tree_find(const witsi_base* base, wits_name name);

// Whether the tree can run by itself on a blackboard of that schema. If not, `why` gets a sentence.
bool witsi_tree_can_run_alone(const witsi_base* base, const witsi_tree* tree, const witsi_schema* schema, char* why,
                              size_t size);

// The tree that an action of the definition being read is to run, or null with a problem noted. `params` may be null.
const witsi_tree* witsi_read_action_subtree(wits_reader* reader, wits_name name, const wits_element* params,
                                            wits_place place);
