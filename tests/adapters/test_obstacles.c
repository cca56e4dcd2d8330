// Obstacles and areas of any convex shape, cut into the navmesh and traced by rays.
#include "adapters/runtime/navmesh/navmesh.h"
#include "instances.h"

enum { MUD = 1, ROAD };

static const wits_box wall_with_door[] = {{{-0.5f, 0, -10}, {0.5f, 3, -1}}, {{-0.5f, 0, 1}, {0.5f, 3, 10}}};
static const wits_vec3 west = {-5, 0, 0}, east = {5, 0, 0};

// How far a point is from a prism, seen from above. Zero or less inside it.
static double distance_to(const wits_prism* prism, wits_vec3 point)
{
    double least = INFINITY;
    uint32_t on_left = 0;
    for (uint32_t i = 0; i < prism->point_count; i++) {
        wits_prism_point a = prism->points[i], b = prism->points[(i + 1) % prism->point_count];
        double x = b.x - a.x, z = b.z - a.z, to_x = point.x - a.x, to_z = point.z - a.z;
        double t = fmin(fmax((x * to_x + z * to_z) / (x * x + z * z + 1e-30), 0), 1);
        least = fmin(least, hypot(to_x - t * x, to_z - t * z));
        on_left += x * to_z - z * to_x > 0;
    }
    bool inside = prism->point_count > 2 && on_left % prism->point_count == 0;
    return (inside ? -least : least) - prism->radius;
}

static bool is_ground(const wits_instance* instance, wits_vec3 point)
{
    const wits_navigation* navigation = wits_navmesh_navigation(wits_instance_navmesh(instance));
    wits_hit hit;
    navigation->project(navigation->user, 0, &(wits_projection){WALKER, point, 0.001f, 0.5f, 0.5f}, 1, &hit);
    return hit.hit;
}

// L25, L26
static void ground_goes_within_a_radius_of_each_shape_and_nowhere_else(void** state)
{
    (void)state;
    wits_instance* instance = instance_of_yard(30, NULL, 0, NULL);
    uint64_t seed = 1;
    for (int round = 0; round < 8; round++) {
        wits_obstacle obstacles[24];
        for (uint32_t i = 0; i < WITS_COUNT(obstacles); i++) {
            obstacles[i] = solid(i, random_prism(&seed, BOX(-9, 0, -9, 9, 0, 9)));
        }
        assert_done(wits_instance_set_obstacles(instance, obstacles, WITS_COUNT(obstacles), &latest_error));
        for (int i = 0; i < 1500; i++) {
            wits_vec3 point = random_point_in(&seed, BOX(-12, 0, -12, 12, 0, 12));
            double gap = INFINITY;
            for (uint32_t k = 0; k < WITS_COUNT(obstacles); k++) {
                gap = fmin(gap, distance_to(&obstacles[k].shape, point));
            }
            assert_true(is_ground(instance, point) ? gap > 0.39 : gap < 0.45);
            wits_ray down = {.from = {point.x, 3, point.z}, .to = {point.x, 1, point.z}};
            assert_true(is_blocked(wits_instance_collider(instance), down) ? gap < 0.003 : gap > -0.001);
        }
        for (int i = 0; i < 40; i++) {
            wits_vec3 from = random_point_in(&seed, BOX(-20, 0, -12, -14, 0, 12));
            wits_path path = path_between(wits_instance_navmesh(instance), WALKER, from, POINT(-from.x, 0, -from.z));
            assert_int_equal(path.status, WITS_PATH_COMPLETE);
            for (uint32_t k = 20; k < 20 * path.point_count; k++) {
                wits_vec3 on_way = witsi_lerp_point(path.points[k / 20 - 1].position, path.points[k / 20].position,
                                                    (float)(k % 20) / 20);
                for (uint32_t n = 0; n < WITS_COUNT(obstacles); n++) {
                    assert_true(distance_to(&obstacles[n].shape, on_way) > 0.38);
                }
            }
        }
    }
    wits_instance_destroy(instance);
}

