// Splits a face into triangles by clipping ears, in the plane that it lies nearest to.
#include "polygon.h"

typedef struct corner {
    double x, y;
    uint32_t previous, next;
} corner;

// Newell's normal, whose length is twice the area.
static void find_normal(const float (*points)[3], const uint32_t* corners, uint32_t count, double normal[3])
{
    normal[0] = normal[1] = normal[2] = 0;
    const float* o = points[corners[0]];
    for (uint32_t i = 1; i + 1 < count; i++) {
        const float *a = points[corners[i]], *b = points[corners[i + 1]];
        for (int k = 0; k < 3; k++) {
            int u = (k + 1) % 3, v = (k + 2) % 3;
            normal[k] += ((double)a[u] - o[u]) * ((double)b[v] - o[v]) - ((double)a[v] - o[v]) * ((double)b[u] - o[u]);
        }
    }
}

static int largest_axis(const double normal[3])
{
    int axis = fabs(normal[1]) >= fabs(normal[0]);
    return fabs(normal[2]) > fabs(normal[axis]) ? 2 : axis;
}

bool witsi_polygon_is_covered(const float (*points)[3], const uint32_t* corners, uint32_t count,
                              const uint32_t* triangles, uint32_t triangle_count)
{
    double normal[3], part[3], forwards = 0, backwards = 0;
    find_normal(points, corners, count, normal);
    int axis = largest_axis(normal);
    for (size_t i = 0; i < triangle_count; i++) {
        find_normal(points, &triangles[3 * i], 3, part);
        *(part[axis] * normal[axis] >= 0 ? &forwards : &backwards) += fabs(part[axis]);
    }
    return fabs(forwards - fabs(normal[axis])) + backwards <= 1e-9 * fabs(normal[axis]);
}

static double turn(const corner* a, const corner* b, const corner* c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const corner* a, const corner* b)
{
    return a->x == b->x && a->y == b->y;
}

// A face with a hole visits some points twice, and those do not spoil an ear.
static bool is_ear(const corner* ring, const corner* b)
{
    const corner *a = &ring[b->previous], *c = &ring[b->next];
    if (turn(a, b, c) <= 0) {
        return false;
    }
    for (const corner* p = &ring[c->next]; p != a; p = &ring[p->next]) {
        if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && !coincide(p, a) && !coincide(p, b) &&
            !coincide(p, c)) {
            return false;
        }
    }
    return true;
}

bool witsi_polygon_split(const float (*points)[3], const uint32_t* corners, uint32_t count, witsi_indices* triangles)
{
    corner* ring = witsi_calloc(count, sizeof *ring);
    if (!ring || !WITSI_LIST_RESERVE(*triangles, 3 * (uint64_t)count)) {
        free(ring);
        return false;
    }
    double normal[3];
    find_normal(points, corners, count, normal);
    int axis = largest_axis(normal);
    for (uint32_t i = 0; i < count; i++) {
        const float* p = points[corners[i]];
        ring[i] = (corner){p[(axis + 1) % 3], normal[axis] < 0 ? -p[(axis + 2) % 3] : p[(axis + 2) % 3],
                           (i + count - 1) % count, (i + 1) % count};
    }
    // A face that crosses itself can run out of ears. After a round without one, any corner is clipped.
    for (uint32_t at = 0, left = count, misses = 0; left >= 3;) {
        const corner* b = &ring[at];
        double area = turn(&ring[b->previous], b, &ring[b->next]);
        if (area != 0 && misses < left && !is_ear(ring, b)) {
            misses++;
        } else {
            if (area > 0) {
                triangles->items[triangles->count++] = corners[b->previous];
                triangles->items[triangles->count++] = corners[at];
                triangles->items[triangles->count++] = corners[b->next];
            }
            ring[b->previous].next = b->next;
            ring[b->next].previous = b->previous;
            misses = misses < left ? 0 : misses;
            left--;
            // Clipping can leave a spike of no width behind, which must go before it passes for an edge.
            at = b->previous;
            continue;
        }
        at = b->next;
    }
    free(ring);
    return true;
}
