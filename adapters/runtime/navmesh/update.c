// Applies new volumes, links, filters and pieces to a navmesh, all or nothing.
#include "navmesh.h"

static wits_result check_link(const wits_nav_link* link, wits_error* error)
{
    if (link->id == 0) {
        return WITSI_REFUSE(error, INVALID, "a link's id must not be zero");
    }
    wits_result result = witsi_check_point(link->from, "a link", error);
    return result == WITS_OK ? witsi_check_point(link->to, "a link", error) : result;
}

wits_result witsi_check_features(const wits_nav_features* boxes, const wits_nav_features* links, wits_error* error)
{
    if ((boxes && boxes->volume_count && !boxes->volumes) || (links && links->link_count && !links->links)) {
        return WITSI_REFUSE(error, INVALID, "the features' volumes or links are null");
    }
    wits_result result = WITS_OK;
    for (uint32_t i = 0; boxes && result == WITS_OK && i < boxes->volume_count; i++) {
        result = witsi_check_box(boxes->volumes[i].box, "a volume", error);
    }
    for (uint32_t i = 0; links && result == WITS_OK && i < links->link_count; i++) {
        result = check_link(&links->links[i], error);
    }
    return result;
}

static bool gather_volumes(const witsi_volume_list* old, witsi_nav_update* update)
{
    const wits_nav_features* boxes = update->boxes;
    const witsi_volume_list* numbered = update->numbered ? update->numbered : old;
    witsi_volume_list* all = &update->features.volumes;
    if (!WITSI_LIST_RESERVE(*all, (uint64_t)(boxes ? boxes->volume_count : old->count) + numbered->count)) {
        return false;
    }
    for (uint32_t i = 0; boxes && i < boxes->volume_count; i++) {
        const wits_nav_volume* given = &boxes->volumes[i];
        witsi_nav_item item = {witsi_digest(given->blocked != 0, &given->box, sizeof given->box), given->box, 0, 0};
        all->items[all->count++] = (witsi_nav_volume){item, NULL, given->area, given->blocked != 0};
    }
    for (uint32_t i = 0; !boxes && i < old->count && old->items[i].item.id == 0; i++) {
        all->items[all->count++] = old->items[i];
    }
    for (uint32_t i = 0; i < numbered->count; i++) {
        if (numbered->items[i].item.id) {
            all->items[all->count++] = numbered->items[i];
        }
    }
    return true;
}

static witsi_nav_link link_of(const wits_nav_link* link)
{
    wits_vec3 ends[] = {link->from, link->to};
    uint64_t digest = witsi_digest(2 * (uint64_t)link->id + (link->one_way != 0), ends, sizeof ends);
    return (witsi_nav_link){{digest, witsi_box_add_point((wits_box){link->from, link->from}, link->to), 0, 0}, *link};
}

