// A run: one agent's state in one tree, as a single block whose layout the tree gives.
//
// Execution goes along lanes. Lane 0 starts at the root, and each simple_parallel whose background is going adds one,
// so the open lanes are in index order. Only the last can hold a dynamic subtree, which has a run of its own.
#pragma once
#include "brain/actions.h"
#include "tree/tree.h"

enum {
    WITSI_LANE_ENTER, // Its node is not yet entered.
    WITSI_LANE_PASS,  // Its node is active, and has yet to descend or start.
    WITSI_LANE_RUN,   // Its task or dynamic subtree has started.
    WITSI_LANE_JOIN,  // Its node is a simple_parallel whose main task has ended, and the background has not.
    // A lane never rests in these two.
    WITSI_LANE_ENDED, // Its node has a result, and is still active.
    WITSI_LANE_LEFT,  // Its node was left or rejected, and the parent has yet to hear.
};

// What follows an abort, once the victim is left.
enum {
    WITSI_THEN_NOTHING, // No abort is under way.
    WITSI_THEN_FAIL,    // The parent goes on as after a failure.
    WITSI_THEN_ENTER,   // The search enters `destination`.
    WITSI_THEN_CLOSE,   // The lane closes, for something outside it that waits.
};

typedef struct witsi_lane {
    witsi_action action;
    uint64_t cause; // The event that the search follows from.
    uint16_t node;
    uint16_t victim, destination, asker; // Of the abort under way.
    uint8_t phase;
    uint8_t result;
    uint8_t then;
    bool deferred; // It goes on in the next step.
} witsi_lane;

typedef struct witsi_visit {
    double since;
    uint64_t pass_step; // The step in which the node last began a pass.
} witsi_visit;

typedef struct witsi_clock {
    double deadline;
    double ticked;
} witsi_clock;

// An element's marks.
enum {
    WITSI_MARK_ACTIVE = 1 << 0,    // A node.
    WITSI_MARK_RELEVANT = 1 << 1,  // A service.
    WITSI_MARK_OBSERVING = 1 << 2, // For `self` if its node is active, else for `lower_priority`.
    WITSI_MARK_TRUE = 1 << 3,      // The recorded result.
    WITSI_MARK_STALE = 1 << 4,     // Its poll or timer has come, and it has yet to be asked again.
    WITSI_MARK_EXPIRED = 1 << 5,   // Its tick or timer asked to abort its node.
};

typedef struct witsi_run {
    const witsi_tree* tree;
    const witsi_element* elements; // The tree's.
    uint8_t* marks;                // One for each element, further on in this block.
    struct witsi_run* outer;       // Of a dynamic subtree.
    // Before this time, a turn that nothing asked for has only the task to advance. It spares work, and is not saved.
    double calm_until;
    uint64_t abort_event; // The latest abort, in the outermost run.
    wits_name abort_tree;
    double abort_time;
    uint16_t abort_node, abort_asker;
    uint16_t open_lanes; // Zero before its pass and after it.
    uint8_t nesting;
    bool is_outer;  // Its tree has a dynamic node.
    uint8_t result; // Once it has closed.
    witsi_lane lanes[];
} witsi_run;

static inline void* witsi_run_at(const witsi_run* run, uint32_t offset)
{
    return (uint8_t*)run + offset;
}

static inline witsi_visit* witsi_visit_of(const witsi_run* run, const witsi_element* node)
{
    return (witsi_visit*)witsi_run_at(run, run->tree->visits) + node->visit;
}

static inline witsi_clock* witsi_clock_of(const witsi_run* run, const witsi_element* element)
{
    return witsi_run_at(run, element->clock);
}

// The id of the latest event when an observer recorded its result. A key whose change has a later one is news.
static inline uint64_t* witsi_last_look(const witsi_run* run, const witsi_element* decorator)
{
    return witsi_run_at(run, decorator->own);
}

// A run_tree_dynamic's run, or null. It is kept between entries, for its nodes' memory.
static inline witsi_run** witsi_subtree_of(const witsi_run* run, const witsi_element* dynamic)
{
    return witsi_run_at(run, dynamic->own);
}

