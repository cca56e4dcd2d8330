// Applies new volumes and links. New graphs are built beside the old ones, and replace them only once nothing can fail.
#include "navmesh.h"

#define TILES_PER_WORKER_AND_REPORT 32

typedef struct tile_task {
    uint32_t layer, tile_index;
    uint64_t volume_hash;
} tile_task;

// All that an update builds before it is swapped in.
typedef struct pending_update {
    const wits_navmesh* navmesh;
    wits_nav_features features;
    witsi_areas areas;
    wits_box* changes;
    uint32_t change_count;
    witsi_graph* graphs;
    witsi_area_box* area_boxes; // One for each volume in each layer.
    WITSI_LIST(tile_task) tasks;
    uint32_t first_task; // Of the batch being built.
} pending_update;

static wits_result check_features(const wits_nav_features* features, witsi_areas* areas, wits_error* error)
{
    if ((features->volume_count && !features->volumes) || (features->link_count && !features->links)) {
        return WITSI_REFUSE(error, INVALID, "the features' volumes or links are null");
    }
    wits_result result = WITS_OK;
    bool fits = true;
    for (uint32_t i = 0; result == WITS_OK && i < features->volume_count; i++) {
        result = witsi_check_box(features->volumes[i].box, "a volume", error);
        fits &= witsi_area_index(areas, features->volumes[i].area) != WITSI_NONE;
    }
    for (uint32_t i = 0; result == WITS_OK && i < features->link_count; i++) {
        const wits_nav_link* link = &features->links[i];
        result = link->id ? witsi_check_point(link->from, "a link", error)
                          : WITSI_REFUSE(error, INVALID, "a link's id must not be zero");
        if (result == WITS_OK) {
            result = witsi_check_point(link->to, "a link", error);
        }
        fits &= witsi_area_index(areas, link->area) != WITSI_NONE;
    }
    if (result == WITS_OK && !fits) {
        return witsi_too_many_areas(error);
    }
    return result;
}

static witsi_area_box area_box_of(const wits_nav_volume* volume, witsi_areas* areas, const witsi_tile_config* config)
{
    witsi_area_box area_box = {volume->box,
                               volume->blocked ? WITSI_AREA_BLOCKED : witsi_area_index(areas, volume->area)};
    float lift = config->cell + WITSI_CELL_HEIGHT; // How far the navmesh may lie above the ground.
    if (volume->blocked) {
        // An obstacle blocks the ground wherever a walker's head would hit it, but not a floor on top of it.
        area_box.box.max.y = witsi_maxf(area_box.box.max.y - WITSI_CELL_HEIGHT, area_box.box.min.y + lift);
        area_box.box.min.y -= witsi_maxf(config->height - 2 * WITSI_CELL_HEIGHT, 0);
    } else {
        area_box.box = witsi_box_grown(area_box.box, (wits_vec3){0, lift, 0});
    }
    return area_box;
}

// Hashes the volumes near each tile, and queues a build for each tile that is missing or was built with another hash.
static bool plan_layer(pending_update* update, uint32_t index)
{
    const witsi_nav_layer* layer = &update->navmesh->layers[index];
    const witsi_tile_grid* grid = &layer->grid;
    update->graphs[index].grid = grid;
    update->graphs[index].tiles = witsi_copy_of(layer->graph.tiles, grid->all.count, sizeof(witsi_tile*));
    uint64_t* volume_hashes = witsi_calloc(grid->all.count, sizeof *volume_hashes);
    bool ok = volume_hashes && update->graphs[index].tiles;
    for (uint32_t i = 0; ok && i < update->features.volume_count; i++) {
        witsi_area_box* area_box = &update->area_boxes[(size_t)index * update->features.volume_count + i];
        *area_box = area_box_of(&update->features.volumes[i], &update->areas, &grid->config);
        witsi_tile_cursor cursor = witsi_tiles_near(grid, &area_box->box, witsi_tile_border(grid));
        for (uint32_t tile_index;
             area_box->area != 0 && (tile_index = witsi_tiles_next(grid, &cursor)) != WITSI_NONE;) {
            volume_hashes[tile_index] = witsi_digest(volume_hashes[tile_index], area_box, sizeof *area_box);
        }
    }
    for (uint32_t tile_index = 0; ok && tile_index < grid->all.count; tile_index++) {
        if (!layer->graph.tiles[tile_index] ||
            layer->graph.tiles[tile_index]->volume_hash != volume_hashes[tile_index]) {
            ok = WITSI_LIST_ADD(update->tasks, ((tile_task){index, tile_index, volume_hashes[tile_index]}));
            update->graphs[index].tiles[tile_index] = NULL;
        }
    }
    free(volume_hashes);
    return ok;
}

