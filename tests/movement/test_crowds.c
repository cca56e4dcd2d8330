// Crowds on real navmeshes. The bodies slide along no edge, so it is wits that keeps them on the ground.
#include "movement/crowd_host.h"

#include "wits/adapters/level.h"
#include "wits/adapters/recast.h"
#include "wits/adapters/threads.h"

#include <math.h>
#include <stdio.h>

#define DT (1.0f / 30)
#define MOST_AGENTS 200
// A mover may cut a corner by its waypoint_radius, and the navmesh keeps 0.4 m from any wall.
#define MOST_OFF 0.06f

static const wits_walker walker = {0.4f, 1.8f, 0};

typedef struct crowd {
    rig* r;
    wits_navmesh* navmesh;
    wits_entity agents[MOST_AGENTS];
    wits_transform bodies[MOST_AGENTS];
    uint32_t count;
    float furthest_off; // How far any body has been from the navmesh.
    float seconds;
    uint32_t overlaps; // Pairs nearer than nine tenths of their radii, summed over the steps.
} crowd;

static wits_navmesh* build_navmesh(wits_level* level)
{
    wits_navmesh* navmesh;
    assert_int_equal(wits_navmesh_create(wits_level_mesh(level), NULL, &navmesh, NULL), WITS_OK);
    wits_level_destroy(level);
    return navmesh;
}

static crowd gather(rig* r, wits_navmesh* navmesh)
{
    assert_ok(r, wits_set_navigation(r->world, wits_navmesh_navigation(navmesh)));
    return (crowd){.r = r, .navmesh = navmesh};
}

static void send(crowd* c, wits_vec3 from, wits_vec3 to)
{
    wits_entity agent = add_mover(c->r, from);
    SET_MOVER(c->r, agent, avoidance, true);
    assert_int_not_equal(ask_move(c->r, agent, to_point(to)).status, WITS_REQUEST_FAILED);
    c->bodies[c->count].position = from;
    c->agents[c->count++] = agent;
}

static void send_at_random(crowd* c, uint64_t seed)
{
    while (c->count < MOST_AGENTS) {
        wits_vec3 from, to;
        assert_true(wits_navmesh_random_point(c->navmesh, walker, false, &seed, &from));
        assert_true(wits_navmesh_random_point(c->navmesh, walker, false, &seed, &to));
        send(c, from, to);
    }
}

// Returns whether anyone is still on the way.
static bool step_crowd(crowd* c)
{
    wits_steering steering[MOST_AGENTS];
    step_by(c->r, DT);
    assert_ok(c->r, wits_get_steering(c->r->world, c->agents, steering, c->count));
    const wits_navigation* navigation = wits_navmesh_navigation(c->navmesh);
    bool busy = false;
    for (uint32_t i = 0; i < c->count; i++) {
        wits_transform* body = &c->bodies[i];
        *body = (wits_transform){body->position, steering[i].desired_facing, steering[i].desired_velocity};
        if (steering[i].state == WITS_MOVER_IDLE) {
            continue;
        }
        busy = true;
        wits_vec3 from = body->position;
        wits_vec3 to = AT(from.x + body->velocity.x * DT, from.y, from.z + body->velocity.z * DT);
        wits_hit ground;
        navigation->project(navigation->user, 0, &(wits_projection){walker, to, 0.5f, 1, 1}, 1, &ground);
        assert_true(ground.hit);
        body->position = ground.position;
        c->furthest_off = fmaxf(c->furthest_off, gap_between(to, body->position));
        body->position = AT(to.x, body->position.y, to.z);
        for (uint32_t j = 0; j < i; j++) {
            wits_vec3 other = c->bodies[j].position;
            c->overlaps += fabsf(other.x - to.x) < 0.72f && fabsf(other.y - to.y) < 1 && gap_between(other, to) < 0.72f;
        }
    }
    assert_ok(c->r, wits_set_transforms(c->r->world, c->agents, c->bodies, c->count));
    c->seconds += DT;
    return busy;
}

