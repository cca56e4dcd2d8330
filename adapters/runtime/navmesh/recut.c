// Finds the tiles that an update reaches, picks the built variant of each, and cuts the volumes into it.
#include "navmesh.h"

typedef struct recutting {
    const witsi_nav_level* level;
    witsi_nav_update* update;
    uint32_t layer;
    witsi_graph* graph;
    witsi_graph_edit* edit;
    WITSI_LIST(const witsi_nav_volume*) nearby; // The volumes that may touch any tile of the edit, in cutting order.
    const witsi_nav_volume** touching;          // Those that touch one tile.
    witsi_piece_list covering;                  // The pieces that reach one tile.
    uint64_t* missing;                          // For each tile of the edit, the variant to build, with bit 0 set.
} recutting;

static float piece_reach(const witsi_tile_config* config)
{
    return witsi_tile_reach(config) + config->cell;
}

witsi_tile_rect witsi_piece_rect(const wits_piece* piece, const witsi_tile_config* config)
{
    return witsi_tile_rect_near(config, &piece->bounds, piece_reach(config));
}

uint64_t witsi_variant_of(const witsi_piece_list* pieces)
{
    uint64_t variant = 0;
    for (uint32_t i = 0; i < pieces->count; i++) {
        variant = witsi_digest_word(variant, pieces->items[i]->digest) << 1 | 2;
    }
    return variant;
}

static bool include_place(recutting* r, witsi_tile_place place)
{
    uint32_t index = witsi_graph_add_tile(r->graph, place);
    return index != WITSI_NONE && witsi_edit_of(r->graph, r->edit, index);
}

static wits_result include_piece(recutting* r, const wits_box* bounds, wits_error* error)
{
    witsi_tile_rect rect = witsi_tile_rect_near(&r->graph->config, bounds, piece_reach(&r->graph->config));
    if (witsi_tile_rect_size(rect) > WITS_MAX_NAV_TILES) {
        return WITSI_REFUSE(error, LIMIT, "the piece is too large for the navmesh: the limit is %d tiles",
                            WITS_MAX_NAV_TILES);
    }
    for (witsi_tile_place at = rect.low; at.z <= rect.high.z; at.z++) {
        for (at.x = rect.low.x; at.x <= rect.high.x; at.x++) {
            if (!include_place(r, at)) {
                return WITSI_OUT_OF_MEMORY(error);
            }
        }
    }
    return WITS_OK;
}

// Gives an edit to each tile that may change. On a graph's first update, that is all of them.
static wits_result include_tiles(recutting* r, wits_error* error)
{
    const witsi_nav_update* update = r->update;
    const witsi_tile_list* all = &r->level->tiles.layers[r->layer];
    bool ok = true;
    for (uint32_t i = 0; ok && r->graph->revision == 0 && i < all->count; i++) {
        ok = include_place(r, (witsi_tile_place){all->items[i]->x, all->items[i]->z});
    }
    for (uint32_t i = 0; ok && i < update->changed_volumes; i++) {
        const wits_box* box = &update->changes.items[i];
        r->edit->bounds = witsi_box_add_box(r->edit->bounds, *box);
        witsi_tile_rect rect = witsi_tile_rect_near(&r->graph->config, box, witsi_volume_reach(&r->graph->config));
        witsi_graph_cursor cursor = witsi_graph_tiles_in(r->graph, rect);
        for (uint32_t index; ok && (index = witsi_graph_next_tile(r->graph, &cursor)) != WITSI_NONE;) {
            ok = witsi_edit_of(r->graph, r->edit, index) != NULL;
        }
    }
    wits_result result = ok ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
    for (uint32_t i = update->changed_volumes + update->changed_links; result == WITS_OK && i < update->changes.count;
         i++) {
        result = include_piece(r, &update->changes.items[i], error);
    }
    return result;
}

static witsi_tile_place place_of(const recutting* r, uint32_t index)
{
    return r->graph->table.places.items[r->edit->tiles.items[index].tile_index];
}

static void find_covering(recutting* r, witsi_tile_place place)
{
    const witsi_piece_list* pieces = &r->update->piece_copy;
    r->covering.count = 0;
    for (uint32_t i = 0; i < pieces->count; i++) {
        if (witsi_tile_rect_holds(witsi_piece_rect(pieces->items[i], &r->graph->config), place)) {
            r->covering.items[r->covering.count++] = pieces->items[i];
        }
    }
}

// Looks for the tile's variant in the level, in the last piece that reaches it, and among those built here before.
static void pick_variant(recutting* r, uint32_t index)
{
    witsi_tile_edit* change = &r->edit->tiles.items[index];
    witsi_tile_place place = place_of(r, index);
    find_covering(r, place);
    uint64_t variant = witsi_variant_of(&r->covering);
    const witsi_tile_set* set = variant ? &r->covering.items[r->covering.count - 1]->tiles : &r->level->tiles;
    const witsi_tile* found =
        set->key == r->level->tiles.key ? witsi_tile_set_find(set, r->layer, place, variant) : NULL;
    const witsi_tile* own = r->graph->tiles.items[change->tile_index].own;
    if (found ? found->volume_hash == variant : !variant) {
        change->shape.built = found;
    } else if (!variant && r->level->maker->holds_volumes(found, &r->graph->config, r->update->features.volumes.items,
                                                          r->update->features.volumes.count)) {
        change->shape.built = found;
        change->holds_volumes = true;
    } else if (own && own->volume_hash == variant) {
        change->shape.built = own;
        change->keeps_own = true;
    } else {
        r->missing[index] = variant | 1;
    }
}

