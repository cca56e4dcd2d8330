// Schemas: the keys of a blackboard, with those of its ancestors first. A key's index is thus the same in every
// descendant, and compiled definitions may keep it.
#pragma once
#include "base/world.h"
#include "wits/blackboard.h"

#define WITSI_NO_KEY UINT32_MAX
#define WITSI_SELF_KEY 0u
// wits_name_of("self"), as a constant for the empty schema.
#define WITSI_SELF_NAME 0x8a0eded60bf1cdf2u

typedef struct witsi_schema {
    wits_name name;
    const struct witsi_schema* parent;
    witsi_scope keys;
    uint64_t fingerprint;
    const uint16_t* lookup; // Open addressing by name: a key's index plus one.
    uint32_t lookup_mask;
} witsi_schema;

// The schema of definitions that name none. It has only `self`, and is every schema's ancestor.
const witsi_schema* witsi_empty_schema(void);

wits_result witsi_schemas_install(wits_world* world);
void witsi_schemas_compile(wits_reader* reader);

// The empty schema for zero, and null for an unknown or faulty one.
const witsi_schema* witsi_schema_find(const witsi_base* base, wits_name name);

// Makes the schema's keys the reader's scope for key options and bindings.
// With null, as after an error, keys go unchecked so that one fault is reported once.
void witsi_reader_use_schema(wits_reader* reader, const witsi_schema* schema);

bool witsi_schema_descends(const witsi_schema* schema, const witsi_schema* ancestor);

static inline uint32_t witsi_schema_key(const witsi_schema* schema, wits_name name)
{
    for (uint32_t at = (uint32_t)name & schema->lookup_mask; schema->lookup[at]; at = (at + 1) & schema->lookup_mask) {
        uint32_t key = schema->lookup[at] - 1u;
        if (schema->keys.symbols[key].name == name) {
            return key;
        }
    }
    return WITSI_NO_KEY;
}

// The `keys` of an agent's definition: the feature's `read_agent` and `configure`.
const void* witsi_starting_keys_read(wits_reader* reader, const witsi_agent_source* source);
wits_result witsi_starting_keys_apply(wits_world* world, wits_entity agent, const void* config, const witsi_edit* edit);
