// Making and destroying a navmesh: its settings, its sizes and their cells.
#include "navmesh.h"

#define SMALLEST_CELL 0.02f
#define LARGEST_SIZE 100.0f
// Recast keeps distances from walls in a byte, at two for each cell.
#define MAX_RADIUS_CELLS 100
// A level gets finer cells than usual while it would have at most FEW_CELLS, and coarser ones above MANY_CELLS.
#define FEW_CELLS 250000.0
#define MANY_CELLS 64000000.0

static const wits_option navmesh_options[] = {
    {WITS_OPTION(wits_navmesh_desc, cell_size, FLOAT), .max = 100, .unit = "m",
     .help = "The side of the cells that the level is sampled in. Zero picks one from the radius and the level."},
    {WITS_OPTION(wits_navmesh_desc, max_climb, FLOAT), .initial = 0.5, .max = 100, .unit = "m",
     .help = "The highest step that can be walked up."},
    {WITS_OPTION(wits_navmesh_desc, max_slope, FLOAT), .initial = 45, .max = 85, .unit = "deg",
     .help = "The steepest ground that can be walked on."},
    {WITS_OPTION(wits_navmesh_desc, max_search, INT), .max = INT32_MAX,
     .help = "Polygon edges that one search may reach before it answers search_limit. Zero is all."},
};

const wits_option* wits_navmesh_options(uint32_t* count)
{
    if (count) {
        *count = WITS_COUNT(navmesh_options);
    }
    return navmesh_options;
}

void wits_navmesh_defaults(wits_navmesh_desc* desc, uint32_t size)
{
    wits_navmesh_desc defaults = {.struct_size = size};
    wits_options_defaults(navmesh_options, WITS_COUNT(navmesh_options), &defaults);
    if (desc) {
        memset(desc, 0, size);
        memcpy(desc, &defaults, size < sizeof defaults ? size : sizeof defaults);
    }
}

static wits_result read_desc(const wits_navmesh_desc* given, wits_navmesh_desc* desc, wits_error* error)
{
    static const wits_nav_size character = {0.4f, 1.8f};
    wits_navmesh_defaults(desc, sizeof *desc);
    if (given) {
        bool known = given->struct_size >= sizeof given->struct_size;
        for (size_t i = sizeof *desc; known && i < given->struct_size; i++) {
            known = ((const char*)given)[i] == 0;
        }
        if (!known) {
            return WITSI_REFUSE(error, INVALID, "the desc's struct_size is wrong: start from wits_navmesh_defaults");
        }
        memcpy(desc, given, given->struct_size < sizeof *desc ? given->struct_size : sizeof *desc);
    }
    for (const wits_option* option = navmesh_options; option < navmesh_options + WITS_COUNT(navmesh_options);
         option++) {
        const void* field = (const char*)desc + option->offset;
        double value = option->type == WITS_OPTION_INT ? (double)*(const int32_t*)field : (double)*(const float*)field;
        if (!(value >= option->min && value <= option->max)) {
            return WITSI_REFUSE(error, INVALID, "%s must be from 0 to %.0f", option->name, option->max);
        }
    }
    if (desc->size_count > WITS_MAX_NAV_SIZES || desc->filter_count > WITS_MAX_NAV_FILTERS) {
        return WITSI_REFUSE(error, LIMIT, "a navmesh has at most %d sizes and %d filters", WITS_MAX_NAV_SIZES,
                            WITS_MAX_NAV_FILTERS);
    }
    if ((desc->size_count && !desc->sizes) || (desc->filter_count && !desc->filters)) {
        return WITSI_REFUSE(error, INVALID, "the desc's sizes or filters are null");
    }
    if (desc->size_count == 0) {
        desc->sizes = &character;
        desc->size_count = 1;
    }
    return WITS_OK;
}

// Fills in `walkable`, and returns the square metres of those triangles.
static double find_walkable(wits_navmesh* navmesh, double slope_cosine)
{
    const wits_mesh* mesh = &navmesh->mesh;
    double surface = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t* corners = &mesh->indices[3 * i];
        wits_vec3 a = mesh->vertices[corners[0]], b = mesh->vertices[corners[1]], c = mesh->vertices[corners[2]];
        double u[3] = {b.x - a.x, b.y - a.y, b.z - a.z}, v[3] = {c.x - a.x, c.y - a.y, c.z - a.z};
        double x = u[1] * v[2] - u[2] * v[1], y = u[2] * v[0] - u[0] * v[2], z = u[0] * v[1] - u[1] * v[0];
        navmesh->walkable[i] = y > (slope_cosine - 1e-4) * sqrt(x * x + y * y + z * z);
        surface += navmesh->walkable[i] ? y / 2 : 0;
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
static wits_result add_layer(wits_navmesh* navmesh, witsi_tile_config config, double surface, wits_error* error)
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
    uint32_t at = navmesh->layer_count++;
    for (; at > 0; at--) {
        const witsi_tile_config* before = &navmesh->layers[at - 1].grid.config;
        if (before->radius < config.radius || (before->radius == config.radius && before->height <= config.height)) {
            break;
        }
        navmesh->layers[at].grid.config = *before;
    }
    navmesh->layers[at].grid.config = config;
    return WITS_OK;
}

