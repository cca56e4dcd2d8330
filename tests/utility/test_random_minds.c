// Seeded random archetypes. A watched agent scores every candidate, so it is the model for one that leaves some out.
#include "fixtures.h"
#include "utility/estimates.h"
#include "world/world.h"

#include <stdio.h>
#include <string.h>

#define AGENTS 12
#define ONE_OF(seed, ...) one_of((seed), (const char* const[]){__VA_ARGS__, NULL})

static const char* one_of(uint64_t* seed, const char* const* words)
{
    uint32_t count = 0;
    while (words[count]) {
        count++;
    }
    return words[random_below(seed, count)];
}

static void put(buffer* yaml, const char* text)
{
    buffer_write(yaml, text, strlen(text));
}

static void put_shaping(buffer* yaml, uint64_t* seed)
{
    put(yaml, ONE_OF(seed, "", "", "", ", input_max: 0.5", ", input_min: 1, input_max: 0",
                     ", input_min: -1, input_max: 3", ", input_min: 0.3, input_max: 0.301"));
    put(yaml, ", curve: ");
    put(yaml, ONE_OF(seed, "linear", "{linear: {slope: -0.7, offset: 0.9}}", "power", "{power: 0.4}", "logistic",
                     "{logistic: -200}", "logit", "{logit: -2}", "bell", "{bell: {midpoint: 0.51, width: 0.004}}",
                     "smoothstep", "step", "{points: [[0, 0.2], [0.505, 0.3], [0.506, 1], [0.507, 0.1]]}"));
    put(yaml, ONE_OF(seed, "", "", ", invert: true"));
}

static void put_consideration(buffer* yaml, uint64_t* seed)
{
    put(yaml, ONE_OF(seed, "{key: {name: a", "{key: {name: b", "{key: {name: c", "{key: {name: a", "{key: {name: count",
                     "{key: {name: flag", "{constant: {value: 0.6", "{time_since_run: {label: rested",
                     "{constant: {value: $b"));
    put_shaping(yaml, seed);
    put(yaml,
        ONE_OF(seed, "", "", "", "", ", role: filter", ", role: both, filter_threshold: 0.2", ", entry_only: true"));
    put(yaml, "}},");
}

static void put_behavior(buffer* yaml, uint64_t* seed, uint32_t index)
{
    char name[40];
    snprintf(name, sizeof name, "{name: b%u, ", index);
    put(yaml, name);
    put(yaml, ONE_OF(seed, "", "", "weight: 0.5, ", "weight: 1.3, ", "weight: 0, "));
    put(yaml, ONE_OF(seed, "", "", "", "", "", "priority: -1, ", "priority: 1, cooldown: 3, ", "cooldown: 0.5, "));
    put(yaml, ONE_OF(seed, "", "combine: product, ", "combine: geometric_mean, "));
    put(yaml, ONE_OF(seed, "", "", "", "min_run_time: 0.4, ", "interruptible: false, "));
    put(yaml, ONE_OF(seed, "", "", "", "targets: {nearby: 9}, claim_target: true, target_key: foe, ",
                     "targets: listed, cooldown_per_target: true, "));
    put(yaml, "considerations: [");
    for (uint32_t count = 1 + random_below(seed, 5); count > 0; count--) {
        put_consideration(yaml, seed);
    }
    put(yaml, "], actions: [");
    put(yaml, ONE_OF(seed, "{wait: 0}", "{wait: {time: 1, random_deviation: 0.9}}", "{wait: 0.2}, {job: failure}",
                     "{wait: $a}, {change_key: {key: b, rate: 0.5, time: 0.5}}", "{job: {latent: true}}"));
    put(yaml, "]},");
}

static void put_archetype(buffer* yaml, uint64_t* seed)
{
    put(yaml, ONE_OF(seed, "selection: best, ", "selection: random_in_range, ", "selection: weighted_in_range, "));
    put(yaml, ONE_OF(seed, "commitment: 0, ", "commitment: 0.1, min_score: 0.3, ", "compensate: false, "));
    put(yaml, ONE_OF(seed, "rethink_interval: 0.1, ", "rethink_interval: 0.3, rethink_keys: [b], fallback: b0, "));
    put(yaml, "behaviors: [");
    uint32_t count = 1 + random_below(seed, random_below(seed, 4) ? 10 : 70);
    for (uint32_t i = 0; i < count; i++) {
        put_behavior(yaml, seed, i);
    }
    put(yaml, "]");
}

