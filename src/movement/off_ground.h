// Moves that start where no path can: on a link, or beside walkable ground.
#pragma once
#include "movement/reach.h"

// Notes the link, if any, that the move is on as it ends.
void witsi_crossing_remember(witsi_mover* mover);
// Whether the body is still on the link that an earlier move left it on.
bool witsi_is_crossing(const witsi_mover_view* self);
// Forgets that link. A move that was waiting for the body to land seeks its path.
void witsi_crossing_end(witsi_movement* movement, uint32_t entity_index);

// Gets a new move going: it seeks a path, unless the body has a link to finish first.
void witsi_move_set_off(witsi_movement* movement, const witsi_mover_view* self);
// The update of a move with `awaits_landing`.
void witsi_await_landing(witsi_movement* movement, const witsi_mover_view* self, wits_vec3 previous);

// For a move that got no path. If the body stands beside walkable ground, gives it a path there and is true.
bool witsi_walk_back_to_ground(const witsi_mover_view* self);
