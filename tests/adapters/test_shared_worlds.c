// Worlds that step at once on one level, and saves that hold a level's changes.
#include "baked_heist.h"
#include "heist.h"
#include "instances.h"
#include "wits/adapters/threads.h"

#include <pthread.h>

enum { WORLDS = 4, STEPS = 500, MUD = 1, BRIDGE = 2 };

static buffer definitions, baked;

static wits_instance* load_level(void)
{
    wits_instance* level;
    assert_done(wits_instance_load(baked.bytes, baked.size, &level, &latest_error));
    return level;
}

static void* play_to_the_end(void* game)
{
    heist_run_to(game, STEPS);
    return NULL;
}

// Plays each game on a thread and a pool of its own, and compares it with the same game alone on a level of its own.
static void assert_serial_hashes(heist games[WORLDS])
{
    pthread_t threads[WORLDS];
    wits_pool* pools[WORLDS];
    for (uint32_t i = 0; i < WORLDS; i++) {
        assert_done(wits_pool_create(2, &pools[i], &latest_error));
        assert_int_equal(wits_set_jobs(games[i].world, wits_pool_jobs(pools[i])), WITS_OK);
        assert_int_equal(pthread_create(&threads[i], NULL, play_to_the_end, &games[i]), 0);
    }
    for (uint32_t i = 0; i < WORLDS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        heist alone = heist_begin(definitions.bytes, definitions.size, load_level(), games[i].door_step);
        heist_run_to(&alone, STEPS);
        assert_int_equal(heist_hash(&games[i]), heist_hash(&alone));
        wits_world_destroy(alone.world);
        wits_instance_destroy(alone.level);
        wits_world_destroy(games[i].world);
        wits_pool_destroy(pools[i]);
    }
}

// L36
static void four_worlds_with_their_own_doors_give_their_serial_hashes(void** state)
{
    (void)state;
    wits_instance* level = load_level();
    heist games[WORLDS];
    for (uint32_t i = 0; i < WORLDS; i++) {
        wits_instance* own;
        assert_done(wits_instance_clone(level, &own, &latest_error));
        games[i] = heist_begin(definitions.bytes, definitions.size, own, 100 * i);
    }
    wits_instance_destroy(level);
    assert_serial_hashes(games);
    for (uint32_t i = 0; i < WORLDS; i++) {
        assert_int_not_equal(games[i].progress.hash, games[(i + 1) % WORLDS].progress.hash);
        wits_instance_destroy(games[i].level);
    }
}

// L36
static void worlds_that_share_one_navmesh_and_collider_give_theirs_too(void** state)
{
    (void)state;
    wits_instance* level = load_level();
    heist games[WORLDS];
    for (uint32_t i = 0; i < WORLDS; i++) {
        games[i] = heist_begin(definitions.bytes, definitions.size, level, 0);
    }
    assert_serial_hashes(games);
    wits_instance_destroy(level);
}

static void* find_another_path(void* level)
{
    const wits_navigation* navigation = wits_navmesh_navigation(wits_instance_navmesh(level));
    for (int i = 0; i < 3; i++) {
        navigation->find_paths(navigation->user, 0, &(wits_trip){WALKER, {-14, 0, -8}, {-14, 0, 3}, 0}, 1,
                               &(wits_path){0});
    }
    return NULL;
}

// L36
static void a_path_outlasts_another_threads_calls_with_the_same_worker_index(void** state)
{
    (void)state;
    wits_instance* level = load_level();
    wits_path path = path_between(wits_instance_navmesh(level), WALKER, POINT(0, 0, -2), POINT(2, 0, -3));
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, find_another_path, level), 0);
    assert_int_equal(pthread_join(other, NULL), 0);
    assert_point(path_end(path), POINT(2, 0, -3), 1e-4);
    wits_instance_destroy(level);
}

// L37
static void a_restored_game_goes_on_as_the_saved_one_did(void** state)
{
    (void)state;
    heist game = heist_begin(definitions.bytes, definitions.size, load_level(), 100);
    heist other = heist_begin(definitions.bytes, definitions.size, load_level(), 100);
    heist_run_to(&game, 210);
    buffer save = {0};
    assert_done(
        wits_instance_save(game.level, &game.progress, sizeof game.progress, buffer_write, &save, &latest_error));
    heist_run_to(&game, STEPS);
    uint64_t expected = heist_hash(&game);
    for (heist* into = &game; into; into = into == &game ? &other : NULL) {
        const void* own;
        size_t size;
        assert_done(wits_instance_restore(into->level, save.bytes, save.size, NULL, NULL, &latest_error));
        assert_done(wits_instance_host_bytes(into->level, save.bytes, save.size, &own, &size, &latest_error));
        assert_int_equal(size, sizeof into->progress);
        memcpy(&into->progress, own, size);
        heist_run_to(into, STEPS);
        assert_int_equal(heist_hash(into), expected);
        wits_world_destroy(into->world);
        wits_instance_destroy(into->level);
    }
    buffer_free(&save);
}

static wits_piece* the_piece(void* piece, wits_name name)
{
    (void)name;
    return piece;
}

