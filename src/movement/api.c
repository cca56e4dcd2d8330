// The entry points of wits/movement.h.
#include "base/ids.h"
#include "movement/focus.h"
#include "movement/options.h"
#include "movement/reach.h"

void wits_mover_defaults(wits_mover_desc* desc, uint32_t size)
{
    witsi_desc_defaults(witsi_mover_table(), desc, size);
}

wits_result wits_mover_configure(wits_world* world, wits_entity agent, const wits_mover_desc* given)
{
    wits_mover_desc desc;
    wits_mover_defaults(&desc, sizeof desc);
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    if (given) {
        WITSI_TRY(witsi_desc_read(&world->base, "mover", given, &desc, sizeof desc));
    }
    WITSI_TRY(witsi_options_check(&world->base, witsi_mover_table(), &desc));
    return witsi_mover_assign(world->state.movement, witsi_entity_index(agent), &desc);
}

static witsi_mover* mover_of_agent(const wits_world* world, wits_entity agent)
{
    return witsi_mover_at(world->state.movement, witsi_entity_index(agent));
}

wits_result wits_mover_get(wits_world* world, wits_entity agent, wits_mover_desc* desc, uint32_t size)
{
    WITSI_TRY(witsi_require_mover(world->state.movement, agent));
    witsi_desc_write(desc, size, &mover_of_agent(world, agent)->desc, sizeof *desc);
    return WITS_OK;
}

bool wits_has_mover(const wits_world* world, wits_entity agent)
{
    return witsi_body_of(world->state.entities, agent) && witsi_is_mover(mover_of_agent(world, agent));
}

wits_result wits_mover_remove(wits_world* world, wits_entity agent)
{
    WITSI_TRY(witsi_require_mover(world->state.movement, agent));
    WITSI_TRY(witsi_require_mail_room(world->state.mailboxes, agent));
    witsi_mover_unassign(world->state.movement, witsi_entity_index(agent), WITS_REASON_REQUESTED);
    return WITS_OK;
}

const wits_steering* wits_active_steering(const wits_world* world, uint32_t* count)
{
    *count = world->state.movement->steering.count;
    return world->state.movement->steering.items;
}

wits_result wits_get_steering(wits_world* world, const wits_entity* agents, wits_steering* steering, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        WITSI_TRY(witsi_require_alive(world->state.entities, agents[i]));
    }
    for (uint32_t i = 0, cursor = 0; i < count; i++) {
        steering[i] = witsi_steering_of(world->state.movement, agents[i], &cursor);
    }
    return WITS_OK;
}

void wits_move_defaults(wits_move_desc* desc, uint32_t size)
{
    witsi_desc_defaults(witsi_move_table(), desc, size);
}

wits_result wits_move_to(wits_world* world, wits_entity agent, const wits_move_desc* given, wits_move_answer* answer)
{
    witsi_movement* movement = world->state.movement;
    wits_move_answer unread;
    answer = answer ? answer : &unread;
    *answer = (wits_move_answer){WITS_REQUEST_FAILED, WITS_REASON_INVALID, 0};
    wits_move_desc desc;
    WITSI_TRY(witsi_require_mover(movement, agent));
    WITSI_TRY(witsi_require_mail_room(world->state.mailboxes, agent));
    WITSI_TRY(witsi_move_accept(movement, given, &desc));
    *answer = witsi_move_request(movement, witsi_entity_index(agent), &desc, 0, witsi_claim_owner(&world->base, agent));
    return WITS_OK;
}

static bool names_current_move(const wits_world* world, wits_entity agent, wits_request request)
{
    return request == 0 || request == mover_of_agent(world, agent)->move.request;
}

static wits_result set_move_paused(wits_world* world, wits_entity agent, wits_request request, bool paused)
{
    WITSI_TRY(witsi_require_mover(world->state.movement, agent));
    if (names_current_move(world, agent, request)) {
        witsi_move_pause(world->state.movement, witsi_entity_index(agent), WITSI_PAUSED_BY_HOST, paused);
    }
    return WITS_OK;
}

wits_result wits_pause_move(wits_world* world, wits_entity agent, wits_request request)
{
    return set_move_paused(world, agent, request, true);
}

