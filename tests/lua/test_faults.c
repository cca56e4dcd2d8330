// Faulty scripts: each is refused at load or fails one node, with its line.
#include "lua/scripted.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ORIGIN ((wits_vec3){0, 0, 0})

typedef struct fault {
    const char *code, *message;
} fault;

// The agent `bad` runs the code, which is on line 3. The agent `good` runs a task of the same script.
static void assert_fails_alone(fault given)
{
    char script[1024], expected[256];
    snprintf(script, sizeof script,
             "local total, list = 0, {1, {2}} local function add() total = total + 1 end\n"
             "wits.task('good', {start = function() print('fine', total, #list, list[2][1]) return 'success' end})\n"
             "wits.task('bad', {start = function(call) %s return 'success' end})\n",
             given.code);
    scripted* s =
        scripted_open(script, "schemas: {s: {keys: {count: int, goal: vector}}}\n"
                              "trees: {b: {schema: s, run_mode: single_run, root: {selector: [bad, log: failed]}},\n"
                              "        g: {run_mode: single_run, root: {sequence: [good]}}}\n"
                              "agents: {bad: {tree: b}, good: {tree: g}}\n");
    spawn(s->r, "bad", ORIGIN);
    spawn(s->r, "good", ORIGIN);
    steps(s->r, 2);
    snprintf(expected, sizeof expected, "test.lua:3: %s", given.message);
    if (!strstr(warnings_of(s), expected) || strcmp(logs(s->r), "failed fine 0 2 2") != 0) {
        fail_msg("%s\nlogged: %s\nwarned: %s", given.code, logs(s->r), warnings_of(s));
    }
    assert_contains(warnings_of(s), "(in start of the task \"bad\")");
    scripted_destroy(s);
}

#define ASSERT_EACH(check, faults)                                                                                     \
    for (uint32_t i = 0; i < WITS_COUNT(faults); i++) {                                                                \
        check((faults)[i]);                                                                                            \
    }

#define ENDLESS "this has run for too long"
#define TOO_MUCH "this has allocated too much memory"

static void endless_work_fails_the_node(void** state)
{
    (void)state;
    static const fault faults[] = {
        {"while true do end", ENDLESS},
        {"::again:: goto again;", ENDLESS},
        {"while true do pcall(function() while true do end end) end", ENDLESS},
        {"pcall(pcall, function() while true do end end)", ENDLESS},
        {"while true do pcall(error) end", ENDLESS},
        {"local function f() return f() end f()", ENDLESS},
        {"local function f(...) return f(1, ...) end f()", "this passes too many arguments"},
        {"coroutine.wrap(function() while true do end end)()", "there is no \"coroutine\""},
        {"table.sort({3, 2, 1}, function() while true do end end)", ENDLESS},
        {"string.gsub('a', '.', function() while true do end end)", ENDLESS},
        {"string.rep('', 1 << 60)", ENDLESS},
        {"table.move({}, 1, 1 << 60, 2)", ENDLESS},
        {"local t = {} for i = 60, 0, -1 do t[1 << i] = 1 end table.insert(t, 1, 0) table.unpack(t, 1, 1 << 40)",
         ENDLESS},
        {"string.find(('a'):rep(60), ('a*'):rep(30) .. 'b')", "this pattern could take too long"},
        {"(('a'):rep(60)):match(('[a]-'):rep(30) .. 'b')", "this pattern could take too long"},
        {"string.gsub(('a'):rep(60), ('a?'):rep(60) .. ('a'):rep(60), '')", "this pattern could take too long"},
        {"pcall(string.gmatch, ('a'):rep(9000), '.-.-.-b')", "this pattern could take too long"},
        {"while true do wits.set_key('count', 1) end", ENDLESS},
    };
    ASSERT_EACH(assert_fails_alone, faults)
}

