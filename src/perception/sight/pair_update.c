// Keeping one listener's pairs.
//
// The pairs of the last update are judged first, and most prove steady. The grid is asked only how many sources are in
// the cone: if the pairs account for them all, as they nearly always do, there is nothing to list, look up or move.
#include "perception/sight/steady.h"

static inline uint32_t judge_source(const witsi_view* view, const witsi_pair* pair, const witsi_sight_sample* source)
{
    if (!(view->watcher->cone.teams & source->team)) {
        return WITS_SIGHT_ATTITUDE;
    }
    if (view->watcher->unsure_teams & source->team) {
        const witsi_body* body = witsi_body_at(view->perception->entities, witsi_entity_index(view->watcher->entity));
        if (!witsi_regards_as(view->perception, body, pair->target, view->watcher->detect)) {
            return WITS_SIGHT_ATTITUDE;
        }
    }
    return witsi_pair_judge(view->watcher, pair, source);
}

// Gives a pair its outcome, and counts it if the grid will find it. False if it fails and is not seen.
static bool judge_pair(const witsi_view* view, witsi_look_job* look, witsi_pair* pair, uint32_t* found)
{
    const witsi_watcher* watcher = view->watcher;
    uint32_t entity_index = witsi_entity_index(pair->target);
    uint32_t outcome = WITS_SIGHT_NOT_A_SOURCE;
    // A stimulus that the host injects can make a pair with anything.
    if (entity_index < view->perception->sight.samples.count &&
        view->samples[entity_index].source.id == pair->target.id && pair->target.id != 0 &&
        pair->target.id != watcher->entity.id) {
        const witsi_sight_sample* source = &view->samples[entity_index];
        outcome = judge_source(view, pair, source);
        bool held = outcome == WITS_SIGHT_AWAITING_BUDGET || (view->watcher->cone.teams & source->team &&
                                                              witsi_cone_holds(&view->watcher->cone, source->centre));
        *found += held & (witsi_distance_squared(source->centre, view->watcher->cone.eye) <=
                          view->watcher->cone.radius_squared);
    }
    pair->outcome = (uint8_t)outcome;
    if (outcome != WITS_SIGHT_AWAITING_BUDGET && pair->seen) {
        pair->waited = 0;
        witsi_pair_end_question(pair);
        look->flags |= outcome != WITS_SIGHT_AUTO_SUCCESS || !watcher->quiet ? WITSI_LOOK_NEWS : 0;
    }
    return outcome == WITS_SIGHT_AWAITING_BUDGET || pair->seen;
}

