// What the tests of levels, colliders and navmeshes share. Each helper fails the test with the adapter's own words.
#pragma once
#include "support/support.h"
#include "wits/adapters/embree.h"
#include "wits/adapters/level.h"
#include "wits/adapters/recast.h"
#include "wits/adapters/threads.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POINT(x, y, z) ((wits_vec3){x, y, z})
#define BOX(x0, y0, z0, x1, y1, z1) ((wits_box){{x0, y0, z0}, {x1, y1, z1}})
#define WALKER ((wits_walker){0.4f, 1.8f, 0})

// Where calls made in these macros put their cause.
extern wits_error latest_error;
#define assert_done(call) check_outcome((call), WITS_OK, "", __FILE__, __LINE__)
#define assert_refused(call, code, words) check_outcome((call), WITS_ERROR_##code, (words), __FILE__, __LINE__)
void check_outcome(wits_result result, wits_result expected, const char* words, const char* file, int line);

#define assert_point(actual, expected, tolerance) assert_near(distance_between((actual), (expected)), 0, (tolerance))
static inline double distance_between(wits_vec3 a, wits_vec3 b)
{
    return hypotf(hypotf(a.x - b.x, a.z - b.z), a.y - b.y);
}

wits_vec3 random_point_in(uint64_t* seed, wits_box box);

wits_level* level_of_boxes(const wits_box* boxes, uint32_t count);

// Writes a file in the build folder, and returns its path, which is valid until the next call.
const char* scratch_file(const char* name, const void* bytes, size_t size);
const char* scratch_text(const char* name, const char* text);

// A floor at height zero that reaches `half_side` from the origin, with boxes on it. `desc` may be null.
wits_navmesh* navmesh_of_yard(float half_side, const wits_box* boxes, uint32_t count, const wits_navmesh_desc* desc);
wits_navmesh_desc default_navmesh_desc(void);

// Also checks that `reachable` agrees.
wits_path path_between(const wits_navmesh* navmesh, wits_walker walker, wits_vec3 from, wits_vec3 to);
wits_vec3 path_end(wits_path path);
wits_hit walk_between(const wits_navmesh* navmesh, wits_walker walker, wits_vec3 from, wits_vec3 to);
buffer saved_navmesh(const wits_navmesh* navmesh);

bool is_blocked(const wits_collider* collider, wits_ray ray);

// Gives the altered bytes of a baked level, piece or navmesh the checksum that they would have been written with.
void reseal_level_file(void* bytes, size_t size);
