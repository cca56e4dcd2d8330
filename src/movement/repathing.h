// When a move seeks another path, and what a failed search does to it.
#pragma once
#include "movement/movers.h"

// Returns false if the search for a path has ended the move.
bool witsi_check_search(witsi_movement* movement, uint32_t entity_index, witsi_move* move);

// Asks for a new path if the goal has moved, the move is `off_path`, a shortcut may have opened, or a request was
// postponed.
void witsi_check_for_repath(witsi_movement* movement, uint32_t entity_index, witsi_mover* mover);

// Names an agent that stands off the navmesh, once.
void witsi_warn_if_off_ground(witsi_movement* movement, uint32_t entity_index);
