// The one pass over a whole memory that each of its listener's turns makes.
#include "perception/memory.h"
#include "perception/stimuli.h"

// Up to this many records are forgotten by looking for each, which costs less than sorting them all.
#define FEW_TO_FORGET 8u

// Dooms the `excess` longest unrefreshed of the records that are out of sight.
static void doom_stalest(witsi_perception* perception, witsi_listener* listener, uint32_t excess)
{
    witsi_gauge* spare = perception->spare.items;
    uint32_t count = perception->spare.count;
    for (; excess > 0 && excess <= FEW_TO_FORGET; excess--) {
        uint32_t stalest = 0;
        double least = spare[0].value;
        for (uint32_t i = 1; i < count; i++) {
            stalest = spare[i].value < least ? i : stalest;
            least = spare[i].value < least ? spare[i].value : least;
        }
        witsi_record_doom(witsi_record_find(listener, spare[stalest].target));
        spare[stalest].value = INFINITY;
    }
    if (excess == 0 || !WITSI_RESERVE(&perception->base->memory, perception->ranking, count)) {
        return;
    }
    witsi_ranked* ages = perception->ranking.items;
    for (uint32_t i = 0; i < count; i++) {
        ages[i] = (witsi_ranked){witsi_double_key(spare[i].value), spare[i].target.id};
    }
    if (witsi_perception_sort(perception, ages, count)) {
        for (uint32_t i = 0; i < excess; i++) {
            witsi_record_doom(witsi_record_find(listener, (wits_entity){ages[i].value}));
        }
    }
}

// Most records are one slot, lost or in sight, about which nothing is new. Goes past those, and lists the lost.
static inline uint32_t pass_resting_records(const witsi_memo* memos, uint32_t first, uint32_t count, witsi_gauge* spare,
                                            uint32_t* spare_count)
{
    const witsi_memo *memo = memos + first, *last = memos + count - 1;
    witsi_gauge* next = spare + *spare_count;
    for (; memo != last && memo[1].target.id != memo->target.id; memo++) {
        uint32_t flags = memo->flags & ~WITSI_MEMO_SHARED;
        bool is_lost = (memo->state == WITSI_MEMO_LOST) & (flags == 0);
        bool is_seen =
            (memo->state == WITSI_MEMO_ACTIVE) & (memo->sense == WITS_SENSE_SIGHT) & (flags == WITSI_MEMO_NOTICED);
        if (!is_lost && !is_seen) {
            break;
        }
        *next = (witsi_gauge){memo->target, memo->stored_at};
        next += is_lost;
    }
    *spare_count = (uint32_t)(next - spare);
    return (uint32_t)(memo - memos);
}

bool witsi_records_survey(witsi_perception* perception, witsi_listener* listener)
{
    witsi_memory* memory = &perception->base->memory;
    uint32_t count = listener->memos.count, spare = 0, stirred = 0;
    perception->stirred.count = 0;
    if (!WITSI_RESERVE(memory, perception->spare, count) || !WITSI_RESERVE(memory, perception->stirred, count)) {
        return false;
    }
    const uint32_t kept_states = listener->desc.forget_expired ? ~(1u << WITSI_MEMO_EXPIRED) : UINT32_MAX;
    const bool gradual = listener->gradual;
    witsi_memo* memos = listener->memos.items;
    bool forgets = false;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        if (!gradual) {
            first = end = pass_resting_records(memos, first, count, perception->spare.items, &spare);
        }
        witsi_gauge refreshed = {memos[first].target, memos[first].stored_at};
        uint32_t flags = 0, states = 0;
        do {
            flags |= memos[end].flags;
            states |= 1u << memos[end].state;
            refreshed.value = memos[end].stored_at > refreshed.value ? memos[end].stored_at : refreshed.value;
            memos[end].flags &= (uint8_t)~WITSI_MEMO_UPDATED;
        } while (++end < count && memos[end].target.id == refreshed.target.id);
        if (flags & WITSI_MEMO_DOOMED || !(states & kept_states)) {
            witsi_record_doom((witsi_memo_run){&memos[first], &memos[end]});
            forgets = true;
            continue;
        }
        bool perceived = states >> WITSI_MEMO_ACTIVE & 1, noticed = (flags & WITSI_MEMO_NOTICED) != 0;
        perception->spare.items[spare] = refreshed;
        spare += !witsi_memo_in_sight(&memos[first]);
        perception->stirred.items[stirred] = first;
        stirred += gradual | (perceived != noticed) | ((flags & WITSI_MEMO_HURT) != 0);
    }
    perception->spare.count = spare;
    perception->stirred.count = stirred;
    uint32_t limit = (uint32_t)listener->desc.max_records;
    doom_stalest(perception, listener, spare > limit ? spare - limit : 0);
    return forgets || spare > limit;
}
