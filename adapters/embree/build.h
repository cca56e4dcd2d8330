// Building the hierarchy that rays walk.
#pragma once
#include "../runtime/rays/bvh.h"

wits_result witsi_bvh_build(witsi_bvh* tree, const wits_mesh* mesh, wits_error* error);
