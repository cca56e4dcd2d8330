// Each mover takes the velocity nearest to the one that it wants, within three ranks of limits:
//
// - It stays on walkable ground.
// - It closes at most its share of the gap to each neighbour, so movers that both avoid never come to overlap.
// - It keeps off collision courses, by optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha,
//   2011). Where that would have it brake for a neighbour in its way, it steps aside instead, which keeps crowds
//   moving.
//
// Limits alone can jam, so a mover that is held up for long takes itself to be ever thinner. Others still give it its
// full room, and so make way.
#include "movement/avoidance.h"

#define MOST_NEIGHBOURS 8u
#define MOST_WALL_LIMITS 4u
#define AVOIDANCE_CELL_SIZE 3.0f
#define FEWEST_WIDE_AVOIDERS 128u
// Courses leave this fraction of the radii to spare.
#define COURSE_MARGIN 0.08f
#define SECONDS_TO_SEPARATE 0.4f
#define SECONDS_TO_THIN 0.5f
// Below this fraction of its speed, a mover is held up.
#define HEADWAY 0.5f
// A later tactic has to gain this fraction of the speed over an earlier one.
#define TACTIC_GAIN 0.1f
#define CLOSE_HORIZON 0.3f
// In a crowd, a mover bears aside from one that is ahead and comes towards it, within this many times their radii.
#define FEWEST_IN_CROWD 4u
#define LANE_RADII 3.0f
#define LANE_COSINE 0.3f
#define LANE_DEGREES 35.0f
// A course that is off centre by a smaller sine than this passes on the agreed side.
#define SIDE_BIAS 0.05f
#define WALL_SECONDS 0.1f
#define WALL_TOLERANCE 0.002f
// How far ahead a mover that was pushed aside looks for ground between it and its waypoint.
#define DETOUR_LOOKAHEAD 0.75f
#define DETOUR_TOLERANCE 0.05f

// Ways of dealing with a neighbour that is in the way, in the order in which they are tried.
enum { STEP_ASIDE, TAKE_OTHER_SIDE, CLOSE_IN };

typedef struct neighbour {
    float distance_squared;
    uint32_t index; // In the grid.
} neighbour;

// One mover, while its velocity is being chosen.
typedef struct avoider {
    witsi_mover* mover;
    const witsi_body* body;
    uint32_t index;
    witsi_flat wanted;   // Along its path.
    witsi_flat aimed;    // The same, or turned aside to keep to its lane.
    witsi_flat velocity; // Of the step before.
    float speed, dt, horizon;
    float girth; // The fraction of the radii that it respects.
    neighbour neighbours[MOST_NEIGHBOURS];
    uint32_t neighbour_count;
} avoider;

static void note_neighbour(avoider* self, neighbour found)
{
    uint32_t at = self->neighbour_count < MOST_NEIGHBOURS ? self->neighbour_count++ : MOST_NEIGHBOURS - 1;
    for (; at > 0 && self->neighbours[at - 1].distance_squared > found.distance_squared; at--) {
        self->neighbours[at] = self->neighbours[at - 1];
    }
    self->neighbours[at] = found;
}

static void find_neighbours(const witsi_movement* movement, avoider* self)
{
    const witsi_grid* grid = &movement->grid;
    const witsi_move* move = &self->mover->move;
    wits_vec3 at = self->body->position;
    float pace = self->mover->desc.max_speed * move->desc.speed_scale;
    float range = self->body->radius + movement->widest_disc + pace * witsi_max(self->horizon, 2 * self->dt);
    float limit = range * range;
    uint32_t goal =
        witsi_body_of(movement->entities, move->desc.entity) ? witsi_slot(move->desc.entity) : WITSI_NO_SLOT;
    witsi_grid_window window = witsi_grid_window_around(grid, at, range);
    for (uint32_t row = window.row; row < window.row_end; row++) {
        for (uint32_t i = witsi_grid_run_begin(grid, &window, row), end = witsi_grid_run_end(grid, &window, row);
             i < end; i++) {
            float x = grid->x.items[i] - at.x, z = grid->z.items[i] - at.z, distance_squared = x * x + z * z;
            if (distance_squared >= limit || i == self->index) {
                continue;
            }
            const witsi_disc* disc = &movement->sorted_discs.items[i];
            float rise = grid->y.items[i] - at.y;
            float storey = witsi_max(rise > 0 ? self->body->height : disc->height, self->mover->desc.reach_height);
            if (fabsf(rise) < storey && disc->slot != goal && disc->radius + self->body->radius > 0) {
                note_neighbour(self, (neighbour){distance_squared, i});
                limit = self->neighbour_count < MOST_NEIGHBOURS
                            ? limit
                            : self->neighbours[MOST_NEIGHBOURS - 1].distance_squared;
            }
        }
    }
}

