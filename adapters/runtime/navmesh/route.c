// A search of the hierarchy. Each end floods its own tile and climbs the tree. The two meet at the cheapest gate, and
// the tables' `via` entries unfold that way into a corridor.
#include "route.h"

enum { FROM_START, TO_GOAL };

typedef struct routing {
    witsi_route_scratch* scratch;
    const witsi_hierarchy* hierarchy;
    const witsi_nav_query* query;
    uint32_t filter;
    witsi_corridor* corridor;
    const witsi_cell* leaf; // Where the corridor ends so far, and at which of its gates.
    uint32_t gate;
    bool failed;
} routing;

void witsi_route_scratch_free(witsi_route_scratch* scratch)
{
    for (int i = 0; i < 2; i++) {
        witsi_flood_free(&scratch->climbs[i].flood);
        free(scratch->climbs[i].rungs.items);
        free(scratch->climbs[i].costs.items);
    }
    free(scratch->exits.items);
    free(scratch->visited.items);
    free(scratch->trail.items);
    free(scratch->open.items);
}

static const witsi_cell* leaf_under(const routing* r, witsi_nav_location at)
{
    return r->hierarchy->tiles.items[r->query->graph->polys[at.poly].tile_index].leaf;
}

static uint32_t first_poly_of(const routing* r, const witsi_cell* leaf)
{
    return r->query->graph->tiles.items[leaf->tile_index].first_poly;
}

static const float* outer_costs(const witsi_climb* climb, uint32_t rung)
{
    return &climb->costs.items[climb->rungs.items[rung].first + climb->rungs.items[rung].cell->inner];
}

static const float* inner_rows(const routing* r, const witsi_cell* cell, uint32_t way)
{
    return way == FROM_START ? cell->costs[r->filter]->from_inner : cell->costs[r->filter]->to_inner;
}

static void lower_costs(float* restrict costs, const float* restrict row, size_t count, float base)
{
    for (size_t j = 0; j < count; j++) {
        costs[j] = base + row[j] < costs[j] ? base + row[j] : costs[j];
    }
}

// From the costs of a child's outer gates to those of all its parent's gates. Each way leaves the child at an inner
// gate, or not at all.
static bool climb_rung(const routing* r, witsi_climb* climb, uint32_t way, const witsi_cell* child)
{
    const witsi_cell* cell = child->parent;
    const uint16_t* in_child = cell->in_child[child == cell->children[1]];
    size_t all = cell->inner + cell->outer;
    if (!WITSI_LIST_RESERVE(climb->costs, all) ||
        !WITSI_LIST_ADD(climb->rungs, ((witsi_rung){cell, climb->costs.count}))) {
        return false;
    }
    const float *below = outer_costs(climb, climb->rungs.count - 2), *rows = inner_rows(r, cell, way);
    float* costs = &climb->costs.items[climb->costs.count];
    climb->costs.count += (uint32_t)all;
    for (size_t j = 0; j < all; j++) {
        costs[j] = in_child[j] == WITSI_NO_LOCAL ? INFINITY : below[in_child[j]];
    }
    // With no way out of the cell the climbs meet here or below, and the start's rows alone cover every way.
    size_t row_count = way == TO_GOAL && cell->outer == 0 ? 0 : cell->inner;
    for (size_t k = 0; k < row_count; k++) {
        // If the way to this gate through another is cheaper, that other's row has covered this one's.
        if (below[in_child[k]] < INFINITY && below[in_child[k]] <= costs[k]) {
            lower_costs(costs, &rows[k * all], all, below[in_child[k]]);
        }
    }
    return true;
}

// `target` is the other end if that lies in the same tile.
static bool climb_from(const routing* r, uint32_t way, witsi_nav_location end, const witsi_nav_location* target)
{
    witsi_climb* climb = &r->scratch->climbs[way];
    const witsi_graph* graph = r->query->graph;
    if (!target && climb->graph == graph && climb->revision == graph->revision &&
        climb->area_costs == r->query->area_costs && climb->end.poly == end.poly &&
        witsi_has_same_bits(climb->end.point, end.point)) {
        return true;
    }
    const witsi_cell* cell = leaf_under(r, end);
    uint32_t first = first_poly_of(r, cell);
    witsi_flood_request request = {
        cell->cluster, r->query->area_costs, {end.point, end.poly - first}, {.poly = WITSI_NONE}, way == TO_GOAL};
    if (target) {
        request.target = (witsi_nav_location){target->point, target->poly - first};
    }
    climb->graph = NULL;
    climb->rungs.count = climb->costs.count = 0;
    if (!witsi_flood_run(&climb->flood, &request) || !WITSI_LIST_RESERVE(climb->costs, cell->outer + 1) ||
        !WITSI_LIST_ADD(climb->rungs, ((witsi_rung){cell, 0}))) {
        return false;
    }
    memcpy(climb->costs.items, climb->flood.costs.items, cell->outer * sizeof(float));
    climb->costs.count = cell->outer;
    for (; cell->parent && cell->parent->costs; cell = cell->parent) {
        if (!climb_rung(r, climb, way, cell)) {
            return false;
        }
    }
    climb->graph = graph;
    climb->revision = graph->revision;
    climb->area_costs = r->query->area_costs;
    climb->end = end;
    return true;
}

