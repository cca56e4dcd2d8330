// Picks random places in the part of a navmesh that is connected to one point.
#pragma once
#include "sandbox/list.h"
#include "wits/adapters/navmesh.h"

typedef struct ground_triangle {
    wits_vec3 corners[3];
    double surface; // Of this one and all before it.
} ground_triangle;

typedef SANDBOX_LIST(ground_triangle) ground_area;

// Lists the ground that a walker can reach from `point` and return from. Returns false if memory runs out.
bool ground_area_find(ground_area* area, const wits_navmesh* navmesh, wits_walker walker, wits_vec3 point);

// An evenly spread point of an area that is not empty. Advances `seed`.
wits_vec3 ground_area_pick(const ground_area* area, const wits_navmesh* navmesh, wits_walker walker, uint64_t* seed);
