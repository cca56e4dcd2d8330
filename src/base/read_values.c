// Reading one element as a number, a word, a vector or a key's value.
#include "base/maths.h"
#include "base/reader.h"
#include "base/values.h"

witsi_found witsi_element_found(const wits_element* element)
{
    static const char* const kinds[] = {"nothing", "", "a list", "a map"};
    witsi_found found;
    uint32_t kind = element ? element->kind : WITS_ELEMENT_NULL;
    if (kind == WITS_ELEMENT_SCALAR) {
        witsi_format(found.text, sizeof found.text, "%s\"%.48s\"", element->quoted ? "the quoted text " : "",
                     element->text);
    } else {
        witsi_format(found.text, sizeof found.text, "%s", kinds[kind]);
    }
    return found;
}

// Reports that the element is not what was wanted. It always returns false, for the caller to pass on.
static bool refuse_element(wits_reader* reader, const wits_element* element, const char* what, const char* wanted)
{
    witsi_read_error(reader, element ? element->place : (wits_place){0}, "%s must be %s, not %s", what, wanted,
                     witsi_element_found(element).text);
    return false;
}

bool witsi_read_kind(wits_reader* reader, const wits_element* element, uint32_t kind, const char* what)
{
    static const char* const kinds[] = {"empty", "a single value", "a list", "a map of names and values"};
    return element->kind == kind || refuse_element(reader, element, what, kinds[kind]);
}

wits_name witsi_read_name(wits_reader* reader, const wits_element* element, const char* what)
{
    if (!element || element->kind != WITS_ELEMENT_SCALAR || !element->text[0]) {
        refuse_element(reader, element, what, "a name");
        return 0;
    }
    wits_name name = witsi_intern(reader->base, element->text);
    if (!name) {
        wits_reader_error(reader, (wits_place){0}, "out of memory");
    }
    return name;
}

static bool has_decimal_comma(const wits_element* element)
{
    char text[64];
    double number;
    size_t length = witsi_format(text, sizeof text, "%s", element->text);
    char* comma = strchr(text, ',');
    if (comma) {
        *comma = '.';
    }
    return comma && wits_parse_number(text, length, &number);
}

bool witsi_read_number(wits_reader* reader, const wits_element* element, const char* what, bool whole, double* number)
{
    if (!wits_element_number(element, number)) {
        if (has_decimal_comma(element)) {
            return refuse_element(reader, element, what, "a number with a decimal point in place of the comma");
        }
        return refuse_element(reader, element, what, whole ? "a whole number" : "a number");
    }
    if (whole && (floor(*number) != *number || *number < INT32_MIN || *number > INT32_MAX)) {
        return refuse_element(reader, element, what, "a whole number of at most 32 bits");
    }
    return fabs(*number) <= FLT_MAX || refuse_element(reader, element, what, "a number that fits a float");
}

bool witsi_read_bool(wits_reader* reader, const wits_element* element, const char* what, bool* value)
{
    return wits_element_bool(element, value) || refuse_element(reader, element, what, "true or false");
}

bool witsi_read_vector(wits_reader* reader, const wits_element* element, const char* what, wits_vec3* vector)
{
    if (wits_element_vector(element, vector)) {
        return true;
    }
    if (element->kind != WITS_ELEMENT_LIST) {
        return refuse_element(reader, element, what, "three numbers, [x, y, z]");
    }
    if (element->count != 3) {
        witsi_read_error(reader, element->place, "%s must be three numbers, [x, y, z], but this has %u%s", what,
                         element->count, element->count > 3 ? " (decimals take a point, not a comma)" : "");
        return false;
    }
    char part_of[128];
    witsi_format(part_of, sizeof part_of, "each part of %s", what);
    for (const wits_element* part = element->first; part; part = part->next) {
        witsi_read_number(reader, part, part_of, false, &(double){0});
    }
    return false;
}

bool witsi_read_entity(wits_reader* reader, const wits_element* element, const char* what, wits_entity* entity)
{
    *entity = (wits_entity){0};
    if (element->kind != WITS_ELEMENT_SCALAR) {
        return refuse_element(reader, element, what, "an entity's name");
    }
    if ((reader->find_entity && reader->find_entity(reader->find_entity_user, element->text, entity)) ||
        strcmp(element->text, "none") == 0) {
        return true;
    }
    witsi_read_error(reader, element->place,
                     reader->find_entity ? "unknown entity \"%s\"" : "only a scene can name an entity such as \"%s\"",
                     element->text);
    return false;
}

