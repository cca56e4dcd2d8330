#include "reach.h"

// Marks the polygon's island, and every island that one-way links lead to from it.
static bool mark_islands_from(witsi_reach_scratch* scratch, const witsi_nav_query* query, uint32_t poly)
{
    const witsi_islands* islands = query->islands;
    uint32_t island = witsi_island_of(query, poly), count = query->graph->region_count;
    if (scratch->islands == islands && scratch->revision == query->graph->revision && scratch->island == island) {
        return true;
    }
    if (count > scratch->capacity || scratch->generation == UINT32_MAX) {
        free(scratch->marks);
        *scratch = (witsi_reach_scratch){.marks = witsi_calloc(count + count / 4, sizeof *scratch->marks)};
        if (!scratch->marks) {
            return false;
        }
        scratch->capacity = count + count / 4;
    }
    uint32_t *marks = scratch->marks, generation = ++scratch->generation;
    marks[island] = generation;
    for (bool spreading = true; spreading;) {
        spreading = false;
        for (uint32_t i = 0; i < islands->one_way_links.count; i++) {
            witsi_island_link link = islands->one_way_links.items[i];
            if (marks[link.from] == generation && marks[link.to] != generation) {
                marks[link.to] = generation;
                spreading = true;
            }
        }
    }
    scratch->islands = islands;
    scratch->revision = query->graph->revision;
    scratch->island = island;
    scratch->has_nearest = false;
    return true;
}

bool witsi_can_reach(witsi_reach_scratch* scratch, const witsi_nav_query* query, uint32_t from_poly, uint32_t to_poly)
{
    if (from_poly == WITSI_NONE || to_poly == WITSI_NONE) {
        return false;
    }
    if (witsi_island_of(query, from_poly) == witsi_island_of(query, to_poly)) {
        return true;
    }
    return query->islands->one_way_links.count > 0 && mark_islands_from(scratch, query, from_poly) &&
           scratch->marks[witsi_island_of(query, to_poly)] == scratch->generation;
}

witsi_nav_location witsi_nearest_reachable(witsi_reach_scratch* scratch, const witsi_nav_query* query,
                                           uint32_t from_poly, wits_vec3 goal)
{
    if (!mark_islands_from(scratch, query, from_poly)) {
        return (witsi_nav_location){goal, WITSI_NONE};
    }
    if (!scratch->has_nearest || !witsi_has_same_bits(scratch->goal, goal)) {
        witsi_nav_extents anywhere = {FLT_MAX, FLT_MAX, FLT_MAX, scratch->marks, scratch->generation};
        scratch->nearest = witsi_nearest_location(query, goal, anywhere);
        scratch->goal = goal;
        scratch->has_nearest = true;
    }
    return scratch->nearest;
}
