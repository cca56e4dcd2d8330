// Samples the sources, finds who looks, and sorts both into the grid. All but the counting is done in jobs.
#include "perception/sight/sight.h"

// Below this many entities, waking the workers costs more than they save.
#define SIGHT_WIDE_SAMPLES 2048u
#define ENTITIES_AHEAD 12u

#define CELL_PER_RADIUS 0.8f
// So few entities all go in one cell, since testing each costs less than finding cells.
#define MOST_UNGRIDDED_SLOTS 32u
#define POLLED_SLOTS 15u

// What some samples add up to. It does not depend on the order of adding.
typedef struct sample_tally {
    witsi_grid_bounds bounds; // Of the sources.
    uint64_t radii;           // Of the lookers, in whole metres.
    uint32_t lookers, lookers_for_all;
    uint32_t teams; // That have sources.
    bool asks_host;
} sample_tally;

typedef struct sampling {
    witsi_perception* perception;
    sample_tally tallies[WITS_MAX_WORKERS];
} sampling;

static bool watcher_is_due(const witsi_perception* perception, const witsi_body* body)
{
    if (body->think_interval <= 0) {
        return true;
    }
    witsi_watcher* watcher = witsi_watcher_at(&perception->sight, witsi_entity_index(body->id));
    if (!witsi_is_due(perception->base->progress.now, watcher->next_think)) {
        return false;
    }
    watcher->next_think = witsi_next_think(perception->entities, body);
    return true;
}

static void sample_entities(void* context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const witsi_perception* perception = ((sampling*)context)->perception;
    const witsi_sight* sight = &perception->sight;
    sample_tally tally = ((sampling*)context)->tallies[worker];
    for (uint32_t entity_index = begin; entity_index < end; entity_index++) {
        if (end - entity_index > ENTITIES_AHEAD) {
            witsi_prefetch(witsi_body_at(perception->entities, entity_index + ENTITIES_AHEAD),
                           offsetof(witsi_body, name));
        }
        const witsi_body* body = witsi_body_at(perception->entities, entity_index);
        const witsi_presence* presence = witsi_presence_at(perception, entity_index);
        witsi_sight_sample* sample = &sight->samples.items[entity_index];
        witsi_source_sample(perception, presence, body, sample);
        if (sample->source.id != 0) {
            witsi_grid_bounds_add(&tally.bounds, sample->centre);
            tally.teams |= sample->team;
        }
        witsi_sight_pose* pose = &sight->poses.items[entity_index];
        if (presence->watches && body->alive && watcher_is_due(perception, body)) {
            *pose = (witsi_sight_pose){witsi_eye(body), witsi_look(body), body->team, true};
            tally.radii += presence->sight_radius;
            tally.lookers++;
            tally.lookers_for_all += presence->detects_all;
            tally.asks_host |= presence->own_attitude;
        } else {
            pose->looks = false;
        }
    }
    ((sampling*)context)->tallies[worker] = tally;
}

static sample_tally take_samples(witsi_perception* perception, bool wide)
{
    sampling job;
    job.perception = perception;
    sample_tally sum = {.bounds = WITSI_NO_BOUNDS};
    uint32_t workers = wide ? witsi_worker_count(perception->base) : 1;
    for (uint32_t i = 0; i < workers; i++) {
        job.tallies[i] = sum;
    }
    witsi_run_job(perception->base, wide, sample_entities, &job, perception->sight.samples.count);
    for (const sample_tally* part = job.tallies; part < job.tallies + workers; part++) {
        sum.bounds = witsi_grid_bounds_join(sum.bounds, part->bounds);
        sum.radii += part->radii;
        sum.lookers += part->lookers;
        sum.lookers_for_all += part->lookers_for_all;
        sum.teams |= part->teams;
        sum.asks_host |= part->asks_host;
    }
    return sum;
}

static void find_sample_cells(void* context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const witsi_sight* sight = context;
    const witsi_grid grid = sight->grid;
    for (uint32_t entity_index = begin; entity_index < end; entity_index++) {
        const witsi_sight_sample* sample = &sight->samples.items[entity_index];
        grid.places.items[entity_index] =
            sample->source.id != 0
                ? witsi_grid_cell_of(&grid, sample->centre, (sample->team & sight->layer_teams[1]) != 0)
                : witsi_grid_nowhere(&grid);
    }
}

static inline void place_sample(const witsi_sight* sight, uint32_t entity_index, uint32_t place)
{
    const witsi_sight_sample* sample = &sight->samples.items[entity_index];
    witsi_grid_put(&sight->grid, place, sample->centre, witsi_source_tag(entity_index, witsi_lowest_bit(sample->team)));
    sight->placed.items[place] = *sample;
    if (sample->check != WITSI_CHECK_CENTRE) {
        sight->placed.items[place].source.id = 0;
    }
}

