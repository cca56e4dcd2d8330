// The hierarchy that Embree builds over a mesh, and a walk that proposes the triangles near a thick segment.
//
// Embree's own queries take only thin rays and spheres, and may miss a triangle that a ray grazes. This walk never
// leaves out a triangle that could be touched, so an exact test of its proposals is the test of every triangle.
#pragma once
#include "contact.h"

#define WITSI_LANES 8
#define WITSI_TREE_DEPTH 64
#define WITSI_CACHE_LINE 64
#define WITSI_IS_PACK 0x80000000u

typedef struct witsi_bvh_node {
    float bounds[2 * 3 * WITSI_LANES]; // Low and high, by axis. A lane with no child has them the wrong way round.
    uint32_t children[WITSI_LANES];    // Nodes, or packs with WITSI_IS_PACK.
} witsi_bvh_node;

// A leaf's triangles. The last is repeated to fill the lanes.
typedef struct witsi_pack {
    float corners[3][3][WITSI_LANES];
} witsi_pack;

typedef struct witsi_bvh {
    witsi_bvh_node* nodes;
    witsi_pack* packs;
    uint32_t node_count, pack_count;
    uint32_t root;
    void* block;
} witsi_bvh;

wits_result witsi_bvh_build(witsi_bvh* tree, const wits_mesh* mesh, wits_error* error);

static inline witsi_triangle witsi_pack_triangle(const witsi_pack* pack, uint32_t lane)
{
    witsi_triangle triangle;
    for (int k = 0; k < 3; k++) {
        triangle.corners[k] =
            (wits_vec3){pack->corners[k][0][lane], pack->corners[k][1][lane], pack->corners[k][2][lane]};
    }
    return triangle;
}

// A box with the half sizes `shape` times `scale`, swept along a segment. The scale may shrink as the walk goes on.
typedef struct witsi_walk {
    float from[3], delta[3], shape[3], inverse[3];
    float lead[3], tail[3]; // The box's foremost and hindmost corners at the start.
    float scale;
    float slack;           // Metres that cover all rounding.
    uint32_t near_side[3]; // Where the bounds that it meets first lie in a node, in floats.
    uint32_t far_side[3];
} witsi_walk;

static inline void witsi_walk_rescale(witsi_walk* walk, float scale)
{
    walk->scale = scale;
    for (int axis = 0; axis < 3; axis++) {
        float reach = copysignf(walk->shape[axis] * scale + walk->slack, walk->inverse[axis]);
        walk->lead[axis] = walk->from[axis] + reach;
        walk->tail[axis] = walk->from[axis] - reach;
    }
}

static inline void witsi_walk_begin(witsi_walk* walk, wits_vec3 from, wits_vec3 to, wits_vec3 shape, float scale)
{
    const float starts[3] = {from.x, from.y, from.z}, ends[3] = {to.x, to.y, to.z};
    const float halves[3] = {shape.x, shape.y, shape.z};
    walk->slack = 1e-4f;
    for (uint32_t axis = 0; axis < 3; axis++) {
        float delta = ends[axis] - starts[axis];
        walk->from[axis] = starts[axis];
        walk->delta[axis] = delta;
        walk->shape[axis] = halves[axis];
        walk->inverse[axis] = 1 / (fabsf(delta) < 1e-12f ? 1e-12f : delta);
        uint32_t backwards = walk->inverse[axis] < 0;
        walk->near_side[axis] = (3 * backwards + axis) * WITSI_LANES;
        walk->far_side[axis] = (3 * (1 - backwards) + axis) * WITSI_LANES;
        walk->slack += 1e-6f * (fabsf(delta) + halves[axis]) + 2e-7f * fabsf(starts[axis]);
    }
    witsi_walk_rescale(walk, scale);
}

// With no branch or variable shift, which not every vector unit has.
static inline uint32_t witsi_lane_bit(int lane, bool set)
{
    static const uint32_t bits[WITSI_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    return bits[lane] & (0u - set);
}

static inline uint32_t witsi_first_lane(uint32_t lanes)
{
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctz(lanes);
#else
    return lanes & 1 ? 0 : 1 + witsi_first_lane(lanes >> 1);
#endif
}

// A bit for each child whose bounds the swept box touches.
static inline uint32_t witsi_node_touched(const witsi_walk* walk, const witsi_bvh_node* node)
{
    const float *x_in = node->bounds + walk->near_side[0], *x_out = node->bounds + walk->far_side[0];
    const float *y_in = node->bounds + walk->near_side[1], *y_out = node->bounds + walk->far_side[1];
    const float *z_in = node->bounds + walk->near_side[2], *z_out = node->bounds + walk->far_side[2];
    const float *lead = walk->lead, *tail = walk->tail, *inverse = walk->inverse;
    uint32_t touched = 0;
#pragma omp simd reduction(| : touched)
    for (int i = 0; i < WITSI_LANES; i++) {
        float enter = witsi_greater(witsi_greater((x_in[i] - lead[0]) * inverse[0], (y_in[i] - lead[1]) * inverse[1]),
                                    witsi_greater((z_in[i] - lead[2]) * inverse[2], 0));
        float leave = witsi_lesser(witsi_lesser((x_out[i] - tail[0]) * inverse[0], (y_out[i] - tail[1]) * inverse[1]),
                                   witsi_lesser((z_out[i] - tail[2]) * inverse[2], 1));
        touched |= witsi_lane_bit(i, enter <= leave);
    }
    return touched;
}
