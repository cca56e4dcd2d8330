#include "triangulation.h"

uint32_t witsi_add_triangle(witsi_triangulation* mesh, uint32_t a, uint32_t b, uint32_t c)
{
    if (mesh->edges.count >= WITSI_BOUNDARY - 3 || !WITSI_LIST_RESERVE(mesh->edges, 3)) {
        mesh->failed = true;
        return WITSI_NONE;
    }
    mesh->edges.items[mesh->edges.count++] = (witsi_half_edge){a, WITSI_WALL};
    mesh->edges.items[mesh->edges.count++] = (witsi_half_edge){b, WITSI_WALL};
    mesh->edges.items[mesh->edges.count++] = (witsi_half_edge){c, WITSI_WALL};
    return mesh->edges.count - 3;
}

void witsi_join_edges(witsi_triangulation* mesh, uint32_t edge, uint32_t twin)
{
    mesh->edges.items[edge].twin = twin;
    if (twin < WITSI_BOUNDARY) {
        mesh->edges.items[twin].twin = edge;
    } else {
        mesh->vertices.items[mesh->edges.items[edge].origin].boundary = edge;
    }
}

static void suspect(witsi_triangulation* mesh, uint32_t edge)
{
    mesh->failed |= !WITSI_LIST_ADD(mesh->suspects, edge);
}

// Whether `d` is strictly inside the circle through the triangle's corners.
static bool is_in_circle(witsi_mesh_vertex a, witsi_mesh_vertex b, witsi_mesh_vertex c, witsi_mesh_vertex d)
{
    int64_t ax = a.x - d.x, az = a.z - d.z, bx = b.x - d.x, bz = b.z - d.z, cx = c.x - d.x, cz = c.z - d.z;
    return (ax * ax + az * az) * (bz * cx - bx * cz) + (bx * bx + bz * bz) * (cz * ax - cx * az) +
               (cx * cx + cz * cz) * (az * bx - ax * bz) >
           0;
}

// Lawson's flip: the edge from a to b, between the triangles abc and bad, becomes one from d to c.
static void flip_if_needed(witsi_triangulation* mesh, uint32_t ab)
{
    witsi_half_edge* edges = mesh->edges.items;
    uint32_t ba = edges[ab].twin;
    if (edges[ab].origin == WITSI_NONE || ba >= WITSI_BOUNDARY) {
        return;
    }
    uint32_t sides[4] = {witsi_edge_after(ab), witsi_edge_before(ab), witsi_edge_after(ba), witsi_edge_before(ba)};
    witsi_mesh_vertex b = witsi_edge_start(mesh, sides[0]), c = witsi_edge_start(mesh, sides[1]);
    witsi_mesh_vertex a = witsi_edge_start(mesh, sides[2]), d = witsi_edge_start(mesh, sides[3]);
    if (!is_in_circle(a, b, c, d) || witsi_turn(d, c, a) <= 0 || witsi_turn(c, d, b) <= 0) {
        return;
    }
    witsi_half_edge old[4] = {edges[sides[0]], edges[sides[1]], edges[sides[2]], edges[sides[3]]};
    edges[ab].origin = old[3].origin;
    edges[ba].origin = old[1].origin;
    for (uint32_t i = 0; i < 4; i++) {
        edges[sides[i]].origin = old[(i + 1) % 4].origin;
        witsi_join_edges(mesh, sides[i], old[(i + 1) % 4].twin);
        suspect(mesh, sides[i]);
    }
}

void witsi_flip_suspects(witsi_triangulation* mesh)
{
    while (mesh->suspects.count > 0) {
        flip_if_needed(mesh, mesh->suspects.items[--mesh->suspects.count]);
    }
}

void witsi_flip_all(witsi_triangulation* mesh)
{
    mesh->suspects.count = 0;
    for (uint32_t edge = 0; edge < mesh->edges.count; edge++) {
        flip_if_needed(mesh, edge);
        witsi_flip_suspects(mesh);
    }
}

static bool add_vertex(witsi_triangulation* mesh, witsi_mesh_vertex vertex)
{
    mesh->failed |= !WITSI_LIST_RESERVE(mesh->edges, 6) || !WITSI_LIST_ADD(mesh->vertices, vertex);
    return !mesh->failed;
}

// Makes a triangle of the edge's ends and the newest vertex, which takes over the edge's twin.
static uint32_t add_triangle_on(witsi_triangulation* mesh, uint32_t edge)
{
    const witsi_half_edge* edges = mesh->edges.items;
    uint32_t twin = edges[edge].twin;
    uint32_t added =
        witsi_add_triangle(mesh, edges[edge].origin, edges[witsi_edge_after(edge)].origin, mesh->vertices.count - 1);
    witsi_join_edges(mesh, added, twin);
    suspect(mesh, added);
    return added;
}

