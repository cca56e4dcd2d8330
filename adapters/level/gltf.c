// Refuses the glTF files that Assimp would misread, or that would exhaust its stack or the memory. It only skims the
// JSON, and leaves faults of syntax to Assimp.
#include "formats.h"

#define MAX_JSON_DEPTH 256
#define GLB_HEADER_SIZE 20

typedef struct json_scanner {
    const char *next, *end;
    int depth;
    const char* keys[4];          // The latest text at each of the outer depths, from its opening quote.
    uint32_t node;                // How many nodes have begun.
    WITSI_LIST(uint32_t) parents; // Each node's parent plus one, or zero if none is known yet.
} json_scanner;

static bool is_text(const json_scanner* s, const char* at, const char* text)
{
    size_t length = strlen(text);
    return at && (size_t)(s->end - at) > length + 1 && memcmp(at + 1, text, length) == 0 && at[length + 1] == '"';
}

static wits_result check_extension(const json_scanner* s, const char* name, wits_error* error)
{
    static const char* const unreadable[][2] = {{"extensionsRequired", "KHR_mesh_quantization"},
                                                {"extensionsRequired", "EXT_meshopt_compression"},
                                                {"extensionsRequired", "KHR_meshopt_compression"},
                                                {"extensionsUsed", "EXT_mesh_gpu_instancing"}};
    for (uint32_t i = 0; i < WITS_COUNT(unreadable); i++) {
        if (is_text(s, s->keys[1], unreadable[i][0]) && is_text(s, name, unreadable[i][1])) {
            return WITSI_REFUSE(error, BAD_DATA, "the extension %s cannot be read: export the level without it",
                                unreadable[i][1]);
        }
    }
    return WITS_OK;
}

static wits_result scan_string(json_scanner* s, wits_error* error)
{
    const char* start = s->next++;
    while (s->next < s->end && *s->next != '"') {
        s->next += *s->next == '\\' && s->next + 1 < s->end ? 2 : 1;
    }
    s->next += s->next < s->end;
    if (s->depth >= 0 && s->depth < (int)WITS_COUNT(s->keys)) {
        s->keys[s->depth] = start;
    }
    return s->depth == 2 ? check_extension(s, start, error) : WITS_OK;
}

// A node that two parents share is copied for each, which doubles the work at every level.
static wits_result scan_child(json_scanner* s, wits_error* error)
{
    uint32_t child = 0;
    for (; s->next < s->end && *s->next >= '0' && *s->next <= '9' && child < WITS_MAX_MODEL_NODES; s->next++) {
        child = 10 * child + (uint32_t)(*s->next - '0');
    }
    if (child >= WITS_MAX_MODEL_NODES) {
        return WITSI_REFUSE(error, LIMIT, "too many nodes: the limit is %d", WITS_MAX_MODEL_NODES);
    }
    while (s->parents.count <= child) {
        if (!WITSI_LIST_ADD(s->parents, 0)) {
            return WITSI_OUT_OF_MEMORY(error);
        }
    }
    if (s->parents.items[child]) {
        return WITSI_REFUSE(error, BAD_DATA, "node %u is listed as a child twice, which glTF forbids", child);
    }
    s->parents.items[child] = s->node;
    return WITS_OK;
}

static wits_result scan_token(json_scanner* s, wits_error* error)
{
    char c = *s->next;
    bool in_nodes = is_text(s, s->keys[1], "nodes");
    if (c == '"') {
        return scan_string(s, error);
    }
    if (c >= '0' && c <= '9' && s->depth == 4 && in_nodes && is_text(s, s->keys[3], "children")) {
        return scan_child(s, error);
    }
    s->next++;
    s->node += c == '{' && s->depth == 2 && in_nodes;
    s->depth += (c == '{' || c == '[') - (c == '}' || c == ']');
    if (s->depth > MAX_JSON_DEPTH) {
        return WITSI_REFUSE(error, LIMIT, "its JSON is nested too deeply: the limit is %d", MAX_JSON_DEPTH);
    }
    return WITS_OK;
}

static wits_result check_depths(const json_scanner* s, wits_error* error)
{
    for (uint32_t i = 0; i < s->parents.count; i++) {
        uint32_t depth = 0;
        for (uint32_t node = i; node < s->parents.count && s->parents.items[node]; node = s->parents.items[node] - 1) {
            if (++depth >= WITS_MAX_MODEL_DEPTH) {
                return WITSI_NESTED_TOO_DEEPLY(error);
            }
        }
    }
    return WITS_OK;
}

wits_result witsi_level_check_gltf(const witsi_level_source* source, wits_error* error)
{
    json_scanner s = {.next = source->bytes, .end = source->bytes + source->size};
    if (strcmp(source->extension, "glb") == 0) {
        if (source->size < GLB_HEADER_SIZE || memcmp(source->bytes, "glTF", 4) != 0) {
            return WITSI_REFUSE(error, BAD_DATA, "not a valid .glb file: it does not start with \"glTF\"");
        }
        const uint8_t* length = (const uint8_t*)source->bytes + 12;
        size_t json = length[0] | (size_t)length[1] << 8 | (size_t)length[2] << 16 | (size_t)length[3] << 24;
        s.next += GLB_HEADER_SIZE;
        if (json < source->size - GLB_HEADER_SIZE) {
            s.end = s.next + json;
        }
    } else if (source->bytes[strspn(source->bytes, " \t\n")] != '{') {
        return WITSI_REFUSE(error, BAD_DATA, "not a valid .gltf file: it does not start with {");
    }
    wits_result result = WITS_OK;
    while (result == WITS_OK && s.next < s.end) {
        result = scan_token(&s, error);
    }
    if (result == WITS_OK) {
        result = check_depths(&s, error);
    }
    free(s.parents.items);
    return result;
}
