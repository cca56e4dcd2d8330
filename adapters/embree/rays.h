// Occlusion rays against the mesh, and the hints that spare most of them a walk through the tree.
#pragma once
#include "tree.h"
#include "wits/backends.h"

// `stamp` tells this mesh's hints from any other's. Its two lowest bits are zero.
typedef void witsi_occludes_fn(const witsi_bvh* tree, uint64_t stamp, const wits_ray* rays, uint32_t count,
                               uint8_t* blocked);

// The first calls the second where it can.
witsi_occludes_fn witsi_mesh_occludes, witsi_mesh_occludes_avx2;
