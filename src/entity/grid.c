// Building the grid, and finding the cells around a point.
#include "entity/grid.h"

// Floats count exactly up to here.
#define MOST_CELLS (1u << 24)

// Room for the most cells there can be, so that points which only move never cause an allocation.
static uint32_t most_cells_for(uint32_t count)
{
    return count < MOST_CELLS / 16 - 4 ? 16 * count + 64 : MOST_CELLS;
}

static bool reserve_grid(witsi_memory* memory, witsi_grid* grid, uint32_t count)
{
    size_t padded = (size_t)count + WITSI_GRID_PADDING;
    return WITSI_RESERVE(memory, grid->x, padded) && WITSI_RESERVE(memory, grid->y, padded) &&
           WITSI_RESERVE(memory, grid->z, padded) && WITSI_RESERVE(memory, grid->tags, padded) &&
           WITSI_RESERVE(memory, grid->places, count) && WITSI_RESERVE(memory, grid->order, count) &&
           WITSI_RESERVE(memory, grid->cell_starts, most_cells_for(count) + 2);
}

// Widens the cells until no more than `most_cells` cover the bounds.
static void fit_cells(witsi_grid* grid, witsi_grid_bounds bounds, float cell_size, uint32_t most_cells)
{
    double width = (double)bounds.max_x - bounds.min_x, depth = (double)bounds.max_z - bounds.min_z;
    width = width < 1e30 ? width : 1e30;
    depth = depth < 1e30 ? depth : 1e30;
    double size = cell_size > 0.01f ? cell_size : 0.01;
    while ((width / size + 1) * (depth / size + 1) > most_cells) {
        size *= 1.5;
    }
    grid->min_x = bounds.min_x;
    grid->min_z = bounds.min_z;
    grid->cells_per_metre = (float)(1 / size);
    grid->columns = (uint32_t)(width / size) + 1;
    grid->rows = (uint32_t)(depth / size) + 1;
}

// With no points, or a cell size too large to compute with, the grid has a single cell.
bool witsi_grid_lay_out(witsi_memory* memory, witsi_grid* grid, witsi_grid_bounds bounds, uint32_t count,
                        float cell_size, uint32_t layers)
{
    grid->columns = grid->rows = 0;
    grid->layers = layers;
    if (!reserve_grid(memory, grid, count)) {
        return false;
    }
    if (bounds.min_x <= bounds.max_x && cell_size < 1e30f) {
        fit_cells(grid, bounds, cell_size, most_cells_for(count) / layers);
    } else {
        grid->columns = grid->rows = 1;
    }
    grid->last_column = (float)(grid->columns - 1);
    grid->last_row = (float)(grid->rows - 1);
    grid->cell_starts.count = witsi_grid_nowhere(grid) + 1;
    grid->places.count = count;
    return true;
}

// A counting sort. `places` holds each item's cell on entry, and its place in the sorted order on return.
void witsi_grid_sort(witsi_grid* grid)
{
    uint32_t *places = grid->places.items, *order = grid->order.items;
    uint32_t count = grid->places.count, cells = witsi_grid_nowhere(grid) + 1;
    // Each cell's cursor sits one place on, and ends as the start of the next cell.
    uint32_t* cursors = (uint32_t*)memset(grid->cell_starts.items, 0, (cells + 1) * sizeof *cursors) + 1;
    for (uint32_t i = 0; i < count; i++) {
        cursors[places[i]]++;
    }
    for (uint32_t cell = 0, start = 0; cell < cells; cell++) {
        uint32_t size = cursors[cell];
        cursors[cell] = start;
        start += size;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = cursors[places[i]]++;
        places[i] = place;
        order[place] = i;
    }
}

bool witsi_grid_begin(witsi_memory* memory, witsi_grid* grid, uint32_t count)
{
    grid->added.count = grid->columns = grid->rows = 0;
    return WITSI_RESERVE(memory, grid->added, count) && reserve_grid(memory, grid, count);
}

bool witsi_grid_finish(witsi_memory* memory, witsi_grid* grid, float cell_size)
{
    const witsi_grid_point* points = grid->added.items;
    uint32_t count = grid->added.count;
    witsi_grid_bounds bounds = WITSI_NO_BOUNDS;
    for (uint32_t i = 0; i < count; i++) {
        witsi_grid_bounds_add(&bounds, points[i].position);
    }
    if (!witsi_grid_lay_out(memory, grid, bounds, count, cell_size, 1)) {
        return false;
    }
    const witsi_grid laid_out = *grid; // Writing to its arrays cannot change a copy.
    for (uint32_t i = 0; i < count; i++) {
        laid_out.places.items[i] = witsi_grid_cell_of(&laid_out, points[i].position, 0);
    }
    witsi_grid_sort(grid);
    for (uint32_t i = 0; i < count; i++) {
        witsi_grid_put(&laid_out, laid_out.places.items[i], points[i].position, points[i].tag);
    }
    return true;
}

void witsi_grid_free(witsi_memory* memory, witsi_grid* grid)
{
    WITSI_FREE(memory, grid->x);
    WITSI_FREE(memory, grid->y);
    WITSI_FREE(memory, grid->z);
    WITSI_FREE(memory, grid->tags);
    WITSI_FREE(memory, grid->cell_starts);
    WITSI_FREE(memory, grid->places);
    WITSI_FREE(memory, grid->order);
    WITSI_FREE(memory, grid->added);
    grid->columns = grid->rows = 0;
}

// The window is empty if the grid has not been built, or the centre or the radius is not a number.
witsi_grid_window witsi_grid_window_around(const witsi_grid* grid, wits_vec3 centre, float radius)
{
    float reach = witsi_grid_reach(centre, radius);
    float min_x = centre.x - reach, min_z = centre.z - reach, max_x = centre.x + reach, max_z = centre.z + reach;
    if (grid->columns == 0 || !(min_x <= max_x && min_z <= max_z)) {
        return (witsi_grid_window){0};
    }
    float scale = grid->cells_per_metre;
    return (witsi_grid_window){
        (uint32_t)witsi_grid_cell_along(min_x, grid->min_x, scale, grid->last_column),
        (uint32_t)witsi_grid_cell_along(max_x, grid->min_x, scale, grid->last_column) + 1,
        (uint32_t)witsi_grid_cell_along(min_z, grid->min_z, scale, grid->last_row) * grid->layers,
        (uint32_t)(witsi_grid_cell_along(max_z, grid->min_z, scale, grid->last_row) + 1) * grid->layers};
}
