#include "entity/grid.h"

#include "base/maths.h"

bool witsi_grid_begin(witsi_memory* memory, witsi_grid* grid, uint32_t count)
{
    grid->added.count = grid->x.count = grid->y.count = grid->z.count = grid->tags.count = 0;
    grid->columns = grid->rows = 0;
    size_t padded = (size_t)count + WITSI_GRID_PADDING;
    return WITSI_RESERVE(memory, grid->added, count) && WITSI_RESERVE(memory, grid->x, padded) &&
           WITSI_RESERVE(memory, grid->y, padded) && WITSI_RESERVE(memory, grid->z, padded) &&
           WITSI_RESERVE(memory, grid->tags, padded);
}

// The cell along one axis, for any coordinate at all.
static uint32_t cell_along(float coordinate, float least, float cells_per_metre, uint32_t cells)
{
    float cell = (coordinate - least) * cells_per_metre;
    return cell >= (float)cells ? cells - 1 : cell > 0 ? (uint32_t)cell : 0;
}

static void fit_cells(witsi_grid* grid, float cell_size, uint32_t most_cells)
{
    wits_vec3 low = grid->added.items[0].position, high = low;
    for (uint32_t i = 1; i < grid->added.count; i++) {
        wits_vec3 at = grid->added.items[i].position;
        low = (wits_vec3){witsi_min(low.x, at.x), 0, witsi_min(low.z, at.z)};
        high = (wits_vec3){witsi_max(high.x, at.x), 0, witsi_max(high.z, at.z)};
    }
    double width = (double)high.x - low.x, depth = (double)high.z - low.z;
    width = width < 1e30 ? width : 1e30;
    depth = depth < 1e30 ? depth : 1e30;
    double size = cell_size > 0.01f && cell_size < 1e30f ? cell_size : cell_size > 1 ? 1e30 : 0.01;
    while ((width / size + 1) * (depth / size + 1) > most_cells) {
        size *= 1.5;
    }
    grid->min_x = low.x;
    grid->min_z = low.z;
    grid->cells_per_metre = (float)(1 / size);
    grid->columns = (uint32_t)(width / size) + 1;
    grid->rows = (uint32_t)(depth / size) + 1;
}

bool witsi_grid_finish(witsi_memory* memory, witsi_grid* grid, float cell_size)
{
    uint32_t count = grid->added.count;
    // Room for the most cells there can be, so that points which only move never cause an allocation.
    uint32_t most_cells = 16 * count + 64;
    if (count == 0 || !WITSI_RESERVE(memory, grid->cell_starts, most_cells + 2)) {
        return count == 0;
    }
    fit_cells(grid, cell_size, most_cells);
    uint32_t cells = grid->columns * grid->rows;
    uint32_t* starts = memset(grid->cell_starts.items, 0, (cells + 2) * sizeof *starts);
    for (witsi_grid_point* point = grid->added.items; point < grid->added.items + count; point++) {
        point->cell = cell_along(point->position.z, grid->min_z, grid->cells_per_metre, grid->rows) * grid->columns +
                      cell_along(point->position.x, grid->min_x, grid->cells_per_metre, grid->columns);
        starts[point->cell + 2]++;
    }
    for (uint32_t cell = 2; cell < cells + 2; cell++) {
        starts[cell] += starts[cell - 1];
    }
    // Each cell's cursor sits one place on, and ends as the start of the next cell.
    for (const witsi_grid_point* point = grid->added.items; point < grid->added.items + count; point++) {
        uint32_t at = starts[point->cell + 1]++;
        grid->x.items[at] = point->position.x;
        grid->y.items[at] = point->position.y;
        grid->z.items[at] = point->position.z;
        grid->tags.items[at] = point->tag;
    }
    grid->x.count = grid->y.count = grid->z.count = grid->tags.count = count;
    grid->cell_starts.count = cells + 1;
    return true;
}

void witsi_grid_free(witsi_memory* memory, witsi_grid* grid)
{
    WITSI_FREE(memory, grid->x);
    WITSI_FREE(memory, grid->y);
    WITSI_FREE(memory, grid->z);
    WITSI_FREE(memory, grid->tags);
    WITSI_FREE(memory, grid->cell_starts);
    WITSI_FREE(memory, grid->added);
    grid->columns = grid->rows = 0;
}

witsi_grid_window witsi_grid_window_of(const witsi_grid* grid, float min_x, float min_z, float max_x, float max_z)
{
    if (grid->columns == 0 || !(min_x <= max_x && min_z <= max_z)) {
        return (witsi_grid_window){0};
    }
    return (witsi_grid_window){cell_along(min_x, grid->min_x, grid->cells_per_metre, grid->columns),
                               cell_along(max_x, grid->min_x, grid->cells_per_metre, grid->columns) + 1,
                               cell_along(min_z, grid->min_z, grid->cells_per_metre, grid->rows),
                               cell_along(max_z, grid->min_z, grid->cells_per_metre, grid->rows) + 1};
}

witsi_grid_window witsi_grid_window_around(const witsi_grid* grid, wits_vec3 centre, float radius)
{
    // A point at exactly the radius must not be lost to rounding.
    float reach = radius + (radius + fabsf(centre.x) + fabsf(centre.z)) * 1e-6f;
    return witsi_grid_window_of(grid, centre.x - reach, centre.z - reach, centre.x + reach, centre.z + reach);
}
