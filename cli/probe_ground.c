#include "probe_ground.h"

#include "cli.h"
#include "floor_plan.h"

#include <math.h>

// A line starts with a word, for scripts, and goes on in words for people.
static const struct {
    const char *word, *text;
} verdicts[WITS_GROUND_VERDICT_COUNT] = {
    [WITS_GROUND_WALKABLE] = {"walkable", "it is on the navmesh"},
    [WITS_GROUND_MISSING] = {"no_ground", "there is no ground"},
    [WITS_GROUND_TOO_STEEP] = {"too_steep", "the ground slopes by %.0f degrees, and max_slope is %.0f"},
    [WITS_GROUND_FACES_DOWN] = {"faces_down", "the surface faces down: its triangles are wound the wrong way round"},
    [WITS_GROUND_TOO_LOW] = {"too_low", "there is %.2f m of headroom, and the body is %.2f m tall"},
    [WITS_GROUND_SOLID] = {"solid", "there is a wall, or the inside of a solid"},
    [WITS_GROUND_NEAR_WALL] = {"near_wall", "a wall or a high step is %.2f m away, and the body's radius is %.2f m"},
    [WITS_GROUND_NEAR_LEDGE] = {"near_ledge", "the ground ends %.2f m away, and the body's radius is %.2f m"},
    [WITS_GROUND_TOO_SMALL] = {"too_small", "the patch of ground is too small to keep"},
    [WITS_GROUND_OBSTACLE] = {"obstacle", "an obstacle or a shut door is in the way"},
    [WITS_GROUND_STEP_TOO_HIGH] = {"step_too_high", "there is a step of %.2f m, and the body climbs %.2f m"},
    [WITS_GROUND_TOO_NARROW] = {"too_narrow",
                                "the way is about %.2f m wide, and a body %.2f m wide needs a little more"},
};

static void print_finding(const wits_finding* finding, const char* where)
{
    wits_vec3 at = finding->position;
    printf("%s %s %.2f,%.2f,%.2f: ", verdicts[finding->verdict].word, where, at.x, at.y, at.z);
    printf(verdicts[finding->verdict].text, finding->measure, finding->limit);
    putchar('\n');
}

// Ground at the point's own height comes before any other of its floor.
static bool judge_place(const probed_ground* ground, wits_vec3 point, wits_finding* finding)
{
    wits_error error;
    float near = fminf(ground->walker.height / 4, 0.3f);
    wits_result result = wits_survey_place(ground->survey, point, near, near, finding, &error);
    if (result == WITS_OK && finding->verdict == WITS_GROUND_MISSING) {
        result = wits_survey_place(ground->survey, point, FLOOR_ABOVE, FLOOR_BELOW + 1, finding, &error);
    }
    finding->position = result == WITS_OK && finding->verdict != WITS_GROUND_MISSING ? finding->position : point;
    return result == WITS_OK || !cli_error("%s", error.text);
}

bool probe_explain_place(const probed_ground* ground, wits_vec3 point)
{
    wits_finding finding;
    bool ok = judge_place(ground, point, &finding);
    if (ok) {
        print_finding(&finding, "at");
    }
    return ok;
}

bool probe_explain_way(const probed_ground* ground, wits_vec3 from, wits_vec3 to)
{
    const wits_navigation* navigation = wits_navmesh_navigation(ground->navmesh);
    wits_vec3 ends[] = {from, to};
    uint8_t reached;
    navigation->reachable(navigation->user, 0, &(wits_trip){.walker = ground->walker, .from = from, .to = to}, 1,
                          &reached);
    if (reached) {
        puts("connected");
        return true;
    }
    wits_finding finding;
    for (uint32_t i = 0; i < 2; i++) {
        if (!judge_place(ground, ends[i], &finding)) {
            return false;
        }
        // A path may start or end a little off the navmesh, so being near a wall is seldom the reason.
        wits_projection around = {ground->walker, finding.position, ground->walker.radius + 0.1f, 0.3f, 0.3f};
        wits_hit hit;
        navigation->project(navigation->user, 0, &around, 1, &hit);
        if (finding.verdict != WITS_GROUND_WALKABLE && !hit.hit) {
            print_finding(&finding, i ? "at the goal" : "at the start");
            return true;
        }
        ends[i] = hit.hit ? hit.position : finding.position;
    }
    wits_error error;
    if (wits_survey_way(ground->survey, ends[0], ends[1], &finding, &error) != WITS_OK) {
        return !cli_error("%s", error.text);
    }
    if (finding.verdict == WITS_GROUND_MISSING) {
        puts("no_ground on the way: no ground near the goal leads to the start's");
    } else {
        print_finding(&finding, "on the way at");
    }
    return true;
}

bool probe_draw_floor(const probed_ground* ground, wits_box level, double floor, const char* title, const char* path)
{
    float low = isnan(floor) ? INFINITY : (float)floor, high = isnan(floor) ? -INFINITY : (float)floor;
    wits_nav_polygon polygon;
    for (uint32_t i = 0; isnan(floor) && wits_navmesh_polygon(ground->navmesh, ground->walker, i, &polygon); i++) {
        for (uint32_t k = 0; polygon.in_largest_area && k < polygon.corner_count; k++) {
            low = fminf(low, polygon.corners[k].y);
            high = fmaxf(high, polygon.corners[k].y);
        }
    }
    level.min.y = low <= high ? low - FLOOR_BELOW : level.min.y;
    level.max.y = low <= high ? high + FLOOR_ABOVE : level.max.y;
    floor_plan plan = {.navmesh = ground->navmesh, .survey = ground->survey, .walker = ground->walker, .bounds = level};
    cli_output output = {0};
    sandbox_text text = {0};
    bool ok = cli_output_open(&output, path);
    if (ok) {
        floor_plan_write(&plan, title, &text);
        ok = cli_output_finish(&output, &text);
    }
    cli_output_discard(&output);
    sandbox_text_free(&text);
    return ok;
}
