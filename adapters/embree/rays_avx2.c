// The same rays, compiled for eight lanes at once.
#include "stream.h"

void witsi_mesh_occludes_avx2(const witsi_bvh* tree, uint64_t stamp, const wits_ray* rays, uint32_t count,
                              uint8_t* blocked)
{
    trace_batch(tree, stamp, rays, count, blocked);
}
