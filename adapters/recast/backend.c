// The navigation backend, and the other questions that a host puts to a navmesh.
#include "navmesh.h"

#define SIZE_TOLERANCE 0.001f

static witsi_terrain terrain_for(const wits_navmesh* navmesh, wits_walker walker)
{
    const witsi_nav_layer* layer = navmesh->layers;
    while (layer + 1 < navmesh->layers + navmesh->layer_count &&
           (layer->plots.gauge.radius + SIZE_TOLERANCE < walker.radius ||
            layer->plots.gauge.height + SIZE_TOLERANCE < walker.height)) {
        layer++;
    }
    const witsi_tariff* tariff = navmesh->tariffs;
    for (uint32_t i = 1; walker.nav_filter && i < navmesh->tariff_count; i++) {
        tariff = navmesh->tariffs[i].name == walker.nav_filter ? &navmesh->tariffs[i] : tariff;
    }
    return (witsi_terrain){&layer->graph, tariff, &layer->graph.islands[tariff->islands]};
}

static witsi_searcher* searcher_for(wits_navmesh* navmesh, uint32_t worker)
{
    return &navmesh->workers[worker % WITS_MAX_WORKERS].searcher;
}

static void answer_paths(void* user, uint32_t worker, const wits_trip* trips, uint32_t count, wits_path* paths)
{
    wits_navmesh* navmesh = user;
    witsi_searcher* searcher = searcher_for(navmesh, worker);
    searcher->points.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        witsi_terrain terrain = terrain_for(navmesh, trips[i].walker);
        paths[i] = witsi_find_path(searcher, &terrain, trips[i].from, trips[i].to, navmesh->max_search);
    }
    for (uint32_t i = 0, first = 0; i < count; first += paths[i++].point_count) {
        paths[i].points = paths[i].point_count ? searcher->points.items + first : NULL;
    }
}

static void answer_projections(void* user, uint32_t worker, const wits_projection* points, uint32_t count,
                               wits_hit* hits)
{
    (void)worker;
    for (uint32_t i = 0; i < count; i++) {
        witsi_terrain terrain = terrain_for(user, points[i].walker);
        witsi_reach reach = {points[i].sideways, points[i].up, points[i].down, NULL, 0};
        witsi_spot spot = witsi_nearest_spot(&terrain, points[i].point, reach);
        hits[i] = (wits_hit){.hit = spot.face != WITSI_NONE, .position = spot.point};
    }
}

// A query's trips mostly share their start, which is then found once.
static bool starts_anew(const wits_trip* trips, uint32_t i)
{
    const wits_trip *trip = &trips[i], *before = &trips[i - (i > 0)];
    return i == 0 || witsi_level_squared(trip->from, before->from) != 0 || trip->from.y != before->from.y ||
           trip->walker.radius != before->walker.radius || trip->walker.height != before->walker.height ||
           trip->walker.nav_filter != before->walker.nav_filter;
}

static void answer_rays(void* user, uint32_t worker, const wits_trip* trips, uint32_t count, wits_hit* hits)
{
    (void)worker;
    witsi_spot start = {.face = WITSI_NONE};
    for (uint32_t i = 0; i < count; i++) {
        witsi_terrain terrain = terrain_for(user, trips[i].walker);
        start = starts_anew(trips, i) ? witsi_start_spot(&terrain, trips[i].from) : start;
        hits[i] = (wits_hit){.hit = true, .position = start.point};
        if (start.face != WITSI_NONE && witsi_is_askable(trips[i].to)) {
            witsi_stride stride = witsi_walk_straight(&terrain, start, trips[i].to);
            hits[i] = (wits_hit){.hit = stride.wall != NULL, .position = stride.end.point};
        }
    }
}

static void answer_reachable(void* user, uint32_t worker, const wits_trip* trips, uint32_t count, uint8_t* reached)
{
    witsi_spot start = {.face = WITSI_NONE};
    for (uint32_t i = 0; i < count; i++) {
        witsi_terrain terrain = terrain_for(user, trips[i].walker);
        start = starts_anew(trips, i) ? witsi_start_spot(&terrain, trips[i].from) : start;
        reached[i] = witsi_can_reach(searcher_for(user, worker), &terrain, start.face,
                                     witsi_goal_spot(&terrain, trips[i].to).face);
    }
}

