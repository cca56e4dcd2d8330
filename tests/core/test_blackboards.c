// Keys, their observers, and sharing.
#include "support/support.h"

#include <math.h>
#include <string.h>

static const wits_vec3 origin = {0, 0, 0};

static void log_key(void* user, wits_world* world, wits_entity agent, wits_name key)
{
    wits_log(world, agent, user ? user : wits_name_text(world, key));
}

static void write_flag(void* user, wits_world* world, wits_entity agent, wits_name key)
{
    (void)user;
    (void)key;
    wits_key_set(world, agent, wits_name_of("flag"), wits_bool_value(true));
    wits_log(world, agent, wits_key_is_set(world, agent, wits_name_of("flag")) ? "stored" : "lost");
}

static void count_up(void* user, wits_world* world, wits_entity agent, wits_name key)
{
    (void)user;
    wits_value value;
    wits_key_get(world, agent, key, &value);
    wits_key_set(world, agent, key, wits_int_value(value.integer + 1));
}

static int set_up(void** state)
{
    rig_setup(state);
    rig* r = *state;
    assert_ok(r, wits_register_key_callback(r->world, "log", log_key, NULL));
    assert_ok(r, wits_register_key_callback(r->world, "second", log_key, "second"));
    assert_ok(r, wits_register_key_callback(r->world, "write", write_flag, NULL));
    assert_ok(r, wits_register_key_callback(r->world, "count", count_up, NULL));
    load(r, "schemas:\n"
            "  all:\n"
            "    parent: base\n"
            "    keys: {flag: bool, n: int, ammo: {type: int, initial: 30}, x: float, text: string, word: name, at: "
            "vector,\n"
            "           turn: rotation, who: entity, sort: kind, mood: {type: enum, values: [calm, angry]}, boss: "
            "{type: entity, kind: npc}}\n"
            "  base: {keys: {alarm: {type: bool, shared: true}, plan: {type: int, shared: group}, foe: {type: entity, "
            "shared: true}}}\n"
            "  twin: {keys: {alarm: {type: bool, shared: true}}}\n"
            "agents: {all: {schema: all}, base: {schema: base}, twin: {schema: twin}, red: {schema: base, group: red}, "
            "blue: {schema: all, group: blue}}");
    return 0;
}

static void observe(rig* r, wits_entity agent, const char* key, const char* callback)
{
    assert_ok(r, wits_key_observe(r->world, agent, named(r, key), named(r, callback), NULL));
}

// B1, B3
static void every_type_is_set_read_and_cleared(void** state)
{
    rig* r = *state;
    wits_entity agent = spawn(r, "all", origin);
    const char* keys[] = {"flag", "n", "x", "text", "word", "at", "turn", "who", "sort", "mood"};
    wits_value word = wits_name_value(named(r, "angry"));
    wits_value values[] = {
        wits_bool_value(true),     wits_int_value(-2),          wits_float_value(0.5f),   word, word,
        wits_vector_value(origin), wits_rotation_value(origin), wits_entity_value(agent), word, word};
    for (uint32_t i = 0; i < WITS_COUNT(values); i++) {
        wits_name key = named(r, keys[i]);
        assert_false(wits_key_is_set(r->world, agent, key));
        set_key(r, agent, keys[i], values[i]);
        save_and_restore(r, r);
        assert_true(wits_key_is_set(r->world, agent, key));
        wits_value read = get_key(r, agent, keys[i]);
        assert_true(read.type == wits_key_type(r->world, agent, key) && read.name == values[i].name &&
                    read.number == values[i].number);
        assert_ok(r, wits_key_clear(r->world, agent, key));
        assert_false(wits_key_is_set(r->world, agent, key));
    }
    assert_int_equal(get_key(r, agent, "mood").name, named(r, "calm"));
    assert_int_equal(get_key(r, agent, "at").type, WITS_TYPE_NONE);
    assert_int_equal(get_key(r, agent, "ammo").integer, 30);
    assert_ok(r, wits_key_clear(r->world, agent, named(r, "ammo")));
    assert_int_equal(get_key(r, agent, "ammo").integer, 0);
}

