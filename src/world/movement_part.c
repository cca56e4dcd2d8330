// How the world drives movement.
#include "movement/agendas.h"
#include "movement/options.h"
#include "nodes/movement_nodes.h"
#include "world/world.h"

static wits_result install_movement(wits_world* world)
{
    WITSI_TRY(witsi_movement_install(&world->base));
    return witsi_register_movement_nodes(world);
}

static bool open_movement(wits_world* world, witsi_state* state)
{
    (void)world;
    state->movement = witsi_movement_open(state->blackboards);
    return state->movement != NULL;
}

static void close_movement(witsi_state* state)
{
    if (state->movement) {
        witsi_movement_close(state->movement);
    }
}

static void archive_movement(wits_world* world, witsi_archive* archive)
{
    witsi_movement_archive(world->state.movement, archive);
}

static void movement_restored(wits_world* world)
{
    witsi_agendas_drop_unknown(world->state.movement);
}

static const void* read_agent_mover(wits_reader* reader, const witsi_agent_source* source)
{
    bool wanted = source->mover || source->has_brain;
    bool is_switch = source->mover && wits_element_bool(source->mover, &wanted);
    wits_mover_desc* kit = wanted ? wits_reader_allocate(reader, sizeof *kit) : NULL;
    if (kit) {
        witsi_mover_read(reader, is_switch ? NULL : source->mover, kit);
    }
    return kit;
}

static wits_result equip_mover(wits_world* world, wits_entity agent, const void* kit)
{
    return witsi_mover_assign(world->state.movement, witsi_slot(agent), kit);
}

static void step_movement(wits_world* world)
{
    witsi_movement_step(world->state.movement);
}

static void remove_from_movement(wits_world* world, uint32_t slot)
{
    witsi_movement_remove(world->state.movement, slot);
}

static void release_movement(wits_world* world, wits_entity agent, uint64_t token)
{
    witsi_movement_release(world->state.movement, witsi_slot(agent), token);
}

static void debug_movement(wits_world* world, uint32_t slot, witsi_sketch* sketch)
{
    witsi_movement_debug(world->state.movement, slot, sketch);
}

const witsi_part witsi_movement_part = {
    .name = "movement",
    .install = install_movement,
    .open = open_movement,
    .close = close_movement,
    .archive = archive_movement,
    .restored = movement_restored,
    .read_agent = read_agent_mover,
    .equip = equip_mover,
    .step = step_movement,
    .remove = remove_from_movement,
    .release = release_movement,
    .debug_category = WITS_DEBUG_MOVEMENT,
    .debug = debug_movement,
};
