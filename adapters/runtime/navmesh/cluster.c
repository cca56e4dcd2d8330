// Copies a tile's passages out of the graph, and places its gates.
#include "cluster.h"

// Closer gates give straighter paths, and larger tables.
#define GATE_SPACING 12.0f
#define MAX_GATES_PER_EDGE 8
// A tile is flooded once from each gate when it changes. This bounds the passages that those floods visit.
#define MAX_CLUSTER_WORK 250000

typedef struct cluster_draft {
    const witsi_graph* graph;
    uint32_t tile_index, first_poly, poly_count;
    uint64_t code;
    WITSI_LIST(witsi_passage) passages;
    WITSI_LIST(witsi_gate) gates;
    uint64_t* wall_corners; // An open-addressed set of hashes.
    uint32_t corner_mask;
    bool out_of_memory;
} cluster_draft;

static uint64_t morton_code(const witsi_graph* graph, uint32_t tile_index)
{
    witsi_tile_place place = graph->table.places.items[tile_index];
    uint32_t x = (uint32_t)place.x ^ 0x80000000u, z = (uint32_t)place.z ^ 0x80000000u;
    uint64_t code = 0;
    for (uint32_t bit = 0; bit < 32; bit++) {
        code |= (uint64_t)((x >> bit & 1) | (z >> bit & 1) << 1) << 2 * bit;
    }
    return code;
}

static uint64_t hash_point(uint64_t hash, wits_vec3 point)
{
    uint32_t bits[3];
    memcpy(bits, &point, sizeof bits);
    return witsi_digest_word(witsi_digest_word(hash, (uint64_t)bits[0] << 32 | bits[2]), bits[1]);
}

uint64_t witsi_connection_key(const witsi_offmesh_connection* connection)
{
    return hash_point(hash_point(connection->id, connection->from), connection->to);
}

static bool find_wall_corner(cluster_draft* d, wits_vec3 point, bool add)
{
    uint64_t hash = hash_point(0, point) | 1;
    uint32_t at = (uint32_t)(hash >> 32) & d->corner_mask;
    while (d->wall_corners[at] && d->wall_corners[at] != hash) {
        at = (at + 1) & d->corner_mask;
    }
    if (add) {
        d->wall_corners[at] = hash;
    }
    return d->wall_corners[at] == hash;
}

static bool collect_wall_corners(cluster_draft* d)
{
    const witsi_nav_poly* polys = d->graph->polys + d->first_poly;
    uint32_t edge_count = 0;
    for (uint32_t i = 0; i < d->poly_count; i++) {
        edge_count += polys[i].edge_count;
    }
    while (d->corner_mask <= 2 * edge_count) {
        d->corner_mask = 2 * d->corner_mask + 1;
    }
    d->wall_corners = witsi_calloc((size_t)d->corner_mask + 1, sizeof *d->wall_corners);
    for (uint32_t i = 0; d->wall_corners && i < d->poly_count; i++) {
        const witsi_nav_edge* edges = d->graph->edges.items + polys[i].first_edge;
        for (uint32_t k = 0; k < polys[i].edge_count; k++) {
            if (edges[k].neighbour == WITSI_NONE) {
                find_wall_corner(d, edges[k].from, true);
                find_wall_corner(d, edges[k].to, true);
            }
        }
    }
    return d->wall_corners != NULL;
}

static uint16_t local_poly(const cluster_draft* d, uint32_t poly)
{
    return (uint16_t)(d->graph->polys[poly].tile_index == d->tile_index ? poly - d->first_poly : WITSI_NO_LOCAL);
}

static void add_gate(cluster_draft* d, uint64_t key, uint32_t other_poly, wits_vec3 point, wits_vec3 beyond)
{
    witsi_gate gate = {
        key, morton_code(d->graph, d->graph->polys[other_poly].tile_index), point, beyond, d->passages.count - 1, 0};
    d->out_of_memory |= !WITSI_LIST_ADD(d->gates, gate);
}

// The neighbour's edge that leads back over the same ground.
static const witsi_nav_edge* opposite_edge(const witsi_graph* graph, uint32_t poly, const witsi_nav_edge* edge)
{
    const witsi_nav_edge *edges = graph->edges.items + graph->polys[edge->neighbour].first_edge, *best = edge;
    float least = FLT_MAX;
    for (uint32_t k = 0; k < graph->polys[edge->neighbour].edge_count; k++) {
        float gap =
            witsi_distance_squared_2d(edges[k].to, edge->from) + witsi_distance_squared_2d(edges[k].from, edge->to);
        if (edges[k].neighbour == poly && gap < least) {
            best = &edges[k];
            least = gap;
        }
    }
    return best;
}

