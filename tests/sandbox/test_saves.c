// Saving, restoring and reloading a running scene.
#include "sandbox/fixtures.h"
#include "wits/adapters/yaml.h"

#include <glob.h>
#include <string.h>

// Saves at a seeded sample of steps. A fresh sandbox must go on from each as the first did.
static void check_saves(sandbox_desc desc, uint32_t samples)
{
    enum { MOST_SAMPLES = 32 };
    struct {
        sandbox_text bytes;
        size_t events_before;
    } saves[MOST_SAMPLES] = {0};
    play* first = play_open(desc, NULL);
    play_until(first, 0);
    double seconds = sandbox_seconds(first->box);
    uint64_t seed = 8;
    for (uint32_t i = 0; i < samples; i++) {
        play_until(first, seconds * ((float)i + random_between(&seed, 0, 1)) / samples);
        assert_int_equal(sandbox_save(first->box, sandbox_text_write, &saves[i].bytes), WITS_OK);
        saves[i].events_before = first->events.size;
    }
    play_until(first, seconds);
    desc.seed = 99;
    play* second = play_open(desc, NULL);
    for (uint32_t i = 0; i < samples; i++) {
        assert_int_equal(sandbox_restart(second->box, 99 + i), WITS_OK);
        if (sandbox_restore(second->box, saves[i].bytes.bytes, saves[i].bytes.size) != WITS_OK) {
            fail_msg("%s: %s", sandbox_path(second->box), sandbox_error(second->box));
        }
        double start = wits_now(sandbox_world(second->box));
        sandbox_text_clear(&second->events);
        play_until(second, seconds);
        const char* wanted = sandbox_text_get(&first->events) + saves[i].events_before;
        const char* got = sandbox_text_get(&second->events);
        size_t same = 0;
        while (wanted[same] && wanted[same] == got[same]) {
            same++;
        }
        if (wanted[same] != got[same] ||
            wits_world_hash(sandbox_world(first->box)) != wits_world_hash(sandbox_world(second->box))) {
            same = same > 100 ? same - 100 : 0;
            fail_msg("%s, restored at %.2f s, differs:\n%.300s\ninstead of\n%.300s", sandbox_path(second->box), start,
                     got + same, wanted + same);
        }
        sandbox_text_free(&saves[i].bytes);
    }
    play_close(first);
    play_close(second);
}

static bool has_scene(const char* path)
{
    wits_document* document = wits_document_create(NULL);
    assert_int_equal(wits_yaml_read_file(document, path), WITS_OK);
    bool found = false;
    for (const wits_element* root = wits_document_roots(document); root; root = root->next) {
        found = wits_element_find(wits_element_find(root, "scene"), "entities") != NULL;
    }
    wits_document_destroy(document);
    return found;
}

// Returns how many there are.
static uint32_t check_scenes_in(const char* pattern, uint32_t samples)
{
    glob_t found = {0};
    uint32_t scenes = 0;
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        if (has_scene(found.gl_pathv[i])) {
            check_saves((sandbox_desc){.path = found.gl_pathv[i]}, samples);
            scenes++;
        }
    }
    globfree(&found);
    return scenes;
}

// X10
static void doors_links_routes_and_spawns_go_on_after_a_restore(void** state)
{
    (void)state;
    check_saves((sandbox_desc){.text = BUSY_SCENE}, 32);
}

// X10
static void animations_take_their_time_across_a_restore(void** state)
{
    (void)state;
    const char* yaml =
        "trees: {t: {root: {sequence: [{play_sound: hey}, {play_animation: wave}, {play_animation: bow}]}}}\n"
        "agents: {x: {tree: t}}\nscene:\n  seconds: 4\n  dt: 0.1\n  animations: {wave: 2.5}\n  entities: [{agent: x}]\n"
        "  expect: [{event: task_finished, result: success, time: 2.6}, {event: tree_finished, result: success, time: "
        "3.6}]";
    assert_scene_passes(yaml);
    check_saves((sandbox_desc){.text = yaml}, 8);
}

// X10
static void every_example_goes_on_after_a_restore(void** state)
{
    (void)state;
    assert_true(check_scenes_in(PROJECT_FOLDER "/examples/*/*.yaml", 8) +
                    check_scenes_in(PROJECT_FOLDER "/examples/*/*/*.yaml", 8) >
                0);
}

// X10
static void every_outside_scene_goes_on_after_a_restore(void** state)
{
    (void)state;
    if (!shared_file("scenes/pass")) {
        skip();
    }
    sandbox_text pattern = {0};
    sandbox_text_format(&pattern, "%s/*.yaml", shared_file("scenes/pass"));
    assert_true(check_scenes_in(pattern.bytes, 16) > 0);
    sandbox_text_free(&pattern);
}

