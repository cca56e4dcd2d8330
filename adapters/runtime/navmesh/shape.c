// Derives a shape's regions, surfaces and border sides, and joins its borders to those of the next tile.
#include "shape.h"

#include <math.h>

// A portal, or a wall between two portals, is at least this many metres long.
#define SHORTEST_PORTAL 0.0005f
#define RECENT_LINKS 8
// The corners that each part of a polygon adds to its fan.
#define PART_CORNERS (WITS_MAX_NAV_CORNERS - 2)

bool witsi_link_regions(witsi_region_links* links, uint32_t from, uint32_t to)
{
    for (uint32_t i = links->count; i > 0 && i + RECENT_LINKS > links->count; i--) {
        if (links->items[i - 1].from == from && links->items[i - 1].to == to) {
            return true;
        }
    }
    return WITSI_LIST_ADD(*links, ((witsi_region_link){from, to}));
}

// False for a point that only divides a straight side between two neighbours.
static bool is_corner(const witsi_shape_side* sides, uint32_t count, uint32_t k)
{
    wits_vec3 before = sides[(k + count - 1) % count].from, after = sides[(k + 1) % count].from;
    float span = fabsf(after.x - before.x) + fabsf(after.z - before.z);
    return count <= WITS_MAX_NAV_CORNERS || witsi_tri_area_2d(before, sides[k].from, after) > 1e-4f * span;
}

static uint32_t count_parts(const witsi_shape_side* sides, uint32_t count)
{
    uint32_t corners = 0;
    for (uint32_t k = 0; count > WITS_MAX_NAV_CORNERS && k < count; k++) {
        corners += is_corner(sides, count, k);
    }
    if (count <= WITS_MAX_NAV_CORNERS) {
        return 1;
    }
    return corners < 3 ? 0 : (corners - 2 + PART_CORNERS - 1) / PART_CORNERS;
}

void witsi_shape_part(const witsi_shape* shape, uint32_t poly, uint32_t part, wits_nav_polygon* polygon)
{
    const witsi_shape_side* sides = shape->sides.items + shape->polys.items[poly].first_side;
    uint32_t count = shape->polys.items[poly].side_count;
    polygon->corner_count = 0;
    for (uint32_t k = 0, corner = 0; k < count && polygon->corner_count < WITS_MAX_NAV_CORNERS; k++) {
        if (is_corner(sides, count, k)) {
            if (corner == 0 || corner > part * PART_CORNERS) {
                polygon->corners[polygon->corner_count++] = sides[k].from;
            }
            corner++;
        }
    }
}

static bool measure_poly(witsi_shape* shape, uint32_t index, uint32_t* parents)
{
    witsi_shape_poly* poly = &shape->polys.items[index];
    const witsi_shape_side* sides = shape->sides.items + poly->first_side;
    for (uint32_t k = 0; k < poly->side_count; k++) {
        wits_vec3 from = sides[k].from, to = sides[k + 1 < poly->side_count ? k + 1 : 0].from;
        uint32_t neighbour = sides[k].neighbour;
        poly->surface += witsi_maxf(witsi_tri_area_2d(from, to, sides[0].from), 0) / 2;
        if (witsi_is_border(neighbour)) {
            if (!WITSI_LIST_ADD(shape->borders[neighbour & 3], ((witsi_border_side){index, from, to}))) {
                return false;
            }
        } else if (neighbour < index && shape->polys.items[neighbour].area == poly->area) {
            witsi_unite(parents, index, neighbour);
        }
    }
    poly->first_part = shape->part_count;
    shape->part_count += count_parts(sides, poly->side_count);
    return true;
}

// Gives a polygon its region. A set's root is its first polygon, so it has had its turn before the others.
static bool add_to_region(witsi_shape* shape, uint32_t index, uint32_t root)
{
    witsi_shape_poly *polys = shape->polys.items, *poly = &polys[index];
    poly->region = root == index ? shape->regions.count : polys[root].region;
    if (root == index && !WITSI_LIST_ADD(shape->regions, ((witsi_nav_region){0, poly->area}))) {
        return false;
    }
    shape->regions.items[poly->region].surface += poly->surface;
    bool ok = true;
    for (uint32_t k = 0; ok && k < poly->side_count; k++) {
        uint32_t neighbour = shape->sides.items[poly->first_side + k].neighbour;
        if (neighbour < index && polys[neighbour].region != poly->region) {
            ok = witsi_link_regions(&shape->region_links, poly->region, polys[neighbour].region);
        }
    }
    return ok;
}

bool witsi_shape_finish(witsi_shape* shape)
{
    uint32_t* parents = witsi_calloc(shape->polys.count, sizeof *parents);
    bool ok = parents != NULL;
    for (uint32_t i = 0; ok && i < shape->polys.count; i++) {
        parents[i] = i;
        ok = measure_poly(shape, i, parents);
    }
    for (uint32_t i = 0; ok && i < shape->polys.count; i++) {
        ok = add_to_region(shape, i, witsi_find_root(parents, i));
    }
    free(parents);
    return ok;
}

