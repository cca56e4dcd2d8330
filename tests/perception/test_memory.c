// Records, ageing, forgetting, and the events that tell of them.
#include "perception/stage.h"

// P17, P18, P27, P29
static void each_stimulus_has_its_event_and_the_last_remains(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: [sight, hearing]}"), thief = person(r, "thief", AT(0, 0, 5), 2);
    make_noise(r, AT(1, 0, 0), thief);
    make_noise(r, AT(2, 0, 0), thief);
    assert_string_equal(next_events(r),
                        "guard: +sight thief, +hearing thief, +hearing thief, updated 1, noticed thief");
    assert_at(slot_of(r, guard, thief, WITS_SENSE_HEARING).position, 2, 0, 0);
    assert_int_equal(record_of(r, guard, thief).active_senses, 3);
    assert_string_equal(next_events(r), "");

    place(r, thief, AT(0, 0, -5));
    steps(r, 1);
    assert_int_equal(record_of(r, guard, thief).active_senses, WITS_SENSE_BIT(WITS_SENSE_HEARING));
    assert_int_equal(record_of(r, guard, thief).known_senses, 3);
}

// P27
static void notify_chooses_between_every_stimulus_and_changes(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: {sight: {notify: on_every}, hearing: {notify: on_change}}}");
    wits_entity thief = person(r, "thief", AT(0, 0, 5), 2);
    make_noise(r, AT(1, 0, 0), thief);
    assert_news(r, "guard: +sight thief, +hearing thief");
    make_noise(r, AT(2, 0, 0), thief);
    assert_news(r, "guard: +sight thief");
    assert_at(slot_of(r, guard, thief, WITS_SENSE_HEARING).position, 2, 0, 0);
}

// P19, P20, P21, P22
static void sight_ages_from_the_moment_of_loss(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: {sight: {max_age: 0.5}}}"), thief = person(r, "thief", AT(0, 0, 5), 2);
    wits_entity stranger = person(r, "stranger", AT(0, 0, -5), 2);
    wits_stimulus_report unseen = stimulus_for(guard, WITS_SENSE_SIGHT, stranger);
    unseen.sensed = false;
    assert_ok(r, wits_add_stimulus(r->world, &unseen));
    assert_news(r, "guard: +sight thief");
    assert_false(knows(r, guard, stranger));
    assert_quiet(r, 10);

    place(r, thief, AT(0, 0, -5));
    assert_news(r, "guard: -sight thief");
    wits_stimulus lost = slot_of(r, guard, thief, WITS_SENSE_SIGHT);
    assert_true(!lost.sensed && !lost.expired && lost.strength == 0 && lost.age == 0);
    assert_at(lost.position, 0, 1, 5);
    assert_quiet(r, 4);
    assert_near(slot_of(r, guard, thief, WITS_SENSE_SIGHT).age, 0.4, 1e-9);
    assert_news(r, "guard: ~sight thief, forgot thief");
    assert_false(knows(r, guard, thief));
}

// P21, P22
static void a_new_stimulus_prevents_expiry_and_an_expired_record_can_be_kept(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{forget_expired: false, senses: {hearing: {max_age: 0.2}}}");
    wits_entity thief = person(r, "thief", AT(0, 0, 5), 2);
    make_noise(r, AT(0, 0, 5), thief);
    steps(r, 2);
    make_noise(r, AT(0, 0, 5), thief);
    assert_news(r, "guard: +hearing thief");
    assert_quiet(r, 1);
    assert_news(r, "guard: ~hearing thief");
    assert_quiet(r, 5);
    wits_stimulus expired = slot_of(r, guard, thief, WITS_SENSE_HEARING);
    assert_true(expired.expired && !expired.sensed);
}

// P22
static void memory_is_bounded_but_never_drops_what_is_in_sight(void** state)
{
    rig* r = *state;
    guard_with(r, "{max_records: 2, senses: [sight, hearing]}");
    wits_entity a = person(r, "a", AT(0, 0, -5), 2), b = person(r, "b", AT(0, 0, -5), 2);
    wits_entity c = person(r, "c", AT(0, 0, -5), 2);
    for (int i = 0; i < 3; i++) {
        person(r, "seen", AT(0, 0, 5), 2);
    }
    const wits_entity order[] = {a, b, a};
    for (int i = 0; i < 3; i++) {
        make_noise(r, AT(0, 0, 0), order[i]);
        steps(r, 1);
    }
    make_noise(r, AT(0, 0, 0), c);
    assert_news(r, "guard: +hearing c, forgot b");
}

