// Following a path: reaching, steering, repathing, being blocked, and links.
#include "movement/host.h"

// N9
static void the_reach_test_adds_the_radii_and_limits_the_height(void** state)
{
    rig* r = *state;
    wits_entity agent = add_mover(r, AT(0, 0, 0)), goal = add_character(r, AT(0.95f, 1, 0));
    wits_entity_desc desc = properties(r, goal);
    desc.radius = 0.5f;
    assert_ok(r, wits_entity_set(r->world, goal, &desc));
    wits_move_desc move = to_entity(goal);
    assert_true(wits_reach_test(r->world, agent, &move));
    place(r, goal, AT(0.96f, 0, 0));
    assert_false(wits_reach_test(r->world, agent, &move));
    place(r, goal, AT(0, -1.01f, 0));
    assert_false(wits_reach_test(r->world, agent, &move));
    place(r, goal, AT(0.5f, 0, 0));
    move.include_goal_radius = false;
    assert_false(wits_reach_test(r->world, agent, &move));
    move.include_goal_radius = true;
    move.include_agent_radius = false;
    assert_true(wits_reach_test(r->world, agent, &move));
    place(r, goal, AT(0.6f, 0, 0));
    assert_false(wits_reach_test(r->world, agent, &move));
}

// N9
static void the_goal_is_reached_from_any_segment(void** state)
{
    rig* r = *state;
    add_corner(use_script(r), AT(20, 0, 0), 0);
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    start_move(r, agent, to_point(AT(4, 0, 0.3f)));
    assert_int_equal(play_out(r, agent), 11);
    assert_string_equal(results(r), "success");
}

// N10
static void a_long_step_cannot_skip_the_goal_but_a_teleport_can(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    start_move(r, agent, to_point(AT(1, 0, 0)));
    steps(r, 1);
    place(r, agent, AT(2, 0, 0));
    assert_ok(r, wits_notify_teleport(r->world, agent));
    steps(r, 1);
    assert_true(move_of(r, agent).state == WITS_MOVER_MOVING && nav->searches == 2);
    place(r, agent, AT(0, 8, 0)); // Over the goal, too high while it is near.
    steps(r, 1);
    place(r, agent, AT(0, 0, 0));
    steps(r, 1);
    assert_string_equal(results(r), "");
    place(r, agent, AT(2, 0, 0));
    steps(r, 1);
    assert_string_equal(results(r), "success");
}

// N11
static void waypoints_are_passed_by_radius_or_by_plane(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    for (int i = 1; i <= 4; i++) {
        add_corner(nav, AT((float)i, 0, 0), 0);
    }
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    start_move(r, agent, to_point(AT(9, 0, 0)));
    const struct {
        wits_vec3 at;
        uint32_t next;
    } stops[] = {{{0, 0, 0}, 1},     {{0.94f, 0, 0}, 1}, {{0.96f, 1.5f, 0}, 1},
                 {{0.96f, 0, 0}, 2}, {{1.99f, 0, 2}, 2}, {{3.01f, 0, 2}, 4}};
    for (uint32_t i = 0; i < WITS_COUNT(stops); i++) {
        place(r, agent, stops[i].at);
        steps(r, 1);
        assert_int_equal(move_of(r, agent).next_point, stops[i].next);
    }
}

// N12
static void speed_is_scaled_braked_and_capped(void** state)
{
    rig* r = *state;
    add_corner(use_script(r), AT(1, 0, 0), 0);
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    wits_move_desc move = to_point(AT(1, 0, 4));
    move.speed_scale = 0.5f;
    move.acceptance_radius = 0;
    move.include_agent_radius = false;
    start_move(r, agent, move);
    step_by(r, 0);
    assert_vec3(steering_of(r, agent).desired_velocity, 0, 0, 0);
    step_by(r, 0.1);
    assert_vec3(steering_of(r, agent).desired_velocity, 2, 0, 0);
    step_by(r, 2);
    assert_vec3(steering_of(r, agent).desired_velocity, 0.5, 0, 0);
    SET_MOVER(r, agent, braking_distance, 10);
    step_by(r, 0.1);
    assert_near(move_of(r, agent).remaining_length, 5, 1e-5);
    assert_vec3(steering_of(r, agent).desired_velocity, 1, 0, 0);
    place(r, agent, AT(1, 0, 0));
    step_by(r, 0.1);
    place(r, agent, AT(1, 0, 3.5f));
    step_by(r, 0.1);
    assert_vec3(steering_of(r, agent).desired_velocity, 0, 0, 0.2);
    play_out(r, agent);
    assert_string_equal(results(r), "success");
    assert_vec3(position_of(r, agent), 1, 0, 4);
}

