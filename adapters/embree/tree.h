// The hierarchy that Embree builds over a mesh, and a walk that proposes the triangles near a thick segment.
//
// Embree's own queries take only thin rays and spheres, and may miss a triangle that a ray grazes. This walk never
// leaves out a triangle that could be touched, so an exact test of its proposals is the test of every triangle.
#pragma once
#include "../common/boxes.h"
#include "../common/checks.h"

#define WITSI_LANES 8
#define WITSI_TREE_DEPTH 64
#define WITSI_IS_PACK 0x80000000u

typedef struct witsi_bvh_node {
    float bounds[2][3][WITSI_LANES]; // Low and high, by axis. A lane with no child has them the wrong way round.
    uint32_t children[WITSI_LANES];  // Nodes, or packs with WITSI_IS_PACK.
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

typedef struct witsi_triangle {
    wits_vec3 corners[3];
} witsi_triangle;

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
    float scale;
    float slack; // Metres that cover all rounding.
    uint32_t backwards[3];
    uint32_t pending;
    uint32_t stack[WITSI_TREE_DEPTH * WITSI_LANES];
} witsi_walk;

static inline void witsi_walk_begin(witsi_walk* walk, const witsi_bvh* tree, wits_vec3 from, wits_vec3 to,
                                    wits_vec3 shape, float scale)
{
    const float starts[3] = {from.x, from.y, from.z}, ends[3] = {to.x, to.y, to.z};
    const float halves[3] = {shape.x, shape.y, shape.z};
    walk->slack = 1e-4f;
    for (int axis = 0; axis < 3; axis++) {
        float delta = ends[axis] - starts[axis];
        walk->from[axis] = starts[axis];
        walk->delta[axis] = delta;
        walk->shape[axis] = halves[axis];
        walk->inverse[axis] = 1 / (fabsf(delta) < 1e-12f ? 1e-12f : delta);
        walk->backwards[axis] = walk->inverse[axis] < 0;
        walk->slack += 1e-6f * (fabsf(delta) + halves[axis]) + 2e-7f * fabsf(starts[axis]);
    }
    walk->scale = scale;
    walk->stack[0] = tree->root;
    walk->pending = tree->pack_count > 0;
}

static inline uint32_t witsi_first_lane(uint32_t lanes)
{
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctz(lanes);
#else
    return lanes & 1 ? 0 : 1 + witsi_first_lane(lanes >> 1);
#endif
}

// The next pack whose bounds the swept box touches, or null.
static inline const witsi_pack* witsi_walk_next(witsi_walk* walk, const witsi_bvh* tree)
{
    static const uint32_t bits[WITSI_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    float lead[3], tail[3];
    for (int axis = 0; axis < 3; axis++) {
        float reach = copysignf(walk->shape[axis] * walk->scale + walk->slack, walk->inverse[axis]);
        lead[axis] = walk->from[axis] + reach;
        tail[axis] = walk->from[axis] - reach;
    }
    const float ix = walk->inverse[0], iy = walk->inverse[1], iz = walk->inverse[2];
    const uint32_t bx = walk->backwards[0], by = walk->backwards[1], bz = walk->backwards[2];
    for (uint32_t pending = walk->pending; pending > 0;) {
        uint32_t index = walk->stack[--pending];
        if (index & WITSI_IS_PACK) {
            walk->pending = pending;
            return &tree->packs[index & ~WITSI_IS_PACK];
        }
        const witsi_bvh_node* node = &tree->nodes[index];
        const float *near_x = node->bounds[bx][0], *near_y = node->bounds[by][1], *near_z = node->bounds[bz][2];
        const float *far_x = node->bounds[!bx][0], *far_y = node->bounds[!by][1], *far_z = node->bounds[!bz][2];
        uint32_t touched = 0;
#pragma omp simd reduction(| : touched)
        for (int i = 0; i < WITSI_LANES; i++) {
            float enter = witsi_greater(witsi_greater((near_x[i] - lead[0]) * ix, (near_y[i] - lead[1]) * iy),
                                        witsi_greater((near_z[i] - lead[2]) * iz, 0));
            float leave = witsi_lesser(witsi_lesser((far_x[i] - tail[0]) * ix, (far_y[i] - tail[1]) * iy),
                                       witsi_lesser((far_z[i] - tail[2]) * iz, 1));
            touched |= bits[i] & (0u - (enter <= leave));
        }
        for (; touched; touched &= touched - 1) {
            walk->stack[pending++] = node->children[witsi_first_lane(touched)];
        }
    }
    walk->pending = 0;
    return NULL;
}
