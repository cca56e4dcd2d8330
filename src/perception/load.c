// Reads perception's share of a file, and gives it to the world and to agents.
#include "perception/load.h"

#include "perception/senses.h"
#include "perception/tables.h"
#include "perception/trackers.h"

typedef struct perception_file {
    witsi_attitude_options* attitudes;
    uint32_t attitude_count;
    struct {
        wits_sense_settings values;
        uint64_t given;
    } senses[WITS_MAX_SENSES];
} perception_file;

// Null, with a problem noted, unless the map entry's key names a sense.
static const witsi_type* read_sense_key(wits_reader* reader, const wits_element* entry)
{
    const witsi_type* type = witsi_read_type(reader, entry->key, entry->key_place, WITS_SORT_SENSE);
    if (type && type->index >= WITS_MAX_SENSES) {
        witsi_read_error(reader, entry->key_place, "%s: a world holds at most %d senses", entry->key, WITS_MAX_SENSES);
        return NULL;
    }
    return type;
}

const void* witsi_perception_read_file(wits_reader* reader, const wits_element* root)
{
    const wits_element* attitudes = wits_element_find(root, "attitudes");
    const wits_element* senses = wits_element_find(wits_element_find(root, "world"), "senses");
    perception_file* file = attitudes || senses ? wits_reader_allocate(reader, sizeof *file) : NULL;
    if (!file) {
        return NULL;
    }
    if (attitudes && witsi_read_expect(reader, attitudes, WITS_ELEMENT_LIST, "attitudes")) {
        file->attitudes = wits_reader_allocate(reader, attitudes->count * sizeof *file->attitudes);
        for (const wits_element* entry = attitudes->first; entry && file->attitudes; entry = entry->next) {
            witsi_read_table(reader, entry, &witsi_attitude_table, &file->attitudes[file->attitude_count++], NULL);
        }
        // Adopting cannot fail, so the room is taken now.
        witsi_attitudes* held = &reader->base->world->state.perception->attitudes;
        held->reserved_rules += 2 * file->attitude_count;
        if (!WITSI_RESERVE(&reader->base->memory, held->rules, (size_t)held->rules.count + held->reserved_rules)) {
            wits_reader_error(reader, attitudes->place, "out of memory");
        }
    }
    if (senses && witsi_read_expect(reader, senses, WITS_ELEMENT_MAP, "senses")) {
        for (const wits_element* entry = senses->first; entry; entry = entry->next) {
            const witsi_type* type = read_sense_key(reader, entry);
            if (type) {
                witsi_read_table(reader, entry, &witsi_sense_settings_table, &file->senses[type->index].values,
                                 &file->senses[type->index].given);
            }
        }
    }
    return file;
}

void witsi_perception_adopt(wits_world* world, const void* file)
{
    const perception_file* read = file;
    witsi_perception* perception = world->state.perception;
    if (!read) {
        return;
    }
    for (uint32_t i = 0; i < read->attitude_count; i++) {
        const witsi_attitude_options* rule = &read->attitudes[i];
        witsi_attitude_set(perception, rule->from, rule->to, rule->attitude);
        if (rule->mutual) {
            witsi_attitude_set(perception, rule->to, rule->from, rule->attitude);
        }
    }
    perception->attitudes.reserved_rules = 0;
    witsi_senses_sync(perception);
    for (uint32_t id = 0; id < perception->sense_count; id++) {
        wits_sense_settings settings = perception->senses[id].settings;
        witsi_options_copy(&witsi_sense_settings_table, read->senses[id].given, &read->senses[id].values, &settings);
        witsi_sense_set_settings(perception, (int32_t)id, &settings);
    }
}

// What an agent's definition says of perception, compiled once and given to each agent spawned from it.
typedef struct perception_config {
    witsi_listener_options listener;
    witsi_sight_points sight_points;
    const wits_item** senses;
    wits_tracker_desc* trackers;
    uint32_t sense_count, tracker_count;
    uint32_t sense_mask;
} perception_config;

static void add_agent_sense(wits_reader* reader, perception_config* config, const wits_item* item)
{
    if (!item) {
        return;
    }
    if (item->type->index >= WITS_MAX_SENSES) {
        witsi_read_error(reader, item->place, "a world holds at most %d senses", WITS_MAX_SENSES);
    } else if (item->binding_count > 0 && item->type->index != WITS_SENSE_SIGHT) {
        witsi_read_error(reader, item->place, "the options of %s cannot be bound to keys", item->type->desc.name);
    } else {
        config->senses[config->sense_count++] = item;
        config->sense_mask |= WITS_SENSE_BIT(item->type->index);
    }
}

// A map from each sense to its options, or a list of items such as [sight, hearing].
static void read_agent_senses(wits_reader* reader, const wits_element* senses, perception_config* config)
{
    bool is_list = senses && senses->kind == WITS_ELEMENT_LIST;
    if (!senses || (!is_list && !witsi_read_expect(reader, senses, WITS_ELEMENT_MAP, "senses"))) {
        return;
    }
    config->senses = wits_reader_allocate(reader, senses->count * sizeof(const wits_item*));
    for (const wits_element* entry = senses->first; entry && config->senses; entry = entry->next) {
        const witsi_type* type = is_list ? NULL : read_sense_key(reader, entry);
        if (is_list || type) {
            add_agent_sense(reader, config,
                            is_list ? witsi_read_item(reader, entry, WITS_SORT_SENSE)
                                    : witsi_read_item_of(reader, type, entry, entry->key_place));
        }
    }
}