// N13
static void the_end_of_a_partial_path_is_success_only_if_accepted(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    nav->status = WITS_PATH_PARTIAL;
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    for (int i = 0; i < 3; i++) {
        wits_move_desc move = to_point(AT(50, 0, 0));
        move.accept_partial_end = i == 1;
        move.allow_partial_path = i != 2;
        nav->end.x += 4;
        start_move(r, agent, move);
        play_out(r, agent);
    }
    assert_string_equal(results(r), "partial success invalid:no_path");
    assert_near(position_of(r, agent).x, 8, 0.01);
}

// N14, N15
static void a_tracked_goal_is_steered_at_and_repathed_to(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    wits_entity agent = add_mover(r, AT(0, 0, 0)), goal = add_character(r, AT(20, 0, 0));
    wits_request request = start_move(r, agent, to_entity(goal));
    steps(r, 1);
    place(r, goal, AT(20, 0, 1));
    steps(r, 3);
    assert_near(steering_of(r, agent).desired_velocity.z, 0.2, 0.001);
    assert_int_equal(nav->searches, 1);
    for (int i = 1; i <= 20; i++) {
        place(r, goal, AT(20, 0, 2.0f * (float)i));
        steps(r, 1);
    }
    assert_in_range(nav->searches, 1 + 5, 1 + 8);
    assert_true(move_of(r, agent).request == request);
    assert_ok(r, wits_entity_destroy(r->world, goal));
    steps(r, 1);
    assert_string_equal(results(r), "aborted:goal_lost");
}

// N14
static void an_untracked_goal_stays_where_it_was(void** state)
{
    rig* r = *state;
    wits_entity agent = add_mover(r, AT(0, 0, 0)), goal = add_character(r, AT(8, 0, 0));
    wits_move_desc move = to_entity(goal);
    move.track_moving_goal = false;
    start_move(r, agent, move);
    place(r, goal, AT(0, 0, 9));
    play(r, 3);
    assert_ok(r, wits_entity_destroy(r->world, goal));
    play_out(r, agent);
    assert_string_equal(results(r), "success");
    assert_vec3(position_of(r, agent), 7.2, 0, 0);
}

// N15
static void the_old_path_is_followed_until_the_repath_is_answered(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    wits_request request = start_move(r, agent, to_point(AT(50, 0, 0)));
    play(r, 1);
    nav->status = WITS_PATH_PENDING;
    assert_ok(r, wits_invalidate_path(r->world, agent));
    play(r, 5);
    assert_vec3(steering_of(r, agent).desired_velocity, 4, 0, 0);
    assert_true(nav->searches == 2 && nav->last.request == request);
    assert_ok(r, wits_answer_path(r->world, request, &(wits_path){.status = WITS_PATH_NONE}));
    play(r, 1);
    assert_string_equal(results(r), "invalid:no_path");
}

// N15
static void only_the_paths_through_a_changed_box_are_sought_again(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    wits_entity through = add_mover(r, AT(0, 0, 0)), past = add_mover(r, AT(0, 0, 0));
    wits_entity beside = add_mover(r, AT(0, 0, 3)), stuck = add_mover(r, AT(0, 0, 9));
    start_move(r, through, to_point(AT(20, 0, 0)));
    start_move(r, past, to_point(AT(20, 0, 0)));
    start_move(r, beside, to_point(AT(20, 0, 3)));
    steps(r, 1);
    nav->status = WITS_PATH_PARTIAL;
    nav->end = AT(5, 0, 9);
    start_move(r, stuck, to_point(AT(20, 0, 9)));
    place(r, past, AT(12, 0, 0));
    steps(r, 1);
    uint32_t count;
    assert_ok(r, wits_invalidate_paths_in(r->world, AT(9, 6, -1), AT(10, 8, 1), false, &count));
    assert_int_equal(count, 0);
    assert_ok(r, wits_invalidate_paths_in(r->world, AT(9, 0, -1), AT(10, 2, 1), false, &count));
    nav->status = WITS_PATH_COMPLETE;
    nav->searches = 0;
    steps(r, 1);
    assert_true(count == 1 && nav->searches == 1 && nav->last.request == move_of(r, through).request);
    assert_ok(r, wits_invalidate_paths_in(r->world, AT(9, 6, -1), AT(10, 8, 1), true, &count));
    steps(r, 1);
    assert_true(count == 1 && !move_of(r, stuck).partial);
    assert_int_equal(wits_invalidate_paths_in(r->world, AT(1, 0, 0), AT(0, 0, 0), true, NULL), WITS_ERROR_INVALID);
}