static void fill_sight_grid(void* context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const witsi_sight* sight = context;
    const uint32_t* order = sight->grid.order.items;
    for (uint32_t place = begin; place < end; place++) {
        if (end - place > 2 * ENTITIES_AHEAD) {
            witsi_prefetch(&sight->samples.items[order[place + 2 * ENTITIES_AHEAD]], sizeof(witsi_sight_sample));
        }
        place_sample(sight, order[place], place);
    }
}

static void list_looks(witsi_sight* sight)
{
    uint32_t count = 0;
    for (uint32_t place = 0; place < sight->samples.count; place++) {
        uint32_t entity_index = sight->grid.order.items[place];
        sight->looks.items[count].watcher = witsi_watcher_at(sight, entity_index);
        count += sight->poses.items[entity_index].looks;
    }
    sight->looks.count = count;
}

// Does all of the above in one pass, for a grid of one cell.
static void place_few_samples(witsi_sight* sight)
{
    uint32_t sources = 0, others = sight->samples.count, looks = 0;
    for (uint32_t entity_index = 0; entity_index < sight->samples.count; entity_index++) {
        uint32_t place = sight->samples.items[entity_index].source.id != 0 ? sources++ : --others;
        sight->grid.places.items[entity_index] = place;
        place_sample(sight, entity_index, place);
        sight->looks.items[looks].watcher = witsi_watcher_at(sight, entity_index);
        looks += sight->poses.items[entity_index].looks;
    }
    sight->grid.cell_starts.items[0] = 0;
    sight->grid.cell_starts.items[1] = sources;
    sight->looks.count = looks;
}

// Where most do not look for everyone, the team that seems largest gets a layer of its own. Returns how many there are.
static uint32_t choose_layers(witsi_sight* sight, const sample_tally* tally)
{
    uint32_t largest = 0, lead = 0, entity_indices = sight->samples.count;
    bool pays = entity_indices > MOST_UNGRIDDED_SLOTS && tally->lookers_for_all * 2 < tally->lookers;
    for (uint32_t entity_index = 0; pays && entity_index < entity_indices;
         entity_index += entity_indices / POLLED_SLOTS) { // Boyer and Moore's majority vote.
        largest = lead == 0 ? sight->samples.items[entity_index].team : largest;
        lead += sight->samples.items[entity_index].team == largest ? 1 : UINT32_MAX;
    }
    sight->layer_teams[0] = tally->teams & ~largest;
    sight->layer_teams[1] = tally->teams & largest;
    return sight->layer_teams[1] != 0 ? 2 : 1;
}

bool witsi_sight_sample_all(witsi_perception* perception, bool* asks_host)
{
    witsi_base* base = perception->base;
    witsi_memory* memory = &base->memory;
    witsi_sight* sight = &perception->sight;
    uint32_t entity_indices = perception->entities->index_count;
    if (!WITSI_RESERVE(memory, sight->samples, entity_indices) ||
        !WITSI_RESERVE(memory, sight->placed, entity_indices) || !WITSI_RESERVE(memory, sight->poses, entity_indices) ||
        !WITSI_RESERVE(memory, sight->looks, sight->watcher_count + 1)) {
        return false;
    }
    if (!perception->attitudes.masks_valid) {
        witsi_attitudes_make_masks(&perception->attitudes);
    }
    sight->samples.count = entity_indices;
    sight->looks.count = 0;
    bool wide = entity_indices >= SIGHT_WIDE_SAMPLES;
    sample_tally tally = take_samples(perception, wide);
    *asks_host |= tally.asks_host;
    if (tally.lookers == 0) {
        return false;
    }
    float radius = (float)tally.radii / (float)tally.lookers;
    float cell_size = entity_indices <= MOST_UNGRIDDED_SLOTS ? FLT_MAX : witsi_max(radius * CELL_PER_RADIUS, 1);
    if (!witsi_grid_lay_out(memory, &sight->grid, tally.bounds, entity_indices, cell_size,
                            choose_layers(sight, &tally))) {
        return false;
    }
    if (entity_indices <= MOST_UNGRIDDED_SLOTS) {
        place_few_samples(sight);
        return true;
    }
    witsi_run_job(base, wide, find_sample_cells, sight, entity_indices);
    witsi_grid_sort(&sight->grid);
    witsi_run_job(base, wide, fill_sight_grid, sight, entity_indices);
    list_looks(sight);
    return true;
}
