// Options that are bound to keys and expressions: what they read, and putting their values into an options struct.
#include "base/values.h"
#include "blackboard/expression.h"

static bool visit_expression_keys(const wits_expression* expression, bool shared, witsi_key_visitor* visit, void* user)
{
    for (uint32_t i = 0; expression && i < expression->keys.count; i++) {
        visit(user, expression->keys.items[i], shared);
    }
    return expression && expression->polls;
}

bool witsi_item_reads(const wits_item* item, witsi_key_visitor* visit, void* user)
{
    bool polls = false;
    for (uint32_t i = 0; i < item->type->desc.option_count; i++) {
        const wits_option* option = &item->type->desc.options[i];
        if (option->type == WITS_OPTION_EXPRESSION) {
            const void* field = (const uint8_t*)item->options + option->offset;
            polls |= visit_expression_keys(*(const wits_expression* const*)field, false, visit, user);
        }
    }
    for (uint32_t i = 0; i < item->binding_count; i++) {
        const witsi_binding* binding = &item->bindings[i];
        if (binding->source) {
            visit(user, binding->source, binding->shared);
        }
        polls |= visit_expression_keys(binding->expression, binding->shared, visit, user);
    }
    return polls;
}

// An option that refers to a definition, such as a route, is bound to a name, whose bits are kept in the double.
void witsi_bindings_read(const witsi_board* board, const wits_item* item, double* values)
{
    for (uint32_t i = 0; i < item->binding_count; i++) {
        const witsi_binding* binding = &item->bindings[i];
        uint32_t key = witsi_schema_key(board->schema, binding->source);
        wits_value value = key != WITSI_NO_KEY ? witsi_board_get(board, key) : (wits_value){0};
        if (binding->option->type == WITS_OPTION_REFERENCE) {
            memcpy(&values[i], &value.name, sizeof value.name);
        } else {
            values[i] = witsi_option_clamp(binding->option, witsi_value_number(&value));
        }
    }
}

void witsi_bindings_apply(const wits_item* item, const double* values, bool shared, void* copy)
{
    const witsi_type* type = shared ? item->shared_type : item->type;
    if (!type) {
        return;
    }
    memcpy(copy, shared ? item->shared : item->options, type->desc.options_size);
    for (uint32_t i = 0; i < item->binding_count; i++) {
        const wits_option* option = item->bindings[i].option;
        if (item->bindings[i].shared != shared) {
            continue;
        }
        if (option->type == WITS_OPTION_REFERENCE) {
            memcpy((uint8_t*)copy + option->offset, &values[i], sizeof(wits_name));
        } else {
            witsi_option_store(option, copy, witsi_option_clamp(option, values[i]));
        }
    }
}
