// Hands built tiles to Detour, for hosts that use its crowd or its debug drawing.
#include "detour.h"

#include <DetourCommon.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace {

// Of a polygon reference's 32 bits, Detour wants at least 10 for its salt.
constexpr unsigned index_bits = 22;

template <typename T> std::unique_ptr<T[], void (*)(void*)> array_of(size_t count)
{
    return {static_cast<T*>(std::malloc(count * sizeof(T))), std::free};
}

bool add_tile(dtNavMesh& detour, const witsi_tile& tile, const witsi_tile_config& config)
{
    witsi_tile_view view = witsi_tile_arrays(&tile);
    auto flags = array_of<unsigned short>(tile.polygon_count);
    auto points = array_of<wits_vec3>(tile.point_count);
    auto corners = array_of<unsigned short>(3 * size_t(tile.corner_count));
    if (!flags || !points || !corners) {
        return false;
    }
    std::fill_n(flags.get(), tile.polygon_count, 1);
    wits_vec3 origin = witsi_tile_point(&tile, config.cell, 0, 0, 0), low = origin;
    wits_vec3 high = witsi_tile_point(&tile, config.cell, WITSI_TILE_CELLS, 0, WITSI_TILE_CELLS);
    low.y = high.y = origin.y + view.points[0].y;
    for (uint32_t i = 0; i < tile.point_count; i++) {
        points[i] = {origin.x + view.points[i].x, origin.y + view.points[i].y, origin.z + view.points[i].z};
        low.y = std::min(low.y, points[i].y);
        high.y = std::max(high.y, points[i].y);
    }
    // Detour takes heights in 16 bits.
    float step = config.cell / float(1 << tile.corner_shift), rise = std::max((high.y - low.y) / UINT16_MAX, 1e-4f);
    for (uint32_t i = 0; i < tile.corner_count; i++) {
        float height = (witsi_tile_corner(&tile, &config, i).y - low.y) / rise + 0.5f;
        corners[3 * i] = view.corners[i][0];
        corners[3 * i + 1] = uint16_t(std::clamp(height, 0.0f, float(UINT16_MAX)));
        corners[3 * i + 2] = view.corners[i][2];
    }
    dtNavMeshCreateParams source = {};
    source.verts = corners.get();
    source.vertCount = int(tile.corner_count);
    source.polys = view.polygons->corners;
    source.polyFlags = flags.get();
    source.polyAreas = view.areas;
    source.polyCount = int(tile.polygon_count);
    source.nvp = WITS_MAX_NAV_CORNERS;
    source.detailMeshes = &view.detail_meshes->first_point;
    source.detailVerts = &points[0].x;
    source.detailVertsCount = int(tile.point_count);
    source.detailTris = view.triangles[0];
    source.detailTriCount = int(tile.triangle_count);
    source.tileX = tile.x;
    source.tileY = tile.z;
    dtVset(source.bmin, low.x, low.y, low.z);
    dtVset(source.bmax, high.x, high.y, high.z);
    source.walkableHeight = config.height;
    source.walkableRadius = config.radius;
    source.walkableClimb = config.climb;
    source.cs = step;
    source.ch = rise;
    source.buildBvTree = high.y - low.y < step * (UINT16_MAX - 2); // Its tree measures heights in `cs` too.
    unsigned char* data = nullptr;
    int size = 0;
    if (dtCreateNavMeshData(&source, &data, &size) &&
        dtStatusSucceed(detour.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr))) {
        return true;
    }
    dtFree(data);
    return false;
}

} // namespace

wits_result witsi_tiles_to_detour(witsi_tile* const* tiles, uint32_t count, const witsi_tile_config* config,
                                  dtNavMesh** detour)
{
    dtNavMeshParams layout = {{0, 0, 0}, config->cell * WITSI_TILE_CELLS, config->cell * WITSI_TILE_CELLS, 1, 1};
    for (uint32_t i = 0; i < count; i++) {
        layout.maxTiles += tiles[i]->polygon_count > 0;
        layout.maxPolys = std::max(layout.maxPolys, int(tiles[i]->polygon_count));
    }
    if (dtIlog2(dtNextPow2(unsigned(layout.maxTiles))) + dtIlog2(dtNextPow2(unsigned(layout.maxPolys))) > index_bits) {
        return WITS_ERROR_LIMIT;
    }
    dtNavMesh* made = dtAllocNavMesh();
    bool ok = made && dtStatusSucceed(made->init(&layout));
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = tiles[i]->polygon_count == 0 || add_tile(*made, *tiles[i], *config);
    }
    if (!ok) {
        dtFreeNavMesh(made);
        return WITS_ERROR_NO_MEMORY;
    }
    *detour = made;
    return WITS_OK;
}
