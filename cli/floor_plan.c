#include "cli/floor_plan.h"

#include <math.h>

#define PUT(...) sandbox_text_format(out, __VA_ARGS__)
#define SWATCH(color) "<rect x=\"-12\" y=\"-7\" width=\"24\" height=\"14\" stroke=\"#999\" fill=\"" color "\"/>"
#define KEY(color, text)                                                                                               \
    {                                                                                                                  \
        color,                                                                                                         \
        {                                                                                                              \
            SWATCH(color), text                                                                                        \
        }                                                                                                              \
    }
#define LINK_KEY(color, text)                                                                                          \
    {                                                                                                                  \
        color,                                                                                                         \
        {                                                                                                              \
            "<path d=\"M-12 0h22\" stroke-width=\"1.5\" stroke=\"" color                                               \
            "\"/><circle cx=\"10\" r=\"2.5\" fill=\"" color "\"/>",                                                    \
                text                                                                                                   \
        }                                                                                                              \
    }

// The level is sampled in squares of SAMPLE pixels, and in blocks of those so that the survey reuses its tiles.
enum { SAMPLE = 2, BLOCK = 32, PAGE_MAP = 900, PAGE_MARGIN = 56, PAGE_LEGEND = 330, PAGE_ROW = 22 };
enum { CUT_OFF = WITS_GROUND_VERDICT_COUNT, DROP, JUMP, KEY_COUNT };

static const struct {
    const char* color;
    floor_key key;
} paints[KEY_COUNT] = {
    [WITS_GROUND_WALKABLE] = KEY("#cfe8c4", "the navmesh's largest connected area"),
    [WITS_GROUND_MISSING] = KEY("#ffffff", "no ground on this floor"),
    [WITS_GROUND_TOO_STEEP] = KEY("#e2574c", "too steep"),
    [WITS_GROUND_FACES_DOWN] = KEY("#f08fd0", "faces down"),
    [WITS_GROUND_TOO_LOW] = KEY("#9a77cf", "too little headroom"),
    [WITS_GROUND_SOLID] = KEY("#5b616b", "a wall, or inside a solid"),
    [WITS_GROUND_NEAR_WALL] = KEY("#d5d7db", "too near a wall or a high step"),
    [WITS_GROUND_NEAR_LEDGE] = KEY("#f7d99a", "too near a ledge or a steep slope"),
    [WITS_GROUND_TOO_SMALL] = KEY("#7fcfd0", "too small a patch"),
    [WITS_GROUND_OBSTACLE] = KEY("#d2ab82", "taken by an obstacle"),
    [CUT_OFF] = KEY("#b9d3f2", "navmesh outside its largest connected area"),
    [DROP] = LINK_KEY("#b4500a", "a drop, and where it lands"),
    [JUMP] = LINK_KEY("#1b4fb0", "a jump, and where it lands"),
};

static float pixel_x(const floor_plan* plan, float x)
{
    return (x - plan->bounds.min.x) * plan->scale;
}

static float pixel_y(const floor_plan* plan, float z)
{
    return (z - plan->bounds.min.z) * plan->scale;
}

static uint32_t verdict_at(const floor_plan* plan, int32_t column, int32_t row, sandbox_text* out)
{
    const wits_box* box = &plan->bounds;
    wits_vec3 point = {box->min.x + ((float)column + 0.5f) * SAMPLE / plan->scale, box->max.y,
                       box->min.z + ((float)row + 0.5f) * SAMPLE / plan->scale};
    wits_finding finding = {.verdict = WITS_GROUND_MISSING};
    if (point.x <= box->max.x && point.z <= box->max.z) {
        out->failed |=
            wits_survey_place(plan->survey, point, 0, box->max.y - box->min.y, &finding, NULL) == WITS_ERROR_NO_MEMORY;
    }
    if (finding.verdict != WITS_GROUND_WALKABLE) {
        return finding.verdict;
    }
    const wits_navigation* navigation = wits_navmesh_navigation(plan->navmesh);
    wits_trip trips[] = {{.walker = plan->walker, .from = plan->in_largest_area, .to = finding.position},
                         {.walker = plan->walker, .from = finding.position, .to = plan->in_largest_area}};
    uint8_t reached[2];
    navigation->reachable(navigation->user, 0, trips, 2, reached);
    return reached[0] && reached[1] ? WITS_GROUND_WALKABLE : CUT_OFF;
}

