// What each triangle of a level means to the navmesh builder.
#pragma once
#include "../common/boxes.h"
#include "../common/data.h"

enum {
    WITSI_FACE_WALKABLE = 1 << 0,
    WITSI_FACE_UNDERSIDE = 1 << 1, // It is level enough to walk on, but faces down.
    // Going up through the triangle enters or leaves a closed mesh.
    WITSI_FACE_ENTERS = 1 << 2,
    WITSI_FACE_LEAVES = 1 << 3,
};

// The cross product of a triangle's sides, whose length is twice its area.
static inline void witsi_triangle_normal(const wits_mesh* mesh, uint32_t triangle, double normal[3])
{
    const uint32_t* corners = &mesh->indices[3 * triangle];
    wits_vec3 a = mesh->vertices[corners[0]], b = mesh->vertices[corners[1]], c = mesh->vertices[corners[2]];
    double u[3] = {b.x - a.x, b.y - a.y, b.z - a.z}, v[3] = {c.x - a.x, c.y - a.y, c.z - a.z};
    normal[0] = u[1] * v[2] - u[2] * v[1];
    normal[1] = u[2] * v[0] - u[0] * v[2];
    normal[2] = u[0] * v[1] - u[1] * v[0];
}

// Sets each triangle's flags to WALKABLE, UNDERSIDE or none. Returns the walkable square metres, seen from above.
double witsi_classify_slopes(const wits_mesh* mesh, double slope_cosine, bool inside_out, uint8_t* faces);

// Whether the level is wound the wrong way round, as a change of handedness leaves it. `faces` are its slopes as wound.
bool witsi_is_inside_out(const wits_mesh* mesh, const uint8_t* faces, float headroom);

// Adds ENTERS and LEAVES to the triangles of closed meshes. Returns false when memory runs out.
bool witsi_mark_closed_meshes(const wits_mesh* mesh, bool inside_out, uint8_t* faces);
