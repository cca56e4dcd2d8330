// Boxes, and the little arithmetic on points that goes with them.
#pragma once
#include "wits/adapters/mesh.h"

#include <float.h>

#define WITSI_EMPTY_BOX ((wits_box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})
#define WITSI_BOX_TRIANGLES 12

// Unlike fminf and fmaxf, these compile to one instruction.
static inline float witsi_minf(float a, float b)
{
    return a < b ? a : b;
}

static inline float witsi_maxf(float a, float b)
{
    return a > b ? a : b;
}

static inline wits_vec3 witsi_lerp_point(wits_vec3 from, wits_vec3 to, float t)
{
    return (wits_vec3){from.x + (to.x - from.x) * t, from.y + (to.y - from.y) * t, from.z + (to.z - from.z) * t};
}

static inline wits_box witsi_box_add_point(wits_box box, wits_vec3 p)
{
    return (wits_box){{witsi_minf(box.min.x, p.x), witsi_minf(box.min.y, p.y), witsi_minf(box.min.z, p.z)},
                      {witsi_maxf(box.max.x, p.x), witsi_maxf(box.max.y, p.y), witsi_maxf(box.max.z, p.z)}};
}

static inline wits_box witsi_box_add_box(wits_box box, wits_box other)
{
    return witsi_box_add_point(witsi_box_add_point(box, other.min), other.max);
}

static inline wits_box witsi_box_grown(wits_box box, wits_vec3 by)
{
    return (wits_box){{box.min.x - by.x, box.min.y - by.y, box.min.z - by.z},
                      {box.max.x + by.x, box.max.y + by.y, box.max.z + by.z}};
}

static inline bool witsi_boxes_touch(const wits_box* a, const wits_box* b)
{
    return (a->min.x <= b->max.x) & (a->max.x >= b->min.x) & (a->min.z <= b->max.z) & (a->max.z >= b->min.z) &
           (a->min.y <= b->max.y) & (a->max.y >= b->min.y);
}

// Bits 0, 1 and 2 of `index` pick the high side in x, y and z.
static inline wits_vec3 witsi_box_corner(const wits_box* box, uint32_t index)
{
    return (wits_vec3){index & 1 ? box->max.x : box->min.x, index & 2 ? box->max.y : box->min.y,
                       index & 4 ? box->max.z : box->min.z};
}

// Three corners for each of a box's triangles, which face outwards.
static inline const uint32_t* witsi_box_indices(void)
{
    static const uint32_t indices[3 * WITSI_BOX_TRIANGLES] = {2, 6, 7, 2, 7, 3, 0, 1, 5, 0, 5, 4, 0, 4, 6, 0, 6, 2,
                                                              1, 3, 7, 1, 7, 5, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    return indices;
}

static inline wits_box witsi_triangle_bounds(const wits_mesh* mesh, uint32_t triangle)
{
    wits_box bounds = WITSI_EMPTY_BOX;
    for (uint32_t k = 0; k < 3; k++) {
        bounds = witsi_box_add_point(bounds, mesh->vertices[mesh->indices[3 * triangle + k]]);
    }
    return bounds;
}

// Twice the signed area of the triangle, seen from above. For a polygon's edge, it is positive when `point` is on the
// inner side.
static inline float witsi_tri_area_2d(wits_vec3 from, wits_vec3 to, wits_vec3 point)
{
    return (to.z - from.z) * (point.x - from.x) - (to.x - from.x) * (point.z - from.z);
}
