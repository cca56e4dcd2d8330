// A key that changes with no cause is put down to the game, so each write that wits makes must have one.
#include "base/world.h"
#include "robust/zoo.h"
#include "support/scenes.h"

#include <glob.h>

typedef struct tally {
    const char* where;
    uint32_t writes, without_cause;
} tally;

static void count_write(tally* t, const wits_world* world, const wits_event* event)
{
    t->writes++;
    if (event->cause == 0 && t->without_cause++ < 10) {
        print_error("%s: \"%s\" was written with no cause at %.2f s\n", t->where, wits_name_text(world, event->name),
                    wits_now(world));
    }
}

// A scene's timeline writes between steps.
static void count_write_in_step(void* user, wits_world* world, const wits_event* event)
{
    if (world->base.stepping) {
        count_write(user, world, event);
    }
}

// X46
static void each_write_in_the_examples_has_a_cause(void** state)
{
    (void)state;
    static const char* const patterns[] = {
        PROJECT_FOLDER "/examples/heist/heist.yaml",   PROJECT_FOLDER "/examples/heist/scenes/*.yaml",
        PROJECT_FOLDER "/examples/town/scenes/*.yaml", PROJECT_FOLDER "/examples/boss/boss.yaml",
        PROJECT_FOLDER "/examples/squad/squad.yaml",   PROJECT_FOLDER "/examples/guard/castle*.yaml",
        PROJECT_FOLDER "/examples/play/play.yaml"};
    tally t = {0};
    for (uint32_t i = 0; i < WITS_COUNT(patterns); i++) {
        glob_t found;
        assert_int_equal(glob(patterns[i], 0, NULL, &found), 0);
        for (size_t k = 0; k < found.gl_pathc; k++) {
            t.where = found.gl_pathv[k];
            play* p = play_open((sandbox_desc){.path = t.where}, NULL);
            assert_non_null(p->box);
            wits_set_handler(sandbox_world(p->box), WITS_EVENT_KEY_CHANGED, count_write_in_step, &t);
            play_until(p, sandbox_seconds(p->box) < 60 ? sandbox_seconds(p->box) : 60);
            play_close(p);
        }
        globfree(&found);
    }
    assert_true(t.writes > 1000);
    assert_int_equal(t.without_cause, 0);
}

// X46
static void each_write_in_the_zoo_has_a_cause(void** state)
{
    (void)state;
    tally t = {.where = "the zoo"};
    for (uint64_t seed = 0; seed < zoo_seed_count(20); seed++) {
        zoo* z = zoo_open(zoo_first_seed() + seed, (zoo_manners){0});
        for (uint32_t round = 0; round < 300; round++) {
            zoo_antic(z);
            wits_events_subscribe(z->world, WITS_ALL_EVENTS);
            uint64_t last_of_host = z->world->base.progress.last_event;
            assert_int_equal(zoo_step(z, 0.1), WITS_OK);
            uint32_t count;
            const wits_event* events = wits_events(z->world, &count);
            for (uint32_t i = 0; i < count; i++) {
                if (events[i].kind == WITS_EVENT_KEY_CHANGED && events[i].id > last_of_host) {
                    count_write(&t, z->world, &events[i]);
                }
            }
        }
        zoo_close(z);
    }
    assert_true(t.writes > 1000);
    assert_int_equal(t.without_cause, 0);
}

// X46
static void a_write_keeps_its_cause_through_a_pause(void** state)
{
    rig* r = *state;
    load(r, "schemas: {s: {keys: {n: int}}}\n"
            "trees: {t: {schema: s, run_mode: single_run, root: {sequence: [{set_key: {key: n, value: 3}}]}}}\n"
            "agents: {a: {tree: t}}");
    wits_entity agent = spawn(r, "a", (wits_vec3){0, 0, 0});
    assert_ok(r, wits_blackboard_pause(r->world, agent));
    steps(r, 1);
    assert_ok(r, wits_blackboard_resume(r->world, agent));
    steps(r, 1);
    assert_int_equal(last_event(r, WITS_EVENT_KEY_CHANGED)->cause, last_event(r, WITS_EVENT_TASK_STARTED)->id);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_write_in_the_examples_has_a_cause),
        cmocka_unit_test(each_write_in_the_zoo_has_a_cause),
        RIG_TEST(a_write_keeps_its_cause_through_a_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
