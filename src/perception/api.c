// The entry points of wits/perception.h.
#include "perception/memory.h"
#include "perception/senses.h"
#include "perception/tables.h"
#include "perception/trackers.h"

int32_t wits_sense_find(const wits_world* world, const char* name)
{
    const witsi_type* type = witsi_types_find(&world->base.types, WITS_SORT_SENSE, wits_name_of(name));
    return type && type->index < WITS_MAX_SENSES ? (int32_t)type->index : WITS_SENSE_ANY;
}

const char* wits_sense_name(const wits_world* world, int32_t sense)
{
    const witsi_type* type = witsi_sense_type(&world->base, sense);
    return type ? type->desc.name : NULL;
}

wits_result wits_register_attitude_callback(wits_world* world, const char* name, wits_attitude_fn* callback, void* user)
{
    return witsi_callback_add(&world->base, WITSI_ATTITUDE_PURPOSE, name, (void (*)(void))callback, user);
}

static wits_result require_attitude_callback(wits_world* world, wits_name callback)
{
    return callback == 0 || witsi_callback_find(&world->base, WITSI_ATTITUDE_PURPOSE, callback) ? WITS_OK
                                                                                                : WITS_ERROR_NOT_FOUND;
}

wits_result wits_set_attitude_callback(wits_world* world, wits_name callback)
{
    WITSI_TRY(witsi_require_unfaulted(&world->base));
    WITSI_TRY(require_attitude_callback(world, callback));
    world->state.perception->attitudes.callback = callback;
    world->state.perception->attitudes.changed = true;
    return WITS_OK;
}

static wits_result check_attitude_rule(wits_world* world, witsi_attitude_options rule)
{
    WITSI_TRY(witsi_require_unfaulted(&world->base));
    return witsi_options_check(&world->base, &witsi_attitude_table, &rule);
}

wits_result wits_set_attitude(wits_world* world, int32_t from_team, int32_t to_team, uint32_t attitude)
{
    WITSI_TRY(check_attitude_rule(world, (witsi_attitude_options){from_team, to_team, attitude, false}));
    return witsi_attitude_set(world->state.perception, from_team, to_team, attitude);
}

wits_result wits_clear_attitude(wits_world* world, int32_t from_team, int32_t to_team)
{
    WITSI_TRY(check_attitude_rule(world, (witsi_attitude_options){from_team, to_team, WITS_NEUTRAL, false}));
    return witsi_attitude_set(world->state.perception, from_team, to_team, WITSI_NO_ATTITUDE);
}

uint32_t wits_attitude(const wits_world* world, wits_entity listener, wits_entity other)
{
    const witsi_body* body = witsi_body_of(world->state.entities, listener);
    return body ? witsi_attitude_of(world->state.perception, body, other) : WITS_NEUTRAL;
}

void wits_listener_defaults(wits_listener_desc* desc, uint32_t size)
{
    witsi_desc_defaults(&witsi_listener_table, desc, size);
}

static wits_result require_sense_or_any(wits_world* world, int32_t sense)
{
    return sense == WITS_SENSE_ANY ? WITS_OK : witsi_require_sense(world->state.perception, sense);
}

wits_result wits_listener_set(wits_world* world, wits_entity entity, const wits_listener_desc* desc)
{
    wits_listener_desc accepted;
    WITSI_TRY(witsi_require_alive(world->state.entities, entity));
    WITSI_TRY(witsi_desc_accept(&world->base, &witsi_listener_table, desc, &accepted));
    WITSI_TRY(require_sense_or_any(world, accepted.dominant_sense));
    WITSI_TRY(require_attitude_callback(world, accepted.attitude_callback));
    return witsi_listener_ensure(world->state.perception, witsi_entity_index(entity), &accepted);
}

wits_result wits_listener_get(wits_world* world, wits_entity entity, wits_listener_desc* desc, uint32_t size)
{
    WITSI_TRY(witsi_require_listener(world->state.perception, entity));
    witsi_desc_write(desc, size, &witsi_listener_of(world->state.perception, entity)->desc, sizeof *desc);
    return WITS_OK;
}

wits_result wits_listener_remove(wits_world* world, wits_entity entity)
{
    WITSI_TRY(witsi_require_listener(world->state.perception, entity));
    witsi_listener_remove(world->state.perception, witsi_entity_index(entity));
    return WITS_OK;
}

uint64_t wits_listener_id(const wits_world* world, wits_entity entity)
{
    const witsi_listener* listener = witsi_listener_of(world->state.perception, entity);
    return listener ? listener->id : 0;
}

static witsi_target_record record_of_target(const wits_world* world, wits_entity listener, wits_entity target)
{
    const witsi_listener* found = witsi_listener_of(world->state.perception, listener);
    return found ? witsi_target_record_find(found, target) : (witsi_target_record){NULL, NULL};
}

static uint32_t senses_of_record(witsi_target_record record)
{
    uint32_t senses = 0;
    for (const witsi_stimulus_record* stimulus = record.first; stimulus != record.end; stimulus++) {
        senses |= WITS_SENSE_BIT(stimulus->sense);
    }
    return senses;
}

static wits_target describe_record(const witsi_perception* perception, uint32_t entity_index,
                                   witsi_target_record record)
{
    return (wits_target){record.first->target, witsi_target_record_position(perception, entity_index, record),
                         (float)witsi_target_record_awareness(witsi_listener_at(perception, entity_index), record),
                         witsi_target_record_active(record), senses_of_record(record)};
}

