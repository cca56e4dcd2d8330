// A query's parameters: reading their declarations, checking values, and filling those into options.
#include "query/params.h"

#include "base/maths.h"
#include "base/values.h"
#include "blackboard/expression.h"

static bool param_has_type(uint32_t type)
{
    return type == WITS_TYPE_BOOL || type == WITS_TYPE_INT || type == WITS_TYPE_FLOAT;
}

// One of `radius: 5`, `radius: float` and `radius: {type: float, default: 5}`.
static void read_param_symbol(wits_reader* reader, const wits_element* element, witsi_symbol* symbol)
{
    const wits_element* type = NULL;
    const wits_element* initial = NULL;
    if (element->kind == WITS_ELEMENT_MAP) {
        const wits_element* parts[2] = {NULL, NULL};
        const wits_option table[] = {
            {.name = "type", .type = WITS_OPTION_ELEMENT},
            {.name = "default", .type = WITS_OPTION_ELEMENT, .offset = sizeof(void*)},
        };
        wits_form form = {.options = table, .option_count = WITS_COUNT(table), .values = (void*)parts};
        wits_read_options(reader, element, "a parameter", &form, 1);
        type = parts[0];
        initial = parts[1];
    } else if (witsi_type_from_name(element->text) != WITS_TYPE_NONE) {
        type = element;
    } else {
        initial = element;
    }

    bool flag;
    symbol->name = witsi_intern(reader->base, element->key);
    symbol->type = initial && wits_element_bool(initial, &flag) ? WITS_TYPE_BOOL : WITS_TYPE_FLOAT;
    if (type && param_has_type(witsi_type_from_name(type->text))) {
        symbol->type = witsi_type_from_name(type->text);
    } else if (type) {
        witsi_read_error(reader, type->place, "a parameter's type must be float, int or bool");
    }
    wits_value value;
    bool has_default = initial && witsi_read_value(reader, initial, symbol, &value) && value.type == symbol->type;
    symbol->initial = has_default ? value : (wits_value){.type = symbol->type};
}

witsi_scope witsi_params_read(wits_reader* reader, const wits_element* element, witsi_query* query)
{
    if (!witsi_read_expect(reader, element, WITS_ELEMENT_MAP, "params")) {
        return (witsi_scope){NULL, 0};
    }
    witsi_symbol* symbols = wits_reader_allocate(reader, element->count * sizeof *symbols);
    wits_query_param* params = wits_reader_allocate(reader, element->count * sizeof *params);
    if (!symbols || !params) {
        return (witsi_scope){NULL, 0};
    }
    uint32_t count = 0;
    for (const wits_element* entry = element->first; entry; entry = entry->next, count++) {
        read_param_symbol(reader, entry, &symbols[count]);
        params[count] = (wits_query_param){.name = symbols[count].name, .value = symbols[count].initial};
    }
    query->params = params;
    query->param_count = count;
    return (witsi_scope){symbols, count};
}

uint32_t witsi_param_index(const witsi_query* query, wits_name name)
{
    uint32_t index = 0;
    while (index < query->param_count && query->params[index].name != name) {
        index++;
    }
    return index;
}

bool witsi_param_fits(const witsi_query* query, uint32_t index, double value, char* why, size_t size)
{
    if (!(fabs(value) <= FLT_MAX)) {
        witsi_format(why, size, "it must be finite");
        return false;
    }
    for (uint32_t i = 0; i < query->bound_count; i++) {
        const wits_item* item = query->bound[i].item;
        for (uint32_t k = 0; k < item->binding_count; k++) {
            const witsi_binding* binding = &item->bindings[k];
            char limit[128] = "must be a whole number";
            if (binding->source == query->params[index].name &&
                (!witsi_option_allows(binding->option, value, limit, sizeof limit) ||
                 (binding->option->type == WITS_OPTION_INT && value != floor(value)))) {
                witsi_format(why, size, "%s of %s %s", binding->option->name, item->type->desc.name, limit);
                return false;
            }
        }
    }
    return true;
}

wits_result witsi_param_check(witsi_base* base, const witsi_definition* query, wits_name name, const wits_value* value)
{
    const witsi_query* compiled = query->compiled;
    const char* query_name = witsi_text(base, query->name);
    uint32_t index = witsi_param_index(compiled, name);
    char why[320];
    if (index == compiled->param_count) {
        witsi_suggestion suggestion = {.wrong = witsi_text(base, name)};
        for (uint32_t i = 0; i < compiled->param_count; i++) {
            witsi_suggestion_offer(&suggestion, witsi_text(base, compiled->params[i].name));
        }
        witsi_suggestion_describe(&suggestion, "parameter", why, sizeof why);
        return witsi_fail(base, WITS_ERROR_NOT_FOUND, "query \"%s\": %s", query_name, why);
    }
    if (!value) {
        return WITS_OK;
    }
    uint32_t type = compiled->params[index].value.type;
    if (value->type != type && !(type == WITS_TYPE_FLOAT && value->type == WITS_TYPE_INT)) {
        return witsi_fail(base, WITS_ERROR_INVALID, "the parameter \"%s\" of query \"%s\" must be of type %s",
                          witsi_text(base, name), query_name, wits_type_name(type));
    }
    if (!witsi_param_fits(compiled, index, witsi_value_number(value), why, sizeof why)) {
        return witsi_fail(base, WITS_ERROR_INVALID, "the parameter \"%s\" of query \"%s\" is out of range: %s",
                          witsi_text(base, name), query_name, why);
    }
    return WITS_OK;
}

// A parameter's value has been checked, but an expression's can be anything.
static double bound_parameter_value(const witsi_query* query, const witsi_binding* binding, const double* values)
{
    if (!binding->expression) {
        return values[witsi_param_index(query, binding->source)];
    }
    witsi_evaluation evaluation = {.parameters = values};
    return witsi_option_clamp(binding->option, witsi_expr_number(binding->expression->root, &evaluation));
}

void witsi_params_apply(const witsi_query* query, const double* values, uint8_t* bound)
{
    for (uint32_t i = 0; i < query->bound_count; i++) {
        const witsi_query_node* node = &query->bound[i];
        const wits_item* item = node->item;
        if (node->options_at != WITSI_UNBOUND) {
            memcpy(bound + node->options_at, item->options, item->type->desc.options_size);
        }
        if (node->shared_at != WITSI_UNBOUND) {
            memcpy(bound + node->shared_at, item->shared, item->shared_type->desc.options_size);
        }
        for (uint32_t k = 0; k < item->binding_count; k++) {
            const witsi_binding* binding = &item->bindings[k];
            witsi_option_store(binding->option, bound + (binding->shared ? node->shared_at : node->options_at),
                               bound_parameter_value(query, binding, values));
        }
    }
}
