#include "shapes.h"

shapes shapes_at_random(uint64_t* seed, float reach)
{
    wits_vec3 offset = random_point_in(seed, BOX(-reach, -3, -reach, reach, 3, reach));
    return (shapes){.yaw = random_below(seed, 6283) / 1000.0, .offset = offset};
}

wits_vec3 placed(const shapes* level, wits_vec3 point)
{
    double c = cos(level->yaw), s = sin(level->yaw);
    return POINT((float)(level->offset.x + c * point.x + s * point.z), level->offset.y + point.y,
                 (float)(level->offset.z - s * point.x + c * point.z));
}

void add_quad(shapes* level, wits_vec3 a, wits_vec3 b, wits_vec3 c, wits_vec3 d)
{
    static const uint32_t order[2][6] = {{0, 1, 2, 0, 2, 3}, {2, 1, 0, 3, 2, 0}};
    wits_vec3 corners[] = {a, b, c, d};
    for (uint32_t i = 0; i < 6; i++) {
        assert_true(WITSI_LIST_ADD(level->indices, level->vertices.count + order[level->flipped][i]));
    }
    for (uint32_t i = 0; i < 4; i++) {
        assert_true(WITSI_LIST_ADD(level->vertices, placed(level, corners[i])));
    }
}

void add_ramp(shapes* level, wits_box box)
{
    add_quad(level, box.min, POINT(box.min.x, box.min.y, box.max.z), box.max, POINT(box.max.x, box.max.y, box.min.z));
}

void add_floor(shapes* level, wits_box box)
{
    box.min.y = box.max.y;
    add_ramp(level, box);
}

void add_block(shapes* level, wits_box box)
{
    // Bits 0, 1 and 2 of a corner pick the high side in x, y and z.
    static const uint32_t faces[6][4] = {{2, 6, 7, 3}, {0, 1, 5, 4}, {0, 4, 6, 2},
                                         {1, 3, 7, 5}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (uint32_t i = 0; i < 6; i++) {
        wits_vec3 corners[4];
        for (uint32_t k = 0; k < 4; k++) {
            uint32_t bits = faces[i][k];
            corners[k] = POINT(bits & 1 ? box.max.x : box.min.x, bits & 2 ? box.max.y : box.min.y,
                               bits & 4 ? box.max.z : box.min.z);
        }
        add_quad(level, corners[0], corners[1], corners[2], corners[3]);
    }
}

wits_mesh mesh_of_shapes(const shapes* level)
{
    return (wits_mesh){.vertices = level->vertices.items,
                       .indices = level->indices.items,
                       .vertex_count = level->vertices.count,
                       .triangle_count = level->indices.count / 3};
}

wits_navmesh* navmesh_of_shapes(const shapes* level, wits_walker walker, const wits_navmesh_desc* given)
{
    wits_navmesh_desc desc = given ? *given : default_navmesh_desc();
    wits_nav_size size = {walker.radius, walker.height};
    desc.sizes = &size;
    desc.size_count = 1;
    wits_mesh mesh = mesh_of_shapes(level);
    wits_navmesh* navmesh;
    assert_done(wits_navmesh_create(&mesh, &desc, &navmesh, &latest_error));
    return navmesh;
}

void shapes_free(shapes* level)
{
    free(level->vertices.items);
    free(level->indices.items);
}

bool can_walk(const wits_navmesh* navmesh, const shapes* level, wits_walker walker, wits_vec3 from, wits_vec3 to)
{
    wits_path path = path_between(navmesh, walker, placed(level, from), placed(level, to));
    return path.status == WITS_PATH_COMPLETE && distance_between(path_end(path), placed(level, to)) < 0.45;
}

bool has_ground(const wits_navmesh* navmesh, const shapes* level, wits_walker walker, wits_vec3 point)
{
    const wits_navigation* navigation = wits_navmesh_navigation(navmesh);
    wits_hit hit;
    navigation->project(navigation->user, 0, &(wits_projection){walker, placed(level, point), 0.01f, 0.05f, 0.05f}, 1,
                        &hit);
    return hit.hit;
}
