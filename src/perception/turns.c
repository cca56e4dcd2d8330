// A listener's turn: it stores its stimuli, expires and forgets, and only then fires its events.
#include "perception/memory.h"
#include "perception/stimuli.h"
#include "perception/trackers.h"

// The value of a turn that no stimulus asked for is this and the listener's slot.
#define ROUSED_TURN ((uint64_t)1 << 32)

#define TURNS_AHEAD 6u

void witsi_note_add(witsi_perception* perception, uint32_t kind, const witsi_memo* memo, uint64_t cause)
{
    witsi_note* note = WITSI_PUSH(&perception->base->memory, perception->notes);
    if (note) {
        *note = (witsi_note){.kind = kind, .cause = cause, .memo = *memo};
    }
}

uint64_t witsi_turn_cause(const witsi_perception* perception, wits_entity target)
{
    for (uint32_t i = perception->notes.count; i-- > 0;) {
        const witsi_note* note = &perception->notes.items[i];
        if (note->id != 0 && note->memo.target.id == target.id && note->kind != WITS_EVENT_PERCEPTION_UPDATED) {
            return note->id;
        }
    }
    return 0;
}

static void note_update(witsi_perception* perception, witsi_listener* listener, witsi_memo* memo, uint64_t cause)
{
    witsi_note_add(perception, WITS_EVENT_TARGET_UPDATED, memo, cause);
    witsi_memo* first = memo;
    while (first != listener->memos.items && first[-1].target.id == memo->target.id) {
        first--;
    }
    if (!(witsi_record_flags(witsi_run_from(listener, first)) & WITSI_MEMO_UPDATED)) {
        memo->flags |= WITSI_MEMO_UPDATED;
        wits_entity* target = WITSI_PUSH(&perception->base->memory, perception->updated_targets);
        if (target) {
            *target = memo->target;
        }
    }
}

static void note_farewell(witsi_perception* perception, witsi_farewell farewell)
{
    witsi_memo memo = {.target = farewell.target};
    if (farewell.noticed) {
        witsi_note_add(perception, WITS_EVENT_TARGET_DISMISSED, &memo, farewell.cause);
    }
    witsi_note_add(perception, WITS_EVENT_TARGET_FORGOTTEN, &memo, farewell.cause);
}

static void store_loss(witsi_perception* perception, witsi_listener* listener, const witsi_delivery* delivery)
{
    witsi_memo* memo = witsi_memo_find(listener, delivery->memo.target, delivery->memo.sense);
    if (!memo || memo->state != WITSI_MEMO_ACTIVE) {
        return;
    }
    if (memo->sense == WITS_SENSE_SIGHT) {
        *memo = witsi_memo_view(perception, delivery->entity_index, memo);
        witsi_pair* pair = witsi_pair_find(witsi_watcher_at(&perception->sight, delivery->entity_index), memo->target);
        if (pair) {
            pair->seen = pair->fresh = false;
        }
    }
    memo->state = WITSI_MEMO_LOST;
    memo->strength = 0;
    memo->stored_at = perception->base->progress.now;
    memo->flags &= (uint8_t)~WITSI_MEMO_SHARED;
    note_update(perception, listener, memo, delivery->cause);
}

// Whether a team report is too old for the listener, or older than what it has been told already.
static bool report_is_stale(const witsi_perception* perception, const witsi_listener* listener,
                            const witsi_delivery* delivery, double max_age)
{
    const witsi_memo* told = witsi_memo_find(listener, delivery->memo.target, WITS_SENSE_TEAM);
    return (max_age > 0 && witsi_is_due(delivery->age, max_age)) ||
           (told && !witsi_is_due(witsi_memo_age(perception, told), delivery->age));
}

static void pair_sighting(witsi_perception* perception, const witsi_delivery* delivery)
{
    witsi_watcher* watcher = witsi_watcher_at(&perception->sight, delivery->entity_index);
    witsi_pair* pair = witsi_pair_ensure(perception, watcher, delivery->memo.target);
    if (pair) {
        pair->seen = true;
        pair->fresh = delivery->from_pair;
        pair->anchor = delivery->injected ? delivery->memo.position : pair->anchor;
    }
}

