// Shape casts. Boxes use the separating axis test. Spheres and capsules use conservative advancement: their distance to
// a triangle is convex over the cast, so a Newton step never passes the first contact.
#include "contact.h"

#include <stdlib.h>

#define MAX_ADVANCES 48
#define CLOSE_ENOUGH 1e-5
// Metres by which the flat sides of a round prism may stand out.
#define ROUND_TOLERANCE 0.002f

static const witsi_dvec3 world_axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static witsi_dvec3 add_scaled(witsi_dvec3 a, witsi_dvec3 b, double times)
{
    return (witsi_dvec3){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

static double clamped(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

static float without_skin(float size)
{
    return (float)(size > WITSI_SKIN ? clamped(size - WITSI_SKIN, 0, 2 * WITS_MAX_COORDINATE) : 0);
}

witsi_shape_cast witsi_shape_cast_of(const wits_sweep* sweep, wits_vec3 to)
{
    witsi_shape_cast cast = {.from = sweep->from, .to = to, .shape = sweep->shape};
    wits_vec3 size = {without_skin(sweep->extent.x), without_skin(sweep->extent.y), without_skin(sweep->extent.z)};
    if (sweep->shape == WITS_SHAPE_BOX) {
        cast.extent = size;
    } else if (sweep->shape == WITS_SHAPE_SPHERE || sweep->shape == WITS_SHAPE_CAPSULE) {
        cast.extent =
            (wits_vec3){size.x, sweep->shape == WITS_SHAPE_CAPSULE ? witsi_maxf(size.x, size.y) : size.x, size.x};
        cast.radius = size.x;
        cast.half_segment = (double)cast.extent.y - size.x;
    }
    if (cast.extent.x == 0 && cast.extent.y == 0 && cast.extent.z == 0) {
        cast.shape = WITS_SHAPE_LINE;
    }
    return cast;
}

typedef struct interval {
    double enter, leave;
} interval;

// Clips the interval to the times at which a point that starts at zero and moves by `speed` lies from `low` to `high`.
static void clip_interval(interval* overlap, double low, double high, double speed)
{
    if (speed != 0) {
        overlap->enter = fmax(overlap->enter, (speed > 0 ? low : high) / speed);
        overlap->leave = fmin(overlap->leave, (speed > 0 ? high : low) / speed);
    } else if (low > 0 || high < 0) {
        overlap->enter = WITSI_MISS;
    }
}

static void clip_by_axis(interval* overlap, const witsi_shape_cast* cast, const witsi_dvec3 corners[3],
                         witsi_dvec3 axis)
{
    double a = witsi_dvec3_dot(corners[0], axis), b = witsi_dvec3_dot(corners[1], axis);
    double c = witsi_dvec3_dot(corners[2], axis);
    double extent = fabs(axis.x) * cast->extent.x + fabs(axis.y) * cast->extent.y + fabs(axis.z) * cast->extent.z;
    clip_interval(overlap, fmin(a, fmin(b, c)) - extent, fmax(a, fmax(b, c)) + extent,
                  witsi_dvec3_dot(witsi_dvec3_from(cast->to, cast->from), axis));
}

static witsi_dvec3 normal_of(const witsi_dvec3 corners[3])
{
    return witsi_dvec3_cross(add_scaled(corners[1], corners[0], -1), add_scaled(corners[2], corners[0], -1));
}

static double cast_box(const witsi_shape_cast* cast, const witsi_dvec3 corners[3])
{
    interval overlap = {0, 1};
    clip_by_axis(&overlap, cast, corners, normal_of(corners));
    for (int i = 0; i < 3 && overlap.enter <= overlap.leave; i++) {
        clip_by_axis(&overlap, cast, corners, world_axes[i]);
        for (int k = 0; k < 3; k++) {
            witsi_dvec3 edge = add_scaled(corners[(k + 1) % 3], corners[k], -1);
            clip_by_axis(&overlap, cast, corners, witsi_dvec3_cross(edge, world_axes[i]));
        }
    }
    return overlap.enter <= overlap.leave ? overlap.enter : WITSI_MISS;
}

static void keep_shorter(witsi_dvec3* gap, witsi_dvec3 other)
{
    *gap = witsi_dvec3_dot(other, other) < witsi_dvec3_dot(*gap, *gap) ? other : *gap;
}

// The shortest vector from the upright segment about the origin to the edge from `a` to `b`.
static witsi_dvec3 gap_to_edge(witsi_dvec3 a, witsi_dvec3 b, double half)
{
    witsi_dvec3 edge = add_scaled(b, a, -1);
    double level = edge.x * edge.x + edge.z * edge.z, squared = witsi_dvec3_dot(edge, edge);
    double t = level > 0 ? clamped(-(a.x * edge.x + a.z * edge.z) / level, 0, 1) : 0;
    witsi_dvec3 start = {a.x, a.y - clamped(a.y + edge.y * t, -half, half), a.z};
    witsi_dvec3 nearest = add_scaled(a, edge, squared > 0 ? clamped(-witsi_dvec3_dot(start, edge) / squared, 0, 1) : 0);
    nearest.y -= clamped(nearest.y, -half, half);
    return nearest;
}

static witsi_dvec3 gap_to_triangle(const witsi_dvec3 corners[3], double half)
{
    witsi_dvec3 gap = gap_to_edge(corners[2], corners[0], half), normal = normal_of(corners);
    keep_shorter(&gap, gap_to_edge(corners[0], corners[1], half));
    keep_shorter(&gap, gap_to_edge(corners[1], corners[2], half));
    double squared = witsi_dvec3_dot(normal, normal), plane = witsi_dvec3_dot(normal, corners[0]);
    if (squared == 0) {
        return gap;
    }
    // The face is nearer than its edges only if the segment's nearest point to the plane lies over it.
    witsi_dvec3 point = {0, normal.y != 0 ? clamped(plane / normal.y, -half, half) : 0, 0};
    for (int k = 0; k < 3; k++) {
        witsi_dvec3 turn =
            witsi_dvec3_cross(add_scaled(corners[k], point, -1), add_scaled(corners[(k + 1) % 3], point, -1));
        if (witsi_dvec3_dot(turn, normal) < 0) {
            return gap;
        }
    }
    return add_scaled((witsi_dvec3){0, 0, 0}, normal, (plane - normal.y * point.y) / squared);
}

static double cast_capsule(const witsi_shape_cast* cast, const witsi_dvec3 corners[3])
{
    witsi_dvec3 direction = witsi_dvec3_from(cast->to, cast->from);
    double t = 0;
    for (int i = 0; i < MAX_ADVANCES && t <= 1; i++) {
        witsi_dvec3 moved[3] = {add_scaled(corners[0], direction, -t), add_scaled(corners[1], direction, -t),
                                add_scaled(corners[2], direction, -t)};
        witsi_dvec3 gap = gap_to_triangle(moved, cast->half_segment);
        double distance = sqrt(witsi_dvec3_dot(gap, gap)), closing = witsi_dvec3_dot(gap, direction);
        if (distance <= cast->radius + CLOSE_ENOUGH) {
            break;
        }
        t = closing > 0 ? t + (distance - cast->radius) * distance / closing : WITSI_MISS;
    }
    return t <= 1 ? t : WITSI_MISS;
}

double witsi_cast_against_triangle(const witsi_shape_cast* cast, const witsi_triangle* triangle)
{
    if (cast->shape == WITS_SHAPE_LINE) {
        double numerator, denominator;
        return witsi_segment_hits_triangle(cast->from, cast->to, triangle, &numerator, &denominator)
                   ? numerator / denominator
                   : WITSI_MISS;
    }
    witsi_dvec3 corners[3];
    for (int k = 0; k < 3; k++) {
        corners[k] = witsi_dvec3_from(triangle->corners[k], cast->from);
    }
    return cast->shape == WITS_SHAPE_BOX ? cast_box(cast, corners) : cast_capsule(cast, corners);
}

// A line that lies in a solid for this interval hits it, unless it does so only within the skin of either end.
static double line_contact(interval overlap, witsi_dvec3 direction)
{
    double length = sqrt(witsi_dvec3_dot(direction, direction));
    bool past_skin = overlap.leave * length > WITSI_SKIN && (1 - overlap.enter) * length > WITSI_SKIN;
    return past_skin || length == 0 ? overlap.enter : WITSI_MISS;
}

double witsi_cast_against_box(const witsi_shape_cast* cast, const wits_box* box)
{
    witsi_dvec3 low = witsi_dvec3_from(box->min, cast->from), high = witsi_dvec3_from(box->max, cast->from);
    witsi_dvec3 direction = witsi_dvec3_from(cast->to, cast->from);
    interval overlap = {0, 1};
    clip_interval(&overlap, low.x - cast->extent.x, high.x + cast->extent.x, direction.x);
    clip_interval(&overlap, low.y - cast->extent.y, high.y + cast->extent.y, direction.y);
    clip_interval(&overlap, low.z - cast->extent.z, high.z + cast->extent.z, direction.z);
    if (overlap.enter > overlap.leave) {
        return WITSI_MISS;
    }
    if (cast->shape == WITS_SHAPE_LINE) {
        return line_contact(overlap, direction);
    }
    wits_box centre = {cast->from, cast->from};
    if (cast->shape == WITS_SHAPE_BOX || witsi_boxes_touch(box, &centre)) {
        return overlap.enter;
    }
    double first = WITSI_MISS;
    for (uint32_t i = 0; i < WITSI_BOX_TRIANGLES; i++) {
        witsi_triangle face;
        for (uint32_t k = 0; k < 3; k++) {
            face.corners[k] = witsi_box_corner(box, witsi_box_indices()[3 * i + k]);
        }
        first = fmin(first, witsi_cast_against_triangle(cast, &face));
    }
    return first;
}

witsi_solid_prism* witsi_solid_prism_of(const wits_prism* prism)
{
    witsi_outline outline;
    witsi_prism_outline(prism, 0, ROUND_TOLERANCE, &outline);
    witsi_solid_prism* solid = malloc(sizeof *solid + outline.count * sizeof *solid->sides);
    if (!solid) {
        return NULL;
    }
    *solid = (witsi_solid_prism){.bottom = prism->bottom, .top = prism->top, .count = outline.count};
    for (uint32_t i = 0; i < outline.count; i++) {
        solid->sides[i].plane = outline.planes[i];
        solid->sides[i].start = witsi_outline_corner(&outline, i, prism);
    }
    return solid;
}

static double cast_against_prism_faces(const witsi_shape_cast* cast, const witsi_solid_prism* prism)
{
    double first = WITSI_MISS;
    float low = prism->bottom, high = prism->top;
    for (uint32_t i = 0; i < prism->count; i++) {
        wits_prism_point a = prism->sides[i].start, b = prism->sides[(i + 1) % prism->count].start,
                         hub = prism->sides[0].start;
        const witsi_triangle faces[] = {{{{a.x, low, a.z}, {b.x, low, b.z}, {b.x, high, b.z}}},
                                        {{{a.x, low, a.z}, {b.x, high, b.z}, {a.x, high, a.z}}},
                                        {{{hub.x, low, hub.z}, {a.x, low, a.z}, {b.x, low, b.z}}},
                                        {{{hub.x, high, hub.z}, {a.x, high, a.z}, {b.x, high, b.z}}}};
        for (uint32_t k = 0; k < WITS_COUNT(faces); k++) {
            first = fmin(first, witsi_cast_against_triangle(cast, &faces[k]));
        }
    }
    return first;
}

// Clips the cast to the planes, each moved out by the shape's bounds. That is exact for a line, and rules out most
// shapes before their test against each face.
double witsi_cast_against_prism(const witsi_shape_cast* cast, const witsi_solid_prism* prism)
{
    witsi_dvec3 direction = witsi_dvec3_from(cast->to, cast->from);
    interval overlap = {0, 1};
    double below = (double)prism->bottom - cast->from.y, above = (double)prism->top - cast->from.y;
    clip_interval(&overlap, below - cast->extent.y, above + cast->extent.y, direction.y);
    bool starts_inside = below <= 0 && above >= 0;
    for (uint32_t i = 0; i < prism->count && overlap.enter <= overlap.leave; i++) {
        const witsi_plane* plane = &prism->sides[i].plane;
        double inside = -witsi_plane_distance(plane, cast->from);
        double extent = fabs(plane->x) * cast->extent.x + fabs(plane->z) * cast->extent.z;
        clip_interval(&overlap, -INFINITY, inside + extent, plane->x * direction.x + plane->z * direction.z);
        starts_inside &= inside >= 0;
    }
    if (overlap.enter > overlap.leave) {
        return WITSI_MISS;
    }
    if (cast->shape == WITS_SHAPE_LINE) {
        return line_contact(overlap, direction);
    }
    return starts_inside ? 0 : cast_against_prism_faces(cast, prism);
}
