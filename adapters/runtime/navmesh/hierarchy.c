// Keeps the tree of cells in step with the graph. It is a crit-bit tree on the tiles' Morton codes, so its shape
// depends only on which tiles exist, and a change costs its own tiles and the cells above them.
#include "hierarchy.h"

// A* is as fast on a navmesh with fewer polygons.
#define MIN_HIERARCHY_POLYS 1500

static void mark_outdated(witsi_cell* cell)
{
    for (; cell && !cell->outdated; cell = cell->parent) {
        witsi_cell_clear(cell);
        cell->outdated = true;
    }
}

static witsi_cell** slot_of(witsi_hierarchy* hierarchy, witsi_cell* cell)
{
    return cell->parent ? &cell->parent->children[cell == cell->parent->children[1]] : &hierarchy->root;
}

static void destroy_cell(witsi_cell* cell)
{
    if (cell) {
        destroy_cell(cell->children[0]);
        destroy_cell(cell->children[1]);
        witsi_cell_clear(cell);
        free(cell->cluster);
        free(cell);
    }
}

// Its sibling takes its parent's place.
static void remove_leaf(witsi_hierarchy* hierarchy, witsi_cell* leaf)
{
    witsi_cell* parent = leaf->parent;
    hierarchy->tiles.items[leaf->tile_index].leaf = NULL;
    mark_outdated(leaf);
    if (parent) {
        witsi_cell** sibling = &parent->children[leaf == parent->children[0]];
        *slot_of(hierarchy, parent) = *sibling;
        (*sibling)->parent = parent->parent;
        *sibling = NULL;
    } else {
        hierarchy->root = NULL;
    }
    destroy_cell(parent ? parent : leaf);
}

// Takes over the cluster, even if memory runs out.
static bool insert_leaf(witsi_hierarchy* hierarchy, uint32_t tile_index, witsi_cluster* cluster)
{
    witsi_cell *leaf = malloc(sizeof *leaf), *branch = hierarchy->root ? malloc(sizeof *branch) : NULL;
    if (!leaf || (hierarchy->root && !branch)) {
        free(leaf);
        free(branch);
        free(cluster);
        return false;
    }
    *leaf = (witsi_cell){.parent = branch, .cluster = cluster, .tile_index = tile_index, .outdated = true};
    hierarchy->tiles.items[tile_index].leaf = leaf;
    if (!branch) {
        hierarchy->root = leaf;
        return true;
    }
    const witsi_cell* nearest = hierarchy->root;
    while (!nearest->cluster) {
        nearest = nearest->children[(cluster->code & nearest->split) != 0];
    }
    uint64_t split = nearest->cluster->code ^ cluster->code;
    while (split & (split - 1)) {
        split &= split - 1;
    }
    witsi_cell* sibling = hierarchy->root;
    while (sibling->split > split) {
        sibling = sibling->children[(cluster->code & sibling->split) != 0];
    }
    *branch = (witsi_cell){.parent = sibling->parent, .split = split};
    branch->children[(cluster->code & split) != 0] = leaf;
    branch->children[(cluster->code & split) == 0] = sibling;
    *slot_of(hierarchy, sibling) = branch;
    sibling->parent = branch;
    mark_outdated(branch);
    return true;
}

// Fills the outdated cells, children first. With new filters it visits every cell.
static bool fill_cells(witsi_hierarchy* hierarchy, witsi_cell* cell, bool new_filters)
{
    if (!cell || !(cell->outdated || new_filters)) {
        return true;
    }
    if (!fill_cells(hierarchy, cell->children[0], new_filters) ||
        !fill_cells(hierarchy, cell->children[1], new_filters) || (cell->outdated && !witsi_cell_list_gates(cell))) {
        return false;
    }
    cell->outdated = false;
    return !cell->gates || witsi_cell_fill_costs(hierarchy, cell);
}

// A tile that was rewritten often comes out the same, and then keeps its tables.
static bool renew_tile(witsi_hierarchy* hierarchy, const witsi_graph* graph, uint32_t tile_index)
{
    witsi_hierarchy_tile* tile = &hierarchy->tiles.items[tile_index];
    witsi_cluster* cluster = NULL;
    witsi_arrivals arrivals = {tile->first_arrival, hierarchy->next_arrivals.items};
    wits_result result = WITS_OK;
    if (graph->tiles.items[tile_index].poly_count > 0) {
        result = witsi_cluster_create(graph, tile_index, arrivals, &cluster);
    }
    hierarchy->intricate_count -= tile->is_intricate;
    tile->is_intricate = result == WITS_ERROR_LIMIT;
    hierarchy->intricate_count += tile->is_intricate;
    const witsi_cluster* old = tile->leaf ? tile->leaf->cluster : NULL;
    if (old && cluster && old->size == cluster->size && memcmp(old, cluster, cluster->size) == 0) {
        free(cluster);
        return true;
    }
    if (tile->leaf) {
        remove_leaf(hierarchy, tile->leaf);
    }
    return cluster ? insert_leaf(hierarchy, tile_index, cluster) : result != WITS_ERROR_NO_MEMORY;
}

