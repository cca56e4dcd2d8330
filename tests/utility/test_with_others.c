// The utility brain with senses, trees and the other stock tasks.
#include "fixtures.h"

#include <math.h>
#include <stdio.h>

// An agent of team 1 at the origin that sees ahead.
static wits_entity watcher(host* h, const char* name, const char* options, const char* archetype)
{
    char yaml[300];
    snprintf(yaml, sizeof yaml, "agents: {%s: {team: 1, archetype: %s, senses: {sight: {}, hearing: {}}, %s}}", name,
             wits_name_text(h->rig->world, define(h, archetype)), options);
    load(h->rig, yaml);
    return spawn(h->rig, name, (wits_vec3){0, 0, 0});
}

static wits_entity add_member(host* h, int32_t team, float z)
{
    wits_entity entity = add_character(h->rig, (wits_vec3){0, 0, z});
    wits_entity_desc desc = properties(h->rig, entity);
    desc.team = team;
    assert_ok(h->rig, wits_entity_set(h->rig->world, entity, &desc));
    return entity;
}

static void place_at(host* h, wits_entity entity, float z)
{
    assert_ok(h->rig, wits_entity_set_position(h->rig->world, entity, (wits_vec3){0, 0, z}));
}

static void expect_raw(const wits_candidate* candidate, const float* expected, uint32_t count)
{
    assert_int_equal(candidate->reading_count, count);
    for (uint32_t i = 0; i < count; i++) {
        assert_near(candidate->readings[i].missing ? -1 : candidate->readings[i].raw, expected[i], 1e-5);
    }
}

// U4, U11
static void inputs_read_the_record_of_the_target(void** state)
{
    host* h = *state;
    wits_entity agent = watcher(
        h, "guard", "",
        "behaviors: [{name: it, targets: {known: {attitude: hostile}}, actions: [job],"
        "considerations: [is_perceived, {is_perceived: hearing}, {stimulus_age: sight}, {stimulus_age: hearing},"
        "stimulus_strength, awareness, perceived_count, {perceived_count: {attitude: friendly}}, {awareness: foe}]},"
        "{name: seen, targets: {perceived: {sense: sight}}, considerations: [{constant: 0}], actions: [job]}]");
    wits_entity enemy = add_member(h, 2, 5);
    for (uint32_t i = 0; i < 10; i++) {
        add_member(h, 1, 6);
    }
    steps(h->rig, 1);
    wits_evaluation evaluation = evaluate(h, agent);
    assert_int_equal(evaluation.candidate_count, 12);
    assert_int_equal(evaluation.candidates[0].target.id, enemy.id);
    expect_raw(evaluation.candidates, (const float[]){1, 0, 0, -1, 1, 1, 11, 10, -1}, 9);

    place_at(h, enemy, -5);
    steps(h->rig, 11);
    evaluation = evaluate(h, agent);
    assert_int_equal(evaluation.candidate_count, 11);
    assert_near(evaluation.candidates[0].readings[0].raw, 0, 0);
    assert_near(evaluation.candidates[0].readings[2].raw, 1, 1e-5);
    assert_near(evaluation.candidates[0].readings[6].raw, 10, 0);
}

#define CHASING                                                                                                        \
    "behaviors: [{name: chase, targets: {nearby: 10}, actions: [job],"                                                 \
    "considerations: [{distance: {input_max: 99}}, {distance: {live: true}}]}]"

// X19
static void a_hidden_target_is_taken_to_be_where_it_was_last_known(void** state)
{
    host* h = *state;
    wits_entity agent = watcher(h, "honest", "use_known_positions: true", CHASING);
    wits_entity enemy = add_member(h, 2, 5);
    steps(h->rig, 1);
    assert_ok(h->rig, wits_brain_stop(h->rig->world, agent, NULL));
    place_at(h, enemy, -40);
    steps(h->rig, 1);
    expect_raw(evaluate(h, agent).candidates, (const float[]){hypotf(5, 0.9f), 40}, 2);

    wits_entity_desc desc = properties(h->rig, agent);
    desc.use_known_positions = false;
    assert_ok(h->rig, wits_entity_set(h->rig->world, agent, &desc));
    assert_string_equal(verdicts(h, evaluate(h, agent)), "chase:no_target");
}