// X12. The sandbox's section is altered behind the checksum, by saving it again.
static void a_damaged_save_is_refused_or_runs_safely(void** state)
{
    (void)state;
    play* p = play_text(BUSY_SCENE);
    wits_world* world = sandbox_world(p->box);
    play_until(p, 1.5);
    sandbox_text save = {0}, own = {0}, altered = {0};
    assert_int_equal(sandbox_save(p->box, sandbox_text_write, &save), WITS_OK);
    assert_int_not_equal(sandbox_restore(p->box, save.bytes, save.size - 1), WITS_OK);
    const void* bytes;
    size_t size;
    assert_int_equal(wits_save_host_bytes(world, save.bytes, save.size, &bytes, &size), WITS_OK);
    uint32_t refused = 0;
    for (size_t i = 0; i < size; i += 3) {
        assert_int_equal(sandbox_restore(p->box, save.bytes, save.size), WITS_OK);
        uint64_t hash = wits_world_hash(world);
        sandbox_text_clear(&own);
        sandbox_text_clear(&altered);
        sandbox_text_write(&own, bytes, size);
        own.bytes[i] ^= 0x7f;
        assert_int_equal(wits_save(world, own.bytes, size, sandbox_text_write, &altered), WITS_OK);
        if (sandbox_restore(p->box, altered.bytes, altered.size) != WITS_OK) {
            assert_int_equal(wits_world_hash(world), hash);
            refused++;
        }
        for (int k = 0; k < 3 && sandbox_step(p->box) == WITS_OK; k++) {
        }
    }
    assert_true(refused > 0);
    sandbox_text_free(&save);
    sandbox_text_free(&own);
    sandbox_text_free(&altered);
    play_close(p);
}

#define CHATTER(word, timeline)                                                                                        \
    "trees: {t: {root: {sequence: [{log: " word "}, {wait: 1}]}}}\nagents: {x: {tree: t}}\n"                           \
    "scene:\n  dt: 0.1\n" TWO_GAPS "  obstacles: [{" DOOR                                                              \
    "}]\n  entities: [{name: a, agent: x, position: [0, 0, 5]}]\n"                                                     \
    "  timeline: [{at: 1, open: door}, {at: 1, spawn: {name: b}}" timeline "]"

// X14
static void a_reload_keeps_the_run_and_a_faulty_one_changes_nothing(void** state)
{
    (void)state;
    write_text("live.yaml", CHATTER("old", ""));
    play* p = play_open((sandbox_desc){.path = "live.yaml"}, NULL);
    play_until(p, 2);
    const wits_navmesh* navmesh = sandbox_navmesh(p->box);
    uint64_t hash = wits_world_hash(sandbox_world(p->box));
    write_text("live.yaml", CHATTER("new", ", {at: 3, destroy: nobody}"));
    assert_int_not_equal(sandbox_reload(p->box), WITS_OK);
    assert_contains(sandbox_error(p->box), "nobody");
    assert_int_equal(wits_world_hash(sandbox_world(p->box)), hash);

    write_text("live.yaml", CHATTER("new", ", {at: 3, destroy: b}"));
    assert_int_equal(sandbox_reload(p->box), WITS_OK);
    assert_ptr_equal(sandbox_navmesh(p->box), navmesh);
    assert_true(sandbox_obstacle_at(p->box, 0)->open);
    sandbox_text_clear(&p->events);
    play_until(p, 4);
    assert_true(play_count(p, "\"new\"") > 0 && play_count(p, "\"old\"") == 0);
    assert_int_equal(sandbox_entity_count(p->box), 2);
    assert_false(wits_entity_alive(sandbox_world(p->box), sandbox_find(p->box, "b")));

    write_text("live.yaml", "scene: {boxes: [" FLOOR "]}");
    assert_int_equal(sandbox_reload(p->box), WITS_OK);
    assert_null(sandbox_obstacle_at(p->box, 0));
    play_until(p, 5);
    play_close(p);
}

int main(void)
{
    enter_scratch_folder("saves");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(doors_links_routes_and_spawns_go_on_after_a_restore),
        cmocka_unit_test(animations_take_their_time_across_a_restore),
        cmocka_unit_test(every_example_goes_on_after_a_restore),
        cmocka_unit_test(every_outside_scene_goes_on_after_a_restore),
        cmocka_unit_test(a_damaged_save_is_refused_or_runs_safely),
        cmocka_unit_test(a_reload_keeps_the_run_and_a_faulty_one_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
