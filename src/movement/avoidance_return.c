// An idle mover that steps aside leaves a trail of the corners that it turned, and walks back along it when the way is
// free. The trail needs no path search, and leads over ground that it has just walked on.
#include "movement/avoidance.h"

#define SECONDS_BEFORE_RETURN 0.7f
#define RETURN_SPEED 0.5f
#define SECONDS_TO_ARRIVE 0.2f
// A mover that gets no nearer to its place for this long stays where it is.
#define SECONDS_TO_STAY 4.0f
#define TRAIL_SPACING 0.4f
#define TRAIL_TOLERANCE 0.1f
#define PLACE_TOLERANCE 0.02f

void witsi_extend_trail(const witsi_avoider* self)
{
    witsi_avoidance* state = self->state;
    uint32_t count = state->trail_count;
    if (count > 0 && witsi_vec2_distance(self->position, state->trail[count - 1]) < TRAIL_SPACING) {
        return;
    }
    // The last point is replaced if it lies on the line from the one before it, or there is no room for more.
    if (count >= 2) {
        witsi_vec2 line = witsi_vec2_normalize(witsi_vec2_sub(self->position, state->trail[count - 2]));
        float bend = witsi_vec2_cross(line, witsi_vec2_sub(state->trail[count - 1], state->trail[count - 2]));
        count -= fabsf(bend) < TRAIL_TOLERANCE || count == WITSI_MAX_TRAIL;
    }
    state->trail[count] = self->position;
    state->trail_count = (uint8_t)(count + 1);
}

// Drops the points that it has reached, or can leave out because the one before is in plain view.
static void shorten_trail(const witsi_avoider* self)
{
    witsi_avoidance* state = self->state;
    for (; state->trail_count > 1; state->trail_count--) {
        const witsi_vec2* last = &state->trail[state->trail_count - 1];
        witsi_vec2 shortcut = witsi_vec2_sub(last[-1], self->position);
        witsi_half_plane wall;
        if (witsi_vec2_distance(*last, self->position) > TRAIL_SPACING / 2 &&
            (witsi_vec2_length(shortcut) > WITSI_MIN_LOOKAHEAD ||
             witsi_walls_block(self, shortcut, TRAIL_TOLERANCE, &wall) ||
             witsi_probe_ground(self, WITSI_PROBE_WAYPOINT, shortcut))) {
            return;
        }
    }
}

void witsi_aim_at_place(witsi_avoider* self)
{
    witsi_avoidance* state = self->state;
    if (state->trail_count == 0 || state->calm_time < SECONDS_BEFORE_RETURN) {
        return;
    }
    shorten_trail(self);
    witsi_vec2 way = witsi_vec2_sub(state->trail[state->trail_count - 1], self->position);
    float distance = witsi_vec2_length(way);
    if (distance <= PLACE_TOLERANCE || state->pressing_time > SECONDS_TO_STAY) {
        state->trail_count = 0;
        return;
    }
    self->heading = witsi_vec2_scale(way, 1 / distance);
    self->waypoint_distance = self->distance_left = distance;
    self->speed = RETURN_SPEED * self->top_speed;
    if (state->trail_count == 1) {
        float acceleration = self->mover->desc.max_acceleration;
        float seconds = witsi_max(SECONDS_TO_ARRIVE, acceleration > 0 ? self->speed / acceleration : 0);
        self->speed = witsi_min(self->speed, distance / (seconds + 2 * self->dt));
    }
    float gain = witsi_vec2_dot(witsi_vec2_sub(self->position, state->position), self->heading);
    state->pressing_time += gain < WITSI_MIN_HEADWAY * self->speed * self->dt ? self->dt : 0;
}
