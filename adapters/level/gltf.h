// A glTF 2.0 file while it is read. The first fault sticks, and whatever is asked for after it is empty.
#pragma once
#include "affine.h"
#include "json.h"

typedef struct witsi_gltf_bytes {
    const uint8_t* bytes;
    size_t size;
    char* owned;
} witsi_gltf_bytes;

typedef struct witsi_gltf {
    witsi_level_source* source;
    witsi_json root;
    witsi_gltf_bytes binary_chunk;
    witsi_gltf_bytes* buffers; // Each is loaded when it is first needed.
    witsi_affine* transforms;  // From each node's space to the world's.
    wits_result result;
    wits_error* error;
} witsi_gltf;

#define WITSI_GLTF_FAIL(g, refusal) ((void)((g)->result = (g)->result != WITS_OK ? (g)->result : (refusal)))
#define WITSI_GLTF_REFUSE(g, ...) WITSI_GLTF_FAIL(g, WITSI_REFUSE((g)->error, BAD_DATA, __VA_ARGS__))

// An accessor's elements, one after another. The caller frees `values`, which is null after a fault.
typedef struct witsi_gltf_array {
    double* values;
    uint32_t count;
} witsi_gltf_array;

// Zeroed memory, or null and a fault.
void* witsi_gltf_allocate(witsi_gltf* g, size_t count, size_t size);

// The item of a top-level list that `index` names. Null and a fault if there is none.
const witsi_json* witsi_gltf_item(witsi_gltf* g, const char* list, const witsi_json* index);

// A property that is a whole number from zero up.
uint32_t witsi_gltf_whole(witsi_gltf* g, const witsi_json* object, const char* key, uint32_t otherwise);

witsi_gltf_bytes witsi_gltf_view(witsi_gltf* g, const witsi_json* index);

// Reads an accessor whose elements have `width` components.
witsi_gltf_array witsi_gltf_read(witsi_gltf* g, const witsi_json* index, uint32_t width);

// Decodes an attribute of a primitive that Draco compressed, or its triangles' indices if `name` is null.
witsi_gltf_array witsi_gltf_read_draco(witsi_gltf* g, const witsi_json* primitive, const char* name);

witsi_affine witsi_gltf_from_columns(const double matrix[16]);
witsi_affine witsi_gltf_from_parts(const double translation[3], const double rotation[4], const double scale[3]);

// Reads an array of exactly `count` numbers. An absent one leaves `out` as it is.
void witsi_gltf_numbers(witsi_gltf* g, const witsi_json* object, const char* key, double* out, uint32_t count);

// Adds to the counts what witsi_gltf_add_mesh would add to the level.
void witsi_gltf_measure_mesh(witsi_gltf* g, const witsi_json* node, double* vertices, double* triangles);
void witsi_gltf_add_mesh(witsi_gltf* g, wits_level* level, const witsi_json* node, const witsi_affine* transform);

static inline const witsi_json* witsi_gltf_extension(const witsi_json* object, const char* name)
{
    return witsi_json_get(witsi_json_get(object, "extensions"), name);
}
