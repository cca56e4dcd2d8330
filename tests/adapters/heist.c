#include "heist.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DT 0.05f
#define THIEF_SPEED 4.0f
#define CRATE_ID 100

static const wits_walker body = {0.4f, 1.8f, 0};

static void require(const heist* game, wits_result result)
{
    if (result != WITS_OK) {
        fprintf(stderr, "heist: error %d at step %u: %s\n", result, game->progress.step, wits_last_error(game->world));
        exit(1);
    }
}

heist heist_begin(const void* definitions, size_t size, wits_instance* level, uint32_t door_step)
{
    static const struct {
        const char *agent, *group;
        wits_vec3 position;
        float yaw;
    } cast[] = {
        {"guard", NULL, {-5, 0, -3}, 90},     {"camera", NULL, {16.5f, 0, 6}, 270},
        {"soldier", "red", {6, 0, -5.5f}, 0}, {"soldier", "red", {8, 0, -5.5f}, 180},
        {"visitor", NULL, {-3, 0, 4}, 0},     {"visitor", NULL, {3, 0, 4}, 0},
        {"bench", NULL, {-6, 0, 5}, 0},       {"exit", NULL, {-20, 0, -12.5f}, 0},
        {"exit", NULL, {20, 0, -12.5f}, 0},   {"dog", NULL, {-19, 0, -4}, 0},
    };
    heist game = {.level = level, .door_step = door_step};
    require(&game, wits_world_create(NULL, &game.world));
    require(&game, wits_load_baked(game.world, definitions, size));
    require(&game, wits_instance_attach(level, game.world, NULL));
    wits_events_subscribe(game.world, UINT64_MAX);
    wits_entity_desc desc;
    wits_entity_defaults(&desc, sizeof desc);
    desc.position = (wits_vec3){-20, 0, -12.5f};
    desc.team = 2;
    desc.is_character = true;
    require(&game, wits_entity_create(game.world, &desc, &game.thief));
    for (uint32_t i = 0; i < WITS_COUNT(cast); i++) {
        wits_entity_defaults(&desc, sizeof desc);
        desc.position = cast[i].position;
        desc.forward = wits_yaw_direction(cast[i].yaw);
        desc.group = cast[i].group ? wits_name_of(cast[i].group) : 0;
        require(&game, wits_spawn(game.world, wits_name_of(cast[i].agent), &desc, &(wits_entity){0}));
    }
    return game;
}

static void slide(const heist* game, wits_transform* place, wits_vec3 velocity)
{
    wits_vec3 from = place->position, to = {from.x + velocity.x * DT, from.y, from.z + velocity.z * DT};
    wits_navmesh_move(wits_instance_navmesh(game->level), body, from, to, &place->position);
    wits_collider_ground(wits_instance_collider(game->level), place->position, 1, 1, &place->position.y);
    place->velocity = (wits_vec3){(place->position.x - from.x) / DT, 0, (place->position.z - from.z) / DT};
}

// He heads for each stop in turn, and so waits at the vault's door until it opens.
static void walk_thief(heist* game)
{
    static const wits_vec3 stops[] = {{-14, 0, -8}, {-14, 0, 3}, {-9, 0, 7}, {10, 0, 10.5f}, {0, 0, -2}, {20, 0, 10}};
    wits_transform place;
    require(game, wits_get_transforms(game->world, &game->thief, &place, 1));
    const wits_navigation* navigation = wits_navmesh_navigation(wits_instance_navmesh(game->level));
    wits_trip trip = {body, place.position, stops[game->progress.next_stop % WITS_COUNT(stops)], 0};
    wits_path path;
    navigation->find_paths(navigation->user, 0, &trip, 1, &path);
    if (path.status != WITS_PATH_COMPLETE) {
        return;
    }
    float x = path.points[1].position.x - trip.from.x, z = path.points[1].position.z - trip.from.z;
    float way = sqrtf(x * x + z * z) + 1e-6f, speed = fminf(THIEF_SPEED, way / DT);
    game->progress.next_stop += path.cost < 0.5f;
    slide(game, &place, (wits_vec3){x / way * speed, 0, z / way * speed});
    require(game, wits_set_transforms(game->world, &game->thief, &place, 1));
}

static void move_agents(heist* game)
{
    uint32_t count;
    const wits_steering* steering = wits_active_steering(game->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        wits_transform place;
        require(game, wits_get_transforms(game->world, &steering[i].agent, &place, 1));
        if (steering[i].state == WITS_MOVER_MOVING) {
            slide(game, &place, steering[i].desired_velocity);
        } else {
            place.velocity = (wits_vec3){0, 0, 0};
        }
        place.forward = steering[i].desired_facing;
        require(game, wits_set_transforms(game->world, &steering[i].agent, &place, 1));
        if (steering[i].sets_look) {
            require(game, wits_entity_set_look(game->world, steering[i].agent, steering[i].desired_look));
        }
    }
}

// The vault opens, and from then on a crate and a barrel are pushed about the yard.
static void change_level(heist* game)
{
    uint32_t step = game->progress.step;
    if (game->door_step == 0 || step < game->door_step) {
        return;
    }
    if (step == game->door_step) {
        const wits_obstacle* door = wits_instance_find_obstacle(game->level, wits_name_of("vault_door"));
        require(game, door ? wits_instance_set_open(game->level, door->id, true, NULL) : WITS_ERROR_INVALID);
    }
    if (step % 25 == 0) {
        float shift = (float)(step % 400) / 50;
        wits_obstacle props[2] = {{.id = CRATE_ID, .channels = WITS_ALL_CHANNELS, .blocks_walking = true}};
        props[1] = props[0];
        props[1].id++;
        props[0].shape = wits_prism_box((wits_box){{shift - 7, 0, -12}, {shift - 4, 2, -11}}, (float)step);
        props[1].shape = wits_prism_cylinder((wits_vec3){13, 0, -2 - shift}, 0.7f, 2);
        require(game, wits_instance_set_obstacles(game->level, props, 2, NULL));
    }
}

static uint64_t folded(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x100000001b3u;
    return hash ^ hash >> 29;
}

static void note_events(heist* game)
{
    uint32_t count;
    const wits_event* events = wits_events(game->world, &count);
    for (const wits_event* event = events; event < events + count; event++) {
        uint32_t position[3];
        memcpy(position, &event->position, sizeof position);
        const uint64_t words[] = {event->id,       event->cause, event->kind, event->agent.id,
                                  event->other.id, event->name,  event->code, event->detail,
                                  position[0],     position[1],  position[2]};
        for (uint32_t i = 0; i < WITS_COUNT(words); i++) {
            game->progress.hash = folded(game->progress.hash, words[i]);
        }
        game->progress.sightings += event->kind == WITS_EVENT_TARGET_UPDATED && event->other.id == game->thief.id;
        game->progress.arrivals += event->kind == WITS_EVENT_MOVE_FINISHED;
    }
}

void heist_run_to(heist* game, uint32_t step)
{
    while (game->progress.step < step) {
        game->progress.step++;
        change_level(game);
        walk_thief(game);
        require(game, wits_step(game->world, DT));
        note_events(game);
        move_agents(game);
    }
}

uint64_t heist_hash(const heist* game)
{
    return folded(game->progress.hash, wits_world_hash(game->world));
}
