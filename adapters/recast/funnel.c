// The funnel algorithm (Lee and Preparata, 1984) over each stretch between jumps, and then a pass that drops the bends
// which only the choice of faces caused.
#include "search.h"

#define SAME_POINT_SQUARED 1e-6f

// Gates `begin` up to `end` of the corridor are edges, and the one at `end` is the point `last`.
typedef struct stretch {
    witsi_searcher* searcher;
    const witsi_terrain* terrain;
    uint32_t begin, end;
    witsi_spot first, last;
} stretch;

static witsi_nav_edge gate_at(const stretch* s, uint32_t gate)
{
    return gate < s->end ? s->terrain->graph->edges.items[s->searcher->corridor.items[gate]]
                         : (witsi_nav_edge){s->last.point, s->last.point, WITSI_NONE};
}

static uint32_t face_before(const stretch* s, uint32_t gate)
{
    return gate < s->end ? s->searcher->crossings[s->searcher->corridor.items[gate]].face : s->last.face;
}

// Of the segment from `from`, which lies before gate `first`, to `to`, which lies on gate `last`.
static float segment_cost(const stretch* s, wits_vec3 from, wits_vec3 to, uint32_t first, uint32_t last)
{
    float cost = 0, done = 0;
    for (uint32_t i = first; i < last && !s->terrain->tariff->uniform; i++) {
        witsi_nav_edge gate = gate_at(s, i);
        float before = fabsf(witsi_side(gate.from, gate.to, from)), after = fabsf(witsi_side(gate.from, gate.to, to));
        float reached = witsi_greater(done, before / (before + after + FLT_MIN));
        cost += (reached - done) * witsi_face_cost(s->terrain, face_before(s, i));
        done = reached;
    }
    return (cost + (1 - done) * witsi_face_cost(s->terrain, face_before(s, last))) * witsi_span(from, to);
}

// Narrows the view from `apex` gate by gate until one side crosses the other. Returns the gate of that corner.
static uint32_t next_bend(const stretch* s, wits_vec3 apex, uint32_t first, wits_vec3* bend)
{
    witsi_nav_edge view = gate_at(s, first);
    uint32_t from_gate = first, to_gate = first;
    for (uint32_t i = first + 1; i <= s->end; i++) {
        witsi_nav_edge gate = gate_at(s, i);
        if (witsi_side(apex, view.from, gate.from) >= 0) {
            if (witsi_side(apex, view.to, gate.from) > 0) {
                *bend = view.to;
                return to_gate;
            }
            view.from = gate.from;
            from_gate = i;
        }
        if (witsi_side(apex, view.to, gate.to) <= 0) {
            if (witsi_side(apex, view.from, gate.to) < 0) {
                *bend = view.from;
                return from_gate;
            }
            view.to = gate.to;
            to_gate = i;
        }
    }
    *bend = s->last.point;
    return s->end;
}

static bool is_on_gate(witsi_nav_edge gate, wits_vec3 point)
{
    return witsi_level_squared(witsi_nearest_on(gate.from, gate.to, point), point) < SAME_POINT_SQUARED ||
           witsi_side(gate.from, gate.to, point) < 0;
}

static bool find_bends(const stretch* s)
{
    s->searcher->bends.count = 0;
    wits_vec3 apex = s->first.point;
    for (uint32_t gate = s->begin; gate <= s->end;) {
        while (gate < s->end && is_on_gate(gate_at(s, gate), apex)) {
            gate++;
        }
        wits_vec3 next;
        uint32_t reached = next_bend(s, apex, gate, &next);
        witsi_bend bend = {{apex, face_before(s, gate)}, segment_cost(s, apex, next, gate, reached)};
        if (!WITSI_LIST_ADD(s->searcher->bends, bend)) {
            return false;
        }
        apex = next;
        gate = reached + 1;
    }
    return WITSI_LIST_ADD(s->searcher->bends, ((witsi_bend){s->last, 0}));
}

// Extends `from` to `to` if the straight way is open, on the same floor, and no dearer than `cost`.
static bool take_short_cut(const witsi_terrain* terrain, witsi_bend* from, wits_vec3 to, float cost)
{
    witsi_stride stride = witsi_walk_straight(terrain, from->spot, to);
    bool better = !stride.wall && fabsf(stride.end.point.y - to.y) < terrain->graph->plots->gauge.height / 2 &&
                  stride.cost <= cost * 1.0001f;
    from->cost = better ? stride.cost : from->cost;
    return better;
}

static bool add_stretch_points(const stretch* s, float* cost)
{
    witsi_searcher* searcher = s->searcher;
    if (!find_bends(s) || !WITSI_LIST_ROOM(searcher->points, searcher->bends.count)) {
        return false;
    }
    witsi_bend* bends = searcher->bends.items;
    uint32_t kept = 0;
    for (uint32_t i = 1; i < searcher->bends.count; i++) {
        bool last = i + 1 == searcher->bends.count;
        if (last ||
            !take_short_cut(s->terrain, &bends[kept], bends[i + 1].spot.point, bends[kept].cost + bends[i].cost)) {
            bends[++kept] = bends[i];
        }
    }
    for (uint32_t i = 0; i <= kept; i++) {
        searcher->points.items[searcher->points.count++] = (wits_waypoint){bends[i].spot.point, 0};
        *cost += bends[i].cost;
    }
    return true;
}

bool witsi_pull_string(witsi_searcher* searcher, const witsi_terrain* terrain, witsi_spot start, witsi_spot end,
                       float* cost)
{
    const witsi_graph* graph = terrain->graph;
    stretch s = {searcher, terrain, 0, 0, start, end};
    for (; s.end < searcher->corridor.count; s.end++) {
        uint32_t index = searcher->corridor.items[s.end];
        if (index < graph->edges.count) {
            continue;
        }
        const witsi_nav_jump* jump = &graph->jumps.items[index - graph->edges.count];
        s.last = (witsi_spot){jump->from, jump->from_face};
        if (!add_stretch_points(&s, cost)) {
            return false;
        }
        searcher->points.items[searcher->points.count - 1].link = jump->id;
        *cost += witsi_span(jump->from, jump->to) * terrain->tariff->costs[jump->area];
        s.first = (witsi_spot){jump->to, jump->to_face};
        s.begin = s.end + 1;
    }
    s.last = end;
    return add_stretch_points(&s, cost);
}
