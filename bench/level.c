// The level that rows share, and agents on it.
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FLOOR_PER_AGENT 25.0
// A copy of the dungeon has about this much floor, in square metres.
#define FLOOR_PER_COPY 1480.0
#define CELL_SIZE 0.2f
#define GOAL_TRIES 200

static void require(wits_result result, const wits_error* error)
{
    if (result != WITS_OK) {
        bench_fail(error->text);
    }
}

static void add_box(wits_level* level, float x, float z, float width, float depth, float height)
{
    wits_error error;
    require(wits_level_add_box(level, (wits_box){{x, -1, z}, {x + width, height, z + depth}}, &error), &error);
}

// Walled rooms with a door to each neighbour, and pillars and crates in them.
static void add_own_level(wits_level* level)
{
    const int rooms = 4;
    const float room = 12, wall = 0.5f, door = 3, height = 4, side = (float)rooms * room;
    uint64_t seed = 1;
    add_box(level, 0, 0, side, side, 0);
    for (int column = 0; column < rooms; column++) {
        for (int row = 0; row < rooms; row++) {
            float x = (float)column * room, z = (float)row * room;
            float west = column ? 1 + 7 * bench_random(&seed) : room - door, west_gap = column ? door : 0;
            float south = row ? 1 + 7 * bench_random(&seed) : room - door, south_gap = row ? door : 0;
            add_box(level, x, z, wall, west, height);
            add_box(level, x, z + west + west_gap, wall, room - west - west_gap, height);
            add_box(level, x, z, south, wall, height);
            add_box(level, x + south + south_gap, z, room - south - south_gap, wall, height);
            for (int i = 0; i < 3; i++) {
                float across = 3 + 6 * bench_random(&seed), along = 3 + 6 * bench_random(&seed);
                add_box(level, x + across, z + along, 1, 1, i ? height : 1.2f);
            }
        }
    }
}

static wits_level* open_copy(const bench_options* options, bool* is_dungeon)
{
    char usual[4096];
    const char* shared = getenv("WITS_SHARED");
    snprintf(usual, sizeof usual, "%s/data/levels/dungeon.obj", shared ? shared : PROJECT_FOLDER "/../shared");
    wits_level* level = wits_level_create();
    wits_error error;
    *is_dungeon = !options->level && access(usual, R_OK) == 0;
    if (options->level || *is_dungeon) {
        require(wits_level_add_file(level, *is_dungeon ? usual : options->level, 0, WITS_UP_FROM_FILE, &error), &error);
    } else {
        fprintf(stderr, "wits-bench: %s is absent, so this is measured on the project's own level\n", usual);
        add_own_level(level);
    }
    return level;
}

static void show_progress(void* user, uint32_t done, uint32_t total)
{
    (void)user;
    fprintf(stderr, done < total ? "\rbuilding the navmesh: %u of %u tiles" : "\r\033[K", done, total);
}

wits_navmesh* bench_navmesh(const wits_mesh* mesh, uint32_t max_search)
{
    wits_error error;
    wits_pool* pool;
    require(wits_pool_create(0, &pool, &error), &error);
    const char* cache = getenv("WITS_BENCH_CACHE");
    wits_navmesh_desc desc;
    wits_navmesh_defaults(&desc, sizeof desc);
    desc.cell_size = CELL_SIZE;
    desc.sizes = &(wits_nav_size){BENCH_WALKER_RADIUS, BENCH_WALKER_HEIGHT};
    desc.size_count = 1;
    desc.max_search = max_search;
    desc.jobs = wits_pool_jobs(pool);
    desc.cache_folder = cache ? cache : BUILD_FOLDER;
    desc.progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    wits_navmesh* navmesh;
    require(wits_navmesh_create(mesh, &desc, &navmesh, &error), &error);
    wits_pool_destroy(pool);
    return navmesh;
}

static const wits_walker bench_walker = {BENCH_WALKER_RADIUS, BENCH_WALKER_HEIGHT, 0};

bench_level bench_level_from(wits_level* level)
{
    bench_level made = {.level = level, .mesh = wits_level_mesh(level), .walker = bench_walker, .side = 1};
    wits_error error;
    require(wits_collider_create(made.mesh, &made.collider, &error), &error);
    made.navmesh = bench_navmesh(made.mesh, 0);
    made.physics = wits_collider_physics(made.collider);
    made.navigation = wits_navmesh_navigation(made.navmesh);
    made.copy = wits_level_bounds(level);
    return made;
}

