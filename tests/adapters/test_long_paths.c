// Paths through the hierarchy, against A* on a navmesh that was built afresh.
#include "adapters/runtime/navmesh/navmesh.h"
#include "geometry.h"
#include "wits/adapters/runtime.h"
#include "wits/movement.h"

enum { SIDE = 180, MOST_VOLUMES = 24, MOST_LINKS = 700, PIECES = 3, TRIPS = 40 };
enum { MUD = 1, ROAD, FIRE, LADDER };
enum { TIMID = 1, HASTY };

typedef struct town {
    uint64_t seed;
    wits_level* level;
    buffer tiles; // Saved, so that a fresh navmesh need not sample the level again.
    wits_nav_volume volumes[MOST_VOLUMES];
    wits_nav_link links[MOST_LINKS];
    wits_nav_features features;
    wits_nav_cost costs[3][3];
    wits_nav_filter filters[3];
    uint32_t filter_count;
    wits_piece* pieces[PIECES];
    wits_instance* instance;
    wits_navmesh* navmesh; // The instance's.
    double our_cost, plain_cost;
    uint32_t partial, linked;
} town;

static float between(town* t, float low, float high)
{
    return random_point_in(&t->seed, BOX(low, 0, 0, high, 0, 0)).x;
}

static wits_vec3 anywhere(town* t)
{
    return random_point_in(&t->seed, BOX(-SIDE / 2.0f, 0, -SIDE / 2.0f, SIDE / 2.0f, 0, SIDE / 2.0f));
}

static wits_navmesh* build_afresh(const town* t, int32_t max_search)
{
    wits_navmesh_desc desc = default_navmesh_desc();
    desc.cell_size = 0.2f;
    desc.max_search = max_search;
    desc.features = &t->features;
    desc.filters = t->filters;
    desc.filter_count = t->filter_count;
    desc.baked = t->tiles.bytes;
    desc.baked_size = t->tiles.size;
    wits_navmesh* navmesh;
    assert_done(wits_navmesh_create(wits_level_mesh(t->level), &desc, &navmesh, &latest_error));
    return navmesh;
}

// It has the pieces that the town has now.
static wits_instance* instance_afresh(const town* t, int32_t max_search)
{
    wits_instance* instance;
    assert_done(wits_instance_create(NULL, build_afresh(t, max_search), &instance, &latest_error));
    for (uint32_t i = 0; t->instance && i < PIECES; i++) {
        if (wits_instance_has_piece(t->instance, i + 1)) {
            assert_done(wits_instance_add_piece(instance, t->pieces[i], NULL, &latest_error));
        }
    }
    return instance;
}

// A bridge over the canal, a long way round it on tiles of its own, and a wall.
static void make_pieces(town* t)
{
    const wits_box boxes[PIECES] = {BOX(48, -1, -14, 58, 0, -4), BOX(20, -1, 89, 85, 0, 135),
                                    BOX(-60, 0, -40, 10, 4, -39)};
    for (uint32_t i = 0; i < PIECES; i++) {
        wits_level* level = level_of_boxes(&boxes[i], 1);
        assert_done(wits_piece_create(i + 1, wits_level_mesh(level), &t->pieces[i], &latest_error));
        wits_level_destroy(level);
    }
    assert_done(wits_instance_prepare_pieces(t->instance, t->pieces, PIECES, NULL, &latest_error));
}

static void add_box(town* t, wits_box box)
{
    assert_done(wits_level_add_box(t->level, box, &latest_error));
}

