// Each row of B67, and the guard's own nodes.
#include "guard/guard.h"
#include "wits/movement.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// A yard with a closed cell to hide in, far from the guard's beat.
#define YARD                                                                                                           \
    GUARD_SCENE "  boxes: [{min: [-20, -1, -20], max: [20, 0, 20]}, {min: [50, -1, 0], max: [52, 3, 2]}]\n"            \
                "  entities:\n    - {name: guard, agent: guard, team: 1, keys: {home: here}}\n"                        \
                "    - {name: player, team: 2, position: [90, 0, 0]}\n"

static play* open_guard(const char* yaml)
{
    play* p = play_open((sandbox_desc){.text = yaml}, wits_plugin_register);
    play_until(p, 0);
    return p;
}

// Runs on, and keeps only the events from now on.
static void run_for(play* p, double seconds)
{
    sandbox_text_clear(&p->events);
    play_until(p, wits_now(sandbox_world(p->box)) + seconds);
}

static uint32_t entered(const play* p, const char* branch)
{
    char part[128];
    snprintf(part, sizeof part, "\"node_entered\", \"agent\": \"guard\", \"node\": \"%s\"", branch);
    return play_count(p, part);
}

static wits_transform guard_of(play* p)
{
    wits_entity guard = sandbox_find(p->box, "guard");
    wits_transform body;
    assert_int_equal(wits_get_transforms(sandbox_world(p->box), &guard, &body, 1), WITS_OK);
    return body;
}

// Puts the player that far in front of the guard, or behind it, and returns where.
static wits_vec3 put_player(play* p, float ahead)
{
    wits_transform guard = guard_of(p);
    wits_vec3 at = {guard.position.x + guard.forward.x * ahead, 0, guard.position.z + guard.forward.z * ahead};
    assert_int_equal(wits_entity_set_position(sandbox_world(p->box), sandbox_find(p->box, "player"), at), WITS_OK);
    return at;
}

static void run_until_entered(play* p, const char* branch)
{
    for (int i = 0; i < 200 && !entered(p, branch); i++) {
        run_for(p, 0.1);
    }
    assert_int_equal(entered(p, branch), 1);
}

// B63, B64, B67
static void a_player_never_seen_leaves_it_patrolling_even_close_behind(void** state)
{
    (void)state;
    play* p = open_guard(YARD);
    float farthest = 0;
    for (int i = 1; i < 300; i++) {
        put_player(p, -1.5f);
        play_until(p, (i + 1) * 0.1);
        farthest = fmaxf(farthest, hypotf(guard_of(p).position.x, guard_of(p).position.z));
    }
    assert_true(farthest > 3 && farthest < 10.5);
    assert_true(play_count(p, "\"move_finished\", \"agent\": \"guard\", \"result\": \"success\"") >= 5);
    assert_int_equal(entered(p, "engage") + entered(p, "search") + entered(p, "alert"), 0);
    play_close(p);
}

// B65, B66, B67
static void a_sighting_stops_the_move_in_that_step_and_it_jumps_three_times_over_and_over(void** state)
{
    (void)state;
    play* p = open_guard(YARD);
    run_for(p, 0.5);
    assert_true(hypotf(guard_of(p).velocity.x, guard_of(p).velocity.z) > 1);
    put_player(p, 5);
    wits_vec3 before = guard_of(p).position;
    run_for(p, 0.1);
    assert_int_equal(play_count(p, "\"node\": \"move_to\", \"result\": \"aborted\""), 1);
    assert_int_equal(play_count(p, "\"move_finished\", \"agent\": \"guard\", \"result\": \"aborted\""), 1);
    assert_int_equal(entered(p, "engage"), 1);
    for (int round = 0; round < 3; round++) {
        uint32_t hops = 0;
        do {
            run_for(p, 0.1);
            hops += play_count(p, "\"hop\"");
        } while (!entered(p, "wait") && wits_now(sandbox_world(p->box)) < 30);
        assert_int_equal(hops, 3);
    }
    run_for(p, 1.3);
    assert_true(play_count(p, "distance to target: 5.00 m") >= 2);
    put_player(p, 7);
    run_for(p, 0.7);
    assert_true(play_count(p, "distance to target: 7.00 m") >= 1);
    assert_memory_equal(&before, (wits_vec3[]){guard_of(p).position}, sizeof before);
    play_close(p);
}

// B67
static void a_sighting_also_breaks_off_the_search_and_the_alert(void** state)
{
    (void)state;
    const char* const branches[] = {"search", "alert"};
    for (uint32_t i = 0; i < WITS_COUNT(branches); i++) {
        play* p = open_guard(YARD);
        put_player(p, 6);
        run_for(p, 1);
        put_player(p, -100);
        run_until_entered(p, i == 0 ? "search" : "patrol");
        put_player(p, i == 0 ? -100 : -2);
        run_for(p, 0.1);
        put_player(p, 2);
        run_for(p, 0.1);
        char aborted[128];
        snprintf(aborted, sizeof aborted, "\"node_aborted\", \"agent\": \"guard\", \"node\": \"%s\"", branches[i]);
        assert_int_equal(play_count(p, aborted), 1);
        assert_int_equal(entered(p, "engage"), 1);
        play_close(p);
    }
}

