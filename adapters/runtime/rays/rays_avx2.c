// The same rays, compiled for eight lanes at once.
#include "stream.h"

void witsi_mesh_occludes_avx2(const witsi_bvh* tree, uint64_t mesh_tag, const wits_ray* rays, uint32_t count,
                              uint8_t* blocked)
{
    trace_batch(tree, mesh_tag, rays, count, blocked);
}
