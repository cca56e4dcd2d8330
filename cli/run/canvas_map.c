#include "cli/run/canvas.h"
#include "wits/movement.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char* const floors[HEIGHT_BANDS] = {"#f6f3ea", "#ece7d8", "#e1dac6", "#d6cdb4", "#cbc0a2"};

static pixel project(const canvas* c, wits_vec3 point)
{
    return (pixel){(point.x - c->bounds.min.x) * c->scale, (point.z - c->bounds.min.z) * c->scale};
}

static void put_points(canvas* c, const wits_vec3* points, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        pixel at = project(c, points[i]);
        PUT(c, "%c%.1f %.1f", i ? 'L' : 'M', at.x, at.y);
    }
}

static void take_patch(canvas* c, patch p)
{
    (void)SANDBOX_PUSH(c->taken, p);
}

static bool is_free(const canvas* c, patch p)
{
    bool is_clear = p.centre.x > p.half_width && p.centre.x < c->width - p.half_width && p.centre.y > p.half_height &&
                    p.centre.y < c->height - p.half_height;
    for (uint32_t i = 0; is_clear && i < c->taken.count; i++) {
        const patch* other = &c->taken.items[i];
        is_clear = fabsf(p.centre.x - other->centre.x) >= p.half_width + other->half_width ||
                   fabsf(p.centre.y - other->centre.y) >= p.half_height + other->half_height;
    }
    return is_clear;
}

// Moves a patch to the nearest place round its centre at which it covers nothing, and takes that.
static pixel take_place(canvas* c, patch wanted)
{
    for (uint32_t attempt = 0; attempt < 64; attempt++) {
        uint32_t ring = attempt / 8;
        float gap = 9 + 11 * (float)ring, angle = 0.785f * (float)attempt - 0.785f;
        patch p = wanted;
        p.centre.x += (gap + p.half_width) * roundf(cosf(angle));
        p.centre.y += (gap + p.half_height) * roundf(sinf(angle)) * (attempt % 2 ? 1 : 0.6f);
        if (is_free(c, p)) {
            wanted = p;
            break;
        }
    }
    take_patch(c, wanted);
    return wanted.centre;
}

static patch patch_for_text(pixel centre, const char* text)
{
    return (patch){centre, 4 * (float)strnlen(text, 40) + 1, 7};
}

// With a pale rim, so that it reads over anything.
static void put_label(canvas* c, pixel near, const char* color, const char* text)
{
    char attributes[96];
    pixel at = take_place(c, patch_for_text(near, text));
    at.y += 4;
    PUT(c, "<g font-weight=\"bold\" text-anchor=\"middle\">");
    put_text(c, at, "stroke=\"#fff\" stroke-width=\"3.5\" stroke-linejoin=\"round\" aria-hidden=\"true\"", text);
    snprintf(attributes, sizeof attributes, "fill=\"%s\"", color);
    put_text(c, at, attributes, text);
    PUT(c, "</g>\n");
}

static void include_point(wits_box* bounds, wits_vec3 point)
{
    bounds->min =
        (wits_vec3){fminf(bounds->min.x, point.x), fminf(bounds->min.y, point.y), fminf(bounds->min.z, point.z)};
    bounds->max =
        (wits_vec3){fmaxf(bounds->max.x, point.x), fmaxf(bounds->max.y, point.y), fmaxf(bounds->max.z, point.z)};
}

static bool body_of(const canvas* c, uint32_t who, wits_transform* body)
{
    wits_entity entity = sandbox_entity_at(c->box, who);
    return wits_get_transforms(sandbox_world(c->box), &entity, body, 1) == WITS_OK &&
           is_on_floor(c->picture, body->position);
}

