// An instance's state, and how it changes: all at once, or not at all.
#pragma once
#include "navmesh/navmesh.h"
#include "rays/collider.h"

// An obstacle, with what the navmesh and the collider need of it. A change makes a new one.
typedef struct witsi_obstacle {
    witsi_nav_volume volume;
    witsi_solid_prism* solid; // Null if it is an unturned box, or blocks no ray.
    wits_obstacle given;
} witsi_obstacle;

// Sorted by id.
typedef WITSI_LIST(witsi_obstacle*) witsi_obstacle_list;

struct wits_instance {
    wits_collider* collider;
    wits_navmesh* navmesh;
    wits_world* world;
    witsi_obstacle_list obstacles;
    witsi_piece_list pieces;
    // The level's own filters, kept once others replace them. A save holds only such others, so that a patch of the
    // level's costs reaches old saves.
    witsi_nav_filters* first_filters;
    bool has_other_filters;
};

typedef struct witsi_change {
    bool sets_obstacles;
    witsi_obstacle_list
        obstacles;            // All that there will be. Those that the instance does not have are the change's own.
    witsi_piece_list pieces;  // Likewise all, or no list to keep them. The change frees only the list.
    witsi_blockers* blockers; // Replaces the collider's, or is null. The change frees it.
    bool has_other_filters;   // Read only if `nav` has filters.
    witsi_nav_update nav;     // The caller may set its boxes, links, filters and jobs.
    witsi_volume_list volumes;
    bool committed;
} witsi_change;

// Null if there is none with this id.
witsi_obstacle* witsi_find_obstacle(const witsi_obstacle_list* list, uint32_t id);

// Checks an obstacle, and appends it to the change's, whose ids must all be lower.
wits_result witsi_change_add_obstacle(const wits_instance* instance, witsi_change* change, const wits_obstacle* given,
                                      wits_error* error);

// Preparing changes no answer, and committing cannot fail. Free the change in either case.
wits_result witsi_change_prepare(wits_instance* instance, witsi_change* change, wits_error* error);
void witsi_change_commit(wits_instance* instance, witsi_change* change);
void witsi_change_free(wits_instance* instance, witsi_change* change);

// Null if the instance holds none of that name.
wits_piece* witsi_held_piece(const wits_instance* instance, wits_name name);

// Copies the world's message to `error` if `result` is a failure, and returns `result`.
wits_result witsi_world_result(const wits_world* world, wits_result result, wits_error* error);
