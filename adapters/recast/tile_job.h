// The C interface to the C++ file that calls Recast.
#pragma once
#include "../runtime/navmesh/tile.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WITSI_AREA_BLOCKED 255

// A volume, adjusted to the box in which Recast marks the ground with its area.
typedef struct witsi_area_box {
    wits_box box;
    uint32_t area;
} witsi_area_box;

typedef struct witsi_tile_job {
    const witsi_tile_config* config;
    const wits_mesh* mesh;
    const uint8_t* walkable; // For each triangle.
    const uint32_t* items;   // The nearby solids, as index plus the mesh's triangle count, and then the triangles.
    const witsi_area_box* area_boxes;
    uint32_t item_count, area_box_count;
    witsi_tile header; // Its counts are filled in by the build.
} witsi_tile_job;

// Null if Recast fails, which includes running out of memory. Release the tile with free.
witsi_tile* witsi_tile_build(const witsi_tile_job* job);

#ifdef __cplusplus
}
#endif
