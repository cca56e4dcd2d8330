// Awareness: how far a listener has noticed a target, from 0 to 1. While any of a listener's values is rising or
// falling, it takes a turn in every step. Only values between the two ends are stored: at 0 and 1 the record's NOTICED
// flag says which.
#include "perception/memory.h"
#include "perception/stimuli.h"

// Sums of many steps fall just short of the whole numbers that they stand for.
#define AWARENESS_TOLERANCE 0.000001

static bool read_number_key(const witsi_perception* perception, uint32_t entity_index, wits_name name, double* number)
{
    witsi_board* board;
    uint32_t key;
    wits_entity agent = witsi_body_at(perception->entities, entity_index)->id;
    if (!witsi_board_find(perception->blackboards, agent, name, &board, &key)) {
        return false;
    }
    wits_value value = witsi_board_get(board, key);
    *number = value.type == WITS_TYPE_INT ? (double)value.integer : value.number;
    return (WITS_TYPE_BIT(value.type) & WITS_TYPES_NUMBER) != 0;
}

// The key named by alertness_key, if it holds a number, and otherwise the option.
static double alertness_of(const witsi_perception* perception, uint32_t entity_index, const wits_sight_desc* sight)
{
    double bound;
    if (sight->alertness_key && read_number_key(perception, entity_index, sight->alertness_key, &bound)) {
        return bound > 0 ? bound : 0;
    }
    return sight->alertness;
}

// This step's gain for a target in sight. The time to notice it runs from notice_time_near, at no distance, to
// notice_time at sight_radius.
static double awareness_rise(const witsi_perception* perception, uint32_t entity_index, const wits_sight_desc* sight,
                             const witsi_stimulus_record* stimulus)
{
    const witsi_body* target = witsi_body_of(perception->entities, stimulus->target);
    double exposure = (target ? target->visibility : 0) * alertness_of(perception, entity_index, sight);
    witsi_stimulus_record view = witsi_stimulus_latest(perception, entity_index, stimulus);
    float distance = witsi_distance(view.position, view.receiver);
    double seconds = sight->notice_time;
    if (sight->notice_time_near >= 0 && distance < sight->sight_radius) {
        seconds = sight->notice_time_near + (seconds - sight->notice_time_near) * distance / sight->sight_radius;
    }
    return seconds > 0 ? perception->base->progress.dt / seconds * exposure : exposure > 0;
}

// Advances one target's awareness by a step. Damage sets it to 1 at once. Sets `moving` if it has further to go.
static double gradual_awareness(witsi_perception* perception, uint32_t entity_index, witsi_target_record record,
                                bool* moving)
{
    witsi_listener* listener = witsi_listener_at(perception, entity_index);
    const wits_sight_desc* sight = witsi_current_config(listener, WITS_SENSE_SIGHT)->options;
    double earlier = witsi_target_record_awareness(listener, record), value = earlier;
    bool in_sight = witsi_stimulus_in_sight(record.first);
    if (witsi_target_record_flags(record) & WITSI_STIMULUS_DAMAGED) {
        value = 1;
    } else if (in_sight && value < 1) {
        value += awareness_rise(perception, entity_index, sight, record.first);
        value = value < 1 - AWARENESS_TOLERANCE ? value : 1;
    } else if (!in_sight && value > 0) {
        value -= sight->calm_time > 0 ? perception->base->progress.dt / sight->calm_time : 1;
        value = value > AWARENESS_TOLERANCE ? value : 0;
    }
    witsi_target_value* changed =
        value != earlier ? WITSI_PUSH(&perception->base->memory, perception->earlier_awareness) : NULL;
    if (changed) {
        *changed = (witsi_target_value){record.first->target, earlier};
    }
    if (value > 0 && value < 1) {
        witsi_target_value_set(&perception->base->memory, &listener->awareness, record.first->target, value);
    } else {
        witsi_target_value_clear(&listener->awareness, record.first->target);
    }
    *moving |= in_sight ? value < 1 : value > 0;
    return value;
}

// A target is noticed when its awareness reaches 1, and dismissed when that is back at 0. Without a notice_time, it is
// noticed while any sense perceives it.
double witsi_awareness_update(witsi_perception* perception, uint32_t entity_index)
{
    witsi_listener* listener = witsi_listener_at(perception, entity_index);
    bool moving = false;
    perception->earlier_awareness.count = 0;
    for (uint32_t i = 0; i < perception->awareness_dirty.count; i++) {
        witsi_target_record record =
            witsi_target_record_at(listener, &listener->stimuli.items[perception->awareness_dirty.items[i]]);
        uint32_t flags = witsi_target_record_flags(record);
        bool was_noticed = (flags & WITSI_STIMULUS_NOTICED) != 0, noticed;
        if (flags & WITSI_STIMULUS_TO_FORGET) {
            continue;
        }
        if (record.first->target.id == 0) {
            noticed = false;
        } else if (listener->gradual) {
            double value = gradual_awareness(perception, entity_index, record, &moving);
            noticed = value == 1 || (was_noticed && value > 0);
        } else {
            noticed = witsi_target_record_active(record) != 0;
        }
        if (noticed != was_noticed || flags & WITSI_STIMULUS_DAMAGED) {
            for (witsi_stimulus_record* stimulus = record.first; stimulus != record.end; stimulus++) {
                stimulus->flags &= (uint8_t) ~(WITSI_STIMULUS_DAMAGED | WITSI_STIMULUS_NOTICED);
            }
            record.first->flags |= noticed ? WITSI_STIMULUS_NOTICED : 0;
        }
        if (noticed != was_noticed) {
            witsi_pending_event_add(perception, noticed ? WITS_EVENT_TARGET_NOTICED : WITS_EVENT_TARGET_DISMISSED,
                                    record.first, 0);
        }
    }
    return moving ? perception->base->progress.now : WITSI_NEVER;
}