// B64, B66, B67, Q35
static void losing_sight_starts_the_search_in_that_step_and_the_patrol_follows(void** state)
{
    (void)state;
    play* p = open_guard(YARD);
    wits_vec3 seen = put_player(p, 8);
    run_for(p, 1);
    put_player(p, -100);
    run_for(p, 0.1);
    assert_int_equal(play_count(p, "\"node_aborted\", \"agent\": \"guard\", \"node\": \"engage\""), 1);
    assert_int_equal(play_count(p, "\"text\": \"finished\""), 1);
    assert_int_equal(play_count(p, "\"query_started\", \"agent\": \"guard\", \"query\": \"find_view\""), 1);
    run_until_entered(p, "patrol");
    // The grid's points are 1 m apart, and a move ends 0.45 m short.
    assert_true(hypotf(guard_of(p).position.x - seen.x, guard_of(p).position.z - seen.z) < 1.2);
    run_for(p, 10);
    assert_int_equal(play_count(p, "\"text\": \"finished\"") + entered(p, "search"), 0);
    play_close(p);
}

// B67
static void a_search_that_finds_no_view_gives_way_to_the_patrol(void** state)
{
    (void)state;
    play* p = open_guard(YARD "  obstacles: [{name: smoke, min: [-20, 0, 21], max: [20, 9, 22], open: true}]\n");
    play_command(p, "set: {entity: guard, yaw: 0}");
    play_command(p, "set: {entity: player, position: [0, 0, 25]}");
    run_for(p, 1);
    assert_int_equal(entered(p, "engage"), 1);
    play_command(p, "close: smoke");
    run_for(p, 3);
    assert_int_equal(play_count(p, "\"query\": \"find_view\", \"status\": \"no_items\""), 1);
    assert_true(entered(p, "search") == 1 && entered(p, "patrol") >= 1);
    play_close(p);
}

// B67
static void a_known_player_close_behind_startles_it_for_as_long_as_he_stays(void** state)
{
    (void)state;
    play* p = open_guard(YARD);
    put_player(p, 6);
    run_for(p, 1);
    put_player(p, -100);
    run_until_entered(p, "patrol");
    put_player(p, -2);
    run_for(p, 0.1);
    assert_int_equal(play_count(p, "\"node_aborted\", \"agent\": \"guard\", \"node\": \"patrol\""), 1);
    assert_int_equal(entered(p, "alert"), 1);
    uint32_t hops = 0;
    for (uint32_t rounds = 0; rounds < 2 && hops < 20; rounds += entered(p, "alert")) {
        run_for(p, 0.1);
        hops += play_count(p, "\"hop\"");
        assert_int_equal(entered(p, "patrol"), 0);
    }
    assert_int_equal(hops, 6);
    put_player(p, -100);
    run_until_entered(p, "patrol");
    play_close(p);
}

// B65, B67
static void two_guards_keep_separate_jump_counters(void** state)
{
    (void)state;
    play* p = open_guard(
        GUARD_SCENE "  seconds: 2.9\n  entities:\n"
                    "    - {name: first, agent: guard, team: 1}\n    - {name: player, team: 2, position: [0, 0, 9]}\n"
                    "  timeline: [{at: 0.8, spawn: {name: second, agent: guard, team: 1, position: [0, 0, 1]}}]\n"
                    "  expect:\n    - {event: log, agent: first, between: [0, 2.5], count: 3}\n"
                    "    - {event: log, agent: second, count: 3}\n"
                    "    - {event: task_finished, agent: first, node: jump_n_times, between: [1.6, 2], count: 1}\n"
                    "    - {event: task_finished, agent: second, node: jump_n_times, between: [2.3, 2.7], count: 1}\n");
    play_and_judge(p);
    play_close(p);
}

// B65, B66
static void the_nodes_say_when_they_cannot_work(void** state)
{
    (void)state;
    play* p = open_guard("schemas: {s: {keys: {spot: vector}}}\n"
                         "trees: {t: {schema: s, run_mode: single_run, root: {services: [{trace_distance: spot}],\n"
                         "  selector: [{name: none, jump_n_times: 0}, {name: cut, jump_n_times: 9}, {name: unable, "
                         "jump_n_times: 1}]}}}\n"
                         "agents: {x: {tree: t}}\nscene:\n  seconds: 3\n  dt: 0.1\n  entities: [{name: a, agent: x}]\n"
                         "  timeline: [{at: 2, set: {entity: a, tags: [stunned]}}]\n  expect:\n"
                         "    - {event: task_finished, node: none, result: failure, step: 1}\n"
                         "    - {event: task_finished, node: cut, result: failure, time: 2}\n"
                         "    - {event: task_finished, node: unable, result: failure, time: 2}\n"
                         "    - {event: debug_text, text: 'error: spot has no position'}\n");
    play_and_judge(p);
    play_close(p);
}

static void the_thief_of_the_castle_is_seen_lost_and_found(void** state)
{
    (void)state;
    play* p = play_open((sandbox_desc){.path = PROJECT_FOLDER "/examples/guard/castle.yaml"}, wits_plugin_register);
    play_and_judge(p);
    assert_string_equal(sandbox_text_get(&p->problems), "");
    play_close(p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_never_seen_leaves_it_patrolling_even_close_behind),
        cmocka_unit_test(a_sighting_stops_the_move_in_that_step_and_it_jumps_three_times_over_and_over),
        cmocka_unit_test(a_sighting_also_breaks_off_the_search_and_the_alert),
        cmocka_unit_test(losing_sight_starts_the_search_in_that_step_and_the_patrol_follows),
        cmocka_unit_test(a_search_that_finds_no_view_gives_way_to_the_patrol),
        cmocka_unit_test(a_known_player_close_behind_startles_it_for_as_long_as_he_stays),
        cmocka_unit_test(two_guards_keep_separate_jump_counters),
        cmocka_unit_test(the_nodes_say_when_they_cannot_work),
        cmocka_unit_test(the_thief_of_the_castle_is_seen_lost_and_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
