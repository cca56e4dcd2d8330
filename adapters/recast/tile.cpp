// Recast's steps for one tile. It works relative to the tile, so that distance from the origin costs no precision.
#include "tile.h"

#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace {

// Recast keeps the area zero for what cannot be walked on.
constexpr unsigned char first_area = 1;
// Recast rounds heights up, so a floor at a round height is sunk a little to stay where it is.
constexpr double sinking = 0.1 * WITSI_CELL_HEIGHT;
constexpr float outline_error_cells = 1.1f, relief_spacing = 0.8f, relief_error = 0.1f, smallest_island = 0.2f;
constexpr int merged_region_cells = 400;

template <typename T> std::unique_ptr<T, void (*)(T*)> owned(T* pointer, void (*release)(T*))
{
    return {pointer, release};
}

void make_local(const witsi_tile_order& order, wits_vec3 point, float local[3])
{
    double side = double(order.gauge->cell) * WITSI_TILE_CELLS;
    local[0] = float(point.x - order.head.x * side);
    local[1] = float(point.y - order.head.base * double(WITSI_CELL_HEIGHT) - sinking);
    local[2] = float(point.z - order.head.z * side);
}

int cell_within(float cells, int last)
{
    return int(std::clamp(cells, 0.0f, float(last)));
}

bool fill_solid(rcContext& context, const witsi_tile_order& order, const wits_box& box, rcHeightfield& field)
{
    float low[3], high[3];
    make_local(order, box.min, low);
    make_local(order, box.max, high);
    auto column = [&](float metres) { return cell_within((metres - field.bmin[0]) / field.cs + 0.5f, field.width); };
    int bottom = cell_within(low[1] / field.ch, WITSI_TILE_LEVELS);
    int top = cell_within(high[1] / field.ch, WITSI_TILE_LEVELS);
    for (int z = column(low[2]), end_z = column(high[2]), end_x = column(high[0]); bottom < top && z < end_z; z++) {
        for (int x = column(low[0]); x < end_x; x++) {
            if (!rcAddSpan(&context, field, x, z, uint16_t(bottom), uint16_t(top), RC_NULL_AREA, 0)) {
                return false;
            }
        }
    }
    return true;
}

bool rasterize(rcContext& context, const witsi_tile_order& order, int climb, rcHeightfield& field)
{
    const wits_mesh& mesh = *order.mesh;
    int side = WITSI_TILE_CELLS + 2 * order.gauge->border_cells;
    float cell = order.gauge->cell, edge = -cell * float(order.gauge->border_cells);
    float low[3] = {edge, 0, edge};
    float high[3] = {edge + cell * float(side), (WITSI_TILE_LEVELS - 1) * WITSI_CELL_HEIGHT, edge + cell * float(side)};
    bool fine = rcCreateHeightfield(&context, field, side, side, low, high, cell, WITSI_CELL_HEIGHT);
    for (uint32_t i = 0; fine && i < order.item_count; i++) {
        uint32_t item = order.items[i];
        if (item >= mesh.triangle_count) {
            fine = fill_solid(context, order, mesh.solids[item - mesh.triangle_count], field);
            continue;
        }
        float corners[3][3];
        for (uint32_t k = 0; k < 3; k++) {
            make_local(order, mesh.vertices[mesh.indices[3 * item + k]], corners[k]);
        }
        unsigned char area = order.walkable[item] ? first_area : RC_NULL_AREA;
        fine = rcRasterizeTriangle(&context, corners[0], corners[1], corners[2], area, field, climb);
    }
    return fine;
}

void apply_marks(rcContext& context, const witsi_tile_order& order, bool blocked, rcCompactHeightfield& field)
{
    for (uint32_t i = 0; i < order.mark_count; i++) {
        const witsi_mark& mark = order.marks[i];
        if ((mark.area == WITSI_AREA_BLOCKED) != blocked) {
            continue;
        }
        float low[3], high[3];
        make_local(order, mark.box.min, low);
        make_local(order, mark.box.max, high);
        for (int axis : {0, 2}) { // An edge on a cell's boundary must not take the next cell too.
            low[axis] += field.cs / 100;
            high[axis] = std::max(low[axis], high[axis] - field.cs / 100);
        }
        rcMarkBoxArea(&context, low, high, blocked ? RC_NULL_AREA : uint8_t(first_area + mark.area), field);
    }
}

