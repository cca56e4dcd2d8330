// What the reported senses share, and the three that reach one listener each: damage, touch and prediction.
#include "perception/reports.h"

#include "perception/memory.h"
#include "perception/stimuli.h"

wits_result witsi_reports_add(witsi_perception* perception, int32_t sense, const witsi_report* reports, uint32_t count)
{
    witsi_sense* queue = &perception->senses[sense];
    if (!WITSI_RESERVE(&perception->base->memory, queue->reports, (size_t)queue->reports.count + count)) {
        return witsi_no_memory(perception->base);
    }
    for (uint32_t i = 0; i < count; i++) {
        witsi_report* report = &queue->reports.items[queue->reports.count++];
        *report = reports[i];
        report->cause = perception->base->cause;
    }
    return WITS_OK;
}

const witsi_sense_config* witsi_accepting_config(const witsi_perception* perception, wits_entity entity, int32_t sense)
{
    if (!witsi_body_of(perception->entities, entity)) {
        return NULL;
    }
    return witsi_enabled_config(witsi_listener_at(perception, witsi_entity_index(entity)), sense);
}

witsi_stimulus_record witsi_report_stimulus(const witsi_report* report, int32_t sense, const witsi_body* listener)
{
    return (witsi_stimulus_record){
        .target = report->target,
        .tag = report->tag,
        .position = report->position,
        .receiver = witsi_eye(listener),
        .strength = report->strength,
        .sense = (uint8_t)sense,
    };
}

void witsi_damage_update(witsi_perception* perception, const witsi_report* reports, uint32_t count)
{
    for (const witsi_report* report = reports; report != reports + count; report++) {
        if (witsi_accepting_config(perception, report->subject, WITS_SENSE_DAMAGE)) {
            uint32_t entity_index = witsi_entity_index(report->subject);
            witsi_stimulus_record stimulus =
                witsi_report_stimulus(report, WITS_SENSE_DAMAGE, witsi_body_at(perception->entities, entity_index));
            stimulus.receiver = report->subject_position;
            witsi_deliver(perception, entity_index, &stimulus, report->cause);
        }
    }
}

// For each touch, whether a later one is between the same two entities. Two stable sorts, by target and then by
// receiver, put such touches side by side. Null if there is no memory for that.
static const bool* find_repeated_touches(witsi_perception* perception, const witsi_report* reports, uint32_t count)
{
    witsi_memory* memory = &perception->base->memory;
    bool* repeated = witsi_arena_allocate(memory, &perception->scratch, count * sizeof *repeated);
    if (!repeated || !WITSI_RESERVE(memory, perception->ranking, count)) {
        return NULL;
    }
    witsi_sort_item* order = perception->ranking.items;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (witsi_sort_item){reports[i].target.id, i};
    }
    if (!witsi_perception_sort(perception, order, count)) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        order[i].key = reports[order[i].value].subject.id;
    }
    witsi_perception_sort(perception, order, count);
    for (uint32_t i = 0; i + 1 < count; i++) {
        repeated[order[i].value] = order[i].key == order[i + 1].key &&
                                   reports[order[i].value].target.id == reports[order[i + 1].value].target.id;
    }
    return repeated;
}

void witsi_touch_update(witsi_perception* perception, const witsi_report* reports, uint32_t count)
{
    const bool* repeated = find_repeated_touches(perception, reports, count);
    for (uint32_t i = 0; repeated && i < count; i++) {
        const witsi_report* report = &reports[i];
        const witsi_sense_config* config = witsi_accepting_config(perception, report->subject, WITS_SENSE_TOUCH);
        if (!config || repeated[i] || report->subject.id == report->target.id) {
            continue;
        }
        const witsi_body* receiver = witsi_body_of(perception->entities, report->subject);
        if (witsi_regards_as(perception, receiver, report->target, config->desc.detect)) {
            witsi_stimulus_record stimulus = witsi_report_stimulus(report, WITS_SENSE_TOUCH, receiver);
            witsi_deliver(perception, witsi_entity_index(report->subject), &stimulus, report->cause);
        }
    }
}

// Carries the target on at its velocity, as far as the edge of the walkable ground if `clamp` is set.
static wits_vec3 predict_position(const witsi_perception* perception, const witsi_body* target, float seconds,
                                  bool clamp)
{
    const wits_navigation* navigation = &perception->base->navigation;
    wits_vec3 ahead = witsi_add(target->position, witsi_scale(target->velocity, seconds));
    if (!witsi_is_finite(ahead)) {
        return target->position;
    }
    wits_hit hit = {0};
    if (clamp && navigation->rays) {
        wits_trip trip = {.walker = {target->radius, target->height, 0}, .from = target->position, .to = ahead};
        navigation->rays(navigation->user, 0, &trip, 1, &hit);
    }
    return hit.hit && witsi_is_finite(hit.position) ? hit.position : ahead;
}

void witsi_prediction_update(witsi_perception* perception, const witsi_report* reports, uint32_t count)
{
    for (const witsi_report* report = reports; report != reports + count; report++) {
        const witsi_sense_config* config = witsi_accepting_config(perception, report->subject, WITS_SENSE_PREDICTION);
        const witsi_body* target = witsi_body_of(perception->entities, report->target);
        if (!config || !target) {
            continue;
        }
        const wits_prediction_desc* options = config->options;
        uint32_t entity_index = witsi_entity_index(report->subject);
        if (!options->require_known ||
            witsi_target_record_find(witsi_listener_at(perception, entity_index), report->target).first) {
            witsi_stimulus_record stimulus =
                witsi_report_stimulus(report, WITS_SENSE_PREDICTION, witsi_body_at(perception->entities, entity_index));
            stimulus.position = predict_position(perception, target, report->reach, options->clamp_to_navigation);
            witsi_deliver(perception, entity_index, &stimulus, report->cause);
        }
    }
}
