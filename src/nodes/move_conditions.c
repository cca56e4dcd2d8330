// The decorators that ask about places and moves: is_at_location, path_exists and reached_move_goal.
#include "nodes/movement_nodes.h"

enum { LOCATION_REACH_TEST, LOCATION_3D, LOCATION_HORIZONTAL, LOCATION_VERTICAL };

typedef struct location_options {
    wits_name key;
    float acceptance_radius;
    uint32_t mode;
    wits_bool live;
} location_options;

static bool is_at_location(const wits_call* call)
{
    const location_options* options = call->options;
    if (options->mode == LOCATION_REACH_TEST) {
        wits_move_desc move;
        wits_move_defaults(&move, sizeof move);
        move.acceptance_radius = options->acceptance_radius;
        move.use_pathfinding = false;
        move.live = options->live;
        return witsi_set_goal_from_key(call, options->key, &move) && wits_reach_test(call->world, call->agent, &move);
    }
    wits_vec3 here, there;
    if (!wits_locate(call->world, call->agent, call->agent, true, &here) ||
        !wits_key_position(call->world, call->agent, options->key, options->live, &there)) {
        return false;
    }
    wits_vec3 gap = witsi_sub(there, here);
    float distance = options->mode == LOCATION_VERTICAL
                         ? fabsf(gap.y)
                         : witsi_length(options->mode == LOCATION_HORIZONTAL ? witsi_horizontal(gap) : gap);
    return distance <= options->acceptance_radius;
}

enum { PATH_METHOD_PATH, PATH_METHOD_RAY };

typedef struct path_exists_options {
    wits_name from, to, nav_filter;
    double recheck_interval;
    uint32_t method;
    wits_bool live;
} path_exists_options;

static bool path_exists_between_keys(const wits_call* call)
{
    const path_exists_options* options = call->options;
    // Doors close and both ends move with no key changing, but a path is too dear to seek in every step.
    wits_call_set_timer(call, options->recheck_interval > 0 ? options->recheck_interval : -1);
    wits_vec3 from, to;
    return wits_key_position(call->world, call->agent, options->from, options->live, &from) &&
           wits_key_position(call->world, call->agent, options->to, options->live, &to) &&
           wits_path_exists(call->world, call->agent, from, to, options->nav_filter,
                            options->method == PATH_METHOD_RAY);
}

static bool reached_move_goal(const wits_call* call)
{
    wits_move_info info;
    return wits_has_mover(call->world, call->agent) &&
           wits_move_get(call->world, call->agent, &info, sizeof info) == WITS_OK && info.reached_goal;
}

wits_result witsi_install_move_conditions(wits_world* world)
{
    static const wits_option location[] = {
        {WITS_OPTION(location_options, key, KEY), .flags = WITS_OPTION_REQUIRED, .accepts = WITS_TYPES_PLACE,
         .help = "The entity or point."},
        {WITS_OPTION(location_options, acceptance_radius, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 0.5,
         .unit = "m", .help = "How near counts."},
        {WITS_OPTION(location_options, mode, CHOICE), .choices = "reach_test|3d|horizontal|vertical",
         .help = "A move's reach test, which adds both radii, or a plain distance."},
        WITSI_LIVE_OPTION(location_options),
    };
    static const wits_option path[] = {
        {WITS_OPTION(path_exists_options, to, KEY), .flags = WITS_OPTION_REQUIRED, .accepts = WITS_TYPES_PLACE,
         .help = "Where the path ends."},
        {WITS_OPTION(path_exists_options, from, KEY), .accepts = WITS_TYPES_PLACE, .initial_text = "self",
         .help = "Where the path starts."},
        {WITS_OPTION(path_exists_options, nav_filter, NAME),
         .help = "Area exclusions, in place of the mover's default."},
        {WITS_OPTION(path_exists_options, method, CHOICE), .choices = "path|ray",
         .help = "Any complete path, or a straight walk."},
        WITSI_LIVE_OPTION(path_exists_options),
        {WITS_OPTION(path_exists_options, recheck_interval, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE,
         .initial = 0.25, .unit = "s",
         .help = "With `aborts`, how often it asks again. Zero asks only when a key changes."},
    };
    static const witsi_stock_decorator decorators[] = {
        {{.name = "is_at_location",
          .help = "The agent is at a key's position.",
          WITS_OPTIONS(location_options, location)},
         {.observes = WITS_OBSERVES_POLLING, .condition = is_at_location}},
        {{.name = "path_exists",
          .help = "One can walk between two keys' positions.",
          WITS_OPTIONS(path_exists_options, path)},
         {.observes = WITS_OBSERVES_KEYS | WITS_OBSERVES_TIMER, .condition = path_exists_between_keys}},
        {{.name = "reached_move_goal", .help = "The agent's last move got to its goal."},
         {.observes = WITS_OBSERVES_POLLING, .condition = reached_move_goal}},
    };
    return witsi_install_decorators(world, decorators, WITS_COUNT(decorators));
}
