// Measuring the quality of movement, and the expectation `apart`.
#include "fixtures.h"
#include "sandbox/motion.h"

#include <stdio.h>

static const double step_lengths[] = {0.1, 0.025, 1.0 / 240};

typedef struct measured {
    sandbox_motion motion;
    uint32_t stuck, jittering;
} measured;

static void measure_step(void* user, sandbox* box, const wits_event* events, uint32_t count)
{
    (void)events, (void)count;
    measured* m = user;
    sandbox_motion_measure(&m->motion, box);
    for (uint32_t i = 0; i < m->motion.troubles.count; i++) {
        m->jittering += m->motion.troubles.items[i].jitters;
        m->stuck += !m->motion.troubles.items[i].jitters;
    }
}

// The agent `a` runs the sequence, and avoids nobody.
static measured measure(const char* sequence, const char* scene, double dt)
{
    char yaml[2048];
    snprintf(yaml, sizeof yaml,
             "schemas: {s: {keys: {here: vector, there: vector}}}\n"
             "trees: {t: {schema: s, run_mode: single_run, root: {sequence: [%s]}}}\n"
             "agents: {a: {tree: t, mover: {avoidance: false}}, post: {mover: {avoidance: false}}}\n"
             "scene: {dt: %.9f, %s}\n",
             sequence, dt, scene);
    play* p = play_text(yaml);
    measured m = {0};
    assert_int_equal(sandbox_add_sink(p->box, 0, measure_step, &m), WITS_OK);
    play_until(p, 8);
    play_close(p);
    measured figures = m;
    sandbox_motion_free(&m.motion);
    return figures;
}

#define ONE "entities: [{agent: a, keys: {here: [0, 0, 0], there: [4, 0, 0]}}]"

// N46
static void an_overlap_counts_once_and_only_on_one_floor(void** state)
{
    (void)state;
    for (uint32_t i = 0; i < WITS_COUNT(step_lengths); i++) {
        measured m =
            measure("{move_to: there}",
                    "entities: [{agent: a, keys: {there: [20, 0, 0]}}, {name: b, agent: post, position: [3, 0, 0.3]},"
                    "{name: c, agent: post, position: [6, 0, -0.3]}, {name: d, agent: post, position: [9, 0, 0.6]},"
                    "{name: e, agent: post, position: [12, 3, 0]}, {name: f, position: [15, 0, 0]}]",
                    step_lengths[i]);
        assert_int_equal(m.motion.overlaps, 2);
        assert_true(m.motion.stops + m.motion.reversals == 0 && m.motion.seconds_stuck == 0);
        assert_near(sandbox_motion_detour(&m.motion), 0, 0.001);
    }
}

// N46, N47
static void short_stops_and_reversals_are_counted(void** state)
{
    (void)state;
    for (uint32_t i = 0; i < WITS_COUNT(step_lengths); i++) {
        measured m = measure("{move_to: there}, {wait: 1}, {move_to: here}, {wait: 3}, {move_to: there},"
                             "{move_to: here}",
                             ONE, step_lengths[i]);
        assert_in_range(m.motion.stops, 1, step_lengths[i] < 0.1 ? 1 : 2);
        assert_int_equal(m.motion.reversals, 1);
        assert_int_equal(m.jittering, 0);
        m = measure("{decorators: [{loop: 4}], sequence: [{move_to: there}, {move_to: here}]}",
                    "entities: [{agent: a, keys: {here: [0, 0, 0], there: [1.5, 0, 0]}}]", step_lengths[i]);
        assert_int_equal(m.motion.reversals, 7);
        assert_int_equal(m.jittering, 1);
    }
}

// N46, N47
static void walking_into_a_wall_is_time_spent_stuck(void** state)
{
    (void)state;
    for (uint32_t i = 0; i < WITS_COUNT(step_lengths); i++) {
        measured m = measure("{decorators: [{time_limit: 3}], move_directly_toward: there}",
                             "boxes: [" FLOOR ", {min: [2, 0, -9], max: [3, 3, 9]}], " ONE, step_lengths[i]);
        assert_near(m.motion.seconds_stuck, 2.6, 0.25);
        assert_int_equal(m.stuck, 1);
    }
}

// N46
static void a_chase_round_a_bend_is_a_detour(void** state)
{
    (void)state;
    play* p = play_text("schemas: {s: {keys: {prey: entity}}}\n"
                        "trees: {t: {schema: s, run_mode: single_run, root: {move_to: prey}}}\n"
                        "agents: {a: {tree: t}}\n"
                        "scene: {entities: [{name: p, position: [9, 0, 0]}, {agent: a, keys: {prey: p}}],\n"
                        "  timeline: [{at: 1, set: {entity: p, position: [4, 0, 4.8]}}]}\n");
    measured m = {0};
    assert_int_equal(sandbox_add_sink(p->box, 0, measure_step, &m), WITS_OK);
    play_until(p, 4);
    assert_near(sandbox_motion_detour(&m.motion), 0.414, 0.02);
    sandbox_motion_free(&m.motion);
    play_close(p);
}

static const char* failures_of(const char* expectation)
{
    static char text[512];
    snprintf(text, sizeof text,
             WALKER_WITH(
                 "", "avoidance: false") "scene: {seconds: 4, expect: [%s], entities: [{name: a, agent: walker,"
                                         "keys: {goal: [12, 0, 0]}}, {name: b, agent: walker, position: [4, 0, 0.5]}]}",
             expectation);
    play* p = play_open((sandbox_desc){.path = "test.yaml", .text = text, .judge = true}, NULL);
    assert_non_null(p->box);
    play_until(p, 4);
    sandbox_text failures = {0};
    sandbox_judge(p->box, &failures);
    snprintf(text, sizeof text, "%s", sandbox_text_get(&failures));
    sandbox_text_free(&failures);
    play_close(p);
    return text;
}

// N48
static void apart_names_the_closest_pair_within_its_times(void** state)
{
    (void)state;
    assert_contains(failures_of("{apart: 0.7}"), "were 0.5 m apart at 1.00 s");
    assert_string_equal(failures_of("{apart: 0.5}"), "");
    assert_string_equal(failures_of("{apart: 0.7, between: [1.2, 4]}"), "");
    assert_string_equal(failures_of("{apart: 0.7, between: [0, 0.8]}"), "");
    assert_contains(scene_problems("scene: {expect: [{apart: -1}]}", false), "\"apart\" must be a distance above 0");
    assert_contains(scene_problems("scene: {expect: [{apart: 1, within: 2}]}", false), "within");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_overlap_counts_once_and_only_on_one_floor),
        cmocka_unit_test(short_stops_and_reversals_are_counted),
        cmocka_unit_test(walking_into_a_wall_is_time_spent_stuck),
        cmocka_unit_test(a_chase_round_a_bend_is_a_detour),
        cmocka_unit_test(apart_names_the_closest_pair_within_its_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
