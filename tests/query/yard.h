// A small host for the query tests, and shorthands for running queries.
//
// The yard is flat ground at y = 0, out to 20 m from the origin. A wall 3 m high stands on x from 3 to 4 and z from -2
// to 2. A moat on z from 6.25 to 8.25 cuts off the ground behind it.
#pragma once
#include "support/support.h"
#include "wits/backends.h"
#include "wits/query_capture.h"
#include "wits/query_types.h"

// Counts of what the host was asked, and the latest of each. Null for a host that threads share.
typedef struct yard_log {
    uint32_t rays, sweeps, overlaps, paths, projections, reachables;
    wits_ray ray;
    wits_sweep sweep;
    wits_trip trip;
} yard_log;

wits_physics yard_physics(yard_log* log);
wits_navigation yard_navigation(yard_log* log);
void use_yard(rig* r, yard_log* log);

bool yard_blocks(wits_vec3 from, wits_vec3 to);
bool yard_project(wits_vec3 point, float sideways, float up, float down, wits_vec3* ground);
// The length of the complete path, or -1. Its cost is twice that.
float yard_path_length(wits_vec3 from, wits_vec3 to);

float yard_distance(wits_vec3 a, wits_vec3 b);

// An agent with the vector keys `mark` and `goal`, the entity key `target`, the float key `reach` and no brain.
wits_entity add_querier(rig* r, wits_vec3 position);
wits_entity add_of_kind(rig* r, const char* kind, wits_vec3 position);
// Registers the context `spots`, which yields the vectors in its list `at`.
void register_spots(rig* r);

// Loads a query from its YAML under a new name, and returns a request for it.
wits_query_desc query_from(rig* r, const char* yaml, uint32_t run_mode);
wits_query_result run_now(rig* r, wits_entity querier, const wits_query_desc* desc);
// All that a query leaves, best first.
wits_query_result all_of(rig* r, wits_entity querier, const char* yaml);
// The last option that a query tries, as captured.
const wits_captured_option* captured(rig* r, wits_entity querier, const char* yaml);

void set_budget(rig* r, int32_t budget, int32_t quantum);

#define assert_at(actual, x, y, z) check_at((actual), (wits_vec3){(x), (y), (z)}, __FILE__, __LINE__)
void check_at(wits_vec3 actual, wits_vec3 expected, const char* file, int line);

// What the callback "note" has been given, each with its first item.
typedef struct reports {
    wits_query_result results[512];
    wits_query_item firsts[512];
    uint64_t steps[512];
    uint32_t count;
} reports;

void register_note(rig* r, reports* noted);
// Requests a run with that callback.
wits_request request_noted(rig* r, wits_entity querier, wits_query_desc desc);
