// One world's collider: the shared meshes of the level and its pieces, and that world's own blockers.
#pragma once
#include "../piece.h"
#include "blockers.h"
#include "bvh.h"

// A mesh as rays use it. It never changes.
typedef struct witsi_ray_mesh {
    atomic_uint users;
    witsi_bvh tree;
    uint64_t digest; // Of the mesh that it was built from.
    wits_box bounds;
    witsi_blockers solids;
} witsi_ray_mesh;

// Takes over the tree, even if it fails, and fits it. The result has one user, and is null when memory runs out.
witsi_ray_mesh* witsi_ray_mesh_over(witsi_bvh tree, uint64_t digest, const wits_box* solids, uint32_t solid_count);
void witsi_ray_mesh_release(witsi_ray_mesh* mesh);
void witsi_ray_mesh_write(const witsi_ray_mesh* mesh, witsi_blob_writer* writer);
// Null if the reader has a fault.
witsi_ray_mesh* witsi_ray_mesh_read(witsi_blob_reader* reader);
void witsi_ray_mesh_triangles(const witsi_ray_mesh* mesh, wits_triangle_fn* visit, void* user);

struct wits_collider {
    wits_physics physics;
    witsi_ray_mesh* mesh;
    witsi_piece_list pieces;  // Its instance owns the list.
    witsi_blockers blockers;  // From wits_collider_set_blocker.
    witsi_blockers obstacles; // From its instance.
};

// It becomes one of the mesh's users. Null when memory runs out.
wits_collider* witsi_collider_over(witsi_ray_mesh* mesh);
