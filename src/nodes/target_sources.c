// The stock target sources, which list the entities that a utility behavior is scored against.
#include "nodes/nodes.h"
#include "slots/slots.h"
#include "wits/perception.h"
#include "wits/utility.h"

#include <string.h>

// Each source uses some of these.
typedef struct source_options {
    wits_name key, slot;
    int32_t sense;
    uint32_t attitude;
    float radius;
    wits_bool live;
} source_options;

static const wits_option memory_source_options[] = {
    {WITS_OPTION(source_options, sense, SENSE), .initial = WITS_SENSE_ANY, .help = "Any sense if left out."},
    {WITS_OPTION(source_options, attitude, FLAGS), .choices = WITS_ATTITUDE_CHOICES, .initial = WITS_ANY_ATTITUDE,
     .help = "Only targets that the agent regards so."},
};
static const wits_option key_source_options[] = {
    {WITS_OPTION(source_options, key, KEY), .flags = WITS_OPTION_REQUIRED, .accepts = WITS_TYPE_BIT(WITS_TYPE_ENTITY),
     .help = "The key that holds the target."},
};
static const wits_option nearby_source_options[] = {
    {WITS_OPTION(source_options, radius, FLOAT), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 30, .unit = "m",
     .help = "How far from the agent they may be. It is required without `slot`."},
    {WITS_OPTION(source_options, live, BOOL), .help = "Use true positions, even with `use_known_positions`."},
    {WITS_OPTION(source_options, slot, NAME), .help = "Only those with such a slot free, or held by the agent."},
};

// Lists target records into the caller's buffer, and then narrows each to its entity in place. A record is larger than
// an entity, so when the buffer is too small this asks for room for the records.
static uint32_t list_remembered(const wits_call* call, bool include_known, wits_entity* targets, uint32_t capacity)
{
    const source_options* options = call->options;
    const uint32_t record_span = (sizeof(wits_target) + sizeof *targets - 1) / sizeof *targets;
    wits_target* records = (void*)targets;
    uint32_t count = wits_list_targets(call->world, call->agent, options->sense, options->attitude, include_known,
                                       records, capacity / record_span);
    if (count > capacity / record_span) {
        return count * record_span;
    }
    for (uint32_t i = 0; i < count; i++) {
        memmove(&targets[i], &records[i].entity, sizeof *targets);
    }
    return count;
}

static uint32_t list_perceived_targets(const wits_call* call, wits_entity* targets, uint32_t capacity)
{
    return list_remembered(call, false, targets, capacity);
}

static uint32_t list_known_targets(const wits_call* call, wits_entity* targets, uint32_t capacity)
{
    return list_remembered(call, true, targets, capacity);
}

static uint32_t list_key_target(const wits_call* call, wits_entity* targets, uint32_t capacity)
{
    const source_options* options = call->options;
    if (capacity > 0) {
        targets[0] = wits_key_entity(call->world, call->agent, options->key);
    }
    return 1;
}

// The slots that the agent holds or queues for count too, or taking one would end the behavior that wanted it.
static uint32_t list_slot_owners(const wits_call* call, wits_entity* targets, uint32_t capacity)
{
    const source_options* options = call->options;
    witsi_slots* slots = call->world->state.slots;
    const witsi_slot_record* own = witsi_slot_record_of(slots, call->agent);
    wits_vec3 position = witsi_body_at(slots->entities, witsi_entity_index(call->agent))->position;
    witsi_slots_search(slots,
                       &(witsi_slot_search){
                           .name = options->slot, .point = position, .radius = options->radius, .except = call->agent});
    uint32_t count = slots->found.count;
    for (uint32_t i = 0; i < count && i < capacity; i++) {
        targets[i] = witsi_slot_found(slots, i, &(uint32_t){0})->body->id;
    }
    for (uint32_t i = 0; own && i < own->reservations.count; i++) {
        const witsi_reservation* reservation = own->reservations.items[i];
        if (reservation->name == options->slot && reservation->slot != WITS_NO_SLOT && count++ < capacity) {
            targets[count - 1] = reservation->owner;
        }
    }
    return count;
}

static void check_nearby_source(wits_reader* reader, const wits_item* item, void* options)
{
    if (!wits_item_given(item, "radius") && !wits_item_given(item, "slot")) {
        wits_reader_error(reader, item->place, "nearby needs \"radius\" or \"slot\"");
    }
    witsi_read_slot_name(reader, ((const source_options*)options)->slot, item->place);
}

static uint32_t list_nearby_targets(const wits_call* call, wits_entity* targets, uint32_t capacity)
{
    const source_options* options = call->options;
    return options->slot ? list_slot_owners(call, targets, capacity)
                         : wits_call_nearby(call, options->radius, options->live, targets, capacity);
}

#define SOURCE_OPTIONS(table) WITS_OPTIONS(source_options, table)

static const struct {
    wits_type_desc type;
    uint32_t (*list)(const wits_call* call, wits_entity* targets, uint32_t capacity);
} stock_sources[] = {
    {{.name = "perceived", .help = "The entities that the agent senses now.", SOURCE_OPTIONS(memory_source_options)},
     list_perceived_targets},
    {{.name = "known", .help = "Those that it senses or remembers.", SOURCE_OPTIONS(memory_source_options)},
     list_known_targets},
    {{.name = "key", .help = "The entity in a key.", SOURCE_OPTIONS(key_source_options)}, list_key_target},
    {{.name = "nearby",
      .help = "The other entities within a radius, sensed or not.",
      SOURCE_OPTIONS(nearby_source_options),
      .check = check_nearby_source},
     list_nearby_targets},
};

wits_result witsi_install_target_sources(wits_world* world)
{
    wits_result result = WITS_OK;
    for (uint32_t i = 0; i < WITS_COUNT(stock_sources) && result == WITS_OK; i++) {
        wits_type_desc type = stock_sources[i].type;
        type.struct_size = sizeof type;
        wits_targets_callbacks callbacks = {sizeof callbacks, .skippable = true, .list = stock_sources[i].list};
        result = wits_register_targets(world, &type, &callbacks);
    }
    return result;
}
