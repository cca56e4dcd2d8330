// Lists a navmesh's polygons, and picks random points on them. Both go by the graph's order of tiles.
#include "navmesh.h"

double wits_navmesh_surface(const wits_navmesh* navmesh, wits_walker walker, bool any_area)
{
    if (!navmesh) {
        return 0;
    }
    witsi_nav_query query = witsi_query_for(navmesh, walker);
    return query.graph->region_count ? query.islands->surface[any_area][query.graph->region_count - 1] : 0;
}

static double random_fraction(uint64_t* seed)
{
    return (double)(witsi_digest_word(*seed += 0xd1b54a32d192ed03u, 1) >> 11) * 0x1p-53;
}

// Finds the last tile whose first region, or first drawn part, is not above `number`.
static const witsi_graph_tile* tile_holding(const witsi_graph* graph, uint32_t number, bool is_part)
{
    uint32_t low = 0;
    for (uint32_t high = graph->order.count; low + 1 < high;) {
        uint32_t middle = low + (high - low) / 2;
        const witsi_graph_tile* tile = &graph->tiles.items[graph->order.items[middle]];
        *((is_part ? tile->first_part : tile->first_region) <= number ? &low : &high) = middle;
    }
    return &graph->tiles.items[graph->order.items[low]];
}

// Finds the polygon that lies `*left` square metres into the prefix sums, and leaves how far into it that is.
static uint32_t poly_at_surface(const witsi_graph* graph, const double* totals, double* left)
{
    uint32_t region = 0;
    for (uint32_t last = graph->region_count - 1; region < last;) {
        uint32_t middle = region + (last - region) / 2;
        if (totals[middle] > *left) {
            last = middle;
        } else {
            region = middle + 1;
        }
    }
    *left -= region > 0 ? totals[region - 1] : 0;
    const witsi_graph_tile* tile = tile_holding(graph, region, false);
    uint32_t found = 0;
    double passed = 0;
    for (uint32_t i = 0; i < tile->poly_count && passed <= *left; i++) {
        if (tile->first_region + tile->shape.polys.items[i].region == region) {
            *left -= passed;
            passed = tile->shape.polys.items[i].surface;
            found = i;
        }
    }
    return tile->first_poly + found;
}

// Picks a polygon by surface, then a triangle of its fan by surface, and then a uniform point in that triangle.
bool wits_navmesh_random_point(const wits_navmesh* navmesh, wits_walker walker, bool any_area, uint64_t* seed,
                               wits_vec3* point)
{
    double total = wits_navmesh_surface(navmesh, walker, any_area);
    if (total <= 0 || !seed || !point) {
        return false;
    }
    witsi_nav_query query = witsi_query_for(navmesh, walker);
    double left = total * random_fraction(seed);
    uint32_t poly = poly_at_surface(query.graph, query.islands->surface[any_area], &left);
    const witsi_nav_edge* first = query.graph->edges.items + query.graph->polys[poly].first_edge;
    const witsi_nav_edge* edge = first + 1;
    while (edge + 1 < first + query.graph->polys[poly].edge_count &&
           (left -= witsi_tri_area_2d(edge->from, edge->to, first->from) / 2) >= 0) {
        edge++;
    }
    wits_vec3 on_edge = witsi_lerp_point(edge->from, edge->to, (float)random_fraction(seed));
    wits_vec3 inside = witsi_lerp_point(first->from, on_edge, (float)sqrt(random_fraction(seed)));
    *point = witsi_closest_on_poly(query.graph, poly, inside).point;
    return true;
}

bool wits_navmesh_polygon(const wits_navmesh* navmesh, wits_walker walker, uint32_t index, wits_nav_polygon* polygon)
{
    if (!navmesh || !polygon) {
        return false;
    }
    witsi_nav_query query = witsi_query_for(navmesh, walker);
    if (index >= query.graph->part_count) {
        return false;
    }
    const witsi_graph_tile* tile = tile_holding(query.graph, index, true);
    const witsi_shape_poly* polys = tile->shape.polys.items;
    uint32_t part = index - tile->first_part, low = 0;
    for (uint32_t high = tile->poly_count; low + 1 < high;) {
        uint32_t middle = low + (high - low) / 2;
        *(polys[middle].first_part <= part ? &low : &high) = middle;
    }
    *polygon =
        (wits_nav_polygon){.in_largest_area = witsi_island_of(&query, tile->first_poly + low) == query.islands->largest,
                           .area = navmesh->areas.names[polys[low].area]};
    witsi_shape_part(&tile->shape, low, part - polys[low].first_part, polygon);
    return true;
}

bool wits_navmesh_link(const wits_navmesh* navmesh, wits_walker walker, uint32_t index, wits_nav_link* link)
{
    const witsi_graph* graph = navmesh && link ? witsi_query_for(navmesh, walker).graph : NULL;
    if (!graph || index >= graph->connections.count) {
        return false;
    }
    const witsi_offmesh_connection* found = &graph->connections.items[index];
    *link = (wits_nav_link){found->from, found->to, navmesh->areas.names[found->area], found->id, found->one_way};
    return true;
}
