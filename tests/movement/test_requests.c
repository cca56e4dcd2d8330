// Asking for moves, finding their paths, and how they end.
#include "movement/host.h"

#include <math.h>

// N1, N2, N3
static void without_navigation_a_move_steers_straight_in_its_first_step(void** state)
{
    rig* r = *state;
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    assert_int_equal(steering_of(r, agent).state, WITS_MOVER_IDLE);
    start_move(r, agent, to_point(AT(3, 0, 4)));
    assert_int_equal(steering_of(r, agent).state, WITS_MOVER_WAITING);
    assert_vec3(steering_of(r, agent).desired_velocity, 0, 0, 0);
    steps(r, 1);
    assert_int_equal(steering_of(r, agent).state, WITS_MOVER_MOVING);
    assert_vec3(steering_of(r, agent).desired_velocity, 2.4, 0, 3.2);
    assert_vec3(position_of(r, agent), 0, 0, 0);
}

// N2, N4
static void the_defaults_are_those_of_the_rules(void** state)
{
    rig* r = *state;
    wits_mover_desc m = mover_options(r, add_mover(r, AT(0, 0, 0)));
    const double given[] = {m.max_speed,       m.turn_rate,      m.braking_distance,   m.waypoint_radius,
                            m.reach_height,    m.block_distance, m.project_horizontal, m.project_vertical,
                            m.block_interval,  m.block_samples,  m.off_path_distance,  m.repath_distance,
                            m.repath_interval, m.path_timeout,   m.avoidance};
    const double expected[] = {4, 360, 0, 0.05, 1, 0.1, 0.5, 2.5, 0.5, 10, 3, 1, 0.25, 5, 0};
    for (uint32_t i = 0; i < WITS_COUNT(given); i++) {
        assert_near(given[i], expected[i], 1e-6);
    }
    wits_move_desc move = to_point(AT(0, 0, 0));
    assert_true(move.include_agent_radius && move.include_goal_radius && move.use_pathfinding &&
                move.allow_partial_path && move.project_goal && move.require_navigable_end && move.track_moving_goal);
    assert_false(move.accept_partial_end || move.allow_strafe || move.live);
    assert_near(move.acceptance_radius, 0.05, 1e-6);
}

// N1, N4
static void navigation_is_told_the_size_and_the_filter(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    SET_MOVER(r, agent, default_nav_filter, named(r, "dry"));
    wits_move_desc move = to_point(AT(9, 0, 0));
    wits_request request = start_move(r, agent, move);
    steps(r, 1);
    assert_true(nav->last.walker.nav_filter == named(r, "dry") && nav->last.request == request);
    assert_near(nav->last.walker.radius, 0.4, 1e-6);
    assert_near(nav->last.walker.height, 1.8, 1e-6);
    move.nav_filter = named(r, "wet");
    start_move(r, agent, move);
    steps(r, 1);
    assert_true(nav->last.walker.nav_filter == named(r, "wet"));

    nav->searches = nav->projections = 0;
    move.use_pathfinding = false;
    start_move(r, agent, move);
    play_out(r, agent);
    assert_int_equal(nav->searches + nav->projections, 0);
}

// N5, M8
static void a_faulty_request_is_an_error_that_changes_nothing(void** state)
{
    rig* r = *state;
    wits_entity agent = add_mover(r, AT(0, 0, 0)), statue = add_character(r, AT(1, 0, 0));
    wits_entity ghost = add_character(r, AT(5, 0, 0));
    assert_ok(r, wits_entity_destroy(r->world, ghost));
    wits_move_desc fine = to_point(AT(9, 0, 0)),
                   faulty[] = {to_point(AT(NAN, 0, 0)), fine, fine, fine, to_entity(ghost)};
    faulty[1].speed_scale = 0;
    faulty[2].speed_scale = 1.5f;
    faulty[3].acceptance_radius = -1;
    start_move(r, agent, fine);
    uint64_t hash = wits_world_hash(r->world);
    for (uint32_t i = 0; i < WITS_COUNT(faulty); i++) {
        wits_move_answer answer;
        assert_int_not_equal(wits_move_to(r->world, agent, &faulty[i], &answer), WITS_OK);
        assert_true(answer.status == WITS_REQUEST_FAILED && answer.reason == WITS_REASON_INVALID);
    }
    assert_int_equal(wits_move_to(r->world, agent, NULL, NULL), WITS_ERROR_INVALID);
    assert_int_equal(wits_move_to(r->world, statue, &fine, NULL), WITS_ERROR_NOT_FOUND);
    assert_contains(wits_last_error(r->world), "has no mover");
    wits_mover_desc options = mover_options(r, agent);
    options.max_speed = -1;
    assert_int_equal(wits_mover_configure(r->world, agent, &options), WITS_ERROR_INVALID);
    assert_true(wits_world_hash(r->world) == hash);
}

