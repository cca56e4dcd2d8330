// Real levels and published grid maps. These need the outside data.
#include "geometry.h"

static const char* const level_names[] = {"dungeon.obj", "nav_test.obj", "undulating.obj",
                                          "tdm_map.glb", "zdm2.glb",     "demolevel.fbx"};

static wits_level* shared_level(const char* folder, const char* name)
{
    char path[128];
    snprintf(path, sizeof path, "data/%s/%s", folder, name);
    wits_level* level = wits_level_create();
    assert_done(wits_level_add_file(level, shared_file(path), 0, WITS_UP_FROM_FILE, &latest_error));
    return level;
}

// Opens a table, and reads past its first line.
static FILE* shared_table(const char* path)
{
    char header[128];
    FILE* file = fopen(shared_file(path), "r");
    assert_non_null(file);
    assert_non_null(fgets(header, sizeof header, file));
    return file;
}

static wits_navmesh* navmesh_for(const wits_level* level, float radius)
{
    wits_pool* pool;
    assert_done(wits_pool_create(0, &pool, &latest_error));
    wits_navmesh_desc desc = default_navmesh_desc();
    desc.sizes = &(wits_nav_size){radius, 1.8f};
    desc.size_count = 1;
    desc.jobs = wits_pool_jobs(pool);
    desc.cache_folder = BUILD_FOLDER "/tests";
    wits_navmesh* navmesh;
    assert_done(wits_navmesh_create(wits_level_mesh(level), &desc, &navmesh, &latest_error));
    wits_pool_destroy(pool);
    return navmesh;
}

static void every_known_line_of_sight_is_answered(void** state)
{
    (void)state;
    for (uint32_t i = 0; i < WITS_COUNT(level_names); i++) {
        wits_level* level = shared_level("levels", level_names[i]);
        wits_collider* collider;
        assert_done(wits_collider_create(wits_level_mesh(level), &collider, &latest_error));
        char path[128];
        snprintf(path, sizeof path, "data/levels/%.*s.sight.csv", (int)strcspn(level_names[i], "."), level_names[i]);
        FILE* table = shared_table(path);
        wits_ray_hint hint = {0};
        wits_ray ray = {.hint = &hint};
        int visible, rows = 0;
        for (; fscanf(table, "%f,%f,%f,%f,%f,%f,%d", &ray.from.x, &ray.from.y, &ray.from.z, &ray.to.x, &ray.to.y,
                      &ray.to.z, &visible) == 7;
             rows++) {
            assert_int_equal(!is_blocked(collider, ray), visible);
        }
        assert_int_equal(rows, 2000);
        fclose(table);
        wits_collider_destroy(collider);
        wits_level_destroy(level);
    }
}

// Walks as a mover does, turning a little before each corner.
static wits_vec3 follow(const wits_navmesh* navmesh, wits_path path)
{
    wits_vec3 at = path.points[0].position;
    for (uint32_t next = 1, steps = 0; next < path.point_count && steps < 10000; steps++) {
        wits_vec3 goal = path.points[next].position;
        float left = hypotf(goal.x - at.x, goal.z - at.z), part = left > 0.066f ? 0.066f / left : 1;
        if (left < 0.05f) {
            next++;
        } else {
            wits_vec3 to = {at.x + (goal.x - at.x) * part, at.y, at.z + (goal.z - at.z) * part};
            assert_true(wits_navmesh_move(navmesh, WALKER, at, to, &at));
        }
    }
    return at;
}

static void paths_on_real_levels_can_be_walked_to_their_ends(void** state)
{
    (void)state;
    for (uint32_t i = 0; i < WITS_COUNT(level_names); i++) {
        wits_level* level = shared_level("levels", level_names[i]);
        wits_navmesh* navmesh = navmesh_for(level, 0.4f);
        uint64_t seed = i;
        for (int trip = 0; trip < 300; trip++) {
            wits_vec3 from, to;
            assert_true(wits_navmesh_random_point(navmesh, WALKER, false, &seed, &from));
            assert_true(wits_navmesh_random_point(navmesh, WALKER, false, &seed, &to));
            wits_path path = path_between(navmesh, WALKER, from, to);
            assert_int_equal(path.status, WITS_PATH_COMPLETE);
            for (uint32_t k = 1; k < path.point_count; k++) {
                assert_false(walk_between(navmesh, WALKER, path.points[k - 1].position, path.points[k].position).hit);
            }
            assert_point(follow(navmesh, path), to, 0.3);
        }
        wits_navmesh_destroy(navmesh);
        wits_level_destroy(level);
    }
}

