// Gives a polygon its heights: a small mesh, to which the point that is furthest from the ground is added until none
// is far (Garland and Heckbert's greedy insertion).
#include "tile_mesh.h"

// Metres. Edges are held closer, or the points next to them would be added in vain.
#define MAX_ERROR 0.05f
#define MAX_EDGE_ERROR 0.035f
// A rise between two cells that the slope does not explain is a step, if it is more than this many metres.
#define SMALLEST_STEP 0.07f
// Detour counts a detail mesh's triangles in a byte.
#define MAX_POINTS 127
#define MAX_TRIANGLES (2 * MAX_POINTS)
#define MAX_EDGE_SAMPLES (3 * WITSI_TILE_CELLS / 2)
// Steps to a cell. They are finer than the corners', so that a point on an edge is all but on it.
#define STEPS 128

// A triangle's worst cell, and the corners that it was found for.
typedef struct candidate {
    uint32_t corners[3];
    float error;
    int32_t x, z;
} candidate;

typedef struct detail {
    const witsi_heightfield* field;
    witsi_triangulation triangles;
    float heights[MAX_POINTS];
    candidate candidates[MAX_TRIANGLES];
    uint32_t* patch; // The span of each of the tile's cells whose centre is in the polygon.
    bool rough;
} detail;

static witsi_vec2 detail_to_field(const detail* d, int32_t x, int32_t z)
{
    float border = (float)d->field->config->border_cells;
    return (witsi_vec2){(float)x / STEPS + border, (float)z / STEPS + border};
}

// How far a height is from the ground. Next to a step, anything between its two levels is right, so that stairs become
// a ramp.
static float error_at(const witsi_heightfield* field, uint32_t index, float ground, float height)
{
    float error = fabsf(height - ground), step = 0;
    if (error <= MAX_EDGE_ERROR) {
        return error;
    }
    const witsi_span* span = &field->spans.items[index];
    for (uint32_t direction = 0; direction < 4; direction++) {
        if (span->next[direction] != WITSI_NONE) {
            const witsi_span* next = &field->spans.items[span->next[direction]];
            float rise = next->y - witsi_span_height(field, index, (witsi_vec2){next->x + 0.5f, next->z + 0.5f});
            step = witsi_maxf(step, fabsf(rise));
        }
    }
    return step > SMALLEST_STEP ? error - step : error;
}

typedef struct edge_sample {
    int32_t x, z;
    uint32_t span;
    float y;
    bool used;
} edge_sample;

// Douglas and Peucker's method, on heights.
static void pick_samples(const witsi_heightfield* field, edge_sample* samples, uint32_t first, uint32_t last)
{
    uint32_t worst = 0;
    float most = MAX_EDGE_ERROR, slope = (samples[last].y - samples[first].y) / (float)(last - first);
    for (uint32_t i = first + 1; i < last; i++) {
        float error = error_at(field, samples[i].span, samples[i].y, samples[first].y + slope * (float)(i - first));
        if (error > most) {
            most = error;
            worst = i;
        }
    }
    if (worst) {
        samples[worst].used = true;
        pick_samples(field, samples, first, worst);
        pick_samples(field, samples, worst, last);
    }
}

// Adds points along the side from corner `from` to corner `to`. Both polygons that share it sample it from the same
// end, so they agree on its heights.
static void refine_side(detail* d, uint32_t from, uint32_t to, bool backwards, uint32_t span)
{
    witsi_triangulation* triangles = &d->triangles;
    witsi_mesh_vertex a = triangles->vertices.items[backwards ? to : from];
    witsi_mesh_vertex b = triangles->vertices.items[backwards ? from : to];
    int32_t last = (int32_t)(sqrt((double)(b.x - a.x) * (b.x - a.x) + (double)(b.z - a.z) * (b.z - a.z)) / STEPS) + 1;
    edge_sample samples[MAX_EDGE_SAMPLES] = {0};
    for (int32_t i = 0; i <= last; i++) {
        int32_t x = a.x + (b.x - a.x) * i / last, z = a.z + (b.z - a.z) * i / last;
        span = witsi_span_towards(d->field, span, detail_to_field(d, x, z));
        samples[i] = (edge_sample){x, z, span, witsi_span_height(d->field, span, detail_to_field(d, x, z)), false};
    }
    pick_samples(d->field, samples, 0, (uint32_t)last);
    for (int32_t i = 1; i < last; i++) {
        const edge_sample* sample = &samples[backwards ? last - i : i];
        d->rough |= sample->used && triangles->vertices.count == MAX_POINTS;
        if (sample->used && !d->rough &&
            witsi_split_boundary(triangles, triangles->vertices.items[from].boundary, sample->x, sample->z)) {
            from = triangles->vertices.count - 1;
            d->heights[from] = sample->y;
        }
    }
}

