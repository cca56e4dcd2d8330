// The migration from save format 1. Its state is laid out as version 1 of each section is, but it has no index. So this
// file holds the index that it would have had. These tables describe files that exist, and must never change.
#include "world/save_format_1.h"

#include "base/options.h"

static const char* const format_1_sections[] = {"time",    "entities", "blackboards", "perception",
                                                "queries", "movement", "brains",      "trees"};

// Each plain table by its name. A stock sense has none here, since a save finds it by the hash of its layout.
static const struct {
    const char* name;
    const char* options;
} format_1_tables[] = {
    // sight
    {NULL, "sight_radius:float lose_sight_radius:float half_angle:float auto_success_range:float "
           "pov_backward_offset:float near_clip_radius:float trace_channel:int notice_time:seconds "
           "notice_time_near:seconds calm_time:seconds alertness:float alertness_key:key"},
    // hearing
    {NULL, "hearing_range:float occluded_range_scale:float"},
    // damage, touch and team
    {NULL, ""},
    // prediction
    {NULL, "require_known:bool clamp_to_navigation:bool"},
    // trail
    {NULL, "range:float spacing:float lifetime:seconds"},
    {"listener", "forget_expired:bool max_records:int dominant_sense:sense share_senses:senses share_range:float "
                 "share_interval:seconds share_min_awareness:float attitude_callback:name"},
    {"tracker", "sense:sense attitude:flags kind:name tags:names without_tags:names min_awareness:float "
                "hold_time:seconds select:choice stimulus_tags:names min_strength:float last_key:key lost_key:key "
                "position_key:key awareness_key:key key:key alert_key:key"},
    {"sense", "max_age:seconds starts_enabled:bool notify:choice detect:flags debug_color:color"},
    {"sense_settings", "update_interval:seconds auto_register_characters:bool"},
    {"mover",
     "max_speed:float turn_rate:float braking_distance:float waypoint_radius:float reach_height:float "
     "project_horizontal:float project_vertical:float default_nav_filter:name block_distance:float "
     "block_interval:seconds block_samples:int off_path_distance:float repath_distance:float repath_interval:seconds "
     "path_timeout:seconds avoidance:bool avoidance_horizon:float avoidance_patience:seconds"},
    {"move",
     "point:vector entity:entity acceptance_radius:float include_agent_radius:bool include_goal_radius:bool "
     "use_pathfinding:bool allow_partial_path:bool accept_partial_end:bool project_goal:bool "
     "require_navigable_end:bool track_moving_goal:bool allow_strafe:bool nav_filter:name speed_scale:float live:bool"},
    {"scan", "half_angle:float rate:float pause:seconds"},
};

static const struct {
    uint32_t sort;
    const char* name;
    uint32_t size;
} format_1_memories[] = {
    {WITS_SORT_TASK, "run_query", 8},
    {WITS_SORT_TASK, "move_to", 32},
    {WITS_SORT_TASK, "move_directly_toward", 32},
    {WITS_SORT_TASK, "follow_route", 24},
    {WITS_SORT_TASK, "scan", 8},
    {WITS_SORT_TASK, "change_key", 24},
    {WITS_SORT_DECORATOR, "keep_in_cone", 16},
    {WITS_SORT_DECORATOR, "cooldown", 8},
    {WITS_SORT_DECORATOR, "loop", 16},
    {WITS_SORT_SERVICE, "run_query", 8},
    {WITS_SORT_SERVICE, "default_focus", 8},
    {WITS_SORT_SERVICE, "scan", 8},
    {WITS_SORT_SENSE, "trail", 8},
};

// The stock options whose default item went into the fingerprint.
static const char format_1_defaults[] = "generator.around|test.context";

