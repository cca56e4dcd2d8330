// What a ray's hint caches from its last trace: the triangle that blocked it, or a margin around it that is free of
// triangles. Rays move little between steps, so a quick test in floats, on eight rays at once, can usually confirm the
// cached answer without a traversal.
#pragma once
#include "clearance.h"

// A margin's height as a fraction of its width. Walkers move mostly sideways.
#define WITSI_MARGIN_FLATNESS 0.375f

typedef struct witsi_ray_cache {
    union {
        witsi_triangle blocker;
        struct {
            wits_vec3 from, to;
            float margin;
        } clear;
        float numbers[9];
    };
    uint32_t leaf;
    uint32_t tag[2]; // The mesh's tag plus one of the outcomes below, low word first.
} witsi_ray_cache;

enum { WITSI_RAY_UNKNOWN, WITSI_RAY_BLOCKED, WITSI_RAY_CLEAR };

static inline uint64_t witsi_ray_cache_tag(const witsi_ray_cache* cache)
{
    return (uint64_t)cache->tag[1] << 32 | cache->tag[0];
}

_Static_assert(sizeof(witsi_ray_cache) <= sizeof(wits_ray_hint), "the cache fits in a hint");

// The smallest margin around `b` that holds `a`.
WITSI_SIMD_INLINE float witsi_drift(wits_vec3 a, wits_vec3 b)
{
    return witsi_maxf(witsi_maxf(fabsf(a.x - b.x), fabsf(a.z - b.z)), fabsf(a.y - b.y) * (1 / WITSI_MARGIN_FLATNESS));
}

// The nearest number from zero to one, with no branch.
WITSI_SIMD_INLINE float witsi_saturate(float number)
{
    return 0.5f * (1 + fabsf(number) - fabsf(number - 1));
}

// How far the ray (from, to) has moved from the cached segment (a, b): the larger of its two ends' drifts from their
// closest points on the segment.
WITSI_SIMD_INLINE float witsi_drift_from_segment(wits_vec3 from, wits_vec3 to, wits_vec3 a, wits_vec3 b)
{
    wits_vec3 direction = witsi_vector_to(a, b), first = witsi_vector_to(a, from), last = witsi_vector_to(b, to);
    float per_square = 1 / (witsi_dot3(direction, direction) + 1e-20f);
    float ahead = witsi_saturate(witsi_dot3(first, direction) * per_square);
    float behind = witsi_saturate(-witsi_dot3(last, direction) * per_square);
    return witsi_maxf(
        witsi_drift(first, (wits_vec3){direction.x * ahead, direction.y * ahead, direction.z * ahead}),
        witsi_drift(last, (wits_vec3){-direction.x * behind, -direction.y * behind, -direction.z * behind}));
}

// A conservative test in floats. It is true only if witsi_segment_hits_triangle is, since each comparison must pass by
// more than its rounding error.
WITSI_SIMD_INLINE uint32_t witsi_certainly_hits_triangle(wits_vec3 from, wits_vec3 to, wits_vec3 p, wits_vec3 q,
                                                         wits_vec3 r)
{
    wits_vec3 direction = witsi_vector_to(from, to), a = witsi_vector_to(from, p), b = witsi_vector_to(from, q),
              c = witsi_vector_to(from, r);
    wits_vec3 across = witsi_cross3(b, c), past_a = witsi_cross3(direction, a);
    float u = witsi_dot3(direction, across), v = -witsi_dot3(c, past_a), w = witsi_dot3(b, past_a);
    float sign = copysignf(1, u), denominator = sign * (u + v + w), numerator = sign * witsi_dot3(a, across);
    float error_scale = 1e-6f * (witsi_dot3(a, a) + witsi_dot3(b, b) + witsi_dot3(c, c));
    float l1_length = witsi_l1_norm(direction); // Less than twice the length.
    float rounding = error_scale * l1_length + 1e-20f, numerator_rounding = error_scale * witsi_l1_norm(a) + 1e-20f;
    float skin = 2 * (float)WITSI_SKIN * (denominator + 3 * rounding);
    return (uint32_t)((sign * u > rounding) & (sign * v > rounding) & (sign * w > rounding) &
                      ((numerator - numerator_rounding) * l1_length > skin) &
                      ((denominator - 3 * rounding - numerator - numerator_rounding) * l1_length > skin) &
                      (witsi_l1_norm(from) + l1_length < 1e8f));
}

WITSI_SIMD_INLINE wits_vec3 witsi_lane_point(float rows[3][WITSI_LANES], int lane)
{
    return (wits_vec3){rows[0][lane], rows[1][lane], rows[2][lane]};
}

_Static_assert(offsetof(wits_ray, from) == 0 && offsetof(wits_ray, to) == 12, "a ray's ends are its first six words");

// Checks the caches of up to eight rays. Each lane gets the cached outcome if it certainly still holds, and otherwise
// WITSI_RAY_UNKNOWN.
WITSI_SIMD_INLINE void witsi_ray_caches_check(uint64_t mesh_tag, const wits_ray* rays, uint32_t count,
                                              uint32_t outcome[restrict WITSI_LANES])
{
    static const wits_ray_hint none = {{0}};
    const char *ends[WITSI_LANES], *hints[WITSI_LANES];
    for (uint32_t lane = 0; lane < WITSI_LANES; lane++) {
        const wits_ray* ray = &rays[lane < count ? lane : 0];
        ends[lane] = (const char*)ray;
        hints[lane] = (const char*)(ray->hint ? ray->hint : &none);
    }
    float end[8][WITSI_LANES], word[12][WITSI_LANES];
    witsi_lanes_gather(ends, 0, end);
    witsi_lanes_gather(ends, 16, end + 4);
    witsi_lanes_gather(hints, 0, word);
    witsi_lanes_gather(hints, 16, word + 4);
    witsi_lanes_gather(hints, 32, word + 8);
    uint32_t tags[2][WITSI_LANES];
    memcpy(tags, word + offsetof(witsi_ray_cache, tag) / sizeof(float), sizeof tags);
#pragma omp simd
    for (int i = 0; i < WITSI_LANES; i++) {
        wits_vec3 from = witsi_lane_point(end, i), to = witsi_lane_point(end + 3, i);
        wits_vec3 a = witsi_lane_point(word, i), b = witsi_lane_point(word + 3, i), c = witsi_lane_point(word + 6, i);
        uint32_t cached_outcome = tags[0][i] ^ (uint32_t)mesh_tag;
        uint32_t is_ours = (tags[1][i] == (uint32_t)(mesh_tag >> 32)) & (cached_outcome <= WITSI_RAY_CLEAR);
        uint32_t clear = witsi_drift_from_segment(from, to, a, b) <= c.x;
        outcome[i] = cached_outcome & (0u - is_ours) &
                     (witsi_certainly_hits_triangle(from, to, a, b, c) * WITSI_RAY_BLOCKED | clear * WITSI_RAY_CLEAR);
    }
}
