// Makes a survey, and says why a place is not walkable.
#include "survey.h"

#include "tiles.h"

#define UPRIGHT_DEGREES 88

wits_result wits_survey_create(const wits_navmesh* navmesh, wits_walker walker, wits_survey** survey, wits_error* error)
{
    if (!navmesh || !survey) {
        return WITSI_REFUSE(error, INVALID, "the navmesh is null, or the survey has no place to go");
    }
    if (!navmesh->level->maker) {
        return WITSI_REFUSE(error, INVALID,
                            "a baked level cannot say why ground was left out: ask the level that it was baked from");
    }
    wits_survey* made = calloc(1, sizeof *made);
    if (!made) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    wits_result result = witsi_merge_meshes(&made->mesh, &navmesh->level->mesh, &navmesh->pieces, error);
    if (result == WITS_OK) {
        result = witsi_builder_prepare(&made->builder, &made->mesh, &witsi_query_for(navmesh, walker).graph->config, 1,
                                       error);
    }
    if (result != WITS_OK) {
        wits_survey_destroy(made);
        return result;
    }
    made->navigation = wits_navmesh_navigation(navmesh);
    made->walker = walker;
    *survey = made;
    return WITS_OK;
}

void witsi_survey_drop_fields(wits_survey* survey)
{
    for (; survey->field_count > 0; survey->field_count--) {
        witsi_heightfield_free(&survey->fields[survey->field_count - 1]);
    }
    survey->oldest = 0;
}

void wits_survey_destroy(wits_survey* survey)
{
    if (survey) {
        witsi_survey_drop_fields(survey);
        witsi_builder_free(&survey->builder);
        witsi_mesh_free(&survey->mesh);
        free(survey);
    }
}

static const witsi_heightfield* field_of(wits_survey* survey, uint32_t tile_index, bool may_replace)
{
    for (uint32_t i = 0; i < survey->field_count; i++) {
        if (survey->tile_indices[i] == tile_index) {
            return &survey->fields[i];
        }
    }
    if (survey->field_count == WITSI_SURVEY_TILES && !may_replace) {
        return NULL;
    }
    witsi_heightfield field;
    const witsi_builder* builder = &survey->builder;
    if (!witsi_heightfield_build(&field, builder->mesh, builder->faces, builder->grids, tile_index)) {
        witsi_heightfield_free(&field);
        survey->failed = true;
        return NULL;
    }
    uint32_t slot = survey->field_count;
    if (slot == WITSI_SURVEY_TILES) {
        slot = survey->oldest++ % WITSI_SURVEY_TILES;
        witsi_heightfield_free(&survey->fields[slot]);
    } else {
        survey->field_count++;
    }
    survey->tile_indices[slot] = tile_index;
    survey->fields[slot] = field;
    return &survey->fields[slot];
}

witsi_survey_column witsi_survey_column_at(wits_survey* survey, double x, double z, bool may_replace)
{
    uint32_t tile_index = witsi_tile_index_at(survey->builder.grids, (int32_t)floor(x / WITSI_TILE_CELLS),
                                              (int32_t)floor(z / WITSI_TILE_CELLS));
    witsi_survey_column column = {.field = tile_index == WITSI_NONE ? NULL : field_of(survey, tile_index, may_replace)};
    if (column.field) {
        column.x = (int32_t)(floor(x) - column.field->origin_x);
        column.z = (int32_t)(floor(z) - column.field->origin_z);
        column.index = witsi_column_at(column.field, column.x, column.z);
    }
    return column;
}

// Whether the kept ground that is joined to a span is too little for the builder to keep.
static bool is_scrap(const witsi_heightfield* field, uint32_t span)
{
    uint32_t found[128] = {span}, count = 1;
    float cells = witsi_smallest_island(field->config) / (field->config->cell * field->config->cell);
    for (uint32_t i = 0; i < 4 * count && (float)count < cells && count < WITS_COUNT(found); i++) {
        uint32_t next = witsi_span_next(field, found[i / 4], i), seen = 0;
        while (seen < count && found[seen] != next) {
            seen++;
        }
        if (seen == count && witsi_is_kept(field, next)) {
            found[count++] = next;
        }
    }
    return (float)count < cells && count < WITS_COUNT(found);
}

wits_finding witsi_judge_span(const wits_survey* survey, const witsi_heightfield* field, uint32_t index,
                              witsi_vec2 point)
{
    const witsi_tile_config* config = field->config;
    const witsi_span* span = &field->spans.items[index];
    wits_finding finding = {.position = witsi_field_to_world(field, point, witsi_span_height(field, index, point))};
    const witsi_obstacle* obstacle = span->obstacle == WITSI_NONE ? NULL : &field->obstacles.items[span->obstacle];
    // The navmesh's edge may lie a little inside the kept spans.
    float slack = obstacle && span->state == WITSI_SPAN_KEPT ? config->cell + config->radius / 4 : 0.001f;
    float step = witsi_maxf(witsi_minf(config->climb, config->height / 2), 0.1f);
    wits_projection around = {survey->walker, finding.position, slack, step, step};
    wits_hit hit;
    survey->navigation->project(survey->navigation->user, 0, &around, 1, &hit);
    if (hit.hit) {
        finding.verdict = WITS_GROUND_WALKABLE;
    } else if (span->state == WITSI_SPAN_KEPT) {
        finding.verdict = is_scrap(field, index) ? WITS_GROUND_TOO_SMALL : WITS_GROUND_OBSTACLE;
    } else {
        witsi_vec2 nearest;
        finding.verdict = obstacle && obstacle->is_wall ? WITS_GROUND_NEAR_WALL : WITS_GROUND_NEAR_LEDGE;
        finding.measure = obstacle ? sqrtf(witsi_obstacle_nearest(obstacle, point, &nearest)) * config->cell : 0;
        finding.limit = config->radius;
    }
    return finding;
}

