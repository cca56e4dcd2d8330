// The guard's nodes in Lua against those in C.
#include "guard/guard.h"

#define EXAMPLE(file) PROJECT_FOLDER "/examples/guard/" file

// The guard is stunned in mid-jump, and its target is destroyed.
#define TROUBLE                                                                                                        \
    GUARD_SCENE                                                                                                        \
    "  entities: [{name: guard, agent: guard, team: 1, keys: {home: here}},\n"                                         \
    "             {name: thief, team: 2, position: [0, 0, 4]}]\n"                                                      \
    "  timeline: [{at: 0.8, set: {entity: guard, tags: [stunned]}}, {at: 3, set: {entity: guard, tags: []}},\n"        \
    "             {at: 6, destroy: thief}]\n"

static void assert_same_events(sandbox_desc in_c, sandbox_desc in_lua)
{
    play *c = play_open(in_c, wits_plugin_register), *lua = play_open(in_lua, NULL);
    assert_non_null(lua->box);
    play_until(c, 16);
    play_until(lua, 16);
    assert_true(play_count(lua, "\"hop\"") >= 3);
    assert_true(play_count(lua, "distance to target: ") >= 3);
    assert_string_equal(sandbox_text_get(&lua->events), sandbox_text_get(&c->events));
    assert_string_equal(sandbox_text_get(&lua->warnings), "");
    play_close(c);
    play_close(lua);
}

// B65, B66
static void the_castle_gives_the_same_events(void** state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 3; seed++) {
        assert_same_events((sandbox_desc){.path = EXAMPLE("castle.yaml"), .seed = seed},
                           (sandbox_desc){.path = EXAMPLE("castle_lua.yaml"), .seed = seed});
    }
}

static void so_do_a_stun_and_a_destroyed_target(void** state)
{
    (void)state;
    assert_same_events((sandbox_desc){.text = TROUBLE},
                       (sandbox_desc){.text = "scripts: [examples/guard/nodes.lua]\n" TROUBLE});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_castle_gives_the_same_events),
        cmocka_unit_test(so_do_a_stun_and_a_destroyed_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
