#include "movement/crowd_host.h"

#include <stdlib.h>

static const wits_walker scene_walker = {0.4f, 1.8f, 0};

wits_navmesh* scene_navmesh(const crowd_scene* scene)
{
    wits_level* level = wits_level_create();
    for (uint32_t i = 0; i < scene->box_count; i++) {
        assert_int_equal(wits_level_add_box(level, scene->boxes[i], NULL), WITS_OK);
    }
    wits_navmesh* navmesh;
    assert_int_equal(wits_navmesh_create(wits_level_mesh(level), NULL, &navmesh, NULL), WITS_OK);
    wits_level_destroy(level);
    return navmesh;
}

static bool is_player(const scene_game* game, uint32_t i)
{
    return game->scene->has_player && i == 0;
}

static void send_agent(scene_game* game, uint32_t i)
{
    wits_move_desc move = game->scene->has_player ? to_entity(game->agents[0]) : to_point(game->scene->agents[i].goal);
    assert_int_not_equal(ask_move(game->r, game->agents[i], move).status, WITS_REQUEST_FAILED);
}

scene_game* scene_game_create(const crowd_scene* scene, wits_navmesh* navmesh, uint32_t backend)
{
    scene_game* game = calloc(1, sizeof *game);
    assert_non_null(game);
    rig* r = game->r = rig_create(NULL);
    game->scene = scene;
    game->navmesh = navmesh;
    wits_navigation all = *wits_navmesh_navigation(navmesh);
    wits_navigation some = {.struct_size = sizeof some,
                            .thread_safe = all.thread_safe,
                            .find_paths = all.find_paths,
                            .project = backend <= PROJECT_ONLY ? all.project : NULL,
                            .rays = backend <= NO_WALLS ? all.rays : NULL,
                            .user = all.user};
    assert_ok(r, wits_set_navigation(r->world, backend == ALL_CALLBACKS ? &all : &some));
    for (uint32_t i = 0; i < scene->count; i++) {
        wits_entity_desc desc;
        wits_entity_defaults(&desc, sizeof desc);
        desc.position = game->positions[i] = is_player(game, i) ? scene_player_at(0) : scene->agents[i].start;
        desc.radius = scene->agents[i].radius;
        desc.height = 1.8f;
        desc.is_character = true;
        assert_ok(r, wits_entity_create(r->world, &desc, &game->agents[i]));
        if (!is_player(game, i)) {
            assert_ok(r, wits_mover_configure(r->world, game->agents[i], NULL));
            SET_MOVER(r, game->agents[i], max_speed, scene->agents[i].speed);
            send_agent(game, i);
        }
    }
    return game;
}

void scene_game_destroy(scene_game* game)
{
    rig_destroy(game->r);
    free(game);
}

static void note_distance_from_ground(scene_game* game, wits_vec3 at)
{
    const wits_navigation* navigation = wits_navmesh_navigation(game->navmesh);
    wits_hit ground;
    navigation->project(navigation->user, 0, &(wits_projection){scene_walker, at, 5, 1, 1}, 1, &ground);
    assert_true(ground.hit);
    game->furthest_off = fmaxf(game->furthest_off, gap_between(at, ground.position));
}

void scene_game_step(scene_game* game, float dt)
{
    rig* r = game->r;
    const crowd_scene* scene = game->scene;
    assert_ok(r, wits_step(r->world, dt));
    uint32_t count;
    const wits_event* events = wits_events(r->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        game->ends[events[i].code % WITS_MOVE_RESULT_COUNT] += events[i].kind == WITS_EVENT_MOVE_FINISHED;
    }
    obey(r, dt);
    if (scene->has_player) {
        wits_vec3 from = game->positions[0], to = scene_player_at(game->figures.time + dt);
        wits_transform player = {to, AT(0, 0, 1), AT((to.x - from.x) / dt, 0, (to.z - from.z) / dt)};
        assert_ok(r, wits_set_transforms(r->world, game->agents, &player, 1));
    }
    bool gives_orders = scene->has_player && game->figures.time >= game->next_orders;
    game->next_orders += gives_orders ? 0.25f : 0;
    for (uint32_t i = 0; i < scene->count; i++) {
        wits_vec3 at = position_of(r, game->agents[i]);
        if (scene->box_count > 1 && gap_between(at, game->positions[i]) > 0) {
            note_distance_from_ground(game, at);
        }
        game->positions[i] = at;
        if (gives_orders && i > 0 && move_of(r, game->agents[i]).state == WITS_MOVER_IDLE) {
            send_agent(game, i);
        }
    }
    scene_measure(&game->figures, scene, game->positions, dt);
}

void scene_game_play(scene_game* game, float dt)
{
    uint32_t listed = 1;
    while (game->figures.time < game->scene->seconds && (listed > 0 || game->scene->has_player)) {
        scene_game_step(game, dt);
        wits_active_steering(game->r->world, &listed);
    }
}
