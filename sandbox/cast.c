#include "sandbox/cast.h"

#include <stdlib.h>
#include <string.h>

void cast_free(cast* c)
{
    free(c->members.items);
    free(c->slots);
    sandbox_text_free(&c->texts);
    *c = (cast){0};
}

static uint32_t* slot_of(const cast* c, wits_name name)
{
    uint32_t at = (uint32_t)(name ^ name >> 32) % c->slot_count;
    while (c->slots[at] && c->members.items[c->slots[at] - 1].name != name) {
        at = (at + 1) % c->slot_count;
    }
    return &c->slots[at];
}

static bool make_slots(cast* c, uint32_t member_count)
{
    if (member_count * 2 <= c->slot_count) {
        return true;
    }
    uint32_t* slots = calloc((size_t)member_count * 4 + 1, sizeof *slots);
    if (!slots) {
        return false;
    }
    free(c->slots);
    c->slots = slots;
    c->slot_count = member_count * 4 + 1;
    for (uint32_t i = 0; i < c->members.count; i++) {
        *slot_of(c, c->members.items[i].name) = i + 1;
    }
    return true;
}

bool cast_add(cast* c, wits_entity entity, const char* name, wits_name agent)
{
    cast_member member = {.entity = entity, .name = wits_name_of(name), .agent = agent, .text = c->texts.size};
    if (!make_slots(c, c->members.count + 1) || !sandbox_text_write(&c->texts, name, strlen(name) + 1) ||
        !SANDBOX_PUSH(c->members, member)) {
        return false;
    }
    *slot_of(c, member.name) = c->members.count;
    return true;
}

cast_member* cast_by_name(const cast* c, const char* name)
{
    uint32_t found = c->slot_count ? *slot_of(c, wits_name_of(name)) : 0;
    return found ? &c->members.items[found - 1] : NULL;
}

cast_member* cast_by_entity(const cast* c, wits_entity entity)
{
    uint32_t low = 0;
    for (uint32_t high = c->members.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (c->members.items[middle].entity.id < entity.id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < c->members.count && c->members.items[low].entity.id == entity.id ? &c->members.items[low] : NULL;
}

const char* cast_name(const cast* c, const cast_member* member)
{
    return member ? c->texts.bytes + member->text : "";
}
