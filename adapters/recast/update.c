// Takes on new features. New graphs are built beside the old ones, and only replace them once nothing can fail.
#include "navmesh.h"

#define TILES_PER_WORKER_AND_REPORT 32

typedef struct tile_task {
    uint32_t layer, plot;
    uint64_t stamp;
} tile_task;

typedef struct revision {
    const wits_navmesh* navmesh;
    wits_nav_features features;
    witsi_areas areas;
    wits_box* changes;
    uint32_t change_count;
    witsi_graph* graphs;
    witsi_mark* marks; // For each layer, each volume.
    WITSI_LIST(tile_task) tasks;
    uint32_t first_task; // Of the batch being built.
} revision;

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
        result = result != WITS_OK ? result : witsi_check_point(link->to, "a link", error);
        fits &= witsi_area_index(areas, link->area) != WITSI_NONE;
    }
    return result != WITS_OK || fits ? result : witsi_too_many_areas(error);
}

static witsi_mark mark_of(const wits_nav_volume* volume, witsi_areas* areas, const witsi_gauge* gauge)
{
    witsi_mark mark = {volume->box, volume->blocked ? WITSI_AREA_BLOCKED : witsi_area_index(areas, volume->area)};
    float lift = gauge->cell + WITSI_CELL_HEIGHT; // How far the navmesh may lie above the ground.
    if (volume->blocked) {
        // An obstacle takes the ground of anyone who would hit their head on it, and spares a floor on top of it.
        mark.box.max.y = witsi_greater(mark.box.max.y - WITSI_CELL_HEIGHT, mark.box.min.y + lift);
        mark.box.min.y -= witsi_greater(gauge->height - 2 * WITSI_CELL_HEIGHT, 0);
    } else {
        mark.box = witsi_box_grown(mark.box, (wits_vec3){0, lift, 0});
    }
    return mark;
}

// Stamps each plot with the volumes near it, and lists those whose tile has another stamp.
static bool plan_layer(revision* r, uint32_t index)
{
    const witsi_nav_layer* layer = &r->navmesh->layers[index];
    const witsi_plots* plots = &layer->plots;
    r->graphs[index].plots = plots;
    r->graphs[index].tiles = witsi_copy_of(layer->graph.tiles, plots->all.count, sizeof(witsi_tile*));
    uint64_t* stamps = witsi_zeroed(plots->all.count, sizeof *stamps);
    bool fine = stamps && r->graphs[index].tiles;
    for (uint32_t i = 0; fine && i < r->features.volume_count; i++) {
        witsi_mark* mark = &r->marks[(size_t)index * r->features.volume_count + i];
        *mark = mark_of(&r->features.volumes[i], &r->areas, &plots->gauge);
        witsi_plot_cursor cursor = witsi_plots_near(plots, &mark->box, witsi_plot_border(plots));
        for (uint32_t plot; mark->area != 0 && (plot = witsi_plots_next(plots, &cursor)) != WITSI_NONE;) {
            stamps[plot] = witsi_digest(stamps[plot], mark, sizeof *mark);
        }
    }
    for (uint32_t plot = 0; fine && plot < plots->all.count; plot++) {
        if (!layer->graph.tiles[plot] || layer->graph.tiles[plot]->stamp != stamps[plot]) {
            fine = WITSI_LIST_ADD(r->tasks, ((tile_task){index, plot, stamps[plot]}));
            r->graphs[index].tiles[plot] = NULL;
        }
    }
    free(stamps);
    return fine;
}

static witsi_tile* build_tile(const revision* r, tile_task task)
{
    const witsi_plots* plots = &r->navmesh->layers[task.layer].plots;
    const witsi_plot* plot = &plots->all.items[task.plot];
    witsi_mark* marks = witsi_zeroed(r->features.volume_count, sizeof *marks);
    witsi_tile_order order = {.gauge = &plots->gauge,
                              .mesh = &r->navmesh->mesh,
                              .walkable = r->navmesh->walkable,
                              .items = plots->items + plot->first_item,
                              .item_count = plot->item_count,
                              .marks = marks,
                              .head = {.stamp = task.stamp, .x = plot->x, .z = plot->z, .base = witsi_plot_base(plot)}};
    for (uint32_t i = 0; marks && i < r->features.volume_count; i++) {
        const witsi_mark* mark = &r->marks[(size_t)task.layer * r->features.volume_count + i];
        witsi_plot_range range = witsi_plots_near(plots, &mark->box, witsi_plot_border(plots)).range;
        if (mark->area != 0 && witsi_range_holds(&range, plot)) {
            marks[order.mark_count++] = *mark;
        }
    }
    witsi_tile* tile = marks ? witsi_tile_build(&order) : NULL;
    free(marks);
    return tile;
}

