// One turn of a tree, and what its parts do to each other during it.
#pragma once
#include "tree/run.h"

typedef struct witsi_tree_turn {
    witsi_runner runner;
    witsi_base* base;
    int64_t starts, aborts; // So far in this step.
    bool warned;
    bool stopping; // No abort may wait.
} witsi_tree_turn;

// Where the search is.
typedef struct witsi_cursor {
    witsi_run* run;
    witsi_lane* lane;
} witsi_cursor;

// When a tree next needs a turn, as witsi_brain_sleep takes it.
typedef struct witsi_rest {
    double deadline;
    bool polls;
} witsi_rest;

// turn.c

// Readies a run to enter its root at the next settling.
void witsi_run_begin(witsi_run* run, uint64_t cause);
// Stages 2 to 5.
witsi_rest witsi_runner_turn(const witsi_runner* runner);
// Aborts all that runs. The run closes now, unless `may_wait` and a task asks for time.
witsi_rest witsi_runner_abort(const witsi_runner* runner, bool may_wait);

// search.c

// Whether witsi_search has anything to do on that lane.
bool witsi_lane_is_ready(const witsi_run* run, const witsi_lane* lane);
// Goes on until a task has started, or there is something to wait for.
void witsi_search(witsi_tree_turn* turn, witsi_cursor at);
// Notes an abort on the lane, and on all that runs inside the victim. witsi_search carries it out.
void witsi_lane_abort(witsi_cursor at, uint32_t victim, uint32_t then, uint64_t cause);
// Emits node_aborted, and returns that event.
uint64_t witsi_announce_abort(witsi_tree_turn* turn, const witsi_run* run, uint32_t victim, uint32_t asker,
                              uint64_t cause);

// activation.c

// Emits one of a tree's events about an element, with base->cause, and returns its id.
uint64_t witsi_emit_about(const witsi_tree_turn* turn, const witsi_run* run, uint32_t kind, uint32_t index,
                          wits_name detail, uint32_t code);

static inline uint64_t witsi_trace(const witsi_tree_turn* turn, const witsi_run* run, uint32_t kind, uint32_t index,
                                   wits_name detail, uint32_t code)
{
    return witsi_wants(turn->base, kind) ? witsi_emit_about(turn, run, kind, index, detail, code)
                                         : witsi_skip_event(turn->base);
}

// Asks the node's decorators, and activates it unless one objects. Returns whether it did.
bool witsi_node_enter(witsi_tree_turn* turn, witsi_run* run, uint32_t node);
// The node's result after its decorators' hooks, or WITS_RUNNING to repeat it.
wits_status witsi_node_judge(witsi_tree_turn* turn, witsi_run* run, uint32_t node, wits_status result);
void witsi_node_leave(witsi_tree_turn* turn, witsi_run* run, uint32_t node, wits_status result);
// Activates the services at and above a task that is about to start.
void witsi_services_activate(witsi_tree_turn* turn, witsi_run* run, uint32_t task);
// Stage 2, for one run.
void witsi_clocks_tick(witsi_tree_turn* turn, witsi_run* run, bool thinks);

// observers.c

// The first of the node's decorators whose condition is false, or WITSI_NOWHERE.
uint32_t witsi_node_objector(const witsi_tree_turn* turn, const witsi_run* run, uint32_t node);
// The latest change to a key that the decorator reads, or zero.
uint64_t witsi_latest_change(const witsi_tree_turn* turn, const witsi_element* decorator, uint32_t key_count);
// For a node that was just left, or rejected by `objector`: its lower-priority observers begin.
void witsi_observers_begin(const witsi_tree_turn* turn, witsi_run* run, uint32_t node, uint32_t objector);
// Ends all observing by the elements from `first` up to `end`.
void witsi_observers_end(witsi_run* run, uint32_t first, uint32_t end);
// Asks the observers that have news, and notes the winning abort if there is one. Returns its lane, or a null run.
witsi_cursor witsi_observers_check(witsi_tree_turn* turn);
