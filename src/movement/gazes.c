#include "movement/gazes.h"

wits_result witsi_gaze_add(witsi_movement* movement, uint32_t entity_index, const witsi_gaze_layer* layer)
{
    witsi_gaze* gaze = witsi_gaze_at(movement, entity_index);
    if (!WITSI_RESERVE(&movement->base->memory, gaze->layers, gaze->layers.count + 1)) {
        return witsi_no_memory(movement->base);
    }
    if (layer->hold == 0) {
        witsi_gaze_clear(movement, entity_index, layer->priority);
        memmove(gaze->layers.items + 1, gaze->layers.items, gaze->layers.count * sizeof *layer);
    }
    gaze->layers.items[layer->hold == 0 ? 0 : gaze->layers.count] = *layer;
    gaze->layers.count++;
    witsi_entity_set_put(movement->entities, movement->steered, entity_index, true);
    return WITS_OK;
}

void witsi_gaze_clear(witsi_movement* movement, uint32_t entity_index, uint32_t focus_priority)
{
    witsi_gaze* gaze = witsi_gaze_at(movement, entity_index);
    for (uint32_t i = gaze->layers.count; i-- > 0;) {
        if (gaze->layers.items[i].hold == 0 && gaze->layers.items[i].priority == focus_priority) {
            WITSI_ERASE(gaze->layers, i);
        }
    }
}

void witsi_gaze_end_hold(witsi_movement* movement, uint32_t entity_index, wits_request hold)
{
    witsi_gaze* gaze = witsi_gaze_at(movement, entity_index);
    for (uint32_t i = gaze->layers.count; hold != 0 && i-- > 0;) {
        if (gaze->layers.items[i].hold == hold) {
            WITSI_ERASE(gaze->layers, i);
        }
    }
}

void witsi_gaze_release(witsi_movement* movement, uint32_t entity_index, uint64_t token)
{
    witsi_gaze* gaze = witsi_gaze_at(movement, entity_index);
    for (uint32_t i = gaze->layers.count; i-- > 0;) {
        const witsi_gaze_layer* layer = &gaze->layers.items[i];
        // A focus that a task sets outlasts the task, though not the brain.
        if (witsi_token_covers(token, layer->owner) && (layer->hold != 0 || token == 0)) {
            WITSI_ERASE(gaze->layers, i);
        }
    }
}

static bool focus_is_dead(const witsi_movement* movement, const wits_focus* focus)
{
    return focus->kind == WITS_FOCUS_ENTITY && !witsi_body_of(movement->entities, focus->entity);
}

void witsi_gaze_forget_dead(witsi_movement* movement, uint32_t entity_index)
{
    witsi_gaze* gaze = witsi_gaze_at(movement, entity_index);
    for (uint32_t i = gaze->layers.count; i-- > 0;) {
        if (focus_is_dead(movement, &gaze->layers.items[i].focus)) {
            WITSI_ERASE(gaze->layers, i);
        }
    }
}

const witsi_gaze_layer* witsi_gaze_top(const witsi_gaze* gaze, uint32_t focus_priority)
{
    for (uint32_t i = gaze->layers.count; i-- > 0;) {
        if (gaze->layers.items[i].priority == focus_priority) {
            return &gaze->layers.items[i];
        }
    }
    return NULL;
}

wits_vec3 witsi_travel_direction(const witsi_mover* mover)
{
    const witsi_move* move = &mover->move;
    if (witsi_mover_state(move) != WITS_MOVER_MOVING) {
        return (wits_vec3){0, 0, 0};
    }
    // One that is jostled or giving way goes on facing where it means to go.
    float brisk = 0.5f * mover->desc.max_speed * move->desc.speed_scale;
    return move->deflected && witsi_dot(move->velocity, move->heading) > brisk ? witsi_normalize(move->velocity)
                                                                               : move->heading;
}

wits_focus witsi_focus_in(const witsi_movement* movement, uint32_t entity_index, uint32_t focus_priority)
{
    const witsi_mover* mover = witsi_mover_at(movement, entity_index);
    if (focus_priority == WITS_SLOT_MOVE && !mover->move.desc.allow_strafe) {
        wits_vec3 direction = witsi_travel_direction(mover);
        if (!witsi_is_zero(direction)) {
            return (wits_focus){.kind = WITS_FOCUS_DIRECTION, .vector = direction};
        }
    }
    const witsi_gaze_layer* layer = witsi_gaze_top(witsi_gaze_at(movement, entity_index), focus_priority);
    return layer && !focus_is_dead(movement, &layer->focus) ? layer->focus : (wits_focus){0};
}

static wits_focus focus_from_key(const witsi_movement* movement, const witsi_body* body, const wits_focus* focus)
{
    witsi_board* board;
    uint32_t key;
    if (!witsi_board_find(movement->blackboards, body->id, focus->key, &board, &key)) {
        return (wits_focus){0};
    }
    wits_value value = witsi_board_get(board, key);
    switch (value.type) {
    case WITS_TYPE_ENTITY:
        return (wits_focus){.kind = WITS_FOCUS_ENTITY, .entity = value.entity, .live = focus->live};
    case WITS_TYPE_VECTOR:
        return (wits_focus){.kind = WITS_FOCUS_POINT, .vector = value.vector};
    case WITS_TYPE_ROTATION: {
        wits_vec3 level = {0, witsi_sin_degrees(value.vector.x), witsi_cos_degrees(value.vector.x)};
        return (wits_focus){.kind = WITS_FOCUS_DIRECTION, .vector = witsi_turn(level, value.vector.y)};
    }
    default:
        return (wits_focus){0};
    }
}

bool witsi_focus_offset(const witsi_movement* movement, const witsi_body* body, const wits_focus* focus,
                        wits_vec3* offset)
{
    wits_focus at = focus->kind == WITS_FOCUS_KEY ? focus_from_key(movement, body, focus) : *focus;
    if (at.kind == WITS_FOCUS_ENTITY) {
        const witsi_body* target = witsi_body_of(movement->entities, at.entity);
        if (!target || !wits_locate(movement->base->world, body->id, at.entity, at.live, &at.vector)) {
            return false;
        }
        at.vector.y += target->height * 0.5f;
    }
    *offset = at.kind == WITS_FOCUS_DIRECTION ? witsi_normalize(at.vector) : witsi_sub(at.vector, witsi_eye(body));
    return at.kind != WITS_FOCUS_NONE;
}

uint32_t witsi_focus_in_effect(const witsi_movement* movement, uint32_t entity_index, wits_vec3* offset)
{
    const witsi_body* body = witsi_body_at(movement->entities, entity_index);
    for (uint32_t focus_priority = witsi_gaze_at(movement, entity_index)->layers.count > 0 ? WITS_SLOT_COUNT : 0;
         focus_priority-- > 0;) {
        wits_focus focus = witsi_focus_in(movement, entity_index, focus_priority);
        if (witsi_focus_offset(movement, body, &focus, offset)) {
            return focus_priority;
        }
    }
    *offset = witsi_travel_direction(witsi_mover_at(movement, entity_index));
    return witsi_is_zero(*offset) ? WITS_SLOT_COUNT : WITS_SLOT_MOVE;
}
