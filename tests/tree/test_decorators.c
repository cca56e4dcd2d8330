// The stock decorators.
#include "story.h"

#include <stdio.h>
#include <string.h>

static wits_entity blank_agent(rig* r)
{
    return grow(r, "{job: j}", NULL);
}

// Whether a node with that decorator is entered now.
static bool holds(rig* r, wits_entity agent, const char* decorator)
{
    static int serial;
    char name[16], yaml[512];
    snprintf(name, sizeof name, "try%d", serial++);
    snprintf(yaml, sizeof yaml, "trees: {%s: {schema: s, run_mode: single_run, root: {log: in, decorators: [{%s}]}}}",
             name, decorator);
    load(r, yaml);
    assert_ok(r, wits_set_tree(r->world, agent, wits_name_of(name), true));
    return strcmp(told(r, 1), "in") == 0;
}

static wits_entity put(rig* r, wits_entity agent, const char* key, wits_vec3 position)
{
    wits_entity entity = add_character(r, position);
    set_key(r, agent, key, wits_entity_value(entity));
    return entity;
}

// B1, B42
static void blackboard_compares_each_type_by_its_own_rules(void** state)
{
    rig* r = *state;
    wits_entity g = blank_agent(r);
    assert_true(holds(r, g, "blackboard: {key: here, op: is_not_set}"));
    assert_false(holds(r, g, "blackboard: {key: here, op: '==', value: [0, 0, 0]}"));
    set_key(r, g, "here", wits_vector_value((wits_vec3){0}));
    set_key(r, g, "n", wits_int_value(3));
    set_key(r, g, "x", wits_float_value(1));
    set_key(r, g, "text", wits_name_value(named(r, "north gate")));
    set_key(r, g, "mood", wits_name_value(named(r, "wary")));
    assert_true(holds(r, g, "blackboard: here"));
    assert_true(holds(r, g, "blackboard: {key: here, op: '==', value: [0, 0.00005, 0]}"));
    assert_true(holds(r, g, "blackboard: {key: here, op: '!=', value: [0, 0.001, 0]}"));
    assert_true(holds(r, g, "blackboard: {key: n, op: '<', value: 4}"));
    assert_true(holds(r, g, "blackboard: {key: n, op: '<=', value: 3}"));
    assert_false(holds(r, g, "blackboard: {key: n, op: '>', value: 3}"));
    assert_false(holds(r, g, "blackboard: {key: n, op: '>=', value: 4}"));
    assert_true(holds(r, g, "blackboard: {key: x, op: '>=', value: 1.00005}"));
    assert_false(holds(r, g, "blackboard: {key: x, op: '<', value: 1.00005}"));
    assert_true(holds(r, g, "blackboard: {key: text, op: contains, value: gate}"));
    assert_false(holds(r, g, "blackboard: {key: text, op: not_contains, value: gate}"));
    assert_true(holds(r, g, "blackboard: {key: mood, op: '<', value: angry}"));
    assert_true(holds(r, g, "blackboard: {key: mood, op: '==', value: wary}"));
    assert_true(holds(r, g, "blackboard: {key: a, op: '==', value: false}"));
}

// B42
static void an_int_is_compared_rightly_at_the_ends_of_its_range(void** state)
{
    rig* r = *state;
    wits_entity g = blank_agent(r);
    const int32_t ints[] = {INT32_MIN, 0, INT32_MAX};
    const char* const ops[] = {"==", "!=", "<", "<=", ">", ">="};
    for (uint32_t pair = 0; pair < 9; pair++) {
        int32_t a = ints[pair / 3], b = ints[pair % 3];
        const bool truths[] = {a == b, a != b, (a < b), a <= b, (a > b), a >= b};
        set_key(r, g, "n", wits_int_value(a));
        for (uint32_t i = 0; i < 2 * WITS_COUNT(ops); i++) {
            char decorator[100];
            snprintf(decorator, sizeof decorator, "blackboard: {key: n, op: '%s', value: %d, invert: %s}", ops[i / 2],
                     b, i % 2 ? "true" : "false");
            assert_int_equal(holds(r, g, decorator), truths[i / 2] != i % 2);
        }
    }
}

// B8, B28
static void a_condition_watches_the_key_that_its_value_is_bound_to(void** state)
{
    rig* r = *state;
    wits_entity g = grow(
        r, "{selector: [{job: j, decorators: [{blackboard: {key: x, op: '<', value: $y, aborts: both}}]}, {job: k}]}",
        NULL);
    assert_told(r, 1, "k.start");
    set_key(r, g, "y", wits_float_value(1));
    assert_told(r, 1, "k.abort k.aborted j.start");
}

