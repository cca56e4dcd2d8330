// Joins tiles. The result depends only on the tiles, never on which of them were built last.
#include "graph.h"

// The stretch of a border side that one face of the next tile shares, in cells along the side's own direction.
typedef struct doorway {
    int32_t begin, end;
    uint32_t face;
} doorway;

typedef struct border_side {
    const witsi_tile* tile;
    uint32_t face, direction;
    const uint16_t* start;
    int32_t axis, sign, length;
} border_side;

static wits_vec3 corner_point(const witsi_graph* graph, const witsi_tile* tile, const uint16_t corner[3])
{
    return witsi_tile_point(tile, graph->plots->gauge.cell, corner[0], corner[1], corner[2]);
}

static wits_vec3 point_along(const witsi_graph* graph, const border_side* side, int32_t cells)
{
    uint16_t corner[3] = {side->start[0], side->start[1], side->start[2]};
    corner[side->axis] = (uint16_t)(corner[side->axis] + side->sign * cells);
    wits_vec3 point = corner_point(graph, side->tile, corner);
    point.y = witsi_face_height(graph, side->face, point);
    return point;
}

// Heights come from the relief, since a long side on rolling ground is far from the line between its ends.
static bool is_level_with(const witsi_graph* graph, const border_side* side, doorway way)
{
    const witsi_gauge* gauge = &graph->plots->gauge;
    wits_vec3 middle = witsi_between(point_along(graph, side, way.begin), point_along(graph, side, way.end), 0.5f);
    float step = witsi_face_height(graph, side->face, middle) - witsi_face_height(graph, way.face, middle);
    return fabsf(step) <= witsi_greater(gauge->height / 2, gauge->climb + 2 * gauge->cell);
}

static uint32_t find_doorways(const witsi_graph* graph, const border_side* side, doorway ways[WITSI_TILE_CELLS])
{
    static const int32_t step_x[] = {-1, 0, 1, 0}, step_z[] = {0, 1, 0, -1};
    uint32_t plot =
        witsi_plot_at(graph->plots, side->tile->x + step_x[side->direction], side->tile->z + step_z[side->direction]);
    if (plot == WITSI_NONE) {
        return 0;
    }
    witsi_tile_view view = witsi_tile_open(graph->tiles[plot]);
    uint32_t count = 0, facing = WITSI_ON_BORDER | (side->direction ^ 2);
    for (uint32_t i = 0; i < graph->tiles[plot]->polygon_count; i++) {
        const witsi_tile_polygon* other = &view.polygons[i];
        for (uint32_t k = 0, corners = witsi_corner_count(other); k < corners; k++) {
            if (other->neighbours[k] != facing) {
                continue;
            }
            int32_t origin = side->start[side->axis];
            int32_t begin = side->sign * (view.corners[other->corners[(k + 1) % corners]][side->axis] - origin);
            int32_t end = side->sign * (view.corners[other->corners[k]][side->axis] - origin);
            doorway way = {begin > 0 ? begin : 0, end < side->length ? end : side->length,
                           graph->first_faces[plot] + i};
            if (way.begin < way.end && count < WITSI_TILE_CELLS && is_level_with(graph, side, way)) {
                uint32_t at = count++;
                for (; at > 0 && ways[at - 1].begin > way.begin; at--) {
                    ways[at] = ways[at - 1];
                }
                ways[at] = way;
            }
        }
    }
    return count;
}

static bool add_stretch(witsi_graph* graph, const border_side* side, int32_t* done, int32_t end, uint32_t neighbour)
{
    if (end <= *done) {
        return true;
    }
    witsi_nav_edge edge = {point_along(graph, side, *done), point_along(graph, side, end), neighbour};
    *done = end;
    return WITSI_LIST_ADD(graph->edges, edge);
}

static bool add_border_side(witsi_graph* graph, border_side side, const uint16_t end[3])
{
    side.axis = side.direction % 2 ? 0 : 2;
    side.sign = end[side.axis] > side.start[side.axis] ? 1 : -1;
    side.length = side.sign * (end[side.axis] - side.start[side.axis]);
    doorway ways[WITSI_TILE_CELLS];
    int32_t done = 0;
    bool fine = true;
    for (uint32_t i = 0, count = find_doorways(graph, &side, ways); fine && i < count; i++) {
        fine = add_stretch(graph, &side, &done, ways[i].begin, WITSI_NONE) &&
               add_stretch(graph, &side, &done, ways[i].end, ways[i].face);
    }
    return fine && add_stretch(graph, &side, &done, side.length, WITSI_NONE);
}