wits_result wits_resume_move(wits_world* world, wits_entity agent, wits_request request)
{
    return set_move_paused(world, agent, request, false);
}

wits_result wits_abort_move(wits_world* world, wits_entity agent, wits_request request)
{
    WITSI_TRY(witsi_require_mover(world->state.movement, agent));
    WITSI_TRY(witsi_require_mail_room(world->state.mailboxes, agent));
    if (names_current_move(world, agent, request)) {
        witsi_move_end(world->state.movement, witsi_entity_index(agent), WITS_MOVE_ABORTED, WITS_REASON_REQUESTED);
    }
    return WITS_OK;
}

wits_result wits_finish_link(wits_world* world, wits_entity agent, bool crossed)
{
    WITSI_TRY(witsi_require_mover(world->state.movement, agent));
    WITSI_TRY(witsi_require_mail_room(world->state.mailboxes, agent));
    witsi_move_finish_link(world->state.movement, witsi_entity_index(agent), crossed);
    return WITS_OK;
}

wits_result wits_notify_teleport(wits_world* world, wits_entity agent)
{
    WITSI_TRY(witsi_require_mover(world->state.movement, agent));
    witsi_move* move = &mover_of_agent(world, agent)->move;
    move->teleported = move->request != 0;
    move->sample_count = 0;
    witsi_repath(world->state.movement, witsi_entity_index(agent));
    return WITS_OK;
}

wits_result wits_invalidate_path(wits_world* world, wits_entity agent)
{
    WITSI_TRY(witsi_require_mover(world->state.movement, agent));
    witsi_repath(world->state.movement, witsi_entity_index(agent));
    return WITS_OK;
}

wits_result wits_invalidate_paths_in(wits_world* world, wits_vec3 min, wits_vec3 max, bool partial_too, uint32_t* count)
{
    WITSI_TRY(witsi_require_unfaulted(&world->base));
    if (!witsi_is_finite(min) || !witsi_is_finite(max) || min.x > max.x || min.y > max.y || min.z > max.z) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "a box needs finite corners, with min not above max");
    }
    uint32_t invalidated = witsi_paths_invalidate(world->state.movement, min, max, partial_too);
    if (count) {
        *count = invalidated;
    }
    return WITS_OK;
}

wits_result wits_answer_path(wits_world* world, wits_request request, const wits_path* path)
{
    WITSI_TRY(witsi_require_unfaulted(&world->base));
    if (!path || path->status > WITS_PATH_SEARCH_LIMIT || path->status == WITS_PATH_PENDING) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "an answer is complete, partial, none or search_limit");
    }
    return witsi_path_answer(world->state.movement, request, path);
}

wits_result wits_move_get(wits_world* world, wits_entity agent, wits_move_info* info, uint32_t size)
{
    WITSI_TRY(witsi_require_mover(world->state.movement, agent));
    const witsi_mover* mover = mover_of_agent(world, agent);
    wits_vec3 position = witsi_body_of(world->state.entities, agent)->position;
    wits_move_info local = {
        .state = witsi_mover_state(&mover->move),
        .request = mover->move.request,
        .last_request = mover->last_request,
        .last_result = mover->last_result,
        .last_reason = mover->last_reason,
        .goal_entity = mover->move.desc.entity,
        .goal = mover->move.goal,
        .remaining_length = mover->path.count > 0 ? witsi_remaining_length(mover, position) : 0,
        .points = mover->path.items,
        .point_count = mover->path.count,
        .next_point = mover->move.next,
        .partial = mover->move.partial,
        .on_link = mover->move.on_link || mover->crossing.is_carried,
        .reached_goal = mover->reached_goal,
    };
    witsi_desc_write(info, size, &local, sizeof local);
    return WITS_OK;
}

bool wits_reach_test(wits_world* world, wits_entity agent, const wits_move_desc* given)
{
    const witsi_movement* movement = world->state.movement;
    const witsi_body* body = witsi_body_of(world->state.entities, agent);
    wits_move_desc desc;
    witsi_move move;
    wits_mover_desc fallback;
    if (!body || witsi_move_accept(movement, given, &desc) != WITS_OK ||
        witsi_move_plan(movement, witsi_entity_index(agent), &desc, &move) != WITS_REASON_NONE) {
        return false;
    }
    witsi_mover_view self = witsi_view_mover(movement, witsi_entity_index(agent), &move);
    return witsi_is_at_goal(&self, &move, witsi_mover_options(self.mover, &fallback)->reach_height);
}