// B42
static void compare_keys_takes_two_unset_values_as_equal(void** state)
{
    rig* r = *state;
    wits_entity g = blank_agent(r);
    assert_true(holds(r, g, "compare_keys: {a: here, b: there}"));
    assert_true(holds(r, g, "compare_keys: {a: who, b: other}"));
    set_key(r, g, "here", wits_vector_value((wits_vec3){0}));
    assert_true(holds(r, g, "compare_keys: {a: here, b: there, op: '!='}"));
    set_key(r, g, "who", wits_entity_value(g));
    assert_true(holds(r, g, "compare_keys: {a: who, b: self}"));
    assert_false(holds(r, g, "compare_keys: {a: who, b: other}"));
}

// B42
static void kinds_and_tags_match_by_dotted_name_and_need_an_entity(void** state)
{
    rig* r = *state;
    wits_entity g = blank_agent(r);
    assert_false(holds(r, g, "key_is_kind: {key: who, kind: npc}"));
    assert_false(holds(r, g, "key_is_kind: {key: sort, kind: npc}"));
    assert_false(holds(r, g, "has_tags: {key: who, tags: []}"));
    assert_true(holds(r, g, "has_tags: {key: who, tags: [armed], invert: true}"));
    wits_entity other = put(r, g, "who", (wits_vec3){0});
    wits_entity_desc desc = properties(r, other);
    desc.kind = named(r, "npc.guard");
    assert_ok(r, wits_entity_set(r->world, other, &desc));
    assert_ok(r, wits_entity_add_tag(r->world, other, named(r, "armed.bow")));
    set_key(r, g, "sort", wits_name_value(desc.kind));
    assert_true(holds(r, g, "key_is_kind: {key: who, kind: npc}"));
    assert_true(holds(r, g, "key_is_kind: {key: sort, kind: npc}"));
    assert_false(holds(r, g, "key_is_kind: {key: who, kind: np}"));
    assert_true(holds(r, g, "has_tags: {key: who, tags: armed}"));
    assert_false(holds(r, g, "has_tags: {key: who, tags: [armed, hurt]}"));
    assert_true(holds(r, g, "has_tags: {key: who, tags: [hurt, armed], match: any}"));
    assert_false(holds(r, g, "has_tags: {tags: armed}"));
}

// B42
static void within_distance_is_inclusive_and_needs_a_radius(void** state)
{
    rig* r = *state;
    wits_entity g = blank_agent(r);
    assert_false(holds(r, g, "within_distance: {key: who, radius: 5}"));
    assert_false(holds(r, g, "within_distance: self"));
    put(r, g, "who", (wits_vec3){3, 4, 0});
    assert_true(holds(r, g, "within_distance: {key: who, radius: 5}"));
    assert_false(holds(r, g, "within_distance: {key: who, radius: 4.99}"));
}

// B42
static void a_cone_points_forward_or_at_a_key_and_includes_its_edge(void** state)
{
    rig* r = *state;
    wits_entity g = blank_agent(r);
    assert_false(holds(r, g, "cone_check: {observed: who, half_angle: 180}"));
    put(r, g, "who", (wits_vec3){7, 0, 7});
    assert_true(holds(r, g, "cone_check: {observed: who}"));
    assert_false(holds(r, g, "cone_check: {observed: who, half_angle: 44.9}"));
    assert_false(holds(r, g, "cone_check: {observed: who, direction: there}"));
    set_key(r, g, "there", wits_vector_value((wits_vec3){1, 0, 0.9f}));
    assert_true(holds(r, g, "cone_check: {observed: who, direction: there, half_angle: 5}"));
    assert_false(holds(r, g, "cone_check: {origin: who, observed: self, half_angle: 130}"));
}

// B43
static void an_expression_short_circuits_from_left_to_right(void** state)
{
    rig* r = *state;
    wits_entity g = blank_agent(r);
    set_flag(r, g, "a", true);
    assert_false(holds(r, g, "expression: {and: [{blackboard: b}, spy]}"));
    assert_false(holds(r, g, "expression: {not: {or: [{blackboard: a}, spy]}}"));
    assert_int_equal(spy_conditions, 0);
    assert_true(holds(r, g, "expression: {or: [{blackboard: b}, {and: [{blackboard: a}, {not: {blackboard: b}}]}]}"));
    assert_false(holds(r, g, "expression: {and: [{expression: {or: [{blackboard: a}], invert: true}}]}"));
    assert_true(
        holds(r, g, "expression: {and: [{blackboard: {key: b, invert: true}}, {blackboard: b}], invert: true}"));
}

