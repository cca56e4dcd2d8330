// Joins tiles into one graph. The result depends only on the tiles, never on the order in which they were built.
#include "graph.h"

// The part of a border side that one polygon of the next tile shares, in cells from the side's start.
typedef struct border_portal {
    int32_t begin, end;
    uint32_t poly;
} border_portal;

// A side of a polygon that lies on its tile's border. It runs from `start` for `length` cells along `axis`.
typedef struct border_side {
    const witsi_tile* tile;
    uint32_t poly, direction;
    const uint16_t* start;
    int32_t axis, sign, length;
} border_side;

static wits_vec3 corner_point(const witsi_graph* graph, const witsi_tile* tile, const uint16_t corner[3])
{
    return witsi_tile_point(tile, graph->grid->config.cell, corner[0], corner[1], corner[2]);
}

static wits_vec3 point_along(const witsi_graph* graph, const border_side* side, int32_t cells)
{
    uint16_t corner[3] = {side->start[0], side->start[1], side->start[2]};
    corner[side->axis] = (uint16_t)(corner[side->axis] + side->sign * cells);
    wits_vec3 point = corner_point(graph, side->tile, corner);
    point.y = witsi_poly_height(graph, side->poly, point);
    return point;
}

// Whether both polygons are on the same floor at the portal. Heights come from the detail mesh, since on rolling ground
// a long side is far from the line between its ends.
static bool is_level_with(const witsi_graph* graph, const border_side* side, border_portal portal)
{
    const witsi_tile_config* config = &graph->grid->config;
    wits_vec3 middle =
        witsi_lerp_point(point_along(graph, side, portal.begin), point_along(graph, side, portal.end), 0.5f);
    float step = witsi_poly_height(graph, side->poly, middle) - witsi_poly_height(graph, portal.poly, middle);
    return fabsf(step) <= witsi_maxf(config->height / 2, config->climb + 2 * config->cell);
}

// Lists the next tile's polygons that touch the side, in order along it, and returns their number.
static uint32_t find_portals(const witsi_graph* graph, const border_side* side, border_portal portals[WITSI_TILE_CELLS])
{
    static const int32_t step_x[] = {-1, 0, 1, 0}, step_z[] = {0, 1, 0, -1};
    uint32_t tile_index = witsi_tile_index_at(graph->grid, side->tile->x + step_x[side->direction],
                                              side->tile->z + step_z[side->direction]);
    if (tile_index == WITSI_NONE) {
        return 0;
    }
    witsi_tile_view view = witsi_tile_arrays(graph->tiles[tile_index]);
    uint32_t count = 0, facing = WITSI_ON_BORDER | (side->direction ^ 2);
    for (uint32_t i = 0; i < graph->tiles[tile_index]->polygon_count; i++) {
        const witsi_tile_polygon* other = &view.polygons[i];
        for (uint32_t k = 0, corners = witsi_corner_count(other); k < corners; k++) {
            if (other->neighbours[k] != facing) {
                continue;
            }
            int32_t origin = side->start[side->axis];
            int32_t begin = side->sign * (view.corners[other->corners[(k + 1) % corners]][side->axis] - origin);
            int32_t end = side->sign * (view.corners[other->corners[k]][side->axis] - origin);
            border_portal portal = {begin > 0 ? begin : 0, end < side->length ? end : side->length,
                                    graph->first_polys[tile_index] + i};
            if (portal.begin < portal.end && count < WITSI_TILE_CELLS && is_level_with(graph, side, portal)) {
                uint32_t at = count++;
                for (; at > 0 && portals[at - 1].begin > portal.begin; at--) {
                    portals[at] = portals[at - 1];
                }
                portals[at] = portal;
            }
        }
    }
    return count;
}

static bool add_border_edge(witsi_graph* graph, const border_side* side, int32_t* done, int32_t end, uint32_t neighbour)
{
    if (end <= *done) {
        return true;
    }
    witsi_nav_edge edge = {point_along(graph, side, *done), point_along(graph, side, end), neighbour};
    *done = end;
    return WITSI_LIST_ADD(graph->edges, edge);
}

// Splits a border side into edges: one for each portal, and a wall for each gap between portals.
static bool add_border_side(witsi_graph* graph, border_side side, const uint16_t end[3])
{
    side.axis = side.direction % 2 ? 0 : 2;
    side.sign = end[side.axis] > side.start[side.axis] ? 1 : -1;
    side.length = side.sign * (end[side.axis] - side.start[side.axis]);
    border_portal portals[WITSI_TILE_CELLS];
    int32_t done = 0;
    bool ok = true;
    for (uint32_t i = 0, count = find_portals(graph, &side, portals); ok && i < count; i++) {
        ok = add_border_edge(graph, &side, &done, portals[i].begin, WITSI_NONE) &&
             add_border_edge(graph, &side, &done, portals[i].end, portals[i].poly);
    }
    return ok && add_border_edge(graph, &side, &done, side.length, WITSI_NONE);
}

