// AI tasks, their resources, and locks.
#include "movement/host.h"

#include <stdio.h>
#include <string.h>

// What the callbacks have done, such as "a+ a- b+ b:success a>".
static char diary[4096];

typedef struct job_options {
    int32_t letter;
    int32_t ticks; // It succeeds after this many. With none it does not note its ticks.
} job_options;

// What the next callback to run does as well.
static void (*side_effect)(const wits_ai_call* call);

static void note(const wits_ai_call* call, const char* what)
{
    size_t used = strlen(diary);
    snprintf(diary + used, sizeof diary - used, "%s%c%s", used ? " " : "", ((const job_options*)call->options)->letter,
             what);
    void (*effect)(const wits_ai_call*) = side_effect;
    side_effect = NULL;
    if (effect) {
        effect(call);
    }
}

static wits_status activate_job(const wits_ai_call* call)
{
    note(call, "+");
    return ((const job_options*)call->options)->ticks < 0 ? WITS_FAILURE : WITS_RUNNING;
}

static wits_status tick_job(const wits_ai_call* call)
{
    int32_t ticks = ((const job_options*)call->options)->ticks;
    if (ticks > 0) {
        note(call, ".");
    }
    return ++*(int32_t*)call->memory == ticks ? WITS_SUCCESS : WITS_RUNNING;
}

static void pause_job(const wits_ai_call* call)
{
    note(call, "-");
}

static void resume_job(const wits_ai_call* call)
{
    note(call, ">");
}

static void end_job(const wits_ai_call* call, uint32_t outcome)
{
    note(call, outcome == WITS_AI_TASK_SUCCESS  ? ":success"
               : outcome == WITS_AI_TASK_FAILED ? ":failed"
                                                : ":cancelled");
}

static void register_job(rig* r, uint64_t version)
{
    static const wits_option options[] = {
        {WITS_OPTION(job_options, letter, INT), .initial = 'j', .help = "Its name."},
        {WITS_OPTION(job_options, ticks, INT), .help = "Its length."},
    };
    wits_type_desc type = {.struct_size = sizeof type,
                           .name = "job",
                           WITS_OPTIONS(job_options, options),
                           .memory_size = sizeof(int32_t),
                           .version = version};
    wits_ai_task_callbacks callbacks = {.struct_size = sizeof callbacks,
                                        .activate = activate_job,
                                        .tick = tick_job,
                                        .pause = pause_job,
                                        .resume = resume_job,
                                        .end = end_job};
    assert_ok(r, wits_register_ai_task(r->world, &type, &callbacks));
}

// An agent with a mover and a brain that logs each second.
static wits_entity add_worker(rig* r)
{
    diary[0] = 0;
    side_effect = NULL;
    register_job(r, 0);
    load(r, "{wits: 1, trees: {t: {root: {sequence: [{wait: 1}, {log: tick}]}}}, agents: {a: {tree: t}}}");
    return spawn(r, "a", AT(0, 0, 0));
}

static void expect_diary(const char* expected)
{
    assert_string_equal(diary, expected);
    diary[0] = 0;
}

static wits_ai_task_desc with_priority(int32_t priority)
{
    wits_ai_task_desc desc;
    wits_ai_task_defaults(&desc, sizeof desc);
    desc.priority = priority;
    return desc;
}

// `needs` has a letter for each resource, and m for movement.
static wits_request start_job(wits_world* world, wits_entity agent, job_options job, const char* needs,
                              wits_ai_task_desc desc)
{
    wits_name names[8];
    for (desc.resources = (wits_names){names, 0, 0}; *needs; needs++) {
        names[desc.resources.count++] = wits_intern(world, *needs == 'm' ? "movement" : (char[]){*needs, 0});
    }
    wits_ai_task_answer answer;
    assert_int_equal(wits_ai_task_start(world, agent, wits_name_of("job"), &job, &desc, &answer), WITS_OK);
    return answer.request;
}

#define JOB(letter, needs, priority)                                                                                   \
    start_job(r->world, agent, (job_options){letter, 0}, needs, with_priority(priority))

static void finish(rig* r, wits_entity agent, wits_request task)
{
    assert_ok(r, wits_ai_task_finish(r->world, agent, task, WITS_AI_TASK_SUCCESS));
}

