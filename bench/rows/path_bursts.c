// The worst step when many long paths are wanted at once. The usual case sends everyone in a maze to one point. The
// variants are "chase" (after one walker), "unreachable" (to a point of a city that no path leads to) and "query" (ten
// agents score a grid by path length to a far point).
//
// The baseline is wits with A* alone, and with a path budget that only counts paths.
#include "bench.h"
#include "wits/blackboard.h"
#include "wits/definitions.h"
#include "wits/entity.h"
#include "wits/events.h"
#include "wits/movement.h"
#include "wits/query.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEPS 120
#define ROUNDS 3

enum { ONE_GOAL, CHASE, UNREACHABLE, QUERY };

static const char definitions[] =
    "schemas: {walker: {keys: {far: vector}}}\n"
    "agents: {walker: {schema: walker, mover: {}, radius: 0.4, height: 1.8}}\n"
    "queries:\n"
    "  toward:\n"
    "    generator: {grid: {half_size: 8}}\n"
    "    tests: [{path: {context: {key: far}, mode: length, purpose: score, weight: -1}}]\n";

typedef struct burst {
    const bench_level* level;
    uint32_t kind, count;
    wits_vec3 goal;
} burst;

static wits_vec3 point_of(const burst* b, bool any_area, uint64_t* seed)
{
    wits_vec3 point = {0, 0, 0};
    wits_navmesh_random_point(b->level->navmesh, b->level->walker, any_area, seed, &point);
    return point;
}

static wits_vec3 choose_goal(const burst* b)
{
    uint64_t seed = 2;
    wits_trip trip = {.walker = b->level->walker, .from = point_of(b, false, &seed)};
    uint8_t reached = b->kind == UNREACHABLE;
    for (int i = 0; reached && i < 100000; i++) {
        trip.to = point_of(b, true, &seed);
        b->level->navigation->reachable(b->level->navigation->user, 0, &trip, 1, &reached);
    }
    if (b->kind == UNREACHABLE) {
        return reached ? (wits_vec3){b->level->copy.min.x - 50, 0, b->level->copy.min.z - 50} : trip.to;
    }
    return trip.from;
}

static wits_entity spawn_at(wits_world* world, wits_vec3 position)
{
    wits_entity agent;
    bench_check(world, wits_spawn(world, wits_name_of("walker"), NULL, &agent));
    bench_check(world, wits_entity_set_position(world, agent, position));
    return agent;
}

static void give_orders(const burst* b, wits_world* world, wits_entity* agents)
{
    uint64_t seed = 1;
    wits_query_desc query;
    wits_query_defaults(&query, sizeof query);
    query.query = wits_name_of("toward");
    wits_move_desc move;
    wits_move_defaults(&move, sizeof move);
    move.point = b->kind == CHASE ? point_of(b, false, &seed) : b->goal;
    move.require_navigable_end = false;
    if (b->kind == CHASE) {
        wits_entity quarry = spawn_at(world, b->goal);
        bench_check(world, wits_move_to(world, quarry, &move, NULL));
        move.entity = quarry;
    }
    for (uint32_t i = 0; i < b->count; i++) {
        agents[i] = spawn_at(world, point_of(b, false, &seed));
        bench_check(world, wits_key_set(world, agents[i], wits_name_of("far"), wits_vector_value(b->goal)));
        bench_check(world, b->kind == QUERY ? wits_query_run(world, agents[i], &query, NULL)
                                            : wits_move_to(world, agents[i], &move, NULL));
    }
}

