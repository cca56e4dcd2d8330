// Expressions in definitions: the `if` decorator, bound options, and the parameters of trees.
#include "support/support.h"
#include "wits/wits.h"

#include <string.h>

#define SCHEMA                                                                                                         \
    "schemas:\n"                                                                                                       \
    "  s:\n"                                                                                                           \
    "    keys: {health: {type: float, initial: 100}, hits: int, target: entity, other: entity, spot: vector,\n"        \
    "           copy: vector, word: {type: name, initial: slam}, last: name, speed: {type: float, initial: 2},\n"      \
    "           way: {type: enum, values: [left, right, up], initial: right}}\n"
#define AGENTS "agents: {a: {tree: t}, dummy: {schema: s}}\n"
#define ONCE(root) SCHEMA AGENTS "trees:\n  t:\n    schema: s\n    run_mode: single_run\n    root: " root "\n"
#define GUARDED(condition)                                                                                             \
    ONCE("{selector: [{decorators: [{if: {condition: \"" condition "\", aborts: both}}],"                              \
         "             sequence: [{log: go}, {wait: 99}]}, {sequence: [{log: idle}, {wait: 99}]}]}")

static const wits_vec3 origin = {0, 0, 0};

static wits_entity start(rig* r, const char* yaml)
{
    load(r, yaml);
    return spawn(r, "a", origin);
}

static void assert_logs_next(rig* r, uint32_t count, const char* wanted)
{
    forget_events(r);
    steps(r, count);
    assert_string_equal(logs(r), wanted);
}

// E9, E20
static void a_condition_observes_exactly_its_keys(void** state)
{
    rig* r = *state;
    wits_entity agent = start(r, GUARDED("health < 30 and hits > 0"));
    assert_logs_next(r, 1, "idle");
    assert_string_equal(last_event(r, WITS_EVENT_NODE_REJECTED)->text, "health 100 >= 30");
    assert_int_equal(wits_tree_element_key(r->world, wits_name_of("t"), 1, 0), wits_name_of("health"));
    assert_int_equal(wits_tree_element_key(r->world, wits_name_of("t"), 1, 1), wits_name_of("hits"));
    assert_int_equal(wits_tree_element_key(r->world, wits_name_of("t"), 1, 2), 0);
    set_key(r, agent, "health", wits_float_value(20));
    assert_logs_next(r, 1, "");
    save_and_restore(r, r);
    set_key(r, agent, "hits", wits_int_value(1));
    assert_logs_next(r, 1, "go");
    set_key(r, agent, "health", wits_float_value(40));
    assert_logs_next(r, 1, "idle");
    assert_string_equal(last_event(r, WITS_EVENT_NODE_ABORTED)->text, "health 40 >= 30");
}

// E9
static void a_condition_over_the_world_is_polled(void** state)
{
    rig* r = *state;
    wits_entity agent = start(r, GUARDED("target.hits > 0 or has_tag(target, 'foe') or distance(self, target) < 4"
                                         " or now > 2"));
    wits_entity target = spawn(r, "dummy", (wits_vec3){9, 0, 0});
    set_key(r, agent, "target", wits_entity_value(target));
    assert_logs_next(r, 1, "idle");
    set_key(r, target, "hits", wits_int_value(1));
    assert_logs_next(r, 1, "go");
    set_key(r, target, "hits", wits_int_value(0));
    assert_logs_next(r, 1, "idle");
    assert_ok(r, wits_entity_add_tag(r->world, target, named(r, "foe")));
    assert_logs_next(r, 1, "go");
    assert_ok(r, wits_entity_remove_tag(r->world, target, named(r, "foe")));
    assert_logs_next(r, 1, "idle");
    wits_entity_desc desc = properties(r, target);
    desc.position.x = 3;
    assert_ok(r, wits_entity_set(r->world, target, &desc));
    assert_logs_next(r, 1, "go");
    assert_ok(r, wits_entity_destroy(r->world, target));
    assert_logs_next(r, 14, "idle");
    assert_logs_next(r, 1, "go");
}

