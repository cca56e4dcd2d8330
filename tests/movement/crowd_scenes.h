// Scenes that are hard for a crowd, and the figures that judge one. The tests play them at many step rates, and the
// benchmark `crowd-scenes` plays them beside DetourCrowd, so this is C that also compiles as C++.
#pragma once
#include "wits/adapters/level.h"

#include <math.h>
#include <string.h>

#define SCENE_MOST_AGENTS 200
#define SCENE_PLAYER_SPEED 2.0f

typedef struct scene_agent {
    wits_vec3 start, goal;
    float radius, speed;
} scene_agent;

typedef struct crowd_scene {
    const char* name;
    float seconds;
    wits_box boxes[3];
    uint32_t box_count;
    scene_agent agents[SCENE_MOST_AGENTS];
    uint32_t count;
    bool has_player;    // The first agent is a player, who avoids nobody, and the others chase it.
    float crowd_radius; // With one goal, an agent has arrived if it ends this near. Zero if each has its own.
} crowd_scene;

enum {
    SCENE_CIRCLE,
    SCENE_CROSSING,
    SCENE_DOOR,
    SCENE_CORRIDOR,
    SCENE_ONE_GOAL,
    SCENE_MOB,
    SCENE_MIXED_SIZES,
    SCENE_COUNT
};

static inline wits_vec3 scene_point(float x, float z)
{
    wits_vec3 point = {x, 0, z};
    return point;
}

// From -1 up to 1.
static inline float scene_random(uint64_t* seed)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (float)(*seed >> 40) / (float)(1 << 23) - 1;
}

// Each starts up to 0.1 m off its mark, and walks at 2.7 to 3.3 m/s.
static inline void scene_add(crowd_scene* scene, wits_vec3 start, wits_vec3 goal, float radius, uint64_t* seed)
{
    start.x += 0.1f * scene_random(seed);
    start.z += 0.1f * scene_random(seed);
    scene_agent agent = {start, goal, radius, 3 + 0.3f * scene_random(seed)};
    scene->agents[scene->count++] = agent;
}

// A wall across the floor, `length` thick, with a gap of `width` in it.
static inline void scene_divide(crowd_scene* scene, float length, float width)
{
    wits_box walls[] = {{{-length / 2, 0, -25}, {length / 2, 3, -width / 2}},
                        {{-length / 2, 0, width / 2}, {length / 2, 3, 25}}};
    scene->boxes[scene->box_count++] = walls[0];
    scene->boxes[scene->box_count++] = walls[1];
}

// Two blocks, five abreast, that change places. They begin `distance` from the middle.
static inline void scene_swap_blocks(crowd_scene* scene, uint32_t ranks, float distance, uint64_t* seed)
{
    for (uint32_t i = 0; i < 10 * ranks; i++) {
        uint32_t rank = i / 10;
        float side = i % 2 ? 1.0f : -1.0f, z = 1.5f * ((float)(i / 2 % 5) - 2);
        scene_add(scene, scene_point(side * (distance + 1.5f * (float)rank), z),
                  scene_point(-side * (distance + 1.5f * (float)(ranks - 1 - rank)), z), 0.4f, seed);
    }
}

static inline void scene_swap_circle(crowd_scene* scene, uint32_t count, bool mixed, uint64_t* seed)
{
    const float radii[] = {0.25f, 0.4f, 0.25f, 0.6f, 0.4f, 1.0f};
    for (uint32_t i = 0; i < count; i++) {
        wits_vec3 way = wits_yaw_direction(360 * (float)i / (float)count);
        scene_add(scene, scene_point(15 * way.x, 15 * way.z), scene_point(-15 * way.x, -15 * way.z),
                  mixed ? radii[i % 6] : 0.4f, seed);
    }
}