static bool add_edges(witsi_graph* graph, uint32_t index)
{
    witsi_nav_face* face = &graph->faces[index];
    const witsi_tile* tile = graph->tiles[face->plot];
    witsi_tile_view view = witsi_tile_open(tile);
    uint32_t first = graph->first_faces[face->plot];
    const witsi_tile_polygon* polygon = &view.polygons[index - first];
    face->first_edge = graph->edges.count;
    bool fine = true;
    for (uint32_t k = 0, count = witsi_corner_count(polygon); fine && k < count; k++) {
        const uint16_t *from = view.corners[polygon->corners[k]], *to = view.corners[polygon->corners[(k + 1) % count]];
        uint32_t neighbour = polygon->neighbours[k];
        if (neighbour != WITSI_NO_CORNER && neighbour & WITSI_ON_BORDER) {
            fine = add_border_side(graph, (border_side){tile, index, neighbour & 3, from, 0, 0, 0}, to);
        } else {
            witsi_nav_edge edge = {corner_point(graph, tile, from), corner_point(graph, tile, to),
                                   neighbour == WITSI_NO_CORNER ? WITSI_NONE : first + neighbour};
            fine = WITSI_LIST_ADD(graph->edges, edge);
        }
    }
    face->edge_count = (uint16_t)(graph->edges.count - face->first_edge);
    return fine;
}

static void add_faces_of(witsi_graph* graph, uint32_t plot)
{
    const witsi_tile* tile = graph->tiles[plot];
    witsi_tile_view view = witsi_tile_open(tile);
    float cell = graph->plots->gauge.cell;
    wits_vec3 origin = witsi_tile_point(tile, cell, 0, 0, 0);
    for (uint32_t i = 0; i < tile->polygon_count; i++) {
        wits_box bounds = WITSI_EMPTY_BOX;
        for (uint32_t k = 0; k < witsi_corner_count(&view.polygons[i]); k++) {
            bounds = witsi_box_with(bounds, corner_point(graph, tile, view.corners[view.polygons[i].corners[k]]));
        }
        for (uint32_t k = 0; k < view.reliefs[i].point_count; k++) {
            float y = origin.y + view.points[view.reliefs[i].first_point + k].y;
            // Rounding must not make a level face look sloped.
            if (y < bounds.min.y - WITSI_CELL_HEIGHT / 4 || y > bounds.max.y + WITSI_CELL_HEIGHT / 4) {
                bounds = witsi_box_with(bounds, (wits_vec3){bounds.min.x, y, bounds.min.z});
            }
        }
        graph->bounds[graph->first_faces[plot] + i] = bounds;
        graph->footprints[graph->first_faces[plot] + i] = witsi_footprint(
            bounds.min.x - origin.x, bounds.min.z - origin.z, bounds.max.x - origin.x, bounds.max.z - origin.z, cell);
        graph->faces[graph->first_faces[plot] + i] =
            (witsi_nav_face){.first_jump = WITSI_NONE, .plot = plot, .area = view.areas[i]};
    }
}

bool witsi_graph_join(witsi_graph* graph)
{
    uint32_t plot_count = graph->plots->all.count;
    graph->first_faces = calloc(plot_count + 1, sizeof *graph->first_faces);
    for (uint32_t plot = 0; graph->first_faces && plot < plot_count; plot++) {
        graph->first_faces[plot + 1] = graph->face_count += graph->tiles[plot]->polygon_count;
    }
    graph->faces = witsi_zeroed(graph->face_count, sizeof *graph->faces);
    graph->bounds = witsi_zeroed(graph->face_count, sizeof *graph->bounds);
    graph->footprints = witsi_zeroed(graph->face_count, sizeof *graph->footprints);
    bool fine = graph->first_faces && graph->faces && graph->bounds && graph->footprints;
    for (uint32_t plot = 0; fine && plot < plot_count; plot++) {
        add_faces_of(graph, plot);
    }
    for (uint32_t face = 0; fine && face < graph->face_count; face++) {
        fine = add_edges(graph, face);
    }
    return fine;
}

bool witsi_graph_add_link(witsi_graph* graph, const wits_nav_link* link, uint32_t area)
{
    static const witsi_tariff open_to_all = {0};
    witsi_terrain terrain = {graph, &open_to_all, NULL};
    witsi_spot ends[2] = {witsi_start_spot(&terrain, link->from), witsi_start_spot(&terrain, link->to)};
    for (int i = 0; ends[0].face != WITSI_NONE && ends[1].face != WITSI_NONE && i < (link->one_way ? 1 : 2); i++) {
        uint32_t* first = &graph->faces[ends[i].face].first_jump;
        witsi_nav_jump jump = {ends[i].point, ends[!i].point, ends[i].face, ends[!i].face,
                               *first,        link->id,       area,         link->one_way != 0};
        if (!WITSI_LIST_ADD(graph->jumps, jump)) {
            return false;
        }
        *first = graph->jumps.count - 1;
    }
    return true;
}

void witsi_graph_free(witsi_graph* graph)
{
    for (uint32_t i = 0; i < WITS_COUNT(graph->islands); i++) {
        free(graph->islands[i].of_face);
        free(graph->islands[i].bridges.items);
        free(graph->islands[i].surface[0]);
    }
    free(graph->tiles);
    free(graph->first_faces);
    free(graph->faces);
    free(graph->bounds);
    free(graph->footprints);
    free(graph->edges.items);
    free(graph->jumps.items);
}
