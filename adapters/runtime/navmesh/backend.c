// The navigation backend, and the navmesh's other public queries.
#include "navmesh.h"

#define SIZE_TOLERANCE 0.001f

// Picks the smallest layer that fits the walker, or else the largest, and the area costs of its filter.
static witsi_nav_query query_for(const wits_navmesh* navmesh, wits_walker walker)
{
    const witsi_nav_layer* layer = navmesh->layers;
    while (layer + 1 < navmesh->layers + navmesh->layer_count &&
           (layer->grid.config.radius + SIZE_TOLERANCE < walker.radius ||
            layer->grid.config.height + SIZE_TOLERANCE < walker.height)) {
        layer++;
    }
    const witsi_area_costs* area_costs = navmesh->cost_tables;
    for (uint32_t i = 1; walker.nav_filter && i < navmesh->cost_table_count; i++) {
        if (navmesh->cost_tables[i].name == walker.nav_filter) {
            area_costs = &navmesh->cost_tables[i];
        }
    }
    return (witsi_nav_query){&layer->graph, area_costs, &layer->graph.islands[area_costs->islands]};
}

static witsi_search_scratch* scratch_for(wits_navmesh* navmesh, uint32_t worker)
{
    return &navmesh->workers[worker % WITS_MAX_WORKERS].scratch;
}

static void answer_paths(void* user, uint32_t worker, const wits_trip* trips, uint32_t count, wits_path* paths)
{
    wits_navmesh* navmesh = user;
    witsi_search_scratch* scratch = scratch_for(navmesh, worker);
    scratch->points.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        witsi_nav_query query = query_for(navmesh, trips[i].walker);
        paths[i] = witsi_find_path(scratch, &query, trips[i].from, trips[i].to, navmesh->max_search);
    }
    for (uint32_t i = 0, first = 0; i < count; first += paths[i++].point_count) {
        paths[i].points = paths[i].point_count ? scratch->points.items + first : NULL;
    }
}

static void answer_projections(void* user, uint32_t worker, const wits_projection* points, uint32_t count,
                               wits_hit* hits)
{
    (void)worker;
    for (uint32_t i = 0; i < count; i++) {
        witsi_nav_query query = query_for(user, points[i].walker);
        witsi_nav_extents extents = {points[i].sideways, points[i].up, points[i].down, NULL, 0};
        witsi_nav_location location = witsi_nearest_location(&query, points[i].point, extents);
        hits[i] = (wits_hit){.hit = location.poly != WITSI_NONE, .position = location.point};
    }
}

// The trips of one batch mostly share their start, so it is located again only when it changes.
static bool has_new_start(const wits_trip* trips, uint32_t i)
{
    const wits_trip *trip = &trips[i], *before = &trips[i - (i > 0)];
    return i == 0 || witsi_distance_squared_2d(trip->from, before->from) != 0 || trip->from.y != before->from.y ||
           trip->walker.radius != before->walker.radius || trip->walker.height != before->walker.height ||
           trip->walker.nav_filter != before->walker.nav_filter;
}

static void answer_rays(void* user, uint32_t worker, const wits_trip* trips, uint32_t count, wits_hit* hits)
{
    (void)worker;
    witsi_nav_location start = {.poly = WITSI_NONE};
    for (uint32_t i = 0; i < count; i++) {
        witsi_nav_query query = query_for(user, trips[i].walker);
        if (has_new_start(trips, i)) {
            start = witsi_start_location(&query, trips[i].from);
        }
        hits[i] = (wits_hit){.hit = true, .position = start.point};
        if (start.poly != WITSI_NONE && witsi_is_valid_query_point(trips[i].to)) {
            witsi_nav_hit raycast = witsi_nav_raycast(&query, start, trips[i].to);
            hits[i] = (wits_hit){.hit = raycast.wall != NULL, .position = raycast.end.point};
        }
    }
}

static void answer_reachable(void* user, uint32_t worker, const wits_trip* trips, uint32_t count, uint8_t* reached)
{
    witsi_nav_location start = {.poly = WITSI_NONE};
    for (uint32_t i = 0; i < count; i++) {
        witsi_nav_query query = query_for(user, trips[i].walker);
        if (has_new_start(trips, i)) {
            start = witsi_start_location(&query, trips[i].from);
        }
        reached[i] = witsi_can_reach(scratch_for(user, worker), &query, start.poly,
                                     witsi_goal_location(&query, trips[i].to).poly);
    }
}

static uint32_t answer_walls(void* user, uint32_t worker, const wits_projection* around, wits_wall* walls,
                             uint32_t capacity)
{
    (void)worker;
    witsi_nav_query query = query_for(user, around->walker);
    return witsi_walls_near(&query, around, walls, capacity);
}

wits_navigation witsi_navmesh_backend(wits_navmesh* navmesh)
{
    return (wits_navigation){.struct_size = sizeof(wits_navigation),
                             .thread_safe = true,
                             .find_paths = answer_paths,
                             .project = answer_projections,
                             .rays = answer_rays,
                             .reachable = answer_reachable,
                             .walls = answer_walls,
                             .user = navmesh};
}

