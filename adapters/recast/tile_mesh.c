// Takes the steps from a heightfield to polygons, and packs those into a tile.
#include "tile_mesh.h"

static void pack_details(const witsi_tile_mesh* mesh, witsi_tile* tile)
{
    float cell = mesh->field->config->cell, base = witsi_tile_point(tile, cell, 0, 0, 0).y;
    witsi_tile_view view = witsi_tile_arrays(tile);
    for (uint32_t i = 0; i < tile->point_count; i++) {
        wits_vec3 point = mesh->points.items[i];
        view.points[i] = (wits_vec3){point.x * cell, point.y - base, point.z * cell};
    }
    for (uint32_t i = 0; i < tile->polygon_count; i++) {
        witsi_detail_mesh detail = view.detail_meshes[i] = mesh->detail_meshes.items[i];
        for (uint32_t at = detail.first_triangle; at < detail.first_triangle + detail.triangle_count; at++) {
            wits_box box = WITSI_EMPTY_BOX;
            for (uint32_t k = 0; k < 4; k++) {
                view.triangles[at][k] = (uint8_t)(mesh->detail_triangles.items[at] >> 8 * k);
            }
            for (uint32_t k = 0; k < 3; k++) {
                box = witsi_box_add_point(box, view.points[detail.first_point + view.triangles[at][k]]);
            }
            box = witsi_box_grown(box, (wits_vec3){cell / 4, 0, cell / 4});
            view.rects[at] = witsi_pack_rect(box.min.x, box.min.z, box.max.x, box.max.z, cell);
        }
    }
}

static witsi_tile* pack_tile(const witsi_tile_mesh* mesh, witsi_tile header)
{
    header.polygon_count = mesh->polygons.count;
    header.corner_count = mesh->corners.count;
    header.point_count = mesh->points.count;
    header.triangle_count = mesh->detail_triangles.count;
    header.link_count = (uint16_t)mesh->links.count;
    header.corner_shift = WITSI_CORNER_SHIFT;
    witsi_tile* tile = calloc(1, witsi_tile_size(&header));
    if (!tile) {
        return NULL;
    }
    *tile = header;
    witsi_tile_view view = witsi_tile_arrays(tile);
    for (uint32_t i = 0; i < header.polygon_count; i++) {
        view.polygons[i] = mesh->polygons.items[i];
    }
    for (uint32_t i = 0; i < header.corner_count; i++) {
        witsi_mesh_vertex vertex = mesh->triangles.vertices.items[mesh->corners.items[i]];
        view.corners[i][0] = (uint16_t)vertex.x;
        view.corners[i][2] = (uint16_t)vertex.z;
        view.corner_heights[i] = witsi_vertex_height(mesh, mesh->corners.items[i]);
    }
    for (uint32_t i = 0; i < header.link_count; i++) {
        view.links[i] = mesh->links.items[i];
    }
    pack_details(mesh, tile);
    return tile;
}

wits_result witsi_tile_from_field(const witsi_heightfield* field, witsi_tile header, witsi_tile** tile)
{
    witsi_tile_mesh mesh = {.field = field};
    bool ok = witsi_trace_outline(&mesh) && witsi_simplify_outline(&mesh) && witsi_generate_links(&mesh);
    wits_result result = ok ? witsi_make_polygons(&mesh) : WITS_ERROR_NO_MEMORY;
    if (result == WITS_OK && mesh.links.count > UINT16_MAX) {
        result = WITS_ERROR_LIMIT;
    }
    if (result == WITS_OK) {
        *tile = pack_tile(&mesh, header);
        result = *tile ? WITS_OK : WITS_ERROR_NO_MEMORY;
    }
    witsi_triangulation_free(&mesh.triangles);
    free(mesh.outline.items);
    free(mesh.polygons.items);
    free(mesh.corners.items);
    free(mesh.detail_meshes.items);
    free(mesh.points.items);
    free(mesh.detail_triangles.items);
    free(mesh.links.items);
    return result;
}
