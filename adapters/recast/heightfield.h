// A tile's geometry, sampled in columns. It is the first half of building a tile:
//
// 1. rasterize.c clips each triangle to the columns that it touches. Each piece is a fragment.
// 2. spans.c merges a column's fragments into spans, and links those that a walker can step between.
// 3. erode.c measures how far each span is from the nearest wall or ledge, and keeps those that a walker fits on.
//
// This is Recast's method, with two differences. Heights are floats and links are indices, so no height or number of
// floors is too great. And a fragment remembers where in its column it lies, so walls are where the level has them,
// not where the cells end.
//
// x and z are in cells from the corner of the field, which reaches border_cells beyond the tile. Heights are the
// world's, in metres.
#pragma once
#include "faces.h"
#include "tile_grid.h"

// Heights that differ by less than this are the same, in metres.
#define WITSI_HEIGHT_TOLERANCE 0.005f
#define WITSI_DEGREES_PER_RADIAN 57.29578f
#define WITSI_FRAGMENT_POINTS 4
#define WITSI_OBSTACLE_POINTS 8

// Ground that is cut off and has fewer square metres than this is left out.
static inline float witsi_smallest_island(const witsi_tile_config* config)
{
    return witsi_minf(0.2f, 1.25f * config->radius * config->radius);
}

// Directions are -X, +Z, +X and -Z. A cell's side `d` runs from its corner `d` to the next.
static inline int32_t witsi_step_x(uint32_t direction)
{
    return (direction == 2) - (direction == 0);
}

static inline int32_t witsi_step_z(uint32_t direction)
{
    return (direction == 1) - (direction == 3);
}

typedef struct witsi_vec2 {
    float x, z;
} witsi_vec2;

typedef struct witsi_fragment {
    float low, high;
    float middle; // The height of its plane at the column's centre.
    uint32_t column;
    uint8_t points[WITSI_FRAGMENT_POINTS][2]; // Its outermost corners, in 255ths of the cell.
    uint8_t face;                             // WITSI_FACE_ flags. ENTERS and LEAVES only if it covers the centre.
    uint8_t degrees;                          // Its slope, for a survey to report.
} witsi_fragment;

typedef enum witsi_span_state {
    WITSI_SPAN_KEPT,
    WITSI_SPAN_ERODED, // It is ground, but too near a wall or a ledge.
    WITSI_SPAN_UNWALKABLE,
    WITSI_SPAN_INSIDE,
} witsi_span_state;

// The top of some fragments that has a walker's height free above it.
typedef struct witsi_span {
    float y;     // At the column's centre.
    float foot;  // The top of its highest walkable fragment, which a step starts from.
    float entry; // The height that a step onto it must reach.
    float ceiling;
    uint32_t next[4];  // The span that a step in each direction leads to, or WITSI_NONE.
    uint32_t obstacle; // The nearest one, or WITSI_NONE if none is near.
    float clearance;   // The squared distance from its centre to that obstacle.
    uint16_t x, z;
    uint8_t state;
    bool is_bridged; // It is ground only because a walker steps over it.
} witsi_span;

// The outermost points of a wall or a ledge within one column.
typedef struct witsi_obstacle {
    witsi_vec2 points[WITSI_OBSTACLE_POINTS];
    uint32_t count;
    uint32_t span, direction; // The step that it prevents.
    bool is_wall;
} witsi_obstacle;

typedef struct witsi_heightfield {
    const witsi_tile_config* config;
    int32_t side;
    double origin_x, origin_z; // Of its corner, in cells from the world's origin.
    // Both are in order of column and then height. The two tables give each column's first, and then the total.
    WITSI_LIST(witsi_fragment) fragments;
    WITSI_LIST(witsi_span) spans;
    uint32_t *first_fragment, *first_span;
    WITSI_LIST(witsi_obstacle) obstacles;
} witsi_heightfield;

// These return false when memory runs out. The first takes the three steps for one of a grid's tiles; call
// witsi_heightfield_free even if it fails.
bool witsi_heightfield_build(witsi_heightfield* field, const wits_mesh* mesh, const uint8_t* faces,
                             const witsi_tile_grid* grid, uint32_t tile_index);
bool witsi_rasterize(witsi_heightfield* field, const wits_mesh* mesh, const uint8_t* faces, const uint32_t* items,
                     uint32_t item_count);
bool witsi_erode(witsi_heightfield* field);
void witsi_heightfield_free(witsi_heightfield* field);

static inline uint32_t witsi_column_at(const witsi_heightfield* field, int32_t x, int32_t z)
{
    return x >= 0 && z >= 0 && x < field->side && z < field->side ? (uint32_t)(z * field->side + x) : WITSI_NONE;
}

static inline witsi_vec2 witsi_fragment_point(const witsi_fragment* fragment, uint32_t index, int32_t x, int32_t z)
{
    return (witsi_vec2){(float)x + (float)fragment->points[index][0] / 255,
                        (float)z + (float)fragment->points[index][1] / 255};
}

// Whether a fragment is in the way of a walker who stands on the span.
static inline bool witsi_is_in_the_way(const witsi_tile_config* config, const witsi_fragment* fragment,
                                       const witsi_span* span)
{
    return fragment->high > span->foot + config->climb + WITSI_HEIGHT_TOLERANCE &&
           fragment->low < span->y + config->height - WITSI_HEIGHT_TOLERANCE;
}

// Whether both spans of neighbouring columns are ground, and a walker fits over the step between them.
static inline bool witsi_can_step(const witsi_tile_config* config, const witsi_span* a, const witsi_span* b,
                                  float climb)
{
    float step = climb + WITSI_HEIGHT_TOLERANCE;
    return a->state <= WITSI_SPAN_ERODED && b->state <= WITSI_SPAN_ERODED && b->entry - a->foot <= step &&
           a->entry - b->foot <= step &&
           witsi_minf(a->ceiling, b->ceiling) - witsi_maxf(a->y, b->y) >= config->height - WITSI_HEIGHT_TOLERANCE;
}

static inline uint32_t witsi_span_next(const witsi_heightfield* field, uint32_t span, uint32_t direction)
{
    return span == WITSI_NONE ? WITSI_NONE : field->spans.items[span].next[direction % 4];
}

static inline bool witsi_is_kept(const witsi_heightfield* field, uint32_t span)
{
    return span != WITSI_NONE && field->spans.items[span].state == WITSI_SPAN_KEPT;
}

static inline wits_vec3 witsi_field_to_world(const witsi_heightfield* field, witsi_vec2 point, float y)
{
    return (wits_vec3){(float)((field->origin_x + point.x) * field->config->cell), y,
                       (float)((field->origin_z + point.z) * field->config->cell)};
}

// Steps from a span along a straight line to the column that holds `to`, or as far as its links lead.
uint32_t witsi_span_towards(const witsi_heightfield* field, uint32_t span, witsi_vec2 to);

// The height of the ground at a point in or near the span's column.
float witsi_span_height(const witsi_heightfield* field, uint32_t span, witsi_vec2 point);

// The obstacle's nearest point, and its squared distance.
float witsi_obstacle_nearest(const witsi_obstacle* obstacle, witsi_vec2 from, witsi_vec2* nearest);
