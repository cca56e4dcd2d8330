// Cuts volumes into a tile's polygons. Each polygon that a volume overlaps is split along the volume's planes, so all
// the parts stay convex. The part inside is then removed, or given the volume's area.
//
// The polygons are half-edges meanwhile. Splitting an edge splits its twin at the same point, so neighbours always
// share whole edges, and nothing has to be matched up again.
#include "shape.h"

#include <math.h>

// A corner within this many metres of a plane counts as on it, which avoids the thinnest slivers.
#define ON_PLANE 0.004
// How much further than its radius a walker may be kept from an obstacle's corner.
#define CORNER_TOLERANCE 0.04f
// So that an obstacle with no thickness still stops a walker with no radius.
#define LEAST_CLEARANCE 0.02f

typedef struct half_edge {
    wits_vec3 from;
    uint32_t next, face;
    uint32_t twin; // Or WITSI_NONE, or a border as in witsi_shape_side.
} half_edge;

typedef struct face {
    wits_box bounds;
    uint32_t first_edge; // WITSI_NONE once it is removed.
    uint32_t index;      // In the finished shape.
    uint16_t source;
    uint8_t area;
} face;

typedef WITSI_LIST(wits_vec3) point_list;

typedef struct cutting {
    const witsi_tile* built;
    const witsi_tile_config* config;
    double on_plane;
    WITSI_LIST(half_edge) edges;
    WITSI_LIST(face) faces;
    point_list overlap, spare;
    bool out_of_memory;
} cutting;

wits_box witsi_volume_ground(const witsi_nav_volume* volume, const witsi_tile_config* config)
{
    wits_box box = volume->item.bounds;
    float lift = config->cell + WITSI_CELL_HEIGHT; // How far the navmesh may lie above the ground.
    if (!volume->blocked) {
        return witsi_box_grown(box, (wits_vec3){0, lift, 0});
    }
    // An obstacle blocks the ground wherever a walker's head would hit it, but not a floor on top of it.
    box.max.y = witsi_maxf(box.max.y - WITSI_CELL_HEIGHT, box.min.y + lift);
    box.min.y -= witsi_maxf(config->height - 2 * WITSI_CELL_HEIGHT, 0);
    return box;
}

void witsi_cutter_of(const witsi_nav_volume* volume, const witsi_tile_config* config, witsi_cutter* cutter)
{
    float grow = volume->blocked ? witsi_maxf(config->radius, LEAST_CLEARANCE) : 0;
    wits_prism prism = volume->prism ? *volume->prism : wits_prism_box(volume->item.bounds, 0);
    witsi_prism_outline(&prism, grow, CORNER_TOLERANCE, &cutter->outline);
    grow += CORNER_TOLERANCE;
    cutter->bounds = witsi_box_grown(witsi_volume_ground(volume, config), (wits_vec3){grow, 0, grow});
}

static bool is_twin_edge(uint32_t twin)
{
    return twin < WITSI_BORDER_SIDE;
}

static wits_vec3 end_of(const cutting* c, uint32_t edge)
{
    return c->edges.items[c->edges.items[edge].next].from;
}

// Pairs an edge with the one of `neighbour` that runs the other way.
static void find_twin(cutting* c, uint32_t edge, const face* neighbour)
{
    half_edge* edges = c->edges.items;
    wits_vec3 from = edges[edge].from, to = end_of(c, edge);
    uint32_t other = neighbour->first_edge;
    do {
        wits_vec3 other_to = end_of(c, other);
        if (edges[other].twin == WITSI_NONE && edges[other].from.x == to.x && edges[other].from.z == to.z &&
            other_to.x == from.x && other_to.z == from.z) {
            edges[edge].twin = other;
            edges[other].twin = edge;
            return;
        }
        other = edges[other].next;
    } while (other != neighbour->first_edge);
}