// Two movers, as the first sees them.
typedef struct encounter {
    witsi_flat toward; // A unit vector.
    witsi_flat other_velocity;
    float distance, radius;
    float share; // How much of the avoiding is the first one's to do.
} encounter;

static encounter meet(const witsi_movement* movement, const avoider* self, const neighbour* other)
{
    const witsi_disc* disc = &movement->sorted_discs.items[other->index];
    witsi_flat offset = {movement->grid.x.items[other->index] - self->body->position.x,
                         movement->grid.z.items[other->index] - self->body->position.z};
    float distance = sqrtf(other->distance_squared);
    return (encounter){
        .toward = distance > 0 ? witsi_flat_scale(offset, 1 / distance)
                               : (witsi_flat){other->index > self->index ? 1.0f : -1.0f, 0},
        .other_velocity = {disc->velocity_x, disc->velocity_z},
        .distance = distance,
        .radius = (self->body->radius + disc->radius) * self->girth,
        .share = disc->avoids ? 0.5f : 1,
    };
}

// Whether that relative velocity brings the two within `radius` of each other before the horizon.
static bool is_collision_course(const encounter* pair, witsi_flat closing, float radius, float horizon)
{
    float ahead = witsi_flat_dot(closing, pair->toward) * pair->distance,
          speed_squared = witsi_flat_dot(closing, closing);
    if (ahead <= 0) {
        return false;
    }
    float time = witsi_min(ahead / speed_squared, horizon);
    return pair->distance * pair->distance - time * (2 * ahead - time * speed_squared) < radius * radius;
}

// The plane whose edge is the given part of the way from the mover's velocity to one that gains `gain` along `normal`.
static witsi_half_plane shared_plane(const avoider* self, const encounter* pair, witsi_flat normal, float gain)
{
    return (witsi_half_plane){normal, witsi_flat_dot(normal, self->velocity) + pair->share * gain};
}

static witsi_half_plane course_plane(const avoider* self, const encounter* pair, float horizon, uint32_t tactic)
{
    witsi_flat closing = witsi_flat_sub(self->velocity, pair->other_velocity);
    witsi_flat wanted_closing = witsi_flat_sub(self->aimed, pair->other_velocity);
    float radius = pair->radius * (1 + COURSE_MARGIN);
    bool in_the_way = is_collision_course(pair, wanted_closing, radius, horizon);
    witsi_flat away = witsi_flat_scale(pair->toward, -1);
    if (pair->distance <= radius) {
        float parting = (radius - pair->distance) / witsi_max(SECONDS_TO_SEPARATE, self->dt);
        return shared_plane(self, pair, away, parting - witsi_flat_dot(away, closing));
    }

    // Collision courses fill a cone, whose tip is rounded off by those too slow to matter.
    float sine = radius / pair->distance;
    witsi_flat from_tip = witsi_flat_sub(closing, witsi_flat_scale(pair->toward, pair->distance / horizon));
    float behind = witsi_flat_dot(from_tip, away), length_squared = witsi_flat_dot(from_tip, from_tip);
    if ((!in_the_way || tactic == CLOSE_IN) && behind > 0 && behind * behind > sine * sine * length_squared) {
        float length = sqrtf(length_squared);
        return shared_plane(self, pair, witsi_flat_scale(from_tip, 1 / length), radius / horizon - length);
    }
    witsi_flat course = witsi_flat_dot(closing, pair->toward) > HEADWAY / 2 * self->speed ? closing : wanted_closing;
    float off_centre = witsi_flat_cross(pair->toward, course);
    float side = off_centre > SIDE_BIAS * fabsf(witsi_flat_dot(pair->toward, course)) ? 1.0f : -1.0f;
    side = tactic == TAKE_OTHER_SIDE && in_the_way && pair->share == 1 ? -side : side;
    float cosine = sqrtf(1 - sine * sine) * side;
    witsi_flat normal = {pair->toward.z * cosine + away.x * sine, away.z * sine - pair->toward.x * cosine};
    return shared_plane(self, pair, normal, -witsi_flat_dot(normal, closing));
}

// Writes the firm planes and then the others, and returns how many are firm.
static uint32_t limit_by_neighbours(const witsi_movement* movement, const avoider* self, uint32_t tactic,
                                    witsi_half_plane* planes)
{
    // What would happen only after it has arrived is of no concern.
    const witsi_move* move = &self->mover->move;
    float left = (move->remaining - witsi_reach_distance(move, self->body)) / self->speed;
    float horizon =
        witsi_max(witsi_min(tactic == CLOSE_IN ? CLOSE_HORIZON : self->horizon, left), witsi_max(self->dt, 0.05f));
    encounter pairs[MOST_NEIGHBOURS];
    uint32_t firm_count = 0;
    for (uint32_t i = 0; i < self->neighbour_count; i++) {
        pairs[i] = meet(movement, self, &self->neighbours[i]);
        float fastest = witsi_max(pairs[i].distance - pairs[i].radius, 0) * pairs[i].share / self->dt;
        if (fastest < self->speed && pairs[i].distance > 0) {
            planes[firm_count++] = (witsi_half_plane){witsi_flat_scale(pairs[i].toward, -1), -fastest};
        }
    }
    for (uint32_t i = 0; i < self->neighbour_count; i++) {
        planes[firm_count + i] = course_plane(self, &pairs[i], horizon, tactic);
    }
    return firm_count;
}

