// The entry points of wits/senses.h that report. Each checks its arguments and fills in those that were omitted.
#include "perception/reports.h"
#include "perception/senses.h"
#include "perception/stimuli.h"
#include "perception/tables.h"

void wits_noise_report_defaults(wits_noise_report* report, uint32_t size)
{
    witsi_desc_defaults(&witsi_noise_table, report, size);
}

void wits_damage_report_defaults(wits_damage_report* report, uint32_t size)
{
    witsi_desc_defaults(&witsi_damage_table, report, size);
}

void wits_touch_report_defaults(wits_touch_report* report, uint32_t size)
{
    witsi_desc_defaults(&witsi_touch_table, report, size);
}

void wits_team_report_defaults(wits_team_report* report, uint32_t size)
{
    witsi_desc_defaults(&witsi_team_table, report, size);
}

void wits_prediction_request_defaults(wits_prediction_request* request, uint32_t size)
{
    witsi_desc_defaults(&witsi_prediction_table, request, size);
}

void wits_stimulus_report_defaults(wits_stimulus_report* report, uint32_t size)
{
    witsi_desc_defaults(&witsi_stimulus_table, report, size);
}

static wits_result accept_report(wits_world* world, const wits_type_desc* table, const void* given, void* report)
{
    WITSI_TRY(witsi_require_unfaulted(&world->base));
    if (!given) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "%s: the report is null", table->name);
    }
    witsi_senses_sync(world->state.perception);
    return witsi_desc_accept(&world->base, table, given, report);
}

// The entity may be none or dead, but it must have existed.
static wits_result require_issued(wits_world* world, wits_entity entity)
{
    const witsi_entities* entities = world->state.entities;
    uint64_t serial = entity.id >> WITSI_INDEX_BITS;
    bool issued = serial > 0 && serial <= entities->last_serial && witsi_entity_index(entity) < entities->index_count;
    return entity.id == 0 || issued ? WITS_OK : witsi_require_alive(entities, entity);
}

static bool is_omitted(wits_vec3 position)
{
    return position.x == WITS_OMITTED;
}

static wits_vec3 given_or(wits_vec3 position, wits_vec3 otherwise)
{
    return is_omitted(position) ? otherwise : position;
}

wits_result wits_report_noise(wits_world* world, const wits_noise_report* report)
{
    wits_noise_report noise = {0};
    WITSI_TRY(accept_report(world, &witsi_noise_table, report, &noise));
    WITSI_TRY(require_issued(world, noise.instigator));
    witsi_report queued = {.target = noise.instigator,
                           .tag = noise.tag,
                           .position = noise.position,
                           .strength = noise.loudness,
                           .reach = noise.max_range};
    return witsi_reports_add(world->state.perception, WITS_SENSE_HEARING, &queued, 1);
}

wits_result wits_report_damage(wits_world* world, const wits_damage_report* report)
{
    wits_damage_report damage = {0};
    WITSI_TRY(accept_report(world, &witsi_damage_table, report, &damage));
    WITSI_TRY(witsi_require_alive(world->state.entities, damage.victim));
    WITSI_TRY(require_issued(world, damage.instigator));
    const witsi_body* victim = witsi_body_at(world->state.entities, witsi_entity_index(damage.victim));
    const witsi_body* instigator = witsi_body_of(world->state.entities, damage.instigator);
    witsi_report queued = {.subject = damage.victim,
                           .target = damage.instigator,
                           .tag = damage.tag,
                           .position = given_or(damage.origin, (instigator ? instigator : victim)->position),
                           .subject_position = given_or(damage.hit_position, victim->position),
                           .strength = damage.amount};
    return witsi_reports_add(world->state.perception, WITS_SENSE_DAMAGE, &queued, 1);
}

wits_result wits_report_touch(wits_world* world, const wits_touch_report* report)
{
    const witsi_entities* entities = world->state.entities;
    wits_touch_report touch = {0};
    WITSI_TRY(accept_report(world, &witsi_touch_table, report, &touch));
    WITSI_TRY(witsi_require_alive(entities, touch.receiver));
    WITSI_TRY(witsi_require_alive(entities, touch.other));
    wits_vec3 midway =
        witsi_add(witsi_scale(witsi_centre(witsi_body_at(entities, witsi_entity_index(touch.receiver))), 0.5f),
                  witsi_scale(witsi_centre(witsi_body_at(entities, witsi_entity_index(touch.other))), 0.5f));
    wits_vec3 position = given_or(touch.position, midway);
    witsi_report both_ways[] = {
        {.subject = touch.receiver, .target = touch.other, .position = position, .strength = 1},
        {.subject = touch.other, .target = touch.receiver, .position = position, .strength = 1}};
    return witsi_reports_add(world->state.perception, WITS_SENSE_TOUCH, both_ways, touch.mutual ? 2 : 1);
}

