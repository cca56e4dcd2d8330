// Saves an instance's changes with its world. They are the save's host bytes, and hold the host's own in turn.
#include "wits/save.h"
#include "stored.h"

static const witsi_blob_kind changes_file = {"witschg", 1, "save of a world with its level",
                                             "HOSTPIEC" WITSI_FEATURE_TAGS};

static wits_result check_attached(const wits_instance* instance, wits_error* error)
{
    if (!instance || !instance->world) {
        return WITSI_REFUSE(error, INVALID, "the instance is null, or is attached to no world");
    }
    return WITS_OK;
}

wits_result wits_instance_save(const wits_instance* instance, const void* host_bytes, size_t host_size,
                               wits_write_fn* write, void* user, wits_error* error)
{
    wits_result result = check_attached(instance, error);
    if (result != WITS_OK) {
        return result;
    }
    witsi_blob_writer writer = witsi_blob_begin(&changes_file);
    witsi_features_write(instance, instance->has_other_filters ? &instance->navmesh->filters : NULL, &writer);
    witsi_blob_add_chunk(&writer, "PIEC");
    for (uint32_t i = 0; i < instance->pieces.count; i++) {
        WITSI_BLOB_PUT(&writer, instance->pieces.items[i]->name);
    }
    witsi_blob_add_chunk(&writer, "HOST");
    witsi_blob_put(&writer, host_bytes, host_bytes ? host_size : 0);
    wits_world* world = instance->world;
    result = witsi_blob_seal(&writer)
                 ? witsi_world_result(world, wits_save(world, writer.bytes, writer.size, write, user), error)
                 : WITSI_OUT_OF_MEMORY(error);
    free(writer.bytes);
    return result;
}

static wits_result open_changes(const wits_instance* instance, const void* bytes, size_t size, witsi_blob_reader* file,
                                wits_error* error)
{
    wits_result result = check_attached(instance, error);
    if (result == WITS_OK) {
        result = witsi_world_result(instance->world, wits_save_host_bytes(instance->world, bytes, size, &bytes, &size),
                                    error);
    }
    return result == WITS_OK ? witsi_blob_open(&changes_file, bytes, size, file, error) : result;
}

wits_result wits_instance_host_bytes(const wits_instance* instance, const void* bytes, size_t size,
                                     const void** host_bytes, size_t* host_size, wits_error* error)
{
    witsi_blob_reader file;
    wits_result result = host_bytes && host_size ? open_changes(instance, bytes, size, &file, error)
                                                 : WITSI_REFUSE(error, INVALID, "the host's bytes have no place to go");
    if (result == WITS_OK) {
        witsi_blob_reader chunk = witsi_blob_chunk(file, "HOST");
        *host_bytes = chunk.next;
        *host_size = (size_t)chunk.left;
    }
    return result;
}

static wits_result find_pieces(const wits_instance* instance, witsi_blob_reader names, wits_find_piece_fn* find_piece,
                               void* user, witsi_piece_list* pieces, wits_error* error)
{
    *pieces = (witsi_piece_list){witsi_calloc((size_t)(names.left / sizeof(wits_name)), sizeof(wits_piece*)), 0};
    witsi_blob_allocated(&names, pieces->items != NULL);
    while (names.result == WITS_OK && names.left >= sizeof(wits_name)) {
        wits_name name;
        WITSI_BLOB_GET(&names, name);
        wits_piece* piece = witsi_held_piece(instance, name);
        if (!piece && find_piece) {
            piece = find_piece(user, name);
        }
        if (!piece || piece->name != name) {
            return WITSI_REFUSE(error, INVALID,
                                "the save holds a piece that was not found, whose name has the hash %016llx",
                                (unsigned long long)name);
        }
        for (uint32_t i = 0; i < pieces->count; i++) {
            witsi_blob_expect(&names, pieces->items[i]->name != name);
        }
        witsi_pieces_insert(pieces, piece);
    }
    return witsi_blob_close(&names, &changes_file, error);
}

wits_result wits_instance_restore(wits_instance* instance, const void* bytes, size_t size,
                                  wits_find_piece_fn* find_piece, void* user, wits_error* error)
{
    witsi_blob_reader file;
    wits_result result = open_changes(instance, bytes, size, &file, error);
    if (result != WITS_OK) {
        return result;
    }
    witsi_stored_change stored = {0};
    witsi_change* change = &stored.change;
    result = witsi_features_read(instance, &changes_file, file, &stored, error);
    change->has_other_filters = stored.filters != NULL;
    if (!stored.filters && instance->has_other_filters) {
        change->nav.filters = instance->first_filters;
    }
    if (result == WITS_OK) {
        result = find_pieces(instance, witsi_blob_chunk(file, "PIEC"), find_piece, user, &change->pieces, error);
    }
    if (result == WITS_OK) {
        result = witsi_change_prepare(instance, change, error);
    }
    if (result == WITS_OK) {
        result = witsi_world_result(instance->world, wits_restore(instance->world, bytes, size), error);
    }
    // The restored paths were found on the restored level, so none is sought again.
    if (result == WITS_OK) {
        witsi_change_commit(instance, change);
    }
    witsi_stored_change_free(instance, &stored);
    return result;
}
