// Reading one option from a document's element into its field, according to the option's type.
#include "base/read_option.h"

#include "wits/debug.h"

// Walks a list's children, or just the element if it is no list.
static const wits_element* first_listed(const wits_element* element)
{
    return element->kind == WITS_ELEMENT_LIST ? element->first : element;
}

static const wits_element* next_listed(const wits_element* element, const wits_element* current)
{
    return current == element ? NULL : current->next;
}

static bool is_word(const wits_element* element, const char* words)
{
    return element->kind == WITS_ELEMENT_SCALAR && witsi_choice_index(words, element->text) >= 0;
}

static bool read_color(wits_reader* reader, const wits_element* element, const char* what, double* number)
{
    static const uint32_t colors[] = {WITS_WHITE, WITS_GREY, WITS_GREY, WITS_RED,     WITS_ORANGE, WITS_YELLOW,
                                      WITS_GREEN, WITS_CYAN, WITS_BLUE, WITS_MAGENTA, WITS_PINK,   0};
    const char* text = element->text;
    if (text[0] == '#' && strlen(text) == 7 && strspn(text + 1, "0123456789abcdefABCDEF") == 6) {
        *number = 0;
        for (text++; *text; text++) {
            *number = *number * 16 + (*text <= '9' ? *text - '0' : (*text | 32) - 'a' + 10);
        }
        return true;
    }
    int32_t index = witsi_read_choice(reader, element, what,
                                      "white|grey|gray|red|orange|yellow|green|cyan|blue|magenta|pink|black");
    *number = index >= 0 ? colors[index] : 0;
    return index >= 0;
}

static int32_t read_sense(wits_reader* reader, const wits_element* element)
{
    if (!witsi_read_name(reader, element, "a sense")) {
        return -1;
    }
    const witsi_type* sense = witsi_read_type(reader, element->text, element->place, WITS_SORT_SENSE);
    return sense && sense->index < 32 ? (int32_t)sense->index : -1;
}

// Reads a set of flags or of senses: one word, a list of words, or "any", "all" or "none".
static uint32_t read_bits(wits_reader* reader, const wits_element* element, const wits_option* option)
{
    bool are_flags = option->type == WITS_OPTION_FLAGS;
    if (is_word(element, "any|all|none") && !(are_flags && is_word(element, option->choices))) {
        uint32_t count = are_flags ? witsi_choice_count(option->choices) : 32;
        return is_word(element, "none") ? 0 : (uint32_t)(((uint64_t)1 << count) - 1);
    }
    uint32_t bits = 0;
    for (const wits_element* word = first_listed(element); word; word = next_listed(element, word)) {
        int32_t index =
            are_flags ? witsi_read_choice(reader, word, option->name, option->choices) : read_sense(reader, word);
        bits |= index >= 0 ? 1u << index : 0;
    }
    return bits;
}

static bool read_ranged_number(wits_reader* reader, const wits_element* element, const wits_option* option,
                               double* number)
{
    if (option->type == WITS_OPTION_TEAM && is_word(element, "none")) {
        *number = WITS_NO_TEAM;
        return true;
    }
    bool whole = option->type == WITS_OPTION_INT || option->type == WITS_OPTION_TEAM;
    if (!witsi_read_number(reader, element, option->name, whole, number)) {
        return false;
    }
    char why[96];
    if (*number != option->initial && !witsi_option_allows(option, *number, why, sizeof why)) {
        witsi_read_error(reader, element->place, "%s %s, not %s", option->name, why, element->text);
        return false;
    }
    return true;
}

static bool read_as_number(wits_reader* reader, const wits_element* element, const wits_option* option, double* number)
{
    bool truth = false;
    bool is_read;
    switch (option->type) {
    case WITS_OPTION_BOOL:
        is_read = witsi_read_bool(reader, element, option->name, &truth);
        *number = truth;
        return is_read;
    case WITS_OPTION_CHOICE:
        *number = witsi_read_choice(reader, element, option->name, option->choices);
        return *number >= 0;
    case WITS_OPTION_FLAGS:
    case WITS_OPTION_SENSES:
        *number = read_bits(reader, element, option);
        return true;
    case WITS_OPTION_COLOR:
        return read_color(reader, element, option->name, number);
    case WITS_OPTION_SENSE:
        *number =
            is_word(element, "any|none") && !(option->flags & WITS_OPTION_REQUIRED) ? -1 : read_sense(reader, element);
        return true;
    default:
        return read_ranged_number(reader, element, option, number);
    }
}

