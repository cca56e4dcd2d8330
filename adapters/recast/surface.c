// Questions about the ground close by: straight walks, sliding along walls, and the walls themselves.
#include "graph.h"

#define MAX_SLIDES 3
#define CORNER_SLIP 0.15f
#define MAX_FACES_AROUND 128

static bool is_beyond(const witsi_nav_edge* edge, wits_vec3 point, float grazing)
{
    float inside = witsi_side(edge->from, edge->to, point);
    return inside < 0 && inside * inside > grazing * grazing * witsi_level_squared(edge->from, edge->to);
}

// The edge by which the line from `from` to `to` leaves the face, or null if the face holds `to`.
// Paths graze corners, so among edges that the line passes within `grazing` of, one that leads on wins.
static const witsi_nav_edge* way_out(const witsi_terrain* terrain, uint32_t face, wits_vec3 from, wits_vec3 to,
                                     float length, float grazing)
{
    const witsi_graph* graph = terrain->graph;
    const witsi_nav_edge *edges = graph->edges.items + graph->faces[face].first_edge, *best = NULL;
    float least = FLT_MAX;
    for (uint32_t k = 0; k < graph->faces[face].edge_count; k++) {
        const witsi_nav_edge* edge = &edges[k];
        if (!is_beyond(edge, to, grazing)) {
            continue;
        }
        float miss = witsi_greater(witsi_side(from, to, edge->from), -witsi_side(from, to, edge->to));
        miss = witsi_greater(miss, 0) - (witsi_may_enter(terrain, edge->neighbour) ? grazing * length : 0);
        best = miss < least ? edge : best;
        least = witsi_lesser(least, miss);
    }
    return best;
}

// A walk that stops at the very end of a wall may go on from another face at that corner. Turns about the corner, away
// from the wall, and returns the face that opens towards `to`, or WITSI_NONE.
static uint32_t round_corner(const witsi_terrain* terrain, uint32_t face, const witsi_nav_edge* wall, wits_vec3 from,
                             wits_vec3 to, float grazing)
{
    float start_off = witsi_level_squared(witsi_nearest_on(from, to, wall->from), wall->from);
    float end_off = witsi_level_squared(witsi_nearest_on(from, to, wall->to), wall->to);
    bool at_start = start_off < end_off;
    wits_vec3 corner = at_start ? wall->from : wall->to;
    if (witsi_lesser(start_off, end_off) > 4 * grazing * grazing) {
        return WITSI_NONE;
    }
    for (uint32_t turns = 0; turns < MAX_FACES_AROUND && witsi_may_enter(terrain, face); turns++) {
        const witsi_nav_edge* edges = terrain->graph->edges.items + terrain->graph->faces[face].first_edge;
        uint32_t count = terrain->graph->faces[face].edge_count, k = 0;
        while (k < count && witsi_level_squared(edges[k].to, corner) > 0) {
            k++;
        }
        if (k == count) {
            break;
        }
        const witsi_nav_edge *arriving = &edges[k], *leaving = &edges[(k + 1) % count];
        if (turns > 0 && !is_beyond(arriving, to, grazing) && !is_beyond(leaving, to, grazing)) {
            return face;
        }
        face = (at_start ? arriving : leaving)->neighbour;
    }
    return WITSI_NONE;
}

witsi_stride witsi_walk_straight(const witsi_terrain* terrain, witsi_spot start, wits_vec3 to)
{
    wits_vec3 from = start.point;
    float length = sqrtf(witsi_level_squared(from, to)), done = 0, cost = 0;
    float grazing = 0.0005f + 2e-7f * (fabsf(from.x) + fabsf(from.z));
    uint32_t face = start.face;
    const witsi_nav_edge *edge = NULL, *rounded = NULL;
    for (uint32_t steps = 0; steps <= terrain->graph->face_count; steps++) {
        edge = way_out(terrain, face, from, to, length, grazing);
        float reached = 1;
        if (edge) {
            float before = witsi_greater(witsi_side(edge->from, edge->to, from), 0);
            reached = witsi_greater(done, before / (before - witsi_side(edge->from, edge->to, to)));
        }
        cost += (reached - done) * witsi_face_cost(terrain, face);
        done = reached;
        uint32_t next = edge && witsi_may_enter(terrain, edge->neighbour) ? edge->neighbour : WITSI_NONE;
        if (edge && next == WITSI_NONE && edge != rounded) {
            next = round_corner(terrain, face, edge, from, to, grazing);
            rounded = edge;
        }
        if (next == WITSI_NONE) {
            break;
        }
        face = next;
    }
    witsi_spot end = witsi_onto_face(terrain->graph, face, edge ? witsi_between(from, to, done) : to);
    return (witsi_stride){end, edge, cost * witsi_span(from, to)};
}