static void build_tiles(void* context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const revision* r = context;
    for (uint32_t i = r->first_task + begin; i < r->first_task + end; i++) {
        tile_task task = r->tasks.items[i];
        r->graphs[task.layer].tiles[task.plot] = build_tile(r, task);
    }
}

static bool run_tasks(revision* r, const wits_navmesh_desc* desc)
{
    const wits_jobs* jobs = desc->jobs;
    bool wide = jobs && jobs->worker_count > 1 && jobs->enqueue && jobs->wait, fine = true;
    uint32_t batch = TILES_PER_WORKER_AND_REPORT * (wide ? jobs->worker_count : 1);
    while (fine && r->first_task < r->tasks.count) {
        uint32_t count = r->tasks.count - r->first_task < batch ? r->tasks.count - r->first_task : batch;
        if (wide) {
            jobs->wait(jobs->user, jobs->enqueue(jobs->user, build_tiles, r, count));
        } else {
            build_tiles(r, 0, count, 0);
        }
        for (; count > 0; count--) {
            tile_task task = r->tasks.items[r->first_task++];
            fine &= r->graphs[task.layer].tiles[task.plot] != NULL;
        }
        if (desc->progress) {
            desc->progress(desc->progress_user, r->first_task, r->tasks.count);
        }
    }
    return fine;
}

static bool finish_graph(revision* r, witsi_graph* graph)
{
    bool fine = witsi_graph_join(graph);
    for (uint32_t i = 0; fine && i < r->features.link_count; i++) {
        const wits_nav_link* link = &r->features.links[i];
        fine = witsi_graph_add_link(graph, link, witsi_area_index(&r->areas, link->area));
    }
    for (uint32_t i = 0; fine && i < r->navmesh->tariff_count; i++) {
        const witsi_tariff* tariff = &r->navmesh->tariffs[i];
        fine = tariff->islands != i || witsi_islands_find(&graph->islands[i], graph, tariff->excluded);
    }
    return fine;
}

static wits_box volume_bounds(const void* volume)
{
    return ((const wits_nav_volume*)volume)->box;
}

static wits_box link_bounds(const void* pointer)
{
    const wits_nav_link* link = pointer;
    return witsi_box_with((wits_box){link->from, link->from}, link->to);
}

typedef struct feature_list {
    const char* items;
    uint32_t count;
} feature_list;

// Notes the bounds of the items that one list has and the other lacks. It pairs them in order, so a change of order
// counts too.
static void note_changes(revision* r, feature_list a, feature_list b, size_t size, wits_box (*bounds)(const void*))
{
    const wits_navmesh* navmesh = r->navmesh;
    wits_vec3 margin = {0, 0, 0};
    for (uint32_t i = 0; i < navmesh->layer_count; i++) {
        const witsi_plots* plots = &navmesh->layers[i].plots;
        margin.x = margin.z = witsi_greater(margin.x, witsi_plot_border(plots));
        margin.y = witsi_greater(margin.y, plots->gauge.height);
    }
    for (uint32_t i = 0, k = 0; i < a.count || k < b.count;) {
        if (i < a.count && k < b.count && memcmp(a.items + i * size, b.items + k * size, size) == 0) {
            i++;
            k++;
        } else {
            const char* odd = a.count - i >= b.count - k ? a.items + size * i++ : b.items + size * k++;
            r->changes[r->change_count++] = witsi_box_grown(bounds(odd), margin);
        }
    }
}

