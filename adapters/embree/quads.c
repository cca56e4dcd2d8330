#include "quads.h"

#include <math.h>

// Files keep neighbouring triangles close together, so a partner is looked for only among this many that follow.
#define PARTNERS_AHEAD 16u

wits_box witsi_quad_bounds(const wits_mesh* mesh, const witsi_quad* quad)
{
    wits_box bounds = WITSI_EMPTY_BOX;
    for (uint32_t k = 0; k < 2; k++) {
        bounds = witsi_box_add_point(witsi_box_add_point(bounds, mesh->vertices[quad->edge[k]]),
                                     mesh->vertices[quad->apexes[k]]);
    }
    return bounds;
}

// By position, since many files give each face vertices of its own.
static bool is_same_vertex(const wits_mesh* mesh, uint32_t a, uint32_t b)
{
    wits_vec3 p = mesh->vertices[a], q = mesh->vertices[b];
    return p.x == q.x && p.y == q.y && p.z == q.z;
}

// The corner of `other` that is neither end of the edge, or 3 if it does not have both.
static uint32_t corner_beyond(const wits_mesh* mesh, const uint32_t edge[2], const uint32_t other[3])
{
    for (uint32_t k = 0; k < 3; k++) {
        if (is_same_vertex(mesh, other[k], edge[0])) {
            uint32_t next = (k + 1) % 3, last = (k + 2) % 3;
            if (is_same_vertex(mesh, other[next], edge[1])) {
                return last;
            }
            return is_same_vertex(mesh, other[last], edge[1]) ? next : 3;
        }
    }
    return 3;
}

static float surface_of(wits_box box)
{
    float x = box.max.x - box.min.x, y = box.max.y - box.min.y, z = box.max.z - box.min.z;
    return x * y + y * z + z * x;
}

// Pairs a triangle with the neighbour that gives the smallest bounds. Bit n of `taken` says that the triangle n places
// later is paired already, and the partner's bit is set.
static witsi_quad pair_triangle(const wits_mesh* mesh, uint32_t triangle, uint32_t* taken)
{
    const uint32_t* own = &mesh->indices[3 * (size_t)triangle];
    witsi_quad best = {{own[0], own[1]}, {own[2], own[2]}};
    float alone = surface_of(witsi_quad_bounds(mesh, &best)), least = INFINITY;
    uint32_t partner = 0;
    for (uint32_t ahead = 1; ahead <= PARTNERS_AHEAD && ahead < mesh->triangle_count - triangle && least > alone;
         ahead++) {
        const uint32_t* other = own + 3 * (size_t)ahead;
        for (uint32_t k = 0; k < 3 && !(*taken >> ahead & 1); k++) {
            witsi_quad quad = {{own[k], own[(k + 1) % 3]}, {own[(k + 2) % 3]}};
            uint32_t beyond = corner_beyond(mesh, quad.edge, other);
            if (beyond == 3) {
                continue;
            }
            quad.apexes[1] = other[beyond];
            float surface = surface_of(witsi_quad_bounds(mesh, &quad));
            if (surface < least) {
                best = quad;
                least = surface;
                partner = ahead;
            }
        }
    }
    *taken |= 1u << partner;
    return best;
}

uint32_t witsi_quads_find(const wits_mesh* mesh, witsi_quad* quads)
{
    uint32_t count = 0, taken = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++, taken >>= 1) {
        if (!(taken & 1)) {
            quads[count++] = pair_triangle(mesh, triangle, &taken);
        }
    }
    return count;
}