// Judges the pairs from `pair` on, and drops those that fail and are not seen. Returns how many of them the grid will
// find.
static inline uint32_t judge_pairs(const witsi_view* view, witsi_look_job* look, witsi_pair* pair)
{
    witsi_watcher* watcher = view->watcher;
    const witsi_steady_test test = witsi_steady_test_for(view);
    const witsi_pair* end = watcher->pairs + watcher->count;
    uint32_t found = 0, dropped = 0;
    while (pair != end) {
        witsi_pair* first = pair;
        uint32_t steady = 0;
        while (pair != end && witsi_steady_source(&test, pair, &steady)) {
            pair++;
        }
        found += steady;
        bool drops = pair != end && !judge_pair(view, look, pair, &found);
        pair += pair != end;
        if (dropped > 0) {
            memmove(first - dropped, first, (size_t)((char*)(pair - drops) - (char*)first));
        }
        dropped += drops;
    }
    watcher->count -= dropped;
    return found;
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

static void mark_paired(const witsi_view* view, witsi_sight_worker* worker, uint8_t mark)
{
    uint8_t* paired = worker->paired.items;
    for (const witsi_pair *pair = view->watcher->pairs, *end = pair + view->watcher->count; pair != end; pair++) {
        if (pair->outcome != WITS_SIGHT_NOT_A_SOURCE) {
            paired[witsi_entity_index(pair->target)] = mark;
        }
    }
}

// Makes pairs of the sources in the worker's `tags` that have none. False if the watcher lacks the room.
static bool add_arrivals(const witsi_view* view, witsi_sight_worker* worker, witsi_look_job* look, uint32_t tag_count)
{
    witsi_watcher* watcher = view->watcher;
    uint64_t* arrivals = worker->arrivals.items;
    uint32_t count = 0;
    witsi_pair arrival = {.outcome = WITS_SIGHT_AWAITING_BUDGET};
    mark_paired(view, worker, 1);
    for (uint32_t i = 0; i < tag_count; i++) {
        uint32_t entity_index = witsi_entity_index((wits_entity){worker->tags.items[i]});
        if (!worker->paired.items[entity_index]) {
            arrival.target = view->samples[entity_index].source;
            arrivals[count] = arrival.target.id;
            count += judge_source(view, &arrival, &view->samples[entity_index]) == arrival.outcome;
        }
    }
    mark_paired(view, worker, 0);
    if (watcher->count + count > watcher->capacity) {
        look->wanted = watcher->count + count;
        return false;
    }

    sort_arrivals(arrivals, count);
    witsi_pair* pairs = watcher->pairs;
    uint32_t old = watcher->count;
    watcher->count += count;
    while (count > 0) {
        if (old > 0 && pairs[old - 1].target.id > arrivals[count - 1]) {
            old--;
            pairs[old + count] = pairs[old];
        } else {
            count--;
            memset(&pairs[old + count], 0, sizeof *pairs);
            pairs[old + count].target.id = arrivals[count];
            pairs[old + count].outcome = WITS_SIGHT_AWAITING_BUDGET;
        }
    }
    return true;
}

// Adds the rays of the steady pairs from `pair` on, as far as the batch has room. Returns the first that is left.
static inline witsi_pair* trace_steady_pairs(const witsi_view* view, witsi_sight_worker* worker, witsi_look_job* look,
                                             witsi_pair* pair, const witsi_pair* end)
{
    const witsi_steady_test test = witsi_steady_test_for(view);
    size_t count = worker->ray_count;
    for (; pair != end && pair->outcome >= WITS_SIGHT_BLOCKED && count < WITSI_RAY_BATCH; pair++, count++) {
        witsi_steady_ray(&test, worker, count, (witsi_waiting_pair){look, pair},
                         &test.placed[test.places[witsi_entity_index(pair->target)]]);
    }
    worker->ray_count = (uint32_t)count;
    return pair;
}

static inline void trace_pairs(const witsi_view* view, witsi_sight_worker* worker, witsi_look_job* look)
{
    for (witsi_pair *pair = view->watcher->pairs, *end = pair + view->watcher->count; pair != end;) {
        if (pair->outcome >= WITS_SIGHT_BLOCKED) {
            pair = trace_steady_pairs(view, worker, look, pair, end);
            if (worker->ray_count == WITSI_RAY_BATCH) {
                witsi_sight_flush(view->perception, worker);
            }
            continue;
        }
        if (pair->outcome == WITS_SIGHT_AWAITING_BUDGET) {
            const witsi_sight_sample* source = &view->samples[witsi_entity_index(pair->target)];
            if (view->budgeted || pair->pending || source->check == WITSI_CHECK_CALLBACK) {
                look->flags |= WITSI_LOOK_UNSERVED;
            } else {
                witsi_sight_trace(view->perception, worker, look, pair, source);
            }
        }
        pair++;
    }
}

void witsi_pairs_update(const witsi_view* view, witsi_sight_worker* worker, witsi_look_job* look, witsi_steady_run run)
{
    const witsi_watcher* watcher = view->watcher;
    const witsi_grid* grid = &view->perception->sight.grid;
    if (run.found + judge_pairs(view, look, watcher->pairs + run.count) != view->in_cone &&
        !add_arrivals(view, worker, look, view->cull(grid, &view->window, &watcher->cone, worker->tags.items))) {
        look->flags = WITSI_LOOK_CRAMPED;
        return;
    }
    look->flags |= witsi_watcher_is_roomy(watcher) ? WITSI_LOOK_ROOMY : 0;
    trace_pairs(view, worker, look);
}