// N24, N26
static void tasks_that_lose_a_resource_pause_before_any_gains_it(void** state)
{
    rig* r = *state;
    wits_entity agent = add_worker(r);
    wits_request a = JOB('a', "x", 100);
    JOB('b', "y", 90);
    wits_request c = JOB('c', "xz", 80);
    JOB('d', "z", 70); // What a task that cannot run asks for stays free.
    expect_diary("a+ b+ d+");
    assert_int_equal(wits_ai_task_state(r->world, agent, c), WITS_AI_TASK_QUEUED);
    wits_request e = JOB('e', "xy", 200);
    expect_diary("a- b- e+");
    assert_int_equal(wits_ai_task_state(r->world, agent, a), WITS_AI_TASK_PAUSED);
    finish(r, agent, e);
    expect_diary("e:success a> b>");
    finish(r, agent, a);
    finish(r, agent, a);
    expect_diary("a:success d- c+");
    assert_int_equal(wits_ai_task_state(r->world, agent, a), WITS_AI_TASK_FINISHED);
}

// N24
static void destroying_the_world_ends_each_task_and_starts_none(void** state)
{
    (void)state;
    rig* r = rig_create(NULL);
    wits_entity agent = add_worker(r);
    JOB('a', "x", 100);
    JOB('b', "x", 90);
    expect_diary("a+");
    rig_destroy(r);
    expect_diary("b:cancelled a:cancelled");
}

static void label_the_agent(const wits_ai_call* call, uint32_t outcome)
{
    (void)outcome;
    *(wits_result*)call->user = wits_debug_text(call->world, call->agent, 0, "gone", 0, 1);
}

// N24. The rig fails the test if the text is never freed.
static void a_task_that_ends_with_its_agent_may_still_write_a_debug_text(void** state)
{
    rig* r = *state;
    wits_result written = WITS_ERROR_INVALID;
    wits_type_desc type = {sizeof type, .name = "label", .user = &written};
    assert_ok(r,
              wits_register_ai_task(r->world, &type,
                                    &(wits_ai_task_callbacks){sizeof(wits_ai_task_callbacks), .end = label_the_agent}));
    wits_entity agent = add_character(r, AT(0, 0, 0));
    assert_ok(r, wits_ai_task_start(r->world, agent, wits_name_of("label"), NULL, NULL, NULL));
    assert_ok(r, wits_entity_destroy(r->world, agent));
    assert_int_equal(written, WITS_OK);
}

// N25
static void overlap_places_a_task_among_its_equals(void** state)
{
    rig* r = *state;
    wits_entity agent = add_worker(r);
    wits_ai_task_desc desc;
    wits_ai_task_defaults(&desc, sizeof desc);
    assert_int_equal(desc.priority, 127);
    JOB('h', "y", 128);
    JOB('l', "x", 1);
    JOB('o', "z", 127);
    JOB('a', "x", 127);
    JOB('b', "x", 127);
    expect_diary("h+ l+ o+ l- a+ a- b+");
    desc.overlap = WITS_OVERLAP_AT_END;
    start_job(r->world, agent, (job_options){'c', 0}, "x", desc);
    expect_diary("");
    desc.overlap = WITS_OVERLAP_CANCEL_ON_TOP;
    start_job(r->world, agent, (job_options){'d', 0}, "xy", desc);
    expect_diary("c:cancelled b:cancelled a:cancelled l:cancelled");
    desc.overlap = WITS_OVERLAP_CANCEL_AT_END;
    start_job(r->world, agent, (job_options){'e', 0}, "x", desc);
    expect_diary("d:cancelled e+");
    desc.priority = 256;
    assert_int_equal(wits_ai_task_start(r->world, agent, named(r, "job"), NULL, &desc, NULL), WITS_ERROR_INVALID);
    assert_int_equal(wits_ai_task_start(r->world, agent, named(r, "jog"), NULL, NULL, NULL), WITS_ERROR_NOT_FOUND);
}

static void start_an_urgent_job(const wits_ai_call* call)
{
    start_job(call->world, call->agent, (job_options){'u', 0}, "x", with_priority(250));
    note(call, "!");
}

