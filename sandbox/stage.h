// The stage: a scene's geometry, its navmesh, and the obstacles, links, areas and pieces that can change.
#pragma once
#include "sandbox/cast.h"
#include "sandbox/sandbox.h"
#include "wits/adapters/level.h"

// A body, unless it or its agent says otherwise.
#define BODY_RADIUS 0.4f
#define BODY_HEIGHT 1.8f

// The nav filter that bodies slide by. It excludes nothing, since a filter only decides where an agent plans to go.
#define BODY_FILTER ((wits_name)1)

enum { FIXTURE_OBSTACLE, FIXTURE_LINK, FIXTURE_AREA, FIXTURE_PIECE };

// Geometry from a file or from boxes, or else the bytes of a baked file.
typedef struct geometry {
    wits_level* level;
    sandbox_text baked;
    char* path;
} geometry;

// A part of the stage that can change during a run. A piece is `open` while it is absent.
typedef struct fixture {
    uint32_t kind;
    wits_place place;
    sandbox_obstacle now;
    sandbox_obstacle written;
    wits_name area;
    wits_nav_link link; // Its id is zero unless it is a link.
    double crossing_time;
    geometry piece;
} fixture;

typedef SANDBOX_LIST(wits_piece*) piece_list;

// What takes long to build, and so passes from one stage to the next when a reload leaves it as it was.
typedef struct ground {
    uint64_t fingerprint;
    wits_instance* instance;
    wits_collider* collider; // The instance's.
    wits_navmesh* navmesh;   // Likewise.
    piece_list pieces;       // In the order of the stage's.
    wits_level* drawn;       // The whole geometry, where the stage's own is not that.
    uint32_t piece_changes;  // How often a piece has come or gone.
} ground;

typedef struct stage {
    geometry geometry;
    bool is_baked;
    wits_place place; // Of its geometry.
    char* cache_folder;
    wits_navmesh_desc settings;
    SANDBOX_LIST(wits_nav_size) sizes;
    bool sizes_given;
    SANDBOX_LIST(wits_nav_filter) filters;
    SANDBOX_LIST(fixture) fixtures; // In the order of their kinds.
    cast fixture_names;             // Each one's place in it is its place among the fixtures.
    SANDBOX_LIST(sandbox_landmark) landmarks;
    bool has_geometry;
    ground ground;
    SANDBOX_LIST(wits_box) changes; // Where the latest stage_update changed the navmesh.
    SANDBOX_LIST(wits_nav_link) open_links;
} stage;

// The options of a scene that make its stage.
typedef struct stage_source {
    const wits_element *level, *boxes, *navmesh, *areas, *links, *obstacles, *pieces;
} stage_source;

typedef struct reading reading;

// Notes its problems in the document. With `skip_level` it opens no file.
void stage_read(stage* stage, reading* r, const stage_source* source, bool skip_level);

// Says that a body of this size walks here, so that it gets its own polygons unless the scene lists its sizes.
bool stage_add_size(stage* stage, float radius, float height);

// Parts of stage_read.
void stage_read_geometry(stage* stage, reading* r, const stage_source* source, bool skip_level);
void stage_read_pieces(stage* stage, reading* r, const wits_element* list, bool skip_level);
// Takes the fixture, and frees its geometry if that fails.
void stage_add_fixture(stage* stage, reading* r, const wits_element* element, const wits_element* name, fixture f);
// A copy of the path that a scalar names, or null with an error.
char* read_path(reading* r, const wits_element* element);
void geometry_free(geometry* g);

// The options that give an obstacle or an area its shape.
typedef struct shape_options {
    wits_vec3 min, max, position;
    float yaw, radius, height;
    const wits_element* points;
} shape_options;

#define SHAPE_ROW(outer, field, option_type)                                                                           \
    .name = #field, .type = WITS_OPTION_##option_type, .offset = offsetof(outer, shape.field)
// clang-format off
#define SHAPE_ROWS(outer) \
    {SHAPE_ROW(outer, min, VECTOR), .help = "A box's lowest corner"}, \
    {SHAPE_ROW(outer, max, VECTOR), .help = "A box's highest corner"}, \
    {SHAPE_ROW(outer, yaw, FLOAT), .unit = "deg", .help = "Turns a box about its centre"}, \
    {SHAPE_ROW(outer, position, VECTOR), .help = "Where a cylinder stands"}, \
    {SHAPE_ROW(outer, radius, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "m", .help = "A cylinder's radius"}, \
    {SHAPE_ROW(outer, points, ELEMENT), .help = "The corners of a convex outline on the ground, in order"}, \
    {SHAPE_ROW(outer, height, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "m", \
     .help = "How far a cylinder or an outline reaches up"}
// clang-format on

// Makes the one shape that the element's options give, or notes what is wrong with them.
bool read_shape(reading* r, const wits_element* element, const shape_options* options, wits_prism* shape);
bool check_shape(reading* r, const wits_element* element, const wits_prism* shape);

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
// Whether it has obstacles, links or areas, which then take the place of a baked level's own.
bool stage_has_features(const stage* stage);
bool fixture_has_changed(const fixture* fixture);

// Puts every fixture back as it was written, and gives one the state that it had in another stage or a save.
void stage_reset(stage* stage);
void stage_adopt(stage* stage, const sandbox_obstacle* state);

// What is wrong with a box, or null.
const char* box_fault(wits_box box);

void stage_free(stage* stage);
