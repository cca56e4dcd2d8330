#include "perception/memory.h"
#include "perception/trackers.h"

#define FIRST_MEMOS 12u
#define MEMOS_IN_SIGHT 8u

// The index of the first slot that is not about an earlier target. Subtracting one puts no entity last.
static uint32_t first_memo_from(const witsi_listener* listener, wits_entity target)
{
    uint32_t low = 0, high = listener->memos.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (listener->memos.items[middle].target.id - 1 < target.id - 1) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

witsi_memo_run witsi_record_find(const witsi_listener* listener, wits_entity target)
{
    uint32_t at = first_memo_from(listener, target);
    if (at == listener->memos.count || listener->memos.items[at].target.id != target.id) {
        return (witsi_memo_run){NULL, NULL};
    }
    return witsi_run_from(listener, &listener->memos.items[at]);
}

witsi_memo* witsi_memo_find(const witsi_listener* listener, wits_entity target, int32_t sense)
{
    witsi_memo_run run = witsi_record_find(listener, target);
    for (witsi_memo* memo = run.first; memo != run.end; memo++) {
        if (memo->sense == sense) {
            return memo;
        }
    }
    return NULL;
}

witsi_memo* witsi_memo_ensure(witsi_perception* perception, witsi_listener* listener, wits_entity target, int32_t sense)
{
    uint32_t at = first_memo_from(listener, target), count = listener->memos.count;
    for (; at < count && listener->memos.items[at].target.id == target.id; at++) {
        if (listener->memos.items[at].sense == sense) {
            return &listener->memos.items[at];
        }
        if (listener->memos.items[at].sense > sense) {
            break;
        }
    }
    if (count == listener->memos.capacity && !witsi_memos_grow(perception, listener, listener->desc.max_records)) {
        return NULL;
    }
    witsi_memo* memo = &listener->memos.items[at];
    memmove(memo + 1, memo, (count - at) * sizeof *memo);
    listener->memos.count++;
    *memo = (witsi_memo){.target = target, .sense = (uint8_t)sense, .state = WITSI_MEMO_EXPIRED};
    witsi_signature_add(&listener->signature, target);
    return memo;
}

// Most listeners never outgrow their first room, and most of the rest never outgrow their second.
static uint32_t next_memo_capacity(uint32_t capacity, int32_t max_records)
{
    uint32_t usual = (uint32_t)max_records + MEMOS_IN_SIGHT;
    if (capacity >= usual) {
        return capacity + capacity / 4;
    }
    uint32_t larger = capacity == 0 ? FIRST_MEMOS : capacity * 3;
    return larger < usual ? larger : usual;
}

bool witsi_memos_grow(witsi_perception* perception, witsi_listener* listener, int32_t max_records)
{
    witsi_memory* memory = &perception->base->memory;
    uint32_t capacity = next_memo_capacity(listener->memos.capacity, max_records);
    witsi_memo* memos = witsi_allocate(memory, (size_t)capacity * sizeof *memos);
    if (!memos) {
        return false;
    }
    uint32_t count = listener->memos.count;
    if (count > 0) {
        memcpy(memos, listener->memos.items, count * sizeof *memos);
    }
    WITSI_FREE(memory, listener->memos);
    listener->memos.items = memos;
    listener->memos.count = count;
    listener->memos.capacity = capacity;
    return true;
}

witsi_memo witsi_memo_view(const witsi_perception* perception, uint32_t entity_index, const witsi_memo* memo)
{
    witsi_memo view = *memo;
    const witsi_pair* pair = witsi_memo_in_sight(memo)
                                 ? witsi_pair_find(witsi_watcher_at(&perception->sight, entity_index), memo->target)
                                 : NULL;
    if (pair && pair->fresh) {
        view.position = pair->anchor;
        view.receiver = pair->eye;
    }
    return view;
}

// Whether `a` gives a last known position in preference to `b`, which has a lower sense id.
static bool memo_outranks(const witsi_perception* perception, int32_t dominant, const witsi_memo* a,
                          const witsi_memo* b)
{
    if ((a->sense == WITS_SENSE_PREDICTION) != (b->sense == WITS_SENSE_PREDICTION)) {
        return b->sense == WITS_SENSE_PREDICTION;
    }
    bool a_dominates = a->sense == dominant && a->state == WITSI_MEMO_ACTIVE;
    if (a_dominates || (b->sense == dominant && b->state == WITSI_MEMO_ACTIVE)) {
        return a_dominates;
    }
    if ((a->state == WITSI_MEMO_EXPIRED) != (b->state == WITSI_MEMO_EXPIRED)) {
        return b->state == WITSI_MEMO_EXPIRED;
    }
    double a_age = witsi_memo_age(perception, a), b_age = witsi_memo_age(perception, b);
    return a_age < b_age || (a_age == b_age && a->sense == dominant);
}

const witsi_memo* witsi_record_best(const witsi_perception* perception, const witsi_listener* listener,
                                    witsi_memo_run run)
{
    const witsi_memo* best = run.first;
    for (const witsi_memo* memo = run.first + 1; memo != run.end; memo++) {
        best = memo_outranks(perception, listener->desc.dominant_sense, memo, best) ? memo : best;
    }
    return best;
}

wits_vec3 witsi_record_position(const witsi_perception* perception, uint32_t entity_index, witsi_memo_run run)
{
    const witsi_memo* best = witsi_record_best(perception, witsi_listener_at(perception, entity_index), run);
    return witsi_memo_view(perception, entity_index, best).position;
}

double witsi_record_awareness(const witsi_listener* listener, witsi_memo_run run)
{
    if (run.first == run.end) {
        return 0;
    }
    const witsi_gauge* gauge = witsi_gauge_find(&listener->awareness, run.first->target);
    return gauge ? gauge->value : (witsi_record_flags(run) & WITSI_MEMO_NOTICED) != 0;
}

void witsi_memory_drop_doomed(witsi_perception* perception, uint32_t entity_index)
{
    witsi_listener* listener = witsi_listener_at(perception, entity_index);
    witsi_memo* kept = listener->memos.items;
    const witsi_memo* end = kept + listener->memos.count;
    witsi_signature signature = {{0}};
    for (const witsi_memo* memo = kept; memo != end; memo++) {
        wits_entity target = memo->target;
        if (!(memo->flags & WITSI_MEMO_DOOMED)) {
            witsi_signature_add(&signature, target);
            *kept++ = *memo;
            continue;
        }
        witsi_gauge_clear(&listener->awareness, target);
        witsi_gauge_clear(&listener->share_at, target);
        witsi_pair* pair = witsi_pair_find(witsi_watcher_at(&perception->sight, entity_index), target);
        if (pair) {
            pair->seen = pair->fresh = false;
        }
    }
    listener->signature = signature;
    listener->memos.count = (uint32_t)(kept - listener->memos.items);
}

wits_result witsi_memory_forget(witsi_perception* perception, uint32_t entity_index, const wits_entity* target)
{
    witsi_base* base = perception->base;
    witsi_listener* listener = witsi_listener_at(perception, entity_index);
    uint32_t first = listener->farewells.count;
    if (!WITSI_RESERVE(&base->memory, listener->farewells, (size_t)first + (target ? 1 : listener->memos.count))) {
        return witsi_no_memory(base);
    }
    WITSI_EACH_RECORD (listener, run) {
        if (!target || run.first->target.id == target->id) {
            bool noticed = (witsi_record_flags(run) & WITSI_MEMO_NOTICED) != 0;
            listener->farewells.items[listener->farewells.count++] =
                (witsi_farewell){run.first->target, base->cause, noticed};
            witsi_record_doom(run);
        }
    }
    uint32_t end = listener->farewells.count;
    if (end == first) {
        return WITS_OK;
    }
    witsi_memory_drop_doomed(perception, entity_index);
    witsi_listener_rouse(perception, entity_index);
    // Clearing a key runs its observers, which may remove the listener.
    for (uint32_t i = first; i < end && i < listener->farewells.count; i++) {
        witsi_clear_forgotten_keys(perception, entity_index, listener->farewells.items[i].target);
    }
    return WITS_OK;
}

witsi_gauge* witsi_gauge_find(const witsi_gauges* gauges, wits_entity target)
{
    for (uint32_t i = 0; i < gauges->count; i++) {
        if (gauges->items[i].target.id == target.id) {
            return &gauges->items[i];
        }
    }
    return NULL;
}

void witsi_gauge_set(witsi_memory* memory, witsi_gauges* gauges, wits_entity target, double value)
{
    witsi_gauge* gauge = witsi_gauge_find(gauges, target);
    gauge = gauge ? gauge : WITSI_PUSH(memory, *gauges);
    if (gauge) {
        *gauge = (witsi_gauge){target, value};
    }
}

void witsi_gauge_clear(witsi_gauges* gauges, wits_entity target)
{
    witsi_gauge* gauge = witsi_gauge_find(gauges, target);
    if (gauge) {
        *gauge = gauges->items[--gauges->count];
    }
}