// Gates are only samples of the border, so a way may step into a polygon to touch one and come straight back. Such a
// pair of portals cancels.
static void add_portal(routing* r, const witsi_passage* passage, bool reversed, uint32_t leaves, uint32_t enters)
{
    witsi_corridor* corridor = r->corridor;
    uint16_t flags = passage->flags;
    if (corridor->count > 0 && corridor->items[corridor->count - 1].poly == enters &&
        !((flags | corridor->items[corridor->count - 1].flags) & WITSI_PORTAL_IS_LINK)) {
        corridor->count--;
        return;
    }
    if (!WITSI_LIST_RESERVE(*corridor, 1)) {
        r->failed = true;
        return;
    }
    witsi_corridor_portal* portal = &corridor->items[corridor->count++];
    if (reversed) {
        flags = (uint16_t)((flags & WITSI_PORTAL_FROM_IS_WALL) << 1 | (flags & WITSI_PORTAL_TO_IS_WALL) >> 1);
        *portal = (witsi_corridor_portal){passage->to, passage->from, leaves, 0, flags, 0};
    } else {
        *portal =
            (witsi_corridor_portal){passage->from, passage->to, leaves, passage->link_id, flags, passage->link_area};
    }
}

// Adds the way from the start to `end`, which is a gate of the start's tile or else its target.
static void leave_start(routing* r, uint32_t end)
{
    witsi_route_scratch* scratch = r->scratch;
    const witsi_cell* leaf = scratch->climbs[FROM_START].rungs.items[0].cell;
    const uint16_t* parents = scratch->climbs[FROM_START].flood.parents.items;
    uint32_t base = scratch->trail.count, first = first_poly_of(r, leaf);
    for (uint32_t at = parents[end]; at != WITSI_NO_LOCAL; at = parents[leaf->outer + 1 + at]) {
        r->failed |= !WITSI_LIST_ADD(scratch->trail, at);
    }
    while (scratch->trail.count > base) {
        const witsi_passage* p = &witsi_cluster_passages(leaf->cluster)[scratch->trail.items[--scratch->trail.count]];
        add_portal(r, p, false, first + p->leaves, first + p->enters);
    }
    r->leaf = leaf;
    r->gate = end;
}

// Enters a leaf at `gate`, and follows a backward flood's `parents` to its source.
static void cross_leaf(routing* r, const witsi_cell* leaf, uint32_t gate, const uint16_t* parents)
{
    uint32_t first = first_poly_of(r, leaf);
    if (leaf != r->leaf) {
        const witsi_cluster* last = r->leaf->cluster;
        const witsi_passage* p = &witsi_cluster_passages(last)[witsi_cluster_gates(last)[r->gate].passage];
        add_portal(r, p, false, first_poly_of(r, r->leaf) + p->leaves,
                   first + witsi_gate_poly(leaf->cluster, &witsi_cluster_gates(leaf->cluster)[gate]));
    }
    const witsi_passage* passages = witsi_cluster_passages(leaf->cluster);
    for (uint32_t at = parents[gate]; at != WITSI_NO_LOCAL; at = parents[leaf->outer + 1 + at]) {
        const witsi_passage* p = &passages[at];
        if (p->flags & WITSI_PORTAL_IS_LINK) {
            add_portal(r, p, false, first + p->leaves, first + p->enters);
        } else {
            add_portal(r, p, true, first + p->enters, first + p->leaves);
        }
    }
    r->leaf = leaf;
}

static void cross_cell(routing* r, const witsi_cell* cell, uint32_t from, uint32_t to)
{
    while (!cell->cluster) {
        uint32_t via = cell->costs[r->filter]->via[from * (cell->inner + cell->outer) + to];
        if (via < WITSI_VIA_CHILD) {
            cross_cell(r, cell, from, via);
            from = via;
        } else {
            const uint16_t* in_child = cell->in_child[via - WITSI_VIA_CHILD];
            cell = cell->children[via - WITSI_VIA_CHILD];
            from = cell->inner + in_child[from];
            to = cell->inner + in_child[to];
        }
    }
    size_t tree_size = cell->outer + 1 + cell->cluster->passage_count;
    cross_leaf(r, cell, from, &cell->costs[r->filter]->trees[to * tree_size]);
    r->gate = to;
}

