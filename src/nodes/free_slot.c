// The query test `free_slot`, with which attackers spread over their victims.
#include "nodes/nodes.h"
#include "slots/slots.h"
#include "wits/query_types.h"

typedef struct free_slot_options {
    wits_name slot;
} free_slot_options;

static const wits_option free_slot_table[] = {
    {WITS_OPTION(free_slot_options, slot, NAME), .flags = WITS_OPTION_REQUIRED, .help = "The name of the slot."},
};

static void check_free_slot(wits_reader* reader, const wits_item* item, void* options)
{
    witsi_read_slot_name(reader, ((const free_slot_options*)options)->slot, item->place);
}

static void measure_free_slot(const wits_query_call* call, const wits_spot* items, const wits_spot* contexts,
                              uint32_t count, float* values)
{
    (void)contexts;
    wits_name name = ((const free_slot_options*)call->options)->slot;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = witsi_slot_available(call->world->state.slots, call->querier, items[i].entity, name);
        values[i] = (float)(slot != WITS_NO_SLOT);
    }
}

wits_result witsi_install_free_slot(wits_world* world)
{
    static const wits_type_desc type = {.struct_size = sizeof type,
                                        .name = "free_slot",
                                        .help = "Whether an entity has such a slot free, or held by the querier.",
                                        WITS_OPTIONS(free_slot_options, free_slot_table),
                                        .check = check_free_slot};
    static const wits_test_callbacks callbacks = {
        .struct_size = sizeof callbacks, .is_boolean = true, .ignores_context = true, .measure = measure_free_slot};
    return wits_register_test(world, &type, &callbacks);
}
