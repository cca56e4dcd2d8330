// A navmesh that version 0.1.0 (commit 5584edc) baked must open in every later version.
//
// That version wrote stored/yard.nav from create_yard, and stored/yard.paths from describe_paths. Never change the
// baked file or the yard. The paths may change only when pathfinding changes on purpose.
#include "geometry.h"

#include "adapters/common/data.h"

#define STORED PROJECT_FOLDER "/tests/adapters/stored/"

enum { MUD = 5, WATER = 6, CAREFUL = 7, LADDER = 1, DROP = 2 };
enum { VERSION_OFFSET = 7 };

static void count_tiles(void* built, uint32_t done, uint32_t total)
{
    (void)total;
    *(uint32_t*)built = done;
}

// Two sizes, a filter, two areas, an obstacle, a step, and a roof that only links lead to.
static wits_result create_yard(const char* baked, size_t size, uint32_t* built, wits_navmesh** navmesh)
{
    static const wits_box boxes[] = {
        {{-10, -1, -10}, {10, 0, 10}}, {{-8, 0, -8}, {-3, 3, -3}}, {{1, 0, -1}, {3, 0.3f, 5}}, {{5, 0, -9}, {6, 3, 2}}};
    static const wits_nav_size sizes[] = {{0.4f, 1.8f}, {0.8f, 2.5f}};
    static const wits_nav_cost costs[] = {{MUD, 4, false}, {WATER, 1, true}};
    static const wits_nav_filter filter = {CAREFUL, costs, WITS_COUNT(costs), 0};
    static const wits_nav_volume volumes[] = {{.box = {{-1, 0, -5}, {1, 1, -3}}, .blocked = true},
                                              {.box = {{-6, 0, 1}, {0, 1, 6}}, .area = MUD},
                                              {.box = {{4, 0, 4}, {8, 1, 7}}, .area = WATER}};
    static const wits_nav_link links[] = {{{-5, 0, -2}, {-5, 3, -4}, 0, LADDER, false},
                                          {{-4, 3, -7}, {-2, 0, -7}, MUD, DROP, true}};
    static const wits_nav_features features = {volumes, links, WITS_COUNT(volumes), WITS_COUNT(links)};
    wits_navmesh_desc desc = default_navmesh_desc();
    desc.sizes = sizes;
    desc.size_count = WITS_COUNT(sizes);
    desc.filters = &filter;
    desc.filter_count = 1;
    desc.features = &features;
    desc.baked = baked;
    desc.baked_size = size;
    desc.progress = count_tiles;
    desc.progress_user = built;
    wits_level* level = level_of_boxes(boxes, WITS_COUNT(boxes));
    wits_result result = wits_navmesh_create(wits_level_mesh(level), &desc, navmesh, &latest_error);
    wits_level_destroy(level);
    return result;
}

// A line for each walker and trip: the status and the cost, and then each waypoint with its link.
static buffer describe_paths(const wits_navmesh* navmesh)
{
    static const wits_walker walkers[] = {{0.4f, 1.8f, 0}, {0.4f, 1.8f, CAREFUL}, {0.8f, 2.5f, 0}};
    static const wits_vec3 places[] = {{-8, 0, 4}, {8, 0, -8}, {-6, 3, -6}, {0, 0, -7}, {2, 0.3f, 3}, {6, 0, 5}};
    buffer text = {0};
    char part[128];
    for (uint32_t w = 0; w < WITS_COUNT(walkers); w++) {
        for (uint32_t from = 0; from < WITS_COUNT(places); from++) {
            for (uint32_t to = from + 1; to < WITS_COUNT(places); to++) {
                wits_path path = path_between(navmesh, walkers[w], places[from], places[to]);
                snprintf(part, sizeof part, "walker %u, %u to %u: status %u, cost %.9g", w, from, to, path.status,
                         path.cost);
                buffer_write(&text, part, strlen(part));
                for (uint32_t i = 0; i < path.point_count; i++) {
                    wits_vec3 at = path.points[i].position;
                    snprintf(part, sizeof part, " (%.9g %.9g %.9g %u)", at.x, at.y, at.z, path.points[i].link);
                    buffer_write(&text, part, strlen(part));
                }
                buffer_write(&text, "\n", 1);
            }
        }
    }
    return text;
}

static char* read_stored(const char* path, size_t* size)
{
    char* bytes = witsi_read_whole_file(path, 1 << 20, size);
    assert_non_null(bytes);
    return bytes;
}

