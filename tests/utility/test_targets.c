// Behaviors that are scored for each of their targets.
#include "fixtures.h"

#include <stdio.h>

static wits_entity hunter(host* h, const char* options)
{
    char yaml[400];
    snprintf(yaml, sizeof yaml, "behaviors: [{name: hunt, targets: listed, considerations: [probe], %s}]", options);
    return thinker(h, yaml);
}

static uint64_t target_of(host* h, wits_entity agent)
{
    wits_running_behavior behavior;
    return wits_utility_running(h->rig->world, agent, &behavior) ? behavior.target.id : 0;
}

static wits_entity add_thing(host* h, const char* kind, float x, const char* tag)
{
    wits_entity_desc desc;
    wits_entity_defaults(&desc, sizeof desc);
    desc.kind = named(h->rig, kind);
    desc.position.x = x;
    wits_entity thing;
    assert_ok(h->rig, wits_entity_create(h->rig->world, &desc, &thing));
    if (tag) {
        assert_ok(h->rig, wits_entity_add_tag(h->rig->world, thing, named(h->rig, tag)));
    }
    return thing;
}

// U11
static void the_nearest_distinct_live_targets_are_scored(void** state)
{
    host* h = *state;
    for (uint32_t i = 0; i < 40; i++) {
        add_listed(h, 50, 1);
    }
    wits_entity older = add_listed(h, 3, 0.5f);
    wits_entity newer = add_listed(h, -3, 0.5f);
    wits_entity nearest = add_listed(h, 2, 0.25f);
    assert_ok(h->rig, wits_entity_destroy(h->rig->world, add_listed(h, 1, 1)));
    h->listed[0] = newer;
    h->listed[1] = nearest;
    assert_int_equal(evaluate(h, hunter(h, "actions: [job]")).candidate_count, 16);
    wits_evaluation evaluation = evaluate(h, hunter(h, "max_targets: 2, actions: [job]"));
    assert_int_equal(evaluation.candidate_count, 2);
    assert_int_equal(evaluation.candidates[0].target.id, nearest.id);
    assert_int_equal(evaluation.candidates[1].target.id, older.id);
}

// U13, U17
static void the_best_target_is_written_and_ties_go_by_entity_order(void** state)
{
    host* h = *state;
    add_listed(h, 2, 0.5f);
    wits_entity older = add_listed(h, 9, 0.6f);
    add_listed(h, 1, 0.6f);
    wits_entity agent = hunter(h, "target_key: foe, actions: [job]");
    steps(h->rig, 1);
    assert_int_equal(get_key(h->rig, agent, "foe").entity.id, older.id);
    assert_int_equal(last_event(h->rig, WITS_EVENT_BEHAVIOR_STARTED)->other.id, older.id);
    assert_int_equal(count_events(h->rig, WITS_EVENT_ACTION_STARTED), 1);
    set_key(h->rig, agent, "foe", wits_entity_value(h->listed[0]));
    steps(h->rig, 10);
    assert_int_equal(target_of(h, agent), older.id);
}

// U13
static void many_targets_do_not_multiply_the_chances(void** state)
{
    host* h = *state;
    for (uint32_t i = 0; i < 9; i++) {
        add_listed(h, 1, 1);
    }
    thinker(h, "behaviors: [{name: many, targets: listed, considerations: [constant], actions: [{wait: 0}]},"
               "{name: one, considerations: [constant], actions: [{wait: 0}]}]");
    uint32_t ones = 0;
    for (uint32_t i = 0; i < 1000; i++) {
        steps(h->rig, 1);
        ones += last_event(h->rig, WITS_EVENT_BEHAVIOR_STARTED)->index;
    }
    assert_in_range(ones, 437, 563);
}

// U22
static void a_cooldown_may_bar_one_target_alone(void** state)
{
    host* h = *state;
    wits_entity best = add_listed(h, 1, 1);
    wits_entity next = add_listed(h, 2, 0.5f);
    wits_entity agent = hunter(h, "cooldown: 2, cooldown_per_target: true, actions: [job]");
    steps(h->rig, 1);
    wits_finish_task(h->rig->world, h->token, WITS_SUCCESS);
    steps(h->rig, 20);
    assert_int_equal(target_of(h, agent), next.id);
    assert_string_equal(verdicts(h, evaluate(h, agent)), "hunt:cooldown hunt:chosen");
    steps(h->rig, 1);
    assert_int_equal(target_of(h, agent), best.id);
}

// U24, U25
static void the_same_behavior_may_challenge_with_another_target(void** state)
{
    host* h = *state;
    wits_entity second = add_listed(h, 1, 0.4f);
    wits_entity first = add_listed(h, 2, 0.5f);
    wits_entity agent = hunter(h, "cooldown: 60, actions: [job]");
    steps(h->rig, 1);
    h->listed_count = 1;
    h->inputs[0] = 0.5f;
    h->by_target[0] = 0.6f;
    steps(h->rig, 10);
    assert_int_equal(target_of(h, agent), first.id);
    h->by_target[0] = 0.7f;
    steps(h->rig, 20);
    assert_int_equal(target_of(h, agent), second.id);
    assert_string_equal(story(h), "hunt hunt:interrupted hunt");
}

