#include "graph.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 1 << 16 };

typedef struct yaml_block {
    struct yaml_block* previous;
    size_t used, size;
    uint64_t words[];
} yaml_block;

wits_place witsi_yaml_place(const yaml_graph* graph, const yaml_value* value)
{
    return (wits_place){graph->file, value->line, value->column};
}

void witsi_yaml_error(yaml_graph* graph, wits_place place, const char* format, ...)
{
    char message[WITS_YAML_MAX_PATH + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    wits_document_error(graph->document, place, message);
    if (graph->result == WITS_OK) {
        graph->result = WITS_ERROR_BAD_DATA;
    }
}

void* witsi_yaml_allocate(yaml_graph* graph, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    yaml_block* block = graph->blocks;
    if (!block || block->size - block->used < size) {
        size_t capacity = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        block = malloc(sizeof *block + capacity);
        if (!block) {
            graph->result = WITS_ERROR_NO_MEMORY;
            witsi_yaml_error(graph, (wits_place){graph->file, 1, 1}, "out of memory");
            return NULL;
        }
        *block = (yaml_block){graph->blocks, 0, capacity};
        graph->blocks = block;
    }
    block->used += size;
    return (char*)block->words + block->used - size;
}

void witsi_yaml_free(yaml_graph* graph)
{
    while (graph->blocks) {
        yaml_block* previous = graph->blocks->previous;
        free(graph->blocks);
        graph->blocks = previous;
    }
}

// An entry that may end up in a map. Among entries with the same key, the map's own beats a merged one, and otherwise
// the first wins.
typedef struct candidate {
    yaml_entry* entry;
    bool is_merged;
} candidate;

static int compare_candidates(const void* left, const void* right)
{
    const candidate* a = left;
    const candidate* b = right;
    int order = strcmp(a->entry->key->text, b->entry->key->text);
    if (order != 0) {
        return order;
    }
    return a->is_merged != b->is_merged ? a->is_merged - b->is_merged : (a->entry > b->entry) - (a->entry < b->entry);
}

static bool is_merge(const yaml_entry* entry)
{
    return !entry->key->quoted && strcmp(entry->key->text, "<<") == 0;
}

// Lists what a merge key brings in, if `into` is not null, and returns how many entries that is.
static uint32_t list_merged(yaml_graph* graph, const yaml_entry* merge, yaml_entry* into)
{
    bool is_list = merge->value->kind == WITS_ELEMENT_LIST;
    const yaml_entry* sources = is_list ? merge->value->entries : merge;
    uint32_t count = 0;
    for (uint32_t i = 0; i < (is_list ? merge->value->count : 1); i++) {
        const yaml_value* source = sources[i].value;
        if (source->kind != WITS_ELEMENT_MAP) {
            witsi_yaml_error(graph, witsi_yaml_place(graph, merge->key), "\"<<\" merges a map or a list of maps");
            continue;
        }
        if (into) {
            memcpy(into + count, source->entries, source->count * sizeof *into);
        }
        count += source->count;
    }
    return count;
}

static void drop_duplicate_keys(yaml_graph* graph, candidate* candidates, uint32_t count)
{
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    const yaml_value* kept = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const yaml_value* key = candidates[i].entry->key;
        if (!kept || strcmp(kept->text, key->text) != 0) {
            kept = key;
            continue;
        }
        if (!candidates[i].is_merged) {
            witsi_yaml_error(graph, witsi_yaml_place(graph, key), "repeated key \"%.200s\": line %u gives it already",
                             key->text, kept->line);
        }
        candidates[i].entry->key = NULL;
    }
}

bool witsi_yaml_fill_map(yaml_graph* graph, yaml_value* map, const yaml_entry* entries, uint32_t count)
{
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += is_merge(&entries[i]) ? list_merged(graph, &entries[i], NULL) : 1;
    }
    yaml_entry* all = witsi_yaml_allocate(graph, total * sizeof *all);
    candidate* candidates = witsi_yaml_allocate(graph, total * sizeof *candidates);
    if (!all || !candidates) {
        return false;
    }
    uint32_t listed = 0;
    for (uint32_t i = 0; i < count; i++) {
        bool merges = is_merge(&entries[i]);
        if (!merges) {
            all[listed] = entries[i];
        }
        for (uint32_t added = merges ? list_merged(graph, &entries[i], all + listed) : 1; added > 0; added--) {
            candidates[listed] = (candidate){&all[listed], merges};
            listed++;
        }
    }
    drop_duplicate_keys(graph, candidates, listed);
    for (uint32_t i = 0; i < listed; i++) {
        if (all[i].key) {
            all[map->count++] = all[i];
        }
    }
    map->entries = all;
    return true;
}

static const wits_element* add_element(yaml_graph* graph, const wits_element* parent, yaml_entry entry)
{
    wits_element element = {
        .kind = entry.value->kind,
        .quoted = entry.value->quoted,
        .text = entry.value->kind == WITS_ELEMENT_SCALAR ? entry.value->text : "",
        .key = entry.key ? entry.key->text : "",
        .place = witsi_yaml_place(graph, entry.value),
        .key_place = witsi_yaml_place(graph, entry.key ? entry.key : entry.value),
    };
    const wits_element* added = wits_document_add(graph->document, parent, &element);
    if (!added) {
        graph->result = WITS_ERROR_NO_MEMORY;
    }
    return added;
}

void witsi_yaml_expand(yaml_graph* graph)
{
    struct frame {
        const yaml_value* value;
        const wits_element* element;
        uint32_t next;
    } stack[WITS_MAX_NESTING + 1];
    stack[0] = (struct frame){graph->root, add_element(graph, NULL, (yaml_entry){NULL, graph->root}), 0};
    for (int top = 0; top >= 0 && stack[top].element;) {
        struct frame* frame = &stack[top];
        if (frame->next == frame->value->count) {
            top--;
            continue;
        }
        yaml_entry entry = frame->value->entries[frame->next++];
        bool holds_anchors = top == 0 && entry.key && strncmp(entry.key->text, "x-", 2) == 0;
        if (!holds_anchors) {
            stack[++top] = (struct frame){entry.value, add_element(graph, frame->element, entry), 0};
        }
    }
}
