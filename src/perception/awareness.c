// Awareness follows simulation time: a listener takes a turn in every step while any of its own is on the move.
// A value of 0 or 1 is held by the record's flag alone.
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

static double alertness_of(const witsi_perception* perception, uint32_t entity_index, const wits_sight_desc* sight)
{
    double bound;
    if (sight->alertness_key && read_number_key(perception, entity_index, sight->alertness_key, &bound)) {
        return bound > 0 ? bound : 0;
    }
    return sight->alertness;
}

static double awareness_rise(const witsi_perception* perception, uint32_t entity_index, const wits_sight_desc* sight,
                             const witsi_memo* memo)
{
    const witsi_body* target = witsi_body_of(perception->entities, memo->target);
    double exposure = (target ? target->visibility : 0) * alertness_of(perception, entity_index, sight);
    witsi_memo view = witsi_memo_view(perception, entity_index, memo);
    float distance = witsi_distance(view.position, view.receiver);
    double seconds = sight->notice_time;
    if (sight->notice_time_near >= 0 && distance < sight->sight_radius) {
        seconds = sight->notice_time_near + (seconds - sight->notice_time_near) * distance / sight->sight_radius;
    }
    return seconds > 0 ? perception->base->progress.dt / seconds * exposure : exposure > 0;
}

static double gradual_awareness(witsi_perception* perception, uint32_t entity_index, witsi_memo_run run, bool* moving)
{
    witsi_listener* listener = witsi_listener_at(perception, entity_index);
    const wits_sight_desc* sight = witsi_live_config(listener, WITS_SENSE_SIGHT)->options;
    double value = witsi_record_awareness(listener, run);
    bool in_sight = witsi_memo_in_sight(run.first);
    if (witsi_record_flags(run) & WITSI_MEMO_HURT) {
        value = 1;
    } else if (in_sight && value < 1) {
        value += awareness_rise(perception, entity_index, sight, run.first);
        value = value < 1 - AWARENESS_TOLERANCE ? value : 1;
    } else if (!in_sight && value > 0) {
        value -= sight->calm_time > 0 ? perception->base->progress.dt / sight->calm_time : 1;
        value = value > AWARENESS_TOLERANCE ? value : 0;
    }
    if (value > 0 && value < 1) {
        witsi_gauge_set(&perception->base->memory, &listener->awareness, run.first->target, value);
    } else {
        witsi_gauge_clear(&listener->awareness, run.first->target);
    }
    *moving |= in_sight ? value < 1 : value > 0;
    return value;
}

double witsi_awareness_update(witsi_perception* perception, uint32_t entity_index)
{
    witsi_listener* listener = witsi_listener_at(perception, entity_index);
    bool moving = false;
    for (uint32_t i = 0; i < perception->stirred.count; i++) {
        witsi_memo_run run = witsi_run_from(listener, &listener->memos.items[perception->stirred.items[i]]);
        uint32_t flags = witsi_record_flags(run);
        bool was_noticed = (flags & WITSI_MEMO_NOTICED) != 0, noticed;
        if (flags & WITSI_MEMO_DOOMED) {
            continue;
        }
        if (run.first->target.id == 0) {
            noticed = false;
        } else if (listener->gradual) {
            double value = gradual_awareness(perception, entity_index, run, &moving);
            noticed = value == 1 || (was_noticed && value > 0);
        } else {
            noticed = witsi_record_active(run) != 0;
        }
        if (noticed != was_noticed || flags & WITSI_MEMO_HURT) {
            for (witsi_memo* memo = run.first; memo != run.end; memo++) {
                memo->flags &= (uint8_t) ~(WITSI_MEMO_HURT | WITSI_MEMO_NOTICED);
            }
            run.first->flags |= noticed ? WITSI_MEMO_NOTICED : 0;
        }
        if (noticed != was_noticed) {
            witsi_note_add(perception, noticed ? WITS_EVENT_TARGET_NOTICED : WITS_EVENT_TARGET_DISMISSED, run.first, 0);
        }
    }
    return moving ? perception->base->progress.now : WITSI_NEVER;
}
