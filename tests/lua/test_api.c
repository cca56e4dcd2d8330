// What a script can do: each callback, option type and function of `wits`.
#include "lua/scripted.h"
#include "support/scenes.h"
#include "wits/custom_senses.h"

#include <string.h>

#define ORIGIN ((wits_vec3){0, 0, 0})
#define SAY(hook, result) hook " = function(_, x) print('" hook "', x) return " result " end, "

static void assert_logs(scripted* s, const char* expected)
{
    assert_string_equal(warnings_of(s), "");
    assert_string_equal(logs(s->r), expected);
    scripted_destroy(s);
}

static void each_type_of_option_arrives(void** state)
{
    (void)state;
    scripted* s = scripted_open(
        "local options = {{name = 'n', type = 'int'}, {name = 'b', type = 'bool', default = true},\n"
        "  {name = 'e', type = 'enum', values = {'x', 'y'}, default = 'y'}, {name = 'f', type = 'float', default = "
        "0.5},\n"
        "  {name = 'k', type = 'key'}, {name = 'v', type = 'value'}, {name = 's', type = 'sense', default = "
        "'hearing'},\n"
        "  {name = 'at', type = 'vector', default = {1, 2, 3}}, {name = 'c', type = 'color'}, {name = 'l', type = "
        "'names'},\n"
        "  {name = 'w', type = 'string', default = 'hi'}, {name = 'r', type = 'route'}}\n"
        "wits.task('t', {options = options, start = function(call)\n"
        "  local o = call.options\n"
        "  print(o.n, o.b, o.e, o.f, o.k, o.v, o.s, o.at, o.c, table.concat(o.l, '+'), o.w, o.r, ';')\n"
        "  return 'success'\n"
        "end})",
        AGENT_WITH("t: $count, t: {b: false, e: x, k: mood, v: angry, s: sight, c: blue, l: [p, q], w: ho}"));
    set_key(s->r, spawn(s->r, "a", ORIGIN), "count", wits_int_value(7));
    steps(s->r, 1);
    assert_logs(s, "7 true y 0.5 nil nil hearing (1, 2, 3) 0  hi nil ; "
                   "0 false x 0.5 mood angry sight (1, 2, 3) 255 p+q ho nil ;");
}

// E10, E19
static void a_script_evaluates_expressions_and_takes_bound_options(void** state)
{
    (void)state;
    scripted* s = scripted_open(
        "wits.task('t', {options = {{name = 'w', type = 'string'}}, start = function(call)\n"
        "  print(call.options.w, wits.evaluate('count / 2'), wits.holds('count > 9'), wits.explain('count > 9'))\n"
        "  print(select(2, pcall(wits.holds, 'count >')))\n"
        "  return 'success'\n"
        "end})",
        AGENT_WITH("t: $mood"));
    set_key(s->r, spawn(s->r, "a", ORIGIN), "count", wits_int_value(7));
    steps(s->r, 1);
    assert_contains(logs(s->r), "calm 3.5 false count 7 <= 9");
    assert_contains(logs(s->r), "expected a value, but the expression ends, at column 8");
    scripted_destroy(s);
}

// B1
static void each_type_of_key_is_read_and_written(void** state)
{
    (void)state;
    scripted* s = scripted_open(
        "wits.task('t', {start = function(call)\n"
        "  local values = {flag = true, count = 2.0, amount = 3, word = 'w', goal = {1, 0, 2}, friend = call.agent,\n"
        "                  mood = 'angry'}\n"
        "  for key, value in pairs(values) do wits.set_key(key, value) print(wits.get_key(key)) end\n"
        "  print(wits.key_position('friend'), wits.get_key('friend') == call.agent, wits.is_key_set('goal'))\n"
        "  wits.clear_key('goal') wits.set_key('friend', nil)\n"
        "  print(wits.get_key('goal'), wits.get_key('friend'), wits.key_position('goal'), wits.is_key_set('goal'))\n"
        "  return 'success'\n"
        "end})",
        AGENT_WITH("t"));
    spawn(s->r, "a", (wits_vec3){4, 0, 0});
    steps(s->r, 1);
    assert_logs(s, "3.0 2 true #1 (1, 0, 2) angry w (4, 0, 0) true true nil nil nil false");
}

