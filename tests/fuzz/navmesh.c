// Baked navmeshes, which are also what the cache holds.
#include "adapters/geometry.h"
#include "fuzz/fuzz.h"

static const wits_walker walker = {0.4f, 1.8f, 0};

static wits_result open_yard(const void* baked, size_t size, wits_navmesh** navmesh)
{
    static const wits_box boxes[] = {{{-9, -1, -9}, {9, 0, 9}}, {{-6, 0, -6}, {-4, 3, -2}}, {{1, 0, -1}, {3, 0.3f, 5}}};
    static const wits_nav_link link = {{-7, 0, 7}, {7, 0, -7}, 0, 1, false};
    static const wits_nav_features features = {.links = &link, .link_count = 1};
    wits_level* level = wits_level_create();
    for (uint32_t i = 0; i < WITS_COUNT(boxes); i++) {
        assert_int_equal(wits_level_add_box(level, boxes[i], NULL), WITS_OK);
    }
    wits_navmesh_desc desc;
    wits_navmesh_defaults(&desc, sizeof desc);
    desc.features = &features;
    desc.baked = baked;
    desc.baked_size = size;
    wits_result result = wits_navmesh_create(wits_level_mesh(level), &desc, navmesh, NULL);
    wits_level_destroy(level);
    return result;
}

static void seed_navmesh(fuzz_corpus* corpus)
{
    wits_navmesh* navmesh;
    assert_int_equal(open_yard(NULL, 0, &navmesh), WITS_OK);
    assert_int_equal(wits_navmesh_save(navmesh, buffer_write, &corpus->inputs[corpus->count++], NULL), WITS_OK);
    wits_navmesh_destroy(navmesh);
}

static void ask_everything(const wits_navmesh* navmesh, wits_vec3 from, wits_vec3 to)
{
    const wits_navigation* n = wits_navmesh_navigation(navmesh);
    wits_trip trip = {walker, from, to, 0};
    wits_projection around = {walker, to, 3, 2, 2};
    wits_path path;
    wits_hit hit;
    wits_wall walls[4];
    wits_vec3 end;
    n->find_paths(n->user, 0, &trip, 1, &path);
    assert_true(isfinite(path.cost));
    for (uint32_t i = 0; i < path.point_count; i++) {
        assert_true(isfinite(path.points[i].position.x + path.points[i].position.y + path.points[i].position.z));
    }
    n->reachable(n->user, 0, &trip, 1, &(uint8_t){0});
    n->rays(n->user, 0, &trip, 1, &hit);
    n->project(n->user, 0, &around, 1, &hit);
    assert_true(!hit.hit || isfinite(hit.position.x + hit.position.y + hit.position.z));
    assert_true(n->walls(n->user, 0, &around, walls, WITS_COUNT(walls)) <= WITS_COUNT(walls));
    wits_navmesh_move(navmesh, walker, from, to, &end);
    assert_true(isfinite(end.x + end.y + end.z));
}

static bool read_navmesh(uint8_t* bytes, size_t size)
{
    wits_navmesh* navmesh;
    reseal_level_file(bytes, size);
    if (open_yard(bytes, size, &navmesh) != WITS_OK) {
        return false;
    }
    uint64_t seed = 1;
    wits_vec3 from = {0};
    for (uint32_t i = 0; i < 6 && wits_navmesh_random_point(navmesh, walker, i % 2, &seed, &from); i++) {
        float x = random_between(&seed, -10, 10);
        ask_everything(navmesh, from, (wits_vec3){x, 0, random_between(&seed, -10, 10)});
    }
    wits_nav_polygon polygon;
    for (uint32_t i = 0; wits_navmesh_polygon(navmesh, walker, i, &polygon); i++) {
        assert_in_range(polygon.corner_count, 3, WITS_MAX_NAV_CORNERS);
    }
    assert_int_equal(wits_navmesh_update(navmesh, &(wits_nav_features){0}, NULL, NULL), WITS_OK);
    wits_navmesh_destroy(navmesh);
    return true;
}

const fuzz_target fuzz_navmesh = {"navmesh", false, 1000, seed_navmesh, read_navmesh};
