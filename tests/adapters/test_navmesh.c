#include "geometry.h"

// A wall across the yard at x = 0, with a doorway 2 m wide around z = 6.
static const wits_box wall_with_door[] = {{{-0.5f, 0, -10}, {0.5f, 3, 5}}, {{-0.5f, 0, 7}, {0.5f, 3, 10}}};
static const wits_box whole_wall = {{-0.5f, 0, -10}, {0.5f, 3, 10}};
static const wits_vec3 west = {-5, 0, 0}, east = {5, 0, 0};

enum { MUD = 1, ROAD, CAREFUL, DAINTY };

static void update(wits_navmesh* navmesh, wits_nav_features features)
{
    assert_done(wits_navmesh_update(navmesh, &features, NULL, &latest_error));
}

// N1
static void a_path_goes_round_walls_and_straight_across_open_ground(void** state)
{
    (void)state;
    wits_navmesh* navmesh = navmesh_of_yard(10, wall_with_door, 2, NULL);
    wits_path path = path_between(navmesh, WALKER, west, east);
    assert_int_equal(path.status, WITS_PATH_COMPLETE);
    assert_point(path.points[0].position, west, 1e-5);
    assert_point(path_end(path), east, 1e-5);
    assert_near(path.cost, 2 * hypot(4.3, 5.4) + 1.4, 0.4);
    wits_navmesh_destroy(navmesh);

    navmesh = navmesh_of_yard(40, NULL, 0, NULL);
    uint64_t seed = 1;
    for (int i = 0; i < 300; i++) {
        wits_box ground = BOX(-39, 0, -39, 39, 0, 39);
        wits_vec3 from = i % 3 ? random_point_in(&seed, ground) : POINT(0, 0, 0), to = random_point_in(&seed, ground);
        path = path_between(navmesh, WALKER, from, to);
        assert_int_equal(path.point_count, 2);
        assert_near(path.cost, distance_between(from, to), 1e-3);
    }
    wits_navmesh_destroy(navmesh);
}

// N1
static void a_lost_start_an_unreachable_goal_and_a_search_out_of_room_differ(void** state)
{
    (void)state;
    wits_navmesh* navmesh = navmesh_of_yard(10, &whole_wall, 1, NULL);
    assert_int_equal(path_between(navmesh, WALKER, POINT(30, 0, 0), west).status, WITS_PATH_NONE);
    assert_int_equal(path_between(navmesh, WALKER, POINT(NAN, 0, 0), west).status, WITS_PATH_NONE);
    wits_path path = path_between(navmesh, WALKER, west, POINT(5, 0, 3));
    assert_int_equal(path.status, WITS_PATH_PARTIAL);
    assert_point(path_end(path), POINT(-1, 0, 3), 0.15);
    path = path_between(navmesh, WALKER, west, POINT(-5, 0, 5000));
    assert_int_equal(path.status, WITS_PATH_PARTIAL);
    assert_near(path_end(path).z, 9.5, 0.2);
    assert_int_equal(path_between(navmesh, WALKER, west, POINT(-0.6f, 0.9f, 3)).status, WITS_PATH_COMPLETE);
    wits_navmesh_destroy(navmesh);

    wits_navmesh_desc desc = default_navmesh_desc();
    desc.max_search = 2;
    navmesh = navmesh_of_yard(10, wall_with_door, 2, &desc);
    path = path_between(navmesh, WALKER, west, east);
    assert_int_equal(path.status, WITS_PATH_SEARCH_LIMIT);
    assert_int_equal(path.point_count, 0);
    wits_navmesh_destroy(navmesh);
}

static wits_hit project(const wits_navmesh* navmesh, wits_vec3 point, float sideways, float up, float down)
{
    const wits_navigation* navigation = wits_navmesh_navigation(navmesh);
    wits_hit hit;
    navigation->project(navigation->user, 0, &(wits_projection){WALKER, point, sideways, up, down}, 1, &hit);
    return hit;
}

