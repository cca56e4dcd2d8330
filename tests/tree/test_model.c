// Seeded random trees, with random writes, messages, pauses, stops, new subtrees and restores.
#include "actors.h"
#include "model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEPS_PER_TREE 120

typedef struct trial {
    plan tree;
    stage stage;
    model model;
    rig* rig;
    wits_entity agent;
    uint64_t seed;
} trial;

// WITS_TREE_SEEDS asks for a longer run.
static uint64_t seed_count(uint64_t usual)
{
    const char* asked = getenv("WITS_TREE_SEEDS");
    return asked ? strtoull(asked, NULL, 10) : usual;
}

static float stream[1 << 15];

static wits_status copy_stream(const wits_call* call)
{
    for (uint32_t i = 0; i < WITS_COUNT(stream); i++) {
        stream[i] = wits_call_random(call);
    }
    return WITS_RUNNING;
}

// The first agent of every new world draws the same numbers, so the model can be given them.
static int learn_stream(void** state)
{
    (void)state;
    rig* r = rig_create(NULL);
    wits_type_desc type = {.struct_size = sizeof type, .name = "copy_stream"};
    wits_task_callbacks callbacks = {.struct_size = sizeof callbacks, .start = copy_stream};
    assert_ok(r, wits_register_task(r->world, &type, &callbacks));
    load(r, "trees: {t: {root: copy_stream}}\nagents: {a: {tree: t}}");
    spawn(r, "a", (wits_vec3){0});
    step_by(r, PLAN_DT);
    rig_destroy(r);
    return 0;
}

static trial* trial_open(uint64_t seed)
{
    trial* t = calloc(1, sizeof *t);
    assert_non_null(t);
    plan_generate(&t->tree, seed);
    t->seed = t->tree.seed;
    t->stage.tree = t->model.tree = &t->tree;
    t->rig = stage_open(&t->stage);
    t->agent = spawn(t->rig, "a", (wits_vec3){0});
    if (seed % 2) {
        // Events that nobody wants take shorter paths.
        wits_events_subscribe(t->rig->world, WITS_EVENT_BIT(WITS_EVENT_MESSAGE_DELIVERED));
    }
    t->model.started = true;
    t->model.numbers = stream;
    t->model.numbers_left = WITS_COUNT(stream);
    append(&t->stage.journal, "\n");
    append(&t->model.journal, "\n");
    return t;
}

static void send_go(trial* t)
{
    wits_message message;
    wits_message_defaults(&message, sizeof message);
    message.type = named(t->rig, "go");
    wits_send_message(t->rig->world, t->agent, &message);
    t->model.messages += t->model.started;
}

static void assert_nothing_is_left(trial* t)
{
    assert_int_equal(wits_current_state(t->rig->world, t->agent, 0), 0);
    assert_int_equal(t->stage.open_count, 0);
    assert_int_equal(t->stage.blocks, 0);
    assert_int_equal(wits_tree_activities(t->rig->world, t->agent, NULL, 0), 0);
    assert_true(wits_tag_cooldown_left(t->rig->world, t->agent, wits_name_of("c0")) == 0);
}

static void trial_free(trial* t)
{
    rig_destroy(t->rig);
    assert_int_equal(t->stage.open_count, 0);
    buffer_free(&t->tree.yaml);
    buffer_free(&t->stage.journal);
    buffer_free(&t->model.journal);
    free(t);
}

static void trial_close(trial* t)
{
    t->stage.mischief_odds = 0;
    assert_ok(t->rig, wits_brain_stop(t->rig->world, t->agent, NULL));
    assert_nothing_is_left(t);

    // No observer of a message outlives its task.
    wits_brain_resume(t->rig->world, t->agent);
    assert_ok(t->rig, wits_brain_start(t->rig->world, t->agent));
    send_go(t);
    step_by(t->rig, PLAN_DT);
    assert_int_equal(last_event(t->rig, WITS_EVENT_MESSAGE_DELIVERED)->index, 0);

    trial_free(t);
}

static void reassign_a_subtree(trial* t)
{
    for (int i = 0; i < t->tree.node_count; i++) {
        const plan_node* n = &t->tree.nodes[i];
        if (n->kind == DYNAMIC && random_below(&t->seed, 2)) {
            char tag[16], name[16];
            t->model.assigned[i] = (int)random_below(&t->seed, 2);
            snprintf(tag, sizeof tag, "t%d", n->id);
            snprintf(name, sizeof name, "d%d", n->children[t->model.assigned[i]]->id);
            assert_ok(t->rig, wits_set_dynamic_tree(t->rig->world, t->agent, wits_name_of(tag), wits_name_of(name)));
        }
    }
}

// All that was open ends, properly nested, and then the stage is put back as a game's own state would be. X30
static void restore_trial(trial* t)
{
    stage saved = t->stage;
    t->stage.journal = (buffer){0};
    save_and_restore(t->rig, t->rig);
    assert_int_equal(t->stage.open_count, 0);
    assert_int_equal(t->stage.blocks, saved.blocks);
    buffer_free(&t->stage.journal);
    t->stage = saved;
}