static uint32_t answer_walls(void* user, uint32_t worker, const wits_projection* around, wits_wall* walls,
                             uint32_t capacity)
{
    (void)worker;
    witsi_terrain terrain = terrain_for(user, around->walker);
    return witsi_walls_near(&terrain, around, walls, capacity);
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
    witsi_terrain terrain = terrain_for(navmesh, walker);
    witsi_spot start = witsi_start_spot(&terrain, from);
    *end = start.face != WITSI_NONE && witsi_is_askable(to) ? witsi_slide(&terrain, start, to).point : start.point;
    return start.face != WITSI_NONE;
}

double wits_navmesh_surface(const wits_navmesh* navmesh, wits_walker walker, bool any_area)
{
    if (!navmesh) {
        return 0;
    }
    witsi_terrain terrain = terrain_for(navmesh, walker);
    return terrain.graph->face_count ? terrain.islands->surface[any_area][terrain.graph->face_count - 1] : 0;
}

static double draw(uint64_t* seed)
{
    return (double)(witsi_digest_word(*seed += 0xd1b54a32d192ed03u, 1) >> 11) * 0x1p-53;
}

bool wits_navmesh_random_point(const wits_navmesh* navmesh, wits_walker walker, bool any_area, uint64_t* seed,
                               wits_vec3* point)
{
    double total = wits_navmesh_surface(navmesh, walker, any_area);
    if (total <= 0 || !seed || !point) {
        return false;
    }
    witsi_terrain terrain = terrain_for(navmesh, walker);
    const double* totals = terrain.islands->surface[any_area];
    double left = total * draw(seed);
    uint32_t face = 0;
    for (uint32_t last = terrain.graph->face_count - 1; face < last;) {
        uint32_t middle = face + (last - face) / 2;
        face = totals[middle] > left ? face : middle + 1;
        last = totals[middle] > left ? middle : last;
    }
    left -= face > 0 ? totals[face - 1] : 0;
    const witsi_nav_edge* first = terrain.graph->edges.items + terrain.graph->faces[face].first_edge;
    const witsi_nav_edge* edge = first + 1;
    while (edge + 1 < first + terrain.graph->faces[face].edge_count &&
           (left -= witsi_side(edge->from, edge->to, first->from) / 2) >= 0) {
        edge++;
    }
    wits_vec3 on_edge = witsi_between(edge->from, edge->to, (float)draw(seed));
    *point = witsi_onto_face(terrain.graph, face, witsi_between(first->from, on_edge, (float)sqrt(draw(seed)))).point;
    return true;
}

bool wits_navmesh_polygon(const wits_navmesh* navmesh, wits_walker walker, uint32_t index, wits_nav_polygon* polygon)
{
    if (!navmesh || !polygon) {
        return false;
    }
    witsi_terrain terrain = terrain_for(navmesh, walker);
    const witsi_graph* graph = terrain.graph;
    if (index >= graph->face_count) {
        return false;
    }
    const witsi_nav_face* face = &graph->faces[index];
    witsi_tile_view view = witsi_tile_open(graph->tiles[face->plot]);
    const witsi_tile_polygon* source = &view.polygons[index - graph->first_faces[face->plot]];
    *polygon = (wits_nav_polygon){.corner_count = witsi_corner_count(source),
                                  .in_largest_area = terrain.islands->of_face[index] == terrain.islands->largest,
                                  .area = navmesh->areas.names[face->area]};
    for (uint32_t k = 0; k < polygon->corner_count; k++) {
        const uint16_t* at = view.corners[source->corners[k]];
        polygon->corners[k] = witsi_tile_point(graph->tiles[face->plot], graph->plots->gauge.cell, at[0], at[1], at[2]);
    }
    return true;
}

wits_result wits_navmesh_to_detour(const wits_navmesh* navmesh, wits_walker walker, struct dtNavMesh** detour,
                                   wits_error* error)
{
    if (!navmesh || !detour) {
        return WITSI_REFUSE(error, INVALID, "the navmesh is null, or its copy has no place to go");
    }
    const witsi_graph* graph = terrain_for(navmesh, walker).graph;
    wits_result result = witsi_tiles_to_detour(graph->tiles, graph->plots->all.count, &graph->plots->gauge, detour);
    if (result == WITS_ERROR_LIMIT) {
        return WITSI_REFUSE(error, LIMIT, "the navmesh has more tiles and polygons than Detour's 22 bits can name");
    }
    return result == WITS_OK ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
}