// N1
static void projection_finds_the_nearest_floor_within_its_reach(void** state)
{
    (void)state;
    wits_box boxes[] = {BOX(-8, 3.5f, -8, -2, 4, -2), BOX(2, 0, 2, 8, 6, 8)};
    wits_navmesh* navmesh = navmesh_of_yard(10, boxes, 2, NULL);
    assert_point(project(navmesh, POINT(-5, 1, -5), 0, 9, 9).position, POINT(-5, 0, -5), 1e-4);
    assert_point(project(navmesh, POINT(-5, 3, -5), 0, 9, 9).position, POINT(-5, 4, -5), 1e-4);
    assert_point(project(navmesh, POINT(-5, 3, -5), 0, 0, 9).position, POINT(-5, 0, -5), 1e-4);
    assert_false(project(navmesh, POINT(-5, 2, -5), 1, 1, 1).hit);
    assert_false(project(navmesh, POINT(4, 0, 5), 1, 1, 1).hit); // There is no ground inside a box.
    assert_point(project(navmesh, POINT(4, 0, 5), 3, 1, 1).position, POINT(1.55f, 0, 5), 0.15);
    wits_navmesh_destroy(navmesh);
}

// N1
static void rays_stop_at_walls_and_bodies_slide_along_them(void** state)
{
    (void)state;
    wits_navmesh* navmesh = navmesh_of_yard(10, wall_with_door, 2, NULL);
    assert_false(walk_between(navmesh, WALKER, POINT(-5, 0, 6), POINT(5, 0, 6)).hit);
    wits_hit hit = walk_between(navmesh, WALKER, west, east);
    assert_true(hit.hit);
    assert_point(hit.position, POINT(-0.95f, 0, 0), 0.1);
    wits_vec3 end;
    assert_true(wits_navmesh_move(navmesh, WALKER, POINT(-2, 0, -1), POINT(2, 0, 1), &end));
    assert_point(end, POINT(-0.95f, 0, 1), 0.1);
    assert_false(wits_navmesh_move(navmesh, WALKER, POINT(50, 0, 0), east, &end));
    assert_point(end, POINT(50, 0, 0), 0);

    const wits_navigation* navigation = wits_navmesh_navigation(navmesh);
    wits_projection around = {WALKER, {-2, 0, -8}, 2, 1, 1};
    wits_wall walls[8];
    uint32_t count = navigation->walls(navigation->user, 0, &around, walls, 8);
    assert_in_range(count, 2, 4);
    for (uint32_t i = 0; i < count; i++) {
        wits_vec3 a = walls[i].from, b = walls[i].to;
        assert_true((b.z - a.z) * (around.point.x - a.x) + (a.x - b.x) * (around.point.z - a.z) > 0);
    }
    assert_int_equal(navigation->walls(navigation->user, 0, &around, walls, 1), 1);
    assert_near(walls[0].to.x, -0.95, 0.1);
    around.sideways = 0.5f;
    assert_int_equal(navigation->walls(navigation->user, 0, &around, walls, 8), 0);
    wits_navmesh_destroy(navmesh);
}

static void filters_price_and_exclude_areas(void** state)
{
    (void)state;
    wits_nav_filter filters[] = {
        {.name = CAREFUL, .costs = (wits_nav_cost[]){{MUD, 20, false}}, .cost_count = 1},
        {.name = 0, .costs = (wits_nav_cost[]){{MUD, 1.5f, false}, {ROAD, 0.5f, false}}, .cost_count = 2},
        {.name = DAINTY, .costs = (wits_nav_cost[]){{MUD, 0, true}}, .cost_count = 1},
    };
    wits_nav_volume volumes[] = {{.box = BOX(-1, 0, -10, 1, 0, 4), .area = MUD},
                                 {.box = BOX(-10, 0, -9, 10, 0, -7), .area = ROAD}};
    wits_navmesh_desc desc = default_navmesh_desc();
    desc.filters = filters;
    desc.filter_count = WITS_COUNT(filters);
    desc.features = &(wits_nav_features){.volumes = volumes, .volume_count = 2};
    wits_navmesh* navmesh = navmesh_of_yard(10, NULL, 0, &desc);
    wits_walker careful = {0.4f, 1.8f, CAREFUL}, dainty = {0.4f, 1.8f, DAINTY};
    assert_near(path_between(navmesh, WALKER, west, east).cost, 11, 0.1);
    assert_near(path_between(navmesh, careful, west, east).cost, 2 * hypot(4, 4) + 2, 0.2);
    assert_near(path_between(navmesh, careful, POINT(-5, 0, -8), POINT(5, 0, -8)).cost, 5, 0.1);
    assert_point(walk_between(navmesh, dainty, west, east).position, POINT(-1, 0, 0), 0.1);
    volumes[0].box.max.z = 10;
    update(navmesh, (wits_nav_features){.volumes = volumes, .volume_count = 1});
    assert_int_equal(path_between(navmesh, careful, west, east).status, WITS_PATH_COMPLETE);
    assert_int_equal(path_between(navmesh, dainty, west, east).status, WITS_PATH_PARTIAL);
    wits_navmesh_destroy(navmesh);
}

