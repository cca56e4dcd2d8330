// Whether a goal is reached, and the questions about the ground that a move puts to the host between path searches.
#pragma once
#include "movement/movers.h"

// A mover with its body, as the functions that ask the host need it.
typedef struct witsi_mover_view {
    const witsi_movement* movement;
    witsi_mover* mover;
    const witsi_body* body;
    wits_walker walker;
} witsi_mover_view;

// `move` is the mover's own, or one that is only planned.
static inline witsi_mover_view witsi_view_mover(const witsi_movement* movement, uint32_t entity_index,
                                                const witsi_move* move)
{
    witsi_mover* mover = witsi_mover_at(movement, entity_index);
    const witsi_body* body = witsi_body_at(movement->entities, entity_index);
    return (witsi_mover_view){movement, mover, body, witsi_walker_of(mover, body, move->desc.nav_filter)};
}

// Whether the segment comes within `radius` of the point, seen from above.
bool witsi_segment_is_near(wits_vec3 from, wits_vec3 to, wits_vec3 point, float radius);

// For a body that is within the radii of the goal: whether nothing stands between them.
bool witsi_way_is_open(const witsi_mover_view* self, const witsi_move* move);

// Whether the body already stands within reach of the move's goal.
bool witsi_is_at_goal(const witsi_mover_view* self, const witsi_move* move, float reach_height);

// True too if the host cannot say.
bool witsi_can_walk_straight(const witsi_mover_view* self, wits_vec3 from, wits_vec3 to);

// Moves the point to walkable ground within `range` of it, and is false if there is none.
bool witsi_find_ground(const witsi_mover_view* self, float range, wits_vec3* point);

// The ground under the move's goal, or else the nearest within reach of it. With neither it is false, and gives the
// goal.
bool witsi_find_goal_ground(const witsi_mover_view* self, const witsi_move* move, wits_vec3* ground,
                            bool* is_under_goal);
