// Picks each walker size's settings, and builds its tiles.
#include "builder.h"

#include "tile_mesh.h"

#define SMALLEST_CELL 0.02f
#define LARGEST_SIZE 100.0f
// A tile looks two radii beyond its edges, so this bounds its heightfield.
#define MAX_RADIUS_CELLS 100
// A level gets finer cells than usual while it would have at most FEW_CELLS, and coarser ones above MANY_CELLS.
#define FEW_CELLS 250000.0
#define MANY_CELLS 64000000.0
// A gap that is this many metres wider than a walker is passable at any angle.
#define SPARE_WIDTH 0.4f
// A walker that is shorter than this many metres climbs less, in proportion.
#define FULL_CLIMB_HEIGHT 0.4f

// A small level can afford cells of a third or a quarter of the radius.
static float affordable_cell(float radius, double surface)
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

// The largest cell that keeps a gap with SPARE_WIDTH open. A chain of cell centres fits in a slanting strip that is
// 1.42 cells wide, and the cells that touch a wall or lie next to those take up to two on each side.
static float coarsest_cell(float radius)
{
    float cell = radius <= 0.4f ? 0.2f : 0.25f; // A grid map's 1 m doors need a centre in their middle 0.2 m.
    return witsi_maxf(witsi_minf(cell, (2 * radius + SPARE_WIDTH) / 5.5f), radius / 32);
}

static void set_cell(witsi_tile_config* config, float cell)
{
    config->cell = cell;
    config->radius_cells = (int32_t)ceilf(config->radius / cell - 0.01f);
    config->border_cells = config->radius_cells + 3;
}

static void complete_config(witsi_tile_config* config, const wits_navmesh_desc* desc, double surface)
{
    float picked = witsi_minf(affordable_cell(config->radius, surface), coarsest_cell(config->radius));
    // A level that would pass the limit on tiles, with a fifth to spare for its edges, gets the cells that it needs.
    float needed = (float)sqrt(1.2 * surface / WITS_MAX_NAV_TILES) / WITSI_TILE_CELLS;
    picked = witsi_minf(witsi_maxf(picked, needed), affordable_cell(config->radius, surface));
    set_cell(config, desc->cell_size > 0 ? desc->cell_size : picked);
    config->border_cells += config->radius_cells; // For the steep strips that are stepped over.
    config->climb *= config->height > 0 ? witsi_minf(config->height / FULL_CLIMB_HEIGHT, 1) : 1;
    config->max_drop = desc->max_drop;
    config->max_jump = desc->max_jump;
    if (config->max_drop > 0 || config->max_jump > 0) {
        float reach = witsi_maxf(config->max_jump, WITSI_DROP_REACH) + WITSI_LINK_SAVING + 3 * config->radius;
        config->border_cells += (int32_t)ceilf(reach / config->cell);
    }
}

// Writes the settings that the desc gives outright, sorted by radius and then height.
static wits_result list_sizes(const wits_navmesh_desc* desc, witsi_tile_config* configs, wits_error* error)
{
    for (uint32_t i = 0; i < desc->size_count; i++) {
        wits_nav_size size = desc->sizes[i];
        if (!(size.radius >= 0 && size.radius <= LARGEST_SIZE && size.height >= 0 && size.height <= LARGEST_SIZE)) {
            return WITSI_REFUSE(error, INVALID, "a walker's radius and height must be from 0 to %d m",
                                (int)LARGEST_SIZE);
        }
        if (desc->cell_size > 0 &&
            (desc->cell_size < SMALLEST_CELL || size.radius > desc->cell_size * MAX_RADIUS_CELLS)) {
            return WITSI_REFUSE(error, INVALID, "cell_size must be at least 2 cm, and a hundredth of each radius");
        }
        uint32_t at = i;
        for (; at > 0; at--) {
            const witsi_tile_config* before = &configs[at - 1];
            if (before->radius < size.radius || (before->radius == size.radius && before->height <= size.height)) {
                break;
            }
            configs[at] = *before;
        }
        configs[at] = (witsi_tile_config){.radius = size.radius,
                                          .height = size.height,
                                          .climb = desc->max_climb,
                                          .slope_cosine = wits_yaw_direction(desc->max_slope).z};
    }
    return WITS_OK;
}

