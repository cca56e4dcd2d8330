// Documents: the trees of maps, lists and scalars that definitions are read from, whatever file they came from.
#include "base/document.h"

// The element comes first, so that a pointer to it is also a pointer to its node.
typedef struct document_node {
    wits_element element;
    wits_element* last_child;
} document_node;

wits_document* wits_document_create(const wits_allocator* allocator)
{
    witsi_memory memory;
    witsi_memory_init(&memory, allocator);
    wits_document* document = witsi_allocate(&memory, sizeof *document);
    if (document) {
        document->memory = memory;
    }
    return document;
}

void wits_document_destroy(wits_document* document)
{
    if (document) {
        witsi_memory memory = document->memory;
        witsi_arena_free(&memory, &document->arena);
        WITSI_FREE(&memory, document->sources);
        WITSI_FREE(&memory, document->problems);
        witsi_release(&memory, document, sizeof *document);
    }
}

const char* wits_document_add_source(wits_document* document, const char* path, const char* text, size_t length)
{
    witsi_source_file source = {witsi_arena_text(&document->memory, &document->arena, path, strlen(path)),
                                witsi_arena_text(&document->memory, &document->arena, text, length), length};
    witsi_source_file* added = source.path && source.text ? WITSI_PUSH(&document->memory, document->sources) : NULL;
    if (!added) {
        wits_document_error(document, (wits_place){0}, "out of memory");
        return NULL;
    }
    *added = source;
    return source.path;
}

const char* wits_document_source(const wits_document* document, uint32_t index)
{
    return index < document->sources.count ? document->sources.items[index].path : NULL;
}

const witsi_source_file* witsi_document_source(const wits_document* document, const char* path)
{
    for (uint32_t i = document->sources.count; path && i-- > 0;) {
        if (document->sources.items[i].path == path || strcmp(document->sources.items[i].path, path) == 0) {
            return &document->sources.items[i];
        }
    }
    return NULL;
}

static const char* document_text(wits_document* document, const char* text)
{
    return text && text[0] ? witsi_arena_text(&document->memory, &document->arena, text, strlen(text)) : "";
}

const wits_element* witsi_document_element(wits_document* document, const wits_element* parent,
                                           const wits_element* element)
{
    if (parent && (parent->depth + 1 >= WITS_MAX_NESTING || parent->kind < WITS_ELEMENT_LIST)) {
        bool too_deep = parent->kind >= WITS_ELEMENT_LIST;
        wits_document_error(document, element->place,
                            too_deep ? "nested too deep: the limit is 512 levels"
                                     : "only lists and maps have children");
        return NULL;
    }
    document_node* node = witsi_arena_allocate(&document->memory, &document->arena, sizeof *node);
    const char* text = document_text(document, element->kind == WITS_ELEMENT_SCALAR ? element->text : NULL);
    const char* key = document_text(document, parent && parent->kind == WITS_ELEMENT_MAP ? element->key : NULL);
    if (!node || !text || !key) {
        wits_document_error(document, element->place, "out of memory");
        return NULL;
    }
    node->element = (wits_element){.kind = element->kind <= WITS_ELEMENT_MAP ? element->kind : WITS_ELEMENT_NULL,
                                   .quoted = element->quoted != 0,
                                   .text = text,
                                   .key = key,
                                   .place = element->place,
                                   .key_place = element->key_place.line ? element->key_place : element->place};
    if (parent) {
        document_node* owner = (document_node*)parent;
        *(owner->last_child ? &owner->last_child->next : &owner->element.first) = &node->element;
        owner->last_child = &node->element;
        owner->element.count++;
        node->element.depth = parent->depth + 1;
    }
    return &node->element;
}

void witsi_document_append_roots(wits_document* document, const wits_element* first_root, const wits_element* last_root)
{
    if (first_root) {
        *(document->last_root ? &document->last_root->next : &document->first_root) = first_root;
        document->last_root = (wits_element*)last_root;
    }
}

const wits_element* wits_document_add(wits_document* document, const wits_element* parent, const wits_element* element)
{
    const wits_element* added = witsi_document_element(document, parent, element);
    if (!parent) {
        witsi_document_append_roots(document, added, added);
    }
    return added;
}

const wits_element* wits_document_roots(const wits_document* document)
{
    return document->first_root;
}

const wits_element* wits_element_find(const wits_element* map, const char* key)
{
    const wits_element* child = map && map->kind == WITS_ELEMENT_MAP ? map->first : NULL;
    while (child && strcmp(child->key, key) != 0) {
        child = child->next;
    }
    return child;
}
