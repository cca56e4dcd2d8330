// Scripts across saves and reloads, and results that are the same in every run.
#include "lua/scripted.h"

#include <string.h>

#define ORIGIN ((wits_vec3){0, 0, 0})

// It keeps a value of every kind, draws random numbers, and has a sense with memory and events in flight.
static const char wanderer[] =
    "local function show(value)\n"
    "  if type(value) ~= 'table' then return tostring(value) end\n"
    "  local parts = {}\n"
    "  for k, v in pairs(value) do parts[#parts + 1] = tostring(k) .. '=' .. show(v) end\n"
    "  return '{' .. table.concat(parts, ',') .. '}'\n"
    "end\n"
    "wits.task('wander', {memory_size = 1024,\n"
    "  start = function(call)\n"
    "    call.memory = {low = math.mininteger, half = 0.5, whole = 2.0, no = false, text = 'a\\0b', rolls = {},\n"
    "                   [call.agent] = {at = wits.vector(1, 2, 3)}}\n"
    "    return 'running'\n"
    "  end,\n"
    "  tick = function(call)\n"
    "    assert(call.memory.text == 'a\\0b')\n"
    "    table.insert(call.memory.rolls, math.random(1000))\n"
    "    wits.report_event('tally', {roll = call.memory.rolls[#call.memory.rolls]})\n"
    "    print((show(call.memory):gsub('%z', '')))\n"
    "    return #call.memory.rolls < 8 and 'running' or 'success'\n"
    "  end})\n"
    "wits.sense('tally', {update = function(call)\n"
    "  for _, event in ipairs(call.events) do table.insert(call.memory, event.roll) end\n"
    "  print(show(call.memory))\n"
    "end})\n";

// X10, M7
static void a_save_inside_a_node_continues_as_the_whole_run_does(void** state)
{
    (void)state;
    for (uint32_t saved_at = 1; saved_at < 10; saved_at++) {
        scripted* whole = scripted_open(wanderer, AGENT_WITH("wander"));
        scripted* resumed = scripted_open(wanderer, AGENT_WITH("wander"));
        spawn(whole->r, "a", ORIGIN);
        spawn(whole->r, "a", ORIGIN);
        steps(whole->r, saved_at);
        save_and_restore(whole->r, resumed->r);
        forget_events(whole->r);
        steps(whole->r, 11 - saved_at);
        steps(resumed->r, 11 - saved_at);
        assert_string_equal(logs(resumed->r), logs(whole->r));
        assert_int_equal(wits_world_hash(resumed->r->world), wits_world_hash(whole->r->world));
        assert_string_equal(warnings_of(resumed), "");
        if (saved_at == 1) {
            assert_contains(logs(resumed->r), "{half=0.5,low=-9223372036854775808,no=false,rolls={1=");
            assert_contains(logs(resumed->r), "},text=ab,whole=2.0,#2={at=(1, 2, 3)}}");
        }
        scripted_destroy(whole);
        scripted_destroy(resumed);
    }
}

// X10
static void a_senses_memory_grows_and_empties(void** state)
{
    (void)state;
    scripted* s = scripted_open("wits.sense('s', {update = function(call)\n"
                                "  print(#call.memory)\n"
                                "  call.memory = #call.memory == 0 and {('x'):rep(5000), 2} or {}\n"
                                "end})",
                                "");
    for (int i = 0; i < 4; i++) {
        steps(s->r, 1);
        save_and_restore(s->r, s->r);
    }
    assert_string_equal(warnings_of(s), "");
    assert_string_equal(logs(s->r), "0 2 0 2");
    scripted_destroy(s);
}

static void scramble(void* bytes, uint64_t* seed)
{
    for (uint32_t i = 0; i < 256; i++) {
        ((uint8_t*)bytes)[i] = (uint8_t)random_below(seed, random_below(seed, 4) ? 10 : 256);
    }
}

static wits_status start_scrambled(const wits_call* call)
{
    scramble(call->memory, call->user);
    return WITS_RUNNING;
}

static wits_status keep_running(const wits_call* call)
{
    (void)call;
    return WITS_RUNNING;
}

// A C task that passes for the script's writes the save.
static void memory_that_is_damaged_in_a_save_fails_only_its_node(void** state)
{
    rig* r = *state;
    uint64_t seed = 1;
    scripted* s =
        scripted_open("wits.task('t', {tick = function(call) return call.memory and 'success' end})", AGENT_WITH("t"));
    wits_type_desc type = *wits_type_find(s->r->world, WITS_SORT_TASK, "t");
    type.user = &seed;
    wits_task_callbacks callbacks = {sizeof callbacks, .start = start_scrambled, .tick = keep_running};
    assert_ok(r, wits_register_task(r->world, &type, &callbacks));
    load(r, AGENT_WITH("t"));
    for (int i = 0; i < 200; i++) {
        spawn(r, "a", (wits_vec3){100.0f * (float)i, 0, 0});
    }
    steps(r, 1);
    save_and_restore(r, s->r);
    steps(s->r, 1);
    assert_int_equal(count_events(s->r, WITS_EVENT_TASK_FINISHED), 200);
    assert_contains(warnings_of(s), "test.lua:1: the saved state of this script is damaged");
    scripted_destroy(s);
}

