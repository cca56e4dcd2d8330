// A* over edges. Each edge is crossed where the straight way to the goal would cross it, not at its middle, so that
// large polygons do not bend the path.
#include "search.h"

// A trip of fewer metres than this tries A* first, until that has reached this many nodes.
#define NEAR_TRIP 80.0f
#define NEAR_TRIP_NODES 400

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
    free(scratch->reach.marks);
    free(scratch->open.items);
    witsi_route_scratch_free(&scratch->route);
    free(scratch->corridor.items);
    free(scratch->bends.items);
    free(scratch->points.items);
}

// Starts a new search. Raising the generation makes every node count as unvisited, with no need to clear the arrays.
static bool begin_generation(witsi_search_scratch* scratch, const witsi_graph* graph)
{
    uint32_t nodes = graph->edges.count + graph->connections.count + 1;
    if (nodes > scratch->node_capacity || scratch->generation > UINT32_MAX - 4) {
        nodes += nodes / 8; // Room for doors to come.
        free(scratch->nodes);
        scratch->nodes = witsi_calloc(nodes, sizeof *scratch->nodes);
        scratch->node_capacity = scratch->nodes ? nodes : 0;
        scratch->generation = 0;
    }
    scratch->generation += 2;
    return scratch->nodes != NULL;
}

// Records the node if this is the cheapest way to it so far.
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
    s->reached += known->generation != scratch->generation;
    *known = node;
    s->out_of_memory |= !witsi_open_push(&scratch->open, node.estimate, index);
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

static bool trace_corridor(witsi_search_scratch* scratch, const witsi_graph* graph, uint32_t goal)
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
        witsi_corridor_portal* portal = &scratch->corridor.items[--count];
        if (at < graph->edges.count) {
            *portal = (witsi_corridor_portal){
                graph->edges.items[at].from, graph->edges.items[at].to, scratch->nodes[at].poly, 0, 0, 0};
        } else {
            const witsi_offmesh_connection* link = &graph->connections.items[at - graph->edges.count];
            *portal = (witsi_corridor_portal){
                link->from, link->to, link->from_poly, link->id, WITSI_PORTAL_IS_LINK, (uint16_t)link->area};
        }
    }
    return true;
}

static bool find_corridor(search* s, uint32_t limit)
{
    witsi_search_scratch* scratch = s->scratch;
    const witsi_graph* graph = s->query->graph;
    if (!begin_generation(scratch, graph)) {
        return false;
    }
    s->reached = scratch->open.count = 0;
    expand(s, WITSI_NONE, s->start, 0, WITSI_NONE);
    while (scratch->open.count > 0 && !s->out_of_memory && (limit == 0 || s->reached <= limit)) {
        uint32_t index = witsi_open_pop(&scratch->open);
        witsi_search_node* node = &scratch->nodes[index];
        if (index == s->goal) {
            return trace_corridor(scratch, graph, index);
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

// A* is the quickest for a short trip, and gives way to the hierarchy if the trip turns out to be long. It has the last
// word, since the hierarchy does not know of a border that only one of two tiles finds passable.
static bool choose_corridor(search* s, uint32_t limit)
{
    if (witsi_hierarchy_is_usable(s->query->graph)) {
        bool is_near = witsi_distance_3d(s->start.point, s->end.point) < NEAR_TRIP;
        if ((is_near && find_corridor(s, NEAR_TRIP_NODES)) ||
            witsi_find_route(&s->scratch->route, s->query, s->start, s->end, &s->scratch->corridor)) {
            return true;
        }
    }
    return find_corridor(s, limit);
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
    // The islands tell whether the goal is reachable. If not, aim for the nearest point that is, so that no search has
    // to explore the whole level.
    wits_path path = {.status = WITS_PATH_COMPLETE};
    if (!witsi_can_reach(&scratch->reach, query, s.start.poly, s.end.poly)) {
        s.end = witsi_nearest_reachable(&scratch->reach, query, s.start.poly, to);
        path.status = WITS_PATH_PARTIAL;
    }
    uint32_t first = scratch->points.count;
    if (s.end.poly == WITSI_NONE || !choose_corridor(&s, limit) ||
        !witsi_pull_string(scratch, query, s.start, s.end, &path.cost)) {
        scratch->points.count = first;
        return (wits_path){.status = WITS_PATH_SEARCH_LIMIT};
    }
    path.point_count = scratch->points.count - first;
    return path;
}
