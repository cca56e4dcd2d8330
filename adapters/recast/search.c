// A* over edges. Each edge is crossed where the straight way to the goal would cross it, not at its middle, so that
// large faces do not bend the path.
#include "search.h"

typedef struct search {
    witsi_searcher* searcher;
    const witsi_terrain* terrain;
    witsi_spot start, end;
    uint32_t goal; // The index of the crossing that stands for it.
    uint32_t reached;
    bool out_of_memory;
} search;

void witsi_searcher_free(witsi_searcher* searcher)
{
    free(searcher->crossings);
    free(searcher->island_marks);
    free(searcher->open.items);
    free(searcher->corridor.items);
    free(searcher->bends.items);
    free(searcher->points.items);
}

// Takes a mark that nothing has yet, which forgets all earlier searches without touching them.
static bool take_new_mark(witsi_searcher* searcher, const witsi_graph* graph)
{
    uint32_t crossings = graph->edges.count + graph->jumps.count + 1;
    if (crossings > searcher->crossing_room || graph->face_count > searcher->island_room ||
        searcher->mark > UINT32_MAX - 4) {
        free(searcher->crossings);
        free(searcher->island_marks);
        searcher->crossing_room = crossings > searcher->crossing_room ? crossings : searcher->crossing_room;
        searcher->island_room = graph->face_count > searcher->island_room ? graph->face_count : searcher->island_room;
        searcher->crossings = witsi_zeroed(searcher->crossing_room, sizeof *searcher->crossings);
        searcher->island_marks = witsi_zeroed(searcher->island_room, sizeof *searcher->island_marks);
        searcher->mark = 0;
    }
    if (!searcher->crossings || !searcher->island_marks) {
        searcher->crossing_room = 0;
        return false;
    }
    searcher->mark += 2;
    return true;
}

static void mark_islands_from(witsi_searcher* searcher, const witsi_islands* islands, uint32_t face)
{
    uint32_t *marks = searcher->island_marks, mark = searcher->mark;
    marks[islands->of_face[face]] = mark;
    for (bool spreading = true; spreading;) {
        spreading = false;
        for (uint32_t i = 0; i < islands->bridges.count; i++) {
            witsi_nav_bridge bridge = islands->bridges.items[i];
            if (marks[bridge.from] == mark && marks[bridge.to] != mark) {
                marks[bridge.to] = mark;
                spreading = true;
            }
        }
    }
}

bool witsi_can_reach(witsi_searcher* searcher, const witsi_terrain* terrain, uint32_t from_face, uint32_t to_face)
{
    const witsi_islands* islands = terrain->islands;
    if (from_face == WITSI_NONE || to_face == WITSI_NONE) {
        return false;
    }
    if (islands->of_face[from_face] == islands->of_face[to_face]) {
        return true;
    }
    if (islands->bridges.count == 0 || !take_new_mark(searcher, terrain->graph)) {
        return false;
    }
    mark_islands_from(searcher, islands, from_face);
    return searcher->island_marks[islands->of_face[to_face]] == searcher->mark;
}

