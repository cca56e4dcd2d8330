// When a tree takes a turn: what must wake it, and what must not.
#include "story.h"

#define WHEN(key, mode) "decorators: [{blackboard: {key: " #key ", aborts: " #mode "}}]"

static void set_think_interval(rig* r, wits_entity agent, double seconds)
{
    wits_entity_desc desc = properties(r, agent);
    desc.think_interval = seconds;
    assert_ok(r, wits_entity_set(r->world, agent, &desc));
}

static void send_ping(rig* r, wits_entity agent)
{
    wits_message message;
    wits_message_defaults(&message, sizeof message);
    message.type = named(r, "ping");
    assert_ok(r, wits_send_message(r->world, agent, &message));
}

static wits_status rearm(const wits_call* call)
{
    wits_call_set_timer(call, 0.7);
    return WITS_RUNNING;
}

static wits_status await_ping(const wits_call* call)
{
    wits_call_observe(call, wits_intern(call->world, "ping"), 0);
    return WITS_RUNNING;
}

static wits_status take_time(const wits_call* call)
{
    (void)call;
    return WITS_RUNNING;
}

static void register_task(rig* r, const char* name, wits_task_callbacks callbacks)
{
    callbacks.struct_size = sizeof callbacks;
    assert_ok(r, wits_register_task(r->world, &(wits_type_desc){sizeof(wits_type_desc), .name = name}, &callbacks));
}

// B12, B28
static void a_key_that_a_ticking_task_writes_aborts_it_in_the_same_step(void** state)
{
    rig* r = *state;
    grow(r, "{selector: [{job: i, " WHEN(a, lower_priority) "}, {ticking: {name: k, sets: a}}]}", NULL);
    assert_told(r, 1, "k.start");
    assert_told(r, 1, "k.tick(0.1) k.abort i.start");
}

// B5, B28
static void a_paused_blackboard_aborts_nothing_even_if_no_one_listens_to_keys(void** state)
{
    rig* r = *state;
    wits_events_subscribe(r->world, WITS_EVENT_BIT(WITS_EVENT_LOG));
    wits_entity agent = grow(r, "{selector: [{job: i, " WHEN(a, lower_priority) "}, {job: k}]}", NULL);
    assert_told(r, 1, "k.start");
    assert_ok(r, wits_blackboard_pause(r->world, agent));
    set_flag(r, agent, "a", true);
    assert_told(r, 2, "");
    assert_ok(r, wits_blackboard_resume(r->world, agent));
    assert_told(r, 1, "k.abort k.aborted i.start");
}

// M5, B12
static void a_task_that_renews_its_timer_does_not_delay_a_time_limit(void** state)
{
    rig* r = *state;
    register_task(r, "restless", (wits_task_callbacks){.start = rearm, .timer = rearm});
    grow(r, "{selector: [{name: t, restless: {}, decorators: [{time_limit: 1}]}, {job: k}]}", NULL);
    assert_told(r, 10, "+t");
    assert_told(r, 1, "t:aborted k.start");
}

// X6
static void a_slow_thinker_that_is_woken_does_not_poll(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r, "{selector: [{job: j, decorators: [{spy: {name: d, aborts: self}}]}]}", NULL);
    set_think_interval(r, agent, 1000);
    steps(r, 2);
    spy_conditions = 0;
    send_ping(r, agent);
    steps(r, 1);
    assert_int_equal(count_events(r, WITS_EVENT_MESSAGE_DELIVERED), 1);
    assert_int_equal(spy_conditions, 0);
}

// X6
static void a_new_think_interval_holds_back_the_very_next_tick(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r, "{ticking: k}", NULL);
    assert_told(r, 2, "k.start k.tick(0.1)");
    set_think_interval(r, agent, 1000);
    assert_told(r, 3, "");
}

// X6, M13
static void a_slow_thinkers_service_keeps_its_pace_after_a_pause(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r, "{job: j, services: [{chore: {name: c, interval: 1, random_deviation: 0}}]}", NULL);
    set_think_interval(r, agent, 0.5);
    steps(r, 10);
    assert_ok(r, wits_brain_pause(r->world, agent, NULL));
    steps(r, 200);
    assert_ok(r, wits_brain_resume(r->world, agent));
    for (int i = 0; i < 3; i++) {
        assert_contains(told(r, 15), "c.tick");
    }
}

