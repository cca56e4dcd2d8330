// OBJ, FBX and glTF 1.0 through Assimp, flattened into world space.
#include "affine.h"
#include "polygon.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

typedef struct model_mesh {
    witsi_indices faces; // As the file has them: each is its number of corners, and then the corners.
    witsi_indices triangles;
} model_mesh;

typedef struct model {
    const struct aiScene* scene;
    model_mesh* meshes;
    uint64_t vertices, triangles;
} model;

static wits_result copy_faces(const struct aiMesh* mesh, witsi_indices* faces, wits_error* error)
{
    for (const struct aiFace* face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (!WITSI_LIST_RESERVE(*faces, face->mNumIndices + 1)) {
            return WITSI_OUT_OF_MEMORY(error);
        }
        faces->items[faces->count++] = face->mNumIndices;
        for (uint32_t k = 0; k < face->mNumIndices; k++) {
            if (face->mIndices[k] >= mesh->mNumVertices) {
                return WITSI_REFUSE(error, BAD_DATA, "a face names a vertex that does not exist");
            }
            faces->items[faces->count++] = face->mIndices[k];
        }
    }
    return WITS_OK;
}

static bool has_corner(const uint32_t* corners, uint32_t count, uint32_t vertex)
{
    for (uint32_t i = 0; i < count; i++) {
        if (corners[i] == vertex) {
            return true;
        }
    }
    return false;
}

// Assimp's triangles can spill out of a concave face, so each face's are checked, and made again if they do not cover
// it. The good ones are kept because a saved navmesh fits only the very triangles that it was built from.
static bool gather_triangles(const struct aiMesh* mesh, model_mesh* out)
{
    const float(*points)[3] = (const float(*)[3])mesh->mVertices;
    const struct aiFace *next = mesh->mFaces, *end = next + mesh->mNumFaces;
    witsi_indices* triangles = &out->triangles;
    for (uint32_t at = 0; at < out->faces.count; at += 1 + out->faces.items[at]) {
        const uint32_t count = out->faces.items[at], *corners = &out->faces.items[at + 1], first = triangles->count;
        if (!WITSI_LIST_RESERVE(*triangles, 3 * count)) {
            return false;
        }
        while (next < end && next->mNumIndices != 3) {
            next++;
        }
        for (uint32_t i = 2;
             i < count && next < end && next->mNumIndices == 3 && has_corner(corners, count, next->mIndices[0]);
             i++, next++) {
            memcpy(&triangles->items[triangles->count], next->mIndices, sizeof(uint32_t[3]));
            triangles->count += 3;
        }
        if (count > 3 && !witsi_polygon_is_covered(points, corners, count, &triangles->items[first],
                                                   (triangles->count - first) / 3)) {
            triangles->count = first;
            if (!witsi_polygon_split(points, corners, count, triangles)) {
                return false;
            }
        }
    }
    return true;
}

static wits_result triangulate(model* m, wits_error* error)
{
    wits_result result = WITS_OK;
    for (uint32_t i = 0; result == WITS_OK && i < m->scene->mNumMeshes; i++) {
        result = copy_faces(m->scene->mMeshes[i], &m->meshes[i].faces, error);
    }
    if (result != WITS_OK) {
        return result;
    }
    m->scene = aiApplyPostProcessing(m->scene, aiProcess_Triangulate);
    if (!m->scene) {
        return WITSI_REFUSE(error, BAD_DATA, "its faces cannot be split into triangles");
    }
    for (uint32_t i = 0; i < m->scene->mNumMeshes; i++) {
        if (!gather_triangles(m->scene->mMeshes[i], &m->meshes[i])) {
            return WITSI_OUT_OF_MEMORY(error);
        }
    }
    return WITS_OK;
}

// A small file can instance one mesh many times, so everything is counted before anything is copied.
static wits_result measure_node(model* m, const struct aiNode* node, uint32_t depth, wits_error* error)
{
    if (depth > WITS_MAX_MODEL_DEPTH) {
        return WITSI_NESTED_TOO_DEEPLY(error);
    }
    for (uint32_t i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= m->scene->mNumMeshes) {
            return WITSI_REFUSE(error, BAD_DATA, "a node names a mesh that does not exist");
        }
        m->vertices += m->scene->mMeshes[node->mMeshes[i]]->mNumVertices;
        m->triangles += m->meshes[node->mMeshes[i]].triangles.count / 3;
    }
    wits_result result = WITS_OK;
    for (uint32_t i = 0; result == WITS_OK && i < node->mNumChildren; i++) {
        result = measure_node(m, node->mChildren[i], depth + 1, error);
    }
    return result;
}

static witsi_affine transform_of(const struct aiNode* node, const witsi_affine* parent)
{
    const struct aiMatrix4x4* t = &node->mTransformation;
    witsi_affine local = {{{t->a1, t->a2, t->a3, t->a4}, {t->b1, t->b2, t->b3, t->b4}, {t->c1, t->c2, t->c3, t->c4}}};
    return witsi_affine_multiply(parent, &local);
}

