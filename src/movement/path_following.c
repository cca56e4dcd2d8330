// Path following. In each step a move is tested for arrival, passes waypoints, may ask for a new path or be found
// blocked, and then gets a velocity straight at its next waypoint.
#include "movement/movers.h"

// Limits are inclusive, and a body that was sent exactly to one may stop a rounding error short of it.
#define REACH_TOLERANCE 0.0001f
#define SLOWEST_BRAKING 0.1f

// How far along the line from `from` to `to` it is nearest to the point, seen from above.
static float nearest_fraction(wits_vec3 from, wits_vec3 to, wits_vec3 point)
{
    wits_vec3 along = witsi_horizontal(witsi_sub(to, from));
    float length_squared = witsi_dot(along, along);
    return length_squared > 0 ? witsi_dot(witsi_sub(point, from), along) / length_squared : 0;
}

// Whether the part of the line between the fractions `first` and `last` comes within `radius` of the point, seen from
// above.
static bool is_near_line(wits_vec3 from, wits_vec3 to, float first, float last, wits_vec3 point, float radius)
{
    float fraction = witsi_clamp(nearest_fraction(from, to, point), first, last);
    wits_vec3 gap = witsi_horizontal(witsi_sub(witsi_sub(point, from), witsi_scale(witsi_sub(to, from), fraction)));
    return witsi_dot(gap, gap) <= (radius + REACH_TOLERANCE) * (radius + REACH_TOLERANCE);
}

// Tests a segment against a cylinder, so that a fast body cannot step over its goal: clips the segment to the
// cylinder's height, and then measures horizontally.
bool witsi_line_reaches(wits_vec3 from, wits_vec3 to, wits_vec3 goal, float radius, float height)
{
    if (!is_near_line(from, to, 0, 1, goal, radius)) {
        return false;
    }
    float rise = to.y - from.y, above = goal.y - from.y, limit = height + REACH_TOLERANCE;
    if (rise == 0) {
        return fabsf(above) <= limit;
    }
    float a = (above - limit) / rise, b = (above + limit) / rise;
    float first = witsi_max(witsi_min(a, b), 0), last = witsi_min(witsi_max(a, b), 1);
    return first <= last && is_near_line(from, to, first, last, goal, radius);
}

void witsi_move_set_next(witsi_mover* mover, uint32_t next)
{
    WITSI_ASSERT(next > 0 && next < mover->path.count);
    mover->move.next = next;
    memcpy(mover->move.segment, &mover->path.items[next - 1], sizeof mover->move.segment);
    mover->move.length_after = 0;
    for (uint32_t i = next + 1; i < mover->path.count; i++) {
        mover->move.length_after += witsi_distance(mover->path.items[i - 1].position, mover->path.items[i].position);
    }
}

static bool on_last_segment(const witsi_mover* mover)
{
    return mover->move.next + 1 == mover->path.count;
}

// On its last segment a mover heads for where a tracked entity is now, and not for the end of the path.
static bool steers_at_goal(const witsi_mover* mover)
{
    return on_last_segment(mover) && !mover->move.partial && witsi_move_tracks(&mover->move);
}

// A waypoint is passed when the body is near it, or beyond the plane through it that faces along the segment.
static bool has_passed_waypoint(witsi_mover* mover, wits_vec3 position)
{
    const wits_waypoint* waypoint = &mover->move.segment[1];
    wits_vec3 beyond = witsi_sub(position, waypoint->position);
    if (witsi_line_reaches(position, position, waypoint->position, mover->desc.waypoint_radius,
                           mover->desc.reach_height)) {
        mover->move.deflected = false;
        return true;
    }
    return witsi_dot(beyond, witsi_horizontal(witsi_sub(waypoint->position, waypoint[-1].position))) > 0;
}

// Stops the mover and hands the link to the host, which calls wits_finish_link when it is done.
static void announce_link(witsi_movement* movement, witsi_mover* mover, const witsi_body* body)
{
    witsi_base* base = movement->base;
    witsi_move* move = &mover->move;
    const wits_waypoint* start = move->segment;
    move->on_link = true;
    move->sample_count = 0;
    move->velocity = (wits_vec3){0, 0, 0};
    move->heading = witsi_normalize(witsi_horizontal(witsi_sub(start[1].position, start->position)));
    if (move->search != WITSI_SEARCH_NONE) {
        move->search = WITSI_SEARCH_POSTPONED; // The new path has to start from the far side.
    }
    uint64_t outer_cause = base->cause;
    base->cause = move->cause;
    witsi_emit(base, &(wits_event){.kind = WITS_EVENT_LINK_REACHED,
                                   .agent = body->id,
                                   .request = move->request,
                                   .index = start->link,
                                   .position = start->position,
                                   .value = wits_vector_value(start[1].position)});
    base->cause = outer_cause;
}