bench_level bench_level_open(const bench_options* options, uint32_t side)
{
    bool is_dungeon;
    wits_level* level = open_copy(options, &is_dungeon);
    if (!is_dungeon) {
        wits_navmesh* navmesh = bench_navmesh(wits_level_mesh(level), 0);
        side = (uint32_t)ceil(side * sqrt(FLOOR_PER_COPY / wits_navmesh_surface(navmesh, bench_walker, true)));
        wits_navmesh_destroy(navmesh);
    }
    wits_box copy = wits_level_bounds(level);
    wits_error error;
    require(wits_level_tile(level, side, side, &error), &error);
    bench_level made = bench_level_from(level);
    made.copy = copy;
    made.side = side;
    return made;
}

void bench_level_close(bench_level* level)
{
    wits_navmesh_destroy(level->navmesh);
    wits_collider_destroy(level->collider);
    wits_level_destroy(level->level);
    *level = (bench_level){0};
}

static float from_corner(const bench_level* level, wits_vec3 point)
{
    const wits_box* copy = &level->copy;
    return fmaxf((point.x - copy->min.x) / (copy->max.x - copy->min.x),
                 (point.z - copy->min.z) / (copy->max.z - copy->min.z));
}

wits_vec3* bench_place(const bench_level* level, uint32_t count, uint64_t seed)
{
    uint32_t total = (uint32_t)fmax(count, wits_navmesh_surface(level->navmesh, level->walker, true) / FLOOR_PER_AGENT);
    wits_vec3* points = bench_allocate(total, sizeof *points);
    double* distances = bench_allocate(total, sizeof *distances);
    for (uint32_t i = 0; i < total; i++) {
        wits_navmesh_random_point(level->navmesh, level->walker, true, &seed, &points[i]);
        distances[i] = from_corner(level, points[i]);
    }
    double furthest = bench_percentile(distances, total, count < total ? (count - 1.0) / (total - 1) : 1);
    for (uint32_t i = 0, kept = 0; i < total && kept < count; i++) {
        if (from_corner(level, points[i]) <= furthest) {
            points[kept++] = points[i];
        }
    }
    free(distances);
    return points;
}

static wits_vec3 ahead(wits_vec3 from, wits_vec3 heading, float distance)
{
    return (wits_vec3){from.x + heading.x * distance, from.y, from.z + heading.z * distance};
}

bool bench_goal(const bench_level* level, wits_vec3 from, float shortest, float longest, uint64_t* seed,
                wits_vec3* goal)
{
    const wits_navigation* navigation = level->navigation;
    for (int i = 0; i < GOAL_TRIES; i++) {
        wits_vec3 heading = wits_yaw_direction(360 * bench_random(seed));
        wits_projection near = {level->walker, ahead(from, heading, longest * sqrtf(bench_random(seed))), 2, 20, 20};
        wits_hit ground;
        navigation->project(navigation->user, 0, &near, 1, &ground);
        wits_trip trip = {.walker = level->walker, .from = from, .to = ground.position};
        wits_path path = {0};
        if (ground.hit) {
            navigation->find_paths(navigation->user, 0, &trip, 1, &path);
        }
        if (path.status == WITS_PATH_COMPLETE && path.cost >= shortest && path.cost <= longest) {
            *goal = trip.to;
            return true;
        }
    }
    return false;
}

void bench_wander(const bench_level* level, wits_vec3* position, wits_vec3* heading, float distance, uint64_t* seed)
{
    // Turning again until the way is open keeps every agent moving in every step.
    for (int i = 0; i < GOAL_TRIES; i++) {
        wits_trip trip = {.walker = level->walker, .from = *position, .to = ahead(*position, *heading, distance)};
        wits_hit hit;
        level->navigation->rays(level->navigation->user, 0, &trip, 1, &hit);
        if (!hit.hit) {
            *position = hit.position;
            return;
        }
        *heading = wits_yaw_direction(360 * bench_random(seed));
    }
}

struct dtNavMesh* bench_detour_create(const bench_level* level)
{
    struct dtNavMesh* detour;
    wits_error error;
    require(wits_navmesh_to_detour(level->navmesh, level->walker, &detour, &error), &error);
    return detour;
}
