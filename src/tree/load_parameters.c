// A tree's parameters: reading their declarations, and what a `run_tree` gives for them.
#include "base/values.h"
#include "blackboard/expression.h"
#include "tree/source.h"

#define PARAMETER_TYPES "bool|int|float|enum|string|name|vector|rotation|entity|kind|key"

typedef struct parameter_options {
    uint32_t type;
    const wits_element* initial;
    wits_names values;
} parameter_options;

static const wits_option parameter_option_list[] = {
    {WITS_OPTION(parameter_options, type, CHOICE), .choices = PARAMETER_TYPES,
     .help = "What it holds, if its default does not say. One of type key stands for a key of the calling tree."},
    {.name = "default",
     .type = WITS_OPTION_ELEMENT,
     .offset = offsetof(parameter_options, initial),
     .help = "Its value when none is given. Without it, every run_tree must give one."},
    {WITS_OPTION(parameter_options, values, NAMES), .help = "An enum's values."},
};

const wits_type_desc witsi_parameter_table = {
    .struct_size = sizeof(wits_type_desc),
    .name = "tree_parameter",
    .help = "One parameter of a tree.",
    WITS_OPTIONS(parameter_options, parameter_option_list),
};

// A key's name, which may be that of a parameter of the caller's own.
static void read_key_argument(wits_reader* reader, const wits_element* element, witsi_argument* argument)
{
    const char* what = witsi_text(reader->base, argument->parameter.name);
    if (!witsi_read_name(reader, element, what)) {
        return;
    }
    const char* text = element->text + witsi_is_binding(element);
    const witsi_argument* outer = witsi_argument_find(reader, wits_name_of(text));
    if (outer && outer->is_key) {
        argument->key = outer->key;
    } else if (!reader->keys || witsi_read_symbol(reader, reader->keys, "key", text, element->place, 0)) {
        argument->key = witsi_intern(reader->base, text);
    }
}

static void read_argument(wits_reader* reader, const wits_element* given, witsi_argument* argument)
{
    witsi_symbol* parameter = &argument->parameter;
    const wits_element* element = witsi_substitute(reader, given);
    argument->constant = NULL;
    argument->expression = NULL;
    argument->key = 0;
    parameter->initial = (wits_value){0};
    if (argument->is_key) {
        read_key_argument(reader, element, argument);
    } else if (witsi_awaits_argument(reader, element)) {
        return;
    } else if (witsi_is_binding(element)) {
        argument->expression = witsi_expression_read(reader, element, witsi_text(reader->base, parameter->name),
                                                     witsi_type_family(parameter->type), 0);
    } else if (witsi_read_value(reader, element, parameter, &parameter->initial)) {
        argument->constant = element;
    }
}

// The type that a default looks like. A number is a float, as in a query.
static uint32_t type_of_default(const wits_element* element)
{
    if (element->kind == WITS_ELEMENT_LIST) {
        return WITS_TYPE_VECTOR;
    }
    if (wits_element_number(element, &(double){0})) {
        return WITS_TYPE_FLOAT;
    }
    return wits_element_bool(element, &(bool){false}) ? WITS_TYPE_BOOL : WITS_TYPE_NAME;
}

// One of `reach: 2`, `reach: float` and `reach: {type: float, default: 2}`.
static void read_parameter(wits_reader* reader, const wits_element* entry, witsi_argument* argument)
{
    parameter_options options = {0};
    uint64_t given = 0;
    if (entry->kind == WITS_ELEMENT_MAP || witsi_choice_index(PARAMETER_TYPES, entry->text) >= 0) {
        witsi_read_table(reader, entry, &witsi_parameter_table, &options, &given);
    } else if (entry->kind != WITS_ELEMENT_NULL) {
        options.initial = entry;
    }
    uint32_t type = options.type + 1;
    if (!(given & 1) && options.initial) {
        type = type_of_default(options.initial);
    } else if (!(given & 1)) {
        witsi_read_error(reader, entry->key_place, "the parameter \"%s\" needs a type or a default", entry->key);
    }
    if ((type == WITS_TYPE_ENUM) != (options.values.count > 0)) {
        witsi_read_error(reader, entry->place,
                         "an enum, and no other type, lists its values: {type: enum, values: [a, b]}");
    }
    argument->is_key = type == WITS_TYPE_COUNT;
    argument->parameter = (witsi_symbol){.name = witsi_intern(reader->base, entry->key),
                                         .type = argument->is_key ? WITS_TYPE_NONE : type,
                                         .values = options.values};
    if (options.initial) {
        read_argument(reader, options.initial, argument);
    }
}

witsi_arguments witsi_parameters_read(wits_reader* reader, const wits_element* params)
{
    bool has_any = witsi_read_expect(reader, params, WITS_ELEMENT_MAP, "params");
    if (has_any && params->count > WITS_MAX_KEYS) {
        witsi_read_error(reader, params->key_place, "a tree has at most %d parameters", WITS_MAX_KEYS);
        has_any = false;
    }
    witsi_argument* items = has_any ? wits_reader_allocate(reader, params->count * sizeof *items) : NULL;
    witsi_arguments parameters = {items, 0};
    for (const wits_element* entry = items ? params->first : NULL; entry; entry = entry->next) {
        read_parameter(reader, entry, &items[parameters.count++]);
    }
    return parameters;
}

static void refuse_argument(wits_reader* reader, const witsi_tree* tree, const wits_element* entry)
{
    witsi_suggestion suggestion = {.wrong = entry->key};
    for (uint32_t i = 0; i < tree->parameters.count; i++) {
        witsi_suggestion_offer(&suggestion, witsi_text(reader->base, tree->parameters.items[i].parameter.name));
    }
    char what[128];
    witsi_format(what, sizeof what, "%.100s parameter", witsi_text(reader->base, tree->name));
    witsi_read_unknown(reader, entry->key_place, what, &suggestion);
}

bool witsi_arguments_read(wits_reader* reader, const witsi_tree* tree, const wits_element* given, wits_place place,
                          witsi_arguments* arguments)
{
    uint32_t errors = wits_document_error_count(reader->document), count = tree->parameters.count;
    bool has_any = witsi_read_expect(reader, given, WITS_ELEMENT_MAP, "params");
    witsi_argument* items = (witsi_argument*)witsi_reader_keep(reader, tree->parameters.items, count * sizeof *items);
    *arguments = (witsi_arguments){items, count};
    for (const wits_element* entry = has_any && items ? given->first : NULL; entry; entry = entry->next) {
        uint32_t i = 0;
        while (i < count && items[i].parameter.name != wits_name_of(entry->key)) {
            i++;
        }
        if (i == count) {
            refuse_argument(reader, tree, entry);
        } else if (entry->kind != WITS_ELEMENT_NULL) {
            read_argument(reader, entry, &items[i]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const char* name = witsi_text(reader->base, tree->parameters.items[i].parameter.name);
        const wits_element* entry = has_any ? wits_element_find(given, name) : NULL;
        if (witsi_argument_is_open(&tree->parameters.items[i]) && (!entry || entry->kind == WITS_ELEMENT_NULL)) {
            witsi_read_error(reader, place, "the tree \"%s\" has no default for \"%s\", so params must give it",
                             witsi_text(reader->base, tree->name), name);
        }
    }
    return items && errors == wits_document_error_count(reader->document);
}
