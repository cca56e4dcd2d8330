// A stage's fixtures and sizes.
#include "sandbox/stage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

fixture* stage_find(const stage* s, const char* name)
{
    const cast_member* named = *name ? cast_by_name(&s->fixture_names, name) : NULL;
    return named ? &s->fixtures.items[named - s->fixture_names.members.items] : NULL;
}

bool stage_has_features(const stage* s)
{
    return s->fixtures.count > 0 && s->fixtures.items[0].kind != FIXTURE_PIECE;
}

bool fixture_has_changed(const fixture* f)
{
    return f->now.open != f->written.open ||
           sandbox_hash(1, &f->now.shape, sizeof(wits_prism)) != sandbox_hash(1, &f->written.shape, sizeof(wits_prism));
}

void stage_reset(stage* s)
{
    for (uint32_t i = 0; i < s->fixtures.count; i++) {
        s->fixtures.items[i].now = s->fixtures.items[i].written;
    }
}

void stage_adopt(stage* s, const sandbox_obstacle* state)
{
    fixture* f = stage_find(s, state->name);
    if (f) {
        f->now.open = state->open;
    }
    if (f && f->now.shape.point_count > 0 && state->shape.point_count > 0) {
        f->now.shape = state->shape;
        f->now.box = wits_prism_bounds(&state->shape);
    }
}

const char* box_fault(wits_box box)
{
    if (box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z) {
        return "no coordinate of \"min\" may be above that of \"max\"";
    }
    float low = fminf(box.min.x, fminf(box.min.y, box.min.z));
    float high = fmaxf(box.max.x, fmaxf(box.max.y, box.max.z));
    return low < -WITS_MAX_COORDINATE || high > WITS_MAX_COORDINATE ? "a box must lie within 100 km of the origin"
                                                                    : NULL;
}

wits_walker stage_walker(const stage* s)
{
    wits_nav_size size = s->sizes.count > 0 ? s->sizes.items[0] : (wits_nav_size){BODY_RADIUS, BODY_HEIGHT};
    return (wits_walker){size.radius, size.height, 0};
}

wits_navmesh_desc stage_settings(const stage* s)
{
    wits_navmesh_desc desc = s->settings;
    desc.sizes = s->sizes.items;
    desc.size_count = s->sizes.count;
    return desc;
}

bool stage_add_size(stage* s, float radius, float height)
{
    wits_nav_size size = {radius, height};
    for (uint32_t i = 0; i < s->sizes.count; i++) {
        if (s->sizes.items[i].radius == radius && s->sizes.items[i].height == height) {
            return true;
        }
    }
    if (s->sizes_given || radius <= 0 || height <= 0) {
        return true;
    }
    if (s->sizes.count < WITS_MAX_NAV_SIZES) {
        return SANDBOX_PUSH(s->sizes, size);
    }
    wits_nav_size* last = &s->sizes.items[WITS_MAX_NAV_SIZES - 1];
    *last =
        (wits_nav_size){radius > last->radius ? radius : last->radius, height > last->height ? height : last->height};
    return true;
}

void stage_free(stage* s)
{
    wits_instance_destroy(s->ground.instance);
    for (uint32_t i = 0; i < s->ground.pieces.count; i++) {
        wits_piece_release(s->ground.pieces.items[i]);
    }
    free(s->ground.pieces.items);
    wits_level_destroy(s->ground.drawn);
    geometry_free(&s->geometry);
    for (uint32_t i = 0; i < s->filters.count; i++) {
        free((void*)s->filters.items[i].costs);
    }
    for (uint32_t i = 0; i < s->fixtures.count; i++) {
        geometry_free(&s->fixtures.items[i].piece);
    }
    free(s->cache_folder);
    free(s->sizes.items);
    free(s->filters.items);
    free(s->fixtures.items);
    cast_free(&s->fixture_names);
    free(s->landmarks.items);
    free(s->changes.items);
    free(s->open_links.items);
    *s = (stage){0};
}