static wits_names read_names(wits_reader* reader, const wits_element* element, const char* what)
{
    wits_name* items = wits_reader_allocate(reader, (element->count + 1) * sizeof *items);
    wits_names names = {items, 0, 0};
    for (const wits_element* word = first_listed(element); items && word; word = next_listed(element, word)) {
        items[names.count] = witsi_read_text(reader, word, what);
        names.count += items[names.count] != 0;
    }
    return names;
}

// Reads the name of a blackboard key, with or without a "$", and checks it against the schema if that is known.
static wits_name read_key(wits_reader* reader, const wits_element* element, const wits_option* option)
{
    if (!witsi_read_name(reader, element, option->name)) {
        return 0;
    }
    const char* text = element->text + (element->text[0] == '$' && element->text[1]);
    const witsi_argument* argument = witsi_argument_find(reader, wits_name_of(text));
    if (argument && argument->is_key) {
        text = witsi_text(reader->base, argument->key);
    } else if (argument && element->text[0] == '$') {
        witsi_read_error(reader, element->place, "%s needs a key, so give the parameter \"%s\" the type key",
                         option->name, text);
        return 0;
    }
    bool is_optional = !(option->flags & WITS_OPTION_REQUIRED);
    if (is_optional && strcmp(text, "none") == 0 && !witsi_scope_find(reader->keys, wits_name_of(text))) {
        return 0;
    }
    if (reader->keys && !witsi_read_symbol(reader, reader->keys, "key", text, element->place, option->accepts)) {
        return 0;
    }
    if ((option->flags & WITS_OPTION_WRITES) && strcmp(text, "self") == 0) {
        witsi_read_error(reader, element->place, "the key \"self\" is read-only");
    }
    return witsi_intern(reader->base, text);
}

static wits_name read_any_name(wits_reader* reader, const wits_element* element, const wits_option* option)
{
    bool is_optional = !(option->flags & WITS_OPTION_REQUIRED);
    if (option->type == WITS_OPTION_KEY) {
        return read_key(reader, element, option);
    }
    if (option->type == WITS_OPTION_NAME) {
        return is_optional && is_word(element, "") ? 0 : witsi_read_text(reader, element, option->name);
    }
    if (is_optional && is_word(element, "none") &&
        !witsi_library_find(&reader->base->library, option->accepts, wits_name_of("none"))) {
        return 0;
    }
    const witsi_definition* definition = witsi_read_reference(reader, element, option->accepts);
    return definition ? definition->name : 0;
}

void witsi_read_option(wits_reader* reader, const wits_element* element, const wits_option* option,
                       const witsi_symbol* key, void* values)
{
    void* field = (uint8_t*)values + option->offset;
    double number;
    if (witsi_option_is_number(option)) {
        if (read_as_number(reader, element, option, &number)) {
            witsi_option_store(option, values, number);
        }
    } else if (witsi_option_is_name(option)) {
        *(wits_name*)field = read_any_name(reader, element, option);
    } else if (option->type == WITS_OPTION_NAMES) {
        *(wits_names*)field = read_names(reader, element, option->name);
    } else if (option->type == WITS_OPTION_VECTOR) {
        witsi_read_vector(reader, element, option->name, field);
    } else if (option->type == WITS_OPTION_ENTITY) {
        witsi_read_entity(reader, element, option->name, field);
    } else if (option->type == WITS_OPTION_VALUE) {
        witsi_read_value(reader, element, key, field);
    } else if (option->type == WITS_OPTION_ITEM) {
        *(const wits_item**)field = witsi_read_item(reader, element, option->accepts);
    } else if (option->type == WITS_OPTION_ITEMS) {
        *(wits_items*)field = witsi_read_items(reader, element, option->accepts);
    } else {
        *(const wits_element**)field = element;
    }
}

void witsi_read_default(wits_reader* reader, wits_place place, const wits_option* option, void* values)
{
    if (!option->initial_text || !option->initial_text[0]) {
        return;
    }
    void* field = (uint8_t*)values + option->offset;
    bool lacks_item = option->type == WITS_OPTION_ITEM && !*(const wits_item**)field;
    if (lacks_item || (option->type == WITS_OPTION_SENSE && *(int32_t*)field < 0)) {
        wits_element word = {.kind = WITS_ELEMENT_SCALAR, .text = option->initial_text, .key = "", .place = place};
        witsi_read_option(reader, &word, option, NULL, values);
    }
}
