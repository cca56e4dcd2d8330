// The decorator `hold_slot`, which holds one of an entity's slots while its node runs.
#include "brain/calls.h"
#include "nodes/nodes.h"
#include "slots/slots.h"
#include "tree/tree.h"

typedef struct hold_options {
    wits_name slot, key;
} hold_options;

typedef struct hold_memory {
    wits_request reservation;
    wits_entity awaited; // Whose slots it last observed, and of which name.
    wits_name awaited_name;
    uint8_t is_active; // No bool, since a damaged save may hold any byte here.
} hold_memory;

static const wits_option hold_slot_options[] = {
    {WITS_OPTION(hold_options, slot, NAME), .flags = WITS_OPTION_REQUIRED, .help = "The name of the slot."},
    {WITS_OPTION(hold_options, key, KEY), .flags = WITS_OPTION_REQUIRED, .accepts = WITS_TYPE_BIT(WITS_TYPE_ENTITY),
     .help = "The entity that has the slot."},
};

static void check_hold_slot(wits_reader* reader, const wits_item* item, void* options)
{
    witsi_read_slot_name(reader, ((const hold_options*)options)->slot, item->place);
}

static wits_entity owner_in_key(const wits_call* call)
{
    return wits_key_entity(call->world, call->agent, ((const hold_options*)call->options)->key);
}

// Makes the reservation one on the entity that the key holds now, if that has a slot available.
static void take_held_slot(const wits_call* call)
{
    witsi_slots* slots = call->world->state.slots;
    hold_memory* memory = call->memory;
    witsi_reservation wanted = {
        .agent = call->agent, .owner = owner_in_key(call), .name = ((const hold_options*)call->options)->slot};
    witsi_reservation* held = witsi_reservation_find(slots, call->agent, memory->reservation);
    memory->is_active = true;
    wanted.slot = witsi_slot_available(slots, wanted.agent, wanted.owner, wanted.name);
    if (wanted.slot == WITS_NO_SLOT || (held && held->owner.id == wanted.owner.id && held->name == wanted.name)) {
        return;
    }
    const witsi_reservation* taken = witsi_slot_reserve(slots, wanted);
    if (taken && held) {
        witsi_reservation_end(slots, held, NULL);
    }
    memory->reservation = taken ? taken->id : memory->reservation;
}

static void release_held_slot(const wits_call* call, wits_status result)
{
    (void)result;
    hold_memory* memory = call->memory;
    wits_slot_release(call->world, call->agent, memory->reservation);
    memory->reservation = 0;
    memory->is_active = false;
}

// Unlike other conditions this one writes: it takes the agent's place among those who wait.
static bool is_slot_available(const wits_call* call)
{
    witsi_slots* slots = call->world->state.slots;
    hold_memory* memory = call->memory;
    wits_name name = ((const hold_options*)call->options)->slot;
    wits_entity owner = owner_in_key(call);
    bool available = witsi_slot_available(slots, call->agent, owner, name) != WITS_NO_SLOT;
    const witsi_decorator_options* shared = call->item->shared;
    if (!((const witsi_frame*)call->frame)->brain->busy) {
        return available;
    }
    if (memory->awaited.id != owner.id || memory->awaited_name != name) {
        witsi_slot_stop_observing(slots, call->agent, memory->awaited, memory->awaited_name);
        memory->awaited = owner;
        memory->awaited_name = name;
    }
    if (memory->is_active && !shared->invert) {
        take_held_slot(call);
    } else if (shared->invert ? shared->aborts != WITS_ABORTS_NONE : (shared->aborts & WITS_ABORTS_LOWER_PRIORITY)) {
        witsi_slot_observe(slots, call->agent, owner, name, available);
    }
    return available;
}

static void explain_hold_slot(const wits_call* call, char* text, uint32_t size)
{
    const witsi_slots* slots = call->world->state.slots;
    const hold_options* options = call->options;
    wits_entity owner = owner_in_key(call);
    if (owner.id == 0) {
        witsi_format(text, size, "%s is not set", witsi_text(slots->base, options->key));
    } else if (witsi_slot_available(slots, call->agent, owner, options->slot) != WITS_NO_SLOT) {
        witsi_format(text, size, "%s had a free %s slot", witsi_entity_label(slots->entities, owner).text,
                     witsi_text(slots->base, options->slot));
    } else {
        witsi_slots_describe(slots, owner, options->slot, text, size);
    }
}

wits_result witsi_install_hold_slot(wits_world* world)
{
    // A change to a slot wakes the brain, as one to a tag cooldown does, and both are looked at in each of its turns.
    static const witsi_stock_decorator hold_slot = {
        {.name = "hold_slot",
         .help = "True while an entity has such a slot free or held by this agent, and holds it while its node runs.",
         WITS_OPTIONS(hold_options, hold_slot_options),
         .memory_size = sizeof(hold_memory),
         .check = check_hold_slot},
        {.observes = WITS_OBSERVES_KEYS | WITS_OBSERVES_COOLDOWNS,
         .condition = is_slot_available,
         .activate = take_held_slot,
         .deactivate = release_held_slot,
         .explain = explain_hold_slot}};
    return witsi_install_decorators(world, &hold_slot, 1);
}
