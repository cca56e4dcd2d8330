// The one pass that a turn makes over the whole of a listener's memory. It finds the records to forget, because they
// have expired or exceed max_records, and those whose awareness may change.
#include "perception/memory.h"
#include "perception/stimuli.h"
#include "perception/trackers.h"

// Up to this many records are forgotten by looking for each, which costs less than sorting them all.
#define FEW_TO_FORGET 8u

// Added to the time at which a record was refreshed, so that it is forgotten after all records that matter less.
#define HOSTILE_RANK 0x1p30
#define TRACKED_RANK 0x1p32

static void rank_tracked_records(witsi_perception* perception, uint32_t entity_index)
{
    const witsi_tracker_list* trackers = witsi_trackers_at(perception, entity_index);
    for (uint32_t k = 0; k < trackers->count; k++) {
        for (uint32_t i = 0; trackers->items[k].has_target && i < perception->unseen_records.count; i++) {
            witsi_target_value* record = &perception->unseen_records.items[i];
            if (record->target.id == trackers->items[k].target.id && record->value < TRACKED_RANK / 2) {
                record->value += TRACKED_RANK;
            }
        }
    }
}

// Then attitudes need not be looked up, which would cost a crowd at war a cache miss for each record in each turn.
static bool senses_only_hostiles(const witsi_listener* listener)
{
    for (uint32_t senses = listener->configured; senses != 0; senses &= senses - 1) {
        int32_t sense = (int32_t)witsi_lowest_bit(senses);
        if ((sense != WITS_SENSE_SIGHT && sense != WITS_SENSE_HEARING) ||
            witsi_current_config(listener, sense)->desc.detect != WITS_ATTITUDE_BIT(WITS_HOSTILE)) {
            return false;
        }
    }
    return true;
}

static bool is_hostile_record(const witsi_perception* perception, uint32_t entity_index, uint32_t index)
{
    return witsi_attitude_of(perception, witsi_body_at(perception->entities, entity_index),
                             perception->unseen_records.items[index].target) == WITS_HOSTILE;
}

static void rank_hostile_records(witsi_perception* perception, uint32_t entity_index)
{
    for (uint32_t i = 0; i < perception->unseen_records.count; i++) {
        perception->unseen_records.items[i].value += is_hostile_record(perception, entity_index, i) ? HOSTILE_RANK : 0;
    }
}

static uint32_t find_stalest_record(const witsi_perception* perception)
{
    const witsi_target_value* records = perception->unseen_records.items;
    uint32_t stalest = 0;
    double least = records[0].value;
    for (uint32_t i = 1; i < perception->unseen_records.count; i++) {
        stalest = records[i].value < least ? i : stalest;
        least = records[i].value < least ? records[i].value : least;
    }
    return stalest;
}

static void mark_crowded_out(const witsi_listener* listener, wits_entity target)
{
    witsi_target_record record = witsi_target_record_find(listener, target);
    witsi_mark_to_forget(record);
    record.first->flags |= WITSI_STIMULUS_CROWDED_OUT;
}

// Of the records that are out of sight, marks the `excess` that matter least, and of those alike the ones that were
// refreshed longest ago. Attitudes are ranked only once a hostile record would be the next to go.
static void mark_stalest_records(witsi_perception* perception, uint32_t entity_index, uint32_t excess)
{
    const witsi_listener* listener = witsi_listener_at(perception, entity_index);
    witsi_target_value* unseen_records = perception->unseen_records.items;
    uint32_t count = perception->unseen_records.count;
    WITSI_ASSERT(excess <= count);
    rank_tracked_records(perception, entity_index);
    bool is_ranked = senses_only_hostiles(listener);
    while (excess > 0 && excess <= FEW_TO_FORGET) {
        uint32_t stalest = find_stalest_record(perception);
        if (!is_ranked && is_hostile_record(perception, entity_index, stalest)) {
            rank_hostile_records(perception, entity_index);
            is_ranked = true;
            continue;
        }
        mark_crowded_out(listener, unseen_records[stalest].target);
        unseen_records[stalest].value = INFINITY;
        excess--;
    }
    if (excess == 0 || !WITSI_RESERVE(&perception->base->memory, perception->ranking, count)) {
        return;
    }
    if (!is_ranked) {
        rank_hostile_records(perception, entity_index);
    }
    witsi_sort_item* ages = perception->ranking.items;
    for (uint32_t i = 0; i < count; i++) {
        ages[i] = (witsi_sort_item){witsi_double_key(unseen_records[i].value), unseen_records[i].target.id};
    }
    if (witsi_perception_sort(perception, ages, count)) {
        for (uint32_t i = 0; i < excess; i++) {
            mark_crowded_out(listener, (wits_entity){ages[i].value});
        }
    }
}

