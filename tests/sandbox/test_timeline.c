// Commands, in a timeline and given while the scene runs.
#include "sandbox/fixtures.h"

#include <string.h>

// M5
static void commands_run_before_the_step_that_is_due_in_file_order(void** state)
{
    (void)state;
    play* p = play_text(WALKER "scene:\n  dt: 0.1\n  entities: [{name: a, agent: idler}]\n  timeline:\n"
                               "    - {at: 1, set_key: {agent: a, key: flag, value: true}}\n"
                               "    - {at: 0.95, clear_key: {agent: a, key: flag}}\n"
                               "    - {at: 0, set_key: {agent: a, key: friend, value: a}}\n");
    play_until(p, 2);
    assert_contains(p->events.bytes, "{\"step\": 1, \"time\": 0.1, \"event\": \"key_changed\", \"agent\": \"a\", "
                                     "\"key\": \"friend\", \"value\": \"a\"}");
    assert_contains(p->events.bytes, "{\"step\": 10, \"time\": 1, \"event\": \"key_changed\", \"agent\": \"a\", "
                                     "\"key\": \"flag\", \"value\": true}\n"
                                     "{\"step\": 10, \"time\": 1, \"event\": \"key_changed\", \"agent\": \"a\", "
                                     "\"key\": \"flag\", \"value\": false}\n");
    play_close(p);
}

static void each_report_reaches_its_sense(void** state)
{
    (void)state;
    assert_scene_passes(
        "agents: {all: {team: 1, senses: {hearing: {}, damage: {}, touch: {}, team: {}, prediction: {}}}}\n"
        "scene:\n  seconds: 2\n  dt: 0.1\n"
        "  entities: [{name: a, agent: all}, {name: mate, team: 1}, {name: b, position: [4, 0, 0], velocity: [1, 0, "
        "0]}]\n"
        "  timeline:\n"
        "    - {at: 1, report_noise: {position: [1, 0, 0], loudness: 2, tag: bang}}\n"
        "    - {at: 1, report_damage: {victim: a, instigator: b, amount: 7}}\n"
        "    - {at: 1, report_touch: {receiver: a, other: b}}\n"
        "    - {at: 1, report_to_team: {broadcaster: mate, target: b, position: [9, 0, 9], range: 0}}\n"
        "    - {at: 1, request_prediction: {requester: a, target: b, seconds: 2}}\n"
        "    - {at: 1, add_stimulus: {listener: a, sense: hearing, target: b, tag: late, delay: 0.5}}\n"
        "    - {at: 1, add_stimulus: {listener: a, stimulus: {sense: hearing, target: mate, tag: nested}}}\n"
        "  expect:\n"
        "    - {event: target_updated, target: mate, tag: nested, time: 1, count: 1}\n"
        "    - {event: target_updated, sense: hearing, target: null, strength: 2, tag: bang, count: 1}\n"
        "    - {event: target_updated, sense: damage, target: b, strength: 7, position: [4, 0, 0], count: 1}\n"
        "    - {event: target_updated, sense: touch, position: [2, 0.9, 0], count: 1}\n"
        "    - {event: target_updated, sense: team, position: [9, 0, 9], count: 1}\n"
        "    - {event: target_updated, sense: prediction, position: [6, 0, 0], count: 1}\n"
        "    - {event: target_updated, tag: late, between: [1.35, 1.55], count: 1}\n");
}

static void sources_come_and_go_and_the_dead_keep_their_names(void** state)
{
    (void)state;
    assert_scene_passes(
        "agents: {eye: {senses: {sight: {}}}}\n"
        "scene:\n  seconds: 6\n  dt: 0.1\n  entities: [{name: a, agent: eye}]\n  timeline:\n"
        "    - {at: 1, spawn: {name: b, position: [0, 0, 5]}}\n"
        "    - {at: 2, unregister_source: {entity: b, sense: sight}}\n"
        "    - {at: 3, register_source: {entity: b, sense: sight}}\n"
        "    - {at: 4, destroy: b}\n"
        "    - {at: 5, spawn: {name: b, position: [0, 0, 6]}}\n"
        "  expect:\n"
        "    - {event: target_updated, target: b, sensed: true, count: 3}\n"
        "    - {event: target_updated, target: b, sensed: false, target_alive: true, time: 2, count: 1}\n"
        "    - {event: target_updated, target: b, target_alive: false, step: 40, count: 1}\n"
        "    - {entity: b, ends_near: [0, 0, 6]}\n");
}

