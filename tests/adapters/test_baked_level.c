// Baked levels: the file, a host with no builder, and scenes that take one as their level.
#include "baked_heist.h"
#include "heist.h"
#include "instances.h"

#include <inttypes.h>

enum { VERSION_OFFSET = 7 };

#define WITS "'" BUILD_FOLDER "/wits' "

// L34
static void a_host_with_no_builder_plays_the_heist_as_on_the_level_just_built(void** state)
{
    (void)state;
    play* p = play_open((sandbox_desc){.path = HEIST_SCENE}, NULL);
    wits_obstacle door = solid(0, sandbox_obstacle_at(p->box, 0)->shape);
    door.name = wits_name_of("vault_door");
    // The scene has a navmesh for each size of body.
    wits_nav_size size;
    wits_navmesh_desc desc = default_navmesh_desc();
    wits_nav_size sizes[WITS_MAX_NAV_SIZES];
    for (desc.sizes = sizes; wits_navmesh_size(sandbox_navmesh(p->box), desc.size_count, &size);) {
        sizes[desc.size_count++] = size;
    }
    wits_instance* built = instance_of(sandbox_mesh(p->box), &desc);
    set_obstacle(built, door);
    buffer definitions = contents_of("heist.witsbake");
    heist game = heist_begin(definitions.bytes, definitions.size, built, 310);
    heist_run_to(&game, HEIST_STEPS);
    assert_true(game.progress.sightings >= 10 && game.progress.arrivals >= 10 && game.progress.next_stop >= 6);
    char expected[32];
    snprintf(expected, sizeof expected, "%016" PRIx64 "\n", heist_hash(&game));
    buffer said = output_of("'" BUILD_FOLDER "/tests/adapters/heist_host' heist.witsbake heist.witslevel");
    assert_string_equal(said.bytes, expected);
    buffer_free(&said);
    buffer_free(&definitions);
    wits_world_destroy(game.world);
    wits_instance_destroy(built);
    play_close(p);
}

// L34, L38
static void the_heist_scene_has_the_same_events_on_its_baked_level(void** state)
{
    (void)state;
    buffer said = output_of("cp '" PROJECT_FOLDER "'/examples/heist/*.yaml .");
    buffer_free(&said);
    write_text("level.yaml", "scene:\n  level: {file: heist.witslevel}\n"
                             "  obstacles: [{name: vault_door, min: [7, 0, 9], max: [8, 3, 12]}]\n");
    play *built = play_open((sandbox_desc){.path = HEIST_SCENE}, NULL),
         *baked = play_open((sandbox_desc){.path = "heist.yaml"}, NULL);
    assert_string_equal(sandbox_text_get(&baked->problems), "");
    assert_int_equal(sandbox_mesh(baked->box)->triangle_count, sandbox_mesh(built->box)->triangle_count);
    play_until(built, 40);
    play_until(baked, 40);
    assert_true(play_count(baked, "move_finished") > 10);
    assert_true(strcmp(built->events.bytes, baked->events.bytes) == 0);
    play_close(built);
    play_close(baked);
}

#define SHORES "  boxes: [{min: [-12, -1, -4], max: [-2, 0, 4]}, {min: [2, -1, -4], max: [12, 0, 4]}]\n"
#define CROSSING                                                                                                       \
    "schemas: {s: {keys: {goal: vector}}}\n"                                                                           \
    "trees: {t: {schema: s, root: {sequence: [{wait: 0.2}, {move_to: {key: goal, allow_partial_path: false}}]}}}\n"    \
    "agents: {walker: {tree: t, mover: {}}}\n"                                                                         \
    "scene:\n  seconds: 9\n  dt: 0.1\n"                                                                                \
    "  entities: [{name: a, agent: walker, position: [-6, 0, 0], keys: {goal: [6, 0, 0]}}]\n"                          \
    "  timeline: [{at: 2, add_piece: bridge}, {at: 8, remove_piece: bridge}]\n"

// L32, L38
static void a_timeline_adds_and_removes_a_piece_whether_built_or_baked(void** state)
{
    (void)state;
    write_text("river.yaml", CROSSING SHORES "  pieces: [{name: bridge, present: false, offset: [0, 0, 2],\n"
                                             "            boxes: [{min: [-2, -1, -1], max: [2, 0, 1]}]}]\n");
    write_text("shipped.yaml",
               CROSSING "  level: {file: river.witslevel}\n  pieces: [{name: bridge, present: false}]\n");
    buffer said = output_of(WITS "bake river.yaml --level");
    assert_string_equal(said.bytes, "Baked river.bridge.witspiece\nBaked river.witslevel\n");
    buffer_free(&said);
    play* plays[] = {play_open((sandbox_desc){.path = "river.yaml"}, NULL),
                     play_open((sandbox_desc){.path = "shipped.yaml"}, NULL)};
    for (uint32_t i = 0; i < WITS_COUNT(plays); i++) {
        play* p = plays[i];
        wits_ray down = {.from = {0, 1, 2}, .to = {0, -0.5f, 2}};
        play_until(p, 1.9);
        assert_near(play_position(p, "a").x, -6, 0);
        play_until(p, 3);
        buffer save = {0};
        assert_int_equal(sandbox_save(p->box, buffer_write, &save), WITS_OK);
        play_until(p, 9);
        assert_near(play_position(p, "a").x, 6, 1);
        assert_false(is_blocked(sandbox_collider(p->box), down));
        assert_int_equal(sandbox_restore(p->box, save.bytes, save.size), WITS_OK);
        assert_true(is_blocked(sandbox_collider(p->box), down));
        assert_int_equal(sandbox_mesh(p->box)->triangle_count, 36);
        buffer_free(&save);
    }
    assert_true(strcmp(plays[0]->events.bytes, plays[1]->events.bytes) == 0);
    play_close(plays[0]);
    play_close(plays[1]);
}

