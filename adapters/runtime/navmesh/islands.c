// Finds islands (connected components) with union-find, so that `reachable` needs no search. It works on regions, of
// which a tile has only a few, so it is cheap enough to do again after each change.
#include "edit.h"

bool witsi_islands_reserve(witsi_islands* islands, uint32_t regions, uint32_t connections)
{
    if (regions >= islands->capacity) {
        regions += regions / 2 + 64;
        if (!witsi_resize(&islands->of_region, regions, sizeof *islands->of_region) ||
            !witsi_resize(&islands->surface[0], regions, sizeof(double)) ||
            !witsi_resize(&islands->surface[1], regions, sizeof(double))) {
            return false;
        }
        islands->capacity = regions;
    }
    return WITSI_LIST_HOLD(islands->one_way_links, connections);
}

static void unite_if_allowed(uint32_t* parents, uint32_t a, uint32_t b)
{
    if (parents[a] != WITSI_NONE && parents[b] != WITSI_NONE) {
        witsi_unite(parents, a, b);
    }
}

static void unite_links(uint32_t* parents, const witsi_region_links* links, uint32_t first_from, uint32_t first_to)
{
    for (uint32_t i = 0; i < links->count; i++) {
        unite_if_allowed(parents, first_from + links->items[i].from, first_to + links->items[i].to);
    }
}

// Also leaves each region's own surface in surface[1].
static void label_islands(witsi_islands* islands, const witsi_graph* graph, uint64_t excluded)
{
    uint32_t* parents = islands->of_region;
    const witsi_graph_tile* tiles = graph->tiles.items;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const witsi_graph_tile* tile = &tiles[graph->order.items[i]];
        for (uint32_t k = 0, region = tile->first_region; k < tile->shape.regions.count; k++, region++) {
            parents[region] = excluded >> tile->shape.regions.items[k].area & 1 ? WITSI_NONE : region;
            islands->surface[0][region] = 0;
            islands->surface[1][region] = tile->shape.regions.items[k].surface;
        }
        unite_links(parents, &tile->shape.region_links, tile->first_region, tile->first_region);
        // The tiles at -X and -Z have had their turn, and each border is seen from one side only.
        for (uint32_t k = 0; k < 4; k += 3) {
            if (tile->neighbours[k] != WITSI_NONE) {
                unite_links(parents, &tile->borders[k].region_links, tile->first_region,
                            tiles[tile->neighbours[k]].first_region);
            }
        }
    }
    for (uint32_t i = 0; i < graph->connections.count; i++) {
        const witsi_offmesh_connection* connection = &graph->connections.items[i];
        if (!connection->one_way && !(excluded >> connection->area & 1)) {
            unite_if_allowed(parents, witsi_region_of(graph, connection->from_poly),
                             witsi_region_of(graph, connection->to_poly));
        }
    }
    for (uint32_t i = 0; i < graph->region_count; i++) {
        parents[i] = parents[i] == WITSI_NONE ? WITSI_NONE : witsi_find_root(parents, i);
    }
}

// Finds the largest island and fills both prefix sums. surface[0] first holds each island's total.
static void measure_islands(witsi_islands* islands, uint32_t region_count)
{
    double *by_island = islands->surface[0], all = 0, largest = 0;
    islands->largest = 0;
    for (uint32_t i = 0; i < region_count; i++) {
        uint32_t island = islands->of_region[i];
        if (island != WITSI_NONE) {
            by_island[island] += islands->surface[1][i];
            islands->largest = by_island[island] > by_island[islands->largest] ? island : islands->largest;
        }
    }
    for (uint32_t i = 0; i < region_count; i++) {
        double surface = islands->of_region[i] == WITSI_NONE ? 0 : islands->surface[1][i];
        islands->surface[0][i] = largest += islands->of_region[i] == islands->largest ? surface : 0;
        islands->surface[1][i] = all += surface;
    }
}

void witsi_islands_find(witsi_islands* islands, const witsi_graph* graph, uint64_t excluded)
{
    label_islands(islands, graph, excluded);
    measure_islands(islands, graph->region_count);
    islands->one_way_links.count = 0;
    witsi_island_link last = {WITSI_NONE, WITSI_NONE};
    for (uint32_t i = 0; i < graph->connections.count; i++) {
        const witsi_offmesh_connection* connection = &graph->connections.items[i];
        witsi_island_link link = {islands->of_region[witsi_region_of(graph, connection->from_poly)],
                                  islands->of_region[witsi_region_of(graph, connection->to_poly)]};
        if (link.from != link.to && link.from != WITSI_NONE && link.to != WITSI_NONE &&
            !(excluded >> connection->area & 1) && (link.from != last.from || link.to != last.to)) {
            islands->one_way_links.items[islands->one_way_links.count++] = last = link;
        }
    }
}
