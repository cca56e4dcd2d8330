// The exact intersection tests. They work in doubles, relative to where the ray or shape starts.
#pragma once
#include "../../common/boxes.h"
#include "../../common/checks.h"
#include "../prism.h"
#include "wits/backends.h"

// Metres by which rays and shapes fall short, so that mere touching is not a hit.
#define WITSI_SKIN 0.001
// The fraction that stands for no hit. Hits are from 0 to 1.
#define WITSI_MISS 2.0

typedef struct witsi_triangle {
    wits_vec3 corners[3];
} witsi_triangle;

typedef struct witsi_dvec3 {
    double x, y, z;
} witsi_dvec3;

static inline witsi_dvec3 witsi_dvec3_from(wits_vec3 point, wits_vec3 origin)
{
    return (witsi_dvec3){(double)point.x - origin.x, (double)point.y - origin.y, (double)point.z - origin.z};
}

static inline double witsi_dvec3_dot(witsi_dvec3 a, witsi_dvec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline witsi_dvec3 witsi_dvec3_cross(witsi_dvec3 a, witsi_dvec3 b)
{
    return (witsi_dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Whether the segment passes through the triangle, and if so at the fraction `*numerator / *denominator`.
//
// It does when it passes all three edges on the same side. Two triangles compute exactly opposite signed volumes for an
// edge that they share, and a volume within rounding of zero counts for both, so no ray slips between them.
static inline bool witsi_segment_hits_triangle(wits_vec3 from, wits_vec3 to, const witsi_triangle* triangle,
                                               double* numerator, double* denominator)
{
    witsi_dvec3 direction = witsi_dvec3_from(to, from), a = witsi_dvec3_from(triangle->corners[0], from);
    witsi_dvec3 b = witsi_dvec3_from(triangle->corners[1], from), c = witsi_dvec3_from(triangle->corners[2], from);
    witsi_dvec3 across = witsi_dvec3_cross(b, c);
    double u = witsi_dvec3_dot(direction, across), v = witsi_dvec3_dot(direction, witsi_dvec3_cross(c, a));
    double w = witsi_dvec3_dot(direction, witsi_dvec3_cross(a, b));
    double sign = copysign(1, u + v + w), length = sqrt(witsi_dvec3_dot(direction, direction));
    double rounding = 1e-15 * length * (witsi_dvec3_dot(a, a) + witsi_dvec3_dot(b, b) + witsi_dvec3_dot(c, c));
    *denominator = sign * (u + v + w);
    *numerator = sign * witsi_dvec3_dot(a, across);
    bool inside = (sign * u >= -rounding) & (sign * v >= -rounding) & (sign * w >= -rounding);
    bool edge_on = *denominator <= 1000 * rounding;
    return inside & !edge_on & (*numerator * length > WITSI_SKIN * *denominator) &
           ((*denominator - *numerator) * length > WITSI_SKIN * *denominator);
}

// A shape that moves from `from` to `to`, shrunk by the skin: a box, or all points within `radius` of an upright
// segment.
typedef struct witsi_shape_cast {
    wits_vec3 from, to;
    uint32_t shape;
    double radius, half_segment;
    wits_vec3 extent; // The half sizes of its bounds.
} witsi_shape_cast;

witsi_shape_cast witsi_shape_cast_of(const wits_sweep* sweep, wits_vec3 to);

static inline wits_box witsi_cast_bounds(const witsi_shape_cast* cast)
{
    return witsi_box_grown(witsi_box_add_point((wits_box){cast->from, cast->from}, cast->to), cast->extent);
}

// The fraction of the way at which the shape first touches a triangle or a solid box, or WITSI_MISS.
double witsi_cast_against_triangle(const witsi_shape_cast* cast, const witsi_triangle* triangle);
double witsi_cast_against_box(const witsi_shape_cast* cast, const wits_box* box);

// A prism as rays use it, with its round parts as short flat sides.
typedef struct witsi_solid_prism {
    float bottom, top;
    uint32_t count;
    struct {
        witsi_plane plane;
        wits_prism_point start; // Where it meets the side before it.
    } sides[];
} witsi_solid_prism;

// Null when memory runs out. Release it with free.
witsi_solid_prism* witsi_solid_prism_of(const wits_prism* prism);
double witsi_cast_against_prism(const witsi_shape_cast* cast, const witsi_solid_prism* prism);