bool witsi_split_triangle(witsi_triangulation* mesh, uint32_t triangle, int32_t x, int32_t z)
{
    witsi_mesh_vertex point = {x, z, WITSI_NONE};
    uint32_t ab = 3 * triangle, touched = 0;
    for (uint32_t edge = ab; edge < ab + 3; edge++) {
        int64_t turn = witsi_turn(witsi_edge_start(mesh, edge), witsi_edge_start(mesh, witsi_edge_after(edge)), point);
        touched += turn == 0;
        if (turn < 0 || touched > 1 || (turn == 0 && mesh->edges.items[edge].twin >= WITSI_BOUNDARY)) {
            return false;
        }
    }
    if (!add_vertex(mesh, point)) {
        return false;
    }
    // A point on an edge makes a triangle with no area, which the flip of that edge removes.
    uint32_t bc = add_triangle_on(mesh, ab + 1), ca = add_triangle_on(mesh, ab + 2);
    mesh->edges.items[ab + 2].origin = mesh->vertices.count - 1;
    witsi_join_edges(mesh, ab + 1, bc + 2);
    witsi_join_edges(mesh, bc + 1, ca + 2);
    witsi_join_edges(mesh, ca + 1, ab + 2);
    suspect(mesh, ab);
    witsi_flip_suspects(mesh);
    return true;
}

bool witsi_split_boundary(witsi_triangulation* mesh, uint32_t ab, int32_t x, int32_t z)
{
    uint32_t bc = witsi_edge_after(ab), ca = witsi_edge_before(ab);
    witsi_mesh_vertex point = {x, z, WITSI_NONE}, c = witsi_edge_start(mesh, ca);
    if (witsi_turn(witsi_edge_start(mesh, ab), point, c) <= 0 ||
        witsi_turn(point, witsi_edge_start(mesh, bc), c) <= 0 || !add_vertex(mesh, point)) {
        return false;
    }
    uint32_t added = add_triangle_on(mesh, bc);
    mesh->edges.items[bc].origin = mesh->vertices.count - 1;
    witsi_join_edges(mesh, bc, added + 1);
    witsi_join_edges(mesh, added + 2, mesh->edges.items[ab].twin);
    suspect(mesh, ca);
    witsi_flip_suspects(mesh);
    return true;
}

// The next half-edge that starts at the same vertex. Begun at the boundary, it ends with a mark of the boundary.
static uint32_t next_spoke(const witsi_triangulation* mesh, uint32_t spoke)
{
    return mesh->edges.items[witsi_edge_before(spoke)].twin;
}

// Whether the vertex's triangles, but for that of the spoke `except`, keep their area with the vertex at `place`.
static bool can_move(const witsi_triangulation* mesh, uint32_t vertex, witsi_mesh_vertex place, uint32_t except)
{
    for (uint32_t spoke = mesh->vertices.items[vertex].boundary; spoke < WITSI_BOUNDARY;
         spoke = next_spoke(mesh, spoke)) {
        if (spoke != except && witsi_turn(place, witsi_edge_start(mesh, witsi_edge_after(spoke)),
                                          witsi_edge_start(mesh, witsi_edge_before(spoke))) <= 0) {
            return false;
        }
    }
    return true;
}

// Hands the vertex's triangles to `heir`.
static void hand_over(witsi_triangulation* mesh, uint32_t vertex, uint32_t heir)
{
    for (uint32_t spoke = mesh->vertices.items[vertex].boundary; spoke < WITSI_BOUNDARY;
         spoke = next_spoke(mesh, spoke)) {
        mesh->edges.items[spoke].origin = heir;
        suspect(mesh, spoke);
        suspect(mesh, witsi_edge_after(spoke));
    }
}

bool witsi_move_vertex(witsi_triangulation* mesh, uint32_t vertex, int32_t x, int32_t z)
{
    witsi_mesh_vertex place = {x, z, mesh->vertices.items[vertex].boundary};
    if (!can_move(mesh, vertex, place, WITSI_NONE)) {
        return false;
    }
    mesh->vertices.items[vertex] = place;
    hand_over(mesh, vertex, vertex);
    return true;
}

// Collapses one of the vertex's two boundary edges, which removes that edge's triangle.
bool witsi_remove_vertex(witsi_triangulation* mesh, uint32_t vertex)
{
    witsi_half_edge* edges = mesh->edges.items;
    uint32_t first = mesh->vertices.items[vertex].boundary, last = first;
    while (next_spoke(mesh, last) < WITSI_BOUNDARY) {
        last = next_spoke(mesh, last);
    }
    uint32_t collapsed = first, heir = edges[witsi_edge_after(first)].origin;
    if (!can_move(mesh, vertex, mesh->vertices.items[heir], first)) {
        collapsed = witsi_edge_before(last);
        heir = edges[collapsed].origin;
        if (!can_move(mesh, vertex, mesh->vertices.items[heir], last)) {
            return false;
        }
    }
    uint32_t a = edges[witsi_edge_after(collapsed)].twin, b = edges[witsi_edge_before(collapsed)].twin;
    if (a >= WITSI_BOUNDARY && b >= WITSI_BOUNDARY) {
        return false;
    }
    hand_over(mesh, vertex, heir);
    if (collapsed != first) {
        mesh->vertices.items[heir].boundary = first;
    }
    witsi_join_edges(mesh, a < b ? a : b, a < b ? b : a);
    for (uint32_t k = 0; k < 3; k++) {
        edges[collapsed / 3 * 3 + k].origin = WITSI_NONE;
    }
    suspect(mesh, a < b ? a : b);
    mesh->vertices.items[vertex].boundary = WITSI_NONE;
    return true;
}

void witsi_triangulation_free(witsi_triangulation* mesh)
{
    free(mesh->vertices.items);
    free(mesh->edges.items);
    free(mesh->suspects.items);
}