typedef struct probe_options {
    wits_name word;
    wits_names words;
    wits_vec3 spot;
    uint32_t way, ways;
    int32_t team;
    wits_entity who;
    wits_value value;
} probe_options;

static probe_options probed;
static wits_name first_probed_word;
static uint32_t probes_open;

static wits_status probe_tick(const wits_call* call)
{
    probed = *(const probe_options*)call->options;
    first_probed_word = probed.words.count == 1 ? probed.words.items[0] : 0;
    return WITS_RUNNING;
}

static wits_status probe_start(const wits_call* call)
{
    probes_open++;
    return probe_tick(call);
}

static void probe_finished(const wits_call* call, wits_status result)
{
    (void)call;
    (void)result;
    probes_open--;
}

static void register_probe(rig* r)
{
    static const wits_option table[] = {
        {WITS_OPTION(probe_options, word, NAME)},
        {WITS_OPTION(probe_options, words, NAMES)},
        {WITS_OPTION(probe_options, spot, VECTOR)},
        {WITS_OPTION(probe_options, way, CHOICE), .choices = "down|left|right"},
        {WITS_OPTION(probe_options, ways, FLAGS), .choices = "down|left|right"},
        {WITS_OPTION(probe_options, team, TEAM)},
        {WITS_OPTION(probe_options, who, ENTITY)},
        {WITS_OPTION(probe_options, value, VALUE)},
    };
    wits_type_desc type = {sizeof type, .name = "probe", WITS_OPTIONS(probe_options, table)};
    wits_task_callbacks task = {sizeof task, .start = probe_start, .tick = probe_tick, .finished = probe_finished};
    assert_ok(r, wits_register_task(r->world, &type, &task));
    probes_open = 0;
}

// E10, E11
static void an_option_of_each_type_is_bound_and_saved(void** state)
{
    rig* r = *state;
    register_probe(r);
    wits_entity agent = start(r, ONCE("{probe: {word: $word, words: $way, spot: $spot, way: $way, ways: $way,"
                                      "         team: $(hits + 3), who: $self, value: $spot}}"));
    set_key(r, agent, "spot", wits_vector_value((wits_vec3){1, 2, 3}));
    steps(r, 1);
    set_key(r, agent, "spot", wits_vector_value(origin));
    set_key(r, agent, "way", wits_name_value(wits_name_of("left")));
    save_and_restore(r, r);
    probed = (probe_options){0};
    steps(r, 1);
    assert_int_equal(probed.word, wits_name_of("slam"));
    assert_int_equal(first_probed_word, wits_name_of("right"));
    assert_true(probed.spot.x == 1 && probed.spot.z == 3 && probed.value.vector.y == 2);
    assert_int_equal(probed.value.type, WITS_TYPE_VECTOR);
    assert_true(probed.way == 2 && probed.ways == 4 && probed.team == 3 && probed.who.id == agent.id);
}

// E10
static void keys_are_written_from_keys_and_expressions(void** state)
{
    rig* r = *state;
    wits_entity agent =
        start(r, ONCE("{sequence: [{set_key: {key: hits, value: $(hits + 1)}}, {log: $word}, {log: $$word},"
                      " {log: $5}, {set_key: {key: last, value: $way}}, {wait: $(speed / 4)},"
                      " {set_key: {key: way, value: $('up')}}, {set_key: {key: target, value: $self}},"
                      " {set_key: {key: speed, value: $target.health}}, {log: end}]}"));
    assert_logs_next(r, 5, "slam $word $5");
    assert_logs_next(r, 1, "end");
    assert_int_equal(get_key(r, agent, "hits").integer, 1);
    assert_int_equal(get_key(r, agent, "last").name, wits_name_of("right"));
    assert_int_equal(get_key(r, agent, "way").integer, 2);
    assert_near(get_key(r, agent, "speed").number, 100, 0);
}

