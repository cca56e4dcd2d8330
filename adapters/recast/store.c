// Baked and cached navmeshes. A file holds a header, each layer's tiles in the order of its grid, and a checksum.
// Every count and index is checked on reading. docs/adapters.md says how to extend the format.
#include "../runtime/navmesh/navmesh.h"

// A file's first word is "witsnav", with the version in its top byte.
#define FILE_MAGIC UINT64_C(0x76616e73746977)
#define VERSION_SHIFT 56
// Format 1 has the version byte 3. Raise FILE_VERSION when the layout changes, or when the same inputs would give
// other tiles. Every version from OLDEST_FILE_VERSION on must stay readable.
#define OLDEST_FILE_VERSION 3u
#define FILE_VERSION 3u
#define MAX_CACHE_BYTES 2000000000u
#define MAX_CACHE_PATH 4096

typedef struct file_header {
    uint64_t magic_and_version, key;
} file_header;

uint64_t witsi_hash_tile_config(uint64_t key, const witsi_tile_config* config)
{
    // The settings of format 1 end with border_cells. Fold in a later one only when it differs from its default, so
    // that a file from before the setting existed keeps its key.
    return witsi_digest(key, config, offsetof(witsi_tile_config, border_cells) + sizeof config->border_cells);
}

wits_result wits_navmesh_save(const wits_navmesh* navmesh, wits_write_fn* write, void* user, wits_error* error)
{
    if (!navmesh || !write) {
        return WITSI_REFUSE(error, INVALID, "the navmesh or the write function is null");
    }
    file_header header = {FILE_MAGIC | (uint64_t)FILE_VERSION << VERSION_SHIFT, navmesh->key};
    uint64_t checksum = navmesh->key;
    bool ok = write(user, &header, sizeof header);
    for (uint32_t i = 0; i < navmesh->layer_count; i++) {
        for (uint32_t tile_index = 0; ok && tile_index < navmesh->layers[i].grid.all.count; tile_index++) {
            const witsi_tile* tile = navmesh->layers[i].graph.tiles[tile_index];
            checksum = witsi_digest(checksum, tile, witsi_tile_size(tile));
            ok = write(user, tile, witsi_tile_size(tile));
        }
    }
    ok = ok && write(user, &checksum, sizeof checksum);
    return ok ? WITS_OK : WITSI_REFUSE(error, INVALID, "the navmesh could not be written");
}

typedef struct store_reader {
    const char* next;
    uint64_t left, checksum;
    uint32_t version;
} store_reader;

static wits_result read_tile(store_reader* reader, const witsi_tile_input* input, witsi_tile** tile)
{
    witsi_tile header;
    if (reader->left < sizeof header) {
        return WITS_ERROR_BAD_DATA;
    }
    memcpy(&header, reader->next, sizeof header);
    uint64_t size = witsi_tile_size(&header);
    if (reader->left < size) {
        return WITS_ERROR_BAD_DATA;
    }
    *tile = witsi_copy_of(reader->next, 1, size);
    reader->checksum = witsi_digest(reader->checksum, reader->next, size);
    reader->next += size;
    reader->left -= size;
    if (!*tile) {
        return WITS_ERROR_NO_MEMORY;
    }
    bool in_place = header.x == input->x && header.z == input->z && header.base == witsi_tile_base(input);
    return in_place && witsi_tile_is_valid(*tile) ? WITS_OK : WITS_ERROR_BAD_DATA;
}

// Checks the header, and sets `reader` to the first tile.
static wits_result read_header(store_reader* reader, const void* bytes, uint64_t size, uint64_t key, wits_error* error)
{
    file_header header = {0};
    if (size >= sizeof header) {
        memcpy(&header, bytes, sizeof header);
    }
    uint64_t version = header.magic_and_version >> VERSION_SHIFT;
    if (header.magic_and_version != (FILE_MAGIC | version << VERSION_SHIFT)) {
        return WITSI_REFUSE(error, BAD_DATA, "this is not a baked navmesh");
    }
    if (version > FILE_VERSION) {
        return WITSI_REFUSE(
            error, BAD_DATA,
            "this navmesh was baked by a newer version of wits: update wits, or bake it again with this version");
    }
    if (version < OLDEST_FILE_VERSION) {
        return WITSI_REFUSE(error, BAD_DATA, "this baked navmesh is too old to read: bake it again");
    }
    if (header.key != key) {
        return WITSI_REFUSE(error, BAD_DATA, "this navmesh was baked for another level or other settings");
    }
    *reader = (store_reader){(const char*)bytes + sizeof header, size - sizeof header, key, (uint32_t)version};
    return WITS_OK;
}

wits_result witsi_navmesh_load(wits_navmesh* navmesh, const void* bytes, uint64_t size, wits_error* error)
{
    store_reader reader = {0};
    wits_result result = read_header(&reader, bytes, size, navmesh->key, error);
    if (result != WITS_OK) {
        return result;
    }
    for (uint32_t i = 0; i < navmesh->layer_count; i++) {
        witsi_nav_layer* layer = &navmesh->layers[i];
        for (uint32_t tile_index = 0; result == WITS_OK && tile_index < layer->grid.all.count; tile_index++) {
            result = read_tile(&reader, &layer->grid.all.items[tile_index], &layer->graph.tiles[tile_index]);
        }
    }
    if (result == WITS_OK && reader.left == sizeof reader.checksum &&
        memcmp(reader.next, &reader.checksum, sizeof reader.checksum) == 0) {
        return WITS_OK;
    }
    witsi_navmesh_drop_tiles(navmesh);
    return result == WITS_ERROR_NO_MEMORY ? WITSI_OUT_OF_MEMORY(error)
                                          : WITSI_REFUSE(error, BAD_DATA, "the baked navmesh is damaged");
}

static bool cache_path(char path[MAX_CACHE_PATH], const wits_navmesh* navmesh, const char* folder, const char* ending)
{
    int length = snprintf(path, MAX_CACHE_PATH, "%s/%016llx.%s", folder, (unsigned long long)navmesh->key, ending);
    return length > 0 && length < MAX_CACHE_PATH;
}

void witsi_navmesh_read_cache(wits_navmesh* navmesh, const char* folder)
{
    char path[MAX_CACHE_PATH];
    size_t size = 0;
    char* bytes = cache_path(path, navmesh, folder, "nav") ? witsi_read_whole_file(path, MAX_CACHE_BYTES, &size) : NULL;
    if (bytes) {
        witsi_navmesh_load(navmesh, bytes, size, NULL);
    }
    free(bytes);
}

static bool write_to_file(void* file, const void* bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

// Readers only ever see a whole file. Should two writers mix their bytes, the checksum refuses them.
void witsi_navmesh_write_cache(const wits_navmesh* navmesh, const char* folder)
{
    char path[MAX_CACHE_PATH], temporary[MAX_CACHE_PATH];
    bool named = cache_path(path, navmesh, folder, "nav") && cache_path(temporary, navmesh, folder, "part");
    FILE* file = named ? fopen(temporary, "wb") : NULL;
    if (!file) {
        return;
    }
    bool written = wits_navmesh_save(navmesh, write_to_file, file, NULL) == WITS_OK;
    written &= fclose(file) == 0;
    // Windows will not rename over a file.
    if (!written || (rename(temporary, path) != 0 && (remove(path) != 0 || rename(temporary, path) != 0))) {
        remove(temporary);
    }
}
