// Rays through the mesh. The same exact test decides with a hint and without, so hints never change an answer.
//
// This is compiled once for each instruction set.
#pragma once
#include "proofs.h"
#include "rays.h"

// A margin is this many metres sideways at most.
#define WIDEST_MARGIN 1.0f
// An end that strays further than this from the margin has jumped, and a new margin would be of no use either.
#define LONGEST_STRIDE 0.5f
// The most rays that are traced together, the most visits in one wave, and the height of the stack past which waves
// shrink to one.
#define TRACES 128
#define WAVE 128
#define CROWDED 1024
#define STACK (CROWDED + (WAVE + WITSI_TREE_DEPTH) * WITSI_LANES)
// How many visits ahead a wave prefetches. Asking for all of it at once stalls the processor.
#define NODES_AHEAD 24
#define PACKS_AHEAD 6

// A ray whose hint did not settle it.
typedef struct trace {
    witsi_walk walk;
    const wits_ray* ray;
    uint8_t* blocked;
    uint32_t pack;       // The one that comes nearest to it.
    uint32_t first_pack; // Which is visited before the walk, and so not again.
} trace;

typedef struct visit {
    uint32_t trace, index;
} visit;

// Rays go through the tree together in waves, so that the nodes and packs of a whole wave load at once.
typedef struct stream {
    const witsi_bvh* tree;
    uint64_t stamp;
    trace traces[TRACES];
    bool open[TRACES]; // Nothing has blocked it yet.
    // What is still to be visited, and by which trace: a stack of nodes, and the packs that the last wave found.
    uint32_t nodes[STACK], node_owners[STACK];
    uint32_t packs[WAVE * WITSI_LANES], pack_owners[WAVE * WITSI_LANES];
    uint32_t trace_count, node_count, pack_count;
} stream;

static inline void prefetch(const void* start, size_t size)
{
    for (size_t at = 0; at < size; at += WITSI_CACHE_LINE) {
#if defined(__GNUC__)
        __builtin_prefetch((const char*)start + at);
#endif
    }
}

static inline void answer_or_queue(stream* s, const wits_ray* ray, uint8_t* blocked)
{
    static const wits_ray_hint none = {{0}};
    witsi_proof proof;
    memcpy(&proof, ray->hint ? ray->hint : &none, sizeof proof);
    if (s->tree->pack_count == 0 || !witsi_is_askable(ray->from) || !witsi_is_askable(ray->to)) {
        return;
    }
    uint64_t claim = witsi_proof_stamp(&proof) - s->stamp;
    float margin = 0;
    if (claim == WITSI_PROVES_CLEAR) {
        float moved = witsi_stray_from_segment(ray->from, ray->to, proof.clear.from, proof.clear.to);
        margin = moved < proof.clear.margin + LONGEST_STRIDE ? WIDEST_MARGIN : 0;
    }
    trace* t = &s->traces[s->trace_count++];
    witsi_walk_begin(&t->walk, ray->from, ray->to, (wits_vec3){1, WITSI_MARGIN_FLATNESS, 1}, margin);
    t->ray = ray;
    t->blocked = blocked;
    t->pack = t->first_pack = claim == WITSI_PROVES_BLOCKED || claim == WITSI_PROVES_CLEAR ? proof.pack : UINT32_MAX;
    if (t->first_pack < s->tree->pack_count) {
        prefetch(&s->tree->packs[t->first_pack], sizeof(witsi_pack));
    }
}

// `proof` lacks only its stamp.
static inline void keep_proof(const stream* s, const wits_ray* ray, witsi_proof* proof, uint32_t proves)
{
    proof->stamp[0] = (uint32_t)s->stamp + proves;
    proof->stamp[1] = (uint32_t)(s->stamp >> 32);
    if (ray->hint) {
        memcpy(ray->hint, proof, sizeof *proof);
    }
}

// Finds a triangle of the pack that blocks the ray, or else narrows the margin to stay clear of them all.
static inline void visit_pack(stream* s, visit v)
{
    trace* t = &s->traces[v.trace];
    const witsi_pack* pack = &s->tree->packs[v.index];
    if (t->walk.scale > 0) {
        float room[WITSI_LANES];
        if (witsi_pack_room(&t->walk, pack, room)) {
            float least = t->walk.scale;
            for (int lane = 0; lane < WITSI_LANES; lane++) {
                least = witsi_lesser(least, room[lane]);
            }
            witsi_walk_rescale(&t->walk, witsi_greater(least, 0));
            t->pack = v.index;
        }
        if (t->walk.scale > 0) {
            return;
        }
    }
    for (uint32_t suspects = witsi_pack_suspects(&t->walk, pack); suspects; suspects &= suspects - 1) {
        double part, whole;
        witsi_triangle suspect = witsi_pack_triangle(pack, witsi_first_lane(suspects));
        if (witsi_pierces(t->ray->from, t->ray->to, &suspect, &part, &whole)) {
            *t->blocked = true;
            s->open[v.trace] = false;
            keep_proof(s, t->ray, &(witsi_proof){.blocker = suspect, .pack = v.index}, WITSI_PROVES_BLOCKED);
            return;
        }
    }
}

