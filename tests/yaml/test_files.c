// Files as people save them give what clean ones do, or a message that names the cause.
#include "support/scenes.h"
#include "wits/adapters/yaml.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Each root on a line, or else the problems. Valid until the next call.
static const char* describe(wits_document* document, wits_result result)
{
    static char copy[4096];
    sandbox_text text = {0};
    wits_document_write_problems(document, sandbox_text_write, &text);
    assert_int_equal(result == WITS_OK, text.size == 0);
    for (const wits_element* root = wits_document_roots(document); root && result == WITS_OK; root = root->next) {
        sandbox_element_text(root, &text);
    }
    snprintf(copy, sizeof copy, "%s", sandbox_text_get(&text));
    sandbox_text_free(&text);
    wits_document_destroy(document);
    return copy;
}

static const char* from_bytes(const char* bytes, size_t size)
{
    wits_document* document = wits_document_create(NULL);
    return describe(document, wits_yaml_read_text(document, "a.yaml", bytes, size));
}

static const char* from_text(const char* text)
{
    return from_bytes(text, strlen(text));
}

static const char* from_file(const char* path)
{
    wits_document* document = wits_document_create(NULL);
    return describe(document, wits_yaml_read_file(document, path));
}

static void line_ends_and_marks_make_no_difference(void** state)
{
    (void)state;
    const char* const texts[] = {
        "a: 1\nb: [x, y]\n",
        "a: 1\r\nb:\r\n  - x\r\n  - y\r\n",
        "a: 1\rb: [x, y]",
        "---\na: 1\nb: [x, y]\n...\n",
        "\357\273\277a: 1\nb: [x, y]\n",
        "{\"a\": 1,\n\t\"b\": [\"x\", \"y\"]}",
        "a: 1   \n\n\nb: [x, y,]  # caf\xe9\n",
    };
    for (uint32_t i = 0; i < WITS_COUNT(texts); i++) {
        assert_string_equal(from_text(texts[i]), "{a: 1, b: [x, y]}");
    }
}

static void utf16_and_latin1_become_utf8(void** state)
{
    (void)state;
    const char latin1[] = "name: caf\xe9\r\n";
    assert_string_equal(from_text(latin1), "{name: caf\xc3\xa9}");
    for (size_t big = 0; big < 2; big++) {
        char wide[64] = {0};
        wide[big] = (char)0xff;
        wide[!big] = (char)0xfe;
        for (size_t i = 0; latin1[i]; i++) {
            wide[2 + 2 * i + big] = latin1[i];
        }
        assert_string_equal(from_bytes(wide, 2 + 2 * strlen(latin1)), "{name: caf\xc3\xa9}");
        assert_string_equal(from_bytes(wide + 2, 2 * strlen(latin1)), "{name: caf\xc3\xa9}");
    }
}

static void json_may_spell_a_character_as_two_escapes(void** state)
{
    (void)state;
    assert_string_equal(from_text("{\"a\": \"\\ud83d\\uDD2C\\u00e9\", \"b\": \"\\\\ud83d\\\\udd2c\"}"),
                        "{a: \xf0\x9f\x94\xac\xc3\xa9, b: \\ud83d\\udd2c}");
}

static void anchors_and_merge_keys_are_expanded(void** state)
{
    (void)state;
    assert_string_equal(
        from_text("x-base: &b {p: 1, q: 2}\nx-more: &m {q: 3, r: 4}\nall: {<<: [*b, *m], p: 0}\nsame: *m"),
        "{all: {q: 2, r: 4, p: 0}, same: {q: 3, r: 4}}");
}

static void numbers_and_booleans_are_read_in_any_spelling_and_locale(void** state)
{
    (void)state;
    // Where such a locale is installed, the C library now reads "0.1" as 0.
    setlocale(LC_ALL, "de_DE.UTF-8");
    play* p = play_text("scene:\n  dt: 1e-1\n  seconds: +.5\n"
                        "  entities: [{name: a, is_character: True, position: [1.5E0, 0., -2.25]}]");
    assert_near(sandbox_dt(p->box), 0.1, 1e-12);
    assert_near(sandbox_seconds(p->box), 0.5, 1e-12);
    sandbox_text text = {0};
    sandbox_value_json(p->box, wits_vector_value(play_position(p, "a")), &text);
    assert_string_equal(sandbox_text_get(&text), "[1.5, 0, -2.25]");
    sandbox_text_free(&text);
    play_close(p);
    setlocale(LC_ALL, "C");
}