// Reports a tracker that could never write anything.
static void check_tracker(wits_reader* reader, const witsi_agent_source* source, const perception_config* config,
                          const wits_tracker_desc* tracker, wits_place place)
{
    const witsi_type* sense = witsi_sense_type(reader->base, tracker->sense);
    if (!(tracker->key | tracker->last_key | tracker->lost_key | tracker->position_key | tracker->awareness_key |
          tracker->alert_key)) {
        witsi_read_warning(reader, place, "this tracker names no key, so it does nothing");
    } else if (!source->schema && !source->has_brain) {
        witsi_read_error(reader, place, "a tracker writes keys, so its agent needs a tree, an archetype or a schema");
    }
    if (sense && !(config->sense_mask & WITS_SENSE_BIT(tracker->sense))) {
        witsi_read_warning(reader, place, "this tracker follows %s, which is not among the agent's senses",
                           sense->desc.name);
    } else if (config->sense_mask == 0) {
        witsi_read_warning(reader, place, "this tracker has nothing to follow, since the agent has no senses");
    }
}

static void read_agent_trackers(wits_reader* reader, const witsi_agent_source* source, perception_config* config,
                                bool senses_are_valid)
{
    if (!witsi_read_expect(reader, source->trackers, WITS_ELEMENT_LIST, "trackers")) {
        return;
    }
    config->trackers = wits_reader_allocate(reader, source->trackers->count * sizeof *config->trackers);
    for (const wits_element* entry = source->trackers->first; entry && config->trackers; entry = entry->next) {
        wits_tracker_desc* tracker = &config->trackers[config->tracker_count++];
        tracker->struct_size = sizeof *tracker;
        if (witsi_read_table(reader, entry, &witsi_tracker_table, tracker, NULL) && senses_are_valid) {
            check_tracker(reader, source, config, tracker, entry->place);
        }
    }
}

static void read_sight_points(wits_reader* reader, const wits_element* points, witsi_sight_points* sight_points)
{
    if (!witsi_read_expect(reader, points, WITS_ELEMENT_LIST, "sight_points")) {
        return;
    }
    if (points->count > WITS_MAX_SIGHT_POINTS) {
        witsi_read_error(reader, points->place, "a source has at most %d sight points, not %u", WITS_MAX_SIGHT_POINTS,
                         points->count);
        return;
    }
    for (const wits_element* point = points->first; point; point = point->next) {
        witsi_read_vector(reader, point, "a sight point", &sight_points->points[sight_points->point_count++]);
    }
}

const void* witsi_perception_read_agent(wits_reader* reader, const witsi_agent_source* source)
{
    perception_config* config = wits_reader_allocate(reader, sizeof *config);
    if (!config) {
        return NULL;
    }
    config->listener = *(const witsi_listener_options*)source->listener.values;
    uint32_t errors = wits_document_error_count(reader->document);
    read_agent_senses(reader, source->senses, config);
    read_agent_trackers(reader, source, config, errors == wits_document_error_count(reader->document));
    read_sight_points(reader, config->listener.sight_points, &config->sight_points);
    return config;
}

// An option that the definition leaves out takes the sense's own default, which may differ from the table's.
static wits_result configure_senses(witsi_perception* perception, uint32_t entity_index,
                                    const perception_config* config)
{
    for (uint32_t i = 0; i < config->sense_count; i++) {
        const wits_item* item = config->senses[i];
        wits_sense_desc desc = witsi_sense_class_of(item->type).defaults;
        witsi_options_copy(&witsi_sense_table, item->shared_given, item->shared, &desc);
        WITSI_TRY(witsi_listener_configure(perception, entity_index, item->type, &desc, item->options));
    }
    // After a reload, the senses that the definition no longer has.
    witsi_source_state* source_state = witsi_source_state_at(perception, entity_index);
    for (uint32_t gone = source_state->defined_senses & ~config->sense_mask &
                         witsi_listener_at(perception, entity_index)->next_enabled;
         gone != 0; gone &= gone - 1) {
        witsi_listener_switch(perception, entity_index, (int32_t)witsi_lowest_bit(gone), false);
    }
    source_state->defined_senses = config->sense_mask;
    return WITS_OK;
}

wits_result witsi_perception_configure(wits_world* world, wits_entity agent, const void* config)
{
    const perception_config* read = config;
    witsi_perception* perception = world->state.perception;
    uint32_t entity_index = witsi_entity_index(agent);
    if (read->sense_count + read->tracker_count > 0) {
        WITSI_TRY(witsi_listener_ensure(perception, entity_index, &read->listener.desc));
    }
    WITSI_TRY(configure_senses(perception, entity_index, read));
    WITSI_TRY(witsi_trackers_set(perception, entity_index, 0, read->trackers, read->tracker_count));
    if (read->listener.source_of != 0) {
        witsi_senses_sync(perception);
        witsi_source_state_at(perception, entity_index)->registered |=
            read->listener.source_of & UINT32_MAX >> (WITS_MAX_SENSES - perception->sense_count);
        witsi_entity_set_put(perception->entities, perception->dirty_sources, entity_index, true);
    }
    witsi_sight_points sight_points = read->sight_points;
    sight_points.callback = witsi_sight_points_of(perception, entity_index).callback;
    return witsi_sight_points_set(perception, entity_index, &sight_points);
}
