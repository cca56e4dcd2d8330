// Runs sight's jobs, and turns what changed into stimuli.
#include "perception/sight/sight.h"

#include "perception/memory.h"
#include "perception/stimuli.h"

// Below this many listeners, waking the workers costs more than they save.
#define SIGHT_WIDE_LOOKS 32u
#define LOOKS_AHEAD 3u

// Up to here no product of two distances overflows.
#define LONGEST_PLAIN_SIGHT 1e9f

// Lets a target that lies exactly on the cone's edge pass, however the products round.
#define SIGHT_EDGE_TOLERANCE 0.000001f

void witsi_watcher_remove(witsi_perception* perception, uint32_t entity_index)
{
    witsi_watcher* watcher = witsi_watcher_at(&perception->sight, entity_index);
    witsi_pairs_release(perception, watcher);
    perception->sight.watcher_count -= watcher->enabled;
    memset(watcher, 0, sizeof *watcher);
    witsi_presence_at(perception, entity_index)->watches = false;
}

void witsi_watcher_configure(witsi_perception* perception, uint32_t entity_index)
{
    witsi_listener* listener = witsi_listener_at(perception, entity_index);
    witsi_watcher* watcher = witsi_watcher_at(&perception->sight, entity_index);
    const witsi_config* config = witsi_enabled_config(listener, WITS_SENSE_SIGHT);
    if (!config) {
        for (uint32_t i = 0; i < listener->memos.count; i++) {
            listener->memos.items[i] = witsi_memo_view(perception, entity_index, &listener->memos.items[i]);
        }
        witsi_watcher_remove(perception, entity_index);
        return;
    }
    const wits_sight_desc* sight = config->options;
    perception->sight.watcher_count += !watcher->enabled;
    watcher->enabled = true;
    watcher->entity = witsi_body_at(perception->entities, entity_index)->id;
    watcher->radius = sight->sight_radius;
    watcher->lose_radius = witsi_lose_radius(sight);
    watcher->cone.radius_squared = sight->sight_radius * sight->sight_radius;
    watcher->cone.min_cosine = witsi_cos_degrees(sight->half_angle) - SIGHT_EDGE_TOLERANCE;
    watcher->sine = witsi_sin_degrees(sight->half_angle);
    watcher->backward_offset = sight->pov_backward_offset;
    watcher->cone.clip_squared = sight->near_clip_radius * sight->near_clip_radius;
    watcher->cone.is_ordinary = sight->pov_backward_offset == 0 && sight->near_clip_radius == 0;
    witsi_watcher_aim(watcher, watcher->cone.eye, watcher->cone.look);
    watcher->auto_range = sight->auto_success_range;
    watcher->channel = (uint32_t)sight->trace_channel;
    watcher->detect = (uint8_t)config->desc.detect;
    watcher->quiet = config->desc.notify == WITS_NOTIFY_ON_CHANGE;
    watcher->own_attitude = listener->desc.attitude_callback != 0;
    watcher->is_plain = watcher->quiet && watcher->auto_range == 0 && watcher->backward_offset == 0 &&
                        watcher->lose_radius < LONGEST_PLAIN_SIGHT;
    witsi_presence* presence = witsi_presence_at(perception, entity_index);
    presence->watches = true;
    presence->sight_radius = (uint16_t)witsi_min(watcher->radius, UINT16_MAX);
    presence->own_attitude = watcher->own_attitude;
    presence->detects_all = witsi_is_any_attitude(watcher->detect);
}

