// Boxes are swept by separating axes. Round shapes advance by their distance, which is convex along the way.
#include "contact.h"

#define MAX_ADVANCES 48
#define CLOSE_ENOUGH 1e-5

static const witsi_wide world_axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static witsi_wide plus(witsi_wide a, witsi_wide b, double times)
{
    return (witsi_wide){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

static double clamped(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

static float skinned(float size)
{
    return (float)(size > WITSI_SKIN ? clamped(size - WITSI_SKIN, 0, 2 * WITS_MAX_COORDINATE) : 0);
}

witsi_body witsi_body_of(const wits_sweep* sweep, wits_vec3 to)
{
    witsi_body body = {.from = sweep->from, .to = to, .shape = sweep->shape};
    wits_vec3 size = {skinned(sweep->extent.x), skinned(sweep->extent.y), skinned(sweep->extent.z)};
    if (sweep->shape == WITS_SHAPE_BOX) {
        body.reach = size;
    } else if (sweep->shape == WITS_SHAPE_SPHERE || sweep->shape == WITS_SHAPE_CAPSULE) {
        body.reach =
            (wits_vec3){size.x, sweep->shape == WITS_SHAPE_CAPSULE ? witsi_greater(size.x, size.y) : size.x, size.x};
        body.radius = size.x;
        body.half_segment = (double)body.reach.y - size.x;
    }
    if (body.reach.x == 0 && body.reach.y == 0 && body.reach.z == 0) {
        body.shape = WITS_SHAPE_LINE;
    }
    return body;
}

typedef struct span {
    double enter, leave;
} span;

// Narrows the span to when a point that starts at zero and moves by `speed` lies from `low` to `high`.
static void narrow(span* during, double low, double high, double speed)
{
    if (speed != 0) {
        during->enter = fmax(during->enter, (speed > 0 ? low : high) / speed);
        during->leave = fmin(during->leave, (speed > 0 ? high : low) / speed);
    } else if (low > 0 || high < 0) {
        during->enter = WITSI_MISS;
    }
}

static void narrow_by_axis(span* during, const witsi_body* body, const witsi_wide corners[3], witsi_wide axis)
{
    double a = witsi_wide_dot(corners[0], axis), b = witsi_wide_dot(corners[1], axis);
    double c = witsi_wide_dot(corners[2], axis);
    double reach = fabs(axis.x) * body->reach.x + fabs(axis.y) * body->reach.y + fabs(axis.z) * body->reach.z;
    narrow(during, fmin(a, fmin(b, c)) - reach, fmax(a, fmax(b, c)) + reach,
           witsi_wide_dot(witsi_offset(body->to, body->from), axis));
}

static witsi_wide normal_of(const witsi_wide corners[3])
{
    return witsi_wide_cross(plus(corners[1], corners[0], -1), plus(corners[2], corners[0], -1));
}

static double box_meets(const witsi_body* body, const witsi_wide corners[3])
{
    span during = {0, 1};
    narrow_by_axis(&during, body, corners, normal_of(corners));
    for (int i = 0; i < 3 && during.enter <= during.leave; i++) {
        narrow_by_axis(&during, body, corners, world_axes[i]);
        for (int k = 0; k < 3; k++) {
            witsi_wide edge = plus(corners[(k + 1) % 3], corners[k], -1);
            narrow_by_axis(&during, body, corners, witsi_wide_cross(edge, world_axes[i]));
        }
    }
    return during.enter <= during.leave ? during.enter : WITSI_MISS;
}

static void keep_shorter(witsi_wide* gap, witsi_wide other)
{
    *gap = witsi_wide_dot(other, other) < witsi_wide_dot(*gap, *gap) ? other : *gap;
}

// The shortest vector from the upright segment about the origin to the edge from `a` to `b`.
static witsi_wide gap_to_edge(witsi_wide a, witsi_wide b, double half)
{
    witsi_wide edge = plus(b, a, -1);
    double level = edge.x * edge.x + edge.z * edge.z, squared = witsi_wide_dot(edge, edge);
    double t = level > 0 ? clamped(-(a.x * edge.x + a.z * edge.z) / level, 0, 1) : 0;
    witsi_wide start = {a.x, a.y - clamped(a.y + edge.y * t, -half, half), a.z};
    witsi_wide nearest = plus(a, edge, squared > 0 ? clamped(-witsi_wide_dot(start, edge) / squared, 0, 1) : 0);
    nearest.y -= clamped(nearest.y, -half, half);
    return nearest;
}

static witsi_wide gap_to_triangle(const witsi_wide corners[3], double half)
{
    witsi_wide gap = gap_to_edge(corners[2], corners[0], half), normal = normal_of(corners);
    keep_shorter(&gap, gap_to_edge(corners[0], corners[1], half));
    keep_shorter(&gap, gap_to_edge(corners[1], corners[2], half));
    double squared = witsi_wide_dot(normal, normal), plane = witsi_wide_dot(normal, corners[0]);
    if (squared == 0) {
        return gap;
    }
    // The face is nearer than its edges only if the segment's nearest point to the plane lies over it.
    witsi_wide point = {0, normal.y != 0 ? clamped(plane / normal.y, -half, half) : 0, 0};
    for (int k = 0; k < 3; k++) {
        witsi_wide turn = witsi_wide_cross(plus(corners[k], point, -1), plus(corners[(k + 1) % 3], point, -1));
        if (witsi_wide_dot(turn, normal) < 0) {
            return gap;
        }
    }
    return plus((witsi_wide){0, 0, 0}, normal, (plane - normal.y * point.y) / squared);
}

static double round_meets(const witsi_body* body, const witsi_wide corners[3])
{
    witsi_wide way = witsi_offset(body->to, body->from);
    double t = 0;
    for (int i = 0; i < MAX_ADVANCES && t <= 1; i++) {
        witsi_wide moved[3] = {plus(corners[0], way, -t), plus(corners[1], way, -t), plus(corners[2], way, -t)};
        witsi_wide gap = gap_to_triangle(moved, body->half_segment);
        double distance = sqrt(witsi_wide_dot(gap, gap)), closing = witsi_wide_dot(gap, way);
        if (distance <= body->radius + CLOSE_ENOUGH) {
            break;
        }
        t = closing > 0 ? t + (distance - body->radius) * distance / closing : WITSI_MISS;
    }
    return t <= 1 ? t : WITSI_MISS;
}

double witsi_meets_triangle(const witsi_body* body, const witsi_triangle* triangle)
{
    if (body->shape == WITS_SHAPE_LINE) {
        double part, whole;
        return witsi_pierces(body->from, body->to, triangle, &part, &whole) ? part / whole : WITSI_MISS;
    }
    witsi_wide corners[3];
    for (int k = 0; k < 3; k++) {
        corners[k] = witsi_offset(triangle->corners[k], body->from);
    }
    return body->shape == WITS_SHAPE_BOX ? box_meets(body, corners) : round_meets(body, corners);
}

double witsi_meets_box(const witsi_body* body, const wits_box* box)
{
    witsi_wide low = witsi_offset(box->min, body->from), high = witsi_offset(box->max, body->from);
    witsi_wide way = witsi_offset(body->to, body->from);
    span during = {0, 1};
    narrow(&during, low.x - body->reach.x, high.x + body->reach.x, way.x);
    narrow(&during, low.y - body->reach.y, high.y + body->reach.y, way.y);
    narrow(&during, low.z - body->reach.z, high.z + body->reach.z, way.z);
    if (during.enter > during.leave) {
        return WITSI_MISS;
    }
    if (body->shape == WITS_SHAPE_LINE) {
        double length = sqrt(witsi_wide_dot(way, way));
        bool past_skin = during.leave * length > WITSI_SKIN && (1 - during.enter) * length > WITSI_SKIN;
        return past_skin || length == 0 ? during.enter : WITSI_MISS;
    }
    wits_box centre = {body->from, body->from};
    if (body->shape == WITS_SHAPE_BOX || witsi_boxes_touch(box, &centre)) {
        return during.enter;
    }
    double first = WITSI_MISS;
    for (uint32_t i = 0; i < WITSI_BOX_TRIANGLES; i++) {
        witsi_triangle face;
        for (uint32_t k = 0; k < 3; k++) {
            face.corners[k] = witsi_box_corner(box, witsi_box_indices()[3 * i + k]);
        }
        first = fmin(first, witsi_meets_triangle(body, &face));
    }
    return first;
}
