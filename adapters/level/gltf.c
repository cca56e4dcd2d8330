// Reads glTF 2.0 (registry.khronos.org/glTF/specs/2.0): the container, the extensions and the tree of nodes. Assimp
// is not used for it, since it misreads skins, morphs, sparse and quantized accessors, and instances.
#include "gltf.h"

#define GLB_HEADER_SIZE 12
#define CHUNK_HEADER_SIZE 8

static size_t little_endian(const char* at)
{
    const uint8_t* b = (const uint8_t*)at;
    return b[0] | (size_t)b[1] << 8 | (size_t)b[2] << 16 | (size_t)b[3] << 24;
}

static wits_result parse_container(witsi_gltf* g)
{
    const char *text = g->source->bytes, *end = text + g->source->size;
    if (strcmp(g->source->extension, "glb") == 0) {
        if (g->source->size < GLB_HEADER_SIZE + CHUNK_HEADER_SIZE || memcmp(text, "glTF", 4) != 0) {
            return WITSI_REFUSE(g->error, BAD_DATA, "not a valid .glb file: it does not start with \"glTF\"");
        }
        size_t length = little_endian(text + GLB_HEADER_SIZE);
        text += GLB_HEADER_SIZE + CHUNK_HEADER_SIZE;
        if (length > (size_t)(end - text)) {
            return WITSI_REFUSE(g->error, BAD_DATA, "not a valid .glb file: it is cut short");
        }
        // Chunks start at multiples of four, though some exporters leave the padding out of the length.
        for (size_t at = length; at < length + 4 && at + CHUNK_HEADER_SIZE <= (size_t)(end - text); at++) {
            if (memcmp(text + at + 4, "BIN", 4) == 0) {
                g->binary_chunk.bytes = (const uint8_t*)text + at + CHUNK_HEADER_SIZE;
                g->binary_chunk.size = (size_t)(end - text) - at - CHUNK_HEADER_SIZE;
            }
        }
        end = text + length;
    }
    return witsi_json_parse(g->source, text, end, &g->root, g->error);
}

static bool is_understood(const witsi_json* extension)
{
    // The first three are read. The others change only how a model looks.
    static const char* const names[] = {"KHR_mesh_quantization",
                                        "EXT_mesh_gpu_instancing",
                                        "KHR_draco_mesh_compression",
                                        "EXT_lights_ies",
                                        "EXT_lights_image_based",
                                        "EXT_texture_astc",
                                        "EXT_texture_avif",
                                        "EXT_texture_webp",
                                        "KHR_animation_pointer",
                                        "KHR_lights_punctual",
                                        "KHR_materials_anisotropy",
                                        "KHR_materials_clearcoat",
                                        "KHR_materials_diffuse_transmission",
                                        "KHR_materials_dispersion",
                                        "KHR_materials_emissive_strength",
                                        "KHR_materials_ior",
                                        "KHR_materials_iridescence",
                                        "KHR_materials_pbrSpecularGlossiness",
                                        "KHR_materials_sheen",
                                        "KHR_materials_specular",
                                        "KHR_materials_transmission",
                                        "KHR_materials_unlit",
                                        "KHR_materials_variants",
                                        "KHR_materials_volume",
                                        "KHR_technique_webgl",
                                        "KHR_techniques_webgl",
                                        "KHR_texture_basisu",
                                        "KHR_texture_transform",
                                        "KHR_xmp",
                                        "KHR_xmp_json_ld",
                                        "MSFT_texture_dds"};
    for (uint32_t i = 0; i < WITS_COUNT(names); i++) {
        if (witsi_json_is(extension, names[i])) {
            return true;
        }
    }
    return false;
}

static void check_requirements(witsi_gltf* g)
{
    const witsi_json* required = witsi_json_get(&g->root, "extensionsRequired");
    for (uint32_t i = 0; i < witsi_json_length(required); i++) {
        const witsi_json* name = &required->items[i];
        if (name->kind == WITSI_JSON_STRING && !is_understood(name)) {
            WITSI_GLTF_REFUSE(g, "the extension %.*s cannot be read: export the level without it",
                              name->count < 80 ? (int)name->count : 80, name->text);
        }
    }
    const witsi_json* asset = witsi_json_get(&g->root, "asset");
    const witsi_json *version = witsi_json_get(asset, "version"), *least = witsi_json_get(asset, "minVersion");
    if ((least && !witsi_json_is(least, "2.0")) ||
        (version && version->kind == WITSI_JSON_STRING && version->text[0] != '2')) {
        WITSI_GLTF_REFUSE(g, "its version of glTF cannot be read: export the level as glTF 2.0");
    }
}

