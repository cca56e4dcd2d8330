// Reduces a traced outline to a few vertices, which lie a walker's radius from the walls.
//
// The outline runs along the sides of cells. Each of its vertices has a target: the nearest point that is exactly a
// radius from the obstacles. A vertex is removed if the edge that replaces it stays near the targets that it passes.
#include "tile_mesh.h"

// How far an edge may stray, in radii: towards an obstacle, which lets one edge cut across a quarter circle, and away.
#define MAX_OUTWARD 0.32f
#define MAX_INWARD 0.375f
#define MAX_INWARD_METRES 0.15f
// The ground that an edge may gain, in squared radii, and in radii for each unit of its length. This keeps a long edge
// from running too near its wall all the way.
#define MAX_GAIN 0.45f
#define MAX_MEAN_OUTWARD 0.05f

typedef struct outline_link {
    witsi_vec2 target; // On the lattice.
    uint32_t before, after;
    uint32_t stands_for; // The traced vertex whose target it goes to: itself, unless it was merged with its neighbour.
    bool pinned;         // A wall meets the tile's border here, or the border turns.
} outline_link;

typedef struct simplifier {
    witsi_tile_mesh* mesh;
    outline_link* links;
    float radius, max_inward; // In lattice steps.
} simplifier;

// How to get a radius away from an obstacle's point: by `distance` along `normal`.
typedef struct push {
    witsi_vec2 normal;
    float distance;
} push;

// The push from the nearest obstacle of four spans. Given `other`, only one that makes a corner with that counts.
static push nearest_push(const witsi_heightfield* field, const uint32_t spans[4], witsi_vec2 point, const push* other)
{
    push best = {.distance = -FLT_MAX};
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t obstacle = spans[i] == WITSI_NONE ? WITSI_NONE : field->spans.items[spans[i]].obstacle;
        if (obstacle == WITSI_NONE) {
            continue;
        }
        witsi_vec2 nearest = point;
        float length = sqrtf(witsi_obstacle_nearest(&field->obstacles.items[obstacle], point, &nearest)) + 1e-6f;
        push found = {{(point.x - nearest.x) / length, (point.z - nearest.z) / length},
                      field->config->radius / field->config->cell - length};
        if (found.distance > best.distance &&
            (!other || fabsf(found.normal.x * other->normal.x + found.normal.z * other->normal.z) < 0.6f)) {
            best = found;
        }
    }
    return best;
}

static float clamped(float value, float limit)
{
    return witsi_minf(witsi_maxf(value, -limit), limit);
}

// How many cells a vertex between two walls is from its target.
static witsi_vec2 wall_offset(const witsi_heightfield* field, const uint32_t spans[4], witsi_vec2 point, push a)
{
    push b = nearest_push(field, spans, point, &a);
    bool in_corner = !witsi_is_kept(field, spans[1]) && !witsi_is_kept(field, spans[2]);
    if (!in_corner || b.distance < -0.75f) {
        return (witsi_vec2){a.normal.x * a.distance, a.normal.z * a.distance};
    }
    float determinant = a.normal.x * b.normal.z - a.normal.z * b.normal.x;
    return (witsi_vec2){clamped((a.distance * b.normal.z - b.distance * a.normal.z) / determinant, 1),
                        clamped((b.distance * a.normal.x - a.distance * b.normal.x) / determinant, 1)};
}

