// Every agent is waiting.
#include "tree_crowd.h"

BENCH_ROW(tree_idle)
{
    return bench_tree_crowd(options, 0, result);
}
