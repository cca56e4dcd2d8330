// Tells a slope or a stair from another floor, when projection finds ground well above or below a point (Q37).
//
// It asks only for ground within narrow bands of height, so it does not matter which of several floors a backend
// prefers. The checks run from the cheapest, and an even slope passes the first.
#include "query/search.h"
#include "query/stock.h"

// The ground is followed in strides of this length, each of which may rise or fall by a little more.
#define FLOOR_STRIDE 0.75f
#define FLOOR_RISE_PER_METRE 1.2f
#define FLOOR_MOST_STRIDES 64.0f

// A centre may be a sensed position, at the height of a chest or an eye.
#define FLOOR_BELOW_CENTRE 2.0f

static wits_hit floor_near(witsi_floor_check* check, wits_vec3 point, float up, float down)
{
    wits_hit hit;
    witsi_ground_find(check->search, check->surface, up, down, &point, 1, &hit);
    check->work += WITSI_COST_TRACE;
    // A sweep that starts inside something solid hits it at once, and that is no floor.
    float rise = hit.position.y - point.y;
    bool is_inside = check->surface == WITSI_ON_GEOMETRY && rise >= up - 0.001f;
    hit.hit = hit.hit && witsi_is_finite(hit.position) && !is_inside && rise <= up + WITSI_SAME_FLOOR / 2 &&
              -rise <= down + WITSI_SAME_FLOOR / 2;
    return hit;
}

static void find_centre_floor(witsi_floor_check* check, wits_vec3 centre)
{
    if (check->has_centre && witsi_is_zero(witsi_sub(centre, check->centre))) {
        return;
    }
    check->has_centre = true;
    check->centre = centre;
    check->floor = floor_near(check, centre, WITSI_SAME_FLOOR, FLOOR_BELOW_CENTRE);
    if (!check->floor.hit) {
        check->floor = floor_near(check, centre, WITSI_SAME_FLOOR, check->down);
    }
}

// Halfway to a roof the ground is at the height of one end, and halfway up a slope it is between them.
static bool is_even_slope(witsi_floor_check* check, wits_vec3 from, wits_vec3 to)
{
    float slack = fabsf(to.y - from.y) / 4;
    wits_vec3 middle = witsi_add(from, witsi_scale(witsi_sub(to, from), 0.5f));
    wits_hit hit = floor_near(check, middle, slack, slack);
    return hit.hit && fabsf(hit.position.y - middle.y) <= slack;
}

// Follows the ground in a straight line, and keeps its height across walls and holes.
static wits_hit follow_floor(witsi_floor_check* check, wits_vec3 from, wits_vec3 to, float run)
{
    uint32_t strides = (uint32_t)witsi_min(run / FLOOR_STRIDE + 1, FLOOR_MOST_STRIDES);
    float band = witsi_max(run / (float)strides, FLOOR_STRIDE) * FLOOR_RISE_PER_METRE;
    float height = from.y;
    wits_hit hit = {0};
    for (uint32_t left = strides; left-- > 0;) {
        wits_vec3 at = witsi_add(to, witsi_scale(witsi_sub(from, to), (float)left / (float)strides));
        at.y = height;
        hit = floor_near(check, at, band, band);
        height = hit.hit ? hit.position.y : height;
    }
    return hit;
}

// Finds stairs that are met from the side, or that turn.
static bool is_short_walk(witsi_floor_check* check, wits_vec3 from, wits_vec3 to)
{
    if (!witsi_search_base(check->search)->navigation.find_paths) {
        return false;
    }
    wits_trip trip = witsi_ground_trip(check->search, 0, from, to);
    float length;
    witsi_ground_travel(check->search, WITSI_PATH_LENGTH, &trip, 1, &length);
    check->work += WITSI_COST_PATH;
    return length <= 2 * witsi_distance(from, to) + 2;
}

wits_hit witsi_floor_continue(witsi_floor_check* check, wits_vec3 centre, wits_vec3 point, wits_hit found)
{
    find_centre_floor(check, centre);
    wits_vec3 from = check->floor.position;
    float rise = fabsf(found.position.y - from.y);
    if (!check->floor.hit || rise <= WITSI_SAME_FLOOR) {
        return found;
    }
    float run = witsi_length(witsi_horizontal(witsi_sub(point, from)));
    bool is_climbable = rise <= run * FLOOR_RISE_PER_METRE + WITSI_SAME_FLOOR;
    if (is_climbable && is_even_slope(check, from, found.position)) {
        return found;
    }
    wits_hit own = floor_near(check, (wits_vec3){point.x, from.y, point.z}, WITSI_SAME_FLOOR, WITSI_SAME_FLOOR);
    if (!own.hit) {
        own = follow_floor(check, from, point, run);
    }
    if (own.hit && own.position.y - point.y <= check->up && point.y - own.position.y <= check->down) {
        return own;
    }
    found.hit = is_climbable && is_short_walk(check, from, found.position);
    return found;
}