// Reads one "name:type" of a list, and moves past it.
static witsi_saved_option parse_format_1_option(const char** list)
{
    char name[64], type[16];
    int name_length = (int)strcspn(*list, ":"), length = (int)strcspn(*list, " ");
    witsi_format(name, sizeof name, "%.*s", name_length, *list);
    witsi_format(type, sizeof type, "%.*s", length - name_length - 1, *list + name_length + 1);
    *list += length + ((*list)[length] == ' ');
    witsi_saved_option option = {wits_name_of(name), 0};
    while (strcmp(wits_option_type_name(option.type), type) != 0) {
        option.type++;
    }
    return option;
}

static bool add_format_1_table(witsi_memory* memory, witsi_save_index* index, const char* name, const char* list)
{
    witsi_saved_table table = {.first = index->options.count};
    for (; *list; table.count++) {
        witsi_saved_option* option = WITSI_PUSH(memory, index->options);
        if (!option) {
            return false;
        }
        *option = parse_format_1_option(&list);
        table.key = witsi_layout_add(table.key, option->name, option->type);
    }
    table.key = name ? wits_name_of(name) : table.key;
    index->tables.items[index->tables.count++] = table;
    return true;
}

bool witsi_format_1_index(witsi_memory* memory, witsi_save_index* index)
{
    if (!WITSI_RESERVE(memory, index->sections, WITS_COUNT(format_1_sections)) ||
        !WITSI_RESERVE(memory, index->tables, WITS_COUNT(format_1_tables)) ||
        !WITSI_RESERVE(memory, index->memories, WITS_COUNT(format_1_memories))) {
        return false;
    }
    for (uint32_t i = 0; i < WITS_COUNT(format_1_sections); i++) {
        index->sections.items[index->sections.count++] =
            (witsi_saved_section){wits_name_of(format_1_sections[i]), 1, WITSI_UNKNOWN_LENGTH};
    }
    for (uint32_t i = 0; i < WITS_COUNT(format_1_memories); i++) {
        index->memories.items[index->memories.count++] = (witsi_saved_memory){
            wits_name_of(format_1_memories[i].name), format_1_memories[i].sort, format_1_memories[i].size};
    }
    for (uint32_t i = 0; i < WITS_COUNT(format_1_tables); i++) {
        if (!add_format_1_table(memory, index, format_1_tables[i].name, format_1_tables[i].options)) {
            return false;
        }
    }
    return true;
}

bool witsi_format_1_has_section(wits_name tag)
{
    for (uint32_t i = 0; i < WITS_COUNT(format_1_sections); i++) {
        if (wits_name_of(format_1_sections[i]) == tag) {
            return true;
        }
    }
    return false;
}

// A fingerprint should cover only what the user wrote. Format 1's also covered each stock type's memory size and
// defaults, so those go on counting as they were then, and whatever a type has gained since counts for nothing.
static void pin_stock_type(witsi_type* type)
{
    type->stock = true;
    type->fingerprinted_size = 0;
    for (uint32_t i = 0; i < WITS_COUNT(format_1_memories); i++) {
        if (format_1_memories[i].sort == type->sort && strcmp(format_1_memories[i].name, type->desc.name) == 0) {
            type->fingerprinted_size = format_1_memories[i].size;
        }
    }
    type->fingerprinted_defaults = 0;
    for (uint32_t i = 0; i < type->desc.option_count; i++) {
        if (type->desc.options[i].type == WITS_OPTION_ITEM) {
            char name[128];
            witsi_format(name, sizeof name, "%s.%s", type->desc.name, type->desc.options[i].name);
            type->fingerprinted_defaults |= (uint64_t)(witsi_choice_index(format_1_defaults, name) >= 0) << i;
        }
    }
}

void witsi_format_1_pin_stock_types(witsi_types* types)
{
    for (uint32_t sort = 0; sort < WITS_SORT_COUNT; sort++) {
        for (uint32_t i = 0; i < types->sorts[sort].count; i++) {
            pin_stock_type((witsi_type*)types->sorts[sort].items[i]);
        }
    }
}