// E12
static void a_node_whose_input_is_missing_fails(void** state)
{
    rig* r = *state;
    register_probe(r);
    wits_entity agent =
        start(r, ONCE("{selector: [{wait: $(target.speed)}, {log: $last}, {probe: {spot: $spot}}, {probe: {way: $way}},"
                      " {decorators: [{blackboard: {key: health, op: '>', value: $(target.health)}}], log: no},"
                      " {log: last}]}"));
    set_key(r, agent, "way", wits_name_value(wits_name_of("up")));
    assert_logs_next(r, 1, "last");
    assert_int_equal(probes_open, 0);
}

// E10
static void what_cannot_be_bound_is_refused(void** state)
{
    static const char* const faults[][2] = {
        {ONCE("{log: $health}"), "the key \"health\" has type float, but this needs"},
        {ONCE("{log: $wrod}"), "unknown key \"wrod\"; did you mean \"word\"?"},
        {ONCE("{wait: $(word)}"), "time needs a number, but \"word\" is a name"},
        {ONCE("{wait: $(speed) * 2}"), "$( must be closed at the end of the value"},
        {ONCE("{name: $word, wait: 1}"), "name cannot be bound to $word here: give it a value, or write $$"},
        {ONCE("{run_tree: $word}"), "tree cannot be bound to $word"},
        {ONCE("{clear_key: $(word)}"), "key cannot be bound to $(word)"},
        {ONCE("{finish_with_result: $way}"), "result takes one of success|failure"},
        {ONCE("{decorators: [{if: {condition: hits, aborts: $word}}], wait: 1}"), "aborts cannot be bound"},
        {ONCE("{decorators: [{has_tags: {tags: [a, $word]}}], wait: 1}"), "tags cannot be bound to $word"},
        {SCHEMA "agents: {a: {schema: s, keys: {last: $word}}}", "cannot be bound to $word"},
        {SCHEMA "agents: {a: {schema: s, kind: $word}}", "kind cannot be bound to $word"},
        {SCHEMA "queries: {q: {generator: {grid: {half_size: $(speed)}}}}", "can read only its parameters"},
        {SCHEMA "queries: {q: {generator: grid, tests: [{expression: item.health}]}}", "a point has no keys"},
    };
    for (uint32_t i = 0; i < WITS_COUNT(faults); i++) {
        assert_contains(refusal(*state, faults[i][0]), faults[i][1]);
    }
}

static wits_mover_desc mover_of(rig* r, wits_entity agent)
{
    wits_mover_desc desc;
    wits_mover_defaults(&desc, sizeof desc);
    assert_ok(r, wits_mover_get(r->world, agent, &desc, sizeof desc));
    return desc;
}

#define MOVER(options) SCHEMA "agents: {a: {schema: s, keys: {speed: 3}, mover: {" options "}}, dummy: {schema: s}}"

// E13, X26
static void a_movers_numbers_follow_their_keys(void** state)
{
    rig* r = *state;
    wits_entity agent = start(r, MOVER("max_speed: $speed, turn_rate: $(health * 2), reach_height: $(target.speed)"));
    assert_true(mover_of(r, agent).max_speed == 3 && mover_of(r, agent).turn_rate == 200);
    save_and_restore(r, r);
    set_key(r, agent, "speed", wits_float_value(-5));
    assert_near(mover_of(r, agent).max_speed, 0, 0);

    wits_mover_desc desc = mover_of(r, agent);
    desc.max_speed = 9;
    assert_ok(r, wits_mover_configure(r->world, agent, &desc));
    set_key(r, agent, "health", wits_float_value(10));
    wits_entity target = spawn(r, "dummy", origin);
    set_key(r, agent, "target", wits_entity_value(target));
    set_key(r, target, "speed", wits_float_value(6));
    steps(r, 1);
    desc = mover_of(r, agent);
    assert_true(desc.max_speed == 9 && desc.turn_rate == 20 && desc.reach_height == 6);

    assert_ok(r, reload(r, MOVER("turn_rate: $(health * 3)")));
    set_key(r, agent, "speed", wits_float_value(1));
    assert_true(mover_of(r, agent).max_speed == 4 && mover_of(r, agent).turn_rate == 30);
}

