// Local avoidance: the picture of the movers (discs.c), the pass over them (avoidance.c), one mover's choice of
// velocity (dodging.c), the solver behind that (half_planes.c), and the walkable edge (walls.c).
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

#define WITSI_MAX_NEIGHBOURS 8u
// Below this fraction of its speed, a mover is held up.
#define WITSI_HEADWAY 0.5f
#define WITSI_WALL_TOLERANCE 0.002f

// Another mover, as one that is avoiding sees it.
typedef struct witsi_encounter {
    witsi_flat toward; // A unit vector.
    witsi_flat velocity, heading;
    float distance;
    float radius; // Of the two together.
    bool avoids;  // It does half of the avoiding.
} witsi_encounter;

// One mover, while its velocity is being chosen.
typedef struct witsi_avoider {
    witsi_mover* mover;
    const witsi_body* body;
    const wits_navigation* ground; // Null if it is not kept to walkable ground.
    uint32_t worker;
    witsi_flat wanted;   // Along its path.
    witsi_flat velocity; // Of the step before.
    float speed, dt;
    float way;   // To its waypoint.
    float girth; // The fraction of the radii that it respects.
    uint32_t count;
    witsi_encounter encounters[WITSI_MAX_NEIGHBOURS]; // Nearest first.
} witsi_avoider;

// The fraction of its speed at which a velocity takes the mover along its path.
static inline float witsi_headway(const witsi_avoider* self, witsi_flat velocity)
{
    return witsi_flat_dot(velocity, self->wanted) / (self->speed * self->speed);
}

static inline bool witsi_is_wanted(const witsi_avoider* self, witsi_flat velocity)
{
    return velocity.x == self->wanted.x && velocity.z == self->wanted.z;
}

// Whether a step of up to `range` leaves walkable ground by more than `tolerance`. If so, `*limit` gets the steps that
// stay inside the first edge in the way.
bool witsi_walls_block(const witsi_avoider* self, witsi_flat step, float range, float tolerance,
                       witsi_half_plane* limit);

witsi_flat witsi_dodge(const witsi_avoider* self);

// How far a mover looks for others to avoid.
static inline float witsi_neighbour_range(const witsi_movement* movement, const witsi_mover* mover,
                                          const witsi_body* body)
{
    float pace = mover->desc.max_speed * mover->move.desc.speed_scale, dt = (float)movement->base->progress.dt;
    return body->radius + movement->widest_disc + pace * witsi_max(mover->desc.avoidance_horizon, 2 * dt);
}

// Fills the discs, in entity order, and their grid. False when memory runs out.
bool witsi_discs_take(witsi_movement* movement);

// Adjusts the velocity of each mover that avoids others.
void witsi_avoid(witsi_movement* movement);