// B43
static void an_expression_observes_the_keys_and_timers_of_its_operands(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r,
                         "{selector: [{name: w, wait: 0.1, decorators: [{expression: {aborts: lower_priority, and: "
                         "[{blackboard: a}, {cooldown: 0.3}]}}]}, {wait: 9}]}",
                         NULL);
    steps(r, 1);
    set_flag(r, g, "a", true);
    assert_told(r, 4, "+w w:success");
    assert_told(r, 1, "+w");
}

// B44, B47
static void keep_in_cone_aborts_when_the_direction_strays_even_in_a_parallel(void** state)
{
    rig* r = *state;
    wits_entity g = grow(
        r, "{selector: [{simple_parallel: [{job: j, decorators: [{keep_in_cone: {observed: who}}]}, wait]}, {job: k}]}",
        NULL);
    wits_entity target = put(r, g, "who", (wits_vec3){5, 0, 0});
    steps(r, 1);
    assert_ok(r, wits_entity_set_position(r->world, target, (wits_vec3){5, 0, 5}));
    assert_told(r, 1, "");
    assert_ok(r, wits_entity_set_position(r->world, target, (wits_vec3){5, 0, 5.1f}));
    assert_told(r, 1, "j.abort j.aborted k.start");
}

// B44
static void keep_in_cone_aborts_without_a_position(void** state)
{
    grow(*state, "{selector: [{job: j, decorators: [{keep_in_cone: {observed: who}}]}, {job: k}]}", NULL);
    assert_told(*state, 2, "j.start j.abort j.aborted k.start");
}

// B45, M13
static void a_cooldown_starts_on_any_leaving_and_reclaims_control(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r,
                         "{selector: [{job: j, decorators: [{cooldown: {time: 0.3, aborts: lower_priority}}, "
                         "{time_limit: 0.1}]}, wait]}",
                         NULL);
    assert_told(r, 3, "j.start j.abort j.aborted");
    assert_ok(r, wits_brain_pause(r->world, g, NULL));
    steps(r, 10);
    assert_ok(r, wits_brain_resume(r->world, g));
    assert_told(r, 1, "");
    assert_told(r, 1, "j.start");
}

// B45
static void a_rejection_starts_no_cooldown(void** state)
{
    wits_entity g = grow(*state, "{log: in, decorators: [cooldown, {blackboard: a}]}", NULL);
    steps(*state, 1);
    set_flag(*state, g, "a", true);
    assert_told(*state, 5, "in");
}

// B46
static void tag_cooldowns_are_shared_with_subtrees_and_can_add_up(void** state)
{
    rig* r = *state;
    wits_entity g =
        grow(r,
             "{sequence: [{set_tag_cooldown: {tag: c, duration: 0.2}}, {log: x, decorators: "
             "[{set_tag_cooldown: {tag: c, duration: 0.2, add_to_existing: true}}]}, {run_tree: u}, {job: z}]}",
             "u: {root: {selector: [{log: in, decorators: [{tag_cooldown: {tag: c, aborts: both}}]}, wait]}}");
    assert_told(r, 4, "x");
    assert_told(r, 1, "in z.start");
    wits_name tag = wits_name_of("c");
    assert_near(wits_tag_cooldown_left(r->world, g, tag), 5, 1e-9);
    assert_near(wits_tag_cooldown_left(r->world, g, wits_name_of("c.x")), 0, 0);
    assert_ok(r, wits_tag_cooldown_set(r->world, g, tag, 1, false));
    assert_near(wits_tag_cooldown_left(r->world, g, tag), 1, 1e-9);
    assert_int_equal(wits_tag_cooldown_set(r->world, g, tag, -1, false), WITS_ERROR_INVALID);
    assert_ok(r, wits_brain_stop(r->world, g, NULL));
    assert_near(wits_tag_cooldown_left(r->world, g, tag), 0, 0);
    assert_int_equal(wits_tag_cooldown_set(r->world, g, tag, 1, false), WITS_ERROR_NOT_FOUND);
}

// B47
static void a_time_limit_starts_afresh_on_each_activation(void** state)
{
    rig* r = *state;
    grow(r, "{sequence: [{job: j, decorators: [{time_limit: {time: 0.3, aborts: both}}]}]}", NULL);
    steps(r, 2);
    wits_finish_task(r->world, job_token('j'), WITS_SUCCESS);
    assert_told(r, 3, "j.success j.start");
    assert_told(r, 1, "j.abort j.aborted j.start");
}

// B20, B48, B49
static void a_loop_makes_one_instant_pass_a_step_and_stays_active(void** state)
{
    grow(*state, "{sequence: [{log: x, decorators: [{spy: d}, loop]}, {job: z}]}", NULL);
    assert_told(*state, 1, "d.on x");
    spy_result = false;
    assert_told(*state, 2, "x x d.off z.start");
}