// B23
static void with_no_abort_timeout_a_latent_abort_waits_for_good(void** state)
{
    rig* r = *state;
    load(r, "world: {abort_timeout: 0}");
    wits_entity agent =
        grow(r, "{selector: [{job: i, " WHEN(a, lower_priority) "}, {job: {name: k, latent: true}}]}", NULL);
    steps(r, 1);
    set_flag(r, agent, "a", true);
    assert_told(r, 100, "k.abort");
    wits_finish_abort(r->world, job_token('k'));
    assert_told(r, 1, "k.aborted i.start");
}

// B23, M26
static void a_message_does_not_end_a_latent_abort(void** state)
{
    rig* r = *state;
    register_task(r, "listen", (wits_task_callbacks){.start = await_ping, .abort = take_time});
    wits_entity agent = grow(r, "{selector: [{job: i, " WHEN(a, lower_priority) "}, {name: t, listen: {}}]}", NULL);
    steps(r, 1);
    set_flag(r, agent, "a", true);
    steps(r, 1);
    send_ping(r, agent);
    assert_told(r, 2, "");
}

// X15
static void a_task_that_the_host_finishes_is_traced_to_its_start(void** state)
{
    rig* r = *state;
    grow(r, "{job: j}", NULL);
    steps(r, 2);
    uint64_t start = last_event(r, WITS_EVENT_TASK_STARTED)->id;
    wits_finish_task(r->world, job_token('j'), WITS_SUCCESS);
    steps(r, 1);
    assert_int_equal(last_event(r, WITS_EVENT_TASK_FINISHED)->cause, start);
}

// X15, B28
static void a_polled_abort_does_not_blame_an_old_key_change(void** state)
{
    rig* r = *state;
    wits_entity agent =
        grow(r, "{selector: [{job: j, decorators: [{within_distance: {key: there, radius: 3, aborts: self}}]}]}", NULL);
    set_key(r, agent, "there", wits_vector_value((wits_vec3){1, 0, 0}));
    assert_told(r, 2, "j.start");
    assert_ok(r, wits_entity_set_position(r->world, agent, (wits_vec3){9, 0, 0}));
    assert_told(r, 1, "j.abort j.aborted");
    assert_int_equal(last_event(r, WITS_EVENT_NODE_ABORTED)->cause, 0);
}

// B32, B33, B34
static void an_observer_that_had_to_wait_for_a_latent_abort_acts_as_that_ends(void** state)
{
    rig* r = *state;
    wits_entity agent = grow(r,
                             "{selector: [{" WHEN(a, self) ", selector: [{job: i, " WHEN(
                                 b, lower_priority) "}, "
                                                    "{job: {name: k, latent: true}}]}, {ticking: z}]}",
                             NULL);
    set_flag(r, agent, "a", true);
    assert_told(r, 1, "k.start");
    set_flag(r, agent, "a", false);
    assert_told(r, 1, "k.abort");
    set_flag(r, agent, "a", true);
    set_flag(r, agent, "b", true);
    assert_told(r, 2, "");
    wits_finish_abort(r->world, job_token('k'));
    assert_told(r, 1, "k.aborted z.start z.abort i.start");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_key_that_a_ticking_task_writes_aborts_it_in_the_same_step),
        RIG_TEST(a_paused_blackboard_aborts_nothing_even_if_no_one_listens_to_keys),
        RIG_TEST(a_task_that_renews_its_timer_does_not_delay_a_time_limit),
        RIG_TEST(a_slow_thinker_that_is_woken_does_not_poll),
        RIG_TEST(a_new_think_interval_holds_back_the_very_next_tick),
        RIG_TEST(a_slow_thinkers_service_keeps_its_pace_after_a_pause),
        RIG_TEST(with_no_abort_timeout_a_latent_abort_waits_for_good),
        RIG_TEST(a_message_does_not_end_a_latent_abort),
        RIG_TEST(a_task_that_the_host_finishes_is_traced_to_its_start),
        RIG_TEST(a_polled_abort_does_not_blame_an_old_key_change),
        RIG_TEST(an_observer_that_had_to_wait_for_a_latent_abort_acts_as_that_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
