// The nodes that say where to look: rotate_to_face, default_focus and scan.
#include "nodes/movement_nodes.h"

#define FOCUS_KEY_TYPES (WITS_TYPES_PLACE | WITS_TYPE_BIT(WITS_TYPE_ROTATION))
// Rounding must not keep a body that faces its focus from counting as doing so.
#define FACING_TOLERANCE 0.001f

typedef struct focus_options {
    wits_name key;
    float precision;
    wits_bool live;
} focus_options;

static wits_focus focus_of_node(const wits_call* call)
{
    const focus_options* options = call->options;
    return (wits_focus){.kind = WITS_FOCUS_KEY, .key = options->key, .live = options->live};
}

float witsi_degrees_from_facing(const wits_call* call, wits_vec3 direction)
{
    wits_transform body = {0};
    wits_get_transforms(call->world, &call->agent, &body, 1);
    float aside = body.forward.z * direction.x - body.forward.x * direction.z;
    float ahead = body.forward.x * direction.x + body.forward.z * direction.z;
    return aside == 0 && ahead == 0 ? 0 : fabsf(witsi_atan2_degrees(aside, ahead));
}

static wits_status check_facing(const wits_call* call)
{
    wits_focus focus = focus_of_node(call);
    wits_vec3 direction;
    if (!wits_focus_direction(call->world, call->agent, &focus, &direction)) {
        return WITS_BAD_CONTEXT;
    }
    float precision = ((const focus_options*)call->options)->precision;
    return witsi_degrees_from_facing(call, direction) <= precision + FACING_TOLERANCE ? WITS_SUCCESS : WITS_RUNNING;
}

// The node owns the hold, so the hold is released when the node ends.
static wits_status start_facing(const wits_call* call)
{
    wits_focus focus = focus_of_node(call);
    wits_status status = check_facing(call);
    if (status == WITS_RUNNING &&
        wits_hold_focus(call->world, call->agent, WITS_SLOT_GAMEPLAY, &focus, NULL) != WITS_OK) {
        return WITS_FAILURE;
    }
    return status;
}

static void hold_default_focus(const wits_call* call)
{
    wits_focus focus = focus_of_node(call);
    wits_hold_focus(call->world, call->agent, WITS_SLOT_DEFAULT, &focus, call->memory);
}

static void release_service_hold(const wits_call* call)
{
    wits_release_hold(call->world, call->agent, *(const wits_request*)call->memory);
}

typedef struct scan_options {
    wits_scan_desc scan;
    int32_t sweeps;
} scan_options;

static wits_result hold_node_scan(const wits_call* call)
{
    wits_scan_desc scan = ((const scan_options*)call->options)->scan;
    scan.struct_size = sizeof scan;
    return wits_hold_scan(call->world, call->agent, &scan, call->memory);
}

// One sweep covers the half angle four times, and pauses at each side.
static wits_status start_scan(const wits_call* call)
{
    const scan_options* options = call->options;
    if (options->sweeps > 0) {
        double sweep = 4.0 * options->scan.half_angle / options->scan.rate + 2 * options->scan.pause;
        wits_call_set_timer(call, options->sweeps * sweep);
    }
    return hold_node_scan(call) == WITS_OK ? WITS_RUNNING : WITS_FAILURE;
}

static void activate_scan(const wits_call* call)
{
    hold_node_scan(call);
}

static wits_result install_scans(wits_world* world)
{
    witsi_option_list list = {0};
    witsi_option_list_append(&list, world, "scan", offsetof(scan_options, scan), "");
    wits_type_desc type = {.struct_size = sizeof type,
                           .name = "scan",
                           .help = "Sweeps the agent's look from side to side.",
                           .options = list.items,
                           .option_count = list.count,
                           .options_size = sizeof(scan_options),
                           .memory_size = sizeof(wits_request)};
    wits_service_callbacks service = {
        .struct_size = sizeof service, .activate = activate_scan, .deactivate = release_service_hold};
    WITSI_TRY(wits_register_service(world, &type, &service));

    list.items[type.option_count++] =
        (wits_option){WITS_OPTION(scan_options, sweeps, INT), .flags = WITS_OPTION_NOT_NEGATIVE,
                      .help = "It succeeds after looking to both sides this often. Zero goes on until it is aborted."};
    wits_task_callbacks task = {.struct_size = sizeof task, .start = start_scan};
    return wits_register_task(world, &type, &task);
}

wits_result witsi_install_focus_nodes(wits_world* world)
{
    static const wits_option options[] = {
        {WITS_OPTION(focus_options, key, KEY), .flags = WITS_OPTION_REQUIRED, .accepts = FOCUS_KEY_TYPES,
         .help = "The entity, point or rotation to face."},
        WITSI_LIVE_OPTION(focus_options),
        {WITS_OPTION(focus_options, precision, FLOAT), .initial = 10, .max = 180, .unit = "deg",
         .help = "How nearly it has to face it."},
    };
    wits_type_desc type = {.struct_size = sizeof type,
                           .name = "rotate_to_face",
                           .help = "Turns until the agent faces what a key holds.",
                           WITS_OPTIONS(focus_options, options)};
    wits_task_callbacks task = {.struct_size = sizeof task, .start = start_facing, .tick = check_facing};
    WITSI_TRY(wits_register_task(world, &type, &task));

    type.name = "default_focus";
    type.help = "Keeps the agent facing what a key holds, when nothing else turns it.";
    type.option_count--;
    type.memory_size = sizeof(wits_request);
    wits_service_callbacks service = {
        .struct_size = sizeof service, .activate = hold_default_focus, .deactivate = release_service_hold};
    WITSI_TRY(wits_register_service(world, &type, &service));
    return install_scans(world);
}
