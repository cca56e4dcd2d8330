// The reader itself: its problems, its memory, names that refer to things, and compiling a definition.
#include "base/reader.h"

#include "base/hash.h"

void witsi_reader_init(wits_reader* reader, witsi_base* base, wits_document* document, witsi_arena* arena)
{
    *reader = (wits_reader){.base = base, .document = document, .memory = &base->memory, .binding_noun = "key"};
    reader->arena = arena ? arena : &reader->own_arena;
}

void witsi_read_error(wits_reader* reader, wits_place place, const char* format, ...)
{
    char text[512];
    WITSI_FORMAT_REST(text, sizeof text, format);
    wits_document_error(reader->document, place, text);
}

void witsi_read_warning(wits_reader* reader, wits_place place, const char* format, ...)
{
    char text[512];
    WITSI_FORMAT_REST(text, sizeof text, format);
    wits_document_warning(reader->document, place, text);
}

void witsi_read_unknown(wits_reader* reader, wits_place place, const char* what, const witsi_suggestion* suggestion)
{
    char text[512];
    witsi_suggestion_describe(suggestion, what, text, sizeof text);
    wits_document_error(reader->document, place, text);
}

void wits_reader_error(wits_reader* reader, wits_place place, const char* message)
{
    wits_document_error(reader->document, place, message);
}

wits_world* wits_reader_world(const wits_reader* reader)
{
    return reader->base->world;
}

uint32_t wits_reader_key_type(const wits_reader* reader, wits_name key)
{
    const witsi_symbol* symbol = witsi_scope_find(reader->keys, key);
    return symbol ? symbol->type : WITS_TYPE_NONE;
}

void* wits_reader_allocate(wits_reader* reader, size_t size)
{
    // Each use of a subtree, a parent schema or a shared behavior is a copy, so a small file can ask for any amount.
    if (reader->allocated > WITS_MAX_LOAD_BYTES) {
        return NULL;
    }
    reader->allocated += size <= WITS_MAX_LOAD_BYTES ? size : WITS_MAX_LOAD_BYTES + 1;
    if (reader->allocated > WITS_MAX_LOAD_BYTES) {
        witsi_read_error(reader, reader->place,
                         "too large: with each use of a subtree, a parent or a shared behavior copied out, the limit "
                         "is %d MB of definitions",
                         WITS_MAX_LOAD_BYTES >> 20);
        return NULL;
    }
    void* block = witsi_arena_allocate(reader->memory, reader->arena, size);
    if (!block) {
        wits_reader_error(reader, (wits_place){0}, "out of memory");
    }
    return block;
}

const void* witsi_reader_keep(wits_reader* reader, const void* bytes, size_t size)
{
    void* copy = wits_reader_allocate(reader, size);
    return copy && size > 0 ? memcpy(copy, bytes, size) : copy;
}

const witsi_argument* witsi_argument_find(const wits_reader* reader, wits_name name)
{
    for (uint32_t i = 0; i < reader->arguments.count; i++) {
        if (reader->arguments.items[i].parameter.name == name) {
            return &reader->arguments.items[i];
        }
    }
    return NULL;
}

bool witsi_reader_suggests(const wits_reader* reader)
{
    return wits_document_error_count(reader->document) < 200;
}

witsi_definition* witsi_read_reference(wits_reader* reader, const wits_element* element, uint32_t section)
{
    const char* noun = witsi_section_noun(section);
    wits_name name = witsi_read_name(reader, element, noun);
    witsi_definition* definition = name ? witsi_library_find(&reader->base->library, section, name) : NULL;
    if (name && !definition) {
        const witsi_definition_list* list = &reader->base->library.sections[section];
        witsi_suggestion suggestion = {.wrong = element->text};
        for (uint32_t i = 0; i < list->count && (i < 8 || witsi_reader_suggests(reader)); i++) {
            witsi_suggestion_offer(&suggestion, witsi_text(reader->base, list->items[i]->name));
        }
        witsi_read_unknown(reader, element->place, noun, &suggestion);
    }
    return definition;
}

const witsi_symbol* witsi_scope_find(const witsi_scope* scope, wits_name name)
{
    for (uint32_t i = 0; scope && i < scope->count; i++) {
        if (scope->symbols[i].name == name) {
            return &scope->symbols[i];
        }
    }
    return NULL;
}

