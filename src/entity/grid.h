// A horizontal grid over points, rebuilt by a counting sort. Cells lie row by row, so the points of neighbouring cells
// in a row are one run, and a search reads a few runs in order. Searching only reads, so jobs may do it.
#pragma once
#include "base/maths.h"
#include "base/memory.h"

// Zeros are an empty grid.
typedef struct witsi_grid {
    // The points, by cell and then in the order of adding. `tags` holds what each was added with.
    WITSI_ARRAY(float) x, y, z;
    WITSI_ARRAY(uint32_t) tags;
    WITSI_ARRAY(uint32_t) cell_starts; // One more than there are cells.
    float min_x, min_z, cells_per_metre;
    float last_column, last_row;
    uint32_t columns, rows;
    uint32_t layers; // Each row of cells is there this many times, so that a search can leave out a kind of point.

    // Each item's place among the points, and each place's item. Those that are nowhere come after the last cell.
    WITSI_ARRAY(uint32_t) places, order;
    WITSI_ARRAY(struct witsi_grid_point) added;
} witsi_grid;

typedef struct witsi_grid_point {
    wits_vec3 position;
    uint32_t tag;
} witsi_grid_point;

// x, y and z can be read this far past the last point, for kernels that take whole vectors.
#define WITSI_GRID_PADDING 16u

// Begin with room for `count` points, add up to that many, and finish. Cells are made larger than `cell_size` if the
// points lie so far apart that they would outnumber the points many times over.
bool witsi_grid_begin(witsi_memory* memory, witsi_grid* grid, uint32_t count);
bool witsi_grid_finish(witsi_memory* memory, witsi_grid* grid, float cell_size);
void witsi_grid_free(witsi_memory* memory, witsi_grid* grid);

static inline void witsi_grid_add(witsi_grid* grid, wits_vec3 position, uint32_t tag)
{
    WITSI_ASSERT(grid->added.count < grid->added.capacity);
    grid->added.items[grid->added.count++] = (witsi_grid_point){position, tag};
}

typedef struct witsi_grid_bounds {
    float min_x, min_z, max_x, max_z;
} witsi_grid_bounds;

#define WITSI_NO_BOUNDS ((witsi_grid_bounds){INFINITY, INFINITY, -INFINITY, -INFINITY})

static inline witsi_grid_bounds witsi_grid_bounds_join(witsi_grid_bounds a, witsi_grid_bounds b)
{
    return (witsi_grid_bounds){witsi_min(a.min_x, b.min_x), witsi_min(a.min_z, b.min_z), witsi_max(a.max_x, b.max_x),
                               witsi_max(a.max_z, b.max_z)};
}

static inline void witsi_grid_bounds_add(witsi_grid_bounds* bounds, wits_vec3 point)
{
    *bounds = witsi_grid_bounds_join(*bounds, (witsi_grid_bounds){point.x, point.z, point.x, point.z});
}

// The same in stages, so that jobs can do most of it: lay out the cells for `count` items, write each item's cell in
// `places`, sort, and put each item in its place.
bool witsi_grid_lay_out(witsi_memory* memory, witsi_grid* grid, witsi_grid_bounds bounds, uint32_t count,
                        float cell_size, uint32_t layers);
void witsi_grid_sort(witsi_grid* grid);

static inline void witsi_grid_put(const witsi_grid* grid, uint32_t place, wits_vec3 position, uint32_t tag)
{
    grid->x.items[place] = position.x;
    grid->y.items[place] = position.y;
    grid->z.items[place] = position.z;
    grid->tags.items[place] = tag;
}

// The cell of an item that no search is to find.
static inline uint32_t witsi_grid_nowhere(const witsi_grid* grid)
{
    return grid->rows * grid->layers * grid->columns;
}

// The cell along one axis, for any coordinate at all.
static inline int32_t witsi_grid_cell_along(float coordinate, float least, float cells_per_metre, float last)
{
    return (int32_t)witsi_min(witsi_max((coordinate - least) * cells_per_metre, 0), last);
}

static inline uint32_t witsi_grid_cell_of(const witsi_grid* grid, wits_vec3 position, uint32_t layer)
{
    int32_t column = witsi_grid_cell_along(position.x, grid->min_x, grid->cells_per_metre, grid->last_column);
    int32_t row = witsi_grid_cell_along(position.z, grid->min_z, grid->cells_per_metre, grid->last_row);
    return ((uint32_t)row * grid->layers + layer) * grid->columns + (uint32_t)column;
}

// The cells that a horizontal box touches. The ends are exclusive, and each layer counts as a row.
typedef struct witsi_grid_window {
    uint32_t column, column_end, row, row_end;
} witsi_grid_window;

// A little more than the radius, so that a point at exactly that distance is not lost to rounding.
static inline float witsi_grid_reach(wits_vec3 centre, float radius)
{
    return radius + (radius + fabsf(centre.x) + fabsf(centre.z)) * 1e-6f;
}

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