static uint32_t run_crowd(crowd* c, float most_seconds)
{
    while (step_crowd(c) && c->seconds < most_seconds) {
    }
    uint32_t arrivals = 0;
    for (uint32_t i = 0; i < c->count; i++) {
        arrivals += move_of(c->r, c->agents[i]).reached_goal;
    }
    print_message("%u of %u arrived in %.1f s, at most %.3f m off the navmesh, with %.2f overlaps a step\n", arrivals,
                  c->count, c->seconds, c->furthest_off, (float)c->overlaps * DT / c->seconds);
    return arrivals;
}

// X9
static void two_hundred_agents_all_arrive_on_each_level(void** state)
{
    (void)state;
    const char* const levels[] = {"dungeon.obj", "nav_test.obj", "undulating.obj",
                                  "tdm_map.glb", "zdm2.glb",     "demolevel.fbx"};
    for (uint32_t i = 0; i < WITS_COUNT(levels); i++) {
        char path[64];
        snprintf(path, sizeof path, "data/levels/%s", levels[i]);
        if (!shared_file(path)) {
            skip();
        }
        wits_level* level = wits_level_create();
        assert_int_equal(wits_level_add_file(level, shared_file(path), 0, WITS_UP_FROM_FILE, NULL), WITS_OK);
        crowd c = gather(rig_create(NULL), build_navmesh(level));
        send_at_random(&c, 1);
        assert_int_equal(run_crowd(&c, 180), MOST_AGENTS);
        assert_true(c.furthest_off <= MOST_OFF);
        rig_destroy(c.r);
        wits_navmesh_destroy(c.navmesh);
    }
}

// Two rooms, with a door 2 m wide in the wall between them.
static wits_navmesh* build_two_rooms(void)
{
    const wits_box boxes[] = {
        {{-15, -1, -10}, {15, 0, 10}}, {{-0.25f, 0, -10}, {0.25f, 3, -1}}, {{-0.25f, 0, 1}, {0.25f, 3, 10}}};
    wits_level* level = wits_level_create();
    for (uint32_t i = 0; i < WITS_COUNT(boxes); i++) {
        assert_int_equal(wits_level_add_box(level, boxes[i], NULL), WITS_OK);
    }
    return build_navmesh(level);
}

// X9
static void fifty_agents_swap_sides_through_one_door(void** state)
{
    crowd c = gather(*state, build_two_rooms());
    for (int i = 0; i < 50; i++) {
        int rank = i % 25 / 5;
        float side = i < 25 ? 1.0f : -1.0f, x = side * (4 + 2 * (float)rank), z = 2 * (float)(i % 5 - 2);
        send(&c, AT(x, 0, z), AT(-x, 0, z));
    }
    assert_int_equal(run_crowd(&c, 60), 50);
    assert_true(c.furthest_off <= MOST_OFF);
    wits_navmesh_destroy(c.navmesh);
}

// X9
static void one_that_stands_on_the_corner_of_a_wall_is_walked_round(void** state)
{
    wits_level* level = wits_level_create();
    assert_int_equal(wits_level_add_box(level, (wits_box){{-9, -1, -9}, {9, 0, 9}}, NULL), WITS_OK);
    assert_int_equal(wits_level_add_box(level, (wits_box){{-0.25f, 0, -9}, {0.25f, 3, 0}}, NULL), WITS_OK);
    crowd c = gather(*state, build_navmesh(level));
    send(&c, AT(-0.5f, 0, 0.5f), AT(-0.5f, 0, 0.5f));
    send(&c, AT(-4, 0, -4), AT(4, 0, -4));
    assert_int_equal(run_crowd(&c, 4), 2); // With nobody in the way it takes 3 s.
    assert_int_equal(c.overlaps, 0);
    wits_navmesh_destroy(c.navmesh);
}