static wits_result pick_configs(const wits_mesh* mesh, const wits_navmesh_desc* desc, bool format_1,
                                witsi_tile_config* configs, wits_error* error)
{
    wits_result result = list_sizes(desc, configs, error);
    if (result != WITS_OK) {
        return result;
    }
    uint8_t* faces = witsi_calloc(mesh->triangle_count, 1);
    if (!faces) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    double surface = witsi_classify_slopes(mesh, configs[0].slope_cosine, false, faces);
    bool inside_out = !format_1 && witsi_is_inside_out(mesh, faces, configs[0].height);
    if (inside_out) {
        surface = witsi_classify_slopes(mesh, configs[0].slope_cosine, true, faces);
    }
    free(faces);
    for (witsi_tile_config* config = configs; config < configs + desc->size_count; config++) {
        config->inside_out = inside_out;
        if (format_1) {
            set_cell(config, desc->cell_size > 0 ? desc->cell_size : affordable_cell(config->radius, surface));
        } else {
            complete_config(config, desc, surface);
        }
    }
    return WITS_OK;
}

wits_result witsi_pick_configs(const wits_mesh* mesh, const wits_navmesh_desc* desc, witsi_tile_config* configs,
                               wits_error* error)
{
    return pick_configs(mesh, desc, false, configs, error);
}

wits_result witsi_format_1_configs(const wits_mesh* mesh, const wits_navmesh_desc* desc, witsi_tile_config* configs,
                                   wits_error* error)
{
    return pick_configs(mesh, desc, true, configs, error);
}

wits_result witsi_builder_prepare(witsi_builder* builder, const wits_mesh* mesh, const witsi_tile_config* configs,
                                  uint32_t layer_count, wits_error* error)
{
    *builder =
        (witsi_builder){.mesh = mesh, .faces = witsi_calloc(mesh->triangle_count, 1), .layer_count = layer_count};
    if (!builder->faces) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    witsi_classify_slopes(mesh, configs[0].slope_cosine, configs[0].inside_out, builder->faces);
    wits_result result =
        witsi_mark_closed_meshes(mesh, configs[0].inside_out, builder->faces) ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; result == WITS_OK && i < layer_count; i++) {
        builder->grids[i].config = configs[i];
        result = witsi_tile_grid_build(&builder->grids[i], mesh, builder->faces, error);
    }
    return result;
}

void witsi_builder_free(witsi_builder* builder)
{
    for (uint32_t i = 0; i < builder->layer_count; i++) {
        witsi_tile_grid_free(&builder->grids[i]);
    }
    free(builder->faces);
}

wits_result witsi_builder_tile(const witsi_builder* builder, uint32_t layer, uint32_t tile_index, witsi_tile** tile,
                               wits_error* error)
{
    const witsi_tile_grid* grid = &builder->grids[layer];
    const witsi_tile_input* input = &grid->all.items[tile_index];
    witsi_tile header = {.x = input->x, .z = input->z, .base = witsi_tile_base(input)};
    witsi_heightfield field;
    *tile = NULL;
    wits_result result = witsi_heightfield_build(&field, builder->mesh, builder->faces, grid, tile_index)
                             ? witsi_tile_from_field(&field, header, tile)
                             : WITS_ERROR_NO_MEMORY;
    witsi_heightfield_free(&field);
    if (result == WITS_ERROR_LIMIT) {
        wits_vec3 middle = witsi_tile_point(&header, grid->config.cell, WITSI_TILE_CELLS / 2, 0, WITSI_TILE_CELLS / 2);
        return WITSI_REFUSE(error, LIMIT,
                            "the ground around x = %.0f, z = %.0f is too intricate for a navmesh: a tile holds %d "
                            "polygons and %d links. Set a cell_size below %g for smaller tiles",
                            middle.x, middle.z, WITSI_ON_BORDER - 1, UINT16_MAX, grid->config.cell);
    }
    return result == WITS_OK ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
}