// Adds each run of samples with one verdict to that verdict's path.
static void sample_block(const floor_plan* plan, int32_t left, int32_t top, sandbox_text* paths)
{
    for (int32_t row = top; row < top + BLOCK; row++) {
        uint32_t verdict = verdict_at(plan, left, row, paths);
        for (int32_t start = left, column = left + 1; column <= left + BLOCK; column++) {
            uint32_t next = column < left + BLOCK ? verdict_at(plan, column, row, paths) : KEY_COUNT;
            if (next != verdict) {
                sandbox_text_format(&paths[verdict], "M%d %dh%d", start * SAMPLE, row * SAMPLE + SAMPLE / 2,
                                    (column - start) * SAMPLE);
                start = column;
                verdict = next;
            }
        }
    }
}

static void draw_verdicts(floor_plan* plan, sandbox_text* out)
{
    sandbox_text paths[CUT_OFF + 1] = {0};
    uint64_t seed = 0;
    wits_navmesh_random_point(plan->navmesh, plan->walker, false, &seed, &plan->in_largest_area);
    for (int32_t top = 0; (float)(top * SAMPLE) < pixel_y(plan, plan->bounds.max.z); top += BLOCK) {
        for (int32_t left = 0; (float)(left * SAMPLE) < pixel_x(plan, plan->bounds.max.x); left += BLOCK) {
            sample_block(plan, left, top, paths);
        }
    }
    for (uint32_t i = 0; i <= CUT_OFF; i++) {
        if (paths[i].size > 0 && i != WITS_GROUND_MISSING) {
            PUT("<path stroke=\"%s\" stroke-width=\"%d\" shape-rendering=\"crispEdges\" d=\"%s\"/>\n", paints[i].color,
                SAMPLE, sandbox_text_get(&paths[i]));
        }
        plan->shows |= (uint32_t)(paths[i].size > 0) << i;
        out->failed |= paths[i].failed;
        sandbox_text_free(&paths[i]);
    }
}

static bool is_in_view(const floor_plan* plan, const wits_vec3* points, uint32_t count)
{
    const wits_box* box = &plan->bounds;
    uint32_t beyond = ~0u; // A bit for each side of the box that every point is beyond.
    for (const wits_vec3* p = points; p < points + count; p++) {
        beyond &= (uint32_t)((p->x < box->min.x) | (p->y < box->min.y) << 1 | (p->z < box->min.z) << 2 |
                             (p->x > box->max.x) << 3 | (p->y > box->max.y) << 4 | (p->z > box->max.z) << 5);
    }
    return !beyond;
}

// A polygon may run up a stair to another floor, so only its sides that are on this one are drawn. They are filled only
// where no survey has coloured the ground.
static void draw_polygons(floor_plan* plan, uint32_t paint, sandbox_text* out)
{
    PUT("<path fill=\"%s\" stroke=\"#1d2129\" stroke-opacity=\".3\" stroke-width=\".6\" d=\"",
        plan->survey ? "none" : paints[paint].color);
    wits_nav_polygon polygon;
    for (uint32_t i = 0; wits_navmesh_polygon(plan->navmesh, plan->walker, i, &polygon); i++) {
        if (!polygon.in_largest_area != (paint == CUT_OFF) ||
            !is_in_view(plan, polygon.corners, polygon.corner_count)) {
            continue;
        }
        bool was_on_floor = false;
        for (uint32_t k = 0; k <= polygon.corner_count; k++) {
            wits_vec3 corner = polygon.corners[k % polygon.corner_count];
            bool on_floor = !plan->survey || (corner.y >= plan->bounds.min.y && corner.y <= plan->bounds.max.y);
            PUT("%c%.1f %.1f", was_on_floor && on_floor ? 'L' : 'M', pixel_x(plan, corner.x), pixel_y(plan, corner.z));
            was_on_floor = on_floor;
        }
        PUT("\n");
        plan->shows |= plan->survey ? 0 : 1u << paint;
    }
    PUT("\"/>\n");
}

static void draw_links(floor_plan* plan, sandbox_text* out)
{
    wits_nav_link link;
    for (uint32_t i = 0; wits_navmesh_link(plan->navmesh, plan->walker, i, &link); i++) {
        uint32_t paint = link.id == WITS_LINK_DROP ? DROP : JUMP;
        if ((link.id == WITS_LINK_DROP || link.id == WITS_LINK_JUMP) &&
            (is_in_view(plan, &link.from, 1) || is_in_view(plan, &link.to, 1))) {
            float x = pixel_x(plan, link.to.x), y = pixel_y(plan, link.to.z);
            PUT("<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\" stroke-width=\"1.5\"/>"
                "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.5\" fill=\"%s\"/>\n",
                pixel_x(plan, link.from.x), pixel_y(plan, link.from.z), x, y, paints[paint].color, x, y,
                paints[paint].color);
            plan->shows |= 1u << paint;
        }
    }
}

