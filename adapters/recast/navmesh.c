// Makes a navmesh from a mesh: checks its settings, and then loads or builds its tiles.
#include "tiles.h"

static const wits_option navmesh_options[] = {
    {WITS_OPTION(wits_navmesh_desc, cell_size, FLOAT), .max = 100, .unit = "m",
     .help = "The side of the cells that the level is sampled in. Zero picks one from the radius and the level."},
    {WITS_OPTION(wits_navmesh_desc, max_climb, FLOAT), .initial = 0.5, .max = 100, .unit = "m",
     .help = "The highest step that can be walked up."},
    {WITS_OPTION(wits_navmesh_desc, max_slope, FLOAT), .initial = 45, .max = 85, .unit = "deg",
     .help = "The steepest ground that can be walked on."},
    {WITS_OPTION(wits_navmesh_desc, max_search, INT), .max = INT32_MAX,
     .help = "Polygon edges that one search may reach before it answers search_limit. Zero is all."},
    {WITS_OPTION(wits_navmesh_desc, max_drop, FLOAT), .max = 100, .unit = "m",
     .help = "The highest ledge that walkers may drop from, by links that are generated. Zero is none."},
    {WITS_OPTION(wits_navmesh_desc, max_jump, FLOAT), .max = 10, .unit = "m",
     .help = "The widest gap that walkers may jump, by links that are generated. Zero is none."},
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

static wits_result load_or_build(witsi_nav_level* level, const wits_mesh* mesh, const wits_navmesh_desc* desc,
                                 bool* built, wits_error* error)
{
    static const witsi_tile_maker maker = {witsi_build_requested_tiles, witsi_tile_holds_volumes};
    level->maker = &maker;
    level->layer_count = desc->size_count;
    wits_result result = witsi_mesh_copy(&level->mesh, mesh) ? witsi_pick_configs(mesh, desc, level->configs, error)
                                                             : WITSI_OUT_OF_MEMORY(error);
    if (result != WITS_OK) {
        return result;
    }
    level->tiles.key =
        witsi_digest(witsi_digest_mesh(mesh), level->configs, level->layer_count * sizeof *level->configs);
    if (desc->baked) {
        return witsi_load_tiles(level, desc, error);
    }
    *built = !desc->cache_folder || !witsi_read_cache(level, desc->cache_folder);
    return *built ? witsi_build_all_tiles(level, desc, error) : WITS_OK;
}

static wits_result apply_desc(wits_navmesh* navmesh, const wits_navmesh_desc* desc, wits_error* error)
{
    navmesh->max_search = (uint32_t)desc->max_search;
    wits_result result = witsi_read_filters(&navmesh->filters, desc->filters, desc->filter_count, error);
    if (result == WITS_OK) {
        result = wits_navmesh_update(navmesh, desc->features, desc->jobs, error);
    }
    uint32_t regions = 0;
    for (uint32_t i = 0; i < navmesh->level->layer_count; i++) {
        regions += navmesh->graphs[i].region_count;
    }
    if (result == WITS_OK && regions == 0 && !desc->may_be_empty) {
        return WITSI_REFUSE(error, BAD_DATA,
                            "the level has no walkable ground: check its scale and up axis, and that its floors face "
                            "up, are wider than a walker and have room above them");
    }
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
    witsi_nav_level* level = witsi_nav_level_create();
    bool built = false;
    result = level ? load_or_build(level, mesh, &desc, &built, error) : WITSI_OUT_OF_MEMORY(error);
    wits_navmesh* made = result == WITS_OK ? witsi_navmesh_over(level) : NULL;
    if (result == WITS_OK) {
        result = made ? apply_desc(made, &desc, error) : WITSI_OUT_OF_MEMORY(error);
    }
    witsi_nav_level_release(level);
    if (result != WITS_OK) {
        wits_navmesh_destroy(made);
        return result;
    }
    if (built && desc.cache_folder) {
        witsi_write_cache(made, desc.cache_folder);
    }
    *navmesh = made;
    return WITS_OK;
}
