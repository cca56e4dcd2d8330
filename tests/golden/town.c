#include "golden/town.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DT 0.05f
#define PILLAR_RADIUS 1.5f

// Round pillars, 12 metres apart.
enum { PILLARS = 16 };

static wits_vec3 pillar(uint32_t index)
{
    uint32_t column = index % 4, row = index / 4;
    return (wits_vec3){(float)column * 12 - 18, 0, (float)row * 12 - 18};
}

// The first pillar that the segment touches, or PILLARS. `nearest` gets the segment's nearest point to its axis.
static uint32_t find_pillar(wits_vec3 from, wits_vec3 to, wits_vec3* nearest)
{
    float dx = to.x - from.x, dz = to.z - from.z, length_squared = dx * dx + dz * dz;
    uint32_t i = 0;
    for (; i < PILLARS; i++) {
        wits_vec3 axis = pillar(i);
        float along = length_squared > 0 ? ((axis.x - from.x) * dx + (axis.z - from.z) * dz) / length_squared : 0;
        along = along < 0 ? 0 : along > 1 ? 1 : along;
        *nearest = (wits_vec3){from.x + dx * along, 0, from.z + dz * along};
        float x = nearest->x - axis.x, z = nearest->z - axis.z;
        if (x * x + z * z < PILLAR_RADIUS * PILLAR_RADIUS) {
            break;
        }
    }
    return i;
}

static void occluded(void* user, uint32_t worker, const wits_ray* rays, uint32_t count, uint8_t* blocked)
{
    (void)user, (void)worker;
    for (uint32_t i = 0; i < count; i++) {
        wits_vec3 nearest;
        blocked[i] = find_pillar(rays[i].from, rays[i].to, &nearest) < PILLARS;
    }
}

// A path bends once, round one pillar. `user` holds each worker's waypoints.
static void find_paths(void* user, uint32_t worker, const wits_trip* trips, uint32_t count, wits_path* paths)
{
    wits_waypoint** own = (wits_waypoint**)user + worker;
    free(*own);
    wits_waypoint* points = *own = calloc((size_t)count * 3 + 1, sizeof *points);
    if (!points) {
        abort();
    }
    for (uint32_t i = 0; i < count; i++, points += 3) {
        wits_vec3 nearest;
        uint32_t used = 0, in_the_way = find_pillar(trips[i].from, trips[i].to, &nearest);
        points[used++].position = trips[i].from;
        if (in_the_way < PILLARS) {
            wits_vec3 axis = pillar(in_the_way);
            float x = nearest.x - axis.x, z = nearest.z - axis.z;
            float scale = 2 * PILLAR_RADIUS / (sqrtf(x * x + z * z) + 0.01f);
            points[used++].position = (wits_vec3){axis.x + x * scale, 0, axis.z + z * scale};
        }
        points[used++].position = trips[i].to;
        paths[i] = (wits_path){.status = WITS_PATH_COMPLETE, .point_count = used, .points = points};
    }
}

static bool is_thief(uint32_t index)
{
    return index % 9 == 8;
}

// Thieves run in circles.
static wits_transform thief_at(uint32_t index, uint64_t step)
{
    float yaw = (float)index * 37 + (float)step * 0.7f, radius = 6 + (float)index / 4;
    wits_vec3 out = wits_yaw_direction(yaw), ahead = wits_yaw_direction(yaw + 90);
    return (wits_transform){{out.x * radius, 0, out.z * radius}, ahead, {ahead.x * 3, 0, ahead.z * 3}};
}

static void populate(wits_world* world)
{
    for (uint32_t i = 0; i < TOWN_POPULATION; i++) {
        wits_name agent = wits_name_of(is_thief(i) ? "thief" : i % 2 ? "villager" : "guard");
        wits_entity_desc desc;
        wits_entity_defaults(&desc, sizeof desc);
        golden_require(world, wits_agent_properties(world, agent, &desc));
        wits_vec3 out = wits_yaw_direction((float)i * 137.5f);
        float radius = 3 * sqrtf((float)i + 1);
        desc.position = is_thief(i) ? thief_at(i, 0).position : (wits_vec3){out.x * radius, 0, out.z * radius};
        desc.forward = wits_yaw_direction((float)i * 61);
        wits_entity entity;
        golden_require(world, wits_spawn(world, agent, &desc, &entity));
        if (!is_thief(i)) {
            golden_require(world, wits_key_set(world, entity, wits_name_of("home"), wits_vector_value(desc.position)));
        }
    }
}

