// Traces batches of occlusion rays through the BVH. The same exact test decides with a hint and without, so hints never
// change an answer.
//
// This file is compiled once for each instruction set.
#pragma once
#include "ray_cache.h"
#include "rays.h"

// A margin is this many metres sideways at most.
#define MAX_MARGIN 1.0f
// A ray that has moved this far beyond its margin would soon leave a new one too, so none is computed for it.
#define MAX_DRIFT 0.5f
// The most rays that are traced together, the most nodes visited in one wave, and the stack height above which a wave
// takes only one node.
#define MAX_TRACES 128
#define WAVE_SIZE 128
#define STACK_SOFT_LIMIT 1024
#define STACK_SIZE (STACK_SOFT_LIMIT + (WAVE_SIZE + WITSI_BVH_MAX_DEPTH) * WITSI_LANES)
// How many visits ahead a wave prefetches. Asking for all of it at once stalls the processor.
#define NODES_AHEAD 24
#define LEAVES_AHEAD 6

// A ray that its hint could not answer.
typedef struct trace {
    witsi_traversal traversal;
    const wits_ray* ray;
    uint8_t* blocked;
    uint32_t leaf;       // The leaf that comes nearest to the ray.
    uint32_t first_leaf; // The leaf from the hint. It is tested first, and skipped in the traversal.
} trace;

typedef struct visit {
    uint32_t trace, index;
} visit;

// Wavefront traversal: each wave visits many nodes for many rays, so that their cache misses overlap.
typedef struct stream {
    const witsi_bvh* tree;
    uint64_t mesh_tag;
    trace traces[MAX_TRACES];
    bool open[MAX_TRACES]; // Nothing has blocked it yet.
    // What is still to be visited, and by which trace: a stack of nodes, and the leaves that the last wave found.
    uint32_t nodes[STACK_SIZE], node_owners[STACK_SIZE];
    uint32_t leaves[WAVE_SIZE * WITSI_LANES], leaf_owners[WAVE_SIZE * WITSI_LANES];
    uint32_t trace_count, node_count, leaf_count;
} stream;

static inline void answer_or_queue(stream* s, const wits_ray* ray, uint8_t* blocked)
{
    static const wits_ray_hint none = {{0}};
    witsi_ray_cache cache;
    memcpy(&cache, ray->hint ? ray->hint : &none, sizeof cache);
    if (s->tree->leaf_count == 0 || !witsi_is_valid_query_point(ray->from) || !witsi_is_valid_query_point(ray->to)) {
        return;
    }
    uint64_t cached_outcome = witsi_ray_cache_tag(&cache) - s->mesh_tag;
    float margin = 0;
    if (cached_outcome == WITSI_RAY_CLEAR) {
        float moved = witsi_drift_from_segment(ray->from, ray->to, cache.clear.from, cache.clear.to);
        margin = moved < cache.clear.margin + MAX_DRIFT ? MAX_MARGIN : 0;
    }
    trace* t = &s->traces[s->trace_count++];
    witsi_traversal_begin(&t->traversal, ray->from, ray->to, (wits_vec3){1, WITSI_MARGIN_FLATNESS, 1}, margin);
    t->ray = ray;
    t->blocked = blocked;
    t->leaf = t->first_leaf =
        cached_outcome == WITSI_RAY_BLOCKED || cached_outcome == WITSI_RAY_CLEAR ? cache.leaf : UINT32_MAX;
    if (t->first_leaf < s->tree->leaf_count) {
        witsi_prefetch_lines(&s->tree->leaves[t->first_leaf], sizeof(witsi_bvh_leaf));
    }
}

// Tags `cache` with the mesh and the outcome, and copies it into the ray's hint.
static inline void store_cache(const stream* s, const wits_ray* ray, witsi_ray_cache* cache, uint32_t outcome)
{
    cache->tag[0] = (uint32_t)s->mesh_tag + outcome;
    cache->tag[1] = (uint32_t)(s->mesh_tag >> 32);
    if (ray->hint) {
        memcpy(ray->hint, cache, sizeof *cache);
    }
}

