// An `if` over three keys against a `blackboard` decorator over one. In each step a key that the condition reads is
// written on every agent, and the condition stays true, so all three of its parts are evaluated and nothing is aborted.
#include "bench.h"
#include "wits/wits.h"

#include <stdio.h>
#include <stdlib.h>

#define STEPS_PER_ROUND 10

static const char definitions[] =
    "schemas: {s: {keys: {health: int, max_health: {type: float, initial: 100}, reloading: bool}}}\n"
    "trees:\n"
    "  expression:\n"
    "    schema: s\n"
    "    root:\n"
    "      decorators: [{if: {condition: health < 0.3 * max_health and not reloading, aborts: self}}]\n"
    "      wait: 1000\n"
    "  key_test:\n"
    "    schema: s\n"
    "    root:\n"
    "      decorators: [{blackboard: {key: health, op: '<', value: 30, aborts: self}}]\n"
    "      wait: 1000\n"
    "agents: {expression: {tree: expression, mover: false}, key_test: {tree: key_test, mover: false}}\n";

typedef struct condition_crowd {
    wits_world* world;
    wits_entity* agents;
    wits_value* values;
    uint32_t count;
    uint64_t starts;
} condition_crowd;

static void populate_conditions(condition_crowd* crowd, const char* agent, uint32_t count)
{
    *crowd = (condition_crowd){.agents = bench_allocate(count, sizeof *crowd->agents),
                               .values = bench_allocate(count, sizeof *crowd->values),
                               .count = count};
    if (wits_world_create(NULL, &crowd->world) != WITS_OK) {
        bench_fail("out of memory");
    }
    bench_load(crowd->world, definitions);
    for (uint32_t i = 0; i < count; i++) {
        bench_check(crowd->world, wits_spawn(crowd->world, wits_name_of(agent), NULL, &crowd->agents[i]));
    }
    wits_events_subscribe(crowd->world, WITS_EVENT_BIT(WITS_EVENT_TASK_STARTED));
}

static void run_conditions(condition_crowd* crowd)
{
    for (int32_t step = 0; step < STEPS_PER_ROUND; step++) {
        for (uint32_t i = 0; i < crowd->count; i++) {
            crowd->values[i] = (wits_value){.type = WITS_TYPE_INT, .integer = step};
        }
        wits_world* world = crowd->world;
        bench_check(world, wits_set_keys(world, crowd->agents, wits_name_of("health"), crowd->values, crowd->count));
        bench_check(world, wits_step(world, 1.0 / 60));
        uint32_t count;
        wits_events(world, &count);
        crowd->starts += count;
    }
}

static void run_expressions(void* crowds)
{
    run_conditions(crowds);
}

static void run_key_tests(void* crowds)
{
    run_conditions((condition_crowd*)crowds + 1);
}

static void plan_nothing(void* crowds)
{
    (void)crowds;
}

static bool each_started_once(void* context)
{
    const condition_crowd* crowds = context;
    return crowds[0].starts == crowds[0].count && crowds[1].starts == crowds[1].count;
}

BENCH_ROW(condition)
{
    if (options->variant) {
        return false;
    }
    uint32_t count = options->agents ? options->agents : 1000;
    condition_crowd crowds[2];
    populate_conditions(&crowds[0], "expression", count);
    populate_conditions(&crowds[1], "key_test", count);
    bench_duel duel = {crowds,        plan_nothing, run_expressions, run_key_tests, each_started_once,
                       .warm_up = 10, .rounds = 200};
    bench_alternate(&duel, result);
    double scale = 1e6 / ((double)count * STEPS_PER_ROUND);
    result->unit = "ns per write and check";
    result->ours *= scale;
    result->baseline *= scale;
    snprintf(result->note, sizeof result->note, "%u agents", count);
    for (uint32_t i = 0; i < WITS_COUNT(crowds); i++) {
        wits_world_destroy(crowds[i].world);
        free(crowds[i].agents);
        free(crowds[i].values);
    }
    return true;
}