typedef struct crowd {
    host* host;
    wits_entity agents[AGENTS];
    uint64_t seed;
} crowd;

enum { QUICK, WATCHED, SCALAR };

static crowd crowd_create(uint64_t seed, uint32_t manner)
{
    crowd made = {.host = host_create_with(seed, manner == SCALAR), .seed = seed};
    buffer yaml = {0};
    put_archetype(&yaml, &made.seed);
    wits_name archetype = define(made.host, yaml.bytes);
    buffer_free(&yaml);
    for (uint32_t i = 0; i < AGENTS; i++) {
        add_listed(made.host, (float)i, 0);
        made.agents[i] = thinker_of(made.host, archetype);
        assert_ok(made.host->rig, wits_watch(made.host->rig->world, made.agents[i], manner == WATCHED));
    }
    return made;
}

// Half of the numbers lie on the edges of the buckets that ceilings are read from.
static void crowd_step(crowd* them)
{
    host* h = them->host;
    uint64_t* seed = &them->seed;
    forget_events(h->rig);
    for (uint32_t i = 0; i < AGENTS; i++) {
        float number = random_below(seed, 2) ? random_between(seed, -0.1f, 1.1f) : (float)random_below(seed, 65) / 64;
        set_number(h, them->agents[i], ONE_OF(seed, "a", "b", "c"), number);
        set_key(h->rig, them->agents[i], "count", wits_int_value((int32_t)random_below(seed, 5) - 1));
        set_key(h->rig, them->agents[i], "flag", wits_bool_value(random_below(seed, 4) > 0));
    }
    if (random_below(seed, 10) == 0) {
        wits_entity_destroy(h->rig->world, h->listed[random_below(seed, AGENTS)]);
        assert_ok(h->rig, wits_utility_interrupt(h->rig->world, them->agents[random_below(seed, AGENTS)], "why not"));
    }
    steps(h->rig, 1);
}

// Returns how many behaviors started.
static uint32_t step_both(crowd* one, crowd* other)
{
    crowd_step(one);
    crowd_step(other);
    const rig* left = one->host->rig;
    const rig* right = other->host->rig;
    assert_int_equal(left->event_count, right->event_count);
    for (uint32_t i = 0; i < left->event_count; i++) {
        assert_memory_equal(&left->events[i], &right->events[i], offsetof(wits_event, value));
    }
    return count_events(left, WITS_EVENT_BEHAVIOR_STARTED);
}

static void end_both(crowd* one, crowd* other)
{
    assert_int_equal(wits_world_hash(one->host->rig->world), wits_world_hash(other->host->rig->world));
    host_destroy(one->host);
    host_destroy(other->host);
}

// U8, U13, U14, U24
static void leaving_out_behaviors_that_cannot_win_changes_nothing(void** state)
{
    (void)state;
    uint32_t started = 0;
    for (uint64_t seed = 1; seed <= 150; seed++) {
        crowd quick = crowd_create(seed, QUICK);
        crowd literal = crowd_create(seed, WATCHED);
        for (uint32_t step = 0; step < 70; step++) {
            started += step_both(&quick, &literal);
        }
        end_both(&quick, &literal);
    }
    assert_true(started > 10000);
}

static uint32_t read_ceilings(const crowd* them, uint32_t agent, uint32_t block, float* ceilings)
{
    const witsi_state* state = &them->host->rig->world->state;
    const witsi_brain* brain = witsi_brain_at(state->brains, witsi_entity_index(them->agents[agent]));
    const witsi_archetype* archetype = brain->compiled;
    return block < archetype->block_count
               ? state->utility->read_bounds(&archetype->blocks[block], brain->board->cells, 0.3f, agent, ceilings)
               : 0;
}