// N5, N7
static void only_a_request_that_does_not_fail_replaces_the_move(void** state)
{
    rig* r = *state;
    use_script(r);
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    wits_request first = start_move(r, agent, to_point(AT(9, 0, 0)));
    assert_int_equal(ask_move(r, agent, to_point(AT(500, 0, 0))).reason, WITS_REASON_OFF_NAVIGATION);
    assert_ok(r, wits_lock(r->world, agent, named(r, "movement"), WITS_LOCK_REACTION));
    assert_int_equal(ask_move(r, agent, to_point(AT(500, 0, 0))).reason, WITS_REASON_LOCKED);
    assert_ok(r, wits_force_unlock(r->world, agent, named(r, "movement")));
    assert_true(move_of(r, agent).request == first);

    assert_true(start_move(r, agent, to_point(AT(0, 0, 9))) > first);
    wits_move_answer there = ask_move(r, agent, to_point(AT(0.4f, 0, 0)));
    assert_true(there.status == WITS_REQUEST_ALREADY_AT_GOAL && there.request == 0);
    steps(r, 3);
    assert_string_equal(results(r), "aborted:replaced aborted:replaced");
}

// N6
static void a_point_is_replaced_by_its_projection_but_an_entity_is_not(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    wits_entity agent = add_mover(r, AT(0, 0, 0)), bird = add_character(r, AT(0, 2, 0));
    wits_move_desc above = to_point(AT(0, 2, 0));
    assert_int_equal(ask_move(r, agent, above).status, WITS_REQUEST_ALREADY_AT_GOAL);
    assert_true(wits_reach_test(r->world, agent, &above));
    above.project_goal = false;
    start_move(r, agent, above);
    place(r, agent, AT(5, 0, 0));
    start_move(r, agent, to_entity(bird));
    steps(r, 1);
    assert_vec3(nav->last.to, 0, 0, 0);
    assert_vec3(move_of(r, agent).goal, 0, 2, 0);

    place(r, bird, AT(0, 9, 0));
    assert_int_equal(ask_move(r, agent, to_entity(bird)).reason, WITS_REASON_OFF_NAVIGATION);
    wits_move_desc far = to_point(AT(500, 0, 0));
    far.require_navigable_end = false;
    start_move(r, agent, far);
    steps(r, 1);
    assert_vec3(nav->last.to, 500, 0, 0);
}

// N8, N13, N20
static void each_way_of_not_getting_there_has_its_own_result(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    nav->end = AT(4, 0, 0);
    const uint32_t statuses[] = {WITS_PATH_NONE, WITS_PATH_SEARCH_LIMIT, WITS_PATH_PENDING, WITS_PATH_PARTIAL, 77};
    for (uint32_t i = 0; i < WITS_COUNT(statuses); i++) {
        nav->status = statuses[i];
        start_move(r, agent, to_point(AT(9, 0, 0)));
        uint32_t taken = play_out(r, agent);
        assert_true(statuses[i] != WITS_PATH_PENDING || taken == 51);
        assert_false(move_of(r, agent).reached_goal);
    }
    nav->status = WITS_PATH_COMPLETE;
    add_corner(nav, AT(NAN, 0, 0), 0);
    start_move(r, agent, to_point(AT(9, 0, 0)));
    play_out(r, agent);
    assert_string_equal(results(r),
                        "invalid:no_path invalid:search_limit invalid:timeout partial invalid:no_path invalid:no_path");
    assert_int_equal(r->warnings.size, 0);
}

