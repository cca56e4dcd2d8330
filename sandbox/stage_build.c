// Builds or loads a stage's ground, and bakes it.
#include "sandbox/box.h"

#include <stdio.h>
#include <stdlib.h>

static uint64_t hash_geometry(uint64_t hash, const geometry* g)
{
    const wits_mesh* mesh = g->level ? wits_level_mesh(g->level) : &(const wits_mesh){0};
    hash = sandbox_hash(hash, mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
    hash = sandbox_hash(hash, mesh->indices, (size_t)mesh->triangle_count * 3 * sizeof *mesh->indices);
    return sandbox_hash(hash, g->baked.bytes, g->baked.size);
}

static uint64_t fingerprint_of(const stage* s)
{
    uint64_t hash = hash_geometry(1 + stage_has_features(s), &s->geometry);
    uint32_t count;
    const wits_option* options = wits_navmesh_options(&count);
    for (uint32_t i = 0; i < count; i++) { // Each is a float or an integer.
        hash = sandbox_hash(hash, (const char*)&s->settings + options[i].offset, sizeof(float));
    }
    hash = sandbox_hash(hash, s->sizes.items, s->sizes.count * sizeof *s->sizes.items);
    for (uint32_t i = 0; i < s->filters.count; i++) {
        const wits_nav_filter* filter = &s->filters.items[i];
        hash = sandbox_hash(hash, &filter->name, sizeof filter->name);
        hash = sandbox_hash(hash, filter->costs, filter->cost_count * sizeof *filter->costs);
    }
    for (uint32_t i = 0; i < s->fixtures.count; i++) {
        const fixture* f = &s->fixtures.items[i];
        if (f->kind == FIXTURE_PIECE) {
            hash = hash_geometry(hash + wits_name_of(f->now.name), &f->piece);
        }
    }
    return hash;
}

static void show_tiles(void* user, uint32_t done, uint32_t total)
{
    const sandbox_desc* desc = user;
    desc->progress(desc->user, "Building the navmesh", done, total);
}

static wits_result build_navmesh(stage* s, const sandbox_desc* desc, const wits_jobs* jobs, wits_navmesh** built,
                                 wits_error* error)
{
    wits_navmesh_desc navmesh = stage_settings(s);
    navmesh.filters = s->filters.items;
    navmesh.filter_count = s->filters.count;
    navmesh.jobs = jobs;
    navmesh.cache_folder = s->cache_folder ? s->cache_folder : s->geometry.path ? desc->cache_folder : NULL;
    navmesh.progress = desc->progress ? show_tiles : NULL;
    navmesh.progress_user = (void*)desc;
    navmesh.may_be_empty = s->fixtures.count > 0 && s->fixtures.items[s->fixtures.count - 1].kind == FIXTURE_PIECE;
    return wits_navmesh_create(wits_level_mesh(s->geometry.level), &navmesh, built, error);
}

static wits_result build_instance(stage* s, const sandbox_desc* desc, const wits_jobs* jobs, wits_error* error)
{
    wits_collider* collider = NULL;
    wits_navmesh* navmesh = NULL;
    wits_result result = wits_collider_create(wits_level_mesh(s->geometry.level), &collider, error);
    if (result == WITS_OK && s->has_geometry) {
        result = build_navmesh(s, desc, jobs, &navmesh, error);
    }
    if (result == WITS_OK) {
        result = wits_instance_create(collider, navmesh, &s->ground.instance, error);
    }
    if (result != WITS_OK) {
        wits_navmesh_destroy(navmesh);
        wits_collider_destroy(collider);
    }
    return result;
}

static wits_result naming_file(wits_result result, const geometry* g, wits_error* error)
{
    if (result != WITS_OK && g->path) {
        wits_error cause = *error;
        snprintf(error->text, sizeof error->text, "%.100s: %.140s", g->path, cause.text);
    }
    return result;
}

static wits_result load_instance(stage* s, wits_error* error)
{
    const sandbox_text* bytes = &s->geometry.baked;
    wits_result result = wits_instance_load(bytes->bytes, bytes->size, &s->ground.instance, error);
    if (result == WITS_OK && s->filters.count > 0) {
        result = wits_instance_set_filters(s->ground.instance, s->filters.items, s->filters.count, error);
    }
    return naming_file(result, &s->geometry, error);
}

static void warn_of_missing_sizes(const stage* s, wits_document* document)
{
    for (uint32_t i = 0; s->ground.navmesh && i < s->sizes.count; i++) {
        wits_nav_size body = s->sizes.items[i], baked;
        bool fits = false;
        for (uint32_t k = 0; wits_navmesh_size(s->ground.navmesh, k, &baked); k++) {
            fits |= baked.radius >= body.radius && baked.height >= body.height;
        }
        if (!fits) {
            char text[160];
            snprintf(
                text, sizeof text,
                "this level was baked for no body as large as radius %g and height %g: bake it again with that size",
                body.radius, body.height);
            wits_document_warning(document, s->place, text);
        }
    }
}

static wits_result make_piece(const fixture* f, wits_piece** piece, wits_error* error)
{
    const geometry* g = &f->piece;
    wits_name name = wits_name_of(f->now.name);
    wits_result result = g->level ? wits_piece_create(name, wits_level_mesh(g->level), piece, error)
                                  : wits_piece_load(g->baked.bytes, g->baked.size, piece, error);
    if (result == WITS_OK && wits_piece_name(*piece) != name) {
        wits_piece_release(*piece);
        *error = (wits_error){"this is another piece"};
        result = WITS_ERROR_BAD_DATA;
    }
    return naming_file(result, g, error);
}

// Appends each of the stage's pieces. `place` gets that of a faulty one.
static wits_result make_pieces(const stage* s, piece_list* pieces, wits_place* place, wits_error* error)
{
    for (uint32_t i = 0; i < s->fixtures.count; i++) {
        const fixture* f = &s->fixtures.items[i];
        if (f->kind != FIXTURE_PIECE) {
            continue;
        }
        wits_result result = SANDBOX_RESERVE(*pieces, pieces->count + 1)
                                 ? make_piece(f, &pieces->items[pieces->count], error)
                                 : WITS_ERROR_NO_MEMORY;
        if (result != WITS_OK) {
            *place = f->place;
            return result;
        }
        pieces->count++;
    }
    return WITS_OK;
}

bool stage_build(stage* s, stage* previous, const sandbox_desc* desc, const wits_jobs* jobs, wits_document* document)
{
    wits_error error = {"out of memory"};
    wits_result result = WITS_OK;
    wits_place place = s->place;
    ground* g = &s->ground;
    g->fingerprint = fingerprint_of(s);
    if (previous && previous->ground.fingerprint == g->fingerprint) {
        *g = previous->ground;
        previous->ground = (ground){0};
    } else if (s->has_geometry || s->fixtures.count > 0) {
        result = s->is_baked ? load_instance(s, &error) : build_instance(s, desc, jobs, &error);
        result = result == WITS_OK ? make_pieces(s, &g->pieces, &place, &error) : result;
        g->collider = wits_instance_collider(g->instance);
        g->navmesh = wits_instance_navmesh(g->instance);
    }
    if (result == WITS_OK) {
        result = stage_update(s, jobs, &error);
    }
    if (result != WITS_OK) {
        wits_document_error(document, place, error.text);
    } else if (s->is_baked) {
        warn_of_missing_sizes(s, document);
    }
    return result == WITS_OK;
}

static wits_result hand_over(sandbox* box, wits_result result, const char* piece, sandbox_text* bytes,
                             sandbox_baked_fn* take, void* user)
{
    if (result == WITS_OK && !take(user, piece, bytes)) {
        result = box_fail(box, WITS_ERROR_INVALID, "the level was not baked");
    }
    sandbox_text_clear(bytes);
    return result;
}

// The ground's own pieces may be in use, so fresh ones are prepared.
wits_result sandbox_bake_level(sandbox* box, sandbox_baked_fn* take, void* user)
{
    const stage* s = &box->scene.stage;
    if (!s->has_geometry || s->is_baked) {
        return box_fail(box, WITS_ERROR_INVALID,
                        s->is_baked ? "its level is baked already" : "it has no scene with a level, boxes or pieces");
    }
    piece_list pieces = {0};
    wits_place place;
    box->error = (wits_error){"out of memory"};
    wits_result result = make_pieces(s, &pieces, &place, &box->error);
    if (result == WITS_OK) {
        result =
            wits_instance_prepare_pieces(s->ground.instance, pieces.items, pieces.count, box_jobs(box), &box->error);
    }
    sandbox_text bytes = {0};
    for (uint32_t i = 0; i < pieces.count; i++) {
        const char* name = s->fixtures.items[s->fixtures.count - pieces.count + i].now.name;
        if (result == WITS_OK) {
            result = hand_over(box, wits_piece_bake(pieces.items[i], sandbox_text_write, &bytes, &box->error), name,
                               &bytes, take, user);
        }
        wits_piece_release(pieces.items[i]);
    }
    if (result == WITS_OK) {
        result = hand_over(box, wits_instance_bake(s->ground.instance, sandbox_text_write, &bytes, &box->error), NULL,
                           &bytes, take, user);
    }
    sandbox_text_free(&bytes);
    free(pieces.items);
    return result;
}
