// Merging an agent's definition with its parent's: maps merge key by key, and anything else replaces.
#include "entity/variants.h"

typedef struct map_builder {
    wits_element* map;
    const wits_element** link;
} map_builder;

// An empty map with the key and the place of `like`.
static map_builder begin_map(wits_reader* reader, const wits_element* like)
{
    wits_element* map = wits_reader_allocate(reader, sizeof *map);
    if (!map) {
        return (map_builder){0};
    }
    *map = (wits_element){.kind = WITS_ELEMENT_MAP,
                          .text = "",
                          .key = like->key,
                          .place = like->place,
                          .key_place = like->key_place,
                          .depth = like->depth};
    return (map_builder){map, &map->first};
}

// The entry is copied, since it is a link of another map. Its children are shared.
static wits_element* add_entry(wits_reader* reader, map_builder* builder, const wits_element* entry)
{
    wits_element* copy = builder->map && entry ? wits_reader_allocate(reader, sizeof *copy) : NULL;
    if (copy) {
        *copy = *entry;
        copy->next = NULL;
        *builder->link = copy;
        builder->link = &copy->next;
        builder->map->count++;
    }
    return copy;
}

// `[sight, {hearing: 5}]` as the map that it stands for.
static const wits_element* senses_as_map(wits_reader* reader, const wits_element* list)
{
    map_builder builder = begin_map(reader, list);
    for (const wits_element* item = list->first; item; item = item->next) {
        wits_element named = {
            .kind = WITS_ELEMENT_NULL, .text = "", .key = item->text, .place = item->place, .key_place = item->place};
        add_entry(reader, &builder, item->kind == WITS_ELEMENT_MAP ? item->first : &named);
    }
    return builder.map;
}

// `sight: 20` as `sight: {sight_radius: 20}`, so that it can merge with a map. Anything else stays as it is.
static const wits_element* with_option_named(wits_reader* reader, const wits_element* element, const char* owner)
{
    bool is_sense = strcmp(owner, "senses") == 0, is_mover = !owner[0] && strcmp(element->key, "mover") == 0;
    uint32_t sort = is_sense ? WITS_SORT_SENSE : WITS_SORT_TABLE;
    const witsi_type* type = witsi_types_find(&reader->base->types, sort, wits_name_of(element->key));
    if (element->kind != WITS_ELEMENT_SCALAR || !(is_sense || is_mover) || !type || type->desc.option_count == 0 ||
        (is_mover && wits_element_bool(element, &(bool){false}))) {
        return element;
    }
    map_builder builder = begin_map(reader, element);
    wits_element* option = add_entry(reader, &builder, element);
    if (option) {
        option->key = type->desc.options[0].name;
    }
    return option ? builder.map : element;
}

static bool names_a_brain(const wits_element* agent)
{
    return wits_element_find(agent, "tree") || wits_element_find(agent, "archetype") ||
           wits_element_find(agent, "brain");
}

// `owner` is the key of the map that holds both, which is empty for an agent's own options and null for the agents.
// The depth of the recursion is at most the document's.
static const wits_element* merge_elements(wits_reader* reader, const wits_element* parent, const wits_element* child,
                                          const char* owner)
{
    if (!child || !parent) {
        return child ? child : parent;
    }
    bool is_agent = owner == NULL, is_senses = owner && !owner[0] && strcmp(child->key, "senses") == 0;
    if (!is_agent) {
        parent = with_option_named(reader, parent, owner);
        child = with_option_named(reader, child, owner);
        if (child->kind == WITS_ELEMENT_NULL && parent->kind == WITS_ELEMENT_MAP) {
            return parent;
        }
    }
    if (is_senses && parent->kind == WITS_ELEMENT_LIST && child->kind == WITS_ELEMENT_MAP) {
        parent = senses_as_map(reader, parent);
    }
    if (!parent || parent->kind != WITS_ELEMENT_MAP || child->kind != WITS_ELEMENT_MAP) {
        return child;
    }
    map_builder builder = begin_map(reader, child);
    bool replaces_brain = is_agent && names_a_brain(child);
    for (const wits_element* entry = parent->first; entry; entry = entry->next) {
        const wits_element* own = wits_element_find(child, entry->key);
        if (own || !replaces_brain || witsi_choice_index("tree|archetype|brain", entry->key) < 0) {
            add_entry(reader, &builder, merge_elements(reader, entry, own, is_agent ? "" : child->key));
        }
    }
    for (const wits_element* entry = child->first; entry; entry = entry->next) {
        if (!wits_element_find(parent, entry->key)) {
            add_entry(reader, &builder, entry);
        }
    }
    return builder.map ? builder.map : child;
}

// Null if it names none. One that does not exist is reported when the agent is compiled.
static witsi_definition* parent_of_agent(const wits_reader* reader, const witsi_definition* agent)
{
    const wits_element* parent = wits_element_find(agent->element, "parent");
    return parent ? witsi_library_find(&reader->base->library, WITS_SECTION_AGENTS, wits_name_of(parent->text)) : NULL;
}

static void refuse_ancestors(wits_reader* reader, witsi_definition* const* chain, uint32_t count, bool is_cycle)
{
    wits_place place = wits_element_find(chain[0]->element, "parent")->place;
    if (!is_cycle) {
        witsi_read_error(reader, place, "an agent may have at most %u ancestors", WITSI_MAX_AGENT_ANCESTORS);
        return;
    }
    char cycle[400] = "";
    for (uint32_t i = 0; i < count; i++) {
        witsi_append(cycle, sizeof cycle, "%s -> ", witsi_text(reader->base, chain[i]->name));
    }
    witsi_read_error(reader, place, "the agents' parents form a cycle: %s%s", cycle,
                     witsi_text(reader->base, chain[0]->name));
}

static void inherit(wits_reader* reader, witsi_definition* agent)
{
    witsi_definition* chain[WITSI_MAX_AGENT_ANCESTORS + 1] = {agent};
    uint32_t count = 1;
    for (witsi_definition* next = parent_of_agent(reader, agent); next; next = parent_of_agent(reader, next)) {
        if (next == agent || count == WITS_COUNT(chain)) {
            refuse_ancestors(reader, chain, count, next == agent);
            return;
        }
        for (uint32_t i = 1; i < count; i++) {
            if (chain[i] == next) {
                return; // It only descends from a cycle, whose members report it.
            }
        }
        chain[count++] = next;
    }
    for (uint32_t i = count - 1; i-- > 0;) {
        if (!chain[i]->has_inherited) {
            chain[i]->element = merge_elements(reader, chain[i + 1]->element, chain[i]->element, NULL);
            chain[i]->has_inherited = true;
        }
    }
}

void witsi_agents_inherit(wits_reader* reader)
{
    const witsi_definition_list* agents = &reader->base->library.sections[WITS_SECTION_AGENTS];
    for (uint32_t i = 0; i < agents->count; i++) {
        if (!agents->items[i]->begun) {
            reader->place = agents->items[i]->element->key_place;
            inherit(reader, agents->items[i]);
        }
    }
}
