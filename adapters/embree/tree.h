// The hierarchy that Embree builds over a mesh, and a walk that proposes the triangles near a thick segment.
//
// Embree's own queries take only thin rays and spheres, and may miss a triangle that a ray grazes. This walk never
// leaves out a triangle that could be touched, so an exact test of its proposals is the test of every triangle.
#pragma once
#include "contact.h"
#include "lanes.h"

#define WITSI_TREE_DEPTH 64
#define WITSI_CACHE_LINE 64
#define WITSI_IS_PACK 0x80000000u

// Three cache lines. A lane with no child has a half size of minus infinity.
typedef struct witsi_bvh_node {
    float centres[3][WITSI_LANES];
    uint32_t children[WITSI_LANES];  // Nodes, or packs with WITSI_IS_PACK.
    uint16_t halves[3][WITSI_LANES]; // The high halves of floats, rounded up by more than a walk can round down.
    uint32_t pack_lanes;
    uint32_t unused[3];
} witsi_bvh_node;

#define WITSI_PACK_QUADS (WITSI_LANES / 2)

// A leaf's quads, in three cache lines. The last is repeated to fill it.
typedef struct witsi_pack {
    float edges[2][3][WITSI_PACK_QUADS];
    float tips[3][WITSI_LANES]; // The quads' first, and then their second.
} witsi_pack;

// A pack's triangles, one in each lane, relative to some point.
typedef struct witsi_corners {
    float rows[3][3][WITSI_LANES];
} witsi_corners;

typedef struct witsi_bvh {
    witsi_bvh_node* nodes; // The first is the root.
    witsi_pack* packs;
    uint32_t node_count, pack_count;
    void* block;
} witsi_bvh;

wits_result witsi_bvh_build(witsi_bvh* tree, const wits_mesh* mesh, wits_error* error);

static inline witsi_triangle witsi_pack_triangle(const witsi_pack* pack, uint32_t lane)
{
    uint32_t quad = lane % WITSI_PACK_QUADS;
    return (witsi_triangle){{{pack->edges[0][0][quad], pack->edges[0][1][quad], pack->edges[0][2][quad]},
                             {pack->edges[1][0][quad], pack->edges[1][1][quad], pack->edges[1][2][quad]},
                             {pack->tips[0][lane], pack->tips[1][lane], pack->tips[2][lane]}}};
}

WITSI_IN_LANES void witsi_pack_open(const witsi_pack* pack, const float origin[3], witsi_corners* restrict corners)
{
    for (int axis = 0; axis < 3; axis++) {
        float first[WITSI_LANES], second[WITSI_LANES];
        witsi_lanes_repeat(pack->edges[0][axis], first);
        witsi_lanes_repeat(pack->edges[1][axis], second);
#pragma omp simd
        for (int lane = 0; lane < WITSI_LANES; lane++) {
            corners->rows[0][axis][lane] = first[lane] - origin[axis];
            corners->rows[1][axis][lane] = second[lane] - origin[axis];
            corners->rows[2][axis][lane] = pack->tips[axis][lane] - origin[axis];
        }
    }
}

// A box with the half sizes `shape` times `scale`, swept along a segment. The scale may shrink as the walk goes on.
typedef struct witsi_walk {
    // A coordinate times `inverse` plus `offset` is the fraction of the way at which the segment reaches it.
    float inverse[3], offset[3];
    float pace[3], reach[3]; // The fractions of the way that a metre takes, and that the box's half size takes.
    float start, end;        // Zero and one, since compilers make slower code of a minimum with a constant.
    float from[3], delta[3], shape[3];
    float scale;
    float slack; // Metres that cover all rounding.
} witsi_walk;

static inline void witsi_walk_rescale(witsi_walk* walk, float scale)
{
    walk->scale = scale;
    for (int axis = 0; axis < 3; axis++) {
        walk->reach[axis] = (walk->shape[axis] * scale + walk->slack) * walk->pace[axis];
    }
}

// Returns the slack that this axis needs.
static inline float witsi_walk_aim(witsi_walk* walk, int axis, float from, float to, float half)
{
    float delta = to - from, pace = 1 / (fabsf(delta) + 1e-12f);
    walk->from[axis] = from;
    walk->delta[axis] = delta;
    walk->shape[axis] = half;
    walk->pace[axis] = pace;
    walk->inverse[axis] = copysignf(pace, delta);
    walk->offset[axis] = -from * copysignf(pace, delta);
    return 1e-6f * (fabsf(delta) + half) + 3e-7f * fabsf(from);
}

static inline void witsi_walk_begin(witsi_walk* walk, wits_vec3 from, wits_vec3 to, wits_vec3 shape, float scale)
{
    float x = witsi_walk_aim(walk, 0, from.x, to.x, shape.x), y = witsi_walk_aim(walk, 1, from.y, to.y, shape.y);
    walk->slack = 1e-4f + x + y + witsi_walk_aim(walk, 2, from.z, to.z, shape.z);
    walk->start = 0;
    walk->end = 1;
    witsi_walk_rescale(walk, scale);
}

// A bit for each child whose bounds the swept box touches.
WITSI_IN_LANES uint32_t witsi_node_touched(const witsi_walk* walk, const witsi_bvh_node* node)
{
    float halves[3][WITSI_LANES], enter[WITSI_LANES], leave[WITSI_LANES];
    for (int axis = 0; axis < 3; axis++) {
        witsi_lanes_widen(node->halves[axis], halves[axis]);
    }
#pragma omp simd
    for (int i = 0; i < WITSI_LANES; i++) {
        float x = witsi_product_plus(node->centres[0][i], walk->inverse[0], walk->offset[0]);
        float y = witsi_product_plus(node->centres[1][i], walk->inverse[1], walk->offset[1]);
        float z = witsi_product_plus(node->centres[2][i], walk->inverse[2], walk->offset[2]);
        float x_half = witsi_product_plus(halves[0][i], walk->pace[0], walk->reach[0]);
        float y_half = witsi_product_plus(halves[1][i], walk->pace[1], walk->reach[1]);
        float z_half = witsi_product_plus(halves[2][i], walk->pace[2], walk->reach[2]);
        enter[i] = witsi_greater(witsi_greater(x - x_half, y - y_half), witsi_greater(z - z_half, walk->start));
        leave[i] = witsi_lesser(witsi_lesser(x + x_half, y + y_half), witsi_lesser(z + z_half, walk->end));
    }
    return witsi_lanes_at_most(enter, leave);
}