// Adds the way between one end of the trip and a gate of a cell that it climbed to.
static void unfold_climb(routing* r, uint32_t way, uint32_t rung, uint32_t gate)
{
    const witsi_climb* climb = &r->scratch->climbs[way];
    const witsi_cell* cell = climb->rungs.items[rung].cell;
    if (rung == 0 && way == FROM_START) {
        leave_start(r, gate);
        return;
    }
    if (rung == 0) {
        cross_leaf(r, cell, gate, climb->flood.parents.items);
        return;
    }
    const witsi_cell* child = climb->rungs.items[rung - 1].cell;
    const uint16_t* in_child = cell->in_child[child == cell->children[1]];
    const float *below = outer_costs(climb, rung - 1), *rows = inner_rows(r, cell, way);
    uint32_t exit = gate, all = cell->inner + cell->outer;
    float least = in_child[gate] == WITSI_NO_LOCAL ? INFINITY : below[in_child[gate]];
    float known = climb->costs.items[climb->rungs.items[rung].first + gate];
    for (uint32_t k = 0; k < cell->inner && least > known; k++) {
        if (below[in_child[k]] <= known && below[in_child[k]] + rows[k * all + gate] < least) {
            least = below[in_child[k]] + rows[k * all + gate];
            exit = k;
        }
    }
    if (way == TO_GOAL && exit != gate) {
        cross_cell(r, cell, gate, exit);
    }
    unfold_climb(r, way, rung - 1, child->inner + in_child[exit]);
    if (way == FROM_START && exit != gate) {
        cross_cell(r, cell, exit, gate);
    }
}

// The cheapest way so far: within the start's tile, through an inner gate of a cell that holds both ends, or from an
// exit node into the goal's highest cell.
typedef struct meeting {
    float cost;
    uint32_t rungs[2];
    uint32_t gate; // WITSI_NONE within the tile.
    uint32_t exit; // Or WITSI_NONE.
} meeting;

static void meet_in_cells(const routing* r, meeting* best)
{
    const witsi_climb *out = &r->scratch->climbs[FROM_START], *in = &r->scratch->climbs[TO_GOAL];
    for (uint32_t a = out->rungs.count, b = in->rungs.count;
         a-- > 0 && b-- > 0 && out->rungs.items[a].cell == in->rungs.items[b].cell;) {
        const float *there = &out->costs.items[out->rungs.items[a].first],
                    *on = &in->costs.items[in->rungs.items[b].first];
        for (uint32_t k = 0; k < out->rungs.items[a].cell->inner; k++) {
            if (there[k] + on[k] < best->cost) {
                *best = (meeting){there[k] + on[k], {a, b}, k, WITSI_NONE};
            }
        }
    }
}

// The index of the cell's first exit node, or WITSI_NONE when memory runs out.
static uint32_t exits_of(witsi_route_scratch* scratch, const witsi_cell* cell)
{
    for (uint32_t i = scratch->visited.count; i-- > 0;) {
        if (scratch->visited.items[i].cell == cell) {
            return scratch->visited.items[i].first;
        }
    }
    uint32_t first = scratch->exits.count;
    if (!WITSI_LIST_RESERVE(scratch->exits, cell->outer) ||
        !WITSI_LIST_ADD(scratch->visited, ((witsi_rung){cell, first}))) {
        return WITSI_NONE;
    }
    for (uint32_t i = 0; i < cell->outer; i++) {
        scratch->exits.items[scratch->exits.count++] = (witsi_exit_node){cell, INFINITY, .gate = (uint16_t)i};
    }
    return first;
}

// Offers each way out of the cell, at `costs` more than it took to reach the node `parent`.
static void offer_exits(routing* r, const witsi_cell* cell, const float* costs, uint32_t parent, uint32_t entry,
                        float bound)
{
    witsi_route_scratch* scratch = r->scratch;
    uint32_t first = exits_of(scratch, cell);
    float base = parent == WITSI_NONE ? 0 : scratch->exits.items[parent].cost;
    r->failed |= first == WITSI_NONE;
    for (uint32_t i = 0; first != WITSI_NONE && i < cell->outer; i++) {
        witsi_exit_node* node = &scratch->exits.items[first + i];
        if (base + costs[i] < node->cost && !node->closed) {
            *node = (witsi_exit_node){cell, base + costs[i], parent, (uint16_t)entry, (uint16_t)i, false};
            float estimate =
                node->cost + r->query->area_costs->cheapest *
                                 witsi_distance_3d(cell->gates[i]->beyond, scratch->climbs[TO_GOAL].end.point);
            r->failed |= estimate < bound && !witsi_open_push(&scratch->open, estimate, first + i);
        }
    }
}