static bool add_built_polygons(cutting* c)
{
    witsi_tile_view view = witsi_tile_arrays(c->built);
    if (!WITSI_LIST_RESERVE(c->faces, c->built->polygon_count) ||
        !WITSI_LIST_RESERVE(c->edges, c->built->polygon_count * WITS_MAX_NAV_CORNERS)) {
        return false;
    }
    for (uint32_t i = 0; i < c->built->polygon_count; i++) {
        const witsi_tile_polygon* polygon = &view.polygons[i];
        uint32_t first = c->edges.count, count = witsi_corner_count(polygon);
        c->faces.items[c->faces.count++] =
            (face){witsi_tile_polygon_bounds(c->built, c->config, i), first, 0, (uint16_t)i, view.areas[i]};
        for (uint32_t k = 0; k < count; k++) {
            uint32_t neighbour = polygon->neighbours[k];
            bool on_border = neighbour != WITSI_NO_CORNER && neighbour & WITSI_ON_BORDER;
            // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): room for every polygon's edges was made above.
            c->edges.items[c->edges.count++] =
                (half_edge){witsi_tile_corner(c->built, c->config, polygon->corners[k]), first + (k + 1) % count, i,
                            on_border ? WITSI_BORDER_SIDE + (neighbour & 3) : WITSI_NONE};
        }
        for (uint32_t k = 0; k < count; k++) {
            if (polygon->neighbours[k] < i) {
                find_twin(c, first + k, &c->faces.items[polygon->neighbours[k]]);
            }
        }
    }
    return true;
}

static float height_on(const cutting* c, const face* f, wits_vec3 point)
{
    return witsi_ground_height(c->built, c->config, f->source, &f->bounds, point);
}

// Where the segment meets the plane, seen from above. Its ends lie on opposite sides.
static wits_vec3 crossing_of(const witsi_plane* plane, wits_vec3 from, wits_vec3 to)
{
    double before = witsi_plane_distance(plane, from), t = before / (before - witsi_plane_distance(plane, to));
    return (wits_vec3){(float)(from.x + ((double)to.x - from.x) * t), 0, (float)(from.z + ((double)to.z - from.z) * t)};
}

// Ends an edge at `point`, and returns the new edge that runs on from there.
static uint32_t shorten_edge(cutting* c, uint32_t edge, wits_vec3 point)
{
    half_edge* rest = &c->edges.items[c->edges.count];
    *rest = c->edges.items[edge];
    rest->from = (wits_vec3){point.x, height_on(c, &c->faces.items[rest->face], point), point.z};
    c->edges.items[edge].next = c->edges.count;
    return c->edges.count++;
}

// Walks round a face from `edge`, which starts outside the plane (`sign` 1) or inside it (-1), and returns the edge
// that starts where it reaches the plane. An edge that crosses the plane is split there.
static uint32_t edge_from_plane(cutting* c, uint32_t edge, const witsi_plane* plane, double sign)
{
    half_edge* edges = c->edges.items;
    while (sign * witsi_plane_distance(plane, end_of(c, edge)) > c->on_plane) {
        edge = edges[edge].next;
    }
    if (sign * witsi_plane_distance(plane, end_of(c, edge)) >= -c->on_plane) {
        return edges[edge].next;
    }
    wits_vec3 point = crossing_of(plane, edges[edge].from, end_of(c, edge));
    uint32_t twin = edges[edge].twin, rest = shorten_edge(c, edge, point);
    if (is_twin_edge(twin)) {
        uint32_t twin_rest = shorten_edge(c, twin, point);
        edges[edge].twin = twin_rest;
        edges[twin].twin = rest;
    }
    return rest;
}

// Closes the chain of edges from `first` up to `end` with `chord`, and makes it the outline of a face.
static void close_face(cutting* c, uint32_t index, uint32_t first, uint32_t end, uint32_t chord, uint32_t chord_twin)
{
    half_edge* edges = c->edges.items;
    face* f = &c->faces.items[index];
    edges[chord] = (half_edge){edges[end].from, first, index, chord_twin};
    wits_box bounds = {edges[end].from, edges[end].from};
    for (uint32_t edge = first; edge != chord; edge = edges[edge].next) {
        bounds = witsi_box_add_point(bounds, edges[edge].from);
        edges[edge].face = index;
        if (edges[edge].next == end) {
            edges[edge].next = chord;
        }
    }
    bounds.min.y = f->bounds.min.y;
    bounds.max.y = f->bounds.max.y;
    f->bounds = bounds;
    f->first_edge = first;
}

