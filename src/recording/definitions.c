// Writing and reading the definitions chunk, which lets a viewer show trees and their source without the game.
#include "recording/definitions.h"

#include "base/document.h"

static bool copy_element_tree(wits_document* document, const wits_element* parent, wits_element element)
{
    const wits_element* copy = wits_document_add(document, parent, &element);
    for (const wits_element* child = element.first; copy && child; child = child->next) {
        if (!copy_element_tree(document, copy, *child)) {
            return false;
        }
    }
    return copy != NULL;
}

// Gathers every loaded definition, as it was written, into one document with a map for each section.
static bool copy_sections(wits_document* document, const wits_world* world)
{
    const wits_element* root = wits_document_add(document, NULL, &(wits_element){.kind = WITS_ELEMENT_MAP});
    bool copied = root != NULL;
    for (uint32_t section = 0; copied && section < WITS_SECTION_COUNT; section++) {
        wits_element map = {.kind = WITS_ELEMENT_MAP, .key = wits_section_name(section)};
        const wits_element* parent = wits_document_add(document, root, &map);
        copied = parent != NULL;
        wits_name name;
        for (uint32_t i = 0; copied && (name = wits_definition_at(world, section, i)) != 0; i++) {
            wits_element written = *wits_definition_element(world, section, name);
            written.key = wits_name_text(world, name);
            copied = copy_element_tree(document, parent, written);
        }
    }
    return copied;
}

// Lists a compiled tree's elements, each with the keys that it uses. False if memory runs out.
static bool describe_elements(witsi_memory* memory, witsi_arena* arena, const wits_world* world,
                              witsi_recorded_tree* tree)
{
    wits_tree_element element;
    while (wits_tree_element_at(world, tree->name, tree->element_count, &element)) {
        tree->element_count++;
    }
    wits_recorded_element* elements = witsi_arena_allocate(memory, arena, tree->element_count * sizeof *elements);
    tree->elements = elements;
    for (uint32_t i = 0; elements && i < tree->element_count; i++) {
        wits_name keys[WITS_MAX_KEYS];
        uint32_t count = 0;
        while (count < WITS_MAX_KEYS && (keys[count] = wits_tree_element_key(world, tree->name, i, count)) != 0) {
            count++;
        }
        wits_tree_element_at(world, tree->name, i, &elements[i].element);
        elements[i].keys = (wits_names){witsi_arena_copy(memory, arena, keys, count * sizeof *keys), count, 0};
        if (!elements[i].keys.items) {
            return false;
        }
    }
    return elements != NULL;
}

void witsi_write_definitions(witsi_byte_writer* out, witsi_name_numbers* numbers, const wits_world* world)
{
    uint32_t tree_count = 0;
    while (wits_definition_at(world, WITS_SECTION_TREES, tree_count) != 0) {
        tree_count++;
    }
    witsi_write_varint(out, tree_count);
    witsi_arena arena = {0};
    for (uint32_t i = 0; i < tree_count && !out->failed; i++) {
        witsi_recorded_tree tree = {.name = wits_definition_at(world, WITS_SECTION_TREES, i)};
        witsi_arena_reset(&arena);
        if (describe_elements(out->memory, &arena, world, &tree)) {
            witsi_write_record(out, numbers, &witsi_tree_layout, &tree);
        } else {
            out->failed = true;
        }
    }
    witsi_arena_free(out->memory, &arena);

    wits_document* document = wits_document_create(&out->memory->allocator);
    if (!document || !copy_sections(document, world) ||
        wits_document_bake(document, witsi_writer_callback, out) != WITS_OK) {
        out->failed = true;
    }
    wits_document_destroy(document);
}

// A node's parent is an earlier composite. A decorator's is its node, which comes later, and an operand's is its
// expression. Checking this means that no chain of parents in a file can loop.
static bool has_valid_parent(const witsi_recorded_tree* tree, uint32_t index)
{
    const wits_tree_element* element = &tree->elements[index].element;
    if (element->parent >= tree->element_count) {
        return element->parent == WITS_NO_ELEMENT;
    }
    bool is_node = element->sort == WITS_SORT_COMPOSITE || element->sort == WITS_SORT_TASK;
    uint32_t above = tree->elements[element->parent].element.sort;
    return is_node ? element->parent < index && above == WITS_SORT_COMPOSITE
                   : element->parent < index || above == WITS_SORT_COMPOSITE || above == WITS_SORT_TASK;
}

static void read_recorded_trees(witsi_record_reader* reader, witsi_recorded_definitions* definitions)
{
    witsi_cursor* cursor = &reader->cursor;
    definitions->tree_count = witsi_cursor_count(cursor);
    witsi_recorded_tree* trees =
        witsi_arena_allocate(reader->memory, reader->arena, definitions->tree_count * sizeof *trees);
    definitions->trees = trees;
    for (uint32_t i = 0; witsi_cursor_allocated(cursor, trees != NULL) && trees && i < definitions->tree_count; i++) {
        const witsi_recorded_tree* tree = &trees[i];
        witsi_read_record(reader, &witsi_tree_layout, &trees[i]);
        for (uint32_t k = 0; cursor->result == WITS_OK && k < tree->element_count; k++) {
            uint32_t end = tree->elements[k].element.end;
            witsi_cursor_check(cursor, has_valid_parent(tree, k) && end > k && end <= tree->element_count);
        }
    }
}

void witsi_read_definitions(witsi_record_reader* reader, witsi_recorded_definitions* definitions)
{
    witsi_cursor* cursor = &reader->cursor;
    witsi_definitions_free(reader->memory, definitions);
    reader->arena = &definitions->arena;
    read_recorded_trees(reader, definitions);
    definitions->document = wits_document_create(&reader->memory->allocator);
    if (witsi_cursor_allocated(cursor, definitions->document != NULL)) {
        bool is_newer;
        wits_result result =
            witsi_document_unbake(definitions->document, cursor->at, (size_t)(cursor->end - cursor->at), &is_newer);
        cursor->result = is_newer ? WITSI_ERROR_NEWER : result;
    }
    if (cursor->result != WITS_OK) {
        witsi_definitions_free(reader->memory, definitions);
    }
}

void witsi_definitions_free(witsi_memory* memory, witsi_recorded_definitions* definitions)
{
    wits_document_destroy(definitions->document);
    witsi_arena_free(memory, &definitions->arena);
    *definitions = (witsi_recorded_definitions){0};
}
