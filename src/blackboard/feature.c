// How the world drives blackboards.
#include "blackboard/blackboards.h"

static wits_result install_blackboards(wits_world* world)
{
    return witsi_schemas_install(&world->base);
}

static bool open_blackboards(wits_world* world, witsi_state* state)
{
    (void)world;
    state->blackboards = witsi_blackboards_open(state->mailboxes);
    return state->blackboards != NULL;
}

static void close_blackboards(witsi_state* state)
{
    witsi_blackboards_close(state->blackboards);
}

static void archive_blackboards(wits_world* world, witsi_archive* archive)
{
    witsi_blackboards_archive(world->state.blackboards, archive, world->schema_now);
}

static void announce_postponed(wits_world* world)
{
    witsi_blackboards_begin_step(world->state.blackboards);
}

static void remove_blackboard(wits_world* world, uint32_t entity_index)
{
    witsi_board_destroy(world->state.blackboards, entity_index);
    witsi_blackboards_clear_dead(world->state.blackboards, entity_index);
}

const witsi_feature witsi_blackboard_feature = {
    .name = "blackboards",
    .install = install_blackboards,
    .open = open_blackboards,
    .close = close_blackboards,
    .archive = archive_blackboards,
    .compile = witsi_schemas_compile,
    .step = announce_postponed,
    .remove = remove_blackboard,
};
