// Finds the triangles that can be walked on, and whether a level is wound the wrong way round.
#include "faces.h"

#include <math.h>

#define SAMPLES 256

double witsi_classify_slopes(const wits_mesh* mesh, double slope_cosine, bool inside_out, uint8_t* faces)
{
    double surface = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        double n[3];
        witsi_triangle_normal(mesh, i, n);
        faces[i] = 0;
        if (fabs(n[1]) > (slope_cosine - 1e-4) * sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2])) {
            // Both sides of a level that is inside out count, so that its parts that are wound rightly keep their
            // ground.
            faces[i] = n[1] > 0 || inside_out ? WITSI_FACE_WALKABLE : WITSI_FACE_UNDERSIDE;
        }
        surface += faces[i] == WITSI_FACE_WALKABLE ? fabs(n[1]) / 2 : 0;
    }
    return surface;
}

typedef struct face_sample {
    double x, y, z;
    bool underside, covered;
} face_sample;

static double area_from_above(const wits_mesh* mesh, uint32_t triangle)
{
    double normal[3];
    witsi_triangle_normal(mesh, triangle, normal);
    return fabs(normal[1]) / 2;
}

// Spreads points evenly over the level triangles of either side, and lists them by x.
static uint32_t take_samples(const wits_mesh* mesh, const uint8_t* faces, face_sample samples[SAMPLES])
{
    double total = 0, passed = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        total += faces[i] ? area_from_above(mesh, i) : 0;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        passed += faces[i] ? area_from_above(mesh, i) : 0;
        for (; count < SAMPLES && (count + 0.5) * total < passed * SAMPLES; count++) {
            const uint32_t* corners = &mesh->indices[3 * i];
            wits_vec3 a = mesh->vertices[corners[0]], b = mesh->vertices[corners[1]], c = mesh->vertices[corners[2]];
            uint64_t bits = witsi_digest_word(count, 0x5eed);
            double far = sqrt((double)(bits & 0xffff) / 0x10000), v = far * (double)(bits >> 48) / 0x10000, u = far - v;
            face_sample sample = {a.x + u * (b.x - a.x) + v * (c.x - a.x), a.y + u * (b.y - a.y) + v * (c.y - a.y),
                                  a.z + u * (b.z - a.z) + v * (c.z - a.z), faces[i] == WITSI_FACE_UNDERSIDE, false};
            uint32_t at = count;
            for (; at > 0 && samples[at - 1].x > sample.x; at--) {
                samples[at] = samples[at - 1];
            }
            samples[at] = sample;
        }
    }
    return count;
}

static bool is_just_above(const wits_mesh* mesh, uint32_t triangle, const face_sample* sample, float headroom)
{
    const uint32_t* corners = &mesh->indices[3 * triangle];
    wits_vec3 a = mesh->vertices[corners[0]], b = mesh->vertices[corners[1]], c = mesh->vertices[corners[2]];
    double normal[3], x = sample->x - a.x, z = sample->z - a.z;
    witsi_triangle_normal(mesh, triangle, normal);
    if (normal[1] == 0) {
        return false;
    }
    double u = (z * (c.x - a.x) - x * (c.z - a.z)) / normal[1], v = (x * (b.z - a.z) - z * (b.x - a.x)) / normal[1];
    double gap = a.y + u * (b.y - a.y) + v * (c.y - a.y) - sample->y;
    return u >= 0 && v >= 0 && u + v <= 1 && gap > 0.001 && gap < headroom;
}

// In a level that is wound rightly, most undersides with room above them are ceilings, and each has a floor below it.
// So there are not many more of them than there are floors with room above.
bool witsi_is_inside_out(const wits_mesh* mesh, const uint8_t* faces, float headroom)
{
    face_sample samples[SAMPLES];
    uint32_t count = take_samples(mesh, faces, samples), floors = 0, undersides = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        wits_box bounds = witsi_triangle_bounds(mesh, i);
        uint32_t first = 0;
        for (uint32_t step = SAMPLES / 2; step > 0; step /= 2) {
            first += first + step <= count && samples[first + step - 1].x < bounds.min.x ? step : 0;
        }
        for (face_sample* sample = samples + first; sample < samples + count && sample->x <= bounds.max.x; sample++) {
            sample->covered = sample->covered || (sample->z >= bounds.min.z && sample->z <= bounds.max.z &&
                                                  is_just_above(mesh, i, sample, headroom));
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        floors += !samples[i].covered && !samples[i].underside;
        undersides += !samples[i].covered && samples[i].underside;
    }
    return undersides > 2 * floors;
}
