// Dijkstra's algorithm over one cluster's passages. Each carries a short funnel, so costs are those of taut paths and
// not of paths through the middles of edges, which would make long thin polygons seem dear.
#include "cluster.h"

enum { WAVE_UNSEEN, WAVE_OPEN, WAVE_CLOSED };

typedef struct flooding {
    witsi_flood* flood;
    const witsi_flood_request* request;
    const witsi_passage* passages;
    const witsi_cluster_poly* polys;
    uint16_t* passage_parents;
    bool out_of_memory;
} flooding;

static float rate_of_area(const witsi_area_costs* area_costs, uint32_t area)
{
    return area_costs->excluded >> area & 1 ? INFINITY : area_costs->costs[area];
}

static float link_cost(const witsi_area_costs* area_costs, const witsi_passage* link)
{
    float rate = rate_of_area(area_costs, link->link_area);
    return rate == INFINITY ? rate : rate * witsi_distance_3d(link->from, link->to);
}

float witsi_gate_toll(const witsi_cluster* cluster, const witsi_area_costs* area_costs, const witsi_gate* gate)
{
    const witsi_passage* passage = &witsi_cluster_passages(cluster)[gate->passage];
    if (passage->leaves == WITSI_NO_LOCAL) {
        return INFINITY;
    }
    return passage->flags & WITSI_PORTAL_IS_LINK ? link_cost(area_costs, passage) : 0;
}

static float cost_through(const witsi_wave* wave, wits_vec3 point, float rate)
{
    const wits_vec3* corner = &wave->left;
    if (witsi_tri_area_2d(wave->apex, wave->left, point) >= 0) {
        if (witsi_tri_area_2d(wave->apex, wave->right, point) <= 0) {
            return wave->cost + rate * witsi_distance_3d(wave->apex, point);
        }
        corner = &wave->right;
    }
    return wave->cost + rate * (witsi_distance_3d(wave->apex, *corner) + witsi_distance_3d(*corner, point));
}

static witsi_wave wave_from(wits_vec3 point, float cost)
{
    return (witsi_wave){point, point, point, cost, cost, WAVE_OPEN};
}

// Narrows the funnel to the edge, or turns it round a corner if the edge lies wholly behind that.
static witsi_wave wave_across(const witsi_wave* wave, const witsi_passage* edge, float rate, float next_rate)
{
    witsi_wave next = {wave->apex, edge->from, edge->to, wave->cost, 0, WAVE_OPEN};
    bool past_left = witsi_tri_area_2d(wave->apex, wave->left, edge->from) < 0;
    bool past_right = witsi_tri_area_2d(wave->apex, wave->right, edge->to) > 0;
    if (past_left && witsi_tri_area_2d(wave->apex, wave->left, edge->to) <= 0) {
        next.apex = wave->left;
        next.cost += rate * witsi_distance_3d(wave->apex, next.apex);
    } else if (past_right && witsi_tri_area_2d(wave->apex, wave->right, edge->from) >= 0) {
        next.apex = wave->right;
        next.cost += rate * witsi_distance_3d(wave->apex, next.apex);
    } else {
        next.left = past_left ? wave->left : next.left;
        next.right = past_right ? wave->right : next.right;
    }
    if (next_rate != rate) { // A wave has one rate, so a new one starts where this meets the other area.
        wits_vec3 nearest = witsi_closest_on_segment(edge->from, edge->to, next.apex);
        return wave_from(nearest, cost_through(&next, nearest, rate));
    }
    next.key = cost_through(&next, witsi_lerp_point(edge->from, edge->to, 0.5f), rate);
    return next;
}

static void offer_wave(flooding* f, uint32_t passage, uint32_t parent, const witsi_wave* wave)
{
    witsi_wave* known = &f->flood->waves.items[passage];
    if (known->state == WAVE_UNSEEN || wave->key < known->key) {
        *known = *wave;
        f->passage_parents[passage] = (uint16_t)parent;
        f->out_of_memory |= !witsi_open_push(&f->flood->open, wave->key, passage);
    }
}

static void offer_end(witsi_flood* flood, uint32_t end, uint32_t parent, float cost)
{
    if (cost < flood->costs.items[end]) {
        flood->costs.items[end] = cost;
        flood->parents.items[end] = (uint16_t)parent;
    }
}

