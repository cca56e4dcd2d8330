// Generates drops and jumps. From points along the outline it looks straight outwards for ground to land on.
//
// A link is tested as a body that moves level from its start to above its end, and then falls.
#include "tile_mesh.h"

typedef struct link_finder {
    witsi_tile_mesh* mesh;
    const witsi_heightfield* field;
    float radius;      // In cells.
    uint32_t* visited; // For each span, the latest walk that reached it.
    uint32_t walk;
    WITSI_LIST(uint32_t) queue;
    bool failed;
} link_finder;

// A line out from the navmesh's edge, and the ground at its two ends.
typedef struct leap {
    witsi_vec2 from, direction;
    float length;
    uint32_t start, end;
} leap;

static witsi_vec2 point_on(const leap* l, float distance)
{
    return (witsi_vec2){l->from.x + l->direction.x * distance, l->from.z + l->direction.z * distance};
}

static float distance_along(const leap* l, witsi_vec2 point)
{
    return (point.x - l->from.x) * l->direction.x + (point.z - l->from.z) * l->direction.z;
}

static bool hits_fragment(const link_finder* f, const leap* l, const witsi_fragment* fragment, int32_t x, int32_t z)
{
    const witsi_tile_config* config = f->field->config;
    const witsi_span *start = &f->field->spans.items[l->start], *end = &f->field->spans.items[l->end];
    bool while_level = witsi_is_in_the_way(config, fragment, start);
    bool while_falling = fragment->high > end->foot + config->climb + WITSI_HEIGHT_TOLERANCE &&
                         fragment->low <= start->foot + config->climb;
    float reach = witsi_maxf(0.95f * f->radius, 0.75f);
    for (uint32_t k = 0; (while_level || while_falling) && k < WITSI_FRAGMENT_POINTS; k++) {
        witsi_vec2 point = witsi_fragment_point(fragment, k, x, z);
        float along = distance_along(l, point);
        witsi_vec2 body = point_on(l, while_level ? witsi_minf(along, l->length) : l->length);
        if (along >= 0 &&
            (point.x - body.x) * (point.x - body.x) + (point.z - body.z) * (point.z - body.z) < reach * reach) {
            return true;
        }
    }
    return false;
}