// Movers turn a little before they reach a corner, and sliding would carry them away from a sharp one for good.
// So a body that stops beside a corner, from which its heading is open, edges towards that corner instead.
static bool slip_round(const witsi_terrain* terrain, wits_vec3 from, wits_vec3 to, witsi_stride* stride)
{
    wits_vec3 stop = stride->end.point, ends[] = {stride->wall->from, stride->wall->to};
    wits_vec3 corner = ends[witsi_level_squared(ends[1], stop) < witsi_level_squared(ends[0], stop)];
    float distance = sqrtf(witsi_level_squared(corner, stop)), left = sqrtf(witsi_level_squared(stop, to));
    float towards = (corner.x - stop.x) * (to.x - stop.x) + (corner.z - stop.z) * (to.z - stop.z);
    wits_vec3 onward = {corner.x + (to.x - from.x), corner.y, corner.z + (to.z - from.z)};
    if (distance > CORNER_SLIP || towards >= distance * left / 2 ||
        witsi_walk_straight(terrain, (witsi_spot){corner, stride->end.face}, onward).wall) {
        return false;
    }
    wits_vec3 end = left < distance ? witsi_between(stop, corner, left / distance) : corner;
    stride->end = witsi_onto_face(terrain->graph, stride->end.face, end);
    return true;
}

witsi_spot witsi_slide(const witsi_terrain* terrain, witsi_spot start, wits_vec3 to)
{
    witsi_stride stride = witsi_walk_straight(terrain, start, to);
    for (int i = 0; stride.wall && i < MAX_SLIDES && !slip_round(terrain, start.point, to, &stride); i++) {
        wits_vec3 along = witsi_nearest_on(stride.wall->from, stride.wall->to, to);
        witsi_stride onward = witsi_walk_straight(terrain, witsi_onto_face(terrain->graph, stride.end.face, along), to);
        if (witsi_level_squared(onward.end.point, to) >= witsi_level_squared(stride.end.point, to)) {
            break;
        }
        stride = onward;
    }
    return stride.end;
}

static float squared_to_wall(wits_wall wall, wits_vec3 point)
{
    return witsi_level_squared(witsi_nearest_on(wall.from, wall.to, point), point);
}

// Keeps the list nearest first.
static uint32_t insert_wall(wits_wall* walls, uint32_t count, uint32_t capacity, wits_wall wall, wits_vec3 point)
{
    float squared = squared_to_wall(wall, point);
    uint32_t at = count;
    for (; at > 0 && squared_to_wall(walls[at - 1], point) > squared; at--) {
        if (at < capacity) {
            walls[at] = walls[at - 1];
        }
    }
    if (at < capacity) {
        walls[at] = wall;
    }
    return count + (count < capacity);
}

uint32_t witsi_walls_near(const witsi_terrain* terrain, const wits_projection* around, wits_wall* walls,
                          uint32_t capacity)
{
    const witsi_graph* graph = terrain->graph;
    witsi_reach reach = {around->sideways, around->up, around->down, NULL, 0};
    uint32_t faces[MAX_FACES_AROUND], count = 0;
    faces[0] = witsi_nearest_spot(terrain, around->point, reach).face;
    for (uint32_t i = 0, found = faces[0] != WITSI_NONE; i < found; i++) {
        const witsi_nav_edge* edges = graph->edges.items + graph->faces[faces[i]].first_edge;
        for (uint32_t k = 0; k < graph->faces[faces[i]].edge_count; k++) {
            wits_wall wall = {edges[k].from, edges[k].to};
            if (squared_to_wall(wall, around->point) > around->sideways * around->sideways) {
                continue;
            }
            if (!witsi_may_enter(terrain, edges[k].neighbour)) {
                count = insert_wall(walls, count, capacity, wall, around->point);
                continue;
            }
            uint32_t seen = 0;
            while (seen < found && faces[seen] != edges[k].neighbour) {
                seen++;
            }
            if (seen == found && found < MAX_FACES_AROUND) {
                faces[found++] = edges[k].neighbour;
            }
        }
    }
    return count;
}
