// Copies the movers and characters into the obstacles and the grid that avoidance reads. When few are moving, a coarse
// mask leaves out those that are too far from them to matter, which changes no result.
//
// An idle mover sleeps, and has a turn only when it was moved, a moved body overlaps it, or a lane comes near it.
#include "movement/avoidance.h"

#include "movement/task_queue.h"

#define AVOIDANCE_CELL_SIZE 4.0f
#define MIN_PARALLEL_MOVERS 2048u
#define OBSTACLE_PREFETCH_DISTANCE 16u

// An idle mover that goes this much faster than it was asked to is being carried by the host.
#define CARRIED_SPEED 0.5f
#define SNAP_DISTANCE 0.02f
// The lane of a body that avoids nobody covers this much of its travel, up to the distance that movers look.
#define FIXED_LANE_SECONDS 0.7f

#define MASK_CELL_SIZE 4.0f
#define MASK_CELLS 256u
// The mask pays for itself when there are this many entities for each that stirs.
#define MIN_ENTITIES_PER_STIR 16u

// A bit for each cell in which a mover may look for neighbours. It wraps around, so it serves a level of any size.
typedef struct search_mask {
    uint64_t rows[MASK_CELLS][MASK_CELLS / 64];
} search_mask;

typedef struct obstacle_job {
    const witsi_movement* movement;
    const search_mask* mask; // Null takes every body.
    float max_radius[WITS_MAX_WORKERS];
} obstacle_job;

static uint32_t mask_cell(float coordinate)
{
    return (uint32_t)witsi_grid_cell_along(coordinate, -1e6f, 1 / MASK_CELL_SIZE, 1e6f);
}

static bool mask_contains(const search_mask* mask, wits_vec3 position)
{
    uint32_t column = mask_cell(position.x) % MASK_CELLS;
    return mask->rows[mask_cell(position.z) % MASK_CELLS][column / 64] >> column % 64 & 1;
}

// To walk round a character that cannot be seen would give it away.
static bool is_obstacle(const witsi_movement* movement, const witsi_body* body)
{
    return body->alive && ((body->is_character && body->radius > 0 && body->visibility > 0) ||
                           witsi_entity_set_has_rank(movement->with_mover, body->rank));
}

// How far from a body that stirs others can matter. A sleeper that it wakes looks round too.
static float reach_of_stir(const witsi_movement* movement, const witsi_mover* mover, const witsi_body* body)
{
    float dt = (float)movement->base->progress.dt;
    float own = body->radius + movement->max_radius + witsi_lookahead(mover, dt);
    return own + WITSI_LANE_VERGE + 2 * movement->max_radius + WITSI_MIN_LOOKAHEAD;
}

// False if the reach is so large that the mask would leave nobody out.
static bool mask_add(search_mask* mask, wits_vec3 at, float radius)
{
    float reach = witsi_grid_reach(at, radius);
    if (!(reach < MASK_CELLS * MASK_CELL_SIZE / 8)) {
        return false;
    }
    uint32_t first = mask_cell(at.x - reach), last = mask_cell(at.x + reach), last_row = mask_cell(at.z + reach);
    for (uint32_t row = mask_cell(at.z - reach); row <= last_row; row++) {
        for (uint32_t column = first; column <= last; column++) {
            mask->rows[row % MASK_CELLS][column % MASK_CELLS / 64] |= (uint64_t)1 << column % 64;
        }
    }
    return true;
}

static bool build_search_mask(const witsi_movement* movement, search_mask* mask)
{
    memset(mask, 0, sizeof *mask);
    const witsi_entity_set* stirring[] = {movement->with_active_move, movement->awake, movement->entities->moved};
    for (uint32_t i = 0; i < WITS_COUNT(stirring); i++) {
        WITSI_EACH (movement->entities, stirring[i], entity_index) {
            const witsi_body* body = witsi_body_at(movement->entities, entity_index);
            const witsi_mover* mover = witsi_mover_at(movement, entity_index);
            if (is_obstacle(movement, body) && !mask_add(mask, body->position, reach_of_stir(movement, mover, body))) {
                return false;
            }
            if (stirring[i] == movement->with_active_move && mover->move.remaining < WITSI_LARGEST_CROWD &&
                !mask_add(mask, witsi_move_destination(mover), mover->move.remaining + WITSI_MIN_LOOKAHEAD)) {
                return false;
            }
        }
    }
    return true;
}

