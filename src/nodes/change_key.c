// The task `change_key`: counters, and needs that grow and are used up.
#include "base/base.h"
#include "nodes/nodes.h"

#include <math.h>

typedef struct change_key_options {
    wits_name key;
    float by, rate;
    float min, max;
    double time;
} change_key_options;

static const wits_option change_key_table[] = {
    {WITS_OPTION(change_key_options, key, KEY), .flags = WITS_OPTION_REQUIRED | WITS_OPTION_WRITES,
     .accepts = WITS_TYPES_NUMBER, .help = "The key to change."},
    {WITS_OPTION(change_key_options, by, FLOAT), .help = "Added at once."},
    {WITS_OPTION(change_key_options, rate, FLOAT), .unit = "/s",
     .help = "Added each second, until the key reaches `min` or `max` or the `time` is over."},
    {WITS_OPTION(change_key_options, min, FLOAT), .initial = -FLT_MAX, .help = "The key is not lowered below this."},
    {WITS_OPTION(change_key_options, max, FLOAT), .initial = FLT_MAX, .help = "The key is not raised above this."},
    {WITS_OPTION(change_key_options, time, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "s",
     .help = "How long the `rate` applies at most. Zero is unlimited."},
};

typedef struct change_key_memory {
    double residue; // What rounding to the key's type has left out so far.
    double elapsed; // Up to the latest change.
    double started;
} change_key_memory;

// Returns WITS_SUCCESS once the key is at the limit that `amount` moves it towards.
static wits_status add_to_key(const wits_call* call, double amount)
{
    const change_key_options* options = call->options;
    change_key_memory* memory = call->memory;
    wits_value value;
    if (wits_key_get(call->world, call->agent, options->key, &value) != WITS_OK) {
        return WITS_BAD_CONTEXT;
    }
    bool is_float = value.type == WITS_TYPE_FLOAT;
    double before = is_float ? (double)value.number : (double)value.integer;
    double limit = amount < 0 ? options->min : options->max;
    if (!is_float) {
        limit = amount < 0 ? ceil(limit) : floor(limit);
        limit = limit < INT32_MIN ? INT32_MIN : limit > INT32_MAX ? INT32_MAX : limit;
    }
    double direction = amount < 0 ? -1 : 1;
    if ((before - limit) * direction >= 0) {
        return WITS_SUCCESS;
    }
    // An altered save can put any number in the memory, and the result must still fit an int.
    double wanted = before + amount + (is_float || fabs(memory->residue) < 2 ? memory->residue : 0);
    bool arrived = !((wanted - limit) * direction < 0);
    wanted = arrived ? limit : wanted;
    value = is_float ? wits_float_value((float)wanted)
                     : wits_int_value((int32_t)(before + direction * floor((wanted - before) * direction + 1e-6)));
    memory->residue = wanted - (is_float ? (double)value.number : (double)value.integer);
    if (wits_key_set(call->world, call->agent, options->key, value) != WITS_OK) {
        return WITS_FAILURE;
    }
    return arrived ? WITS_SUCCESS : WITS_RUNNING;
}

static wits_status change_key_start(const wits_call* call)
{
    const change_key_options* options = call->options;
    change_key_memory* memory = call->memory;
    *memory = (change_key_memory){.started = call->now};
    wits_status status = options->by != 0 ? add_to_key(call, options->by) : WITS_SUCCESS;
    if (status != WITS_SUCCESS && status != WITS_RUNNING) {
        return status;
    }
    memory->residue = 0;
    if (options->rate != 0 && options->time > 0) {
        wits_call_set_timer(call, options->time);
    }
    return options->rate != 0 ? WITS_RUNNING : WITS_SUCCESS;
}

static wits_status change_key_tick(const wits_call* call)
{
    const change_key_options* options = call->options;
    change_key_memory* memory = call->memory;
    double elapsed = call->now - memory->started;
    bool over = options->time > 0 && witsi_is_due(elapsed, options->time);
    elapsed = over ? options->time : elapsed;
    double amount = options->rate * (elapsed - memory->elapsed);
    memory->elapsed = elapsed;
    wits_status status = amount != 0 ? add_to_key(call, amount) : WITS_RUNNING;
    return over && status == WITS_RUNNING ? WITS_SUCCESS : status;
}

wits_result witsi_install_change_key(wits_world* world)
{
    wits_type_desc type = {
        .struct_size = sizeof type,
        .name = "change_key",
        .help = "Adds to a number key, at once or at a rate.",
        WITS_OPTIONS(change_key_options, change_key_table),
        .memory_size = sizeof(change_key_memory),
    };
    wits_task_callbacks callbacks = {sizeof callbacks, .start = change_key_start, .tick = change_key_tick,
                                     .timer = change_key_tick};
    return wits_register_task(world, &type, &callbacks);
}
