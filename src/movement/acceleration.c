// A mover's `max_acceleration`. It has to brake ahead of time, or it would overshoot each corner and circle its goal.
#include "movement/avoidance.h"

// How wide of its path a mover may swing after a corner.
#define CORNER_SWING 0.1f
// It plans to brake a little more gently than it can, which leaves some acceleration for steering.
#define BRAKING_SHARE 0.85f

// While it turns, it aims at no more than this fraction of its top speed above the speed that it has.
#define TURNING_SHARE 0.03f

// The speed from which it can slow to `final` within `distance`, in steps of `dt`.
static float speed_before(float final, float distance, float braking, float dt)
{
    float lag = braking * dt / 2;
    return sqrtf((final + lag) * (final + lag) + 2 * braking * witsi_max(distance, 0)) - lag;
}

float witsi_braking_speed(const witsi_avoider* self)
{
    const witsi_mover* mover = self->mover;
    const witsi_move* move = &mover->move;
    float braking = BRAKING_SHARE * mover->desc.max_acceleration;
    // It arrives at a crawl, or at the speed of a goal that is running away.
    float final = witsi_max(braking * self->dt, 0.05f * self->speed);
    const witsi_body* goal =
        witsi_move_tracks(move) ? witsi_body_of(self->movement->entities, move->desc.entity) : NULL;
    final += goal ? witsi_max(witsi_vec2_dot(witsi_vec2_xz(goal->velocity), self->heading), 0) : 0;
    float speed = speed_before(final, self->distance_left, braking, self->dt);

    witsi_vec2 before = self->heading;
    float distance = self->waypoint_distance;
    for (uint32_t i = move->next; i + 1 < mover->path.count && 2 * braking * distance < self->speed * self->speed;
         i++) {
        witsi_vec2 leg = witsi_vec2_xz(witsi_sub(mover->path.items[i + 1].position, mover->path.items[i].position));
        witsi_vec2 after = witsi_vec2_normalize(leg);
        // The part of its speed that goes across the next leg has to be lost within the swing.
        float across = witsi_vec2_dot(before, after) > 0 ? fabsf(witsi_vec2_cross(before, after)) : 1;
        float corner = sqrtf(2 * braking * CORNER_SWING) / witsi_max(across, 0.01f);
        speed = witsi_min(speed, speed_before(corner, distance, braking, self->dt));
        distance += witsi_vec2_length(leg);
        before = after;
    }
    return speed;
}

witsi_vec2 witsi_accelerate(const witsi_avoider* self, witsi_vec2 wish)
{
    float most = self->mover->desc.max_acceleration * self->dt;
    witsi_vec2 change = witsi_vec2_sub(wish, self->state->velocity);
    if (most == 0 || witsi_vec2_dot(change, change) <= most * most) {
        return wish;
    }
    // It turns before it speeds up, or it would swing wide.
    float along = witsi_max(witsi_vec2_dot(self->state->velocity, witsi_vec2_normalize(wish)), 0);
    change = witsi_vec2_sub(witsi_vec2_limit(wish, along + witsi_max(most, TURNING_SHARE * self->top_speed)),
                            self->state->velocity);
    return witsi_vec2_add(self->state->velocity, witsi_vec2_limit(change, most));
}
