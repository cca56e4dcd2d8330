// The entry points of wits/query.h, wits/query_types.h and wits/query_capture.h.
#include "query/params.h"
#include "query/queries.h"

void wits_query_defaults(wits_query_desc* desc, uint32_t size)
{
    witsi_desc_write(desc, size, &(wits_query_desc){0}, sizeof *desc);
}

wits_result wits_register_query_callback(wits_world* world, const char* name, wits_query_fn* callback, void* user)
{
    return witsi_callback_add(&world->base, WITSI_QUERY_CALLBACK, name, (void (*)(void))callback, user);
}

static wits_result read_query_desc(wits_world* world, const wits_query_desc* given, wits_query_desc* desc)
{
    wits_query_defaults(desc, sizeof *desc);
    return given ? witsi_desc_read(&world->base, "wits_query_desc", given, desc, sizeof *desc)
                 : witsi_fail(&world->base, WITS_ERROR_INVALID, "a query needs a wits_query_desc");
}

wits_result wits_query_run(wits_world* world, wits_entity querier, const wits_query_desc* given, wits_request* request)
{
    wits_query_desc desc;
    WITSI_TRY(read_query_desc(world, given, &desc));
    return witsi_query_request(world->state.queries, querier, &desc, request);
}

wits_result wits_query_run_now(wits_world* world, wits_entity querier, const wits_query_desc* given,
                               wits_query_result* result)
{
    wits_query_desc desc;
    WITSI_TRY(read_query_desc(world, given, &desc));
    return witsi_query_run_now(world->state.queries, querier, &desc, result);
}

wits_result wits_query_cancel(wits_world* world, wits_request request)
{
    WITSI_TRY(witsi_require_unfaulted(&world->base));
    witsi_query_run* run = witsi_run_find(world->state.queries, request);
    if (!run) {
        return witsi_fail(&world->base, WITS_ERROR_STALE, "no query is running with that request id");
    }
    witsi_run_end(world->state.queries, run, WITS_QUERY_CANCELLED);
    return WITS_OK;
}

bool wits_query_pending(const wits_world* world, wits_request request)
{
    return witsi_run_find(world->state.queries, request) != NULL;
}

bool wits_claim_get(const wits_world* world, wits_entity agent, wits_vec3* point, float* radius)
{
    const witsi_claim_record* record = witsi_claim_of(world->state.queries, agent);
    if (record && point) {
        *point = record->claim.point;
    }
    if (record && radius) {
        *radius = record->claim.radius;
    }
    return record != NULL;
}

wits_result wits_release_claim(wits_world* world, wits_entity agent)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    witsi_claim_release(world->state.queries, witsi_entity_index(agent));
    return WITS_OK;
}

bool wits_query_get_info(const wits_world* world, wits_name query, wits_query_info* info, uint32_t size)
{
    const witsi_definition* definition = witsi_library_find(&world->base.library, WITS_SECTION_QUERIES, query);
    const witsi_query* compiled = definition ? definition->compiled : NULL;
    if (compiled && info) {
        wits_query_info whole = {.param_count = compiled->param_count,
                                 .params = compiled->params,
                                 .keys = compiled->keys,
                                 .yields_entities = compiled->yields_entities,
                                 .option_count = compiled->option_count};
        witsi_desc_write(info, size, &whole, sizeof whole);
    }
    return compiled != NULL;
}

wits_result wits_query_check_params(wits_world* world, wits_name query, const wits_query_param* params, uint32_t count)
{
    const witsi_definition* definition = witsi_query_require(&world->base, query);
    if (!definition) {
        return WITS_ERROR_NOT_FOUND;
    }
    for (uint32_t i = 0; params && i < count; i++) {
        WITSI_TRY(witsi_param_check(&world->base, definition, params[i].name, params[i].key ? NULL : &params[i].value));
    }
    return WITS_OK;
}

wits_result wits_register_context(wits_world* world, const wits_type_desc* type,
                                  const wits_context_callbacks* callbacks)
{
    return witsi_types_add(&world->base, WITS_SORT_CONTEXT, type, callbacks, sizeof *callbacks);
}

wits_result wits_register_generator(wits_world* world, const wits_type_desc* type,
                                    const wits_generator_callbacks* callbacks)
{
    return witsi_types_add(&world->base, WITS_SORT_GENERATOR, type, callbacks, sizeof *callbacks);
}

wits_result wits_register_test(wits_world* world, const wits_type_desc* type, const wits_test_callbacks* callbacks)
{
    return witsi_types_add(&world->base, WITS_SORT_TEST, type, callbacks, sizeof *callbacks);
}

const wits_captured_run* wits_query_captured(const wits_world* world, wits_entity agent, uint32_t index)
{
    bool present = witsi_body_present(world->state.entities, agent) != NULL;
    return present ? witsi_captured_run(world->state.queries, witsi_entity_index(agent), index) : NULL;
}

const char* wits_query_status_name(uint32_t status)
{
    static const char* const names[] = {"success", "no_items", "cancelled", "querier_lost"};
    return status < WITS_COUNT(names) ? names[status] : NULL;
}

const char* wits_query_fate_name(uint32_t fate)
{
    static const char* const names[] = {"survived", "filtered", "not_projected", "duplicate",
                                        "no_path",  "dead",     "claimed"};
    return fate < WITS_COUNT(names) ? names[fate] : NULL;
}
