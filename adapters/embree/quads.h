// Pairs triangles that share an edge into quads, which take two thirds of the memory and halve what Embree has to sort.
#pragma once
#include "../common/boxes.h"

// Vertex indices. Each of the two triangles is the shared edge and one apex. An unpaired triangle has its apex twice.
typedef struct witsi_quad {
    uint32_t edge[2], apexes[2];
} witsi_quad;

// `quads` has room for as many as there are triangles. Returns how many it takes to hold them all.
uint32_t witsi_quads_find(const wits_mesh* mesh, witsi_quad* quads);

wits_box witsi_quad_bounds(const wits_mesh* mesh, const witsi_quad* quad);
