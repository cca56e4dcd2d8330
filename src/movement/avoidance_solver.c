// Finds the allowed velocity nearest to the preferred one, by incremental linear programming in two dimensions. The
// planes are added one at a time: the best point either lies in the next plane already, or moves to that plane's edge.
#include "movement/avoidance.h"

#define PARALLEL_SINE 0.0001f

// Finds the best point on the edge of `plane`, and is false if the speed and the earlier planes leave none.
static bool best_on_edge(witsi_vec2 preferred, const witsi_half_plane* plane, const witsi_half_plane* earlier,
                         uint32_t count, witsi_vec2* best)
{
    float room = witsi_vec2_dot(preferred, preferred) - plane->offset * plane->offset;
    if (room < 0) {
        return false;
    }
    witsi_vec2 origin = witsi_vec2_scale(plane->normal, plane->offset), along = {plane->normal.z, -plane->normal.x};
    float high = sqrtf(room), low = -high;
    for (uint32_t i = 0; i < count; i++) {
        float slope = witsi_vec2_dot(earlier[i].normal, along);
        float shortfall = earlier[i].offset - witsi_vec2_dot(earlier[i].normal, origin);
        if (slope > PARALLEL_SINE) {
            low = witsi_max(low, shortfall / slope);
        } else if (slope < -PARALLEL_SINE) {
            high = witsi_min(high, shortfall / slope);
        } else if (shortfall > PARALLEL_SINE) {
            return false;
        }
    }
    if (low > high) {
        return false;
    }
    float at = witsi_clamp(witsi_vec2_dot(preferred, along), low, high);
    *best = (witsi_vec2){origin.x + along.x * at, origin.z + along.z * at};
    return true;
}

witsi_vec2 witsi_nearest_velocity(witsi_vec2 preferred, witsi_half_plane* planes, uint32_t hard_count, uint32_t count)
{
    WITSI_ASSERT(hard_count <= count);
    witsi_vec2 best = preferred;
    for (uint32_t i = 0; i < count; i++) {
        float reached = witsi_vec2_dot(planes[i].normal, best);
        if (reached >= planes[i].offset || best_on_edge(preferred, &planes[i], planes, i, &best)) {
            continue;
        }
        if (i < hard_count) {
            best = (witsi_vec2){0, 0}; // Only rounding can have left no room.
        } else {
            planes[i].offset = reached;
        }
    }
    return best;
}
