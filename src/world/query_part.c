// How the world drives queries.
#include "nodes/query_nodes.h"
#include "query/queries.h"
#include "wits/movement.h"
#include "world/world.h"

static wits_result install_queries(wits_world* world)
{
    WITSI_TRY(witsi_contexts_install(&world->base));
    WITSI_TRY(witsi_query_tables_install(&world->base));
    WITSI_TRY(witsi_generators_install(&world->base));
    WITSI_TRY(witsi_tests_install(&world->base));
    return witsi_query_nodes_install(world);
}

static wits_name querier_nav_filter(wits_world* world, wits_entity agent)
{
    wits_mover_desc mover;
    bool has_mover = wits_has_mover(world, agent) && wits_mover_get(world, agent, &mover, sizeof mover) == WITS_OK;
    return has_mover ? mover.default_nav_filter : 0;
}

static bool open_queries(wits_world* world, witsi_state* state)
{
    (void)world;
    state->queries = witsi_queries_open(state->blackboards);
    if (state->queries) {
        state->queries->nav_filter_of = querier_nav_filter;
    }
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

static void remove_querier(wits_world* world, uint32_t slot)
{
    witsi_queries_remove(world->state.queries, slot);
}

static void release_queries(wits_world* world, wits_entity agent, uint64_t token)
{
    witsi_queries_release(world->state.queries, agent, token);
}

static void sketch_queries(wits_world* world, uint32_t slot, witsi_sketch* sketch)
{
    witsi_queries_sketch(world->state.queries, slot, sketch);
}

const witsi_part witsi_query_part = {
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
    .debug = sketch_queries,
};
