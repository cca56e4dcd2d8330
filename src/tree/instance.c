// Making, initialising and freeing an instance. Recursion here follows dynamic subtrees, so it is at most
// WITS_MAX_DYNAMIC_NESTING deep.
#include "tree/instance.h"

void witsi_instance_prepare(witsi_tree_instance* instance, const witsi_tree* tree, witsi_tree_instance* outer)
{
    instance->tree = tree;
    instance->elements = tree->elements;
    instance->marks = witsi_instance_at(instance, tree->marks);
    instance->is_outer = tree->dynamics.count > 0;
    instance->outer = outer;
    instance->nesting = outer ? (uint8_t)(outer->nesting + 1) : 0;
    for (uint32_t i = 0; i < tree->timed.count; i++) {
        const witsi_tree_element* element = &tree->elements[tree->timed.items[i]];
        // A service that has never ticked is due at once.
        witsi_clock_of(instance, element)->deadline = element->kind == WITSI_SERVICE ? 0 : WITSI_NEVER;
    }
}

witsi_tree_instance* witsi_find_next_instance(const witsi_tree_instance* instance)
{
    for (uint32_t from = 0; instance; from = instance->outer_path + 1u, instance = instance->outer) {
        for (uint32_t i = from; i < instance->open_paths; i++) {
            witsi_tree_instance* inner = witsi_inner_instance(instance, &instance->paths[i]);
            if (inner) {
                return inner;
            }
        }
    }
    return NULL;
}

witsi_hook_fn* witsi_life_cycle_hook(const witsi_tree_element* element, bool init)
{
    if (element->kind == WITSI_TASK) {
        const wits_task_callbacks* task = element->callbacks;
        return init ? task->init : task->cleanup;
    }
    if (element->kind == WITSI_SERVICE) {
        const wits_service_callbacks* service = element->callbacks;
        return init ? service->init : service->cleanup;
    }
    if (witsi_is_node(element)) {
        return NULL;
    }
    const wits_decorator_callbacks* decorator = element->callbacks;
    return init ? decorator->init : decorator->cleanup;
}

void witsi_tree_element_call(const witsi_runner* runner, const witsi_tree_instance* instance,
                             const witsi_tree_element* element, witsi_hook_fn* hook)
{
    if (hook) {
        witsi_frame frame;
        witsi_tree_frame_open(&frame, runner, instance, element);
        hook(&frame.call);
        witsi_frame_close(&frame);
    }
}

void witsi_instance_init(const witsi_runner* runner, witsi_tree_instance* instance)
{
    const witsi_tree* tree = instance->tree;
    for (uint32_t i = 0; tree->has_life_cycle_hooks && i < tree->count; i++) {
        const witsi_tree_element* element = &tree->elements[i];
        witsi_item_bind(runner->brain, element->item, witsi_instance_at(instance, element->state));
        witsi_tree_element_call(runner, instance, element, witsi_life_cycle_hook(element, true));
    }
}

static witsi_tree_instance* kept_subtree(const witsi_tree_instance* instance, uint32_t position)
{
    return *witsi_dynamic_subtree_of(instance, &instance->elements[instance->tree->dynamics.items[position]]);
}

void witsi_instance_cleanup(const witsi_runner* runner, witsi_tree_instance* instance)
{
    const witsi_tree* tree = instance->tree;
    for (uint32_t i = tree->dynamics.count; i-- > 0;) {
        if (kept_subtree(instance, i)) {
            witsi_instance_cleanup(runner, kept_subtree(instance, i));
        }
    }
    bool has_work = tree->has_life_cycle_hooks || runner->brain->base->abandoning;
    for (uint32_t i = tree->count; has_work && i-- > 0;) {
        const witsi_tree_element* element = &tree->elements[i];
        if (witsi_item_end(runner->brain, element->item, witsi_instance_at(instance, element->state))) {
            witsi_tree_element_call(runner, instance, element, witsi_life_cycle_hook(element, false));
        }
    }
}

void witsi_instance_discard(witsi_memory* memory, witsi_tree_instance* instance)
{
    for (uint32_t i = 0; instance->tree && i < instance->tree->dynamics.count; i++) {
        witsi_dynamic_subtree_free(memory, instance, &instance->elements[instance->tree->dynamics.items[i]]);
    }
}

witsi_tree_instance* witsi_dynamic_subtree_create(witsi_memory* memory, witsi_tree_instance* instance,
                                                  const witsi_tree_element* dynamic, const witsi_tree* tree)
{
    WITSI_ASSERT(!*witsi_dynamic_subtree_of(instance, dynamic) && instance->nesting < WITS_MAX_DYNAMIC_NESTING);
    witsi_tree_instance* inner = witsi_allocate(memory, tree->instance_size);
    if (inner) {
        witsi_instance_prepare(inner, tree, instance);
        inner->outer_path = dynamic->path;
    }
    *witsi_dynamic_subtree_of(instance, dynamic) = inner;
    return inner;
}

void witsi_dynamic_subtree_free(witsi_memory* memory, witsi_tree_instance* instance, const witsi_tree_element* dynamic)
{
    witsi_tree_instance* inner = *witsi_dynamic_subtree_of(instance, dynamic);
    if (inner) {
        *witsi_dynamic_subtree_of(instance, dynamic) = NULL;
        witsi_instance_discard(memory, inner);
        witsi_release(memory, inner, inner->tree->instance_size);
    }
}

void witsi_instance_watch(const witsi_tree_instance* instance, witsi_key_set* keys)
{
    const witsi_tree* tree = instance->tree;
    for (uint32_t i = 0; i < tree->observers.count; i++) {
        const witsi_tree_element* decorator = &tree->elements[tree->observers.items[i]];
        for (uint32_t k = 0; decorator->aborts != WITS_ABORTS_NONE && k < decorator->watched_count; k++) {
            witsi_key_set_add(keys, decorator->keys[k]);
        }
    }
    for (uint32_t i = 0; i < tree->dynamics.count; i++) {
        if (kept_subtree(instance, i)) {
            witsi_instance_watch(kept_subtree(instance, i), keys);
        }
    }
}

bool witsi_runner_find_action(const witsi_runner* runner, uint64_t token, witsi_action_context* context)
{
    for (witsi_tree_cursor at = witsi_first_path(runner->top); at.instance; at = witsi_next_path(at)) {
        if (witsi_path_has_task(at.path) && witsi_action_owner(&at.path->action) == token) {
            *context = witsi_path_action_context(runner, at.instance, at.path);
            return true;
        }
    }
    return false;
}