// N16
static void an_agent_off_its_path_repaths_or_ends_off_path(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    start_move(r, agent, to_point(AT(50, 0, 0)));
    steps(r, 1);
    place(r, agent, AT(5, 0, 3));
    steps(r, 3);
    assert_int_equal(nav->searches, 1);
    place(r, agent, AT(5, 0, 3.1f));
    steps(r, 5);
    assert_int_equal(nav->searches, 2);
    nav->status = WITS_PATH_NONE;
    place(r, agent, AT(5, 0, 9));
    steps(r, 2);
    assert_string_equal(results(r), "off_path:no_path");

    nav->status = WITS_PATH_COMPLETE;
    start_move(r, agent, to_entity(add_character(r, AT(50, 0, 9))));
    steps(r, 1);
    nav->searches = 0;
    place(r, agent, AT(5, 0, 30));
    steps(r, 5);
    assert_int_equal(nav->searches, 0);
}

// N17
static void a_motionless_agent_is_blocked_after_four_and_a_half_seconds(void** state)
{
    rig* r = *state;
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    start_move(r, agent, to_point(AT(50, 0, 0)));
    steps(r, 20);
    assert_ok(r, wits_invalidate_path(r->world, agent));
    steps(r, 25);
    assert_string_equal(results(r), "");
    steps(r, 1);
    assert_string_equal(results(r), "blocked");

    start_move(r, agent, to_point(AT(50, 0, 0)));
    steps(r, 40);
    assert_ok(r, wits_pause_move(r->world, agent, 0));
    assert_ok(r, wits_resume_move(r->world, agent, 0));
    steps(r, 40);
    for (int i = 0; i < 100; i++) {
        place(r, agent, AT(0.2f + 0.006f * (float)i, 0, 0)); // A crawl is headway.
        steps(r, 1);
    }
    SET_MOVER(r, agent, block_samples, 0);
    steps(r, 100);
    assert_string_equal(results(r), "blocked");
}

static void note_link(void* user, wits_world* world, const wits_event* event)
{
    (void)world;
    *(wits_event*)user = *event;
}

static wits_entity walk_to_a_link(rig* r, script* nav)
{
    add_corner(nav, AT(2, 0, 0), 7);
    add_corner(nav, AT(9, 0, 0), 0);
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    start_move(r, agent, to_point(AT(9, 0, 4)));
    play(r, 6);
    return agent;
}

// N18
static void a_mover_waits_at_a_link_until_the_host_has_crossed_it(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    wits_event link = {0};
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_LINK_REACHED, note_link, &link));
    wits_entity agent = walk_to_a_link(r, nav);
    assert_int_equal(link.index, 7);
    assert_vec3(link.position, 2, 0, 0);
    assert_vec3(link.value.vector, 9, 0, 0);
    place(r, agent, AT(9, 0, 4)); // Not even the goal counts meanwhile.
    assert_ok(r, wits_invalidate_path(r->world, agent));
    play(r, 100);
    assert_true(move_of(r, agent).on_link && nav->searches == 1);
    assert_vec3(steering_of(r, agent).desired_velocity, 0, 0, 0);

    nav->corner_count = 0;
    place(r, agent, AT(9, 0, 0));
    assert_ok(r, wits_finish_link(r->world, agent, true));
    play(r, 1);
    assert_vec3(steering_of(r, agent).desired_velocity, 0, 0, 4);
    play_out(r, agent);
    assert_int_equal(nav->searches, 2);
    assert_int_equal(count_events(r, WITS_EVENT_LINK_REACHED), 1);

    assert_ok(r, wits_finish_link(r->world, walk_to_a_link(r, nav), false));
    play(r, 1);
    assert_string_equal(results(r), "success blocked");
}

