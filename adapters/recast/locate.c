// Finds the ground at or near a point.
#include "graph.h"

// Enough to find the ground under an eye, or under a body's centre.
#define LEAST_DROP 2.5f

float witsi_face_height(const witsi_graph* graph, uint32_t face, wits_vec3 point)
{
    const wits_box* bounds = &graph->bounds[face];
    if (bounds->min.y == bounds->max.y) {
        return bounds->min.y;
    }
    uint32_t plot = graph->faces[face].plot;
    witsi_tile_view view = witsi_tile_open(graph->tiles[plot]);
    const witsi_tile_relief* relief = &view.reliefs[face - graph->first_faces[plot]];
    const wits_vec3* points = view.points + relief->first_point;
    wits_vec3 origin = witsi_tile_point(graph->tiles[plot], graph->plots->gauge.cell, 0, 0, 0);
    wits_vec3 local = {point.x - origin.x, 0, point.z - origin.z};
    // A point on the outline may round to just outside every triangle, so the least outside wins.
    float best = -FLT_MAX, height = origin.y + points[0].y;
    uint32_t footprint = witsi_footprint(local.x, local.z, local.x, local.z, graph->plots->gauge.cell);
    for (uint32_t i = 0; i < relief->triangle_count && best < 0; i++) {
        if (!witsi_footprint_holds(view.footprints[relief->first_triangle + i], footprint)) {
            continue;
        }
        const uint8_t* triangle = view.triangles[relief->first_triangle + i];
        wits_vec3 a = points[triangle[0]], b = points[triangle[1]], c = points[triangle[2]];
        float whole = witsi_side(a, b, c);
        if (fabsf(whole) > 1e-5f) {
            float u = witsi_side(b, c, local) / whole, v = witsi_side(c, a, local) / whole, w = 1 - u - v;
            float inside = witsi_lesser(u, witsi_lesser(v, w));
            height = inside > best ? origin.y + u * a.y + v * b.y + w * c.y : height;
            best = witsi_greater(best, inside);
        }
    }
    return witsi_lesser(witsi_greater(height, bounds->min.y), bounds->max.y);
}

// The face's nearest point seen from above, with no height yet.
static wits_vec3 outline_nearest(const witsi_graph* graph, uint32_t face, wits_vec3 point)
{
    const witsi_nav_edge* edges = graph->edges.items + graph->faces[face].first_edge;
    wits_vec3 nearest = point;
    float least = FLT_MAX;
    for (uint32_t k = 0; k < graph->faces[face].edge_count; k++) {
        if (witsi_side(edges[k].from, edges[k].to, point) < 0) {
            wits_vec3 on_edge = witsi_nearest_on(edges[k].from, edges[k].to, point);
            float squared = witsi_level_squared(on_edge, point);
            nearest = squared < least ? on_edge : nearest;
            least = witsi_lesser(least, squared);
        }
    }
    return nearest;
}

witsi_spot witsi_onto_face(const witsi_graph* graph, uint32_t face, wits_vec3 point)
{
    witsi_spot spot = {outline_nearest(graph, face, point), face};
    spot.point.y = witsi_face_height(graph, face, spot.point);
    return spot;
}

typedef struct spot_search {
    const witsi_terrain* terrain;
    wits_vec3 point;
    witsi_reach reach;
    witsi_spot best;
    float score; // A squared distance, in which heights within a step count for nothing.
} spot_search;

static void try_face(spot_search* search, uint32_t face)
{
    const witsi_graph* graph = search->terrain->graph;
    const witsi_reach* reach = &search->reach;
    if (!witsi_may_enter(search->terrain, face) ||
        (reach->island_marks && reach->island_marks[search->terrain->islands->of_face[face]] != reach->mark)) {
        return;
    }
    wits_vec3 point = outline_nearest(graph, face, search->point);
    float sideways = witsi_level_squared(point, search->point);
    if (sideways >= search->score || sideways > reach->sideways * reach->sideways) {
        return;
    }
    point.y = witsi_face_height(graph, face, point);
    float rise = point.y - search->point.y, beyond = witsi_greater(fabsf(rise) - graph->plots->gauge.climb, 0);
    if (rise <= reach->up && -rise <= reach->down && sideways + beyond * beyond < search->score) {
        search->best = (witsi_spot){point, face};
        search->score = sideways + beyond * beyond;
    }
}