// N18
static void links_join_islands_one_way_or_both_at_any_distance(void** state)
{
    (void)state;
    wits_box boxes[] = {whole_wall, BOX(900, 49, 0, 910, 50, 10)};
    wits_navmesh* navmesh = navmesh_of_yard(10, boxes, 2, NULL);
    wits_vec3 far = {905, 50, 5};
    wits_nav_link links[] = {{.from = {8, 0, 0}, .to = {902, 50, 5}, .id = 8, .one_way = true},
                             {.from = {-2, 0, 0}, .to = {2, 0, 0}, .id = 7, .one_way = true},
                             {.from = {0, 90, 0}, .to = {2, 0, 0}, .id = 9}};
    update(navmesh, (wits_nav_features){.links = links, .link_count = 3});
    wits_path path = path_between(navmesh, WALKER, west, far);
    assert_int_equal(path.status, WITS_PATH_COMPLETE);
    assert_int_equal(path.point_count, 6);
    for (uint32_t i = 0; i < path.point_count; i++) {
        assert_int_equal(path.points[i].link, i == 1 ? 7 : i == 3 ? 8 : 0);
    }
    assert_near(path.cost, 16 + distance_between(links[0].from, links[0].to), 0.01);
    assert_int_equal(path_between(navmesh, WALKER, east, west).status, WITS_PATH_PARTIAL);
    links[1].one_way = false;
    update(navmesh, (wits_nav_features){.links = links, .link_count = 2});
    assert_int_equal(path_between(navmesh, WALKER, east, west).points[1].link, 7);
    assert_int_equal(path_between(navmesh, WALKER, far, west).status, WITS_PATH_PARTIAL);
    wits_navmesh_destroy(navmesh);
}

static void a_door_shuts_and_opens_and_reports_only_its_own_bounds(void** state)
{
    (void)state;
    wits_navmesh* navmesh = navmesh_of_yard(10, wall_with_door, 2, NULL);
    wits_nav_volume volumes[] = {{.box = BOX(-0.1f, 0, 5, 0.1f, 2, 7), .blocked = true},
                                 {.box = BOX(6, 0, -8, 7, 1, -7), .blocked = true},
                                 {.box = BOX(-9, 2.5f, -9, 9, 3, 9), .blocked = true}};
    update(navmesh, (wits_nav_features){.volumes = volumes, .volume_count = 3});
    assert_int_equal(path_between(navmesh, WALKER, west, east).status, WITS_PATH_PARTIAL);
    assert_point(walk_between(navmesh, WALKER, POINT(3, 0, -7.5f), POINT(9, 0, -7.5f)).position, POINT(5.6f, 0, -7.5f),
                 0.12);

    wits_nav_features faulty = {.links = &(wits_nav_link){.id = 0}, .link_count = 1};
    assert_refused(wits_navmesh_update(navmesh, &faulty, NULL, &latest_error), INVALID, "id must not be zero");
    assert_int_equal(path_between(navmesh, WALKER, west, east).status, WITS_PATH_PARTIAL);

    update(navmesh, (wits_nav_features){.volumes = volumes + 1, .volume_count = 2});
    assert_int_equal(path_between(navmesh, WALKER, west, east).status, WITS_PATH_COMPLETE);
    uint32_t count;
    const wits_box* changed = wits_navmesh_changes(navmesh, &count);
    assert_int_equal(count, 1);
    assert_near(changed->min.z, 4.3, 0.3);
    assert_near(changed->max.x, 0.8, 0.3);
    wits_navmesh_destroy(navmesh);
}