static void runaway_allocation_fails_the_node(void** state)
{
    (void)state;
    static const fault faults[] = {
        {"local text = 'x' while true do text = text .. text end", "this makes a string that is too long"},
        {"pcall(string.rep, 'x', 100000)", "this makes a string that is too long"},
        {"string.rep(('x'):rep(10000), 100000)", TOO_MUCH},
        {"local t, text = {}, ('x'):rep(9000) while true do t[#t + 1] = text .. #t end", TOO_MUCH},
        {"while true do pcall(string.upper, ('x'):rep(16000)) end", ""},
        {"local function f() return 1 + f() end f()", ""},
        {"for i = 1, 100 do call.memory[i] = i end", "memory takes more than 256 bytes"},
        {"call.memory.me = call.memory", "memory has tables more than 16 deep"},
    };
    ASSERT_EACH(assert_fails_alone, faults)
}

static void state_that_no_save_would_hold_fails_the_node_and_is_undone(void** state)
{
    (void)state;
    static const fault faults[] = {
        {"counter = 1", "\"counter\" cannot be set"},
        {"total = total + 1", "this assigns to \"total\""},
        {"total = 0.0", "this assigns to \"total\""},
        {"add()", "this assigns to \"total\""},
        {"total = 5 error('stop')", "stop"},
        {"list = {}", "this assigns to \"list\""},
        {"list[1] = 5", "\"1\" cannot be set"},
        {"list[2][1] = 5", "\"1\" cannot be set"},
        {"table.insert(list, 3)", "\"3\" cannot be set"},
        {"math.pi = 3", "\"pi\" cannot be set"},
        {"string.upper = nil", "\"upper\" cannot be set"},
        {"call.count = 1", "the call's \"count\" cannot be set"},
        {"call.memory.f = add", "memory cannot hold a function"},
        {"call.memory.c = call", "memory cannot hold a call"},
        {"call.memory[{}] = 1", "a key that is a table has no order"},
        {"wits.task('late', {})", "types are declared at a script's top level"},
    };
    ASSERT_EACH(assert_fails_alone, faults)
}

static void nothing_outside_the_world_is_within_reach(void** state)
{
    (void)state;
    static const fault faults[] = {
        {"io.write('x')", "there is no \"io\""},
        {"os.clock()", "there is no \"os\""},
        {"debug.sethook()", "there is no \"debug\""},
        {"load('return 1')", "there is no \"load\""},
        {"require('x')", "there is no \"require\""},
        {"setmetatable({}, {})", "there is no \"setmetatable\""},
        {"collectgarbage('count')", "there is no \"collectgarbage\""},
        {"string.dump(add)", "attempt to call a nil value"},
        {"(''):dump()", "attempt to call a nil value"},
        {"math.randomseed(1)", "attempt to call a nil value"},
        {"string.format('%5p', list)", "bad argument #1 to 'format' (an address"},
    };
    ASSERT_EACH(assert_fails_alone, faults)
}

static void a_mistake_is_named(void** state)
{
    (void)state;
    static const fault faults[] = {
        {"local x = nil + 1", "attempt to perform arithmetic on a nil value"},
        {"error({})", "an error with no text"},
        {"error('plain', 0)", "plain"},
        {"print(totl)", "\"totl\" is not defined"},
        {"do return end", "start must return \"running\", \"success\" or \"failure\", not nil"},
        {"wits.get_key('cuont')", "unknown key \"cuont\"; did you mean \"count\"?"},
        {"wits.setkey('count', 1)", "unknown function of wits \"setkey\"; did you mean \"set_key\"?"},
        {"wits.set_key('count', 1.5)", "the int key \"count\" cannot hold 1.5"},
        {"wits.set_key('count', 1 << 40)", "the int key \"count\" cannot hold"},
        {"wits.set_key('goal', wits.vector(0, 0, 0) / 0)", ""},
        {"wits.report_noise({position = {0, 0, 0}, loudnes = 1})", "unknown report_noise field \"loudnes\""},
        {"wits.move_to({1, 0, 0}, {speed_scale = 2})", "speed_scale must be from 0 to 1, not 2"},
        {"wits.perceived({sense = 'site'})", "unknown sense \"site\""},
        {"print(call.memroy)", "unknown field of the call \"memroy\"; did you mean \"memory\"?"},
        {"print(call.options.speed)", "unknown options field \"speed\""},
        {"call.agent.position.x = 1", "a vector cannot be changed"},
    };
    ASSERT_EACH(assert_fails_alone, faults)
}

