// When moves seek a path: after a link that an earlier move was on, and a few at a time in a crowd.
#include "movement/host.h"

enum { CROWD = 240 };

static void hold_at_links(void* user, wits_world* world, const wits_event* event)
{
    (void)user, (void)world, (void)event;
}

// Leaves the agent in the middle of a link from X = 2 to 10, with a new move to X = 0.
static wits_entity turn_back_on_a_link(rig* r, script* nav)
{
    add_corner(nav, AT(2, 0, 0), 7);
    add_corner(nav, AT(10, 0, 0), 0);
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    start_move(r, agent, to_point(AT(20, 0, 0)));
    play(r, 7);
    place(r, agent, AT(6, 0, 0));
    nav->corner_count = nav->searches = 0;
    start_move(r, agent, to_point(AT(6, 0, 0.3f)));
    start_move(r, agent, to_point(AT(0, 0, 0)));
    return agent;
}

// N37
static void a_new_move_waits_until_the_host_has_finished_the_link(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_LINK_REACHED, hold_at_links, NULL));
    wits_entity agent = turn_back_on_a_link(r, nav);
    for (int i = 1; i <= 80; i++) {
        place(r, agent, AT(6 + 0.05f * (float)i, 0, 0));
        assert_ok(r, wits_invalidate_path(r->world, agent));
        steps(r, 1);
    }
    save_and_restore(r, r);
    assert_true(move_of(r, agent).state == WITS_MOVER_WAITING && move_of(r, agent).on_link && nav->searches == 0);
    assert_ok(r, wits_finish_link(r->world, agent, true));
    steps(r, 1);
    assert_vec3(nav->last.from, 10, 0, 0);
    assert_vec3(steering_of(r, agent).desired_velocity, -4, 0, 0);
}

// N37
static void a_link_that_the_host_drops_is_not_awaited_for_ever(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_LINK_REACHED, hold_at_links, NULL));
    wits_entity agent = turn_back_on_a_link(r, nav);
    steps(r, 8);
    assert_int_equal(move_of(r, agent).state, WITS_MOVER_MOVING);

    agent = turn_back_on_a_link(r, nav);
    place(r, agent, AT(6, 4, 0));
    steps(r, 45);
    assert_int_equal(move_of(r, agent).state, WITS_MOVER_WAITING);
    steps(r, 10);
    assert_int_equal(move_of(r, agent).state, WITS_MOVER_MOVING);
}

// N37
static void a_link_that_is_walked_is_walked_to_its_end_first(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    wits_entity agent = turn_back_on_a_link(r, nav);
    play_out(r, agent);
    assert_int_equal(nav->searches, 1);
    assert_vec3(nav->last.from, 10, 0, 0);
    assert_string_equal(results(r), "aborted:replaced aborted:replaced success");
}

// Returns the most searches in any of those steps.
static uint32_t busiest_step(rig* r, script* nav, uint32_t count, wits_entity runner)
{
    uint32_t most = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t before = nav->searches;
        if (runner.id != 0) {
            place(r, runner, AT(9, 0, position_of(r, runner).z + 0.08f));
        }
        step_by(r, 0.02);
        obey(r, 0.02);
        most = nav->searches - before > most ? nav->searches - before : most;
    }
    return most;
}

static void send_crowd(rig* r, script* nav, wits_move_desc move)
{
    for (uint32_t i = 0; i < CROWD; i++) {
        start_move(r, add_mover(r, AT(0, 0, 0.01f * (float)i)), move);
    }
    step_by(r, 0.02);
    nav->searches = 0;
}

// N35
static void chasers_take_turns_to_seek_their_paths(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    add_corner(nav, AT(5, 0, 0), 0);
    wits_entity runner = add_character(r, AT(9, 0, 0));
    send_crowd(r, nav, to_entity(runner));
    assert_in_range(busiest_step(r, nav, 30, runner), 1, CROWD / 12);
    assert_in_range(nav->searches, CROWD, 2 * CROWD);
}

// N35
static void a_far_chaser_lets_its_goal_move_further(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    add_corner(nav, AT(-41, 0, 0), 0);
    wits_entity runner = add_character(r, AT(9, 0, 0));
    start_move(r, add_mover(r, AT(0, 0, 0)), to_entity(runner));
    busiest_step(r, nav, 60, runner);
    assert_int_equal(nav->searches, 1);
    busiest_step(r, nav, 10, runner);
    assert_int_equal(nav->searches, 2);
}

