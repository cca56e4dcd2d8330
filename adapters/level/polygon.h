// Faces of more than three corners, which may be concave. `corners` and `triangles` are indices into `points`.
#pragma once
#include "formats.h"

typedef WITSI_LIST(uint32_t) witsi_indices;

// Whether the triangles have the face's area, and all face its way.
bool witsi_polygon_is_covered(const float (*points)[3], const uint32_t* corners, uint32_t count,
                              const uint32_t* triangles, uint32_t triangle_count);

// Appends the face's triangles. Returns false when memory runs out.
bool witsi_polygon_split(const float (*points)[3], const uint32_t* corners, uint32_t count, witsi_indices* triangles);
