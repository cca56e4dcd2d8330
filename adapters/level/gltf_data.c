// A glTF's numbers: its properties, buffers, buffer views and accessors.
#include "gltf.h"

#include <ctype.h>

// An accessor with no buffer view takes no room in the file, whatever its count.
#define MAX_IMPLIED_ELEMENTS (1u << 24)

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

void* witsi_gltf_allocate(witsi_gltf* g, size_t count, size_t size)
{
    void* memory = g->result == WITS_OK ? witsi_calloc(count, size) : NULL;
    if (!memory) {
        WITSI_GLTF_FAIL(g, WITSI_OUT_OF_MEMORY(g->error));
    }
    return memory;
}

static bool is_whole(const witsi_json* value)
{
    return value && value->kind == WITSI_JSON_NUMBER && value->number >= 0 && value->number <= UINT32_MAX &&
           value->number == floor(value->number);
}

const witsi_json* witsi_gltf_item(witsi_gltf* g, const char* list, const witsi_json* index)
{
    const witsi_json* items = witsi_json_get(&g->root, list);
    if (!is_whole(index)) {
        WITSI_GLTF_REFUSE(g, "an index into `%s` is missing, or is not a whole number", list);
    } else if (index->number >= witsi_json_length(items)) {
        WITSI_GLTF_REFUSE(g, "it names %s[%u], but has only %u", list, (uint32_t)index->number,
                          witsi_json_length(items));
    } else if (g->result == WITS_OK) {
        return witsi_json_at(items, (uint32_t)index->number);
    }
    return NULL;
}

uint32_t witsi_gltf_whole(witsi_gltf* g, const witsi_json* object, const char* key, uint32_t otherwise)
{
    const witsi_json* value = witsi_json_get(object, key);
    if (value && !is_whole(value)) {
        WITSI_GLTF_REFUSE(g, "a `%s` is not a whole number from 0 up", key);
    }
    return is_whole(value) ? (uint32_t)value->number : otherwise;
}

void witsi_gltf_numbers(witsi_gltf* g, const witsi_json* object, const char* key, double* out, uint32_t count)
{
    const witsi_json* array = witsi_json_get(object, key);
    for (uint32_t i = 0; array && i < count; i++) {
        if (witsi_json_length(array) != count || array->items[i].kind != WITSI_JSON_NUMBER) {
            WITSI_GLTF_REFUSE(g, "a `%s` is not a list of %u numbers", key, count);
            return;
        }
        out[i] = array->items[i].number;
    }
}

// Decodes in place, and stops at the padding or at anything else that is no digit.
static size_t decode_base64(char* out, const char* text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t size = 0;
    uint32_t bits = 0, count = 0;
    for (const char* digit; *text && (digit = strchr(digits, *text)) != NULL; text++) {
        bits = bits << 6 | (uint32_t)(digit - digits);
        count += 6;
        if (count >= 8) {
            count -= 8;
            out[size++] = (char)(bits >> count);
        }
    }
    return size;
}

static void decode_percents(char* out)
{
    for (const char* in = out; (*out = *in) != 0; in++, out++) {
        if (in[0] == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *out = (char)strtol((char[]){in[1], in[2], 0}, NULL, 16);
            in += 2;
        }
    }
}

// Exporters write a file's name as a URI or as it is, and some with Windows' separators.
static char* read_beside(witsi_gltf* g, const char* uri, size_t* size)
{
    size_t folder = strlen(g->source->path), length = strlen(uri);
    while (folder > 0 && g->source->path[folder - 1] != '/' && g->source->path[folder - 1] != '\\') {
        folder--;
    }
    char* path = witsi_gltf_allocate(g, folder + length + 1, 1);
    if (!path) {
        return NULL;
    }
    memcpy(path, g->source->path, folder);
    for (size_t i = 0; i < length; i++) {
        path[folder + i] = (char)(uri[i] == '\\' ? '/' : uri[i]);
    }
    char* bytes = witsi_read_whole_file(path, WITS_MAX_LEVEL_BYTES, size);
    if (!bytes) {
        decode_percents(path + folder);
        bytes = witsi_read_whole_file(path, WITS_MAX_LEVEL_BYTES, size);
    }
    if (!bytes) {
        WITSI_GLTF_REFUSE(g, "cannot read its buffer \"%.120s\": %s", uri, strerror(errno));
    } else if (witsi_is_lfs_pointer(bytes, *size)) {
        WITSI_GLTF_REFUSE(g, "its buffer \"%.120s\" is a Git LFS pointer: run `git lfs pull`", uri);
    }
    free(path);
    return bytes;
}

static witsi_gltf_bytes load_buffer(witsi_gltf* g, const witsi_json* uri)
{
    if (!uri || uri->kind != WITSI_JSON_STRING) {
        return g->binary_chunk;
    }
    witsi_gltf_bytes buffer = {0};
    char* text = witsi_json_unescape(uri);
    if (!text) {
        WITSI_GLTF_FAIL(g, WITSI_OUT_OF_MEMORY(g->error));
    } else if (strncmp(text, "data:", 5) == 0 && strstr(text, ";base64,")) {
        buffer.size = decode_base64(text, strchr(strstr(text, ";base64,"), ',') + 1);
        buffer.owned = text;
    } else {
        buffer.owned = read_beside(g, text, &buffer.size);
        free(text);
    }
    buffer.bytes = (const uint8_t*)buffer.owned;
    return buffer;
}

