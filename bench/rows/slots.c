// Finding a free slot costs the slots nearby, and waiting for one costs nothing, however many there are.
#include "wits/slots.h"
#include "bench.h"
#include "wits/blackboard.h"
#include "wits/definitions.h"

#include <math.h>
#include <stdio.h>

enum { SEARCHES_PER_STEP = 20, WAITING_STEPS = 100, USERS_PER_OWNER = 5 };

#define OWNER_SPACING 10.0f

static const char slot_definitions[] =
    "schemas: {s: {keys: {target: entity}}}\n"
    "trees:\n"
    "  shop: {schema: s, root: {sequence: [use_slot: {slot: buy, key: target, time: 1000000}]}}\n"
    "  fight:\n"
    "    schema: s\n"
    "    root:\n"
    "      selector:\n"
    "        - {decorators: [hold_slot: {slot: attack, key: target, aborts: both}], wait: 1000000}\n"
    "        - wait: 1000000\n"
    "agents:\n"
    "  stall: {slots: [{name: buy, offset: [0, 0, 1], yaw: 180, queue: true}, {name: attack}]}\n"
    "  shopper: {tree: shop}\n"
    "  minion: {tree: fight, mover: false}\n";

typedef struct market {
    wits_world* world;
    wits_entity first;
    uint32_t steps, found;
} market;

typedef struct two_markets {
    market many, few;
} two_markets;

static wits_entity spawn_at(wits_world* world, const char* agent, wits_vec3 position)
{
    wits_entity_desc desc;
    wits_entity entity;
    wits_entity_defaults(&desc, sizeof desc);
    desc.position = position;
    desc.forward = (wits_vec3){0, 0, -1};
    bench_check(world, wits_spawn(world, wits_name_of(agent), &desc, &entity));
    return entity;
}

// The stalls face -Z on a square grid. Each has shoppers that stand in their places already, and as many minions.
static market open_market(uint32_t stalls, uint32_t users)
{
    market m = {0};
    if (wits_world_create(NULL, &m.world) != WITS_OK) {
        bench_fail("no world");
    }
    bench_load(m.world, slot_definitions);
    uint32_t side = (uint32_t)ceilf(sqrtf((float)stalls));
    for (uint32_t i = 0; i < stalls; i++) {
        uint32_t row = i / side;
        wits_vec3 at = {(float)(i % side) * OWNER_SPACING, 0, (float)row * OWNER_SPACING};
        wits_entity stall = spawn_at(m.world, "stall", at);
        m.first = i == 0 ? stall : m.first;
        for (uint32_t k = 0; k < 2 * users; k++) {
            wits_entity user =
                spawn_at(m.world, k < users ? "shopper" : "minion",
                         (wits_vec3){at.x + (k < users ? 0.0f : 3.0f), 0, at.z - 1 - (float)(k % users)});
            bench_check(m.world, wits_key_set(m.world, user, wits_name_of("target"), wits_entity_value(stall)));
        }
    }
    for (uint32_t i = 0; i < 120; i++) {
        bench_check(m.world, wits_step(m.world, 1.0 / 60));
    }
    return m;
}

// One owner moves in each round, as a player does.
static void search_market(market* m)
{
    m->found = 0;
    bench_check(m->world, wits_entity_set_position(m->world, m->first, (wits_vec3){(float)(m->steps++ % 40), 0, -50}));
    for (uint32_t i = 0; i < SEARCHES_PER_STEP; i++) {
        uint32_t count;
        wits_entity nearest;
        wits_vec3 point = {40 + 7.3f * (float)i, 0, 200 - 6.1f * (float)i};
        bench_check(m->world, wits_slots_find(m->world, wits_name_of("buy"), point, 30, &nearest, 1, &count));
        m->found += count;
    }
}

static void wait_in_market(market* m)
{
    for (uint32_t i = 0; i < WAITING_STEPS; i++) {
        bench_check(m->world, wits_step(m->world, 1.0 / 60));
    }
    m->found = wits_slot_waiters(m->world, m->first, wits_name_of("buy"), NULL, 0) +
               wits_slot_waiters(m->world, m->first, wits_name_of("attack"), NULL, 0);
}

static void many_search(void* markets)
{
    search_market(&((two_markets*)markets)->many);
}

static void few_search(void* markets)
{
    search_market(&((two_markets*)markets)->few);
}

static void many_wait(void* markets)
{
    wait_in_market(&((two_markets*)markets)->many);
}

static void few_wait(void* markets)
{
    wait_in_market(&((two_markets*)markets)->few);
}

static bool as_many_found(void* context)
{
    const two_markets* markets = context;
    return markets->many.found == markets->few.found && markets->few.found > 0;
}

// The result is in microseconds for each of the `units` of work in a round.
static void compare_markets(uint32_t stalls, uint32_t users, bench_duel duel, uint32_t units, bench_result* result)
{
    two_markets markets = {open_market(10 * stalls, users), open_market(stalls, users)};
    duel.context = &markets;
    duel.compare = as_many_found;
    duel.warm_up = 20;
    duel.rounds = 200;
    bench_alternate(&duel, result);
    result->ours *= 1000.0 / units;
    result->baseline *= 1000.0 / units;
    snprintf(result->note, sizeof result->note, "%u owners against %u, each with %u users", 10 * stalls, stalls,
             2 * users);
    wits_world_destroy(markets.many.world);
    wits_world_destroy(markets.few.world);
}

BENCH_ROW(slot_search)
{
    result->unit = "us per search";
    if (!options->variant) {
        compare_markets(1000, 0, (bench_duel){.ours = many_search, .baseline = few_search}, SEARCHES_PER_STEP, result);
    }
    return !options->variant;
}

BENCH_ROW(slot_waiting)
{
    result->unit = "us per step";
    if (!options->variant) {
        compare_markets(100, USERS_PER_OWNER, (bench_duel){.ours = many_wait, .baseline = few_wait}, WAITING_STEPS,
                        result);
    }
    return !options->variant;
}