static inline witsi_lane* witsi_last_lane(witsi_run* run)
{
    return &run->lanes[run->open_lanes - 1];
}

// The dynamic subtree that is going, or null.
static inline witsi_run* witsi_inner_run(const witsi_run* run)
{
    if (!WITSI_UNLIKELY(run->is_outer) || run->open_lanes == 0) {
        return NULL;
    }
    const witsi_lane* lane = &run->lanes[run->open_lanes - 1];
    const witsi_element* node = &run->elements[lane->node];
    witsi_run* inner =
        lane->phase == WITSI_LANE_RUN && node->kind == WITSI_DYNAMIC ? *witsi_subtree_of(run, node) : NULL;
    return inner && inner->open_lanes > 0 ? inner : NULL;
}

static inline bool witsi_lane_has_task(const witsi_lane* lane)
{
    return lane->action.phase != WITSI_ACTION_IDLE;
}

static inline bool witsi_ignores_restart(const witsi_element* task)
{
    return ((const witsi_task_options*)task->item->shared)->ignore_restart_self;
}

// Who runs a tree: the brain, and for a utility action also what its behavior adds to each call.
typedef struct witsi_runner {
    witsi_brain* brain;
    witsi_run* top;
    bool is_guest;
    wits_entity target;
    wits_name behavior;
} witsi_runner;

// `run` is zeroed, and as large as the tree says. This calls nothing, and witsi_run_init then calls each `init`.
void witsi_run_prepare(witsi_run* run, const witsi_tree* tree, witsi_run* outer);
void witsi_run_init(const witsi_runner* runner, witsi_run* run);
// Calls each `cleanup`, in its dynamic subtrees too.
void witsi_run_cleanup(const witsi_runner* runner, witsi_run* run);
// Frees its dynamic subtrees, with no callback.
void witsi_run_discard(witsi_memory* memory, witsi_run* run);

// A prepared run for a dynamic node that has none, or null if memory runs out.
witsi_run* witsi_subtree_create(witsi_memory* memory, witsi_run* run, const witsi_element* dynamic,
                                const witsi_tree* tree);
void witsi_subtree_free(witsi_memory* memory, witsi_run* run, const witsi_element* dynamic);

// Adds the keys that the run's observers watch, in its dynamic subtrees too.
void witsi_run_watch(const witsi_run* run, witsi_key_set* keys);

typedef void witsi_hook_fn(const wits_call* call);
// An element's `init` or `cleanup`, or null.
witsi_hook_fn* witsi_life_hook(const witsi_element* element, bool init);

// Opens a frame for a callback of a decorator or service. Close it with witsi_frame_close.
static inline void witsi_element_open(witsi_frame* frame, const witsi_runner* runner, const witsi_run* run,
                                      const witsi_element* element)
{
    witsi_frame_open(frame, runner->brain, element->item, witsi_run_at(run, element->state), 0);
    frame->call.target = runner->target;
    frame->call.behavior = runner->behavior;
    if (element->clock && element->kind != WITSI_SERVICE) {
        frame->deadline = &witsi_clock_of(run, element)->deadline;
    }
}

void witsi_element_call(const witsi_runner* runner, const witsi_run* run, const witsi_element* element,
                        witsi_hook_fn* hook);

static inline witsi_site witsi_lane_site(const witsi_runner* runner, witsi_run* run, witsi_lane* lane)
{
    const witsi_element* task = &run->elements[lane->node];
    return (witsi_site){
        .action = &lane->action,
        .item = task->item,
        .callbacks = task->callbacks,
        .state = witsi_run_at(run, task->state),
        .label = run->tree->captions[lane->node].label,
        .definition = run->tree->name,
        .index = lane->node,
        .target = runner->target,
        .behavior = runner->behavior,
    };
}

bool witsi_runner_find_action(const witsi_runner* runner, uint64_t token, witsi_site* site);

// Visits a prepared run. When reading, returns false if a dynamic subtree that was going has changed or is gone.
bool witsi_run_archive(witsi_archive* archive, witsi_run* run, const witsi_schema* schema);
