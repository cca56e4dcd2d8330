// Which islands a polygon leads to, and how near it gets to a goal that it cannot reach.
#pragma once
#include "graph.h"

// The latest answers are kept, since many trips start on one island and share a goal.
typedef struct witsi_reach_scratch {
    uint32_t* marks; // By island: `generation` if it can be reached from `island`.
    uint32_t capacity, generation;
    const witsi_islands* islands; // Null if nothing is marked.
    uint64_t revision;
    uint32_t island;
    bool has_nearest;
    wits_vec3 goal;
    witsi_nav_location nearest;
} witsi_reach_scratch;

// Whether any path leads from one polygon to the other. Also false when memory runs out.
bool witsi_can_reach(witsi_reach_scratch* scratch, const witsi_nav_query* query, uint32_t from_poly, uint32_t to_poly);

// The ground nearest to `goal` to which a path leads from the polygon. There is none only if memory runs out.
witsi_nav_location witsi_nearest_reachable(witsi_reach_scratch* scratch, const witsi_nav_query* query,
                                           uint32_t from_poly, wits_vec3 goal);
