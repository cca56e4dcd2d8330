// Culling: finds the sources in a watcher's cone among the points of a grid. The scalar kernel is the reference, and
// each SIMD kernel does the same operations in each lane.
#pragma once
#include "entity/entities.h"

typedef struct witsi_cone {
    wits_vec3 eye, apex, look;
    float radius_squared, clip_squared, min_cosine;
    uint32_t teams;    // By witsi_team_bit.
    uint32_t own_tag;  // The listener's, which is passed over.
    uint32_t row_step; // Two if its teams are all in one of the grid's two layers, else one.
    bool is_simple;    // Its apex is the eye, and it has no near clip.
} witsi_cone;

// A source's tag in the grid: its witsi_team_bit in the high bits, and its entity index in the low bits.
static inline uint32_t witsi_source_tag(uint32_t entity_index, uint32_t team_bit)
{
    return team_bit << WITSI_INDEX_BITS | entity_index;
}

// The cone test (P38), for a point at `offset` from the apex. All scalar code calls this one, and the SIMD kernels
// repeat it operation for operation.
static inline bool witsi_cone_test(wits_vec3 offset, wits_vec3 look, float min_cosine, float clip_squared)
{
    float length_squared = witsi_dot(offset, offset);
    return length_squared >= clip_squared && witsi_dot(offset, look) >= min_cosine * sqrtf(length_squared);
}

static inline bool witsi_cone_contains(const witsi_cone* cone, wits_vec3 point)
{
    return witsi_cone_test(witsi_sub(point, cone->apex), cone->look, cone->min_cosine, cone->clip_squared);
}

// Whether culling finds a source at this point, if it is of one of the cone's teams.
static inline bool witsi_cone_finds(const witsi_cone* cone, wits_vec3 point)
{
    return witsi_distance_squared(point, cone->eye) <= cone->radius_squared && witsi_cone_contains(cone, point);
}

// Counts the points in the window that are of the cone's teams, within its radius and inside it. Writes their tags too,
// unless `tags` is null.
typedef uint32_t witsi_cull_fn(const witsi_grid* grid, const witsi_grid_window* window, const witsi_cone* cone,
                               uint32_t* tags);

// Every ARM64 processor has NEON.
#if defined(__aarch64__) && defined(__ARM_NEON)
#define WITSI_HAS_NEON
#endif

witsi_cull_fn witsi_cull_scalar, witsi_cull_avx2, witsi_cull_neon;
