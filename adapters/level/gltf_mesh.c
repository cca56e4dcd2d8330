// A glTF node's triangles as a viewer shows them at rest: morphed, then skinned or placed, once for each instance.
#include "gltf.h"

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };

typedef struct affines {
    witsi_affine* items;
    uint32_t count;
} affines;

static const witsi_json* attribute_index(const witsi_json* primitive, const char* name)
{
    return witsi_json_get(witsi_json_get(primitive, "attributes"), name);
}

static const witsi_json* draco_of(const witsi_json* primitive)
{
    return witsi_gltf_extension(primitive, "KHR_draco_mesh_compression");
}

static const witsi_json* instancing_of(const witsi_json* node)
{
    return witsi_json_get(witsi_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
}

static witsi_gltf_array read_attribute(witsi_gltf* g, const witsi_json* primitive, const char* name, uint32_t width)
{
    return attribute_index(draco_of(primitive), name) ? witsi_gltf_read_draco(g, primitive, name)
                                                      : witsi_gltf_read(g, attribute_index(primitive, name), width);
}

static uint32_t count_of(witsi_gltf* g, const witsi_json* accessor)
{
    return witsi_gltf_whole(g, witsi_gltf_item(g, "accessors", accessor), "count", 0);
}

static bool has_count(witsi_gltf* g, witsi_gltf_array array, uint32_t count, const char* name)
{
    if (array.count != count) {
        WITSI_GLTF_REFUSE(g, "%s has %u elements, where %u are needed", name, array.count, count);
    }
    return array.values && g->result == WITS_OK;
}

// Points and lines have none.
static uint32_t triangle_count(witsi_gltf* g, const witsi_json* primitive)
{
    const witsi_json *indices = witsi_json_get(primitive, "indices"),
                     *positions = attribute_index(primitive, "POSITION");
    uint32_t mode = witsi_gltf_whole(g, primitive, "mode", TRIANGLES);
    if (mode > TRIANGLE_FAN) {
        WITSI_GLTF_REFUSE(g, "%u is not a primitive's `mode`", mode);
    }
    uint32_t corners = positions && mode >= TRIANGLES ? count_of(g, indices ? indices : positions) : 0;
    return mode == TRIANGLES || corners < 3 ? corners / 3 : corners - 2;
}

static uint32_t instance_count(witsi_gltf* g, const witsi_json* node)
{
    const witsi_json* attributes = instancing_of(node);
    bool instanced = attributes && attributes->kind == WITSI_JSON_OBJECT && attributes->count > 0;
    return instanced ? count_of(g, &attributes->items[1]) : 1;
}

static const witsi_json* mesh_of(witsi_gltf* g, const witsi_json* node)
{
    const witsi_json* index = witsi_json_get(node, "mesh");
    return index ? witsi_gltf_item(g, "meshes", index) : NULL;
}

void witsi_gltf_measure_mesh(witsi_gltf* g, const witsi_json* node, double* vertices, double* triangles)
{
    const witsi_json* primitives = witsi_json_get(mesh_of(g, node), "primitives");
    double copies = instance_count(g, node);
    for (uint32_t i = 0; i < witsi_json_length(primitives); i++) {
        uint32_t count = triangle_count(g, &primitives->items[i]);
        *triangles += copies * count;
        *vertices += count ? copies * count_of(g, attribute_index(&primitives->items[i], "POSITION")) : 0;
    }
}

static witsi_affine instance_transform(const witsi_gltf_array parts[3], size_t i)
{
    double rotation[4] = {0, 0, 0, 1};
    if (parts[1].values) { // A quantized quaternion is not quite of unit length.
        const double* q = &parts[1].values[4 * i];
        double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
        for (int k = 0; length > 0 && k < 4; k++) {
            rotation[k] = q[k] / length;
        }
    }
    return witsi_gltf_from_parts(parts[0].values ? &parts[0].values[3 * i] : (double[]){0, 0, 0}, rotation,
                                 parts[2].values ? &parts[2].values[3 * i] : (double[]){1, 1, 1});
}

static affines read_instances(witsi_gltf* g, const witsi_json* node, const witsi_affine* transform)
{
    static const char* const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    uint32_t count = instance_count(g, node);
    witsi_gltf_array parts[3] = {0};
    for (int i = 0; i < 3; i++) {
        const witsi_json* accessor = witsi_json_get(instancing_of(node), names[i]);
        if (accessor) {
            parts[i] = witsi_gltf_read(g, accessor, i == 1 ? 4 : 3);
            has_count(g, parts[i], count, names[i]);
        }
    }
    witsi_affine* items = witsi_gltf_allocate(g, count, sizeof *items);
    for (uint32_t i = 0; items && i < count; i++) {
        witsi_affine local = instance_transform(parts, i);
        items[i] = instancing_of(node) ? witsi_affine_multiply(transform, &local) : *transform;
    }
    for (int i = 0; i < 3; i++) {
        free(parts[i].values);
    }
    return (affines){items, items ? count : 0};
}

// Each joint's transform from the mesh's space to the world's. The inverse bind matrices default to the identity.
static affines read_joints(witsi_gltf* g, const witsi_json* node)
{
    const witsi_json* index = witsi_json_get(node, "skin");
    const witsi_json* skin = index ? witsi_gltf_item(g, "skins", index) : NULL;
    const witsi_json *joints = witsi_json_get(skin, "joints"), *accessor = witsi_json_get(skin, "inverseBindMatrices");
    uint32_t count = witsi_json_length(joints);
    witsi_gltf_array inverses = accessor ? witsi_gltf_read(g, accessor, 16) : (witsi_gltf_array){0};
    if (accessor && inverses.count < count) {
        has_count(g, inverses, count, "inverseBindMatrices");
    }
    witsi_affine* items = witsi_gltf_allocate(g, count, sizeof *items);
    for (size_t i = 0; items && i < count && witsi_gltf_item(g, "nodes", &joints->items[i]); i++) {
        witsi_affine inverse = inverses.values ? witsi_gltf_from_columns(&inverses.values[16 * i]) : WITSI_IDENTITY;
        items[i] = witsi_affine_multiply(&g->transforms[(uint32_t)joints->items[i].number], &inverse);
    }
    free(inverses.values);
    return (affines){items, items ? count : 0};
}

// The node's weights override its mesh's.
static void morph(witsi_gltf* g, const witsi_json* node, const witsi_json* primitive, witsi_gltf_array positions)
{
    const witsi_json *targets = witsi_json_get(primitive, "targets"), *weights = witsi_json_get(node, "weights");
    weights = weights ? weights : witsi_json_get(mesh_of(g, node), "weights");
    for (uint32_t i = 0; i < witsi_json_length(targets) && i < witsi_json_length(weights); i++) {
        const witsi_json *weight = &weights->items[i], *accessor = witsi_json_get(&targets->items[i], "POSITION");
        if (weight->kind != WITSI_JSON_NUMBER) {
            WITSI_GLTF_REFUSE(g, "a morph target's weight is not a number");
        } else if (accessor && weight->number != 0) {
            witsi_gltf_array shifts = witsi_gltf_read(g, accessor, 3);
            bool fits = has_count(g, shifts, positions.count, "a morph target");
            for (size_t k = 0; fits && k < 3 * (size_t)positions.count; k++) {
                positions.values[k] += weight->number * shifts.values[k];
            }
            free(shifts.values);
        }
    }
}

static void add_scaled(witsi_affine* sum, const witsi_affine* t, double factor)
{
    for (int i = 0; i < 12; i++) {
        sum->m[i / 4][i % 4] += factor * t->m[i / 4][i % 4];
    }
}

// Adds one set of four joints and weights to each vertex's sums. Returns whether the primitive has that set.
static bool blend_set(witsi_gltf* g, const witsi_json* primitive, uint32_t set, affines joints, affines sums,
                      double* totals)
{
    char joints_name[24], weights_name[24];
    snprintf(joints_name, sizeof joints_name, "JOINTS_%u", set);
    snprintf(weights_name, sizeof weights_name, "WEIGHTS_%u", set);
    if (!attribute_index(primitive, joints_name)) {
        return false;
    }
    witsi_gltf_array which = read_attribute(g, primitive, joints_name, 4);
    witsi_gltf_array weights = read_attribute(g, primitive, weights_name, 4);
    bool fits = has_count(g, which, sums.count, joints_name) && has_count(g, weights, sums.count, weights_name);
    for (size_t i = 0; fits && i < 4 * (size_t)sums.count; i++) {
        if (which.values[i] >= 0 && which.values[i] < joints.count) {
            add_scaled(&sums.items[i / 4], &joints.items[(uint32_t)which.values[i]], weights.values[i]);
            totals[i / 4] += weights.values[i];
        } else if (weights.values[i] != 0) {
            WITSI_GLTF_REFUSE(g, "a vertex names joint %.0f, but its skin has only %u", which.values[i], joints.count);
        }
    }
    free(which.values);
    free(weights.values);
    return fits;
}

// Each vertex's blend of its joints, or null if the primitive is not skinned. One with no weight follows joint 0.
static witsi_affine* pose(witsi_gltf* g, const witsi_json* primitive, affines joints, uint32_t count)
{
    if (joints.count == 0 || !attribute_index(primitive, "JOINTS_0")) {
        return NULL;
    }
    affines sums = {witsi_gltf_allocate(g, count, sizeof(witsi_affine)), count};
    double* totals = witsi_gltf_allocate(g, count, sizeof *totals);
    for (uint32_t set = 0; sums.items && totals && blend_set(g, primitive, set, joints, sums, totals);) {
        set++;
    }
    for (uint32_t i = 0; sums.items && totals && i < count; i++) {
        witsi_affine sum = totals[i] != 0 ? sums.items[i] : joints.items[0];
        sums.items[i] = (witsi_affine){0};
        add_scaled(&sums.items[i], &sum, totals[i] != 0 ? 1 / totals[i] : 1);
    }
    free(totals);
    return sums.items;
}

// Three vertices for each triangle, or null after a fault.
static uint32_t* read_triangles(witsi_gltf* g, const witsi_json* primitive, uint32_t count, uint32_t vertices)
{
    const witsi_json* accessor = witsi_json_get(primitive, "indices");
    uint32_t mode = witsi_gltf_whole(g, primitive, "mode", TRIANGLES);
    witsi_gltf_array indices = {0};
    if (draco_of(primitive)) {
        indices = witsi_gltf_read_draco(g, primitive, NULL);
        has_count(g, indices, 3 * count, "a compressed mesh's list of indices");
        mode = TRIANGLES;
    } else if (accessor) {
        indices = witsi_gltf_read(g, accessor, 1);
    }
    uint32_t* corners = witsi_gltf_allocate(g, count, sizeof(uint32_t[3]));
    for (uint32_t i = 0; corners && i < 3 * count; i++) {
        uint32_t triangle = i / 3, k = i % 3, at = i;
        if (mode == TRIANGLE_STRIP) {
            at = triangle + (triangle % 2 && k < 2 ? 1 - k : k);
        } else if (mode == TRIANGLE_FAN) {
            at = k ? triangle + k : 0;
        }
        double vertex = indices.values ? indices.values[at] : at;
        if (!(vertex >= 0 && vertex < vertices)) {
            WITSI_GLTF_REFUSE(g, "a face names vertex %.0f, but its mesh has only %u", vertex, vertices);
            free(corners);
            corners = NULL;
        } else {
            corners[i] = (uint32_t)vertex;
        }
    }
    free(indices.values);
    return corners;
}

typedef struct node_mesh {
    const witsi_json* node;
    affines instances, joints;
    WITSI_LIST(bool) double_sided; // For each triangle that was added.
} node_mesh;

static void add_primitive(witsi_gltf* g, wits_level* level, node_mesh* mesh, const witsi_json* primitive)
{
    uint32_t count = triangle_count(g, primitive);
    const witsi_json* material = witsi_json_get(primitive, "material");
    material = material ? witsi_gltf_item(g, "materials", material) : NULL;
    bool double_sided = witsi_json_is(witsi_json_get(material, "doubleSided"), "true");
    witsi_gltf_array positions = read_attribute(g, primitive, "POSITION", 3);
    morph(g, mesh->node, primitive, positions);
    witsi_affine* posed = pose(g, primitive, mesh->joints, positions.count);
    uint32_t* corners = read_triangles(g, primitive, count, positions.count);
    uint64_t copies = posed ? 1 : mesh->instances.count;
    WITSI_GLTF_FAIL(g, witsi_level_reserve(level, copies * positions.count, copies * count, g->error));
    if (g->result == WITS_OK && !WITSI_LIST_RESERVE(mesh->double_sided, copies * count)) {
        g->result = WITSI_OUT_OF_MEMORY(g->error);
    }
    for (uint32_t copy = 0; corners && g->result == WITS_OK && copy < copies; copy++) {
        for (const uint32_t* triangle = corners; triangle < corners + 3 * (size_t)count; triangle += 3) {
            bool mirror = witsi_affine_is_mirror(posed ? &posed[triangle[0]] : &mesh->instances.items[copy]);
            witsi_level_add_triangle(level, triangle, mirror);
            mesh->double_sided.items[mesh->double_sided.count++] = double_sided;
        }
        for (size_t i = 0; i < positions.count; i++) {
            const double* v = &positions.values[3 * i];
            level->vertices.items[level->vertices.count++] =
                witsi_affine_apply(posed ? &posed[i] : &mesh->instances.items[copy], v[0], v[1], v[2]);
        }
    }
    free(positions.values);
    free(posed);
    free(corners);
}

void witsi_gltf_add_mesh(witsi_gltf* g, wits_level* level, const witsi_json* node, const witsi_affine* transform)
{
    double vertices = 0, triangles = 0;
    witsi_gltf_measure_mesh(g, node, &vertices, &triangles);
    if (triangles == 0) {
        return;
    }
    node_mesh mesh = {.node = node};
    mesh.instances = read_instances(g, node, transform);
    mesh.joints = read_joints(g, node);
    const witsi_json* primitives = witsi_json_get(mesh_of(g, node), "primitives");
    for (uint32_t i = 0; g->result == WITS_OK && i < witsi_json_length(primitives); i++) {
        if (triangle_count(g, &primitives->items[i]) > 0) {
            add_primitive(g, level, &mesh, &primitives->items[i]);
        }
    }
    WITSI_GLTF_FAIL(g, witsi_level_add_back_faces(level, mesh.double_sided.items, mesh.double_sided.count, g->error));
    free(mesh.instances.items);
    free(mesh.joints.items);
    free(mesh.double_sided.items);
}
