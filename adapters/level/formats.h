// The readers of each kind of level file. They append to a level, and their caller undoes that if they fail.
#pragma once
#include "../common/boxes.h"
#include "../common/checks.h"
#include "../common/data.h"
#include "wits/adapters/level.h"

struct wits_level {
    WITSI_LIST(wits_vec3) vertices;
    WITSI_LIST(uint32_t) indices;
    WITSI_LIST(wits_box) solids;
    wits_mesh mesh; // The lists as of the latest call that succeeded.
};

typedef struct witsi_level_source {
    const char* path;
    const char* extension; // In lower case, without its dot.
    const char* bytes;
    size_t size;
    float scale;
    uint32_t up;
    uint32_t line, column; // The place of an error, if the reader knows it.
} witsi_level_source;

typedef WITSI_LIST(char) witsi_bytes;

#define WITSI_TOO_MANY_TRIANGLES(error)                                                                                \
    WITSI_REFUSE(error, LIMIT, "too many triangles: the limit is %d", WITS_MAX_TRIANGLES)
#define WITSI_NESTED_TOO_DEEPLY(error)                                                                                 \
    WITSI_REFUSE(error, LIMIT, "its nodes are nested too deeply: the limit is %d", WITS_MAX_MODEL_DEPTH)
#define WITSI_NO_TRIANGLES(error) WITSI_REFUSE(error, BAD_DATA, "the file holds no triangles")

bool witsi_is_lfs_pointer(const char* bytes, size_t size);

wits_result witsi_level_reserve(wits_level* level, uint64_t vertices, uint64_t triangles, wits_error* error);

wits_result witsi_level_read_grid(wits_level* level, witsi_level_source* source, wits_error* error);
wits_result witsi_level_read_model(wits_level* level, witsi_level_source* source, wits_error* error);
wits_result witsi_level_read_gltf(wits_level* level, witsi_level_source* source, wits_error* error);

// Runs before Assimp sees the file. The caller frees `simplified`.
wits_result witsi_level_simplify_obj(witsi_level_source* source, witsi_bytes* simplified, wits_error* error);

// `double_sided` says which of the level's last `count` triangles are, and is overwritten.
wits_result witsi_level_add_back_faces(wits_level* level, bool* double_sided, uint32_t count, wits_error* error);

// Appends a triangle of the vertices that are added next. Room for it has been reserved.
static inline void witsi_level_add_triangle(wits_level* level, const uint32_t corners[3], bool reversed)
{
    for (int k = 0; k < 3; k++) {
        level->indices.items[level->indices.count++] = level->vertices.count + corners[reversed ? 2 - k : k];
    }
}
