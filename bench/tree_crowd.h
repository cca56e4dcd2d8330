// The work of the two tree rows: a crowd on a selector over four guarded sequences of waits.
#pragma once
#include "bench.h"

// In each step, a key write sends `aborted_share` of the agents to another branch.
bool bench_tree_crowd(const bench_options* options, double aborted_share, bench_result* result);
