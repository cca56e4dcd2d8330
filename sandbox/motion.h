// Measures how well movers move: overlaps, stops, reversals, time spent stuck and detours.
#pragma once
#include "sandbox/list.h"
#include "sandbox/sandbox.h"

/// Two movers on one floor.
typedef struct sandbox_pair {
    wits_entity entities[2];
    float distance; ///< Horizontal, between their centres.
    float radii;    ///< The sum of both.
} sandbox_pair;

/// Calls `visit` for the pairs of movers that are nearer than `distance` plus `share` of their combined radii. In a
/// heap of bodies it leaves some pairs out. False if memory runs out.
bool sandbox_close_pairs(sandbox* box, float distance, float share, void (*visit)(void* user, const sandbox_pair* pair),
                         void* user);

/// A mover that has just been found stuck, or jittering.
typedef struct sandbox_trouble {
    wits_entity entity;
    wits_vec3 position;
    bool jitters;
} sandbox_trouble;

/// Start from zeros. The spec's rules N46 and N47 define each figure.
typedef struct sandbox_motion {
    uint64_t overlaps, stops, reversals;
    double seconds_stuck;
    double walked, shortest;                ///< Metres, over the moves that arrived.
    SANDBOX_LIST(sandbox_trouble) troubles; ///< Of the latest step.
    bool lost_memory;
    SANDBOX_LIST(struct gait) gaits;       // By entity index.
    SANDBOX_LIST(uint64_t) overlapping[2]; // The pairs of the latest step, and of the one before. Sorted.
} sandbox_motion;

/// Call either from a sink, in every step. The first finds only stops, reversals and the stuck, and its cost follows
/// the number that move. The second measures everything.
void sandbox_motion_watch(sandbox_motion* motion, sandbox* box);
void sandbox_motion_measure(sandbox_motion* motion, sandbox* box);

/// How much further than the shortest paths the movers walked, as a fraction of those.
double sandbox_motion_detour(const sandbox_motion* motion);

void sandbox_motion_free(sandbox_motion* motion);