// N18
static void with_no_handler_a_link_is_walked(void** state)
{
    rig* r = *state;
    play_out(r, walk_to_a_link(r, use_script(r)));
    assert_string_equal(results(r), "success");
    assert_int_equal(count_events(r, WITS_EVENT_LINK_REACHED), 0);
}

// N14, N18
static void a_chase_goes_on_after_a_link_that_ends_its_path(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    wits_event link = {0};
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_LINK_REACHED, note_link, &link));
    add_corner(nav, AT(2, 0, 0), 7);
    wits_entity agent = add_mover(r, AT(0, 0, 0)), quarry = add_character(r, AT(9, 0, 0));
    start_move(r, agent, to_entity(quarry));
    play(r, 6);
    nav->corner_count = 0;
    place(r, agent, AT(7, 0, 0));
    assert_ok(r, wits_finish_link(r->world, agent, true));
    play(r, 1);
    place(r, quarry, AT(9, 0, 20));
    play(r, 2);
    assert_int_equal(nav->searches, 2);
    assert_int_equal(count_events(r, WITS_EVENT_LINK_REACHED), 1);
}

static void a_path_of_many_points_is_kept_whole(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    for (int i = 1; i <= 80; i++) {
        add_corner(nav, AT((float)i, 0, (float)(i % 2)), 0);
    }
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    start_move(r, agent, to_point(AT(85, 0, 0)));
    play(r, 1);
    assert_int_equal(move_of(r, agent).point_count, 82);
    play_out(r, agent);
    assert_string_equal(results(r), "success");
}

// N32
static void the_overlay_shows_the_move_the_focus_the_locks_and_the_tasks(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    nav->status = WITS_PATH_PARTIAL;
    nav->end = AT(3, 0, 4);
    add_corner(nav, AT(3, 0, 0), 0);
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    wits_move_desc move = to_point(AT(9, 0, 9));
    start_move(r, agent, move);
    assert_ok(r, wits_move_task_start(r->world, agent, &move, NULL, NULL));
    assert_ok(r, wits_lock(r->world, agent, named(r, "hands"), WITS_LOCK_REACTION));
    assert_ok(r, wits_set_focus(r->world, agent, WITS_SLOT_GAMEPLAY,
                                &(wits_focus){.kind = WITS_FOCUS_POINT, .vector = AT(1, 2, 3)}));
    steps(r, 1);
    uint64_t hash = wits_world_hash(r->world);
    const char* text = snapshot_text(r, agent, WITS_DEBUG_MOVEMENT);
    const char* const lines[] = {"mover: moving, move 3",
                                 "goal: [9.00, 0.00, 9.00]",
                                 "path: partial, 7.00 m left",
                                 "last move 1: aborted, replaced",
                                 "move focus: direction [1.00, 0.00, 0.00]",
                                 "gameplay focus: point [1.00, 2.00, 3.00]",
                                 "hands locked: reaction 1",
                                 "task 2 move_task: active, priority 127, owned by the host, needs movement"};
    for (uint32_t i = 0; i < WITS_COUNT(lines); i++) {
        assert_contains(text, lines[i]);
    }
    wits_snapshot snapshot;
    assert_ok(r, wits_debug_snapshot(r->world, agent, WITS_DEBUG_MOVEMENT, &snapshot));
    const uint32_t colors[] = {WITS_YELLOW, WITS_ORANGE, WITS_GREEN, WITS_CYAN, WITS_PINK};
    assert_int_equal(snapshot.shape_count, WITS_COUNT(colors));
    for (uint32_t i = 0; i < WITS_COUNT(colors); i++) {
        assert_int_equal(snapshot.shapes[i].color, colors[i]);
    }
    assert_near(snapshot.shapes[2].radius, 0.45, 1e-6);
    assert_vec3(snapshot.shapes[4].to, 1, 2, 3);
    assert_true(wits_world_hash(r->world) == hash);
}

