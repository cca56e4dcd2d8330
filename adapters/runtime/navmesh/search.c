// A* over edges. Each edge is crossed where the straight way to the goal would cross it, not at its middle, so that
// large polygons do not bend the path.
#include "search.h"

typedef struct search {
    witsi_search_scratch* scratch;
    const witsi_nav_query* query;
    witsi_nav_location start, end;
    uint32_t goal; // The index of the node that stands for the goal.
    uint32_t reached;
    bool out_of_memory;
} search;

void witsi_search_scratch_free(witsi_search_scratch* scratch)
{
    free(scratch->nodes);
    free(scratch->island_generations);
    free(scratch->open.items);
    free(scratch->corridor.items);
    free(scratch->bends.items);
    free(scratch->points.items);
}

// Starts a new search. Raising the generation makes every node count as unvisited, with no need to clear the arrays.
static bool begin_generation(witsi_search_scratch* scratch, const witsi_graph* graph)
{
    uint32_t nodes = graph->edges.count + graph->connections.count + 1;
    if (nodes > scratch->node_capacity || graph->poly_count > scratch->island_capacity ||
        scratch->generation > UINT32_MAX - 4) {
        free(scratch->nodes);
        free(scratch->island_generations);
        scratch->node_capacity = nodes > scratch->node_capacity ? nodes : scratch->node_capacity;
        scratch->island_capacity =
            graph->poly_count > scratch->island_capacity ? graph->poly_count : scratch->island_capacity;
        scratch->nodes = witsi_calloc(scratch->node_capacity, sizeof *scratch->nodes);
        scratch->island_generations = witsi_calloc(scratch->island_capacity, sizeof *scratch->island_generations);
        scratch->generation = 0;
    }
    if (!scratch->nodes || !scratch->island_generations) {
        scratch->node_capacity = 0;
        return false;
    }
    scratch->generation += 2;
    return true;
}

// Stamps the polygon's island, and every island that one-way links lead to from it, with the current generation.
static void mark_islands_from(witsi_search_scratch* scratch, const witsi_nav_query* query, uint32_t poly)
{
    const witsi_islands* islands = query->islands;
    uint32_t *generations = scratch->island_generations, generation = scratch->generation;
    generations[witsi_island_of(query, poly)] = generation;
    for (bool spreading = true; spreading;) {
        spreading = false;
        for (uint32_t i = 0; i < islands->one_way_links.count; i++) {
            witsi_island_link link = islands->one_way_links.items[i];
            if (generations[link.from] == generation && generations[link.to] != generation) {
                generations[link.to] = generation;
                spreading = true;
            }
        }
    }
}

bool witsi_can_reach(witsi_search_scratch* scratch, const witsi_nav_query* query, uint32_t from_poly, uint32_t to_poly)
{
    const witsi_islands* islands = query->islands;
    if (from_poly == WITSI_NONE || to_poly == WITSI_NONE) {
        return false;
    }
    if (witsi_island_of(query, from_poly) == witsi_island_of(query, to_poly)) {
        return true;
    }
    if (islands->one_way_links.count == 0 || !begin_generation(scratch, query->graph)) {
        return false;
    }
    mark_islands_from(scratch, query, from_poly);
    return scratch->island_generations[witsi_island_of(query, to_poly)] == scratch->generation;
}

// The open list is a binary min-heap on the estimated total cost.
static uint32_t pop_cheapest(witsi_search_scratch* scratch)
{
    witsi_open_node* heap = scratch->open.items;
    uint32_t cheapest = heap[0].index, count = --scratch->open.count, at = 0;
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        child += heap[child + 1].estimate < heap[child].estimate;
        if (heap[count].estimate <= heap[child].estimate) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return cheapest;
}

