// Embree as a game would use it, for baselines.
#include "bench.h"

#include <stdlib.h>
#include <string.h>

#include EMBREE_HEADER

struct bench_embree {
    RTCDevice device;
    RTCScene scene;
};

bench_embree* bench_embree_create(const wits_mesh* mesh)
{
    bench_embree* embree = bench_allocate(1, sizeof *embree);
    embree->device = rtcNewDevice("threads=1");
    embree->scene = rtcNewScene(embree->device);
    rtcSetSceneFlags(embree->scene, RTC_SCENE_FLAG_ROBUST);
    RTCGeometry geometry = rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    void* vertices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(wits_vec3),
                                             mesh->vertex_count);
    void* indices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(uint32_t[3]),
                                            mesh->triangle_count);
    if (vertices && indices) {
        memcpy(vertices, mesh->vertices, mesh->vertex_count * sizeof(wits_vec3));
        memcpy(indices, mesh->indices, mesh->triangle_count * sizeof(uint32_t[3]));
    }
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(embree->scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(embree->scene);
    if (rtcGetDeviceError(embree->device) != RTC_ERROR_NONE) {
        bench_fail("Embree could not build the baseline's scene");
    }
    return embree;
}

void bench_embree_destroy(bench_embree* embree)
{
    rtcReleaseScene(embree->scene);
    rtcReleaseDevice(embree->device);
    free(embree);
}

bool bench_embree_occluded(const bench_embree* embree, wits_vec3 from, wits_vec3 to)
{
    struct RTCRay ray = {from.x, from.y, from.z, 0, to.x - from.x, to.y - from.y, to.z - from.z, 0, 1, ~0u, 0, 0};
#if RTC_VERSION_MAJOR >= 4
    rtcOccluded1(embree->scene, &ray, NULL);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded1(embree->scene, &context, &ray);
#endif
    return ray.tfar < 0;
}
