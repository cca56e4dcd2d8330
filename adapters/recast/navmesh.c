// Making and destroying a navmesh: its settings, its sizes and their cells.
#include "../runtime/navmesh/navmesh.h"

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

static wits_result prepare_layers(wits_navmesh* navmesh, const wits_mesh* mesh, const wits_navmesh_desc* desc,
                                  wits_error* error)
{
    navmesh->mesh = *mesh;
    navmesh->mesh.vertices = witsi_copy_of(mesh->vertices, mesh->vertex_count, sizeof(wits_vec3));
    navmesh->mesh.indices = witsi_copy_of(mesh->indices, mesh->triangle_count, sizeof(uint32_t[3]));
    navmesh->mesh.solids = witsi_copy_of(mesh->solids, mesh->solid_count, sizeof(wits_box));
    navmesh->layers = witsi_calloc(desc->size_count, sizeof *navmesh->layers);
    if (!navmesh->mesh.vertices || !navmesh->mesh.indices || !navmesh->mesh.solids || !navmesh->layers) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    witsi_tile_config configs[WITS_MAX_NAV_SIZES];
    wits_result result = witsi_pick_configs(mesh, desc, configs, error);
    if (result == WITS_OK) {
        result = witsi_builder_prepare(&navmesh->builder, &navmesh->mesh, configs, desc->size_count, error);
        navmesh->layer_count = desc->size_count;
    }
    navmesh->key = witsi_digest_mesh(mesh);
    for (uint32_t i = 0; result == WITS_OK && i < navmesh->layer_count; i++) {
        witsi_nav_layer* layer = &navmesh->layers[i];
        layer->grid = navmesh->builder.grids[i];
        navmesh->key = witsi_hash_tile_config(navmesh->key, &layer->grid.config);
        layer->graph.grid = &layer->grid;
        layer->graph.tiles = witsi_calloc(layer->grid.all.count, sizeof(witsi_tile*));
        if (!layer->graph.tiles) {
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
    }
    for (uint32_t i = 0; i < WITS_MAX_WORKERS; i++) {
        witsi_search_scratch_free(&navmesh->workers[i].scratch);
    }
    free((void*)navmesh->mesh.vertices);
    free((void*)navmesh->mesh.indices);
    free((void*)navmesh->mesh.solids);
    free((void*)navmesh->features.volumes);
    free((void*)navmesh->features.links);
    witsi_builder_free(&navmesh->builder);
    free(navmesh->layers);
    free(navmesh->changes);
    free(navmesh);
}