static wits_status log_draws(const wits_call* call)
{
    char text[] = {(char)('0' + wits_call_random(call) * 10), (char)('0' + wits_call_random(call) * 10), 0};
    wits_log(call->world, call->agent, text);
    return WITS_SUCCESS;
}

// M7
static void random_numbers_are_the_agents_own_stream(void** state)
{
    rig* r = *state;
    wits_type_desc type = {sizeof type, .name = "draw"};
    wits_task_callbacks callbacks = {sizeof callbacks, .start = log_draws};
    assert_ok(r, wits_register_task(r->world, &type, &callbacks));
    load(r, AGENT_WITH("draw"));
    scripted* s = scripted_open("wits.task('draw', {start = function()\n"
                                "print(math.random(0, 9) .. math.floor(math.random() * 10)) return 'success' end})",
                                AGENT_WITH("draw"));
    for (int i = 0; i < 8; i++) {
        spawn(r, "a", ORIGIN);
        spawn(s->r, "a", ORIGIN);
    }
    steps(r, 1);
    steps(s->r, 1);
    assert_int_equal(strlen(logs(r)), 8 * 3 - 1);
    assert_string_equal(logs(s->r), logs(r));
    scripted_destroy(s);
}

// M6
static void nothing_shows_an_address_or_depends_on_one(void** state)
{
    (void)state;
    scripted* s =
        scripted_open("local fixed = {z = 1, y = 2, 'first'}\n"
                      "wits.task('t', {start = function(call)\n"
                      "  local mixed, seen = {b = 1, [true] = 1, [call.agent] = 1, ab = 1, [2] = 1, a = 1, [-1.5] = 1, "
                      "gone = 1}, {}\n"
                      "  for key in pairs(mixed) do seen[#seen + 1] = tostring(key) mixed.gone = nil end\n"
                      "  for key in next, fixed do seen[#seen + 1] = key end\n"
                      "  print(table.concat(seen, ' '), next({}), {}, ('%s'):format(print), tostring(call))\n"
                      "  local rows = {}\n"
                      "  for i = 1, 301 do rows[i] = {rank = i * 7 % 5, place = i} end\n"
                      "  table.sort(rows, function(a, b) return a.rank < b.rank end)\n"
                      "  for i = 2, 301 do\n"
                      "    assert(rows[i - 1].rank * 1000 + rows[i - 1].place < rows[i].rank * 1000 + rows[i].place)\n"
                      "  end\n"
                      "  print(('hp=12, name=bo'):match('(%w+)=(%d+), (%w+)=(%w+)'))\n"
                      "  print(pcall(error, 'caught', 0))\n"
                      "  return 'success'\n"
                      "end})",
                      AGENT_WITH("t"));
    spawn(s->r, "a", ORIGIN);
    steps(s->r, 1);
    assert_string_equal(warnings_of(s), "");
    assert_string_equal(logs(s->r),
                        "-1.5 2 a ab b true #1 1 y z nil table function userdata hp 12 name bo false caught");
    scripted_destroy(s);
}

#define COUNTER(name, word)                                                                                            \
    "wits.task('" name "', {start = function(call) call.memory.n = 0 return 'running' end,\n"                          \
    "  tick = function(call) call.memory.n = call.memory.n + 1 print('" word                                           \
    "' .. call.memory.n) return 'running' end,\n"                                                                      \
    "  abort = function() print('" word " aborts') end})\n"
#define TWO_COUNTERS                                                                                                   \
    "trees: {x: {root: {sequence: [x]}}, y: {root: {sequence: [y]}}}\nagents: {x: {tree: x}, y: {tree: y}}\n"

static scripted* open_counters(void)
{
    scripted* s = scripted_create();
    s->other_script = COUNTER("y", "y");
    assert_int_equal(scripted_load(s, COUNTER("x", "old"), TWO_COUNTERS), WITS_OK);
    spawn(s->r, "x", ORIGIN);
    spawn(s->r, "y", ORIGIN);
    steps(s->r, 3);
    forget_events(s->r);
    return s;
}

static uint32_t change_count(const scripted* s)
{
    uint32_t count;
    wits_changes(s->r->world, &count);
    return count;
}

// X14
static void a_reload_restarts_only_the_users_of_a_changed_script(void** state)
{
    (void)state;
    scripted* s = open_counters();
    assert_int_equal(scripted_reload(s, COUNTER("x", "old"), TWO_COUNTERS), WITS_OK);
    assert_int_equal(change_count(s), 0);
    steps(s->r, 1);
    assert_int_equal(scripted_reload(s, COUNTER("x", "new"), TWO_COUNTERS), WITS_OK);
    assert_int_equal(change_count(s), 1);
    steps(s->r, 2);
    assert_string_equal(logs(s->r), "old3 y3 old aborts y4 new1 y5");
    scripted_destroy(s);
}

