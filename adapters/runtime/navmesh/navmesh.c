// Makes and destroys one world's navmesh, and lends out its search memory.
#include "navmesh.h"

wits_navmesh* witsi_navmesh_over(witsi_nav_level* level)
{
    wits_navmesh* navmesh = calloc(1, sizeof *navmesh);
    witsi_graph* graphs = witsi_calloc(level->layer_count, sizeof *graphs);
    if (!navmesh || !graphs) {
        free(navmesh);
        free(graphs);
        return NULL;
    }
    atomic_fetch_add(&level->users, 1);
    navmesh->level = level;
    navmesh->graphs = graphs;
    navmesh->navigation = witsi_navmesh_backend(navmesh);
    witsi_read_filters(&navmesh->filters, NULL, 0, NULL);
    for (uint32_t i = 0; i < level->layer_count; i++) {
        graphs[i].config = level->configs[i];
    }
    for (uint32_t i = 0; i < WITS_MAX_WORKERS; i++) {
        atomic_init(&navmesh->workers[i].busy, false);
        atomic_init(&navmesh->outputs[i], NULL);
    }
    return navmesh;
}

void wits_navmesh_destroy(wits_navmesh* navmesh)
{
    if (!navmesh) {
        return;
    }
    for (uint32_t i = 0; i < navmesh->level->layer_count; i++) {
        witsi_graph_free(&navmesh->graphs[i]);
    }
    for (uint32_t i = 0; i < WITS_MAX_WORKERS; i++) {
        witsi_search_scratch_free(&navmesh->workers[i].scratch);
        for (witsi_path_output *output = atomic_load(&navmesh->outputs[i]), *next; output; output = next) {
            next = output->next;
            free(output->points);
            free(output);
        }
    }
    witsi_nav_level_release(navmesh->level);
    free(navmesh->graphs);
    free(navmesh->features.volumes.items);
    free(navmesh->features.links.items);
    free(navmesh->pieces.items);
    free(navmesh->changes.items);
    free(navmesh);
}

bool wits_navmesh_size(const wits_navmesh* navmesh, uint32_t index, wits_nav_size* size)
{
    if (!navmesh || !size || index >= navmesh->level->layer_count) {
        return false;
    }
    *size = (wits_nav_size){navmesh->level->configs[index].radius, navmesh->level->configs[index].height};
    return true;
}

witsi_nav_worker* witsi_take_worker(wits_navmesh* navmesh, uint32_t worker)
{
    while (atomic_exchange_explicit(&navmesh->workers[worker % WITS_MAX_WORKERS].busy, true, memory_order_acquire)) {
        worker++;
    }
    return &navmesh->workers[worker % WITS_MAX_WORKERS];
}

void witsi_return_worker(witsi_nav_worker* taken)
{
    atomic_store_explicit(&taken->busy, false, memory_order_release);
}

// Each worker index has a list that only grows. A thread is known by the address of its errno.
witsi_path_output* witsi_path_output_for(wits_navmesh* navmesh, uint32_t worker)
{
    const void* thread = &errno;
    _Atomic(witsi_path_output*)* first = &navmesh->outputs[worker % WITS_MAX_WORKERS];
    witsi_path_output* output = atomic_load(first);
    while (output && output->thread != thread) {
        output = output->next;
    }
    if (output) {
        return output;
    }
    output = calloc(1, sizeof *output);
    if (output) {
        output->thread = thread;
        while (!atomic_compare_exchange_weak(first, &output->next, output)) {
        }
    }
    return output;
}
