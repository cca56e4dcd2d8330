// The short cut that most pairs take. A steady pair had one ray last time, whose answer has been dealt with, and
// plainly needs one again. It keeps its outcome meanwhile.
#pragma once
#include "perception/sight/sight.h"

// Far more than a cosine's rounding, for any distance whose square is at least the second.
#define WITSI_PLAINLY_INSIDE 0.00001f
#define WITSI_NEAREST_PLAIN_SQUARE 1e-12f

static inline uint32_t witsi_pair_standing(const witsi_pair* pair)
{
    uint32_t word;
    memcpy(&word, (const char*)pair + offsetof(witsi_pair, outcome), sizeof word);
    return word;
}

// What the short cut needs of a view, copied so that writing a ray cannot seem to change it.
typedef struct witsi_steady_test {
    const uint32_t* places;
    const witsi_sight_sample* placed;
    wits_entity listener;
    wits_vec3 eye, look;
    float radii[2]; // By whether the target is seen.
    float edge, nearest, radius_squared;
    uint32_t last_slot, odd_teams, channel;
} witsi_steady_test;

static inline witsi_steady_test witsi_steady_test_for(const witsi_view* view)
{
    const witsi_watcher* watcher = view->watcher;
    const witsi_sight* sight = &view->perception->sight;
    // Squares spare a root. They round differently, so this cone is a little narrower.
    float cosine = watcher->cone.min_cosine + WITSI_PLAINLY_INSIDE;
    return (witsi_steady_test){
        .places = sight->grid.places.items,
        .placed = sight->placed.items,
        .listener = watcher->entity,
        .eye = watcher->cone.eye,
        .look = watcher->cone.look,
        .radii = {watcher->radius, watcher->lose_radius},
        .edge = cosine * fabsf(cosine),
        .nearest = witsi_max(watcher->cone.clip_squared, WITSI_NEAREST_PLAIN_SQUARE),
        .radius_squared = watcher->cone.radius_squared,
        .last_slot = sight->samples.count - 1,
        .odd_teams = watcher->is_plain && !view->budgeted ? ~watcher->cone.teams | watcher->unsure_teams : UINT32_MAX,
        .channel = watcher->channel,
    };
}

// A steady pair's source, and null for any other pair. Counts it in `found` if the grid will find it.
static inline const witsi_sight_sample* witsi_steady_source(const witsi_steady_test* test, const witsi_pair* pair,
                                                            uint32_t* found)
{
    static const witsi_pair steady[2] = {{.outcome = WITS_SIGHT_BLOCKED},
                                         {.outcome = WITS_SIGHT_VISIBLE, .seen = true, .fresh = true}};
    uint32_t entity_index = witsi_entity_index(pair->target);
    if (entity_index > test->last_slot) {
        return NULL;
    }
    const witsi_sight_sample* source = &test->placed[test->places[entity_index]];
    wits_vec3 v = witsi_sub(source->centre, test->eye);
    float squared = witsi_dot(v, v), along = witsi_dot(v, test->look);
    float range = test->radii[pair->seen] * source->visibility;
    if (source->source.id != pair->target.id || witsi_pair_standing(pair) != witsi_pair_standing(&steady[pair->seen]) ||
        (source->team & test->odd_teams) || !(squared <= range * range) || squared < test->nearest ||
        along * fabsf(along) < test->edge * squared) {
        return NULL;
    }
    *found += squared <= test->radius_squared;
    return source;
}

// Writes a steady pair's ray at a place in the batch.
static inline void witsi_steady_ray(const witsi_steady_test* test, witsi_sight_worker* worker, size_t place,
                                    witsi_waiting_pair owner, const witsi_sight_sample* source)
{
    wits_ray* ray = &worker->rays[place];
    ray->from = test->eye;
    ray->to = source->centre;
    ray->channel = test->channel;
    ray->ignore[0] = test->listener;
    ray->ignore[1] = source->source;
    ray->hint = &owner.pair->hint;
    worker->owners[place] = owner;
    worker->expected[place] = !owner.pair->seen;
}

// Writes the rays of a watcher's first pairs after the end of the batch, while they are steady and there is room.
static inline witsi_steady_run witsi_draft_steady_rays(const witsi_view* view, witsi_sight_worker* worker,
                                                       witsi_look_job* look)
{
    const witsi_steady_test test = witsi_steady_test_for(view);
    size_t first = worker->ray_count, place = first, end = first + view->watcher->count;
    end = end < WITSI_RAY_BATCH ? end : WITSI_RAY_BATCH;
    uint32_t found = 0;
    for (witsi_pair* pair = view->watcher->pairs; place < end; pair++, place++) {
        const witsi_sight_sample* source = witsi_steady_source(&test, pair, &found);
        if (!source) {
            break;
        }
        witsi_steady_ray(&test, worker, place, (witsi_waiting_pair){look, pair}, source);
    }
    return (witsi_steady_run){(uint32_t)(place - first), found};
}
