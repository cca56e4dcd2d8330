#include "plots.h"

// Bounds the memory that long triangles over many plots can take.
#define MAX_PLOT_ITEMS 400000000u

witsi_plot_cursor witsi_plots_near(const witsi_plots* plots, const wits_box* box, float margin)
{
    witsi_plot_range range = {
        witsi_plot_coordinate(plots, box->min.x - margin), witsi_plot_coordinate(plots, box->min.z - margin),
        witsi_plot_coordinate(plots, box->max.x + margin), witsi_plot_coordinate(plots, box->max.z + margin)};
    int64_t squares = (int64_t)(range.high_x - range.low_x + 1) * (range.high_z - range.low_z + 1);
    return (witsi_plot_cursor){range, range.low_x, range.low_z, 0, squares > plots->all.count};
}

uint32_t witsi_plots_next(const witsi_plots* plots, witsi_plot_cursor* cursor)
{
    const witsi_plot_range* range = &cursor->range;
    while (cursor->by_index && cursor->index < plots->all.count) {
        if (witsi_range_holds(range, &plots->all.items[cursor->index++])) {
            return cursor->index - 1;
        }
    }
    while (!cursor->by_index && cursor->z <= range->high_z) {
        uint32_t found = witsi_plot_at(plots, cursor->x, cursor->z);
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

static bool resize_table(witsi_plots* plots, uint32_t size)
{
    free(plots->table);
    plots->table = calloc(size, sizeof *plots->table);
    plots->table_mask = size - 1;
    for (uint32_t i = 0; plots->table && i < plots->all.count; i++) {
        *witsi_plot_entry(plots, plots->all.items[i].x, plots->all.items[i].z) = i + 1;
    }
    return plots->table != NULL;
}

static wits_result add_plot(witsi_plots* plots, int32_t x, int32_t z, wits_error* error)
{
    uint32_t* entry = witsi_plot_entry(plots, x, z);
    if (*entry) {
        return WITS_OK;
    }
    if (plots->all.count == WITS_MAX_NAV_TILES) {
        return WITSI_REFUSE(error, LIMIT,
                            "the level is too large for a navmesh: the limit is %d tiles of %d cells a side. "
                            "Check its scale, or set a larger cell_size",
                            WITS_MAX_NAV_TILES, WITSI_TILE_CELLS);
    }
    if (!WITSI_LIST_ADD(plots->all, ((witsi_plot){x, z, FLT_MAX, 0, 0}))) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    *entry = plots->all.count;
    bool crowded = 3 * plots->all.count > plots->table_mask;
    return !crowded || resize_table(plots, 2 * (plots->table_mask + 1)) ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
}

static wits_result find_plots(witsi_plots* plots, const wits_mesh* mesh, const uint8_t* walkable, wits_error* error)
{
    wits_result result = resize_table(plots, 64) ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; result == WITS_OK && i < mesh->triangle_count; i++) {
        if (!walkable[i]) {
            continue;
        }
        wits_box bounds = witsi_triangle_bounds(mesh, i);
        witsi_plot_range range = witsi_plots_near(plots, &bounds, plots->gauge.cell).range;
        for (int32_t z = range.low_z; result == WITS_OK && z <= range.high_z; z++) {
            for (int32_t x = range.low_x; result == WITS_OK && x <= range.high_x; x++) {
                result = add_plot(plots, x, z, error);
            }
        }
    }
    return result;
}

// Counts each plot's items, and lists them too once there is room. Returns early when there are too many.
static uint64_t sort_items(witsi_plots* plots, const wits_mesh* mesh, const uint8_t* walkable)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < mesh->solid_count + mesh->triangle_count && total <= MAX_PLOT_ITEMS; i++) {
        bool solid = i < mesh->solid_count;
        uint32_t item = solid ? mesh->triangle_count + i : i - mesh->solid_count;
        wits_box bounds = solid ? mesh->solids[i] : witsi_triangle_bounds(mesh, item);
        witsi_plot_cursor cursor = witsi_plots_near(plots, &bounds, witsi_plot_border(plots));
        for (uint32_t at; (at = witsi_plots_next(plots, &cursor)) != WITSI_NONE; total++) {
            witsi_plot* plot = &plots->all.items[at];
            if (plots->items) {
                plots->items[plot->first_item + plot->item_count] = item;
            }
            plot->item_count++;
            plot->lowest = !solid && walkable[item] ? witsi_lesser(plot->lowest, bounds.min.y) : plot->lowest;
        }
    }
    return total;
}

wits_result witsi_plots_survey(witsi_plots* plots, const wits_mesh* mesh, const uint8_t* walkable, wits_error* error)
{
    wits_result result = find_plots(plots, mesh, walkable, error);
    if (result != WITS_OK) {
        return result;
    }
    if (sort_items(plots, mesh, walkable) > MAX_PLOT_ITEMS) {
        return WITSI_REFUSE(error, LIMIT, "the level has too many long triangles for a navmesh");
    }
    uint32_t total = 0;
    for (uint32_t i = 0; i < plots->all.count; i++) {
        plots->all.items[i].first_item = total;
        total += plots->all.items[i].item_count;
        plots->all.items[i].item_count = 0;
    }
    plots->items = witsi_zeroed(total, sizeof *plots->items);
    if (!plots->items) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    sort_items(plots, mesh, walkable);
    return WITS_OK;
}

void witsi_plots_free(witsi_plots* plots)
{
    free(plots->all.items);
    free(plots->table);
    free(plots->items);
}