// Splits off the part of a face that is outside the plane as a new face. Returns false if no part is inside.
static bool trim_face(cutting* c, uint32_t index, const witsi_plane* plane)
{
    uint32_t first = c->faces.items[index].first_edge, outermost = first, innermost = first, edge = first;
    double most = -DBL_MAX, least = DBL_MAX;
    do {
        double distance = witsi_plane_distance(plane, c->edges.items[edge].from);
        outermost = distance > most ? edge : outermost;
        innermost = distance < least ? edge : innermost;
        most = fmax(most, distance);
        least = fmin(least, distance);
        edge = c->edges.items[edge].next;
    } while (edge != first);
    if (least >= -c->on_plane || most <= c->on_plane) {
        return least < -c->on_plane;
    }
    if (!WITSI_LIST_RESERVE(c->edges, 6) || !WITSI_LIST_RESERVE(c->faces, 1)) {
        c->out_of_memory = true;
        return false;
    }
    uint32_t entering = edge_from_plane(c, outermost, plane, 1), leaving = edge_from_plane(c, innermost, plane, -1);
    uint32_t chord = c->edges.count, outer = c->faces.count++;
    c->edges.count += 2;
    c->faces.items[outer] = c->faces.items[index];
    close_face(c, index, entering, leaving, chord, chord + 1);
    close_face(c, outer, leaving, entering, chord + 1, chord);
    return true;
}

// Clips `overlap` to the inside of the plane (Sutherland and Hodgman, 1974). Returns false if next to nothing is left.
static bool clip_overlap(cutting* c, const witsi_plane* plane)
{
    point_list from = c->overlap, to = c->spare;
    to.count = 0;
    if (!WITSI_LIST_RESERVE(to, 2 * from.count)) {
        c->out_of_memory = true;
        return false;
    }
    bool any_inside = false;
    for (uint32_t i = 0; i < from.count; i++) {
        wits_vec3 a = from.items[i], b = from.items[i + 1 < from.count ? i + 1 : 0];
        double before = witsi_plane_distance(plane, a), after = witsi_plane_distance(plane, b);
        any_inside |= before < -c->on_plane;
        if (before <= 0) {
            to.items[to.count++] = a;
        }
        if ((before < 0 && after > 0) || (before > 0 && after < 0)) {
            to.items[to.count++] = crossing_of(plane, a, b);
        }
    }
    c->overlap = to;
    c->spare = from;
    return any_inside;
}

