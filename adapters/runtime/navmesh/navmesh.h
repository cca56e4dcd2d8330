// The navmesh's state, shared by the files that build, update, store and query it.
#pragma once
#include "../../recast/builder.h"
#include "../../recast/detour.h"
#include "search.h"

// The names of areas by index: plain ground, those of the filters, and then those of the current features.
typedef struct witsi_areas {
    wits_name names[WITS_MAX_NAV_AREAS + 1];
    uint32_t count;
} witsi_areas;

// The navmesh for one walker size.
typedef struct witsi_nav_layer {
    witsi_tile_grid grid;
    witsi_graph graph;
} witsi_nav_layer;

typedef struct witsi_nav_worker {
    witsi_search_scratch scratch;
    char padding[64]; // Keeps workers off each other's cache lines.
} witsi_nav_worker;

struct wits_navmesh {
    wits_navigation navigation;
    wits_mesh mesh;
    witsi_builder builder;
    uint64_t key; // A hash of the mesh and of every setting that affects the tiles.
    uint32_t max_search;
    uint32_t layer_count, cost_table_count, filter_area_count;
    witsi_nav_layer* layers; // Smallest first.
    witsi_area_costs cost_tables[WITS_MAX_NAV_FILTERS + 1];
    witsi_areas areas;
    wits_nav_features features;
    wits_box* changes;
    uint32_t change_count;
    witsi_nav_worker workers[WITS_MAX_WORKERS];
};

// Finds or adds the area, and returns WITSI_NONE if there is no room for it.
uint32_t witsi_area_index(witsi_areas* areas, wits_name name);
wits_result witsi_too_many_areas(wits_error* error);
wits_result witsi_read_filters(wits_navmesh* navmesh, const wits_navmesh_desc* desc, wits_error* error);

// Applies the desc's features. Builds each tile that is missing or was built with other volumes, and counts those in
// `built`. Of the desc, it reads only features, jobs and progress.
wits_result witsi_navmesh_refresh(wits_navmesh* navmesh, const wits_navmesh_desc* desc, uint32_t* built,
                                  wits_error* error);

// Folds one layer's settings into the key that ties baked tiles to their inputs.
uint64_t witsi_hash_tile_config(uint64_t key, const witsi_tile_config* config);

// Reads every layer's tiles from baked bytes. On failure the navmesh is left with no tiles.
wits_result witsi_navmesh_load(wits_navmesh* navmesh, const void* bytes, uint64_t size, wits_error* error);
void witsi_navmesh_drop_tiles(wits_navmesh* navmesh);
void witsi_navmesh_read_cache(wits_navmesh* navmesh, const char* folder);
void witsi_navmesh_write_cache(const wits_navmesh* navmesh, const char* folder);

wits_navigation witsi_navmesh_backend(wits_navmesh* navmesh);
