// The nodes that move an agent or ask about its moves, and movers in files.
#include "movement/host.h"

#include <stdio.h>

// An agent at the origin that runs the nodes in sequence, once.
static wits_entity run_nodes(rig* r, const char* nodes)
{
    char yaml[2048];
    snprintf(yaml, sizeof yaml,
             "wits: 1\n"
             "routes:\n"
             "  wall: [[2, 0, 0], {point: [2, 0, 2], wait: 1, yaw: -90}, [0, 0, 2]]\n"
             "  post: [[0, 0, 0]]\n"
             "  cliff: [[2, 0, 0], [500, 0, 0]]\n"
             "schemas: {s: {keys: {goal: vector, who: entity, stop: int, alarm: bool, beat: name}}}\n"
             "trees: {t: {schema: s, run_mode: single_run, root: {sequence: [%s]}}}\n"
             "agents: {a: {tree: t}}\n",
             nodes);
    load(r, yaml);
    return spawn(r, "a", AT(0, 0, 0));
}

static const char* tree_result(rig* r)
{
    const wits_event* event = last_event(r, WITS_EVENT_TREE_FINISHED);
    return event ? wits_status_name(event->code) : "running";
}

static void set_goal(rig* r, wits_entity agent, wits_vec3 goal)
{
    set_key(r, agent, "goal", wits_vector_value(goal));
}

// B53, N3
static void move_to_walks_to_a_point_and_to_an_entity(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    wits_entity agent = run_nodes(r, "{move_to: {key: goal, speed_scale: 0.5}}, {move_to: goal}, {log: there},"
                                     "{move_directly_toward: who}");
    set_goal(r, agent, AT(2, 0, 0));
    set_key(r, agent, "who", wits_entity_value(add_character(r, AT(2, 0, 5))));
    play(r, 1);
    assert_vec3(steering_of(r, agent).desired_velocity, 2, 0, 0);
    play(r, 30);
    assert_string_equal(logs(r), "there");
    assert_string_equal(results(r), "success success");
    assert_string_equal(tree_result(r), "success");
    assert_int_equal(nav->searches, 1);
}

// B53
static void move_to_fails_on_an_unset_key_and_on_any_other_result(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
    wits_entity agent = run_nodes(r, "{move_to: goal}");
    nav->status = WITS_PATH_PARTIAL;
    for (int i = 0; i < 3; i++) {
        play(r, 3);
        assert_string_equal(tree_result(r), "failure");
        assert_string_equal(results(r), i == 2 ? "partial" : "");
        forget_events(r);
        set_goal(r, agent, AT(i == 0 ? 500 : 9, 0, 0));
        assert_ok(r, wits_brain_start(r->world, agent));
    }
}

// B53, B24, N28
static void aborting_move_to_aborts_its_move_in_that_step(void** state)
{
    rig* r = *state;
    wits_entity agent = run_nodes(r, "{move_to: goal, decorators: [{time_limit: 1}]}");
    set_goal(r, agent, AT(50, 0, 0));
    play(r, 11);
    assert_string_equal(results(r), "aborted:owner_ended");
    assert_vec3(position_of(r, agent), 4, 0, 0);
}

// B54
static void an_observed_key_changes_the_course_but_not_the_task(void** state)
{
    rig* r = *state;
    wits_entity agent = run_nodes(r, "{move_to: {key: goal, observe_key: true}}");
    set_goal(r, agent, AT(50, 0, 0));
    play(r, 2);
    set_goal(r, agent, AT(50, 0, 0.04f));
    play(r, 2);
    assert_string_equal(results(r), "");
    set_goal(r, agent, AT(-50, 0, 0));
    play(r, 1);
    assert_vec3(steering_of(r, agent).desired_velocity, -4, 0, 0);
    play(r, 2);
    assert_int_equal(count_events(r, WITS_EVENT_TASK_FINISHED), 0);
    assert_ok(r, wits_key_clear(r->world, agent, named(r, "goal")));
    play(r, 1);
    assert_string_equal(results(r), "aborted:replaced aborted:owner_ended");
    assert_string_equal(tree_result(r), "failure");
}

// B42
static void the_conditions_ask_about_places_paths_and_the_last_move(void** state)
{
    rig* r = *state;
    script* nav = use_script(r);
#define IF(name, condition) "{log: " name ", decorators: [force_success, " condition "]},"
    wits_entity agent = run_nodes(
        r,
        IF("reach", "{is_at_location: goal}") IF("3d", "{is_at_location: {key: goal, mode: 3d}}")
            IF("flat", "{is_at_location: {key: goal, mode: horizontal}}")
                IF("level", "{is_at_location: {key: goal, mode: vertical}}") IF("path", "{path_exists: {to: goal}}")
                    IF("ray", "{path_exists: {to: goal, method: ray}}") IF("reached", "reached_move_goal") "{log: .}");
#undef IF
    const struct {
        wits_vec3 goal;
        const char* logs;
    } cases[] = {{{0, 0, 0}, "."},
                 {{0.8f, 0, 0}, "reach level path ray ."},
                 {{0.3f, 0.3f, 0}, "reach 3d flat level path ."},
                 {{0, 2, 0}, "flat ."},
                 {{500, 9, 0}, "reached ."}};
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        nav->ray_hits = i >= 2;
        nav->status = i == 3 ? WITS_PATH_PARTIAL : WITS_PATH_COMPLETE;
        if (i == 4) {
            start_move(r, agent, to_point(AT(2, 0, 0)));
            play_out(r, agent);
        }
        if (i > 0) {
            set_goal(r, agent, cases[i].goal);
        }
        forget_events(r);
        assert_ok(r, wits_brain_start(r->world, agent));
        play(r, 1);
        assert_string_equal(logs(r), cases[i].logs);
    }
}

