#include "geometry.h"

#define FLOOR_OBJ "mtllib absent.mtl\nusemtl stone\nv 0 0 0\nv 0 0 2\nv 3 0 2\nv 3 0 0\nf 1 2 3 4\n"
#define FLOOR_GLTF(uri)                                                                                                \
    "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}], \"nodes\": ["                   \
    "{\"translation\": [10, 1, 0], \"mesh\": 0, \"children\": [1]}, {\"scale\": [-1, 1, 1], \"mesh\": 0}],"            \
    "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"                                           \
    "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"                 \
    "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"                                                          \
    "\"buffers\": [{\"uri\": \"" uri "\", \"byteLength\": 36}]}"
#define ROOM_MAP "type octile\nheight 2\nwidth 4\nmap\n.GS@\n@T.W\n"

static void assert_file_bounds(const char* path, float scale, uint32_t up, wits_box expected)
{
    wits_level* level = wits_level_create();
    assert_done(wits_level_add_file(level, path, scale, up, &latest_error));
    assert_point(wits_level_bounds(level).min, expected.min, 1e-4);
    assert_point(wits_level_bounds(level).max, expected.max, 1e-4);
    wits_level_destroy(level);
}

static double upward_surface(const wits_level* level)
{
    const wits_mesh* mesh = wits_level_mesh(level);
    double sum = 0;
    for (const uint32_t* i = mesh->indices; i < mesh->indices + 3 * mesh->triangle_count; i += 3) {
        wits_vec3 a = mesh->vertices[i[0]], b = mesh->vertices[i[1]], c = mesh->vertices[i[2]];
        sum += ((b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z)) / 2;
    }
    return sum;
}

static void an_obj_loads_however_it_was_saved(void** state)
{
    (void)state;
    wits_box floor = BOX(0, 0, 0, 3, 0, 2);
    assert_file_bounds(scratch_text("floor.obj", FLOOR_OBJ), 0, WITS_UP_FROM_FILE, floor);
    assert_file_bounds(scratch_text("Salle é.OBJ", FLOOR_OBJ), 0, WITS_UP_FROM_FILE, floor);
    assert_file_bounds(scratch_text("marked.obj", "\xef\xbb\xbfv 0 0 0\r\nv 0 0 2\r\nv 3 0 2\r\nf 1 2 3"), 0, 0, floor);
    char wide[2 * sizeof FLOOR_OBJ] = "\xff\xfe";
    for (size_t i = 0; FLOOR_OBJ[i]; i++) {
        wide[2 + 2 * i] = FLOOR_OBJ[i];
    }
    assert_file_bounds(scratch_file("wide.obj", wide, sizeof wide), 0, WITS_UP_FROM_FILE, floor);
    const char* const by_hand[] = {"  v 0 0 0 # corner\n\tv\t0 0 2\nv 3 0 2 1 0.5 0\n f 1/7/7 2//7 3 # caf\xe9\n",
                                   "v .0 0 -.0\nv 0,0 0 2,0\nv .3e1 0 +2\nf -3 \\\n -2 -1",
                                   "f 1 2 3\nv 0 0 0\nv 0 0 2\nv 3 0 2"};
    for (uint32_t i = 0; i < WITS_COUNT(by_hand); i++) {
        assert_file_bounds(scratch_text("typed.obj", by_hand[i]), 0, WITS_UP_FROM_FILE, floor);
    }
}

static void scale_and_up_axis_can_be_overridden(void** state)
{
    (void)state;
    const char* path = scratch_text("tall.obj", "v 0 0 0\nv 100 0 0\nv 0 200 300\nf 1 2 3\n");
    assert_file_bounds(path, 0.01f, WITS_UP_Y, BOX(0, 0, 0, 1, 2, 3));
    assert_file_bounds(path, 0.01f, WITS_UP_Z, BOX(0, 0, -2, 1, 3, 0));
    assert_file_bounds(path, 0.01f, WITS_UP_X, BOX(-2, 0, 0, 0, 1, 3));
}

