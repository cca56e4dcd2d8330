// The task and the service `run_query`, and the decorator `hold_claim`.
#include "base/reader.h"
#include "nodes/nodes.h"
#include "wits/query.h"

typedef struct run_query_options {
    wits_name query, key;
    const wits_element* params;
    uint32_t run_mode;
    wits_bool clear_on_fail;
    float claim_radius, keep_margin;
    // From `params`.
    const wits_query_param* values;
    uint32_t value_count;
} run_query_options;

static const wits_option run_query_table[] = {
    {WITS_OPTION(run_query_options, query, REFERENCE), .accepts = WITS_SECTION_QUERIES, .flags = WITS_OPTION_REQUIRED,
     .help = "The query to run, with the agent as querier."},
    {WITS_OPTION(run_query_options, key, KEY), .accepts = WITS_TYPES_PLACE, .flags = WITS_OPTION_WRITES,
     .help = "Gets the first item."},
    {WITS_OPTION(run_query_options, run_mode, CHOICE), .choices = WITS_QUERY_RUN_MODES,
     .help = "How that item is chosen."},
    {WITS_OPTION(run_query_options, params, ELEMENT), .help = "Values for the query's parameters, or `$key` for each."},
    {WITS_OPTION(run_query_options, clear_on_fail, BOOL), .help = "Clears the key when there are no items."},
    {WITS_OPTION(run_query_options, claim_radius, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "m",
     .help = "Above zero, claims the point, and keeps out of other agents' claims."},
    {WITS_OPTION(run_query_options, keep_margin, FLOAT), .max = 1,
     .help =
         "Keeps what the key holds while the generator could give it, and it scores within this fraction of the best."},
};

static void read_query_param(wits_reader* reader, const wits_element* entry, wits_name query,
                             const wits_query_info* info, wits_query_param* param)
{
    wits_world* world = wits_reader_world(reader);
    param->name = wits_intern(world, entry->key);
    uint32_t type = WITS_TYPE_NONE;
    for (uint32_t i = 0; i < info->param_count; i++) {
        type = info->params[i].name == param->name ? info->params[i].value.type : type;
    }
    if (type != WITS_TYPE_NONE && entry->text[0] == '$' && !entry->quoted) {
        param->key = wits_intern(world, entry->text + 1);
        if (reader->keys) {
            witsi_read_symbol(reader, reader->keys, "key", entry->text + 1, entry->place,
                              type == WITS_TYPE_FLOAT ? WITS_TYPES_NUMBER : WITS_TYPE_BIT(type));
        }
    } else if (type != WITS_TYPE_NONE &&
               !witsi_read_value(reader, entry, &(witsi_symbol){.name = param->name, .type = type}, &param->value)) {
        return;
    }
    if (wits_query_check_params(world, query, param, 1) != WITS_OK) {
        wits_reader_error(reader, type == WITS_TYPE_NONE ? entry->key_place : entry->place, wits_last_error(world));
    }
}

// Checks at load time that the agent has the keys that the query's contexts read, and that `key` can hold its result.
static void check_query_keys(wits_reader* reader, const wits_item* item, const run_query_options* options,
                             const wits_query_info* info)
{
    wits_world* world = wits_reader_world(reader);
    const char* query = wits_name_text(world, options->query);
    for (uint32_t i = 0; reader->keys && i < info->keys.count; i++) {
        char noun[128];
        witsi_format(noun, sizeof noun, "%.100s context key", query);
        witsi_read_symbol(reader, reader->keys, noun, wits_name_text(world, info->keys.items[i]), item->place,
                          WITS_TYPES_PLACE);
    }
    if (wits_reader_key_type(reader, options->key) == WITS_TYPE_ENTITY && !info->yields_entities) {
        witsi_read_error(reader, item->place, "query \"%s\" can give a point, which the entity key \"%s\" cannot hold",
                         query, wits_name_text(world, options->key));
    }
}

static void check_run_query(wits_reader* reader, const wits_item* item, void* loaded)
{
    run_query_options* options = loaded;
    if (wits_item_given(item, "keep_margin") && !wits_item_given(item, "key")) {
        witsi_read_error(reader, item->place, "keep_margin needs a \"key\"");
    }
    wits_query_info info;
    if (!wits_query_get_info(wits_reader_world(reader), options->query, &info, sizeof info)) {
        return;
    }
    check_query_keys(reader, item, options, &info);
    if (!witsi_read_expect(reader, options->params, WITS_ELEMENT_MAP, "params")) {
        return;
    }
    wits_query_param* values = wits_reader_allocate(reader, options->params->count * sizeof *values);
    options->values = values;
    for (const wits_element* entry = options->params->first; values && entry; entry = entry->next) {
        read_query_param(reader, entry, options->query, &info, &values[options->value_count++]);
    }
}

// The memory of both nodes is the id of their latest request.
static bool request_query(const wits_call* call)
{
    const run_query_options* options = call->options;
    wits_query_desc desc = {.struct_size = sizeof desc,
                            .run_mode = options->run_mode,
                            .query = options->query,
                            .key = options->key,
                            .clear_on_fail = options->clear_on_fail,
                            .claim_radius = options->claim_radius,
                            .keep_margin = options->keep_margin,
                            .max_results = 1,
                            .params = options->values,
                            .param_count = options->value_count};
    if (wits_query_run(call->world, call->agent, &desc, call->memory) == WITS_OK) {
        return true;
    }
    char why[512];
    witsi_format(why, sizeof why, "run_query: %s", wits_last_error(call->world));
    wits_warn(call->world, call->agent, why);
    if (options->clear_on_fail && options->key != 0) {
        wits_key_clear(call->world, call->agent, options->key);
    }
    return false;
}

static wits_status start_query_task(const wits_call* call)
{
    bool waits = request_query(call) &&
                 wits_call_observe(call, wits_name_of("query_finished"), *(const wits_request*)call->memory) == WITS_OK;
    return waits ? WITS_RUNNING : WITS_FAILURE;
}

static void describe_query_task(const wits_call* call, char* text, uint32_t size)
{
    witsi_format(text, size, "waiting for %s",
                 wits_name_text(call->world, ((const run_query_options*)call->options)->query));
}

// The service has at most one run pending at a time.
static void tick_query_service(const wits_call* call)
{
    if (!wits_query_pending(call->world, *(const wits_request*)call->memory)) {
        request_query(call);
    }
}

static void deactivate_query_service(const wits_call* call)
{
    wits_request* request = call->memory;
    if (wits_query_pending(call->world, *request)) {
        wits_query_cancel(call->world, *request);
    }
    *request = 0;
}

static void release_held_claim(const wits_call* call, wits_status result)
{
    (void)result;
    if (wits_entity_alive(call->world, call->agent)) {
        wits_release_claim(call->world, call->agent);
    }
}

wits_result witsi_install_query_nodes(wits_world* world)
{
    wits_type_desc type = {.struct_size = sizeof type,
                           .name = "run_query",
                           .help = "Runs a query and writes its first item to a key. Fails if there is none.",
                           WITS_OPTIONS(run_query_options, run_query_table),
                           .memory_size = sizeof(wits_request),
                           .check = check_run_query};
    wits_task_callbacks task = {.struct_size = sizeof task, .start = start_query_task, .describe = describe_query_task};
    WITSI_TRY(wits_register_task(world, &type, &task));

    type.help = "Keeps a key up to date with a query's first item.";
    wits_service_callbacks service = {
        .struct_size = sizeof service, .tick = tick_query_service, .deactivate = deactivate_query_service};
    WITSI_TRY(wits_register_service(world, &type, &service));

    type = (wits_type_desc){
        .struct_size = sizeof type, .name = "hold_claim", .help = "Releases the agent's claim when its node is left."};
    wits_decorator_callbacks decorator = {.struct_size = sizeof decorator, .deactivate = release_held_claim};
    return wits_register_decorator(world, &type, &decorator);
}