static void assert_is_refused(fault given)
{
    char script[512], expected[256];
    snprintf(script, sizeof script, "wits.task('sound', {})\n%s\n", given.code);
    snprintf(expected, sizeof expected, "test.lua:2:1: %s", given.message);
    scripted* s = scripted_create();
    assert_int_equal(scripted_load(s, script, AGENT_WITH("sound")), WITS_ERROR_BAD_DATA);
    assert_contains(s->r->text.bytes, expected);
    assert_contains(s->r->text.bytes, given.code);
    assert_null(wits_type_find(s->r->world, WITS_SORT_TASK, "sound"));
    assert_int_equal(wits_definition_at(s->r->world, WITS_SECTION_TREES, 0), 0);
    scripted_destroy(s);
}

static void a_faulty_script_is_refused_whole_with_its_line(void** state)
{
    (void)state;
    static const fault faults[] = {
        {"local = 1", "<name> expected near '='"},
        {"while true do end", ENDLESS},
        {"math.random()", "random works only inside a callback"},
        {"wits.task('sound', {})", "the task \"sound\" is declared already, at line 1"},
        {"wits.task('t', {strat = print})", "unknown task field \"strat\"; did you mean \"start\"?"},
        {"wits.task('t', {start = 1})", "start must be a function, not 1"},
        {"wits.task('t', {options = {count = 'int'}})", "options must be a list"},
        {"wits.task('t', {options = {{name = 'n', type = 'integer'}}})", "type must be one of bool, int,"},
        {"wits.task('t', {options = {{name = 'n', type = 'int', max = 3, default = 4}}})", "n must be from"},
        {"wits.task('t', {options = {{name = 'n', type = 'enum'}}})", "n: an enum option, and no other, lists"},
        {"wits.task('t', {options = {{name = 'n', type = 'int'}, {name = 'n', type = 'int'}}})",
         "there are two options"},
        {"wits.task('t', {memory_size = -1})", "memory_size must be from 0 to"},
        {"wits.test('t', {})", "test needs \"measure\""},
        {"wits.sense('sight', {})", "the sense \"sight\" is built in"},
    };
    ASSERT_EACH(assert_is_refused, faults)
}

static void bytecode_a_missing_file_a_kept_iterator_and_a_clash_are_refused(void** state)
{
    (void)state;
    scripted* s = scripted_create();
    assert_int_equal(scripted_load(s, "\x1bLuaT", ""), WITS_ERROR_BAD_DATA);
    assert_contains(s->r->text.bytes, "attempt to load a binary chunk");
    assert_int_equal(scripted_load(s, NULL, ""), WITS_ERROR_BAD_DATA);
    assert_contains(s->r->text.bytes, "test.yaml:1:11: cannot read \"test.lua\"");
    assert_int_equal(scripted_load(s, "words = ('a b'):gmatch('%a')", ""), WITS_ERROR_BAD_DATA);
    assert_contains(s->r->text.bytes, "the top level keeps an iterator");
    s->other_script = "\nwits.task('t', {})";
    assert_int_equal(scripted_load(s, "wits.task('t', {})", ""), WITS_ERROR_BAD_DATA);
    assert_contains(s->r->text.bytes, "other.lua:2:1: the task \"t\" is declared already, at test.lua:1");
    assert_int_equal(scripted_load(s, "\xef\xbb\xbfwits.task('u', {})\r\n", ""), WITS_OK);
    scripted_destroy(s);
}

