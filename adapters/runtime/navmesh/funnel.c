// Turns a corridor into waypoints. The funnel algorithm (Lee and Preparata, 1984) runs on each section between off-mesh
// connections. A second pass drops each bend that a straight line can skip at no extra cost.
#include "search.h"

#define SAME_POINT_SQUARED 1e-6f

// A part of the corridor with no off-mesh connection. Its portals are the edges from `begin` up to `end`, and then the
// point `last`, which acts as portal `end` and has no width.
typedef struct section {
    witsi_search_scratch* scratch;
    const witsi_nav_query* query;
    uint32_t begin, end;
    witsi_nav_location first, last;
} section;

static witsi_nav_edge portal_at(const section* s, uint32_t portal)
{
    return portal < s->end ? s->query->graph->edges.items[s->scratch->corridor.items[portal]]
                           : (witsi_nav_edge){s->last.point, s->last.point, WITSI_NONE};
}

static uint32_t poly_before(const section* s, uint32_t portal)
{
    return portal < s->end ? s->scratch->nodes[s->scratch->corridor.items[portal]].poly : s->last.poly;
}

// The cost of the segment from `from`, which lies before portal `first`, to `to`, which lies on portal `last`. Each
// part of it pays for the polygon that it crosses.
static float segment_cost(const section* s, wits_vec3 from, wits_vec3 to, uint32_t first, uint32_t last)
{
    float cost = 0, done = 0;
    for (uint32_t i = first; i < last && !s->query->area_costs->uniform; i++) {
        witsi_nav_edge portal = portal_at(s, i);
        float before = fabsf(witsi_tri_area_2d(portal.from, portal.to, from)),
              after = fabsf(witsi_tri_area_2d(portal.from, portal.to, to));
        float reached = witsi_maxf(done, before / (before + after + FLT_MIN));
        cost += (reached - done) * witsi_poly_cost(s->query, poly_before(s, i));
        done = reached;
    }
    return (cost + (1 - done) * witsi_poly_cost(s->query, poly_before(s, last))) * witsi_distance_3d(from, to);
}

// Narrows the funnel from `apex`, portal by portal, until one side crosses the other. The corner that was crossed is
// the next bend. Returns its portal.
static uint32_t next_bend(const section* s, wits_vec3 apex, uint32_t first, wits_vec3* bend)
{
    witsi_nav_edge funnel = portal_at(s, first);
    uint32_t from_portal = first, to_portal = first;
    for (uint32_t i = first + 1; i <= s->end; i++) {
        witsi_nav_edge portal = portal_at(s, i);
        if (witsi_tri_area_2d(apex, funnel.from, portal.from) >= 0) {
            if (witsi_tri_area_2d(apex, funnel.to, portal.from) > 0) {
                *bend = funnel.to;
                return to_portal;
            }
            funnel.from = portal.from;
            from_portal = i;
        }
        if (witsi_tri_area_2d(apex, funnel.to, portal.to) <= 0) {
            if (witsi_tri_area_2d(apex, funnel.from, portal.to) < 0) {
                *bend = funnel.from;
                return from_portal;
            }
            funnel.to = portal.to;
            to_portal = i;
        }
    }
    *bend = s->last.point;
    return s->end;
}

static bool is_on_portal(witsi_nav_edge portal, wits_vec3 point)
{
    return witsi_distance_squared_2d(witsi_closest_on_segment(portal.from, portal.to, point), point) <
               SAME_POINT_SQUARED ||
           witsi_tri_area_2d(portal.from, portal.to, point) < 0;
}

static bool find_bends(const section* s)
{
    s->scratch->bends.count = 0;
    wits_vec3 apex = s->first.point;
    for (uint32_t portal = s->begin; portal <= s->end;) {
        while (portal < s->end && is_on_portal(portal_at(s, portal), apex)) {
            portal++;
        }
        wits_vec3 next;
        uint32_t reached = next_bend(s, apex, portal, &next);
        witsi_bend bend = {{apex, poly_before(s, portal)}, segment_cost(s, apex, next, portal, reached)};
        if (!WITSI_LIST_ADD(s->scratch->bends, bend)) {
            return false;
        }
        apex = next;
        portal = reached + 1;
    }
    return WITSI_LIST_ADD(s->scratch->bends, ((witsi_bend){s->last, 0}));
}

// Whether the straight line from `from` to `to` is open, ends on the same floor and costs no more than `cost`. If so,
// it updates the cost of `from`.
static bool take_short_cut(const witsi_nav_query* query, witsi_bend* from, wits_vec3 to, float cost)
{
    witsi_nav_hit raycast = witsi_nav_raycast(query, from->location, to);
    bool better = !raycast.wall && fabsf(raycast.end.point.y - to.y) < query->graph->config.height / 2 &&
                  raycast.cost <= cost * 1.0001f;
    from->cost = better ? raycast.cost : from->cost;
    return better;
}

static bool add_section_points(const section* s, float* cost)
{
    witsi_search_scratch* scratch = s->scratch;
    if (!find_bends(s) || !WITSI_LIST_RESERVE(scratch->points, scratch->bends.count)) {
        return false;
    }
    witsi_bend* bends = scratch->bends.items;
    uint32_t kept = 0;
    for (uint32_t i = 1; i < scratch->bends.count; i++) {
        bool last = i + 1 == scratch->bends.count;
        if (last ||
            !take_short_cut(s->query, &bends[kept], bends[i + 1].location.point, bends[kept].cost + bends[i].cost)) {
            bends[++kept] = bends[i];
        }
    }
    for (uint32_t i = 0; i <= kept; i++) {
        scratch->points.items[scratch->points.count++] = (wits_waypoint){bends[i].location.point, 0};
        *cost += bends[i].cost;
    }
    return true;
}

bool witsi_pull_string(witsi_search_scratch* scratch, const witsi_nav_query* query, witsi_nav_location start,
                       witsi_nav_location end, float* cost)
{
    const witsi_graph* graph = query->graph;
    section s = {scratch, query, 0, 0, start, end};
    for (; s.end < scratch->corridor.count; s.end++) {
        uint32_t index = scratch->corridor.items[s.end];
        if (index < graph->edges.count) {
            continue;
        }
        const witsi_offmesh_connection* connection = &graph->connections.items[index - graph->edges.count];
        s.last = (witsi_nav_location){connection->from, connection->from_poly};
        if (!add_section_points(&s, cost)) {
            return false;
        }
        scratch->points.items[scratch->points.count - 1].link = connection->id;
        *cost += witsi_distance_3d(connection->from, connection->to) * query->area_costs->costs[connection->area];
        s.first = (witsi_nav_location){connection->to, connection->to_poly};
        s.begin = s.end + 1;
    }
    s.last = end;
    return add_section_points(&s, cost);
}
