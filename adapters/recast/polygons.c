// Merges a tile's triangles into convex polygons, by taking out the longest edges first (Hertel and Mehlhorn).
#include "tile_mesh.h"

// How often polygons are split because the ground under them is too rough for one detail mesh.
#define MAX_SPLITS 5

// A half-edge's place in its polygon.
typedef struct ring_edge {
    uint32_t before, after; // `after` is WITSI_NONE once the edge is taken out.
    uint32_t polygon;
} ring_edge;

typedef struct merger {
    witsi_tile_mesh* mesh;
    ring_edge* rings;                 // By half-edge.
    WITSI_LIST(uint32_t) first_edges; // By polygon.
} merger;

static uint32_t ring_size(const ring_edge* rings, uint32_t first)
{
    uint32_t count = 1;
    for (uint32_t edge = rings[first].after; edge != first; edge = rings[edge].after) {
        count++;
    }
    return count;
}

// Whether the corner at the start of `edge` stays convex without it.
static bool stays_convex(const witsi_triangulation* triangles, const ring_edge* rings, uint32_t edge)
{
    uint32_t onward = rings[rings[triangles->edges.items[edge].twin].after].after;
    return witsi_turn(witsi_edge_start(triangles, rings[edge].before), witsi_edge_start(triangles, edge),
                      witsi_edge_start(triangles, onward)) > 0;
}

static void try_merge(const witsi_triangulation* triangles, ring_edge* rings, uint32_t edge)
{
    uint32_t pair[2] = {edge, triangles->edges.items[edge].twin};
    if (!stays_convex(triangles, rings, pair[0]) || !stays_convex(triangles, rings, pair[1]) ||
        ring_size(rings, pair[0]) + ring_size(rings, pair[1]) - 2 > WITS_MAX_NAV_CORNERS) {
        return;
    }
    for (uint32_t i = 0; i < 2; i++) {
        rings[rings[pair[i]].before].after = rings[pair[!i]].after;
        rings[rings[pair[!i]].after].before = rings[pair[i]].before;
    }
    rings[pair[0]].after = rings[pair[1]].after = WITSI_NONE;
}

static int larger_first(const void* a, const void* b)
{
    return (*(const uint64_t*)a < *(const uint64_t*)b) - (*(const uint64_t*)a > *(const uint64_t*)b);
}

static bool merge_triangles(merger* m)
{
    const witsi_triangulation* triangles = &m->mesh->triangles;
    uint64_t* order = witsi_calloc(triangles->edges.count, sizeof *order); // The squared length, above the edge.
    free(m->rings);
    m->rings = witsi_calloc(triangles->edges.count, sizeof *m->rings);
    uint32_t count = 0;
    bool ok = order && m->rings;
    for (uint32_t i = 0; ok && i < triangles->edges.count; i++) {
        witsi_half_edge edge = triangles->edges.items[i];
        m->rings[i] =
            (ring_edge){witsi_edge_before(i), edge.origin == WITSI_NONE ? WITSI_NONE : witsi_edge_after(i), WITSI_NONE};
        if (edge.origin != WITSI_NONE && edge.twin < i) {
            witsi_mesh_vertex a = witsi_edge_start(triangles, i), b = witsi_edge_start(triangles, edge.twin);
            order[count++] = (uint64_t)((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z)) << 32 | i;
        }
    }
    if (ok) {
        qsort(order, count, sizeof *order, larger_first);
    }
    for (uint32_t i = 0; i < count; i++) {
        try_merge(triangles, m->rings, (uint32_t)order[i]);
    }
    free(order);
    m->first_edges.count = 0;
    for (uint32_t i = 0; ok && i < triangles->edges.count; i++) {
        if (m->rings[i].after != WITSI_NONE && m->rings[i].polygon == WITSI_NONE) {
            for (uint32_t edge = i; m->rings[edge].polygon == WITSI_NONE; edge = m->rings[edge].after) {
                m->rings[edge].polygon = m->first_edges.count;
            }
            ok = WITSI_LIST_ADD(m->first_edges, i);
        }
    }
    return ok;
}

static uint32_t vertices_of(const merger* m, uint32_t polygon, uint32_t vertices[WITS_MAX_NAV_CORNERS])
{
    uint32_t count = 0, first = m->first_edges.items[polygon], edge = first;
    do {
        vertices[count++] = m->mesh->triangles.edges.items[edge].origin;
        edge = m->rings[edge].after;
    } while (edge != first);
    return count;
}

// A vertex in the middle of a polygon, which makes the next merge give smaller ones there.
typedef struct split_point {
    witsi_mesh_vertex place;
    uint32_t span;
} split_point;

typedef WITSI_LIST(split_point) split_list;