static witsi_tile* build_tile(const pending_update* update, tile_task task)
{
    const witsi_tile_grid* grid = &update->navmesh->layers[task.layer].grid;
    const witsi_tile_input* input = &grid->all.items[task.tile_index];
    witsi_area_box* area_boxes = witsi_calloc(update->features.volume_count, sizeof *area_boxes);
    uint32_t count = 0;
    for (uint32_t i = 0; area_boxes && i < update->features.volume_count; i++) {
        const witsi_area_box* area_box = &update->area_boxes[(size_t)task.layer * update->features.volume_count + i];
        witsi_tile_range range = witsi_tiles_near(grid, &area_box->box, witsi_tile_border(grid)).range;
        if (area_box->area != 0 && witsi_range_contains(&range, input)) {
            area_boxes[count++] = *area_box;
        }
    }
    witsi_tile* tile = NULL;
    if (area_boxes && witsi_builder_tile(&update->navmesh->builder, task.layer, task.tile_index, area_boxes, count,
                                         &tile, NULL) == WITS_OK) {
        tile->volume_hash = task.volume_hash;
    }
    free(area_boxes);
    return tile;
}

static void build_tiles(void* context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const pending_update* update = context;
    for (uint32_t i = update->first_task + begin; i < update->first_task + end; i++) {
        tile_task task = update->tasks.items[i];
        update->graphs[task.layer].tiles[task.tile_index] = build_tile(update, task);
    }
}

static bool run_tasks(pending_update* update, const wits_navmesh_desc* desc)
{
    const wits_jobs* jobs = desc->jobs;
    bool parallel = jobs && jobs->worker_count > 1 && jobs->enqueue && jobs->wait, ok = true;
    uint32_t batch = TILES_PER_WORKER_AND_REPORT * (parallel ? jobs->worker_count : 1);
    while (ok && update->first_task < update->tasks.count) {
        uint32_t count =
            update->tasks.count - update->first_task < batch ? update->tasks.count - update->first_task : batch;
        if (parallel) {
            jobs->wait(jobs->user, jobs->enqueue(jobs->user, build_tiles, update, count));
        } else {
            build_tiles(update, 0, count, 0);
        }
        for (; count > 0; count--) {
            tile_task task = update->tasks.items[update->first_task++];
            ok &= update->graphs[task.layer].tiles[task.tile_index] != NULL;
        }
        if (desc->progress) {
            desc->progress(desc->progress_user, update->first_task, update->tasks.count);
        }
    }
    return ok;
}

static bool finish_graph(pending_update* update, witsi_graph* graph)
{
    bool ok = witsi_graph_join(graph);
    for (uint32_t i = 0; ok && i < update->features.link_count; i++) {
        const wits_nav_link* link = &update->features.links[i];
        ok = witsi_graph_add_link(graph, link, witsi_area_index(&update->areas, link->area));
    }
    for (uint32_t i = 0; ok && i < update->navmesh->cost_table_count; i++) {
        const witsi_area_costs* area_costs = &update->navmesh->cost_tables[i];
        ok = area_costs->islands != i || witsi_islands_find(&graph->islands[i], graph, area_costs->excluded);
    }
    return ok;
}

static wits_box volume_bounds(const void* volume)
{
    return ((const wits_nav_volume*)volume)->box;
}

static wits_box link_bounds(const void* pointer)
{
    const wits_nav_link* link = pointer;
    return witsi_box_add_point((wits_box){link->from, link->from}, link->to);
}

typedef struct feature_list {
    const char* items;
    uint32_t count;
} feature_list;

// Records the bounds of the items that one list has and the other lacks. Items are paired in order, so reordering them
// also counts as a change.
static void record_changes(pending_update* update, feature_list a, feature_list b, size_t size,
                           wits_box (*bounds)(const void*))
{
    const wits_navmesh* navmesh = update->navmesh;
    wits_vec3 margin = {0, 0, 0};
    for (uint32_t i = 0; i < navmesh->layer_count; i++) {
        const witsi_tile_grid* grid = &navmesh->layers[i].grid;
        margin.x = margin.z = witsi_maxf(margin.x, witsi_tile_border(grid));
        margin.y = witsi_maxf(margin.y, grid->config.height);
    }
    for (uint32_t i = 0, k = 0; i < a.count || k < b.count;) {
        if (i < a.count && k < b.count && memcmp(a.items + i * size, b.items + k * size, size) == 0) {
            i++;
            k++;
        } else {
            const char* unmatched = a.count - i >= b.count - k ? a.items + size * i++ : b.items + size * k++;
            update->changes[update->change_count++] = witsi_box_grown(bounds(unmatched), margin);
        }
    }
}

