// What the tests of instances share.
#pragma once
#include "geometry.h"

// `desc` may be null.
wits_instance* instance_of(const wits_mesh* mesh, const wits_navmesh_desc* desc);
// A floor at height zero that reaches `half_side` from the origin, with boxes on it.
wits_instance* instance_of_yard(float half_side, const wits_box* boxes, uint32_t count, const wits_navmesh_desc* desc);
wits_piece* piece_of_box(wits_name name, wits_box box);

// Through the bytes of a baked file. Each lets go of what it is given.
wits_instance* rebaked_instance(wits_instance* instance);
wits_piece* rebaked_piece(wits_piece* piece);

// An obstacle that blocks everything.
wits_obstacle solid(uint32_t id, wits_prism shape);
void set_obstacle(wits_instance* instance, wits_obstacle obstacle);
// A turned box, a cylinder or a triangle, on the ground inside `within`.
wits_prism random_prism(uint64_t* seed, wits_box within);

uint32_t status_between(const wits_instance* instance, wits_vec3 from, wits_vec3 to);
// Looks from eye to eye.
bool sees_between(const wits_instance* instance, wits_vec3 from, wits_vec3 to);

// A hash of the polygons, and of seeded points, paths and rays within the box.
uint64_t answers_of(const wits_instance* instance, wits_box within);
