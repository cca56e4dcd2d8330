// The rules of behavior trees, followed to the letter and with no thought for speed: it walks the whole tree, and asks
// every observer, every time. It writes what its nodes' callbacks would into a journal.
#pragma once
#include "plan.h"

typedef struct model_decorator {
    bool observing, recorded, key_changed, expired;
    int deadline, passes;
    bool is_drawn;
    float number;
} model_decorator;

typedef struct model_service {
    bool relevant;
    int due, ticked;
} model_service;

typedef struct model_transition {
    int deadline, message_step;
    bool is_kept_back;
} model_transition;

typedef struct model_node {
    bool active;
    int waits_for; // What it does in the step after `wait_step`.
    int wait_step, pass_step;
    int phase, start_step, countdown, abort_by; // A task's.
    wits_status result;                         // A task's, a parallel's, or one that waits to be passed up.
    bool joining;                               // A parallel that waits for its branches.
    int rank;                                   // Its place in its random composite's order.
    int entry_step;                             // A state's.
    bool has_run;
    const plan_node* subtree;     // The one that a dynamic node ran last.
    int then, asker;              // The abort under way, whose victim this node is.
    const plan_node* destination; // For a transition, the node that it is on.
    model_decorator decorators[PLAN_MAX_PARTS];
    model_service services[PLAN_MAX_PARTS];
    model_transition transitions[PLAN_MAX_PARTS];
} model_node;

typedef struct model {
    const plan* tree;
    model_node nodes[PLAN_MAX_NODES];
    int keys[PLAN_KEYS];
    bool flags[PLAN_FLAGS];
    int assigned[PLAN_MAX_NODES]; // Which child each dynamic node is to run.
    int cooldowns[PLAN_TAGS];
    int messages; // Queued.
    bool started, begun, paused, stopping, has_ticked;
    int step, now; // The second stands still in a pause.
    int starts, aborts;
    const float* numbers; // What the agent's stream has yet to give.
    int numbers_left;
    buffer journal;
} model;

void model_write(model* m, plan_write write);
void model_step(model* m);
void model_stop(model* m);
