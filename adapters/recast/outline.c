// Traces the edge of a tile's kept spans, with a vertex at each cell corner on it, and fills it with triangles.
#include "tile_mesh.h"

typedef struct tracer {
    witsi_tile_mesh* mesh;
    const witsi_heightfield* field;
    uint32_t (*vertex_at)[4]; // For each corner of each span: its vertex plus one, or zero inside the outline.
    uint32_t* eastward;       // For each vertex: the half-edge that leaves it towards +X and awaits its twin.
} tracer;

static bool is_in_tile(const tracer* t, uint32_t index)
{
    if (!witsi_is_kept(t->field, index)) {
        return false;
    }
    const witsi_span* span = &t->field->spans.items[index];
    int32_t border = t->field->config->border_cells;
    return (uint32_t)(span->x - border) < WITSI_TILE_CELLS && (uint32_t)(span->z - border) < WITSI_TILE_CELLS;
}

static bool add_outline_vertex(tracer* t, uint32_t index, uint32_t side, uint32_t loop_first)
{
    const witsi_span* span = &t->field->spans.items[index];
    int32_t border = t->field->config->border_cells;
    witsi_mesh_vertex vertex = {(span->x - border + (side >= 2)) * WITSI_LATTICE,
                                (span->z - border + (side == 1 || side == 2)) * WITSI_LATTICE, WITSI_NONE};
    uint32_t mark = witsi_is_kept(t->field, span->next[side]) ? WITSI_BOUNDARY + side : WITSI_WALL;
    return WITSI_LIST_ADD(t->mesh->triangles.vertices, vertex) &&
           WITSI_LIST_ADD(t->mesh->outline, ((witsi_outline_vertex){index, side, mark, loop_first, 0}));
}

// A loop that goes round too little ground, and does not lead to another tile, gets the count zero and no triangles.
static void close_loop(tracer* t, uint32_t first)
{
    const witsi_mesh_vertex* vertices = t->mesh->triangles.vertices.items;
    witsi_outline_vertex* outline = t->mesh->outline.items;
    uint32_t end = t->mesh->outline.count;
    int64_t twice = 0;
    bool walled = true;
    for (uint32_t i = first; i < end; i++) {
        twice += witsi_turn(vertices[first], vertices[i], vertices[i + 1 < end ? i + 1 : first]);
        walled &= outline[i].mark == WITSI_WALL;
    }
    float step = t->field->config->cell / WITSI_LATTICE;
    bool too_small = walled && twice > 0 && (float)twice / 2 * step * step < witsi_smallest_island(t->field->config);
    for (uint32_t i = first; i < end; i++) {
        outline[i].loop_count = too_small ? 0 : end - first;
    }
}

// Gives a vertex to each span around the corner at which a side of the boundary starts.
static void name_corner(tracer* t, uint32_t span, uint32_t corner, uint32_t vertex_plus_one)
{
    for (; is_in_tile(t, span); corner = (corner + 1) % 4) {
        t->vertex_at[span][corner] = vertex_plus_one;
        span = witsi_span_next(t->field, span, corner + 3);
    }
}

// Follows the boundary from one side of a span until it returns there.
static bool trace_loop(tracer* t, uint32_t start, uint32_t start_side)
{
    uint32_t first = t->mesh->outline.count, span = start, side = start_side;
    do {
        if (!add_outline_vertex(t, span, side, first)) {
            return false;
        }
        name_corner(t, span, side, t->mesh->outline.count);
        // Turns round the side's end, to the next side of the boundary.
        for (side = (side + 1) % 4; is_in_tile(t, witsi_span_next(t->field, span, side)); side = (side + 3) % 4) {
            span = witsi_span_next(t->field, span, side);
        }
    } while (span != start || side != start_side);
    close_loop(t, first);
    return true;
}

// Joins an edge along a row's side to the boundary, or to the triangle of the row before.
static void join_side(tracer* t, uint32_t edge, bool eastward)
{
    witsi_triangulation* triangles = &t->mesh->triangles;
    uint32_t from = triangles->edges.items[edge].origin, to = triangles->edges.items[witsi_edge_after(edge)].origin;
    const witsi_outline_vertex* vertex = &t->mesh->outline.items[from];
    if (to == vertex->loop_first + (from + 1 - vertex->loop_first) % vertex->loop_count) {
        witsi_join_edges(triangles, edge, vertex->mark);
    } else if (eastward) {
        t->eastward[from] = edge;
    } else {
        witsi_join_edges(triangles, edge, t->eastward[to]);
    }
}

// Fills a run of spans along X with a strip of triangles between the vertices on its two sides.
static bool fill_run(tracer* t, uint32_t span)
{
    witsi_triangulation* triangles = &t->mesh->triangles;
    uint32_t near = t->vertex_at[span][0] - 1, far = t->vertex_at[span][1] - 1;
    if (t->mesh->outline.items[near].loop_count == 0) {
        return true;
    }
    uint32_t twin = t->mesh->outline.items[near].mark; // Of the next triangle's edge from `near` to `far`.
    for (; is_in_tile(t, span); span = witsi_span_next(t->field, span, 2)) {
        for (uint32_t corner = 2; corner < 4; corner++) {
            if (!t->vertex_at[span][corner]) {
                continue;
            }
            uint32_t vertex = t->vertex_at[span][corner] - 1, edge = witsi_add_triangle(triangles, near, far, vertex);
            if (edge == WITSI_NONE) {
                return false;
            }
            witsi_join_edges(triangles, edge, twin);
            join_side(t, corner == 2 ? edge + 1 : edge + 2, corner == 2);
            twin = corner == 2 ? edge + 2 : edge + 1;
            *(corner == 2 ? &far : &near) = vertex;
        }
    }
    witsi_join_edges(triangles, twin, t->mesh->outline.items[far].mark);
    return true;
}

bool witsi_trace_outline(witsi_tile_mesh* mesh)
{
    const witsi_heightfield* field = mesh->field;
    tracer t = {mesh, field, witsi_calloc(field->spans.count, sizeof *t.vertex_at), NULL};
    bool ok = t.vertex_at != NULL;
    for (uint32_t i = 0; ok && i < field->spans.count; i++) {
        for (uint32_t side = 0; ok && side < 4 && is_in_tile(&t, i); side++) {
            if (!t.vertex_at[i][side] && !is_in_tile(&t, witsi_span_next(field, i, side))) {
                ok = trace_loop(&t, i, side);
            }
        }
    }
    t.eastward = witsi_calloc(mesh->outline.count, sizeof *t.eastward);
    ok = ok && t.eastward;
    for (uint32_t i = 0; ok && i < field->spans.count; i++) {
        if (is_in_tile(&t, i) && !is_in_tile(&t, witsi_span_next(field, i, 0))) {
            ok = fill_run(&t, i);
        }
    }
    free(t.vertex_at);
    free(t.eastward);
    return ok;
}
