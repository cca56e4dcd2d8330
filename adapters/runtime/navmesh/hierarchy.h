// The hierarchy that makes long paths fast: a binary tree of cells over the tiles, in which each cell holds the cost of
// the cheapest way through it between each pair of its gates. docs/paths.md explains the method.
//
// It depends only on the graph as it is now, never on the changes that led there, and searches only read it.
#pragma once
#include "cluster.h"

// In a `via` table, this plus a child's number says that the way lies wholly in that child.
#define WITSI_VIA_CHILD 254

// One cell's costs under one filter. A cost is infinite where there is no way.
typedef struct witsi_cell_costs {
    float* across; // [outer][outer]: in by the first gate, and out by the second.
    // Of a leaf: for each gate, the `parents` of a flood backwards from it.
    uint16_t* trees;
    // Of a branch. `from_inner` and `to_inner` are [inner][all], and `via` is [all][all]: an inner gate on the way.
    float *from_inner, *to_inner;
    uint8_t* via;
    uint32_t users; // Filters that agree about a cell's areas share its costs.
} witsi_cell_costs;

// A branch's gates are those of its children: first the inner ones, which lead from one child to the other, and then
// the outer ones. All of a leaf's gates are outer.
typedef struct witsi_cell {
    struct witsi_cell *parent, *children[2];
    witsi_cluster* cluster; // Null in a branch.
    uint32_t tile_index;
    uint64_t split; // The highest bit in which its children's Morton codes differ. Zero in a leaf.
    uint64_t areas;
    bool outdated;
    uint32_t inner, outer;
    uint32_t filter_count;
    const witsi_gate** gates; // The outer ones, sorted by key.
    uint16_t* in_child[2];    // For each gate, its index among that child's outer gates, or WITSI_NO_LOCAL.
    witsi_cell_costs** costs; // By filter. Null if the cell has too many gates to be tabled.
} witsi_cell;

typedef struct witsi_hierarchy_tile {
    witsi_cell* leaf; // Null if it has no ground, or is too intricate.
    bool is_intricate, is_stale;
    uint32_t first_arrival;
    uint64_t link_digest, last_link_digest; // Of the connections that start or end in it.
} witsi_hierarchy_tile;

typedef WITSI_LIST(witsi_area_costs) witsi_filter_list;

typedef struct witsi_hierarchy {
    const witsi_area_costs* filters; // The navmesh's own.
    uint32_t filter_count;
    witsi_filter_list tabled; // A copy of the filters that the cells' costs were made for.
    witsi_cell* root;
    WITSI_LIST(witsi_hierarchy_tile) tiles; // By tile index.
    uint32_t intricate_count;
    WITSI_LIST(uint32_t) next_arrivals;
    witsi_flood flood;
} witsi_hierarchy;

// Follows each commit of the graph. If memory runs out the graph is left with no hierarchy until the next one.
void witsi_hierarchy_update(witsi_graph* graph, const witsi_area_costs* filters, uint32_t filter_count);
void witsi_hierarchy_free(witsi_graph* graph);

static inline bool witsi_hierarchy_is_usable(const witsi_graph* graph)
{
    return graph->hierarchy && graph->hierarchy->intricate_count == 0;
}

// Lists a cleared cell's gates, unless it has too many. This and the next return false when memory runs out.
bool witsi_cell_list_gates(witsi_cell* cell);
// Gives a cell with gates its costs under each of `filters`. It keeps those that it had for `tabled` where they fit.
bool witsi_cell_fill_costs(witsi_hierarchy* hierarchy, witsi_cell* cell);
void witsi_cell_clear(witsi_cell* cell);

bool witsi_filters_agree(const witsi_area_costs* a, const witsi_area_costs* b, uint64_t areas);
