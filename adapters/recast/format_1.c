// Reads a baked navmesh of format 1: a name and version, a key, each size's tiles in the order of its grid, and a
// checksum of the tiles.
//
// Those tiles have the volumes of their day built into them, and a hash of those volumes. Such a tile is used as it is
// while the same volumes lie near it. Otherwise it is built again, bare, and cut like any other.
#include "tiles.h"

#define AREA_BLOCKED 255

static const witsi_blob_kind format_1 = {.name = "baked navmesh"};

static uint64_t key_of(const witsi_nav_level* level)
{
    uint64_t key = witsi_digest_mesh(&level->mesh);
    for (uint32_t i = 0; i < level->layer_count; i++) {
        key = witsi_digest(key, &level->configs[i], offsetof(witsi_tile_config, border_cells) + sizeof(int32_t));
    }
    return key;
}

static void read_tiles(witsi_nav_level* level, const witsi_builder* builder, uint64_t key, witsi_blob_reader* reader)
{
    uint64_t checksum = key, stored;
    for (uint32_t i = 0; i < level->layer_count; i++) {
        const witsi_tile_grid* grid = &builder->grids[i];
        witsi_tile_list* list = &level->tiles.layers[i];
        for (uint32_t k = 0; k < grid->all.count; k++) {
            witsi_tile_read(list, reader);
            if (reader->result != WITS_OK) {
                return;
            }
            const witsi_tile* tile = list->items[k];
            witsi_blob_expect(reader, tile->x == grid->all.items[k].x && tile->z == grid->all.items[k].z);
            checksum = witsi_digest(checksum, tile, (size_t)witsi_tile_size(tile));
        }
    }
    WITSI_BLOB_GET(reader, stored);
    witsi_blob_expect(reader, stored == checksum);
}

// The glTF reader of format 1's time did not follow a double-sided face that looks down with its reverse.
static void drop_back_faces(wits_mesh* mesh)
{
    uint32_t* kept = (uint32_t*)mesh->indices;
    const uint32_t* end = mesh->indices + 3 * (size_t)mesh->triangle_count;
    for (const uint32_t* t = mesh->indices; t < end; t += 3, kept += 3) {
        bool has_twin = t + 3 < end && t[3] == t[2] && t[4] == t[1] && t[5] == t[0];
        memmove(kept, t, sizeof(uint32_t[3]));
        t += has_twin ? 3 : 0;
    }
    mesh->triangle_count = (uint32_t)((kept - mesh->indices) / 3);
}

wits_result witsi_load_format_1(witsi_nav_level* level, const wits_navmesh_desc* desc, wits_error* error)
{
    witsi_blob_reader reader = {desc->baked, desc->baked_size, WITS_OK};
    uint64_t header[2];
    WITSI_BLOB_GET(&reader, header);
    wits_result result = witsi_format_1_configs(&level->mesh, desc, level->configs, error);
    if (result == WITS_OK && reader.result == WITS_OK && header[1] != key_of(level)) {
        drop_back_faces(&level->mesh);
        result = witsi_format_1_configs(&level->mesh, desc, level->configs, error);
    }
    if (result != WITS_OK) {
        return result;
    }
    if (reader.result == WITS_OK && (header[1] != key_of(level) || desc->max_drop > 0 || desc->max_jump > 0)) {
        return WITSI_REFUSE(error, BAD_DATA, "this navmesh was baked for another level or other settings");
    }
    witsi_builder builder;
    result = witsi_builder_prepare(&builder, &level->mesh, level->configs, level->layer_count, error);
    if (result == WITS_OK) {
        read_tiles(level, &builder, header[1], &reader);
        result = witsi_blob_close(&reader, &format_1, error);
    }
    witsi_builder_free(&builder);
    if (result == WITS_OK) {
        witsi_tile_set_sort(&level->tiles);
    }
    return result;
}

bool witsi_tile_holds_volumes(const witsi_tile* tile, const witsi_tile_config* config, const witsi_nav_volume* volumes,
                              uint32_t count)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct {
            wits_box box;
            uint32_t area;
        } marked = {witsi_volume_ground(&volumes[i], config),
                    volumes[i].blocked ? AREA_BLOCKED : volumes[i].item.area_index};
        witsi_tile_rect rect = witsi_tile_rect_near(config, &marked.box, witsi_volume_reach(config));
        if (marked.area != 0 && witsi_tile_rect_holds(rect, (witsi_tile_place){tile->x, tile->z})) {
            hash = witsi_digest(hash + (volumes[i].prism != NULL), &marked, sizeof marked);
        }
    }
    return hash == tile->volume_hash;
}