witsi_gltf_bytes witsi_gltf_view(witsi_gltf* g, const witsi_json* index)
{
    const witsi_json* view = witsi_gltf_item(g, "bufferViews", index);
    const witsi_json* described = witsi_gltf_item(g, "buffers", witsi_json_get(view, "buffer"));
    if (!described) {
        return (witsi_gltf_bytes){0};
    }
    witsi_gltf_bytes* buffer = &g->buffers[witsi_gltf_whole(g, view, "buffer", 0)];
    if (!buffer->bytes) {
        *buffer = load_buffer(g, witsi_json_get(described, "uri"));
    }
    uint64_t offset = witsi_gltf_whole(g, view, "byteOffset", 0), size = witsi_gltf_whole(g, view, "byteLength", 0);
    if (!buffer->bytes || offset + size > buffer->size) {
        WITSI_GLTF_REFUSE(g, "bufferViews[%u] ends at byte %llu, but its buffer has only %zu: is it cut short?",
                          (uint32_t)index->number, (unsigned long long)(offset + size), buffer->size);
        return (witsi_gltf_bytes){0};
    }
    return (witsi_gltf_bytes){buffer->bytes + offset, (size_t)size, NULL};
}

// Elements in a buffer view.
typedef struct strided {
    const uint8_t* bytes;
    size_t stride;
    uint32_t type, size;
    bool normalized;
} strided;

// `place` has the buffer view and offset, and `format` the type of the components.
static strided locate(witsi_gltf* g, const witsi_json* place, const witsi_json* format, uint32_t count, uint32_t width)
{
    strided s = {.type = witsi_gltf_whole(g, format, "componentType", 0),
                 .normalized = witsi_json_is(witsi_json_get(format, "normalized"), "true")};
    if (s.type < BYTE || s.type > FLOAT || s.type == UNSIGNED_INT - 1) {
        WITSI_GLTF_REFUSE(g, "%u is not a `componentType`", s.type);
    }
    s.size = s.type >= UNSIGNED_INT ? 4 : s.type >= SHORT ? 2 : 1;
    const witsi_json* index = witsi_json_get(place, "bufferView");
    witsi_gltf_bytes view = witsi_gltf_view(g, index);
    uint64_t offset = witsi_gltf_whole(g, place, "byteOffset", 0), element = (uint64_t)s.size * width;
    s.stride = witsi_gltf_whole(g, witsi_gltf_item(g, "bufferViews", index), "byteStride", 0);
    s.stride = s.stride ? s.stride : (size_t)element;
    if (g->result == WITS_OK && count > 0 &&
        (s.stride < element || offset + (uint64_t)(count - 1) * s.stride + element > view.size)) {
        WITSI_GLTF_REFUSE(g, "an accessor's %u elements do not fit in bufferViews[%u]", count, (uint32_t)index->number);
    }
    s.bytes = g->result == WITS_OK && count > 0 ? view.bytes + offset : NULL;
    return s;
}

static double component(const strided* s, size_t element, size_t index)
{
    const uint8_t* at = s->bytes + element * s->stride + index * s->size;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < s->size; i++) {
        bits |= (uint32_t)at[i] << 8 * i;
    }
    if (s->type == FLOAT) {
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    double range = (double)((uint64_t)1 << 8 * s->size);
    if (s->type == BYTE || s->type == SHORT) {
        double value = bits >= range / 2 ? bits - range : bits;
        return s->normalized ? fmax(value / (range / 2 - 1), -1) : value;
    }
    return s->normalized ? bits / (range - 1) : bits;
}

static void apply_sparse(witsi_gltf* g, const witsi_json* accessor, witsi_gltf_array* array, uint32_t width)
{
    const witsi_json* sparse = witsi_json_get(accessor, "sparse");
    uint32_t count = witsi_gltf_whole(g, sparse, "count", 0);
    if (count == 0) {
        return;
    }
    const witsi_json* listed = witsi_json_get(sparse, "indices");
    strided indices = locate(g, listed, listed, count, 1);
    strided values = locate(g, witsi_json_get(sparse, "values"), accessor, count, width);
    for (uint32_t i = 0; indices.bytes && values.bytes && i < count; i++) {
        double index = component(&indices, i, 0);
        if (!(index >= 0 && index < array->count)) {
            WITSI_GLTF_REFUSE(g, "a sparse accessor replaces element %.0f, but has only %u", index, array->count);
            return;
        }
        for (uint32_t k = 0; k < width; k++) {
            array->values[(size_t)index * width + k] = component(&values, i, k);
        }
    }
}

witsi_gltf_array witsi_gltf_read(witsi_gltf* g, const witsi_json* index, uint32_t width)
{
    const char* type = width == 1 ? "SCALAR" : width == 3 ? "VEC3" : width == 4 ? "VEC4" : "MAT4";
    const witsi_json* accessor = witsi_gltf_item(g, "accessors", index);
    witsi_gltf_array array = {.count = witsi_gltf_whole(g, accessor, "count", 0)};
    strided dense = {0};
    if (!accessor) {
        return array;
    }
    if (!witsi_json_is(witsi_json_get(accessor, "type"), type)) {
        WITSI_GLTF_REFUSE(g, "accessors[%u] should be of the type %s", (uint32_t)index->number, type);
    } else if (witsi_json_get(accessor, "bufferView")) {
        dense = locate(g, accessor, accessor, array.count, width);
    } else if (array.count > MAX_IMPLIED_ELEMENTS) {
        WITSI_GLTF_REFUSE(g, "accessors[%u] has %u elements and no data", (uint32_t)index->number, array.count);
    }
    array.values = witsi_gltf_allocate(g, array.count, width * sizeof(double));
    for (size_t i = 0; array.values && dense.bytes && i < array.count; i++) {
        for (uint32_t k = 0; k < width; k++) {
            array.values[i * width + k] = component(&dense, i, k);
        }
    }
    if (array.values) {
        apply_sparse(g, accessor, &array, width);
    }
    if (g->result != WITS_OK) {
        free(array.values);
        return (witsi_gltf_array){0};
    }
    return array;
}
