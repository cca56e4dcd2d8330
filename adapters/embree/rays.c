// A hint holds a proof that is likely to outlast a step: the triangle that blocked the ray, or a margin around the ray
// that is free of triangles. The same exact test decides with a hint and without, so hints never change an answer.
#include "rays.h"
#include "clearance.h"
#include "contact.h"

#include <string.h>

// A margin is this many metres sideways at most. It is flatter than it is wide, as walkers' paths are.
#define WIDEST_MARGIN 1.5f
#define MARGIN_FLATNESS 0.25f
// An end that strays further than this from the margin has jumped, and a new margin would be of no use either.
#define LONGEST_STRIDE 0.5f

typedef struct ray_proof {
    union {
        witsi_triangle blocker;
        struct {
            wits_vec3 from, to;
            float margin;
        } clear;
    };
    uint32_t pack;
    uint64_t stamp; // The mesh's, plus one of the below.
} ray_proof;

enum { PROVES_BLOCKED = 1, PROVES_CLEAR = 2 };

_Static_assert(sizeof(ray_proof) <= sizeof(wits_ray_hint), "a proof fits in a hint");

static inline float stray(wits_vec3 a, wits_vec3 b)
{
    return witsi_greater(witsi_greater(fabsf(a.x - b.x), fabsf(a.z - b.z)), fabsf(a.y - b.y) * (1 / MARGIN_FLATNESS));
}

// Returns whether a triangle of the pack blocks the ray, and otherwise narrows the walk's margin to stay clear of it.
static inline bool pack_blocks(witsi_walk* walk, const witsi_pack* pack, const wits_ray* ray, witsi_triangle* blocker)
{
    float room[WITSI_LANES];
    float least = witsi_pack_room(walk, pack, room);
    walk->scale = witsi_greater(witsi_lesser(walk->scale, least), 0);
    for (uint32_t lane = 0; least <= 0 && lane < WITSI_LANES; lane++) {
        if (room[lane] <= 0) {
            double part, whole;
            *blocker = witsi_pack_triangle(pack, lane);
            if (witsi_pierces(ray->from, ray->to, blocker, &part, &whole)) {
                return true;
            }
        }
    }
    return false;
}

// Finds the answer and its proof. It starts with the pack that mattered last time, which often settles it.
static inline bool prove(const witsi_bvh* tree, const wits_ray* ray, float margin, ray_proof* proof)
{
    witsi_walk walk;
    witsi_walk_begin(&walk, tree, ray->from, ray->to, (wits_vec3){1, MARGIN_FLATNESS, 1}, margin);
    if (proof->pack < tree->pack_count) {
        walk.stack[walk.pending++] = proof->pack | WITSI_IS_PACK;
    }
    for (const witsi_pack* pack; (pack = witsi_walk_next(&walk, tree));) {
        float before = walk.scale;
        bool blocks = pack_blocks(&walk, pack, ray, &proof->blocker);
        proof->pack = blocks || walk.scale < before ? (uint32_t)(pack - tree->packs) : proof->pack;
        if (blocks) {
            return true;
        }
    }
    proof->clear.from = ray->from;
    proof->clear.to = ray->to;
    proof->clear.margin = walk.scale;
    return false;
}

static inline bool ray_is_blocked(const witsi_bvh* tree, uint64_t stamp, const wits_ray* ray)
{
    if (!witsi_is_askable(ray->from) || !witsi_is_askable(ray->to)) {
        return false;
    }
    ray_proof proof = {0};
    if (ray->hint) {
        memcpy(&proof, ray->hint, sizeof proof);
    }
    float margin = 0;
    if (proof.stamp == stamp + PROVES_BLOCKED) {
        double part, whole;
        if (witsi_pierces(ray->from, ray->to, &proof.blocker, &part, &whole)) {
            return true;
        }
    } else if (proof.stamp == stamp + PROVES_CLEAR) {
        float moved = witsi_greater(stray(ray->from, proof.clear.from), stray(ray->to, proof.clear.to));
        if (moved <= proof.clear.margin) {
            return false;
        }
        margin = moved < proof.clear.margin + LONGEST_STRIDE ? WIDEST_MARGIN : 0;
    } else {
        proof.pack = UINT32_MAX;
    }
    bool blocked = prove(tree, ray, margin, &proof);
    if (ray->hint) {
        proof.stamp = stamp + (blocked ? PROVES_BLOCKED : PROVES_CLEAR);
        memcpy(ray->hint, &proof, sizeof proof);
    }
    return blocked;
}

static inline void trace_batch(const witsi_bvh* tree, uint64_t stamp, const wits_ray* rays, uint32_t count,
                               uint8_t* blocked)
{
    for (uint32_t i = 0; i < count; i++) {
        blocked[i] = ray_is_blocked(tree, stamp, &rays[i]);
    }
}

#if defined(__GNUC__) && defined(__x86_64__)
#define HAS_WIDE_TWIN
// The same code, compiled for eight lanes at once.
__attribute__((target("avx2"), flatten)) static void
trace_batch_avx2(const witsi_bvh* tree, uint64_t stamp, const wits_ray* rays, uint32_t count, uint8_t* blocked)
{
    trace_batch(tree, stamp, rays, count, blocked);
}
#endif

void witsi_mesh_occludes(const witsi_bvh* tree, uint64_t stamp, const wits_ray* rays, uint32_t count, uint8_t* blocked)
{
#ifdef HAS_WIDE_TWIN
    if (__builtin_cpu_supports("avx2")) {
        trace_batch_avx2(tree, stamp, rays, count, blocked);
        return;
    }
#endif
    trace_batch(tree, stamp, rays, count, blocked);
}
