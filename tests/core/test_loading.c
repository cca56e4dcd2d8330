// Loading definitions, the words of their errors, and baking.
#include "support/support.h"
#include "wits/adapters/yaml.h"

#include <string.h>

// M8
static void all_errors_come_at_once_with_place_line_and_caret(void** state)
{
    rig* r = *state;
    const char* problems = refusal(r, "schemas: {s: {keys: {n: itn}}, good: {}}\n"
                                      "agents:\n"
                                      "  \xc3\xa9: {raduis: 1}\n"
                                      "world: {abort_timeout: -1}\n");
    assert_string_equal(problems, "test.yaml:1:25: unknown type \"itn\"; did you mean \"int\"?\n"
                                  "    schemas: {s: {keys: {n: itn}}, good: {}}\n"
                                  "                            ^\n"
                                  "test.yaml:3:7: unknown agent option \"raduis\"; did you mean \"radius\"?\n"
                                  "      \xc3\xa9: {raduis: 1}\n"
                                  "          ^\n"
                                  "test.yaml:4:24: abort_timeout must not be negative, not -1\n"
                                  "    world: {abort_timeout: -1}\n"
                                  "                           ^\n");
    assert_contains(wits_last_error(r->world), "test.yaml:1:25: unknown type");
    assert_int_equal(wits_definition_at(r->world, WITS_SECTION_SCHEMAS, 0), 0);
}

static void each_mistake_is_named(void** state)
{
    rig* r = *state;
    load(r, "routes: {wall: [[0, 0, 0], {point: [9, 0, 0], wait: 2, yaw: 90}]}");
    const char* cases[][2] = {
        {"wits: 2", "format version 2"},
        {"tress: {}", "did you mean \"trees\""},
        {"agents: [a]", "agents must be a map"},
        {"routes: {wall: [[0, 0, 0]]}", "defined already, at test.yaml:1"},
        {"routes: {r: []}", "one or more points"},
        {"routes: {r: [[1, 2]]}", "three numbers"},
        {"routes: {r: [[1, x, 2]]}", "must be a number, not \"x\""},
        {"agents: {a: {radius: 0,5}}", "decimal comma"},
        {"agents:\n a:\n  radius: 0,5", "decimal point in place of the comma"},
        {"agents: {a: {radius: \"1\"}}", "the quoted text"},
        {"agents: {a: {radius: 1e39}}", "fits a float"},
        {"agents: {a: {team: 255}}", "to 254"},
        {"agents: {a: {is_character: 1}}", "true or false"},
        {"agents: {a: {forward: [0, 0, 0]}}", "must not be zero"},
        {"agents: {a: {tree: nowhere}}", "unknown tree"},
        {"agents: {a: {brain: nobody}}", "unknown brain"},
        {"agents: {a: {radius: $r}}", "cannot be bound"},
        {"agents: {a: {inbox: [{type: t, flag_key: f}]}}", "unknown key \"f\""},
        {"schemas: {s: {keys: {e: enum}}}", "lists from 1"},
        {"schemas: {s: {keys: {e: {type: enum, values: [a, a]}}}}", "listed twice"},
        {"schemas: {s: {keys: {e: {type: enum, values: [on, off], initial: of}}}}", "unknown value"},
        {"schemas: {s: {keys: {e: {type: int, kind: npc}}}}", "only an entity key"},
        {"schemas: {s: {keys: {e: {type: entity, initial: bob}}}}", "only a scene"},
        {"trees: {t: {root: {sequence: [cooldown]}}}", "cooldown"},
        {"trees: {t: {root: {sequence: [log]}}}", "log needs \"text\""},
        {"declare: {x: {is: task, options: {o: enum}}}", "lists its values"},
        {"agents: {a: {\"\\e[31m\": 1}}", "option \" [31m\""},
    };
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        assert_contains(refusal(r, cases[i][0]), cases[i][1]);
    }
    uint32_t count = 0;
    const wits_route_point* points = wits_route_points(r->world, named(r, "wall"), &count);
    assert_true(count == 2 && !points[0].has_yaw && points[1].has_yaw && points[1].wait == 2);
}

static buffer baked(const char* yaml)
{
    buffer bytes = {0};
    wits_document* document = wits_document_create(NULL);
    assert_int_equal(wits_yaml_read_text(document, "game.yaml", yaml, strlen(yaml)), WITS_OK);
    assert_int_equal(wits_document_bake(document, buffer_write, &bytes), WITS_OK);
    wits_document_destroy(document);
    return bytes;
}

static const char game[] = "trees:\n  t: {root: {sequence: [{log: \"1\"}, {wait: 9}]}}\nagents: {a: {tree: t}}";

static void baked_definitions_are_the_same_definitions(void** state)
{
    rig *r = *state, *from_yaml = rig_create(NULL);
    buffer bytes = baked(game);
    assert_ok(r, wits_load_baked(r->world, bytes.bytes, bytes.size));
    load(from_yaml, game);
    spawn(from_yaml, "a", (wits_vec3){0, 0, 0});
    steps(from_yaml, 1);
    save_and_restore(from_yaml, r);
    wits_place place = wits_definition_element(r->world, WITS_SECTION_TREES, named(r, "t"))->key_place;
    assert_true(strcmp(place.file, "game.yaml") == 0 && place.line == 2 && place.column == 3);
    rig_destroy(from_yaml);
    buffer_free(&bytes);
}

static void damaged_baked_bytes_are_refused(void** state)
{
    rig* r = *state;
    buffer bytes = baked(game);
    for (size_t i = 0; i < bytes.size; i++) {
        assert_int_equal(wits_load_baked(r->world, bytes.bytes, i), WITS_ERROR_BAD_DATA);
        bytes.bytes[i] ^= 2;
        assert_int_equal(wits_load_baked(r->world, bytes.bytes, bytes.size), WITS_ERROR_BAD_DATA);
        assert_contains(wits_last_error(r->world), i < 8 ? "not a wits baked file" : i < 12 ? "newer" : "checksum");
        bytes.bytes[i] ^= 2;
    }
    buffer_free(&bytes);
}

static void a_faulty_type_is_refused(void** state)
{
    rig* r = *state;
    wits_option options[] = {{.name = "a", .type = WITS_OPTION_INT}, {.name = "a", .type = WITS_OPTION_CHOICE}};
    wits_type_desc type = {.struct_size = sizeof type, .name = "mine", .options = options, .option_count = 2};
    const char* causes[] = {"inside options_size", "no choices", "name of an earlier"};
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(wits_register_task(r->world, &type, NULL), WITS_ERROR_INVALID);
        assert_contains(wits_last_error(r->world), causes[i]);
        type.options_size = wits_options_lay_out(options, 2);
        options[1].choices = i > 0 ? "x|y" : NULL;
    }
    options[1].name = "b";
    assert_ok(r, wits_register_task(r->world, &type, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(all_errors_come_at_once_with_place_line_and_caret),
        RIG_TEST(each_mistake_is_named),
        RIG_TEST(baked_definitions_are_the_same_definitions),
        RIG_TEST(damaged_baked_bytes_are_refused),
        RIG_TEST(a_faulty_type_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