// Finds a triangle of the leaf that blocks the ray, or else narrows the margin to stay clear of them all.
static inline void visit_leaf(stream* s, visit v)
{
    trace* t = &s->traces[v.trace];
    const witsi_bvh_leaf* leaf = &s->tree->leaves[v.index];
    if (t->traversal.scale > 0) {
        float clearance[WITSI_LANES];
        if (witsi_leaf_clearance(&t->traversal, leaf, clearance)) {
            float least = t->traversal.scale;
            for (int lane = 0; lane < WITSI_LANES; lane++) {
                least = witsi_minf(least, clearance[lane]);
            }
            witsi_traversal_rescale(&t->traversal, witsi_maxf(least, 0));
            t->leaf = v.index;
        }
        if (t->traversal.scale > 0) {
            return;
        }
    }
    for (uint32_t candidates = witsi_leaf_candidates(&t->traversal, leaf); candidates; candidates &= candidates - 1) {
        double numerator, denominator;
        witsi_triangle candidate = witsi_leaf_triangle(leaf, witsi_first_lane(candidates));
        if (witsi_segment_hits_triangle(t->ray->from, t->ray->to, &candidate, &numerator, &denominator)) {
            *t->blocked = true;
            s->open[v.trace] = false;
            store_cache(s, t->ray, &(witsi_ray_cache){.blocker = candidate, .leaf = v.index}, WITSI_RAY_BLOCKED);
            return;
        }
    }
}

static inline void visit_leaves(stream* s)
{
    visit wave[WAVE_SIZE * WITSI_LANES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->leaf_count; i++) {
        visit v = wave[count] = (visit){s->leaf_owners[i], s->leaves[i] & ~WITSI_IS_LEAF};
        count += v.index != s->traces[v.trace].first_leaf;
    }
    for (uint32_t i = 0; i < count + LEAVES_AHEAD; i++) {
        if (i < count) {
            witsi_prefetch_lines(&s->tree->leaves[wave[i].index], sizeof(witsi_bvh_leaf));
        }
        if (i < s->node_count) {
            witsi_prefetch_lines(&s->tree->nodes[s->nodes[s->node_count - 1 - i]], sizeof(witsi_bvh_node));
        }
        if (i >= LEAVES_AHEAD && s->open[wave[i - LEAVES_AHEAD].trace]) {
            visit_leaf(s, wave[i - LEAVES_AHEAD]);
        }
    }
}

static inline void visit_nodes(stream* s)
{
    // Taking one node at a time is a depth-first traversal, which always fits in the rest of the stack.
    size_t taken = s->node_count > STACK_SOFT_LIMIT ? 1 : s->node_count < WAVE_SIZE ? s->node_count : WAVE_SIZE;
    size_t node_count = s->node_count - taken, leaf_count = 0, count = 0;
    const witsi_bvh_node *nodes = s->tree->nodes, *wave[WAVE_SIZE];
    uint32_t owners[WAVE_SIZE], touched[WAVE_SIZE];
    for (size_t i = node_count; i < node_count + taken; i++) {
        wave[count] = &nodes[s->nodes[i]];
        owners[count] = s->node_owners[i];
        count += s->open[s->node_owners[i]];
    }
    for (size_t i = 0; i < count && i < NODES_AHEAD; i++) {
        witsi_prefetch_lines(wave[i], sizeof *nodes);
    }
    for (size_t i = 0; i < count; i++) {
        if (i + NODES_AHEAD < count) {
            witsi_prefetch_lines(wave[i + NODES_AHEAD], sizeof *nodes);
        }
        touched[i] = witsi_node_touched(&s->traces[owners[i]].traversal, wave[i]);
    }
    for (size_t i = 0; i < count; i++) {
        const witsi_bvh_node* node = wave[i];
        uint32_t leaves = touched[i] & node->leaf_lanes;
        witsi_lanes_broadcast(&s->node_owners[node_count], owners[i]);
        witsi_lanes_broadcast(&s->leaf_owners[leaf_count], owners[i]);
        node_count += witsi_lanes_compact(node->children, touched[i] ^ leaves, &s->nodes[node_count]);
        leaf_count += witsi_lanes_compact(node->children, leaves, &s->leaves[leaf_count]);
    }
    s->node_count = (uint32_t)node_count;
    s->leaf_count = (uint32_t)leaf_count;
}

