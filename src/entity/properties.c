// An entity's properties: their table, and questions about them.
#include "base/hash.h"
#include "base/options.h"
#include "entity/entities.h"

#define PROPERTY(field, type) WITS_OPTION(wits_entity_desc, field, type)

static const wits_option entity_options[] = {
    {PROPERTY(position, VECTOR), .unit = "m", .help = "Where its feet are."},
    {PROPERTY(forward, VECTOR), .initial_vector = {0, 0, 1}, .help = "The way that it faces."},
    {PROPERTY(velocity, VECTOR), .unit = "m/s", .help = "How it is moving."},
    {PROPERTY(look_direction, VECTOR), .help = "Where sight's cone points. Zero follows forward."},
    {PROPERTY(radius, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 0.4, .unit = "m",
     .help = "Of its upright cylinder."},
    {PROPERTY(height, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 1.8, .unit = "m",
     .help = "Of its upright cylinder."},
    {PROPERTY(eye_height, FLOAT), .initial = 1.7, .unit = "m", .help = "How far its eye is above its position."},
    {PROPERTY(visibility, FLOAT), .initial = 1, .max = 1, .help = "Scales the range at which it is seen."},
    {PROPERTY(team, TEAM), .initial = WITS_NO_TEAM, .help = "Its team, from 0 to 254."},
    {PROPERTY(is_character, BOOL),
     .help = "It can be seen without being registered as a source. True for an agent, and in a scene."},
    {PROPERTY(use_known_positions, BOOL), .help = "It takes a target out of sight to be where it was last known."},
    {PROPERTY(think_interval, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "s",
     .help = "The time between its sight checks, polls and ticks. Zero is every step."},
    {PROPERTY(name, NAME), .help = "A label for warnings, events and recordings."},
    {PROPERTY(kind, NAME), .help = "A dotted name, such as npc.guard."},
    {PROPERTY(group, NAME), .help = "Entities of one group share the keys marked shared: group."},
    {PROPERTY(tags, NAMES), .help = "Dotted names."},
};

const wits_type_desc witsi_entity_table = {
    .name = "entity", .help = "The properties of an entity.", WITS_OPTIONS(wits_entity_desc, entity_options)};

wits_result witsi_entity_desc_check(witsi_base* base, const wits_entity_desc* desc)
{
    WITSI_TRY(witsi_options_check(base, &witsi_entity_table, desc));
    return witsi_is_zero(desc->forward) ? witsi_fail(base, WITS_ERROR_INVALID, "entity: forward must not be zero")
                                        : WITS_OK;
}

wits_result witsi_require_alive(const witsi_entities* entities, wits_entity entity)
{
    WITSI_TRY(witsi_require_unfaulted(entities->base));
    if (witsi_body_of(entities, entity)) {
        return WITS_OK;
    }
    if (entity.id == 0) {
        return witsi_fail(entities->base, WITS_ERROR_STALE, "no entity was given: the id is zero");
    }
    return witsi_fail(entities->base, WITS_ERROR_STALE, "entity %s is not alive: its id is stale",
                      witsi_entity_label(entities, entity).text);
}

bool witsi_has_tag(const witsi_entities* entities, const witsi_body* body, wits_name tag)
{
    for (uint32_t i = 0; i < body->tags.count; i++) {
        if (witsi_matches(entities->base, body->tags.items[i], tag)) {
            return true;
        }
    }
    return false;
}

uint64_t wits_entity_serial(wits_entity entity)
{
    return entity.id >> WITSI_INDEX_BITS;
}

witsi_label witsi_entity_label(const witsi_entities* entities, wits_entity entity)
{
    const witsi_body* body = witsi_body_present(entities, entity);
    witsi_label label;
    if (body && body->name) {
        witsi_format(label.text, sizeof label.text, "%s", witsi_text(entities->base, body->name));
    } else {
        witsi_format(label.text, sizeof label.text, entity.id ? "#%llu" : "none",
                     (unsigned long long)(entity.id >> WITSI_INDEX_BITS));
    }
    return label;
}

// The share of an interval by which an entity's thinks are put off. Multiples of the golden ratio spread evenly.
static double think_phase(const witsi_body* body)
{
    return witsi_unit_float((body->id.id >> WITSI_INDEX_BITS) * WITSI_GOLDEN_GAMMA);
}

// How many of the entity's think times have passed by `time`, give or take a constant.
static double thinks_due_by(const witsi_body* body, double time)
{
    return floor((time + WITSI_TIME_TOLERANCE) / body->think_interval - think_phase(body));
}

// True if one of the entity's think times fell within the step that has just passed.
bool witsi_thinks_now(const witsi_entities* entities, const witsi_body* body)
{
    const witsi_progress* progress = &entities->base->progress;
    return body->think_interval <= progress->dt ||
           thinks_due_by(body, progress->now) > thinks_due_by(body, progress->now - progress->dt);
}

double witsi_next_think(const witsi_entities* entities, const witsi_body* body)
{
    double now = entities->base->progress.now;
    if (body->think_interval < WITSI_TIME_TOLERANCE) {
        return now;
    }
    return (thinks_due_by(body, now) + 1 + think_phase(body)) * body->think_interval;
}

#define POSITION_GRID_CELL_SIZE 8.0f

// Also reserves the scratch of a search: room for every entity, and as much again for sorting.
static bool refresh_position_grid(witsi_entities* entities)
{
    witsi_memory* memory = &entities->base->memory;
    if (!witsi_grid_begin(memory, &entities->grid, entities->everyone->count) ||
        !WITSI_RESERVE(memory, entities->nearby, 2 * (size_t)entities->everyone->count)) {
        return false;
    }
    WITSI_EACH (entities, entities->everyone, entity_index) {
        witsi_grid_add(&entities->grid, witsi_body_at(entities, entity_index)->position, entity_index);
    }
    entities->grid_stale = !witsi_grid_finish(memory, &entities->grid, POSITION_GRID_CELL_SIZE);
    return !entities->grid_stale;
}

bool witsi_entities_near(witsi_entities* entities, wits_vec3 point, float radius, witsi_entity_list* found)
{
    if (entities->grid_stale && !refresh_position_grid(entities)) {
        return false;
    }
    const witsi_grid* grid = &entities->grid;
    witsi_grid_window window = witsi_grid_window_around(grid, point, radius);
    witsi_sort_item* nearby = entities->nearby.items;
    uint32_t count = 0;
    for (uint32_t row = window.row; row < window.row_end; row++) {
        for (uint32_t i = witsi_grid_run_begin(grid, &window, row); i < witsi_grid_run_end(grid, &window, row); i++) {
            wits_vec3 position = {grid->x.items[i], grid->y.items[i], grid->z.items[i]};
            const witsi_body* body =
                witsi_distance(position, point) <= radius ? witsi_body_at(entities, grid->tags.items[i]) : NULL;
            if (body && body->alive) {
                nearby[count++].key = body->id.id;
            }
        }
    }
    if (count == 0 || !WITSI_RESERVE(&entities->base->memory, *found, (size_t)found->count + count)) {
        return count == 0;
    }
    witsi_sort(nearby, nearby + count, count);
    for (uint32_t i = 0; i < count; i++) {
        found->items[found->count++].id = nearby[i].key;
    }
    return true;
}