#define ALERT_BEHAVIORS                                                                                                \
    "rethink_interval: 0, behaviors: [{name: idle, considerations: [{constant: 0.1}], actions: [job]},"                \
    "{name: fight, targets: {perceived: {attitude: hostile}}, considerations: [constant], actions: [job]}]"

// U23
static void a_sighting_causes_a_rethink_in_its_own_step(void** state)
{
    host* h = *state;
    wits_entity alert = watcher(h, "alert", "", ALERT_BEHAVIORS);
    wits_entity dull = watcher(h, "dull", "", "rethink_on_perception: false, " ALERT_BEHAVIORS);
    steps(h->rig, 5);
    add_member(h, 2, 5);
    steps(h->rig, 1);
    assert_string_equal(running(h, alert), "fight");
    assert_string_equal(running(h, dull), "idle");
    assert_int_not_equal(last_event(h->rig, WITS_EVENT_BEHAVIOR_ENDED)->cause, 0);
}

// U21
static void an_unset_input_is_a_bad_context_and_any_other_failure_is_failed(void** state)
{
    host* h = *state;
    watcher(h, "lost", "", "behaviors: [{name: go, considerations: [constant], actions: [{move_to: spot}]}]");
    watcher(h, "shy", "", "behaviors: [{name: face, considerations: [constant], actions: [{rotate_to_face: foe}]}]");
    watcher(h, "deaf", "",
            "behaviors: [{name: hear, considerations: [constant],"
            "actions: [{wait_for_message: {type: hello, timeout: 0.1}}]}]");
    steps(h->rig, 3);
    assert_string_equal(story(h), "go go:bad_context face face:bad_context hear hear:failed");
}

// U20, U21
static void an_interrupted_action_gives_up_its_move(void** state)
{
    host* h = *state;
    wits_entity agent = watcher(h, "walker", "",
                                "behaviors: [{name: go, considerations: [{key_is_set: spot}, {key: a}],"
                                "combine: product, actions: [{move_to: spot}]}]");
    set_key(h->rig, agent, "spot", wits_vector_value((wits_vec3){50, 0, 0}));
    set_number(h, agent, "a", 1);
    steps(h->rig, 2);
    assert_int_equal(count_events(h->rig, WITS_EVENT_MOVE_STARTED), 1);
    set_number(h, agent, "a", 0);
    steps(h->rig, 5);
    assert_int_equal(last_event(h->rig, WITS_EVENT_MOVE_FINISHED)->detail, wits_name_of("aborted"));
}

#define CHORES                                                                                                         \
    "trees: {chores: {schema: s, root: {selector: ["                                                                   \
    "{decorators: [{blackboard: {key: flag, aborts: lower_priority}}], sequence: [{log: alarm}, {job: failure}]},"     \
    "{decorators: [{blackboard: {key: flag, op: is_not_set}}], sequence: [{log: sweep}, {wait: 1}]}]}}}"

// U21
static void run_tree_runs_one_pass_and_takes_its_result(void** state)
{
    host* h = *state;
    load(h->rig, CHORES);
    wits_entity agent = thinker(h, "rethink_keys: [flag, a], rethink_interval: 0, behaviors: ["
                                   "{name: tidy, considerations: [constant], actions: [{run_tree: chores}]},"
                                   "{name: flee, priority: 1, considerations: [{key: a}], actions: [job]}]");
    steps(h->rig, 5);
    save_and_restore(h->rig, h->rig);
    steps(h->rig, 7);
    assert_string_equal(logs(h->rig), "sweep sweep");
    assert_string_equal(story(h), "tidy tidy:completed tidy");

    set_key(h->rig, agent, "flag", wits_bool_value(true));
    steps(h->rig, 1);
    assert_string_equal(logs(h->rig), "alarm");
    assert_string_equal(story(h), "tidy:failed");

    set_key(h->rig, agent, "flag", wits_bool_value(false));
    steps(h->rig, 8);
    set_number(h, agent, "a", 1);
    steps(h->rig, 1);
    assert_string_equal(story(h), "tidy tidy:interrupted flee");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(inputs_read_the_record_of_the_target),
        HOST_TEST(a_hidden_target_is_taken_to_be_where_it_was_last_known),
        HOST_TEST(a_sighting_causes_a_rethink_in_its_own_step),
        HOST_TEST(an_unset_input_is_a_bad_context_and_any_other_failure_is_failed),
        HOST_TEST(an_interrupted_action_gives_up_its_move),
        HOST_TEST(run_tree_runs_one_pass_and_takes_its_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