// The two tiles may differ about an edge's height, so both place its gates by the edge of the tile with the lower code.
static void add_edge_gates(cluster_draft* d, uint32_t poly, const witsi_nav_edge* edge)
{
    bool leads = d->code < morton_code(d->graph, d->graph->polys[edge->neighbour].tile_index);
    const witsi_nav_edge* shared = leads ? edge : opposite_edge(d->graph, poly, edge);
    float wanted = sqrtf(witsi_distance_squared_2d(shared->from, shared->to)) / GATE_SPACING + 1;
    uint32_t count = (uint32_t)witsi_minf(wanted, MAX_GATES_PER_EDGE);
    for (uint32_t i = 0; i < count; i++) {
        wits_vec3 point = witsi_lerp_point(shared->from, shared->to, ((float)i + 0.5f) / (float)count);
        add_gate(d, hash_point(hash_point(i, shared->from), shared->to), edge->neighbour, point, point);
    }
}

static void add_edge_passage(cluster_draft* d, uint32_t poly, const witsi_nav_edge* edge)
{
    witsi_passage passage = {edge->from, edge->to, .leaves = local_poly(d, poly),
                             .enters = local_poly(d, edge->neighbour)};
    passage.flags |= find_wall_corner(d, edge->from, false) ? WITSI_PORTAL_FROM_IS_WALL : 0;
    passage.flags |= find_wall_corner(d, edge->to, false) ? WITSI_PORTAL_TO_IS_WALL : 0;
    d->out_of_memory |= !WITSI_LIST_ADD(d->passages, passage);
    if (passage.enters == WITSI_NO_LOCAL) {
        add_edge_gates(d, poly, edge);
    }
}

static void add_link_passage(cluster_draft* d, const witsi_offmesh_connection* link)
{
    witsi_passage passage = {link->from,
                             link->to,
                             link->id,
                             local_poly(d, link->from_poly),
                             local_poly(d, link->to_poly),
                             .flags = WITSI_PORTAL_IS_LINK,
                             .link_area = (uint16_t)link->area};
    d->out_of_memory |= !WITSI_LIST_ADD(d->passages, passage);
    if (passage.enters == WITSI_NO_LOCAL) {
        add_gate(d, witsi_connection_key(link), link->to_poly, link->from, link->to);
    } else if (passage.leaves == WITSI_NO_LOCAL) {
        add_gate(d, witsi_connection_key(link), link->from_poly, link->to, link->to);
    }
}

static void add_passages(cluster_draft* d, witsi_arrivals arrivals)
{
    const witsi_graph* graph = d->graph;
    for (uint32_t poly = d->first_poly; poly < d->first_poly + d->poly_count; poly++) {
        const witsi_nav_edge* edges = graph->edges.items + graph->polys[poly].first_edge;
        for (uint32_t k = 0; k < graph->polys[poly].edge_count; k++) {
            if (edges[k].neighbour != WITSI_NONE) {
                add_edge_passage(d, poly, &edges[k]);
            }
        }
        for (uint32_t i = graph->polys[poly].first_connection; i != WITSI_NONE; i = graph->connections.items[i].next) {
            add_link_passage(d, &graph->connections.items[i]);
        }
    }
    for (uint32_t i = arrivals.first; i != WITSI_NONE; i = arrivals.next[i]) {
        add_link_passage(d, &graph->connections.items[i]);
    }
}

static int compare_gates(const void* first, const void* second)
{
    const witsi_gate *a = first, *b = second;
    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    return (a->passage > b->passage) - (a->passage < b->passage);
}

// An edge that has no other direction stands for itself.
static uint16_t opposite_passage(const witsi_cluster* cluster, uint32_t index)
{
    const witsi_passage *passages = witsi_cluster_passages(cluster), *edge = &passages[index];
    uint16_t at = witsi_cluster_polys(cluster)[edge->enters].first_out;
    for (; at != WITSI_NO_LOCAL; at = passages[at].next_out) {
        if (passages[at].enters == edge->leaves && !(passages[at].flags & WITSI_PORTAL_IS_LINK) &&
            witsi_distance_squared_2d(passages[at].from, edge->to) == 0) {
            return at;
        }
    }
    return (uint16_t)index;
}

