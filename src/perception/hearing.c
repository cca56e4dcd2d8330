// Hearing. A noise visits only the entities within the longest hearing range that any listener has.
#include "perception/reports.h"
#include "perception/stimuli.h"

#define HEARING_BATCH 64u

// Listeners that hear one noise unless a wall is in the way.
typedef struct occlusion_batch {
    wits_ray rays[HEARING_BATCH];
    uint32_t count;
} occlusion_batch;

void witsi_hearing_include(witsi_perception* perception, uint32_t entity_index)
{
    const witsi_sense_config* config =
        witsi_enabled_config(witsi_listener_at(perception, entity_index), WITS_SENSE_HEARING);
    if (config) {
        const wits_hearing_desc* hearing = config->options;
        float ear = fabsf(witsi_body_at(perception->entities, entity_index)->eye_height);
        perception->max_hearing_range = witsi_max(perception->max_hearing_range, hearing->hearing_range);
        perception->max_ear_height = witsi_max(perception->max_ear_height, ear);
    }
}

// Adding a listener only ever widens the bounds, so they are measured again once enough has changed to repay that.
static void tighten_hearing_bounds(witsi_perception* perception)
{
    if (perception->hearing_changes > perception->with_listener->count / 16) {
        perception->max_hearing_range = perception->max_ear_height = 0;
        perception->hearing_changes = 0;
        WITSI_EACH (perception->entities, perception->with_listener, entity_index) {
            witsi_hearing_include(perception, entity_index);
        }
    }
}

// With a speed of sound, the stimulus is delayed by the distance.
static void hear_noise(witsi_perception* perception, const witsi_report* noise, const witsi_body* listener)
{
    witsi_stimulus_record stimulus = witsi_report_stimulus(noise, WITS_SENSE_HEARING, listener);
    uint32_t entity_index = witsi_entity_index(listener->id);
    float speed = perception->base->settings.speed_of_sound;
    double delay = speed > 0 ? (double)witsi_distance(stimulus.position, stimulus.receiver) / speed : 0;
    if (delay > 0) {
        witsi_deliver_later(
            perception, &(witsi_delivery){.cause = noise->cause, .stimulus = stimulus, .entity_index = entity_index},
            delay);
    } else {
        witsi_deliver(perception, entity_index, &stimulus, noise->cause);
    }
}

// Traces the batch, and delivers the noise to each listener whose ray is clear. A ray's first ignored entity is its
// listener.
static void trace_occlusion_batch(witsi_perception* perception, const witsi_report* noise, occlusion_batch* batch)
{
    if (batch->count == 0) {
        return;
    }
    const wits_physics* physics = &perception->base->physics;
    uint8_t blocked[HEARING_BATCH] = {0};
    physics->occluded(physics->user, 0, batch->rays, batch->count, blocked);
    for (uint32_t i = 0; i < batch->count; i++) {
        if (!blocked[i]) {
            hear_noise(perception, noise,
                       witsi_body_at(perception->entities, witsi_entity_index(batch->rays[i].ignore[0])));
        }
    }
    perception->stats.total_traces += batch->count;
    batch->count = 0;
}

// The shorter of the noise's max_range and the listener's range, scaled by the loudness.
static float noise_reach(const witsi_report* noise, float hearing_range)
{
    return (noise->reach > 0 ? witsi_min(noise->reach, hearing_range) : hearing_range) * noise->strength;
}

// The grid holds positions of feet and hearing is measured to the eye, so the search is widened by the greatest eye
// height, and a little more for rounding.
static void spread_noise(witsi_perception* perception, const witsi_report* noise)
{
    float search = (noise_reach(noise, perception->max_hearing_range) + perception->max_ear_height) * 1.001f;
    perception->nearby.count = 0;
    if (!witsi_entities_near(perception->entities, noise->position, witsi_min(search, FLT_MAX), &perception->nearby)) {
        return;
    }
    occlusion_batch batch;
    batch.count = 0;
    for (uint32_t i = 0; i < perception->nearby.count; i++) {
        wits_entity entity = perception->nearby.items[i];
        const witsi_sense_config* config = witsi_accepting_config(perception, entity, WITS_SENSE_HEARING);
        if (!config || entity.id == noise->target.id) {
            continue;
        }
        const wits_hearing_desc* hearing = config->options;
        const witsi_body* listener = witsi_body_at(perception->entities, witsi_entity_index(entity));
        float distance = witsi_distance(noise->position, witsi_eye(listener));
        float reach = noise_reach(noise, hearing->hearing_range);
        if (distance > reach || !witsi_regards_as(perception, listener, noise->target, config->desc.detect)) {
            continue;
        }
        // Within the shortened range a wall would make no difference.
        if (distance <= reach * hearing->occluded_range_scale || !perception->base->physics.occluded) {
            hear_noise(perception, noise, listener);
            continue;
        }
        batch.rays[batch.count++] =
            (wits_ray){.from = noise->position, .to = witsi_eye(listener), .ignore = {entity, noise->target}};
        if (batch.count == HEARING_BATCH) {
            trace_occlusion_batch(perception, noise, &batch);
        }
    }
    trace_occlusion_batch(perception, noise, &batch);
}

void witsi_hearing_update(witsi_perception* perception, const witsi_report* reports, uint32_t count)
{
    tighten_hearing_bounds(perception);
    for (uint32_t i = 0; i < count; i++) {
        if (reports[i].strength > 0) {
            spread_noise(perception, &reports[i]);
        }
    }
}
