// The bounding volume hierarchy (BVH) that Embree builds over a mesh, and a traversal that finds the triangles near a
// swept box.
//
// Embree's own queries take only thin rays and spheres, and may miss a triangle that a ray grazes. This traversal never
// leaves out a triangle that could be touched, so testing its candidates gives the same answer as testing every
// triangle.
#pragma once
#include "../prefetch.h"
#include "contact.h"
#include "lanes.h"

#define WITSI_BVH_MAX_DEPTH 64
#define WITSI_IS_LEAF 0x80000000u

// Three cache lines. A lane with no child has a half size of minus infinity.
typedef struct witsi_bvh_node {
    float centres[3][WITSI_LANES];
    uint32_t children[WITSI_LANES];  // Nodes, or leaves with WITSI_IS_LEAF.
    uint16_t halves[3][WITSI_LANES]; // Half sizes as bfloat16, rounded up to cover a traversal's rounding.
    uint32_t leaf_lanes;
    uint32_t child_count;
    uint32_t unused[2];
} witsi_bvh_node;

#define WITSI_LEAF_QUADS (WITSI_LANES / 2)

// A leaf's quads, in three cache lines. The last is repeated to fill it.
typedef struct witsi_bvh_leaf {
    float edges[2][3][WITSI_LEAF_QUADS];
    float apexes[3][WITSI_LANES]; // Each quad's first apex, and then each quad's second.
} witsi_bvh_leaf;

// A leaf's triangles, one in each lane, relative to some point.
typedef struct witsi_corners {
    float rows[3][3][WITSI_LANES];
} witsi_corners;

typedef struct witsi_bvh {
    witsi_bvh_node* nodes; // The first is the root.
    witsi_bvh_leaf* leaves;
    uint32_t node_count, leaf_count;
    void* block;
} witsi_bvh;

// Makes room for that many nodes and leaves, with both counts at zero. False when memory runs out.
bool witsi_bvh_reserve(witsi_bvh* tree, size_t nodes, size_t leaves);
// Once the leaves and each node's children are there, fills in the rest. Returns the bounds of it all.
wits_box witsi_bvh_fit(witsi_bvh* tree);

static inline witsi_triangle witsi_leaf_triangle(const witsi_bvh_leaf* leaf, uint32_t lane)
{
    uint32_t quad = lane % WITSI_LEAF_QUADS;
    return (witsi_triangle){{{leaf->edges[0][0][quad], leaf->edges[0][1][quad], leaf->edges[0][2][quad]},
                             {leaf->edges[1][0][quad], leaf->edges[1][1][quad], leaf->edges[1][2][quad]},
                             {leaf->apexes[0][lane], leaf->apexes[1][lane], leaf->apexes[2][lane]}}};
}

WITSI_SIMD_INLINE void witsi_leaf_corners(const witsi_bvh_leaf* leaf, const float origin[3],
                                          witsi_corners* restrict corners)
{
    for (int axis = 0; axis < 3; axis++) {
        float first[WITSI_LANES], second[WITSI_LANES];
        witsi_lanes_repeat(leaf->edges[0][axis], first);
        witsi_lanes_repeat(leaf->edges[1][axis], second);
#pragma omp simd
        for (int lane = 0; lane < WITSI_LANES; lane++) {
            corners->rows[0][axis][lane] = first[lane] - origin[axis];
            corners->rows[1][axis][lane] = second[lane] - origin[axis];
            corners->rows[2][axis][lane] = leaf->apexes[axis][lane] - origin[axis];
        }
    }
}

// A box with the half sizes `shape` times `scale`, swept along a segment. The scale may shrink as the traversal goes
// on.
typedef struct witsi_traversal {
    // A coordinate times `inverse` plus `offset` is the fraction of the way at which the segment reaches it.
    float inverse[3], offset[3];
    float inverse_length[3], extent[3]; // The fractions of the segment that a metre and the box's half size take.
    float start, end;                   // Zero and one, since compilers make slower code of a minimum with a constant.
    float from[3], delta[3], shape[3];
    float scale;
    float tolerance; // Metres that cover all rounding.
} witsi_traversal;

static inline void witsi_traversal_rescale(witsi_traversal* traversal, float scale)
{
    traversal->scale = scale;
    for (int axis = 0; axis < 3; axis++) {
        traversal->extent[axis] =
            (traversal->shape[axis] * scale + traversal->tolerance) * traversal->inverse_length[axis];
    }
}

// Returns the slack that this axis needs.
static inline float witsi_traversal_set_axis(witsi_traversal* traversal, int axis, float from, float to, float half)
{
    float delta = to - from, inverse_length = 1 / (fabsf(delta) + 1e-12f);
    traversal->from[axis] = from;
    traversal->delta[axis] = delta;
    traversal->shape[axis] = half;
    traversal->inverse_length[axis] = inverse_length;
    traversal->inverse[axis] = copysignf(inverse_length, delta);
    traversal->offset[axis] = -from * copysignf(inverse_length, delta);
    return 1e-6f * (fabsf(delta) + half) + 3e-7f * fabsf(from);
}

static inline void witsi_traversal_begin(witsi_traversal* traversal, wits_vec3 from, wits_vec3 to, wits_vec3 shape,
                                         float scale)
{
    float x = witsi_traversal_set_axis(traversal, 0, from.x, to.x, shape.x),
          y = witsi_traversal_set_axis(traversal, 1, from.y, to.y, shape.y);
    traversal->tolerance = 1e-4f + x + y + witsi_traversal_set_axis(traversal, 2, from.z, to.z, shape.z);
    traversal->start = 0;
    traversal->end = 1;
    witsi_traversal_rescale(traversal, scale);
}

// A bit for each child whose bounds the swept box touches.
WITSI_SIMD_INLINE uint32_t witsi_node_touched(const witsi_traversal* traversal, const witsi_bvh_node* node)
{
    float halves[3][WITSI_LANES], enter[WITSI_LANES], leave[WITSI_LANES];
    for (int axis = 0; axis < 3; axis++) {
        witsi_lanes_widen(node->halves[axis], halves[axis]);
    }
#pragma omp simd
    for (int i = 0; i < WITSI_LANES; i++) {
        float x = witsi_multiply_add(node->centres[0][i], traversal->inverse[0], traversal->offset[0]);
        float y = witsi_multiply_add(node->centres[1][i], traversal->inverse[1], traversal->offset[1]);
        float z = witsi_multiply_add(node->centres[2][i], traversal->inverse[2], traversal->offset[2]);
        float x_half = witsi_multiply_add(halves[0][i], traversal->inverse_length[0], traversal->extent[0]);
        float y_half = witsi_multiply_add(halves[1][i], traversal->inverse_length[1], traversal->extent[1]);
        float z_half = witsi_multiply_add(halves[2][i], traversal->inverse_length[2], traversal->extent[2]);
        enter[i] = witsi_maxf(witsi_maxf(x - x_half, y - y_half), witsi_maxf(z - z_half, traversal->start));
        leave[i] = witsi_minf(witsi_minf(x + x_half, y + y_half), witsi_minf(z + z_half, traversal->end));
    }
    return witsi_lanes_at_most(enter, leave);
}