bool wits_path_exists(wits_world* world, wits_entity agent, wits_vec3 from, wits_vec3 to, wits_name nav_filter,
                      bool straight)
{
    const witsi_body* body = witsi_body_of(world->state.entities, agent);
    if (!body || !witsi_is_finite(from) || !witsi_is_finite(to)) {
        return false;
    }
    wits_trip trip = {witsi_walker_of(mover_of_agent(world, agent), body, nav_filter), from, to, 0};
    return witsi_path_exists(world->state.movement, witsi_entity_index(agent), trip, straight);
}

static wits_result require_focus_priority(wits_world* world, wits_entity agent, uint32_t priority)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    return priority < WITS_SLOT_COUNT
               ? WITS_OK
               : witsi_fail(&world->base, WITS_ERROR_INVALID, "there is no focus slot %u", priority);
}

// Copies only the fields that the focus's kind uses.
static wits_result accept_focus(wits_world* world, wits_entity agent, const wits_focus* given, wits_focus* focus)
{
    if (!given || given->kind > WITS_FOCUS_KEY) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "a focus is an entity, a point, a direction or a key");
    }
    *focus = (wits_focus){.kind = given->kind, .live = given->live != 0};
    if (given->kind == WITS_FOCUS_ENTITY) {
        focus->entity = given->entity;
        return witsi_require_alive(world->state.entities, given->entity);
    }
    if (given->kind == WITS_FOCUS_KEY) {
        focus->key = given->key;
        uint32_t type = WITS_TYPE_BIT(wits_key_type(world, agent, given->key));
        if ((type & (WITS_TYPES_PLACE | WITS_TYPE_BIT(WITS_TYPE_ROTATION))) == 0) {
            return witsi_fail(&world->base, WITS_ERROR_INVALID, "%s has no entity, vector or rotation key \"%s\"",
                              witsi_entity_label(world->state.entities, agent).text,
                              witsi_text(&world->base, given->key));
        }
    } else if (given->kind != WITS_FOCUS_NONE) {
        focus->vector = given->vector;
        if (!witsi_is_finite(given->vector) || (given->kind == WITS_FOCUS_DIRECTION && witsi_is_zero(given->vector))) {
            return witsi_fail(&world->base, WITS_ERROR_INVALID, "a focus must be finite, and a direction not zero");
        }
    }
    return WITS_OK;
}

wits_result wits_set_focus(wits_world* world, wits_entity agent, uint32_t priority, const wits_focus* focus)
{
    witsi_focus_entry entry = {.priority = priority};
    WITSI_TRY(require_focus_priority(world, agent, priority));
    WITSI_TRY(accept_focus(world, agent, focus, &entry.focus));
    if (entry.focus.kind == WITS_FOCUS_NONE) {
        return wits_clear_focus(world, agent, priority);
    }
    entry.owner = witsi_claim_owner(&world->base, agent);
    return witsi_focus_add(world->state.movement, witsi_entity_index(agent), &entry);
}

wits_result wits_clear_focus(wits_world* world, wits_entity agent, uint32_t priority)
{
    WITSI_TRY(require_focus_priority(world, agent, priority));
    witsi_focus_clear(world->state.movement, witsi_entity_index(agent), priority);
    return WITS_OK;
}

wits_result wits_get_focus(wits_world* world, wits_entity agent, uint32_t priority, wits_focus* focus)
{
    WITSI_TRY(require_focus_priority(world, agent, priority));
    *focus = witsi_focus_at_priority(world->state.movement, witsi_entity_index(agent), priority);
    return WITS_OK;
}

