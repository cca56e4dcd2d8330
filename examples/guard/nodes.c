// A game's own nodes: the task `jump_n_times` and the service `trace_distance`.
//
// Each node is a struct of options, a table that describes them, and a few callbacks. From the table, wits checks what
// designers write in guard.yaml. A game registers its nodes as the last function does, before it loads files.
#include "wits/wits.h"

#include <math.h>
#include <stdio.h>

// jump_n_times

typedef struct jump_options {
    int32_t count;
} jump_options;

static const wits_option jump_table[] = {
    {WITS_OPTION(jump_options, count, INT), .initial = 3, .help = "How many times to jump."},
};

// One tree serves every guard, so what differs between guards lives in memory that wits keeps for each, and saves.
typedef struct jump_memory {
    int32_t jumps_left;
    double lands_at;
} jump_memory;

// A game would ask its character controller for these three. Here a jump is half a second and a line in the log.

static bool can_jump(const wits_call* call)
{
    return !wits_entity_has_tag(call->world, call->agent, wits_name_of("stunned"));
}

static bool is_airborne(const wits_call* call, const jump_memory* memory)
{
    return call->now < memory->lands_at;
}

static void jump(const wits_call* call, jump_memory* memory)
{
    memory->lands_at = call->now + 0.5;
    wits_log(call->world, call->agent, "hop");
}

static wits_status jump_start(const wits_call* call)
{
    const jump_options* options = call->options;
    jump_memory* memory = call->memory;
    if (options->count <= 0 || !can_jump(call)) {
        return WITS_FAILURE;
    }
    memory->jumps_left = options->count;
    return WITS_RUNNING;
}

static wits_status jump_tick(const wits_call* call)
{
    jump_memory* memory = call->memory;
    if (!can_jump(call)) {
        return WITS_FAILURE;
    }
    if (is_airborne(call, memory)) {
        return WITS_RUNNING;
    }
    if (memory->jumps_left == 0) {
        return WITS_SUCCESS;
    }
    jump(call, memory);
    memory->jumps_left--;
    return WITS_RUNNING;
}

static wits_result register_jump(wits_world* world)
{
    wits_type_desc type = {
        .struct_size = sizeof type,
        .name = "jump_n_times",
        .help = "Jumps on the spot.",
        WITS_OPTIONS(jump_options, jump_table),
        .memory_size = sizeof(jump_memory),
    };
    wits_task_callbacks callbacks = {.struct_size = sizeof callbacks, .start = jump_start, .tick = jump_tick};
    return wits_register_task(world, &type, &callbacks);
}

// trace_distance

typedef struct trace_options {
    wits_name key;
} trace_options;

static const wits_option trace_table[] = {
    {WITS_OPTION(trace_options, key, KEY), .flags = WITS_OPTION_REQUIRED, .accepts = WITS_TYPES_PLACE,
     .help = "The entity or point to measure to."},
};

// Each line takes the place of the last in the debug overlay, and stays for five seconds.
static void show(const wits_call* call, const char* line, uint32_t color)
{
    wits_debug_text(call->world, call->agent, 0, line, color, 5);
}

static void trace_tick(const wits_call* call)
{
    const trace_options* options = call->options;
    const char* key = wits_name_text(call->world, options->key);
    char line[128];
    wits_vec3 from, to;
    if (!wits_locate(call->world, call->agent, call->agent, true, &from) ||
        !wits_key_position(call->world, call->agent, options->key, false, &to)) {
        snprintf(line, sizeof line, "error: %s has no position", key);
        show(call, line, WITS_RED);
        return;
    }
    wits_vec3 gap = {to.x - from.x, to.y - from.y, to.z - from.z};
    snprintf(line, sizeof line, "distance to %s: %.2f m", key, sqrtf(gap.x * gap.x + gap.y * gap.y + gap.z * gap.z));
    show(call, line, WITS_YELLOW);
}

static void trace_deactivate(const wits_call* call)
{
    show(call, "finished", WITS_WHITE);
}

static wits_result register_trace(wits_world* world)
{
    wits_type_desc type = {
        .struct_size = sizeof type,
        .name = "trace_distance",
        .help = "Shows how far away something is.",
        WITS_OPTIONS(trace_options, trace_table),
    };
    wits_service_callbacks callbacks = {
        .struct_size = sizeof callbacks,
        .tick = trace_tick,
        .deactivate = trace_deactivate,
    };
    return wits_register_service(world, &type, &callbacks);
}

// `wits run --plugin` calls this on each world, before it loads any file.
WITS_API wits_result wits_plugin_register(wits_world* world)
{
    wits_result result = register_jump(world);
    return result == WITS_OK ? register_trace(world) : result;
}
