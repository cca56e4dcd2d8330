// The plain stock tasks, and the stand-ins of `declare`.
#include "core/hooks.h"
#include "wits/effects.h"

#include <stdio.h>

// Spawns an agent that runs the tasks once, logging "ok" or "failed" at their end.
static wits_entity run_tasks(rig* r, const char* tasks, const char* agent_options)
{
    static uint32_t serial;
    char yaml[1024], name[16];
    snprintf(name, sizeof name, "a%u", ++serial);
    snprintf(yaml, sizeof yaml,
             "{trees: {%s: {schema: s, run_mode: single_run, root: {selector: [{sequence: [%s, {log: ok}]}, {log: "
             "failed}]}}},"
             " agents: {%s: {tree: %s, %s}}}",
             name, tasks, name, name, agent_options);
    load(r, yaml);
    forget_events(r);
    return spawn(r, name, (wits_vec3){1, 0, 2});
}

static const char* outcome(rig* r, const char* tasks)
{
    run_tasks(r, tasks, "");
    steps(r, 1);
    return logs(r);
}

static int set_up(void** state)
{
    rig_setup(state);
    load(*state, "schemas: {s: {keys: {n: {type: int, initial: 5}, m: int, at: vector, who: entity, boss: {type: "
                 "entity, kind: npc}, called: bool}}}");
    return 0;
}

// B51
static void wait_draws_its_time_from_the_whole_range(void** state)
{
    rig* r = *state;
    assert_string_equal(outcome(r, "{wait: 0}, {wait: -1}"), "ok");
    load(r, "{trees: {t: {run_mode: single_run, root: {sequence: [{wait: {time: 2, random_deviation: 1}}]}}}, agents: "
            "{w: {tree: t}}}");
    for (uint32_t i = 0; i < 400; i++) {
        spawn(r, "w", (wits_vec3){0, 0, 0});
    }
    forget_events(r);
    steps(r, 10);
    assert_int_equal(count_events(r, WITS_EVENT_TASK_FINISHED), 0);
    steps(r, 11);
    assert_in_range(count_events(r, WITS_EVENT_TASK_FINISHED), 170, 230);
    steps(r, 10);
    assert_int_equal(count_events(r, WITS_EVENT_TASK_FINISHED), 400);
}

// B52
static void the_instant_tasks_give_their_results(void** state)
{
    rig* r = *state;
    assert_string_equal(outcome(r, "finish_with_result, {log: said}"), "said ok");
    assert_string_equal(outcome(r, "{finish_with_result: failure}"), "failed");
    assert_string_equal(outcome(r, "{set_key: {key: boss, from_key: self}}"), "failed");
    assert_string_equal(outcome(r, "{send_message: {to_key: who, type: hello}}"), "failed");
    assert_string_equal(outcome(r, "{send_message: {to_key: self, type: hello}}"), "ok");
    assert_string_equal(outcome(r, "{play_sound: bark}"), "failed");
    wits_entity agent =
        run_tasks(r, "{set_key: {key: m, from_key: n}}, {clear_key: n}, {set_key: {key: at, from_key: self}}", "");
    steps(r, 1);
    assert_true(get_key(r, agent, "m").integer == 5 && get_key(r, agent, "n").integer == 0 &&
                get_key(r, agent, "at").vector.z == 2);
    assert_contains(refusal(r, "trees: {t: {schema: s, root: {sequence: [{set_key: n}]}}}"),
                    "either \"value\" or \"from_key\"");
    assert_contains(refusal(r, "trees: {t: {schema: s, root: {sequence: [{set_key: {key: n, from_key: at}}]}}}"),
                    "same type");
    assert_contains(refusal(r, "trees: {t: {schema: s, root: {sequence: [{clear_key: self}]}}}"), "read-only");
}

static wits_token playing;

static bool play_sound(void* user, wits_entity agent, wits_name name)
{
    (void)user;
    return agent.id != 0 && name == wits_name_of("bark");
}

static bool play_animation(void* user, wits_entity agent, wits_name name, bool looping, wits_token token)
{
    playing = token;
    wits_log(user, agent, looping ? "looping" : "playing");
    return name == wits_name_of("bow");
}

static void stop_animation(void* user, wits_entity agent, wits_name name)
{
    wits_log(user, agent, wits_name_text(user, name));
}