typedef struct cell_range {
    int32_t first, last;
} cell_range;

static cell_range centres_between(float low, float high)
{
    return (cell_range){(int32_t)ceilf(low / STEPS - 0.5f), (int32_t)floorf(high / STEPS - 0.5f)};
}

static cell_range rows_of(const witsi_mesh_vertex* corners, uint32_t count)
{
    float low = FLT_MAX, high = 0;
    for (uint32_t i = 0; i < count; i++) {
        low = witsi_minf(low, (float)corners[i].z);
        high = witsi_maxf(high, (float)corners[i].z);
    }
    return centres_between(low, high);
}

// The cells of a row whose centres are in a convex polygon.
static cell_range cells_in_row(const witsi_mesh_vertex* corners, uint32_t count, int32_t row)
{
    int32_t z = row * STEPS + STEPS / 2;
    float low = WITSI_TILE_CELLS * STEPS, high = 0;
    for (uint32_t i = 0, k = count - 1; i < count; k = i++) {
        witsi_mesh_vertex a = corners[k], b = corners[i];
        if ((a.z <= z) != (b.z <= z)) {
            float x = (float)a.x + (float)((b.x - a.x) * (z - a.z)) / (float)(b.z - a.z);
            low = witsi_minf(low, x);
            high = witsi_maxf(high, x);
        }
    }
    return centres_between(low, high);
}

// Walks over the polygon from one of its corners, so that it finds the spans of its own floor.
static void fill_patch(detail* d, uint32_t corner_count, uint32_t start)
{
    const witsi_mesh_vertex* corners = d->triangles.vertices.items;
    cell_range rows = rows_of(corners, corner_count);
    for (int32_t z = rows.first; z <= rows.last; z++) {
        cell_range cells = cells_in_row(corners, corner_count, z);
        uint32_t span = start, *row = d->patch + z * WITSI_TILE_CELLS;
        memset(row, 0xff, WITSI_TILE_CELLS * sizeof *row);
        for (int32_t x = cells.first; x <= cells.last; x++) {
            span = row[x] = witsi_span_towards(d->field, span, detail_to_field(d, x * STEPS, z * STEPS));
            start = x == cells.first ? span : start;
        }
    }
}

static candidate worst_in(const detail* d, const uint32_t indices[3])
{
    candidate worst = {{indices[0], indices[1], indices[2]}, 0, 0, 0};
    const witsi_mesh_vertex* vertices = d->triangles.vertices.items;
    witsi_mesh_vertex corners[] = {vertices[indices[0]], vertices[indices[1]], vertices[indices[2]]};
    float whole = (float)witsi_turn(corners[0], corners[1], corners[2]), base = d->heights[indices[0]];
    cell_range rows = rows_of(corners, 3);
    for (int32_t z = rows.first; whole > 0 && z <= rows.last; z++) {
        cell_range cells = cells_in_row(corners, 3, z);
        for (int32_t x = cells.first; x <= cells.last; x++) {
            uint32_t span = d->patch[z * WITSI_TILE_CELLS + x];
            if (span == WITSI_NONE) {
                continue;
            }
            witsi_mesh_vertex centre = {x * STEPS + STEPS / 2, z * STEPS + STEPS / 2, 0};
            float height =
                base + ((d->heights[indices[1]] - base) * (float)witsi_turn(corners[2], corners[0], centre) +
                        (d->heights[indices[2]] - base) * (float)witsi_turn(corners[0], corners[1], centre)) /
                           whole;
            float error = error_at(d->field, span, d->field->spans.items[span].y, height);
            if (error > worst.error) {
                worst.error = error;
                worst.x = x;
                worst.z = z;
            }
        }
    }
    return worst;
}

