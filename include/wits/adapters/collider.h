// Rays, sweeps and overlaps against a mesh and movable boxes. Link wits::runtime.
//
// Mere touching is not a hit: a ray ignores its first and last millimetre, and a shape its outer millimetre.
#pragma once
#include "wits/adapters/mesh.h"
#include "wits/backends.h"

typedef struct wits_collider wits_collider;

#define WITS_ALL_CHANNELS 0xffffffffu
#define WITS_MAX_BLOCKERS 1048576

/// A solid box that can move or be switched: a door, a crate, a pane of glass, a cloud of smoke.
typedef struct wits_blocker {
    wits_box box;
    uint32_t channels; ///< Bit n blocks channel n, and bit 31 every higher one too. Zero blocks nothing.
    uint32_t reserved;
    wits_entity entity; ///< Hits report it, and rays can ignore it. May be zero.
} wits_blocker;

WITS_API void wits_collider_destroy(wits_collider* collider);

/// The backend to give to wits_set_physics, or to call directly. It is thread-safe, and lives as long as the collider.
WITS_API const wits_physics* wits_collider_physics(const wits_collider* collider);

/// Adds, moves or switches the blocker with this `id`, which the caller picks below WITS_MAX_BLOCKERS.
/// Null removes it. Call it between steps.
WITS_API wits_result wits_collider_set_blocker(wits_collider* collider, uint32_t id, const wits_blocker* blocker,
                                               wits_error* error);

/// Finds the highest surface of the mesh or a piece from `up` above the point to `down` below it. Blockers do not
/// count.
WITS_API bool wits_collider_ground(const wits_collider* collider, wits_vec3 point, float up, float down, float* height);

typedef void wits_triangle_fn(void* user, const wits_vec3* corners);

/// For drawing: calls `visit` with the three corners of each triangle of the mesh, and then of each piece.
WITS_API void wits_collider_triangles(const wits_collider* collider, wits_triangle_fn* visit, void* user);