// B52, B57
static void sounds_and_animations_go_to_the_host(void** state)
{
    rig* r = *state;
    assert_ok(r, wits_set_effects(r->world, &(wits_effects){sizeof(wits_effects), 0, play_sound, play_animation,
                                                            stop_animation, r->world}));
    assert_string_equal(outcome(r, "{play_sound: bark}"), "ok");
    assert_string_equal(outcome(r, "{play_sound: purr}"), "failed");
    assert_string_equal(outcome(r, "{play_animation: fly}"), "playing failed");
    assert_string_equal(outcome(r, "{play_animation: {name: bow, looping: true}}"), "looping ok");
    assert_string_equal(outcome(r, "{play_animation: {name: bow, blocking: false}}"), "playing ok");
    assert_string_equal(outcome(r, "{play_animation: bow}, {play_animation: bow}"), "playing");
    wits_finish_task(r->world, playing, WITS_SUCCESS);
    steps(r, 1);
    assert_ok(r, wits_brain_stop(r->world, playing.agent, NULL));
    steps(r, 1);
    assert_string_equal(logs(r), "playing playing bow");
}

// X20
static void a_broadcast_fills_the_inboxes_of_the_team_in_range(void** state)
{
    rig* r = *state;
    const char* options[] = {"team: 1", "team: 2", "team: 1, position: [50, 0, 0]"};
    wits_entity listeners[3];
    for (uint32_t i = 0; i < 3; i++) {
        char text[160];
        snprintf(text, sizeof text, "%s, inbox: [{type: help, payload_key: m, sender_key: who, flag_key: called}]",
                 options[i]);
        listeners[i] = run_tasks(r, "{wait: 99}", text);
    }
    wits_entity caller = run_tasks(r, "{broadcast: {type: help, payload_key: n, range: 10}}", "team: 1");
    steps(r, 1);
    save_and_restore(r, r);
    steps(r, 1);
    assert_true(get_key(r, listeners[0], "m").integer == 5 && get_key(r, listeners[0], "called").integer);
    assert_int_equal(get_key(r, listeners[0], "who").entity.id, caller.id);
    assert_int_equal(count_events(r, WITS_EVENT_MESSAGE_DELIVERED), 1);

    wits_message wrong = {.struct_size = sizeof wrong, .type = named(r, "help"), .payload = wits_bool_value(true)};
    assert_ok(r, wits_send_message(r->world, listeners[1], &wrong));
    steps(r, 1);
    assert_contains(r->warnings.bytes, "the inbox cannot take the message \"help\": the key \"m\" has type int");
}

// X20
static void tags_are_added_and_removed(void** state)
{
    rig* r = *state;
    wits_entity agent =
        run_tasks(r, "{add_tag: {tag: found}}, {remove_tag: {key: self, tag: hidden}}", "tags: [hidden]");
    steps(r, 1);
    assert_true(wits_entity_has_tag(r->world, agent, named(r, "found")) &&
                !wits_entity_has_tag(r->world, agent, named(r, "hidden")));
    assert_string_equal(outcome(r, "{add_tag: {key: who, tag: found}}"), "failed");
}

static void a_declared_type_runs_as_its_stand_in_unless_it_is_real(void** state)
{
    rig* r = *state;
    static hooks set;
    register_hooks(r, &set);
    load(r, "declare:\n"
            "  reload: {is: task, options: {clip: int, speed: {type: enum, values: [slow, fast], default: fast}}, "
            "stand_in: {time: 0.3, result: failure}}\n"
            "  never: {is: decorator, stand_in: {value: false}}\n"
            "  nothing: {is: service}\n"
            "  probe: {is: task}\n");
    assert_string_equal(
        outcome(
            r, "{wait: 0, services: [nothing], decorators: [{never: {invert: true}}]}, {wait: 0, decorators: [never]}"),
        "failed");
    assert_string_equal(outcome(r, "{reload: 3}"), "");
    steps(r, 3);
    assert_string_equal(logs(r), "failed");
    assert_string_equal(outcome(r, "probe"), "start");
    assert_true(wits_type_find(r->world, WITS_SORT_TASK, "reload")->options[1].initial == 1);
    assert_contains(refusal(r, "trees: {t: {root: {sequence: [{reload: {clip: 1.5}}]}}}"), "whole number");
    assert_contains(refusal(r, "{declare: {gone: {is: task}}, trees: {t: {}}}"), "test.yaml:1:");
    assert_null(wits_type_find(r->world, WITS_SORT_TASK, "gone"));
}

#define TASK_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, rig_teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TASK_TEST(wait_draws_its_time_from_the_whole_range),
        TASK_TEST(the_instant_tasks_give_their_results),
        TASK_TEST(sounds_and_animations_go_to_the_host),
        TASK_TEST(a_broadcast_fills_the_inboxes_of_the_team_in_range),
        TASK_TEST(tags_are_added_and_removed),
        TASK_TEST(a_declared_type_runs_as_its_stand_in_unless_it_is_real),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
