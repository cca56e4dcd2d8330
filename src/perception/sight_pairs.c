// The job that keeps a listener's pairs.
//
// The pairs of the last update are judged first. The grid is then asked only how many sources are in the cone: if the
// pairs account for them all, as they nearly always do, there is nothing to list, look up or move.
#include "perception/sight.h"

#if defined(__GNUC__)
#define SIGHT_PREFETCH(address) __builtin_prefetch(address)
#else
#define SIGHT_PREFETCH(address) ((void)(address))
#endif

// One watcher's update.
typedef struct gaze {
    const witsi_perception* perception;
    const witsi_sample* samples;
    witsi_watcher* watcher;
    witsi_cone cone;
    uint32_t unsure_teams; // Of the cone's teams, those whose attitude has to be asked for.
} gaze;

static void choose_teams(gaze* g)
{
    const witsi_watcher* watcher = g->watcher;
    const witsi_attitudes* attitudes = &g->perception->attitudes;
    g->cone.teams = UINT32_MAX;
    if (witsi_is_any_attitude(watcher->detect)) {
        g->unsure_teams = 0;
    } else if (watcher->own_attitude || attitudes->callback) {
        g->unsure_teams = UINT32_MAX;
    } else {
        g->unsure_teams = g->cone.teams = 1u << WITSI_OTHER_TEAMS;
        for (uint32_t attitude = WITS_HOSTILE; attitude <= WITS_FRIENDLY; attitude++) {
            g->cone.teams |= watcher->detect >> attitude & 1 ? attitudes->masks[watcher->team][attitude] : 0;
        }
    }
}

static inline uint32_t judge_source(const gaze* g, const witsi_pair* pair, const witsi_sample* source)
{
    if (!(g->cone.teams >> source->team_bit & 1)) {
        return WITS_SIGHT_ATTITUDE;
    }
    if (g->unsure_teams >> source->team_bit & 1) {
        const witsi_body* body = witsi_body_at(g->perception->entities, witsi_slot(g->watcher->entity));
        if (!witsi_regards_as(g->perception, body, pair->target, g->watcher->detect)) {
            return WITS_SIGHT_ATTITUDE;
        }
    }
    return witsi_pair_judge(g->watcher, &g->cone, pair, source);
}

// Judges the pairs, and drops those that fail and are not seen. Returns how many of them the grid will find.
static uint32_t judge_pairs(const gaze* g, witsi_look_job* look)
{
    witsi_watcher* watcher = g->watcher;
    uint32_t kept = 0, found = 0;
    for (uint32_t i = 0; i < watcher->count; i++) {
        witsi_pair* pair = &watcher->pairs[i];
        uint32_t slot = witsi_slot(pair->target);
        uint32_t outcome = WITS_SIGHT_NOT_A_SOURCE;
        // A stimulus that the host injects can make a pair with anything.
        if (slot < g->perception->sight.samples.count && g->samples[slot].source.id == pair->target.id &&
            pair->target.id != 0 && pair->target.id != watcher->entity.id) {
            const witsi_sample* source = &g->samples[slot];
            found += (g->cone.teams >> source->team_bit & 1) & witsi_cone_holds(&g->cone, source->centre) &
                     (witsi_distance_squared(source->centre, g->cone.eye) <= g->cone.radius_squared);
            outcome = judge_source(g, pair, source);
        }
        pair->outcome = (uint8_t)outcome;
        if (outcome != WITS_SIGHT_AWAITING_BUDGET) {
            if (!pair->seen) {
                continue;
            }
            pair->waited = 0;
            witsi_pair_end_question(pair);
            look->flags |= outcome != WITS_SIGHT_AUTO_SUCCESS || !watcher->quiet ? WITSI_LOOK_NEWS : 0;
        }
        if (kept != i) {
            watcher->pairs[kept] = *pair;
        }
        kept++;
    }
    watcher->count = kept;
    return found;
}

// How far a cone of unit length reaches along an axis, given the cosine between them.
static inline float cone_reach(const witsi_watcher* watcher, float along)
{
    float across = sqrtf(witsi_max(1 - along * along, 0));
    float edge = witsi_max(along * watcher->min_cosine + across * watcher->sine, 0);
    return witsi_max(edge, (float)(along >= watcher->min_cosine));
}

// The cells that the cone may touch, with a margin for rounding.
static witsi_grid_window cone_window(const gaze* g)
{
    const witsi_watcher* watcher = g->watcher;
    wits_vec3 apex = g->cone.apex, look = g->cone.look;
    float length = watcher->radius + watcher->backward_offset;
    float margin = 0.01f * length + 0.000001f * (fabsf(apex.x) + fabsf(apex.z)) + 0.001f;
    return witsi_grid_window_of(&g->perception->sight.grid, apex.x - length * cone_reach(watcher, -look.x) - margin,
                                apex.z - length * cone_reach(watcher, -look.z) - margin,
                                apex.x + length * cone_reach(watcher, look.x) + margin,
                                apex.z + length * cone_reach(watcher, look.z) + margin);
}

