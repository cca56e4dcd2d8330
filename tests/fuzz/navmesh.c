// Baked navmeshes, which are also what the cache holds, and baked levels and pieces.
#include "adapters/instances.h"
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

static void ask_at_random(const wits_navmesh* navmesh)
{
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
}

static bool read_navmesh(uint8_t* bytes, size_t size)
{
    wits_navmesh* navmesh;
    reseal_level_file(bytes, size);
    if (open_yard(bytes, size, &navmesh) != WITS_OK) {
        return false;
    }
    ask_at_random(navmesh);
    assert_int_equal(wits_navmesh_update(navmesh, &(wits_nav_features){0}, NULL, NULL), WITS_OK);
    wits_navmesh_destroy(navmesh);
    return true;
}

const fuzz_target fuzz_navmesh = {"navmesh", false, 1000, seed_navmesh, read_navmesh};

// A level with a piece and one of each kind of feature.
static void seed_level(fuzz_corpus* corpus)
{
    wits_instance* level = instance_of_yard(5, &BOX(-3, 0, -3, -2, 3, 1), 1, NULL);
    wits_piece* piece = piece_of_box(1, BOX(5, -1, 1, 9, 0, 4));
    set_obstacle(level, solid(2, wits_prism_box(BOX(1, 0, 1, 3, 1, 2), 30)));
    assert_done(wits_navmesh_update(wits_instance_navmesh(level),
                                    &(wits_nav_features){&(wits_nav_volume){BOX(0, 0, -4, 3, 1, 0), 7, false, 0},
                                                         &(wits_nav_link){{-4, 0, 0}, {0, 0, 0}, 7, 1, false}, 1, 1},
                                    NULL, &latest_error));
    assert_done(wits_collider_set_blocker(wits_instance_collider(level), 1,
                                          &(wits_blocker){BOX(0, 0, 0, 1, 1, 1), 1, 0, {0}}, &latest_error));
    assert_done(
        wits_instance_set_filters(level, &(wits_nav_filter){0, &(wits_nav_cost){7, 2, false}, 1, 0}, 1, &latest_error));
    assert_done(wits_instance_prepare_pieces(level, &piece, 1, NULL, &latest_error));
    assert_done(wits_instance_bake(level, buffer_write, &corpus->inputs[corpus->count++], &latest_error));
    assert_done(wits_piece_bake(piece, buffer_write, &corpus->inputs[corpus->count++], &latest_error));
    wits_piece_release(piece);
    wits_instance_destroy(level);
}

static void use_level(wits_instance* level)
{
    wits_obstacle barrel = solid(5, wits_prism_cylinder(POINT(4, 0, 2), 1, 2));
    wits_instance_set_obstacles(level, &barrel, 1, NULL);
    if (wits_instance_navmesh(level)) {
        ask_at_random(wits_instance_navmesh(level));
    }
    const wits_physics* physics = wits_collider_physics(wits_instance_collider(level));
    uint64_t seed = 2;
    for (uint32_t i = 0; physics && i < 8; i++) {
        wits_vec3 from = random_point_in(&seed, BOX(-9, -1, -9, 9, 3, 9));
        wits_sweep sweep = {.from = from, .to = {-from.z, 0.5f, from.x}, .shape = i % 4, .extent = {0.3f, 0.9f, 0.3f}};
        wits_hit hit;
        physics->sweep(physics->user, 0, &sweep, 1, &hit);
        assert_true(isfinite(hit.position.x + hit.position.y + hit.position.z));
        physics->overlap(physics->user, 0, &sweep, 1, &(uint8_t){0});
        is_blocked(wits_instance_collider(level), (wits_ray){.from = sweep.from, .to = sweep.to});
    }
}

// The bytes stand for either of the two files, and the other is the sound one.
static bool read_level(uint8_t* bytes, size_t size)
{
    static fuzz_corpus sound;
    if (sound.count == 0) {
        seed_level(&sound);
    }
    reseal_level_file(bytes, size);
    wits_instance* level = NULL;
    wits_piece* piece = NULL;
    if (wits_instance_load(bytes, size, &level, NULL) == WITS_OK) {
        assert_done(wits_piece_load(sound.inputs[1].bytes, sound.inputs[1].size, &piece, &latest_error));
    } else if (wits_piece_load(bytes, size, &piece, NULL) == WITS_OK) {
        assert_done(wits_instance_load(sound.inputs[0].bytes, sound.inputs[0].size, &level, &latest_error));
    } else {
        return false;
    }
    wits_instance_add_piece(level, piece, NULL, NULL);
    use_level(level);
    wits_instance_remove_piece(level, wits_piece_name(piece), NULL, NULL);
    wits_piece_release(piece);
    wits_instance_destroy(level);
    return true;
}

const fuzz_target fuzz_level = {"level", false, 2000, seed_level, read_level};