// P23
static void a_forgotten_target_that_is_still_visible_is_acquired_afresh(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: [sight]}");
    wits_entity close = person(r, "close", AT(0, 0, 5), 2), far = person(r, "far", AT(0, 0, 5), 2);
    steps(r, 1);
    place(r, far, AT(0, 0, 33));
    assert_ok(r, wits_forget(r->world, guard, close));
    assert_false(knows(r, guard, close));
    assert_news(r, "guard: forgot close, +sight close");
    assert_ok(r, wits_forget_all(r->world, guard));
    assert_news(r, "guard: forgot close, forgot far, +sight close");
    assert_ok(r, wits_forget(r->world, guard, far));
    assert_quiet(r, 1);
}

static void inject(rig* r, wits_entity listener, int32_t sense, wits_entity target, double age)
{
    wits_stimulus_report stimulus = stimulus_for(listener, sense, target);
    stimulus.position = AT((float)sense, 0, 0);
    stimulus.age = age;
    assert_ok(r, wits_add_stimulus(r->world, &stimulus));
}

static int32_t sense_that_locates(rig* r, wits_entity listener, wits_entity target)
{
    steps(r, 1);
    int32_t sense = slot_of(r, listener, target, WITS_SENSE_ANY).sense;
    assert_near(record_of(r, listener, target).position.x, sense, 0);
    return sense;
}

// P24, P65
static void the_last_known_position_is_the_dominant_or_else_the_youngest_slots(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{dominant_sense: touch, senses: {hearing: {max_age: 0.5}, touch: {max_age: 99},"
                                      " damage: {}, team: {}, prediction: {}}}");
    wits_entity thief = person(r, "thief", AT(0, 0, 99), 2);
    inject(r, guard, WITS_SENSE_PREDICTION, thief, 0);
    assert_int_equal(sense_that_locates(r, guard, thief), WITS_SENSE_PREDICTION);
    inject(r, guard, WITS_SENSE_TEAM, thief, 9);
    assert_int_equal(sense_that_locates(r, guard, thief), WITS_SENSE_TEAM);
    inject(r, guard, WITS_SENSE_HEARING, thief, 1);
    assert_int_equal(sense_that_locates(r, guard, thief), WITS_SENSE_TEAM);
    inject(r, guard, WITS_SENSE_DAMAGE, thief, 0);
    inject(r, guard, WITS_SENSE_HEARING, thief, 0);
    assert_int_equal(sense_that_locates(r, guard, thief), WITS_SENSE_HEARING);
    inject(r, guard, WITS_SENSE_TOUCH, thief, 50);
    assert_int_equal(sense_that_locates(r, guard, thief), WITS_SENSE_TOUCH);

    wits_stimulus_report lost = stimulus_for(guard, WITS_SENSE_TOUCH, thief);
    lost.sensed = false;
    assert_ok(r, wits_add_stimulus(r->world, &lost));
    inject(r, guard, WITS_SENSE_HEARING, thief, 0);
    assert_int_equal(sense_that_locates(r, guard, thief), WITS_SENSE_TOUCH);
    inject(r, guard, WITS_SENSE_HEARING, thief, 0);
    assert_int_equal(sense_that_locates(r, guard, thief), WITS_SENSE_HEARING);
}

// P25, P26
static void lists_are_in_entity_order_and_leave_out_the_record_with_no_entity(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: [sight, hearing]}"), mate = person(r, "mate", AT(0, 0, -5), 1);
    wits_entity lost = person(r, "lost", AT(0, 0, 5), 2), seen = person(r, "seen", AT(0, 0, 5), 2);
    steps(r, 1);
    place(r, lost, AT(0, 0, -5));
    make_noise(r, AT(3, 0, 0), NOBODY);
    make_noise(r, AT(0, 0, 0), mate);
    assert_string_equal(next_events(r),
                        "guard: -sight lost, +hearing nobody, +hearing mate, updated 3, noticed mate, dismissed lost");
    assert_at(record_of(r, guard, NOBODY).position, 3, 0, 0);

    wits_target targets[4];
    assert_int_equal(wits_list_targets(r->world, guard, WITS_SENSE_ANY, WITS_ANY_ATTITUDE, false, targets, 4), 2);
    assert_true(targets[0].entity.id == mate.id && targets[1].entity.id == seen.id);
    assert_int_equal(wits_list_targets(r->world, guard, WITS_SENSE_SIGHT, WITS_ANY_ATTITUDE, true, targets, 1), 2);
    assert_int_equal(targets[0].entity.id, lost.id);
    uint32_t friends = WITS_ATTITUDE_BIT(WITS_FRIENDLY);
    assert_int_equal(wits_list_targets(r->world, guard, WITS_SENSE_ANY, friends, true, targets, 4), 1);
    assert_int_equal(wits_list_targets(r->world, guard, WITS_SENSE_SIGHT, friends, true, targets, 4), 0);
    assert_int_equal(wits_list_targets(r->world, seen, WITS_SENSE_ANY, WITS_ANY_ATTITUDE, true, targets, 4), 0);
}