// X9, X10, M6
static void a_crowd_is_the_same_on_two_threads_and_across_a_save(void** state)
{
    wits_navmesh* navmesh = build_two_rooms();
    wits_pool* pool;
    assert_int_equal(wits_pool_create(2, &pool, NULL), WITS_OK);
    crowd one = gather(*state, navmesh), two = gather(rig_create(NULL), navmesh);
    assert_ok(two.r, wits_set_jobs(two.r->world, wits_pool_jobs(pool)));
    send_at_random(&one, 5);
    send_at_random(&two, 5);
    for (int step = 1; step <= 150; step++) {
        step_crowd(&one);
        step_crowd(&two);
        if (step % 40 == 0) {
            save_and_restore(two.r, two.r);
        }
    }
    assert_true(wits_world_hash(one.r->world) == wits_world_hash(two.r->world));
    rig_destroy(two.r);
    wits_pool_destroy(pool);
    wits_navmesh_destroy(navmesh);
}

// Plays a scene and checks what must hold in all of them. The caller destroys the game.
static scene_game* play_scene(const crowd_scene* scene, wits_navmesh* navmesh, uint32_t backend, float rate)
{
    scene_game* game = scene_game_create(scene, navmesh, backend);
    scene_game_play(game, 1 / rate);
    const scene_figures* figures = &game->figures;
    print_message("%s at %.0f Hz on backend %u: %u arrivals, %u reversals, deepest %.2f, %.3f m off, still at %.1f s\n",
                  scene->name, rate, backend, figures->arrivals, figures->reversals, figures->deepest,
                  game->furthest_off, figures->last_walk);
    assert_true(figures->deepest <= 0.3f);
    assert_int_equal(figures->arrivals, scene->count - scene->has_player);
    assert_true(figures->reversals <= 4 * scene->count);
    // Probes can miss a corner that a short step cuts. The navmesh keeps twice this far from any wall.
    assert_true(game->furthest_off <= (backend == ALL_CALLBACKS ? MOST_OFF : 0.2f));
    assert_int_equal(game->ends[WITS_MOVE_BLOCKED] + game->ends[WITS_MOVE_INVALID], 0);
    return game;
}

// N51, N53, N57, N59
static void hard_scenes_are_played_without_overlap_or_deadlock_at_any_step_rate(void** state)
{
    (void)state;
    static crowd_scene scene;
    const float rates[] = {10, 60, 240};
    for (uint32_t which = 0; which < SCENE_COUNT; which++) {
        scene_make(&scene, which, 0);
        wits_navmesh* navmesh = scene_navmesh(&scene);
        for (uint32_t i = 0; i < WITS_COUNT(rates) && rates[i] * (float)scene.count <= 12000; i++) {
            scene_make(&scene, which, 100 + i);
            scene_game* game = play_scene(&scene, navmesh, ALL_CALLBACKS, rates[i]);
            if (!scene.has_player) {
                assert_int_equal(game->ends[WITS_MOVE_SUCCESS], scene.count);
                assert_true(game->figures.last_walk < scene.seconds - 1);
            }
            scene_game_destroy(game);
        }
        wits_navmesh_destroy(navmesh);
    }
}

// N59
static void a_crowd_that_comes_from_one_side_packs_round_its_goal(void** state)
{
    (void)state;
    static crowd_scene scene;
    scene_make(&scene, SCENE_ONE_GOAL, 0);
    wits_navmesh* navmesh = scene_navmesh(&scene);
    for (uint64_t seed = 1; seed <= 3; seed++) {
        scene_make(&scene, SCENE_ONE_GOAL, seed);
        scene_game* game = play_scene(&scene, navmesh, ALL_CALLBACKS, 30);
        // Two hundred fill a disc of 7 m.
        uint32_t outside = 0;
        for (uint32_t i = 0; i < scene.count; i++) {
            outside += scene_distance(game->figures.positions[i], scene.agents[i].goal) > 8;
        }
        assert_in_range(outside, 0, 8);
        scene_game_destroy(game);
    }
    wits_navmesh_destroy(navmesh);
}

