// The entry points of wits/ai_tasks.h.
#include "base/ids.h"
#include "movement/options.h"
#include "movement/task_queue.h"

static wits_result require_savable_options(witsi_base* base, const wits_type_desc* given)
{
    wits_type_desc type = {0};
    WITSI_TRY(witsi_desc_read(base, "type", given, &type, sizeof type));
    for (uint32_t i = 0; type.options && i < type.option_count && i < WITS_MAX_OPTIONS; i++) {
        uint32_t kind = type.options[i].type;
        if (kind == WITS_OPTION_NAMES || kind == WITS_OPTION_ITEM || kind == WITS_OPTION_ITEMS ||
            kind == WITS_OPTION_ELEMENT || kind == WITS_OPTION_EXPRESSION) {
            return witsi_fail(base, WITS_ERROR_INVALID, "an AI task's options cannot be of the type %s",
                              wits_option_type_name(kind));
        }
    }
    return WITS_OK;
}

wits_result wits_register_ai_task(wits_world* world, const wits_type_desc* type,
                                  const wits_ai_task_callbacks* callbacks)
{
    witsi_base* base = &world->base;
    witsi_ai_task_class copy = {0};
    if (type) {
        WITSI_TRY(require_savable_options(base, type));
    }
    if (callbacks) {
        WITSI_TRY(witsi_desc_read(base, "AI task callbacks", callbacks, &copy.callbacks, sizeof copy.callbacks));
    }
    wits_names resources = copy.callbacks.resources;
    if (resources.count > WITS_MAX_RESOURCES || (resources.count > 0 && !resources.items)) {
        return witsi_fail(base, WITS_ERROR_INVALID, "an AI task needs a list of at most %d resources",
                          WITS_MAX_RESOURCES);
    }
    for (uint32_t i = 0; i < resources.count; i++) {
        copy.resources[i] = resources.items[i];
    }
    copy.callbacks.resources.items = NULL;
    copy.callbacks.struct_size = sizeof copy;
    return witsi_types_add(base, WITS_SORT_AI_TASK, type, &copy, sizeof copy);
}

void wits_ai_task_defaults(wits_ai_task_desc* desc, uint32_t size)
{
    witsi_desc_defaults(witsi_ai_task_table(), desc, size);
}

static wits_result start_ai_task(wits_world* world, wits_entity agent, const witsi_type* type, const void* options,
                                 const wits_ai_task_desc* given, wits_ai_task_answer* answer)
{
    wits_ai_task_desc desc;
    wits_ai_task_answer unread;
    WITSI_TRY(witsi_desc_accept(&world->base, witsi_ai_task_table(), given, &desc));
    if (desc.resources.count > 0 && !desc.resources.items) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "an AI task's list of resources is null");
    }
    return witsi_ai_task_start(world->state.movement, witsi_entity_index(agent), type, options, &desc,
                               answer ? answer : &unread);
}

wits_result wits_ai_task_start(wits_world* world, wits_entity agent, wits_name name, const void* options,
                               const wits_ai_task_desc* desc, wits_ai_task_answer* answer)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    WITSI_TRY(witsi_require_mail_room(world->state.mailboxes, agent));
    const witsi_type* type = witsi_types_find(&world->base.types, WITS_SORT_AI_TASK, name);
    if (!type) {
        return witsi_fail(&world->base, WITS_ERROR_NOT_FOUND, "unknown AI task \"%s\"", witsi_text(&world->base, name));
    }
    if (options) {
        WITSI_TRY(witsi_options_check(&world->base, &type->desc, options));
    }
    return start_ai_task(world, agent, type, options ? options : type->defaults, desc, answer);
}

wits_result wits_move_task_start(wits_world* world, wits_entity agent, const wits_move_desc* given,
                                 const wits_ai_task_desc* desc, wits_ai_task_answer* answer)
{
    wits_move_desc move;
    WITSI_TRY(witsi_require_mover(world->state.movement, agent));
    WITSI_TRY(witsi_require_mail_room(world->state.mailboxes, agent));
    WITSI_TRY(witsi_move_accept(world->state.movement, given, &move));
    return start_ai_task(world, agent, NULL, &move, desc, answer);
}

