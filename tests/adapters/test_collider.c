#include "geometry.h"

#pragma GCC diagnostic ignored "-Wunknown-pragmas" // Only the adapter is built with its loops over lanes as vectors.
#include "adapters/runtime/rays/collider.h"
#include "adapters/runtime/rays/stream.h"

#include <stdlib.h>

#define SOUP_TRIANGLES 1500
#define RAYS 300

static wits_collider* collider_of(const wits_mesh* mesh)
{
    wits_collider* collider;
    assert_done(wits_collider_create(mesh, &collider, &latest_error));
    return collider;
}

static wits_collider* collider_of_box(wits_box box)
{
    wits_level* level = level_of_boxes(&box, 1);
    wits_collider* collider = collider_of(wits_level_mesh(level));
    wits_level_destroy(level);
    return collider;
}

static wits_hit first_hit(const wits_collider* collider, wits_sweep sweep)
{
    const wits_physics* physics = wits_collider_physics(collider);
    wits_hit hit;
    physics->sweep(physics->user, 0, &sweep, 1, &hit);
    return hit;
}

static bool overlaps(const wits_collider* collider, wits_sweep shape)
{
    const wits_physics* physics = wits_collider_physics(collider);
    uint8_t touching;
    physics->overlap(physics->user, 0, &shape, 1, &touching);
    return touching;
}

static wits_vec3 near_to(uint64_t* seed, wits_vec3 point, float reach)
{
    return random_point_in(seed, witsi_box_grown((wits_box){point, point}, POINT(reach, reach, reach)));
}

static wits_vec3 snapped(wits_vec3 point)
{
    return POINT(roundf(point.x * 4) / 4, roundf(point.y * 4) / 4, roundf(point.z * 4) / 4);
}

// Valid until the next call. On a lattice, rays often graze edges and corners exactly.
static wits_mesh soup(uint64_t seed, wits_vec3 centre, bool lattice)
{
    static wits_vec3 vertices[3 * SOUP_TRIANGLES];
    static uint32_t indices[3 * SOUP_TRIANGLES];
    for (uint32_t i = 0; i < WITS_COUNT(vertices); i++) {
        wits_vec3 point = i % 3 ? near_to(&seed, vertices[i - 1], 2) : near_to(&seed, centre, 12);
        vertices[i] = lattice ? snapped(point) : point;
        indices[i] = i;
    }
    return (wits_mesh){vertices, indices, NULL, WITS_COUNT(vertices), SOUP_TRIANGLES, 0, 0};
}

// The same, but most triangles take an edge from one of the last few: by its indices or by copies, and either way
// round.
static wits_mesh ribbons(uint64_t seed, wits_vec3 centre, bool lattice)
{
    wits_mesh mesh = soup(seed, centre, lattice);
    wits_vec3* vertices = (wits_vec3*)mesh.vertices;
    uint32_t* indices = (uint32_t*)mesh.indices;
    for (uint32_t first = 60; first < mesh.vertex_count; first += 3) {
        uint32_t other = first - 3 * (1 + random_below(&seed, first % 2 ? 2 : 20)), turn = random_below(&seed, 3);
        uint32_t step = 1 + random_below(&seed, 2),
                 shared = (uint32_t[]){0, 0, 2, 2, 2, 2, 2, 3}[random_below(&seed, 8)];
        for (uint32_t k = 0; shared > 0 && k < 3; k++) {
            uint32_t own = first + (turn + k) % 3, theirs = indices[other + (first / 3 + k * step) % 3];
            wits_vec3 tip = near_to(&seed, vertices[theirs], 2);
            vertices[own] = k < shared ? vertices[theirs] : lattice ? snapped(tip) : tip;
            indices[own] = k < shared && first % 5 ? theirs : own;
        }
    }
    return mesh;
}

// The literal model: the deciding test, put to every triangle.
static double cast_against_every_triangle(const wits_mesh* mesh, const wits_sweep* sweep)
{
    witsi_shape_cast cast = witsi_shape_cast_of(sweep, sweep->to);
    double first = WITSI_MISS;
    const wits_vec3* v = mesh->vertices;
    for (const uint32_t* i = mesh->indices; i < mesh->indices + 3 * (size_t)mesh->triangle_count; i += 3) {
        first = fmin(first, witsi_cast_against_triangle(&cast, &(witsi_triangle){{v[i[0]], v[i[1]], v[i[2]]}}));
    }
    return first;
}

