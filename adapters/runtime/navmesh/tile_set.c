// Keeps, finds, writes and reads built tiles. Every count and index is checked on reading.
#include "../piece.h"

// Bounds on what a file may say. They are wider than any that a builder accepts.
#define SMALLEST_CELL 0.005f
#define LARGEST_LENGTH 1000.0f
#define FURTHEST_TILE (1 << 20)

static int compare_variants(witsi_tile_place place, uint64_t variant, const witsi_tile* tile)
{
    uint64_t a = witsi_tile_rank(place), b = witsi_tile_rank((witsi_tile_place){tile->x, tile->z});
    if (a != b) {
        return a < b ? -1 : 1;
    }
    return (variant > tile->volume_hash) - (variant < tile->volume_hash);
}

static int compare_tiles(const void* a, const void* b)
{
    const witsi_tile* tile = *(witsi_tile* const*)a;
    return compare_variants((witsi_tile_place){tile->x, tile->z}, tile->volume_hash, *(witsi_tile* const*)b);
}

void witsi_tile_set_sort(witsi_tile_set* set)
{
    for (uint32_t i = 0; i < WITS_MAX_NAV_SIZES; i++) {
        if (set->layers[i].count > 1) {
            qsort(set->layers[i].items, set->layers[i].count, sizeof(witsi_tile*), compare_tiles);
        }
    }
}

void witsi_tile_set_free(witsi_tile_set* set)
{
    for (uint32_t i = 0; i < WITS_MAX_NAV_SIZES; i++) {
        for (uint32_t k = 0; k < set->layers[i].count; k++) {
            free(set->layers[i].items[k]);
        }
        free(set->layers[i].items);
    }
    *set = (witsi_tile_set){0};
}

