// A random tree, as plain structs that the model runs and as YAML that wits loads.
#pragma once
#include "support/support.h"
#include "wits/tree.h"

// All times are whole steps of this length, which is exact in binary.
#define PLAN_DT 0.125
#define PLAN_KEYS 3
#define PLAN_FLAGS 2
#define PLAN_TAGS 2
#define PLAN_MAX_STARTS 5
#define PLAN_ABORT_TIMEOUT 4
#define PLAN_MAX_NODES 128
#define PLAN_MAX_PARTS 3

enum {
    SELECTOR,
    SEQUENCE,
    SIMPLE_PARALLEL,
    RANDOM_SELECTOR,
    RANDOM_SEQUENCE,
    PARALLEL,
    STATES,
    STATE,
    DYNAMIC,
    SLEEPER,
    TICKER
};
enum {
    KEY_TEST,
    FLAG_TEST,
    EITHER_TEST,
    COOLDOWN,
    TAG_COOLDOWN,
    TIME_LIMIT,
    LOOP,
    LOOP_UNTIL,
    FORCE_SUCCESS,
    CHANCE,
    WITNESS
};

// A write that a callback makes. A key of -1 is none.
typedef struct plan_write {
    int32_t key, value;
} plan_write;

typedef struct plan_decorator {
    int id, kind;
    int key, flag, tag; // What it tests.
    int amount;         // Steps, passes or fifths.
    uint32_t aborts;
    bool invert, on_value;
    plan_write write; // A witness's, when it deactivates.
} plan_decorator;

typedef struct plan_service {
    int id, interval;
    bool tick_on_search_start, restart_timer;
    plan_write write; // On each tick.
} plan_service;

typedef struct plan_transition {
    int id;
    int target;      // A state's place among its siblings, or -1 for an exit.
    bool fails;      // The exit's result.
    plan_write test; // The value that a key must have.
    bool on_message;
    int results; // A bit for success and one for failure.
    int after;   // Steps, or -1.
} plan_transition;

// Ids rise in execution order. A dynamic node's children are the trees that may be assigned to it, and a state's are
// its `enter` nodes and then its own node.
typedef struct plan_node {
    int id, last_id, kind;
    struct plan_node *parent, *children[PLAN_MAX_PARTS];
    plan_decorator decorators[PLAN_MAX_PARTS];
    plan_service services[PLAN_MAX_PARTS];
    plan_transition transitions[PLAN_MAX_PARTS];
    int child_count, decorator_count, service_count, transition_count;
    int planned_children, weight;
    bool scope, delayed, until_any;
    bool holds, holds_running; // `interruptible: false` on the node, and among a task's options.
    int steps;                 // A task's length. Zero ends at once, and -1 waits for a message.
    int linger;                // The length of its latent abort.
    bool fails, ignores_restart;
    plan_write write; // When it starts.
} plan_node;

typedef struct plan {
    plan_node nodes[PLAN_MAX_NODES];
    int node_count, next_id;
    uint64_t seed;
    bool is_plain; // It has only selectors, sequences, simple_parallels and subtrees, and nothing holds aborts back.
    buffer yaml;
} plan;

// The tree is called "main". Child n of a dynamic node is the tree "d<its id>", and that node's tag is "t<its id>".
void plan_generate(plan* tree, uint64_t seed);

void append(buffer* text, const char* format, ...) __attribute__((format(printf, 2, 3)));
