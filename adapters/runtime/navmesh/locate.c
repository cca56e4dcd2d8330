// Finds the ground at or near a point.
#include "../prefetch.h"
#include "graph.h"

// Enough to find the ground under an eye, or under a body's centre.
#define MIN_SEARCH_DOWN 2.5f
// More polygons of a tile, or points of a polygon, would cost more to prefetch than to miss.
#define MOST_PREFETCHED 48u

float witsi_poly_height(const witsi_graph* graph, uint32_t poly, wits_vec3 point)
{
    const wits_box* bounds = &graph->bounds[poly];
    if (bounds->min.y == bounds->max.y) {
        return bounds->min.y;
    }
    const witsi_tile* built = graph->tiles.items[graph->polys[poly].tile_index].shape.built;
    return witsi_ground_height(built, &graph->config, graph->polys[poly].source, bounds, point);
}

// The polygon's nearest point seen from above, with no height yet.
static wits_vec3 closest_point_2d(const witsi_graph* graph, uint32_t poly, wits_vec3 point)
{
    const witsi_nav_edge* edges = graph->edges.items + graph->polys[poly].first_edge;
    wits_vec3 nearest = point;
    float least = FLT_MAX;
    for (uint32_t k = 0; k < graph->polys[poly].edge_count; k++) {
        if (witsi_is_beyond(&edges[k], point, 0)) {
            wits_vec3 on_edge = witsi_closest_on_segment(edges[k].from, edges[k].to, point);
            float squared = witsi_distance_squared_2d(on_edge, point);
            nearest = squared < least ? on_edge : nearest;
            least = witsi_minf(least, squared);
        }
    }
    return nearest;
}

witsi_nav_location witsi_closest_on_poly(const witsi_graph* graph, uint32_t poly, wits_vec3 point)
{
    witsi_nav_location location = {closest_point_2d(graph, poly, point), poly};
    location.point.y = witsi_poly_height(graph, poly, location.point);
    return location;
}

typedef struct location_search {
    const witsi_nav_query* query;
    wits_vec3 point;
    witsi_nav_extents extents;
    witsi_nav_location best;
    float score; // The squared distance to `best`. A height difference within one step counts as zero.
    bool needs_height;
} location_search;

// Whether the polygon would score zero at whatever height it has under the point.
static bool is_level_with(const location_search* search, uint32_t poly)
{
    const witsi_graph* graph = search->query->graph;
    float step = witsi_minf(graph->config.climb, graph->config.height / 2);
    return graph->bounds[poly].max.y - search->point.y <= witsi_minf(step, search->extents.up) &&
           search->point.y - graph->bounds[poly].min.y <= witsi_minf(step, search->extents.down);
}

static void try_poly(location_search* search, uint32_t poly)
{
    const witsi_graph* graph = search->query->graph;
    const witsi_nav_extents* extents = &search->extents;
    if (!witsi_may_enter(search->query, poly) ||
        (extents->island_generations &&
         extents->island_generations[witsi_island_of(search->query, poly)] != extents->generation)) {
        return;
    }
    wits_vec3 point = closest_point_2d(graph, poly, search->point);
    float sideways = witsi_distance_squared_2d(point, search->point);
    if (sideways >= search->score || sideways > extents->sideways * extents->sideways) {
        return;
    }
    bool skips_height = !search->needs_height && is_level_with(search, poly);
    point.y = skips_height ? search->point.y : witsi_poly_height(graph, poly, point);
    float rise = point.y - search->point.y, beyond = witsi_maxf(fabsf(rise) - graph->config.climb, 0);
    // A small walker may have two floors within a step, such as a shelf and the ground under it. The nearer wins.
    float score = sideways + beyond * beyond + 1e-4f * witsi_maxf(fabsf(rise) - graph->config.height / 2, 0);
    if (rise <= extents->up && -rise <= extents->down && score < search->score) {
        search->best = (witsi_nav_location){point, poly};
        search->score = score;
    }
}

static wits_box search_box(const location_search* search, float sideways)
{
    wits_vec3 p = search->point;
    return (wits_box){{p.x - sideways, p.y - search->extents.down, p.z - sideways},
                      {p.x + sideways, p.y + search->extents.up, p.z + sideways}};
}

// Among thousands of agents, a search spends most of its time waiting for memory. These two ask at once for what it
// would read link by link: the first for what leads to a polygon's edges and heights, and the second for those.
static void prefetch_tile(const witsi_graph* graph, const witsi_graph_tile* tile)
{
    uint32_t count = tile->poly_count < MOST_PREFETCHED ? tile->poly_count : MOST_PREFETCHED;
    if (count > 0) {
        witsi_prefetch_span(&graph->polys[tile->first_poly], count * sizeof *graph->polys);
        // Its detail meshes follow its header. A cut tile has fewer than `count`, and a prefetch may overshoot.
        witsi_prefetch_lines(tile->shape.built, sizeof(witsi_tile) + count * sizeof(witsi_detail_mesh));
    }
}