static void a_released_navmesh_needs_no_build_and_gives_the_same_paths(void** state)
{
    (void)state;
    size_t size = 0, expected_size = 0;
    char* baked = read_stored(STORED "yard.nav", &size);
    char* expected = read_stored(STORED "yard.paths", &expected_size);
    uint32_t built = 0;
    wits_navmesh* navmesh;
    assert_done(create_yard(baked, size, &built, &navmesh));
    assert_int_equal(built, 0);
    buffer paths = describe_paths(navmesh);
    buffer_write(&paths, "", 1);
    assert_string_equal(paths.bytes, expected);
    buffer_free(&paths);
    wits_navmesh_destroy(navmesh);
    free(expected);
    free(baked);
}

// L29
static void the_volumes_built_into_a_released_navmesh_can_still_be_taken_away(void** state)
{
    (void)state;
    size_t size = 0;
    char* baked = read_stored(STORED "yard.nav", &size);
    wits_navmesh* navmesh;
    assert_done(create_yard(baked, size, &(uint32_t){0}, &navmesh));
    const wits_vec3 west = {-2, 0, -4}, east = {2, 0, -4};
    assert_true(walk_between(navmesh, WALKER, west, east).hit);
    buffer current = saved_navmesh(navmesh);
    for (int format = 1; format <= 2; format++) {
        assert_done(wits_navmesh_update(navmesh, NULL, NULL, &latest_error));
        assert_false(walk_between(navmesh, WALKER, west, east).hit);
        assert_int_equal(path_between(navmesh, WALKER, POINT(-8, 0, 4), POINT(8, 0, -8)).status, WITS_PATH_COMPLETE);
        wits_navmesh_destroy(navmesh);
        assert_done(create_yard(current.bytes, current.size, &(uint32_t){0}, &navmesh));
        assert_true(walk_between(navmesh, WALKER, west, east).hit);
    }
    wits_navmesh_destroy(navmesh);
    buffer_free(&current);
    free(baked);
}

static void a_navmesh_of_another_version_is_refused_as_such(void** state)
{
    (void)state;
    size_t size = 0;
    char* baked = read_stored(STORED "yard.nav", &size);
    uint32_t built = 0;
    wits_navmesh* navmesh;
    assert_done(create_yard(baked, size, &built, &navmesh));
    buffer current = saved_navmesh(navmesh);
    wits_navmesh_destroy(navmesh);
    current.bytes[VERSION_OFFSET]++;
    assert_refused(create_yard(current.bytes, current.size, &built, &navmesh), BAD_DATA, "a newer version of wits");
    baked[VERSION_OFFSET]--;
    assert_refused(create_yard(baked, size, &built, &navmesh), BAD_DATA, "too old");
    baked[0]++;
    assert_refused(create_yard(baked, size, &built, &navmesh), BAD_DATA, "not a baked navmesh");
    buffer_free(&current);
    free(baked);
}

// L7. That version baked stored/awning.nav from the first two of these triangles, a floor and a double-sided awning.
static void a_released_navmesh_opens_though_its_gltf_now_has_back_faces(void** state)
{
    (void)state;
    static const wits_vec3 vertices[] = {{0, 0, 0}, {0, 0, 9}, {9, 0, 9}, {30, 3, 0}, {39, 3, 9}, {30, 3, 9}};
    static const uint32_t indices[] = {0, 1, 2, 3, 4, 5, 5, 4, 3};
    size_t size = 0;
    char* baked = read_stored(STORED "awning.nav", &size);
    wits_navmesh_desc desc = default_navmesh_desc();
    desc.baked = baked;
    desc.baked_size = size;
    wits_navmesh* navmesh;
    assert_done(wits_navmesh_create(&(wits_mesh){vertices, indices, NULL, 6, 3, 0, 0}, &desc, &navmesh, &latest_error));
    assert_int_equal(path_between(navmesh, WALKER, POINT(1, 0, 4), POINT(5, 0, 8)).status, WITS_PATH_COMPLETE);
    wits_navmesh_destroy(navmesh);
    free(baked);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_released_navmesh_needs_no_build_and_gives_the_same_paths),
        cmocka_unit_test(the_volumes_built_into_a_released_navmesh_can_still_be_taken_away),
        cmocka_unit_test(a_navmesh_of_another_version_is_refused_as_such),
        cmocka_unit_test(a_released_navmesh_opens_though_its_gltf_now_has_back_faces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
