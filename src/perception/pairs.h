// Sight's state: for each listener, the pairs that are in its cone or that it sees.
//
// Most pairs end a step as they began it. Such a pair touches neither the listener's memory nor the stimulus queue:
// while it is `fresh` it holds the slot's positions itself.
#pragma once
#include "entity/entities.h"
#include "wits/sight.h"

typedef struct witsi_perception witsi_perception;

#define WITSI_VISIBILITY_PURPOSE "visibility"

// The `point` of a pair that a visibility callback has found visible.
#define WITSI_ANSWERED_POINT 255u

typedef struct witsi_pair {
    wits_entity target;
    wits_vec3 anchor; // The target's centre at the latest successful check.
    wits_vec3 eye;    // The listener's, then.
    uint32_t waited;
    uint8_t outcome; // WITS_SIGHT_*, of the latest update.
    uint8_t point;   // The sight point traced last, from 1. Zero is the centre.
    bool seen : 1;   // The sight slot is active.
    bool fresh : 1;  // That slot's position is `anchor`, seen from `eye` with strength 1.
    bool pending : 1;
    union {
        wits_ray_hint hint;
        struct { // While it is pending.
            uint64_t asked_in;
            double deadline;
            wits_visibility_answer answer;
        } question;
    };
} witsi_pair;

// A listener's sight config in the form that the checks use, and its view as last sampled.
typedef struct witsi_watcher {
    witsi_pair* pairs; // In entity order.
    uint32_t count, capacity;
    wits_entity entity;
    wits_vec3 eye, look;
    float radius, lose_radius;
    float min_cosine, sine; // Of the half angle.
    float backward_offset, near_clip, auto_range;
    uint32_t channel;
    uint8_t team; // Plus one.
    uint8_t detect;
    bool enabled;
    bool quiet;        // Its sight notifies only on a change.
    bool own_attitude; // It has an attitude function.
    bool sampled;
    double next_think;
} witsi_watcher;

enum { WITSI_CHECK_CENTRE, WITSI_CHECK_POINTS, WITSI_CHECK_CALLBACK };

// An entity as sampled for a sight update.
typedef struct witsi_sight_sample {
    wits_entity source; // Zero unless it is one.
    wits_vec3 centre;
    float visibility;
    float radius; // Of its own sight.
    uint8_t team_bit;
    uint8_t check;
    bool looks;     // Its own pairs are checked in this update,
    bool asks_host; // with an attitude function.
} witsi_sight_sample;

// What is left to do for a watcher, on the stepping thread, after its job.
enum {
    WITSI_LOOK_NEWS = 1 << 0,     // Some pair has a stimulus to queue.
    WITSI_LOOK_UNSERVED = 1 << 1, // Some pair waits for the budget or for a callback.
    WITSI_LOOK_CRAMPED = 1 << 2,  // It needs room for `wanted` pairs, and then its job again.
    WITSI_LOOK_ROOMY = 1 << 3,    // It has far more room than pairs.
};

typedef struct witsi_look_job {
    witsi_watcher* watcher;
    uint32_t wanted;
    uint32_t flags;
} witsi_look_job;

// A pair that is served on the stepping thread.
typedef struct witsi_waiting_pair {
    witsi_look_job* look;
    witsi_pair* pair;
} witsi_waiting_pair;

#define WITSI_PAIR_CLASSES 23u

typedef struct witsi_pair_chunk {
    uint8_t* bytes;
    size_t size;
} witsi_pair_chunk;

// Blocks of pairs, whose capacities are powers of two. Listeners trade them as crowds come and go.
typedef struct witsi_pair_pool {
    void* free_blocks[WITSI_PAIR_CLASSES];
    WITSI_ARRAY(witsi_pair_chunk) chunks;
    size_t used, total; // Of the last chunk, and the size of all.
} witsi_pair_pool;

typedef struct witsi_sight {
    witsi_table* watchers;
    uint32_t watcher_count; // Of those enabled.
    witsi_pair_pool pool;

    // Made anew by each update.
    WITSI_ARRAY(witsi_sight_sample) samples; // By slot.
    witsi_grid grid;                         // Of the sources, tagged with their team's bit above their slot.
    WITSI_ARRAY(witsi_look_job) looks;       // In the grid's order, so that neighbours share what is in the cache.
    WITSI_ARRAY(witsi_waiting_pair) waiting;
    WITSI_ARRAY(struct witsi_sight_worker*) workers;
} witsi_sight;

static inline witsi_watcher* witsi_watcher_at(const witsi_sight* sight, uint32_t slot)
{
    return witsi_record(sight->watchers, slot);
}

static inline bool witsi_sight_failed(uint32_t outcome)
{
    return outcome < WITS_SIGHT_AWAITING_BUDGET && outcome != WITS_SIGHT_AUTO_SUCCESS;
}

static inline void witsi_pair_end_question(witsi_pair* pair)
{
    if (pair->pending) {
        pair->pending = false;
        memset(&pair->hint, 0, sizeof pair->hint);
    }
}

witsi_pair* witsi_pair_find(const witsi_watcher* watcher, wits_entity target);
// Null if there is no memory for a new one.
witsi_pair* witsi_pair_ensure(witsi_perception* perception, witsi_watcher* watcher, wits_entity target);

// Moves the pairs to the smallest block that holds `wanted`, which is no fewer than there are.
bool witsi_pairs_fit(witsi_perception* perception, witsi_watcher* watcher, uint32_t wanted);
void witsi_pairs_release(witsi_perception* perception, witsi_watcher* watcher);
void witsi_pair_pool_free(witsi_memory* memory, witsi_pair_pool* pool);
