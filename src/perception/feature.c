// How the world drives perception.
#include "perception/load.h"
#include "perception/senses.h"
#include "perception/tables.h"
#include "perception/trackers.h"
#include "perception/trail.h"

static wits_result install_perception(wits_world* world)
{
    const wits_type_desc* const tables[] = {
        &witsi_listener_source_table, &witsi_attitude_table,       &witsi_tracker_table,
        &witsi_sense_table,           &witsi_sense_settings_table, &witsi_noise_table,
        &witsi_damage_table,          &witsi_touch_table,          &witsi_team_table,
        &witsi_prediction_table,      &witsi_stimulus_table,
    };
    for (uint32_t i = 0; i < WITS_COUNT(tables); i++) {
        WITSI_TRY(witsi_types_add_table(&world->base, tables[i]));
    }
    WITSI_TRY(witsi_senses_install(&world->base));
    return witsi_install_trail(world);
}

static bool open_perception(wits_world* world, witsi_state* state)
{
    (void)world;
    state->perception = witsi_perception_open(state->blackboards);
    return state->perception != NULL;
}

static void close_perception(witsi_state* state)
{
    witsi_perception_close(state->perception);
}

static void archive_perception(wits_world* world, witsi_archive* archive)
{
    witsi_perception_archive(world->state.perception, archive);
    witsi_trackers_archive(world->state.perception, archive);
}

static void step_perception(wits_world* world)
{
    witsi_perception_step(world->state.perception);
}

static void perceive_created(wits_world* world, uint32_t entity_index)
{
    witsi_perception_created(world->state.perception, entity_index);
}

static void perceive_changed(wits_world* world, uint32_t entity_index, const wits_entity_desc* before)
{
    witsi_perception_changed(world->state.perception, entity_index, before);
}

static void remove_from_perception(wits_world* world, uint32_t entity_index)
{
    witsi_perception_remove(world->state.perception, entity_index);
}

static void debug_perception(wits_world* world, uint32_t entity_index, witsi_debug_draw* draw)
{
    witsi_perception_debug(world->state.perception, entity_index, draw);
}

const witsi_feature witsi_perception_feature = {
    .name = "perception",
    .install = install_perception,
    .open = open_perception,
    .close = close_perception,
    .archive = archive_perception,
    .read_file = witsi_perception_read_file,
    .adopt = witsi_perception_adopt,
    .read_agent = witsi_perception_read_agent,
    .configure = witsi_perception_configure,
    .step = step_perception,
    .created = perceive_created,
    .changed = perceive_changed,
    .remove = remove_from_perception,
    .debug_category = WITS_DEBUG_PERCEPTION,
    .debug = debug_perception,
};
