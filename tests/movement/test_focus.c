// Focus, facing and scans, with the nodes that hold them.
#include "movement/host.h"

static void look_towards(rig* r, wits_entity agent, uint32_t slot, float yaw)
{
    wits_focus focus = {.kind = WITS_FOCUS_DIRECTION, .vector = wits_yaw_direction(yaw)};
    assert_ok(r, wits_set_focus(r->world, agent, slot, &focus));
}

static wits_focus focus_in(rig* r, wits_entity agent, uint32_t slot)
{
    wits_focus focus;
    assert_ok(r, wits_get_focus(r->world, agent, slot, &focus));
    return focus;
}

static float next_aim(rig* r, wits_entity agent)
{
    steps(r, 1);
    return wits_direction_yaw(steering_of(r, agent).aim_direction);
}

// N21
static void the_highest_filled_slot_is_in_effect(void** state)
{
    rig* r = *state;
    wits_entity agent = add_mover(r, AT(0, 0, 0)), friend = add_character(r, AT(0.8f, 0, 0));
    look_towards(r, agent, WITS_SLOT_DEFAULT, 10);
    wits_focus focus = {.kind = WITS_FOCUS_ENTITY, .entity = friend};
    assert_ok(r, wits_set_focus(r->world, agent, WITS_SLOT_GAMEPLAY, &focus));
    look_towards(r, agent, WITS_SLOT_MOVE, 20);
    assert_near(next_aim(r, agent), 90, 0.01);
    assert_vec3(steering_of(r, agent).aim_direction, 0.7071, -0.7071, 0); // From its eye to the other's centre.
    assert_ok(r, wits_entity_destroy(r->world, friend));
    assert_int_equal(focus_in(r, agent, WITS_SLOT_GAMEPLAY).kind, WITS_FOCUS_NONE);
    assert_near(next_aim(r, agent), 20, 0.01);
    assert_ok(r, wits_clear_focus(r->world, agent, WITS_SLOT_MOVE));
    assert_near(next_aim(r, agent), 10, 0.01);

    assert_int_equal(wits_set_focus(r->world, agent, WITS_SLOT_GAMEPLAY, &focus), WITS_ERROR_STALE);
    assert_int_equal(wits_clear_focus(r->world, agent, WITS_SLOT_COUNT), WITS_ERROR_INVALID);
    assert_int_equal(wits_set_focus(r->world, agent, 0, &(wits_focus){.kind = WITS_FOCUS_DIRECTION}),
                     WITS_ERROR_INVALID);
    assert_int_equal(wits_set_focus(r->world, agent, 0, &(wits_focus){.kind = WITS_FOCUS_KEY}), WITS_ERROR_INVALID);
}

// N22
static void travel_overrides_the_default_focus_unless_it_strafes(void** state)
{
    rig* r = *state;
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    wits_move_desc move = to_point(AT(50, 0, 0));
    look_towards(r, agent, WITS_SLOT_DEFAULT, 10);
    start_move(r, agent, move);
    assert_near(next_aim(r, agent), 90, 0.01);
    assert_vec3(focus_in(r, agent, WITS_SLOT_MOVE).vector, 1, 0, 0);
    look_towards(r, agent, WITS_SLOT_GAMEPLAY, 30);
    assert_near(next_aim(r, agent), 30, 0.01);
    assert_ok(r, wits_clear_focus(r->world, agent, WITS_SLOT_GAMEPLAY));
    assert_ok(r, wits_pause_move(r->world, agent, 0));
    assert_int_equal(focus_in(r, agent, WITS_SLOT_MOVE).kind, WITS_FOCUS_NONE);

    move.allow_strafe = true;
    start_move(r, agent, move);
    assert_near(next_aim(r, agent), 10, 0.01);
    assert_ok(r, wits_clear_focus(r->world, agent, WITS_SLOT_DEFAULT));
    assert_near(next_aim(r, agent), 90, 0.01);
    assert_int_equal(focus_in(r, agent, WITS_SLOT_MOVE).kind, WITS_FOCUS_NONE);
}