wits_result wits_report_to_team(wits_world* world, const wits_team_report* report)
{
    wits_team_report told = {0};
    WITSI_TRY(accept_report(world, &witsi_team_table, report, &told));
    WITSI_TRY(witsi_require_alive(world->state.entities, told.broadcaster));
    if (told.target.id != 0) {
        WITSI_TRY(witsi_require_alive(world->state.entities, told.target));
    }
    if (is_omitted(told.position) && !wits_locate(world, told.broadcaster, told.target, false, &told.position)) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "report_to_team needs a target or a position");
    }
    const witsi_body* broadcaster = witsi_body_at(world->state.entities, witsi_entity_index(told.broadcaster));
    witsi_report queued = {.subject = told.broadcaster,
                           .target = told.target,
                           .tag = told.tag,
                           .age = told.info_age,
                           .position = told.position,
                           .subject_position = broadcaster->position,
                           .strength = told.strength,
                           .reach = told.range,
                           .team = broadcaster->team};
    return witsi_reports_add(world->state.perception, WITS_SENSE_TEAM, &queued, 1);
}

wits_result wits_request_prediction(wits_world* world, const wits_prediction_request* request)
{
    wits_prediction_request asked = {0};
    WITSI_TRY(accept_report(world, &witsi_prediction_table, request, &asked));
    WITSI_TRY(witsi_require_alive(world->state.entities, asked.requester));
    WITSI_TRY(witsi_require_alive(world->state.entities, asked.target));
    witsi_report queued = {.subject = asked.requester, .target = asked.target, .strength = 1, .reach = asked.seconds};
    return witsi_reports_add(world->state.perception, WITS_SENSE_PREDICTION, &queued, 1);
}

wits_result wits_add_stimulus(wits_world* world, const wits_stimulus_report* report)
{
    witsi_perception* perception = world->state.perception;
    wits_stimulus_report added = {0};
    WITSI_TRY(accept_report(world, &witsi_stimulus_table, report, &added));
    WITSI_TRY(witsi_require_listener(perception, added.listener));
    WITSI_TRY(witsi_require_sense(perception, added.sense));
    WITSI_TRY(require_issued(world, added.target));
    uint32_t entity_index = witsi_entity_index(added.listener);
    const witsi_listener* listener = witsi_listener_at(perception, entity_index);
    if (!((listener->enabled | listener->next_enabled) & WITS_SENSE_BIT(added.sense))) {
        return WITS_OK;
    }
    const witsi_body* body = witsi_body_at(perception->entities, entity_index);
    const witsi_body* target = witsi_body_of(perception->entities, added.target);
    witsi_delivery delivery = {
        .listener_id = listener->id,
        .cause = world->base.cause,
        .age = added.age,
        .stimulus = {.target = added.target,
                     .tag = added.tag,
                     .position = given_or(added.position, (target ? target : body)->position),
                     .receiver = given_or(added.receiver_position, witsi_eye(body)),
                     .strength = added.strength,
                     .sense = (uint8_t)added.sense,
                     .state = added.sensed ? WITSI_STIMULUS_ACTIVE : WITSI_STIMULUS_LOST},
        .entity_index = entity_index,
        .injected = true,
    };
    // Only a custom sense's update can add to this phase's queue. Any other stimulus waits among the delayed ones,
    // which are saved, even if its delay is zero.
    if (perception->updating == WITS_SENSE_ANY || added.delay > 0) {
        return witsi_deliver_later(perception, &delivery, added.delay) ? WITS_OK : witsi_no_memory(&world->base);
    }
    witsi_delivery* queued = WITSI_PUSH(&world->base.memory, perception->queue);
    if (!queued) {
        return witsi_no_memory(&world->base);
    }
    *queued = delivery;
    return WITS_OK;
}