// Houses and walls on both sides of the origin, and a canal that only links and bridges cross.
static town* open_town(uint64_t seed)
{
    town* t = calloc(1, sizeof *t);
    *t =
        (town){.seed = seed, .level = wits_level_create(), .features = {t->volumes, t->links, 0, 0}, .filter_count = 3};
    add_box(t, BOX(-SIDE / 2.0f, -1, -SIDE / 2.0f, 50, 0, SIDE / 2.0f));
    add_box(t, BOX(56, -1, -SIDE / 2.0f, SIDE / 2.0f, 0, SIDE / 2.0f));
    for (int i = 0; i < 420; i++) {
        wits_vec3 at = anywhere(t);
        float width = i % 8 == 0 ? 25 : between(t, 1, 4), depth = i % 8 == 1 ? 25 : between(t, 1, 4);
        add_box(t, BOX(at.x, -1, at.z, at.x + width, 4, at.z + depth));
    }
    const wits_nav_cost costs[3][3] = {{{MUD, 3, false}},
                                       {{MUD, 8, false}, {FIRE, 1, true}, {LADDER, 1, true}},
                                       {{ROAD, 0.5f, false}, {LADDER, 0.1f, false}}};
    memcpy(t->costs, costs, sizeof costs);
    t->filters[0] = (wits_nav_filter){0, t->costs[0], 1, 0};
    t->filters[1] = (wits_nav_filter){TIMID, t->costs[1], 3, 0};
    t->filters[2] = (wits_nav_filter){HASTY, t->costs[2], 2, 0};
    t->instance = instance_afresh(t, 0);
    t->navmesh = wits_instance_navmesh(t->instance);
    t->tiles = saved_navmesh(t->navmesh);
    assert_true(witsi_hierarchy_is_usable(t->navmesh->graphs));
    return t;
}

static void close_town(town* t)
{
    wits_instance_destroy(t->instance);
    for (uint32_t i = 0; i < PIECES; i++) {
        wits_piece_release(t->pieces[i]);
    }
    wits_level_destroy(t->level);
    free(t->tiles.bytes);
    free(t);
}

// Adds one, or replaces one of those that there are.
static uint32_t pick_place(town* t, uint32_t* count, uint32_t most)
{
    uint32_t at = (uint32_t)between(t, 0, (float)most - 0.01f);
    return at < *count ? at : (*count)++;
}

static void change_volume(town* t)
{
    wits_vec3 at = anywhere(t);
    uint32_t kind = (uint32_t)between(t, 0, 5.99f);
    float width = between(t, 0.5f, kind == 4 ? 90 : 30), depth = between(t, 0.5f, kind == 4 ? 1 : 30);
    t->volumes[pick_place(t, &t->features.volume_count, MOST_VOLUMES)] = (wits_nav_volume){
        BOX(at.x, -1, at.z, at.x + width, 2, at.z + depth), kind <= FIRE ? kind : 0, kind == 0 || kind > FIRE, 0};
}

static void change_link(town* t, uint32_t most)
{
    wits_vec3 from = anywhere(t), to = anywhere(t);
    if (between(t, 0, 1) < 0.3f) {
        to = POINT(from.x + between(t, -9, 9), 0, from.z + between(t, -9, 9));
    }
    uint32_t at = pick_place(t, &t->features.link_count, most);
    t->links[at] = (wits_nav_link){from, to, between(t, 0, 1) < 0.5f ? LADDER : 0, at + 1, between(t, 0, 1) < 0.5f};
}

static void change_filters(town* t)
{
    t->costs[0][0].cost = between(t, 1, 5);
    t->costs[1][1].excluded = !t->costs[1][1].excluded;
    t->filter_count = between(t, 0, 1) < 0.3f ? 2 : 3;
    assert_done(wits_instance_set_filters(t->instance, t->filters, t->filter_count, &latest_error));
}

static void change_piece(town* t)
{
    uint32_t i = (uint32_t)between(t, 0, PIECES - 0.01f);
    if (wits_instance_has_piece(t->instance, i + 1)) {
        assert_done(wits_instance_remove_piece(t->instance, i + 1, NULL, &latest_error));
    } else {
        assert_done(wits_instance_add_piece(t->instance, t->pieces[i], NULL, &latest_error));
    }
}

