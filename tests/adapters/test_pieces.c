// Pieces that come and go, against a level that is built afresh and a plain search of it.
#include "adapters/runtime/navmesh/navmesh.h"
#include "instances.h"

enum { MUD = 1, SAMPLES = 5 };

// Two shores, and what may lie between and on them.
static const wits_box shores[] = {{{-22, -1, -14}, {-4, 0, 14}}, {{4, -1, -14}, {22, 0, 14}}};
static const wits_box parts[] = {
    {{-4, -0.5f, -9}, {4, 0, -6}}, {{-5, 0, 5}, {5, 0.3f, 8}}, {{-14, 0, -14}, {-13, 3, 9}},
    {{22, -1, -14}, {40, 0, 14}},  {{10, 0, -4}, {26, 3, -3}},
};
static const wits_box whole = {{-22, 0, -14}, {40, 0, 14}};
static const wits_vec3 west = {-8, 0, 0}, east = {8, 0, 0};

static wits_navmesh_desc settings(void)
{
    static const wits_nav_cost mud = {MUD, 3, false};
    static const wits_nav_filter filter = {0, &mud, 1, 0};
    wits_navmesh_desc desc = default_navmesh_desc();
    desc.cell_size = 0.2f;
    desc.filters = &filter;
    desc.filter_count = 1;
    return desc;
}

// The shores, and each part whose bit is set, as one level.
static wits_instance* built_with(uint32_t present)
{
    wits_level* level = level_of_boxes(shores, WITS_COUNT(shores));
    for (uint32_t i = 0; i < WITS_COUNT(parts); i++) {
        if (present >> i & 1) {
            assert_done(wits_level_add_box(level, parts[i], &latest_error));
        }
    }
    wits_navmesh_desc desc = settings();
    wits_instance* instance = instance_of(wits_level_mesh(level), &desc);
    wits_level_destroy(level);
    return instance;
}

typedef struct plain_node {
    witsi_nav_location at; // Its polygon is the one that is entered there.
    uint32_t from_poly;
    wits_vec3 start; // Where a link starts, and otherwise the same point.
    double cost;
    bool done;
} plain_node;

// Dijkstra's algorithm over a few points on each edge, with no heap, islands or estimate. Its way is a real one, so its
// cost is at least the least. Infinite if there is none.
static double plain_cost(const wits_navmesh* navmesh, wits_vec3 from, wits_vec3 to)
{
    witsi_nav_query query = witsi_query_for(navmesh, WALKER);
    const witsi_graph* graph = query.graph;
    witsi_nav_location start = witsi_start_location(&query, from), goal = witsi_goal_location(&query, to);
    plain_node* nodes = calloc(SAMPLES * (size_t)graph->edges.count + graph->connections.count + 1, sizeof *nodes);
    uint32_t count = 0;
    nodes[count++] = (plain_node){.at = start, .from_poly = WITSI_NONE};
    for (uint32_t poly = 0; poly < graph->poly_count; poly++) {
        for (uint32_t k = 0; k < SAMPLES * graph->polys[poly].edge_count; k++) {
            const witsi_nav_edge* edge = &graph->edges.items[graph->polys[poly].first_edge + k / SAMPLES];
            wits_vec3 point = witsi_lerp_point(edge->from, edge->to, (float)(k % SAMPLES) / (SAMPLES - 1));
            if (edge->neighbour != WITSI_NONE) {
                nodes[count++] = (plain_node){{point, edge->neighbour}, poly, point, INFINITY, false};
            }
        }
    }
    for (uint32_t i = 0; i < graph->connections.count; i++) {
        const witsi_offmesh_connection* c = &graph->connections.items[i];
        nodes[count++] = (plain_node){{c->to, c->to_poly}, c->from_poly, c->from, INFINITY, false};
    }
    double best = INFINITY;
    for (plain_node* node = nodes; node && node->cost < best;) {
        node->done = true;
        double price = witsi_poly_cost(&query, node->at.poly);
        if (node->at.poly == goal.poly) {
            best = fmin(best, node->cost + price * witsi_distance_3d(node->at.point, goal.point));
        }
        plain_node* next = NULL;
        for (plain_node* other = nodes; other < nodes + count; other++) {
            if (other->from_poly == node->at.poly) {
                other->cost = fmin(other->cost, node->cost + price * witsi_distance_3d(node->at.point, other->start) +
                                                    witsi_distance_3d(other->start, other->at.point));
            }
            next = !other->done && (!next || other->cost < next->cost) ? other : next;
        }
        node = next;
    }
    free(nodes);
    return best;
}

typedef struct changes {
    uint32_t present;
    wits_obstacle obstacles[6];
    wits_nav_link links[3];
} changes;