static split_point middle_of(const witsi_tile_mesh* mesh, const uint32_t* vertices, uint32_t count)
{
    split_point middle = {{0, 0, WITSI_NONE}, WITSI_NONE};
    for (uint32_t k = 0; k < count; k++) {
        middle.place.x += mesh->triangles.vertices.items[vertices[k]].x / (int32_t)count;
        middle.place.z += mesh->triangles.vertices.items[vertices[k]].z / (int32_t)count;
    }
    middle.span = witsi_span_towards(mesh->field, mesh->outline.items[vertices[0]].span,
                                     witsi_lattice_to_field(mesh->field, middle.place));
    return middle;
}

static bool add_details(merger* m, split_list* splits)
{
    witsi_tile_mesh* mesh = m->mesh;
    mesh->detail_meshes.count = mesh->points.count = mesh->detail_triangles.count = splits->count = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < m->first_edges.count; i++) {
        uint32_t vertices[WITS_MAX_NAV_CORNERS], count = vertices_of(m, i, vertices);
        bool rough = false;
        ok = witsi_add_detail(mesh, vertices, count, &rough) &&
             (!rough || WITSI_LIST_ADD(*splits, middle_of(mesh, vertices, count)));
    }
    return ok;
}

// Of the triangles that hold the point seen from above, the one on its floor is that from whose corner it is reached.
static bool insert_split(witsi_tile_mesh* mesh, split_point split)
{
    witsi_triangulation* triangles = &mesh->triangles;
    witsi_vec2 point = witsi_lattice_to_field(mesh->field, split.place);
    for (uint32_t edge = 0; edge < triangles->edges.count; edge += 3) {
        uint32_t corner = triangles->edges.items[edge].origin;
        if (corner != WITSI_NONE &&
            witsi_span_towards(mesh->field, mesh->outline.items[corner].span, point) == split.span &&
            witsi_split_triangle(triangles, edge / 3, split.place.x, split.place.z)) {
            return WITSI_LIST_ADD(mesh->outline, ((witsi_outline_vertex){.span = split.span}));
        }
    }
    return !triangles->failed;
}

static wits_result list_polygons(merger* m)
{
    witsi_tile_mesh* mesh = m->mesh;
    uint32_t* corner_of = witsi_calloc(mesh->outline.count, sizeof *corner_of); // Each vertex's corner plus one.
    bool ok = corner_of && WITSI_LIST_RESERVE(mesh->polygons, m->first_edges.count) &&
              WITSI_LIST_RESERVE(mesh->corners, mesh->outline.count);
    for (uint32_t i = 0; ok && i < m->first_edges.count; i++) {
        witsi_tile_polygon* polygon = &mesh->polygons.items[mesh->polygons.count++];
        memset(polygon, 0xff, sizeof *polygon);
        uint32_t at = m->first_edges.items[i], count = ring_size(m->rings, at);
        for (uint32_t k = 0; k < count; k++, at = m->rings[at].after) {
            witsi_half_edge edge = mesh->triangles.edges.items[at];
            if (!corner_of[edge.origin]) {
                mesh->corners.items[mesh->corners.count++] = edge.origin;
                corner_of[edge.origin] = mesh->corners.count;
            }
            polygon->corners[k] = (uint16_t)(corner_of[edge.origin] - 1);
            if (edge.twin < WITSI_BOUNDARY) {
                polygon->neighbours[k] = (uint16_t)m->rings[edge.twin].polygon;
            } else if (edge.twin != WITSI_WALL) {
                polygon->neighbours[k] = (uint16_t)(WITSI_ON_BORDER | (edge.twin - WITSI_BOUNDARY));
            }
        }
    }
    free(corner_of);
    if (!ok) {
        return WITS_ERROR_NO_MEMORY;
    }
    return mesh->polygons.count < WITSI_ON_BORDER && mesh->corners.count < WITSI_NO_CORNER ? WITS_OK : WITS_ERROR_LIMIT;
}

wits_result witsi_make_polygons(witsi_tile_mesh* mesh)
{
    merger m = {.mesh = mesh};
    split_list splits = {0};
    bool ok = merge_triangles(&m) && add_details(&m, &splits);
    for (uint32_t round = 0; ok && splits.count > 0 && round < MAX_SPLITS; round++) {
        for (uint32_t i = 0; ok && i < splits.count; i++) {
            ok = insert_split(mesh, splits.items[i]);
        }
        ok = ok && merge_triangles(&m) && add_details(&m, &splits);
    }
    wits_result result = ok ? list_polygons(&m) : WITS_ERROR_NO_MEMORY;
    free(m.rings);
    free(m.first_edges.items);
    free(splits.items);
    return result;
}