static inline void finish_traces(stream* s)
{
    for (uint32_t i = 0; i < s->trace_count; i++) {
        s->open[i] = true;
        if (s->traces[i].first_leaf <
            s->tree->leaf_count) { // The leaf that decided the last trace often decides this one too.
            visit_leaf(s, (visit){i, s->traces[i].first_leaf});
        }
        s->nodes[i] = 0;
        s->node_owners[i] = i;
    }
    for (s->node_count = s->trace_count; s->node_count > 0;) {
        visit_nodes(s);
        if (s->leaf_count > 0) {
            visit_leaves(s);
        }
    }
    for (uint32_t i = 0; i < s->trace_count; i++) {
        const trace* t = &s->traces[i];
        if (s->open[i]) {
            witsi_ray_cache cache = {.clear = {t->ray->from, t->ray->to, t->traversal.scale}, .leaf = t->leaf};
            store_cache(s, t->ray, &cache, WITSI_RAY_CLEAR);
        }
    }
    s->trace_count = 0;
}

// Answers the rays whose caches certainly still hold, lists the others in `unresolved`, and returns their number.
static inline uint32_t answer_from_caches(uint64_t mesh_tag, const wits_ray* rays, uint32_t count, uint8_t* blocked,
                                          uint32_t* unresolved)
{
    static const float zeros[WITSI_LANES] = {0};
    uint32_t outcome[MAX_TRACES], unresolved_count = 0;
    for (uint32_t first = 0; first < count; first += WITSI_LANES) {
        uint32_t lanes = (1u << WITSI_LANES) - 1, numbers[WITSI_LANES];
        if (count - first >= WITSI_LANES) {
            witsi_ray_caches_check(mesh_tag, rays + first, WITSI_LANES, outcome + first);
        } else {
            witsi_ray_caches_check(mesh_tag, rays + first, count - first, outcome + first);
            lanes >>= WITSI_LANES - (count - first);
        }
        float outcomes[WITSI_LANES];
#pragma omp simd
        for (int lane = 0; lane < WITSI_LANES; lane++) {
            outcomes[lane] = (float)(int32_t)(outcome + first)[lane];
            numbers[lane] = first + (uint32_t)lane;
        }
        unresolved_count +=
            witsi_lanes_compact(numbers, lanes & witsi_lanes_at_most(outcomes, zeros), unresolved + unresolved_count);
    }
    for (uint32_t i = 0; i < count; i++) {
        blocked[i] = outcome[i] == WITSI_RAY_BLOCKED;
    }
    return unresolved_count;
}

static inline void trace_batch(const witsi_bvh* tree, uint64_t mesh_tag, const wits_ray* rays, uint32_t count,
                               uint8_t* blocked)
{
    stream s;
    s.tree = tree;
    s.mesh_tag = mesh_tag;
    s.trace_count = 0;
    for (uint32_t first = 0; first < count; first += MAX_TRACES) {
        uint32_t unresolved[MAX_TRACES], size = count - first < MAX_TRACES ? count - first : MAX_TRACES;
        uint32_t unresolved_count = answer_from_caches(mesh_tag, rays + first, size, blocked + first, unresolved);
        for (uint32_t i = 0; i < unresolved_count; i++) {
            answer_or_queue(&s, &rays[first + unresolved[i]], &blocked[first + unresolved[i]]);
            if (s.trace_count == MAX_TRACES) {
                finish_traces(&s);
            }
        }
    }
    finish_traces(&s);
}