static wits_result add_hold(wits_world* world, wits_entity agent, witsi_focus_entry* entry, wits_request* hold)
{
    uint64_t purpose = witsi_mix(witsi_mix(agent.id, entry->priority), entry->focus.entity.id ^ entry->focus.key);
    entry->hold =
        witsi_id_after(&world->base, world->base.progress.last_request, witsi_mix_point(purpose, entry->focus.vector));
    entry->owner = witsi_claim_owner(&world->base, agent);
    WITSI_TRY(witsi_focus_add(world->state.movement, witsi_entity_index(agent), entry));
    world->base.progress.last_request = entry->hold;
    if (hold) {
        *hold = entry->hold;
    }
    return WITS_OK;
}

wits_result wits_hold_focus(wits_world* world, wits_entity agent, uint32_t priority, const wits_focus* focus,
                            wits_request* hold)
{
    witsi_focus_entry entry = {.priority = priority};
    WITSI_TRY(require_focus_priority(world, agent, priority));
    WITSI_TRY(accept_focus(world, agent, focus, &entry.focus));
    return add_hold(world, agent, &entry, hold);
}

bool wits_focus_direction(const wits_world* world, wits_entity agent, const wits_focus* focus, wits_vec3* direction)
{
    const witsi_body* body = witsi_body_of(world->state.entities, agent);
    wits_vec3 offset;
    if (!body || !focus || focus->kind > WITS_FOCUS_KEY ||
        !witsi_focus_offset(world->state.movement, body, focus, &offset)) {
        return false;
    }
    *direction = witsi_normalize(offset);
    return true;
}

void wits_scan_defaults(wits_scan_desc* desc, uint32_t size)
{
    witsi_desc_defaults(witsi_scan_table(), desc, size);
}

wits_result wits_hold_scan(wits_world* world, wits_entity agent, const wits_scan_desc* desc, wits_request* hold)
{
    witsi_focus_entry entry = {.priority = WITSI_PRIORITY_SCAN, .since = world->base.progress.now};
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    WITSI_TRY(witsi_desc_accept(&world->base, witsi_scan_table(), desc, &entry.scan));
    return add_hold(world, agent, &entry, hold);
}

void wits_release_hold(wits_world* world, wits_entity agent, wits_request hold)
{
    if (witsi_body_present(world->state.entities, agent)) {
        witsi_focus_end_hold(world->state.movement, witsi_entity_index(agent), hold);
    }
}

const wits_route_point* wits_route_points(const wits_world* world, wits_name route, uint32_t* count)
{
    const witsi_definition* definition = witsi_library_find(&world->base.library, WITS_SECTION_ROUTES, route);
    const wits_route_point* points = definition ? definition->compiled : NULL;
    *count = points ? definition->element->count : 0;
    return points;
}

#define NAME_AT(index, ...)                                                                                            \
    static const char* const names[] = {__VA_ARGS__};                                                                  \
    return (index) < WITS_COUNT(names) ? names[index] : NULL

const char* wits_mover_state_name(uint32_t state)
{
    NAME_AT(state, "idle", "waiting", "moving", "paused");
}

uint32_t wits_link_kind(uint32_t link)
{
    if (link == WITS_LINK_DROP) {
        return WITS_LINK_KIND_DROP;
    }
    return link == WITS_LINK_JUMP ? WITS_LINK_KIND_JUMP : WITS_LINK_KIND_CUSTOM;
}

const char* wits_link_kind_name(uint32_t kind)
{
    static const char* const names[WITS_LINK_KIND_COUNT] = {"custom", "drop", "jump"};
    return kind < WITS_LINK_KIND_COUNT ? names[kind] : NULL;
}

const char* wits_move_result_name(uint32_t result)
{
    NAME_AT(result, "success", "partial", "blocked", "off_path", "invalid", "aborted");
}

const char* wits_move_reason_name(uint32_t reason)
{
    NAME_AT(reason, "none", "invalid", "locked", "off_navigation", "no_path", "search_limit", "timeout", "requested",
            "replaced", "goal_lost", "owner_ended");
}

const char* wits_ai_task_state_name(uint32_t state)
{
    NAME_AT(state, "queued", "active", "paused", "finished");
}

const char* wits_ai_task_outcome_name(uint32_t outcome)
{
    NAME_AT(outcome, "success", "failed", "cancelled");
}

const char* wits_lock_level_name(uint32_t level)
{
    NAME_AT(level, "soft_script", "logic", "hard_script", "reaction", "ultimate");
}

#undef NAME_AT
