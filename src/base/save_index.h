// The index of a save, which says how its state is laid out. It lets a later wits, with more features and options, read
// the save. It follows the state in the file, so that the state can be written out as it is visited.
#pragma once
#include "base/base.h"

// One feature's share of the state.
typedef struct witsi_saved_section {
    wits_name tag;
    uint32_t version;
    uint64_t length; // WITSI_UNKNOWN_LENGTH in format 1.
} witsi_saved_section;

#define WITSI_UNKNOWN_LENGTH UINT64_MAX

typedef struct witsi_saved_option {
    wits_name name;
    uint32_t type;
} witsi_saved_option;

// The options of one table, in the order in which their values were written.
typedef struct witsi_saved_table {
    uint64_t key;          // A plain table's name, or the hash of a registered type's layout.
    uint32_t first, count; // In the index's `options`.
} witsi_saved_table;

// How much memory each use of a stock node had.
typedef struct witsi_saved_memory {
    wits_name type;
    uint32_t sort, size;
} witsi_saved_memory;

typedef struct witsi_save_index {
    WITSI_ARRAY(witsi_saved_section) sections;
    WITSI_ARRAY(witsi_saved_table) tables;
    WITSI_ARRAY(witsi_saved_option) options;
    WITSI_ARRAY(witsi_saved_memory) memories;
} witsi_save_index;

const witsi_saved_table* witsi_save_index_table(const witsi_save_index* index, uint64_t key);

// The size that the type's memory has in the save.
uint32_t witsi_save_index_memory_size(const witsi_save_index* index, const witsi_type* type);

// Each adds an entry unless it is there already, and returns false if memory runs out.
bool witsi_save_index_add_table(witsi_memory* memory, witsi_save_index* index, uint64_t key,
                                const wits_type_desc* table);
bool witsi_save_index_add_memories(witsi_memory* memory, witsi_save_index* index, const witsi_types* types);

struct witsi_archive;
void witsi_archive_save_index(struct witsi_archive* archive, witsi_save_index* index);

void witsi_save_index_free(witsi_memory* memory, witsi_save_index* index);
