// Builds a stage's ground, and keeps it up to date.
#include "sandbox/stage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

fixture* stage_find(const stage* s, const char* name)
{
    const cast_member* named = *name ? cast_by_name(&s->fixture_names, name) : NULL;
    return named ? &s->fixtures.items[named - s->fixture_names.members.items] : NULL;
}

bool fixture_has_changed(const fixture* f)
{
    return f->now.open != f->written.open ||
           sandbox_hash(1, &f->now.box, sizeof(wits_box)) != sandbox_hash(1, &f->written.box, sizeof(wits_box));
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
        f->now.box = state->box;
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

static bool list_features(stage* s, wits_nav_features* features)
{
    if (!SANDBOX_RESERVE(s->volumes, s->areas.count + s->fixtures.count) ||
        !SANDBOX_RESERVE(s->open_links, s->fixtures.count)) {
        return false;
    }
    s->volumes.count = s->open_links.count = 0;
    for (uint32_t i = 0; i < s->areas.count; i++) {
        s->volumes.items[s->volumes.count++] = s->areas.items[i];
    }
    for (uint32_t i = 0; i < s->fixtures.count; i++) {
        const fixture* f = &s->fixtures.items[i];
        if (f->link.id && f->now.open) {
            s->open_links.items[s->open_links.count++] = f->link;
        } else if (!f->link.id && !f->now.open && f->now.blocks_walking) {
            s->volumes.items[s->volumes.count++] = (wits_nav_volume){.box = f->now.box, .blocked = true};
        }
    }
    *features = (wits_nav_features){s->volumes.items, s->open_links.items, s->volumes.count, s->open_links.count};
    return true;
}

wits_result stage_update(stage* s, const wits_jobs* jobs, wits_error* error)
{
    ground* g = &s->ground;
    g->blocker_count = g->blocker_count > s->fixtures.count ? g->blocker_count : s->fixtures.count;
    for (uint32_t i = 0; g->collider && i < g->blocker_count; i++) {
        const fixture* f = i < s->fixtures.count ? &s->fixtures.items[i] : NULL;
        bool blocks = f && !f->link.id && !f->now.open;
        wits_blocker blocker =
            blocks ? (wits_blocker){.box = f->now.box, .channels = f->now.channels} : (wits_blocker){0};
        wits_result result = wits_collider_set_blocker(g->collider, i, blocks ? &blocker : NULL, error);
        if (result != WITS_OK) {
            return result;
        }
    }
    wits_nav_features features;
    if (!list_features(s, &features)) {
        *error = (wits_error){"out of memory"};
        return WITS_ERROR_NO_MEMORY;
    }
    return g->navmesh ? wits_navmesh_update(g->navmesh, &features, jobs, error) : WITS_OK;
}

static uint64_t fingerprint_of(const stage* s)
{
    const wits_mesh* mesh = wits_level_mesh(s->level);
    float settings[] = {s->settings.cell_size,         s->settings.max_climb, s->settings.max_slope,
                        (float)s->settings.max_search, s->settings.max_drop,  s->settings.max_jump,
                        s->fixtures.count > 0};
    uint64_t hash = sandbox_hash(1, settings, sizeof settings);
    hash = sandbox_hash(hash, mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
    hash = sandbox_hash(hash, mesh->indices, (size_t)mesh->triangle_count * 3 * sizeof *mesh->indices);
    hash = sandbox_hash(hash, s->sizes.items, s->sizes.count * sizeof *s->sizes.items);
    for (uint32_t i = 0; i < s->filters.count; i++) {
        const wits_nav_filter* filter = &s->filters.items[i];
        hash = sandbox_hash(hash, &filter->name, sizeof filter->name);
        hash = sandbox_hash(hash, filter->costs, filter->cost_count * sizeof *filter->costs);
    }
    return hash;
}

static void show_tiles(void* user, uint32_t done, uint32_t total)
{
    const sandbox_desc* desc = user;
    desc->progress(desc->user, "Building the navmesh", done, total);
}

static wits_result build_navmesh(stage* s, const sandbox_desc* desc, const wits_jobs* jobs, wits_error* error)
{
    wits_nav_features features;
    if (!list_features(s, &features)) {
        return WITS_ERROR_NO_MEMORY;
    }
    wits_navmesh_desc navmesh = stage_settings(s);
    navmesh.filters = s->filters.items;
    navmesh.filter_count = s->filters.count;
    navmesh.features = &features;
    navmesh.jobs = jobs;
    navmesh.cache_folder = s->cache_folder ? s->cache_folder : s->level_path ? desc->cache_folder : NULL;
    navmesh.progress = desc->progress ? show_tiles : NULL;
    navmesh.progress_user = (void*)desc;
    return wits_navmesh_create(wits_level_mesh(s->level), &navmesh, &s->ground.navmesh, error);
}

bool stage_build(stage* s, stage* previous, const sandbox_desc* desc, const wits_jobs* jobs, wits_document* document)
{
    wits_error error = {"out of memory"};
    wits_result result = WITS_OK;
    s->ground.fingerprint = fingerprint_of(s);
    if (previous && previous->ground.fingerprint == s->ground.fingerprint) {
        s->ground = previous->ground;
        previous->ground = (ground){0};
    } else if (s->has_geometry || s->fixtures.count > 0) {
        result = wits_collider_create(wits_level_mesh(s->level), &s->ground.collider, &error);
        if (result == WITS_OK && s->has_geometry) {
            result = build_navmesh(s, desc, jobs, &error);
        }
    }
    if (result == WITS_OK) {
        result = stage_update(s, jobs, &error);
    }
    if (result != WITS_OK) {
        wits_document_error(document, s->place, error.text);
    }
    return result == WITS_OK;
}

void stage_free(stage* s)
{
    wits_navmesh_destroy(s->ground.navmesh);
    wits_collider_destroy(s->ground.collider);
    wits_level_destroy(s->level);
    for (uint32_t i = 0; i < s->filters.count; i++) {
        free((void*)s->filters.items[i].costs);
    }
    free(s->level_path);
    free(s->cache_folder);
    free(s->sizes.items);
    free(s->filters.items);
    free(s->areas.items);
    free(s->fixtures.items);
    cast_free(&s->fixture_names);
    free(s->landmarks.items);
    free(s->volumes.items);
    free(s->open_links.items);
    *s = (stage){0};
}
