// Runs the builder over many tiles, in parallel: all those of a level, or those that pieces reach.
#include "tiles.h"

#define TILES_PER_WORKER_AND_REPORT 32
#define MAX_BATCH 256

typedef struct tile_batch {
    const witsi_builder* builder;
    witsi_tile_request* requests;
    wits_result results[MAX_BATCH];
    wits_error errors[MAX_BATCH];
} tile_batch;

static wits_result build_tile(const witsi_builder* builder, witsi_tile_request* request, wits_error* error)
{
    uint32_t index = witsi_tile_index_at(&builder->grids[request->layer], request->place.x, request->place.z);
    if (index != WITSI_NONE) {
        return witsi_builder_tile(builder, request->layer, index, &request->tile, error);
    }
    request->tile = calloc(1, sizeof *request->tile);
    if (!request->tile) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    *request->tile = (witsi_tile){.x = request->place.x, .z = request->place.z};
    return WITS_OK;
}

static void build_tiles(void* context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    tile_batch* batch = context;
    for (uint32_t i = begin; i < end; i++) {
        batch->results[i] = build_tile(batch->builder, &batch->requests[i], &batch->errors[i]);
    }
}

// Of the desc, it reads only the jobs and the progress.
static wits_result build_in_batches(const witsi_builder* builder, witsi_tile_request* requests, uint32_t total,
                                    const wits_navmesh_desc* desc, wits_error* error)
{
    const wits_jobs* jobs = desc->jobs;
    bool parallel = jobs && jobs->worker_count > 1 && jobs->enqueue && jobs->wait;
    uint32_t most = TILES_PER_WORKER_AND_REPORT * (parallel ? jobs->worker_count : 1);
    most = most < MAX_BATCH ? most : MAX_BATCH;
    tile_batch* batch = malloc(sizeof *batch);
    wits_result result = batch ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
    for (uint32_t done = 0; result == WITS_OK && done < total;) {
        uint32_t count = total - done < most ? total - done : most;
        batch->builder = builder;
        batch->requests = requests + done;
        if (parallel) {
            jobs->wait(jobs->user, jobs->enqueue(jobs->user, build_tiles, batch, count));
        } else {
            build_tiles(batch, 0, count, 0);
        }
        for (uint32_t i = 0; result == WITS_OK && i < count; i++) {
            result = batch->results[i];
            if (result != WITS_OK && error) {
                *error = batch->errors[i];
            }
        }
        done += count;
        if (desc->progress) {
            desc->progress(desc->progress_user, done, total);
        }
    }
    free(batch);
    return result;
}

wits_result witsi_build_all_tiles(witsi_nav_level* level, const wits_navmesh_desc* desc, wits_error* error)
{
    witsi_builder builder;
    wits_result result = witsi_builder_prepare(&builder, &level->mesh, level->configs, level->layer_count, error);
    WITSI_LIST(witsi_tile_request) requests = {0};
    for (uint32_t i = 0; result == WITS_OK && i < level->layer_count; i++) {
        const witsi_tile_grid* grid = &builder.grids[i];
        if (!WITSI_LIST_RESERVE(requests, grid->all.count) ||
            !WITSI_LIST_RESERVE(level->tiles.layers[i], grid->all.count)) {
            result = WITSI_OUT_OF_MEMORY(error);
        }
        for (uint32_t k = 0; result == WITS_OK && k < grid->all.count; k++) {
            requests.items[requests.count++] =
                (witsi_tile_request){i, {grid->all.items[k].x, grid->all.items[k].z}, NULL};
        }
    }
    if (result == WITS_OK) {
        result = build_in_batches(&builder, requests.items, requests.count, desc, error);
    }
    for (uint32_t i = 0; i < requests.count; i++) {
        witsi_tile_list* list = &level->tiles.layers[requests.items[i].layer];
        if (requests.items[i].tile) {
            list->items[list->count++] = requests.items[i].tile;
        }
    }
    witsi_tile_set_sort(&level->tiles);
    free(requests.items);
    witsi_builder_free(&builder);
    return result;
}

// `all` has room for the part.
static void append_mesh(wits_mesh* all, const wits_mesh* part)
{
    memcpy((wits_vec3*)all->vertices + all->vertex_count, part->vertices, part->vertex_count * sizeof(wits_vec3));
    memcpy((wits_box*)all->solids + all->solid_count, part->solids, part->solid_count * sizeof(wits_box));
    uint32_t* indices = (uint32_t*)all->indices + 3 * (size_t)all->triangle_count;
    for (uint32_t i = 0; i < 3 * part->triangle_count; i++) {
        indices[i] = all->vertex_count + part->indices[i];
    }
    all->vertex_count += part->vertex_count;
    all->triangle_count += part->triangle_count;
    all->solid_count += part->solid_count;
}

wits_result witsi_merge_meshes(wits_mesh* all, const wits_mesh* base, const witsi_piece_list* pieces, wits_error* error)
{
    uint64_t vertices = base->vertex_count, triangles = base->triangle_count, solids = base->solid_count;
    for (uint32_t i = 0; i < pieces->count; i++) {
        vertices += pieces->items[i]->mesh.vertex_count;
        triangles += pieces->items[i]->mesh.triangle_count;
        solids += pieces->items[i]->mesh.solid_count;
    }
    if (triangles > WITS_MAX_TRIANGLES || vertices > INT32_MAX || solids > INT32_MAX) {
        return WITSI_REFUSE(error, LIMIT, "the level and its pieces have too many triangles: the limit is %d",
                            WITS_MAX_TRIANGLES);
    }
    all->vertices = witsi_calloc((size_t)vertices, sizeof(wits_vec3));
    all->indices = witsi_calloc((size_t)triangles, sizeof(uint32_t[3]));
    all->solids = witsi_calloc((size_t)solids, sizeof(wits_box));
    if (!all->vertices || !all->indices || !all->solids) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    append_mesh(all, base);
    for (uint32_t i = 0; i < pieces->count; i++) {
        append_mesh(all, &pieces->items[i]->mesh);
    }
    return WITS_OK;
}

wits_result witsi_build_requested_tiles(const witsi_nav_level* level, const witsi_piece_list* pieces,
                                        witsi_tile_request* requests, uint32_t count, const wits_jobs* jobs,
                                        wits_error* error)
{
    wits_mesh mesh = {0};
    witsi_builder builder = {0};
    wits_result result = witsi_merge_meshes(&mesh, &level->mesh, pieces, error);
    if (result == WITS_OK) {
        result = witsi_builder_prepare(&builder, &mesh, level->configs, level->layer_count, error);
    }
    if (result == WITS_OK) {
        result = build_in_batches(&builder, requests, count, &(wits_navmesh_desc){.jobs = jobs}, error);
    }
    for (uint32_t i = 0; result == WITS_OK && i < count; i++) {
        requests[i].tile->volume_hash = witsi_variant_of(pieces);
    }
    witsi_builder_free(&builder);
    witsi_mesh_free(&mesh);
    return result;
}
