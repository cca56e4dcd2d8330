// Whether a goal is reached: it is within the radii, and nothing stands between. A host's navigation may answer only
// some kinds of question, so each one here is put to the best callback that the host has.
#include "movement/reach.h"

// A ray or a path that ends this near to a point on the edge of walkable ground has got there.
#define GROUND_TOLERANCE 0.1f
// A path on a grid zigzags, so it counts as straight up to this many times the straight distance.
#define STRAIGHT_PATH_RATIO 1.1f
// With a larger acceptance radius a move is taken to get in range, as for a shot, and not within arm's reach.
#define ARMS_REACH 2.0f
#define HEAD_HEIGHT_FRACTION 0.85f

// Tests a segment against a cylinder, so that a fast body cannot step over its goal: clips the segment to the
// cylinder's height, and then measures horizontally.
bool witsi_line_reaches(wits_vec3 from, wits_vec3 to, wits_vec3 goal, float radius, float height)
{
    if (!witsi_is_near_line(from, to, 0, 1, goal, radius)) {
        return false;
    }
    float rise = to.y - from.y, above = goal.y - from.y, limit = height + WITSI_REACH_TOLERANCE;
    if (rise == 0) {
        return fabsf(above) <= limit;
    }
    float a = (above - limit) / rise, b = (above + limit) / rise;
    float first = witsi_max(witsi_min(a, b), 0), last = witsi_min(witsi_max(a, b), 1);
    return first <= last && witsi_is_near_line(from, to, first, last, goal, radius);
}

// Asks for a path that is needed at once. The backend keeps its points until the next call.
static wits_path find_path_now(const witsi_mover_view* self, wits_vec3 from, wits_vec3 to)
{
    const wits_navigation* navigation = &self->movement->base->navigation;
    wits_trip trip = {self->walker, from, to, 0};
    wits_path path = {0};
    navigation->find_paths(navigation->user, 0, &trip, 1, &path);
    bool has_way = path.status == WITS_PATH_COMPLETE || path.status == WITS_PATH_PARTIAL;
    if (has_way && (path.point_count == 0 || !path.points)) {
        path.status = WITS_PATH_NONE;
    }
    return path;
}

float witsi_walking_distance(const witsi_mover_view* self, wits_vec3 from, wits_vec3 to)
{
    wits_path path = find_path_now(self, from, to);
    float length = 0;
    for (uint32_t i = 1; path.status == WITS_PATH_COMPLETE && i < path.point_count; i++) {
        length += witsi_distance(path.points[i - 1].position, path.points[i].position);
    }
    return path.status == WITS_PATH_COMPLETE ? length : FLT_MAX;
}

// Whether the way from `from` along the points is all but straight, and takes no link.
static bool runs_straight(wits_vec3 from, const wits_waypoint* points, uint32_t count)
{
    float length = 0;
    wits_vec3 at = from;
    for (uint32_t i = 0; i < count; at = points[i++].position) {
        length += witsi_horizontal_distance(at, points[i].position);
        if (points[i].link != 0 && i + 1 < count) {
            return false;
        }
    }
    return length <= STRAIGHT_PATH_RATIO * witsi_horizontal_distance(from, at) + GROUND_TOLERANCE;
}

bool witsi_can_walk_straight(const witsi_mover_view* self, wits_vec3 from, wits_vec3 to)
{
    const wits_navigation* navigation = &self->movement->base->navigation;
    if (navigation->rays) {
        wits_trip trip = {self->walker, from, to, 0};
        wits_hit hit = {0};
        navigation->rays(navigation->user, 0, &trip, 1, &hit);
        return !hit.hit || witsi_horizontal_distance(hit.position, to) <= GROUND_TOLERANCE;
    }
    wits_path path = navigation->find_paths ? find_path_now(self, from, to) : (wits_path){.status = WITS_PATH_PENDING};
    if (path.status != WITS_PATH_COMPLETE) {
        return path.status == WITS_PATH_PENDING;
    }
    return runs_straight(from, path.points, path.point_count) &&
           witsi_horizontal_distance(path.points[path.point_count - 1].position, to) <= self->body->radius;
}

// Without `project`, a path from a point to itself tells whether there is ground, and where.
static bool probe_ground(const witsi_mover_view* self, wits_vec3* point)
{
    wits_path path = find_path_now(self, *point, *point);
    if ((path.status != WITS_PATH_COMPLETE && path.status != WITS_PATH_PARTIAL) ||
        !witsi_is_finite(path.points[0].position)) {
        return false;
    }
    *point = path.points[0].position;
    return true;
}

