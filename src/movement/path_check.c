// Checking the paths of a save against the level, which may have been edited since (X35).
//
// On an unchanged level nothing may change. A ray can graze the corner that a path turns round, and a backend's search
// need not walk a stretch of its own path straight. So a path is given up only when the ray, a search for the whole
// path and a search for the stretch all speak against it.
#include "movement/focus.h"
#include "movement/movers.h"

// How far two answers may lie apart and still be the same, in metres.
#define SAME_WAY_TOLERANCE 0.05f

static wits_vec3 nearest_on_stretch(wits_vec3 from, wits_vec3 to, wits_vec3 point)
{
    wits_vec3 along = witsi_horizontal(witsi_sub(to, from));
    float length_squared = witsi_dot(along, along);
    float fraction = length_squared > 0 ? witsi_dot(witsi_sub(point, from), along) / length_squared : 0;
    return witsi_add(from, witsi_scale(witsi_sub(to, from), witsi_clamp(fraction, 0, 1)));
}

static wits_path search_at_once(const wits_navigation* navigation, wits_trip trip)
{
    wits_path path = {0};
    navigation->find_paths(navigation->user, 0, &trip, 1, &path);
    path.point_count = path.points ? path.point_count : 0;
    return path;
}

static bool is_found_again(const wits_navigation* navigation, const witsi_mover* mover, wits_walker walker)
{
    const wits_waypoint* saved = mover->path.items;
    wits_path path = search_at_once(navigation, (wits_trip){walker, saved->position, mover->move.path_target, 0});
    bool same = (path.status == WITS_PATH_COMPLETE || path.status == WITS_PATH_PARTIAL) &&
                path.point_count == mover->path.count;
    for (uint32_t i = 0; same && i < path.point_count; i++) {
        same = witsi_distance(path.points[i].position, saved[i].position) <= SAME_WAY_TOLERANCE;
    }
    return same;
}

// `unknown` is the answer where the backend has none.
static bool search_avoids(const wits_navigation* navigation, wits_trip stretch, bool unknown)
{
    wits_path path = search_at_once(navigation, stretch);
    if (path.status == WITS_PATH_PENDING || path.status == WITS_PATH_SEARCH_LIMIT) {
        return unknown;
    }
    bool avoids =
        path.status == WITS_PATH_NONE || path.point_count == 0 ||
        witsi_horizontal_distance(path.points[path.point_count - 1].position, stretch.to) > SAME_WAY_TOLERANCE;
    for (uint32_t i = 0; !avoids && i < path.point_count; i++) {
        wits_vec3 point = path.points[i].position;
        avoids =
            witsi_horizontal_distance(point, nearest_on_stretch(stretch.from, stretch.to, point)) > SAME_WAY_TOLERANCE;
    }
    return avoids;
}

static bool is_way_ahead_blocked(const wits_navigation* navigation, const witsi_mover* mover, const witsi_body* body)
{
    const witsi_move* move = &mover->move;
    wits_walker walker = witsi_walker_of(mover, body, move->desc.nav_filter);
    bool searched = false;
    // A link that is being crossed has to be finished in any case.
    for (uint32_t i = move->next + witsi_mover_at_link(mover); i < mover->path.count; i++) {
        const wits_waypoint* start = &mover->path.items[i - 1];
        wits_trip stretch = {walker, start->position, start[1].position, 0};
        if (i == move->next) {
            stretch.from = nearest_on_stretch(stretch.from, stretch.to, body->position);
            stretch.from.y = body->position.y; // A path may pass under or over the ground between its corners.
        }
        wits_hit ray = {0};
        if (navigation->rays && !start->link) {
            navigation->rays(navigation->user, 0, &stretch, 1, &ray);
            if (!ray.hit || witsi_horizontal_distance(ray.position, stretch.to) <= SAME_WAY_TOLERANCE) {
                continue;
            }
        }
        if (!searched && is_found_again(navigation, mover, walker)) {
            return false;
        }
        searched = true;
        if (search_avoids(navigation, stretch, ray.hit != 0)) {
            return true;
        }
    }
    return false;
}

// The mover stands until the new path comes, since following the old one meanwhile could reach the wall.
static void give_up_path(witsi_movement* movement, uint32_t entity_index, witsi_mover* mover)
{
    witsi_move* move = &mover->move;
    mover->walls.range = 0;
    mover->walls.count = 0;
    if (witsi_mover_at_link(mover)) {
        move->repath_at = 0;
        witsi_repath(movement, entity_index);
        return;
    }
    witsi_focus_clear(movement, entity_index, WITS_SLOT_MOVE);
    mover->path.count = move->sample_count = 0;
    move->under_way = move->interim = move->resting = move->end_hidden = false;
    move->shortcut = WITSI_SHORTCUT_NONE;
    move->velocity = (wits_vec3){0, 0, 0};
    witsi_path_request(movement, entity_index);
}

// A move that is seeking a path already is left alone.
void witsi_paths_check(witsi_movement* movement)
{
    const wits_navigation* navigation = &movement->base->navigation;
    WITSI_EACH (movement->entities, movement->with_mover, entity_index) {
        witsi_mover* mover = witsi_mover_at(movement, entity_index);
        if (navigation->find_paths && mover->path.count > 0 && mover->move.desc.use_pathfinding &&
            mover->move.search == WITSI_SEARCH_NONE &&
            is_way_ahead_blocked(navigation, mover, witsi_body_at(movement->entities, entity_index))) {
            give_up_path(movement, entity_index, mover);
        }
    }
}
