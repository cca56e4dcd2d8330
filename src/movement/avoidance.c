// The avoidance pass. Jobs read a copy of the movers, and each writes only to the mover that it is working on.
//
// Avoidance alone can deadlock, so a mover that is stuck for long shrinks the radii that it respects. Others still keep
// the full distance from it, and so make way.
#include "movement/avoidance.h"

#define MIN_PARALLEL_AVOIDERS 64u
#define SECONDS_TO_SHRINK 0.5f
// A mover that may not squeeze past others stands still after this long, so that it is found to be blocked.
#define SECONDS_TO_GIVE_UP 3.0f
// Headway is averaged over about this long, so that going to and fro counts as none.
#define HEADWAY_SECONDS 0.15f
// How far ahead a mover that was pushed aside looks for an edge between it and its waypoint.
#define DETOUR_LOOKAHEAD 0.75f
#define DETOUR_TOLERANCE 0.05f
#define CORNER_CUT_DISTANCE 1.0f

typedef struct nearest_movers {
    uint32_t count;
    uint32_t points[WITSI_MAX_NEIGHBOURS]; // Indices of the grid's points.
    float squares[WITSI_MAX_NEIGHBOURS];   // Their squared distances.
} nearest_movers;

// Ties go to the earlier entity, so that the order does not depend on the grid's cells.
static bool is_nearer(const witsi_grid* grid, const nearest_movers* nearest, uint32_t at, uint32_t point, float square)
{
    return square < nearest->squares[at] ||
           (square == nearest->squares[at] && grid->tags.items[point] < grid->tags.items[nearest->points[at]]);
}

// Insertion sort into a short list, which drops its furthest entry when it is full.
static void note_near_mover(const witsi_grid* grid, nearest_movers* nearest, uint32_t point, float square)
{
    if (nearest->count == WITSI_MAX_NEIGHBOURS && !is_nearer(grid, nearest, WITSI_MAX_NEIGHBOURS - 1, point, square)) {
        return;
    }
    uint32_t at = nearest->count < WITSI_MAX_NEIGHBOURS ? nearest->count++ : WITSI_MAX_NEIGHBOURS - 1;
    for (; at > 0 && is_nearer(grid, nearest, at - 1, point, square); at--) {
        nearest->points[at] = nearest->points[at - 1];
        nearest->squares[at] = nearest->squares[at - 1];
    }
    nearest->points[at] = point;
    nearest->squares[at] = square;
}

// A mover's own goal is never in its way, and nor is one on another floor.
static bool could_collide(const witsi_avoider* self, const witsi_obstacle* obstacle, float rise)
{
    float floor_height = witsi_max(rise > 0 ? self->body->height : obstacle->height, self->mover->desc.reach_height);
    return fabsf(rise) < floor_height && obstacle->id.id != self->body->id.id &&
           obstacle->id.id != self->mover->move.desc.entity.id && obstacle->radius + self->body->radius > 0;
}

// Scans the grid's cells in range. Once the list is full, the search radius shrinks to its furthest entry.
static void find_nearest_movers(const witsi_movement* movement, const witsi_avoider* self, nearest_movers* nearest)
{
    const witsi_grid* grid = &movement->grid;
    wits_vec3 at = self->body->position;
    const float range = witsi_neighbour_range(movement, self->mover, self->body), too_far = range * range;
    float limit = too_far;
    witsi_grid_window window = witsi_grid_window_around(grid, at, range);
    for (uint32_t row = window.row; row < window.row_end; row++) {
        uint32_t end = witsi_grid_run_end(grid, &window, row);
        for (uint32_t i = witsi_grid_run_begin(grid, &window, row); i < end; i++) {
            float x = grid->x.items[i] - at.x, z = grid->z.items[i] - at.z, square = x * x + z * z;
            if (square <= limit && square < too_far &&
                could_collide(self, &movement->obstacles.items[grid->tags.items[i]], grid->y.items[i] - at.y)) {
                note_near_mover(grid, nearest, i, square);
                limit = nearest->count < WITSI_MAX_NEIGHBOURS ? limit : nearest->squares[WITSI_MAX_NEIGHBOURS - 1];
            }
        }
    }
}

static void gather_neighbours(const witsi_movement* movement, witsi_avoider* self)
{
    const witsi_grid* grid = &movement->grid;
    nearest_movers nearest;
    nearest.count = 0;
    if (self->radius_scale > 0) {
        find_nearest_movers(movement, self, &nearest);
    }
    self->neighbour_count = nearest.count;
    for (uint32_t i = 0; i < nearest.count; i++) {
        uint32_t point = nearest.points[i];
        const witsi_obstacle* obstacle = &movement->obstacles.items[grid->tags.items[point]];
        witsi_vec2 offset = {grid->x.items[point] - self->body->position.x,
                             grid->z.items[point] - self->body->position.z};
        // Two movers on the same spot have no direction between them, so their ids give each an opposite one.
        witsi_vec2 tie_break = {obstacle->id.id > self->body->id.id ? 1.0f : -1.0f, 0};
        float distance = sqrtf(nearest.squares[i]);
        self->neighbours[i] = (witsi_neighbour){
            .toward = distance > 0 ? witsi_vec2_scale(offset, 1 / distance) : tie_break,
            .velocity = {obstacle->velocity_x, obstacle->velocity_z},
            .heading = {obstacle->heading_x, obstacle->heading_z},
            .distance = distance,
            .radius = (self->body->radius + obstacle->radius) * self->radius_scale,
            .avoids = obstacle->avoids,
        };
    }
}

