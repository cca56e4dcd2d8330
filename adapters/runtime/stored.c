// Each field is written by itself, so that a file holds no padding. All that is read passes the same checks as what a
// game gives.
#include "stored.h"

// An obstacle's fields before its points, which have no padding between them.
#define OBSTACLE_HEAD (offsetof(wits_obstacle, shape) + offsetof(wits_prism, points))
_Static_assert(OBSTACLE_HEAD == 56, "an obstacle has the same layout on every platform");

typedef struct stored_blocker {
    uint64_t entity;
    wits_box box;
    uint32_t id, channels;
} stored_blocker;

typedef struct stored_volume {
    wits_name area;
    wits_box box;
    uint64_t blocked;
} stored_volume;

typedef struct stored_link {
    wits_name area;
    wits_vec3 from, to;
    uint32_t id, one_way;
} stored_link;

typedef struct stored_cost {
    float cost;
    uint32_t excluded;
} stored_cost;

static void write_filters(const witsi_nav_filters* filters, witsi_blob_writer* writer)
{
    witsi_blob_put_array(writer, filters->areas.names, filters->areas.count, sizeof(wits_name));
    WITSI_BLOB_PUT(writer, filters->cost_table_count);
    for (uint32_t i = 0; i < filters->cost_table_count; i++) {
        const witsi_area_costs* table = &filters->cost_tables[i];
        WITSI_BLOB_PUT(writer, table->name);
        for (uint32_t area = 0; area < filters->areas.count; area++) {
            stored_cost cost = {table->costs[area], (uint32_t)(table->excluded >> area & 1)};
            WITSI_BLOB_PUT(writer, cost);
        }
    }
}

static void write_navmesh_features(const witsi_nav_features* features, witsi_blob_writer* writer)
{
    witsi_blob_add_chunk(writer, "VOLS");
    for (uint32_t i = 0; i < features->volumes.count && features->volumes.items[i].item.id == 0; i++) {
        const witsi_nav_volume* volume = &features->volumes.items[i];
        stored_volume stored = {volume->area, volume->item.bounds, volume->blocked};
        WITSI_BLOB_PUT(writer, stored);
    }
    witsi_blob_add_chunk(writer, "LINK");
    for (uint32_t i = 0; i < features->links.count; i++) {
        const wits_nav_link* link = &features->links.items[i].link;
        stored_link stored = {link->area, link->from, link->to, link->id, link->one_way != 0};
        WITSI_BLOB_PUT(writer, stored);
    }
}

void witsi_features_write(const wits_instance* instance, const witsi_nav_filters* filters, witsi_blob_writer* writer)
{
    witsi_blob_add_chunk(writer, "OBST");
    for (uint32_t i = 0; i < instance->obstacles.count; i++) {
        const wits_obstacle* obstacle = &instance->obstacles.items[i]->given;
        witsi_blob_put(writer, obstacle, OBSTACLE_HEAD + obstacle->shape.point_count * sizeof(wits_prism_point));
    }
    witsi_blob_add_chunk(writer, "BLKR");
    for (uint32_t id = 0; instance->collider && id < instance->collider->blockers.entries.count; id++) {
        const wits_blocker* blocker = &instance->collider->blockers.entries.items[id].blocker;
        stored_blocker stored = {blocker->entity.id, blocker->box, id, blocker->channels};
        if (blocker->channels) {
            WITSI_BLOB_PUT(writer, stored);
        }
    }
    if (instance->navmesh) {
        write_navmesh_features(&instance->navmesh->features, writer);
    }
    if (filters) {
        witsi_blob_add_chunk(writer, "FILT");
        write_filters(filters, writer);
    }
}

static bool has_more(const witsi_blob_reader* reader)
{
    return reader->left > 0 && reader->result == WITS_OK;
}

// What would be a game's mistake is damage in a file.
static void note_result(witsi_blob_reader* reader, wits_result result)
{
    witsi_blob_allocated(reader, result != WITS_ERROR_NO_MEMORY);
    witsi_blob_expect(reader, result == WITS_OK);
}

static void read_obstacles(const wits_instance* instance, witsi_change* change, witsi_blob_reader* reader)
{
    change->sets_obstacles = true;
    while (has_more(reader)) {
        wits_obstacle obstacle = {0};
        witsi_blob_get(reader, &obstacle, OBSTACLE_HEAD);
        if (witsi_blob_expect(reader, obstacle.shape.point_count <= WITS_MAX_PRISM_POINTS)) {
            witsi_blob_get(reader, obstacle.shape.points, obstacle.shape.point_count * sizeof(wits_prism_point));
            note_result(reader, witsi_change_add_obstacle(instance, change, &obstacle, NULL));
        }
    }
}