static void vectors_and_entities_have_their_fields(void** state)
{
    (void)state;
    scripted* s = scripted_open(
        "local v = wits.vector(3, 0, 4)\n"
        "wits.task('t', {start = function(call)\n"
        "  print(v:length(), v:distance({3, 2, 4}), v:dot(v), v:cross({0, 1, 0}), (2 * v - v / 1 + -v):normalized(),\n"
        "        v.z, v == v * 1, wits.direction(90):yaw())\n"
        "  wits.add_tag('hurt.leg') print(call.agent:has_tag('hurt')) wits.remove_tag('hurt.leg')\n"
        "  print(call.agent:has_tag('hurt'), call.agent:is_kind('dog'), call.agent.forward, call.agent.team)\n"
        "  local near = wits.entities_near(call.agent.position, 5)\n"
        "  call.memory.other = near[2]\n"
        "  print(#near, wits.locate(near[2]))\n"
        "  return 'running'\n"
        "end, tick = function(call)\n"
        "  print(call.memory.other.alive, call.memory.other.position, wits.locate(call.memory.other))\n"
        "  return 'success'\n"
        "end})",
        AGENT_WITH("t"));
    spawn(s->r, "a", ORIGIN);
    wits_entity other = add_character(s->r, (wits_vec3){5, 0, 0});
    add_character(s->r, (wits_vec3){6, 0, 0});
    steps(s->r, 1);
    assert_ok(s->r, wits_entity_destroy(s->r->world, other));
    steps(s->r, 1);
    assert_logs(s, "5.0 2.0 25.0 (-4, 0, 3) (0, 0, 0) 4.0 true 90.0 true false false (0, 0, 1) nil 2 (5, 0, 0) "
                   "false nil nil");
}

static void callbacks_come_in_the_order_of_the_contract(void** state)
{
    (void)state;
    // clang-format off
    scripted* s = scripted_open(
        "wits.task('t', {" SAY("init", "") SAY("start", "'running'") SAY("abort", "wits.set_timer(0.1) or 'running'")
            SAY("timer", "'aborted'") SAY("finished", "") SAY("cleanup", "")
            "describe = function() return 'busy' end})\n"
        "wits.decorator('d', {activate = function() wits.set_timer(0.15) end, timer = function() return false end,"
            SAY("deactivate", "") "})\n"
        "wits.decorator('pass', {result = function(_, result) print('was', result) return 'success' end})\n"
        "wits.service('s', {" SAY("search_start", "") SAY("activate", "") "})\n",
        AGENT_WITH("{finish_with_result: failure, decorators: [pass]}, {t: {}, decorators: [d], services: [s]}"));
    // clang-format on
    wits_entity agent = spawn(s->r, "a", ORIGIN);
    steps(s->r, 1);
    assert_contains(snapshot_text(s->r, agent, WITS_DEBUG_TREE), "busy");
    steps(s->r, 6);
    assert_logs(s, "init nil was failure search_start nil activate nil start nil abort nil timer nil finished aborted "
                   "deactivate aborted cleanup nil");
}

static void a_decorator_that_observes_keys_aborts_when_its_key_changes(void** state)
{
    (void)state;
    scripted* s = scripted_open(
        "wits.decorator('even', {observes = 'keys', options = {{name = 'key', type = 'key', accepts = {'int'}}},\n"
        "  condition = function(call) return wits.get_key(call.options.key) % 2 == 0 end})",
        AGENT_WITH("{selector: [{wait: 9, decorators: [even: {key: count, aborts: self}]}, log: odd]}"));
    wits_entity agent = spawn(s->r, "a", ORIGIN);
    steps(s->r, 2);
    assert_string_equal(logs(s->r), "");
    set_key(s->r, agent, "count", wits_int_value(1));
    steps(s->r, 1);
    assert_logs(s, "odd");
}

static void messages_are_sent_broadcast_and_observed(void** state)
{
    (void)state;
    scripted* s = scripted_open(
        "wits.task('t', {start = function(call)\n"
        "  wits.observe('ping')\n"
        "  if call.agent.position.x == 1 then\n"
        "    local all = wits.entities_near({0, 0, 0}, 99)\n"
        "    print(wits.send_message(all[1], {type = 'ping', payload = {1, 2, 3}, success = false, request = 9}),\n"
        "          wits.send_message(all[4], {type = 'ping'}), wits.broadcast({type = 'ping', payload = 'all', range = "
        "5}))\n"
        "  end\n"
        "  return 'running'\n"
        "end, message = function(call, m)\n"
        "  print(call.agent, m.type, m.sender, m.payload, m.success, m.request) return 'running'\n"
        "end})",
        AGENT_WITH("t"));
    spawn(s->r, "a", ORIGIN);
    spawn(s->r, "a", (wits_vec3){50, 0, 0});
    spawn(s->r, "a", (wits_vec3){1, 0, 0});
    add_character(s->r, ORIGIN);
    steps(s->r, 3);
    assert_logs(s, "true false 1 #1 ping #3 (1, 2, 3) false 9 #1 ping #3 all true nil");
}

