// Runs Recast's pipeline for one tile. Coordinates are relative to the tile, so that a tile far from the origin loses
// no precision.
#include "tile_job.h"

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
constexpr double floor_bias = 0.1 * WITSI_CELL_HEIGHT;
constexpr float contour_error_cells = 1.1f, detail_sample_distance = 0.8f, detail_max_error = 0.1f,
                smallest_island = 0.2f;
constexpr int merged_region_cells = 400;

template <typename T> std::unique_ptr<T, void (*)(T*)> owned(T* pointer, void (*release)(T*))
{
    return {pointer, release};
}

void make_local(const witsi_tile_job& job, wits_vec3 point, float local[3])
{
    double side = double(job.config->cell) * WITSI_TILE_CELLS;
    local[0] = float(point.x - job.header.x * side);
    local[1] = float(point.y - job.header.base * double(WITSI_CELL_HEIGHT) - floor_bias);
    local[2] = float(point.z - job.header.z * side);
}

int cell_within(float cells, int last)
{
    return int(std::clamp(cells, 0.0f, float(last)));
}

bool fill_solid(rcContext& context, const witsi_tile_job& job, const wits_box& box, rcHeightfield& field)
{
    float low[3], high[3];
    make_local(job, box.min, low);
    make_local(job, box.max, high);
    auto column = [&](float metres) { return cell_within((metres - field.bmin[0]) / field.cs + 0.5f, field.width); };
    int bottom = cell_within(low[1] / field.ch, WITSI_MAX_SPAN_HEIGHT);
    int top = cell_within(high[1] / field.ch, WITSI_MAX_SPAN_HEIGHT);
    for (int z = column(low[2]), end_z = column(high[2]), end_x = column(high[0]); bottom < top && z < end_z; z++) {
        for (int x = column(low[0]); x < end_x; x++) {
            if (!rcAddSpan(&context, field, x, z, uint16_t(bottom), uint16_t(top), RC_NULL_AREA, 0)) {
                return false;
            }
        }
    }
    return true;
}

bool rasterize(rcContext& context, const witsi_tile_job& job, int climb, rcHeightfield& field)
{
    const wits_mesh& mesh = *job.mesh;
    int side = WITSI_TILE_CELLS + 2 * job.config->border_cells;
    float cell = job.config->cell, edge = -cell * float(job.config->border_cells);
    float low[3] = {edge, 0, edge};
    float high[3] = {edge + cell * float(side), (WITSI_MAX_SPAN_HEIGHT - 1) * WITSI_CELL_HEIGHT,
                     edge + cell * float(side)};
    bool ok = rcCreateHeightfield(&context, field, side, side, low, high, cell, WITSI_CELL_HEIGHT);
    for (uint32_t i = 0; ok && i < job.item_count; i++) {
        uint32_t item = job.items[i];
        if (item >= mesh.triangle_count) {
            ok = fill_solid(context, job, mesh.solids[item - mesh.triangle_count], field);
            continue;
        }
        float corners[3][3];
        for (uint32_t k = 0; k < 3; k++) {
            make_local(job, mesh.vertices[mesh.indices[3 * item + k]], corners[k]);
        }
        unsigned char area = job.walkable[item] ? first_area : RC_NULL_AREA;
        ok = rcRasterizeTriangle(&context, corners[0], corners[1], corners[2], area, field, climb);
    }
    return ok;
}

void mark_area_boxes(rcContext& context, const witsi_tile_job& job, bool blocked, rcCompactHeightfield& field)
{
    for (uint32_t i = 0; i < job.area_box_count; i++) {
        const witsi_area_box& area_box = job.area_boxes[i];
        if ((area_box.area == WITSI_AREA_BLOCKED) != blocked) {
            continue;
        }
        float low[3], high[3];
        make_local(job, area_box.box.min, low);
        make_local(job, area_box.box.max, high);
        for (int axis : {0, 2}) { // An edge on a cell's boundary must not take the next cell too.
            low[axis] += field.cs / 100;
            high[axis] = std::max(low[axis], high[axis] - field.cs / 100);
        }
        rcMarkBoxArea(&context, low, high, blocked ? RC_NULL_AREA : uint8_t(first_area + area_box.area), field);
    }
}