static uint32_t take_cheapest(witsi_searcher* searcher)
{
    witsi_open_crossing* heap = searcher->open.items;
    uint32_t cheapest = heap[0].index, count = --searcher->open.count, at = 0;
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

// Keeps the crossing if it is the best so far. One that it replaces stays in the heap, and is skipped there.
static void offer(search* s, uint32_t index, witsi_crossing crossing)
{
    witsi_searcher* searcher = s->searcher;
    witsi_crossing* known = &searcher->crossings[index];
    crossing.estimate = crossing.cost + witsi_span(crossing.point, s->end.point) * s->terrain->tariff->cheapest;
    crossing.mark = searcher->mark;
    if (known->mark > searcher->mark || (known->mark == searcher->mark && known->estimate <= crossing.estimate)) {
        return;
    }
    if (!WITSI_LIST_ROOM(searcher->open, 1)) {
        s->out_of_memory = true;
        return;
    }
    s->reached += known->mark != searcher->mark;
    *known = crossing;
    witsi_open_crossing* heap = searcher->open.items;
    uint32_t at = searcher->open.count++;
    for (; at > 0 && heap[(at - 1) / 2].estimate > crossing.estimate; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = (witsi_open_crossing){crossing.estimate, index};
}

// The point of the edge on the shortest way from `from` to `to` that touches it, seen from above.
static wits_vec3 best_point_on(const witsi_nav_edge* edge, wits_vec3 from, wits_vec3 to)
{
    float before = fabsf(witsi_side(edge->from, edge->to, from)), after = fabsf(witsi_side(edge->from, edge->to, to));
    return witsi_nearest_on(edge->from, edge->to, witsi_between(from, to, before / (before + after + FLT_MIN)));
}

static void expand(search* s, uint32_t parent, witsi_spot at, float cost, uint32_t behind)
{
    const witsi_graph* graph = s->terrain->graph;
    const witsi_tariff* tariff = s->terrain->tariff;
    const witsi_nav_face* face = &graph->faces[at.face];
    float rate = tariff->costs[face->area];
    witsi_crossing next = {.parent = parent, .face = at.face};
    if (at.face == s->end.face) {
        next.point = s->end.point;
        next.cost = cost + witsi_span(at.point, next.point) * rate;
        offer(s, s->goal, next);
    }
    for (uint32_t i = face->first_edge; i < face->first_edge + face->edge_count; i++) {
        const witsi_nav_edge* edge = &graph->edges.items[i];
        if (edge->neighbour != behind && witsi_may_enter(s->terrain, edge->neighbour)) {
            next.point = best_point_on(edge, at.point, s->end.point);
            next.cost = cost + witsi_span(at.point, next.point) * rate;
            offer(s, i, next);
        }
    }
    for (uint32_t i = face->first_jump; i != WITSI_NONE; i = graph->jumps.items[i].next) {
        const witsi_nav_jump* jump = &graph->jumps.items[i];
        if (!(tariff->excluded >> jump->area & 1) && witsi_may_enter(s->terrain, jump->to_face)) {
            next.point = jump->to;
            next.cost = cost + witsi_span(at.point, jump->from) * rate +
                        witsi_span(jump->from, jump->to) * tariff->costs[jump->area];
            offer(s, graph->edges.count + i, next);
        }
    }
}

static bool trace_corridor(witsi_searcher* searcher, uint32_t goal)
{
    uint32_t count = 0;
    for (uint32_t at = searcher->crossings[goal].parent; at != WITSI_NONE; at = searcher->crossings[at].parent) {
        count++;
    }
    searcher->corridor.count = 0;
    if (!WITSI_LIST_ROOM(searcher->corridor, count)) {
        return false;
    }
    searcher->corridor.count = count;
    for (uint32_t at = searcher->crossings[goal].parent; at != WITSI_NONE; at = searcher->crossings[at].parent) {
        searcher->corridor.items[--count] = at;
    }
    return true;
}

static bool find_corridor(search* s, uint32_t limit)
{
    witsi_searcher* searcher = s->searcher;
    const witsi_graph* graph = s->terrain->graph;
    searcher->open.count = 0;
    expand(s, WITSI_NONE, s->start, 0, WITSI_NONE);
    while (searcher->open.count > 0 && !s->out_of_memory && (limit == 0 || s->reached <= limit)) {
        uint32_t index = take_cheapest(searcher);
        witsi_crossing* crossing = &searcher->crossings[index];
        if (index == s->goal) {
            return trace_corridor(searcher, index);
        }
        if (crossing->mark == searcher->mark) {
            crossing->mark++;
            bool walked = index < graph->edges.count;
            uint32_t face =
                walked ? graph->edges.items[index].neighbour : graph->jumps.items[index - graph->edges.count].to_face;
            expand(s, index, (witsi_spot){crossing->point, face}, crossing->cost, walked ? crossing->face : WITSI_NONE);
        }
    }
    return false;
}

wits_path witsi_find_path(witsi_searcher* searcher, const witsi_terrain* terrain, wits_vec3 from, wits_vec3 to,
                          uint32_t limit)
{
    const witsi_graph* graph = terrain->graph;
    search s = {.searcher = searcher,
                .terrain = terrain,
                .start = witsi_start_spot(terrain, from),
                .end = witsi_goal_spot(terrain, to),
                .goal = graph->edges.count + graph->jumps.count};
    if (s.start.face == WITSI_NONE || !witsi_is_askable(to)) {
        return (wits_path){.status = WITS_PATH_NONE};
    }
    if (!take_new_mark(searcher, graph)) {
        return (wits_path){.status = WITS_PATH_SEARCH_LIMIT};
    }
    // The islands say whether the goal can be reached, so no search floods the level to find out.
    wits_path path = {.status = WITS_PATH_COMPLETE};
    if (!witsi_can_reach(searcher, terrain, s.start.face, s.end.face)) {
        mark_islands_from(searcher, terrain->islands, s.start.face);
        witsi_reach anywhere = {FLT_MAX, FLT_MAX, FLT_MAX, searcher->island_marks, searcher->mark};
        s.end = witsi_nearest_spot(terrain, to, anywhere);
        path.status = WITS_PATH_PARTIAL;
    }
    uint32_t first = searcher->points.count;
    if (!find_corridor(&s, limit) || !witsi_pull_string(searcher, terrain, s.start, s.end, &path.cost)) {
        searcher->points.count = first;
        return (wits_path){.status = WITS_PATH_SEARCH_LIMIT};
    }
    path.point_count = searcher->points.count - first;
    return path;
}
