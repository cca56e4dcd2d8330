// Saved tiles: a head, each layer's tiles in the order of its plots, and a checksum. Nothing in them is trusted.
#include "navmesh.h"

// "witsnav" and a version, which must rise whenever the same inputs would give other tiles.
#define STORE_MAGIC 0x0376616e73746977u
#define MAX_CACHE_BYTES 2000000000u
#define MAX_CACHE_PATH 4096

typedef struct store_head {
    uint64_t magic, key;
} store_head;

wits_result wits_navmesh_save(const wits_navmesh* navmesh, wits_write_fn* write, void* user, wits_error* error)
{
    if (!navmesh || !write) {
        return WITSI_REFUSE(error, INVALID, "the navmesh or the write function is null");
    }
    store_head head = {STORE_MAGIC, navmesh->key};
    uint64_t checksum = navmesh->key;
    bool fine = write(user, &head, sizeof head);
    for (uint32_t i = 0; i < navmesh->layer_count; i++) {
        for (uint32_t plot = 0; fine && plot < navmesh->layers[i].plots.all.count; plot++) {
            const witsi_tile* tile = navmesh->layers[i].graph.tiles[plot];
            checksum = witsi_digest(checksum, tile, witsi_tile_size(tile));
            fine = write(user, tile, witsi_tile_size(tile));
        }
    }
    fine = fine && write(user, &checksum, sizeof checksum);
    return fine ? WITS_OK : WITSI_REFUSE(error, INVALID, "the navmesh could not be written");
}

static bool is_sound_polygon(const witsi_tile* tile, const witsi_tile_view* view, uint32_t index)
{
    const witsi_tile_polygon* polygon = &view->polygons[index];
    const witsi_tile_relief* relief = &view->reliefs[index];
    uint32_t corners = witsi_corner_count(polygon);
    bool sound = corners >= 3 && view->areas[index] <= WITS_MAX_NAV_AREAS && relief->point_count >= corners &&
                 (uint64_t)relief->first_point + relief->point_count <= tile->point_count &&
                 (uint64_t)relief->first_triangle + relief->triangle_count <= tile->triangle_count;
    for (uint32_t k = 0; sound && k < corners; k++) {
        uint32_t neighbour = polygon->neighbours[k];
        sound =
            polygon->corners[k] < tile->corner_count &&
            (neighbour < tile->polygon_count || neighbour == WITSI_NO_CORNER || (neighbour & ~3u) == WITSI_ON_BORDER);
    }
    for (uint32_t k = 0; sound && k < 3 * relief->triangle_count; k++) {
        sound = view->triangles[relief->first_triangle + k / 3][k % 3] < relief->point_count;
    }
    return sound;
}

static bool is_sound_tile(const witsi_tile* tile, const witsi_plot* plot)
{
    witsi_tile_view view = witsi_tile_open(tile);
    bool sound = tile->x == plot->x && tile->z == plot->z && tile->base == witsi_plot_base(plot) &&
                 tile->polygon_count < WITSI_ON_BORDER;
    uint64_t triangles = 0;
    for (uint32_t i = 0; sound && i < tile->polygon_count; i++) {
        triangles += view.reliefs[i].triangle_count;
        sound = triangles <= tile->triangle_count && view.reliefs[i].point_count <= UINT8_MAX &&
                is_sound_polygon(tile, &view, i);
    }
    for (uint32_t i = 0; sound && i < tile->corner_count; i++) {
        sound = view.corners[i][0] <= WITSI_TILE_CELLS && view.corners[i][2] <= WITSI_TILE_CELLS;
    }
    for (uint32_t i = 0; sound && i < tile->point_count; i++) {
        sound = witsi_is_within(view.points[i], WITS_MAX_COORDINATE);
    }
    return sound;
}

typedef struct store_reader {
    const char* next;
    uint64_t left, checksum;
} store_reader;

static wits_result read_tile(store_reader* reader, const witsi_plot* plot, witsi_tile** tile)
{
    witsi_tile head;
    if (reader->left < sizeof head) {
        return WITS_ERROR_BAD_DATA;
    }
    memcpy(&head, reader->next, sizeof head);
    uint64_t size = witsi_tile_size(&head);
    if (reader->left < size) {
        return WITS_ERROR_BAD_DATA;
    }
    *tile = witsi_copy_of(reader->next, 1, size);
    reader->checksum = witsi_digest(reader->checksum, reader->next, size);
    reader->next += size;
    reader->left -= size;
    return !*tile ? WITS_ERROR_NO_MEMORY : is_sound_tile(*tile, plot) ? WITS_OK : WITS_ERROR_BAD_DATA;
}

wits_result witsi_navmesh_load(wits_navmesh* navmesh, const void* bytes, uint64_t size, wits_error* error)
{
    store_head head = {0};
    memcpy(&head, bytes, size < sizeof head ? 0 : sizeof head);
    if (head.magic != STORE_MAGIC) {
        return WITSI_REFUSE(error, BAD_DATA, "this is not a navmesh that this version of wits baked");
    }
    if (head.key != navmesh->key) {
        return WITSI_REFUSE(error, BAD_DATA, "this navmesh was baked for another level or other settings");
    }
    store_reader reader = {(const char*)bytes + sizeof head, size - sizeof head, head.key};
    wits_result result = WITS_OK;
    for (uint32_t i = 0; i < navmesh->layer_count; i++) {
        witsi_nav_layer* layer = &navmesh->layers[i];
        for (uint32_t plot = 0; result == WITS_OK && plot < layer->plots.all.count; plot++) {
            result = read_tile(&reader, &layer->plots.all.items[plot], &layer->graph.tiles[plot]);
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
    char path[MAX_CACHE_PATH], draft[MAX_CACHE_PATH];
    bool named = cache_path(path, navmesh, folder, "nav") && cache_path(draft, navmesh, folder, "part");
    FILE* file = named ? fopen(draft, "wb") : NULL;
    if (!file) {
        return;
    }
    bool written = wits_navmesh_save(navmesh, write_to_file, file, NULL) == WITS_OK;
    written &= fclose(file) == 0;
    // Windows will not rename over a file.
    if (!written || (rename(draft, path) != 0 && (remove(path) != 0 || rename(draft, path) != 0))) {
        remove(draft);
    }
}