static void read_blockers(witsi_change* change, witsi_blob_reader* reader)
{
    change->blockers = calloc(1, sizeof *change->blockers);
    witsi_blob_allocated(reader, change->blockers != NULL);
    while (has_more(reader)) {
        stored_blocker stored;
        WITSI_BLOB_GET(reader, stored);
        wits_blocker blocker = {stored.box, stored.channels, 0, {stored.entity}};
        if (witsi_blob_expect(reader,
                              stored.id < WITS_MAX_BLOCKERS && witsi_check_box(stored.box, "", NULL) == WITS_OK)) {
            witsi_blob_allocated(reader, witsi_blockers_set(change->blockers, stored.id, &blocker, NULL));
        }
    }
}

// Allocates as many items of `size` as the rest of the chunk holds of `stored_size`.
static void* room_for_rest(witsi_blob_reader* reader, size_t stored_size, size_t size, uint32_t* count)
{
    void* items = witsi_calloc((size_t)(reader->left / stored_size), size);
    bool fits = witsi_blob_expect(reader, reader->left / stored_size < UINT32_MAX);
    *count = witsi_blob_allocated(reader, items != NULL) && fits ? (uint32_t)(reader->left / stored_size) : 0;
    return items;
}

static void read_volumes(wits_nav_features* listed, witsi_blob_reader* reader)
{
    wits_nav_volume* volumes = room_for_rest(reader, sizeof(stored_volume), sizeof *volumes, &listed->volume_count);
    listed->volumes = volumes;
    for (uint32_t i = 0; i < listed->volume_count; i++) {
        stored_volume stored;
        WITSI_BLOB_GET(reader, stored);
        volumes[i] = (wits_nav_volume){stored.box, stored.area, stored.blocked != 0, 0};
    }
}

static void read_links(wits_nav_features* listed, witsi_blob_reader* reader)
{
    wits_nav_link* links = room_for_rest(reader, sizeof(stored_link), sizeof *links, &listed->link_count);
    listed->links = links;
    for (uint32_t i = 0; i < listed->link_count; i++) {
        stored_link stored;
        WITSI_BLOB_GET(reader, stored);
        links[i] = (wits_nav_link){stored.from, stored.to, stored.area, stored.id, stored.one_way != 0};
    }
}

static void read_filters(witsi_nav_filters* filters, witsi_blob_reader* reader)
{
    uint32_t area_count;
    wits_name* areas = witsi_blob_get_array(reader, &area_count, sizeof *areas);
    uint32_t count = witsi_blob_get_count(reader, sizeof(wits_name) + area_count * sizeof(stored_cost));
    wits_nav_filter given[WITS_MAX_NAV_FILTERS + 1];
    bool fits = witsi_blob_expect(reader, count <= WITS_COUNT(given) && area_count <= WITSI_AREA_CAPACITY);
    wits_nav_cost* costs = fits ? witsi_calloc((size_t)count * area_count, sizeof *costs) : NULL;
    if (witsi_blob_allocated(reader, costs != NULL)) {
        for (uint32_t i = 0; i < count; i++) {
            given[i] = (wits_nav_filter){.costs = costs + (size_t)i * area_count, .cost_count = area_count};
            WITSI_BLOB_GET(reader, given[i].name);
            for (uint32_t k = 0; k < area_count; k++) {
                stored_cost stored;
                WITSI_BLOB_GET(reader, stored);
                costs[i * area_count + k] = (wits_nav_cost){areas[k], stored.cost, stored.excluded != 0};
            }
        }
        note_result(reader, witsi_read_filters(filters, given, count, NULL));
    }
    free(costs);
    free(areas);
}

wits_result witsi_features_read(const wits_instance* instance, const witsi_blob_kind* kind, witsi_blob_reader file,
                                witsi_stored_change* stored, wits_error* error)
{
    witsi_blob_reader chunk = witsi_blob_chunk(file, "OBST");
    read_obstacles(instance, &stored->change, &chunk);
    witsi_blob_move_to(&chunk, file, "BLKR");
    read_blockers(&stored->change, &chunk);
    witsi_blob_move_to(&chunk, file, "VOLS");
    read_volumes(&stored->listed, &chunk);
    witsi_blob_move_to(&chunk, file, "LINK");
    read_links(&stored->listed, &chunk);
    note_result(&chunk, witsi_check_features(&stored->listed, &stored->listed, NULL));
    witsi_blob_move_to(&chunk, file, "FILT");
    if (chunk.next) {
        stored->filters = malloc(sizeof *stored->filters);
        if (witsi_blob_allocated(&chunk, stored->filters != NULL)) {
            read_filters(stored->filters, &chunk);
        }
    }
    stored->change.nav.boxes = stored->change.nav.links = &stored->listed;
    stored->change.nav.filters = stored->filters;
    return witsi_blob_close(&chunk, kind, error);
}

void witsi_stored_change_free(wits_instance* instance, witsi_stored_change* stored)
{
    witsi_change_free(instance, &stored->change);
    free((void*)stored->listed.volumes);
    free((void*)stored->listed.links);
    free(stored->filters);
}