wits_result wits_move_task_redirect(wits_world* world, wits_entity agent, wits_request request,
                                    const wits_move_desc* given, wits_ai_task_answer* answer)
{
    witsi_movement* movement = world->state.movement;
    wits_move_desc move;
    WITSI_TRY(witsi_require_mover(movement, agent));
    WITSI_TRY(witsi_require_mail_room(world->state.mailboxes, agent));
    WITSI_TRY(witsi_move_accept(movement, given, &move));
    witsi_ai_task* task = witsi_ai_task_find(movement, witsi_entity_index(agent), request);
    if (!task || !task->is_move_task) {
        return witsi_fail(&world->base, WITS_ERROR_STALE, "%s has no move task %llu",
                          witsi_entity_label(movement->entities, agent).text,
                          (unsigned long long)witsi_id_serial(request));
    }
    wits_ai_task_answer redirected = witsi_move_task_redirect(movement, witsi_entity_index(agent), task, &move);
    if (answer) {
        *answer = redirected;
    }
    return WITS_OK;
}

wits_result wits_ai_task_finish(wits_world* world, wits_entity agent, wits_request request, uint32_t outcome)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    WITSI_TRY(witsi_require_mail_room(world->state.mailboxes, agent));
    if (!wits_ai_task_outcome_name(outcome)) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "an AI task ends as success, failed or cancelled");
    }
    witsi_ai_task* task = witsi_ai_task_find(world->state.movement, witsi_entity_index(agent), request);
    if (task) {
        witsi_ai_task_end(world->state.movement, witsi_entity_index(agent), task, outcome);
    }
    return WITS_OK;
}

uint32_t wits_ai_task_state(const wits_world* world, wits_entity agent, wits_request request)
{
    const witsi_ai_task* task = witsi_body_present(world->state.entities, agent)
                                    ? witsi_ai_task_find(world->state.movement, witsi_entity_index(agent), request)
                                    : NULL;
    return task ? task->state : WITS_AI_TASK_FINISHED;
}

static wits_result require_lock_level(wits_world* world, wits_entity agent, uint32_t level)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    WITSI_TRY(witsi_require_mail_room(world->state.mailboxes, agent));
    return level < WITS_LOCK_LEVEL_COUNT
               ? WITS_OK
               : witsi_fail(&world->base, WITS_ERROR_INVALID, "there is no lock level %u", level);
}

wits_result wits_lock(wits_world* world, wits_entity agent, wits_name resource, uint32_t level)
{
    WITSI_TRY(require_lock_level(world, agent, level));
    return witsi_lock_add(world->state.movement, witsi_entity_index(agent), resource, level);
}

wits_result wits_unlock(wits_world* world, wits_entity agent, wits_name resource, uint32_t level)
{
    WITSI_TRY(require_lock_level(world, agent, level));
    return witsi_lock_remove(world->state.movement, witsi_entity_index(agent), resource, level);
}

wits_result wits_force_unlock(wits_world* world, wits_entity agent, wits_name resource)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    WITSI_TRY(witsi_require_mail_room(world->state.mailboxes, agent));
    return witsi_lock_remove(world->state.movement, witsi_entity_index(agent), resource, WITS_LOCK_LEVEL_COUNT);
}

bool wits_is_locked(const wits_world* world, wits_entity agent, wits_name resource)
{
    uint32_t index = witsi_resource_find(world->state.movement, resource);
    return index < WITS_MAX_RESOURCES && witsi_body_of(world->state.entities, agent) &&
           (witsi_task_queue_at(world->state.movement, witsi_entity_index(agent))->locked &
            WITSI_RESOURCE_BIT(index)) != 0;
}
