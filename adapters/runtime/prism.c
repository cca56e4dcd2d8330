// Makes and checks prisms, and finds their half-planes. It needs square roots, but no trigonometry.
#include "prism.h"

#include "../common/boxes.h"
#include "../common/checks.h"
#include "../common/data.h"

// A corner may lie this many metres inside the outline, since designers type rounded numbers.
#define MAX_DENT 0.005
// Corners are never bevelled more finely than the angle with this cosine, 5.7 degrees.
#define FINEST_TURN 0.995

wits_prism wits_prism_box(wits_box box, float yaw)
{
    wits_prism prism = {
        .bottom = box.min.y,
        .top = box.max.y,
        .point_count = 4,
        .points = {{box.min.x, box.min.z}, {box.max.x, box.min.z}, {box.max.x, box.max.z}, {box.min.x, box.max.z}}};
    if (box.min.x > box.max.x || box.min.z > box.max.z) {
        prism.top = prism.bottom - 1; // So that the check refuses it, as it does a box that is upside down.
    }
    if (!isfinite(yaw)) {
        prism.points[0].x = NAN;
    } else if (yaw != 0) {
        wits_vec3 forward = wits_yaw_direction(yaw), centre = witsi_lerp_point(box.min, box.max, 0.5f);
        for (uint32_t i = 0; i < prism.point_count; i++) {
            float x = prism.points[i].x - centre.x, z = prism.points[i].z - centre.z;
            prism.points[i] = (wits_prism_point){centre.x + (x * forward.z + z * forward.x),
                                                 centre.z + (z * forward.z - x * forward.x)};
        }
    }
    return prism;
}

wits_prism wits_prism_cylinder(wits_vec3 position, float radius, float height)
{
    return (wits_prism){position.y, position.y + height, radius, 1, {{position.x, position.z}}};
}

wits_prism wits_prism_points(const wits_vec3* points, uint32_t count, float height)
{
    wits_prism prism = {.bottom = FLT_MAX, .top = -FLT_MAX, .point_count = points ? count : 0};
    bool finite = true;
    for (uint32_t i = 0; i < prism.point_count && i < WITS_MAX_PRISM_POINTS; i++) {
        prism.points[i] = (wits_prism_point){points[i].x, points[i].z};
        prism.bottom = witsi_minf(prism.bottom, points[i].y);
        prism.top = witsi_maxf(prism.top, points[i].y);
        finite &= isfinite(points[i].y) != 0;
    }
    prism.top = (height < 0 ? prism.bottom : prism.top) + (finite ? height : NAN);
    return prism;
}

wits_box wits_prism_bounds(const wits_prism* prism)
{
    wits_box bounds = WITSI_EMPTY_BOX;
    if (!prism) {
        return (wits_box){0};
    }
    for (uint32_t i = 0; i < prism->point_count && i < WITS_MAX_PRISM_POINTS; i++) {
        bounds = witsi_box_add_point(bounds, (wits_vec3){prism->points[i].x, prism->bottom, prism->points[i].z});
    }
    bounds.max.y = prism->top;
    return witsi_box_grown(bounds, (wits_vec3){prism->radius, 0, prism->radius});
}

uint64_t witsi_prism_digest(const wits_prism* prism)
{
    return witsi_digest(0, prism, offsetof(wits_prism, points) + prism->point_count * sizeof *prism->points);
}

// Twice the signed area of the triangle. It is positive if the way from `a` through `b` to `c` turns from X towards Z.
static double turn_at(wits_prism_point a, wits_prism_point b, wits_prism_point c)
{
    return ((double)b.x - a.x) * ((double)c.z - a.z) - ((double)b.z - a.z) * ((double)c.x - a.x);
}

static double squared_distance(wits_prism_point a, wits_prism_point b)
{
    double x = (double)b.x - a.x, z = (double)b.z - a.z;
    return x * x + z * z;
}

// Convex means that no side has corners on both sides of it, and that those corners lie on the same side of each.
static bool is_convex(const wits_prism* prism)
{
    bool left = false, right = false;
    for (uint32_t i = 0; i < prism->point_count; i++) {
        wits_prism_point a = prism->points[i], b = prism->points[(i + 1) % prism->point_count];
        double length = sqrt(squared_distance(a, b)), rounding = 2.4e-7 * (fabsf(a.x) + fabsf(a.z));
        for (uint32_t k = 0; length > 0 && k < prism->point_count; k++) {
            double turn = turn_at(a, b, prism->points[k]);
            double slack = MAX_DENT * length + rounding * (length + sqrt(squared_distance(a, prism->points[k])));
            left |= turn > slack;
            right |= turn < -slack;
        }
    }
    return !(left && right);
}

