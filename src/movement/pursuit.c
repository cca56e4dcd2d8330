// Chasing and keeping up with an entity that moves.
#include "movement/pursuit.h"

// The goal's velocity is averaged over about this long, since a game may report its position less often than it steps.
#define VELOCITY_SECONDS 0.2f
// A goal that moves further than this in one step, and much faster than its chaser can, was put there.
#define TELEPORT_DISTANCE 2.0f
// From far away, the goal may drift by this fraction of the distance before the way to it is checked again.
#define DRIFT_PER_METRE 0.03f

// An entity's own velocity would give away one that the agent has lost sight of.
static bool is_truly_located(const witsi_pursuit* pursuit, const witsi_body* target)
{
    return witsi_is_zero(witsi_sub(pursuit->position, target->position));
}

void witsi_pursuit_begin(const witsi_mover_view* self)
{
    witsi_move* move = &self->mover->move;
    const witsi_body* target = witsi_body_of(self->movement->entities, move->desc.entity);
    move->pursuit.position = move->pursuit.goal_at_end = move->goal;
    if (target && is_truly_located(&move->pursuit, target)) {
        move->pursuit.velocity = witsi_horizontal(target->velocity);
    }
    if (target && move->desc.follow) {
        witsi_formation_begin(self, target);
    }
}

bool witsi_pursuit_resume(const witsi_mover_view* self)
{
    witsi_move* move = &self->mover->move;
    witsi_pursuit* pursuit = &move->pursuit;
    wits_vec3 before = pursuit->position;
    const witsi_body* target =
        witsi_move_tracks(move) ? witsi_locate_goal_entity(self->movement, self->body, move, &pursuit->position) : NULL;
    if (!target || witsi_is_zero(witsi_sub(pursuit->position, before))) {
        return false;
    }
    if (move->desc.follow) {
        pursuit->has_moved = true;
        pursuit->check_at = 0;
        witsi_formation_place(self, target);
    }
    return true;
}

// It is measured from positions, since not every game reports velocities. One that does shows a start or a halt at
// once.
static void measure_goal_velocity(const witsi_mover_view* self, const witsi_body* target, wits_vec3 stride)
{
    witsi_pursuit* pursuit = &self->mover->move.pursuit;
    float dt = (float)self->movement->base->progress.dt, length = witsi_length(stride);
    bool has_halted = pursuit->had_velocity && witsi_is_zero(target->velocity) && length == 0;
    bool has_set_off = witsi_is_zero(pursuit->velocity) && !witsi_is_zero(target->velocity) && length > 0;
    pursuit->had_velocity = !witsi_is_zero(target->velocity) && is_truly_located(pursuit, target);
    if (has_halted || !(length <= witsi_max(TELEPORT_DISTANCE, 3 * self->mover->desc.max_speed * dt))) {
        pursuit->velocity = (wits_vec3){0, 0, 0};
    } else if (has_set_off && pursuit->had_velocity) {
        pursuit->velocity = witsi_horizontal(target->velocity);
    } else if (dt > 0) {
        wits_vec3 sum = witsi_add(witsi_scale(pursuit->velocity, VELOCITY_SECONDS), stride);
        // Left to decay, it would become a denormal, which is slow and which platforms treat differently.
        bool has_died_away = witsi_dot(sum, sum) < 1e-12f;
        pursuit->velocity = has_died_away ? (wits_vec3){0, 0, 0} : witsi_scale(sum, 1 / (VELOCITY_SECONDS + dt));
    }
}

bool witsi_pursuit_observe(const witsi_mover_view* self)
{
    witsi_move* move = &self->mover->move;
    witsi_pursuit* pursuit = &move->pursuit;
    wits_vec3 before = pursuit->position;
    const witsi_body* target = witsi_locate_goal_entity(self->movement, self->body, move, &pursuit->position);
    if (!target) {
        return false;
    }
    move->goal = pursuit->position;
    pursuit->has_moved = !witsi_is_zero(witsi_sub(pursuit->position, before));
    // A new move has had no time in which its goal could move.
    if (move->under_way || move->resting || pursuit->has_moved) {
        measure_goal_velocity(self, target, witsi_horizontal(witsi_sub(pursuit->position, before)));
    }
    if (move->desc.follow) {
        witsi_formation_place(self, target);
    }
    return true;
}

// Without rays the mover cannot see whether the way is straight, so it steers at the goal and soon asks for a path.
bool witsi_pursuit_retarget(const witsi_mover_view* self, bool has_strayed)
{
    witsi_mover* mover = self->mover;
    witsi_move* move = &mover->move;
    const wits_navigation* navigation = &self->movement->base->navigation;
    if (!move->desc.use_pathfinding || !navigation->find_paths) {
        return true;
    }
    float drift = witsi_horizontal_distance(move->goal, move->pursuit.goal_at_end);
    float distance = witsi_horizontal_distance(move->goal, self->body->position);
    if (!has_strayed && drift <= witsi_max(WITSI_GOAL_DRIFT, DRIFT_PER_METRE * distance)) {
        return true;
    }
    if (!navigation->rays || move->segment[0].link != 0) {
        return false;
    }
    wits_vec3 ground;
    bool is_under_goal;
    move->end_hidden = !witsi_find_goal_ground(self, move, &ground, &is_under_goal) ||
                       !witsi_can_walk_straight(self, self->body->position, ground);
    if (move->end_hidden) {
        return false;
    }
    mover->path.items[move->next - 1].position = self->body->position;
    mover->path.items[move->next].position = ground;
    move->pursuit.goal_at_end = move->goal;
    witsi_move_set_next(mover, move->next);
    return true;
}

float witsi_pursuit_distance(const witsi_mover_view* self)
{
    const witsi_mover* mover = self->mover;
    const witsi_move* move = &mover->move;
    wits_vec3 at = self->body->position;
    float along_path = witsi_horizontal_distance(witsi_mover_waypoint(mover), at) + move->length_after;
    return witsi_max(along_path, witsi_horizontal_distance(move->goal, at));
}

float witsi_pursuit_speed(const witsi_mover_view* self, float distance)
{
    const witsi_move* move = &self->mover->move;
    wits_vec3 velocity = move->pursuit.velocity;
    // The goal draws away along the last stretch of the way, which may lie round a corner.
    const wits_waypoint* end = &self->mover->path.items[self->mover->path.count - 1];
    bool is_straight = move->next + 1 == self->mover->path.count;
    wits_vec3 last_stretch = witsi_sub(move->goal, is_straight ? self->body->position : end[-1].position);
    float receding = witsi_dot(velocity, witsi_normalize(witsi_horizontal(last_stretch)));
    return witsi_max(receding, 0) + (witsi_pursuit_distance(self) - distance) / WITSI_CATCH_UP_SECONDS;
}

// It aims a little inside its reach, so that it gets there.
float witsi_keep_up_speed(const witsi_mover_view* self)
{
    const witsi_move* move = &self->mover->move;
    float reach = witsi_reach_distance(move, self->body);
    float speed = witsi_pursuit_speed(self, reach - witsi_min(move->desc.acceptance_radius / 2, 0.1f));
    bool is_behind = witsi_pursuit_distance(self) > reach;
    return is_behind ? witsi_max(speed, witsi_min(WITSI_SLOWEST_APPROACH, 1.5f * witsi_length(move->pursuit.velocity)))
                     : speed;
}