// A link can change without either of its tiles changing, so each tile keeps a digest of its links.
static void sort_links_into_tiles(witsi_hierarchy* hierarchy, const witsi_graph* graph)
{
    witsi_hierarchy_tile* tiles = hierarchy->tiles.items;
    for (uint32_t i = 0; i < hierarchy->tiles.count; i++) {
        tiles[i].last_link_digest = tiles[i].link_digest;
        tiles[i].link_digest = 0;
        tiles[i].first_arrival = WITSI_NONE;
    }
    for (uint32_t i = 0; i < graph->connections.count; i++) {
        const witsi_offmesh_connection* link = &graph->connections.items[i];
        uint32_t from = graph->polys[link->from_poly].tile_index, to = graph->polys[link->to_poly].tile_index;
        uint64_t polys = (uint64_t)(link->from_poly - graph->tiles.items[from].first_poly) << 32 |
                         (link->to_poly - graph->tiles.items[to].first_poly);
        uint64_t digest =
            witsi_digest_word(witsi_connection_key(link) + link->area + from + ((uint64_t)to << 32), polys);
        tiles[from].link_digest = witsi_digest_word(tiles[from].link_digest, digest);
        if (from != to) {
            tiles[to].link_digest = witsi_digest_word(tiles[to].link_digest, digest);
            hierarchy->next_arrivals.items[i] = tiles[to].first_arrival;
            tiles[to].first_arrival = i;
        }
    }
}

static bool renew_tiles(witsi_hierarchy* hierarchy, const witsi_graph* graph)
{
    if (!WITSI_LIST_HOLD(hierarchy->tiles, graph->tiles.count) ||
        !WITSI_LIST_HOLD(hierarchy->next_arrivals, graph->connections.count)) {
        return false;
    }
    while (hierarchy->tiles.count < graph->tiles.count) {
        hierarchy->tiles.items[hierarchy->tiles.count++] = (witsi_hierarchy_tile){.is_stale = true};
    }
    for (uint32_t i = 0; i < graph->changed.count; i++) {
        hierarchy->tiles.items[graph->changed.items[i]].is_stale = true;
    }
    sort_links_into_tiles(hierarchy, graph);
    for (uint32_t i = 0; i < hierarchy->tiles.count; i++) {
        witsi_hierarchy_tile* tile = &hierarchy->tiles.items[i];
        if ((tile->is_stale || tile->link_digest != tile->last_link_digest) && !renew_tile(hierarchy, graph, i)) {
            return false;
        }
        tile->is_stale = false;
    }
    return true;
}

static bool renew_costs(witsi_hierarchy* hierarchy, const witsi_area_costs* filters, uint32_t count)
{
    bool new_filters = count != hierarchy->tabled.count;
    for (uint32_t i = 0; !new_filters && i < count; i++) {
        new_filters = !witsi_filters_agree(&filters[i], &hierarchy->tabled.items[i], UINT64_MAX);
    }
    hierarchy->filters = filters;
    hierarchy->filter_count = count;
    if (!fill_cells(hierarchy, hierarchy->root, new_filters) || !WITSI_LIST_HOLD(hierarchy->tabled, count)) {
        return false;
    }
    for (hierarchy->tabled.count = 0; hierarchy->tabled.count < count; hierarchy->tabled.count++) {
        hierarchy->tabled.items[hierarchy->tabled.count] = filters[hierarchy->tabled.count];
    }
    return true;
}

// It counts the polygons as they were built, so that no door makes a whole hierarchy come or go.
static bool is_large(const witsi_graph* graph)
{
    uint64_t polygons = 0;
    for (uint32_t i = 0; i < graph->tiles.count && polygons < MIN_HIERARCHY_POLYS; i++) {
        const witsi_tile* built = graph->tiles.items[i].shape.built;
        polygons += built ? built->polygon_count : 0;
    }
    return polygons >= MIN_HIERARCHY_POLYS;
}

void witsi_hierarchy_update(witsi_graph* graph, const witsi_area_costs* filters, uint32_t filter_count)
{
    bool wanted = is_large(graph);
    if (wanted && !graph->hierarchy) {
        graph->hierarchy = calloc(1, sizeof *graph->hierarchy);
    }
    if (!wanted || !graph->hierarchy || !renew_tiles(graph->hierarchy, graph) ||
        !renew_costs(graph->hierarchy, filters, filter_count)) {
        witsi_hierarchy_free(graph);
    }
}

void witsi_hierarchy_free(witsi_graph* graph)
{
    witsi_hierarchy* hierarchy = graph->hierarchy;
    if (hierarchy) {
        destroy_cell(hierarchy->root);
        free(hierarchy->tabled.items);
        free(hierarchy->tiles.items);
        free(hierarchy->next_arrivals.items);
        witsi_flood_free(&hierarchy->flood);
        free(hierarchy);
    }
    graph->hierarchy = NULL;
}
