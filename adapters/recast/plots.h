// The squares of the world that hold walkable triangles, for one size, and the geometry near each.
#pragma once
#include "../common/boxes.h"
#include "../common/checks.h"
#include "../common/data.h"
#include "tile.h"

#define WITSI_NONE UINT32_MAX

typedef struct witsi_plot {
    int32_t x, z;
    float lowest; // Of its walkable triangles.
    uint32_t first_item, item_count;
} witsi_plot;

typedef struct witsi_plot_range {
    int32_t low_x, low_z, high_x, high_z;
} witsi_plot_range;

typedef struct witsi_plots {
    witsi_gauge gauge;
    WITSI_LIST(witsi_plot) all; // In the order in which the mesh first touches them.
    uint32_t* table;            // Indices plus one, by hash, with linear probing.
    uint32_t table_mask;
    uint32_t* items;
} witsi_plots;

// Needs the gauge filled in and the rest zero.
wits_result witsi_plots_survey(witsi_plots* plots, const wits_mesh* mesh, const uint8_t* walkable, wits_error* error);
void witsi_plots_free(witsi_plots* plots);

static inline uint32_t* witsi_plot_entry(const witsi_plots* plots, int32_t x, int32_t z)
{
    uint32_t at = ((uint32_t)x * 0x9e3779b1u + (uint32_t)z * 0x85ebca6bu) >> 12;
    for (;; at++) {
        uint32_t* entry = &plots->table[at & plots->table_mask];
        if (*entry == 0 || (plots->all.items[*entry - 1].x == x && plots->all.items[*entry - 1].z == z)) {
            return entry;
        }
    }
}

// WITSI_NONE if there is no such plot.
static inline uint32_t witsi_plot_at(const witsi_plots* plots, int32_t x, int32_t z)
{
    return *witsi_plot_entry(plots, x, z) - 1;
}

static inline int32_t witsi_plot_coordinate(const witsi_plots* plots, float metres)
{
    float near = witsi_lesser(witsi_greater(metres, -2 * WITS_MAX_COORDINATE), 2 * WITS_MAX_COORDINATE);
    float squares = near / (plots->gauge.cell * WITSI_TILE_CELLS);
    return (int32_t)squares - (squares < (float)(int32_t)squares);
}

// Goes through the plots within `margin` of a box, seen from above.
typedef struct witsi_plot_cursor {
    witsi_plot_range range;
    int32_t x, z;
    uint32_t index;
    bool by_index; // The range has more squares than there are plots.
} witsi_plot_cursor;

witsi_plot_cursor witsi_plots_near(const witsi_plots* plots, const wits_box* box, float margin);
// WITSI_NONE after the last.
uint32_t witsi_plots_next(const witsi_plots* plots, witsi_plot_cursor* cursor);

static inline bool witsi_range_holds(const witsi_plot_range* range, const witsi_plot* plot)
{
    return plot->x >= range->low_x && plot->x <= range->high_x && plot->z >= range->low_z && plot->z <= range->high_z;
}

// The cell height that a plot's tile starts from.
static inline int32_t witsi_plot_base(const witsi_plot* plot)
{
    return (int32_t)floorf(plot->lowest / WITSI_CELL_HEIGHT) - 2;
}

static inline float witsi_plot_border(const witsi_plots* plots)
{
    return plots->gauge.cell * (float)plots->gauge.border_cells;
}
