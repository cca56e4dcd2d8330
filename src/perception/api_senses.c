// The entry points of wits/senses.h that configure, and those of wits/custom_senses.h.
#include "perception/senses.h"

#include "perception/tables.h"

void wits_sense_defaults(const wits_world* world, int32_t sense, wits_sense_desc* desc, uint32_t size)
{
    wits_sense_desc defaults = witsi_sense_class_of(witsi_sense_type(&world->base, sense)).defaults;
    witsi_desc_write(desc, size, &defaults, sizeof defaults);
}

void wits_hearing_defaults(wits_hearing_desc* desc, uint32_t size)
{
    witsi_desc_defaults(&witsi_built_in_senses[WITS_SENSE_HEARING], desc, size);
}

void wits_prediction_defaults(wits_prediction_desc* desc, uint32_t size)
{
    witsi_desc_defaults(&witsi_built_in_senses[WITS_SENSE_PREDICTION], desc, size);
}

static wits_result check_sight_desc(wits_world* world, wits_entity listener, const wits_sight_desc* sight)
{
    char why[128];
    if (witsi_sight_desc_error(sight, why, sizeof why)) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "sight: %s", why);
    }
    uint32_t type = wits_key_type(world, listener, sight->alertness_key);
    if (sight->alertness_key != 0 && !(WITS_TYPE_BIT(type) & WITS_TYPES_NUMBER)) {
        return witsi_fail(
            &world->base, WITS_ERROR_NOT_FOUND, "sight: alertness_key is \"%s\", but %s has no such number key",
            witsi_text(&world->base, sight->alertness_key), witsi_entity_label(world->state.entities, listener).text);
    }
    return WITS_OK;
}

// A built-in sense's options begin with a struct_size. A custom sense's are a plain struct of the registered size.
static wits_result accept_sense_options(wits_world* world, wits_entity listener, const witsi_type* type,
                                        const void* given, void* options)
{
    if (type->index >= WITS_BUILT_IN_SENSES || type->desc.options_size == 0) {
        memcpy(options, given ? given : type->defaults, type->desc.options_size);
        return witsi_options_check(&world->base, &type->desc, options);
    }
    WITSI_TRY(witsi_desc_accept(&world->base, &type->desc, given, options));
    return type->index == WITS_SENSE_SIGHT ? check_sight_desc(world, listener, options) : WITS_OK;
}

wits_result wits_configure_sense(wits_world* world, wits_entity listener, int32_t sense, const wits_sense_desc* desc,
                                 const void* options)
{
    witsi_base* base = &world->base;
    WITSI_TRY(witsi_require_alive(world->state.entities, listener));
    WITSI_TRY(witsi_require_sense(world->state.perception, sense));
    const witsi_type* type = witsi_sense_type(base, sense);
    wits_sense_desc shared = witsi_sense_class_of(type).defaults;
    if (desc) {
        WITSI_TRY(witsi_desc_read(base, "sense", desc, &shared, sizeof shared));
        WITSI_TRY(witsi_options_check(base, &witsi_sense_table, &shared));
    }
    _Alignas(8) uint8_t own[WITS_MAX_OPTIONS_SIZE];
    WITSI_TRY(accept_sense_options(world, listener, type, options, own));
    WITSI_TRY(witsi_listener_configure(world->state.perception, witsi_entity_index(listener), type, &shared, own));
    if (shared.detect == 0) {
        witsi_warn(base, listener, "%s can detect nobody, since detect is empty", type->desc.name);
    }
    return WITS_OK;
}

// Null, with the error set, unless the listener has been given the sense.
static const witsi_listener_sense* find_configured_sense(wits_world* world, wits_entity listener, int32_t sense,
                                                         wits_result* result)
{
    witsi_perception* perception = world->state.perception;
    *result = witsi_require_listener(perception, listener);
    if (*result == WITS_OK) {
        *result = witsi_require_sense(perception, sense);
    }
    if (*result != WITS_OK) {
        return NULL;
    }
    const witsi_listener_sense* entry = witsi_listener_sense_find(witsi_listener_of(perception, listener), sense);
    if (!entry) {
        *result = witsi_fail(&world->base, WITS_ERROR_NOT_FOUND, "%s has not been given the sense %s",
                             witsi_entity_label(perception->entities, listener).text, wits_sense_name(world, sense));
    }
    return entry;
}

wits_result wits_get_sense(wits_world* world, wits_entity listener, int32_t sense, wits_sense_desc* desc, uint32_t size,
                           const void** options)
{
    wits_result result;
    const witsi_listener_sense* entry = find_configured_sense(world, listener, sense, &result);
    if (entry && desc) {
        witsi_desc_write(desc, size, &witsi_latest_config(entry)->desc, sizeof *desc);
    }
    if (entry && options) {
        *options = witsi_latest_config(entry)->options;
    }
    return result;
}

