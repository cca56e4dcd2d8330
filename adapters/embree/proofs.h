// A hint holds a proof that is likely to outlast a step: the triangle that blocked the ray, or a margin around the ray
// that is free of triangles. Most proofs still hold by so much that floats can tell, for many rays at once.
#pragma once
#include "clearance.h"

// A margin is flatter than it is wide, as walkers' paths are.
#define WITSI_MARGIN_FLATNESS 0.375f

typedef struct witsi_proof {
    union {
        witsi_triangle blocker;
        struct {
            wits_vec3 from, to;
            float margin;
        } clear;
        float numbers[9];
    };
    uint32_t pack;
    uint32_t stamp[2]; // The low and high words of the mesh's, plus one of the below.
} witsi_proof;

enum { WITSI_PROVES_NOTHING, WITSI_PROVES_BLOCKED, WITSI_PROVES_CLEAR };

static inline uint64_t witsi_proof_stamp(const witsi_proof* proof)
{
    return (uint64_t)proof->stamp[1] << 32 | proof->stamp[0];
}

_Static_assert(sizeof(witsi_proof) <= sizeof(wits_ray_hint), "a proof fits in a hint");

WITSI_IN_LANES float witsi_stray(wits_vec3 a, wits_vec3 b)
{
    return witsi_greater(witsi_greater(fabsf(a.x - b.x), fabsf(a.z - b.z)),
                         fabsf(a.y - b.y) * (1 / WITSI_MARGIN_FLATNESS));
}

// The nearest number from zero to one, with no branch.
WITSI_IN_LANES float witsi_unit_part(float number)
{
    return 0.5f * (1 + fabsf(number) - fabsf(number - 1));
}

// How far the ends of a ray have strayed from a segment, each measured from the point of it that is level with that
// end.
WITSI_IN_LANES float witsi_stray_from_segment(wits_vec3 from, wits_vec3 to, wits_vec3 a, wits_vec3 b)
{
    wits_vec3 way = witsi_step(a, b), first = witsi_step(a, from), last = witsi_step(b, to);
    float per_square = 1 / (witsi_along(way, way) + 1e-20f);
    float ahead = witsi_unit_part(witsi_along(first, way) * per_square);
    float behind = witsi_unit_part(-witsi_along(last, way) * per_square);
    return witsi_greater(witsi_stray(first, (wits_vec3){way.x * ahead, way.y * ahead, way.z * ahead}),
                         witsi_stray(last, (wits_vec3){-way.x * behind, -way.y * behind, -way.z * behind}));
}

// True only if witsi_pierces is: each of its tests passes by more than floats can be wrong.
WITSI_IN_LANES uint32_t witsi_plainly_pierces(wits_vec3 from, wits_vec3 to, wits_vec3 p, wits_vec3 q, wits_vec3 r)
{
    wits_vec3 way = witsi_step(from, to), a = witsi_step(from, p), b = witsi_step(from, q), c = witsi_step(from, r);
    wits_vec3 across = witsi_square_to(b, c), past_a = witsi_square_to(way, a);
    float u = witsi_along(way, across), v = -witsi_along(c, past_a), w = witsi_along(b, past_a);
    float sign = copysignf(1, u), whole = sign * (u + v + w), part = sign * witsi_along(a, across);
    float doubt = 1e-6f * (witsi_along(a, a) + witsi_along(b, b) + witsi_along(c, c));
    float span = witsi_spread(way); // Less than twice the length.
    float rounding = doubt * span + 1e-20f, part_rounding = doubt * witsi_spread(a) + 1e-20f;
    float skin = 2 * (float)WITSI_SKIN * (whole + 3 * rounding);
    return (uint32_t)((sign * u > rounding) & (sign * v > rounding) & (sign * w > rounding) &
                      ((part - part_rounding) * span > skin) &
                      ((whole - 3 * rounding - part - part_rounding) * span > skin) &
                      (witsi_spread(from) + span < 1e8f));
}

WITSI_IN_LANES wits_vec3 witsi_lane_point(float rows[3][WITSI_LANES], int lane)
{
    return (wits_vec3){rows[0][lane], rows[1][lane], rows[2][lane]};
}

_Static_assert(offsetof(wits_ray, from) == 0 && offsetof(wits_ray, to) == 12, "a ray's ends are its first six words");

// Checks the proofs of up to eight rays. Each lane gets what its proof plainly shows, or WITSI_PROVES_NOTHING.
WITSI_IN_LANES void witsi_proofs_check(uint64_t stamp, const wits_ray* rays, uint32_t count,
                                       uint32_t proves[restrict WITSI_LANES])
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
    uint32_t stamps[2][WITSI_LANES];
    memcpy(stamps, word + offsetof(witsi_proof, stamp) / sizeof(float), sizeof stamps);
#pragma omp simd
    for (int i = 0; i < WITSI_LANES; i++) {
        wits_vec3 from = witsi_lane_point(end, i), to = witsi_lane_point(end + 3, i);
        wits_vec3 a = witsi_lane_point(word, i), b = witsi_lane_point(word + 3, i), c = witsi_lane_point(word + 6, i);
        uint32_t claim = stamps[0][i] ^ (uint32_t)stamp;
        uint32_t is_ours = (stamps[1][i] == (uint32_t)(stamp >> 32)) & (claim <= WITSI_PROVES_CLEAR);
        uint32_t clear = witsi_stray_from_segment(from, to, a, b) <= c.x;
        proves[i] = claim & (0u - is_ours) &
                    (witsi_plainly_pierces(from, to, a, b, c) * WITSI_PROVES_BLOCKED | clear * WITSI_PROVES_CLEAR);
    }
}
