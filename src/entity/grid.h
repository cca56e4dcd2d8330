// A horizontal grid over points, rebuilt by a counting sort. Cells lie row by row, so the points of neighbouring cells
// in a row are one run, and a search reads a few runs in order. Searching only reads, so jobs may do it.
#pragma once
#include "base/memory.h"

// Zeros are an empty grid.
typedef struct witsi_grid {
    // The points, by cell and then in the order of adding. `tags` holds what each was added with.
    WITSI_ARRAY(float) x, y, z;
    WITSI_ARRAY(uint32_t) tags;
    WITSI_ARRAY(uint32_t) cell_starts; // One more than there are cells.
    float min_x, min_z, cells_per_metre;
    uint32_t columns, rows;

    WITSI_ARRAY(struct witsi_grid_point) added;
} witsi_grid;

typedef struct witsi_grid_point {
    wits_vec3 position;
    uint32_t tag;
    uint32_t cell;
} witsi_grid_point;

// x, y and z can be read this far past their count, for kernels that take whole vectors.
#define WITSI_GRID_PADDING 16u

// Begin with room for `count` points, add up to that many, and finish. Cells are made larger than `cell_size` if the
// points lie so far apart that they would outnumber the points many times over.
bool witsi_grid_begin(witsi_memory* memory, witsi_grid* grid, uint32_t count);
bool witsi_grid_finish(witsi_memory* memory, witsi_grid* grid, float cell_size);
void witsi_grid_free(witsi_memory* memory, witsi_grid* grid);

static inline void witsi_grid_add(witsi_grid* grid, wits_vec3 position, uint32_t tag)
{
    grid->added.items[grid->added.count++] = (witsi_grid_point){position, tag, 0};
}

// The cells that a horizontal box touches. The ends are exclusive.
typedef struct witsi_grid_window {
    uint32_t column, column_end, row, row_end;
} witsi_grid_window;

witsi_grid_window witsi_grid_window_of(const witsi_grid* grid, float min_x, float min_z, float max_x, float max_z);
witsi_grid_window witsi_grid_window_around(const witsi_grid* grid, wits_vec3 centre, float radius);

// The run of points that one of the window's rows holds.
static inline uint32_t witsi_grid_run_begin(const witsi_grid* grid, const witsi_grid_window* window, uint32_t row)
{
    return grid->cell_starts.items[row * grid->columns + window->column];
}

static inline uint32_t witsi_grid_run_end(const witsi_grid* grid, const witsi_grid_window* window, uint32_t row)
{
    return grid->cell_starts.items[row * grid->columns + window->column_end];
}