static void store_sensed(witsi_perception* perception, witsi_listener* listener, const witsi_delivery* delivery)
{
    const witsi_memo* sensed = &delivery->memo;
    const witsi_config* config = witsi_enabled_config(listener, sensed->sense);
    if (!config ||
        (sensed->sense == WITS_SENSE_TEAM && report_is_stale(perception, listener, delivery, config->desc.max_age))) {
        return;
    }
    witsi_memo* memo = witsi_memo_ensure(perception, listener, sensed->target, sensed->sense);
    if (!memo) {
        return;
    }
    bool was_active = memo->state == WITSI_MEMO_ACTIVE;
    uint8_t flags = memo->flags;
    *memo = *sensed;
    memo->stored_at = perception->base->progress.now - delivery->age;
    memo->flags = flags | (sensed->sense == WITS_SENSE_DAMAGE ? WITSI_MEMO_HURT : 0);
    if (memo->target.id != 0 && !witsi_body_of(perception->entities, memo->target)) {
        memo->flags |= WITSI_MEMO_DOOMED;
    }
    if (memo->sense == WITS_SENSE_SIGHT) {
        pair_sighting(perception, delivery);
    }
    if (!was_active || config->desc.notify == WITS_NOTIFY_ON_EVERY) {
        note_update(perception, listener, memo, delivery->cause);
    }
}

// Returns when the next slot expires.
static double expire_memos(witsi_perception* perception, witsi_listener* listener)
{
    double next = WITSI_NEVER;
    for (uint32_t i = 0; listener->ageing != 0 && i < listener->memos.count; i++) {
        witsi_memo* memo = &listener->memos.items[i];
        if (!(listener->ageing >> memo->sense & 1) || memo->state == WITSI_MEMO_EXPIRED || witsi_memo_in_sight(memo)) {
            continue;
        }
        double deadline = memo->stored_at + witsi_live_config(listener, memo->sense)->desc.max_age;
        if (witsi_is_due(perception->base->progress.now, deadline)) {
            memo->state = WITSI_MEMO_EXPIRED;
            memo->flags &= (uint8_t)~WITSI_MEMO_SHARED;
            note_update(perception, listener, memo, 0);
        } else if (deadline < next) {
            next = deadline;
        }
    }
    return next;
}

static void forget_doomed(witsi_perception* perception, uint32_t entity_index)
{
    const witsi_listener* listener = witsi_listener_at(perception, entity_index);
    witsi_memo* end = listener->memos.items + listener->memos.count;
    for (witsi_memo* memo = listener->memos.items; memo != end; memo++) {
        if (memo->flags & WITSI_MEMO_DOOMED) {
            witsi_memo_run run = witsi_run_from(listener, memo);
            note_farewell(perception,
                          (witsi_farewell){memo->target, 0, (witsi_record_flags(run) & WITSI_MEMO_NOTICED) != 0});
            memo = run.end - 1;
        }
    }
    witsi_memory_drop_doomed(perception, entity_index);
}

static uint64_t emit_note(witsi_perception* perception, wits_entity agent, const witsi_note* note)
{
    witsi_base* base = perception->base;
    const witsi_memo* memo = &note->memo;
    wits_event event = {.kind = note->kind, .agent = agent, .other = memo->target};
    base->cause = note->cause;
    if (note->kind == WITS_EVENT_TARGET_UPDATED) {
        event.name = perception->senses[memo->sense].type->name;
        event.detail = memo->tag;
        event.index = memo->sense;
        event.number = memo->strength;
        event.position = memo->position;
        event.flags = (memo->state == WITSI_MEMO_ACTIVE ? WITS_EVENT_SENSED : 0) |
                      (memo->state == WITSI_MEMO_EXPIRED ? WITS_EVENT_EXPIRED : 0) |
                      (witsi_body_of(perception->entities, memo->target) ? WITS_EVENT_TARGET_ALIVE : 0);
    } else if (note->kind == WITS_EVENT_PERCEPTION_UPDATED) {
        event.index = perception->updated_targets.count;
        base->cause = note[-1].id;
    } else if (note->cause == 0) {
        base->cause = witsi_turn_cause(perception, memo->target);
    }
    return witsi_emit(base, &event);
}