static void change_at_random(wits_instance* instance, wits_piece* const* pieces, changes* now, uint64_t* seed)
{
    uint32_t kind = random_below(seed, 3), pick = random_below(seed, 30);
    if (kind == 0) {
        uint32_t i = pick % WITS_COUNT(parts);
        now->present ^= 1u << i;
        assert_done(now->present >> i & 1 ? wits_instance_add_piece(instance, pieces[i], NULL, &latest_error)
                                          : wits_instance_remove_piece(instance, i + 1, NULL, &latest_error));
    } else if (kind == 1) {
        uint32_t i = pick % WITS_COUNT(now->obstacles);
        wits_prism shape = random_prism(seed, BOX(-16, 0, -10, 26, 0, 10));
        now->obstacles[i] = i == 0 ? (wits_obstacle){.area = MUD, .shape = shape} : solid(i, shape);
        now->obstacles[i].open = pick >= 24;
        set_obstacle(instance, now->obstacles[i]);
    } else {
        uint32_t i = pick % WITS_COUNT(now->links);
        wits_vec3 from = random_point_in(seed, whole);
        now->links[i] = (wits_nav_link){from, random_point_in(seed, whole), 0, pick < 21 ? i + 1 : 0, pick & 1};
        assert_done(now->links[i].id ? wits_instance_set_link(instance, &now->links[i], &latest_error)
                                     : wits_instance_remove_link(instance, i + 1, &latest_error));
    }
}

static wits_instance* built_afresh(const changes* now)
{
    wits_instance* fresh = built_with(now->present);
    for (uint32_t i = 0; i < WITS_COUNT(now->links); i++) {
        assert_done(now->links[i].id ? wits_instance_set_link(fresh, &now->links[i], &latest_error) : WITS_OK);
    }
    for (uint32_t i = 0; i < WITS_COUNT(now->obstacles); i++) {
        if (now->obstacles[i].shape.point_count > 0) {
            set_obstacle(fresh, now->obstacles[i]);
        }
    }
    return fresh;
}

static void follow_random_changes(wits_instance* instance, wits_piece* const* pieces, uint64_t seed)
{
    changes now = {0};
    uint32_t complete = 0, partial = 0;
    for (int round = 0; round < 12; round++) {
        for (int i = 0; i < 5; i++) {
            change_at_random(instance, pieces, &now, &seed);
        }
        wits_instance* fresh = built_afresh(&now);
        assert_int_equal(answers_of(instance, whole), answers_of(fresh, whole));
        for (int i = 0; i < 6; i++) {
            wits_vec3 from, to;
            assert_true(wits_navmesh_random_point(wits_instance_navmesh(fresh), WALKER, true, &seed, &from));
            assert_true(wits_navmesh_random_point(wits_instance_navmesh(fresh), WALKER, true, &seed, &to));
            double plain = plain_cost(wits_instance_navmesh(fresh), from, to);
            wits_path path = path_between(wits_instance_navmesh(instance), WALKER, from, to);
            assert_int_equal(path.status, isfinite(plain) ? WITS_PATH_COMPLETE : WITS_PATH_PARTIAL);
            assert_true(!isfinite(plain) || (path.cost < 1.1 * plain && path.cost > 0.8 * plain - 1));
            ++*(isfinite(plain) ? &complete : &partial);
        }
        wits_instance_destroy(fresh);
    }
    assert_true(complete >= 10 && partial >= 5);
}

static void make_pieces(wits_piece** pieces)
{
    for (uint32_t i = 0; i < WITS_COUNT(parts); i++) {
        pieces[i] = piece_of_box(i + 1, parts[i]);
    }
}

static void release_pieces(wits_piece** pieces)
{
    for (uint32_t i = 0; i < WITS_COUNT(parts); i++) {
        wits_piece_release(pieces[i]);
    }
}

// L28, L32
static void after_random_changes_paths_agree_with_a_plain_search_of_a_fresh_level(void** state)
{
    (void)state;
    wits_piece* pieces[WITS_COUNT(parts)];
    make_pieces(pieces);
    wits_instance* instance = built_with(0);
    follow_random_changes(instance, pieces, 1);
    release_pieces(pieces);
    wits_instance_destroy(instance);
}

// L32, L33
static void baked_pieces_do_the_same_with_no_builder(void** state)
{
    (void)state;
    wits_piece* pieces[WITS_COUNT(parts)];
    make_pieces(pieces);
    wits_instance* instance = built_with(0);
    assert_done(wits_instance_prepare_pieces(instance, pieces, WITS_COUNT(parts), NULL, &latest_error));
    for (uint32_t i = 0; i < WITS_COUNT(parts); i++) {
        pieces[i] = rebaked_piece(pieces[i]);
    }
    instance = rebaked_instance(instance);
    follow_random_changes(instance, pieces, 2);
    wits_instance_destroy(instance);
    release_pieces(pieces);
}