static bool minds_walls(const witsi_movement* movement, const witsi_mover* mover)
{
    return movement->base->navigation.walls && mover->move.desc.use_pathfinding && !witsi_mover_at_link(mover);
}

// Few edges ever matter, so each becomes a limit only once a velocity has been found to cross it.
static witsi_flat try_tactic(const witsi_movement* movement, const avoider* self, uint32_t tactic, uint32_t worker)
{
    witsi_half_plane limits[MOST_WALL_LIMITS + 2 * MOST_NEIGHBOURS], tried[WITS_COUNT(limits)];
    uint32_t first = MOST_WALL_LIMITS;
    uint32_t firm_end = first + limit_by_neighbours(movement, self, tactic, limits + first);
    uint32_t end = firm_end + self->neighbour_count;
    float way = witsi_horizontal_distance(witsi_mover_waypoint(self->mover), self->body->position);
    float seconds = witsi_max(witsi_min(WALL_SECONDS, way / self->speed), self->dt);
    for (;; first--) {
        memcpy(tried, limits + first, (end - first) * sizeof *limits);
        witsi_flat velocity = witsi_nearest_velocity(self->aimed, tried, firm_end - first, end - first);
        bool on_course = velocity.x == self->wanted.x && velocity.z == self->wanted.z && !self->mover->move.deflected;
        if (on_course || !minds_walls(movement, self->mover)) {
            return velocity;
        }
        witsi_half_plane wall;
        witsi_walls_refresh(&movement->base->navigation, worker, self->mover, self->body, self->speed * seconds);
        if (!witsi_walls_block(&self->mover->walls, self->body->position, witsi_flat_scale(velocity, seconds),
                               WALL_TOLERANCE, &wall)) {
            return velocity;
        }
        if (first == 0) {
            return (witsi_flat){0, 0};
        }
        limits[first - 1] = (witsi_half_plane){wall.normal, wall.least / seconds};
    }
}

static float headway_of(const avoider* self, witsi_flat velocity)
{
    return witsi_flat_dot(velocity, self->wanted) / (self->speed * self->speed);
}

// Crowds that flow against each other sort themselves into lanes if everyone bears to the same side.
static bool is_in_counterflow(const witsi_movement* movement, const avoider* self)
{
    witsi_flat heading = witsi_flatten(self->mover->move.heading);
    for (uint32_t i = 0; self->neighbour_count >= FEWEST_IN_CROWD && i < self->neighbour_count; i++) {
        const witsi_disc* disc = &movement->sorted_discs.items[self->neighbours[i].index];
        if (disc->avoids && disc->heading_x * heading.x + disc->heading_z * heading.z < -LANE_COSINE) {
            encounter pair = meet(movement, self, &self->neighbours[i]);
            if (pair.distance < LANE_RADII * pair.radius && witsi_flat_dot(pair.toward, heading) > LANE_COSINE) {
                return true;
            }
        }
    }
    return false;
}

static witsi_flat choose_velocity(const witsi_movement* movement, avoider* self, uint32_t worker)
{
    self->aimed = is_in_counterflow(movement, self)
                      ? witsi_flatten(witsi_turn(self->mover->move.velocity, -LANE_DEGREES * self->girth))
                      : self->wanted;
    witsi_flat best = try_tactic(movement, self, STEP_ASIDE, worker);
    for (uint32_t tactic = TAKE_OTHER_SIDE; tactic <= CLOSE_IN && headway_of(self, best) < HEADWAY + TACTIC_GAIN;
         tactic++) {
        witsi_flat velocity = try_tactic(movement, self, tactic, worker);
        best = headway_of(self, velocity) > headway_of(self, best) + TACTIC_GAIN ? velocity : best;
    }
    return best;
}

