// How much room a pack's triangles leave around a walk's segment, by separating axes.
#pragma once
#include "tree.h"

// A loop over lanes only becomes vector instructions once all that it calls is inlined.
#if defined(__GNUC__)
#define WITSI_IN_LANES static inline __attribute__((always_inline))
#else
#define WITSI_IN_LANES static inline
#endif

// One triangle relative to the segment's start, with the segment's own end.
typedef struct witsi_figure {
    wits_vec3 a, b, c, end, shape;
    float slack;
} witsi_figure;

static inline float witsi_along(wits_vec3 v, wits_vec3 axis)
{
    return v.x * axis.x + v.y * axis.y + v.z * axis.z;
}

static inline wits_vec3 witsi_step(wits_vec3 from, wits_vec3 to)
{
    return (wits_vec3){to.x - from.x, to.y - from.y, to.z - from.z};
}

static inline wits_vec3 witsi_square_to(wits_vec3 a, wits_vec3 b)
{
    return (wits_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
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
    return (gap - f.slack * (size.x + size.y + size.z)) / (witsi_along(f.shape, size) + 1e-20f);
}

static inline wits_vec3 witsi_lane_corner(const float rows[3][WITSI_LANES], int lane, const float from[3])
{
    return (wits_vec3){rows[0][lane] - from[0], rows[1][lane] - from[1], rows[2][lane] - from[2]};
}

static inline float witsi_spread(wits_vec3 v)
{
    return fabsf(v.x) + fabsf(v.y) + fabsf(v.z);
}

WITSI_IN_LANES float witsi_lane_room(const witsi_walk* walk, const witsi_pack* pack, int lane)
{
    witsi_figure f = {
        witsi_lane_corner(pack->corners[0], lane, walk->from), witsi_lane_corner(pack->corners[1], lane, walk->from),
        witsi_lane_corner(pack->corners[2], lane, walk->from), {walk->delta[0], walk->delta[1], walk->delta[2]},
        {walk->shape[0], walk->shape[1], walk->shape[2]},      walk->slack};
    f.slack += 1e-6f * (witsi_spread(f.a) + witsi_spread(f.b) + witsi_spread(f.c));
    wits_vec3 ab = witsi_step(f.a, f.b), bc = witsi_step(f.b, f.c), ca = witsi_step(f.c, f.a);
    float room = (witsi_gap(f.a.x, f.b.x, f.c.x, f.end.x) - f.slack) / f.shape.x;
    room = witsi_greater(room, (witsi_gap(f.a.y, f.b.y, f.c.y, f.end.y) - f.slack) / f.shape.y);
    room = witsi_greater(room, (witsi_gap(f.a.z, f.b.z, f.c.z, f.end.z) - f.slack) / f.shape.z);
    room = witsi_greater(room, witsi_room_along(f, witsi_square_to(ab, bc)));
    room = witsi_greater(room, witsi_room_along(f, witsi_square_to(ab, f.end)));
    room = witsi_greater(room, witsi_room_along(f, witsi_square_to(bc, f.end)));
    return witsi_greater(room, witsi_room_along(f, witsi_square_to(ca, f.end)));
}

WITSI_IN_LANES bool witsi_lane_is_suspect(const witsi_walk* walk, const witsi_pack* pack, int lane)
{
    wits_vec3 a = witsi_lane_corner(pack->corners[0], lane, walk->from);
    wits_vec3 b = witsi_lane_corner(pack->corners[1], lane, walk->from);
    wits_vec3 c = witsi_lane_corner(pack->corners[2], lane, walk->from);
    wits_vec3 way = {walk->delta[0], walk->delta[1], walk->delta[2]}, past_a = witsi_square_to(way, a);
    float u = witsi_along(c, witsi_square_to(way, b)), v = -witsi_along(c, past_a), w = witsi_along(b, past_a);
    float rounding = 2e-6f * witsi_spread(way) * (witsi_along(a, a) + witsi_along(b, b) + witsi_along(c, c));
    return witsi_lesser(-witsi_lesser(u, witsi_lesser(v, w)), witsi_greater(u, witsi_greater(v, w))) <= rounding;
}

// For each triangle, a scale of the walk's shape that stays clear of it all the way. It is zero or less for any
// triangle that the segment itself could touch. Returns a bit for each that leaves no room for the walk's own scale.
static inline uint32_t witsi_pack_room(const witsi_walk* walk, const witsi_pack* pack, float room[restrict WITSI_LANES])
{
    uint32_t tight = 0;
#pragma omp simd reduction(| : tight)
    for (int lane = 0; lane < WITSI_LANES; lane++) {
        room[lane] = witsi_lane_room(walk, pack, lane);
        tight |= witsi_lane_bit(lane, room[lane] <= walk->scale);
    }
    return tight;
}

// A bit for each triangle that the line through the segment could pass through. This is far cheaper than their room.
static inline uint32_t witsi_pack_suspects(const witsi_walk* walk, const witsi_pack* pack)
{
    uint32_t suspects = 0;
#pragma omp simd reduction(| : suspects)
    for (int lane = 0; lane < WITSI_LANES; lane++) {
        suspects |= witsi_lane_bit(lane, witsi_lane_is_suspect(walk, pack, lane));
    }
    return suspects;
}