// Builds all the tiles that lack the same variant as the one at `first`, since they share their pieces.
static wits_result build_missing(recutting* r, uint32_t first, wits_error* error)
{
    uint64_t missing = r->missing[first];
    find_covering(r, place_of(r, first));
    bool has_meshes = r->level->maker != NULL;
    for (uint32_t i = 0; i < r->covering.count; i++) {
        has_meshes &= r->covering.items[i]->mesh.vertices != NULL;
    }
    if (!has_meshes) {
        return WITSI_REFUSE(error, INVALID, "a piece was not baked together with this level and the pieces beside it");
    }
    witsi_tile_request* requests = witsi_calloc(r->edit->tiles.count, sizeof *requests);
    if (!requests) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    uint32_t count = 0;
    for (uint32_t i = first; i < r->edit->tiles.count; i++) {
        if (r->missing[i] == missing) {
            requests[count++] = (witsi_tile_request){r->layer, place_of(r, i), NULL};
        }
    }
    wits_result result = r->level->maker->build(r->level, &r->covering, requests, count, r->update->jobs, error);
    for (uint32_t i = first, k = 0; k < count; i++) {
        if (r->missing[i] == missing) {
            r->edit->tiles.items[i].shape.built = r->edit->tiles.items[i].own = requests[k++].tile;
            r->missing[i] = 0;
        }
    }
    free(requests);
    return result;
}

// Areas go first, in their own order, since the later one holds. Obstacles go by shape, so that their order is no
// matter.
static int compare_volumes(const void* first, const void* second)
{
    const witsi_nav_volume *a = *(const witsi_nav_volume*const*)first, *b = *(const witsi_nav_volume*const*)second;
    if (a->blocked != b->blocked) {
        return a->blocked ? 1 : -1;
    }
    if (a->blocked && a->item.digest != b->item.digest) {
        return a->item.digest < b->item.digest ? -1 : 1;
    }
    return (a > b) - (a < b);
}

static wits_box reach_of(const recutting* r, witsi_tile_place place)
{
    float reach = witsi_volume_reach(&r->graph->config);
    return witsi_box_grown(witsi_tile_square(&r->graph->config, place), (wits_vec3){reach, 0, reach});
}

static bool find_nearby(recutting* r)
{
    wits_box all = WITSI_EMPTY_BOX;
    for (uint32_t i = 0; i < r->edit->tiles.count; i++) {
        all = witsi_box_add_box(all, reach_of(r, place_of(r, i)));
    }
    const witsi_nav_features* features = &r->update->features;
    for (uint32_t i = 0; i < features->volumes.count; i++) {
        const witsi_nav_volume* volume = &features->volumes.items[i];
        if (witsi_boxes_touch(&volume->item.bounds, &all) && (volume->blocked || volume->area) &&
            !WITSI_LIST_ADD(r->nearby, volume)) {
            return false;
        }
    }
    if (r->nearby.count > 1) {
        qsort(r->nearby.items, r->nearby.count, sizeof(witsi_nav_volume*), compare_volumes);
    }
    r->touching = witsi_calloc(r->nearby.count, sizeof(witsi_nav_volume*));
    return r->touching != NULL;
}

static bool recut_if_changed(recutting* r, uint32_t index)
{
    witsi_tile_edit* change = &r->edit->tiles.items[index];
    const witsi_graph_tile* tile = &r->graph->tiles.items[change->tile_index];
    wits_box square = reach_of(r, place_of(r, index));
    uint32_t count = 0;
    for (uint32_t i = 0; !change->holds_volumes && i < r->nearby.count; i++) {
        const witsi_nav_volume* volume = r->nearby.items[i];
        if (witsi_boxes_touch(&volume->item.bounds, &square)) {
            r->touching[count++] = volume;
            change->volume_digest =
                witsi_digest_word(change->volume_digest + volume->item.area_index + 1, volume->item.digest);
        }
    }
    change->recut = change->shape.built != tile->shape.built || change->volume_digest != tile->volume_digest;
    return !change->recut ||
           witsi_shape_cut(&change->shape, change->shape.built, &r->graph->config, r->touching, count);
}

wits_result witsi_recut_tiles(wits_navmesh* navmesh, witsi_nav_update* update, uint32_t layer, wits_error* error)
{
    recutting r = {.level = navmesh->level,
                   .update = update,
                   .layer = layer,
                   .graph = &navmesh->graphs[layer],
                   .edit = &update->edits[layer]};
    wits_result result = include_tiles(&r, error);
    uint32_t count = r.edit->tiles.count;
    r.covering.items = witsi_calloc(update->piece_copy.count, sizeof(wits_piece*));
    r.missing = witsi_calloc(count, sizeof *r.missing);
    if (result == WITS_OK && (!r.covering.items || !r.missing || !find_nearby(&r))) {
        result = WITSI_OUT_OF_MEMORY(error);
    }
    for (uint32_t i = 0; result == WITS_OK && i < count; i++) {
        pick_variant(&r, i);
    }
    for (uint32_t i = 0; result == WITS_OK && i < count; i++) {
        result = r.missing[i] ? build_missing(&r, i, error) : WITS_OK;
        if (result == WITS_OK && !recut_if_changed(&r, i)) {
            result = WITSI_OUT_OF_MEMORY(error);
        }
    }
    free(r.nearby.items);
    free(r.touching);
    free(r.covering.items);
    free(r.missing);
    return result;
}
