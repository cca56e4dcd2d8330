// One size's tiles joined into flat arrays of polygons and edges, which all questions are put to.
//
// Detour cannot stand in here: its searches stop at 65,535 nodes, its references at 22 bits and its links at the next
// tile, and its answers depend on the order in which tiles were added.
#pragma once
#include "plots.h"

#define WITSI_AREA_SLOTS 64

// Leads to one polygon or is a wall, so a side on a tile's border may be several edges.
typedef struct witsi_nav_edge {
    wits_vec3 from, to;
    uint32_t neighbour;
} witsi_nav_edge;

typedef struct witsi_nav_face {
    uint32_t first_edge;
    uint32_t first_jump;
    uint32_t plot;
    uint16_t edge_count;
    uint8_t area;
} witsi_nav_face;

// One direction of a link.
typedef struct witsi_nav_jump {
    wits_vec3 from, to;
    uint32_t from_face, to_face;
    uint32_t next; // From the same face.
    uint32_t id, area;
    bool one_way;
} witsi_nav_jump;

typedef struct witsi_nav_bridge {
    uint32_t from, to;
} witsi_nav_bridge;

// The parts of a graph that are connected both ways once some areas are left out, and the one-way links between them.
typedef struct witsi_islands {
    uint32_t* of_face; // The island's first face, or WITSI_NONE for a face that is left out.
    WITSI_LIST(witsi_nav_bridge) bridges;
    double* surface[2]; // Running totals by face: of the largest island, and of all.
    uint32_t largest;
} witsi_islands;

// A filter, by area index.
typedef struct witsi_tariff {
    wits_name name;
    float costs[WITSI_AREA_SLOTS];
    float cheapest;
    bool uniform;
    uint64_t excluded;
    uint32_t islands; // The first tariff that excludes the same.
} witsi_tariff;

typedef struct witsi_graph {
    const witsi_plots* plots;
    witsi_tile** tiles;    // By plot. The navmesh frees them, since an update shares them between two graphs.
    uint32_t* first_faces; // By plot, and then the count of faces.
    witsi_nav_face* faces;
    wits_box* bounds;
    uint32_t* footprints; // The same bounds seen from above, in a form that is quick to pass over.
    uint32_t face_count;
    WITSI_LIST(witsi_nav_edge) edges;
    WITSI_LIST(witsi_nav_jump) jumps;
    witsi_islands islands[WITS_MAX_NAV_FILTERS + 1];
} witsi_graph;

// These return false when memory runs out.
bool witsi_graph_join(witsi_graph* graph);
bool witsi_graph_add_link(witsi_graph* graph, const wits_nav_link* link, uint32_t area);
bool witsi_islands_find(witsi_islands* islands, const witsi_graph* graph, uint64_t excluded);
void witsi_graph_free(witsi_graph* graph);

// A graph as one walker sees it.
typedef struct witsi_terrain {
    const witsi_graph* graph;
    const witsi_tariff* tariff;
    const witsi_islands* islands;
} witsi_terrain;

static inline bool witsi_may_enter(const witsi_terrain* terrain, uint32_t face)
{
    return face != WITSI_NONE && (!terrain->tariff->excluded || terrain->islands->of_face[face] != WITSI_NONE);
}

static inline float witsi_face_cost(const witsi_terrain* terrain, uint32_t face)
{
    return terrain->tariff->costs[terrain->graph->faces[face].area];
}

// Twice the area of the triangle, seen from above. Above zero when `point` is on a face's side of its edge.
static inline float witsi_side(wits_vec3 from, wits_vec3 to, wits_vec3 point)
{
    return (to.z - from.z) * (point.x - from.x) - (to.x - from.x) * (point.z - from.z);
}

static inline float witsi_level_squared(wits_vec3 a, wits_vec3 b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z);
}

static inline float witsi_span(wits_vec3 a, wits_vec3 b)
{
    return sqrtf(witsi_level_squared(a, b) + (a.y - b.y) * (a.y - b.y));
}

static inline float witsi_unit_range(float t)
{
    return witsi_lesser(witsi_greater(t, 0), 1);
}

// The nearest point of a segment, seen from above.
static inline wits_vec3 witsi_nearest_on(wits_vec3 from, wits_vec3 to, wits_vec3 point)
{
    float along = (point.x - from.x) * (to.x - from.x) + (point.z - from.z) * (to.z - from.z);
    return witsi_between(from, to, witsi_unit_range(along / (witsi_level_squared(from, to) + FLT_MIN)));
}

// A point on a face, or WITSI_NONE for none.
typedef struct witsi_spot {
    wits_vec3 point;
    uint32_t face;
} witsi_spot;

typedef struct witsi_reach {
    float sideways, up, down;
    const uint32_t* island_marks; // If not null, only islands with `mark` count.
    uint32_t mark;
} witsi_reach;

float witsi_face_height(const witsi_graph* graph, uint32_t face, wits_vec3 point);
// The face's nearest point seen from above, at its height there.
witsi_spot witsi_onto_face(const witsi_graph* graph, uint32_t face, wits_vec3 point);
witsi_spot witsi_nearest_spot(const witsi_terrain* terrain, wits_vec3 point, witsi_reach reach);
// Where a walker stands, allowing for one that was pushed against a wall.
witsi_spot witsi_start_spot(const witsi_terrain* terrain, wits_vec3 point);
// Where a walker counts as being at the point.
witsi_spot witsi_goal_spot(const witsi_terrain* terrain, wits_vec3 point);

typedef struct witsi_stride {
    witsi_spot end;
    const witsi_nav_edge* wall; // What stopped it, or null.
    float cost;
} witsi_stride;

// Walks straight towards a point, seen from above.
witsi_stride witsi_walk_straight(const witsi_terrain* terrain, witsi_spot start, wits_vec3 to);
witsi_spot witsi_slide(const witsi_terrain* terrain, witsi_spot start, wits_vec3 to);
uint32_t witsi_walls_near(const witsi_terrain* terrain, const wits_projection* around, wits_wall* walls,
                          uint32_t capacity);