// N23
static void facing_turns_the_shorter_way_at_the_turn_rate(void** state)
{
    rig* r = *state;
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    const float turns[][2] = {{90, 36}, {-90, -36}, {180, 36}, {-179, -36}, {20, 20}, {0, 0}, {-36, -36}};
    for (uint32_t i = 0; i < WITS_COUNT(turns); i++) {
        look_towards(r, agent, WITS_SLOT_GAMEPLAY, turns[i][0]);
        steps(r, 1);
        assert_near(wits_direction_yaw(steering_of(r, agent).desired_facing), turns[i][1], 0.01);
    }
    step_by(r, 0);
    assert_vec3(steering_of(r, agent).desired_facing, 0, 0, 1);
    SET_MOVER(r, agent, turn_rate, 0);
    face(r, agent, AT(0, 0.6f, 0.8f));
    look_towards(r, agent, WITS_SLOT_GAMEPLAY, -90);
    steps(r, 1);
    assert_vec3(steering_of(r, agent).desired_facing, -0.8, 0.6, 0);
    wits_focus overhead = {.kind = WITS_FOCUS_POINT, .vector = AT(0, 9, 0)};
    assert_ok(r, wits_set_focus(r->world, agent, WITS_SLOT_GAMEPLAY, &overhead));
    steps(r, 1);
    assert_vec3(steering_of(r, agent).desired_facing, 0, 0.6, 0.8);
    assert_vec3(steering_of(r, agent).aim_direction, 0, 1, 0);
}

#define FOCUS_SCHEMA "wits: 1\nschemas: {s: {keys: {a: vector, b: vector, who: entity, way: rotation}}}\n"

// B40
static void default_focus_follows_its_key_and_gives_way_to_the_enclosing_one(void** state)
{
    rig* r = *state;
    load(r, FOCUS_SCHEMA "agents: {a: {tree: t}}\n"
                         "trees: {t: {schema: s, root: {sequence: [\n"
                         "  {services: [{default_focus: a}],\n"
                         "   sequence: [{wait: 0.2, services: [{default_focus: b}]}, {wait: 0.1}]}, {wait: 9}]}}}");
    wits_entity agent = spawn(r, "a", AT(0, 0, 0));
    set_key(r, agent, "a", wits_vector_value(AT(5, 0, 0)));
    set_key(r, agent, "b", wits_vector_value(AT(-5, 0, 0)));
    assert_near(next_aim(r, agent), -90, 0.01);
    set_key(r, agent, "b", wits_vector_value(AT(5, 0, 5)));
    assert_near(next_aim(r, agent), 45, 0.01);
    assert_near(next_aim(r, agent), 90, 0.01);
    steps(r, 1);
    assert_int_equal(focus_in(r, agent, WITS_SLOT_DEFAULT).kind, WITS_FOCUS_NONE);
}

// B55
static void rotate_to_face_turns_and_then_restores_the_previous_focus(void** state)
{
    rig* r = *state;
    load(r,
         FOCUS_SCHEMA "agents: {a: {tree: t}}\n"
                      "trees: {t: {schema: s, run_mode: single_run, root: {sequence: [\n"
                      "  {rotate_to_face: a}, {log: point}, {rotate_to_face: {key: a, precision: 0}}, {log: again},\n"
                      "  {rotate_to_face: way}, {log: way}, {rotate_to_face: who}, {log: never}]}}}");
    wits_entity agent = spawn(r, "a", AT(0, 0, 0)), other = add_character(r, AT(5, 0, 0));
    look_towards(r, agent, WITS_SLOT_GAMEPLAY, 5);
    set_key(r, agent, "a", wits_vector_value(AT(5, 0, 0)));
    set_key(r, agent, "way", (wits_value){.type = WITS_TYPE_ROTATION, .vector = AT(30, -150, 0)});
    set_key(r, agent, "who", wits_entity_value(other));
    play(r, 3);
    assert_string_equal(logs(r), "");
    play(r, 1);
    assert_string_equal(logs(r), "point again");
    play(r, 4);
    assert_string_equal(logs(r), "point again way");
    assert_ok(r, wits_entity_destroy(r->world, other));
    play(r, 1);
    assert_int_equal(last_event(r, WITS_EVENT_TREE_FINISHED)->code, WITS_FAILURE);
    assert_near(next_aim(r, agent), 5, 0.01);
}

static float next_look(rig* r, wits_entity agent, double seconds)
{
    step_by(r, seconds);
    assert_true(steering_of(r, agent).sets_look);
    return wits_direction_yaw(steering_of(r, agent).desired_look);
}

