// Sight's update. sight.c samples the world and merges the results, sight_pairs.c keeps each listener's pairs in a job,
// and sight_traces.c checks line of sight.
#pragma once
#include "perception/cull.h"
#include "perception/perception.h"

#define WITSI_RAY_BATCH 256u

// One worker's scratch.
typedef struct witsi_sight_worker {
    uint32_t index;
    uint32_t traces;
    uint32_t ray_count;
    wits_ray rays[WITSI_RAY_BATCH];
    witsi_waiting_pair owners[WITSI_RAY_BATCH];
    uint8_t blocked[WITSI_RAY_BATCH];
    // Each has room for every slot.
    WITSI_ARRAY(uint32_t) tags;
    WITSI_ARRAY(uint64_t) arrivals;
    WITSI_ARRAY(uint8_t) paired; // Zeros between uses.
} witsi_sight_worker;

void witsi_sight_update(witsi_perception* perception);
void witsi_sight_free(witsi_perception* perception);

// Takes on the listener's config in force, or lets go of its pairs if sight is not in its mask.
void witsi_watcher_configure(witsi_perception* perception, uint32_t slot);
void witsi_watcher_remove(witsi_perception* perception, uint32_t slot);

static inline float witsi_lose_radius(const wits_sight_desc* sight)
{
    return sight->lose_sight_radius < 0 ? sight->sight_radius + 5 : sight->lose_sight_radius;
}

static inline void witsi_watcher_sample(witsi_watcher* watcher, const witsi_body* body)
{
    watcher->eye = witsi_eye(body);
    watcher->look = witsi_look(body);
    watcher->team = (uint8_t)(body->team + 1);
    watcher->sampled = true;
}

static inline void witsi_source_sample(const witsi_perception* perception, uint32_t slot, const witsi_body* body,
                                       witsi_sight_sample* sample)
{
    const witsi_presence* presence = witsi_presence_at(perception, slot);
    const witsi_outline* outline = presence->outline;
    sample->source.id = body->alive && presence->sources & WITS_SENSE_BIT(WITS_SENSE_SIGHT) ? body->id.id : 0;
    sample->centre = witsi_centre(body);
    sample->visibility = body->visibility;
    sample->team_bit = (uint8_t)witsi_team_bit(body->team);
    sample->check = WITSI_CHECK_CENTRE;
    if (outline && witsi_host_function(perception->base, WITSI_VISIBILITY_PURPOSE, outline->callback)) {
        sample->check = WITSI_CHECK_CALLBACK;
    } else if (outline && outline->point_count > 0) {
        sample->check = WITSI_CHECK_POINTS;
    }
}

// Its `teams` are left for the caller.
static inline void witsi_watcher_cone(const witsi_watcher* watcher, witsi_cone* cone)
{
    cone->eye = watcher->eye;
    cone->apex = witsi_sub(watcher->eye, witsi_scale(watcher->look, watcher->backward_offset));
    cone->look = watcher->look;
    cone->radius_squared = watcher->radius * watcher->radius;
    cone->clip_squared = watcher->near_clip * watcher->near_clip;
    cone->min_cosine = watcher->min_cosine;
    cone->own_tag = witsi_source_tag(witsi_slot(watcher->entity), witsi_team_bit(watcher->team - 1));
}

static inline float witsi_pair_range(const witsi_watcher* watcher, const witsi_pair* pair,
                                     const witsi_sight_sample* source)
{
    return (pair->seen ? watcher->lose_radius : watcher->radius) * source->visibility;
}

// The checks of a pair that follow attitude and come before line of sight, which is needed if it awaits the budget.
static inline uint32_t witsi_pair_judge(const witsi_watcher* watcher, const witsi_cone* cone, const witsi_pair* pair,
                                        const witsi_sight_sample* source)
{
    float range = witsi_pair_range(watcher, pair, source);
    if (!(witsi_distance_squared(source->centre, cone->eye) <= range * range)) {
        return WITS_SIGHT_OUT_OF_RANGE;
    }
    if (watcher->auto_range > 0 && pair->seen &&
        witsi_distance_squared(source->centre, pair->anchor) <= watcher->auto_range * watcher->auto_range) {
        return WITS_SIGHT_AUTO_SUCCESS;
    }
    if (witsi_cone_holds(cone, source->centre)) {
        return WITS_SIGHT_AWAITING_BUDGET;
    }
    bool clipped = witsi_distance_squared(source->centre, cone->apex) < cone->clip_squared;
    return clipped ? WITS_SIGHT_NEAR_CLIPPED : WITS_SIGHT_OUTSIDE_CONE;
}

// Brings the pairs of some of sight's `looks` up to date, and traces those that need no budget and no callback.
void witsi_sight_look(const witsi_perception* perception, witsi_sight_worker* worker, witsi_look_job* looks,
                      uint32_t count);

// Where one of a source's sight points is now.
wits_vec3 witsi_sight_point(const witsi_perception* perception, wits_entity source, uint32_t index);

// Traces the worker's batch of rays, and any further sight points that those call for.
void witsi_sight_flush(const witsi_perception* perception, witsi_sight_worker* worker);

// Adds the first ray of a pair to the batch.
static inline void witsi_sight_trace(const witsi_perception* perception, witsi_sight_worker* worker,
                                     witsi_look_job* look, witsi_pair* pair, const witsi_sight_sample* source)
{
    const witsi_watcher* watcher = look->watcher;
    bool has_points = source->check == WITSI_CHECK_POINTS;
    pair->waited = 0;
    pair->point = has_points;
    worker->owners[worker->ray_count] = (witsi_waiting_pair){look, pair};
    worker->rays[worker->ray_count] = (wits_ray){
        .from = watcher->eye,
        .to = has_points ? witsi_sight_point(perception, pair->target, 0) : source->centre,
        .channel = watcher->channel,
        .ignore = {watcher->entity, pair->target},
        .hint = &pair->hint,
    };
    if (++worker->ray_count == WITSI_RAY_BATCH) {
        witsi_sight_flush(perception, worker);
    }
}

// Serves the pairs that the jobs left, by priority and within the budget. Returns whether it queued any stimulus.
bool witsi_sight_serve(witsi_perception* perception);

// Queues what a check of a pair has found. Null says that the target is lost.
witsi_delivery* witsi_sight_deliver(witsi_perception* perception, const witsi_watcher* watcher, wits_entity target,
                                    const wits_vec3* position);

void witsi_sight_answer(witsi_perception* perception, const wits_visibility_question* question,
                        const wits_visibility_answer* answer);

// Whether a host's answer has a known result and finite numbers.
bool witsi_visibility_answer_is_sound(const wits_visibility_answer* answer);

void witsi_sight_explain(const witsi_perception* perception, const witsi_body* listener, const witsi_body* entity,
                         wits_sight_explanation* explanation);
