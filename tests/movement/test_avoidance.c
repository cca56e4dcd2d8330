// Avoidance among a few movers, with bodies that nothing stops: what keeps them apart and on the ground is wits alone.
#include "movement/host.h"

#include <math.h>

#define DT (1.0 / 30)

static wits_entity add_avoider(rig* r, wits_vec3 position)
{
    wits_entity agent = add_mover(r, position);
    SET_MOVER(r, agent, avoidance, true);
    return agent;
}

static wits_entity send_avoider(rig* r, wits_vec3 from, wits_vec3 to)
{
    wits_entity agent = add_avoider(r, from);
    start_move(r, agent, to_point(to));
    return agent;
}

// Ground that runs along X, `half_width` to each side.
static void use_corridor(rig* r, float half_width)
{
    script* nav = use_script(r);
    nav->walls[0] = (wits_wall){AT(-50, 0, half_width), AT(50, 0, half_width)};
    nav->walls[1] = (wits_wall){AT(50, 0, -half_width), AT(-50, 0, -half_width)};
    nav->wall_count = 2;
}

typedef struct outcome {
    float nearest, widest, seconds;
    uint32_t arrivals;
} outcome;

static outcome run_until_idle(rig* r, const wits_entity* agents, uint32_t count, double dt)
{
    outcome seen = {.nearest = 1e9f};
    for (bool busy = true; busy; seen.seconds += (float)dt) {
        assert_true(seen.seconds < 60);
        step_by(r, dt);
        obey(r, dt);
        busy = false;
        for (uint32_t i = 0; i < count; i++) {
            wits_steering steering = steering_of(r, agents[i]);
            wits_vec3 at = position_of(r, agents[i]);
            busy |= steering.state != WITS_MOVER_IDLE;
            assert_true(gap_between(steering.desired_velocity, AT(0, 0, 0)) <= 4.0001f);
            seen.widest = fmaxf(seen.widest, fabsf(at.z));
            for (uint32_t j = 0; j < i; j++) {
                seen.nearest = fminf(seen.nearest, gap_between(at, position_of(r, agents[j])));
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        seen.arrivals += move_of(r, agents[i]).reached_goal;
    }
    return seen;
}

// X9
static void nothing_changes_while_no_other_mover_is_near(void** state)
{
    rig* r = *state;
    use_corridor(r, 0.1f);
    wits_entity agent = send_avoider(r, AT(0, 0, 0), AT(30, 0, 4));
    add_character(r, AT(1, 0, 0)); // It has no mover.
    add_avoider(r, AT(1, 3, 0));   // It is upstairs.
    add_avoider(r, AT(0, 0, -20));
    wits_entity heedless = add_mover(r, AT(0, 0, -22));
    start_move(r, heedless, to_point(AT(0, 0, -15)));
    for (int i = 0; i < 10; i++) {
        play(r, 1);
        assert_vec3(steering_of(r, agent).desired_velocity, 3.9649, 0, 0.5287);
        assert_vec3(steering_of(r, heedless).desired_velocity, 0, 0, 4);
    }
}

// X9
static void two_that_meet_head_on_in_a_corridor_pass_each_other(void** state)
{
    rig* r = *state;
    use_corridor(r, 0.5f);
    const float lanes[][2] = {{0, 0}, {0.5f, 0.5f}, {-0.5f, -0.5f}, {0.1f, -0.1f}, {-0.5f, -0.2f}};
    const double steps_of[] = {1.0 / 60, 0.05, 0.25};
    for (uint32_t i = 0; i < WITS_COUNT(lanes) * WITS_COUNT(steps_of); i++) {
        const float* lane = lanes[i % WITS_COUNT(lanes)];
        wits_entity pair[] = {send_avoider(r, AT(-8, 0, lane[0]), AT(8, 0, lane[0])),
                              send_avoider(r, AT(8, 0, lane[1]), AT(-8, 0, lane[1]))};
        outcome seen = run_until_idle(r, pair, 2, steps_of[i / WITS_COUNT(lanes)]);
        assert_int_equal(seen.arrivals, 2);
        assert_true(seen.nearest >= 0.79f);
        assert_true(seen.widest <= 0.51f);
        assert_true(seen.seconds < 5);
        assert_ok(r, wits_entity_destroy(r->world, pair[0]));
        assert_ok(r, wits_entity_destroy(r->world, pair[1]));
    }
}

// X9
static void a_ring_crosses_its_centre_without_touching(void** state)
{
    rig* r = *state;
    wits_entity ring[16];
    for (uint32_t i = 0; i < WITS_COUNT(ring); i++) {
        wits_vec3 way = wits_yaw_direction(22.5f * (float)i);
        ring[i] = send_avoider(r, AT(8 * way.x, 0, 8 * way.z), AT(-8 * way.x, 0, -8 * way.z));
    }
    outcome seen = run_until_idle(r, ring, WITS_COUNT(ring), DT);
    assert_int_equal(seen.arrivals, WITS_COUNT(ring));
    assert_true(seen.nearest >= 0.79f && seen.seconds < 8);
}

// X9
static void one_that_stands_is_walked_round_on_the_side_that_has_room(void** state)
{
    rig* r = *state;
    use_corridor(r, 0.6f);
    for (int side = -1; side <= 1; side += 2) {
        float z = 0.4f * (float)side;
        wits_entity pair[] = {send_avoider(r, AT(-8, 0, 1.4f * z), AT(8, 0, 1.4f * z)), add_avoider(r, AT(0, 0, z))};
        outcome seen = run_until_idle(r, pair, 2, DT);
        assert_int_equal(seen.arrivals, 1);
        assert_true(seen.nearest >= 0.79f && seen.widest <= 0.61f);
        assert_vec3(position_of(r, pair[1]), 0, 0, z);
        assert_ok(r, wits_entity_destroy(r->world, pair[0]));
        assert_ok(r, wits_entity_destroy(r->world, pair[1]));
    }
}

// X9, N17
static void one_that_fills_the_way_is_squeezed_past_unless_patience_is_endless(void** state)
{
    rig* r = *state;
    use_corridor(r, 0.2f);
    wits_entity pair[] = {send_avoider(r, AT(-4, 0, 0), AT(4, 0, 0)), add_avoider(r, AT(0, 0, 0))};
    assert_true(run_until_idle(r, pair, 2, DT).widest <= 0.21f);
    SET_MOVER(r, pair[0], avoidance_patience, 0);
    start_move(r, pair[0], to_point(AT(-4, 0, 0)));
    assert_true(run_until_idle(r, pair, 2, DT).nearest >= 0.79f);
    assert_string_equal(results(r), "success blocked");
}

// X9
static void a_goal_is_reached_when_it_is_a_mover_or_someone_stands_on_it(void** state)
{
    rig* r = *state;
    wits_entity pair[] = {add_avoider(r, AT(-4, 0, 0)), add_avoider(r, AT(0, 0, 0))};
    start_move(r, pair[0], to_entity(pair[1]));
    assert_true(run_until_idle(r, pair, 2, DT).seconds < 0.9f);
    place(r, pair[0], AT(-4, 0, 0));
    start_move(r, pair[0], to_point(AT(0, 0, 0)));
    run_until_idle(r, pair, 2, DT);
    assert_string_equal(results(r), "success success");
}

// X9
static void movers_that_start_on_one_spot_come_apart(void** state)
{
    rig* r = *state;
    wits_entity heap[12];
    for (uint32_t i = 0; i < WITS_COUNT(heap); i++) {
        heap[i] = send_avoider(r, AT(0, 0, 0), AT(90, 0, 0));
    }
    play(r, 80);
    for (uint32_t i = 1; i < WITS_COUNT(heap); i++) {
        assert_true(position_of(r, heap[i]).x > 20);
        assert_true(gap_between(position_of(r, heap[i]), position_of(r, heap[i - 1])) > 0.7f);
    }
}

// Four cross a lattice of movers, where many are just as near as each other. A fifth walks at one that then grows.
static void cross_a_lattice(rig* r, uint32_t far_walkers, wits_vec3 ends[5])
{
    wits_entity crossers[5];
    for (uint32_t i = 0; i < 100; i++) {
        uint32_t place = i * 37 % 100, row = place / 10;
        add_avoider(r, AT(1.5f * (float)(place % 10), 0, 1.5f * (float)row));
    }
    for (uint32_t i = 0; i < 4; i++) {
        crossers[i] = send_avoider(r, AT(0.75f + 1.5f * (float)i, 0, 0.75f + 3.0f * (float)i), AT(40, 0, 30));
    }
    crossers[4] = send_avoider(r, AT(0, 0, -100), AT(90, 0, -99));
    wits_entity giant = add_avoider(r, AT(30, 0, -100));
    for (uint32_t i = 0; i < far_walkers; i++) {
        send_avoider(r, AT(-777.7f, 0, -333.3f - 5.0f * (float)i), AT(-999, 0, -333.3f - 5.0f * (float)i));
    }
    play(r, 5);
    wits_entity_desc grown = properties(r, giant);
    grown.radius = 26;
    assert_ok(r, wits_entity_set(r->world, giant, &grown));
    play(r, 20);
    for (uint32_t i = 0; i < WITS_COUNT(crossers); i++) {
        ends[i] = position_of(r, crossers[i]);
    }
}

// X9
static void movers_that_are_far_away_change_nothing(void** state)
{
    wits_vec3 alone[5], with_others[5];
    rig* other = rig_create(NULL);
    cross_a_lattice(*state, 0, alone);
    cross_a_lattice(other, 20, with_others);
    rig_destroy(other);
    assert_true(alone[4].x > 2 && fabsf(alone[4].z + 100) > 1); // It has turned aside.
    assert_memory_equal(alone, with_others, sizeof alone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(nothing_changes_while_no_other_mover_is_near),
        RIG_TEST(two_that_meet_head_on_in_a_corridor_pass_each_other),
        RIG_TEST(a_ring_crosses_its_centre_without_touching),
        RIG_TEST(one_that_stands_is_walked_round_on_the_side_that_has_room),
        RIG_TEST(one_that_fills_the_way_is_squeezed_past_unless_patience_is_endless),
        RIG_TEST(a_goal_is_reached_when_it_is_a_mover_or_someone_stands_on_it),
        RIG_TEST(movers_that_start_on_one_spot_come_apart),
        RIG_TEST(movers_that_are_far_away_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