bool witsi_find_ground(const witsi_mover_view* self, float range, wits_vec3* point)
{
    const wits_navigation* navigation = &self->movement->base->navigation;
    if (navigation->project) {
        return witsi_project_within(self->movement, witsi_entity_index(self->body->id), self->walker.nav_filter, range,
                                    point);
    }
    if (!navigation->find_paths || probe_ground(self, point)) {
        return true;
    }
    const float ring_spacing = 0.5f;
    for (uint32_t ring = 1; (float)ring * ring_spacing <= range; ring++) {
        for (uint32_t eighth = 0; eighth < 8; eighth++) {
            wits_vec3 probe =
                witsi_add(*point, witsi_turn((wits_vec3){0, 0, (float)ring * ring_spacing}, 45.0f * (float)eighth));
            if (probe_ground(self, &probe)) {
                *point = probe;
                return true;
            }
        }
    }
    return false;
}

bool witsi_find_goal_ground(const witsi_mover_view* self, const witsi_move* move, wits_vec3* ground,
                            bool* is_under_goal)
{
    uint32_t entity_index = witsi_entity_index(self->body->id);
    *ground = move->goal;
    *is_under_goal = witsi_project_point(self->movement, entity_index, self->walker.nav_filter, ground);
    return *is_under_goal || witsi_project_within(self->movement, entity_index, self->walker.nav_filter,
                                                  witsi_reach_distance(move, self->body), ground);
}

// A line from head to head passes over a fence or a table, and not through a wall.
static bool is_walled_off(const witsi_mover_view* self, const witsi_move* move, wits_vec3 ground)
{
    const wits_physics* physics = &self->movement->base->physics;
    const witsi_body* target = witsi_body_of(self->movement->entities, move->desc.entity);
    float height = self->body->height * HEAD_HEIGHT_FRACTION;
    wits_ray ray = {.from = witsi_raise(self->body->position, height),
                    .to =
                        witsi_raise(ground, target ? witsi_max(height, target->height * HEAD_HEIGHT_FRACTION) : height),
                    .ignore = {self->body->id, move->desc.entity}};
    ray.to.y = witsi_min(ray.to.y, ground.y + 2 * self->body->height); // A giant's head shows over any wall.
    uint8_t blocked = 0;
    if (physics->occluded) {
        physics->occluded(physics->user, 0, &ray, 1, &blocked);
    }
    return blocked != 0;
}

// A move without pathfinding may aim at something solid, so only a character that it does not touch can be walled off.
static bool direct_way_is_open(const witsi_mover_view* self, const witsi_move* move)
{
    const witsi_body* target = witsi_body_of(self->movement->entities, move->desc.entity);
    return !target || !target->is_character ||
           witsi_horizontal_distance(self->body->position, move->goal) <=
               self->body->radius + target->radius + GROUND_TOLERANCE ||
           !is_walled_off(self, move, move->goal);
}

// With no way round, this is as near as it gets. With one, it has to be short.
static bool path_allows_arrival(const witsi_mover_view* self, const witsi_move* move, wits_vec3 ground)
{
    const witsi_mover* mover = self->mover;
    if (move->request == 0) {
        wits_path path = find_path_now(self, self->body->position, ground);
        if (path.status == WITS_PATH_PENDING) {
            return !self->can_start_move || self->movement->base->physics.occluded;
        }
        return path.status != WITS_PATH_COMPLETE || runs_straight(self->body->position, path.points, path.point_count);
    }
    if (mover->path.count == 0 || move->interim || move->end_hidden) {
        return false;
    }
    return move->partial ||
           runs_straight(self->body->position, mover->path.items + move->next, mover->path.count - move->next);
}

bool witsi_way_is_open(const witsi_mover_view* self, const witsi_move* move)
{
    const witsi_base* base = self->movement->base;
    if (!move->desc.use_pathfinding || !base->navigation.find_paths) {
        return direct_way_is_open(self, move);
    }
    bool is_path_fresh =
        !witsi_move_tracks(move) || witsi_distance(move->goal, move->pursuit.goal_at_end) <= WITSI_GOAL_DRIFT;
    bool is_on_last_stretch = move->request != 0 && move->next + 1 == self->mover->path.count && !move->partial &&
                              !move->interim && move->segment[0].link == 0;
    if ((is_on_last_stretch && is_path_fresh) ||
        witsi_horizontal_distance(self->body->position, move->goal) <= self->body->radius) {
        return true;
    }
    wits_vec3 ground;
    bool is_under_goal;
    witsi_find_goal_ground(self, move, &ground, &is_under_goal);
    if (base->navigation.rays && witsi_can_walk_straight(self, self->body->position, ground)) {
        return true;
    }
    if (is_walled_off(self, move, ground)) {
        // Without `project`, the goal itself may be inside what the line has hit.
        return !base->navigation.project && find_path_now(self, ground, ground).status == WITS_PATH_NONE &&
               path_allows_arrival(self, move, ground);
    }
    return (base->physics.occluded && move->desc.acceptance_radius > ARMS_REACH) ||
           path_allows_arrival(self, move, ground);
}

bool witsi_is_at_goal(const witsi_mover_view* self, const witsi_move* move, float reach_height)
{
    wits_vec3 at = self->body->position;
    return witsi_line_reaches(at, at, move->goal, witsi_reach_distance(move, self->body), reach_height) &&
           witsi_way_is_open(self, move);
}