// N39
static void a_door_that_opens_is_tried_by_those_who_may_gain_a_few_at_a_time(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    add_corner(nav, AT(5, 0, 20), 0);
    send_crowd(r, nav, to_point(AT(10, 0, 0)));
    uint32_t count;
    assert_ok(r, wits_invalidate_paths_in(r->world, AT(4, 0, -30), AT(6, 2, -29), true, &count));
    assert_int_equal(count, 0);
    assert_ok(r, wits_invalidate_paths_in(r->world, AT(4, 0, -2), AT(6, 2, -1), false, &count));
    assert_int_equal(count, 0);
    assert_ok(r, wits_invalidate_paths_in(r->world, AT(4, 0, -2), AT(6, 2, -1), true, &count));
    assert_int_equal(count, CROWD);
    nav->status = WITS_PATH_SEARCH_LIMIT;
    assert_int_equal(busiest_step(r, nav, 100, (wits_entity){0}), 8);
    assert_int_equal(nav->searches, CROWD);
    assert_string_equal(results(r), "");
}

// N13
static void a_body_that_is_kept_just_short_of_a_dead_end_is_not_blocked(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    nav->status = WITS_PATH_PARTIAL;
    nav->end = AT(0.5f, 0, 0);
    start_move(r, add_mover(r, AT(0, 0, 0)), to_point(AT(50, 0, 0)));
    steps(r, 8);
    assert_string_equal(results(r), "partial");
}

// N36
static void a_body_that_stalls_off_its_segment_seeks_one_new_path(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    start_move(r, agent, to_point(AT(50, 0, 0)));
    steps(r, 10);
    assert_int_equal(nav->searches, 1);
    place(r, agent, AT(3, 0, 1));
    steps(r, 4);
    assert_int_equal(nav->searches, 1);
    steps(r, 20);
    assert_int_equal(nav->searches, 2);
    assert_vec3(nav->last.from, 3, 0, 1);
}

// N33
static void a_goal_behind_a_wall_is_not_reached_while_its_path_is_pending(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    nav->status = WITS_PATH_PENDING;
    nav->ray_hits = true;
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    wits_move_desc move = to_point(AT(1.2f, 0, 0));
    move.acceptance_radius = 1;
    assert_true(wits_reach_test(r->world, agent, &move));
    start_move(r, agent, move);
    steps(r, 3);
    wits_waypoint points[] = {{AT(0, 0, 0), 0}, {AT(0, 0, 5), 0}, {move.point, 0}};
    assert_ok(r, wits_answer_path(r->world, nav->last.request, &(wits_path){WITS_PATH_COMPLETE, 3, points, 0, 0}));
    assert_true(play_out(r, agent) > 20);
    assert_string_equal(results(r), "success");
}

// N45
static void only_an_entity_can_be_followed(void** state)
{
    rig* r = *state;
    wits_move_desc move = to_point(AT(5, 0, 0));
    move.follow = true;
    assert_int_equal(wits_move_to(r->world, add_mover(r, AT(0, 0, 0)), &move, NULL), WITS_ERROR_INVALID);
    assert_contains(wits_last_error(r->world), "needs an entity");
}

// N40
static void speed_is_matched_for_a_game_that_reports_only_positions_and_not_in_each_step(void** state)
{
    rig* r = *state;
    wits_entity agent = add_mover(r, AT(0, 0, 0)), leader = add_character(r, AT(3, 0, 0));
    wits_move_desc move = to_entity(leader);
    wits_ai_task_desc task;
    wits_ai_task_defaults(&task, sizeof task);
    task.continuous = true;
    move.acceptance_radius = 1;
    assert_ok(r, wits_move_task_start(r->world, agent, &move, &task, NULL));
    for (uint32_t i = 0; i < 600; i++) {
        place(r, leader, AT(3 + 0.025f * (float)(i - i % 3), 0, 0));
        step_by(r, 1.0 / 60);
        obey(r, 1.0 / 60);
        if (i > 200) {
            assert_near(steering_of(r, agent).desired_velocity.x, 1.5, 0.2);
        }
    }
    assert_string_equal(results(r), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_new_move_waits_until_the_host_has_finished_the_link),
        RIG_TEST(a_link_that_the_host_drops_is_not_awaited_for_ever),
        RIG_TEST(a_link_that_is_walked_is_walked_to_its_end_first),
        RIG_TEST(chasers_take_turns_to_seek_their_paths),
        RIG_TEST(a_far_chaser_lets_its_goal_move_further),
        RIG_TEST(a_door_that_opens_is_tried_by_those_who_may_gain_a_few_at_a_time),
        RIG_TEST(a_body_that_is_kept_just_short_of_a_dead_end_is_not_blocked),
        RIG_TEST(a_goal_behind_a_wall_is_not_reached_while_its_path_is_pending),
        RIG_TEST(a_body_that_stalls_off_its_segment_seeks_one_new_path),
        RIG_TEST(only_an_entity_can_be_followed),
        RIG_TEST(speed_is_matched_for_a_game_that_reports_only_positions_and_not_in_each_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
