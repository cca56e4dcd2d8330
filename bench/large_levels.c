// Large levels, for the rows about long paths.
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROOMS = 56, PITCH = 9, SIDE = ROOMS * PITCH + 1, HEADER = 64 };

wits_level* bench_large_level(const bench_options* options, const char* name)
{
    char usual[4096];
    const char* shared = getenv("WITS_SHARED");
    snprintf(usual, sizeof usual, "%s/data/grids/%s.map", shared ? shared : PROJECT_FOLDER "/../shared", name);
    if (!options->level && access(usual, R_OK) != 0) {
        return NULL;
    }
    wits_level* level = wits_level_create();
    wits_error error;
    if (wits_level_add_file(level, options->level ? options->level : usual, 0, WITS_UP_FROM_FILE, &error) != WITS_OK) {
        bench_fail(error.text);
    }
    return level;
}

static void open_cells(char* rows, int x, int z, int width, int depth)
{
    for (int row = z; row < z + depth; row++) {
        memset(&rows[row * (SIDE + 1) + x], '.', (size_t)width);
    }
}

// The sidewinder algorithm: each row is cut into runs of rooms, and each run opens once to the row before it. One more
// wall in twenty is left out, so that there is a choice of ways.
wits_level* bench_maze(void)
{
    fputs("wits-bench: the grid maps are absent, so this is measured on the project's own maze\n", stderr);
    char* text = bench_allocate(HEADER + SIDE * (SIDE + 1), 1);
    char* rows = text + snprintf(text, HEADER, "height %d\nwidth %d\nmap\n", SIDE, SIDE);
    for (int i = 0; i < SIDE * (SIDE + 1); i++) {
        rows[i] = i % (SIDE + 1) == SIDE ? '\n' : '@';
    }
    uint64_t seed = 1;
    for (int z = 0; z < ROOMS; z++) {
        for (int x = 0, first = 0; x < ROOMS; x++) {
            bool last = x + 1 == ROOMS, ends_run = last || (z > 0 && bench_random(&seed) < 0.5f);
            bool goes_on = !ends_run || (!last && bench_random(&seed) < 0.05f);
            open_cells(rows, 1 + x * PITCH, 1 + z * PITCH, PITCH - !goes_on, PITCH - 1);
            if (ends_run && z > 0) {
                int door = first + (int)(bench_random(&seed) * (float)(x + 1 - first));
                open_cells(rows, 1 + door * PITCH, z * PITCH, PITCH - 1, 1);
            }
            first = ends_run ? x + 1 : first;
        }
    }
    wits_level* level = wits_level_create();
    wits_error error;
    if (wits_level_add_grid(level, "maze", text, strlen(text), &error) != WITS_OK) {
        bench_fail(error.text);
    }
    free(text);
    return level;
}