// Advances past each waypoint that the body has reached. Returns false if it has stopped at a link.
static bool pass_waypoints(witsi_movement* movement, witsi_mover* mover, const witsi_body* body)
{
    for (;;) {
        if (witsi_mover_at_link(mover) && movement->base->events.handlers[WITS_EVENT_LINK_REACHED].function) {
            announce_link(movement, mover, body);
            return false;
        }
        if (on_last_segment(mover) || !has_passed_waypoint(mover, body->position)) {
            return true;
        }
        witsi_move_set_next(mover, mover->move.next + 1);
    }
}

void witsi_move_finish_link(witsi_movement* movement, uint32_t entity_index, bool crossed)
{
    witsi_mover* mover = witsi_mover_at(movement, entity_index);
    if (!crossed) {
        witsi_move_end(movement, entity_index, WITS_MOVE_BLOCKED, WITS_REASON_NONE);
        return;
    }
    mover->move.on_link = mover->move.deflected = false;
    mover->move.teleported = true;
    mover->path.items[mover->move.next - 1].link = 0; // If the path ends here, what is left of it is plain walking.
    witsi_move_set_next(mover, on_last_segment(mover) ? mover->move.next : mover->move.next + 1);
}

// Ends the move. If the cause is that the agent stands off the navmesh, it also warns, once.
static void end_for_lack_of_path(witsi_movement* movement, uint32_t entity_index, uint32_t reason)
{
    witsi_mover* mover = witsi_mover_at(movement, entity_index);
    const witsi_body* body = witsi_body_at(movement->entities, entity_index);
    wits_vec3 at = body->position;
    if (reason == WITS_REASON_NO_PATH && !mover->warned &&
        !witsi_project_point(movement, entity_index, mover->move.desc.nav_filter, &at)) {
        mover->warned = true;
        witsi_warn(movement->base, body->id, "%s has no path, because it stands off the navmesh at [%.2f, %.2f, %.2f]",
                   witsi_entity_label(movement->entities, body->id).text, at.x, at.y, at.z);
    }
    witsi_move_end(movement, entity_index, mover->move.off_path ? WITS_MOVE_OFF_PATH : WITS_MOVE_INVALID, reason);
}

// Returns false if the search for a path has ended the move.
static bool check_search(witsi_movement* movement, uint32_t entity_index, const witsi_move* move)
{
    if (move->search == WITSI_SEARCH_FAILED) {
        end_for_lack_of_path(movement, entity_index, move->failure);
        return false;
    }
    if (move->search == WITSI_SEARCH_PENDING && witsi_is_due(movement->base->progress.now, move->timeout_at)) {
        end_for_lack_of_path(movement, entity_index, WITS_REASON_TIMEOUT);
        return false;
    }
    return true;
}

// Asks for a new path if the goal has moved, the body is far from its segment, or a request was postponed.
static void check_for_repath(witsi_movement* movement, uint32_t entity_index, witsi_mover* mover,
                             const witsi_body* body)
{
    witsi_move* move = &mover->move;
    const wits_waypoint* waypoint = &move->segment[1];
    bool goal_moved =
        witsi_move_tracks(move) && witsi_distance(move->goal, move->goal_at_request) > mover->desc.repath_distance;
    move->off_path =
        mover->desc.off_path_distance > 0 && !steers_at_goal(mover) &&
        !is_near_line(waypoint[-1].position, waypoint->position, 0, 1, body->position, mover->desc.off_path_distance);
    if (move->search == WITSI_SEARCH_POSTPONED ||
        (move->search == WITSI_SEARCH_NONE && (goal_moved || move->off_path))) {
        witsi_repath(movement, entity_index);
    }
}

// Samples the position at intervals. The mover is blocked when a full ring of samples lies close to its mean.
static bool is_blocked(witsi_mover* mover, wits_vec3 position, double now)
{
    witsi_move* move = &mover->move;
    uint32_t ring_size = (uint32_t)mover->desc.block_samples;
    if (ring_size == 0 || (move->sample_count > 0 && !witsi_is_due(now, move->sample_at))) {
        return false;
    }
    WITSI_ASSERT(ring_size <= mover->samples.capacity);
    move->sample_at = now + mover->desc.block_interval;
    mover->samples.items[move->sample_count % ring_size] = position;
    // The count wraps from twice the size back to the size, so it also tells whether the ring is full.
    move->sample_count = move->sample_count + 1 == 2 * ring_size ? ring_size : move->sample_count + 1;
    if (move->sample_count < ring_size) {
        return false;
    }
    wits_vec3 sum = {0, 0, 0}; // Relative to the agent, which keeps it exact far from the origin.
    for (uint32_t i = 0; i < ring_size; i++) {
        sum = witsi_add(sum, witsi_sub(mover->samples.items[i], position));
    }
    wits_vec3 mean = witsi_scale(sum, 1.0f / (float)ring_size);
    for (uint32_t i = 0; i < ring_size; i++) {
        if (witsi_distance(witsi_sub(mover->samples.items[i], position), mean) > mover->desc.block_distance) {
            return false;
        }
    }
    return true;
}

