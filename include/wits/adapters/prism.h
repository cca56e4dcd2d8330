// Upright convex shapes, for obstacles and areas. Link wits::runtime.
#pragma once
#include "wits/adapters/mesh.h"

#define WITS_MAX_PRISM_POINTS 32

typedef struct wits_prism_point {
    float x, z;
} wits_prism_point;

/// Seen from above, all that lies within `radius` of a convex outline. It reaches from `bottom` to `top`.
typedef struct wits_prism {
    float bottom, top;
    float radius;
    uint32_t point_count;                           ///< From 1 to WITS_MAX_PRISM_POINTS.
    wits_prism_point points[WITS_MAX_PRISM_POINTS]; ///< In order round the outline either way.
} wits_prism;

/// A box, turned about its centre by `yaw` degrees.
WITS_API wits_prism wits_prism_box(wits_box box, float yaw);

/// A cylinder that stands on `position`.
WITS_API wits_prism wits_prism_cylinder(wits_vec3 position, float radius, float height);

/// An outline that reaches from its lowest point to `height` above its highest.
WITS_API wits_prism wits_prism_points(const wits_vec3* points, uint32_t count, float height);

/// The three above take any numbers. This says whether the result is finite, in range and convex, as do the calls
/// that take a prism.
WITS_API wits_result wits_prism_check(const wits_prism* prism, wits_error* error);

WITS_API wits_box wits_prism_bounds(const wits_prism* prism);