// X22
static void a_scan_sweeps_and_pauses_with_no_mover(void** state)
{
    rig* r = *state;
    load(r, "{wits: 1, agents: {camera: {tree: t, mover: false}}, trees: {t: {root: {sequence: [scan]}}}}");
    wits_entity camera = spawn(r, "camera", AT(0, 0, 0));
    assert_false(wits_has_mover(r->world, camera));
    face(r, camera, AT(1, 0, 0));
    const float looks[][2] = {{0, 90}, {1, 135}, {1, 150}, {1, 120}, {1, 75}, {1, 30}, {1, 30}, {1, 75}, {1, 120}};
    for (uint32_t i = 0; i < WITS_COUNT(looks); i++) {
        assert_near(next_look(r, camera, looks[i][0]), looks[i][1], 0.01);
    }
    assert_vec3(steering_of(r, camera).desired_facing, 1, 0, 0);
    look_towards(r, camera, WITS_SLOT_GAMEPLAY, -20);
    assert_near(next_look(r, camera, 0.1), -20, 0.01);

    assert_ok(r, wits_brain_stop(r->world, camera, NULL));
    next_look(r, camera, 0.1);
    assert_vec3(steering_of(r, camera).desired_look, 0, 0, 0);
    steps(r, 1);
    assert_false(steering_of(r, camera).sets_look);
}

// X22
static void a_scanning_guard_sees_to_its_side(void** state)
{
    rig* r = *state;
    load(r, "wits: 1\n"
            "agents: {a: {tree: t, senses: {sight: {half_angle: 20}}}}\n"
            "trees: {t: {root: {sequence: [{wait: 3, services: [{scan: {half_angle: 90, rate: 90}}]},\n"
            "                              {scan: {sweeps: 1, rate: 240, pause: 0}}, {log: done}, {wait: 99}]}}}");
    wits_entity guard = spawn(r, "a", AT(0, 0, 0));
    add_character(r, AT(5, 0, 0));
    play(r, 5);
    assert_int_equal(count_events(r, WITS_EVENT_TARGET_UPDATED), 0);
    play(r, 7);
    assert_int_equal(count_events(r, WITS_EVENT_TARGET_UPDATED), 1);
    play(r, 28);
    assert_string_equal(logs(r), "");
    play(r, 1);
    assert_string_equal(logs(r), "done");
    assert_vec3(properties(r, guard).look_direction, 0, 0, 0);
}

// X19
static void moves_and_focus_go_by_the_known_position_unless_live(void** state)
{
    rig* r = *state;
    load(r, "{wits: 1, agents: {a: {use_known_positions: true, mover: {}, senses: {sight: {}}}}}");
    wits_entity agent = spawn(r, "a", AT(0, 0, 0)), thief = add_character(r, AT(0, 0, 9));
    steps(r, 1);
    wits_move_desc move = to_entity(thief);
    wits_focus focus = {.kind = WITS_FOCUS_ENTITY, .entity = thief};
    start_move(r, agent, move);
    assert_ok(r, wits_set_focus(r->world, agent, WITS_SLOT_GAMEPLAY, &focus));
    place(r, thief, AT(-90, 0, 0));
    assert_near(next_aim(r, agent), 0, 0.01);
    play_out(r, agent);
    assert_string_equal(results(r), "success");
    assert_near(position_of(r, agent).z, 8.4, 0.01);

    move.live = focus.live = true;
    place(r, agent, AT(0, 0, 0));
    start_move(r, agent, move);
    assert_ok(r, wits_set_focus(r->world, agent, WITS_SLOT_GAMEPLAY, &focus));
    assert_near(next_aim(r, agent), -90, 0.01);
    assert_vec3(steering_of(r, agent).desired_velocity, -4, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_highest_filled_slot_is_in_effect),
        RIG_TEST(travel_overrides_the_default_focus_unless_it_strafes),
        RIG_TEST(facing_turns_the_shorter_way_at_the_turn_rate),
        RIG_TEST(default_focus_follows_its_key_and_gives_way_to_the_enclosing_one),
        RIG_TEST(rotate_to_face_turns_and_then_restores_the_previous_focus),
        RIG_TEST(a_scan_sweeps_and_pauses_with_no_mover),
        RIG_TEST(a_scanning_guard_sees_to_its_side),
        RIG_TEST(moves_and_focus_go_by_the_known_position_unless_live),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