// U27
static void the_death_of_the_target_ends_the_behavior_at_once(void** state)
{
    host* h = *state;
    wits_entity prey = add_listed(h, 1, 1);
    hunter(h, "interruptible: false, min_run_time: 99, actions: [job]");
    steps(h->rig, 3);
    assert_ok(h->rig, wits_entity_destroy(h->rig->world, prey));
    steps(h->rig, 1);
    assert_string_equal(story(h), "hunt hunt:bad_context");
    assert_contains(calls(h), "abort finished:aborted");
}

// U18, U27
static void a_last_action_that_kills_the_target_completes(void** state)
{
    host* h = *state;
    add_listed(h, 1, 1);
    hunter(h, "actions: [{job: {then: kill, result: success}}]");
    steps(h->rig, 3);
    assert_string_equal(story(h), "hunt hunt:completed");
}

// X24
static void targets_may_be_a_kind_within_a_radius_with_tags(void** state)
{
    host* h = *state;
    add_thing(h, "seat.bench", 10.1f, "dry");
    wits_entity bench = add_thing(h, "seat.bench", 10, "dry");
    add_thing(h, "table", 1, "dry");
    add_thing(h, "seat.stool", 1, NULL);
    wits_entity broken = add_thing(h, "seat.stool", 1, "dry");
    assert_ok(h->rig, wits_entity_add_tag(h->rig->world, broken, named(h->rig, "broken.leg")));
    wits_entity agent =
        thinker(h, "behaviors: [{name: sit, considerations: [{distance: {input_max: 20}}], actions: [job],"
                   "targets: {nearby: {kind: seat, radius: 10, tags: dry, without_tags: [broken]}}},"
                   "{name: look, targets: {nearby: 1}, considerations: [{constant: 0}], actions: [job]}]");
    wits_evaluation evaluation = evaluate(h, agent);
    assert_string_equal(verdicts(h, evaluation), "sit:in_band look:too_low look:too_low look:too_low");
    assert_int_equal(evaluation.candidates[0].target.id, bench.id);
    assert_near(evaluation.candidates[0].score, 0.5, 0);
}

// X24
static void a_claimed_target_is_left_to_its_claimant(void** state)
{
    host* h = *state;
    wits_world* world = h->rig->world;
    wits_entity bench = add_listed(h, 1, 1);
    wits_entity first = hunter(h, "claim_target: true, actions: [job]");
    wits_entity second = hunter(h, "claim_target: true, actions: [job]");
    wits_entity onlooker = hunter(h, "actions: [job]");
    steps(h->rig, 10);
    assert_int_equal(target_of(h, first), bench.id);
    assert_int_equal(target_of(h, onlooker), bench.id);
    assert_string_equal(verdicts(h, evaluate(h, second)), "hunt:claimed");

    save_and_restore(h->rig, h->rig);
    assert_ok(h->rig, wits_brain_stop(world, onlooker, NULL));
    steps(h->rig, 10);
    assert_int_equal(wits_utility_claimant(world, bench).id, first.id);
    assert_ok(h->rig, wits_entity_destroy(world, first));
    steps(h->rig, 3);
    assert_int_equal(target_of(h, second), bench.id);
    assert_ok(h->rig, wits_brain_stop(world, second, NULL));
    assert_int_equal(wits_utility_claimant(world, bench).id, 0);
}

// U17
static void a_target_that_its_key_refuses_is_a_bad_context(void** state)
{
    host* h = *state;
    add_listed(h, 1, 1);
    load(h->rig,
         "{schemas: {picky: {keys: {seat: {type: entity, kind: seat}}}}, archetypes: {sitter: {schema: picky,"
         "behaviors: [{name: sit, targets: listed, target_key: seat, considerations: [constant], actions: [job]}]}}}");
    thinker_of(h, wits_name_of("sitter"));
    steps(h->rig, 2);
    assert_string_equal(story(h), "sit sit:bad_context");
    assert_contains(h->rig->warnings.bytes, "target_key");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(the_nearest_distinct_live_targets_are_scored),
        HOST_TEST(the_best_target_is_written_and_ties_go_by_entity_order),
        HOST_TEST(many_targets_do_not_multiply_the_chances),
        HOST_TEST(a_cooldown_may_bar_one_target_alone),
        HOST_TEST(the_same_behavior_may_challenge_with_another_target),
        HOST_TEST(the_death_of_the_target_ends_the_behavior_at_once),
        HOST_TEST(a_last_action_that_kills_the_target_completes),
        HOST_TEST(targets_may_be_a_kind_within_a_radius_with_tags),
        HOST_TEST(a_claimed_target_is_left_to_its_claimant),
        HOST_TEST(a_target_that_its_key_refuses_is_a_bad_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
