// Right of way is decided pair by pair, so in a cluttered place a ring of walkers can still wait for each other.
// Walkers pass on when any of them last got anywhere. If none has for a while, those going some ways back off and lose
// their tickets, as in a network's random backoff. Which ways those are changes with the time, so some choice frees the
// rest.
#include "movement/avoidance.h"

#include "base/hash.h"

#define SECONDS_OF_GRIDLOCK 3.0f
#define SECONDS_TO_BACK_OFF 1.2f
#define BACKING_OFF_SPEED 0.5f
#define SECONDS_PER_CHOICE 2.0

// Waiting for one that will never move is no gridlock. It has to end as `blocked`, or by settling.
static bool is_stopped_for_good(const witsi_avoider* self, const witsi_neighbour* blocker)
{
    return self->state->settled ||
           (blocker &&
            (blocker->kind == WITSI_OBSTACLE_FIXED || blocker->in_crowd ||
             (blocker->kind == WITSI_OBSTACLE_IDLE && blocker->obstacle->priority > self->obstacle->priority)));
}

static float gridlock_time_near(const witsi_avoider* self)
{
    float least = self->state->gridlock_time;
    bool meets_walker = false;
    for (const witsi_neighbour* other = self->neighbours; other < self->neighbours + self->planned_count; other++) {
        if (other->kind == WITSI_OBSTACLE_WALKER && other->distance < 2 * other->radii) {
            least = witsi_min(least, other->obstacle->gridlock_time);
            meets_walker = true;
        }
    }
    return meets_walker ? least : 0;
}

static bool is_chosen_to_back_off(const witsi_avoider* self)
{
    double turn = floor(self->movement->base->progress.now / SECONDS_PER_CHOICE);
    uint64_t bits = witsi_scramble((uint64_t)(turn > 0 && turn < 1e15 ? turn : 0) + 1);
    float degrees = 360 * witsi_unit_float(bits);
    return witsi_vec2_dot(self->state->way, (witsi_vec2){witsi_sin_degrees(degrees), witsi_cos_degrees(degrees)}) > 0;
}

bool witsi_backs_off(const witsi_avoider* self, const witsi_course* course, witsi_vec2* wish)
{
    witsi_avoidance* state = self->state;
    const witsi_move* move = &self->mover->move;
    if (move->stuck_time == 0 || move->headway > 0.6f || is_stopped_for_good(self, course->blocker)) {
        state->gridlock_time = 0;
    } else {
        state->gridlock_time = gridlock_time_near(self) + self->dt;
    }
    state->backoff_time = witsi_max(state->backoff_time - self->dt, 0);
    if (state->gridlock_time > SECONDS_OF_GRIDLOCK && move->stuck_time < WITSI_LONGEST_QUEUEING &&
        state->backoff_time == 0 && is_chosen_to_back_off(self)) {
        state->backoff_time = SECONDS_TO_BACK_OFF;
    }
    if (state->backoff_time == 0) {
        return false;
    }
    // Its own clock restarts as it finishes, which gives the others time to use the room.
    if (state->backoff_time <= self->dt) {
        state->gridlock_time = 0;
    }
    state->ticket = WITSI_NO_TICKET;
    *wish = witsi_vec2_scale(self->heading, -BACKING_OFF_SPEED * self->speed);
    return true;
}
