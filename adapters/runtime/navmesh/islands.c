// Finds islands (connected components) with union-find, so that `reachable` needs no search.
#include "graph.h"

static uint32_t find_root(uint32_t* parents, uint32_t poly)
{
    while (parents[poly] != poly) {
        poly = parents[poly] = parents[parents[poly]];
    }
    return poly;
}

// The lower index becomes the root, so an island's name does not depend on the order of the unions.
static void unite(uint32_t* parents, uint32_t a, uint32_t b)
{
    if (b != WITSI_NONE && parents[a] != WITSI_NONE && parents[b] != WITSI_NONE) {
        a = find_root(parents, a);
        b = find_root(parents, b);
        parents[a > b ? a : b] = a > b ? b : a;
    }
}

static void label_islands(uint32_t* parents, const witsi_graph* graph, uint64_t excluded)
{
    for (uint32_t i = 0; i < graph->poly_count; i++) {
        parents[i] = excluded >> graph->polys[i].area & 1 ? WITSI_NONE : i;
    }
    for (uint32_t i = 0; i < graph->poly_count; i++) {
        for (uint32_t k = 0; k < graph->polys[i].edge_count; k++) {
            unite(parents, i, graph->edges.items[graph->polys[i].first_edge + k].neighbour);
        }
    }
    for (uint32_t i = 0; i < graph->connections.count; i++) {
        const witsi_offmesh_connection* connection = &graph->connections.items[i];
        if (!connection->one_way && !(excluded >> connection->area & 1)) {
            unite(parents, connection->from_poly, connection->to_poly);
        }
    }
    for (uint32_t i = 0; i < graph->poly_count; i++) {
        parents[i] = parents[i] == WITSI_NONE ? WITSI_NONE : find_root(parents, i);
    }
}

static double poly_surface(const witsi_graph* graph, uint32_t poly)
{
    const witsi_nav_edge* edges = graph->edges.items + graph->polys[poly].first_edge;
    double twice = 0;
    for (uint32_t k = 1; k < graph->polys[poly].edge_count; k++) {
        twice += witsi_maxf(witsi_tri_area_2d(edges[k].from, edges[k].to, edges[0].from), 0);
    }
    return twice / 2;
}

// Finds the largest island and fills both prefix sums. surface[0] first holds each island's total.
static void measure_islands(witsi_islands* islands, const witsi_graph* graph)
{
    double *by_island = islands->surface[0], all = 0, largest = 0;
    for (uint32_t i = 0; i < graph->poly_count; i++) {
        uint32_t island = islands->of_poly[i];
        if (island != WITSI_NONE) {
            double surface = poly_surface(graph, i);
            all += surface;
            by_island[island] += surface;
            islands->largest = by_island[island] > by_island[islands->largest] ? island : islands->largest;
        }
        islands->surface[1][i] = all;
    }
    for (uint32_t i = 0; i < graph->poly_count; i++) {
        largest += islands->of_poly[i] == islands->largest ? poly_surface(graph, i) : 0;
        islands->surface[0][i] = largest;
    }
}

bool witsi_islands_find(witsi_islands* islands, const witsi_graph* graph, uint64_t excluded)
{
    islands->of_poly = witsi_calloc(graph->poly_count, sizeof *islands->of_poly);
    islands->surface[0] = witsi_calloc(graph->poly_count, 2 * sizeof(double));
    if (!islands->of_poly || !islands->surface[0]) {
        return false;
    }
    islands->surface[1] = islands->surface[0] + graph->poly_count;
    label_islands(islands->of_poly, graph, excluded);
    measure_islands(islands, graph);
    for (uint32_t i = 0; i < graph->connections.count; i++) {
        const witsi_offmesh_connection* connection = &graph->connections.items[i];
        witsi_island_link link = {islands->of_poly[connection->from_poly], islands->of_poly[connection->to_poly]};
        bool counts = link.from != link.to && link.from != WITSI_NONE && link.to != WITSI_NONE &&
                      !(excluded >> connection->area & 1);
        if (counts && !WITSI_LIST_ADD(islands->one_way_links, link)) {
            return false;
        }
    }
    return true;
}
