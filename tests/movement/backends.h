// Runs a scene at several step lengths, and with less and less of the navigation that a game might offer.
#pragma once
#include "sandbox/motion.h"
#include "support/scenes.h"

enum { EVERY_CALLBACK, PATHS_AND_PHYSICS, PATHS_ONLY, BACKEND_COUNT };

// Gives the world only those of the level's callbacks.
void limit_backend(play* p, uint32_t backend);

// The most of each figure in any run.
typedef struct quality {
    uint64_t overlaps, stops, reversals;
    double seconds_stuck;
} quality;

// `yaml` ends inside its `scene` map, with a line end. Fails the test unless it passes with the first `backends`
// backends, at 10, 30, 60 and 240 steps a second, and goes on the same way after a restore.
quality assert_passes_everywhere(const char* yaml, uint32_t backends);
