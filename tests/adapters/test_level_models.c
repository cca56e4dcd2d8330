// Model files are read as a viewer shows them.
#include "geometry.h"

typedef struct facts {
    double up, down; // The area of the shadows of the triangles that face each way.
    wits_box bounds;
    uint32_t triangles;
} facts;

static facts facts_of(const char* path)
{
    wits_level* level = wits_level_create();
    assert_done(wits_level_add_file(level, path, 1, WITS_UP_Y, &latest_error));
    const wits_mesh* mesh = wits_level_mesh(level);
    facts f = {.bounds = wits_level_bounds(level), .triangles = mesh->triangle_count};
    for (const uint32_t* i = mesh->indices; i < mesh->indices + 3 * (size_t)mesh->triangle_count; i += 3) {
        wits_vec3 a = mesh->vertices[i[0]], b = mesh->vertices[i[1]], c = mesh->vertices[i[2]];
        double area = (((double)b.z - a.z) * (c.x - a.x) - ((double)b.x - a.x) * (c.z - a.z)) / 2;
        *(area > 0 ? &f.up : &f.down) += fabs(area);
    }
    wits_level_destroy(level);
    return f;
}

#define APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

// Writes the outline as one face of an OBJ and of an FBX, from each of its corners in turn and both ways round.
static void assert_face_is_covered_exactly(const int (*outline)[2], int count)
{
    double area = 0;
    for (int i = 0, j = count - 1; i < count; j = i++) {
        area += (outline[j][1] * outline[i][0] - outline[j][0] * outline[i][1]) / 2.0;
    }
    for (int variant = 0; variant < 2 * count; variant++) {
        int way = variant < count ? 1 : count - 1;
        char obj[2048] = "", fbx[2048] = "";
        APPEND(fbx,
               "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXHeaderVersion: 1003\nFBXVersion: 7400\n}\n"
               "Objects: {\nGeometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *%d {\na: ",
               3 * count);
        for (int i = 0; i < count; i++) {
            const int* p = outline[(variant + i * way) % count];
            APPEND(obj, "v %d 0 %d\n", p[0], p[1]);
            APPEND(fbx, "%s%d,0,%d", i ? "," : "", p[0], p[1]);
        }
        APPEND(obj, "f");
        APPEND(fbx, "\n}\nPolygonVertexIndex: *%d {\na: ", count);
        for (int i = 1; i <= count; i++) {
            APPEND(obj, " %d", i);
            APPEND(fbx, "%d%s", i < count ? i - 1 : -i, i < count ? "," : "");
        }
        APPEND(fbx, "\n}\n}\nModel: 2, \"Model::Floor\", \"Mesh\" {\nVersion: 232\n}\n}\n"
                    "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\n}\n");
        for (int is_fbx = 0; is_fbx < 2; is_fbx++) {
            facts f = facts_of(is_fbx ? scratch_text("face.fbx", fbx) : scratch_text("face.obj", obj));
            double signed_area = way == 1 ? area : -area;
            assert_near(f.up, fmax(signed_area, 0), 1e-9);
            assert_near(f.down, fmax(-signed_area, 0), 1e-9);
        }
    }
}

// L1
static void a_concave_face_gains_and_loses_no_floor(void** state)
{
    (void)state;
    const int ell[][2] = {{0, 0}, {0, 8}, {4, 8}, {4, 4}, {8, 4}, {8, 0}}, dart[][2] = {{0, 0}, {4, 9}, {8, 0}, {4, 6}};
    const int courtyard[][2] = {{0, 0}, {0, 9}, {9, 9}, {9, 0}, {0, 0}, {3, 3}, {6, 3}, {6, 6}, {3, 6}, {3, 3}};
    assert_face_is_covered_exactly(ell, WITS_COUNT(ell));
    assert_face_is_covered_exactly(dart, WITS_COUNT(dart));
    assert_face_is_covered_exactly(courtyard, WITS_COUNT(courtyard));
    uint64_t seed = 1;
    for (int round = 0; round < 20; round++) { // Skylines, which have many corners in a line.
        int skyline[16][2] = {[14] = {7, 0}};
        for (int i = 0; i < 14; i++) {
            skyline[i][0] = (i + 1) / 2;
            skyline[i][1] = i % 2 ? skyline[i - 1][1] : (int)random_point_in(&seed, BOX(1, 0, 0, 5, 0, 0)).x;
        }
        assert_face_is_covered_exactly((const int(*)[2])skyline, 16);
    }
}