// Threads each polygon's passages and gates on its lists.
static void thread_lists(witsi_cluster* cluster)
{
    witsi_gate* gates = witsi_cluster_gates(cluster);
    witsi_passage* passages = witsi_cluster_passages(cluster);
    witsi_cluster_poly* polys = witsi_cluster_polys(cluster);
    for (uint32_t i = cluster->gate_count; i-- > 0;) {
        witsi_cluster_poly* poly = &polys[witsi_gate_poly(cluster, &gates[i])];
        gates[i].next = poly->first_gate;
        poly->first_gate = (uint16_t)i;
    }
    for (uint32_t i = cluster->passage_count; i-- > 0;) {
        witsi_passage* passage = &passages[i];
        bool is_link = passage->flags & WITSI_PORTAL_IS_LINK;
        cluster->areas |= (uint64_t)is_link << passage->link_area;
        if (passage->leaves == WITSI_NO_LOCAL || passage->enters == WITSI_NO_LOCAL) {
            continue;
        }
        passage->next_out = polys[passage->leaves].first_out;
        polys[passage->leaves].first_out = (uint16_t)i;
        if (is_link) {
            passage->next_in = polys[passage->enters].first_link_in;
            polys[passage->enters].first_link_in = (uint16_t)i;
        }
    }
    for (uint32_t i = 0; i < cluster->passage_count; i++) {
        if (passages[i].enters != WITSI_NO_LOCAL && !(passages[i].flags & WITSI_PORTAL_IS_LINK)) {
            passages[i].next_in = opposite_passage(cluster, i);
        }
    }
}

static witsi_cluster* pack_cluster(cluster_draft* d)
{
    size_t size = sizeof(witsi_cluster) + d->gates.count * sizeof(witsi_gate) +
                  d->passages.count * sizeof(witsi_passage) + d->poly_count * sizeof(witsi_cluster_poly);
    witsi_cluster* cluster = malloc(size);
    if (!cluster) {
        return NULL;
    }
    *cluster = (witsi_cluster){d->code, 0, (uint32_t)size, d->gates.count, d->passages.count, d->poly_count};
    for (uint32_t i = 0; i < d->gates.count; i++) {
        witsi_cluster_gates(cluster)[i] = d->gates.items[i];
    }
    qsort(witsi_cluster_gates(cluster), d->gates.count, sizeof(witsi_gate), compare_gates);
    for (uint32_t i = 0; i < d->passages.count; i++) {
        witsi_cluster_passages(cluster)[i] = d->passages.items[i];
    }
    for (uint32_t i = 0; i < d->poly_count; i++) {
        uint16_t area = d->graph->polys[d->first_poly + i].area;
        witsi_cluster_polys(cluster)[i] = (witsi_cluster_poly){WITSI_NO_LOCAL, WITSI_NO_LOCAL, WITSI_NO_LOCAL, area};
        cluster->areas |= (uint64_t)1 << area;
    }
    thread_lists(cluster);
    return cluster;
}

wits_result witsi_cluster_create(const witsi_graph* graph, uint32_t tile_index, witsi_arrivals arrivals,
                                 witsi_cluster** cluster)
{
    cluster_draft d = {.graph = graph,
                       .tile_index = tile_index,
                       .code = morton_code(graph, tile_index),
                       .first_poly = graph->tiles.items[tile_index].first_poly,
                       .poly_count = graph->tiles.items[tile_index].poly_count};
    d.out_of_memory = !collect_wall_corners(&d);
    if (!d.out_of_memory) {
        add_passages(&d, arrivals);
    }
    bool fits = d.poly_count < WITSI_NO_LOCAL && d.passages.count < WITSI_NO_LOCAL &&
                (uint64_t)d.gates.count * d.passages.count <= MAX_CLUSTER_WORK;
    *cluster = fits && !d.out_of_memory ? pack_cluster(&d) : NULL;
    free(d.wall_corners);
    free(d.passages.items);
    free(d.gates.items);
    if (!fits) {
        return WITS_ERROR_LIMIT;
    }
    return *cluster ? WITS_OK : WITS_ERROR_NO_MEMORY;
}