static witsi_vec2 target_of(const witsi_tile_mesh* mesh, uint32_t index, uint32_t mark_before)
{
    const witsi_heightfield* field = mesh->field;
    const witsi_outline_vertex* vertex = &mesh->outline.items[index];
    witsi_mesh_vertex place = mesh->triangles.vertices.items[index];
    uint32_t across = witsi_span_next(field, vertex->span, vertex->corner);
    uint32_t spans[4] = {vertex->span, across, witsi_span_next(field, vertex->span, vertex->corner + 3),
                         witsi_span_next(field, across, vertex->corner + 3)};
    witsi_vec2 point = witsi_lattice_to_field(field, place), offset = {0, 0};
    push away = nearest_push(field, spans, point, NULL);
    uint32_t border = vertex->mark == WITSI_WALL ? mark_before : vertex->mark;
    if (fabsf(away.distance) > 1 || (vertex->mark != WITSI_WALL && mark_before != WITSI_WALL)) {
        return (witsi_vec2){(float)place.x, (float)place.z};
    }
    if (border == WITSI_WALL) {
        offset = wall_offset(field, spans, point, away);
    } else if (border % 2 && fabsf(away.normal.x) > 0.3f) {
        // It slides along the border by less than half a cell, so that a portal never closes.
        offset.x = clamped(away.distance / away.normal.x, 0.45f);
    } else if (border % 2 == 0 && fabsf(away.normal.z) > 0.3f) {
        offset.z = clamped(away.distance / away.normal.z, 0.45f);
    }
    const float half = WITSI_TILE_CELLS * WITSI_LATTICE / 2.0f;
    return (witsi_vec2){half + clamped((float)place.x + offset.x * WITSI_LATTICE - half, half),
                        half + clamped((float)place.z + offset.z * WITSI_LATTICE - half, half)};
}

static uint32_t traced_after(const witsi_outline_vertex* outline, uint32_t index)
{
    return index + 1 < outline[index].loop_first + outline[index].loop_count ? index + 1 : outline[index].loop_first;
}

// How far an edge between two traced vertices strays from the targets between them, where 1 is the most that it may.
static float error_of(const simplifier* s, uint32_t from, uint32_t to)
{
    const witsi_outline_vertex* outline = s->mesh->outline.items;
    witsi_vec2 a = s->links[from].target, along = {s->links[to].target.x - a.x, s->links[to].target.z - a.z};
    float length = sqrtf(along.x * along.x + along.z * along.z) + 1e-3f, outward = 0, inward = 0, gain = 0;
    along = (witsi_vec2){along.x / length, along.z / length};
    for (uint32_t i = traced_after(outline, from); i != to; i = traced_after(outline, i)) {
        float x = s->links[i].target.x - a.x, z = s->links[i].target.z - a.z;
        float inside = along.z * x - along.x * z, ahead = along.x * x + along.z * z;
        outward = witsi_maxf(outward, inside);
        inward = witsi_maxf(witsi_maxf(inward, -inside), witsi_maxf(-ahead, ahead - length));
        gain += witsi_maxf(inside, 0) * WITSI_LATTICE;
    }
    float most_gain = s->radius * (MAX_GAIN * s->radius + MAX_MEAN_OUTWARD * length);
    return witsi_maxf(witsi_maxf(outward / (MAX_OUTWARD * s->radius), inward / s->max_inward), gain / most_gain);
}

static bool is_removable(const simplifier* s, uint32_t index)
{
    const outline_link* link = &s->links[index];
    return s->mesh->triangles.vertices.items[index].boundary != WITSI_NONE && !link->pinned &&
           s->links[link->after].after != link->before;
}

static bool remove_vertex(simplifier* s, uint32_t index)
{
    outline_link link = s->links[index];
    if (!witsi_remove_vertex(&s->mesh->triangles, index)) {
        return false;
    }
    s->links[link.before].after = link.after;
    s->links[link.after].before = link.before;
    return true;
}

// Removes the vertices whose error is at most `limit`, and returns whether there were any. It spares each one's
// successor, so that edges grow evenly.
static bool remove_vertices(simplifier* s, float limit, bool flipping)
{
    witsi_triangulation* triangles = &s->mesh->triangles;
    bool removed = false;
    for (uint32_t i = 0, spared = WITSI_NONE; i < triangles->vertices.count; i++) {
        outline_link link = s->links[i];
        if (i == spared || !is_removable(s, i) ||
            (s->mesh->outline.items[i].mark == WITSI_WALL &&
             error_of(s, s->links[link.before].stands_for, s->links[link.after].stands_for) > limit) ||
            !remove_vertex(s, i)) {
            continue;
        }
        spared = link.after;
        removed = true;
        if (flipping) {
            witsi_flip_suspects(triangles);
        }
    }
    return removed;
}

