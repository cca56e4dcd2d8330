// Comparing a key with a value: the general path, and choosing a fast test that gives the same answer.
#include "tree/key_compare.h"

#include "base/values.h"
#include "blackboard/expression.h"

wits_value witsi_key_as_tested(const wits_call* call, wits_name key)
{
    wits_value value = {0};
    wits_key_get(call->world, call->agent, key, &value);
    if (value.type == WITS_TYPE_ENTITY && !wits_entity_alive(call->world, value.entity)) {
        value.entity.id = 0;
    }
    return value;
}

bool witsi_key_test_holds(const wits_call* call)
{
    const witsi_key_test* options = call->options;
    if (options->op <= WITSI_OP_IS_NOT_SET) {
        return wits_key_is_set(call->world, call->agent, options->key) == (options->op == WITSI_OP_IS_SET);
    }
    wits_value held = witsi_key_as_tested(call, options->key);
    if (options->op >= WITSI_OP_CONTAINS) {
        bool found = strstr(wits_name_text(call->world, held.name), wits_name_text(call->world, options->value.name));
        return found == (options->op == WITSI_OP_CONTAINS);
    }
    bool equal = witsi_values_match(&held, &options->value);
    if (options->op <= WITSI_OP_NOT_EQUAL) {
        return equal == (options->op == WITSI_OP_EQUAL);
    }
    if (equal) {
        return options->op == WITSI_OP_LESS_EQUAL || options->op == WITSI_OP_GREATER_EQUAL;
    }
    return (witsi_value_number(&held) < witsi_value_number(&options->value)) == (options->op <= WITSI_OP_LESS_EQUAL);
}

bool witsi_if_holds(const wits_call* call)
{
    return wits_expression_holds(call->world, ((const witsi_if_options*)call->options)->condition, call->agent);
}

witsi_fast_test witsi_fast_test_for(const wits_item* decorator, bool invert, const witsi_schema* schema)
{
    const wits_decorator_callbacks* callbacks = decorator->type->callbacks;
    if (callbacks->condition == witsi_if_holds && decorator->binding_count == 0) {
        return (witsi_fast_test){.kind = WITSI_FAST_TEST_IF, .negated = invert};
    }
    if (callbacks->condition != witsi_key_test_holds || decorator->binding_count > 0) {
        return (witsi_fast_test){0};
    }
    const witsi_key_test* test = decorator->options;
    uint32_t key = witsi_schema_key(schema, test->key), op = test->op;
    if (key == WITSI_NO_KEY) {
        return (witsi_fast_test){0};
    }
    if (!(WITS_TYPE_BIT(schema->keys.symbols[key].type) & WITSI_TYPES_INTEGER)) {
        return (witsi_fast_test){.kind = op <= WITSI_OP_IS_NOT_SET ? WITSI_FAST_TEST_IS_SET : WITSI_FAST_TEST_NONE,
                                 .key = (uint8_t)key,
                                 .negated = (op == WITSI_OP_IS_NOT_SET) != invert};
    }
    // Each test is ==, <= or >=, or the opposite of one.
    int32_t value = op <= WITSI_OP_IS_NOT_SET ? 0 : test->value.integer;
    bool opposite = op == WITSI_OP_IS_SET || op == WITSI_OP_NOT_EQUAL || op == WITSI_OP_LESS || op == WITSI_OP_GREATER;
    uint32_t low = (uint32_t)(op == WITSI_OP_LESS_EQUAL || op == WITSI_OP_GREATER ? INT32_MIN : value);
    uint32_t high = (uint32_t)(op == WITSI_OP_GREATER_EQUAL || op == WITSI_OP_LESS ? INT32_MAX : value);
    if (opposite == invert) {
        return (witsi_fast_test){.low = low, .span = high - low, .kind = WITSI_FAST_TEST_RANGE, .key = (uint8_t)key};
    }
    // With wrapping, the values outside a range are a range too. If there are none, the general path answers.
    return (witsi_fast_test){.low = high + 1,
                             .span = low - high - 2,
                             .kind = high + 1 == low ? WITSI_FAST_TEST_NONE : WITSI_FAST_TEST_RANGE,
                             .key = (uint8_t)key};
}
