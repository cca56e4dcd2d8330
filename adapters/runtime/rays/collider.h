// What a builder needs to make a collider.
#pragma once
#include "bvh.h"
#include "wits/adapters/collider.h"

// Takes the tree, even if it fails.
wits_result witsi_collider_over(witsi_bvh tree, const wits_mesh* mesh, wits_collider** collider, wits_error* error);