// Whether movement is locked, or held by one of the game's own AI tasks.
static bool is_movement_taken(const witsi_movement* movement, uint32_t entity_index)
{
    for (const witsi_ai_task* task = witsi_task_queue_at(movement, entity_index)->first; task; task = task->next) {
        if (!task->is_move_task && task->state == WITS_AI_TASK_ACTIVE &&
            (task->resources & WITSI_RESOURCE_BIT(WITSI_RESOURCE_MOVEMENT))) {
            return true;
        }
    }
    return witsi_is_movement_locked(movement, entity_index);
}

uint8_t witsi_mover_activity(const witsi_movement* movement, uint32_t entity_index)
{
    const witsi_mover* mover = witsi_mover_at(movement, entity_index);
    const witsi_move* move = &mover->move;
    if (move->paused || move->on_link || move->awaits_landing || mover->crossing.is_carried ||
        !(mover->desc.max_speed > 0)) {
        return WITSI_OBSTACLE_FIXED;
    }
    if (move->request != 0) {
        return move->under_way && witsi_dot(move->velocity, move->velocity) > 1e-12f ? WITSI_OBSTACLE_WALKER
                                                                                     : WITSI_OBSTACLE_IDLE;
    }
    const witsi_entities* entities = movement->entities;
    const witsi_body* body = witsi_body_at(entities, entity_index);
    // Over a short step, a host that snaps a walking body to the ground reports a large speed for it.
    float snap = mover->avoidance.steps_aside ? SNAP_DISTANCE / (float)movement->base->progress.dt : 0;
    bool is_carried = witsi_entity_set_has_rank(entities->moved, body->rank) &&
                      witsi_vec2_length(witsi_vec2_xz(body->velocity)) >
                          witsi_vec2_length(mover->avoidance.velocity) + CARRIED_SPEED + snap;
    bool is_taken =
        witsi_entity_set_has_rank(movement->with_tasks, body->rank) && is_movement_taken(movement, entity_index);
    bool is_in_slot = witsi_entity_set_has_rank(entities->in_slots, body->rank);
    return is_carried || is_taken || is_in_slot ? WITSI_OBSTACLE_FIXED : WITSI_OBSTACLE_IDLE;
}

// A fixed body that moves outranks everyone, since it will not stop.
static void set_fixed_velocity(witsi_obstacle* obstacle, wits_vec3 velocity)
{
    float speed = witsi_vec2_length(witsi_vec2_xz(velocity));
    if (speed > 0 && speed <= FLT_MAX) {
        obstacle->velocity = witsi_vec2_xz(velocity);
        obstacle->lane = (witsi_lane){.direction = witsi_vec2_scale(obstacle->velocity, 1 / speed),
                                      .length = witsi_min(speed * FIXED_LANE_SECONDS, WITSI_MIN_LOOKAHEAD),
                                      .speed = speed,
                                      .priority = INT32_MAX,
                                      .ticket = 1};
    }
}

// A body that drops cannot steer, so it reaches down to where it will land, and those below clear its way in time.
static void span_the_drop(witsi_obstacle* obstacle, const witsi_mover* mover)
{
    const wits_waypoint* ends = mover->move.on_link ? mover->move.segment : mover->crossing.ends;
    obstacle->is_dropping = wits_link_kind(ends[0].link) != WITS_LINK_KIND_CUSTOM;
    float fall = obstacle->position.y - ends[1].position.y;
    if (obstacle->is_dropping && fall > 0) {
        obstacle->position.y -= fall;
        obstacle->height += fall;
    }
}

static bool stands_at_goal(const witsi_mover* mover, const witsi_body* body)
{
    const witsi_move* move = &mover->move;
    if (move->request == 0) {
        return mover->last_result == WITS_MOVE_SUCCESS || mover->last_result == WITS_MOVE_PARTIAL;
    }
    // One that keeps up with an entity has a move for as long as that goes on.
    return mover->avoidance.settled ||
           (witsi_is_zero(move->velocity) && witsi_move_tracks(move) &&
            witsi_horizontal_distance(body->position, move->goal) <= witsi_reach_distance(move, body) + body->radius);
}

