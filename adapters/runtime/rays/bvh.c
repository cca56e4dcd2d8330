// Allocates a hierarchy, and derives its bounds from its leaves.
#include "bvh.h"

#include "../../common/data.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

#define HUGE_PAGE (2u << 20)
#define NO_SIZE 0xff80u // The high half of minus infinity.

bool witsi_bvh_reserve(witsi_bvh* tree, size_t nodes, size_t leaves)
{
    uint64_t size = (uint64_t)nodes * sizeof(witsi_bvh_node) + (uint64_t)leaves * sizeof(witsi_bvh_leaf);
    size_t alignment = size < HUGE_PAGE ? WITSI_CACHE_LINE : HUGE_PAGE;
    *tree = (witsi_bvh){0};
    tree->nodes = size < SIZE_MAX / 2 ? witsi_aligned_block((size_t)size, alignment, &tree->block) : NULL;
    if (!tree->nodes) {
        return false;
    }
#ifdef MADV_HUGEPAGE
    if (alignment == HUGE_PAGE) {
        madvise(tree->nodes, (size_t)size,
                MADV_HUGEPAGE); // Traversals read at random, so small pages cause many TLB misses.
    }
#endif
    tree->leaves = (witsi_bvh_leaf*)(tree->nodes + nodes);
    return true;
}

static uint16_t high_half_above(float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return (uint16_t)((bits >> 16) + 1);
}

static void set_child_bounds(witsi_bvh_node* node, uint32_t lane, wits_box box)
{
    const float lows[3] = {box.min.x, box.min.y, box.min.z}, highs[3] = {box.max.x, box.max.y, box.max.z};
    for (int axis = 0; axis < 3; axis++) {
        float rounding = 5e-7f * witsi_maxf(fabsf(lows[axis]), fabsf(highs[axis]));
        node->centres[axis][lane] = (lows[axis] + highs[axis]) / 2;
        node->halves[axis][lane] = high_half_above((highs[axis] - lows[axis]) / 2 + rounding);
    }
}

static wits_box fit_subtree(witsi_bvh* tree, uint32_t index)
{
    wits_box bounds = WITSI_EMPTY_BOX;
    if (index & WITSI_IS_LEAF) {
        for (uint32_t lane = 0; lane < WITSI_LANES; lane++) {
            witsi_triangle triangle = witsi_leaf_triangle(&tree->leaves[index & ~WITSI_IS_LEAF], lane);
            bounds = witsi_box_add_point(witsi_box_add_point(bounds, triangle.corners[2]),
                                         triangle.corners[lane / WITSI_LEAF_QUADS]);
        }
        return bounds;
    }
    witsi_bvh_node* node = &tree->nodes[index];
    for (uint32_t lane = 0; lane < node->child_count; lane++) {
        wits_box child = fit_subtree(tree, node->children[lane]);
        set_child_bounds(node, lane, child);
        node->leaf_lanes |= node->children[lane] / WITSI_IS_LEAF << lane;
        bounds = witsi_box_add_box(bounds, child);
    }
    for (uint32_t lane = node->child_count; lane < WITSI_LANES; lane++) {
        node->halves[0][lane] = NO_SIZE;
    }
    return bounds;
}

wits_box witsi_bvh_fit(witsi_bvh* tree)
{
    return tree->leaf_count > 0 ? fit_subtree(tree, 0) : WITSI_EMPTY_BOX;
}
