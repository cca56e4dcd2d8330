// The frozen picture of movers that avoidance reads. When few are on the move, it holds only those near them.
#include "movement/avoidance.h"

#define AVOIDANCE_CELL_SIZE 4.0f
#define FEWEST_WIDE_MOVERS 2048u
#define MOVERS_AHEAD 16u

#define BUSY_CELL_SIZE 4.0f
#define BUSY_CELLS 256u
// Marking cells pays when there are this many movers for each that avoids.
#define FEWEST_BYSTANDERS 16u

// The cells in which an avoider may look for neighbours. The map repeats, so it serves a level of any size.
typedef struct busy_map {
    uint64_t rows[BUSY_CELLS][BUSY_CELLS / 64];
} busy_map;

typedef struct picturing {
    const witsi_movement* movement;
    const busy_map* busy; // Null takes every mover.
    float widest[WITS_MAX_WORKERS];
} picturing;

static uint32_t busy_cell(float coordinate)
{
    return (uint32_t)witsi_grid_cell_along(coordinate, -1e6f, 1 / BUSY_CELL_SIZE, 1e6f);
}

static bool is_busy(const busy_map* busy, wits_vec3 position)
{
    uint32_t column = busy_cell(position.x) % BUSY_CELLS;
    return busy->rows[busy_cell(position.z) % BUSY_CELLS][column / 64] >> column % 64 & 1;
}

// False if an avoider looks so far that the map would rule nobody out.
static bool map_busy_cells(const witsi_movement* movement, busy_map* busy)
{
    memset(busy, 0, sizeof *busy);
    WITSI_EACH (movement->entities, movement->travelling, entity_index) {
        const witsi_body* body = witsi_body_at(movement->entities, entity_index);
        wits_vec3 at = body->position;
        float reach =
            witsi_grid_reach(at, witsi_neighbour_range(movement, witsi_mover_at(movement, entity_index), body));
        if (!(reach < BUSY_CELLS * BUSY_CELL_SIZE / 8)) {
            return false;
        }
        uint32_t first = busy_cell(at.x - reach), last = busy_cell(at.x + reach), last_row = busy_cell(at.z + reach);
        for (uint32_t row = busy_cell(at.z - reach); row <= last_row; row++) {
            for (uint32_t column = first; column <= last; column++) {
                busy->rows[row % BUSY_CELLS][column % BUSY_CELLS / 64] |= (uint64_t)1 << column % 64;
            }
        }
    }
    return true;
}

static witsi_disc disc_of(const witsi_mover* mover, const witsi_body* body)
{
    witsi_disc disc = {body->id,     body->position, body->velocity.x, body->velocity.z, 0, 0, body->radius,
                       body->height, false};
    const witsi_move* move = &mover->move;
    if (move->request == 0) {
        return disc;
    }
    disc.heading_x = move->heading.x;
    disc.heading_z = move->heading.z;
    if (witsi_mover_state(move) == WITS_MOVER_MOVING && !move->on_link) {
        disc.avoids = mover->desc.avoidance && witsi_dot(move->velocity, move->velocity) > 0;
        disc.velocity_x = (disc.avoids ? move->last_velocity : move->velocity).x;
        disc.velocity_z = (disc.avoids ? move->last_velocity : move->velocity).z;
    }
    return disc;
}

static void choose_movers(void* context, uint32_t begin, uint32_t end, uint32_t worker)
{
    picturing* job = context;
    const witsi_entities* entities = job->movement->entities;
    const witsi_entity_set* equipped = job->movement->equipped;
    const uint32_t* entity_indices = entities->order.items;
    uint32_t* chosen = job->movement->pass_indices.items;
    float widest = job->widest[worker];
    for (uint32_t rank = begin; rank < end; rank++) {
        if (end - rank > MOVERS_AHEAD && entity_indices[rank + MOVERS_AHEAD] != WITSI_NO_INDEX) {
            witsi_prefetch(witsi_body_at(entities, entity_indices[rank + MOVERS_AHEAD]), offsetof(witsi_body, height));
        }
        const witsi_body* body =
            witsi_entity_set_has_rank(equipped, rank) ? witsi_body_at(entities, entity_indices[rank]) : NULL;
        chosen[rank] = WITSI_NO_INDEX;
        if (body && body->alive) {
            widest = witsi_max(widest, body->radius);
            chosen[rank] = !job->busy || is_busy(job->busy, body->position) ? entity_indices[rank] : WITSI_NO_INDEX;
        }
    }
    job->widest[worker] = widest;
}

// Fills `pass_indices` in entity order, and returns the largest radius of all movers.
static float list_movers(witsi_movement* movement)
{
    busy_map busy;
    uint32_t ranks = movement->entities->order.count, count = 0;
    bool are_few = movement->travelling->count <= movement->equipped->count / FEWEST_BYSTANDERS;
    picturing job = {movement, are_few && map_busy_cells(movement, &busy) ? &busy : NULL, {0}};
    witsi_run_job(movement->base, ranks >= FEWEST_WIDE_MOVERS, choose_movers, &job, ranks);
    uint32_t* entity_indices = movement->pass_indices.items;
    for (uint32_t rank = 0; rank < ranks; rank++) {
        uint32_t entity_index = entity_indices[rank];
        entity_indices[count] = entity_index;
        count += entity_index != WITSI_NO_INDEX;
    }
    movement->pass_indices.count = count;
    float widest = 0;
    for (uint32_t i = 0; i < witsi_worker_count(movement->base); i++) {
        widest = witsi_max(widest, job.widest[i]);
    }
    return widest;
}

static void picture_movers(void* context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const witsi_movement* movement = context;
    const uint32_t* entity_indices = movement->pass_indices.items;
    for (uint32_t i = begin; i < end; i++) {
        if (end - i > MOVERS_AHEAD) {
            witsi_prefetch(&witsi_mover_at(movement, entity_indices[i + MOVERS_AHEAD])->move.request, 1);
        }
        movement->discs.items[i] =
            disc_of(witsi_mover_at(movement, entity_indices[i]), witsi_body_at(movement->entities, entity_indices[i]));
    }
}

bool witsi_discs_take(witsi_movement* movement)
{
    witsi_memory* memory = &movement->base->memory;
    if (!WITSI_RESERVE(memory, movement->discs, movement->equipped->count) ||
        !WITSI_RESERVE(memory, movement->pass_indices, movement->entities->order.count) ||
        !witsi_grid_begin(memory, &movement->grid, movement->equipped->count)) {
        return false;
    }
    // Who is near depends on the widest mover, which is nearly always as wide as it was.
    float presumed = movement->widest_disc;
    movement->widest_disc = list_movers(movement);
    if (movement->widest_disc > presumed) {
        list_movers(movement);
    }
    uint32_t count = movement->discs.count = movement->pass_indices.count;
    witsi_run_job(movement->base, count >= FEWEST_WIDE_MOVERS / 8, picture_movers, movement, count);
    for (uint32_t i = 0; i < count; i++) {
        witsi_grid_add(&movement->grid, movement->discs.items[i].position, i);
    }
    return witsi_grid_finish(memory, &movement->grid, AVOIDANCE_CELL_SIZE);
}
