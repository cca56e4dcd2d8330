// The cast: each entity that a run has had, by creation order and by name.
#pragma once
#include "sandbox/list.h"
#include "sandbox/text.h"
#include "wits/base.h"

typedef struct cast_member {
    wits_entity entity;
    wits_name name;
    wits_name agent;
    size_t text;  // Where its name starts in the cast's texts.
    bool is_gone; // In a rehearsal, which has no world to ask.
} cast_member;

typedef struct cast {
    SANDBOX_LIST(cast_member) members;
    sandbox_text texts;
    uint32_t* slots; // Open addressing by name. Each holds a member's index plus one.
    uint32_t slot_count;
} cast;

void cast_free(cast* cast);

// Returns false if memory runs out.
bool cast_add(cast* cast, wits_entity entity, const char* name, wits_name agent);

// Each is null if there is no such member, and valid until the next is added.
cast_member* cast_by_name(const cast* cast, const char* name);
cast_member* cast_by_entity(const cast* cast, wits_entity entity);

const char* cast_name(const cast* cast, const cast_member* member);
