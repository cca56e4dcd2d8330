// The general path that brings one watcher's pairs up to date.
//
// The pairs of the last update are classified first. The grid has been asked only how many sources are in the cone: if
// the pairs account for them all, as they nearly always do, there is nothing to list, look up or move.
#include "perception/sight/fast_path.h"

// Attitude comes first. The team masks settle it for most sources without a look-up.
static inline uint32_t classify_source(const witsi_watcher_view* view, const witsi_pair* pair,
                                       const witsi_sight_sample* source)
{
    if (!(view->watcher->cone.teams & source->team)) {
        return WITS_SIGHT_ATTITUDE;
    }
    if (view->watcher->lookup_teams & source->team) {
        const witsi_body* body = witsi_body_at(view->perception->entities, witsi_entity_index(view->watcher->entity));
        if (!witsi_regards_as(view->perception, body, pair->target, view->watcher->detect)) {
            return WITS_SIGHT_ATTITUDE;
        }
    }
    return witsi_pair_classify(view->watcher, pair, source);
}

// Gives a pair its outcome, and counts it if culling will find it. Returns false if the pair can be dropped, because it
// fails and is not seen.
static bool classify_pair(const witsi_watcher_view* view, witsi_watcher_job* job, witsi_pair* pair, uint32_t* found)
{
    const witsi_watcher* watcher = view->watcher;
    uint32_t entity_index = witsi_entity_index(pair->target);
    uint32_t outcome = WITS_SIGHT_NOT_A_SOURCE;
    // A stimulus that the host injects can make a pair with anything.
    if (entity_index < view->perception->sight.samples.count &&
        view->samples[entity_index].source.id == pair->target.id && pair->target.id != 0 &&
        pair->target.id != watcher->entity.id) {
        const witsi_sight_sample* source = &view->samples[entity_index];
        outcome = classify_source(view, pair, source);
        *found += (watcher->cone.teams & source->team) && witsi_cone_finds(&watcher->cone, source->centre);
    }
    pair->outcome = (uint8_t)outcome;
    if (outcome != WITS_SIGHT_AWAITING_BUDGET && pair->seen) {
        pair->waited = 0;
        witsi_pair_end_question(pair);
        job->flags |= outcome != WITS_SIGHT_AUTO_SUCCESS || !watcher->notify_on_change ? WITSI_JOB_HAS_STIMULI : 0;
    }
    return outcome == WITS_SIGHT_AWAITING_BUDGET || pair->seen;
}