static void assert_same_path(wits_path a, wits_path b)
{
    assert_int_equal(a.status, b.status);
    assert_int_equal(a.point_count, b.point_count);
    assert_memory_equal(&a.cost, &b.cost, sizeof a.cost);
    if (a.point_count > 0) {
        assert_memory_equal(a.points, b.points, a.point_count * sizeof *a.points);
    }
}

static wits_path path_on(const wits_navmesh* navmesh, uint32_t worker, const wits_trip* trip)
{
    wits_path path = {0};
    const wits_navigation* navigation = wits_navmesh_navigation(navmesh);
    navigation->find_paths(navigation->user, worker, trip, 1, &path);
    return path;
}

static void assert_walkable(town* t, const wits_navmesh* navmesh, wits_walker walker, wits_path path)
{
    for (const wits_waypoint* p = path.points; p + 1 < path.points + path.point_count; p++) {
        if (p->link == 0) {
            // A ray that starts on a corner can be stopped by a wall that it only grazes, so either way will do.
            assert_true(!walk_between(navmesh, walker, p[0].position, p[1].position).hit ||
                        !walk_between(navmesh, walker, p[1].position, p[0].position).hit);
        } else if (p->link <= MOST_LINKS) {
            const wits_nav_link* link = &t->links[p->link - 1];
            bool forwards =
                distance_between(p[0].position, link->from) < 2 && distance_between(p[1].position, link->to) < 2;
            assert_true(forwards || (!link->one_way && distance_between(p[1].position, link->from) < 2));
            assert_false(walker.nav_filter == TIMID && link->area == LADDER);
            t->linked++;
        }
    }
}

// A* would answer in the hierarchy's place if that found no way, so it is asked directly too.
static void assert_hierarchy_has_route(town* t, const wits_trip* trip, wits_path path)
{
    witsi_nav_query query = witsi_query_for(t->navmesh, trip->walker);
    witsi_nav_location start = witsi_start_location(&query, trip->from), end = witsi_goal_location(&query, trip->to);
    witsi_search_scratch* scratch = &t->navmesh->workers[5].scratch;
    if (start.poly != WITSI_NONE && end.poly != WITSI_NONE) {
        assert_int_equal(witsi_find_route(&scratch->route, &query, start, end, &scratch->corridor),
                         path.status == WITS_PATH_COMPLETE);
    }
}

// The changed navmesh is asked in order on one worker, where trips share their ends, and the fresh one on a worker for
// each trip. The first trip is the same in every round, so a search that was kept from before the change would show.
static void compare_with_fresh(town* t)
{
    wits_instance* instances[] = {instance_afresh(t, 0), instance_afresh(t, INT32_MAX)};
    const wits_navmesh *fresh = wits_instance_navmesh(instances[0]), *plain = wits_instance_navmesh(instances[1]);
    assert_null(plain->graphs->hierarchy);
    const wits_trip usual = {WALKER, POINT(-80, 0, -80), POINT(80, 0, 80), 0};
    wits_trip trip = usual;
    for (uint32_t i = 0; i < TRIPS; i++) {
        wits_path ours = path_on(t->navmesh, 0, &trip), reference = path_on(plain, 0, &trip);
        assert_same_path(ours, path_on(fresh, i % WITS_MAX_WORKERS, &trip));
        assert_int_equal(ours.status, reference.status);
        assert_hierarchy_has_route(t, &trip, ours);
        if (ours.point_count > 0) {
            assert_point(path_end(ours), path_end(reference), 0);
            assert_true(ours.cost <= reference.cost * 1.15f + 3);
            assert_walkable(t, plain, trip.walker, ours);
            t->our_cost += ours.cost;
            t->plain_cost += reference.cost;
            t->partial += ours.status == WITS_PATH_PARTIAL;
        }
        trip.walker.nav_filter = i % 4 == 3 ? (uint32_t)between(t, 0, 2.99f) : trip.walker.nav_filter;
        *(i % 8 < 4 ? &trip.from : &trip.to) = anywhere(t);
    }
    path_on(t->navmesh, 0, &usual);
    wits_instance_destroy(instances[0]);
    wits_instance_destroy(instances[1]);
}

