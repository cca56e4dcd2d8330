// The entry points of names, types, readers, events and time.
#include "base/ids.h"
#include "base/world.h"

const char* wits_last_error(const wits_world* world)
{
    return world ? world->base.error : "there is no world";
}

wits_name wits_intern(wits_world* world, const char* text)
{
    return text ? witsi_names_add_for_host(&world->base.memory, &world->base.names, text, strlen(text)) : 0;
}

wits_name wits_intern_transient(wits_world* world, const char* text)
{
    return text ? witsi_names_add_transient(&world->base.memory, &world->base.names, text, strlen(text)) : 0;
}

wits_name wits_name_keep(wits_world* world, wits_name name)
{
    witsi_names_keep(&world->base.names, name);
    return name;
}

const char* wits_name_text(const wits_world* world, wits_name name)
{
    return witsi_text(&world->base, name);
}

bool wits_name_matches(const wits_world* world, wits_name name, wits_name pattern)
{
    return witsi_matches(&world->base, name, pattern);
}

const wits_type_desc* wits_type_at(const wits_world* world, uint32_t sort, uint32_t index)
{
    const witsi_type_list* list = sort < WITS_SORT_COUNT ? &world->base.types.sorts[sort] : NULL;
    return list && index < list->count ? &list->items[index]->desc : NULL;
}

const wits_type_desc* wits_type_find(const wits_world* world, uint32_t sort, const char* name)
{
    const witsi_type* type =
        sort < WITS_SORT_COUNT ? witsi_types_find(&world->base.types, sort, wits_name_of(name)) : NULL;
    return type ? &type->desc : NULL;
}

wits_reader* wits_reader_create(wits_world* world, wits_document* document, wits_find_entity_fn* find_entity,
                                void* user)
{
    wits_reader* reader = witsi_allocate(&world->base.memory, sizeof *reader);
    if (reader) {
        witsi_reader_init(reader, &world->base, document, NULL);
        reader->find_entity = find_entity;
        reader->find_entity_user = user;
    }
    return reader;
}

void wits_reader_destroy(wits_reader* reader)
{
    if (reader) {
        witsi_arena_free(&reader->base->memory, &reader->own_arena);
        witsi_release(&reader->base->memory, reader, sizeof *reader);
    }
}

void wits_events_subscribe(wits_world* world, uint64_t kinds)
{
    witsi_events_subscribe(&world->base.events, kinds);
}

uint64_t wits_events_subscribed(const wits_world* world)
{
    return world->base.events.host_kinds;
}

const wits_event* wits_events(const wits_world* world, uint32_t* count)
{
    const witsi_events* events = &world->base.events;
    const witsi_event_list* list = events->is_filtered ? &events->filtered : &events->published;
    *count = list->count;
    return list->items;
}

wits_result wits_set_handler(wits_world* world, uint32_t kind, wits_handler_fn* handler, void* user)
{
    if (!witsi_event_takes_handler(kind)) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID,
                          "events of kind %u take no handler: read them with wits_events", kind);
    }
    world->base.events.handlers[kind] = (witsi_handler){handler, user};
    witsi_events_update_wanted(&world->base.events);
    return WITS_OK;
}

double wits_now(const wits_world* world)
{
    return world->base.progress.now;
}

uint64_t wits_step_count(const wits_world* world)
{
    return world->base.progress.step;
}

wits_request wits_request_create(wits_world* world)
{
    witsi_base* base = &world->base;
    return witsi_next_request(base, witsi_mix(base->owner.agent.id, base->owner.token));
}

uint64_t wits_request_serial(wits_request request)
{
    return witsi_id_serial(request);
}

void wits_warn(wits_world* world, wits_entity agent, const char* text)
{
    witsi_warn(&world->base, agent, "%s", text);
}

wits_name wits_definition_at(const wits_world* world, uint32_t section, uint32_t index)
{
    const witsi_definition_list* list = section < WITS_SECTION_COUNT ? &world->base.library.sections[section] : NULL;
    return list && index < list->count ? list->items[index]->name : 0;
}

const wits_element* wits_definition_element(const wits_world* world, uint32_t section, wits_name name)
{
    const witsi_definition* definition = witsi_library_find(&world->base.library, section, name);
    return definition ? definition->element : NULL;
}
