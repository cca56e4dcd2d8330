// Chooses one mover's velocity. It takes the one nearest to its aim that meets these constraints, most important first:
//
// - It stays on walkable ground.
// - It closes at most its share of the gap to each neighbour, so movers that both avoid never come to overlap.
// - It keeps off collision courses, by optimal reciprocal collision avoidance (ORCA: van den Berg, Guy, Lin and
//   Manocha, 2011). That commits it to one side of each neighbour, so when it gets nowhere it tries other tactics.
#include "movement/avoidance.h"

#define MAX_WALL_PLANES 4u
#define WALL_SECONDS 0.1f
// Courses leave this fraction of the radii to spare.
#define COURSE_MARGIN 0.08f
#define SECONDS_TO_SEPARATE 0.2f
#define CLOSE_HORIZON 0.3f
#define SHORTEST_HORIZON 0.05f
// When the sine of the angle off a head-on course is below this, all movers pass on the same default side.
#define SIDE_BIAS 0.05f
// In a crowd, a mover bears aside from one that is ahead and comes towards it, within this many times their radii.
#define MIN_CROWD_SIZE 4u
#define LANE_RADII 3.0f
#define LANE_COSINE 0.3f
#define LANE_DEGREES 35.0f
// Fractions of the speed: what a later tactic has to gain over an earlier one, and what counts as moving at all.
#define TACTIC_GAIN 0.1f
#define CRAWL_SPEED 0.3f
// Two movers that face each other try only the default side until they have been stuck this long.
#define SECONDS_ON_AGREED_SIDE 0.3f
// Changing the velocity by the whole speed takes this long, which keeps tactics from flickering.
#define SECONDS_TO_SWERVE 0.1f

// Ways of dealing with a neighbour that is in the way.
enum {
    TACTIC_STEP_ASIDE, // Go sideways at once, where plain ORCA would brake.
    TACTIC_OTHER_SIDE, // Pass a neighbour that does not avoid on its other side.
    TACTIC_CLOSE_IN,   // Plain ORCA, with a short horizon.
    TACTIC_KEEP_APART, // Ignore courses, and respect only walls and gaps.
};

// Two movers that both avoid each do half of the work.
static float avoiding_share(const witsi_neighbour* other)
{
    return other->avoids ? 0.5f : 1;
}

static float course_radius(const witsi_neighbour* other)
{
    return other->radius * (1 + COURSE_MARGIN);
}

// Whether that relative velocity brings the two together before the horizon.
static bool is_collision_course(const witsi_neighbour* other, witsi_vec2 closing, float horizon)
{
    float ahead = witsi_vec2_dot(closing, other->toward) * other->distance;
    if (ahead <= 0) {
        return false;
    }
    float speed_squared = witsi_vec2_dot(closing, closing), radius = course_radius(other);
    float time = witsi_min(ahead / speed_squared, horizon);
    return other->distance * other->distance - time * (2 * ahead - time * speed_squared) < radius * radius;
}

// The sign of the turn that takes a course past the other.
static float side_to_pass(const witsi_neighbour* other, witsi_vec2 course)
{
    return witsi_vec2_cross(other->toward, course) > SIDE_BIAS * fabsf(witsi_vec2_dot(other->toward, course)) ? 1 : -1;
}

// The direction that just grazes the other on that side.
static witsi_vec2 grazing_direction(const witsi_neighbour* other, float side)
{
    float radius = course_radius(other), sine = other->distance > radius ? radius / other->distance : 1;
    float cosine = sqrtf(1 - sine * sine);
    return (witsi_vec2){other->toward.x * cosine + other->toward.z * sine * side,
                        other->toward.z * cosine - other->toward.x * sine * side};
}

// The velocities that do the mover's share of gaining `gain` along `normal`.
static witsi_half_plane shared_plane(const witsi_avoider* self, const witsi_neighbour* other, witsi_vec2 normal,
                                     float gain)
{
    return (witsi_half_plane){normal, witsi_vec2_dot(normal, self->velocity) + avoiding_share(other) * gain};
}

