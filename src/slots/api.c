// The entry points of wits/slots.h.
#include "slots/slots.h"

void wits_slot_defaults(wits_slot_desc* desc, uint32_t size)
{
    witsi_desc_defaults(&witsi_slot_desc_table, desc, size);
}

static wits_result require_slot_name(wits_world* world, wits_name name)
{
    return name != 0 ? WITS_OK : witsi_fail(&world->base, WITS_ERROR_INVALID, "a slot needs a name");
}

static wits_result accept_slot_desc(wits_world* world, const wits_slot_desc* given, wits_slot_desc* desc)
{
    WITSI_TRY(witsi_desc_accept(&world->base, &witsi_slot_desc_table, given, desc));
    desc->queue = desc->queue != 0;
    if (desc->tree && !witsi_library_find(&world->base.library, WITS_SECTION_TREES, desc->tree)) {
        return witsi_fail(&world->base, WITS_ERROR_NOT_FOUND, "there is no tree \"%s\"",
                          witsi_text(&world->base, desc->tree));
    }
    return require_slot_name(world, desc->name);
}

static wits_result require_slot(wits_world* world, wits_entity owner, uint32_t index)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, owner));
    return index < wits_slot_count(world, owner)
               ? WITS_OK
               : witsi_fail(&world->base, WITS_ERROR_NOT_FOUND, "%s has no slot with the index %u",
                            witsi_entity_label(world->state.entities, owner).text, index);
}

wits_result wits_slot_add(wits_world* world, wits_entity owner, const wits_slot_desc* given)
{
    wits_slot_desc desc;
    WITSI_TRY(witsi_require_alive(world->state.entities, owner));
    WITSI_TRY(accept_slot_desc(world, given, &desc));
    return witsi_slot_append(world->state.slots, witsi_entity_index(owner), &desc, 0);
}

wits_result wits_slot_set(wits_world* world, wits_entity owner, uint32_t index, const wits_slot_desc* given)
{
    wits_slot_desc desc;
    WITSI_TRY(require_slot(world, owner, index));
    WITSI_TRY(accept_slot_desc(world, given, &desc));
    witsi_slot_change(world->state.slots, witsi_slot_record_of(world->state.slots, owner), index, &desc);
    return WITS_OK;
}

wits_result wits_slots_remove(wits_world* world, wits_entity owner, wits_name name)
{
    WITSI_TRY(witsi_require_alive(world->state.entities, owner));
    witsi_slot_record* record = witsi_slot_record_of(world->state.slots, owner);
    for (uint32_t i = wits_slot_count(world, owner); i-- > 0;) {
        if (name == 0 || record->slots.items[i].desc.name == name) {
            witsi_slot_erase(world->state.slots, record, i);
        }
    }
    return WITS_OK;
}

uint32_t wits_slot_count(const wits_world* world, wits_entity owner)
{
    const witsi_slot_record* record = witsi_slot_record_of(world->state.slots, owner);
    return record ? record->slots.count : 0;
}

wits_result wits_slot_get(wits_world* world, wits_entity owner, uint32_t index, wits_slot_desc* desc, uint32_t size)
{
    WITSI_TRY(require_slot(world, owner, index));
    witsi_desc_write(desc, size, &witsi_slot_record_of(world->state.slots, owner)->slots.items[index].desc,
                     sizeof *desc);
    return WITS_OK;
}

uint32_t wits_slots_free(const wits_world* world, wits_entity owner, wits_name name)
{
    const witsi_slot_record* record = witsi_slot_record_of(world->state.slots, owner);
    uint32_t free = 0;
    for (uint32_t i = 0; record && i < record->slots.count; i++) {
        free += record->slots.items[i].desc.name == name ? witsi_slot_room(&record->slots.items[i]) : 0;
    }
    return free;
}

// Whether it is its agent's first reservation of that sort, so that no agent is listed twice.
static bool is_first_of_agent(const witsi_slots* slots, const witsi_reservation* claim)
{
    const witsi_reservation_list* own = &witsi_slot_record_at(slots, witsi_entity_index(claim->agent))->reservations;
    for (uint32_t i = 0; own->items[i] != claim; i++) {
        const witsi_reservation* other = own->items[i];
        if (other->owner.id == claim->owner.id && other->name == claim->name && other->state == claim->state) {
            return false;
        }
    }
    return true;
}

static uint32_t list_claimants(const witsi_slots* slots, wits_entity owner, wits_name name, bool holding,
                               wits_entity* agents, uint32_t capacity)
{
    const witsi_slot_record* record = witsi_slot_record_of(slots, owner);
    uint32_t count = 0;
    for (uint32_t i = 0; record && i < record->claims.count; i++) {
        const witsi_reservation* claim = record->claims.items[i];
        if (claim->name == name && claim->state != WITSI_RESERVATION_WATCHING &&
            (claim->state == WITSI_RESERVATION_HELD) == holding && is_first_of_agent(slots, claim) &&
            count++ < capacity && agents) {
            agents[count - 1] = claim->agent;
        }
    }
    return count;
}

