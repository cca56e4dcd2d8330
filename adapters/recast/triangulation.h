// A triangle mesh seen from above, on whole coordinates so that every test is exact. Its edits keep it Delaunay within
// its boundary. They look only at neighbouring triangles, so the mesh may pass over itself, as a spiral does.
//
// Triangle `t` has the half-edges 3t, 3t + 1 and 3t + 2.
#pragma once
#include "tile_grid.h"

// A twin from this value on marks the boundary: plus a side of the tile, or WITSI_WALL.
#define WITSI_BOUNDARY 0xffffff00u
#define WITSI_WALL (WITSI_BOUNDARY + 4)

// Coordinates are from 0 to 16,384.
typedef struct witsi_mesh_vertex {
    int32_t x, z;
    uint32_t boundary; // The half-edge of the boundary that starts here, or WITSI_NONE.
} witsi_mesh_vertex;

typedef struct witsi_half_edge {
    uint32_t origin; // WITSI_NONE in a triangle that was removed.
    uint32_t twin;
} witsi_half_edge;

typedef struct witsi_triangulation {
    WITSI_LIST(witsi_mesh_vertex) vertices;
    WITSI_LIST(witsi_half_edge) edges;
    WITSI_LIST(uint32_t) suspects; // Half-edges that may need flipping.
    bool failed;                   // Memory ran out. The mesh is still consistent, but an edit was left out.
} witsi_triangulation;

static inline uint32_t witsi_edge_after(uint32_t edge)
{
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline uint32_t witsi_edge_before(uint32_t edge)
{
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

static inline witsi_mesh_vertex witsi_edge_start(const witsi_triangulation* mesh, uint32_t edge)
{
    return mesh->vertices.items[mesh->edges.items[edge].origin];
}

// Twice the signed area, with the sign of witsi_tri_area_2d: positive for each triangle of a mesh.
static inline int64_t witsi_turn(witsi_mesh_vertex a, witsi_mesh_vertex b, witsi_mesh_vertex c)
{
    return (int64_t)(b.z - a.z) * (c.x - a.x) - (int64_t)(b.x - a.x) * (c.z - a.z);
}

// Returns the half-edge from `a` to `b`, or WITSI_NONE if memory ran out. All three must then be joined.
uint32_t witsi_add_triangle(witsi_triangulation* mesh, uint32_t a, uint32_t b, uint32_t c);
// `twin` is a half-edge, or a mark of the boundary.
void witsi_join_edges(witsi_triangulation* mesh, uint32_t edge, uint32_t twin);

// Flips edges until the mesh is Delaunay: all of them, or only those that edits have touched since the last call.
void witsi_flip_all(witsi_triangulation* mesh);
void witsi_flip_suspects(witsi_triangulation* mesh);

// Each adds a vertex at the end of the list, or returns false. The point must be in the triangle or on one of its
// inner edges; or next to the half-edge, which is of the boundary.
bool witsi_split_triangle(witsi_triangulation* mesh, uint32_t triangle, int32_t x, int32_t z);
bool witsi_split_boundary(witsi_triangulation* mesh, uint32_t edge, int32_t x, int32_t z);

// These take a vertex of the boundary. They return false, and change nothing, if a triangle would turn over.
bool witsi_remove_vertex(witsi_triangulation* mesh, uint32_t vertex);
bool witsi_move_vertex(witsi_triangulation* mesh, uint32_t vertex, int32_t x, int32_t z);

void witsi_triangulation_free(witsi_triangulation* mesh);