bool find_ground(rcContext& context, const witsi_tile_job& job, rcCompactHeightfield& ground)
{
    const witsi_tile_config& config = *job.config;
    int height = std::max(3, int(std::ceil(config.height / WITSI_CELL_HEIGHT - 0.01f)));
    int climb = int(config.climb / WITSI_CELL_HEIGHT + 0.01f);
    // Recast takes a slope for a ledge when it rises more than one step across two cells.
    float tangent = std::sqrt(1 - config.slope_cosine * config.slope_cosine) / config.slope_cosine;
    climb = std::max(climb, std::min(int(2 * config.cell * tangent / WITSI_CELL_HEIGHT), height / 2));
    auto field = owned(rcAllocHeightfield(), rcFreeHeightField);
    if (!field || !rasterize(context, job, climb, *field)) {
        return false;
    }
    rcFilterLowHangingWalkableObstacles(&context, climb, *field);
    rcFilterLedgeSpans(&context, height, climb, *field);
    rcFilterWalkableLowHeightSpans(&context, height, *field);
    if (!rcBuildCompactHeightfield(&context, height, climb, *field, ground)) {
        return false;
    }
    mark_area_boxes(context, job, true, ground);
    bool eroded = rcErodeWalkableArea(&context, config.radius_cells, ground);
    mark_area_boxes(context, job, false, ground);
    return eroded;
}

uint32_t rect_of(const wits_vec3* points, const uint8_t triangle[4], float cell)
{
    wits_vec3 a = points[triangle[0]], b = points[triangle[1]], c = points[triangle[2]];
    auto [low_x, high_x] = std::minmax({a.x, b.x, c.x});
    auto [low_z, high_z] = std::minmax({a.z, b.z, c.z});
    float slack = cell / 4;
    return witsi_pack_rect(low_x - slack, low_z - slack, high_x + slack, high_z + slack, cell);
}

witsi_tile* copy_into_tile(witsi_tile header, const rcPolyMesh& mesh, const rcPolyMeshDetail& detail)
{
    if (mesh.npolys > 0) {
        header.polygon_count = uint32_t(mesh.npolys);
        header.corner_count = uint32_t(mesh.nverts);
        header.point_count = uint32_t(detail.nverts);
        header.triangle_count = uint32_t(detail.ntris);
    }
    auto* tile = static_cast<witsi_tile*>(std::malloc(witsi_tile_size(&header)));
    if (!tile || (*tile = header).polygon_count == 0) {
        return tile;
    }
    witsi_tile_view view = witsi_tile_arrays(tile);
    std::memcpy(view.detail_meshes, detail.meshes, header.polygon_count * sizeof *view.detail_meshes);
    std::memcpy(view.triangles, detail.tris, header.triangle_count * sizeof *view.triangles);
    std::memcpy(view.polygons, mesh.polys, header.polygon_count * sizeof *view.polygons);
    std::memcpy(view.corners, mesh.verts, header.corner_count * sizeof *view.corners);
    for (uint32_t i = 0; i < header.point_count; i++) { // Recast lifts these by a cell.
        view.points[i] = {detail.verts[3 * i], detail.verts[3 * i + 1] - WITSI_CELL_HEIGHT, detail.verts[3 * i + 2]};
    }
    for (uint32_t i = 0; i < header.polygon_count; i++) {
        view.areas[i] = uint8_t(mesh.areas[i] - first_area);
        witsi_detail_mesh detail_mesh = view.detail_meshes[i];
        for (uint32_t k = detail_mesh.first_triangle; k < detail_mesh.first_triangle + detail_mesh.triangle_count;
             k++) {
            view.rects[k] = rect_of(view.points + detail_mesh.first_point, view.triangles[k], mesh.cs);
        }
    }
    return tile;
}

} // namespace

witsi_tile* witsi_tile_build(const witsi_tile_job* job)
{
    rcContext context(false);
    auto ground = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    auto contours = owned(rcAllocContourSet(), rcFreeContourSet);
    auto mesh = owned(rcAllocPolyMesh(), rcFreePolyMesh);
    auto detail = owned(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    float cell = job->config->cell;
    bool built = ground && contours && mesh && detail && find_ground(context, *job, *ground) &&
                 rcBuildDistanceField(&context, *ground) &&
                 rcBuildRegions(&context, *ground, job->config->border_cells, int(smallest_island / (cell * cell)),
                                merged_region_cells) &&
                 rcBuildContours(&context, *ground, contour_error_cells, 0, *contours) &&
                 rcBuildPolyMesh(&context, *contours, WITS_MAX_NAV_CORNERS, *mesh) && mesh->npolys < WITSI_ON_BORDER &&
                 rcBuildPolyMeshDetail(&context, *mesh, *ground, std::max(detail_sample_distance, 4 * cell),
                                       detail_max_error, *detail);
    return built ? copy_into_tile(job->header, *mesh, *detail) : nullptr;
}
