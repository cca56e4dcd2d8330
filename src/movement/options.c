// The option tables of movers, moves, scans and AI tasks, and checking what a caller or a file gives for them.
#include "movement/options.h"

#include "movement/movers.h"

// A mover as a file gives it.
typedef struct file_mover {
    wits_mover_desc desc;
    const wits_element* project_extent;
} file_mover;

#define MOVER_OPTION(field, type) WITS_OPTION(wits_mover_desc, field, type)
#define MOVER_AMOUNT(field, type) MOVER_OPTION(field, type), .flags = WITS_OPTION_NOT_NEGATIVE

static const wits_option mover_options[] = {
    {MOVER_AMOUNT(max_speed, FLOAT), .initial = 4, .unit = "m/s", .help = "Its top speed."},
    {MOVER_AMOUNT(turn_rate, FLOAT), .initial = 360, .unit = "deg/s", .help = "How fast it turns. Zero is instant."},
    {MOVER_AMOUNT(braking_distance, FLOAT), .unit = "m", .help = "It slows down over this much of a path's end."},
    {MOVER_AMOUNT(waypoint_radius, FLOAT), .initial = 0.05, .unit = "m",
     .help = "How near a waypoint counts as passed."},
    {MOVER_AMOUNT(reach_height, FLOAT), .initial = 1, .unit = "m",
     .help = "How far above or below a goal or waypoint still counts."},
    {MOVER_AMOUNT(project_horizontal, FLOAT), .initial = 0.5, .unit = "m",
     .help = "How far beside a goal walkable ground is sought."},
    {MOVER_AMOUNT(project_vertical, FLOAT), .initial = 2.5, .unit = "m",
     .help = "How far above and below a goal walkable ground is sought."},
    {MOVER_OPTION(default_nav_filter, NAME), .help = "The area costs of moves that name none."},
    {MOVER_AMOUNT(block_distance, FLOAT), .initial = 0.1, .unit = "m",
     .help = "It is blocked when its samples all lie this near to their mean."},
    {MOVER_AMOUNT(block_interval, SECONDS), .initial = 0.5, .unit = "s", .help = "The time between samples."},
    {MOVER_OPTION(block_samples, INT), .initial = 10, .max = WITSI_MAX_BLOCK_SAMPLES,
     .help = "How many samples it takes to be blocked. Zero is never."},
    {MOVER_AMOUNT(off_path_distance, FLOAT), .initial = 3, .unit = "m",
     .help = "It repaths when this far from its segment. Zero is never."},
    {MOVER_AMOUNT(repath_distance, FLOAT), .initial = 1, .unit = "m",
     .help = "It repaths when a tracked goal has moved this far."},
    {MOVER_AMOUNT(repath_interval, SECONDS), .initial = 0.25, .unit = "s", .help = "The least time between repaths."},
    {MOVER_AMOUNT(path_timeout, SECONDS), .initial = 5, .unit = "s", .help = "How long a pending path may take."},
    {MOVER_OPTION(avoidance, BOOL), .initial = 1,
     .help = "Keep clear of other movers and characters, and step aside for walkers."},
    {MOVER_OPTION(avoidance_horizon, FLOAT), .initial = 1, .min = 0.1, .max = 10, .unit = "s",
     .help = "How far avoidance looks ahead."},
    {MOVER_AMOUNT(avoidance_patience, SECONDS), .initial = 2, .unit = "s",
     .help = "How long it is held up before it brushes past one in its way. Zero is never."},
    {MOVER_AMOUNT(max_acceleration, FLOAT), .unit = "m/s^2",
     .help = "How fast its velocity changes. Zero is no limit."},
    {MOVER_OPTION(avoidance_priority, INT), .min = -1000000, .max = 1000000,
     .help = "Of two that meet, the lower makes way."},
    {MOVER_OPTION(avoidance_layers, NAMES),
     .help = "The layers that it is on. Without any it is on the layer default."},
    {MOVER_OPTION(avoids, NAMES), .help = "The layers that it avoids. Left out, it avoids them all."},
    {WITS_OPTION(file_mover, project_extent, ELEMENT), .unit = "m",
     .help = "project_horizontal and project_vertical together, as in [0.5, 2.5]."},
};

static const wits_type_desc file_mover_table = {
    .struct_size = sizeof(wits_type_desc),
    .name = "mover",
    .help = "Follows paths, and says where an agent wants to go and look.",
    WITS_OPTIONS(file_mover, mover_options),
};

