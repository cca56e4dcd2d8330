// The life of a run's block. Recursion here follows dynamic subtrees, so it is at most WITS_MAX_DYNAMIC_NESTING deep.
#include "tree/run.h"

void witsi_run_prepare(witsi_run* run, const witsi_tree* tree, witsi_run* outer)
{
    run->tree = tree;
    run->elements = tree->elements;
    run->marks = witsi_run_at(run, tree->marks);
    run->is_outer = tree->dynamics.count > 0;
    run->outer = outer;
    run->nesting = outer ? (uint8_t)(outer->nesting + 1) : 0;
    for (uint32_t i = 0; i < tree->timed.count; i++) {
        const witsi_element* element = &tree->elements[tree->timed.items[i]];
        // A service that has never ticked is due at once.
        witsi_clock_of(run, element)->deadline = element->kind == WITSI_SERVICE ? 0 : WITSI_NEVER;
    }
}

witsi_hook_fn* witsi_life_hook(const witsi_element* element, bool init)
{
    if (element->kind == WITSI_TASK) {
        const wits_task_callbacks* task = element->callbacks;
        return init ? task->init : task->cleanup;
    }
    if (element->kind == WITSI_SERVICE) {
        const wits_service_callbacks* service = element->callbacks;
        return init ? service->init : service->cleanup;
    }
    const wits_decorator_callbacks* decorator = element->callbacks;
    return witsi_is_node(element) ? NULL : init ? decorator->init : decorator->cleanup;
}

void witsi_element_call(const witsi_runner* runner, const witsi_run* run, const witsi_element* element,
                        witsi_hook_fn* hook)
{
    if (hook) {
        witsi_frame frame;
        witsi_element_open(&frame, runner, run, element);
        hook(&frame.call);
        witsi_frame_close(&frame);
    }
}

void witsi_run_init(const witsi_runner* runner, witsi_run* run)
{
    const witsi_tree* tree = run->tree;
    for (uint32_t i = 0; tree->has_life_hooks && i < tree->count; i++) {
        const witsi_element* element = &tree->elements[i];
        witsi_item_bind(runner->brain, element->item, witsi_run_at(run, element->state));
        witsi_element_call(runner, run, element, witsi_life_hook(element, true));
    }
}

static witsi_run* kept_subtree(const witsi_run* run, uint32_t position)
{
    return *witsi_subtree_of(run, &run->elements[run->tree->dynamics.items[position]]);
}

void witsi_run_cleanup(const witsi_runner* runner, witsi_run* run)
{
    const witsi_tree* tree = run->tree;
    for (uint32_t i = tree->dynamics.count; i-- > 0;) {
        if (kept_subtree(run, i)) {
            witsi_run_cleanup(runner, kept_subtree(run, i));
        }
    }
    for (uint32_t i = tree->count; tree->has_life_hooks && i-- > 0;) {
        witsi_element_call(runner, run, &tree->elements[i], witsi_life_hook(&tree->elements[i], false));
    }
}

void witsi_run_discard(witsi_memory* memory, witsi_run* run)
{
    for (uint32_t i = 0; run->tree && i < run->tree->dynamics.count; i++) {
        witsi_subtree_free(memory, run, &run->elements[run->tree->dynamics.items[i]]);
    }
}

witsi_run* witsi_subtree_create(witsi_memory* memory, witsi_run* run, const witsi_element* dynamic,
                                const witsi_tree* tree)
{
    witsi_run* inner = witsi_allocate(memory, tree->run_size);
    if (inner) {
        witsi_run_prepare(inner, tree, run);
    }
    *witsi_subtree_of(run, dynamic) = inner;
    return inner;
}

void witsi_subtree_free(witsi_memory* memory, witsi_run* run, const witsi_element* dynamic)
{
    witsi_run* inner = *witsi_subtree_of(run, dynamic);
    if (inner) {
        *witsi_subtree_of(run, dynamic) = NULL;
        witsi_run_discard(memory, inner);
        witsi_release(memory, inner, inner->tree->run_size);
    }
}

void witsi_run_watch(const witsi_run* run, witsi_key_set* keys)
{
    const witsi_tree* tree = run->tree;
    for (uint32_t i = 0; i < tree->observers.count; i++) {
        const witsi_element* decorator = &tree->elements[tree->observers.items[i]];
        for (uint32_t k = 0; decorator->aborts != WITS_ABORTS_NONE && k < decorator->watched_count; k++) {
            witsi_key_set_add(keys, decorator->keys[k]);
        }
    }
    for (uint32_t i = 0; i < tree->dynamics.count; i++) {
        if (kept_subtree(run, i)) {
            witsi_run_watch(kept_subtree(run, i), keys);
        }
    }
}

bool witsi_runner_find_action(const witsi_runner* runner, uint64_t token, witsi_site* site)
{
    for (witsi_run* run = runner->top; run; run = witsi_inner_run(run)) {
        for (witsi_lane* lane = run->lanes; lane < run->lanes + run->open_lanes; lane++) {
            if (witsi_lane_has_task(lane) && lane->action.token == token) {
                *site = witsi_lane_site(runner, run, lane);
                return true;
            }
        }
    }
    return false;
}