const witsi_symbol* witsi_read_symbol(wits_reader* reader, const witsi_scope* scope, const char* noun, const char* name,
                                      wits_place place, uint32_t accepts)
{
    const witsi_symbol* symbol = witsi_scope_find(scope, wits_name_of(name));
    if (!symbol) {
        witsi_suggestion suggestion = {.wrong = name};
        for (uint32_t i = 0; scope && i < scope->count && (i < 8 || witsi_reader_suggests(reader)); i++) {
            witsi_suggestion_offer(&suggestion, witsi_text(reader->base, scope->symbols[i].name));
        }
        witsi_read_unknown(reader, place, noun, &suggestion);
        return NULL;
    }
    if (accepts != 0 && !(accepts & WITS_TYPE_BIT(symbol->type))) {
        char wanted[128] = "";
        for (uint32_t type = 1; type < WITS_TYPE_COUNT; type++) {
            if (accepts & WITS_TYPE_BIT(type)) {
                witsi_append(wanted, sizeof wanted, "%s%s", wanted[0] ? " or " : "", wits_type_name(type));
            }
        }
        witsi_read_error(reader, place, "the %s \"%s\" has type %s, but this needs %s", noun, name,
                         wits_type_name(symbol->type), wanted);
        return NULL;
    }
    reader->fingerprint = witsi_mix(witsi_mix(reader->fingerprint, symbol->name), symbol->type);
    return symbol;
}

const void* witsi_compile(wits_reader* reader, witsi_definition* definition, witsi_compile_fn* compile, void* context)
{
    if (definition->begun || reader->allocated > WITS_MAX_LOAD_BYTES) {
        return definition->compiled;
    }
    definition->begun = true;
    wits_reader outer = *reader;
    reader->place = definition->element->key_place;
    reader->keys = reader->bindings = NULL;
    reader->binding_noun = "key";
    reader->keys_unknown = false;
    reader->arguments = (witsi_arguments){0};
    reader->fingerprint = witsi_element_hash(definition->element);
    uint32_t errors = wits_document_error_count(reader->document);

    const void* compiled = compile(reader, definition, context);
    definition->compiled = errors == wits_document_error_count(reader->document) ? compiled : NULL;
    definition->fingerprint = reader->fingerprint;

    outer.own_arena = reader->own_arena;
    outer.allocated = reader->allocated;
    *reader = outer;
    return definition->compiled;
}

void witsi_compile_section(wits_reader* reader, uint32_t section, witsi_compile_fn* compile, void* context)
{
    const witsi_definition_list* list = &reader->base->library.sections[section];
    for (uint32_t i = 0; i < list->count; i++) {
        witsi_compile(reader, list->items[i], compile, context);
    }
}

static const char* copy_element_text(wits_reader* reader, const char* text)
{
    size_t size = strlen(text) + 1;
    char* copy = size > 1 ? wits_reader_allocate(reader, size) : NULL;
    return copy ? memcpy(copy, text, size) : "";
}

// `parent` and its copy spare looking the file's path up again.
static wits_element* copy_element(wits_reader* reader, const wits_element* element, const wits_element* parent,
                                  const wits_element* parent_copy)
{
    wits_element* copy = wits_reader_allocate(reader, sizeof *copy);
    if (!copy) {
        return NULL;
    }
    *copy = *element;
    copy->text = copy_element_text(reader, element->text);
    copy->key = copy_element_text(reader, element->key);
    copy->first = copy->next = NULL;
    copy->count = 0;
    if (parent && parent->place.file == element->place.file) {
        copy->place.file = parent_copy->place.file;
    } else if (element->place.file) {
        copy->place.file = witsi_text(reader->base, witsi_intern(reader->base, element->place.file));
    }
    copy->key_place.file = copy->place.file;
    const wits_element** link = &copy->first;
    for (const wits_element* child = element->first; child; child = child->next) {
        wits_element* child_copy = copy_element(reader, child, element, copy);
        if (!child_copy) {
            return NULL;
        }
        *link = child_copy;
        link = &child_copy->next;
        copy->count++;
    }
    return copy;
}

const wits_element* witsi_element_copy(wits_reader* reader, const wits_element* element)
{
    return copy_element(reader, element, NULL, NULL);
}

const wits_element* witsi_entries_where(wits_reader* reader, const wits_element* map,
                                        bool (*keeps)(const wits_element* entry, const void* context),
                                        const void* context)
{
    wits_element* copy = NULL;
    const wits_element** link = NULL;
    for (const wits_element* entry = map->first; entry; entry = entry->next) {
        if (!keeps(entry, context)) {
            continue;
        }
        if (!copy && (copy = wits_reader_allocate(reader, sizeof *copy)) != NULL) {
            *copy = *map;
            copy->first = copy->next = NULL;
            copy->count = 0;
            link = &copy->first;
        }
        wits_element* kept = copy ? wits_reader_allocate(reader, sizeof *kept) : NULL;
        if (kept) {
            *kept = *entry;
            kept->next = NULL;
            *link = kept;
            link = &kept->next;
            copy->count++;
        }
    }
    return copy;
}

uint64_t witsi_element_hash(const wits_element* element)
{
    uint64_t hash = witsi_mix(wits_name_of(element->text), element->kind);
    for (const wits_element* child = element->first; child; child = child->next) {
        hash = witsi_mix(witsi_mix(hash, wits_name_of(child->key)), witsi_element_hash(child));
    }
    return hash;
}
