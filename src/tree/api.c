// The entry points of wits/tree.h, and the registration of decorators and services.
#include "wits/tree.h"

#include "tree/agents.h"
#include "tree/states.h"

static wits_result register_attachment(wits_world* world, uint32_t sort, const wits_type_desc* type,
                                       const void* callbacks, uint32_t size)
{
    WITSI_TRY(witsi_require_unfaulted(&world->base));
    if (!callbacks) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "a %s needs a callbacks struct", wits_sort_name(sort));
    }
    return witsi_types_add(&world->base, sort, type, callbacks, size);
}

wits_result wits_register_decorator(wits_world* world, const wits_type_desc* type,
                                    const wits_decorator_callbacks* callbacks)
{
    const uint32_t known = WITS_OBSERVES_POLLING | WITS_OBSERVES_KEYS | WITS_OBSERVES_TIMER | WITS_OBSERVES_COOLDOWNS;
    if (callbacks && (callbacks->observes & ~known)) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "a decorator's observes must be made of WITS_OBSERVES_*");
    }
    if (type && type->name && strcmp(type->name, "expression") == 0) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "the decorator \"expression\" cannot be replaced");
    }
    return register_attachment(world, WITS_SORT_DECORATOR, type, callbacks, sizeof *callbacks);
}

wits_result wits_register_service(wits_world* world, const wits_type_desc* type,
                                  const wits_service_callbacks* callbacks)
{
    return register_attachment(world, WITS_SORT_SERVICE, type, callbacks, sizeof *callbacks);
}

wits_result wits_set_dynamic_tree(wits_world* world, wits_entity agent, wits_name tag, wits_name tree)
{
    witsi_base* base = &world->base;
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    const witsi_tree* found = witsi_tree_find(base, tree);
    const witsi_schema* schema = witsi_board_at(world->state.blackboards, witsi_entity_index(agent))->schema;
    char why[384];
    if (tag == 0) {
        return witsi_fail(base, WITS_ERROR_INVALID, "a dynamic tree needs a tag");
    }
    if (tree != 0 && !found) {
        return witsi_fail(base, WITS_ERROR_NOT_FOUND, "there is no tree \"%s\"", witsi_text(base, tree));
    }
    if (found && !witsi_tree_can_run_alone(base, found, schema ? schema : witsi_empty_schema(), why, sizeof why)) {
        return witsi_fail(base, WITS_ERROR_INVALID, "%s", why);
    }
    return witsi_assign_subtree(world->state.trees, witsi_entity_index(agent), tag, tree);
}

wits_name wits_dynamic_tree(const wits_world* world, wits_entity agent, wits_name tag)
{
    return witsi_body_present(world->state.entities, agent)
               ? witsi_assigned_subtree(witsi_tree_agent_at(world->state.trees, witsi_entity_index(agent)), tag)
               : 0;
}

// Null unless the entity has a brain.
static witsi_brain* brain_of_any_class(const wits_world* world, wits_entity agent)
{
    witsi_brain* brain = witsi_body_present(world->state.entities, agent)
                             ? witsi_brain_at(world->state.brains, witsi_entity_index(agent))
                             : NULL;
    return brain && brain->type ? brain : NULL;
}

wits_result wits_tag_cooldown_set(wits_world* world, wits_entity agent, wits_name tag, double duration,
                                  bool add_to_existing)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    if (tag == 0 || !(duration >= 0 && duration <= FLT_MAX)) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID,
                          "a cooldown needs a tag and a finite duration of 0 or more");
    }
    witsi_brain* brain = brain_of_any_class(world, agent);
    if (!brain || !brain->mailbox->open) {
        return witsi_fail(&world->base, WITS_ERROR_NOT_FOUND, "%s has no started brain to keep a cooldown",
                          witsi_entity_label(world->state.entities, agent).text);
    }
    return witsi_cooldown_set(brain, tag, duration, add_to_existing);
}

double wits_tag_cooldown_left(const wits_world* world, wits_entity agent, wits_name tag)
{
    const witsi_brain* brain = brain_of_any_class(world, agent);
    return brain ? witsi_cooldown_left(brain, tag) : 0;
}

wits_name wits_current_state(const wits_world* world, wits_entity agent, uint32_t position)
{
    witsi_brain* brain = brain_of_any_class(world, agent);
    return brain ? witsi_current_state(witsi_runner_of(brain).top, position) : 0;
}

bool wits_tree_element_at(const wits_world* world, wits_name tree, uint32_t index, wits_tree_element* element)
{
    const witsi_tree* found = witsi_tree_find(&world->base, tree);
    if (!found || index >= found->count) {
        return false;
    }
    const witsi_tree_element* at = &found->elements[index];
    const witsi_tree_debug_info* info = &found->debug_info[index];
    uint32_t parent = witsi_is_node(at) || at->kind == WITSI_OPERAND ? at->parent : at->node;
    *element = (wits_tree_element){
        .sort = at->kind == WITSI_STATE        ? WITS_SORT_COMPOSITE
                : at->kind == WITSI_TRANSITION ? WITS_SORT_DECORATOR
                                               : at->item->type->sort,
        .parent = parent == WITSI_NOWHERE ? WITS_NO_ELEMENT : parent,
        .end = at->end,
        .aborts = at->aborts,
        .type = at->item->type->name,
        .label = info->label,
        .icon = info->icon,
        .written_in = info->written_in,
        .subtree = info->subtree,
        .place = info->place,
        .item = at->item,
    };
    return true;
}

wits_name wits_tree_element_key(const wits_world* world, wits_name tree, uint32_t index, uint32_t key_index)
{
    const witsi_tree* found = witsi_tree_find(&world->base, tree);
    if (!found || index >= found->count || key_index >= found->elements[index].key_count) {
        return 0;
    }
    return found->schema->keys.symbols[found->elements[index].keys[key_index]].name;
}

wits_name wits_tree_schema(const wits_world* world, wits_name tree)
{
    const witsi_tree* found = witsi_tree_find(&world->base, tree);
    return found ? found->schema->name : 0;
}

uint32_t wits_tree_activities(const wits_world* world, wits_entity agent, wits_tree_activity* activities,
                              uint32_t capacity)
{
    witsi_brain* brain = brain_of_any_class(world, agent);
    witsi_runner runner = brain ? witsi_runner_of(brain) : (witsi_runner){0};
    return witsi_tree_list_activities(&runner, activities, capacity);
}

bool wits_tree_last_abort(const wits_world* world, wits_entity agent, wits_tree_abort* abort)
{
    witsi_brain* brain = brain_of_any_class(world, agent);
    const witsi_tree_instance* instance = brain ? witsi_runner_of(brain).top : NULL;
    if (!instance || instance->abort_event == 0) {
        return false;
    }
    double paused = world->base.progress.now - witsi_brain_time(brain);
    *abort = (wits_tree_abort){instance->abort_tree, instance->abort_node, instance->abort_requester,
                               instance->abort_event, instance->abort_time + paused};
    return true;
}