static void each_size_fits_through_its_own_gaps(void** state)
{
    (void)state;
    wits_box boxes[] = {wall_with_door[0], wall_with_door[1], BOX(-0.5f, 2, 5, 0.5f, 3, 7)};
    wits_navmesh_desc desc = default_navmesh_desc();
    desc.sizes = (wits_nav_size[]){{1.2f, 1.5f}, {0.4f, 2.5f}, {0.4f, 1.8f}};
    desc.size_count = 3;
    wits_navmesh* navmesh = navmesh_of_yard(10, boxes, 3, &desc);
    assert_int_equal(path_between(navmesh, (wits_walker){0.3f, 1, 0}, west, east).status, WITS_PATH_COMPLETE);
    assert_int_equal(path_between(navmesh, (wits_walker){0.4f, 2.2f, 0}, west, east).status, WITS_PATH_PARTIAL);
    assert_int_equal(path_between(navmesh, (wits_walker){1.2f, 1, 0}, west, east).status, WITS_PATH_PARTIAL);
    wits_navmesh_destroy(navmesh);
}

static void random_points_spread_evenly_over_the_largest_area(void** state)
{
    (void)state;
    wits_navmesh* navmesh = navmesh_of_yard(10, &BOX(4, 0, -10, 5, 3, 10), 1, NULL);
    assert_near(wits_navmesh_surface(navmesh, WALKER, false), 13.2 * 19.2, 0.1);
    assert_near(wits_navmesh_surface(navmesh, WALKER, true), 17.5 * 19.2, 2);
    uint64_t seed = 0;
    uint32_t in_corner = 0;
    for (int i = 0; i < 4000; i++) {
        wits_vec3 point;
        assert_true(wits_navmesh_random_point(navmesh, WALKER, false, &seed, &point));
        assert_true(point.x < 4);
        in_corner += point.x < -3 && point.z < 0;
    }
    assert_in_range(in_corner, 900, 1100);
    wits_nav_polygon polygon;
    uint32_t count = 0;
    for (; wits_navmesh_polygon(navmesh, WALKER, count, &polygon); count++) {
        assert_int_equal(polygon.in_largest_area, polygon.corners[0].x < 4);
    }
    assert_true(count >= 2);
    wits_navmesh_destroy(navmesh);
}

static void faulty_settings_and_levels_are_refused(void** state)
{
    (void)state;
    wits_level* level = level_of_boxes(&BOX(0, 0, 0, 0.5f, 1, 0.5f), 1);
    const wits_mesh* mesh = wits_level_mesh(level);
    wits_navmesh* navmesh;
    assert_refused(wits_navmesh_create(mesh, NULL, &navmesh, &latest_error), BAD_DATA, "no walkable ground");
    assert_refused(wits_navmesh_create(&(wits_mesh){0}, NULL, &navmesh, &latest_error), BAD_DATA, "no walkable ground");
    assert_refused(wits_navmesh_create(mesh, &(wits_navmesh_desc){0}, &navmesh, &latest_error), INVALID, "struct_size");
    wits_navmesh_desc desc = default_navmesh_desc();
    desc.max_slope = NAN;
    assert_refused(wits_navmesh_create(mesh, &desc, &navmesh, &latest_error), INVALID, "max_slope must be");
    desc = default_navmesh_desc();
    desc.filters = &(wits_nav_filter){.costs = &(wits_nav_cost){MUD, 0, false}, .cost_count = 1};
    desc.filter_count = 1;
    assert_refused(wits_navmesh_create(mesh, &desc, &navmesh, &latest_error), INVALID, "cost must be above 0");
    assert_done(wits_level_add_box(level, BOX(-90000, -1, -90000, 90000, 0, 90000), &latest_error));
    assert_refused(wits_navmesh_create(mesh, NULL, &navmesh, &latest_error), LIMIT, "too large for a navmesh");
    wits_level_destroy(level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_goes_round_walls_and_straight_across_open_ground),
        cmocka_unit_test(a_lost_start_an_unreachable_goal_and_a_search_out_of_room_differ),
        cmocka_unit_test(projection_finds_the_nearest_floor_within_its_reach),
        cmocka_unit_test(rays_stop_at_walls_and_bodies_slide_along_them),
        cmocka_unit_test(filters_price_and_exclude_areas),
        cmocka_unit_test(links_join_islands_one_way_or_both_at_any_distance),
        cmocka_unit_test(a_door_shuts_and_opens_and_reports_only_its_own_bounds),
        cmocka_unit_test(each_size_fits_through_its_own_gaps),
        cmocka_unit_test(random_points_spread_evenly_over_the_largest_area),
        cmocka_unit_test(faulty_settings_and_levels_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