// The highest fragment in the range that is not upright. One that faces up comes before any that does not.
static const witsi_fragment* surface_in(witsi_survey_column column, float low, float high)
{
    const witsi_heightfield* field = column.field;
    const witsi_fragment* best = NULL;
    for (uint32_t i = field->first_fragment[column.index]; i < field->first_fragment[column.index + 1]; i++) {
        const witsi_fragment* fragment = &field->fragments.items[i];
        if (fragment->high < low || fragment->low > high || fragment->degrees >= UPRIGHT_DEGREES) {
            continue;
        }
        bool under = fragment->face & WITSI_FACE_UNDERSIDE, best_under = best && best->face & WITSI_FACE_UNDERSIDE;
        if (!best || (under == best_under ? fragment->high > best->high : best_under)) {
            best = fragment;
        }
    }
    return best;
}

// The free height above a level of a column, which is zero within a wall or a closed mesh.
static float headroom_at(witsi_survey_column column, float y)
{
    const witsi_heightfield* field = column.field;
    for (uint32_t i = field->first_span[column.index]; i < field->first_span[column.index + 1]; i++) {
        const witsi_span* span = &field->spans.items[i];
        if (span->state == WITSI_SPAN_INSIDE && span->y <= y + field->config->climb && y < span->ceiling) {
            return 0;
        }
    }
    for (uint32_t i = field->first_fragment[column.index]; i < field->first_fragment[column.index + 1]; i++) {
        const witsi_fragment* fragment = &field->fragments.items[i];
        if (fragment->high > y + field->config->climb) {
            return fragment->face & WITSI_FACE_LEAVES ? 0 : witsi_maxf(fragment->low - y, 0);
        }
    }
    return FLT_MAX;
}

wits_finding witsi_judge_column(const wits_survey* survey, witsi_survey_column column, witsi_vec2 point, float low,
                                float high)
{
    const witsi_heightfield* field = column.field;
    const witsi_tile_config* config = field->config;
    for (uint32_t i = field->first_span[column.index + 1]; i-- > field->first_span[column.index];) {
        const witsi_span* span = &field->spans.items[i];
        if (span->state <= WITSI_SPAN_ERODED && span->y >= low && span->y <= high) {
            return witsi_judge_span(survey, field, i, point);
        }
    }
    const witsi_fragment* surface = surface_in(column, low, high);
    float y = surface ? surface->high : (low + high) / 2, headroom = headroom_at(column, y);
    wits_finding finding = {.verdict = WITS_GROUND_MISSING, .position = witsi_field_to_world(field, point, y)};
    if (headroom <= WITSI_HEIGHT_TOLERANCE) {
        finding.verdict = WITS_GROUND_SOLID;
    } else if (surface && surface->face & WITSI_FACE_UNDERSIDE) {
        finding.verdict = WITS_GROUND_FACES_DOWN;
    } else if (surface && !(surface->face & WITSI_FACE_WALKABLE)) {
        finding = (wits_finding){WITS_GROUND_TOO_STEEP, finding.position, surface->degrees,
                                 acosf(config->slope_cosine) * WITSI_DEGREES_PER_RADIAN};
    } else if (surface && headroom < config->height) {
        finding = (wits_finding){WITS_GROUND_TOO_LOW, finding.position, headroom, config->height};
    }
    return finding;
}

wits_result wits_survey_place(wits_survey* survey, wits_vec3 point, float up, float down, wits_finding* finding,
                              wits_error* error)
{
    if (!survey || !finding || !(up >= 0 && down >= 0)) {
        return WITSI_REFUSE(error, INVALID, "the survey or the finding is null, or `up` or `down` is below zero");
    }
    wits_result result = witsi_check_point(point, "a place", error);
    if (result != WITS_OK) {
        return result;
    }
    double cell = survey->builder.grids->config.cell, x = point.x / cell, z = point.z / cell;
    survey->failed = false;
    witsi_survey_column column = witsi_survey_column_at(survey, x, z, true);
    *finding = (wits_finding){.verdict = WITS_GROUND_MISSING, .position = point};
    if (column.field) {
        witsi_vec2 within = {(float)(x - column.field->origin_x), (float)(z - column.field->origin_z)};
        *finding = witsi_judge_column(survey, column, within, point.y - down, point.y + up);
    }
    return survey->failed ? WITSI_OUT_OF_MEMORY(error) : WITS_OK;
}