// L32
static void a_world_may_be_all_pieces_and_hints_stay_true_as_they_change(void** state)
{
    (void)state;
    wits_navmesh_desc desc = settings();
    desc.may_be_empty = true;
    wits_instance* instance = instance_of(&(wits_mesh){0}, &desc);
    assert_int_equal(status_between(instance, west, east), WITS_PATH_NONE);
    const wits_box boxes[] = {BOX(-10, -1, -5, 0, 0, 5), BOX(0, -1, -5, 10, 0, 5), BOX(2, 0, -2, 3, 3, 2)};
    wits_ray_hint hint = {0};
    wits_ray ray = {.from = {-8, 1, 0}, .to = {8, 1, 0}, .hint = &hint};
    for (uint32_t i = 0; i < WITS_COUNT(boxes); i++) {
        wits_piece* piece = piece_of_box(i + 1, boxes[i]);
        assert_done(wits_instance_add_piece(instance, piece, NULL, &latest_error));
        wits_piece_release(piece);
        assert_int_equal(status_between(instance, west, east), i ? WITS_PATH_COMPLETE : WITS_PATH_PARTIAL);
        assert_int_equal(is_blocked(wits_instance_collider(instance), ray), i == 2);
    }
    assert_done(wits_instance_remove_piece(instance, 3, NULL, &latest_error));
    assert_false(wits_instance_has_piece(instance, 3));
    assert_false(is_blocked(wits_instance_collider(instance), ray));
    assert_near(path_between(wits_instance_navmesh(instance), WALKER, west, east).cost, 16, 1e-3);
    wits_instance_destroy(instance);
}

// L31, L33
static void a_faulty_piece_is_refused_and_changes_nothing(void** state)
{
    (void)state;
    wits_vec3 corners[] = {{0, 0, 0}, {0, 0, 8}, {NAN, 0, 8}};
    wits_mesh mesh = {corners, (uint32_t[]){0, 1, 2}, NULL, 3, 1, 0, 0};
    wits_piece *piece, *pieces[WITS_MAX_PIECES_ON_TILE + 1];
    assert_refused(wits_piece_create(1, &mesh, &piece, &latest_error), INVALID, "not a finite");
    corners[2].x = 1e6f;
    assert_refused(wits_piece_create(1, &mesh, &piece, &latest_error), LIMIT, "too far");
    assert_refused(wits_piece_create(1, &(wits_mesh){0}, &piece, &latest_error), INVALID, "some triangles");

    wits_instance* instance = built_with(0);
    uint64_t before = answers_of(instance, whole);
    piece = piece_of_box(1, BOX(-90000, 0, -90000, 90000, 3, 90000));
    assert_refused(wits_instance_add_piece(instance, piece, NULL, &latest_error), LIMIT, "too large");
    assert_refused(wits_instance_prepare_pieces(instance, &piece, 1, NULL, &latest_error), LIMIT, "too large");
    wits_piece_release(piece);
    for (uint32_t i = 0; i < WITS_COUNT(pieces); i++) {
        pieces[i] = piece_of_box(i + 1, parts[0]);
    }
    assert_refused(wits_instance_prepare_pieces(instance, pieces, WITS_COUNT(pieces), NULL, &latest_error), LIMIT,
                   "reach one tile");
    assert_done(wits_instance_prepare_pieces(instance, pieces, 1, NULL, &latest_error));
    assert_done(wits_instance_prepare_pieces(instance, pieces + 1, 1, NULL, &latest_error));
    instance = rebaked_instance(instance);
    assert_refused(wits_instance_add_piece(instance, pieces[2], NULL, &latest_error), INVALID, "not baked together");
    assert_int_equal(answers_of(instance, whole), before);
    assert_done(wits_instance_add_piece(instance, pieces[0], NULL, &latest_error));
    assert_refused(wits_instance_add_piece(instance, pieces[1], NULL, &latest_error), INVALID, "not baked together");
    assert_int_equal(status_between(instance, west, east), WITS_PATH_COMPLETE);
    for (uint32_t i = 0; i < WITS_COUNT(pieces); i++) {
        wits_piece_release(pieces[i]);
    }
    wits_instance_destroy(instance);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_random_changes_paths_agree_with_a_plain_search_of_a_fresh_level),
        cmocka_unit_test(baked_pieces_do_the_same_with_no_builder),
        cmocka_unit_test(a_world_may_be_all_pieces_and_hints_stay_true_as_they_change),
        cmocka_unit_test(a_faulty_piece_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
