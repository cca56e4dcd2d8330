// Builds a collider from a mesh, with Embree 3 or 4. Link wits::embree.
#pragma once
#include "wits/adapters/collider.h"

/// Copies the mesh, which may be empty and blocks every channel. `error` may be null.
WITS_API wits_result wits_collider_create(const wits_mesh* mesh, wits_collider** collider, wits_error* error);