static void play_thieves(wits_world* world, const wits_entity* people)
{
    uint64_t step = wits_step_count(world);
    for (uint32_t i = 0; i < TOWN_POPULATION; i++) {
        if (!is_thief(i)) {
            continue;
        }
        wits_transform body = thief_at(i, step);
        golden_require(world, wits_set_transforms(world, &people[i], &body, 1));
        if ((step + i) % 48 == 0) {
            wits_noise_report noise;
            wits_noise_report_defaults(&noise, sizeof noise);
            noise.position = body.position;
            noise.instigator = people[i];
            golden_require(world, wits_report_noise(world, &noise));
        }
    }
}

static void move_bodies(wits_world* world)
{
    uint32_t count;
    for (const wits_steering* wish = wits_active_steering(world, &count); count > 0; wish++, count--) {
        wits_transform body;
        golden_require(world, wits_get_transforms(world, &wish->agent, &body, 1));
        body.velocity = wish->desired_velocity;
        body.forward = wish->desired_facing;
        body.position.x += body.velocity.x * DT;
        body.position.z += body.velocity.z * DT;
        golden_require(world, wits_set_transforms(world, &wish->agent, &body, 1));
        if (wish->sets_look) {
            golden_require(world, wits_entity_set_look(world, wish->agent, wish->desired_look));
        }
    }
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

static void tally_events(const wits_world* world, town_outcome* outcome)
{
    uint32_t count;
    for (const wits_event* event = wits_events(world, &count); count > 0; event++, count--) {
        const float numbers[] = {event->number, event->position.x, event->position.z, event->value.number};
        uint32_t bits[4];
        memcpy(bits, numbers, sizeof bits);
        const uint64_t words[] = {event->id,   event->cause, event->kind, event->agent.id, event->other.id,
                                  event->name, bits[0],      bits[1],     bits[2],         bits[3]};
        for (uint32_t i = 0; i < WITS_COUNT(words); i++) {
            outcome->hash = mix(outcome->hash, words[i]);
        }
        outcome->kinds |= WITS_EVENT_BIT(event->kind);
    }
}

static wits_world* open_town(const town_desc* desc, wits_waypoint** waypoints)
{
    wits_world_desc settings;
    wits_world_defaults(&settings, sizeof settings);
    settings.scalar = desc->scalar;
    settings.rng_key = 2026;
    wits_world* world;
    golden_require(NULL, wits_world_create(&settings, &world));
    wits_physics physics = {.struct_size = sizeof physics, .thread_safe = true, .occluded = occluded};
    wits_navigation navigation = {
        .struct_size = sizeof navigation, .thread_safe = true, .find_paths = find_paths, .user = waypoints};
    golden_require(world, wits_set_physics(world, &physics));
    golden_require(world, wits_set_navigation(world, &navigation));
    golden_require(world, wits_set_jobs(world, desc->jobs));
    golden_require(world, wits_load_baked(world, desc->definitions.data, desc->definitions.size));
    wits_events_subscribe(world, WITS_ALL_EVENTS);
    return world;
}

static wits_recorder* start_recording(wits_world* world, const wits_entity* people, golden_bytes* recording)
{
    wits_recorder_desc desc;
    wits_recorder_defaults(&desc, sizeof desc);
    desc.write = golden_append;
    desc.user = recording;
    wits_recorder* recorder;
    golden_require(world, wits_recorder_create(world, &desc, &recorder));
    golden_require(world, wits_watch(world, people[0], true));
    golden_require(world, wits_watch(world, people[1], true));
    return recorder;
}

town_outcome town_run(const town_desc* desc)
{
    town_outcome outcome = {0};
    wits_waypoint* waypoints[WITS_MAX_WORKERS] = {0};
    wits_world* world = open_town(desc, waypoints);
    if (desc->restore) {
        golden_require(world, wits_restore(world, desc->restore->data, desc->restore->size));
        wits_changes(world, &outcome.changes);
    } else {
        populate(world);
    }
    wits_entity people[TOWN_POPULATION] = {0};
    wits_entity_list(world, people, TOWN_POPULATION);
    wits_recorder* recorder = desc->recording ? start_recording(world, people, desc->recording) : NULL;

    for (uint64_t step = wits_step_count(world) + 1; step <= TOWN_LAST_STEP; step++, outcome.steps++) {
        play_thieves(world, people);
        golden_require(world, wits_step(world, DT));
        if (recorder && step <= TOWN_RECORDED_STEPS) {
            golden_require(world, wits_recorder_capture(recorder));
        }
        if (step > TOWN_SAVE_STEP) {
            tally_events(world, &outcome);
        }
        move_bodies(world);
        if (desc->save && step == TOWN_SAVE_STEP) {
            golden_require(world, wits_save(world, NULL, 0, golden_append, desc->save));
        }
    }
    outcome.hash = mix(outcome.hash, wits_world_hash(world));
    if (recorder) {
        wits_recorder_destroy(recorder);
    }
    wits_world_destroy(world);
    for (uint32_t i = 0; i < WITS_MAX_WORKERS; i++) {
        free(waypoints[i]);
    }
    return outcome;
}