static void hints_never_change_an_answer(void** state)
{
    (void)state;
    static wits_ray_hint hints[RAYS]; // They carry over from one mesh to the next.
    uint64_t seed = 7;
    for (uint32_t round = 0; round < 8; round++) {
        wits_vec3 centre = round % 4 < 2 ? POINT(0, 0, 0) : POINT(9000, 100, -9000);
        wits_mesh mesh = (round < 4 ? soup : ribbons)(round, centre, round % 2);
        wits_collider* collider = collider_of(&mesh);
        const wits_physics* physics = wits_collider_physics(collider);
        wits_ray rays[RAYS];
        for (uint32_t i = 0; i < RAYS; i++) {
            rays[i] = (wits_ray){.from = near_to(&seed, centre, 12), .hint = &hints[i]};
            rays[i].to = near_to(&seed, rays[i].from, 9);
        }
        uint32_t blocked_count = 0;
        for (uint32_t step = 0; step < 40; step++) {
            uint8_t blocked[RAYS];
            if (step / 10 % 2 == 0) {
                physics->occluded(physics->user, 0, rays, RAYS, blocked);
            } else { // As a processor with no wide vectors would.
                trace_batch(&collider->mesh->tree, (uint64_t)(round + 1) * 4, rays, RAYS, blocked);
            }
            for (uint32_t i = 0; i < RAYS; i++) {
                wits_ray* ray = &rays[i];
                assert_int_equal(blocked[i], is_blocked(collider, (wits_ray){.from = ray->from, .to = ray->to}));
                if (step % 10 == 9) {
                    wits_sweep line = {.from = ray->from, .to = ray->to};
                    assert_int_equal(blocked[i], cast_against_every_triangle(&mesh, &line) <= 1);
                }
                blocked_count += blocked[i];
                ray->from = round % 2 ? snapped(near_to(&seed, ray->from, 0.15f)) : near_to(&seed, ray->from, 0.06f);
                ray->to = round % 2 ? snapped(near_to(&seed, ray->to, 0.15f)) : near_to(&seed, ray->to, 0.06f);
            }
        }
        assert_in_range(blocked_count, 40 * RAYS / 5, 40 * RAYS * 4 / 5);
        wits_collider_destroy(collider);
    }
}

static bool has_corners_of(const witsi_triangle* a, const witsi_triangle* b)
{
    uint32_t found = 0;
    for (uint32_t k = 0; k < 9; k++) {
        wits_vec3 p = a->corners[k % 3], q = b->corners[k / 3];
        found |= (uint32_t)(p.x == q.x && p.y == q.y && p.z == q.z) << k / 3;
    }
    return found == 7;
}

static bool tree_holds(const witsi_bvh* tree, const witsi_triangle* wanted)
{
    for (uint32_t i = 0; i < tree->leaf_count * WITSI_LANES; i++) {
        witsi_triangle held = witsi_leaf_triangle(&tree->leaves[i / WITSI_LANES], i % WITSI_LANES);
        if (has_corners_of(&held, wanted)) {
            return true;
        }
    }
    return false;
}

static void the_tree_holds_every_triangle_of_a_mesh_of_any_size(void** state)
{
    (void)state;
    wits_mesh mesh = ribbons(5, POINT(0, 0, 0), false);
    for (mesh.triangle_count = 1; mesh.triangle_count <= SOUP_TRIANGLES;
         mesh.triangle_count += 1 + mesh.triangle_count / 8) {
        wits_collider* collider = collider_of(&mesh);
        for (size_t i = 0; i < mesh.triangle_count; i++) {
            const uint32_t* own = mesh.indices + 3 * i;
            witsi_triangle wanted = {{mesh.vertices[own[0]], mesh.vertices[own[1]], mesh.vertices[own[2]]}};
            assert_true(tree_holds(&collider->mesh->tree, &wanted));
        }
        wits_collider_destroy(collider);
    }
}

static void a_ray_that_slides_along_its_margin_is_blocked_once_it_leaves_it(void** state)
{
    (void)state;
    wits_collider* collider = collider_of_box(BOX(10.05f, 0, -1, 10.15f, 3, 1));
    wits_ray_hint hint = {{0}};
    for (int step = 0; step < 400; step++) {
        float x = 0.1f * (float)(step < 200 ? step : 400 - step);
        wits_ray ray = {.from = {x - 4, 1, 0}, .to = {x, 1, 0}, .hint = &hint};
        assert_int_equal(is_blocked(collider, ray), x > 10.05f && x - 4 < 10.15f);
    }
    wits_collider_destroy(collider);
}