// The whole level, unless all that happened would then be tiny.
void frame_map(canvas* c)
{
    const wits_box empty = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    wits_box action = empty, level = empty;
    wits_transform body;
    for (uint32_t who = 0; who < sandbox_entity_count(c->box); who++) {
        for (uint32_t i = 0; who < PICTURE_TRAILS && i < c->picture->trails[who].points.count; i++) {
            wits_vec3 point = c->picture->trails[who].points.items[i];
            if (is_on_floor(c->picture, point)) {
                include_point(&action, point);
            }
        }
        if (body_of(c, who, &body)) {
            include_point(&action, body.position);
        }
    }
    const wits_mesh* mesh = sandbox_mesh(c->box);
    for (uint32_t i = 0; mesh && i < mesh->vertex_count; i++) {
        include_point(&level, mesh->vertices[i]);
    }
    action = action.min.x <= action.max.x ? action : mesh ? level : (wits_box){0};
    float reach = mesh ? fmaxf(15, fmaxf(action.max.x - action.min.x, action.max.z - action.min.z) / 4) : 6;
    c->bounds = (wits_box){{action.min.x - reach, action.min.y, action.min.z - reach},
                           {action.max.x + reach, action.max.y, action.max.z + reach}};
    if (mesh) {
        include_point(&level, action.min);
        include_point(&level, action.max);
        c->bounds.min.x = fmaxf(c->bounds.min.x, level.min.x - 0.5f);
        c->bounds.min.z = fmaxf(c->bounds.min.z, level.min.z - 0.5f);
        c->bounds.max.x = fminf(c->bounds.max.x, level.max.x + 0.5f);
        c->bounds.max.z = fminf(c->bounds.max.z, level.max.z + 0.5f);
    }
    float across = fmaxf(c->bounds.max.x - c->bounds.min.x, 1), down = fmaxf(c->bounds.max.z - c->bounds.min.z, 1);
    c->scale = MAP_SIZE / fmaxf(across, down);
    c->width = across * c->scale;
    c->height = down * c->scale;
}

// Roofs and the tops of walls are walkable too, but count as solid unless someone was at their height.
static bool is_floor(const canvas* c, const wits_nav_polygon* polygon)
{
    wits_box box = {polygon->corners[0], polygon->corners[0]};
    for (uint32_t i = 1; i < polygon->corner_count; i++) {
        include_point(&box, polygon->corners[i]);
    }
    const wits_box* map = &c->bounds;
    return box.max.x > map->min.x && box.min.x < map->max.x && box.max.z > map->min.z && box.min.z < map->max.z &&
           (polygon->in_largest_area || (box.max.y > map->min.y - 0.6f && box.min.y < map->max.y + 0.6f));
}

// The navmesh keeps a body's radius from every wall. A stroke of that width gives the floor back its edges.
static void draw_ground(canvas* c)
{
    const wits_navmesh* navmesh = sandbox_navmesh(c->box);
    PUT(c, "<rect width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n", c->width, c->height, navmesh ? SOLID : floors[0]);
    wits_walker walker = sandbox_walker(c->box);
    wits_nav_polygon polygon;
    float lowest = INFINITY, highest = -INFINITY;
    for (uint32_t i = 0; navmesh && wits_navmesh_polygon(navmesh, walker, i, &polygon); i++) {
        lowest = is_floor(c, &polygon) ? fminf(lowest, polygon.corners[0].y) : lowest;
        highest = is_floor(c, &polygon) ? fmaxf(highest, polygon.corners[0].y) : highest;
    }
    float band_height = fmaxf(1, (highest - lowest + 0.01f) / HEIGHT_BANDS);
    for (uint32_t band = 0; navmesh && band <= HEIGHT_BANDS; band++) {
        bool is_areas = band == HEIGHT_BANDS;
        const char* color = is_areas ? "#b5d8e8" : floors[band];
        PUT(c, "<path fill=\"%s\" stroke=\"%s\" stroke-width=\"%.1f\" stroke-linejoin=\"round\" d=\"", color, color,
            is_areas ? 0.5f : fmaxf(0.5f, 1.8f * walker.radius * c->scale));
        for (uint32_t i = 0; wits_navmesh_polygon(navmesh, walker, i, &polygon); i++) {
            if (is_floor(c, &polygon) &&
                (is_areas ? polygon.area != 0 : (uint32_t)((polygon.corners[0].y - lowest) / band_height) == band)) {
                put_points(c, polygon.corners, polygon.corner_count);
                PUT(c, "Z\n");
                c->shows |= is_areas ? SHOWS_AREA : 0;
            }
        }
        PUT(c, "\"/>\n");
    }
}

