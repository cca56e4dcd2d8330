// Avoidance among a few movers, with bodies that nothing stops: what keeps them apart and on the ground is wits alone.
#include "movement/host.h"

#include "movement/movement.h"

#include <math.h>

#define DT (1.0 / 30)

static wits_entity add_avoider(rig* r, wits_vec3 position)
{
    wits_entity agent = add_character(r, position);
    assert_ok(r, wits_mover_configure(r->world, agent, NULL));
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
static void nothing_changes_while_nobody_is_near(void** state)
{
    rig* r = *state;
    use_corridor(r, 0.1f);
    wits_entity agent = send_avoider(r, AT(0, 0, 0), AT(30, 0, 4));
    wits_entity crate = add_character(r, AT(1, 0, 0));
    wits_entity_desc thing = properties(r, crate);
    thing.is_character = false;
    assert_ok(r, wits_entity_set(r->world, crate, &thing));
    add_avoider(r, AT(1, 3, 0)); // It is upstairs.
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

// N53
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

static const double step_lengths[] = {0.1, 1.0 / 30, 1.0 / 240};

static void lock_movement(rig* r, wits_entity agent)
{
    assert_ok(r, wits_lock(r->world, agent, wits_name_of("movement"), WITS_LOCK_REACTION));
}

static void play_for(rig* r, double seconds, double dt)
{
    for (long i = lround(seconds / dt); i > 0; i--) {
        step_by(r, dt);
        obey(r, dt);
    }
}

static uint32_t count_steered(rig* r)
{
    uint32_t count;
    wits_active_steering(r->world, &count);
    return count;
}

// N50, N53
static void a_character_without_a_mover_is_walked_round_without_wavering(void** state)
{
    (void)state;
    for (uint32_t i = 0; i < WITS_COUNT(step_lengths); i++) {
        rig* r = rig_create(NULL);
        wits_entity walker = send_avoider(r, AT(-6, 0, 0), AT(6, 0, 0)), player = add_character(r, AT(0, 0, 0));
        uint32_t changes = 0;
        for (float last = 0; move_of(r, walker).state != WITS_MOVER_IDLE;) {
            play_for(r, step_lengths[i], step_lengths[i]);
            float sideways = steering_of(r, walker).desired_velocity.z;
            changes += sideways * last < 0;
            last = sideways;
            assert_true(gap_between(position_of(r, walker), position_of(r, player)) >= 0.79f);
        }
        assert_int_equal(changes, 1);
        assert_string_equal(results(r), "success");
        rig_destroy(r);
    }
}

// N50, N51
static void an_idle_mover_dodges_a_player_ahead_but_can_be_crept_up_on(void** state)
{
    rig* r = *state;
    for (int side = -1; side <= 1; side += 2) {
        float x = 20.0f * (float)side, way = -(float)side;
        wits_entity guard = add_avoider(r, AT(x, 0, 0)), player = add_character(r, AT(x, 0, -4 * way));
        for (int i = 1; i <= 180; i++) {
            wits_transform walking = {AT(x, 0, way * ((float)i / 30 - 4)), AT(0, 0, way), AT(0, 0, way)};
            assert_ok(r, wits_set_transforms(r->world, &player, &walking, 1));
            play_for(r, DT, DT);
            assert_true(gap_between(position_of(r, guard), walking.position) >= 0.72f);
            if (i == 90) { // The player is 1 m off. The guard faces along Z.
                assert_int_equal(gap_between(position_of(r, guard), AT(x, 0, 0)) > 0, side > 0);
            }
        }
    }
}

// N55, N56
static void an_idle_mover_makes_way_and_goes_back_to_its_place(void** state)
{
    (void)state;
    for (uint32_t i = 0; i < WITS_COUNT(step_lengths); i++) {
        rig* r = rig_create(NULL);
        // It stands 3 m inside a passage that is too narrow for two.
        script* nav = use_script(r);
        nav->walls[0] = (wits_wall){AT(-50, 0, 0.1f), AT(3, 0, 0.1f)};
        nav->walls[1] = (wits_wall){AT(3, 0, -0.1f), AT(-50, 0, -0.1f)};
        nav->walls[2] = (wits_wall){AT(3, 0, 0.1f), AT(3, 0, 50)};
        nav->walls[3] = (wits_wall){AT(3, 0, -50), AT(3, 0, -0.1f)};
        nav->wall_count = 4;
        wits_entity pair[] = {send_avoider(r, AT(-6, 0, 0), AT(9, 0, 0)), add_avoider(r, AT(0, 0, 0))};
        play_for(r, 1.6, step_lengths[i]);
        assert_int_equal(steering_of(r, pair[1]).state, WITS_MOVER_MOVING);
        assert_int_equal(move_of(r, pair[1]).state, WITS_MOVER_IDLE);
        outcome seen = run_until_idle(r, pair, 2, step_lengths[i]);
        assert_true(seen.arrivals == 1 && seen.nearest >= 0.75f && seen.seconds < 9);
        play_for(r, 6, step_lengths[i]);
        assert_true(gap_between(position_of(r, pair[1]), AT(0, 0, 0)) < 0.03f);
        assert_int_equal(count_steered(r), 0);
        rig_destroy(r);
    }
}

// N55, N58, N17
static void one_that_is_locked_or_outranks_the_walker_stays_and_blocks_it(void** state)
{
    (void)state;
    for (int is_locked = 0; is_locked < 2; is_locked++) {
        rig* r = rig_create(NULL);
        use_corridor(r, 0.2f);
        wits_entity pair[] = {send_avoider(r, AT(-4, 0, 0), AT(4, 0, 0)), add_avoider(r, AT(0, 0, 0))};
        if (is_locked) {
            lock_movement(r, pair[1]);
        } else {
            SET_MOVER(r, pair[1], avoidance_priority, 1);
        }
        outcome seen = run_until_idle(r, pair, 2, DT);
        assert_true(seen.nearest >= 0.7f * 0.8f && seen.widest <= 0.21f && seen.seconds < 12);
        assert_vec3(position_of(r, pair[1]), 0, 0, 0);
        assert_string_equal(results(r), "blocked");
        rig_destroy(r);
    }
}

// N58
static void patience_runs_out_in_a_gap_that_is_nearly_wide_enough(void** state)
{
    rig* r = *state;
    use_corridor(r, 0.35f);
    wits_entity pair[] = {send_avoider(r, AT(-4, 0, 0), AT(4, 0, 0)), add_character(r, AT(0, 0, 0.35f))};
    outcome seen = run_until_idle(r, pair, 1, DT);
    assert_true(seen.seconds > 4 && seen.seconds < 7);
    SET_MOVER(r, pair[0], avoidance_patience, 0);
    start_move(r, pair[0], to_point(AT(-4, 0, 0)));
    run_until_idle(r, pair, 1, DT);
    assert_true(gap_between(position_of(r, pair[0]), position_of(r, pair[1])) >= 0.77f);
    assert_string_equal(results(r), "success blocked");
}

// N54
static void the_lower_priority_makes_way(void** state)
{
    rig* r = *state;
    wits_entity king = send_avoider(r, AT(-8, 0, 0), AT(8, 0, 0)), page = send_avoider(r, AT(8, 0, 0), AT(-8, 0, 0));
    SET_MOVER(r, king, avoidance_priority, 5);
    float widest = 0;
    for (int i = 0; i < 130; i++) {
        play_for(r, DT, DT);
        widest = fmaxf(widest, fabsf(position_of(r, king).z));
        assert_true(gap_between(position_of(r, king), position_of(r, page)) >= 0.77f);
    }
    assert_true(widest < 0.1f);
    assert_string_equal(results(r), "success success");
}

// N60, X10
static void a_mover_avoids_only_the_layers_that_it_names(void** state)
{
    rig* r = *state;
    wits_name living[] = {wits_name_of("default")}, ghosts[] = {wits_name_of("ghost")};
    wits_entity pair[] = {send_avoider(r, AT(-4, 0, 0), AT(4, 0, 0)), add_avoider(r, AT(0, 0, 0))};
    SET_MOVER(r, pair[0], avoids, ((wits_names){living, 1, 0}));
    SET_MOVER(r, pair[1], avoidance_layers, ((wits_names){ghosts, 1, 0}));
    SET_MOVER(r, pair[1], avoids, ((wits_names){ghosts, 1, 0}));
    living[0] = ghosts[0] = 0; // The lists were copied.
    save_and_restore(r, r);
    assert_true(mover_options(r, pair[1]).avoidance_layers.items[0] == wits_name_of("ghost"));
    assert_true(run_until_idle(r, pair, 2, DT).widest == 0);
    assert_vec3(position_of(r, pair[1]), 0, 0, 0);

    // A character with no mover is on the layer `default`.
    pair[1] = add_character(r, AT(1, 0, 0));
    start_move(r, pair[0], to_point(AT(-4, 0, 0)));
    assert_true(run_until_idle(r, pair, 1, DT).widest >= 0.79f);
    assert_string_equal(results(r), "success success");
}

// N61
static void acceleration_is_limited_from_the_start_round_a_corner_to_the_stop(void** state)
{
    (void)state;
    for (uint32_t i = 0; i < 2 * WITS_COUNT(step_lengths); i++) {
        rig* r = rig_create(NULL);
        double dt = step_lengths[i / 2];
        add_corner(use_script(r), AT(10, 0, 0), 0);
        wits_entity agent = send_avoider(r, AT(0, 0, 0), AT(10, 0, 10));
        SET_MOVER(r, agent, avoidance, i % 2);
        SET_MOVER(r, agent, max_acceleration, 3);
        wits_vec3 last = AT(0, 0, 0);
        float fastest = 0;
        for (long step = lround(9 / dt); step > 0; step--) {
            play_for(r, dt, dt);
            wits_vec3 velocity = steering_of(r, agent).desired_velocity;
            assert_true(gap_between(velocity, last) <= 3 * dt * 1.01);
            assert_true(position_of(r, agent).x < 10.3f);
            fastest = fmaxf(fastest, gap_between(velocity, AT(0, 0, 0)));
            last = velocity;
        }
        assert_near(fastest, 4, 0.01);
        assert_true(gap_between(position_of(r, agent), AT(10, 0, 10)) < 0.45f);
        assert_string_equal(results(r), "success");
        assert_int_equal(count_steered(r), 0);
        rig_destroy(r);
    }
}

// N59
static void a_goal_is_reached_whoever_stands_on_it(void** state)
{
    rig* r = *state;
    wits_entity pair[] = {add_avoider(r, AT(-4, 0, 0)), add_avoider(r, AT(0, 0, 0))};
    start_move(r, pair[0], to_entity(pair[1]));
    assert_true(run_until_idle(r, pair, 2, DT).seconds < 1);
    assert_vec3(position_of(r, pair[1]), 0, 0, 0);

    place(r, pair[0], AT(-4, 0, 0));
    lock_movement(r, pair[1]);
    start_move(r, pair[0], to_point(AT(0, 0, 0)));
    assert_true(run_until_idle(r, pair, 2, DT).nearest >= 0.79f);
    assert_true(gap_between(position_of(r, pair[0]), AT(0, 0, 0)) < 1);

    assert_ok(r, wits_unlock(r->world, pair[1], wits_name_of("movement"), WITS_LOCK_REACTION));
    place(r, pair[0], AT(-4, 0, 0));
    start_move(r, pair[0], to_point(AT(0, 0, 0)));
    assert_true(run_until_idle(r, pair, 2, DT).nearest >= 0.75f);
    assert_true(gap_between(position_of(r, pair[0]), AT(0, 0, 0)) <= 0.451f);
    assert_string_equal(results(r), "success success success");
}

// N59
static void attackers_from_one_side_surround_their_target(void** state)
{
    (void)state;
    for (uint32_t rate = 0; rate < WITS_COUNT(step_lengths); rate++) {
        rig* r = rig_create(NULL);
        wits_entity target = add_character(r, AT(0, 0, 0)), attackers[9];
        for (uint32_t i = 0; i < WITS_COUNT(attackers); i++) {
            attackers[i] = add_avoider(r, AT(-6 - 1.2f * (float)i, 0, 0.3f * (float)(i % 3)));
            start_move(r, attackers[i], to_entity(target));
        }
        outcome seen = run_until_idle(r, attackers, WITS_COUNT(attackers), step_lengths[rate]);
        assert_true(seen.arrivals >= 4 && seen.nearest >= 0.72f && seen.seconds < 12);
        uint32_t behind = 0;
        for (uint32_t i = 0; i < WITS_COUNT(attackers); i++) {
            wits_vec3 at = position_of(r, attackers[i]);
            behind += at.x > 0;
            // One that is out of reach must not believe that it has arrived.
            assert_true(gap_between(at, AT(0, 0, 0)) < (move_of(r, attackers[i]).reached_goal ? 1 : 2.6f));
            assert_true(move_of(r, attackers[i]).last_result <= WITS_MOVE_PARTIAL);
        }
        assert_true(behind >= 3);
        rig_destroy(r);
    }
}

// N59, N62
static void a_settled_crowd_that_is_sent_again_and_again_stands_still(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    wits_entity agents[30];
    for (uint32_t i = 0; i < WITS_COUNT(agents); i++) {
        uint32_t rank = i / 5;
        agents[i] = send_avoider(r, AT(-8 - (float)rank, 0, (float)(i % 5) - 2), AT(0, 0, 0));
    }
    assert_int_equal(run_until_idle(r, agents, WITS_COUNT(agents), DT).arrivals, WITS_COUNT(agents));
    float walked = 0;
    for (int step = 0; step < 600; step++) {
        nav->searches = step == 300 ? 0 : nav->searches;
        for (uint32_t i = 0; i < WITS_COUNT(agents); i++) {
            walked += step >= 300 ? gap_between(steering_of(r, agents[i]).desired_velocity, AT(0, 0, 0)) : 0;
            if (move_of(r, agents[i]).state == WITS_MOVER_IDLE) {
                ask_move(r, agents[i], to_point(AT(0, 0, 0)));
            }
        }
        play_for(r, DT, DT);
    }
    assert_near(walked, 0, 0);
    assert_in_range(nav->searches, 1, 10 * WITS_COUNT(agents));
}

// N52, N62
static void idle_movers_in_a_heap_part_and_then_cost_nothing(void** state)
{
    (void)state;
    for (uint32_t rate = 0; rate < WITS_COUNT(step_lengths); rate++) {
        rig* r = rig_create(NULL);
        script* nav = use_script(r);
        wits_entity heap[40];
        for (uint32_t i = 0; i < WITS_COUNT(heap); i++) {
            heap[i] = add_avoider(r, AT(0, 0, 0));
        }
        play_for(r, 5, step_lengths[rate]);
        assert_int_equal(count_steered(r), 0);
        assert_true(run_until_idle(r, heap, WITS_COUNT(heap), DT).nearest >= 0.75f);
        assert_int_equal(r->world->state.movement->awake->count + r->world->state.entities->moved->count, 0);
        assert_int_equal(nav->searches, 0);

        // A character that is put down on a sleeper wakes it.
        wits_entity pair[] = {add_avoider(r, AT(30, 0, 0)), add_character(r, AT(40, 0, 0))};
        play(r, 3);
        place(r, pair[1], AT(30.1f, 0, 0));
        play_for(r, 1, step_lengths[rate]);
        assert_true(gap_between(position_of(r, pair[0]), position_of(r, pair[1])) >= 0.77f);
        rig_destroy(r);
    }
}

// N52
static void a_heap_whose_bodies_the_host_never_moves_goes_to_sleep(void** state)
{
    rig* r = *state;
    for (uint32_t i = 0; i < 300; i++) {
        add_avoider(r, AT(0, 0, 0));
    }
    steps(r, 3);
    assert_true(count_steered(r) > 0);
    steps(r, 7);
    assert_int_equal(count_steered(r), 0);
    assert_int_equal(r->world->state.movement->awake->count, 0);
}

// N52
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
        RIG_TEST(nothing_changes_while_nobody_is_near),
        RIG_TEST(two_that_meet_head_on_in_a_corridor_pass_each_other),
        RIG_TEST(a_ring_crosses_its_centre_without_touching),
        RIG_TEST(one_that_stands_is_walked_round_on_the_side_that_has_room),
        cmocka_unit_test(a_character_without_a_mover_is_walked_round_without_wavering),
        cmocka_unit_test(an_idle_mover_makes_way_and_goes_back_to_its_place),
        cmocka_unit_test(one_that_is_locked_or_outranks_the_walker_stays_and_blocks_it),
        RIG_TEST(patience_runs_out_in_a_gap_that_is_nearly_wide_enough),
        RIG_TEST(an_idle_mover_dodges_a_player_ahead_but_can_be_crept_up_on),
        RIG_TEST(the_lower_priority_makes_way),
        RIG_TEST(a_settled_crowd_that_is_sent_again_and_again_stands_still),
        RIG_TEST(a_mover_avoids_only_the_layers_that_it_names),
        cmocka_unit_test(acceleration_is_limited_from_the_start_round_a_corner_to_the_stop),
        RIG_TEST(a_goal_is_reached_whoever_stands_on_it),
        cmocka_unit_test(attackers_from_one_side_surround_their_target),
        cmocka_unit_test(idle_movers_in_a_heap_part_and_then_cost_nothing),
        RIG_TEST(a_heap_whose_bodies_the_host_never_moves_goes_to_sleep),
        RIG_TEST(movers_that_start_on_one_spot_come_apart),
        RIG_TEST(movers_that_are_far_away_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