// B48
static void a_failed_pass_ends_a_loop_unless_told_otherwise(void** state)
{
    grow(*state,
         "{selector: [{name: f, finish_with_result: failure, decorators: [loop]}, {name: g, finish_with_result: "
         "failure, decorators: [{loop: {count: 2, stop_on_failure: false}}]}, {job: z}]}",
         NULL);
    assert_told(*state, 3, "+f f:failure +g g:failure +g g:failure z.start");
}

// B48
static void a_timeout_ends_an_infinite_loop_after_the_pass(void** state)
{
    grow(*state, "{sequence: [{name: w, wait: 0.2, decorators: [{loop: {infinite: true, timeout: 0.3}}]}, {job: z}]}",
         NULL);
    assert_told(*state, 4, "+w w:success +w");
    assert_told(*state, 1, "w:success z.start");
}

// B14, B48
static void two_loops_on_a_node_multiply(void** state)
{
    grow(*state, "{sequence: [{log: x, decorators: [{loop: 2}, {loop: 3}]}, {job: z}]}", NULL);
    assert_told(*state, 9, "x x x x x x z.start");
}

// B49
static void conditional_loop_never_blocks_entry_and_repeats_while_its_test_holds(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r,
                         "{sequence: [{log: x, decorators: [{conditional_loop: a}]}, {log: y, decorators: "
                         "[{conditional_loop: {key: b, invert: true}}]}, {job: z}]}",
                         NULL);
    assert_told(r, 2, "x y y");
    set_flag(r, g, "b", true);
    assert_told(r, 1, "y z.start");
}

// B49
static void loop_until_repeats_until_that_result(void** state)
{
    rig* r = *state;
    grow(r, "{selector: [{job: j, decorators: [{loop_until: failure}]}, {job: z}]}", NULL);
    steps(r, 1);
    wits_finish_task(r->world, job_token('j'), WITS_SUCCESS);
    assert_told(r, 1, "j.success j.start");
    wits_finish_task(r->world, job_token('j'), WITS_FAILURE);
    assert_told(r, 1, "j.failure z.start");
}

// B50
static void force_success_covers_failure_rejection_and_a_self_abort_only(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r,
                         "{selector: [{decorators: [{blackboard: {key: b, invert: true, aborts: self}}], sequence: ["
                         "{finish_with_result: failure, decorators: [force_success]}, "
                         "{log: no, decorators: [{blackboard: a}, force_success]}, "
                         "{job: j, decorators: [force_success, {time_limit: 0.1}]}, "
                         "{job: k, decorators: [force_success]}, {log: no}]}, {job: z}]}",
                         NULL);
    assert_told(r, 2, "j.start j.abort j.aborted k.start");
    set_flag(r, g, "b", true);
    assert_told(r, 1, "k.abort k.aborted z.start");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(blackboard_compares_each_type_by_its_own_rules),
        RIG_TEST(an_int_is_compared_rightly_at_the_ends_of_its_range),
        RIG_TEST(a_condition_watches_the_key_that_its_value_is_bound_to),
        RIG_TEST(compare_keys_takes_two_unset_values_as_equal),
        RIG_TEST(kinds_and_tags_match_by_dotted_name_and_need_an_entity),
        RIG_TEST(within_distance_is_inclusive_and_needs_a_radius),
        RIG_TEST(a_cone_points_forward_or_at_a_key_and_includes_its_edge),
        RIG_TEST(an_expression_short_circuits_from_left_to_right),
        RIG_TEST(an_expression_observes_the_keys_and_timers_of_its_operands),
        RIG_TEST(keep_in_cone_aborts_when_the_direction_strays_even_in_a_parallel),
        RIG_TEST(keep_in_cone_aborts_without_a_position),
        RIG_TEST(a_cooldown_starts_on_any_leaving_and_reclaims_control),
        RIG_TEST(a_rejection_starts_no_cooldown),
        RIG_TEST(tag_cooldowns_are_shared_with_subtrees_and_can_add_up),
        RIG_TEST(a_time_limit_starts_afresh_on_each_activation),
        RIG_TEST(a_loop_makes_one_instant_pass_a_step_and_stays_active),
        RIG_TEST(a_failed_pass_ends_a_loop_unless_told_otherwise),
        RIG_TEST(a_timeout_ends_an_infinite_loop_after_the_pass),
        RIG_TEST(two_loops_on_a_node_multiply),
        RIG_TEST(conditional_loop_never_blocks_entry_and_repeats_while_its_test_holds),
        RIG_TEST(loop_until_repeats_until_that_result),
        RIG_TEST(force_success_covers_failure_rejection_and_a_self_abort_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
