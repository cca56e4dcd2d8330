// Static and dynamic subtrees, and a tree as a utility action.
#include "story.h"

#include <stdio.h>

#define DYNAMIC_ROOT "{selector: [{run_tree_dynamic: {tag: duty, default_tree: u}}, {job: z}]}"
#define TWO_DUTIES "u: {root: {sequence: [{job: u}]}}\n  v: {root: {sequence: [{job: v}]}}"

static wits_result assign(rig* r, wits_entity agent, const char* tree)
{
    return wits_set_dynamic_tree(r->world, agent, named(r, "duty"), named(r, tree));
}

// B27, B58
static void a_subtree_root_aborts_as_if_it_stood_in_place(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r, "{selector: [{run_tree: u, decorators: [{spy: outer}]}, {job: k}]}",
                         "u: {schema: s, root: {decorators: [{blackboard: {key: a, aborts: both}}, {spy: inner}], "
                         "sequence: [{job: j}]}}");
    assert_told(r, 1, "k.start");
    set_flag(r, g, "a", true);
    assert_told(r, 1, "k.abort k.aborted outer.on inner.on j.start");
    assert_int_equal(wits_set_tree(r->world, g, wits_name_of("u"), true), WITS_ERROR_INVALID);
    assert_contains(wits_last_error(r->world), "only none or self");
    assert_int_equal(assign(r, g, "u"), WITS_ERROR_INVALID);
}

// B59, B60
static void a_new_assignment_aborts_the_node_and_the_same_one_does_nothing(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r, DYNAMIC_ROOT, TWO_DUTIES);
    assert_told(r, 1, "u.start");
    assert_ok(r, assign(r, g, "u"));
    assert_told(r, 1, "");
    assert_ok(r, assign(r, g, "v"));
    assert_told(r, 1, "u.abort u.aborted v.start");
    assert_ok(r, wits_brain_restart(r->world, g));
    assert_told(r, 1, "v.abort v.aborted v.start");
    assert_int_equal(wits_dynamic_tree(r->world, g, wits_name_of("duty")), wits_name_of("v"));
    assert_ok(r, assign(r, g, ""));
    assert_told(r, 1, "v.abort v.aborted u.start");
}

// B59, B60
static void a_dynamic_node_fails_without_a_tree_and_refuses_one_that_does_not_fit(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r, "{selector: [{run_tree_dynamic: duty}, {job: z}]}", NULL);
    load(r, "schemas: {alien: {keys: {q: int}}}\ntrees: {w: {schema: alien, root: wait}}");
    assert_int_equal(assign(r, g, "w"), WITS_ERROR_INVALID);
    assert_contains(wits_last_error(r->world), "needs the schema \"alien\"");
    assert_int_equal(assign(r, g, "nothing"), WITS_ERROR_NOT_FOUND);
    assert_told(r, 1, "z.start");
}

// B59
static void observers_in_a_dynamic_subtree_end_with_it(void** state)
{
    rig* r = *state;
    wits_entity g = grow(r, DYNAMIC_ROOT,
                         "u: {schema: s, root: {decorators: [{blackboard: {key: b, invert: true, aborts: self}}], "
                         "selector: [{job: i, decorators: [{blackboard: {key: a, aborts: both}}]}, {job: j}]}}");
    steps(r, 1);
    set_flag(r, g, "b", true);
    assert_told(r, 1, "j.abort j.aborted z.start");
    set_flag(r, g, "b", false);
    set_flag(r, g, "a", true);
    assert_told(r, 1, "");
}

// B59
static void dynamic_subtrees_nest_sixteen_deep(void** state)
{
    grow(*state, DYNAMIC_ROOT, "u: {root: {sequence: [{log: x}, {run_tree_dynamic: {tag: duty, default_tree: u}}]}}");
    assert_told(*state, 1, "x x x x x x x x x x x x x x x x z.start");
}

// B20, B59
static void a_branching_recursion_neither_hangs_a_step_nor_hoards_memory(void** state)
{
    rig* r = *state;
    grow(r, DYNAMIC_ROOT,
         "u: {root: {selector: [&again {run_tree_dynamic: {tag: duty, default_tree: u}}, *again, *again, *again]}}");
    wits_world_stats early, late;
    steps(r, 5);
    wits_world_get_stats(r->world, &early, sizeof early);
    steps(r, 100);
    wits_world_get_stats(r->world, &late, sizeof late);
    assert_in_range(late.bytes, 0, early.bytes + 2048);
}

#define PATCHED(duty)                                                                                                  \
    SCHEMA "agents: {g: {tree: t}}\ntrees:\n  t: {schema: s, root: " DYNAMIC_ROOT "}\n  u: {root: " duty "}"

// X13
static void a_restore_restarts_a_brain_whose_dynamic_subtree_has_changed(void** state)
{
    rig *old = *state, *patched = rig_create(NULL);
    register_story_types(old);
    register_story_types(patched);
    load(old, PATCHED("{job: u}"));
    load(patched, PATCHED("{job: v}"));
    spawn(old, "g", (wits_vec3){0});
    steps(old, 1);
    buffer save = {0};
    assert_ok(old, wits_save(old->world, NULL, 0, buffer_write, &save));
    assert_ok(patched, wits_restore(patched->world, save.bytes, save.size));
    uint32_t count;
    const wits_change* changes = wits_changes(patched->world, &count);
    assert_int_equal(count, 1);
    assert_int_equal(changes[0].kind, WITS_CHANGE_BRAIN_RESTARTED);
    assert_told(patched, 1, "v.start");
    buffer_free(&save);
    rig_destroy(patched);
}

