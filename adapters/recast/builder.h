// Turns a mesh into tiles, for each walker size.
#pragma once
#include "tile_grid.h"
#include "wits/adapters/recast.h"

// Raise this when the same mesh and configs would give other tiles, so that no cache serves the old ones.
#define WITSI_BUILDER_REVISION 1

// Writes a config for each of the desc's sizes, of which there is at least one, sorted by radius and then height.
wits_result witsi_pick_configs(const wits_mesh* mesh, const wits_navmesh_desc* desc, witsi_tile_config* configs,
                               wits_error* error);

// The configs that a baked navmesh of format 1 has for this mesh and desc.
wits_result witsi_format_1_configs(const wits_mesh* mesh, const wits_navmesh_desc* desc, witsi_tile_config* configs,
                                   wits_error* error);

typedef struct witsi_builder {
    const wits_mesh* mesh; // Borrowed.
    uint8_t* faces;        // WITSI_FACE_ flags for each triangle.
    uint32_t layer_count;
    witsi_tile_grid grids[WITS_MAX_NAV_SIZES]; // Each lists the tiles that may hold ground.
} witsi_builder;

// Call witsi_builder_free even if this fails.
wits_result witsi_builder_prepare(witsi_builder* builder, const wits_mesh* mesh, const witsi_tile_config* configs,
                                  uint32_t layer_count, wits_error* error);
void witsi_builder_free(witsi_builder* builder);

// Builds one of a grid's tiles, on any thread. Release the tile with free.
wits_result witsi_builder_tile(const witsi_builder* builder, uint32_t layer, uint32_t tile_index, witsi_tile** tile,
                               wits_error* error);