static inline void visit_packs(stream* s)
{
    visit wave[WAVE * WITSI_LANES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->pack_count; i++) {
        visit v = wave[count] = (visit){s->pack_owners[i], s->packs[i] & ~WITSI_IS_PACK};
        count += v.index != s->traces[v.trace].first_pack;
    }
    for (uint32_t i = 0; i < count + PACKS_AHEAD; i++) {
        if (i < count) {
            prefetch(&s->tree->packs[wave[i].index], sizeof(witsi_pack));
        }
        if (i < s->node_count) {
            prefetch(&s->tree->nodes[s->nodes[s->node_count - 1 - i]], sizeof(witsi_bvh_node));
        }
        if (i >= PACKS_AHEAD && s->open[wave[i - PACKS_AHEAD].trace]) {
            visit_pack(s, wave[i - PACKS_AHEAD]);
        }
    }
}

static inline void visit_nodes(stream* s)
{
    // One at a time is a depth-first walk, which cannot outgrow the room that is left.
    size_t taken = s->node_count > CROWDED ? 1 : s->node_count < WAVE ? s->node_count : WAVE;
    size_t node_count = s->node_count - taken, pack_count = 0, count = 0;
    const witsi_bvh_node *nodes = s->tree->nodes, *wave[WAVE];
    uint32_t owners[WAVE], touched[WAVE];
    for (size_t i = node_count; i < node_count + taken; i++) {
        wave[count] = &nodes[s->nodes[i]];
        owners[count] = s->node_owners[i];
        count += s->open[s->node_owners[i]];
    }
    for (size_t i = 0; i < count && i < NODES_AHEAD; i++) {
        prefetch(wave[i], sizeof *nodes);
    }
    for (size_t i = 0; i < count; i++) {
        if (i + NODES_AHEAD < count) {
            prefetch(wave[i + NODES_AHEAD], sizeof *nodes);
        }
        touched[i] = witsi_node_touched(&s->traces[owners[i]].walk, wave[i]);
    }
    for (size_t i = 0; i < count; i++) {
        const witsi_bvh_node* node = wave[i];
        uint32_t packs = touched[i] & node->pack_lanes;
        witsi_lanes_fill(&s->node_owners[node_count], owners[i]);
        witsi_lanes_fill(&s->pack_owners[pack_count], owners[i]);
        node_count += witsi_lanes_pick(node->children, touched[i] ^ packs, &s->nodes[node_count]);
        pack_count += witsi_lanes_pick(node->children, packs, &s->packs[pack_count]);
    }
    s->node_count = (uint32_t)node_count;
    s->pack_count = (uint32_t)pack_count;
}

static inline void finish_traces(stream* s)
{
    for (uint32_t i = 0; i < s->trace_count; i++) {
        s->open[i] = true;
        if (s->traces[i].first_pack < s->tree->pack_count) { // What mattered last time often settles it again.
            visit_pack(s, (visit){i, s->traces[i].first_pack});
        }
        s->nodes[i] = 0;
        s->node_owners[i] = i;
    }
    for (s->node_count = s->trace_count; s->node_count > 0;) {
        visit_nodes(s);
        if (s->pack_count > 0) {
            visit_packs(s);
        }
    }
    for (uint32_t i = 0; i < s->trace_count; i++) {
        const trace* t = &s->traces[i];
        if (s->open[i]) {
            witsi_proof proof = {.clear = {t->ray->from, t->ray->to, t->walk.scale}, .pack = t->pack};
            keep_proof(s, t->ray, &proof, WITSI_PROVES_CLEAR);
        }
    }
    s->trace_count = 0;
}

// Answers the rays whose proofs plainly hold, and lists the rest.
static inline uint32_t answer_from_proofs(uint64_t stamp, const wits_ray* rays, uint32_t count, uint8_t* blocked,
                                          uint32_t* doubtful)
{
    static const float zeros[WITSI_LANES] = {0};
    uint32_t proves[TRACES], doubts = 0;
    for (uint32_t first = 0; first < count; first += WITSI_LANES) {
        uint32_t lanes = (1u << WITSI_LANES) - 1, numbers[WITSI_LANES];
        if (count - first >= WITSI_LANES) {
            witsi_proofs_check(stamp, rays + first, WITSI_LANES, proves + first);
        } else {
            witsi_proofs_check(stamp, rays + first, count - first, proves + first);
            lanes >>= WITSI_LANES - (count - first);
        }
        float proven[WITSI_LANES];
#pragma omp simd
        for (int lane = 0; lane < WITSI_LANES; lane++) {
            proven[lane] = (float)(int32_t)(proves + first)[lane];
            numbers[lane] = first + (uint32_t)lane;
        }
        doubts += witsi_lanes_pick(numbers, lanes & witsi_lanes_at_most(proven, zeros), doubtful + doubts);
    }
    for (uint32_t i = 0; i < count; i++) {
        blocked[i] = proves[i] == WITSI_PROVES_BLOCKED;
    }
    return doubts;
}

static inline void trace_batch(const witsi_bvh* tree, uint64_t stamp, const wits_ray* rays, uint32_t count,
                               uint8_t* blocked)
{
    stream s;
    s.tree = tree;
    s.stamp = stamp;
    s.trace_count = 0;
    for (uint32_t first = 0; first < count; first += TRACES) {
        uint32_t doubtful[TRACES], size = count - first < TRACES ? count - first : TRACES;
        uint32_t doubts = answer_from_proofs(stamp, rays + first, size, blocked + first, doubtful);
        for (uint32_t i = 0; i < doubts; i++) {
            answer_or_queue(&s, &rays[first + doubtful[i]], &blocked[first + doubtful[i]]);
            if (s.trace_count == TRACES) {
                finish_traces(&s);
            }
        }
    }
    finish_traces(&s);
}
