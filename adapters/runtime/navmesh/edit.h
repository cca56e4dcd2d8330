// A change to a graph. All that can fail is prepared beside the graph, and committing it then cannot fail.
#pragma once
#include "graph.h"

typedef struct witsi_nav_link {
    witsi_nav_item item;
    wits_nav_link link;
} witsi_nav_link;

typedef WITSI_LIST(witsi_nav_volume) witsi_volume_list;

typedef struct witsi_nav_features {
    witsi_volume_list volumes; // Sorted by id.
    WITSI_LIST(witsi_nav_link) links;
} witsi_nav_features;

// What replaces parts of one tile. After the commit it holds what was replaced.
typedef struct witsi_tile_edit {
    uint32_t tile_index;
    bool recut;
    bool rejoin[4];
    bool keeps_own;     // Its built tile is still the one that was built for this world.
    bool holds_volumes; // Its built tile is from format 1, and has the current volumes in it already.
    witsi_tile* own;
    uint64_t volume_digest;
    witsi_offmesh_connection* links;
    witsi_shape shape;
    witsi_border borders[4];
} witsi_tile_edit;

typedef struct witsi_graph_edit {
    WITSI_LIST(witsi_tile_edit) tiles;
    const witsi_nav_features* features;
    const witsi_area_costs* cost_tables;
    uint32_t cost_table_count;
    bool links_changed;
    wits_box bounds; // Holds each changed volume, and each tile that is cut again.
} witsi_graph_edit;

// Finds a tile, or adds one with no ground, which changes no answer. WITSI_NONE when memory runs out.
uint32_t witsi_graph_add_tile(witsi_graph* graph, witsi_tile_place place);
// Finds or adds a tile's edit, which moves when another is added. Null when memory runs out.
witsi_tile_edit* witsi_edit_of(witsi_graph* graph, witsi_graph_edit* edit, uint32_t tile_index);

// Joins the shapes that were cut again to their neighbours, and reserves what the commit needs. False when memory runs
// out.
bool witsi_graph_prepare(witsi_graph* graph, witsi_graph_edit* edit);
void witsi_graph_commit(witsi_graph* graph, witsi_graph_edit* edit);
void witsi_graph_edit_free(witsi_graph* graph, witsi_graph_edit* edit);

// Parts of the two above.
void witsi_graph_place_links(witsi_graph* graph, const witsi_graph_edit* edit);
bool witsi_islands_reserve(witsi_islands* islands, uint32_t regions, uint32_t connections);
void witsi_islands_find(witsi_islands* islands, const witsi_graph* graph, uint64_t excluded);