static wits_result prepare_layers(wits_navmesh* navmesh, const wits_mesh* mesh, const wits_navmesh_desc* desc,
                                  wits_error* error)
{
    navmesh->mesh = *mesh;
    navmesh->mesh.vertices = witsi_copy_of(mesh->vertices, mesh->vertex_count, sizeof(wits_vec3));
    navmesh->mesh.indices = witsi_copy_of(mesh->indices, mesh->triangle_count, sizeof(uint32_t[3]));
    navmesh->mesh.solids = witsi_copy_of(mesh->solids, mesh->solid_count, sizeof(wits_box));
    navmesh->walkable = witsi_calloc(mesh->triangle_count, 1);
    navmesh->layers = witsi_calloc(desc->size_count, sizeof *navmesh->layers);
    if (!navmesh->mesh.vertices || !navmesh->mesh.indices || !navmesh->mesh.solids || !navmesh->walkable ||
        !navmesh->layers) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    float slope_cosine = wits_yaw_direction(desc->max_slope).z;
    double surface = find_walkable(navmesh, slope_cosine);
    wits_result result = WITS_OK;
    for (uint32_t i = 0; result == WITS_OK && i < desc->size_count; i++) {
        witsi_tile_config config = {
            desc->sizes[i].radius, desc->sizes[i].height, desc->max_climb, slope_cosine, desc->cell_size, 0, 0};
        result = add_layer(navmesh, config, surface, error);
    }
    navmesh->key = witsi_digest_mesh(mesh);
    for (uint32_t i = 0; result == WITS_OK && i < navmesh->layer_count; i++) {
        witsi_nav_layer* layer = &navmesh->layers[i];
        navmesh->key = witsi_hash_tile_config(navmesh->key, &layer->grid.config);
        result = witsi_tile_grid_build(&layer->grid, &navmesh->mesh, navmesh->walkable, error);
        layer->graph.grid = &layer->grid;
        layer->graph.tiles = witsi_calloc(layer->grid.all.count, sizeof(witsi_tile*));
        if (result == WITS_OK && !layer->graph.tiles) {
            result = WITSI_OUT_OF_MEMORY(error);
        }
    }
    return result;
}

static wits_result build(wits_navmesh* navmesh, const wits_navmesh_desc* desc, wits_error* error)
{
    wits_result result = desc->baked ? witsi_navmesh_load(navmesh, desc->baked, desc->baked_size, error) : WITS_OK;
    if (!desc->baked && desc->cache_folder) {
        witsi_navmesh_read_cache(navmesh, desc->cache_folder);
    }
    uint32_t built = 0, polys = 0;
    if (result == WITS_OK) {
        result = witsi_navmesh_refresh(navmesh, desc, &built, error);
    }
    for (uint32_t i = 0; i < navmesh->layer_count; i++) {
        polys += navmesh->layers[i].graph.poly_count;
    }
    if (result == WITS_OK && polys == 0) {
        return WITSI_REFUSE(error, BAD_DATA,
                            "the level has no walkable ground: check its scale and up axis, and that its floors face "
                            "up, are wider than a walker and have room above them");
    }
    if (result == WITS_OK && built > 0 && desc->cache_folder) {
        witsi_navmesh_write_cache(navmesh, desc->cache_folder);
    }
    navmesh->change_count = 0;
    return result;
}

wits_result wits_navmesh_create(const wits_mesh* mesh, const wits_navmesh_desc* given, wits_navmesh** navmesh,
                                wits_error* error)
{
    wits_navmesh_desc desc;
    wits_result result = read_desc(given, &desc, error);
    if (result == WITS_OK) {
        result = witsi_check_mesh(mesh, error);
    }
    if (result != WITS_OK) {
        return result;
    }
    if (!navmesh) {
        return WITSI_REFUSE(error, INVALID, "the navmesh has no place to go");
    }
    wits_navmesh* made = calloc(1, sizeof *made);
    result = made ? witsi_read_filters(made, &desc, error) : WITSI_OUT_OF_MEMORY(error);
    if (result == WITS_OK) {
        result = prepare_layers(made, mesh, &desc, error);
    }
    if (result == WITS_OK) {
        result = build(made, &desc, error);
    }
    if (result != WITS_OK) {
        wits_navmesh_destroy(made);
        return result;
    }
    made->max_search = (uint32_t)desc.max_search;
    made->navigation = witsi_navmesh_backend(made);
    *navmesh = made;
    return WITS_OK;
}

void witsi_navmesh_drop_tiles(wits_navmesh* navmesh)
{
    for (uint32_t i = 0; i < navmesh->layer_count; i++) {
        witsi_nav_layer* layer = &navmesh->layers[i];
        for (uint32_t tile_index = 0; layer->graph.tiles && tile_index < layer->grid.all.count; tile_index++) {
            free(layer->graph.tiles[tile_index]);
            layer->graph.tiles[tile_index] = NULL;
        }
    }
}

void wits_navmesh_destroy(wits_navmesh* navmesh)
{
    if (!navmesh) {
        return;
    }
    witsi_navmesh_drop_tiles(navmesh);
    for (uint32_t i = 0; i < navmesh->layer_count; i++) {
        witsi_graph_free(&navmesh->layers[i].graph);
        witsi_tile_grid_free(&navmesh->layers[i].grid);
    }
    for (uint32_t i = 0; i < WITS_MAX_WORKERS; i++) {
        witsi_search_scratch_free(&navmesh->workers[i].scratch);
    }
    free((void*)navmesh->mesh.vertices);
    free((void*)navmesh->mesh.indices);
    free((void*)navmesh->mesh.solids);
    free((void*)navmesh->features.volumes);
    free((void*)navmesh->features.links);
    free(navmesh->walkable);
    free(navmesh->layers);
    free(navmesh->changes);
    free(navmesh);
}