// E13
static void a_senses_numbers_follow_their_keys(void** state)
{
    rig* r = *state;
    wits_entity agent = start(r, SCHEMA "agents: {a: {schema: s, senses: {sight: {sight_radius: $speed,"
                                        "                                        lose_sight_radius: 5}}}}");
    wits_entity target = add_character(r, (wits_vec3){0, 0, 8});
    const float radii[] = {2, 10, 2};
    for (uint32_t i = 0; i < WITS_COUNT(radii); i++) {
        set_key(r, agent, "speed", wits_float_value(radii[i]));
        steps(r, 3);
        assert_int_equal(wits_perceives(r->world, agent, target, WITS_SENSE_SIGHT), i == 1);
    }
}

// E14
static void a_query_reads_its_item_and_takes_computed_parameters(void** state)
{
    rig* r = *state;
    wits_entity agent = start(
        r, ONCE("{run_query: {query: q, key: target, params: {least: $(speed * 10)}}}") "queries:\n"
                                                                                        "  q:\n"
                                                                                        "    params: {least: 0}\n"
                                                                                        "    generator: {entities: "
                                                                                        "{radius: $(least + 5)}}\n"
                                                                                        "    tests:\n"
                                                                                        "      - expression: {value: "
                                                                                        "item.health >= least and "
                                                                                        "item.health < health, "
                                                                                        "purpose: filter}\n"
                                                                                        "      - expression: "
                                                                                        "-item.health\n");
    add_character(r, origin);
    const float healths[] = {10, 60, 30, 25, 150};
    wits_entity dummies[WITS_COUNT(healths)];
    for (uint32_t i = 0; i < WITS_COUNT(healths); i++) {
        dummies[i] = spawn(r, "dummy", (wits_vec3){i == 3 ? 26 : 24, 0, 0});
        set_key(r, dummies[i], "health", wits_float_value(healths[i]));
    }
    steps(r, 3);
    assert_int_equal(get_key(r, agent, "target").entity.id, dummies[2].id);
}

// E15
static void a_consideration_scores_each_target(void** state)
{
    rig* r = *state;
    wits_entity agent = start(r, SCHEMA "agents: {a: {archetype: u}, dummy: {schema: s}}\n"
                                        "archetypes:\n  u:\n    schema: s\n    behaviors:\n"
                                        "      - {name: heal, targets: {nearby: {radius: 9}}, actions: [{wait: 9}],\n"
                                        "         considerations: [{expression: 1 - item.health / health}]}\n");
    add_character(r, origin);
    set_key(r, spawn(r, "dummy", (wits_vec3){1, 0, 0}), "health", wits_float_value(90));
    wits_entity weak = spawn(r, "dummy", (wits_vec3){2, 0, 0});
    set_key(r, weak, "health", wits_float_value(25));
    steps(r, 1);
    wits_running_behavior running;
    assert_true(wits_utility_running(r->world, agent, &running));
    assert_int_equal(running.target.id, weak.id);
    assert_near(running.score, 0.75, 1e-6);
}

#define STRIKE                                                                                                         \
    "  strike:\n"                                                                                                      \
    "    params: {reach: 2.0, cry: {type: name, default: jab}, count: key, loud: true}\n"                              \
    "    root:\n"                                                                                                      \
    "      sequence:\n"                                                                                                \
    "        - {decorators: [{if: loud and count < reach}], log: $cry}\n"                                              \
    "        - set_key: {key: $count, value: $(count + reach)}\n"                                                      \
    "        - wait: $reach\n"                                                                                         \
    "        - log: $cry\n"