// A mover that avoids is seen with its previous velocity, since its next is still being chosen. One that does not avoid
// is seen with the velocity that it is about to take, and any other body with its own if it has moved.
static void fill_obstacle(const witsi_movement* movement, uint32_t entity_index, witsi_obstacle* obstacle)
{
    const witsi_body* body = witsi_body_at(movement->entities, entity_index);
    *obstacle =
        (witsi_obstacle){.id = body->id, .position = body->position, .radius = body->radius, .height = body->height};
    bool has_moved = witsi_entity_set_has_rank(movement->entities->moved, body->rank);
    wits_vec3 velocity = has_moved ? body->velocity : (wits_vec3){0, 0, 0};
    if (!witsi_entity_set_has_rank(movement->with_mover, body->rank)) {
        set_fixed_velocity(obstacle, velocity);
        return;
    }
    const witsi_mover* mover = witsi_mover_at(movement, entity_index);
    const witsi_avoidance* state = &mover->avoidance;
    uint8_t activity = witsi_mover_activity(movement, entity_index);
    if (mover->move.on_link || mover->crossing.is_carried) {
        span_the_drop(obstacle, mover);
    }
    obstacle->priority = mover->desc.avoidance_priority;
    obstacle->has_layers = mover->desc.avoids.count > 0;
    obstacle->goal = state->goal;
    obstacle->goal_entity = state->goal_entity;
    obstacle->at_goal = state->has_goal && stands_at_goal(mover, body);
    obstacle->has_goal = obstacle->at_goal || (state->has_goal && activity == WITSI_OBSTACLE_WALKER);
    obstacle->is_due = witsi_entity_set_has_rank(movement->with_avoidance, body->rank) &&
                       (has_moved || witsi_entity_set_has_rank(movement->with_active_move, body->rank) ||
                        witsi_entity_set_has_rank(movement->awake, body->rank));
    if (!mover->desc.avoidance || activity == WITSI_OBSTACLE_FIXED) {
        set_fixed_velocity(obstacle, activity == WITSI_OBSTACLE_WALKER ? mover->move.velocity : velocity);
        return;
    }
    obstacle->kind = activity;
    if (activity == WITSI_OBSTACLE_WALKER) {
        obstacle->knows_crowd = state->crowd.radius > 0;
        obstacle->is_held_up = mover->move.stuck_time > 0;
        obstacle->way = state->way;
        obstacle->gridlock_time = state->gridlock_time;
        obstacle->bearing = state->bearing;
        obstacle->ticket_way = state->ticket_way;
        obstacle->ticket = state->ticket;
    }
    if (activity == WITSI_OBSTACLE_WALKER || state->steps_aside) {
        obstacle->velocity = state->velocity;
    }
    if (activity == WITSI_OBSTACLE_WALKER || state->lane.hops > 0) {
        obstacle->lane = state->lane;
    }
}

// A job over all entities. Writes the index of each body that is needed, and WITSI_NO_INDEX for the rest.
static void choose_bodies(void* context, uint32_t begin, uint32_t end, uint32_t worker)
{
    obstacle_job* job = context;
    const witsi_entities* entities = job->movement->entities;
    const uint32_t* entity_indices = entities->order.items;
    uint32_t* chosen = job->movement->job_entities.items;
    float max_radius = job->max_radius[worker];
    for (uint32_t rank = begin; rank < end; rank++) {
        if (end - rank > OBSTACLE_PREFETCH_DISTANCE &&
            entity_indices[rank + OBSTACLE_PREFETCH_DISTANCE] != WITSI_NO_INDEX) {
            witsi_prefetch(witsi_body_at(entities, entity_indices[rank + OBSTACLE_PREFETCH_DISTANCE]),
                           offsetof(witsi_body, height));
        }
        const witsi_body* body =
            entity_indices[rank] != WITSI_NO_INDEX ? witsi_body_at(entities, entity_indices[rank]) : NULL;
        chosen[rank] = WITSI_NO_INDEX;
        if (body && is_obstacle(job->movement, body)) {
            max_radius = witsi_max(max_radius, body->radius);
            chosen[rank] =
                !job->mask || mask_contains(job->mask, body->position) ? entity_indices[rank] : WITSI_NO_INDEX;
        }
    }
    job->max_radius[worker] = max_radius;
}