// X14
static void a_reload_aborts_a_dynamic_subtree_only_if_that_has_changed(void** state)
{
    rig* r = *state;
    register_story_types(r);
    load(r, PATCHED("{job: u}"));
    spawn(r, "g", (wits_vec3){0});
    steps(r, 1);
    assert_ok(r, reload(r, PATCHED("{job: u}") "\n  w: {root: wait}"));
    assert_told(r, 1, "");
    assert_ok(r, reload(r, PATCHED("{job: v}")));
    uint32_t count;
    assert_int_equal(wits_changes(r->world, &count)->kind, WITS_CHANGE_BRAIN_RESTARTED);
    assert_told(r, 1, "u.abort u.aborted v.start");
}

// A villager whose `work` runs the tree and then a job, unless the key b makes `flee` score higher.
static wits_entity hire(rig* r, const char* root, double think_interval)
{
    char yaml[2048];
    snprintf(yaml, sizeof yaml,
             SCHEMA "trees: {t: {schema: s, root: %s}}\nagents: {g: {archetype: v, think_interval: %g}}\n"
                    "archetypes: {v: {schema: s, selection: best, rethink_interval: 0, rethink_keys: [b], behaviors: ["
                    "{name: work, considerations: [{constant: 0.5}], actions: [{run_tree: t}, {job: z}]},"
                    "{name: flee, considerations: [{key_is_set: b}], actions: [{job: f}]}]}}",
             root, think_interval);
    register_story_types(r);
    load(r, yaml);
    return spawn(r, "g", (wits_vec3){0});
}

// U21, X6, X10
static void an_action_runs_one_pass_of_a_tree_and_misses_no_wake(void** state)
{
    rig* r = *state;
    wits_entity g = hire(r,
                         "{selector: [{decorators: [{blackboard: {key: a, aborts: both}}], sequence: [{wait: 0.2}, "
                         "{job: j}, {wait_for_message: go}, {log: done}]}, {job: k}]}",
                         60);
    assert_told(r, 2, "k.start");
    save_and_restore(r, r);
    set_flag(r, g, "a", true);
    assert_told(r, 2, "k.abort k.aborted");
    assert_told(r, 1, "j.start");
    assert_contains(snapshot_text(r, g, WITS_DEBUG_TREE), "busy with j");
    wits_finish_task(r->world, job_token('j'), WITS_SUCCESS);
    assert_told(r, 1, "j.success");
    wits_message message;
    wits_message_defaults(&message, sizeof message);
    message.type = named(r, "go");
    assert_ok(r, wits_send_message(r->world, g, &message));
    assert_told(r, 1, "done");
    assert_int_equal(last_event(r, WITS_EVENT_ACTION_ENDED)->code, WITS_SUCCESS);
    assert_told(r, 1, "z.start");
}

// U21
static void a_tree_in_an_action_ticks_once_a_step_and_fails_its_action(void** state)
{
    rig* r = *state;
    hire(r, "{sequence: [{ticking: j, decorators: [{time_limit: 0.3}]}]}", 0);
    assert_told(r, 4, "j.start j.tick(0.1) j.tick(0.1) j.abort");
    assert_int_equal(last_event(r, WITS_EVENT_ACTION_ENDED)->code, WITS_FAILURE);
}

// U21, U28, B23
static void an_interrupt_waits_for_a_latent_abort_inside_the_tree_but_a_stop_does_not(void** state)
{
    rig* r = *state;
    wits_entity g = hire(r, "{decorators: [{spy: d}], sequence: [{job: {name: j, latent: true}}]}", 0);
    steps(r, 1);
    assert_ok(r, wits_brain_restart(r->world, g));
    assert_told(r, 1, "j.abort j.aborted d.off d.on j.start");
    set_flag(r, g, "b", true);
    assert_told(r, 2, "j.abort");
    save_and_restore(r, r);
    wits_finish_abort(r->world, job_token('j'));
    assert_told(r, 2, "j.aborted d.off f.start");
}

// U21
static void an_action_needs_a_tree_that_fits_and_cannot_be_dynamic(void** state)
{
    const char* problems = refusal(*state, SCHEMA "trees: {t: {schema: s, root: wait}}\n"
                                                  "archetypes: {v: {behaviors: [{name: w, considerations: [{constant: "
                                                  "1}], actions: [{run_tree: t}, {run_tree_dynamic: x}]}]}}");
    assert_contains(problems, "tree \"t\" needs the schema \"s\"");
    assert_contains(problems, "run_tree_dynamic works only in a tree");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_subtree_root_aborts_as_if_it_stood_in_place),
        RIG_TEST(a_new_assignment_aborts_the_node_and_the_same_one_does_nothing),
        RIG_TEST(a_dynamic_node_fails_without_a_tree_and_refuses_one_that_does_not_fit),
        RIG_TEST(observers_in_a_dynamic_subtree_end_with_it),
        RIG_TEST(dynamic_subtrees_nest_sixteen_deep),
        RIG_TEST(a_branching_recursion_neither_hangs_a_step_nor_hoards_memory),
        RIG_TEST(a_restore_restarts_a_brain_whose_dynamic_subtree_has_changed),
        RIG_TEST(a_reload_aborts_a_dynamic_subtree_only_if_that_has_changed),
        RIG_TEST(an_action_runs_one_pass_of_a_tree_and_misses_no_wake),
        RIG_TEST(a_tree_in_an_action_ticks_once_a_step_and_fails_its_action),
        RIG_TEST(an_interrupt_waits_for_a_latent_abort_inside_the_tree_but_a_stop_does_not),
        RIG_TEST(an_action_needs_a_tree_that_fits_and_cannot_be_dynamic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