// L37
static void a_save_holds_every_kind_of_change_and_is_restored_whole_or_not_at_all(void** state)
{
    rig* r = *state;
    const wits_box yard = BOX(-9, 0, -9, 19, 0, 9);
    wits_instance* level = instance_of_yard(10, &BOX(-1, 0, -10, 0, 3, 6), 1, NULL);
    assert_done(wits_instance_attach(level, r->world, &latest_error));
    buffer bare = {0}, changed = {0}, plain = {0};
    uint64_t bare_answers = answers_of(level, yard);
    assert_done(wits_instance_save(level, NULL, 0, buffer_write, &bare, &latest_error));

    wits_piece* bridge = piece_of_box(BRIDGE, BOX(10, -1, -2, 20, 0, 2));
    wits_nav_volume mud = {.box = BOX(2, 0, -10, 6, 1, 10), .area = MUD};
    wits_blocker smoke = {.box = BOX(-8, 0, -8, -3, 3, 8), .channels = 1};
    assert_done(wits_instance_add_piece(level, bridge, NULL, &latest_error));
    assert_done(
        wits_navmesh_update(wits_instance_navmesh(level), &(wits_nav_features){&mud, NULL, 1, 0}, NULL, &latest_error));
    assert_done(wits_collider_set_blocker(wits_instance_collider(level), 3, &smoke, &latest_error));
    assert_done(wits_instance_set_link(level, &(wits_nav_link){{-3, 0, -5}, {1, 0, -5}, 0, 4, true}, &latest_error));
    assert_done(wits_instance_set_filters(level, &(wits_nav_filter){0, &(wits_nav_cost){MUD, 5, false}, 1, 0}, 1,
                                          &latest_error));
    set_obstacle(level, solid(8, wits_prism_cylinder(POINT(0, 0, 8), 1, 2)));
    steps(r, 3);
    uint64_t changed_answers = answers_of(level, yard);
    assert_done(wits_instance_save(level, NULL, 0, buffer_write, &changed, &latest_error));
    assert_int_equal(wits_save(r->world, NULL, 0, buffer_write, &plain), WITS_OK);

    assert_done(wits_instance_restore(level, bare.bytes, bare.size, NULL, NULL, &latest_error));
    uint64_t bare_hash = wits_world_hash(r->world);
    assert_refused(wits_instance_restore(level, changed.bytes, changed.size, NULL, NULL, &latest_error), INVALID,
                   "not found");
    assert_refused(wits_instance_restore(level, plain.bytes, plain.size, NULL, NULL, &latest_error), BAD_DATA,
                   "not a save of a world with");
    assert_int_equal(wits_instance_restore(level, changed.bytes, changed.size - 1, the_piece, bridge, NULL),
                     WITS_ERROR_BAD_DATA);
    assert_int_equal(answers_of(level, yard), bare_answers);
    assert_int_equal(wits_world_hash(r->world), bare_hash);

    // The level's own filters are back, so mud costs no more than ground.
    assert_done(
        wits_navmesh_update(wits_instance_navmesh(level), &(wits_nav_features){&mud, NULL, 1, 0}, NULL, &latest_error));
    assert_near(path_between(wits_instance_navmesh(level), WALKER, POINT(1, 0, 0), POINT(8, 0, 0)).cost, 7, 1e-3);
    assert_done(wits_instance_restore(level, changed.bytes, changed.size, the_piece, bridge, &latest_error));
    assert_int_equal(answers_of(level, yard), changed_answers);
    assert_int_not_equal(wits_world_hash(r->world), bare_hash);
    wits_piece_release(bridge);
    wits_instance_destroy(level);
    buffer_free(&bare);
    buffer_free(&changed);
    buffer_free(&plain);
}

// L30
static void a_door_that_shuts_makes_the_attached_worlds_movers_seek_another_way(void** state)
{
    rig* r = *state;
    const wits_box walls[] = {BOX(-0.5f, 0, -10, 0.5f, 3, -1), BOX(-0.5f, 0, 1, 0.5f, 3, 10)};
    wits_instance* level = instance_of_yard(10, walls, 2, NULL);
    assert_done(wits_instance_attach(level, r->world, &latest_error));
    wits_entity walker = add_character(r, POINT(-5, 0, 0));
    wits_move_desc move;
    wits_move_defaults(&move, sizeof move);
    move.point = POINT(5, 0, 0);
    assert_int_equal(wits_mover_configure(r->world, walker, NULL), WITS_OK);
    assert_int_equal(wits_move_to(r->world, walker, &move, NULL), WITS_OK);
    for (int shut = 0; shut < 2; shut++) {
        if (shut) {
            set_obstacle(level, solid(0, wits_prism_box(BOX(-0.1f, 0, -1, 0.1f, 2, 1), 0)));
        }
        steps(r, 2);
        wits_move_info info;
        assert_int_equal(wits_move_get(r->world, walker, &info, sizeof info), WITS_OK);
        assert_int_equal(info.partial != 0, shut);
    }
    wits_instance_destroy(level);
}

int main(void)
{
    enter_scratch_folder("shared_worlds");
    bake_heist();
    definitions = contents_of("heist.witsbake");
    baked = contents_of("heist.witslevel");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_worlds_with_their_own_doors_give_their_serial_hashes),
        cmocka_unit_test(worlds_that_share_one_navmesh_and_collider_give_theirs_too),
        cmocka_unit_test(a_path_outlasts_another_threads_calls_with_the_same_worker_index),
        cmocka_unit_test(a_restored_game_goes_on_as_the_saved_one_did),
        RIG_TEST(a_save_holds_every_kind_of_change_and_is_restored_whole_or_not_at_all),
        RIG_TEST(a_door_that_shuts_makes_the_attached_worlds_movers_seek_another_way),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    buffer_free(&definitions);
    buffer_free(&baked);
    return failures;
}
