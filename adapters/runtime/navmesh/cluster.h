// A cluster is one tile as the hierarchy sees it: the passages between its polygons, and the gates on its border. It
// holds no index into the graph, so it stays valid until the tile's own shape changes.
#pragma once
#include "heap.h"

#define WITSI_NO_LOCAL 0xffff

enum {
    WITSI_PORTAL_IS_LINK = 1,
    // That end touches a wall, so no short cut can pass on its far side.
    WITSI_PORTAL_FROM_IS_WALL = 2,
    WITSI_PORTAL_TO_IS_WALL = 4,
};

// One direction of an edge that is no wall, or of an off-mesh link. A polygon in another tile is WITSI_NO_LOCAL.
typedef struct witsi_passage {
    wits_vec3 from, to;
    uint32_t link_id;
    uint16_t leaves, enters;
    uint16_t next_out; // The next passage that leaves the same polygon for one in this tile.
    uint16_t next_in;  // Of a link, the next one that enters the same polygon. Of an edge, its other direction.
    uint16_t flags, link_area;
} witsi_passage;

// A point at which paths pass between two tiles. A long edge has several, and a link between tiles has one.
typedef struct witsi_gate {
    uint64_t key;   // The same in both tiles.
    uint64_t other; // The other tile's Morton code.
    wits_vec3 point;
    wits_vec3 beyond; // Where a path that leaves by it comes out.
    uint32_t passage;
    uint32_t next; // The next gate of the same polygon.
} witsi_gate;

typedef struct witsi_cluster_poly {
    uint16_t first_out, first_link_in, first_gate, area;
} witsi_cluster_poly;

// One block of `size` bytes with no padding: this header, and then the arrays.
typedef struct witsi_cluster {
    uint64_t code;  // Its tile's Morton code.
    uint64_t areas; // A bit for each area of its polygons and links.
    uint32_t size, gate_count, passage_count, poly_count;
} witsi_cluster;

// Sorted by key.
static inline witsi_gate* witsi_cluster_gates(const witsi_cluster* cluster)
{
    return (witsi_gate*)(cluster + 1);
}

static inline witsi_passage* witsi_cluster_passages(const witsi_cluster* cluster)
{
    return (witsi_passage*)(witsi_cluster_gates(cluster) + cluster->gate_count);
}

static inline witsi_cluster_poly* witsi_cluster_polys(const witsi_cluster* cluster)
{
    return (witsi_cluster_poly*)(witsi_cluster_passages(cluster) + cluster->passage_count);
}

static inline uint32_t witsi_gate_poly(const witsi_cluster* cluster, const witsi_gate* gate)
{
    const witsi_passage* passage = &witsi_cluster_passages(cluster)[gate->passage];
    return passage->leaves != WITSI_NO_LOCAL ? passage->leaves : passage->enters;
}

uint64_t witsi_connection_key(const witsi_offmesh_connection* connection);

// The connections that end in a tile and start in another, as a linked list of their indices.
typedef struct witsi_arrivals {
    uint32_t first;
    const uint32_t* next;
} witsi_arrivals;

// Gives WITS_ERROR_LIMIT for a tile that is too intricate to be worth a table.
wits_result witsi_cluster_create(const witsi_graph* graph, uint32_t tile_index, witsi_arrivals arrivals,
                                 witsi_cluster** cluster);

// How a flood came through a passage: straight from `apex`, between the corners `left` and `right`.
typedef struct witsi_wave {
    wits_vec3 apex, left, right;
    float cost; // At the apex.
    float key;  // The cost at the passage.
    uint32_t state;
} witsi_wave;

// The cheapest ways between one point and all the gates of its cluster.
typedef struct witsi_flood {
    WITSI_LIST(witsi_wave) waves;
    WITSI_LIST(float) costs;      // For each gate, and then for the target. Infinite if there is no way.
    WITSI_LIST(uint16_t) parents; // For each gate, the target and each passage: the next passage towards the source.
    witsi_open_list open;
} witsi_flood;

typedef struct witsi_flood_request {
    const witsi_cluster* cluster;
    const witsi_area_costs* area_costs;
    witsi_nav_location source, target; // With polygons of the cluster. The target's may be WITSI_NONE.
    bool backwards;                    // Finds the ways to the source, rather than from it.
} witsi_flood_request;

// False when memory runs out.
bool witsi_flood_run(witsi_flood* flood, const witsi_flood_request* request);
void witsi_flood_free(witsi_flood* flood);

// What it costs to leave the cluster by a gate, once there. Infinite if it is only a way in.
float witsi_gate_toll(const witsi_cluster* cluster, const witsi_area_costs* area_costs, const witsi_gate* gate);
