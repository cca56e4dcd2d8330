// How much room a pack's triangles leave around a walk's segment, by separating axes.
#pragma once
#include "tree.h"

// One triangle relative to the segment's start, with the segment's own end.
typedef struct witsi_figure {
    wits_vec3 a, b, c, end, shape;
    float slack;
} witsi_figure;

static inline float witsi_along(wits_vec3 v, wits_vec3 axis)
{
    return witsi_product_plus(v.z, axis.z, witsi_product_plus(v.y, axis.y, v.x * axis.x));
}

static inline wits_vec3 witsi_step(wits_vec3 from, wits_vec3 to)
{
    return (wits_vec3){to.x - from.x, to.y - from.y, to.z - from.z};
}

static inline wits_vec3 witsi_square_to(wits_vec3 a, wits_vec3 b)
{
    return (wits_vec3){witsi_product_plus(a.y, b.z, -(a.z * b.y)), witsi_product_plus(a.z, b.x, -(a.x * b.z)),
                       witsi_product_plus(a.x, b.y, -(a.y * b.x))};
}

// The space between a triangle whose corners are at a, b and c on a line, and a segment from zero to `end`.
static inline float witsi_gap(float a, float b, float c, float end)
{
    return witsi_greater(witsi_lesser(a, witsi_lesser(b, c)) - witsi_greater(end, 0),
                         witsi_lesser(end, 0) - witsi_greater(a, witsi_greater(b, c)));
}

// Holds for any axis at all, so rounding in the choice of axis does no harm.
WITSI_IN_LANES float witsi_room_along(witsi_figure f, wits_vec3 axis)
{
    wits_vec3 size = {fabsf(axis.x), fabsf(axis.y), fabsf(axis.z)};
    float gap =
        witsi_gap(witsi_along(f.a, axis), witsi_along(f.b, axis), witsi_along(f.c, axis), witsi_along(f.end, axis));
    return witsi_product_plus(-f.slack, size.x + size.y + size.z, gap) / (witsi_along(f.shape, size) + 1e-20f);
}

WITSI_IN_LANES wits_vec3 witsi_lane_corner(const witsi_corners* corners, int corner, int lane)
{
    return (wits_vec3){corners->rows[corner][0][lane], corners->rows[corner][1][lane], corners->rows[corner][2][lane]};
}

static inline float witsi_spread(wits_vec3 v)
{
    return fabsf(v.x) + fabsf(v.y) + fabsf(v.z);
}

WITSI_IN_LANES witsi_figure witsi_lane_figure(const witsi_walk* walk, const witsi_corners* corners, int lane)
{
    witsi_figure f = {witsi_lane_corner(corners, 0, lane),
                      witsi_lane_corner(corners, 1, lane),
                      witsi_lane_corner(corners, 2, lane),
                      {walk->delta[0], walk->delta[1], walk->delta[2]},
                      {walk->shape[0], walk->shape[1], walk->shape[2]},
                      walk->slack};
    f.slack += 1e-6f * (witsi_spread(f.a) + witsi_spread(f.b) + witsi_spread(f.c));
    return f;
}

// Along the triangle's normal, upwards and to the side of the segment, which between them clear most triangles.
WITSI_IN_LANES float witsi_likely_room(witsi_figure f)
{
    float room = (witsi_gap(f.a.y, f.b.y, f.c.y, f.end.y) - f.slack) / f.shape.y;
    room = witsi_greater(room, witsi_room_along(f, (wits_vec3){f.end.z, 0, -f.end.x}));
    return witsi_greater(room, witsi_room_along(f, witsi_square_to(witsi_step(f.a, f.b), witsi_step(f.b, f.c))));
}

WITSI_IN_LANES float witsi_other_room(witsi_figure f)
{
    float room = (witsi_gap(f.a.x, f.b.x, f.c.x, f.end.x) - f.slack) / f.shape.x;
    room = witsi_greater(room, (witsi_gap(f.a.z, f.b.z, f.c.z, f.end.z) - f.slack) / f.shape.z);
    room = witsi_greater(room, witsi_room_along(f, witsi_square_to(witsi_step(f.a, f.b), f.end)));
    room = witsi_greater(room, witsi_room_along(f, witsi_square_to(witsi_step(f.b, f.c), f.end)));
    return witsi_greater(room, witsi_room_along(f, witsi_square_to(witsi_step(f.c, f.a), f.end)));
}

// For each triangle, a scale of the walk's shape that stays clear of it all the way. It is zero or less for any
// triangle that the segment itself could touch. Returns a bit for each that leaves no room for the walk's own scale.
static inline uint32_t witsi_pack_room(const witsi_walk* walk, const witsi_pack* pack, float room[restrict WITSI_LANES])
{
    float wanted[WITSI_LANES];
    witsi_corners corners;
    witsi_pack_open(pack, walk->from, &corners);
#pragma omp simd
    for (int lane = 0; lane < WITSI_LANES; lane++) {
        room[lane] = witsi_likely_room(witsi_lane_figure(walk, &corners, lane));
        wanted[lane] = walk->scale;
    }
    if (witsi_lanes_at_most(room, wanted) == 0) {
        return 0;
    }
#pragma omp simd
    for (int lane = 0; lane < WITSI_LANES; lane++) {
        room[lane] = witsi_greater(room[lane], witsi_other_room(witsi_lane_figure(walk, &corners, lane)));
    }
    return witsi_lanes_at_most(room, wanted);
}

// How plainly the line through the segment misses the triangle, and how much of that may be rounding.
WITSI_IN_LANES float witsi_lane_miss(const witsi_walk* walk, const witsi_corners* corners, int lane, float* rounding)
{
    wits_vec3 a = witsi_lane_corner(corners, 0, lane);
    wits_vec3 b = witsi_lane_corner(corners, 1, lane);
    wits_vec3 c = witsi_lane_corner(corners, 2, lane);
    wits_vec3 way = {walk->delta[0], walk->delta[1], walk->delta[2]}, past_a = witsi_square_to(way, a);
    float u = witsi_along(c, witsi_square_to(way, b)), v = -witsi_along(c, past_a), w = witsi_along(b, past_a);
    *rounding = 2e-6f * witsi_spread(way) * (witsi_along(a, a) + witsi_along(b, b) + witsi_along(c, c));
    return witsi_lesser(-witsi_lesser(u, witsi_lesser(v, w)), witsi_greater(u, witsi_greater(v, w)));
}

// A bit for each triangle that the line through the segment could pass through. This is far cheaper than their room.
static inline uint32_t witsi_pack_suspects(const witsi_walk* walk, const witsi_pack* pack)
{
    float miss[WITSI_LANES], rounding[WITSI_LANES];
    witsi_corners corners;
    witsi_pack_open(pack, walk->from, &corners);
#pragma omp simd
    for (int lane = 0; lane < WITSI_LANES; lane++) {
        miss[lane] = witsi_lane_miss(walk, &corners, lane, &rounding[lane]);
    }
    return witsi_lanes_at_most(miss, rounding);
}
