// Movement's state, and what the world asks of it.
#pragma once
#include "base/debug_draw.h"
#include "blackboard/blackboards.h"
#include "wits/ai_tasks.h"

// What avoidance knows of one mover, frozen for the length of a pass.
typedef struct witsi_obstacle {
    wits_entity id; // Zero for one that has died.
    wits_vec3 position;
    float velocity_x, velocity_z; // Over the step before.
    float heading_x, heading_z;
    float radius, height;
    bool avoids; // It is avoiding in this step, so it does its half.
} witsi_obstacle;

typedef struct witsi_movement {
    witsi_base* base;
    witsi_entities* entities;
    witsi_mailboxes* mailboxes;
    witsi_blackboards* blackboards;

    witsi_table *movers, *focus_stacks, *task_queues;
    witsi_entity_set* with_mover;       // They have a mover.
    witsi_entity_set* with_active_move; // Their move is waiting or moving.
    witsi_entity_set* needs_steering;   // The next list of steering has them.
    witsi_entity_set* with_tasks;       // They have an AI task or a lock.
    witsi_entity_set* needs_tick;       // One of their AI tasks needs every step.

    witsi_entity_list path_queue;        // Oldest first.
    WITSI_ARRAY(wits_steering) steering; // Of the latest step.
    wits_name resources[WITS_MAX_RESOURCES];
    uint32_t resource_count;

    // The rest is not state.
    bool updating; // Moves are being updated.
    struct witsi_ai_task* free_tasks;
    uint32_t task_count;
    WITSI_ARRAY(wits_trip) trips;
    WITSI_ARRAY(wits_path) paths;
    WITSI_ARRAY(uint32_t) trip_movers; // The slot behind each trip.
    uint32_t avoider_count;
    float max_radius; // The largest radius.
    witsi_grid grid;
    WITSI_ARRAY(witsi_obstacle) obstacles; // The grid's tags index them.
    WITSI_ARRAY(uint32_t) job_entities;    // Whom the jobs of a pass work on.
} witsi_movement;

// Ends the AI tasks, move and holds that the token owns. Zero stands for all that the agent's brain owns.
void witsi_movement_release(witsi_movement* movement, uint32_t entity_index, uint64_t token);

void witsi_movement_archive(wits_world* world, witsi_archive* archive);
// After a restore, ends the AI tasks whose type is gone or has changed since they were saved.
void witsi_movement_restored(wits_world* world);
void witsi_movement_debug(wits_world* world, uint32_t entity_index, witsi_debug_draw* draw);

// Brains count their tokens up from 1. What an AI task's own callbacks begin belongs to a token made from its id.
static inline uint64_t witsi_ai_task_token(wits_request task)
{
    return task | (uint64_t)1 << 62;
}

static inline bool witsi_is_brain_token(uint64_t token)
{
    return token != 0 && token >> 62 != 1;
}

static inline bool witsi_token_covers(uint64_t released, uint64_t owner)
{
    return released != 0 ? owner == released : witsi_is_brain_token(owner);
}

extern const witsi_feature witsi_movement_feature;

wits_result witsi_routes_install(witsi_base* base);
void witsi_routes_compile(wits_reader* reader);
const void* witsi_movement_read_agent(wits_reader* reader, const witsi_agent_source* source);
