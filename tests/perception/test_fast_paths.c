// Each fast path of perception against the general one, on seeded random input.
#include "perception/stage.h"

#include "base/maths.h"

#define MOST_WALKERS 70u

// The same walkers in two worlds. `general` has no SIMD, a trace budget that is never reached but keeps every pair off
// the fast path, and enough bystanders to need a grid of many cells.
typedef struct twins {
    rig *fast, *general;
    wits_entity walkers[MOST_WALKERS];
    wits_transform bodies[MOST_WALKERS];
    float half_angles[MOST_WALKERS];
    uint32_t count;
    uint64_t seed;
} twins;

static float one_in(twins* t, uint32_t chances, float value, float otherwise)
{
    return random_below(&t->seed, chances) == 0 ? value : otherwise;
}

static void add_walker(twins* t, uint32_t i)
{
    wits_sight_desc sight;
    wits_sight_defaults(&sight, sizeof sight);
    sight.sight_radius = random_between(&t->seed, 5, 12);
    sight.lose_sight_radius = sight.sight_radius + 1;
    sight.half_angle = t->half_angles[i] = 15.0f * (float)random_below(&t->seed, 13);
    sight.near_clip_radius = one_in(t, 3, 3, 0);
    sight.pov_backward_offset = one_in(t, 6, 1, 0);
    sight.auto_success_range = one_in(t, 6, 1, 0);
    wits_sense_desc sense;
    wits_sense_defaults(t->fast->world, WITS_SENSE_SIGHT, &sense, sizeof sense);
    sense.detect = 1 + random_below(&t->seed, 7);
    int32_t team = (int32_t)random_below(&t->seed, 3) * 20;
    float visibility = one_in(t, 4, 0.7f, 1);
    t->bodies[i].position.x = random_between(&t->seed, -15, 15);
    t->bodies[i].position.z = random_between(&t->seed, -15, 15);
    t->bodies[i].forward = wits_yaw_direction(random_between(&t->seed, 0, 360));

    rig* both[] = {t->fast, t->general};
    for (uint32_t k = 0; k < 2; k++) {
        t->walkers[i] = person(both[k], "walker", t->bodies[i].position, team);
        SET_PROPERTY(both[k], t->walkers[i], visibility, visibility);
        assert_ok(both[k], wits_configure_sense(both[k]->world, t->walkers[i], WITS_SENSE_SIGHT, &sense, &sight));
    }
}

// Most walk on. The first few stand within rounding of the edge of another's cone.
static void move_walkers(twins* t)
{
    for (uint32_t i = 0; i < t->count; i++) {
        t->bodies[i].position = witsi_add(t->bodies[i].position, witsi_scale(t->bodies[i].forward, 0.4f));
    }
    for (uint32_t i = 0; i < 4; i++) {
        const wits_transform* watcher = &t->bodies[i + 4];
        float yaw = witsi_atan2_degrees(watcher->forward.x, watcher->forward.z) + t->half_angles[i + 4];
        wits_vec3 along_edge = wits_yaw_direction(yaw + random_between(&t->seed, -0.0005f, 0.0005f));
        t->bodies[i].position = witsi_add(watcher->position, witsi_scale(along_edge, 3.4f));
    }
    if (random_below(&t->seed, 2) == 0) {
        wits_entity walker = t->walkers[random_below(&t->seed, t->count)];
        int32_t team = (int32_t)random_below(&t->seed, 3) * 20;
        SET_PROPERTY(t->fast, walker, team, team);
        SET_PROPERTY(t->general, walker, team, team);
    }
    assert_ok(t->fast, wits_set_transforms(t->fast->world, t->walkers, t->bodies, t->count));
    assert_ok(t->general, wits_set_transforms(t->general->world, t->walkers, t->bodies, t->count));
}

