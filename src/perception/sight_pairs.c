// The job that keeps a listener's pairs.
//
// The pairs of the last update are judged first. The grid is then asked only how many sources are in the cone: if the
// pairs account for them all, as they nearly always do, there is nothing to list, look up or move.
#include "perception/sight.h"

#define LOOK_GROUP 16u
// Room for this many pairs is never given back.
#define SMALL_PAIR_ROOM 8u
// A world of fewer entities stays in the cache.
#define FEWEST_PREFETCHED 256u

// One watcher's update.
typedef struct gaze {
    const witsi_perception* perception;
    const witsi_sight_sample* samples;
    witsi_watcher* watcher;
    witsi_cone cone;
    uint32_t unsure_teams; // Of the cone's teams, those whose attitude has to be asked for.
    bool budgeted;
    witsi_grid_window window;
    uint32_t in_cone; // The sources that the grid finds.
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

static inline uint32_t judge_source(const gaze* g, const witsi_pair* pair, const witsi_sight_sample* source)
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
            const witsi_sight_sample* source = &g->samples[slot];
            outcome = judge_source(g, pair, source);
            bool held = outcome == WITS_SIGHT_AWAITING_BUDGET ||
                        (g->cone.teams >> source->team_bit & 1 && witsi_cone_holds(&g->cone, source->centre));
            found += held & (witsi_distance_squared(source->centre, g->cone.eye) <= g->cone.radius_squared);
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
    along = witsi_min(along, watcher->min_cosine); // An axis inside the cone is reached as fully as one on its edge.
    float across = sqrtf(fabsf(1 - along * along));
    float edge = along * watcher->min_cosine + across * watcher->sine;
    return 0.5f * (edge + fabsf(edge)); // No less than zero, and with no branch.
}

// The cells that the cone may touch, with a margin for rounding.
static witsi_grid_window cone_window(const gaze* g)
{
    if (g->perception->sight.grid.rows == 1 && g->perception->sight.grid.columns == 1) {
        return (witsi_grid_window){0, 1, 0, 1};
    }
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
    for (uint32_t i = 0; i < g->watcher->count; i++) {
        witsi_pair* pair = &g->watcher->pairs[i];
        if (pair->outcome != WITS_SIGHT_AWAITING_BUDGET) {
            continue;
        }
        const witsi_sight_sample* source = &g->samples[witsi_slot(pair->target)];
        if (g->budgeted || pair->pending || source->check == WITSI_CHECK_CALLBACK) {
            look->flags |= WITSI_LOOK_UNSERVED;
        } else {
            witsi_sight_trace(g->perception, worker, look, pair, source);
        }
    }
}

// The common case, with no branch on any pair: each had one ray last time and needs one again, and none has come.
// Returns false, with nothing changed, in any other.
static inline bool trace_steady_pairs(const gaze* g, witsi_sight_worker* worker, witsi_look_job* look, uint32_t in_cone)
{
    const witsi_watcher* watcher = g->watcher;
    witsi_cone cone = g->cone;
    cone.apex = cone.eye; // As it is already, which the compiler can now use.
    const float radii[2] = {watcher->radius, watcher->lose_radius};
    const uint32_t count = watcher->count, sure_teams = cone.teams & ~g->unsure_teams;
    const witsi_sight_sample* samples = g->samples;
    const wits_ray from_here = {.from = cone.eye, .channel = watcher->channel, .ignore = {watcher->entity}};
    uint32_t last_slot = g->perception->sight.samples.count - 1, steady = 1, found = 0;
    uint64_t oddities = 0;
    wits_ray* ray = worker->rays + worker->ray_count;
    witsi_waiting_pair* owner = worker->owners + worker->ray_count;
    for (witsi_pair *pair = watcher->pairs, *end = pair + count; pair != end; pair++, ray++, owner++) {
        uint32_t slot = witsi_slot(pair->target);
        const witsi_sight_sample* source = &samples[slot < last_slot ? slot : last_slot];
        float range = radii[pair->seen] * source->visibility;
        float squared = witsi_distance_squared(source->centre, cone.eye);
        oddities |= (source->source.id ^ pair->target.id) | source->check | pair->point;
        steady &= (sure_teams >> source->team_bit) & (pair->outcome >= WITS_SIGHT_BLOCKED) &
                  (squared <= range * range) & witsi_cone_holds(&cone, source->centre);
        found += squared <= cone.radius_squared;
        *owner = (witsi_waiting_pair){look, pair};
        *ray = from_here;
        ray->to = source->centre;
        ray->ignore[1] = pair->target;
        ray->hint = &pair->hint;
    }
    steady &= (found == in_cone) & (oddities == 0);
    worker->ray_count += steady ? count : 0;
    return steady;
}