wits_result wits_set_sense_enabled(wits_world* world, wits_entity listener, int32_t sense, bool enabled)
{
    wits_result result;
    if (find_configured_sense(world, listener, sense, &result)) {
        witsi_listener_switch(world->state.perception, witsi_entity_index(listener), sense, enabled);
    }
    return result;
}

uint32_t wits_enabled_senses(const wits_world* world, wits_entity listener)
{
    const witsi_listener* found = witsi_listener_of(world->state.perception, listener);
    return found ? found->next_enabled : 0;
}

wits_result wits_sense_settings_get(wits_world* world, int32_t sense, wits_sense_settings* settings, uint32_t size)
{
    WITSI_TRY(witsi_require_sense(world->state.perception, sense));
    witsi_desc_write(settings, size, &world->state.perception->senses[sense].settings, sizeof *settings);
    return WITS_OK;
}

wits_result wits_sense_settings_set(wits_world* world, int32_t sense, const wits_sense_settings* settings)
{
    WITSI_TRY(witsi_require_sense(world->state.perception, sense));
    wits_sense_settings accepted = world->state.perception->senses[sense].settings;
    WITSI_TRY(witsi_desc_read(&world->base, "sense_settings", settings, &accepted, sizeof accepted));
    WITSI_TRY(witsi_options_check(&world->base, &witsi_sense_settings_table, &accepted));
    witsi_sense_set_settings(world->state.perception, sense, &accepted);
    return WITS_OK;
}

// Registrations wait for the next phase, so that the sources stay the same throughout a sense's update.
static wits_result queue_registration(wits_world* world, witsi_registration registration)
{
    witsi_perception* perception = world->state.perception;
    WITSI_TRY(witsi_require_alive(perception->entities, registration.entity));
    WITSI_TRY(witsi_require_sense(perception, registration.sense));
    witsi_registration* queued = WITSI_PUSH(&world->base.memory, perception->registrations);
    if (!queued) {
        return witsi_no_memory(&world->base);
    }
    *queued = registration;
    return WITS_OK;
}

wits_result wits_register_source(wits_world* world, wits_entity entity, int32_t sense)
{
    return queue_registration(world, (witsi_registration){entity, sense, true});
}

wits_result wits_unregister_source(wits_world* world, wits_entity entity, int32_t sense)
{
    return queue_registration(world, (witsi_registration){entity, sense, false});
}

bool wits_is_source(const wits_world* world, wits_entity entity, int32_t sense)
{
    return witsi_body_of(world->state.entities, entity) && witsi_sense_type(&world->base, sense) &&
           witsi_source_state_at(world->state.perception, witsi_entity_index(entity))->sources & WITS_SENSE_BIT(sense);
}

wits_result wits_register_sense(wits_world* world, const wits_type_desc* type, const wits_sense_callbacks* callbacks,
                                const wits_sense_desc* defaults, int32_t* sense)
{
    WITSI_TRY(witsi_require_unfaulted(&world->base));
    WITSI_TRY(witsi_sense_register(&world->base, type, callbacks, defaults));
    if (sense) {
        *sense = wits_sense_find(world, type->name);
    }
    return WITS_OK;
}

wits_result wits_report_event(wits_world* world, int32_t sense, const void* data, size_t size)
{
    WITSI_TRY(witsi_require_sense(world->state.perception, sense));
    if (sense < WITS_BUILT_IN_SENSES) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "report_event is for custom senses, and %s is built in",
                          wits_sense_name(world, sense));
    }
    if (size > 0 && !data) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "report_event: the data has a size but is null");
    }
    return witsi_sense_add_event(world->state.perception, sense, data, size);
}

wits_result wits_sense_resize_memory(wits_sense_call* call, uint32_t size)
{
    witsi_perception* perception = call->world->state.perception;
    witsi_sense* sense = &perception->senses[call->sense];
    const wits_type_desc* desc = &sense->type->desc;
    if (size < desc->memory_size || desc->save) {
        return witsi_fail(perception->base, WITS_ERROR_INVALID, "%s: its memory %s", desc->name,
                          desc->save ? "has a save callback, and so keeps its size" : "cannot go below memory_size");
    }
    if (!witsi_sense_resize(perception, sense, size)) {
        return witsi_no_memory(perception->base);
    }
    call->memory = sense->memory;
    call->memory_size = size;
    return WITS_OK;
}
