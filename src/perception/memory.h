// A listener's memory: one flat, sorted array of slots, in which a record is the run that has one target.
#pragma once
#include "perception/perception.h"

typedef struct witsi_memo_run {
    witsi_memo *first, *end; // Equal when there is no record.
} witsi_memo_run;

// The record that begins at `first`, which may be the end of the listener's memos.
static inline witsi_memo_run witsi_run_from(const witsi_listener* listener, witsi_memo* first)
{
    witsi_memo_run run = {first, first};
    if (first) {
        const witsi_memo* end = listener->memos.items + listener->memos.count;
        while (run.end < end && run.end->target.id == first->target.id) {
            run.end++;
        }
    }
    return run;
}

// Walks the records in entity order, with no entity last.
// NOLINTBEGIN(bugprone-macro-parentheses): `run` is declared here
#define WITSI_EACH_RECORD(listener, run)                                                                               \
    for (witsi_memo_run run = witsi_run_from(listener, (listener)->memos.items); run.first != run.end;                 \
         run = witsi_run_from(listener, run.end))
// NOLINTEND(bugprone-macro-parentheses)

witsi_memo_run witsi_record_find(const witsi_listener* listener, wits_entity target);
witsi_memo* witsi_memo_find(const witsi_listener* listener, wits_entity target, int32_t sense);
// Takes the first room for the memos, or more.
bool witsi_memos_grow(witsi_perception* perception, witsi_listener* listener, int32_t max_records);
// Adds an expired slot if there is none. Null if there is no memory for it.
witsi_memo* witsi_memo_ensure(witsi_perception* perception, witsi_listener* listener, wits_entity target,
                              int32_t sense);

static inline bool witsi_memo_in_sight(const witsi_memo* memo)
{
    return memo->sense == WITS_SENSE_SIGHT && memo->state == WITSI_MEMO_ACTIVE;
}

static inline double witsi_memo_age(const witsi_perception* perception, const witsi_memo* memo)
{
    return witsi_memo_in_sight(memo) ? 0 : perception->base->progress.now - memo->stored_at;
}

// A slot of the listener in `entity_index`, with what its sight pair has refreshed since it was stored.
witsi_memo witsi_memo_view(const witsi_perception* perception, uint32_t entity_index, const witsi_memo* memo);

// The senses of a record's active slots, and the flags of all its slots.
static inline uint32_t witsi_record_active(witsi_memo_run run)
{
    uint32_t senses = 0;
    for (const witsi_memo* memo = run.first; memo != run.end; memo++) {
        senses |= (uint32_t)(memo->state == WITSI_MEMO_ACTIVE) << memo->sense;
    }
    return senses;
}

static inline uint32_t witsi_record_flags(witsi_memo_run run)
{
    uint32_t flags = 0;
    for (const witsi_memo* memo = run.first; memo != run.end; memo++) {
        flags |= memo->flags;
    }
    return flags;
}

// The mask that a sense option stands for.
static inline uint32_t witsi_sense_filter(int32_t sense)
{
    return sense == WITS_SENSE_ANY ? UINT32_MAX : sense >= 0 && sense < WITS_MAX_SENSES ? WITS_SENSE_BIT(sense) : 0;
}

// The slot that gives a record's last known position, and that position.
const witsi_memo* witsi_record_best(const witsi_perception* perception, const witsi_listener* listener,
                                    witsi_memo_run run);
wits_vec3 witsi_record_position(const witsi_perception* perception, uint32_t entity_index, witsi_memo_run run);
double witsi_record_awareness(const witsi_listener* listener, witsi_memo_run run);

static inline void witsi_record_doom(witsi_memo_run run)
{
    for (witsi_memo* memo = run.first; memo != run.end; memo++) {
        memo->flags |= WITSI_MEMO_DOOMED;
    }
}

// Deletes the records that witsi_record_doom has marked.
void witsi_memory_drop_doomed(witsi_perception* perception, uint32_t entity_index);
// Deletes one record, or with null all, and leaves their events for the next phase.
wits_result witsi_memory_forget(witsi_perception* perception, uint32_t entity_index, const wits_entity* target);

witsi_gauge* witsi_gauge_find(const witsi_gauges* gauges, wits_entity target);
void witsi_gauge_set(witsi_memory* memory, witsi_gauges* gauges, wits_entity target, double value);
void witsi_gauge_clear(witsi_gauges* gauges, wits_entity target);

static inline uint32_t witsi_signature_bit(wits_entity entity)
{
    return witsi_entity_index(entity) * 0x9e3779b1u >> 23;
}

static inline void witsi_signature_add(witsi_signature* signature, wits_entity entity)
{
    signature->words[witsi_signature_bit(entity) / 64] |= (uint64_t)1 << (witsi_signature_bit(entity) % 64);
}

static inline bool witsi_signature_may_hold(const witsi_signature* signature, wits_entity entity)
{
    return signature->words[witsi_signature_bit(entity) / 64] >> (witsi_signature_bit(entity) % 64) & 1;
}

static inline bool witsi_signatures_meet(const witsi_signature* a, const witsi_signature* b)
{
    uint64_t common = 0;
    for (uint32_t i = 0; i < WITS_COUNT(a->words); i++) {
        common |= a->words[i] & b->words[i];
    }
    return common != 0;
}
