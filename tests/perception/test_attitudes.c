// Teams, attitudes, and the senses that they filter.
#include "perception/stage.h"

// P32, P33
static void attitudes_follow_teams_unless_a_pair_says_otherwise(void** state)
{
    rig* r = *state;
    wits_entity a = person(r, "a", AT(0, 0, 0), 0), mate = person(r, "mate", AT(0, 0, 0), 0);
    wits_entity b = person(r, "b", AT(0, 0, 0), 254), loner = person(r, "loner", AT(0, 0, 0), WITS_NO_TEAM);
    assert_int_equal(wits_attitude(r->world, a, mate), WITS_FRIENDLY);
    assert_int_equal(wits_attitude(r->world, a, b), WITS_HOSTILE);
    assert_int_equal(wits_attitude(r->world, a, loner), WITS_NEUTRAL);
    assert_int_equal(wits_attitude(r->world, loner, loner), WITS_NEUTRAL);

    load(r,
         "attitudes: [{from: 0, to: 254, attitude: friendly}, {from: none, to: 0, attitude: hostile, mutual: true}]");
    assert_int_equal(wits_attitude(r->world, a, b), WITS_FRIENDLY);
    assert_int_equal(wits_attitude(r->world, b, a), WITS_HOSTILE);
    assert_int_equal(wits_attitude(r->world, a, loner), WITS_HOSTILE);
    assert_ok(r, wits_clear_attitude(r->world, 0, 254));
    assert_int_equal(wits_attitude(r->world, a, b), WITS_HOSTILE);
}

static uint32_t fixed_attitude(void* user, const wits_world* world, wits_entity listener, wits_entity other)
{
    (void)world, (void)listener, (void)other;
    return *(const uint32_t*)user;
}

#define UNSET 3u

// Each of the three settings is an attitude or UNSET. Three listeners have them, and each detects one attitude.
static void check_agreement(uint32_t own, uint32_t pair, uint32_t worlds, int32_t other_team)
{
    rig* r = rig_create(NULL);
    assert_ok(r, wits_register_attitude_callback(r->world, "own", fixed_attitude, &own));
    assert_ok(r, wits_register_attitude_callback(r->world, "world", fixed_attitude, &worlds));
    assert_ok(r, wits_set_attitude_callback(r->world, worlds == UNSET ? 0 : named(r, "world")));
    assert_ok(r, pair == UNSET ? WITS_OK : wits_set_attitude(r->world, 1, other_team, pair));
    uint32_t by_teams = other_team == 1 ? WITS_FRIENDLY : other_team == WITS_NO_TEAM ? WITS_NEUTRAL : WITS_HOSTILE;
    uint32_t expected = own != UNSET ? own : pair != UNSET ? pair : worlds != UNSET ? worlds : by_teams;

    const int32_t senses[] = {WITS_SENSE_SIGHT, WITS_SENSE_HEARING, WITS_SENSE_TOUCH};
    wits_entity other = person(r, "other", AT(0, 0, 5), other_team), listeners[3];
    for (uint32_t attitude = 0; attitude < 3; attitude++) {
        listeners[attitude] = person(r, "listener", AT(0, 0, 0), 1);
        wits_listener_desc listener;
        wits_listener_defaults(&listener, sizeof listener);
        listener.attitude_callback = own == UNSET ? 0 : named(r, "own");
        assert_ok(r, wits_listener_set(r->world, listeners[attitude], &listener));
        for (int i = 0; i < 3; i++) {
            wits_sense_desc desc;
            wits_sense_defaults(r->world, senses[i], &desc, sizeof desc);
            desc.detect = WITS_ATTITUDE_BIT(attitude);
            assert_ok(r, wits_configure_sense(r->world, listeners[attitude], senses[i], &desc, NULL));
        }
        wits_touch_report touch = touch_of(listeners[attitude], other);
        assert_ok(r, wits_report_touch(r->world, &touch));
    }
    make_noise(r, AT(0, 0, 5), other);
    steps(r, 1);
    for (uint32_t attitude = 0; attitude < 3; attitude++) {
        assert_int_equal(wits_attitude(r->world, listeners[attitude], other), expected);
        for (int i = 0; i < 3; i++) {
            assert_int_equal(wits_perceives(r->world, listeners[attitude], other, senses[i]), attitude == expected);
        }
    }
    rig_destroy(r);
}

// P33, P34
static void sight_hearing_and_touch_agree_under_every_combination_of_settings(void** state)
{
    (void)state;
    const int32_t teams[] = {WITS_NO_TEAM, 1, 2, 200};
    for (uint32_t combination = 0; combination < 256; combination++) {
        check_agreement(combination & 3, combination >> 2 & 3, combination >> 4 & 3, teams[combination >> 6]);
    }
}

// P34, P35
static void a_change_of_team_or_attitude_applies_in_the_next_step_before_any_trace(void** state)
{
    rig* r = *state;
    guard_with(r, "{senses: {sight: {detect: hostile}}}");
    wits_entity thief = person(r, "thief", AT(0, 0, 5), 2);
    assert_news(r, "guard: +sight thief");
    SET_PROPERTY(r, thief, team, 1);
    assert_news(r, "guard: -sight thief");
    assert_int_equal(perception_stats(r).traces, 0);
    assert_ok(r, wits_set_attitude(r->world, 1, 1, WITS_HOSTILE));
    assert_news(r, "guard: +sight thief");
}

// P34
static void an_empty_detect_warns(void** state)
{
    rig* r = *state;
    wits_sense_desc desc;
    wits_sense_defaults(r->world, WITS_SENSE_SIGHT, &desc, sizeof desc);
    desc.detect = 0;
    assert_ok(r, wits_configure_sense(r->world, person(r, "guard", AT(0, 0, 0), 1), WITS_SENSE_SIGHT, &desc, NULL));
    assert_contains(r->warnings.bytes, "sight can detect nobody");
    person(r, "thief", AT(0, 0, 5), 2);
    assert_quiet(r, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(attitudes_follow_teams_unless_a_pair_says_otherwise),
        RIG_TEST(sight_hearing_and_touch_agree_under_every_combination_of_settings),
        RIG_TEST(a_change_of_team_or_attitude_applies_in_the_next_step_before_any_trace),
        RIG_TEST(an_empty_detect_warns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
