// Makes, bakes and loads pieces, and builds their tiles ahead of time.
#include "instance.h"

static const witsi_blob_kind piece_file = {"witspce", 1, "baked piece", "NAMERAYSTILE"};

wits_result witsi_piece_over(wits_name name, witsi_ray_mesh* rays, const wits_mesh* mesh, wits_piece** piece,
                             wits_error* error)
{
    wits_piece* made = calloc(1, sizeof *made);
    if (!made) {
        witsi_ray_mesh_release(rays);
        return WITSI_OUT_OF_MEMORY(error);
    }
    atomic_init(&made->users, 1);
    made->name = name;
    made->digest = witsi_digest_word(rays->digest, name);
    made->bounds = rays->bounds;
    made->rays = rays;
    if (mesh && !witsi_mesh_copy(&made->mesh, mesh)) {
        wits_piece_release(made);
        return WITSI_OUT_OF_MEMORY(error);
    }
    *piece = made;
    return WITS_OK;
}

void wits_piece_release(wits_piece* piece)
{
    if (piece && atomic_fetch_sub(&piece->users, 1) == 1) {
        witsi_ray_mesh_release(piece->rays);
        witsi_mesh_free(&piece->mesh);
        witsi_tile_set_free(&piece->tiles);
        free(piece);
    }
}

wits_name wits_piece_name(const wits_piece* piece)
{
    return piece ? piece->name : 0;
}

void witsi_pieces_insert(witsi_piece_list* list, wits_piece* piece)
{
    uint32_t at = list->count++;
    for (; at > 0 && list->items[at - 1]->digest > piece->digest; at--) {
        list->items[at] = list->items[at - 1];
    }
    list->items[at] = piece;
}

wits_result wits_piece_bake(const wits_piece* piece, wits_write_fn* write, void* user, wits_error* error)
{
    if (!piece || !write) {
        return WITSI_REFUSE(error, INVALID, "the piece or the write function is null");
    }
    witsi_blob_writer writer = witsi_blob_begin(&piece_file);
    witsi_blob_add_chunk(&writer, "NAME");
    WITSI_BLOB_PUT(&writer, piece->name);
    witsi_blob_add_chunk(&writer, "RAYS");
    witsi_ray_mesh_write(piece->rays, &writer);
    witsi_blob_add_chunk(&writer, "TILE");
    witsi_tile_set_write(&piece->tiles, &writer);
    return witsi_blob_finish(&writer, write, user, error);
}

wits_result wits_piece_load(const void* bytes, size_t size, wits_piece** piece, wits_error* error)
{
    witsi_blob_reader file;
    wits_result result = piece ? witsi_blob_open(&piece_file, bytes, size, &file, error)
                               : WITSI_REFUSE(error, INVALID, "the piece has no place to go");
    if (result != WITS_OK) {
        return result;
    }
    wits_name name;
    witsi_blob_reader chunk = witsi_blob_chunk(file, "NAME");
    WITSI_BLOB_GET(&chunk, name);
    witsi_tile_set tiles = {0};
    witsi_blob_move_to(&chunk, file, "TILE");
    witsi_tile_set_read(&tiles, &chunk);
    witsi_blob_move_to(&chunk, file, "RAYS");
    witsi_ray_mesh* rays = witsi_ray_mesh_read(&chunk);
    witsi_blob_expect(&chunk, name && rays && rays->tree.leaf_count > 0);
    result = witsi_blob_close(&chunk, &piece_file, error);
    if (result == WITS_OK) {
        result = witsi_piece_over(name, rays, NULL, piece, error);
    } else {
        witsi_ray_mesh_release(rays);
    }
    if (result == WITS_OK) {
        (*piece)->tiles = tiles;
    } else {
        witsi_tile_set_free(&tiles);
    }
    return result;
}

typedef struct preparing {
    const witsi_nav_level* level;
    const wits_jobs* jobs;
    witsi_piece_list all;
    witsi_tile_set* sets; // For each piece.
    wits_piece* chosen[WITS_MAX_PIECES_ON_TILE];
    wits_error* error;
} preparing;

// The tiles of each layer that all the chosen pieces reach.
typedef struct shared_tiles {
    witsi_tile_rect rects[WITS_MAX_NAV_SIZES];
    uint64_t count;
} shared_tiles;

