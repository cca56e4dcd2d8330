// B2, X50, X51: agents with a parent, and the values that keys start with.
#include "support/support.h"
#include "wits/movement.h"
#include "wits/sight.h"

#include <stdio.h>

#define SCHEMAS                                                                                                        \
    "schemas:\n"                                                                                                       \
    "  s: {keys: {health: {type: int, initial: 1}, speed: float, home: vector, alarm: {type: bool, shared: true},\n"   \
    "             mood: {type: enum, values: [calm, angry]}}}\n"                                                       \
    "trees: {t: {schema: s, root: {sequence: [{wait: 9}]}}}\n"                                                         \
    "archetypes: {u: {schema: s, behaviors: [{name: rest, considerations: [{constant: 1}], actions: [{wait: 9}]}]}}\n"

static const wits_vec3 spot = {1, 0, 2};

static wits_sight_desc sight_of(rig* r, wits_entity agent)
{
    wits_sense_desc desc;
    const void* options;
    assert_ok(r, wits_get_sense(r->world, agent, WITS_SENSE_SIGHT, &desc, sizeof desc, &options));
    return *(const wits_sight_desc*)options;
}

static void maps_merge_and_lists_replace_down_a_line_of_parents(void** state)
{
    rig* r = *state;
    load(r, SCHEMAS "agents:\n"
                    "  boss: {parent: tank, archetype: u, keys: {mood: angry}, senses: {sight: , hearing: 3}}\n"
                    "  tank: {parent: grunt, keys: {health: 300}, tags: [heavy], mover: {turn_rate: 9},\n"
                    "         senses: {sight: {half_angle: 20}}}\n"
                    "  grunt: {tree: t, team: 2, keys: {health: 100, home: here}, tags: [light], mover: 7,\n"
                    "          senses: [{sight: 11}, damage]}");
    load(r, "agents: {blind: {parent: boss, senses: [damage]}}");
    wits_entity grunt = spawn(r, "grunt", spot), boss = spawn(r, "boss", spot), blind = spawn(r, "blind", spot);
    steps(r, 1);
    assert_int_equal(get_key(r, grunt, "health").integer, 100);
    assert_int_equal(get_key(r, boss, "health").integer, 300);
    assert_int_equal(get_key(r, boss, "mood").name, wits_name_of("angry"));
    assert_near(get_key(r, boss, "home").vector.z, 2, 0);
    assert_int_equal(count_events(r, WITS_EVENT_KEY_CHANGED), 0);
    assert_int_equal(wits_brain_definition(r->world, blind), wits_name_of("u"));
    wits_entity_desc body = properties(r, boss);
    assert_true(body.team == 2 && body.tags.count == 1 && body.tags.items[0] == wits_name_of("heavy"));
    assert_true(sight_of(r, boss).sight_radius == 11 && sight_of(r, boss).half_angle == 20);
    assert_near(sight_of(r, grunt).half_angle, 90, 0);
    assert_int_equal(wits_enabled_senses(r->world, boss), WITS_SENSE_BIT(WITS_SENSE_SIGHT) |
                                                              WITS_SENSE_BIT(WITS_SENSE_HEARING) |
                                                              WITS_SENSE_BIT(WITS_SENSE_DAMAGE));
    assert_int_equal(wits_enabled_senses(r->world, blind), WITS_SENSE_BIT(WITS_SENSE_DAMAGE));
    wits_mover_desc mover;
    assert_ok(r, wits_mover_get(r->world, boss, &mover, sizeof mover));
    assert_true(mover.max_speed == 7 && mover.turn_rate == 9);
}

static void an_edit_of_a_parent_reaches_the_keys_that_are_untouched(void** state)
{
    rig* r = *state;
    load(r, SCHEMAS "agents: {grunt: {tree: t, keys: {health: 100, speed: 2}}, tank: {parent: grunt}}");
    wits_entity whole = spawn(r, "tank", spot), hurt = spawn(r, "tank", spot);
    set_key(r, hurt, "health", wits_int_value(40));
    assert_ok(r,
              reload(r, SCHEMAS "agents: {grunt: {tree: t, keys: {health: 150, mood: angry}}, tank: {parent: grunt}}"));
    assert_int_equal(get_key(r, whole, "health").integer, 150);
    assert_int_equal(get_key(r, hurt, "health").integer, 40);
    assert_near(get_key(r, hurt, "speed").number, 0, 0);
    assert_int_equal(get_key(r, hurt, "mood").name, wits_name_of("angry"));
}

static void a_child_schema_gives_an_inherited_key_another_start(void** state)
{
    rig* r = *state;
    load(r, SCHEMAS "agents: {a: {tree: t}}");
    load(r, "schemas: {big: {parent: s, keys: {health: {initial: 9}, speed: {type: float, initial: 4}}}}\n"
            "agents: {b: {tree: t, schema: big}}");
    assert_int_equal(get_key(r, spawn(r, "a", spot), "health").integer, 1);
    assert_int_equal(get_key(r, spawn(r, "b", spot), "health").integer, 9);
    assert_near(get_key(r, spawn(r, "b", spot), "speed").number, 4, 0);
    assert_contains(refusal(r, "schemas: {x: {parent: s, keys: {health: {type: float, initial: 2}}}}"),
                    "its type cannot change");
    assert_contains(refusal(r, "schemas: {x: {parent: s, keys: {alarm: {initial: true}}}}"), "it is shared");
}

static void mistakes_are_refused_with_their_place(void** state)
{
    rig* r = *state;
    load(r, SCHEMAS);
    assert_contains(refusal(r, "agents:\n  a: {parent: b}\n  b: {parent: a}\n  c: {parent: a}"),
                    "test.yaml:2:15: the agents' parents form a cycle: a -> b -> a");
    assert_contains(refusal(r, "agents: {grunt: {}, a: {parent: grnt}}"), "did you mean \"grunt\"");
    assert_contains(refusal(r, "agents: {a: {tree: t, keys: {helth: 1}}}"), "did you mean \"health\"");
    assert_contains(refusal(r, "agents: {a: {tree: t, keys: {health: lots}}}"), "test.yaml:1:38");
    assert_contains(refusal(r, "agents: {a: {tree: t, keys: {alarm: true}}}"), "is shared");
    assert_contains(refusal(r, "agents: {a: {tree: t, keys: {self: 1}}}"), "cannot be written");
    char yaml[2048] = "agents: {a0: {}";
    int used = 15;
    for (int i = 1; i <= 65; i++) {
        used +=
            snprintf(yaml + used, sizeof yaml - (size_t)used, ", a%d: {parent: a%d}%s", i, i - 1, i == 65 ? "}" : "");
    }
    assert_contains(refusal(r, yaml), "at most 64 ancestors");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(maps_merge_and_lists_replace_down_a_line_of_parents),
        RIG_TEST(an_edit_of_a_parent_reaches_the_keys_that_are_untouched),
        RIG_TEST(a_child_schema_gives_an_inherited_key_another_start),
        RIG_TEST(mistakes_are_refused_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
