// Level geometry as plain arrays, which the level adapter makes and the Embree and Recast adapters take.
#pragma once
#include "wits/base.h"

/// A mesh holds at most this many triangles, and no coordinate is further than this many metres from the origin.
#define WITS_MAX_TRIANGLES 50000000
#define WITS_MAX_COORDINATE 100000

typedef struct wits_box {
    wits_vec3 min, max;
} wits_box;

/// Triangles block from both sides. Only one that winds anticlockwise, seen from above, can be walked on.
typedef struct wits_mesh {
    const wits_vec3* vertices;
    const uint32_t* indices; ///< Three for each triangle.
    const wits_box* solids;  ///< Boxes among the triangles whose inside is filled: no ground, and always an overlap.
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t solid_count;
    uint32_t reserved;
} wits_mesh;