// A handler or a key's observer may have removed the listener or destroyed its entity, which ends the turn.
static bool turn_goes_on(const witsi_perception* perception, uint32_t entity_index, uint64_t listener_id)
{
    return witsi_listener_at(perception, entity_index)->id == listener_id &&
           witsi_body_at(perception->entities, entity_index)->alive;
}

// The notes before `first_new` are of records that the host deleted, whose keys were cleared then.
static void emit_notes(witsi_perception* perception, uint32_t entity_index, uint64_t listener_id, uint32_t first_new)
{
    witsi_base* base = perception->base;
    wits_entity agent = witsi_body_at(perception->entities, entity_index)->id;
    for (uint32_t i = 0; i < perception->notes.count && turn_goes_on(perception, entity_index, listener_id); i++) {
        witsi_note* note = &perception->notes.items[i];
        note->id = witsi_wants(base, note->kind) ? emit_note(perception, agent, note) : witsi_skip_event(base);
        base->cause = note->id;
        if (note->kind == WITS_EVENT_PERCEPTION_UPDATED) {
            witsi_wake(perception->mailboxes, entity_index, WITSI_WAKE_PERCEPTION);
        } else if (note->kind == WITS_EVENT_TARGET_FORGOTTEN && i >= first_new) {
            witsi_clear_forgotten_keys(perception, entity_index, note->memo.target);
        }
    }
}

static double sooner(double a, double b)
{
    return a < b ? a : b;
}

// The part of the next listener's memory that is still to be fetched.
typedef struct memos_ahead {
    const witsi_memo* first;
    uint32_t count;
} memos_ahead;

// The processor stalls when it is asked for many lines at once, so each stage of a turn asks for a few.
static inline void prefetch_memos(memos_ahead* ahead, uint32_t most)
{
    uint32_t count = ahead->count < most ? ahead->count : most;
    if (count > 0) {
        witsi_prefetch(ahead->first, count * sizeof(witsi_memo));
        *ahead = (memos_ahead){ahead->first + count, ahead->count - count};
    }
}

static void take_listener_turn(witsi_perception* perception, uint32_t entity_index, const witsi_ranked* turns,
                               uint32_t count, memos_ahead ahead)
{
    witsi_listener* listener = witsi_listener_at(perception, entity_index);
    uint64_t id = listener->id;
    perception->notes.count = perception->updated_targets.count = 0;
    for (uint32_t i = 0; i < listener->farewells.count; i++) {
        note_farewell(perception, listener->farewells.items[i]);
    }
    listener->farewells.count = 0;
    uint32_t first_new = perception->notes.count;

    for (uint32_t i = 0; i < count && !(turns[i].value & ROUSED_TURN); i++) {
        const witsi_delivery* delivery = &perception->queue.items[turns[i].value];
        prefetch_memos(&ahead, 8);
        (delivery->memo.state == WITSI_MEMO_ACTIVE ? store_sensed : store_loss)(perception, listener, delivery);
    }
    double wake_at = expire_memos(perception, listener);
    if (perception->notes.count > first_new) {
        witsi_note_add(perception, WITS_EVENT_PERCEPTION_UPDATED, &(witsi_memo){0}, 0);
    }
    prefetch_memos(&ahead, 20);
    bool forgets = witsi_records_survey(perception, listener);
    prefetch_memos(&ahead, 20);
    wake_at = sooner(wake_at, witsi_awareness_update(perception, entity_index));
    if (forgets) {
        forget_doomed(perception, entity_index);
    }

    prefetch_memos(&ahead, UINT32_MAX);
    emit_notes(perception, entity_index, id, first_new);
    if (turn_goes_on(perception, entity_index, id)) {
        wake_at = sooner(wake_at, witsi_share_targets(perception, entity_index));
        wake_at = sooner(wake_at, witsi_trackers_update(perception, entity_index));
    }
    if (listener->id == id && (wake_at != WITSI_NEVER || listener->wake_at != WITSI_NEVER)) {
        listener->wake_at = wake_at;
        witsi_alarm_set(perception->alarms, entity_index, wake_at);
    }
}