bool find_ground(rcContext& context, const witsi_tile_order& order, rcCompactHeightfield& ground)
{
    const witsi_gauge& gauge = *order.gauge;
    int height = std::max(3, int(std::ceil(gauge.height / WITSI_CELL_HEIGHT - 0.01f)));
    int climb = int(gauge.climb / WITSI_CELL_HEIGHT + 0.01f);
    // Recast takes a slope for a ledge when it rises more than one step across two cells.
    float tangent = std::sqrt(1 - gauge.slope_cosine * gauge.slope_cosine) / gauge.slope_cosine;
    climb = std::max(climb, std::min(int(2 * gauge.cell * tangent / WITSI_CELL_HEIGHT), height / 2));
    auto field = owned(rcAllocHeightfield(), rcFreeHeightField);
    if (!field || !rasterize(context, order, climb, *field)) {
        return false;
    }
    rcFilterLowHangingWalkableObstacles(&context, climb, *field);
    rcFilterLedgeSpans(&context, height, climb, *field);
    rcFilterWalkableLowHeightSpans(&context, height, *field);
    if (!rcBuildCompactHeightfield(&context, height, climb, *field, ground)) {
        return false;
    }
    apply_marks(context, order, true, ground);
    bool eroded = rcErodeWalkableArea(&context, gauge.radius_cells, ground);
    apply_marks(context, order, false, ground);
    return eroded;
}

uint32_t footprint_of(const wits_vec3* points, const uint8_t triangle[4], float cell)
{
    wits_vec3 a = points[triangle[0]], b = points[triangle[1]], c = points[triangle[2]];
    auto [low_x, high_x] = std::minmax({a.x, b.x, c.x});
    auto [low_z, high_z] = std::minmax({a.z, b.z, c.z});
    float slack = cell / 4;
    return witsi_footprint(low_x - slack, low_z - slack, high_x + slack, high_z + slack, cell);
}

witsi_tile* pack(witsi_tile head, const rcPolyMesh& mesh, const rcPolyMeshDetail& detail)
{
    if (mesh.npolys > 0) {
        head.polygon_count = uint32_t(mesh.npolys);
        head.corner_count = uint32_t(mesh.nverts);
        head.point_count = uint32_t(detail.nverts);
        head.triangle_count = uint32_t(detail.ntris);
    }
    auto* tile = static_cast<witsi_tile*>(std::malloc(witsi_tile_size(&head)));
    if (!tile || (*tile = head).polygon_count == 0) {
        return tile;
    }
    witsi_tile_view view = witsi_tile_open(tile);
    std::memcpy(view.reliefs, detail.meshes, head.polygon_count * sizeof *view.reliefs);
    std::memcpy(view.triangles, detail.tris, head.triangle_count * sizeof *view.triangles);
    std::memcpy(view.polygons, mesh.polys, head.polygon_count * sizeof *view.polygons);
    std::memcpy(view.corners, mesh.verts, head.corner_count * sizeof *view.corners);
    for (uint32_t i = 0; i < head.point_count; i++) { // Recast lifts these by a cell.
        view.points[i] = {detail.verts[3 * i], detail.verts[3 * i + 1] - WITSI_CELL_HEIGHT, detail.verts[3 * i + 2]};
    }
    for (uint32_t i = 0; i < head.polygon_count; i++) {
        view.areas[i] = uint8_t(mesh.areas[i] - first_area);
        witsi_tile_relief relief = view.reliefs[i];
        for (uint32_t k = relief.first_triangle; k < relief.first_triangle + relief.triangle_count; k++) {
            view.footprints[k] = footprint_of(view.points + relief.first_point, view.triangles[k], mesh.cs);
        }
    }
    return tile;
}

} // namespace

witsi_tile* witsi_tile_build(const witsi_tile_order* order)
{
    rcContext context(false);
    auto ground = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    auto outlines = owned(rcAllocContourSet(), rcFreeContourSet);
    auto mesh = owned(rcAllocPolyMesh(), rcFreePolyMesh);
    auto detail = owned(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    float cell = order->gauge->cell;
    bool built =
        ground && outlines && mesh && detail && find_ground(context, *order, *ground) &&
        rcBuildDistanceField(&context, *ground) &&
        rcBuildRegions(&context, *ground, order->gauge->border_cells, int(smallest_island / (cell * cell)),
                       merged_region_cells) &&
        rcBuildContours(&context, *ground, outline_error_cells, 0, *outlines) &&
        rcBuildPolyMesh(&context, *outlines, WITS_MAX_NAV_CORNERS, *mesh) && mesh->npolys < WITSI_ON_BORDER &&
        rcBuildPolyMeshDetail(&context, *mesh, *ground, std::max(relief_spacing, 4 * cell), relief_error, *detail);
    return built ? pack(order->head, *mesh, *detail) : nullptr;
}