const wits_navigation* wits_navmesh_navigation(const wits_navmesh* navmesh)
{
    return navmesh ? &navmesh->navigation : NULL;
}

bool wits_navmesh_move(const wits_navmesh* navmesh, wits_walker walker, wits_vec3 from, wits_vec3 to, wits_vec3* end)
{
    if (!navmesh || !end) {
        return false;
    }
    witsi_nav_query query = query_for(navmesh, walker);
    witsi_nav_location start = witsi_start_location(&query, from);
    *end = start.poly != WITSI_NONE && witsi_is_valid_query_point(to)
               ? witsi_move_along_surface(&query, start, to).point
               : start.point;
    return start.poly != WITSI_NONE;
}

double wits_navmesh_surface(const wits_navmesh* navmesh, wits_walker walker, bool any_area)
{
    if (!navmesh) {
        return 0;
    }
    witsi_nav_query query = query_for(navmesh, walker);
    return query.graph->poly_count ? query.islands->surface[any_area][query.graph->poly_count - 1] : 0;
}

static double random_fraction(uint64_t* seed)
{
    return (double)(witsi_digest_word(*seed += 0xd1b54a32d192ed03u, 1) >> 11) * 0x1p-53;
}

// Picks a polygon by binary search in the prefix sums of surface, then a triangle of its fan by surface, and then a
// uniform point in that triangle.
bool wits_navmesh_random_point(const wits_navmesh* navmesh, wits_walker walker, bool any_area, uint64_t* seed,
                               wits_vec3* point)
{
    double total = wits_navmesh_surface(navmesh, walker, any_area);
    if (total <= 0 || !seed || !point) {
        return false;
    }
    witsi_nav_query query = query_for(navmesh, walker);
    const double* totals = query.islands->surface[any_area];
    double left = total * random_fraction(seed);
    uint32_t poly = 0;
    for (uint32_t last = query.graph->poly_count - 1; poly < last;) {
        uint32_t middle = poly + (last - poly) / 2;
        if (totals[middle] > left) {
            last = middle;
        } else {
            poly = middle + 1;
        }
    }
    left -= poly > 0 ? totals[poly - 1] : 0;
    const witsi_nav_edge* first = query.graph->edges.items + query.graph->polys[poly].first_edge;
    const witsi_nav_edge* edge = first + 1;
    while (edge + 1 < first + query.graph->polys[poly].edge_count &&
           (left -= witsi_tri_area_2d(edge->from, edge->to, first->from) / 2) >= 0) {
        edge++;
    }
    wits_vec3 on_edge = witsi_lerp_point(edge->from, edge->to, (float)random_fraction(seed));
    *point = witsi_closest_on_poly(query.graph, poly,
                                   witsi_lerp_point(first->from, on_edge, (float)sqrt(random_fraction(seed))))
                 .point;
    return true;
}

bool wits_navmesh_polygon(const wits_navmesh* navmesh, wits_walker walker, uint32_t index, wits_nav_polygon* polygon)
{
    if (!navmesh || !polygon) {
        return false;
    }
    witsi_nav_query query = query_for(navmesh, walker);
    const witsi_graph* graph = query.graph;
    if (index >= graph->poly_count) {
        return false;
    }
    const witsi_nav_poly* poly = &graph->polys[index];
    witsi_tile_view view = witsi_tile_arrays(graph->tiles[poly->tile_index]);
    const witsi_tile_polygon* source = &view.polygons[index - graph->first_polys[poly->tile_index]];
    *polygon = (wits_nav_polygon){.corner_count = witsi_corner_count(source),
                                  .in_largest_area = query.islands->of_poly[index] == query.islands->largest,
                                  .area = navmesh->areas.names[poly->area]};
    for (uint32_t k = 0; k < polygon->corner_count; k++) {
        const uint16_t* at = view.corners[source->corners[k]];
        polygon->corners[k] =
            witsi_tile_point(graph->tiles[poly->tile_index], graph->grid->config.cell, at[0], at[1], at[2]);
    }
    return true;
}

wits_result wits_navmesh_to_detour(const wits_navmesh* navmesh, wits_walker walker, struct dtNavMesh** detour,
                                   wits_error* error)
{
    if (!navmesh || !detour) {
        return WITSI_REFUSE(error, INVALID, "the navmesh is null, or its copy has no place to go");
    }
    const witsi_graph* graph = query_for(navmesh, walker).graph;
    wits_result result = witsi_tiles_to_detour(graph->tiles, graph->grid->all.count, &graph->grid->config, detour);
    if (result == WITS_ERROR_LIMIT) {
        return WITSI_REFUSE(error, LIMIT, "the navmesh has more tiles and polygons than Detour's 22 bits can name");
    }
    return result == WITS_OK ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
}
