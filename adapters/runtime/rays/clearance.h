// Clearance: how far the triangles of a BVH leaf are from a segment. It is a lower bound from separating axes, measured
// in multiples of the traversal's `shape`.
#pragma once
#include "bvh.h"

// A triangle (a, b, c) and the segment's end, relative to the segment's start.
typedef struct witsi_local_triangle {
    wits_vec3 a, b, c, end, shape;
    float tolerance;
} witsi_local_triangle;

static inline float witsi_dot3(wits_vec3 v, wits_vec3 axis)
{
    return witsi_multiply_add(v.z, axis.z, witsi_multiply_add(v.y, axis.y, v.x * axis.x));
}

static inline wits_vec3 witsi_vector_to(wits_vec3 from, wits_vec3 to)
{
    return (wits_vec3){to.x - from.x, to.y - from.y, to.z - from.z};
}

static inline wits_vec3 witsi_cross3(wits_vec3 a, wits_vec3 b)
{
    return (wits_vec3){witsi_multiply_add(a.y, b.z, -(a.z * b.y)), witsi_multiply_add(a.z, b.x, -(a.x * b.z)),
                       witsi_multiply_add(a.x, b.y, -(a.y * b.x))};
}

// The gap on one axis between a triangle projected to a, b and c, and a segment projected from zero to `end`.
static inline float witsi_interval_gap(float a, float b, float c, float end)
{
    return witsi_maxf(witsi_minf(a, witsi_minf(b, c)) - witsi_maxf(end, 0),
                      witsi_minf(end, 0) - witsi_maxf(a, witsi_maxf(b, c)));
}

// Every axis gives a valid lower bound, so rounding in the choice of axis does no harm.
WITSI_SIMD_INLINE float witsi_clearance_along(witsi_local_triangle f, wits_vec3 axis)
{
    wits_vec3 size = {fabsf(axis.x), fabsf(axis.y), fabsf(axis.z)};
    float gap = witsi_interval_gap(witsi_dot3(f.a, axis), witsi_dot3(f.b, axis), witsi_dot3(f.c, axis),
                                   witsi_dot3(f.end, axis));
    return witsi_multiply_add(-f.tolerance, size.x + size.y + size.z, gap) / (witsi_dot3(f.shape, size) + 1e-20f);
}

WITSI_SIMD_INLINE wits_vec3 witsi_lane_corner(const witsi_corners* corners, int corner, int lane)
{
    return (wits_vec3){corners->rows[corner][0][lane], corners->rows[corner][1][lane], corners->rows[corner][2][lane]};
}

static inline float witsi_l1_norm(wits_vec3 v)
{
    return fabsf(v.x) + fabsf(v.y) + fabsf(v.z);
}

WITSI_SIMD_INLINE witsi_local_triangle witsi_lane_triangle(const witsi_traversal* traversal,
                                                           const witsi_corners* corners, int lane)
{
    witsi_local_triangle f = {witsi_lane_corner(corners, 0, lane),
                              witsi_lane_corner(corners, 1, lane),
                              witsi_lane_corner(corners, 2, lane),
                              {traversal->delta[0], traversal->delta[1], traversal->delta[2]},
                              {traversal->shape[0], traversal->shape[1], traversal->shape[2]},
                              traversal->tolerance};
    f.tolerance += 1e-6f * (witsi_l1_norm(f.a) + witsi_l1_norm(f.b) + witsi_l1_norm(f.c));
    return f;
}

// Tries the three axes that separate most triangles: up, sideways from the segment, and the triangle's normal.
WITSI_SIMD_INLINE float witsi_clearance_on_main_axes(witsi_local_triangle f)
{
    float clearance = (witsi_interval_gap(f.a.y, f.b.y, f.c.y, f.end.y) - f.tolerance) / f.shape.y;
    clearance = witsi_maxf(clearance, witsi_clearance_along(f, (wits_vec3){f.end.z, 0, -f.end.x}));
    return witsi_maxf(clearance,
                      witsi_clearance_along(f, witsi_cross3(witsi_vector_to(f.a, f.b), witsi_vector_to(f.b, f.c))));
}