// Finds the part of a face that is inside the outline, with its heights, and changes nothing.
static bool find_overlap(cutting* c, const face* f, const witsi_outline* outline)
{
    c->overlap.count = 0;
    uint32_t edge = f->first_edge;
    do {
        c->out_of_memory |= !WITSI_LIST_ADD(c->overlap, c->edges.items[edge].from);
        edge = c->edges.items[edge].next;
    } while (edge != f->first_edge);
    for (uint32_t i = 0; i < outline->count; i++) {
        if (c->out_of_memory || !clip_overlap(c, &outline->planes[i])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < c->overlap.count; i++) {
        c->overlap.items[i].y = height_on(c, f, c->overlap.items[i]);
    }
    return true;
}

// On a slope, the ground under a volume may leave its range of heights. This fits a plane to the overlap (by Newell's
// method), and trims the face to where that is below `limit` (`sign` 1) or above it (-1), or within `margin` of there.
static bool trim_by_height(cutting* c, uint32_t index, float limit, double sign, float margin)
{
    const wits_vec3* points = c->overlap.items;
    double x = 0, y = 0, z = 0, centre[3] = {0, 0, 0};
    for (uint32_t i = 0; i < c->overlap.count; i++) {
        wits_vec3 a = points[i], b = points[(i + 1) % c->overlap.count];
        double sum[3] = {(double)a.x + b.x - 2.0 * points[0].x, (double)a.y + b.y - 2.0 * points[0].y,
                         (double)a.z + b.z - 2.0 * points[0].z};
        x += ((double)a.y - b.y) * sum[2];
        y += ((double)a.z - b.z) * sum[0];
        z += ((double)a.x - b.x) * sum[1];
        centre[0] += (double)a.x / c->overlap.count;
        centre[1] += (double)a.y / c->overlap.count;
        centre[2] += (double)a.z / c->overlap.count;
    }
    double sideways = sqrt(x * x + z * z);
    if (!(y > 0 && sideways > 0.01 * y)) {
        return true;
    }
    witsi_plane plane = {-sign * x / sideways, -sign * z / sideways, 0, 0};
    plane.offset = plane.x * centre[0] + plane.z * centre[2] + sign * (limit - centre[1]) * y / sideways + margin;
    return trim_face(c, index, &plane);
}

// Splits a face until what is left of it is just what the cutter applies to. Returns false if that is nothing.
static bool trim_to_cutter(cutting* c, uint32_t index, const witsi_cutter* cutter, float margin)
{
    const witsi_outline* outline = &cutter->outline;
    if (!find_overlap(c, &c->faces.items[index], outline)) {
        return false;
    }
    float low = FLT_MAX, high = -FLT_MAX, bottom = cutter->bounds.min.y, top = cutter->bounds.max.y;
    for (uint32_t i = 0; i < c->overlap.count; i++) {
        low = witsi_minf(low, c->overlap.items[i].y);
        high = witsi_maxf(high, c->overlap.items[i].y);
    }
    bool inside = low <= top && high >= bottom;
    // The sides go first, so that the bevels cut only small corners.
    for (uint32_t rank = 0; rank <= outline->highest_rank; rank++) {
        for (uint32_t i = 0; inside && i < outline->count; i++) {
            inside = outline->planes[i].rank != rank || trim_face(c, index, &outline->planes[i]);
        }
    }
    return inside && (high <= top || trim_by_height(c, index, top, 1, margin)) &&
           (low >= bottom || trim_by_height(c, index, bottom, -1, margin));
}

static void remove_face(cutting* c, face* f)
{
    half_edge* edges = c->edges.items;
    uint32_t edge = f->first_edge;
    do {
        if (is_twin_edge(edges[edge].twin)) {
            edges[edges[edge].twin].twin = WITSI_NONE;
        }
        edge = edges[edge].next;
    } while (edge != f->first_edge);
    f->first_edge = WITSI_NONE;
}

static void cut_volume(cutting* c, const witsi_nav_volume* volume)
{
    witsi_cutter cutter;
    witsi_cutter_of(volume, c->config, &cutter);
    for (uint32_t i = 0, count = c->faces.count; i < count && !c->out_of_memory; i++) {
        const face* f = &c->faces.items[i];
        if (!witsi_boxes_touch(&f->bounds, &cutter.bounds) || f->first_edge == WITSI_NONE ||
            (!volume->blocked && f->area == volume->item.area_index) ||
            !trim_to_cutter(c, i, &cutter, volume->blocked ? c->config->radius : 0)) {
            continue;
        }
        if (volume->blocked) {
            remove_face(c, &c->faces.items[i]);
        } else {
            c->faces.items[i].area = (uint8_t)volume->item.area_index;
        }
    }
}

static bool copy_into_shape(cutting* c, witsi_shape* shape)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < c->faces.count; i++) {
        c->faces.items[i].index = count;
        count += c->faces.items[i].first_edge != WITSI_NONE;
    }
    if (!WITSI_LIST_RESERVE(shape->polys, count) || !WITSI_LIST_RESERVE(shape->sides, c->edges.count)) {
        return false;
    }
    const half_edge* edges = c->edges.items;
    for (uint32_t i = 0; i < c->faces.count; i++) {
        const face* f = &c->faces.items[i];
        if (f->first_edge == WITSI_NONE) {
            continue;
        }
        uint32_t first = shape->sides.count, edge = f->first_edge;
        do {
            uint32_t twin = edges[edge].twin;
            shape->sides.items[shape->sides.count++] = (witsi_shape_side){
                edges[edge].from, is_twin_edge(twin) ? c->faces.items[edges[twin].face].index : twin};
            edge = edges[edge].next;
        } while (edge != f->first_edge);
        shape->polys.items[shape->polys.count++] = (witsi_shape_poly){.bounds = f->bounds,
                                                                      .first_side = first,
                                                                      .side_count = shape->sides.count - first,
                                                                      .source = f->source,
                                                                      .area = f->area};
    }
    return true;
}

bool witsi_shape_cut(witsi_shape* shape, const witsi_tile* built, const witsi_tile_config* config,
                     const witsi_nav_volume* const* volumes, uint32_t count)
{
    shape->built = built;
    if (!built || built->polygon_count == 0) {
        return true;
    }
    wits_box square = witsi_tile_square(config, (witsi_tile_place){built->x, built->z});
    double rounding = 1.2e-7 * (fabsf(square.min.x) + fabsf(square.min.z));
    cutting c = {.built = built, .config = config, .on_plane = ON_PLANE + rounding};
    c.out_of_memory = !add_built_polygons(&c);
    for (uint32_t i = 0; i < count && !c.out_of_memory; i++) {
        cut_volume(&c, volumes[i]);
    }
    bool ok = !c.out_of_memory && copy_into_shape(&c, shape) && witsi_shape_finish(shape);
    free(c.edges.items);
    free(c.faces.items);
    free(c.overlap.items);
    free(c.spare.items);
    return ok;
}