static void an_agent_off_the_navmesh_is_named_in_one_warning(void** state)
{
    rig* r = *state;
    use_script(r)->status = WITS_PATH_NONE;
    wits_entity agent = add_mover(r, AT(300, 0, 0));
    wits_entity_desc desc = properties(r, agent);
    desc.name = named(r, "castaway");
    assert_ok(r, wits_entity_set(r->world, agent, &desc));
    start_move(r, agent, to_point(AT(0, 0, 0)));
    steps(r, 1);
    assert_contains(r->warnings.bytes, "castaway has no path, because it stands off the navmesh");
    size_t size = r->warnings.size;
    start_move(r, agent, to_point(AT(0, 0, 0)));
    steps(r, 1);
    assert_int_equal(r->warnings.size, size);
}

// N1, N8
static void a_pending_path_is_answered_by_its_request(void** state)
{
    rig* r = *state;
    use_script(r)->status = WITS_PATH_PENDING;
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    wits_request stale = start_move(r, agent, to_point(AT(9, 0, 0)));
    steps(r, 1);
    wits_request request = start_move(r, agent, to_point(AT(0, 0, 9)));
    steps(r, 3);
    wits_waypoint points[] = {{AT(0, 0, 0), 0}, {AT(0, 0, 9), 0}};
    wits_path path = {.status = WITS_PATH_COMPLETE, .point_count = 2, .points = points};
    assert_ok(r, wits_answer_path(r->world, stale, &path));
    steps(r, 1);
    assert_ok(r, wits_answer_path(r->world, request, &path));
    assert_int_equal(move_of(r, agent).state, WITS_MOVER_WAITING);
    steps(r, 1);
    assert_vec3(steering_of(r, agent).desired_velocity, 0, 0, 4);
    assert_false(wits_path_exists(r->world, agent, AT(0, 0, 0), AT(1, 0, 0), 0, false));
}

static void set_path_budget(rig* r, int32_t budget)
{
    wits_settings settings;
    wits_settings_get(r->world, &settings, sizeof settings);
    settings.path_budget = budget;
    assert_ok(r, wits_settings_set(r->world, &settings));
}

// N3
static void paths_are_sought_in_one_batch_oldest_first(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    set_path_budget(r, 2);
    wits_entity agents[5];
    for (int i = 0; i < 5; i++) {
        agents[i] = add_mover(r, AT((float)i, 0, 0));
    }
    for (int i = 4; i >= 0; i--) {
        start_move(r, agents[i], to_point(AT(0, 0, 50)));
    }
    start_move(r, agents[4], to_point(AT(0, 0, 60))); // Changing its mind does not cost it its place.
    assert_ok(r, wits_entity_destroy(r->world, agents[3]));
    steps(r, 1);
    assert_true(nav->batches == 1 && nav->searches == 2);
    assert_int_equal(move_of(r, agents[1]).state, WITS_MOVER_WAITING);
    steps(r, 1);
    const float order[] = {4, 2, 1, 0};
    for (uint32_t i = 0; i < WITS_COUNT(order); i++) {
        assert_near(nav->asked[i].from.x, order[i], 0);
    }
}

// L47
static void the_default_budget_seeks_fewer_paths_when_they_are_long(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    enum { MOVERS = 1000, QUARTER = (256 + MOVERS / 50) / 4 };
    for (uint32_t i = 0; i < MOVERS; i++) {
        start_move(r, add_mover(r, AT(0, 0, 0)), to_point(AT(90, 0, 0)));
    }
    const uint32_t cases[][2] = {{70, 1}, {16, 2}, {15, 3}, {2, 4}}; // Waypoints, and the batches they allow.
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        nav->searches = nav->corner_count = 0;
        while (nav->corner_count + 2 < cases[i][0]) {
            add_corner(nav, AT(50, 0, (float)nav->corner_count), 0);
        }
        step_by(r, 0.01);
        assert_int_equal(nav->searches, QUARTER * cases[i][1]);
    }
}