static void change_and_compare(town* t, uint32_t rounds, uint32_t most_links)
{
    for (uint32_t round = 0; round < rounds; round++) {
        for (uint32_t i = 0; i < 3; i++) {
            if (between(t, 0, 1) < 0.6f) {
                change_volume(t);
            } else {
                change_link(t, most_links);
            }
            t->features.link_count -= t->features.link_count > 0 && between(t, 0, 1) < 0.05f;
            assert_done(wits_navmesh_update(t->navmesh, &t->features, NULL, &latest_error));
        }
        if (t->pieces[0] && round % 2 == 0) {
            change_piece(t);
        }
        if (round % 4 == 3) {
            change_filters(t);
        }
        compare_with_fresh(t);
    }
    assert_true(t->our_cost <= t->plain_cost * 1.002);
    assert_true(t->partial > 0 && t->linked > 0);
}

// L40, L41, L42, L43, L45
static void after_any_changes_paths_are_those_of_a_fresh_navmesh(void** state)
{
    (void)state;
    town* t = open_town(1);
    make_pieces(t);
    change_and_compare(t, 24, 10);
    close_town(t);
}

// L41, L42, L46
static void cells_with_too_many_gates_to_join_are_searched_between(void** state)
{
    (void)state;
    town* t = open_town(2);
    while (t->features.link_count < MOST_LINKS - 100) {
        change_link(t, MOST_LINKS);
    }
    change_and_compare(t, 4, MOST_LINKS);
    assert_true(witsi_hierarchy_is_usable(t->navmesh->graphs));
    assert_null(t->navmesh->graphs->hierarchy->root->costs);
    close_town(t);
}

// L46
static void a_tile_too_intricate_for_a_table_leaves_paths_to_a_star_while_it_lasts(void** state)
{
    (void)state;
    town* t = open_town(3);
    for (uint32_t i = 0; i < MOST_LINKS; i++) {
        t->links[i] = (wits_nav_link){POINT(between(t, 1, 24), 0, between(t, 1, 24)), anywhere(t), 0, i + 1, false};
    }
    t->features.link_count = MOST_LINKS;
    assert_done(wits_navmesh_update(t->navmesh, &t->features, NULL, &latest_error));
    assert_false(witsi_hierarchy_is_usable(t->navmesh->graphs));
    wits_navmesh* plain = build_afresh(t, INT32_MAX);
    wits_trip trip = {WALKER, POINT(-80, 0, -80), POINT(80, 0, 80), 0};
    assert_same_path(path_on(t->navmesh, 0, &trip), path_on(plain, 0, &trip));
    wits_navmesh_destroy(plain);
    t->features.link_count = 5;
    assert_done(wits_navmesh_update(t->navmesh, &t->features, NULL, &latest_error));
    compare_with_fresh(t);
    close_town(t);
}

// Marks the tables of each cell, or counts the cells whose tables have no mark.
static uint32_t count_new_tables(const witsi_cell* cell, bool mark)
{
    uint32_t count =
        cell->cluster ? 0 : count_new_tables(cell->children[0], mark) + count_new_tables(cell->children[1], mark);
    // Only a leaf has trees, and only a branch has a via table, so the other pointer is free to hold the mark.
    if (cell->costs && cell->cluster) {
        count += cell->costs[0]->via != NULL;
        cell->costs[0]->via = mark ? NULL : cell->costs[0]->via;
    } else if (cell->costs) {
        count += cell->costs[0]->trees != NULL;
        cell->costs[0]->trees = mark ? NULL : cell->costs[0]->trees;
    }
    return count;
}

