// In each step, a key write aborts 5% of the agents.
#include "tree_crowd.h"

BENCH_ROW(tree_churn)
{
    return bench_tree_crowd(options, 0.05, result);
}
