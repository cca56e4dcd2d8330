// An instance: one agent's state in one tree. It is a single block of memory whose layout the tree gives: this header,
// the active paths, the nodes' times, a byte of marks for each element, and then each element's own state.
//
// An active path is a chain of active nodes, stored as its deepest one. Path 0 starts at the root. Each branch of a
// parallel, and the background of a simple_parallel, has one more, at a position that the layout fixes: after the path
// of that composite, and in index order. Any path can end in a dynamic subtree, which has an instance of its own.
#pragma once
#include "brain/actions.h"
#include "tree/tree.h"

enum {
    // How far the search has come with a path's node. A pass is one try of a node; a loop makes several.
    WITSI_SEARCH_ENTER,  // Its node is not yet entered.
    WITSI_SEARCH_PASS,   // Its node is active, and has yet to descend or start.
    WITSI_SEARCH_RUN,    // Its task or dynamic subtree has started.
    WITSI_SEARCH_JOIN,   // Its node waits for its branches. The path has a result once that is decided.
    WITSI_SEARCH_ENDED,  // Its node has a result, and is still active. The search never stops here.
    WITSI_SEARCH_LEFT,   // Its node was left or rejected, and the parent has yet to get the result.
    WITSI_SEARCH_CLOSED, // The path is not in use, though a later one is.
};

// A path's `abort_kind`: what the search does once the aborted node is left.
enum {
    WITSI_ABORT_NONE,        // No abort is under way.
    WITSI_ABORT_THEN_FAIL,   // The parent goes on as after a failure.
    WITSI_ABORT_THEN_ENTER,  // The search enters `destination`.
    WITSI_ABORT_THEN_CLOSE,  // The path closes, since something outside it is ending.
    WITSI_ABORT_THEN_FOLLOW, // The search follows the transition that asked.
};

typedef struct witsi_active_path {
    witsi_action action;
    uint64_t cause; // The event that the search follows from.
    uint16_t node;
    uint16_t aborted, destination, requester; // Of the abort under way: the node, the next to enter, and who asked.
    uint8_t phase;
    uint8_t result;
    uint8_t abort_kind;
    bool deferred; // It goes on in the next step.
} witsi_active_path;

typedef struct witsi_node_times {
    double since;
    uint64_t pass_step; // The step in which the node last began a pass.
} witsi_node_times;

// The timer of a service or a decorator, and when it last ticked.
typedef struct witsi_clock {
    double deadline;
    double ticked;
} witsi_clock;

// An element's marks.
enum {
    WITSI_MARK_ACTIVE = 1 << 0,    // A node.
    WITSI_MARK_RELEVANT = 1 << 1,  // A service.
    WITSI_MARK_OBSERVING = 1 << 2, // For `self` if its node is active, else for `lower_priority`.
    WITSI_MARK_TRUE = 1 << 3,      // The recorded result. A transition has it while it is held back.
    WITSI_MARK_STALE = 1 << 4,     // Its poll or timer has come, and it has yet to be asked again.
    WITSI_MARK_EXPIRED = 1 << 5,   // Its tick or timer asked to abort its node.
};

typedef struct witsi_tree_instance {
    const witsi_tree* tree;
    const witsi_tree_element* elements; // The tree's.
    uint8_t* marks;                     // One for each element, further on in this block.
    struct witsi_tree_instance* outer;  // Of a dynamic subtree.
    // Before this time, a turn that only the alarm caused may take the fast path (turn.c). Zero forbids that. Not
    // saved.
    double fast_path_until;
    uint64_t abort_event; // The latest abort. Kept only in the outermost instance.
    wits_name abort_tree;
    double abort_time;
    uint16_t abort_node, abort_requester;
    uint16_t open_paths; // The position after the last open one. Zero before its pass and after it.
    uint16_t outer_path; // The position of its dynamic node's.
    uint8_t nesting;
    bool is_outer;  // Its tree has a dynamic node.
    uint8_t result; // Once it has closed.
    witsi_active_path paths[];
} witsi_tree_instance;

static inline void* witsi_instance_at(const witsi_tree_instance* instance, uint32_t offset)
{
    return (uint8_t*)instance + offset;
}

static inline witsi_node_times* witsi_node_times_of(const witsi_tree_instance* instance, const witsi_tree_element* node)
{
    return (witsi_node_times*)witsi_instance_at(instance, instance->tree->times) + node->times_index;
}