// Moves each agent as it is steered, and returns how many have what they asked for.
static uint32_t follow_step(const burst* b, wits_world* world, const wits_entity* agents, uint32_t served)
{
    uint32_t count;
    const wits_event* events = wits_events(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        served += events[i].kind == WITS_EVENT_QUERY_FINISHED && events[i].code == WITS_QUERY_SUCCESS;
    }
    const wits_steering* steering = wits_active_steering(world, &count);
    for (const wits_steering* s = steering; s < steering + count; s++) {
        wits_entity_desc body;
        bench_check(world, wits_entity_get(world, s->agent, &body, sizeof body));
        wits_vec3 at = body.position;
        wits_vec3 to = {at.x + s->desired_velocity.x / 60, at.y, at.z + s->desired_velocity.z / 60};
        wits_navmesh_move(b->level->navmesh, b->level->walker, at, to, &to);
        bench_check(world, wits_entity_set_position(world, s->agent, to));
    }
    uint32_t walking = 0;
    for (uint32_t i = 0; b->kind != QUERY && i < b->count; i++) {
        wits_move_info info;
        bench_check(world, wits_move_get(world, agents[i], &info, sizeof info));
        walking += info.state != WITS_MOVER_WAITING;
    }
    return served > walking ? served : walking;
}

// Lowers each step's time to the least seen, and returns the steps until all were served, or zero.
static uint32_t play(const burst* b, const wits_navmesh* navmesh, int32_t path_budget, double* times)
{
    wits_world* world = NULL;
    bench_check(NULL, wits_world_create(NULL, &world));
    bench_check(world, wits_set_navigation(world, wits_navmesh_navigation(navmesh)));
    char yaml[sizeof definitions + 64];
    snprintf(yaml, sizeof yaml, "world: {path_budget: %d}\n%s", path_budget, definitions);
    bench_load(world, yaml);
    wits_events_subscribe(world, WITS_EVENT_BIT(WITS_EVENT_QUERY_FINISHED));
    wits_entity* agents = bench_allocate(b->count, sizeof *agents);
    give_orders(b, world, agents);
    uint32_t served = 0, steps = 0;
    for (uint32_t i = 0; i < STEPS; i++) {
        double start = bench_now();
        bench_check(world, wits_step(world, 1.0 / 60));
        times[i] = fmin(times[i], bench_now() - start);
        served = follow_step(b, world, agents, served);
        steps = steps == 0 && served == b->count ? i + 1 : steps;
    }
    free(agents);
    wits_world_destroy(world);
    return steps;
}

static double worst_step(const burst* b, const wits_navmesh* navmesh, int32_t path_budget, uint32_t* steps)
{
    double times[STEPS];
    for (uint32_t i = 0; i < STEPS; i++) {
        times[i] = INFINITY;
    }
    for (int round = 0; round < ROUNDS; round++) {
        *steps = play(b, navmesh, path_budget, times);
    }
    return bench_percentile(times, STEPS, 1);
}

BENCH_ROW(path_bursts)
{
    static const char* const variants[] = {"", "chase", "unreachable", "query"};
    burst b = {0};
    while (options->variant && strcmp(options->variant, variants[b.kind]) != 0) {
        if (++b.kind == WITS_COUNT(variants)) {
            return false;
        }
    }
    wits_level* geometry = bench_large_level(options, b.kind == UNREACHABLE ? "Paris_1_512" : "maze512-8-0");
    bench_level level = bench_level_from(geometry ? geometry : bench_maze());
    b.level = &level;
    b.count = b.kind == QUERY ? 10 : 1000;
    b.count = options->agents ? options->agents : b.count;
    b.goal = choose_goal(&b);
    wits_navmesh* plain = bench_navmesh(level.mesh, INT32_MAX);
    uint32_t our_steps, their_steps;
    result->unit = "ms in the worst step";
    result->ours = worst_step(&b, level.navmesh, -1, &our_steps);
    result->baseline = worst_step(&b, plain, (int32_t)(256 + b.count / 50), &their_steps);
    result->same_results = our_steps > 0 && (our_steps <= 30 || our_steps <= their_steps);
    snprintf(result->note, sizeof result->note, "all served in %u steps, against %u", our_steps, their_steps);
    wits_navmesh_destroy(plain);
    bench_level_close(&level);
    return true;
}
