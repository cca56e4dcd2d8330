// Local avoidance, which bends each mover's velocity around its neighbours and keeps it on walkable ground:
//
// - avoidance_grid.c copies the movers into a grid.
// - avoidance.c finds each mover's neighbours, and tracks whether it is stuck.
// - avoidance_velocity.c turns the neighbours into half-planes of allowed velocities.
// - avoidance_walls.c does the same for the edges of walkable ground.
// - avoidance_solver.c finds the best velocity in those half-planes.
#pragma once
#include "movement/movers.h"

// A vector in the horizontal plane.
typedef struct witsi_vec2 {
    float x, z;
} witsi_vec2;

static inline witsi_vec2 witsi_vec2_xz(wits_vec3 v)
{
    return (witsi_vec2){v.x, v.z};
}

static inline witsi_vec2 witsi_vec2_sub(witsi_vec2 a, witsi_vec2 b)
{
    return (witsi_vec2){a.x - b.x, a.z - b.z};
}

static inline witsi_vec2 witsi_vec2_scale(witsi_vec2 v, float factor)
{
    return (witsi_vec2){v.x * factor, v.z * factor};
}

static inline float witsi_vec2_dot(witsi_vec2 a, witsi_vec2 b)
{
    return a.x * b.x + a.z * b.z;
}

// Above zero if `b` points to the side of `a` that a positive turn leads to.
static inline float witsi_vec2_cross(witsi_vec2 a, witsi_vec2 b)
{
    return a.z * b.x - a.x * b.z;
}

// The velocities whose component along the unit `normal` is at least `offset`.
typedef struct witsi_half_plane {
    witsi_vec2 normal;
    float offset;
} witsi_half_plane;

// The velocity nearest to `preferred`, and no faster, that lies in all the planes. The first `hard_count` are hard
// constraints, and all allow standing still. A later one that conflicts with those before it is relaxed until it fits.
witsi_vec2 witsi_nearest_velocity(witsi_vec2 preferred, witsi_half_plane* planes, uint32_t hard_count, uint32_t count);

#define WITSI_MAX_NEIGHBOURS 8u
// A mover that goes along its path at less than this fraction of its speed counts as stuck.
#define WITSI_MIN_HEADWAY 0.5f
#define WITSI_WALL_TOLERANCE 0.002f

// A nearby mover, relative to the one that is avoiding it.
typedef struct witsi_neighbour {
    witsi_vec2 toward; // The unit vector towards it.
    witsi_vec2 velocity, heading;
    float distance;
    float radius; // The sum of both radii.
    bool avoids;  // It does half of the avoiding.
} witsi_neighbour;

// One mover, while its velocity is being chosen.
typedef struct witsi_avoider {
    witsi_mover* mover;
    const witsi_body* body;
    const wits_navigation* navigation; // Null if it is not kept to walkable ground.
    uint32_t worker;
    witsi_vec2 preferred; // The velocity that path following chose.
    witsi_vec2 velocity;  // Its velocity in the previous step.
    float speed, dt;
    float waypoint_distance; // Measured horizontally.
    float radius_scale;      // Falls from 1 to 0 as a stuck mover squeezes past others.
    uint32_t neighbour_count;
    witsi_neighbour neighbours[WITSI_MAX_NEIGHBOURS]; // Nearest first.
} witsi_avoider;

// The fraction of its speed at which a velocity takes the mover along its path.
static inline float witsi_headway(const witsi_avoider* self, witsi_vec2 velocity)
{
    return witsi_vec2_dot(velocity, self->preferred) / (self->speed * self->speed);
}

static inline bool witsi_is_preferred(const witsi_avoider* self, witsi_vec2 velocity)
{
    return velocity.x == self->preferred.x && velocity.z == self->preferred.z;
}

// Whether the displacement `step`, of length up to `range`, leaves walkable ground by more than `tolerance`. If so,
// `*limit` gets the half-plane of displacements that stay inside the first edge in the way.
bool witsi_walls_block(const witsi_avoider* self, witsi_vec2 step, float range, float tolerance,
                       witsi_half_plane* limit);

// The velocity to take in place of the preferred one.
witsi_vec2 witsi_avoidance_velocity(const witsi_avoider* self);

// How far a mover looks for others to avoid.
static inline float witsi_neighbour_range(const witsi_movement* movement, const witsi_mover* mover,
                                          const witsi_body* body)
{
    float speed = mover->desc.max_speed * mover->move.desc.speed_scale, dt = (float)movement->base->progress.dt;
    return body->radius + movement->max_radius + speed * witsi_max(mover->desc.avoidance_horizon, 2 * dt);
}

// Fills the obstacles, in entity order, and their grid. False when memory runs out.
bool witsi_avoidance_grid_build(witsi_movement* movement);

// Adjusts the velocity of each mover that avoids others.
void witsi_avoidance_update(witsi_movement* movement);
