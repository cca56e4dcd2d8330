// Builds a collider, or a piece of a level, from a mesh, with Embree 3 or 4. Link wits::embree.
#pragma once
#include "wits/adapters/runtime.h"

/// Copies the mesh, which may be empty and blocks every channel. `error` may be null.
WITS_API wits_result wits_collider_create(const wits_mesh* mesh, wits_collider** collider, wits_error* error);

/// Copies the mesh, which lies where it will in the level. `name` stands for the piece in saves, and must not be zero.
WITS_API wits_result wits_piece_create(wits_name name, const wits_mesh* mesh, wits_piece** piece, wits_error* error);