// L44
static void a_change_renews_only_its_own_tiles_and_the_cells_above_them(void** state)
{
    (void)state;
    town* t = open_town(4);
    const witsi_hierarchy* hierarchy = t->navmesh->graphs->hierarchy;
    assert_true(count_new_tables(hierarchy->root, true) > 100);
    t->volumes[t->features.volume_count++] = (wits_nav_volume){BOX(8, -1, 8, 18, 2, 18), MUD, false, 0};
    assert_done(wits_navmesh_update(t->navmesh, &t->features, NULL, &latest_error));
    assert_in_range(count_new_tables(hierarchy->root, true), 2, 16);
    change_filters(t); // Which changes the cost of mud.
    assert_in_range(count_new_tables(hierarchy->root, true), 2, 16);
    assert_done(wits_navmesh_update(t->navmesh, &t->features, NULL, &latest_error));
    assert_int_equal(count_new_tables(hierarchy->root, true), 0);
    close_town(t);
}

// Half go to one point, and half to one that is out of reach.
static rig* send_crowd(const town* t, const wits_navmesh* navmesh, uint32_t count)
{
    rig* r = rig_create(NULL);
    assert_ok(r, wits_set_navigation(r->world, wits_navmesh_navigation(navmesh)));
    uint64_t seed = t->seed;
    wits_vec3 near, start;
    assert_true(wits_navmesh_random_point(navmesh, WALKER, false, &seed, &near));
    for (uint32_t i = 0; i < count; i++) {
        assert_true(wits_navmesh_random_point(navmesh, WALKER, false, &seed, &start));
        wits_entity agent = add_character(r, start);
        assert_ok(r, wits_mover_configure(r->world, agent, NULL));
        wits_move_desc move;
        wits_move_defaults(&move, sizeof move);
        move.point = i % 2 ? near : POINT(80, 0, 80);
        move.require_navigable_end = false;
        assert_ok(r, wits_move_to(r->world, agent, &move, NULL));
    }
    return r;
}

// L43, L47
static void a_crowd_with_one_goal_gets_the_same_paths_on_any_threads_and_after_a_restore(void** state)
{
    (void)state;
    enum { CROWD = 600 };
    town* t = open_town(5);
    wits_pool* pool;
    assert_done(wits_pool_create(4, &pool, &latest_error));
    wits_navmesh *second = build_afresh(t, 0), *third = build_afresh(t, 0);
    rig *serial = send_crowd(t, t->navmesh, CROWD), *threaded = send_crowd(t, second, CROWD);
    rig* restored = send_crowd(t, third, 0);
    assert_ok(threaded, wits_set_jobs(threaded->world, wits_pool_jobs(pool)));
    for (uint32_t i = 0; i < 10; i++) {
        save_and_restore(serial, restored);
        steps(serial, 1);
        steps(threaded, 1);
        steps(restored, 1);
        assert_int_equal(wits_world_hash(threaded->world), wits_world_hash(serial->world));
        assert_int_equal(wits_world_hash(restored->world), wits_world_hash(serial->world));
    }
    uint32_t count, walking = 0;
    const wits_steering* steering = wits_active_steering(serial->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        walking += steering[i].state == WITS_MOVER_MOVING;
    }
    assert_in_range(walking, CROWD * 9 / 10, CROWD);
    rig_destroy(serial);
    rig_destroy(threaded);
    rig_destroy(restored);
    wits_navmesh_destroy(second);
    wits_navmesh_destroy(third);
    wits_pool_destroy(pool);
    close_town(t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_any_changes_paths_are_those_of_a_fresh_navmesh),
        cmocka_unit_test(cells_with_too_many_gates_to_join_are_searched_between),
        cmocka_unit_test(a_tile_too_intricate_for_a_table_leaves_paths_to_a_star_while_it_lasts),
        cmocka_unit_test(a_change_renews_only_its_own_tiles_and_the_cells_above_them),
        cmocka_unit_test(a_crowd_with_one_goal_gets_the_same_paths_on_any_threads_and_after_a_restore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
