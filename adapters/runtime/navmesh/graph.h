// The polygon graph that every navmesh query runs on: the tiles of one walker size, joined into flat arrays of polygons
// and edges.
//
// Detour is not used for this, because its searches stop at 65,535 nodes, its polygon references have 22 bits, its
// off-mesh links reach only the next tile, and its answers depend on the order in which tiles were added.
#pragma once
#include "../../recast/tile_grid.h"

#define WITSI_AREA_CAPACITY 64

// An edge has at most one neighbouring polygon, and is a wall if it has none. A polygon's side on a tile border is
// therefore split into one edge for each polygon that it touches in the next tile.
typedef struct witsi_nav_edge {
    wits_vec3 from, to;
    uint32_t neighbour;
} witsi_nav_edge;

typedef struct witsi_nav_poly {
    uint32_t first_edge;
    uint32_t first_connection;
    uint32_t tile_index;
    uint16_t edge_count;
    uint8_t area;
} witsi_nav_poly;

// One direction of an off-mesh link, such as a ladder. A two-way link makes two connections.
typedef struct witsi_offmesh_connection {
    wits_vec3 from, to;
    uint32_t from_poly, to_poly;
    uint32_t next; // The next connection that starts on the same polygon, or WITSI_NONE.
    uint32_t id, area;
    bool one_way;
} witsi_offmesh_connection;

typedef struct witsi_island_link {
    uint32_t from, to;
} witsi_island_link;

// An island is a set of polygons that can all reach each other without entering an excluded area. One-way off-mesh
// links do not merge islands, and are listed separately.
typedef struct witsi_islands {
    uint32_t* of_poly; // Each polygon's island, named by its lowest polygon. WITSI_NONE if the polygon is excluded.
    WITSI_LIST(witsi_island_link) one_way_links;
    double* surface[2]; // Prefix sums of surface by polygon: [0] of the largest island, [1] of all islands.
    uint32_t largest;
} witsi_islands;

// A navigation filter as a table: the cost of a metre of each area, and a bit for each excluded area.
typedef struct witsi_area_costs {
    wits_name name;
    float costs[WITSI_AREA_CAPACITY];
    float cheapest;
    bool uniform;
    uint64_t excluded;
    uint32_t islands; // Index into the graph's islands. Filters that exclude the same areas share one.
} witsi_area_costs;

typedef struct witsi_graph {
    const witsi_tile_grid* grid;
    witsi_tile** tiles;    // By tile index. Owned by the navmesh, since two graphs share them during an update.
    uint32_t* first_polys; // The first polygon of each tile, and then the total count.
    witsi_nav_poly* polys;
    wits_box* bounds;
    uint32_t* rects; // The bounds seen from above, packed by witsi_pack_rect for quick rejection.
    uint32_t poly_count;
    WITSI_LIST(witsi_nav_edge) edges;
    WITSI_LIST(witsi_offmesh_connection) connections;
    witsi_islands islands[WITS_MAX_NAV_FILTERS + 1];
} witsi_graph;

// These return false when memory runs out.
bool witsi_graph_join(witsi_graph* graph);
bool witsi_graph_add_link(witsi_graph* graph, const wits_nav_link* link, uint32_t area);
bool witsi_islands_find(witsi_islands* islands, const witsi_graph* graph, uint64_t excluded);
void witsi_graph_free(witsi_graph* graph);

// What a query runs against: the graph for a walker's size, and the costs and islands for its filter.
typedef struct witsi_nav_query {
    const witsi_graph* graph;
    const witsi_area_costs* area_costs;
    const witsi_islands* islands;
} witsi_nav_query;

static inline bool witsi_may_enter(const witsi_nav_query* query, uint32_t poly)
{
    return poly != WITSI_NONE && (!query->area_costs->excluded || query->islands->of_poly[poly] != WITSI_NONE);
}

static inline float witsi_poly_cost(const witsi_nav_query* query, uint32_t poly)
{
    return query->area_costs->costs[query->graph->polys[poly].area];
}

static inline float witsi_distance_squared_2d(wits_vec3 a, wits_vec3 b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z);
}

static inline float witsi_distance_3d(wits_vec3 a, wits_vec3 b)
{
    return sqrtf(witsi_distance_squared_2d(a, b) + (a.y - b.y) * (a.y - b.y));
}

static inline float witsi_clamp_unit(float t)
{
    return witsi_minf(witsi_maxf(t, 0), 1);
}

// The nearest point of a segment, seen from above.
static inline wits_vec3 witsi_closest_on_segment(wits_vec3 from, wits_vec3 to, wits_vec3 point)
{
    float along = (point.x - from.x) * (to.x - from.x) + (point.z - from.z) * (to.z - from.z);
    return witsi_lerp_point(from, to, witsi_clamp_unit(along / (witsi_distance_squared_2d(from, to) + FLT_MIN)));
}

// A point on the navmesh. `poly` is WITSI_NONE if no ground was found.
typedef struct witsi_nav_location {
    wits_vec3 point;
    uint32_t poly;
} witsi_nav_location;

// How far from a point to look for ground, in metres.
typedef struct witsi_nav_extents {
    float sideways, up, down;
    const uint32_t* island_generations; // If not null, only islands stamped with `generation` are searched.
    uint32_t generation;
} witsi_nav_extents;

float witsi_poly_height(const witsi_graph* graph, uint32_t poly, wits_vec3 point);
// The polygon's closest point seen from above, with the ground's height there.
witsi_nav_location witsi_closest_on_poly(const witsi_graph* graph, uint32_t poly, wits_vec3 point);
witsi_nav_location witsi_nearest_location(const witsi_nav_query* query, wits_vec3 point, witsi_nav_extents extents);
// Where a walker stands, allowing for one that was pushed against a wall.
witsi_nav_location witsi_start_location(const witsi_nav_query* query, wits_vec3 point);
// The ground that counts as arriving at `point`. It looks less far sideways than witsi_start_location.
witsi_nav_location witsi_goal_location(const witsi_nav_query* query, wits_vec3 point);

typedef struct witsi_nav_hit {
    witsi_nav_location end;
    const witsi_nav_edge* wall; // What stopped it, or null.
    float cost;
} witsi_nav_hit;

// Follows a straight line over the navmesh, seen from above, until it reaches `to` or hits a wall.
witsi_nav_hit witsi_nav_raycast(const witsi_nav_query* query, witsi_nav_location start, wits_vec3 to);
witsi_nav_location witsi_move_along_surface(const witsi_nav_query* query, witsi_nav_location start, wits_vec3 to);
uint32_t witsi_walls_near(const witsi_nav_query* query, const wits_projection* around, wits_wall* walls,
                          uint32_t capacity);