typedef struct witness {
    wits_entity forgotten;
    bool was_known;
    wits_entity listed[4];
} witness;

static void look_at_memory(void* user, wits_world* world, const wits_event* event)
{
    witness* w = user;
    wits_target record;
    uint32_t count;
    const wits_entity* listed = wits_updated_targets(world, &count);
    w->was_known |= wits_get_target(world, event->agent, w->forgotten, &record);
    memcpy(w->listed, listed, (count < 4 ? count : 4) * sizeof *listed);
}

// P29, P30
static void events_come_in_a_fixed_order_after_memory_is_whole(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: {hearing: {max_age: 0.1}, damage: {max_age: 0.1}}}");
    wits_entity a = person(r, "a", AT(0, 0, 5), 2), b = person(r, "b", AT(0, 0, 5), 2),
                c = person(r, "c", AT(0, 0, 5), 2);
    make_noise(r, AT(0, 0, 0), NOBODY);
    make_noise(r, AT(0, 0, 0), b);
    hurt(r, guard, a);
    make_noise(r, AT(0, 0, 0), a);
    assert_news(r, "guard: +hearing nobody, +hearing b, +hearing a, +damage a");

    witness w = {.forgotten = b};
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_TARGET_UPDATED, look_at_memory, &w));
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_PERCEPTION_UPDATED, look_at_memory, &w));
    hurt(r, guard, c);
    assert_string_equal(next_events(r),
                        "guard: +damage c, ~hearing a, ~damage a, ~hearing b, ~hearing nobody, updated 4, "
                        "noticed c, dismissed a, forgot a, dismissed b, forgot b, forgot nobody");
    assert_false(w.was_known);
    assert_true(w.listed[0].id == c.id && w.listed[1].id == a.id && w.listed[2].id == b.id && w.listed[3].id == 0);
}

static void raise_the_alarm(void* user, wits_world* world, const wits_event* event)
{
    (void)user;
    wits_key_set(world, event->agent, wits_name_of("alarm"), wits_bool_value(true));
}

// P31
static void a_handlers_write_decides_in_the_same_step(void** state)
{
    rig* r = *state;
    load(r, "schemas: {s: {keys: {alarm: bool}}}\n"
            "trees: {t: {schema: s, root: {selector: ["
            "  {decorators: [{blackboard: {key: alarm, aborts: both}}], sequence: [{log: alarmed}, {wait: 9}]},"
            "  {wait: 9}]}}}");
    guard_with(r, "{senses: [hearing], tree: t}");
    assert_ok(r, wits_set_handler(r->world, WITS_EVENT_TARGET_UPDATED, raise_the_alarm, NULL));
    steps(r, 2);
    make_noise(r, AT(0, 0, 0), NOBODY);
    steps(r, 1);
    assert_string_equal(logs(r), "alarmed");
    assert_int_equal(last_event(r, WITS_EVENT_KEY_CHANGED)->cause, last_event(r, WITS_EVENT_TARGET_UPDATED)->id);
}

// P15, P65
static void delayed_stimuli_arrive_by_due_time_even_about_the_dead(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: {touch: {detect: friendly}}}");
    const char* const names[] = {"last", "second", "third", "first"};
    const double delays[] = {0.2, 0.15, 0.15, 0};
    wits_entity targets[4];
    for (int i = 0; i < 4; i++) {
        targets[i] = person(r, names[i], AT(0, 0, 500), 2);
        wits_stimulus_report stimulus = stimulus_for(guard, WITS_SENSE_TOUCH, targets[i]);
        stimulus.delay = delays[i];
        assert_ok(r, wits_add_stimulus(r->world, &stimulus));
    }
    wits_stimulus_report unheard = stimulus_for(guard, WITS_SENSE_HEARING, targets[0]);
    assert_ok(r, wits_add_stimulus(r->world, &unheard));
    assert_ok(r, wits_entity_destroy(r->world, targets[2]));
    assert_news(r, "guard: +touch first");
    assert_news(r, "guard: +touch second, +touch third+, +touch last, forgot third");
}

