// Reads perception's share of a file, and gives it to the world and to agents.
#include "perception/load.h"

#include "perception/senses.h"
#include "perception/tables.h"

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

// A rule's key holds its two teams as they are, so that a rule which has been deleted can still be told.
#define ATTITUDE_KEYS (256u * 256u)

static uint64_t key_of_attitude(int32_t from, int32_t to)
{
    return (uint64_t)(from + 1) * 256 + (uint64_t)(to + 1);
}

static wits_name scope_of_sense_settings(const witsi_type* sense)
{
    return witsi_authored_key(wits_name_of("senses"), sense->name);
}

static void read_attitudes(wits_reader* reader, const wits_element* list)
{
    witsi_memory* memory = &reader->base->memory;
    for (const wits_element* entry = list->first; entry; entry = entry->next) {
        witsi_attitude_options rule;
        if (witsi_read_table(reader, entry, &witsi_attitude_table, &rule, NULL)) {
            witsi_authored_put(memory, reader->authored, key_of_attitude(rule.from, rule.to), rule.attitude);
            if (rule.mutual) {
                witsi_authored_put(memory, reader->authored, key_of_attitude(rule.to, rule.from), rule.attitude);
            }
        }
    }
    // Adopting cannot fail, so the room is taken now.
    witsi_attitudes* held = &reader->base->world->state.perception->attitudes;
    if (!WITSI_RESERVE(memory, held->rules, (size_t)held->rules.count + reader->authored->count)) {
        wits_reader_error(reader, list->place, "out of memory");
    }
}

void witsi_perception_read_file(wits_reader* reader, const wits_element* root)
{
    const wits_element* attitudes = wits_element_find(root, "attitudes");
    const wits_element* senses = wits_element_find(wits_element_find(root, "world"), "senses");
    if (attitudes && witsi_read_expect(reader, attitudes, WITS_ELEMENT_LIST, "attitudes")) {
        read_attitudes(reader, attitudes);
    }
    if (senses && witsi_read_expect(reader, senses, WITS_ELEMENT_MAP, "senses")) {
        for (const wits_element* entry = senses->first; entry; entry = entry->next) {
            const witsi_type* type = read_sense_key(reader, entry);
            wits_sense_settings settings;
            uint64_t given;
            if (type && witsi_read_table(reader, entry, &witsi_sense_settings_table, &settings, &given)) {
                witsi_authored_put_options(&reader->base->memory, reader->authored, scope_of_sense_settings(type),
                                           &witsi_sense_settings_table, &settings, given);
            }
        }
    }
}

// Applies the edit to each attitude that `listed` has.
static void adopt_attitudes(witsi_perception* perception, const witsi_edit* edit, const witsi_authored* listed)
{
    for (uint32_t i = 0; i < listed->count; i++) {
        uint64_t key = listed->items[i].key;
        if (key < ATTITUDE_KEYS && witsi_edit_changes(edit, key)) {
            const uint64_t* attitude = witsi_authored_find(edit->after, key);
            witsi_attitude_set(perception, (int32_t)(key / 256) - 1, (int32_t)(key % 256) - 1,
                               attitude ? (uint32_t)*attitude : WITSI_NO_ATTITUDE);
        }
    }
}

void witsi_perception_adopt(wits_world* world, const witsi_edit* edit)
{
    witsi_perception* perception = world->state.perception;
    adopt_attitudes(perception, edit, edit->before);
    adopt_attitudes(perception, edit, edit->after);
    witsi_senses_sync(perception);
    for (uint32_t id = 0; id < perception->sense_count; id++) {
        const witsi_type* type = perception->senses[id].type;
        wits_sense_settings settings = perception->senses[id].settings, defaults = witsi_sense_default_settings(type);
        witsi_edit_apply_numbers(edit, scope_of_sense_settings(type), &witsi_sense_settings_table, &defaults,
                                 &settings);
        witsi_sense_set_settings(perception, (int32_t)id, &settings);
    }
}

static void add_agent_sense(wits_reader* reader, witsi_perception_config* config, const wits_item* item)
{
    if (!item) {
        return;
    }
    if (item->type->index >= WITS_MAX_SENSES) {
        witsi_read_error(reader, item->place, "a world holds at most %d senses", WITS_MAX_SENSES);
    } else {
        config->senses[config->sense_count++] = item;
        config->sense_mask |= WITS_SENSE_BIT(item->type->index);
    }
}

// A map from each sense to its options, or a list of items such as [sight, hearing].
static void read_agent_senses(wits_reader* reader, const wits_element* senses, witsi_perception_config* config)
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
static void check_tracker(wits_reader* reader, const witsi_agent_source* source, const witsi_perception_config* config,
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

static void read_agent_trackers(wits_reader* reader, const witsi_agent_source* source, witsi_perception_config* config,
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
    witsi_perception_config* config = wits_reader_allocate(reader, sizeof *config);
    if (!config) {
        return NULL;
    }
    config->listener = *(const witsi_listener_options*)source->listener.values;
    uint32_t errors = wits_document_error_count(reader->document);
    read_agent_senses(reader, source->senses, config);
    read_agent_trackers(reader, source, config, errors == wits_document_error_count(reader->document));
    read_sight_points(reader, config->listener.sight_points, &config->sight_points);
    witsi_perception_note_authored(reader, config);
    for (uint32_t i = 0; i < config->sense_count; i++) {
        witsi_follower_add(reader, source, config->senses[i], config->senses[i]->type->name, witsi_sense_follow);
    }
    return config;
}