static void disturb(trial* t)
{
    static const char* const keys[PLAN_KEYS] = {"k0", "k1", "k2"};
    wits_world* world = t->rig->world;
    uint32_t roll = random_below(&t->seed, 100), which = random_below(&t->seed, PLAN_KEYS * PLAN_FLAGS);
    if (roll < 30) {
        plan_write write = {(int32_t)(which % PLAN_KEYS), (int32_t)random_below(&t->seed, 3)};
        set_key(t->rig, t->agent, keys[write.key], wits_int_value(write.value));
        model_write(&t->model, write);
    } else if (roll < 38) {
        t->model.flags[which % PLAN_FLAGS] = t->stage.flags[which % PLAN_FLAGS] ^= true;
    } else if (roll < 44) {
        send_go(t);
    } else if (roll < 48) {
        reassign_a_subtree(t);
    } else if (roll < 50 && t->model.started) {
        wits_brain_pause(world, t->agent, NULL);
        t->model.paused = true;
    } else if (roll < 51) {
        wits_brain_resume(world, t->agent);
        wits_brain_stop(world, t->agent, NULL);
        model_stop(&t->model);
        t->model.paused = false;
        if (wits_brain_state(world, t->agent) == WITS_BRAIN_STOPPED) {
            assert_nothing_is_left(t);
        }
    } else if (roll < 70) {
        wits_brain_resume(world, t->agent);
        wits_brain_start(world, t->agent);
        t->model.paused = false;
        t->model.started = true;
    } else if (roll < 76) {
        restore_trial(t);
    }
}

// B12 to B39, B43, B45 to B50, B58 to B60, B71 to B80, S2 to S10, M12, M13, X10
static void random_trees_do_what_the_rules_say(void** state)
{
    (void)state;
    size_t lines = 0;
    for (uint64_t seed = 2001; seed <= 2000 + seed_count(900); seed++) {
        trial* t = trial_open(seed);
        for (int step = 1; step <= STEPS_PER_TREE; step++) {
            size_t agreed = t->model.journal.size;
            disturb(t);
            disturb(t);
            step_by(t->rig, PLAN_DT);
            model_step(&t->model);
            if (strcmp(t->stage.journal.bytes + agreed, t->model.journal.bytes + agreed) != 0) {
                fprintf(stderr, "%s\nbefore:\n%s", t->tree.yaml.bytes,
                        t->model.journal.bytes + (agreed > 300 ? agreed - 300 : 0));
                fail_msg("seed %d, step %d\nwits:\n%smodel:\n%s", (int)seed, step, t->stage.journal.bytes + agreed,
                         t->model.journal.bytes + agreed);
            }
        }
        for (const char* at = t->model.journal.bytes; (at = strstr(at + 1, "\nabort ")) != NULL;) {
            lines++;
        }
        trial_close(t);
    }
    assert_true(lines > 5 * seed_count(900)); // The trees do get aborted.
}

// The actors check the pairing and the nesting. B14, B24, B36, M12
static void callbacks_that_stop_pause_and_restart_their_brain_break_no_pairing(void** state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= seed_count(300); seed++) {
        trial* t = trial_open(seed + 1000000);
        t->stage.mischief_odds = 25;
        t->stage.mischief_seed = seed;
        for (int step = 1; step <= STEPS_PER_TREE; step++) {
            disturb(t);
            disturb(t);
            step_by(t->rig, PLAN_DT);
            if (wits_brain_state(t->rig->world, t->agent) == WITS_BRAIN_STOPPED) {
                assert_nothing_is_left(t);
            }
        }
        trial_close(t);
    }
}

// The reloaded tree is another one, so its brain starts again. B24, S12
static void a_death_or_a_reload_at_any_moment_finishes_every_task_that_started(void** state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= seed_count(150); seed++) {
        trial* t = trial_open(seed + 3000000);
        for (uint32_t steps = random_below(&t->seed, 30); steps > 0; steps--) {
            disturb(t);
            step_by(t->rig, PLAN_DT);
        }
        if (seed % 2) {
            assert_ok(t->rig, wits_entity_destroy(t->rig->world, t->agent));
            step_by(t->rig, PLAN_DT);
        } else {
            reload(t->rig, "schemas: {s: {keys: {k0: int, k1: int, k2: int}}}\nagents: {a: {tree: main}}\n"
                           "trees: {main: {schema: s, root: {wait: 9}}}");
        }
        assert_int_equal(t->stage.open_count, 0);
        assert_int_equal(t->stage.blocks, 0);
        trial_free(t);
    }
}

// A twin that is restored from its own save before every step stays the same to the bit. X10, X12
static void a_tree_that_is_restored_at_every_step_has_the_hash_of_one_that_is_not(void** state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= seed_count(80); seed++) {
        trial *steady = trial_open(seed + 2000000), *restored = trial_open(seed + 2000000);
        steady->stage.mischief_odds = restored->stage.mischief_odds = 60;
        for (int step = 1; step <= STEPS_PER_TREE; step++) {
            restore_trial(restored);
            disturb(steady);
            disturb(restored);
            step_by(steady->rig, PLAN_DT);
            step_by(restored->rig, PLAN_DT);
            assert_int_equal(wits_world_hash(steady->rig->world), wits_world_hash(restored->rig->world));
        }
        assert_string_equal(steady->stage.journal.bytes, restored->stage.journal.bytes);
        trial_close(steady);
        trial_close(restored);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_trees_do_what_the_rules_say),
        cmocka_unit_test(callbacks_that_stop_pause_and_restart_their_brain_break_no_pairing),
        cmocka_unit_test(a_death_or_a_reload_at_any_moment_finishes_every_task_that_started),
        cmocka_unit_test(a_tree_that_is_restored_at_every_step_has_the_hash_of_one_that_is_not),
    };
    return cmocka_run_group_tests(tests, learn_stream, NULL);
}