static void floats_never_find_a_blocker_that_doubles_do_not(void** state)
{
    (void)state;
    uint64_t seed = 11;
    uint32_t plain = 0, clear = 0;
    for (uint32_t i = 0; i < 100000; i++) {
        wits_vec3 centre = i % 2 ? POINT(0, 0, 0) : POINT(900, 10, -900);
        float size = i % 3 ? 1 : 0.02f;
        witsi_triangle t = {{near_to(&seed, centre, size), near_to(&seed, centre, size), near_to(&seed, centre, size)}};
        // Aimed very near to an edge, or ending very near to the triangle.
        wits_vec3 edge = witsi_lerp_point(t.corners[0], t.corners[1], random_between(&seed, 0, 1));
        wits_vec3 aim = witsi_lerp_point(edge, t.corners[2], random_between(&seed, -0.1f, 1) * (i % 5 ? 0.5f : 1e-6f));
        wits_vec3 from = near_to(&seed, aim, i % 7 ? 3 : 0.003f);
        wits_vec3 to = witsi_lerp_point(from, aim, 1 + random_between(&seed, -0.1f, 1) * (i % 11 ? 2 : 0.001f));
        double part, whole;
        bool pierces = witsi_segment_hits_triangle(from, to, &t, &part, &whole);
        bool plainly = witsi_certainly_hits_triangle(from, to, t.corners[0], t.corners[1], t.corners[2]);
        assert_true(pierces || !plainly);
        plain += plainly;
        clear += !pierces;
    }
    assert_true(plain > 20000 && clear > 20000);
}

static void no_ray_slips_between_triangles(void** state)
{
    (void)state;
    enum { SPOKES = 12 };
    uint64_t seed = 3;
    wits_vec3 vertices[SPOKES + 1] = {{0.3f, 0.1f, 0.7f}};
    uint32_t indices[SPOKES][3];
    for (uint32_t i = 0; i < SPOKES; i++) {
        wits_vec3 spoke = wits_yaw_direction(30 * (float)i);
        vertices[i + 1] = POINT(5 * spoke.x, random_between(&seed, -0.2f, 0.2f), 5 * spoke.z);
        memcpy(indices[i], (uint32_t[]){0, i + 1, (i + 1) % SPOKES + 1}, sizeof indices[i]);
    }
    wits_collider* collider = collider_of(&(wits_mesh){vertices, indices[0], NULL, SPOKES + 1, SPOKES, 0, 0});
    for (uint32_t i = 0; i < 20000; i++) {
        float along = i % 2 ? random_between(&seed, 0, 0.9f) : 0;
        wits_vec3 on_seam = witsi_lerp_point(vertices[0], vertices[1 + i / 2 % SPOKES], along);
        wits_vec3 from = near_to(&seed, POINT(0, 9, 0), 4);
        assert_true(is_blocked(collider, (wits_ray){.from = from, .to = witsi_lerp_point(from, on_seam, 2)}));
    }
    wits_collider_destroy(collider);
}

static void touching_is_not_a_hit(void** state)
{
    (void)state;
    wits_collider* collider = collider_of_box(BOX(-9, -1, -9, 9, 0, 9));
    assert_false(is_blocked(collider, (wits_ray){.from = {0, 1.7f, 0}, .to = {5, 0, 5}}));
    assert_false(is_blocked(collider, (wits_ray){.from = {0, 0, 0}, .to = {5, 0, 5}}));
    assert_true(is_blocked(collider, (wits_ray){.from = {0, 1.7f, 0}, .to = {5, -0.01f, 5}}));
    assert_false(is_blocked(collider, (wits_ray){.from = {0, 1, 0}, .to = {NAN, -1, 0}}));
    for (uint32_t shape = WITS_SHAPE_SPHERE; shape <= WITS_SHAPE_CAPSULE; shape++) {
        wits_sweep resting = {.from = {0, 1, 0}, .to = {5, 1, 0}, .extent = {1, 1, 1}, .shape = shape};
        assert_false(first_hit(collider, resting).hit || overlaps(collider, resting));
        resting.from.y = 0.99f;
        assert_true(overlaps(collider, resting));
        assert_true(
            overlaps(collider, (wits_sweep){.from = {0, -0.5f, 0}, .extent = {0.1f, 0.1f, 0.1f}, .shape = shape}));
    }
    float height;
    assert_true(wits_collider_ground(collider, POINT(1, 0.3f, 1), 0.5f, 5, &height));
    assert_near(height, 0, 0);
    assert_false(wits_collider_ground(collider, POINT(1, 3, 1), 0.5f, 2, &height));
    wits_collider_destroy(collider);
}