witsi_affine witsi_gltf_from_columns(const double matrix[16])
{
    witsi_affine t;
    for (int i = 0; i < 12; i++) {
        t.m[i % 3][i / 3] = (float)matrix[i / 3 * 4 + i % 3];
    }
    return t;
}

// In single precision, as the specification has it.
witsi_affine witsi_gltf_from_parts(const double translation[3], const double rotation[4], const double scale[3])
{
    float x = (float)rotation[0], y = (float)rotation[1], z = (float)rotation[2], w = (float)rotation[3];
    const float turn[3][3] = {{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)},
                              {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)},
                              {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)}};
    witsi_affine t;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            t.m[row][column] = turn[row][column] * (float)scale[column];
        }
        t.m[row][3] = (float)translation[row];
    }
    return t;
}

static witsi_affine local_transform(witsi_gltf* g, const witsi_json* node)
{
    double matrix[16] = {0}, translation[3] = {0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    if (witsi_json_get(node, "matrix")) {
        witsi_gltf_numbers(g, node, "matrix", matrix, 16);
        return witsi_gltf_from_columns(matrix);
    }
    witsi_gltf_numbers(g, node, "translation", translation, 3);
    witsi_gltf_numbers(g, node, "rotation", rotation, 4);
    witsi_gltf_numbers(g, node, "scale", scale, 3);
    return witsi_gltf_from_parts(translation, rotation, scale);
}

typedef struct node_tree {
    const witsi_json* nodes;
    bool *has_parent, *is_shown;
    WITSI_LIST(uint32_t) shown; // The scene's nodes, each before its children.
    uint32_t placed;
} node_tree;

// A node that two parents shared would be copied for each, which doubles the work at every level.
static void find_parents(witsi_gltf* g, node_tree* tree)
{
    for (uint32_t i = 0; i < witsi_json_length(tree->nodes); i++) {
        const witsi_json* children = witsi_json_get(&tree->nodes->items[i], "children");
        for (uint32_t k = 0; k < witsi_json_length(children) && witsi_gltf_item(g, "nodes", &children->items[k]); k++) {
            uint32_t child = (uint32_t)children->items[k].number;
            if (tree->has_parent[child]) {
                WITSI_GLTF_REFUSE(g, "node %u is listed as a child twice, which glTF forbids", child);
            }
            tree->has_parent[child] = true;
        }
    }
}

static void place_node(witsi_gltf* g, node_tree* tree, uint32_t node, const witsi_affine* parent, uint32_t depth)
{
    if (depth >= WITS_MAX_MODEL_DEPTH) {
        WITSI_GLTF_FAIL(g, WITSI_NESTED_TOO_DEEPLY(g->error));
        return;
    }
    witsi_affine local = local_transform(g, &tree->nodes->items[node]);
    g->transforms[node] = witsi_affine_multiply(parent, &local);
    tree->placed++;
    const witsi_json* children = witsi_json_get(&tree->nodes->items[node], "children");
    for (uint32_t i = 0; i < witsi_json_length(children); i++) {
        place_node(g, tree, (uint32_t)children->items[i].number, &g->transforms[node], depth + 1);
    }
}

static void show_node(node_tree* tree, uint32_t node)
{
    if (!tree->is_shown[node]) {
        tree->is_shown[node] = true;
        tree->shown.items[tree->shown.count++] = node;
        const witsi_json* children = witsi_json_get(&tree->nodes->items[node], "children");
        for (uint32_t i = 0; i < witsi_json_length(children); i++) {
            show_node(tree, (uint32_t)children->items[i].number);
        }
    }
}

// Places every node, since a skin's joints may lie outside the scene. A file with no scene shows them all.
static void read_nodes(witsi_gltf* g, node_tree* tree)
{
    uint32_t count = witsi_json_length(tree->nodes);
    const witsi_json* chosen = witsi_json_get(&g->root, "scene");
    const witsi_json* scene =
        chosen ? witsi_gltf_item(g, "scenes", chosen) : witsi_json_at(witsi_json_get(&g->root, "scenes"), 0);
    witsi_affine to_world = witsi_affine_to_world(g->source, 1, 1, 1);
    find_parents(g, tree);
    for (uint32_t i = 0; g->result == WITS_OK && i < count; i++) {
        if (!tree->has_parent[i]) {
            place_node(g, tree, i, &to_world, 0);
        }
        if (!tree->has_parent[i] && !scene && g->result == WITS_OK) {
            show_node(tree, i);
        }
    }
    if (tree->placed < count) {
        WITSI_GLTF_REFUSE(g, "a node is its own ancestor, which glTF forbids");
    }
    const witsi_json* roots = witsi_json_get(scene, "nodes");
    for (uint32_t i = 0; i < witsi_json_length(roots) && witsi_gltf_item(g, "nodes", &roots->items[i]); i++) {
        show_node(tree, (uint32_t)roots->items[i].number);
    }
}

// A small file can instance one mesh many times, so everything is counted before anything is copied.
static void add_nodes(witsi_gltf* g, wits_level* level, const node_tree* tree)
{
    double vertices = 0, triangles = 0;
    for (uint32_t i = 0; g->result == WITS_OK && i < tree->shown.count; i++) {
        witsi_gltf_measure_mesh(g, &tree->nodes->items[tree->shown.items[i]], &vertices, &triangles);
        if (vertices > 3.0 * WITS_MAX_TRIANGLES || triangles > WITS_MAX_TRIANGLES) {
            WITSI_GLTF_FAIL(g, WITSI_TOO_MANY_TRIANGLES(g->error));
        }
    }
    for (uint32_t i = 0; g->result == WITS_OK && i < tree->shown.count; i++) {
        uint32_t node = tree->shown.items[i];
        witsi_gltf_add_mesh(g, level, &tree->nodes->items[node], &g->transforms[node]);
    }
}

static void read_version_2(witsi_gltf* g, wits_level* level)
{
    node_tree tree = {.nodes = witsi_json_get(&g->root, "nodes")};
    uint32_t nodes = witsi_json_length(tree.nodes), buffers = witsi_json_length(witsi_json_get(&g->root, "buffers"));
    check_requirements(g);
    if (nodes > WITS_MAX_MODEL_NODES) {
        WITSI_GLTF_FAIL(g, WITSI_REFUSE(g->error, LIMIT, "too many nodes: the limit is %d", WITS_MAX_MODEL_NODES));
    }
    g->buffers = witsi_gltf_allocate(g, buffers, sizeof *g->buffers);
    g->transforms = witsi_gltf_allocate(g, nodes, sizeof *g->transforms);
    tree.has_parent = witsi_gltf_allocate(g, nodes, sizeof(bool));
    tree.is_shown = witsi_gltf_allocate(g, nodes, sizeof(bool));
    tree.shown.items = witsi_gltf_allocate(g, nodes, sizeof(uint32_t));
    if (tree.shown.items) {
        read_nodes(g, &tree);
        add_nodes(g, level, &tree);
    }
    for (uint32_t i = 0; g->buffers && i < buffers; i++) {
        free(g->buffers[i].owned);
    }
    free(g->buffers);
    free(g->transforms);
    free(tree.has_parent);
    free(tree.is_shown);
    free(tree.shown.items);
}

wits_result witsi_level_read_gltf(wits_level* level, witsi_level_source* source, wits_error* error)
{
    witsi_gltf g = {.source = source, .error = error};
    g.result = parse_container(&g);
    if (g.result != WITS_OK) {
        return g.result;
    }
    // glTF 1.0 is another format, which keeps its objects by name. Assimp reads it.
    const witsi_json* meshes = witsi_json_get(&g.root, "meshes");
    if (meshes && meshes->kind == WITSI_JSON_OBJECT) {
        g.result = witsi_level_read_model(level, source, error);
    } else {
        read_version_2(&g, level);
    }
    witsi_json_free(&g.root);
    return g.result;
}