// B1, B3
static void a_wrong_write_changes_nothing(void** state)
{
    rig* r = *state;
    wits_entity agent = spawn(r, "all", origin), other = add_character(r, (wits_vec3){1, 2, 3});
    set_key(r, agent, "who", wits_entity_value(other));
    uint64_t hash = wits_world_hash(r->world);
    const char* keys[] = {"self", "n", "x", "mood", "boss", "Flag", "who"};
    wits_value values[] = {wits_entity_value(other),
                           wits_float_value(1),
                           wits_float_value(INFINITY),
                           wits_name_value(named(r, "glad")),
                           wits_entity_value(other),
                           wits_bool_value(true),
                           wits_entity_value((wits_entity){77})};
    const char* causes[] = {"read-only", "has type int", "finite", "enum", "kind npc", "no key \"Flag\"", "not alive"};
    for (uint32_t i = 0; i < WITS_COUNT(values); i++) {
        assert_int_not_equal(wits_key_set(r->world, agent, named(r, keys[i]), values[i]), WITS_OK);
        assert_contains(wits_last_error(r->world), causes[i]);
    }
    assert_int_equal(wits_world_hash(r->world), hash);
    wits_vec3 position;
    assert_true(wits_key_position(r->world, agent, named(r, "who"), false, &position) && position.z == 3);
    assert_false(wits_key_position(r->world, agent, named(r, "at"), false, &position));
}

// B2
static void a_write_to_a_crowd_finds_the_key_in_each_schema(void** state)
{
    rig* r = *state;
    load(r, "schemas: {early: {keys: {n: int, m: int}}, late: {keys: {m: int, n: int}}}\n"
            "agents: {early: {schema: early}, late: {schema: late}}");
    wits_entity crowd[] = {spawn(r, "early", origin), spawn(r, "late", origin), spawn(r, "late", origin),
                           spawn(r, "early", origin), spawn(r, "twin", origin)};
    wits_value values[] = {wits_int_value(1), wits_int_value(2), wits_int_value(3), wits_int_value(4),
                           wits_int_value(5)};
    assert_int_equal(wits_set_keys(r->world, crowd, wits_name_of("n"), values, 5), WITS_ERROR_NOT_FOUND);
    assert_ok(r, wits_set_keys(r->world, crowd, wits_name_of("n"), values, 4));
    for (uint32_t i = 0; i < 4; i++) {
        wits_value value;
        assert_ok(r, wits_key_get(r->world, crowd[i], wits_name_of("n"), &value));
        assert_int_equal(value.integer, i + 1);
    }
}

static void ancestors_come_first_and_faulty_families_are_refused(void** state)
{
    rig* r = *state;
    wits_key_info key;
    assert_true(wits_schema_key(r->world, named(r, "all"), 1, &key) && key.name == named(r, "alarm"));
    assert_true(wits_schema_key(r->world, named(r, "all"), 4, &key) && key.name == named(r, "flag"));
    assert_contains(refusal(r, "schemas: {a: {parent: b}, b: {parent: a}}"), "cycle: a -> b -> a");
    assert_contains(refusal(r, "schemas: {a: {parent: base, keys: {alarm: int}}}"),
                    "declared already, by the schema \"base\"");
    assert_contains(refusal(r, "schemas: {a: {keys: {self: int}}}"), "every schema has");
    load(r, "{trees: {t: {schema: base, root: {sequence: [{set_key: {key: plan, value: 3}}, {wait: 9}]}}}, agents: {a: "
            "{schema: all, tree: t}}}");
    wits_entity agent = spawn(r, "a", origin);
    steps(r, 1);
    assert_int_equal(get_key(r, agent, "plan").integer, 3);
    assert_contains(refusal(r, "agents: {b: {schema: twin, tree: t}}"), "needs the schema \"base\"");
}

// B4
static void observers_hear_changes_in_order_and_nested_writes_afterwards(void** state)
{
    rig* r = *state;
    wits_entity agent = spawn(r, "all", origin);
    observe(r, agent, "flag", "log");
    observe(r, agent, "n", "write");
    observe(r, agent, "n", "second");
    observe(r, agent, "x", "log");
    set_key(r, agent, "n", wits_int_value(1));
    set_key(r, agent, "n", wits_int_value(1));
    set_key(r, agent, "x", wits_float_value(-0.0f));
    steps(r, 1);
    assert_string_equal(logs(r), "stored second flag");
    const wits_event* nested = last_event(r, WITS_EVENT_KEY_CHANGED);
    assert_int_equal(r->events[nested->cause - r->events[0].id].name, named(r, "n"));
}

