// Where an agent takes a target to be. Nodes, queries and moves all ask here, so that none of them can cheat.
#include "perception/memory.h"
#include "wits/entity.h"
#include "world/world.h"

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
        witsi_memo_run run = witsi_record_find(witsi_listener_at(perception, witsi_slot(agent)), target);
        if (run.first && !witsi_memo_in_sight(run.first)) {
            *position = witsi_record_position(perception, witsi_slot(agent), run);
        }
    }
    return true;
}
