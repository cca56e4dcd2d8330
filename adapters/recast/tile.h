// One square of navmesh as Recast builds it, and the C face of the C++ that calls Recast and Detour.
#pragma once
#include "wits/adapters/recast.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WITSI_TILE_CELLS 128
#define WITSI_CELL_HEIGHT 0.05f
// Recast's spans have 13 bits of height.
#define WITSI_TILE_LEVELS 8191
#define WITSI_NO_CORNER 0xffff
// In a polygon's `neighbours`: this bit and a side (-X, +Z, +X, -Z), or all bits for a wall, or another polygon.
#define WITSI_ON_BORDER 0x8000

typedef struct witsi_tile_polygon {
    uint16_t corners[WITS_MAX_NAV_CORNERS];
    uint16_t neighbours[WITS_MAX_NAV_CORNERS];
} witsi_tile_polygon;

// The triangles that give one polygon its heights.
typedef struct witsi_tile_relief {
    uint32_t first_point, point_count, first_triangle, triangle_count;
} witsi_tile_relief;

// The head of one block, which is saved as it is. The arrays of witsi_tile_view follow in their order.
typedef struct witsi_tile {
    uint64_t stamp; // Of the volumes that it was built with.
    int32_t x, z;
    int32_t base; // The cell height that its own heights count from.
    uint32_t polygon_count, corner_count, point_count, triangle_count;
    uint32_t reserved;
} witsi_tile;

typedef struct witsi_tile_view {
    witsi_tile_relief* reliefs;
    wits_vec3* points;       // Metres from the tile's origin.
    uint8_t (*triangles)[4]; // Three points, and Recast's edge flags.
    uint32_t* footprints;    // For each triangle.
    witsi_tile_polygon* polygons;
    uint16_t (*corners)[3]; // Cells from the tile's origin.
    uint8_t* areas;
} witsi_tile_view;

static inline uint64_t witsi_tile_size(const witsi_tile* tile)
{
    return sizeof *tile + (uint64_t)tile->polygon_count * (sizeof(witsi_tile_relief) + sizeof(witsi_tile_polygon) + 1) +
           (uint64_t)tile->point_count * sizeof(wits_vec3) + (uint64_t)tile->triangle_count * 8 +
           (uint64_t)tile->corner_count * sizeof(uint16_t[3]);
}

static inline witsi_tile_view witsi_tile_open(const witsi_tile* tile)
{
    witsi_tile_view view;
    view.reliefs = (witsi_tile_relief*)(tile + 1);
    view.points = (wits_vec3*)(view.reliefs + tile->polygon_count);
    view.triangles = (uint8_t(*)[4])(view.points + tile->point_count);
    view.footprints = (uint32_t*)(view.triangles + tile->triangle_count);
    view.polygons = (witsi_tile_polygon*)(view.footprints + tile->triangle_count);
    view.corners = (uint16_t(*)[3])(view.polygons + tile->polygon_count);
    view.areas = (uint8_t*)(view.corners + tile->corner_count);
    return view;
}

// From 0 to 127.
static inline uint32_t witsi_tile_column(float metres, float cell)
{
    float cells = metres / cell;
    return cells > 0 ? (uint32_t)(cells < WITSI_TILE_CELLS - 1 ? cells : WITSI_TILE_CELLS - 1) : 0;
}

// A rectangle of a tile as its distance in cells from each of the tile's sides, a byte for each.
static inline uint32_t witsi_footprint(float low_x, float low_z, float high_x, float high_z, float cell)
{
    return witsi_tile_column(low_x, cell) | witsi_tile_column(low_z, cell) << 8 |
           (WITSI_TILE_CELLS - 1 - witsi_tile_column(high_x, cell)) << 16 |
           (WITSI_TILE_CELLS - 1 - witsi_tile_column(high_z, cell)) << 24;
}

// A byte's top bit survives the subtraction only if the inner one is at least as far from that side.
static inline bool witsi_footprint_holds(uint32_t outer, uint32_t inner)
{
    return (((inner | 0x80808080u) - outer) & 0x80808080u) == 0x80808080u;
}

static inline uint32_t witsi_corner_count(const witsi_tile_polygon* polygon)
{
    uint32_t count = 0;
    while (count < WITS_MAX_NAV_CORNERS && polygon->corners[count] != WITSI_NO_CORNER) {
        count++;
    }
    return count;
}

// The same bits for a point that two tiles share.
static inline float witsi_tile_metres(int32_t tiles, int32_t cells, float cell)
{
    return (float)(((double)tiles * WITSI_TILE_CELLS + cells) * cell);
}

static inline wits_vec3 witsi_tile_point(const witsi_tile* tile, float cell, int32_t x, int32_t y, int32_t z)
{
    wits_vec3 point = {witsi_tile_metres(tile->x, x, cell), witsi_tile_metres(0, tile->base + y, WITSI_CELL_HEIGHT),
                       witsi_tile_metres(tile->z, z, cell)};
    return point;
}

// What one size's tiles are built for.
typedef struct witsi_gauge {
    float radius, height, climb;
    float slope_cosine;
    float cell;
    int32_t radius_cells;
    int32_t border_cells; // How far beyond its edges a tile looks.
} witsi_gauge;

#define WITSI_AREA_BLOCKED 255

// A volume as the ground that it covers.
typedef struct witsi_mark {
    wits_box box;
    uint32_t area;
} witsi_mark;

typedef struct witsi_tile_order {
    const witsi_gauge* gauge;
    const wits_mesh* mesh;
    const uint8_t* walkable; // For each triangle.
    const uint32_t* items;   // The solids near the tile, counted on from the mesh's triangles, and then the triangles.
    const witsi_mark* marks;
    uint32_t item_count, mark_count;
    witsi_tile head; // With no counts.
} witsi_tile_order;

// Null if Recast fails, which is how it runs out of memory. Give the tile back with free.
witsi_tile* witsi_tile_build(const witsi_tile_order* order);

wits_result witsi_tiles_to_detour(witsi_tile* const* tiles, uint32_t count, const witsi_gauge* gauge,
                                  struct dtNavMesh** detour);

#ifdef __cplusplus
}
#endif
