// The `perception` category of a debug snapshot.

#include "perception/memory.h"
#include "perception/sight/sight.h"

// The two radii, the cone with its axis, and the near clip if there is one.
static void draw_sight(witsi_debug_draw* draw, const witsi_body* body, const witsi_sense_config* config)
{
    const wits_sight_desc* sight = config->options;
    uint32_t color = config->desc.debug_color;
    wits_vec3 eye = witsi_eye(body), look = witsi_look(body);
    wits_vec3 apex = witsi_sub(eye, witsi_scale(look, sight->pov_backward_offset));
    float length = sight->sight_radius + sight->pov_backward_offset;
    witsi_draw_circle(draw, color, eye, sight->sight_radius);
    witsi_draw_circle(draw, WITS_PINK, eye, witsi_lose_radius(sight));
    witsi_draw_cone(draw, color, apex, look, length, sight->half_angle);
    witsi_draw_line(draw, color, apex, witsi_add(apex, witsi_scale(look, length)));
    if (sight->near_clip_radius > 0) {
        witsi_draw_circle(draw, color, apex, sight->near_clip_radius);
    }
}

static void draw_sense(witsi_debug_draw* draw, const witsi_body* body, const witsi_listener* listener,
                       const witsi_listener_sense* entry)
{
    uint32_t active = 0, known = 0;
    for (uint32_t i = 0; i < listener->stimuli.count; i++) {
        const witsi_stimulus_record* stimulus = &listener->stimuli.items[i];
        known += stimulus->sense == entry->sense && stimulus->target.id != 0;
        active +=
            stimulus->sense == entry->sense && stimulus->target.id != 0 && stimulus->state == WITSI_STIMULUS_ACTIVE;
    }
    const witsi_sense_config* config = witsi_latest_config(entry);
    bool enabled = listener->next_enabled >> entry->sense & 1;
    witsi_draw_text(draw, config->desc.debug_color, "%s: %s, %u active, %u known", config->type->desc.name,
                    enabled ? "enabled" : "disabled", active, known);
    if (enabled && entry->sense == WITS_SENSE_SIGHT) {
        draw_sight(draw, body, config);
    } else if (enabled && entry->sense == WITS_SENSE_HEARING) {
        const wits_hearing_desc* hearing = config->options;
        witsi_draw_circle(draw, config->desc.debug_color, witsi_eye(body), hearing->hearing_range);
    }
}

// Each stimulus that has not expired, and then the target's last known position.
static void draw_record(const witsi_perception* perception, uint32_t entity_index, witsi_target_record record,
                        witsi_debug_draw* draw)
{
    const witsi_listener* listener = witsi_listener_at(perception, entity_index);
    witsi_label target = record.first->target.id != 0 ? witsi_entity_label(perception->entities, record.first->target)
                                                      : (witsi_label){"no entity"};
    for (const witsi_stimulus_record* stored = record.first; stored != record.end; stored++) {
        const witsi_listener_sense* entry = witsi_listener_sense_find(listener, stored->sense);
        if (stored->state == WITSI_STIMULUS_EXPIRED || !entry) {
            continue;
        }
        witsi_stimulus_record stimulus = witsi_stimulus_latest(perception, entity_index, stored);
        const witsi_sense_config* config = witsi_latest_config(entry);
        uint32_t color = config->desc.debug_color;
        witsi_draw_sphere(draw, color, stimulus.position, 0.3f);
        witsi_draw_line(draw, color, stimulus.receiver, stimulus.position);
        witsi_draw_label(draw, color, stimulus.position, "%s: %s %s, strength %.2f, age %.2f", target.text,
                         config->type->desc.name, stimulus.state == WITSI_STIMULUS_ACTIVE ? "active" : "lost",
                         (double)stimulus.strength, witsi_stimulus_age(perception, &stimulus));
    }
    wits_vec3 known = witsi_target_record_position(perception, entity_index, record);
    witsi_draw_circle(draw, WITS_ORANGE, known, 0.5f);
    witsi_draw_text(draw, WITS_ORANGE, "%s: last known at (%.2f, %.2f, %.2f), awareness %.2f", target.text,
                    (double)known.x, (double)known.y, (double)known.z, witsi_target_record_awareness(listener, record));
}

// Draws only as many targets as the snapshot allows, with friends last.
static void draw_foremost_records(const witsi_perception* perception, uint32_t entity_index, witsi_debug_draw* draw)
{
    const witsi_listener* listener = witsi_listener_at(perception, entity_index);
    const witsi_body* body = witsi_body_at(perception->entities, entity_index);
    uint32_t count = 0;
    for (int of_friends = 0; of_friends < 2; of_friends++) {
        WITSI_EACH_TARGET_RECORD (listener, record) {
            bool is_friend = witsi_attitude_of(perception, body, record.first->target) == WITS_FRIENDLY;
            if (is_friend == of_friends && count++ < draw->most_targets) {
                draw_record(perception, entity_index, record, draw);
            }
        }
    }
    if (count > draw->most_targets) {
        witsi_draw_text(draw, WITS_GREY, "and %u more targets", count - draw->most_targets);
    }
}

void witsi_perception_debug(wits_world* world, uint32_t entity_index, witsi_debug_draw* draw)
{
    const witsi_perception* perception = world->state.perception;
    const witsi_listener* listener = witsi_listener_at(perception, entity_index);
    for (uint32_t i = 0; i < listener->senses.count; i++) {
        draw_sense(draw, witsi_body_at(perception->entities, entity_index), listener, &listener->senses.items[i]);
    }
    if (draw->most_targets > 0 && listener->stimuli.count > draw->most_targets) {
        draw_foremost_records(perception, entity_index, draw);
        return;
    }
    WITSI_EACH_TARGET_RECORD (listener, record) {
        draw_record(perception, entity_index, record, draw);
    }
}
