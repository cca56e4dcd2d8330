// Baked levels, and clones, which are both a new instance over built data, with features read from a file.
#include "stored.h"

static const witsi_blob_kind level_file = {"witslvl", 1, "baked level", "RAYSNAVMSRCH" WITSI_FEATURE_TAGS};

static const witsi_nav_filters* filters_of(const wits_instance* instance)
{
    return instance->navmesh ? &instance->navmesh->filters : NULL;
}

wits_result wits_instance_bake(const wits_instance* instance, wits_write_fn* write, void* user, wits_error* error)
{
    if (!instance || !write) {
        return WITSI_REFUSE(error, INVALID, "the instance or the write function is null");
    }
    witsi_blob_writer writer = witsi_blob_begin(&level_file);
    if (instance->collider) {
        witsi_blob_add_chunk(&writer, "RAYS");
        witsi_ray_mesh_write(instance->collider->mesh, &writer);
    }
    if (instance->navmesh) {
        witsi_blob_add_chunk(&writer, "SRCH");
        WITSI_BLOB_PUT(&writer, instance->navmesh->max_search);
        witsi_blob_add_chunk(&writer, "NAVM");
        wits_result result = witsi_nav_level_write(instance->navmesh->level, &writer, error);
        if (result != WITS_OK) {
            free(writer.bytes);
            return result;
        }
    }
    witsi_features_write(instance, filters_of(instance), &writer);
    return witsi_blob_finish(&writer, write, user, error);
}

// What instances of a level share. Either pointer may be null.
typedef struct built_level {
    witsi_ray_mesh* rays;
    witsi_nav_level* tiles;
    uint32_t max_search;
} built_level;

static wits_result instance_over(built_level built, witsi_blob_reader features, witsi_piece_list pieces,
                                 wits_instance** instance, wits_error* error)
{
    wits_instance* made;
    wits_result result = wits_instance_create(NULL, NULL, &made, error);
    if (result != WITS_OK) {
        return result;
    }
    made->collider = built.rays ? witsi_collider_over(built.rays) : NULL;
    made->navmesh = built.tiles ? witsi_navmesh_over(built.tiles) : NULL;
    witsi_stored_change stored = {
        .change.pieces = {witsi_copy_of(pieces.items, pieces.count, sizeof(wits_piece*)), pieces.count}};
    bool allocated = !made->collider == !built.rays && !made->navmesh == !built.tiles && stored.change.pieces.items;
    result = allocated ? witsi_features_read(made, &level_file, features, &stored, error) : WITSI_OUT_OF_MEMORY(error);
    if (result == WITS_OK) {
        result = witsi_change_prepare(made, &stored.change, error);
    }
    if (result == WITS_OK) {
        witsi_change_commit(made, &stored.change);
    }
    witsi_stored_change_free(made, &stored);
    if (result != WITS_OK) {
        wits_instance_destroy(made);
        return result;
    }
    if (made->navmesh) {
        made->navmesh->max_search = built.max_search;
    }
    *instance = made;
    return WITS_OK;
}

wits_result wits_instance_load(const void* bytes, size_t size, wits_instance** instance, wits_error* error)
{
    witsi_blob_reader file;
    wits_result result = instance ? witsi_blob_open(&level_file, bytes, size, &file, error)
                                  : WITSI_REFUSE(error, INVALID, "the instance has no place to go");
    if (result != WITS_OK) {
        return result;
    }
    witsi_blob_reader chunk = witsi_blob_chunk(file, "RAYS");
    built_level built = {.rays = chunk.next ? witsi_ray_mesh_read(&chunk) : NULL};
    witsi_blob_move_to(&chunk, file, "NAVM");
    if (chunk.next) {
        built.tiles = witsi_nav_level_create();
        if (witsi_blob_allocated(&chunk, built.tiles != NULL)) {
            witsi_nav_level_read(built.tiles, &chunk);
        }
        witsi_blob_move_to(&chunk, file, "SRCH");
        WITSI_BLOB_GET(&chunk, built.max_search);
    }
    result = witsi_blob_close(&chunk, &level_file, error);
    if (result == WITS_OK) {
        result = instance_over(built, file, (witsi_piece_list){0}, instance, error);
    }
    witsi_ray_mesh_release(built.rays);
    witsi_nav_level_release(built.tiles);
    return result;
}

wits_result wits_instance_clone(const wits_instance* instance, wits_instance** clone, wits_error* error)
{
    if (!instance || !clone) {
        return WITSI_REFUSE(error, INVALID, "the instance is null, or its clone has no place to go");
    }
    const wits_navmesh* navmesh = instance->navmesh;
    built_level built = {instance->collider ? instance->collider->mesh : NULL, navmesh ? navmesh->level : NULL,
                         navmesh ? navmesh->max_search : 0};
    witsi_nav_filters* first_filters =
        instance->first_filters ? witsi_copy_of(instance->first_filters, 1, sizeof *first_filters) : NULL;
    witsi_blob_writer writer = witsi_blob_begin(&level_file);
    witsi_features_write(instance, filters_of(instance), &writer);
    witsi_blob_reader file;
    wits_result result = witsi_blob_seal(&writer) && !first_filters == !instance->first_filters
                             ? witsi_blob_open(&level_file, writer.bytes, writer.size, &file, error)
                             : WITSI_OUT_OF_MEMORY(error);
    if (result == WITS_OK) {
        result = instance_over(built, file, instance->pieces, clone, error);
    }
    free(writer.bytes);
    if (result != WITS_OK) {
        free(first_filters);
        return result;
    }
    (*clone)->first_filters = first_filters;
    (*clone)->has_other_filters = instance->has_other_filters;
    return WITS_OK;
}