uint32_t wits_slot_holders(const wits_world* world, wits_entity owner, wits_name name, wits_entity* agents,
                           uint32_t capacity)
{
    return list_claimants(world->state.slots, owner, name, true, agents, capacity);
}

uint32_t wits_slot_waiters(const wits_world* world, wits_entity owner, wits_name name, wits_entity* agents,
                           uint32_t capacity)
{
    return list_claimants(world->state.slots, owner, name, false, agents, capacity);
}

// Whether no other free slot of that name on the owner comes before this one in a search from the point.
static bool is_nearest_of_owner(const witsi_slot_record* owner, uint32_t index, wits_vec3 point)
{
    const wits_slot_desc* own = &owner->slots.items[index].desc;
    float distance = witsi_distance_squared(point, witsi_slot_position(owner->body, own));
    for (uint32_t i = 0; i < owner->slots.count; i++) {
        const witsi_slot* other = &owner->slots.items[i];
        if (i != index && other->desc.name == own->name && witsi_slot_room(other) > 0) {
            float rival = witsi_distance_squared(point, witsi_slot_position(owner->body, &other->desc));
            if (rival < distance || (rival == distance && i < index)) {
                return false;
            }
        }
    }
    return true;
}

wits_result wits_slots_find(wits_world* world, wits_name name, wits_vec3 point, float radius, wits_entity* owners,
                            uint32_t capacity, uint32_t* count)
{
    witsi_slots* slots = world->state.slots;
    WITSI_TRY(witsi_require_unfaulted(&world->base));
    if (!count || !witsi_is_finite(point) || !(radius >= 0)) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID,
                          "finding slots needs a finite point, a radius that is not negative, and a count to write");
    }
    *count = 0;
    if (!witsi_slots_search(slots, &(witsi_slot_search){.name = name, .point = point, .radius = radius})) {
        return witsi_no_memory(&world->base);
    }
    for (uint32_t i = 0, index; i < slots->found.count; i++) {
        const witsi_slot_record* owner = witsi_slot_found(slots, i, &index);
        if (is_nearest_of_owner(owner, index, point) && (*count)++ < capacity && owners) {
            owners[*count - 1] = owner->body->id;
        }
    }
    return WITS_OK;
}

wits_result wits_slot_reserve(wits_world* world, wits_entity agent, wits_entity owner, wits_name name, bool wait,
                              wits_request* reservation)
{
    witsi_slots* slots = world->state.slots;
    WITSI_TRY(reservation ? WITS_OK : witsi_fail(&world->base, WITS_ERROR_INVALID, "the reservation is null"));
    *reservation = 0;
    WITSI_TRY(witsi_require_alive(slots->entities, agent));
    WITSI_TRY(witsi_require_alive(slots->entities, owner));
    WITSI_TRY(require_slot_name(world, name));
    witsi_reservation wanted = {.agent = agent, .owner = owner, .name = name, .wants_mail = true};
    wanted.slot = witsi_slot_available(slots, agent, owner, name);
    wanted.state = wanted.slot != WITS_NO_SLOT ? WITSI_RESERVATION_HELD : WITSI_RESERVATION_QUEUED;
    if (wanted.slot == WITS_NO_SLOT && !wait) {
        return WITS_OK;
    }
    const witsi_reservation* made = witsi_slot_reserve(slots, wanted);
    WITSI_TRY(made ? WITS_OK : witsi_no_memory(&world->base));
    *reservation = made->id;
    return WITS_OK;
}

void wits_slot_release(wits_world* world, wits_entity agent, wits_request request)
{
    witsi_reservation* reservation = witsi_reservation_find(world->state.slots, agent, request);
    if (reservation && !world->base.faulted) {
        // A node hears that the game has taken its slot away. One that releases its own need not.
        bool is_by_another = reservation->token != 0 && world->base.owner.agent.id != agent.id;
        witsi_reservation_end(world->state.slots, reservation, is_by_another ? "released" : NULL);
    }
}

bool wits_reservation_get(const wits_world* world, wits_entity agent, wits_request request, wits_reservation* info,
                          uint32_t size)
{
    const witsi_slots* slots = world->state.slots;
    const witsi_slot_record* record = witsi_slot_record_of(slots, agent);
    for (uint32_t i = record ? record->reservations.count : 0; i-- > 0;) {
        const witsi_reservation* found = record->reservations.items[i];
        if (request != 0 ? found->id != request : found->state > WITSI_RESERVATION_QUEUED) {
            continue;
        }
        const witsi_slot_record* owner = witsi_reservation_owner(slots, found);
        const wits_slot_desc* desc =
            found->slot != WITS_NO_SLOT ? &owner->slots.items[found->slot].desc : &(wits_slot_desc){0};
        wits_reservation local = {.place = witsi_reservation_place(slots, found),
                                  .request = found->id,
                                  .owner = found->owner,
                                  .name = found->name,
                                  .index = found->slot,
                                  .position = witsi_slot_position(owner->body, desc),
                                  .facing = witsi_slot_facing(owner->body, desc)};
        witsi_desc_write(info, size, &local, sizeof local);
        return true;
    }
    return false;
}