static void draw_floor(canvas* c)
{
    float floor = (float)c->picture->range.floor;
    c->plan = (floor_plan){
        .navmesh = sandbox_navmesh(c->box), .walker = sandbox_walker(c->box), .bounds = c->bounds, .scale = c->scale};
    c->plan.bounds.min.y = floor - FLOOR_BELOW;
    c->plan.bounds.max.y = floor + FLOOR_ABOVE;
    c->out->failed |=
        wits_survey_create(c->plan.navmesh, c->plan.walker, &c->plan.survey, NULL) == WITS_ERROR_NO_MEMORY;
    floor_plan_draw(&c->plan, c->out);
    wits_survey_destroy(c->plan.survey);
    c->plan.survey = NULL;
}

static bool reaches_floor(const canvas* c, const wits_box* box)
{
    float nearest = fminf(fmaxf((float)c->picture->range.floor, box->min.y), box->max.y - 0.01f);
    return is_on_floor(c->picture, (wits_vec3){0, nearest, 0});
}

static void draw_fixtures(canvas* c)
{
    const sandbox_obstacle* obstacle;
    for (uint32_t i = 0; (obstacle = sandbox_obstacle_at(c->box, i)); i++) {
        if (!reaches_floor(c, &obstacle->box)) {
            continue;
        }
        wits_vec3 corners[WITS_MAX_PRISM_POINTS];
        PUT(c, "<path stroke=\"" DOOR "\" %s d=\"",
            obstacle->open ? "fill=\"none\" stroke-dasharray=\"3 2\"" : "fill=\"" DOOR "\"");
        put_points(c, corners, sandbox_obstacle_outline(obstacle, corners));
        PUT(c, "Z\"/>\n");
        c->shows |= SHOWS_DOOR;
    }
    uint32_t count;
    const wits_nav_link* links = sandbox_links(c->box, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (!is_on_floor(c->picture, links[i].from) && !is_on_floor(c->picture, links[i].to)) {
            continue;
        }
        PUT(c, "<path class=\"link\" d=\"");
        put_points(c, (wits_vec3[]){links[i].from, links[i].to}, 2);
        PUT(c, "\"/>\n");
        c->shows |= SHOWS_LINK;
    }
}

static void draw_view(canvas* c, const view* v, uint32_t who)
{
    PUT(c, "<path class=\"view\" fill=\"%s\" stroke=\"%s\" d=\"", color_of(who), color_of(who));
    put_points(c, v->outline, WITS_COUNT(v->outline));
    PUT(c, "Z\"/>\n");
    c->shows |= SHOWS_VIEW;
}

// The views at the first sightings, or with none of those, the views at the end.
static void draw_views(canvas* c)
{
    uint32_t drawn = 0;
    for (uint32_t i = 0; i < c->picture->moment_count && drawn < MOST_VIEWS; i++) {
        const moment* m = &c->picture->moments[i];
        if (m->view.is_known) {
            draw_view(c, &m->view, m->who);
            drawn++;
        }
    }
    bool at_end = drawn == 0;
    for (uint32_t who = 0; at_end && who < sandbox_entity_count(c->box) && drawn < MOST_VIEWS; who++) {
        view v = {0};
        wits_transform body;
        if (body_of(c, who, &body)) {
            take_view(c->box, sandbox_entity_at(c->box, who), &v);
        }
        if (v.is_known) {
            draw_view(c, &v, who);
            drawn++;
        }
    }
    c->shows |= at_end ? SHOWS_FINAL_VIEWS : 0;
}

static void draw_search(canvas* c)
{
    const search* s = rarest_search(c->picture);
    for (uint32_t i = 0; s && i < s->spots.count; i++) {
        put_spot(c, project(c, s->spots.items[i].position), s->spots.items[i].fate, s->spots.items[i].score);
        if (s->spots.items[i].fate == SPOT_CHOSEN) {
            take_patch(c, (patch){project(c, s->spots.items[i].position), 6, 6});
        }
    }
}