// Classifies the pairs from `pair` on, and closes the gaps that dropped ones leave. A pair that qualifies for the fast
// path keeps its outcome. Returns how many of them culling will find.
static inline uint32_t classify_pairs(const witsi_watcher_view* view, witsi_watcher_job* job, witsi_pair* pair)
{
    witsi_watcher* watcher = view->watcher;
    const witsi_fast_path fast = witsi_fast_path_for(view);
    const witsi_pair* end = watcher->pairs + watcher->count;
    uint32_t found = 0, dropped = 0;
    while (pair != end) {
        witsi_pair* first = pair;
        uint32_t fast_found = 0;
        while (pair != end && witsi_fast_path_source(&fast, pair, &fast_found)) {
            pair++;
        }
        found += fast_found;
        bool drops = pair != end && !classify_pair(view, job, pair, &found);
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
static void sort_new_targets(uint64_t* ids, uint32_t count)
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

static void mark_paired(const witsi_watcher_view* view, witsi_sight_worker* worker, uint8_t mark)
{
    uint8_t* paired = worker->paired.items;
    for (const witsi_pair *pair = view->watcher->pairs, *end = pair + view->watcher->count; pair != end; pair++) {
        if (pair->outcome != WITS_SIGHT_NOT_A_SOURCE) {
            paired[witsi_entity_index(pair->target)] = mark;
        }
    }
}

// Makes pairs for the sources in the worker's `tags` that have none, and merges them in from the back to keep entity
// order. False if the watcher lacks the room.
static bool add_new_pairs(const witsi_watcher_view* view, witsi_sight_worker* worker, witsi_watcher_job* job,
                          uint32_t tag_count)
{
    witsi_watcher* watcher = view->watcher;
    uint64_t* new_targets = worker->new_targets.items;
    uint32_t count = 0;
    witsi_pair new_pair = {.outcome = WITS_SIGHT_AWAITING_BUDGET};
    mark_paired(view, worker, 1);
    for (uint32_t i = 0; i < tag_count; i++) {
        uint32_t entity_index = witsi_entity_index((wits_entity){worker->tags.items[i]});
        if (!worker->paired.items[entity_index]) {
            new_pair.target = view->samples[entity_index].source;
            new_targets[count] = new_pair.target.id;
            count += classify_source(view, &new_pair, &view->samples[entity_index]) == new_pair.outcome;
        }
    }
    mark_paired(view, worker, 0);
    if (watcher->count + count > watcher->capacity) {
        job->needed_capacity = watcher->count + count;
        return false;
    }

    sort_new_targets(new_targets, count);
    witsi_pair* pairs = watcher->pairs;
    uint32_t old = watcher->count;
    watcher->count += count;
    while (count > 0) {
        if (old > 0 && pairs[old - 1].target.id > new_targets[count - 1]) {
            old--;
            pairs[old + count] = pairs[old];
        } else {
            count--;
            memset(&pairs[old + count], 0, sizeof *pairs);
            pairs[old + count].target.id = new_targets[count];
            pairs[old + count].outcome = WITS_SIGHT_AWAITING_BUDGET;
        }
    }
    return true;
}

// Adds the rays of the fast-path pairs from `pair` on, as far as the batch has room. Returns the first that is left.
static inline witsi_pair* trace_fast_pairs(const witsi_watcher_view* view, witsi_sight_worker* worker,
                                           witsi_watcher_job* job, witsi_pair* pair, const witsi_pair* end)
{
    const witsi_fast_path fast = witsi_fast_path_for(view);
    size_t count = worker->ray_count;
    for (; pair != end && pair->outcome >= WITS_SIGHT_BLOCKED && count < WITSI_RAY_BATCH; pair++, count++) {
        witsi_fast_path_ray(&fast, worker, count, (witsi_pair_ref){job, pair},
                            &fast.sorted_samples[fast.places[witsi_entity_index(pair->target)]]);
    }
    worker->ray_count = (uint32_t)count;
    return pair;
}

// Adds a ray for each pair that needs one, or defers the pair to the stepping thread. Only a fast-path pair still has
// the outcome of its last ray here.
static inline void trace_pairs(const witsi_watcher_view* view, witsi_sight_worker* worker, witsi_watcher_job* job)
{
    for (witsi_pair *pair = view->watcher->pairs, *end = pair + view->watcher->count; pair != end;) {
        if (pair->outcome >= WITS_SIGHT_BLOCKED) {
            pair = trace_fast_pairs(view, worker, job, pair, end);
            if (worker->ray_count == WITSI_RAY_BATCH) {
                witsi_sight_flush(view->perception, worker);
            }
            continue;
        }
        if (pair->outcome == WITS_SIGHT_AWAITING_BUDGET) {
            const witsi_sight_sample* source = &view->samples[witsi_entity_index(pair->target)];
            if (view->budgeted || pair->pending || source->check == WITSI_CHECK_CALLBACK) {
                job->flags |= WITSI_JOB_HAS_DEFERRED;
            } else {
                witsi_sight_trace(view->perception, worker, job, pair, source);
            }
        }
        pair++;
    }
}

void witsi_pairs_update(const witsi_watcher_view* view, witsi_sight_worker* worker, witsi_watcher_job* job,
                        witsi_fast_prefix prefix)
{
    const witsi_watcher* watcher = view->watcher;
    const witsi_grid* grid = &view->perception->sight.grid;
    if (prefix.found + classify_pairs(view, job, watcher->pairs + prefix.count) != view->in_cone &&
        !add_new_pairs(view, worker, job, view->cull(grid, &view->window, &watcher->cone, worker->tags.items))) {
        job->flags = WITSI_JOB_GROW;
        return;
    }
    job->flags |= witsi_watcher_should_shrink(watcher) ? WITSI_JOB_SHRINK : 0;
    trace_pairs(view, worker, job);
}