static bool prepare(revision* r, const wits_nav_features* features)
{
    const wits_navmesh* navmesh = r->navmesh;
    const wits_nav_features* old = &navmesh->features;
    r->features = *features;
    r->features.volumes = witsi_copy_of(features->volumes, features->volume_count, sizeof(wits_nav_volume));
    r->features.links = witsi_copy_of(features->links, features->link_count, sizeof(wits_nav_link));
    r->marks = witsi_zeroed((size_t)navmesh->layer_count * features->volume_count, sizeof *r->marks);
    r->graphs = witsi_zeroed(navmesh->layer_count, sizeof *r->graphs);
    r->changes =
        witsi_zeroed((size_t)old->volume_count + old->link_count + features->volume_count + features->link_count,
                     sizeof *r->changes);
    if (!r->features.volumes || !r->features.links || !r->marks || !r->graphs || !r->changes) {
        return false;
    }
    note_changes(r, (feature_list){(const char*)old->volumes, old->volume_count},
                 (feature_list){(const char*)features->volumes, features->volume_count}, sizeof(wits_nav_volume),
                 volume_bounds);
    note_changes(r, (feature_list){(const char*)old->links, old->link_count},
                 (feature_list){(const char*)features->links, features->link_count}, sizeof(wits_nav_link),
                 link_bounds);
    return true;
}

// Leaves the old state in the revision, to be freed with it.
static void exchange(wits_navmesh* navmesh, revision* r)
{
    for (uint32_t i = 0; i < navmesh->layer_count; i++) {
        witsi_graph old = navmesh->layers[i].graph;
        navmesh->layers[i].graph = r->graphs[i];
        r->graphs[i] = old;
    }
    wits_nav_features old_features = navmesh->features;
    navmesh->features = r->features;
    r->features = old_features;
    wits_box* old_changes = navmesh->changes;
    navmesh->changes = r->changes;
    r->changes = old_changes;
    navmesh->change_count = r->change_count;
    navmesh->areas = r->areas;
}

wits_result witsi_navmesh_refresh(wits_navmesh* navmesh, const wits_navmesh_desc* desc, uint32_t* built,
                                  wits_error* error)
{
    static const wits_nav_features none = {0};
    const wits_nav_features* features = desc->features ? desc->features : &none;
    revision r = {.navmesh = navmesh, .areas = navmesh->areas};
    r.areas.count = navmesh->filter_area_count;
    wits_result result = check_features(features, &r.areas, error);
    if (result != WITS_OK) {
        return result;
    }
    bool fine = prepare(&r, features);
    for (uint32_t i = 0; fine && i < navmesh->layer_count; i++) {
        fine = plan_layer(&r, i);
    }
    fine = fine && run_tasks(&r, desc);
    for (uint32_t i = 0; fine && i < navmesh->layer_count; i++) {
        fine = finish_graph(&r, &r.graphs[i]);
    }
    if (fine) {
        exchange(navmesh, &r);
    }
    for (uint32_t i = 0; i < r.tasks.count; i++) {
        free(r.graphs[r.tasks.items[i].layer].tiles[r.tasks.items[i].plot]);
    }
    for (uint32_t i = 0; r.graphs && i < navmesh->layer_count; i++) {
        witsi_graph_free(&r.graphs[i]);
    }
    *built = r.tasks.count;
    free((void*)r.features.volumes);
    free((void*)r.features.links);
    free(r.changes);
    free(r.graphs);
    free(r.marks);
    free(r.tasks.items);
    return fine ? WITS_OK : WITSI_REFUSE(error, NO_MEMORY, "out of memory, or a tile is too intricate for Recast");
}

wits_result wits_navmesh_update(wits_navmesh* navmesh, const wits_nav_features* features, const wits_jobs* jobs,
                                wits_error* error)
{
    uint32_t built;
    return navmesh
               ? witsi_navmesh_refresh(navmesh, &(wits_navmesh_desc){.features = features, .jobs = jobs}, &built, error)
               : WITSI_REFUSE(error, INVALID, "the navmesh is null");
}

const wits_box* wits_navmesh_changes(const wits_navmesh* navmesh, uint32_t* count)
{
    if (count) {
        *count = navmesh ? navmesh->change_count : 0;
    }
    return navmesh ? navmesh->changes : NULL;
}
