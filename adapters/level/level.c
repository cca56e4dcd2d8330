// A level's arrays, and what is common to reading any file into them.
#include "formats.h"

#include <ctype.h>

wits_level* wits_level_create(void)
{
    return calloc(1, sizeof(wits_level));
}

void wits_level_destroy(wits_level* level)
{
    if (level) {
        free(level->vertices.items);
        free(level->indices.items);
        free(level->solids.items);
        free(level);
    }
}

wits_result witsi_level_reserve(wits_level* level, uint64_t vertices, uint64_t triangles, wits_error* error)
{
    if (level->indices.count / 3 + triangles > WITS_MAX_TRIANGLES ||
        level->vertices.count + vertices > 3 * (uint64_t)WITS_MAX_TRIANGLES) {
        return WITSI_TOO_MANY_TRIANGLES(error);
    }
    bool reserved = WITSI_LIST_RESERVE(level->vertices, vertices) && WITSI_LIST_RESERVE(level->indices, 3 * triangles);
    return reserved ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
}

// Commits what was appended since the last call if `result` is WITS_OK and its vertices are valid, and otherwise drops
// it.
static wits_result commit_or_roll_back(wits_level* level, wits_result result, wits_error* error)
{
    for (uint32_t i = level->mesh.vertex_count; result == WITS_OK && i < level->vertices.count; i++) {
        result = witsi_check_point(level->vertices.items[i], "a vertex", error);
    }
    if (result != WITS_OK) {
        level->vertices.count = level->mesh.vertex_count;
        level->indices.count = 3 * level->mesh.triangle_count;
        level->solids.count = level->mesh.solid_count;
    }
    level->mesh = (wits_mesh){.vertices = level->vertices.items,
                              .indices = level->indices.items,
                              .solids = level->solids.items,
                              .vertex_count = level->vertices.count,
                              .triangle_count = level->indices.count / 3,
                              .solid_count = level->solids.count};
    return result;
}

static wits_result reserve_copies(wits_level* level, const wits_mesh* mesh, uint64_t copies, wits_error* error)
{
    wits_result result = witsi_level_reserve(level, copies * mesh->vertex_count, copies * mesh->triangle_count, error);
    if (result == WITS_OK && !WITSI_LIST_RESERVE(level->solids, copies * mesh->solid_count)) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    return result;
}

static wits_vec3 moved(wits_vec3 point, wits_vec3 offset)
{
    return (wits_vec3){point.x + offset.x, point.y + offset.y, point.z + offset.z};
}

static void append_copy(wits_level* level, const wits_mesh* mesh, wits_vec3 offset)
{
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        level->indices.items[level->indices.count++] = level->vertices.count + mesh->indices[i];
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        level->vertices.items[level->vertices.count++] = moved(mesh->vertices[i], offset);
    }
    for (uint32_t i = 0; i < mesh->solid_count; i++) {
        level->solids.items[level->solids.count++] =
            (wits_box){moved(mesh->solids[i].min, offset), moved(mesh->solids[i].max, offset)};
    }
}

wits_result wits_level_add_mesh(wits_level* level, const wits_mesh* mesh, wits_vec3 offset, wits_error* error)
{
    if (!level || mesh == &level->mesh) {
        return WITSI_REFUSE(error, INVALID, "the level is null, or the mesh is its own");
    }
    wits_result result = witsi_check_mesh(mesh, error);
    if (result == WITS_OK) {
        result = reserve_copies(level, mesh, 1, error);
    }
    if (result == WITS_OK) {
        append_copy(level, mesh, offset);
    }
    return commit_or_roll_back(level, result, error);
}

wits_result wits_level_add_box(wits_level* level, wits_box box, wits_error* error)
{
    wits_vec3 corners[8];
    for (uint32_t i = 0; i < WITS_COUNT(corners); i++) {
        corners[i] = witsi_box_corner(&box, i);
    }
    wits_mesh mesh = {corners, witsi_box_indices(), &box, WITS_COUNT(corners), WITSI_BOX_TRIANGLES, 1, 0};
    wits_result result = witsi_check_box(box, "the box", error);
    return result != WITS_OK ? result : wits_level_add_mesh(level, &mesh, (wits_vec3){0, 0, 0}, error);
}

wits_result wits_level_tile(wits_level* level, uint32_t columns, uint32_t rows, wits_error* error)
{
    uint64_t copies = (uint64_t)columns * rows;
    if (!level || copies == 0 || copies > WITS_MAX_TRIANGLES) {
        return WITSI_REFUSE(error, INVALID, "tiling needs a level, and from 1 to %d copies", WITS_MAX_TRIANGLES);
    }
    wits_box bounds = wits_level_bounds(level);
    wits_result result = reserve_copies(level, &level->mesh, copies - 1, error);
    commit_or_roll_back(level, WITS_OK, error); // The arrays may have moved.
    for (uint32_t i = 1; result == WITS_OK && i < copies; i++) {
        uint32_t column = i % columns, row = i / columns;
        wits_vec3 offset = {(bounds.max.x - bounds.min.x) * (float)column, 0,
                            (bounds.max.z - bounds.min.z) * (float)row};
        append_copy(level, &level->mesh, offset);
    }
    return commit_or_roll_back(level, result, error);
}