// L26
static void a_gap_a_little_wider_than_the_body_is_passable_at_any_angle_and_place(void** state)
{
    (void)state;
    uint64_t seed = 2;
    for (int far = 0; far < 2; far++) {
        float x = far ? 20000 : 0;
        wits_level* level = level_of_boxes(&BOX(x - 10, -1, x - 10, x + 10, 0, x + 10), 1);
        wits_instance* instance = instance_of(wits_level_mesh(level), NULL);
        for (int i = 0; i < 120; i++) {
            float yaw = random_between(&seed, 0, 360), gap = i % 2 ? 0.95f : 0.75f, half = 20 + gap / 2;
            wits_vec3 c = random_point_in(&seed, BOX(x - 2, 0, x - 2, x + 2, 0, x + 2)), way = wits_yaw_direction(yaw);
            for (uint32_t side = 0; side < 2; side++) {
                float out = side ? half : -half;
                wits_vec3 m = {c.x + way.z * out, 0, c.z - way.x * out};
                set_obstacle(instance,
                             solid(side, wits_prism_box(BOX(m.x - 20, 0, m.z - 0.1f, m.x + 20, 2, m.z + 0.1f), yaw)));
            }
            wits_vec3 from = {c.x - 4 * way.x + way.z, 0, c.z - 4 * way.z - way.x},
                      to = {c.x + 4 * way.x, 0, c.z + 4 * way.z};
            assert_int_equal(status_between(instance, from, to), i % 2 ? WITS_PATH_COMPLETE : WITS_PATH_PARTIAL);
        }
        wits_instance_destroy(instance);
        wits_level_destroy(level);
    }
}

// L27
static void an_obstacle_takes_only_the_ground_that_a_body_would_hit_it_from(void** state)
{
    (void)state;
    // A ramp that rises from 0 to 5 m along X.
    static const wits_vec3 corners[] = {{0, 0, 0}, {0, 0, 8}, {10, 5, 8}, {10, 5, 0}};
    wits_instance* instance =
        instance_of(&(wits_mesh){corners, (uint32_t[]){0, 1, 2, 0, 2, 3}, NULL, 4, 2, 0, 0}, NULL);
    set_obstacle(instance, solid(0, wits_prism_box(BOX(-1, 3, 3, 11, 3.5f, 5), 0)));
    assert_true(is_ground(instance, POINT(1.2f, 0.6f, 4)));
    assert_false(is_ground(instance, POINT(3.5f, 1.75f, 4)));
    assert_false(is_ground(instance, POINT(6.5f, 3.25f, 4)));
    assert_true(is_ground(instance, POINT(8.5f, 4.25f, 4)));
    wits_instance_destroy(instance);
}

// L25, L27
static void areas_of_any_shape_cost_what_they_cover_and_the_higher_id_holds(void** state)
{
    (void)state;
    wits_instance* instance = instance_of_yard(10, &BOX(-10, 0, 0.6f, 10, 3, 10), 1, NULL);
    wits_nav_cost costs[] = {{MUD, 1.5f, false}, {ROAD, 1, false}};
    assert_done(wits_instance_set_filters(instance, &(wits_nav_filter){0, costs, 2, 0}, 1, &latest_error));
    const wits_navmesh* navmesh = wits_instance_navmesh(instance);
    set_obstacle(instance,
                 (wits_obstacle){.id = 7, .area = ROAD, .shape = wits_prism_box(BOX(-1, 0, -20, 1, 1, 20), 0)});
    set_obstacle(instance, (wits_obstacle){.id = 3, .area = MUD, .shape = wits_prism_cylinder(POINT(0, 0, 0), 50, 1)});
    assert_near(path_between(navmesh, WALKER, west, east).cost, 8 * 1.5 + 2, 0.05);
    assert_true(sees_between(instance, west, east));
    costs[0].cost = 3;
    assert_done(wits_instance_set_filters(instance, &(wits_nav_filter){0, costs, 2, 0}, 1, &latest_error));
    assert_near(path_between(navmesh, WALKER, west, east).cost, 8 * 3 + 2, 0.05);
    assert_done(wits_instance_remove_obstacles(instance, (uint32_t[]){99, 3}, 2, &latest_error));
    assert_near(path_between(navmesh, WALKER, west, east).cost, 10, 0.01);
    wits_instance_destroy(instance);
}