static void a_sense_hears_of_its_listeners_sources_and_the_hosts_events(void** state)
{
    (void)state;
    // clang-format off
    scripted* s = scripted_open(
        "wits.sense('s', {auto_register_characters = true," SAY("init", "") SAY("listener_added", "")
            SAY("source_added", "") SAY("source_removed", "") SAY("listener_removed", "")
            "update = function(call) for _, e in ipairs(call.events) do print((string.unpack('<i2', e))) end end})",
        "agents: {a: {senses: [s]}}");
    // clang-format on
    wits_entity agent = spawn(s->r, "a", ORIGIN);
    assert_ok(s->r, wits_report_event(s->r->world, wits_sense_find(s->r->world, "s"), "\x01\x01", 2));
    steps(s->r, 1);
    assert_ok(s->r, wits_entity_destroy(s->r->world, agent));
    steps(s->r, 1);
    const char* const parts[] = {"init nil", "listener_added #1", "source_added #1",
                                 "257",      "source_removed #1", "listener_removed #1"};
    for (uint32_t i = 0; i < WITS_COUNT(parts); i++) {
        assert_contains(logs(s->r), parts[i]);
    }
    scripted_destroy(s);
}

static void assert_passes_with(const char* script, const char* scene)
{
    enter_scratch_folder("lua_api");
    write_text("test.lua", script);
    write_text("test.yaml", scene);
    play* p = play_open((sandbox_desc){.path = "test.yaml", .judge = true}, NULL);
    assert_string_equal(sandbox_text_get(&p->problems), "");
    play_until(p, sandbox_seconds(p->box));
    assert_string_equal(sandbox_text_get(&p->warnings), "");
    play_and_judge(p);
    play_close(p);
}

static void perception_is_read_and_reported_to(void** state)
{
    (void)state;
    assert_passes_with(
        "wits.task('look', {start = function(call)\n"
        "  local seen = wits.perceived({attitude = {'hostile'}})[1]\n"
        "  local foe, me = seen.entity, call.agent\n"
        "  print(foe.name, foe.team, seen.perceived, #wits.known(), wits.attitude(foe), wits.awareness(foe),\n"
        "        wits.perceives(foe), wits.perceives(foe, 'hearing'), wits.stimulus(foe).sense, wits.stimulus(me))\n"
        "  wits.report_noise({position = {0, 0, 1}, instigator = foe, tag = 'step'})\n"
        "  wits.report_damage({victim = me, instigator = foe, amount = 3})\n"
        "  wits.report_touch({receiver = me, other = foe})\n"
        "  wits.report_to_team({broadcaster = me, target = foe})\n"
        "  wits.request_prediction({requester = me, target = foe, seconds = 1})\n"
        "  wits.forget(foe)\n"
        "  return 'running'\n"
        "end})",
        "scripts: test.lua\ntrees: {t: {root: {sequence: [wait: 0.2, look]}}}\n"
        "agents: {a: {tree: t, senses: [sight, hearing, damage, touch, prediction]}, b: {senses: [team]}}\n"
        "scene:\n  seconds: 1\n  entities: [{agent: a, team: 1}, {agent: b, team: 1, position: [0, 0, -3]},\n"
        "    {name: foe, team: 2, position: [0, 0, 3]}]\n"
        "  expect:\n    - logs: [foe 2 true 1 hostile 1.0 true false sight nil]\n"
        "    - {event: target_updated, sense: hearing, tag: step}\n    - {event: target_updated, sense: damage, "
        "strength: 3}\n"
        "    - {event: target_updated, sense: touch}\n    - {event: target_updated, sense: team, agent: b}\n"
        "    - {event: target_updated, sense: prediction}\n    - {event: target_forgotten, target: foe}\n");
}