static inline void scene_make(crowd_scene* scene, uint32_t which, uint64_t seed)
{
    const char* const names[] = {"circle", "crossing", "door", "corridor", "one-goal", "mob", "mixed-sizes"};
    const float seconds[] = {30, 40, 60, 60, 30, 30, 30};
    const wits_box floor = {{-25, -1, -25}, {25, 0, 25}};
    memset(scene, 0, sizeof *scene);
    scene->name = names[which];
    scene->seconds = seconds[which];
    scene->boxes[scene->box_count++] = floor;
    if (which == SCENE_CIRCLE || which == SCENE_MIXED_SIZES) {
        scene_swap_circle(scene, which == SCENE_CIRCLE ? 64 : 48, which == SCENE_MIXED_SIZES, &seed);
    } else if (which == SCENE_CROSSING) {
        for (uint32_t i = 0; i < 50; i++) {
            uint32_t rank = i / 5;
            float along = -6 - 1.5f * (float)rank, across = 1.5f * ((float)(i % 5) - 2);
            scene_add(scene, scene_point(along, across), scene_point(along + 27, across), 0.4f, &seed);
            scene_add(scene, scene_point(across, along), scene_point(across, along + 27), 0.4f, &seed);
        }
    } else if (which == SCENE_DOOR) {
        scene_divide(scene, 0.5f, 1.5f);
        scene_swap_blocks(scene, 5, 6, &seed);
    } else if (which == SCENE_CORRIDOR) {
        scene_divide(scene, 12, 3);
        scene_swap_blocks(scene, 5, 11, &seed);
    } else if (which == SCENE_ONE_GOAL) {
        for (uint32_t i = 0; i < 200; i++) {
            uint32_t rank = i / 20;
            scene_add(scene, scene_point(-8 - 1.5f * (float)rank, 1.5f * ((float)(i % 20) - 9.5f)), scene_point(8, 0),
                      0.4f, &seed);
        }
        scene->crowd_radius = 10;
    } else {
        scene_add(scene, scene_point(0, 0), scene_point(0, 0), 0.4f, &seed);
        scene_swap_circle(scene, 30, false, &seed);
        scene->has_player = true;
        scene->crowd_radius = 4.5f;
    }
}

// The player walks three quarters of a circle, stands while the mob closes in, walks out through it, and stands again.
static inline wits_vec3 scene_player_at(float time)
{
    float degrees = fminf(time, 12) * SCENE_PLAYER_SPEED / 5 * 57.29578f;
    wits_vec3 way = wits_yaw_direction(degrees);
    return scene_point(5 * way.x + SCENE_PLAYER_SPEED * fminf(fmaxf(time - 17, 0), 5), 5 * way.z);
}

// Start from zeros.
typedef struct scene_figures {
    uint32_t overlaps;  // Each time that a pair comes nearer than 90% of its radii.
    uint32_t reversals; // Turns of over 120 degrees between two steps of walking that are under 0.5 s apart.
    uint32_t arrivals;
    float deepest;      // The most that any pair overlapped, as a fraction of its radii.
    float last_arrival; // When the last of those with a goal of their own reached it.
    float last_walk;    // When anyone last walked, which is to go at 0.1 m/s or more.
    float time;
    wits_vec3 positions[SCENE_MOST_AGENTS], directions[SCENE_MOST_AGENTS];
    float walked_at[SCENE_MOST_AGENTS];
    bool arrived[SCENE_MOST_AGENTS];
    bool overlapping[SCENE_MOST_AGENTS][SCENE_MOST_AGENTS];
} scene_figures;

static inline float scene_distance(wits_vec3 a, wits_vec3 b)
{
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

static inline void scene_measure_walk(scene_figures* figures, uint32_t i, wits_vec3 at, float dt)
{
    wits_vec3 before = figures->positions[i], last = figures->directions[i];
    float stride = scene_distance(at, before);
    if (figures->time > dt && stride >= 0.1f * dt) {
        wits_vec3 way = scene_point((at.x - before.x) / stride, (at.z - before.z) / stride);
        figures->reversals += figures->time - figures->walked_at[i] < 0.5f && way.x * last.x + way.z * last.z < -0.5f;
        figures->directions[i] = way;
        figures->last_walk = figures->walked_at[i] = figures->time;
    }
    figures->positions[i] = at;
}

// Call it after each step, with where the bodies are.
static inline void scene_measure(scene_figures* figures, const crowd_scene* scene, const wits_vec3* positions, float dt)
{
    figures->time += dt;
    figures->arrivals = 0;
    for (uint32_t i = 0; i < scene->count; i++) {
        const scene_agent* agent = &scene->agents[i];
        scene_measure_walk(figures, i, positions[i], dt);
        float left = scene_distance(positions[i], scene->has_player ? positions[0] : agent->goal);
        if (scene->crowd_radius > 0) {
            figures->arrived[i] = left <= scene->crowd_radius && (i > 0 || !scene->has_player);
        } else if (!figures->arrived[i] && left <= agent->radius + 0.06f) {
            figures->arrived[i] = true;
            figures->last_arrival = figures->time;
        }
        figures->arrivals += figures->arrived[i];
        for (uint32_t j = 0; j < i; j++) {
            float radii = agent->radius + scene->agents[j].radius;
            bool is_far = fabsf(positions[i].x - positions[j].x) >= radii;
            float depth = is_far ? 0 : 1 - scene_distance(positions[i], positions[j]) / radii;
            figures->deepest = fmaxf(figures->deepest, depth);
            figures->overlaps += depth > 0.1f && !figures->overlapping[i][j];
            figures->overlapping[i][j] = depth > 0.1f;
        }
    }
}