WITSI_SIMD_INLINE float witsi_clearance_on_other_axes(witsi_local_triangle f)
{
    float clearance = (witsi_interval_gap(f.a.x, f.b.x, f.c.x, f.end.x) - f.tolerance) / f.shape.x;
    clearance = witsi_maxf(clearance, (witsi_interval_gap(f.a.z, f.b.z, f.c.z, f.end.z) - f.tolerance) / f.shape.z);
    clearance = witsi_maxf(clearance, witsi_clearance_along(f, witsi_cross3(witsi_vector_to(f.a, f.b), f.end)));
    clearance = witsi_maxf(clearance, witsi_clearance_along(f, witsi_cross3(witsi_vector_to(f.b, f.c), f.end)));
    return witsi_maxf(clearance, witsi_clearance_along(f, witsi_cross3(witsi_vector_to(f.c, f.a), f.end)));
}

// For each triangle, finds a scale at which the swept box still misses it. That is zero or less if the segment itself
// could touch the triangle. Returns a bit for each triangle whose clearance is at most the traversal's scale.
static inline uint32_t witsi_leaf_clearance(const witsi_traversal* traversal, const witsi_bvh_leaf* leaf,
                                            float clearance[restrict WITSI_LANES])
{
    float wanted[WITSI_LANES];
    witsi_corners corners;
    witsi_leaf_corners(leaf, traversal->from, &corners);
#pragma omp simd
    for (int lane = 0; lane < WITSI_LANES; lane++) {
        clearance[lane] = witsi_clearance_on_main_axes(witsi_lane_triangle(traversal, &corners, lane));
        wanted[lane] = traversal->scale;
    }
    if (witsi_lanes_at_most(clearance, wanted) == 0) {
        return 0;
    }
#pragma omp simd
    for (int lane = 0; lane < WITSI_LANES; lane++) {
        clearance[lane] =
            witsi_maxf(clearance[lane], witsi_clearance_on_other_axes(witsi_lane_triangle(traversal, &corners, lane)));
    }
    return witsi_lanes_at_most(clearance, wanted);
}

// Positive if the line through the segment misses the triangle. Only a value above `rounding` is certain.
WITSI_SIMD_INLINE float witsi_lane_miss(const witsi_traversal* traversal, const witsi_corners* corners, int lane,
                                        float* rounding)
{
    wits_vec3 a = witsi_lane_corner(corners, 0, lane);
    wits_vec3 b = witsi_lane_corner(corners, 1, lane);
    wits_vec3 c = witsi_lane_corner(corners, 2, lane);
    wits_vec3 direction = {traversal->delta[0], traversal->delta[1], traversal->delta[2]},
              past_a = witsi_cross3(direction, a);
    float u = witsi_dot3(c, witsi_cross3(direction, b)), v = -witsi_dot3(c, past_a), w = witsi_dot3(b, past_a);
    *rounding = 2e-6f * witsi_l1_norm(direction) * (witsi_dot3(a, a) + witsi_dot3(b, b) + witsi_dot3(c, c));
    return witsi_minf(-witsi_minf(u, witsi_minf(v, w)), witsi_maxf(u, witsi_maxf(v, w)));
}

// A bit for each triangle that the line through the segment could hit. This is far cheaper than the clearance.
static inline uint32_t witsi_leaf_candidates(const witsi_traversal* traversal, const witsi_bvh_leaf* leaf)
{
    float miss[WITSI_LANES], rounding[WITSI_LANES];
    witsi_corners corners;
    witsi_leaf_corners(leaf, traversal->from, &corners);
#pragma omp simd
    for (int lane = 0; lane < WITSI_LANES; lane++) {
        miss[lane] = witsi_lane_miss(traversal, &corners, lane, &rounding[lane]);
    }
    return witsi_lanes_at_most(miss, rounding);
}
