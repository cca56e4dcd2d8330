// The task and the service `run_query`, and the decorator `hold_claim`.
#include "base/values.h"
#include "blackboard/expression.h"
#include "nodes/nodes.h"
#include "wits/query.h"

// The most parameters that a node can give, if any is an expression.
#define WITSI_MAX_COMPUTED_PARAMS 32u

typedef struct run_query_options {
    wits_name query, key;
    const wits_element* params;
    uint32_t run_mode;
    wits_bool clear_on_fail;
    float claim_radius, keep_margin;
    // From `params`.
    const wits_query_param* values;
    const wits_expression** expressions; // Beside each value, and null for most.
    uint32_t value_count;
    bool has_expression;
} run_query_options;

static const wits_option run_query_table[] = {
    {WITS_OPTION(run_query_options, query, REFERENCE), .accepts = WITS_SECTION_QUERIES, .flags = WITS_OPTION_REQUIRED,
     .help = "The query to run, with the agent as querier."},
    {WITS_OPTION(run_query_options, key, KEY), .accepts = WITS_TYPES_PLACE, .flags = WITS_OPTION_WRITES,
     .help = "Gets the first item."},
    {WITS_OPTION(run_query_options, run_mode, CHOICE), .choices = WITS_QUERY_RUN_MODES,
     .help = "How that item is chosen."},
    {WITS_OPTION(run_query_options, params, ELEMENT),
     .help = "For each of the query's parameters a value, `$key` or `$(expression)`."},
    {WITS_OPTION(run_query_options, clear_on_fail, BOOL), .help = "Clears the key when there are no items."},
    {WITS_OPTION(run_query_options, claim_radius, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "m",
     .help = "Above zero, claims the point, and keeps out of other agents' claims."},
    {WITS_OPTION(run_query_options, keep_margin, FLOAT), .max = 1,
     .help =
         "Keeps what the key holds while the generator could give it, and it scores within this fraction of the best."},
};

static void read_query_param(wits_reader* reader, const wits_element* given, wits_name query,
                             const wits_query_info* info, wits_query_param* param, const wits_expression** expression)
{
    wits_world* world = wits_reader_world(reader);
    const wits_element* entry = witsi_substitute(reader, given);
    param->name = wits_intern(world, given->key);
    uint32_t type = WITS_TYPE_NONE;
    for (uint32_t i = 0; i < info->param_count; i++) {
        type = info->params[i].name == param->name ? info->params[i].value.type : type;
    }
    bool is_bound = type != WITS_TYPE_NONE && witsi_is_binding(entry);
    wits_name source = is_bound ? wits_name_of(entry->text + 1) : 0;
    if (is_bound && (witsi_argument_find(reader, source) ||
                     (strpbrk(entry->text, "(.") && !witsi_scope_find(reader->keys, source)))) {
        param->value.type = type;
        *expression = witsi_expression_read(reader, entry, given->key, witsi_type_family(type), 0);
        return;
    }
    if (is_bound) {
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
        wits_reader_error(reader, type == WITS_TYPE_NONE ? given->key_place : entry->place, wits_last_error(world));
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
    options->expressions = wits_reader_allocate(reader, options->params->count * sizeof(const wits_expression*));
    for (const wits_element* entry = options->params->first; values && options->expressions && entry;
         entry = entry->next) {
        uint32_t i = options->value_count++;
        read_query_param(reader, entry, options->query, &info, &values[i], &options->expressions[i]);
        options->has_expression |= options->expressions[i] != NULL;
    }
    if (options->has_expression && options->value_count > WITSI_MAX_COMPUTED_PARAMS) {
        witsi_read_error(reader, options->params->place, "with an expression among them, params has at most %u entries",
                         WITSI_MAX_COMPUTED_PARAMS);
    }
}

// Copies the parameters, with each expression's value in place. False if one depends on something missing.
static bool compute_query_params(const wits_call* call, wits_query_param* params)
{
    const run_query_options* options = call->options;
    for (uint32_t i = 0; i < options->value_count; i++) {
        const wits_expression* expression = options->expressions[i];
        wits_value value;
        params[i] = options->values[i];
        if (expression && params[i].value.type == WITS_TYPE_BOOL) {
            params[i].value.integer = wits_expression_holds(call->world, expression, call->agent);
        } else if (expression) {
            if (wits_expression_evaluate(call->world, expression, call->agent, &value) != WITS_OK || !value.type) {
                return false;
            }
            witsi_value_store_number(&params[i].value, witsi_value_number(&value));
        }
    }
    return true;
}

// The memory of both nodes is the id of their latest request.
static bool request_query(const wits_call* call)
{
    const run_query_options* options = call->options;
    wits_query_param computed[WITSI_MAX_COMPUTED_PARAMS];
    bool has_params = !options->has_expression || compute_query_params(call, computed);
    wits_query_desc desc = {.struct_size = sizeof desc,
                            .run_mode = options->run_mode,
                            .query = options->query,
                            .key = options->key,
                            .clear_on_fail = options->clear_on_fail,
                            .claim_radius = options->claim_radius,
                            .keep_margin = options->keep_margin,
                            .max_results = 1,
                            .params = options->has_expression ? computed : options->values,
                            .param_count = options->value_count};
    if (has_params && wits_query_run(call->world, call->agent, &desc, call->memory) == WITS_OK) {
        return true;
    }
    if (has_params) {
        char why[512];
        witsi_format(why, sizeof why, "run_query: %s", wits_last_error(call->world));
        wits_warn(call->world, call->agent, why);
    }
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
