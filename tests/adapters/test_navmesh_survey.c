// Why a place is not walkable, and why two are not connected.
#include "shapes.h"
#include "wits/adapters/survey.h"

typedef struct surveyed {
    wits_navmesh* navmesh;
    wits_survey* survey;
} surveyed;

static void begin_survey(surveyed* s, const shapes* level, const wits_nav_volume* obstacle)
{
    wits_navmesh_desc desc = default_navmesh_desc();
    wits_nav_features features = {.volumes = obstacle, .volume_count = obstacle != NULL};
    desc.features = &features;
    s->navmesh = navmesh_of_shapes(level, WALKER, &desc);
    assert_done(wits_survey_create(s->navmesh, WALKER, &s->survey, &latest_error));
}

static void end_survey(surveyed* s, shapes* level)
{
    wits_survey_destroy(s->survey);
    wits_navmesh_destroy(s->navmesh);
    shapes_free(level);
}

// L23
static void each_kind_of_place_is_named(void** state)
{
    (void)state;
    shapes level = {0};
    add_floor(&level, BOX(0, 0, 0, 12, 0, 12));
    add_block(&level, BOX(1, 0, 1, 4, 4, 4));
    add_block(&level, BOX(6, 1.4f, 1, 9, 1.5f, 4));
    add_ramp(&level, BOX(12, 0, 0, 13, 2, 4));
    add_floor(&level, BOX(14, 0, 8, 15.1f, 0, 9.1f));
    level.flipped = true;
    add_floor(&level, BOX(14, 0, 0, 17, 0, 3));
    surveyed s;
    begin_survey(&s, &level, &(wits_nav_volume){.box = BOX(2, 0, 8, 3, 1, 9), .blocked = true});
    static const wits_finding expected[] = {
        {WITS_GROUND_WALKABLE, {8, 0, 8}, 0, 0},
        {WITS_GROUND_MISSING, {13, 0, 11}, 0, 0},
        {WITS_GROUND_SOLID, {2.5f, 0, 2.5f}, 0, 0},
        {WITS_GROUND_TOO_LOW, {7, 0, 2}, 1.4f, 1.8f},
        {WITS_GROUND_TOO_STEEP, {12.5f, 1, 2}, 63, 45},
        {WITS_GROUND_FACES_DOWN, {15, 0, 1}, 0, 0},
        {WITS_GROUND_NEAR_WALL, {2, 0, 4.25f}, 0.25f, 0.4f},
        {WITS_GROUND_NEAR_LEDGE, {6, 0, 11.75f}, 0.25f, 0.4f},
        {WITS_GROUND_OBSTACLE, {2.5f, 0, 8.5f}, 0, 0},
        {WITS_GROUND_TOO_SMALL, {14.55f, 0, 8.55f}, 0, 0},
    };
    wits_finding finding;
    for (uint32_t i = 0; i < WITS_COUNT(expected); i++) {
        assert_done(wits_survey_place(s.survey, expected[i].position, 0.3f, 0.3f, &finding, &latest_error));
        assert_int_equal(finding.verdict, expected[i].verdict);
        assert_near(finding.measure, expected[i].measure, 0.03);
        assert_near(finding.limit, expected[i].limit, 0.01);
    }
    assert_refused(wits_survey_place(s.survey, POINT(NAN, 0, 0), 1, 1, &finding, &latest_error), INVALID, "finite");
    end_survey(&s, &level);
}

// L23
static void the_barrier_in_a_doorway_is_found_and_not_the_wall_beside_it(void** state)
{
    (void)state;
    static const struct {
        uint32_t verdict;
        float gap, measure;
    } cases[] = {{WITS_GROUND_WALKABLE, 2, 0},   {WITS_GROUND_TOO_NARROW, 0.7f, 0.7f},
                 {WITS_GROUND_TOO_LOW, 2, 1.5f}, {WITS_GROUND_STEP_TOO_HIGH, 2, 0.7f},
                 {WITS_GROUND_TOO_STEEP, 2, 56}, {WITS_GROUND_OBSTACLE, 2, 0},
                 {WITS_GROUND_SOLID, 0, 0}};
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 3 * WITS_COUNT(cases); i++) {
        uint32_t verdict = cases[i / 3].verdict;
        shapes level = shapes_at_random(&seed, 10);
        level.yaw = verdict == WITS_GROUND_OBSTACLE ? 0 : level.yaw;
        float half = cases[i / 3].gap / 2;
        float beyond = verdict == WITS_GROUND_STEP_TOO_HIGH ? 0.7f : verdict == WITS_GROUND_TOO_STEEP ? 0.9f : 0;
        add_floor(&level, BOX(-4, 0, -5, 0, 0, 5));
        add_ramp(&level, BOX(0, 0, -5, verdict == WITS_GROUND_TOO_STEEP ? 0.6f : 0, beyond, 5));
        add_floor(&level, BOX(verdict == WITS_GROUND_TOO_STEEP ? 0.6f : 0, 0, -5, 4, beyond, 5));
        add_block(&level, BOX(-0.2f, 0, -5, 0.2f, 4, 3 - half));
        add_block(&level, BOX(-0.2f, 0, 3 + half, 0.2f, 4, 5));
        if (verdict == WITS_GROUND_TOO_LOW) {
            add_block(&level, BOX(-0.2f, 1.5f, 2, 0.2f, 4, 4));
        }
        wits_nav_volume door = {.box = {placed(&level, POINT(-0.1f, 0, 2)), placed(&level, POINT(0.1f, 2, 4))},
                                .blocked = true};
        surveyed s;
        begin_survey(&s, &level, verdict == WITS_GROUND_OBSTACLE ? &door : NULL);
        wits_finding finding;
        assert_done(wits_survey_way(s.survey, placed(&level, POINT(-2, 0, -3)), placed(&level, POINT(2, beyond, -3)),
                                    &finding, &latest_error));
        assert_int_equal(finding.verdict, verdict);
        assert_near(finding.measure, cases[i / 3].measure, 0.06);
        if (verdict != WITS_GROUND_WALKABLE && verdict != WITS_GROUND_SOLID) {
            assert_point(finding.position, placed(&level, POINT(0, 0, 3)), 1.3);
        }
        end_survey(&s, &level);
    }
}

// L23
static void a_barrier_is_named_though_the_start_is_beyond_the_search(void** state)
{
    (void)state;
    shapes level = {0};
    add_floor(&level, BOX(1, 0, 1, 700, 0, 3));
    add_block(&level, BOX(5, 1.2f, 0, 6, 4, 4));
    add_block(&level, BOX(690, 1.2f, 0, 691, 4, 4));
    surveyed s;
    begin_survey(&s, &level, NULL);
    wits_finding finding;
    assert_done(wits_survey_way(s.survey, POINT(695, 0, 2), POINT(3, 0, 2), &finding, &latest_error));
    assert_int_equal(finding.verdict, WITS_GROUND_TOO_LOW);
    assert_near(finding.position.x, 6, 0.2);
    end_survey(&s, &level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_place_is_named),
        cmocka_unit_test(the_barrier_in_a_doorway_is_found_and_not_the_wall_beside_it),
        cmocka_unit_test(a_barrier_is_named_though_the_start_is_beyond_the_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