static bool reserve_sight_workers(witsi_perception* perception, uint32_t count)
{
    witsi_memory* memory = &perception->base->memory;
    witsi_sight* sight = &perception->sight;
    uint32_t entity_indices = sight->samples.count;
    if (!WITSI_RESERVE(memory, sight->workers, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (i == sight->workers.count) {
            sight->workers.items[i] = witsi_allocate(memory, sizeof(witsi_sight_worker));
            if (!sight->workers.items[i]) {
                return false;
            }
            sight->workers.count++;
        }
        witsi_sight_worker* worker = sight->workers.items[i];
        if (!WITSI_RESERVE(memory, worker->tags, entity_indices) ||
            !WITSI_RESERVE(memory, worker->arrivals, entity_indices) ||
            !WITSI_RESERVE(memory, worker->paired, entity_indices)) {
            return false;
        }
        if (worker->paired.count < entity_indices) {
            memset(worker->paired.items, 0, worker->paired.capacity);
            worker->paired.count = worker->paired.capacity;
        }
        worker->index = i;
    }
    return true;
}

void witsi_sight_free(witsi_perception* perception)
{
    witsi_memory* memory = &perception->base->memory;
    witsi_sight* sight = &perception->sight;
    for (uint32_t i = 0; i < sight->workers.count; i++) {
        witsi_sight_worker* worker = sight->workers.items[i];
        WITSI_FREE(memory, worker->tags);
        WITSI_FREE(memory, worker->arrivals);
        WITSI_FREE(memory, worker->paired);
        witsi_release(memory, worker, sizeof *worker);
    }
    WITSI_FREE(memory, sight->workers);
    WITSI_FREE(memory, sight->samples);
    WITSI_FREE(memory, sight->poses);
    WITSI_FREE(memory, sight->placed);
    WITSI_FREE(memory, sight->looks);
    WITSI_FREE(memory, sight->waiting);
    witsi_grid_free(memory, &sight->grid);
    witsi_pair_pool_free(memory, &sight->pool);
}

typedef struct sight_job {
    const witsi_perception* perception;
    witsi_look_job* looks;
} sight_job;

static void run_sight_job(void* context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const sight_job* job = context;
    witsi_sight_look(job->perception, job->perception->sight.workers.items[worker], job->looks + begin, end - begin);
}

// Runs every look. A job cannot allocate, so those that ran out of room are moved to the front and run again.
// Returns all their flags together.
static uint32_t run_looks(witsi_perception* perception, bool wide)
{
    witsi_look_job* looks = perception->sight.looks.items;
    sight_job job = {perception, looks};
    uint32_t flags = 0;
    for (uint32_t count = perception->sight.looks.count; count > 0;) {
        witsi_run_job(perception->base, wide && count >= SIGHT_WIDE_LOOKS, run_sight_job, &job, count);
        uint32_t cramped = 0;
        for (uint32_t i = 0; i < count; i++) {
            witsi_look_job look = looks[i];
            flags |= look.flags;
            if (look.flags & WITSI_LOOK_CRAMPED && witsi_pairs_fit(perception, look.watcher, look.wanted)) {
                looks[i] = looks[cramped];
                looks[cramped++] = look;
            }
        }
        count = cramped;
    }
    return flags;
}

witsi_delivery* witsi_sight_deliver(witsi_perception* perception, const witsi_watcher* watcher, wits_entity target,
                                    const wits_vec3* position)
{
    witsi_memo memo = {.target = target, .sense = WITS_SENSE_SIGHT, .state = WITSI_MEMO_LOST};
    if (position) {
        memo = (witsi_memo){.target = target, .position = *position, .receiver = watcher->cone.eye, .strength = 1};
    }
    return witsi_deliver(perception, witsi_entity_index(watcher->entity), &memo, 0);
}

// Auto success leaves the slot as it is, but a listener that asks for every stimulus still hears of it.
static void deliver_unchanged(witsi_perception* perception, const witsi_watcher* watcher, const witsi_pair* pair)
{
    uint32_t entity_index = witsi_entity_index(watcher->entity);
    const witsi_memo* memo =
        witsi_memo_find(witsi_listener_at(perception, entity_index), pair->target, WITS_SENSE_SIGHT);
    if (memo) {
        witsi_memo unchanged = witsi_memo_view(perception, entity_index, memo);
        witsi_deliver(perception, entity_index, &unchanged, 0);
    }
}

static void deliver_news(witsi_perception* perception, const witsi_watcher* watcher)
{
    for (uint32_t i = 0; i < watcher->count; i++) {
        const witsi_pair* pair = &watcher->pairs[i];
        if (pair->outcome == WITS_SIGHT_VISIBLE && pair->point == 0) {
            witsi_delivery* delivery = pair->fresh && watcher->quiet
                                           ? NULL
                                           : witsi_sight_deliver(perception, watcher, pair->target, &pair->anchor);
            if (delivery) {
                delivery->from_pair = true;
            }
        } else if (pair->outcome == WITS_SIGHT_VISIBLE && pair->point != WITSI_ANSWERED_POINT) {
            wits_vec3 point = witsi_sight_point(perception, pair->target, pair->point - 1u);
            witsi_sight_deliver(perception, watcher, pair->target, &point);
        } else if (pair->outcome == WITS_SIGHT_AUTO_SUCCESS && !watcher->quiet) {
            deliver_unchanged(perception, watcher, pair);
        } else if (pair->seen && (pair->outcome == WITS_SIGHT_BLOCKED || witsi_sight_failed(pair->outcome))) {
            witsi_sight_deliver(perception, watcher, pair->target, NULL);
        }
    }
}

// Of the looks, this keeps only those that left something to do.
static void follow_up_looks(witsi_perception* perception)
{
    witsi_look_job* looks = perception->sight.looks.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < perception->sight.looks.count; i++) {
        if (looks[i].flags != 0) {
            looks[count++] = looks[i];
        }
    }
    perception->sight.looks.count = count;
    for (uint32_t i = 0; i < count; i++) {
        if (count - i > 2 * LOOKS_AHEAD) {
            const witsi_watcher* next = looks[i + LOOKS_AHEAD].watcher;
            witsi_prefetch(looks[i + 2 * LOOKS_AHEAD].watcher, sizeof *next);
            witsi_prefetch(witsi_listener_at(perception, witsi_entity_index(next->entity)), 1);
            witsi_pairs_prefetch(next);
        }
        if (looks[i].flags & WITSI_LOOK_NEWS) {
            deliver_news(perception, looks[i].watcher);
        }
        if (looks[i].flags & WITSI_LOOK_ROOMY) {
            witsi_pairs_fit(perception, looks[i].watcher, looks[i].watcher->count * 2);
        }
    }
}

