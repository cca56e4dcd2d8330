// A sparse grid of the tiles that hold walkable triangles, for one walker size, with the geometry near each tile.
#pragma once
#include "../common/boxes.h"
#include "../common/checks.h"
#include "../common/data.h"
#include "../runtime/navmesh/tile.h"

#define WITSI_NONE UINT32_MAX

// A tile's place in the grid and its input geometry. An item is a triangle, or a solid plus the number of triangles.
typedef struct witsi_tile_input {
    int32_t x, z;
    float lowest; // The lowest height of its walkable triangles.
    uint32_t first_item, item_count;
} witsi_tile_input;

typedef struct witsi_tile_range {
    int32_t low_x, low_z, high_x, high_z;
} witsi_tile_range;

typedef struct witsi_tile_grid {
    witsi_tile_config config;
    WITSI_LIST(witsi_tile_input) all; // In the order in which the mesh first touches them.
    uint32_t* table;                  // A hash table with linear probing, of tile indices plus one. Zero is empty.
    uint32_t table_mask;
    uint32_t* items;
} witsi_tile_grid;

// Finds the tiles and the geometry of each. `grid` must be zeroed, apart from its config.
wits_result witsi_tile_grid_build(witsi_tile_grid* grid, const wits_mesh* mesh, const uint8_t* faces,
                                  wits_error* error);
void witsi_tile_grid_free(witsi_tile_grid* grid);

static inline uint32_t* witsi_tile_grid_entry(const witsi_tile_grid* grid, int32_t x, int32_t z)
{
    uint32_t at = ((uint32_t)x * 0x9e3779b1u + (uint32_t)z * 0x85ebca6bu) >> 12;
    for (;; at++) {
        uint32_t* entry = &grid->table[at & grid->table_mask];
        if (*entry == 0 || (grid->all.items[*entry - 1].x == x && grid->all.items[*entry - 1].z == z)) {
            return entry;
        }
    }
}

// WITSI_NONE if there is no such tile.
static inline uint32_t witsi_tile_index_at(const witsi_tile_grid* grid, int32_t x, int32_t z)
{
    return *witsi_tile_grid_entry(grid, x, z) - 1;
}

static inline int32_t witsi_tile_coordinate(const witsi_tile_grid* grid, float metres)
{
    float near = witsi_minf(witsi_maxf(metres, -2 * WITS_MAX_COORDINATE), 2 * WITS_MAX_COORDINATE);
    float tiles = near / (grid->config.cell * WITSI_TILE_CELLS);
    return (int32_t)tiles - (tiles < (float)(int32_t)tiles);
}

// Iterates over the tiles within `margin` of a box, seen from above.
typedef struct witsi_tile_cursor {
    witsi_tile_range range;
    int32_t x, z;
    uint32_t index;
    bool by_index; // The range is larger than the list of tiles, so the list is scanned instead.
} witsi_tile_cursor;

witsi_tile_cursor witsi_tiles_near(const witsi_tile_grid* grid, const wits_box* box, float margin);
// WITSI_NONE after the last.
uint32_t witsi_tiles_next(const witsi_tile_grid* grid, witsi_tile_cursor* cursor);

static inline bool witsi_range_contains(const witsi_tile_range* range, const witsi_tile_input* input)
{
    return input->x >= range->low_x && input->x <= range->high_x && input->z >= range->low_z &&
           input->z <= range->high_z;
}

// The height of a tile's origin, in cells.
static inline int32_t witsi_tile_base(const witsi_tile_input* input)
{
    return (int32_t)floorf(input->lowest / WITSI_CELL_HEIGHT) - 2;
}

static inline float witsi_tile_border(const witsi_tile_grid* grid)
{
    return grid->config.cell * (float)grid->config.border_cells;
}
