// Cells and shared values, for the files of this folder only.
#pragma once
#include "base/values.h"
#include "blackboard/blackboards.h"

// A cell's value comes before its cause.
#define WITSI_CELL_VALUE_SIZE offsetof(witsi_cell, cause)

static inline bool witsi_cells_equal(const witsi_cell* a, const witsi_cell* b)
{
    return memcmp(a, b, WITSI_CELL_VALUE_SIZE) == 0;
}

wits_value witsi_cell_value(const witsi_symbol* key, const witsi_cell* cell);

// Fills the cell, and returns whether the value is of the key's type. A value with no type is the cleared one.
bool witsi_cell_from_value(const witsi_symbol* key, const wits_value* value, witsi_cell* cell);

// Changes a value and notifies nobody.
void witsi_cell_put(witsi_blackboards* blackboards, const witsi_symbol* key, witsi_cell* cell, const witsi_cell* value);

// Whether the key is shared for this agent, which a group key is only if the agent has a group. `group` is then that
// group, or zero for the whole world.
bool witsi_key_is_shared(const witsi_symbol* key, const witsi_body* body, wits_name* group);
witsi_shared_value* witsi_shared_find(const witsi_blackboards* blackboards, const witsi_symbol* key, wits_name group);

// What the key holds on a blackboard that the agent gets now.
witsi_cell witsi_cell_initial(const witsi_blackboards* blackboards, const witsi_symbol* key, const witsi_body* body);

static inline bool witsi_key_holds_text(const witsi_symbol* key)
{
    return (WITS_TYPE_BIT(key->type) & WITSI_TYPES_NAMED) != 0 && key->type != WITS_TYPE_ENUM;
}

// unused.c

void witsi_free_unused_names(const witsi_blackboards* blackboards);
// Call it before adding a shared value. False if memory runs out.
bool witsi_drop_empty_groups(witsi_blackboards* blackboards);