static void refine_inside(detail* d)
{
    witsi_triangulation* triangles = &d->triangles;
    while (!d->rough && !triangles->failed) {
        candidate* worst = d->candidates;
        for (uint32_t i = 0; i < triangles->edges.count / 3; i++) {
            const witsi_half_edge* edges = &triangles->edges.items[3 * i];
            uint32_t corners[] = {edges[0].origin, edges[1].origin, edges[2].origin};
            if (memcmp(corners, d->candidates[i].corners, sizeof corners) != 0) {
                d->candidates[i] = worst_in(d, corners);
            }
            worst = d->candidates[i].error > worst->error ? &d->candidates[i] : worst;
        }
        if (worst->error <= MAX_ERROR) {
            return;
        }
        d->rough = triangles->vertices.count == MAX_POINTS;
        if (!d->rough && witsi_split_triangle(triangles, (uint32_t)(worst - d->candidates),
                                              worst->x * STEPS + STEPS / 2, worst->z * STEPS + STEPS / 2)) {
            uint32_t span = d->patch[worst->z * WITSI_TILE_CELLS + worst->x];
            d->heights[triangles->vertices.count - 1] = d->field->spans.items[span].y;
        }
        worst->error = 0;
    }
}

// Starts with a fan over the polygon's corners.
static bool begin_detail(detail* d, const witsi_tile_mesh* mesh, const uint32_t* vertices, uint32_t count)
{
    witsi_triangulation* triangles = &d->triangles;
    if (!WITSI_LIST_RESERVE(triangles->vertices, count) || !WITSI_LIST_RESERVE(triangles->edges, 3 * count)) {
        return false;
    }
    for (uint32_t k = 0; k < count; k++) {
        witsi_mesh_vertex corner = mesh->triangles.vertices.items[vertices[k]];
        triangles->vertices.items[triangles->vertices.count++] =
            (witsi_mesh_vertex){corner.x * (STEPS / WITSI_LATTICE), corner.z * (STEPS / WITSI_LATTICE), WITSI_NONE};
        d->heights[k] = witsi_vertex_height(mesh, vertices[k]);
    }
    for (uint32_t k = 2; k < count; k++) {
        uint32_t edge = witsi_add_triangle(triangles, 0, k - 1, k);
        witsi_join_edges(triangles, edge, k == 2 ? WITSI_WALL : edge - 1);
        witsi_join_edges(triangles, edge + 1, WITSI_WALL);
    }
    witsi_join_edges(triangles, triangles->edges.count - 1, WITSI_WALL);
    witsi_flip_all(triangles);
    return true;
}

static bool store_detail(const detail* d, witsi_tile_mesh* mesh)
{
    const witsi_triangulation* triangles = &d->triangles;
    witsi_detail_mesh stored = {mesh->points.count, triangles->vertices.count, mesh->detail_triangles.count,
                                triangles->edges.count / 3};
    bool ok = !triangles->failed && WITSI_LIST_ADD(mesh->detail_meshes, stored);
    for (uint32_t i = 0; ok && i < stored.point_count; i++) {
        witsi_mesh_vertex vertex = triangles->vertices.items[i];
        ok = WITSI_LIST_ADD(mesh->points,
                            ((wits_vec3){(float)vertex.x / STEPS, d->heights[i], (float)vertex.z / STEPS}));
    }
    for (uint32_t i = 0; ok && i < stored.triangle_count; i++) {
        uint32_t packed = 0;
        for (uint32_t k = 0; k < 3; k++) {
            witsi_half_edge edge = triangles->edges.items[3 * i + k];
            packed |= edge.origin << 8 * k | (uint32_t)(edge.twin >= WITSI_BOUNDARY) << (24 + 2 * k);
        }
        ok = WITSI_LIST_ADD(mesh->detail_triangles, packed);
    }
    return ok;
}

bool witsi_add_detail(witsi_tile_mesh* mesh, const uint32_t* vertices, uint32_t count, bool* rough)
{
    detail d = {.field = mesh->field, .patch = malloc(sizeof *d.patch * WITSI_TILE_CELLS * WITSI_TILE_CELLS)};
    bool ok = d.patch && begin_detail(&d, mesh, vertices, count);
    if (ok) {
        for (uint32_t from = 0; from < count; from++) {
            uint32_t to = (from + 1) % count;
            bool backwards = vertices[to] < vertices[from];
            refine_side(&d, from, to, backwards, mesh->outline.items[vertices[backwards ? to : from]].span);
        }
        fill_patch(&d, count, mesh->outline.items[vertices[0]].span);
        refine_inside(&d);
        ok = store_detail(&d, mesh);
    }
    *rough = d.rough;
    free(d.patch);
    witsi_triangulation_free(&d.triangles);
    return ok;
}