static void a_task_queries_moves_and_faces(void** state)
{
    (void)state;
    assert_passes_with(
        "wits.generator('g', {options = {{name = 'x', type = 'float'}},\n"
        "  generate = function(call) return {{position = {call.options.x, 0, 0}}, {0, 0, 1}, {0, 0, 2}} end})\n"
        "wits.test('wide', {is_boolean = true, measure = function(_, item) return item.position.x > 1 end})\n"
        "wits.task('t', {start = function()\n"
        "  print(wits.path_exists({0, 0, 0}, {4, 0, 0}), wits.path_exists({0, 0, 0}, {40, 0, 0}), wits.move_to({40, 0, "
        "0}))\n"
        "  wits.observe('query_finished', wits.run_query('q', {key = 'goal', params = {x = 4}}))\n"
        "  return 'running'\n"
        "end, message = function(_, message)\n"
        "  local goal = wits.get_key('goal')\n"
        "  if message.type == 'query_finished' then\n"
        "    wits.observe('move_finished', select(2, wits.move_to(goal)))\n"
        "    print(wits.is_at(goal))\n"
        "  else\n"
        "    print(message.payload, wits.is_at(goal), (wits.move_state()))\n"
        "    wits.move_to({0, 0, 0}) wits.stop_move()\n"
        "    wits.set_focus(goal + {0, 0, -5}) wits.set_timer(2)\n"
        "  end\n"
        "  return 'running'\n"
        "end, timer = function(call) print(call.agent.forward.z < -0.9) wits.clear_focus() return 'running' end})",
        "scripts: test.lua\nschemas: {s: {keys: {goal: vector}}}\ntrees: {t: {schema: s, root: {sequence: [t]}}}\n"
        "queries: {q: {params: {x: 0}, generator: {g: $x}, tests: [wide]}}\nagents: {a: {tree: t}}\n"
        "scene:\n  seconds: 6\n  boxes: [{min: [-6, -1, -6], max: [6, 0, 6]}]\n  entities: [{agent: a}]\n"
        "  expect:\n    - logs: [true false failure off_navigation, 'false', success true idle, 'true']\n"
        "    - {event: move_finished, reason: requested}\n    - {entity: a, ends_near: [4, 0, 0], within: 0.6}\n");
}

static void targets_and_generators_may_give_entities(void** state)
{
    (void)state;
    assert_passes_with(
        "local function others(call) return {table.unpack(wits.entities_near(call.agent.position, 20), 2)} end\n"
        "wits.targets('others', {list = others})\n"
        "wits.generator('others', {yields_entities = true, generate = function(call, around)\n"
        "  assert(around[1].entity == call.agent) return others(call) end})\n"
        "wits.consideration('east', {reads_target = true, input = function(call) return call.target.position.x > 0 "
        "end})\n"
        "wits.action('tell', {start = function(call)\n"
        "  print(call.behavior, call.target, wits.get_key('nearest')) return 'running' end})",
        "scripts: test.lua\nschemas: {s: {keys: {nearest: entity}}}\n"
        "queries: {q: {generator: others, tests: [distance: {purpose: score, weight: -1}]}}\n"
        "archetypes: {m: {schema: s, behaviors: [{name: greet, targets: others, considerations: [east],\n"
        "  actions: [run_query: {query: q, key: nearest}, tell]}]}}\nagents: {a: {archetype: m}}\n"
        "scene:\n  seconds: 1\n  entities: [{agent: a}, {name: w, position: [-2, 0, 0]}, {name: e, position: [9, 0, "
        "0]}]\n"
        "  expect: [logs: [greet e w]]\n");
}

static void stop_the_other(void* user, wits_world* world, const wits_event* event)
{
    if (strcmp(event->text, "go") == 0) {
        wits_brain_stop(world, *(wits_entity*)user, NULL);
    }
}

static void a_callback_may_run_inside_another(void** state)
{
    (void)state;
    scripted* s = scripted_open("wits.task('t', {start = function(call)\n"
                                "  call.memory.x = call.agent.position.x\n"
                                "  if call.memory.x == 1 then print('go') print(call.agent, call.memory.x) end\n"
                                "  return 'running'\n"
                                "end, abort = function(call) print(call.agent, call.memory.x) end})",
                                AGENT_WITH("t"));
    wits_entity first = spawn(s->r, "a", ORIGIN);
    spawn(s->r, "a", (wits_vec3){1, 0, 0});
    assert_ok(s->r, wits_set_handler(s->r->world, WITS_EVENT_LOG, stop_the_other, &first));
    steps(s->r, 1);
    assert_logs(s, "go #1 0.0 #2 1.0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_of_option_arrives),
        cmocka_unit_test(a_script_evaluates_expressions_and_takes_bound_options),
        cmocka_unit_test(each_type_of_key_is_read_and_written),
        cmocka_unit_test(vectors_and_entities_have_their_fields),
        cmocka_unit_test(callbacks_come_in_the_order_of_the_contract),
        cmocka_unit_test(a_decorator_that_observes_keys_aborts_when_its_key_changes),
        cmocka_unit_test(messages_are_sent_broadcast_and_observed),
        cmocka_unit_test(a_sense_hears_of_its_listeners_sources_and_the_hosts_events),
        cmocka_unit_test(perception_is_read_and_reported_to),
        cmocka_unit_test(a_task_queries_moves_and_faces),
        cmocka_unit_test(targets_and_generators_may_give_entities),
        cmocka_unit_test(a_callback_may_run_inside_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