int32_t witsi_read_choice(wits_reader* reader, const wits_element* element, const char* what, const char* choices)
{
    int32_t index = element->kind == WITS_ELEMENT_SCALAR ? witsi_choice_index(choices, element->text) : -1;
    bool truth;
    if (index < 0 && wits_element_bool(element, &truth)) {
        index = witsi_choice_index(choices, truth ? "true" : "false");
    }
    if (index < 0 && witsi_read_name(reader, element, what)) {
        witsi_suggestion suggestion = {.wrong = element->text};
        char word[96];
        for (uint32_t i = 0; witsi_choice_word(choices, i, word, sizeof word); i++) {
            witsi_suggestion_offer(&suggestion, word);
        }
        witsi_read_unknown(reader, element->place, what, &suggestion);
    }
    return index;
}

// The type that an element looks like, for a value with no key to give it one.
static uint32_t infer_value_type(const wits_element* element)
{
    double number;
    if (element->kind == WITS_ELEMENT_LIST) {
        return WITS_TYPE_VECTOR;
    }
    if (wits_element_number(element, &number)) {
        bool whole = !strpbrk(element->text, ".eE") && fabs(number) <= INT32_MAX;
        return whole ? WITS_TYPE_INT : WITS_TYPE_FLOAT;
    }
    return wits_element_bool(element, &(bool){false}) ? WITS_TYPE_BOOL : WITS_TYPE_NAME;
}

static bool read_enum_value(wits_reader* reader, const wits_element* element, const witsi_symbol* symbol,
                            wits_value* value)
{
    witsi_suggestion suggestion = {.wrong = element->text};
    for (uint32_t i = 0; i < symbol->values.count; i++) {
        if (symbol->values.items[i] == value->name) {
            value->integer = (int32_t)i;
            return true;
        }
    }
    for (uint32_t i = 0; i < symbol->values.count; i++) {
        witsi_suggestion_offer(&suggestion, witsi_text(reader->base, symbol->values.items[i]));
    }
    witsi_read_unknown(reader, element->place, "value", &suggestion);
    return false;
}

bool witsi_read_value(wits_reader* reader, const wits_element* element, const witsi_symbol* symbol, wits_value* value)
{
    *value = (wits_value){0};
    if (!element || element->kind == WITS_ELEMENT_NULL) {
        return true;
    }
    element = witsi_substitute(reader, element);
    // Without a key, a value can state its own type as a map of one entry, such as {entity: player}.
    bool is_typed = !symbol && element->kind == WITS_ELEMENT_MAP && element->count == 1;
    uint32_t spelled = is_typed ? witsi_type_from_name(element->first->key) : WITS_TYPE_NONE;
    if (symbol) {
        value->type = symbol->type;
    } else if (spelled) {
        value->type = spelled;
        element = element->first;
    } else {
        value->type = infer_value_type(element);
    }

    char what[128];
    witsi_format(what, sizeof what, "the value%s%.80s", symbol ? " of " : "",
                 symbol ? witsi_text(reader->base, symbol->name) : "");
    uint32_t bit = WITS_TYPE_BIT(value->type);
    if (bit & WITS_TYPES_NUMBER) {
        double number;
        if (!witsi_read_number(reader, element, what, value->type == WITS_TYPE_INT, &number)) {
            return false;
        }
        *value = value->type == WITS_TYPE_INT ? wits_int_value((int32_t)number) : wits_float_value((float)number);
        return true;
    }
    if (bit & WITSI_TYPES_TRIPLE) {
        return witsi_read_vector(reader, element, what, &value->vector);
    }
    if (bit & WITSI_TYPES_NAMED) {
        bool is_empty = element->kind == WITS_ELEMENT_SCALAR && !element->text[0] && value->type != WITS_TYPE_ENUM;
        value->name = is_empty ? 0 : witsi_read_text(reader, element, what);
        bool is_listed = value->name && symbol && symbol->type == WITS_TYPE_ENUM;
        return is_listed ? read_enum_value(reader, element, symbol, value) : is_empty || value->name;
    }
    if (value->type == WITS_TYPE_ENTITY) {
        return witsi_read_entity(reader, element, what, &value->entity);
    }
    bool truth = false;
    bool is_read = witsi_read_bool(reader, element, what, &truth);
    value->integer = truth;
    return is_read;
}