static bool prepare(pending_update* update, const wits_nav_features* features)
{
    const wits_navmesh* navmesh = update->navmesh;
    const wits_nav_features* old = &navmesh->features;
    update->features = *features;
    update->features.volumes = witsi_copy_of(features->volumes, features->volume_count, sizeof(wits_nav_volume));
    update->features.links = witsi_copy_of(features->links, features->link_count, sizeof(wits_nav_link));
    update->area_boxes =
        witsi_calloc((size_t)navmesh->layer_count * features->volume_count, sizeof *update->area_boxes);
    update->graphs = witsi_calloc(navmesh->layer_count, sizeof *update->graphs);
    update->changes =
        witsi_calloc((size_t)old->volume_count + old->link_count + features->volume_count + features->link_count,
                     sizeof *update->changes);
    if (!update->features.volumes || !update->features.links || !update->area_boxes || !update->graphs ||
        !update->changes) {
        return false;
    }
    record_changes(update, (feature_list){(const char*)old->volumes, old->volume_count},
                   (feature_list){(const char*)features->volumes, features->volume_count}, sizeof(wits_nav_volume),
                   volume_bounds);
    record_changes(update, (feature_list){(const char*)old->links, old->link_count},
                   (feature_list){(const char*)features->links, features->link_count}, sizeof(wits_nav_link),
                   link_bounds);
    return true;
}

// Swaps the new state into the navmesh. The old state ends up in `update`, and is freed with it.
static void swap_in(wits_navmesh* navmesh, pending_update* update)
{
    for (uint32_t i = 0; i < navmesh->layer_count; i++) {
        witsi_graph old = navmesh->layers[i].graph;
        navmesh->layers[i].graph = update->graphs[i];
        update->graphs[i] = old;
    }
    wits_nav_features old_features = navmesh->features;
    navmesh->features = update->features;
    update->features = old_features;
    wits_box* old_changes = navmesh->changes;
    navmesh->changes = update->changes;
    update->changes = old_changes;
    navmesh->change_count = update->change_count;
    navmesh->areas = update->areas;
}

wits_result witsi_navmesh_refresh(wits_navmesh* navmesh, const wits_navmesh_desc* desc, uint32_t* built,
                                  wits_error* error)
{
    static const wits_nav_features none = {0};
    const wits_nav_features* features = desc->features ? desc->features : &none;
    pending_update update = {.navmesh = navmesh, .areas = navmesh->areas};
    update.areas.count = navmesh->filter_area_count;
    wits_result result = check_features(features, &update.areas, error);
    if (result != WITS_OK) {
        return result;
    }
    bool ok = prepare(&update, features);
    for (uint32_t i = 0; ok && i < navmesh->layer_count; i++) {
        ok = plan_layer(&update, i);
    }
    ok = ok && run_tasks(&update, desc);
    for (uint32_t i = 0; ok && i < navmesh->layer_count; i++) {
        ok = finish_graph(&update, &update.graphs[i]);
    }
    if (ok) {
        swap_in(navmesh, &update);
    }
    for (uint32_t i = 0; i < update.tasks.count; i++) {
        free(update.graphs[update.tasks.items[i].layer].tiles[update.tasks.items[i].tile_index]);
    }
    for (uint32_t i = 0; update.graphs && i < navmesh->layer_count; i++) {
        witsi_graph_free(&update.graphs[i]);
    }
    *built = update.tasks.count;
    free((void*)update.features.volumes);
    free((void*)update.features.links);
    free(update.changes);
    free(update.graphs);
    free(update.area_boxes);
    free(update.tasks.items);
    return ok ? WITS_OK : WITSI_REFUSE(error, NO_MEMORY, "out of memory, or a tile is too intricate for Recast");
}

wits_result wits_navmesh_update(wits_navmesh* navmesh, const wits_nav_features* features, const wits_jobs* jobs,
                                wits_error* error)
{
    if (!navmesh) {
        return WITSI_REFUSE(error, INVALID, "the navmesh is null");
    }
    uint32_t built;
    return witsi_navmesh_refresh(navmesh, &(wits_navmesh_desc){.features = features, .jobs = jobs}, &built, error);
}

const wits_box* wits_navmesh_changes(const wits_navmesh* navmesh, uint32_t* count)
{
    if (count) {
        *count = navmesh ? navmesh->change_count : 0;
    }
    return navmesh ? navmesh->changes : NULL;
}
