// One world's navmesh: a graph for each walker size over the level's shared tiles, and what that world has changed.
#pragma once
#include "../piece.h"
#include "edit.h"
#include "search.h"

// The names of areas by index: plain ground, those of the filters, and then those of the current features.
typedef struct witsi_areas {
    wits_name names[WITS_MAX_NAV_AREAS + 1];
    uint32_t count;
} witsi_areas;

typedef struct witsi_nav_filters {
    witsi_area_costs cost_tables[WITS_MAX_NAV_FILTERS + 1]; // The first is the default filter.
    uint32_t cost_table_count;
    witsi_areas areas; // Only those that the filters name.
} witsi_nav_filters;

// Search memory, which one call holds at a time.
typedef struct witsi_nav_worker {
    atomic_bool busy;
    witsi_search_scratch scratch;
    char padding[64]; // Keeps workers off each other's cache lines.
} witsi_nav_worker;

// The waypoints of the latest paths of one thread and worker index.
typedef struct witsi_path_output {
    struct witsi_path_output* next;
    const void* thread;
    wits_waypoint* points;
    uint32_t capacity;
} witsi_path_output;

typedef WITSI_LIST(wits_box) witsi_box_list;

struct wits_navmesh {
    wits_navigation navigation;
    witsi_nav_level* level;
    uint32_t max_search;
    witsi_graph* graphs; // One for each of the level's layers.
    witsi_nav_filters filters;
    witsi_areas areas;
    witsi_nav_features features;
    witsi_piece_list pieces;
    witsi_box_list changes;
    _Atomic(witsi_path_output*) outputs[WITS_MAX_WORKERS];
    witsi_nav_worker workers[WITS_MAX_WORKERS];
};

// Finds or adds the area, and returns WITSI_NONE if there is no room for it.
uint32_t witsi_area_index(witsi_areas* areas, wits_name name);
wits_result witsi_too_many_areas(wits_error* error);
wits_result witsi_read_filters(witsi_nav_filters* filters, const wits_nav_filter* given, uint32_t count,
                               wits_error* error);

// A navmesh with no polygons yet, which its first update gives it. It becomes one of the level's users.
wits_navmesh* witsi_navmesh_over(witsi_nav_level* level);

// A change of a navmesh. Each pointer that is left null keeps that part as it is.
typedef struct witsi_nav_update {
    const wits_nav_features* boxes;    // Its volumes replace those whose id is zero.
    const witsi_volume_list* numbered; // Replaces the other volumes. Their prisms must outlive them.
    const wits_nav_features* links;    // Its links replace all links.
    const witsi_nav_filters* filters;
    const witsi_piece_list* pieces; // They must outlive their time in the navmesh.
    const wits_jobs* jobs;

    // What is prepared. After the commit, it is what was replaced.
    witsi_nav_features features;
    witsi_piece_list piece_copy;
    witsi_areas areas;
    witsi_box_list changes; // The bounds of changed volumes, then of links, then of pieces.
    uint32_t changed_volumes, changed_links;
    witsi_graph_edit edits[WITS_MAX_NAV_SIZES];
} witsi_nav_update;

// Preparing changes no answer, and committing cannot fail. Free the update in either case.
wits_result witsi_navmesh_prepare(wits_navmesh* navmesh, witsi_nav_update* update, wits_error* error);
void witsi_navmesh_commit(wits_navmesh* navmesh, witsi_nav_update* update);
void witsi_nav_update_free(wits_navmesh* navmesh, witsi_nav_update* update);
// All three in turn.
wits_result witsi_navmesh_apply(wits_navmesh* navmesh, witsi_nav_update* update, wits_error* error);

// Part of witsi_navmesh_prepare: cuts the tiles of one layer that the changes reach.
wits_result witsi_recut_tiles(wits_navmesh* navmesh, witsi_nav_update* update, uint32_t layer, wits_error* error);

// Checks the volumes of one and the links of the other. Either may be null.
wits_result witsi_check_features(const wits_nav_features* boxes, const wits_nav_features* links, wits_error* error);
// The tiles that a piece can change.
witsi_tile_rect witsi_piece_rect(const wits_piece* piece, const witsi_tile_config* config);
// Names the variant of a tile that is built with these pieces.
uint64_t witsi_variant_of(const witsi_piece_list* pieces);

// Picks the smallest layer that fits the walker, or else the largest, and the area costs of its filter.
witsi_nav_query witsi_query_for(const wits_navmesh* navmesh, wits_walker walker);
wits_navigation witsi_navmesh_backend(wits_navmesh* navmesh);

// Worlds that share one navmesh use the same worker indices on different threads, so a call takes whichever scratch is
// free, and gives it back when it returns.
witsi_nav_worker* witsi_take_worker(wits_navmesh* navmesh, uint32_t worker);
void witsi_return_worker(witsi_nav_worker* taken);
// Where the calling thread keeps this worker index's waypoints, or null when memory runs out.
witsi_path_output* witsi_path_output_for(wits_navmesh* navmesh, uint32_t worker);
