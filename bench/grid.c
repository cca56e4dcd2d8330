#include "grid.h"

#include <stdlib.h>
#include <string.h>

void bench_grid_fill(bench_grid* grid, const wits_transform* agents, uint32_t count, float sight_radius)
{
    wits_vec3 low = agents[0].position, high = low;
    for (uint32_t i = 1; i < count; i++) {
        wits_vec3 at = agents[i].position;
        low = (wits_vec3){at.x < low.x ? at.x : low.x, 0, at.z < low.z ? at.z : low.z};
        high = (wits_vec3){at.x > high.x ? at.x : high.x, 0, at.z > high.z ? at.z : high.z};
    }
    const float cells_per_metre = 1 / (sight_radius * 1.001f);
    grid->columns = (uint32_t)((high.x - low.x) * cells_per_metre) + 3;
    size_t cells = grid->columns * ((size_t)((high.z - low.z) * cells_per_metre) + 3);
    if (cells + 2 > grid->cell_capacity) {
        bench_grid_free(grid);
        grid->cell_capacity = 2 * cells + 2;
        grid->cell_starts = bench_allocate(grid->cell_capacity, sizeof *grid->cell_starts);
        grid->cell_of = bench_allocate(count, sizeof *grid->cell_of);
        grid->sorted = bench_allocate(count, sizeof *grid->sorted);
    }
    uint32_t* starts = memset(grid->cell_starts, 0, (cells + 2) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        wits_vec3 at = agents[i].position;
        grid->cell_of[i] = ((uint32_t)((at.z - low.z) * cells_per_metre) + 1) * grid->columns +
                           (uint32_t)((at.x - low.x) * cells_per_metre) + 1;
        starts[grid->cell_of[i] + 2]++;
    }
    for (size_t cell = 2; cell < cells + 2; cell++) {
        starts[cell] += starts[cell - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        wits_vec3 at = agents[i].position;
        grid->sorted[starts[grid->cell_of[i] + 1]++] = (bench_gridded){{at.x, at.y + BENCH_WALKER_HEIGHT / 2, at.z}, i};
    }
}

void bench_grid_free(bench_grid* grid)
{
    free(grid->sorted);
    free(grid->cell_of);
    free(grid->cell_starts);
}
