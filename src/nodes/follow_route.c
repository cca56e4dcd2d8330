// The task `follow_route`, which walks a route's points with one move task for each, and waits where a point says so.
#include "nodes/movement_nodes.h"
#include "utility/utility.h"

enum { ROUTE_LOOP, ROUTE_PING_PONG, ROUTE_ONCE };

typedef struct route_options {
    wits_name route, index_key;
    uint32_t mode;
    wits_move_desc move;
} route_options;

// A tree keeps it from one run to the next. For an action, its brain keeps the place on the route.
typedef struct route_memory {
    wits_request task;
    wits_request facing; // The hold on a point's yaw.
    uint32_t index;      // The point that it is going to, or waiting at.
    uint8_t backwards, waiting;
} route_memory;

static const wits_route_point* route_of(const wits_call* call, uint32_t* count)
{
    *count = 0;
    return wits_route_points(call->world, ((const route_options*)call->options)->route, count);
}

// Returns false when that was the end of the route.
static bool advance_on_route(const wits_call* call, uint32_t count)
{
    const route_options* options = call->options;
    route_memory* memory = call->memory;
    bool last = memory->index + 1 >= count;
    memory->backwards = options->mode == ROUTE_PING_PONG && memory->index > 0 && (last || memory->backwards);
    if (memory->backwards) {
        memory->index--;
    } else {
        memory->index = last ? 0 : memory->index + 1;
    }
    witsi_route_place* place = witsi_route_place_of(call, options->route);
    if (place) {
        place->index = memory->index;
        place->backwards = memory->backwards;
    }
    if (options->index_key) {
        wits_key_set(call->world, call->agent, options->index_key, wits_int_value((int32_t)memory->index));
    }
    return !last || options->mode != ROUTE_ONCE;
}

// Returns whether the agent has to stay at the point for a while.
static bool wait_at_point(const wits_call* call, const wits_route_point* point)
{
    route_memory* memory = call->memory;
    wits_focus focus = {.kind = WITS_FOCUS_DIRECTION, .vector = wits_yaw_direction(point->yaw)};
    double seconds = point->wait;
    wits_mover_desc mover;
    if (point->has_yaw && seconds <= 0 && wits_mover_get(call->world, call->agent, &mover, sizeof mover) == WITS_OK) {
        float degrees = witsi_degrees_from_facing(call, focus.vector);
        seconds = degrees < 1 ? 0 : mover.turn_rate > 0 ? degrees / mover.turn_rate : WITSI_NEXT_STEP;
    }
    if (seconds <= 0) {
        return false;
    }
    // The lowest focus priority, so that the agent can still scan, and still turn to what catches its attention.
    if (point->has_yaw) {
        wits_hold_focus(call->world, call->agent, WITS_SLOT_DEFAULT, &focus, &memory->facing);
    }
    memory->waiting = true;
    wits_call_set_timer(call, seconds);
    return true;
}

// Goes on until there is a move or a timer to wait for.
static wits_status walk_route(const wits_call* call, bool arrived)
{
    const route_options* options = call->options;
    route_memory* memory = call->memory;
    uint32_t count;
    const wits_route_point* points = route_of(call, &count);
    if (!points || count == 0) {
        return WITS_BAD_CONTEXT;
    }
    for (uint32_t passed = 0; passed <= count; passed++, arrived = false) {
        memory->index = memory->index < count ? memory->index : 0;
        if (!arrived) {
            wits_move_desc move = options->move;
            move.point = points[memory->index].point;
            wits_status status = witsi_start_node_move(call, move, NULL, &memory->task);
            if (status != WITS_SUCCESS) {
                return status;
            }
        }
        if (wait_at_point(call, &points[memory->index])) {
            return WITS_RUNNING;
        }
        if (!advance_on_route(call, count)) {
            return WITS_SUCCESS;
        }
    }
    // All the points are within reach, so go round again in the next step.
    wits_call_set_timer(call, WITSI_NEXT_STEP);
    return WITS_RUNNING;
}

static wits_status start_route(const wits_call* call)
{
    const route_options* options = call->options;
    route_memory* memory = call->memory;
    const witsi_route_place* place = witsi_route_place_of(call, options->route);
    if (place) {
        memory->index = place->index;
        memory->backwards = place->backwards;
    }
    wits_value index;
    if (options->index_key && wits_key_get(call->world, call->agent, options->index_key, &index) == WITS_OK) {
        memory->index = (uint32_t)index.integer;
    }
    memory->waiting = false;
    // An observer lasts as long as the node runs, so one serves for all its moves.
    return witsi_await_ai_task(call, walk_route(call, false), 0);
}

static wits_status route_move_ended(const wits_call* call, const wits_message* message)
{
    if (message->request_id != ((const route_memory*)call->memory)->task) {
        return WITS_RUNNING;
    }
    return message->success ? walk_route(call, true) : WITS_FAILURE;
}

static wits_status route_wait_ended(const wits_call* call)
{
    route_memory* memory = call->memory;
    uint32_t count;
    bool waited = memory->waiting;
    memory->waiting = false;
    wits_release_hold(call->world, call->agent, memory->facing);
    if (waited && route_of(call, &count) && !advance_on_route(call, count)) {
        return WITS_SUCCESS;
    }
    return walk_route(call, false);
}

static void describe_route(const wits_call* call, char* text, uint32_t size)
{
    const route_memory* memory = call->memory;
    witsi_format(text, size, "%s point %u of %s", memory->waiting ? "waiting at" : "going to", memory->index,
                 wits_name_text(call->world, ((const route_options*)call->options)->route));
}

wits_result witsi_install_follow_route(wits_world* world)
{
    witsi_option_list list = {
        {
            {WITS_OPTION(route_options, route, REFERENCE), .flags = WITS_OPTION_REQUIRED,
             .accepts = WITS_SECTION_ROUTES, .help = "The route to walk."},
            {WITS_OPTION(route_options, index_key, KEY), .flags = WITS_OPTION_WRITES,
             .accepts = WITS_TYPE_BIT(WITS_TYPE_INT), .help = "Keeps the index of the point that is next."},
            {WITS_OPTION(route_options, mode, CHOICE), .choices = "loop|ping_pong|once",
             .help = "What follows the last point."},
        },
        3,
    };
    witsi_option_list_append(&list, world, "move", offsetof(route_options, move), "");
    wits_type_desc type = {.struct_size = sizeof type,
                           .name = "follow_route",
                           .help = "Walks a route from point to point, resuming where it left off.",
                           .options = list.items,
                           .option_count = list.count,
                           .options_size = sizeof(route_options),
                           .memory_size = sizeof(route_memory)};
    wits_task_callbacks callbacks = {.struct_size = sizeof callbacks,
                                     .start = start_route,
                                     .message = route_move_ended,
                                     .timer = route_wait_ended,
                                     .describe = describe_route};
    return wits_register_task(world, &type, &callbacks);
}
