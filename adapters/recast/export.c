// Turns a navmesh's current polygons back into tiles, which is the form that Detour takes.
#include "../runtime/navmesh/navmesh.h"
#include "detour.h"

// Detour's polygons have few corners, so one with more becomes a fan of triangles round its centre.
static bool is_fan(const witsi_shape_poly* poly)
{
    return poly->side_count > WITS_MAX_NAV_CORNERS;
}

typedef struct exporting {
    const witsi_graph_tile* from;
    const witsi_tile_config* config;
    uint32_t* first_polygons; // For each of the shape's polygons.
    witsi_tile* tile;
    witsi_tile_view view;
    witsi_tile used; // How many of each item are written.
} exporting;

// The exported polygon on the other side of a side.
static uint16_t neighbour_across(const exporting* e, uint32_t index, uint32_t k)
{
    const witsi_shape* shape = &e->from->shape;
    const witsi_shape_poly* poly = &shape->polys.items[index];
    uint32_t neighbour = shape->sides.items[poly->first_side + k].neighbour;
    if (neighbour >= WITSI_BORDER_SIDE) {
        return (uint16_t)(neighbour == WITSI_NONE ? WITSI_NO_CORNER : WITSI_ON_BORDER | (neighbour & 3));
    }
    wits_vec3 to = shape->sides.items[poly->first_side + (k + 1) % poly->side_count].from;
    const witsi_shape_poly* other = &shape->polys.items[neighbour];
    for (uint32_t i = 0; is_fan(other) && i < other->side_count; i++) {
        const witsi_shape_side* side = &shape->sides.items[other->first_side + i];
        if (side->neighbour == index && witsi_distance_squared_2d(side->from, to) == 0) {
            return (uint16_t)(e->first_polygons[neighbour] + i);
        }
    }
    return (uint16_t)e->first_polygons[neighbour];
}

static uint16_t lattice_steps(float metres, float cell)
{
    float steps = metres / cell * (1 << WITSI_CORNER_SHIFT) + 0.5f;
    return (uint16_t)witsi_minf(witsi_maxf(steps, 0), WITSI_TILE_CELLS << WITSI_CORNER_SHIFT);
}

// Each polygon gets corners of its own, and a fan of them as its detail mesh.
static void add_polygon(exporting* e, const wits_vec3* corners, const uint16_t* neighbours, uint32_t count,
                        uint8_t area)
{
    witsi_tile* used = &e->used;
    wits_vec3 origin = witsi_tile_point(e->tile, e->config->cell, 0, 0, 0);
    witsi_tile_polygon* polygon = &e->view.polygons[used->polygon_count];
    memset(polygon, 0xff, sizeof *polygon);
    e->view.areas[used->polygon_count] = area;
    e->view.detail_meshes[used->polygon_count++] =
        (witsi_detail_mesh){used->corner_count, count, used->triangle_count, count - 2};
    for (uint32_t k = 0; k < count; k++) {
        wits_vec3 local = {corners[k].x - origin.x, corners[k].y - origin.y, corners[k].z - origin.z};
        uint32_t at = used->corner_count++;
        polygon->corners[k] = (uint16_t)at;
        polygon->neighbours[k] = neighbours[k];
        e->view.points[at] = local;
        e->view.corner_heights[at] = corners[k].y;
        e->view.corners[at][0] = lattice_steps(local.x, e->config->cell);
        e->view.corners[at][2] = lattice_steps(local.z, e->config->cell);
    }
    for (uint32_t k = 2; k < count; k++) {
        // Two bits for each edge of the triangle, which say whether it is on the polygon's outline.
        uint8_t triangle[4] = {0, (uint8_t)(k - 1), (uint8_t)k, (uint8_t)((k == 2) | 1 << 2 | (k + 1 == count) << 4)};
        memcpy(e->view.triangles[used->triangle_count++], triangle, sizeof triangle);
    }
}

