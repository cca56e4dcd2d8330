// The second half of building a tile, which turns the spans that were kept into polygons:
//
// 4. outline.c traces the edge of the kept spans, and fills it with triangles.
// 5. simplify.c removes most of the outline's vertices, and moves the rest to a walker's radius from the walls.
// 6. polygons.c merges the triangles into convex polygons, and detail.c gives each its heights.
// 7. links.c finds the drops and jumps that start on the outline.
//
// No step turns a triangle over or joins two boundaries, so ground that is connected in the heightfield is connected in
// the tile, and nothing but memory and the tile's counts can fail.
#pragma once
#include "heightfield.h"
#include "triangulation.h"

// The triangulation's coordinates are this many steps to a cell, from the tile's corner.
#define WITSI_LATTICE (1 << WITSI_CORNER_SHIFT)

// In metres: how far apart generated links are along a ledge, how far out from its foot a drop may land, and how much
// walking a link must save.
#define WITSI_LINK_SPACING 1.5f
#define WITSI_DROP_REACH 0.3f
#define WITSI_LINK_SAVING 1.0f

// What a vertex of the triangulation is on the ground. Those of one loop of the outline are listed in order.
typedef struct witsi_outline_vertex {
    uint32_t span;       // A kept span next to it.
    uint32_t corner;     // Which of that span's corners it was traced at.
    uint32_t mark;       // Of the boundary that starts here: WITSI_WALL, or a side of the tile.
    uint32_t loop_first; // The first vertex of its loop.
    uint32_t loop_count;
} witsi_outline_vertex;

typedef struct witsi_tile_mesh {
    const witsi_heightfield* field;
    witsi_triangulation triangles;
    WITSI_LIST(witsi_outline_vertex) outline; // One for each vertex.
    // The tile's arrays.
    WITSI_LIST(witsi_tile_polygon) polygons;
    WITSI_LIST(uint32_t) corners; // The vertex that each is.
    WITSI_LIST(witsi_detail_mesh) detail_meshes;
    WITSI_LIST(wits_vec3) points;          // Cells from the tile's corner, and the world's height.
    WITSI_LIST(uint32_t) detail_triangles; // Three points and Detour's edge flags, from the low byte up.
    WITSI_LIST(witsi_tile_link) links;
} witsi_tile_mesh;

static inline witsi_vec2 witsi_lattice_to_field(const witsi_heightfield* field, witsi_mesh_vertex vertex)
{
    return (witsi_vec2){(float)vertex.x / WITSI_LATTICE + (float)field->config->border_cells,
                        (float)vertex.z / WITSI_LATTICE + (float)field->config->border_cells};
}

static inline float witsi_vertex_height(const witsi_tile_mesh* mesh, uint32_t vertex)
{
    witsi_vec2 point = witsi_lattice_to_field(mesh->field, mesh->triangles.vertices.items[vertex]);
    return witsi_span_height(mesh->field, witsi_span_towards(mesh->field, mesh->outline.items[vertex].span, point),
                             point);
}

// These return false when memory runs out.
bool witsi_trace_outline(witsi_tile_mesh* mesh);
bool witsi_simplify_outline(witsi_tile_mesh* mesh);
bool witsi_generate_links(witsi_tile_mesh* mesh);

// Gives WITS_ERROR_LIMIT if the tile has more polygons or corners than it can number.
wits_result witsi_make_polygons(witsi_tile_mesh* mesh);

// Adds the detail mesh of the polygon with these vertices. Sets `rough` if that has no room for every bump.
bool witsi_add_detail(witsi_tile_mesh* mesh, const uint32_t* vertices, uint32_t count, bool* rough);

// Takes all the steps from a heightfield to a tile. `header` gives its place. Release the tile with free.
wits_result witsi_tile_from_field(const witsi_heightfield* field, witsi_tile header, witsi_tile** tile);
