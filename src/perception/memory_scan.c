// The one pass that a turn makes over the whole of a listener's memory. It finds the records to forget, because they
// have expired or exceed max_records, and those whose awareness may change.
#include "perception/memory.h"
#include "perception/stimuli.h"

// Up to this many records are forgotten by looking for each, which costs less than sorting them all.
#define FEW_TO_FORGET 8u

// Of the records that are out of sight, marks the `excess` that were refreshed longest ago.
static void mark_stalest_records(witsi_perception* perception, witsi_listener* listener, uint32_t excess)
{
    witsi_target_value* unseen_records = perception->unseen_records.items;
    uint32_t count = perception->unseen_records.count;
    WITSI_ASSERT(excess <= count);
    for (; excess > 0 && excess <= FEW_TO_FORGET; excess--) {
        uint32_t stalest = 0;
        double least = unseen_records[0].value;
        for (uint32_t i = 1; i < count; i++) {
            stalest = unseen_records[i].value < least ? i : stalest;
            least = unseen_records[i].value < least ? unseen_records[i].value : least;
        }
        witsi_mark_to_forget(witsi_target_record_find(listener, unseen_records[stalest].target));
        unseen_records[stalest].value = INFINITY;
    }
    if (excess == 0 || !WITSI_RESERVE(&perception->base->memory, perception->ranking, count)) {
        return;
    }
    witsi_sort_item* ages = perception->ranking.items;
    for (uint32_t i = 0; i < count; i++) {
        ages[i] = (witsi_sort_item){witsi_double_key(unseen_records[i].value), unseen_records[i].target.id};
    }
    if (witsi_perception_sort(perception, ages, count)) {
        for (uint32_t i = 0; i < excess; i++) {
            witsi_mark_to_forget(witsi_target_record_find(listener, (wits_entity){ages[i].value}));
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

bool witsi_memory_scan(witsi_perception* perception, witsi_listener* listener)
{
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
    mark_stalest_records(perception, listener, unseen_count > limit ? unseen_count - limit : 0);
    return forgets || unseen_count > limit;
}
