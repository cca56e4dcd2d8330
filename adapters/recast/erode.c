// Takes away the ground that is within a walker's radius of a wall or a ledge.
//
// Each step that cannot be taken makes an obstacle, from the fragments that prevent it. Obstacles then spread along the
// links between spans, each span keeping the nearest, so that a wall on one floor takes nothing from another.
#include "heightfield.h"

typedef WITSI_LIST(uint32_t) span_queue;

// Keeps the outermost of some points in each of several directions.
typedef struct hull {
    witsi_vec2 directions[WITSI_OBSTACLE_POINTS], points[WITSI_OBSTACLE_POINTS];
    uint32_t direction_count;
    bool filled;
} hull;

static void add_to_hull(hull* outline, const witsi_fragment* fragment, int32_t x, int32_t z)
{
    for (uint32_t i = 0; i < WITSI_FRAGMENT_POINTS; i++) {
        witsi_vec2 point = witsi_fragment_point(fragment, i, x, z);
        for (uint32_t k = 0; k < outline->direction_count; k++) {
            witsi_vec2 best = outline->points[k], direction = outline->directions[k];
            if (!outline->filled || (point.x - best.x) * direction.x + (point.z - best.z) * direction.z > 0) {
                outline->points[k] = point;
            }
        }
        outline->filled = true;
    }
}

static hull wall_beside(const witsi_heightfield* field, const witsi_span* span, int32_t x, int32_t z)
{
    hull wall = {.directions = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}},
                 .direction_count = WITSI_OBSTACLE_POINTS};
    uint32_t column = witsi_column_at(field, x, z);
    for (uint32_t i = field->first_fragment[column]; i < field->first_fragment[column + 1]; i++) {
        if (witsi_is_in_the_way(field->config, &field->fragments.items[i], span)) {
            add_to_hull(&wall, &field->fragments.items[i], x, z);
        }
    }
    return wall;
}

// Both ends of the edge at which the span's own floor stops.
static hull ledge_of(const witsi_heightfield* field, const witsi_span* span, uint32_t direction)
{
    float x = (float)witsi_step_x(direction), z = (float)witsi_step_z(direction);
    hull ledge = {.directions = {{16 * x + z, 16 * z - x}, {16 * x - z, 16 * z + x}}, .direction_count = 2};
    uint32_t column = witsi_column_at(field, span->x, span->z);
    for (uint32_t i = field->first_fragment[column]; i < field->first_fragment[column + 1]; i++) {
        const witsi_fragment* fragment = &field->fragments.items[i];
        if ((fragment->face & WITSI_FACE_WALKABLE || span->is_bridged) && fragment->high <= span->foot &&
            fragment->high >= span->foot - field->config->climb) {
            add_to_hull(&ledge, fragment, span->x, span->z);
        }
    }
    return ledge;
}

static witsi_obstacle obstacle_beside(const witsi_heightfield* field, uint32_t index, uint32_t direction)
{
    const witsi_span* span = &field->spans.items[index];
    hull outline = wall_beside(field, span, span->x + witsi_step_x(direction), span->z + witsi_step_z(direction));
    witsi_obstacle obstacle = {.span = index, .direction = direction, .is_wall = outline.filled};
    if (!outline.filled) {
        outline = ledge_of(field, span, direction);
    }
    for (uint32_t k = 0; k < outline.direction_count; k++) {
        if (k == 0 || outline.points[k].x != outline.points[k - 1].x ||
            outline.points[k].z != outline.points[k - 1].z) {
            obstacle.points[obstacle.count++] = outline.points[k];
        }
    }
    return obstacle;
}

float witsi_obstacle_nearest(const witsi_obstacle* obstacle, witsi_vec2 from, witsi_vec2* nearest)
{
    float least = FLT_MAX;
    for (uint32_t i = 0; i < obstacle->count; i++) {
        float x = obstacle->points[i].x - from.x, z = obstacle->points[i].z - from.z;
        if (x * x + z * z < least) {
            least = x * x + z * z;
            *nearest = obstacle->points[i];
        }
    }
    return least;
}

// Offers an obstacle to a span and to its neighbours. Those to which it is the nearest so far are queued.
static bool offer(witsi_heightfield* field, span_queue* queue, uint32_t around, uint32_t obstacle)
{
    float reach = field->config->radius / field->config->cell + 2;
    for (uint32_t i = 0; i <= 4; i++) {
        uint32_t index = i < 4 ? field->spans.items[around].next[i] : around;
        witsi_span* span = index == WITSI_NONE ? NULL : &field->spans.items[index];
        if (!span || span->obstacle == obstacle) {
            continue;
        }
        witsi_vec2 centre = {(float)span->x + 0.5f, (float)span->z + 0.5f}, nearest;
        float squared = witsi_obstacle_nearest(&field->obstacles.items[obstacle], centre, &nearest);
        if (squared < span->clearance && squared < reach * reach) {
            span->clearance = squared;
            span->obstacle = obstacle;
            if (!WITSI_LIST_ADD(*queue, index)) {
                return false;
            }
        }
    }
    return true;
}

// Whether going round the corner after side `direction` leads to two floors, as at the middle of a spiral.
static bool is_twisted(const witsi_heightfield* field, uint32_t span, uint32_t direction)
{
    uint32_t a = witsi_span_next(field, witsi_span_next(field, span, direction), direction + 1);
    uint32_t b = witsi_span_next(field, witsi_span_next(field, span, direction + 1), direction);
    return a != b && a != WITSI_NONE && b != WITSI_NONE;
}

static bool add_obstacles_of(witsi_heightfield* field, span_queue* queue, uint32_t index)
{
    witsi_span* span = &field->spans.items[index];
    for (uint32_t direction = 0; direction < 4; direction++) {
        witsi_obstacle obstacle;
        if (span->next[direction] == WITSI_NONE) {
            span->state = WITSI_SPAN_ERODED;
            if (witsi_column_at(field, span->x + witsi_step_x(direction), span->z + witsi_step_z(direction)) ==
                WITSI_NONE) {
                continue;
            }
            obstacle = obstacle_beside(field, index, direction);
        } else if (is_twisted(field, index, direction)) {
            span->state = WITSI_SPAN_ERODED;
            witsi_vec2 corner = {(float)(span->x + (direction == 1 || direction == 2)),
                                 (float)(span->z + (direction < 2))};
            obstacle = (witsi_obstacle){.points = {corner}, .count = 1, .span = index, .direction = direction};
        } else {
            continue;
        }
        if (!WITSI_LIST_ADD(field->obstacles, obstacle) || !offer(field, queue, index, field->obstacles.count - 1)) {
            return false;
        }
    }
    return true;
}

bool witsi_erode(witsi_heightfield* field)
{
    span_queue queue = {0};
    witsi_span* spans = field->spans.items;
    bool ok = true;
    for (uint32_t i = 0; ok && i < field->spans.count; i++) {
        ok = spans[i].state != WITSI_SPAN_KEPT || add_obstacles_of(field, &queue, i);
    }
    for (uint32_t i = 0; ok && i < queue.count; i++) {
        ok = offer(field, &queue, queue.items[i], spans[queue.items[i]].obstacle);
    }
    // A wall's points lie on the sides of cells, so the nearest is about half a cell along it from the centre.
    float radius = field->config->radius / field->config->cell, least = radius * radius + 0.24f;
    for (uint32_t i = 0; ok && i < queue.count; i++) {
        if (spans[queue.items[i]].clearance < least) {
            spans[queue.items[i]].state = WITSI_SPAN_ERODED;
        }
    }
    free(queue.items);
    return ok;
}