const wits_mesh* wits_level_mesh(const wits_level* level)
{
    return level ? &level->mesh : NULL;
}

wits_box wits_level_bounds(const wits_level* level)
{
    if (!level || level->mesh.vertex_count == 0) {
        return (wits_box){{0, 0, 0}, {0, 0, 0}};
    }
    wits_box bounds = WITSI_EMPTY_BOX;
    for (uint32_t i = 0; i < level->mesh.vertex_count; i++) {
        bounds = witsi_box_add_point(bounds, level->mesh.vertices[i]);
    }
    return bounds;
}

bool witsi_is_lfs_pointer(const char* bytes, size_t size)
{
    static const char start[] = "version https://git-lfs.";
    return size >= sizeof start && memcmp(bytes, start, sizeof start - 1) == 0;
}

static wits_result read_source(wits_level* level, witsi_level_source* source, wits_error* error)
{
    static const struct {
        const char* extension;
        wits_result (*read)(wits_level*, witsi_level_source*, wits_error*);
    } readers[] = {{"obj", witsi_level_read_model},
                   {"fbx", witsi_level_read_model},
                   {"gltf", witsi_level_read_gltf},
                   {"glb", witsi_level_read_gltf},
                   {"map", witsi_level_read_grid}};
    if (source->size == 0) {
        return WITSI_REFUSE(error, BAD_DATA, "the file is empty");
    }
    if (witsi_is_lfs_pointer(source->bytes, source->size)) {
        return WITSI_REFUSE(error, BAD_DATA, "this is a Git LFS pointer, not the level itself: run `git lfs pull`");
    }
    for (uint32_t i = 0; i < WITS_COUNT(readers); i++) {
        if (strcmp(source->extension, readers[i].extension) == 0) {
            wits_result result = readers[i].read(level, source, error);
            bool empty = result == WITS_OK && level->indices.count == 3 * level->mesh.triangle_count;
            return empty ? WITSI_NO_TRIANGLES(error) : result;
        }
    }
    return WITSI_REFUSE(error, BAD_DATA, "unknown kind of level: expected .obj, .gltf, .glb, .fbx or .map");
}

static wits_result add_source(wits_level* level, witsi_level_source* source, wits_error* error)
{
    wits_error cause;
    wits_result result = commit_or_roll_back(level, read_source(level, source, &cause), &cause);
    if (result != WITS_OK && source->line) {
        witsi_set_error_text(error, "%s:%u:%u: %.300s", source->path, source->line, source->column, cause.text);
    } else if (result != WITS_OK) {
        witsi_set_error_text(error, "%s: %.300s", source->path, cause.text);
    }
    return result == WITS_ERROR_INVALID ? WITS_ERROR_BAD_DATA : result;
}

wits_result wits_level_add_grid(wits_level* level, const char* name, const char* text, size_t length, wits_error* error)
{
    if (!level || !name || (!text && length > 0)) {
        return WITSI_REFUSE(error, INVALID, "the level, the name or the text is null");
    }
    witsi_level_source source = {.path = name, .extension = "map", .bytes = text, .size = length};
    return add_source(level, &source, error);
}

wits_result wits_level_add_file(wits_level* level, const char* path, float scale, uint32_t up, wits_error* error)
{
    if (!level || !path) {
        return WITSI_REFUSE(error, INVALID, "the level or the path is null");
    }
    if (!isfinite(scale) || scale < 0 || up > WITS_UP_Z) {
        return WITSI_REFUSE(error, INVALID, "%s: the scale must be above zero, and the up axis x, y or z", path);
    }
    char extension[8] = {0};
    const char* dot = strrchr(path, '.');
    for (size_t i = 0; dot && dot[i + 1] && i + 1 < sizeof extension; i++) {
        extension[i] = (char)tolower((unsigned char)dot[i + 1]);
    }
    size_t size = 0;
    char* bytes = witsi_read_whole_file(path, WITS_MAX_LEVEL_BYTES, &size);
    if (!bytes && errno == EFBIG) {
        return WITSI_REFUSE(error, LIMIT, "%s: too large: the limit is %d MB", path, WITS_MAX_LEVEL_BYTES >> 20);
    }
    if (!bytes) {
        return WITSI_REFUSE(error, NOT_FOUND, "%s: cannot read this file: %s", path, strerror(errno));
    }
    if (strcmp(extension, "obj") == 0 || strcmp(extension, "map") == 0 || strcmp(extension, "gltf") == 0) {
        size = witsi_plain_text(bytes, size);
    }
    witsi_level_source source = {path, extension, bytes, size, scale, up, 0, 0};
    wits_result result = add_source(level, &source, error);
    free(bytes);
    return result;
}
