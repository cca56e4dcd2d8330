// The condition of the `blackboard` decorator. Most conditions are of this kind, so a tree answers the plain ones
// straight from the key's cell, with no call.
#pragma once
#include "blackboard/blackboards.h"
#include "wits/nodes.h"

typedef struct witsi_key_test {
    wits_name key;
    uint32_t op;
    wits_bool invert; // conditional_loop's own, since it must not block entry.
    wits_value value;
} witsi_key_test;

bool witsi_key_test_holds(const wits_call* call);

// The key's value, with none in place of a dead entity.
wits_value witsi_key_as_tested(const wits_call* call, wits_name key);
// Equality as conditions see it. Both are of one key type, or unset.
bool witsi_values_match(const wits_value* a, const wits_value* b);

enum { WITSI_SHORTCUT_NONE, WITSI_SHORTCUT_RANGE, WITSI_SHORTCUT_IS_SET };

typedef struct witsi_shortcut {
    int32_t low, high; // A bool, int or enum must lie between these.
    uint8_t kind;
    uint8_t key;
    bool negated;
} witsi_shortcut;

// What stands for a decorator's condition together with its `invert`, if anything can.
witsi_shortcut witsi_shortcut_for(const wits_item* decorator, bool invert, const witsi_schema* schema);

static inline bool witsi_shortcut_holds(const witsi_shortcut* shortcut, const witsi_blackboards* blackboards,
                                        const witsi_board* board)
{
    if (shortcut->kind == WITSI_SHORTCUT_IS_SET) {
        return witsi_board_is_set(blackboards, board, shortcut->key) != shortcut->negated;
    }
    uint32_t above_low = (uint32_t)board->cells[shortcut->key].integer - (uint32_t)shortcut->low;
    return (above_low <= (uint32_t)shortcut->high - (uint32_t)shortcut->low) != shortcut->negated;
}
