// Reading `$key`, `$(expression)` and a tree's `$parameter` where an option's value goes.
#include "base/read_option.h"
#include "base/values.h"
#include "base/world.h"

bool witsi_is_binding(const wits_element* element)
{
    const char* text = element->text;
    return element->kind == WITS_ELEMENT_SCALAR && text[0] == '$' && (text[1] == '(' || witsi_starts_word(text[1]));
}

static const witsi_argument* argument_named_by(const wits_reader* reader, const wits_element* element)
{
    bool may_be = reader->arguments.count > 0 && witsi_is_binding(element);
    return may_be ? witsi_argument_find(reader, wits_name_of(element->text + 1)) : NULL;
}

const wits_element* witsi_substitute(wits_reader* reader, const wits_element* element)
{
    const witsi_argument* argument = argument_named_by(reader, element);
    if (argument) {
        return argument->constant ? argument->constant : element;
    }
    bool has_parameter = false;
    for (const wits_element* part = element->first; part && element->kind == WITS_ELEMENT_LIST; part = part->next) {
        has_parameter |= argument_named_by(reader, part) != NULL;
    }
    wits_element* copies = has_parameter ? wits_reader_allocate(reader, (element->count + 1) * sizeof *copies) : NULL;
    if (!copies) {
        return element;
    }
    wits_element* copy = copies;
    *copy = *element;
    copy->first = copy + 1;
    for (const wits_element* part = element->first; part; part = part->next) {
        argument = argument_named_by(reader, part);
        *++copy = argument && argument->constant ? *argument->constant : *part;
        copy->next = part->next ? copy + 1 : NULL;
    }
    return copies;
}

bool witsi_awaits_argument(const wits_reader* reader, const wits_element* element)
{
    const witsi_argument* argument = argument_named_by(reader, element);
    bool awaits = argument && witsi_argument_is_open(argument);
    for (const wits_element* part = element->first; part && element->kind == WITS_ELEMENT_LIST; part = part->next) {
        argument = argument_named_by(reader, part);
        awaits |= argument && witsi_argument_is_open(argument);
    }
    return awaits;
}

void witsi_refuse_binding(wits_reader* reader, const wits_element* element, const char* what, bool is_text)
{
    witsi_read_error(reader, element->place, "%s cannot be bound to %.100s here: give it a value%s", what,
                     element->text, is_text ? ", or write $$ for a dollar sign" : "");
}

wits_name witsi_read_text(wits_reader* reader, const wits_element* element, const char* what)
{
    if (witsi_is_binding(element)) {
        witsi_refuse_binding(reader, element, what, true);
        return 0;
    }
    wits_element text = *element;
    text.text += strncmp(text.text, "$$", 2) == 0;
    return witsi_read_name(reader, &text, what);
}

// The types of key that an option can take its value from, or zero for any.
static uint32_t source_types(const wits_option* option, const witsi_symbol* key)
{
    switch (option->type) {
    case WITS_OPTION_BOOL:
        return WITS_TYPE_BIT(WITS_TYPE_BOOL);
    case WITS_OPTION_INT:
    case WITS_OPTION_FLOAT:
    case WITS_OPTION_SECONDS:
    case WITS_OPTION_TEAM:
        return WITS_TYPES_NUMBER;
    case WITS_OPTION_VECTOR:
        return WITS_TYPE_BIT(WITS_TYPE_VECTOR);
    case WITS_OPTION_ENTITY:
        return WITS_TYPE_BIT(WITS_TYPE_ENTITY);
    case WITS_OPTION_VALUE:
        return key ? witsi_type_family(key->type) : 0;
    default:
        return WITSI_TYPES_NAMED;
    }
}

// An enum key that shares no value with a choice could never give it one.
static void check_enum_source(wits_reader* reader, const wits_element* element, const wits_option* option,
                              const witsi_symbol* source)
{
    bool fits = source->type != WITS_TYPE_ENUM || !option->choices;
    for (uint32_t i = 0; !fits && i < source->values.count; i++) {
        fits = witsi_choice_index(option->choices, witsi_text(reader->base, source->values.items[i])) >= 0;
    }
    if (!fits) {
        witsi_read_error(reader, element->place, "%s takes one of %s, and %s has none of those values", option->name,
                         option->choices, element->text);
    }
}

bool witsi_read_binding(wits_reader* reader, const wits_element* element, const wits_option* option,
                        const witsi_symbol* key, witsi_binding* binding)
{
    uint32_t accepts = source_types(option, key), type = WITS_TYPE_NONE;
    const char* name = element->text + 1;
    *binding = (witsi_binding){.option = option, .key = key};
    // A key's own name may hold a dot, and then it is no member of another key.
    bool is_member = strchr(name, '.') && !witsi_scope_find(reader->bindings, wits_name_of(name));
    if (name[0] == '(' || is_member || argument_named_by(reader, element)) {
        if (name[0] == '(' && name[strlen(name) - 1] != ')') {
            witsi_read_error(
                reader, element->place,
                "$( must be closed at the end of the value; inside {} or [], put one with a comma in quotes");
            return false;
        }
        binding->expression = reader->base->world->read_expression(reader, element, option->name, accepts, 0);
        if (!binding->expression) {
            return false;
        }
        type = binding->expression->type;
    } else if (reader->bindings) {
        const witsi_symbol* source =
            witsi_read_symbol(reader, reader->bindings, reader->binding_noun, name, element->place, accepts);
        if (!source) {
            return false;
        }
        check_enum_source(reader, element, option, source);
        binding->source = source->name;
        type = source->type;
    }
    // A value with no key takes the type of what it is bound to. An enum means nothing away from its key.
    type = type == WITS_TYPE_ENUM ? WITS_TYPE_NAME : type;
    binding->type = (uint8_t)(option->type == WITS_OPTION_VALUE && key ? key->type : type);
    if (option->type == WITS_OPTION_BOOL) {
        binding->type = WITS_TYPE_BOOL;
    }
    return binding->expression || binding->source;
}