// Every glTF below has this buffer. Accessor 0 is a triangle of 3 m² that faces up.
static const struct {
    float triangle[3][3];    // View 0.
    float interleaved[3][6]; // View 1: the same, with something else between its corners.
    float lifts[3][3];       // View 2.
    float weights[3][4];     // View 3.
    float inverses[2][16];   // View 4.
    uint8_t joints[3][4];    // View 5.
    int16_t shorts[3][4];    // View 6.
    int16_t turns[3][4];     // View 7: none, a quarter turn about Y, none.
    float cube[8][3];        // View 8.
    uint8_t faces[2][36];    // View 9: the cube wound outwards, with its top last, and then inwards.
} data = {
    {{0, 0, 0}, {0, 0, 2}, {3, 0, 2}},
    {{0, 0, 0, 9, 9, 9}, {0, 0, 2, 9, 9, 9}, {3, 0, 2, 9, 9, 9}},
    {{0, 4, 0}, {0, 4, 0}, {0, 8, 0}},
    {{0.75f, 0.25f}, {0.75f, 0.25f}, {0.75f, 0.25f}},
    {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1}, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -5, 0, 1}},
    {{0, 1}, {0, 1}, {0, 1}},
    {{0, 0, -32768}, {0, 0, 32767}, {32767, 0, 32767}},
    {{0, 0, 0, 32767}, {0, 23170, 0, 23170}, {0, 0, 0, 32767}},
    {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {2, 2, 0}, {0, 0, 2}, {2, 0, 2}, {0, 2, 2}, {2, 2, 2}},
    {{0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 2, 6, 7, 2, 7, 3},
     {6, 4, 0, 2, 6, 0, 7, 3, 1, 5, 7, 1, 5, 1, 0, 4, 5, 0, 3, 2, 0, 1, 3, 0, 7, 5, 4, 6, 7, 4, 7, 6, 2, 3, 7, 2}}};

#define FLOATS(view, type) "{'bufferView':" #view ",'componentType':5126,'count':3,'type':'" #type "'}"
#define MESH(primitive) "'meshes':[{'primitives':[{" primitive "}]}]"
#define TRIANGLE "'attributes':{'POSITION':0}"
#define SECOND "'attributes':{'POSITION':1}"
#define ONE_NODE "'nodes':[{'mesh':0}],"