// N26, N28
static void a_change_from_a_callback_takes_another_walk(void** state)
{
    rig* r = *state;
    wits_entity agent = add_worker(r);
    side_effect = start_an_urgent_job;
    wits_request a = JOB('a', "x", 100);
    expect_diary("a+ a! a- u+");
    finish(r, agent, a);
    expect_diary("a:success u:cancelled");
}

static void restart_endlessly(const wits_ai_call* call)
{
    diary[0] = 0;
    side_effect = restart_endlessly;
    wits_ai_task_desc desc = with_priority(1);
    if (wits_ai_task_state(call->world, call->agent, call->request) == WITS_AI_TASK_ACTIVE) {
        start_job(call->world, call->agent, (job_options){'r', 0}, "x", desc);
    }
}

static void tasks_that_keep_starting_each_other_cannot_hang_a_step(void** state)
{
    rig* r = *state;
    wits_entity agent = add_worker(r);
    side_effect = restart_endlessly;
    JOB('a', "x", 1);
    steps(r, 2);
    assert_contains(r->warnings.bytes, "keep changing each other");
    side_effect = NULL;
}

// N3, N27
static void only_active_tasks_tick_and_one_that_cannot_pause_is_cancelled(void** state)
{
    rig* r = *state;
    wits_entity agent = add_worker(r);
    wits_ai_task_desc brittle = with_priority(50);
    brittle.pausable = false;
    start_job(r->world, agent, (job_options){'f', 9}, "", with_priority(0));
    start_job(r->world, agent, (job_options){'p', 9}, "y", with_priority(60));
    start_job(r->world, agent, (job_options){'b', 9}, "x", brittle);
    start_job(r->world, agent, (job_options){'h', 2}, "xy", with_priority(99));
    start_job(r->world, agent, (job_options){'q', 9}, "x", brittle);
    expect_diary("f+ p+ b+ p- b:cancelled h+");
    steps(r, 1);
    expect_diary("h. f.");
    steps(r, 1);
    expect_diary("h. h:success p> q+ p. q. f.");
}

// N28, M25
static void a_task_ends_once_and_tells_the_brain_unless_it_ended_at_once(void** state)
{
    rig* r = *state;
    wits_entity agent = add_worker(r);
    wits_ai_task_answer answer;
    assert_ok(r, wits_ai_task_start(r->world, agent, named(r, "job"), &(job_options){'f', -1}, NULL, &answer));
    assert_true(answer.state == WITS_AI_TASK_FINISHED && answer.outcome == WITS_AI_TASK_FAILED);
    wits_request task = start_job(r->world, agent, (job_options){'s', 1}, "", with_priority(1));
    steps(r, 3);
    const wits_event* message = last_event(r, WITS_EVENT_MESSAGE_DELIVERED);
    assert_int_equal(count_events(r, WITS_EVENT_MESSAGE_DELIVERED), 1);
    assert_true(message->name == named(r, "ai_task_finished") && message->request == task);
    assert_true(message->value.name == named(r, "success"));
    JOB('a', "x", 9);
    JOB('b', "x", 1);
    JOB('c', "x", 5);
    assert_ok(r, wits_brain_stop(r->world, agent, NULL));
    expect_diary("f+ f:failed s+ s. s:success a+");
    assert_ok(r, wits_entity_destroy(r->world, agent));
    expect_diary("c:cancelled b:cancelled a:cancelled");
}

// N28, N29, B57
static void run_ai_task_ends_with_its_task_and_cancels_it_when_aborted(void** state)
{
    rig* r = *state;
    add_worker(r);
    load(r, "wits: 1\nagents: {b: {tree: u}}\n"
            "trees: {u: {run_mode: single_run, root: {selector: [\n"
            "  {sequence: [{run_ai_task: {name: {job: {letter: 97, ticks: 2}}}}, {log: done},\n"
            "              {run_ai_task: job, decorators: [{time_limit: 1}]}]},\n"
            "  {run_ai_task: {name: job, resources: logic}}, {log: end}]}}}");
    spawn(r, "b", AT(0, 0, 0));
    steps(r, 20);
    expect_diary("a+ a. a. a:success j+ j:cancelled");
    assert_string_equal(logs(r), "done tick end");
    assert_contains(r->warnings.bytes, "cannot hold logic");
    assert_contains(refusal(r, "{wits: 1, trees: {v: {root: {sequence: [{run_ai_task: jov}]}}}}"), "\"job\"");
}

