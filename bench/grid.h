// The uniform grid of the sight baselines.
#pragma once
#include "bench.h"
#include "wits/entity.h"

typedef struct bench_gridded {
    wits_vec3 centre;
    uint32_t agent;
} bench_gridded;

// Start from zeros. It has an empty border, so the nine cells around any agent's exist.
typedef struct bench_grid {
    bench_gridded* sorted; // By cell, row by row.
    uint32_t* cell_of;     // For each agent.
    uint32_t* cell_starts;
    size_t cell_capacity;
    uint32_t columns;
} bench_grid;

// Sorts the agents into cells as wide as their sight. `count` is the same in every call.
BENCH_API void bench_grid_fill(bench_grid* grid, const wits_transform* agents, uint32_t count, float sight_radius);
BENCH_API void bench_grid_free(bench_grid* grid);