// The ORCA half-plane for one neighbour. Its edge is the nearest side of the velocity obstacle, which is the set of
// relative velocities that collide before the horizon.
static witsi_half_plane course_plane(const witsi_avoider* self, const witsi_neighbour* other, witsi_vec2 aim,
                                     float horizon, uint32_t tactic)
{
    witsi_vec2 closing = witsi_vec2_sub(self->velocity, other->velocity), away = witsi_vec2_scale(other->toward, -1);
    float radius = course_radius(other);
    // The two are already too close, so they have to move apart.
    if (other->distance <= radius) {
        float parting = (radius - other->distance) / witsi_max(SECONDS_TO_SEPARATE, self->dt);
        return shared_plane(self, other, away, parting - witsi_vec2_dot(away, closing));
    }

    // Collision courses fill a cone, whose tip is rounded off by those too slow to matter.
    witsi_vec2 aimed_closing = witsi_vec2_sub(aim, other->velocity);
    bool in_the_way = tactic != TACTIC_CLOSE_IN && is_collision_course(other, aimed_closing, horizon);
    witsi_vec2 from_tip = witsi_vec2_sub(closing, witsi_vec2_scale(other->toward, other->distance / horizon));
    float behind = witsi_vec2_dot(from_tip, away) * other->distance,
          length_squared = witsi_vec2_dot(from_tip, from_tip);
    if (!in_the_way && behind > 0 && behind * behind > radius * radius * length_squared) {
        float length = sqrtf(length_squared);
        return shared_plane(self, other, witsi_vec2_scale(from_tip, 1 / length), radius / horizon - length);
    }
    bool under_way = witsi_vec2_dot(closing, other->toward) > CRAWL_SPEED * self->speed;
    float side = side_to_pass(other, under_way ? closing : aimed_closing);
    if (tactic == TACTIC_OTHER_SIDE && in_the_way && !other->avoids) {
        side = -side;
    }
    witsi_vec2 edge = grazing_direction(other, side), normal = {edge.z * side, -edge.x * side};
    return shared_plane(self, other, normal, -witsi_vec2_dot(normal, closing));
}

// Writes a plane for each neighbour that one step could reach, and returns how many there are.
static uint32_t limit_by_gaps(const witsi_avoider* self, witsi_half_plane* planes)
{
    uint32_t count = 0;
    for (const witsi_neighbour* other = self->neighbours; other < self->neighbours + self->neighbour_count; other++) {
        float room = witsi_max(other->distance - other->radius, 0) * avoiding_share(other);
        if (room < self->speed * self->dt && other->distance > 0) {
            planes[count++] = (witsi_half_plane){witsi_vec2_scale(other->toward, -1), -room / self->dt};
        }
    }
    return count;
}

// Writes the tactic's ORCA planes, and returns how many there are.
static uint32_t limit_by_courses(const witsi_avoider* self, witsi_vec2 aim, uint32_t tactic, witsi_half_plane* planes)
{
    // What would happen only after it has arrived is of no concern.
    const witsi_move* move = &self->mover->move;
    float left = (move->remaining - witsi_reach_distance(move, self->body)) / self->speed;
    float horizon = witsi_min(tactic == TACTIC_CLOSE_IN ? CLOSE_HORIZON : self->mover->desc.avoidance_horizon, left);
    horizon = witsi_max(horizon, witsi_max(self->dt, SHORTEST_HORIZON));
    uint32_t count = tactic == TACTIC_KEEP_APART ? 0 : self->neighbour_count;
    for (uint32_t i = 0; i < count; i++) {
        planes[i] = course_plane(self, &self->neighbours[i], aim, horizon, tactic);
    }
    return count;
}

// Solves for one tactic. Few walls ever matter, so a wall's plane is added, and the solver run again, only once a
// velocity has been found to cross it.
static witsi_vec2 try_tactic(const witsi_avoider* self, witsi_vec2 aim, uint32_t tactic)
{
    witsi_half_plane limits[MAX_WALL_PLANES + 2 * WITSI_MAX_NEIGHBOURS];
    uint32_t hard_end = MAX_WALL_PLANES + limit_by_gaps(self, limits + MAX_WALL_PLANES);
    uint32_t end = hard_end + limit_by_courses(self, aim, tactic, limits + hard_end);
    float seconds = witsi_max(witsi_min(WALL_SECONDS, self->waypoint_distance / self->speed), self->dt);
    for (uint32_t first = MAX_WALL_PLANES;; first--) {
        witsi_vec2 velocity = witsi_nearest_velocity(aim, limits + first, hard_end - first, end - first);
        witsi_half_plane wall;
        if (!self->navigation || (witsi_is_preferred(self, velocity) && !self->mover->move.deflected) ||
            !witsi_walls_block(self, witsi_vec2_scale(velocity, seconds), self->speed * seconds, WITSI_WALL_TOLERANCE,
                               &wall)) {
            return velocity;
        }
        if (first == 0) {
            return (witsi_vec2){0, 0};
        }
        limits[first - 1] = (witsi_half_plane){wall.normal, wall.offset / seconds};
    }
}