const witsi_tile* witsi_tile_set_find(const witsi_tile_set* set, uint32_t layer, witsi_tile_place place,
                                      uint64_t variant)
{
    const witsi_tile_list* list = &set->layers[layer];
    uint32_t low = 0;
    for (uint32_t high = list->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_variants(place, variant, list->items[middle]) > 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const witsi_tile* tile = low < list->count ? list->items[low] : NULL;
    return tile && tile->x == place.x && tile->z == place.z ? tile : NULL;
}

void witsi_tile_set_write(const witsi_tile_set* set, witsi_blob_writer* writer)
{
    WITSI_BLOB_PUT(writer, set->key);
    for (uint32_t i = 0; i < WITS_MAX_NAV_SIZES; i++) {
        WITSI_BLOB_PUT(writer, set->layers[i].count);
        for (uint32_t k = 0; k < set->layers[i].count; k++) {
            witsi_blob_put(writer, set->layers[i].items[k], (size_t)witsi_tile_size(set->layers[i].items[k]));
        }
    }
}

void witsi_tile_read(witsi_tile_list* list, witsi_blob_reader* reader)
{
    witsi_blob_reader ahead = *reader;
    witsi_tile header;
    WITSI_BLOB_GET(&ahead, header);
    uint64_t size = witsi_tile_size(&header);
    bool in_range = header.x > -FURTHEST_TILE && header.x < FURTHEST_TILE && header.z > -FURTHEST_TILE &&
                    header.z < FURTHEST_TILE && header.base > -8 * FURTHEST_TILE && header.base < 8 * FURTHEST_TILE;
    if (!witsi_blob_expect(reader, size <= reader->left && in_range) ||
        !witsi_blob_allocated(reader, WITSI_LIST_RESERVE(*list, 1))) {
        return;
    }
    witsi_tile* tile = malloc((size_t)size);
    if (tile) {
        list->items[list->count++] = tile;
        witsi_blob_get(reader, tile, (size_t)size);
        witsi_blob_expect(reader, witsi_tile_is_valid(tile));
    }
    witsi_blob_allocated(reader, tile != NULL);
}

void witsi_tile_set_read(witsi_tile_set* set, witsi_blob_reader* reader)
{
    WITSI_BLOB_GET(reader, set->key);
    for (uint32_t i = 0; i < WITS_MAX_NAV_SIZES; i++) {
        witsi_tile_list* list = &set->layers[i];
        for (uint32_t k = 0, count = witsi_blob_get_count(reader, sizeof(witsi_tile));
             k < count && reader->result == WITS_OK; k++) {
            witsi_tile_read(list, reader);
            if (k > 0 && reader->result == WITS_OK) {
                witsi_blob_expect(reader, compare_tiles(&list->items[k - 1], &list->items[k]) < 0);
            }
        }
    }
}

witsi_nav_level* witsi_nav_level_create(void)
{
    witsi_nav_level* level = calloc(1, sizeof *level);
    if (level) {
        atomic_init(&level->users, 1);
    }
    return level;
}

void witsi_nav_level_release(witsi_nav_level* level)
{
    if (level && atomic_fetch_sub(&level->users, 1) == 1) {
        witsi_tile_set_free(&level->tiles);
        witsi_mesh_free(&level->mesh);
        free(level);
    }
}

// Files hold bare tiles, so one from format 1 that has volumes built into it is built again without them.
static wits_result write_bare_tile(const witsi_nav_level* level, uint32_t layer, const witsi_tile* tile,
                                   witsi_blob_writer* writer, wits_error* error)
{
    witsi_tile_request request = {layer, {tile->x, tile->z}, NULL};
    wits_result result = WITS_OK;
    if (tile->volume_hash) {
        result = level->maker->build(level, &(witsi_piece_list){0}, &request, 1, NULL, error);
        tile = request.tile;
    }
    if (result == WITS_OK) {
        witsi_blob_put(writer, tile, (size_t)witsi_tile_size(tile));
    }
    free(request.tile);
    return result;
}

wits_result witsi_nav_level_write(const witsi_nav_level* level, witsi_blob_writer* writer, wits_error* error)
{
    WITSI_BLOB_PUT(writer, level->layer_count);
    for (uint32_t i = 0; i < level->layer_count; i++) {
        witsi_blob_put_array(writer, &level->configs[i], sizeof level->configs[i], 1);
    }
    WITSI_BLOB_PUT(writer, level->tiles.key);
    wits_result result = WITS_OK;
    for (uint32_t i = 0; i < WITS_MAX_NAV_SIZES; i++) {
        const witsi_tile_list* list = &level->tiles.layers[i];
        WITSI_BLOB_PUT(writer, list->count);
        for (uint32_t k = 0; result == WITS_OK && k < list->count; k++) {
            result = write_bare_tile(level, i, list->items[k], writer, error);
        }
    }
    return result;
}

static bool is_length(float metres)
{
    return metres >= 0 && metres <= LARGEST_LENGTH;
}

// A config is stored with its size, so that one from an earlier version leaves the later fields zero.
static void read_config(witsi_tile_config* config, witsi_blob_reader* reader)
{
    uint32_t size = witsi_blob_get_count(reader, 1);
    if (witsi_blob_expect(reader, size <= sizeof *config)) {
        witsi_blob_get(reader, config, size);
    }
    witsi_blob_expect(reader, is_length(config->radius) && is_length(config->height) && is_length(config->climb) &&
                                  is_length(config->max_drop) && is_length(config->max_jump) &&
                                  is_length(config->cell) && config->cell >= SMALLEST_CELL &&
                                  is_length((float)config->radius_cells) && is_length((float)config->border_cells) &&
                                  config->slope_cosine > 0 && config->slope_cosine <= 1);
}

void witsi_nav_level_read(witsi_nav_level* level, witsi_blob_reader* reader)
{
    uint32_t count = witsi_blob_get_count(reader, sizeof count);
    level->layer_count = witsi_blob_expect(reader, count >= 1 && count <= WITS_MAX_NAV_SIZES) ? count : 0;
    for (uint32_t i = 0; i < level->layer_count; i++) {
        read_config(&level->configs[i], reader);
    }
    witsi_tile_set_read(&level->tiles, reader);
    for (uint32_t i = 0; i < WITS_MAX_NAV_SIZES; i++) {
        const witsi_tile_list* list = &level->tiles.layers[i];
        for (uint32_t k = 0; k < list->count; k++) {
            witsi_blob_expect(reader, i < level->layer_count && list->items[k]->volume_hash == 0);
        }
    }
}
