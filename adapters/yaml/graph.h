// One file's values as a graph, in which an alias shares the node of its anchor.
#pragma once
#include "wits/adapters/yaml.h"

typedef struct yaml_value yaml_value;

typedef struct yaml_entry {
    const yaml_value* key; // Null in a list.
    const yaml_value* value;
} yaml_entry;

// The size of a value once its aliases are expanded.
typedef struct yaml_size {
    uint64_t values;
    uint64_t bytes;
} yaml_size;

struct yaml_value {
    uint32_t kind;
    uint32_t count;
    uint32_t line, column;
    const yaml_entry* entries;
    const char* text;
    yaml_size expanded;
    uint32_t levels; // How deep its lists and maps nest, itself included.
    bool quoted;
};

typedef struct yaml_graph {
    wits_document* document;
    const char* file;
    yaml_size* total_size; // Of all the files of one read.
    const yaml_value* root;
    struct yaml_block* blocks;
    wits_result result;
} yaml_graph;

// Fills `root`, unless the text cannot be parsed to its end. Problems go to the document and to `result`.
void witsi_yaml_parse(yaml_graph* graph, const char* text, size_t length);

// Adds the graph to its document as a new root.
void witsi_yaml_expand(yaml_graph* graph);

// Allocates memory that lives as long as the graph. A failure is reported to the document.
void* witsi_yaml_allocate(yaml_graph* graph, size_t size);
void witsi_yaml_free(yaml_graph* graph);

// Sets a map's entries. Reports duplicate keys, and replaces each `<<` with the entries of the maps that it merges.
bool witsi_yaml_fill_map(yaml_graph* graph, yaml_value* map, const yaml_entry* entries, uint32_t count);

wits_place witsi_yaml_place(const yaml_graph* graph, const yaml_value* value);
void witsi_yaml_error(yaml_graph* graph, wits_place place, const char* format, ...);