static void an_fbx_brings_its_own_unit_and_up_axis(void** state)
{
    (void)state;
    const char* path = scratch_text(
        "inches.fbx",
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXHeaderVersion: 1003\nFBXVersion: 7400\n}\n"
        "GlobalSettings: {\nVersion: 1000\nProperties70: {\nP: \"UpAxis\", \"int\", \"Integer\", \"\",2\n"
        "P: \"UpAxisSign\", \"int\", \"Integer\", \"\",1\nP: \"UnitScaleFactor\", \"double\", \"Number\", "
        "\"\",2.54\n}\n}\n"
        "Objects: {\nGeometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,100,0,0,0,200,300\n}\n"
        "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\nModel: 2, \"Model::Ramp\", \"Mesh\" {\nVersion: 232\n}\n}\n"
        "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\n}\n");
    assert_file_bounds(path, 0, WITS_UP_FROM_FILE, BOX(0, 0, -5.08f, 2.54f, 7.62f, 0));
    assert_file_bounds(path, 1, WITS_UP_Y, BOX(0, 0, 0, 100, 200, 300));
}

// L2
static void a_gltf_places_its_nodes_and_keeps_mirrored_floors_facing_up(void** state)
{
    (void)state;
    const float corners[] = {0, 0, 0, 0, 0, 2, 3, 0, 2};
    scratch_file("floor.bin", corners, sizeof corners);
    const char* path = scratch_text("floor.gltf", FLOOR_GLTF("floor.bin"));
    assert_file_bounds(path, 0, WITS_UP_FROM_FILE, BOX(7, 1, 0, 13, 1, 2));
    wits_level* level = wits_level_create();
    assert_done(wits_level_add_file(level, path, 0, WITS_UP_FROM_FILE, &latest_error));
    assert_near(upward_surface(level), 6, 1e-6);
    wits_level_destroy(level);
}

static void a_gltf_loads_however_it_was_saved(void** state)
{
    (void)state;
    const float corners[] = {0, 0, 0, 0, 0, 2, 3, 0, 2};
    scratch_file("sol é.bin", corners, sizeof corners);
    const char* const texts[] = {FLOOR_GLTF("sol é.bin"), FLOOR_GLTF("sol%20%C3%A9.bin"), FLOOR_GLTF("sol \\u00e9.bin"),
                                 "\xef\xbb\xbf\r\n" FLOOR_GLTF(".\\\\sol é.bin")};
    for (uint32_t i = 0; i < WITS_COUNT(texts); i++) {
        assert_file_bounds(scratch_text("Salle é.GLTF", texts[i]), 0, WITS_UP_FROM_FILE, BOX(7, 1, 0, 13, 1, 2));
    }
}

static void a_grid_has_floor_in_its_open_cells_and_walls_around_them(void** state)
{
    (void)state;
    wits_level* level = wits_level_create();
    assert_done(wits_level_add_grid(level, "room", ROOM_MAP, strlen(ROOM_MAP), &latest_error));
    assert_near(upward_surface(level), 4, 1e-6);
    wits_collider* collider;
    assert_done(wits_collider_create(wits_level_mesh(level), &collider, &latest_error));
    assert_false(is_blocked(collider, (wits_ray){.from = {0.5f, 1, 0.5f}, .to = {2.5f, 1, 0.5f}}));
    assert_true(is_blocked(collider, (wits_ray){.from = {0.5f, 1, 0.5f}, .to = {2.5f, 1, 1.5f}}));
    wits_collider_destroy(collider);
    wits_level_destroy(level);
    assert_file_bounds(scratch_text("room.MAP", "type octile\r\nwidth 2\r\nheight 1\r\nmap\r\n.. \r\n\r\n"), 2, 0,
                       BOX(0, 0, 0, 4, 3, 2));
}

