// A linear program in two dimensions, solved one plane at a time: the best point either lies in the next plane already,
// or moves to that plane's edge.
#include "movement/avoidance.h"

#define PARALLEL_SINE 0.0001f

// Finds the best point on the edge of `plane`, and is false if the speed and the earlier planes leave none.
static bool best_on_edge(witsi_flat wanted, const witsi_half_plane* plane, const witsi_half_plane* earlier,
                         uint32_t count, witsi_flat* best)
{
    float room = witsi_flat_dot(wanted, wanted) - plane->least * plane->least;
    if (room < 0) {
        return false;
    }
    witsi_flat origin = witsi_flat_scale(plane->normal, plane->least), along = {plane->normal.z, -plane->normal.x};
    float high = sqrtf(room), low = -high;
    for (uint32_t i = 0; i < count; i++) {
        float slope = witsi_flat_dot(earlier[i].normal, along);
        float shortfall = earlier[i].least - witsi_flat_dot(earlier[i].normal, origin);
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
    float at = witsi_clamp(witsi_flat_dot(wanted, along), low, high);
    *best = (witsi_flat){origin.x + along.x * at, origin.z + along.z * at};
    return true;
}

witsi_flat witsi_nearest_velocity(witsi_flat wanted, witsi_half_plane* planes, uint32_t firm_count, uint32_t count)
{
    witsi_flat best = wanted;
    for (uint32_t i = 0; i < count; i++) {
        float reached = witsi_flat_dot(planes[i].normal, best);
        if (reached >= planes[i].least || best_on_edge(wanted, &planes[i], planes, i, &best)) {
            continue;
        }
        if (i < firm_count) {
            best = (witsi_flat){0, 0}; // Only rounding can have left no room.
        } else {
            planes[i].least = reached;
        }
    }
    return best;
}
