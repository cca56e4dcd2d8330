// Crowds of guards on levels that other people made.
#include "guard/guard.h"

#include <stdio.h>

static play* open_level(const char* level, const char* entities, sandbox_desc desc, sandbox_text* yaml)
{
    char path[256];
    snprintf(path, sizeof path, "data/levels/%s", level);
    sandbox_text_clear(yaml);
    sandbox_text_add(yaml, GUARD_SCENE "  level: ");
    sandbox_text_json(yaml, shared_file(path));
    sandbox_text_format(yaml, "\n  entities: [%s]", entities);
    desc.text = yaml->bytes;
    play* p = play_open(desc, wits_plugin_register);
    play_until(p, 0);
    return p;
}

#define GUARDS(name, team, count)                                                                                      \
    "{name: " #name ", agent: guard, team: " #team ", count: " #count ", position: anywhere, keys: {home: here}}"

static void guards_patrol_on_each_level(void** state)
{
    (void)state;
    const char* const levels[] = {"dungeon.obj", "nav_test.obj", "undulating.obj",
                                  "tdm_map.glb", "zdm2.glb",     "demolevel.fbx"};
    sandbox_text yaml = {0};
    for (uint32_t i = 0; i < WITS_COUNT(levels); i++) {
        play* p = open_level(levels[i], GUARDS(g, 1, 10), (sandbox_desc){0}, &yaml);
        play_until(p, 40);
        for (uint32_t k = 1; k <= 10; k++) {
            char arrival[128];
            snprintf(arrival, sizeof arrival, "\"move_finished\", \"agent\": \"g_%u\", \"result\": \"success\"", k);
            if (play_count(p, arrival) < 2) {
                fail_msg("on %s, g_%u arrived %u times", levels[i], k, play_count(p, arrival));
            }
        }
        assert_string_equal(sandbox_text_get(&p->warnings), "");
        play_close(p);
    }
    sandbox_text_free(&yaml);
}

// M6, X10
static void three_hundred_guards_give_one_hash(void** state)
{
    (void)state;
    const char* crowd = GUARDS(
        g, 1, 300) ", {name: spy, team: 2, count: 2, position: anywhere, route: {points: [[0, 0, 0]], loop: true}}";
    const sandbox_desc ways[] = {
        {.threads = 1}, {.threads = 2}, {.threads = 1, .scalar = true}, {.threads = 2, .scalar = true}};
    sandbox_text yaml = {0}, save = {0};
    uint64_t hash = 0;
    for (uint32_t i = 0; i < WITS_COUNT(ways); i++) {
        play* p = open_level("nav_test.obj", crowd, ways[i], &yaml);
        play_until(p, 2.5);
        if (i == 0) {
            assert_int_equal(sandbox_save(p->box, sandbox_text_write, &save), WITS_OK);
        }
        play_until(p, 5);
        hash = i == 0 ? wits_world_hash(sandbox_world(p->box)) : hash;
        assert_int_equal(wits_world_hash(sandbox_world(p->box)), hash);
        assert_true(play_count(p, "\"node\": \"engage\"") > 0 && play_count(p, "\"move_finished\"") > 50);

        assert_int_equal(sandbox_restart(p->box, 7), WITS_OK);
        assert_int_equal(sandbox_restore(p->box, save.bytes, save.size), WITS_OK);
        play_until(p, 5);
        assert_int_equal(wits_world_hash(sandbox_world(p->box)), hash);
        play_close(p);
    }
    sandbox_text_free(&yaml);
    sandbox_text_free(&save);
}

int main(void)
{
    if (!shared_file("data/levels")) {
        return TESTS_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(guards_patrol_on_each_level),
        cmocka_unit_test(three_hundred_guards_give_one_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
