// Loads the `routes` section of a file, and each agent's `mover`.
#include "movement/movers.h"
#include "movement/options.h"

static const wits_option route_point_options[] = {
    {WITS_OPTION(wits_route_point, point, VECTOR), .flags = WITS_OPTION_REQUIRED, .unit = "m", .help = "Where to go."},
    {WITS_OPTION(wits_route_point, wait, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "s",
     .help = "How long to stand there."},
    {WITS_OPTION(wits_route_point, yaw, FLOAT), .unit = "deg", .help = "The way to face there."},
};

static const wits_type_desc route_point_table = {
    .name = "route_point", .help = "One point of a route.", WITS_OPTIONS(wits_route_point, route_point_options)};

wits_result witsi_routes_install(witsi_base* base)
{
    return witsi_types_add_table(base, &route_point_table);
}

static const void* compile_route(wits_reader* reader, const witsi_definition* definition, void* context)
{
    (void)context;
    const wits_element* list = definition->element;
    if (list->kind != WITS_ELEMENT_LIST || list->count == 0) {
        witsi_read_error(reader, list->key_place, "a route must be a list of one or more points");
        return NULL;
    }
    wits_route_point* points = wits_reader_allocate(reader, list->count * sizeof *points);
    wits_route_point* point = points;
    for (const wits_element* element = list->first; points && element; element = element->next, point++) {
        uint64_t given;
        witsi_read_table(reader, element, &route_point_table, point, &given);
        point->has_yaw = given >> 2 & 1;
    }
    return points;
}

void witsi_routes_compile(wits_reader* reader)
{
    witsi_compile_section(reader, WITS_SECTION_ROUTES, compile_route, NULL);
}

// An agent with a brain gets a mover unless its definition says `mover: false`.
const void* witsi_movement_read_agent(wits_reader* reader, const witsi_agent_source* source)
{
    bool wanted = source->mover || source->has_brain;
    bool is_switch = source->mover && wits_element_bool(source->mover, &wanted);
    wits_mover_desc* config = wanted ? wits_reader_allocate(reader, sizeof *config) : NULL;
    if (config) {
        witsi_mover_read(reader, is_switch ? NULL : source->mover, config);
        witsi_memory* memory = &reader->base->memory;
        witsi_authored_put(memory, reader->authored, wits_name_of("mover"), 0);
        witsi_authored_put_options(memory, reader->authored, wits_name_of("mover"), witsi_mover_table(), config,
                                   witsi_options_not_default(witsi_mover_table(), config));
    }
    return config;
}

wits_result witsi_movement_configure(wits_world* world, wits_entity agent, const void* config, const witsi_edit* edit)
{
    witsi_movement* movement = world->state.movement;
    uint32_t entity_index = witsi_entity_index(agent);
    if (!edit || witsi_edit_changes(edit, wits_name_of("mover"))) {
        if (edit) {
            witsi_note_change(movement->base, WITS_CHANGE_OPTION_CHANGED, agent, wits_name_of("mover"));
        }
        if (edit && !config) {
            witsi_mover_unassign(movement, entity_index, WITS_REASON_REQUESTED);
        }
        return config ? witsi_mover_assign(movement, entity_index, config) : WITS_OK;
    }
    // The game may have taken the mover away, or changed any of its options.
    const witsi_mover* mover = witsi_mover_at(movement, entity_index);
    uint64_t changed = witsi_edit_changed_options(edit, wits_name_of("mover"), witsi_mover_table());
    if (!config || !witsi_is_mover(mover) || changed == 0) {
        return WITS_OK;
    }
    wits_mover_desc desc = mover->desc;
    witsi_options_copy(witsi_mover_table(), changed, config, &desc);
    witsi_note_changed_options(movement->base, agent, witsi_mover_table(), changed);
    return witsi_mover_assign(movement, entity_index, &desc);
}
