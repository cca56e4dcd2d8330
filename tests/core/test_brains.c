// Starting, stopping, pausing and replacing brains.
#include "core/hooks.h"

static hooks set;

static int set_up(void** state)
{
    rig_setup(state);
    set = (hooks){0};
    register_hooks(*state, &set);
    load(*state, "schemas: {s: {keys: {n: int, goal: {type: vector, initial: [50, 0, 0]}}}, other: {keys: {x: int}}}\n"
                 "trees:\n"
                 "  probing: {schema: s, root: {sequence: [probe, {log: next}, {wait: 99}]}}\n"
                 "  waiting: {root: {sequence: [{wait: 1}, {log: due}, {wait: 99}]}}\n"
                 "  walking: {schema: s, root: {sequence: [{move_to: goal}]}}\n"
                 "  foreign: {schema: other, root: {sequence: [{wait: 1}]}}\n"
                 "agents: {prober: {tree: probing}, waiter: {tree: waiting}, walker: {tree: walking}, idle: {tree: "
                 "probing, auto_start: false}}");
    return 0;
}

static wits_entity started(rig* r, const char* agent)
{
    wits_entity entity = spawn(r, agent, (wits_vec3){0, 0, 0});
    steps(r, 1);
    forget_events(r);
    return entity;
}

// M10
static void assigning_a_brain_stops_the_one_before(void** state)
{
    rig* r = *state;
    wits_entity agent = started(r, "prober");
    assert_int_equal(wits_set_tree(r->world, agent, named(r, "foreign"), true), WITS_ERROR_INVALID);
    assert_ok(r, wits_set_host_brain(r->world, agent, named(r, "host"), true));
    steps(r, 1);
    assert_ok(r, wits_set_tree(r->world, agent, named(r, "waiting"), false));
    steps(r, 1);
    assert_string_equal(logs(r), "abort aborted start stop");
    assert_int_equal(wits_brain_state(r->world, agent), WITS_BRAIN_STOPPED);
    assert_int_equal(wits_brain_definition(r->world, agent), named(r, "waiting"));
    assert_int_equal(wits_brain_state(r->world, add_character(r, (wits_vec3){0, 0, 0})), WITS_BRAIN_NONE);
}

// M11
static void start_acts_only_on_a_stopped_brain_and_restart_keeps_the_keys(void** state)
{
    rig* r = *state;
    wits_entity agent = started(r, "idle");
    set_key(r, agent, "n", wits_int_value(4));
    assert_ok(r, wits_brain_start(r->world, agent));
    steps(r, 1);
    assert_ok(r, wits_brain_pause(r->world, agent, NULL));
    assert_ok(r, wits_brain_start(r->world, agent));
    assert_int_equal(wits_brain_state(r->world, agent), WITS_BRAIN_PAUSED);
    assert_ok(r, wits_brain_restart(r->world, agent));
    steps(r, 2);
    assert_string_equal(logs(r), "start abort aborted start");
    assert_int_equal(get_key(r, agent, "n").integer, 4);
}

// M12
static void stop_releases_the_move_and_drops_the_messages(void** state)
{
    rig* r = *state;
    wits_entity agent = started(r, "walker");
    assert_ok(r, send(r, agent, "late", 0));
    assert_ok(r, wits_brain_stop(r->world, agent, "asleep"));
    assert_ok(r, wits_set_tree(r->world, agent, named(r, "waiting"), true));
    steps(r, 1);
    assert_int_equal(last_event(r, WITS_EVENT_MOVE_FINISHED)->detail, named(r, "aborted"));
    assert_int_equal(last_event(r, WITS_EVENT_BRAIN_STOPPED)->detail, named(r, "asleep"));
    assert_int_equal(count_events(r, WITS_EVENT_MESSAGE_DELIVERED), 0);
}

static void stop_self(const wits_call* call)
{
    wits_brain_stop(call->world, call->agent, NULL);
    wits_log(call->world, call->agent, "returning");
}

static void restart_self(const wits_call* call)
{
    wits_brain_restart(call->world, call->agent);
    wits_brain_pause(call->world, call->agent, NULL);
}

static void replace_self(const wits_call* call)
{
    wits_set_tree(call->world, call->agent, wits_name_of("waiting"), true);
}

// M12
static void a_brains_own_commands_wait_for_its_callback_to_return(void** state)
{
    rig* r = *state;
    wits_entity agent = started(r, "prober");
    set.on_tick = stop_self;
    steps(r, 2);
    assert_string_equal(logs(r), "returning abort aborted");

    set.on_tick = restart_self;
    assert_ok(r, wits_brain_start(r->world, agent));
    steps(r, 4);
    assert_int_equal(wits_brain_state(r->world, agent), WITS_BRAIN_PAUSED);
    forget_events(r);

    set.on_tick = replace_self;
    assert_ok(r, wits_brain_resume(r->world, agent));
    steps(r, 13);
    assert_string_equal(logs(r), "start abort aborted due");
}

// M13
static void pause_freezes_timers_and_holds_messages_and_results(void** state)
{
    rig* r = *state;
    wits_entity waiter = started(r, "waiter");
    steps(r, 4);
    assert_ok(r, wits_brain_pause(r->world, waiter, "cutscene"));
    assert_ok(r, send(r, waiter, "held", 0));
    steps(r, 30);
    assert_int_equal(count_events(r, WITS_EVENT_MESSAGE_DELIVERED), 0);
    assert_ok(r, wits_brain_resume(r->world, waiter));
    steps(r, 5);
    assert_int_equal(count_events(r, WITS_EVENT_MESSAGE_DELIVERED), 1);
    assert_string_equal(logs(r), "");
    steps(r, 1);
    assert_string_equal(logs(r), "due");

    wits_entity prober = started(r, "prober");
    assert_ok(r, wits_brain_pause(r->world, prober, NULL));
    wits_finish_task(r->world, set.token, WITS_SUCCESS);
    steps(r, 2);
    assert_string_equal(logs(r), "");
    assert_ok(r, wits_brain_resume(r->world, prober));
    steps(r, 1);
    assert_string_equal(logs(r), "success next");
}

static double ticked_time;
static uint32_t tick_count;

static void add_up_ticks(const wits_call* call)
{
    ticked_time += call->dt;
    tick_count++;
}

// X6
static void a_slow_thinker_ticks_rarely_with_the_time_elapsed(void** state)
{
    rig* r = *state;
    wits_entity agent = add_host_agent(r);
    wits_entity_desc desc = properties(r, agent);
    desc.think_interval = 1;
    assert_ok(r, wits_entity_set(r->world, agent, &desc));
    set.on_tick = add_up_ticks;
    steps(r, 100);
    assert_int_equal(tick_count, 10);
    desc.think_interval = 0;
    assert_ok(r, wits_entity_set(r->world, agent, &desc));
    steps(r, 2);
    assert_int_equal(tick_count, 12);
    assert_near(ticked_time, 10.1, 1e-9);
}

#define BRAIN_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, rig_teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        BRAIN_TEST(assigning_a_brain_stops_the_one_before),
        BRAIN_TEST(start_acts_only_on_a_stopped_brain_and_restart_keeps_the_keys),
        BRAIN_TEST(stop_releases_the_move_and_drops_the_messages),
        BRAIN_TEST(a_brains_own_commands_wait_for_its_callback_to_return),
        BRAIN_TEST(pause_freezes_timers_and_holds_messages_and_results),
        BRAIN_TEST(a_slow_thinker_ticks_rarely_with_the_time_elapsed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