// L35, L38
static void a_scene_says_what_a_baked_level_cannot_take(void** state)
{
    (void)state;
    write_text("cut.witslevel", "witslvl\x01 and no more");
    static const char* const cases[][2] = {
        {"level: {file: cut.witslevel}", "cut.witslevel: the baked level is damaged"},
        {"level: {file: gone.witslevel}", "gone.witslevel: No such file"},
        {"level: {file: heist.witslevel, scale: 2}", "cannot take \"scale\""},
        {"level: {file: heist.witslevel}, boxes: [{min: [0, 0, 0], max: [1, 1, 1]}]", "cannot take more boxes"},
        {"level: {file: heist.witslevel}, pieces: [{name: wing}]", "heist.wing.witspiece: No such file"},
        {"level: {file: heist.witslevel}, navmesh: {max_slope: 10}", "\"max_slope\" has no effect"},
        {"level: {file: heist.witslevel}, navmesh: {sizes: [{radius: 3}]}", "no body as large as radius 3"},
    };
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "scene: {%s}", cases[i][0]);
        write_text("faulty.yaml", text);
        play* p = play_open((sandbox_desc){.path = "faulty.yaml"}, NULL);
        assert_contains(sandbox_text_get(&p->problems), cases[i][1]);
        play_close(p);
    }
}

static wits_result load_and_drop(buffer bytes, size_t size, bool is_piece)
{
    wits_instance* instance = NULL;
    wits_piece* piece = NULL;
    wits_result result = is_piece ? wits_piece_load(bytes.bytes, size, &piece, &latest_error)
                                  : wits_instance_load(bytes.bytes, size, &instance, &latest_error);
    assert_int_equal(result == WITS_OK, instance || piece);
    wits_instance_destroy(instance);
    wits_piece_release(piece);
    return result;
}

// L35
static void a_cut_altered_or_newer_file_is_refused_whole_and_an_optional_chunk_is_skipped(void** state)
{
    (void)state;
    wits_instance* instance = instance_of_yard(3, NULL, 0, NULL);
    wits_piece* piece = piece_of_box(1, BOX(3, -1, 1, 6, 0, 3));
    buffer files[2] = {{0}};
    assert_done(wits_instance_prepare_pieces(instance, &piece, 1, NULL, &latest_error));
    assert_done(wits_instance_bake(instance, buffer_write, &files[0], &latest_error));
    assert_done(wits_piece_bake(piece, buffer_write, &files[1], &latest_error));
    for (int is_piece = 0; is_piece < 2; is_piece++) {
        buffer* file = &files[is_piece];
        assert_refused(load_and_drop(*file, file->size, !is_piece), BAD_DATA, "this is not a baked");
        for (size_t at = 0; at < file->size; at++) {
            assert_int_equal(load_and_drop(*file, at, is_piece), WITS_ERROR_BAD_DATA);
            file->bytes[at] ^= 16;
            assert_int_equal(load_and_drop(*file, file->size, is_piece), WITS_ERROR_BAD_DATA);
            file->bytes[at] ^= 16;
        }
        file->bytes[VERSION_OFFSET]++;
        assert_refused(load_and_drop(*file, file->size, is_piece), BAD_DATA, "a newer version of wits");
        file->bytes[VERSION_OFFSET]--;
        // An empty chunk, and room for the checksum.
        file->size -= sizeof(uint64_t);
        size_t tag = file->size;
        buffer_write(file, (char[24]){"more"}, 24);
        reseal_level_file(file->bytes, file->size);
        assert_done(load_and_drop(*file, file->size, is_piece));
        file->bytes[tag] = 'M';
        reseal_level_file(file->bytes, file->size);
        assert_refused(load_and_drop(*file, file->size, is_piece), BAD_DATA, "a newer version of wits");
        buffer_free(file);
    }
    wits_piece_release(piece);
    wits_instance_destroy(instance);
}

// L34
static void a_loaded_level_bakes_to_the_same_bytes(void** state)
{
    (void)state;
    write_text("floor.obj", "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n");
    buffer said = output_of(WITS "bake floor.obj --no-cache");
    buffer_free(&said);
    const char* const paths[] = {"floor.witslevel", "heist.witslevel"};
    for (uint32_t i = 0; i < WITS_COUNT(paths); i++) {
        buffer first = contents_of(paths[i]), second = {0};
        wits_instance* level;
        assert_done(wits_instance_load(first.bytes, first.size, &level, &latest_error));
        assert_done(wits_instance_bake(level, buffer_write, &second, &latest_error));
        assert_int_equal(first.size, second.size);
        assert_memory_equal(first.bytes, second.bytes, first.size);
        wits_instance_destroy(level);
        buffer_free(&first);
        buffer_free(&second);
    }
}

int main(void)
{
    enter_scratch_folder("baked_level");
    bake_heist();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_with_no_builder_plays_the_heist_as_on_the_level_just_built),
        cmocka_unit_test(the_heist_scene_has_the_same_events_on_its_baked_level),
        cmocka_unit_test(a_timeline_adds_and_removes_a_piece_whether_built_or_baked),
        cmocka_unit_test(a_scene_says_what_a_baked_level_cannot_take),
        cmocka_unit_test(a_cut_altered_or_newer_file_is_refused_whole_and_an_optional_chunk_is_skipped),
        cmocka_unit_test(a_loaded_level_bakes_to_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