static bool add_edges(witsi_graph* graph, uint32_t index)
{
    witsi_nav_poly* poly = &graph->polys[index];
    const witsi_tile* tile = graph->tiles[poly->tile_index];
    witsi_tile_view view = witsi_tile_arrays(tile);
    uint32_t first = graph->first_polys[poly->tile_index];
    const witsi_tile_polygon* polygon = &view.polygons[index - first];
    poly->first_edge = graph->edges.count;
    bool ok = true;
    for (uint32_t k = 0, count = witsi_corner_count(polygon); ok && k < count; k++) {
        const uint16_t *from = view.corners[polygon->corners[k]], *to = view.corners[polygon->corners[(k + 1) % count]];
        uint32_t neighbour = polygon->neighbours[k];
        if (neighbour != WITSI_NO_CORNER && neighbour & WITSI_ON_BORDER) {
            ok = add_border_side(graph, (border_side){tile, index, neighbour & 3, from, 0, 0, 0}, to);
        } else {
            witsi_nav_edge edge = {corner_point(graph, tile, from), corner_point(graph, tile, to),
                                   neighbour == WITSI_NO_CORNER ? WITSI_NONE : first + neighbour};
            ok = WITSI_LIST_ADD(graph->edges, edge);
        }
    }
    poly->edge_count = (uint16_t)(graph->edges.count - poly->first_edge);
    return ok;
}

static void add_polys_of(witsi_graph* graph, uint32_t tile_index)
{
    const witsi_tile* tile = graph->tiles[tile_index];
    witsi_tile_view view = witsi_tile_arrays(tile);
    float cell = graph->grid->config.cell;
    wits_vec3 origin = witsi_tile_point(tile, cell, 0, 0, 0);
    for (uint32_t i = 0; i < tile->polygon_count; i++) {
        wits_box bounds = witsi_tile_polygon_bounds(tile, &graph->grid->config, i);
        graph->bounds[graph->first_polys[tile_index] + i] = bounds;
        graph->rects[graph->first_polys[tile_index] + i] = witsi_pack_rect(
            bounds.min.x - origin.x, bounds.min.z - origin.z, bounds.max.x - origin.x, bounds.max.z - origin.z, cell);
        graph->polys[graph->first_polys[tile_index] + i] =
            (witsi_nav_poly){.first_connection = WITSI_NONE, .tile_index = tile_index, .area = view.areas[i]};
    }
}

bool witsi_graph_join(witsi_graph* graph)
{
    uint32_t tile_count = graph->grid->all.count;
    graph->first_polys = calloc(tile_count + 1, sizeof *graph->first_polys);
    for (uint32_t tile_index = 0; graph->first_polys && tile_index < tile_count; tile_index++) {
        graph->first_polys[tile_index + 1] = graph->poly_count += graph->tiles[tile_index]->polygon_count;
    }
    graph->polys = witsi_calloc(graph->poly_count, sizeof *graph->polys);
    graph->bounds = witsi_calloc(graph->poly_count, sizeof *graph->bounds);
    graph->rects = witsi_calloc(graph->poly_count, sizeof *graph->rects);
    bool ok = graph->first_polys && graph->polys && graph->bounds && graph->rects;
    for (uint32_t tile_index = 0; ok && tile_index < tile_count; tile_index++) {
        add_polys_of(graph, tile_index);
    }
    for (uint32_t poly = 0; ok && poly < graph->poly_count; poly++) {
        ok = add_edges(graph, poly);
    }
    return ok;
}

bool witsi_graph_add_link(witsi_graph* graph, const wits_nav_link* link, uint32_t area)
{
    static const witsi_area_costs open_to_all = {0};
    witsi_nav_query query = {graph, &open_to_all, NULL};
    witsi_nav_location ends[2] = {witsi_start_location(&query, link->from), witsi_start_location(&query, link->to)};
    for (int i = 0; ends[0].poly != WITSI_NONE && ends[1].poly != WITSI_NONE && i < (link->one_way ? 1 : 2); i++) {
        uint32_t* first = &graph->polys[ends[i].poly].first_connection;
        witsi_offmesh_connection connection = {ends[i].point, ends[!i].point, ends[i].poly, ends[!i].poly,
                                               *first,        link->id,       area,         link->one_way != 0};
        if (!WITSI_LIST_ADD(graph->connections, connection)) {
            return false;
        }
        *first = graph->connections.count - 1;
    }
    return true;
}

void witsi_graph_free(witsi_graph* graph)
{
    for (uint32_t i = 0; i < WITS_COUNT(graph->islands); i++) {
        free(graph->islands[i].of_poly);
        free(graph->islands[i].one_way_links.items);
        free(graph->islands[i].surface[0]);
    }
    free(graph->tiles);
    free(graph->first_polys);
    free(graph->polys);
    free(graph->bounds);
    free(graph->rects);
    free(graph->edges.items);
    free(graph->connections.items);
}
