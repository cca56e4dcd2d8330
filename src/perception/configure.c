// Giving an entity the perception of its definition: all of it at a spawn, and later only what an edit has changed.
#include "base/hash.h"
#include "perception/load.h"
#include "perception/senses.h"
#include "perception/trackers.h"

static uint64_t key_of_agent(const char* option)
{
    return witsi_authored_key(wits_name_of("agent"), wits_name_of(option));
}

// A tracker has no name, so it is known by all of its options together.
static uint64_t key_of_tracker(const wits_tracker_desc* tracker)
{
    return witsi_authored_key(wits_name_of("trackers"), witsi_options_hash(&witsi_tracker_table, tracker));
}

static uint64_t key_of_source(const witsi_type* sense)
{
    return witsi_authored_key(wits_name_of("source_of"), sense->name);
}

static wits_sense_desc shared_options_of(const wits_item* sense)
{
    wits_sense_desc desc = witsi_sense_class_of(sense->type).defaults;
    witsi_options_copy(&witsi_sense_table, sense->shared_given, sense->shared, &desc);
    return desc;
}

static void put_non_defaults(wits_reader* reader, wits_name scope, const wits_type_desc* table, const void* values)
{
    witsi_authored_put_options(&reader->base->memory, reader->authored, scope, table, values,
                               witsi_options_not_default(table, values));
}

void witsi_perception_note_authored(wits_reader* reader, const witsi_perception_config* config)
{
    witsi_memory* memory = &reader->base->memory;
    put_non_defaults(reader, wits_name_of("listener"), &witsi_listener_table, &config->listener.desc);
    for (uint32_t i = 0; i < config->sense_count; i++) {
        const wits_item* sense = config->senses[i];
        wits_sense_desc shared = shared_options_of(sense);
        put_non_defaults(reader, sense->type->name, &witsi_sense_table, &shared);
        put_non_defaults(reader, sense->type->name, &sense->type->desc, sense->options);
    }
    uint64_t order = 0;
    for (uint32_t i = 0; i < config->tracker_count; i++) {
        uint64_t key = key_of_tracker(&config->trackers[i]);
        witsi_authored_put(memory, reader->authored, key, 0);
        order = witsi_mix(order, key);
        witsi_authored_put(memory, reader->authored, key_of_agent("trackers"), order);
    }
    const witsi_type* sense;
    for (int32_t id = 0; (sense = witsi_sense_type(reader->base, id)) != NULL; id++) {
        if (config->listener.source_of & WITS_SENSE_BIT(id)) {
            witsi_authored_put(memory, reader->authored, key_of_source(sense), 0);
        }
    }
    if (config->listener.sight_points) {
        witsi_authored_put(memory, reader->authored, key_of_agent("sight_points"),
                           witsi_element_hash(config->listener.sight_points));
    }
}

// One entity being configured. `edit` is null at a spawn.
typedef struct configuring {
    witsi_perception* perception;
    const witsi_perception_config* config;
    const witsi_edit* edit;
    wits_entity agent;
    uint32_t entity_index;
} configuring;

static void note_changed_option(const configuring* c, const char* name)
{
    if (c->edit) {
        witsi_base* base = c->perception->base;
        witsi_note_change(base, WITS_CHANGE_OPTION_CHANGED, c->agent, witsi_intern(base, name));
    }
}

static wits_result configure_listener(const configuring* c)
{
    const witsi_listener* listener = witsi_listener_at(c->perception, c->entity_index);
    wits_listener_desc desc = c->config->listener.desc;
    if (!c->edit) {
        bool listens = c->config->sense_count + c->config->tracker_count > 0;
        return listens ? witsi_listener_ensure(c->perception, c->entity_index, &desc) : WITS_OK;
    }
    uint64_t changed = witsi_edit_changed_options(c->edit, wits_name_of("listener"), &witsi_listener_table);
    if (listener->id == 0 || changed == 0) {
        return WITS_OK;
    }
    witsi_options_copy(&witsi_listener_table, ~changed, &listener->desc, &desc);
    witsi_note_changed_options(c->perception->base, c->agent, &witsi_listener_table, changed);
    return witsi_listener_ensure(c->perception, c->entity_index, &desc);
}

// A listener that an edit brings about has the definition's options, as one from a spawn does.
static wits_result require_defined_listener(const configuring* c)
{
    bool exists = witsi_listener_at(c->perception, c->entity_index)->id != 0;
    return exists ? WITS_OK : witsi_listener_ensure(c->perception, c->entity_index, &c->config->listener.desc);
}