static wits_box search_box(const spot_search* search, float sideways)
{
    wits_vec3 p = search->point;
    return (wits_box){{p.x - sideways, p.y - search->reach.down, p.z - sideways},
                      {p.x + sideways, p.y + search->reach.up, p.z + sideways}};
}

static void try_plot(spot_search* search, uint32_t plot, const wits_box* box)
{
    const witsi_graph* graph = search->terrain->graph;
    float cell = graph->plots->gauge.cell;
    const witsi_plot* square = &graph->plots->all.items[plot];
    float x = witsi_tile_metres(square->x, 0, cell), z = witsi_tile_metres(square->z, 0, cell);
    // Two rectangles touch when one holds the other turned inside out.
    uint32_t wanted = witsi_footprint(box->max.x - x, box->max.z - z, box->min.x - x, box->min.z - z, cell);
    for (uint32_t face = graph->first_faces[plot], end = graph->first_faces[plot + 1]; face < end; face++) {
        if (witsi_footprint_holds(graph->footprints[face], wanted) && witsi_boxes_touch(&graph->bounds[face], box)) {
            try_face(search, face);
            end = search->score > 0 ? end : 0;
        }
    }
}

witsi_spot witsi_nearest_spot(const witsi_terrain* terrain, wits_vec3 point, witsi_reach reach)
{
    const witsi_plots* plots = terrain->graph->plots;
    spot_search search = {terrain, point, reach, {point, WITSI_NONE}, FLT_MAX};
    if (!witsi_is_askable(point) || !(reach.sideways >= 0)) {
        return search.best;
    }
    // The navmesh may lie a cell above sloping ground.
    search.reach.up += plots->gauge.cell;
    search.reach.down += WITSI_CELL_HEIGHT;
    // Most points stand on a face, and then nothing can be nearer.
    uint32_t home = witsi_plot_at(plots, witsi_plot_coordinate(plots, point.x), witsi_plot_coordinate(plots, point.z));
    wits_box box = search_box(&search, 0);
    if (home != WITSI_NONE) {
        try_plot(&search, home, &box);
    }
    for (float radius = 0; search.score > radius * radius && radius < reach.sideways && radius < 1e10f;) {
        radius = witsi_lesser(witsi_lesser(4 * radius + 2, sqrtf(search.score) * 1.001f), reach.sideways);
        box = search_box(&search, radius);
        witsi_plot_cursor cursor = witsi_plots_near(plots, &box, 0);
        for (uint32_t plot; (plot = witsi_plots_next(plots, &cursor)) != WITSI_NONE;) {
            try_plot(&search, plot, &box);
        }
    }
    return search.best;
}

static witsi_spot spot_beside(const witsi_terrain* terrain, wits_vec3 point, float allowance)
{
    const witsi_gauge* gauge = &terrain->graph->plots->gauge;
    float to_wall = gauge->cell * (float)(gauge->radius_cells + 2);
    witsi_reach reach = {to_wall + allowance, gauge->height * 0.75f, witsi_greater(gauge->height, LEAST_DROP), NULL, 0};
    return witsi_nearest_spot(terrain, point, reach);
}

witsi_spot witsi_start_spot(const witsi_terrain* terrain, wits_vec3 point)
{
    return spot_beside(terrain, point, terrain->graph->plots->gauge.radius);
}

witsi_spot witsi_goal_spot(const witsi_terrain* terrain, wits_vec3 point)
{
    return spot_beside(terrain, point, 0);
}
