#include "tile_grid.h"

#include "faces.h"

// Bounds the memory that long triangles over many tiles can take.
#define MAX_TILE_ITEMS 400000000u

witsi_tile_cursor witsi_tiles_near(const witsi_tile_grid* grid, const wits_box* box, float margin)
{
    witsi_tile_range range = {
        witsi_tile_coordinate(grid, box->min.x - margin), witsi_tile_coordinate(grid, box->min.z - margin),
        witsi_tile_coordinate(grid, box->max.x + margin), witsi_tile_coordinate(grid, box->max.z + margin)};
    int64_t tiles = (int64_t)(range.high_x - range.low_x + 1) * (range.high_z - range.low_z + 1);
    return (witsi_tile_cursor){range, range.low_x, range.low_z, 0, tiles > grid->all.count};
}

uint32_t witsi_tiles_next(const witsi_tile_grid* grid, witsi_tile_cursor* cursor)
{
    const witsi_tile_range* range = &cursor->range;
    while (cursor->by_index && cursor->index < grid->all.count) {
        if (witsi_range_contains(range, &grid->all.items[cursor->index++])) {
            return cursor->index - 1;
        }
    }
    while (!cursor->by_index && cursor->z <= range->high_z) {
        uint32_t found = witsi_tile_index_at(grid, cursor->x, cursor->z);
        if (++cursor->x > range->high_x) {
            cursor->x = range->low_x;
            cursor->z++;
        }
        if (found != WITSI_NONE) {
            return found;
        }
    }
    return WITSI_NONE;
}

static bool resize_table(witsi_tile_grid* grid, uint32_t size)
{
    free(grid->table);
    grid->table = calloc(size, sizeof *grid->table);
    grid->table_mask = size - 1;
    for (uint32_t i = 0; grid->table && i < grid->all.count; i++) {
        *witsi_tile_grid_entry(grid, grid->all.items[i].x, grid->all.items[i].z) = i + 1;
    }
    return grid->table != NULL;
}

static wits_result add_tile(witsi_tile_grid* grid, int32_t x, int32_t z, wits_error* error)
{
    uint32_t* entry = witsi_tile_grid_entry(grid, x, z);
    if (*entry) {
        return WITS_OK;
    }
    if (grid->all.count == WITS_MAX_NAV_TILES) {
        return WITSI_REFUSE(error, LIMIT,
                            "the level is too large for a navmesh: the limit is %d tiles of %d cells a side. "
                            "Check its scale, or set a larger cell_size",
                            WITS_MAX_NAV_TILES, WITSI_TILE_CELLS);
    }
    if (!WITSI_LIST_ADD(grid->all, ((witsi_tile_input){x, z, FLT_MAX, 0, 0}))) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    *entry = grid->all.count;
    bool crowded = 3 * grid->all.count > grid->table_mask;
    if (crowded && !resize_table(grid, 2 * (grid->table_mask + 1))) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    return WITS_OK;
}

static wits_result find_tiles(witsi_tile_grid* grid, const wits_mesh* mesh, const uint8_t* faces, wits_error* error)
{
    wits_result result = resize_table(grid, 64) ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; result == WITS_OK && i < mesh->triangle_count; i++) {
        if (!(faces[i] & WITSI_FACE_WALKABLE)) {
            continue;
        }
        wits_box bounds = witsi_triangle_bounds(mesh, i);
        witsi_tile_range range = witsi_tiles_near(grid, &bounds, grid->config.cell).range;
        for (int32_t z = range.low_z; result == WITS_OK && z <= range.high_z; z++) {
            for (int32_t x = range.low_x; result == WITS_OK && x <= range.high_x; x++) {
                result = add_tile(grid, x, z, error);
            }
        }
    }
    return result;
}

// Called twice: first to count each tile's items, and then, once `items` is allocated, to list them. Stops early when
// there are too many.
static uint64_t bin_items(witsi_tile_grid* grid, const wits_mesh* mesh, const uint8_t* faces)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < mesh->solid_count + mesh->triangle_count && total <= MAX_TILE_ITEMS; i++) {
        bool solid = i < mesh->solid_count;
        uint32_t item = solid ? mesh->triangle_count + i : i - mesh->solid_count;
        wits_box bounds = solid ? mesh->solids[i] : witsi_triangle_bounds(mesh, item);
        witsi_tile_cursor cursor = witsi_tiles_near(grid, &bounds, witsi_tile_border(grid));
        for (uint32_t at; (at = witsi_tiles_next(grid, &cursor)) != WITSI_NONE; total++) {
            witsi_tile_input* input = &grid->all.items[at];
            if (grid->items) {
                grid->items[input->first_item + input->item_count] = item;
            }
            input->item_count++;
            if (!solid && faces[item] & WITSI_FACE_WALKABLE) {
                input->lowest = witsi_minf(input->lowest, bounds.min.y);
            }
        }
    }
    return total;
}

wits_result witsi_tile_grid_build(witsi_tile_grid* grid, const wits_mesh* mesh, const uint8_t* faces, wits_error* error)
{
    wits_result result = find_tiles(grid, mesh, faces, error);
    if (result != WITS_OK) {
        return result;
    }
    if (bin_items(grid, mesh, faces) > MAX_TILE_ITEMS) {
        return WITSI_REFUSE(error, LIMIT, "the level has too many long triangles for a navmesh");
    }
    uint32_t total = 0;
    for (uint32_t i = 0; i < grid->all.count; i++) {
        grid->all.items[i].first_item = total;
        total += grid->all.items[i].item_count;
        grid->all.items[i].item_count = 0;
    }
    grid->items = witsi_calloc(total, sizeof *grid->items);
    if (!grid->items) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    bin_items(grid, mesh, faces);
    return WITS_OK;
}

void witsi_tile_grid_free(witsi_tile_grid* grid)
{
    free(grid->all.items);
    free(grid->table);
    free(grid->items);
}
