#include "sandbox/placement.h"

#include <math.h>

static wits_vec3 between(wits_vec3 from, wits_vec3 to, float part)
{
    return (wits_vec3){from.x + (to.x - from.x) * part, from.y + (to.y - from.y) * part,
                       from.z + (to.z - from.z) * part};
}

// A point just inside a corner. Only at its corners is a polygon's height known.
static wits_vec3 inside_corner(const wits_vec3 corners[3])
{
    return between(corners[0], between(corners[1], corners[2], 0.5f), 0.01f);
}

bool ground_area_find(ground_area* area, const wits_navmesh* navmesh, wits_walker walker, wits_vec3 point)
{
    const wits_navigation* navigation = wits_navmesh_navigation(navmesh);
    wits_nav_polygon polygon;
    double surface = 0;
    for (uint32_t i = 0; wits_navmesh_polygon(navmesh, walker, i, &polygon); i++) {
        wits_vec3 there = inside_corner(polygon.corners);
        wits_trip trips[] = {{.walker = walker, .from = point, .to = there},
                             {.walker = walker, .from = there, .to = point}};
        uint8_t reached[2];
        navigation->reachable(navigation->user, 0, trips, 2, reached);
        for (uint32_t k = 2; reached[0] && reached[1] && k < polygon.corner_count; k++) {
            wits_vec3 a = polygon.corners[0], b = polygon.corners[k - 1], c = polygon.corners[k];
            surface += fabs((double)(b.z - a.z) * (c.x - a.x) - (double)(b.x - a.x) * (c.z - a.z));
            if (!SANDBOX_PUSH(*area, ((ground_triangle){{a, b, c}, surface}))) {
                return false;
            }
        }
    }
    return true;
}

// SplitMix64.
static double random_part(uint64_t* seed)
{
    uint64_t bits = *seed += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

wits_vec3 ground_area_pick(const ground_area* area, const wits_navmesh* navmesh, wits_walker walker, uint64_t* seed)
{
    double wanted = area->items[area->count - 1].surface * random_part(seed);
    uint32_t low = 0;
    for (uint32_t high = area->count - 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (area->items[middle].surface > wanted) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    const wits_vec3* corners = area->items[low].corners;
    wits_vec3 on_side = between(corners[1], corners[2], (float)random_part(seed));
    wits_vec3 point = between(corners[0], on_side, (float)sqrt(random_part(seed)));
    wits_navmesh_move(navmesh, walker, inside_corner(corners), point, &point); // This finds its height.
    return point;
}
