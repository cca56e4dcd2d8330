// KHR_draco_mesh_compression. Assimp has the decoder, and offers it only through a whole file. So the compressed bytes
// are wrapped in a GLB of one primitive, with the attribute that is wanted as its vertex colour.
#include "gltf.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

#define DRACO "KHR_draco_mesh_compression"
#define JSON_SIZE 1024 // Spaces pad it.

static const witsi_json* accessor_of(witsi_gltf* g, const witsi_json* primitive, const char* name)
{
    return witsi_gltf_item(g, "accessors", witsi_json_get(witsi_json_get(primitive, "attributes"), name));
}

static const struct aiScene* decode(witsi_gltf* g, const witsi_json* primitive, const char* colour)
{
    const witsi_json* draco = witsi_gltf_extension(primitive, DRACO);
    const witsi_json *ids = witsi_json_get(draco, "attributes"), *position = accessor_of(g, primitive, "POSITION");
    witsi_gltf_bytes data = witsi_gltf_view(g, witsi_json_get(draco, "bufferView"));
    uint32_t count = witsi_gltf_whole(g, position, "count", 0), size = ((uint32_t)data.size + 3) & ~3u;
    uint32_t indices =
        witsi_gltf_whole(g, witsi_gltf_item(g, "accessors", witsi_json_get(primitive, "indices")), "count", 0);
    if (witsi_gltf_whole(g, position, "componentType", 0) != 5126) {
        WITSI_GLTF_REFUSE(g, "positions that are both quantized and compressed by Draco cannot be read");
    }
    uint32_t index_type = count <= UINT16_MAX ? 5123 : 5125; // Assimp 5.2 decodes only short indices.
    char colour_id[32] = "";
    uint32_t colour_type = 5126;
    if (colour) {
        snprintf(colour_id, sizeof colour_id, ",\"COLOR_0\":%u", witsi_gltf_whole(g, ids, colour, 0));
        colour_type = witsi_gltf_whole(g, accessor_of(g, primitive, colour), "componentType", 0);
    }
    const uint32_t head[] = {0x46546c67, 2, 28 + JSON_SIZE + size, JSON_SIZE, 0x4e4f534a}, chunk[] = {size, 0x4e4942};
    char* glb = witsi_gltf_allocate(g, head[2], 1);
    if (!glb) {
        return NULL;
    }
    memcpy(glb, head, sizeof head);
    int length = snprintf(
        glb + sizeof head, JSON_SIZE,
        "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"" DRACO "\"],\"extensionsRequired\":[\"" DRACO "\"],"
        "\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],\"buffers\":[{\"byteLength\":%u}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],\"accessors\":["
        "{\"type\":\"SCALAR\",\"componentType\":%u,\"count\":%u},"
        "{\"type\":\"VEC3\",\"componentType\":5126,\"count\":%u},{\"type\":\"VEC4\",\"componentType\":%u,\"count\":%u}]"
        ","
        "\"meshes\":[{\"primitives\":[{\"indices\":0,\"attributes\":{\"POSITION\":1%s},"
        "\"extensions\":{\"" DRACO "\":{\"bufferView\":0,\"attributes\":{\"POSITION\":%u%s}}}}]}]}",
        size, data.size, index_type, indices, count, colour_type, count, colour ? ",\"COLOR_0\":2" : "",
        witsi_gltf_whole(g, ids, "POSITION", 0), colour_id);
    memset(glb + sizeof head + length, ' ', (size_t)(JSON_SIZE - length));
    memcpy(glb + sizeof head + JSON_SIZE, chunk, sizeof chunk);
    memcpy(glb + sizeof head + JSON_SIZE + sizeof chunk, data.bytes, data.size);
    const struct aiScene* scene = aiImportFileFromMemory(glb, head[2], 0, "glb");
    free(glb);
    if (!scene || scene->mNumMeshes != 1 || (colour && !scene->mMeshes[0]->mColors[0])) {
        WITSI_GLTF_REFUSE(g, "a mesh that Draco compressed cannot be decoded: %.200s", aiGetErrorString());
        aiReleaseImport(scene);
        return NULL;
    }
    return scene;
}

// Assimp brings whole-number colours between 0 and 1, which weights want and joints do not.
static double colour_range(witsi_gltf* g, const witsi_json* accessor)
{
    uint32_t type = witsi_gltf_whole(g, accessor, "componentType", 0);
    if (type == 5126 || witsi_json_is(witsi_json_get(accessor, "normalized"), "true")) {
        return 1;
    }
    return type == 5121 ? UINT8_MAX : UINT16_MAX;
}

witsi_gltf_array witsi_gltf_read_draco(witsi_gltf* g, const witsi_json* primitive, const char* name)
{
    const char* colour = name && strcmp(name, "POSITION") != 0 ? name : NULL;
    const struct aiScene* scene = decode(g, primitive, colour);
    if (!scene) {
        return (witsi_gltf_array){0};
    }
    const struct aiMesh* mesh = scene->mMeshes[0];
    uint32_t count = name ? mesh->mNumVertices : 3 * mesh->mNumFaces;
    double range = colour ? colour_range(g, accessor_of(g, primitive, colour)) : 1;
    double* values = witsi_gltf_allocate(g, count, (name ? 4 : 1) * sizeof(double));
    for (size_t i = 0; values && i < count; i++) {
        if (colour) {
            struct aiColor4D c = mesh->mColors[0][i];
            const double parts[] = {c.r, c.g, c.b, c.a};
            for (size_t k = 0; k < 4; k++) {
                values[4 * i + k] = range > 1 ? round(parts[k] * range) : parts[k];
            }
        } else if (name) {
            struct aiVector3D v = mesh->mVertices[i];
            memcpy(&values[3 * i], (double[]){v.x, v.y, v.z}, sizeof(double[3]));
        } else {
            const struct aiFace* face = &mesh->mFaces[i / 3];
            values[i] = face->mIndices[i % 3];
        }
    }
    aiReleaseImport(scene);
    return (witsi_gltf_array){values, values ? count : 0};
}
