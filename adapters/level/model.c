// OBJ, glTF and FBX through Assimp, flattened into world space.
#include "model_files.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

typedef struct affine {
    double m[3][4];
} affine;

static affine multiply(const affine* outer, const struct aiMatrix4x4* t)
{
    const double inner[4][4] = {
        {t->a1, t->a2, t->a3, t->a4}, {t->b1, t->b2, t->b3, t->b4}, {t->c1, t->c2, t->c3, t->c4}, {0, 0, 0, 1}};
    affine product = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            for (int k = 0; k < 4; k++) {
                product.m[row][column] += outer->m[row][k] * inner[k][column];
            }
        }
    }
    return product;
}

static bool is_mirror(const affine* t)
{
    double determinant = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        determinant += t->m[0][i] * (t->m[1][j] * t->m[2][k] - t->m[1][k] * t->m[2][j]);
    }
    return determinant < 0;
}

static float coordinate(const double row[4], struct aiVector3D v)
{
    return (float)(row[0] * v.x + row[1] * v.y + row[2] * v.z + row[3]);
}

static wits_result add_model_mesh(wits_level* level, const struct aiMesh* mesh, const affine* t, wits_error* error)
{
    if (!(mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE)) {
        return WITS_OK;
    }
    bool mirror = is_mirror(t); // Mirroring turns faces over, so they are wound the other way to keep floors up.
    for (uint32_t i = 0; i < mesh->mNumFaces; i++) {
        for (uint32_t k = 0; mesh->mFaces[i].mNumIndices == 3 && k < 3; k++) {
            uint32_t index = mesh->mFaces[i].mIndices[mirror ? 2 - k : k];
            if (index >= mesh->mNumVertices) {
                return WITSI_REFUSE(error, BAD_DATA, "a face names a vertex that does not exist");
            }
            level->indices.items[level->indices.count++] = level->vertices.count + index;
        }
    }
    for (uint32_t i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D v = mesh->mVertices[i];
        level->vertices.items[level->vertices.count++] =
            (wits_vec3){coordinate(t->m[0], v), coordinate(t->m[1], v), coordinate(t->m[2], v)};
    }
    return WITS_OK;
}

typedef struct model_size {
    uint64_t vertices, triangles;
} model_size;

// A small file can instance one mesh many times, so everything is counted before anything is copied.
static wits_result measure_node(const struct aiScene* scene, const struct aiNode* node, uint32_t depth,
                                model_size* size, wits_error* error)
{
    if (depth > WITS_MAX_MODEL_DEPTH) {
        return WITSI_NESTED_TOO_DEEPLY(error);
    }
    for (uint32_t i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= scene->mNumMeshes) {
            return WITSI_REFUSE(error, BAD_DATA, "a node names a mesh that does not exist");
        }
        size->vertices += scene->mMeshes[node->mMeshes[i]]->mNumVertices;
        size->triangles += scene->mMeshes[node->mMeshes[i]]->mNumFaces;
    }
    wits_result result = WITS_OK;
    for (uint32_t i = 0; result == WITS_OK && i < node->mNumChildren; i++) {
        result = measure_node(scene, node->mChildren[i], depth + 1, size, error);
    }
    return result;
}

