// Paths: a search over edges finds the faces to cross, and a string pulled through them gives the points.
#pragma once
#include "graph.h"

// The best way found so far across one edge, or through one jump.
typedef struct witsi_crossing {
    wits_vec3 point;
    float cost, estimate;
    uint32_t parent;
    uint32_t face; // The one that it leaves.
    uint32_t mark; // The search's own while it is open, and one more once it is closed.
} witsi_crossing;

typedef struct witsi_open_crossing {
    float estimate;
    uint32_t index;
} witsi_open_crossing;

typedef struct witsi_bend {
    witsi_spot spot; // With the face that the path goes on through.
    float cost;      // To the next bend.
} witsi_bend;

// One worker's scratch. It has room for every crossing of the graph, so a search never has to give up.
typedef struct witsi_searcher {
    witsi_crossing* crossings; // The edges, then the jumps, then the goal.
    uint32_t* island_marks;
    uint32_t crossing_room, island_room;
    uint32_t mark;
    WITSI_LIST(witsi_open_crossing) open;
    WITSI_LIST(uint32_t) corridor; // Crossings from the start, without the goal.
    WITSI_LIST(witsi_bend) bends;
    WITSI_LIST(wits_waypoint) points; // Of all the batch's paths.
} witsi_searcher;

void witsi_searcher_free(witsi_searcher* searcher);

// False too when memory runs out.
bool witsi_can_reach(witsi_searcher* searcher, const witsi_terrain* terrain, uint32_t from_face, uint32_t to_face);

// Appends the path's points to the searcher's, and leaves its own pointer to them null. A `limit` of zero is none.
wits_path witsi_find_path(witsi_searcher* searcher, const witsi_terrain* terrain, wits_vec3 from, wits_vec3 to,
                          uint32_t limit);

// Turns the corridor into points, and adds up their cost. False when memory runs out.
bool witsi_pull_string(witsi_searcher* searcher, const witsi_terrain* terrain, witsi_spot start, witsi_spot end,
                       float* cost);
