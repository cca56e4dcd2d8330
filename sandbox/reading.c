#include "sandbox/box.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool is_given(const wits_element* element)
{
    return element && element->kind != WITS_ELEMENT_NULL;
}

bool is_word(const wits_element* element, const char* word)
{
    return element && element->kind == WITS_ELEMENT_SCALAR && strcmp(element->text, word) == 0;
}

bool is_among(const char* word, const char* const* words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(word, words[i]) == 0) {
            return true;
        }
    }
    return false;
}

static const wits_element* scalar_with(const wits_element* element, const char* text)
{
    const wits_element* found = is_word(element, text) ? element : NULL;
    for (const wits_element* child = element->first; child && !found; child = child->next) {
        found = scalar_with(child, text);
    }
    return found;
}

// Reports an unknown name itself, since only the sandbox can suggest another.
static bool find_entity(void* user, const char* name, wits_entity* entity)
{
    reading* r = user;
    const wits_element* element = r->element ? scalar_with(r->element, name) : NULL;
    const cast_member* member = element ? read_member(r, element) : reading_find(r, name);
    *entity = member ? member->entity : (wits_entity){0};
    return member || element;
}

bool reading_begin(reading* r)
{
    r->errors_before = wits_document_error_count(r->document);
    r->reader = wits_reader_create(r->world, r->document, find_entity, r);
    return r->reader != NULL;
}

void reading_end(reading* r)
{
    wits_reader_destroy(r->reader);
    r->reader = NULL;
}

bool reading_is_sound(const reading* r)
{
    return wits_document_error_count(r->document) == r->errors_before;
}

bool reading_acts(const reading* r)
{
    return !r->rehearsal && reading_is_sound(r);
}

typedef void note_fn(wits_document* document, wits_place place, const char* message);

static void note(note_fn* write, const reading* r, wits_place place, const char* format, va_list arguments)
{
    char message[1024];
    vsnprintf(message, sizeof message, format, arguments);
    write(r->document, place, message);
}

void reading_error(reading* r, wits_place place, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    note(wits_document_error, r, place, format, arguments);
    va_end(arguments);
}

void reading_warning(reading* r, wits_place place, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    note(wits_document_warning, r, place, format, arguments);
    va_end(arguments);
}

bool reading_memory(reading* r, const wits_element* element, bool enough)
{
    if (!enough) {
        r->failure = WITS_ERROR_NO_MEMORY;
        reading_error(r, element->place, "out of memory");
    }
    return enough;
}

bool reading_call(reading* r, const wits_element* element, wits_result result)
{
    if (result != WITS_OK) {
        r->failure = r->failure == WITS_OK ? result : r->failure;
        reading_error(r, element->place, "%s", wits_last_error(r->world));
    }
    return result == WITS_OK;
}

bool read_forms(reading* r, const wits_element* element, const char* what, wits_form* forms, uint32_t count)
{
    uint32_t errors = wits_document_error_count(r->document);
    r->element = element;
    bool read = wits_read_options(r->reader, element, what, forms, count);
    r->element = NULL;
    return read && wits_document_error_count(r->document) == errors;
}

bool read_table(reading* r, const wits_element* element, const sandbox_table* table, void* values)
{
    wits_options_defaults(table->options, table->option_count, values);
    wits_form form = {.options = table->options, .option_count = table->option_count, .values = values};
    return read_forms(r, element, table->name, &form, 1);
}

const wits_element* read_children(reading* r, const wits_element* element, uint32_t kind)
{
    if (is_given(element) && element->kind != kind) {
        reading_error(r, element->place, "\"%s\" must be a %s", element->key,
                      kind == WITS_ELEMENT_LIST ? "list" : "map");
    }
    return element && element->kind == kind ? element->first : NULL;
}

bool read_vector(reading* r, const wits_element* element, wits_vec3* vector)
{
    bool read = wits_element_vector(element, vector);
    if (!read) {
        reading_error(r, element->place, "expected a vector, such as [1, 0, 2.5]");
    }
    return read;
}

void reading_unknown(reading* r, wits_place place, const char* what, const char* name, name_list* valid)
{
    wits_document_unknown(r->document, place, what, name, valid->items, valid->count);
    free((void*)valid->items);
}

cast_member* reading_find(const reading* r, const char* name)
{
    cast_member* member = r->rehearsal ? cast_by_name(r->rehearsal, name) : NULL;
    return member || !r->box ? member : cast_by_name(&r->box->run.cast, name);
}

// Listing every name for each of many errors would take quadratic time.
static uint32_t most_suggestions(const reading* r)
{
    return wits_document_error_count(r->document) < 200 ? UINT32_MAX : 8;
}

static void list_names(const reading* r, const cast* c, name_list* names)
{
    for (uint32_t i = 0; c && i < c->members.count && i < most_suggestions(r); i++) {
        (void)SANDBOX_PUSH(*names, cast_name(c, &c->members.items[i]));
    }
}

cast_member* read_member(reading* r, const wits_element* element)
{
    cast_member* member = element->kind == WITS_ELEMENT_SCALAR ? reading_find(r, element->text) : NULL;
    if (element->kind != WITS_ELEMENT_SCALAR) {
        reading_error(r, element->place, "expected the name of an entity");
    } else if (!member) {
        name_list names = {0};
        list_names(r, r->rehearsal, &names);
        list_names(r, r->box ? &r->box->run.cast : NULL, &names);
        reading_unknown(r, element->place, "entity", element->text, &names);
    }
    return member;
}

wits_name read_definition(reading* r, const wits_element* element, uint32_t section, const char* what)
{
    if (element->kind != WITS_ELEMENT_SCALAR) {
        reading_error(r, element->place, "expected the name of the %s", what);
        return 0;
    }
    wits_name name = wits_name_of(element->text);
    if (wits_definition_element(r->world, section, name)) {
        return name;
    }
    name_list names = {0};
    for (wits_name known;
         names.count < most_suggestions(r) && (known = wits_definition_at(r->world, section, names.count));) {
        if (!SANDBOX_PUSH(names, wits_name_text(r->world, known))) {
            break;
        }
    }
    const wits_element* root = r->lacks_definitions ? wits_document_roots(r->document) : NULL;
    for (; root; root = root->next) {
        const wits_element* written = wits_element_find(root, wits_section_name(section));
        if (wits_element_find(written, element->text)) {
            free((void*)names.items);
            return name;
        }
        for (const wits_element* other = written ? written->first : NULL; other && names.count < most_suggestions(r);
             other = other->next) {
            (void)SANDBOX_PUSH(names, other->key);
        }
    }
    reading_unknown(r, element->place, what, element->text, &names);
    return 0;
}