// A fast path. Most records hold one stimulus, lost or in sight, that needs nothing done. This skips those, lists the
// lost ones, and returns the index of the first other record. It never skips the last, so it can look one ahead.
static inline uint32_t skip_unchanged_records(const witsi_stimulus_record* stimuli, uint32_t first, uint32_t count,
                                              witsi_target_value* unseen_records, uint32_t* unseen_count)
{
    const witsi_stimulus_record *stimulus = stimuli + first, *last = stimuli + count - 1;
    witsi_target_value* next = unseen_records + *unseen_count;
    for (; stimulus != last && stimulus[1].target.id != stimulus->target.id; stimulus++) {
        uint32_t flags = stimulus->flags & ~WITSI_STIMULUS_SHARED;
        bool is_lost = (stimulus->state == WITSI_STIMULUS_LOST) & (flags == 0);
        bool is_seen = (stimulus->state == WITSI_STIMULUS_ACTIVE) & (stimulus->sense == WITS_SENSE_SIGHT) &
                       (flags == WITSI_STIMULUS_NOTICED);
        if (!is_lost && !is_seen) {
            break;
        }
        *next = (witsi_target_value){stimulus->target, stimulus->stored_at};
        next += is_lost;
    }
    *unseen_count = (uint32_t)(next - unseen_records);
    return (uint32_t)(stimulus - stimuli);
}

bool witsi_memory_scan(witsi_perception* perception, uint32_t entity_index)
{
    witsi_listener* listener = witsi_listener_at(perception, entity_index);
    witsi_memory* memory = &perception->base->memory;
    uint32_t count = listener->stimuli.count, unseen_count = 0, dirty_count = 0;
    perception->awareness_dirty.count = 0;
    if (!WITSI_RESERVE(memory, perception->unseen_records, count) ||
        !WITSI_RESERVE(memory, perception->awareness_dirty, count)) {
        return false;
    }
    const uint32_t kept_states = listener->desc.forget_expired ? ~(1u << WITSI_STIMULUS_EXPIRED) : UINT32_MAX;
    const bool gradual = listener->gradual;
    witsi_stimulus_record* stimuli = listener->stimuli.items;
    bool forgets = false;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        if (!gradual) {
            first = end =
                skip_unchanged_records(stimuli, first, count, perception->unseen_records.items, &unseen_count);
        }
        witsi_target_value refreshed = {stimuli[first].target, stimuli[first].stored_at};
        uint32_t flags = 0, states = 0;
        do {
            flags |= stimuli[end].flags;
            states |= 1u << stimuli[end].state;
            refreshed.value = stimuli[end].stored_at > refreshed.value ? stimuli[end].stored_at : refreshed.value;
            stimuli[end].flags &= (uint8_t)~WITSI_STIMULUS_UPDATED;
        } while (++end < count && stimuli[end].target.id == refreshed.target.id);
        if (flags & WITSI_STIMULUS_TO_FORGET || !(states & kept_states)) {
            witsi_mark_to_forget((witsi_target_record){&stimuli[first], &stimuli[end]});
            forgets = true;
            continue;
        }
        bool perceived = states >> WITSI_STIMULUS_ACTIVE & 1, noticed = (flags & WITSI_STIMULUS_NOTICED) != 0;
        perception->unseen_records.items[unseen_count] = refreshed;
        unseen_count += !witsi_stimulus_in_sight(&stimuli[first]);
        perception->awareness_dirty.items[dirty_count] = first;
        dirty_count += gradual | (perceived != noticed) | ((flags & WITSI_STIMULUS_DAMAGED) != 0);
    }
    perception->unseen_records.count = unseen_count;
    perception->awareness_dirty.count = dirty_count;
    uint32_t limit = (uint32_t)listener->desc.max_records;
    if (unseen_count > limit) {
        mark_stalest_records(perception, entity_index, unseen_count - limit);
    }
    return forgets || unseen_count > limit;
}