static bool gather_links(const witsi_nav_features* old, witsi_nav_update* update)
{
    const wits_nav_features* given = update->links;
    uint32_t count = given ? given->link_count : old->links.count;
    if (!WITSI_LIST_RESERVE(update->features.links, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        update->features.links.items[i] = given ? link_of(&given->links[i]) : old->links.items[i];
    }
    update->features.links.count = count;
    return true;
}

static bool number_area(witsi_areas* areas, wits_name name, witsi_nav_item* item)
{
    item->area_index = name ? witsi_area_index(areas, name) : 0;
    return item->area_index != WITSI_NONE;
}

typedef struct item_list {
    const char* items; // Each starts with a witsi_nav_item.
    uint32_t count;
    size_t size;
} item_list;

#define ITEMS_OF(list) ((item_list){(const char*)(list).items, (list).count, sizeof *(list).items})

static const witsi_nav_item* take_item(item_list* list)
{
    const witsi_nav_item* item = (const witsi_nav_item*)(const void*)list->items;
    list->items += list->size;
    list->count--;
    return item;
}

// Lists the bounds of the items that one list has and the other lacks. Those with no id are paired in order, so
// reordering them also counts as a change.
static bool list_differences(witsi_box_list* changes, item_list a, item_list b)
{
    while (a.count > 0 || b.count > 0) {
        item_list* ahead = a.count >= b.count ? &a : &b;
        if (a.count > 0 && b.count > 0) {
            item_list rest_a = a, rest_b = b;
            const witsi_nav_item *x = take_item(&rest_a), *y = take_item(&rest_b);
            if (x->id == y->id && x->digest == y->digest && x->area_index == y->area_index) {
                a = rest_a;
                b = rest_b;
                continue;
            }
            if (x->id != y->id) {
                ahead = x->id < y->id ? &a : &b;
            }
        }
        if (!WITSI_LIST_ADD(*changes, take_item(ahead)->bounds)) {
            return false;
        }
    }
    return true;
}

// Fills in the update's features and areas, and lists the bounds of what differs.
static wits_result gather_features(const wits_navmesh* navmesh, witsi_nav_update* update, wits_error* error)
{
    wits_result result = witsi_check_features(update->boxes, update->links, error);
    if (result != WITS_OK) {
        return result;
    }
    const witsi_nav_features* old = &navmesh->features;
    witsi_nav_features* all = &update->features;
    if (!gather_volumes(&old->volumes, update) || !gather_links(old, update)) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    update->areas = (update->filters ? update->filters : &navmesh->filters)->areas;
    bool fits = true;
    for (uint32_t i = 0; i < all->volumes.count; i++) {
        fits &= number_area(&update->areas, all->volumes.items[i].area, &all->volumes.items[i].item);
    }
    for (uint32_t i = 0; i < all->links.count; i++) {
        fits &= number_area(&update->areas, all->links.items[i].link.area, &all->links.items[i].item);
    }
    if (!fits) {
        return witsi_too_many_areas(error);
    }
    bool ok = list_differences(&update->changes, ITEMS_OF(old->volumes), ITEMS_OF(all->volumes));
    update->changed_volumes = update->changes.count;
    ok = ok && list_differences(&update->changes, ITEMS_OF(old->links), ITEMS_OF(all->links));
    update->changed_links = update->changes.count - update->changed_volumes;
    return ok ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
}

static bool list_missing_pieces(witsi_nav_update* update, const witsi_piece_list* from, const witsi_piece_list* other)
{
    for (uint32_t i = 0, k = 0; i < from->count; i++) {
        while (k < other->count && other->items[k]->digest < from->items[i]->digest) {
            k++;
        }
        if ((k == other->count || other->items[k] != from->items[i]) &&
            !WITSI_LIST_ADD(update->changes, from->items[i]->bounds)) {
            return false;
        }
    }
    return true;
}

static bool gather_pieces(const wits_navmesh* navmesh, witsi_nav_update* update)
{
    const witsi_piece_list* pieces = update->pieces ? update->pieces : &navmesh->pieces;
    update->piece_copy =
        (witsi_piece_list){witsi_copy_of(pieces->items, pieces->count, sizeof(wits_piece*)), pieces->count};
    return update->piece_copy.items && list_missing_pieces(update, pieces, &navmesh->pieces) &&
           list_missing_pieces(update, &navmesh->pieces, pieces);
}

// Turns the bounds of what changed into those of the paths that it can change.
static bool finish_changes(const wits_navmesh* navmesh, witsi_nav_update* update)
{
    wits_vec3 margin = {0, 0, 0};
    for (uint32_t i = 0; i < navmesh->level->layer_count; i++) {
        const witsi_tile_config* config = &navmesh->level->configs[i];
        margin.x = margin.z = witsi_maxf(margin.x, witsi_volume_reach(config));
        margin.y = witsi_maxf(margin.y, config->height);
    }
    for (uint32_t i = 0; i < update->changes.count; i++) {
        update->changes.items[i] = witsi_box_grown(update->changes.items[i], margin);
    }
    float far = 2 * WITS_MAX_COORDINATE;
    return !update->filters || WITSI_LIST_ADD(update->changes, ((wits_box){{-far, -far, -far}, {far, far, far}}));
}

wits_result witsi_navmesh_prepare(wits_navmesh* navmesh, witsi_nav_update* update, wits_error* error)
{
    wits_result result = gather_features(navmesh, update, error);
    if (result == WITS_OK && !gather_pieces(navmesh, update)) {
        result = WITSI_OUT_OF_MEMORY(error);
    }
    const witsi_nav_filters* filters = update->filters ? update->filters : &navmesh->filters;
    for (uint32_t i = 0; result == WITS_OK && i < navmesh->level->layer_count; i++) {
        update->edits[i] = (witsi_graph_edit){.features = &update->features,
                                              .cost_tables = filters->cost_tables,
                                              .cost_table_count = filters->cost_table_count,
                                              .links_changed = update->changed_links > 0,
                                              .bounds = WITSI_EMPTY_BOX};
        result = witsi_recut_tiles(navmesh, update, i, error);
        if (result == WITS_OK && !witsi_graph_prepare(&navmesh->graphs[i], &update->edits[i])) {
            result = WITSI_OUT_OF_MEMORY(error);
        }
    }
    return result == WITS_OK && !finish_changes(navmesh, update) ? WITSI_OUT_OF_MEMORY(error) : result;
}

void witsi_navmesh_commit(wits_navmesh* navmesh, witsi_nav_update* update)
{
    bool is_first = navmesh->graphs[0].revision == 0;
    if (update->filters) {
        navmesh->filters = *update->filters;
    }
    for (uint32_t i = 0; i < navmesh->level->layer_count; i++) {
        witsi_graph_commit(&navmesh->graphs[i], &update->edits[i]);
        if (navmesh->max_search == 0) {
            witsi_hierarchy_update(&navmesh->graphs[i], navmesh->filters.cost_tables,
                                   navmesh->filters.cost_table_count);
        }
    }
    WITSI_SWAP(witsi_nav_features, navmesh->features, update->features);
    WITSI_SWAP(witsi_piece_list, navmesh->pieces, update->piece_copy);
    WITSI_SWAP(witsi_box_list, navmesh->changes, update->changes);
    navmesh->areas = update->areas;
    if (is_first) {
        navmesh->changes.count = 0;
    }
}

void witsi_nav_update_free(wits_navmesh* navmesh, witsi_nav_update* update)
{
    for (uint32_t i = 0; i < navmesh->level->layer_count; i++) {
        witsi_graph_edit_free(&navmesh->graphs[i], &update->edits[i]);
    }
    free(update->features.volumes.items);
    free(update->features.links.items);
    free(update->piece_copy.items);
    free(update->changes.items);
}

wits_result witsi_navmesh_apply(wits_navmesh* navmesh, witsi_nav_update* update, wits_error* error)
{
    wits_result result = witsi_navmesh_prepare(navmesh, update, error);
    if (result == WITS_OK) {
        witsi_navmesh_commit(navmesh, update);
    }
    witsi_nav_update_free(navmesh, update);
    return result;
}

wits_result wits_navmesh_update(wits_navmesh* navmesh, const wits_nav_features* features, const wits_jobs* jobs,
                                wits_error* error)
{
    static const wits_nav_features none = {0};
    if (!navmesh) {
        return WITSI_REFUSE(error, INVALID, "the navmesh is null");
    }
    features = features ? features : &none;
    return witsi_navmesh_apply(navmesh, &(witsi_nav_update){.boxes = features, .links = features, .jobs = jobs}, error);
}

const wits_box* wits_navmesh_changes(const wits_navmesh* navmesh, uint32_t* count)
{
    if (count) {
        *count = navmesh ? navmesh->changes.count : 0;
    }
    return navmesh ? navmesh->changes.items : NULL;
}