// L28
static void answers_depend_on_the_set_of_obstacles_and_not_on_their_ids_or_history(void** state)
{
    (void)state;
    const wits_box yard = BOX(-28, 0, -28, 28, 0, 28);
    wits_instance *busy = instance_of_yard(30, wall_with_door, 2, NULL), *calm;
    assert_done(wits_instance_clone(busy, &calm, &latest_error));
    uint64_t seed = 3, bare = answers_of(busy, yard);
    wits_obstacle now[30] = {0};
    for (int i = 0; i < 300; i++) {
        uint32_t id = random_below(&seed, WITS_COUNT(now));
        now[id] = solid(WITS_COUNT(now) - id, random_prism(&seed, yard));
        now[id].open = random_below(&seed, 4) == 0;
        set_obstacle(busy, now[id]);
        now[id].id = id;
    }
    assert_done(wits_instance_set_obstacles(calm, now, WITS_COUNT(now), &latest_error));
    assert_int_equal(answers_of(busy, yard), answers_of(calm, yard));
    assert_int_not_equal(answers_of(busy, yard), bare);
    // Holes are used again, so the arrays do not grow with the number of changes.
    assert_true(wits_instance_navmesh(busy)->graphs[0].edges.count <
                3 * wits_instance_navmesh(calm)->graphs[0].edges.count);
    for (uint32_t id = 1; id <= WITS_COUNT(now); id++) {
        assert_done(wits_instance_set_open(busy, id, true, &latest_error));
    }
    assert_int_equal(answers_of(busy, yard), bare);
    wits_instance_destroy(busy);
    wits_instance_destroy(calm);
}

// L29
static void a_door_rewrites_only_its_own_tile_and_those_beside_it(void** state)
{
    (void)state;
    wits_instance* instance = instance_of_yard(100, NULL, 0, NULL);
    const witsi_graph* graph = wits_instance_navmesh(instance)->graphs;
    assert_true(graph->order.count >= 49);
    set_obstacle(instance, solid(0, wits_prism_cylinder(POINT(5, 0, 5), 1, 2)));
    assert_in_range(graph->changed.count, 1, 5);
    set_obstacle(instance, solid(0, wits_prism_cylinder(POINT(5, 0, 5), 1, 2)));
    assert_int_equal(graph->changed.count, 0);
    wits_instance_destroy(instance);
}

// L30
static void one_call_shuts_a_door_for_rays_shapes_and_paths(void** state)
{
    (void)state;
    wits_instance* instance = instance_of_yard(10, wall_with_door, 2, NULL);
    wits_obstacle door = solid(5, wits_prism_box(BOX(-0.05f, 0, -1.2f, 0.05f, 2, 1.2f), 20));
    door.entity.id = 77;
    door.name = 9;
    set_obstacle(instance, door);
    assert_int_equal(wits_instance_find_obstacle(instance, 9)->id, 5);
    assert_null(wits_instance_find_obstacle(instance, 8));
    assert_int_equal(status_between(instance, west, east), WITS_PATH_PARTIAL);
    assert_false(sees_between(instance, west, east));
    const wits_physics* physics = wits_collider_physics(wits_instance_collider(instance));
    wits_sweep ball = {.from = {-3, 1, 0}, .to = {3, 1, 0}, .shape = WITS_SHAPE_SPHERE, .extent = {0.3f, 0.3f, 0.3f}};
    wits_hit hit;
    physics->sweep(physics->user, 0, &ball, 1, &hit);
    assert_int_equal(hit.entity.id, 77);
    assert_near(hit.position.x, -0.35 / cos(20 * acos(-1) / 180), 0.003);
    assert_done(wits_instance_set_open(instance, 5, true, &latest_error));
    assert_int_equal(status_between(instance, west, east), WITS_PATH_COMPLETE);
    assert_true(sees_between(instance, west, east));
    wits_instance_destroy(instance);
}