// The highest cell with costs on the far side of a gate, and the gate's index there or WITSI_NONE.
static const witsi_cell* cell_beyond(const routing* r, const witsi_gate* gate, uint32_t* index)
{
    const witsi_cell* cell = r->hierarchy->root;
    while (!cell->costs) {
        cell = cell->children[(gate->other & cell->split) != 0];
    }
    uint32_t low = 0;
    for (uint32_t high = cell->outer; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (cell->gates[middle]->key < gate->key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *index = low < cell->outer && cell->gates[low]->key == gate->key ? low : WITSI_NONE;
    return cell;
}

static void meet_between_cells(routing* r, meeting* best)
{
    witsi_route_scratch* scratch = r->scratch;
    const witsi_climb *out = &scratch->climbs[FROM_START], *in = &scratch->climbs[TO_GOAL];
    uint32_t a = out->rungs.count - 1, b = in->rungs.count - 1;
    scratch->exits.count = scratch->visited.count = scratch->open.count = 0;
    offer_exits(r, out->rungs.items[a].cell, outer_costs(out, a), WITSI_NONE, 0, best->cost);
    while (!r->failed && scratch->open.count > 0 && scratch->open.items[0].estimate < best->cost) {
        uint32_t index = witsi_open_pop(&scratch->open), entry;
        witsi_exit_node node = scratch->exits.items[index];
        if (node.closed) {
            continue;
        }
        scratch->exits.items[index].closed = true;
        const witsi_cell* cell = cell_beyond(r, node.cell->gates[node.gate], &entry);
        if (entry == WITSI_NONE) {
            continue;
        }
        if (cell == in->rungs.items[b].cell && node.cost + outer_costs(in, b)[entry] < best->cost) {
            *best = (meeting){node.cost + outer_costs(in, b)[entry], {a, b}, cell->inner + entry, index};
        }
        offer_exits(r, cell, &cell->costs[r->filter]->across[(size_t)entry * cell->outer], index, entry, best->cost);
    }
}

static void unfold_exits(routing* r, const meeting* best)
{
    witsi_route_scratch* scratch = r->scratch;
    for (uint32_t at = best->exit; at != WITSI_NONE; at = scratch->exits.items[at].parent) {
        r->failed |= !WITSI_LIST_ADD(scratch->trail, at);
    }
    while (!r->failed && scratch->trail.count > 0) {
        const witsi_exit_node* node = &scratch->exits.items[scratch->trail.items[--scratch->trail.count]];
        if (node->parent == WITSI_NONE) {
            unfold_climb(r, FROM_START, best->rungs[FROM_START], node->cell->inner + node->gate);
        } else {
            cross_cell(r, node->cell, node->cell->inner + node->entry, node->cell->inner + node->gate);
        }
    }
}

bool witsi_find_route(witsi_route_scratch* scratch, const witsi_nav_query* query, witsi_nav_location start,
                      witsi_nav_location end, witsi_corridor* corridor)
{
    const witsi_hierarchy* hierarchy = query->graph->hierarchy;
    routing r = {scratch,  hierarchy, query, (uint32_t)(query->area_costs - hierarchy->filters),
                 corridor, NULL,      0,     false};
    const witsi_cell* leaf = leaf_under(&r, start);
    bool one_tile = leaf == leaf_under(&r, end);
    if (!climb_from(&r, FROM_START, start, one_tile ? &end : NULL) || !climb_from(&r, TO_GOAL, end, NULL)) {
        return false;
    }
    meeting best = {one_tile ? scratch->climbs[FROM_START].flood.costs.items[leaf->outer] : INFINITY,
                    {0, 0},
                    WITSI_NONE,
                    WITSI_NONE};
    meet_in_cells(&r, &best);
    meet_between_cells(&r, &best);
    corridor->count = scratch->trail.count = 0;
    if (r.failed || best.cost == INFINITY) {
        return false;
    }
    if (best.gate == WITSI_NONE) {
        leave_start(&r, leaf->outer);
        return !r.failed;
    }
    if (best.exit == WITSI_NONE) {
        unfold_climb(&r, FROM_START, best.rungs[FROM_START], best.gate);
    } else {
        unfold_exits(&r, &best);
    }
    if (!r.failed) {
        unfold_climb(&r, TO_GOAL, best.rungs[TO_GOAL], best.gate);
    }
    return !r.failed;
}
