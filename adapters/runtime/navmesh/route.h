// Finds a corridor through the hierarchy.
#pragma once
#include "hierarchy.h"

// A step of a corridor: an edge to cross, or a link to take from `from` to `to`.
typedef struct witsi_corridor_portal {
    wits_vec3 from, to;
    uint32_t poly; // The polygon that it leaves.
    uint32_t link_id;
    uint16_t flags, link_area;
} witsi_corridor_portal;

typedef WITSI_LIST(witsi_corridor_portal) witsi_corridor;

typedef struct witsi_rung {
    const witsi_cell* cell;
    uint32_t first; // Where the costs of its gates begin.
} witsi_rung;

// The costs between one end of a trip and the gates of every cell around it. It is kept for the next trip, so trips
// that share an end share its search.
typedef struct witsi_climb {
    const witsi_graph* graph; // Null if it holds nothing.
    uint64_t revision;
    const witsi_area_costs* area_costs;
    witsi_nav_location end;
    witsi_flood flood;
    WITSI_LIST(witsi_rung) rungs; // From the leaf up.
    WITSI_LIST(float) costs;
} witsi_climb;

// A node of the A* between cells that are too large to be joined: a way out of `cell` by one of its outer gates.
typedef struct witsi_exit_node {
    const witsi_cell* cell;
    float cost;
    uint32_t parent;
    uint16_t entry, gate; // Where the path entered the cell, and where it leaves.
    bool closed;
} witsi_exit_node;

typedef struct witsi_route_scratch {
    witsi_climb climbs[2]; // From the start, and to the goal.
    WITSI_LIST(witsi_exit_node) exits;
    WITSI_LIST(witsi_rung) visited; // The cells that have exits, and their first.
    WITSI_LIST(uint32_t) trail;
    witsi_open_list open;
} witsi_route_scratch;

void witsi_route_scratch_free(witsi_route_scratch* scratch);

// The graph's hierarchy must be usable. False if there is no way, or memory runs out.
bool witsi_find_route(witsi_route_scratch* scratch, const witsi_nav_query* query, witsi_nav_location start,
                      witsi_nav_location end, witsi_corridor* corridor);