static wits_request start_move_task(rig* r, wits_entity agent, wits_move_desc move, wits_ai_task_desc desc)
{
    wits_ai_task_answer answer;
    assert_ok(r, wits_move_task_start(r->world, agent, &move, &desc, &answer));
    return answer.request;
}

static uint32_t last_outcome(rig* r, wits_request task)
{
    play(r, 1);
    const wits_event* event = last_event(r, WITS_EVENT_AI_TASK_FINISHED);
    assert_true(event && event->request == task);
    return event->code;
}

// N29
static void a_move_task_is_suspended_and_asks_again_if_its_move_was_replaced(void** state)
{
    rig* r = *state;
    wits_entity agent = add_worker(r);
    wits_request patrol = start_move_task(r, agent, to_point(AT(9, 0, 0)), with_priority(100));
    wits_request move = move_of(r, agent).request;
    play(r, 2);
    wits_request flinch = JOB('f', "m", 200);
    assert_int_equal(move_of(r, agent).state, WITS_MOVER_PAUSED);
    finish(r, agent, flinch);
    assert_true(move_of(r, agent).state == WITS_MOVER_MOVING && move_of(r, agent).request == move);

    start_move_task(r, agent, to_point(AT(0, 0, 3)), with_priority(200));
    play_out(r, agent);
    assert_string_equal(results(r), "aborted:replaced success success");
    assert_int_equal(last_outcome(r, patrol), WITS_AI_TASK_SUCCESS);
    assert_true(gap_between(position_of(r, agent), AT(9, 0, 0)) < 0.46f);

    wits_request task = start_move_task(r, agent, to_point(AT(9, 0, 0)), with_priority(1));
    assert_int_equal(last_outcome(r, task), WITS_AI_TASK_SUCCESS);
    task = start_move_task(r, agent, to_point(AT(0, 0, 0)), with_priority(1));
    start_move(r, agent, to_point(AT(0, 0, 9)));
    assert_int_equal(last_outcome(r, task), WITS_AI_TASK_FAILED);
}

// N29, M13
static void lock_logic_pauses_the_brain_while_the_task_is_active(void** state)
{
    rig* r = *state;
    wits_entity agent = add_worker(r);
    wits_ai_task_desc desc = with_priority(WITS_PRIORITY_HIGH);
    desc.lock_logic = true;
    play(r, 1);
    start_move_task(r, agent, to_point(AT(20, 0, 0)), desc);
    assert_int_equal(wits_brain_state(r->world, agent), WITS_BRAIN_PAUSED);
    play_out(r, agent);
    assert_string_equal(logs(r), "");
    play(r, 10);
    assert_string_equal(logs(r), "tick");
}

// N30
static void a_continuous_task_waits_at_its_goal_and_follows_when_that_leaves(void** state)
{
    rig* r = *state;
    wits_entity agent = add_worker(r), leader = add_character(r, AT(4.05f, 0, 0));
    wits_ai_task_desc desc = with_priority(100);
    desc.continuous = true;
    wits_request task = start_move_task(r, agent, to_entity(leader), desc);
    play_out(r, agent);
    place(r, leader, AT(3.2f + 1.8f, 0, 0));
    play(r, 5);
    assert_int_equal(move_of(r, agent).state, WITS_MOVER_IDLE);
    place(r, leader, AT(3.2f + 1.9f, 0, 0));
    play(r, 1);
    assert_int_equal(move_of(r, agent).state, WITS_MOVER_MOVING);
    play_out(r, agent);
    assert_string_equal(results(r), "success success");
    assert_int_equal(wits_ai_task_state(r->world, agent, task), WITS_AI_TASK_ACTIVE);
    assert_ok(r, wits_entity_destroy(r->world, leader));
    assert_int_equal(last_outcome(r, task), WITS_AI_TASK_FAILED);
}

