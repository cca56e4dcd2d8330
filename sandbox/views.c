// What a sandbox shows of itself.
#include "sandbox/box.h"

const char* sandbox_error(const sandbox* box)
{
    return box->error.text;
}

wits_world* sandbox_world(const sandbox* box)
{
    return box->world;
}

wits_document* sandbox_document(const sandbox* box)
{
    return box->scene.document;
}

// The document's files come first, then the level's, and then those of the pieces.
const char* sandbox_file(const sandbox* box, uint32_t index)
{
    const char* source = wits_document_source(box->scene.document, index);
    if (source) {
        return source;
    }
    uint32_t left = 0;
    while (left < index && !wits_document_source(box->scene.document, index - left - 1)) {
        left++;
    }
    const stage* s = &box->scene.stage;
    for (uint32_t i = 0; i <= s->fixtures.count; i++) {
        const char* path = i == 0 ? s->geometry.path : s->fixtures.items[i - 1].piece.path;
        if (path && left-- == 0) {
            return path;
        }
    }
    return NULL;
}

double sandbox_dt(const sandbox* box)
{
    return box->scene.dt;
}

double sandbox_seconds(const sandbox* box)
{
    return box->scene.seconds;
}

bool sandbox_reached(const sandbox* box, double time)
{
    return wits_step_count(box->world) > 0 && wits_now(box->world) >= time - DUE_MARGIN;
}

uint32_t sandbox_entity_count(const sandbox* box)
{
    return box->run.cast.members.count;
}

wits_entity sandbox_entity_at(const sandbox* box, uint32_t index)
{
    return index < sandbox_entity_count(box) ? box->run.cast.members.items[index].entity : (wits_entity){0};
}

uint32_t sandbox_entity_index(const sandbox* box, wits_entity entity)
{
    const cast_member* member = cast_by_entity(&box->run.cast, entity);
    return member ? (uint32_t)(member - box->run.cast.members.items) : UINT32_MAX;
}

wits_entity sandbox_find(const sandbox* box, const char* name)
{
    const cast_member* member = cast_by_name(&box->run.cast, name);
    return member ? member->entity : (wits_entity){0};
}

const char* sandbox_name(const sandbox* box, wits_entity entity)
{
    return cast_name(&box->run.cast, cast_by_entity(&box->run.cast, entity));
}

wits_name sandbox_agent_of(const sandbox* box, wits_entity entity)
{
    const cast_member* member = cast_by_entity(&box->run.cast, entity);
    return member ? member->agent : 0;
}

const wits_mesh* sandbox_mesh(const sandbox* box)
{
    const stage* s = &box->scene.stage;
    return sandbox_navmesh(box) ? wits_level_mesh(s->ground.drawn ? s->ground.drawn : s->geometry.level) : NULL;
}

uint32_t sandbox_piece_changes(const sandbox* box)
{
    return box->scene.stage.ground.piece_changes;
}

const wits_collider* sandbox_collider(const sandbox* box)
{
    return box->scene.stage.ground.collider;
}

const wits_navmesh* sandbox_navmesh(const sandbox* box)
{
    return box->scene.stage.ground.navmesh;
}

wits_walker sandbox_walker(const sandbox* box)
{
    return stage_walker(&box->scene.stage);
}

const sandbox_landmark* sandbox_landmark_at(const sandbox* box, uint32_t index)
{
    return index < box->scene.stage.landmarks.count ? &box->scene.stage.landmarks.items[index] : NULL;
}

// Obstacles come first among the fixtures.
const sandbox_obstacle* sandbox_obstacle_at(const sandbox* box, uint32_t index)
{
    const stage* s = &box->scene.stage;
    return index < s->fixtures.count && s->fixtures.items[index].kind == FIXTURE_OBSTACLE
               ? &s->fixtures.items[index].now
               : NULL;
}

// Of a scene's shapes, only a cylinder has a radius.
uint32_t sandbox_obstacle_outline(const sandbox_obstacle* obstacle, wits_vec3 corners[WITS_MAX_PRISM_POINTS])
{
    const wits_prism* shape = &obstacle->shape;
    bool is_round = shape->point_count == 1;
    uint32_t count = is_round ? WITS_MAX_PRISM_POINTS : shape->point_count;
    for (uint32_t i = 0; i < count; i++) {
        wits_prism_point point = shape->points[is_round ? 0 : i];
        wits_vec3 out = wits_yaw_direction(360.0f * (float)i / (float)count);
        corners[i] = (wits_vec3){point.x + out.x * shape->radius, shape->bottom, point.z + out.z * shape->radius};
    }
    return count;
}

const wits_nav_link* sandbox_links(const sandbox* box, uint32_t* count)
{
    *count = box->scene.stage.open_links.count;
    return box->scene.stage.open_links.items;
}

bool sandbox_will_have(const sandbox* box, const char* name)
{
    return cast_by_name(&box->run.cast, name) || cast_by_name(&box->scene.rehearsal, name);
}

const char* sandbox_path(const sandbox* box)
{
    return box->desc.path;
}