// Gives a sense that the listener has other options, and leaves it on or off as it is.
static wits_result replace_sense_options(witsi_perception* perception, uint32_t entity_index, const witsi_type* type,
                                         const witsi_sense_config* running, const wits_sense_desc* shared,
                                         void* options)
{
    // Sight's two radii may come from different places: the game, the file or a key. The one that it starts at wins.
    if (type->index == WITS_SENSE_SIGHT) {
        wits_sight_desc* sight = options;
        if (sight->lose_sight_radius != -1 && sight->lose_sight_radius < sight->sight_radius) {
            sight->lose_sight_radius = sight->sight_radius;
        }
        sight->notice_time_near = sight->notice_time_near < 0 ? -1 : sight->notice_time_near;
    }
    bool was_enabled = (witsi_listener_at(perception, entity_index)->next_enabled & WITS_SENSE_BIT(type->index)) != 0;
    bool is_switched = shared->starts_enabled != running->desc.starts_enabled;
    WITSI_TRY(witsi_listener_configure(perception, entity_index, type, shared, options));
    if (!is_switched) {
        witsi_listener_switch(perception, entity_index, (int32_t)type->index, was_enabled);
    }
    return WITS_OK;
}

wits_result witsi_sense_follow(wits_world* world, uint32_t entity_index, const wits_item* item, wits_name reason)
{
    witsi_perception* perception = world->state.perception;
    const witsi_type* type = item->type;
    const witsi_listener_sense* entry =
        witsi_listener_sense_find(witsi_listener_at(perception, entity_index), (int32_t)type->index);
    const witsi_sense_config* running = entry ? witsi_latest_config(entry) : NULL;
    if (!running || running->type->options_layout != type->options_layout) {
        return WITS_OK;
    }
    wits_sense_desc shared = running->desc;
    _Alignas(8) uint8_t options[WITS_MAX_OPTIONS_SIZE];
    memcpy(options, running->options, type->desc.options_size);
    bool changed = witsi_bindings_follow(world, entity_index, item, reason, true, &shared);
    changed |= witsi_bindings_follow(world, entity_index, item, reason, false, options);
    if (changed && type->index == WITS_SENSE_SIGHT) {
        // A greater sight_radius may have raised the other radius, which goes back when that shrinks.
        wits_sight_desc* sight = (wits_sight_desc*)(void*)options;
        const wits_sight_desc *before = running->options, *defined = item->options;
        if (sight->sight_radius != before->sight_radius && before->lose_sight_radius == before->sight_radius) {
            sight->lose_sight_radius = defined->lose_sight_radius;
            witsi_bindings_follow(world, entity_index, item, WITSI_FOLLOW_ALL, false, options);
        }
    }
    return changed ? replace_sense_options(perception, entity_index, type, running, &shared, options) : WITS_OK;
}

static wits_result edit_sense(const configuring* c, const wits_item* item)
{
    const witsi_type* type = item->type;
    const witsi_listener* listener = witsi_listener_at(c->perception, c->entity_index);
    const witsi_listener_sense* entry = witsi_listener_sense_find(listener, (int32_t)type->index);
    uint64_t changed_shared = witsi_edit_changed_options(c->edit, type->name, &witsi_sense_table);
    uint64_t changed_own = witsi_edit_changed_options(c->edit, type->name, &type->desc);
    if (!entry || (changed_shared | changed_own) == 0) {
        return WITS_OK;
    }
    const witsi_sense_config* running = witsi_latest_config(entry);
    wits_sense_desc shared = shared_options_of(item);
    witsi_options_copy(&witsi_sense_table, ~changed_shared, &running->desc, &shared);
    _Alignas(8) uint8_t options[WITS_MAX_OPTIONS_SIZE];
    memcpy(options, type->desc.option_count > 0 ? item->options : running->options, type->desc.options_size);
    witsi_options_copy(&type->desc, ~changed_own, running->options, options);

    WITSI_TRY(replace_sense_options(c->perception, c->entity_index, type, running, &shared, options));
    witsi_note_changed_options(c->perception->base, c->agent, &witsi_sense_table, changed_shared);
    witsi_note_changed_options(c->perception->base, c->agent, &type->desc, changed_own);
    return WITS_OK;
}