const wits_type_desc* witsi_mover_table(void)
{
    static const wits_type_desc table = {
        .struct_size = sizeof(wits_type_desc),
        .name = "mover",
        .options = mover_options,
        .option_count = WITS_COUNT(mover_options) - 1,
        .options_size = sizeof(wits_mover_desc),
    };
    return &table;
}

#define MOVE_OPTION(field, type) WITS_OPTION(wits_move_desc, field, type)

const wits_type_desc* witsi_move_table(void)
{
    static const wits_option options[] = {
        {MOVE_OPTION(point, VECTOR), .unit = "m", .help = "The goal, unless an entity is given."},
        {MOVE_OPTION(entity, ENTITY), .help = "The goal."},
        {MOVE_OPTION(acceptance_radius, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 0.05, .unit = "m",
         .help = "The base distance at which the goal is reached."},
        {MOVE_OPTION(include_agent_radius, BOOL), .initial = 1, .help = "Add the agent's radius to that distance."},
        {MOVE_OPTION(include_goal_radius, BOOL), .initial = 1, .help = "Add a goal entity's radius to that distance."},
        {MOVE_OPTION(use_pathfinding, BOOL), .initial = 1, .help = "Off walks straight, and asks navigation nothing."},
        {MOVE_OPTION(allow_partial_path, BOOL), .initial = 1, .help = "Follow a path that stops short of the goal."},
        {MOVE_OPTION(accept_partial_end, BOOL), .help = "Count the end of such a path as success."},
        {MOVE_OPTION(project_goal, BOOL), .initial = 1, .help = "Snap a point goal to walkable ground."},
        {MOVE_OPTION(require_navigable_end, BOOL), .initial = 1,
         .help = "Refuse a goal with no walkable ground near it."},
        {MOVE_OPTION(track_moving_goal, BOOL), .initial = 1, .help = "Follow a goal entity as it moves."},
        {MOVE_OPTION(allow_strafe, BOOL), .help = "Let a default focus set the facing."},
        {MOVE_OPTION(nav_filter, NAME), .help = "Area costs and exclusions, in place of the mover's default."},
        {MOVE_OPTION(speed_scale, FLOAT), .flags = WITS_OPTION_POSITIVE, .initial = 1, .max = 1,
         .help = "The fraction of max_speed."},
        {MOVE_OPTION(live, BOOL), .help = "Go to where a goal entity is, even if the agent uses known positions."},
        {MOVE_OPTION(follow, BOOL), .help = "Keep a place beside the goal entity, and never arrive."},
        {MOVE_OPTION(offset, VECTOR), .unit = "m", .help = "That place: Z is the way that the entity travels."},
    };
    static const wits_type_desc table = {
        .struct_size = sizeof(wits_type_desc),
        .name = "move",
        .help = "A request to go to a point or an entity.",
        WITS_OPTIONS(wits_move_desc, options),
    };
    return &table;
}

const wits_type_desc* witsi_scan_table(void)
{
    static const wits_option options[] = {
        {WITS_OPTION(wits_scan_desc, half_angle, FLOAT), .initial = 60, .max = 180, .unit = "deg",
         .help = "How far it looks to each side."},
        {WITS_OPTION(wits_scan_desc, rate, FLOAT), .flags = WITS_OPTION_POSITIVE, .initial = 45, .unit = "deg/s",
         .help = "How fast it sweeps."},
        {WITS_OPTION(wits_scan_desc, pause, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 1, .unit = "s",
         .help = "How long it rests at each side."},
    };
    static const wits_type_desc table = {
        .struct_size = sizeof(wits_type_desc),
        .name = "scan",
        .help = "A sweep of the look direction from side to side.",
        WITS_OPTIONS(wits_scan_desc, options),
    };
    return &table;
}

const wits_type_desc* witsi_ai_task_table(void)
{
    static const wits_option options[] = {
        {WITS_OPTION(wits_ai_task_desc, priority, INT), .initial = WITS_PRIORITY_AUTONOMOUS, .max = 255,
         .help = "Higher priorities get resources first."},
        {WITS_OPTION(wits_ai_task_desc, overlap, CHOICE), .choices = "on_top|at_end|cancel_on_top|cancel_at_end",
         .help = "Where it goes among the AI tasks of its priority."},
        {WITS_OPTION(wits_ai_task_desc, pausable, BOOL), .initial = 1,
         .help = "Off cancels it where it would be paused."},
        {WITS_OPTION(wits_ai_task_desc, resources, NAMES), .help = "What it requires beside those of its type."},
        {WITS_OPTION(wits_ai_task_desc, lock_logic, BOOL), .help = "Pause the brain while it is active."},
        {WITS_OPTION(wits_ai_task_desc, continuous, BOOL),
         .help = "Keep up with an entity at its speed, and wait beside it when it stops."},
    };
    static const wits_type_desc table = {
        .struct_size = sizeof(wits_type_desc),
        .name = "ai_task_request",
        .help = "How an AI task takes its turn.",
        WITS_OPTIONS(wits_ai_task_desc, options),
    };
    return &table;
}

static bool intern_movement_names(witsi_base* base, const char* (*name_at)(uint32_t))
{
    for (uint32_t i = 0; name_at(i); i++) {
        if (!witsi_intern(base, name_at(i))) {
            return false;
        }
    }
    return true;
}

static const char* other_movement_name(uint32_t index)
{
    static const char* const names[] = {"movement", "logic", "move_task", "move_finished", "ai_task_finished", NULL};
    return names[index];
}

wits_result witsi_movement_options_install(witsi_base* base)
{
    if (!intern_movement_names(base, wits_move_result_name) || !intern_movement_names(base, wits_move_reason_name) ||
        !intern_movement_names(base, wits_link_kind_name) || !intern_movement_names(base, wits_ai_task_outcome_name) ||
        !intern_movement_names(base, other_movement_name)) {
        return witsi_no_memory(base);
    }
    WITSI_TRY(witsi_types_add_table(base, &file_mover_table));
    WITSI_TRY(witsi_types_add_table(base, witsi_move_table()));
    WITSI_TRY(witsi_types_add_table(base, witsi_scan_table()));
    return witsi_types_add_table(base, witsi_ai_task_table());
}

static bool read_extent_side(const wits_element* element, float* side)
{
    double number;
    if (!element || !wits_element_number(element, &number) || number < 0 || number > FLT_MAX) {
        return false;
    }
    *side = (float)number;
    return true;
}

static void read_project_extent(wits_reader* reader, const wits_element* extent, wits_mover_desc* desc)
{
    bool listed = extent->kind == WITS_ELEMENT_LIST;
    if (extent->count != 2 ||
        !read_extent_side(listed ? extent->first : wits_element_find(extent, "horizontal"),
                          &desc->project_horizontal) ||
        !read_extent_side(listed ? extent->first->next : wits_element_find(extent, "vertical"),
                          &desc->project_vertical)) {
        witsi_read_error(reader, extent->place,
                         "project_extent must be a horizontal and a vertical distance, as in [0.5, 2.5]");
    }
}

void witsi_mover_read(wits_reader* reader, const wits_element* element, wits_mover_desc* desc)
{
    file_mover written = {0};
    witsi_read_table(reader, element, &file_mover_table, &written, NULL);
    if (written.project_extent) {
        read_project_extent(reader, written.project_extent, &written.desc);
    }
    // An empty list in a desc stands for every layer, but one that is written out can only mean none.
    const wits_element* avoids =
        element && element->kind == WITS_ELEMENT_MAP ? wits_element_find(element, "avoids") : NULL;
    if (avoids && avoids->kind == WITS_ELEMENT_LIST && avoids->count == 0) {
        written.desc.avoidance = false;
    }
    written.desc.struct_size = sizeof written.desc;
    *desc = written.desc;
}

wits_result witsi_require_mover(const witsi_movement* movement, wits_entity agent)
{
    WITSI_TRY(witsi_require_alive(movement->entities, agent));
    if (!witsi_is_mover(witsi_mover_at(movement, witsi_entity_index(agent)))) {
        return witsi_fail(movement->base, WITS_ERROR_NOT_FOUND, "%s has no mover",
                          witsi_entity_label(movement->entities, agent).text);
    }
    return WITS_OK;
}

wits_result witsi_move_accept(const witsi_movement* movement, const wits_move_desc* given, wits_move_desc* desc)
{
    if (!given) {
        return witsi_fail(movement->base, WITS_ERROR_INVALID, "a move needs a goal");
    }
    WITSI_TRY(witsi_desc_accept(movement->base, witsi_move_table(), given, desc));
    if (desc->follow && desc->entity.id == 0) {
        return witsi_fail(movement->base, WITS_ERROR_INVALID, "a move with \"follow\" needs an entity as its goal");
    }
    return desc->entity.id != 0 ? witsi_require_alive(movement->entities, desc->entity) : WITS_OK;
}