static void prefetch_poly(const witsi_graph* graph, const witsi_graph_tile* tile, uint32_t poly)
{
    const witsi_nav_poly* found = &graph->polys[poly];
    witsi_prefetch_span(&graph->bounds[poly], sizeof(wits_box));
    witsi_prefetch_span(graph->edges.items + found->first_edge, found->edge_count * sizeof(witsi_nav_edge));
    witsi_tile_view view = witsi_tile_arrays(tile->shape.built);
    const witsi_detail_mesh* detail = &view.detail_meshes[found->source];
    if (detail->point_count <= MOST_PREFETCHED) {
        witsi_prefetch_span(view.rects + detail->first_triangle, detail->triangle_count * sizeof *view.rects);
        witsi_prefetch_span(view.triangles + detail->first_triangle, detail->triangle_count * sizeof *view.triangles);
        witsi_prefetch_span(view.points + detail->first_point, detail->point_count * sizeof *view.points);
    }
}

static void try_tile(location_search* search, uint32_t tile_index, const wits_box* box)
{
    const witsi_graph* graph = search->query->graph;
    float cell = graph->config.cell;
    const witsi_graph_tile* tile = &graph->tiles.items[tile_index];
    float x = tile->x, z = tile->z;
    prefetch_tile(graph, tile);
    // With the box's min and max swapped, the containment test becomes an overlap test.
    uint32_t wanted = witsi_pack_rect(box->max.x - x, box->max.z - z, box->min.x - x, box->min.z - z, cell);
    for (uint32_t poly = tile->first_poly, end = poly + tile->poly_count; poly < end; poly++) {
        if (!witsi_rect_contains(graph->rects[poly], wanted)) {
            continue;
        }
        prefetch_poly(graph, tile, poly);
        if (witsi_boxes_touch(&graph->bounds[poly], box)) {
            try_poly(search, poly);
            end = search->score > 0 ? end : 0;
        }
    }
}

// Looks straight above and below the point first, and then in growing boxes until nothing outside can be closer.
static witsi_nav_location locate(const witsi_nav_query* query, wits_vec3 point, witsi_nav_extents extents,
                                 bool needs_height)
{
    const witsi_graph* graph = query->graph;
    const witsi_tile_config* config = &graph->config;
    location_search search = {query, point, extents, {point, WITSI_NONE}, FLT_MAX, needs_height};
    if (!witsi_is_valid_query_point(point) || !(extents.sideways >= 0)) {
        return search.best;
    }
    // The navmesh may lie a cell above sloping ground.
    search.extents.up += config->cell;
    search.extents.down += WITSI_CELL_HEIGHT;
    // Most points stand on a polygon, and then nothing can be nearer.
    uint32_t home = witsi_tile_table_find(
        &graph->table, (witsi_tile_place){witsi_tile_along(config, point.x), witsi_tile_along(config, point.z)});
    wits_box box = search_box(&search, 0);
    if (home != WITSI_NONE) {
        try_tile(&search, home, &box);
    }
    for (float radius = 0; search.score > radius * radius && radius < extents.sideways && radius < 1e10f;) {
        radius = witsi_minf(witsi_minf(4 * radius + 2, sqrtf(search.score) * 1.001f), extents.sideways);
        box = search_box(&search, radius);
        witsi_graph_cursor cursor = witsi_graph_tiles_in(graph, witsi_tile_rect_near(config, &box, 0));
        for (uint32_t tile_index; (tile_index = witsi_graph_next_tile(graph, &cursor)) != WITSI_NONE;) {
            try_tile(&search, tile_index, &box);
        }
    }
    return search.best;
}

witsi_nav_location witsi_nearest_location(const witsi_nav_query* query, wits_vec3 point, witsi_nav_extents extents)
{
    return locate(query, point, extents, true);
}

uint32_t witsi_nearest_poly(const witsi_nav_query* query, wits_vec3 point, witsi_nav_extents extents)
{
    return locate(query, point, extents, false).poly;
}

static witsi_nav_location location_beside(const witsi_nav_query* query, wits_vec3 point, float allowance,
                                          bool needs_height)
{
    const witsi_tile_config* config = &query->graph->config;
    float to_wall = config->cell * (float)(config->radius_cells + 2);
    witsi_nav_extents extents = {to_wall + allowance, witsi_maxf(config->height * 0.75f, config->climb),
                                 witsi_maxf(config->height, MIN_SEARCH_DOWN), NULL, 0};
    return locate(query, point, extents, needs_height);
}

witsi_nav_location witsi_start_location(const witsi_nav_query* query, wits_vec3 point)
{
    return location_beside(query, point, query->graph->config.radius, true);
}

witsi_nav_location witsi_start_location_2d(const witsi_nav_query* query, wits_vec3 point)
{
    return location_beside(query, point, query->graph->config.radius, false);
}

witsi_nav_location witsi_goal_location(const witsi_nav_query* query, wits_vec3 point)
{
    return location_beside(query, point, 0, true);
}