static wits_result configure_senses(const configuring* c)
{
    witsi_source_state* source = witsi_source_state_at(c->perception, c->entity_index);
    for (uint32_t i = 0; i < c->config->sense_count; i++) {
        const wits_item* item = c->config->senses[i];
        if (c->edit && (source->defined_senses & WITS_SENSE_BIT(item->type->index))) {
            WITSI_TRY(edit_sense(c, item));
            continue;
        }
        wits_sense_desc shared = shared_options_of(item);
        WITSI_TRY(require_defined_listener(c));
        WITSI_TRY(witsi_listener_configure(c->perception, c->entity_index, item->type, &shared, item->options));
        note_changed_option(c, item->type->desc.name);
    }
    uint32_t enabled = witsi_listener_at(c->perception, c->entity_index)->next_enabled;
    for (uint32_t gone = source->defined_senses & ~c->config->sense_mask & enabled; gone != 0; gone &= gone - 1) {
        int32_t sense = (int32_t)witsi_lowest_bit(gone);
        witsi_listener_switch(c->perception, c->entity_index, sense, false);
        note_changed_option(c, witsi_sense_type(c->perception->base, sense)->desc.name);
    }
    source->defined_senses = c->config->sense_mask;
    return WITS_OK;
}

static bool has_tracker(const witsi_tracker_list* trackers, uint64_t key)
{
    for (uint32_t i = 0; i < trackers->count; i++) {
        if (key_of_tracker(trackers->items[i].desc) == key) {
            return true;
        }
    }
    return false;
}

// The definition's trackers come first, less those that the game has cleared, and then the game's own.
static wits_result edit_trackers(const configuring* c)
{
    witsi_memory* memory = &c->perception->base->memory;
    const witsi_tracker_list* running = witsi_trackers_at(c->perception, c->entity_index);
    WITSI_ARRAY(wits_tracker_desc) wanted = {0};
    if (!WITSI_RESERVE(memory, wanted, c->config->tracker_count + running->count)) {
        return witsi_no_memory(c->perception->base);
    }
    for (uint32_t i = 0; i < c->config->tracker_count; i++) {
        uint64_t key = key_of_tracker(&c->config->trackers[i]);
        if (!witsi_authored_find(c->edit->before, key) || has_tracker(running, key)) {
            wanted.items[wanted.count++] = c->config->trackers[i];
        }
    }
    for (uint32_t i = 0; i < running->count; i++) {
        uint64_t key = key_of_tracker(running->items[i].desc);
        if (!witsi_authored_find(c->edit->before, key) && !witsi_authored_find(c->edit->after, key)) {
            wanted.items[wanted.count++] = *running->items[i].desc;
        }
    }
    wits_result result = wanted.count > 0 ? require_defined_listener(c) : WITS_OK;
    if (result == WITS_OK) {
        result = witsi_trackers_set(c->perception, c->entity_index, 0, wanted.items, wanted.count);
    }
    WITSI_FREE(memory, wanted);
    note_changed_option(c, "trackers");
    return result;
}

static void configure_sources(const configuring* c)
{
    witsi_perception* perception = c->perception;
    witsi_source_state* source = witsi_source_state_at(perception, c->entity_index);
    uint32_t wanted = c->config->listener.source_of, changed = 0;
    if (!c->edit && wanted == 0) {
        return;
    }
    witsi_senses_sync(perception);
    for (uint32_t id = 0; id < perception->sense_count; id++) {
        if (c->edit ? witsi_edit_changes(c->edit, key_of_source(perception->senses[id].type)) : wanted >> id & 1) {
            changed |= WITS_SENSE_BIT(id);
        }
    }
    if (changed != 0) {
        source->registered = (source->registered & ~changed) | (wanted & changed);
        witsi_entity_set_put(perception->entities, perception->dirty_sources, c->entity_index, true);
        note_changed_option(c, "source_of");
    }
}

wits_result witsi_perception_configure(wits_world* world, wits_entity agent, const void* compiled,
                                       const witsi_edit* edit)
{
    const witsi_perception_config* config = compiled;
    const configuring c = {world->state.perception, config, edit, agent, witsi_entity_index(agent)};
    WITSI_TRY(configure_listener(&c));
    WITSI_TRY(configure_senses(&c));
    if (!edit) {
        WITSI_TRY(witsi_trackers_set(c.perception, c.entity_index, 0, config->trackers, config->tracker_count));
    } else if (witsi_edit_changes(edit, key_of_agent("trackers"))) {
        WITSI_TRY(edit_trackers(&c));
    }
    configure_sources(&c);
    if (edit && !witsi_edit_changes(edit, key_of_agent("sight_points"))) {
        return WITS_OK;
    }
    note_changed_option(&c, "sight_points");
    witsi_sight_points sight_points = config->sight_points;
    sight_points.callback = witsi_sight_points_of(c.perception, c.entity_index).callback;
    return witsi_sight_points_set(c.perception, c.entity_index, &sight_points);
}
