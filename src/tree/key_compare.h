// The conditions of the `blackboard` and `if` decorators. Most conditions are of these kinds, so a tree answers the
// plain ones straight from the keys' cells, with no callback.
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

typedef struct witsi_if_options {
    const wits_expression* condition;
} witsi_if_options;

bool witsi_if_holds(const wits_call* call);

// The key's value, with none in place of a dead entity.
wits_value witsi_key_as_tested(const wits_call* call, wits_name key);

enum { WITSI_FAST_TEST_NONE, WITSI_FAST_TEST_RANGE, WITSI_FAST_TEST_IS_SET, WITSI_FAST_TEST_IF };

typedef struct witsi_fast_test {
    uint32_t low, span; // A bool, int or enum passes if value - low <= span, in wrapping arithmetic.
    uint8_t kind;
    uint8_t key;
    bool negated; // Not for WITSI_FAST_TEST_RANGE.
} witsi_fast_test;

// A fast test for the decorator's condition together with its `invert`. Its kind is NONE if the condition needs a call.
witsi_fast_test witsi_fast_test_for(const wits_item* decorator, bool invert, const witsi_schema* schema);

static inline bool witsi_range_holds(const witsi_fast_test* range, const witsi_cell* cells)
{
    return (uint32_t)cells[range->key].integer - range->low <= range->span;
}
