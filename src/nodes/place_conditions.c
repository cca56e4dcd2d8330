// The decorators that look at positions: within_distance, cone_check and keep_in_cone.
#include "base/maths.h"
#include "nodes/nodes.h"
#include "wits/entity.h"

#define LIVE_OPTION(owner)                                                                                             \
    {                                                                                                                  \
        WITS_OPTION(owner, live, BOOL), .help = "Uses true positions even if the agent has use_known_positions."       \
    }

typedef struct within_distance_options {
    wits_name key;
    float radius;
    wits_bool live;
} within_distance_options;

static const wits_option within_distance_table[] = {
    {WITS_OPTION(within_distance_options, key, KEY), .accepts = WITS_TYPES_PLACE, .initial_text = "self",
     .help = "The entity or point to measure to."},
    {WITS_OPTION(within_distance_options, radius, FLOAT), .unit = "m",
     .help = "The greatest distance. With zero or less it is never true."},
    LIVE_OPTION(within_distance_options),
};

static bool is_within_distance(const wits_call* call)
{
    const within_distance_options* options = call->options;
    wits_vec3 here, there;
    return options->radius > 0 && wits_key_position(call->world, call->agent, options->key, options->live, &there) &&
           wits_locate(call->world, call->agent, call->agent, true, &here) &&
           witsi_distance(here, there) <= options->radius;
}

typedef struct cone_options {
    wits_name origin, direction, observed;
    float half_angle;
    wits_bool live;
} cone_options;

#define CONE_ORIGIN                                                                                                    \
    {                                                                                                                  \
        WITS_OPTION(cone_options, origin, KEY), .accepts = WITS_TYPES_PLACE, .initial_text = "self",                   \
                                                .help = "The cone's apex."                                             \
    }
#define CONE_OBSERVED                                                                                                  \
    {                                                                                                                  \
        WITS_OPTION(cone_options, observed, KEY), .flags = WITS_OPTION_REQUIRED, .accepts = WITS_TYPES_PLACE,          \
                                                  .help = "What must be in the cone."                                  \
    }
#define CONE_HALF_ANGLE                                                                                                \
    {                                                                                                                  \
        WITS_OPTION(cone_options, half_angle, FLOAT), .initial = 45, .max = 180, .unit = "deg",                        \
                                                      .help = "From the cone's axis to its edge."                      \
    }

static const wits_option cone_check_table[] = {
    CONE_ORIGIN,
    {WITS_OPTION(cone_options, direction, KEY), .accepts = WITS_TYPES_PLACE,
     .help = "What the cone points at. Without it, the origin entity's forward."},
    CONE_OBSERVED,
    CONE_HALF_ANGLE,
    LIVE_OPTION(cone_options),
};

static const wits_option keep_in_cone_table[] = {CONE_ORIGIN, CONE_OBSERVED, CONE_HALF_ANGLE,
                                                 LIVE_OPTION(cone_options)};

static void check_cone(wits_reader* reader, const wits_item* item, void* values)
{
    const cone_options* options = values;
    if (options->direction == 0 && wits_reader_key_type(reader, options->origin) == WITS_TYPE_VECTOR) {
        wits_reader_error(reader, wits_item_place(item), "a cone whose origin is a vector needs a direction");
    }
}

static bool direction_from_origin(const wits_call* call, wits_name key, wits_vec3* direction)
{
    const cone_options* options = call->options;
    wits_vec3 from, to;
    if (!wits_key_position(call->world, call->agent, options->origin, options->live, &from) ||
        !wits_key_position(call->world, call->agent, key, options->live, &to)) {
        return false;
    }
    *direction = witsi_normalize(witsi_sub(to, from));
    return true;
}

// Both vectors are unit or zero. The angle comes from atan2, which stays accurate near 0 and 180 degrees. The edge
// counts as inside, whatever the rounding, and so does the apex, from which there is no direction.
static bool lies_in_cone(wits_vec3 axis, wits_vec3 direction, float half_angle)
{
    float angle = 2 * witsi_atan2_degrees(witsi_distance(axis, direction), witsi_length(witsi_add(axis, direction)));
    return witsi_is_zero(axis) || witsi_is_zero(direction) || angle <= half_angle + 0.0001f;
}

static bool is_in_cone(const wits_call* call)
{
    const cone_options* options = call->options;
    wits_vec3 axis, direction;
    if (!direction_from_origin(call, options->observed, &direction)) {
        return false;
    }
    if (options->direction != 0) {
        return direction_from_origin(call, options->direction, &axis) &&
               lies_in_cone(axis, direction, options->half_angle);
    }
    wits_entity origin = wits_key_entity(call->world, call->agent, options->origin);
    wits_transform transform;
    return origin.id != 0 && wits_get_transforms(call->world, &origin, &transform, 1) == WITS_OK &&
           lies_in_cone(transform.forward, direction, options->half_angle);
}

typedef struct kept_cone {
    wits_vec3 axis;
    wits_bool known;
} kept_cone;

static void record_cone(const wits_call* call)
{
    kept_cone* cone = call->memory;
    *cone = (kept_cone){0};
    cone->known = direction_from_origin(call, ((const cone_options*)call->options)->observed, &cone->axis);
}

static bool stays_in_cone(const wits_call* call)
{
    const cone_options* options = call->options;
    const kept_cone* cone = call->memory;
    wits_vec3 direction;
    return cone->known && direction_from_origin(call, options->observed, &direction) &&
           lies_in_cone(cone->axis, direction, options->half_angle);
}

static const witsi_stock_decorator place_decorators[] = {
    {{.name = "within_distance",
      .help = "True when the agent is near a key's position.",
      WITS_OPTIONS(within_distance_options, within_distance_table)},
     {.observes = WITS_OBSERVES_POLLING, .condition = is_within_distance}},
    {{.name = "cone_check",
      .help = "True when a position lies in a cone.",
      WITS_OPTIONS(cone_options, cone_check_table),
      .check = check_cone},
     {.observes = WITS_OBSERVES_POLLING, .condition = is_in_cone}},
    {{.name = "keep_in_cone",
      .help = "Aborts its node when a position strays from the direction that it had on entry.",
      WITS_OPTIONS(cone_options, keep_in_cone_table),
      .memory_size = sizeof(kept_cone)},
     {.activate = record_cone, .tick = stays_in_cone}},
};

wits_result witsi_install_place_conditions(wits_world* world)
{
    return witsi_install_decorators(world, place_decorators, WITS_COUNT(place_decorators));
}
