// The passes of a step, and letting go of things.
#include "movement/agendas.h"
#include "movement/avoidance.h"
#include "movement/gazes.h"

witsi_movement* witsi_movement_open(witsi_blackboards* blackboards)
{
    witsi_entities* entities = blackboards->entities;
    witsi_movement* movement = witsi_allocate(&entities->base->memory, sizeof *movement);
    if (!movement) {
        return NULL;
    }
    movement->base = entities->base;
    movement->entities = entities;
    movement->mailboxes = blackboards->mailboxes;
    movement->blackboards = blackboards;
    movement->movers = witsi_entities_add_table(entities, sizeof(witsi_mover));
    movement->gazes = witsi_entities_add_table(entities, sizeof(witsi_gaze));
    movement->agendas = witsi_entities_add_table(entities, sizeof(witsi_agenda));
    movement->equipped = witsi_entities_add_set(entities);
    movement->travelling = witsi_entities_add_set(entities);
    movement->steered = witsi_entities_add_set(entities);
    movement->tasked = witsi_entities_add_set(entities);
    movement->ticking = witsi_entities_add_set(entities);
    movement->resources[WITSI_RESOURCE_MOVEMENT] = wits_name_of("movement");
    movement->resources[WITSI_RESOURCE_LOGIC] = wits_name_of("logic");
    movement->resource_count = WITSI_STOCK_RESOURCES;
    return movement;
}

static void free_movement_records(witsi_movement* movement, uint32_t entity_index)
{
    witsi_memory* memory = &movement->base->memory;
    WITSI_FREE(memory, witsi_mover_at(movement, entity_index)->path);
    WITSI_FREE(memory, witsi_mover_at(movement, entity_index)->samples);
    WITSI_FREE(memory, witsi_gaze_at(movement, entity_index)->layers);
    witsi_agenda_discard(movement, entity_index);
}

void witsi_movement_close(witsi_movement* movement)
{
    witsi_memory* memory = &movement->base->memory;
    for (uint32_t entity_index = 0; entity_index < movement->entities->index_count; entity_index++) {
        free_movement_records(movement, entity_index);
    }
    witsi_ai_tasks_free_spares(movement);
    WITSI_FREE(memory, movement->path_queue);
    WITSI_FREE(memory, movement->steering);
    WITSI_FREE(memory, movement->trips);
    WITSI_FREE(memory, movement->paths);
    WITSI_FREE(memory, movement->seekers);
    WITSI_FREE(memory, movement->discs);
    WITSI_FREE(memory, movement->pass_indices);
    witsi_grid_free(memory, &movement->grid);
    witsi_release(memory, movement, sizeof *movement);
}

void witsi_movement_step(witsi_movement* movement)
{
    witsi_agendas_tick(movement);
    witsi_paths_seek(movement);
    witsi_moves_update(movement);
    witsi_avoid(movement);
    witsi_steering_publish(movement);
}

void witsi_movement_remove(witsi_movement* movement, uint32_t entity_index)
{
    witsi_agenda_cancel_all(movement, entity_index);
    witsi_mover_unassign(movement, entity_index, WITS_REASON_OWNER_ENDED);
    free_movement_records(movement, entity_index);
}

void witsi_movement_release(witsi_movement* movement, uint32_t entity_index, uint64_t token)
{
    witsi_agenda_hold(movement, entity_index);
    witsi_agenda_release(movement, entity_index, token);
    if (witsi_token_covers(token, witsi_mover_at(movement, entity_index)->move.owner)) {
        witsi_move_end(movement, entity_index, WITS_MOVE_ABORTED, WITS_REASON_OWNER_ENDED);
    }
    witsi_gaze_release(movement, entity_index, token);
    witsi_agenda_let_go(movement, entity_index);
}
