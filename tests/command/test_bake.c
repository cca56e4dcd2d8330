#include "command/shell.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct baked {
    char bytes[1 << 14];
    size_t size;
} baked;

static void read_baked(const char* path, baked* out)
{
    FILE* file = fopen(path, "rb");
    assert_non_null(file);
    out->size = fread(out->bytes, 1, sizeof out->bytes, file);
    assert_true(feof(file));
    fclose(file);
}

static void the_core_alone_loads_the_includes_and_gets_no_scene(void** state)
{
    (void)state;
    wits(0, "bake " CASTLE " --output castle.witsbake");
    baked castle;
    read_baked("castle.witsbake", &castle);

    wits_world* world;
    wits_entity guard;
    assert_int_equal(wits_world_create(&(wits_world_desc){sizeof(wits_world_desc), .stand_ins = true}, &world),
                     WITS_OK);
    assert_int_equal(wits_load_baked(world, castle.bytes, castle.size - 1), WITS_ERROR_BAD_DATA);
    assert_int_equal(wits_load_baked(world, castle.bytes, castle.size), WITS_OK);
    assert_int_equal(wits_spawn(world, wits_name_of("guard"), NULL, &guard), WITS_OK);
    wits_world_destroy(world);

    wits_document* document = wits_document_create(NULL);
    assert_int_equal(wits_document_unbake(document, castle.bytes, castle.size), WITS_OK);
    assert_string_equal(wits_element_find(wits_document_roots(document), "trees")->place.file, "guard.yaml");
    for (const wits_element* root = wits_document_roots(document); root; root = root->next) {
        assert_null(wits_element_find(root, "scene"));
    }
    wits_document_destroy(document);
}

static void the_bytes_lie_beside_the_file_and_are_the_same_in_any_folder(void** state)
{
    (void)state;
    const char* text = "trees: {t: {root: {sequence: [{wait: 1}]}}}\nscene: {level: missing.obj}";
    mkdir("far", 0777);
    write_text("far/idle.yaml", text);
    write_text("idle.yaml", text);
    wits(0, "bake far/idle.yaml");
    assert_string_equal(contents("out"), "Baked far/idle.witsbake\n");
    wits(0, "bake idle.yaml");
    baked far, near;
    read_baked("far/idle.witsbake", &far);
    read_baked("idle.witsbake", &near);
    assert_int_equal(far.size, near.size);
    assert_memory_equal(far.bytes, near.bytes, far.size);
}

static void a_faulty_file_writes_nothing(void** state)
{
    (void)state;
    write_text("bad.yaml", "trees:\n  t: {root: {sequence: [{wiat: 1}]}}\n");
    wits(2, "bake bad.yaml");
    assert_contains(contents("err"), "bad.yaml:2:26: ");
    assert_int_equal(access("bad.witsbake", F_OK), -1);
}

static void a_source_is_never_written_over(void** state)
{
    (void)state;
    write_text("part.yaml", "wits: 1\n");
    write_text("whole.yaml", "include: part.yaml\n");
    wits(2, "bake whole.yaml --output ./part.yaml");
    assert_string_equal(contents("part.yaml"), "wits: 1\n");
}

int main(void)
{
    enter_scratch_folder("bake");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_core_alone_loads_the_includes_and_gets_no_scene),
        cmocka_unit_test(the_bytes_lie_beside_the_file_and_are_the_same_in_any_folder),
        cmocka_unit_test(a_faulty_file_writes_nothing),
        cmocka_unit_test(a_source_is_never_written_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