// N17, N18
static void a_link_clears_the_block_samples(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    static wits_event link;
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_LINK_REACHED, note_link, &link));
    add_corner(nav, AT(1, 0, 0), 7);
    add_corner(nav, AT(2, 0, 0), 0);
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    SET_MOVER(r, agent, block_distance, 5);
    SET_MOVER(r, agent, block_samples, 4);
    SET_MOVER(r, agent, block_interval, 0.1);
    start_move(r, agent, to_point(AT(20, 0, 0)));
    steps(r, 3);
    place(r, agent, AT(1, 0, 0));
    steps(r, 1);
    assert_true(move_of(r, agent).on_link);
    assert_ok(r, wits_finish_link(r->world, agent, true));
    steps(r, 3);
    assert_string_equal(results(r), "");
    steps(r, 1);
    assert_string_equal(results(r), "blocked");
}

// N10, N18
static void a_jump_over_the_goal_does_not_reach_it(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    static wits_event link;
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_LINK_REACHED, note_link, &link));
    add_corner(nav, AT(1, 0, 0), 7);
    add_corner(nav, AT(9, 0, 0), 0);
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    start_move(r, agent, to_point(AT(5, 0, 0)));
    play(r, 6);
    assert_true(move_of(r, agent).on_link);
    place(r, agent, AT(9, 0, 0));
    assert_ok(r, wits_finish_link(r->world, agent, true));
    steps(r, 1);
    assert_string_equal(results(r), "");
    assert_true(steering_of(r, agent).desired_velocity.x < 0);
}

static uint32_t paths_touching(rig* r, wits_vec3 min, wits_vec3 max)
{
    uint32_t count = 0;
    assert_ok(r, wits_invalidate_paths_in(r->world, min, max, false, &count));
    return count;
}

// N15
static void a_box_invalidates_the_paths_along_which_a_body_would_touch_it(void** state)
{
    rig* r = *state;
    use_script(r);
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    SET_MOVER(r, agent, reach_height, 0.1f);
    wits_move_desc move = to_point(AT(0, 0, 10));
    start_move(r, agent, move);
    steps(r, 1);
    assert_int_equal(paths_touching(r, AT(0.3f, 0, 4), AT(1, 1, 5)), 1);
    assert_int_equal(paths_touching(r, AT(0.5f, 0, 4), AT(1, 1, 5)), 0);
    assert_int_equal(paths_touching(r, AT(-1, 0, 10.3f), AT(1, 1, 11)), 1);
    assert_int_equal(paths_touching(r, AT(-1, 0, 10.5f), AT(1, 1, 11)), 0);
    assert_int_equal(paths_touching(r, AT(-1, 1.7f, 4), AT(1, 3, 5)), 1);
    assert_int_equal(paths_touching(r, AT(-1, 2, 4), AT(1, 3, 5)), 0);

    move.use_pathfinding = false;
    start_move(r, agent, move);
    steps(r, 1);
    assert_int_equal(paths_touching(r, AT(-1, 0, 4), AT(1, 1, 5)), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_reach_test_adds_the_radii_and_limits_the_height),
        RIG_TEST(the_goal_is_reached_from_any_segment),
        RIG_TEST(a_long_step_cannot_skip_the_goal_but_a_teleport_can),
        RIG_TEST(waypoints_are_passed_by_radius_or_by_plane),
        RIG_TEST(speed_is_scaled_braked_and_capped),
        RIG_TEST(the_end_of_a_partial_path_is_success_only_if_accepted),
        RIG_TEST(a_tracked_goal_is_steered_at_and_repathed_to),
        RIG_TEST(an_untracked_goal_stays_where_it_was),
        RIG_TEST(the_old_path_is_followed_until_the_repath_is_answered),
        RIG_TEST(only_the_paths_through_a_changed_box_are_sought_again),
        RIG_TEST(an_agent_off_its_path_repaths_or_ends_off_path),
        RIG_TEST(a_motionless_agent_is_blocked_after_four_and_a_half_seconds),
        RIG_TEST(a_mover_waits_at_a_link_until_the_host_has_crossed_it),
        RIG_TEST(with_no_handler_a_link_is_walked),
        RIG_TEST(a_chase_goes_on_after_a_link_that_ends_its_path),
        RIG_TEST(a_path_of_many_points_is_kept_whole),
        RIG_TEST(the_overlay_shows_the_move_the_focus_the_locks_and_the_tasks),
        RIG_TEST(a_link_clears_the_block_samples),
        RIG_TEST(a_jump_over_the_goal_does_not_reach_it),
        RIG_TEST(a_box_invalidates_the_paths_along_which_a_body_would_touch_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
