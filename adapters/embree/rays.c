// Rays through the mesh. The same exact test decides with a hint and without, so hints never change an answer.
#include "rays.h"
#include "proofs.h"

// A margin is this many metres sideways at most.
#define WIDEST_MARGIN 1.5f
// An end that strays further than this from the margin has jumped, and a new margin would be of no use either.
#define LONGEST_STRIDE 0.5f
// The most nodes in one wave, and the length of the queue past which waves shrink to one.
#define WAVE 32
#define CROWDED 512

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

// Rays go through the tree together in waves, so that the nodes of a whole wave load at once.
typedef struct stream {
    const witsi_bvh* tree;
    uint64_t stamp;
    trace traces[WAVE];
    visit nodes[CROWDED + WAVE * WITSI_LANES + WITSI_TREE_DEPTH * WITSI_LANES];
    visit packs[WAVE * WITSI_LANES + 1];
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

static inline void queue_visit(stream* s, uint32_t trace_index, uint32_t child)
{
    // Written to both and counted in one, since a branch here would be a coin toss.
    s->nodes[s->node_count] = s->packs[s->pack_count] = (visit){trace_index, child & ~WITSI_IS_PACK};
    s->pack_count += (child >= WITSI_IS_PACK) & ((child & ~WITSI_IS_PACK) != s->traces[trace_index].first_pack);
    s->node_count += child < WITSI_IS_PACK;
}

static inline void answer_or_queue(stream* s, const wits_ray* ray, uint8_t* blocked)
{
    *blocked = false;
    witsi_proof proof = {0};
    if (ray->hint) {
        memcpy(&proof, ray->hint, sizeof proof);
    }
    float margin = 0;
    if (proof.stamp == s->stamp + WITSI_PROVES_BLOCKED) {
        double part, whole;
        if (witsi_pierces(ray->from, ray->to, &proof.blocker, &part, &whole)) {
            *blocked = witsi_is_askable(ray->from) && witsi_is_askable(ray->to);
            return;
        }
    } else if (proof.stamp == s->stamp + WITSI_PROVES_CLEAR) {
        float moved = witsi_greater(witsi_stray(ray->from, proof.clear.from), witsi_stray(ray->to, proof.clear.to));
        margin = moved < proof.clear.margin + LONGEST_STRIDE ? WIDEST_MARGIN : 0;
    } else {
        proof.pack = UINT32_MAX;
    }
    if (s->tree->pack_count > 0 && witsi_is_askable(ray->from) && witsi_is_askable(ray->to)) {
        trace* t = &s->traces[s->trace_count];
        witsi_walk_begin(&t->walk, ray->from, ray->to, (wits_vec3){1, WITSI_MARGIN_FLATNESS, 1}, margin);
        t->ray = ray;
        t->blocked = blocked;
        t->pack = t->first_pack = proof.pack;
        if (proof.pack < s->tree->pack_count) { // What mattered last time often settles it again.
            s->packs[s->pack_count++] = (visit){s->trace_count, proof.pack};
            prefetch(&s->tree->packs[proof.pack], sizeof(witsi_pack));
        }
        queue_visit(s, s->trace_count++, s->tree->root);
    }
}

static inline void keep_proof(const wits_ray* ray, witsi_proof proof)
{
    if (ray->hint) {
        memcpy(ray->hint, &proof, sizeof proof);
    }
}

// Finds a triangle of the pack that blocks the ray, or else narrows the margin to stay clear of them all.
static inline void visit_pack(const stream* s, trace* t, uint32_t index)
{
    const witsi_pack* pack = &s->tree->packs[index];
    if (t->walk.scale > 0) {
        float room[WITSI_LANES];
        if (witsi_pack_room(&t->walk, pack, room)) {
            float least = t->walk.scale;
            for (int lane = 0; lane < WITSI_LANES; lane++) {
                least = witsi_lesser(least, room[lane]);
            }
            witsi_walk_rescale(&t->walk, witsi_greater(least, 0));
            t->pack = index;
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
            keep_proof(t->ray,
                       (witsi_proof){.blocker = suspect, .pack = index, .stamp = s->stamp + WITSI_PROVES_BLOCKED});
            return;
        }
    }
}

// Drops the visits of rays that are blocked already, and returns how many are left.
static inline uint32_t keep_open(const stream* s, const visit* visits, uint32_t count, visit* kept)
{
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        kept[left] = visits[i];
        left += !*s->traces[visits[i].trace].blocked;
    }
    return left;
}

