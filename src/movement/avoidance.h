// Local avoidance: choosing velocities (avoidance.c), the limits on one (half_planes.c), and the walkable edge
// (walls.c).
#pragma once
#include "movement/movers.h"

// A horizontal vector.
typedef struct witsi_flat {
    float x, z;
} witsi_flat;

static inline witsi_flat witsi_flatten(wits_vec3 v)
{
    return (witsi_flat){v.x, v.z};
}

static inline witsi_flat witsi_flat_sub(witsi_flat a, witsi_flat b)
{
    return (witsi_flat){a.x - b.x, a.z - b.z};
}

static inline witsi_flat witsi_flat_scale(witsi_flat v, float factor)
{
    return (witsi_flat){v.x * factor, v.z * factor};
}

static inline float witsi_flat_dot(witsi_flat a, witsi_flat b)
{
    return a.x * b.x + a.z * b.z;
}

// Above zero if `b` points to the side of `a` that a positive turn leads to.
static inline float witsi_flat_cross(witsi_flat a, witsi_flat b)
{
    return a.z * b.x - a.x * b.z;
}

// The velocities whose component along the unit `normal` is at least `least`.
typedef struct witsi_half_plane {
    witsi_flat normal;
    float least;
} witsi_half_plane;

// The velocity nearest to `wanted`, and no faster, that lies in the planes. The first `firm_count` all allow standing
// still. Any later one that does not fit with those before it is loosened until it does.
witsi_flat witsi_nearest_velocity(witsi_flat wanted, witsi_half_plane* planes, uint32_t firm_count, uint32_t count);

// Makes sure that the mover knows the edges within `range` of its body. Jobs may call it.
void witsi_walls_refresh(const wits_navigation* navigation, uint32_t worker, witsi_mover* mover, const witsi_body* body,
                         float range);

// Whether a step from `position` leaves walkable ground by more than `tolerance`. If so, `*limit` gets the steps that
// stay inside the first edge in the way.
bool witsi_walls_block(const witsi_walls* walls, wits_vec3 position, witsi_flat step, float tolerance,
                       witsi_half_plane* limit);

// Adjusts the velocity of each mover that avoids others.
void witsi_avoid(witsi_movement* movement);
