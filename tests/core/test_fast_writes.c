// The fast paths that write keys and transforms, against the general ones, on seeded random input.
#include "support/support.h"

#include <math.h>
#include <string.h>

#define AGENTS 5u

static const char* const key_names[] = {"flag", "n", "x", "who", "unwatched"};

// Each tree logs which key woke it, so a missed or a needless wake-up shows.
static rig* world_of_watchers(wits_entity* agents, bool wants_key_events)
{
    rig* r = rig_create(NULL);
    load(r, "schemas: {s: {keys: {flag: bool, n: int, x: float, who: entity, unwatched: int}}}\n"
            "trees:\n"
            "  t:\n"
            "    schema: s\n"
            "    root:\n"
            "      selector:\n"
            "        - {sequence: [{log: flag}, {wait: 99}], decorators: [{blackboard: {key: flag, aborts: both}}]}\n"
            "        - {sequence: [{log: n}, {wait: 99}], decorators: [{blackboard: {key: n, aborts: both}}]}\n"
            "        - {sequence: [{log: x}, {wait: 99}], decorators: [{blackboard: {key: x, aborts: both}}]}\n"
            "        - {sequence: [{log: who}, {wait: 99}], decorators: [{blackboard: {key: who, aborts: both}}]}\n"
            "        - {sequence: [{log: idle}, {wait: 99}]}\n"
            "agents: {a: {tree: t}}");
    for (uint32_t i = 0; i < AGENTS; i++) {
        agents[i] = spawn(r, "a", (wits_vec3){0, 0, 0});
    }
    if (!wants_key_events) {
        wits_events_subscribe(r->world, WITS_ALL_EVENTS & ~WITS_EVENT_BIT(WITS_EVENT_KEY_CHANGED));
    }
    return r;
}

static wits_value random_value(uint64_t* seed, uint32_t key, const wits_entity* agents)
{
    uint32_t pick = random_below(seed, 4);
    if (pick == 3) {
        return (wits_value){0};
    }
    // A host may say true with any number but zero.
    const wits_value values[] = {{.type = WITS_TYPE_BOOL, .integer = (int32_t)pick},
                                 wits_int_value((int32_t)pick),
                                 wits_float_value((float)pick),
                                 wits_entity_value(agents[pick]),
                                 wits_int_value((int32_t)pick)};
    return values[key];
}

// B4. A write skips the queue of notifications unless its event is wanted, and a bool or an int skips conversion too.
static void a_write_that_skips_the_queue_has_the_same_effects(void** state)
{
    (void)state;
    wits_entity agents[AGENTS];
    rig *fast = world_of_watchers(agents, false), *general = world_of_watchers(agents, true);
    uint64_t seed = 7;
    for (int step = 0; step < 400; step++) {
        uint32_t key = random_below(&seed, WITS_COUNT(key_names));
        wits_name name = wits_name_of(key_names[key]);
        wits_value values[AGENTS];
        for (uint32_t i = 0; i < AGENTS; i++) {
            values[i] = random_value(&seed, key, agents);
            assert_ok(general, wits_key_set(general->world, agents[i], name, values[i]));
            if (step % 2 == 0) {
                assert_ok(fast, wits_key_set(fast->world, agents[i], name, values[i]));
            }
        }
        if (step % 2 == 1) {
            assert_ok(fast, wits_set_keys(fast->world, agents, name, values, AGENTS));
        }
        steps(fast, 1);
        steps(general, 1);
        assert_string_equal(logs(fast), logs(general));
        assert_int_equal(wits_world_hash(fast->world), wits_world_hash(general->world));
    }
    assert_true(count_events(fast, WITS_EVENT_KEY_CHANGED) == 0 && count_events(general, WITS_EVENT_KEY_CHANGED) > 500);
    assert_true(count_events(fast, WITS_EVENT_LOG) > 200);
    rig_destroy(fast);
    rig_destroy(general);
}

// wits_set_transforms tests two floats at a time by their bits.
static void a_transform_is_accepted_exactly_when_it_is_finite(void** state)
{
    rig* r = *state;
    wits_entity entity = add_character(r, (wits_vec3){0, 0, 0});
    uint64_t seed = 3;
    for (int round = 0; round < 2000; round++) {
        float numbers[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
        uint32_t at = random_below(&seed, 9), sign = random_below(&seed, 2), exponent = 252 + random_below(&seed, 4);
        uint32_t bits = sign << 31 | exponent << 23 | random_below(&seed, 3) * 0x3fffffu;
        memcpy(&numbers[at], &bits, sizeof bits);
        wits_transform transform;
        memcpy(&transform, numbers, sizeof transform);
        assert_int_equal(wits_set_transforms(r->world, &entity, &transform, 1) == WITS_OK, isfinite(numbers[at]) != 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_write_that_skips_the_queue_has_the_same_effects),
        RIG_TEST(a_transform_is_accepted_exactly_when_it_is_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