// M6
static void scalar_and_simd_agree_bit_for_bit(void** state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        crowd wide = crowd_create(seed, QUICK);
        crowd scalar = crowd_create(seed, SCALAR);
        for (uint32_t step = 0; step < 48; step++) {
            step_both(&wide, &scalar);
            float one[WITSI_BOUND_LANES] = {0}, other[WITSI_BOUND_LANES] = {0};
            assert_int_equal(read_ceilings(&wide, step / 4, step % 4, one),
                             read_ceilings(&scalar, step / 4, step % 4, other));
            assert_memory_equal(one, other, sizeof one);
        }
        end_both(&wide, &scalar);
    }
}

// U24: with no commitment and inputs that creep, rivals are often within a hair of the running behavior.
static void near_ties_are_decided_exactly(void** state)
{
    host* h = *state;
    uint64_t seed = 1;
    uint32_t proved = 0;
    for (uint32_t round = 0; round < 120; round++) {
        buffer yaml = {0};
        put(&yaml, ONE_OF(&seed, "", "combine: product, ", "combine: geometric_mean, "));
        put(&yaml, "selection: best, commitment: 0, rethink_interval: 0.1, idle_interval: 0.1, behaviors: [");
        for (uint32_t i = 0; i < 8; i++) {
            char opening[64];
            snprintf(opening, sizeof opening, "{name: b%u, actions: [job], considerations: [", i);
            put(&yaml, opening);
            for (uint32_t j = 0; j < 2; j++) {
                put(&yaml, ONE_OF(&seed, "{key: {name: a", "{key: {name: b", "{key: {name: c"));
                put_shaping(&yaml, &seed);
                put(&yaml, "}},");
            }
            put(&yaml, "]},");
        }
        put(&yaml, "]");
        wits_entity agent = thinker(h, yaml.bytes);
        buffer_free(&yaml);
        steps(h->rig, 1);
        const witsi_brain* brain = witsi_brain_at(h->rig->world->state.brains, witsi_entity_index(agent));
        for (uint32_t step = 0; step < 1000; step++) {
            const char* key = ONE_OF(&seed, "a", "b", "c");
            float moved = get_key(h->rig, agent, key).number + random_between(&seed, -0.01f, 0.01f);
            set_number(h, agent, key, step % 50 < 3 ? random_between(&seed, 0, 1) : moved);
            proved += witsi_incumbent_surely_stays(brain);
            steps(h->rig, 1);
            forget_events(h->rig);
            assert_null(strstr(verdicts(h, evaluate(h, agent)), "_band"));
        }
        assert_ok(h->rig, wits_entity_destroy(h->rig->world, agent));
    }
    assert_true(proved > 50000);
}

// X10
static void a_brain_restored_after_any_step_goes_on_the_same(void** state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 30; seed++) {
        crowd unbroken = crowd_create(seed, QUICK);
        crowd restored = crowd_create(seed, QUICK);
        for (uint32_t step = 0; step < 70; step++) {
            step_both(&unbroken, &restored);
            save_and_restore(unbroken.host->rig, restored.host->rig);
        }
        end_both(&unbroken, &restored);
    }
}

static void a_warmed_up_step_allocates_nothing(void** state)
{
    host* h = *state;
    add_listed(h, 1, 1);
    thinker(h, "behaviors: [{name: x, targets: {nearby: 5}, cooldown: 0.3, cooldown_per_target: true,"
               "considerations: [distance], actions: [{wait: 0.2}]},"
               "{name: y, considerations: [{constant: 0.5}], actions: [{wait: 5}]}]");
    wits_world_stats before, after;
    steps(h->rig, 50);
    wits_world_get_stats(h->rig->world, &before, sizeof before);
    steps(h->rig, 200);
    wits_world_get_stats(h->rig->world, &after, sizeof after);
    assert_int_equal(after.allocations, before.allocations);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leaving_out_behaviors_that_cannot_win_changes_nothing),
        cmocka_unit_test(scalar_and_simd_agree_bit_for_bit),
        HOST_TEST(near_ties_are_decided_exactly),
        cmocka_unit_test(a_brain_restored_after_any_step_goes_on_the_same),
        HOST_TEST(a_warmed_up_step_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
