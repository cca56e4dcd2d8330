// The entry points of wits/sight.h.
#include "perception/senses.h"
#include "perception/sight/sight.h"
#include "perception/tables.h"

void wits_sight_defaults(wits_sight_desc* desc, uint32_t size)
{
    witsi_desc_defaults(&witsi_built_in_senses[WITS_SENSE_SIGHT], desc, size);
}

wits_result wits_set_sight_points(wits_world* world, wits_entity source, const wits_vec3* points, uint32_t count)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, source));
    if (count > WITS_MAX_SIGHT_POINTS) {
        return witsi_fail(&world->base, WITS_ERROR_LIMIT, "a source has at most %d sight points, not %u",
                          WITS_MAX_SIGHT_POINTS, count);
    }
    witsi_sight_points sight_points = witsi_sight_points_of(world->state.perception, witsi_entity_index(source));
    sight_points.point_count = count;
    for (uint32_t i = 0; i < count; i++) {
        if (!points || !witsi_is_finite(points[i])) {
            return witsi_fail(&world->base, WITS_ERROR_INVALID, "sight point %u must be given, and finite", i + 1);
        }
        sight_points.points[i] = points[i];
    }
    return witsi_sight_points_set(world->state.perception, witsi_entity_index(source), &sight_points);
}

wits_result wits_register_visibility_callback(wits_world* world, const char* name, wits_visibility_fn* callback,
                                              void* user)
{
    return witsi_callback_add(&world->base, WITSI_VISIBILITY_PURPOSE, name, (void (*)(void))callback, user);
}

wits_result wits_set_visibility_callback(wits_world* world, wits_entity source, wits_name callback)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, source));
    if (callback != 0 && !witsi_callback_find(&world->base, WITSI_VISIBILITY_PURPOSE, callback)) {
        return WITS_ERROR_NOT_FOUND;
    }
    witsi_sight_points sight_points = witsi_sight_points_of(world->state.perception, witsi_entity_index(source));
    sight_points.callback = callback;
    return witsi_sight_points_set(world->state.perception, witsi_entity_index(source), &sight_points);
}

wits_result wits_answer_visibility(wits_world* world, const wits_visibility_question* question,
                                   const wits_visibility_answer* answer)
{
    WITSI_TRY(witsi_require_unfaulted(&world->base));
    if (!question || !answer || !witsi_visibility_answer_is_valid(answer) ||
        answer->result == WITS_VISIBILITY_PENDING) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID,
                          "an answer needs its question, the result visible or hidden, and finite numbers");
    }
    witsi_sight_answer(world->state.perception, question, answer);
    return WITS_OK;
}

wits_result wits_explain_sight(wits_world* world, wits_entity listener, wits_entity entity,
                               wits_sight_explanation* explanation)
{
    const witsi_entities* entities = world->state.entities;
    WITSI_TRY(witsi_require_alive(entities, listener));
    WITSI_TRY(witsi_require_alive(entities, entity));
    witsi_sight_explain(world->state.perception, witsi_body_at(entities, witsi_entity_index(listener)),
                        witsi_body_at(entities, witsi_entity_index(entity)), explanation);
    return WITS_OK;
}

const char* wits_sight_outcome_name(uint32_t outcome)
{
    static const char* const names[] = {"sense_disabled", "not_a_source", "attitude",     "out_of_range",
                                        "auto_success",   "near_clipped", "outside_cone", "awaiting_budget",
                                        "pending",        "blocked",      "visible"};
    return outcome < WITS_COUNT(names) ? names[outcome] : NULL;
}

void wits_perception_get_stats(const wits_world* world, wits_perception_stats* stats, uint32_t size)
{
    wits_perception_stats held = world->state.perception->stats;
    held.listeners = world->state.perception->with_listener->count;
    witsi_desc_write(stats, size, &held, sizeof held);
}
