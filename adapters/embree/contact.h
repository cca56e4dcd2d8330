// The tests that decide what touches what. They work in doubles, relative to where the ray or shape starts.
#pragma once
#include "../common/boxes.h"
#include "../common/checks.h"
#include "wits/backends.h"

// Metres by which rays and shapes fall short, so that mere touching is not a hit.
#define WITSI_SKIN 0.001
// A fraction of the way that is past any hit.
#define WITSI_MISS 2.0

typedef struct witsi_triangle {
    wits_vec3 corners[3];
} witsi_triangle;

typedef struct witsi_wide {
    double x, y, z;
} witsi_wide;

static inline witsi_wide witsi_offset(wits_vec3 point, wits_vec3 origin)
{
    return (witsi_wide){(double)point.x - origin.x, (double)point.y - origin.y, (double)point.z - origin.z};
}

static inline double witsi_wide_dot(witsi_wide a, witsi_wide b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline witsi_wide witsi_wide_cross(witsi_wide a, witsi_wide b)
{
    return (witsi_wide){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Whether the segment passes through the triangle, and if so at `*part / *whole` of the way.
//
// It does when it passes all three edges on the same side. Two triangles compute exactly opposite volumes for an edge
// that they share, and a volume within rounding of zero counts for both, so nothing slips between them.
static inline bool witsi_pierces(wits_vec3 from, wits_vec3 to, const witsi_triangle* triangle, double* part,
                                 double* whole)
{
    witsi_wide way = witsi_offset(to, from), a = witsi_offset(triangle->corners[0], from);
    witsi_wide b = witsi_offset(triangle->corners[1], from), c = witsi_offset(triangle->corners[2], from);
    witsi_wide across = witsi_wide_cross(b, c);
    double u = witsi_wide_dot(way, across), v = witsi_wide_dot(way, witsi_wide_cross(c, a));
    double w = witsi_wide_dot(way, witsi_wide_cross(a, b));
    double sign = copysign(1, u + v + w), length = sqrt(witsi_wide_dot(way, way));
    double rounding = 1e-15 * length * (witsi_wide_dot(a, a) + witsi_wide_dot(b, b) + witsi_wide_dot(c, c));
    *whole = sign * (u + v + w);
    *part = sign * witsi_wide_dot(a, across);
    bool inside = (sign * u >= -rounding) & (sign * v >= -rounding) & (sign * w >= -rounding);
    bool edge_on = *whole <= 1000 * rounding;
    return inside & !edge_on & (*part * length > WITSI_SKIN * *whole) &
           ((*whole - *part) * length > WITSI_SKIN * *whole);
}

// A sweep's shape, less its skin: a box, or all points within `radius` of an upright segment.
typedef struct witsi_body {
    wits_vec3 from, to;
    uint32_t shape;
    double radius, half_segment;
    wits_vec3 reach; // The half sizes of its bounds.
} witsi_body;

witsi_body witsi_body_of(const wits_sweep* sweep, wits_vec3 to);

// The fraction of the way at which the body first touches a triangle or a solid box, or WITSI_MISS.
double witsi_meets_triangle(const witsi_body* body, const witsi_triangle* triangle);
double witsi_meets_box(const witsi_body* body, const wits_box* box);