// Fills `job_entities` in entity order, and returns the largest radius of all bodies.
static float list_bodies(witsi_movement* movement)
{
    search_mask mask;
    uint32_t ranks = movement->entities->order.count, count = 0;
    uint32_t stirring = movement->with_active_move->count + movement->awake->count + movement->entities->moved->count;
    bool are_few = stirring <= movement->entities->live_count / MIN_ENTITIES_PER_STIR;
    obstacle_job job = {movement, are_few && build_search_mask(movement, &mask) ? &mask : NULL, {0}};
    witsi_run_job(movement->base, ranks >= MIN_PARALLEL_MOVERS, choose_bodies, &job, ranks);
    uint32_t* entity_indices = movement->job_entities.items;
    for (uint32_t rank = 0; rank < ranks; rank++) {
        uint32_t entity_index = entity_indices[rank];
        entity_indices[count] = entity_index;
        count += entity_index != WITSI_NO_INDEX;
    }
    movement->job_entities.count = count;
    float max_radius = 0;
    for (uint32_t i = 0; i < witsi_worker_count(movement->base); i++) {
        max_radius = witsi_max(max_radius, job.max_radius[i]);
    }
    return max_radius;
}

static void fill_obstacles(void* context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const witsi_movement* movement = context;
    const uint32_t* entity_indices = movement->job_entities.items;
    for (uint32_t i = begin; i < end; i++) {
        if (end - i > OBSTACLE_PREFETCH_DISTANCE) {
            witsi_avoidance_prefetch(movement, entity_indices[i + OBSTACLE_PREFETCH_DISTANCE / 4]);
        }
        fill_obstacle(movement, entity_indices[i], &movement->obstacles.items[i]);
    }
}

// Gives a turn to the idle movers whose bodies are within `gap` of this one's.
static void wake_sleepers_near(witsi_movement* movement, const witsi_obstacle* waker, float gap)
{
    const witsi_grid* grid = &movement->grid;
    witsi_grid_window window =
        witsi_grid_window_around(grid, waker->position, waker->radius + movement->max_radius + gap);
    for (uint32_t row = window.row; row < window.row_end; row++) {
        uint32_t end = witsi_grid_run_end(grid, &window, row);
        for (uint32_t i = witsi_grid_run_begin(grid, &window, row); i < end; i++) {
            witsi_obstacle* other = &movement->obstacles.items[grid->tags.items[i]];
            if (other->kind == WITSI_OBSTACLE_IDLE && !other->is_due) {
                other->is_due =
                    witsi_horizontal_distance(other->position, waker->position) < waker->radius + other->radius + gap;
            }
        }
    }
}

static void wake_sleepers(witsi_movement* movement)
{
    const witsi_entities* entities = movement->entities;
    for (uint32_t i = 0; i < movement->obstacles.count; i++) {
        const witsi_obstacle* obstacle = &movement->obstacles.items[i];
        if (obstacle->lane.length > 0) {
            wake_sleepers_near(movement, obstacle, obstacle->lane.length + WITSI_LANE_VERGE);
        } else if (obstacle->kind != WITSI_OBSTACLE_WALKER &&
                   witsi_entity_set_has(entities, entities->moved, witsi_entity_index(obstacle->id))) {
            wake_sleepers_near(movement, obstacle, 0);
        }
    }
}

bool witsi_avoidance_grid_build(witsi_movement* movement)
{
    witsi_memory* memory = &movement->base->memory;
    const witsi_entities* entities = movement->entities;
    if (!WITSI_RESERVE(memory, movement->obstacles, entities->live_count) ||
        !WITSI_RESERVE(memory, movement->job_entities, entities->order.count) ||
        !witsi_grid_begin(memory, &movement->grid, entities->live_count)) {
        return false;
    }
    // The mask depends on the largest radius, which is known only afterwards. Use the last one, and repeat if it grew.
    float presumed = movement->max_radius;
    movement->max_radius = list_bodies(movement);
    if (movement->max_radius > presumed) {
        list_bodies(movement);
    }
    uint32_t count = movement->obstacles.count = movement->job_entities.count;
    witsi_run_job(movement->base, count >= MIN_PARALLEL_MOVERS / 8, fill_obstacles, movement, count);
    bool has_sleepers = false;
    for (uint32_t i = 0; i < count; i++) {
        const witsi_obstacle* obstacle = &movement->obstacles.items[i];
        witsi_grid_add(&movement->grid, obstacle->position, i);
        has_sleepers = has_sleepers || (obstacle->kind == WITSI_OBSTACLE_IDLE && !obstacle->is_due);
    }
    if (!witsi_grid_finish(memory, &movement->grid, AVOIDANCE_CELL_SIZE)) {
        return false;
    }
    if (has_sleepers) {
        wake_sleepers(movement);
    }
    return true;
}
