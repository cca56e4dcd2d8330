// Built tiles, which never change, and so are shared by every world on a level.
//
// A tile that pieces reach has a variant for each set of those pieces. Its `volume_hash` says which set: zero for the
// level alone, or else the digests of the pieces folded in order. The last piece of the set keeps that variant.
#pragma once
#include "../blob.h"
#include "tile_table.h"

#include <stdatomic.h>

typedef WITSI_LIST(witsi_tile*) witsi_tile_list;

typedef struct witsi_tile_set {
    uint64_t key; // A hash of the level's mesh and settings, which the tiles were built for.
    witsi_tile_list layers[WITS_MAX_NAV_SIZES]; // Each sorted by z, x and variant.
} witsi_tile_set;

void witsi_tile_set_sort(witsi_tile_set* set);
void witsi_tile_set_free(witsi_tile_set* set);
// The first tile at the place whose variant is not below `variant`, or null.
const witsi_tile* witsi_tile_set_find(const witsi_tile_set* set, uint32_t layer, witsi_tile_place place,
                                      uint64_t variant);
void witsi_tile_set_write(const witsi_tile_set* set, witsi_blob_writer* writer);
void witsi_tile_set_read(witsi_tile_set* set, witsi_blob_reader* reader);
// Reads and checks one tile, and appends it.
void witsi_tile_read(witsi_tile_list* list, witsi_blob_reader* reader);

typedef struct witsi_tile_request {
    uint32_t layer;
    witsi_tile_place place;
    witsi_tile* tile; // The answer, which the caller frees even after a failure.
} witsi_tile_request;

struct witsi_nav_level;
struct witsi_nav_volume;
struct witsi_piece_list;

// How the runtime reaches a builder, where one is linked.
typedef struct witsi_tile_maker {
    // Builds tiles from the level's mesh together with those of the pieces.
    wits_result (*build)(const struct witsi_nav_level* level, const struct witsi_piece_list* pieces,
                         witsi_tile_request* requests, uint32_t count, const wits_jobs* jobs, wits_error* error);
    // A tile from a baked navmesh of format 1 may have volumes built into it. Says whether they are the current ones.
    bool (*holds_volumes)(const witsi_tile* tile, const witsi_tile_config* config,
                          const struct witsi_nav_volume* volumes, uint32_t count);
} witsi_tile_maker;

// What the navmeshes of all worlds on one level share.
typedef struct witsi_nav_level {
    atomic_uint users;
    uint32_t layer_count;
    witsi_tile_config configs[WITS_MAX_NAV_SIZES]; // Smallest walker first.
    witsi_tile_set tiles;                          // One at most for each place.
    wits_mesh mesh;                                // Only with a maker.
    const witsi_tile_maker* maker;                 // Null in a baked level.
} witsi_nav_level;

// An empty level with one user, or null.
witsi_nav_level* witsi_nav_level_create(void);
void witsi_nav_level_release(witsi_nav_level* level);
wits_result witsi_nav_level_write(const witsi_nav_level* level, witsi_blob_writer* writer, wits_error* error);
// Fills in the configs and the tiles.
void witsi_nav_level_read(witsi_nav_level* level, witsi_blob_reader* reader);
