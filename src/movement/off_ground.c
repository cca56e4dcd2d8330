// Moves that start where no path can: on a link, or beside walkable ground. Such a move waits for the host to land the
// body, or takes an interim path to the ground, and seeks its real path from there.
#include "movement/off_ground.h"

// How far a body walks to get back onto walkable ground.
#define STRAND_DISTANCE 6.0f
#define PROBE_SPACING 0.5f
// A body this near to an end of its link has ground under it.
#define LINK_END_DISTANCE 0.1f
// A body this far to the side of its link has left it.
#define LINK_WIDTH 2.0f
// A host that has held a body still on the ground for this long has given the link up.
#define LINK_STILL_SECONDS 0.5f

void witsi_crossing_remember(witsi_mover* mover)
{
    const witsi_move* move = &mover->move;
    if ((move->under_way || move->interim) && witsi_mover_at_link(mover)) {
        mover->crossing = (witsi_crossing){.ends = {move->segment[0], move->segment[1]}, .is_carried = move->on_link};
    }
}

static bool is_at_link_end(const witsi_mover_view* self, uint32_t end, float distance)
{
    wits_vec3 at = self->body->position;
    return witsi_line_reaches(at, at, self->mover->crossing.ends[end].position, distance, 5 * LINK_END_DISTANCE);
}

bool witsi_is_crossing(const witsi_mover_view* self)
{
    const witsi_crossing* crossing = &self->mover->crossing;
    if (crossing->ends[0].link == 0 || is_at_link_end(self, 1, LINK_END_DISTANCE) ||
        (!crossing->is_carried && is_at_link_end(self, 0, LINK_END_DISTANCE))) {
        return false;
    }
    return witsi_segment_is_near(crossing->ends[0].position, crossing->ends[1].position, self->body->position,
                                 crossing->is_carried ? LINK_WIDTH : self->body->radius + LINK_END_DISTANCE);
}

static void take_interim_path(witsi_mover* mover, wits_waypoint from, wits_vec3 to)
{
    witsi_move* move = &mover->move;
    mover->path.items[0] = from;
    mover->path.items[1] = (wits_waypoint){to, 0};
    mover->path.count = 2;
    move->interim = true;
    move->partial = move->end_hidden = move->deflected = false;
    move->search = WITSI_SEARCH_POSTPONED;
    witsi_move_set_next(mover, 1);
}

void witsi_move_set_off(witsi_movement* movement, const witsi_mover_view* self)
{
    witsi_mover* mover = self->mover;
    witsi_crossing crossing = witsi_is_crossing(self) ? mover->crossing : (witsi_crossing){0};
    if (crossing.is_carried) {
        mover->move.awaits_landing = true;
        return;
    }
    mover->crossing = (witsi_crossing){0};
    if (crossing.ends[0].link != 0 && mover->move.desc.use_pathfinding) {
        take_interim_path(mover, crossing.ends[0], crossing.ends[1].position);
    } else {
        witsi_path_request(movement, witsi_entity_index(self->body->id));
    }
}

void witsi_crossing_end(witsi_movement* movement, uint32_t entity_index)
{
    witsi_mover* mover = witsi_mover_at(movement, entity_index);
    mover->crossing = (witsi_crossing){0};
    if (mover->move.awaits_landing) {
        mover->move.awaits_landing = false;
        mover->move.teleported = true;
        mover->move.stalled = 0;
        witsi_path_request(movement, entity_index);
    }
}

// A host may drop a link when its move is aborted, and never say so.
void witsi_await_landing(witsi_movement* movement, const witsi_mover_view* self, wits_vec3 previous)
{
    witsi_move* move = &self->mover->move;
    wits_vec3 at = self->body->position, ground = at;
    float dt = (float)movement->base->progress.dt;
    move->stalled = witsi_distance(at, previous) > 0.05f * dt ? 0 : move->stalled + dt;
    if (move->stalled < LINK_STILL_SECONDS) {
        return;
    }
    bool is_grounded =
        !witsi_is_crossing(self) || is_at_link_end(self, 0, 10 * LINK_END_DISTANCE) ||
        (witsi_find_ground(self, LINK_END_DISTANCE, &ground) && fabsf(ground.y - at.y) <= 5 * LINK_END_DISTANCE);
    if (is_grounded || move->stalled >= self->mover->desc.path_timeout) {
        witsi_crossing_end(movement, witsi_entity_index(self->body->id));
    }
}

// The nearest ground straight towards either end of the current segment. No wall lies that way.
static bool find_ground_along_path(const witsi_mover_view* self, wits_vec3* ground)
{
    wits_vec3 at = self->body->position;
    for (uint32_t probe = 2; (float)(probe >> 1) * PROBE_SPACING <= STRAND_DISTANCE; probe++) {
        wits_vec3 way = witsi_sub(self->mover->move.segment[1 - probe % 2].position, at);
        float length = witsi_length(way), distance = (float)(probe >> 1) * PROBE_SPACING;
        *ground = witsi_add(at, witsi_scale(way, distance < length ? distance / length : 1));
        if (distance < length + PROBE_SPACING && witsi_find_ground(self, LINK_END_DISTANCE, ground)) {
            return true;
        }
    }
    return false;
}

// The nearest ground may lie behind a wall, which shows as a long walk from there to the path.
static bool find_way_out(const witsi_mover_view* self, wits_vec3* ground)
{
    const witsi_mover* mover = self->mover;
    wits_vec3 at = self->body->position, along;
    *ground = at;
    if (!witsi_find_ground(self, STRAND_DISTANCE, ground) ||
        witsi_horizontal_distance(*ground, at) <= mover->desc.waypoint_radius) {
        return false;
    }
    if (mover->path.count > 0 && !mover->move.off_path && !mover->move.teleported &&
        find_ground_along_path(self, &along) &&
        !(witsi_walking_distance(self, *ground, along) <= 2 * witsi_distance(*ground, along) + 1)) {
        *ground = along;
    }
    return true;
}

bool witsi_walk_back_to_ground(const witsi_mover_view* self)
{
    wits_vec3 ground;
    if (!self->movement->base->navigation.find_paths || !find_way_out(self, &ground)) {
        return false;
    }
    take_interim_path(self->mover, (wits_waypoint){self->body->position, 0}, ground);
    self->mover->move.repath_at = self->movement->base->progress.now + self->mover->desc.repath_interval;
    return true;
}