// Crowds that flow against each other sort themselves into lanes if everyone bears to the same side.
static witsi_vec2 keep_to_lane(const witsi_avoider* self)
{
    witsi_vec2 heading = witsi_vec2_xz(self->mover->move.heading);
    for (uint32_t i = 0; self->neighbour_count >= MIN_CROWD_SIZE && i < self->neighbour_count; i++) {
        const witsi_neighbour* other = &self->neighbours[i];
        if (other->avoids && other->distance < LANE_RADII * other->radius &&
            witsi_vec2_dot(other->heading, heading) < -LANE_COSINE &&
            witsi_vec2_dot(other->toward, heading) > LANE_COSINE) {
            return witsi_vec2_xz(witsi_turn(self->mover->move.velocity, -LANE_DEGREES * self->radius_scale));
        }
    }
    return self->preferred;
}

// Right up against a neighbour, the nearest velocity that is allowed is hardly any. This walks round it instead.
static witsi_vec2 find_way_round(const witsi_avoider* self, witsi_vec2 otherwise)
{
    const witsi_neighbour *other = self->neighbours, *end = other + self->neighbour_count;
    while (other < end && !is_collision_course(other, self->preferred, CLOSE_HORIZON)) {
        other++;
    }
    if (other == end) {
        return otherwise;
    }
    // Both choose the side from their relative motion, so that they do not step the same way.
    witsi_vec2 closing = witsi_vec2_sub(self->velocity, other->velocity);
    witsi_vec2 aimed_closing = witsi_vec2_sub(witsi_vec2_xz(self->mover->move.heading), other->heading);
    float least_drift = CRAWL_SPEED * self->speed;
    float side =
        side_to_pass(other, fabsf(witsi_vec2_cross(other->toward, closing)) > least_drift ? closing : aimed_closing);
    bool other_is_stuck = self->mover->move.stuck_time > SECONDS_ON_AGREED_SIDE &&
                          fabsf(witsi_vec2_cross(other->toward, other->velocity)) < least_drift;
    uint32_t sides = !other->avoids || other_is_stuck ? 2 : 1;
    for (uint32_t i = 0; i < sides; i++) {
        witsi_vec2 direction = grazing_direction(other, i == 0 ? side : -side);
        witsi_vec2 velocity = try_tactic(self, witsi_vec2_scale(direction, self->speed), TACTIC_CLOSE_IN);
        if (witsi_vec2_dot(velocity, direction) > CRAWL_SPEED * self->speed) {
            return velocity;
        }
    }
    return otherwise;
}

// Limits how fast the velocity changes, while still respecting walls and gaps.
static witsi_vec2 swerve_towards(const witsi_avoider* self, witsi_vec2 velocity)
{
    witsi_vec2 change = witsi_vec2_sub(velocity, self->velocity);
    float most = self->speed * self->dt / SECONDS_TO_SWERVE, size_squared = witsi_vec2_dot(change, change);
    if (size_squared <= most * most) {
        return velocity;
    }
    witsi_vec2 aim = witsi_vec2_sub(velocity, witsi_vec2_scale(change, 1 - most / sqrtf(size_squared)));
    float speed = witsi_max(sqrtf(witsi_vec2_dot(aim, aim)), self->speed);
    return try_tactic(self, witsi_vec2_scale(aim, self->speed / speed), TACTIC_KEEP_APART);
}

// Tries the tactics in order until one makes enough headway.
witsi_vec2 witsi_avoidance_velocity(const witsi_avoider* self)
{
    witsi_vec2 aim = keep_to_lane(self), best = try_tactic(self, aim, TACTIC_STEP_ASIDE);
    if (witsi_is_preferred(self, best)) {
        return best;
    }
    bool has_other_side = false;
    for (uint32_t i = 0; i < self->neighbour_count; i++) {
        has_other_side = has_other_side || !self->neighbours[i].avoids;
    }
    for (uint32_t tactic = has_other_side ? TACTIC_OTHER_SIDE : TACTIC_CLOSE_IN;
         tactic <= TACTIC_CLOSE_IN && witsi_headway(self, best) < WITSI_MIN_HEADWAY + TACTIC_GAIN; tactic++) {
        witsi_vec2 velocity = try_tactic(self, aim, tactic);
        if (witsi_headway(self, velocity) > witsi_headway(self, best) + TACTIC_GAIN) {
            best = velocity;
        }
    }
    if (witsi_headway(self, best) < CRAWL_SPEED) {
        best = find_way_round(self, best);
    }
    return witsi_is_preferred(self, best) ? best : swerve_towards(self, best);
}
