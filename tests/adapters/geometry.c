#include "geometry.h"

#include "adapters/common/data.h"

wits_error latest_error;

void check_outcome(wits_result result, wits_result expected, const char* words, const char* file, int line)
{
    if (result != expected) {
        print_error("the result is %d, not %d: %s\n", result, expected, result == WITS_OK ? "" : latest_error.text);
        _fail(file, line);
    }
    check_contains(latest_error.text, words, file, line);
}

wits_vec3 random_point_in(uint64_t* seed, wits_box box)
{
    float x = random_between(seed, box.min.x, box.max.x), y = random_between(seed, box.min.y, box.max.y);
    return POINT(x, y, random_between(seed, box.min.z, box.max.z));
}

wits_level* level_of_boxes(const wits_box* boxes, uint32_t count)
{
    wits_level* level = wits_level_create();
    for (uint32_t i = 0; i < count; i++) {
        assert_done(wits_level_add_box(level, boxes[i], &latest_error));
    }
    return level;
}

const char* scratch_file(const char* name, const void* bytes, size_t size)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/tests/%s", BUILD_FOLDER, name);
    FILE* file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
    return path;
}

const char* scratch_text(const char* name, const char* text)
{
    return scratch_file(name, text, strlen(text));
}

wits_navmesh* navmesh_of_yard(float half_side, const wits_box* boxes, uint32_t count, const wits_navmesh_desc* desc)
{
    wits_level* level = level_of_boxes(boxes, count);
    assert_done(wits_level_add_box(level, BOX(-half_side, -1, -half_side, half_side, 0, half_side), &latest_error));
    wits_navmesh* navmesh;
    assert_done(wits_navmesh_create(wits_level_mesh(level), desc, &navmesh, &latest_error));
    wits_level_destroy(level);
    return navmesh;
}

wits_navmesh_desc default_navmesh_desc(void)
{
    wits_navmesh_desc desc;
    wits_navmesh_defaults(&desc, sizeof desc);
    return desc;
}

wits_path path_between(const wits_navmesh* navmesh, wits_walker walker, wits_vec3 from, wits_vec3 to)
{
    const wits_navigation* navigation = wits_navmesh_navigation(navmesh);
    wits_trip trip = {.walker = walker, .from = from, .to = to};
    uint8_t reached;
    wits_path path;
    navigation->reachable(navigation->user, 0, &trip, 1, &reached);
    navigation->find_paths(navigation->user, 0, &trip, 1, &path);
    assert_true(path.status == WITS_PATH_SEARCH_LIMIT || reached == (path.status == WITS_PATH_COMPLETE));
    return path;
}

wits_vec3 path_end(wits_path path)
{
    assert_true(path.point_count >= 2);
    return path.points[path.point_count - 1].position;
}

wits_hit walk_between(const wits_navmesh* navmesh, wits_walker walker, wits_vec3 from, wits_vec3 to)
{
    const wits_navigation* navigation = wits_navmesh_navigation(navmesh);
    wits_hit hit;
    navigation->rays(navigation->user, 0, &(wits_trip){.walker = walker, .from = from, .to = to}, 1, &hit);
    return hit;
}

buffer saved_navmesh(const wits_navmesh* navmesh)
{
    buffer bytes = {0};
    assert_done(wits_navmesh_save(navmesh, buffer_write, &bytes, &latest_error));
    return bytes;
}

bool is_blocked(const wits_collider* collider, wits_ray ray)
{
    const wits_physics* physics = wits_collider_physics(collider);
    uint8_t blocked;
    physics->occluded(physics->user, 0, &ray, 1, &blocked);
    return blocked;
}

void reseal_level_file(void* bytes, size_t size)
{
    if (size >= sizeof(uint64_t)) {
        uint64_t checksum = witsi_digest(0, bytes, size - sizeof checksum);
        memcpy((char*)bytes + size - sizeof checksum, &checksum, sizeof checksum);
    }
}