// Whether the mover has been pushed to where the edge lies between it and its waypoint.
static bool needs_detour(const witsi_movement* movement, const avoider* self, uint32_t worker)
{
    const witsi_move* move = &self->mover->move;
    if (!move->deflected || move->search != WITSI_SEARCH_NONE || !minds_walls(movement, self->mover)) {
        return false;
    }
    float way = witsi_horizontal_distance(witsi_mover_waypoint(self->mover), self->body->position);
    float ahead = witsi_min(way, DETOUR_LOOKAHEAD + 2 * self->speed * self->dt);
    witsi_half_plane wall;
    witsi_walls_refresh(&movement->base->navigation, worker, self->mover, self->body, ahead);
    return witsi_walls_block(&self->mover->walls, self->body->position,
                             witsi_flat_scale(witsi_flatten(move->heading), ahead), DETOUR_TOLERANCE, &wall);
}

static void avoid_neighbours(const witsi_movement* movement, uint32_t index, uint32_t worker)
{
    const witsi_disc* disc = &movement->sorted_discs.items[index];
    avoider self;
    self.mover = witsi_mover_at(movement, disc->slot);
    self.body = witsi_body_at(movement->entities, disc->slot);
    witsi_move* move = &self.mover->move;
    float patience = (float)self.mover->desc.avoidance_patience;
    self.index = index;
    self.wanted = witsi_flatten(move->velocity);
    self.velocity = (witsi_flat){disc->velocity_x, disc->velocity_z};
    self.speed = sqrtf(witsi_flat_dot(self.wanted, self.wanted));
    self.dt = (float)movement->base->progress.dt;
    self.horizon = self.mover->desc.avoidance_horizon;
    self.girth = patience > 0 ? witsi_clamp(1 - (move->held_up - patience) / SECONDS_TO_THIN, 0, 1) : 1;
    self.neighbour_count = 0;

    if (self.girth > 0) {
        find_neighbours(movement, &self);
    }
    witsi_flat velocity =
        self.neighbour_count > 0 || move->deflected ? choose_velocity(movement, &self, worker) : self.wanted;
    if (!witsi_is_finite((wits_vec3){velocity.x, 0, velocity.z})) {
        velocity = self.wanted;
    }
    if (needs_detour(movement, &self, worker)) {
        move->search = WITSI_SEARCH_POSTPONED;
    }
    move->deflected = move->deflected || velocity.x != self.wanted.x || velocity.z != self.wanted.z;
    move->velocity = (wits_vec3){velocity.x, 0, velocity.z};
    float headway = headway_of(&self, velocity);
    move->held_up = witsi_clamp(move->held_up + self.dt * (1 - headway / HEADWAY), 0, patience + 2 * SECONDS_TO_THIN);
}

static void avoidance_job(void* context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const witsi_movement* movement = context;
    for (uint32_t i = begin; i < end; i++) {
        if (movement->sorted_discs.items[i].avoids) {
            avoid_neighbours(movement, i, worker);
        }
    }
}

static witsi_disc disc_of(const witsi_mover* mover, const witsi_body* body)
{
    const witsi_move* move = &mover->move;
    bool steers = witsi_mover_state(move) == WITS_MOVER_MOVING && !move->on_link;
    bool avoids = steers && mover->desc.avoidance && witsi_dot(move->velocity, move->velocity) > 0;
    wits_vec3 velocity = avoids ? move->last_velocity : steers ? move->velocity : body->velocity;
    return (witsi_disc){velocity.x,   velocity.z,   move->heading.x,      move->heading.z,
                        body->radius, body->height, witsi_slot(body->id), avoids};
}

static bool index_movers(witsi_movement* movement)
{
    witsi_memory* memory = &movement->base->memory;
    witsi_grid* grid = &movement->grid;
    uint32_t count = movement->equipped->count;
    if (!WITSI_RESERVE(memory, movement->discs, count) || !WITSI_RESERVE(memory, movement->sorted_discs, count) ||
        !witsi_grid_begin(memory, grid, count)) {
        return false;
    }
    count = 0;
    movement->widest_disc = 0;
    WITSI_EACH (movement->entities, movement->equipped, slot) {
        const witsi_body* body = witsi_body_at(movement->entities, slot);
        if (body->alive) {
            witsi_grid_add(grid, body->position, count);
            movement->discs.items[count++] = disc_of(witsi_mover_at(movement, slot), body);
            movement->widest_disc = witsi_max(movement->widest_disc, body->radius);
        }
    }
    if (!witsi_grid_finish(memory, grid, AVOIDANCE_CELL_SIZE)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        movement->sorted_discs.items[i] = movement->discs.items[grid->tags.items[i]];
    }
    movement->sorted_discs.count = count;
    return true;
}

void witsi_avoid(witsi_movement* movement)
{
    if (movement->avoider_count == 0 || (float)movement->base->progress.dt <= 0 || !index_movers(movement)) {
        return;
    }
    const wits_navigation* navigation = &movement->base->navigation;
    bool wide = movement->avoider_count >= FEWEST_WIDE_AVOIDERS && (navigation->thread_safe || !navigation->walls);
    witsi_run_job(movement->base, wide, avoidance_job, movement, movement->sorted_discs.count);
}