// B4
static void an_endless_chain_goes_on_in_the_next_step(void** state)
{
    rig* r = *state;
    wits_entity agent = spawn(r, "all", origin);
    observe(r, agent, "n", "count");
    set_key(r, agent, "n", wits_int_value(1));
    assert_int_equal(get_key(r, agent, "n").integer, 65);
    assert_contains(r->warnings.bytes, "wait for the next step");
    save_and_restore(r, r);
    steps(r, 1);
    assert_int_equal(get_key(r, agent, "n").integer, 129);
    observe(r, agent, "n", "count"); // Now each announcement leads to two more.
    steps(r, 3);
    assert_ok(r, wits_entity_destroy(r->world, agent));
    steps(r, 1);
}

// B5
static void paused_notifications_come_once_in_key_order(void** state)
{
    rig* r = *state;
    wits_entity agent = spawn(r, "all", origin);
    const char* keys[] = {"x", "n", "flag"};
    for (uint32_t i = 0; i < 3; i++) {
        observe(r, agent, keys[i], "log");
        assert_ok(r, i < 2 ? wits_blackboard_pause(r->world, agent) : WITS_OK);
    }
    set_key(r, agent, "x", wits_float_value(1));
    set_key(r, agent, "x", wits_float_value(2));
    set_key(r, agent, "n", wits_int_value(1));
    set_key(r, agent, "flag", wits_bool_value(true));
    set_key(r, agent, "n", wits_int_value(0));
    assert_ok(r, wits_blackboard_resume(r->world, agent));
    steps(r, 1);
    assert_string_equal(logs(r), "");
    save_and_restore(r, r);
    assert_ok(r, wits_blackboard_resume(r->world, agent));
    steps(r, 1);
    assert_string_equal(logs(r), "flag x");
    assert_int_equal(wits_blackboard_resume(r->world, agent), WITS_ERROR_INVALID);
}

// B6
static void a_shared_key_follows_its_declaration(void** state)
{
    rig* r = *state;
    wits_entity first = spawn(r, "base", origin), twin = spawn(r, "twin", origin), last = spawn(r, "all", origin);
    set_key(r, last, "alarm", wits_bool_value(true));
    steps(r, 1);
    assert_int_equal(count_events(r, WITS_EVENT_KEY_CHANGED), 2);
    assert_int_equal(last_event(r, WITS_EVENT_KEY_CHANGED)->agent.id, last.id);
    assert_true(get_key(r, first, "alarm").integer && !get_key(r, twin, "alarm").integer);
    save_and_restore(r, r);
    assert_true(get_key(r, spawn(r, "all", origin), "alarm").integer);
}

// X21
static void a_group_key_has_one_value_for_each_group(void** state)
{
    rig* r = *state;
    wits_entity red = spawn(r, "red", origin), blue = spawn(r, "blue", origin);
    wits_entity loner = spawn(r, "base", origin), other_loner = spawn(r, "base", origin);
    set_key(r, red, "plan", wits_int_value(1));
    set_key(r, loner, "plan", wits_int_value(2));
    save_and_restore(r, r);
    assert_int_equal(get_key(r, spawn(r, "red", origin), "plan").integer, 1);
    assert_true(get_key(r, blue, "plan").integer == 0 && get_key(r, other_loner, "plan").integer == 0);
    assert_int_equal(get_key(r, loner, "plan").integer, 2);

    wits_entity_desc desc = properties(r, blue);
    desc.group = named(r, "red");
    assert_ok(r, wits_entity_set(r->world, blue, &desc));
    assert_int_equal(get_key(r, blue, "plan").integer, 1);
    set_key(r, blue, "plan", wits_int_value(3));
    assert_int_equal(get_key(r, red, "plan").integer, 3);
}

// B7
static void removal_clears_every_key_that_holds_the_entity(void** state)
{
    rig* r = *state;
    wits_entity agent = spawn(r, "all", origin), victim = add_character(r, origin);
    set_key(r, agent, "who", wits_entity_value(victim));
    set_key(r, agent, "foe", wits_entity_value(victim));
    observe(r, agent, "who", "log");
    observe(r, agent, "foe", "log");
    save_and_restore(r, r);
    assert_ok(r, wits_entity_destroy(r->world, victim));
    steps(r, 1);
    assert_string_equal(logs(r), "foe who");
    assert_int_equal(get_key(r, agent, "who").entity.id, 0);
    assert_int_equal(get_key(r, spawn(r, "base", origin), "foe").entity.id, 0);
}