static void draw_landmarks(canvas* c)
{
    const sandbox_landmark* landmark;
    for (uint32_t i = 0; (landmark = sandbox_landmark_at(c->box, i)); i++) {
        if (!reaches_floor(c, &landmark->box)) {
            continue;
        }
        pixel low = project(c, landmark->box.min), high = project(c, landmark->box.max);
        pixel centre = {(low.x + high.x) / 2, (low.y + high.y) / 2};
        put_text(c, (pixel){centre.x, centre.y + 4}, "class=\"landmark\"", landmark->name);
        take_patch(c, patch_for_text(centre, landmark->name));
    }
}

static void put_arrow(canvas* c, pixel at, float dx, float dy, const char* color)
{
    PUT(c, "<path d=\"M5 0L-4 4.5L-4 -4.5Z\" fill=\"%s\" transform=\"translate(%.1f %.1f) rotate(%.0f)\"/>\n", color,
        at.x, at.y, atan2f(dy, dx) * 57.29578f);
}

static void draw_trail(canvas* c, uint32_t who, bool is_crowd)
{
    const point_list* points = &c->picture->trails[who].points;
    if (points->count < 2) {
        return;
    }
    PUT(c, "<path class=\"trail\" stroke=\"%s\" stroke-width=\"%.1f\" d=\"", color_of(who), is_crowd ? 1 : 2.2);
    for (uint32_t i = 0; i < points->count; i++) {
        pixel at = project(c, points->items[i]);
        bool is_drawn =
            i > 0 && is_on_floor(c->picture, points->items[i - 1]) && is_on_floor(c->picture, points->items[i]);
        PUT(c, "%c%.1f %.1f", is_drawn ? 'L' : 'M', at.x, at.y);
    }
    PUT(c, "\"/>\n");
    float walked = 0;
    for (uint32_t i = 1; i < points->count && !is_crowd; i++) {
        pixel from = project(c, points->items[i - 1]), to = project(c, points->items[i]);
        walked += hypotf(to.x - from.x, to.y - from.y);
        if (walked > 90 && i + 1 < points->count && is_on_floor(c->picture, points->items[i])) {
            put_arrow(c, to, to.x - from.x, to.y - from.y, color_of(who));
            walked = 0;
        }
    }
    if (!is_on_floor(c->picture, points->items[0])) {
        return;
    }
    pixel start = project(c, points->items[0]);
    PUT(c, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" class=\"start\" stroke=\"%s\"/>\n", start.x, start.y,
        is_crowd ? 2 : 5, color_of(who));
}

static void draw_path_ahead(canvas* c, uint32_t who, wits_vec3 position)
{
    wits_move_info move;
    wits_entity entity = sandbox_entity_at(c->box, who);
    if (!wits_has_mover(sandbox_world(c->box), entity) ||
        wits_move_get(sandbox_world(c->box), entity, &move, sizeof move) != WITS_OK || !move.request ||
        move.next_point >= move.point_count) {
        return;
    }
    PUT(c, "<path class=\"ahead\" stroke=\"%s\" d=\"", color_of(who));
    put_points(c, &position, 1);
    for (uint32_t i = move.next_point; i < move.point_count; i++) {
        pixel at = project(c, move.points[i].position);
        PUT(c, "L%.1f %.1f", at.x, at.y);
    }
    PUT(c, "\"/>\n");
    c->shows |= SHOWS_PATH;
}

static void label_the_departed(canvas* c, uint32_t who)
{
    const point_list* points = &c->picture->trails[who].points;
    sandbox_text label = {0};
    sandbox_text_format(&label, "%s (gone)", name_of(c, who));
    if (points->count > 0 && is_on_floor(c->picture, points->items[points->count - 1])) {
        put_label(c, project(c, points->items[points->count - 1]), color_of(who), sandbox_text_get(&label));
    }
    sandbox_text_free(&label);
}