static void each_shape_stops_where_it_first_touches(void** state)
{
    (void)state;
    static const struct {
        uint32_t shape;
        float y, z, stop;
    } cases[] = {
        {WITS_SHAPE_LINE, 1, 0, 5},       {WITS_SHAPE_SPHERE, 1, 0, 4.5f},     {WITS_SHAPE_SPHERE, 1, 1.3f, 4.6f},
        {WITS_SHAPE_SPHERE, 2.6f, 0, 10}, {WITS_SHAPE_BOX, 1, 1.2f, 4.5f},     {WITS_SHAPE_BOX, 1, 1.3f, 10},
        {WITS_SHAPE_BOX, 2.9f, 0, 4.5f},  {WITS_SHAPE_CAPSULE, 2.4f, 0, 4.5f}, {WITS_SHAPE_CAPSULE, 2.9f, 0, 4.7f},
    };
    wits_box crate = BOX(5, 0, -1, 6, 2, 1);
    wits_collider* colliders[] = {collider_of_box(crate), collider_of(&(wits_mesh){0})};
    assert_done(wits_collider_set_blocker(colliders[1], 0, &(wits_blocker){.box = crate, .channels = 1}, NULL));
    for (uint32_t k = 0; k < WITS_COUNT(colliders); k++) {
        for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
            float y = cases[i].y, z = cases[i].z;
            wits_sweep sweep = {
                .from = {0, y, z}, .to = {10, y, z}, .extent = {0.5f, 1, 0.25f}, .shape = cases[i].shape};
            wits_hit hit = first_hit(colliders[k], sweep);
            assert_int_equal(hit.hit, cases[i].stop < 10);
            assert_point(hit.position, POINT(cases[i].stop, y, z), 0.003);
        }
        wits_collider_destroy(colliders[k]);
    }
}

static void sweeps_agree_with_overlaps_and_with_every_triangle(void** state)
{
    (void)state;
    uint64_t seed = 11;
    wits_mesh mesh = ribbons(seed, POINT(0, 0, 0), false);
    wits_collider* collider = collider_of(&mesh);
    for (uint32_t i = 0; i < 300; i++) {
        wits_sweep sweep = {.from = near_to(&seed, POINT(0, 0, 0), 12), .shape = 1 + i % 3};
        sweep.to = near_to(&seed, sweep.from, 5);
        sweep.extent = near_to(&seed, POINT(0.3f, 0.5f, 0.3f), 0.2f);
        wits_hit hit = first_hit(collider, sweep);
        double fraction = cast_against_every_triangle(&mesh, &sweep);
        assert_int_equal(hit.hit, fraction <= 1);
        assert_point(hit.position, witsi_lerp_point(sweep.from, sweep.to, (float)fmin(fraction, 1)), 1e-5);
        wits_sweep standing = sweep;
        for (int k = 0; fraction > 0.01 && k < 20; k++) {
            standing.from = witsi_lerp_point(sweep.from, hit.position, (float)k / 20);
            assert_false(overlaps(collider, standing));
        }
        standing.from = hit.position;
        standing.extent = POINT(sweep.extent.x + 0.002f, sweep.extent.y + 0.002f, sweep.extent.z + 0.002f);
        assert_true(!hit.hit || overlaps(collider, standing));
    }
    wits_collider_destroy(collider);
}

static void a_blocker_moves_and_blocks_only_its_channels(void** state)
{
    (void)state;
    wits_collider* collider = collider_of(&(wits_mesh){0});
    wits_blocker glass = {.box = BOX(4, 0, -1, 5, 3, 1), .channels = 1u << 1 | 1u << 31, .entity = {42}};
    assert_done(wits_collider_set_blocker(collider, 3, &glass, &latest_error));
    wits_ray ray = {.from = {0, 1, 0}, .to = {9, 1, 0}};
    for (ray.channel = 0; ray.channel < 40; ray.channel++) {
        assert_int_equal(is_blocked(collider, ray), ray.channel == 1 || ray.channel >= 31);
    }
    assert_int_equal(first_hit(collider, (wits_sweep){.from = ray.from, .to = ray.to, .channel = 1}).entity.id, 42);
    assert_false(is_blocked(collider, (wits_ray){.from = ray.from, .to = ray.to, .channel = 1, .ignore = {{7}, {42}}}));
    glass.box.max.y = -1;
    assert_refused(wits_collider_set_blocker(collider, 3, &glass, &latest_error), INVALID, "min that is above");
    assert_true(is_blocked(collider, ray));
    assert_done(wits_collider_set_blocker(collider, 3, NULL, &latest_error));
    assert_false(is_blocked(collider, ray));
    wits_collider_destroy(collider);
}