static void a_condition_only_reads_and_is_false_when_it_fails(void** state)
{
    (void)state;
    scripted* s = scripted_open(
        "wits.decorator('a', {condition = function() wits.set_key('flag', true) return true end})\n"
        "wits.decorator('b', {condition = function(call) call.memory.x = 1 return true end})\n"
        "wits.decorator('c', {condition = function() return math.random() < 2 end})\n",
        AGENT_WITH(
            "{selector: [{log: a, decorators: [a]}, {log: b, decorators: [b]}, {log: c, decorators: [c]}, log: d]}"));
    spawn(s->r, "a", ORIGIN);
    steps(s->r, 1);
    assert_string_equal(logs(s->r), "d");
    assert_contains(warnings_of(s), "test.lua:1: condition only reads, so it cannot call set_key");
    assert_contains(warnings_of(s), "test.lua:2: condition only reads, so it cannot change memory");
    assert_contains(warnings_of(s), "test.lua:3: condition only reads, so it cannot call random");
    scripted_destroy(s);
}

static void a_crowd_repeats_one_warning_three_times(void** state)
{
    (void)state;
    scripted* s = scripted_open("wits.task('t', {start = function() error('no') end})", AGENT_WITH("t"));
    for (int i = 0; i < 10; i++) {
        spawn(s->r, "a", ORIGIN);
    }
    steps(s->r, 1);
    assert_int_equal(count_events(s->r, WITS_EVENT_TASK_FINISHED), 10);
    assert_string_equal(warnings_of(s),
                        "test.lua:1: no (in start of the task \"t\")\ntest.lua:1: no (in start of the task \"t\")\n"
                        "test.lua:1: no (in start of the task \"t\"; further failures here are not reported)\n");
    scripted_destroy(s);
}

typedef struct ration {
    int64_t left, held;
} ration;

static void* allocate_ration(void* user, size_t size, size_t alignment)
{
    (void)alignment;
    ration* r = user;
    if (r->left-- <= 0) {
        return NULL;
    }
    r->held += (int64_t)size;
    return malloc(size);
}

static void release_ration(void* user, void* block, size_t size)
{
    ((ration*)user)->held -= (int64_t)size;
    free(block);
}

static bool read_greeting(void* user, const char* path, wits_write_fn* write, void* sink)
{
    (void)user;
    (void)path;
    static const char script[] = "wits.task('t', {start = function(call) call.memory.at = {call.agent.position}\n"
                                 "print('hello') return 'success' end})";
    return write(sink, script, sizeof script - 1);
}

static void memory_may_run_out_at_any_allocation(void** state)
{
    (void)state;
    bool has_greeted = false;
    for (int64_t allowed = 0; !has_greeted; allowed++) {
        ration r = {allowed, 0};
        scripted s = {.r = rig_create(NULL)};
        wits_lua_desc desc;
        wits_lua_defaults(&desc, sizeof desc);
        desc.allocator = &(wits_allocator){allocate_ration, release_ration, &r};
        desc.read = read_greeting;
        if (wits_lua_create(s.r->world, &desc, &s.lua, NULL) == WITS_OK &&
            scripted_load(&s, NULL, AGENT_WITH("t")) == WITS_OK) {
            spawn(s.r, "a", ORIGIN);
            steps(s.r, 1);
            has_greeted = last_event(s.r, WITS_EVENT_TASK_FINISHED)->code == WITS_SUCCESS;
            assert_true(has_greeted || strstr(warnings_of(&s), "memory"));
        }
        rig_destroy(s.r);
        wits_lua_destroy(s.lua);
        assert_int_equal(r.held, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(endless_work_fails_the_node),
        cmocka_unit_test(runaway_allocation_fails_the_node),
        cmocka_unit_test(state_that_no_save_would_hold_fails_the_node_and_is_undone),
        cmocka_unit_test(nothing_outside_the_world_is_within_reach),
        cmocka_unit_test(a_mistake_is_named),
        cmocka_unit_test(a_faulty_script_is_refused_whole_with_its_line),
        cmocka_unit_test(bytecode_a_missing_file_a_kept_iterator_and_a_clash_are_refused),
        cmocka_unit_test(a_condition_only_reads_and_is_false_when_it_fails),
        cmocka_unit_test(a_crowd_repeats_one_warning_three_times),
        cmocka_unit_test(memory_may_run_out_at_any_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
