// The stock contexts, which give the positions that generators and tests work from.
#include "query/run.h"
#include "query/stock.h"
#include "wits/blackboard.h"

static witsi_search* search_of_call(const wits_query_call* call)
{
    return ((witsi_query_frame*)call->frame)->search;
}

bool witsi_yield_entity(const wits_query_call* call, wits_entity entity, wits_vec3 position)
{
    const witsi_entities* entities = search_of_call(call)->entities;
    const witsi_body* body = witsi_body_of(entities, entity);
    if (!body) {
        return true;
    }
    wits_vec3 believed = body->position;
    wits_locate(call->world, call->querier, entity, false, &believed);
    // Where the querier only believes the entity to be, its true facing would give away more than the querier knows.
    bool hidden =
        !witsi_is_zero(witsi_sub(believed, body->position)) && !witsi_is_zero(witsi_sub(position, body->position));
    return wits_query_yield(call, &(wits_spot){position, hidden ? (wits_vec3){0, 0, 0} : body->forward, entity});
}

bool witsi_list_targets(const wits_query_call* call, int32_t sense, uint32_t attitude, bool include_known)
{
    witsi_search* search = search_of_call(call);
    for (;;) {
        uint32_t count = wits_list_targets(call->world, call->querier, sense, attitude, include_known,
                                           search->targets.items, search->targets.capacity);
        search->targets.count = count <= search->targets.capacity ? count : 0;
        if (count <= search->targets.capacity) {
            return true;
        }
        if (!WITSI_RESERVE(&witsi_search_base(search)->memory, search->targets, count)) {
            return false;
        }
    }
}

static void resolve_querier(const wits_query_call* call)
{
    wits_query_yield(call, &search_of_call(call)->querier);
}

// Tests put each item in its place, so there is nothing to resolve.
static void resolve_item(const wits_query_call* call)
{
    (void)call;
}

typedef struct key_context_options {
    wits_name key;
    wits_bool live;
} key_context_options;

static void resolve_key(const wits_query_call* call)
{
    const key_context_options* options = call->options;
    wits_entity entity = wits_key_entity(call->world, call->querier, options->key);
    wits_vec3 position;
    if (!wits_key_position(call->world, call->querier, options->key, options->live, &position)) {
        return;
    }
    if (entity.id != 0) {
        witsi_yield_entity(call, entity, position);
    } else {
        wits_query_yield(call, &(wits_spot){.position = position});
    }
}

static void resolve_last_known(const wits_query_call* call)
{
    wits_entity entity = wits_key_entity(call->world, call->querier, ((const key_context_options*)call->options)->key);
    wits_target record;
    if (entity.id == 0) {
        resolve_key(call);
    } else if (wits_get_target(call->world, call->querier, entity, &record)) {
        witsi_yield_entity(call, entity, record.position);
    }
}

void witsi_yield_perceived(const wits_query_call* call)
{
    const witsi_perceived_options* options = call->options;
    const witsi_search* search = search_of_call(call);
    witsi_list_targets(call, options->sense, options->attitude, options->include_known);
    for (uint32_t i = 0; i < search->targets.count; i++) {
        wits_target target = search->targets.items[i];
        if ((options->include_querier || target.entity.id != call->querier.id) &&
            wits_entity_is_kind(call->world, target.entity, options->kind) &&
            !witsi_yield_entity(call, target.entity, target.position)) {
            return;
        }
    }
}

const wits_option witsi_perceived_table[5] = {
    {WITS_OPTION(witsi_perceived_options, sense, SENSE), .initial = WITS_SENSE_ANY,
     .help = "Only the targets of this sense."},
    {WITS_OPTION(witsi_perceived_options, attitude, FLAGS), .choices = WITS_ATTITUDE_CHOICES,
     .initial = WITS_ANY_ATTITUDE, .help = "Only the targets that the querier regards so."},
    {WITS_OPTION(witsi_perceived_options, kind, NAME), .help = "Only the targets of this kind."},
    {WITS_OPTION(witsi_perceived_options, include_known, BOOL), .help = "Also the targets that it only remembers."},
    {WITS_OPTION(witsi_perceived_options, include_querier, BOOL), .help = "Also the querier, if it has sensed itself."},
};

static const wits_option key_context_table[] = {
    {WITS_OPTION(key_context_options, key, KEY), .accepts = WITS_TYPES_PLACE, .flags = WITS_OPTION_REQUIRED,
     .help = "A vector or entity key of the querier."},
    {WITS_OPTION(key_context_options, live, BOOL),
     .help = "Takes the entity's real position even if the querier has `use_known_positions`."},
};

wits_result witsi_contexts_install(witsi_base* base)
{
    static const struct {
        wits_type_desc type;
        void (*resolve)(const wits_query_call* call);
    } stock[] = {
        {{.name = "querier", .help = "The agent that runs the query."}, resolve_querier},
        {{.name = "item", .help = "The item being tested."}, resolve_item},
        {{.name = "key",
          .help = "What one of the querier's keys holds.",
          WITS_OPTIONS(key_context_options, key_context_table)},
         resolve_key},
        {{.name = "last_known",
          .help = "Where the querier last knew the entity in a key to be.",
          .options = key_context_table,
          .option_count = 1,
          .options_size = sizeof(key_context_options)},
         resolve_last_known},
        {{.name = "perceived",
          .help = "The last known positions of the querier's targets.",
          WITS_OPTIONS(witsi_perceived_options, witsi_perceived_table)},
         witsi_yield_perceived},
    };
    for (uint32_t i = 0; i < WITS_COUNT(stock); i++) {
        wits_context_callbacks callbacks = {.struct_size = sizeof callbacks, .resolve = stock[i].resolve};
        WITSI_TRY(witsi_types_add_stock(base, WITS_SORT_CONTEXT, &stock[i].type, &callbacks, sizeof callbacks));
    }
    return WITS_OK;
}

static bool resolves_with(const wits_item* context, void (*resolve)(const wits_query_call*))
{
    const wits_context_callbacks* callbacks = context->type->callbacks;
    return callbacks && callbacks->resolve == resolve;
}

bool witsi_context_is_item(const wits_item* context)
{
    return resolves_with(context, resolve_item);
}

wits_name witsi_context_key(const wits_item* context)
{
    bool reads_key = resolves_with(context, resolve_key) || resolves_with(context, resolve_last_known);
    return reads_key ? ((const key_context_options*)context->options)->key : 0;
}

void witsi_context_describe(const witsi_base* base, const wits_item* context, char* text, size_t size)
{
    witsi_format(text, size, "%s", context->type->desc.name);
    if (witsi_context_key(context) != 0) {
        witsi_append(text, size, "(%s)", witsi_text(base, witsi_context_key(context)));
    }
}
