// The trace budget and visibility callbacks.
#include "perception/stage.h"

// P45, P46, P68
static void the_nearest_pairs_are_served_first_and_the_rest_wait(void** state)
{
    rig* r = *state;
    SET_SETTING(r, max_traces_per_step, 2);
    wits_entity guard = guard_with(r, "{senses: {sight: {lose_sight_radius: 30}}}");
    wits_entity far = person(r, "far", AT(0, 0, 30), 2);
    person(r, "middle", AT(0, 0, 16.5f), 2);
    person(r, "close", AT(0, 0, 1), 2);
    assert_news(r, "guard: +sight middle, +sight close");
    assert_string_equal(sight_outcome(r, guard, far), "awaiting_budget");
    wits_perception_stats stats = perception_stats(r);
    assert_int_equal(stats.traces, 2);
    assert_int_equal(stats.pairs_waiting, 1);
    assert_int_equal(stats.longest_wait, 1);
    // The importances are 10, 35 and 60, and the far one wins a tie by entity order.
    assert_quiet(r, 24);
    assert_news(r, "guard: +sight far");
}

// P4, P45
static void a_tie_goes_to_the_earlier_listener_not_the_earlier_entity(void** state)
{
    rig* r = *state;
    SET_SETTING(r, max_traces_per_step, 1);
    wits_entity older = person(r, "older", AT(0, 0, 0), 1), younger = person(r, "younger", AT(100, 0, 0), 1);
    assert_ok(r, wits_configure_sense(r->world, younger, WITS_SENSE_SIGHT, NULL, NULL));
    assert_ok(r, wits_configure_sense(r->world, older, WITS_SENSE_SIGHT, NULL, NULL));
    person(r, "a", AT(0, 0, 1), 2);
    person(r, "b", AT(100, 0, 2), 2);
    assert_news(r, "younger: +sight b");
    assert_news(r, "older: +sight a");
}

// P20, P39, P46
static void an_unserved_pair_keeps_its_state_but_leaving_the_cone_is_noticed_at_once(void** state)
{
    rig* r = *state;
    wall w = {.z = 20, .min_x = 1, .max_x = 10, .top = 3};
    build_wall(r, &w);
    wits_entity guard = guard_with(r, "{senses: {sight: {max_age: 0.2}}}"), thief = person(r, "thief", AT(0, 0, 25), 2);
    person(r, "close", AT(0, 0, 1), 2);
    steps(r, 1);
    SET_SETTING(r, max_traces_per_step, 1);
    place(r, thief, AT(5, 0, 25));
    assert_quiet(r, 5);
    assert_near(slot_of(r, guard, thief, WITS_SENSE_SIGHT).age, 0, 0);
    place(r, thief, AT(0, 0, -25));
    assert_news(r, "guard: -sight thief");
}

// P46
static void a_pair_that_is_begun_is_completed(void** state)
{
    rig* r = *state;
    wall w = {.z = 1, .min_x = -10, .max_x = 10, .top = 1.2f};
    build_wall(r, &w);
    SET_SETTING(r, max_traces_per_step, 2);
    guard_with(r, "{senses: [sight]}");
    const wits_vec3 points[] = {{0, 0, 0}, {0, 1, 0}, {0, 2, 0}};
    assert_ok(r, wits_set_sight_points(r->world, person(r, "tall", AT(0, 0, 2), 2), points, 3));
    person(r, "next", AT(0, 9, 9), 2);
    assert_news(r, "guard: +sight tall");
    assert_int_equal(perception_stats(r).traces, 3);
}

// P47
static void no_pair_starves(void** state)
{
    rig* r = *state;
    enum { PAIRS = 90, BUDGET = 4, BOUND = 60 - 10 + 1 + (PAIRS + BUDGET - 1) / BUDGET };
    SET_SETTING(r, max_traces_per_step, BUDGET);
    guard_with(r, "{senses: [sight]}");
    for (int i = 0; i < PAIRS; i++) {
        person(r, "other", AT(0, 0, i % 9 ? 1 : 30), 2);
    }
    uint32_t longest = 0;
    for (int step = 0; step < 400; step++) {
        steps(r, 1);
        longest = perception_stats(r).longest_wait > longest ? perception_stats(r).longest_wait : longest;
    }
    assert_in_range(longest, 50, BOUND - 1);
}

typedef struct oracle {
    wits_visibility_answer answer;
    wits_visibility_question question;
    uint32_t asked;
} oracle;

static void consult(void* user, const wits_world* world, const wits_visibility_question* question,
                    wits_visibility_answer* answer)
{
    (void)world;
    oracle* o = user;
    o->question = *question;
    o->asked++;
    *answer = o->answer;
}

static wits_entity add_consulted(rig* r, oracle* o, const char* name, wits_vec3 position)
{
    wits_entity source = person(r, name, position, 2);
    assert_ok(r, wits_register_visibility_callback(r->world, "oracle", consult, o));
    assert_ok(r, wits_set_visibility_callback(r->world, source, named(r, "oracle")));
    return source;
}

