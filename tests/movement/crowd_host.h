// A small game for the crowd tests: bodies on a real navmesh, which wits sees whole or through fewer callbacks.
#pragma once
#include "movement/crowd_scenes.h"
#include "movement/host.h"

#include "wits/adapters/recast.h"

// Which callbacks the game's navigation has, beside `find_paths`.
enum { ALL_CALLBACKS, NO_WALLS, PROJECT_ONLY, PATHS_ONLY, BACKEND_COUNT };

typedef struct scene_game {
    rig* r;
    const crowd_scene* scene;
    wits_navmesh* navmesh;
    wits_entity agents[SCENE_MOST_AGENTS];
    wits_vec3 positions[SCENE_MOST_AGENTS];
    scene_figures figures;
    float furthest_off; // How far any body has been from the navmesh. Nothing but wits keeps it on.
    float next_orders;
    uint32_t ends[WITS_MOVE_RESULT_COUNT]; // How many moves have ended with each result.
} scene_game;

wits_navmesh* scene_navmesh(const crowd_scene* scene);

// Makes a world with the scene's agents, whose movers have the default options, and sends them off.
scene_game* scene_game_create(const crowd_scene* scene, wits_navmesh* navmesh, uint32_t backend);
void scene_game_destroy(scene_game* game);
void scene_game_step(scene_game* game, float dt);
// Steps until the scene's time is up, or no agent has anything left to do.
void scene_game_play(scene_game* game, float dt);
