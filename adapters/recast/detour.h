// The C interface to the C++ file that calls Detour.
#pragma once
#include "../runtime/navmesh/tile.h"
#include "wits/adapters/recast.h"

#ifdef __cplusplus
extern "C" {
#endif

wits_result witsi_tiles_to_detour(witsi_tile* const* tiles, uint32_t count, const witsi_tile_config* config,
                                  struct dtNavMesh** detour);

#ifdef __cplusplus
}
#endif
