// Turning the composites among a behavior's actions into trees.
#include "utility/composite_actions.h"

static bool is_composite_action(const witsi_types* types, const wits_element* action)
{
    for (const wits_element* entry = action->kind == WITS_ELEMENT_MAP ? action->first : NULL; entry;
         entry = entry->next) {
        wits_name name = wits_name_of(entry->key);
        if (witsi_types_find(types, WITS_SORT_COMPOSITE, name) && !witsi_types_find(types, WITS_SORT_TASK, name)) {
            return true;
        }
    }
    return false;
}

static wits_element* keep_element(wits_reader* reader, wits_element element, const char* key, const wits_element* next)
{
    element.key = key;
    element.next = next;
    return witsi_arena_copy(&reader->base->memory, reader->arena, &element, sizeof element);
}

static wits_element word_like(const wits_element* action, const char* text)
{
    return (wits_element){
        .kind = WITS_ELEMENT_SCALAR, .quoted = true, .text = text, .place = action->place, .key_place = action->place};
}

static wits_element map_like(const wits_element* action, const wits_element* first)
{
    uint32_t count = first ? 1 + (first->next != NULL) : 0;
    return (wits_element){.kind = WITS_ELEMENT_MAP,
                          .text = "",
                          .place = action->place,
                          .key_place = action->place,
                          .first = first,
                          .count = count};
}

// Adds the tree, and returns the action that runs it.
static wits_element lift_action(wits_reader* reader, const witsi_archetype* archetype, const wits_element* action,
                                const char* title)
{
    witsi_base* base = reader->base;
    if (!archetype->name || !archetype->schema) {
        // With no schema its keys cannot be checked, so it is read once an archetype uses the behavior.
        return word_like(action, "finish_with_result");
    }
    wits_name name = witsi_intern(base, title), schema_name = archetype->schema->name;
    if (witsi_library_find(&base->library, WITS_SECTION_TREES, name)) {
        witsi_read_error(reader, action->place, "this action would be the tree \"%s\", which is defined already",
                         title);
    } else {
        const wits_element* schema =
            schema_name ? keep_element(reader, word_like(action, witsi_text(base, schema_name)), "schema", NULL) : NULL;
        const wits_element* tree = keep_element(reader, map_like(action, keep_element(reader, *action, "root", schema)),
                                                witsi_text(base, name), NULL);
        witsi_definition* definition = tree ? wits_reader_allocate(reader, sizeof *definition) : NULL;
        if (definition) {
            *definition = (witsi_definition){.name = name, .section = WITS_SECTION_TREES, .element = tree};
            witsi_library_add(&base->memory, &base->library, definition);
        }
    }
    return map_like(action, keep_element(reader, word_like(action, witsi_text(base, name)), "run_tree", NULL));
}

// Each tree is called "archetype.behavior", and from the second on also has its number.
static wits_element lift_actions(wits_reader* reader, const witsi_archetype* archetype, const wits_element* actions,
                                 const char* behavior)
{
    wits_element list = *actions;
    const wits_element** link = &list.first;
    uint32_t count = 0;
    for (const wits_element* action = actions->first; action && link; action = action->next) {
        wits_element lifted = *action;
        if (is_composite_action(&reader->base->types, action)) {
            char title[256];
            witsi_format(title, sizeof title, "%.100s.%.100s", witsi_text(reader->base, archetype->name), behavior);
            if (++count > 1) {
                witsi_append(title, sizeof title, ".%u", count);
            }
            lifted = lift_action(reader, archetype, action, title);
        }
        wits_element* kept = keep_element(reader, lifted, "", NULL);
        *link = kept;
        link = kept ? &kept->next : NULL;
    }
    return list;
}

const wits_element* witsi_lift_composites(wits_reader* reader, const witsi_archetype* archetype,
                                          const wits_element* behavior, wits_name name)
{
    const wits_element *actions = wits_element_find(behavior, "actions"), *named = wits_element_find(behavior, "name");
    const wits_element* action = actions && actions->kind == WITS_ELEMENT_LIST ? actions->first : NULL;
    while (action && !is_composite_action(&reader->base->types, action)) {
        action = action->next;
    }
    wits_element* copy = action ? keep_element(reader, *behavior, behavior->key, NULL) : NULL;
    const wits_element** link = copy ? &copy->first : NULL;
    const char* title = named ? named->text : witsi_text(reader->base, name);
    for (const wits_element* entry = behavior->first; entry && link; entry = entry->next) {
        wits_element* kept = keep_element(
            reader, entry == actions ? lift_actions(reader, archetype, actions, title) : *entry, entry->key, NULL);
        *link = kept;
        link = kept ? &kept->next : NULL;
    }
    return copy ? copy : behavior;
}