static void add_node(wits_level* level, const model* m, const struct aiNode* node, const witsi_affine* t)
{
    bool mirror = witsi_affine_is_mirror(t);
    for (uint32_t i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh* mesh = m->scene->mMeshes[node->mMeshes[i]];
        const witsi_indices* triangles = &m->meshes[node->mMeshes[i]].triangles;
        for (uint32_t k = 0; k < triangles->count; k += 3) {
            witsi_level_add_triangle(level, &triangles->items[k], mirror);
        }
        for (uint32_t k = 0; triangles->count > 0 && k < mesh->mNumVertices; k++) {
            struct aiVector3D v = mesh->mVertices[k];
            level->vertices.items[level->vertices.count++] = witsi_affine_apply(t, v.x, v.y, v.z);
        }
    }
    for (uint32_t i = 0; i < node->mNumChildren; i++) {
        witsi_affine child = transform_of(node->mChildren[i], t);
        add_node(level, m, node->mChildren[i], &child);
    }
}

static double metadata_number(const struct aiScene* scene, const char* key, double otherwise)
{
    const struct aiMetadata* data = scene->mMetaData;
    for (uint32_t i = 0; data && i < data->mNumProperties; i++) {
        const struct aiMetadataEntry* entry = &data->mValues[i];
        if (strcmp(data->mKeys[i].data, key) == 0) {
            switch (entry->mType) {
            case AI_INT32:
                return *(const int32_t*)entry->mData;
            case AI_FLOAT:
                return *(const float*)entry->mData;
            case AI_DOUBLE:
                return *(const double*)entry->mData;
            default:
                return otherwise;
            }
        }
    }
    return otherwise;
}

static witsi_affine root_transform(const struct aiScene* scene, const witsi_level_source* source)
{
    if (strcmp(source->extension, "fbx") != 0) {
        witsi_affine to_world = witsi_affine_to_world(source, 1, 1, 1);
        return transform_of(scene->mRootNode, &to_world);
    }
    // An FBX counts in centimetres. Its root has no transform of its own, though some versions of Assimp put the unit
    // and axes there.
    return witsi_affine_to_world(source, metadata_number(scene, "UnitScaleFactor", 1) / 100,
                                 metadata_number(scene, "UpAxis", 1), metadata_number(scene, "UpAxisSign", 1));
}

static wits_result import_scene(witsi_level_source* source, const struct aiScene** scene, wits_error* error)
{
    wits_result result = WITS_OK;
    if (strcmp(source->extension, "obj") == 0) {
        witsi_bytes simplified = {0};
        result = witsi_level_simplify_obj(source, &simplified, error);
        *scene = result == WITS_OK ? aiImportFileFromMemory(simplified.items, simplified.count, 0, "obj") : NULL;
        free(simplified.items);
    } else if (strcmp(source->extension, "fbx") == 0) {
        *scene = aiImportFileFromMemory(source->bytes, (unsigned)source->size, 0, "fbx");
    } else {
        *scene = aiImportFile(source->path, 0);
    }
    if (result != WITS_OK || *scene) {
        return result;
    }
    const char* reason = aiGetErrorString();
    bool names_our_buffer = strstr(reason, "$$$") != NULL;
    return WITSI_REFUSE(error, BAD_DATA, "not a valid .%s file%s%.200s", source->extension,
                        names_our_buffer ? "" : ": ", names_our_buffer ? "" : reason);
}

static wits_result add_model(wits_level* level, model* m, const witsi_level_source* source, wits_error* error)
{
    wits_result result = triangulate(m, error);
    if (result == WITS_OK) {
        result = measure_node(m, m->scene->mRootNode, 0, error);
    }
    if (result == WITS_OK) {
        result = witsi_level_reserve(level, m->vertices, m->triangles, error);
    }
    if (result == WITS_OK) {
        witsi_affine root = root_transform(m->scene, source);
        add_node(level, m, m->scene->mRootNode, &root);
    }
    return result;
}

wits_result witsi_level_read_model(wits_level* level, witsi_level_source* source, wits_error* error)
{
    model m = {0};
    wits_result result = import_scene(source, &m.scene, error);
    if (result != WITS_OK) {
        return result;
    }
    uint32_t count = m.scene->mNumMeshes;
    m.meshes = witsi_calloc(count, sizeof *m.meshes);
    if (!m.meshes) {
        result = WITSI_OUT_OF_MEMORY(error);
    } else if (m.scene->mRootNode && count > 0) {
        result = add_model(level, &m, source, error);
    }
    for (uint32_t i = 0; m.meshes && i < count; i++) {
        free(m.meshes[i].faces.items);
        free(m.meshes[i].triangles.items);
    }
    free(m.meshes);
    aiReleaseImport(m.scene);
    return result;
}