static void many_moving_blockers_agree_with_a_plain_list(void** state)
{
    (void)state;
    wits_collider* collider = collider_of(&(wits_mesh){0});
    wits_blocker blockers[200] = {0};
    uint64_t seed = 5;
    uint32_t hits = 0;
    for (uint32_t round = 0; round < 4000; round++) {
        uint32_t id = random_below(&seed, WITS_COUNT(blockers));
        wits_vec3 centre = random_point_in(&seed, BOX(-150, 0, -150, 150, 1, 150));
        wits_box box = witsi_box_grown((wits_box){centre, centre}, near_to(&seed, POINT(5, 5, 5), 4));
        blockers[id] = (wits_blocker){.box = box, .channels = random_below(&seed, 4)};
        assert_done(wits_collider_set_blocker(collider, id, &blockers[id], &latest_error));
        wits_ray ray = {.from = random_point_in(&seed, BOX(-150, 0, -150, 150, 1, 150))};
        ray.to = near_to(&seed, ray.from, 25);
        bool expected = false;
        for (uint32_t i = 0; i < WITS_COUNT(blockers); i++) {
            witsi_shape_cast line = {.from = ray.from, .to = ray.to};
            expected |= (blockers[i].channels & 1) && witsi_cast_against_box(&line, &blockers[i].box) <= 1;
        }
        assert_int_equal(is_blocked(collider, ray), expected);
        hits += expected;
    }
    assert_in_range(hits, 300, 3000);
    wits_collider_destroy(collider);
}

static void a_heap_of_equal_triangles_does_not_overflow_the_traversal(void** state)
{
    (void)state;
    static uint32_t indices[3 * 30000];
    for (uint32_t i = 0; i < WITS_COUNT(indices); i++) {
        indices[i] = i % 3;
    }
    wits_mesh mesh = {(wits_vec3[]){{0, 0, 0}, {0, 0, 9}, {9, 0, 0}}, indices, NULL, 3, WITS_COUNT(indices) / 3, 0, 0};
    wits_collider* collider = collider_of(&mesh);
    wits_ray rays[2 * MAX_TRACES];
    uint8_t blocked[WITS_COUNT(rays)];
    for (uint32_t i = 0; i < WITS_COUNT(rays); i++) {
        rays[i] = (wits_ray){.from = {i % 9 ? 8 : 1, 1, 7}, .to = {i % 9 ? 8 : 1, -1, 7}};
    }
    wits_collider_physics(collider)->occluded(collider, 0, rays, WITS_COUNT(rays), blocked);
    for (uint32_t i = 0; i < WITS_COUNT(rays); i++) {
        assert_int_equal(blocked[i], i % 9 == 0);
    }
    wits_collider_destroy(collider);
    indices[4] = 3;
    assert_refused(wits_collider_create(&mesh, &collider, &latest_error), INVALID, "triangle 1 names a vertex");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hints_never_change_an_answer),
        cmocka_unit_test(the_tree_holds_every_triangle_of_a_mesh_of_any_size),
        cmocka_unit_test(a_ray_that_slides_along_its_margin_is_blocked_once_it_leaves_it),
        cmocka_unit_test(floats_never_find_a_blocker_that_doubles_do_not),
        cmocka_unit_test(no_ray_slips_between_triangles),
        cmocka_unit_test(touching_is_not_a_hit),
        cmocka_unit_test(each_shape_stops_where_it_first_touches),
        cmocka_unit_test(sweeps_agree_with_overlaps_and_with_every_triangle),
        cmocka_unit_test(a_blocker_moves_and_blocks_only_its_channels),
        cmocka_unit_test(many_moving_blockers_agree_with_a_plain_list),
        cmocka_unit_test(a_heap_of_equal_triangles_does_not_overflow_the_traversal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
