// The heist example as a small game that needs only wits and its runtime: it spawns the cast, walks the thief, opens
// the vault and moves bodies over the navmesh. A failure ends the program.
#pragma once
#include "wits/adapters/runtime.h"
#include "wits/wits.h"

#define HEIST_STEPS 1000

typedef struct heist {
    wits_world* world;
    wits_instance* level;
    uint32_t door_step; ///< When the vault opens. Zero is never, and then the level is not changed at all.
    wits_entity thief;
    // What a save holds beside the world.
    struct {
        uint64_t hash; ///< Of every event so far.
        uint32_t step, next_stop;
        uint32_t sightings, arrivals;
    } progress;
} heist;

/// `definitions` is the baked examples/heist/heist.yaml. Destroy the world afterwards.
heist heist_begin(const void* definitions, size_t size, wits_instance* level, uint32_t door_step);

void heist_run_to(heist* game, uint32_t step);

/// Of the events, and of the world as it is now.
uint64_t heist_hash(const heist* game);