void floor_plan_draw(floor_plan* plan, sandbox_text* out)
{
    if (plan->survey) {
        draw_verdicts(plan, out);
    }
    draw_polygons(plan, WITS_GROUND_WALKABLE, out);
    draw_polygons(plan, CUT_OFF, out);
    draw_links(plan, out);
}

const floor_key* floor_plan_key(const floor_plan* plan, uint32_t* next)
{
    for (; *next < KEY_COUNT; ++*next) {
        // The two kinds of navmesh come first.
        uint32_t paint = *next == 0 ? 0 : *next == 1 ? CUT_OFF : *next - (*next <= CUT_OFF);
        if (plan->shows >> paint & 1) {
            ++*next;
            return &paints[paint].key;
        }
    }
    return NULL;
}

// Numbers the map's top and left sides, so that a place in the picture can be asked about.
static void draw_axes(const floor_plan* plan, sandbox_text* out)
{
    float step = powf(10, floorf(log10f(120 / plan->scale)));
    step *= step * 5 * plan->scale <= 120 ? 5 : step * 2 * plan->scale <= 120 ? 2 : 1;
    for (int32_t i = (int32_t)ceilf(plan->bounds.min.x / step); (float)i * step <= plan->bounds.max.x; i++) {
        float x = pixel_x(plan, (float)i * step);
        PUT("<path d=\"M%.1f 0v-5\" stroke=\"#6b7280\"/><text x=\"%.1f\" y=\"-9\" text-anchor=\"middle\">%g</text>\n",
            x, x, (float)i * step);
    }
    for (int32_t i = (int32_t)ceilf(plan->bounds.min.z / step); (float)i * step <= plan->bounds.max.z; i++) {
        float y = pixel_y(plan, (float)i * step);
        PUT("<path d=\"M0 %.1fh-5\" stroke=\"#6b7280\"/><text x=\"-8\" y=\"%.1f\" text-anchor=\"end\">%g</text>\n", y,
            y + 4, (float)i * step);
    }
}

void floor_plan_write(floor_plan* plan, const char* title, sandbox_text* out)
{
    const wits_box* box = &plan->bounds;
    plan->scale = PAGE_MAP / fmaxf(fmaxf(box->max.x - box->min.x, box->max.z - box->min.z), 1);
    float width = pixel_x(plan, box->max.x), height = pixel_y(plan, box->max.z);
    float page_width = fmaxf(width, 420) + 2 * PAGE_MARGIN + PAGE_LEGEND;
    float page_height = fmaxf(height, KEY_COUNT * PAGE_ROW) + 2 * PAGE_MARGIN;
    PUT("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" "
        "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\" fill=\"#1d2129\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n<text x=\"%d\" y=\"30\" font-size=\"19\" "
        "font-weight=\"bold\">",
        page_width, page_height, page_width, page_height, PAGE_MARGIN);
    sandbox_text_xml(out, title);
    PUT("</text>\n<text x=\"%d\" y=\"52\" fill=\"#6b7280\">Ground from y = %.1f to %.1f, for a body of radius %g and "
        "height %g. X runs right and Z down.</text>\n",
        PAGE_MARGIN, box->min.y, box->max.y, plan->walker.radius, plan->walker.height);
    PUT("<g transform=\"translate(%d %d)\">\n", PAGE_MARGIN, PAGE_MARGIN + 32);
    floor_plan_draw(plan, out);
    PUT("<rect width=\"%.1f\" height=\"%.1f\" fill=\"none\" stroke=\"#6b7280\"/>\n", width, height);
    draw_axes(plan, out);
    const floor_key* key;
    for (uint32_t next = 0, row = 0; (key = floor_plan_key(plan, &next)); row++) {
        PUT("<g transform=\"translate(%.1f %u)\">%s<text x=\"22\" y=\"4\">%s</text></g>\n", width + 40,
            row * PAGE_ROW + 8, key->shape, key->text);
    }
    PUT("</g>\n</svg>\n");
}