// N3, N15
static void a_thousand_movers_that_repath_over_and_over_all_get_their_turn(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    enum { MOVERS = 1000, BUDGET = 256 + MOVERS / 50, ROUND = (MOVERS + BUDGET - 1) / BUDGET };
    static wits_entity agents[MOVERS];
    static uint32_t served[MOVERS];
    for (uint32_t i = 0; i < MOVERS; i++) {
        agents[i] = add_mover(r, AT(0, 0, 0));
        SET_MOVER(r, agents[i], repath_interval, 0);
        start_move(r, agents[i], to_point(AT(90, 0, 0)));
    }
    for (uint32_t step = 1; step <= 30; step++) {
        nav->searches = nav->corner_count = 0;
        add_corner(nav, AT(50, 0, (float)step), 0); // Stamps each path with its step.
        step_by(r, 0.01);
        assert_int_equal(nav->searches, BUDGET);
        for (uint32_t i = 0; i < MOVERS; i++) {
            wits_move_info info = move_of(r, agents[i]);
            served[i] = info.point_count > 0 ? (uint32_t)info.points[1].position.z : 0;
            assert_true(step - served[i] < ROUND);
            assert_ok(r, wits_invalidate_path(r->world, agents[i]));
        }
    }
}

// N19
static void a_paused_move_keeps_its_path_and_stops_its_checks(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    wits_request request = start_move(r, agent, to_point(AT(9, 0, 0)));
    play(r, 2);
    assert_ok(r, wits_pause_move(r->world, agent, request + 1));
    assert_ok(r, wits_abort_move(r->world, agent, request + 1));
    assert_int_equal(move_of(r, agent).state, WITS_MOVER_MOVING);
    assert_ok(r, wits_pause_move(r->world, agent, request));
    assert_vec3(steering_of(r, agent).desired_velocity, 0, 0, 0);
    play(r, 100);
    assert_int_equal(move_of(r, agent).state, WITS_MOVER_PAUSED);
    assert_ok(r, wits_resume_move(r->world, agent, 0));
    play(r, 2);
    assert_true(move_of(r, agent).request == request && nav->searches == 1);

    assert_ok(r, wits_pause_move(r->world, agent, 0));
    place(r, agent, AT(1.6f, 0, 1.5f));
    assert_ok(r, wits_resume_move(r->world, agent, request));
    play(r, 1);
    assert_int_equal(nav->searches, 2);
    assert_ok(r, wits_abort_move(r->world, agent, 0));
    assert_int_equal(move_of(r, agent).state, WITS_MOVER_IDLE);
    play(r, 1);
    assert_string_equal(results(r), "aborted:requested");
}

// N8, N19
static void a_pause_stops_the_wait_for_a_pending_path(void** state)
{
    rig* r = *state;
    use_script(r)->status = WITS_PATH_PENDING;
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    start_move(r, agent, to_point(AT(9, 0, 0)));
    steps(r, 11);
    assert_ok(r, wits_pause_move(r->world, agent, 0));
    steps(r, 100);
    assert_ok(r, wits_resume_move(r->world, agent, 0));
    assert_int_equal(play_out(r, agent), 40);
}

static void walk_on(void* user, wits_world* world, const wits_event* event)
{
    wits_move_info info;
    wits_move_desc move = to_point(AT(0, 0, 50));
    move.use_pathfinding = false;
    assert_int_equal(wits_move_get(world, event->agent, &info, sizeof info), WITS_OK);
    assert_int_equal(info.state, WITS_MOVER_IDLE);
    wits_move_to(world, user ? *(wits_entity*)user : event->agent, &move, NULL);
}

// N20, M25
static void the_callback_runs_before_the_message_and_its_move_waits_a_step(void** state)
{
    rig* r = *state;
    load(r, "{wits: 1, trees: {t: {root: {sequence: [{wait: 100}]}}}, agents: {a: {tree: t}}}");
    wits_entity agent = spawn(r, "a", AT(0, 0, 0)), later = add_mover(r, AT(9, 0, 9));
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_MOVE_FINISHED, walk_on, &later));
    wits_request request = start_move(r, agent, to_point(AT(1, 0, 0)));
    play_out(r, agent);
    assert_int_equal(steering_of(r, later).state, WITS_MOVER_WAITING);
    play(r, 1);
    assert_int_equal(steering_of(r, later).state, WITS_MOVER_MOVING);
    const wits_event* message = last_event(r, WITS_EVENT_MESSAGE_DELIVERED);
    const wits_event* finished = last_event(r, WITS_EVENT_MOVE_FINISHED);
    assert_true(message->name == named(r, "move_finished") && message->request == request);
    assert_true(message->value.name == named(r, "success") && message->cause == finished->id);
    assert_int_equal(count_events(r, WITS_EVENT_MESSAGE_DELIVERED), 1);
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_MOVE_FINISHED, NULL, NULL));
}

