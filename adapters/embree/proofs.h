// A hint holds a proof that is likely to outlast a step: the triangle that blocked the ray, or a margin around the ray
// that is free of triangles. Most proofs still hold by so much that floats can tell, for many rays at once.
#pragma once
#include "clearance.h"

#include <string.h>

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
    uint64_t stamp; // The mesh's, plus one of the below.
} witsi_proof;

enum { WITSI_PROVES_NOTHING, WITSI_PROVES_BLOCKED, WITSI_PROVES_CLEAR };

_Static_assert(sizeof(witsi_proof) <= sizeof(wits_ray_hint), "a proof fits in a hint");

WITSI_IN_LANES float witsi_stray(wits_vec3 a, wits_vec3 b)
{
    return witsi_greater(witsi_greater(fabsf(a.x - b.x), fabsf(a.z - b.z)),
                         fabsf(a.y - b.y) * (1 / WITSI_MARGIN_FLATNESS));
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

#define WITSI_PROOF_GROUP 64u

// Some rays and their proofs, with a row for each number.
typedef struct witsi_proof_group {
    float ends[6][WITSI_PROOF_GROUP], numbers[9][WITSI_PROOF_GROUP];
    uint32_t proves[WITSI_PROOF_GROUP];
} witsi_proof_group;

static inline void witsi_proofs_gather(witsi_proof_group* group, uint64_t stamp, const wits_ray* rays, uint32_t count)
{
    static const wits_ray_hint none = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        const char* hint = (const char*)(rays[i].hint ? rays[i].hint : &none);
        for (size_t k = 0; k < 3; k++) {
            memcpy(&group->ends[k][i], (const char*)&rays[i].from + k * sizeof(float), sizeof(float));
            memcpy(&group->ends[3 + k][i], (const char*)&rays[i].to + k * sizeof(float), sizeof(float));
        }
        for (size_t k = 0; k < 9; k++) {
            memcpy(&group->numbers[k][i], hint + k * sizeof(float), sizeof(float));
        }
        uint64_t stamped;
        memcpy(&stamped, hint + offsetof(witsi_proof, stamp), sizeof stamped);
        group->proves[i] = stamped - stamp <= WITSI_PROVES_CLEAR ? (uint32_t)(stamped - stamp) : WITSI_PROVES_NOTHING;
    }
}

WITSI_IN_LANES wits_vec3 witsi_group_point(float rows[3][WITSI_PROOF_GROUP], size_t i)
{
    return (wits_vec3){rows[0][i], rows[1][i], rows[2][i]};
}

WITSI_IN_LANES uint32_t witsi_proof_that_holds(witsi_proof_group* group, size_t i)
{
    wits_vec3 from = witsi_group_point(group->ends, i), to = witsi_group_point(group->ends + 3, i);
    wits_vec3 a = witsi_group_point(group->numbers, i), b = witsi_group_point(group->numbers + 3, i);
    wits_vec3 c = witsi_group_point(group->numbers + 6, i);
    uint32_t clear = witsi_greater(witsi_stray(from, a), witsi_stray(to, b)) <= c.x;
    return group->proves[i] &
           (witsi_plainly_pierces(from, to, a, b, c) * WITSI_PROVES_BLOCKED | clear * WITSI_PROVES_CLEAR);
}

// Leaves in `proves` only the proofs that plainly hold.
static inline void witsi_proofs_check(witsi_proof_group* group, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        group->proves[i] = witsi_proof_that_holds(group, i);
    }
}