uint32_t wits_list_targets(const wits_world* world, wits_entity listener, int32_t sense, uint32_t attitudes,
                           bool include_known, wits_target* targets, uint32_t capacity)
{
    const witsi_perception* perception = world->state.perception;
    const witsi_listener* found = witsi_listener_of(perception, listener);
    if (!found) {
        return 0;
    }
    const witsi_body* body = witsi_body_at(perception->entities, witsi_entity_index(listener));
    uint32_t count = 0;
    WITSI_EACH_TARGET_RECORD (found, record) {
        uint32_t senses = include_known ? senses_of_record(record) : witsi_target_record_active(record);
        if (senses & witsi_sense_filter(sense) && witsi_body_of(perception->entities, record.first->target) &&
            witsi_regards_as(perception, body, record.first->target, attitudes)) {
            if (count < capacity) {
                targets[count] = describe_record(perception, witsi_entity_index(listener), record);
            }
            count++;
        }
    }
    return count;
}

bool wits_get_target(const wits_world* world, wits_entity listener, wits_entity target, wits_target* described)
{
    witsi_target_record record = record_of_target(world, listener, target);
    if (record.first) {
        *described = describe_record(world->state.perception, witsi_entity_index(listener), record);
    }
    return record.first != NULL;
}

bool wits_get_stimulus(const wits_world* world, wits_entity listener, wits_entity target, int32_t sense,
                       wits_stimulus* stimulus)
{
    const witsi_perception* perception = world->state.perception;
    witsi_target_record record = record_of_target(world, listener, target);
    if (!record.first) {
        return false;
    }
    const witsi_listener* found = witsi_listener_of(perception, listener);
    const witsi_stimulus_record* stored = sense == WITS_SENSE_ANY ? witsi_target_record_best(perception, found, record)
                                                                  : witsi_stimulus_find(found, target, sense);
    if (stored) {
        witsi_stimulus_record latest = witsi_stimulus_latest(perception, witsi_entity_index(listener), stored);
        *stimulus = (wits_stimulus){
            .target = target,
            .tag = latest.tag,
            .age = witsi_stimulus_age(perception, &latest),
            .sense = latest.sense,
            .sensed = latest.state == WITSI_STIMULUS_ACTIVE,
            .expired = latest.state == WITSI_STIMULUS_EXPIRED,
            .strength = latest.strength,
            .position = latest.position,
            .receiver_position = latest.receiver,
        };
    }
    return stored != NULL;
}

bool wits_perceives(const wits_world* world, wits_entity listener, wits_entity target, int32_t sense)
{
    return (witsi_target_record_active(record_of_target(world, listener, target)) & witsi_sense_filter(sense)) != 0;
}

float wits_awareness(const wits_world* world, wits_entity listener, wits_entity target)
{
    witsi_target_record record = record_of_target(world, listener, target);
    return record.first
               ? (float)witsi_target_record_awareness(witsi_listener_of(world->state.perception, listener), record)
               : 0;
}

const wits_entity* wits_updated_targets(const wits_world* world, uint32_t* count)
{
    *count = world->state.perception->updated_targets.count;
    return world->state.perception->updated_targets.items;
}

wits_result wits_forget(wits_world* world, wits_entity listener, wits_entity target)
{
    WITSI_TRY(witsi_require_listener(world->state.perception, listener));
    return witsi_memory_forget(world->state.perception, witsi_entity_index(listener), &target);
}

wits_result wits_forget_all(wits_world* world, wits_entity listener)
{
    WITSI_TRY(witsi_require_listener(world->state.perception, listener));
    return witsi_memory_forget(world->state.perception, witsi_entity_index(listener), NULL);
}

void wits_tracker_defaults(wits_tracker_desc* desc, uint32_t size)
{
    witsi_desc_defaults(&witsi_tracker_table, desc, size);
}

// Each key that the tracker names must be on the agent's blackboard, of the right type, and not `self`.
static wits_result require_tracker_keys(wits_world* world, wits_entity agent, const wits_tracker_desc* desc)
{
    for (uint32_t i = 0; i < witsi_tracker_table.option_count; i++) {
        const wits_option* option = &witsi_tracker_table.options[i];
        if (option->type != WITS_OPTION_KEY) {
            continue;
        }
        wits_name key;
        memcpy(&key, (const uint8_t*)desc + option->offset, sizeof key);
        uint32_t type = wits_key_type(world, agent, key);
        if (key != 0 && (!(option->accepts & WITS_TYPE_BIT(type)) || key == wits_name_of("self"))) {
            return witsi_fail(&world->base, type == WITS_TYPE_NONE ? WITS_ERROR_NOT_FOUND : WITS_ERROR_INVALID,
                              "tracker: %s is \"%s\", but %s has no such %s key to write", option->name,
                              witsi_text(&world->base, key), witsi_entity_label(world->state.entities, agent).text,
                              wits_type_name(witsi_lowest_bit(option->accepts)));
        }
    }
    return WITS_OK;
}

wits_result wits_tracker_add(wits_world* world, wits_entity agent, const wits_tracker_desc* desc)
{
    witsi_perception* perception = world->state.perception;
    wits_tracker_desc accepted;
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    WITSI_TRY(witsi_desc_accept(&world->base, &witsi_tracker_table, desc, &accepted));
    WITSI_TRY(require_sense_or_any(world, accepted.sense));
    WITSI_TRY(require_tracker_keys(world, agent, &accepted));
    uint32_t entity_index = witsi_entity_index(agent);
    return witsi_trackers_set(perception, entity_index, witsi_trackers_count(perception, entity_index), &accepted, 1);
}

wits_result wits_trackers_clear(wits_world* world, wits_entity agent)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    return witsi_trackers_set(world->state.perception, witsi_entity_index(agent), 0, NULL, 0);
}
