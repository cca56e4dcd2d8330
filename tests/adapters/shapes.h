// Builds test levels from turned blocks, ramps and spirals.
#pragma once
#include "adapters/common/data.h"
#include "geometry.h"

// What is added is turned by `yaw` radians about the origin, and then moved by `offset`.
typedef struct shapes {
    WITSI_LIST(wits_vec3) vertices;
    WITSI_LIST(uint32_t) indices;
    double yaw;
    wits_vec3 offset;
    bool flipped; // Winds the faces the other way.
} shapes;

// A random turn, and an offset of up to `reach` metres.
shapes shapes_at_random(uint64_t* seed, float reach);
wits_vec3 placed(const shapes* level, wits_vec3 point);

// The corners go anticlockwise, seen from its front.
void add_quad(shapes* level, wits_vec3 a, wits_vec3 b, wits_vec3 c, wits_vec3 d);
// A face at the height of the box's top, or one that rises along X from its bottom to its top.
void add_floor(shapes* level, wits_box box);
void add_ramp(shapes* level, wits_box box);
// A closed mesh.
void add_block(shapes* level, wits_box box);

wits_mesh mesh_of_shapes(const shapes* level);
// With a null desc, the defaults. The walker is its one size.
wits_navmesh* navmesh_of_shapes(const shapes* level, wits_walker walker, const wits_navmesh_desc* desc);
void shapes_free(shapes* level);

// These take points as they were before they were placed.
bool can_walk(const wits_navmesh* navmesh, const shapes* level, wits_walker walker, wits_vec3 from, wits_vec3 to);
bool has_ground(const wits_navmesh* navmesh, const shapes* level, wits_walker walker, wits_vec3 point);
