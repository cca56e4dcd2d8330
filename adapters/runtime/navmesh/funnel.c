// Turns a corridor into waypoints. The funnel algorithm (Lee and Preparata, 1984) runs on each section between off-mesh
// connections. A second pass drops each bend that a straight line can skip at no extra cost.
#include "search.h"

#define SAME_POINT_SQUARED 1e-6f

// A part of the corridor with no off-mesh connection. Its portals are those from `begin` up to `end`, and then the
// point `last`, which acts as portal `end` and has no width.
typedef struct section {
    witsi_search_scratch* scratch;
    const witsi_nav_query* query;
    const witsi_corridor_portal* portals;
    uint32_t begin, end;
    wits_vec3 first;
    witsi_corridor_portal last;
} section;

static const witsi_corridor_portal* portal_at(const section* s, uint32_t portal)
{
    return portal < s->end ? &s->portals[portal] : &s->last;
}

// The cost of the segment from `from`, which lies before portal `first`, to `to`, which lies on portal `last`. Each
// part of it pays for the polygon that it crosses.
static float segment_cost(const section* s, wits_vec3 from, wits_vec3 to, uint32_t first, uint32_t last)
{
    float cost = 0, done = 0;
    for (uint32_t i = first; i < last && !s->query->area_costs->uniform; i++) {
        const witsi_corridor_portal* portal = portal_at(s, i);
        float before = fabsf(witsi_tri_area_2d(portal->from, portal->to, from)),
              after = fabsf(witsi_tri_area_2d(portal->from, portal->to, to));
        float reached = witsi_maxf(done, before / (before + after + FLT_MIN));
        cost += (reached - done) * witsi_poly_cost(s->query, portal_at(s, i)->poly);
        done = reached;
    }
    return (cost + (1 - done) * witsi_poly_cost(s->query, portal_at(s, last)->poly)) * witsi_distance_3d(from, to);
}

// Narrows the funnel from `apex`, portal by portal, until one side crosses the other. The corner that was crossed is
// the next bend. Returns its portal.
static uint32_t next_bend(const section* s, wits_vec3 apex, uint32_t first, witsi_bend* bend)
{
    wits_vec3 left = portal_at(s, first)->from, right = portal_at(s, first)->to;
    uint32_t left_portal = first, right_portal = first;
    for (uint32_t i = first + 1; i <= s->end; i++) {
        const witsi_corridor_portal* portal = portal_at(s, i);
        if (witsi_tri_area_2d(apex, left, portal->from) >= 0) {
            if (witsi_tri_area_2d(apex, right, portal->from) > 0) {
                *bend = (witsi_bend){.location.point = right,
                                     .at_wall = portal_at(s, right_portal)->flags & WITSI_PORTAL_TO_IS_WALL};
                return right_portal;
            }
            left = portal->from;
            left_portal = i;
        }
        if (witsi_tri_area_2d(apex, right, portal->to) <= 0) {
            if (witsi_tri_area_2d(apex, left, portal->to) < 0) {
                *bend = (witsi_bend){.location.point = left,
                                     .at_wall = portal_at(s, left_portal)->flags & WITSI_PORTAL_FROM_IS_WALL};
                return left_portal;
            }
            right = portal->to;
            right_portal = i;
        }
    }
    *bend = (witsi_bend){.location.point = s->last.from};
    return s->end;
}

static bool is_on_portal(const witsi_corridor_portal* portal, wits_vec3 point)
{
    return witsi_distance_squared_2d(witsi_closest_on_segment(portal->from, portal->to, point), point) <
           SAME_POINT_SQUARED;
}

// The cuts round an obstacle run on from its sides, so a bend is often in line with the next portal, beyond its end.
// The funnel then has no width, and the only way to the portal leads along that line to its nearer end.
static bool is_in_line_with(const witsi_corridor_portal* portal, wits_vec3 point)
{
    float inside = witsi_tri_area_2d(portal->from, portal->to, point);
    return inside <= 0 ||
           inside * inside < SAME_POINT_SQUARED / 100 * witsi_distance_squared_2d(portal->from, portal->to);
}

static bool find_bends(const section* s)
{
    s->scratch->bends.count = 0;
    witsi_bend bend = {.location.point = s->first}, next;
    for (uint32_t portal = s->begin; portal <= s->end; bend = next) {
        wits_vec3 apex = bend.location.point;
        while (portal < s->end && is_on_portal(portal_at(s, portal), apex)) {
            portal++;
        }
        const witsi_corridor_portal* ahead = portal_at(s, portal);
        uint32_t reached = portal;
        if (portal < s->end && is_in_line_with(ahead, apex)) {
            next = (witsi_bend){.location.point = witsi_closest_on_segment(ahead->from, ahead->to, apex)};
        } else {
            reached = next_bend(s, apex, portal, &next);
        }
        bend.location.poly = portal_at(s, portal)->poly;
        bend.cost = segment_cost(s, apex, next.location.point, portal, reached);
        if (!WITSI_LIST_ADD(s->scratch->bends, bend)) {
            return false;
        }
        portal = reached + 1;
    }
    return WITSI_LIST_ADD(s->scratch->bends, ((witsi_bend){.location = {s->last.from, s->last.poly}}));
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
    bool cut = false;
    for (uint32_t i = 1; i < scratch->bends.count; i++) {
        // A path that is taut round a wall cannot skip that bend, unless the bend before it has just gone.
        cut = i + 1 < scratch->bends.count && (cut || !bends[i].at_wall) &&
              take_short_cut(s->query, &bends[kept], bends[i + 1].location.point, bends[kept].cost + bends[i].cost);
        if (!cut) {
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
    const witsi_corridor_portal* portals = scratch->corridor.items;
    section s = {.scratch = scratch, .query = query, .portals = portals, .first = start.point};
    for (; s.end < scratch->corridor.count; s.end++) {
        const witsi_corridor_portal* link = &portals[s.end];
        if (!(link->flags & WITSI_PORTAL_IS_LINK)) {
            continue;
        }
        s.last = (witsi_corridor_portal){.from = link->from, .to = link->from, .poly = link->poly};
        if (!add_section_points(&s, cost)) {
            return false;
        }
        scratch->points.items[scratch->points.count - 1].link = link->link_id;
        *cost += witsi_distance_3d(link->from, link->to) * query->area_costs->costs[link->link_area];
        s.first = link->to;
        s.begin = s.end + 1;
    }
    s.last = (witsi_corridor_portal){.from = end.point, .to = end.point, .poly = end.poly};
    return add_section_points(&s, cost);
}
