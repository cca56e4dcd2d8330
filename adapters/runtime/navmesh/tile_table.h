// A sparse grid of tiles: a hash table from their coordinates to their indices, which count up from zero.
#pragma once
#include "../../common/boxes.h"
#include "../../common/data.h"
#include "tile.h"

#define WITSI_NONE UINT32_MAX

typedef struct witsi_tile_place {
    int32_t x, z;
} witsi_tile_place;

// Inclusive at both ends.
typedef struct witsi_tile_rect {
    witsi_tile_place low, high;
} witsi_tile_rect;

typedef struct witsi_tile_table {
    WITSI_LIST(witsi_tile_place) places;
    uint32_t* entries; // Indices plus one, with linear probing. Zero is empty.
    uint32_t mask;
} witsi_tile_table;

static inline uint32_t* witsi_tile_table_entry(const witsi_tile_table* table, witsi_tile_place place)
{
    for (uint32_t at = ((uint32_t)place.x * 0x9e3779b1u + (uint32_t)place.z * 0x85ebca6bu) >> 12;; at++) {
        uint32_t* entry = &table->entries[at & table->mask];
        if (*entry == 0 ||
            (table->places.items[*entry - 1].x == place.x && table->places.items[*entry - 1].z == place.z)) {
            return entry;
        }
    }
}

// WITSI_NONE if there is no such tile.
static inline uint32_t witsi_tile_table_find(const witsi_tile_table* table, witsi_tile_place place)
{
    return table->entries ? *witsi_tile_table_entry(table, place) - 1 : WITSI_NONE;
}

// Finds or adds a tile. WITSI_NONE if memory runs out.
uint32_t witsi_tile_table_add(witsi_tile_table* table, witsi_tile_place place);
void witsi_tile_table_free(witsi_tile_table* table);

// The column or row of tiles that holds a coordinate.
static inline int32_t witsi_tile_along(const witsi_tile_config* config, float metres)
{
    float within = witsi_minf(witsi_maxf(metres, -2 * WITS_MAX_COORDINATE), 2 * WITS_MAX_COORDINATE);
    float tiles = within / (config->cell * WITSI_TILE_CELLS);
    return (int32_t)tiles - (tiles < (float)(int32_t)tiles);
}

// The tiles within `margin` of a box, seen from above.
static inline witsi_tile_rect witsi_tile_rect_near(const witsi_tile_config* config, const wits_box* box, float margin)
{
    return (witsi_tile_rect){
        {witsi_tile_along(config, box->min.x - margin), witsi_tile_along(config, box->min.z - margin)},
        {witsi_tile_along(config, box->max.x + margin), witsi_tile_along(config, box->max.z + margin)}};
}

static inline bool witsi_tile_rect_holds(witsi_tile_rect rect, witsi_tile_place place)
{
    return place.x >= rect.low.x && place.x <= rect.high.x && place.z >= rect.low.z && place.z <= rect.high.z;
}

static inline int64_t witsi_tile_rect_size(witsi_tile_rect rect)
{
    return (int64_t)(rect.high.x - rect.low.x + 1) * (rect.high.z - rect.low.z + 1);
}

// Sorts places by z and then x.
static inline uint64_t witsi_tile_rank(witsi_tile_place place)
{
    return (uint64_t)((uint32_t)place.z ^ 0x80000000u) << 32 | ((uint32_t)place.x ^ 0x80000000u);
}

// A tile's square, at every height.
static inline wits_box witsi_tile_square(const witsi_tile_config* config, witsi_tile_place place)
{
    float cell = config->cell;
    return (wits_box){{witsi_tile_metres(place.x, 0, cell), -FLT_MAX, witsi_tile_metres(place.z, 0, cell)},
                      {witsi_tile_metres(place.x + 1, 0, cell), FLT_MAX, witsi_tile_metres(place.z + 1, 0, cell)}};
}