// The values that the key `stop` has taken.
static const char* stops(rig* r)
{
    static char text[64];
    size_t used = 0;
    for (uint32_t i = 0; i < r->event_count && used + 1 < sizeof text; i++) {
        if (r->events[i].kind == WITS_EVENT_KEY_CHANGED && r->events[i].name == named(r, "stop")) {
            text[used++] = (char)('0' + r->events[i].value.integer);
        }
    }
    text[used] = 0;
    return text;
}

// X17
static void a_route_loops(void** state)
{
    rig* r = *state;
    run_nodes(r, "{follow_route: {route: wall, index_key: stop}}");
    play(r, 100);
    assert_memory_equal(stops(r), "1201201", 7);
    assert_string_equal(tree_result(r), "running");
}

// X17
static void a_route_goes_back_and_forth(void** state)
{
    rig* r = *state;
    run_nodes(r, "{follow_route: {route: wall, index_key: stop, mode: ping_pong}}");
    play(r, 100);
    assert_memory_equal(stops(r), "1210121", 7);
}

// X17
static void an_aborted_patrol_resumes_at_the_point_where_it_waited(void** state)
{
    rig* r = *state;
    wits_entity agent = run_nodes(r, "{follow_route: {route: $beat, index_key: stop, mode: once}}");
    set_key(r, agent, "beat", wits_name_value(named(r, "wall")));
    play(r, 18);
    assert_near(wits_direction_yaw(properties(r, agent).forward), -90, 0.01);
    assert_string_equal(stops(r), "1");
    assert_ok(r, wits_brain_restart(r->world, agent));
    place(r, agent, AT(2, 0, 9));
    play(r, 1);
    assert_vec3(move_of(r, agent).goal, 2, 0, 2);
    play(r, 25);
    assert_string_equal(tree_result(r), "running");
    play(r, 15);
    assert_string_equal(tree_result(r), "success");
    assert_true(gap_between(position_of(r, agent), AT(0, 0, 2)) < 0.46f);
}

// X17
static void a_route_fails_with_its_move_and_one_point_does_not_hang(void** state)
{
    rig* r = *state;
    use_script(r);
    run_nodes(r, "{follow_route: post, decorators: [force_success, {time_limit: 1}]}, {log: stood},"
                 "{follow_route: $beat, decorators: [force_success]}, {follow_route: cliff}");
    play(r, 30);
    assert_string_equal(logs(r), "stood");
    assert_string_equal(results(r), "success");
    assert_string_equal(tree_result(r), "failure");
}

// N2, X9, X14
static void a_file_gives_a_mover_and_a_reload_changes_it(void** state)
{
    rig* r = *state;
    load(r, "{wits: 1, agents: {a: {mover: {max_speed: 3, project_extent: [1, 2]}}, rock: {}}}");
    wits_entity agent = spawn(r, "a", AT(0, 0, 0));
    wits_mover_desc desc = mover_options(r, agent);
    assert_true(desc.max_speed == 3 && desc.project_horizontal == 1 && desc.project_vertical == 2 && desc.avoidance);
    assert_false(wits_has_mover(r->world, spawn(r, "rock", AT(9, 0, 9))));
    start_move(r, agent, to_point(AT(50, 0, 0)));
    play(r, 1);
    assert_ok(r, reload(r, "{wits: 1, agents: {a: {mover: {max_speed: 5}}, rock: {}}}"));
    play(r, 1);
    assert_vec3(steering_of(r, agent).desired_velocity, 5, 0, 0);
    assert_contains(refusal(r, "{wits: 1, agents: {b: {mover: {project_extent: 3}}}}"), "as in [0.5, 2.5]");
    assert_contains(refusal(r, "{wits: 1, agents: {b: {mover: {max_sped: 3}}}}"), "max_speed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(move_to_walks_to_a_point_and_to_an_entity),
        RIG_TEST(move_to_fails_on_an_unset_key_and_on_any_other_result),
        RIG_TEST(aborting_move_to_aborts_its_move_in_that_step),
        RIG_TEST(an_observed_key_changes_the_course_but_not_the_task),
        RIG_TEST(the_conditions_ask_about_places_paths_and_the_last_move),
        RIG_TEST(a_route_loops),
        RIG_TEST(a_route_goes_back_and_forth),
        RIG_TEST(an_aborted_patrol_resumes_at_the_point_where_it_waited),
        RIG_TEST(a_route_fails_with_its_move_and_one_point_does_not_hang),
        RIG_TEST(a_file_gives_a_mover_and_a_reload_changes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