static void remove_up_to(simplifier* s, float limit, bool flipping)
{
    while (remove_vertices(s, limit, flipping)) {
    }
}

// Puts one vertex in the middle of a rounded corner, in place of two at its ends.
static void merge_with_next(simplifier* s, uint32_t index)
{
    const witsi_outline_vertex* outline = s->mesh->outline.items;
    outline_link link = s->links[index], *next = &s->links[link.after];
    if (!is_removable(s, index) || next->pinned || link.stands_for != index || next->stands_for != link.after) {
        return;
    }
    uint32_t first = s->links[link.before].stands_for, last = s->links[next->after].stands_for, best = WITSI_NONE;
    float least = 1, longest = 3 * s->radius / WITSI_LATTICE + 2;
    for (uint32_t i = traced_after(outline, index), tried = 0; i != link.after; i = traced_after(outline, i)) {
        if ((float)++tried > longest) {
            return;
        }
        float error = witsi_maxf(error_of(s, first, i), error_of(s, i, last));
        best = error < least ? i : best;
        least = witsi_minf(least, error);
    }
    if (best != WITSI_NONE && remove_vertex(s, index)) {
        next->stands_for = best;
        s->mesh->outline.items[link.after].span = outline[best].span;
        witsi_flip_suspects(&s->mesh->triangles);
    }
}

// A vertex that is in the way of another's move may itself move later, so this is done more than once.
static void move_to_targets(simplifier* s)
{
    witsi_triangulation* triangles = &s->mesh->triangles;
    for (uint32_t i = 0; i < triangles->vertices.count; i++) {
        witsi_mesh_vertex place = triangles->vertices.items[i];
        witsi_vec2 target = s->links[s->links[i].stands_for].target;
        int32_t x = (int32_t)(target.x + 0.5f), z = (int32_t)(target.z + 0.5f);
        if (place.boundary != WITSI_NONE && (x != place.x || z != place.z) && !witsi_move_vertex(triangles, i, x, z)) {
            witsi_move_vertex(triangles, i, (x + place.x) / 2, (z + place.z) / 2);
        }
        witsi_flip_suspects(triangles);
    }
}

bool witsi_simplify_outline(witsi_tile_mesh* mesh)
{
    const witsi_tile_config* config = mesh->field->config;
    const witsi_outline_vertex* outline = mesh->outline.items;
    float steps = WITSI_LATTICE / config->cell, radius = witsi_maxf(config->radius, config->cell) * steps;
    simplifier s = {mesh, witsi_calloc(mesh->outline.count, sizeof *s.links), radius,
                    witsi_maxf(witsi_minf(MAX_INWARD * radius, MAX_INWARD_METRES * steps), WITSI_LATTICE / 2.0f)};
    if (!s.links) {
        return false;
    }
    for (uint32_t before = 0; before < mesh->outline.count; before++) {
        if (outline[before].loop_count > 0) {
            uint32_t i = traced_after(outline, before);
            s.links[i] = (outline_link){target_of(mesh, i, outline[before].mark), before, traced_after(outline, i), i,
                                        outline[i].mark != outline[before].mark};
        }
    }
    // Straight runs go first, before there are any flips to pay for.
    remove_up_to(&s, 0.03f, false);
    witsi_flip_all(&mesh->triangles);
    static const float limits[] = {0.1f, 0.2f, 0.35f, 0.5f, 0.75f, 1};
    for (uint32_t i = 0; i < WITS_COUNT(limits); i++) {
        remove_up_to(&s, limits[i], true);
    }
    move_to_targets(&s);
    for (uint32_t i = 0; i < mesh->outline.count; i++) {
        merge_with_next(&s, i);
    }
    move_to_targets(&s);
    remove_up_to(&s, 1, true);
    move_to_targets(&s);
    free(s.links);
    return !mesh->triangles.failed;
}