static inline witsi_clock* witsi_clock_of(const witsi_tree_instance* instance, const witsi_tree_element* element)
{
    WITSI_ASSERT(element->clock != 0);
    return witsi_instance_at(instance, element->clock);
}

// The id of the world's latest event when the observer was last evaluated. Each key keeps the id of its last change, so
// a greater one means that the key has changed since.
static inline uint64_t* witsi_last_check(const witsi_tree_instance* instance, const witsi_tree_element* decorator)
{
    WITSI_ASSERT(decorator->aborts != WITS_ABORTS_NONE);
    return witsi_instance_at(instance, decorator->extra);
}

// A run_tree_dynamic's instance, or null. It is kept between entries, for its nodes' memory.
static inline witsi_tree_instance** witsi_dynamic_subtree_of(const witsi_tree_instance* instance,
                                                             const witsi_tree_element* dynamic)
{
    WITSI_ASSERT(dynamic->kind == WITSI_DYNAMIC);
    return witsi_instance_at(instance, dynamic->extra);
}

// A random composite's order: each child's place in it, from 1, or zero if it is not drawn yet.
static inline uint16_t* witsi_ranks_of(const witsi_tree_instance* instance, const witsi_tree_element* composite)
{
    WITSI_ASSERT(witsi_is_random(composite));
    return witsi_instance_at(instance, composite->extra);
}

static inline bool witsi_path_is_open(const witsi_tree_instance* instance, uint32_t position)
{
    return position < instance->open_paths && instance->paths[position].phase != WITSI_SEARCH_CLOSED;
}

// The open path that the element lies on, or null.
static inline witsi_active_path* witsi_path_of(const witsi_tree_instance* instance, const witsi_tree_element* element)
{
    return witsi_path_is_open(instance, element->path) ? (witsi_active_path*)&instance->paths[element->path] : NULL;
}

// The path's own node, or its parent if that node is not active.
static inline uint32_t witsi_deepest_active(const witsi_tree_instance* instance, const witsi_active_path* path)
{
    bool is_outside = path->phase == WITSI_SEARCH_ENTER || path->phase == WITSI_SEARCH_LEFT;
    return is_outside ? instance->elements[path->node].parent : path->node;
}

// The dynamic subtree that is running at the end of the path, or null.
static inline witsi_tree_instance* witsi_inner_instance(const witsi_tree_instance* instance,
                                                        const witsi_active_path* path)
{
    if (!WITSI_UNLIKELY(instance->is_outer)) {
        return NULL;
    }
    const witsi_tree_element* node = &instance->elements[path->node];
    witsi_tree_instance* inner = path->phase == WITSI_SEARCH_RUN && node->kind == WITSI_DYNAMIC
                                     ? *witsi_dynamic_subtree_of(instance, node)
                                     : NULL;
    return inner && inner->open_paths > 0 ? inner : NULL;
}

// A path of an instance. It is null if `instance` is.
typedef struct witsi_tree_cursor {
    witsi_tree_instance* instance;
    witsi_active_path* path;
} witsi_tree_cursor;

static inline witsi_tree_cursor witsi_first_path(witsi_tree_instance* top)
{
    return top && top->open_paths > 0 ? (witsi_tree_cursor){top, top->paths} : (witsi_tree_cursor){0};
}

// Walks the paths in execution order, with those of each dynamic subtree in its place. Some may be closed.
static inline witsi_tree_cursor witsi_next_path(witsi_tree_cursor at)
{
    witsi_tree_instance* inner = witsi_inner_instance(at.instance, at.path);
    if (inner) {
        return (witsi_tree_cursor){inner, inner->paths};
    }
    while (++at.path >= at.instance->paths + at.instance->open_paths) {
        if (!at.instance->outer) {
            return (witsi_tree_cursor){0};
        }
        at = (witsi_tree_cursor){at.instance->outer, at.instance->outer->paths + at.instance->outer_path};
    }
    return at;
}

witsi_tree_instance* witsi_find_next_instance(const witsi_tree_instance* instance);

// Walks the running instances: each, and then the dynamic subtrees in it.
static inline witsi_tree_instance* witsi_next_instance(const witsi_tree_instance* instance)
{
    return WITSI_UNLIKELY(instance->is_outer || instance->outer) ? witsi_find_next_instance(instance) : NULL;
}