// Whether an edge of walkable ground lies within `ahead` metres in the direction of the point.
static bool ground_ends_towards(const witsi_avoider* self, wits_vec3 point, float ahead, float tolerance)
{
    witsi_vec2 way = witsi_vec2_xz(witsi_sub(point, self->body->position));
    float length = sqrtf(witsi_vec2_dot(way, way));
    witsi_half_plane wall;
    return witsi_walls_block(self, witsi_vec2_scale(way, length > ahead ? ahead / length : 1), witsi_min(length, ahead),
                             tolerance, &wall);
}

// A mover that was pushed wide of a corner skips it if the way on is clear. One pushed behind an edge repaths.
static void repair_path(const witsi_avoider* self)
{
    witsi_mover* mover = self->mover;
    witsi_move* move = &mover->move;
    const wits_waypoint* corner = &move->segment[1];
    if (self->waypoint_distance <= CORNER_CUT_DISTANCE && move->next + 1 < mover->path.count && corner->link == 0 &&
        fabsf(corner->position.y - self->body->position.y) <= mover->desc.reach_height &&
        !ground_ends_towards(self, mover->path.items[move->next + 1].position,
                             self->waypoint_distance + DETOUR_LOOKAHEAD, WITSI_WALL_TOLERANCE)) {
        witsi_move_set_next(mover, move->next + 1);
    } else if (move->search == WITSI_SEARCH_NONE &&
               ground_ends_towards(self, witsi_mover_waypoint(mover), DETOUR_LOOKAHEAD + 2 * self->speed * self->dt,
                                   DETOUR_TOLERANCE)) {
        move->search = WITSI_SEARCH_POSTPONED;
    }
}

// Replaces one mover's velocity with one that avoids its neighbours, and updates its stuck time.
static void avoid_neighbours(const witsi_movement* movement, const witsi_obstacle* obstacle, uint32_t worker)
{
    const wits_navigation* navigation = &movement->base->navigation;
    witsi_mover* mover = witsi_mover_at(movement, witsi_entity_index(obstacle->id));
    witsi_move* move = &mover->move;
    float patience = (float)mover->desc.avoidance_patience;
    witsi_avoider self;
    self.mover = mover;
    self.body = witsi_body_at(movement->entities, witsi_entity_index(obstacle->id));
    self.navigation =
        navigation->walls && move->desc.use_pathfinding && !witsi_mover_at_link(mover) ? navigation : NULL;
    self.worker = worker;
    self.preferred = witsi_vec2_xz(move->velocity);
    self.velocity = (witsi_vec2){obstacle->velocity_x, obstacle->velocity_z};
    self.speed = sqrtf(witsi_vec2_dot(self.preferred, self.preferred));
    WITSI_ASSERT(move->under_way && !move->on_link);
    self.dt = (float)movement->base->progress.dt;
    self.radius_scale = patience > 0 ? witsi_clamp(1 - (move->stuck_time - patience) / SECONDS_TO_SHRINK, 0, 1) : 1;
    gather_neighbours(movement, &self);

    witsi_vec2 velocity = self.preferred;
    if (self.neighbour_count > 0 || move->deflected) {
        self.waypoint_distance = witsi_horizontal_distance(witsi_mover_waypoint(mover), self.body->position);
        velocity = witsi_avoidance_velocity(&self);
        if (!witsi_is_finite((wits_vec3){velocity.x, 0, velocity.z})) {
            velocity = self.preferred;
        }
        if (patience <= 0 && move->stuck_time >= SECONDS_TO_GIVE_UP &&
            witsi_headway(&self, velocity) < WITSI_MIN_HEADWAY) {
            velocity = (witsi_vec2){0, 0};
        }
        if (move->deflected && self.navigation) {
            repair_path(&self);
        }
        move->deflected = move->deflected || !witsi_is_preferred(&self, velocity);
        move->velocity = (wits_vec3){velocity.x, 0, velocity.z};
    }
    // The stuck time grows while the average headway is below WITSI_MIN_HEADWAY, and shrinks while it is above.
    float headway = witsi_clamp(witsi_headway(&self, velocity), -1, 1);
    move->headway += (headway - move->headway) * witsi_min(self.dt / HEADWAY_SECONDS, 1);
    move->stuck_time = witsi_clamp(move->stuck_time + self.dt * (1 - witsi_max(move->headway, 0) / WITSI_MIN_HEADWAY),
                                   0, (patience > 0 ? patience : SECONDS_TO_GIVE_UP) + 2 * SECONDS_TO_SHRINK);
}

static void avoidance_job(void* context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const witsi_movement* movement = context;
    for (uint32_t i = begin; i < end; i++) {
        if (movement->obstacles.items[i].avoids) {
            avoid_neighbours(movement, &movement->obstacles.items[i], worker);
        }
    }
}

void witsi_avoidance_update(witsi_movement* movement)
{
    if (movement->avoider_count == 0 || (float)movement->base->progress.dt <= 0 ||
        !witsi_avoidance_grid_build(movement)) {
        return;
    }
    const wits_navigation* navigation = &movement->base->navigation;
    bool parallel = movement->avoider_count >= MIN_PARALLEL_AVOIDERS && (navigation->thread_safe || !navigation->walls);
    witsi_run_job(movement->base, parallel, avoidance_job, movement, movement->obstacles.count);
}
