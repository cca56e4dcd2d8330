#include "stream.h"

void witsi_mesh_occludes(const witsi_bvh* tree, uint64_t mesh_tag, const wits_ray* rays, uint32_t count,
                         uint8_t* blocked)
{
#ifdef WITSI_HAS_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        witsi_mesh_occludes_avx2(tree, mesh_tag, rays, count, blocked);
        return;
    }
#endif
    trace_batch(tree, mesh_tag, rays, count, blocked);
}
