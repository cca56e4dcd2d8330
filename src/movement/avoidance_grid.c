// Copies the movers into the obstacles and the grid that avoidance reads. When few are moving, a coarse mask leaves out
// those that are too far from them to be a neighbour, which changes no result.
#include "movement/avoidance.h"

#define AVOIDANCE_CELL_SIZE 4.0f
#define MIN_PARALLEL_MOVERS 2048u
#define OBSTACLE_PREFETCH_DISTANCE 16u

#define MASK_CELL_SIZE 4.0f
#define MASK_CELLS 256u
// The mask pays for itself when there are this many movers for each active move.
#define MIN_MOVERS_PER_AVOIDER 16u

// A bit for each cell in which a mover may look for neighbours. It wraps around, so it serves a level of any size.
typedef struct search_mask {
    uint64_t rows[MASK_CELLS][MASK_CELLS / 64];
} search_mask;

typedef struct obstacle_job {
    const witsi_movement* movement;
    const search_mask* mask; // Null takes every mover.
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

// False if a mover looks so far that the mask would leave nobody out.
static bool build_search_mask(const witsi_movement* movement, search_mask* mask)
{
    memset(mask, 0, sizeof *mask);
    WITSI_EACH (movement->entities, movement->with_active_move, entity_index) {
        const witsi_body* body = witsi_body_at(movement->entities, entity_index);
        wits_vec3 at = body->position;
        float reach =
            witsi_grid_reach(at, witsi_neighbour_range(movement, witsi_mover_at(movement, entity_index), body));
        if (!(reach < MASK_CELLS * MASK_CELL_SIZE / 8)) {
            return false;
        }
        uint32_t first = mask_cell(at.x - reach), last = mask_cell(at.x + reach), last_row = mask_cell(at.z + reach);
        for (uint32_t row = mask_cell(at.z - reach); row <= last_row; row++) {
            for (uint32_t column = first; column <= last; column++) {
                mask->rows[row % MASK_CELLS][column % MASK_CELLS / 64] |= (uint64_t)1 << column % 64;
            }
        }
    }
    return true;
}

// A mover that avoids is seen with its previous velocity, since its next is still being chosen. One that does not avoid
// is seen with the velocity that it is about to take, and an idle one with its body's.
static witsi_obstacle obstacle_of(const witsi_mover* mover, const witsi_body* body)
{
    witsi_obstacle obstacle = {body->id,     body->position, body->velocity.x, body->velocity.z, 0, 0, body->radius,
                               body->height, false};
    const witsi_move* move = &mover->move;
    if (move->request == 0) {
        return obstacle;
    }
    obstacle.heading_x = move->heading.x;
    obstacle.heading_z = move->heading.z;
    if (witsi_mover_state(move) == WITS_MOVER_MOVING && !move->on_link) {
        obstacle.avoids = mover->desc.avoidance && witsi_dot(move->velocity, move->velocity) > 0;
        obstacle.velocity_x = (obstacle.avoids ? move->last_velocity : move->velocity).x;
        obstacle.velocity_z = (obstacle.avoids ? move->last_velocity : move->velocity).z;
    }
    return obstacle;
}

// A job over all entities. Writes the index of each mover that is needed, and WITSI_NO_INDEX for the rest.
static void choose_movers(void* context, uint32_t begin, uint32_t end, uint32_t worker)
{
    obstacle_job* job = context;
    const witsi_entities* entities = job->movement->entities;
    const witsi_entity_set* with_mover = job->movement->with_mover;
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
            witsi_entity_set_has_rank(with_mover, rank) ? witsi_body_at(entities, entity_indices[rank]) : NULL;
        chosen[rank] = WITSI_NO_INDEX;
        if (body && body->alive) {
            max_radius = witsi_max(max_radius, body->radius);
            chosen[rank] =
                !job->mask || mask_contains(job->mask, body->position) ? entity_indices[rank] : WITSI_NO_INDEX;
        }
    }
    job->max_radius[worker] = max_radius;
}

// Fills `job_entities` in entity order, and returns the largest radius of all movers.
static float list_movers(witsi_movement* movement)
{
    search_mask mask;
    uint32_t ranks = movement->entities->order.count, count = 0;
    bool are_few = movement->with_active_move->count <= movement->with_mover->count / MIN_MOVERS_PER_AVOIDER;
    obstacle_job job = {movement, are_few && build_search_mask(movement, &mask) ? &mask : NULL, {0}};
    witsi_run_job(movement->base, ranks >= MIN_PARALLEL_MOVERS, choose_movers, &job, ranks);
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
            witsi_prefetch(&witsi_mover_at(movement, entity_indices[i + OBSTACLE_PREFETCH_DISTANCE])->move.request, 1);
        }
        movement->obstacles.items[i] = obstacle_of(witsi_mover_at(movement, entity_indices[i]),
                                                   witsi_body_at(movement->entities, entity_indices[i]));
    }
}

bool witsi_avoidance_grid_build(witsi_movement* movement)
{
    witsi_memory* memory = &movement->base->memory;
    if (!WITSI_RESERVE(memory, movement->obstacles, movement->with_mover->count) ||
        !WITSI_RESERVE(memory, movement->job_entities, movement->entities->order.count) ||
        !witsi_grid_begin(memory, &movement->grid, movement->with_mover->count)) {
        return false;
    }
    // The mask depends on the largest radius, which is known only afterwards. Use the last one, and repeat if it grew.
    float presumed = movement->max_radius;
    movement->max_radius = list_movers(movement);
    if (movement->max_radius > presumed) {
        list_movers(movement);
    }
    uint32_t count = movement->obstacles.count = movement->job_entities.count;
    witsi_run_job(movement->base, count >= MIN_PARALLEL_MOVERS / 8, fill_obstacles, movement, count);
    for (uint32_t i = 0; i < count; i++) {
        witsi_grid_add(&movement->grid, movement->obstacles.items[i].position, i);
    }
    return witsi_grid_finish(memory, &movement->grid, AVOIDANCE_CELL_SIZE);
}
