// Builds a navmesh from a mesh, by the voxel method of Recast. Link wits::recast.
//
// A failed call changes nothing, and writes the cause to `error` unless that is null.
#pragma once
#include "wits/adapters/navmesh.h"
#include "wits/options.h"

/// The navmesh copies all that this points to, and uses `jobs` and `progress` only while it is being created.
typedef struct wits_navmesh_desc {
    uint32_t struct_size;
    float cell_size;    ///< Metres. Zero picks one from each size's radius and the level's extent.
    float max_climb;    ///< The highest step, in metres.
    float max_slope;    ///< The steepest ground, in degrees.
    int32_t max_search; ///< Polygon edges that one search may reach before it answers `search_limit`. Zero is all.
    uint32_t size_count;
    uint32_t filter_count;
    uint32_t reserved;
    const wits_nav_size* sizes; ///< With none, a radius of 0.4 and a height of 1.8.
    const wits_nav_filter* filters;
    const wits_nav_features* features; ///< May be null.
    const wits_jobs* jobs;             ///< Builds tiles in parallel. May be null.
    /// An existing folder that keeps built navmeshes by the hash of their inputs, or null. A file there that is
    /// damaged, or cannot be read or written, only costs the time to build.
    const char* cache_folder;
    /// What wits_navmesh_save wrote for the same mesh and settings, or null. Any other bytes are refused.
    const void* baked;
    uint64_t baked_size;
    /// Optional. Called on the creating thread as tiles get built.
    void (*progress)(void* user, uint32_t done, uint32_t total);
    void* progress_user;
    wits_bool may_be_empty; ///< Accepts a level with no walkable ground, for a world that is all pieces.
    uint32_t unused;
    float max_drop; ///< Ledges up to this many metres high get WITS_LINK_DROP links. Zero is none.
    float max_jump; ///< Gaps up to this many metres wide get WITS_LINK_JUMP links. Zero is none.
} wits_navmesh_desc;

WITS_API void wits_navmesh_defaults(wits_navmesh_desc* desc, uint32_t size);

/// The table of the desc's plain options, such as `cell_size` and `max_drop`, for wits_read_options.
WITS_API const wits_option* wits_navmesh_options(uint32_t* count);

/// Copies the mesh. `desc` may be null for the defaults. Gives WITS_ERROR_BAD_DATA if no size has walkable ground.
WITS_API wits_result wits_navmesh_create(const wits_mesh* mesh, const wits_navmesh_desc* desc, wits_navmesh** navmesh,
                                         wits_error* error);

/// Writes the built tiles, for the desc's `baked`. For a file that needs no mesh and no builder, see
/// wits_instance_bake.
WITS_API wits_result wits_navmesh_save(const wits_navmesh* navmesh, wits_write_fn* write, void* user,
                                       wits_error* error);

struct dtNavMesh;

/// Copies the walker's polygons into a Detour navmesh, for its crowd or its debug drawing. Every polygon has the flags
/// 1, and links are left out. Give it back with dtFreeNavMesh.
WITS_API wits_result wits_navmesh_to_detour(const wits_navmesh* navmesh, wits_walker walker, struct dtNavMesh** detour,
                                            wits_error* error);
