// A piece of a level. It does not change while anything uses it, and so is shared between worlds.
#pragma once
#include "navmesh/tile_set.h"

struct wits_piece {
    atomic_uint users;
    uint64_t digest; // Of its mesh. It names the piece in saves, and orders the pieces of a level.
    wits_box bounds;
    struct witsi_ray_mesh* rays;
    wits_mesh mesh; // What tiles are built from. A baked piece has none.
    witsi_tile_set tiles;
};

// Pieces in order of their digests.
typedef struct witsi_piece_list {
    struct wits_piece** items;
    uint32_t count;
} witsi_piece_list;