static wits_result add_node(wits_level* level, const struct aiScene* scene, const struct aiNode* node, const affine* t,
                            wits_error* error)
{
    wits_result result = WITS_OK;
    for (uint32_t i = 0; result == WITS_OK && i < node->mNumMeshes; i++) {
        result = add_model_mesh(level, scene->mMeshes[node->mMeshes[i]], t, error);
    }
    for (uint32_t i = 0; result == WITS_OK && i < node->mNumChildren; i++) {
        affine child = multiply(t, &node->mChildren[i]->mTransformation);
        result = add_node(level, scene, node->mChildren[i], &child, error);
    }
    return result;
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

// The quarter turn that brings an axis (0, 1 or 2, times `sign`) to +Y, with a scale.
static affine rotation_to_y_up(double axis, double sign, double scale)
{
    double s = sign < 0 ? -scale : scale;
    if (axis == 0) {
        return (affine){{{0, -s, 0, 0}, {s, 0, 0, 0}, {0, 0, scale, 0}}};
    }
    if (axis == 2) {
        return (affine){{{scale, 0, 0, 0}, {0, 0, s, 0}, {0, -s, 0, 0}}};
    }
    return (affine){{{scale, 0, 0, 0}, {0, s, 0, 0}, {0, 0, s, 0}}};
}

static affine root_transform(const struct aiScene* scene, const witsi_level_source* source)
{
    bool fbx = strcmp(source->extension, "fbx") == 0;
    double unit = fbx ? metadata_number(scene, "UnitScaleFactor", 1) / 100 : 1; // FBX counts in centimetres.
    double scale = source->scale > 0 ? source->scale : unit;
    affine root = rotation_to_y_up(1, 1, scale);
    if (source->up != WITS_UP_FROM_FILE) {
        root = rotation_to_y_up(source->up - WITS_UP_X, 1, scale);
    } else if (fbx) {
        root = rotation_to_y_up(metadata_number(scene, "UpAxis", 1), metadata_number(scene, "UpAxisSign", 1), scale);
    }
    // An FBX root has no transform of its own. Some versions of Assimp put the unit and axes there, and some do not.
    return fbx ? root : multiply(&root, &scene->mRootNode->mTransformation);
}

// Only a glTF needs the files beside it.
static wits_result import_scene(witsi_level_source* source, const struct aiScene** scene, wits_error* error)
{
    wits_result result = WITS_OK;
    witsi_model_files files = witsi_model_files_for(source);
    if (strcmp(source->extension, "obj") == 0) {
        witsi_bytes simplified = {0};
        result = witsi_level_simplify_obj(source, &simplified, error);
        *scene = result == WITS_OK
                     ? aiImportFileFromMemory(simplified.items, simplified.count, aiProcess_Triangulate, "obj")
                     : NULL;
        free(simplified.items);
    } else if (strcmp(source->extension, "fbx") == 0) {
        *scene = aiImportFileFromMemory(source->bytes, (unsigned)source->size, aiProcess_Triangulate, "fbx");
    } else {
        result = witsi_level_check_gltf(source, error);
        *scene = result == WITS_OK ? aiImportFileEx(source->path, aiProcess_Triangulate, &files.io) : NULL;
    }
    if (files.found_lfs_pointer) {
        return WITSI_REFUSE(error, BAD_DATA, "a buffer that it names is a Git LFS pointer: run `git lfs pull`");
    }
    if (result != WITS_OK || *scene) {
        return result;
    }
    const char* reason = aiGetErrorString();
    bool names_our_buffer = strstr(reason, "$$$") != NULL;
    return WITSI_REFUSE(error, BAD_DATA, "not a valid .%s file%s%.200s", source->extension,
                        names_our_buffer ? "" : ": ", names_our_buffer ? "" : reason);
}

wits_result witsi_level_read_model(wits_level* level, witsi_level_source* source, wits_error* error)
{
    const struct aiScene* scene;
    wits_result result = import_scene(source, &scene, error);
    if (result != WITS_OK) {
        return result;
    }
    if (scene->mRootNode) {
        model_size size = {0};
        affine root = root_transform(scene, source);
        result = measure_node(scene, scene->mRootNode, 0, &size, error);
        if (result == WITS_OK) {
            result = witsi_level_reserve(level, size.vertices, size.triangles, error);
        }
        if (result == WITS_OK) {
            result = add_node(level, scene, scene->mRootNode, &root, error);
        }
    }
    aiReleaseImport(scene);
    if (result == WITS_OK && level->indices.count == 3 * level->mesh.triangle_count) {
        return WITSI_NO_TRIANGLES(error);
    }
    return result;
}
