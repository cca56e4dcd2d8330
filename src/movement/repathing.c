// When a move seeks another path, and what a failed search does to it.
#include "movement/repathing.h"
#include "movement/off_ground.h"
#include "movement/pursuit.h"

// A chaser far from its goal lets it move by this fraction of the way before it seeks a new path.
#define REPATH_FRACTION 0.1f
// Those who might take a new shortcut have all sought it within about this long.
#define SHORTCUT_SECONDS 2.0

void witsi_warn_if_off_ground(witsi_movement* movement, uint32_t entity_index)
{
    witsi_mover* mover = witsi_mover_at(movement, entity_index);
    const witsi_body* body = witsi_body_at(movement->entities, entity_index);
    wits_vec3 at = body->position;
    if (!mover->warned && !witsi_project_point(movement, entity_index, mover->move.desc.nav_filter, &at)) {
        mover->warned = true;
        witsi_warn(movement->base, body->id, "%s has no path, because it stands off the navmesh at [%.2f, %.2f, %.2f]",
                   witsi_entity_label(movement->entities, body->id).text, at.x, at.y, at.z);
    }
}

bool witsi_check_search(witsi_movement* movement, uint32_t entity_index, witsi_move* move)
{
    bool timed_out =
        move->search == WITSI_SEARCH_PENDING && witsi_is_due(movement->base->progress.now, move->timeout_at);
    if (move->search != WITSI_SEARCH_FAILED && !timed_out) {
        return true;
    }
    if (move->shortcut == WITSI_SHORTCUT_SOUGHT) { // The path that it has is still good.
        move->shortcut = WITSI_SHORTCUT_NONE;
        move->search = WITSI_SEARCH_NONE;
        return true;
    }
    uint32_t reason = timed_out ? WITS_REASON_TIMEOUT : move->failure;
    if (reason == WITS_REASON_NO_PATH) {
        witsi_mover_view self = witsi_view_mover(movement, entity_index, move);
        if (move->start_refused && witsi_walk_back_to_ground(&self)) {
            return true;
        }
        witsi_warn_if_off_ground(movement, entity_index);
    }
    witsi_move_end(movement, entity_index, move->off_path ? WITS_MOVE_OFF_PATH : WITS_MOVE_INVALID, reason);
    return false;
}

// A search that can wait goes ahead only while the step has room for it, so that a crowd spreads its searches over that
// many seconds. `*count` is how many this step has had.
static bool take_search_turn(const witsi_movement* movement, uint32_t* count, double seconds)
{
    double share = (double)movement->with_active_move->count * movement->base->progress.dt;
    bool has_room = *count < WITSI_SEARCHES_AT_ONCE || (double)*count * seconds < share;
    *count += has_room;
    return has_room;
}

static bool goal_needs_new_path(const witsi_movement* movement, uint32_t entity_index, witsi_mover* mover)
{
    witsi_move* move = &mover->move;
    if (witsi_steers_at_goal(mover)) {
        witsi_mover_view self = witsi_view_mover(movement, entity_index, move);
        if (!witsi_pursuit_retarget(&self, move->off_path)) {
            return true;
        }
        move->off_path = false;
    }
    float limit = witsi_max(mover->desc.repath_distance, REPATH_FRACTION * move->length_after);
    return move->end_hidden || witsi_distance(move->goal, move->goal_at_request) > limit;
}

void witsi_check_for_repath(witsi_movement* movement, uint32_t entity_index, witsi_mover* mover)
{
    witsi_move* move = &mover->move;
    bool goal_moved = witsi_move_tracks(move) && goal_needs_new_path(movement, entity_index, mover);
    if (move->search == WITSI_SEARCH_POSTPONED || (move->search == WITSI_SEARCH_NONE && move->off_path)) {
        witsi_repath(movement, entity_index);
        return;
    }
    if (move->search != WITSI_SEARCH_NONE || !witsi_is_due(movement->base->progress.now, move->repath_at)) {
        return;
    }
    if (goal_moved && take_search_turn(movement, &movement->chase_searches, mover->desc.repath_interval)) {
        witsi_repath(movement, entity_index);
    } else if (!goal_moved && move->shortcut == WITSI_SHORTCUT_WANTED &&
               take_search_turn(movement, &movement->shortcut_searches, SHORTCUT_SECONDS)) {
        witsi_seek_shortcut(movement, entity_index);
    }
}
