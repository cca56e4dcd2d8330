// Building, searching and storing the index of a save.
#include "base/save_index.h"

#include "base/archive.h"

// Far more than any world has. It keeps the searches short whatever a damaged save claims.
#define MOST_INDEX_ENTRIES 4096u

const witsi_saved_table* witsi_save_index_table(const witsi_save_index* index, uint64_t key)
{
    for (uint32_t i = 0; i < index->tables.count; i++) {
        if (index->tables.items[i].key == key) {
            return &index->tables.items[i];
        }
    }
    return NULL;
}

uint32_t witsi_save_index_memory_size(const witsi_save_index* index, const witsi_type* type)
{
    // A host type's size is in the fingerprint of each definition that uses it, so it has not changed.
    if (!type->stock) {
        return type->desc.memory_size;
    }
    for (uint32_t i = 0; i < index->memories.count; i++) {
        const witsi_saved_memory* saved = &index->memories.items[i];
        if (saved->type == type->name && saved->sort == type->sort) {
            return saved->size;
        }
    }
    return 0;
}

bool witsi_save_index_add_table(witsi_memory* memory, witsi_save_index* index, uint64_t key,
                                const wits_type_desc* table)
{
    if (witsi_save_index_table(index, key)) {
        return true;
    }
    if (!WITSI_RESERVE(memory, index->tables, index->tables.count + 1) ||
        !WITSI_RESERVE(memory, index->options, index->options.count + table->option_count)) {
        return false;
    }
    index->tables.items[index->tables.count++] = (witsi_saved_table){key, index->options.count, table->option_count};
    for (uint32_t i = 0; i < table->option_count; i++) {
        const wits_option* option = &table->options[i];
        index->options.items[index->options.count++] = (witsi_saved_option){wits_name_of(option->name), option->type};
    }
    return true;
}

bool witsi_save_index_add_memories(witsi_memory* memory, witsi_save_index* index, const witsi_types* types)
{
    for (uint32_t sort = 0; sort < WITS_SORT_COUNT; sort++) {
        for (uint32_t i = 0; i < types->sorts[sort].count; i++) {
            const witsi_type* type = types->sorts[sort].items[i];
            if (type->stock && type->desc.memory_size > 0) {
                witsi_saved_memory* added = WITSI_PUSH(memory, index->memories);
                if (!added) {
                    return false;
                }
                *added = (witsi_saved_memory){type->name, sort, type->desc.memory_size};
            }
        }
    }
    return true;
}

static void archive_saved_tables(witsi_archive* archive, witsi_save_index* index)
{
    WITSI_ARCHIVE_ARRAY(archive, index->options);
    for (uint32_t i = 0; i < index->options.count; i++) {
        witsi_archive_u64(archive, &index->options.items[i].name);
        witsi_archive_choice(archive, &index->options.items[i].type, WITS_OPTION_TYPE_COUNT);
    }
    WITSI_ARCHIVE_ARRAY(archive, index->tables);
    for (uint32_t i = 0, first = 0; i < index->tables.count; i++) {
        witsi_saved_table* table = &index->tables.items[i];
        witsi_archive_u64(archive, &table->key);
        witsi_archive_choice(archive, &table->count, WITS_MAX_OPTIONS + 1);
        table->first = first;
        first += table->count;
        witsi_archive_check(archive, first <= index->options.count, "a table of options");
    }
}

void witsi_archive_save_index(witsi_archive* archive, witsi_save_index* index)
{
    WITSI_ARCHIVE_ARRAY(archive, index->sections);
    for (uint32_t i = 0; i < index->sections.count; i++) {
        witsi_saved_section* section = &index->sections.items[i];
        witsi_archive_u64(archive, &section->tag);
        witsi_archive_u32(archive, &section->version);
        witsi_archive_u64(archive, &section->length);
        witsi_archive_check(archive, section->version > 0 && section->length != WITSI_UNKNOWN_LENGTH, "a section");
    }
    archive_saved_tables(archive, index);
    WITSI_ARCHIVE_ARRAY(archive, index->memories);
    for (uint32_t i = 0; i < index->memories.count; i++) {
        witsi_archive_u64(archive, &index->memories.items[i].type);
        witsi_archive_u32(archive, &index->memories.items[i].sort);
        witsi_archive_u32(archive, &index->memories.items[i].size);
    }
    bool is_short = index->tables.count <= MOST_INDEX_ENTRIES && index->memories.count <= MOST_INDEX_ENTRIES;
    witsi_archive_check(archive, is_short || !archive->reading, "its index is too long");
}

void witsi_save_index_free(witsi_memory* memory, witsi_save_index* index)
{
    WITSI_FREE(memory, index->sections);
    WITSI_FREE(memory, index->tables);
    WITSI_FREE(memory, index->options);
    WITSI_FREE(memory, index->memories);
}
