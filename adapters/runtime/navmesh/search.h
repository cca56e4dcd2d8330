// Pathfinding. A* or the hierarchy finds a corridor of polygons, and the funnel algorithm turns it into waypoints.
#pragma once
#include "reach.h"
#include "route.h"

// An A* node: the cheapest way found so far across one edge, or through one off-mesh connection.
typedef struct witsi_search_node {
    wits_vec3 point;
    float cost, estimate;
    uint32_t parent;
    uint32_t poly;       // The polygon that the path leaves here.
    uint32_t generation; // The search's generation while open, one more once closed, and less if unvisited.
} witsi_search_node;

// A point at which the path changes direction.
typedef struct witsi_bend {
    witsi_nav_location location; // Its polygon is the one that the path continues through.
    float cost;                  // To the next bend.
    bool at_wall;
} witsi_bend;

// One worker's search memory. It has a node for every edge and connection, so a search never runs out of nodes.
typedef struct witsi_search_scratch {
    witsi_search_node* nodes; // The edges, then the connections, then the goal.
    uint32_t node_capacity;
    uint32_t generation;
    witsi_open_list open;
    witsi_reach_scratch reach;
    witsi_route_scratch route;
    witsi_corridor corridor;
    WITSI_LIST(witsi_bend) bends;
    WITSI_LIST(wits_waypoint) points; // Of all the batch's paths.
} witsi_search_scratch;

void witsi_search_scratch_free(witsi_search_scratch* scratch);

// Appends the waypoints to the scratch's `points`. The result's own `points` stays null, since that array may still
// move. `limit` is the most nodes to reach, or zero for no limit.
wits_path witsi_find_path(witsi_search_scratch* scratch, const witsi_nav_query* query, wits_vec3 from, wits_vec3 to,
                          uint32_t limit);

// Turns the corridor into points, and adds up their cost. False when memory runs out.
bool witsi_pull_string(witsi_search_scratch* scratch, const witsi_nav_query* query, witsi_nav_location start,
                       witsi_nav_location end, float* cost);