void witsi_shape_free(witsi_shape* shape)
{
    free(shape->polys.items);
    free(shape->sides.items);
    free(shape->regions.items);
    free(shape->region_links.items);
    for (uint32_t i = 0; i < 4; i++) {
        free(shape->borders[i].items);
    }
}

// One border side, as it is joined. Places on it are a coordinate times `sign`, and so grow from its start.
typedef struct joining {
    witsi_border* border;
    const witsi_shape *shape, *next;
    const witsi_tile_config* config;
    uint32_t index;
    witsi_border_side side;
    bool along_x;
    float sign;
} joining;

static float place_of(const joining* j, wits_vec3 point)
{
    return j->sign * (j->along_x ? point.x : point.z);
}

static float height_in(const witsi_shape* shape, const witsi_tile_config* config, uint32_t index, wits_vec3 point)
{
    const witsi_shape_poly* poly = &shape->polys.items[index];
    return witsi_ground_height(shape->built, config, poly->source, &poly->bounds, point);
}

static wits_vec3 point_at(const joining* j, float place)
{
    wits_vec3 point = j->side.from;
    *(j->along_x ? &point.x : &point.z) = j->sign * place;
    point.y = height_in(j->shape, j->config, j->side.poly, point);
    return point;
}

// Whether one of a shape's sides on a border is nearer to the point's height than `rise`, or as near and higher.
static bool has_nearer_side(const joining* j, const witsi_shape* shape, uint32_t direction, wits_vec3 point, float rise)
{
    float place = place_of(j, point);
    for (uint32_t i = 0; i < shape->borders[direction].count; i++) {
        const witsi_border_side* side = &shape->borders[direction].items[i];
        if ((place_of(j, side->from) < place) != (place_of(j, side->to) < place)) {
            float other = height_in(shape, j->config, side->poly, point) - point.y;
            if (fabsf(other - rise) > j->config->height / 2 &&
                (fabsf(other) < fabsf(rise) || (other == -rise && other > 0))) {
                return true;
            }
        }
    }
    return false;
}

// Whether both polygons are on the same floor there. Heights come from the detail mesh, since on rolling ground a long
// side is far from the line between its ends.
static bool is_level_with(const joining* j, uint32_t facing, uint32_t other, float place)
{
    const witsi_tile_config* config = j->config;
    wits_vec3 point = point_at(j, place);
    wits_vec3 beyond = {point.x, height_in(j->next, config, other, point), point.z};
    float rise = beyond.y - point.y;
    if (fabsf(rise) <= config->height / 2) {
        return true;
    }
    // A small walker may have two floors within a step, such as a shelf and the ground under it.
    return fabsf(rise) <= config->climb + 2 * config->cell && !has_nearer_side(j, j->next, facing, point, rise) &&
           !has_nearer_side(j, j->shape, facing ^ 2, beyond, -rise);
}

// Of the next tile's sides that share a stretch of this one after `done`, finds the one that starts first.
static const witsi_border_side* next_overlap(const joining* j, uint32_t facing, float done, float end)
{
    const witsi_border_side* best = NULL;
    for (uint32_t i = 0; j->next && i < j->next->borders[facing].count; i++) {
        const witsi_border_side* other = &j->next->borders[facing].items[i];
        float from = witsi_maxf(place_of(j, other->to), done), to = witsi_minf(place_of(j, other->from), end);
        if (to - from >= SHORTEST_PORTAL && (!best || place_of(j, other->to) < place_of(j, best->to)) &&
            is_level_with(j, facing, other->poly, (from + to) / 2)) {
            best = other;
        }
    }
    return best;
}

static bool join_side(joining* j, uint32_t facing)
{
    float end = place_of(j, j->side.to), done = place_of(j, j->side.from);
    wits_vec3 from = point_at(j, done);
    do {
        const witsi_border_side* other = next_overlap(j, facing, done, end);
        witsi_portal portal = {j->index, WITSI_NONE, from, from};
        if (other && place_of(j, other->to) - done < SHORTEST_PORTAL) {
            portal.poly = other->poly;
            done = place_of(j, other->from);
        } else {
            done = other ? place_of(j, other->to) : end;
        }
        done = end - done < SHORTEST_PORTAL ? end : done;
        from = portal.to = point_at(j, done);
        if (!WITSI_LIST_ADD(j->border->portals, portal) ||
            (portal.poly != WITSI_NONE &&
             !witsi_link_regions(&j->border->region_links, j->shape->polys.items[j->side.poly].region,
                                 j->next->polys.items[portal.poly].region))) {
            return false;
        }
    } while (done < end);
    return true;
}

bool witsi_border_join(witsi_border* border, const witsi_shape* shape, uint32_t direction, const witsi_shape* next,
                       const witsi_tile_config* config)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < shape->borders[direction].count; i++) {
        joining j = {border, shape, next, config, i, shape->borders[direction].items[i], direction % 2 == 1, 1};
        j.sign = place_of(&j, j.side.to) < place_of(&j, j.side.from) ? -1 : 1;
        ok = join_side(&j, direction ^ 2);
    }
    return ok;
}

void witsi_border_free(witsi_border* border)
{
    free(border->portals.items);
    free(border->region_links.items);
}