// L9
static void a_faulty_file_is_refused_with_its_cause_and_changes_nothing(void** state)
{
    (void)state;
    static const char* const cases[][3] = {
        {"empty.obj", "", "empty.obj: the file is empty"},
        {"lfs.glb", "version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "Git LFS pointer"},
        {"level.blend", "BLENDER", "expected .obj"},
        {"prose.fbx", "This is no model at all, whatever its name says.", "not a valid .fbx"},
        {"broken.gltf", "{\n\"asset\": ", "broken.gltf:2:10: not a valid .gltf file: expected a value"},
        {"line.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nl 1 2\n", "no triangles"},
        {"index.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nf 1 2 9\n",
         "index.obj:4:7: a face names vertex 9, but there are only 3"},
        {"back.obj", "v 0 0 0\nf -1 -2 -3\n", "back.obj:2:6: expected the number of a vertex"},
        {"flat.obj", "v 0 0 0\nv 1 0\nv 1 1 0\nv 2 1 0\nf 1 2 3\n", "flat.obj:2:6: expected three numbers"},
        {"disguised.glb", FLOOR_OBJ, "not a valid .glb"},
        {"disguised.gltf", FLOOR_OBJ, "not a valid .gltf"},
        {"packed.gltf", "{\"extensionsRequired\": [\"EXT_meshopt_compression\"]}",
         "EXT_meshopt_compression cannot be read"},
        {"twice.gltf", "{\"nodes\": [{\"children\": [1, 1]}, {}]}", "node 1 is listed as a child twice"},
        {"ring.gltf", "{\"nodes\": [{\"children\": [1]}, {\"children\": [0]}]}", "its own ancestor"},
        {"many.gltf", "{\"nodes\": [{\"children\": [99999999]}]}", "it names nodes[99999999], but has only 1"},
        {"pointer.gltf", FLOOR_GLTF("lfs.glb"), "Git LFS pointer"},
        {"nan.obj", "v 0 0 0\nv nan 0 0\nv 1 1 0\nf 1 2 3\n",
         "nan.obj:2:3: expected three numbers for a vertex, not \"nan\""},
        {"far.obj", "v 0 0 0\nv 1e6 0 0\nv 1 1 0\nf 1 2 3\n", "the limit is 100000 m"},
        {"quake.map", "{\n\"classname\" \"worldspawn\"\n", "quake.map:1:1: not a Moving AI grid"},
        {"huge.map", "type octile\nheight 99999\n", "huge.map:2:1: expected a number of cells from 1 to 4096"},
        {"ragged.map", "height 2\nwidth 2\nmap\n..\n.\n", "ragged.map:5:1: this row has 1 cells"},
        {"short.map", "height 2\nwidth 2\nmap\n..\n", "ends after 1 of its 2 rows"},
        {"long.map", "height 1\nwidth 2\nmap\n..\n..\n", "more rows than its height"},
        {"solid.map", "height 1\nwidth 2\nmap\n@@\n", "no open cell"},
    };
    wits_level* level = level_of_boxes(&BOX(0, 0, 0, 1, 1, 1), 1);
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        assert_int_not_equal(wits_level_add_file(level, scratch_text(cases[i][0], cases[i][1]), 0, 0, &latest_error),
                             WITS_OK);
        assert_contains(latest_error.text, cases[i][2]);
    }
    assert_refused(wits_level_add_file(level, "absent.obj", 0, 0, &latest_error), NOT_FOUND, "absent.obj: cannot read");
    assert_refused(wits_level_add_file(level, BUILD_FOLDER, 0, 0, &latest_error), NOT_FOUND, "directory");
    assert_refused(wits_level_add_box(level, BOX(1, 0, 0, 0, 1, 1), &latest_error), INVALID, "min that is above");
    assert_refused(wits_level_tile(level, 5000, 5000, &latest_error), LIMIT, "too many triangles");
    assert_refused(wits_level_tile(level, 100001, 1, &latest_error), LIMIT, "too far");
    assert_int_equal(wits_level_mesh(level)->triangle_count, 12);
    assert_int_equal(wits_level_mesh(level)->solid_count, 1);
    assert_point(wits_level_bounds(level).max, POINT(1, 1, 1), 0);
    wits_level_destroy(level);
}

static void tiling_repeats_a_level_side_by_side(void** state)
{
    (void)state;
    wits_level* level = level_of_boxes(&BOX(-1, 0, 0, 1, 1, 3), 1);
    assert_done(wits_level_tile(level, 4, 5, &latest_error));
    assert_int_equal(wits_level_mesh(level)->triangle_count, 20 * 12);
    assert_point(wits_level_mesh(level)->solids[19].min, POINT(5, 0, 12), 0);
    assert_point(wits_level_bounds(level).max, POINT(7, 1, 15), 0);
    wits_level_destroy(level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_obj_loads_however_it_was_saved),
        cmocka_unit_test(scale_and_up_axis_can_be_overridden),
        cmocka_unit_test(an_fbx_brings_its_own_unit_and_up_axis),
        cmocka_unit_test(a_gltf_places_its_nodes_and_keeps_mirrored_floors_facing_up),
        cmocka_unit_test(a_gltf_loads_however_it_was_saved),
        cmocka_unit_test(a_grid_has_floor_in_its_open_cells_and_walls_around_them),
        cmocka_unit_test(a_faulty_file_is_refused_with_its_cause_and_changes_nothing),
        cmocka_unit_test(tiling_repeats_a_level_side_by_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