static void add_poly(exporting* e, uint32_t index)
{
    const witsi_shape* shape = &e->from->shape;
    const witsi_shape_poly* poly = &shape->polys.items[index];
    const witsi_shape_side* sides = shape->sides.items + poly->first_side;
    uint32_t count = poly->side_count, first = e->first_polygons[index];
    wits_vec3 corners[WITS_MAX_NAV_CORNERS], centre = sides[0].from;
    uint16_t neighbours[WITS_MAX_NAV_CORNERS];
    if (!is_fan(poly)) {
        for (uint32_t k = 0; k < count; k++) {
            corners[k] = sides[k].from;
            neighbours[k] = neighbour_across(e, index, k);
        }
        add_polygon(e, corners, neighbours, count, poly->area);
        return;
    }
    for (uint32_t k = 1; k < count; k++) {
        centre = witsi_lerp_point(centre, sides[k].from, 1.0f / (float)(k + 1));
    }
    centre.y = witsi_ground_height(shape->built, e->config, poly->source, &poly->bounds, centre);
    for (uint32_t k = 0; k < count; k++) {
        uint32_t next = (k + 1) % count;
        add_polygon(e, (wits_vec3[]){sides[k].from, sides[next].from, centre},
                    (uint16_t[]){neighbour_across(e, index, k), (uint16_t)(first + next),
                                 (uint16_t)(first + (k + count - 1) % count)},
                    3, poly->area);
    }
}

static wits_result export_cut_tile(const witsi_graph_tile* from, const witsi_tile_config* config, witsi_tile** tile)
{
    const witsi_tile* built = from->shape.built;
    witsi_tile header = {.x = built->x, .z = built->z, .base = built->base, .corner_shift = WITSI_CORNER_SHIFT};
    exporting e = {.from = from, .config = config, .first_polygons = witsi_calloc(from->poly_count, sizeof(uint32_t))};
    for (uint32_t i = 0; e.first_polygons && i < from->poly_count; i++) {
        const witsi_shape_poly* poly = &from->shape.polys.items[i];
        e.first_polygons[i] = header.polygon_count;
        header.polygon_count += is_fan(poly) ? poly->side_count : 1;
        header.corner_count += is_fan(poly) ? 3 * poly->side_count : poly->side_count;
    }
    header.point_count = header.corner_count;
    header.triangle_count = header.corner_count - 2 * header.polygon_count;
    wits_result result = header.corner_count < WITSI_NO_CORNER ? WITS_ERROR_NO_MEMORY : WITS_ERROR_LIMIT;
    if (e.first_polygons && result != WITS_ERROR_LIMIT) {
        *tile = e.tile = calloc(1, (size_t)witsi_tile_size(&header));
    }
    if (e.tile) {
        *e.tile = header;
        e.view = witsi_tile_arrays(e.tile);
        for (uint32_t i = 0; i < from->poly_count; i++) {
            add_poly(&e, i);
        }
        result = WITS_OK;
    }
    free(e.first_polygons);
    return result;
}

static wits_result export_tile(const witsi_graph_tile* from, const witsi_tile_config* config, witsi_tile** tile)
{
    if (from->volume_digest) {
        return export_cut_tile(from, config, tile);
    }
    *tile = witsi_copy_of(from->shape.built, 1, (size_t)witsi_tile_size(from->shape.built));
    return *tile ? WITS_OK : WITS_ERROR_NO_MEMORY;
}

wits_result wits_navmesh_to_detour(const wits_navmesh* navmesh, wits_walker walker, struct dtNavMesh** detour,
                                   wits_error* error)
{
    if (!navmesh || !detour) {
        return WITSI_REFUSE(error, INVALID, "the navmesh is null, or its copy has no place to go");
    }
    const witsi_graph* graph = witsi_query_for(navmesh, walker).graph;
    witsi_tile** tiles = witsi_calloc(graph->order.count, sizeof(witsi_tile*));
    wits_result result = tiles ? WITS_OK : WITS_ERROR_NO_MEMORY;
    uint32_t count = 0;
    for (uint32_t i = 0; result == WITS_OK && i < graph->order.count; i++) {
        const witsi_graph_tile* tile = &graph->tiles.items[graph->order.items[i]];
        result = tile->poly_count ? export_tile(tile, &graph->config, &tiles[count++]) : WITS_OK;
    }
    if (result == WITS_OK) {
        result = witsi_tiles_to_detour(tiles, count, &graph->config, detour);
    }
    for (uint32_t i = 0; i < count; i++) {
        free(tiles[i]);
    }
    free(tiles);
    if (result == WITS_ERROR_LIMIT) {
        return WITSI_REFUSE(error, LIMIT, "the navmesh has more tiles and polygons than Detour's 22 bits can name");
    }
    return result == WITS_OK ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
}