// The child of `ancestor` that is the node or has it under it.
static inline uint32_t witsi_child_towards(const witsi_tree_element* elements, uint32_t ancestor, uint32_t node)
{
    while (elements[node].parent != ancestor) {
        node = elements[node].parent;
    }
    return node;
}

// Whether an active node holds aborts back now.
bool witsi_node_holds(const witsi_tree_instance* instance, const witsi_tree_element* node);
// Whether any at or under this one does, in a dynamic subtree too.
bool witsi_node_is_held(const witsi_tree_instance* instance, uint32_t node);

static inline bool witsi_path_has_task(const witsi_active_path* path)
{
    return path->action.phase != WITSI_ACTION_IDLE;
}

static inline bool witsi_ignores_restart(const witsi_tree_element* task)
{
    return ((const witsi_task_options*)task->item->shared)->ignore_restart_self;
}

// Who runs a tree: the brain, and for a utility action also what its behavior adds to each call.
typedef struct witsi_runner {
    witsi_brain* brain;
    witsi_tree_instance* top; // The outermost instance.
    bool is_action;
    wits_entity target;
    wits_name behavior;
} witsi_runner;

// `instance` is zeroed, and as large as the tree says. This calls nothing; witsi_instance_init then calls each `init`.
void witsi_instance_prepare(witsi_tree_instance* instance, const witsi_tree* tree, witsi_tree_instance* outer);
void witsi_instance_init(const witsi_runner* runner, witsi_tree_instance* instance);
// Calls each `cleanup`, in its dynamic subtrees too.
void witsi_instance_cleanup(const witsi_runner* runner, witsi_tree_instance* instance);
// Frees its dynamic subtrees, with no callback.
void witsi_instance_discard(witsi_memory* memory, witsi_tree_instance* instance);

// A prepared instance for a dynamic node that has none, or null if memory runs out.
witsi_tree_instance* witsi_dynamic_subtree_create(witsi_memory* memory, witsi_tree_instance* instance,
                                                  const witsi_tree_element* dynamic, const witsi_tree* tree);
void witsi_dynamic_subtree_free(witsi_memory* memory, witsi_tree_instance* instance, const witsi_tree_element* dynamic);

// Adds the keys that the instance's observers watch, in its dynamic subtrees too.
void witsi_instance_watch(const witsi_tree_instance* instance, witsi_key_set* keys);

typedef void witsi_hook_fn(const wits_call* call);
// An element's `init` or `cleanup`, or null.
witsi_hook_fn* witsi_life_cycle_hook(const witsi_tree_element* element, bool init);

// Opens a frame for a callback of a decorator or service. Close it with witsi_frame_close.
static inline void witsi_tree_frame_open(witsi_frame* frame, const witsi_runner* runner,
                                         const witsi_tree_instance* instance, const witsi_tree_element* element)
{
    witsi_frame_open(frame, runner->brain, element->item, witsi_instance_at(instance, element->state), 0);
    frame->call.target = runner->target;
    frame->call.behavior = runner->behavior;
    if (element->clock && element->kind != WITSI_SERVICE) {
        frame->deadline = &witsi_clock_of(instance, element)->deadline;
    }
}

void witsi_tree_element_call(const witsi_runner* runner, const witsi_tree_instance* instance,
                             const witsi_tree_element* element, witsi_hook_fn* hook);

static inline witsi_action_context witsi_path_action_context(const witsi_runner* runner, witsi_tree_instance* instance,
                                                             witsi_active_path* path)
{
    const witsi_tree_element* task = &instance->elements[path->node];
    return (witsi_action_context){
        .action = &path->action,
        .item = task->item,
        .callbacks = task->callbacks,
        .state = witsi_instance_at(instance, task->state),
        .label = instance->tree->debug_info[path->node].label,
        .definition = instance->tree->name,
        .index = path->node,
        .target = runner->target,
        .behavior = runner->behavior,
    };
}

bool witsi_runner_find_action(const witsi_runner* runner, uint64_t token, witsi_action_context* context);

// Visits a prepared instance. When reading, returns false if a running dynamic subtree has changed or is gone.
bool witsi_instance_archive(witsi_archive* archive, witsi_tree_instance* instance, const witsi_schema* schema);

// Whether a path, or the marks of a decorator or service, are in a state that running the tree can lead to.
bool witsi_active_path_is_possible(const witsi_tree_instance* instance, uint32_t position);
bool witsi_mark_is_possible(const witsi_tree_instance* instance, uint32_t index);