static void draw_bodies(canvas* c)
{
    uint32_t count = sandbox_entity_count(c->box);
    bool is_crowd = count > MOST_NAMES;
    for (uint32_t who = 0; who < count && who < PICTURE_TRAILS; who++) {
        draw_trail(c, who, is_crowd);
    }
    for (uint32_t who = 0; who < count && who < MOST_DOTS; who++) {
        wits_transform body;
        if (!body_of(c, who, &body)) {
            continue;
        }
        pixel at = project(c, body.position);
        if (who < PICTURE_TRAILS) {
            draw_path_ahead(c, who, body.position);
        }
        PUT(c, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"%s\"/>\n", at.x, at.y, is_crowd ? 2 : 6, color_of(who));
        if (!is_crowd) {
            PUT(c, "<path d=\"M%.1f %.1fl%.1f %.1f\" stroke=\"%s\" stroke-width=\"3\"/>\n", at.x, at.y,
                body.forward.x * 12, body.forward.z * 12, color_of(who));
            take_patch(c, (patch){at, 7, 7});
        }
    }
}

static void draw_glances(canvas* c)
{
    for (uint32_t i = 0; i < c->picture->moment_count; i++) {
        const moment* m = &c->picture->moments[i];
        take_patch(c, (patch){project(c, m->position), 3, 3});
        if (m->has_target) {
            pixel at = project(c, m->target);
            put_target(c, project(c, m->position), at, m->was_lost);
            take_patch(c, (patch){at, 7, 7});
            c->shows |= m->was_lost ? SHOWS_LOSS : SHOWS_SIGHTING;
        }
    }
}

static void draw_names(canvas* c)
{
    uint32_t count = sandbox_entity_count(c->box);
    for (uint32_t who = 0; who < count && count <= MOST_NAMES; who++) {
        wits_transform body;
        if (body_of(c, who, &body)) {
            put_label(c, project(c, body.position), color_of(who), name_of(c, who));
        } else {
            label_the_departed(c, who);
        }
    }
    const sandbox_obstacle* obstacle;
    for (uint32_t i = 0; i < MOST_NAMES && (obstacle = sandbox_obstacle_at(c->box, i)); i++) {
        if (!reaches_floor(c, &obstacle->box)) {
            continue;
        }
        pixel low = project(c, obstacle->box.min), high = project(c, obstacle->box.max);
        put_label(c, (pixel){(low.x + high.x) / 2, (low.y + high.y) / 2}, DOOR, obstacle->name);
    }
}

static void number_glances(canvas* c)
{
    for (uint32_t i = 0; i < c->picture->moment_count; i++) {
        const moment* m = &c->picture->moments[i];
        if (m->has_target) {
            char number[12];
            snprintf(number, sizeof number, "%u", i + 1);
            pixel at = take_place(c, patch_for_text(project(c, m->target), number));
            put_text(c, (pixel){at.x, at.y + 4}, "font-size=\"11\" font-weight=\"bold\" text-anchor=\"middle\"",
                     number);
        }
    }
}

static void draw_moments(canvas* c)
{
    pixel badges[PICTURE_MOMENTS];
    uint32_t count = c->picture->moment_count;
    for (uint32_t i = 0; i < count; i++) {
        pixel at = project(c, c->picture->moments[i].position);
        pixel badge = badges[i] = take_place(c, (patch){at, BADGE + 1, BADGE + 1});
        PUT(c, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"" INK "\"/><circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.5\"/>",
            badge.x, badge.y, at.x, at.y, at.x, at.y);
    }
    for (uint32_t i = 0; i < count; i++) {
        put_badge(c, badges[i], i);
    }
}

void draw_map(canvas* c)
{
    if (sandbox_navmesh(c->box) && !isnan(c->picture->range.floor)) {
        draw_floor(c);
    } else {
        draw_ground(c);
    }
    draw_views(c);
    draw_search(c);
    draw_landmarks(c);
    draw_fixtures(c);
    draw_bodies(c);
    draw_glances(c);
    draw_names(c);
    number_glances(c);
    draw_moments(c);
}