// P65
static void an_injected_sighting_lasts_until_sight_says_otherwise(void** state)
{
    rig* r = *state;
    wits_entity guard = guard_with(r, "{senses: [sight]}");
    inject(r, guard, WITS_SENSE_SIGHT, person(r, "behind", AT(0, 0, -5), 2), 0);
    inject(r, guard, WITS_SENSE_SIGHT, person(r, "distant", AT(0, 0, 33), 2), 0);
    inject(r, guard, WITS_SENSE_SIGHT, NOBODY, 0);
    inject(r, guard, WITS_SENSE_SIGHT, guard, 0);
    assert_news(r, "guard: +sight behind, +sight distant, +sight nobody, +sight guard");
    assert_news(r, "guard: -sight nobody, -sight guard, -sight behind");
}

static uint32_t count_shapes(const wits_snapshot* snapshot, uint32_t kind, uint32_t color, float radius)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < snapshot->shape_count; i++) {
        const wits_debug_shape* shape = &snapshot->shapes[i];
        count += shape->kind == kind && shape->color == color && (radius == 0 || shape->radius == radius);
    }
    return count;
}

// M28, P66, P67
static void the_overlay_shows_senses_and_slots(void** state)
{
    rig* r = *state;
    wits_entity guard =
        guard_with(r, "{senses: {sight: {near_clip_radius: 1}, hearing: {hearing_range: 12, max_age: 0.1},"
                      " touch: {starts_enabled: false}}}");
    wits_entity thief = person(r, "thief", AT(0, 0, 5), 2);
    make_noise(r, AT(0, 0, 0), thief);
    steps(r, 1);
    place(r, thief, AT(0, 0, -5));
    steps(r, 4);
    uint64_t hash = wits_world_hash(r->world);
    const char* text = snapshot_text(r, guard, WITS_DEBUG_PERCEPTION);
    assert_contains(text, "sight: enabled, 0 active, 1 known");
    assert_contains(text, "touch: disabled, 0 active, 0 known");
    assert_contains(text, "thief: last known at (0.00, 1.00, 5.00)");

    wits_snapshot snapshot;
    assert_ok(r, wits_debug_snapshot(r->world, guard, WITS_DEBUG_PERCEPTION, &snapshot));
    assert_int_equal(count_shapes(&snapshot, WITS_DEBUG_CIRCLE, WITS_GREEN, 30), 1);
    assert_int_equal(count_shapes(&snapshot, WITS_DEBUG_CIRCLE, WITS_PINK, 35), 1);
    assert_int_equal(count_shapes(&snapshot, WITS_DEBUG_CIRCLE, WITS_GREEN, 1), 1);
    assert_int_equal(count_shapes(&snapshot, WITS_DEBUG_CIRCLE, WITS_YELLOW, 12), 1);
    assert_int_equal(count_shapes(&snapshot, WITS_DEBUG_CIRCLE, WITS_ORANGE, 0), 1);
    assert_int_equal(count_shapes(&snapshot, WITS_DEBUG_CONE, WITS_GREEN, 30), 1);
    assert_int_equal(count_shapes(&snapshot, WITS_DEBUG_LINE, WITS_GREEN, 0), 2);
    assert_int_equal(count_shapes(&snapshot, WITS_DEBUG_SPHERE, WITS_GREEN, 0), 1);
    assert_int_equal(count_shapes(&snapshot, WITS_DEBUG_SPHERE, WITS_YELLOW, 0), 0);
    assert_string_equal(snapshot.shapes[snapshot.shape_count - 2].text, "thief: sight lost, strength 0.00, age 0.30");
    assert_int_equal(wits_world_hash(r->world), hash);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_stimulus_has_its_event_and_the_last_remains),
        RIG_TEST(notify_chooses_between_every_stimulus_and_changes),
        RIG_TEST(sight_ages_from_the_moment_of_loss),
        RIG_TEST(a_new_stimulus_prevents_expiry_and_an_expired_record_can_be_kept),
        RIG_TEST(memory_is_bounded_but_never_drops_what_is_in_sight),
        RIG_TEST(a_forgotten_target_that_is_still_visible_is_acquired_afresh),
        RIG_TEST(the_last_known_position_is_the_dominant_or_else_the_youngest_slots),
        RIG_TEST(lists_are_in_entity_order_and_leave_out_the_record_with_no_entity),
        RIG_TEST(events_come_in_a_fixed_order_after_memory_is_whole),
        RIG_TEST(a_handlers_write_decides_in_the_same_step),
        RIG_TEST(delayed_stimuli_arrive_by_due_time_even_about_the_dead),
        RIG_TEST(an_injected_sighting_lasts_until_sight_says_otherwise),
        RIG_TEST(the_overlay_shows_senses_and_slots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
