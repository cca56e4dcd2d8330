// The `perception` category of a debug snapshot.
#include "perception/attitudes.h"
#include "perception/memory.h"
#include "perception/sight.h"

static void sketch_sight(witsi_sketch* sketch, const witsi_body* body, const witsi_config* config)
{
    const wits_sight_desc* sight = config->options;
    uint32_t color = config->desc.debug_color;
    wits_vec3 eye = witsi_eye(body), look = witsi_look(body);
    wits_vec3 apex = witsi_sub(eye, witsi_scale(look, sight->pov_backward_offset));
    float length = sight->sight_radius + sight->pov_backward_offset;
    witsi_sketch_circle(sketch, color, eye, sight->sight_radius);
    witsi_sketch_circle(sketch, WITS_PINK, eye, witsi_lose_radius(sight));
    witsi_sketch_cone(sketch, color, apex, look, length, sight->half_angle);
    witsi_sketch_line(sketch, color, apex, witsi_add(apex, witsi_scale(look, length)));
    if (sight->near_clip_radius > 0) {
        witsi_sketch_circle(sketch, color, apex, sight->near_clip_radius);
    }
}

static void sketch_sense(witsi_sketch* sketch, const witsi_body* body, const witsi_listener* listener,
                         const witsi_sense_use* use)
{
    uint32_t active = 0, known = 0;
    for (uint32_t i = 0; i < listener->memos.count; i++) {
        const witsi_memo* memo = &listener->memos.items[i];
        known += memo->sense == use->sense && memo->target.id != 0;
        active += memo->sense == use->sense && memo->target.id != 0 && memo->state == WITSI_MEMO_ACTIVE;
    }
    const witsi_config* config = witsi_latest_config(use);
    bool enabled = listener->wanted >> use->sense & 1;
    witsi_sketch_text(sketch, config->desc.debug_color, "%s: %s, %u active, %u known", config->type->desc.name,
                      enabled ? "enabled" : "disabled", active, known);
    if (enabled && use->sense == WITS_SENSE_SIGHT) {
        sketch_sight(sketch, body, config);
    } else if (enabled && use->sense == WITS_SENSE_HEARING) {
        const wits_hearing_desc* hearing = config->options;
        witsi_sketch_circle(sketch, config->desc.debug_color, witsi_eye(body), hearing->hearing_range);
    }
}

static void sketch_record(const witsi_perception* perception, uint32_t slot, witsi_memo_run run, witsi_sketch* sketch)
{
    const witsi_listener* listener = witsi_listener_at(perception, slot);
    witsi_label target = run.first->target.id != 0 ? witsi_entity_label(perception->entities, run.first->target)
                                                   : (witsi_label){"no entity"};
    for (const witsi_memo* stored = run.first; stored != run.end; stored++) {
        const witsi_sense_use* use = witsi_use_of(listener, stored->sense);
        if (stored->state == WITSI_MEMO_EXPIRED || !use) {
            continue;
        }
        witsi_memo memo = witsi_memo_view(perception, slot, stored);
        const witsi_config* config = witsi_latest_config(use);
        uint32_t color = config->desc.debug_color;
        witsi_sketch_sphere(sketch, color, memo.position, 0.3f);
        witsi_sketch_line(sketch, color, memo.receiver, memo.position);
        witsi_sketch_label(sketch, color, memo.position, "%s: %s %s, strength %.2f, age %.2f", target.text,
                           config->type->desc.name, memo.state == WITSI_MEMO_ACTIVE ? "active" : "lost",
                           (double)memo.strength, witsi_memo_age(perception, &memo));
    }
    wits_vec3 known = witsi_record_position(perception, slot, run);
    witsi_sketch_circle(sketch, WITS_ORANGE, known, 0.5f);
    witsi_sketch_text(sketch, WITS_ORANGE, "%s: last known at (%.2f, %.2f, %.2f), awareness %.2f", target.text,
                      (double)known.x, (double)known.y, (double)known.z, witsi_record_awareness(listener, run));
}

static void sketch_foremost_records(const witsi_perception* perception, uint32_t slot, witsi_sketch* sketch)
{
    const witsi_listener* listener = witsi_listener_at(perception, slot);
    const witsi_body* body = witsi_body_at(perception->entities, slot);
    uint32_t count = 0;
    for (int of_friends = 0; of_friends < 2; of_friends++) {
        WITSI_EACH_RECORD (listener, run) {
            bool is_friend = witsi_attitude_of(perception, body, run.first->target) == WITS_FRIENDLY;
            if (is_friend == of_friends && count++ < sketch->most_targets) {
                sketch_record(perception, slot, run, sketch);
            }
        }
    }
    if (count > sketch->most_targets) {
        witsi_sketch_text(sketch, WITS_GREY, "and %u more targets", count - sketch->most_targets);
    }
}

void witsi_perception_debug(const witsi_perception* perception, uint32_t slot, witsi_sketch* sketch)
{
    const witsi_listener* listener = witsi_listener_at(perception, slot);
    for (uint32_t i = 0; i < listener->senses.count; i++) {
        sketch_sense(sketch, witsi_body_at(perception->entities, slot), listener, &listener->senses.items[i]);
    }
    if (sketch->most_targets > 0 && listener->memos.count > sketch->most_targets) {
        sketch_foremost_records(perception, slot, sketch);
        return;
    }
    WITSI_EACH_RECORD (listener, run) {
        sketch_record(perception, slot, run, sketch);
    }
}