static void the_navmesh_stays_within_ten_centimetres_of_rolling_ground(void** state)
{
    (void)state;
    wits_level* level = shared_level("levels", "undulating.obj");
    wits_navmesh* navmesh = navmesh_for(level, 0.4f);
    wits_collider* collider;
    assert_done(wits_collider_create(wits_level_mesh(level), &collider, &latest_error));
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        wits_vec3 point;
        float height;
        assert_true(wits_navmesh_random_point(navmesh, WALKER, false, &seed, &point));
        assert_true(wits_collider_ground(collider, point, 0.1f, 0.1f, &height));
    }
    wits_collider_destroy(collider);
    wits_navmesh_destroy(navmesh);
    wits_level_destroy(level);
}

static void assert_in_open_cells(char cells[][520], wits_path path)
{
    for (uint32_t k = 1; k < path.point_count; k++) {
        wits_vec3 a = path.points[k - 1].position, b = path.points[k].position;
        for (int i = 0, samples = (int)(distance_between(a, b) * 50) + 1; i <= samples; i++) {
            double t = (double)i / samples;
            assert_int_equal(cells[(int)(a.z + (b.z - a.z) * t)][(int)(a.x + (b.x - a.x) * t)], '.');
        }
    }
}

static void assert_scenario(const char* name)
{
    static char cells[512][520];
    char path[128];
    snprintf(path, sizeof path, "data/grids/%s", name);
    FILE* table = shared_table(path);
    int height;
    assert_int_equal(fscanf(table, " height %d width %*d map", &height), 1);
    for (int y = 0; y < height; y++) {
        assert_int_equal(fscanf(table, "%512s", cells[y]), 1);
    }
    fclose(table);
    wits_level* level = shared_level("grids", name);
    wits_navmesh* navmesh = navmesh_for(level, 0.2f);
    snprintf(path, sizeof path, "data/grids/%s.scen", name);
    table = shared_table(path);
    float x0, y0, x1, y1, best, sum = 0;
    int rows = 0, long_rows = 0;
    for (; fscanf(table, "%*d %*s %*d %*d %f %f %f %f %f", &x0, &y0, &x1, &y1, &best) == 5; rows++) {
        wits_path found = path_between(navmesh, WALKER, POINT(x0 + 0.5f, 0, y0 + 0.5f), POINT(x1 + 0.5f, 0, y1 + 0.5f));
        assert_int_equal(found.status, WITS_PATH_COMPLETE);
        assert_in_open_cells(cells, found);
        assert_true(best <= 20 || found.cost <= 1.25 * best);
        sum += best > 20 ? found.cost / best : 0;
        long_rows += best > 20;
    }
    assert_int_equal(rows, 200);
    assert_true(sum <= 1.03 * long_rows);
    fclose(table);
    wits_navmesh_destroy(navmesh);
    wits_level_destroy(level);
}

static void paths_on_grid_maps_are_complete_short_and_clear_of_walls(void** state)
{
    (void)state;
    static const char* const names[] = {"room-64-64-8.map", "Berlin_0_256.map", "Paris_1_512.map", "16room_000.map",
                                        "maze512-8-0.map"};
    for (uint32_t i = 0; i < WITS_COUNT(names); i++) {
        assert_scenario(names[i]);
    }
}

int main(void)
{
    if (!shared_file("data/levels/dungeon.obj")) {
        puts("skipped: the outside data is absent");
        return TESTS_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_known_line_of_sight_is_answered),
        cmocka_unit_test(paths_on_real_levels_can_be_walked_to_their_ends),
        cmocka_unit_test(the_navmesh_stays_within_ten_centimetres_of_rolling_ground),
        cmocka_unit_test(paths_on_grid_maps_are_complete_short_and_clear_of_walls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
