// Where an agent takes a target to be. Nodes, queries and moves all ask here, so that none of them can cheat.
#include "perception/memory.h"
#include "wits/entity.h"

bool wits_locate(const wits_world* world, wits_entity agent, wits_entity target, bool live, wits_vec3* position)
{
    const witsi_body* body = witsi_body_of(world->state.entities, target);
    if (!body) {
        return false;
    }
    *position = body->position;
    const witsi_body* asker = live || agent.id == target.id ? NULL : witsi_body_present(world->state.entities, agent);
    if (asker && asker->use_known_positions) {
        const witsi_perception* perception = world->state.perception;
        witsi_target_record record =
            witsi_target_record_find(witsi_listener_at(perception, witsi_entity_index(agent)), target);
        if (record.first && !witsi_stimulus_in_sight(record.first)) {
            *position = witsi_target_record_position(perception, witsi_entity_index(agent), record);
        }
    }
    return true;
}

bool wits_key_position(const wits_world* world, wits_entity agent, wits_name name, bool live, wits_vec3* position)
{
    witsi_board* board;
    uint32_t key;
    if (!witsi_board_find(world->state.blackboards, agent, name, &board, &key)) {
        return false;
    }
    wits_value value = witsi_board_get(board, key);
    if (value.type == WITS_TYPE_VECTOR) {
        *position = value.vector;
        return true;
    }
    return value.type == WITS_TYPE_ENTITY && wits_locate(world, agent, value.entity, live, position);
}