// Shell's sort, since a job has no second buffer and there are seldom more than two.
static void sort_arrivals(uint64_t* ids, uint32_t count)
{
    for (uint32_t gap = count / 3 + 1;; gap = gap / 3 + 1) {
        for (uint32_t i = gap; i < count; i++) {
            uint64_t id = ids[i];
            uint32_t at = i;
            for (; at >= gap && ids[at - gap] > id; at -= gap) {
                ids[at] = ids[at - gap];
            }
            ids[at] = id;
        }
        if (gap == 1) {
            return;
        }
    }
}

static void mark_paired(const gaze* g, witsi_sight_worker* worker, uint8_t mark)
{
    for (uint32_t i = 0; i < g->watcher->count; i++) {
        const witsi_pair* pair = &g->watcher->pairs[i];
        if (pair->outcome != WITS_SIGHT_NOT_A_SOURCE) {
            worker->paired.items[witsi_slot(pair->target)] = mark;
        }
    }
}

// Makes pairs of the sources in the worker's `tags` that have none. False if the watcher lacks the room.
static bool add_arrivals(const gaze* g, witsi_sight_worker* worker, witsi_look_job* look, uint32_t tag_count)
{
    witsi_watcher* watcher = g->watcher;
    uint64_t* arrivals = worker->arrivals.items;
    uint32_t count = 0;
    witsi_pair arrival = {.outcome = WITS_SIGHT_AWAITING_BUDGET};
    mark_paired(g, worker, 1);
    for (uint32_t i = 0; i < tag_count; i++) {
        uint32_t slot = witsi_slot((wits_entity){worker->tags.items[i]});
        arrival.target = g->samples[slot].source;
        if (!worker->paired.items[slot] && judge_source(g, &arrival, &g->samples[slot]) == arrival.outcome) {
            arrivals[count++] = arrival.target.id;
        }
    }
    mark_paired(g, worker, 0);
    if (watcher->count + count > watcher->capacity) {
        look->wanted = watcher->count + count;
        return false;
    }

    sort_arrivals(arrivals, count);
    uint32_t old = watcher->count;
    watcher->count += count;
    while (count > 0) {
        if (old > 0 && watcher->pairs[old - 1].target.id > arrivals[count - 1]) {
            old--;
            watcher->pairs[old + count] = watcher->pairs[old];
        } else {
            arrival.target.id = arrivals[--count];
            watcher->pairs[old + count] = arrival;
        }
    }
    return true;
}

static void trace_pairs(const gaze* g, witsi_sight_worker* worker, witsi_look_job* look)
{
    bool budgeted = g->perception->base->settings.max_traces_per_step > 0;
    for (uint32_t i = 0; i < g->watcher->count; i++) {
        witsi_pair* pair = &g->watcher->pairs[i];
        if (pair->outcome != WITS_SIGHT_AWAITING_BUDGET) {
            continue;
        }
        const witsi_sample* source = &g->samples[witsi_slot(pair->target)];
        if (budgeted || pair->pending || source->check == WITSI_CHECK_CALLBACK) {
            look->flags |= WITSI_LOOK_UNSERVED;
        } else {
            witsi_sight_trace(g->perception, worker, look, pair, source);
        }
    }
}

// Watchers and their pairs lie anywhere in memory, so each is fetched a few looks ahead of its own.
static inline void prefetch_looks(const witsi_look_job* looks, uint32_t left)
{
    if (left > 6) {
        SIGHT_PREFETCH(looks[6].watcher);
        SIGHT_PREFETCH(&looks[6].watcher->sampled);
        const witsi_watcher* sooner = looks[3].watcher;
        if (sooner->pairs) {
            for (size_t offset = 0; offset < 4 * sizeof(witsi_pair); offset += 64) {
                SIGHT_PREFETCH((const char*)sooner->pairs + offset);
            }
        }
    }
}

void witsi_sight_look(const witsi_perception* perception, witsi_sight_worker* worker, witsi_look_job* looks,
                      uint32_t count)
{
    witsi_cull_fn* cull = witsi_cull_scalar;
#ifdef WITSI_HAS_AVX2
    cull = witsi_use_avx2(perception->base) ? witsi_cull_avx2 : cull;
#endif
    const witsi_grid* grid = &perception->sight.grid;
    gaze g = {.perception = perception, .samples = perception->sight.samples.items};
    for (uint32_t i = 0; i < count; i++) {
        prefetch_looks(&looks[i], count - i);
        witsi_look_job* look = &looks[i];
        look->flags = 0;
        g.watcher = look->watcher;
        g.cone = witsi_watcher_cone(g.watcher);
        choose_teams(&g);
        witsi_grid_window window = cone_window(&g);
        uint32_t in_cone = cull(grid, &window, &g.cone, NULL);
        if (judge_pairs(&g, look) != in_cone &&
            !add_arrivals(&g, worker, look, cull(grid, &window, &g.cone, worker->tags.items))) {
            look->flags = WITSI_LOOK_CRAMPED;
            continue;
        }
        look->flags |= g.watcher->capacity > 8 && g.watcher->count * 4 < g.watcher->capacity ? WITSI_LOOK_ROOMY : 0;
        trace_pairs(&g, worker, look);
    }
    witsi_sight_flush(perception, worker);
}