wits_result wits_prism_check(const wits_prism* prism, wits_error* error)
{
    if (!prism || prism->point_count == 0) {
        return WITSI_REFUSE(error, INVALID, "the shape has no points");
    }
    if (prism->point_count > WITS_MAX_PRISM_POINTS) {
        return WITSI_REFUSE(error, LIMIT, "the shape has too many points: the limit is %d", WITS_MAX_PRISM_POINTS);
    }
    wits_result result = witsi_check_point((wits_vec3){prism->radius, prism->top, 0}, "the shape", error);
    for (uint32_t i = 0; result == WITS_OK && i < prism->point_count; i++) {
        result =
            witsi_check_point((wits_vec3){prism->points[i].x, prism->bottom, prism->points[i].z}, "the shape", error);
    }
    if (result != WITS_OK) {
        return result;
    }
    if (prism->radius < 0 || prism->top < prism->bottom) {
        return WITSI_REFUSE(error, INVALID, "the shape has a negative size");
    }
    if (!is_convex(prism)) {
        return WITSI_REFUSE(error, INVALID, "the shape's points are not in order round a convex outline");
    }
    return witsi_check_box(wits_prism_bounds(prism), "the shape", error);
}

// Gift wrapping (Jarvis, 1973), which drops repeated corners and small dents, and gives one winding.
static uint32_t find_hull(const wits_prism* prism, wits_prism_point hull[WITS_MAX_PRISM_POINTS])
{
    const wits_prism_point* points = prism->points;
    wits_prism_point at = points[0];
    for (uint32_t i = 1; i < prism->point_count; i++) {
        if (points[i].x < at.x || (points[i].x == at.x && points[i].z < at.z)) {
            at = points[i];
        }
    }
    uint32_t count = 0;
    do {
        wits_prism_point next = hull[count++] = at;
        for (uint32_t i = 0; i < prism->point_count; i++) {
            double turn = turn_at(at, next, points[i]);
            if (turn < 0 || (turn == 0 && squared_distance(at, points[i]) > squared_distance(at, next))) {
                next = points[i];
            }
        }
        at = next;
    } while (squared_distance(at, hull[0]) > 0 && count < prism->point_count);
    return count;
}

// The plane that lies `radius` to the right of the way (x, z) through `point`.
static witsi_plane plane_along(double x, double z, wits_prism_point point, double radius, uint32_t rank)
{
    double length = sqrt(x * x + z * z);
    witsi_plane plane = {z / length, -x / length, 0, rank};
    plane.offset = plane.x * point.x + plane.z * point.z + radius;
    return plane;
}

typedef struct rounded_corner {
    wits_prism_point point;
    double radius, tolerance;
} rounded_corner;

// Adds the planes between two that meet at a corner, by halving the angle until their tip is within the tolerance.
static void bevel(witsi_outline* outline, const rounded_corner* corner, witsi_plane a, witsi_plane b, uint32_t rank)
{
    double cosine = a.x * b.x + a.z * b.z, least = corner->radius / (corner->radius + corner->tolerance);
    bool is_blunt = cosine > -0.01 && (1 + cosine) / 2 >= least * least;
    if (is_blunt || cosine > FINEST_TURN) {
        return;
    }
    witsi_plane middle = plane_along(b.x - a.x, b.z - a.z, corner->point, corner->radius, rank);
    bevel(outline, corner, a, middle, rank + 1);
    if (outline->count < WITSI_MAX_PLANES) {
        outline->planes[outline->count++] = middle;
        outline->highest_rank = rank > outline->highest_rank ? rank : outline->highest_rank;
    }
    bevel(outline, corner, middle, b, rank + 1);
}

void witsi_prism_outline(const wits_prism* prism, float grow, float tolerance, witsi_outline* outline)
{
    wits_prism_point hull[WITS_MAX_PRISM_POINTS];
    witsi_plane sides[WITS_MAX_PRISM_POINTS];
    uint32_t count = find_hull(prism, hull);
    double radius = (double)prism->radius + grow;
    if (count == 1) { // A point is taken as a segment with no length.
        hull[count++] = hull[0];
        sides[0] = plane_along(1, 0, hull[0], radius, 0);
        sides[1] = plane_along(-1, 0, hull[0], radius, 0);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            wits_prism_point a = hull[i], b = hull[(i + 1) % count];
            sides[i] = plane_along((double)b.x - a.x, (double)b.z - a.z, a, radius, 0);
        }
    }
    outline->count = outline->highest_rank = 0;
    for (uint32_t i = 0; i < count && outline->count < WITSI_MAX_PLANES; i++) {
        uint32_t next = (i + 1) % count;
        outline->planes[outline->count++] = sides[i];
        bevel(outline, &(rounded_corner){hull[next], radius, tolerance}, sides[i], sides[next], 1);
    }
}

// Both planes touch the circle round one of the prism's points: the furthest one in the direction between them. Going
// from there is exact even where the planes are nearly parallel.
wits_prism_point witsi_outline_corner(const witsi_outline* outline, uint32_t index, const wits_prism* prism)
{
    const witsi_plane *a = &outline->planes[(index + outline->count - 1) % outline->count],
                      *b = &outline->planes[index];
    double x = a->x + b->x, z = a->z + b->z, reach = prism->radius / (1 + a->x * b->x + a->z * b->z);
    wits_prism_point best = prism->points[0];
    for (uint32_t i = 1; i < prism->point_count; i++) {
        if (x * ((double)prism->points[i].x - best.x) + z * ((double)prism->points[i].z - best.z) > 0) {
            best = prism->points[i];
        }
    }
    return (wits_prism_point){(float)(best.x + x * reach), (float)(best.z + z * reach)};
}
