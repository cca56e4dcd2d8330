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

enum { WITSI_FAST_TEST_NONE, WITSI_FAST_TEST_RANGE, WITSI_FAST_TEST_IS_SET };

typedef struct witsi_fast_test {
    uint32_t low, span; // A bool, int or enum passes if value - low <= span, in wrapping arithmetic.
    uint8_t kind;
    uint8_t key;
    bool negated; // Only for WITSI_FAST_TEST_IS_SET.
} witsi_fast_test;

// A fast test for the decorator's condition together with its `invert`. Its kind is NONE if the condition needs a call.
witsi_fast_test witsi_fast_test_for(const wits_item* decorator, bool invert, const witsi_schema* schema);

static inline bool witsi_range_holds(const witsi_fast_test* range, const witsi_cell* cells)
{
    return (uint32_t)cells[range->key].integer - range->low <= range->span;
}
