#include "instances.h"

#include "adapters/common/data.h"

wits_instance* instance_of(const wits_mesh* mesh, const wits_navmesh_desc* desc)
{
    wits_collider* collider;
    wits_navmesh* navmesh;
    wits_instance* instance;
    assert_done(wits_collider_create(mesh, &collider, &latest_error));
    assert_done(wits_navmesh_create(mesh, desc, &navmesh, &latest_error));
    assert_done(wits_instance_create(collider, navmesh, &instance, &latest_error));
    return instance;
}

wits_instance* instance_of_yard(float half_side, const wits_box* boxes, uint32_t count, const wits_navmesh_desc* desc)
{
    wits_level* level = level_of_boxes(boxes, count);
    assert_done(wits_level_add_box(level, BOX(-half_side, -1, -half_side, half_side, 0, half_side), &latest_error));
    wits_instance* instance = instance_of(wits_level_mesh(level), desc);
    wits_level_destroy(level);
    return instance;
}

wits_piece* piece_of_box(wits_name name, wits_box box)
{
    wits_level* level = level_of_boxes(&box, 1);
    wits_piece* piece;
    assert_done(wits_piece_create(name, wits_level_mesh(level), &piece, &latest_error));
    wits_level_destroy(level);
    return piece;
}

wits_instance* rebaked_instance(wits_instance* instance)
{
    buffer bytes = {0};
    assert_done(wits_instance_bake(instance, buffer_write, &bytes, &latest_error));
    wits_instance_destroy(instance);
    assert_done(wits_instance_load(bytes.bytes, bytes.size, &instance, &latest_error));
    buffer_free(&bytes);
    return instance;
}

wits_piece* rebaked_piece(wits_piece* piece)
{
    buffer bytes = {0};
    assert_done(wits_piece_bake(piece, buffer_write, &bytes, &latest_error));
    wits_piece_release(piece);
    assert_done(wits_piece_load(bytes.bytes, bytes.size, &piece, &latest_error));
    buffer_free(&bytes);
    return piece;
}

wits_obstacle solid(uint32_t id, wits_prism shape)
{
    return (wits_obstacle){.id = id, .channels = WITS_ALL_CHANNELS, .blocks_walking = true, .shape = shape};
}

void set_obstacle(wits_instance* instance, wits_obstacle obstacle)
{
    assert_done(wits_instance_set_obstacles(instance, &obstacle, 1, &latest_error));
}

wits_prism random_prism(uint64_t* seed, wits_box within)
{
    wits_vec3 at = random_point_in(seed, within);
    float width = random_between(seed, 0.05f, 3), depth = random_between(seed, 0.05f, 1.5f);
    switch (random_below(seed, 3)) {
    case 0:
        return wits_prism_box(BOX(at.x - width, at.y, at.z - depth, at.x + width, at.y + 2, at.z + depth),
                              random_between(seed, 0, 360));
    case 1:
        return wits_prism_cylinder(at, depth, 2);
    default:
        return wits_prism_points((wits_vec3[]){at, {at.x + width, at.y, at.z - 1}, {at.x + 1, at.y, at.z + depth}}, 3,
                                 2);
    }
}

uint32_t status_between(const wits_instance* instance, wits_vec3 from, wits_vec3 to)
{
    return path_between(wits_instance_navmesh(instance), WALKER, from, to).status;
}

bool sees_between(const wits_instance* instance, wits_vec3 from, wits_vec3 to)
{
    wits_ray ray = {.from = {from.x, from.y + 1.5f, from.z}, .to = {to.x, to.y + 1.5f, to.z}};
    return !is_blocked(wits_instance_collider(instance), ray);
}

uint64_t answers_of(const wits_instance* instance, wits_box within)
{
    const wits_navmesh* navmesh = wits_instance_navmesh(instance);
    uint64_t hash = 0, seed = 1;
    wits_nav_polygon polygon;
    for (uint32_t i = 0; wits_navmesh_polygon(navmesh, WALKER, i, &polygon); i++) {
        hash = witsi_digest(hash, &polygon, sizeof polygon);
    }
    for (uint32_t i = 0; i < 40; i++) {
        wits_vec3 from = {0}, to = random_point_in(&seed, within);
        wits_navmesh_random_point(navmesh, WALKER, true, &seed, &from);
        wits_path path = path_between(navmesh, WALKER, from, to);
        hash = witsi_digest(hash + path.status, path.points, path.point_count * sizeof *path.points);
        hash = witsi_digest(hash + sees_between(instance, from, to), &path.cost, sizeof path.cost);
        wits_vec3 eye = {to.x, to.y + 5, to.z};
        float ground = -1;
        wits_collider_ground(wits_instance_collider(instance), eye, 0, 10, &ground);
        hash = witsi_digest(hash, &ground, sizeof ground);
    }
    return hash;
}
