#include "tile_table.h"

static bool resize_table(witsi_tile_table* table, uint32_t size)
{
    uint32_t* entries = calloc(size, sizeof *entries);
    if (!entries) {
        return false;
    }
    free(table->entries);
    table->entries = entries;
    table->mask = size - 1;
    for (uint32_t i = 0; i < table->places.count; i++) {
        *witsi_tile_table_entry(table, table->places.items[i]) = i + 1;
    }
    return true;
}

uint32_t witsi_tile_table_add(witsi_tile_table* table, witsi_tile_place place)
{
    uint32_t index = witsi_tile_table_find(table, place);
    if (index != WITSI_NONE) {
        return index;
    }
    bool crowded = 3 * table->places.count >= table->mask;
    if ((crowded && !resize_table(table, table->mask ? 2 * (table->mask + 1) : 64)) ||
        !WITSI_LIST_ADD(table->places, place)) {
        return WITSI_NONE;
    }
    *witsi_tile_table_entry(table, place) = table->places.count;
    return table->places.count - 1;
}

void witsi_tile_table_free(witsi_tile_table* table)
{
    free(table->places.items);
    free(table->entries);
}
