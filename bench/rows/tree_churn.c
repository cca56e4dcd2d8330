// In each step, a key write aborts 5% of the agents. The writes go in one call to wits_set_keys, or with the variant
// single-writes in a call each.
#include "tree_crowd.h"

BENCH_ROW(tree_churn)
{
    return bench_tree_crowd(options, 0.05, result);
}