// P43
static void a_callback_replaces_only_the_line_of_sight_check(void** state)
{
    rig* r = *state;
    wall w = {.z = 5, .min_x = -10, .max_x = 10, .top = 3};
    build_wall(r, &w);
    oracle o = {.answer = {WITS_VISIBLE, {1, 2, 3}, 0.25f, 0}};
    wits_entity guard = guard_with(r, "{senses: [sight]}"), thief = add_consulted(r, &o, "thief", AT(0, 0, 10));
    assert_news(r, "guard: +sight thief");
    assert_int_equal(o.question.listener.id, guard.id);
    assert_at(o.question.eye, 0, 1, 0);
    assert_false(o.question.seen);
    assert_at(slot_of(r, guard, thief, WITS_SENSE_SIGHT).position, 1, 2, 3);
    assert_near(slot_of(r, guard, thief, WITS_SENSE_SIGHT).strength, 0.25, 0);
    assert_int_equal(perception_stats(r).traces, 1);
    assert_int_equal(w.ray_count, 0);

    o.answer = (wits_visibility_answer){.result = WITS_HIDDEN, .traces = 5};
    assert_news(r, "guard: -sight thief");
    assert_true(o.question.seen);
    assert_int_equal(perception_stats(r).traces, 5);

    place(r, thief, AT(0, 0, -10));
    steps(r, 1);
    assert_int_equal(o.asked, 2);
}

// P48
static void stimuli_come_in_entity_order_whatever_order_the_checks_ran_in(void** state)
{
    rig* r = *state;
    oracle o = {.answer = {WITS_VISIBLE, {0, 0, 0}, 1, 1}};
    guard_with(r, "{senses: [sight]}");
    add_consulted(r, &o, "first", AT(0, 0, 20));
    person(r, "second", AT(0, 0, 10), 2);
    add_consulted(r, &o, "third", AT(0, 0, 1));
    assert_news(r, "guard: +sight first, +sight second, +sight third");
}

static const wits_visibility_answer visible = {WITS_VISIBLE, {0, 1, 10}, 1, 1};

// P44, P68, X10
static void a_pending_pair_waits_for_its_answer_even_across_a_save(void** state)
{
    rig* r = *state;
    oracle o = {.answer = {.result = WITS_VISIBILITY_PENDING}};
    wits_entity guard = guard_with(r, "{senses: [sight]}"), thief = add_consulted(r, &o, "thief", AT(0, 0, 10));
    assert_quiet(r, 5);
    assert_int_equal(o.asked, 1);
    assert_string_equal(sight_outcome(r, guard, thief), "pending");
    assert_int_equal(perception_stats(r).pairs_pending, 1);
    save_and_restore(r, r);
    assert_ok(r, wits_answer_visibility(r->world, &o.question, &visible));
    assert_false(knows(r, guard, thief));
    assert_news(r, "guard: +sight thief");
    assert_int_equal(o.asked, 1);

    assert_quiet(r, 3);
    assert_int_equal(o.asked, 2);
    assert_ok(r, wits_answer_visibility(r->world, &o.question, &(wits_visibility_answer){.result = WITS_HIDDEN}));
    assert_news(r, "guard: -sight thief");
}

// P44
static void a_late_answer_is_ignored(void** state)
{
    rig* r = *state;
    oracle o = {.answer = {.result = WITS_VISIBILITY_PENDING}};
    guard_with(r, "{senses: [sight]}");
    wits_entity thief = add_consulted(r, &o, "thief", AT(0, 0, 10));
    assert_quiet(r, 10);
    wits_visibility_question timed_out = o.question;
    assert_int_equal(o.asked, 1);
    assert_quiet(r, 1);
    assert_int_equal(o.asked, 2);
    assert_ok(r, wits_answer_visibility(r->world, &timed_out, &visible));
    assert_quiet(r, 1);

    wits_visibility_question left_the_cone = o.question;
    place(r, thief, AT(0, 0, -10));
    assert_quiet(r, 1);
    place(r, thief, AT(0, 0, 10));
    assert_ok(r, wits_answer_visibility(r->world, &left_the_cone, &visible));
    assert_quiet(r, 2);

    assert_ok(r, wits_entity_destroy(r->world, thief));
    assert_ok(r, wits_answer_visibility(r->world, &o.question, &visible));
    assert_quiet(r, 2);
}

static void an_answer_that_is_not_finite_hides_the_target(void** state)
{
    rig* r = *state;
    oracle o = {.answer = {WITS_VISIBLE, {NAN, 0, 0}, 1, 1}};
    guard_with(r, "{senses: [sight]}");
    add_consulted(r, &o, "thief", AT(0, 0, 10));
    assert_quiet(r, 1);
    assert_refused(r, wits_answer_visibility(r->world, &o.question, &o.answer), WITS_ERROR_INVALID, "finite");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_nearest_pairs_are_served_first_and_the_rest_wait),
        RIG_TEST(a_tie_goes_to_the_earlier_listener_not_the_earlier_entity),
        RIG_TEST(an_unserved_pair_keeps_its_state_but_leaving_the_cone_is_noticed_at_once),
        RIG_TEST(a_pair_that_is_begun_is_completed),
        RIG_TEST(no_pair_starves),
        RIG_TEST(a_callback_replaces_only_the_line_of_sight_check),
        RIG_TEST(stimuli_come_in_entity_order_whatever_order_the_checks_ran_in),
        RIG_TEST(a_pending_pair_waits_for_its_answer_even_across_a_save),
        RIG_TEST(a_late_answer_is_ignored),
        RIG_TEST(an_answer_that_is_not_finite_hides_the_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
