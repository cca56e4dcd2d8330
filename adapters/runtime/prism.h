// A prism's outline as half-planes, which is how both the navmesh and rays use it.
#pragma once
#include "wits/adapters/prism.h"

// One for each side, and at most one for each 2.8 degrees that the outline turns at its corners.
#define WITSI_MAX_PLANES (WITS_MAX_PRISM_POINTS + 128)

// An upright plane. A point is inside it if x * point.x + z * point.z <= offset.
typedef struct witsi_plane {
    double x, z, offset;
    uint32_t rank; // Zero for a side, and higher for each finer bevel of a corner.
} witsi_plane;

typedef struct witsi_outline {
    uint32_t count, highest_rank;
    witsi_plane planes[WITSI_MAX_PLANES]; // In order round the outline.
} witsi_outline;

// Encloses all points within `grow` of a valid prism, and none that is more than `tolerance` further out.
void witsi_prism_outline(const wits_prism* prism, float grow, float tolerance, witsi_outline* outline);

// Where a plane meets the one before it, in an outline of `prism` that was not grown.
wits_prism_point witsi_outline_corner(const witsi_outline* outline, uint32_t index, const wits_prism* prism);

static inline double witsi_plane_distance(const witsi_plane* plane, wits_vec3 point)
{
    return plane->x * point.x + plane->z * point.z - plane->offset;
}

// Equal for equal prisms, whatever their unused points hold.
uint64_t witsi_prism_digest(const wits_prism* prism);