static bool has_room(const link_finder* f, const leap* l)
{
    const witsi_heightfield* field = f->field;
    witsi_vec2 to = point_on(l, l->length);
    float margin = f->radius + 1;
    for (int32_t z = (int32_t)(witsi_minf(l->from.z, to.z) - margin); (float)z <= witsi_maxf(l->from.z, to.z) + margin;
         z++) {
        for (int32_t x = (int32_t)(witsi_minf(l->from.x, to.x) - margin);
             (float)x <= witsi_maxf(l->from.x, to.x) + margin; x++) {
            uint32_t column = witsi_column_at(field, x, z);
            if (column == WITSI_NONE) {
                return false;
            }
            for (uint32_t i = field->first_fragment[column]; i < field->first_fragment[column + 1]; i++) {
                if (hits_fragment(f, l, &field->fragments.items[i], x, z)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static void visit(link_finder* f, uint32_t span)
{
    if (witsi_is_kept(f->field, span) && f->visited[span] != f->walk) {
        f->visited[span] = f->walk;
        f->failed |= !WITSI_LIST_ADD(f->queue, span);
    }
}

// A breadth-first search back from the landing. A link is of no use if that soon reaches its start, or if the landing
// is too small to be on the navmesh. A diagonal step counts as one, so no walk is taken for longer than it is.
static bool is_of_use(link_finder* f, const leap* l)
{
    const witsi_tile_config* config = f->field->config;
    f->walk++;
    f->queue.count = 0;
    visit(f, l->end);
    uint32_t done = 0;
    for (int32_t steps = (int32_t)(l->length + WITSI_LINK_SAVING / config->cell); steps > 0; steps--) {
        for (uint32_t end = f->queue.count; done < end; done++) {
            for (uint32_t direction = 0; direction < 4; direction++) {
                uint32_t next = witsi_span_next(f->field, f->queue.items[done], direction);
                if (witsi_is_kept(f->field, next)) {
                    visit(f, next);
                    visit(f, witsi_span_next(f->field, next, direction + 1));
                    visit(f, witsi_span_next(f->field, next, direction + 3));
                }
            }
        }
    }
    return f->visited[l->start] != f->walk &&
           (float)f->queue.count * config->cell * config->cell > witsi_smallest_island(config);
}

// How far along the leap the ground that starts with `span` goes on, in the direction of `sign`, and no further than
// `limit`. Ground that ends at a wall reaches the wall.
static float edge_of_ground(const link_finder* f, const leap* l, uint32_t span, float distance, float sign, float limit)
{
    const witsi_heightfield* field = f->field;
    for (; sign * (limit - distance) > 0; distance += sign / 2) {
        witsi_vec2 point = point_on(l, distance), nearest = point;
        span = witsi_span_towards(field, span, point);
        const witsi_span* reached = &field->spans.items[span];
        if (reached->x != (int32_t)point.x || reached->z != (int32_t)point.z) {
            if (reached->obstacle != WITSI_NONE) {
                witsi_obstacle_nearest(&field->obstacles.items[reached->obstacle], point, &nearest);
            }
            return distance_along(l, nearest);
        }
    }
    return limit;
}

// The span of a column on which a body at the start's height would come down, or WITSI_NONE. Sets `blocked` if the
// body cannot be in that column at all.
static uint32_t span_below(const link_finder* f, const leap* l, uint32_t column, bool* blocked)
{
    const witsi_heightfield* field = f->field;
    const witsi_span* start = &field->spans.items[l->start];
    for (uint32_t i = field->first_fragment[column]; i < field->first_fragment[column + 1]; i++) {
        *blocked |= witsi_is_in_the_way(field->config, &field->fragments.items[i], start);
    }
    for (uint32_t i = field->first_span[column + 1]; i-- > field->first_span[column];) {
        if (field->spans.items[i].y <= start->foot + field->config->climb + WITSI_HEIGHT_TOLERANCE) {
            return i;
        }
    }
    return WITSI_NONE;
}

// Whether a link of this kind and much the same ends is there already.
static bool is_known(const link_finder* f, witsi_tile_link link, float near)
{
    for (uint32_t i = 0; i < f->mesh->links.count; i++) {
        const witsi_tile_link* other = &f->mesh->links.items[i];
        wits_box from = witsi_box_grown((wits_box){other->from, other->from}, (wits_vec3){near, near / 2, near});
        wits_box to = witsi_box_grown((wits_box){other->to, other->to}, (wits_vec3){near, near / 2, near});
        if (other->id == link.id && witsi_boxes_touch(&from, &(wits_box){link.from, link.from}) &&
            witsi_boxes_touch(&to, &(wits_box){link.to, link.to})) {
            return true;
        }
    }
    return false;
}

static void add_link(link_finder* f, const leap* l, uint32_t id)
{
    const witsi_heightfield* field = f->field;
    witsi_vec2 to = point_on(l, l->length);
    witsi_tile_link link = {witsi_field_to_world(field, l->from, witsi_span_height(field, l->start, l->from)),
                            witsi_field_to_world(field, to, witsi_span_height(field, l->end, to)), id};
    if (!is_known(f, link, field->config->radius)) {
        f->failed |= !WITSI_LIST_ADD(f->mesh->links, link);
    }
}

// Looks outwards for the first landing of one kind, and returns whether it found one.
static bool try_leap(link_finder* f, leap l, uint32_t id)
{
    const witsi_heightfield* field = f->field;
    const witsi_tile_config* config = field->config;
    const witsi_span* start = &field->spans.items[l.start];
    float lip = edge_of_ground(f, &l, l.start, 0, 1, 2 * f->radius + 2);
    float widest = (id == WITS_LINK_JUMP ? config->max_jump : WITSI_DROP_REACH) / config->cell;
    bool blocked = false;
    for (l.length = lip + f->radius; l.length <= lip + widest + f->radius + 2; l.length += 0.5f) {
        witsi_vec2 to = point_on(&l, l.length);
        uint32_t column = witsi_column_at(field, (int32_t)floorf(to.x), (int32_t)floorf(to.z));
        l.end = column == WITSI_NONE ? WITSI_NONE : span_below(f, &l, column, &blocked);
        if (blocked) {
            return false;
        }
        if (!witsi_is_kept(field, l.end)) {
            continue;
        }
        float fall = start->y - field->spans.items[l.end].y;
        if (fall > witsi_maxf(config->max_drop, config->climb) + WITSI_HEIGHT_TOLERANCE) {
            continue;
        }
        // It is a drop if the landing is lower than a step and starts at the foot of the ledge.
        float gap = edge_of_ground(f, &l, l.end, l.length, -1, lip) - lip;
        bool is_drop = fall > config->climb && gap * config->cell <= WITSI_DROP_REACH;
        if (is_drop == (id == WITS_LINK_DROP) && gap > widest + 0.25f) {
            return false;
        }
        if (is_drop == (id == WITS_LINK_DROP) && (is_drop || gap > 0) && has_room(f, &l)) {
            bool wanted = is_of_use(f, &l);
            if (wanted) {
                add_link(f, &l, id);
            }
            return wanted;
        }
    }
    return false;
}

// Divides an edge of the outline into stretches, and gives each one link of the kind, as near its middle as may be.
static void try_edge(link_finder* f, uint32_t edge, uint32_t id)
{
    const witsi_triangulation* triangles = &f->mesh->triangles;
    witsi_vec2 a = witsi_lattice_to_field(f->field, witsi_edge_start(triangles, edge));
    witsi_vec2 b = witsi_lattice_to_field(f->field, witsi_edge_start(triangles, witsi_edge_after(edge)));
    float length = sqrtf((b.x - a.x) * (b.x - a.x) + (b.z - a.z) * (b.z - a.z));
    witsi_vec2 along = {(b.x - a.x) / length, (b.z - a.z) / length};
    int32_t stretches = (int32_t)ceilf(length / witsi_maxf(WITSI_LINK_SPACING / f->field->config->cell, 2 * f->radius));
    float stretch = length / (float)stretches;
    uint32_t span = f->mesh->outline.items[triangles->edges.items[edge].origin].span;
    for (int32_t i = 0; i < stretches; i++) {
        for (int32_t k = 0; (float)k < stretch; k++) {
            int32_t cells_off = k % 2 ? (k + 1) / 2 : -k / 2;
            float distance = ((float)i + 0.5f) * stretch + (float)cells_off;
            leap l = {.from = {a.x + along.x * distance, a.z + along.z * distance}, .direction = {-along.z, along.x}};
            span = l.start = witsi_span_towards(f->field, span, point_on(&l, -1));
            if (witsi_is_kept(f->field, l.start) && try_leap(f, l, id)) {
                break;
            }
        }
    }
}

bool witsi_generate_links(witsi_tile_mesh* mesh)
{
    const witsi_tile_config* config = mesh->field->config;
    if (config->max_drop == 0 && config->max_jump == 0) {
        return true;
    }
    link_finder f = {.mesh = mesh,
                     .field = mesh->field,
                     .radius = config->radius / config->cell,
                     .visited = witsi_calloc(mesh->field->spans.count, sizeof *f.visited)};
    f.failed = !f.visited;
    for (uint32_t edge = 0; !f.failed && edge < mesh->triangles.edges.count; edge++) {
        witsi_half_edge side = mesh->triangles.edges.items[edge];
        if (side.origin == WITSI_NONE || side.twin != WITSI_WALL) {
            continue;
        }
        if (config->max_drop > 0) {
            try_edge(&f, edge, WITS_LINK_DROP);
        }
        if (config->max_jump > 0) {
            try_edge(&f, edge, WITS_LINK_JUMP);
        }
    }
    free(f.visited);
    free(f.queue.items);
    return !f.failed;
}