// X14
static void a_faulty_reload_leaves_the_old_scripts_running(void** state)
{
    (void)state;
    scripted* s = open_counters();
    uint64_t hash = wits_world_hash(s->r->world);
    assert_int_equal(scripted_reload(s, COUNTER("x", "new") "end", TWO_COUNTERS), WITS_ERROR_BAD_DATA);
    assert_contains(s->r->text.bytes, "test.lua:4:1: ");
    assert_int_equal(scripted_reload(s, COUNTER("x", "new"), TWO_COUNTERS "tres: {}"), WITS_ERROR_BAD_DATA);
    assert_int_equal(scripted_reload(s, NULL, TWO_COUNTERS), WITS_ERROR_BAD_DATA);
    assert_int_equal(wits_world_hash(s->r->world), hash);
    steps(s->r, 1);
    assert_string_equal(logs(s->r), "old3 y3");
    scripted_destroy(s);
}

// X13
static void a_restore_under_a_changed_script_restarts_its_users(void** state)
{
    (void)state;
    scripted *old = open_counters(), *patched = scripted_create();
    patched->other_script = COUNTER("y", "y");
    assert_int_equal(scripted_load(patched, COUNTER("x", "new"), TWO_COUNTERS), WITS_OK);
    buffer save = {0};
    assert_ok(old->r, wits_save(old->r->world, NULL, 0, buffer_write, &save));
    assert_ok(patched->r, wits_restore(patched->r->world, save.bytes, save.size));
    steps(patched->r, 2);
    assert_string_equal(logs(patched->r), "y3 new1 y4");
    buffer_free(&save);
    scripted_destroy(old);
    scripted_destroy(patched);
}

// X30, X31
static void a_script_hears_of_a_restore_on_both_sides(void** state)
{
    (void)state;
    scripted* s = scripted_open("wits.task('t', {start = function() return 'running' end,\n"
                                "  finished = function(_, result) print(result) error('ended as ' .. result) end,\n"
                                "  restored = function() print('back') return 'success' end})\n"
                                "wits.service('s', {restored = function() print('service') end})\n"
                                "wits.decorator('d', {restored = function() print('decorator') end})",
                                AGENT_WITH("{t: {}, services: [s], decorators: [d]}"));
    spawn(s->r, "a", ORIGIN);
    steps(s->r, 1);
    buffer save = {0};
    assert_ok(s->r, wits_save(s->r->world, NULL, 0, buffer_write, &save));
    assert_ok(s->r, wits_restore(s->r->world, save.bytes, save.size));
    assert_contains(warnings_of(s), "ended as aborted");
    steps(s->r, 1);
    assert_string_equal(logs(s->r), "decorator service back success");
    buffer_free(&save);
    scripted_destroy(s);
}

#define EVERY_SORT(n)                                                                                                  \
    "wits.sense('s', {update = function(call) call.memory.n = (call.memory.n or " n                                    \
    ") + 1 print(call.memory.n) end})\n"                                                                               \
    "wits.generator('g', {generate = function() return {{" n ", 0, 0}} end})\n"                                        \
    "wits.consideration('c', {input = function() return 1 end})\n"
#define USES_EVERY_SORT                                                                                                \
    "schemas: {s: {keys: {goal: vector}}}\nqueries: {q: {generator: g}}\n"                                             \
    "archetypes: {m: {schema: s, behaviors: [{name: b, considerations: [c], actions: [run_query: {query: q, key: "     \
    "goal}]}]}}\n"                                                                                                     \
    "agents: {a: {archetype: m, senses: {s: {}}}}\n"

// X14. The old script's Lua state is closed, so the sanitizers see any use of it.
static void a_reload_replaces_senses_generators_and_considerations_too(void** state)
{
    (void)state;
    scripted* s = scripted_open(EVERY_SORT("10"), USES_EVERY_SORT);
    wits_entity agent = spawn(s->r, "a", ORIGIN);
    steps(s->r, 3);
    assert_near(get_key(s->r, agent, "goal").vector.x, 10, 0);
    assert_int_equal(scripted_reload(s, EVERY_SORT("20"), USES_EVERY_SORT), WITS_OK);
    steps(s->r, 3);
    assert_near(get_key(s->r, agent, "goal").vector.x, 20, 0);
    assert_string_equal(logs(s->r), "11 12 13 21 22 23");
    scripted_destroy(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_inside_a_node_continues_as_the_whole_run_does),
        cmocka_unit_test(a_senses_memory_grows_and_empties),
        RIG_TEST(memory_that_is_damaged_in_a_save_fails_only_its_node),
        RIG_TEST(random_numbers_are_the_agents_own_stream),
        cmocka_unit_test(nothing_shows_an_address_or_depends_on_one),
        cmocka_unit_test(a_reload_restarts_only_the_users_of_a_changed_script),
        cmocka_unit_test(a_faulty_reload_leaves_the_old_scripts_running),
        cmocka_unit_test(a_restore_under_a_changed_script_restarts_its_users),
        cmocka_unit_test(a_script_hears_of_a_restore_on_both_sides),
        cmocka_unit_test(a_reload_replaces_senses_generators_and_considerations_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
