// Where a level's tiles come from: the builder, a baked navmesh or the cache.
#pragma once
#include "../runtime/navmesh/navmesh.h"
#include "builder.h"

// These fill in the tiles of a level that has its mesh, its configs and its key.
wits_result witsi_build_all_tiles(witsi_nav_level* level, const wits_navmesh_desc* desc, wits_error* error);
wits_result witsi_load_tiles(witsi_nav_level* level, const wits_navmesh_desc* desc, wits_error* error);
wits_result witsi_load_format_1(witsi_nav_level* level, const wits_navmesh_desc* desc, wits_error* error);
bool witsi_read_cache(witsi_nav_level* level, const char* folder);

void witsi_write_cache(const wits_navmesh* navmesh, const char* folder);

// Copies a level's mesh and its pieces into one, which must be zeroed. Call witsi_mesh_free even if this fails.
wits_result witsi_merge_meshes(wits_mesh* all, const wits_mesh* base, const witsi_piece_list* pieces,
                               wits_error* error);

// The functions of witsi_tile_maker.
wits_result witsi_build_requested_tiles(const witsi_nav_level* level, const witsi_piece_list* pieces,
                                        witsi_tile_request* requests, uint32_t count, const wits_jobs* jobs,
                                        wits_error* error);
bool witsi_tile_holds_volumes(const witsi_tile* tile, const witsi_tile_config* config, const witsi_nav_volume* volumes,
                              uint32_t count);