// B8
static void options_name_keys_of_their_type_and_bind_on_entry(void** state)
{
    rig* r = *state;
    assert_contains(refusal(r, "trees: {t: {schema: all, root: {sequence: [{move_to: n}]}}}"),
                    "has type int, but this needs vector or entity");
    assert_contains(refusal(r, "trees: {t: {schema: all, root: {sequence: [{wait: $text}]}}}"), "needs int or float");
    assert_contains(refusal(r, "trees: {t: {schema: all, root: {sequence: [{wait: $amo}]}}}"), "did you mean \"ammo\"");
    load(r, "{trees: {t: {schema: all, root: {sequence: [{wait: $x}, {set_key: {key: n, value: $ammo}}, {wait: "
            "99}]}}}, agents: {a: {tree: t}}}");
    wits_entity agent = spawn(r, "a", origin);
    set_key(r, agent, "x", wits_float_value(0.5f));
    steps(r, 1);
    set_key(r, agent, "x", wits_float_value(50));
    steps(r, 4);
    assert_int_equal(get_key(r, agent, "n").integer, 0);
    steps(r, 1);
    assert_int_equal(get_key(r, agent, "n").integer, 30);
}

#define BOARD_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, rig_teardown)

static void count_to_a_hundred(void* user, wits_world* world, wits_entity agent, wits_name key)
{
    (void)user;
    wits_value value;
    if (wits_key_get(world, agent, key, &value) == WITS_OK && value.integer < 100) {
        wits_key_set(world, agent, key, wits_int_value(value.integer + 1));
    }
}

// B4
static void the_cut_off_chains_of_two_agents_both_go_on(void** state)
{
    rig* r = *state;
    load(r, "{schemas: {tally: {keys: {n: int}}}, agents: {counter: {schema: tally}}}");
    assert_ok(r, wits_register_key_callback(r->world, "count", count_to_a_hundred, NULL));
    wits_entity agents[] = {spawn(r, "counter", origin), spawn(r, "counter", origin)};
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok(r, wits_key_observe(r->world, agents[i], named(r, "n"), named(r, "count"), &(wits_observer){0}));
        set_key(r, agents[i], "n", wits_int_value(1));
        assert_int_equal(get_key(r, agents[i], "n").integer, 65);
    }
    steps(r, 1);
    assert_int_equal(get_key(r, agents[0], "n").integer, 100);
    assert_int_equal(get_key(r, agents[1], "n").integer, 100);
}

// B4
static void every_true_is_stored_as_one_whether_or_not_anyone_listens(void** state)
{
    rig* r = *state;
    load(r, "{schemas: {lamp: {keys: {lit: bool}}}, agents: {lamp: {schema: lamp}}}");
    for (int listens = 0; listens < 2; listens++) {
        wits_events_subscribe(r->world, listens ? WITS_ALL_EVENTS : 0);
        wits_entity lamp = spawn(r, "lamp", origin);
        set_key(r, lamp, "lit", wits_bool_value(true));
        uint64_t hash = wits_world_hash(r->world);
        set_key(r, lamp, "lit", (wits_value){.type = WITS_TYPE_BOOL, .integer = 4});
        assert_int_equal(get_key(r, lamp, "lit").integer, 1);
        assert_int_equal(wits_world_hash(r->world), hash);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOARD_TEST(every_type_is_set_read_and_cleared),
        BOARD_TEST(a_wrong_write_changes_nothing),
        BOARD_TEST(a_write_to_a_crowd_finds_the_key_in_each_schema),
        BOARD_TEST(ancestors_come_first_and_faulty_families_are_refused),
        BOARD_TEST(observers_hear_changes_in_order_and_nested_writes_afterwards),
        BOARD_TEST(an_endless_chain_goes_on_in_the_next_step),
        BOARD_TEST(paused_notifications_come_once_in_key_order),
        BOARD_TEST(a_shared_key_follows_its_declaration),
        BOARD_TEST(a_group_key_has_one_value_for_each_group),
        BOARD_TEST(removal_clears_every_key_that_holds_the_entity),
        BOARD_TEST(options_name_keys_of_their_type_and_bind_on_entry),
        RIG_TEST(the_cut_off_chains_of_two_agents_both_go_on),
        RIG_TEST(every_true_is_stored_as_one_whether_or_not_anyone_listens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