wits_vec3 witsi_mover_waypoint(const witsi_mover* mover)
{
    WITSI_ASSERT(mover->path.count >= 2);
    return steers_at_goal(mover) ? mover->move.goal : mover->move.segment[1].position;
}

float witsi_remaining_length(const witsi_mover* mover, wits_vec3 position)
{
    return witsi_distance(witsi_mover_waypoint(mover), position) + mover->move.length_after;
}

// Sets the velocity: full speed, less when braking, and never so much that one step overshoots the waypoint.
static void steer_at_waypoint(witsi_mover* mover, wits_vec3 position, float dt)
{
    witsi_move* move = &mover->move;
    wits_vec3 way = witsi_sub(witsi_mover_waypoint(mover), position);
    float distance = witsi_length(witsi_horizontal(way));
    float speed = mover->desc.max_speed * move->desc.speed_scale;
    move->remaining = witsi_remaining_length(mover, position);
    if (move->remaining < mover->desc.braking_distance) {
        speed *= witsi_max(SLOWEST_BRAKING, move->remaining / mover->desc.braking_distance);
    }
    move->heading =
        distance > 0 && distance <= FLT_MAX ? (wits_vec3){way.x / distance, 0, way.z / distance} : (wits_vec3){0, 0, 0};
    move->velocity = witsi_scale(move->heading, dt > 0 ? witsi_min(speed, distance / dt) : 0);
}

// One step of one move. Ending a move calls the host, so each end is followed by a return.
static void update_move(witsi_movement* movement, uint32_t entity_index)
{
    witsi_mover* mover = witsi_mover_at(movement, entity_index);
    witsi_move* move = &mover->move;
    const witsi_body* body = witsi_body_at(movement->entities, entity_index);
    const witsi_progress* progress = &movement->base->progress;
    if (move->on_link || !body->alive || progress->step < move->first_step) {
        return;
    }
    wits_vec3 position = body->position, previous = move->teleported ? position : move->previous;
    move->previous = position;
    move->last_velocity = move->velocity;
    if (witsi_move_tracks(move) && !witsi_move_locate_goal(movement, body, move)) {
        witsi_move_end(movement, entity_index, WITS_MOVE_ABORTED, WITS_REASON_GOAL_LOST);
        return;
    }
    float reach = witsi_reach_distance(move, body), height = mover->desc.reach_height;
    if (witsi_line_reaches(previous, position, move->goal, reach, height)) {
        witsi_move_end(movement, entity_index, WITS_MOVE_SUCCESS, WITS_REASON_NONE);
        return;
    }
    if (move->search != WITSI_SEARCH_NONE && !check_search(movement, entity_index, move)) {
        return;
    }
    move->under_way = mover->path.count > 0;
    if (!move->under_way || !pass_waypoints(movement, mover, body)) {
        return;
    }
    // A partial path stops short of the goal, so reaching its last point ends the move too.
    if (move->partial &&
        witsi_line_reaches(previous, position, mover->path.items[mover->path.count - 1].position, reach, height)) {
        witsi_move_end(movement, entity_index, move->desc.accept_partial_end ? WITS_MOVE_SUCCESS : WITS_MOVE_PARTIAL,
                       WITS_REASON_NONE);
        return;
    }
    check_for_repath(movement, entity_index, mover, body);
    move->teleported = false;
    if (is_blocked(mover, position, progress->now)) {
        witsi_move_end(movement, entity_index, WITS_MOVE_BLOCKED, WITS_REASON_NONE);
        return;
    }
    steer_at_waypoint(mover, position, (float)progress->dt);
    movement->avoider_count += mover->desc.avoidance;
}

#define MOVE_PREFETCH_DISTANCE 3u

static void prefetch_next_move(const witsi_movement* movement, uint32_t* rank)
{
    uint32_t entity_index = witsi_entity_set_next(movement->entities, movement->with_active_move, rank);
    if (entity_index != WITSI_NO_INDEX) {
        witsi_mover_prefetch(movement, entity_index);
    }
}

void witsi_moves_update(witsi_movement* movement)
{
    movement->avoider_count = 0;
    movement->updating = true;
    uint32_t ahead = 0;
    for (uint32_t i = 0; i < MOVE_PREFETCH_DISTANCE; i++) {
        prefetch_next_move(movement, &ahead);
    }
    WITSI_EACH (movement->entities, movement->with_active_move, entity_index) {
        prefetch_next_move(movement, &ahead);
        update_move(movement, entity_index);
    }
    movement->updating = false;
}
