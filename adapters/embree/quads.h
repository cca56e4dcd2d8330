// Pairs of triangles that share an edge. They take two thirds of the room, and halve what Embree has to sort.
#pragma once
#include "../common/boxes.h"

// Vertices of the mesh. Each triangle is the edge and one of the tips, and one with no partner has its tip twice.
typedef struct witsi_quad {
    uint32_t edge[2], tips[2];
} witsi_quad;

// `quads` has room for as many as there are triangles. Returns how many it takes to hold them all.
uint32_t witsi_quads_find(const wits_mesh* mesh, witsi_quad* quads);

wits_box witsi_quad_bounds(const wits_mesh* mesh, const witsi_quad* quad);
