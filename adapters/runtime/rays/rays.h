// Occlusion rays against the mesh. Their hints let most of them skip the BVH traversal.
#pragma once
#include "bvh.h"
#include "wits/backends.h"

// `mesh_tag` tells this mesh's hints from another's. Its two lowest bits are zero, to leave space for an outcome.
typedef void witsi_occludes_fn(const witsi_bvh* tree, uint64_t mesh_tag, const wits_ray* rays, uint32_t count,
                               uint8_t* blocked);

// witsi_mesh_occludes calls the AVX2 version if the processor supports it.
witsi_occludes_fn witsi_mesh_occludes, witsi_mesh_occludes_avx2;