static void a_paused_brain_gets_its_message_on_resuming(void** state)
{
    (void)state;
    assert_scene_passes(
        "trees: {t: {root: {sequence: [{wait_for_message: go}, {log: went}, {wait: 100}]}}}\n"
        "agents: {x: {tree: t}}\n"
        "scene:\n  seconds: 4\n  dt: 0.1\n  entities: [{name: a, agent: x}, {name: b}]\n  timeline:\n"
        "    - {at: 1, pause: a}\n"
        "    - {at: 2, send_message: {to: a, type: go, sender: b, payload: b}}\n"
        "    - {at: 3, resume: a}\n"
        "  expect:\n    - {logs: [went], between: [3, 3]}\n"
        "    - {event: message_delivered, type: go, sender: b, payload: b, success: true, observers: 1}\n");
}

static void a_payload_takes_the_type_of_its_inbox_key(void** state)
{
    (void)state;
    assert_scene_passes(
        "schemas: {s: {keys: {f: float, v: vector}}}\ntrees: {t: {schema: s, root: {sequence: [{wait: 99}]}}}\n"
        "agents: {x: {tree: t, inbox: [{type: go, payload_key: f}]}}\n"
        "scene:\n  seconds: 1\n  entities: [{agent: x, keys: {v: here}}]\n"
        "  timeline: [{at: 1, send_message: {to: x, type: go, payload: 3}}, {at: 1, set_key: {agent: x, key: v, value: "
        "null}}]\n"
        "  expect: [{event: key_changed, key: f, value: 3}, {event: key_changed, key: v, value: null}]");
}

static void a_command_on_the_dead_is_a_warning_with_its_place(void** state)
{
    (void)state;
    play* p = play_text("scene:\n  entities: [{name: a}]\n  timeline:\n"
                        "    - {at: 1, destroy: a}\n    - {at: 2, set: {entity: a, yaw: 5}}\n");
    play_until(p, 3);
    assert_contains(sandbox_text_get(&p->warnings), "test.yaml:5:15: set did nothing");
    play_close(p);
}

static void a_command_given_at_once_runs_whole_or_not_at_all(void** state)
{
    (void)state;
    play* p = play_text(WALKER "scene: {entities: [{name: a, agent: idler}]}");
    uint64_t hash = wits_world_hash(sandbox_world(p->box));
    const char* const faulty[] = {
        "spawn: {name: b, agent: idler, keys: {gaol: here}}",
        "set: {entity: a, position: [1, 1, 1], keys: {flag: 7}}",
        "spawn: {name: a}",
        "{at: 1, destroy: a}",
        "destroy: nobody",
        "[",
        "7",
    };
    for (uint32_t i = 0; i < WITS_COUNT(faulty); i++) {
        assert_int_not_equal(sandbox_command(p->box, faulty[i]), WITS_OK);
        assert_int_equal(wits_world_hash(sandbox_world(p->box)), hash);
    }
    play_command(p, "{\"spawn\": {\"name\": \"b\", \"agent\": \"idler\", \"keys\": {\"friend\": \"a\"}}}");
    play_command(p, "set: {entity: b, position: [1, 2, 3]}");
    assert_near(play_position(p, "b").y, 2, 0);
    play_until(p, 0);
    assert_contains(p->events.bytes, "\"agent\": \"b\", \"key\": \"friend\", \"value\": \"a\"");
    play_close(p);
}

static void the_events_of_a_step_stay_put_while_a_host_acts_on_them(void** state)
{
    (void)state;
    play* p = play_text("scene: {entities: [{name: a}]}");
    play_until(p, 0);
    uint32_t count, later_count;
    const wits_event* events = wits_events(sandbox_world(p->box), &count);
    for (int i = 0; i < 1000; i++) {
        assert_int_equal(wits_log(sandbox_world(p->box), events[0].agent, "more"), WITS_OK);
    }
    assert_ptr_equal(wits_events(sandbox_world(p->box), &later_count), events);
    assert_int_equal(later_count, count);
    assert_int_equal(sandbox_step(p->box), WITS_OK);
    assert_int_equal(play_count(p, "more"), 1000);
    play_close(p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_run_before_the_step_that_is_due_in_file_order),
        cmocka_unit_test(each_report_reaches_its_sense),
        cmocka_unit_test(sources_come_and_go_and_the_dead_keep_their_names),
        cmocka_unit_test(a_paused_brain_gets_its_message_on_resuming),
        cmocka_unit_test(a_payload_takes_the_type_of_its_inbox_key),
        cmocka_unit_test(a_command_on_the_dead_is_a_warning_with_its_place),
        cmocka_unit_test(a_command_given_at_once_runs_whole_or_not_at_all),
        cmocka_unit_test(the_events_of_a_step_stay_put_while_a_host_acts_on_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
