// How the world drives queries.
#include "query/queries.h"

static wits_result install_queries(wits_world* world)
{
    WITSI_TRY(witsi_contexts_install(&world->base));
    WITSI_TRY(witsi_query_tables_install(&world->base));
    WITSI_TRY(witsi_generators_install(&world->base));
    return witsi_tests_install(&world->base);
}

static bool open_queries(wits_world* world, witsi_state* state)
{
    (void)world;
    state->queries = witsi_queries_open(state->blackboards);
    return state->queries != NULL;
}

static void close_queries(witsi_state* state)
{
    witsi_queries_close(state->queries);
}

static void archive_queries(wits_world* world, witsi_archive* archive)
{
    witsi_queries_archive(world->state.queries, archive);
}

static void drop_changed_queries(wits_world* world)
{
    witsi_queries_drop_changed(world->state.queries);
}

static void step_queries(wits_world* world)
{
    witsi_queries_step(world->state.queries);
}

static void remove_querier(wits_world* world, uint32_t entity_index)
{
    witsi_queries_remove(world->state.queries, entity_index);
}

static void release_queries(wits_world* world, wits_entity agent, uint64_t token)
{
    witsi_queries_release(world->state.queries, agent, token);
}

static void draw_queries(wits_world* world, uint32_t entity_index, witsi_debug_draw* draw)
{
    witsi_queries_debug(world->state.queries, entity_index, draw);
}

const witsi_feature witsi_query_feature = {
    .name = "queries",
    .install = install_queries,
    .open = open_queries,
    .close = close_queries,
    .archive = archive_queries,
    .restored = drop_changed_queries,
    .compile = witsi_queries_compile,
    .step = step_queries,
    .remove = remove_querier,
    .release = release_queries,
    .debug_category = WITS_DEBUG_QUERIES,
    .debug = draw_queries,
};
