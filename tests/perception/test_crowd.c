// A crowd that is large enough for every job to be shared out, and slow enough for most pairs to be steady.
#include "perception/stage.h"

#include "base/maths.h"

#include <stdlib.h>

#define CROWD 2100u
#define SIDE 300.0f
#define RADIUS 12.0f
#define LOSE_RADIUS 14.0f

typedef struct crowd {
    wits_entity entities[CROWD];
    wits_transform bodies[CROWD];
    bool sees[CROWD][CROWD];
    uint64_t seed;
} crowd;

// Most are of one team. One in ten detects everyone, one only its friends, and the rest only their enemies.
static int32_t team_of(uint32_t i)
{
    return i % 5 < 3 ? 0 : (int32_t)(i % 5);
}

static uint32_t detected_by(uint32_t i)
{
    return i % 10 == 3 ? 7 : WITS_ATTITUDE_BIT(i % 10 == 0 ? WITS_FRIENDLY : WITS_HOSTILE);
}

static bool crosses_a_hedge(wits_vec3 from, wits_vec3 to)
{
    return floorf(from.x / 20) != floorf(to.x / 20);
}

// A host may say yes with any byte but zero.
static void trace_hedges(void* user, uint32_t worker, const wits_ray* rays, uint32_t count, uint8_t* blocked)
{
    (void)user, (void)worker;
    for (uint32_t i = 0; i < count; i++) {
        blocked[i] = crosses_a_hedge(rays[i].from, rays[i].to) ? (uint8_t)(1u << i % 8) : 0;
    }
}

static void gather(rig* r, crowd* c)
{
    assert_ok(r, wits_set_physics(r->world, &(wits_physics){sizeof(wits_physics), true, trace_hedges, .user = NULL}));
    wits_sight_desc sight;
    wits_sight_defaults(&sight, sizeof sight);
    sight.sight_radius = RADIUS;
    sight.lose_sight_radius = LOSE_RADIUS;
    sight.half_angle = 60;
    wits_sense_desc sense;
    wits_sense_defaults(r->world, WITS_SENSE_SIGHT, &sense, sizeof sense);
    for (uint32_t i = 0; i < CROWD; i++) {
        float x = random_between(&c->seed, 0, SIDE), z = random_between(&c->seed, 0, SIDE);
        c->bodies[i] = (wits_transform){AT(x, 0, z), wits_yaw_direction(random_between(&c->seed, 0, 360)), AT(0, 0, 0)};
        c->entities[i] = person(r, "walker", c->bodies[i].position, team_of(i));
        sense.detect = detected_by(i);
        assert_ok(r, wits_configure_sense(r->world, c->entities[i], WITS_SENSE_SIGHT, &sense, &sight));
    }
}

static void check_listener(rig* r, crowd* c, uint32_t i)
{
    wits_vec3 eye = c->bodies[i].position;
    for (uint32_t k = 0; k < CROWD; k++) {
        wits_vec3 at = c->bodies[k].position, v = witsi_sub(at, eye);
        float range = c->sees[i][k] ? LOSE_RADIUS : RADIUS, squared = witsi_dot(v, v);
        if (k == i || squared > 2 * LOSE_RADIUS * LOSE_RADIUS) {
            continue;
        }
        bool is_detected = detected_by(i) & WITS_ATTITUDE_BIT(team_of(i) == team_of(k) ? WITS_FRIENDLY : WITS_HOSTILE);
        bool needs_a_ray = is_detected && squared <= range * range &&
                           witsi_dot(v, c->bodies[i].forward) >= (0.5f - 0.000001f) * sqrtf(squared);
        c->sees[i][k] = needs_a_ray && !crosses_a_hedge(eye, at);
        if (needs_a_ray) {
            assert_string_equal(sight_outcome(r, c->entities[i], c->entities[k]),
                                c->sees[i][k] ? "visible" : "blocked");
        }
        bool is_known = knows(r, c->entities[i], c->entities[k]);
        assert_int_equal(is_known && slot_of(r, c->entities[i], c->entities[k], 0).sensed, c->sees[i][k]);
        if (c->sees[i][k]) {
            assert_at(slot_of(r, c->entities[i], c->entities[k], 0).position, at.x, 1, at.z);
            assert_at(slot_of(r, c->entities[i], c->entities[k], 0).receiver_position, eye.x, 1, eye.z);
        }
    }
}

// P27, P34, P37 to P39, P41
static void a_crowd_sees_just_what_a_check_of_every_pair_finds(void** state)
{
    rig* r = *state;
    crowd* c = calloc(1, sizeof *c);
    assert_non_null(c);
    use_backward_workers(r);
    gather(r, c);
    for (int step = 0; step < 8; step++) {
        for (uint32_t i = 0; i < CROWD; i++) {
            c->bodies[i].position = witsi_add(c->bodies[i].position, witsi_scale(c->bodies[i].forward, 0.3f));
        }
        assert_ok(r, wits_set_transforms(r->world, c->entities, c->bodies, CROWD));
        forget_events(r);
        steps(r, 1);
        assert_true(count_events(r, WITS_EVENT_TARGET_UPDATED) > 100);
        for (uint32_t i = 0; i < CROWD; i++) {
            check_listener(r, c, i);
        }
    }
    free(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {RIG_TEST(a_crowd_sees_just_what_a_check_of_every_pair_finds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
