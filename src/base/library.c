// The loaded definitions, listed by section in the order of loading, with one hash index to find them by name.
#include "base/library.h"

// An index entry has a section in its low bits, and above them one more than a position in that section. Zero is empty.
#define WITSI_SECTION_BITS 3
_Static_assert(WITS_SECTION_COUNT <= 1 << WITSI_SECTION_BITS, "every section fits in an index entry");

const char* wits_section_name(uint32_t section)
{
    static const char* const names[WITS_SECTION_COUNT] = {"routes",    "schemas",    "queries", "trees",
                                                          "behaviors", "archetypes", "agents"};
    return section < WITS_SECTION_COUNT ? names[section] : NULL;
}

const char* witsi_section_noun(uint32_t section)
{
    static const char* const nouns[WITS_SECTION_COUNT] = {"route",    "schema",    "query", "tree",
                                                          "behavior", "archetype", "agent"};
    WITSI_ASSERT(section < WITS_SECTION_COUNT);
    return nouns[section];
}

witsi_definition* witsi_library_find(const witsi_library* library, uint32_t section, wits_name name)
{
    uint32_t mask = library->index_capacity - 1;
    for (uint32_t at = (uint32_t)name & mask; library->index && library->index[at]; at = (at + 1) & mask) {
        uint32_t entry = library->index[at];
        if (entry % (1u << WITSI_SECTION_BITS) == section) {
            witsi_definition* definition = library->sections[section].items[(entry >> WITSI_SECTION_BITS) - 1];
            if (definition->name == name) {
                return definition;
            }
        }
    }
    return NULL;
}

static void index_definition(witsi_library* library, uint32_t section, uint32_t position)
{
    uint32_t mask = library->index_capacity - 1;
    uint32_t at = (uint32_t)library->sections[section].items[position]->name & mask;
    while (library->index[at]) {
        at = (at + 1) & mask;
    }
    library->index[at] = (position + 1) << WITSI_SECTION_BITS | section;
}

static void index_library(witsi_library* library)
{
    memset(library->index, 0, library->index_capacity * sizeof *library->index);
    for (uint32_t section = 0; section < WITS_SECTION_COUNT; section++) {
        for (uint32_t position = 0; position < library->sections[section].count; position++) {
            index_definition(library, section, position);
        }
    }
}

bool witsi_library_add(witsi_memory* memory, witsi_library* library, witsi_definition* definition)
{
    uint32_t total = 0;
    for (uint32_t section = 0; section < WITS_SECTION_COUNT; section++) {
        total += library->sections[section].count;
    }
    if (total >= library->index_capacity / 2) {
        uint32_t capacity = library->index_capacity ? library->index_capacity * 2 : 64;
        uint32_t* index = witsi_allocate(memory, capacity * sizeof *index);
        if (!index) {
            return false;
        }
        witsi_release(memory, library->index, library->index_capacity * sizeof *index);
        library->index = index;
        library->index_capacity = capacity;
        index_library(library);
    }
    witsi_definition_list* list = &library->sections[definition->section];
    witsi_definition** added = WITSI_PUSH(memory, *list);
    if (added) {
        *added = definition;
        index_definition(library, definition->section, list->count - 1);
    }
    return added != NULL;
}

void witsi_library_truncate(witsi_library* library, const uint32_t counts[WITS_SECTION_COUNT])
{
    for (uint32_t section = 0; section < WITS_SECTION_COUNT; section++) {
        WITSI_ASSERT(counts[section] <= library->sections[section].count);
        library->sections[section].count = counts[section];
    }
    if (library->index) {
        index_library(library);
    }
}

void witsi_library_free(witsi_memory* memory, witsi_library* library)
{
    for (uint32_t section = 0; section < WITS_SECTION_COUNT; section++) {
        WITSI_FREE(memory, library->sections[section]);
    }
    for (uint32_t i = 0; i < library->arenas.count; i++) {
        witsi_arena_free(memory, &library->arenas.items[i]);
    }
    WITSI_FREE(memory, library->arenas);
    WITSI_FREE(memory, library->authored);
    witsi_release(memory, library->index, library->index_capacity * sizeof *library->index);
    *library = (witsi_library){0};
}