// N57, N63
static void two_groups_pass_a_door_or_a_passage_on_any_backend(void** state)
{
    (void)state;
    static crowd_scene scene;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        uint64_t random = seed;
        scene_make(&scene, SCENE_DOOR, seed);
        scene.count = 0;
        scene.box_count = 1;
        scene_divide(&scene, seed % 2 ? 0.5f : 5, 1.9f + 0.6f * scene_random(&random));
        scene_swap_blocks(&scene, 2, 6, &random);
        wits_navmesh* navmesh = scene_navmesh(&scene);
        for (uint32_t backend = 0; backend < BACKEND_COUNT; backend++) {
            scene_game_destroy(play_scene(&scene, navmesh, backend, seed % 3 ? 30 : 10));
        }
        wits_navmesh_destroy(navmesh);
    }
}

// N64, X10
static void giving_way_is_the_same_on_two_threads_and_across_a_save(void** state)
{
    (void)state;
    static crowd_scene scene;
    wits_pool* pool;
    assert_int_equal(wits_pool_create(2, &pool, NULL), WITS_OK);
    for (uint32_t i = 0; i < 2; i++) {
        uint64_t seed = 7;
        scene_make(&scene, i == 0 ? SCENE_DOOR : SCENE_MOB, seed);
        scene_swap_blocks(&scene, 4, 14, &seed);
        wits_navmesh* navmesh = scene_navmesh(&scene);
        scene_game* one = scene_game_create(&scene, navmesh, i == 0 ? PATHS_ONLY : ALL_CALLBACKS);
        scene_game* two = scene_game_create(&scene, navmesh, i == 0 ? PATHS_ONLY : ALL_CALLBACKS);
        assert_ok(two->r, wits_set_jobs(two->r->world, wits_pool_jobs(pool)));
        for (int step = 1; step <= 200; step++) {
            scene_game_step(one, 0.1f);
            scene_game_step(two, 0.1f);
            if (step % 7 == 0) {
                save_and_restore(two->r, two->r);
            }
        }
        assert_memory_equal(one->positions, two->positions, sizeof one->positions);
        scene_game_destroy(one);
        scene_game_destroy(two);
        wits_navmesh_destroy(navmesh);
    }
    wits_pool_destroy(pool);
}

// N15
static void a_door_that_shuts_stops_only_those_who_would_pass_it(void** state)
{
    crowd c = gather(*state, build_two_rooms());
    send(&c, AT(-12, 0, 0), AT(12, 0, 0));
    send(&c, AT(-12, 0, -8), AT(-12, 0, 8));
    step_crowd(&c);
    wits_nav_volume door = {.box = {{-0.25f, 0, -1}, {0.25f, 3, 1}}, .blocked = true};
    assert_int_equal(wits_navmesh_update(c.navmesh, &(wits_nav_features){&door, NULL, 1, 0}, NULL, NULL), WITS_OK);
    uint32_t affected;
    assert_ok(c.r, wits_invalidate_paths_in(c.r->world, door.box.min, door.box.max, false, &affected));
    assert_int_equal(affected, 1);
    run_crowd(&c, 20);
    assert_string_equal(results(c.r), "partial success");
    wits_navmesh_destroy(c.navmesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(two_hundred_agents_all_arrive_on_each_level),
        RIG_TEST(fifty_agents_swap_sides_through_one_door),
        RIG_TEST(one_that_stands_on_the_corner_of_a_wall_is_walked_round),
        RIG_TEST(a_crowd_is_the_same_on_two_threads_and_across_a_save),
        cmocka_unit_test(hard_scenes_are_played_without_overlap_or_deadlock_at_any_step_rate),
        cmocka_unit_test(a_crowd_that_comes_from_one_side_packs_round_its_goal),
        cmocka_unit_test(two_groups_pass_a_door_or_a_passage_on_any_backend),
        cmocka_unit_test(giving_way_is_the_same_on_two_threads_and_across_a_save),
        RIG_TEST(a_door_that_shuts_stops_only_those_who_would_pass_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
