// A piece of a level. It does not change while anything uses it, and so is shared between worlds.
#pragma once
#include "navmesh/tile_set.h"
#include "wits/adapters/runtime.h"

struct wits_piece {
    atomic_uint users;
    wits_name name;
    uint64_t digest; // Of its name and its mesh. It orders the pieces of a level.
    wits_box bounds;
    struct witsi_ray_mesh* rays;
    wits_mesh mesh; // What tiles are built from. A baked piece has none.
    witsi_tile_set tiles;
};

// Pieces in order of their digests.
typedef struct witsi_piece_list {
    wits_piece** items;
    uint32_t count;
} witsi_piece_list;

// Takes over `rays`, even if it fails. `mesh` may be null.
wits_result witsi_piece_over(wits_name name, struct witsi_ray_mesh* rays, const wits_mesh* mesh, wits_piece** piece,
                             wits_error* error);

// Inserts a piece in order. The list has room for it.
void witsi_pieces_insert(witsi_piece_list* list, wits_piece* piece);