static void reach_ends(flooding* f, uint32_t poly, uint32_t parent, const witsi_wave* wave, float rate)
{
    const witsi_flood_request* request = f->request;
    const witsi_gate* gates = witsi_cluster_gates(request->cluster);
    for (uint32_t i = f->polys[poly].first_gate; i != WITSI_NO_LOCAL; i = gates[i].next) {
        const witsi_passage* passage = &f->passages[gates[i].passage];
        float cost = cost_through(wave, gates[i].point, rate);
        if (!request->backwards) {
            offer_end(f->flood, i, parent, cost + witsi_gate_toll(request->cluster, request->area_costs, &gates[i]));
        } else if (!(passage->flags & WITSI_PORTAL_IS_LINK) || passage->enters == poly) {
            offer_end(f->flood, i, parent, cost);
        }
    }
    if (poly == request->target.poly) {
        offer_end(f->flood, request->cluster->gate_count, parent, cost_through(wave, request->target.point, rate));
    }
}

static void follow_link(flooding* f, uint32_t index, uint32_t parent, const witsi_wave* wave, float rate)
{
    const witsi_passage* link = &f->passages[index];
    bool backwards = f->request->backwards;
    float cost = cost_through(wave, backwards ? link->to : link->from, rate) + link_cost(f->request->area_costs, link);
    if (cost < INFINITY && f->flood->waves.items[index].state != WAVE_CLOSED) {
        witsi_wave next = wave_from(backwards ? link->from : link->to, cost);
        offer_wave(f, index, parent, &next);
    }
}

static void spread_over(flooding* f, uint32_t poly, uint32_t parent, const witsi_wave* wave)
{
    const witsi_area_costs* area_costs = f->request->area_costs;
    const witsi_wave* waves = f->flood->waves.items;
    float rate = rate_of_area(area_costs, f->polys[poly].area);
    if (rate == INFINITY) {
        return;
    }
    reach_ends(f, poly, parent, wave, rate);
    for (uint32_t i = f->polys[poly].first_out; i != WITSI_NO_LOCAL; i = f->passages[i].next_out) {
        const witsi_passage* passage = &f->passages[i];
        if (passage->flags & WITSI_PORTAL_IS_LINK) {
            if (!f->request->backwards) {
                follow_link(f, i, parent, wave, rate);
            }
        } else if (waves[i].state != WAVE_CLOSED && waves[passage->next_in].state != WAVE_CLOSED) {
            witsi_wave next = wave_across(wave, passage, rate, area_costs->costs[f->polys[passage->enters].area]);
            offer_wave(f, i, parent, &next);
        }
    }
    for (uint32_t i = f->polys[poly].first_link_in; f->request->backwards && i != WITSI_NO_LOCAL;
         i = f->passages[i].next_in) {
        follow_link(f, i, parent, wave, rate);
    }
}

bool witsi_flood_run(witsi_flood* flood, const witsi_flood_request* request)
{
    const witsi_cluster* cluster = request->cluster;
    uint32_t ends = cluster->gate_count + 1;
    if (!WITSI_LIST_RESERVE(flood->waves, cluster->passage_count + 1) || !WITSI_LIST_RESERVE(flood->costs, ends) ||
        !WITSI_LIST_RESERVE(flood->parents, ends + cluster->passage_count)) {
        return false;
    }
    for (uint32_t i = 0; i < ends; i++) {
        flood->costs.items[i] = INFINITY;
    }
    for (uint32_t i = 0; i < cluster->passage_count; i++) {
        flood->waves.items[i].state = WAVE_UNSEEN;
    }
    flood->open.count = 0;
    flooding f = {
        flood, request, witsi_cluster_passages(cluster), witsi_cluster_polys(cluster), flood->parents.items + ends,
        false};
    witsi_wave first = wave_from(request->source.point, 0);
    spread_over(&f, request->source.poly, WITSI_NO_LOCAL, &first);
    while (flood->open.count > 0) {
        uint32_t index = witsi_open_pop(&flood->open);
        witsi_wave* wave = &flood->waves.items[index];
        if (wave->state == WAVE_OPEN) {
            const witsi_passage* passage = &f.passages[index];
            bool reversed = request->backwards && (passage->flags & WITSI_PORTAL_IS_LINK);
            wave->state = WAVE_CLOSED;
            spread_over(&f, reversed ? passage->leaves : passage->enters, index, wave);
        }
    }
    return !f.out_of_memory;
}

void witsi_flood_free(witsi_flood* flood)
{
    free(flood->waves.items);
    free(flood->costs.items);
    free(flood->parents.items);
    free(flood->open.items);
}
