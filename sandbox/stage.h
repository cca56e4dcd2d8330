// The stage: a scene's geometry, its navmesh, and the obstacles and links that can open, close and move.
#pragma once
#include "sandbox/cast.h"
#include "sandbox/sandbox.h"
#include "wits/adapters/level.h"

// A body, unless it or its agent says otherwise.
#define BODY_RADIUS 0.4f
#define BODY_HEIGHT 1.8f

// The nav filter that bodies slide by. It excludes nothing, since a filter only decides where an agent plans to go.
#define BODY_FILTER ((wits_name)1)

// An obstacle or an off-mesh link.
typedef struct fixture {
    sandbox_obstacle now;
    sandbox_obstacle written;
    wits_nav_link link; // Its id is zero for an obstacle.
    double crossing_time;
} fixture;

// What takes long to build, and so passes from one stage to the next when a reload leaves it as it was.
typedef struct ground {
    uint64_t fingerprint;
    wits_collider* collider;
    wits_navmesh* navmesh;
    uint32_t blocker_count;
} ground;

typedef struct stage {
    wits_level* level;
    wits_place place; // Of its geometry.
    char* level_path;
    char* cache_folder;
    wits_navmesh_desc settings;
    SANDBOX_LIST(wits_nav_size) sizes;
    bool sizes_given;
    SANDBOX_LIST(wits_nav_filter) filters;
    SANDBOX_LIST(wits_nav_volume) areas;
    SANDBOX_LIST(fixture) fixtures;
    cast fixture_names; // Each one's place in it is its place among the fixtures.
    SANDBOX_LIST(sandbox_landmark) landmarks;
    bool has_geometry;
    ground ground;
    // The features as the navmesh has them.
    SANDBOX_LIST(wits_nav_volume) volumes;
    SANDBOX_LIST(wits_nav_link) open_links;
} stage;

// The options of a scene that make its stage.
typedef struct stage_source {
    const wits_element *level, *boxes, *navmesh, *areas, *links, *obstacles;
} stage_source;

typedef struct reading reading;

// Notes its problems in the document. With `skip_level` it opens no file.
void stage_read(stage* stage, reading* r, const stage_source* source, bool skip_level);

// Says that a body of this size walks here, so that it gets its own polygons unless the scene lists its sizes.
bool stage_add_size(stage* stage, float radius, float height);

// A body of the first size.
wits_walker stage_walker(const stage* stage);

// The settings and sizes that its navmesh is built with.
wits_navmesh_desc stage_settings(const stage* stage);

// Builds the ground, or takes it from `previous` (which may be null) if that is the same. Notes its problems.
bool stage_build(stage* stage, struct stage* previous, const sandbox_desc* desc, const wits_jobs* jobs,
                 wits_document* document);

// Brings the ground up to date with the fixtures.
wits_result stage_update(stage* stage, const wits_jobs* jobs, wits_error* error);

fixture* stage_find(const stage* stage, const char* name);
bool fixture_has_changed(const fixture* fixture);

// Puts every fixture back as it was written, and gives one the state that it had in another stage or a save.
void stage_reset(stage* stage);
void stage_adopt(stage* stage, const sandbox_obstacle* state);

// What is wrong with a box, or null.
const char* box_fault(wits_box box);

void stage_free(stage* stage);
