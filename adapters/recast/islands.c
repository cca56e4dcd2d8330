// Connected components by union and find, which answer `reachable` without a search.
#include "graph.h"

static uint32_t island_root(uint32_t* parents, uint32_t face)
{
    while (parents[face] != face) {
        face = parents[face] = parents[parents[face]];
    }
    return face;
}

static void unite(uint32_t* parents, uint32_t a, uint32_t b)
{
    if (b != WITSI_NONE && parents[a] != WITSI_NONE && parents[b] != WITSI_NONE) {
        a = island_root(parents, a);
        b = island_root(parents, b);
        parents[a > b ? a : b] = a > b ? b : a;
    }
}

static void label(uint32_t* parents, const witsi_graph* graph, uint64_t excluded)
{
    for (uint32_t i = 0; i < graph->face_count; i++) {
        parents[i] = excluded >> graph->faces[i].area & 1 ? WITSI_NONE : i;
    }
    for (uint32_t i = 0; i < graph->face_count; i++) {
        for (uint32_t k = 0; k < graph->faces[i].edge_count; k++) {
            unite(parents, i, graph->edges.items[graph->faces[i].first_edge + k].neighbour);
        }
    }
    for (uint32_t i = 0; i < graph->jumps.count; i++) {
        const witsi_nav_jump* jump = &graph->jumps.items[i];
        if (!jump->one_way && !(excluded >> jump->area & 1)) {
            unite(parents, jump->from_face, jump->to_face);
        }
    }
    for (uint32_t i = 0; i < graph->face_count; i++) {
        parents[i] = parents[i] == WITSI_NONE ? WITSI_NONE : island_root(parents, i);
    }
}

static double face_surface(const witsi_graph* graph, uint32_t face)
{
    const witsi_nav_edge* edges = graph->edges.items + graph->faces[face].first_edge;
    double twice = 0;
    for (uint32_t k = 1; k < graph->faces[face].edge_count; k++) {
        twice += witsi_greater(witsi_side(edges[k].from, edges[k].to, edges[0].from), 0);
    }
    return twice / 2;
}

static void measure(witsi_islands* islands, const witsi_graph* graph)
{
    double *by_island = islands->surface[0], all = 0, largest = 0;
    for (uint32_t i = 0; i < graph->face_count; i++) {
        uint32_t island = islands->of_face[i];
        if (island != WITSI_NONE) {
            double surface = face_surface(graph, i);
            all += surface;
            by_island[island] += surface;
            islands->largest = by_island[island] > by_island[islands->largest] ? island : islands->largest;
        }
        islands->surface[1][i] = all;
    }
    for (uint32_t i = 0; i < graph->face_count; i++) {
        largest += islands->of_face[i] == islands->largest ? face_surface(graph, i) : 0;
        islands->surface[0][i] = largest;
    }
}

bool witsi_islands_find(witsi_islands* islands, const witsi_graph* graph, uint64_t excluded)
{
    islands->of_face = witsi_zeroed(graph->face_count, sizeof *islands->of_face);
    islands->surface[0] = witsi_zeroed(graph->face_count, 2 * sizeof(double));
    if (!islands->of_face || !islands->surface[0]) {
        return false;
    }
    islands->surface[1] = islands->surface[0] + graph->face_count;
    label(islands->of_face, graph, excluded);
    measure(islands, graph);
    for (uint32_t i = 0; i < graph->jumps.count; i++) {
        const witsi_nav_jump* jump = &graph->jumps.items[i];
        witsi_nav_bridge bridge = {islands->of_face[jump->from_face], islands->of_face[jump->to_face]};
        bool counts = bridge.from != bridge.to && bridge.from != WITSI_NONE && bridge.to != WITSI_NONE &&
                      !(excluded >> jump->area & 1);
        if (counts && !WITSI_LIST_ADD(islands->bridges, bridge)) {
            return false;
        }
    }
    return true;
}