// N7, N20
static void a_callback_that_always_moves_on_cannot_undo_a_request(void** state)
{
    rig* r = *state;
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_MOVE_FINISHED, walk_on, NULL));
    start_move(r, agent, to_point(AT(9, 0, 0)));
    wits_request last = start_move(r, agent, to_point(AT(-9, 0, 0)));
    assert_true(move_of(r, agent).request == last);
    assert_ok(r, wits_mover_remove(r->world, agent));
    steps(r, 1);
    assert_int_equal(count_events(r, WITS_EVENT_MOVE_FINISHED), count_events(r, WITS_EVENT_MOVE_STARTED));
    assert_false(wits_has_mover(r->world, agent));
}

// N20, M9
static void removing_an_agent_ends_its_move_once(void** state)
{
    rig* r = *state;
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    start_move(r, agent, to_point(AT(9, 0, 0)));
    play(r, 2);
    assert_ok(r, wits_entity_destroy(r->world, agent));
    assert_false(wits_has_mover(r->world, add_character(r, AT(0, 0, 0))));
    play(r, 2);
    assert_string_equal(results(r), "aborted:owner_ended");
}

static void an_idle_mover_is_listed_once_more_and_then_left_alone(void** state)
{
    rig* r = *state;
    add_mover(r, AT(5, 0, 5));
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    start_move(r, agent, to_point(AT(2, 0, 0)));
    play_out(r, agent);
    uint32_t count;
    const wits_steering* listed = wits_active_steering(r->world, &count);
    assert_true(count == 1 && listed->agent.id == agent.id && listed->state == WITS_MOVER_IDLE);
    assert_vec3(listed->desired_velocity, 0, 0, 0);
    steps(r, 1);
    wits_active_steering(r->world, &count);
    assert_int_equal(count, 0);
}

// N8, N19
static void a_path_that_goes_pending_during_a_pause_times_out_from_the_resume(void** state)
{
    rig* r = *state;
    use_script(r)->status = WITS_PATH_PENDING;
    wits_entity agent = add_mover(r, AT(0, 0, 0));
    SET_MOVER(r, agent, path_timeout, 2);
    start_move(r, agent, to_point(AT(9, 0, 0)));
    assert_ok(r, wits_pause_move(r->world, agent, 0));
    step_by(r, 5);
    assert_ok(r, wits_resume_move(r->world, agent, 0));
    steps(r, 19);
    assert_string_equal(results(r), "");
    steps(r, 1);
    assert_string_equal(results(r), "invalid:timeout");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(without_navigation_a_move_steers_straight_in_its_first_step),
        RIG_TEST(the_defaults_are_those_of_the_rules),
        RIG_TEST(navigation_is_told_the_size_and_the_filter),
        RIG_TEST(a_faulty_request_is_an_error_that_changes_nothing),
        RIG_TEST(only_a_request_that_does_not_fail_replaces_the_move),
        RIG_TEST(a_point_is_replaced_by_its_projection_but_an_entity_is_not),
        RIG_TEST(each_way_of_not_getting_there_has_its_own_result),
        RIG_TEST(an_agent_off_the_navmesh_is_named_in_one_warning),
        RIG_TEST(a_pending_path_is_answered_by_its_request),
        RIG_TEST(paths_are_sought_in_one_batch_oldest_first),
        RIG_TEST(the_default_budget_seeks_fewer_paths_when_they_are_long),
        RIG_TEST(a_thousand_movers_that_repath_over_and_over_all_get_their_turn),
        RIG_TEST(a_paused_move_keeps_its_path_and_stops_its_checks),
        RIG_TEST(a_pause_stops_the_wait_for_a_pending_path),
        RIG_TEST(the_callback_runs_before_the_message_and_its_move_waits_a_step),
        RIG_TEST(a_callback_that_always_moves_on_cannot_undo_a_request),
        RIG_TEST(removing_an_agent_ends_its_move_once),
        RIG_TEST(an_idle_mover_is_listed_once_more_and_then_left_alone),
        RIG_TEST(a_path_that_goes_pending_during_a_pause_times_out_from_the_resume),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