// Callbacks answer in order of priority, so the stimuli from `first` on are put back in entity order.
static void order_sightings(witsi_perception* perception, uint32_t first)
{
    witsi_memory* memory = &perception->base->memory;
    uint32_t count = perception->queue.count - first;
    if (!WITSI_RESERVE(memory, perception->ranking, count) ||
        !WITSI_RESERVE(memory, perception->queue, (size_t)perception->queue.count + count)) {
        return;
    }
    witsi_delivery* sightings = perception->queue.items + first;
    for (uint32_t i = 0; i < count; i++) {
        sightings[count + i] = sightings[i];
        perception->ranking.items[i] = (witsi_ranked){sightings[i].memo.target.id, count + i};
    }
    if (witsi_perception_sort(perception, perception->ranking.items, count)) {
        for (uint32_t i = 0; i < count; i++) {
            sightings[i] = sightings[perception->ranking.items[i].value];
        }
    }
}

void witsi_sight_update(witsi_perception* perception)
{
    witsi_base* base = perception->base;
    witsi_sight* sight = &perception->sight;
    wits_perception_stats* stats = &perception->stats;
    *stats = (wits_perception_stats){.total_traces = stats->total_traces};
    bool asks_host = perception->attitudes.callback != 0;
    if (sight->watcher_count == 0 || !witsi_sight_sample_all(perception, &asks_host)) {
        return;
    }
    bool wide = !asks_host && (!base->physics.occluded || base->physics.thread_safe);
    if (!reserve_sight_workers(perception, wide ? witsi_worker_count(base) : 1)) {
        return;
    }

    uint32_t first = perception->queue.count;
    bool out_of_order = run_looks(perception, wide) & WITSI_LOOK_UNSERVED && witsi_sight_serve(perception);
    follow_up_looks(perception);
    if (out_of_order) {
        order_sightings(perception, first);
    }
    for (uint32_t i = 0; i < sight->workers.count; i++) {
        stats->traces += sight->workers.items[i]->traces;
        sight->workers.items[i]->traces = 0;
    }
    stats->total_traces += stats->traces;
}