// Lists each stimulus and each roused listener, in listener order and then queue order.
static bool list_turns(witsi_perception* perception)
{
    witsi_alarms_ring(perception->entities, perception->alarms, perception->busy);
    uint32_t count = perception->queue.count;
    if (!WITSI_RESERVE(&perception->base->memory, perception->turns, (size_t)count + perception->busy->count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        perception->turns.items[i] = (witsi_ranked){perception->queue.items[i].listener_id, i};
    }
    WITSI_EACH (perception->entities, perception->busy, entity_index) {
        perception->turns.items[count++] =
            (witsi_ranked){witsi_listener_at(perception, entity_index)->id, ROUSED_TURN | entity_index};
        witsi_entity_set_put(perception->entities, perception->busy, entity_index, false);
    }
    perception->turns.count = count;
    return witsi_perception_sort(perception, perception->turns.items, count);
}

static uint32_t index_of_turn(const witsi_perception* perception, witsi_ranked turn)
{
    return turn.value & ROUSED_TURN ? (uint32_t)turn.value : perception->queue.items[turn.value].entity_index;
}

// Asks for what the next turns will read, but for the next listener's memos, which are returned.
static memos_ahead prefetch_turns(const witsi_perception* perception, const witsi_ranked* turns)
{
    uint32_t next = index_of_turn(perception, turns[0]);
    const witsi_listener* listener = witsi_listener_at(perception, next);
    witsi_prefetch(listener->senses.items, sizeof(witsi_sense_use));
    witsi_pairs_prefetch(witsi_watcher_at(&perception->sight, next));
    for (uint32_t i = 1; i <= TURNS_AHEAD; i++) {
        uint32_t later = index_of_turn(perception, turns[i]);
        if (later != next) {
            witsi_prefetch(witsi_listener_at(perception, later), sizeof *listener);
            witsi_prefetch(witsi_watcher_at(&perception->sight, later), 1);
            witsi_prefetch(witsi_body_at(perception->entities, later), WITSI_BODY_HEAD);
            witsi_prefetch(witsi_mailbox_at(perception->mailboxes, later), 1);
            break;
        }
    }
    for (uint32_t i = TURNS_AHEAD / 2; i < 2 * TURNS_AHEAD; i++) {
        if (!(turns[i].value & ROUSED_TURN)) {
            witsi_prefetch(&perception->queue.items[turns[i].value], sizeof(witsi_delivery));
        }
    }
    for (uint32_t i = 0; i < TURNS_AHEAD && turns[i].key == turns[0].key && !(turns[i].value & ROUSED_TURN); i++) {
        uint32_t target = witsi_entity_index(perception->queue.items[turns[i].value].memo.target);
        if (target < perception->entities->index_count) {
            witsi_prefetch(witsi_body_at(perception->entities, target), 1);
        }
    }
    return (memos_ahead){listener->memos.items, listener->memos.count};
}

void witsi_take_turns(witsi_perception* perception)
{
    uint64_t cause = perception->base->cause;
    uint32_t count = list_turns(perception) ? perception->turns.count : 0;
    const witsi_ranked* turns = perception->turns.items;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && turns[end].key == turns[first].key) {
            end++;
        }
        uint32_t entity_index = index_of_turn(perception, turns[first]);
        memos_ahead ahead = count - end > 2 * TURNS_AHEAD ? prefetch_turns(perception, &turns[end]) : (memos_ahead){0};
        if (turns[first].key != 0 && turn_goes_on(perception, entity_index, turns[first].key)) {
            take_listener_turn(perception, entity_index, &turns[first], end - first, ahead);
        }
    }
    perception->queue.count = perception->notes.count = perception->updated_targets.count = 0;
    perception->base->cause = cause;
}
