// A level as one world has it: its collider and navmesh together, with that world's doors, links, costs and pieces.
// Link wits::runtime, which needs only libc and libm. docs/levels.md is the guide.
//
// What was built is never changed, and is shared between instances, so each may be used on a thread of its own. Change
// an instance between its world's steps. Answers depend only on what it holds now, never on the order of changes.
// A failed call changes nothing, and writes the cause to `error` unless that is null.
#pragma once
#include "wits/adapters/collider.h"
#include "wits/adapters/navmesh.h"
#include "wits/adapters/prism.h"

typedef struct wits_instance wits_instance;

/// Geometry that can be added to a level and taken away again: a bridge, or a part of a streamed world.
typedef struct wits_piece wits_piece;

/// Takes over a collider and a navmesh, unless it fails. Either may be null.
WITS_API wits_result wits_instance_create(wits_collider* collider, wits_navmesh* navmesh, wits_instance** instance,
                                          wits_error* error);

/// Opens a baked level, and copies what it needs. A damaged or newer one is refused whole.
WITS_API wits_result wits_instance_load(const void* bytes, size_t size, wits_instance** instance, wits_error* error);

/// Writes a baked level: the rays, the navmesh, and the current obstacles, areas, links and filters, but no pieces.
WITS_API wits_result wits_instance_bake(const wits_instance* instance, wits_write_fn* write, void* user,
                                        wits_error* error);

/// Makes another instance of the level, for another world, with the changes that this one has now. The two may be
/// destroyed in any order.
WITS_API wits_result wits_instance_clone(const wits_instance* instance, wits_instance** clone, wits_error* error);

WITS_API void wits_instance_destroy(wits_instance* instance);

/// These live as long as the instance, and are null if it has none.
WITS_API wits_collider* wits_instance_collider(const wits_instance* instance);
WITS_API wits_navmesh* wits_instance_navmesh(const wits_instance* instance);

/// Makes the instance the world's physics and navigation. From then on, each change below makes the movers whose way
/// it touches seek another. A null world ends that. The instance must outlive the world's last step.
WITS_API wits_result wits_instance_attach(wits_instance* instance, wits_world* world, wits_error* error);

/// A door, a crate, a pane of glass or a puddle.
typedef struct wits_obstacle {
    uint32_t id;              ///< The caller's own, below WITS_MAX_BLOCKERS. Where areas overlap, the higher id holds.
    uint32_t channels;        ///< The rays that it blocks, as in wits_blocker.
    wits_bool blocks_walking; ///< Walkers keep their radius from it.
    wits_bool open;           ///< While it is open, it has no effect.
    wits_name area;           ///< The type of the ground inside it, or zero to leave that as it is.
    wits_name name;           ///< For wits_instance_find_obstacle. May be zero.
    wits_entity entity;       ///< Hits report it, and rays can ignore it. May be zero.
    wits_prism shape;
} wits_obstacle;

/// Adds each obstacle, or replaces the one with its id, for rays and paths at once. One call for many cuts each tile of
/// the navmesh only once.
WITS_API wits_result wits_instance_set_obstacles(wits_instance* instance, const wits_obstacle* obstacles,
                                                 uint32_t count, wits_error* error);

/// An id that is not there is passed over.
WITS_API wits_result wits_instance_remove_obstacles(wits_instance* instance, const uint32_t* ids, uint32_t count,
                                                    wits_error* error);

/// Opens or shuts an obstacle.
WITS_API wits_result wits_instance_set_open(wits_instance* instance, uint32_t id, bool open, wits_error* error);

/// The obstacles in order of their ids, then null. Valid until the next change.
WITS_API const wits_obstacle* wits_instance_obstacle_at(const wits_instance* instance, uint32_t index);

/// The first with this name, or null.
WITS_API const wits_obstacle* wits_instance_find_obstacle(const wits_instance* instance, wits_name name);

/// Adds a link, in place of any with its id.
WITS_API wits_result wits_instance_set_link(wits_instance* instance, const wits_nav_link* link, wits_error* error);
WITS_API wits_result wits_instance_remove_link(wits_instance* instance, uint32_t id, wits_error* error);

/// Replaces all the filters, and so what each area costs.
WITS_API wits_result wits_instance_set_filters(wits_instance* instance, const wits_nav_filter* filters, uint32_t count,
                                               wits_error* error);

/// Adds a piece, in place of any with its name, and holds on to it until it is removed. The navmesh becomes what it
/// would be if the piece had been part of the level. Tiles that wits_instance_prepare_pieces has not built are built
/// now, which a baked level cannot do. `jobs` may be null.
WITS_API wits_result wits_instance_add_piece(wits_instance* instance, wits_piece* piece, const wits_jobs* jobs,
                                             wits_error* error);

/// A name that is not there is passed over.
WITS_API wits_result wits_instance_remove_piece(wits_instance* instance, wits_name name, const wits_jobs* jobs,
                                                wits_error* error);

WITS_API bool wits_instance_has_piece(const wits_instance* instance, wits_name name);

/// At most this many prepared pieces may reach one tile, since it is built for each combination of them.
#define WITS_MAX_PIECES_ON_TILE 10

/// Builds the tiles that these pieces need, in any combination, and keeps them in the pieces. No instance may hold them
/// at the time. It only reads what the level's instances share, so it may run on any thread while they step.
WITS_API wits_result wits_instance_prepare_pieces(const wits_instance* instance, wits_piece* const* pieces,
                                                  uint32_t count, const wits_jobs* jobs, wits_error* error);

/// Writes a prepared piece, for wits_piece_load.
WITS_API wits_result wits_piece_bake(const wits_piece* piece, wits_write_fn* write, void* user, wits_error* error);

/// Opens a baked piece, on any thread. A damaged or newer one is refused whole.
WITS_API wits_result wits_piece_load(const void* bytes, size_t size, wits_piece** piece, wits_error* error);

WITS_API wits_name wits_piece_name(const wits_piece* piece);

/// Lets go of a piece. It is freed once no instance holds it.
WITS_API void wits_piece_release(wits_piece* piece);

/// Saves the attached world as wits_save does, together with all that has been changed in the instance.
WITS_API wits_result wits_instance_save(const wits_instance* instance, const void* host_bytes, size_t host_size,
                                        wits_write_fn* write, void* user, wits_error* error);

/// Returns the piece with this name, or null. The instance takes its own hold on it.
typedef wits_piece* wits_find_piece_fn(void* user, wits_name name);

/// Restores the attached world and the instance, both or neither. `find_piece` is asked for each saved piece that the
/// instance does not hold now, and may be null.
WITS_API wits_result wits_instance_restore(wits_instance* instance, const void* bytes, size_t size,
                                           wits_find_piece_fn* find_piece, void* user, wits_error* error);

/// Finds the host's own bytes in what wits_instance_save wrote.
WITS_API wits_result wits_instance_host_bytes(const wits_instance* instance, const void* bytes, size_t size,
                                              const void** host_bytes, size_t* host_size, wits_error* error);