// Returns whether the listener sees the target.
static bool compare_pair(twins* t, wits_entity listener, wits_entity target)
{
    assert_string_equal(sight_outcome(t->fast, listener, target), sight_outcome(t->general, listener, target));
    assert_int_equal(knows(t->fast, listener, target), knows(t->general, listener, target));
    if (!knows(t->fast, listener, target)) {
        return false;
    }
    wits_stimulus fast = slot_of(t->fast, listener, target, WITS_SENSE_SIGHT);
    wits_stimulus general = slot_of(t->general, listener, target, WITS_SENSE_SIGHT);
    assert_true(fast.sensed == general.sensed && fast.age == general.age);
    assert_memory_equal(&fast.position, &general.position, sizeof(wits_vec3));
    assert_memory_equal(&fast.receiver_position, &general.receiver_position, sizeof(wits_vec3));
    return fast.sensed;
}

// P37 to P39
static void simd_culling_and_unchanged_pairs_agree_with_the_general_path(void** state)
{
    (void)state;
    uint32_t sightings = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        wits_world_desc scalar = {.struct_size = sizeof scalar, .scalar = true};
        twins t = {.fast = rig_create(NULL), .general = rig_create(&scalar), .seed = seed};
        t.count = seed % 3 == 0 ? MOST_WALKERS : 20 + (uint32_t)seed;
        wall hedge = {.z = 0, .min_x = -5, .max_x = 5, .top = 3};
        build_wall(t.fast, &hedge);
        build_wall(t.general, &hedge);
        SET_SETTING(t.general, max_traces_per_step, 1000000);
        for (uint32_t i = 0; i < t.count; i++) {
            add_walker(&t, i);
        }
        for (uint32_t i = 0; i < 40; i++) {
            wits_entity bystander = person(t.general, "bystander", AT(0, 0, 0), 0);
            SET_PROPERTY(t.general, bystander, is_character, false);
        }
        for (int step = 0; step < 20; step++) {
            move_walkers(&t);
            assert_string_equal(next_events(t.fast), next_events(t.general));
            assert_int_equal(perception_stats(t.fast).traces, perception_stats(t.general).traces);
            for (uint32_t i = 0; i < t.count * t.count; i++) {
                sightings += compare_pair(&t, t.walkers[i / t.count], t.walkers[i % t.count]);
            }
        }
        rig_destroy(t.fast);
        rig_destroy(t.general);
    }
    assert_true(sightings > 5000);
}

// A few records are forgotten by searching for each, and many by sorting.
static void the_stalest_records_go_first_however_many_go_at_once(void** state)
{
    (void)state;
    enum { TARGETS = 24 };
    for (uint64_t excess = 1; excess < TARGETS; excess++) {
        rig* r = rig_create(NULL);
        uint64_t seed = excess;
        wits_entity guard = guard_with(r, "{senses: [hearing]}"), targets[TARGETS];
        uint32_t heard_in[TARGETS];
        for (uint32_t i = 0; i < TARGETS; i++) {
            targets[i] = person(r, "target", AT(1, 0, 0), 2);
            heard_in[i] = random_below(&seed, 8);
        }
        for (uint32_t step = 0; step < 8; step++) {
            for (uint32_t i = 0; i < TARGETS; i++) {
                if (heard_in[i] == step) {
                    make_noise(r, AT(1, 0, 0), targets[i]);
                }
            }
            steps(r, 1);
        }
        wits_listener_desc desc;
        assert_ok(r, wits_listener_get(r->world, guard, &desc, sizeof desc));
        desc.max_records = (int32_t)(TARGETS - excess);
        assert_ok(r, wits_listener_set(r->world, guard, &desc));
        steps(r, 1);
        for (uint32_t i = 0; i < TARGETS; i++) {
            uint32_t staler = 0;
            for (uint32_t k = 0; k < TARGETS; k++) {
                staler += heard_in[k] < heard_in[i] || (heard_in[k] == heard_in[i] && k < i);
            }
            assert_int_equal(knows(r, guard, targets[i]), staler >= excess);
        }
        rig_destroy(r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simd_culling_and_unchanged_pairs_agree_with_the_general_path),
        cmocka_unit_test(the_stalest_records_go_first_however_many_go_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
