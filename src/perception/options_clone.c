// Copies of options structs. Configs and trackers outlive the definition or the call that they came from, so each owns
// one block: a word with the block's size, the options, and then the items of their lists.
#include "perception/tables.h"

static wits_names* names_option(const wits_option* option, const void* values)
{
    return option->type == WITS_OPTION_NAMES ? (wits_names*)(void*)((uint8_t*)values + option->offset) : NULL;
}

void* witsi_options_clone(witsi_memory* memory, const wits_type_desc* table, const void* values)
{
    size_t words = 1 + witsi_align8(table->options_size) / 8, used = words;
    for (uint32_t i = 0; i < table->option_count; i++) {
        const wits_names* names = names_option(&table->options[i], values);
        words += names ? names->count : 0;
    }
    uint64_t* block = witsi_allocate(memory, words * sizeof *block);
    if (!block) {
        return NULL;
    }
    block[0] = words;
    memcpy(block + 1, values, table->options_size);
    for (uint32_t i = 0; i < table->option_count; i++) {
        wits_names* names = names_option(&table->options[i], block + 1);
        if (names && names->count > 0) {
            names->items = memcpy(block + used, names->items, names->count * sizeof *block);
            used += names->count;
        }
    }
    return block + 1;
}

void witsi_options_release(witsi_memory* memory, void* kept)
{
    if (kept) {
        uint64_t* block = (uint64_t*)kept - 1;
        witsi_release(memory, block, (size_t)block[0] * sizeof *block);
    }
}