static int32_t larger(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static shared_tiles narrowed(const preparing* p, const shared_tiles* before, const wits_piece* piece)
{
    shared_tiles shared = {0};
    for (uint32_t i = 0; i < p->level->layer_count; i++) {
        witsi_tile_rect a = witsi_piece_rect(piece, &p->level->configs[i]), b = before ? before->rects[i] : a;
        witsi_tile_rect both = {{larger(a.low.x, b.low.x), larger(a.low.z, b.low.z)},
                                {-larger(-a.high.x, -b.high.x), -larger(-a.high.z, -b.high.z)}};
        shared.rects[i] = both;
        if (both.low.x <= both.high.x && both.low.z <= both.high.z) {
            shared.count += (uint64_t)witsi_tile_rect_size(both);
        }
    }
    return shared;
}

static wits_result build_combination(preparing* p, uint32_t chosen, const shared_tiles* shared, witsi_tile_set* set)
{
    witsi_tile_request* requests = calloc((size_t)shared->count, sizeof *requests);
    if (!requests) {
        return WITSI_OUT_OF_MEMORY(p->error);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < p->level->layer_count; i++) {
        witsi_tile_rect rect = shared->rects[i];
        for (witsi_tile_place at = rect.low; at.z <= rect.high.z; at.z++) {
            for (at.x = rect.low.x; at.x <= rect.high.x; at.x++) {
                requests[count++] = (witsi_tile_request){i, at, NULL};
            }
        }
    }
    wits_result result =
        p->level->maker->build(p->level, &(witsi_piece_list){p->chosen, chosen}, requests, count, p->jobs, p->error);
    for (uint32_t i = 0; i < count; i++) {
        if (result == WITS_OK && !WITSI_LIST_ADD(set->layers[requests[i].layer], requests[i].tile)) {
            result = WITSI_OUT_OF_MEMORY(p->error);
        }
        if (result != WITS_OK) {
            free(requests[i].tile);
        }
    }
    free(requests);
    return result;
}

// Extends the `chosen` pieces by each one from `first` on that shares a tile with them all, depth first.
static wits_result build_combinations(preparing* p, uint32_t chosen, uint32_t first, const shared_tiles* before)
{
    wits_result result = WITS_OK;
    for (uint32_t i = first; result == WITS_OK && i < p->all.count; i++) {
        shared_tiles shared = narrowed(p, before, p->all.items[i]);
        if (shared.count == 0) {
            continue;
        }
        if (shared.count > (uint64_t)WITS_MAX_NAV_TILES * p->level->layer_count) {
            return WITSI_REFUSE(p->error, LIMIT, "a piece is too large for the navmesh: the limit is %d tiles",
                                WITS_MAX_NAV_TILES);
        }
        if (chosen == WITS_MAX_PIECES_ON_TILE) {
            return WITSI_REFUSE(p->error, LIMIT,
                                "more than %d pieces reach one tile of the navmesh, near (%.0f, %.0f): merge some",
                                WITS_MAX_PIECES_ON_TILE, p->all.items[i]->bounds.min.x, p->all.items[i]->bounds.min.z);
        }
        p->chosen[chosen] = p->all.items[i];
        result = build_combinations(p, chosen + 1, i + 1, &shared);
        if (result == WITS_OK) {
            result = build_combination(p, chosen + 1, &shared, &p->sets[i]);
        }
    }
    return result;
}

static wits_result check_pieces(wits_piece* const* pieces, uint32_t count, wits_error* error)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!pieces || !pieces[i] || !pieces[i]->mesh.vertices || atomic_load(&pieces[i]->users) > 1) {
            return WITSI_REFUSE(error, INVALID, "piece %u is null, baked already, or held by an instance", i);
        }
        for (uint32_t k = 0; k < i; k++) {
            if (pieces[k]->name == pieces[i]->name) {
                return WITSI_REFUSE(error, INVALID, "pieces %u and %u have the same name", k, i);
            }
        }
    }
    return WITS_OK;
}

wits_result wits_instance_prepare_pieces(const wits_instance* instance, wits_piece* const* pieces, uint32_t count,
                                         const wits_jobs* jobs, wits_error* error)
{
    if (!instance || (instance->navmesh && !instance->navmesh->level->maker)) {
        return WITSI_REFUSE(error, INVALID, "the instance is null, or is of a baked level, which cannot build tiles");
    }
    wits_result result = check_pieces(pieces, count, error);
    if (result != WITS_OK || !instance->navmesh) {
        return result;
    }
    preparing p = {.level = instance->navmesh->level,
                   .jobs = jobs,
                   .all = {witsi_calloc(count, sizeof(wits_piece*)), 0},
                   .sets = witsi_calloc(count, sizeof(witsi_tile_set)),
                   .error = error};
    for (uint32_t i = 0; p.all.items && p.sets && i < count; i++) {
        witsi_pieces_insert(&p.all, pieces[i]);
    }
    result = p.all.count == count ? build_combinations(&p, 0, 0, NULL) : WITSI_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < p.all.count; i++) {
        if (result == WITS_OK) {
            p.sets[i].key = p.level->tiles.key;
            witsi_tile_set_sort(&p.sets[i]);
            WITSI_SWAP(witsi_tile_set, p.sets[i], p.all.items[i]->tiles);
        }
        witsi_tile_set_free(&p.sets[i]);
    }
    free(p.all.items);
    free(p.sets);
    return result;
}
