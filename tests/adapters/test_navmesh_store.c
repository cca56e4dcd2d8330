#include "geometry.h"

#include "adapters/common/data.h"

#include <dirent.h>
#include <unistd.h>

static const wits_box pillars[] = {{{-6, 0, -6}, {-4, 3, -2}}, {{1, 0, -1}, {3, 0.3f, 5}}, {{5, 0, -9}, {6, 3, 2}}};
static const wits_nav_volume crate = {.box = {{-1, 0, -5}, {1, 1, -3}}, .blocked = true};

static void count_tiles(void* built, uint32_t done, uint32_t total)
{
    (void)total;
    *(uint32_t*)built = done;
}

// Builds the yard, checks its tiles against `expected`, and returns how many it had to build.
static uint32_t assert_builds(wits_navmesh_desc desc, buffer expected)
{
    uint32_t built = 0;
    desc.progress = count_tiles;
    desc.progress_user = &built;
    wits_navmesh* navmesh = navmesh_of_yard(10, pillars, 3, &desc);
    buffer actual = saved_navmesh(navmesh);
    assert_int_equal(actual.size, expected.size);
    assert_memory_equal(actual.bytes, expected.bytes, expected.size);
    buffer_free(&actual);
    wits_navmesh_destroy(navmesh);
    return built;
}

static buffer saved_yard(void)
{
    wits_navmesh* navmesh = navmesh_of_yard(10, pillars, 3, NULL);
    buffer bytes = saved_navmesh(navmesh);
    wits_navmesh_destroy(navmesh);
    return bytes;
}

static void tiles_depend_on_neither_threads_nor_earlier_updates(void** state)
{
    (void)state;
    wits_navmesh* navmesh = navmesh_of_yard(10, pillars, 3, NULL);
    wits_nav_volume puddle = {.box = BOX(2, 0, 2, 8, 1, 8), .area = 5};
    wits_nav_features features = {.volumes = &puddle, .volume_count = 1};
    assert_done(wits_navmesh_update(navmesh, &features, NULL, &latest_error));
    features.volumes = &crate;
    assert_done(wits_navmesh_update(navmesh, &features, NULL, &latest_error));
    buffer updated = saved_navmesh(navmesh);
    wits_pool* pool;
    assert_done(wits_pool_create(3, &pool, &latest_error));
    wits_navmesh_desc desc = default_navmesh_desc();
    desc.features = &features;
    desc.jobs = wits_pool_jobs(pool);
    assert_int_equal(assert_builds(desc, updated), 4);

    buffer plain = saved_yard();
    desc.baked = plain.bytes;
    desc.baked_size = plain.size;
    assert_int_equal(assert_builds(desc, updated), 0); // The crate is cut into the loaded tiles.
    wits_pool_destroy(pool);
    buffer_free(&plain);
    buffer_free(&updated);
    wits_navmesh_destroy(navmesh);
}

static void a_cache_spares_the_build_and_a_damaged_one_is_replaced(void** state)
{
    (void)state;
    char folder[] = BUILD_FOLDER "/tests/cache-XXXXXX", path[sizeof folder + 256] = "";
    buffer plain = saved_yard();
    wits_navmesh_desc desc = default_navmesh_desc();
    desc.cache_folder = folder;
    assert_int_equal(assert_builds(desc, plain), 4); // The folder does not exist yet.
    assert_non_null(mkdtemp(folder));
    assert_int_equal(assert_builds(desc, plain), 4);
    assert_int_equal(assert_builds(desc, plain), 0);
    DIR* listing = opendir(folder);
    assert_non_null(listing);
    for (const struct dirent* entry; (entry = readdir(listing));) {
        if (entry->d_name[0] != '.') {
            snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
        }
    }
    closedir(listing);
    assert_int_equal(truncate(path, (off_t)plain.size / 2), 0);
    assert_int_equal(assert_builds(desc, plain), 4);
    assert_int_equal(assert_builds(desc, plain), 0);
    assert_int_equal(remove(path), 0);
    assert_int_equal(remove(folder), 0);
    buffer_free(&plain);
}

static wits_result load_yard(const char* bytes, size_t size, float max_climb, wits_navmesh** navmesh)
{
    wits_level* level = level_of_boxes(pillars, 3);
    assert_done(wits_level_add_box(level, BOX(-10, -1, -10, 10, 0, 10), &latest_error));
    wits_navmesh_desc desc = default_navmesh_desc();
    desc.baked = bytes;
    desc.baked_size = size;
    desc.max_climb = max_climb;
    wits_result result = wits_navmesh_create(wits_level_mesh(level), &desc, navmesh, &latest_error);
    wits_level_destroy(level);
    return result;
}

static void baked_bytes_are_refused_when_cut_altered_or_for_other_settings(void** state)
{
    (void)state;
    buffer plain = saved_yard();
    wits_navmesh* navmesh;
    assert_refused(load_yard(plain.bytes, plain.size, 0.2f, &navmesh), BAD_DATA, "other settings");
    for (size_t at = 0; at < plain.size; at++) {
        assert_int_equal(load_yard(plain.bytes, at, 0.5f, &navmesh), WITS_ERROR_BAD_DATA);
        plain.bytes[at] ^= 4;
        assert_int_equal(load_yard(plain.bytes, plain.size, 0.5f, &navmesh), WITS_ERROR_BAD_DATA);
        plain.bytes[at] ^= 4;
    }
    buffer_free(&plain);
}

static void altered_tiles_behind_a_good_checksum_are_refused_or_safe_to_query(void** state)
{
    (void)state;
    buffer plain = saved_yard();
    uint64_t seed = 9;
    uint32_t accepted = 0;
    for (int round = 0; round < 3000; round++) {
        char* bytes = witsi_copy_of(plain.bytes, plain.size, 1);
        for (int i = 0; i < 2; i++) {
            bytes[24 + random_below(&seed, (uint32_t)plain.size - 24)] = (char)random_below(&seed, round % 2 ? 256 : 8);
        }
        reseal_level_file(bytes, plain.size);
        wits_navmesh* navmesh;
        if (load_yard(bytes, plain.size, 0.5f, &navmesh) == WITS_OK) {
            accepted++;
            wits_vec3 from = {0}, end;
            for (int i = 0; i < 8 && wits_navmesh_random_point(navmesh, WALKER, true, &seed, &from); i++) {
                wits_vec3 to = random_point_in(&seed, BOX(-12, 0, -12, 12, 0, 12));
                assert_true(isfinite(path_between(navmesh, WALKER, from, to).cost));
                wits_navmesh_move(navmesh, WALKER, from, to, &end);
                assert_true(hypotf(end.x - from.x, end.z - from.z) < 5000);
                assert_true(fabsf(end.y) <= 4 * WITS_MAX_COORDINATE); // A tile may span any heights.
            }
            wits_navmesh_destroy(navmesh);
        }
        free(bytes);
    }
    assert_in_range(accepted, 100, 2900);
    buffer_free(&plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_depend_on_neither_threads_nor_earlier_updates),
        cmocka_unit_test(a_cache_spares_the_build_and_a_damaged_one_is_replaced),
        cmocka_unit_test(baked_bytes_are_refused_when_cut_altered_or_for_other_settings),
        cmocka_unit_test(altered_tiles_behind_a_good_checksum_are_refused_or_safe_to_query),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