// `accessors` are numbered from 1. Single quotes stand for double ones.
static const char* gltf_with(const char* accessors, const char* rest)
{
    static const int sizes[] = {36, 72, 36, 48, 128, 12, 24, 24, 96, 72}, strides[10] = {[1] = 24, [6] = 8};
    char text[4096] = "{'asset':{'version':'2.0'},'bufferViews':[";
    for (int i = 0, offset = 0; i < (int)WITS_COUNT(sizes); offset += sizes[i++]) {
        APPEND(text, "{'buffer':0,'byteOffset':%d,'byteLength':%d", offset, sizes[i]);
        APPEND(text, strides[i] ? ",'byteStride':%d}," : "},", strides[i]);
    }
    // View 10 is the triangle as Draco compresses it, with all of its weight on joint 1.
    APPEND(text,
           "{'buffer':1,'byteLength':141}],'buffers':[{'uri':'models.bin','byteLength':%zu},"
           "{'byteLength':141,'uri':'data:application/octet-stream;base64,"
           "RFJBQ08CAgEAAAABAwEAAQIBAwAJAwAABAIEAAEECQQAAgABAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAQAAAQEAAAAAAAAAA"
           "QAABAQACAwFAAQABAAAAAAABAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/AAAAAAAAAAAAAAAA'}],",
           sizeof data);
    APPEND(text, "'accessors':[" FLOATS(0, VEC3) "%s%s],'scene':0,'scenes':[{'nodes':[0]}],%s}", *accessors ? "," : "",
           accessors, rest);
    for (char* quote = text; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    scratch_file("models.bin", &data, sizeof data);
    return scratch_text("models.gltf", text);
}

static void assert_gltf(const char* accessors, const char* rest, wits_box bounds, double up, double down)
{
    facts f = facts_of(gltf_with(accessors, rest));
    assert_point(f.bounds.min, bounds.min, 1e-4);
    assert_point(f.bounds.max, bounds.max, 1e-4);
    assert_near(f.up, up, 1e-4);
    assert_near(f.down, down, 1e-4);
}

// L2
static void strips_and_fans_keep_their_winding_and_lines_are_left_out(void** state)
{
    (void)state;
    const char* corners = "{'bufferView':8,'componentType':5126,'count':8,'type':'VEC3'}";
    // Turned so that the cube's first four corners, in the order of a strip, lie flat.
    const char* square = "{'bufferView':8,'componentType':5126,'count':4,'type':'VEC3'}";
#define LAID_FLAT "'nodes':[{'mesh':0,'matrix':[1,0,0,0, 0,0,-1,0, 0,1,0,0, 0,0,0,1]}],"
    assert_gltf(square, LAID_FLAT MESH(SECOND ",'mode':5"), BOX(0, 0, -2, 2, 0, 0), 4, 0);
    assert_gltf(square, LAID_FLAT MESH(SECOND ",'mode':6"), BOX(0, 0, -2, 2, 0, 0), 2, 2);
    assert_gltf(corners, ONE_NODE MESH(SECOND ",'mode':1},{" TRIANGLE), BOX(0, 0, 0, 3, 0, 2), 3, 0);
}

#define SKIN_ACCESSORS                                                                                                 \
    "{'bufferView':5,'componentType':5121,'count':3,'type':'VEC4'}," FLOATS(                                           \
        3, VEC4) ","                                                                                                   \
                 "{'bufferView':4,'componentType':5126,'count':2,'type':'MAT4'}"
#define SKINNED "'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}"
#define SKELETON(root)                                                                                                 \
    "'nodes':[{'mesh':0,'skin':0,'translation':[0,50,0],'scale':[-1,1,1]},{'translation':[0,3,0],'children':[2]" root  \
    "},{'translation':[0,4,0]}],"

// L3
static void a_skinned_mesh_takes_its_pose_and_not_its_nodes_transform(void** state)
{
    (void)state;
    assert_gltf(SKIN_ACCESSORS, SKELETON("") "'skins':[{'joints':[1,2]}]," MESH(SKINNED), BOX(0, 4, 0, 3, 4, 2), 3, 0);
    assert_gltf(SKIN_ACCESSORS, SKELETON("") "'skins':[{'joints':[1,2],'inverseBindMatrices':3}]," MESH(SKINNED),
                BOX(0, 2, 0, 3, 2, 2), 3, 0);
    assert_gltf(SKIN_ACCESSORS, SKELETON(",'scale':[1,1,-1]") "'skins':[{'joints':[1,2]}]," MESH(SKINNED),
                BOX(0, 4, -2, 3, 4, 0), 3, 0);
}

// L4
static void default_morph_weights_apply(void** state)
{
    (void)state;
#define MORPHED "'meshes':[{'weights':[0.5],'primitives':[{" TRIANGLE ",'targets':[{'POSITION':1}]}]}]"
    assert_gltf(FLOATS(2, VEC3), ONE_NODE MORPHED, BOX(0, 2, 0, 3, 4, 2), 3, 0);
    assert_gltf(FLOATS(2, VEC3), "'nodes':[{'mesh':0,'weights':[-1]}]," MORPHED, BOX(0, -8, 0, 3, -4, 2), 3, 0);
}

// L5
static void accessors_may_be_sparse_interleaved_or_quantized(void** state)
{
    (void)state;
#define SPARSE(base)                                                                                                   \
    "{" base "'componentType':5126,'count':3,'type':'VEC3','sparse':{'count':1,'values':{'bufferView':2},"             \
    "'indices':{'bufferView':5,'byteOffset':1,'componentType':5121}}}"
    assert_gltf(SPARSE("'bufferView':1,"), ONE_NODE MESH(SECOND), BOX(0, 0, 0, 3, 4, 2), 0, 0);
    assert_gltf(SPARSE(""), ONE_NODE MESH(SECOND), BOX(0, 0, 0, 0, 4, 0), 0, 0);
#define QUANTIZED "'extensionsRequired':['KHR_mesh_quantization']," MESH(SECOND)
    assert_gltf("{'bufferView':6,'componentType':5122,'normalized':true,'count':3,'type':'VEC3'}", ONE_NODE QUANTIZED,
                BOX(0, 0, -1, 1, 0, 1), 1, 0);
    assert_gltf("{'bufferView':6,'componentType':5122,'count':3,'type':'VEC3'}",
                "'nodes':[{'mesh':0,'scale':[1e-4,1,1e-4]}]," QUANTIZED, BOX(0, 0, -3.2768f, 3.2767f, 0, 3.2767f),
                3.2767 * 6.5535 / 2, 0);
}

// L5
static void draco_meshes_are_decoded_with_their_skins(void** state)
{
    (void)state;
    assert_gltf("{'componentType':5126,'count':3,'type':'VEC3'},{'componentType':5121,'count':3,'type':'VEC4'},"
                "{'componentType':5126,'count':3,'type':'VEC4'},{'componentType':5123,'count':3,'type':'SCALAR'}",
                SKELETON("") "'skins':[{'joints':[1,2]}],'extensionsRequired':['KHR_draco_mesh_compression']," MESH(
                    "'indices':4,'attributes':{'POSITION':1,'JOINTS_0':2,'WEIGHTS_0':3},'extensions':{"
                    "'KHR_draco_mesh_compression':{'bufferView':10,"
                    "'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}}"),
                BOX(0, 7, 0, 3, 7, 2), 3, 0);
}

// L6
static void each_instance_is_placed_within_its_node(void** state)
{
    (void)state;
#define INSTANCED(attributes)                                                                                          \
    "'nodes':[{'mesh':0,'scale':[1,2,1],'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{" attributes            \
    "}}}}]," MESH(TRIANGLE)
    assert_gltf(FLOATS(2, VEC3) ",{'bufferView':7,'componentType':5122,'normalized':true,'count':3,'type':'VEC4'}",
                INSTANCED("'TRANSLATION':1,'ROTATION':2"), BOX(0, 8, -3, 3, 16, 2), 9, 0);
    assert_gltf("{'bufferView':8,'byteOffset':84,'componentType':5126,'count':1,'type':'VEC3'}", INSTANCED("'SCALE':1"),
                BOX(0, 0, 0, 6, 0, 4), 12, 0);
}

// L7
static void a_double_sided_face_is_ground_whichever_way_it_is_wound(void** state)
{
    (void)state;
#define CUBE(first, count)                                                                                             \
    "{'bufferView':8,'componentType':5126,'count':8,'type':'VEC3'},"                                                   \
    "{'bufferView':9,'byteOffset':" #first ",'componentType':5121,'count':" #count ",'type':'SCALAR'}"
#define SIDED(both) ONE_NODE "'materials':[{'doubleSided':" #both "}]," MESH(SECOND ",'indices':2,'material':0")
    wits_box cube = BOX(0, 0, 0, 2, 2, 2);
    assert_gltf(CUBE(0, 36), SIDED(true), cube, 4, 4);  // A crate has no floor inside it.
    assert_gltf(CUBE(36, 36), SIDED(true), cube, 8, 4); // Inside out, it has its top as well as its floor.
    assert_gltf(CUBE(0, 30), SIDED(true), cube, 4, 4);  // With no lid, it has a floor.
    assert_gltf(CUBE(0, 30), SIDED(false), cube, 0, 4);
}

// L8, L9
static void a_gltf_that_cannot_be_read_rightly_is_refused_with_its_cause(void** state)
{
    (void)state;
    static const char* const cases[][3] = {
        {"", "'extensionsRequired':['KHR_materials_unlit','ACME_bent_space']", "the extension ACME_bent_space cannot"},
        {"", ONE_NODE MESH(SECOND), "it names accessors[1], but has only 1"},
        {"", "'nodes':[{'mesh':0,'scale':[1,2]}]," MESH(TRIANGLE), "`scale` is not a list of 3 numbers"},
        {FLOATS(5, VEC3), ONE_NODE MESH(SECOND), "3 elements do not fit in bufferViews[5]"},
        {FLOATS(3, VEC4), ONE_NODE MESH(SECOND), "accessors[1] should be of the type VEC3"},
        {CUBE(0, 36), ONE_NODE MESH(TRIANGLE ",'indices':2"), "a face names vertex 4, but its mesh has only 3"},
        {CUBE(0, 36), ONE_NODE MORPHED, "a morph target has 8 elements, where 3 are needed"},
        {SKIN_ACCESSORS, SKELETON("") "'skins':[{'joints':[1]}]," MESH(SKINNED),
         "names joint 1, but its skin has only 1"},
        {"{'componentType':5126,'count':60000000,'type':'VEC3'}", INSTANCED("'SCALE':1"), "too many triangles"},
    };
    wits_level* level = wits_level_create();
    for (uint32_t i = 0; i < WITS_COUNT(cases); i++) {
        assert_int_not_equal(wits_level_add_file(level, gltf_with(cases[i][0], cases[i][1]), 0, 0, &latest_error),
                             WITS_OK);
        assert_contains(latest_error.text, cases[i][2]);
    }
    wits_level_destroy(level);
    assert_gltf("", "'extensionsUsed':['ACME_bent_space']," ONE_NODE MESH(TRIANGLE), BOX(0, 0, 0, 3, 0, 2), 3, 0);
}

// L9
static void a_damaged_gltf_is_read_or_refused_and_never_crashes(void** state)
{
    (void)state;
    char text[4096];
    FILE* file =
        fopen(gltf_with(SKIN_ACCESSORS "," SPARSE("'bufferView':1,"),
                        SKELETON("") "'materials':[{'doubleSided':true}],"
                                     "'skins':[{'joints':[1,2],'inverseBindMatrices':3}],'meshes':[{'weights':[1],"
                                     "'primitives':[{" SKINNED ",'material':0,'targets':[{'POSITION':4}]}]}]"),
              "rb");
    size_t size = fread(text, 1, sizeof text, file), read = 0, refused = 0;
    fclose(file);
    for (size_t at = 0; at < size; at++) {
        char was = text[at];
        text[at] = (char)(was >= '0' && was <= '9' ? '0' + (was + (int)at % 9 + 1) % 10 : "x[\"9"[at % 4]);
        wits_level* level = wits_level_create();
        bool good =
            wits_level_add_file(level, scratch_file("damaged.gltf", text, size), 0, 0, &latest_error) == WITS_OK;
        assert_int_equal(wits_level_mesh(level)->triangle_count > 0, good);
        *(good ? &read : &refused) += 1;
        wits_level_destroy(level);
        text[at] = was;
    }
    assert_true(read > 100 && refused > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_concave_face_gains_and_loses_no_floor),
        cmocka_unit_test(strips_and_fans_keep_their_winding_and_lines_are_left_out),
        cmocka_unit_test(a_skinned_mesh_takes_its_pose_and_not_its_nodes_transform),
        cmocka_unit_test(default_morph_weights_apply),
        cmocka_unit_test(accessors_may_be_sparse_interleaved_or_quantized),
        cmocka_unit_test(draco_meshes_are_decoded_with_their_skins),
        cmocka_unit_test(each_instance_is_placed_within_its_node),
        cmocka_unit_test(a_double_sided_face_is_ground_whichever_way_it_is_wound),
        cmocka_unit_test(a_gltf_that_cannot_be_read_rightly_is_refused_with_its_cause),
        cmocka_unit_test(a_damaged_gltf_is_read_or_refused_and_never_crashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