// L31
static void a_faulty_obstacle_is_refused_and_changes_nothing(void** state)
{
    (void)state;
    const wits_box yard = BOX(-9, 0, -9, 9, 0, 9), crate = BOX(2, 0, 2, 3, 1, 3);
    wits_instance* instance = instance_of_yard(10, wall_with_door, 2, NULL);
    set_obstacle(instance, solid(1, wits_prism_box(crate, 10)));
    uint64_t before = answers_of(instance, yard);
    const wits_vec3 dart[] = {{0, 0, 0}, {2, 0, 1}, {4, 0, 0}, {2, 0, 4}},
                    bow[] = {{0, 0, 0}, {2, 0, 2}, {2, 0, 0}, {0, 0, 2}};
    const wits_vec3 many[WITS_MAX_PRISM_POINTS + 1] = {{0, 0, 0}}, lost[] = {{0, 0, 0}, {1, NAN, 0}, {0, 0, 1}};
    const struct {
        wits_prism shape;
        wits_result result;
        const char* words;
    } faults[] = {
        {wits_prism_box(crate, NAN), WITS_ERROR_INVALID, "not a finite"},
        {wits_prism_box(BOX(2, 0, 2, INFINITY, 1, 3), 0), WITS_ERROR_INVALID, "not a finite"},
        {wits_prism_box(BOX(3, 0, 2, 2, 1, 3), 0), WITS_ERROR_INVALID, "negative size"},
        {wits_prism_cylinder(west, -1, 1), WITS_ERROR_INVALID, "negative size"},
        {wits_prism_cylinder(west, 1, NAN), WITS_ERROR_INVALID, "not a finite"},
        {wits_prism_cylinder(POINT(99999, 0, 0), 2, 1), WITS_ERROR_LIMIT, "too far"},
        {wits_prism_points(dart, 4, 1), WITS_ERROR_INVALID, "convex"},
        {wits_prism_points(bow, 4, 1), WITS_ERROR_INVALID, "convex"},
        {wits_prism_points(lost, 3, 1), WITS_ERROR_INVALID, "not a finite"},
        {wits_prism_points(many, WITS_COUNT(many), 1), WITS_ERROR_LIMIT, "too many points"},
        {wits_prism_points(NULL, 0, 1), WITS_ERROR_INVALID, "no points"},
    };
    wits_obstacle batch[] = {solid(1, wits_prism_cylinder(west, 2, 2)), solid(2, wits_prism_cylinder(east, 2, 2))};
    for (uint32_t i = 0; i < WITS_COUNT(faults); i++) {
        batch[1].shape = faults[i].shape;
        check_outcome(wits_instance_set_obstacles(instance, batch, 2, &latest_error), faults[i].result, faults[i].words,
                      __FILE__, (int)i);
    }
    batch[1] = batch[0];
    assert_refused(wits_instance_set_obstacles(instance, batch, 2, &latest_error), INVALID, "given twice");
    batch[1].id = WITS_MAX_BLOCKERS;
    assert_refused(wits_instance_set_obstacles(instance, batch, 2, &latest_error), INVALID, "id must be below");
    assert_refused(wits_instance_set_open(instance, 2, true, &latest_error), INVALID, "no obstacle 2");
    wits_obstacle areas[WITS_MAX_NAV_AREAS + 1];
    for (uint32_t i = 0; i < WITS_COUNT(areas); i++) {
        areas[i] = (wits_obstacle){.id = i, .channels = 1, .area = i + 1, .shape = wits_prism_box(yard, 0)};
    }
    assert_refused(wits_instance_set_obstacles(instance, areas, WITS_COUNT(areas), &latest_error), LIMIT, "area types");
    assert_int_equal(answers_of(instance, yard), before);
    wits_instance_destroy(instance);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ground_goes_within_a_radius_of_each_shape_and_nowhere_else),
        cmocka_unit_test(a_gap_a_little_wider_than_the_body_is_passable_at_any_angle_and_place),
        cmocka_unit_test(an_obstacle_takes_only_the_ground_that_a_body_would_hit_it_from),
        cmocka_unit_test(areas_of_any_shape_cost_what_they_cover_and_the_higher_id_holds),
        cmocka_unit_test(answers_depend_on_the_set_of_obstacles_and_not_on_their_ids_or_history),
        cmocka_unit_test(a_door_rewrites_only_its_own_tile_and_those_beside_it),
        cmocka_unit_test(one_call_shuts_a_door_for_rays_shapes_and_paths),
        cmocka_unit_test(a_faulty_obstacle_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