static void aim_gaze(gaze* g, witsi_watcher* watcher)
{
    g->watcher = watcher;
    witsi_watcher_cone(watcher, &g->cone);
    choose_teams(g);
    g->window = cone_window(g);
}

static void look_once(const gaze* g, witsi_sight_worker* worker, witsi_look_job* look, witsi_cull_fn* cull)
{
    const witsi_watcher* watcher = g->watcher;
    uint32_t in_cone = g->in_cone;
    look->flags = 0;
    if (worker->ray_count + watcher->count >= WITSI_RAY_BATCH) {
        witsi_sight_flush(g->perception, worker);
    }
    if (in_cone + watcher->count == 0 && watcher->capacity <= SMALL_PAIR_ROOM) {
        return;
    }
    bool is_plain = !g->budgeted && watcher->auto_range == 0 && watcher->backward_offset == 0;
    if (is_plain && watcher->count > 0 && watcher->count < WITSI_RAY_BATCH && in_cone <= watcher->count &&
        trace_steady_pairs(g, worker, look, in_cone)) {
        return;
    }
    if (judge_pairs(g, look) != in_cone &&
        !add_arrivals(g, worker, look, cull(&g->perception->sight.grid, &g->window, &g->cone, worker->tags.items))) {
        look->flags = WITSI_LOOK_CRAMPED;
        return;
    }
    look->flags |= watcher->capacity > SMALL_PAIR_ROOM && watcher->count * 4 < watcher->capacity ? WITSI_LOOK_ROOMY : 0;
    trace_pairs(g, worker, look);
}

// Watchers and their pairs lie anywhere in memory. Asking for a group's at once lets their misses overlap.
WITSI_PREFETCHER void prefetch_group(const witsi_look_job* looks, uint32_t left)
{
    for (uint32_t i = 2 * LOOK_GROUP; i < 3 * LOOK_GROUP && i < left; i++) {
        WITSI_PREFETCH(looks[i].watcher);
        WITSI_PREFETCH((const char*)looks[i].watcher + sizeof(witsi_watcher) / 2);
        WITSI_PREFETCH(&looks[i].watcher->sampled);
    }
    for (uint32_t i = LOOK_GROUP; i < 2 * LOOK_GROUP && i < left; i++) {
        WITSI_PREFETCH(looks[i].watcher->pairs);
    }
}

WITSI_PREFETCHER void prefetch_pairs(const witsi_watcher* watcher)
{
    size_t last = watcher->count * sizeof(witsi_pair);
    for (size_t offset = 64; watcher->pairs && offset < 64 * 12; offset += 64) {
        WITSI_PREFETCH((const char*)watcher->pairs + (offset < last ? offset : last));
    }
}

WITSI_PREFETCHER void prefetch_samples(const gaze* g)
{
    uint32_t count = g->watcher->count, slots = g->perception->sight.samples.count;
    for (uint32_t i = 0; count > 0 && i < 8; i++) {
        uint32_t slot = witsi_slot(g->watcher->pairs[i < count - 1 ? i : count - 1].target);
        WITSI_PREFETCH(&g->samples[slot < slots ? slot : 0]);
    }
}

void witsi_sight_look(const witsi_perception* perception, witsi_sight_worker* worker, witsi_look_job* looks,
                      uint32_t count)
{
    witsi_cull_fn* cull = witsi_cull_scalar;
#ifdef WITSI_HAS_AVX2
    cull = witsi_use_avx2(perception->base) ? witsi_cull_avx2 : cull;
#elif defined(WITSI_HAS_NEON)
    cull = perception->base->scalar ? cull : witsi_cull_neon;
#endif
    // Each stage is a long chain of dependent steps. Doing it for a group at a time lets the chains overlap.
    gaze gazes[LOOK_GROUP];
    bool prefetches = perception->sight.samples.count >= FEWEST_PREFETCHED;
    for (uint32_t first = 0; first < count; first += LOOK_GROUP) {
        uint32_t size = count - first < LOOK_GROUP ? count - first : LOOK_GROUP;
        prefetch_group(&looks[first], count - first);
        for (uint32_t i = 0; i < size; i++) {
            gazes[i].perception = perception;
            gazes[i].samples = perception->sight.samples.items;
            gazes[i].budgeted = perception->base->settings.max_traces_per_step > 0;
            aim_gaze(&gazes[i], looks[first + i].watcher);
        }
        for (uint32_t i = 0; i < size; i++) {
            if (prefetches) {
                prefetch_pairs(gazes[i].watcher);
            }
            gazes[i].in_cone = cull(&perception->sight.grid, &gazes[i].window, &gazes[i].cone, NULL);
        }
        for (uint32_t i = 0; i < size; i++) {
            if (prefetches) {
                prefetch_samples(&gazes[i + 2 < size ? i + 2 : i]);
            }
            look_once(&gazes[i], worker, &looks[first + i], cull);
        }
    }
    witsi_sight_flush(perception, worker);
}