static void mistakes_are_named_with_their_place(void** state)
{
    (void)state;
    const char* const cases[][3] = {
        {"a:\n\tb: 1\n", "a.yaml:2:1: ", "tab"},
        {"a: 1\nb: 2\na: 3\n", "a.yaml:3:1: ", "repeated key \"a\": line 1"},
        {"a: {time: 1,5}\n", "a.yaml:1:12: ", "decimal comma"},
        {"a:\n  - wait:\xc2\xa0"
         "1\n",
         "a.yaml:2:5: ", "no-break space"},
        {"", "a.yaml:1:1: ", "empty"},
        {"# only a comment\n", "a.yaml:1:1: ", "empty"},
        {"a: [1, 2\n", "a.yaml:1:4: ", "closing ]"},
        {"a: {op: >=}\n", "a.yaml:1:9: ", "quotes around a comparison operator"},
        {"a: [1,\n\n", "a.yaml:1:7: ", "ends inside a list"},
        {"```yaml\na: 1\n```\n", "a.yaml:1:1: ", "Markdown fence"},
        {"{\n // note\n \"a\": 1}", "a.yaml:2:2: ", "starts with #"},
        {"a:\xc2\xa0z\nb: 2\n", "a.yaml:1:3: ", "no-break space"},
        {"a: *b\n", "a.yaml:1:4: ", "no anchor &b"},
        {"a: &b [*b]\n", "a.yaml:1:8: ", "its own anchor"},
        {"a: 1\n---\nb: 2\n", "a.yaml:2:1: ", "second YAML document"},
        {"a: \x01\n", "a.yaml:1:4: ", "control character"},
        {"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "a.yaml:1:1: ", "Git LFS"},
    };
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        assert_contains(from_text(cases[i][0]), cases[i][1]);
        assert_contains(from_text(cases[i][0]), cases[i][2]);
    }
    assert_contains(scene_problems("scene:\n  dt: 0,1\n", false), "comma");
    assert_contains(from_file("absent.yaml"), "absent.yaml:1:1: cannot read");
}

static void includes_are_relative_and_read_once(void** state)
{
    (void)state;
    mkdir("caf\xc3\xa9 files", 0777);
    write_text("caf\xc3\xa9 files/inner.YAML", "include: ../leaf.yaml");
    write_text("leaf.yaml", "leaf: 1");
    write_text("top.yaml", "include: ['caf\xc3\xa9 files\\inner.YAML', leaf.yaml]");
    assert_string_equal(from_file("top.yaml"),
                        "{leaf: 1}{include: ../leaf.yaml}{include: [caf\xc3\xa9 files\\inner.YAML, leaf.yaml]}");
    write_text("leaf.yaml", "include: top.yaml");
    assert_contains(from_file("top.yaml"), "cycle");
    assert_contains(from_text("include: [nowhere.yaml]"), "a.yaml:1:11: cannot read \"nowhere.yaml\"");
}

static void a_draft_stands_in_for_its_file(void** state)
{
    (void)state;
    write_text("saved.yaml", "saved: 1");
    write_text("main.yaml", "include: [saved.yaml, new.yaml]");
    const wits_yaml_draft drafts[] = {{"./saved.yaml", "edited: 1", 9}, {"new.yaml", "new: 1", 6}};
    wits_document* document = wits_document_create(NULL);
    assert_contains(describe(document, wits_yaml_read_drafts(document, "main.yaml", drafts, 2)), "{edited: 1}{new: 1}");
}

static void files_past_the_limits_are_refused(void** state)
{
    (void)state;
    sandbox_text text = {0};
    sandbox_text_add(&text, "a0: &a0 [x, x, x, x, x, x, x, x]\n");
    for (int i = 1; i < 12; i++) {
        sandbox_text_format(&text, "a%d: &a%d [", i, i);
        for (int k = 0; k < 8; k++) {
            sandbox_text_format(&text, "*a%d, ", i - 1);
        }
        sandbox_text_add(&text, "]\n");
    }
    assert_contains(from_text(text.bytes), "too large");
    sandbox_text_clear(&text);
    for (int i = 0; i < 100000; i++) {
        sandbox_text_add(&text, "[");
    }
    assert_contains(from_text(text.bytes), "nested too deeply");
    sandbox_text_clear(&text);
    for (int i = 0; i < 300000; i++) { // Dashes nest without the cost that this limit is there for.
        sandbox_text_add(&text, i < 500 ? "- " : i == 500 ? "[" : "1,");
    }
    assert_contains(from_text(text.bytes), "too many values are nested this deeply");
    sandbox_text_clear(&text);
    for (int i = 0; i < 101; i++) {
        sandbox_text_format(&text, "%%TAG !t%d! x\n", i);
    }
    assert_contains(from_text(text.bytes), "too many %TAG directives");
    sandbox_text_free(&text);
}

int main(void)
{
    enter_scratch_folder("yaml");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_ends_and_marks_make_no_difference),
        cmocka_unit_test(utf16_and_latin1_become_utf8),
        cmocka_unit_test(json_may_spell_a_character_as_two_escapes),
        cmocka_unit_test(anchors_and_merge_keys_are_expanded),
        cmocka_unit_test(numbers_and_booleans_are_read_in_any_spelling_and_locale),
        cmocka_unit_test(mistakes_are_named_with_their_place),
        cmocka_unit_test(includes_are_relative_and_read_once),
        cmocka_unit_test(a_draft_stands_in_for_its_file),
        cmocka_unit_test(files_past_the_limits_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