// Records the node if this is the cheapest way to it so far. An outdated heap entry stays, and is skipped when popped.
static void relax(search* s, uint32_t index, witsi_search_node node)
{
    witsi_search_scratch* scratch = s->scratch;
    witsi_search_node* known = &scratch->nodes[index];
    node.estimate = node.cost + witsi_distance_3d(node.point, s->end.point) * s->query->area_costs->cheapest;
    node.generation = scratch->generation;
    if (known->generation > scratch->generation ||
        (known->generation == scratch->generation && known->estimate <= node.estimate)) {
        return;
    }
    if (!WITSI_LIST_RESERVE(scratch->open, 1)) {
        s->out_of_memory = true;
        return;
    }
    s->reached += known->generation != scratch->generation;
    *known = node;
    witsi_open_node* heap = scratch->open.items;
    uint32_t at = scratch->open.count++;
    for (; at > 0 && heap[(at - 1) / 2].estimate > node.estimate; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = (witsi_open_node){node.estimate, index};
}

// The point of the edge on the shortest way from `from` to `to` that touches it, seen from above.
static wits_vec3 best_point_on(const witsi_nav_edge* edge, wits_vec3 from, wits_vec3 to)
{
    float before = fabsf(witsi_tri_area_2d(edge->from, edge->to, from)),
          after = fabsf(witsi_tri_area_2d(edge->from, edge->to, to));
    return witsi_closest_on_segment(edge->from, edge->to,
                                    witsi_lerp_point(from, to, before / (before + after + FLT_MIN)));
}

// Relaxes each way out of the polygon at `at`: to the goal, over each edge that does not lead back to the polygon
// `behind`, and through each off-mesh connection.
static void expand(search* s, uint32_t parent, witsi_nav_location at, float cost, uint32_t behind)
{
    const witsi_graph* graph = s->query->graph;
    const witsi_area_costs* area_costs = s->query->area_costs;
    const witsi_nav_poly* poly = &graph->polys[at.poly];
    float cost_per_metre = area_costs->costs[poly->area];
    witsi_search_node next = {.parent = parent, .poly = at.poly};
    if (at.poly == s->end.poly) {
        next.point = s->end.point;
        next.cost = cost + witsi_distance_3d(at.point, next.point) * cost_per_metre;
        relax(s, s->goal, next);
    }
    for (uint32_t i = poly->first_edge; i < poly->first_edge + poly->edge_count; i++) {
        const witsi_nav_edge* edge = &graph->edges.items[i];
        if (edge->neighbour != behind && witsi_may_enter(s->query, edge->neighbour)) {
            next.point = best_point_on(edge, at.point, s->end.point);
            next.cost = cost + witsi_distance_3d(at.point, next.point) * cost_per_metre;
            relax(s, i, next);
        }
    }
    for (uint32_t i = poly->first_connection; i != WITSI_NONE; i = graph->connections.items[i].next) {
        const witsi_offmesh_connection* connection = &graph->connections.items[i];
        if (!(area_costs->excluded >> connection->area & 1) && witsi_may_enter(s->query, connection->to_poly)) {
            next.point = connection->to;
            next.cost = cost + witsi_distance_3d(at.point, connection->from) * cost_per_metre +
                        witsi_distance_3d(connection->from, connection->to) * area_costs->costs[connection->area];
            relax(s, graph->edges.count + i, next);
        }
    }
}

static bool trace_corridor(witsi_search_scratch* scratch, uint32_t goal)
{
    uint32_t count = 0;
    for (uint32_t at = scratch->nodes[goal].parent; at != WITSI_NONE; at = scratch->nodes[at].parent) {
        count++;
    }
    scratch->corridor.count = 0;
    if (!WITSI_LIST_RESERVE(scratch->corridor, count)) {
        return false;
    }
    scratch->corridor.count = count;
    for (uint32_t at = scratch->nodes[goal].parent; at != WITSI_NONE; at = scratch->nodes[at].parent) {
        scratch->corridor.items[--count] = at;
    }
    return true;
}

static bool find_corridor(search* s, uint32_t limit)
{
    witsi_search_scratch* scratch = s->scratch;
    const witsi_graph* graph = s->query->graph;
    scratch->open.count = 0;
    expand(s, WITSI_NONE, s->start, 0, WITSI_NONE);
    while (scratch->open.count > 0 && !s->out_of_memory && (limit == 0 || s->reached <= limit)) {
        uint32_t index = pop_cheapest(scratch);
        witsi_search_node* node = &scratch->nodes[index];
        if (index == s->goal) {
            return trace_corridor(scratch, index);
        }
        if (node->generation == scratch->generation) {
            node->generation++;
            bool walked = index < graph->edges.count;
            uint32_t poly = walked ? graph->edges.items[index].neighbour
                                   : graph->connections.items[index - graph->edges.count].to_poly;
            expand(s, index, (witsi_nav_location){node->point, poly}, node->cost, walked ? node->poly : WITSI_NONE);
        }
    }
    return false;
}

wits_path witsi_find_path(witsi_search_scratch* scratch, const witsi_nav_query* query, wits_vec3 from, wits_vec3 to,
                          uint32_t limit)
{
    const witsi_graph* graph = query->graph;
    search s = {.scratch = scratch,
                .query = query,
                .start = witsi_start_location(query, from),
                .end = witsi_goal_location(query, to),
                .goal = graph->edges.count + graph->connections.count};
    if (s.start.poly == WITSI_NONE || !witsi_is_valid_query_point(to)) {
        return (wits_path){.status = WITS_PATH_NONE};
    }
    if (!begin_generation(scratch, graph)) {
        return (wits_path){.status = WITS_PATH_SEARCH_LIMIT};
    }
    // The islands tell whether the goal is reachable. If not, aim for the nearest point that is, so that A* never has
    // to explore the whole level.
    wits_path path = {.status = WITS_PATH_COMPLETE};
    if (!witsi_can_reach(scratch, query, s.start.poly, s.end.poly)) {
        mark_islands_from(scratch, query, s.start.poly);
        witsi_nav_extents anywhere = {FLT_MAX, FLT_MAX, FLT_MAX, scratch->island_generations, scratch->generation};
        s.end = witsi_nearest_location(query, to, anywhere);
        path.status = WITS_PATH_PARTIAL;
    }
    uint32_t first = scratch->points.count;
    if (!find_corridor(&s, limit) || !witsi_pull_string(scratch, query, s.start, s.end, &path.cost)) {
        scratch->points.count = first;
        return (wits_path){.status = WITS_PATH_SEARCH_LIMIT};
    }
    path.point_count = scratch->points.count - first;
    return path;
}
