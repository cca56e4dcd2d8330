// Generated drops and jumps.
#include "shapes.h"

static wits_navmesh_desc desc_with(float max_drop, float max_jump)
{
    wits_navmesh_desc desc = default_navmesh_desc();
    desc.max_drop = max_drop;
    desc.max_jump = max_jump;
    return desc;
}

// The id of the one link on the way, zero for a walk, or UINT32_MAX if there is no way.
static uint32_t link_taken(const wits_navmesh* navmesh, const shapes* level, wits_vec3 from, wits_vec3 to)
{
    wits_path path = path_between(navmesh, WALKER, placed(level, from), placed(level, to));
    uint32_t link = 0;
    for (uint32_t i = 0; i < path.point_count; i++) {
        assert_true(!link || !path.points[i].link);
        link |= path.points[i].link;
    }
    return path.status == WITS_PATH_COMPLETE ? link : UINT32_MAX;
}

// Two platforms along X, with `gap` between them. The second is lower by `fall`.
static shapes two_platforms(uint64_t* seed, float gap, float fall)
{
    shapes level = shapes_at_random(seed, 8);
    add_block(&level, BOX(-4, -6, -2, 0, 0, 2));
    add_block(&level, BOX(gap, -6, -2, gap + 4, -fall, 2));
    return level;
}

// L20
static void drops_and_jumps_reach_as_far_as_their_limits(void** state)
{
    (void)state;
    static const struct {
        float gap, fall, max_drop, max_jump;
        uint32_t out, back;
    } cases[] = {
        {0, 2, 2, 0, WITS_LINK_DROP, UINT32_MAX},
        {0, 2.1f, 2, 3, UINT32_MAX, UINT32_MAX},
        {0, 1, 0, 0, UINT32_MAX, UINT32_MAX},
        {0, 0.4f, 2, 2, 0, 0},
        {2, 0, 0, 2, WITS_LINK_JUMP, WITS_LINK_JUMP},
        {2.25f, 0, 3, 2, UINT32_MAX, UINT32_MAX},
        {1.5f, 1, 2, 0, UINT32_MAX, UINT32_MAX},
        {1.5f, 1.5f, 2, 2, WITS_LINK_JUMP, UINT32_MAX},
        {1, 0.4f, 0, 2, WITS_LINK_JUMP, WITS_LINK_JUMP},
    };
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 6; round++) {
        for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
            shapes level = two_platforms(&seed, cases[i].gap, cases[i].fall);
            wits_navmesh_desc desc = desc_with(cases[i].max_drop, cases[i].max_jump);
            desc.cell_size = round % 2 ? 0.2f : 0;
            wits_navmesh* navmesh = navmesh_of_shapes(&level, WALKER, &desc);
            wits_vec3 near = {-2, 0, 0}, far = {cases[i].gap + 2, -cases[i].fall, 0};
            assert_int_equal(link_taken(navmesh, &level, near, far), cases[i].out);
            assert_int_equal(link_taken(navmesh, &level, far, near), cases[i].back);
            wits_navmesh_destroy(navmesh);
            shapes_free(&level);
        }
    }
}

// L21
static void no_link_passes_a_wall_a_rail_a_beam_or_a_slot(void** state)
{
    (void)state;
    static const struct {
        wits_box barrier;
        float opening;
    } cases[] = {{{{-0.05f, 0, -3}, {0, 3, 3}}, 0},        {{{-0.04f, 0.95f, -3}, {0, 1, 3}}, 0},
                 {{{0.1f, 1.5f, -3}, {0.2f, 1.6f, 3}}, 0}, {{{0.25f, -6, -3}, {0.26f, 3, 3}}, 0},
                 {{{-0.05f, 0, -3}, {0, 1, 3}}, 0.7f},     {{{-0.05f, 0, -3}, {0, 1, 3}}, 1.3f}};
    uint64_t seed = 2;
    for (uint32_t i = 0; i < 8 * WITS_COUNT(cases); i++) {
        float gap = i % 2 ? 1.5f : 0, opening = cases[i / 8].opening;
        shapes level = two_platforms(&seed, gap, 1.5f);
        wits_box left = cases[i / 8].barrier, right = left;
        left.max.z = 0.5f - opening / 2;
        right.min.z = 0.5f + opening / 2;
        add_block(&level, left);
        add_block(&level, right);
        wits_navmesh_desc desc = desc_with(2, 2);
        desc.cell_size = i % 4 < 2 ? 0.2f : 0;
        wits_navmesh* navmesh = navmesh_of_shapes(&level, WALKER, &desc);
        assert_int_equal(can_walk(navmesh, &level, WALKER, POINT(-2, 0, 0), POINT(gap + 2, -1.5f, 0)), opening > 1);
        wits_navmesh_destroy(navmesh);
        shapes_free(&level);
    }
}

// L21
static void no_link_is_made_where_walking_is_as_short(void** state)
{
    (void)state;
    shapes level = {0};
    // A floor with a hole of 0.6 m in it.
    add_floor(&level, BOX(-5, 0, -5, 5, 0, 0));
    add_floor(&level, BOX(-5, 0, 0.6f, 5, 0, 5));
    add_floor(&level, BOX(-5, 0, 0, 0, 0, 0.6f));
    add_floor(&level, BOX(0.6f, 0, 0, 5, 0, 0.6f));
    wits_navmesh_desc desc = desc_with(2, 3);
    wits_navmesh* navmesh = navmesh_of_shapes(&level, WALKER, &desc);
    wits_nav_link link;
    assert_false(wits_navmesh_link(navmesh, WALKER, 0, &link));
    wits_navmesh_destroy(navmesh);
    shapes_free(&level);
}

// L22
static void links_are_baked_and_a_door_across_one_closes_it(void** state)
{
    (void)state;
    shapes level = {0};
    add_block(&level, BOX(-4, -6, -2, 0, 0, 2));
    add_block(&level, BOX(2, -6, -2, 6, 0, 2));
    wits_navmesh_desc desc = desc_with(0, 2);
    wits_navmesh* navmesh = navmesh_of_shapes(&level, WALKER, &desc);
    buffer baked = saved_navmesh(navmesh);
    wits_navmesh_destroy(navmesh);
    desc.baked = baked.bytes;
    desc.baked_size = baked.size;
    navmesh = navmesh_of_shapes(&level, WALKER, &desc);
    wits_nav_volume door = {.box = BOX(0.95f, 0, -2, 1.05f, 2, 2), .blocked = true};
    for (uint32_t i = 0; i < 3; i++) {
        assert_done(wits_navmesh_update(navmesh, &(wits_nav_features){.volumes = &door, .volume_count = i % 2}, NULL,
                                        &latest_error));
        assert_int_equal(link_taken(navmesh, &level, POINT(-2, 0, 0), POINT(4, 0, 0)),
                         i % 2 ? UINT32_MAX : WITS_LINK_JUMP);
    }
    wits_navmesh_destroy(navmesh);
    buffer_free(&baked);
    shapes_free(&level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drops_and_jumps_reach_as_far_as_their_limits),
        cmocka_unit_test(no_link_passes_a_wall_a_rail_a_beam_or_a_slot),
        cmocka_unit_test(no_link_is_made_where_walking_is_as_short),
        cmocka_unit_test(links_are_baked_and_a_door_across_one_closes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