// N31
static void a_resource_is_locked_until_every_level_lets_go(void** state)
{
    rig* r = *state;
    wits_entity agent = add_worker(r);
    wits_name movement = named(r, "movement"), logic = named(r, "logic");
    start_move(r, agent, to_point(AT(50, 0, 0)));
    JOB('a', "m", 1);
    play(r, 1);
    const uint32_t levels[] = {WITS_LOCK_REACTION, WITS_LOCK_SOFT_SCRIPT, WITS_LOCK_REACTION};
    for (uint32_t i = 0; i < WITS_COUNT(levels); i++) {
        assert_ok(r, wits_lock(r->world, agent, movement, levels[i]));
    }
    assert_int_equal(wits_unlock(r->world, agent, movement, WITS_LOCK_ULTIMATE), WITS_ERROR_INVALID);
    assert_ok(r, wits_resume_move(r->world, agent, 0));
    for (uint32_t i = 0; i < WITS_COUNT(levels); i++) {
        assert_true(wits_is_locked(r->world, agent, movement) && move_of(r, agent).state == WITS_MOVER_PAUSED);
        assert_ok(r, wits_unlock(r->world, agent, movement, levels[i]));
    }
    assert_int_equal(move_of(r, agent).state, WITS_MOVER_MOVING);
    expect_diary("a+ a- a>");

    assert_ok(r, wits_lock(r->world, agent, logic, WITS_LOCK_LOGIC));
    assert_ok(r, wits_lock(r->world, agent, logic, WITS_LOCK_HARD_SCRIPT));
    play(r, 30);
    assert_string_equal(logs(r), "");
    assert_ok(r, wits_force_unlock(r->world, agent, logic));
    play(r, 10);
    assert_string_equal(logs(r), "tick");
}

// N24
static void a_host_may_name_thirty_resources(void** state)
{
    rig* r = *state;
    wits_entity agent = add_worker(r);
    for (char i = 0; i <= 30; i++) {
        wits_result locked = wits_lock(r->world, agent, named(r, (char[]){(char)('A' + i), 0}), WITS_LOCK_LOGIC);
        assert_int_equal(locked, i < 30 ? WITS_OK : WITS_ERROR_LIMIT);
    }
}

// X10, X13
static void a_restored_task_goes_on_unless_its_type_has_changed(void** state)
{
    rig* r = *state;
    wits_entity agent = add_worker(r);
    start_job(r->world, agent, (job_options){'a', 3}, "x", with_priority(9));
    wits_request b = JOB('b', "x", 1);
    steps(r, 2);
    expect_diary("a+ a. a.");
    save_and_restore(r, r);
    expect_diary("b:cancelled a:cancelled");
    steps(r, 1);
    expect_diary("a. a:success b+");

    buffer bytes = {0};
    uint32_t count;
    assert_ok(r, wits_save(r->world, NULL, 0, buffer_write, &bytes));
    register_job(r, 1);
    assert_ok(r, wits_restore(r->world, bytes.bytes, bytes.size));
    const wits_change* changes = wits_changes(r->world, &count);
    assert_true(count == 1 && changes->kind == WITS_CHANGE_WORK_DROPPED && changes->name == named(r, "job"));
    assert_int_equal(wits_ai_task_state(r->world, agent, b), WITS_AI_TASK_FINISHED);
    buffer_free(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(tasks_that_lose_a_resource_pause_before_any_gains_it),
        cmocka_unit_test(destroying_the_world_ends_each_task_and_starts_none),
        RIG_TEST(a_task_that_ends_with_its_agent_may_still_write_a_debug_text),
        RIG_TEST(overlap_places_a_task_among_its_equals),
        RIG_TEST(a_change_from_a_callback_takes_another_walk),
        RIG_TEST(tasks_that_keep_starting_each_other_cannot_hang_a_step),
        RIG_TEST(only_active_tasks_tick_and_one_that_cannot_pause_is_cancelled),
        RIG_TEST(a_task_ends_once_and_tells_the_brain_unless_it_ended_at_once),
        RIG_TEST(run_ai_task_ends_with_its_task_and_cancels_it_when_aborted),
        RIG_TEST(a_move_task_is_suspended_and_asks_again_if_its_move_was_replaced),
        RIG_TEST(lock_logic_pauses_the_brain_while_the_task_is_active),
        RIG_TEST(a_continuous_task_waits_at_its_goal_and_follows_when_that_leaves),
        RIG_TEST(a_resource_is_locked_until_every_level_lets_go),
        RIG_TEST(a_host_may_name_thirty_resources),
        RIG_TEST(a_restored_task_goes_on_unless_its_type_has_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
