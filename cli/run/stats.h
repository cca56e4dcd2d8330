// What `wits run --stats` writes.
#pragma once
#include "sandbox/motion.h"

// Step times are counted in buckets that are each 1% wider than the last, from 10 ns on.
#define STATS_BUCKETS 2600

typedef struct run_stats {
    uint64_t steps;
    double started, spent;
    uint64_t buckets[STATS_BUCKETS];
    sandbox_motion motion;
} run_stats;

void stats_begin_step(run_stats* stats);
void stats_end_step(run_stats* stats);

// The first sink and the last, so that writing the output does not count as stepping.
sandbox_sink_fn stats_pause, stats_carry_on;

void stats_write(const run_stats* stats, sandbox* box, sandbox_text* out);
