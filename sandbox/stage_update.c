// Brings a stage's ground up to date with its fixtures. The instance passes over what is as it was.
#include "sandbox/stage.h"

#include <stdlib.h>

static wits_result out_of_memory(wits_error* error)
{
    *error = (wits_error){"out of memory"};
    return WITS_ERROR_NO_MEMORY;
}

// Follows a call that may have changed the navmesh.
static wits_result note_changes(stage* s, wits_result result, wits_error* error)
{
    uint32_t count;
    const wits_box* changes = wits_navmesh_changes(s->ground.navmesh, &count);
    for (uint32_t i = 0; result == WITS_OK && i < count; i++) {
        result = SANDBOX_PUSH(s->changes, changes[i]) ? WITS_OK : out_of_memory(error);
    }
    return result;
}

static bool is_volume(const stage* s, uint32_t index)
{
    return index < s->fixtures.count &&
           (s->fixtures.items[index].kind == FIXTURE_OBSTACLE || s->fixtures.items[index].kind == FIXTURE_AREA);
}

// Those of a baked level, or of the stage before a reload.
static wits_result remove_other_obstacles(stage* s, wits_error* error)
{
    SANDBOX_LIST(uint32_t) ids = {0};
    wits_result result = WITS_OK;
    const wits_obstacle* obstacle;
    for (uint32_t i = 0; result == WITS_OK && (obstacle = wits_instance_obstacle_at(s->ground.instance, i)); i++) {
        result = is_volume(s, obstacle->id) || SANDBOX_PUSH(ids, obstacle->id) ? WITS_OK : out_of_memory(error);
    }
    if (result == WITS_OK && ids.count > 0) {
        result =
            note_changes(s, wits_instance_remove_obstacles(s->ground.instance, ids.items, ids.count, error), error);
    }
    free(ids.items);
    return result;
}

static wits_result update_obstacles(stage* s, wits_error* error)
{
    wits_obstacle* obstacles = calloc(s->fixtures.count, sizeof *obstacles);
    if (!obstacles) {
        return out_of_memory(error);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->fixtures.count; i++) {
        const fixture* f = &s->fixtures.items[i];
        if (is_volume(s, i)) {
            obstacles[count++] = (wits_obstacle){.id = i,
                                                 .channels = f->now.channels,
                                                 .blocks_walking = f->now.blocks_walking,
                                                 .open = f->now.open,
                                                 .area = f->area,
                                                 .name = wits_name_of(f->now.name),
                                                 .shape = f->now.shape};
        }
    }
    wits_result result =
        note_changes(s, wits_instance_set_obstacles(s->ground.instance, obstacles, count, error), error);
    free(obstacles);
    return result;
}

static wits_result update_links(stage* s, wits_error* error)
{
    s->open_links.count = 0;
    for (uint32_t i = 0; i < s->fixtures.count; i++) {
        const fixture* f = &s->fixtures.items[i];
        if (f->kind == FIXTURE_LINK && f->now.open && !SANDBOX_PUSH(s->open_links, f->link)) {
            return out_of_memory(error);
        }
    }
    wits_nav_features features = {.links = s->open_links.items, .link_count = s->open_links.count};
    return s->ground.navmesh ? note_changes(s, wits_navmesh_update(s->ground.navmesh, &features, NULL, error), error)
                             : WITS_OK;
}

typedef struct triangle_soup {
    SANDBOX_LIST(wits_vec3) vertices;
    SANDBOX_LIST(uint32_t) indices;
    bool failed;
} triangle_soup;

static void add_triangle(void* user, const wits_vec3* corners)
{
    triangle_soup* soup = user;
    for (uint32_t k = 0; k < 3; k++) {
        soup->failed |= !SANDBOX_PUSH(soup->indices, soup->vertices.count) || !SANDBOX_PUSH(soup->vertices, corners[k]);
    }
}

// A baked level's triangles are only in its collider.
static wits_result draw_baked_level(const stage* s, wits_level* drawn, wits_error* error)
{
    triangle_soup soup = {0};
    wits_collider_triangles(s->ground.collider, add_triangle, &soup);
    wits_mesh mesh = {.vertices = soup.vertices.items,
                      .indices = soup.indices.items,
                      .vertex_count = soup.vertices.count,
                      .triangle_count = soup.indices.count / 3};
    wits_result result = soup.failed ? out_of_memory(error) : wits_level_add_mesh(drawn, &mesh, (wits_vec3){0}, error);
    free(soup.vertices.items);
    free(soup.indices.items);
    return result;
}

static wits_result redraw(stage* s, wits_error* error)
{
    wits_level_destroy(s->ground.drawn);
    wits_level* drawn = s->ground.drawn = wits_level_create();
    if (!drawn) {
        return out_of_memory(error);
    }
    if (s->is_baked) {
        return draw_baked_level(s, drawn, error);
    }
    wits_result result = wits_level_add_mesh(drawn, wits_level_mesh(s->geometry.level), (wits_vec3){0}, error);
    for (uint32_t i = 0; result == WITS_OK && i < s->fixtures.count; i++) {
        const fixture* f = &s->fixtures.items[i];
        if (f->kind == FIXTURE_PIECE && !f->now.open) {
            result = wits_level_add_mesh(drawn, wits_level_mesh(f->piece.level), (wits_vec3){0}, error);
        }
    }
    return result;
}

static wits_result update_pieces(stage* s, const wits_jobs* jobs, wits_error* error)
{
    ground* g = &s->ground;
    uint32_t changes_before = g->piece_changes;
    wits_result result = WITS_OK;
    for (uint32_t i = 0; result == WITS_OK && i < g->pieces.count; i++) {
        wits_piece* piece = g->pieces.items[i];
        bool present = !s->fixtures.items[s->fixtures.count - g->pieces.count + i].now.open;
        if (present != wits_instance_has_piece(g->instance, wits_piece_name(piece))) {
            result = present ? wits_instance_add_piece(g->instance, piece, jobs, error)
                             : wits_instance_remove_piece(g->instance, wits_piece_name(piece), jobs, error);
            result = note_changes(s, result, error);
            g->piece_changes++;
        }
    }
    bool is_stale = g->piece_changes != changes_before || (s->is_baked && !g->drawn);
    return result == WITS_OK && is_stale ? redraw(s, error) : result;
}

wits_result stage_update(stage* s, const wits_jobs* jobs, wits_error* error)
{
    s->changes.count = 0;
    wits_result result = s->ground.instance ? update_pieces(s, jobs, error) : WITS_OK;
    if (s->ground.instance && stage_has_features(s)) {
        result = result == WITS_OK ? remove_other_obstacles(s, error) : result;
        result = result == WITS_OK ? update_obstacles(s, error) : result;
        result = result == WITS_OK ? update_links(s, error) : result;
    }
    return result;
}