static inline void run_wave(stream* s)
{
    const witsi_bvh* tree = s->tree;
    for (uint32_t i = 0; i < s->pack_count; i++) {
        prefetch(&tree->packs[s->packs[i].index], sizeof(witsi_pack));
    }
    // One at a time is a depth-first walk, which cannot outgrow the room that is left.
    uint32_t count = s->node_count > CROWDED ? 1 : s->node_count < WAVE ? s->node_count : WAVE;
    s->node_count -= count;
    for (uint32_t i = 0; i < count; i++) {
        prefetch(&tree->nodes[s->nodes[s->node_count + i].index], sizeof(witsi_bvh_node));
    }
    for (uint32_t i = 0; i < s->pack_count; i++) {
        trace* t = &s->traces[s->packs[i].trace];
        if (!*t->blocked) {
            visit_pack(s, t, s->packs[i].index);
        }
    }
    s->pack_count = 0;
    visit wave[WAVE];
    uint32_t touched[WAVE];
    count = keep_open(s, s->nodes + s->node_count, count, wave);
    for (uint32_t i = 0; i < count; i++) {
        touched[i] = witsi_node_touched(&s->traces[wave[i].trace].walk, &tree->nodes[wave[i].index]);
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t lanes = touched[i]; lanes; lanes &= lanes - 1) {
            queue_visit(s, wave[i].trace, tree->nodes[wave[i].index].children[witsi_first_lane(lanes)]);
        }
    }
}

static inline void finish_traces(stream* s)
{
    while (s->node_count + s->pack_count > 0) {
        run_wave(s);
    }
    for (const trace* t = s->traces; t < s->traces + s->trace_count; t++) {
        if (!*t->blocked) {
            keep_proof(t->ray, (witsi_proof){.clear = {t->ray->from, t->ray->to, t->walk.scale},
                                             .pack = t->pack,
                                             .stamp = s->stamp + WITSI_PROVES_CLEAR});
        }
    }
    s->trace_count = 0;
}

static inline void trace_batch(const witsi_bvh* tree, uint64_t stamp, const wits_ray* rays, uint32_t count,
                               uint8_t* blocked)
{
    stream s;
    s.tree = tree;
    s.stamp = stamp;
    s.trace_count = s.node_count = s.pack_count = 0;
    for (uint32_t first = 0; first < count; first += WITSI_PROOF_GROUP) {
        uint32_t size = count - first < WITSI_PROOF_GROUP ? count - first : WITSI_PROOF_GROUP;
        witsi_proof_group group;
        witsi_proofs_gather(&group, stamp, rays + first, size);
        witsi_proofs_check(&group, size);
        uint32_t doubtful[WITSI_PROOF_GROUP], doubts = 0;
        for (uint32_t i = 0; i < size; i++) {
            blocked[first + i] = group.proves[i] == WITSI_PROVES_BLOCKED;
            doubtful[doubts] = first + i;
            doubts += group.proves[i] == WITSI_PROVES_NOTHING;
        }
        for (uint32_t i = 0; i < doubts; i++) {
            answer_or_queue(&s, &rays[doubtful[i]], &blocked[doubtful[i]]);
            if (s.trace_count == WAVE) {
                finish_traces(&s);
            }
        }
    }
    finish_traces(&s);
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
