// Decides what is walkable and how finely it is sampled, and hands each tile to Recast.
#include "builder.h"

#define SMALLEST_CELL 0.02f
#define LARGEST_SIZE 100.0f
// Recast keeps distances from walls in a byte, at two for each cell.
#define MAX_RADIUS_CELLS 100
// A level gets finer cells than usual while it would have at most FEW_CELLS, and coarser ones above MANY_CELLS.
#define FEW_CELLS 250000.0
#define MANY_CELLS 64000000.0

// Fills in `walkable`, and returns the square metres of those triangles.
static double find_walkable(const wits_mesh* mesh, double slope_cosine, uint8_t* walkable)
{
    double surface = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t* corners = &mesh->indices[3 * i];
        wits_vec3 a = mesh->vertices[corners[0]], b = mesh->vertices[corners[1]], c = mesh->vertices[corners[2]];
        double u[3] = {b.x - a.x, b.y - a.y, b.z - a.z}, v[3] = {c.x - a.x, c.y - a.y, c.z - a.z};
        double x = u[1] * v[2] - u[2] * v[1], y = u[2] * v[0] - u[0] * v[2], z = u[0] * v[1] - u[1] * v[0];
        walkable[i] = y > (slope_cosine - 1e-4) * sqrt(x * x + y * y + z * z);
        surface += walkable[i] ? y / 2 : 0;
    }
    return surface;
}

// A whole number of cells makes up the radius, so walkers keep no further from walls than they must.
static float pick_cell(float radius, double surface)
{
    float width = radius < 0.1f ? 0.1f : radius;
    for (int cells = 4; cells >= 2; cells--) {
        float cell = width / (float)cells;
        if (surface <= (cells > 2 ? FEW_CELLS : MANY_CELLS) * cell * cell) {
            return cell;
        }
    }
    return width;
}

// Completes the config, and inserts a layer for it so that layers stay sorted by radius and then height.
static wits_result add_layer(witsi_tile_config* configs, uint32_t count, witsi_tile_config config, double surface,
                             wits_error* error)
{
    if (!(config.radius >= 0 && config.radius <= LARGEST_SIZE && config.height >= 0 && config.height <= LARGEST_SIZE)) {
        return WITSI_REFUSE(error, INVALID, "a walker's radius and height must be from 0 to %d m", (int)LARGEST_SIZE);
    }
    if (config.cell <= 0) {
        config.cell = pick_cell(config.radius, surface);
    }
    if (config.cell < SMALLEST_CELL || config.radius > config.cell * MAX_RADIUS_CELLS) {
        return WITSI_REFUSE(error, INVALID, "cell_size must be at least 2 cm, and a hundredth of each radius");
    }
    config.radius_cells = (int32_t)ceilf(config.radius / config.cell - 0.01f);
    config.border_cells = config.radius_cells + 3;
    uint32_t at = count;
    for (; at > 0; at--) {
        const witsi_tile_config* before = &configs[at - 1];
        if (before->radius < config.radius || (before->radius == config.radius && before->height <= config.height)) {
            break;
        }
        configs[at] = *before;
    }
    configs[at] = config;
    return WITS_OK;
}

wits_result witsi_pick_configs(const wits_mesh* mesh, const wits_navmesh_desc* desc, witsi_tile_config* configs,
                               wits_error* error)
{
    uint8_t* walkable = witsi_calloc(mesh->triangle_count, 1);
    if (!walkable) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    float slope_cosine = wits_yaw_direction(desc->max_slope).z;
    double surface = find_walkable(mesh, slope_cosine, walkable);
    free(walkable);
    wits_result result = WITS_OK;
    for (uint32_t i = 0; result == WITS_OK && i < desc->size_count; i++) {
        witsi_tile_config config = {.radius = desc->sizes[i].radius,
                                    .height = desc->sizes[i].height,
                                    .climb = desc->max_climb,
                                    .slope_cosine = slope_cosine,
                                    .cell = desc->cell_size};
        result = add_layer(configs, i, config, surface, error);
    }
    return result;
}

wits_result witsi_builder_prepare(witsi_builder* builder, const wits_mesh* mesh, const witsi_tile_config* configs,
                                  uint32_t layer_count, wits_error* error)
{
    *builder =
        (witsi_builder){.mesh = mesh, .walkable = witsi_calloc(mesh->triangle_count, 1), .layer_count = layer_count};
    if (!builder->walkable) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    find_walkable(mesh, configs[0].slope_cosine, builder->walkable);
    wits_result result = WITS_OK;
    for (uint32_t i = 0; result == WITS_OK && i < layer_count; i++) {
        builder->grids[i].config = configs[i];
        result = witsi_tile_grid_build(&builder->grids[i], mesh, builder->walkable, error);
    }
    return result;
}

void witsi_builder_free(witsi_builder* builder)
{
    for (uint32_t i = 0; i < builder->layer_count; i++) {
        witsi_tile_grid_free(&builder->grids[i]);
    }
    free(builder->walkable);
}

wits_result witsi_builder_tile(const witsi_builder* builder, uint32_t layer, uint32_t tile_index,
                               const witsi_area_box* area_boxes, uint32_t area_box_count, witsi_tile** tile,
                               wits_error* error)
{
    const witsi_tile_grid* grid = &builder->grids[layer];
    const witsi_tile_input* input = &grid->all.items[tile_index];
    witsi_tile_job job = {.config = &grid->config,
                          .mesh = builder->mesh,
                          .walkable = builder->walkable,
                          .items = grid->items + input->first_item,
                          .item_count = input->item_count,
                          .area_boxes = area_boxes,
                          .area_box_count = area_box_count,
                          .header = {.x = input->x, .z = input->z, .base = witsi_tile_base(input)}};
    *tile = witsi_tile_build(&job);
    return *tile ? WITS_OK : WITSI_REFUSE(error, NO_MEMORY, "out of memory, or a tile is too intricate for Recast");
}
