// The pairs of points that `wits probe` reads: the first six columns of a CSV, or a Moving AI scenario.
#pragma once
#include "adapters/common/data.h"

typedef struct cli_pair {
    wits_vec3 from, to;
} cli_pair;

typedef struct cli_pairs {
    WITSI_LIST(cli_pair) rows;
    uint32_t line, column; // Of the problem.
    char problem[200];
} cli_pairs;

// Rewrites the text as it reads. Start `pairs` from zeros, and free its rows whether or not this succeeds.
bool cli_pairs_read(cli_pairs* pairs, char* text, size_t size);