// E16, E17
static void a_subtree_takes_constants_keys_and_expressions(void** state)
{
    rig* r = *state;
    wits_entity agent =
        start(r, ONCE("{sequence: [{run_tree: {tree: strike, params: {count: hits}}},"
                      " {run_tree: {tree: twice, params: {reach: $(speed + 1), hits: speed}}}]}") STRIKE
              "  twice:\n"
              "    params: {reach: float, hits: key, cry: $$1}\n"
              "    root: {run_tree: {tree: strike, params: {count: hits, reach: $(reach * 2), cry: $cry}}}\n");
    assert_logs_next(r, 20, "jab");
    assert_int_equal(get_key(r, agent, "hits").integer, 2);
    assert_logs_next(r, 1, "jab $1");
    assert_near(get_key(r, agent, "speed").number, 8, 0);
}

#define STRIKER(cry)                                                                                                   \
    SCHEMA "agents: {a: {archetype: u}}\ntrees:\n" STRIKE "archetypes:\n  u:\n    schema: s\n    behaviors:\n"         \
           "      - {name: b, considerations: [constant],\n"                                                           \
           "         actions: [{run_tree: {tree: strike, params: {count: hits, reach: 1, cry: " cry "}}}]}\n"

// E17
static void an_action_keeps_its_parameters_through_saves_and_reloads(void** state)
{
    rig* r = *state;
    wits_entity agent = start(r, STRIKER("$word"));
    assert_logs_next(r, 5, "slam");
    save_and_restore(r, r);
    assert_ok(r, reload(r, STRIKER("$word")));
    set_key(r, agent, "word", wits_name_value(named(r, "done")));
    assert_logs_next(r, 6, "done");
    set_key(r, agent, "hits", wits_int_value(0));
    assert_ok(r, reload(r, STRIKER("kick")));
    assert_logs_next(r, 1, "kick");
}

// E16, E17
static void parameters_are_checked_at_load(void** state)
{
#define GIVING(params) ONCE("{run_tree: {tree: strike, params: {" params "}}}") STRIKE
    static const char* const faults[][2] = {
        {GIVING("count: hits, raech: 1"), "unknown strike parameter \"raech\"; did you mean \"reach\"?"},
        {GIVING("count: hits, reach: far"), "the value of reach must be a number"},
        {GIVING("count: hits, reach: $word"), "reach needs a number, but \"word\" is a name"},
        {GIVING("count: hist"), "unknown key \"hist\""},
        {GIVING("count: word"), "the tree \"strike\" does not work with these params"},
        {GIVING(""), "has no default for \"count\", so params must give it"},
        {SCHEMA "agents: {a: {tree: strike}}\ntrees:\n" STRIKE, "its parameter \"count\" has no default"},
        {"trees: {t: {params: {n: 1}, root: {clear_key: $n}}}", "give the parameter \"n\" the type key"},
        {"trees: {t: {params: {n: {type: real}}, root: wait}}", "unknown type \"real\""},
        {"trees: {u: {root: wait}, t: {params: {n: u}, root: {run_tree: $n}}}", "tree cannot be bound to $n"},
    };
    for (uint32_t i = 0; i < WITS_COUNT(faults); i++) {
        assert_contains(refusal(*state, faults[i][0]), faults[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_condition_observes_exactly_its_keys),
        RIG_TEST(a_condition_over_the_world_is_polled),
        RIG_TEST(an_option_of_each_type_is_bound_and_saved),
        RIG_TEST(keys_are_written_from_keys_and_expressions),
        RIG_TEST(a_node_whose_input_is_missing_fails),
        RIG_TEST(what_cannot_be_bound_is_refused),
        RIG_TEST(a_movers_numbers_follow_their_keys),
        RIG_TEST(a_senses_numbers_follow_their_keys),
        RIG_TEST(a_query_reads_its_item_and_takes_computed_parameters),
        RIG_TEST(a_consideration_scores_each_target),
        RIG_TEST(a_subtree_takes_constants_keys_and_expressions),
        RIG_TEST(an_action_keeps_its_parameters_through_saves_and_reloads),
        RIG_TEST(parameters_are_checked_at_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
