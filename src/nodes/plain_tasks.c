// Waiting, logging, and writing keys and tags.
#include "nodes/nodes.h"

#include "brain/wait.h"
#include "wits/entity.h"
#include "wits/events.h"

wits_result witsi_install_tasks(wits_world* world, const witsi_stock_task* tasks, uint32_t count)
{
    wits_result result = WITS_OK;
    for (uint32_t i = 0; i < count && result == WITS_OK; i++) {
        witsi_stock_task task = tasks[i];
        task.type.struct_size = sizeof task.type;
        task.callbacks.struct_size = sizeof task.callbacks;
        result = wits_register_task(world, &task.type, &task.callbacks);
    }
    return result;
}

static const wits_option wait_table[] = {
    {WITS_OPTION(witsi_wait_options, time, SECONDS), .initial = 5, .unit = "s", .help = "How long to wait."},
    {WITS_OPTION(witsi_wait_options, random_deviation, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "s",
     .help = "Up to this much is added or taken away."},
};

typedef struct finish_options {
    uint32_t result;
} finish_options;

static const wits_option finish_table[] = {
    {WITS_OPTION(finish_options, result, CHOICE), .choices = "success|failure", .help = "How it ends."},
};

static wits_status start_finish(const wits_call* call)
{
    return WITS_SUCCESS + ((const finish_options*)call->options)->result;
}

typedef struct log_options {
    wits_name text;
} log_options;

static const wits_option log_table[] = {
    {WITS_OPTION(log_options, text, NAME), .flags = WITS_OPTION_REQUIRED, .help = "What to say."},
};

static wits_status start_log(const wits_call* call)
{
    wits_log(call->world, call->agent, wits_name_text(call->world, ((const log_options*)call->options)->text));
    return WITS_SUCCESS;
}

typedef struct set_key_options {
    wits_name key;
    wits_value value;
    wits_name from_key;
} set_key_options;

// `clear_key` has only the first.
static const wits_option set_key_table[] = {
    {WITS_OPTION(set_key_options, key, KEY), .flags = WITS_OPTION_REQUIRED | WITS_OPTION_WRITES,
     .help = "The key to write."},
    {WITS_OPTION(set_key_options, value, VALUE), .help = "What to write."},
    {WITS_OPTION(set_key_options, from_key, KEY),
     .help = "A key of the same type to copy, or an entity key whose position a vector key gets."},
};

static void check_set_key(wits_reader* reader, const wits_item* item, void* values)
{
    const set_key_options* options = values;
    uint32_t to = wits_reader_key_type(reader, options->key), from = wits_reader_key_type(reader, options->from_key);
    if (wits_item_given(item, "value") == (options->from_key != 0)) {
        wits_reader_error(reader, wits_item_place(item), "set_key needs either \"value\" or \"from_key\"");
    } else if (options->from_key && to != from && !(to == WITS_TYPE_VECTOR && from == WITS_TYPE_ENTITY)) {
        wits_reader_error(reader, wits_item_place(item), "set_key's key and from_key must have the same type");
    }
}

static wits_status start_set_key(const wits_call* call)
{
    const set_key_options* options = call->options;
    wits_value value = options->value;
    if (options->from_key && wits_key_get(call->world, call->agent, options->from_key, &value) != WITS_OK) {
        return WITS_FAILURE;
    }
    if (value.type == WITS_TYPE_ENTITY && wits_key_type(call->world, call->agent, options->key) == WITS_TYPE_VECTOR) {
        value.type = wits_key_position(call->world, call->agent, options->from_key, false, &value.vector)
                         ? WITS_TYPE_VECTOR
                         : WITS_TYPE_NONE;
    }
    return witsi_status_of(wits_key_set(call->world, call->agent, options->key, value));
}

typedef struct tag_options {
    wits_name key, tag;
} tag_options;

static const wits_option tag_table[] = {
    {WITS_OPTION(tag_options, key, KEY), .initial_text = "self", .accepts = WITS_TYPE_BIT(WITS_TYPE_ENTITY),
     .help = "Holds the entity."},
    {WITS_OPTION(tag_options, tag, NAME), .flags = WITS_OPTION_REQUIRED, .help = "A dotted name."},
};

static wits_status change_tag(const wits_call* call, wits_result (*change)(wits_world*, wits_entity, wits_name))
{
    const tag_options* options = call->options;
    wits_entity entity = wits_key_entity(call->world, call->agent, options->key);
    return entity.id ? witsi_status_of(change(call->world, entity, options->tag)) : WITS_BAD_CONTEXT;
}

static wits_status start_add_tag(const wits_call* call)
{
    return change_tag(call, wits_entity_add_tag);
}

static wits_status start_remove_tag(const wits_call* call)
{
    return change_tag(call, wits_entity_remove_tag);
}

wits_result witsi_install_plain_tasks(wits_world* world)
{
    static const witsi_stock_task tasks[] = {
        {{.name = "wait", .help = "Succeeds after a time.", WITS_OPTIONS(witsi_wait_options, wait_table)},
         {.start = witsi_wait_start}},
        {{.name = "finish_with_result", .help = "Ends at once.", WITS_OPTIONS(finish_options, finish_table)},
         {.start = start_finish}},
        {{.name = "log", .help = "Emits a log event.", WITS_OPTIONS(log_options, log_table)}, {.start = start_log}},
        {{.name = "set_key",
          .help = "Writes a key.",
          WITS_OPTIONS(set_key_options, set_key_table),
          .check = check_set_key},
         {.start = start_set_key}},
        {{.name = "clear_key",
          .help = "Clears a key.",
          .options = set_key_table,
          .option_count = 1,
          .options_size = sizeof(set_key_options)},
         {.start = start_set_key}},
        {{.name = "add_tag", .help = "Gives an entity a tag.", WITS_OPTIONS(tag_options, tag_table)},
         {.start = start_add_tag}},
        {{.name = "remove_tag", .help = "Takes a tag from an entity.", WITS_OPTIONS(tag_options, tag_table)},
         {.start = start_remove_tag}},
    };
    return witsi_install_tasks(world, tasks, WITS_COUNT(tasks));
}
